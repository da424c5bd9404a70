/* The page that replays a Kaira run on its net. The replay's index and the colours are made in a
 * worker, and only while the page is shown; a seek is quick enough for each frame. Main thread
 * only. */
#include "ui/pages/net/net-view.h"
#include "ui/pages/net/player.h"
#include "ui/pages/page.h"
#include "ui/state/derivation.h"
#include "ui/state/observing.h"
#include "ui/state/shown-scope.h"
#include "ui/widgets/name-chooser.h"
#include "ui/widgets/resource.h"
#include "ui/widgets/scope-bar.h"
#include "view/saved/net-choices.h"

#include <glib/gi18n.h>

#define MAX_NAME_CHARACTERS 20

typedef struct {
  SkewShownScope sides[SKEW_N_SIDES]; /* each of one scene; the second may have none */
  SkewHeatKind kind;
  SkewReplay *replay; /* a question brings it along if the trace is the same */
  SkewHeat *heats[SKEW_N_SIDES];
} Request;

G_DECLARE_FINAL_TYPE(SkewNetPage, skew_net_page, SKEW, NET_PAGE, SkewPage)

struct _SkewNetPage {
  SkewPage parent_instance;
  SkewViewState *state;
  SkewDerivation *derivation;
  SkewFilter *filter; /* the view's, narrowed to the chosen processes; or NULL */
  guint32 net;        /* the user's choice, or SKEW_NONE */
  guint32 picked;     /* an item that nothing in the timeline stands for, or SKEW_NONE */
  gboolean is_listed, choosing, picking;
  GtkBox *choosers;
  GtkDropDown *net_chooser, *process_chooser, *heat_chooser;
  SkewScopeBar *scope_bar;
  SkewNetView *area;
  SkewPlayer *player;
};

G_DEFINE_FINAL_TYPE(SkewNetPage, skew_net_page, SKEW_TYPE_PAGE)

static SkewScene *
get_scene(const Request *request, SkewSide side)
{
  return request->sides[side].scenes[SKEW_BEFORE];
}

static gboolean
answers(gconstpointer state, gconstpointer question)
{
  const Request *a = state, *b = question;
  SkewScopeLimits limits = b->kind ? SKEW_LIMITS_OF_EVENTS : 0;

  for (int side = 0; side < SKEW_N_SIDES; side++)
    if (get_scene(a, side) != get_scene(b, side) ||
        (get_scene(a, side) && !skew_shown_scope_equal(&a->sides[side], &b->sides[side], limits)))
      return FALSE;
  return a->kind == b->kind;
}

static void
hold(gpointer state)
{
  Request *request = state;

  for (int side = 0; side < SKEW_N_SIDES; side++)
    skew_shown_scope_hold(&request->sides[side]);
  skew_replay_ref(request->replay);
}

static gboolean
make(gpointer state, SkewProgress *progress, GError **error)
{
  Request *request = state;
  const SkewScene *scene = get_scene(request, SKEW_BEFORE);

  if (!request->replay)
    request->replay = skew_replay_new(scene->trace, scene->causality, progress, error);
  for (int side = 0; side < SKEW_N_SIDES && request->replay && request->kind &&
                     (scene = get_scene(request, side));
       side++)
    request->heats[side] = skew_heat_new(request->kind, &request->sides[side].scope,
                                         scene->waits.all, &scene->waits.path);
  return request->replay != NULL;
}

static void
clear(gpointer state)
{
  Request *request = state;

  skew_replay_unref(request->replay);
  for (int side = 0; side < SKEW_N_SIDES; side++) {
    skew_heat_unref(request->heats[side]);
    skew_shown_scope_release(&request->sides[side]);
  }
}

/* NULL unless it is of the open trace, which the playhead, the filter and the selection refer to.
 */
static const Request *
get_shown(SkewNetPage *self)
{
  const Request *shown = skew_derivation_get_result(self->derivation);
  const SkewScene *scene = skew_view_state_get_scene(self->state);

  return shown && shown->replay && scene &&
                 get_scene(shown, SKEW_BEFORE)->trace->locations.len ==
                     scene->trace->locations.len &&
                 get_scene(shown, SKEW_BEFORE)->trace->nets.items.len ==
                     scene->trace->nets.items.len
             ? shown
             : NULL;
}

static guint32
get_selected(SkewNetPage *self)
{
  const SkewSubject *subject = skew_view_state_get_subject(self->state);
  return subject ? skew_net_item_of_subject(skew_view_state_get_scene(self->state)->trace,
                                            subject->item)
                 : self->picked;
}

