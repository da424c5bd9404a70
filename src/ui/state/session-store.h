/* Where each trace's last session is kept: a file in the user's state folder, named by the trace's
 * fingerprint. */
#pragma once

#include "view/saved/saved-session.h"

typedef struct {
  const SkewTrace *trace;
  const char *text;
  gboolean is_blank; /* it has nothing worth a file */
  /* Every mark that the window has had. Any other in the file is another window's, and stays. */
  const SkewNamedMarks *known;
  gboolean is_backup; /* it goes beside the trace's session */
} SkewStoring;

/* Writes in the background, in the order of the calls. `failed` then gets `owner`, if that still
 * lives, and a message. Main thread only. */
void skew_session_store_put(SkewStoring storing, GObject *owner,
                            void (*failed)(gpointer owner, const char *message));

/* Returns once all that was put has been written. Any thread. */
void skew_session_store_wait(void);

/* Bound to `trace`. NULL without an error if there is none. It blocks; any thread. */
SkewSavedSession *skew_session_store_load(const SkewTrace *trace, GError **error);

char *skew_session_store_dup_folder(void);
char *skew_session_store_dup_path(const SkewTrace *trace, gboolean of_backup);
