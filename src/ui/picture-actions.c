#include "ui/picture-actions.h"

#include "ui/dialogs.h"
#include "ui/exports.h"

#define KEY "skew-picture-sources"

static void
choose_target(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const SkewPictureSources *sources = data;
  skew_dialog_choose_picture_target(
      sources->window, skew_view_state_get_scene(sources->state)->trace, "timeline", "png");
}

static void
export_picture(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const SkewPictureSources *sources = data;
  const char *path = g_variant_get_bytestring(parameter);

  if (skew_view_state_get_page(sources->state) == SKEW_PAGE_CLOCKS) {
    SkewClockSheet sheet;
    const SkewCorrection *correction = skew_clocks_page_get_sheet(sources->clocks_page, &sheet);
    if (correction)
      skew_exports_write_clocks(sources->jobs, sources->toasts, &sheet, correction, path);
    return;
  }
  SkewTimeline timeline;
  if (skew_timeline_view_get_timeline(skew_timeline_page_get_view(sources->timeline_page),
                                      &timeline))
    skew_exports_write_picture(sources->jobs, sources->toasts, &timeline, path);
}

static const GActionEntry entries[] = {{"choose-picture-target", choose_target},
                                       {"export-picture", export_picture, "ay"}};

static void
enable_actions(GtkWindow *window)
{
  const SkewPictureSources *sources = g_object_get_data(G_OBJECT(window), KEY);
  SkewPage page = skew_view_state_get_page(sources->state);
  SkewClockSheet sheet;
  gboolean shows = page == SKEW_PAGE_CLOCKS
                       ? skew_clocks_page_get_sheet(sources->clocks_page, &sheet) != NULL
                       : skew_view_state_get_scene(sources->state) && page == SKEW_PAGE_TIMELINE;

  for (guint i = 0; i < G_N_ELEMENTS(entries); i++)
    g_simple_action_set_enabled(
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(window), entries[i].name)), shows);
}

void
skew_add_picture_actions(const SkewPictureSources *sources)
{
  SkewPictureSources *copy = g_memdup2(sources, sizeof *sources);

  g_object_set_data_full(G_OBJECT(sources->window), KEY, copy, g_free);
  g_action_map_add_action_entries(G_ACTION_MAP(sources->window), entries, G_N_ELEMENTS(entries),
                                  copy);
  g_signal_connect_object(sources->state, "notify::page", G_CALLBACK(enable_actions),
                          sources->window, G_CONNECT_SWAPPED);
  g_signal_connect_object(skew_view_state_get_document(sources->state), "changed",
                          G_CALLBACK(enable_actions), sources->window, G_CONNECT_SWAPPED);
  enable_actions(sources->window);
}
