/* The main window. It owns a document, a view state and their jobs, and its application gives it
 * every command as an action in "win"; docs/window.md lists them. Main thread only. */
#pragma once

#include "ui/shell/session-keeper.h"
#include "ui/state/following.h"

#include <adwaita.h>

#define SKEW_TYPE_WINDOW (skew_window_get_type())
G_DECLARE_FINAL_TYPE(SkewWindow, skew_window, SKEW, WINDOW, AdwApplicationWindow)

SkewWindow *skew_window_new(GtkApplication *application);

SkewJobs *skew_window_get_jobs(SkewWindow *self);
SkewDocument *skew_window_get_document(SkewWindow *self);
/* NULL until one has opened. */
const SkewTrace *skew_window_get_trace(SkewWindow *self);
SkewViewState *skew_window_get_view_state(SkewWindow *self);
SkewToast *skew_window_get_toast(SkewWindow *self);
SkewFollowing *skew_window_get_following(SkewWindow *self);
SkewSystemLogs *skew_window_get_system_logs(SkewWindow *self);
SkewSessionKeeper *skew_window_get_session_keeper(SkewWindow *self);
SkewPage *skew_window_get_page(SkewWindow *self, const SkewPageInfo *info);
