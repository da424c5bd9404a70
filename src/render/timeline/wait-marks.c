#include "render/timeline/wait-marks.h"

#include "render/paint/brush.h"

#include <math.h>

enum {
  /* With less room than this for each stretch, they are painted as shares. */
  MIN_PIXELS = 2,
  SHARE_WIDTH = 4,
  MAX_WAIT_HEIGHT = 7,
  PATH_HEIGHT = 4,
  PIXELS_PER_JUMP = 6,
};

typedef struct {
  const SkewFrame *frame; /* of the location */
  SkewBrush *brush;
  SkewColor color;
  double top, height;
  double opacity;
} Band;

static void
paint_shares(const Band *band, const SkewCoverageTrack *track, guint32 next, guint32 end)
{
  gint64 from = band->frame->range.from, covered = skew_coverage_track_measure(track, next, from);

  for (int x = 0; x < band->frame->width; x += SHARE_WIDTH) {
    gint64 to = skew_frame_get_time(band->frame, x + SHARE_WIDTH), before = covered;

    next = skew_coverage_track_find(track, next, end, to);
    covered = skew_coverage_track_measure(track, next, to);
    if (covered > before && to > from) {
      skew_brush_set_color(band->brush, band->color,
                           band->opacity *
                               fmin((double)(covered - before) / (double)(to - from), 1));
      skew_brush_fill_rectangle(band->brush, x, band->top, SHARE_WIDTH, band->height);
    }
    from = to;
  }
}

/* Returns whether any of it is in view. */
static gboolean
paint_track(const Band *band, const SkewCoverageTrack *track)
{
  const SkewFrame *frame = band->frame;
  guint32 first = skew_coverage_track_find(track, 0, track->len, frame->range.from);
  guint32 end =
      MIN(skew_coverage_track_find(track, first, track->len, frame->range.to) + 1, track->len);

  if ((guint64)(end - first) * MIN_PIXELS > (guint64)frame->width) {
    paint_shares(band, track, first, end);
    return TRUE;
  }
  gboolean is_in_view = FALSE;
  skew_brush_set_color(band->brush, band->color, band->opacity);
  for (guint32 i = first; i < end; i++) {
    SkewRange stretch = skew_coverage_track_get(track, i);
    double left = fmax(skew_frame_get_x(frame, stretch.from), 0),
           right = fmin(skew_frame_get_x(frame, stretch.to), frame->width);
    if (right > left)
      skew_brush_fill_rectangle(band->brush, left, band->top, right - left, band->height);
    is_in_view |= right > left;
  }
  return is_in_view;
}

static gboolean
paint_lanes(const SkewFrame *frame, const SkewPen *pen, gboolean of_path)
{
  const SkewSceneWaits *waits = &frame->scene->waits;
  g_auto(SkewBrush) brush = skew_brush(pen->cr);
  gboolean is_in_view = FALSE;

  for (guint32 i = frame->first_lane; i < frame->end_lane; i++) {
    const SkewLane *lane = &frame->lanes->at[i];
    int top = skew_lane_get_level_top(lane, 0), bottom = skew_lane_get_slices_bottom(lane);
    int height = CLAMP((bottom - top) / 5, 1, MAX_WAIT_HEIGHT);

    for (guint32 k = 0; !skew_lane_is_group(lane) && k < lane->n_members; k++) {
      guint32 location = skew_lanes_get_member(frame->lanes, lane, k);
      SkewFrame own = skew_frame_of_location(frame, location);
      is_in_view |= of_path ? paint_track(&(Band){&own, &brush, pen->palette->critical, top,
                                                  MIN(PATH_HEIGHT, (bottom - top) / 2), 1},
                                          &waits->critical[location])
                            : paint_track(&(Band){&own, &brush, pen->palette->wait, bottom - height,
                                                  height, 1.0 / lane->n_members},
                                          &waits->waiting[location]);
    }
  }
  return is_in_view;
}

gboolean
skew_wait_marks_paint(const SkewFrame *frame, const SkewPen *pen)
{
  return paint_lanes(frame, pen, FALSE);
}

static gboolean
find_y(const SkewFrame *frame, guint32 location, double *y)
{
  if (frame->lanes->hides_location[location])
    return FALSE;
  *y = CLAMP(skew_lane_get_level_top(&frame->lanes->at[frame->lanes->of_location[location]], 0) +
                 PATH_HEIGHT / 2,
             frame->top - PATH_HEIGHT, frame->bottom + PATH_HEIGHT);
  return TRUE;
}

/* Lanes that are lined up have no common time in which to join them. */
static void
paint_jumps(const SkewFrame *frame, const SkewPen *pen)
{
  const SkewCriticalPath *path = &frame->scene->waits.path;
  gint64 start = frame->scene->timing->start;
  guint32 first = SKEW_BISECT(k, 1, path->len, path->at[k].start - start < frame->range.from);
  guint32 end = SKEW_BISECT(k, first, path->len, path->at[k].start - start <= frame->range.to);
  g_auto(SkewBrush) brush = skew_brush(pen->cr);
  double from, to;

  if (frame->lined_up || (guint64)(end - first) * PIXELS_PER_JUMP > (guint64)frame->width)
    return;
  skew_brush_set_color(&brush, pen->palette->critical, 1);
  for (guint32 i = first; i < end; i++) {
    double x = skew_frame_get_x(frame, path->at[i].start - start);
    if (x >= 0 && x <= frame->width && find_y(frame, path->at[i - 1].location, &from) &&
        find_y(frame, path->at[i].location, &to))
      skew_brush_fill_rectangle(&brush, floor(x) - 1, fmin(from, to), 2, fabs(to - from));
  }
}

void
skew_critical_path_paint(const SkewFrame *frame, const SkewPen *pen)
{
  paint_lanes(frame, pen, TRUE);
  paint_jumps(frame, pen);
}
