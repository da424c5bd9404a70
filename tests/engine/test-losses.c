/* Records that are missing are no clock's fault. */
#include "model/causality/coverage.h"
#include "model/causality/cycles.h"
#include "model/causality/matching.h"
#include "model/causality/schedule.h"
#include "model/causality/violations.h"
#include "support/otf2-script.h"
#include "support/program.h"
#include "support/simulation.h"

#include <string.h>

#define MS G_GINT64_CONSTANT(1000000)

#define drop(vector, index)                                                                        \
  memmove(&(vector)->at[index], &(vector)->at[(index) + 1],                                        \
          (--(vector)->len - (index)) * sizeof *(vector)->at)

/* After the trace was edited. Returns the causality that it had. */
static SkewCausality *
pair_again(Run *run)
{
  SkewCausality *whole = run->causality;

  run->trace->loses_records = TRUE;
  run->causality = skew_causality_new(run->trace, NULL, NULL);
  return whole;
}

/* Losses that cancel in the counts may leave no sign, so a run loses either sends or receives, and
 * its first process no call. */
static void
drop_any_record(Run *run, GRand *random, gboolean drops_sends)
{
  SkewLocation *location =
      &run->trace->locations.at[g_rand_int_range(random, 0, (int)run->trace->locations.len)];
  SkewEndpoints *ends = drops_sends ? &location->sends : &location->receives;
  guint32 n = ends->len + (location->process ? location->calls.len : 0),
          index = n ? g_rand_int_range(random, 0, (int)n) : 0;

  if (index < ends->len)
    drop(ends, index);
  else if (n)
    drop(&location->calls, index - ends->len);
}

static Run *
new_any_run(GRand *random, guint i)
{
  if (i % 3 == 0)
    return run_new_random(random, (ProgramShape){g_rand_int_range(random, 2, 7),
                                                 g_rand_int_range(random, 10, 400), i % 2});
  return run_new_simulated(random, (Simulation){i % N_PATTERNS, g_rand_int_range(random, 2, 4), 2,
                                                g_rand_int_range(random, 3, 100),
                                                MS << g_rand_int_range(random, 0, 8), 2000,
                                                g_rand_boolean(random), g_rand_boolean(random)});
}

static SkewEventRef
find_send(const SkewCausality *causality, SkewEventRef receive)
{
  for (guint32 i = causality->n_ambiguous; i < causality->n_messages; i++)
    if (!memcmp(&causality->messages[i].receive, &receive, sizeof receive))
      return causality->messages[i].send;
  return (SkewEventRef){SKEW_NONE};
}

static void
assert_certain_pairs_are_true(const SkewCausality *causality, const SkewCausality *whole)
{
  for (guint32 i = causality->n_ambiguous; i < causality->n_messages; i++)
    g_assert_cmpuint(causality->messages[i].send.event, ==,
                     find_send(whole, causality->messages[i].receive).event);
}

static void
test_dropped_records_move_no_time(void)
{
  for (guint i = 0; i < 900; i++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(i);
    g_autoptr(Run) run = new_any_run(random, i);

    for (int n = g_rand_int_range(random, 1, 9); n > 0; n--)
      drop_any_record(run, random, i % 5 < 3);
    g_autoptr(SkewCausality) whole = pair_again(run);
    SkewCheck check = skew_check(run->trace, run->causality, run->trace->original);
    g_test_message("seed %u", i);
    g_assert_true(skew_check_is_consistent(&check));
    assert_certain_pairs_are_true(run->causality, whole);
    g_autoptr(SkewCorrection) correction = run_correct(run, "");
    g_assert_true(timings_match(correction->timing, run->trace->original));
  }
}

static int
compare_events(const void *a, const void *b)
{
  return SKEW_COMPARE(*(const guint32 *)a, *(const guint32 *)b);
}

