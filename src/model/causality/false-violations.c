#include "model/causality/false-violations.h"

#include <math.h>

/* With more of them, a fault of the clocks is the simpler explanation. */
#define MAX_CHANNELS 16
/* Of the time since the last send that a receive could have matched. A clock drifts into violations
 * by and by, but of the first few false ones, some are larger. */
#define MIN_SHARE 0.1
#define FEW_VIOLATIONS 2
/* Of a change of that time. Receives that follow the earlier sends this closely have waited for
 * them. No clock's fault keeps such a rhythm, so that counts even at a channel's ends. */
#define STEADY_SHARE 0.25
/* Of the messages. Then the first or the last of a channel may well be among them. */
#define MANY_LOSSES 0.02

typedef struct {
  const SkewMessage *link; /* any of them */
  guint32 route, n_violations, n_steady;
  gboolean reaches_end;   /* its first or its last message is violated */
  double largest_share;   /* among the first few */
  double delay, interval; /* of the last, if it matched the earlier send */
} Channel;

/* Returns 0 if it would take too many lost sends. Sets the time since the one that it could match.
 */
static double
measure_share(const SkewTrace *trace, const SkewMessage *link, double *interval)
{
  const SkewEndpoints *sends = &trace->locations.at[link->send.location].sends;
  guint32 index = skew_endpoints_find(sends, link->send.event);
  SkewEndpoint send = skew_endpoints_get(sends, index);
  const gint64 *times = trace->original->times[link->send.location];
  gint64 received = skew_timing_get(trace->original, link->receive), earlier = times[0];
  guint32 shift = 1;

  while (index-- > 0 && shift <= SKEW_MAX_FALSE_SHIFT) {
    SkewEndpoint at = skew_endpoints_get(sends, index);
    if (at.route == send.route && times[at.event] <= received) {
      earlier = times[at.event];
      break;
    }
    shift += at.route == send.route;
  }
  *interval = (double)(times[send.event] - earlier);
  return shift <= SKEW_MAX_FALSE_SHIFT && earlier <= received
             ? (double)(times[send.event] - received) / *interval
             : 0;
}

/* Whether a receive has others of its route before it and after it. */
static gboolean
is_inner(const SkewEndpoints *receives, guint32 index)
{
  guint32 route = skew_endpoints_get(receives, index).route, before = index, after = index + 1;
  while (before > 0 && skew_endpoints_get(receives, before - 1).route != route)
    before--;
  while (after < receives->len && skew_endpoints_get(receives, after).route != route)
    after++;
  return before > 0 && after < receives->len;
}

/* Returns how many have violations; more than `most` if losses cannot explain them. */
static guint32
find_channels(const SkewTrace *trace, const SkewCausality *causality, Channel *channels,
              guint32 most)
{
  guint32 n = 0;
  for (const SkewMessage *link = causality->links; link < causality->links + causality->n_links;
       link++) {
    if (skew_timing_get(trace->original, link->receive) >=
        skew_timing_get(trace->original, link->send))
      continue;
    const SkewEndpoints *receives = &trace->locations.at[link->receive.location].receives;
    guint32 receive = skew_endpoints_find(receives, link->receive.event),
            route = skew_endpoints_get(receives, receive).route;
    double interval, share = measure_share(trace, link, &interval), delay = (1 - share) * interval;
    guint32 i = 0;
    while (i < n && (channels[i].link->receive.location != link->receive.location ||
                     channels[i].route != route))
      i++;

    if (i == most || !share)
      return most + 1;
    if (i == n)
      channels[n++] = (Channel){link, route};
    channels[i].n_steady +=
        channels[i].n_violations &&
        fabs(delay - channels[i].delay) < STEADY_SHARE * fabs(interval - channels[i].interval);
    channels[i].delay = delay;
    channels[i].interval = interval;
    channels[i].reaches_end |= !is_inner(receives, receive);
    if (channels[i].n_violations++ <= FEW_VIOLATIONS)
      channels[i].largest_share = MAX(channels[i].largest_share, share);
  }
  return n;
}

SkewSuspectedLosses
skew_suspect_false_violations(SkewSuspects *suspects, const SkewTrace *trace,
                              const SkewCausality *causality)
{
  if (!causality->n_silent_losses)
    return SKEW_LOSSES_UNLIKELY;
  SkewExchange *exchange = skew_trace_get_exchange(trace);
  Channel channels[MAX_CHANNELS] = {0};
  const SkewMessage *links[MAX_CHANNELS];
  guint32 most = MIN(causality->n_silent_losses + 1, MAX_CHANNELS),
          n = find_channels(trace, causality, channels, most);
  gint64 n_in_all = skew_exchange_sum(exchange, n);
  gboolean is_lossy = causality->n_silent_losses >
                      MAX(FEW_VIOLATIONS, MANY_LOSSES * (double)causality->totals.messages);
  SkewSuspectedLosses losses = SKEW_LOSSES_LIKELY;

  if (!n_in_all || n_in_all > most)
    return SKEW_LOSSES_UNLIKELY;
  for (const Channel *channel = channels; channel < channels + n; channel++) {
    gboolean is_steady = 2 * channel->n_steady > channel->n_violations;
    links[channel - channels] = channel->link;
    if ((channel->n_violations > FEW_VIOLATIONS && channel->largest_share < MIN_SHARE) ||
        (channel->reaches_end && !is_lossy && !is_steady))
      losses = SKEW_LOSSES_UNLIKELY;
    else if (!is_steady || channel->n_violations <= FEW_VIOLATIONS)
      losses = MIN(losses, SKEW_LOSSES_POSSIBLE);
  }
  losses = -skew_exchange_max(exchange, -(gint64)losses);
  if (losses != SKEW_LOSSES_UNLIKELY)
    skew_suspects_add_false_violations(suspects, trace, links, n);
  return losses;
}
