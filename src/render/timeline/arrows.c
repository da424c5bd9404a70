#include "render/timeline/arrows.h"

#include "render/paint/brush.h"
#include "render/timeline/cells.h"
#include "render/timeline/ink.h"

#include <math.h>

enum {
  CELL_WIDTH = 4,
  HEAD_LENGTH = 6,
  MAX_BAR_HEIGHT = 8,
  /* Messages that are not drawn cost time too. */
  MAX_VISITS = 50 * SKEW_ARROW_BUDGET,
};

typedef struct {
  const SkewFrame *frame;
  guint32 location;
  SkewIndices messages;
  guint32 n_visits;
} Gathering;

/* Not to a hidden lane, nor within a collapsed group. */
static gboolean
has_arrow(const SkewFrame *frame, const SkewMessage *message)
{
  const SkewLanes *lanes = frame->lanes;
  guint32 from = message->send.location, to = message->receive.location;
  return !lanes->hides_location[from] && !lanes->hides_location[to] &&
         (lanes->of_location[from] != lanes->of_location[to] ||
          lanes->at[lanes->of_location[from]].kind == SKEW_LANE_LOCATION);
}

static gboolean
gather_message(const SkewCluster *cluster, gpointer data)
{
  Gathering *gathering = data;
  const SkewScene *scene = gathering->frame->scene;
  guint32 message =
      skew_endpoint_get_message(scene->trace, scene->causality, gathering->location, cluster->item);
  gboolean is_send = cluster->item < scene->trace->locations.at[gathering->location].sends.len;
  const SkewFrame *frame = gathering->frame;
  /* A sender in view brings the message itself. */
  if ((is_send ||
       !skew_frame_shows_location(frame, scene->causality->messages[message].send.location)) &&
      skew_frame_shows_endpoint(frame, gathering->location, cluster->item) &&
      has_arrow(frame, &scene->causality->messages[message]))
    skew_vector_push(&gathering->messages, message);
  return gathering->messages.len <= SKEW_ARROW_BUDGET && ++gathering->n_visits <= MAX_VISITS;
}

/* Lining up moves the ends of a message apart from its flight, so then each end in view counts. */
static gboolean
gather_end(const SkewCluster *cluster, gpointer data)
{
  Gathering *gathering = data;
  const SkewFrame *frame = gathering->frame;
  guint32 message = skew_endpoint_get_message(frame->scene->trace, frame->scene->causality,
                                              gathering->location, cluster->item);
  if (skew_frame_shows_endpoint(frame, gathering->location, cluster->item) &&
      has_arrow(frame, &frame->scene->causality->messages[message]))
    skew_vector_push(&gathering->messages, message);
  return gathering->messages.len <= 2 * SKEW_ARROW_BUDGET && ++gathering->n_visits <= MAX_VISITS;
}

static gboolean
gather_all(Gathering *gathering)
{
  const SkewFrame *frame = gathering->frame;
  /* A flight across a break would put nearly every message of the run in view. */
  gboolean by_ends = frame->lined_up || frame->folds.len > 0;
  for (guint32 i = frame->first_lane; i < frame->end_lane; i++) {
    const SkewLane *lane = &frame->lanes->at[i];
    for (guint32 member = 0; member < lane->n_members; member++) {
      gathering->location = skew_lanes_get_member(frame->lanes, lane, member);
      const SkewTracks *tracks = &frame->scene->tracks[gathering->location];
      if (!skew_span_index_visit(by_ends ? &tracks->endpoints.index : &tracks->flights.index,
                                 skew_frame_get_range_of(frame, gathering->location), 0,
                                 by_ends ? gather_end : gather_message, gathering))
        return FALSE;
    }
  }
  return TRUE;
}

static gboolean
is_alone(const SkewCluster *cells, int n_cells, int cell)
{
  return cells[cell].count == 1 && (cell == 0 || cells[cell - 1].count == 0) &&
         (cell + 1 == n_cells || cells[cell + 1].count == 0);
}

/* Bars for all. Lone messages are gathered instead, if the others could not be. */
static void
gather_bars(Gathering *gathering, SkewArrows *arrows, gboolean gathers_lone)
{
  const SkewFrame *frame = gathering->frame;
  /* Each lane has its share, or the first would take the whole budget. */
  guint32 share = SKEW_ARROW_BUDGET / MAX(frame->end_lane - frame->first_lane, 1);
  for (guint32 lane = frame->first_lane; lane < frame->end_lane; lane++) {
    if (frame->lanes->at[lane].kind != SKEW_LANE_LOCATION)
      continue;
    guint32 location = frame->lanes->at[lane].location, taken = 0;
    int n_cells;
    g_autofree SkewCluster *cells = skew_frame_dup_cells(
        frame, &frame->scene->tracks[location].endpoints, CELL_WIDTH, &n_cells);
    for (int cell = 0; cell < n_cells; cell++) {
      if (is_alone(cells, n_cells, cell) && (!gathers_lone || taken++ < share)) {
        if (gathers_lone)
          skew_vector_push(&gathering->messages,
                           skew_endpoint_get_message(frame->scene->trace, frame->scene->causality,
                                                     location, cells[cell].item));
      } else if (cells[cell].count > 0) {
        skew_vector_push(&arrows->bars,
                         (SkewDensityBar){lane, cell * CELL_WIDTH, cells[cell].count});
      }
    }
  }
}

