#include "ui/pages/timeline/filter-bar.h"

#include "ui/pages/timeline/choice-list.h"
#include "ui/pages/timeline/color-box.h"
#include "ui/state/observing.h"
#include "ui/widgets/resource.h"
#include "ui/widgets/stepper.h"

#include <glib/gi18n.h>

struct _SkewFilterBar {
  GtkBox parent_instance;
  GtkMenuButton *filter_button, *regions_button, *arrows_button;
  GtkWidget *clear_button, *switcher;
  GtkBox *legend;
  GtkEditable *search;
  SkewStepper *matches;
  SkewChoiceList *lists[SKEW_N_FACETS];
  SkewGuide *guide;
  SkewViewState *state; /* the guide's */
  SkewJobs *jobs;
  GSimpleAction *arrows_action;
  GtkWidget *view;
  /* The state's filter is `chosen` with the search on top. */
  SkewFilter *chosen;
  char *searched;
  gboolean publishing;
};

G_DEFINE_FINAL_TYPE(SkewFilterBar, skew_filter_bar, GTK_TYPE_BOX)

static const char *const arrow_names[] = {"all", "violated", "selected", "none"};

static const SkewTrace *
get_trace(SkewFilterBar *self)
{
  const SkewScene *scene = skew_view_state_get_scene(self->state);
  return scene ? scene->trace : NULL;
}

static guint
get_arrows(SkewFilterBar *self)
{
  return self->chosen ? self->chosen->arrows : SKEW_ARROWS_ALL;
}

static gboolean
limits(SkewFilterBar *self, SkewFacet facet)
{
  return skew_filter_limits(self->chosen, get_trace(self), facet);
}

static gboolean
limits_lanes_or_messages(SkewFilterBar *self)
{
  return limits(self, SKEW_FACET_PROCESS) || limits(self, SKEW_FACET_TAG) ||
         limits(self, SKEW_FACET_COMMUNICATOR) || limits(self, SKEW_FACET_SERIES);
}

static gboolean
is_filtering(SkewFilterBar *self)
{
  return limits_lanes_or_messages(self) || limits(self, SKEW_FACET_REGION) ||
         get_arrows(self) != SKEW_ARROWS_ALL;
}

static void
label_button(GtkMenuButton *button, const char *label, gboolean filtering)
{
  gtk_menu_button_set_label(button, label);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  (filtering ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(button),
                                                                       "filtering");
}

static void
show_chosen(SkewFilterBar *self)
{
  static const char *const arrow_titles[] = {N_("Arrows"), N_("Violated"), N_("Selected"),
                                             N_("No Arrows")};
  guint arrows = get_arrows(self);
  gboolean filtered = limits_lanes_or_messages(self), dimmed = limits(self, SKEW_FACET_REGION);
  for (SkewFacet facet = 0; facet < SKEW_N_FACETS; facet++)
    skew_choice_list_set_filter(self->lists[facet], self->chosen);
  label_button(self->filter_button, filtered ? _("Filtered") : _("Filter"), filtered);
  label_button(self->regions_button, dimmed ? _("Some Regions") : _("Regions"), dimmed);
  label_button(self->arrows_button, _(arrow_titles[arrows]), arrows != SKEW_ARROWS_ALL);
  g_simple_action_set_state(self->arrows_action, g_variant_new_string(arrow_names[arrows]));
  gtk_widget_set_visible(self->clear_button, is_filtering(self));
  skew_guide_set_searching(self->guide, *self->searched != '\0');
}

static void
publish(SkewFilterBar *self)
{
  g_autoptr(SkewFilter) filter = NULL;
  if (get_trace(self) && (is_filtering(self) || *self->searched)) {
    filter = skew_filter_new_copy(self->chosen, get_trace(self));
    if (*self->searched)
      skew_filter_search_regions(filter, get_trace(self), self->searched);
  }
  self->publishing = TRUE;
  skew_view_state_set_filter(self->state, filter);
  self->publishing = FALSE;
  show_chosen(self);
}

static void
set_chosen(SkewFilterBar *self, const SkewFilter *filter)
{
  g_autoptr(SkewFilter) old = self->chosen;
  self->chosen = skew_filter_ref(filter);
}

