#include "analysis/faults/clock-text.h"

#include "base/duration.h"
#include "base/text.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_NAMED 3
/* Slower than a nanosecond a second is no drift to speak of. */
#define MIN_DRIFT_PPM 0.001
/* Beside the culprit, a clock is far off if it is so by a tenth as much or by a millisecond, and by
 * three standard deviations, of which its likely error is two. */
#define FAR_OFF_DIVISOR 10
#define FAR_OFF_NS 1000000
#define FAR_OFF_ERRORS 1.5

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

static gboolean
drifts(const SkewClock *clock)
{
  return fabs(clock->drift_ppm) >= MIN_DRIFT_PPM;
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
        _("No matched communication links %s to %s, so how their clocks differ is unknown"),
        clock->name, clocks->clocks.at[clocks->reference].name);
  if (clock->model == SKEW_CLOCK_MANUAL)
    return g_strdup_printf(clock->offset.error_ns > 0 ? _("%s is set back by %s by hand")
                                                      : _("%s is set forward by %s by hand"),
                           clock->name, offset);
  if (clock->model == SKEW_CLOCK_UNDETERMINED)
    return g_strdup_printf(_("%s could not be determined, and keeps its recorded times"),
                           clock->name);
  if (!clock->offset.error_ns && !drifts(clock))
    return g_strdup_printf(_("%s agrees with %s"), clock->name,
                           clocks->clocks.at[clock->anchor].name);
  if (!clocks->applied && !clock->steps.len && clock->likely_error_ns != SKEW_UNDETERMINED &&
      get_worst_error(clock, 0) <= clock->likely_error_ns)
    return g_strdup_printf(_("%s agrees with %s within its likely error"), clock->name,
                           clocks->clocks.at[clock->anchor].name);
  if (!drifts(clock))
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
    add_clause(sentence, g_strdup_printf(drifts(clock) ? _("it strays from that rate by up to %s")
                                                       : _("it wanders by up to %s"),
                                         wander));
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

char *
skew_clock_dup_recorder_text(const SkewClocks *clocks, guint32 index,
                             const SkewMeasurements *measurements, const SkewTrace *trace)
{
  const SkewClock *clock = &clocks->clocks.at[index];
  if (!measurements->n_of_first || clock->anchor == index)
    return NULL;
  if (!skew_measurements_are_applied(trace)) {
    g_autofree char *distance = dup_length(skew_measurements_get_distance(measurements, clock));
    return g_strdup_printf(_("The recorder’s measurements lie within %s of this."), distance);
  }
  gint64 ahead = skew_measurements_get_at(measurements, clock->offset.time);
  g_autofree char *size = dup_length(ahead);
  return g_strdup_printf(ahead < 0 ? _("That is after the recorder set it forward by %s.")
                                   : _("That is after the recorder set it back by %s."),
                         size);
}

/* Three digits cannot tell the ends apart if both are far from zero. They then count from the
 * estimate, as a second "±" around another middle would seem to contradict the likely error. */
static char *
dup_closed_interval(gint64 estimate_ns, gint64 low_ns, gint64 high_ns)
{
  g_autofree char *low = skew_duration_dup_text(low_ns), *high = skew_duration_dup_text(high_ns);
  gint64 width = high_ns - low_ns;

  if (width >= MAX(ABS(low_ns), ABS(high_ns)) / 20)
    return g_strdup_printf(C_("interval", "%s to %s"), low, high);
  if (low_ns <= estimate_ns && estimate_ns <= high_ns) {
    g_autofree char *below = skew_duration_dup_signed_text(low_ns - estimate_ns),
                    *above = skew_duration_dup_signed_text(high_ns - estimate_ns);
    /* Translators: the ends of an interval, such as “−3.47 µs” and “+570 ns”. */
    return g_strdup_printf(_("%s to %s from the estimate"), below, above);
  }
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
    return dup_closed_interval(sample.error_ns, sample.low_ns, sample.high_ns);

  gboolean open_low = sample.low_ns == SKEW_OPEN_LOW;
  g_autofree char *end = skew_duration_dup_text(open_low ? sample.high_ns : sample.low_ns);
  return g_strdup_printf(open_low ? _("at most %s") : _("at least %s"), end);
}

