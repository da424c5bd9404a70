#include "render/timeline/flags.h"

#include <math.h>

enum {
  PADDING = 4,
  MAX_NAME_WIDTH = 220,
  MIN_WIDTH = 5,
  DASH = 4,
};

typedef struct {
  guint32 mark;
  double from, to; /* its ends, which may be out of view */
  int left, right; /* of its flag */
  int wanted;      /* the width that its name needs */
} Flag;

typedef SKEW_VECTOR(Flag) Flags;

SKEW_DEFINE_ORDER(compare_flags, Flag, SKEW_BY(from), SKEW_BY(mark))

/* A flag covers its range or its name. Neighbours push each other aside, and shorten their names
 * only if the row is full. */
static Flags
place_flags(const SkewNamedMarks *marks, const SkewFrame *frame, const SkewPen *pen)
{
  SkewAxis axis = {frame->scene, {.lines_up = frame->lined_up}};
  Flags flags = {0};
  SkewRange range;

  for (guint32 i = 0; i < marks->len; i++)
    if (skew_named_mark_get_range(&marks->at[i], &axis, &range) && range.to >= frame->range.from &&
        range.from <= frame->range.to)
      skew_vector_push(&flags, (Flag){i, floor(skew_frame_get_x(frame, range.from)),
                                      floor(skew_frame_get_x(frame, range.to))});
  skew_vector_sort(&flags, compare_flags);

  int all_wanted = 0;
  for (Flag *flag = flags.at; flag != flags.at + flags.len; flag++) {
    int width = MIN(skew_pen_measure(pen, marks->at[flag->mark].name), MAX_NAME_WIDTH);
    flag->wanted = width + 2 * PADDING + 1;
    all_wanted += flag->wanted + 1;
  }
  int taken = 0, most = all_wanted > frame->width
                            ? MAX(frame->width / (int)MAX(flags.len, 1) - 1, MIN_WIDTH)
                            : frame->width;
  for (Flag *flag = flags.at; flag != flags.at + flags.len; flag++) {
    flag->left = (int)fmax(flag->from, taken);
    flag->right = flag->left + MIN(flag->wanted, most);
    taken = flag->right + 1;
  }
  for (int i = (int)flags.len - 1, limit = frame->width; i >= 0; limit = flags.at[i--].left - 1) {
    Flag *flag = &flags.at[i];
    flag->left = MAX(flag->left - MAX(flag->right - limit, 0), 0);
    flag->right = (int)fmin(fmax(flag->right, flag->to + 1), MAX(limit, MIN_WIDTH));
  }
  return flags;
}

static void
paint_line(const SkewFrame *frame, const SkewPen *pen, double x, int bottom)
{
  for (int y = SKEW_FLAGS_HEIGHT; x >= 0 && x <= frame->width && y < bottom; y += 2 * DASH)
    cairo_rectangle(pen->cr, fmin(x, frame->width - 1), y, 1, MIN(DASH + 1, bottom - y));
}

void
skew_flags_paint(const SkewNamedMarks *marks, const SkewFrame *frame, const SkewPen *pen,
                 int bottom)
{
  Flags flags = place_flags(marks, frame, pen);

  for (const Flag *flag = flags.at; flag != flags.at + flags.len; flag++) {
    double from = fmax(flag->from, 0), to = fmin(flag->to, frame->width - 1);

    skew_pen_fill(pen, pen->palette->rule, flag->left, 1, flag->right - flag->left,
                  SKEW_FLAGS_HEIGHT - 3);
    skew_pen_write(pen, marks->at[flag->mark].name, pen->palette->text, flag->left + PADDING,
                   SKEW_FLAGS_HEIGHT / 2.0 - 1, flag->right - flag->left - 2 * PADDING);
    cairo_rectangle(pen->cr, from, SKEW_FLAGS_HEIGHT - 2, to - from + 1, 2);
    paint_line(frame, pen, flag->from, bottom);
    paint_line(frame, pen, flag->to, bottom);
    skew_color_use(pen->cr, pen->palette->text, 1);
    cairo_fill(pen->cr);
  }
  skew_vector_clear(&flags);
}

guint32
skew_flags_find(const SkewTimeline *timeline, double x, double y)
{
  guint pane = skew_timeline_find_pane(timeline, y);
  double below =
      y - (int)pane * skew_timeline_get_pane_height(timeline) - timeline->margins.caption;
  if (below < 0 || below >= timeline->margins.flags || !timeline->panes[pane].scene)
    return SKEW_NONE;

  g_auto(SkewPen) pen = skew_pen_for_measuring(NULL, timeline->palette, timeline->font_family);
  SkewFrame frame = skew_timeline_get_frame(timeline, &timeline->panes[pane]);
  Flags flags = place_flags(timeline->marks, &frame, &pen);
  guint32 found = SKEW_NONE;

  x -= timeline->margins.names;
  for (const Flag *flag = flags.at; flag != flags.at + flags.len; flag++)
    if (x >= flag->left && x <= flag->right)
      found = flag->mark;
  skew_vector_clear(&flags);
  return found;
}
