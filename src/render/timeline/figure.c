#include "render/timeline/figure.h"

#include "render/timeline/lane-names.h"
#include "render/timeline/painting.h"

enum {
  CAPTION_HEIGHT = 18,
  MIN_NAMES_WIDTH = 48,
  /* Fewer lanes can bring other regions into view, and so a longer key; but hardly ever twice. */
  MAX_ROUNDS = 4,
};

static void
lay_out(SkewTimeline *figure, SkewLaneOptions options, const SkewPen *pen)
{
  const SkewScene *scene = skew_timeline_get_lead(figure)->scene;
  g_autoptr(SkewLanes) old = (SkewLanes *)figure->lanes;

  figure->lanes = skew_lanes_new(scene, &options, skew_timeline_get_lane_room(figure));
  int names = skew_lane_names_measure(figure->lanes, scene, pen);
  figure->margins.names = CLAMP(names, MIN_NAMES_WIDTH, figure->width / 3);
}

static void
color_by_group(SkewTimeline *figure)
{
  g_autoptr(SkewColoring) old = (SkewColoring *)figure->coloring;
  SkewColoring *coloring = skew_coloring_new_copy(old);

  coloring->by_group = TRUE;
  figure->coloring = coloring;
}

SkewTimeline *
skew_timeline_new_figure(const SkewTimeline *timeline, cairo_surface_t *target, int width,
                         int height, SkewOmissions omits)
{
  SkewTimeline plain = *timeline;
  SkewLaneOptions options = timeline->lanes->options;

  plain.width = width;
  plain.height = height;
  plain.scroll = plain.controls_width = 0;
  plain.is_figure = TRUE;
  plain.handles = FALSE;
  plain.subject = NULL;
  plain.margins = skew_timeline_margins(NULL, omits.marks ? NULL : timeline->marks, width);
  plain.margins.caption = omits.captions ? 0 : CAPTION_HEIGHT;
  plain.margins.key = !omits.legend;
  for (guint i = 0; i < plain.n_panes; i++)
    if (plain.panes[i].scene && plain.panes[i].scene->correction)
      plain.panes[i].note = NULL;
  options.fits = TRUE;
  options.tracks &= !omits.counters;

  SkewTimeline *figure = skew_timeline_new_copy(&plain);
  if (!skew_timeline_get_lead(figure))
    return figure;

  g_auto(SkewPen) pen = skew_pen_for_measuring(target, figure->palette, figure->font_family);
  lay_out(figure, options, &pen);
  for (int round = 0; !omits.legend && round < MAX_ROUNDS; round++) {
    int needed = skew_timeline_paint(figure, pen.cr);
    if (needed <= figure->margins.key)
      break;
    if (needed > height / 3 && !(figure->coloring && figure->coloring->by_group))
      color_by_group(figure);
    else
      figure->margins.key = MIN(needed, height * 2 / 3);
    lay_out(figure, options, &pen);
  }
  return figure;
}

int
skew_timeline_get_full_height(const SkewTimeline *timeline)
{
  g_autoptr(SkewLanes) lowest =
      skew_lanes_new(skew_timeline_get_lead(timeline)->scene, &timeline->lanes->options, 1);

  return timeline->margins.key +
         (int)timeline->n_panes * (skew_timeline_get_heading_height(timeline) + lowest->height);
}
