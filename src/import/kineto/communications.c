/* Lists a rank's collectives, sends and receives, with all that its file says about each. For NCCL
 * the kernel is the operation, and for gloo the slice of a worker; the calls only enqueue them. */
#include "import/kineto/profile.h"

#include "base/order.h"

#include <string.h>
#include <yajl/yajl_tree.h>

/* Of a kind, among which a worker's slice looks for its own. */
#define MAX_PENDING_CALLS 256

typedef SKEW_VECTOR(SkewKinetoSlice) Slices;

typedef struct {
  SkewKinetoProfile *profile;
  const SkewKinetoCalls *calls;
  Slices steps, c10d, gloo;
} Lister;

SKEW_DEFINE_ORDER(compare_slices, SkewKinetoSlice, SKEW_BY(record->start), SKEW_BY(record->number))
SKEW_DEFINE_ORDER(compare_issues, SkewKinetoCommunication, SKEW_BY(issued), SKEW_BY(start),
                  SKEW_BY(track), SKEW_BY(entry))

static const char *
get_name(const Lister *lister, SkewKinetoSlice slice)
{
  return lister->profile->names.at[slice.record->name].text;
}

static GStrv
dup_members(const Lister *lister, SkewKinetoSlice slice)
{
  return skew_slice_args_dup_members(&lister->profile->tracks.at[slice.track].location.arguments,
                                     slice.record->arguments);
}

/* Its record is NULL if the time lies in none. */
static SkewKinetoSlice
find_step(const Lister *lister, gint64 time)
{
  guint32 n = SKEW_BISECT(k, 0, lister->steps.len, lister->steps.at[k].record->start <= time);
  return n && time <= lister->steps.at[n - 1].record->end ? lister->steps.at[n - 1]
                                                          : (SkewKinetoSlice){0};
}

static gint64
get_number(const Lister *lister, SkewKinetoSlice step)
{
  return step.record ? MAX(g_ascii_strtoll(strchr(get_name(lister, step), '#') + 1, NULL, 10), 0)
                     : SKEW_NO_LABEL;
}

/* It may be in quotes. */
static gint64
to_count(const char *json, gint64 otherwise)
{
  json = json && *json == '"' ? json + 1 : json;
  return json && g_ascii_isdigit(*json) ? g_ascii_strtoll(json, NULL, 10) : otherwise;
}

static guint32
to_rank(const char *json)
{
  return (guint32)MIN(to_count(json, SKEW_NONE), SKEW_NONE);
}

/* The product of the first list of numbers in such as "[[], [16, 64]]"; 0 if there is none. */
static guint64
count_elements(const char *dimensions)
{
  char *at = dimensions ? strpbrk(dimensions, G_CSET_DIGITS) : NULL;
  guint64 n = at != NULL;
  for (; at && g_ascii_isdigit(*at); at += *at == ',')
    n *= g_ascii_strtoull(at, &at, 10);
  return n;
}

static guint64
count_bytes(guint64 n_elements, const char *type)
{
  static const struct {
    const char *word;
    guint size;
  } types[] = {{"complex", 0}, {"float8", 1}, {"float16", 2}, {"half", 2},
               {"short", 2},   {"double", 8}, {"long", 8},    {"float", 4},
               {"int", 4},     {"char", 1},   {"byte", 1},    {"bool", 1}};
  g_autofree char *lower = g_ascii_strdown(type ? type : "", -1);

  for (guint i = 0; i < G_N_ELEMENTS(types); i++)
    if (strstr(lower, types[i].word))
      return n_elements * types[i].size;
  return 0;
}

static SkewKinetoCommunication
describe(const Lister *lister, SkewKinetoSlice slice, SkewKinetoSlice call)
{
  const SkewKinetoProfile *profile = lister->profile;
  guint32 entry = skew_kineto_get_event(profile, slice, FALSE).event + 1,
          exit = skew_kineto_get_event(profile, slice, TRUE).event - 1;
  const gint64 *times = profile->tracks.at[slice.track].times.at;
  SkewKinetoSlice issuer = call.record ? call : slice,
                  step = call.record || !profile->tracks.at[slice.track].is_of_gpu
                             ? find_step(lister, issuer.record->start)
                             : (SkewKinetoSlice){0};
  SkewEventRef posted = skew_kineto_get_event(profile, issuer, FALSE);

  return (SkewKinetoCommunication){
      .track = slice.track,
      .entry = entry,
      .exit = exit,
      .posted = posted,
      .start = times[entry],
      .end = times[exit],
      .issued = profile->tracks.at[issuer.track].times.at[posted.event],
      .step = get_number(lister, step),
      .step_length = step.record ? step.record->end - step.record->start : 0,
      .sequence = SKEW_NO_LABEL,
      .peer = SKEW_NONE,
      .instance = SKEW_NONE,
      .communicator = SKEW_NONE};
}

