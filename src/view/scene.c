#include "view/scene.h"

#include "base/parallel.h"
#include "base/radix-sort.h"
#include "base/references.h"

#include <glib/gi18n-lib.h>

#define FETCH_DISTANCE 16

typedef struct {
  SkewScene *scene;
  SkewProgress *progress;
  gboolean consistent;
} Indexing;

static const SkewLocation *
get_location(const SkewTrack *track)
{
  return &track->scene->trace->locations.at[track->location];
}

static gint64
get_time(const SkewTrack *track, guint32 event)
{
  return skew_scene_get_time(track->scene, (SkewEventRef){track->location, event});
}

static SkewSpan
span_between(const SkewScene *scene, SkewEventRef one, SkewEventRef other)
{
  gint64 a = skew_scene_get_time(scene, one), b = skew_scene_get_time(scene, other);
  return (SkewSpan){MIN(a, b), MAX(a, b), ABS(b - a)};
}

static SkewSpan
get_slice_span(gconstpointer source, guint32 item)
{
  const SkewTrack *track = source;
  const SkewSlice *slice = &get_location(track)->levels.at[track->offset].at[item];
  gint64 from = get_time(track, slice->begin), to = get_time(track, slice->end);
  /* A slice that a backward step turns inside out has no length. */
  to = MAX(from, to);
  return (SkewSpan){from, to, to - from};
}

static SkewSpan
get_moment(const SkewTrack *track, guint32 item)
{
  gint64 time = skew_scene_get_time(
      track->scene, skew_endpoint_ref(track->scene->trace, track->location, item).event);
  return (SkewSpan){time, time, 0};
}

static SkewSpan
get_endpoint_span(gconstpointer source, guint32 item)
{
  const SkewTrack *track = source;
  if (skew_endpoint_get_message(track->scene->trace, track->scene->causality, track->location,
                                item) == SKEW_NONE)
    return SKEW_SPAN_NONE;
  return get_moment(track, item);
}

static SkewSpan
get_stub_span(gconstpointer source, guint32 item)
{
  const SkewTrack *track = source;
  return get_moment(track, track->scene->tracks[track->location].stub_items.at[item]);
}

/* A message, and then the time of its other end, lie far from the last one's. */
G_ALWAYS_INLINE static inline void
fetch_flights_ahead(const SkewTrack *track, guint32 item)
{
  const SkewScene *scene = track->scene;
  if (track->index.n_items - item <= 2 * FETCH_DISTANCE)
    return;
  guint32 far = skew_endpoint_get_message(scene->trace, scene->causality, track->location,
                                          item + 2 * FETCH_DISTANCE);
  guint32 near = skew_endpoint_get_message(scene->trace, scene->causality, track->location,
                                           item + FETCH_DISTANCE);
  if (far == SKEW_NONE || near == SKEW_NONE)
    return;
  const SkewMessage *message = &scene->causality->messages[near];
  SkewEventRef other = item < get_location(track)->sends.len ? message->receive : message->send;
  __builtin_prefetch(&scene->causality->messages[far]);
  __builtin_prefetch(&scene->timing->times[other.location][other.event]);
}

static SkewSpan
get_flight_span(gconstpointer source, guint32 item)
{
  const SkewTrack *track = source;
  fetch_flights_ahead(track, item);
  guint32 index = skew_endpoint_get_message(track->scene->trace, track->scene->causality,
                                            track->location, item);
  if (index == SKEW_NONE)
    return SKEW_SPAN_NONE;
  const SkewMessage *message = &track->scene->causality->messages[index];
  return span_between(track->scene, message->send, message->receive);
}

static SkewSpan
get_violation_flight_span(gconstpointer source, guint32 item)
{
  const SkewScene *scene = source;
  const SkewViolation *violation = &scene->violations->at[item];
  return span_between(scene, violation->effect, violation->cause);
}

static SkewSpan
get_violation_span(gconstpointer source, guint32 item)
{
  const SkewTrack *track = source;
  SkewSpan span = get_violation_flight_span(track->scene, track->offset + item);
  span.to = span.from;
  return span;
}

static SkewSpan
get_gap_span(gconstpointer source, guint32 item)
{
  const SkewTrack *track = source;
  const SkewGap *gap = &track->scene->gaps->at[track->offset + item];
  gint64 to = get_time(track, gap->end.event), before = get_time(track, gap->end.event - 1);
  /* Mending a backward step adds more time than the interval now holds. */
  return (SkewSpan){to - MIN(gap->added, MAX(to - before, 0)), to, gap->added};
}

