#include "base/error.h"
#include "base/headroom.h"
#include "export/export.h"
#include "import/import.h"
#include "model/causality/matching.h"
#include "support/files.h"
#include "support/kaira-files.h"
#include "support/otf2-files.h"
#include "support/testing.h"

#define EXAMPLE EXAMPLES_DIR "/ring/trace.kth"
#define N_PROCESSES 5
#define DAY_NS (86400 * G_GINT64_CONSTANT(1000000000))

typedef struct {
  SkewTrace *trace;
  SkewCausality *causality;
} Loaded;

static void
clear_loaded(Loaded *loaded)
{
  skew_causality_unref(loaded->causality);
  skew_trace_unref(loaded->trace);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loaded, clear_loaded)

static Loaded
load(const char *path, SkewPart part)
{
  g_autoptr(GError) error = NULL;
  SkewTrace *trace = skew_import(path, &(SkewImportOptions){.part = part}, NULL, &error);
  g_assert_no_error(error);
  return (Loaded){trace, skew_causality_new(trace, NULL, NULL)};
}

static SkewPart
parse(const char *processes, const char *from, const char *to)
{
  SkewPart part;
  g_assert_true(skew_part_parse(&part, processes, from, to, NULL));
  return part;
}

/* The events of a trace that a part of it should have; of the part itself, all but its marks. */
typedef struct {
  const Loaded *loaded;
  const SkewPart *part;  /* NULL for the part itself */
  const gint64 *origins; /* [process] */
} Filter;

static gint64
get_time(const Filter *filter, SkewEventRef event)
{
  return skew_timing_get(filter->loaded->trace->original, event);
}

static gint64
clamp_to_range(const Filter *filter, guint32 process, gint64 time)
{
  if (filter->part && filter->part->from_ns)
    time = MAX(time, filter->origins[process] + filter->part->from_ns);
  if (filter->part && filter->part->to_ns)
    time = MIN(time, filter->origins[process] + filter->part->to_ns);
  return time;
}

static gboolean
passes(const Filter *filter, SkewEventRef event)
{
  const SkewLocation *location = &filter->loaded->trace->locations.at[event.location];
  const SkewCut *cut = location->cut;
  gint64 time = get_time(filter, event);

  if (!filter->part)
    return !cut ||
           (event.event >= cut->n_marks && event.event < cut->n_marks + cut->end - cut->first);
  return skew_part_has_process(filter->part, location->process) &&
         clamp_to_range(filter, location->process, time) == time;
}

static void
append_event(GString *text, const Filter *filter, SkewEventRef event)
{
  const SkewLocation *location = &filter->loaded->trace->locations.at[event.location];
  g_string_append_printf(text, " %s:%d@%" G_GINT64_FORMAT, location->name,
                         location->kinds.at[event.event], get_time(filter, event));
}

static void
add_line(GPtrArray *lines, const char *what, const Filter *filter, SkewEventRef a, SkewEventRef b,
         guint64 number)
{
  if (!passes(filter, a) || !passes(filter, b))
    return;
  GString *line = g_string_new(NULL);
  g_string_printf(line, "%s %" G_GUINT64_FORMAT, what, number);
  append_event(line, filter, a);
  append_event(line, filter, b);
  g_ptr_array_add(lines, g_string_free(line, FALSE));
}

static void
describe_slices(GPtrArray *lines, const Filter *filter, guint32 index)
{
  const SkewLocation *location = &filter->loaded->trace->locations.at[index];

  for (guint32 depth = 0; depth < location->levels.len; depth++) {
    for (guint32 i = 0; i < location->levels.at[depth].len; i++) {
      SkewSlice slice = location->levels.at[depth].at[i];
      gint64 begin = get_time(filter, (SkewEventRef){index, slice.begin}),
             end = get_time(filter, (SkewEventRef){index, slice.end});
      gint64 from = clamp_to_range(filter, location->process, begin),
             to = clamp_to_range(filter, location->process, end);
      if (from <= end && to >= begin)
        g_ptr_array_add(lines,
                        g_strdup_printf("slice %s %u %u %" G_GINT64_FORMAT " %" G_GINT64_FORMAT,
                                        location->name, depth, slice.region, from, to));
    }
  }
}

