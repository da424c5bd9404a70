/* The list with a chart for each clock. Its selection is the focus's clock. Main thread only. */
#pragma once

#include "ui/pages/clocks/clock-focus.h"

#include <adwaita.h>

#define SKEW_TYPE_CLOCK_LIST (skew_clock_list_get_type())
G_DECLARE_FINAL_TYPE(SkewClockList, skew_clock_list, SKEW, CLOCK_LIST, AdwBin)

/* Call once, before the list is shown. */
void skew_clock_list_set_focus(SkewClockList *self, SkewClockFocus *focus);
