#include "view/named-marks.h"

#include "base/references.h"
#include "base/text.h"

void
skew_named_marks_set(SkewNamedMarks *marks, guint32 index, const SkewNamedMark *mark)
{
  if (index == marks->len)
    skew_vector_push(marks, (SkewNamedMark){0});

  SkewNamedMark old = marks->at[index];
  if (mark)
    marks->at[index] =
        (SkewNamedMark){skew_text_dup_printable(mark->name),
                        skew_text_dup_printable_lines(mark->note), mark->from, mark->to};
  else
    memmove(marks->at + index, marks->at + index + 1, (--marks->len - index) * sizeof old);
  g_free(old.name);
  g_free(old.note);
}

SkewNamedMarks *
skew_named_marks_new_copy(const SkewNamedMarks *marks)
{
  SkewNamedMarks *copy = g_atomic_rc_box_new0(SkewNamedMarks);

  for (guint32 i = 0; marks && i < marks->len; i++)
    skew_named_marks_set(copy, i, &marks->at[i]);
  return copy;
}

static gboolean
are_equal(const SkewNamedMark *a, const SkewNamedMark *b)
{
  return g_str_equal(a->name, b->name) && g_str_equal(a->note, b->note) &&
         a->from.event.location == b->from.event.location &&
         a->from.event.event == b->from.event.event && a->from.offset == b->from.offset;
}

void
skew_named_marks_remove(SkewNamedMarks *marks, const SkewNamedMarks *others)
{
  for (guint32 i = marks->len; i-- > 0;) {
    gboolean is_other = FALSE;
    for (guint32 k = 0; others && k < others->len && !is_other; k++)
      is_other = are_equal(&marks->at[i], &others->at[k]);
    if (is_other)
      skew_named_marks_set(marks, i, NULL);
  }
}

void
skew_named_marks_merge(SkewNamedMarks *marks, const SkewNamedMarks *others)
{
  g_autoptr(SkewNamedMarks) missing = skew_named_marks_new_copy(others);

  skew_named_marks_remove(missing, marks);
  for (guint32 i = 0; i < missing->len; i++)
    skew_named_marks_set(marks, marks->len, &missing->at[i]);
}

static void
clear_marks(gpointer data)
{
  SkewNamedMarks *marks = data;

  while (marks->len > 0)
    skew_named_marks_set(marks, marks->len - 1, NULL);
  skew_vector_clear(marks);
}

SKEW_DEFINE_REFERENCES(SkewNamedMarks, skew_named_marks, clear_marks)

static guint32
find_nearest_location(const SkewAxis *axis, gint64 time, guint32 preferred)
{
  const SkewTiming *timing = axis->scene->timing;
  guint32 nearest = 0;
  gint64 least = G_MAXINT64;

  for (guint32 i = 0; i < timing->n_locations; i++) {
    SkewRange extent = axis->scene->extents.of_location[i];
    gint64 own = time + skew_axis_get_lead(axis, i);
    if (timing->n_events[i] == 0)
      continue;
    gint64 distance = MAX(MAX(extent.from - own, own - extent.to), 0);
    if (distance < least || (distance == least && i == preferred)) {
      least = distance;
      nearest = i;
    }
  }
  return nearest;
}

static SkewMarkedMoment
find_moment(const SkewAxis *axis, guint32 location, gint64 time)
{
  const SkewScene *scene = axis->scene;
  guint32 n_events = scene->timing->n_events[location];

  if (n_events == 0)
    return (SkewMarkedMoment){{location}};
  time += skew_axis_get_lead(axis, location);
  SkewEventRef event = {
      location,
      SKEW_BISECT(k, 1, n_events, skew_scene_get_time(scene, (SkewEventRef){location, k}) <= time) -
          1};
  return (SkewMarkedMoment){event, time - skew_scene_get_time(scene, event)};
}

SkewNamedMark
skew_named_mark_at(const SkewAxis *axis, SkewRange range, guint32 location)
{
  location = find_nearest_location(axis, range.from, location);
  return (SkewNamedMark){.from = find_moment(axis, location, range.from),
                         .to = find_moment(axis, location, range.to)};
}

static gboolean
find_time(const SkewAxis *axis, SkewMarkedMoment moment, gint64 *time)
{
  const SkewScene *scene = axis->scene;
  SkewEventRef event = moment.event, next = {event.location, event.event + 1};

  if (event.location >= scene->timing->n_locations ||
      event.event >= scene->timing->n_events[event.location])
    return FALSE;
  gint64 own = skew_scene_get_time(scene, event),
         room = next.event < scene->timing->n_events[event.location]
                    ? MAX(skew_scene_get_time(scene, next) - own, 0)
                    : G_MAXINT64;
  *time = own - skew_axis_get_lead(axis, event.location) + MIN(moment.offset, room);
  return TRUE;
}

gboolean
skew_named_mark_get_range(const SkewNamedMark *mark, const SkewAxis *axis, SkewRange *range)
{
  gint64 from, to;

  if (!find_time(axis, mark->from, &from) || !find_time(axis, mark->to, &to))
    return FALSE;
  *range = (SkewRange){MIN(from, to), MAX(from, to)};
  return TRUE;
}
