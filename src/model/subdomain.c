#include "model/subdomain.h"

#include <string.h>

SkewSubdomain *
skew_subdomain_new(SkewExchange *exchange, guint32 *rank_of, guint32 n_locations)
{
  SkewSubdomain subdomain = {exchange, n_locations, rank_of,
                             SKEW_BISECT(k, 0, n_locations, rank_of[k] < exchange->rank),
                             SKEW_BISECT(k, 0, n_locations, rank_of[k] <= exchange->rank)};
  subdomain.dealt_calls = g_new0(SkewPackedCalls, subdomain.end - subdomain.first + 1);
  return g_memdup2(&subdomain, sizeof subdomain);
}

void
skew_subdomain_clear_mirrors(SkewSubdomain *subdomain)
{
  SKEW_FOR_EACH (mirror, &subdomain->mirrors)
    g_free(mirror->keys.words.at);
  skew_vector_clear(&subdomain->mirrors);
  g_clear_pointer(&subdomain->first_number, g_free);
}

void
skew_subdomain_free(SkewSubdomain *subdomain)
{
  skew_subdomain_clear_mirrors(subdomain);
  for (guint32 i = 0; i < subdomain->end - subdomain->first; i++)
    g_free(subdomain->dealt_calls[i].bytes.at);
  g_free(subdomain->dealt_calls);
  g_free(subdomain->rank_of);
  g_free(subdomain);
}

guint32
skew_subdomain_count_before(const SkewSubdomain *subdomain, SkewEventRef original)
{
  if (skew_subdomain_owns(subdomain, original.location) || !original.event)
    return original.event;
  const SkewAscending *keys = &subdomain->mirrors.at[original.location].keys;
  return original.event == SKEW_NONE
             ? keys->len
             : SKEW_BISECT(k, 0, keys->len, skew_ascending_get(keys, k) / 2 < original.event);
}

/* A location from each rank at a time, which keeps the parcels small. */
void
skew_subdomain_update_ghosts(const SkewSubdomain *subdomain, SkewTiming *timing)
{
  if (!subdomain)
    return;
  SkewExchange *exchange = subdomain->exchange;
  SkewParcel *parcels = skew_parcels_new(exchange);
  guint32 n_rounds = skew_exchange_max(exchange, subdomain->end - subdomain->first);

  for (guint32 round = 0, own = subdomain->first; round < n_rounds; round++, own++) {
    for (guint32 rank = 0; rank < exchange->n_ranks && own < subdomain->end; rank++) {
      const SkewAscending *keys = &skew_subdomain_get_mirror(subdomain, own, rank)->keys;
      gint64 *times = g_new(gint64, keys->len);
      for (guint32 i = 0; i < keys->len; i++)
        times[i] = timing->times[own][skew_ascending_get(keys, i) / 2];
      parcels[rank] = (SkewParcel){(guint8 *)times, keys->len * sizeof *times};
    }
    skew_exchange_swap(exchange, parcels);
    for (guint32 rank = 0; rank < exchange->n_ranks; rank++) {
      guint32 first = SKEW_BISECT(k, 0, subdomain->n_locations, subdomain->rank_of[k] < rank);
      if (parcels[rank].len)
        memcpy(timing->times[first + round], parcels[rank].at, parcels[rank].len);
      g_free(parcels[rank].at);
      parcels[rank] = (SkewParcel){0};
    }
  }
  skew_parcels_free(exchange, parcels);
}

typedef struct {
  SkewEventRef ghost;
  gint64 value;
} Letter;

void
skew_mail_post(SkewMail *mail, guint32 port, gint64 value)
{
  const SkewMirror *mirrors = mail->subdomain->mirrors.at,
                   *mirror = &mirrors[SKEW_BISECT(k, 0, mail->subdomain->mirrors.len,
                                                  mirrors[k].first_port <= port) -
                                      1];
  if (!mail->parcels)
    mail->parcels = skew_parcels_new(mail->subdomain->exchange);
  skew_parcel_add(&mail->parcels[mirror->rank],
                  &(Letter){{mirror->location, port - mirror->first_port}, value}, sizeof(Letter));
}

gboolean
skew_mail_deliver(SkewMail *mail)
{
  const SkewSubdomain *subdomain = mail->subdomain;

  mail->arrivals.len = 0;
  if (!subdomain)
    return FALSE;
  if (!mail->parcels)
    mail->parcels = skew_parcels_new(subdomain->exchange);
  gboolean has_any = skew_exchange_swap(subdomain->exchange, mail->parcels);
  for (guint32 rank = 0; rank < subdomain->exchange->n_ranks; rank++) {
    SKEW_FOR_EACH_IN_PARCEL (Letter, letter, &mail->parcels[rank]) {
      SkewEventRef event = letter->ghost;
      const SkewMirror *mirror = skew_subdomain_get_mirror(subdomain, event.location, rank);
      if (skew_subdomain_owns(subdomain, event.location))
        event.event = skew_ascending_get(&mirror->keys, event.event) / 2;
      skew_vector_push(&mail->arrivals, (SkewArrival){mirror->first_port + letter->ghost.event,
                                                      event, letter->value});
    }
    mail->parcels[rank].len = 0;
  }
  return has_any;
}

void
skew_mail_clear(SkewMail *mail)
{
  if (mail->parcels)
    skew_parcels_free(mail->subdomain->exchange, g_steal_pointer(&mail->parcels));
  skew_vector_clear(&mail->arrivals);
}
