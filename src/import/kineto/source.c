#include "import/kineto/source.h"

/* Each is its location and whether it has a begin, how far that is from the last begin and in which
 * direction, and how far its end is from that. Neighbours in a file are mostly neighbours in the
 * trace, so this takes about a quarter of the room. */
void
skew_kineto_file_pack(SkewKinetoFile *file, const SkewKinetoEvent *events, guint32 n_events)
{
  guint32 last = 0;

  for (const SkewKinetoEvent *event = events; event < events + n_events; event++) {
    skew_varints_put(&file->events, (guint64)event->location << 1 | (event->begin != SKEW_NONE));
    if (event->begin == SKEW_NONE)
      continue;
    skew_varints_put(&file->events, event->begin < last ? (guint64)(last - event->begin) << 1 | 1
                                                        : (guint64)(event->begin - last) << 1);
    skew_varints_put(&file->events, event->end == SKEW_NONE ? 0 : event->end - event->begin + 1);
    last = event->begin;
  }
  skew_vector_trim(&file->events);
}

gboolean
skew_kineto_file_next(const SkewKinetoFile *file, SkewKinetoCursor *cursor, SkewKinetoEvent *event)
{
  if (cursor->offset == file->events.len)
    return FALSE;

  const guint8 *next = file->events.at + cursor->offset;
  guint64 head = skew_varint_take(&next);

  *event = (SkewKinetoEvent){(guint32)(head >> 1), SKEW_NONE, SKEW_NONE};
  if (head & 1) {
    guint64 distance = skew_varint_take(&next), length = skew_varint_take(&next);
    event->begin = cursor->begin += (guint32)(distance & 1 ? -(distance >> 1) : distance >> 1);
    event->end = length ? event->begin + (guint32)length - 1 : SKEW_NONE;
  }
  cursor->offset = next - file->events.at;
  return TRUE;
}
