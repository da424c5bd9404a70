#include "render/frame.h"

#include <math.h>

/* Lines are cut this far outside the view, so that their ends do not show. */
#define CLIP_MARGIN 8.0

SkewFrame
skew_frame(const SkewScene *scene, const SkewLanes *lanes, SkewRange range, int width, int top,
           int height)
{
  SkewFrame frame = {scene, lanes, range, MAX(width, 1), top, top + MAX(height, 1)};
  guint32 last_lane = skew_lanes_find(lanes, frame.bottom - 1);
  frame.first_lane = skew_lanes_find(lanes, top);
  frame.end_lane = MIN(last_lane + 1, lanes->len);
  return frame;
}

gint64
skew_frame_get_resolution(const SkewFrame *frame)
{
  return skew_range_get_length(frame->range) / frame->width;
}

gboolean
skew_frame_shows_location(const SkewFrame *frame, guint32 location)
{
  guint32 lane = frame->lanes->of_location[location];
  return lane >= frame->first_lane && lane < frame->end_lane;
}

typedef struct {
  const SkewFrame *frame;
  SkewCluster *cells;
  int cell_width;
} Sorting;

static gboolean
add_to_cell(const SkewCluster *cluster, gpointer data)
{
  const Sorting *sorting = data;
  int column = skew_frame_get_column(sorting->frame, cluster->span.from);
  skew_cluster_merge(&sorting->cells[column / sorting->cell_width], cluster);
  return TRUE;
}

SkewCluster *
skew_frame_dup_cells(const SkewFrame *frame, const SkewTrack *track, int cell_width, int *n_cells)
{
  *n_cells = (frame->width + cell_width - 1) / cell_width;
  Sorting sorting = {frame, g_new0(SkewCluster, *n_cells), cell_width};
  skew_span_index_visit(&track->index, frame->range, skew_range_get_length(frame->range) / *n_cells,
                        add_to_cell, &sorting);
  return sorting.cells;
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
  double x1 = skew_frame_get_x(frame, skew_scene_get_time(frame->scene, to));
  double y1 = get_anchor(frame, to.location);
  *line = (SkewLine){skew_frame_get_x(frame, skew_scene_get_time(frame->scene, from)),
                     get_anchor(frame, from.location), x1, y1};
  if (!clip_axis(&line->x0, &line->y0, &line->x1, &line->y1, 0, frame->width) ||
      !clip_axis(&line->y0, &line->x0, &line->y1, &line->x1, frame->top, frame->bottom))
    return FALSE;
  line->ends_in_view = line->x1 == x1 && line->y1 == y1;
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