static void
describe_location(GPtrArray *lines, const Filter *filter, guint32 index)
{
  const SkewTrace *trace = filter->loaded->trace;
  const SkewLocation *location = &trace->locations.at[index];
  const SkewPairing *pairing = &filter->loaded->causality->pairing[index];

  if (filter->part && !skew_part_has_process(filter->part, location->process))
    return;
  g_ptr_array_add(lines,
                  g_strdup_printf("%s on %s", location->name,
                                  trace->hosts.at[trace->processes.at[location->process].host]));
  describe_slices(lines, filter, index);
  for (guint32 i = 0; i < location->kinds.len; i++)
    add_line(lines, "event", filter, (SkewEventRef){index, i}, (SkewEventRef){index, i}, 0);
  for (guint32 i = 0; i < location->sends.len; i++) {
    SkewEndpoint send = skew_endpoints_get(&location->sends, i);
    SkewEventRef event = {index, send.event};
    if (pairing->of_send[i] == SKEW_NONE &&
        (!filter->part ||
         skew_part_has_process(filter->part, location->routes.at[send.route].peer)))
      add_line(lines, "unmatched", filter, event, event, send.bytes);
  }
}

static void
describe_collective(GPtrArray *lines, const Filter *filter, const SkewCollective *collective)
{
  g_autoptr(GString) line = g_string_new("collective");
  guint n = 0;

  for (guint32 i = 0; i < collective->n_members; i++) {
    const SkewMember *member = &filter->loaded->causality->members.at[collective->first_member + i];
    SkewEventRef entry = {member->location, member->entry}, exit = {member->location, member->exit};
    if (passes(filter, entry) && passes(filter, exit)) {
      append_event(line, filter, entry);
      append_event(line, filter, exit);
      n++;
    }
  }
  if (n > 1)
    g_ptr_array_add(lines, g_strdup(line->str));
}

static int
compare_lines(gconstpointer a, gconstpointer b)
{
  return strcmp(*(char *const *)a, *(char *const *)b);
}

static GPtrArray *
describe(const Filter *filter)
{
  const SkewCausality *causality = filter->loaded->causality;
  GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);

  for (guint32 i = 0; i < causality->n_locations; i++)
    describe_location(lines, filter, i);
  for (const SkewMessage *message = causality->messages;
       message < causality->messages + causality->n_messages; message++)
    add_line(lines, "message", filter, message->send, message->receive,
             skew_message_get_envelope(message, filter->loaded->trace).sent_bytes);
  for (guint32 i = 0; i < causality->collectives.len; i++)
    describe_collective(lines, filter, &causality->collectives.at[i]);
  g_ptr_array_sort(lines, compare_lines);
  return lines;
}

static void
assert_parts_are_the_whole_filtered(const char *path, const Loaded *whole, const gint64 *origins,
                                    gint64 length, GRand *random)
{
  for (int trial = 0; trial < 6; trial++) {
    g_autoptr(GString) processes = g_string_new(NULL);
    for (guint32 i = 0; trial % 2 && i < whole->trace->processes.len; i++)
      if (i == 1 || g_rand_int_range(random, 0, 3))
        g_string_append_printf(processes, "%s%u", processes->len ? "," : "", i);
    SkewPart part = parse(processes->str, NULL, NULL);
    part.from_ns = trial < 2 ? 0 : (gint64)(g_rand_double_range(random, 0.1, 0.6) * (double)length);
    part.to_ns =
        trial == 1 || trial == 2
            ? 0
            : part.from_ns + (gint64)(g_rand_double_range(random, 0.1, 0.4) * (double)length);

    g_auto(Loaded) loaded = load(path, part);
    g_autoptr(GPtrArray) expected = describe(&(Filter){whole, &part, origins}),
                         found = describe(&(Filter){&loaded});
    for (guint i = 0; i < MIN(expected->len, found->len); i++)
      g_assert_cmpstr(found->pdata[i], ==, expected->pdata[i]);
    g_assert_cmpuint(found->len, ==, expected->len);
    g_assert_cmpuint(loaded.causality->n_ambiguous, ==, 0);
    for (int kind = 0; kind < SKEW_N_NOTICE_KINDS; kind++)
      if (kind != SKEW_NOTICE_PART)
        g_assert_cmpuint(loaded.causality->notices.count[kind], <=,
                         whole->causality->notices.count[kind]);
  }
}

