#include "render/timeline/hit.h"

#include "render/timeline/arrows.h"
#include "render/timeline/collective-spans.h"
#include "render/timeline/counters.h"
#include "render/timeline/marks.h"
#include "render/timeline/slices.h"
#include "render/timeline/stall-bands.h"
#include "render/timeline/stubs.h"
#include "view/playhead.h"

#include <math.h>

/* How near a line the pointer must be, in pixels. */
#define REACH 3.0
#define BRACKET_REACH 2.0

typedef struct {
  const SkewFrame *frame;
  double x, y;
  SkewHit hit;
} Search;

static void
take(Search *search, SkewItem item, guint32 count)
{
  search->hit.item = item;
  search->hit.count = count;
}

static gboolean
is_nearer(const Search *search, const SkewLine *line, double *least)
{
  double distance = skew_line_get_distance(line, search->x, search->y);
  if (distance > *least)
    return FALSE;
  *least = distance;
  return TRUE;
}

static gboolean
try_marks(Search *search, const SkewMarks *marks)
{
  double least = SKEW_MARK_RADIUS + REACH;
  for (guint32 i = 0; i < marks->marks.len; i++) {
    const SkewMark *mark = &marks->marks.at[i];
    if (is_nearer(search, &(SkewLine){mark->x, mark->y, mark->x, mark->y}, &least)) {
      take(search,
           mark->kind == SKEW_MARK_STEP
               ? skew_item_of_interval(SKEW_ITEM_STEP, (SkewEventRef){mark->location, mark->item})
               : skew_item_of_violation(&search->hit.scene->violations->at[mark->item]),
           mark->count);
    }
  }
  return search->hit.item.kind != SKEW_ITEM_NONE;
}

static gboolean
try_stubs(Search *search)
{
  g_auto(SkewStubs) stubs = skew_stubs(search->frame);
  double least = REACH + 1;
  for (guint32 i = 0; i < stubs.len; i++) {
    if (is_nearer(search, &stubs.at[i].line, &least))
      take(search,
           skew_item_of_endpoint(search->hit.scene->trace, search->hit.scene->causality,
                                 stubs.at[i].location, stubs.at[i].item),
           stubs.at[i].count);
  }
  return search->hit.item.kind != SKEW_ITEM_NONE;
}

static gboolean
try_violation_lines(Search *search, const SkewMarks *marks)
{
  double least = REACH;
  for (guint32 i = 0; i < marks->lines.len; i++)
    if (is_nearer(search, &marks->lines.at[i].line, &least))
      take(search,
           skew_item_of_violation(&search->hit.scene->violations->at[marks->lines.at[i].violation]),
           1);
  return search->hit.item.kind != SKEW_ITEM_NONE;
}

static gboolean
try_hatches(Search *search, const SkewMarks *marks)
{
  for (guint32 i = 0; i < marks->hatches.len; i++) {
    const SkewHatch *hatch = &marks->hatches.at[i];
    if (search->x >= hatch->x && search->x < hatch->x + hatch->width &&
        search->y >= hatch->y - REACH && search->y < hatch->y + hatch->height) {
      take(search,
           skew_item_of_interval(SKEW_ITEM_GAP, search->hit.scene->gaps->at[hatch->gap].end),
           hatch->count);
      return TRUE;
    }
  }
  return FALSE;
}

static gboolean
try_arrows(Search *search)
{
  g_auto(SkewArrows) arrows = skew_arrows(search->frame);
  double least = REACH;
  for (guint32 i = 0; i < arrows.arrows.len; i++)
    if (is_nearer(search, &arrows.arrows.at[i].line, &least))
      take(search,
           arrows.arrows.at[i].is_launch
               ? skew_item_of_collective(arrows.arrows.at[i].message)
               : skew_item_of_message(search->hit.scene->causality, arrows.arrows.at[i].message),
           1);
  return search->hit.item.kind != SKEW_ITEM_NONE;
}

