#include "ui/pages/timeline/marks-button.h"

#include "ui/state/observing.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/menu-items.h"

#include <glib/gi18n.h>

struct _SkewMarksButton {
  AdwBin parent_instance;
  SkewViewState *state;
  SkewToast *toast;
  GtkWidget *view;
  GMenu *list;
  SkewNamedMark wanted;    /* where the one goes that is being named */
  SkewNamedMarks *deleted; /* the last is the newest */
};

G_DEFINE_FINAL_TYPE(SkewMarksButton, skew_marks_button, ADW_TYPE_BIN)

static const SkewNamedMarks *
get_marks(SkewMarksButton *self)
{
  static const SkewNamedMarks none;
  const SkewNamedMarks *marks =
      skew_annotations_get_marks(skew_view_state_get_annotations(self->state));
  return marks ? marks : &none;
}

static void
put(SkewMarksButton *self, guint32 index, const SkewNamedMark *mark)
{
  g_autoptr(SkewNamedMarks) marks = skew_named_marks_new_copy(get_marks(self));

  skew_named_marks_set(marks, index, mark);
  skew_annotations_set_marks(skew_view_state_get_annotations(self->state), marks);
}

static GtkWindow *
get_window(SkewMarksButton *self)
{
  return GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self)));
}

static void
name_new_mark(SkewMarksButton *self, const SkewNamedMark *mark)
{
  g_autofree char *name = g_strdup_printf(_("Mark %u"), get_marks(self)->len + 1);

  self->wanted = *mark;
  skew_dialog_edit_mark(get_window(self), get_marks(self)->len, name, NULL);
}

static void
add(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_widget_activate_action(SKEW_MARKS_BUTTON(self)->view, "timeline.add-mark", NULL);
}

static const SkewNamedMark *
find_mark(SkewMarksButton *self, GVariant *index)
{
  return g_variant_get_uint32(index) < get_marks(self)->len
             ? &get_marks(self)->at[g_variant_get_uint32(index)]
             : NULL;
}

static void
edit(GSimpleAction *action, GVariant *index, gpointer self)
{
  const SkewNamedMark *mark = find_mark(self, index);

  if (mark)
    skew_dialog_edit_mark(get_window(self), g_variant_get_uint32(index), mark->name, mark->note);
}

static void
set(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  SkewMarksButton *self = data;
  guint32 index;
  char *name, *note;

  g_variant_get(parameter, "(u&s&s)", &index, &name, &note);
  index = MIN(index, get_marks(self)->len);
  const SkewNamedMark *old =
      index < get_marks(self)->len ? &get_marks(self)->at[index] : &self->wanted;
  put(self, index, &(SkewNamedMark){name, note, old->from, old->to});
}

static void
delete_mark(GSimpleAction *action, GVariant *index, gpointer data)
{
  SkewMarksButton *self = data;
  const SkewNamedMark *mark = find_mark(self, index);
  if (!mark)
    return;

  g_autofree char *text = g_strdup_printf(_("Deleted “%s”"), mark->name);
  skew_named_marks_set(self->deleted, self->deleted->len, mark);
  put(self, g_variant_get_uint32(index), NULL);
  skew_toast_show_action(self->toast, text, _("_Undo"), "marks.restore", NULL);
}

static void
restore(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  SkewMarksButton *self = data;

  if (self->deleted->len == 0)
    return;
  put(self, get_marks(self)->len, &skew_vector_last(self->deleted));
  skew_named_marks_set(self->deleted, self->deleted->len - 1, NULL);
}

/* A range fills most of the view, and an instant comes to its middle. */
static void
go_to(GSimpleAction *action, GVariant *index, gpointer data)
{
  SkewMarksButton *self = data;
  const SkewNamedMark *mark = find_mark(self, index);
  SkewRange range;

  g_object_set(self->state, "page", "timeline", NULL);
  SkewAxis axis = skew_view_state_get_axis(self->state);
  if (!mark || !skew_named_mark_get_range(mark, &axis, &range))
    return;
  gint64 margin = range.from < range.to ? skew_range_get_length(range) / 10
                                        : skew_range_get_length(axis.range) / 2;
  skew_view_state_mark_history(self->state);
  skew_view_state_set_range(self->state, (SkewRange){range.from - margin, range.to + margin});
}

static void
list_marks(SkewMarksButton *self)
{
  g_menu_remove_all(self->list);
  for (guint32 i = 0; i < get_marks(self)->len; i++)
    skew_menu_append_text(self->list, get_marks(self)->at[i].name, "marks.go-to",
                          g_variant_new_uint32(i));
}

void
skew_marks_button_attach(SkewMarksButton *self, SkewViewState *state, SkewToast *toast,
                         GtkWidget *view)
{
  static const GActionEntry entries[] = {{"add", add},          {"edit", edit, "u"},
                                         {"set", set, "(uss)"}, {"delete", delete_mark, "u"},
                                         {"restore", restore},  {"go-to", go_to, "u"}};
  g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();

  self->state = state;
  self->toast = toast;
  self->view = view;
  g_action_map_add_action_entries(G_ACTION_MAP(actions), entries, G_N_ELEMENTS(entries), self);
  gtk_widget_insert_action_group(GTK_WIDGET(get_window(self)), "marks", G_ACTION_GROUP(actions));
  skew_observe(self, view, "mark-wanted", name_new_mark);
  skew_observe(self, skew_view_state_get_annotations(state), "changed", list_marks);
}

static void
skew_marks_button_finalize(GObject *object)
{
  SkewMarksButton *self = SKEW_MARKS_BUTTON(object);
  g_object_unref(self->list);
  skew_named_marks_unref(self->deleted);
  G_OBJECT_CLASS(skew_marks_button_parent_class)->finalize(object);
}

static void
skew_marks_button_class_init(SkewMarksButtonClass *class)
{
  G_OBJECT_CLASS(class)->finalize = skew_marks_button_finalize;
}

static void
skew_marks_button_init(SkewMarksButton *self)
{
  g_autoptr(GMenu) menu = g_menu_new();
  g_autoptr(GMenuItem) item = g_menu_item_new(_("Add Mar_k…"), "marks.add");

  self->list = g_menu_new();
  self->deleted = skew_named_marks_new_copy(NULL);
  g_menu_item_set_attribute(item, "accel", "s", "n");
  g_menu_append_item(menu, item);
  g_menu_append_section(menu, NULL, G_MENU_MODEL(self->list));

  GtkWidget *button =
      g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "user-bookmarks-symbolic", "has-frame", FALSE,
                   "menu-model", menu, "tooltip-text", _("Named Marks"), NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Named Marks"), -1);
  adw_bin_set_child(ADW_BIN(self), button);
}
