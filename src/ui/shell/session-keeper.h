/* Keeps a window's session: it stores every change within seconds and when the window closes, and
 * brings a saved session back. A trace that is still growing has none. Main thread only. */
#pragma once

#include "ui/pages/page.h"
#include "view/saved/saved-session.h"

#define SKEW_TYPE_SESSION_KEEPER (skew_session_keeper_get_type())
G_DECLARE_FINAL_TYPE(SkewSessionKeeper, skew_session_keeper, SKEW, SESSION_KEEPER, GObject)

/* Borrows what the context names, until it is closed. */
SkewSessionKeeper *skew_session_keeper_new(const SkewPageContext *context);
void skew_session_keeper_close(SkewSessionKeeper *self);

/* Starts to keep the session of the trace that is open, and must be called for each. A session that
 * could not be read is never overwritten. */
void skew_session_keeper_begin(SkewSessionKeeper *self);

/* Stores it now, as before another trace takes the window. */
void skew_session_keeper_store(SkewSessionKeeper *self);

/* Takes `saved`, which is bound to the open trace. The marks that the window has stay. */
void skew_session_keeper_restore(SkewSessionKeeper *self, SkewSavedSession *saved);
/* The same, with a way back to the session that it had. NULL stands for the defaults. */
void skew_session_keeper_replace(SkewSessionKeeper *self, SkewSavedSession *saved);
/* It takes a correction or two. */
gboolean skew_session_keeper_is_restoring(SkewSessionKeeper *self);

/* For a file in `folder`. */
char *skew_session_keeper_dup_text(SkewSessionKeeper *self, const char *folder, GError **error);
