/* Wait states, their causes, the critical path and call paths, on small examples and real runs. */
#include "analysis/waits/finding-text.h"
#include "import/import.h"
#include "support/otf2-script.h"
#include "support/queries.h"

/* Some columns of a table, with spaces between cells and "; " between rows. */
static char *
dup_columns(const SkewScope *scope, const char *name, const char *columns)
{
  g_autoptr(SkewTable) table = skew_listing_find(name)->make(scope, NULL, NULL);
  g_auto(GStrv) names = g_strsplit(columns, " ", 0);
  g_autofree SkewCell *cells = g_new(SkewCell, table->n_columns);
  GString *text = g_string_new(NULL);

  for (guint32 row = 0; row < table->n_rows; row++) {
    skew_table_get_row(table, row, cells);
    for (guint i = 0; names[i]; i++) {
      guint column = skew_table_find_column(table, names[i]);
      g_assert_cmpuint(column, !=, SKEW_NONE);
      g_string_append(text, i ? " " : row ? "; " : "");
      if (!cells[column].filled)
        g_string_append_c(text, '-');
      else if (skew_column_holds_text(table->columns[column].type))
        g_string_append(text, cells[column].text);
      else
        g_string_append_printf(text, "%" G_GINT64_FORMAT, cells[column].integer);
    }
  }
  return g_string_free(text, FALSE);
}

static SkewScope
get_recorded(const Run *run)
{
  return skew_scope(run->trace, run->causality, run->trace->original, NULL);
}

static SkewScope
get_corrected(const Run *run, const SkewCorrection *correction)
{
  SkewScope scope =
      skew_scope(run->trace, run->causality, run->trace->original, correction->timing);
  scope.clocks = correction->clocks;
  return scope;
}

static char *
dup_recorded(const Run *run, const char *name, const char *columns)
{
  SkewScope scope = get_recorded(run);
  return dup_columns(&scope, name, columns);
}

#define WAITS "kind location call_path cause_process wait_before_ns"

static void
test_each_collective_waits_for_whom_it_needs(void)
{
  static const char *const cases[][2] = {
      {"barrier", "wait_barrier 0  1 50; wait_barrier 2  1 30"},
      {"bcast 2", "late_broadcast 0  2 20"},
      {"reduce 2", "early_reduce 2  1 30"},
      {"reduce 1", ""},
      {"scan", "early_scan 2  1 30"},
  };

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *sketch =
        g_strdup_printf("a/0: 10 begin, 70 %s\na/1: 60 begin, 71 %s\na/2: 30 begin, 72 %s",
                        cases[i][0], cases[i][0], cases[i][0]);
    g_autoptr(Run) run = run_new_sketch(sketch);
    assert_text(dup_recorded(run, "waits", WAITS), cases[i][1]);
  }
}

