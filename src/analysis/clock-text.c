#include "analysis/clock-text.h"

#include "model/duration.h"
#include "model/text.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_NAMED 3
/* Slower than a nanosecond a second is no drift to speak of. */
#define MIN_DRIFT_PPM 0.001

/* Sentences get wrapped, but not between a number and its unit. */
static char *
dup_unbroken(gint64 ns)
{
  g_autofree char *duration = skew_duration_dup_text(ns);
  GString *text = g_string_new(duration);

  g_string_replace(text, " ", "\u00a0", 0);
  return g_string_free(text, FALSE);
}

static char *
dup_length(gint64 ns)
{
  return dup_unbroken(ABS(ns));
}

static char *
dup_standing(const SkewClocks *clocks, const SkewClock *clock)
{
  gboolean ahead = clock->offset.error_ns >= 0;
  g_autofree char *offset = dup_length(clock->offset.error_ns);
  g_autofree char *rate = dup_length(llround(clock->drift_ppm * 1000));

  if (clock->model == SKEW_CLOCK_REFERENCE)
    return g_strdup_printf(_("%s is the reference"), clock->name);
  if (clock->model == SKEW_CLOCK_UNRELATED)
    return g_strdup_printf(
        _("%s never communicates with %s, so how their clocks differ is unknown"), clock->name,
        clocks->clocks.at[clocks->reference].name);
  if (clock->model == SKEW_CLOCK_MANUAL)
    return g_strdup_printf(clock->offset.error_ns > 0 ? _("%s is set back by %s by hand")
                                                      : _("%s is set forward by %s by hand"),
                           clock->name, offset);
  if (clock->model == SKEW_CLOCK_RIGHT)
    return g_strdup_printf(_("%s agrees with %s"), clock->name,
                           clocks->clocks.at[clock->anchor].name);
  if (fabs(clock->drift_ppm) < MIN_DRIFT_PPM)
    return g_strdup_printf(ahead ? _("%s is %s ahead") : _("%s is %s behind"), clock->name, offset);
  if (clock->drift_ppm > 0)
    return g_strdup_printf(ahead ? _("%s is %s ahead and gains %s a second")
                                 : _("%s is %s behind and gains %s a second"),
                           clock->name, offset, rate);
  return g_strdup_printf(ahead ? _("%s is %s ahead and loses %s a second")
                               : _("%s is %s behind and loses %s a second"),
                         clock->name, offset, rate);
}

static void
add_clause(GString *sentence, char *clause)
{
  /* Translators: stands between the clauses of a sentence about a clock. */
  g_string_append(sentence, C_("between clauses", "; "));
  g_string_append(sentence, clause);
  g_free(clause);
}

char *
skew_clock_dup_sentence(const SkewClocks *clocks, guint32 index, const SkewTrace *trace,
                        const SkewTiming *timing)
{
  const SkewClock *clock = &clocks->clocks.at[index];
  g_autofree char *standing = dup_standing(clocks, clock);
  g_autoptr(GString) sentence = g_string_new(standing);

  if (clock->model == SKEW_CLOCK_WANDER) {
    g_autofree char *wander = dup_length(clock->wander_ns);
    add_clause(sentence, g_strdup_printf(_("it strays from that rate by up to %s"), wander));
  }
  for (guint32 i = 0; i < MIN(clock->steps.len, MAX_NAMED); i++) {
    const SkewClockStep *step = &clock->steps.at[i];
    g_autofree char *size = dup_length(step->size_ns);
    g_autofree char *time = dup_unbroken(skew_trace_to_ns(trace, step->time - timing->start));
    add_clause(sentence,
               g_strdup_printf(step->size_ns > 0 ? _("its clock jumped forward by %s at %s")
                                                 : _("its clock jumped back by %s at %s"),
                               size, time));
  }
  if (clock->steps.len > MAX_NAMED) {
    guint more = clock->steps.len - MAX_NAMED;
    add_clause(
        sentence,
        g_strdup_printf(ngettext("it jumped %u more time", "it jumped %u more times", more), more));
  }
  /* Translators: ends a sentence about a clock. */
  return g_strdup_printf(C_("sentence", "%s."), sentence->str);
}

