#include "view/lanes.h"

#include "base/references.h"
#include "view/lane-heights.h"
#include "view/lane-order.h"

typedef struct {
  const SkewScene *scene;
  SkewLanes *lanes;
  gboolean has_headers; /* for groups that are open */
  SKEW_VECTOR(SkewLane) rows;
} Layout;

static SkewLanes *
new_blank(const SkewTrace *trace, const SkewLaneOptions *options)
{
  SkewLanes *lanes = g_atomic_rc_box_new0(SkewLanes);

  lanes->of_location = g_new0(guint32, trace->locations.len);
  lanes->hides_location = g_new(guint8, trace->locations.len);
  for (guint32 location = 0; location < trace->locations.len; location++)
    lanes->hides_location[location] = TRUE;
  lanes->options = *options;
  skew_filter_ref(options->filter);
  skew_arrangement_ref(options->arrangement);
  return lanes;
}

/* Once they have their order and their heights. */
static SkewLanes *
stack(SkewLanes *lanes)
{
  for (guint32 i = 0; i < lanes->len; i++) {
    SkewLane *lane = &lanes->at[i];
    lane->top = lanes->height;
    lanes->height += lane->height;
    for (guint32 k = 0; k < lane->n_members; k++) {
      lanes->of_location[skew_lanes_get_member(lanes, lane, k)] = i;
      lanes->hides_location[skew_lanes_get_member(lanes, lane, k)] = FALSE;
    }
  }
  return lanes;
}

static void
add_row(Layout *layout, SkewLaneKind kind, guint32 location, int indent)
{
  skew_vector_push(&layout->rows, (SkewLane){.location = location,
                                             .kind = kind,
                                             .indent = indent,
                                             .first_member = layout->lanes->members.len});
}

/* To the last row. */
static void
add_member(Layout *layout, guint32 location)
{
  skew_vector_push(&layout->lanes->members, location);
  skew_vector_last(&layout->rows).n_members++;
}

static gboolean
has_only_counters(const SkewScene *scene, guint32 location)
{
  const SkewLocation *own = &scene->trace->locations.at[location];

  return own->kind == SKEW_LOCATION_METRIC && own->levels.len == 0 &&
         scene->tracks[location].series.len > 0;
}

static void
add_location(Layout *layout, guint32 location, int indent)
{
  const SkewLaneOptions *options = &layout->lanes->options;
  const SkewSeriesList *series = &layout->scene->tracks[location].series;
  gboolean has_only_tracks = has_only_counters(layout->scene, location);
  guint32 n_tracks = 0;

  for (guint32 i = 0; (options->tracks || has_only_tracks) && i < series->len; i++)
    n_tracks += skew_filter_shows_series(options->filter, series->at[i].id);
  if (has_only_tracks && n_tracks == 0)
    return;
  add_row(layout, SKEW_LANE_LOCATION, location, indent);
  add_member(layout, location);
  skew_vector_last(&layout->rows).n_tracks = n_tracks;
  skew_vector_last(&layout->rows).has_only_tracks = has_only_tracks;
  skew_vector_last(&layout->rows).is_pinned =
      skew_arrangement_get(options->arrangement, SKEW_LANE_LOCATION, location).is_pinned;
}

/* How many locations at the start of a list share a host or a process. */
static guint32
count_group(const Layout *layout, SkewLaneKind kind, const guint32 *locations, guint32 n)
{
  const SkewTrace *trace = layout->scene->trace;
  guint32 group = skew_lane_kind_get_index(kind, trace, locations[0]), end = 1;

  while (end < n && skew_lane_kind_get_index(kind, trace, locations[end]) == group)
    end++;
  return end;
}

/* Adds a row for each group of `kind` in the list, followed by what is in it. */
static void
add_groups(Layout *layout, SkewLaneKind kind, const guint32 *locations, guint32 n_locations,
           int indent)
{
  const SkewTrace *trace = layout->scene->trace;
  /* Moving the only host would change nothing, so its processes move instead. */
  gboolean are_clocks = kind == SKEW_LANE_HOST ? trace->hosts.len > 1
                                               : trace->hosts.len == 1 && trace->processes.len > 1;

  for (guint32 n; n_locations > 0; locations += n, n_locations -= n) {
    guint32 first_row = layout->rows.len;
    n = count_group(layout, kind, locations, n_locations);
    gboolean is_collapsed =
        n > 1 && skew_arrangement_get(layout->lanes->options.arrangement, kind,
                                      skew_lane_kind_get_index(kind, trace, *locations))
                     .is_collapsed;
    gboolean has_header = is_collapsed || (n > 1 && layout->has_headers);

    if (has_header)
      add_row(layout, kind, *locations, indent);
    if (kind == SKEW_LANE_HOST && !is_collapsed)
      add_groups(layout, SKEW_LANE_PROCESS, locations, n, indent + has_header);
    for (guint32 i = 0; i < n; i++)
      if (is_collapsed)
        add_member(layout, locations[i]);
      else if (kind == SKEW_LANE_PROCESS)
        add_location(layout, locations[i], indent + has_header);
    if (first_row < layout->rows.len)
      layout->rows.at[first_row].leads_clock |= are_clocks;
  }
}

