#include "model/large-sends.h"

/* A ghost can have an event twice, and its endings must fit too. */
#define MAX_DISTANCE (1U << 22)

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

static SkewEnding
measure_ending(const SkewLocation *location, guint32 send, guint32 end)
{
  const guint8 *kinds = location->kinds.at;
  guint32 start = end - 1;

  if (end <= send || end - send > MAX_DISTANCE)
    return (SkewEnding){0};
  while (end - start < G_MAXUINT8 && start > send &&
         (kinds[start] == SKEW_EVENT_REQUEST || kinds[start] == SKEW_EVENT_RECEIVE))
    start--;
  return (SkewEnding){end - send, end - start};
}

/* For each send, the event that completed its request, or 0. */
static guint32 *
new_completions(const SkewLocation *location, guint32 index)
{
  const SkewEndpoints *sends = &location->sends;
  guint32 *events = g_new0(guint32, sends->len);

  SKEW_FOR_EACH (completion, &location->completions) {
    guint32 send = skew_endpoints_lookup(sends, completion->send.event);
    if (!location->device && completion->send.location == index && send != SKEW_NONE)
      events[send] = completion->event;
  }
  return events;
}

void
skew_location_end_large_sends(SkewLocation *location, guint32 index)
{
  gboolean has_any = FALSE;

  SKEW_FOR_EACH (transfer, &location->sends.transfers)
    has_any |= is_large(location, transfer->bytes);
  if (!has_any)
    return;

  g_autofree guint32 *completions = new_completions(location, index);
  SkewEndpoints ended = {.location = location->sends.location};
  skew_vector_reserve(&ended, location->sends.len);
  for (guint32 i = 0; i < location->sends.len; i++) {
    SkewEndpoint send = skew_endpoints_get(&location->sends, i);
    guint32 end = !is_large(location, send.bytes) ? send.event
                  : completions[i]                ? completions[i]
                                                  : find_return(location, send.event);
    skew_endpoints_add(&ended, send.event, send.route, send.posted, send.bytes,
                       measure_ending(location, send.event, end));
  }
  skew_endpoints_replace(&location->sends, ended);
}
