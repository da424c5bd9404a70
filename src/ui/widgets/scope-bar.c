#include "ui/widgets/scope-bar.h"

#include "analysis/table/scope-text.h"
#include "ui/state/observing.h"

#include <glib/gi18n.h>

/* That of a button, so that a page does not jump when one appears. */
#define HEIGHT 34

struct _SkewScopeBar {
  GtkBox parent_instance;
  SkewViewState *state;
  SkewScopeLimits named;
  GtkLabel *text, *note;
  GtkWidget *whole_run, *show_all;
};

G_DEFINE_FINAL_TYPE(SkewScopeBar, skew_scope_bar, GTK_TYPE_BOX)

static guint widened;

static void
show_whole_run(SkewScopeBar *self)
{
  skew_view_state_mark_history(self->state);
  skew_view_state_set_range(self->state, skew_view_state_get_bounds(self->state));
  g_signal_emit(self, widened, 0);
}

/* The timeline keeps the rest of its filter. */
static void
show_all(SkewScopeBar *self)
{
  g_autoptr(SkewFilter) filter = skew_filter_new_copy(
      skew_view_state_get_filter(self->state), skew_view_state_get_scene(self->state)->trace);

  if (self->named & SKEW_SCOPE_PROCESSES)
    g_clear_pointer(&filter->hides_process, g_free);
  if (self->named & SKEW_SCOPE_REGIONS)
    g_clear_pointer(&filter->dims_region, g_free);
  if (self->named & SKEW_SCOPE_ROUTES) {
    filter->has_tag = FALSE;
    filter->communicator = SKEW_NONE;
  }
  skew_view_state_set_filter(self->state, filter);
  g_signal_emit(self, widened, 0);
}

void
skew_scope_bar_set_state(SkewScopeBar *self, SkewViewState *state)
{
  g_set_object(&self->state, state);
}

void
skew_scope_bar_show(SkewScopeBar *self, const SkewScope *scope, SkewScopeLimits obeys,
                    const char *note)
{
  SkewScope obeyed = scope ? skew_scope_keep_limits(scope, obeys) : (SkewScope){0};
  g_autofree char *text = scope ? skew_scope_dup_text(&obeyed) : g_strdup("");

  self->named = scope ? skew_scope_get_limits(&obeyed) : 0;
  if (!note)
    note = !scope ? "" : obeys & SKEW_SCOPE_RANGE ? _("follows the zoom") : _("ignores the zoom");
  g_object_set(self->text, "label", text, "tooltip-text", text, NULL);
  (self->named ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(self->text),
                                                                         "accent");
  g_object_set(self->note, "label", note, "visible", *note != '\0', NULL);

  SkewScopeLimits filtered = self->named & ~SKEW_SCOPE_RANGE;
  gtk_widget_set_visible(self->whole_run, !!(self->named & SKEW_SCOPE_RANGE));
  g_object_set(self->show_all, "visible", filtered != 0, "label",
               filtered == SKEW_SCOPE_PROCESSES ? _("All Processes") : _("Clear Filter"), NULL);
}

const char *
skew_scope_bar_get_text(SkewScopeBar *self)
{
  return gtk_label_get_text(self->text);
}

static void
skew_scope_bar_dispose(GObject *object)
{
  g_clear_object(&SKEW_SCOPE_BAR(object)->state);
  G_OBJECT_CLASS(skew_scope_bar_parent_class)->dispose(object);
}

static void
skew_scope_bar_class_init(SkewScopeBarClass *class)
{
  G_OBJECT_CLASS(class)->dispose = skew_scope_bar_dispose;
  widened = skew_signal_new(class, "widened");
}

static gpointer
add_child(SkewScopeBar *self, gpointer child)
{
  gtk_box_append(GTK_BOX(self), child);
  return child;
}

static void
skew_scope_bar_init(SkewScopeBar *self)
{
  g_object_set(self, "spacing", 6, "height-request", HEIGHT, NULL);
  self->text = add_child(self, g_object_new(GTK_TYPE_LABEL, "name", "scope-text", "ellipsize",
                                            PANGO_ELLIPSIZE_END, NULL));
  self->note =
      add_child(self, g_object_new(GTK_TYPE_LABEL, "name", "scope-note", "ellipsize",
                                   PANGO_ELLIPSIZE_END, "margin-start", 4, "margin-end", 4,
                                   "css-classes", (const char *[]){"dim-label", NULL}, NULL));
  self->whole_run = add_child(self, gtk_button_new_with_label(_("Whole Run")));
  self->show_all = add_child(self, gtk_button_new());
  skew_observe(self, self->whole_run, "clicked", show_whole_run);
  skew_observe(self, self->show_all, "clicked", show_all);
  skew_scope_bar_show(self, NULL, 0, NULL);
}
