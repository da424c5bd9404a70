/* Lays a readout out and paints it; see render/charts/readout.h. */
#include "model/growth.h"
#include "render/charts/readout-plot.h"
#include "render/timeline/breaks.h"
#include "render/timeline/provisional.h"
#include "render/timeline/ruler.h"

#include <math.h>

enum {
  MARGIN = 12,
  HEADING_HEIGHT = 30,
  ROWS_HEADING_HEIGHT = 44,
  STRIP_CAPTION_HEIGHT = 17,
  SCALE_HEIGHT = 20,
  MIN_SPACED_HEIGHT = 3,
  MIN_ROW_HEIGHT = 14, /* for a name and a value */
  MAX_ROW_HEIGHT = 32,
  VALUE_WIDTH = 84,
  NUMBER_PIXELS = 44,
  /* Both sides share a scale unless one would shrink to less than this part of it. */
  MAX_SHRINKING = 10,
};

typedef struct {
  const SkewReadoutView *view;
  const SkewReadout *readout;
  SkewPen pen;
  double probe_x, probe_y;
  const SkewReadingPoint *probed;
  SkewSide probed_side;
} Sheet;

typedef struct {
  double low, high; /* they include 0 */
} Scale;

static void
choose_scales(const SkewReadingSummary *summaries, Scale *scales)
{
  double spans[SKEW_N_SIDES];

  for (int side = 0; side < SKEW_N_SIDES; side++) {
    scales[side] = (Scale){fmin(summaries[side].least, 0), fmax(summaries[side].greatest, 0)};
    spans[side] = scales[side].high / 2 - scales[side].low / 2;
  }
  if (fmax(spans[0], spans[1]) / MAX_SHRINKING <= fmin(spans[0], spans[1]))
    scales[0] = scales[1] =
        (Scale){fmin(scales[0].low, scales[1].low), fmax(scales[0].high, scales[1].high)};
}

static SkewColor
get_color(const Sheet *sheet, SkewSide side)
{
  return side == SKEW_BEFORE ? sheet->pen.palette->original : sheet->pen.palette->corrected;
}

static void
claim(Sheet *sheet, SkewSide side, const SkewReadingPoint *point, double x, double y, double width,
      double height)
{
  if (sheet->probe_x >= x && sheet->probe_x < x + width && sheet->probe_y >= y &&
      sheet->probe_y < y + height) {
    sheet->probed = point;
    sheet->probed_side = side;
  }
}

static void
write_right(const Sheet *sheet, const char *text, double right, double y, int room)
{
  skew_pen_write(&sheet->pen, text, sheet->pen.palette->dim_text,
                 right - MIN(skew_pen_measure(&sheet->pen, text), room), y, room);
}

static void
write_heading(const Sheet *sheet, SkewSide side, SkewReadingSummary summary, int x, int y, int room)
{
  g_autofree char *text = skew_readout_dup_summary(sheet->readout, summary);

  skew_pen_set_bold(&sheet->pen, TRUE);
  int width =
      skew_pen_write(&sheet->pen, sheet->view->titles[side], get_color(sheet, side), x, y, room) +
      MARGIN;
  skew_pen_set_bold(&sheet->pen, FALSE);
  skew_pen_write(&sheet->pen, text, sheet->pen.palette->text, x + width, y, room - width);
}

static void
paint_number(Sheet *sheet, SkewSide side, int x, int width)
{
  g_autofree char *text = skew_readout_dup_summary(sheet->readout, sheet->readout->summaries[side]);
  g_autoptr(PangoLayout) layout = pango_layout_copy(sheet->pen.layout);
  PangoFontDescription *font =
      pango_font_description_copy(pango_layout_get_font_description(layout));
  const char *title = sheet->view->titles[side];
  int top = (sheet->view->height - NUMBER_PIXELS) / 2;

  skew_pen_set_bold(&sheet->pen, TRUE);
  skew_pen_write(&sheet->pen, title, get_color(sheet, side),
                 x + (width - skew_pen_measure(&sheet->pen, title)) / 2.0, top - MARGIN, width);
  skew_pen_set_bold(&sheet->pen, FALSE);
  pango_font_description_set_absolute_size(font, MIN(NUMBER_PIXELS, width / 7 + 1) * PANGO_SCALE);
  pango_layout_set_font_description(layout, font);
  pango_font_description_free(font);
  pango_layout_set_width(layout, width * PANGO_SCALE);
  pango_layout_set_alignment(layout, PANGO_ALIGN_CENTER);
  pango_layout_set_text(layout, text, -1);
  skew_color_use(sheet->pen.cr, sheet->pen.palette->text, 1);
  cairo_move_to(sheet->pen.cr, x, top);
  pango_cairo_show_layout(sheet->pen.cr, layout);
  cairo_new_path(sheet->pen.cr);
}

