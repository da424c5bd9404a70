/* Every shown clock's estimated error on one axis, with what the recorder measured. A line has its
 * host's colour, and leads to a label with its figures. Any thread. */
#pragma once

#include "render/clocks/all-clocks-layout.h"

/* `selected` may be SKEW_NONE. */
void skew_all_clocks_paint(const SkewClockFrame *frame, const SkewPen *pen, guint32 selected,
                           int height);
