/* What must precede what in a trace, and which send is drawn with which receive. It is built from
 * order alone, never by comparing the clocks of two processes. Immutable; threads share it freely.
 */
#pragma once

#include "base/progress.h"
#include "model/trace.h"

typedef struct {
  SkewEventRef send, receive;
} SkewMessage;

typedef struct {
  guint32 location : 29;
  guint32 role : 3;    /* SKEW_ROLE_GIVES and SKEW_ROLE_WAITS */
  guint32 entry, exit; /* events */
} SkewMember;

/* Each member that waits exits after the entry of each member that gives. In a scan, whose members
 * stand in rank order, it waits only for those before it. */
typedef struct __attribute__((packed)) {
  guint32 first_member, n_members;
  guint32 communicator;
  guint32 number; /* among those on its communicator, of which one-sided ones count apart */
  SkewOperation operation : 8;
} SkewCollective;

/* For each of a location's sends and receives, its index in `messages`, or SKEW_NONE. */
typedef struct {
  guint32 *of_send, *of_receive;
} SkewPairing;

/* A send or a receive, with the positions in its channel's order that its own thread's order leaves
 * it. */
typedef struct {
  SkewEventRef event;
  guint32 first_position, last_position;
  guint64 bytes;
} SkewOpenEnd;

typedef struct {
  SkewOpenEnd end;
  guint32 first_send, n_sends; /* those that it competes for */
  gboolean trust_lengths;
} SkewOpenReceive;

typedef struct {
  SKEW_VECTOR(SkewOpenEnd) sends;
  SKEW_VECTOR(SkewOpenReceive) receives; /* [message], for the ambiguous ones */
} SkewCandidates;

typedef struct {
  /* The pairing that is drawn. The first `n_ambiguous` are only the likeliest of several. */
  SkewMessage *messages;
  guint32 n_messages, n_ambiguous;
  guint32 n_locations;
  SkewPairing *pairing;      /* [location] */
  SkewCandidates candidates; /* see model/causality/candidates.h */
  guint64 n_unmatched_sends, n_unmatched_receives;
  guint32 n_silent_losses;    /* of those, where no hole explains them */
  guint64 n_pending_receives; /* in place of unmatched ones, while the trace is growing */

  /* The constraints, which checking and correcting use. The links are the messages that are
   * certain, followed by what holds for the ambiguous ones under every pairing. */
  const SkewMessage *links;
  guint32 n_links;
  SKEW_VECTOR(SkewCollective) collectives; /* first those among threads */
  SKEW_VECTOR(SkewMember) members;         /* in the order of those, with unused ones between */
  guint32 n_handovers;                     /* among the collectives */
  guint64 n_unmatched_calls;               /* that lost records keep from joining a collective */

  /* Where a trace is spread over ranks, each holds the constraints that model/causality/ghosts.h
   * gives it. What is unmatched, the notices and these totals are those of all. */
  const SkewSubdomain *subdomain;
  struct {
    gint64 messages, ambiguous, links, collectives, handovers, members;
  } totals;

  SkewNotices notices; /* the trace's, and those of pairing */
} SkewCausality;

/* For model/causality/matching.h to fill. */
SkewCausality *skew_causality_new_empty(const SkewTrace *trace);
SkewCausality *skew_causality_ref(const SkewCausality *self);
void skew_causality_unref(SkewCausality *self);

/* Those that users know as such. */
static inline guint64
skew_causality_count_collectives(const SkewCausality *causality)
{
  return causality->totals.collectives - causality->totals.handovers;
}

typedef struct {
  SkewEndpoint endpoint;
  SkewEventRef event;
  gboolean is_send;
} SkewEndpointRef;

/* `index` counts the location's sends and then its receives. */
static inline SkewEndpointRef
skew_endpoint_ref(const SkewTrace *trace, guint32 location, guint32 index)
{
  const SkewLocation *owner = &trace->locations.at[location];
  gboolean is_send = index < owner->sends.len;
  SkewEndpoint endpoint = is_send ? skew_endpoints_get(&owner->sends, index)
                                  : skew_endpoints_get(&owner->receives, index - owner->sends.len);
  return (SkewEndpointRef){endpoint, {location, endpoint.event}, is_send};
}

/* Likewise; SKEW_NONE if it has no partner. */
static inline guint32
skew_endpoint_get_message(const SkewTrace *trace, const SkewCausality *causality, guint32 location,
                          guint32 index)
{
  guint32 n_sends = trace->locations.at[location].sends.len;
  return index < n_sends ? causality->pairing[location].of_send[index]
                         : causality->pairing[location].of_receive[index - n_sends];
}

/* What the two records of a message say. */
typedef struct {
  guint32 communicator, tag;
  guint64 sent_bytes;
  guint64 received_bytes; /* Kaira records none, as its receives take all that was sent */
} SkewEnvelope;

SkewEnvelope skew_message_get_envelope(const SkewMessage *message, const SkewTrace *trace);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewCausality, skew_causality_unref)
