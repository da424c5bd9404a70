#include "render/clocks/all-clocks-chart.h"

#include "base/duration.h"

#include <glib/gi18n-lib.h>
#include <math.h>

enum {
  N_COLORS = 8,
  SPACING = 10,
  MAX_LEADER = 26,
  MIN_NAME_WIDTH = 76,
  MAX_JOINED = 8,
  /* With more lines than this, they are thin and faint, and the selected one has a rim. */
  FEW_LINES = 40,
};

typedef enum {
  FIGURE_FIT,
  FIGURE_RECORDER,
  N_FIGURES
} Figure;

typedef struct {
  const SkewClockFrame *frame;
  const SkewPen *pen;
  const SkewAllClocks *chart;
  guint32 selected;
  /* The columns of the labels. A figure that has no room is 0 wide. */
  int left, name_width, figure_widths[N_FIGURES], leader;
  gboolean names_hosts;
} Painting;

/* All are readable as text. Red is kept for violations. */
static SkewColor
get_color(const Painting *painting, const SkewClockLine *line)
{
  static const SkewColor on_light[N_COLORS] = {0x1a62c4, 0xa85f00, 0x00786b, 0x8a3fb5,
                                               0x5a7300, 0xb52f7d, 0x006f94, 0x6b5545};
  static const SkewColor on_dark[N_COLORS] = {0x7db1f2, 0xf0b542, 0x55d1b8, 0xcf9ff5,
                                              0xb4d158, 0xf58cc4, 0x66d0f0, 0xcbb39c};
  gboolean is_dark = (painting->pen->palette->background >> 8 & 0xff) < 0x80;
  return (is_dark ? on_dark
                  : on_light)[painting->frame->clocks->clocks.at[line->clock].host % N_COLORS];
}

static SkewColor
get_label_color(const Painting *painting, SkewClockLabel label)
{
  const SkewClockLine *lines = &painting->chart->lines.at[label.first];
  for (guint32 i = 1; i < label.n; i++)
    if (get_color(painting, &lines[i]) != get_color(painting, lines))
      return painting->pen->palette->dim_text;
  return get_color(painting, lines);
}

static char *
dup_name(const Painting *painting, guint32 index, gboolean with_host)
{
  const SkewClock *clock = &painting->frame->clocks->clocks.at[index];
  const SkewNames *hosts = &painting->frame->scene->trace->hosts;
  return with_host && hosts->len > 1 && !g_str_equal(clock->name, clock->host_name)
             ? g_strjoin(" · ", clock->host_name, clock->name, NULL)
             : g_strdup(clock->name);
}

/* Both where the line starts. */
static char *
dup_figure(const SkewClockFrame *frame, guint32 clock, Figure figure)
{
  const SkewMeasurements *measurements = &frame->shown->measurements[clock];
  gint64 time = frame->scene->timing->start +
                CLAMP(frame->range.from, 0, skew_scene_get_duration(frame->scene));

  if (figure == FIGURE_FIT && frame->clocks->clocks.at[clock].model == SKEW_CLOCK_UNRELATED)
    return g_strdup("–");
  if (figure == FIGURE_FIT)
    return skew_duration_dup_signed_text(
        skew_clock_sample_at(&frame->clocks->clocks.at[clock], time).error_ns);
  return measurements->n_of_first
             ? skew_duration_dup_signed_text(skew_measurements_get_at(measurements, time))
             : g_strdup("–");
}

static const char *
get_heading(const SkewClockFrame *frame, Figure figure)
{
  if (figure == FIGURE_RECORDER)
    return C_("offset", "Recorder");
  return frame->shown->is_remainder ? C_("offset", "Remains") : C_("offset", "Fit");
}

static void
widen(const Painting *painting, int *width, char *text)
{
  int length = skew_pen_measure(painting->pen, text);
  *width = MAX(*width, length);
  g_free(text);
}