static SkewSpan
get_step_span(gconstpointer source, guint32 item)
{
  const SkewTrack *track = source;
  guint32 event = track->scene->tracks[track->location].step_events.at[item];
  gint64 time = get_time(track, event);
  return (SkewSpan){time, time, get_time(track, event - 1) - time};
}

static SkewSpan
get_membership_span(gconstpointer source, guint32 item)
{
  const SkewTrack *track = source;
  guint32 index = track->scene->tracks[track->location].memberships.at[item].member;
  const SkewMember *member = &track->scene->causality->members.at[index];
  return span_between(track->scene, (SkewEventRef){track->location, member->entry},
                      (SkewEventRef){track->location, member->exit});
}

static SkewSpan
get_launch_span(gconstpointer source, guint32 item)
{
  const SkewTrack *track = source;
  const SkewLaunch *launch = &track->scene->tracks[track->location].launches.at[item];
  return span_between(track->scene, launch->launch, launch->kernel);
}

SKEW_DEFINE_SPAN_READER(read_launches, get_launch_span)
SKEW_DEFINE_SPAN_READER(read_slices, get_slice_span)
SKEW_DEFINE_SPAN_READER(read_endpoints, get_endpoint_span)
SKEW_DEFINE_SPAN_READER(read_stubs, get_stub_span)
SKEW_DEFINE_SPAN_READER(read_flights, get_flight_span)
SKEW_DEFINE_SPAN_READER(read_violation_flights, get_violation_flight_span)
SKEW_DEFINE_SPAN_READER(read_violations, get_violation_span)
SKEW_DEFINE_SPAN_READER(read_gaps, get_gap_span)
SKEW_DEFINE_SPAN_READER(read_steps, get_step_span)
SKEW_DEFINE_SPAN_READER(read_memberships, get_membership_span)

SKEW_DEFINE_ORDER(compare_entries, SkewMembership, SKEW_BY(entry))

/* Forks, joins and hand-overs are left out: they would tie up every parallel region. */
static gboolean
draws_operation(SkewOperation operation)
{
  return operation == SKEW_OPERATION_TEAM_BARRIER ||
         (!skew_operation_is_of_threads(operation) && !skew_operation_is_handover(operation));
}

static void
assign_launch(SkewScene *scene, guint32 index)
{
  const SkewCollective *collective = &scene->causality->collectives.at[index];
  const SkewMember *members = &scene->causality->members.at[collective->first_member];

  if (collective->operation != SKEW_OPERATION_LAUNCH || collective->n_members != 2)
    return;
  const SkewMember *kernel = &members[members->role & SKEW_ROLE_WAITS ? 0 : 1],
                   *launch = &members[kernel == members];
  skew_vector_push(
      &scene->tracks[kernel->location].launches,
      (SkewLaunch){index, {launch->location, launch->entry}, {kernel->location, kernel->exit}});
}

static void
assign_memberships(SkewScene *scene)
{
  const SkewCausality *causality = scene->causality;
  for (guint32 i = 0; i < causality->collectives.len; i++) {
    const SkewCollective *collective = &causality->collectives.at[i];
    assign_launch(scene, i);
    if (!draws_operation(collective->operation))
      continue;
    for (guint32 k = 0; k < collective->n_members; k++) {
      const SkewMember *member = &causality->members.at[collective->first_member + k];
      skew_vector_push(&scene->tracks[member->location].memberships,
                       (SkewMembership){i, collective->first_member + k, member->entry});
    }
  }
}

static void
index_track(SkewTrack *track, const SkewScene *scene, guint32 location, guint32 n_items,
            SkewSpanReader read)
{
  track->scene = scene;
  track->location = location;
  skew_span_index_init(&track->index, n_items, read, track);
}

static void
sort_violations(const SkewScene *scene, const SkewTrack *track)
{
  guint32 n = track->index.n_items;
  if (n < 2)
    return;
  SkewViolation *violations = scene->violations->at + track->offset;
  g_autofree SkewViolation *unsorted = g_memdup2(violations, n * sizeof *violations);
  g_autofree SkewKeyedItem *order = g_new(SkewKeyedItem, n);
  for (guint32 i = 0; i < n; i++)
    order[i] = (SkewKeyedItem){unsorted[i].effect.event, i};
  skew_radix_sort(order, n);
  for (guint32 i = 0; i < n; i++)
    violations[i] = unsorted[order[i].item];
}

static guint32
find_finalize(const SkewTrace *trace, const SkewLocation *location)
{
  /* Only the ends of enclosing regions, and little else, come after it. */
  const guint32 reach = 1000;

  for (const SkewLevel *level = location->levels.at;
       level != location->levels.at + location->levels.len; level++)
    for (guint32 i = level->len - MIN(level->len, reach); i < level->len; i++)
      if (trace->regions.at[level->at[i].region].finalizes)
        return level->at[i].begin;
  return SKEW_NONE;
}

