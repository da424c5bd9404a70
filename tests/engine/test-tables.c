#include "analysis/listings.h"
#include "analysis/table/scope-text.h"
#include "analysis/table/sorting.h"
#include "analysis/table/table-text.h"
#include "model/causality/violations.h"
#include "support/files.h"
#include "support/program.h"
#include "view/scope-filter.h"

static char *
dup_csv(const SkewTable *table)
{
  g_autoptr(GOutputStream) out = g_memory_output_stream_new_resizable();
  GMemoryOutputStream *memory = G_MEMORY_OUTPUT_STREAM(out);

  g_assert_true(skew_table_write(table, SKEW_TABLE_CSV, out, NULL, NULL));
  g_autofree char *text = g_strndup(g_memory_output_stream_get_data(memory),
                                    g_memory_output_stream_get_data_size(memory));
  return g_strdup(strchr(text, '\n') + 1);
}

static SkewTable *
new_table(const char *name, const SkewScope *scope)
{
  return skew_listing_find(name)->make(scope, NULL, NULL);
}

static char *
dup_rows(const char *name, const SkewScope *scope)
{
  g_autoptr(SkewTable) table = new_table(name, scope);
  return dup_csv(table);
}

/* The logical clock moves the second process's last four events by 300 ns. */
static const char sketch[] =
    "a/0: 0 enter main, 100 enter work, 400 leave work, 500 send 1 bytes=5, 600 send 1 bytes=6, "
    "1000 leave main\n"
    "b/1: 100 enter idle, 200 recv 0 bytes=5, 300 leave idle, 700 recv 0 bytes=6, 800 event";

static void
test_faults_are_listed_before_beside_after(void)
{
  g_autoptr(Run) run = run_new_sketch(sketch);
  g_autoptr(SkewCorrection) correction =
      run_correct(run, "--align none --logical slc --no-backward");
  g_autoptr(SkewGaps) gaps =
      skew_gaps_new(run->trace, run->trace->original, correction->timing, (SkewGapRule){10, 1});
  SkewScope scope =
      skew_scope(run->trace, run->causality, run->trace->original, correction->timing);

  scope.gaps = gaps;
  assert_text(dup_rows("violations", &scope), "message,Process 0,Process 1,300,0,200,500,0,1\n");
  assert_text(dup_rows("gaps", &scope), "Process 1,300,100,400,100,100,1\n");
  assert_text(dup_rows("matrix", &scope), "0,1,2,11,1,0,-300,0,a,b\n");

  scope.from = 501;
  assert_text(dup_rows("violations", &scope), "");
  assert_text(dup_rows("gaps", &scope), "");
  assert_text(dup_rows("matrix", &scope), "0,1,1,6,0,0,100,400,a,b\n");
}

static void
test_a_violation_that_a_correction_makes_is_listed(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 0 begin, 100 barrier\nb/1: 50 begin, 100 barrier");
  g_autoptr(SkewCorrection) correction =
      run_correct(run, "--align none --logical none --shift b=80ns");
  SkewScope scope =
      skew_scope(run->trace, run->causality, run->trace->original, correction->timing);
  assert_text(dup_rows("violations", &scope), "collective,Process 1,Process 0,0,30,100,100,1,0\n");
}

static void
test_time_counts_where_it_is_spent(void)
{
  g_autoptr(Run) run = run_new_sketch(sketch);
  g_autoptr(SkewCorrection) correction =
      run_correct(run, "--align none --logical slc --no-backward");
  SkewScope scope =
      skew_scope(run->trace, run->causality, run->trace->original, correction->timing);

  assert_text(dup_rows("profile", &scope), "main,700,700,1000,1000,1,1000,1000\nidle,200,500,200,"
                                           "500,1,200,500\nwork,300,300,300,300,1,300,300\n");
  assert_text(dup_rows("utilization", &scope),
              "Process 0,100,100,0,0,1000,1000,0,a\nProcess 1,71.43,50,200,500,700,1000,1,b\n");

  /* That is half of the idle slice after, and so it is half of it before. */
  scope.from = 350;
  scope.to = 600;
  assert_text(dup_rows("profile", &scope), "idle,100,250,100,250,1,200,500\nmain,200,200,250,250,1,"
                                           "1000,1000\nwork,50,50,50,50,1,300,300\n");
}

