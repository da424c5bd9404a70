/* A pane's time axis, and how the axis of one timing follows that of another so that both show the
 * same events. A plain value that borrows its scene; any thread. */
#pragma once

#include "view/scene.h"

/* How clocks that lie far apart are shown. Zeroed, times are drawn as they are. */
typedef struct {
  gboolean folds;    /* huge empty stretches become breaks */
  gboolean lines_up; /* every process is drawn from its own start */
} SkewSpacing;

#define SKEW_SPACING_DEFAULT ((SkewSpacing){.folds = TRUE})

typedef struct {
  const SkewScene *scene;
  SkewSpacing spacing;
  SkewRange range; /* from the timing's start or, if lined up, from that of each process */
  SkewFolds folds;
} SkewAxis;

/* What a trace is first shown with: the default, or lined up if folding leaves only slivers. */
SkewSpacing skew_spacing_suggest(const SkewScene *scene);
/* A correction is lined up only if it left the processes scattered. */
SkewSpacing skew_spacing_for(SkewSpacing wanted, const SkewScene *scene, gboolean corrected);

SkewAxis skew_axis(const SkewScene *scene, SkewSpacing spacing, SkewRange range);
SkewAxis skew_axis_of_run(const SkewScene *scene, SkewSpacing spacing);
/* The range of a whole run, with room for a second timing if that is not much longer. */
SkewRange skew_axis_get_joint_bounds(const SkewAxis *whole, const SkewAxis *other_whole);

/* How much later a location's times are in its scene than on the axis. */
static inline gint64
skew_axis_get_lead(const SkewAxis *axis, guint32 location)
{
  return axis->spacing.lines_up ? axis->scene->extents.leads[location] : 0;
}

/* From the first exit from MPI_Init to the last entry into MPI_Finalize. FALSE if it has neither.
 */
gboolean skew_axis_find_main_range(const SkewAxis *axis, SkewRange *range);

/* The time at `share` of the axis's width. */
gint64 skew_axis_get_time(const SkewAxis *axis, double share);

/* An axis for `scene` that shows the events which `lead` shows, at the same scale if they fit. It
 * heeds `locations`, or all if that is NULL. */
SkewAxis skew_axis_follow(const SkewAxis *lead, const SkewScene *scene, SkewSpacing spacing,
                          const SkewIndices *locations);

/* The least range of `to` that holds the events of `from`. The range of `to` does not matter. */
SkewRange skew_axis_translate(const SkewAxis *from, const SkewAxis *to);

/* Where a moment of `from` lies on `to`, by the clock of `location` if that has events then. */
gint64 skew_axis_translate_time(const SkewAxis *from, const SkewAxis *to, gint64 time,
                                guint32 location);

/* How much later than recorded a location's clock stands around the middle of the axis, in ticks.
 */
gint64 skew_axis_get_displacement(const SkewAxis *axis, guint32 location);

/* A range of the axis that shows two events among their neighbours. */
SkewRange skew_axis_get_range_around(const SkewAxis *axis, SkewEventRef one, SkewEventRef other);
