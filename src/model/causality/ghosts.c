#include "model/causality/ghosts.h"

#include "base/error.h"
#include "base/order.h"
#include "model/causality/dealing.h"

#include <glib/gi18n.h>
#include <string.h>

/* A schedule numbers the links and the ports together. */
#define MAX_PORTS (1U << 30)

#define CAUSE(event) (2 * (event) + 1)
#define EFFECT(event) (2 * (event))

/* An own location as one rank will see it. Its keys are in their mirror. */
typedef struct {
  SkewLocation location;
  SKEW_VECTOR(gint64) times;
} Ghost;

typedef struct {
  SkewTrace *trace;
  SkewSubdomain *subdomain;
  SkewDealing *dealing;
  guint32 **holders;  /* [own location][call], from when its keys are made until it is sent */
  SkewIndices *found; /* [mirror], the keys of the process that is being sent */
} Sender;

static guint32
get_rank(const SkewTrace *trace, guint32 process)
{
  return trace->subdomain->rank_of[trace->processes.at[process].first_location];
}

static guint32
get_exit_key(const SkewCall *call)
{
  return call->role & SKEW_ROLE_WAITS ? EFFECT(call->exit) : CAUSE(call->exit);
}

static SkewIndices *
get_found(const Sender *sender, guint32 location, guint32 rank)
{
  return &sender->found[skew_subdomain_get_mirror(sender->subdomain, location, rank) -
                        sender->subdomain->mirrors.at];
}

static inline void
append_key(SkewIndices *keys, guint32 key)
{
  if (!keys->len || skew_vector_last(keys) != key)
    skew_vector_push(keys, key);
}

static inline void
add_key(const Sender *sender, guint32 location, guint32 rank, guint32 key)
{
  if (rank != sender->subdomain->exchange->rank)
    append_key(get_found(sender, location, rank), key);
}

static void
add_keys(const Sender *sender, guint32 index)
{
  const SkewSubdomain *subdomain = sender->subdomain;
  const SkewLocation *location = &sender->trace->locations.at[index];
  guint32 *holders = sender->holders[index - subdomain->first] =
      skew_dealing_dup_holders(sender->dealing, index);

  for (guint32 i = 0; i < location->sends.len; i++) {
    SkewEndpoint send = skew_endpoints_get(&location->sends, i);
    guint32 rank = get_rank(sender->trace, location->routes.at[send.route].peer);
    add_key(sender, send.posted.location, rank, CAUSE(send.posted.event));
    add_key(sender, index, rank, CAUSE(send.event));
    SkewEnding ending = skew_endpoints_get_ending(&location->sends, i);
    if (ending.distance) {
      add_key(sender, index, rank, CAUSE(send.event + ending.distance - ending.n_waiting));
      add_key(sender, index, rank, CAUSE(send.event + ending.distance));
    }
  }
  for (guint32 i = 0; i < location->calls.len; i++) {
    add_key(sender, index, holders[i], CAUSE(location->calls.at[i].entry));
    add_key(sender, index, holders[i], get_exit_key(&location->calls.at[i]));
  }
}

static int
compare_keys(const void *a, const void *b)
{
  return SKEW_COMPARE(*(const guint32 *)a, *(const guint32 *)b);
}

/* Every ghost has its location's ends and its start. Where it has records to match, it also has the
 * events at which recording was switched. */
static void
finish_keys(const Sender *sender, guint32 index, guint32 rank)
{
  const SkewLocation *location = &sender->trace->locations.at[index];
  SkewIndices *keys = get_found(sender, index, rank), found = *keys, more = {0};
  guint32 start = skew_trace_find_common_start(sender->trace, index);

  if (!location->kinds.len)
    return;
  skew_vector_push(&more, CAUSE(0));
  skew_vector_push(&more, CAUSE(location->kinds.len - 1));
  skew_vector_push(&more, CAUSE(start == SKEW_NONE ? 0 : start));
  for (guint32 i = 0; found.len && i < location->losses[SKEW_LOSS_ANY].len; i++)
    skew_vector_push(&more,
                     CAUSE(MIN(location->losses[SKEW_LOSS_ANY].at[i], location->kinds.len - 1)));
  skew_vector_sort(&more, compare_keys);

  /* The sends and the calls each come in order, unless calls overlap. */
  guint32 n_sorted = MIN(found.len, 1), n_runs = 1, middle = found.len;
  for (; n_sorted < found.len; n_sorted++)
    if (found.at[n_sorted] < found.at[n_sorted - 1] && n_runs++ == 1)
      middle = n_sorted;
  if (n_runs > 2) {
    skew_vector_sort(&found, compare_keys);
    middle = found.len;
  }
  SkewIndices runs[] = {
      {found.at, middle}, {found.len ? found.at + middle : NULL, found.len - middle}, more};
  *keys = (SkewIndices){0};
  skew_vector_reserve(keys, found.len + more.len);
  for (;;) {
    SkewIndices *least = NULL;
    for (SkewIndices *run = runs; run < runs + G_N_ELEMENTS(runs); run++)
      least = run->len && (!least || *run->at < *least->at) ? run : least;
    if (!least)
      break;
    append_key(keys, *least->at++);
    least->len--;
  }
  skew_subdomain_get_mirror(sender->subdomain, index, rank)->keys = skew_ascending_pack(keys);
  g_free(found.at);
  g_free(more.at);
}

