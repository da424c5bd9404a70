#include "analysis/profile/message-tables.h"

#include "analysis/listings.h"

#include <glib/gi18n.h>

SkewCell
skew_get_bytes_cell(guint64 bytes)
{
  return bytes > G_MAXINT64 ? (SkewCell){0} : SKEW_INTEGER_CELL(bytes);
}

SkewCell
skew_get_communicator_cell(const SkewTrace *trace, guint32 communicator)
{
  return communicator == SKEW_NONE ? (SkewCell){0}
                                   : SKEW_TEXT_CELL(trace->communicators.at[communicator].name);
}

static const SkewColumn message_columns[] = {
    {"sender", SKEW_COLUMN_INTEGER, N_("Sender")},
    {"receiver", SKEW_COLUMN_INTEGER, N_("Receiver")},
    {"send_ns", SKEW_COLUMN_MOMENT, N_("Sent")},
    {"receive_ns", SKEW_COLUMN_MOMENT, N_("Received")},
    {"tag", SKEW_COLUMN_INTEGER, N_("Tag")},
    {"sent_bytes", SKEW_COLUMN_INTEGER, N_("Bytes Sent")},
    {"received_bytes", SKEW_COLUMN_INTEGER, N_("Bytes Received")},
    {"delay_ns", SKEW_COLUMN_NANOSECONDS, N_("Delay")},
    {"communicator", SKEW_COLUMN_TEXT, N_("Communicator")},
    {"sender_location", SKEW_COLUMN_TEXT, N_("From")},
    {"receiver_location", SKEW_COLUMN_TEXT, N_("To")},
    {"ambiguous", SKEW_COLUMN_INTEGER, N_("Ambiguous")},
};

static void
fill_message(const SkewTable *table, guint32 row, SkewCell *cells)
{
  guint32 index = ((const guint32 *)table->rows)[row];
  const SkewMessage *message = &table->causality->messages[index];
  const SkewLocation *sender = &table->trace->locations.at[message->send.location];
  const SkewLocation *receiver = &table->trace->locations.at[message->receive.location];
  SkewEnvelope envelope = skew_message_get_envelope(message, table->trace);
  SkewCell sent = skew_table_get_time_cell(table, message->send),
           received = skew_table_get_time_cell(table, message->receive);

  *cells++ = skew_table_get_process_cell(table, sender->process);
  *cells++ = skew_table_get_process_cell(table, receiver->process);
  *cells++ = sent;
  *cells++ = received;
  *cells++ = SKEW_INTEGER_CELL(envelope.tag);
  *cells++ = skew_get_bytes_cell(envelope.sent_bytes);
  *cells++ = skew_get_bytes_cell(envelope.received_bytes);
  *cells++ = SKEW_INTEGER_CELL(received.integer - sent.integer);
  *cells++ = skew_get_communicator_cell(table->trace, envelope.communicator);
  *cells++ = SKEW_TEXT_CELL(sender->name);
  *cells++ = SKEW_TEXT_CELL(receiver->name);
  *cells = SKEW_INTEGER_CELL(index < table->causality->n_ambiguous);
}

static SkewItem
get_message_item(const SkewTable *table, guint32 row)
{
  return skew_item_of_message(table->causality, ((const guint32 *)table->rows)[row]);
}

/* On the leading side: a row for each message that touches the stretch, by sender and in the order
 * of sending. */
static SkewTable *
make_messages(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  const SkewTrace *trace = scope->trace;
  const SkewCausality *causality = scope->causality;
  SkewTable *table = skew_table_new(message_columns, G_N_ELEMENTS(message_columns), trace,
                                    causality, scope->timings[scope->leading]);
  guint32 *rows = table->rows = g_new(guint32, causality->n_messages);

  table->fill_row = fill_message;
  table->get_item = get_message_item;
  for (guint32 location = 0; location < trace->locations.len; location++) {
    for (guint32 i = 0; i < trace->locations.at[location].sends.len; i++) {
      guint32 index = causality->pairing[location].of_send[i];
      const SkewMessage *message = index == SKEW_NONE ? NULL : &causality->messages[index];
      if (message && skew_scope_touches(scope, message->send, message->receive) &&
          skew_scope_has_message(scope, message))
        rows[table->n_rows++] = index;
    }
  }
  return table;
}

