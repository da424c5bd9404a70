#include "ui/setting-row.h"

#include <glib/gi18n.h>

/* Typing applies after this pause, so that "10" on its way to "10us" is no error. */
#define TYPING_PAUSE_MS 600

typedef struct {
  const SkewSetting *setting;
  SkewDocument *document;
  AdwActionRow *row;
  GtkWidget *control;      /* the switch or the entry */
  SkewSettingValues typed; /* as of the entry's last good text */
  guint typing_timeout;
} Binding;

static SkewSettingValues
get_values(const Binding *self)
{
  return (SkewSettingValues){*skew_document_get_settings(self->document),
                             skew_document_get_gap_rule(self->document)};
}

static void
store_int(const Binding *self, int value)
{
  SkewSettingValues values = get_values(self);
  G_STRUCT_MEMBER(int, &values, self->setting->offset) = value;
  skew_document_set_settings(self->document, &values.settings, values.gap_rule);
}

static void
store_choice(Binding *self)
{
  store_int(self,
            self->setting->choices[adw_combo_row_get_selected(ADW_COMBO_ROW(self->row))].value);
}

static void
store_switch(Binding *self)
{
  store_int(self, gtk_switch_get_active(GTK_SWITCH(self->control)));
}

static void
show_problem(const Binding *self, const GError *error)
{
  g_autofree char *markup = g_markup_escape_text(error ? error->message : "", -1);
  adw_action_row_set_subtitle(self->row, markup);
  (error ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(self->control, "error");
  gtk_entry_set_icon_from_icon_name(GTK_ENTRY(self->control), GTK_ENTRY_ICON_SECONDARY,
                                    error ? "dialog-warning-symbolic" : NULL);
  gtk_accessible_update_state(GTK_ACCESSIBLE(self->control), GTK_ACCESSIBLE_STATE_INVALID,
                              error ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE,
                              -1);
}

static void
store_text(gpointer data)
{
  Binding *self = data;
  g_clear_handle_id(&self->typing_timeout, g_source_remove);
  g_autoptr(GError) error = NULL;
  SkewSettingValues values = get_values(self);
  const char *text = gtk_editable_get_text(GTK_EDITABLE(self->control));
  if (skew_setting_parse(self->setting, text, &values, &error)) {
    self->typed = values;
    skew_document_set_settings(self->document, &values.settings, values.gap_rule);
  }
  show_problem(self, error);
}

static void
await_pause(Binding *self)
{
  g_clear_handle_id(&self->typing_timeout, g_source_remove);
  self->typing_timeout = g_timeout_add_once(TYPING_PAUSE_MS, store_text, self);
}

static void
show_text(Binding *self, const SkewSettingValues *values)
{
  g_autofree char *text = skew_setting_dup_text(self->setting, values);
  self->typed = *values;
  gtk_editable_set_text(GTK_EDITABLE(self->control), text);
  g_clear_handle_id(&self->typing_timeout, g_source_remove);
  show_problem(self, NULL);
}

/* The user's spelling, even a bad one, stays until something else changes this value. */
static void
follow_text(Binding *self, const SkewSettingValues *values)
{
  g_autofree char *typed = skew_setting_dup_text(self->setting, &self->typed);
  g_autofree char *current = skew_setting_dup_text(self->setting, values);
  if (!g_str_equal(typed, current))
    show_text(self, values);
}

static void
follow_document(GObject *row)
{
  Binding *self = g_object_get_data(row, "skew-binding");
  const SkewSetting *setting = self->setting;
  SkewSettingValues values = get_values(self);
  gtk_widget_set_sensitive(GTK_WIDGET(row),
                           !setting->applies || setting->applies(&values.settings));

  if (setting->kind == SKEW_SETTING_CHOICE) {
    for (guint i = 0; setting->choices[i].title; i++)
      if (setting->choices[i].value == G_STRUCT_MEMBER(int, &values, setting->offset))
        adw_combo_row_set_selected(ADW_COMBO_ROW(row), i);
  } else if (setting->kind == SKEW_SETTING_SWITCH) {
    gtk_switch_set_active(GTK_SWITCH(self->control),
                          G_STRUCT_MEMBER(gboolean, &values, setting->offset));
  } else {
    follow_text(self, &values);
  }
}

static void
build_choice(Binding *self)
{
  g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
  for (const SkewSettingChoice *choice = self->setting->choices; choice->title; choice++)
    gtk_string_list_append(titles, _(choice->title));
  self->row = g_object_new(ADW_TYPE_COMBO_ROW, "model", titles, "use-subtitle", TRUE, NULL);
  g_signal_connect_swapped(self->row, "notify::selected", G_CALLBACK(store_choice), self);
}

static void
build_around(Binding *self, GtkWidget *control)
{
  self->control = control;
  self->row = ADW_ACTION_ROW(adw_action_row_new());
  gtk_widget_set_valign(control, GTK_ALIGN_CENTER);
  adw_action_row_add_suffix(self->row, control);
  adw_action_row_set_activatable_widget(self->row, control);
}

static void
build_switch(Binding *self)
{
  build_around(self, gtk_switch_new());
  g_signal_connect_swapped(self->control, "notify::active", G_CALLBACK(store_switch), self);
}

static void
build_entry(Binding *self)
{
  build_around(self, g_object_new(GTK_TYPE_ENTRY, "width-chars", 7, "max-width-chars", 7,
                                  "max-length", 40, NULL));
  SkewSettingValues values = get_values(self);
  show_text(self, &values);
  g_signal_connect_swapped(self->control, "changed", G_CALLBACK(await_pause), self);
  g_signal_connect_swapped(self->control, "activate", G_CALLBACK(store_text), self);
}

static void
free_binding(gpointer data)
{
  Binding *self = data;
  g_clear_handle_id(&self->typing_timeout, g_source_remove);
  g_object_unref(self->document);
  g_free(self);
}

GtkWidget *
skew_setting_row_new(const SkewSetting *setting, SkewDocument *document)
{
  Binding *self = g_new0(Binding, 1);
  *self = (Binding){setting, g_object_ref(document)};
  if (setting->kind == SKEW_SETTING_CHOICE)
    build_choice(self);
  else if (setting->kind == SKEW_SETTING_SWITCH)
    build_switch(self);
  else
    build_entry(self);

  GObject *row = G_OBJECT(self->row);
  g_object_set(row, "name", setting->name, "title", _(setting->title), "tooltip-text",
               _(setting->help), NULL);
  g_object_set_data_full(row, "skew-binding", self, free_binding);
  g_signal_connect_object(document, "settings-changed", G_CALLBACK(follow_document), row,
                          G_CONNECT_SWAPPED);
  follow_document(row);
  return GTK_WIDGET(row);
}
