#include "view/facts.h"

#include "base/duration.h"
#include "base/text.h"

#include <glib/gi18n-lib.h>

#define MAX_TOKENS 30
#define MAX_FIELDS 100

void
skew_facts_add_group(const SkewFacts *facts, char *title)
{
  SkewFactGroup group = {title};
  for (guint i = 0; i < facts->timings->len; i++)
    group.columns[i] = facts->timings->at[i].title;
  skew_vector_push(facts->groups, group);
}

static void
add_fact(const SkewFacts *facts, SkewFact fact)
{
  SkewFactGroup *group = &skew_vector_last(facts->groups);
  skew_vector_push(&group->facts, fact);
}

void
skew_facts_add(const SkewFacts *facts, char *title, SkewValueFunc *dup_value, SkewEventRef event)
{
  SkewFact fact = {title};
  for (guint i = 0; dup_value && i < facts->timings->len; i++)
    fact.values[i] = dup_value(facts, facts->timings->at[i].scene, event);
  add_fact(facts, fact);
}

void
skew_facts_add_omission(const SkewFacts *facts, guint32 n_more)
{
  g_autofree char *number = skew_text_dup_count(n_more);
  add_fact(facts, (SkewFact){g_strdup_printf(
                      g_dngettext(GETTEXT_PACKAGE, "and %s more", "and %s more", n_more), number)});
}

static void
add_move(const SkewFacts *facts, const char *title, const gint64 *ticks, guint n_ends)
{
  SkewFact fact = {g_strdup(title)};
  for (guint i = 0; i < n_ends; i++) {
    g_autofree char *text = skew_duration_dup_text(skew_trace_to_ns(facts->trace, ticks[i]));
    fact.values[i] =
        ticks[i] == 0 ? g_strdup("–") : g_strconcat(ticks[i] > 0 ? "+" : "", text, NULL);
  }
  add_fact(facts, fact);
}

void
skew_facts_add_moves(const SkewFacts *facts, const char *from_title, const char *to_title)
{
  static const char *const titles[SKEW_N_MOVES] = {
      [SKEW_MOVE_ALIGNMENT] = N_("Alignment"),
      [SKEW_MOVE_SHIFT] = N_("Shift by hand"),
      [SKEW_MOVE_FORWARD] = N_("Forward amortization"),
      [SKEW_MOVE_SPACING] = N_("Order and spacing"),
      [SKEW_MOVE_JUMP] = N_("Logical clock’s jump"),
      [SKEW_MOVE_BACKWARD] = N_("Backward amortization"),
  };
  if (facts->timings->len < 2)
    return;
  const SkewTimingColumn *timing = &facts->timings->at[facts->timings->len - 1];
  const SkewEventRef ends[] = {facts->subject->item.from,
                               to_title ? facts->subject->item.to : facts->subject->item.from};
  guint n_ends = to_title ? 2 : 1, n_stages = 0;
  SkewMoves moves[2] = {0};
  gint64 totals[2];

  for (guint i = 0; i < G_N_ELEMENTS(ends); i++) {
    totals[i] = skew_timing_get(timing->scene->timing, ends[i]) -
                skew_timing_get(facts->trace->original, ends[i]);
    if (timing->scene->correction)
      moves[i] = skew_correction_get_moves(timing->scene->correction, facts->trace, ends[i]);
  }
  skew_vector_push(facts->groups, (SkewFactGroup){g_strdup(_("Moved by")), {from_title, to_title}});
  for (SkewMoveStage stage = 0; stage < SKEW_N_MOVES; stage++) {
    const gint64 ticks[] = {moves[0].by[stage], moves[1].by[stage]};
    if (ticks[0] || ticks[1]) {
      add_move(facts, _(titles[stage]), ticks, n_ends);
      n_stages++;
    }
  }
  if (n_stages != 1)
    add_move(facts, n_stages || totals[0] || totals[1] ? _("In all") : _("Not moved"), totals,
             n_ends);

  /* Without this, the times beside these figures would seem to contradict them. */
  gint64 zero = timing->scene->timing->start - facts->trace->original->start;
  if (zero != 0)
    add_move(facts, _("Time zero moved; times shown differ by"), (gint64[]){-zero, -zero}, n_ends);
}

void
skew_facts_add_counts(const SkewFacts *facts)
{
  SkewItem slice = facts->subject->item;
  const SkewScene *scene = facts->timings->at[0].scene;
  const SkewSeriesList *list = &scene->tracks[slice.from.location].series;
  gint64 ns = skew_trace_to_ns(facts->trace, skew_scene_get_time(scene, slice.to) -
                                                 skew_scene_get_time(scene, slice.from));
  SkewFactGroup group = {NULL, {_("Increase"), _("Rate")}};

  for (const SkewSeries *series = list->at; series != list->at + list->len; series++) {
    double count;
    gboolean is_exact;
    if (series->totals.len == 0 ||
        !skew_series_count(series, slice.from.event, slice.to.event, &count, &is_exact))
      continue;
    g_autofree char *amount = skew_series_dup_text(series, count);
    skew_vector_push(&group.facts,
                     (SkewFact){g_strdup(series->name),
                                {g_strconcat(is_exact ? "" : "≈ ", amount, NULL),
                                 ns > 0 ? skew_series_dup_rate_text(
                                              series, count * SKEW_NS_PER_SECOND / (double)ns)
                                        : NULL}});
  }
  if (group.facts.len > 0) {
    group.title = g_strdup(_("Counters"));
    skew_vector_push(facts->groups, group);
  }
}

