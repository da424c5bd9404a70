#include "render/timeline/origins.h"

#include "base/duration.h"
#include "render/paint/brush.h"
#include "render/timeline/slices.h"

#include <glib/gi18n-lib.h>
#include <math.h>

enum {
  SPACING = 14,
  STRIP_HEIGHT = 6,
  BAR_HEIGHT = 4,
  /* Lines that run further across for each pixel down, or are lower, would smear together. */
  MAX_RUN = 25,
  MIN_RISE = 5,
};

static guint32
find_event(const SkewTiming *timing, guint32 location, gint64 time)
{
  return SKEW_BISECT(k, 0, timing->n_events[location],
                     timing->times[location][k] - timing->start < time);
}

static void
gather_lane(SkewOrigins *origins, const SkewFrame *frame, const SkewScene *before, guint32 lane)
{
  const SkewTiming *timing = frame->scene->timing;
  guint32 location = frame->lanes->at[lane].location, last = SKEW_NONE;
  SkewFrame own = skew_frame_of_location(frame, location);
  for (int x = 0; x < frame->width; x += SPACING) {
    SkewEventRef ref = {location, find_event(timing, location, skew_frame_get_time(&own, x))};
    if (ref.event == last || ref.event >= timing->n_events[location])
      continue;
    last = ref.event;
    gint64 time = skew_scene_get_time(frame->scene, ref);
    if (time > own.range.to)
      break;
    gint64 old = skew_timing_get(before->timing, ref);
    SkewMove move = {lane, skew_frame_get_x(&own, time),
                     skew_frame_get_x(&own, old - timing->start),
                     skew_timing_get(timing, ref) - old};
    origins->farthest = MAX(origins->farthest, ABS(move.ticks));
    skew_vector_push(&origins->moves, move);
  }
}

static gboolean
has_origins(const SkewLane *lane)
{
  return lane->kind == SKEW_LANE_LOCATION && lane->headroom > 0;
}

SkewOrigins
skew_origins(const SkewFrame *frame, const SkewScene *before)
{
  SkewOrigins origins = {0};
  for (guint32 lane = frame->first_lane; lane < frame->end_lane; lane++)
    if (has_origins(&frame->lanes->at[lane]))
      gather_lane(&origins, frame, before, lane);
  return origins;
}

void
skew_origins_clear(SkewOrigins *origins)
{
  skew_vector_clear(&origins->moves);
}

static int
get_strip_bottom(const SkewLane *lane)
{
  return lane->top + MIN(2 + STRIP_HEIGHT, lane->headroom / 3);
}

static void
paint_old_slices(const SkewFrame *frame, const SkewScene *before, const SkewPen *pen,
                 const SkewLane *lane)
{
  SkewFrame old = skew_frame_of_location(frame, lane->location);
  skew_frame_move_zero(&old, frame->scene->timing->start - before->timing->start);
  old.scene = before;
  skew_slices_paint_flat(&old, pen, lane->location,
                         get_strip_bottom(lane) - MIN(STRIP_HEIGHT, lane->headroom / 3),
                         get_strip_bottom(lane));
}

/* `until` is where the next event takes over. */
static void
paint_move(const SkewMove *move, double until, const SkewLane *lane, const SkewBrush *brush)
{
  int bar_height = MIN(BAR_HEIGHT, (lane->headroom + 2) / 3);
  double top = get_strip_bottom(lane), bottom = skew_lane_get_level_top(lane, 0) - bar_height;
  skew_brush_fill_rectangle(brush, floor(move->x), bottom, MAX(ceil(until) - floor(move->x), 2),
                            bar_height);

  const double width = 1.2;
  double reach = move->old_x - move->x;
  if (bottom - top >= MIN_RISE && fabs(reach) <= MAX_RUN * (bottom - top)) {
    skew_brush_draw_line(brush, (SkewPoint){move->old_x, top}, (SkewPoint){move->x, bottom}, width,
                         NULL);
  } else if (lane->headroom >= SKEW_LANE_LABEL_HEIGHT) {
    /* A chevron that points the way it moved. */
    SkewPoint tip = {move->x, (top + bottom) / 2};
    double tail = move->x + copysign(4, reach);
    skew_brush_draw_line(brush, (SkewPoint){tail, tip.y - 3}, tip, width, NULL);
    skew_brush_draw_line(brush, (SkewPoint){tail, tip.y + 3}, tip, width, NULL);
  }
}

static void
label_lane(const SkewFrame *frame, const SkewPen *pen, const SkewLane *lane, gint64 ticks)
{
  g_autofree char *length =
      skew_duration_dup_text(skew_trace_to_ns(frame->scene->trace, ABS(ticks)));
  g_autofree char *text = ticks == 0  ? g_strdup(_("not moved"))
                          : ticks > 0 ? g_strdup_printf(_("up to %s later"), length)
                                      : g_strdup_printf(_("up to %s earlier"), length);
  skew_pen_write_tag(pen, text, pen->palette->text, frame->width - skew_pen_measure(pen, text) - 18,
                     lane->top + lane->headroom / 2.0);
}

void
skew_origins_paint(const SkewOrigins *origins, const SkewFrame *frame, const SkewScene *before,
                   const SkewPen *pen)
{
  for (guint32 lane = frame->first_lane; lane < frame->end_lane; lane++)
    if (has_origins(&frame->lanes->at[lane]))
      paint_old_slices(frame, before, pen, &frame->lanes->at[lane]);

  gint64 farthest = 0;
  for (guint32 i = 0; i < origins->moves.len; i++) {
    const SkewMove *move = &origins->moves.at[i];
    const SkewLane *lane = &frame->lanes->at[move->lane];
    gboolean last = i + 1 == origins->moves.len || move[1].lane != move->lane;
    double share = (double)ABS(move->ticks) / (double)MAX(origins->farthest, 1);
    if (move->ticks != 0) {
      g_auto(SkewBrush) brush = skew_brush(pen->cr);
      skew_brush_set_color(&brush, skew_palette_get_move_color(pen->palette, share), 1);
      paint_move(move, last ? move->x : move[1].x, lane, &brush);
    }
    if (ABS(move->ticks) > ABS(farthest))
      farthest = move->ticks;
    if (last) {
      if (lane->headroom >= SKEW_LANE_LABEL_HEIGHT)
        label_lane(frame, pen, lane, farthest);
      farthest = 0;
    }
  }
}