static SkewLanes *
new_rows(const SkewScene *scene, const SkewLaneOptions *options, gboolean has_headers)
{
  const SkewTrace *trace = scene->trace;
  Layout layout = {scene, new_blank(trace, options), has_headers};
  SkewIndices ordered = skew_order_locations(scene, options->arrangement), grouped = {0},
              last = {0};
  gboolean has_others = FALSE;

  for (guint32 i = 0; i < ordered.len; i++) {
    guint32 location = ordered.at[i];
    has_others |= !has_only_counters(scene, location);
    if (!skew_filter_shows_process(options->filter, trace->locations.at[location].process))
      continue;
    if (skew_arrangement_get(options->arrangement, SKEW_LANE_LOCATION, location).is_pinned)
      add_location(&layout, location, 0);
    else
      skew_vector_push(has_only_counters(scene, location) ? &last : &grouped, location);
  }
  add_groups(&layout, SKEW_LANE_HOST, grouped.at, grouped.len, 0);
  for (guint32 i = 0; (options->tracks || !has_others) && i < last.len; i++)
    add_location(&layout, last.at[i], 0);
  skew_vector_clear(&ordered);
  skew_vector_clear(&grouped);
  skew_vector_clear(&last);

  layout.lanes->len = layout.rows.len;
  /* Hidden locations point at the first lane even if there is none. */
  layout.lanes->at = layout.rows.len > 0 ? layout.rows.at : g_new0(SkewLane, 1);
  return layout.lanes;
}

SkewLanes *
skew_lanes_new(const SkewScene *scene, const SkewLaneOptions *options, int room)
{
  for (int has_headers = TRUE;; has_headers = FALSE) {
    g_autoptr(SkewLanes) lanes = new_rows(scene, options, has_headers);

    if (skew_lanes_share_room(lanes, scene, room))
      return stack(g_steal_pointer(&lanes));
    if (!has_headers) {
      skew_lanes_squeeze(lanes, scene, room);
      return stack(g_steal_pointer(&lanes));
    }
  }
}

static guint32
count_pinned(const SkewLanes *lanes)
{
  return SKEW_BISECT(k, 0, lanes->len, lanes->at[k].is_pinned);
}

int
skew_lanes_get_pinned_height(const SkewLanes *lanes, int room)
{
  guint32 n = count_pinned(lanes);
  return n < lanes->len && lanes->at[n].top <= room * 2 / 3 ? lanes->at[n].top : 0;
}

SkewLanes *
skew_lanes_new_scrolled(const SkewLanes *lanes, const SkewTrace *trace, int room, int *scroll)
{
  int pinned_height = skew_lanes_get_pinned_height(lanes, room);
  if (pinned_height == 0 || *scroll == 0)
    return skew_lanes_ref(lanes);

  /* The others scroll by whole lanes. */
  guint32 n_pinned = count_pinned(lanes),
          first =
              SKEW_BISECT(k, n_pinned, lanes->len - 1, lanes->at[k].top < pinned_height + *scroll);
  SkewLanes *moved = new_blank(trace, &lanes->options);

  moved->at = g_new0(SkewLane, lanes->len);
  for (; moved->len < lanes->len; moved->len++) {
    const SkewLane *lane =
        &lanes->at[moved->len < first ? (moved->len + n_pinned) % first : moved->len];
    moved->at[moved->len] = *lane;
    moved->at[moved->len].first_member = moved->members.len;
    for (guint32 i = 0; i < lane->n_members; i++)
      skew_vector_push(&moved->members, skew_lanes_get_member(lanes, lane, i));
  }
  *scroll = lanes->at[first].top - pinned_height;
  return stack(moved);
}

static void
clear_lanes(gpointer data)
{
  SkewLanes *lanes = data;
  g_free(lanes->at);
  g_free(lanes->of_location);
  g_free(lanes->hides_location);
  skew_vector_clear(&lanes->members);
  skew_filter_unref((SkewFilter *)lanes->options.filter);
  skew_arrangement_unref((SkewArrangement *)lanes->options.arrangement);
}

SKEW_DEFINE_REFERENCES(SkewLanes, skew_lanes, clear_lanes)

guint32
skew_lanes_find(const SkewLanes *lanes, double y)
{
  return SKEW_BISECT(k, 0, lanes->len, lanes->at[k].top + lanes->at[k].height <= y);
}

guint32
skew_lanes_find_same(const SkewLanes *lanes, const SkewTrace *trace, const SkewLane *lane)
{
  for (guint32 i = 0; i < lanes->len; i++)
    if (lanes->at[i].kind == lane->kind &&
        skew_lane_kind_get_index(lane->kind, trace, lanes->at[i].location) ==
            skew_lane_kind_get_index(lane->kind, trace, lane->location))
      return i;
  return SKEW_NONE;
}

const SkewSeries *
skew_lanes_get_series(const SkewLanes *lanes, const SkewLane *lane, const SkewScene *scene,
                      guint32 track)
{
  const SkewSeriesList *list = &scene->tracks[lane->location].series;

  for (guint32 i = 0; i < list->len; i++)
    if (skew_filter_shows_series(lanes->options.filter, list->at[i].id) && track-- == 0)
      return &list->at[i];
  return NULL;
}
