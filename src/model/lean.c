#include "model/lean.h"

#include "model/causality/waiting.h"
#include "model/large-sends.h"

enum {
  INSIDE = 1,
  FIRST = 2
};

static guint
get_bits(const guint8 *bits, guint32 event)
{
  return bits[event / 4] >> event % 4 * 2 & (INSIDE | FIRST);
}

static void
mark_idle(guint8 *bits, const SkewSlice *slice)
{
  bits[slice->begin / 4] |= FIRST << slice->begin % 4 * 2;
  for (guint32 event = slice->begin; event < slice->end; event++)
    bits[event / 4] |= INSIDE << event % 4 * 2;
}

static gboolean
is_needed(const SkewLocation *location, const SkewSlice *slice, guint32 start)
{
  const SkewIndices *losses = &location->losses[SKEW_LOSS_RECEIVE];
  guint32 next = SKEW_BISECT(k, 0, losses->len, losses->at[k] <= slice->begin);
  return slice->end == start || (next < losses->len && losses->at[next] <= slice->end);
}

static gboolean
joins_processes(const SkewCall *call, guint32 index, gconstpointer data)
{
  return !skew_operation_is_of_threads(call->operation);
}

void
skew_location_make_lean(SkewTrace *trace, guint32 index)
{
  SkewLocation *location = &trace->locations.at[index];
  guint32 start = skew_trace_find_common_start(trace, index);

  location->idle_bits = g_new0(guint8, location->kinds.len / 4 + 1);
  SKEW_FOR_EACH (level, &location->levels) {
    SkewLevel kept = {0};
    SKEW_FOR_EACH (slice, level) {
      if (slice->idle && slice->end > slice->begin)
        mark_idle(location->idle_bits, slice);
      if (is_needed(location, slice, start))
        skew_vector_push(&kept, *slice);
    }
    g_free(level->at);
    *level = kept;
  }
  location->thread_calls = skew_calls_put_away(&location->calls, joins_processes, NULL);
  skew_location_end_large_sends(location, index);
  skew_vector_clear(&location->completions);
  skew_vector_clear(&location->samples);
  skew_vector_clear(&location->io);
}

gboolean
skew_location_is_idle(const SkewLocation *location, guint32 event)
{
  if (location->idle_bits)
    return (get_bits(location->idle_bits, event) & INSIDE) != 0;
  return skew_find_blocking_slice(location, event) != NULL;
}

__int128
skew_location_sum_idle_time(const SkewLocation *location, SkewTimeCursor times, guint64 *n_periods)
{
  __int128 sum = 0;

  for (guint32 event = 0; location->idle_bits && event < location->kinds.len;) {
    guint32 begin = event++;
    if (!(get_bits(location->idle_bits, begin) & FIRST))
      continue;
    while (get_bits(location->idle_bits, event) == INSIDE)
      event++;
    gint64 length = skew_time_cursor_measure(&times, begin, event);
    sum += MAX(length, 0);
    ++*n_periods;
  }
  for (guint32 depth = 0; !location->idle_bits && depth < location->levels.len; depth++) {
    SKEW_FOR_EACH (slice, &location->levels.at[depth]) {
      if (slice->idle && slice->end > slice->begin) {
        gint64 length = skew_time_cursor_measure(&times, slice->begin, slice->end);
        sum += MAX(length, 0);
        ++*n_periods;
      }
    }
  }
  return sum;
}
