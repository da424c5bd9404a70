#include "analysis/profile/matrix.h"

#include "analysis/listings.h"
#include "base/index-map.h"

#include <glib/gi18n.h>

static const SkewColumn columns[] = {
    {"sender", SKEW_COLUMN_INTEGER, N_("Sender")},
    {"receiver", SKEW_COLUMN_INTEGER, N_("Receiver")},
    {"messages", SKEW_COLUMN_INTEGER, N_("Messages")},
    {"bytes", SKEW_COLUMN_INTEGER, N_("Bytes")},
    {"violations_before", SKEW_COLUMN_INTEGER, N_("Violations (Before)")},
    {"violations_after", SKEW_COLUMN_INTEGER, N_("Violations (After)")},
    {"fastest_before_ns", SKEW_COLUMN_NANOSECONDS, N_("Shortest Delay (Before)")},
    {"fastest_after_ns", SKEW_COLUMN_NANOSECONDS, N_("Shortest Delay (After)")},
    {"sender_host", SKEW_COLUMN_TEXT, N_("From Host")},
    {"receiver_host", SKEW_COLUMN_TEXT, N_("To Host")},
};

typedef struct {
  guint32 sender, receiver;
  guint32 fastest_message;
  guint64 n_messages, bytes, violations[SKEW_N_SIDES];
  gint64 fastest[SKEW_N_SIDES];
} Pair;

typedef struct {
  const SkewScope *scope;
  SKEW_VECTOR(Pair) pairs;
  SkewIndexMap index;
} Tally;

/* NULL unless the message passes, and is received in the stretch. */
static Pair *
find_pair(Tally *tally, const SkewMessage *message)
{
  const SkewLocation *locations = tally->scope->trace->locations.at;
  guint32 sender = locations[message->send.location].process,
          receiver = locations[message->receive.location].process;

  if (!skew_scope_touches(tally->scope, message->receive, message->receive) ||
      !skew_scope_has_message(tally->scope, message))
    return NULL;
  guint32 *row = skew_index_map_insert(&tally->index, sender, receiver);
  if (*row == SKEW_NONE) {
    *row = tally->pairs.len;
    skew_vector_push(&tally->pairs, (Pair){sender, receiver, SKEW_NONE});
  }
  return &tally->pairs.at[*row];
}

static void
count_message(Tally *tally, guint32 index, guint64 bytes)
{
  const SkewMessage *message = &tally->scope->causality->messages[index];
  Pair *pair = find_pair(tally, message);
  gint64 delays[SKEW_N_SIDES];

  if (!pair)
    return;
  skew_scope_measure(tally->scope, message->send, message->receive, delays);
  if (!pair->n_messages || delays[SKEW_BEFORE] < pair->fastest[SKEW_BEFORE])
    pair->fastest_message = index;
  for (int side = 0; side < SKEW_N_SIDES; side++)
    pair->fastest[side] = pair->n_messages ? MIN(pair->fastest[side], delays[side]) : delays[side];
  pair->n_messages++;
  if (bytes <= G_MAXINT64 - pair->bytes)
    pair->bytes += bytes;
}

/* By the links, so that an open pairing counts only what every pairing violates. */
static void
count_violations(Tally *tally)
{
  const SkewCausality *causality = tally->scope->causality;
  gint64 delays[SKEW_N_SIDES];

  for (guint32 i = 0; i < causality->n_links; i++) {
    skew_scope_measure(tally->scope, causality->links[i].send, causality->links[i].receive, delays);
    Pair *pair = MIN(delays[SKEW_BEFORE], delays[SKEW_AFTER]) < 0
                     ? find_pair(tally, &causality->links[i])
                     : NULL;
    for (int side = 0; pair && side < SKEW_N_SIDES; side++)
      pair->violations[side] += delays[side] < 0;
  }
}

SKEW_DEFINE_ORDER(compare_pairs, Pair, SKEW_BY(sender), SKEW_BY(receiver))

static void
fill_pair(const SkewTable *table, guint32 row, SkewCell *cells)
{
  const Pair *pair = (const Pair *)table->rows + row;
  const SkewTrace *trace = table->trace;

  *cells++ = skew_table_get_process_cell(table, pair->sender);
  *cells++ = skew_table_get_process_cell(table, pair->receiver);
  *cells++ = SKEW_INTEGER_CELL((gint64)pair->n_messages);
  *cells++ = SKEW_INTEGER_CELL((gint64)pair->bytes);
  cells = skew_table_put_counts(table, cells, pair->violations);
  if (pair->n_messages)
    skew_table_put_lengths(table, cells, pair->fastest);
  cells += SKEW_N_SIDES;
  *cells++ = SKEW_TEXT_CELL(trace->hosts.at[trace->processes.at[pair->sender].host]);
  *cells = SKEW_TEXT_CELL(trace->hosts.at[trace->processes.at[pair->receiver].host]);
}

static SkewItem
get_pair_item(const SkewTable *table, guint32 row)
{
  return skew_item_of_message(table->causality, ((const Pair *)table->rows)[row].fastest_message);
}

/* A row for each sending and receiving process, over the messages that are received in the stretch.
 * It leads to the fastest message before. */
static SkewTable *
make_matrix(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewTable) table = skew_scope_new_table(scope, columns, G_N_ELEMENTS(columns));
  const SkewTrace *trace = scope->trace;
  Tally tally = {scope};
  gboolean running = TRUE;

  skew_progress_begin(progress, _("Counting messages"), trace->locations.len);
  for (guint32 location = 0; running && location < trace->locations.len; location++) {
    const SkewEndpoints *sends = &trace->locations.at[location].sends;
    for (guint32 i = 0; i < sends->len; i++)
      if (scope->causality->pairing[location].of_send[i] != SKEW_NONE)
        count_message(&tally, scope->causality->pairing[location].of_send[i],
                      skew_endpoints_get(sends, i).bytes);
    running = skew_progress_advance(progress, 1, error);
  }
  if (running)
    count_violations(&tally);
  skew_index_map_clear(&tally.index);
  skew_vector_sort(&tally.pairs, compare_pairs);
  table->rows = tally.pairs.at;
  table->n_rows = tally.pairs.len;
  table->fill_row = fill_pair;
  table->get_item = get_pair_item;
  return running ? g_steal_pointer(&table) : NULL;
}

const SkewListing skew_matrix_listing = {
    "matrix",
    N_("Senders and Receivers"),
    N_("messages, violations and the fastest delay for each pair of processes"),
    N_("No Messages"),
    make_matrix,
    TRUE,
    SKEW_CHART_MATRIX,
    .obeys = SKEW_LIMITS_OF_MESSAGES};
