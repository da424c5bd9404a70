#include "import/otf2/requests.h"

static void
add_notice(SkewRequests *requests, SkewNoticeKind kind, SkewEventRef event)
{
  SkewNotices *notices = &requests->builder->notices[event.location];
  g_autofree char *example =
      notices->count[kind] ? NULL : skew_trace_dup_event_text(requests->builder->trace, event);
  skew_notices_add(notices, kind, 1, "%s", example ? example : "");
}

/* A send needs no completion to be paired. */
static void
abandon(SkewRequests *requests, const SkewRequestRecord *posting)
{
  if (posting->kind == SKEW_REQUEST_SEND)
    return;
  SkewLocation *location = &requests->builder->trace->locations.at[posting->event.location];
  skew_vector_push(&location->losses[posting->kind == SKEW_REQUEST_RECEIVE ? SKEW_LOSS_RECEIVE
                                                                           : SKEW_LOSS_COLLECTIVE],
                   posting->event.event);
  add_notice(requests, SKEW_NOTICE_UNFINISHED_REQUEST, posting->event);
}

static void
post(SkewRequests *requests, const SkewRequestRecord *record)
{
  guint32 *slot = skew_index_map_insert(&requests->slot_of_id, record->id, record->kind);

  if (*slot != SKEW_NONE) {
    abandon(requests, &requests->slots.at[*slot]);
  } else if (requests->free_slots.len) {
    *slot = requests->free_slots.at[--requests->free_slots.len];
  } else {
    *slot = requests->slots.len;
    skew_vector_push(&requests->slots, *record);
  }
  requests->slots.at[*slot] = *record;
}

/* The posting stays valid until the next one. */
static const SkewRequestRecord *
take_posting(SkewRequests *requests, guint64 id, SkewRequestKind kind)
{
  guint32 slot = skew_index_map_get(&requests->slot_of_id, id, kind);
  if (slot == SKEW_NONE)
    return NULL;
  skew_index_map_remove(&requests->slot_of_id, id, kind);
  skew_vector_push(&requests->free_slots, slot);
  requests->slots.at[slot].step = SKEW_REQUEST_COMPLETED;
  return &requests->slots.at[slot];
}

static void
complete(SkewRequests *requests, const SkewRequestRecord *record)
{
  const SkewRequestRecord *posting = take_posting(requests, record->id, record->kind);
  SkewLocation *locations = requests->builder->trace->locations.at;

  if (posting && record->kind == SKEW_REQUEST_SEND)
    skew_vector_push(&locations[record->event.location].completions,
                     (SkewCompletion){record->event.event, posting->event});
  if (record->index == SKEW_NONE)
    return;

  if (record->kind == SKEW_REQUEST_RECEIVE) {
    SkewEndpoints *receives = &locations[record->event.location].receives;
    SkewEndpoint receive = skew_endpoints_get(receives, record->index);
    receive.posted = posting ? posting->event : receive.posted;
    skew_endpoints_set(receives, record->index, receive);
    return;
  }

  SkewCall *call = &locations[record->event.location].calls.at[record->index];
  if (!posting) {
    call->role &= ~SKEW_ROLE_GIVES;
  } else if (posting->event.location == record->event.location) {
    call->entry = posting->event.event;
  } else {
    /* A call lies on one location. It goes where its place in the order was taken, without its
     * exit. */
    SkewCall moved = *call;
    moved.entry = moved.exit = posting->event.event;
    moved.role &= ~SKEW_ROLE_WAITS;
    call->communicator = SKEW_NONE;
    skew_vector_push(&locations[posting->event.location].calls, moved);
  }
}

static void
cancel(SkewRequests *requests, const SkewRequestRecord *record)
{
  add_notice(requests, SKEW_NOTICE_CANCELLED_REQUEST, record->event);
  requests->any_cancelled = TRUE;
  if (take_posting(requests, record->id, SKEW_REQUEST_RECEIVE))
    return;
  const SkewRequestRecord *posting = take_posting(requests, record->id, SKEW_REQUEST_SEND);
  if (posting && posting->index != SKEW_NONE)
    requests->builder->trace->locations.at[posting->event.location]
        .sends.at[posting->index]
        .transfer = SKEW_NONE;
}