/* Takes the records of the events from `first` to `end` away, and leaves a hole for each. */
static void
drop_with_holes(SkewLocation *location, guint32 first, guint32 end, gboolean leaves_holes)
{
  SkewEndpoints *sides[] = {&location->sends, &location->receives};

  for (SkewLossKind kind = SKEW_LOSS_SEND; kind <= SKEW_LOSS_RECEIVE; kind++) {
    for (guint32 i = skew_endpoints_find(sides[kind], first);
         i < sides[kind]->len && sides[kind]->at[i].event < end; drop(sides[kind], i))
      if (leaves_holes)
        skew_vector_push(&location->losses[kind], sides[kind]->at[i].event);
  }
  for (guint32 i = location->calls.len; i-- > 0;) {
    if (location->calls.at[i].exit < first || location->calls.at[i].entry >= end)
      continue;
    if (leaves_holes)
      skew_vector_push(&location->losses[SKEW_LOSS_COLLECTIVE], location->calls.at[i].entry);
    drop(&location->calls, i);
  }
  for (SkewLossKind kind = 0; kind < SKEW_N_LOSS_KINDS; kind++)
    skew_vector_sort(&location->losses[kind], compare_events);
}

/* All processes stop recording for the middle third, give or take a few rounds. */
static void
switch_recording(Run *run, GRand *random)
{
  for (guint32 i = 0; i < run->trace->locations.len; i++) {
    SkewLocation *location = &run->trace->locations.at[i];
    guint32 n = location->kinds.len, off = (guint32)(n * g_rand_double_range(random, 0.3, 0.35)),
            on = (guint32)(n * g_rand_double_range(random, 0.65, 0.7));
    drop_with_holes(location, off, on + 1, FALSE);
    skew_vector_push(&location->losses[SKEW_LOSS_ANY], off);
    skew_vector_push(&location->losses[SKEW_LOSS_ANY], on);
  }
}

static void
test_holes_of_every_kind_move_no_time(void)
{
  for (guint seed = 0; seed < 450; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Run) run = new_any_run(random, seed);

    if (seed % 5 == 0)
      switch_recording(run, random);
    for (int n = seed % 5 ? g_rand_int_range(random, 2, 40) : 0; n > 0; n--) {
      SkewLocation *location =
          &run->trace->locations.at[g_rand_int_range(random, 0, (int)run->trace->locations.len)];
      guint32 event = g_rand_int_range(random, 0, (int)location->kinds.len + 1);
      drop_with_holes(location, event, event + 1, TRUE);
    }
    skew_causality_unref(pair_again(run));
    g_autoptr(SkewCorrection) correction = run_correct(run, "");
    g_test_message("seed %u", seed);
    g_assert_true(timings_match(correction->timing, run->trace->original));
  }
}

/* Returns whether the losses, which may cancel in the counts, were taken for violations. */
static gboolean
correct_with_any_losses(guint seed)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  g_autoptr(Run) run = new_any_run(random, seed);

  for (int n = g_rand_int_range(random, 2, 30); n > 0; n--)
    drop_any_record(run, random, g_rand_boolean(random));
  skew_causality_unref(pair_again(run));
  SkewCheck check = skew_check(run->trace, run->causality, run->trace->original);
  skew_correction_unref(run_correct(run, "--align none"));
  return !skew_check_is_consistent(&check);
}

static void
test_no_losses_end_in_a_circle(void)
{
  guint n_misread = 0;

  for (guint seed = 0; seed < 600; seed++)
    n_misread += correct_with_any_losses(seed);
  g_test_message("%u misread", n_misread);
  g_assert_cmpuint(n_misread, <=, 2);
}

/* A trace is rightly found consistent if all its violations were lost, or lie where pairs are in
 * doubt. */
