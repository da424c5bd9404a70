#include "render/timeline/overview.h"

#include "render/paint/brush.h"
#include "render/timeline/marks.h"

#include <math.h>

enum {
  MAX_SAMPLES = 1 << 20,
  CELL_WIDTH = 4,
  /* The cells on either side that a mark needs for itself. */
  MARK_ROOM = 2,
  MIN_BAR = 4,
  MIN_VIEWPORT = 6,
  GRIP_REACH = 5,
  MARGIN = 3,
  PADDING = 10,
};

typedef struct {
  SkewDensity *density;
  const SkewAxis *axis;
  SkewRange folded;
} Counting;

static Counting
start_counting(SkewDensity *density, const SkewAxis *axis)
{
  return (Counting){density, axis, skew_folds_fold_range(&axis->folds, axis->range)};
}

static void
count_event(SkewEventRef event, gpointer data)
{
  const Counting *counting = data;
  const SkewAxis *axis = counting->axis;
  gint64 time = skew_folds_fold(&axis->folds, skew_scene_get_time(axis->scene, event) -
                                                  skew_axis_get_lead(axis, event.location));
  double bin = (double)(time - counting->folded.from) /
               (double)skew_range_get_length(counting->folded) * SKEW_DENSITY_BINS;
  counting->density->bins[(int)CLAMP(bin, 0, SKEW_DENSITY_BINS - 1)]++;
}

void
skew_density_add_tour(SkewDensity *density, const SkewTour *tour, const SkewAxis *axis)
{
  Counting counting = start_counting(density, axis);
  skew_tour_visit(tour, count_event, &counting);
}

void
skew_density_add_events(SkewDensity *density, const SkewAxis *axis)
{
  Counting counting = start_counting(density, axis);
  guint64 stride = axis->scene->trace->n_events / MAX_SAMPLES + 1, event = 0;
  for (guint32 location = 0; location < axis->scene->timing->n_locations; location++) {
    for (; event < axis->scene->timing->n_events[location]; event += stride)
      count_event((SkewEventRef){location, event}, &counting);
    event -= axis->scene->timing->n_events[location];
  }
}

static int
get_axis_width(const SkewOverview *overview)
{
  return MAX(overview->width - overview->gutter, CELL_WIDTH);
}

/* A density at the size of the strip. */
typedef struct {
  guint64 *at;
  int len;
  guint64 most;
  double left, width; /* of the first, and of each */
} Cells;

static Cells
gather_cells(const SkewOverview *overview, const SkewDensity *density)
{
  /* Each cell has as many bins as any other, or an even density would look striped. */
  int n_bins = MAX(SKEW_DENSITY_BINS * CELL_WIDTH / get_axis_width(overview), 1);
  Cells cells = {.len = (SKEW_DENSITY_BINS + n_bins - 1) / n_bins,
                 .left = overview->gutter,
                 .width = (double)get_axis_width(overview) * n_bins / SKEW_DENSITY_BINS};
  cells.at = g_new0(guint64, cells.len);
  for (int bin = 0; bin < SKEW_DENSITY_BINS; bin++) {
    cells.at[bin / n_bins] += density->bins[bin];
    cells.most = MAX(cells.most, cells.at[bin / n_bins]);
  }
  return cells;
}

static void
clear_cells(Cells *cells)
{
  g_free(cells->at);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cells, clear_cells)

static int
get_left(const Cells *cells, int cell)
{
  return (int)round(cells->left + cell * cells->width);
}

/* The root keeps a few visible beside very many. */
static int
get_bar(const Cells *cells, int cell, int least, int room)
{
  return least + (int)round((room - least) * sqrt((double)cells->at[cell] / (double)cells->most));
}

static gboolean
stands_alone(const Cells *cells, int cell)
{
  for (int i = MAX(cell - MARK_ROOM, 0); i <= MIN(cell + MARK_ROOM, cells->len - 1); i++)
    if (i != cell && cells->at[i])
      return FALSE;
  return TRUE;
}

static void
paint_events(const SkewOverview *overview, const SkewPen *pen, const SkewDensity *density, int top,
             int height)
{
  g_auto(Cells) cells = gather_cells(overview, density);
  for (int i = 0; i < cells.len; i++) {
    int bar = cells.at[i] ? get_bar(&cells, i, 1, height) : 0;
    cairo_rectangle(pen->cr, get_left(&cells, i), top + height - bar,
                    get_left(&cells, i + 1) - get_left(&cells, i), bar);
  }
  skew_color_use(pen->cr, pen->palette->dim_text, 0.16);
  cairo_fill(pen->cr);
}

