/* The builder's guard against a damaged timestamp, one of which would otherwise stretch the view
 * over centuries and drag every later event along in a correction. */
#pragma once

#include "model/trace.h"

/* Seals the original timing, and gives each absurd time its neighbour's value, with a notice.
 * Afterwards all times lie between SKEW_TIME_MIN and SKEW_TIME_MAX. Fails if a location has none
 * that does. */
gboolean skew_repair_absurd_times(SkewTrace *trace, GError **error);

/* Whether a location cannot have taken `step` ticks from its first stamp or to its last. */
gboolean skew_edge_step_is_absurd(gint64 step, guint64 ticks_per_second);