static int
compare_pixels(const void *a, const void *b)
{
  const SkewLine *p = &((const SkewArrow *)a)->line, *q = &((const SkewArrow *)b)->line;
  const double pairs[][2] = {{p->x0, q->x0}, {p->x1, q->x1}, {p->y0, q->y0}, {p->y1, q->y1}};
  for (guint i = 0; i < G_N_ELEMENTS(pairs); i++) {
    /* Lines end near the view, so the offset makes the cast round down. */
    int order = SKEW_COMPARE((int)(pairs[i][0] + 1024), (int)(pairs[i][1] + 1024));
    if (order != 0)
      return order;
  }
  return 0;
}

static void
drop_repeats(SkewArrows *arrows)
{
  skew_vector_sort(&arrows->arrows, compare_pixels);
  SkewArrow *at = arrows->arrows.at;
  guint32 kept = 0;
  for (guint32 i = 0; i < arrows->arrows.len; i++)
    if (kept == 0 || compare_pixels(&at[kept - 1], &at[i]) != 0)
      at[kept++] = at[i];
  arrows->arrows.len = kept;
}

typedef struct {
  const SkewFrame *frame;
  const SkewLaunches *launches;
  SkewArrows *arrows;
} Launching;

static gboolean
gather_launch(const SkewCluster *cluster, gpointer data)
{
  const Launching *launching = data;
  const SkewFrame *frame = launching->frame;
  const SkewLaunch *launch = &launching->launches->at[cluster->item];
  SkewArrow arrow = {.message = launch->collective, .is_launch = TRUE};

  if (has_arrow(frame, &(SkewMessage){launch->launch, launch->kernel}) &&
      skew_scene_get_time(frame->scene, launch->kernel) >=
          skew_scene_get_time(frame->scene, launch->launch) &&
      skew_frame_get_short_line(frame, launch->launch, launch->kernel, &arrow.line))
    skew_vector_push(&launching->arrows->arrows, arrow);
  return launching->arrows->arrows.len < 2 * SKEW_ARROW_BUDGET;
}

/* Of those that lie within a pixel of each other, one stands for all. */
static void
gather_launches(const SkewFrame *frame, SkewArrows *arrows)
{
  if (skew_filter_limits_routes(frame->lanes->options.filter))
    return;
  for (guint32 i = frame->first_lane; i < frame->end_lane; i++) {
    const SkewLane *lane = &frame->lanes->at[i];
    for (guint32 k = 0; k < lane->n_members; k++) {
      guint32 location = skew_lanes_get_member(frame->lanes, lane, k);
      const SkewTracks *tracks = &frame->scene->tracks[location];
      if (tracks->launches.len > 0 &&
          !skew_span_index_visit(&tracks->launch_flights.index,
                                 skew_frame_get_range_of(frame, location),
                                 skew_range_get_length(frame->folded) / frame->width, gather_launch,
                                 &(Launching){frame, &tracks->launches, arrows}))
        arrows->over_budget = TRUE;
    }
  }
}

/* Returns whether any had to go. */
static gboolean
thin_arrows(const SkewFrame *frame, SkewArrows *arrows)
{
  g_auto(SkewInk) ink = skew_ink(frame, arrows->arrows.len);
  guint32 n_arrows = arrows->arrows.len;

  arrows->arrows.len = 0;
  for (guint32 i = 0; i < n_arrows; i++)
    if (skew_ink_spend(&ink, &arrows->arrows.at[i].line))
      arrows->arrows.at[arrows->arrows.len++] = arrows->arrows.at[i];

  /* A small sample of a crowd would only be a fence across the lanes. */
  guint32 n_kept = arrows->arrows.len;
  if (n_kept < n_arrows / 3) {
    arrows->arrows.len = 0;
    for (guint32 i = 0; i < n_kept; i++)
      if (!skew_ink_is_in_crowd(&ink, &arrows->arrows.at[i].line))
        arrows->arrows.at[arrows->arrows.len++] = arrows->arrows.at[i];
  }
  return n_kept < n_arrows;
}

