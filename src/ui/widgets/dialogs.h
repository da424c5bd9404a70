/* Every dialog, in one place because GTK and libadwaita replaced their kinds after Debian 12. None
 * blocks: an answer activates one of the parent's actions with a path. All text is plain, not
 * markup. Main thread only. */
#pragma once

#include "model/trace.h"

#include <gtk/gtk.h>

typedef enum {
  SKEW_CHOOSE_FILE,
  SKEW_CHOOSE_FILES,
  SKEW_CHOOSE_FOLDER,
  SKEW_CHOOSE_TRACE,
  SKEW_CHOOSE_METRIC,
  SKEW_CHOOSE_SESSION,
} SkewChoosing;

/* Leads to `action`, a constant, for each file. It starts beside `current`, which may be NULL. */
void skew_dialog_choose(GtkWindow *parent, SkewChoosing what, const char *title,
                        const SkewTrace *current, const char *action);
/* Leads to "win.open". */
void skew_dialog_choose_among(GtkWindow *parent, const char *folder, const char *const *anchors);
/* Leads to "metrics.export". */
void skew_dialog_choose_metric_target(GtkWindow *parent, const char *name);
/* Leads to "win.export-trace", or to "win.replace-trace" if the user agreed to that. The name that
 * it suggests ends in `suffix`; without one it asks for a folder. */
void skew_dialog_choose_trace_target(GtkWindow *parent, const SkewTrace *trace, const char *suffix);
/* Leads to "win.correct-on-disk". `source` is the trace's anchor. */
void skew_dialog_choose_disk_target(GtkWindow *parent, const char *source);
/* These lead to "win.export-picture" and "win.export-table". `name` goes into the suggested one. */
void skew_dialog_choose_picture_target(GtkWindow *parent, const SkewTrace *trace, const char *name,
                                       const char *suffix);
void skew_dialog_choose_table_target(GtkWindow *parent, const SkewTrace *trace, const char *name);
/* Leads to "win.save-session". */
void skew_dialog_choose_session_target(GtkWindow *parent, const SkewTrace *trace);
/* Leads to "win.replace-trace". */
void skew_dialog_confirm_replace(GtkWindow *parent, const char *path);
/* Leads to "win.save-preset", with a name. */
void skew_dialog_name_preset(GtkWindow *parent);
/* Leads to "marks.set" or "marks.delete". A NULL `note` stands for a mark that is not there yet. */
void skew_dialog_edit_mark(GtkWindow *parent, guint32 index, const char *name, const char *note);
/* Leads to `action`, a constant, with `name` and a colour as 0xRRGGBB. */
void skew_dialog_choose_color(GtkWindow *parent, const char *title, guint32 color,
                              const char *action, const char *name);
/* Leads to "win.choose-trace-target", or destroys the parent. The caller presents it. */
GtkWindow *skew_dialog_confirm_close(GtkWindow *parent);

/* Lets every file pass that leads to a trace. Unref it. */
GtkFileFilter *skew_dialog_new_trace_filter(void);

void skew_dialog_show_message(GtkWindow *parent, const char *heading, const char *message);
void skew_dialog_show_notices(GtkWindow *parent, const char *heading, const SkewNotices *notices);
/* In the desktop's program for it; if there is none, a message says where it is. */
void skew_dialog_open_document(GtkWindow *parent, const char *path);
void skew_dialog_show_about(GtkWindow *parent);