void
skew_requests_apply(SkewRequests *requests, const SkewRequestRecord *record)
{
  if (record->step == SKEW_REQUEST_POSTED)
    post(requests, record);
  else if (record->step == SKEW_REQUEST_COMPLETED)
    complete(requests, record);
  else
    cancel(requests, record);
}

typedef struct {
  gint64 time;
  const SkewRequestRecord *record;
} TimedRecord;

SKEW_DEFINE_ORDER(compare_timed, TimedRecord, SKEW_BY(time), SKEW_BY(record->event.location),
                  SKEW_BY(record->event.event))

void
skew_requests_apply_logs(SkewRequests *requests, const SkewProcess *process, SkewRequestLog *logs)
{
  SKEW_VECTOR(TimedRecord) merged = {0};

  for (guint32 thread = 0; thread < process->n_locations; thread++) {
    gint64 time = G_MININT64;
    for (guint32 i = 0; i < logs[thread].len; i++) {
      time =
          MAX(time, skew_timing_get(requests->builder->trace->original, logs[thread].at[i].event));
      skew_vector_push(&merged, (TimedRecord){time, &logs[thread].at[i]});
    }
  }
  if (merged.len > logs[0].len)
    skew_vector_sort(&merged, compare_timed);
  for (guint32 i = 0; i < merged.len; i++)
    skew_requests_apply(requests, merged.at[i].record);

  g_free(merged.at);
  for (guint32 thread = 0; thread < process->n_locations; thread++)
    skew_vector_clear(&logs[thread]);
}

SKEW_DEFINE_ORDER(compare_calls, SkewCall, SKEW_BY(entry), SKEW_BY(exit), SKEW_BY(operation))

static int
compare_events(const void *a, const void *b)
{
  return SKEW_COMPARE(*(const guint32 *)a, *(const guint32 *)b);
}

static void
drop_cancelled_sends(SkewLocation *location)
{
  guint32 kept = 0;
  for (guint32 i = 0; i < location->sends.len; i++)
    if (location->sends.at[i].transfer != SKEW_NONE)
      location->sends.at[kept++] = location->sends.at[i];
  location->sends.len = kept;
  location->sends.last_user = 0;
}

static void
tidy_calls(SkewLocation *location)
{
  gboolean sorted = TRUE;
  guint32 kept = 0;
  for (guint32 i = 0; i < location->calls.len; i++) {
    if (location->calls.at[i].communicator == SKEW_NONE &&
        !skew_operation_is_handover(location->calls.at[i].operation))
      continue;
    sorted &= !kept || location->calls.at[kept - 1].entry <= location->calls.at[i].entry;
    location->calls.at[kept++] = location->calls.at[i];
  }
  location->calls.len = kept;
  if (!sorted)
    skew_vector_sort(&location->calls, compare_calls);
}

void
skew_requests_finish(SkewRequests *requests, const SkewProcess *process)
{
  for (guint32 i = 0; i < requests->slots.len; i++)
    if (requests->slots.at[i].step == SKEW_REQUEST_POSTED)
      abandon(requests, &requests->slots.at[i]);
  for (guint32 i = 0; i < process->n_locations; i++) {
    SkewLocation *location = &requests->builder->trace->locations.at[process->first_location + i];
    if (requests->any_cancelled)
      drop_cancelled_sends(location);
    tidy_calls(location);
    skew_vector_sort(&location->losses[SKEW_LOSS_RECEIVE], compare_events);
    skew_vector_sort(&location->losses[SKEW_LOSS_COLLECTIVE], compare_events);
  }

  skew_index_map_clear(&requests->slot_of_id);
  skew_vector_clear(&requests->slots);
  skew_vector_clear(&requests->free_slots);
}
