#include "render/timeline/collective-spans.h"

#include "render/paint/brush.h"

#include <math.h>

enum {
  PIXELS_PER_BRACKET = 12,
  /* Those that the filter rejects cost time too. */
  MAX_VISITS = 20000,
  HOOK = 4,
  OVERHANG = 8,
};

typedef struct {
  const SkewFrame *frame;
  SkewCollectiveSpans *spans;
  guint32 lane, first_bracket, n_visits;
} Gathering;

static double
get_x(const SkewFrame *frame, guint32 location, guint32 event)
{
  double x = skew_frame_get_event_x(frame, (SkewEventRef){location, event});
  return CLAMP(x, -OVERHANG, frame->width + OVERHANG);
}

static gboolean
gather_bracket(const SkewCluster *cluster, gpointer data)
{
  Gathering *gathering = data;
  const SkewFrame *frame = gathering->frame;
  const SkewCausality *causality = frame->scene->causality;
  guint32 location = frame->lanes->at[gathering->lane].location;
  const SkewMembership *membership = &frame->scene->tracks[location].memberships.at[cluster->item];
  const SkewMember *member = &causality->members.at[membership->member];
  if (skew_frame_shows_collective(frame, membership->collective))
    skew_vector_push(&gathering->spans->brackets,
                     (SkewBracket){membership->collective, gathering->lane,
                                   get_x(frame, location, member->entry),
                                   get_x(frame, location, member->exit)});
  return ++gathering->n_visits < MAX_VISITS &&
         gathering->spans->brackets.len - gathering->first_bracket <=
             (guint32)frame->width / PIXELS_PER_BRACKET;
}

SKEW_DEFINE_ORDER(compare_brackets, SkewBracket, SKEW_BY(collective), SKEW_BY(lane))

SkewCollectiveSpans
skew_collective_spans(const SkewFrame *frame)
{
  SkewCollectiveSpans spans = {0};
  for (guint32 i = frame->first_lane; i < frame->end_lane; i++) {
    const SkewLane *lane = &frame->lanes->at[i];
    Gathering gathering = {frame, &spans, i, spans.brackets.len};
    if (lane->kind == SKEW_LANE_LOCATION && skew_lane_get_body_height(lane) >= 3 * HOOK &&
        !skew_span_index_visit(&frame->scene->tracks[lane->location].collectives.index,
                               skew_frame_get_range_of(frame, lane->location), 0, gather_bracket,
                               &gathering)) {
      spans.brackets.len = gathering.first_bracket;
      spans.crowded = TRUE;
    }
  }
  skew_vector_sort(&spans.brackets, compare_brackets);
  return spans;
}

void
skew_collective_spans_clear(SkewCollectiveSpans *spans)
{
  skew_vector_clear(&spans->brackets);
}

static void
paint_bracket(SkewBrush *brush, const SkewPalette *palette, double from, double to, double y)
{
  double left = floor(MIN(from, to)), right = floor(MAX(from, to));
  skew_brush_set_color(brush, palette->outbound, 1);
  skew_brush_fill_rectangle(brush, left, y - HOOK, 1, HOOK);
  skew_brush_fill_rectangle(brush, left, y, right - left + 1, 1);
  skew_brush_fill_rectangle(brush, right, y - HOOK, 1, HOOK);
}

void
skew_bracket_paint(const SkewPen *pen, double from, double to, double y)
{
  g_auto(SkewBrush) brush = skew_brush(pen->cr);
  paint_bracket(&brush, pen->palette, from, to, y);
}

static void
paint_ribbon(const SkewFrame *frame, SkewBrush *brush, const SkewPalette *palette,
             const SkewBracket *upper, const SkewBracket *lower)
{
  const SkewLane *lane = &frame->lanes->at[lower->lane];
  double top = skew_lane_get_slices_bottom(&frame->lanes->at[upper->lane]);
  double bottom = skew_lane_get_level_top(lane, 0);
  const SkewPoint corners[] = {
      {upper->from, top}, {upper->to, top}, {lower->to, bottom}, {lower->from, bottom}};
  skew_brush_set_color(brush, palette->outbound, 0.2);
  skew_brush_fill_polygon(brush, corners, G_N_ELEMENTS(corners));

  skew_brush_set_color(brush, palette->outbound, 0.7);
  skew_brush_draw_line(brush, (SkewPoint){floor(upper->to) + 0.5, top},
                       (SkewPoint){floor(lower->to) + 0.5, bottom}, 1, NULL);
}

void
skew_collective_spans_paint_ribbons(const SkewCollectiveSpans *spans, const SkewFrame *frame,
                                    const SkewPen *pen)
{
  g_auto(SkewBrush) brush = skew_brush(pen->cr);
  for (guint32 i = 1; i < spans->brackets.len; i++)
    if (spans->brackets.at[i - 1].collective == spans->brackets.at[i].collective)
      paint_ribbon(frame, &brush, pen->palette, &spans->brackets.at[i - 1], &spans->brackets.at[i]);
}

void
skew_collective_spans_paint(const SkewCollectiveSpans *spans, const SkewFrame *frame,
                            const SkewPen *pen)
{
  g_auto(SkewBrush) brush = skew_brush(pen->cr);
  for (guint32 i = 0; i < spans->brackets.len; i++) {
    const SkewBracket *bracket = &spans->brackets.at[i];
    paint_bracket(&brush, pen->palette, bracket->from, bracket->to,
                  skew_lane_get_slices_bottom(&frame->lanes->at[bracket->lane]));
  }
}
