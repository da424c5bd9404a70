/* The page with each clock's error over time, the selected clock's details, and the delays between
 * it and a partner. Main thread only. */
#pragma once

#include "render/clocks/clock-sheet.h"
#include "ui/pages/clocks/clock-focus.h"
#include "ui/pages/page.h"

#define SKEW_TYPE_CLOCKS_PAGE (skew_clocks_page_get_type())
G_DECLARE_FINAL_TYPE(SkewClocksPage, skew_clocks_page, SKEW, CLOCKS_PAGE, SkewPage)

/* What is on screen, borrowed until the main loop runs again. FALSE if there are no clocks. */
gboolean skew_clocks_page_get_sheet(SkewClocksPage *self, SkewClockSheet *sheet);
