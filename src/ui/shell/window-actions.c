#include "ui/shell/window-actions.h"

#include "base/installation.h"
#include "export/export.h"
#include "ui/shell/command-line.h"
#include "ui/shell/disk-correction.h"
#include "ui/shell/exports.h"
#include "ui/shell/opening.h"
#include "ui/shell/shortcuts.h"
#include "ui/state/observing.h"
#include "ui/state/recent.h"
#include "ui/widgets/dialogs.h"

#include <glib/gi18n.h>

static void
show_after(SkewWindow *self)
{
  SkewViewState *state = skew_window_get_view_state(self);
  if (skew_view_state_get_shown(state) == SKEW_SHOWN_ORIGINAL)
    g_object_set(state, "shown", SKEW_SHOWN_BOTH, NULL);
}

static void
open_trace(SkewWindow *self, const char *path)
{
  skew_open_traces(self, (const char *[]){path, NULL});
}

static void
open_part(SkewWindow *self, const char *path)
{
  skew_ask_for_part(self, path, &(SkewPart){0});
}

static void
change_part(SkewWindow *self, const char *path)
{
  const SkewTrace *trace = skew_window_get_trace(self);
  skew_ask_for_part(self, trace->path, &trace->part);
}

static void
stop_following(SkewWindow *self, const char *path)
{
  skew_following_stop(skew_window_get_following(self));
}

static void
track_end(SkewWindow *self, const char *path)
{
  skew_view_state_track_end(skew_window_get_view_state(self));
}

static void
clear_recent(SkewWindow *self, const char *path)
{
  skew_recent_clear();
}

static void
open_second(SkewWindow *self, const char *path)
{
  skew_document_open_second(skew_window_get_document(self), path);
}

static void
undo(SkewWindow *self, const char *path)
{
  skew_document_revisit(skew_window_get_document(self), -1);
}

static void
redo(SkewWindow *self, const char *path)
{
  skew_document_revisit(skew_window_get_document(self), 1);
}

static void
copy_command(SkewWindow *self, const char *path)
{
  g_autofree char *command = skew_dup_command_line(skew_window_get_document(self));
  gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), command);
  skew_toast_show(skew_window_get_toast(self),
                  skew_part_is_whole(&skew_window_get_trace(self)->part)
                      ? _("Copied the command line")
                      : _("Copied a command line that corrects the whole trace"));
}

static void
show_shortcuts(SkewWindow *self, const char *path)
{
  skew_shortcuts_show(GTK_WINDOW(self));
}

static void
correct(SkewWindow *self, const char *path)
{
  skew_document_correct(skew_window_get_document(self));
  show_after(self);
}

static void
set_alignment(SkewWindow *self, SkewAlign align)
{
  g_autoptr(SkewSettings) settings =
      skew_settings_new_copy(skew_document_get_settings(skew_window_get_document(self)));
  settings->align = align;
  skew_document_set_settings(skew_window_get_document(self), settings,
                             skew_document_get_gap_rule(skew_window_get_document(self)));
}

static void
align_auto(SkewWindow *self, const char *path)
{
  set_alignment(self, SKEW_ALIGN_AUTO);
}

static void
align_drift(SkewWindow *self, const char *path)
{
  set_alignment(self, SKEW_ALIGN_DRIFT);
}

static void
cancel(SkewWindow *self, const char *path)
{
  skew_jobs_cancel(skew_window_get_jobs(self));
}

static void
choose_trace_target_as(SkewWindow *self, const char *suffix)
{
  const SkewTrace *trace = skew_window_get_trace(self);
  g_autoptr(GError) error = NULL;

  if (skew_part_require_whole(&trace->part, &error))
    skew_dialog_choose_trace_target(GTK_WINDOW(self), trace, suffix);
  else
    skew_dialog_show_message(GTK_WINDOW(self), _("Only a Part Is Open"), error->message);
}

static void
choose_trace_target(SkewWindow *self, const char *path)
{
  choose_trace_target_as(self, skew_export_get_format(skew_window_get_trace(self), 0)->suffix);
}

static void
export_trace(SkewWindow *self, const char *path)
{
  skew_exports_write_trace(skew_window_get_jobs(self), skew_window_get_toast(self),
                           skew_document_get_corrected(skew_window_get_document(self)), path,
                           FALSE);
}

static void
replace_trace(SkewWindow *self, const char *path)
{
  skew_exports_write_trace(skew_window_get_jobs(self), skew_window_get_toast(self),
                           skew_document_get_corrected(skew_window_get_document(self)), path, TRUE);
}

static void
show_notices(SkewWindow *self, const char *path)
{
  skew_dialog_show_notices(
      GTK_WINDOW(self), _("Notices About This Trace"),
      &skew_document_get_original(skew_window_get_document(self))->scene->causality->notices);
}

