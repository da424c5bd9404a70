/* The order of hosts, of the processes on a host, and of the locations in a process. Any thread. */
#pragma once

#include "view/arrangement.h"
#include "view/scene.h"

/* Every location, from the top down. Until the user moves it, a GPU's stream follows the thread
 * that launches its work. Clear the result. */
SkewIndices skew_order_locations(const SkewScene *scene, const SkewArrangement *arrangement);

/* Puts the location, host or process of `location` in the place of its sibling, which is that of
 * `target`. The arrangement is not shared yet. */
void skew_arrangement_move(SkewArrangement *arrangement, const SkewScene *scene, SkewLaneKind kind,
                           guint32 location, guint32 target);
