#include "model/causality/causality.h"

#include "base/references.h"

SkewCausality *
skew_causality_new_empty(const SkewTrace *trace)
{
  SkewCausality *causality = g_atomic_rc_box_new0(SkewCausality);
  causality->n_locations = trace->locations.len;
  causality->subdomain = trace->subdomain;
  causality->pairing = g_new0(SkewPairing, trace->locations.len);
  skew_notices_merge(&causality->notices, &trace->notices);
  return causality;
}

static void
clear_causality(gpointer data)
{
  SkewCausality *causality = data;
  for (guint32 i = 0; i < causality->n_locations; i++) {
    g_free(causality->pairing[i].of_send);
    g_free(causality->pairing[i].of_receive);
  }
  g_free(causality->pairing);
  g_free(causality->messages);
  g_free(causality->candidates.sends.at);
  g_free(causality->candidates.receives.at);
  g_free(causality->collectives.at);
  g_free(causality->members.at);
  skew_notices_clear(&causality->notices);
}

SKEW_DEFINE_REFERENCES(SkewCausality, skew_causality, clear_causality)

SkewEnvelope
skew_message_get_envelope(const SkewMessage *message, const SkewTrace *trace)
{
  const SkewEndpoints *sends = &trace->locations.at[message->send.location].sends;
  const SkewLocation *receiver = &trace->locations.at[message->receive.location];
  SkewEndpoint receive = skew_endpoints_get(
      &receiver->receives, skew_endpoints_find(&receiver->receives, message->receive.event));
  const SkewRoute *route = &receiver->routes.at[receive.route];
  guint64 sent_bytes =
      skew_endpoints_get(sends, skew_endpoints_find(sends, message->send.event)).bytes;

  return (SkewEnvelope){
      .communicator = route->communicator,
      .tag = route->tag,
      .sent_bytes = sent_bytes,
      .received_bytes = receive.bytes == SKEW_UNKNOWN_BYTES ? sent_bytes : receive.bytes,
  };
}