static double
get_bar_room(double width)
{
  return fmax(width - VALUE_WIDTH - MARGIN, 1);
}

/* The bars from `first` up to `end` share a row if there are more of them than pixels. */
static void
paint_bar(Sheet *sheet, SkewSide side, guint32 first, guint32 end, Scale scale,
          cairo_rectangle_t slot)
{
  const SkewReadout *readout = sheet->readout;
  const SkewReadingPoint *farthest = NULL;
  double low = 0, high = 0;

  for (guint32 i = first; i < end; i++) {
    if (readout->bars.at[i].points[side] == SKEW_NONE)
      continue;
    const SkewReadingPoint *point =
        &readout->readings[side]->points.at[readout->bars.at[i].points[side]];
    farthest = farthest && fabs(farthest->value) >= fabs(point->value) ? farthest : point;
    low = fmin(low, point->value);
    high = fmax(high, point->value);
  }
  if (!farthest)
    return;

  double room = get_bar_room(slot.width), span = fmax(scale.high / 2 - scale.low / 2, G_MINDOUBLE);
  double from = round((low / 2 - scale.low / 2) / span * room);
  double to = round((high / 2 - scale.low / 2) / span * room);
  double margin = slot.height < MIN_SPACED_HEIGHT ? 0 : fmax(round(slot.height * 2 / 5), 1);

  if (slot.height >= MIN_ROW_HEIGHT) {
    g_autofree char *text = skew_readout_dup_value(readout, farthest->value);
    write_right(sheet, text, slot.x + VALUE_WIDTH - 8, slot.y + slot.height / 2, VALUE_WIDTH - 8);
  }
  skew_pen_fill(&sheet->pen, get_color(sheet, side), slot.x + VALUE_WIDTH + from,
                slot.y + ceil(margin / 2), fmax(to - from, 1), slot.height - margin);
  claim(sheet, side, farthest, slot.x, slot.y, slot.width, slot.height);
}

/* For rows that are too thin for their values. */
static void
write_bar_scale(const Sheet *sheet, Scale scale, int x, int y, int width)
{
  g_autofree char *low = skew_readout_dup_value(sheet->readout, scale.low),
                  *high = skew_readout_dup_value(sheet->readout, scale.high);
  int room = (int)get_bar_room(width);

  skew_pen_fill(&sheet->pen, sheet->pen.palette->rule, x + VALUE_WIDTH, y, room, 1);
  skew_pen_write(&sheet->pen, low, sheet->pen.palette->dim_text, x + VALUE_WIDTH,
                 y + SCALE_HEIGHT / 2.0, room / 2);
  if (scale.low < scale.high)
    write_right(sheet, high, x + VALUE_WIDTH + room, y + SCALE_HEIGHT / 2.0, room / 2);
}

/* The summary has a line of its own, as half a page is too narrow for both. */
static void
write_rows_heading(const Sheet *sheet, SkewSide side, int x, int room)
{
  g_autofree char *text = skew_readout_dup_summary(sheet->readout, sheet->readout->summaries[side]);

  skew_pen_set_bold(&sheet->pen, TRUE);
  skew_pen_write(&sheet->pen, sheet->view->titles[side], get_color(sheet, side), x, MARGIN + 1,
                 room);
  skew_pen_set_bold(&sheet->pen, FALSE);
  skew_pen_write(&sheet->pen, text, sheet->pen.palette->text, x, ROWS_HEADING_HEIGHT - MARGIN - 1,
                 room);
}

/* Bars always lie, one below the other: upright, they would pass for a track. Of thin ones, only
 * some are named. */
