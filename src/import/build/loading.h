/* How the loader, the estimate and the range of time reach the records of a reader's locations. */
#pragma once

#include "base/parallel.h"
#include "import/build/builder.h"
#include "import/format.h"

/* Enough to get past one wrong stamp, which OTF2 shares among a few events. */
#define SKEW_N_FIRST_TIMES 18

typedef struct {
  SkewBuilder *builder; /* whose events have begun */
  const SkewImportOptions *options;
  SkewProgress *progress;
  const guint64 *sizes; /* [location], of its records on disk */

  /* These get `reader`, on any thread. The first two take a file that cannot be read as empty. */
  gpointer reader;
  void (*survey)(guint32 location, gpointer reader, SkewSurvey *survey);
  /* Up to SKEW_N_FIRST_TIMES, as `read` would give them. Returns how many. */
  guint (*read_first_times)(guint32 location, gpointer reader, gint64 *times);
  SkewParallelFunc read; /* advances the progress by the location's size */
  gboolean may_be_lean;  /* `read` makes its location so if the trace is */
} SkewLoading;