/* In a narrow gutter the hosts go first, then the recorder's figures and then the fit's. */
static void
fit_columns(Painting *painting)
{
  const SkewClockFrame *frame = painting->frame;
  int gutter = skew_clock_frame_get_gutter(frame), plain = 0, with_hosts = 0;
  int widths[N_FIGURES] = {0};

  for (guint32 i = 0; i < painting->chart->labels.len; i++) {
    guint32 clock = painting->chart->lines.at[painting->chart->labels.at[i].first].clock;
    widen(painting, &plain, dup_name(painting, clock, FALSE));
    widen(painting, &with_hosts, dup_name(painting, clock, TRUE));
    for (Figure figure = 0; figure < N_FIGURES; figure++)
      widen(painting, &widths[figure], dup_figure(frame, clock, figure));
  }
  painting->leader = MIN(gutter / 9, MAX_LEADER);
  painting->left = SKEW_CLOCK_MARGIN - gutter;
  painting->name_width = gutter - SKEW_CLOCK_MARGIN - painting->leader - 3;
  for (Figure figure = 0; figure <= FIGURE_FIT + !!frame->shown->has_measurements; figure++) {
    widen(painting, &widths[figure], g_strdup(get_heading(frame, figure)));
    if (painting->name_width - widths[figure] - SPACING < MIN(plain, MIN_NAME_WIDTH))
      break;
    painting->figure_widths[figure] = widths[figure] + SPACING;
    painting->name_width -= widths[figure] + SPACING;
  }
  painting->names_hosts = with_hosts <= painting->name_width;
}

/* The recorder's figures stand left of ours, which are next to their lines. */
static void
write_figure(const Painting *painting, Figure figure, const char *text, SkewColor color, double y)
{
  int right =
      -painting->leader - 3 - (figure == FIGURE_FIT ? 0 : painting->figure_widths[FIGURE_FIT]);
  skew_pen_write(painting->pen, text, color, right - skew_pen_measure(painting->pen, text), y,
                 painting->figure_widths[figure]);
}

/* All names if they fit `room`, or else the first and a count of the others. */
static char *
dup_shared_label(const Painting *painting, SkewClockLabel label, int room)
{
  const SkewClock *clocks = painting->frame->clocks->clocks.at;
  const SkewClockLine *lines = &painting->chart->lines.at[label.first];
  g_autoptr(GString) names = g_string_new(clocks[lines[0].clock].name);

  for (guint32 i = 1; i < MIN(label.n, MAX_JOINED); i++)
    g_string_append_printf(names, ", %s", clocks[lines[i].clock].name);
  if (label.n <= MAX_JOINED && skew_pen_measure(painting->pen, names->str) <= room)
    return g_strdup(names->str);

  guint n = label.n - 1;
  g_string_printf(names, ngettext("%s and %u more", "%s and %u more", n),
                  clocks[lines[0].clock].name, n);
  if (skew_pen_measure(painting->pen, names->str) > room)
    g_string_printf(names, "%s (+%u)", clocks[lines[0].clock].name, n);
  return g_strdup(names->str);
}

static double
get_start_y(const Painting *painting, const SkewClockLine *line)
{
  return skew_all_clocks_get_y(painting->chart, line, line->errors[0]);
}

/* A wedge that opens from the label to all its lines. */
static void
paint_leader(const Painting *painting, SkewClockLabel label, SkewColor color)
{
  const SkewClockLine *lines = &painting->chart->lines.at[label.first];
  cairo_t *cr = painting->pen->cr;

  cairo_move_to(cr, -painting->leader, label.y);
  cairo_line_to(cr, painting->chart->columns.first, get_start_y(painting, &lines[0]));
  cairo_line_to(cr, painting->chart->columns.first, get_start_y(painting, &lines[label.n - 1]));
  cairo_close_path(cr);
  skew_color_use(cr, color, 0.2);
  cairo_fill_preserve(cr);
  skew_color_use(cr, color, 0.6);
  cairo_set_line_width(cr, 0.8);
  cairo_stroke(cr);
}

