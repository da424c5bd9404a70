#include "render/timeline/stall-bands.h"

#include "base/duration.h"

#include <glib/gi18n-lib.h>
#include <math.h>

enum {
  MIN_WIDTH = 3,
  BAR_HEIGHT = 3,
  LABEL_HEIGHT = 22,
  LABEL_MARGIN = 6,
  DOT = 2,
  /* A narrower band is too slight to be worth two edges. */
  MIN_EDGED_WIDTH = 8,
};

static int
get_bottom(const SkewFrame *frame)
{
  return MIN(frame->bottom, frame->lanes->height);
}

gboolean
skew_stall_get_band(const SkewFrame *frame, SkewStall stall, cairo_rectangle_int_t *band)
{
  double from = skew_frame_get_event_x(frame, stall.from),
         to = skew_frame_get_event_x(frame, stall.to);

  /* Lanes that are lined up share no time. */
  if (frame->lined_up || to < 0 || from > frame->width)
    return FALSE;
  int left = (int)fmax(from, -MIN_EDGED_WIDTH),
      right = (int)fmin(to, frame->width + MIN_EDGED_WIDTH);
  *band = (cairo_rectangle_int_t){left, frame->top, MAX(right - left, MIN_WIDTH),
                                  get_bottom(frame) - frame->top};
  return TRUE;
}

static guint32
search(const SkewFrame *frame, double x)
{
  const SkewScene *scene = frame->scene;
  return skew_stalls_search(&scene->stalls, scene->timing,
                            scene->timing->start + skew_frame_get_time(frame, x));
}

static void
paint_tint(const SkewPen *pen, int left, int right, int top, int bottom)
{
  cairo_rectangle(pen->cr, left, top, right - left, bottom - top);
  skew_color_use(pen->cr, pen->palette->stall, right - left < MIN_EDGED_WIDTH ? 0.6 : 0.2);
  cairo_fill(pen->cr);
}

static void
paint_edges(const SkewPen *pen, int left, int right, int top, int bottom)
{
  for (int y = top; y < bottom; y += 2 * DOT) {
    cairo_rectangle(pen->cr, left, y, 1, DOT);
    if (right - left >= MIN_EDGED_WIDTH)
      cairo_rectangle(pen->cr, right - 1, y, 1, DOT);
  }
  skew_color_use(pen->cr, pen->palette->stall, 1);
  cairo_fill(pen->cr);
  skew_pen_fill(pen, pen->palette->stall, left, bottom - BAR_HEIGHT, right - left, BAR_HEIGHT);
}

void
skew_stall_band_paint(const SkewPen *pen, int left, int right, int top, int bottom)
{
  paint_tint(pen, left, right, top, bottom);
  paint_edges(pen, left, right, top, bottom);
}

static void
paint_label(const SkewFrame *frame, const SkewPen *pen, SkewStall stall, cairo_rectangle_int_t band)
{
  const SkewScene *scene = frame->scene;
  g_autofree char *length = skew_duration_dup_text(
      skew_trace_to_ns(scene->trace, skew_stall_get_ticks(stall, scene->timing)));
  g_autofree char *whole = g_strdup_printf(_("Stall of %s"), length);
  const char *texts[] = {whole, _("Stall")};

  for (guint i = 0; i < G_N_ELEMENTS(texts); i++) {
    int room = band.width - skew_pen_measure(pen, texts[i]);
    if (room >= 2 * LABEL_MARGIN) {
      skew_pen_write_tag(pen, texts[i], pen->palette->stall, round(band.x + room / 2.0),
                         band.y + band.height - (LABEL_HEIGHT + BAR_HEIGHT) / 2.0);
      return;
    }
  }
}

gboolean
skew_stall_bands_paint(const SkewFrame *frame, const SkewPen *pen, gboolean under_slices)
{
  const SkewStalls *stalls = &frame->scene->stalls;
  cairo_rectangle_int_t band;
  guint32 first = search(frame, 0), i = first;

  while (i < stalls->len && skew_stall_get_band(frame, stalls->at[i], &band)) {
    (under_slices ? paint_tint : paint_edges)(pen, band.x, band.x + band.width, band.y,
                                              band.y + band.height);
    if (!under_slices && band.width > 4 * LABEL_MARGIN && band.height > 3 * LABEL_HEIGHT / 2)
      paint_label(frame, pen, stalls->at[i], band);
    guint32 uncovered = search(frame, band.x + band.width);
    i = MAX(i + 1, uncovered);
  }
  return i > first;
}

guint32
skew_stall_bands_find(const SkewFrame *frame, double x)
{
  const SkewStalls *stalls = &frame->scene->stalls;
  cairo_rectangle_int_t band;

  for (guint32 i = search(frame, x - MIN_WIDTH);
       i < stalls->len && skew_stall_get_band(frame, stalls->at[i], &band) && band.x <= x; i++)
    if (x < band.x + band.width)
      return i;
  return SKEW_NONE;
}

gboolean
skew_stall_bands_is_at_label(const SkewFrame *frame, double y)
{
  return y >= get_bottom(frame) - LABEL_HEIGHT;
}
