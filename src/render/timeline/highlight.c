#include "render/timeline/highlight.h"

#include "render/timeline/arrows.h"
#include "render/timeline/stall-bands.h"
#include "render/timeline/stubs.h"

#include <math.h>

#define LINE_WIDTH 2.5
#define HALO_WIDTH 3.0
#define DOT_RADIUS 4.0
#define RING_RADIUS 9.0
#define MIN_BOX_WIDTH 2.0
#define BOX_MARGIN 2.0

/* FALSE if the event is out of view. */
static gboolean
find_point(const SkewFrame *frame, SkewEventRef ref, double *x, double *y)
{
  SkewLine line;
  if (!skew_frame_get_line(frame, ref, ref, &line))
    return FALSE;
  *x = line.x0;
  *y = line.y0;
  return TRUE;
}

static void
paint_dot(const SkewFrame *frame, const SkewPen *pen, SkewEventRef ref, gboolean hollow)
{
  double x, y;
  if (!find_point(frame, ref, &x, &y))
    return;
  const SkewPalette *palette = pen->palette;
  cairo_arc(pen->cr, x, y, DOT_RADIUS, 0, 2 * G_PI);
  skew_color_use(pen->cr, hollow ? palette->background : palette->selection, 1);
  cairo_fill_preserve(pen->cr);
  skew_color_use(pen->cr, hollow ? palette->selection : palette->background, 1);
  cairo_set_line_width(pen->cr, 1.5);
  cairo_stroke(pen->cr);
}

static void
paint_line(const SkewPen *pen, const SkewLine *line, double width, gboolean dashed)
{
  skew_color_use(pen->cr, pen->palette->background, 0.8);
  cairo_set_line_width(pen->cr, width + HALO_WIDTH);
  cairo_move_to(pen->cr, line->x0, line->y0);
  cairo_line_to(pen->cr, line->x1, line->y1);
  cairo_stroke(pen->cr);
  skew_color_use(pen->cr, pen->palette->selection, 1);
  skew_arrow_paint(pen->cr, line, width, dashed);
}

static void
paint_candidates(const SkewSubject *subject, const SkewFrame *frame, const SkewPen *pen)
{
  const SkewEventRefs *sends = subject->candidates;
  /* Beyond the budget, an even sample still shows how far they spread. */
  guint32 stride = (sends->len + SKEW_CANDIDATE_BUDGET - 1) / SKEW_CANDIDATE_BUDGET;
  for (guint64 i = 0; i < sends->len; i += stride) {
    SkewLine line;
    if (skew_frame_get_line(frame, sends->at[i], subject->item.to, &line)) {
      line.ends_in_view = FALSE; /* the message's own head serves them all */
      skew_color_use(pen->cr, pen->palette->selection, sends->len > 20 ? 0.45 : 1);
      skew_arrow_paint(pen->cr, &line, 1.2, TRUE);
    }
  }
  for (guint64 i = 0; i < sends->len; i += stride)
    paint_dot(frame, pen, sends->at[i], TRUE);
}

static void
paint_message(const SkewSubject *subject, const SkewFrame *frame, const SkewPen *pen)
{
  if (subject->candidates)
    paint_candidates(subject, frame, pen);
  SkewLine line;
  if (skew_frame_get_line(frame, subject->item.from, subject->item.to, &line))
    paint_line(pen, &line, LINE_WIDTH, subject->candidates != NULL);
  paint_dot(frame, pen, subject->item.from, FALSE);
}

static void
paint_unmatched(const SkewSubject *subject, const SkewFrame *frame, const SkewPen *pen)
{
  double x, y;
  if (!find_point(frame, subject->item.from, &x, &y))
    return;
  SkewEndpointRef end =
      skew_endpoint_ref(frame->scene->trace, subject->item.from.location, subject->item.index);
  SkewLine line = skew_stub_line(x, y, end.is_send);
  cairo_arc(pen->cr, (line.x0 + line.x1) / 2, (line.y0 + line.y1) / 2, SKEW_STUB_REACH + 5, 0,
            2 * G_PI);
  skew_color_use(pen->cr, pen->palette->background, 0.8);
  cairo_fill_preserve(pen->cr);
  skew_color_use(pen->cr, pen->palette->selection, 1);
  cairo_set_line_width(pen->cr, 2);
  cairo_stroke(pen->cr);
  skew_stub_paint(pen, &line, pen->palette->selection, LINE_WIDTH);
}

/* Strokes the current path so that it stands out on any slice. */
static void
stroke_outline(const SkewPen *pen)
{
  skew_color_use(pen->cr, pen->palette->background, 0.8);
  cairo_set_line_width(pen->cr, 2 * BOX_MARGIN);
  cairo_stroke_preserve(pen->cr);
  skew_color_use(pen->cr, pen->palette->selection, 1);
  cairo_set_line_width(pen->cr, 2);
  cairo_stroke(pen->cr);
}

static void
paint_ring(const SkewFrame *frame, const SkewPen *pen, SkewEventRef ref)
{
  double x, y;
  if (!find_point(frame, ref, &x, &y))
    return;
  cairo_new_sub_path(pen->cr);
  cairo_arc(pen->cr, x, y, RING_RADIUS, 0, 2 * G_PI);
  stroke_outline(pen);
}

