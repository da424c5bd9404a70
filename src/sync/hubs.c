#include "sync/hubs.h"

#define MANY_CLOCKS 48
#define MAX_CROWD_BOUNDS 40000

gboolean
skew_fit_is_crowded(const SkewFit *fit, const SkewCollective *collective)
{
  return fit->n_clocks > MANY_CLOCKS && collective->n_members > MANY_CLOCKS &&
         !skew_operation_is_of_threads(collective->operation);
}

/* Where one gives or one waits, that member is a hub already. */
static gboolean
needs_hub(const SkewFit *fit, const SkewCollective *collective)
{
  const SkewMember *members = &fit->causality->members.at[collective->first_member];
  guint32 n_giving = 0, n_waiting = 0;

  for (guint32 i = 0; i < collective->n_members; i++) {
    n_giving += (members[i].role & SKEW_ROLE_GIVES) != 0;
    n_waiting += (members[i].role & SKEW_ROLE_WAITS) != 0;
  }
  return n_giving > 1 && n_waiting > 1 && collective->operation != SKEW_OPERATION_SCAN;
}

static SkewEventRef
add_hub(SkewFit *fit, const SkewCollective *collective)
{
  const SkewMember *member = &fit->causality->members.at[collective->first_member];
  guint32 location = fit->timing->n_locations + fit->n_nodes - fit->n_clocks;
  SkewFitClock *hub = &fit->clocks[fit->n_nodes];

  *hub = (SkewFitClock){.span = 1};
  skew_vector_push(
      &hub->knots,
      (SkewKnot){0, -skew_fit_get_own_time(fit, (SkewEventRef){member->location, member->exit})});
  fit->clock_of[location] = fit->n_nodes++;
  return (SkewEventRef){location, 0};
}

void
skew_fit_sample_crowds(SkewFit *fit)
{
  const SkewCausality *causality = fit->causality;
  g_auto(SkewIndexMap) n_seen = {0};
  double n_bounds = 0;

  for (guint32 i = 0; i < causality->collectives.len; i++)
    if (skew_fit_is_crowded(fit, &causality->collectives.at[i]))
      n_bounds += 2.0 * MIN(causality->collectives.at[i].n_members, fit->n_clocks);

  /* Counted for each communicator and operation, so that none is missed altogether. */
  guint32 stride = 1 + (guint32)(n_bounds / MAX_CROWD_BOUNDS);
  for (guint32 i = 0; i < causality->collectives.len; i++) {
    const SkewCollective *collective = &causality->collectives.at[i];
    if (skew_fit_is_crowded(fit, collective) &&
        ++*skew_index_map_insert(&n_seen, collective->communicator, collective->operation) %
                stride ==
            0)
      skew_vector_push(&fit->crowds, (SkewCrowd){i, {SKEW_NONE}});
  }

  fit->clocks = g_renew(SkewFitClock, fit->clocks, (gsize)fit->n_clocks + fit->crowds.len);
  fit->clock_of =
      g_renew(guint32, fit->clock_of, (gsize)fit->timing->n_locations + fit->crowds.len);
  for (guint32 i = 0; i < fit->crowds.len; i++)
    if (needs_hub(fit, &causality->collectives.at[fit->crowds.at[i].collective]))
      fit->crowds.at[i].hub =
          add_hub(fit, &causality->collectives.at[fit->crowds.at[i].collective]);
}