static void
choose(SkewNetPage *self, GtkDropDown *chooser, guint position)
{
  self->choosing = TRUE;
  gtk_drop_down_set_selected(chooser, position);
  self->choosing = FALSE;
}

static void
show_sheet(SkewNetPage *self)
{
  const Request *request = get_shown(self);
  if (!request || !skew_view_state_is_on_page(self->state, "net"))
    return;

  SkewDocument *document = skew_view_state_get_document(self->state);
  const SkewVersion *versions[] = {skew_document_get_before(document),
                                   skew_document_get_corrected(document)};
  SkewShown shown =
      get_scene(request, SKEW_AFTER) ? skew_view_state_get_shown(self->state) : SKEW_SHOWN_ORIGINAL;
  SkewNetSheet sheet = {request->replay,
                        self->net >= get_scene(request, SKEW_BEFORE)->trace->nets.names.len
                            ? skew_replay_get_main_net(request->replay)
                            : self->net,
                        .playhead = skew_player_get_playhead(self->player),
                        self->filter ? self->filter->hides_process : NULL, get_selected(self)};
  const char *titles[] = {
      skew_document_is_pinned(document) ? _("Pinned") : NULL,
      versions[SKEW_AFTER] && versions[SKEW_AFTER]->session->second_path ? _("Second file") : NULL};

  for (int side = 0; side < SKEW_N_SIDES; side++)
    if (shown & (side ? SKEW_SHOWN_CORRECTED : SKEW_SHOWN_ORIGINAL))
      sheet.panes[sheet.n_panes++] =
          (SkewNetPane){get_scene(request, side), side, titles[side], request->heats[side]};
  choose(self, self->net_chooser, sheet.net);
  skew_net_view_set_sheet(self->area, &sheet);
}

static void
show(gpointer owner, const GError *error)
{
  show_sheet(owner);
  g_signal_emit_by_name(owner, "changed");
}

static void
narrow_filter(SkewNetPage *self, const SkewTrace *trace)
{
  guint position = gtk_drop_down_get_selected(self->process_chooser);
  const char *name = skew_name_chooser_get_name(self->process_chooser);
  g_autoptr(SkewFilter) old = self->filter;

  self->filter = position ? skew_filter_new_copy(skew_view_state_get_filter(self->state), trace)
                          : skew_filter_ref(skew_view_state_get_filter(self->state));
  if (position && !self->filter->hides_process)
    self->filter->hides_process = g_new0(guint8, trace->processes.len);
  for (guint32 i = 0; i < trace->processes.len && position; i++)
    self->filter->hides_process[i] |=
        !g_str_equal(name, trace->processes.at[i].name) &&
        !g_str_equal(name, trace->hosts.at[trace->processes.at[i].host]);
  skew_player_hide_processes(self->player, self->filter ? self->filter->hides_process : NULL);
}

static void
list_names(SkewNetPage *self, const SkewTrace *trace)
{
  g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);

  SKEW_FOR_EACH (name, &trace->nets.names)
    gtk_string_list_append(names, *name);
  self->is_listed = self->choosing = TRUE;
  gtk_drop_down_set_model(self->net_chooser, G_LIST_MODEL(names));
  gtk_widget_set_visible(GTK_WIDGET(self->net_chooser), trace->nets.names.len > 1);
  skew_name_chooser_list_trace(self->process_chooser, _("All Shown Processes"), trace);
  self->choosing = FALSE;
}

static void
forget(SkewNetPage *self)
{
  skew_derivation_reset(self->derivation);
  skew_net_view_set_sheet(self->area, NULL);
}

