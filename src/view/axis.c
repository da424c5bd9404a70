#include "view/axis.h"

#include <math.h>

/* A location's range that another timing stretches more than this holds a jump of its clock. */
#define MAX_STRETCH 3
#define N_NEIGHBOURS 2
/* A process that takes this part of the width shows nothing of itself. */
#define SLIVER 50

SkewSpacing
skew_spacing_suggest(const SkewScene *scene)
{
  const SkewExtents *extents = &scene->extents;
  SkewSpacing spacing = SKEW_SPACING_DEFAULT;
  gint64 folded = skew_folds_fold(&extents->folds, skew_scene_get_duration(scene));
  spacing.lines_up = extents->lined_up > 0 && folded / SLIVER > extents->lined_up;
  return spacing;
}

SkewSpacing
skew_spacing_for(SkewSpacing wanted, const SkewScene *scene, gboolean corrected)
{
  wanted.lines_up = wanted.lines_up && (!corrected || scene->extents.scattered);
  return wanted;
}

SkewAxis
skew_axis(const SkewScene *scene, SkewSpacing spacing, SkewRange range)
{
  SkewAxis axis = {scene, spacing, range};
  if (spacing.folds && !spacing.lines_up)
    axis.folds = scene->extents.folds;
  return axis;
}

SkewAxis
skew_axis_of_run(const SkewScene *scene, SkewSpacing spacing)
{
  SkewAxis axis = skew_axis(scene, spacing, (SkewRange){0, 1});
  gint64 duration = spacing.lines_up ? scene->extents.lined_up : skew_scene_get_duration(scene);
  axis.range = skew_folds_unfold_range(&axis.folds,
                                       skew_range_of_run(skew_folds_fold(&axis.folds, duration)));
  return axis;
}

SkewRange
skew_axis_get_joint_bounds(const SkewAxis *whole, const SkewAxis *other_whole)
{
  gint64 length = skew_range_get_length(whole->range);
  gint64 other = skew_range_get_length(other_whole->range);
  return whole->folds.len == 0 && other > length && other - length <= length / 2
             ? other_whole->range
             : whole->range;
}

gint64
skew_axis_get_time(const SkewAxis *axis, double share)
{
  SkewRange folded = skew_folds_fold_range(&axis->folds, axis->range);
  double ticks = round(CLAMP(share, 0, 1) * (double)skew_range_get_length(folded));
  return skew_folds_unfold(&axis->folds, folded.from + (gint64)ticks);
}

static gint64
get_event_time(const SkewAxis *axis, guint32 location, guint32 event)
{
  return skew_scene_get_time(axis->scene, (SkewEventRef){location, event}) -
         skew_axis_get_lead(axis, location);
}

/* FALSE if the location has no events to go by. `to` may be of a later snapshot. */
static gboolean
get_extent(const SkewAxis *from, const SkewAxis *to, guint32 location, SkewRange *extent)
{
  const SkewTiming *source = from->scene->timing, *target = to->scene->timing;
  if (location >= MIN(source->n_locations, target->n_locations) ||
      source->n_events[location] == 0 || source->n_events[location] > target->n_events[location])
    return FALSE;
  SkewRange own = from->scene->extents.of_location[location];
  *extent = (SkewRange){own.from - skew_axis_get_lead(from, location),
                        own.to - skew_axis_get_lead(from, location)};
  return TRUE;
}

/* The last event at or before `time`, or else the first. */
static guint32
find_event(const SkewAxis *axis, guint32 location, gint64 time)
{
  return SKEW_BISECT(k, 1, axis->scene->timing->n_events[location],
                     get_event_time(axis, location, k) <= time) -
         1;
}

/* Goes by the events on either side, or by the nearer one where a clock jumps between them. */
static gint64
carry(const SkewAxis *from, const SkewAxis *to, guint32 location, gint64 time)
{
  guint32 low = find_event(from, location, time);
  guint32 high = MIN(low + 1, from->scene->timing->n_events[location] - 1);
  gint64 a = get_event_time(from, location, low), b = get_event_time(from, location, high);
  gint64 new_a = get_event_time(to, location, low), new_b = get_event_time(to, location, high);
  if (a < time && time < b && new_a <= new_b && (new_b - new_a) / MAX_STRETCH <= b - a)
    return new_a + (gint64)((__int128)(time - a) * (new_b - new_a) / (b - a));
  __int128 carried =
      ABS(time - a) <= ABS(b - time) ? (__int128)new_a + time - a : (__int128)new_b + time - b;
  return (gint64)CLAMP(carried, SKEW_TIME_MIN, SKEW_TIME_MAX);
}

static void
add_location(SkewStretches *stretches, const SkewAxis *from, const SkewAxis *to, guint32 location)
{
  SkewRange seen, room;
  if (!get_extent(from, to, location, &seen) || !get_extent(to, from, location, &room) ||
      seen.from > from->range.to || seen.to < from->range.from)
    return;
  gboolean whole = seen.from >= from->range.from && seen.to <= from->range.to;
  seen = (SkewRange){MAX(seen.from, from->range.from), MIN(seen.to, from->range.to)};
  gint64 length = skew_range_get_length(seen);
  if (whole && skew_range_get_length(room) / MAX_STRETCH <= length) {
    skew_vector_push(stretches, room);
    return;
  }
  gint64 first = carry(from, to, location, seen.from), last = carry(from, to, location, seen.to);
  if (first <= last && (last - first) / MAX_STRETCH <= length) {
    skew_vector_push(stretches, (SkewRange){first, last});
  } else {
    skew_vector_push(stretches, (SkewRange){first, first + CLAMP(room.to - first, 0, length)});
    skew_vector_push(stretches, (SkewRange){last - CLAMP(last - room.from, 0, length), last});
  }
}

