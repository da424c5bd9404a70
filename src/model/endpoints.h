/* A location's sends, or its receives. Programs repeat themselves, so all that one has but its
 * event is stored once for all that are alike. One thread writes them; any number may then read. */
#pragma once

#include "model/timing.h"

#define SKEW_UNKNOWN_BYTES G_MAXUINT64

/* A send or a receive. A multicast is several sends with one event. */
typedef struct {
  guint32 event; /* ascending */
  guint32 route;
  SkewEventRef posted; /* what took its position in the channel's order; maybe on another thread */
  guint64 bytes;
} SkewEndpoint;

typedef struct {
  guint32 event, transfer;
} SkewPackedEndpoint;

/* When a large send was complete; see model/large-sends.h. Zero if nothing shows that. */
typedef struct {
  guint32 distance : 24; /* in events, from the send */
  guint32 n_waiting : 8; /* the last intervals of those, which lie in the call that ended it */
} SkewEnding;

typedef struct __attribute__((packed, aligned(4))) {
  guint64 bytes;
  guint32 route;
  SkewEventRef posted; /* less the endpoint's own location and event */
  SkewEnding ending;
} SkewTransfer;

/* Zeroed but for its location, it is empty and valid. */
typedef struct {
  SkewPackedEndpoint *at;
  guint32 len, capacity;
  guint32 location;
  guint32 last_user; /* one more than the only endpoint that has the last transfer; or 0 */
  SKEW_VECTOR(SkewTransfer) transfers;
} SkewEndpoints;

static inline SkewEndpoint
skew_endpoints_get(const SkewEndpoints *endpoints, guint32 index)
{
  SkewPackedEndpoint packed = endpoints->at[index];
  const SkewTransfer *transfer = &endpoints->transfers.at[packed.transfer];
  return (SkewEndpoint){
      packed.event,
      transfer->route,
      {endpoints->location + transfer->posted.location, packed.event + transfer->posted.event},
      transfer->bytes};
}

static inline SkewEnding
skew_endpoints_get_ending(const SkewEndpoints *endpoints, guint32 index)
{
  return endpoints->transfers.at[endpoints->at[index].transfer].ending;
}

/* The greatest distance of their endings. */
guint32 skew_endpoints_get_reach(const SkewEndpoints *endpoints);

/* The first whose event is `event` or later; `len` if there is none. */
guint32 skew_endpoints_find(const SkewEndpoints *endpoints, guint32 event);
/* The first of that very event, or SKEW_NONE. */
guint32 skew_endpoints_lookup(const SkewEndpoints *endpoints, guint32 event);

void skew_endpoints_add(SkewEndpoints *endpoints, guint32 event, guint32 route, SkewEventRef posted,
                        guint64 bytes, SkewEnding ending);

/* These two give it no ending. */
static inline void
skew_endpoints_append(SkewEndpoints *endpoints, SkewEndpoint endpoint)
{
  skew_endpoints_add(endpoints, endpoint.event, endpoint.route, endpoint.posted, endpoint.bytes,
                     (SkewEnding){0});
}
void skew_endpoints_set(SkewEndpoints *endpoints, guint32 index, SkewEndpoint endpoint);
void skew_endpoints_trim(SkewEndpoints *endpoints);
void skew_endpoints_clear(SkewEndpoints *endpoints);
/* Takes `others`. */
void skew_endpoints_replace(SkewEndpoints *endpoints, SkewEndpoints others);