/* The last of a ghost's events up to this key. `hint` is the answer for the key before. */
static guint32
find_ghost(const SkewIndices *keys, guint32 key, guint32 hint)
{
  for (guint32 i = hint; i < MIN(hint + 3, keys->len); i++)
    if (keys->at[i] == key)
      return i;
  return MAX(SKEW_BISECT(k, 0, keys->len, keys->at[k] <= key), 1) - 1;
}

static void
add_send(const Sender *sender, guint32 index, guint32 number, guint32 *route_of, Ghost *ghosts)
{
  const SkewLocation *location = &sender->trace->locations.at[index];
  SkewEndpoint send = skew_endpoints_get(&location->sends, number);
  SkewEnding ending = skew_endpoints_get_ending(&location->sends, number);
  guint32 rank = get_rank(sender->trace, location->routes.at[send.route].peer);
  SkewLocation *ghost = &ghosts[rank].location;

  if (rank == sender->subdomain->exchange->rank)
    return;
  if (!route_of[send.route]) {
    skew_vector_push(&ghost->routes, location->routes.at[send.route]);
    route_of[send.route] = ghost->routes.len;
  }
  const SkewIndices *keys = get_found(sender, index, rank);
  guint32 event = find_ghost(keys, CAUSE(send.event),
                             ghost->sends.len ? skew_vector_last(&ghost->sends).event : 0);
  if (ending.distance) {
    guint32 start = find_ghost(keys, CAUSE(send.event + ending.distance - ending.n_waiting), event),
            end = find_ghost(keys, CAUSE(send.event + ending.distance), start);
    ending = (SkewEnding){end - event, end - start};
  }
  send.posted.event =
      find_ghost(get_found(sender, send.posted.location, rank), CAUSE(send.posted.event), event);
  ghost->sends.location = index;
  skew_endpoints_add(&ghost->sends, event, route_of[send.route] - 1, send.posted, send.bytes,
                     ending);
}

static void
add_call(const SkewIndices *keys, SkewCall call, SkewLocation *ghost)
{
  guint32 exit = get_exit_key(&call);
  call.entry = find_ghost(keys, CAUSE(call.entry),
                          ghost->calls.len ? skew_vector_last(&ghost->calls).entry : 0);
  call.exit = find_ghost(keys, exit, call.entry);
  skew_vector_push(&ghost->calls, call);
}

/* A loss moves back to the event before it, and so stays between the same records. */
static void
add_events(const SkewTrace *trace, guint32 index, const SkewIndices *keys, Ghost *ghost)
{
  const SkewLocation *location = &trace->locations.at[index];

  skew_vector_reserve(&ghost->times, keys->len);
  skew_vector_reserve(&ghost->location.kinds, keys->len);
  for (guint32 i = 0; i < keys->len; i++) {
    guint32 event = keys->at[i] / 2;
    skew_vector_push(&ghost->times, trace->original->times[index][event]);
    skew_vector_push(&ghost->location.kinds, location->kinds.at[event]);
  }
  gboolean has_records = ghost->location.sends.len || ghost->location.calls.len;
  for (int kind = 0; kind < SKEW_N_LOSS_KINDS; kind++) {
    SkewIndices *losses = &ghost->location.losses[kind];
    for (guint32 i = 0; i < MIN(location->losses[kind].len, has_records ? G_MAXUINT32 : 1); i++) {
      guint32 event = find_ghost(keys, CAUSE(location->losses[kind].at[i]), keys->len);
      if (kind == SKEW_LOSS_ANY || !losses->len || skew_vector_last(losses) != event)
        skew_vector_push(losses, event);
    }
  }
}

typedef struct {
  guint32 location, common_start;
  gboolean cut_short, is_silent;
} Header;

