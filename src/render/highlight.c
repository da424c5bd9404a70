#include "render/highlight.h"

#include "render/arrows.h"
#include "render/stubs.h"

#define LINE_WIDTH 2.5
#define HALO_WIDTH 3.0
#define DOT_RADIUS 4.0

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
    if (skew_frame_get_line(frame, sends->at[i], subject->to, &line)) {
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
  if (skew_frame_get_line(frame, subject->from, subject->to, &line))
    paint_line(pen, &line, LINE_WIDTH, subject->candidates != NULL);
  paint_dot(frame, pen, subject->from, FALSE);
}

static void
paint_unmatched(const SkewSubject *subject, const SkewFrame *frame, const SkewPen *pen)
{
  double x, y;
  if (!find_point(frame, subject->from, &x, &y))
    return;
  SkewEnd end = skew_end(frame->scene->trace, subject->selection.location, subject->selection.item);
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

void
skew_highlight_paint(const SkewSubject *subject, const SkewFrame *frame, const SkewPen *pen)
{
  switch (subject->selection.kind) {
  case SKEW_SELECTION_NONE:
    break;
  case SKEW_SELECTION_MESSAGE:
    paint_message(subject, frame, pen);
    break;
  case SKEW_SELECTION_UNMATCHED:
    paint_unmatched(subject, frame, pen);
    break;
  }
}
