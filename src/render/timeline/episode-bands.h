/* A system log's episodes as bands for the timeline. Any thread. */
#pragma once

#include "analysis/recovery/placement.h"
#include "render/timeline/host-bands.h"

/* Borrows `placement`, which may be NULL. */
SkewHostBands skew_episode_bands(const SkewPlacement *placement);