typedef struct {
  OTF2_EvtWriter *writer;
  GRand *random;
  guint64 time, request;
} Rank;

static guint64
tick(Rank *rank)
{
  return rank->time += g_rand_int_range(rank->random, 1, 100);
}

/* Receives are posted in order and completed in any, and some sends are cancelled. */
static void
write_burst(Rank *ranks, guint from, guint to, GRand *random)
{
  Rank *sender = &ranks[from], *receiver = &ranks[to];
  guint n = g_rand_int_range(random, 1, 12), tag = g_rand_int_range(random, 0, 2), order[12] = {0};
  guint64 bytes = g_rand_int(random), first = receiver->request;

  OTF2_EvtWriter_Enter(receiver->writer, NULL, tick(receiver), REGION_MPI_RECV);
  for (guint i = 0; i < n; i++) {
    if (g_rand_int_range(random, 0, 8) == 0) {
      OTF2_EvtWriter_MpiIsend(sender->writer, NULL, tick(sender), to, COMM_WORLD, tag, 1,
                              sender->request);
      OTF2_EvtWriter_MpiRequestCancelled(sender->writer, NULL, tick(sender), sender->request++);
    }
    OTF2_EvtWriter_MpiSend(sender->writer, NULL, tick(sender), to, COMM_WORLD, tag, bytes + i);
    OTF2_EvtWriter_MpiIrecvRequest(receiver->writer, NULL, tick(receiver), receiver->request++);
    guint other = g_rand_int_range(random, 0, (int)i + 1);
    order[i] = order[other];
    order[other] = i;
  }
  for (guint i = 0; i < n; i++)
    OTF2_EvtWriter_MpiIrecv(receiver->writer, NULL, tick(receiver), from, COMM_WORLD, tag,
                            bytes + order[i], first + order[i]);
  OTF2_EvtWriter_Leave(receiver->writer, NULL, tick(receiver), REGION_MPI_RECV);
}

/* The last two processes' clock is days ahead. Returns how long the shortest process runs. */
static gint64
write_random_archive(const char *path, GRand *random, gint64 *origins)
{
  Archive *archive = archive_new(path, N_PROCESSES, 1);
  Rank ranks[N_PROCESSES];
  gint64 length = G_MAXINT64;

  for (guint i = 0; i < N_PROCESSES; i++) {
    origins[i] = i < 3 ? 1000 : 3 * DAY_NS;
    ranks[i] = (Rank){archive_get_writer(archive, i, 0), random,
                      origins[i] + (i % 3) * G_GINT64_CONSTANT(300)};
    OTF2_EvtWriter_Enter(ranks[i].writer, NULL, ranks[i].time, REGION_MAIN);
  }
  for (int step = 0; step < 120; step++) {
    guint from = g_rand_int_range(random, 0, N_PROCESSES);
    OTF2_CollectiveOp op =
        g_rand_boolean(random) ? OTF2_COLLECTIVE_OP_BARRIER : OTF2_COLLECTIVE_OP_ALLREDUCE;
    write_burst(ranks, from, (from + g_rand_int_range(random, 1, 3)) % N_PROCESSES, random);
    for (guint i = 0; step % 4 == 0 && i < N_PROCESSES; i++) {
      guint64 entry = tick(&ranks[i]);
      write_collective(ranks[i].writer, entry, tick(&ranks[i]), op, COMM_WORLD,
                       OTF2_UNDEFINED_UINT32, 8, 8);
    }
  }
  for (guint i = 0; i < N_PROCESSES; i++) {
    OTF2_EvtWriter_MpiSend(ranks[i].writer, NULL, tick(&ranks[i]), (i + 1) % N_PROCESSES,
                           COMM_WORLD, 0, 3);
    OTF2_EvtWriter_Leave(ranks[i].writer, NULL, tick(&ranks[i]), REGION_MAIN);
    length = MIN(length, (gint64)ranks[i].time - origins[i]);
  }
  archive_close(archive);
  return length;
}