static SkewStretches
carry_range(const SkewAxis *from, const SkewAxis *to, const SkewIndices *locations)
{
  SkewStretches stretches = {0};
  guint32 n = locations ? locations->len : from->scene->timing->n_locations;
  for (guint32 i = 0; i < n; i++)
    add_location(&stretches, from, to, locations ? locations->at[i] : i);
  skew_stretches_join(&stretches);
  return stretches;
}

static SkewRange
get_hull(const SkewStretches *stretches)
{
  gint64 from = stretches->at[0].from;
  return (SkewRange){from, MAX(skew_vector_last(stretches).to, from + 1)};
}

SkewAxis
skew_axis_follow(const SkewAxis *lead, const SkewScene *scene, SkewSpacing spacing,
                 const SkewIndices *locations)
{
  SkewAxis axis = skew_axis(scene, spacing, lead->range);
  SkewStretches stretches = carry_range(lead, &axis, locations);
  if (stretches.len == 0) {
    skew_vector_clear(&stretches);
    return axis;
  }

  SkewRange hull = get_hull(&stretches);
  gint64 length = skew_range_get_length(skew_folds_fold_range(&lead->folds, lead->range));
  if (skew_range_get_length(hull) <= length) {
    gint64 from = CLAMP(lead->range.from, hull.to - length, hull.from);
    axis.range = (SkewRange){from, from + length};
    axis.folds.len = 0;
  } else {
    skew_stretches_cut(&stretches, &axis.folds);
    axis.folds = spacing.folds ? skew_folds(&stretches, length) : (SkewFolds){0};
    gint64 margin = skew_range_get_length(skew_folds_fold_range(&axis.folds, hull)) / 80;
    /* The margin grows from nothing, so that the scale does not jump while panning. */
    margin = MIN(margin, skew_range_get_length(hull) - length);
    axis.range = (SkewRange){hull.from - margin, hull.to + margin};
  }
  skew_vector_clear(&stretches);
  return axis;
}

SkewRange
skew_axis_translate(const SkewAxis *from, const SkewAxis *to)
{
  if (from->scene == to->scene && !from->spacing.lines_up && !to->spacing.lines_up)
    return from->range;
  SkewStretches stretches = carry_range(from, to, NULL);
  SkewRange range = stretches.len > 0 ? get_hull(&stretches) : from->range;
  skew_vector_clear(&stretches);
  return range;
}

gint64
skew_axis_translate_time(const SkewAxis *from, const SkewAxis *to, gint64 time, guint32 location)
{
  guint32 nearest = SKEW_NONE;
  gint64 least = G_MAXINT64;
  for (guint32 i = 0; i < from->scene->timing->n_locations; i++) {
    SkewRange extent;
    if (!get_extent(from, to, i, &extent))
      continue;
    gint64 distance = ABS(CLAMP(time, extent.from, extent.to) - time);
    if (distance < least || (distance == least && i == location)) {
      least = distance;
      nearest = i;
    }
  }
  return nearest == SKEW_NONE ? time : carry(from, to, nearest, time);
}

gint64
skew_axis_get_displacement(const SkewAxis *axis, guint32 location)
{
  const SkewTiming *timing = axis->scene->timing;
  if (timing->n_events[location] == 0)
    return 0;
  SkewEventRef ref = {location, find_event(axis, location, skew_axis_get_time(axis, 0.5))};
  return skew_timing_get(timing, ref) - skew_timing_get(axis->scene->trace->original, ref);
}

SkewRange
skew_axis_get_range_around(const SkewAxis *axis, SkewEventRef one, SkewEventRef other)
{
  const SkewEventRef ends[] = {one, other};
  SkewRange range = {G_MAXINT64, G_MININT64};
  for (guint i = 0; i < G_N_ELEMENTS(ends); i++) {
    guint64 end = MIN((guint64)ends[i].event + N_NEIGHBOURS + 1,
                      axis->scene->timing->n_events[ends[i].location]);
    for (guint32 event = ends[i].event - MIN(ends[i].event, N_NEIGHBOURS); event < end; event++) {
      gint64 time = get_event_time(axis, ends[i].location, event);
      range = (SkewRange){MIN(range.from, time), MAX(range.to, time)};
    }
  }
  gint64 margin = MAX(skew_range_get_length(range) / 8, SKEW_RANGE_MIN_LENGTH);
  return (SkewRange){range.from - margin, range.to + margin};
}

gboolean
skew_axis_find_main_range(const SkewAxis *axis, SkewRange *range)
{
  gint64 from = G_MAXINT64, to = G_MININT64;

  for (guint32 i = 0; i < axis->scene->trace->locations.len; i++) {
    const SkewTracks *tracks = &axis->scene->tracks[i];
    if (tracks->main_begin != SKEW_NONE)
      from = MIN(from, get_event_time(axis, i, tracks->main_begin));
    if (tracks->main_end != SKEW_NONE)
      to = MAX(to, get_event_time(axis, i, tracks->main_end));
  }
  *range =
      (SkewRange){from == G_MAXINT64 ? 0 : from,
                  to == G_MININT64 ? skew_axis_of_run(axis->scene, axis->spacing).range.to : to};
  return (from != G_MAXINT64 || to != G_MININT64) && range->from < range->to;
}
