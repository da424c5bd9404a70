/* Snapshots of a trace that is still being written. Pure functions; any thread. */
#pragma once

#include "model/trace.h"

/* Whether both have the same hosts, processes, locations, regions and communicators. */
gboolean skew_trace_has_same_definitions(const SkewTrace *a, const SkewTrace *b);

/* Whether `later` also has at least the events of `earlier`, under the same numbers. */
gboolean skew_trace_continues(const SkewTrace *later, const SkewTrace *earlier);

/* The last event of the slowest location, from the start of `timing`. What lies beyond it is
 * provisional, since that location may yet add to it. It is -1 while any location has no events,
 * and G_MAXINT64 for a trace that is not growing. */
gint64 skew_trace_get_horizon(const SkewTrace *trace, const SkewTiming *timing);

/* The same moment among the events of one location, under `timing`. Clocks that are far apart do
 * not tell who is slowest, so `judge` should be a corrected timing; it may be `timing`. */
gint64 skew_trace_carry_horizon(const SkewTiming *judge, gint64 horizon, const SkewTiming *timing,
                                guint32 location);