static void
test_without_a_correction_the_side_after_is_empty(void)
{
  g_autoptr(Run) run = run_new_sketch(sketch);
  SkewScope scope = skew_scope(run->trace, run->causality, run->trace->original, NULL);

  assert_text(dup_rows("matrix", &scope), "0,1,2,11,1,,-300,,a,b\n");
  assert_text(dup_rows("durations", &scope), "200,500,2,\n500,1000,0,\n1000,2000,1,\n");
  scope.region = 1;
  assert_text(dup_rows("durations", &scope), "200,500,1,\n");
}

static gint64
add_up(const SkewTable *table, const char *column)
{
  g_autofree SkewCell *cells = g_new(SkewCell, table->n_columns);
  gint64 sum = 0;

  for (guint32 row = 0; row < table->n_rows; row++) {
    skew_table_get_row(table, row, cells);
    sum += cells[skew_table_find_column(table, column)].integer;
  }
  return sum;
}

static void
assert_bins_hold_their_messages(const SkewTable *delays, const SkewScope *scope)
{
  SkewCell cells[4];

  for (guint32 row = 0; row < delays->n_rows; row++) {
    gint64 count = 0;
    skew_table_get_row(delays, row, cells);
    for (guint32 i = 0; i < scope->causality->n_messages; i++) {
      SkewMessage message = scope->causality->messages[i];
      gint64 delay = skew_timing_get(scope->trace->original, message.receive) -
                     skew_timing_get(scope->trace->original, message.send);
      gint64 time = skew_scope_get_time(scope, message.receive);
      count += delay >= cells[0].integer && delay < cells[1].integer && time >= scope->from &&
               time <= scope->to;
    }
    g_assert_cmpint(cells[2].integer, ==, count);
  }
}

static void
test_the_tables_agree_with_counting(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(51);

  for (int i = 0; i < 30; i++) {
    g_autoptr(Run) run =
        run_new_random(random, (ProgramShape){g_rand_int_range(random, 2, 7), 200, TRUE});
    run_offset_clocks(run, random, (gint64)1 << g_rand_int_range(random, 10, 50));
    g_autoptr(SkewCorrection) correction = run_correct(run, "");
    SkewScope scope =
        skew_scope(run->trace, run->causality, run->trace->original, correction->timing);
    SkewCheck check = skew_check(run->trace, run->causality, run->trace->original);
    g_autoptr(SkewTable) violations = new_table("violations", &scope),
                         matrix = new_table("matrix", &scope);

    g_assert_cmpuint(violations->n_rows, ==,
                     check.message_violations + check.collective_violations);
    g_assert_cmpint(add_up(matrix, "violations_before"), ==, check.message_violations);
    g_assert_cmpint(add_up(matrix, "messages"), ==, run->causality->n_messages);

    scope.from = g_rand_int_range(random, 0, 2000000);
    scope.to = scope.from + g_rand_int_range(random, 0, 5000000);
    g_autoptr(SkewTable) delays = new_table("delays", &scope), part = new_table("matrix", &scope);
    assert_bins_hold_their_messages(delays, &scope);
    g_assert_cmpint(add_up(delays, "count_after"), ==, add_up(part, "messages"));
  }
}

