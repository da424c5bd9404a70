#include "render/collective-spans.h"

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

static int
compare_brackets(const void *a, const void *b)
{
  const SkewBracket *p = a, *q = b;
  return p->collective != q->collective ? SKEW_COMPARE(p->collective, q->collective)
                                        : SKEW_COMPARE(p->lane, q->lane);
}

SkewCollectiveSpans
skew_collective_spans(const SkewFrame *frame)
{
  SkewCollectiveSpans spans = {0};
  for (guint32 i = frame->first_lane; i < frame->end_lane; i++) {
    const SkewLane *lane = &frame->lanes->at[i];
    Gathering gathering = {frame, &spans, i, spans.brackets.len};
    if (lane->kind == SKEW_LANE_LOCATION &&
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

void
skew_bracket_paint(const SkewPen *pen, double from, double to, double y)
{
  cairo_t *cr = pen->cr;
  from = floor(from) + 0.5;
  to = floor(to) + 0.5;
  cairo_move_to(cr, from, y - HOOK);
  cairo_line_to(cr, from, y + 0.5);
  cairo_line_to(cr, to, y + 0.5);
  cairo_line_to(cr, to, y - HOOK);
  cairo_set_line_width(cr, 1);
  skew_color_use(cr, pen->palette->outbound, 1);
  cairo_stroke(cr);
}

static void
paint_ribbon(const SkewFrame *frame, const SkewPen *pen, const SkewBracket *upper,
             const SkewBracket *lower)
{
  cairo_t *cr = pen->cr;
  double top = skew_lane_get_slices_bottom(&frame->lanes->at[upper->lane]);
  double bottom = skew_lane_get_level_top(&frame->lanes->at[lower->lane], 0);
  cairo_move_to(cr, upper->from, top);
  cairo_line_to(cr, upper->to, top);
  cairo_line_to(cr, lower->to, bottom);
  cairo_line_to(cr, lower->from, bottom);
  skew_color_use(cr, pen->palette->outbound, 0.2);
  cairo_fill(cr);

  cairo_move_to(cr, floor(upper->to) + 0.5, top);
  cairo_line_to(cr, floor(lower->to) + 0.5, bottom);
  cairo_line_to(cr, floor(lower->to) + 0.5,
                skew_lane_get_slices_bottom(&frame->lanes->at[lower->lane]));
  cairo_set_line_width(cr, 1);
  skew_color_use(cr, pen->palette->outbound, 0.7);
  cairo_stroke(cr);
}

void
skew_collective_spans_paint(const SkewCollectiveSpans *spans, const SkewFrame *frame,
                            const SkewPen *pen)
{
  for (guint32 i = 0; i < spans->brackets.len; i++) {
    const SkewBracket *bracket = &spans->brackets.at[i];
    if (i > 0 && bracket[-1].collective == bracket->collective)
      paint_ribbon(frame, pen, bracket - 1, bracket);
    skew_bracket_paint(pen, bracket->from, bracket->to,
                       skew_lane_get_slices_bottom(&frame->lanes->at[bracket->lane]));
  }
}
