/* What a query is asked in. */
#pragma once

#include "query/metric-library.h"
#include "query/source.h"

/* A plain value that borrows what it names. */
typedef struct {
  const SkewQuerySource *source;
  const SkewMetricLibrary *library;
  gint64 from_ns, to_ns;       /* :from and :to */
  const guint8 *hides_process; /* [process], or NULL; the tables lack its rows */
  /* The other parameters, each as "name=value"; NULL-terminated, and may be NULL. They reach the
   * metrics that the query uses too. */
  const char *const *arguments;
} SkewQueryContext;
