#include "import/build/recorder.h"

#include "base/error.h"
#include "base/spill.h"

#include <glib/gi18n.h>

/* How far out a Leave looks for its Enter. Without a bound, stray ones would take quadratic time.
 */
#define MAX_CROSSING 1000

void
skew_recorder_init(SkewRecorder *recorder, SkewBuilder *builder, guint32 location)
{
  *recorder = (SkewRecorder){
      .trace = builder->trace,
      .index = location,
      .location = &builder->trace->locations.at[location],
      .notices = &builder->notices[location],
      .idle_depth = SKEW_NONE,
  };
}

void
skew_recorder_reserve(SkewRecorder *recorder, const SkewRecordCounts *counts)
{
  SkewLocation *location = recorder->location;
  recorder->has_all_enters = counts->leaves && counts->leaves <= counts->slices;
  skew_vector_reserve(&recorder->times, MIN(counts->events, SKEW_MAX_EVENTS));
  skew_vector_reserve(&location->kinds, MIN(counts->events, SKEW_MAX_EVENTS));
  skew_vector_reserve(&location->sends, MIN(counts->sends, SKEW_MAX_EVENTS));
  skew_vector_reserve(&location->receives, MIN(counts->receives, SKEW_MAX_EVENTS));
  skew_vector_reserve(&location->calls, MIN(counts->calls, SKEW_MAX_EVENTS));
}

gboolean
skew_recorder_check_limits(const SkewRecorder *recorder, GError **error)
{
  const SkewLocation *location = recorder->location;
  if (recorder->too_deep)
    return skew_fail(error, SKEW_ERROR_TOO_LARGE,
                     _("The regions of %s in “%s” nest more than %u deep, which is the limit."),
                     location->name, recorder->trace->path, SKEW_MAX_DEPTH);
  if (MAX(MAX(recorder->times.len, location->sends.len),
          MAX(location->samples.len, location->token_values.len)) >= SKEW_MAX_EVENTS ||
      location->field_values.len >= SKEW_MAX_EVENTS)
    return skew_fail(error, SKEW_ERROR_TOO_LARGE,
                     _("%s in “%s” has more than %u records, which is the limit."), location->name,
                     recorder->trace->path, SKEW_MAX_EVENTS);
  return TRUE;
}

static SkewSlice *
get_open_slice(const SkewRecorder *recorder, guint32 depth)
{
  return &skew_vector_last(&recorder->location->levels.at[depth]);
}

static void
add_notice(SkewRecorder *recorder, SkewNoticeKind kind, guint64 count, guint32 region)
{
  /* Translators: the name of a region, and that of a thread or process. */
  skew_notices_add(recorder->notices, kind, count, _("“%s” on %s"),
                   recorder->trace->regions.at[region].name, recorder->location->name);
}

void
skew_recorder_enter(SkewRecorder *recorder, guint32 region)
{
  SkewLocation *location = recorder->location;
  guint32 event = recorder->times.len - 1;

  if (G_UNLIKELY(recorder->depth == location->levels.len)) {
    if (recorder->depth == SKEW_MAX_DEPTH) {
      recorder->too_deep = TRUE;
      return;
    }
    skew_vector_push(&location->levels, (SkewLevel){0});
  }
  gboolean idle = recorder->idle_depth == SKEW_NONE && recorder->trace->regions.at[region].idle;
  if (idle)
    recorder->idle_depth = recorder->depth;
  skew_vector_push(&location->levels.at[recorder->depth], (SkewSlice){event, event, region, idle});
  recorder->depth++;
}

void
skew_recorder_unwind(SkewRecorder *recorder, guint32 depth)
{
  while (recorder->depth > depth)
    get_open_slice(recorder, --recorder->depth)->end = recorder->times.len - 1;
  if (recorder->idle_depth >= depth)
    recorder->idle_depth = SKEW_NONE;
}

static void
leave_out_of_order(SkewRecorder *recorder, guint32 region)
{
  guint32 *expected = skew_index_map_insert(&recorder->crossed, region, 0);
  if (*expected != SKEW_NONE && *expected > 0) {
    --*expected;
    return;
  }

  for (guint32 depth = recorder->depth; depth > 0 && recorder->depth - depth < MAX_CROSSING;
       depth--) {
    if (get_open_slice(recorder, depth - 1)->region != region)
      continue;
    for (guint32 inner = depth; inner < recorder->depth; inner++) {
      expected =
          skew_index_map_insert(&recorder->crossed, get_open_slice(recorder, inner)->region, 0);
      *expected = *expected == SKEW_NONE ? 1 : *expected + 1;
    }
    add_notice(recorder, SKEW_NOTICE_CROSSED_LEAVE, 1, region);
    skew_recorder_unwind(recorder, depth - 1);
    return;
  }
  gboolean is_misnamed = recorder->has_all_enters && recorder->depth;
  add_notice(recorder, is_misnamed ? SKEW_NOTICE_MISNAMED_LEAVE : SKEW_NOTICE_STRAY_LEAVE, 1,
             region);
  skew_recorder_unwind(recorder, recorder->depth - is_misnamed);
}