static void
update(SkewNetPage *self)
{
  SkewDocument *document = skew_view_state_get_document(self->state);
  const SkewVersion *before = skew_document_get_before(document),
                    *after = skew_document_get_corrected(document);
  const Request *shown = skew_derivation_get_result(self->derivation);

  if (self->choosing || !before)
    return;
  /* What is not shown does not keep a large timing alive. */
  if (!skew_view_state_is_on_page(self->state, "net") || !before->scene->trace->nets.items.len) {
    if (shown && (get_scene(shown, SKEW_BEFORE) != before->scene ||
                  get_scene(shown, SKEW_AFTER) != (after ? after->scene : NULL)))
      forget(self);
    return;
  }
  if (!self->is_listed)
    list_names(self, before->scene->trace);
  narrow_filter(self, before->scene->trace);

  Request request = {
      {skew_shown_scope_in(self->state, before->scene),
       skew_shown_scope_in(self->state, after ? after->scene : NULL)},
      gtk_drop_down_get_selected(self->heat_chooser),
      shown && get_scene(shown, SKEW_BEFORE)->trace == before->scene->trace ? shown->replay : NULL};
  for (int side = 0; side < SKEW_N_SIDES; side++) {
    request.sides[side].filter = self->filter;
    request.sides[side].scope.hides_process = self->filter ? self->filter->hides_process : NULL;
  }
  skew_scope_bar_show(
      self->scope_bar,
      &request.sides[after && skew_view_state_get_scene(self->state) == after->scene].scope,
      SKEW_LIMITS_OF_EVENTS, NULL);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "net.next-violation",
                                before->scene->violations->len > 0);
  skew_derivation_ask(self->derivation, &request);
  show_sheet(self);
}

static void
follow_reading(SkewNetPage *self)
{
  forget(self);
  skew_player_hide_processes(self->player, NULL);
  g_clear_pointer(&self->filter, skew_filter_unref);
  self->picked = SKEW_NONE;
  self->is_listed = FALSE;
}

static void
follow_trace(SkewNetPage *self)
{
  follow_reading(self);
  skew_player_play(self->player, 0);
  skew_net_view_zoom(self->area, 0);
  self->net = SKEW_NONE;
}

static void
follow_net(SkewNetPage *self)
{
  if (self->choosing)
    return;
  self->net = gtk_drop_down_get_selected(self->net_chooser);
  skew_net_view_zoom(self->area, 0);
  show_sheet(self);
}

/* What is selected elsewhere comes into view. A message that is early shows best when it arrives.
 */
static void
follow_selection(SkewNetPage *self)
{
  const SkewSubject *subject = skew_view_state_get_subject(self->state);
  guint32 item = subject ? get_selected(self) : SKEW_NONE;

  self->picked = SKEW_NONE;
  if (item != SKEW_NONE && !self->picking) {
    const SkewScene *before =
        skew_document_get_before(skew_view_state_get_document(self->state))->scene;
    gboolean is_early = skew_scene_get_time(before, subject->item.to) <
                        skew_scene_get_time(before, subject->item.from);

    self->net =
        before->trace->nets.names.len > 1 ? before->trace->nets.items.at[item].net : SKEW_NONE;
    skew_view_state_set_playhead(self->state,
                                 &(SkewPlayhead){is_early ? subject->item.to : subject->item.from});
  }
  show_sheet(self);
}

static void
pick(SkewNetPage *self, guint pane, guint item, gboolean twice)
{
  const SkewNetSheet *sheet = skew_net_view_get_sheet(self->area);
  const SkewScene *scene = sheet->panes[pane].scene,
                  *current = skew_view_state_get_scene(self->state);
  SkewPlayhead playhead = sheet->playhead;
  SkewItem subject = item == SKEW_NONE
                         ? SKEW_NO_ITEM
                         : skew_replay_find_subject(sheet->replay, scene->timing,
                                                    skew_playhead_get_time(playhead, scene),
                                                    sheet->hides_process, item);

  self->picking = TRUE;
  skew_view_state_set_selection(self->state, scene->trace == current->trace
                                                 ? subject
                                                 : skew_selection_carry(subject, scene, current));
  skew_view_state_set_playhead(self->state, &playhead);
  if (subject.kind == SKEW_ITEM_PLACE)
    g_object_set(self->state, "tracks", TRUE, NULL);
  if (twice)
    skew_view_state_reveal_selection(self->state);
  self->picking = FALSE;
  self->picked = subject.kind ? SKEW_NONE : item;
  show_sheet(self);
}

/* After the last it starts again. */
static void
go_to_violation(GtkWidget *widget, const char *action, GVariant *parameter)
{
  SkewNetPage *self = SKEW_NET_PAGE(widget);
  const SkewScene *scene = skew_view_state_get_scene(self->state),
                  *before =
                      skew_document_get_before(skew_view_state_get_document(self->state))->scene;
  gint64 now = skew_playhead_get_time(skew_player_get_playhead(self->player), scene);
  const SkewViolation *found = NULL;
  guint64 least = G_MAXUINT64;

  SKEW_FOR_EACH (violation, before->violations) {
    guint64 later = (guint64)(skew_scene_get_time(scene, violation->effect) - now - 1);
    if (later <= least &&
        skew_filter_shows_violation(self->filter, before->trace, before->causality, violation)) {
      found = violation;
      least = later;
    }
  }
  skew_player_play(self->player, 0);
  if (!found)
    return;
  skew_view_state_set_selection(self->state, skew_item_of_violation(found));
  skew_view_state_set_playhead(self->state, &(SkewPlayhead){found->effect});
}

