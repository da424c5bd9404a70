#include "model/large-sends.h"

static gboolean
is_large(const SkewLocation *location, guint64 bytes)
{
  return bytes > SKEW_SMALL_BYTES || location->device;
}

/* The end of the call or the kernel in which it was recorded. Counters are read just before that,
 * and MPI_Sendrecv first records its receive. */
static guint32
find_return(const SkewLocation *location, guint32 send)
{
  const guint8 *kinds = location->kinds.at;
  guint32 next = send + 1;

  next += next < location->kinds.len && !location->device && kinds[next] == SKEW_EVENT_RECEIVE;
  return next < location->kinds.len && (location->device || kinds[next] == SKEW_EVENT_LEAVE ||
                                        kinds[next] == SKEW_EVENT_SAMPLE)
             ? next
             : send;
}

static void
set_end(const SkewLocation *location, SkewLargeSend *send, guint32 end)
{
  const guint8 *kinds = location->kinds.at;
  guint32 start = end - (end > send->event);

  while (end - start < G_MAXUINT8 && start > send->event &&
         (kinds[start] == SKEW_EVENT_REQUEST || kinds[start] == SKEW_EVENT_RECEIVE))
    start--;
  send->end = end;
  send->n_waiting = end - start;
}

void
skew_location_list_large_sends(SkewLocation *location, guint32 index)
{
  gboolean has_any = FALSE;

  SKEW_FOR_EACH (transfer, &location->sends.transfers)
    has_any |= is_large(location, transfer->bytes);
  for (guint32 i = 0; has_any && i < location->sends.len; i++) {
    SkewEndpoint send = skew_endpoints_get(&location->sends, i);
    if (!is_large(location, send.bytes))
      continue;
    SkewLargeSend large = {send.event, .peer = location->routes.at[send.route].peer,
                           .size = skew_grade_size(send.bytes)};
    set_end(location, &large, find_return(location, send.event));
    skew_vector_push(&location->large_sends, large);
  }
  skew_vector_trim(&location->large_sends);
  for (guint32 i = 0; has_any && !location->device && i < location->completions.len; i++) {
    const SkewCompletion *completion = &location->completions.at[i];
    SkewLargeSend *send = completion->send.location == index
                              ? skew_location_get_large_send(location, completion->send.event)
                              : NULL;
    if (send)
      set_end(location, send, completion->event);
  }
}

SkewLargeSend *
skew_location_get_large_send(const SkewLocation *location, guint32 event)
{
  guint32 index = skew_location_find_large_send(location, event);
  return index < location->large_sends.len && location->large_sends.at[index].event == event
             ? &location->large_sends.at[index]
             : NULL;
}