static void
test_a_part_of_an_archive_is_the_whole_filtered(void)
{
  for (guint32 seed = 0; seed < 12; seed++) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    const char *path = scratch_path(scratch, "run.otf2");
    gint64 origins[N_PROCESSES], length = write_random_archive(path, random, origins);
    g_auto(Loaded) whole = load(path, (SkewPart){0});
    assert_parts_are_the_whole_filtered(path, &whole, origins, length, random);
  }
}

static void
test_a_part_of_a_tracelog_is_the_whole_filtered(void)
{
  g_auto(Loaded) whole = load(EXAMPLE, (SkewPart){0});
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  const SkewTiming *timing = whole.trace->original;
  g_autofree gint64 *origins = g_new0(gint64, timing->n_locations);

  for (guint32 i = 0; i < timing->n_locations; i++) {
    origins[i] = timing->times[i][0];
    for (guint32 other = 0; other < timing->n_locations; other++)
      if (timing->times[i][0] - timing->times[other][0] <= 1000000000)
        origins[i] = MIN(origins[i], timing->times[other][0]);
  }
  assert_parts_are_the_whole_filtered(
      EXAMPLE, &whole, origins, timing->times[0][timing->n_events[0] - 1] - timing->times[0][0],
      random);
}

static void
test_tokens_that_stay_in_their_places_are_kept(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *path = scratch_path(scratch, "run.kth");
  kaira_write(path, 8, 1,
              kaira_stream_new("a", 0, 8,
                               "S 0 0, t 1 5, i 11, t 2 5, i 22, T 10 7, r 1 5, X 20, T 100 7, r 2 "
                               "5, X 110, T 200 7, t 3 5, X 210"),
              NULL);
  g_auto(Loaded) part = load(path, parse(NULL, "50ns", "150ns"));
  const SkewLocation *location = &part.trace->locations.at[0];

  g_assert_cmpuint(location->tokens.len, ==, 2);
  g_assert_true(location->tokens.at[0].added && !location->tokens.at[1].added);
  g_assert_cmpint(part.trace->original->times[0][location->tokens.at[0].event], ==, 50);
  g_assert_cmpstr(location->token_values.at + location->tokens.at[1].values, ==, "22");
}

/* Before the range one receive and one collective call are lost, and on tag 1 two threads send. */
static void
test_what_happened_before_the_range_still_casts_doubt(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *path = scratch_path(scratch, "run.otf2");
  Archive *archive = archive_new(path, 2, 2);
  OTF2_EvtWriter *sender = archive_get_writer(archive, 0, 0),
                 *helper = archive_get_writer(archive, 0, 1),
                 *receiver = archive_get_writer(archive, 1, 0);

  for (guint64 i = 0, time = 0; i < 20; i++, time += 100) {
    OTF2_CollectiveOp op = i == 1 ? OTF2_COLLECTIVE_OP_ALLREDUCE : OTF2_COLLECTIVE_OP_BARRIER;
    OTF2_EvtWriter_MpiSend(sender, NULL, time, 1, COMM_WORLD, 0, i);
    OTF2_EvtWriter_MpiSend(i == 1 ? helper : sender, NULL, time + 1, 1, COMM_WORLD, 1, 8);
    write_collective(sender, time + 10, time + 20, op, COMM_WORLD, OTF2_UNDEFINED_UINT32, 8, 8);
    OTF2_EvtWriter_MpiRecv(receiver, NULL, time + 2, 0, COMM_WORLD, 1, 8);
    if (i == 1)
      continue;
    OTF2_EvtWriter_MpiRecv(receiver, NULL, time + 3, 0, COMM_WORLD, 0, i);
    write_collective(receiver, time + 10, time + 20, op, COMM_WORLD, OTF2_UNDEFINED_UINT32, 8, 8);
  }
  archive_close(archive);

  g_auto(Loaded) part = load(path, parse(NULL, "950ns", "1550ns"));
  g_assert_cmpuint(part.causality->n_links, ==, 0);
  g_assert_cmpuint(part.causality->notices.count[SKEW_NOTICE_CUT_CHANNEL], ==, 11);
  g_assert_cmpuint(part.causality->collectives.len, ==, 0);
  g_assert_cmpuint(part.causality->notices.count[SKEW_NOTICE_MISMATCHED_COLLECTIVE], >, 0);
}