/* The members of an all-to-all, a gather and a scatter give different sizes. */
static void
add(const Lister *lister, SkewKinetoCommunication communication)
{
  SkewOperation operation = communication.operation;
  if (communication.action == SKEW_KINETO_COLLECTIVE &&
      (operation == SKEW_OPERATION_ALLTOALL || operation == SKEW_OPERATION_GATHER ||
       operation == SKEW_OPERATION_SCATTER))
    communication.size = 0;
  skew_vector_push(&lister->profile->communications, communication);
}

/* The arguments of the innermost slice with this meaning around a call, and its name; or NULL. */
static GStrv
dup_enclosing(const Lister *lister, SkewKinetoSlice call, SkewKinetoMeaning meaning,
              const char **name)
{
  const SkewLocation *location = &lister->profile->tracks.at[call.track].location;
  const SkewSlice *slice, *found = NULL;

  for (guint32 depth = 0;
       call.record && depth < location->levels.len &&
       (slice = skew_level_find(&location->levels.at[depth],
                                skew_kineto_get_event(lister->profile, call, FALSE).event));
       depth++)
    found = lister->profile->names.at[slice->region].meaning == meaning ? slice : found;
  if (found && name)
    *name = lister->profile->names.at[found->region].text;
  return found ? skew_slice_args_dup_members(
                     &location->arguments, skew_slice_args_find(&location->arguments, found->begin))
               : NULL;
}

static gboolean
may_have_empty_split(const char *sizes)
{
  return !sizes || g_regex_match_simple("\\b0\\b|\\.\\.\\.", sizes, G_REGEX_RAW, 0);
}

static void
add_kernel(const Lister *lister, SkewKinetoSlice kernel)
{
  SkewKinetoSlice launch = skew_kineto_find_launch(lister->calls, kernel.record);
  SkewKinetoCommunication found = describe(lister, kernel, launch);
  const char *name = get_name(lister, kernel), *note_name = NULL;
  g_auto(GStrv) own = dup_members(lister, kernel),
                parameters = dup_enclosing(lister, launch, SKEW_KINETO_PARAMETERS, NULL),
                note = dup_enclosing(lister, launch, SKEW_KINETO_NCCL_NOTE, &note_name);
  GStrv members =
      parameters && !skew_slice_args_get_value(own, "Collective name") ? parameters : own;
  const char *collective = skew_slice_args_get_value(members, "Collective name"),
             *group = skew_slice_args_get_value(members, "Process Group Name");

  found.action = skew_kineto_find_action(collective  ? collective
                                         : note_name ? note_name
                                                     : name,
                                         &found.operation);
  /* NCCL has no barrier but an all-reduce, which is all that a kernel without arguments shows. */
  found.operation =
      found.operation == SKEW_OPERATION_BARRIER ? SKEW_OPERATION_ALLREDUCE : found.operation;
  found.group = group ? g_strdelimit(g_strdup(group), "\"", ' ') : NULL;
  if (found.group)
    g_strstrip(found.group);
  found.sequence = to_count(skew_slice_args_get_value(members, "Seq"), SKEW_NO_LABEL);
  found.size = to_count(
      skew_slice_args_get_value(members, "In msg nelems"),
      note ? (gint64)(count_elements(skew_slice_args_get_value(note, "Input Dims")) & G_MAXINT64)
           : 0);
  found.bytes = count_bytes(found.size, skew_slice_args_get_value(members, "dtype"));
  found.may_skip_pairs =
      may_have_empty_split(skew_slice_args_get_value(members, "In split size")) ||
      may_have_empty_split(skew_slice_args_get_value(members, "Out split size"));
  if (found.action == SKEW_KINETO_SEND || found.action == SKEW_KINETO_RECEIVE) {
    /* The note says "nccl:send 0->1" or "nccl:recv 1<-0", within the group. */
    const char *arrow =
        note_name ? strstr(note_name, found.action == SKEW_KINETO_SEND ? "->" : "<-") : NULL;
    found.peer = to_rank(skew_slice_args_get_value(
        members, found.action == SKEW_KINETO_SEND ? "Dst Rank" : "Src Rank"));
    found.is_peer_global = found.peer != SKEW_NONE;
    found.peer = found.is_peer_global || !arrow ? found.peer : to_rank(arrow + 2);
  }
  found.posted = (SkewEventRef){found.track, found.entry};
  found.is_kernel = TRUE;
  add(lister, found);
}