static void
show_export_notices(SkewWindow *self, const char *path)
{
  skew_exports_show_notices(GTK_WINDOW(self));
}

static void
choose_session_target(SkewWindow *self, const char *path)
{
  skew_dialog_choose_session_target(GTK_WINDOW(self), skew_window_get_trace(self));
}

static void
save_session(SkewWindow *self, const char *path)
{
  g_autofree char *folder = g_path_get_dirname(path);
  g_autoptr(GError) error = NULL;
  g_autofree char *text =
      skew_session_keeper_dup_text(skew_window_get_session_keeper(self), folder, &error);

  if (text)
    skew_exports_write_session(skew_window_get_jobs(self), skew_window_get_toast(self), text, path);
  else
    skew_dialog_show_message(GTK_WINDOW(self), _("Could Not Export"), error->message);
}

static void
reset_session(SkewWindow *self, const char *path)
{
  skew_session_keeper_replace(skew_window_get_session_keeper(self), NULL);
}

static void
show_help(SkewWindow *self, const char *path)
{
  g_autofree char *folder = skew_installation_dup_folder(SKEW_FOLDER_DATA);
  g_autofree char *index = g_build_filename(folder, "manual", "index.html", NULL);

  skew_dialog_open_document(GTK_WINDOW(self), index);
}

static void
zoom_in(SkewWindow *self, const char *path)
{
  skew_view_state_zoom(skew_window_get_view_state(self), SKEW_ZOOM_STEP, 0.5);
}

static void
zoom_out(SkewWindow *self, const char *path)
{
  skew_view_state_zoom(skew_window_get_view_state(self), 1 / SKEW_ZOOM_STEP, 0.5);
}

static void
zoom_to_fit(SkewWindow *self, const char *path)
{
  skew_view_state_set_range(skew_window_get_view_state(self),
                            skew_view_state_get_bounds(skew_window_get_view_state(self)));
}

static void
zoom_to_selection(SkewWindow *self, const char *path)
{
  skew_view_state_reveal_selection(skew_window_get_view_state(self));
}

static void
clear_selection(SkewWindow *self, const char *path)
{
  skew_view_state_set_selection(skew_window_get_view_state(self), SKEW_NO_ITEM);
}

typedef enum {
  NEEDS_NOTHING,
  NEEDS_TRACE,
  NEEDS_SELECTION,
  NEEDS_CORRECTION, /* one that matches the settings on screen */
  NEEDS_PAST,
  NEEDS_FUTURE,
} Need;

typedef struct {
  const char *name;
  void (*run)(SkewWindow *self, const char *path);
  Need need;
  gboolean takes_path; /* as a byte string, since a path need not be UTF-8 */
  struct {
    SkewChoosing what;
    const char *title, *action;
  } chooser; /* in place of `run` */
} Command;

static const Command commands[] = {
    {"choose-trace", NULL, NEEDS_NOTHING,
     .chooser = {SKEW_CHOOSE_TRACE, N_("Open Trace"), "win.open"}},
    {"choose-folder", NULL, NEEDS_NOTHING,
     .chooser = {SKEW_CHOOSE_FOLDER, N_("Open Folder"), "win.open"}},
    {"open", open_trace, NEEDS_NOTHING, TRUE},
    {"choose-part", NULL, NEEDS_NOTHING,
     .chooser = {SKEW_CHOOSE_TRACE, N_("Open Part of a Trace"), "win.open-part"}},
    {"open-part", open_part, NEEDS_NOTHING, TRUE},
    {"change-part", change_part, NEEDS_TRACE},
    {"correct-on-disk", skew_disk_correction_start, NEEDS_NOTHING, TRUE},
    {"choose-followed", NULL, NEEDS_NOTHING,
     .chooser = {SKEW_CHOOSE_TRACE, N_("Follow a Running Trace"), "win.follow"}},
    {"follow", skew_follow_trace, NEEDS_NOTHING, TRUE},
    {"stop-following", stop_following, NEEDS_NOTHING},
    {"track-end", track_end, NEEDS_TRACE},
    {"clear-recent", clear_recent, NEEDS_NOTHING},
    {"show-shortcuts", show_shortcuts, NEEDS_NOTHING},
    {"choose-second", NULL, NEEDS_TRACE,
     .chooser = {SKEW_CHOOSE_TRACE, N_("Open a Corrected Trace of the Same Run"),
                 "win.open-second"}},
    {"open-second", open_second, NEEDS_TRACE, TRUE},
    {"undo", undo, NEEDS_PAST},
    {"redo", redo, NEEDS_FUTURE},
    {"copy-command", copy_command, NEEDS_CORRECTION},
    {"cancel", cancel, NEEDS_NOTHING},
    {"correct", correct, NEEDS_TRACE},
    {"align-auto", align_auto, NEEDS_TRACE},
    {"align-drift", align_drift, NEEDS_TRACE},
    {"choose-trace-target", choose_trace_target, NEEDS_CORRECTION},
    {"choose-trace-target-as", choose_trace_target_as, NEEDS_CORRECTION, TRUE},
    {"export-trace", export_trace, NEEDS_CORRECTION, TRUE},
    {"replace-trace", replace_trace, NEEDS_CORRECTION, TRUE},
    {"choose-session", NULL, NEEDS_NOTHING,
     .chooser = {SKEW_CHOOSE_SESSION, N_("Open Session"), "win.open"}},
    {"choose-session-target", choose_session_target, NEEDS_TRACE},
    {"save-session", save_session, NEEDS_TRACE, TRUE},
    {"reset-session", reset_session, NEEDS_TRACE},
    {"show-help", show_help, NEEDS_NOTHING},
    {"show-export-notices", show_export_notices, NEEDS_TRACE},
    {"show-notices", show_notices, NEEDS_TRACE},
    {"zoom-in", zoom_in, NEEDS_TRACE},
    {"zoom-out", zoom_out, NEEDS_TRACE},
    {"zoom-to-fit", zoom_to_fit, NEEDS_TRACE},
    {"zoom-to-selection", zoom_to_selection, NEEDS_SELECTION},
    {"clear-selection", clear_selection, NEEDS_SELECTION},
};

