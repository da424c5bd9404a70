#include "view/lane-order.h"

/* Each has what the user chose in its upper half, and the usual order in its lower. */
typedef struct {
  guint64 host, process, thread; /* the last is the location itself, or the one that it follows */
  guint64 location;              /* with the upper half set if it follows */
} Key;

SKEW_DEFINE_ORDER(compare_keys, Key, SKEW_BY(host), SKEW_BY(process), SKEW_BY(thread),
                  SKEW_BY(location))

static guint64
get_key(const SkewArrangement *arrangement, SkewLaneKind kind, guint32 index, guint32 usual)
{
  return (guint64)skew_arrangement_get(arrangement, kind, index).order << 32 | usual;
}

static guint32
find_thread(const SkewScene *scene, guint32 location)
{
  const SkewLocation *own = &scene->trace->locations.at[location];
  const SkewLaunches *launches = &scene->tracks[location].launches;

  if (launches->len > 0)
    return launches->at[0].launch.location;
  return own->kind == SKEW_LOCATION_ACCELERATOR
             ? scene->trace->processes.at[own->process].first_location
             : location;
}

SkewIndices
skew_order_locations(const SkewScene *scene, const SkewArrangement *arrangement)
{
  const SkewTrace *trace = scene->trace;
  SKEW_VECTOR(Key) keys = {0};
  SkewIndices locations = {0};

  for (guint32 i = 0; i < trace->locations.len; i++) {
    guint32 process = trace->locations.at[i].process, host = trace->processes.at[process].host;
    guint32 thread = find_thread(scene, i);
    skew_vector_push(&keys, (Key){get_key(arrangement, SKEW_LANE_HOST, host, host),
                                  get_key(arrangement, SKEW_LANE_PROCESS, process, process),
                                  get_key(arrangement, SKEW_LANE_LOCATION, i, thread),
                                  (guint64)(thread != i) << 32 | i});
  }
  skew_vector_sort(&keys, compare_keys);
  for (guint32 i = 0; i < keys.len; i++)
    skew_vector_push(&locations, (guint32)keys.at[i].location);
  skew_vector_clear(&keys);
  return locations;
}

static guint32
get_parent(SkewLaneKind kind, const SkewTrace *trace, guint32 location)
{
  return kind == SKEW_LANE_HOST
             ? 0
             : skew_lane_kind_get_index(
                   kind == SKEW_LANE_PROCESS ? SKEW_LANE_HOST : SKEW_LANE_PROCESS, trace, location);
}

void
skew_arrangement_move(SkewArrangement *arrangement, const SkewScene *scene, SkewLaneKind kind,
                      guint32 location, guint32 target)
{
  const SkewTrace *trace = scene->trace;
  SkewIndices locations = skew_order_locations(scene, arrangement), siblings = {0};
  SkewLaneChoice *choices = arrangement->of[kind];

  for (guint32 i = 0; i < locations.len; i++) {
    guint32 index = skew_lane_kind_get_index(kind, trace, locations.at[i]);
    if (get_parent(kind, trace, locations.at[i]) == get_parent(kind, trace, location) &&
        (siblings.len == 0 || skew_vector_last(&siblings) != index)) {
      choices[index].order = siblings.len;
      skew_vector_push(&siblings, index);
    }
  }

  guint32 from = choices[skew_lane_kind_get_index(kind, trace, location)].order,
          to = choices[skew_lane_kind_get_index(kind, trace, target)].order;
  for (guint32 i = MIN(from, to); i <= MAX(from, to) && i < siblings.len; i++)
    choices[siblings.at[i]].order = i == from ? to : from < to ? i - 1 : i + 1;
  skew_vector_clear(&locations);
  skew_vector_clear(&siblings);
}
