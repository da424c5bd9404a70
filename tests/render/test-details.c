#include "support/files.h"
#include "support/kaira-files.h"
#include "support/sketch.h"
#include "view/details.h"

static void
append_group(GString *text, const SkewFactGroup *group)
{
  for (guint32 i = 0; i < group->facts.len; i++) {
    const SkewFact *fact = &group->facts.at[i];
    g_string_append(text, fact->title);
    for (guint column = 0; column < SKEW_MAX_TIMING_COLUMNS; column++)
      if (fact->values[column])
        g_string_append_printf(text, "|%s", fact->values[column]);
    g_string_append_c(text, '\n');
  }
}

/* A line for each fact, and at last where it leads. Unless `tells_stages`, the corrected timing
 * counts as one from a file. */
static char *
dup_details(const Run *run, const char *options, gboolean tells_stages, SkewItem selection)
{
  const SkewTrace *trace = run->trace;
  g_autoptr(SkewCorrection) correction = run_correct(run, options);
  g_autoptr(SkewScene) before =
      skew_scene_new(trace, run->causality, trace->original, NULL, NULL, NULL);
  g_autoptr(SkewScene) after = skew_scene_new(
      trace, run->causality, correction->timing,
      skew_gaps_new(trace, trace->original, correction->timing, SKEW_GAP_RULE_DEFAULT), NULL, NULL);
  after->correction = tells_stages ? skew_correction_ref(correction) : NULL;
  SkewTimingColumns timings = {{{before}, {after}}, 2};
  g_autoptr(SkewSubject) subject = skew_subject_new(selection, after);
  g_autoptr(SkewDetails) details = skew_details_new(subject, &timings);
  g_autoptr(SkewSubject) lead = skew_subject_new(details->lead, after);

  GString *text = g_string_new(NULL);
  g_string_printf(text, "%s: %s\n", details->heading, details->summary);
  for (guint32 i = 0; i < details->groups.len; i++)
    append_group(text, &details->groups.at[i]);
  if (lead)
    g_string_append_printf(text, "%s %u.%u\n", details->lead_title, lead->item.to.location,
                           lead->item.to.event);
  g_string_replace(text, "\u00a0", " ", 0);
  return g_string_free(text, FALSE);
}

#define EARLY "a/0: 0 event, 500000 send 1\nb/1: 0 event, 50000 event, 100000 recv 0, 200000 event"

static void
test_a_gap_names_its_message(void)
{
  g_autoptr(Run) run = run_new_sketch(EARLY);
  SkewItem gap = skew_item_of_interval(SKEW_ITEM_GAP, (SkewEventRef){1, 2});
  g_autofree char *text = dup_details(run, "--align none --no-backward", TRUE, gap);
  assert_contains(text, "caused by a message from");
  assert_contains(text, "Lasts|50.0 µs|450 µs\nAdded|400 µs\nLogical clock’s jump|–|+400 µs\n");
  assert_contains(text, "_Go to the Message 1.2\n");
}

static void
test_a_gap_from_a_ramp_names_the_later_message(void)
{
  g_autoptr(Run) run = run_new_sketch(
      "a/0: 0 event, 1000 recv 1, 500000 send 1\nb/1: 0 send 0, 50000 event, 100000 recv 0");
  g_autofree char *text = dup_details(run, "--align none", TRUE,
                                      skew_item_of_interval(SKEW_ITEM_GAP, (SkewEventRef){1, 1}));
  assert_contains(text, "caused by a later message from");
  assert_contains(text, "Backward amortization|");
  assert_contains(text, "_Go to the Message 1.2\n");
}

static void
test_a_second_file_claims_no_stage(void)
{
  g_autoptr(Run) run = run_new_sketch(EARLY);
  SkewItem gap = skew_item_of_interval(SKEW_ITEM_GAP, (SkewEventRef){1, 2});
  g_autofree char *text = dup_details(run, "--align none --no-backward", FALSE, gap);
  assert_contains(text, "before a message from");
  assert_contains(text, "Added|400 µs\nIn all|–|+400 µs\n");
}

