#include "ui/pages/clocks/clock-details.h"

#include "analysis/faults/clock-text.h"
#include "base/duration.h"
#include "base/text.h"

#include <glib/gi18n.h>

#define MAX_LISTED_STEPS 40

struct _SkewClockDetails {
  GtkBox parent_instance;
  GtkWidget *sentence;
  GtkGrid *facts;
};

G_DEFINE_FINAL_TYPE(SkewClockDetails, skew_clock_details, GTK_TYPE_BOX)

enum {
  ROW_TITLES,
  ROW_VALUES,
};

static char *
dup_model(const SkewClock *clock, const SkewClockFrame *frame)
{
  return g_strdup(skew_clock_model_get_title(clock->model));
}

static char *
dup_offset(const SkewClock *clock, const SkewClockFrame *frame)
{
  return clock->model == SKEW_CLOCK_UNRELATED ? g_strdup("–") : skew_clock_dup_estimate_text(clock);
}

static char *
dup_interval(const SkewClock *clock, const SkewClockFrame *frame)
{
  if (clock->model == SKEW_CLOCK_REFERENCE || clock->model == SKEW_CLOCK_UNRELATED)
    return g_strdup("–");
  g_autofree char *interval = skew_clock_dup_interval_text(clock->offset);
  return g_strdup_printf(clock->assumed ? _("%s (one-way link)") : "%s", interval);
}

static char *
dup_drift(const SkewClock *clock, const SkewClockFrame *frame)
{
  if (clock->drift_ppm == 0)
    return g_strdup("–");
  /* Translators: a sign and a number of parts per million. */
  return g_strdup_printf(_("%s%.2f ppm"), clock->drift_ppm < 0 ? "−" : "+", ABS(clock->drift_ppm));
}

static char *
dup_messages(const SkewClock *clock, const SkewClockFrame *frame)
{
  return skew_text_dup_count(clock->n_messages);
}

static char *
dup_collectives(const SkewClock *clock, const SkewClockFrame *frame)
{
  return skew_text_dup_count(clock->n_collectives);
}

static char *
dup_steps(const SkewClock *clock, const SkewClockFrame *frame)
{
  const SkewScene *scene = frame->scene;
  GString *text = g_string_new(clock->steps.len > 0 ? NULL : "–");
  for (guint32 i = 0; i < MIN(clock->steps.len, MAX_LISTED_STEPS); i++) {
    const SkewClockStep *step = &clock->steps.at[i];
    g_autofree char *size = skew_duration_dup_signed_text(step->size_ns);
    g_autofree char *time =
        skew_duration_dup_text(skew_trace_to_ns(scene->trace, step->time - scene->timing->start));
    g_string_append(text, i > 0 ? " · " : "");
    /* Translators: the size of a clock's step, and its time. */
    g_string_append_printf(text, C_("step", "%s at %s"), size, time);
  }
  return g_string_free(g_string_append(text, clock->steps.len > MAX_LISTED_STEPS ? " · …" : ""),
                       FALSE);
}

static const struct {
  const char *name, *title, *help;
  char *(*dup)(const SkewClock *clock, const SkewClockFrame *frame);
} facts[] = {
    {"clock-model", N_("Model"), N_("What kind of error was fitted"), dup_model},
    {"clock-offset", N_("Offset ± Likely Error"),
     N_("How far it is ahead where the evidence is best. The true offset is within the likely "
        "error 19 times in 20."),
     dup_offset},
    {"clock-interval", N_("Guaranteed Bounds"),
     N_("Outside these, a message or a collective would end before it began"), dup_interval},
    {"clock-drift", N_("Drift"), N_("The microseconds that it gains in a second"), dup_drift},
    {"clock-messages", N_("Messages"), N_("Those that it shares with other clocks"), dup_messages},
    {"clock-collectives", N_("Collectives"), N_("Those that it shares with other clocks"),
     dup_collectives},
    {"clock-steps", N_("Steps"), N_("By how much it was set forward or back, and when"), dup_steps},
};

static void
show(GtkWidget *label, const char *text)
{
  gtk_label_set_text(GTK_LABEL(label), text);
  gtk_widget_set_tooltip_text(label, text);
}

void
skew_clock_details_update(SkewClockDetails *self, const SkewClockFrame *frame, guint32 clock)
{
  const SkewScene *scene = frame->scene;
  g_autofree char *own = skew_clock_dup_sentence(frame->clocks, clock, scene->trace, scene->timing);
  g_autofree char *recorder = skew_clock_dup_recorder_text(
      frame->clocks, clock, &frame->shown->measurements[clock], scene->trace);
  const SkewClock *fitted = &frame->clocks->clocks.at[clock];
  g_autofree char *time = skew_duration_dup_text(
      skew_trace_to_ns(scene->trace, fitted->offset.time - scene->timing->start));
  g_autofree char *summary = g_strjoin(" ", own, recorder, NULL);
  g_autofree char *sentence =
      fitted->drift_ppm != 0 || fitted->wander_ns || fitted->steps.len
          /* Translators: sentences about a clock, and a time in the run. */
          ? g_strdup_printf(_("%s The offset is that at %s."), summary, time)
          : g_strdup(summary);
  show(self->sentence, sentence);
  for (int i = 0; i < (int)G_N_ELEMENTS(facts); i++) {
    g_autofree char *text = facts[i].dup(fitted, frame);
    show(gtk_grid_get_child_at(self->facts, i, ROW_VALUES), text);
  }
}

static GtkWidget *
create_label(void)
{
  return g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
}

static GtkWidget *
add_label(SkewClockDetails *self, int column, int row)
{
  GtkWidget *label = create_label();
  gtk_grid_attach(self->facts, label, column, row, 1, 1);
  return label;
}

static void
skew_clock_details_class_init(SkewClockDetailsClass *class)
{
}

static void
skew_clock_details_init(SkewClockDetails *self)
{
  const int n_facts = G_N_ELEMENTS(facts);
  g_object_set(self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 4, NULL);
  /* Outside the grid, whose columns it would spread. */
  self->sentence = create_label();
  g_object_set(self->sentence, "name", "clock-sentence", "wrap", TRUE, "lines", 2, NULL);
  gtk_box_append(GTK_BOX(self), self->sentence);
  self->facts = g_object_new(GTK_TYPE_GRID, "column-spacing", 24, NULL);
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->facts));
  for (int i = 0; i < n_facts; i++) {
    g_object_set(add_label(self, i, ROW_TITLES), "label", _(facts[i].title), "tooltip-text",
                 _(facts[i].help), "css-classes", (const char *[]){"caption", "dim-label", NULL},
                 NULL);
    g_object_set(add_label(self, i, ROW_VALUES), "name", facts[i].name, "hexpand", i == n_facts - 1,
                 NULL);
  }
}
