/* Describes a placement in translated plain text and as a table. `zone` is that in which dates are
 * written, or NULL for this computer's. Any thread. */
#pragma once

#include "analysis/recovery/placement.h"
#include "analysis/table/table.h"

/* "node2 eth0: link down 4.20 s, recovered" */
char *skew_episode_dup_title(const SkewEpisode *episode, const SkewLogbook *logbook);

/* Sentences on when the trace starts, how that is known, and what overlaps its run. */
char *skew_placement_dup_summary(const SkewPlacement *placement, const char *zone);

/* Which episode overlaps a stall, as a coincidence; NULL if nothing is placed. */
char *skew_placement_dup_coincidence(const SkewPlacement *placement, SkewStall stall,
                                     const SkewTiming *timing);

/* A row for each episode, those in the run first. The `item` of its place is its index in the
 * logbook. */
SkewTable *skew_placement_new_table(const SkewPlacement *placement, const char *zone);
