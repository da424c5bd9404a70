#include "import/kineto/source.h"

void
skew_kineto_file_add_span(SkewKinetoFile *file, SkewKinetoSpan span)
{
  skew_varints_put(&file->spans, (span.start - file->last_span_end) << 2 | span.has_length << 1 |
                                     span.has_length_first);
  skew_varints_put(&file->spans, span.end - span.start);
  file->last_span_end = span.end;
}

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
  skew_vector_trim(&file->spans);
}

static void
take_span(const SkewKinetoFile *file, SkewKinetoCursor *cursor)
{
  const guint8 *next = file->spans.at + cursor->span_offset;
  guint64 head = skew_varint_take(&next), start = cursor->span.end + (head >> 2);

  cursor->span =
      (SkewKinetoSpan){start, start + skew_varint_take(&next), (head & 2) != 0, (head & 1) != 0};
  cursor->span_offset = next - file->spans.at;
}

gboolean
skew_kineto_file_next(const SkewKinetoFile *file, SkewKinetoCursor *cursor)
{
  if (cursor->offset == file->events.len)
    return FALSE;

  const guint8 *next = file->events.at + cursor->offset;
  guint64 head = skew_varint_take(&next);
  SkewKinetoEvent *event = &cursor->event;

  take_span(file, cursor);
  *event = (SkewKinetoEvent){(guint32)(head >> 1), SKEW_NONE, SKEW_NONE};
  if (head & 1) {
    guint64 distance = skew_varint_take(&next), length = skew_varint_take(&next);
    event->begin = cursor->begin += (guint32)(distance & 1 ? -(distance >> 1) : distance >> 1);
    event->end = length ? event->begin + (guint32)length - 1 : SKEW_NONE;
  }
  cursor->offset = next - file->events.at;
  return TRUE;
}

void
skew_kineto_file_clear(SkewKinetoFile *file)
{
  skew_vector_clear(&file->events);
  skew_vector_clear(&file->spans);
}