/* Spikes on the floor; one that stands alone is the timeline's mark. */
static void
paint_violations(const SkewOverview *overview, const SkewPen *pen, const SkewDensity *density,
                 int top, int height)
{
  g_auto(Cells) cells = gather_cells(overview, density);
  for (int i = 0; i < cells.len; i++) {
    double x = get_left(&cells, i) + cells.width / 2;
    if (cells.at[i] && stands_alone(&cells, i)) {
      skew_mark_paint(pen, SKEW_MARK_MESSAGE, x, top + height - SKEW_MARK_RADIUS - 1);
    } else if (cells.at[i]) {
      const SkewPoint corners[] = {{x - CELL_WIDTH * 0.75, top + height},
                                   {x, top + height - get_bar(&cells, i, MIN_BAR + 2, height)},
                                   {x + CELL_WIDTH * 0.75, top + height}};
      g_auto(SkewBrush) brush = skew_brush(pen->cr);
      skew_brush_set_color(&brush, pen->palette->violation, 1);
      skew_brush_fill_polygon(&brush, corners, G_N_ELEMENTS(corners));
    }
  }
}

/* Blunt bars that hang from the ceiling. */
static void
paint_gaps(const SkewOverview *overview, const SkewPen *pen, const SkewDensity *density, int top,
           int height)
{
  g_auto(Cells) cells = gather_cells(overview, density);
  for (int i = 0; i < cells.len; i++)
    if (cells.at[i])
      cairo_rectangle(pen->cr, get_left(&cells, i), top, CELL_WIDTH - 1,
                      get_bar(&cells, i, MIN_BAR, height * 2 / 3));
  skew_color_use(pen->cr, pen->palette->gap, 1);
  cairo_fill(pen->cr);
}

static void
paint_steps(const SkewOverview *overview, const SkewPen *pen, const SkewDensity *density, int top)
{
  g_auto(Cells) cells = gather_cells(overview, density);
  for (int i = 0; i < cells.len; i++) {
    if (cells.at[i]) {
      skew_mark_paint(pen, SKEW_MARK_STEP, get_left(&cells, i) + cells.width / 2,
                      top + SKEW_MARK_RADIUS);
      i += MARK_ROOM - 1;
    }
  }
}

/* A row's axis, on which time runs evenly. */
typedef struct {
  const SkewFolds *folds;
  SkewRange bounds, range;
  int left, width;
} Scale;

static Scale
get_scale(const SkewOverview *overview, guint row)
{
  const SkewAxis *whole = &overview->rows[row].whole;
  SkewRange bounds = skew_folds_fold_range(&whole->folds, whole->range);

  return (Scale){&whole->folds, bounds,
                 skew_folds_fold_range(&whole->folds, overview->rows[row].range), overview->gutter,
                 get_axis_width(overview)};
}

static double
get_x(const Scale *scale, gint64 time)
{
  double share =
      ((double)time - (double)scale->bounds.from) / (double)skew_range_get_length(scale->bounds);
  return scale->left + CLAMP(share, 0, 1) * scale->width;
}

static void
find_viewport(const Scale *scale, double *left, double *right)
{
  double from = get_x(scale, scale->range.from), to = get_x(scale, scale->range.to);
  double width = round(fmax(to - from, MIN_VIEWPORT));
  *left =
      round(fmax(fmin((from + to - width) / 2, scale->left + scale->width - width), scale->left));
  *right = *left + width;
}

static void
paint_viewport(const Scale *scale, const SkewPen *pen, int top, int height)
{
  double left, right;
  find_viewport(scale, &left, &right);
  cairo_rectangle(pen->cr, left + 0.5, top + 0.5, right - left - 1, height - 1);
  skew_color_use(pen->cr, pen->palette->selection, 0.1);
  cairo_fill_preserve(pen->cr);
  skew_color_use(pen->cr, pen->palette->selection, 1);
  cairo_set_line_width(pen->cr, 1);
  cairo_stroke(pen->cr);
  if (right - left >= 3 * GRIP_REACH) {
    skew_pen_fill(pen, pen->palette->selection, left, top + height / 4.0, 3, height / 2.0);
    skew_pen_fill(pen, pen->palette->selection, right - 3, top + height / 4.0, 3, height / 2.0);
  }
}

