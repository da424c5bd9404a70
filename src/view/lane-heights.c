#include "view/lane-heights.h"

#include <math.h>

enum {
  USUAL_HEIGHT = 22,
  /* Lanes get this low only if that lets all of them be seen at once. */
  SQUEEZED_HEIGHT = 15,
  THINNEST_HEIGHT = 3,
  HEADER_HEIGHT = 16,
  HEADROOM = 26,
  TRACK_HEIGHT = 22,
  SQUEEZED_TRACK_HEIGHT = 14,
  STACK_LEVEL_STEP = 17,
  MAX_LEVEL_STEP = 40,
  THIN_LEVEL_STEP = 5,
};

static double
choose_level_step(const SkewLane *lane, guint32 n_levels)
{
  double inner = skew_lane_get_body_height(lane) - 2 * skew_lane_get_padding(lane);

  if (n_levels <= 1 || lane->kind != SKEW_LANE_LOCATION || inner < SKEW_LANE_LABEL_HEIGHT)
    return 0;
  if (inner / n_levels >= SKEW_LANE_LABEL_HEIGHT)
    return fmin(inner / n_levels, MAX_LEVEL_STEP);
  /* Callers too thin for a name leave most of the lane to the innermost. */
  return fmin(fmin(inner - SKEW_LANE_LABEL_HEIGHT, inner / 3) / (n_levels - 1), THIN_LEVEL_STEP);
}

static guint32
count_levels(const SkewScene *scene, const SkewLane *lane)
{
  return scene->tracks[lane->location].n_levels;
}

static int
get_stack_height(const SkewScene *scene, const SkewLane *lane)
{
  return count_levels(scene, lane) > 1
             ? (int)count_levels(scene, lane) * STACK_LEVEL_STEP + 2 * SKEW_LANE_MAX_PADDING
             : USUAL_HEIGHT;
}

static SkewLaneChoice
get_choice(const SkewLanes *lanes, const SkewLane *lane)
{
  return skew_arrangement_get(lanes->options.arrangement, SKEW_LANE_LOCATION, lane->location);
}

/* The height of a lane's body, or -1 if that is a share of the room. */
static int
get_fixed_height(const SkewLanes *lanes, const SkewScene *scene, const SkewLane *lane)
{
  const SkewArrangement *arrangement = lanes->options.arrangement;
  int common = arrangement ? arrangement->lane_height : 0;

  if (skew_lane_is_group(lane))
    return lane->n_members > 0 ? USUAL_HEIGHT : HEADER_HEIGHT;
  if (lane->has_only_tracks)
    return 0;
  if (get_choice(lanes, lane).height)
    return get_choice(lanes, lane).height;
  if (get_choice(lanes, lane).is_expanded)
    return MAX(get_stack_height(scene, lane), common);
  return common && !lanes->options.fits ? common : -1;
}

static void
limit_tracks(SkewLane *lane, guint32 limit)
{
  guint32 n = lane->n_tracks + lane->n_omitted_tracks;

  lane->n_tracks = MIN(n, limit);
  lane->n_omitted_tracks = n - lane->n_tracks;
}

static void
set_body_height(const SkewScene *scene, SkewLane *lane, int height)
{
  lane->height = lane->headroom + height + (int)lane->n_tracks * lane->track_height;
  lane->level_step = choose_level_step(lane, count_levels(scene, lane));
}

/* Counters get only what the lanes can spare, though one for each; unless the user chose them. */
static void
ration_tracks(SkewLanes *lanes, const SkewTrace *trace, int spare)
{
  int n_tracked = 0;

  if (skew_filter_limits_series(lanes->options.filter, trace))
    return;
  for (SkewLane *lane = lanes->at; lane < lanes->at + lanes->len; lane++)
    n_tracked += lane->n_tracks > 0 && !lane->has_only_tracks;
  for (SkewLane *lane = lanes->at; lane < lanes->at + lanes->len; lane++)
    if (!lane->has_only_tracks && !get_choice(lanes, lane).is_expanded)
      limit_tracks(lane, MAX(spare / TRACK_HEIGHT / MAX(n_tracked, 1), 1));
}

