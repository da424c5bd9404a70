#include "render/timeline.h"

#include "render/arrows.h"
#include "render/caption.h"
#include "render/highlight.h"
#include "render/key.h"
#include "render/lane-names.h"
#include "render/marks.h"
#include "render/ruler.h"
#include "render/slices.h"
#include "render/stubs.h"

#include <glib/gi18n-lib.h>

#define HEADING_HEIGHT (SKEW_CAPTION_HEIGHT + SKEW_RULER_HEIGHT)

SkewTimeline *
skew_timeline_new_copy(const SkewTimeline *timeline)
{
  SkewTimeline *copy = g_memdup2(timeline, sizeof *timeline);
  for (SkewPane *pane = copy->panes; pane < copy->panes + copy->n_panes; pane++) {
    pane->scene = pane->scene ? skew_scene_ref(pane->scene) : NULL;
    pane->note = g_strdup(pane->note);
  }
  copy->lanes = skew_lanes_ref(copy->lanes);
  copy->font_family = g_strdup(copy->font_family);
  copy->subject = copy->subject ? skew_subject_ref(copy->subject) : NULL;
  return copy;
}

SkewTimeline *
skew_timeline_new_resized(const SkewTimeline *timeline, int width, int height)
{
  SkewTimeline *copy = skew_timeline_new_copy(timeline);
  const SkewScene *scene =
      copy->panes[0].scene ? copy->panes[0].scene : copy->panes[copy->n_panes - 1].scene;
  copy->width = width;
  copy->height = height;
  copy->scroll = 0;
  if (scene) {
    skew_lanes_unref((SkewLanes *)copy->lanes);
    copy->lanes = skew_lanes_new(scene->trace, skew_timeline_get_lane_room(height, copy->n_panes));
  }
  return copy;
}

void
skew_timeline_free(SkewTimeline *timeline)
{
  for (SkewPane *pane = timeline->panes; pane < timeline->panes + timeline->n_panes; pane++) {
    if (pane->scene)
      skew_scene_unref((SkewScene *)pane->scene);
    g_free((char *)pane->note);
  }
  skew_lanes_unref((SkewLanes *)timeline->lanes);
  g_free((char *)timeline->font_family);
  if (timeline->subject)
    skew_subject_unref((SkewSubject *)timeline->subject);
  g_free(timeline);
}

int
skew_timeline_get_lane_room(int height, guint n_panes)
{
  return MAX((height - SKEW_KEY_HEIGHT) / (int)n_panes - HEADING_HEIGHT, 1);
}

static int
get_pane_height(const SkewTimeline *timeline)
{
  return HEADING_HEIGHT + skew_timeline_get_lane_room(timeline->height, timeline->n_panes);
}

static SkewFrame
get_frame(const SkewTimeline *timeline, const SkewPane *pane)
{
  return skew_frame(pane->scene, timeline->lanes, timeline->range,
                    timeline->width - SKEW_TIMELINE_GUTTER, timeline->scroll,
                    get_pane_height(timeline) - HEADING_HEIGHT);
}

gboolean
skew_timeline_find_frame(const SkewTimeline *timeline, double *x, double *y, SkewFrame *frame)
{
  int pane_height = get_pane_height(timeline);
  if (*y < 0 || *y >= pane_height * timeline->n_panes)
    return FALSE;
  int pane = (int)*y / pane_height;
  double below_ruler = *y - pane * pane_height - HEADING_HEIGHT;
  if (below_ruler < 0 || !timeline->panes[pane].scene)
    return FALSE;
  *frame = get_frame(timeline, &timeline->panes[pane]);
  *x -= SKEW_TIMELINE_GUTTER;
  *y = below_ruler + frame->top;
  return TRUE;
}

static void
clip_to_lanes(cairo_t *cr, const SkewFrame *frame, int gutter)
{
  cairo_rectangle(cr, -gutter, frame->top, gutter + frame->width, frame->bottom - frame->top);
  cairo_clip(cr);
}

/* Returns what had to be left out, or NULL. */
static const char *
paint_frame(const SkewFrame *frame, const SkewSubject *subject, const SkewPen *pen)
{
  SkewRuler ruler = skew_ruler(frame->range, frame->scene->trace->ticks_per_second, frame->width);
  g_auto(SkewArrows) arrows = skew_arrows(frame);
  g_auto(SkewMarks) marks = skew_marks(frame);
  g_auto(SkewStubs) stubs = skew_stubs(frame);

  cairo_save(pen->cr);
  cairo_translate(pen->cr, SKEW_TIMELINE_GUTTER, HEADING_HEIGHT);
  skew_ruler_paint(&ruler, pen, SKEW_TIMELINE_GUTTER);
  cairo_translate(pen->cr, 0, -frame->top);
  clip_to_lanes(pen->cr, frame, SKEW_TIMELINE_GUTTER);
  skew_lane_names_paint(frame, pen, SKEW_TIMELINE_GUTTER);
  clip_to_lanes(pen->cr, frame, 0);
  skew_ruler_paint_grid(&ruler, pen, frame->top, frame->bottom);
  skew_slices_paint(frame, pen);
  skew_marks_paint_gaps(&marks, pen);
  skew_arrows_paint(&arrows, frame, pen);
  skew_stubs_paint(&stubs, pen);
  skew_marks_paint_violations(&marks, pen);
  if (subject)
    skew_highlight_paint(subject, frame, pen);
  cairo_restore(pen->cr);

  if (arrows.over_budget)
    return _("Messages as bars; zoom in for arrows");
  return marks.over_budget ? _("Only the largest violations have lines") : NULL;
}

static void
paint_pane(const SkewTimeline *timeline, const SkewPane *pane, const SkewPen *pen)
{
  const char *remark = NULL;
  if (pane->scene) {
    SkewFrame frame = get_frame(timeline, pane);
    remark = paint_frame(&frame, timeline->subject, pen);
  } else if (pane->note) {
    int x = (timeline->width - skew_pen_measure(pen, pane->note)) / 2;
    skew_pen_write(pen, pane->note, pen->palette->dim_text, MAX(x, 0),
                   (SKEW_CAPTION_HEIGHT + get_pane_height(timeline)) / 2.0, timeline->width);
  }
  skew_caption_paint(pane, remark, pen, timeline->width);
}

void
skew_timeline_paint(const SkewTimeline *timeline, cairo_t *cr)
{
  g_auto(SkewPen) pen = skew_pen(cr, timeline->palette, timeline->font_family);
  skew_pen_fill(&pen, timeline->palette->background, 0, 0, timeline->width, timeline->height);

  for (guint i = 0; i < timeline->n_panes; i++) {
    cairo_save(cr);
    cairo_translate(cr, 0, i * get_pane_height(timeline));
    paint_pane(timeline, &timeline->panes[i], &pen);
    if (i > 0)
      skew_pen_fill(&pen, timeline->palette->dim_text, 0, 0, timeline->width, 1);
    cairo_restore(cr);
  }

  cairo_save(cr);
  cairo_translate(cr, 0, timeline->height - SKEW_KEY_HEIGHT);
  skew_key_paint(timeline, &pen);
  cairo_restore(cr);
}
