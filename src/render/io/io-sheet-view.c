/* Lays a sheet of I/O out and paints it; see render/io/io-sheet.h. */
#include "base/text.h"
#include "render/io/io-sheet.h"
#include "render/timeline/breaks.h"
#include "render/timeline/ruler.h"

#include <glib/gi18n-lib.h>
#include <math.h>

enum {
  MARGIN = 10,
  HEADING = 26,
  RULER_GUTTER = 168,
  BINS_TOP = SKEW_RULER_HEIGHT + HEADING,
  LABEL_WIDTH = 76,
  HISTOGRAM_WIDTH = SKEW_IO_GUTTER - LABEL_WIDTH - MARGIN,
  BIN_LABEL_WIDTH = 66,
  COUNT_WIDTH = 58,
  MAX_BIN_HEIGHT = 22,
  LINE = 14,
  SWATCH = 10,
  /* How near the pointer must be to a mark, in cells. */
  REACH = 3,
};

typedef struct {
  int left, width; /* of the time charts */
  int rate_top, rate_height, offset_top, offset_height;
  double bin_height;
} Layout;

static Layout
lay_out(const SkewIoSheetView *view)
{
  int room = MAX(view->height - SKEW_RULER_HEIGHT - 2 * HEADING - MARGIN, 5);
  int left = view->width >= 2 * SKEW_IO_GUTTER ? SKEW_IO_GUTTER : LABEL_WIDTH;
  Layout layout = {left, MAX(view->width - left, 1), SKEW_RULER_HEIGHT + HEADING, room * 2 / 5};

  layout.offset_top = layout.rate_top + layout.rate_height + HEADING;
  layout.offset_height = room - layout.rate_height;
  layout.bin_height =
      fmin((double)MAX(view->height - BINS_TOP - MARGIN, 1) / MAX(view->sheet->sizes->n_rows, 1),
           MAX_BIN_HEIGHT);
  return layout;
}

static SkewColor
get_color(const SkewPen *pen, gboolean writes)
{
  return writes ? pen->palette->outbound : pen->palette->inbound;
}

static void
write_heading(const SkewPen *pen, const char *text, int x, int top, int room)
{
  if (pen->omits.captions)
    return;
  skew_pen_set_bold(pen, TRUE);
  skew_pen_write(pen, text, pen->palette->text, x, top + HEADING / 2.0, room);
  skew_pen_set_bold(pen, FALSE);
}

/* Takes the text. */
static void
write_label(const SkewPen *pen, char *text, double right, double y, int room)
{
  skew_pen_write(pen, text, pen->palette->dim_text, right - MIN(skew_pen_measure(pen, text), room),
                 y, room);
  g_free(text);
}

static void
paint_key(const SkewPen *pen, int x, int y)
{
  const char *const names[] = {_("Reads"), _("Writes")};

  for (int writes = 0; !pen->omits.legend && writes < 2; writes++) {
    skew_pen_fill(pen, get_color(pen, writes), x, y - SWATCH / 2.0, SWATCH, SWATCH);
    x += SWATCH + 5;
    x += skew_pen_write(pen, names[writes], pen->palette->text, x, y, HISTOGRAM_WIDTH / 2) + MARGIN;
  }
}

static void
get_bin(const SkewTable *sizes, guint32 row, gint64 *figures)
{
  g_autofree SkewCell *cells = g_new(SkewCell, sizes->n_columns);

  skew_table_get_row(sizes, row, cells);
  for (int i = 0; i < SKEW_IO_SIZES_N_COLUMNS; i++)
    figures[i] = cells[i].integer;
}

