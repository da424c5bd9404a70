#include "analysis/faults/comparison.h"
#include "import/import.h"
#include "support/files.h"
#include "support/otf2-files.h"
#include "support/sketch.h"
#include "support/testing.h"

typedef struct {
  Scratch *scratch;
  Archive *archive;
  Run *run;
} Case;

static Case
begin(guint n_processes, guint n_threads)
{
  Scratch *scratch = scratch_new();
  return (Case){scratch, archive_new(scratch_path(scratch, "run.otf2"), n_processes, n_threads)};
}

static SkewCheck
load(Case *c)
{
  archive_close(c->archive);
  c->run = run_new_from_file(scratch_path(c->scratch, "run.otf2"));
  return skew_check(c->run->trace, c->run->causality, c->run->trace->original);
}

static void
clear_case(Case *c)
{
  run_free(c->run);
  scratch_free(c->scratch);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Case, clear_case)

#define ON(process, thread) archive_get_writer(c.archive, process, thread)

static void
test_regions_nest_and_blocking_calls_are_idle(void)
{
  g_auto(Case) c = begin(3, 2);
  c.archive->ticks_per_second = 2000000000;
  OTF2_EvtWriter_Enter(ON(2, 1), NULL, 100, REGION_MAIN);
  OTF2_EvtWriter_Enter(ON(2, 1), NULL, 110, REGION_MPI_IRECV);
  OTF2_EvtWriter_Leave(ON(2, 1), NULL, 120, REGION_MPI_IRECV);
  OTF2_EvtWriter_Enter(ON(2, 1), NULL, 130, REGION_MPI_RECV);
  OTF2_EvtWriter_Leave(ON(2, 1), NULL, 190, REGION_MPI_RECV);
  OTF2_EvtWriter_Leave(ON(2, 1), NULL, 300, REGION_MAIN);
  load(&c);

  const SkewTrace *trace = c.run->trace;
  SkewFigures figures = skew_figures(trace, c.run->causality, trace->original);
  assert_text(dup_slices(trace, 5), "main 0-5 | MPI_Irecv 1-2, MPI_Recv 3-4");
  g_assert_cmpstr(trace->locations.at[5].name, ==, "Rank 2 / Thread 1");
  g_assert_cmpstr(trace->hosts.at[trace->processes.at[2].host], ==, "node1");
  g_assert_cmpint(figures.run_time_ns, ==, 100);
  g_assert_cmpint(figures.idle_ns, ==, 30);
}

static void
test_ranks_are_those_of_the_communicator(void)
{
  g_auto(Case) c = begin(4, 1);
  OTF2_EvtWriter_MpiSend(ON(0, 0), NULL, 1, 0, COMM_REVERSED, 0, 8);
  OTF2_EvtWriter_MpiSend(ON(0, 0), NULL, 2, 3, COMM_WORLD, 0, 8);
  OTF2_EvtWriter_MpiSend(ON(0, 0), NULL, 3, 1, COMM_INTER, 0, 8);
  OTF2_EvtWriter_MpiSend(ON(0, 0), NULL, 4, G_MAXUINT32 - 1, COMM_WORLD, 0, 8);
  OTF2_EvtWriter_MpiSend(ON(0, 0), NULL, 5, 44, COMM_WORLD, 0, 8);
  OTF2_EvtWriter_MpiRecv(ON(3, 0), NULL, 6, 0, COMM_INTER, 0, 8);
  OTF2_EvtWriter_MpiRecv(ON(3, 0), NULL, 7, 0, COMM_WORLD, 0, 8);
  OTF2_EvtWriter_MpiRecv(ON(3, 0), NULL, 8, 3, COMM_REVERSED, 0, 8);
  OTF2_EvtWriter_MpiSend(ON(2, 0), NULL, 1, 0, COMM_SELF, 0, 8);
  OTF2_EvtWriter_MpiRecv(ON(2, 0), NULL, 2, 0, COMM_SELF, 0, 8);
  load(&c);

  assert_text(dup_messages(c.run), "0.0>3.2 0.1>3.1 0.2>3.0 2.0>2.1");
  g_assert_cmpuint(c.run->causality->n_unmatched_sends, ==, 0);
  g_assert_cmpuint(c.run->trace->notices.count[SKEW_NOTICE_UNKNOWN_PEER], ==, 1);
}

