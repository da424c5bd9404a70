#include "render/clocks/clock-heading.h"

#include "render/charts/legend.h"
#include "render/clocks/clock-chart.h"
#include "render/timeline/ruler.h"

#include <glib/gi18n-lib.h>

enum {
  PADDING = 4,
  MIDDLE = SKEW_SYMBOL_WIDTH / 2,
};

static void
paint_estimate(const SkewPen *pen, double x, double y, int variant)
{
  skew_pen_fill(pen, pen->palette->text, x, y - 1, SKEW_SYMBOL_WIDTH, 2);
}

static void
paint_measurement(const SkewPen *pen, double x, double y, int variant)
{
  skew_clock_frame_paint_measurement(pen, pen->palette->text, x + MIDDLE, y);
}

static void
paint_bounds(const SkewPen *pen, double x, double y, int variant)
{
  skew_color_use(pen->cr, pen->palette->inbound, SKEW_PALETTE_BAND_ALPHA);
  cairo_rectangle(pen->cr, x, y - 6, SKEW_SYMBOL_WIDTH, 12);
  cairo_fill(pen->cr);
  skew_pen_fill(pen, pen->palette->inbound, x, y - 6, SKEW_SYMBOL_WIDTH, 1);
  skew_pen_fill(pen, pen->palette->inbound, x, y + 5, SKEW_SYMBOL_WIDTH, 1);
}

static void
paint_opening(const SkewPen *pen, double x, double y, int variant)
{
  skew_clock_chart_paint_opening(pen, x + MIDDLE, y, -1);
}

static void
paint_step(const SkewPen *pen, double x, double y, int variant)
{
  skew_clock_chart_paint_step(pen, x + MIDDLE, (int)y - 7, (int)y + 7);
}

static gboolean
has_steps(const SkewClockFrame *frame)
{
  for (guint32 i = 0; i < frame->shown->clocks.len; i++)
    if (frame->clocks->clocks.at[frame->shown->clocks.at[i]].steps.len)
      return TRUE;
  return FALSE;
}

/* Returns their height. */
static int
lay_out_words(const SkewClockFrame *frame, const SkewPen *pen, SkewHeadingParts parts,
              gboolean paints)
{
  const SkewShownClocks *shown = frame->shown;
  g_autofree char *title = g_strdup_printf(
      shown->is_remainder
          ? _("How far each clock is still ahead of %s after the recorder’s offsets")
          : _("How far each clock is ahead of %s"),
      frame->clocks->clocks.at[frame->clocks->reference].name);
  g_autofree char *coverage = skew_clock_frame_dup_coverage(frame);
  gboolean titled = parts & SKEW_HEADING_TITLE, keyed = (parts & SKEW_HEADING_KEY) != 0,
           bounded = keyed && parts & SKEW_HEADING_BOUNDS_KEY;
  const SkewLegendEntry entries[] = {
      {titled ? title : NULL, .is_title = TRUE},
      {titled && !frame->clocks->applied ? _("The fit was not applied") : NULL},
      {parts & SKEW_HEADING_COVERAGE ? coverage : NULL},
      {!keyed                ? NULL
       : shown->is_remainder ? _("Fitted remainder")
                             : _("Fitted"),
       paint_estimate},
      {keyed && shown->has_measurements && !shown->is_remainder ? _("Measured by the recorder")
                                                                : NULL,
       paint_measurement},
      {bounded ? _("Guaranteed bounds") : NULL, paint_bounds},
      {bounded ? _("No bound: could be further off") : NULL, paint_opening},
      {bounded && has_steps(frame) ? C_("of a clock", "Step") : NULL, paint_step},
  };
  SkewLegend legend = {entries, G_N_ELEMENTS(entries), frame->width - 2 * SKEW_CLOCK_MARGIN};
  int height = paints ? skew_legend_paint(legend, pen, SKEW_CLOCK_MARGIN, PADDING)
                      : skew_legend_measure(legend, pen);
  return height ? height + 2 * PADDING : 0;
}

int
skew_clock_heading_measure(const SkewClockFrame *frame, const SkewPen *pen, SkewHeadingParts parts)
{
  if (pen)
    return lay_out_words(frame, pen, parts, FALSE) + SKEW_RULER_HEIGHT;

  cairo_surface_t *pixel = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
  cairo_t *cr = cairo_create(pixel);
  SkewPen own = skew_pen(cr, frame->palette, frame->font_family);
  int height = lay_out_words(frame, &own, parts, FALSE) + SKEW_RULER_HEIGHT;
  skew_pen_clear(&own);
  cairo_destroy(cr);
  cairo_surface_destroy(pixel);
  return height;
}

void
skew_clock_heading_paint(const SkewClockFrame *frame, const SkewPen *pen, SkewHeadingParts parts,
                         int height)
{
  SkewRuler ruler = skew_clock_frame_get_ruler(frame);
  int gutter = skew_clock_frame_get_gutter(frame);
  const char *title = _("Time from start");

  skew_pen_fill(pen, pen->palette->background, 0, 0, frame->width, height);
  skew_pen_fill(pen, pen->palette->band, 0, 0, frame->width, height - SKEW_RULER_HEIGHT);
  skew_pen_fill(pen, pen->palette->rule, 0, height - 1, frame->width, 1);
  lay_out_words(frame, pen, parts, TRUE);
  cairo_save(pen->cr);
  cairo_translate(pen->cr, gutter, height);
  skew_ruler_paint_titled(&ruler, pen, gutter,
                          skew_pen_measure(pen, title) <= gutter - 12 ? title : _("Time"));
  cairo_restore(pen->cr);
}