static void
paint_sizes(const SkewIoSheetView *view, const SkewPen *pen, double height)
{
  const SkewTable *sizes = view->sheet->sizes;
  guint32 stride = (guint32)ceil(LINE / fmax(height, 1));
  gint64 bin[SKEW_IO_SIZES_N_COLUMNS], most = 1;

  write_heading(pen, _("Requests by size"), MARGIN, SKEW_RULER_HEIGHT, HISTOGRAM_WIDTH - MARGIN);
  paint_key(pen, MARGIN, SKEW_RULER_HEIGHT / 2);
  skew_pen_fill(pen, pen->palette->rule, 0, SKEW_RULER_HEIGHT - 1, HISTOGRAM_WIDTH, 1);
  for (guint32 row = 0; row < sizes->n_rows; row++) {
    get_bin(sizes, row, bin);
    most = MAX(most, bin[SKEW_IO_SIZES_READS] + bin[SKEW_IO_SIZES_WRITES]);
  }
  for (guint32 row = 0; row < sizes->n_rows; row++) {
    double y = BINS_TOP + row * height, x = MARGIN + BIN_LABEL_WIDTH;
    get_bin(sizes, row, bin);
    if (row % stride == 0)
      write_label(pen, skew_text_dup_size(bin[SKEW_IO_SIZES_FROM]), x - 8, y + height / 2,
                  BIN_LABEL_WIDTH);
    for (int writes = 0; writes < 2; writes++) {
      double width = ceil((double)bin[SKEW_IO_SIZES_READS + writes] / (double)most *
                          (HISTOGRAM_WIDTH - MARGIN - BIN_LABEL_WIDTH - COUNT_WIDTH));
      skew_pen_fill(pen, get_color(pen, writes), x, round(y + height / 6), width,
                    fmax(round(height * 2 / 3), 1));
      x += width;
    }
    g_autofree char *count =
        skew_text_dup_count(bin[SKEW_IO_SIZES_READS] + bin[SKEW_IO_SIZES_WRITES]);
    if (stride == 1 && x > MARGIN + BIN_LABEL_WIDTH)
      skew_pen_write(pen, count, pen->palette->dim_text, x + 5, y + height / 2,
                     (int)(HISTOGRAM_WIDTH - x));
  }
  skew_pen_fill(pen, pen->palette->rule, HISTOGRAM_WIDTH + MARGIN / 2.0, SKEW_RULER_HEIGHT, 1,
                view->height);
}

static double
get_edge(const Layout *layout, int column)
{
  return round((double)column * layout->width / SKEW_IO_COLUMNS);
}

static void
paint_grid(const SkewPen *pen, SkewFrame frame, int top, int height)
{
  frame.top = top;
  frame.bottom = top + height;
  skew_breaks_paint_grid(&frame, pen);
  cairo_save(pen->cr);
  cairo_rectangle(pen->cr, 0, top, frame.width, height);
  cairo_clip(pen->cr);
  skew_breaks_paint(&frame, pen);
  cairo_restore(pen->cr);
  skew_pen_fill(pen, pen->palette->rule, 0, frame.bottom, frame.width, 1);
}

static void
paint_rates(const SkewIoSheet *sheet, const SkewPen *pen, const Layout *layout)
{
  int bottom = layout->rate_top + layout->rate_height;
  double most = 0;

  for (int x = 0; x < SKEW_IO_COLUMNS; x++)
    most = fmax(most, sheet->rates[0][x] + sheet->rates[1][x]);
  write_heading(pen, _("Bandwidth"), 0, layout->rate_top - HEADING, layout->width);
  if (most <= 0)
    return;
  write_label(pen, skew_text_dup_rate(most), -6, layout->rate_top + 4, LABEL_WIDTH - 6);
  write_label(pen, g_strdup("0"), -6, bottom - 4, LABEL_WIDTH);
  for (int x = 0; x < SKEW_IO_COLUMNS; x++) {
    double y = bottom, sum = 0;
    for (int writes = 0; writes < 2; writes++) {
      sum += sheet->rates[writes][x];
      double top = bottom - ceil(sum / most * layout->rate_height);
      if (top < y)
        skew_pen_fill(pen, get_color(pen, writes), get_edge(layout, x), top,
                      fmax(get_edge(layout, x + 1) - get_edge(layout, x), 1), y - top);
      y = top;
    }
  }
}

