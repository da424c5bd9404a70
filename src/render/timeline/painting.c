#include "render/timeline/painting.h"

#include "render/paint/bands.h"
#include "render/timeline/arrows.h"
#include "render/timeline/breaks.h"
#include "render/timeline/caption.h"
#include "render/timeline/collective-spans.h"
#include "render/timeline/counters.h"
#include "render/timeline/flags.h"
#include "render/timeline/highlight.h"
#include "render/timeline/key.h"
#include "render/timeline/lane-names.h"
#include "render/timeline/marks.h"
#include "render/timeline/origins.h"
#include "render/timeline/provisional.h"
#include "render/timeline/slices.h"
#include "render/timeline/stall-bands.h"
#include "render/timeline/stubs.h"
#include "render/timeline/wait-marks.h"

#include <glib/gi18n-lib.h>

static void
clip_to_lanes(cairo_t *cr, const SkewFrame *frame, int gutter)
{
  cairo_rectangle(cr, -gutter, frame->top, gutter + frame->width, frame->bottom - frame->top);
  cairo_clip(cr);
}

static gboolean
shows_subject(const SkewFrame *frame, const SkewSubject *subject)
{
  return subject &&
         (subject->item.kind != SKEW_ITEM_MESSAGE || skew_frame_shows_selected_arrow(frame));
}

typedef struct {
  SkewArrows arrows;
  SkewMarks marks;
  SkewStubs stubs;
  SkewCollectiveSpans spans;
} Layers;

static void
note_symbols(const Layers *layers, const SkewFrame *frame, gboolean *symbols)
{
  for (guint32 i = 0; i < layers->marks.marks.len; i++)
    symbols[layers->marks.marks.at[i].kind] = TRUE;
  for (guint32 i = 0; i < layers->marks.lines.len; i++)
    symbols[frame->scene->violations->at[layers->marks.lines.at[i].violation].collective ==
                    SKEW_NONE
                ? SKEW_SYMBOL_EARLY_RECEIVE
                : SKEW_SYMBOL_EARLY_EXIT] = TRUE;
  for (guint32 i = 0; i < layers->arrows.arrows.len; i++) {
    const SkewArrow *arrow = &layers->arrows.arrows.at[i];
    symbols[arrow->is_launch                                        ? SKEW_SYMBOL_LAUNCH
            : arrow->message < frame->scene->causality->n_ambiguous ? SKEW_SYMBOL_AMBIGUOUS
                                                                    : SKEW_SYMBOL_MESSAGE] = TRUE;
  }
  symbols[SKEW_SYMBOL_GAP] = layers->marks.hatches.len > 0;
  symbols[SKEW_SYMBOL_BARS] = layers->arrows.bars.len > 0;
  symbols[SKEW_SYMBOL_STUB] = layers->stubs.len > 0;
  symbols[SKEW_SYMBOL_COLLECTIVE] = layers->spans.brackets.len > 0;
}

/* What the pane leaves out or cannot vouch for, or NULL. */
static const char *
get_remark(const SkewTimeline *timeline, const Layers *layers, const SkewFrame *frame)
{
  gboolean omits_tracks = FALSE, merges = FALSE;

  for (guint32 i = frame->first_lane; i < frame->end_lane; i++)
    merges |= frame->lanes->at[i].kind == SKEW_LANE_MERGED;
  for (guint32 i = 0; i < frame->lanes->len; i++)
    omits_tracks |= frame->lanes->at[i].n_omitted_tracks > 0;
  if (frame->lanes->len == 0)
    return _("The filter hides every lane");
  if (timeline->shows_critical_path && frame->scene->violations->len > 0)
    return _("Violations may mislead the critical path");
  if (timeline->is_figure)
    return merges                       ? _("Lanes merged")
           : omits_tracks               ? _("Not all counters")
           : layers->arrows.over_budget ? _("Not all arrows")
                                        : NULL;
  if (omits_tracks)
    return _("Expand a lane for all its counters");
  if (layers->arrows.over_budget)
    return _("Zoom in for all arrows");
  if (layers->marks.over_budget)
    return _("Only the largest violations have lines");
  return layers->spans.crowded ? _("Zoom in for collectives") : NULL;
}

