#include "import/otf2/one-sided.h"

/* In place of an origin: all that wrote or read in an epoch, and all that read. */
#define ANY_ACCESS SKEW_NONE
#define ANY_READ (SKEW_NONE - 1)

typedef const SkewOneSidedRecord Record;

/* The last access to a target since the last fence. */
typedef struct {
  Record *last;
  gboolean reads;
} Access;

typedef struct {
  guint32 n_fences, n_open;
  SKEW_VECTOR(Access) accesses;
} Window;

typedef struct {
  SkewTrace *trace;
  guint32 process;
  SkewOneSidedNumbers *numbers;
  SkewIndexMap window_of_id;
  SkewIndexMap access_of; /* by window and target */
  SkewIndexMap n_epochs;  /* by window and kind, and peer; one less than there were */
  SkewIndexMap totals;    /* the same for the whole run */
  SKEW_VECTOR(Window) windows;
} Linker;

typedef struct {
  guint32 origin, target, number;
  guint32 n_in_all; /* Processes that disagree on it have lost some, and their epochs never meet. */
} Epoch;

static guint32
find_number(SkewIndexMap *numbers, guint64 major, guint64 minor)
{
  guint32 *known = skew_index_map_insert(numbers, major, minor);
  return *known = MIN(*known, numbers->n_used);
}

static guint32 *
get_count(SkewIndexMap *counts, Record *record)
{
  return skew_index_map_insert(counts, (guint64)record->window << 32 | record->kind, record->peer);
}

static void
add_call(Linker *linker, Record *record, Epoch epoch, SkewRole role)
{
  SkewIndexMap *numbers = &linker->numbers->numbers;
  guint32 event = role == SKEW_ROLE_GIVES ? record->entry : record->exit;

  g_mutex_lock(&linker->numbers->lock);
  guint64 series =
      find_number(numbers, G_MAXUINT64, (guint64)record->window << 32 | epoch.n_in_all);
  guint32 number =
      find_number(numbers, series << 32 | epoch.target, (guint64)epoch.origin << 32 | epoch.number);
  g_mutex_unlock(&linker->numbers->lock);
  skew_vector_push(
      &linker->trace->locations.at[record->location].calls,
      (SkewCall){event, event, record->communicator, number, SKEW_OPERATION_ONE_SIDED, role});
}

/* A fence need not be a barrier. But its target cannot leave it before the accesses of its epoch
 * have begun, and nothing can be read before the target has opened the epoch. */
static void
pass_fence(Linker *linker, Window *window, Record *fence)
{
  guint32 closed = window->n_fences++, n = *get_count(&linker->totals, fence);

  while (window->accesses.len) {
    Access access = window->accesses.at[--window->accesses.len];
    add_call(linker, access.last, (Epoch){ANY_ACCESS, access.last->peer, closed, n},
             SKEW_ROLE_GIVES);
    if (access.reads)
      add_call(linker, fence, (Epoch){ANY_READ, access.last->peer, closed, n}, SKEW_ROLE_WAITS);
  }
  add_call(linker, fence, (Epoch){ANY_ACCESS, linker->process, closed, n}, SKEW_ROLE_WAITS);
  add_call(linker, fence, (Epoch){ANY_READ, linker->process, closed + 1, n}, SKEW_ROLE_GIVES);
}

static void
note_access(Linker *linker, Window *window, Record *record)
{
  if (!window->n_fences || window->n_open || record->peer == linker->process)
    return;

  guint32 *index = skew_index_map_insert(&linker->access_of, record->window, record->peer);
  if (*index >= window->accesses.len || window->accesses.at[*index].last->peer != record->peer) {
    *index = window->accesses.len;
    skew_vector_push(&window->accesses, (Access){0});
  }
  window->accesses.at[*index].last = record;
  window->accesses.at[*index].reads |= record->kind == SKEW_ONE_SIDED_READ;
}

static Epoch
count_epoch(Linker *linker, Record *record, guint32 origin, guint32 target)
{
  return (Epoch){origin, target, ++*get_count(&linker->n_epochs, record),
                 *get_count(&linker->totals, record)};
}

static void
apply(Linker *linker, Record *record)
{
  guint32 *index = skew_index_map_insert(&linker->window_of_id, record->window, 0);

  if (*index >= linker->windows.len) {
    *index = linker->windows.len;
    skew_vector_push(&linker->windows, (Window){0});
  }
  Window *window = &linker->windows.at[*index];
  switch (record->kind) {
  case SKEW_ONE_SIDED_FENCE:
    pass_fence(linker, window, record);
    break;
  case SKEW_ONE_SIDED_OPEN:
    window->n_open++;
    break;
  case SKEW_ONE_SIDED_CLOSE:
    window->n_open -= window->n_open > 0;
    break;
  case SKEW_ONE_SIDED_COMPLETE:
    add_call(linker, record, count_epoch(linker, record, linker->process, record->peer),
             SKEW_ROLE_GIVES);
    break;
  case SKEW_ONE_SIDED_WAIT:
    add_call(linker, record, count_epoch(linker, record, record->peer, linker->process),
             SKEW_ROLE_WAITS);
    break;
  default:
    note_access(linker, window, record);
  }
}