static void
assert_refused(const char *path, SkewImportOptions options, SkewError code)
{
  g_autoptr(GError) error = NULL;
  g_assert_null(skew_import(path, &options, NULL, &error));
  g_assert_error(error, SKEW_ERROR, (int)code);
}

static void
test_a_part_must_exist_and_is_not_exported(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_auto(Loaded) part = load(EXAMPLE, parse("3", NULL, NULL)),
                 all = load(EXAMPLE, parse("0-7", NULL, NULL));
  SkewExport request = {part.trace, part.causality, part.trace->original, NULL,
                        scratch_path(scratch, "out.json")};
  g_auto(SkewNotices) notices = {0};
  g_autoptr(GError) error = NULL;

  g_assert_false(skew_export(&request, &notices, NULL, &error));
  g_assert_error(error, SKEW_ERROR, SKEW_ERROR_BAD_TARGET);
  g_assert_true(skew_part_is_whole(&all.trace->part));
  assert_refused(EXAMPLE, (SkewImportOptions){.part = parse("8", NULL, NULL)},
                 SKEW_ERROR_NO_SUCH_PART);
  assert_refused(EXAMPLE, (SkewImportOptions){.part = parse(NULL, "1h", NULL)},
                 SKEW_ERROR_NO_SUCH_PART);
}

static void
test_lists_of_processes_are_merged_or_refused(void)
{
  static const char *const bad[] = {"x", "1,", "-1", "3-2", "1-2-3", "1-", "99999999999"};
  SkewPart part = parse("9, 0-3,4,2,7 - 7", NULL, NULL);

  assert_text(skew_part_dup_processes(&part), "0-4,7,9");
  g_assert_cmpuint(skew_part_count_processes(&part, 8), ==, 6);
  g_assert_cmpuint(skew_part_get_process_number(&part, 6), ==, 9);
  for (guint i = 0; i < G_N_ELEMENTS(bad); i++)
    g_assert_false(skew_part_parse(&part, bad[i], NULL, NULL, NULL));
  g_assert_false(skew_part_parse(&part, NULL, "2s", "1s", NULL));
  g_assert_false(skew_part_parse(&part, NULL, NULL, "0", NULL));
}

static void
test_the_estimate_counts_the_calls_of_threads(void)
{
  enum {
    N_THREADS = 2,
    N_BARRIERS = 1000
  };
  g_autoptr(Scratch) scratch = scratch_new();
  const char *path = scratch_path(scratch, "run.otf2");
  Archive *archive = archive_new(path, 1, N_THREADS);
  SkewOutline outline;

  for (guint thread = 0; thread < N_THREADS; thread++) {
    OTF2_EvtWriter *writer = archive_get_writer(archive, 0, thread);
    OTF2_EvtWriter_ThreadTeamBegin(writer, NULL, 0, COMM_TEAM);
    for (guint64 i = 0; i < N_BARRIERS; i++) {
      OTF2_EvtWriter_Enter(writer, NULL, 10 * i, REGION_WORK);
      OTF2_EvtWriter_Enter(writer, NULL, 10 * i + 1, REGION_OMP_BARRIER);
      OTF2_EvtWriter_Leave(writer, NULL, 10 * i + 2, REGION_OMP_BARRIER);
      OTF2_EvtWriter_Leave(writer, NULL, 10 * i + 3, REGION_WORK);
    }
  }
  archive_close(archive);
  g_assert_true(skew_import_outline(path, SKEW_USE_CHECK, &outline, NULL, NULL));
  g_auto(Loaded) whole = load(path, (SkewPart){0});

  g_assert_cmpuint(whole.causality->members.len, >=, (guint64)N_THREADS * N_BARRIERS);
  g_assert_cmpuint(outline.needed, >,
                   whole.trace->n_events * (sizeof(gint64) + sizeof(SkewSlice) / 2) +
                       whole.causality->members.len * (sizeof(SkewCall) + sizeof(SkewMember)));
}