gboolean
skew_lanes_share_room(SkewLanes *lanes, const SkewScene *scene, int room)
{
  int n_sharing = 0, stacks = 0, left = room, last_tracks = 0, total = 0;

  for (SkewLane *lane = lanes->at; lane < lanes->at + lanes->len; lane++) {
    int fixed = get_fixed_height(lanes, scene, lane);
    lane->track_height = TRACK_HEIGHT;
    lane->headroom = lanes->options.overlay && !skew_lane_is_group(lane) && !lane->has_only_tracks
                         ? HEADROOM
                         : 0;
    left -= lane->headroom + MAX(fixed, 0);
    n_sharing += fixed < 0;
    stacks += fixed < 0 ? get_stack_height(scene, lane) : 0;
  }
  ration_tracks(lanes, scene->trace, left - n_sharing * USUAL_HEIGHT);
  for (SkewLane *lane = lanes->at; lane < lanes->at + lanes->len; lane++)
    if (lane->has_only_tracks)
      last_tracks += (int)lane->n_tracks * TRACK_HEIGHT;
    else
      left -= (int)lane->n_tracks * TRACK_HEIGHT;
  /* Those below all lanes can be scrolled to. */
  left -= lanes->options.fits
              ? last_tracks
              : MAX(MIN(MIN(last_tracks, room / 2), left - n_sharing * USUAL_HEIGHT), 0);

  gboolean has_stacks = stacks <= left, scrolls = left < n_sharing * SQUEEZED_HEIGHT;
  left -= has_stacks ? stacks : 0;
  for (SkewLane *lane = lanes->at; lane < lanes->at + lanes->len; lane++) {
    int height = get_fixed_height(lanes, scene, lane);
    if (height < 0)
      height = scrolls
                   ? USUAL_HEIGHT
                   : left / MAX(n_sharing, 1) + (has_stacks ? get_stack_height(scene, lane) : 0);
    set_body_height(scene, lane, height);
    total += lane->height;
  }
  return !lanes->options.fits || total <= room;
}

/* Returns their height, which is at most `room`. */
static int
squeeze_tracks(SkewLanes *lanes, int room)
{
  guint32 budget = (guint32)room / SQUEEZED_TRACK_HEIGHT, n_tracked = 0, n_shown = 0;

  for (SkewLane *lane = lanes->at; lane < lanes->at + lanes->len; lane++)
    n_tracked += lane->n_tracks > 0 && !lane->has_only_tracks;
  guint32 each = budget / MAX(n_tracked, 1);
  for (SkewLane *lane = lanes->at; lane < lanes->at + lanes->len; lane++) {
    limit_tracks(lane, MIN(lane->has_only_tracks ? budget : each, budget - n_shown));
    lane->track_height = SQUEEZED_TRACK_HEIGHT;
    n_shown += lane->n_tracks;
  }
  return (int)n_shown * SQUEEZED_TRACK_HEIGHT;
}

/* Their members are neighbours too. */
static void
merge(SkewLanes *lanes, guint32 n_in_one)
{
  guint32 n_kept = 0, n_in_last = n_in_one;

  for (const SkewLane *lane = lanes->at; lane < lanes->at + lanes->len; lane++) {
    if (lane->has_only_tracks || n_in_last == n_in_one) {
      lanes->at[n_kept++] = *lane;
      n_in_last = lane->has_only_tracks ? n_in_one : 1;
      continue;
    }
    SkewLane *last = &lanes->at[n_kept - 1];
    last->kind = SKEW_LANE_MERGED;
    last->n_members += lane->n_members;
    last->n_omitted_tracks += lane->n_omitted_tracks;
    n_in_last++;
  }
  lanes->len = n_kept;
}

static int
count_bodies(const SkewLanes *lanes)
{
  int n = 0;

  for (const SkewLane *lane = lanes->at; lane < lanes->at + lanes->len; lane++)
    n += !lane->has_only_tracks;
  return n;
}

void
skew_lanes_squeeze(SkewLanes *lanes, const SkewScene *scene, int room)
{
  int n = count_bodies(lanes), most = MAX(room / THINNEST_HEIGHT, 1);

  room -= squeeze_tracks(lanes, n == 0 ? room : MAX(MIN(room / 2, room - n * THINNEST_HEIGHT), 0));
  if (n > most) {
    merge(lanes, (guint32)((n + most - 1) / most));
    n = count_bodies(lanes);
  }
  for (SkewLane *lane = lanes->at; lane < lanes->at + lanes->len; lane++) {
    int height = lane->has_only_tracks ? 0 : room / MAX(n, 1);
    n -= !lane->has_only_tracks;
    room -= height;
    lane->headroom =
        lanes->options.overlay && lane->kind == SKEW_LANE_LOCATION ? MIN(height / 2, HEADROOM) : 0;
    set_body_height(scene, lane, height - lane->headroom);
  }
}