static void
test_losses_hide_no_fault_of_the_clocks(void)
{
  const Fault faults[] = {FAULT_OFFSET, FAULT_SLIGHT, FAULT_STEP, FAULT_WANDER};
  guint n_faulty = 0, n_hidden = 0;

  for (guint seed = 0; seed < 600; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Run) run =
        run_new_simulated(random, (Simulation){seed % N_PATTERNS, g_rand_int_range(random, 2, 5), 2,
                                               100, MS << g_rand_int_range(random, 0, 6), 2000,
                                               g_rand_boolean(random), g_rand_boolean(random)});
    g_autofree FaultyClock *clocks =
        dup_faulty_clocks(random, faults[seed / N_PATTERNS % 4], run->trace->hosts.len);
    g_autoptr(SkewTiming) truth = run_restamp(run, clocks, FALSE);

    for (int n = g_rand_int_range(random, 1, 12); n > 0; n--)
      drop_any_record(run, random, g_rand_boolean(random));
    g_autoptr(SkewCausality) whole = pair_again(run);
    SkewCheck before = skew_check(run->trace, whole, run->trace->original),
              after = skew_check(run->trace, run->causality, run->trace->original);
    n_faulty += before.message_violations > 20;
    n_hidden += before.message_violations > 20 && skew_check_is_consistent(&after) &&
                skew_causality_get_checked_percent(run->causality, run->trace) >= 90;
  }
  g_test_message("%u of %u hidden", n_hidden, n_faulty);
  g_assert_cmpuint(n_faulty, >, 300);
  g_assert_cmpuint(n_hidden, <=, 2);
}

static void
test_the_quick_search_for_circles_agrees_with_a_schedule(void)
{
  guint n_circular = 0;

  for (guint seed = 0; seed < 300; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Run) run = new_any_run(random, seed);
    drop_any_record(run, random, TRUE);
    run->trace->loses_records = FALSE;
    g_autoptr(SkewCausality) causality = skew_causality_new(run->trace, NULL, NULL);
    g_autoptr(SkewSchedule) schedule = skew_schedule_new(run->trace, causality, TRUE, NULL, NULL);

    g_assert_cmpint(skew_causality_has_cycle(causality, run->trace), ==, !schedule);
    n_circular += !schedule;
  }
  g_assert_cmpuint(n_circular, >, 30);
  g_assert_cmpuint(n_circular, <, 270);
}

static void
test_a_circle_shows_losses_that_cancel(void)
{
  g_autoptr(GString) asker = g_string_new("a/0:"), answerer = g_string_new("\nb/1:");

  for (int i = 0; i < 100; i++) {
    if (i != 20)
      g_string_append_printf(asker, " %d send 1,", i * 1000000);
    if (i != 60)
      g_string_append_printf(answerer, " %d recv 0,", i * 1000000 + 2000);
    g_string_append_printf(answerer, " %d send 0,", i * 1000000 + 3000);
    g_string_append_printf(asker, " %d recv 1,", i * 1000000 + 5000);
  }
  g_autoptr(Run) run = run_new_sketch(g_string_append(asker, answerer->str)->str);
  g_autoptr(SkewCorrection) correction = run_correct(run, "");

  assert_contains(run->causality->notices.example[SKEW_NOTICE_SLIP], "Process 1 (event 41)");
  g_assert_cmpuint(run->causality->n_messages - run->causality->n_ambiguous, ==, 198);
  g_assert_true(timings_match(correction->timing, run->trace->original));
}

/* The second thread gets the first message and asks for the other, all within one tick. */
static void
test_threads_that_race_within_a_tick_make_no_circle(void)
{
  g_autoptr(Run) run = run_new_otf2_script("0/0: 10 recv 1\n"
                                           "0/1: 10 recv 1, 10 send 1\n"
                                           "1/0: 10 send 0, 10 recv 0, 10 send 0",
                                           0);
  g_autoptr(SkewSchedule) schedule =
      skew_schedule_new(run->trace, run->causality, TRUE, NULL, NULL);

  g_assert_nonnull(schedule);
  g_assert_cmpuint(run->causality->n_messages, ==, 3);
}

/* Nothing waits for an answer, so there is no circle. A second channel shows that records get lost.
 */
