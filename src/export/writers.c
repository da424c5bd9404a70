#include "export/writers.h"

#include "base/duration.h"
#include "base/error.h"

#include <errno.h>
#include <glib/gi18n.h>

gint64
skew_writing_move_times(const SkewWriting *writing, gint64 ticks)
{
  g_autofree char *amount = skew_duration_dup_exact(skew_trace_to_ns(writing->trace, ticks));
  /* Translators: a duration, by which times were moved. */
  skew_notices_add(writing->notices, SKEW_NOTICE_TIMES_MOVED, ticks != 0, _("by %s"), amount);
  return ticks;
}

void
skew_writing_leave_out_io(const SkewWriting *writing)
{
  for (guint32 i = 0; i < writing->trace->locations.len; i++)
    skew_notices_add(writing->notices, SKEW_NOTICE_NOT_WRITTEN,
                     writing->trace->locations.at[i].io.len,
                     _("the files, offsets and sizes of I/O operations"));
}

gboolean
skew_fail_source_changed(const char *path, GError **error)
{
  return skew_fail(error, SKEW_ERROR_SOURCE_CHANGED,
                   _("“%s” has changed since it was read. Open the trace again."), path);
}

FILE *
skew_writing_open_file(const SkewWriting *writing, const char *path, GError **error)
{
  FILE *file = fopen(path, "wbe");
  if (!file)
    skew_fail_to_write(writing->target, g_strerror(errno), error);
  return file;
}

gboolean
skew_writing_put(const SkewWriting *writing, FILE *file, const void *data, gsize length,
                 GError **error)
{
  return !length || fwrite(data, length, 1, file) == 1 ||
         skew_fail_to_write(writing->target, g_strerror(errno), error);
}

gboolean
skew_writing_close_file(const SkewWriting *writing, FILE *file, gboolean written, GError **error)
{
  if (fclose(file) != 0 && written)
    return skew_fail_to_write(writing->target, g_strerror(errno), error);
  return written;
}

gint64
skew_writing_move_instant(const SkewWriting *writing, guint32 location, gint64 recorded)
{
  const gint64 *before = writing->trace->original->times[location];
  guint32 n = writing->timing->n_events[location],
          next = skew_times_find_after(before, n, recorded), near = next - (next > 0);
  gint64 moved = skew_time_add(
      recorded, skew_timing_get(writing->timing, (SkewEventRef){location, near}) - before[near]);

  return next < n ? MIN(moved, skew_timing_get(writing->timing, (SkewEventRef){location, next}))
                  : moved;
}