static void
choose(SkewFilterBar *self, const SkewFilter *filter)
{
  set_chosen(self, filter);
  /* The state would not tell of clearing this one, and it would outlast its trace. */
  if (!is_filtering(self))
    set_chosen(self, NULL);
  publish(self);
}

static void
follow_filter(SkewFilterBar *self)
{
  if (self->publishing)
    return;
  set_chosen(self, skew_view_state_get_filter(self->state));
  self->searched[0] = '\0';
  gtk_editable_set_text(self->search, "");
  show_chosen(self);
}

static void
follow_search(SkewFilterBar *self)
{
  g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(self->search)));
  if (!self->guide || g_str_equal(text, self->searched))
    return;
  g_free(self->searched);
  self->searched = g_steal_pointer(&text);
  publish(self);
}

/* Enter can come before the entry has told of its text. */
static void
go_to_next_match(SkewFilterBar *self)
{
  follow_search(self);
  skew_guide_step(self->guide, SKEW_TOUR_SLICES, TRUE);
}

static void
stop_search(SkewFilterBar *self)
{
  gtk_editable_set_text(self->search, "");
  follow_search(self);
  gtk_widget_grab_focus(self->view);
}

typedef struct {
  SkewTrace *trace;
  SkewChoices *choices[SKEW_N_FACETS];
} Listing;

static gboolean
list_choices(gpointer data, SkewProgress *progress, GError **error)
{
  Listing *listing = data;
  for (SkewFacet facet = 0; facet < SKEW_N_FACETS; facet++)
    listing->choices[facet] = skew_choices_new(listing->trace, facet);
  return TRUE;
}

static void
finish_listing(gpointer owner, gpointer data, const GError *error)
{
  SkewFilterBar *self = owner;
  Listing *listing = data;
  for (SkewFacet facet = 0; facet < SKEW_N_FACETS; facet++)
    skew_choice_list_set_choices(self->lists[facet], g_steal_pointer(&listing->choices[facet]));
  gtk_widget_set_visible(self->switcher,
                         gtk_widget_get_visible(GTK_WIDGET(self->lists[SKEW_FACET_COMMUNICATOR])) ||
                             gtk_widget_get_visible(GTK_WIDGET(self->lists[SKEW_FACET_SERIES])));
}

static void
free_listing(gpointer data)
{
  Listing *listing = data;
  for (SkewFacet facet = 0; facet < SKEW_N_FACETS; facet++)
    g_clear_pointer(&listing->choices[facet], skew_choices_free);
  skew_trace_unref(listing->trace);
  g_free(listing);
}

static void
follow_trace(SkewFilterBar *self)
{
  static const SkewJobKind kind = {N_("Listing the trace’s parts"), list_choices, finish_listing,
                                   free_listing};
  Listing *listing = g_new0(Listing, 1);
  listing->trace = skew_trace_ref(
      skew_document_get_original(skew_view_state_get_document(self->state))->scene->trace);
  for (SkewFacet facet = 0; facet < SKEW_N_FACETS; facet++)
    skew_choice_list_set_choices(self->lists[facet], NULL);
  skew_jobs_abandon(self->jobs, &kind);
  skew_jobs_start(self->jobs, &kind, self, listing);
}

static void
set_arrows(SkewFilterBar *self, guint arrows)
{
  if (!get_trace(self))
    return;
  g_autoptr(SkewFilter) filter = skew_filter_new_copy(self->chosen, get_trace(self));
  filter->arrows = arrows;
  choose(self, filter);
}

static void
change_arrows(GSimpleAction *action, GVariant *name, gpointer self)
{
  for (guint i = 0; i < G_N_ELEMENTS(arrow_names); i++)
    if (g_str_equal(arrow_names[i], g_variant_get_string(name, NULL)))
      set_arrows(self, i);
}

static void
cycle_arrows(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  SkewFilterBar *self = data;
  set_arrows(self, (get_arrows(self) + 1) % G_N_ELEMENTS(arrow_names));
}

static void
clear_filter(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  skew_view_state_set_filter(SKEW_FILTER_BAR(self)->state, NULL);
}

static void
start_search(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  SkewFilterBar *self = data;
  gtk_widget_grab_focus(GTK_WIDGET(self->search));
  gtk_editable_select_region(self->search, 0, -1);
}

static void
show_filter(GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_menu_button_popup(SKEW_FILTER_BAR(self)->filter_button);
}

