#include "model/violations.h"

typedef void Visitor(SkewViolation violation, gint64 ticks, gpointer data);

static inline void
note_entry(const SkewMember *member, const SkewTiming *timing, SkewEventRef *latest,
           gint64 *latest_time)
{
  if ((member->role & SKEW_ROLE_GIVES) &&
      timing->times[member->location][member->entry] > *latest_time) {
    *latest = (SkewEventRef){member->location, member->entry};
    *latest_time = skew_timing_get(timing, *latest);
  }
}

static inline void
visit_violations(const SkewCausality *causality, const SkewTiming *timing, Visitor *visit,
                 gpointer data)
{
  for (guint32 i = 0; i < causality->n_links; i++) {
    const SkewMessage *link = &causality->links[i];
    gint64 early = skew_timing_get(timing, link->send) - skew_timing_get(timing, link->receive);
    if (early > 0)
      visit((SkewViolation){link->send, link->receive, SKEW_NONE}, early, data);
  }

  for (guint32 i = 0; i < causality->collectives.len; i++) {
    const SkewCollective *collective = &causality->collectives.at[i];
    const SkewMember *members = &causality->members.at[collective->first_member];
    SkewEventRef latest = {0};
    gint64 latest_time = G_MININT64;

    for (guint32 j = 0; j < collective->n_members && collective->operation != SKEW_OPERATION_SCAN;
         j++)
      note_entry(&members[j], timing, &latest, &latest_time);
    for (guint32 j = 0; j < collective->n_members; j++) {
      SkewEventRef exit = {members[j].location, members[j].exit};
      if ((members[j].role & SKEW_ROLE_WAITS) && skew_timing_get(timing, exit) < latest_time)
        visit((SkewViolation){latest, exit, i}, latest_time - skew_timing_get(timing, exit), data);
      note_entry(&members[j], timing, &latest, &latest_time);
    }
  }
}

static void
add_to_list(SkewViolation violation, gint64 ticks, gpointer data)
{
  skew_vector_push((SkewViolations *)data, violation);
}

SkewViolations *
skew_violations_new(const SkewCausality *causality, const SkewTiming *timing)
{
  SkewViolations *violations = g_new0(SkewViolations, 1);
  visit_violations(causality, timing, add_to_list, violations);
  return violations;
}

void
skew_violations_free(SkewViolations *violations)
{
  g_free(violations->at);
  g_free(violations);
}

typedef struct {
  guint64 count;
  gint64 largest;
  __int128 total;
} Tally;

static void
add_to_tally(SkewViolation violation, gint64 ticks, gpointer data)
{
  Tally *tally = (Tally *)data + (violation.collective != SKEW_NONE);
  tally->count++;
  tally->largest = MAX(tally->largest, ticks);
  tally->total += ticks;
}

SkewCheck
skew_check(const SkewTrace *trace, const SkewCausality *causality, const SkewTiming *timing)
{
  Tally tallies[2] = {0};
  visit_violations(causality, timing, add_to_tally, tallies);

  SkewCheck check = {
      .message_violations = tallies[0].count,
      .max_violation_ns = skew_trace_to_ns(trace, tallies[0].largest),
      .mean_violation_ns =
          skew_trace_to_ns(trace, (gint64)(tallies[0].total / MAX(tallies[0].count, 1))),
      .collective_violations = tallies[1].count,
      .max_collective_violation_ns = skew_trace_to_ns(trace, tallies[1].largest),
  };
  for (guint32 location = 0; location < timing->n_locations; location++)
    for (guint32 event = 1; event < timing->n_events[location]; event++)
      check.backward_steps += timing->times[location][event] < timing->times[location][event - 1];
  return check;
}

gboolean
skew_check_is_consistent(const SkewCheck *check)
{
  return !check->message_violations && !check->collective_violations && !check->backward_steps;
}