#define PACK(parcel, vector)                                                                       \
  (skew_parcel_add(parcel, &(vector)->len, sizeof(guint32)),                                       \
   skew_parcel_add(parcel, (vector)->at, (vector)->len * sizeof *(vector)->at))

#define UNPACK(next, vector)                                                                       \
  ((vector)->at = unpack(next, &(vector)->len, sizeof *(vector)->at),                              \
   (vector)->capacity = (vector)->len)

/* `FIELD` is one of those. */
#define GHOST_FIELDS(FIELD, where, ghost, keys)                                                    \
  G_STMT_START                                                                                     \
  {                                                                                                \
    FIELD(where, &(keys)->words);                                                                  \
    FIELD(where, &(ghost)->times);                                                                 \
    FIELD(where, &(ghost)->location.kinds);                                                        \
    FIELD(where, &(ghost)->location.routes);                                                       \
    FIELD(where, &(ghost)->location.sends);                                                        \
    FIELD(where, &(ghost)->location.sends.transfers);                                              \
    FIELD(where, &(ghost)->location.calls);                                                        \
    for (int kind = 0; kind < SKEW_N_LOSS_KINDS; kind++)                                           \
      FIELD(where, &(ghost)->location.losses[kind]);                                               \
  }                                                                                                \
  G_STMT_END

static gpointer
unpack(const guint8 **next, guint32 *n, gsize size)
{
  memcpy(n, *next, sizeof *n);
  *next += sizeof *n + *n * size;
  return g_memdup2(*next - *n * size, *n * size);
}

static void
pack_location(const Sender *sender, guint32 index, SkewParcel *parcels)
{
  const SkewSubdomain *subdomain = sender->subdomain;
  const SkewLocation *location = &sender->trace->locations.at[index];
  g_autofree Ghost *ghosts = g_new0(Ghost, subdomain->exchange->n_ranks);
  g_autofree guint32 *route_of = g_new0(guint32, location->routes.len + 1),
                     *holders = g_steal_pointer(&sender->holders[index - subdomain->first]);
  guint32 start = skew_trace_find_common_start(sender->trace, index);
  Header header = {index, SKEW_NONE, location->cut_short,
                   skew_location_is_silent(sender->trace, index)};

  for (guint32 i = 0; i < location->sends.len; i++)
    add_send(sender, index, i, route_of, ghosts);
  for (guint32 i = 0; i < location->calls.len; i++)
    if (holders[i] != subdomain->exchange->rank)
      add_call(get_found(sender, index, holders[i]), location->calls.at[i],
               &ghosts[holders[i]].location);
  for (guint32 rank = 0; rank < subdomain->exchange->n_ranks; rank++) {
    const SkewIndices *keys = get_found(sender, index, rank);
    if (rank == subdomain->exchange->rank)
      continue;
    add_events(sender->trace, index, keys, &ghosts[rank]);
    header.common_start = start == SKEW_NONE ? SKEW_NONE : find_ghost(keys, CAUSE(start), 0);
    skew_parcel_add(&parcels[rank], &header, sizeof header);
    GHOST_FIELDS(PACK, &parcels[rank], &ghosts[rank],
                 &skew_subdomain_get_mirror(subdomain, index, rank)->keys);
    skew_location_clear_events(&ghosts[rank].location);
    g_free(ghosts[rank].times.at);
  }
  skew_put_away_dealt_calls(sender->trace, index, holders);
}

static void
unpack_location(SkewTrace *trace, const guint8 *next)
{
  Header header;
  memcpy(&header, next, sizeof header);
  next += sizeof header;
  SkewLocation *location = &trace->locations.at[header.location];
  SkewMirror *mirror = &trace->subdomain->mirrors.at[header.location];

  skew_location_clear_events(location);
  Ghost ghost = {*location};
  GHOST_FIELDS(UNPACK, &next, &ghost, &mirror->keys);
  mirror->keys.len = ghost.times.len;
  *location = ghost.location;
  location->cut_short = header.cut_short;
  mirror->common_start = header.common_start;
  mirror->is_silent = header.is_silent;
  g_free(trace->original->times[header.location]);
  trace->original->times[header.location] = ghost.times.at;
  trace->original->n_events[header.location] = ghost.times.len;
}

/* One thread may post a send for another, so the keys of a whole process are made at once. */
static void
make_keys(const Sender *sender, const SkewProcess *process)
{
  for (guint32 i = 0; i < process->n_locations; i++)
    add_keys(sender, process->first_location + i);
  for (guint32 i = 0; i < process->n_locations; i++)
    for (guint32 rank = 0; rank < sender->subdomain->exchange->n_ranks; rank++)
      if (rank != sender->subdomain->exchange->rank)
        finish_keys(sender, process->first_location + i, rank);
}