static void
show_regions(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  SkewFilterBar *self = data;
  if (gtk_widget_get_sensitive(GTK_WIDGET(self->regions_button)))
    gtk_menu_button_popup(self->regions_button);
}

void
skew_filter_bar_attach(SkewFilterBar *self, SkewGuide *guide, SkewJobs *jobs, GActionMap *actions,
                       GtkWidget *view)
{
  static const GActionEntry entries[] = {
      {"arrows", NULL, "s", "'all'", change_arrows},
      {"cycle-arrows", cycle_arrows},
      {"clear-filter", clear_filter},
      {"search", start_search},
      {"show-filter", show_filter},
      {"show-regions", show_regions},
  };
  self->guide = g_object_ref(guide);
  self->state = skew_guide_get_state(guide);
  self->jobs = jobs;
  self->view = view;
  g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), self);
  self->arrows_action = G_SIMPLE_ACTION(g_action_map_lookup_action(actions, "arrows"));
  skew_choice_list_set_annotations(self->lists[SKEW_FACET_REGION],
                                   skew_view_state_get_annotations(self->state));
  gtk_box_prepend(self->legend,
                  skew_color_box_new(skew_view_state_get_annotations(self->state), actions));
  skew_stepper_set_guide(self->matches, guide, SKEW_TOUR_SLICES);

  for (SkewFacet facet = 0; facet < SKEW_N_FACETS; facet++)
    skew_observe(self, self->lists[facet], "chosen", choose);
  skew_observe(self, self->state, "notify::filter", follow_filter);
  skew_observe(self, skew_view_state_get_document(self->state), "opened", follow_trace);
  skew_observe(self, skew_view_state_get_document(self->state), "reloaded", follow_trace);
}

static void
skew_filter_bar_dispose(GObject *object)
{
  g_clear_object(&SKEW_FILTER_BAR(object)->guide);
  G_OBJECT_CLASS(skew_filter_bar_parent_class)->dispose(object);
}

static void
skew_filter_bar_finalize(GObject *object)
{
  SkewFilterBar *self = SKEW_FILTER_BAR(object);
  skew_filter_unref(self->chosen);
  g_free(self->searched);
  G_OBJECT_CLASS(skew_filter_bar_parent_class)->finalize(object);
}

static void
skew_filter_bar_class_init(SkewFilterBarClass *class)
{
  static const char *const lists[SKEW_N_FACETS] = {"processes", "regions", "counters", "tags",
                                                   "communicators"};
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = skew_filter_bar_dispose;
  G_OBJECT_CLASS(class)->finalize = skew_filter_bar_finalize;
  g_type_ensure(SKEW_TYPE_CHOICE_LIST);
  g_type_ensure(SKEW_TYPE_STEPPER);
  gtk_widget_class_set_template_from_resource(widget_class, SKEW_RESOURCE("filter-bar.ui"));
  for (SkewFacet facet = 0; facet < SKEW_N_FACETS; facet++)
    gtk_widget_class_bind_template_child_full(widget_class, lists[facet], FALSE,
                                              G_STRUCT_OFFSET(SkewFilterBar, lists) +
                                                  (gssize)(facet * sizeof(gpointer)));
  gtk_widget_class_bind_template_child(widget_class, SkewFilterBar, filter_button);
  gtk_widget_class_bind_template_child(widget_class, SkewFilterBar, regions_button);
  gtk_widget_class_bind_template_child(widget_class, SkewFilterBar, arrows_button);
  gtk_widget_class_bind_template_child(widget_class, SkewFilterBar, clear_button);
  gtk_widget_class_bind_template_child(widget_class, SkewFilterBar, search);
  gtk_widget_class_bind_template_child(widget_class, SkewFilterBar, switcher);
  gtk_widget_class_bind_template_child(widget_class, SkewFilterBar, legend);
  gtk_widget_class_bind_template_child(widget_class, SkewFilterBar, matches);
  gtk_widget_class_bind_template_callback(widget_class, follow_search);
  gtk_widget_class_bind_template_callback(widget_class, go_to_next_match);
  gtk_widget_class_bind_template_callback(widget_class, stop_search);
}

static void
skew_filter_bar_init(SkewFilterBar *self)
{
  self->searched = g_strdup("");
  gtk_widget_init_template(GTK_WIDGET(self));
}