static void
test_a_scope_says_what_it_covers(void)
{
  static const struct {
    gint64 from, to;
    const char *text;
  } ranges[] = {{-5, 2000000005, "Whole run"},
                {1200000000, 1350000000, "1.20 s to 1.35 s"},
                {1200000100, 1200000370, "1.20000010 s to 1.20000037 s"},
                {-5, 900000, "0 to 900 µs"},
                {7, 15, "7 ns to 15 ns"},
                {500000000, G_MAXINT64, "0.50 s to 2.00 s"}};
  g_autoptr(Run) run = run_new_sketch("a/0: 0 enter f, 1 leave f, 2 enter g, 2000000000 leave g\n"
                                      "a/1: 0 event\nb/2: 0 event");
  SkewScope scope = skew_scope(run->trace, run->causality, run->trace->original, NULL);
  g_autoptr(SkewFilter) filter = skew_filter_new();

  for (guint i = 0; i < G_N_ELEMENTS(ranges); i++) {
    g_autofree char *expected = g_strconcat(ranges[i].text, " · all processes", NULL);
    scope.from = ranges[i].from;
    scope.to = ranges[i].to;
    assert_text(skew_scope_dup_text(&scope), expected);
  }

  filter->hides_process = g_new0(guint8, 3);
  filter->dims_region = g_new0(guint8, 2);
  skew_scope_set_filter(&scope, filter);
  g_assert_cmpint(skew_scope_get_limits(&scope), ==, SKEW_SCOPE_RANGE);
  filter->hides_process[1] = filter->dims_region[0] = filter->has_tag = TRUE;
  filter->tag = 7;
  filter->communicator = 0;
  skew_scope_set_filter(&scope, filter);
  g_autofree char *all =
      g_strconcat("0.50 s to 2.00 s · 2 of 3 processes · 1 of 2 regions · tag 7 · communicator ",
                  run->trace->communicators.at[0].name, NULL);
  assert_text(skew_scope_dup_text(&scope), all);

  scope = skew_scope_keep_limits(&scope, SKEW_SCOPE_PROCESSES);
  assert_text(skew_scope_dup_text(&scope), "Whole run · 2 of 3 processes");
  run->trace->part = (SkewPart){1, {{4, 6}}, .to_ns = 5};
  run->trace->n_whole_processes = 16;
  assert_text(skew_scope_dup_text(&scope), "Opened part of the run · 2 of 16 processes");
}

static void
test_a_filter_leaves_rows_out_and_keeps_the_callers(void)
{
  g_autoptr(Run) run = run_new_sketch(
      "a/0: 0 enter main, 0 enter f, 900 leave f, 1000 leave main\n"
      "a/1: 0 enter main, 0 enter f, 10 leave f, 10 enter g, 15 send 0 tag=1, 20 leave g, 100 "
      "leave main\n"
      "a/2: 0 enter main, 0 enter f, 30 leave f, 40 send 0 tag=1, 50 send 0 tag=2, 100 leave main");
  SkewScope scope = skew_scope(run->trace, run->causality, run->trace->original, NULL);

  scope.hides_process = (const guint8[]){TRUE, FALSE, FALSE};
  scope.hides_region = (const guint8[]){TRUE, FALSE, TRUE};
  assert_text(dup_rows("profile", &scope), "f,40,,40,,2,30,\n");
  assert_text(dup_rows("call-tree", &scope),
              "main,2,200,150,100,1,100,100,1,70,2,75,80,1,1,1,1,1,1,main,0\n"
              "main/f,2,40,40,10,1,20,30,2,10,1,20,30,2,1,1,1,1,1,f,1\n");

  scope.hides_process = (const guint8[]){TRUE, TRUE, FALSE};
  scope.has_tag = TRUE;
  scope.tag = 1;
  assert_text(dup_rows("unmatched", &scope), "send,Process 2,2,0,40,1,8,Comm 0\n");
}

static SkewFilter *
new_random_filter(GRand *random, const SkewTrace *trace)
{
  SkewFilter *filter = skew_filter_new();

  filter->hides_process = g_new(guint8, trace->processes.len);
  filter->dims_region = g_new(guint8, trace->regions.len);
  for (guint32 i = 0; i < trace->processes.len; i++)
    filter->hides_process[i] = !g_rand_int_range(random, 0, 3);
  for (guint32 i = 0; i < trace->regions.len; i++)
    filter->dims_region[i] = !g_rand_int_range(random, 0, 3);
  filter->has_tag = !g_rand_int_range(random, 0, 3);
  filter->tag = g_rand_int_range(random, 0, 3);
  filter->communicator = g_rand_int_range(random, 0, 4) ? SKEW_NONE : g_rand_int(random) % 2;
  return filter;
}

/* By the timeline's rules. */
static gboolean
passes(const SkewTable *table, guint32 row, const SkewFilter *filter)
{
  SkewItem item = skew_table_get_item(table, row);
  g_autofree SkewCell *cells = g_new(SkewCell, table->n_columns);

  if (item.kind == SKEW_ITEM_MESSAGE)
    return skew_filter_shows_message(filter, table->trace, &(SkewMessage){item.from, item.to});
  if (item.kind == SKEW_ITEM_VIOLATION)
    return skew_filter_shows_violation(filter, table->trace, table->causality,
                                       &(SkewViolation){item.from, item.to, item.index});
  skew_table_get_row(table, row, cells);
  return skew_filter_shows_process(filter, cells[skew_table_find_column(table, "process")].integer);
}

