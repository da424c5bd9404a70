#include "sync/fit/gathering.h"

#include "base/quantile.h"
#include "sync/sampling.h"

#include <math.h>

typedef struct {
  const SkewGatherer *gatherer;
  SkewObservations *found;
  guint32 *index_of_clock; /* its last observation */
} Collector;

static double
get_duration(const SkewGatherer *gatherer, const SkewMember *member)
{
  const gint64 *times = gatherer->trace->original->times[member->location];
  return (double)(times[member->exit] - times[member->entry]);
}

/* The member with this role whose call was shortest: if all leave together, the last to enter. */
static const SkewMember *
find_shortest(const SkewGatherer *gatherer, const SkewMember *member, const SkewMember *end,
              SkewRole role)
{
  const SkewMember *shortest = NULL;

  for (; member < end; member++)
    if ((member->role & role) &&
        (!shortest || get_duration(gatherer, member) < get_duration(gatherer, shortest)))
      shortest = member;
  return shortest;
}

/* Of the observations since `first` that join the same two clocks, only the fastest is kept. It is
 * as good as waited for if a slower one was. Returns the delay of one within a clock instead. */
static double
add_fastest(const Collector *collector, guint32 first, const SkewMember *ends[2], int varying,
            gboolean waited)
{
  const guint32 *clock_of = collector->gatherer->curves->clock_of;
  guint32 *index = &collector->index_of_clock[clock_of[ends[varying]->location]];
  SkewObservation seen =
      skew_observe(collector->gatherer, (SkewEventRef){ends[0]->location, ends[0]->entry},
                   (SkewEventRef){ends[1]->location, ends[1]->exit});

  if (clock_of[ends[0]->location] == clock_of[ends[1]->location])
    return fmax(skew_observation_get_delay(&seen), 0);
  seen.latency_class = SKEW_CLASS_COLLECTIVE;
  if (*index <= first || clock_of[collector->found->at[*index - 1].events[!varying].location] !=
                             clock_of[ends[!varying]->location]) {
    skew_vector_push(collector->found, seen);
    *index = collector->found->len;
  }
  SkewObservation *kept = &collector->found->at[*index - 1];
  waited |= kept->waited;
  *kept = skew_observation_get_delay(&seen) < skew_observation_get_delay(kept) ? seen : *kept;
  kept->waited = waited;
  return INFINITY;
}

/* Two stars around the last to enter stand for all pairs of members. Returns the lead of its exits
 * if all leave together, whose `call` is then their communicator. */
static double
add_collective(const Collector *collector, const SkewCollective *collective)
{
  const SkewGatherer *gatherer = collector->gatherer;
  const SkewMember *members = &gatherer->causality->members.at[collective->first_member],
                   *end = members + collective->n_members,
                   *giver = find_shortest(gatherer, members, end, SKEW_ROLE_GIVES),
                   *waiter = find_shortest(gatherer, members, end, SKEW_ROLE_WAITS);
  gboolean is_scan = collective->operation == SKEW_OPERATION_SCAN, together = !is_scan,
           spreads = collective->operation == SKEW_OPERATION_BROADCAST ||
                     collective->operation == SKEW_OPERATION_SCATTER;
  guint32 first = collector->found->len;
  double lead = INFINITY;

  for (const SkewMember *member = members + is_scan; member < end && giver; member++) {
    const SkewMember *cause = is_scan ? member - 1 : giver;
    /* A non-blocking one has other events in between, and ends whenever the program asks. */
    gboolean blocks = member->exit == member->entry + 1 ||
                      skew_operation_is_of_net(collective->operation),
             waited = spreads && blocks &&
                      get_duration(gatherer, member) >
                          2 * get_duration(gatherer, giver) + gatherer->parameters->min_wait;
    together &= blocks && member->role == (SKEW_ROLE_GIVES | SKEW_ROLE_WAITS);
    if ((member->role & SKEW_ROLE_WAITS) && (cause->role & SKEW_ROLE_GIVES))
      lead = fmin(lead,
                  add_fastest(collector, first, (const SkewMember *[]){cause, member}, 1, waited));
  }
  for (; together && first < collector->found->len; first++) {
    SkewObservation *seen = &collector->found->at[first];
    seen->latency_class = SKEW_CLASS_EXIT;
    seen->call = collective->communicator;
    seen->lead = (float)lead;
  }
  first = collector->found->len;
  for (const SkewMember *member = members; member < end && waiter && !is_scan && !spreads; member++)
    if (member->role & SKEW_ROLE_GIVES)
      add_fastest(collector, first, (const SkewMember *[]){member, waiter}, 0, FALSE);
  return together ? lead : INFINITY;
}

gboolean
skew_joins_processes(const SkewCollective *collective)
{
  return !skew_operation_is_of_threads(collective->operation) &&
         collective->operation != SKEW_OPERATION_OTHER;
}

void
skew_gather_collectives(const SkewGatherer *gatherer, guint32 stride, SkewObservations *found)
{
  const SkewCausality *causality = gatherer->causality;
  const SkewTiming *recorded = gatherer->trace->original;
  guint32 n_communicators = gatherer->trace->communicators.len, n_steps = 0;
  g_autofree guint32 *index_of_clock = g_new0(guint32, gatherer->curves->n_clocks),
                     *windows = g_new0(guint32, n_communicators);
  g_autofree SkewNumbers *leads = g_new0(SkewNumbers, n_communicators);
  g_autofree double *usual_leads = g_new0(double, n_communicators);
  Collector collector = {gatherer, found, index_of_clock};

  for (guint32 i = 0; i < gatherer->curves->n_clocks; i++)
    n_steps += gatherer->curves->at[i].steps.len;
  for (guint32 i = 0; i < causality->collectives.len; i++) {
    const SkewCollective *collective = &causality->collectives.at[i];
    const SkewMember *members = &causality->members.at[collective->first_member];
    const gint64 *times = recorded->times[members->location];
    if (!skew_joins_processes(collective))
      continue;
    double share = (double)(times[members->exit] - times[0]) /
                   (double)MAX(times[recorded->n_events[members->location] - 1] - times[0], 1);
    guint32 window = 1 + (guint32)(CLAMP(share, 0, 1) * causality->collectives.len / stride / 2);
    gboolean is_kept = window != windows[collective->communicator] || stride == 1 ||
                       skew_sampling_takes(i, 2 * stride);
    for (guint32 j = 0; j < collective->n_members && n_steps && !is_kept; j++)
      is_kept = skew_is_near_step(gatherer, (SkewEventRef){members[j].location, members[j].exit});
    double lead = is_kept ? add_collective(&collector, collective) : INFINITY;
    if (isfinite(lead))
      skew_vector_push(&leads[collective->communicator], lead);
    windows[collective->communicator] = window;
  }
  /* A slow one may have held up the last to enter alone, so that all others seem to leave early. */
  for (guint32 i = 0; i < n_communicators; i++)
    usual_leads[i] = skew_numbers_take_quantile(&leads[i], 0.5, 0);
  SKEW_FOR_EACH (seen, found) {
    if (seen->latency_class != SKEW_CLASS_EXIT)
      continue;
    seen->waited = seen->lead <= gatherer->parameters->slow_collective * usual_leads[seen->call];
    seen->lead = (float)fmin(seen->lead, usual_leads[seen->call]);
    seen->call = SKEW_NONE;
  }
}
