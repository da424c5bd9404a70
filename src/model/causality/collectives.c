#include "model/causality/collectives.h"

#include "base/index-map.h"
#include "model/causality/members.h"
#include "model/causality/slips.h"

#include <glib/gi18n.h>

typedef struct {
  gint64 time;
  guint32 location, call;
} Posting;

typedef struct {
  SkewIndices instances;  /* the nth collective on this communicator */
  guint32 participant, n; /* who is being counted, and its calls so far */
  guint32 first_mismatch;
  gboolean is_uneven;
  guint32 n_holed; /* the participants that show holes */
  guint32 n_calls; /* see SkewCallPosition */
  guint32 n_one_sided;
  guint32 poster;   /* the location whose calls are being put in order, */
  gint64 latest[2]; /* and its latest entry; that to a one-sided one apart */
  SKEW_VECTOR(SkewCallPosition)
  positions; /* of the instances in a range of time, which are in any order */
} Series;

typedef struct {
  const SkewTrace *trace;
  SkewCausality *causality;
  const SkewSuspects *suspects;
  SKEW_VECTOR(Series) series; /* [communicator], and then the teams of one process */
  SkewIndexMap teams;         /* by communicator */
  SkewNotices notices;
  gint64 n_circular[SKEW_N_OPERATIONS];
  gboolean has_holes; /* the process that is being counted */
  SkewIndexMap numbered;
  SkewIndexMap placed;         /* by series and number, the index into the series */
  SkewAssignment *assignments; /* [location] */
} Matcher;

static guint32
add_instance(Matcher *matcher, const SkewCall *call, guint32 number)
{
  skew_vector_push(&matcher->causality->collectives,
                   (SkewCollective){.communicator = call->communicator,
                                    .operation = call->operation,
                                    .number = number});
  return matcher->causality->collectives.len - 1;
}

static void
add_series(Matcher *matcher)
{
  skew_vector_push(
      &matcher->series,
      (Series){.participant = SKEW_NONE, .first_mismatch = SKEW_NONE, .poster = SKEW_NONE});
}

static Series *
find_series(Matcher *matcher, const SkewCall *call)
{
  if (!skew_operation_is_of_threads(call->operation))
    return &matcher->series.at[call->communicator];
  guint32 *team = skew_index_map_insert(&matcher->teams, call->communicator, 0);
  if (*team == SKEW_NONE) {
    *team = matcher->series.len;
    add_series(matcher);
  }
  return &matcher->series.at[*team];
}

static guint32
find_next_instance(Matcher *matcher, Series *series, guint32 participant, const SkewCall *call)
{
  if (series->participant != participant) {
    series->participant = participant;
    series->n = 0;
    series->n_holed += matcher->has_holes;
  }
  const SkewSubdomain *subdomain = matcher->trace->subdomain;
  if (series->n == series->instances.len)
    skew_vector_push(
        &series->instances,
        add_instance(matcher, call,
                     series->n + (subdomain ? subdomain->first_number[call->communicator] : 0)));

  guint32 instance = series->instances.at[series->n];
  if (matcher->causality->collectives.at[instance].operation != call->operation)
    series->first_mismatch = MIN(series->first_mismatch, series->n);
  series->n++;
  return instance;
}

/* In a range of time members start at different calls, so each call brings its position along. */
static guint32
find_instance_at(Matcher *matcher, Series *series, const SkewCall *call, SkewCallPosition position)
{
  guint32 *n =
      skew_index_map_insert(&matcher->placed, series - matcher->series.at, position.number);

  if (*n == SKEW_NONE) {
    *n = series->instances.len;
    skew_vector_push(&series->instances, add_instance(matcher, call, *n));
    skew_vector_push(&series->positions, position);
  }
  if (series->positions.at[*n].history != position.history)
    series->first_mismatch = MIN(series->first_mismatch, position.number);
  /* Only the whole run could tell where a call was lost. */
  if (series->n_calls && position.n_calls && series->n_calls != position.n_calls)
    series->first_mismatch = 0;
  series->n_calls = MAX(series->n_calls, position.n_calls);
  return series->instances.at[*n];
}

