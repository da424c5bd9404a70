#include "render/timeline/frame.h"

#include "view/filter.h"

#include <math.h>

/* Lines are cut this far outside the view, so that their ends do not show. */
#define CLIP_MARGIN 8.0
#define FAR_WIDTHS 200.0
#define STROKE_WIDTH 18.0
#define STROKE_HEIGHT 10.0

SkewFrame
skew_frame_without_lanes(const SkewAxis *axis, int width)
{
  return (SkewFrame){.scene = axis->scene,
                     .range = axis->range,
                     .width = MAX(width, 1),
                     .lined_up = axis->spacing.lines_up,
                     .folds = axis->folds,
                     .folded = skew_folds_fold_range(&axis->folds, axis->range)};
}

SkewFrame
skew_frame_of_axis(const SkewAxis *axis, const SkewLanes *lanes, int width, int top, int height)
{
  SkewFrame frame = skew_frame_without_lanes(axis, width);
  frame.lanes = lanes;
  frame.top = top;
  frame.bottom = top + MAX(height, 1);
  guint32 last_lane = skew_lanes_find(lanes, frame.bottom - 1);
  frame.first_lane = skew_lanes_find(lanes, top);
  frame.end_lane = MIN(last_lane + 1, lanes->len);
  return frame;
}

static SkewRange
move(SkewRange range, gint64 ticks)
{
  return (SkewRange){range.from + ticks, range.to + ticks};
}

void
skew_frame_move_zero(SkewFrame *frame, gint64 ticks)
{
  frame->range = move(frame->range, ticks);
  frame->folded = move(frame->folded, ticks);
  for (guint i = 0; i < frame->folds.len; i++)
    frame->folds.at[i] = move(frame->folds.at[i], ticks);
}

SkewRange
skew_frame_get_range_of(const SkewFrame *frame, guint32 location)
{
  return move(frame->range, frame->lined_up ? frame->scene->extents.leads[location] : 0);
}

SkewFrame
skew_frame_of_location(const SkewFrame *frame, guint32 location)
{
  SkewFrame own = *frame;
  if (frame->lined_up)
    skew_frame_move_zero(&own, frame->scene->extents.leads[location]);
  own.lined_up = FALSE;
  return own;
}

gint64
skew_frame_get_time(const SkewFrame *frame, double x)
{
  return skew_axis_get_time(&(SkewAxis){.range = frame->range, .folds = frame->folds},
                            x / frame->width);
}

gboolean
skew_frame_shows_location(const SkewFrame *frame, guint32 location)
{
  guint32 lane = frame->lanes->of_location[location];
  return !frame->lanes->hides_location[location] && lane >= frame->first_lane &&
         lane < frame->end_lane;
}

gboolean
skew_frame_shows_region(const SkewFrame *frame, guint32 region)
{
  return skew_filter_shows_region(frame->lanes->options.filter, region);
}

/* Collectives have no tags. */
gboolean
skew_frame_shows_collective(const SkewFrame *frame, guint32 collective)
{
  const SkewFilter *filter = frame->lanes->options.filter;
  return !(filter && filter->has_tag) &&
         skew_filter_shows_communicator(
             filter, frame->scene->causality->collectives.at[collective].communicator);
}

gboolean
skew_frame_shows_all_arrows(const SkewFrame *frame)
{
  const SkewFilter *filter = frame->lanes->options.filter;
  return !filter || filter->arrows == SKEW_ARROWS_ALL;
}

gboolean
skew_frame_shows_violated_arrows(const SkewFrame *frame)
{
  const SkewFilter *filter = frame->lanes->options.filter;
  return skew_frame_shows_all_arrows(frame) || filter->arrows == SKEW_ARROWS_VIOLATED;
}

gboolean
skew_frame_shows_selected_arrow(const SkewFrame *frame)
{
  const SkewFilter *filter = frame->lanes->options.filter;
  return !filter || filter->arrows != SKEW_ARROWS_NONE;
}