static void
paint_marks(const SkewIoSheet *sheet, const SkewPen *pen, const Layout *layout)
{
  double height = (double)layout->offset_height / SKEW_IO_ROWS;

  for (int writes = 1; writes >= 0; writes--) {
    for (int row = 0; row < SKEW_IO_ROWS; row++) {
      const SkewIoRef *marks = sheet->marks[writes][row];
      for (int x = 0, end = 0; x < SKEW_IO_COLUMNS; x = end) {
        while (end < SKEW_IO_COLUMNS && !marks[end].io == !marks[x].io)
          end++;
        if (marks[x].io)
          cairo_rectangle(pen->cr, get_edge(layout, x),
                          floor(layout->offset_top + (SKEW_IO_ROWS - 1 - row) * height),
                          fmax(get_edge(layout, end) - get_edge(layout, x), 2),
                          fmax(ceil(height), 2));
      }
    }
    skew_color_use(pen->cr, get_color(pen, writes), 1);
    cairo_fill(pen->cr);
  }
}

static void
paint_offsets(const SkewIoSheet *sheet, const SkewPen *pen, const Layout *layout,
              const SkewFrame *frame)
{
  g_autofree char *name = g_path_get_basename(sheet->scene->trace->files.at[sheet->file].name);
  g_autofree char *heading = g_strdup_printf(_("Offsets in “%s”, shaded while it is in use"), name);
  g_autofree char *count = skew_text_dup_count(sheet->n_unplaced);
  g_autofree char *remark =
      g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%s request has no recorded offset",
                                  "%s requests have no recorded offset", sheet->n_unplaced),
                      count);
  double left = fmax(skew_frame_get_x(frame, sheet->life.from), 0),
         right = fmin(skew_frame_get_x(frame, sheet->life.to), frame->width);

  skew_pen_set_bold(pen, TRUE);
  if (skew_pen_measure(pen, heading) > layout->width) {
    g_free(heading);
    heading = g_strdup_printf(_("Offsets in “%s”"), name);
  }
  skew_pen_set_bold(pen, FALSE);
  write_heading(pen, heading, 0, layout->offset_top - HEADING, layout->width);
  if (left <= right) {
    cairo_rectangle(pen->cr, floor(left), layout->offset_top, ceil(right - left) + 1,
                    layout->offset_height);
    skew_color_use(pen->cr, pen->palette->dim_text, 0.12);
    cairo_fill(pen->cr);
  }
  paint_marks(sheet, pen, layout);
  if (sheet->high > sheet->low) {
    write_label(pen, skew_text_dup_size((gint64)MIN(sheet->high, G_MAXINT64)), -6,
                layout->offset_top + 4, LABEL_WIDTH - 6);
    write_label(pen, skew_text_dup_size((gint64)sheet->low), -6,
                layout->offset_top + layout->offset_height - 4, LABEL_WIDTH - 6);
  }
  if (sheet->n_unplaced)
    skew_pen_write_tag(pen, remark, pen->palette->text, MARGIN, layout->offset_top + LINE);
}

void
skew_io_sheet_paint(const SkewIoSheetView *view, cairo_t *cr)
{
  g_auto(SkewPen) pen = skew_pen(cr, view->palette, view->font_family);
  Layout layout = lay_out(view);
  SkewFrame frame = skew_frame_without_lanes(&view->sheet->axis, layout.width);

  pen.omits = view->omits;
  skew_pen_fill(&pen, view->palette->background, 0, 0, view->width, view->height);
  cairo_save(cr);
  cairo_translate(cr, layout.left, SKEW_RULER_HEIGHT);
  skew_breaks_paint_ruler(&frame, &pen, MIN(RULER_GUTTER, layout.left));
  cairo_translate(cr, 0, -SKEW_RULER_HEIGHT);
  paint_grid(&pen, frame, layout.rate_top, layout.rate_height);
  paint_grid(&pen, frame, layout.offset_top, layout.offset_height);
  paint_rates(view->sheet, &pen, &layout);
  if (view->sheet->file != SKEW_NONE)
    paint_offsets(view->sheet, &pen, &layout, &frame);
  cairo_restore(cr);
  if (layout.left == SKEW_IO_GUTTER)
    paint_sizes(view, &pen, layout.bin_height);
  else
    paint_key(&pen, layout.left + layout.width / 3 + MARGIN, layout.rate_top - HEADING / 2);
}

