/* A window's actions that turn the page on screen into a picture. Main thread only. */
#pragma once

#include "ui/clocks-page.h"
#include "ui/tables-page.h"
#include "ui/timeline-page.h"

/* All belong to the window. */
typedef struct {
  GtkWindow *window;
  SkewViewState *state;
  SkewJobs *jobs;
  AdwToastOverlay *toasts;
  SkewTimelinePage *timeline_page;
  SkewClocksPage *clocks_page;
  SkewTablesPage *tables_page;
} SkewPictureSources;

/* Adds "win.choose-picture-target" and "win.export-picture", and keeps them enabled while the page
 * shows something. */
void skew_add_picture_actions(const SkewPictureSources *sources);