static void
control(GtkWidget *widget, const char *action, GVariant *parameter)
{
  SkewNetPage *self = SKEW_NET_PAGE(widget);
  int direction = CLAMP(g_variant_get_int32(parameter), -1, 1);

  if (!skew_view_state_is_on_page(self->state, "net"))
    return;
  if (g_str_equal(action, "net.zoom"))
    skew_net_view_zoom(self->area, direction);
  else
    (g_str_equal(action, "net.play")   ? skew_player_play
     : g_str_equal(action, "net.step") ? skew_player_step
                                       : skew_player_skip)(self->player, direction);
}

static void
enter(SkewPage *page)
{
  gtk_widget_grab_focus(GTK_WIDGET(SKEW_NET_PAGE(page)->area));
}

static SkewPageContent
get_content(SkewPage *page)
{
  SkewNetPage *self = SKEW_NET_PAGE(page);
  const SkewNetSheet *sheet = skew_net_view_get_sheet(self->area);

  return (SkewPageContent){"net",
                           NULL,
                           sheet ? sheet->width : 0,
                           sheet ? sheet->height : 0,
                           NULL,
                           sheet && (sheet->panes->heat || sheet->hides_process)
                               ? skew_scope_bar_get_text(self->scope_bar)
                               : NULL};
}

static SkewPicture *
new_picture(SkewPage *page, SkewPictureStyle style)
{
  return skew_picture_new_net(skew_net_view_get_sheet(SKEW_NET_PAGE(page)->area), style);
}

static void
save(SkewPage *page, GKeyFile *keys)
{
  SkewNetPage *self = SKEW_NET_PAGE(page);
  const SkewPlayhead *playhead = skew_view_state_get_playhead(self->state);

  skew_net_choices_save((SkewNetChoices){self->net, gtk_drop_down_get_selected(self->heat_chooser),
                                         playhead != NULL,
                                         playhead ? *playhead : (SkewPlayhead){.later = 0}},
                        keys);
}

static void
restore(SkewPage *page, GKeyFile *keys)
{
  SkewNetPage *self = SKEW_NET_PAGE(page);
  const SkewScene *scene = skew_view_state_get_scene(self->state);
  if (!scene)
    return;

  SkewNetChoices choices = skew_net_choices_load(keys, scene->trace);
  self->net = choices.net;
  gtk_drop_down_set_selected(self->heat_chooser, choices.heat);
  skew_view_state_set_playhead(self->state, choices.has_playhead ? &choices.playhead : NULL);
}

static gboolean
is_available(SkewViewState *state)
{
  const SkewScene *scene = skew_view_state_get_scene(state);
  return scene && scene->trace->nets.items.len;
}

static void
attach(SkewPage *page, const SkewPageContext *context)
{
  static const SkewDerivationKind kind = {
      N_("Preparing the replay"), sizeof(Request), answers, hold, make, show, clear,
      .finishes_first = TRUE};
  SkewNetPage *self = SKEW_NET_PAGE(page);
  SkewViewState *state = self->state = context->bench.state;
  SkewDocument *document = skew_view_state_get_document(state);

  self->derivation = skew_derivation_new(&kind, context->bench.jobs, self);
  skew_player_set_state(self->player, state);
  skew_scope_bar_set_state(self->scope_bar, state);
  skew_observe(self, document, "opened", follow_trace);
  skew_observe(self, document, "reloaded", follow_reading);
  skew_observe(self, document, "changed", update);
  skew_observe(self, state, "notify::page", update);
  skew_observe(self, state, "notify::shown", update);
  skew_observe(self, state, "notify::range", update);
  skew_observe(self, state, "notify::filter", update);
  skew_observe(self, state, "notify::playhead", show_sheet);
  skew_observe(self, state, "notify::selection", follow_selection);
  skew_observe(self, self->process_chooser, "notify::selected", update);
  skew_observe(self, self->heat_chooser, "notify::selected", update);
  skew_observe(self, self->net_chooser, "notify::selected", follow_net);
  skew_observe(self, self->area, "item-picked", pick);
}