SkewArrows
skew_arrows(const SkewFrame *frame)
{
  SkewArrows arrows = {0};
  Gathering gathering = {frame};
  if (!skew_frame_shows_all_arrows(frame))
    return arrows;
  gboolean are_too_many = !gather_all(&gathering);
  if (are_too_many) {
    gathering.messages.len = 0;
    gather_bars(&gathering, &arrows, TRUE);
  }

  const SkewScene *scene = frame->scene;
  for (guint32 i = 0; i < gathering.messages.len; i++) {
    SkewArrow arrow = {.message = gathering.messages.at[i]};
    const SkewMessage *message = &scene->causality->messages[arrow.message];
    gboolean violated =
        arrow.message >= scene->causality->n_ambiguous &&
        skew_scene_get_time(scene, message->receive) < skew_scene_get_time(scene, message->send);
    if (!violated && skew_frame_get_short_line(frame, message->send, message->receive, &arrow.line))
      skew_vector_push(&arrows.arrows, arrow);
  }
  skew_vector_clear(&gathering.messages);
  gather_launches(frame, &arrows);
  drop_repeats(&arrows);
  arrows.over_budget |= thin_arrows(frame, &arrows) | are_too_many;
  if (arrows.over_budget && !are_too_many)
    gather_bars(&gathering, &arrows, FALSE);
  return arrows;
}

void
skew_arrows_clear(SkewArrows *arrows)
{
  skew_vector_clear(&arrows->arrows);
  skew_vector_clear(&arrows->bars);
}

static void
paint_arrow(const SkewBrush *brush, const SkewLine *line, double width, gboolean dashed)
{
  const double dashes[] = {2 + width, 2 + width / 2}, head = HEAD_LENGTH * (1 + width) / 2;
  double dx = line->x1 - line->x0, dy = line->y1 - line->y0, length = hypot(dx, dy);
  SkewPoint tip = {line->x1, line->y1};
  skew_brush_draw_line(brush, (SkewPoint){line->x0, line->y0}, tip, width, dashed ? dashes : NULL);
  if (!line->ends_in_view || length < head)
    return;

  dx *= head / length;
  dy *= head / length;
  const SkewPoint corners[] = {tip,
                               {tip.x - dx + 0.4 * dy, tip.y - dy - 0.4 * dx},
                               {tip.x - dx - 0.4 * dy, tip.y - dy + 0.4 * dx}};
  skew_brush_fill_polygon(brush, corners, G_N_ELEMENTS(corners));
}

void
skew_arrow_paint(cairo_t *cr, const SkewLine *line, double width, gboolean dashed)
{
  paint_arrow(&(SkewBrush){cr}, line, width, dashed);
}

/* The bars stand on the lane's floor and grow with the root of their count. */
static void
paint_bars(const SkewArrows *arrows, const SkewFrame *frame, const SkewBrush *brush)
{
  guint32 most = 1;
  for (guint32 i = 0; i < arrows->bars.len; i++)
    most = MAX(most, arrows->bars.at[i].count);

  /* Neighbours of one height are one rectangle. */
  for (guint32 i = 0, end; i < arrows->bars.len; i = end) {
    const SkewDensityBar *bar = &arrows->bars.at[i];
    const SkewLane *lane = &frame->lanes->at[bar->lane];
    int bottom = skew_lane_get_slices_bottom(lane), width = CELL_WIDTH;
    double room = fmin((bottom - skew_lane_get_level_top(lane, 0)) / 5.0, MAX_BAR_HEIGHT);
    double height = ceil(room * sqrt((double)bar->count / most));
    for (end = i + 1; end < arrows->bars.len; end++, width += CELL_WIDTH) {
      const SkewDensityBar *next = &arrows->bars.at[end];
      double own = room * sqrt((double)next->count / most);
      if (next->lane != bar->lane || next->x != bar->x + width || own > height || own <= height - 1)
        break;
    }
    skew_brush_fill_rectangle(brush, bar->x, bottom - height, width, height);
  }
}

void
skew_arrows_paint(const SkewArrows *arrows, const SkewFrame *frame, const SkewPen *pen)
{
  /* They get finer with the lanes. */
  double weight = CLAMP(
      (double)frame->lanes->height / MAX(frame->lanes->len, 1) / SKEW_LANE_LABEL_HEIGHT, 0.5, 1);
  g_auto(SkewBrush) brush = skew_brush(pen->cr);
  skew_brush_set_color(&brush, pen->palette->arrow, 0.4);
  paint_bars(arrows, frame, &brush);
  for (const SkewArrow *arrow = arrows->arrows.at; arrow != arrows->arrows.at + arrows->arrows.len;
       arrow++) {
    skew_brush_set_color(&brush, arrow->is_launch ? pen->palette->inbound : pen->palette->arrow,
                         arrows->over_budget ? 0.45 : 0.8);
    paint_arrow(&brush, &arrow->line, (arrow->is_launch ? 1.5 : 1) * weight,
                !arrow->is_launch && arrow->message < frame->scene->causality->n_ambiguous);
  }
}
