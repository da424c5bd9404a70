#include "render/clocks/all-clocks-layout.h"

#include <math.h>

/* A clock leaves the scale if it is this many times further off than the others reach, and than it
 * moves itself. On one scale, all would be flat lines. */
#define FAR_FACTOR 100

enum {
  PADDING = 9,
  LABELS_TOP = SKEW_CLOCK_LABEL_HEIGHT + 4,
  LABELS_MARGIN = 3,
  /* For all lines together, so that a frame stays quick. */
  MAX_POINTS = 40000,
  MIN_COLUMNS = 8,
  REACH = 8,
};

static void
trace_lines(SkewAllClocks *chart, const SkewClockFrame *frame)
{
  guint32 n = frame->shown->clocks.len;
  SkewColumns all = skew_clock_frame_get_columns(frame);
  int len = MIN(all.len, MAX((int)(MAX_POINTS / n), MIN_COLUMNS));

  chart->columns = (SkewColumns){all.first, all.step * (all.len - 1) / (len - 1), len};
  chart->errors = g_new0(gint64, (gsize)n * len);
  for (guint32 i = 0; i < n; i++) {
    guint32 clock = frame->shown->clocks.at[i];
    gint64 *errors = &chart->errors[(gsize)i * len];
    for (int k = 0; k < len; k++)
      errors[k] =
          skew_clock_frame_sample(frame, clock, all.first + k * chart->columns.step).error_ns;
    skew_vector_push(&chart->lines, (SkewClockLine){clock, errors, .place = SKEW_PLACE_ON_SCALE});
  }
}

static int
compare_starts(const void *one, const void *other)
{
  const SkewClockLine *a = one, *b = other;
  return a->errors[0] != b->errors[0] ? (a->errors[0] < b->errors[0] ? 1 : -1)
                                      : (a->clock > b->clock) - (a->clock < b->clock);
}

static void
widen(SkewClockLine *line, gint64 ns, gint64 centre)
{
  line->low = fmin(line->low, skew_value_subtract(ns, centre));
  line->high = fmax(line->high, skew_value_subtract(ns, centre));
}

static void
find_extent(SkewClockLine *line, const SkewClockFrame *frame, int n_columns, gint64 centre)
{
  const SkewMeasurements *measurements = &frame->shown->measurements[line->clock];
  double x;

  line->low = INFINITY;
  line->high = -INFINITY;
  for (int i = 0; i < n_columns; i++)
    widen(line, line->errors[i], centre);
  for (guint32 i = 0; i < measurements->all.len; i++)
    if (skew_clock_frame_shows_measurement(frame, measurements->all.at[i], &x))
      widen(line, measurements->all.at[i].ahead_ns, centre);
}

static double
get_reach(const SkewClockLine *line)
{
  return fmax(line->high, -line->low);
}

/* Most clocks stay on the scale. */
static void
place_far_lines(SkewAllClocks *chart)
{
  guint32 n = chart->lines.len;
  g_autofree double *reaches = g_new(double, n);
  double limit = 0;

  for (guint32 i = 0; i < n; i++)
    reaches[i] = get_reach(&chart->lines.at[i]);
  qsort(reaches, n, sizeof *reaches, skew_compare_doubles);
  for (guint32 i = 0; i < n; i++) {
    const SkewClockLine *line = &chart->lines.at[i];
    if (get_reach(line) <= FAR_FACTOR * (line->high - line->low))
      limit = fmax(limit, get_reach(line));
  }
  for (guint32 i = 0; i < n; i++)
    if (i <= n / 2 || limit == 0 || reaches[i] <= FAR_FACTOR * limit)
      limit = fmax(limit, reaches[i]);

  for (SkewClockLine *line = chart->lines.at; line < chart->lines.at + n; line++) {
    if (get_reach(line) > limit)
      line->place = line->high > 0 ? SKEW_PLACE_ABOVE : SKEW_PLACE_BELOW;
    chart->n_placed[line->place]++;
  }
}

static SkewValueAxis
fit_axis(const SkewAllClocks *chart, gint64 centre)
{
  double low = 0, high = 0;
  for (const SkewClockLine *line = chart->lines.at; line < chart->lines.at + chart->lines.len;
       line++) {
    if (line->place == SKEW_PLACE_ON_SCALE) {
      low = fmin(low, line->low);
      high = fmax(high, line->high);
    }
  }
  return skew_value_axis(
      centre, low, high,
      PADDING + (chart->n_placed[SKEW_PLACE_ABOVE] ? SKEW_CLOCK_STRIP_HEIGHT : 0),
      chart->height - PADDING - (chart->n_placed[SKEW_PLACE_BELOW] ? SKEW_CLOCK_STRIP_HEIGHT : 0));
}

static double
get_start_y(const SkewAllClocks *chart, guint32 line)
{
  return skew_all_clocks_get_y(chart, &chart->lines.at[line], chart->lines.at[line].errors[0]);
}

/* Lines that start within `span` share a label. Those that coincide count as a little apart, so
 * that they get as many labels as there is room for. */