gboolean
skew_frame_shows_endpoint(const SkewFrame *frame, guint32 location, guint32 item)
{
  const SkewTrace *trace = frame->scene->trace;
  if (!skew_filter_limits_routes(frame->lanes->options.filter))
    return TRUE;
  guint32 route = skew_endpoint_ref(trace, location, item).endpoint.route;
  return skew_filter_shows_route(frame->lanes->options.filter,
                                 &trace->locations.at[location].routes.at[route]);
}

/* Moves the end (a, b) along the line towards (other_a, other_b) until a lies between the limits.
 * It interpolates from the nearer end, as the other may be too far off for a double's digits. */
static void
clip_end(double *a, double *b, double other_a, double other_b, double low, double high)
{
  double limit = CLAMP(*a, low, high);
  if (limit == *a)
    return;
  double slope = (other_b - *b) / (other_a - *a);
  *b = fabs(limit - *a) < fabs(limit - other_a) ? *b + (limit - *a) * slope
                                                : other_b + (limit - other_a) * slope;
  *a = limit;
}

static gboolean
clip_axis(double *a0, double *b0, double *a1, double *b1, double low, double high)
{
  low -= CLIP_MARGIN;
  high += CLIP_MARGIN;
  if (MAX(*a0, *a1) < low || MIN(*a0, *a1) > high)
    return FALSE;
  clip_end(a0, b0, *a1, *b1, low, high);
  clip_end(a1, b1, *a0, *b0, low, high);
  return TRUE;
}

static double
get_anchor(const SkewFrame *frame, guint32 location)
{
  return skew_lane_get_anchor(&frame->lanes->at[frame->lanes->of_location[location]]);
}

gboolean
skew_frame_get_line(const SkewFrame *frame, SkewEventRef from, SkewEventRef to, SkewLine *line)
{
  if (frame->lanes->hides_location[from.location] || frame->lanes->hides_location[to.location])
    return FALSE;
  double y0 = get_anchor(frame, from.location), y1 = get_anchor(frame, to.location);
  if (MAX(y0, y1) < frame->top - CLIP_MARGIN || MIN(y0, y1) > frame->bottom + CLIP_MARGIN)
    return FALSE;
  double x1 = skew_frame_get_event_x(frame, to);
  *line = (SkewLine){skew_frame_get_event_x(frame, from), y0, x1, y1};
  if (!clip_axis(&line->x0, &line->y0, &line->x1, &line->y1, 0, frame->width) ||
      !clip_axis(&line->y0, &line->x0, &line->y1, &line->x1, frame->top, frame->bottom))
    return FALSE;
  line->ends_in_view = line->x1 == x1 && line->y1 == y1;
  return TRUE;
}

gboolean
skew_frame_get_short_line(const SkewFrame *frame, SkewEventRef from, SkewEventRef to,
                          SkewLine *line)
{
  if (!skew_frame_get_line(frame, from, to, line))
    return FALSE;
  double x0 = skew_frame_get_event_x(frame, from), x1 = skew_frame_get_event_x(frame, to);
  if (fabs(x1 - x0) < FAR_WIDTHS * frame->width)
    return TRUE;
  double y0 = get_anchor(frame, from.location), y1 = get_anchor(frame, to.location);
  double dx = copysign(STROKE_WIDTH, x1 - x0), dy = CLAMP(y1 - y0, -STROKE_HEIGHT, STROKE_HEIGHT);
  if (x0 >= 0 && x0 <= frame->width)
    *line = (SkewLine){x0, y0, x0 + dx, y0 + dy, TRUE};
  else if (x1 >= 0 && x1 <= frame->width)
    *line = (SkewLine){x1 - dx, y1 - dy, x1, y1, TRUE};
  else
    return fmin(fabs(x0), fabs(x1)) > FAR_WIDTHS * frame->width &&
           fabs(line->y0 - y0) > STROKE_HEIGHT && fabs(line->y0 - y1) > STROKE_HEIGHT;
  return TRUE;
}

double
skew_line_get_distance(const SkewLine *line, double x, double y)
{
  double dx = line->x1 - line->x0, dy = line->y1 - line->y0;
  double square = dx * dx + dy * dy;
  double along = square > 0 ? ((x - line->x0) * dx + (y - line->y0) * dy) / square : 0;
  along = CLAMP(along, 0, 1);
  return hypot(line->x0 + along * dx - x, line->y0 + along * dy - y);
}
