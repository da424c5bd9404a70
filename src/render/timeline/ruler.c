#include "render/timeline/ruler.h"

#include "base/duration.h"

#include <glib/gi18n-lib.h>
#include <math.h>

void
skew_ruler_paint_title(const SkewPen *pen, int gutter, const char *title)
{
  gboolean is_usual = g_str_equal(title, _("Time from start"));

  skew_pen_write(pen, is_usual && skew_pen_measure(pen, title) > gutter - 12 ? _("Time") : title,
                 pen->palette->dim_text, 6 - gutter, -SKEW_RULER_HEIGHT / 2.0, gutter - 12);
}

/* Returns the x at which it ends. */
static int
paint_base(const SkewRuler *ruler, const SkewPen *pen, int gutter, const char *title)
{
  if (ruler->base == 0) {
    skew_ruler_paint_title(pen, gutter, title);
    return G_MININT;
  }
  g_autofree char *time = skew_ruler_dup_time(ruler->base);
  g_autofree char *text = g_strconcat(time, " +", NULL);
  int width = skew_pen_measure(pen, text), x = MAX(-width - 8, 2 - gutter);
  return x + skew_pen_write(pen, text, pen->palette->text, x, -SKEW_RULER_HEIGHT / 2.0, G_MAXINT16);
}

void
skew_ruler_paint(const SkewRuler *ruler, const SkewPen *pen, int gutter)
{
  skew_ruler_paint_titled(ruler, pen, gutter, _("Time from start"));
}

void
skew_ruler_paint_piece(const SkewRuler *ruler, const SkewPen *pen, double left, double right)
{
  double free_from = G_MININT;
  for (guint tick = 0; tick < ruler->n_ticks; tick++) {
    double x = floor(left + skew_ruler_get_x(ruler, tick)), y = -SKEW_RULER_HEIGHT / 2.0;
    g_autofree char *distance = skew_ruler_dup_label(ruler, tick);
    g_autofree char *label =
        tick == 0 ? skew_ruler_dup_time(ruler->first) : g_strconcat("+", distance, NULL);
    int width = skew_pen_measure(pen, label);
    if (x < free_from)
      continue;
    skew_pen_fill(pen, pen->palette->dim_text, x, 6 - SKEW_RULER_HEIGHT, 1, SKEW_RULER_HEIGHT - 6);
    if (tick == 0 && x + 5 + width > right) {
      g_autofree char *rough = skew_duration_dup_text((gint64)MIN(ruler->first, G_MAXINT64));
      g_free(label);
      label = g_strconcat("≈", rough, NULL);
      width = skew_pen_measure(pen, label);
    }
    /* Without the first label, the others would count from nothing. */
    if (x + 5 + width > right)
      break;
    skew_pen_write(pen, label, pen->palette->text, x + 5, y, G_MAXINT16);
    free_from = x + width + 9;
  }
}

void
skew_ruler_paint_titled(const SkewRuler *ruler, const SkewPen *pen, int gutter, const char *title)
{
  int free_from = paint_base(ruler, pen, gutter, title);
  for (guint tick = 0; tick < ruler->n_ticks; tick++) {
    double x = floor(skew_ruler_get_x(ruler, tick));
    if (x < free_from)
      continue;
    g_autofree char *label = skew_ruler_dup_label(ruler, tick);
    skew_pen_fill(pen, pen->palette->dim_text, x, 6 - SKEW_RULER_HEIGHT, 1, SKEW_RULER_HEIGHT - 6);
    /* A label that is cut off would read as another number. */
    if (x + 5 + skew_pen_measure(pen, label) <= ruler->width)
      free_from = (int)x + 7 +
                  skew_pen_write(pen, label, pen->palette->text, x + 5, -SKEW_RULER_HEIGHT / 2.0,
                                 G_MAXINT16);
  }
  skew_pen_fill(pen, pen->palette->rule, -gutter, -1, gutter + ruler->width, 1);
}

void
skew_ruler_paint_grid(const SkewRuler *ruler, const SkewPen *pen, int top, int bottom)
{
  for (guint tick = 0; tick < ruler->n_ticks; tick++)
    skew_pen_fill(pen, pen->palette->rule, floor(skew_ruler_get_x(ruler, tick)), top, 1,
                  bottom - top);
}