static void
test_requests_are_reused_and_cancelled(void)
{
  g_auto(Case) c = begin(2, 1);
  OTF2_EvtWriter_MpiIsend(ON(0, 0), NULL, 1, 1, COMM_WORLD, 0, 99, 5);
  OTF2_EvtWriter_MpiRequestCancelled(ON(0, 0), NULL, 2, 5);
  for (guint bytes = 1; bytes <= 3; bytes++) {
    OTF2_EvtWriter_MpiIsend(ON(0, 0), NULL, 10 * bytes, 1, COMM_WORLD, 0, bytes, 5);
    OTF2_EvtWriter_MpiIsendComplete(ON(0, 0), NULL, 10 * bytes + 1, 5);
  }
  OTF2_EvtWriter_MpiIrecvRequest(ON(1, 0), NULL, 40, 8);
  OTF2_EvtWriter_MpiRequestCancelled(ON(1, 0), NULL, 41, 8);
  OTF2_EvtWriter_MpiIrecvRequest(ON(1, 0), NULL, 42, 7);
  OTF2_EvtWriter_MpiIrecvRequest(ON(1, 0), NULL, 43, 8);
  OTF2_EvtWriter_MpiIrecv(ON(1, 0), NULL, 44, 0, COMM_WORLD, 0, 2, 8);
  OTF2_EvtWriter_MpiIrecvRequest(ON(1, 0), NULL, 45, 8);
  OTF2_EvtWriter_MpiIrecv(ON(1, 0), NULL, 46, 0, COMM_WORLD, 0, 3, 8);
  OTF2_EvtWriter_MpiIrecv(ON(1, 0), NULL, 47, 0, COMM_WORLD, 0, 1, 7);
  OTF2_EvtWriter_MpiIrecvRequest(ON(1, 0), NULL, 48, 7);
  load(&c);

  assert_text(dup_messages(c.run), "0.2>1.7 0.4>1.4 0.6>1.6");
  g_assert_cmpuint(c.run->trace->notices.count[SKEW_NOTICE_CANCELLED_REQUEST], ==, 2);
  g_assert_cmpuint(c.run->trace->notices.count[SKEW_NOTICE_UNFINISHED_REQUEST], ==, 1);
}

static void
test_another_thread_may_complete_a_request(void)
{
  g_auto(Case) c = begin(2, 2);
  OTF2_EvtWriter_MpiSend(ON(0, 0), NULL, 1, 1, COMM_WORLD, 0, 8);
  OTF2_EvtWriter_MpiSend(ON(0, 0), NULL, 2, 1, COMM_WORLD, 0, 8);
  OTF2_EvtWriter_MpiIrecvRequest(ON(1, 0), NULL, 10, 7);
  OTF2_EvtWriter_MpiRecv(ON(1, 0), NULL, 11, 0, COMM_WORLD, 0, 8);
  OTF2_EvtWriter_MpiIrecv(ON(1, 1), NULL, 12, 0, COMM_WORLD, 0, 8, 7);
  load(&c);
  assert_text(dup_messages(c.run), "0.0>3.0 0.1>2.1");
}