SKEW_DEFINE_ORDER(compare_records, SkewOneSidedRecord, SKEW_BY(time), SKEW_BY(location),
                  SKEW_BY(exit), SKEW_BY(peer))

void
skew_one_sided_logs_apply(SkewTrace *trace, guint32 process, SkewOneSidedLog *logs,
                          SkewOneSidedNumbers *numbers)
{
  Linker linker = {trace, process, numbers};
  SkewOneSidedLog all = {0};

  for (guint32 i = 0; i < trace->processes.at[process].n_locations; i++) {
    for (guint32 j = 0; j < logs[i].len; j++)
      skew_vector_push(&all, logs[i].at[j]);
    skew_vector_clear(&logs[i]);
  }
  if (trace->processes.at[process].n_locations > 1)
    skew_vector_sort(&all, compare_records);
  for (guint32 i = 0; i < all.len; i++)
    ++*get_count(&linker.totals, &all.at[i]);
  for (guint32 i = 0; i < all.len && all.at[i].kind != SKEW_ONE_SIDED_STOP; i++)
    apply(&linker, &all.at[i]);

  for (guint32 i = 0; i < linker.windows.len; i++)
    g_free(linker.windows.at[i].accesses.at);
  g_free(linker.windows.at);
  skew_index_map_clear(&linker.window_of_id);
  skew_index_map_clear(&linker.access_of);
  skew_index_map_clear(&linker.n_epochs);
  skew_index_map_clear(&linker.totals);
  g_free(all.at);
}

/* All that a number stands for. */
typedef struct {
  guint64 series, epoch;
  guint32 target, number;
} Meaning;

/* Sends each to a rank that it alone decides. */
static void
post_meanings(const SkewIndexMap *numbers, const SkewExchange *exchange, SkewParcel *parcels)
{
  g_autofree guint64 *series = g_new0(guint64, numbers->n_used + 1);

  for (gsize i = 0; i < numbers->size; i++)
    if (numbers->slots[i].used && numbers->slots[i].major == G_MAXUINT64)
      series[numbers->slots[i].index] = numbers->slots[i].minor;
  for (gsize i = 0; i < numbers->size; i++) {
    const SkewIndexSlot *slot = &numbers->slots[i];
    if (!slot->used || slot->major == G_MAXUINT64)
      continue;
    Meaning meaning = {series[slot->major >> 32], slot->minor, (guint32)slot->major, slot->index};
    skew_parcel_add(&parcels[meaning.target % exchange->n_ranks], &meaning, sizeof meaning);
  }
}

void
skew_one_sided_numbers_pool(const SkewOneSidedNumbers *numbers, SkewTrace *trace)
{
  SkewExchange *exchange = skew_trace_get_exchange(trace);
  SkewParcel *parcels = skew_parcels_new(exchange);
  g_autofree guint32 *renumbered = g_new0(guint32, numbers->numbers.n_used + 1);
  g_auto(SkewIndexMap) agreed = {0};

  post_meanings(&numbers->numbers, exchange, parcels);
  skew_exchange_swap(exchange, parcels);
  /* The answer takes the place of the target. */
  for (guint32 rank = 0; rank < exchange->n_ranks; rank++) {
    SKEW_FOR_EACH_IN_PARCEL (Meaning, meaning, &parcels[rank]) {
      guint64 series = find_number(&agreed, G_MAXUINT64, meaning->series);
      meaning->target =
          find_number(&agreed, series << 32 | meaning->target, meaning->epoch) * exchange->n_ranks +
          exchange->rank;
    }
  }
  skew_exchange_swap(exchange, parcels);
  for (guint32 rank = 0; rank < exchange->n_ranks; rank++)
    SKEW_FOR_EACH_IN_PARCEL (Meaning, meaning, &parcels[rank])
      renumbered[meaning->number] = meaning->target;
  skew_parcels_free(exchange, parcels);
  for (guint32 i = 0; i < trace->locations.len && numbers->numbers.n_used; i++)
    SKEW_FOR_EACH (call, &trace->locations.at[i].calls)
      if (call->operation == SKEW_OPERATION_ONE_SIDED)
        call->rank = renumbered[call->rank];
}
