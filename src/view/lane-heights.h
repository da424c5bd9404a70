/* How lanes share the height that there is; for view/lanes.c. Any thread. */
#pragma once

#include "view/lane.h"

/* Gives every lane its tracks, its height and the step of its levels. FALSE if the lanes must fit
 * and need more than `room`. */
gboolean skew_lanes_share_room(SkewLanes *lanes, const SkewScene *scene, int room);

/* The same for lanes without open headers that must fit however thin they get. It merges
 * neighbours if there are too many. */
void skew_lanes_squeeze(SkewLanes *lanes, const SkewScene *scene, int room);
