/* A packed call starts with its operation, and a bit for each field in which it differs from the
 * last call of that operation. Those fields follow. */
#include "model/calls.h"

#define OPERATION_BITS 5
G_STATIC_ASSERT(SKEW_N_OPERATIONS <= 1 << OPERATION_BITS);

/* The bits of the first two fit in the first byte. */
enum {
  SINCE_ENTRY,
  LENGTH,
  N_KEPT, /* since the last packed one */
  RANK_CHANGE,
  COMMUNICATOR,
  FLAGS
};

SkewPackedCalls
skew_calls_put_away(SkewCalls *calls, SkewCallFilter *stays, gconstpointer data)
{
  SkewCallCursor reader = {0}; /* what one will know by then */
  SkewPackedCalls packed = {0};
  guint32 n_kept = 0, n_kept_before = 0;

  for (guint32 i = 0; i < calls->len; i++) {
    SkewCall call = calls->at[i];
    if (stays(&call, i, data)) {
      calls->at[n_kept++] = call;
      continue;
    }
    __auto_type last = &reader.last[call.operation];
    const guint32 fields[SKEW_CALL_N_FIELDS] = {[SINCE_ENTRY] = call.entry - reader.next.entry,
                                                [LENGTH] = call.exit - call.entry,
                                                [N_KEPT] = n_kept - n_kept_before,
                                                [RANK_CHANGE] = call.rank - last->rank,
                                                [COMMUNICATOR] = call.communicator,
                                                [FLAGS] = call.role << 1 | call.has_number};
    guint changed = 0;
    for (int j = 0; j < SKEW_CALL_N_FIELDS; j++)
      changed |= (fields[j] != last->fields[j]) << j;
    skew_varints_put(&packed.bytes, changed << OPERATION_BITS | call.operation);
    for (int j = 0; changed >> j; j++)
      if (changed >> j & 1)
        skew_varints_put(&packed.bytes, last->fields[j] = fields[j]);
    last->rank = call.rank;
    reader.next.entry = call.entry;
    n_kept_before = n_kept;
    packed.len++;
  }
  calls->len = n_kept;
  skew_vector_trim(calls);
  skew_vector_trim(&packed.bytes);
  return packed;
}

static void
unpack(SkewCallCursor *cursor)
{
  const guint8 *at = cursor->packed.bytes.at + cursor->offset;
  guint head = skew_varint_take(&at), operation = head % (1 << OPERATION_BITS),
        changed = head >> OPERATION_BITS;
  guint32 *fields = cursor->last[operation].fields;

  for (int j = 0; changed >> j; j++)
    if (changed >> j & 1)
      fields[j] = skew_varint_take(&at);
  guint32 entry = cursor->next.entry + fields[SINCE_ENTRY];
  cursor->last[operation].rank += fields[RANK_CHANGE];
  cursor->next = (SkewCall){
      entry,     entry + fields[LENGTH], fields[COMMUNICATOR], cursor->last[operation].rank,
      operation, fields[FLAGS] >> 1,     fields[FLAGS] & 1};
  cursor->n_due = fields[N_KEPT];
  cursor->offset = at - cursor->packed.bytes.at;
  cursor->has_next = TRUE;
}

gboolean
skew_call_cursor_next(SkewCallCursor *cursor, SkewCall *call)
{
  if (!cursor->has_next && cursor->packed.len)
    unpack(cursor);
  if (cursor->kept.len && (cursor->n_due || !cursor->has_next)) {
    *call = *cursor->kept.at++;
    cursor->kept.len--;
    cursor->n_due -= cursor->has_next;
    return TRUE;
  }
  if (!cursor->has_next)
    return FALSE;
  *call = cursor->next;
  cursor->has_next = FALSE;
  cursor->packed.len--;
  return TRUE;
}

SkewCalls
skew_call_cursor_dup_rest(SkewCallCursor *cursor)
{
  SkewCalls calls = {0};

  skew_vector_reserve(&calls, cursor->kept.len + cursor->packed.len);
  while (calls.len < calls.capacity)
    skew_call_cursor_next(cursor, &calls.at[calls.len++]);
  return calls;
}