static void
test_calls_wait_as_scalasca_defines(void)
{
  static const struct {
    const char *script, *waits;
    guint n_streams;
  } cases[] = {
      {"0/0: 0 enter main, 10 enter MPI_Recv, 58 recv 1, 60 leave, 99 leave\n"
       "1/0: 50 enter MPI_Send, 53 send 0, 55 leave",
       "late_sender 0 main/MPI_Recv 1 40"},
      /* It cannot last longer than its call, whatever the clocks say. */
      {"0/0: 10 enter MPI_Recv, 18 recv 1, 20 leave\n1/0: 50 enter MPI_Send, 53 send 0, 55 leave",
       "late_sender 0 MPI_Recv 1 10"},
      {"0/0: 10 enter MPI_Test, 58 recv 1, 60 leave\n1/0: 50 enter MPI_Send, 53 send 0, 55 leave",
       ""},
      {"0/0: 10 enter MPI_Ssend, 11 send 1, 60 leave\n1/0: 40 enter MPI_Recv, 58 recv 0, 59 leave",
       "late_receiver 0 MPI_Ssend 1 30"},
      /* The send was buffered. */
      {"0/0: 10 enter MPI_Send, 11 send 1, 20 leave\n1/0: 40 enter MPI_Recv, 58 recv 0, 59 leave",
       ""},
      {"0/0: 10 enter MPI_Waitall, 80 recv 1, 81 recv 2, 82 leave\n"
       "1/0: 70 enter MPI_Send, 71 send 0, 72 leave\n2/0: 30 enter MPI_Send, 31 send 0, 32 leave",
       "late_sender 0 MPI_Waitall 1 60"},
      {"0/0: 10 enter MPI_Finalize, 90 leave\n1/0: 35 enter MPI_Finalize, 91 leave",
       "wait_finalize 0 MPI_Finalize 1 25"},
      {"0/0: 1 enter MPI_Win_fence, 2 rma-barrier, 3 leave, 10 enter MPI_Win_fence, 50 "
       "rma-barrier, 51 leave\n"
       "1/0: 1 enter MPI_Win_fence, 2 rma-barrier, 3 leave, 40 enter MPI_Put, 40 put 0, 41 leave, "
       "42 enter MPI_Win_fence, 50 rma-barrier, 51 leave",
       "wait_one_sided 0 MPI_Win_fence 1 30"},
      {"0/0: 1 enter !$omp_critical, 2 acquire 1, 3 leave, 50 release 1\n"
       "0/1: 20 enter !$omp_critical, 55 acquire 2, 56 leave, 60 release 2",
       "wait_lock 1 !$omp critical 0 30"},
      {"0/0: 1 enter cudaLaunchKernel, 2 site 1, 3 leave, 10 enter cudaDeviceSynchronize, 90 "
       "leave\n"
       "0/1: 5 enter kernel, 6 site 1, 80 leave",
       "wait_gpu 0 cudaDeviceSynchronize 0 70", 1},
  };

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Run) run = run_new_otf2_script(cases[i].script, cases[i].n_streams);
    assert_text(dup_recorded(run, "waits", WAITS), cases[i].waits);
  }
}

/* Process 0 works too long, 1 waits for it, and 2 waits for 1. */
#define CHAIN                                                                                      \
  "a/0: 0 enter slow, 1000 leave slow, 1000 send 1\n"                                              \
  "a/1: 0 enter idle, 1000 recv 0, 1000 leave idle, 1000 enter pack, 1200 leave pack, 1200 send "  \
  "2\n"                                                                                            \
  "a/2: 0 enter idle, 1200 recv 1, 1200 leave idle, 1200 enter save, 1500 leave save"

static void
test_blame_follows_a_chain_to_the_work(void)
{
  g_autoptr(Run) run = run_new_sketch(CHAIN);

  assert_text(dup_recorded(run, "causes", "process call_path direct_before_ns indirect_before_ns"),
              "0 slow 1000 1000; 1 pack 200 0");
  assert_text(dup_recorded(run, "critical-path", "process region start_ns end_ns"),
              "0 slow 0 1000; 1 pack 1000 1200; 2 save 1200 1500");
  assert_text(dup_recorded(run, "wait-matrix", "process cause_process wait_before_ns"),
              "2 1 1200; 1 0 1000");
}

static void
test_a_range_has_only_its_own_waits(void)
{
  g_autoptr(Run) run = run_new_sketch(CHAIN);
  SkewScope scope = get_recorded(run);

  scope.from = 1100;
  scope.to = 1300;
  assert_text(dup_columns(&scope, "waits", WAITS), "late_sender 2 idle 1 100");
  assert_text(dup_columns(&scope, "causes", "call_path direct_before_ns indirect_before_ns"),
              "slow 0 83; pack 17 0");
  assert_text(dup_columns(&scope, "critical-path", "region start_ns end_ns"),
              "pack 1100 1200; save 1200 1300");
}