static void
assign(Matcher *matcher, guint32 location, guint32 index)
{
  const SkewCall *call = &matcher->assignments[location].calls.at[index];
  const SkewCut *cut = matcher->trace->locations.at[location].cut;
  guint32 process = matcher->trace->locations.at[location].process, instance;

  if (skew_call_is_numbered(call)) {
    gboolean is_own = skew_operation_is_of_threads(call->operation);
    guint32 *known = skew_index_map_insert(&matcher->numbered, call->communicator,
                                           (guint64)call->operation << 32 | call->rank);
    if (*known == SKEW_NONE)
      *known = add_instance(matcher, call,
                            is_own || call->has_number ? call->rank
                                                       : find_series(matcher, call)->n_one_sided++);
    instance = *known;
  } else if (cut) {
    instance =
        find_instance_at(matcher, find_series(matcher, call), call, cut->call_positions[index]);
  } else {
    instance = find_next_instance(
        matcher, find_series(matcher, call),
        skew_operation_is_of_threads(call->operation) ? location : process, call);
  }
  matcher->assignments[location].instances[index] = instance;
  matcher->causality->collectives.at[instance].n_members++;
}

SKEW_DEFINE_ORDER(compare_postings, Posting, SKEW_BY(time), SKEW_BY(location), SKEW_BY(call))

/* A clock that steps back must not turn a thread's own order round. */
static Posting
get_posting(Matcher *matcher, guint32 location, guint32 index)
{
  const SkewCall *call = &matcher->trace->locations.at[location].calls.at[index];

  Series *series = &matcher->series.at[call->communicator];
  gint64 *latest = &series->latest[call->operation == SKEW_OPERATION_ONE_SIDED];

  if (series->poster != location)
    series->latest[0] = series->latest[1] = G_MININT64;
  series->poster = location;
  *latest = MAX(*latest, matcher->trace->original->times[location][call->entry]);
  return (Posting){*latest, location, index};
}

/* Any thread may call a collective for its process. Threads share a clock, which gives the order.
 */
static guint64
assign_process(Matcher *matcher, const SkewProcess *process)
{
  SKEW_VECTOR(Posting) postings = {0};
  guint64 n_calls = 0;

  matcher->has_holes = skew_process_has_holes(matcher->trace, process, SKEW_LOSS_COLLECTIVE);
  for (guint32 i = process->first_location; i < process->first_location + process->n_locations;
       i++) {
    const SkewLocation *location = &matcher->trace->locations.at[i];
    n_calls += location->calls.len;
    for (guint32 call = 0; call < location->calls.len; call++) {
      if (skew_operation_is_of_threads(location->calls.at[call].operation))
        matcher->assignments[i].instances[call] = SKEW_NONE;
      else if (process->n_locations == 1)
        assign(matcher, i, call);
      else
        skew_vector_push(&postings, get_posting(matcher, i, call));
    }
  }
  skew_vector_sort(&postings, compare_postings);
  for (guint32 i = 0; i < postings.len; i++)
    assign(matcher, postings.at[i].location, postings.at[i].call);
  g_free(postings.at);
  return n_calls;
}

/* A process's call on a communicator that may have slipped. */
typedef struct {
  guint32 communicator, process, instance;
  guint32 location, call;
} Turn;

typedef SKEW_VECTOR(Turn) Turns;

SKEW_DEFINE_ORDER(compare_turns, Turn, SKEW_BY(communicator), SKEW_BY(process), SKEW_BY(instance))

static gboolean
is_uneven(const Matcher *matcher, const Series *series)
{
  const SkewCollective *collectives = matcher->causality->collectives.at;

  return series->instances.len && !series->positions.len &&
         collectives[series->instances.at[0]].n_members !=
             collectives[skew_vector_last(&series->instances)].n_members;
}

/* Members with holes may each have lost as many calls. */
static gboolean
may_have_slipped(const Matcher *matcher, guint32 communicator)
{
  const Series *series = &matcher->series.at[communicator];

  return is_uneven(matcher, series) || series->n_holed > 1 ||
         (series->instances.len && !series->positions.len &&
          skew_suspects_get_series(matcher->suspects, communicator, SKEW_OPERATION_BARRIER));
}

static Turns
list_turns(const Matcher *matcher)
{
  gboolean has_any_slipped = FALSE;
  Turns turns = {0};

  for (guint32 i = 0; i < matcher->trace->communicators.len; i++)
    has_any_slipped |= may_have_slipped(matcher, i);
  for (guint32 i = 0; i < matcher->trace->locations.len && has_any_slipped; i++) {
    const SkewLocation *location = &matcher->trace->locations.at[i];
    for (guint32 j = 0; j < location->calls.len; j++)
      if (!skew_operation_is_of_threads(location->calls.at[j].operation) &&
          !skew_call_is_numbered(&location->calls.at[j]) &&
          may_have_slipped(matcher, location->calls.at[j].communicator))
        skew_vector_push(&turns, (Turn){location->calls.at[j].communicator, location->process,
                                        matcher->assignments[i].instances[j], i, j});
  }
  skew_vector_sort(&turns, compare_turns);
  return turns;
}