static void
paint_layers(const SkewTimeline *timeline, const SkewPane *pane, const SkewFrame *frame,
             const Layers *layers, const SkewPen *pen, SkewPainted *painted)
{
  const SkewHostBands *bands = skew_timeline_get_bands(timeline, frame->scene);

  skew_breaks_paint_grid(frame, pen);
  skew_stall_bands_paint(frame, pen, TRUE);
  skew_collective_spans_paint_ribbons(&layers->spans, frame, pen);
  skew_slices_paint(frame, pen);
  painted->symbols[SKEW_SYMBOL_WAIT] = skew_wait_marks_paint(frame, pen);
  skew_counters_paint(frame, pen);
  skew_collective_spans_paint(&layers->spans, frame, pen);
  skew_marks_paint_gaps(&layers->marks, pen);
  skew_arrows_paint(&layers->arrows, frame, pen);
  skew_stubs_paint(&layers->stubs, pen);
  painted->symbols[SKEW_SYMBOL_CRITICAL_PATH] = timeline->shows_critical_path;
  if (timeline->shows_critical_path)
    skew_critical_path_paint(frame, pen);
  if (pane->before) {
    g_auto(SkewOrigins) origins = skew_origins(frame, pane->before);
    skew_origins_paint(&origins, frame, pane->before, pen);
    painted->farthest_move = origins.farthest;
  }
  skew_marks_paint_violations(&layers->marks, pen);
  skew_provisional_paint(
      frame, timeline->judge ? timeline->judge : skew_timeline_get_lead(timeline)->scene, pen);
  skew_breaks_paint(frame, pen);
  painted->symbols[SKEW_SYMBOL_STALL] = skew_stall_bands_paint(frame, pen, FALSE);
  skew_breaks_paint_signposts(frame, pen);
  if (shows_subject(frame, timeline->subject))
    skew_highlight_paint(timeline->subject, frame, pen);
  if (timeline->has_playhead && !timeline->is_figure)
    skew_playhead_paint(timeline->playhead, frame, pen);
  painted->symbols[SKEW_SYMBOL_HOST_BAND] = bands && skew_host_bands_concern_any(bands);
  if (bands)
    skew_host_bands_paint(bands, frame, pen);
}

/* Returns what had to be left out, or NULL. */
static const char *
paint_frame(const SkewTimeline *timeline, const SkewPane *pane, const SkewFrame *frame,
            const SkewPen *pen, SkewPainted *painted)
{
  Layers layers = {skew_arrows(frame), skew_marks(frame), skew_stubs(frame),
                   skew_collective_spans(frame)};
  int gutter = timeline->margins.names;

  cairo_save(pen->cr);
  cairo_translate(pen->cr, gutter, skew_timeline_get_heading_height(timeline));
  skew_breaks_paint_ruler(frame, pen, gutter);
  cairo_translate(pen->cr, 0, -frame->top);
  clip_to_lanes(pen->cr, frame, gutter);
  skew_lane_names_paint(
      frame, pen,
      (SkewNameColumn){gutter, !timeline->is_figure, timeline->handles && pane->corrected});
  clip_to_lanes(pen->cr, frame, 0);
  paint_layers(timeline, pane, frame, &layers, pen, painted);
  cairo_restore(pen->cr);

  if (timeline->margins.flags) {
    cairo_save(pen->cr);
    cairo_translate(pen->cr, gutter, timeline->margins.caption);
    skew_flags_paint(timeline->marks, frame, pen,
                     skew_timeline_get_pane_height(timeline) - timeline->margins.caption);
    cairo_restore(pen->cr);
  }

  const char *remark = get_remark(timeline, &layers, frame);
  note_symbols(&layers, frame, painted->symbols);
  skew_arrows_clear(&layers.arrows);
  skew_marks_clear(&layers.marks);
  skew_stubs_clear(&layers.stubs);
  skew_collective_spans_clear(&layers.spans);
  return remark;
}