SKEW_DEFINE_ORDER(compare_kernels, SkewLaunch, SKEW_BY(kernel.event))

static void
list_timeless_items(const SkewScene *scene, guint32 index)
{
  const SkewLocation *location = &scene->trace->locations.at[index];
  SkewTracks *tracks = &scene->tracks[index];
  if (scene->base) {
    tracks->stub_items = scene->base->tracks[index].stub_items;
    tracks->memberships = scene->base->tracks[index].memberships;
    tracks->launches = scene->base->tracks[index].launches;
    tracks->main_begin = scene->base->tracks[index].main_begin;
    tracks->main_end = scene->base->tracks[index].main_end;
    return;
  }
  tracks->main_begin = skew_trace_find_common_start(scene->trace, index);
  tracks->main_end = find_finalize(scene->trace, location);
  skew_vector_sort(&tracks->launches, compare_kernels);
  for (guint32 item = 0; item < location->sends.len + location->receives.len; item++)
    if (skew_endpoint_get_message(scene->trace, scene->causality, index, item) == SKEW_NONE)
      skew_vector_push(&tracks->stub_items, item);
  for (guint32 i = 1; i < tracks->memberships.len; i++) {
    if (tracks->memberships.at[i].entry < tracks->memberships.at[i - 1].entry) {
      skew_vector_sort(&tracks->memberships, compare_entries);
      break;
    }
  }
}

static gboolean
index_location(guint32 index, gpointer data, GError **error)
{
  const Indexing *indexing = data;
  const SkewScene *scene = indexing->scene;
  const SkewLocation *location = &scene->trace->locations.at[index];
  SkewTracks *tracks = &scene->tracks[index];

  tracks->n_levels = MIN(location->levels.len, SKEW_SCENE_MAX_LEVELS);
  tracks->levels = g_new0(SkewTrack, tracks->n_levels);
  for (guint32 depth = 0; depth < tracks->n_levels; depth++) {
    tracks->levels[depth].offset = depth;
    index_track(&tracks->levels[depth], scene, index, location->levels.at[depth].len, read_slices);
  }

  const gint64 *times = scene->timing->times[index];
  for (guint32 event = 1, n_events = indexing->consistent ? 0 : location->kinds.len;
       event < n_events; event++)
    if (times[event] < times[event - 1])
      skew_vector_push(&tracks->step_events, event);

  guint32 n_endpoints = location->sends.len + location->receives.len;
  list_timeless_items(scene, index);
  sort_violations(scene, &tracks->violations);
  index_track(&tracks->stubs, scene, index, tracks->stub_items.len, read_stubs);
  index_track(&tracks->endpoints, scene, index, n_endpoints, read_endpoints);
  index_track(&tracks->flights, scene, index, n_endpoints, read_flights);
  index_track(&tracks->steps, scene, index, tracks->step_events.len, read_steps);
  index_track(&tracks->violations, scene, index, tracks->violations.index.n_items, read_violations);
  index_track(&tracks->gaps, scene, index, tracks->gaps.index.n_items, read_gaps);
  index_track(&tracks->collectives, scene, index, tracks->memberships.len, read_memberships);
  index_track(&tracks->launch_flights, scene, index, tracks->launches.len, read_launches);
  tracks->series = skew_series_list(scene->trace, scene->timing, index);
  return skew_progress_advance(indexing->progress, location->kinds.len, error);
}

/* Orders the violations by location; each location's worker does the rest. */
static void
assign_violations(SkewScene *scene)
{
  SkewViolations *list = scene->violations;
  g_autofree guint32 *next = g_new0(guint32, scene->trace->locations.len);
  for (guint32 i = 0; i < list->len; i++)
    next[list->at[i].effect.location]++;
  for (guint32 location = 0, offset = 0; location < scene->trace->locations.len; location++) {
    SkewTrack *track = &scene->tracks[location].violations;
    track->index.n_items = next[location];
    track->offset = next[location] = offset;
    offset += track->index.n_items;
  }
  g_autofree SkewViolation *unsorted = list->at;
  list->at = g_new(SkewViolation, list->len);
  list->capacity = list->len;
  for (guint32 i = 0; i < list->len; i++)
    list->at[next[unsorted[i].effect.location]++] = unsorted[i];
}

/* Gives the `position`th entry of a list that is sorted by location to that location's track. */
static void
assign(SkewTrack *track, guint32 position)
{
  if (track->index.n_items++ == 0)
    track->offset = position;
}

