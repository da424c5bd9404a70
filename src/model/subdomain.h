/* One rank's part of a trace that is spread over several. It *owns* a range of processes, whose
 * events it has read. Every other location is a *ghost* there, which holds only the events that the
 * rank's constraints name, numbered from 0. A location's `n_events` and all references count those.
 *
 * A ghost's event and its original are each a *port*, through which the two ranks pass its time.
 * The original of a cause has that first, and the ghost of an effect first knows how early it may
 * be. An event that is both has two ghosts.
 *
 * A NULL subdomain is the whole trace. Functions that exchange anything are collective; see
 * base/exchange.h. */
#pragma once

#include "base/ascending.h"
#include "base/exchange.h"
#include "model/calls.h"
#include "model/timing.h"

/* What one location has in common with a ghost of it. */
typedef struct {
  guint32 location, rank; /* the other rank */
  guint32 first_port;
  SkewAscending keys; /* [ghost's event]: twice the original, plus 1 unless it is an effect */

  /* On the ghost's side, what its events no longer show. */
  guint32 common_start;
  gboolean is_silent;
} SkewMirror;

typedef struct {
  SkewExchange *exchange;
  guint32 n_locations;
  guint32 *rank_of;   /* [location], ascending */
  guint32 first, end; /* its own */

  /* See model/causality/ghosts.h. */
  SKEW_VECTOR(SkewMirror) mirrors; /* [location], empty for its own; then [own location][rank] */
  guint32 n_ports, n_ghost_ports;  /* the latter come first */
  SkewPackedCalls *dealt_calls;    /* [own location]; see model/causality/dealing.h */
  guint32 *first_number;           /* [communicator], of the collectives that it holds */
} SkewSubdomain;

/* Takes `rank_of`. */
SkewSubdomain *skew_subdomain_new(SkewExchange *exchange, guint32 *rank_of, guint32 n_locations);
void skew_subdomain_free(SkewSubdomain *subdomain);
void skew_subdomain_clear_mirrors(SkewSubdomain *subdomain);

static inline SkewExchange *
skew_subdomain_get_exchange(const SkewSubdomain *subdomain)
{
  return subdomain ? subdomain->exchange : NULL;
}

static inline gboolean
skew_subdomain_owns(const SkewSubdomain *subdomain, guint32 location)
{
  return !subdomain || (location >= subdomain->first && location < subdomain->end);
}

/* Between an own location and that rank, or between a ghost and its owner. */
static inline SkewMirror *
skew_subdomain_get_mirror(const SkewSubdomain *subdomain, guint32 location, guint32 rank)
{
  return &subdomain->mirrors
              .at[skew_subdomain_owns(subdomain, location)
                      ? subdomain->n_locations +
                            (location - subdomain->first) * subdomain->exchange->n_ranks + rank
                      : location];
}

/* The event as it is numbered in the whole trace. */
static inline SkewEventRef
skew_subdomain_find_original(const SkewSubdomain *subdomain, SkewEventRef event)
{
  if (!skew_subdomain_owns(subdomain, event.location))
    event.event = skew_ascending_get(&subdomain->mirrors.at[event.location].keys, event.event) / 2;
  return event;
}

/* Whether `later` directly follows the event in the whole trace. */
static inline gboolean
skew_subdomain_are_neighbours(const SkewSubdomain *subdomain, SkewEventRef event, guint32 later)
{
  return skew_subdomain_find_original(subdomain, (SkewEventRef){event.location, later}).event ==
         skew_subdomain_find_original(subdomain, event).event + 1;
}

/* How many of this rank's events precede one that is numbered as in the whole trace. */
guint32 skew_subdomain_count_before(const SkewSubdomain *subdomain, SkewEventRef original);

/* Gives the ghosts the times of their originals. */
void skew_subdomain_update_ghosts(const SkewSubdomain *subdomain, SkewTiming *timing);

/* A value that has come in at a port. */
typedef struct {
  guint32 port;
  SkewEventRef event; /* on this rank */
  gint64 value;
} SkewArrival;

/* Values on their way between ports. One thread. */
typedef struct {
  const SkewSubdomain *subdomain;
  SkewParcel *parcels;
  SKEW_VECTOR(SkewArrival) arrivals; /* of the last delivery */
} SkewMail;

void skew_mail_post(SkewMail *mail, guint32 port, gint64 value);
/* Returns whether any rank had posted anything. */
gboolean skew_mail_deliver(SkewMail *mail);
void skew_mail_clear(SkewMail *mail);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewMail, skew_mail_clear)