static void
test_collectives_follow_mpis_guarantees(void)
{
  /* Process 1 enters after the others have left. */
  static const struct {
    OTF2_CollectiveOp op;
    OTF2_CommRef comm;
    guint32 root;
    guint64 bytes, violations;
  } cases[] = {
      {OTF2_COLLECTIVE_OP_BARRIER, COMM_WORLD, OTF2_COLLECTIVE_ROOT_NONE, 0, 3},
      {OTF2_COLLECTIVE_OP_BARRIER, COMM_SELF, OTF2_COLLECTIVE_ROOT_NONE, 0, 0},
      {OTF2_COLLECTIVE_OP_BARRIER, COMM_INTER, OTF2_COLLECTIVE_ROOT_NONE, 0, 2},
      {OTF2_COLLECTIVE_OP_ALLREDUCE, COMM_WORLD, OTF2_COLLECTIVE_ROOT_NONE, 8, 3},
      {OTF2_COLLECTIVE_OP_ALLREDUCE, COMM_WORLD, OTF2_COLLECTIVE_ROOT_NONE, 0, 0},
      {OTF2_COLLECTIVE_OP_ALLTOALLV, COMM_WORLD, OTF2_COLLECTIVE_ROOT_NONE, 8, 0},
      {OTF2_COLLECTIVE_OP_BCAST, COMM_WORLD, 1, 8, 3},
      {OTF2_COLLECTIVE_OP_BCAST, COMM_REVERSED, 1, 8, 0},
      {OTF2_COLLECTIVE_OP_GATHERV, COMM_WORLD, 0, 8, 1},
      {OTF2_COLLECTIVE_OP_REDUCE, COMM_REVERSED, 2, 8, 0},
      {OTF2_COLLECTIVE_OP_SCAN, COMM_WORLD, OTF2_COLLECTIVE_ROOT_NONE, 8, 2},
      {OTF2_COLLECTIVE_OP_EXSCAN, COMM_REVERSED, OTF2_COLLECTIVE_ROOT_NONE, 8, 1},
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_auto(Case) c = begin(4, 1);
    for (guint process = 0; process < 4; process++)
      write_collective(ON(process, 0), process == 1 ? 50 : 10, process == 1 ? 60 : 20, cases[i].op,
                       cases[i].comm, cases[i].root, cases[i].bytes, cases[i].bytes);
    g_assert_cmpuint(load(&c).collective_violations, ==, cases[i].violations);
  }
}

static void
test_nonblocking_collectives_count_as_posted(void)
{
  g_auto(Case) c = begin(2, 1);
  OTF2_EvtWriter_NonBlockingCollectiveRequest(ON(0, 0), NULL, 10, 1);
  write_collective(ON(0, 0), 20, 30, OTF2_COLLECTIVE_OP_ALLREDUCE, COMM_WORLD,
                   OTF2_COLLECTIVE_ROOT_NONE, 8, 8);
  OTF2_EvtWriter_NonBlockingCollectiveComplete(ON(0, 0), NULL, 40, OTF2_COLLECTIVE_OP_BARRIER,
                                               COMM_WORLD, OTF2_COLLECTIVE_ROOT_NONE, 0, 0, 1);
  OTF2_EvtWriter_NonBlockingCollectiveRequest(ON(1, 0), NULL, 2, 1);
  OTF2_EvtWriter_NonBlockingCollectiveComplete(ON(1, 0), NULL, 7, OTF2_COLLECTIVE_OP_BARRIER,
                                               COMM_WORLD, OTF2_COLLECTIVE_ROOT_NONE, 0, 0, 1);
  write_collective(ON(1, 0), 20, 30, OTF2_COLLECTIVE_OP_ALLREDUCE, COMM_WORLD,
                   OTF2_COLLECTIVE_ROOT_NONE, 8, 8);

  SkewCheck check = load(&c);
  g_assert_cmpuint(c.run->causality->collectives.len, ==, 2);
  g_assert_cmpuint(check.collective_violations, ==, 1);
  g_assert_cmpint(check.max_collective_violation_ns, ==, 3);
}