static SkewScene *
new_scene(const SkewScene *base, gboolean consistent, const SkewTrace *trace,
          const SkewCausality *causality, const SkewTiming *timing, SkewGaps *gaps,
          SkewProgress *progress, GError **error)
{
  skew_progress_begin(progress, _("Preparing the timeline"), trace->n_events);

  g_autoptr(SkewScene) scene = g_atomic_rc_box_new0(SkewScene);
  scene->trace = skew_trace_ref(trace);
  scene->causality = skew_causality_ref(causality);
  scene->timing = skew_timing_ref(timing);
  scene->gaps = gaps;
  scene->base = skew_scene_ref(base);
  scene->tracks = g_new0(SkewTracks, trace->locations.len);
  scene->violations =
      consistent ? g_new0(SkewViolations, 1) : skew_violations_new(causality, timing);

  assign_violations(scene);
  for (guint32 i = 0; gaps && i < gaps->len; i++)
    assign(&scene->tracks[gaps->at[i].end.location].gaps, i);
  if (!base)
    assign_memberships(scene);
  skew_extents_init(&scene->extents, trace, timing);

  Indexing indexing = {scene, progress, consistent};
  if (!skew_parallel_for(trace->locations.len, index_location, &indexing, error))
    return NULL;
  g_autoptr(SkewWaitSites) sites = base ? skew_wait_sites_ref(base->waits.all->sites)
                                        : skew_wait_sites_new(trace, causality, progress, error);
  if (!sites || !skew_scene_waits_init(&scene->waits, sites, timing, progress, error))
    return NULL;
  skew_span_index_init(&scene->violation_flights, scene->violations->len, read_violation_flights,
                       scene);
  scene->stalls = skew_stalls_find(trace, timing, scene->violations);
  for (guint32 location = 0; location < trace->locations.len; location++) {
    scene->n_steps += scene->tracks[location].step_events.len;
    scene->has_series |= scene->tracks[location].series.len > 0;
  }
  return g_steal_pointer(&scene);
}

SkewScene *
skew_scene_new(const SkewTrace *trace, const SkewCausality *causality, const SkewTiming *timing,
               SkewGaps *gaps, SkewProgress *progress, GError **error)
{
  return new_scene(NULL, FALSE, trace, causality, timing, gaps, progress, error);
}

SkewScene *
skew_scene_new_retimed(const SkewScene *base, const SkewSession *session, const SkewCheck *check,
                       SkewProgress *progress, GError **error)
{
  SkewScene *scene =
      new_scene(base->base ? base->base : base, skew_check_is_consistent(check), base->trace,
                base->causality, session->after, skew_gaps_ref(session->gaps), progress, error);
  if (scene) {
    scene->correction = skew_correction_ref(session->correction);
    scene->clocks = skew_clocks_ref(session->clocks);
  }
  return scene;
}

static void
clear_tracks(SkewTracks *tracks, gboolean borrows)
{
  for (guint32 depth = 0; depth < tracks->n_levels; depth++)
    skew_span_index_clear(&tracks->levels[depth].index);
  g_free(tracks->levels);
  skew_span_index_clear(&tracks->endpoints.index);
  skew_span_index_clear(&tracks->flights.index);
  skew_span_index_clear(&tracks->violations.index);
  skew_span_index_clear(&tracks->gaps.index);
  skew_span_index_clear(&tracks->steps.index);
  skew_span_index_clear(&tracks->stubs.index);
  skew_span_index_clear(&tracks->collectives.index);
  skew_span_index_clear(&tracks->launch_flights.index);
  skew_series_list_clear(&tracks->series);
  skew_vector_clear(&tracks->step_events);
  if (!borrows) {
    skew_vector_clear(&tracks->memberships);
    skew_vector_clear(&tracks->stub_items);
    skew_vector_clear(&tracks->launches);
  }
}

static void
clear_scene(gpointer data)
{
  SkewScene *scene = data;
  for (guint32 location = 0; location < scene->trace->locations.len; location++)
    clear_tracks(&scene->tracks[location], scene->base != NULL);
  g_free(scene->tracks);
  skew_scene_waits_clear(&scene->waits);
  skew_extents_clear(&scene->extents);
  skew_span_index_clear(&scene->violation_flights);
  skew_gaps_unref(scene->gaps);
  skew_correction_unref(scene->correction);
  skew_clocks_unref(scene->clocks);
  skew_vector_clear(&scene->stalls);
  skew_violations_free(scene->violations);
  skew_timing_unref(scene->timing);
  skew_causality_unref(scene->causality);
  skew_trace_unref(scene->trace);
  g_clear_pointer(&scene->base, skew_scene_unref);
}

SKEW_DEFINE_REFERENCES(SkewScene, skew_scene, clear_scene)