static void
skew_net_page_dispose(GObject *object)
{
  SkewNetPage *self = SKEW_NET_PAGE(object);

  g_clear_pointer(&self->derivation, skew_derivation_free);
  g_clear_pointer(&self->filter, skew_filter_unref);
  G_OBJECT_CLASS(skew_net_page_parent_class)->dispose(object);
}

static void
add_actions(GtkWidgetClass *class)
{
  static const char *const actions[] = {"net.step", "net.play", "net.skip", "net.zoom"};
  static const struct {
    guint key;
    GdkModifierType modifiers;
    const char *action;
    int direction;
  } keys[] = {
      {GDK_KEY_Left, 0, "net.step", -1},
      {GDK_KEY_Right, 0, "net.step", 1},
      {GDK_KEY_space, GDK_SHIFT_MASK, "net.play", -1},
      {GDK_KEY_space, 0, "net.play", 1},
      {GDK_KEY_Home, 0, "net.skip", -1},
      {GDK_KEY_End, 0, "net.skip", 1},
      {GDK_KEY_minus, 0, "net.zoom", -1},
      {GDK_KEY_0, 0, "net.zoom", 0},
      {GDK_KEY_plus, 0, "net.zoom", 1},
  };

  for (guint i = 0; i < G_N_ELEMENTS(actions); i++)
    gtk_widget_class_install_action(class, actions[i], "i", control);
  gtk_widget_class_install_action(class, "net.next-violation", NULL, go_to_violation);
  for (guint i = 0; i < G_N_ELEMENTS(keys); i++)
    gtk_widget_class_add_binding_action(class, keys[i].key, keys[i].modifiers, keys[i].action, "i",
                                        keys[i].direction);
}

static void
skew_net_page_class_init(SkewNetPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  SkewPageClass *page_class = SKEW_PAGE_CLASS(class);

  page_class->info = (SkewPageInfo){"net",
                                    N_("Net"),
                                    N_("Replay the Run on Its Petri Net"),
                                    N_("Net"),
                                    "<Alt>9",
                                    .is_available = is_available,
                                    .chooses_timing = TRUE};
  page_class->attach = attach;
  page_class->enter = enter;
  page_class->get_content = get_content;
  page_class->new_picture = new_picture;
  page_class->save = save;
  page_class->restore = restore;
  G_OBJECT_CLASS(class)->dispose = skew_net_page_dispose;
  g_type_ensure(SKEW_TYPE_NET_VIEW);
  g_type_ensure(SKEW_TYPE_PLAYER);
  g_type_ensure(SKEW_TYPE_SCOPE_BAR);
  add_actions(widget_class);
  gtk_widget_class_set_template_from_resource(widget_class, SKEW_RESOURCE("net-page.ui"));
  gtk_widget_class_bind_template_child(widget_class, SkewNetPage, choosers);
  gtk_widget_class_bind_template_child(widget_class, SkewNetPage, scope_bar);
  gtk_widget_class_bind_template_child(widget_class, SkewNetPage, area);
  gtk_widget_class_bind_template_child(widget_class, SkewNetPage, player);
}

static GtkDropDown *
add_chooser(SkewNetPage *self, GtkDropDown *chooser, const char *name, const char *label)
{
  gtk_widget_set_name(GTK_WIDGET(chooser), name);
  gtk_widget_set_tooltip_text(GTK_WIDGET(chooser), label);
  gtk_accessible_update_property(GTK_ACCESSIBLE(chooser), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gtk_box_append(self->choosers, GTK_WIDGET(chooser));
  return chooser;
}

static void
skew_net_page_init(SkewNetPage *self)
{
  const char *titles[SKEW_N_HEATS + 1] = {0};

  for (SkewHeatKind kind = SKEW_HEAT_NONE; kind < SKEW_N_HEATS; kind++)
    titles[kind] = skew_heat_kind_get_title(kind);
  self->net = self->picked = SKEW_NONE;
  gtk_widget_init_template(GTK_WIDGET(self));
  self->net_chooser =
      add_chooser(self, skew_name_chooser_new(_("Net"), MAX_NAME_CHARACTERS), "net-net", _("Net"));
  self->process_chooser =
      add_chooser(self, skew_name_chooser_new(_("Processes"), MAX_NAME_CHARACTERS), "net-processes",
                  _("Processes"));
  self->heat_chooser = add_chooser(self, GTK_DROP_DOWN(gtk_drop_down_new_from_strings(titles)),
                                   "net-colors", _("Colours, Over the Visible Range"));
  skew_drop_down_ellipsize(self->heat_chooser, -1);
}
