#include "render/timeline/counters.h"

#include "render/timeline/pieces.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define PADDING 2

typedef struct {
  SkewPiece piece;
  SkewCluster *columns;
} Sampling;

static gboolean
cover_columns(const SkewCluster *cluster, gpointer data)
{
  const Sampling *sampling = data;
  int last = skew_piece_get_column(&sampling->piece, cluster->span.to);
  for (int x = skew_piece_get_column(&sampling->piece, cluster->span.from); x <= last; x++)
    skew_cluster_merge(&sampling->columns[x], cluster);
  return TRUE;
}

static SkewCluster *
dup_clusters(const SkewFrame *frame, const SkewSeries *series)
{
  Sampling sampling = {{frame}, g_new0(SkewCluster, frame->width)};
  while (skew_piece_advance(&sampling.piece))
    skew_span_index_visit(&series->index, sampling.piece.range,
                          skew_piece_get_resolution(&sampling.piece, 1), cover_columns, &sampling);
  return sampling.columns;
}

/* What a track shows in each column: NAN where there is nothing. */
typedef struct {
  double *values;
  double least, greatest;
} Plot;

static void
clear_plot(Plot *plot)
{
  g_free(plot->values);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plot, clear_plot)

static void
plot_rates(Plot *plot, const SkewFrame *frame, const SkewSeries *series)
{
  SkewRange extent = skew_series_get_extent(series);
  double ticks_per_second = (double)frame->scene->trace->ticks_per_second;

  for (int x = 0; x < frame->width; x++) {
    gint64 from = skew_frame_get_time(frame, x), to = skew_frame_get_time(frame, x + 1);
    to = MIN(MAX(to, from + 1), extent.to);
    from = MAX(from, extent.from);
    plot->values[x] =
        from < to ? (skew_series_get_total(series, to) - skew_series_get_total(series, from)) *
                        ticks_per_second / (double)(to - from)
                  : NAN;
    plot->least = fmin(plot->least, plot->values[x]);
    plot->greatest = fmax(plot->greatest, plot->values[x]);
  }
}

static Plot
make_plot(const SkewFrame *frame, const SkewLane *lane, const SkewSeries *series)
{
  SkewFrame own = skew_frame_of_location(frame, lane->location);
  Plot plot = {g_new(double, own.width), series->least, series->greatest};

  if (series->totals.len > 0) {
    plot_rates(&plot, &own, series);
    return plot;
  }
  g_autofree SkewCluster *columns = dup_clusters(&own, series);
  for (int x = 0; x < own.width; x++)
    plot.values[x] = columns[x].count > 0 ? skew_series_get_value(series, columns[x].item) : NAN;
  return plot;
}

static char *
dup_value(const SkewSeries *series, double value)
{
  return (series->totals.len > 0 ? skew_series_dup_rate_text : skew_series_dup_text)(series, value);
}

static char *
dup_scale(const SkewSeries *series, const Plot *plot)
{
  g_autofree char *greatest = dup_value(series, plot->greatest);
  return g_strdup_printf(_("up to %s"), greatest);
}

/* Columns without a value have a height of 0, and the least value has 1. */
static int
get_height(const Plot *plot, int x, int room)
{
  /* Halves, because the difference of two doubles can overflow. */
  double spread = plot->greatest / 2 - plot->least / 2,
         share = (plot->values[x] / 2 - plot->least / 2) / spread;

  if (!isfinite(plot->values[x]))
    return 0;
  return 1 + (isfinite(share) ? (int)ceil(share * (room - 1)) : 0);
}

static void
paint_track(const SkewFrame *frame, const SkewPen *pen, const SkewLane *lane,
            const SkewSeries *series, int top)
{
  g_auto(Plot) plot = make_plot(frame, lane, series);
  int floor = top + lane->track_height - PADDING, room = lane->track_height - 2 * PADDING;

  for (int edge = 0; edge < 2; edge++) {
    for (int x = 0, end = 0; x < frame->width; x = end) {
      int height = get_height(&plot, x, room);
      while (end < frame->width && get_height(&plot, end, room) == height)
        end++;
      if (height > 0)
        cairo_rectangle(pen->cr, x, floor - height, end - x, edge ? 1 : height);
    }
    skew_color_use(pen->cr, pen->palette->inbound, edge ? 1 : 0.25);
    cairo_fill(pen->cr);
  }

  const SkewTrace *trace = frame->scene->trace;
  g_autofree char *scale = dup_scale(series, &plot);
  g_autofree char *owned = g_strjoin(
      " · ", trace->processes.at[trace->locations.at[lane->location].process].name, scale, NULL);
  const char *text = lane->has_only_tracks && trace->processes.len > 1 ? owned : scale;
  skew_pen_write_tag(pen, text, pen->palette->dim_text,
                     frame->width - skew_pen_measure(pen, text) - 18,
                     top + lane->track_height / 2.0);
}

void
skew_counters_paint(const SkewFrame *frame, const SkewPen *pen)
{
  for (guint32 i = frame->first_lane; i < frame->end_lane; i++) {
    const SkewLane *lane = &frame->lanes->at[i];
    for (guint32 track = 0; track < lane->n_tracks; track++) {
      int top = skew_lane_get_track_top(lane, track);
      const SkewSeries *series =
          top < frame->bottom && top + lane->track_height > frame->top
              ? skew_lanes_get_series(frame->lanes, lane, frame->scene, track)
              : NULL;
      if (series)
        paint_track(frame, pen, lane, series, top);
    }
  }
}

const SkewSeries *
skew_counters_find(const SkewFrame *frame, const SkewLane *lane, double y)
{
  int below = (int)y - skew_lane_get_track_top(lane, 0);
  return below >= 0 && lane->n_tracks > 0
             ? skew_lanes_get_series(frame->lanes, lane, frame->scene,
                                     (guint32)(below / lane->track_height))
             : NULL;
}

char *
skew_counters_dup_text(const SkewFrame *frame, double x, double y)
{
  guint32 index = skew_lanes_find(frame->lanes, y);
  if (index == frame->lanes->len || x >= frame->width)
    return NULL;

  const SkewLane *lane = &frame->lanes->at[index];
  const SkewSeries *series = skew_counters_find(frame, lane, y);
  if (!series)
    return NULL;

  g_auto(Plot) plot = make_plot(frame, lane, series);
  g_autofree char *text = x >= 0 && !isnan(plot.values[(int)x])
                              ? dup_value(series, plot.values[(int)x])
                              : dup_scale(series, &plot);
  return g_strconcat(series->name, "\n", text, NULL);
}