void
skew_recorder_leave(SkewRecorder *recorder, guint32 region)
{
  if (G_LIKELY(recorder->depth && get_open_slice(recorder, recorder->depth - 1)->region == region))
    skew_recorder_unwind(recorder, recorder->depth - 1);
  else
    leave_out_of_order(recorder, region);
}

/* Many programs count their tags up. One entry for several keeps the map small, which matters on
 * disk, where each lookup may cost a page fault. */
static guint32
find_route(SkewRecorder *recorder, SkewRoute route)
{
  guint64 key = (guint64)route.peer << 32 | route.communicator;
  guint32 block =
      skew_index_map_get(&recorder->block_of_route, key, route.tag / SKEW_TAGS_PER_BLOCK);

  if (G_UNLIKELY(block == SKEW_NONE)) {
    block = *skew_index_map_insert(&recorder->block_of_route, key,
                                   route.tag / SKEW_TAGS_PER_BLOCK) = recorder->route_blocks.len;
    skew_vector_push(&recorder->route_blocks, (SkewRouteBlock){0});
  }
  guint32 *number = &recorder->route_blocks.at[block].numbers[route.tag % SKEW_TAGS_PER_BLOCK];
  if (G_UNLIKELY(!*number)) {
    skew_vector_push(&recorder->location->routes, route);
    *number = recorder->location->routes.len;
  }
  return *number - 1;
}

static void
add_endpoint(SkewRecorder *recorder, SkewEndpoints *endpoints, SkewRoute route, guint64 bytes)
{
  guint32 event = recorder->times.len - 1;
  skew_endpoints_append(
      endpoints,
      (SkewEndpoint){event, find_route(recorder, route), {recorder->index, event}, bytes});
}

void
skew_recorder_add_send(SkewRecorder *recorder, SkewRoute route, guint64 bytes)
{
  add_endpoint(recorder, &recorder->location->sends, route, bytes);
}

void
skew_recorder_add_receive(SkewRecorder *recorder, SkewRoute route, guint64 bytes)
{
  add_endpoint(recorder, &recorder->location->receives, route, bytes);
}

void
skew_recorder_add_field(SkewRecorder *recorder, guint32 region, guint32 label, const char *value)
{
  SkewLocation *location = recorder->location;

  skew_vector_push(&location->fields,
                   (SkewField){recorder->times.len - 1, region, label, location->field_values.len});
  do
    skew_vector_push(&location->field_values, *value);
  while (*value++);
}

void
skew_recorder_finish(SkewRecorder *recorder)
{
  SkewLocation *location = recorder->location;

  if (recorder->depth)
    add_notice(recorder, SKEW_NOTICE_MISSING_LEAVE, recorder->depth,
               get_open_slice(recorder, recorder->depth - 1)->region);
  skew_recorder_unwind(recorder, 0);

  /* A lean trace is about to drop them, and giving room back to a disk takes long. */
  for (guint32 depth = 0; depth < location->levels.len && !recorder->trace->is_lean; depth++)
    skew_vector_trim(&location->levels.at[depth]);
  skew_vector_trim(&location->kinds);
  skew_endpoints_trim(&location->sends);
  skew_endpoints_trim(&location->receives);
  skew_vector_trim(&location->routes);
  skew_vector_trim(&location->calls);
  skew_vector_trim(&location->fields);
  skew_vector_trim(&location->field_values);
  skew_vector_trim(&recorder->times);
  skew_spill_settle(recorder->times.at);
  skew_spill_settle(location->kinds.at);
  skew_spill_settle(location->sends.at);
  skew_spill_settle(location->receives.at);
  recorder->trace->original->n_events[recorder->index] = recorder->times.len;
  recorder->trace->original->times[recorder->index] = g_steal_pointer(&recorder->times.at);
  skew_index_map_clear(&recorder->block_of_route);
  skew_vector_clear(&recorder->route_blocks);
  skew_index_map_clear(&recorder->crossed);
}