static void
group_lines(SkewAllClocks *chart, guint32 selected, double span)
{
  double pitch = chart->height / 2.0 / chart->lines.len;

  chart->labels.len = 0;
  for (guint32 i = 0; i < chart->lines.len; i++) {
    SkewClockLabel *last = i ? &skew_vector_last(&chart->labels) : NULL;
    double y = get_start_y(chart, i);
    if (last && y - get_start_y(chart, last->first) + last->n * pitch < span &&
        chart->lines.at[i].clock != selected && chart->lines.at[i - 1].clock != selected)
      last->y += (y - last->y) / ++last->n;
    else
      skew_vector_push(&chart->labels, (SkewClockLabel){i, 1, y});
  }
}

/* Moves them apart by as little as possible: each run of labels that touch is centred on its
 * lines. Less its row, a label's place must not descend, which is an isotonic regression. */
static void
spread_labels(SkewAllClocks *chart)
{
  typedef struct {
    double sum;
    guint32 n;
  } Run;
  guint32 n = chart->labels.len, n_runs = 0;
  g_autofree Run *runs = g_new0(Run, n + 1);
  double top = LABELS_TOP + SKEW_CLOCK_LABEL_HEIGHT / 2.0,
         bottom = chart->height - LABELS_MARGIN - (n - 0.5) * SKEW_CLOCK_LABEL_HEIGHT;

  for (guint32 i = 0; i < n; i++) {
    Run run = {chart->labels.at[i].y - (double)i * SKEW_CLOCK_LABEL_HEIGHT, 1};
    for (; n_runs && runs[n_runs - 1].sum / runs[n_runs - 1].n > run.sum / run.n; n_runs--)
      run = (Run){run.sum + runs[n_runs - 1].sum, run.n + runs[n_runs - 1].n};
    runs[n_runs++] = run;
  }
  for (guint32 k = 0, i = 0; k < n_runs; k++)
    for (guint32 end = i + runs[k].n; i < end; i++)
      chart->labels.at[i].y = round(fmax(fmin(runs[k].sum / runs[k].n, bottom), top)) +
                              (double)i * SKEW_CLOCK_LABEL_HEIGHT;
}

static void
place_labels(SkewAllClocks *chart, guint32 selected)
{
  guint32 n_rows = MAX((chart->height - LABELS_TOP - LABELS_MARGIN) / SKEW_CLOCK_LABEL_HEIGHT, 1);
  double narrow = 0, wide = chart->lines.len > n_rows ? 2.0 * chart->height : 0;

  while (wide - narrow > 0.1) {
    double span = (narrow + wide) / 2;
    group_lines(chart, selected, span);
    *(chart->labels.len > n_rows ? &narrow : &wide) = span;
  }
  group_lines(chart, selected, wide);
  spread_labels(chart);
}

SkewAllClocks
skew_all_clocks(const SkewClockFrame *frame, guint32 selected, int height)
{
  SkewAllClocks chart = {.height = height};

  trace_lines(&chart, frame);
  g_assert(chart.lines.len > 0);
  skew_vector_sort(&chart.lines, compare_starts);
  gint64 centre = chart.lines.at[chart.lines.len / 2].errors[0];
  for (guint32 i = 0; i < chart.lines.len; i++)
    find_extent(&chart.lines.at[i], frame, chart.columns.len, centre);
  place_far_lines(&chart);
  chart.axis = fit_axis(&chart, centre);
  place_labels(&chart, selected);
  return chart;
}

void
skew_all_clocks_clear(SkewAllClocks *chart)
{
  skew_vector_clear(&chart->lines);
  skew_vector_clear(&chart->labels);
  g_clear_pointer(&chart->errors, g_free);
}

int
skew_all_clocks_get_full_height(guint32 n_clocks)
{
  return LABELS_TOP + (int)MIN(n_clocks, G_MAXINT16) * SKEW_CLOCK_LABEL_HEIGHT + LABELS_MARGIN;
}

double
skew_all_clocks_get_y(const SkewAllClocks *chart, const SkewClockLine *line, gint64 ns)
{
  if (line->place == SKEW_PLACE_ON_SCALE)
    return fmin(fmax(skew_value_axis_get_y(&chart->axis, ns), 0), chart->height);
  return line->place == SKEW_PLACE_ABOVE ? SKEW_CLOCK_STRIP_HEIGHT / 2.0
                                         : chart->height - SKEW_CLOCK_STRIP_HEIGHT / 2.0;
}

guint32
skew_all_clocks_find(const SkewAllClocks *chart, double x, double y)
{
  for (guint32 i = 0; x < 0 && i < chart->labels.len; i++)
    if (fabs(chart->labels.at[i].y - y) <= SKEW_CLOCK_LABEL_HEIGHT / 2.0)
      return chart->lines.at[chart->labels.at[i].first].clock;

  double column = round((x - chart->columns.first) / fmax(chart->columns.step, 1e-9)),
         least = REACH;
  guint32 found = SKEW_NONE;
  for (guint32 i = 0; x >= 0 && i < chart->lines.len; i++) {
    const SkewClockLine *line = &chart->lines.at[i];
    gint64 error = line->errors[(int)CLAMP(column, 0, chart->columns.len - 1)];
    double distance = fabs(skew_all_clocks_get_y(chart, line, error) - y);
    if (distance < least) {
      least = distance;
      found = line->clock;
    }
  }
  return found;
}

guint32
skew_all_clocks_step(const SkewAllClocks *chart, guint32 clock, int steps)
{
  gint64 line = 0, last = chart->lines.len - 1;
  while (line < last && chart->lines.at[line].clock != clock)
    line++;
  return chart->lines.at[CLAMP(line + steps, 0, last)].clock;
}