static void
paint_label(const Painting *painting, SkewClockLabel label)
{
  const SkewPen *pen = painting->pen;
  const SkewClockLine *line = &painting->chart->lines.at[label.first];
  SkewColor color = get_label_color(painting, label);
  int room = -painting->left - painting->leader - 3;

  paint_leader(painting, label, color);
  if (label.n > 1) {
    g_autofree char *names = dup_shared_label(painting, label, room);
    /* Names differ in how they end. */
    pango_layout_set_ellipsize(pen->layout, PANGO_ELLIPSIZE_START);
    skew_pen_write(pen, names, color, painting->left, label.y, room);
    pango_layout_set_ellipsize(pen->layout, PANGO_ELLIPSIZE_END);
    return;
  }
  if (line->clock == painting->selected) {
    int x = painting->left - SKEW_CLOCK_MARGIN;
    double top = label.y - floor(SKEW_CLOCK_LABEL_HEIGHT / 2.0);
    skew_color_use(pen->cr, color, 0.15);
    cairo_rectangle(pen->cr, x, top, -x - painting->leader, SKEW_CLOCK_LABEL_HEIGHT);
    cairo_fill(pen->cr);
    skew_pen_fill(pen, color, x, top, 4, SKEW_CLOCK_LABEL_HEIGHT);
  }
  g_autofree char *name = dup_name(painting, line->clock, painting->names_hosts);
  skew_pen_write(pen, name, color, painting->left, label.y, painting->name_width);
  for (Figure figure = 0; figure < N_FIGURES; figure++) {
    g_autofree char *text = dup_figure(painting->frame, line->clock, figure);
    write_figure(painting, figure, text,
                 figure == FIGURE_FIT ? pen->palette->text : pen->palette->dim_text, label.y);
  }
}

static void
paint_labels(Painting *painting)
{
  const SkewPen *pen = painting->pen;
  const double y = SKEW_CLOCK_LABEL_HEIGHT / 2.0 + 2;

  fit_columns(painting);
  skew_pen_write(pen, _("Clock"), pen->palette->dim_text, painting->left, y, painting->name_width);
  for (Figure figure = 0; figure < N_FIGURES; figure++)
    write_figure(painting, figure, get_heading(painting->frame, figure), pen->palette->dim_text, y);
  for (guint32 i = 0; i < painting->chart->labels.len; i++)
    paint_label(painting, painting->chart->labels.at[i]);
}

static void
paint_line(const Painting *painting, const SkewClockLine *line, SkewColor color, double width)
{
  const SkewAllClocks *chart = painting->chart;
  const SkewMeasurements *measurements = &painting->frame->shown->measurements[line->clock];
  cairo_t *cr = painting->pen->cr;
  double from_y = 0, slope = 0;

  /* A point is left out while the line runs straight on. */
  for (int i = 0, from = 0; i < chart->columns.len; i++) {
    double y = skew_all_clocks_get_y(chart, line, line->errors[i]);
    gboolean is_end = i == 0 || i == chart->columns.len - 1;
    double next_y = is_end && i ? y : skew_all_clocks_get_y(chart, line, line->errors[i + 1]);
    if (is_end || fabs(from_y + slope * (i + 1 - from) - next_y) > 0.2) {
      cairo_line_to(cr, chart->columns.first + i * chart->columns.step, y);
      from = i;
      from_y = y;
      slope = next_y - y;
    }
  }
  skew_color_use(cr, color, width < 1 ? 0.5 : 1);
  cairo_set_line_width(cr, width);
  /* Dotted, as nothing says where it lies. */
  cairo_set_dash(
      cr, (const double[]){2, 6},
      painting->frame->clocks->clocks.at[line->clock].model == SKEW_CLOCK_UNRELATED ? 2 : 0, 0);
  cairo_stroke(cr);
  cairo_set_dash(cr, NULL, 0, 0);

  for (guint32 i = 0; i < measurements->all.len; i++) {
    double x, y = skew_all_clocks_get_y(chart, line, measurements->all.at[i].ahead_ns);
    if (skew_clock_frame_shows_measurement(painting->frame, measurements->all.at[i], &x))
      skew_clock_frame_paint_measurement(painting->pen, color, x, y);
  }
}

