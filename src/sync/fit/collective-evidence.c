#include "sync/fit/gathering.h"

#include "base/order.h"
#include "base/quantile.h"
#include "base/spill.h"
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

static SkewEventRef
get_entry(const SkewMember *member)
{
  return (SkewEventRef){member->location, member->entry};
}

static SkewEventRef
get_exit(const SkewMember *member)
{
  return (SkewEventRef){member->location, member->exit};
}

/* The duration of such a call says nothing. */
static gboolean
spans_step(const SkewGatherer *gatherer, const SkewMember *member)
{
  const SkewSubdomain *subdomain = gatherer->trace->subdomain;
  return gatherer->has_steps &&
         skew_curves_count_steps(gatherer->curves,
                                 skew_subdomain_find_original(subdomain, get_entry(member))) !=
             skew_curves_count_steps(gatherer->curves,
                                     skew_subdomain_find_original(subdomain, get_exit(member)));
}

static gboolean
spreads(const SkewCollective *collective)
{
  return collective->operation == SKEW_OPERATION_BROADCAST ||
         collective->operation == SKEW_OPERATION_SCATTER;
}

/* A non-blocking call has other events in between, and ends whenever the program asks. */
static gboolean
blocks(const SkewGatherer *gatherer, const SkewCollective *collective, const SkewMember *member)
{
  return skew_subdomain_are_neighbours(gatherer->trace->subdomain, get_entry(member),
                                       member->exit) ||
         skew_operation_is_of_net(collective->operation);
}