static guint32
count_tokens_before(const SkewLocation *location, guint32 event)
{
  return SKEW_BISECT(k, 0, location->tokens.len, location->tokens.at[k].event < event);
}

/* Old versions of Kaira do not end a transition, and write its last tokens after its last event. */
static gboolean
owns_last_tokens(const SkewLocation *location, SkewItem slice)
{
  const SkewLevel *level = &location->levels.at[slice.depth];
  guint32 end = level->at[slice.index].end;
  return location->kinds.at[end] != SKEW_EVENT_LEAVE &&
         (slice.index + 1 == level->len || level->at[slice.index + 1].begin > end);
}

void
skew_facts_add_tokens(const SkewFacts *facts)
{
  const SkewSubject *subject = facts->subject;
  const SkewLocation *location = &facts->trace->locations.at[subject->item.from.location];
  guint32 first = count_tokens_before(location, subject->item.from.event);
  guint32 end = count_tokens_before(location, subject->item.to.event +
                                                  owns_last_tokens(location, subject->item));
  if (first == end)
    return;

  skew_vector_push(facts->groups, (SkewFactGroup){g_strdup(_("Tokens")), {_("Values")}});
  for (guint32 i = first; i < MIN(end, first + MAX_TOKENS); i++) {
    const SkewToken *token = &location->tokens.at[i];
    /* Translators: %s is the name of a place in a Petri net. */
    char *title = g_strdup_printf(token->added ? _("Put in %s") : _("Took from %s"),
                                  facts->trace->places.at[token->place]);
    char *values = skew_text_dup_printable(
        skew_token_get_values(token, location) ? skew_token_get_values(token, location) : "–");
    add_fact(facts, (SkewFact){title, {values}});
  }
  if (end - first > MAX_TOKENS)
    skew_facts_add_omission(facts, end - first - MAX_TOKENS);
}

static void
add_fields(const SkewFacts *facts, SkewItem instant)
{
  const SkewTrace *trace = facts->trace;
  const SkewLocation *location = &trace->locations.at[instant.from.location];
  const SkewSlice *slice = skew_item_get_slice(instant, trace);
  guint32 n_fields;
  const SkewField *fields = skew_slice_get_fields(slice, location, &n_fields);
  if (!n_fields)
    return;

  /* Translators: %s is the name of a record in a trace. */
  char *title = g_strdup_printf(_("Fields of “%s”"), trace->regions.at[slice->region].name);
  skew_vector_push(facts->groups, (SkewFactGroup){title, {_("Values")}});
  for (guint32 i = 0; i < MIN(n_fields, MAX_FIELDS); i++)
    add_fact(facts, (SkewFact){skew_label_dup_text(&trace->labels.at[fields[i].label]),
                               {g_strdup(location->field_values.at + fields[i].value)}});
  if (n_fields > MAX_FIELDS)
    skew_facts_add_omission(facts, n_fields - MAX_FIELDS);
}

void
skew_facts_add_arguments(const SkewFacts *facts)
{
  SkewEventRef start = facts->subject->item.from;
  const SkewSliceArgs *args = &facts->trace->locations.at[start.location].arguments;
  guint32 offset = skew_slice_args_find(args, start.event);
  if (offset == SKEW_NONE)
    return;

  g_auto(GStrv) members = skew_slice_args_dup_members(args, offset);
  guint32 n = g_strv_length(members) - 1;
  if (!n && !**members)
    return;
  skew_vector_push(facts->groups, (SkewFactGroup){g_strdup(_("Arguments")), {_("Values")}});
  if (**members)
    add_fact(facts,
             (SkewFact){g_strdup(_("Category")), {skew_slice_args_dup_category(args, offset)}});
  for (guint32 i = 1; i <= MIN(n, MAX_FIELDS); i++) {
    char *key, *value;
    skew_slice_arg_split(members[i], &key, &value);
    add_fact(facts, (SkewFact){key, {value}});
  }
  if (n > MAX_FIELDS)
    skew_facts_add_omission(facts, n - MAX_FIELDS);
}

void
skew_facts_add_fields(const SkewFacts *facts)
{
  SkewItem instant = facts->subject->item;

  for (guint32 n =
           skew_selection_find_coincident(instant, facts->timings->at[0].scene, &instant.index);
       n > 0; n--, instant.index++)
    add_fields(facts, instant);
}

void
skew_fact_groups_clear(SkewFactGroups *groups)
{
  for (SkewFactGroup *group = groups->at; groups->len > 0; group++, groups->len--) {
    for (guint32 i = 0; i < group->facts.len; i++) {
      g_free(group->facts.at[i].title);
      for (guint timing = 0; timing < SKEW_MAX_TIMING_COLUMNS; timing++)
        g_free(group->facts.at[i].values[timing]);
    }
    skew_vector_clear(&group->facts);
    g_free(group->title);
  }
  skew_vector_clear(groups);
}
