/* An OTF2 archive that is being written: what replaying and converting have in common. Its
 * locations may be written in parallel. */
#pragma once

#include "export/writers.h"
#include "import/otf2/source.h"

typedef struct {
  const SkewWriting *writing;
  OTF2_Archive *archive;
  gint64 shift; /* added to every time, which OTF2 stores unsigned */
  guint64 date; /* of its start, as ClockProperties has it */
} SkewOtf2Output;

/* Upper bounds in bytes. */
typedef struct {
  guint64 event_file, event;
  guint64 definition_file, definition;
} SkewOtf2Sizes;

/* Refuses a timing with backward steps, which OTF2 cannot hold. */
gboolean skew_otf2_output_open(SkewOtf2Output *output, const SkewWriting *writing,
                               SkewOtf2Sizes sizes, GError **error);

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
