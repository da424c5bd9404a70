/* `messages` and `all_messages`. Their first path goes over each location's sends, and their second
 * over the receives. */
#include "analysis/profile/message-tables.h"
#include "query/relation.h"

#include <glib/gi18n.h>

enum {
  BY_SENDER,
  BY_RECEIVER
};

enum {
  SENDER,
  RECEIVER,
  SENT,
  RECEIVED,
  TAG,
  SENT_BYTES,
  RECEIVED_BYTES,
  DELAY,
  COMMUNICATOR,
  SENDER_NAME,
  RECEIVER_NAME,
  AMBIGUOUS,
  FROM,
  TO
};

static const SkewRelationColumn columns[] = {
    [SENDER] = {"sender", SKEW_COLUMN_INTEGER, N_("The sending process"), {SKEW_ORDER_PROCESS}},
    [RECEIVER] = {"receiver",
                  SKEW_COLUMN_INTEGER,
                  N_("The receiving process"),
                  {[BY_RECEIVER] = SKEW_ORDER_PROCESS}},
    [SENT] = {"send_ns", SKEW_COLUMN_MOMENT, N_("When it was sent"), {SKEW_ORDER_TIME}},
    [RECEIVED] = {"receive_ns",
                  SKEW_COLUMN_MOMENT,
                  N_("When it was received"),
                  {[BY_RECEIVER] = SKEW_ORDER_TIME}},
    [TAG] = {"tag", SKEW_COLUMN_INTEGER, N_("Its tag")},
    [SENT_BYTES] = {"sent_bytes", SKEW_COLUMN_INTEGER, N_("Its size at the sender")},
    [RECEIVED_BYTES] = {"received_bytes", SKEW_COLUMN_INTEGER, N_("Its size at the receiver")},
    [DELAY] = {"delay_ns", SKEW_COLUMN_NANOSECONDS, N_("From its send to its receive")},
    [COMMUNICATOR] = {"communicator", SKEW_COLUMN_TEXT, N_("The communicator’s name")},
    [SENDER_NAME] = {"sender_location",
                     SKEW_COLUMN_TEXT,
                     N_("The sending location’s name"),
                     {SKEW_ORDER_CONSTANT}},
    [RECEIVER_NAME] = {"receiver_location",
                       SKEW_COLUMN_TEXT,
                       N_("The receiving location’s name"),
                       {[BY_RECEIVER] = SKEW_ORDER_CONSTANT}},
    [AMBIGUOUS] = {"ambiguous", SKEW_COLUMN_INTEGER, N_("1 if its pairing is only the likeliest")},
    [FROM] = {"from_location",
              SKEW_COLUMN_INTEGER,
              N_("The sending location’s number, to join with “location” of other tables"),
              {SKEW_ORDER_LOCATION}},
    [TO] = {"to_location",
            SKEW_COLUMN_INTEGER,
            N_("The receiving location’s number, to join with “location” of other tables"),
            {[BY_RECEIVER] = SKEW_ORDER_LOCATION}},
};

static const SkewEndpoints *
get_endpoints(const SkewQuerySource *source, const SkewRun *run)
{
  const SkewLocation *location = &source->trace->locations.at[run->location];
  return run->path == BY_SENDER ? &location->sends : &location->receives;
}

static void
add_runs(const SkewQuerySource *source, SkewRun blank, SkewRuns *runs)
{
  skew_runs_add(runs, blank, 0, get_endpoints(source, &blank)->len);
}

static gint64
identify(const SkewQuerySource *source, const SkewRun *run, guint32 item)
{
  const SkewPairing *pairing = &source->causality->pairing[run->location];
  guint32 message = (run->path == BY_SENDER ? pairing->of_send : pairing->of_receive)[item];
  return message == SKEW_NONE ? -1 : (gint64)message;
}

static guint32
get_peer(const SkewQuerySource *source, const SkewRun *run, guint32 item)
{
  const SkewMessage *message = &source->causality->messages[identify(source, run, item)];
  return (run->path == BY_SENDER ? message->receive : message->send).location;
}

static SkewCell
get_from_envelope(const SkewTrace *trace, const SkewMessage *message, guint column)
{
  SkewEnvelope envelope = skew_message_get_envelope(message, trace);

  return column == TAG              ? SKEW_INTEGER_CELL(envelope.tag)
         : column == SENT_BYTES     ? skew_get_bytes_cell(envelope.sent_bytes)
         : column == RECEIVED_BYTES ? skew_get_bytes_cell(envelope.received_bytes)
                                    : skew_get_communicator_cell(trace, envelope.communicator);
}

static SkewCell
get(const SkewQuerySource *source, const SkewRun *run, guint32 item, guint column)
{
  const SkewTrace *trace = source->trace;
  SkewEndpoint endpoint = skew_endpoints_get(get_endpoints(source, run), item);
  gint64 index = identify(source, run, item);
  SkewEventRef own = {run->location, endpoint.event};
  SkewMessage message = index < 0 ? (SkewMessage){own, own} : source->causality->messages[index];
  SkewEventRef end = column == SENDER || column == SENT || column == SENDER_NAME || column == FROM
                         ? message.send
                         : message.receive;

  switch (column) {
  case SENDER:
  case RECEIVER:
    return SKEW_INTEGER_CELL(skew_query_source_get_process(source, end.location));
  case SENT:
  case RECEIVED:
    return SKEW_INTEGER_CELL(skew_query_source_get_ns(source, end.location, end.event));
  case SENDER_NAME:
  case RECEIVER_NAME:
    return SKEW_TEXT_CELL(trace->locations.at[end.location].name);
  case FROM:
  case TO:
    return SKEW_INTEGER_CELL(end.location);
  case DELAY:
    return SKEW_INTEGER_CELL(
        skew_query_source_get_ns(source, end.location, end.event) -
        skew_query_source_get_ns(source, message.send.location, message.send.event));
  case AMBIGUOUS:
    return SKEW_INTEGER_CELL(index < source->causality->n_ambiguous);
  default:
    return column == SENT_BYTES && run->path == BY_SENDER
               ? skew_get_bytes_cell(endpoint.bytes)
               : get_from_envelope(trace, &message, column);
  }
}

const SkewRelation skew_messages_relation = {
    "messages", N_("Each paired message"), columns, G_N_ELEMENTS(columns), add_runs, get, identify,
    get_peer,   .has_second_path = TRUE};

const SkewRelation skew_all_messages_relation = {
    "all_messages",
    N_("The same as “messages”, but also those from and to hidden processes"),
    columns,
    G_N_ELEMENTS(columns),
    add_runs,
    get,
    identify,
    .keeps_hidden = TRUE,
    .has_second_path = TRUE};