/* With all the digits that it takes to tell the ends apart, however far both are from zero. */
static char *
dup_closed_interval(gint64 low_ns, gint64 high_ns)
{
  g_autofree char *low = skew_duration_dup_text(low_ns), *high = skew_duration_dup_text(high_ns);
  gint64 width = high_ns - low_ns;

  if (width >= MAX(ABS(low_ns), ABS(high_ns)) / 20)
    return g_strdup_printf(C_("interval", "%s to %s"), low, high);
  g_autofree char *middle = skew_duration_dup_text(low_ns + width / 2);
  g_autofree char *half = skew_duration_dup_text((width + 1) / 2);
  return g_strdup_printf("%s ± %s", middle, half);
}

char *
skew_clock_dup_interval_text(SkewClockSample sample)
{
  if (sample.low_ns == SKEW_OPEN_LOW && sample.high_ns == SKEW_OPEN_HIGH)
    return g_strdup(C_("interval", "unknown"));
  if (sample.low_ns != SKEW_OPEN_LOW && sample.high_ns != SKEW_OPEN_HIGH)
    return dup_closed_interval(sample.low_ns, sample.high_ns);

  gboolean open_low = sample.low_ns == SKEW_OPEN_LOW;
  g_autofree char *end = skew_duration_dup_text(open_low ? sample.high_ns : sample.low_ns);
  return g_strdup_printf(open_low ? _("at most %s") : _("at least %s"), end);
}

static gint64
subtract(gint64 a, gint64 b)
{
  return (gint64)CLAMP((__int128)a - b, -G_MAXINT64, G_MAXINT64);
}

static gint64
get_worst_error(const SkewClock *clock, gint64 from_ns)
{
  gint64 worst = 0;
  for (guint32 i = 0; i < clock->samples.len; i++)
    worst = MAX(worst, ABS(subtract(clock->samples.at[i].error_ns, from_ns)));
  return worst;
}

