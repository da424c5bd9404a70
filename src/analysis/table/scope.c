#include "analysis/table/scope.h"

#include <string.h>

SkewScope
skew_scope(const SkewTrace *trace, const SkewCausality *causality, const SkewTiming *before,
           const SkewTiming *after)
{
  return (SkewScope){trace,
                     causality,
                     {before, after},
                     .leading = after ? SKEW_AFTER : SKEW_BEFORE,
                     .to = G_MAXINT64,
                     .region = SKEW_NONE,
                     .communicator = SKEW_NONE};
}

static gboolean
limits_routes(const SkewScope *scope)
{
  return scope->has_tag || scope->communicator != SKEW_NONE;
}

SkewScopeLimits
skew_scope_get_limits(const SkewScope *scope)
{
  return (skew_scope_is_whole(scope) ? 0 : SKEW_SCOPE_RANGE) |
         (scope->hides_process ? SKEW_SCOPE_PROCESSES : 0) |
         (scope->hides_region ? SKEW_SCOPE_REGIONS : 0) |
         (limits_routes(scope) ? SKEW_SCOPE_ROUTES : 0);
}

SkewScope
skew_scope_keep_limits(const SkewScope *scope, SkewScopeLimits kept)
{
  SkewScope wider = *scope;

  if (!(kept & SKEW_SCOPE_RANGE)) {
    wider.from = 0;
    wider.to = G_MAXINT64;
  }
  if (!(kept & SKEW_SCOPE_PROCESSES))
    wider.hides_process = NULL;
  if (!(kept & SKEW_SCOPE_REGIONS))
    wider.hides_region = NULL;
  if (!(kept & SKEW_SCOPE_ROUTES)) {
    wider.has_tag = FALSE;
    wider.communicator = SKEW_NONE;
  }
  return wider;
}

static gboolean
hide_alike(const guint8 *a, const guint8 *b, guint32 n)
{
  return a == b || (a && b && memcmp(a, b, n) == 0);
}

gboolean
skew_scope_limits_equal(const SkewScope *a, const SkewScope *b, SkewScopeLimits limits)
{
  SkewScope p = skew_scope_keep_limits(a, limits), q = skew_scope_keep_limits(b, limits);

  return p.from == q.from && p.to == q.to &&
         hide_alike(p.hides_process, q.hides_process, a->trace->processes.len) &&
         hide_alike(p.hides_region, q.hides_region, a->trace->regions.len) &&
         p.has_tag == q.has_tag && (!p.has_tag || p.tag == q.tag) &&
         p.communicator == q.communicator;
}

static gboolean
has_envelope(const SkewScope *scope, const SkewMessage *message)
{
  if (!limits_routes(scope))
    return TRUE;
  SkewEnvelope envelope = skew_message_get_envelope(message, scope->trace);
  return skew_scope_has_route(scope, envelope.communicator, envelope.tag);
}

gboolean
skew_scope_has_message(const SkewScope *scope, const SkewMessage *message)
{
  return skew_scope_has_location(scope, message->send.location) &&
         skew_scope_has_location(scope, message->receive.location) && has_envelope(scope, message);
}

gboolean
skew_scope_has_violation(const SkewScope *scope, const SkewViolation *violation)
{
  if (!skew_scope_has_location(scope, violation->effect.location))
    return FALSE;
  if (violation->collective == SKEW_NONE)
    return has_envelope(scope, &(SkewMessage){violation->cause, violation->effect});
  return !scope->has_tag &&
         skew_scope_has_communicator(
             scope, scope->causality->collectives.at[violation->collective].communicator);
}

SkewTable *
skew_scope_new_table(const SkewScope *scope, const SkewColumn *columns, guint n_columns)
{
  SkewTable *table = skew_table_new(columns, n_columns, scope->trace, scope->causality,
                                    scope->timings[SKEW_BEFORE]);
  table->after = skew_timing_ref(scope->timings[SKEW_AFTER]);
  return table;
}

gboolean
skew_scope_measure_within(const SkewScope *scope, SkewEventRef from, SkewEventRef to, gint64 *ticks)
{
  if (!skew_scope_touches(scope, from, to))
    return FALSE;

  gint64 start = skew_scope_get_time(scope, from), end = skew_scope_get_time(scope, to);
  gint64 within = MIN(end, scope->to) - MAX(start, scope->from);
  skew_scope_measure(scope, from, to, ticks);
  for (int side = 0; side < SKEW_N_SIDES; side++) {
    ticks[side] = MAX(ticks[side], 0);
    if (end > start && within < end - start)
      ticks[side] = (gint64)((__int128)ticks[side] * within / (end - start));
  }
  return TRUE;
}

SkewCell *
skew_table_put_counts(const SkewTable *table, SkewCell *cells, const guint64 *counts)
{
  cells[SKEW_BEFORE] = SKEW_INTEGER_CELL((gint64)counts[SKEW_BEFORE]);
  if (table->after)
    cells[SKEW_AFTER] = SKEW_INTEGER_CELL((gint64)counts[SKEW_AFTER]);
  return cells + SKEW_N_SIDES;
}

SkewCell *
skew_table_put_lengths(const SkewTable *table, SkewCell *cells, const gint64 *ticks)
{
  cells[SKEW_BEFORE] = SKEW_INTEGER_CELL(skew_trace_to_ns(table->trace, ticks[SKEW_BEFORE]));
  if (table->after)
    cells[SKEW_AFTER] = SKEW_INTEGER_CELL(skew_trace_to_ns(table->trace, ticks[SKEW_AFTER]));
  return cells + SKEW_N_SIDES;
}