/* Takes the two values. */
static char *
dup_both(const char *heading, char *reads, char *writes)
{
  char *text =
      g_strdup_printf("%s\n%s: %s\n%s: %s", heading, _("Reads"), reads, _("Writes"), writes);
  g_free(reads);
  g_free(writes);
  return text;
}

static char *
dup_bin_text(const SkewTable *sizes, guint32 row, SkewItem *item)
{
  gint64 bin[SKEW_IO_SIZES_N_COLUMNS];

  get_bin(sizes, row, bin);
  *item = skew_table_get_item(sizes, row);
  g_autofree char *from = skew_text_dup_size(bin[SKEW_IO_SIZES_FROM]),
                  *to = skew_text_dup_size(bin[SKEW_IO_SIZES_TO]);
  g_autofree char *heading = g_strdup_printf(_("At least %s, less than %s"), from, to);
  return dup_both(heading, skew_text_dup_count(bin[SKEW_IO_SIZES_READS]),
                  skew_text_dup_count(bin[SKEW_IO_SIZES_WRITES]));
}

static SkewIoRef
find_mark(const SkewIoSheet *sheet, int row, int column)
{
  SkewIoRef nearest = {0};
  int least = G_MAXINT;

  for (int y = MAX(row - REACH, 0); y <= MIN(row + REACH, SKEW_IO_ROWS - 1); y++) {
    for (int x = MAX(column - REACH, 0); x <= MIN(column + REACH, SKEW_IO_COLUMNS - 1); x++) {
      SkewIoRef ref = sheet->marks[!sheet->marks[0][y][x].io][y][x];
      if (ref.io && ABS(x - column) + ABS(y - row) < least) {
        least = ABS(x - column) + ABS(y - row);
        nearest = ref;
      }
    }
  }
  return nearest;
}

char *
skew_io_sheet_dup_text(const SkewIoSheetView *view, double x, double y, SkewItem *item)
{
  const SkewIoSheet *sheet = view->sheet;
  const SkewTrace *trace = sheet->scene->trace;
  Layout layout = lay_out(view);
  double bin = (y - BINS_TOP) / layout.bin_height;
  int column = (int)floor((x - layout.left) * SKEW_IO_COLUMNS / layout.width);

  *item = SKEW_NO_ITEM;
  if (layout.left == SKEW_IO_GUTTER && x < HISTOGRAM_WIDTH)
    return bin >= 0 && bin < sheet->sizes->n_rows ? dup_bin_text(sheet->sizes, (guint32)bin, item)
                                                  : NULL;
  if (column < 0 || column >= SKEW_IO_COLUMNS || y < layout.rate_top)
    return NULL;
  if (y < layout.rate_top + layout.rate_height)
    return dup_both(_("Bandwidth"), skew_text_dup_rate(sheet->rates[0][column]),
                    skew_text_dup_rate(sheet->rates[1][column]));

  SkewIoRef ref = find_mark(sheet,
                            (int)floor((layout.offset_top + layout.offset_height - y) *
                                       SKEW_IO_ROWS / layout.offset_height),
                            column);
  if (!ref.io)
    return NULL;
  *item = skew_io_get_item(trace, ref);
  g_autofree char *text = skew_io_dup_text(trace, ref.io);
  return g_strconcat(trace->locations.at[ref.location].name, "\n", text, NULL);
}
