#include "render/timeline/breaks.h"

#include "base/duration.h"
#include "render/paint/brush.h"
#include "render/timeline/ruler.h"

#include <glib/gi18n-lib.h>
#include <math.h>

enum {
  TOOTH = 6,
  LEAST_LABELLED_WIDTH = 14,
  MARGIN = 10,
};

static gboolean
get_break(const SkewFrame *frame, guint index, double *left, double *right)
{
  SkewRange fold = frame->folds.at[index];
  if (fold.to <= frame->range.from || fold.from >= frame->range.to)
    return FALSE;
  *left = round(fmax(skew_frame_get_x(frame, fold.from), -TOOTH));
  *right = round(fmin(skew_frame_get_x(frame, fold.to), frame->width + TOOTH));
  return TRUE;
}

static gboolean
shows_break(const SkewFrame *frame)
{
  double left, right;
  for (guint i = 0; i < frame->folds.len; i++)
    if (get_break(frame, i, &left, &right))
      return TRUE;
  return FALSE;
}

/* The unfolded stretch before the `index`th fold, or after the last. FALSE if it is out of view. */
static gboolean
get_piece(const SkewFrame *frame, guint index, SkewRuler *ruler, double *x)
{
  const SkewFolds *folds = &frame->folds;
  SkewRange piece = frame->range;
  if (index > 0)
    piece.from = MAX(piece.from, folds->at[index - 1].to);
  if (index < folds->len)
    piece.to = MIN(piece.to, folds->at[index].from);
  if (piece.from >= piece.to)
    return FALSE;
  *x = skew_frame_get_x(frame, piece.from);
  *ruler = (shows_break(frame) ? skew_ruler_of_piece
                               : skew_ruler)(piece, frame->scene->trace->ticks_per_second,
                                             (int)round(skew_frame_get_x(frame, piece.to) - *x));
  return TRUE;
}

void
skew_breaks_paint_ruler(const SkewFrame *frame, const SkewPen *pen, int gutter)
{
  const char *title = frame->lined_up ? _("From each one’s start") : _("Time from start");
  if (!shows_break(frame)) {
    SkewRuler ruler =
        skew_ruler_with_scale(frame->range, frame->scene->trace->ticks_per_second, frame->width);
    skew_ruler_paint_titled(&ruler, pen, gutter, title);
    return;
  }
  skew_ruler_paint_title(pen, gutter, title);
  skew_pen_fill(pen, pen->palette->rule, -gutter, -1, gutter + frame->width, 1);
  for (guint i = 0; i <= frame->folds.len; i++) {
    SkewRuler ruler;
    double x, left, right;
    /* Labels may reach over the break that follows. */
    if (i == frame->folds.len || !get_break(frame, i, &left, &right))
      right = frame->width;
    if (get_piece(frame, i, &ruler, &x))
      skew_ruler_paint_piece(&ruler, pen, x, fmin(right - 2, frame->width));
  }
}

void
skew_breaks_paint_grid(const SkewFrame *frame, const SkewPen *pen)
{
  for (guint i = 0; i <= frame->folds.len; i++) {
    SkewRuler ruler;
    double x;
    if (!get_piece(frame, i, &ruler, &x))
      continue;
    for (guint tick = 0; tick < ruler.n_ticks; tick++)
      skew_pen_fill(pen, pen->palette->rule, floor(x + skew_ruler_get_x(&ruler, tick)), frame->top,
                    1, frame->bottom - frame->top);
  }
}

static void
label_break(const SkewFrame *frame, const SkewPen *pen, SkewRange fold, double x, double room)
{
  g_autofree char *length =
      skew_duration_dup_text(skew_trace_to_ns(frame->scene->trace, skew_range_get_length(fold)));
  g_autofree char *text = g_strdup_printf(_("%s skipped"), length);
  int width = skew_pen_measure(pen, text);
  cairo_save(pen->cr);
  cairo_translate(pen->cr, round(x), round((frame->top + frame->bottom) / 2.0));
  if (width + 2 * TOOTH > room)
    cairo_rotate(pen->cr, -G_PI_2);
  skew_pen_write_tag(pen, text, pen->palette->text, -width / 2.0, 0);
  cairo_restore(pen->cr);
}

/* Its teeth reach `depth` to the right of `x`. */
static void
paint_torn_edge(const SkewFrame *frame, const SkewPen *pen, double x, double depth)
{
  g_auto(SkewBrush) brush = skew_brush(pen->cr);
  skew_brush_set_color(&brush, pen->palette->dim_text, 1);
  for (int y = frame->top, tooth = 0; y < frame->bottom; y += TOOTH, tooth = !tooth)
    skew_brush_draw_line(&brush, (SkewPoint){x + tooth * depth, y},
                         (SkewPoint){x + !tooth * depth, y + TOOTH}, 1, NULL);
}

void
skew_breaks_paint(const SkewFrame *frame, const SkewPen *pen)
{
  cairo_t *cr = pen->cr;
  for (guint i = 0; i < frame->folds.len; i++) {
    double edges[2];
    if (!get_break(frame, i, &edges[0], &edges[1]))
      continue;
    double width = edges[1] - edges[0], depth = fmin(width / 4, TOOTH / 2.0);
    cairo_rectangle(cr, edges[0], frame->top, width, frame->bottom - frame->top);
    skew_color_use(cr, pen->palette->rule, 0.6);
    cairo_fill(cr);
    paint_torn_edge(frame, pen, edges[0], depth);
    paint_torn_edge(frame, pen, edges[1] - depth, depth);
    if (width >= LEAST_LABELLED_WIDTH)
      label_break(frame, pen, frame->folds.at[i], edges[0] + width / 2, width);
  }
}

gint64
skew_breaks_get_distance(const SkewFrame *frame, const SkewLane *lane)
{
  gint64 nearest = 0;
  for (guint32 i = 0; i < lane->n_members; i++) {
    guint32 location = skew_lanes_get_member(frame->lanes, lane, i);
    SkewRange extent = frame->scene->extents.of_location[location];
    SkewRange range = skew_frame_get_range_of(frame, location);
    if (extent.from > extent.to)
      continue;
    if (extent.from <= range.to && extent.to >= range.from)
      return 0;
    gint64 distance = extent.from > range.to ? extent.from - range.to : extent.to - range.from;
    if (nearest == 0 || ABS(distance) < ABS(nearest))
      nearest = distance;
  }
  return nearest;
}

void
skew_breaks_paint_signposts(const SkewFrame *frame, const SkewPen *pen)
{
  for (guint32 i = frame->first_lane; i < frame->end_lane; i++) {
    const SkewLane *lane = &frame->lanes->at[i];
    gint64 distance = skew_breaks_get_distance(frame, lane);
    if (distance == 0 || skew_lane_get_body_height(lane) < SKEW_LANE_LABEL_HEIGHT)
      continue;
    g_autofree char *length =
        skew_duration_dup_text(skew_trace_to_ns(frame->scene->trace, ABS(distance)));
    g_autofree char *text =
        g_strdup_printf(distance > 0                      ? _("Starts %s later →")
                        : frame->scene->trace->is_growing ? _("← Last event %s earlier")
                                                          : _("← Ended %s earlier"),
                        length);
    double x = distance > 0 ? frame->width - skew_pen_measure(pen, text) - 2 * MARGIN : MARGIN;
    skew_pen_write_tag(pen, text, pen->palette->text, x, skew_lane_get_anchor(lane));
  }
}