static void
run_command(SkewWindow *self, GVariant *parameter, GAction *action)
{
  const Command *command = commands;

  while (!g_str_equal(command->name, g_action_get_name(action)))
    command++;
  if (command->run)
    command->run(self, parameter ? g_variant_get_bytestring(parameter) : NULL);
  else
    skew_dialog_choose(GTK_WINDOW(self), command->chooser.what, _(command->chooser.title),
                       skew_window_get_trace(self), command->chooser.action);
}

static void
enable_commands(SkewWindow *self)
{
  SkewDocument *document = skew_window_get_document(self);
  const SkewVersion *after =
      skew_document_is_correcting(document) ? NULL : skew_document_get_corrected(document);
  gboolean pinned = skew_document_is_pinned(document);
  const gboolean met[] = {
      [NEEDS_NOTHING] = TRUE,
      [NEEDS_TRACE] = skew_document_get_original(document) != NULL,
      [NEEDS_SELECTION] = skew_view_state_get_subject(skew_window_get_view_state(self)) != NULL,
      [NEEDS_CORRECTION] = after && after->session->correction,
      [NEEDS_PAST] = skew_document_can_revisit(document, -1),
      [NEEDS_FUTURE] = skew_document_can_revisit(document, 1),
  };
  GSimpleAction *pin = G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), "pin"));

  g_simple_action_set_state(pin, g_variant_new_boolean(pinned));
  g_simple_action_set_enabled(pin, pinned || after);
  for (guint i = 0; i < G_N_ELEMENTS(commands); i++) {
    GAction *action = g_action_map_lookup_action(G_ACTION_MAP(self), commands[i].name);
    g_simple_action_set_enabled(G_SIMPLE_ACTION(action), met[commands[i].need]);
  }
}

static void
toggle_pin(SkewWindow *self)
{
  SkewDocument *document = skew_window_get_document(self);
  skew_document_set_pinned(document, !skew_document_is_pinned(document));
  if (skew_document_is_pinned(document))
    show_after(self);
}

void
skew_add_window_actions(SkewWindow *window)
{
  g_autoptr(GSimpleAction) pin =
      g_simple_action_new_stateful("pin", NULL, g_variant_new_boolean(FALSE));
  skew_observe(window, pin, "activate", toggle_pin);
  g_action_map_add_action(G_ACTION_MAP(window), G_ACTION(pin));
  for (guint i = 0; i < G_N_ELEMENTS(commands); i++) {
    g_autoptr(GSimpleAction) action = g_simple_action_new(
        commands[i].name, commands[i].takes_path ? G_VARIANT_TYPE_BYTESTRING : NULL);
    skew_observe(window, action, "activate", run_command);
    g_action_map_add_action(G_ACTION_MAP(window), G_ACTION(action));
  }

  SkewDocument *document = skew_window_get_document(window);
  skew_observe(window, document, "changed", enable_commands);
  skew_observe(window, document, "settings-changed", enable_commands);
  skew_observe(window, skew_window_get_view_state(window), "notify::selection", enable_commands);
  enable_commands(window);
}
