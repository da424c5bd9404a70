#include "model/collectives.h"

#include "model/index-map.h"

#include <glib/gi18n.h>

/* While members are gathered, their rank rides above the role's bits. */
#define ROLE_BITS 3

typedef struct {
  gint64 time;
  guint32 location, call;
} Posting;

typedef struct {
  SkewIndices instances;  /* the nth collective on this communicator */
  guint32 participant, n; /* who is being counted, and its calls so far */
  guint32 first_mismatch;
  SKEW_VECTOR(SkewCallPlace)
  places; /* of the instances in a range of time, which are in any order */
} Series;

typedef struct {
  const SkewTrace *trace;
  SkewCausality *causality;
  Series *series; /* [communicator], those of processes and then those of thread teams */
  SkewIndexMap numbered;
  SkewIndexMap placed;  /* by series and number, the index into the series */
  guint32 *first_call;  /* [location], its place in `instance_of` */
  guint32 *instance_of; /* [call] */
} Matcher;

static guint32
add_instance(Matcher *matcher, const SkewCall *call)
{
  skew_vector_push(
      &matcher->causality->collectives,
      (SkewCollective){.communicator = call->communicator, .operation = call->operation});
  return matcher->causality->collectives.len - 1;
}

static guint32
find_next_instance(Matcher *matcher, Series *series, guint32 participant, const SkewCall *call)
{
  if (series->participant != participant) {
    series->participant = participant;
    series->n = 0;
  }
  if (series->n == series->instances.len)
    skew_vector_push(&series->instances, add_instance(matcher, call));

  guint32 instance = series->instances.at[series->n];
  if (matcher->causality->collectives.at[instance].operation != call->operation)
    series->first_mismatch = MIN(series->first_mismatch, series->n);
  series->n++;
  return instance;
}

/* In a range of time members start at different calls, so each call brings its place along. */
static guint32
find_placed_instance(Matcher *matcher, const SkewCall *call, SkewCallPlace place)
{
  guint32 index =
      call->communicator +
      (skew_operation_is_of_threads(call->operation) ? matcher->trace->communicators.len : 0);
  Series *series = &matcher->series[index];
  guint32 *n = skew_index_map_insert(&matcher->placed, index, place.number);

  if (*n == SKEW_NONE) {
    *n = series->instances.len;
    skew_vector_push(&series->instances, add_instance(matcher, call));
    skew_vector_push(&series->places, place);
  }
  if (series->places.at[*n].history != place.history)
    series->first_mismatch = MIN(series->first_mismatch, place.number);
  return series->instances.at[*n];
}

static void
assign(Matcher *matcher, guint32 location, guint32 index)
{
  const SkewCall *call = &matcher->trace->locations.at[location].calls.at[index];
  const SkewCut *cut = matcher->trace->locations.at[location].cut;
  guint32 process = matcher->trace->locations.at[location].process, instance;

  if (skew_operation_is_numbered(call->operation)) {
    guint32 *known =
        skew_index_map_insert(&matcher->numbered, (guint64)process << 32 | call->communicator,
                              (guint64)call->operation << 32 | call->rank);
    if (*known == SKEW_NONE)
      *known = add_instance(matcher, call);
    instance = *known;
  } else if (cut) {
    instance = find_placed_instance(matcher, call, cut->call_places[index]);
  } else if (skew_operation_is_of_threads(call->operation)) {
    Series *series = &matcher->series[matcher->trace->communicators.len + call->communicator];
    instance = find_next_instance(matcher, series, location, call);
  } else {
    instance = find_next_instance(matcher, &matcher->series[call->communicator], process, call);
  }
  matcher->instance_of[matcher->first_call[location] + index] = instance;
  matcher->causality->collectives.at[instance].n_members++;
}

static int
compare_postings(const void *left, const void *right)
{
  const Posting *a = left, *b = right;
  if (a->time != b->time)
    return SKEW_COMPARE(a->time, b->time);
  return a->location != b->location ? SKEW_COMPARE(a->location, b->location)
                                    : SKEW_COMPARE(a->call, b->call);
}

/* Any thread may call a collective for its process. Threads share a clock, which gives the order.
 */
static guint64
assign_process(Matcher *matcher, const SkewProcess *process)
{
  SKEW_VECTOR(Posting) postings = {0};
  guint64 n_calls = 0;

  for (guint32 i = process->first_location; i < process->first_location + process->n_locations;
       i++) {
    const SkewLocation *location = &matcher->trace->locations.at[i];
    gint64 time = G_MININT64;
    n_calls += location->calls.len;
    for (guint32 call = 0; call < location->calls.len; call++) {
      if (process->n_locations == 1 ||
          skew_operation_is_of_threads(location->calls.at[call].operation)) {
        assign(matcher, i, call);
      } else {
        time = MAX(time, matcher->trace->original->times[i][location->calls.at[call].entry]);
        skew_vector_push(&postings, (Posting){time, i, call});
      }
    }
  }
  skew_vector_sort(&postings, compare_postings);
  for (guint32 i = 0; i < postings.len; i++)
    assign(matcher, postings.at[i].location, postings.at[i].call);
  g_free(postings.at);
  return n_calls;
}