/* Outlines the time between two events of one location, from the top of a level down. */
static void
paint_box(const SkewFrame *frame, const SkewPen *pen, SkewEventRef from, SkewEventRef to,
          guint32 depth)
{
  if (!skew_frame_shows_location(frame, from.location))
    return;
  const SkewLane *lane = &frame->lanes->at[frame->lanes->of_location[from.location]];
  double a = skew_frame_get_event_x(frame, from);
  double b = skew_frame_get_event_x(frame, to);
  double left = fmax(fmin(a, b), -RING_RADIUS),
         right = fmin(fmax(a, b), frame->width + RING_RADIUS);
  if (left > right)
    return;
  double width = fmax(right - left, MIN_BOX_WIDTH);
  int top = skew_lane_get_level_top(
      lane, lane->kind == SKEW_LANE_LOCATION ? MIN(depth, SKEW_SCENE_MAX_LEVELS - 1) : 0);
  /* Around it, so that the marks along its edges still show. */
  cairo_rectangle(pen->cr, round((left + right - width) / 2) - BOX_MARGIN, top - BOX_MARGIN,
                  round(width) + 2 * BOX_MARGIN,
                  skew_lane_get_slices_bottom(lane) - top + 2 * BOX_MARGIN);
  stroke_outline(pen);
}

static void
paint_collective(const SkewFrame *frame, const SkewPen *pen, guint32 index)
{
  const SkewCausality *causality = frame->scene->causality;
  const SkewCollective *collective = &causality->collectives.at[index];
  const SkewMember *members = &causality->members.at[collective->first_member];
  for (const SkewMember *member = members; member < members + collective->n_members; member++)
    paint_box(frame, pen, (SkewEventRef){member->location, member->entry},
              (SkewEventRef){member->location, member->exit}, 0);
}

static void
paint_stall(const SkewFrame *frame, const SkewPen *pen, SkewStall stall)
{
  cairo_rectangle_int_t band;

  if (skew_stall_get_ticks(stall, frame->scene->timing) > 0 &&
      skew_stall_get_band(frame, stall, &band)) {
    cairo_rectangle(pen->cr, band.x, band.y + 1, band.width, band.height - 2);
    stroke_outline(pen);
  }
  paint_dot(frame, pen, stall.from, FALSE);
  paint_dot(frame, pen, stall.to, FALSE);
}

/* Its track on every lane. */
static void
paint_place(const SkewFrame *frame, const SkewPen *pen, SkewItem place)
{
  for (const SkewLane *lane = frame->lanes->at + frame->first_lane;
       lane < frame->lanes->at + frame->end_lane; lane++) {
    for (guint32 track = 0; track < lane->n_tracks; track++) {
      const SkewSeries *series = skew_lanes_get_series(frame->lanes, lane, frame->scene, track);
      if (series && series->id == frame->scene->trace->counters.len + place.index)
        cairo_rectangle(pen->cr, 1, skew_lane_get_track_top(lane, track), frame->width - 2,
                        lane->track_height);
    }
  }
  stroke_outline(pen);
  paint_dot(frame, pen, place.from, FALSE);
}

void
skew_highlight_paint(const SkewSubject *subject, const SkewFrame *frame, const SkewPen *pen)
{
  switch (subject->item.kind) {
  case SKEW_ITEM_NONE:
    break;
  case SKEW_ITEM_MESSAGE:
    paint_message(subject, frame, pen);
    break;
  case SKEW_ITEM_UNMATCHED:
    paint_unmatched(subject, frame, pen);
    break;
  case SKEW_ITEM_SLICE:
    paint_box(frame, pen, subject->item.from, subject->item.to, subject->item.depth);
    break;
  case SKEW_ITEM_VIOLATION:
    paint_message(subject, frame, pen);
    paint_ring(frame, pen, subject->item.to);
    break;
  case SKEW_ITEM_GAP:
  case SKEW_ITEM_STEP:
    paint_box(frame, pen, subject->item.from, subject->item.to, 0);
    break;
  case SKEW_ITEM_PLACE:
    paint_place(frame, pen, subject->item);
    break;
  case SKEW_ITEM_STALL:
    paint_stall(frame, pen, (SkewStall){subject->item.from, subject->item.to});
    break;
  case SKEW_ITEM_COLLECTIVE:
    paint_collective(frame, pen, subject->item.index);
    break;
  }
}

void
skew_playhead_paint(SkewPlayhead playhead, const SkewFrame *frame, const SkewPen *pen)
{
  SkewFrame own = skew_frame_of_location(frame, playhead.event.location);
  double x = floor(skew_frame_get_x(&own, skew_playhead_get_time(playhead, frame->scene))) + 0.5;
  if (x < 0 || x > frame->width)
    return;

  cairo_rectangle(pen->cr, x - 0.5, frame->top, 1, frame->bottom - frame->top);
  cairo_move_to(pen->cr, x - DOT_RADIUS - 2, frame->top);
  cairo_line_to(pen->cr, x + DOT_RADIUS + 2, frame->top);
  cairo_line_to(pen->cr, x, frame->top + 2 * DOT_RADIUS);
  skew_color_use(pen->cr, pen->palette->text, 1);
  cairo_fill(pen->cr);
}