static int
compare_errors(const void *a, const void *b)
{
  return SKEW_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

/* Where most clocks of the reference's group are, since the reference may be the one that is off.
 * Of the middle two, it takes the one nearer to the reference. */
static gint64
find_usual_error(const SkewClocks *clocks)
{
  g_autofree gint64 *errors = g_new0(gint64, clocks->clocks.len + 1);
  guint32 n = 0;

  for (guint32 i = 0; i < clocks->clocks.len; i++)
    if (clocks->clocks.at[i].anchor == clocks->reference)
      errors[n++] = clocks->clocks.at[i].offset.error_ns;
  qsort(errors, n, sizeof *errors, compare_errors);
  gint64 lower = errors[n ? (n - 1) / 2 : 0], upper = errors[n / 2];
  return ABS(lower) < ABS(upper) ? lower : upper;
}

/* A step is the rarer fault, and so the more telling one. */
guint32
skew_clocks_find_culprit(const SkewClocks *clocks)
{
  guint32 culprit = SKEW_NONE;
  gint64 usual = find_usual_error(clocks), worst = 0;
  gboolean stepped = FALSE;

  for (guint32 i = 0; i < clocks->clocks.len; i++) {
    const SkewClock *clock = &clocks->clocks.at[i];
    gint64 error = get_worst_error(clock, clock->anchor == clocks->reference ? usual : 0);
    gboolean steps = clock->steps.len > 0;
    if (steps > stepped || (steps == stepped && error > worst)) {
      culprit = i;
      worst = error;
      stepped = steps;
    }
  }
  return culprit;
}

/* Against the reference, unless the clock is nearer to that than to most others. */
static char *
dup_blame(const SkewClocks *clocks, guint32 culprit, const SkewTrace *trace,
          const SkewTiming *timing)
{
  const SkewClock *clock = &clocks->clocks.at[culprit];
  gint64 lead = subtract(clock->offset.error_ns, find_usual_error(clocks));
  g_autofree char *length = dup_length(lead);

  if (clock->steps.len || clock->anchor != clocks->reference ||
      ABS(lead) / 2 <= get_worst_error(clock, 0))
    return skew_clock_dup_sentence(clocks, culprit, trace, timing);
  return g_strdup_printf(lead > 0 ? _("%s is %s ahead of most other clocks.")
                                  : _("%s is %s behind most other clocks."),
                         clock->name, length);
}

char *
skew_clocks_dup_summary(const SkewClocks *clocks, const SkewTrace *trace, const SkewTiming *timing)
{
  guint32 culprit = skew_clocks_find_culprit(clocks);

  for (guint32 i = 0; i < clocks->clocks.len && !clocks->applied; i++) {
    if (clocks->clocks.at[i].model == SKEW_CLOCK_MANUAL) {
      g_autofree char *shift = skew_clock_dup_sentence(clocks, i, trace, timing);
      return g_strdup_printf(
          _("%s The recorded trace is consistent, so only shifts by hand were made."), shift);
    }
  }
  if (!clocks->applied && !(clocks->looks_skewed && culprit != SKEW_NONE))
    return g_strdup(_("The trace is consistent, so its clocks were left as they are."));
  if (culprit == SKEW_NONE)
    return g_strdup(_("No clock needs to be moved."));

  g_autofree char *sentence = dup_blame(clocks, culprit, trace, timing);
  if (clocks->applied)
    return g_steal_pointer(&sentence);
  return g_strdup_printf(
      _("The trace is consistent, so its clocks were left as they are. Yet it looks skewed: %s To "
        "fit the clocks all the same, align by drift (--align drift)."),
      sentence);
}

typedef gboolean ClockTest(const SkewClock *clock);

/* "node1, node2, node3 and 12 more", or NULL if no clock passes. */
static char *
dup_names(const SkewClocks *clocks, ClockTest *test)
{
  g_autoptr(GString) names = g_string_new(NULL);
  guint n = 0;

  for (guint32 i = 0; i < clocks->clocks.len; i++)
    if (test(&clocks->clocks.at[i]) && n++ < MAX_NAMED)
      g_string_append_printf(names, "%s%s", n > 1 ? ", " : "", clocks->clocks.at[i].name);
  if (n <= MAX_NAMED)
    return n ? g_strdup(names->str) : NULL;
  n -= MAX_NAMED;
  return g_strdup_printf(ngettext("%s and %u more", "%s and %u more", n), names->str, n);
}

static gboolean
is_assumed(const SkewClock *clock)
{
  return clock->assumed;
}

static gboolean
is_unrelated(const SkewClock *clock)
{
  return clock->model == SKEW_CLOCK_UNRELATED;
}

static char *
dup_contradictions(const SkewClocks *clocks, const SkewTrace *trace)
{
  g_autofree char *count = skew_text_dup_count((gint64)clocks->n_contradictions);
  GString *text = g_string_new(NULL);

  g_string_printf(
      text,
      ngettext(
          "%s message or collective contradicts the rest, and was set aside for the logical clock:",
          "%s messages or collectives contradict the rest, and were set aside for the logical "
          "clock. The worst:",
          clocks->n_contradictions),
      count);
  for (guint32 i = 0; i < MIN(clocks->contradictions.len, MAX_NAMED); i++) {
    const SkewContradiction *contradiction = &clocks->contradictions.at[i];
    g_autofree char *effect = skew_trace_dup_event_text(trace, contradiction->effect);
    g_autofree char *cause = skew_trace_dup_event_text(trace, contradiction->cause);
    g_autofree char *early = dup_length(contradiction->early_ns);
    g_string_append(text, "\n• ");
    /* Translators: an event, a duration and an event, such as “send on Process 3 (event 12)”. */
    g_string_append_printf(text, _("%s is %s before %s"), effect, early, cause);
  }
  return g_string_free(text, FALSE);
}

GStrv
skew_clocks_dup_caveats(const SkewClocks *clocks, const SkewTrace *trace)
{
  GPtrArray *caveats = g_ptr_array_new();
  g_autofree char *assumed = dup_names(clocks, is_assumed),
                  *unrelated = dup_names(clocks, is_unrelated);
  g_autofree char *delay = dup_length(clocks->assumed_delay_ns);

  if (assumed && (clocks->applied || clocks->looks_skewed))
    g_ptr_array_add(caveats, g_strdup_printf(_("The messages of %s run mostly one way. The result "
                                               "assumes that the fastest of them take %s."),
                                             assumed, delay));
  if (unrelated && clocks->applied)
    g_ptr_array_add(
        caveats, g_strdup_printf(_("Nothing relates %s to %s. Such groups keep their times if they "
                                   "ran together, and otherwise their starts are lined up."),
                                 unrelated, clocks->clocks.at[clocks->reference].name));
  if (clocks->n_contradictions && clocks->applied)
    g_ptr_array_add(caveats, dup_contradictions(clocks, trace));
  g_ptr_array_add(caveats, NULL);
  return (GStrv)g_ptr_array_free(caveats, FALSE);
}