static void
assert_rows_are_those_that_pass(const char *name, const SkewScope *all, const SkewScope *filtered,
                                const SkewFilter *filter)
{
  g_autoptr(SkewTable) table = new_table(name, all);
  g_autofree char *csv = dup_csv(table);
  g_auto(GStrv) lines = g_strsplit(csv, "\n", -1);
  g_autoptr(GString) expected = g_string_new(NULL);

  for (guint32 row = 0; row < table->n_rows; row++)
    if (passes(table, row, filter))
      g_string_append_printf(expected, "%s\n", lines[row]);
  assert_text(dup_rows(name, filtered), expected->str);
}

static gint64
sum_up(const char *name, const SkewScope *scope, const char *column)
{
  g_autoptr(SkewTable) table = new_table(name, scope);
  return add_up(table, column);
}

/* A random program's slices do not nest. */
static void
assert_sums_are_of_what_passes(const SkewScope *scope, const SkewFilter *filter)
{
  const SkewTrace *trace = scope->trace;
  gint64 n_slices = 0, ticks = 0, n_messages = 0;

  for (guint32 i = 0; i < trace->locations.len; i++) {
    const SkewLocation *location = &trace->locations.at[i];
    for (guint32 k = 0; location->levels.len && k < location->levels.at[0].len; k++) {
      SkewSlice slice = location->levels.at[0].at[k];
      gint64 start = skew_scope_get_time(scope, (SkewEventRef){i, slice.begin}),
             end = skew_scope_get_time(scope, (SkewEventRef){i, slice.end});
      if (skew_filter_shows_process(filter, location->process) &&
          skew_filter_shows_region(filter, slice.region) && end >= scope->from &&
          start <= scope->to) {
        n_slices++;
        ticks += MIN(end, scope->to) - MAX(start, scope->from);
      }
    }
  }
  for (guint32 i = 0; i < scope->causality->n_messages; i++) {
    const SkewMessage *message = &scope->causality->messages[i];
    n_messages += skew_filter_shows_message(filter, trace, message) &&
                  skew_scope_touches(scope, message->receive, message->receive);
  }
  g_assert_cmpint(sum_up("profile", scope, "exclusive_after_ns"), ==, ticks);
  g_assert_cmpint(sum_up("call-tree", scope, "exclusive_ns"), ==, ticks);
  g_assert_cmpint(sum_up("durations", scope, "count_after"), ==, n_slices);
  g_assert_cmpint(sum_up("delays", scope, "count_before"), ==, n_messages);
  g_assert_cmpint(sum_up("matrix", scope, "messages"), ==, n_messages);

  /* All of the shown waits is still charged, also to hidden processes. */
  gint64 waited = sum_up("waits", scope, "wait_after_ns");
  g_autoptr(SkewTable) causes = new_table("causes", scope);
  g_assert_cmpint(sum_up("wait-kinds", scope, "wait_after_ns"), ==, waited);
  g_assert_cmpint(sum_up("wait-paths", scope, "wait_after_ns"), ==, waited);
  g_assert_cmpint(
      ABS(add_up(causes, "direct_after_ns") + add_up(causes, "indirect_after_ns") - waited), <=,
      causes->n_rows);
}

