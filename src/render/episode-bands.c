#include "render/episode-bands.h"

#include "model/text.h"
#include "recovery/placement-text.h"

#include <math.h>

enum {
  MIN_WIDTH = 4,
  BAR_HEIGHT = 3,
  LABEL_MARGIN = 8,
  MIN_LABEL_WIDTH = 44,
  LABEL_HEIGHT = 18,
};

static guint32
get_host(const SkewFrame *frame, const SkewLane *lane)
{
  const SkewTrace *trace = frame->scene->trace;
  return trace->processes.at[trace->locations.at[lane->location].process].host;
}

/* Sets its x and width; FALSE if it is out of view. */
static gboolean
find_columns(const SkewFrame *frame, const SkewPlacedEpisode *placed, cairo_rectangle_int_t *band)
{
  if (frame->lined_up || placed->to < frame->range.from || placed->from > frame->range.to)
    return FALSE;
  band->x = (int)fmax(skew_frame_get_x(frame, placed->from), -MIN_WIDTH);
  int right = (int)fmin(skew_frame_get_x(frame, placed->to), frame->width + MIN_WIDTH);
  band->width = MAX(right - band->x, MIN_WIDTH);
  return TRUE;
}

void
skew_episode_band_paint(const SkewPen *pen, cairo_rectangle_int_t band)
{
  cairo_rectangle(pen->cr, band.x + 0.5, band.y + 0.5, band.width - 1, band.height - 1);
  skew_color_use(pen->cr, pen->palette->recovery, 0.2);
  cairo_fill_preserve(pen->cr);
  skew_color_use(pen->cr, pen->palette->recovery, 1);
  cairo_set_line_width(pen->cr, 1);
  cairo_stroke(pen->cr);
  skew_pen_fill(pen, pen->palette->recovery, band.x, band.y, band.width, BAR_HEIGHT);
}

static void
paint_label(const SkewPlacement *placement, const SkewPlacedEpisode *placed, const SkewPen *pen,
            cairo_rectangle_int_t band)
{
  if (band.width < MIN_LABEL_WIDTH || band.height < LABEL_HEIGHT)
    return;

  g_autofree char *title = skew_episode_dup_title(placed->episode, placement->logbook);
  int x = MAX(band.x, 0) + LABEL_MARGIN, room = band.x + band.width - LABEL_MARGIN - x;
  const char *text = skew_pen_measure(pen, title) <= room ? title : placed->episode->component;
  g_autofree char *printable = skew_text_dup_printable(text);
  int width = skew_pen_measure(pen, printable);
  skew_pen_fill(pen, pen->palette->recovery, x - LABEL_MARGIN, band.y,
                MIN(width, room) + 2 * LABEL_MARGIN, LABEL_HEIGHT);
  skew_pen_write(pen, printable, pen->palette->background, x, band.y + LABEL_HEIGHT / 2.0, room);
}

static void
paint_episode(const SkewPlacement *placement, const SkewPlacedEpisode *placed,
              const SkewFrame *frame, const SkewPen *pen, cairo_rectangle_int_t band)
{
  const SkewLanes *lanes = frame->lanes;

  for (guint32 first = frame->first_lane, end; first < frame->end_lane; first = end + 1) {
    for (end = first; end < frame->end_lane &&
                      skew_placed_episode_concerns(placed, get_host(frame, &lanes->at[end]));)
      end++;
    if (end == first)
      continue;
    band.y = MAX(lanes->at[first].top, frame->top);
    band.height = (end < lanes->len ? lanes->at[end].top : lanes->height) - band.y;
    skew_episode_band_paint(pen, band);
    paint_label(placement, placed, pen, band);
  }
}

void
skew_episode_bands_paint(const SkewPlacement *placement, const SkewFrame *frame, const SkewPen *pen)
{
  const SkewPlacedEpisode *last = NULL;
  cairo_rectangle_int_t band, last_band = {0};

  for (guint32 i = 0; i < placement->episodes.len; i++) {
    const SkewPlacedEpisode *placed = &placement->episodes.at[i];
    if (!find_columns(frame, placed, &band))
      continue;
    /* A link that flaps gives thousands in one place. */
    if (last && band.x == last_band.x && band.width == last_band.width &&
        last->episode->component == placed->episode->component)
      continue;
    paint_episode(placement, placed, frame, pen, band);
    last = placed;
    last_band = band;
  }
}

const SkewPlacedEpisode *
skew_episode_bands_find(const SkewPlacement *placement, const SkewFrame *frame,
                        const SkewLane *lane, double x)
{
  cairo_rectangle_int_t band;

  for (guint32 i = placement->episodes.len; i-- > 0;) {
    const SkewPlacedEpisode *placed = &placement->episodes.at[i];
    if (find_columns(frame, placed, &band) && x >= band.x && x < band.x + band.width &&
        skew_placed_episode_concerns(placed, get_host(frame, lane)))
      return placed;
  }
  return NULL;
}