static void
test_violations_that_begin_and_end_show_losses_that_cancel(void)
{
  for (int is_behind = 0; is_behind < 2; is_behind++) {
    g_autoptr(GString) sender = g_string_new("a/0: 0 event,"), receiver = g_string_new("\nb/1:");
    for (int i = 1; i <= 100; i++) {
      if (i != 20 || is_behind)
        g_string_append_printf(sender, " %d send 1,", i * 1000000);
      if (i != 60 || is_behind)
        g_string_append_printf(receiver, " %d recv 0,",
                               i * 1000000 + 2000 - is_behind * (i >= 20) * 500000);
    }
    g_string_append(sender, " 200000000 send 2, 201000000 send 2");
    g_string_append(receiver, "\nc/2: 200002000 recv 0");
    g_autoptr(Run) run = run_new_sketch(g_string_append(sender, receiver->str)->str);
    SkewCheck check = skew_check(run->trace, run->causality, run->trace->original);

    g_assert_cmpuint(check.message_violations, ==, is_behind ? 81 : 0);
    g_assert_cmpuint(run->causality->n_messages - run->causality->n_ambiguous, >=, 95);
  }
}

/* The receives then lie just after the earlier sends, as they would after a loss. */
static void
test_a_step_of_one_even_interval_is_no_loss(void)
{
  g_autoptr(GString) sender = g_string_new("a/0:"), receiver = g_string_new("\nb/1:");

  for (int i = 1; i <= 300; i++) {
    g_string_append_printf(sender, " %d send 1,", i * 100000);
    g_string_append_printf(receiver, " %d recv 0,", i * 100000 + 2000 - (i > 200) * 99000);
  }
  g_string_append(sender, " 100000000 send 2, 100100000 send 2");
  g_string_append(receiver, "\nc/2: 100002000 recv 0");
  g_autoptr(Run) run = run_new_sketch(g_string_append(sender, receiver->str)->str);
  g_assert_cmpuint(skew_check(run->trace, run->causality, run->trace->original).message_violations,
                   ==, 100);
}

static void
test_a_clock_that_drifts_away_and_back_is_no_loss(void)
{
  g_autoptr(GString) sender = g_string_new("a/0:"), receiver = g_string_new("\nb/1:");

  for (int i = 1; i < 1000; i++) {
    g_string_append_printf(sender, " %d send 1,", i * 1000000);
    g_string_append_printf(receiver, " %d recv 0,",
                           i * 1000000 + 2500 - 1000 * MAX(300 - ABS(i - 500), 0));
  }
  g_string_append(sender, " 1000000000 send 2, 1001000000 send 2");
  g_string_append(receiver, "\nc/2: 1000002000 recv 0");
  g_autoptr(Run) run = run_new_sketch(g_string_append(sender, receiver->str)->str);
  g_assert_cmpuint(skew_check(run->trace, run->causality, run->trace->original).message_violations,
                   ==, 595);
}

static void
test_a_slip_is_found_and_the_rest_of_its_channel_used(void)
{
  for (guint i = 0; i < 8; i++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(i);
    g_autoptr(Run) run = run_new_simulated(random, (Simulation){PATTERN_PIPELINE, 2, 1, 200, MS});
    g_autoptr(SkewTiming) truth = run_restamp(run, (FaultyClock[]){{0}, {-5 * MS, 50}}, FALSE);
    SkewEndpoints *ends =
        i % 2 ? &run->trace->locations.at[0].sends : &run->trace->locations.at[1].receives;

    drop(ends, 20 + 20 * i);
    g_autoptr(SkewCausality) whole = pair_again(run);
    g_assert_cmpuint(run->causality->notices.count[SKEW_NOTICE_SLIP], ==, 1);
    g_assert_cmpuint(run->causality->n_messages - run->causality->n_ambiguous, >=, 190);
    assert_certain_pairs_are_true(run->causality, whole);
    g_autoptr(SkewCorrection) correction = run_correct(run, "");
    g_assert_cmpint(measure_accuracy(run, truth, correction->timing, NULL).error_ns, <, 3000);
  }
}

