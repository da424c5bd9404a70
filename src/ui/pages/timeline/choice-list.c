#include "ui/pages/timeline/choice-list.h"

#include "ui/pages/timeline/color-box.h"
#include "ui/widgets/resource.h"

#define INDENT 24

/* A list of so many blank objects. Rows go by their positions. */
#define SKEW_TYPE_BLANKS (skew_blanks_get_type())
G_DECLARE_FINAL_TYPE(SkewBlanks, skew_blanks, SKEW, BLANKS, GObject)

struct _SkewBlanks {
  GObject parent_instance;
  guint length;
};

static GType
get_item_type(GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items(GListModel *model)
{
  return SKEW_BLANKS(model)->length;
}

static gpointer
get_item(GListModel *model, guint position)
{
  return position < get_n_items(model) ? g_object_new(G_TYPE_OBJECT, NULL) : NULL;
}

static void
init_list_model(GListModelInterface *interface)
{
  interface->get_item_type = get_item_type;
  interface->get_n_items = get_n_items;
  interface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(SkewBlanks, skew_blanks, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, init_list_model))

static void
skew_blanks_class_init(SkewBlanksClass *class)
{
}

static void
skew_blanks_init(SkewBlanks *self)
{
}

struct _SkewChoiceList {
  GtkBox parent_instance;
  GtkEditable *search;
  GtkWidget *buttons;
  GtkListView *list;
  SkewChoices *choices;
  SkewFilter *filter;
  SkewAnnotations *annotations;
  SkewIndices listed; /* [position], an entry */
  GPtrArray *rows;    /* the GtkListItems that are bound */
  gboolean showing_ticks;
};

G_DEFINE_FINAL_TYPE(SkewChoiceList, skew_choice_list, GTK_TYPE_BOX)

static guint chosen_signal;

static void
set_ticks(SkewChoiceList *self, guint first, guint end, gboolean on)
{
  g_autoptr(SkewFilter) filter = skew_filter_new_copy(self->filter, self->choices->trace);
  for (guint position = first; position < end; position++)
    skew_choices_set_tick(self->choices, self->listed.at[position], on, filter);
  g_signal_emit(self, chosen_signal, 0, filter);
}

static void
tick_all(SkewChoiceList *self)
{
  set_ticks(self, 0, self->listed.len, TRUE);
}

static void
tick_none(SkewChoiceList *self)
{
  set_ticks(self, 0, self->listed.len, FALSE);
}

static SkewTick
get_tick(SkewChoiceList *self, guint position)
{
  return skew_choices_get_tick(self->choices, self->listed.at[position], self->filter);
}

static void
toggle_position(SkewChoiceList *self, guint position)
{
  set_ticks(self, position, position + 1,
            skew_facet_is_exclusive(self->choices->facet) ||
                get_tick(self, position) != SKEW_TICK_ON);
}

static void
on_toggled(GtkWidget *check, GtkListItem *row)
{
  SkewChoiceList *self = g_object_get_data(G_OBJECT(check), "list");
  if (!self->showing_ticks)
    toggle_position(self, gtk_list_item_get_position(row));
}

static void
show_tick(gpointer row, gpointer data)
{
  SkewChoiceList *self = data;
  SkewTick tick = get_tick(self, gtk_list_item_get_position(row));
  self->showing_ticks = TRUE;
  g_object_set(gtk_widget_get_first_child(gtk_list_item_get_child(row)), "active",
               tick == SKEW_TICK_ON, "inconsistent", tick == SKEW_TICK_MIXED, NULL);
  self->showing_ticks = FALSE;
}

static void
bind_row(SkewChoiceList *self, GtkListItem *row)
{
  const SkewChoices *choices = self->choices;
  guint32 entry = self->listed.at[gtk_list_item_get_position(row)];
  SkewChoice choice = choices->entries.at[entry];
  g_autofree char *name = skew_choices_dup_name(choices, entry);
  GtkWidget *label =
      g_object_new(GTK_TYPE_LABEL, "label", name, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                   "max-width-chars", 36, "xalign", 0.0, NULL);
  GtkBox *content = g_object_new(GTK_TYPE_BOX, "spacing", 8, "margin-start", 6, NULL);
  GtkWidget *check = g_object_new(GTK_TYPE_CHECK_BUTTON, "child", content, "tooltip-text", name,
                                  "hexpand", TRUE, NULL);
  GtkBox *line = g_object_new(GTK_TYPE_BOX, NULL);

  gtk_box_append(line, check);
  if (choices->facet == SKEW_FACET_REGION)
    gtk_box_append(
        line, skew_color_button_new(self->annotations, &choices->trace->regions.at[choice.id]));
  gtk_box_append(content, label);
  if (choices->facet == SKEW_FACET_PROCESS && choice.is_group)
    gtk_widget_add_css_class(label, "heading");
  else if (choices->facet == SKEW_FACET_PROCESS)
    gtk_widget_set_margin_start(check, INDENT);
  if (skew_facet_is_exclusive(choices->facet)) {
    /* Only a button with a partner looks like a radio button, and rows come and go. */
    GtkWidget *partner =
        g_object_new(GTK_TYPE_CHECK_BUTTON, "visible", FALSE, "group", check, NULL);
    gtk_box_append(content, partner);
  }
  gtk_accessible_update_property(GTK_ACCESSIBLE(check), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  g_object_set_data(G_OBJECT(check), "list", self);
  gtk_list_item_set_child(row, GTK_WIDGET(line));
  show_tick(row, self);
  g_signal_connect(check, "toggled", G_CALLBACK(on_toggled), row);
  g_ptr_array_add(self->rows, row);
}

static void
unbind_row(SkewChoiceList *self, GtkListItem *row)
{
  g_ptr_array_remove_fast(self->rows, row);
  gtk_list_item_set_child(row, NULL);
}

static void
list_matches(SkewChoiceList *self)
{
  gtk_list_view_set_model(self->list, NULL);
  skew_vector_clear(&self->listed);
  if (!self->choices)
    return;
  self->listed = skew_choices_find(self->choices, gtk_editable_get_text(self->search));
  SkewBlanks *blanks = g_object_new(SKEW_TYPE_BLANKS, NULL);
  blanks->length = self->listed.len;
  g_autoptr(GtkNoSelection) model = gtk_no_selection_new(G_LIST_MODEL(blanks));
  gtk_list_view_set_model(self->list, GTK_SELECTION_MODEL(model));
}

/* A search entry keeps Escape for itself. */
static void
close_popover(GtkWidget *self)
{
  gtk_popover_popdown(GTK_POPOVER(gtk_widget_get_ancestor(self, GTK_TYPE_POPOVER)));
}

void
skew_choice_list_set_choices(SkewChoiceList *self, SkewChoices *choices)
{
  g_clear_pointer(&self->choices, skew_choices_free);
  list_matches(self);
  gtk_editable_set_text(self->search, "");
  self->choices = choices;
  gtk_widget_set_visible(self->buttons, choices && !skew_facet_is_exclusive(choices->facet));
  gtk_widget_set_visible(GTK_WIDGET(self), choices && choices->entries.len > 0);
  if (gtk_widget_get_mapped(GTK_WIDGET(self)))
    list_matches(self);
}

void
skew_choice_list_set_annotations(SkewChoiceList *self, SkewAnnotations *annotations)
{
  self->annotations = annotations;
}

void
skew_choice_list_set_filter(SkewChoiceList *self, const SkewFilter *filter)
{
  g_autoptr(SkewFilter) old = self->filter;
  self->filter = skew_filter_ref(filter);
  g_ptr_array_foreach(self->rows, show_tick, self);
}

/* Most lists are never opened, and their rows would slow down the opening of a trace. */
static void
skew_choice_list_map(GtkWidget *widget)
{
  SkewChoiceList *self = SKEW_CHOICE_LIST(widget);
  if (!gtk_list_view_get_model(self->list))
    list_matches(self);
  GTK_WIDGET_CLASS(skew_choice_list_parent_class)->map(widget);
}

static void
skew_choice_list_finalize(GObject *object)
{
  SkewChoiceList *self = SKEW_CHOICE_LIST(object);
  g_clear_pointer(&self->choices, skew_choices_free);
  skew_filter_unref(self->filter);
  g_free(self->listed.at);
  g_ptr_array_unref(self->rows);
  G_OBJECT_CLASS(skew_choice_list_parent_class)->finalize(object);
}

static void
skew_choice_list_class_init(SkewChoiceListClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = skew_choice_list_finalize;
  widget_class->map = skew_choice_list_map;
  chosen_signal = g_signal_new("chosen", SKEW_TYPE_CHOICE_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  gtk_widget_class_set_template_from_resource(widget_class, SKEW_RESOURCE("choice-list.ui"));
  gtk_widget_class_bind_template_child(widget_class, SkewChoiceList, search);
  gtk_widget_class_bind_template_child(widget_class, SkewChoiceList, buttons);
  gtk_widget_class_bind_template_child(widget_class, SkewChoiceList, list);
  gtk_widget_class_bind_template_callback(widget_class, list_matches);
  gtk_widget_class_bind_template_callback(widget_class, close_popover);
  gtk_widget_class_bind_template_callback(widget_class, tick_all);
  gtk_widget_class_bind_template_callback(widget_class, tick_none);
  gtk_widget_class_bind_template_callback(widget_class, toggle_position);
}

static void
skew_choice_list_init(SkewChoiceList *self)
{
  self->rows = g_ptr_array_new();
  gtk_widget_init_template(GTK_WIDGET(self));
  g_autoptr(GtkListItemFactory) factory = gtk_signal_list_item_factory_new();
  g_signal_connect_swapped(factory, "bind", G_CALLBACK(bind_row), self);
  g_signal_connect_swapped(factory, "unbind", G_CALLBACK(unbind_row), self);
  gtk_list_view_set_factory(self->list, factory);
}