/* With `record_shapes`, a call lists the values of its inputs. */
static void
take_inputs(GStrv members, SkewKinetoCommunication *found)
{
  const char *json = skew_slice_args_get_value(members, "Concrete Inputs");
  yajl_val inputs = json ? yajl_tree_parse(json, NULL, 0) : NULL;
  gboolean is_message = found->action != SKEW_KINETO_COLLECTIVE;
  gsize peer = is_message || found->operation == SKEW_OPERATION_BROADCAST ? 2 : 3;
  gboolean has_peer = is_message || (found->operation >= SKEW_OPERATION_BROADCAST &&
                                     found->operation <= SKEW_OPERATION_REDUCE);

  if (has_peer && YAJL_IS_ARRAY(inputs) && inputs->u.array.len > 3) {
    found->peer = to_rank(YAJL_GET_STRING(inputs->u.array.values[peer]));
    found->tag = is_message ? to_rank(YAJL_GET_STRING(inputs->u.array.values[3])) : 0;
  }
  yajl_tree_free(inputs);
}

/* A call that no slice of gloo has been found for yet. */
typedef struct {
  SkewKinetoSlice call;
  SkewKinetoAction action;
  SkewOperation operation;
  guint64 size;
  gint64 step;
} Pending;

typedef SKEW_VECTOR(Pending) Queue;

/* A message's slice on the caller's own thread begins within its call. */
static gboolean
may_be_of_call(SkewKinetoSlice slice, const Pending *pending)
{
  return pending->action == SKEW_KINETO_COLLECTIVE || pending->call.track != slice.track ||
         slice.record->start <= pending->call.record->end;
}

/* The two share no id, but the workers take the calls in order. One whose slice is missing must not
 * hold up all later ones, so a call of the same step goes first. */
static SkewKinetoSlice
take_call(Queue *queue, SkewKinetoSlice slice, const SkewKinetoCommunication *worker)
{
  guint32 found = SKEW_NONE;

  for (guint32 i = 0; i < queue->len; i++) {
    const Pending *pending = &queue->at[i];
    if (pending->action == worker->action && pending->operation == worker->operation &&
        may_be_of_call(slice, pending) &&
        (!pending->size || !worker->size || pending->size == worker->size) &&
        (found == SKEW_NONE ||
         (pending->step == worker->step && queue->at[found].step != worker->step)))
      found = i;
  }
  if (found == SKEW_NONE)
    return (SkewKinetoSlice){0};
  SkewKinetoSlice call = queue->at[found].call;
  memmove(queue->at + found, queue->at + found + 1, (--queue->len - found) * sizeof *queue->at);
  return call;
}

static void
enqueue(const Lister *lister, SkewKinetoSlice call, Queue *queue)
{
  g_auto(GStrv) members = dup_members(lister, call);
  Pending pending = {call, .step = get_number(lister, find_step(lister, call.record->start))};

  pending.action = skew_kineto_find_action(get_name(lister, call), &pending.operation);
  /* The other operations list their outputs first. */
  if (pending.action != SKEW_KINETO_COLLECTIVE || pending.operation == SKEW_OPERATION_ALLREDUCE ||
      pending.operation == SKEW_OPERATION_BROADCAST)
    pending.size = count_elements(skew_slice_args_get_value(members, "Input Dims"));
  if (queue->len == MAX_PENDING_CALLS)
    memmove(queue->at, queue->at + 1, --queue->len * sizeof *queue->at);
  skew_vector_push(queue, pending);
}

/* Waiting for a worker leaves no slice. A thread that is between two operators when the worker
 * ends, and for longer than it then takes to go on, is taken to have waited for it. */
