#include "render/charts/readout-plot.h"

#include "base/duration.h"

#include <math.h>

#define MIN_WIDTH 2
/* From this width on, a pixel stays free between neighbours. */
#define SPACED_WIDTH 9

static void
add_point(SkewPlot *plot, const SkewReadingPoint *point, double left, double right)
{
  SkewReadingSummary *summary = &plot->summary;
  double value = point->value;

  left = floor(left);
  right = floor(right) - (right - left >= SPACED_WIDTH);
  right = fmax(right, left + (right > left ? 1 : MIN_WIDTH));
  if (right <= 0 || left >= plot->frame.width)
    return;
  summary->least = summary->count ? fmin(summary->least, value) : value;
  summary->greatest = summary->count ? fmax(summary->greatest, value) : value;
  summary->sum += value;
  summary->count++;
  for (int x = (int)fmax(left, 0); x < (int)fmin(right, plot->frame.width); x++) {
    SkewPlotColumn *column = &plot->columns[x];
    if (!column->point || fabs(value) > fabs(column->point->value))
      column->point = point;
    column->low = MIN(column->low, value);
    column->high = MAX(column->high, value);
  }
}

/* The first point from `first` on that starts after `ticks`. */
static guint32
find_after(const SkewReading *reading, guint32 first, gint64 ticks)
{
  gint64 ns = skew_trace_to_ns(reading->table->trace, ticks);
  return SKEW_BISECT(k, first, reading->points.len, reading->points.at[k].from_ns <= ns);
}

static gint64
get_ticks(const SkewReading *reading, gint64 ns)
{
  guint64 rate = reading->table->trace->ticks_per_second;
  gint64 ticks = rate == SKEW_NS_PER_SECOND ? ns : skew_ns_to_ticks(ns, rate);
  return CLAMP(ticks, SKEW_TIME_MIN, SKEW_TIME_MAX);
}

/* A point lasts until the next begins at most, or on clocks that are days apart each would cover
 * all. */
static void
add_stretch(SkewPlot *plot, const SkewReading *reading, guint32 first, guint32 end, gint64 lead)
{
  SkewFrame frame = plot->frame;

  skew_frame_move_zero(&frame, lead);
  end = MIN(end, find_after(reading, first, frame.range.to));
  for (guint32 i = MAX(find_after(reading, first, frame.range.from - 1), first + 1) - 1; i < end;
       i++) {
    const SkewReadingPoint *point = &reading->points.at[i];
    gint64 to_ns = i + 1 < reading->points.len ? MIN(point->to_ns, point[1].from_ns)
                   : i > 0 && point->to_ns > point->from_ns && point[-1].to_ns > point->from_ns
                       ? MIN(point->to_ns, point->from_ns + (point->from_ns - point[-1].from_ns))
                       : point->to_ns;
    double right = skew_frame_get_x(&frame, get_ticks(reading, to_ns));
    double next =
        i + 1 < end ? skew_frame_get_x(&frame, get_ticks(reading, point[1].from_ns)) : right;
    /* A pause of under a pixel would show after some points and not after others. */
    add_point(plot, point, skew_frame_get_x(&frame, get_ticks(reading, point->from_ns)),
              next - right < 1 ? next : right);
  }
}

/* Where starts are lined up, a time goes with a process that ran then. */
static void
add_track(SkewPlot *plot, const SkewReading *reading, const SkewScene *scene)
{
  const SkewExtents *extents = &scene->extents;

  if (!plot->frame.lined_up) {
    add_stretch(plot, reading, 0, reading->points.len, 0);
    return;
  }
  for (guint32 first = 0, end; first < reading->points.len; first = end) {
    gint64 time = get_ticks(reading, reading->points.at[first].from_ns), until = SKEW_TIME_MAX;
    guint32 owner = SKEW_NONE;
    for (guint32 i = 0; i < scene->timing->n_locations && owner == SKEW_NONE; i++) {
      SkewRange own = extents->of_location[i];
      owner = own.from <= time && time <= own.to ? i : SKEW_NONE;
      until = owner == i ? own.to : own.from > time ? MIN(until, own.from - 1) : until;
    }
    end = find_after(reading, first + 1, until);
    if (owner != SKEW_NONE)
      add_stretch(plot, reading, first, end, extents->leads[owner]);
  }
}

SkewPlot
skew_plot(const SkewReadoutView *view, SkewSide side, int width)
{
  const SkewAxis *axis = &view->axes[side];
  SkewPlot plot = {skew_frame_without_lanes(axis, width), g_new0(SkewPlotColumn, width)};

  add_track(&plot, view->readout->readings[side], view->readout->scenes[side]);
  return plot;
}

void
skew_plot_clear(SkewPlot *plot)
{
  g_free(plot->columns);
}

void
skew_plot_paint(const SkewPlot *plot, const SkewPen *pen, SkewColor color, double low, double high,
                int top, int height)
{
  /* In halves, which do not overflow. */
  double span = high / 2 - low / 2;

  for (int x = 0, end = 0; x < plot->frame.width; x = end) {
    const SkewPlotColumn *column = &plot->columns[x];
    while (end < plot->frame.width && !plot->columns[end].point == !column->point &&
           plot->columns[end].low == column->low && plot->columns[end].high == column->high)
      end++;
    double upper =
        span > 0 ? round((high / 2 - column->high / 2) / span * (height - 1)) : height - 1;
    double lower =
        span > 0 ? round((high / 2 - column->low / 2) / span * (height - 1)) : height - 1;
    if (column->point)
      cairo_rectangle(pen->cr, x, top + upper, end - x, lower - upper + 1);
  }
  skew_color_use(pen->cr, color, 0.85);
  cairo_fill(pen->cr);
}
