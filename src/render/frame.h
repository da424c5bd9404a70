/* One look at a scene: what every layer of the timeline needs to place things. A
 * frame borrows all that it names, and lives for one painting or one question on one thread.
 *
 * x counts from the range's start, and y from the top of the first lane. */
#pragma once

#include "render/lanes.h"
#include "render/pen.h"
#include "render/scene.h"

typedef struct {
  const SkewScene *scene;
  const SkewLanes *lanes;
  SkewRange range;
  int width;
  int top, bottom;              /* what is in view */
  guint32 first_lane, end_lane; /* likewise */
} SkewFrame;

SkewFrame skew_frame(const SkewScene *scene, const SkewLanes *lanes, SkewRange range, int width,
                     int top, int height);

/* May lie far outside what Cairo can draw. */
static inline double
skew_frame_get_x(const SkewFrame *frame, gint64 time)
{
  return (double)(time - frame->range.from) * frame->width /
         (double)skew_range_get_length(frame->range);
}

/* Use this for whatever lies on a lane: lanes that are lined up each have their own zero. */
static inline double
skew_frame_get_event_x(const SkewFrame *frame, SkewEventRef ref)
{
  return skew_frame_get_x(frame, skew_scene_get_time(frame->scene, ref));
}

/* The nearest column of pixels that is in view. */
static inline int
skew_frame_get_column(const SkewFrame *frame, gint64 time)
{
  double x = skew_frame_get_x(frame, time);
  return (int)CLAMP(x, 0, frame->width - 1);
}

/* The ticks that a column of pixels lasts, rounded down. */
gint64 skew_frame_get_resolution(const SkewFrame *frame);
gboolean skew_frame_shows_location(const SkewFrame *frame, guint32 location);

/* Sorts a track of moments into cells that are `cell_width` pixels wide. Free the result. */
SkewCluster *skew_frame_dup_cells(const SkewFrame *frame, const SkewTrack *track, int cell_width,
                                  int *n_cells);

typedef struct {
  double x0, y0, x1, y1;
  gboolean ends_in_view;
} SkewLine;

/* The part of the line between two events that is in view; FALSE if there is none. */
gboolean skew_frame_get_line(const SkewFrame *frame, SkewEventRef from, SkewEventRef to,
                             SkewLine *line);
double skew_line_get_distance(const SkewLine *line, double x, double y);
