#include "ui/shell/picture-actions.h"

#include "ui/shell/exports.h"
#include "ui/shell/picture-dialog.h"
#include "ui/state/observing.h"
#include "ui/widgets/dialogs.h"

#define KEY "skew-picture-choices"
/* Twice the screen's pixels stay sharp in a paper or on a slide. */
#define USUAL_SCALE 2

typedef struct {
  SkewPictureChoices choices;
  SkewPage *page; /* that they were made for; NULL until the user has chosen */
} LastChoices;

static SkewPage *
get_page(SkewWindow *window)
{
  return skew_window_get_page(window, skew_view_state_get_page(skew_window_get_view_state(window)));
}

static SkewPageContent
get_content(SkewWindow *window)
{
  SkewPage *page = get_page(window);
  return skew_window_get_trace(window) ? SKEW_PAGE_GET_CLASS(page)->get_content(page)
                                       : (SkewPageContent){0};
}

static SkewPictureChoices
get_screen_choices(SkewWindow *window)
{
  SkewPageContent content = get_content(window);
  return (SkewPictureChoices){
      "png",
      {CLAMP(content.width, SKEW_PICTURE_MIN_WIDTH, SKEW_PICTURE_MAX_SIZE),
       CLAMP(content.height, SKEW_PICTURE_MIN_HEIGHT, SKEW_PICTURE_MAX_SIZE)},
      USUAL_SCALE,
      adw_style_manager_get_dark(adw_style_manager_get_default())};
}

/* What was chosen stays for the next picture of that page. A size on paper stays for all, so that a
 * paper's figures match. */
static SkewPictureChoices
get_choices(SkewWindow *window)
{
  const LastChoices *last = g_object_get_data(G_OBJECT(window), KEY);
  return last->page == get_page(window) || last->choices.size.unit != SKEW_IN_PIXELS
             ? last->choices
             : get_screen_choices(window);
}

static SkewPicture *
new_picture(GtkWindow *window, const SkewPictureChoices *choices)
{
  SkewPage *page = get_page(SKEW_WINDOW(window));
  SkewPageContent content = get_content(SKEW_WINDOW(window));
  if (!content.width)
    return NULL;

  SkewPicture *picture = SKEW_PAGE_GET_CLASS(page)->new_picture(
      page, (SkewPictureStyle){choices->size, skew_palette_get(choices->dark), choices->omits});
  skew_picture_set_coverage(picture, content.coverage);
  return picture;
}

static void
choose_picture_target(SkewWindow *window, const SkewPictureChoices *choices)
{
  LastChoices *last = g_object_get_data(G_OBJECT(window), KEY);
  const char *name = get_content(window).picture_name;

  *last = (LastChoices){*choices, get_page(window)};
  /* The page may have changed under the dialog. */
  if (name)
    skew_dialog_choose_picture_target(GTK_WINDOW(window), skew_window_get_trace(window), name,
                                      choices->format);
}

static void
choose_picture(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  SkewPictureChoices choices = get_choices(window);
  GtkWindow *dialog = skew_picture_dialog_new(
      window, &choices,
      (SkewOmissions){TRUE, TRUE, get_content(window).has_marks, get_content(window).has_counters},
      new_picture);

  skew_observe(window, dialog, "chosen", choose_picture_target);
  gtk_window_present(dialog);
}

static void
export_picture(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  SkewPictureChoices choices = get_choices(window);

  if (get_content(window).width)
    skew_exports_write_picture(skew_window_get_jobs(window), skew_window_get_toast(window),
                               new_picture(window, &choices), choices.scale,
                               g_variant_get_bytestring(parameter));
}

static void
copy_picture(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  SkewPictureChoices choices = get_screen_choices(window);

  if (get_content(window).width)
    skew_exports_copy_picture(skew_window_get_jobs(window), skew_window_get_toast(window),
                              new_picture(window, &choices), USUAL_SCALE);
}

static void
choose_table_target(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  skew_dialog_choose_table_target(window, skew_window_get_trace(window),
                                  get_content(window).table_name);
}

static void
export_table(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  skew_exports_write_table(skew_window_get_jobs(window), skew_window_get_toast(window),
                           get_content(window).table, g_variant_get_bytestring(parameter));
}

static const GActionEntry picture_entries[] = {{"choose-picture-target", choose_picture},
                                               {"export-picture", export_picture, "ay"},
                                               {"copy-picture", copy_picture}};
static const GActionEntry table_entries[] = {{"choose-table-target", choose_table_target},
                                             {"export-table", export_table, "ay"}};

static void
enable(SkewWindow *window, const GActionEntry *entries, guint n_entries, gboolean enabled)
{
  for (guint i = 0; i < n_entries; i++)
    g_simple_action_set_enabled(
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(window), entries[i].name)),
        enabled);
}

static void
enable_actions(SkewWindow *window)
{
  SkewPageContent content = get_content(window);

  enable(window, picture_entries, G_N_ELEMENTS(picture_entries), content.width > 0);
  enable(window, table_entries, G_N_ELEMENTS(table_entries), content.table != NULL);
}

void
skew_add_picture_actions(SkewWindow *window)
{
  g_object_set_data_full(G_OBJECT(window), KEY, g_new0(LastChoices, 1), g_free);
  g_action_map_add_action_entries(G_ACTION_MAP(window), picture_entries,
                                  G_N_ELEMENTS(picture_entries), window);
  g_action_map_add_action_entries(G_ACTION_MAP(window), table_entries, G_N_ELEMENTS(table_entries),
                                  window);
  skew_observe(window, skew_window_get_view_state(window), "notify::page", enable_actions);
  skew_observe(window, skew_window_get_view_state(window), "notify::shown", enable_actions);
  skew_observe(window, skew_window_get_document(window), "changed", enable_actions);
  for (guint i = 0; skew_page_class_get(i); i++)
    skew_observe(window, skew_window_get_page(window, &skew_page_class_get(i)->info), "changed",
                 enable_actions);
  enable_actions(window);
}