/* A message every millisecond, which takes 2 µs. */
static Run *
new_regular_run(guint lost_send, guint lost_receive, gint64 offset)
{
  g_autoptr(GString) sender = g_string_new("a/0:"), receiver = g_string_new("\nb/1:");

  for (guint i = 0; i < 100; i++) {
    if (i != lost_send)
      g_string_append_printf(sender, " %" G_GINT64_FORMAT " send 1,", (10 + i) * MS);
    if (i != lost_receive)
      g_string_append_printf(receiver, " %" G_GINT64_FORMAT " recv 0,",
                             (10 + i) * MS + 2000 + offset);
  }
  return run_new_sketch(g_string_append(sender, receiver->str)->str);
}

static void
test_a_break_in_a_regular_rhythm_shows_the_place(void)
{
  g_autoptr(Run) receive = new_regular_run(SKEW_NONE, 40, 0),
                 send = new_regular_run(40, SKEW_NONE, 0);

  assert_contains(receive->causality->notices.example[SKEW_NOTICE_SLIP], "(event 41)");
  assert_contains(send->causality->notices.example[SKEW_NOTICE_SLIP], "(event 41)");
  g_assert_cmpuint(receive->causality->n_ambiguous + send->causality->n_ambiguous, ==, 0);
  g_assert_cmpuint(find_send(receive->causality, (SkewEventRef){1, 40}).event, ==, 41);
  g_assert_cmpuint(find_send(send->causality, (SkewEventRef){1, 41}).event, ==, 40);
}

/* Nothing tells the first from the last. */
static void
test_a_channel_in_doubt_keeps_what_holds_either_way(void)
{
  g_autoptr(Run) right = new_regular_run(0, SKEW_NONE, 0),
                 behind = new_regular_run(99, SKEW_NONE, -5 * MS);
  SkewCheck sound = skew_check(right->trace, right->causality, right->trace->original),
            skewed = skew_check(behind->trace, behind->causality, behind->trace->original);

  g_assert_cmpuint(behind->causality->n_ambiguous, ==, 99);
  g_assert_cmpuint(sound.message_violations, ==, 0);
  g_assert_cmpuint(skewed.message_violations, ==, 99);
  g_assert_cmpint(skewed.max_violation_ns, ==, 4 * MS - 2000);
}

static void
test_a_lost_collective_call_is_no_step(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(Run) run =
      run_new_simulated(random, (Simulation){PATTERN_COLLECTIVES, 4, 1, 40, 100 * MS});
  g_autoptr(SkewTiming) truth = run_restamp(run, (FaultyClock[]){{0}, {3 * MS}, {0}, {0}}, FALSE);

  drop(&run->trace->locations.at[1].calls, 10);
  skew_causality_unref(pair_again(run));
  g_assert_cmpuint(run->causality->members.len, ==, 4 * 40 - 1);
  g_assert_cmpuint(run->causality->collectives.at[10].n_members, ==, 3);
  assert_contains(run->causality->notices.example[SKEW_NOTICE_SLIP], "collectives on “world”");
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  g_assert_cmpuint(correction->clocks->clocks.at[1].steps.len, ==, 0);
  g_assert_cmpint(ABS(correction->clocks->clocks.at[1].offset.error_ns - 3 * MS), <, 3000);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(dropped_records_move_no_time);
  ADD_TEST(holes_of_every_kind_move_no_time);
  ADD_TEST(no_losses_end_in_a_circle);
  ADD_TEST(losses_hide_no_fault_of_the_clocks);
  ADD_TEST(the_quick_search_for_circles_agrees_with_a_schedule);
  ADD_TEST(a_circle_shows_losses_that_cancel);
  ADD_TEST(threads_that_race_within_a_tick_make_no_circle);
  ADD_TEST(violations_that_begin_and_end_show_losses_that_cancel);
  ADD_TEST(a_step_of_one_even_interval_is_no_loss);
  ADD_TEST(a_clock_that_drifts_away_and_back_is_no_loss);
  ADD_TEST(a_slip_is_found_and_the_rest_of_its_channel_used);
  ADD_TEST(a_break_in_a_regular_rhythm_shows_the_place);
  ADD_TEST(a_channel_in_doubt_keeps_what_holds_either_way);
  ADD_TEST(a_lost_collective_call_is_no_step);
  return g_test_run();
}