/* The bracket under a member, and the ribbon from there to the next member if `ribbons`. */
static gboolean
try_collectives(Search *search, const SkewCollectiveSpans *spans, gboolean ribbons)
{
  const SkewLane *lanes = search->frame->lanes->at;
  for (guint32 i = 0; i < spans->brackets.len; i++) {
    const SkewBracket *upper = &spans->brackets.at[i], *lower = upper;
    if (ribbons && i + 1 < spans->brackets.len && upper[1].collective == upper->collective)
      lower++;
    double top = skew_lane_get_slices_bottom(&lanes[upper->lane]) - BRACKET_REACH;
    double bottom = fmax(skew_lane_get_level_top(&lanes[lower->lane], 0), top + 2 * BRACKET_REACH);
    double share = (search->y - top) / (bottom - top);
    double from = upper->from + share * (lower->from - upper->from);
    double to = upper->to + share * (lower->to - upper->to);
    if (share >= 0 && share <= 1 && search->x >= fmin(from, to) - REACH &&
        search->x <= fmax(from, to) + REACH) {
      take(search, skew_item_of_collective(upper->collective), 1);
      return TRUE;
    }
  }
  return FALSE;
}

static gboolean
try_slices(Search *search)
{
  const SkewSlice *slice =
      skew_slices_find(search->frame, search->hit.lane, (int)search->x, (int)search->y);
  if (!slice || !skew_frame_shows_region(search->frame, slice->region))
    return FALSE;
  const SkewTrace *trace = search->hit.scene->trace;
  guint32 location = search->hit.lane->location;
  for (guint32 depth = 0; depth < trace->locations.at[location].levels.len; depth++) {
    const SkewLevel *level = &trace->locations.at[location].levels.at[depth];
    if ((guintptr)slice - (guintptr)level->at < level->len * sizeof *slice)
      take(search, skew_item_of_slice(trace, location, depth, slice - level->at), 1);
  }
  return TRUE;
}

static gboolean
try_places(Search *search)
{
  const SkewScene *scene = search->hit.scene;
  const SkewSeries *series = skew_counters_find(search->frame, search->hit.lane, search->y);
  if (!series || series->id < scene->trace->counters.len)
    return FALSE;

  SkewFrame own = skew_frame_of_location(search->frame, search->hit.lane->location);
  SkewEventRef event =
      skew_playhead_at(scene, search->hit.lane->location, skew_frame_get_time(&own, search->x))
          .event;
  take(search, (SkewItem){SKEW_ITEM_PLACE, event, event, series->id - scene->trace->counters.len},
       1);
  return TRUE;
}

static gboolean
try_stalls(Search *search)
{
  guint32 stall = skew_stall_bands_find(search->frame, search->x);
  const SkewStall *stalls = search->hit.scene->stalls.at;
  if (stall != SKEW_NONE)
    take(search, (SkewItem){SKEW_ITEM_STALL, stalls[stall].from, stalls[stall].to}, 1);
  return stall != SKEW_NONE;
}

SkewHit
skew_hit(const SkewTimeline *timeline, double x, double y)
{
  SkewFrame frame;
  if (!skew_timeline_find_frame(timeline, &x, &y, &frame) || y >= frame.lanes->height)
    return (SkewHit){0};
  const SkewLane *lane = &frame.lanes->at[skew_lanes_find(frame.lanes, y)];
  if (x < 0)
    return (SkewHit){frame.scene, lane, TRUE};

  /* Faults come first: a narrow gap nearly always lies under the arrow that caused it. */
  Search search = {&frame, x, y, {frame.scene, lane}};
  g_auto(SkewMarks) marks = skew_marks(&frame);
  if (try_marks(&search, &marks) || try_stubs(&search) || try_violation_lines(&search, &marks) ||
      try_hatches(&search, &marks) ||
      (skew_stall_bands_is_at_label(&frame, y) && try_stalls(&search)) || try_arrows(&search))
    return search.hit;
  g_auto(SkewCollectiveSpans) spans = skew_collective_spans(&frame);
  if (!try_collectives(&search, &spans, FALSE) && !try_slices(&search) && !try_places(&search) &&
      !try_collectives(&search, &spans, TRUE))
    try_stalls(&search);
  return search.hit;
}
