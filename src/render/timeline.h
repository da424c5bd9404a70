/* A whole picture: one or two panes, each with caption, ruler and lanes, above a key. The screen
 * and exported pictures are both painted from here.
 *
 * A timeline is a plain value that borrows what it names. Its copy owns all that, and may go to
 * another thread. */
#pragma once

#include "render/frame.h"
#include "render/selection.h"

#define SKEW_TIMELINE_MAX_PANES 2
/* The width of the lanes' names. */
#define SKEW_TIMELINE_GUTTER 168

typedef struct {
  const SkewScene *scene; /* NULL while there is none to show */
  gboolean corrected;
  const char *note; /* how the timing was made, or why there is no scene; may be NULL */
} SkewPane;

typedef struct {
  SkewPane panes[SKEW_TIMELINE_MAX_PANES];
  guint n_panes; /* at least 1 */
  const SkewLanes *lanes;
  const SkewPalette *palette;
  const char *font_family; /* may be NULL */
  SkewRange range;
  int scroll; /* the pixels of lanes above each pane's top */
  int width, height;
  const SkewSubject *subject; /* what is selected, or NULL */
} SkewTimeline;

SkewTimeline *skew_timeline_new_copy(const SkewTimeline *timeline);
/* A copy of another size, with its lanes laid out anew. */
SkewTimeline *skew_timeline_new_resized(const SkewTimeline *timeline, int width, int height);
void skew_timeline_free(SkewTimeline *timeline);

/* The height that each pane has for lanes. */
int skew_timeline_get_lane_room(int height, guint n_panes);

void skew_timeline_paint(const SkewTimeline *timeline, cairo_t *cr);

/* Finds the frame whose lanes or names lie at a point, and moves the point into its coordinates. */
gboolean skew_timeline_find_frame(const SkewTimeline *timeline, double *x, double *y,
                                  SkewFrame *frame);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewTimeline, skew_timeline_free)
