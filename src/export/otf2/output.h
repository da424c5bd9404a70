/* An OTF2 archive that is being written: what replaying and converting have in common. Its
 * locations may be written in parallel. */
#pragma once

#include "export/writers.h"
#include "import/otf2/source.h"

/* Upper bounds in bytes. */
typedef struct {
  guint64 event_file, event;
  guint64 definition_file, definition;
} SkewOtf2Sizes;

typedef struct {
  const SkewWriting *writing;
  SkewOtf2Sizes sizes;
  gint64 shift;          /* added to every time, which OTF2 stores unsigned */
  guint64 date;          /* of its start, as ClockProperties has it */
  OTF2_Archive *archive; /* for what belongs to no location; NULL but on the first rank */
} SkewOtf2Output;

/* Refuses a timing with backward steps, which OTF2 cannot hold. */
gboolean skew_otf2_output_open(SkewOtf2Output *output, const SkewWriting *writing,
                               SkewOtf2Sizes sizes, GError **error);

/* A handle for the files of one location. Its failures are left for skew_otf2_output_check(). */
OTF2_Archive *skew_otf2_output_follow(const SkewOtf2Output *output);

/* Fails if the library has reported a failure on this thread since skew_otf2_watch_failures(). */
gboolean skew_otf2_output_check(const SkewOtf2Output *output, GError **error);

/* Records the correction and the damage, and writes the anchor. Returns whether `written` was set
 * and all that went well. */
gboolean skew_otf2_output_close(SkewOtf2Output *output, gboolean written, GError **error);

static inline OTF2_TimeStamp
skew_otf2_output_get_time(const SkewOtf2Output *output, guint32 location, guint32 event)
{
  return skew_timing_get(output->writing->timing, (SkewEventRef){location, event}) + output->shift;
}

void skew_otf2_output_write_clock(const SkewOtf2Output *output, OTF2_GlobalDefWriter *writer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(OTF2_Archive, OTF2_Archive_Close)