static void
test_filtered_tables_agree_with_a_naive_filter(void)
{
  static const char *const lists[] = {"messages", "violations",     "gaps",        "utilization",
                                      "waits",    "wait-processes", "wait-matrix", "critical-path"};
  g_autoptr(GRand) random = g_rand_new_with_seed(53);

  for (int i = 0; i < 30; i++) {
    g_autoptr(Run) run =
        run_new_random(random, (ProgramShape){g_rand_int_range(random, 2, 7), 150, TRUE});
    run_offset_clocks(run, random, 500000);
    g_autoptr(SkewCorrection) correction = run_correct(run, "--align none");
    g_autoptr(SkewGaps) gaps =
        skew_gaps_new(run->trace, run->trace->original, correction->timing, (SkewGapRule){10, 1});
    g_autoptr(SkewFilter) filter = new_random_filter(random, run->trace);
    SkewScope all =
        skew_scope(run->trace, run->causality, run->trace->original, correction->timing);

    all.gaps = gaps;
    all.from = i % 2 ? g_rand_int_range(random, 0, 2000000) : 0;
    all.to = i % 2 ? all.from + g_rand_int_range(random, 0, 8000000) : G_MAXINT64;
    SkewScope filtered = all;
    skew_scope_set_filter(&filtered, filter);
    for (guint k = 0; k < G_N_ELEMENTS(lists); k++)
      assert_rows_are_those_that_pass(lists[k], &all, &filtered, filter);
    assert_sums_are_of_what_passes(&filtered, filter);

    /* No table applies a limit that its page would not name. */
    for (guint k = 0; skew_listing_get(k); k++) {
      SkewScope named = skew_scope_keep_limits(&filtered, skew_listing_get(k)->obeys);
      g_autofree char *expected = dup_rows(skew_listing_get(k)->name, &named);
      assert_text(dup_rows(skew_listing_get(k)->name, &filtered), expected);
    }
  }
}

static void
test_sorting_keeps_rows_and_their_places(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(52);
  g_autoptr(Run) run = run_new_random(random, (ProgramShape){12, 300});
  SkewScope scope = skew_scope(run->trace, run->causality, run->trace->original, NULL);
  g_autoptr(SkewTable) table = new_table("messages", &scope);
  g_autoptr(SkewTable) slowest =
      skew_table_new_sorted(table, skew_table_find_column(table, "delay_ns"), TRUE, NULL, NULL);
  g_autoptr(SkewTable) by_name = skew_table_new_sorted(
      table, skew_table_find_column(table, "sender_location"), FALSE, NULL, NULL);
  gint64 previous = G_MAXINT64;

  for (guint32 row = 0; row < table->n_rows; row++) {
    SkewItem item = skew_table_get_item(slowest, row);
    gint64 delay =
        skew_timing_get(table->timing, item.to) - skew_timing_get(table->timing, item.from);
    g_assert_cmpint(delay, <=, previous);
    g_assert_cmpuint(skew_table_get_sorted_row(slowest, skew_table_get_unsorted_row(slowest, row)),
                     ==, row);
    /* The table is by sender already, with “Process 9” before “Process 10”. */
    g_assert_cmpuint(skew_table_get_unsorted_row(by_name, row), ==, row);
    previous = delay;
  }
}

static void
test_a_table_is_saved_whole_or_not_at_all(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_sketch(sketch);
  SkewScope scope = skew_scope(run->trace, run->causality, run->trace->original, NULL);
  g_autoptr(SkewTable) table = new_table("durations", &scope);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(SkewProgress) cancelled = skew_progress_new(cancellable);

  g_cancellable_cancel(cancellable);
  g_assert_false(skew_table_save(table, scratch_path(scratch, "cancelled.csv"), cancelled, NULL));
  g_assert_false(skew_table_save(table, scratch_path(scratch, "run.kth"), NULL, NULL));
  g_assert_true(skew_table_save(table, scratch_path(scratch, "good.csv"), NULL, NULL));
  g_assert_cmpstr(scratch_list(scratch, ""), ==, "good.csv");
  g_autoptr(GBytes) saved = file_read(scratch_path(scratch, "good.csv"));
  assert_contains((const char *)g_bytes_get_data(saved, NULL),
                  "from_ns,to_ns,count_before,count_after\n200,500,2,\n");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(faults_are_listed_before_beside_after);
  ADD_TEST(a_violation_that_a_correction_makes_is_listed);
  ADD_TEST(time_counts_where_it_is_spent);
  ADD_TEST(without_a_correction_the_side_after_is_empty);
  ADD_TEST(the_tables_agree_with_counting);
  ADD_TEST(a_scope_says_what_it_covers);
  ADD_TEST(a_filter_leaves_rows_out_and_keeps_the_callers);
  ADD_TEST(filtered_tables_agree_with_a_naive_filter);
  ADD_TEST(sorting_keeps_rows_and_their_places);
  ADD_TEST(a_table_is_saved_whole_or_not_at_all);
  return g_test_run();
}
