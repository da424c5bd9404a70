#include "render/clocks/clock-sheet.h"

#include "analysis/faults/clock-text.h"
#include "render/charts/legend.h"
#include "render/clocks/all-clocks-chart.h"
#include "render/clocks/clock-chart.h"
#include "render/clocks/clock-heading.h"
#include "render/clocks/delay-chart.h"

enum {
  MAX_CLOCKS = 64,
  MIN_ALL_HEIGHT = 150,
  USUAL_ALL_HEIGHT = 260,
  /* With their sentence and key. */
  MIN_DELAYS_HEIGHT = 220,
  USUAL_DELAYS_HEIGHT = 260,
  /* So that the gutter holds the base of each chart's axis. */
  MIN_WIDTH_FOR_EACH = 600,
  PADDING = 5,
};

/* A part that is left out is 0 high. */
typedef struct {
  SkewHeadingParts parts;
  int heading, all, each, delays;
} Layout;

static SkewHeadingParts
get_heading_parts(const SkewClockSheet *sheet, gboolean has_each)
{
  return (sheet->omits_captions ? 0 : SKEW_HEADING_TITLE | SKEW_HEADING_COVERAGE) |
         (sheet->omits_legend ? 0 : SKEW_HEADING_KEY) | (has_each ? SKEW_HEADING_BOUNDS_KEY : 0);
}

static int
count_charts(const SkewClockSheet *sheet)
{
  guint32 n = sheet->frame.shown->clocks.len;
  return sheet->wants_each_clock && n <= MAX_CLOCKS && sheet->frame.width >= MIN_WIDTH_FOR_EACH
             ? (int)n
             : 0;
}

static gboolean
has_delays(const SkewClockSheet *sheet)
{
  return sheet->delays &&
         (sheet->delays->messages[SKEW_INBOUND].len || sheet->delays->messages[SKEW_OUTBOUND].len);
}

static int
get_all_height(const SkewClockSheet *sheet, int least)
{
  int full = skew_all_clocks_get_full_height(MIN(sheet->frame.shown->clocks.len, MAX_CLOCKS));
  return MAX(full, least);
}

int
skew_clock_sheet_get_full_height(const SkewClockSheet *sheet)
{
  int n_charts = count_charts(sheet);
  return skew_clock_heading_measure(&sheet->frame, NULL, get_heading_parts(sheet, n_charts > 0)) +
         get_all_height(sheet, USUAL_ALL_HEIGHT) + n_charts * SKEW_CLOCK_CHART_MIN_HEIGHT +
         (has_delays(sheet) ? USUAL_DELAYS_HEIGHT : 0) + SKEW_LEGEND_LINE;
}

/* The chart of all clocks is served first, then the delays. What is left over is shared. */
static Layout
lay_out(const SkewClockSheet *sheet, const SkewPen *pen, int height)
{
  int n_charts = count_charts(sheet), all = get_all_height(sheet, MIN_ALL_HEIGHT),
      delays = has_delays(sheet) ? MIN_DELAYS_HEIGHT : 0;
  if (skew_clock_heading_measure(&sheet->frame, pen, get_heading_parts(sheet, TRUE)) + all +
          n_charts * SKEW_CLOCK_CHART_MIN_HEIGHT + delays >
      height)
    n_charts = 0;

  Layout layout = {get_heading_parts(sheet, n_charts > 0)};
  layout.heading = skew_clock_heading_measure(&sheet->frame, pen, layout.parts);
  int room = MAX(height - layout.heading, 1),
      spare = room - all - n_charts * SKEW_CLOCK_CHART_MIN_HEIGHT - delays;
  layout.delays = delays && spare >= 0 ? delays + spare / 4 : 0;
  layout.each = n_charts ? SKEW_CLOCK_CHART_MIN_HEIGHT + spare / 4 / n_charts : 0;
  layout.all = room - n_charts * layout.each - layout.delays;
  return layout;
}

/* Returns its height. */
static int
paint_sentence(const SkewClockSheet *sheet, const SkewPen *pen)
{
  const SkewClockFrame *frame = &sheet->frame;
  g_autofree char *sentence = skew_clock_dup_sentence(frame->clocks, sheet->delays->clock,
                                                      frame->scene->trace, frame->scene->timing);
  SkewLegend legend = {&(SkewLegendEntry){sentence, .is_title = TRUE}, 1,
                       frame->width - 2 * SKEW_CLOCK_MARGIN};
  int height = skew_legend_measure(legend, pen) + PADDING;

  skew_pen_fill(pen, pen->palette->band, 0, 0, frame->width, height);
  skew_legend_paint(legend, pen, SKEW_CLOCK_MARGIN, PADDING - 1);
  return height;
}

void
skew_clock_sheet_paint(const SkewClockSheet *sheet, cairo_t *cr, int height)
{
  const SkewClockFrame *frame = &sheet->frame;
  g_auto(SkewPen) pen = skew_pen(cr, frame->palette, frame->font_family);
  Layout layout = lay_out(sheet, &pen, height);

  cairo_save(cr);
  skew_clock_heading_paint(frame, &pen, layout.parts, layout.heading);
  cairo_translate(cr, 0, layout.heading);
  skew_all_clocks_paint(frame, &pen, SKEW_NONE, layout.all);
  cairo_translate(cr, 0, layout.all);
  for (guint32 i = 0; layout.each && i < frame->shown->clocks.len; i++) {
    skew_clock_chart_paint(frame, &pen, frame->shown->clocks.at[i], FALSE, layout.each);
    cairo_translate(cr, 0, layout.each);
  }
  if (layout.delays) {
    int sentence = sheet->omits_captions ? 0 : paint_sentence(sheet, &pen);
    cairo_translate(cr, 0, sentence);
    skew_delay_charts_paint(frame, &pen, sheet->delays, !sheet->omits_legend,
                            layout.delays - sentence);
  }
  cairo_restore(cr);
}