static void
write_team_member(OTF2_EvtWriter *writer, const guint64 *times)
{
  OTF2_EvtWriter_ThreadTeamBegin(writer, NULL, times[0], COMM_TEAM);
  OTF2_EvtWriter_Enter(writer, NULL, times[1], REGION_OMP_BARRIER);
  OTF2_EvtWriter_Leave(writer, NULL, times[2], REGION_OMP_BARRIER);
  OTF2_EvtWriter_ThreadTeamEnd(writer, NULL, times[3], COMM_TEAM);
}

static void
test_openmp_orders_its_threads(void)
{
  static const guint64 workers[][5] = {{12, 35, 40, 55, 0},
                                       {5, 35, 40, 55, 1},
                                       {12, 45, 46, 55, 1},
                                       {12, 20, 25, 55, 1},
                                       {12, 35, 40, 65, 1}};

  for (guint i = 0; i < G_N_ELEMENTS(workers); i++) {
    g_auto(Case) c = begin(1, 2);
    OTF2_EvtWriter_ThreadFork(ON(0, 0), NULL, 10, OTF2_PARADIGM_OPENMP, 2);
    write_team_member(ON(0, 0), (guint64[]){20, 30, 40, 50});
    OTF2_EvtWriter_ThreadJoin(ON(0, 0), NULL, 60, OTF2_PARADIGM_OPENMP);
    write_team_member(ON(0, 1), workers[i]);
    g_assert_cmpuint(load(&c).collective_violations, ==, workers[i][4]);

    g_autoptr(SkewCorrection) correction = run_correct(c.run, "");
    g_assert_cmpuint(
        skew_check(c.run->trace, c.run->causality, correction->timing).collective_violations, ==,
        0);
  }
}

static void
test_a_pthread_lives_between_create_and_wait(void)
{
  g_auto(Case) c = begin(1, 3);
  OTF2_EvtWriter_ThreadCreate(ON(0, 0), NULL, 10, COMM_TEAM, 1);
  OTF2_EvtWriter_ThreadCreate(ON(0, 0), NULL, 20, COMM_TEAM, 2);
  OTF2_EvtWriter_ThreadWait(ON(0, 0), NULL, 50, COMM_TEAM, 2);
  OTF2_EvtWriter_ThreadWait(ON(0, 0), NULL, 60, COMM_TEAM, 1);
  for (guint thread = 1; thread <= 2; thread++) {
    OTF2_EvtWriter_ThreadBegin(ON(0, thread), NULL, 15, COMM_TEAM, thread);
    OTF2_EvtWriter_ThreadEnd(ON(0, thread), NULL, 55, COMM_TEAM, thread);
  }
  g_assert_cmpuint(load(&c).collective_violations, ==, 2);
}

static void
test_calling_contexts_become_slices(void)
{
  g_auto(Case) c = begin(1, 1);
  OTF2_GlobalDefWriter *definitions = c.archive->definitions;

  OTF2_GlobalDefWriter_WriteCallingContext(definitions, 900, REGION_MAIN,
                                           OTF2_UNDEFINED_SOURCE_CODE_LOCATION,
                                           OTF2_UNDEFINED_CALLING_CONTEXT);
  OTF2_GlobalDefWriter_WriteCallingContext(definitions, 5, REGION_WORK,
                                           OTF2_UNDEFINED_SOURCE_CODE_LOCATION, 900);
  OTF2_GlobalDefWriter_WriteCallingContext(definitions, 6, REGION_MPI_RECV,
                                           OTF2_UNDEFINED_SOURCE_CODE_LOCATION, 900);
  OTF2_EvtWriter_CallingContextSample(ON(0, 0), NULL, 10, 5, 3, 0);
  OTF2_EvtWriter_CallingContextSample(ON(0, 0), NULL, 20, 5, 1, 0);
  OTF2_EvtWriter_CallingContextEnter(ON(0, 0), NULL, 30, 6, 2);
  OTF2_EvtWriter_CallingContextLeave(ON(0, 0), NULL, 40, 6);
  OTF2_EvtWriter_CallingContextSample(ON(0, 0), NULL, 50, 900, 1, 0);
  load(&c);

  assert_text(dup_slices(c.run->trace, 0), "main 0-4 | work 0-2, MPI_Recv 2-3");
  g_assert_cmpuint(c.run->trace->notices.count[SKEW_NOTICE_MISSING_LEAVE], ==, 0);
}

