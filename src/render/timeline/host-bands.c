#include "render/timeline/host-bands.h"

#include "base/text.h"

#include <math.h>

enum {
  MIN_WIDTH = 4,
  BAR_HEIGHT = 3,
  LABEL_MARGIN = 8,
  MIN_LABEL_WIDTH = 44,
  LABEL_HEIGHT = 18,
  /* More bands on top of each other would hide the trace, so they become one. */
  MAX_PILED = 3,
};

typedef struct {
  guint32 first, count;
  int left, right;
} Band;

/* The bands of one host, in the order of their starts. The last ones, which touch, are a pile. */
typedef struct {
  SKEW_VECTOR(Band) bands;
  guint32 pile_start, n_piled;
  int pile_right;
} Row;

static guint32
get_host(const SkewFrame *frame, const SkewLane *lane)
{
  const SkewTrace *trace = frame->scene->trace;
  return trace->processes.at[trace->locations.at[lane->location].process].host;
}

/* Sets its x and width; FALSE if it is out of view. */
static gboolean
find_columns(const SkewFrame *frame, const SkewHostBand *span, cairo_rectangle_int_t *band)
{
  if (frame->lined_up || span->to < frame->range.from || span->from > frame->range.to)
    return FALSE;
  band->x = (int)fmax(skew_frame_get_x(frame, span->from), -MIN_WIDTH);
  int right = (int)fmin(skew_frame_get_x(frame, span->to), frame->width + MIN_WIDTH);
  band->width = MAX(right - band->x, MIN_WIDTH);
  return TRUE;
}

void
skew_host_band_paint(const SkewPen *pen, cairo_rectangle_int_t band)
{
  cairo_rectangle(pen->cr, band.x + 1, band.y + 1, band.width - 2, band.height - 2);
  skew_color_use(pen->cr, pen->palette->recovery, 1);
  cairo_set_line_width(pen->cr, 2);
  cairo_stroke(pen->cr);
  skew_pen_fill(pen, pen->palette->recovery, band.x, band.y, band.width, BAR_HEIGHT);
}

static void
paint_label(const SkewHostBands *bands, const Band *band, const SkewPen *pen,
            cairo_rectangle_int_t area)
{
  if (area.width < MIN_LABEL_WIDTH || area.height < LABEL_HEIGHT)
    return;

  g_autofree char *title = bands->kind->dup_label(bands->source, band->first, band->count, FALSE);
  int x = MAX(area.x, 0) + LABEL_MARGIN, room = area.x + area.width - LABEL_MARGIN - x;
  g_autofree char *text = bands->kind->dup_label(bands->source, band->first, band->count,
                                                 skew_pen_measure(pen, title) > room);
  g_autofree char *printable = skew_text_dup_printable(text);
  int width = skew_pen_measure(pen, printable);
  skew_pen_fill(pen, pen->palette->recovery, x - LABEL_MARGIN, area.y,
                MIN(width, room) + 2 * LABEL_MARGIN, LABEL_HEIGHT);
  skew_pen_write(pen, printable, pen->palette->background, x, area.y + LABEL_HEIGHT / 2.0, room);
}

static void
add_band(Row *row, Band band)
{
  if (!row->n_piled || band.left > row->pile_right)
    *row = (Row){row->bands, row->bands.len, 0, band.right};
  row->pile_right = MAX(row->pile_right, band.right);
  skew_vector_push(&row->bands, band);
  if (++row->n_piled > MAX_PILED) {
    row->bands.len = row->pile_start + 1;
    skew_vector_last(&row->bands).count = row->n_piled;
    skew_vector_last(&row->bands).right = row->pile_right;
  }
}

SKEW_DEFINE_ORDER(compare_bands, Band, SKEW_BY(first))

static gboolean
has_band(const Row *row, const Band *band)
{
  const Band *found =
      row->bands.len ? bsearch(band, row->bands.at, row->bands.len, sizeof *band, compare_bands)
                     : NULL;
  return found && found->count == band->count && found->right == band->right;
}

/* Over the lanes from `first` to before `end`. */
static void
paint_band(const SkewHostBands *bands, const Band *band, const SkewFrame *frame, const SkewPen *pen,
           guint32 first, guint32 end)
{
  const SkewLanes *lanes = frame->lanes;
  int top = MAX(lanes->at[first].top, frame->top),
      bottom = end < lanes->len ? lanes->at[end].top : lanes->height;
  cairo_rectangle_int_t area = {band->left, top, band->right - band->left, bottom - top};

  skew_host_band_paint(pen, area);
  paint_label(bands, band, pen, area);
}

/* Neighbouring lanes share a band that they all have. */
static void
paint_rows(const SkewHostBands *bands, const Row *rows, const SkewFrame *frame, const SkewPen *pen)
{
  const SkewLane *lanes = frame->lanes->at;

  for (guint32 first = frame->first_lane; first < frame->end_lane; first++) {
    const Row *row = &rows[get_host(frame, &lanes[first])];
    for (guint32 i = 0; i < row->bands.len; i++) {
      const Band *band = &row->bands.at[i];
      if (first > frame->first_lane && has_band(&rows[get_host(frame, &lanes[first - 1])], band))
        continue;
      guint32 end = first + 1;
      while (end < frame->end_lane && has_band(&rows[get_host(frame, &lanes[end])], band))
        end++;
      paint_band(bands, band, frame, pen, first, end);
    }
  }
}

void
skew_host_bands_paint(const SkewHostBands *bands, const SkewFrame *frame, const SkewPen *pen)
{
  guint32 n_hosts = frame->scene->trace->hosts.len;
  g_autofree Row *rows = g_new0(Row, n_hosts + 1);
  Row *everywhere = &rows[n_hosts];
  cairo_rectangle_int_t area;

  for (guint32 i = 0; i < bands->len; i++) {
    SkewHostBand span = bands->kind->get(bands->source, i);
    if (!find_columns(frame, &span, &area))
      continue;
    Band band = {i, 1, area.x, area.x + area.width};
    if (span.concerns_all)
      add_band(everywhere, band);
    for (guint32 k = 0; k < span.hosts.len; k++)
      if (span.hosts.at[k] < n_hosts)
        add_band(&rows[span.hosts.at[k]], band);
  }
  for (guint32 i = 0; i < everywhere->bands.len && frame->first_lane < frame->end_lane; i++)
    paint_band(bands, &everywhere->bands.at[i], frame, pen, frame->first_lane, frame->end_lane);
  paint_rows(bands, rows, frame, pen);
  for (guint32 i = 0; i <= n_hosts; i++)
    g_free(rows[i].bands.at);
}

gboolean
skew_host_bands_concern_any(const SkewHostBands *bands)
{
  for (guint32 i = 0; i < bands->len; i++) {
    SkewHostBand span = bands->kind->get(bands->source, i);
    if (span.concerns_all || span.hosts.len)
      return TRUE;
  }
  return FALSE;
}

char *
skew_host_bands_dup_tooltip(const SkewHostBands *bands, const SkewFrame *frame,
                            const SkewLane *lane, double x)
{
  cairo_rectangle_int_t area;

  for (guint32 i = bands->len; i-- > 0;) {
    SkewHostBand span = bands->kind->get(bands->source, i);
    if (!find_columns(frame, &span, &area) || x < area.x || x >= area.x + area.width)
      continue;
    gboolean concerns = span.concerns_all;
    for (guint32 k = 0; k < span.hosts.len; k++)
      concerns |= span.hosts.at[k] == get_host(frame, lane);
    if (concerns)
      return bands->kind->dup_tooltip(bands->source, i);
  }
  return NULL;
}