/* A collective without members is dropped later. */
static void
judge_series(Matcher *matcher, const Series *series)
{
  SkewCausality *causality = matcher->causality;
  guint32 expected = 0;

  for (guint32 n = 0; n < series->instances.len; n++) {
    SkewCollective *collective = &causality->collectives.at[series->instances.at[n]];
    expected = MAX(expected, collective->n_members);
    guint32 number = series->places.len ? series->places.at[n].number : n;
    gboolean mismatched = number >= series->first_mismatch;
    /* A range of time cuts members off, which is no fault of the trace. */
    if (!mismatched && (series->places.len || collective->n_members == expected))
      continue;
    skew_notices_add(
        &causality->notices,
        mismatched ? SKEW_NOTICE_MISMATCHED_COLLECTIVE : SKEW_NOTICE_INCOMPLETE_COLLECTIVE, 1,
        /* Translators: a number, and the name of a communicator. */
        _("collective %u on “%s”"), number + 1,
        matcher->trace->communicators.at[collective->communicator].name);
    if (mismatched)
      collective->n_members = 0;
  }
}

static void
gather_members(Matcher *matcher)
{
  SkewCausality *causality = matcher->causality;
  guint32 total = 0;

  for (guint32 i = 0; i < causality->collectives.len; i++) {
    SkewCollective *collective = &causality->collectives.at[i];
    guint32 size = collective->n_members > 1 ? collective->n_members : 0;
    collective->first_member = size ? total : SKEW_NONE;
    collective->n_members = 0;
    total += size;
  }
  causality->members.at = skew_column_new(SkewMember, total);
  causality->members.len = causality->members.capacity = total;

  for (guint32 location = 0; location < matcher->trace->locations.len; location++) {
    const SkewLocation *caller = &matcher->trace->locations.at[location];
    for (guint32 i = 0; i < caller->calls.len; i++) {
      const SkewCall *call = &caller->calls.at[i];
      SkewCollective *collective =
          &causality->collectives.at[matcher->instance_of[matcher->first_call[location] + i]];
      if (collective->first_member != SKEW_NONE)
        causality->members.at[collective->first_member + collective->n_members++] =
            (SkewMember){location, call->entry, call->exit, call->rank << ROLE_BITS | call->role};
    }
  }
}

static int
compare_ranks(const void *left, const void *right)
{
  const SkewMember *a = left, *b = right;
  return a->role != b->role ? SKEW_COMPARE(a->role, b->role)
                            : SKEW_COMPARE(a->location, b->location);
}

/* On an inter-communicator each group waits only for the other, so a collective becomes two. */
static SkewCollective
split_sides(SkewCausality *causality, SkewCollective collective)
{
  SkewCollective reverse = collective;
  reverse.first_member = causality->members.len;

  for (guint32 i = collective.first_member; i < collective.first_member + collective.n_members;
       i++) {
    SkewMember member = causality->members.at[i];
    gboolean second = member.role & SKEW_ROLE_SECOND_SIDE;
    causality->members.at[i].role &= second ? SKEW_ROLE_WAITS : SKEW_ROLE_GIVES;
    member.role &= second ? SKEW_ROLE_GIVES : SKEW_ROLE_WAITS;
    skew_vector_push(&causality->members, member);
  }
  return reverse;
}

static void
finish_collectives(Matcher *matcher)
{
  SkewCausality *causality = matcher->causality;
  g_autofree SkewCollective *gathered = causality->collectives.at;
  guint32 n_gathered = causality->collectives.len;

  causality->collectives.at = NULL;
  skew_vector_clear(&causality->collectives);
  for (guint32 i = 0; i < n_gathered; i++) {
    SkewCollective collective = gathered[i];
    if (!collective.n_members)
      continue;
    skew_vector_push(&causality->collectives, collective);

    SkewMember *members = &causality->members.at[collective.first_member];
    if (matcher->trace->communicators.at[collective.communicator].inter) {
      skew_vector_push(&causality->collectives, split_sides(causality, collective));
      continue;
    }
    if (collective.operation == SKEW_OPERATION_SCAN)
      qsort(members, collective.n_members, sizeof *members, compare_ranks);
    for (guint32 j = 0; j < collective.n_members; j++)
      members[j].role &= SKEW_ROLE_GIVES | SKEW_ROLE_WAITS;
  }
}

gboolean
skew_match_collectives(SkewCausality *causality, const SkewTrace *trace, SkewProgress *progress,
                       GError **error)
{
  guint32 n_series = 2 * trace->communicators.len;
  Matcher matcher = {
      .trace = trace,
      .causality = causality,
      .series = g_new(Series, n_series),
      .first_call = g_new0(guint32, trace->locations.len + 1),
  };
  gboolean running = TRUE;

  for (guint32 i = 0; i < trace->locations.len; i++)
    matcher.first_call[i + 1] = matcher.first_call[i] + trace->locations.at[i].calls.len;
  matcher.instance_of = skew_column_new(guint32, matcher.first_call[trace->locations.len]);

  for (guint32 i = 0; i < n_series; i++)
    matcher.series[i] = (Series){.participant = SKEW_NONE, .first_mismatch = SKEW_NONE};
  for (guint32 i = 0; running && i < trace->processes.len; i++)
    running =
        skew_progress_advance(progress, assign_process(&matcher, &trace->processes.at[i]), error);

  if (running) {
    for (guint32 i = 0; i < n_series; i++)
      judge_series(&matcher, &matcher.series[i]);
    gather_members(&matcher);
    finish_collectives(&matcher);
  }

  for (guint32 i = 0; i < n_series; i++) {
    g_free(matcher.series[i].instances.at);
    g_free(matcher.series[i].places.at);
  }
  g_free(matcher.first_call);
  g_free(matcher.series);
  g_free(matcher.instance_of);
  skew_index_map_clear(&matcher.numbered);
  skew_index_map_clear(&matcher.placed);
  return running;
}