static void
test_accelerators_and_metrics_have_locations(void)
{
  g_auto(Case) c = begin(2, 1);
  OTF2_GlobalDefWriter *definitions = c.archive->definitions;
  OTF2_StringRef name = archive_add_string(c.archive, "power"),
                 unit = archive_add_string(c.archive, "W");
  const OTF2_LocationRef stream = 130000000000, meter = 77;
  OTF2_EvtWriter *of_stream = OTF2_Archive_GetEvtWriter(c.archive->archive, stream),
                 *of_meter = OTF2_Archive_GetEvtWriter(c.archive->archive, meter);

  OTF2_GlobalDefWriter_WriteLocation(definitions, stream, name,
                                     OTF2_LOCATION_TYPE_ACCELERATOR_STREAM, 1000000000000, 1);
  OTF2_GlobalDefWriter_WriteLocation(definitions, meter, name, OTF2_LOCATION_TYPE_METRIC, 1, 1);
  OTF2_GlobalDefWriter_WriteMetricMember(definitions, 8, name, name, OTF2_METRIC_TYPE_OTHER,
                                         OTF2_METRIC_ABSOLUTE_POINT, OTF2_TYPE_UINT64,
                                         OTF2_BASE_DECIMAL, -3, unit);
  OTF2_GlobalDefWriter_WriteMetricClass(definitions, 9, 1, (const OTF2_MetricMemberRef[]){8},
                                        OTF2_METRIC_ASYNCHRONOUS, OTF2_RECORDER_KIND_CPU);
  OTF2_EvtWriter_Enter(of_stream, NULL, 5, REGION_WORK);
  OTF2_EvtWriter_Leave(of_stream, NULL, 9, REGION_WORK);
  OTF2_EvtWriter_Metric(of_meter, NULL, 7, 9, 1, (const OTF2_Type[]){OTF2_TYPE_UINT64},
                        (const OTF2_MetricValue[]){{.unsigned_int = 2500}});
  OTF2_Archive_CloseEvtWriter(c.archive->archive, of_stream);
  OTF2_Archive_CloseEvtWriter(c.archive->archive, of_meter);
  load(&c);

  const SkewTrace *trace = c.run->trace;
  guint n_found = 0;
  for (guint32 i = 0; i < trace->locations.len; i++) {
    const SkewLocation *location = &trace->locations.at[i];
    n_found += location->kind != SKEW_LOCATION_THREAD && location->process == 1;
    if (location->kind == SKEW_LOCATION_ACCELERATOR)
      assert_text(dup_slices(trace, i), "work 0-1");
    if (location->kind == SKEW_LOCATION_METRIC)
      g_assert_cmpfloat_with_epsilon(location->samples.at[0].value, 2.5, 1e-12);
  }
  g_assert_cmpuint(n_found, ==, 2);
  g_assert_cmpstr(trace->counters.at[0].unit, ==, "W");
  g_assert_cmpuint(trace->notices.count[SKEW_NOTICE_WRONG_HEADER], >, 0);
}