static const SkewCall *
get_call(const Matcher *matcher, const Turn *turn)
{
  return &matcher->trace->locations.at[turn->location].calls.at[turn->call];
}

/* Those of the same process and communicator. */
static guint32
count_own_turns(const Turn *first, const Turn *end)
{
  guint32 n = 1;
  while (first + n < end && first[n].process == first->process &&
         first[n].communicator == first->communicator)
    n++;
  return n;
}

/* One more than there are turns. */
static SkewRecord *
dup_records(const Matcher *matcher, const Turn *turns, guint32 n)
{
  SkewRecord *records = g_new0(SkewRecord, n + 1);

  for (guint32 i = 0; i <= n; i++) {
    const Turn *turn = &turns[MIN(i, n - 1)];
    const SkewCall *call = get_call(matcher, turn);
    gboolean follows = i > 0 && turns[i - 1].location == turn->location;
    records[i] = (SkewRecord){
        matcher->trace->original->times[turn->location][call->entry],
        matcher->trace->original->times[turn->location][call->exit], call->operation,
        skew_location_find_hole(&matcher->trace->locations.at[turn->location], SKEW_LOSS_COLLECTIVE,
                                follows ? get_call(matcher, turn - (i < n))->entry : 0,
                                i < n ? call->entry : G_MAXUINT32),
        call->role == (SKEW_ROLE_GIVES | SKEW_ROLE_WAITS)};
    skew_record_set_switches(&records[i], matcher->trace,
                             (SkewEventRef){turn->location, call->entry});
  }
  return records;
}

/* A call whose position is in doubt joins no collective. */
static void
reassign(Matcher *matcher, const Turn *turns, SkewSequences sequences)
{
  const Series *series = &matcher->series.at[turns->communicator];
  SkewCollective *collectives = matcher->causality->collectives.at;
  g_autofree SkewRecord *records = dup_records(matcher, turns, sequences.n_effects);

  sequences.effects = records;
  sequences.is_even =
      sequences.n_causes == sequences.n_effects &&
      !skew_suspects_get_series(matcher->suspects, turns->communicator, SKEW_OPERATION_BARRIER);
  g_autofree SkewMatch *matches = skew_sequences_match(&sequences);
  for (guint32 i = 0; i < sequences.n_effects; i++) {
    guint32 *instance = &matcher->assignments[turns[i].location].instances[turns[i].call];
    collectives[*instance].n_members--;
    matches[i].is_certain =
        matches[i].is_certain && sequences.causes[matches[i].likeliest].mark == records[i].mark;
    *instance = matches[i].is_certain ? series->instances.at[matches[i].likeliest] : SKEW_NONE;
    if (*instance != SKEW_NONE)
      collectives[*instance].n_members++;
    else
      matcher->causality->n_unmatched_calls++;
  }

  guint32 slip = skew_matches_find_slip(matches, sequences.n_effects, sequences.n_causes);
  if (slip == SKEW_NONE)
    return;
  g_autofree char *event = skew_trace_dup_event_text(
      matcher->trace, (SkewEventRef){turns[slip].location, get_call(matcher, &turns[slip])->entry});
  skew_notices_add(&matcher->notices, SKEW_NOTICE_SLIP, 1,
                   /* Translators: the name of a communicator, and an event, as in “entry to a
                    * collective on Process 3 (event 12)”. */
                   _("collectives on “%s”, at %s"),
                   matcher->trace->communicators.at[turns->communicator].name, event);
}

/* Matches each member's calls with those of one that has made the most. Returns the next
 * communicator's turns. */
static const Turn *
mend_series(Matcher *matcher, const Turn *first, const Turn *end)
{
  Series *series = &matcher->series.at[first->communicator];
  const Turn *model = first, *turn = first;

  while (count_own_turns(model, end) < series->instances.len)
    model += count_own_turns(model, end);
  g_autofree SkewRecord *records = dup_records(matcher, model, series->instances.len);
  for (guint32 i = 0; i < series->instances.len; i++)
    matcher->causality->collectives.at[model[i].instance].operation = records[i].mark;
  series->first_mismatch = SKEW_NONE;
  for (; turn < end && turn->communicator == first->communicator;
       turn += count_own_turns(turn, end))
    if (turn != model)
      reassign(matcher, turn,
               (SkewSequences){records, NULL, series->instances.len, count_own_turns(turn, end),
                               1e9 / (double)matcher->trace->ticks_per_second,
                               matcher->trace->n_events, .are_calls = TRUE, .trusts_marks = TRUE});
  return turn;
}