static char *
dup_first_finding(const SkewScope *scope)
{
  g_autoptr(SkewCauses) causes = skew_causes_new(scope, NULL, NULL);
  g_autoptr(SkewFindings) findings = skew_findings_new(causes, scope);

  g_assert_cmpuint(findings->list.len, >, 0);
  g_autofree char *sentence = skew_finding_dup_sentence(findings, findings->list.at),
                  *note = skew_finding_dup_note(findings, findings->list.at);
  return g_strjoin(" ", sentence, note, NULL);
}

static char *
dup_summary(const SkewScope *scope)
{
  g_autoptr(SkewCauses) causes = skew_causes_new(scope, NULL, NULL);
  g_autoptr(SkewFindings) findings = skew_findings_new(causes, scope);
  return skew_findings_dup_summary(findings);
}

/* Process 1 is always 1 ms late, and the clock of process 2 is 5 ms ahead. */
static Run *
new_straggler(void)
{
  g_autoptr(GString) sketch = g_string_new(NULL);
  for (int process = 0; process < 4; process++) {
    g_string_append_printf(sketch, "\nnode%d/%d:", process, process);
    for (int round = 0, start = process == 2 ? 5000000 : 0; round < 50; round++, start += 3000000) {
      int end = start + (process == 1 ? 2990000 : 1990000);
      g_string_append_printf(sketch, "%d enter solve, %d leave solve, %d enter idle, %d begin,",
                             start, end, end, end);
      g_string_append_printf(sketch, "%d barrier, %d leave idle,", start + 2995000,
                             start + 2995000);
    }
  }
  return run_new_sketch(sketch->str + 1);
}

static void
test_the_correction_clears_the_innocent(void)
{
  g_autoptr(Run) run = new_straggler();
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  SkewScope scope = get_corrected(run, correction);
  g_autofree char *finding = dup_first_finding(&scope);

  assert_contains(finding, "Process 1 makes 3 processes wait 150");
  assert_contains(finding,
                  "because it spends longer in solve. The recorded times blamed Process 2.");
  assert_contains(finding, "Likely");
}

static void
test_a_wait_that_the_clocks_cannot_support_is_marked(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 0 event, 500000 send 1\n"
                                      "b/1: 0 enter idle, 900000 recv 0, 900000 leave idle\n"
                                      "a/2: 0 enter idle, 800000 recv 3, 800000 leave idle\n"
                                      "a/3: 0 event, 300000 send 2");
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  SkewScope scope = get_corrected(run, correction);
  g_autofree char *finding = dup_first_finding(&scope);

  assert_text(dup_columns(&scope, "waits", "process wait_after_ns wait_low_ns confidence"),
              "1 500000 0 doubtful; 2 300000 299698 certain");
  assert_contains(finding, "Not sure: the clocks");
}

static void
test_a_wait_on_an_ambiguous_pairing_is_marked(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 0 event, 500 send 1\na/0: 0 event, 510 send 1\n"
                                      "a/1: 0 enter idle, 600 recv 0, 600 leave idle, 700 recv 0");
  SkewScope scope = get_recorded(run);
  g_autofree char *finding = dup_first_finding(&scope);

  assert_text(dup_columns(&scope, "waits", "wait_before_ns confidence"), "500 ambiguous");
  assert_contains(finding, "ambiguous pairing");
}

static void
test_a_slow_message_is_not_called_work(void)
{
  g_autoptr(Run) run = run_new_otf2_script(
      "0/0: 0 enter MPI_Send, 1 send 1, 2 leave\n"
      "1/0: 0 enter MPI_Recv, 900 recv 0, 901 leave, 902 enter MPI_Send, 903 send 2, 904 leave\n"
      "2/0: 0 enter MPI_Recv, 905 recv 1, 906 leave",
      0);
  SkewScope scope = get_recorded(run);
  g_autofree char *finding = dup_first_finding(&scope);

  assert_contains(finding, "on transfers in MPI_Recv. Late sender. The network or the library");
}

