#include "analysis/net/heat.h"

#include "base/order.h"
#include "base/references.h"

#include <glib/gi18n.h>

static const struct {
  const char *name, *title;
} kinds[] = {
    [SKEW_HEAT_NONE] = {"nothing", N_("No Colours")},
    [SKEW_HEAT_FIRING] = {"firing", N_("Time in Transitions")},
    [SKEW_HEAT_WAITING] = {"waiting", N_("Waiting on Edges")},
    [SKEW_HEAT_CRITICAL] = {"critical-path", N_("Critical Path")},
};

const char *
skew_heat_kind_get_name(SkewHeatKind kind)
{
  return kinds[kind].name;
}

SkewHeatKind
skew_heat_kind_find(const char *name)
{
  SkewHeatKind kind = SKEW_HEAT_NONE;

  while (kind < SKEW_N_HEATS && g_strcmp0(name, kinds[kind].name) != 0)
    kind++;
  return kind;
}

const char *
skew_heat_kind_get_title(SkewHeatKind kind)
{
  return _(kinds[kind].title);
}

/* Both times count from the start. */
static void
add(SkewHeat *heat, const SkewScope *scope, guint32 item, gint64 from, gint64 to)
{
  if (item != SKEW_NONE)
    skew_add_saturating(&heat->ticks[item], MAX(MIN(to, scope->to) - MAX(from, scope->from), 0));
}

static void
add_firings(SkewHeat *heat, const SkewScope *scope, SkewPathLeg leg)
{
  const SkewLocation *location = &scope->trace->locations.at[leg.location];
  const SkewLevel *level = location->levels.len ? location->levels.at : &(SkewLevel){0};
  gint64 start = leg.start - scope->timings[scope->leading]->start;
  guint32 first = SKEW_BISECT(k, 0, level->len, level->at[k].end <= leg.from);

  for (guint32 i = first; i < level->len && level->at[i].begin < leg.to; i++) {
    gint64 from = skew_scope_get_time(
               scope, (SkewEventRef){leg.location, MAX(level->at[i].begin, leg.from)}),
           to = skew_scope_get_time(scope,
                                    (SkewEventRef){leg.location, MIN(level->at[i].end, leg.to)});
    if (to > scope->from && from < scope->to)
      add(heat, scope, skew_net_steps_find(&location->net_steps, level->at[i].begin),
          MAX(from, start), to);
  }
}

static guint32
find_step(const SkewScope *scope, SkewEventRef event)
{
  return skew_net_steps_find(&scope->trace->locations.at[event.location].net_steps, event.event);
}

/* A wait's cause is the send, or the entry into the collective transition. */
static void
add_waits(SkewHeat *heat, const SkewScope *scope, const SkewWaits *waits, guint32 location)
{
  for (guint32 i = 0; i < waits->of_location[location].len; i++) {
    const SkewWait *wait = &waits->of_location[location].at[i];
    gint64 start = skew_scope_get_time(
        scope, (SkewEventRef){location, skew_waits_get_site(waits, location, i)->start});

    if (start < scope->to && start + wait->length > scope->from)
      add(heat, scope, find_step(scope, wait->cause), start, start + wait->length);
  }
}

/* From a send, the path takes the message to the end of its receiver's idle time. */
static void
add_path(SkewHeat *heat, const SkewScope *scope, const SkewCriticalPath *path)
{
  SKEW_FOR_EACH (leg, path) {
    guint32 item =
        leg > path->at ? find_step(scope, (SkewEventRef){leg[-1].location, leg[-1].to}) : SKEW_NONE;

    if (!skew_scope_has_location(scope, leg->location))
      continue;
    add_firings(heat, scope, *leg);
    if (item != SKEW_NONE && scope->trace->nets.items.at[item].kind == SKEW_NET_EDGE)
      add(heat, scope, item, leg->start - scope->timings[scope->leading]->start,
          skew_scope_get_time(scope, (SkewEventRef){leg->location, MIN(leg->from + 1, leg->to)}));
  }
}

SkewHeat *
skew_heat_new(SkewHeatKind kind, const SkewScope *scope, const SkewWaits *waits,
              const SkewCriticalPath *path)
{
  SkewHeat *heat =
      g_atomic_rc_box_alloc0(sizeof *heat + scope->trace->nets.items.len * sizeof *heat->ticks);

  heat->kind = kind;
  for (guint32 i = 0; i < scope->trace->locations.len; i++) {
    if (kind == SKEW_HEAT_FIRING && skew_scope_has_location(scope, i))
      add_firings(heat, scope,
                  (SkewPathLeg){i, 0, SKEW_NONE, scope->timings[scope->leading]->start});
    else if (kind == SKEW_HEAT_WAITING && skew_scope_has_location(scope, i))
      add_waits(heat, scope, waits, i);
  }
  if (kind == SKEW_HEAT_CRITICAL)
    add_path(heat, scope, path);
  return heat;
}

SKEW_DEFINE_REFERENCES(SkewHeat, skew_heat, NULL)