static int
get_pitch(const SkewOverview *overview)
{
  return (SKEW_OVERVIEW_HEIGHT - 1) / (int)MAX(overview->n_rows, 1);
}

void
skew_overview_paint(const SkewOverview *overview, const SkewPen *pen)
{
  skew_pen_fill(pen, pen->palette->background, 0, 0, overview->width, SKEW_OVERVIEW_HEIGHT);
  int pitch = get_pitch(overview), height = pitch - MARGIN;
  for (guint row = 0; row < overview->n_rows; row++) {
    const SkewRunDensity *density = overview->rows[row].density;
    int top = MARGIN + (int)row * pitch;
    Scale scale = get_scale(overview, row);
    skew_pen_write(pen, overview->rows[row].title, pen->palette->dim_text, PADDING,
                   top + height / 2.0, overview->gutter - 2 * PADDING);
    if (density) {
      paint_events(overview, pen, &density->events, top, height);
      paint_gaps(overview, pen, &density->gaps, top, height);
      paint_violations(overview, pen, &density->violations, top, height);
      paint_steps(overview, pen, &density->steps, top);
    }
    paint_viewport(&scale, pen, top - 1, height + 2);
  }
  skew_pen_fill(pen, pen->palette->rule, 0, 0, overview->width, 1);
}

guint
skew_overview_find_row(const SkewOverview *overview, double y)
{
  return MIN((guint)(MAX(y - 1, 0) / get_pitch(overview)), overview->n_rows - 1);
}

SkewDragHandle
skew_overview_find_grip(const SkewOverview *overview, guint row, double x)
{
  Scale scale = get_scale(overview, row);
  double left, right;
  find_viewport(&scale, &left, &right);
  if (x < overview->gutter - GRIP_REACH)
    return SKEW_HANDLE_NONE;
  if (x < left - GRIP_REACH || x > right + GRIP_REACH)
    return SKEW_HANDLE_OUTSIDE;
  if (right - left < 3 * GRIP_REACH)
    return SKEW_HANDLE_BODY;
  if (x <= left + GRIP_REACH)
    return SKEW_HANDLE_START;
  if (x >= right - GRIP_REACH)
    return SKEW_HANDLE_END;
  /* A viewport over all of the run has nowhere to go. */
  return right - left >= get_axis_width(overview) ? SKEW_HANDLE_OUTSIDE : SKEW_HANDLE_BODY;
}

/* The time `dx` pixels from `time`, within the bounds. */
static gint64
move_time(const Scale *scale, gint64 time, double dx)
{
  double ticks = dx / scale->width * (double)skew_range_get_length(scale->bounds);
  __int128 moved = time + (__int128)round(ticks);
  return (gint64)CLAMP(moved, scale->bounds.from, scale->bounds.to);
}

static gint64
get_time(const Scale *scale, double x)
{
  return move_time(scale, scale->bounds.from, x - scale->left);
}

static SkewRange
range_between(const Scale *scale, gint64 a, gint64 b)
{
  return skew_folds_unfold_range(
      scale->folds, skew_range_clamp((SkewRange){MIN(a, b), MAX(a, b)}, scale->bounds));
}

SkewRange
skew_overview_drag(const SkewOverview *overview, guint row, SkewDragHandle grip, double x,
                   double dx)
{
  Scale scale = get_scale(overview, row);
  SkewRange range = skew_range_clamp(scale.range, scale.bounds);
  gint64 from = move_time(&scale, range.from, dx);
  switch (grip) {
  case SKEW_HANDLE_OUTSIDE:
    return range_between(&scale, get_time(&scale, x), get_time(&scale, x + dx));
  case SKEW_HANDLE_BODY:
    return range_between(&scale, from, from + skew_range_get_length(range));
  case SKEW_HANDLE_START:
    return range_between(&scale, from, range.to);
  case SKEW_HANDLE_END:
    return range_between(&scale, range.from, move_time(&scale, range.to, dx));
  default:
    return overview->rows[row].range;
  }
}

SkewRange
skew_overview_centre(const SkewOverview *overview, guint row, double x)
{
  Scale scale = get_scale(overview, row);
  gint64 length = skew_range_get_length(skew_range_clamp(scale.range, scale.bounds));
  gint64 from = get_time(&scale, x) - length / 2;
  return range_between(&scale, from, from + length);
}