char *
skew_clock_dup_estimate_text(const SkewClock *clock)
{
  g_autofree char *offset = skew_duration_dup_signed_text(clock->offset.error_ns);
  g_autofree char *error = skew_duration_dup_text(clock->likely_error_ns);

  if (clock->model == SKEW_CLOCK_MANUAL || clock->model <= SKEW_CLOCK_UNRELATED)
    return g_steal_pointer(&offset);
  if (clock->likely_error_ns != SKEW_UNDETERMINED)
    return g_strdup_printf("%s ± %s", offset, error);
  if (clock->assumed)
    /* Translators: a clock's offset, which rests on an assumed latency. */
    return g_strdup_printf(_("%s (assumed)"), offset);
  /* Translators: a clock's offset, whose error is unknown. */
  return g_strdup_printf(_("%s (undetermined)"), offset);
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
  qsort(errors, n, sizeof *errors, skew_compare_int64s);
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

typedef gboolean ClockTest(const SkewClocks *clocks, const SkewClock *clock, gconstpointer data);

/* "node1, node2, node3 and 12 more", or NULL if no clock passes. */
static char *
dup_names(const SkewClocks *clocks, ClockTest *test, gconstpointer data, guint *count)
{
  g_autoptr(GString) names = g_string_new(NULL);
  guint n = 0;

  for (guint32 i = 0; i < clocks->clocks.len; i++)
    if (test(clocks, &clocks->clocks.at[i], data) && n++ < MAX_NAMED)
      g_string_append_printf(names, "%s%s", n > 1 ? ", " : "", clocks->clocks.at[i].name);
  *count = n;
  if (n <= MAX_NAMED)
    return n ? g_strdup(names->str) : NULL;
  n -= MAX_NAMED;
  return g_strdup_printf(ngettext("%s and %u more", "%s and %u more", n), names->str, n);
}

typedef struct {
  const SkewClock *culprit;
  gint64 usual_ns, least_ns;
} Threshold;

static gboolean
is_far_off(const SkewClocks *clocks, const SkewClock *clock, gconstpointer data)
{
  const Threshold *threshold = data;
  gint64 error =
      get_worst_error(clock, clock->anchor == clocks->reference ? threshold->usual_ns : 0);
  return clock != threshold->culprit &&
         (clock->steps.len || (error > threshold->least_ns &&
                               (double)error > FAR_OFF_ERRORS * (double)clock->likely_error_ns));
}

/* Against the reference, unless the clock is nearer to that than to most others. */
static char *
dup_culprit(const SkewClocks *clocks, guint32 culprit, const SkewTrace *trace,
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
skew_clocks_dup_blame(const SkewClocks *clocks, const SkewTrace *trace, const SkewTiming *timing)
{
  guint32 culprit = skew_clocks_find_culprit(clocks);
  if (culprit == SKEW_NONE)
    return NULL;

  Threshold threshold = {&clocks->clocks.at[culprit], find_usual_error(clocks)};
  threshold.least_ns =
      MIN(get_worst_error(threshold.culprit, threshold.usual_ns) / FAR_OFF_DIVISOR, FAR_OFF_NS);
  guint n;
  g_autofree char *sentence = dup_culprit(clocks, culprit, trace, timing),
                  *others = dup_names(clocks, is_far_off, &threshold, &n);
  /* Translators: a sentence about one clock, and the names of others. */
  return others ? g_strdup_printf(ngettext("%s %s is off too.", "%s %s are off too.", n), sentence,
                                  others)
                : g_steal_pointer(&sentence);
}

char *
skew_clocks_dup_summary(const SkewClocks *clocks, const SkewTrace *trace, const SkewTiming *timing)
{
  g_autofree char *blame = skew_clocks_dup_blame(clocks, trace, timing);

  for (guint32 i = 0; i < clocks->clocks.len && !clocks->applied; i++) {
    if (clocks->clocks.at[i].model == SKEW_CLOCK_MANUAL) {
      g_autofree char *shift = skew_clock_dup_sentence(clocks, i, trace, timing);
      return g_strdup_printf(
          clocks->is_unchecked
              ? _("%s Only shifts by hand were made. Not all of the trace could be checked, so the "
                  "clocks may still be wrong.")
              : _("%s The recorded trace is consistent, so only shifts by hand were made."),
          shift);
    }
  }
  if (clocks->applied)
    return blame ? g_steal_pointer(&blame) : g_strdup(_("No clock needs to be moved."));

  const char *verdict = clocks->is_unchecked
                            ? _("The clocks were left as they are. Not all of the trace could be "
                                "checked, so they may still be wrong.")
                            : _("The trace is consistent, so its clocks were left as they are.");
  if (!clocks->looks_skewed || !blame)
    return g_strdup(verdict);
  /* Translators: why the clocks were left as they are, and a sentence about one of them. */
  return g_strdup_printf(_("%s The run looks skewed: %s To fit the clocks all the same, align by "
                           "drift (--align drift)."),
                         verdict, blame);
}

static gboolean
is_assumed(const SkewClocks *clocks, const SkewClock *clock, gconstpointer data)
{
  return clock->assumed;
}

static gboolean
is_unrelated(const SkewClocks *clocks, const SkewClock *clock, gconstpointer data)
{
  return clock->model == SKEW_CLOCK_UNRELATED;
}

static gboolean
is_undetermined(const SkewClocks *clocks, const SkewClock *clock, gconstpointer data)
{
  return clock->likely_error_ns == SKEW_UNDETERMINED && !clock->assumed && !clocks->misfits &&
         clock->model != SKEW_CLOCK_MANUAL;
}

static char *
dup_contradictions(const SkewClocks *clocks, const SkewTrace *trace)
{
  g_autofree char *count = skew_text_dup_count((gint64)clocks->n_contradictions);
  if (!clocks->contradictions.len)
    return g_strdup_printf(
        ngettext("In the whole run, %s message or collective contradicts the rest.",
                 "In the whole run, %s messages or collectives contradict the rest.",
                 clocks->n_contradictions),
        count);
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
    g_autofree char *effect =
        skew_trace_dup_original_text(trace, contradiction->effect, contradiction->effect_kind);
    g_autofree char *cause =
        skew_trace_dup_original_text(trace, contradiction->cause, contradiction->cause_kind);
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
  guint n, n_undetermined;
  g_autofree char *assumed = dup_names(clocks, is_assumed, NULL, &n),
                  *unrelated = dup_names(clocks, is_unrelated, NULL, &n),
                  *undetermined = dup_names(clocks, is_undetermined, NULL, &n_undetermined);
  g_autofree char *delay = dup_length(clocks->assumed_delay_ns);

  if (!clocks->converged && clocks->applied)
    g_ptr_array_add(caveats, g_strdup(_("The solver did not converge, so the clocks may be further "
                                        "off than their likely errors say. Their bounds hold.")));
  if (clocks->misfits && clocks->applied)
    g_ptr_array_add(caveats,
                    g_strdup(_("The model does not fit these clocks, so no estimate of them can be "
                               "trusted. They may step or wander, or records may be missing.")));
  if (undetermined && clocks->applied)
    g_ptr_array_add(
        caveats, g_strdup_printf(ngettext("The clock of %s could not be determined. It stays as "
                                          "near its recorded times as its messages allow.",
                                          "The clocks of %s could not be determined. They stay as "
                                          "near their recorded times as their messages allow.",
                                          n_undetermined),
                                 undetermined));
  if (assumed && (clocks->applied || clocks->looks_skewed))
    g_ptr_array_add(caveats, g_strdup_printf(_("The messages of %s run mostly one way. The result "
                                               "assumes that the fastest of them take %s."),
                                             assumed, delay));
  if (unrelated && clocks->applied)
    g_ptr_array_add(
        caveats,
        g_strdup_printf(_("Nothing relates %s to %s, so they were not moved against each other."),
                        unrelated, clocks->clocks.at[clocks->reference].name));
  if (clocks->n_contradictions && clocks->applied)
    g_ptr_array_add(caveats, dup_contradictions(clocks, trace));
  g_ptr_array_add(caveats, NULL);
  return (GStrv)g_ptr_array_free(caveats, FALSE);
}

char *
skew_recorded_offsets_dup_text(const SkewTrace *trace)
{
  if (!trace->has_recorded_offsets)
    return NULL;
  if (trace->max_recorded_offset_ns == 0)
    return g_strdup(_("The recorder’s clock offsets are all 0."));
  g_autofree char *largest = dup_length(trace->max_recorded_offset_ns);
  return g_strdup_printf(trace->notices.count[SKEW_NOTICE_OFFSETS_APPLIED]
                             ? _("The recorder’s clock offsets, of up to %s, were applied. The "
                                 "original times include them.")
                             : _("The recorder’s clock offsets, of up to %s, were ignored. The "
                                 "original times are as each host stamped them."),
                         largest);
}