static guint64
estimate_with_tags(guint n_messages, guint n_tags)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *path = scratch_path(scratch, "run.otf2");
  Archive *archive = archive_new(path, 2, 1);
  SkewOutline outline;

  for (guint i = 0; i < n_messages; i++) {
    OTF2_EvtWriter_MpiSend(archive_get_writer(archive, 0, 0), NULL, i, 1, COMM_WORLD, i % n_tags,
                           8);
    OTF2_EvtWriter_MpiRecv(archive_get_writer(archive, 1, 0), NULL, i, 0, COMM_WORLD, i % n_tags,
                           8);
  }
  archive_close(archive);
  g_assert_true(skew_import_outline(path, SKEW_USE_CHECK, &outline, NULL, NULL));
  g_auto(Loaded) whole = load(path, (SkewPart){0});
  g_assert_cmpuint(whole.trace->locations.at->routes.len, ==, n_tags);
  g_assert_cmpuint(whole.causality->n_messages, ==, n_messages);
  return outline.needed;
}

static void
test_the_estimate_counts_each_channel_once(void)
{
  guint64 base = estimate_with_tags(12000, 1);

  for (guint n_tags = 3000; n_tags <= 12000; n_tags *= 4)
    g_assert_cmpfloat_with_epsilon((double)(estimate_with_tags(12000, n_tags) - base) / n_tags, 200,
                                   40);
}

/* What correcting takes beyond checking, if each process has as many barriers, or else receives. */
static double
estimate_correcting(guint n_processes, guint n_barriers, guint n_receives, guint64 period_ns)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *path = scratch_path(scratch, "run.otf2");
  Archive *archive = archive_new(path, n_processes, 1);
  SkewOutline checking, correcting;

  for (guint i = 0; i < n_processes * n_barriers; i++)
    write_collective(archive_get_writer(archive, i / n_barriers, 0), i, i,
                     OTF2_COLLECTIVE_OP_BARRIER, COMM_WORLD, 0, 0, 0);
  for (guint i = 0; i < n_processes * n_receives; i++)
    OTF2_EvtWriter_MpiRecv(archive_get_writer(archive, i / n_receives, 0), NULL,
                           i % n_receives * period_ns, 0, COMM_WORLD, 0, 8);
  archive_close(archive);
  g_assert_true(skew_import_outline(path, SKEW_USE_CHECK, &checking, NULL, NULL));
  g_assert_true(skew_import_outline(path, SKEW_USE_CORRECT, &correcting, NULL, NULL));
  return (double)(correcting.needed - checking.needed);
}

/* The fit of 4,096 hosts takes about 330 MB, of which the first 26 are not counted. */
static void
test_the_estimate_counts_the_fit_of_each_clock(void)
{
  g_assert_cmpfloat_with_epsilon(estimate_correcting(800, 40, 0, 0), 400 * 330e6 / 4096 - 26e6,
                                 2e6);
  g_assert_cmpfloat(estimate_correcting(22, 100, 0, 0), <, 100e3);
}

/* The fit of a halo that runs for hours takes about 400 MB beyond what is not counted. */
static void
test_the_estimate_counts_the_fit_of_a_long_run(void)
{
  g_assert_cmpfloat_with_epsilon(estimate_correcting(64, 0, 20000, 500000000), 400e6, 60e6);
  g_assert_cmpfloat(estimate_correcting(64, 0, 20000, 1000), <, 30e6);
}

static void
test_an_archive_is_refused_only_if_it_does_not_fit(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  const char *path = scratch_path(scratch, "run.otf2");
  gint64 origins[N_PROCESSES], length = write_random_archive(path, random, origins);
  SkewOutline outline;

  g_assert_true(skew_import_outline(path, SKEW_USE_VIEW, &outline, NULL, NULL));
  g_assert_cmpuint(outline.n_processes, ==, N_PROCESSES);
  g_assert_cmpint(outline.duration_ns, >=, length - 600);

  g_autofree char *memory = g_strdup_printf("%" G_GUINT64_FORMAT, outline.needed * 2 / 3);
  g_setenv("SKEWSCOPE_MEMORY", memory, TRUE);
  assert_refused(path, (SkewImportOptions){0}, SKEW_ERROR_NO_MEMORY);
  assert_refused(path, (SkewImportOptions){.part.from_ns = length / 10}, SKEW_ERROR_NO_MEMORY);
  g_autoptr(SkewTrace) checked =
      skew_import(path, &(SkewImportOptions){.use = SKEW_USE_CHECK}, NULL, NULL);
  g_assert_nonnull(checked);
  g_auto(Loaded) some = load(path, parse("0-1", NULL, NULL)),
                 early = load(path, (SkewPart){.to_ns = length / 3});
  g_setenv("SKEWSCOPE_MEMORY", "plenty", TRUE);
  assert_refused(path, (SkewImportOptions){0}, SKEW_ERROR_BAD_VALUE);
  g_unsetenv("SKEWSCOPE_MEMORY");
}

