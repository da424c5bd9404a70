/* The whole run in a strip: a row for each timing with the density of its faults, and the part that
 * is in view. Each row has the axis on which the timeline shows its whole run. Any thread. */
#pragma once

#include "render/paint/pen.h"
#include "view/axis.h"
#include "view/tour.h"

#define SKEW_DENSITY_BINS 4096
#define SKEW_OVERVIEW_MAX_ROWS 2
#define SKEW_OVERVIEW_HEIGHT 44

/* How many things lie in each equal part of an axis. */
typedef struct {
  guint32 bins[SKEW_DENSITY_BINS];
} SkewDensity;

/* Both read much, so the window calls them in a worker. The second counts a sample. */
void skew_density_add_tour(SkewDensity *density, const SkewTour *tour, const SkewAxis *axis);
void skew_density_add_events(SkewDensity *density, const SkewAxis *axis);

typedef struct {
  SkewDensity events, violations, steps, gaps;
} SkewRunDensity;

typedef struct {
  const char *title;
  const SkewRunDensity *density; /* NULL until it is known */
  SkewAxis whole;
  SkewRange range;
} SkewOverviewRow;

/* A plain value that borrows what it names. */
typedef struct {
  SkewOverviewRow rows[SKEW_OVERVIEW_MAX_ROWS];
  guint n_rows;
  int gutter, width; /* the width includes the gutter */
} SkewOverview;

void skew_overview_paint(const SkewOverview *overview, const SkewPen *pen);

typedef enum {
  SKEW_HANDLE_NONE,
  SKEW_HANDLE_OUTSIDE, /* a drag marks a new range */
  SKEW_HANDLE_BODY,
  SKEW_HANDLE_START,
  SKEW_HANDLE_END,
} SkewDragHandle;

guint skew_overview_find_row(const SkewOverview *overview, double y);
/* What a press at `x` of a row takes hold of. */
SkewDragHandle skew_overview_find_grip(const SkewOverview *overview, guint row, double x);
/* The range that results if `grip` is taken at `x` and moved by `dx`. */
SkewRange skew_overview_drag(const SkewOverview *overview, guint row, SkewDragHandle grip, double x,
                             double dx);
/* The range, moved so that its middle is at `x`. */
SkewRange skew_overview_centre(const SkewOverview *overview, guint row, double x);
