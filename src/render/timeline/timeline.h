/* A whole picture: one or two panes, each with caption, ruler and lanes, above a key.
 *
 * A timeline is a plain value that borrows what it names. Its copy owns all that, and may go to
 * another thread. */
#pragma once

#include "render/timeline/frame.h"
#include "render/timeline/host-bands.h"
#include "render/timeline/ruler.h"
#include "view/named-marks.h"
#include "view/playhead.h"
#include "view/selection.h"

#define SKEW_TIMELINE_MAX_PANES 2
#define SKEW_CAPTION_HEIGHT 30
#define SKEW_FLAGS_HEIGHT 18
#define SKEW_KEY_HEIGHT 42

typedef struct {
  const SkewScene *scene; /* NULL while there is none to show */
  gboolean corrected;
  const char *note;        /* how the timing was made, or why there is no scene; may be NULL */
  const char *title;       /* in place of the usual one; may be NULL */
  const SkewScene *before; /* makes it an overlay that shows where events came from; may be NULL */
} SkewPane;

/* The pixels around the lanes. A part that has none is left out. */
typedef struct {
  int names;
  int caption, flags; /* above each ruler; the flags name the user's marks */
  int key;
} SkewTimelineMargins;

typedef struct {
  SkewPane panes[SKEW_TIMELINE_MAX_PANES];
  guint n_panes; /* at least 1 */
  const SkewLanes *lanes;
  const SkewPalette *palette;
  const char *font_family; /* may be NULL */
  SkewRange range;         /* of the last pane that has a scene; the other shows the same events */
  int scroll;              /* the pixels of lanes above each pane's top */
  int width, height;
  const SkewSubject *subject; /* what is selected, or NULL */
  SkewSpacing spacing;
  const SkewScene *judge; /* of what is provisional, in place of the last pane; may be NULL */
  SkewHostBands bands;
  gboolean shows_critical_path;
  const SkewColoring *coloring; /* may be NULL */
  const SkewNamedMarks *marks;  /* likewise */
  SkewTimelineMargins margins;
  gboolean is_figure; /* it has nothing to click, and all of its key */
  /* For the window only. */
  gboolean has_playhead;
  SkewPlayhead playhead;
  gboolean handles;   /* to drag clocks by */
  int controls_width; /* kept free at the right of the first caption */
} SkewTimeline;

/* Those of the window. Both may be NULL. */
SkewTimelineMargins skew_timeline_margins(const SkewArrangement *arrangement,
                                          const SkewNamedMarks *marks, int width);

SkewTimeline *skew_timeline_new_copy(const SkewTimeline *timeline);
void skew_timeline_free(SkewTimeline *timeline);

int skew_timeline_get_heading_height(const SkewTimeline *timeline);
int skew_timeline_get_pane_height(const SkewTimeline *timeline);
/* The height that each pane has for lanes. */
int skew_timeline_get_lane_room(const SkewTimeline *timeline);

/* The pane whose time `range` counts; NULL if none has a scene. */
const SkewPane *skew_timeline_get_lead(const SkewTimeline *timeline);
/* The index of the pane at `y`, or of the nearest, and where the lanes of a pane begin. */
guint skew_timeline_find_pane(const SkewTimeline *timeline, double y);
int skew_timeline_get_lanes_top(const SkewTimeline *timeline, guint pane);
/* That of the lead when it shows the whole run, with room for the other pane. */
SkewAxis skew_timeline_get_whole_axis(const SkewTimeline *timeline);
/* `pane` must have a scene. */
SkewAxis skew_timeline_get_axis(const SkewTimeline *timeline, const SkewPane *pane);
SkewFrame skew_timeline_get_frame(const SkewTimeline *timeline, const SkewPane *pane);

/* The bands, if they are on the axis of the pane that shows `scene`; otherwise NULL. */
const SkewHostBands *skew_timeline_get_bands(const SkewTimeline *timeline, const SkewScene *scene);

/* Finds the frame whose lanes or names lie at a point, and moves the point into its coordinates. */
gboolean skew_timeline_find_frame(const SkewTimeline *timeline, double *x, double *y,
                                  SkewFrame *frame);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewTimeline, skew_timeline_free)