static void
link_worker(const Lister *lister, SkewKinetoSlice worker, SkewKinetoSlice call)
{
  SkewKinetoProfile *profile = lister->profile;
  const SkewKinetoTrack *caller = &profile->tracks.at[call.track];
  SkewEventRef end = skew_kineto_get_event(profile, worker, TRUE);
  gint64 time = profile->tracks.at[worker.track].times.at[end.event];
  guint32 next = skew_times_find_after(caller->times.at, caller->times.len, time),
          returned = skew_kineto_get_event(profile, call, TRUE).event;

  skew_kineto_add_handover(profile, SKEW_OPERATION_ENQUEUE,
                           skew_kineto_get_event(profile, call, FALSE),
                           skew_kineto_get_event(profile, worker, FALSE));
  if (next <= returned || next == caller->times.len)
    return;
  const SkewSlice *slice;
  for (guint32 depth = 0; depth < caller->location.levels.len &&
                          (slice = skew_level_find(&caller->location.levels.at[depth], next - 1));
       depth++)
    if (profile->names.at[slice->region].meaning == SKEW_KINETO_OPERATOR ||
        profile->names.at[slice->region].is_idle)
      return;
  if (next == returned + 1 || time - caller->times.at[next - 1] > caller->times.at[next] - time)
    skew_kineto_add_handover(profile, SKEW_OPERATION_WORK_WAIT, end,
                             (SkewEventRef){call.track, next});
}

static void
add_gloo(const Lister *lister, SkewKinetoSlice slice, Queue *queue)
{
  g_auto(GStrv) own = dup_members(lister, slice);
  SkewKinetoCommunication worker = describe(lister, slice, (SkewKinetoSlice){0});

  worker.action = skew_kineto_find_action(get_name(lister, slice), &worker.operation);
  worker.size = count_elements(skew_slice_args_get_value(own, "Input Dims"));
  SkewKinetoSlice call = take_call(queue, slice, &worker);
  /* The slice of a send begins only once the message is on its way. */
  SkewKinetoCommunication found =
      describe(lister, worker.action == SKEW_KINETO_SEND && call.record ? call : slice, call);
  found.action = worker.action;
  found.operation = worker.operation;
  found.size = worker.size;
  found.bytes = count_bytes(found.size, skew_slice_args_get_value(own, "Input type"));
  found.may_skip_pairs = TRUE;
  if (found.action == SKEW_KINETO_SEND && call.record)
    found.completed = (SkewEventRef){worker.track, worker.exit};
  if (call.record) {
    g_auto(GStrv) members = dup_members(lister, call);
    take_inputs(members, &found);
  }
  if (call.record && call.track != slice.track && found.action == SKEW_KINETO_COLLECTIVE)
    link_worker(lister, slice, call);
  add(lister, found);
}

void
skew_kineto_list_communications(SkewKinetoProfile *profile, const SkewKinetoCalls *calls)
{
  Lister lister = {profile, calls};
  Slices kernels = {0}, *lists[] = {[SKEW_KINETO_STEP] = &lister.steps,
                                    [SKEW_KINETO_C10D] = &lister.c10d,
                                    [SKEW_KINETO_GLOO] = &lister.gloo,
                                    [SKEW_KINETO_COMMUNICATION] = &kernels};
  Queue queue = {0};

  for (guint32 i = 0; i < profile->tracks.len; i++)
    SKEW_FOR_EACH (record, &profile->tracks.at[i].records)
      if (lists[skew_kineto_get_meaning(profile, record)])
        skew_vector_push(lists[skew_kineto_get_meaning(profile, record)],
                         (SkewKinetoSlice){i, record});
  for (guint i = 0; i < G_N_ELEMENTS(lists); i++)
    if (lists[i])
      skew_vector_sort(lists[i], compare_slices);

  SKEW_FOR_EACH (kernel, &kernels)
    add_kernel(&lister, *kernel);
  for (guint32 i = 0, next = 0; i < lister.gloo.len; i++) {
    for (; next < lister.c10d.len &&
           lister.c10d.at[next].record->start <= lister.gloo.at[i].record->start;
         next++)
      enqueue(&lister, lister.c10d.at[next], &queue);
    add_gloo(&lister, lister.gloo.at[i], &queue);
  }
  skew_vector_sort(&profile->communications, compare_issues);
  for (guint i = 0; i < G_N_ELEMENTS(lists); i++)
    if (lists[i])
      g_free(lists[i]->at);
  g_free(queue.at);
}