static void
paint_lines(const Painting *painting)
{
  const SkewAllClocks *chart = painting->chart;
  const SkewClockLine *end = chart->lines.at + chart->lines.len;

  for (const SkewClockLine *line = chart->lines.at; line < end; line++)
    paint_line(painting, line, get_color(painting, line),
               chart->lines.len > FEW_LINES && line->place == SKEW_PLACE_ON_SCALE ? 0.7 : 1.5);
  for (const SkewClockLine *line = chart->lines.at; line < end; line++) {
    if (line->clock != painting->selected)
      continue;
    if (chart->lines.len > FEW_LINES)
      paint_line(painting, line, painting->pen->palette->background, 7);
    paint_line(painting, line, get_color(painting, line), 3);
  }
}

/* A strip is shaded and has a dashed edge, since the axis breaks there. */
static void
paint_strip(const Painting *painting, int top, int edge)
{
  const SkewPen *pen = painting->pen;
  int width = skew_clock_frame_get_axis_width(painting->frame) + SKEW_VALUE_AXIS_WIDTH;

  skew_pen_fill(pen, pen->palette->band, 0, top, width, SKEW_CLOCK_STRIP_HEIGHT - 1);
  for (int x = 0; x < width; x += 8)
    skew_pen_fill(pen, pen->palette->dim_text, x, edge, 4, 1);
}

/* With the figure of the one that is furthest off, as the gutter may have no room for it. */
static void
name_strip(const Painting *painting, SkewLinePlace place, const SkewClockLine *furthest)
{
  guint32 n = painting->chart->n_placed[place];
  g_autofree char *figure = dup_figure(painting->frame, furthest->clock, FIGURE_FIT);
  g_autofree char *text =
      g_strdup_printf(n > 1 ? _("Off the scale, up to %s") : _("Off the scale: %s"), figure);
  int right = skew_clock_frame_get_axis_width(painting->frame) + SKEW_VALUE_AXIS_WIDTH - 6;

  skew_pen_write_tag(painting->pen, text, painting->pen->palette->text,
                     right - skew_pen_measure(painting->pen, text),
                     get_start_y(painting, furthest));
}

void
skew_all_clocks_paint(const SkewClockFrame *frame, const SkewPen *pen, guint32 selected, int height)
{
  g_auto(SkewAllClocks) chart = skew_all_clocks(frame, selected, height);
  g_autofree char *base = skew_value_axis_dup_base_text(&chart.axis);
  Painting painting = {frame, pen, &chart, selected};

  cairo_save(pen->cr);
  skew_clock_frame_begin_chart(frame, pen, &chart.axis, height);
  cairo_set_line_join(pen->cr, CAIRO_LINE_JOIN_BEVEL);
  if (chart.n_placed[SKEW_PLACE_ABOVE])
    paint_strip(&painting, 0, SKEW_CLOCK_STRIP_HEIGHT - 1);
  if (chart.n_placed[SKEW_PLACE_BELOW])
    paint_strip(&painting, height - SKEW_CLOCK_STRIP_HEIGHT, height - SKEW_CLOCK_STRIP_HEIGHT);
  paint_lines(&painting);
  paint_labels(&painting);
  if (chart.n_placed[SKEW_PLACE_ABOVE])
    name_strip(&painting, SKEW_PLACE_ABOVE, &chart.lines.at[0]);
  if (chart.n_placed[SKEW_PLACE_BELOW])
    name_strip(&painting, SKEW_PLACE_BELOW, &skew_vector_last(&chart.lines));
  if (base)
    skew_pen_write_tag(pen, base, pen->palette->dim_text,
                       skew_clock_frame_get_axis_width(frame) - 4 - skew_pen_measure(pen, base),
                       chart.axis.top + 1);
  cairo_restore(pen->cr);
}