static void
paint_rows(Sheet *sheet)
{
  const SkewReadout *readout = sheet->readout;
  guint64 n_bars = readout->bars.len;
  int n_sides = MIN(readout->n_sides, SKEW_N_SIDES);
  int room = MAX(sheet->view->height - ROWS_HEADING_HEIGHT, SCALE_HEIGHT + 1);
  gboolean are_thin = n_bars * MIN_ROW_HEIGHT > (guint64)room;

  room -= are_thin ? SCALE_HEIGHT : 0;
  int n_rows = (int)MIN(n_bars, (guint64)room), height = MIN(room / MAX(n_rows, 1), MAX_ROW_HEIGHT);
  int rows_per_name = (MIN_ROW_HEIGHT + height - 1) / height;
  int width = (sheet->view->width - sheet->view->gutter) / readout->n_sides;
  Scale scales[SKEW_N_SIDES];

  choose_scales(readout->summaries, scales);
  for (int side = 0; side < n_sides; side++) {
    int x = sheet->view->gutter + side * width;
    write_rows_heading(sheet, side, x + MARGIN, width - MARGIN);
    if (are_thin)
      write_bar_scale(sheet, scales[side], x, ROWS_HEADING_HEIGHT + n_rows * height, width);
  }
  for (int row = 0; row < n_rows; row++) {
    guint32 first = n_bars * row / n_rows, end = n_bars * (row + 1) / n_rows;
    int y = ROWS_HEADING_HEIGHT + row * height;
    if (row % rows_per_name == 0) {
      skew_pen_fill(&sheet->pen, sheet->pen.palette->rule, 0, y, sheet->view->width, 1);
      skew_pen_write(&sheet->pen, skew_readout_get_label(readout, first), sheet->pen.palette->text,
                     MARGIN, y + MAX(height, MIN_ROW_HEIGHT) / 2.0, sheet->view->gutter - MARGIN);
    }
    for (int side = 0; side < n_sides; side++)
      paint_bar(sheet, side, first, end, scales[side],
                (cairo_rectangle_t){sheet->view->gutter + side * width, y, width, height});
  }
}

static void
paint_time(const Sheet *sheet, SkewFrame frame, int height)
{
  frame.bottom = height;
  if (!sheet->view->is_strip)
    skew_breaks_paint_ruler(&frame, &sheet->pen, sheet->view->gutter);
  skew_breaks_paint_grid(&frame, &sheet->pen);
}

static void
paint_breaks(const Sheet *sheet, SkewFrame frame, int height)
{
  frame.bottom = height;
  skew_breaks_paint(&frame, &sheet->pen);
}

/* A track's times are those of any process, so the corrected horizon goes by the earliest clock. */
static void
paint_veil(const Sheet *sheet, SkewSide side, const SkewFrame *frame, int height)
{
  const SkewScene *judge = sheet->readout->scenes[sheet->readout->n_sides - 1],
                  *own = sheet->readout->scenes[side];
  gint64 horizon = skew_trace_get_horizon(judge->trace, judge->timing), earliest = G_MAXINT64;

  if (horizon == G_MAXINT64)
    return;
  for (guint32 i = 0; i < own->timing->n_locations; i++) {
    gint64 carried = skew_trace_carry_horizon(judge->timing, horizon, own->timing, i);
    earliest = MIN(earliest, carried);
  }
  skew_provisional_paint_veil(&sheet->pen, horizon < 0 ? -1 : skew_frame_get_x(frame, earliest),
                              frame->width, 0, height);
}

static void
write_scale(const Sheet *sheet, Scale scale, int height)
{
  g_autofree char *high = skew_readout_dup_value(sheet->readout, scale.high);
  g_autofree char *low = skew_readout_dup_value(sheet->readout, scale.low);

  write_right(sheet, high, -8, MARGIN, sheet->view->gutter - MARGIN);
  if (scale.low < scale.high)
    write_right(sheet, low, -8, height - 9, sheet->view->gutter - MARGIN);
}

static void
write_strip_caption(const Sheet *sheet, SkewSide side, SkewReadingSummary summary, int x, double y)
{
  g_autofree char *text = skew_readout_dup_summary(sheet->readout, summary);
  g_autofree char *both = g_strconcat(sheet->view->titles[side], ": ", text, NULL);

  skew_pen_write_tag(&sheet->pen, both, sheet->pen.palette->text, x, y);
}

