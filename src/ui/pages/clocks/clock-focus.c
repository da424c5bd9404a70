#include "ui/pages/clocks/clock-focus.h"

#include "render/clocks/clock-chart.h"
#include "ui/state/derivation.h"
#include "ui/state/observing.h"
#include "ui/widgets/backing.h"

#include <glib/gi18n.h>

struct _SkewClockFocus {
  GObject parent_instance;
  SkewViewState *state;
  /* All NULL unless a fitted clock is shown. */
  SkewScene *scene;
  SkewShownClocks *shown;
  GtkStringList *names, *shown_names;
  guint32 clock, partner;
  /* The user's choices, which outlast a correction. */
  char *clock_name, *partner_name;
  SkewDerivation *delays; /* an earlier pair's stay meanwhile, so that the chart does not flicker */
};

G_DEFINE_FINAL_TYPE(SkewClockFocus, skew_clock_focus, G_TYPE_OBJECT)

enum {
  CLOCKS_CHANGED,
  CHANGED,
  REPAINT,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static void
repaint(SkewClockFocus *self)
{
  g_signal_emit(self, signals[REPAINT], 0);
}

static void
announce(SkewClockFocus *self)
{
  g_signal_emit(self, signals[CHANGED], 0);
  repaint(self);
}

typedef struct {
  SkewScene *scene;
  guint32 clock, partner; /* the work chooses a partner that is SKEW_NONE */
  SkewDelays *delays;
} Pair;

static gboolean
answers(gconstpointer state, gconstpointer question)
{
  const Pair *a = state, *b = question;
  return a->scene == b->scene && a->clock == b->clock && a->partner == b->partner;
}

static void
hold(gpointer pair)
{
  skew_scene_ref(((Pair *)pair)->scene);
}

static gboolean
collect(gpointer state, SkewProgress *progress, GError **error)
{
  Pair *pair = state;
  pair->delays = skew_delays_new(pair->scene, pair->scene->clocks, pair->clock, pair->partner,
                                 progress, error);
  return pair->delays != NULL;
}

static void
show(gpointer self, const GError *error)
{
  announce(self);
}

static void
clear(gpointer pair)
{
  skew_delays_unref(((Pair *)pair)->delays);
  skew_scene_unref(((Pair *)pair)->scene);
}

static void
collect_if_shown(SkewClockFocus *self)
{
  if (self->scene && skew_view_state_is_on_page(self->state, "clocks"))
    skew_derivation_ask(self->delays, &(Pair){self->scene, self->clock, self->partner});
}

static void
set_pair(SkewClockFocus *self, guint32 clock, guint32 partner)
{
  self->clock = clock;
  self->partner = partner;
  collect_if_shown(self);
}

static void
forget_choices(SkewClockFocus *self)
{
  g_clear_pointer(&self->clock_name, g_free);
  g_clear_pointer(&self->partner_name, g_free);
}

void
skew_clock_focus_select(SkewClockFocus *self, guint32 clock, guint32 partner)
{
  g_return_if_fail(self->scene && clock < self->scene->clocks->clocks.len);
  forget_choices(self);
  self->clock_name = g_strdup(gtk_string_list_get_string(self->names, clock));
  self->partner_name = g_strdup(gtk_string_list_get_string(self->names, partner));
  set_pair(self, clock, partner);
  announce(self);
}

static void
drop_clocks(SkewClockFocus *self)
{
  g_clear_pointer(&self->scene, skew_scene_unref);
  g_clear_pointer(&self->shown, skew_shown_clocks_unref);
  skew_derivation_reset(self->delays);
  g_clear_object(&self->names);
  g_clear_object(&self->shown_names);
}

static void
list_clocks(SkewClockFocus *self)
{
  const SkewClocks *clocks = self->scene->clocks;
  guint32 clock = skew_clock_chart_find_notable(clocks, self->shown), partner = SKEW_NONE;

  self->names = gtk_string_list_new(NULL);
  self->shown_names = gtk_string_list_new(NULL);
  for (guint32 i = 0; i < clocks->clocks.len; i++) {
    const char *name = clocks->clocks.at[i].name;
    gtk_string_list_append(self->names, name);
    partner = g_strcmp0(name, self->partner_name) == 0 ? i : partner;
    if (skew_shown_clocks_find(self->shown, i) == SKEW_NONE)
      continue;
    gtk_string_list_append(self->shown_names, name);
    clock = g_strcmp0(name, self->clock_name) == 0 ? i : clock;
  }
  set_pair(self, clock, partner);
}

static const SkewScene *
get_fitted_scene(SkewClockFocus *self)
{
  const SkewVersion *version =
      skew_document_get_corrected(skew_view_state_get_document(self->state));
  return version && version->session->clocks ? version->scene : NULL;
}

static gboolean
shows(const SkewClockFocus *self, const SkewScene *scene, const SkewShownClocks *shown)
{
  if (!self->scene || !shown)
    return !self->scene && !shown;
  return self->scene->clocks == scene->clocks && self->shown->clocks.len == shown->clocks.len &&
         memcmp(self->shown->clocks.at, shown->clocks.at, shown->clocks.len * sizeof(guint32)) == 0;
}

static void
follow_clocks(SkewClockFocus *self)
{
  const SkewScene *scene = get_fitted_scene(self);
  g_autoptr(SkewShownClocks) shown =
      scene ? skew_shown_clocks_new(scene->clocks, scene->trace,
                                    skew_view_state_get_filter(self->state))
            : NULL;
  if (shown && shown->clocks.len == 0)
    g_clear_pointer(&shown, skew_shown_clocks_unref);
  if (shows(self, scene, shown))
    return;

  drop_clocks(self);
  self->clock = self->partner = SKEW_NONE;
  if (shown) {
    self->scene = skew_scene_ref(scene);
    self->shown = g_steal_pointer(&shown);
    list_clocks(self);
  }
  g_signal_emit(self, signals[CLOCKS_CHANGED], 0);
  announce(self);
}

gboolean
skew_clock_focus_get_frame(SkewClockFocus *self, GtkWidget *widget, SkewClockFrame *frame)
{
  if (!self->scene)
    return FALSE;
  *frame = (SkewClockFrame){
      .scene = self->scene,
      .clocks = self->scene->clocks,
      .palette = skew_get_style_palette(),
      .font_family = skew_get_font_family(widget),
      .range = skew_view_state_get_range(self->state),
      .width = MAX(gtk_widget_get_width(widget), 1),
      .shown = self->shown,
  };
  return TRUE;
}

SkewViewState *
skew_clock_focus_get_state(SkewClockFocus *self)
{
  return self->state;
}

const SkewClocks *
skew_clock_focus_get_clocks(SkewClockFocus *self)
{
  return self->scene ? self->scene->clocks : NULL;
}

const SkewDelays *
skew_clock_focus_get_delays(SkewClockFocus *self)
{
  const Pair *pair = skew_derivation_get_result(self->delays);
  return pair ? pair->delays : NULL;
}

GtkStringList *
skew_clock_focus_get_names(SkewClockFocus *self)
{
  return self->names;
}

GtkStringList *
skew_clock_focus_get_shown_names(SkewClockFocus *self)
{
  return self->shown_names;
}

guint32
skew_clock_focus_get_shown(SkewClockFocus *self, guint position)
{
  return self->shown && position < self->shown->clocks.len ? self->shown->clocks.at[position]
                                                           : SKEW_NONE;
}

guint
skew_clock_focus_get_position(SkewClockFocus *self)
{
  return self->shown ? skew_shown_clocks_find(self->shown, self->clock) : GTK_INVALID_LIST_POSITION;
}

guint32
skew_clock_focus_get_clock(SkewClockFocus *self)
{
  return self->clock;
}

guint32
skew_clock_focus_get_partner(SkewClockFocus *self)
{
  const SkewDelays *delays = skew_clock_focus_get_delays(self);
  return self->partner == SKEW_NONE && delays && !skew_derivation_is_busy(self->delays)
             ? delays->partner
             : self->partner;
}

static void
skew_clock_focus_finalize(GObject *object)
{
  SkewClockFocus *self = SKEW_CLOCK_FOCUS(object);
  drop_clocks(self);
  forget_choices(self);
  g_object_unref(self->state);
  skew_derivation_free(self->delays);
  G_OBJECT_CLASS(skew_clock_focus_parent_class)->finalize(object);
}

static void
skew_clock_focus_class_init(SkewClockFocusClass *class)
{
  static const char *const names[N_SIGNALS] = {"clocks-changed", "changed", "repaint"};
  G_OBJECT_CLASS(class)->finalize = skew_clock_focus_finalize;
  for (guint i = 0; i < N_SIGNALS; i++)
    signals[i] = skew_signal_new(class, names[i]);
}

static void
skew_clock_focus_init(SkewClockFocus *self)
{
  self->clock = self->partner = SKEW_NONE;
}

SkewClockFocus *
skew_clock_focus_new(SkewViewState *state, SkewJobs *jobs)
{
  static const SkewDerivationKind kind = {
      N_("Collecting the messages"), sizeof(Pair), answers, hold, collect, show, clear};
  SkewClockFocus *self = g_object_new(SKEW_TYPE_CLOCK_FOCUS, NULL);
  self->state = g_object_ref(state);
  self->delays = skew_derivation_new(&kind, jobs, self);
  skew_observe(self, skew_view_state_get_document(state), "opened", forget_choices);
  skew_observe(self, skew_view_state_get_document(state), "changed", follow_clocks);
  skew_observe(self, state, "notify::filter", follow_clocks);
  skew_observe(self, state, "notify::page", collect_if_shown);
  skew_observe(self, state, "notify::range", repaint);
  skew_observe(self, adw_style_manager_get_default(), "notify::dark", repaint);
  return self;
}
