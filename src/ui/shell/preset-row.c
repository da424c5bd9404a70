#include "ui/shell/preset-row.h"

#include "ui/state/observing.h"
#include "ui/state/presets.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/menu-items.h"

#include <glib/gi18n.h>

#define SKEW_TYPE_PRESET_ROW (skew_preset_row_get_type())
G_DECLARE_FINAL_TYPE(SkewPresetRow, skew_preset_row, SKEW, PRESET_ROW, AdwActionRow)

struct _SkewPresetRow {
  AdwActionRow parent_instance;
  SkewDocument *document;
  SkewToast *toast;
  GPtrArray *presets;
  GMenu *choices;
  GtkLabel *label;
  GSimpleAction *choose, *delete; /* the window's */
};

G_DEFINE_FINAL_TYPE(SkewPresetRow, skew_preset_row, ADW_TYPE_ACTION_ROW)

static const SkewPreset *
get_current(SkewPresetRow *self)
{
  g_autoptr(GVariant) id = g_action_get_state(G_ACTION(self->choose));
  return skew_presets_match(self->presets, skew_document_get_settings(self->document),
                            g_variant_get_string(id, NULL));
}

static void
follow_settings(SkewPresetRow *self)
{
  const SkewPreset *preset = get_current(self);
  g_simple_action_set_state(self->choose, g_variant_new_string(preset ? preset->id : ""));
  g_simple_action_set_enabled(self->delete, preset && preset->is_own);
  gtk_label_set_text(self->label, preset ? preset->name : C_("preset", "Custom"));
}

static void
follow_presets(gpointer row)
{
  SkewPresetRow *self = row;
  g_clear_pointer(&self->presets, g_ptr_array_unref);
  self->presets = skew_presets_list();
  g_menu_remove_all(self->choices);
  for (guint i = 0; i < self->presets->len; i++) {
    const SkewPreset *preset = g_ptr_array_index(self->presets, i);
    skew_menu_append_text(self->choices, preset->name, "win.preset",
                          g_variant_new_string(preset->id));
  }
  follow_settings(self);
}

static void
choose_preset(SkewPresetRow *self, GVariant *id)
{
  const SkewPreset *preset = skew_presets_find(self->presets, g_variant_get_string(id, NULL));
  if (!preset)
    return;
  g_autoptr(SkewSettings) settings =
      skew_settings_new_with_method(skew_document_get_settings(self->document), preset->method);
  g_simple_action_set_state(self->choose, id);
  skew_document_set_settings(self->document, settings, skew_document_get_gap_rule(self->document));
  skew_document_correct(self->document);
  follow_settings(self);
}

static void
name_preset(SkewPresetRow *self)
{
  skew_dialog_name_preset(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))));
}

static void
save_preset(SkewPresetRow *self, GVariant *parameter)
{
  const char *name = g_variant_get_string(parameter, NULL);
  if (!*name)
    return;
  skew_presets_save(name, skew_document_get_settings(self->document));
  g_simple_action_set_state(self->choose, g_variant_new_take_string(skew_preset_dup_own_id(name)));
  follow_presets(self);
}

static void
restore_preset(SkewPresetRow *self, GVariant *parameter)
{
  const char *name, *options;
  g_variant_get(parameter, "(&s&s)", &name, &options);
  g_autoptr(SkewSettings) method = skew_settings_new_from_options(options, NULL);
  if (method)
    skew_presets_save(name, method);
}

static void
delete_preset(SkewPresetRow *self)
{
  const SkewPreset *preset = get_current(self);
  g_autofree char *name = g_strdup(preset->name);
  g_autofree char *options = skew_settings_dup_options(preset->method);
  g_autofree char *text = g_strdup_printf(_("Deleted the preset “%s”"), name);
  skew_toast_show_action(self->toast, text, _("_Undo"), "win.restore-preset",
                         g_variant_new("(ss)", name, options));
  skew_presets_delete(name);
}

static void
skew_preset_row_finalize(GObject *object)
{
  SkewPresetRow *self = SKEW_PRESET_ROW(object);
  g_object_unref(self->document);
  g_ptr_array_unref(self->presets);
  g_object_unref(self->choices);
  g_object_unref(self->choose);
  g_object_unref(self->delete);
  G_OBJECT_CLASS(skew_preset_row_parent_class)->finalize(object);
}

static void
skew_preset_row_class_init(SkewPresetRowClass *class)
{
  G_OBJECT_CLASS(class)->finalize = skew_preset_row_finalize;
}

static void
skew_preset_row_init(SkewPresetRow *self)
{
  g_autoptr(GMenu) menu = g_menu_new();
  g_autoptr(GMenu) commands = g_menu_new();
  self->choices = g_menu_new();
  g_menu_append(commands, _("_Save as Preset…"), "win.name-preset");
  g_menu_append(commands, _("_Delete Preset"), "win.delete-preset");
  g_menu_append_section(menu, NULL, G_MENU_MODEL(self->choices));
  g_menu_append_section(menu, NULL, G_MENU_MODEL(commands));

  self->label = g_object_new(GTK_TYPE_LABEL, "name", "preset-name", "ellipsize",
                             PANGO_ELLIPSIZE_END, "max-width-chars", 16, NULL);
  GtkWidget *button = g_object_new(GTK_TYPE_MENU_BUTTON, "child", self->label, "always-show-arrow",
                                   TRUE, "menu-model", menu, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Preset"),
                                 -1);
  adw_action_row_add_suffix(ADW_ACTION_ROW(self), button);
  gtk_list_box_row_set_activatable(GTK_LIST_BOX_ROW(self), TRUE);
  g_signal_connect_swapped(self, "activated", G_CALLBACK(gtk_menu_button_popup), button);
}

static GSimpleAction *
add_action(SkewPresetRow *self, GActionMap *window, GSimpleAction *action, GCallback run)
{
  g_signal_connect_object(action, "activate", run, self, G_CONNECT_SWAPPED);
  g_action_map_add_action(window, G_ACTION(action));
  return action;
}

GtkWidget *
skew_preset_row_new(SkewDocument *document, GActionMap *window, SkewToast *toast)
{
  static const struct {
    const char *name, *type;
    GCallback run;
  } saving[] = {{"name-preset", NULL, G_CALLBACK(name_preset)},
                {"save-preset", "s", G_CALLBACK(save_preset)},
                {"restore-preset", "(ss)", G_CALLBACK(restore_preset)}};
  SkewPresetRow *self = g_object_new(SKEW_TYPE_PRESET_ROW, "title", _("Preset"), NULL);

  self->document = g_object_ref(document);
  self->toast = toast;
  self->choose = add_action(
      self, window,
      g_simple_action_new_stateful("preset", G_VARIANT_TYPE_STRING, g_variant_new_string("")),
      G_CALLBACK(choose_preset));
  self->delete = add_action(self, window, g_simple_action_new("delete-preset", NULL),
                            G_CALLBACK(delete_preset));
  for (guint i = 0; i < G_N_ELEMENTS(saving); i++) {
    g_autoptr(GSimpleAction) action =
        g_simple_action_new(saving[i].name, (const GVariantType *)saving[i].type);
    g_simple_action_set_enabled(action, skew_presets_can_save());
    add_action(self, window, action, saving[i].run);
  }
  skew_observe(self, document, "settings-changed", follow_settings);
  skew_presets_watch(follow_presets, self);
  return GTK_WIDGET(self);
}