static void
test_the_corrected_side_ranks_whichever_is_shown(void)
{
  g_autoptr(Run) run = new_straggler();
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  SkewScope corrected = get_corrected(run, correction), original = corrected;
  static const char *const cases[][2] = {{"wait-kinds", "wait_low_ns wait_high_ns confidence"},
                                         {"causes", "process call_path confidence"}};

  original.leading = SKEW_BEFORE;
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *expected = dup_columns(&corrected, cases[i][0], cases[i][1]);
    assert_text(dup_columns(&original, cases[i][0], cases[i][1]), expected);
    g_assert_true(i == 0 || g_str_has_prefix(expected, "1 solve likely"));
  }
}

static void
test_a_critical_path_on_faulty_times_has_a_caveat(void)
{
  g_autoptr(Run) run = new_straggler();
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  g_autoptr(SkewTable) recorded = new_listed_table("critical-path", run->trace, run->causality,
                                                   run->trace->original),
                       corrected = new_listed_table("critical-path", run->trace, run->causality,
                                                    correction->timing);

  assert_contains(recorded->caveat, "150 violations");
  g_assert_null(corrected->caveat);
}

/* All take turns in being late, and the clock of process 0 is ahead. */
static void
test_a_finding_does_not_clear_whom_it_accuses(void)
{
  g_autoptr(GString) sketch = g_string_new(NULL);
  for (int process = 0; process < 4; process++) {
    g_string_append_printf(sketch, "\nnode%d/%d:", process, process);
    for (int round = 0, start = process == 0 ? 5000000 : 0; round < 40; round++, start += 3000000)
      g_string_append_printf(sketch, "%d event, %d begin, %d barrier,", start,
                             start + (round % 4 == process ? 2990000 : 1990000), start + 2995000);
  }
  g_autoptr(Run) run = run_new_sketch(sketch->str + 1);
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  SkewScope scope = get_corrected(run, correction);
  g_autofree char *finding = dup_first_finding(&scope);

  assert_contains(finding, "4 processes take turns");
  g_assert_null(strstr(finding, "blamed"));
}

static void
test_a_range_clips_both_sides_alike(void)
{
  g_autoptr(Run) run =
      run_new_sketch("a/0: 0 begin, 1000 barrier\na/1: 0 event, 600 begin, 1000 barrier");
  g_autoptr(SkewTiming) doubled = copy_timing(run->trace->original);

  for (guint32 i = 0; i < doubled->n_locations; i++)
    for (guint32 event = 0; event < doubled->n_events[i]; event++)
      doubled->times[i][event] *= 2;
  skew_timing_seal(doubled);
  SkewScope scope = skew_scope(run->trace, run->causality, run->trace->original, doubled);

  scope.from = 1000;
  scope.to = 1400;
  g_autofree char *summary = dup_summary(&scope);
  assert_contains(summary, "200 ns, which is 25.0%");
  assert_text(dup_columns(&scope, "waits", "wait_before_ns wait_after_ns"), "100 200");
  assert_text(dup_columns(&scope, "causes", "direct_before_ns direct_after_ns"), "100 200");
  scope.from = 1300;
  assert_text(dup_columns(&scope, "waits", "wait_after_ns"), "");
}

static void
test_only_direct_time_goes_with_a_number_of_waiters(void)
{
  g_autoptr(Run) run = run_new_sketch(CHAIN);
  SkewScope scope = get_recorded(run);
  g_autofree char *finding = dup_first_finding(&scope);

  assert_contains(finding, "Process 0 makes others wait 2.00 µs");
}

#define TWO_MEET                                                                                   \
  "a/0: 0 enter solve, 900000 leave solve, 900000 begin, 950000 barrier, 960000 event\n"           \
  "a/1: 0 enter solve, 100000 leave solve, 100000 begin, 950000 barrier, 960000 event\n"

static void
test_a_cause_is_as_certain_as_its_finding(void)
{
  g_autoptr(Run) run = run_new_sketch(TWO_MEET "a/2: 0 event");
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  SkewScope scope = get_corrected(run, correction);
  g_autofree char *finding = dup_first_finding(&scope);

  assert_contains(finding, "Certain");
  assert_text(dup_columns(&scope, "causes", "process confidence"), "0 certain");
}