static void
test_a_collective_explains_its_gap_and_violation(void)
{
  g_autoptr(Run) run =
      run_new_sketch("a/0: 500000 begin, 510000 barrier\nb/1: 0 begin, 9000 barrier");
  g_autoptr(SkewViolations) violations = skew_violations_new(run->causality, run->trace->original);
  const char *options = "--align none --no-backward --shift b=1us";
  g_autofree char *gap =
      dup_details(run, options, TRUE, skew_item_of_interval(SKEW_ITEM_GAP, (SkewEventRef){1, 1}));
  assert_contains(gap, "caused by a collective (");
  assert_contains(
      gap, "Shift by hand|+1.00 µs|+1.00 µs\nLogical clock’s jump|–|+490 µs\n"
           "In all|+1.00 µs|+491 µs\nTime zero moved; times shown differ by|−1.00 µs|−1.00 µs\n"
           "_Go to the Collective");
  g_autofree char *violation =
      dup_details(run, options, TRUE, skew_item_of_violation(&violations->at[0]));
  assert_contains(violation, "Collective left too early");
  assert_contains(violation, "Delay|−491 µs|0");
  g_autofree char *collective = dup_details(run, options, TRUE, skew_item_of_collective(0));
  assert_contains(collective, "2 members");
  assert_contains(collective, "leaves|9 µs|499 µs\n");
}

static void
test_a_backward_step_shows_what_mended_it(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 0 event, 500 event, 300 event");
  g_autofree char *text = dup_details(run, "--align none", TRUE,
                                      skew_item_of_interval(SKEW_ITEM_STEP, (SkewEventRef){0, 2}));
  assert_contains(text, "Interval|−200 ns|0");
  assert_contains(text, "Order and spacing|–|+200 ns\n");
}

static void
test_a_transition_lists_its_own_tokens(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *path = scratch_path(scratch, "trace.kth");
  kaira_write(path, 8, 1,
              kaira_stream_new("a", 0, 8,
                               "S 0 0, t 1 5, i 42, T 10 7, r 1 5, F 20, t 2 6, i 7, X 30, "
                               "T 40 7, r 2 6, F 50, t 3 5, T 60 7, r 3 5, X 70"),
              NULL);
  g_autoptr(Run) run = run_new_from_file(path);
  g_autofree char *first = dup_details(run, "", TRUE, skew_item_of_slice(run->trace, 0, 0, 0));
  assert_contains(first, "“work <a&b>”");
  assert_contains(first, "ns\nTook from inbox|42\nPut in #6|7\nNot moved");
  g_autofree char *unended = dup_details(run, "", TRUE, skew_item_of_slice(run->trace, 0, 0, 1));
  assert_contains(unended, "ns\nTook from #6|7\nPut in inbox|–\nNot moved");
}

static void
test_an_instant_lists_its_fields_and_those_that_it_covers(void)
{
  g_autoptr(Run) run = run_new_from_file(DATA_DIR "/pvm-ring4.sddf");
  g_autofree char *text = dup_details(run, "", TRUE, skew_item_of_slice(run->trace, 1, 0, 1));

  assert_contains(text, "Instant: “output” on Task 262146\nTime|");
  assert_contains(text, "Task Name (TN)|-\nOutput String (OS)|CREATION\n");
  g_assert_null(strstr(text, "GOTEOF"));
}

static void
test_an_instant_of_io_names_its_file(void)
{
  g_autoptr(Run) run = run_new_from_file(DATA_DIR "/pablo-io.sddf");
  g_autofree char *text = dup_details(run, "", TRUE, skew_item_of_slice(run->trace, 1, 0, 1));

  assert_contains(text, "Instant: “Read” on Process 1");
  assert_contains(text, "in.dat");
}

static void
test_a_wait_and_a_collective_name_who_was_late(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 0 enter main, 100 enter meet, 100 begin, 900 barrier, "
                                      "900 leave meet, 950 leave main\n"
                                      "a/1: 0 event, 700 begin, 900 barrier");
  g_autofree char *slice = dup_details(run, "", TRUE, skew_item_of_slice(run->trace, 0, 1, 0)),
                  *collective = dup_details(run, "", TRUE, skew_item_of_collective(0));

  assert_contains(slice, "called from main\n");
  assert_contains(slice, "Waits|600 ns|600 ns\nFor|Process 1|Process 1\n");
  assert_contains(collective, "Last to enter|Process 1|Process 1\nAfter the first by|600 ns|");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(a_gap_names_its_message);
  ADD_TEST(a_gap_from_a_ramp_names_the_later_message);
  ADD_TEST(a_second_file_claims_no_stage);
  ADD_TEST(a_collective_explains_its_gap_and_violation);
  ADD_TEST(a_backward_step_shows_what_mended_it);
  ADD_TEST(a_transition_lists_its_own_tokens);
  ADD_TEST(an_instant_lists_its_fields_and_those_that_it_covers);
  ADD_TEST(an_instant_of_io_names_its_file);
  ADD_TEST(a_wait_and_a_collective_name_who_was_late);
  return g_test_run();
}
