#include "render/timeline/callouts.h"

#include "render/timeline/ruler.h"

#include <math.h>

#define MARGIN 10

/* The length of a range on a pane's axis, exactly, such as "1.250301 ms". */
static char *
dup_length(const SkewScene *scene, SkewRange range)
{
  return skew_ruler_dup_time(skew_trace_to_ns(scene->trace, skew_range_get_length(range)));
}

static void
write_bold(const SkewPen *pen, const char *text, double middle, double y, int width)
{
  skew_pen_set_bold(pen, TRUE);
  int length = skew_pen_measure(pen, text);
  double x = fmax(fmin(middle - length / 2.0, width - length - MARGIN), MARGIN);
  skew_pen_fill(pen, pen->palette->selection, round(x) - 6, round(y) - 9, length + 12, 18);
  skew_pen_write(pen, text, pen->palette->background, x, y, length + 1);
  skew_pen_set_bold(pen, FALSE);
}

void
skew_callouts_paint_range(const SkewTimeline *timeline, guint pane, SkewRange range,
                          const SkewPen *pen)
{
  SkewFrame frame = skew_timeline_get_frame(timeline, &timeline->panes[pane]);
  if (range.to < frame.range.from || range.from > frame.range.to)
    return;
  int left = skew_frame_get_column(&frame, range.from);
  int right = skew_frame_get_column(&frame, range.to);
  int height = SKEW_RULER_HEIGHT + frame.bottom - frame.top;
  cairo_save(pen->cr);
  cairo_translate(pen->cr, timeline->margins.names,
                  skew_timeline_get_lanes_top(timeline, pane) - SKEW_RULER_HEIGHT);
  cairo_rectangle(pen->cr, left, 0, right - left, SKEW_RULER_HEIGHT);
  skew_color_use(pen->cr, pen->palette->selection, 0.25);
  cairo_fill(pen->cr);
  if (range.from >= frame.range.from)
    skew_pen_fill(pen, pen->palette->selection, left, 0, 1, height);
  if (range.to <= frame.range.to)
    skew_pen_fill(pen, pen->palette->selection, right, 0, 1, height);
  g_autofree char *length = dup_length(frame.scene, range);
  write_bold(pen, length, (left + right) / 2.0, SKEW_RULER_HEIGHT / 2.0, frame.width);
  cairo_restore(pen->cr);
}

void
skew_callouts_paint_lane(const SkewTimeline *timeline, guint32 index, const char *text,
                         const SkewPen *pen)
{
  const SkewLane *lane = &timeline->lanes->at[index];
  int room = skew_timeline_get_lane_room(timeline);
  int top = lane->top - timeline->scroll,
      height = lane->has_only_tracks ? lane->height : skew_lane_get_track_top(lane, 0) - lane->top;
  for (guint pane = 0; pane < timeline->n_panes; pane++) {
    if (!timeline->panes[pane].scene)
      continue;
    cairo_save(pen->cr);
    cairo_translate(pen->cr, 0, skew_timeline_get_lanes_top(timeline, pane));
    cairo_rectangle(pen->cr, 0, 0, timeline->width, room);
    cairo_clip(pen->cr);
    cairo_rectangle(pen->cr, 3, top + 1, timeline->margins.names - 5, height - 2);
    cairo_set_line_width(pen->cr, 2);
    skew_color_use(pen->cr, pen->palette->selection, 0.7);
    cairo_stroke(pen->cr);
    cairo_translate(pen->cr, timeline->margins.names, 0);
    if (text && pane + 1 == timeline->n_panes)
      write_bold(pen, text, 0, top + height / 2.0, timeline->width - timeline->margins.names);
    cairo_restore(pen->cr);
  }
}

void
skew_callouts_paint_drop(const SkewTimeline *timeline, guint32 index, guint32 target,
                         const SkewPen *pen)
{
  const SkewLane *lane = &timeline->lanes->at[target];
  int y = lane->top + (target > index ? lane->height : 0) - timeline->scroll;

  for (guint pane = 0; target != index && pane < timeline->n_panes; pane++)
    skew_pen_fill(pen, pen->palette->selection, 0,
                  skew_timeline_get_lanes_top(timeline, pane) +
                      CLAMP(y, 0, skew_timeline_get_lane_room(timeline)) - 1,
                  timeline->width, 2);
}