static void
test_a_lost_process_leaves_its_collectives_open(void)
{
  g_autoptr(Run) run = run_new_sketch(TWO_MEET "a/2: 0 event");
  run->trace->locations.at[2].cut_short = TRUE;
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  SkewScope scope = get_corrected(run, correction);
  g_autofree char *finding = dup_first_finding(&scope), *summary = dup_summary(&scope);

  assert_contains(summary, "799 µs or more");
  assert_contains(summary, "Waits for Process 2 are missing");
  assert_contains(finding, "Not sure: the real cause");
  assert_contains(finding, "Waits for Process 2 are missing");
  /* The last to enter does not wait for itself. */
  assert_text(
      dup_columns(&scope, "waits", "process cause_process wait_low_ns wait_high_ns confidence"),
      "1 0 799198 - incomplete; 0 - 0 - -");
  assert_text(dup_columns(&scope, "wait-matrix", "process cause_process"), "1 0");
}

static void
test_a_part_is_not_sure_of_its_collectives(void)
{
  SkewImportOptions options = {0};
  g_assert_true(skew_part_parse(&options.part, "0,1", NULL, NULL, NULL));
  g_autoptr(Run) run =
      run_new(skew_import(DATA_DIR "/recorded/scorep-colls.tar.xz", &options, NULL, NULL));
  g_autofree char *kinds = dup_recorded(run, "wait-kinds", "kind confidence");

  assert_contains(kinds, "wait_nxn incomplete");
  assert_contains(kinds, "wait_finalize incomplete");
  /* It waits for the root alone. */
  assert_contains(kinds, "late_broadcast -");
}

static void
test_an_unseen_wait_is_not_called_a_transfer(void)
{
  static const char *const calls[] = {"MPI_Probe,", "MPI_Sendrecv,", "MPI_Scan,",
                                      "MPI_Recv, 800 recv 2,",
                                      "MPI_Sendrecv, 1 send 2, 800 recv 2,"};

  for (guint i = 0; i < G_N_ELEMENTS(calls); i++) {
    g_autofree char *script =
        g_strdup_printf("0/0: 0 enter MPI_Recv, 905 recv 1, 906 leave\n"
                        "1/0: 0 enter %s 901 leave, 902 enter MPI_Send, 903 send 0, 904 leave\n"
                        "2/0: 0 enter MPI_Recv, 2 recv 1, 3 leave",
                        calls[i]);
    g_autoptr(Run) run = run_new_otf2_script(script, 0);
    SkewScope scope = get_recorded(run);
    g_autofree char *finding = dup_first_finding(&scope), *summary = dup_summary(&scope);

    assert_contains(finding, "for something that is not recorded. Late sender. Not sure");
    assert_contains(summary, "not recorded take another 90");
  }
}

static void
test_a_call_with_one_unknown_sender_is_incomplete(void)
{
  g_autoptr(Run) run =
      run_new_otf2_script("0/0: 10 enter MPI_Waitall, 80 recv 1, 81 recv 2, 82 leave\n"
                          "1/0: 30 enter MPI_Send, 31 send 0, 32 leave\n2/0: 0 enter main, 9 leave",
                          0);

  assert_text(dup_recorded(run, "waits", "wait_before_ns confidence"), "20 incomplete");
}

#define CALLS                                                                                      \
  "a/0: 0 enter main, 10 enter f, 20 enter g, 30 leave g, 40 leave f, 50 enter f, 52 enter g, "    \
  "57 leave g, 60 leave f, 70 enter g, 75 leave g, 100 leave main\n"                               \
  "a/1: 0 enter main, 10 enter f, 90 leave f, 100 leave main"