static void
test_flawed_definitions_are_survived_and_counted(void)
{
  g_auto(Case) c = begin(2, 1);
  OTF2_StringRef name = archive_add_string(c.archive, "first");

  c.archive->ticks_per_second = 0;
  OTF2_GlobalDefWriter_WriteRegion(c.archive->definitions, REGION_WORK, name, name, name,
                                   OTF2_REGION_ROLE_FUNCTION, OTF2_PARADIGM_USER,
                                   OTF2_REGION_FLAG_NONE, name, 0, 0);
  OTF2_EvtWriter_Enter(ON(0, 0), NULL, 1, REGION_WORK);
  OTF2_EvtWriter_Enter(ON(0, 0), NULL, 2, 4000000000U);
  OTF2_EvtWriter_MpiSend(ON(0, 0), NULL, 3, 4294967294U, COMM_WORLD, 0, 8);
  OTF2_EvtWriter_MpiSend(ON(0, 0), NULL, 4, 17, COMM_WORLD, 0, 8);
  OTF2_EvtWriter_MpiIrecvRequest(ON(0, 0), NULL, 5, 1);
  OTF2_EvtWriter_Leave(ON(0, 0), NULL, 6, REGION_WORK);
  load(&c);

  const guint64 *counts = c.run->causality->notices.count;
  g_autofree char *slices = dup_slices(c.run->trace, 0);
  g_assert_true(g_str_has_prefix(slices, "first 0-5 | "));
  g_assert_cmpuint(counts[SKEW_NOTICE_DUPLICATE_DEFINITION], ==, 1);
  g_assert_cmpuint(counts[SKEW_NOTICE_NO_TICK_RATE], ==, 1);
  g_assert_cmpuint(counts[SKEW_NOTICE_UNDEFINED_REFERENCE], ==, 1);
  g_assert_cmpuint(counts[SKEW_NOTICE_CROSSED_LEAVE], ==, 1);
  g_assert_cmpuint(counts[SKEW_NOTICE_UNKNOWN_PEER], ==, 1);
  g_assert_cmpuint(counts[SKEW_NOTICE_UNFINISHED_REQUEST], ==, 1);
  g_assert_cmpuint(c.run->causality->n_unmatched_sends, ==, 0);
}

static void
test_recorded_offsets_are_applied_unless_ignored(void)
{
  g_auto(Case) c = begin(1, 1);
  OTF2_DefWriter *definitions = OTF2_Archive_GetDefWriter(c.archive->archive, 0);
  OTF2_DefWriter_WriteClockOffset(definitions, 1000, 100, 0);
  OTF2_DefWriter_WriteClockOffset(definitions, 2000, 200, 0);
  OTF2_EvtWriter_Enter(ON(0, 0), NULL, 1500, REGION_MAIN);
  load(&c);

  g_autoptr(SkewTrace) raw = skew_import(
      c.run->trace->path, &(SkewImportOptions){.ignore_recorded_offsets = TRUE}, NULL, NULL);
  assert_times(c.run->trace->original, 0, "1650");
  assert_times(raw->original, 0, "1500");
  g_assert_true(raw->has_recorded_offsets);
  for (int i = 0; i < 2; i++) {
    const SkewLocation *location = (i ? raw : c.run->trace)->locations.at;
    g_assert_cmpuint(location->recorded_offsets.len, ==, 2);
    g_assert_cmpint(location->recorded_offsets.at[1].time, ==, 2000);
    g_assert_cmpint(location->recorded_offsets.at[1].offset, ==, 200);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(regions_nest_and_blocking_calls_are_idle);
  ADD_TEST(ranks_are_those_of_the_communicator);
  ADD_TEST(requests_are_reused_and_cancelled);
  ADD_TEST(another_thread_may_complete_a_request);
  ADD_TEST(collectives_follow_mpis_guarantees);
  ADD_TEST(nonblocking_collectives_count_as_posted);
  ADD_TEST(openmp_orders_its_threads);
  ADD_TEST(a_pthread_lives_between_create_and_wait);
  ADD_TEST(calling_contexts_become_slices);
  ADD_TEST(accelerators_and_metrics_have_locations);
  ADD_TEST(flawed_definitions_are_survived_and_counted);
  ADD_TEST(recorded_offsets_are_applied_unless_ignored);
  return g_test_run();
}
