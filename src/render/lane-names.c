#include "render/lane-names.h"

enum {
  MARGIN = 10,
  LINE_HEIGHT = 15,
};

static guint32
get_host(const SkewLane *lane, const SkewTrace *trace)
{
  return trace->processes.at[trace->locations.at[lane->location].process].host;
}

const char *
skew_lane_get_host_name(const SkewLane *lane, const SkewTrace *trace)
{
  return trace->hosts.at[get_host(lane, trace)];
}

static void
paint_name(const SkewLane *lane, const SkewTrace *trace, const SkewPen *pen, int gutter)
{
  const char *name = trace->locations.at[lane->location].name;
  const char *host = skew_lane_get_host_name(lane, trace);
  int x = MARGIN - gutter, room = gutter - MARGIN - 4;
  double y = lane->top + lane->height / 2.0;
  gboolean two_lines = lane->height >= 2 * LINE_HEIGHT + 4;

  /* The threads of a process differ only in how their names end. */
  pango_layout_set_ellipsize(pen->layout, PANGO_ELLIPSIZE_MIDDLE);
  int used = skew_pen_write(pen, name, pen->palette->text, x, two_lines ? y - LINE_HEIGHT / 2.0 : y,
                            room) +
             MARGIN;
  pango_layout_set_ellipsize(pen->layout, PANGO_ELLIPSIZE_END);
  if (two_lines)
    skew_pen_write(pen, host, pen->palette->dim_text, x, y + LINE_HEIGHT / 2.0, room);
  else
    skew_pen_write(pen, host, pen->palette->dim_text, x + used, y, room - used);
}

void
skew_lane_names_paint(const SkewFrame *frame, const SkewPen *pen, int gutter)
{
  const SkewTrace *trace = frame->scene->trace;
  for (guint32 i = frame->first_lane; i < frame->end_lane; i++) {
    const SkewLane *lane = &frame->lanes->at[i];
    if (get_host(lane, trace) % 2 == 1)
      skew_pen_fill(pen, pen->palette->band, -gutter, lane->top, gutter + frame->width,
                    lane->height);
    if (i + 1 == frame->lanes->len || get_host(lane + 1, trace) != get_host(lane, trace))
      skew_pen_fill(pen, pen->palette->rule, -gutter, lane->top + lane->height - 1,
                    gutter + frame->width, 1);
    paint_name(lane, trace, pen, gutter);
  }
  skew_pen_fill(pen, pen->palette->rule, -1, frame->top, 1, frame->bottom - frame->top);
}