static void
test_the_call_tree_spreads_over_the_processes(void)
{
  g_autoptr(Run) run = run_new_sketch(CALLS);

  assert_text(dup_recorded(run, "call-tree", "call_path visits inclusive_ns exclusive_ns"),
              "main 2 200 75; main/f 3 120 105; main/f/g 2 15 15; main/g 1 5 5");
  assert_text(dup_recorded(run, "call-tree",
                           "inclusive_min_ns inclusive_min_process inclusive_max_ns "
                           "inclusive_max_process visits_max"),
              "100 0 100 0 1; 40 0 80 1 2; 0 1 15 0 2; 0 1 5 0 1");
}

static void
test_a_slice_knows_its_parent_in_sql(void)
{
  g_autoptr(Run) run = run_new_sketch(CALLS);
  g_autoptr(SkewQuerySource) source = run_new_source(run, run->trace->original);

  assert_text(source_dup_rows(source,
                              "SELECT parent, parent_occurrence, call_path FROM slices "
                              "WHERE location = 0 AND name <> 'f' ORDER BY start_ns",
                              NULL),
              ",,main; f,0,main/f/g; f,1,main/f/g; main,0,main/g");
}

/* The sums over all ranks that Scalasca's analyzer gives for these recordings. */
static void
test_real_runs_agree_with_scalasca(void)
{
  static const struct {
    const char *name, *kind;
    double ns;
  } cases[] = {
      {"farm", "late_sender", 1.235e+09},   {"farm", "late_receiver", 2.57e+07},
      {"farm", "wait_finalize", 2.343e+07}, {"colls", "wait_barrier", 4.757e+08},
      {"colls", "wait_nxn", 8.963e+08},     {"colls", "late_broadcast", 2.157e+08},
      {"colls", "early_reduce", 1.777e+08}, {"colls", "early_scan", 2.287e+08},
      {"hybrid", "late_sender", 2.034e+08}, {"hybrid", "wait_omp_barrier", 6.033e+08},
  };

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = g_strdup_printf(DATA_DIR "/recorded/scorep-%s.tar.xz", cases[i].name);
    g_autoptr(Run) run = run_new(skew_import(path, &(SkewImportOptions){0}, NULL, NULL));
    g_autofree char *kinds = dup_recorded(run, "wait-kinds", "kind wait_before_ns");
    const char *found = strstr(kinds, cases[i].kind);

    g_assert_nonnull(found);
    g_assert_cmpfloat_with_epsilon(g_ascii_strtod(found + strlen(cases[i].kind), NULL), cases[i].ns,
                                   cases[i].ns / 100);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(each_collective_waits_for_whom_it_needs);
  ADD_TEST(calls_wait_as_scalasca_defines);
  ADD_TEST(blame_follows_a_chain_to_the_work);
  ADD_TEST(a_range_has_only_its_own_waits);
  ADD_TEST(the_correction_clears_the_innocent);
  ADD_TEST(a_wait_that_the_clocks_cannot_support_is_marked);
  ADD_TEST(a_wait_on_an_ambiguous_pairing_is_marked);
  ADD_TEST(a_slow_message_is_not_called_work);
  ADD_TEST(the_corrected_side_ranks_whichever_is_shown);
  ADD_TEST(a_critical_path_on_faulty_times_has_a_caveat);
  ADD_TEST(a_finding_does_not_clear_whom_it_accuses);
  ADD_TEST(a_range_clips_both_sides_alike);
  ADD_TEST(only_direct_time_goes_with_a_number_of_waiters);
  ADD_TEST(a_cause_is_as_certain_as_its_finding);
  ADD_TEST(a_lost_process_leaves_its_collectives_open);
  ADD_TEST(a_part_is_not_sure_of_its_collectives);
  ADD_TEST(an_unseen_wait_is_not_called_a_transfer);
  ADD_TEST(a_call_with_one_unknown_sender_is_incomplete);
  ADD_TEST(the_call_tree_spreads_over_the_processes);
  ADD_TEST(a_slice_knows_its_parent_in_sql);
  ADD_TEST(real_runs_agree_with_scalasca);
  return g_test_run();
}