static void
forget_keys(const Sender *sender, const SkewProcess *process)
{
  for (guint32 i = 0; i < process->n_locations; i++)
    for (guint32 rank = 0; rank < sender->subdomain->exchange->n_ranks; rank++)
      skew_vector_clear(get_found(sender, process->first_location + i, rank));
}

static void
reset_mirrors(SkewSubdomain *subdomain, const SkewDealing *dealing, guint32 n_communicators)
{
  skew_subdomain_clear_mirrors(subdomain);
  for (guint32 i = 0; i < subdomain->n_locations; i++)
    skew_vector_push(&subdomain->mirrors, (SkewMirror){i, subdomain->rank_of[i]});
  for (guint32 i = subdomain->first; i < subdomain->end; i++)
    for (guint32 rank = 0; rank < subdomain->exchange->n_ranks; rank++)
      skew_vector_push(&subdomain->mirrors, (SkewMirror){i, rank});
  subdomain->first_number = g_new(guint32, n_communicators);
  for (guint32 i = 0; i < n_communicators; i++)
    subdomain->first_number[i] = skew_dealing_get_first_number(dealing, i);
}

static gboolean
number_ports(const SkewTrace *trace, GError **error)
{
  SkewSubdomain *subdomain = trace->subdomain;
  guint64 n_ports = 0, n_receives = 0, n_calls = 0;

  SKEW_FOR_EACH (mirror, &subdomain->mirrors) {
    mirror->first_port = n_ports;
    n_ports += mirror->keys.len;
    if (mirror < subdomain->mirrors.at + subdomain->n_locations) {
      subdomain->n_ghost_ports = n_ports;
      n_receives += trace->locations.at[mirror->location].receives.len;
      n_calls += skew_location_count_calls(&trace->locations.at[mirror->location]);
    }
  }
  subdomain->n_ports = n_ports;
  return MAX(n_ports + n_receives, n_calls) < MAX_PORTS ||
         skew_fail(error, SKEW_ERROR_TOO_LARGE,
                   _("One rank would hold more than %u messages or collective calls of “%s”, which "
                     "is the limit. Use more ranks."),
                   MAX_PORTS, trace->path);
}

/* A location from each rank at a time, which keeps the parcels small. */
gboolean
skew_ghosts_fill(SkewTrace *trace, const gboolean *must_be_whole, SkewProgress *progress,
                 GError **error)
{
  SkewSubdomain *subdomain = trace->subdomain;
  SkewExchange *exchange = subdomain->exchange;

  for (guint32 i = subdomain->first; i < subdomain->end; i++) {
    SkewCallCursor calls = skew_walk_all_calls(trace, i);
    if (calls.packed.len)
      skew_replace_all_calls(trace, i, skew_call_cursor_dup_rest(&calls));
  }
  g_autoptr(SkewDealing) dealing = skew_dealing_new(trace, must_be_whole);
  g_autofree guint32 **holders = g_new0(guint32 *, subdomain->end - subdomain->first + 1);
  guint32 n_rounds = skew_exchange_max(exchange, subdomain->end - subdomain->first);
  gboolean running = TRUE;

  reset_mirrors(subdomain, dealing, trace->communicators.len);
  g_autofree SkewIndices *found = g_new0(SkewIndices, subdomain->mirrors.len);
  Sender sender = {trace, subdomain, dealing, holders, found};
  skew_progress_begin(progress, _("Exchanging events"), n_rounds);
  for (guint32 own = subdomain->first; own < subdomain->first + n_rounds && running; own++) {
    SkewParcel *parcels = skew_parcels_new(exchange);
    if (own < subdomain->end) {
      const SkewProcess *process = &trace->processes.at[trace->locations.at[own].process];
      if (own == process->first_location)
        make_keys(&sender, process);
      pack_location(&sender, own, parcels);
      if (own + 1 == process->first_location + process->n_locations)
        forget_keys(&sender, process);
    }
    skew_exchange_swap(exchange, parcels);
    for (guint32 rank = 0; rank < exchange->n_ranks; rank++)
      if (parcels[rank].len)
        unpack_location(trace, parcels[rank].at);
    skew_parcels_free(exchange, parcels);
    running = skew_progress_advance(progress, 1, error);
  }
  for (guint32 i = 0; i < subdomain->end - subdomain->first; i++)
    g_free(holders[i]);
  for (guint32 i = 0; i < subdomain->mirrors.len; i++)
    g_free(found[i].at);
  return running && number_ports(trace, error);
}