static const SkewColumn unmatched_columns[] = {
    {"kind", SKEW_COLUMN_TERM, N_("Kind")},
    {"location", SKEW_COLUMN_TEXT, N_("Location")},
    {"sender", SKEW_COLUMN_INTEGER, N_("Sender")},
    {"receiver", SKEW_COLUMN_INTEGER, N_("Receiver")},
    {"time_ns", SKEW_COLUMN_MOMENT, N_("Time")},
    {"tag", SKEW_COLUMN_INTEGER, N_("Tag")},
    {"bytes", SKEW_COLUMN_INTEGER, N_("Bytes")},
    {"communicator", SKEW_COLUMN_TEXT, N_("Communicator")},
};

typedef struct {
  SkewEndpoint endpoint;
  guint32 index; /* among the location's sends, or its receives */
  guint32 location;
  gboolean is_send;
} Unmatched;

static SkewEventRef
get_unmatched_event(const SkewTable *table, guint32 row)
{
  const Unmatched *unmatched = (const Unmatched *)table->rows + row;
  return (SkewEventRef){unmatched->location, unmatched->endpoint.event};
}

static void
fill_unmatched(const SkewTable *table, guint32 row, SkewCell *cells)
{
  const Unmatched *unmatched = (const Unmatched *)table->rows + row;
  const SkewLocation *location = &table->trace->locations.at[unmatched->location];
  const SkewRoute *route = &location->routes.at[unmatched->endpoint.route];

  *cells++ = SKEW_TEXT_CELL(unmatched->is_send ? N_("send") : N_("receive"));
  *cells++ = SKEW_TEXT_CELL(location->name);
  *cells++ =
      skew_table_get_process_cell(table, unmatched->is_send ? location->process : route->peer);
  *cells++ =
      skew_table_get_process_cell(table, unmatched->is_send ? route->peer : location->process);
  *cells++ = skew_table_get_time_cell(table, get_unmatched_event(table, row));
  *cells++ = SKEW_INTEGER_CELL(route->tag);
  *cells++ = skew_get_bytes_cell(unmatched->endpoint.bytes);
  *cells = skew_get_communicator_cell(table->trace, route->communicator);
}

static SkewItem
get_unmatched_item(const SkewTable *table, guint32 row)
{
  const Unmatched *unmatched = (const Unmatched *)table->rows + row;
  const SkewLocation *location = &table->trace->locations.at[unmatched->location];
  SkewEventRef event = get_unmatched_event(table, row);

  return (SkewItem){SKEW_ITEM_UNMATCHED, event, event,
                    unmatched->is_send ? unmatched->index : location->sends.len + unmatched->index};
}

static void
add_unmatched(SkewTable *table, const SkewScope *scope, guint32 location,
              const SkewEndpoints *endpoints, const guint32 *messages, gboolean is_send)
{
  for (guint32 i = 0; i < endpoints->len; i++) {
    SkewEndpoint endpoint = skew_endpoints_get(endpoints, i);
    const SkewRoute *route = &scope->trace->locations.at[location].routes.at[endpoint.route];
    SkewEventRef event = {location, endpoint.event};
    if (messages[i] == SKEW_NONE && skew_scope_touches(scope, event, event) &&
        skew_scope_has_route(scope, route->communicator, route->tag))
      ((Unmatched *)table->rows)[table->n_rows++] = (Unmatched){endpoint, i, location, is_send};
  }
}

/* On the leading side: a row for each send or receive in the stretch that has no partner. */
static SkewTable *
make_unmatched(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  const SkewTrace *trace = scope->trace;
  const SkewCausality *causality = scope->causality;
  SkewTable *table = skew_table_new(unmatched_columns, G_N_ELEMENTS(unmatched_columns), trace,
                                    causality, scope->timings[scope->leading]);

  table->rows = g_new(Unmatched, causality->n_unmatched_sends + causality->n_unmatched_receives);
  table->fill_row = fill_unmatched;
  table->get_item = get_unmatched_item;
  for (guint32 i = 0; i < trace->locations.len; i++) {
    if (!skew_scope_has_location(scope, i))
      continue;
    add_unmatched(table, scope, i, &trace->locations.at[i].sends, causality->pairing[i].of_send,
                  TRUE);
    add_unmatched(table, scope, i, &trace->locations.at[i].receives,
                  causality->pairing[i].of_receive, FALSE);
  }
  return table;
}

const SkewListing skew_messages_listing = {
    "messages",        N_("Messages"), N_("every paired message"),
    N_("No Messages"), make_messages,  .obeys = SKEW_LIMITS_OF_MESSAGES};

const SkewListing skew_unmatched_listing = {"unmatched",
                                            N_("Unmatched Sends and Receives"),
                                            N_("sends and receives without a partner"),
                                            N_("Every Send and Receive Has Its Partner"),
                                            make_unmatched,
                                            .obeys = SKEW_LIMITS_OF_MESSAGES};
