#include "model/causality/cycles.h"

#include "model/causality/membership.h"

#define PREFETCH 8

typedef struct {
  SkewIndices exits;     /* its members that wait, by their exits */
  guint32 receive, exit; /* its next ones */
  guint32 blocker;       /* the event of the earlier of these, or SKEW_NONE */
  gboolean is_awaited;
  guint32 n_exits, last_exit; /* while they are counted */
  gboolean is_unsorted;
} Runner;

typedef struct {
  const SkewTrace *trace;
  const SkewCausality *causality;
  const SkewMembership *membership;
  Runner *runners;    /* [location] */
  guint32 *n_entered; /* [collective], its first members that have entered or need not */
} Search;

typedef struct {
  guint32 event, member;
} Exit;

SKEW_DEFINE_ORDER(compare_exits, Exit, SKEW_BY(event))

static void
sort_exits(const SkewMember *members, SkewIndices *exits)
{
  SKEW_VECTOR(Exit) sorted = {0};

  SKEW_FOR_EACH (member, exits)
    skew_vector_push(&sorted, (Exit){members[*member].exit, *member});
  skew_vector_sort(&sorted, compare_exits);
  for (guint32 i = 0; i < sorted.len; i++)
    exits->at[i] = sorted.at[i].member;
  g_free(sorted.at);
}

/* Goes through the members twice, and so needs no room to grow. */
static void
list_exits(const Search *search)
{
  const SkewCausality *causality = search->causality;
  const SkewMember *members = causality->members.at;

  for (int counts = TRUE; counts >= FALSE; counts--) {
    SKEW_FOR_EACH (collective, &causality->collectives) {
      guint32 end = collective->first_member + collective->n_members;
      for (guint32 i = collective->first_member; i < end; i++) {
        Runner *runner = &search->runners[members[i].location];
        if (!(members[i].role & SKEW_ROLE_WAITS))
          continue;
        if (!counts) {
          skew_vector_push(&runner->exits, i);
          continue;
        }
        runner->n_exits++;
        runner->is_unsorted |= members[i].exit < runner->last_exit;
        runner->last_exit = members[i].exit;
      }
    }
    for (Runner *runner = search->runners; runner < search->runners + causality->n_locations;
         runner++) {
      if (counts)
        skew_vector_reserve(&runner->exits, runner->n_exits);
      else if (runner->is_unsorted)
        sort_exits(members, &runner->exits);
    }
  }
}

static inline gboolean
has_passed(const Search *search, SkewEventRef event)
{
  return search->runners[event.location].blocker > event.event;
}

/* Takes the waits of a location as far as it can. Returns the event that it then waits for. */
static SkewEventRef
advance(const Search *search, guint32 location)
{
  const SkewCausality *causality = search->causality;
  const SkewEndpoints *receives = &search->trace->locations.at[location].receives;
  Runner *runner = &search->runners[location];

  for (;;) {
    guint32 receive =
        runner->receive < receives->len ? receives->at[runner->receive].event : SKEW_NONE;
    const guint32 *exit = runner->exit < runner->exits.len ? &runner->exits.at[runner->exit] : NULL;
    runner->blocker = exit ? MIN(receive, causality->members.at[*exit].exit) : receive;
    if (runner->blocker == SKEW_NONE)
      return (SkewEventRef){SKEW_NONE};
    if (!exit || receive == runner->blocker) {
      const guint32 *of_receive = &causality->pairing[location].of_receive[runner->receive];
      guint32 message = *of_receive;
      /* It goes from location to location too quickly for the processor to foresee. */
      __builtin_prefetch(&receives->at[runner->receive] + PREFETCH);
      __builtin_prefetch(of_receive + 4 * PREFETCH);
      __builtin_prefetch(causality->messages + (message == SKEW_NONE ? 0 : message + PREFETCH));
      if (message != SKEW_NONE && message >= causality->n_ambiguous &&
          !has_passed(search, causality->messages[message].send))
        return causality->messages[message].send;
      runner->receive++;
      continue;
    }
    guint32 index = skew_membership_find(search->membership, *exit);
    const SkewCollective *collective = &causality->collectives.at[index];
    __builtin_prefetch(exit + 4 * PREFETCH);
    for (guint32 *n = &search->n_entered[index];
         *n < (collective->operation == SKEW_OPERATION_SCAN ? *exit - collective->first_member
                                                            : collective->n_members);
         ++*n) {
      const SkewMember *member = &causality->members.at[collective->first_member + *n];
      SkewEventRef entry = {member->location, member->entry};
      if ((member->role & SKEW_ROLE_GIVES) && !has_passed(search, entry))
        return entry;
    }
    runner->exit++;
  }
}

/* Follows who waits for whom, until the location is through or one of them is awaited twice. */
static gboolean
finish(const Search *search, guint32 location, SkewEventRef *stack)
{
  guint32 depth = 0;

  stack[depth++] = (SkewEventRef){location, SKEW_NONE - 1};
  while (depth) {
    SkewEventRef goal = stack[depth - 1], awaited = advance(search, goal.location);
    search->runners[goal.location].is_awaited = !has_passed(search, goal);
    if (has_passed(search, goal))
      depth--;
    else if (search->runners[awaited.location].is_awaited)
      return FALSE;
    else
      stack[depth++] = awaited;
  }
  return TRUE;
}

gboolean
skew_causality_has_cycle(const SkewCausality *causality, const SkewTrace *trace)
{
  g_autofree Runner *runners = g_new0(Runner, causality->n_locations);
  g_autofree guint32 *n_entered = g_new0(guint32, causality->collectives.len);
  g_autofree SkewEventRef *stack = g_new(SkewEventRef, causality->n_locations);
  g_autofree SkewMembership *membership = skew_membership_new(causality);
  Search search = {trace, causality, membership, runners, n_entered};
  gboolean has_cycle = FALSE;

  list_exits(&search);
  for (guint32 i = 0; i < causality->n_locations && !has_cycle; i++)
    has_cycle = !finish(&search, i, stack);
  for (guint32 i = 0; i < causality->n_locations; i++)
    g_free(runners[i].exits.at);
  return has_cycle;
}
