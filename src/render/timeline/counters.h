/* The layer of tracks for counters and token counts, below a lane's slices. Each column of pixels
 * shows its greatest value, or the mean rate of an accumulated counter. Any thread. */
#pragma once

#include "render/timeline/frame.h"

/* `gutter` is the width of the lanes' names. */
void skew_counters_paint(const SkewFrame *frame, const SkewPen *pen);

/* The name and the value of the track at a point, on two lines; NULL if there is no track. */
char *skew_counters_dup_text(const SkewFrame *frame, double x, double y);
/* That of the track at `y` of a lane, or NULL. */
const SkewSeries *skew_counters_find(const SkewFrame *frame, const SkewLane *lane, double y);