static gboolean
waited_for_root(const SkewGatherer *gatherer, const SkewCollective *collective,
                const SkewMember *member, const SkewMember *root)
{
  return spreads(collective) && blocks(gatherer, collective, member) &&
         get_duration(gatherer, member) >
             2 * get_duration(gatherer, root) + gatherer->parameters->min_wait;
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
  SkewObservation seen = skew_observe(collector->gatherer, get_entry(ends[0]), get_exit(ends[1]));

  if (clock_of[ends[0]->location] == clock_of[ends[1]->location])
    return fmax(skew_observation_get_delay(&seen), 0);
  seen.latency_class = SKEW_CLASS_COLLECTIVE;
  if (collector->found->len == first || *index <= first ||
      clock_of[collector->found->at[*index - 1].events[!varying].location] !=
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

/* The fastest observation of a clock cannot speak for a location whose side of a step is open. */
static void
add_vote(const Collector *collector, SkewEventRef cause, SkewEventRef effect,
         gboolean is_simultaneous)
{
  const SkewGatherer *gatherer = collector->gatherer;

  if (cause.location == effect.location ||
      (skew_find_nearness(gatherer, cause) != SKEW_NEAR_OVERLAP &&
       skew_find_nearness(gatherer, effect) != SKEW_NEAR_OVERLAP))
    return;
  SkewObservation seen = skew_observe(gatherer, cause, effect);
  seen.latency_class = SKEW_CLASS_VOTE;
  seen.waited = is_simultaneous;
  skew_vector_push(collector->found, seen);
}

/* Two stars around the last to enter stand for all pairs of members. Returns the lead of its exits
 * if all leave together. */
static double
add_collective(const Collector *collector, const SkewCollective *collective)
{
  const SkewGatherer *gatherer = collector->gatherer;
  const SkewMember *members = &gatherer->causality->members.at[collective->first_member],
                   *end = members + collective->n_members,
                   *giver = find_shortest(gatherer, members, end, SKEW_ROLE_GIVES),
                   *waiter = find_shortest(gatherer, members, end, SKEW_ROLE_WAITS);
  gboolean is_scan = collective->operation == SKEW_OPERATION_SCAN, together = !is_scan,
           is_timed = TRUE;
  guint32 first = collector->found->len;
  double lead = INFINITY;

  for (const SkewMember *member = members + is_scan; member < end && giver; member++) {
    const SkewMember *cause = is_scan ? member - 1 : giver;
    is_timed &= !spans_step(gatherer, member);
    together &=
        blocks(gatherer, collective, member) && member->role == (SKEW_ROLE_GIVES | SKEW_ROLE_WAITS);
    if ((member->role & SKEW_ROLE_WAITS) && (cause->role & SKEW_ROLE_GIVES))
      lead = fmin(lead, add_fastest(collector, first, (const SkewMember *[]){cause, member}, 1,
                                    waited_for_root(gatherer, collective, member, giver)));
  }
  for (; together && is_timed && first < collector->found->len; first++) {
    SkewObservation *seen = &collector->found->at[first];
    seen->latency_class = SKEW_CLASS_EXIT;
    seen->lead = (float)lead;
  }
  first = collector->found->len;
  for (const SkewMember *member = members;
       member < end && waiter && !is_scan && !spreads(collective); member++)
    if (member->role & SKEW_ROLE_GIVES)
      add_fastest(collector, first, (const SkewMember *[]){member, waiter}, 0, FALSE);
  gboolean votes = gatherer->has_steps && giver && waiter && !is_scan;
  for (const SkewMember *member = members; member < end && votes; member++) {
    if (member->role & SKEW_ROLE_GIVES)
      add_vote(collector, get_entry(member), get_exit(waiter), FALSE);
    if (!(member->role & SKEW_ROLE_WAITS))
      continue;
    add_vote(collector, get_entry(giver), get_exit(member), FALSE);
    if (together || waited_for_root(gatherer, collective, member, giver))
      add_vote(collector, together ? get_exit(waiter) : get_entry(giver), get_exit(member), TRUE);
  }
  return together && is_timed ? lead : INFINITY;
}

gboolean
skew_joins_processes(const SkewCollective *collective)
{
  return !skew_operation_is_of_threads(collective->operation) &&
         collective->operation != SKEW_OPERATION_OTHER;
}

/* A communicator's one-sided synchronizations count apart. */
static guint32
get_series(const SkewCollective *collective)
{
  return 2 * collective->communicator + (collective->operation == SKEW_OPERATION_ONE_SIDED);
}

static guint32
get_window(const SkewGatherer *gatherer, const SkewCollective *collective, guint32 stride)
{
  const SkewMember *first = &gatherer->causality->members.at[collective->first_member];
  const gint64 *times = gatherer->trace->original->times[first->location];
  double share =
      (double)(times[first->exit] - times[0]) /
      (double)MAX(times[gatherer->trace->original->n_events[first->location] - 1] - times[0], 1);
  return 1 + (guint32)(CLAMP(share, 0, 1) * (double)gatherer->causality->totals.collectives /
                       stride / 2);
}

/* [series], the window of the last collective that an earlier rank holds, or 0. */
static guint32 *
new_windows(const SkewGatherer *gatherer, guint32 stride)
{
  typedef struct {
    guint32 rank, series, window;
  } Last;
  SkewExchange *exchange = skew_trace_get_exchange(gatherer->trace);
  guint32 *windows = g_new0(guint32, (gsize)2 * gatherer->trace->communicators.len + 1);
  SKEW_VECTOR(Last) lasts = {0};

  for (guint32 i = exchange ? gatherer->causality->collectives.len : 0; i-- > 0;) {
    const SkewCollective *collective = &gatherer->causality->collectives.at[i];
    if (skew_joins_processes(collective) && !windows[get_series(collective)]++)
      skew_vector_push(&lasts, (Last){exchange->rank, get_series(collective),
                                      get_window(gatherer, collective, stride)});
  }
  skew_exchange_gather(exchange, &lasts);
  SKEW_FOR_EACH (last, &lasts)
    windows[last->series] = 0;
  for (guint32 i = 0; exchange && i < lasts.len && lasts.at[i].rank < exchange->rank; i++)
    windows[lasts.at[i].series] = lasts.at[i].window;
  g_free(lasts.at);
  return windows;
}

/* A collective that is kept, whose observations are `n` of those that were found. */
typedef struct {
  SkewEventRef entry;           /* of its first member */
  guint32 series, number, part; /* the latter tells the two sides of an inter-communicator apart */
  guint32 first, n;
  double lead;
} Kept;

typedef SKEW_VECTOR(Kept) KeptList;

SKEW_DEFINE_ORDER(compare_kept, Kept, SKEW_BY(entry.location), SKEW_BY(entry.event),
                  SKEW_BY(series), SKEW_BY(number), SKEW_BY(part))

static KeptList
sample(const SkewGatherer *gatherer, guint32 stride, SkewObservations *found)
{
  const SkewCausality *causality = gatherer->causality;
  g_autofree guint32 *index_of_clock = g_new0(guint32, gatherer->curves->n_clocks),
                     *windows = new_windows(gatherer, stride);
  Collector collector = {gatherer, found, index_of_clock};
  KeptList list = {0};

  SKEW_FOR_EACH (collective, &causality->collectives) {
    const SkewMember *members = &causality->members.at[collective->first_member];
    skew_spill_keep_pace(collective - causality->collectives.at);
    if (!skew_joins_processes(collective))
      continue;
    guint32 window = get_window(gatherer, collective, stride), first = found->len;
    gboolean is_kept = window != windows[get_series(collective)] || stride == 1 ||
                       skew_sampling_takes_collective(collective, 2 * stride);
    for (guint32 j = 0; j < collective->n_members && gatherer->has_steps && !is_kept; j++)
      is_kept = skew_find_nearness(gatherer, get_exit(&members[j])) != SKEW_NEAR_NO_STEP;
    windows[get_series(collective)] = window;
    if (!is_kept)
      continue;
    double lead = add_collective(&collector, collective);
    skew_vector_push(&list,
                     (Kept){skew_subdomain_find_original(causality->subdomain, get_entry(members)),
                            get_series(collective), collective->number, list.len, first,
                            found->len - first, lead});
  }
  return list;
}

void
skew_gather_collectives(const SkewGatherer *gatherer, guint32 stride, SkewObservations *all)
{
  guint32 n_communicators = gatherer->trace->communicators.len, first = 0;
  g_autofree SkewNumbers *leads = g_new0(SkewNumbers, n_communicators + 1);
  g_autofree double *usual_leads = g_new0(double, n_communicators + 1);
  SkewObservations found = {0};
  KeptList list = sample(gatherer, stride, &found);

  skew_exchange_gather(skew_trace_get_exchange(gatherer->trace), &list);
  skew_exchange_gather(skew_trace_get_exchange(gatherer->trace), &found);
  SKEW_FOR_EACH (kept, &list) {
    kept->first = first;
    first += kept->n;
    if (isfinite(kept->lead))
      skew_vector_push(&leads[kept->series / 2], kept->lead);
  }
  skew_vector_sort(&list, compare_kept);

  /* A slow one may have held up the last to enter alone, so that all others seem to leave early.
   * But a kernel that is somewhat longer than usual has more data. */
  for (guint32 i = 0; i < n_communicators; i++)
    usual_leads[i] = skew_numbers_take_quantile(&leads[i], 0.5, 0);
  SKEW_FOR_EACH (kept, &list) {
    for (guint32 i = 0; i < kept->n; i++) {
      SkewObservation seen = found.at[kept->first + i];
      if (seen.latency_class == SKEW_CLASS_EXIT) {
        double usual = usual_leads[kept->series / 2];
        seen.waited = seen.lead <= gatherer->parameters->slow_collective * usual;
        seen.lead = seen.is_of_kernel ? seen.lead : (float)fmin(seen.lead, usual);
      }
      skew_vector_push(all, seen);
    }
  }
  g_free(list.at);
  g_free(found.at);
}
