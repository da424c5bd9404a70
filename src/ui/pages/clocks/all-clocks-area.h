/* The chart of all clocks. A click or an arrow key selects the focus's clock. Main thread only. */
#pragma once

#include "ui/pages/clocks/clock-focus.h"

#define SKEW_TYPE_ALL_CLOCKS_AREA (skew_all_clocks_area_get_type())
G_DECLARE_FINAL_TYPE(SkewAllClocksArea, skew_all_clocks_area, SKEW, ALL_CLOCKS_AREA, GtkDrawingArea)

/* Call once, before the chart is shown. */
void skew_all_clocks_area_set_focus(SkewAllClocksArea *self, SkewClockFocus *focus);