static void
paint_plot(Sheet *sheet, SkewSide side, const SkewPlot *plot, Scale scale, int top, int height)
{
  const SkewPen *pen = &sheet->pen;
  gboolean is_strip = sheet->view->is_strip;
  int above = is_strip ? 0 : HEADING_HEIGHT + SKEW_RULER_HEIGHT,
      padding = is_strip ? STRIP_CAPTION_HEIGHT : MARGIN;
  int column = (int)sheet->probe_x - sheet->view->gutter;

  height -= above;
  if (!is_strip) {
    skew_pen_fill(pen, pen->palette->band, 0, top, sheet->view->width, HEADING_HEIGHT);
    write_heading(sheet, side, plot->summary, MARGIN, top + HEADING_HEIGHT / 2,
                  sheet->view->width - MARGIN);
  }
  if (column >= 0 && column < plot->frame.width)
    claim(sheet, side, plot->columns[column].point, 0, top + above, sheet->view->width, height);

  cairo_save(pen->cr);
  cairo_translate(pen->cr, sheet->view->gutter, top + above);
  paint_time(sheet, plot->frame, height);
  skew_plot_paint(plot, pen, get_color(sheet, side), scale.low, scale.high, padding,
                  MAX(height - padding - 1, 1));
  paint_veil(sheet, side, &plot->frame, height);
  if (!is_strip)
    paint_breaks(sheet, plot->frame, height);
  if (is_strip)
    write_strip_caption(sheet, side, plot->summary, MARGIN, STRIP_CAPTION_HEIGHT / 2.0);
  else if (plot->summary.count)
    write_scale(sheet, scale, height);
  skew_pen_fill(pen, pen->palette->rule, 0, height - 1, plot->frame.width, 1);
  cairo_restore(pen->cr);
}

static void
paint_plots(Sheet *sheet)
{
  int n_sides = sheet->readout->n_sides, height = sheet->view->height / n_sides;
  SkewPlot plots[SKEW_N_SIDES] = {0};
  Scale scales[SKEW_N_SIDES];

  for (int side = 0; side < n_sides; side++)
    plots[side] = skew_plot(sheet->view, side, MAX(sheet->view->width - sheet->view->gutter, 1));
  choose_scales((SkewReadingSummary[]){plots[0].summary, plots[1].summary}, scales);
  for (int side = 0; side < n_sides; side++) {
    paint_plot(sheet, side, &plots[side], scales[side], side * height, height);
    skew_plot_clear(&plots[side]);
  }
}

static Sheet
paint(const SkewReadoutView *view, cairo_t *cr, double probe_x, double probe_y)
{
  Sheet sheet = {view, view->readout, skew_pen(cr, view->palette, view->font_family), probe_x,
                 probe_y};
  SkewMetricShape shape = view->readout->shape;
  int n_sides = view->readout->n_sides;

  skew_pen_fill(&sheet.pen, view->palette->background, 0, 0, view->width, view->height);
  if (shape == SKEW_SHAPE_TRACK)
    paint_plots(&sheet);
  else if (view->is_strip)
    for (int side = 0; side < n_sides; side++)
      write_strip_caption(&sheet, side, view->readout->summaries[side], view->gutter + MARGIN,
                          (side + 0.5) * view->height / n_sides);
  else if (shape == SKEW_SHAPE_NUMBER)
    for (int side = 0; side < n_sides; side++)
      paint_number(&sheet, side, side * view->width / n_sides, view->width / n_sides);
  else
    paint_rows(&sheet);
  skew_pen_clear(&sheet.pen);
  return sheet;
}

void
skew_readout_paint(const SkewReadoutView *view, cairo_t *cr)
{
  paint(view, cr, -1, -1);
}

/* By painting, so that what is found is always what is seen. */
const SkewReadingPoint *
skew_readout_find(const SkewReadoutView *view, double x, double y, SkewSide *side)
{
  cairo_surface_t *nothing = cairo_image_surface_create(CAIRO_FORMAT_A8, 0, 0);
  cairo_t *cr = cairo_create(nothing);
  Sheet sheet = paint(view, cr, x, y);

  cairo_destroy(cr);
  cairo_surface_destroy(nothing);
  *side = sheet.probed_side;
  return sheet.probed;
}