static void
paint_pane(const SkewTimeline *timeline, const SkewPane *pane, const SkewPen *pen,
           SkewPainted *painted)
{
  const char *remark = NULL;
  gboolean lined_up = FALSE;
  if (pane->scene) {
    SkewFrame frame = skew_timeline_get_frame(timeline, pane);
    remark = paint_frame(timeline, pane, &frame, pen, painted);
    lined_up = frame.lined_up;
  } else if (pane->note) {
    int x = (timeline->width - skew_pen_measure(pen, pane->note)) / 2;
    skew_pen_write(pen, pane->note, pen->palette->dim_text, MAX(x, 0),
                   (SKEW_CAPTION_HEIGHT + skew_timeline_get_pane_height(timeline)) / 2.0,
                   timeline->width);
  }
  if (!timeline->margins.caption)
    return;
  skew_pen_fill(pen, pen->palette->band, 0, 0, timeline->width, timeline->margins.caption);
  skew_caption_paint(pane, lined_up, remark, pen,
                     timeline->width - (pane == timeline->panes ? timeline->controls_width : 0),
                     timeline->margins.caption);
}

typedef struct {
  const SkewTimeline *timeline;
  SkewPainted painted[SKEW_TIMELINE_MAX_PANES];
} Painting;

static void
paint_band(cairo_t *cr, guint index, gpointer data)
{
  Painting *painting = data;
  const SkewTimeline *timeline = painting->timeline;
  int height = skew_timeline_get_pane_height(timeline), top = (int)index * height;
  g_auto(SkewPen) pen = skew_pen(cr, timeline->palette, timeline->font_family);
  pen.region_pixels = painting->painted[index].region_pixels;
  pen.coloring = timeline->coloring;

  cairo_save(cr);
  cairo_translate(cr, 0, top);
  skew_pen_fill(&pen, timeline->palette->background, 0, 0, timeline->width,
                index + 1 < timeline->n_panes ? height : timeline->height - top);
  paint_pane(timeline, &timeline->panes[index], &pen, &painting->painted[index]);
  if (index > 0)
    skew_pen_fill(&pen, timeline->palette->dim_text, 0, 0, timeline->width, 1);
  cairo_restore(cr);
}

int
skew_timeline_paint(const SkewTimeline *timeline, cairo_t *cr)
{
  G_STATIC_ASSERT(SKEW_TIMELINE_MAX_PANES == 2);
  const SkewPane *lead = skew_timeline_get_lead(timeline);
  guint32 n_regions = lead ? lead->scene->trace->regions.len : 0;
  g_autofree guint32 *upper_pixels = g_new0(guint32, n_regions);
  g_autofree guint32 *lower_pixels = g_new0(guint32, n_regions);
  Painting painting = {timeline, {{upper_pixels}, {lower_pixels}}};
  if (timeline->n_panes == 1)
    paint_band(cr, 0, &painting);
  else
    skew_bands_paint(cr, skew_timeline_get_pane_height(timeline), paint_band, &painting);

  for (guint32 region = 0; region < n_regions; region++)
    upper_pixels[region] += lower_pixels[region];
  SkewPainted *painted = &painting.painted[0];
  painted->farthest_move = MAX(painted->farthest_move, painted[1].farthest_move);
  for (SkewSymbol symbol = 0; symbol < SKEW_N_SYMBOLS; symbol++)
    painted->symbols[symbol] |= painted[1].symbols[symbol];
  if (!timeline->margins.key)
    return 0;

  g_auto(SkewPen) pen = skew_pen(cr, timeline->palette, timeline->font_family);
  pen.coloring = timeline->coloring;
  cairo_save(cr);
  cairo_translate(cr, 0, timeline->height - timeline->margins.key);
  int needed = skew_key_paint(timeline, painted, &pen);
  cairo_restore(cr);
  return needed;
}