static void
mend_slips(Matcher *matcher)
{
  Turns turns = list_turns(matcher);

  for (const Turn *turn = turns.at; turns.len && turn < turns.at + turns.len;)
    turn = mend_series(matcher, turn, turns.at + turns.len);
  g_free(turns.at);
}

/* A collective without members is left out later. */
static void
drop_collective(SkewCausality *causality, SkewCollective *collective)
{
  if (!skew_operation_is_of_threads(collective->operation))
    causality->n_unmatched_calls += collective->n_members;
  collective->n_members = 0;
}

static void
judge_series(Matcher *matcher, const Series *series)
{
  SkewCausality *causality = matcher->causality;
  guint32 expected = 0;

  for (guint32 n = 0; n < series->instances.len; n++) {
    SkewCollective *collective = &causality->collectives.at[series->instances.at[n]];
    expected = MAX(expected, collective->n_members);
    guint32 number = series->positions.len ? series->positions.at[n].number : n;
    gboolean mismatched = number >= series->first_mismatch;
    /* A range of time cuts members off, which is no fault of the trace. */
    if (!mismatched && (series->positions.len || collective->n_members == expected))
      continue;
    skew_notices_add(
        &matcher->notices,
        mismatched ? SKEW_NOTICE_MISMATCHED_COLLECTIVE : SKEW_NOTICE_INCOMPLETE_COLLECTIVE, 1,
        /* Translators: a number, and the name of a communicator. */
        _("collective %u on “%s”"), number + 1,
        matcher->trace->communicators.at[collective->communicator].name);
    if (mismatched)
      drop_collective(causality, collective);
  }
}

static void
drop_suspects(Matcher *matcher, guint32 first)
{
  SkewCausality *causality = matcher->causality;

  for (guint32 i = first; i < causality->collectives.len && matcher->suspects->levels.n_used; i++) {
    SkewCollective *collective = &causality->collectives.at[i];
    if (collective->n_members < 2 ||
        skew_suspects_get_series(matcher->suspects, collective->communicator,
                                 collective->operation) < SKEW_SUSPICION_ALL)
      continue;
    matcher->n_circular[collective->operation]++;
    drop_collective(causality, collective);
  }
}

static gboolean
is_violated(const Matcher *matcher, const SkewCollective *collective)
{
  gint64 *const *times = matcher->trace->original->times;
  gint64 entry = G_MININT64, exit = G_MAXINT64;

  for (guint32 i = 0; i < collective->n_members; i++) {
    const SkewMember *member = &matcher->causality->members.at[collective->first_member + i];
    if (member->role & SKEW_ROLE_GIVES)
      entry = MAX(entry, times[member->location][member->entry]);
    if (member->role & SKEW_ROLE_WAITS)
      exit = MIN(exit, times[member->location][member->exit]);
  }
  return exit < entry;
}

/* Threads share a clock. So where they made different numbers of calls, a violation shows the slip.
 */
static void
end_at_slip(const Matcher *matcher, const Series *series)
{
  gboolean has_slipped = FALSE;

  for (guint32 i = 0; i < series->instances.len; i++) {
    SkewCollective *collective = &matcher->causality->collectives.at[series->instances.at[i]];
    has_slipped |= is_violated(matcher, collective);
    if (has_slipped)
      collective->n_members = 0;
  }
}

/* Returns the column that holds their instances. */
static guint32 *
make_room(SkewAssignment *assignments, guint32 n)
{
  gsize total = 0;

  for (guint32 i = 0; i < n; i++)
    total += assignments[i].calls.len;
  guint32 *column = skew_column_new(guint32, total + 1), *next = column;
  for (guint32 i = 0; i < n; next += assignments[i++].calls.len)
    assignments[i].instances = next;
  return column;
}

static void
forget_series(Matcher *matcher, guint32 first)
{
  for (guint32 i = first; i < matcher->series.len; i++) {
    g_free(matcher->series.at[i].instances.at);
    g_free(matcher->series.at[i].positions.at);
  }
  matcher->series.len = first;
  skew_index_map_clear(&matcher->teams);
  skew_index_map_clear(&matcher->numbered);
  skew_index_map_clear(&matcher->placed);
}

