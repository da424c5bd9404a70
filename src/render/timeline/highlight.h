/* The layer of the selection, above all others. Any thread. */
#pragma once

#include "render/timeline/frame.h"
#include "view/playhead.h"
#include "view/selection.h"

/* Of the lines from the other sends that a message could have matched. */
#define SKEW_CANDIDATE_BUDGET 200

void skew_highlight_paint(const SkewSubject *subject, const SkewFrame *frame, const SkewPen *pen);
/* The instant that the Net page shows. */
void skew_playhead_paint(SkewPlayhead playhead, const SkewFrame *frame, const SkewPen *pen);
