/* The line below the panes that says what the colours and the marks mean. Any thread. */
#pragma once

#include "render/timeline.h"

#define SKEW_KEY_HEIGHT 26

/* Paints below y = 0, leaving out the marks that cannot occur in `timeline`. */
void skew_key_paint(const SkewTimeline *timeline, const SkewPen *pen);