/* A process at a time, so that only its calls have to be unpacked. Returns how many were. */
static guint64
match_threads(Matcher *matcher, const SkewProcess *process)
{
  const SkewTrace *trace = matcher->trace;
  SkewAssignment *assignments = &matcher->assignments[process->first_location];
  guint32 first = matcher->causality->collectives.len, first_team = trace->communicators.len;
  guint64 n_unpacked = 0;

  for (guint32 i = 0; i < process->n_locations; i++) {
    const SkewLocation *location = &trace->locations.at[process->first_location + i];
    assignments[i] = (SkewAssignment){process->first_location + i,
                                      trace->is_lean ? skew_call_cursor_dup_rest(&(SkewCallCursor){
                                                           .packed = location->thread_calls})
                                                     : location->calls};
    n_unpacked += location->thread_calls.len;
  }
  g_autofree guint32 *instances = make_room(assignments, process->n_locations);
  for (const SkewAssignment *of = assignments; of < assignments + process->n_locations; of++) {
    for (guint32 i = 0; i < of->calls.len; i++) {
      of->instances[i] = SKEW_NONE;
      if (skew_operation_is_of_threads(of->calls.at[i].operation))
        assign(matcher, of->location, i);
    }
  }
  for (guint32 i = first_team; i < matcher->series.len; i++) {
    matcher->series.at[i].is_uneven = is_uneven(matcher, &matcher->series.at[i]);
    judge_series(matcher, &matcher->series.at[i]);
  }
  drop_suspects(matcher, first);
  if (first < matcher->causality->collectives.len)
    skew_members_gather(matcher->causality, trace, first, assignments, process->n_locations);
  for (guint32 i = first_team; i < matcher->series.len; i++)
    if (matcher->series.at[i].is_uneven)
      end_at_slip(matcher, &matcher->series.at[i]);

  forget_series(matcher, first_team);
  for (guint32 i = 0; i < process->n_locations && trace->is_lean; i++)
    g_free(assignments[i].calls.at);
  return n_unpacked;
}

static gboolean
match_processes(Matcher *matcher, SkewProgress *progress, GError **error)
{
  const SkewTrace *trace = matcher->trace;
  guint32 first = matcher->causality->collectives.len;

  for (guint32 i = 0; i < trace->locations.len; i++)
    matcher->assignments[i] = (SkewAssignment){i, trace->locations.at[i].calls};
  g_autofree guint32 *instances = make_room(matcher->assignments, trace->locations.len);
  SKEW_FOR_EACH (process, &trace->processes)
    if (!skew_progress_advance(progress, assign_process(matcher, process), error))
      return FALSE;
  if (trace->loses_records)
    mend_slips(matcher);
  SKEW_FOR_EACH (series, &matcher->series)
    judge_series(matcher, series);
  drop_suspects(matcher, first);
  skew_members_gather(matcher->causality, trace, first, matcher->assignments, trace->locations.len);
  return TRUE;
}

static void
pool_findings(Matcher *matcher, SkewNotices *of_threads)
{
  SkewCausality *causality = matcher->causality;
  SkewExchange *exchange = skew_trace_get_exchange(matcher->trace);

  skew_notices_pool(&causality->notices, &matcher->notices, exchange);
  skew_notices_pool(&causality->notices, of_threads, exchange);
  skew_exchange_reduce(exchange, matcher->n_circular, SKEW_N_OPERATIONS, SKEW_REDUCE_SUM);
  for (SkewOperation operation = 0; operation < SKEW_N_OPERATIONS; operation++)
    skew_notices_add(&causality->notices, SKEW_NOTICE_CIRCULAR, matcher->n_circular[operation],
                     "%s", skew_operation_get_title(operation));
  causality->n_unmatched_calls = skew_exchange_sum(exchange, (gint64)causality->n_unmatched_calls);
}

gboolean
skew_match_collectives(SkewCausality *causality, const SkewTrace *trace,
                       const SkewSuspects *suspects, SkewProgress *progress, GError **error)
{
  g_autofree SkewAssignment *assignments = g_new0(SkewAssignment, trace->locations.len);
  Matcher matcher = {trace, causality, suspects, .assignments = assignments};
  guint32 n_calls = 0;
  gboolean running = TRUE;

  SKEW_FOR_EACH (location, &trace->locations)
    n_calls += skew_location_count_calls(location);
  skew_vector_reserve(&causality->members, n_calls);
  skew_vector_reserve(&matcher.series, trace->communicators.len + 1);
  g_assert(matcher.series.at);
  for (guint32 i = 0; i < trace->communicators.len; i++)
    add_series(&matcher);
  for (guint32 i = 0; running && i < trace->processes.len; i++)
    running =
        skew_progress_advance(progress, match_threads(&matcher, &trace->processes.at[i]), error);

  g_auto(SkewNotices) of_threads = matcher.notices;
  matcher.notices = (SkewNotices){0};
  running = running && match_processes(&matcher, progress, error);
  if (running) {
    pool_findings(&matcher, &of_threads);
    skew_members_finish(causality, trace);
  }
  forget_series(&matcher, 0);
  g_free(matcher.series.at);
  return running;
}
