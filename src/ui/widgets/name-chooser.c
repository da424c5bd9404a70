#include "ui/widgets/name-chooser.h"

#define MAX_LISTED_CHARACTERS 40
#define SEARCH_CHARACTERS 16

static void
add_label(gpointer max_characters, GtkListItem *item)
{
  gtk_list_item_set_child(
      item, g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize",
                         max_characters ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_NONE,
                         "max-width-chars", GPOINTER_TO_INT(max_characters), NULL));
}

static void
show_name(gpointer max_characters, GtkListItem *item)
{
  gtk_label_set_text(GTK_LABEL(gtk_list_item_get_child(item)),
                     gtk_string_object_get_string(gtk_list_item_get_item(item)));
}

/* With 0, its labels keep their whole width. */
static GtkListItemFactory *
new_factory(int max_characters)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  g_signal_connect_swapped(factory, "setup", G_CALLBACK(add_label),
                           GINT_TO_POINTER(max_characters));
  g_signal_connect_swapped(factory, "bind", G_CALLBACK(show_name), NULL);
  return factory;
}

/* GTK opens the list with the focus on a row, where typing would be lost. */
static void
search_on_typing(GtkWidget *widget)
{
  GtkWidget *popover = gtk_widget_get_ancestor(widget, GTK_TYPE_POPOVER);
  if (GTK_IS_SEARCH_ENTRY(widget) && popover) {
    gtk_editable_set_width_chars(GTK_EDITABLE(widget), SEARCH_CHARACTERS);
    g_signal_connect_object(popover, "show", G_CALLBACK(gtk_widget_grab_focus), widget,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  }
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
       child = gtk_widget_get_next_sibling(child))
    search_on_typing(child);
}

void
skew_drop_down_ellipsize(GtkDropDown *chooser, int max_characters)
{
  g_autoptr(GtkListItemFactory) button = new_factory(max_characters);
  g_autoptr(GtkListItemFactory) list = new_factory(max_characters < 0 ? 0 : MAX_LISTED_CHARACTERS);

  g_object_set(chooser, "factory", button, "list-factory", list, NULL);
}

GtkDropDown *
skew_name_chooser_new(const char *label, int max_characters)
{
  GtkDropDown *chooser = GTK_DROP_DOWN(
      gtk_drop_down_new(NULL, gtk_property_expression_new(GTK_TYPE_STRING_OBJECT, NULL, "string")));
  skew_drop_down_ellipsize(chooser, max_characters);
  g_object_set(chooser, "enable-search", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(chooser), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  search_on_typing(GTK_WIDGET(chooser));
  return chooser;
}

void
skew_name_chooser_list_trace(GtkDropDown *chooser, const char *first, const SkewTrace *trace)
{
  g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
  if (first)
    gtk_string_list_append(names, first);
  for (guint32 i = 0; i < trace->hosts.len; i++)
    gtk_string_list_append(names, trace->hosts.at[i]);
  for (guint32 i = 0; i < trace->processes.len; i++) {
    const SkewProcess *process = &trace->processes.at[i];
    if (!g_str_equal(process->name, trace->hosts.at[process->host]))
      gtk_string_list_append(names, process->name);
  }
  gtk_drop_down_set_model(chooser, G_LIST_MODEL(names));
}

const char *
skew_name_chooser_get_name(GtkDropDown *chooser)
{
  GtkStringObject *item = gtk_drop_down_get_selected_item(chooser);
  return item ? gtk_string_object_get_string(item) : NULL;
}