static void
test_the_tightest_limit_is_the_headroom(void)
{
  static const struct {
    const char *name, *text;
    guint64 headroom; /* once this file exists too */
  } files[] = {
      {"proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:   1000 kB\n", 1024000},
      {"proc/self/cgroup", "4:cpu,memory:/old\n0::/job/step\n", 1024000},
      {"sys/fs/cgroup/job/step/memory.max", "max\n", 1024000},
      {"sys/fs/cgroup/job/memory.max", "900000\n", 900000},
      {"sys/fs/cgroup/job/memory.current", "500000\n", 400000},
      {"sys/fs/cgroup/job/memory.stat", "anon 7\ninactive_file 200000\nactive_file 100000\n",
       700000},
      {"sys/fs/cgroup/job/memory.high", "850000\n", 650000},
      {"sys/fs/cgroup/job/step/memory.high", "620000\n", 620000},
      {"sys/fs/cgroup/memory/old/memory.limit_in_bytes", "600000\n", 600000},
      {"sys/fs/cgroup/memory/old/memory.usage_in_bytes", "600001\n", 0},
  };
  g_autoptr(Scratch) scratch = scratch_new();

  for (guint i = 0; i < G_N_ELEMENTS(files); i++) {
    file_write(scratch_path(scratch, files[i].name), files[i].text, -1);
    g_assert_cmpuint(skew_headroom_measure(scratch->path), ==, files[i].headroom);
  }
}

static void
test_a_range_may_start_and_end_in_a_long_wait(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *path = scratch_path(scratch, "run.kth");
  kaira_write(path, 8, 1,
              kaira_stream_new("a", 0, 8,
                               "S 0 0, T 10 7, X 20, T 30 7, X 40, T 86400000000000 7, "
                               "X 86400000000010, T 86400000000020 7, X 86400000000030, "
                               "T 172800000000000 7, X 172800000000010"),
              NULL);
  g_auto(Loaded) part = load(path, parse(NULL, "12h", "36h"));

  g_assert_cmpuint(part.trace->notices.count[SKEW_NOTICE_ABSURD_TIME], ==, 0);
  g_assert_cmpint(part.trace->original->end - part.trace->original->start, ==, DAY_NS);
}

static void
test_a_short_range_is_named_exactly(void)
{
  SkewPart part = parse("2", "100.2s", "100.4s");
  assert_text(skew_part_dup_text(&part, 8), "process 2 of 8, from 100.2s to 100.4s");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(a_part_of_an_archive_is_the_whole_filtered);
  ADD_TEST(a_part_of_a_tracelog_is_the_whole_filtered);
  ADD_TEST(tokens_that_stay_in_their_places_are_kept);
  ADD_TEST(what_happened_before_the_range_still_casts_doubt);
  ADD_TEST(a_part_must_exist_and_is_not_exported);
  ADD_TEST(lists_of_processes_are_merged_or_refused);
  ADD_TEST(the_estimate_counts_the_fit_of_each_clock);
  ADD_TEST(the_estimate_counts_the_fit_of_a_long_run);
  ADD_TEST(an_archive_is_refused_only_if_it_does_not_fit);
  ADD_TEST(the_estimate_counts_the_calls_of_threads);
  ADD_TEST(the_estimate_counts_each_channel_once);
  ADD_TEST(the_tightest_limit_is_the_headroom);
  ADD_TEST(a_range_may_start_and_end_in_a_long_wait);
  ADD_TEST(a_short_range_is_named_exactly);
  return g_test_run();
}
