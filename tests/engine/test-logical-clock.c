#include "analysis/faults/comparison.h"
#include "base/error.h"
#include "model/causality/matching.h"
#include "model/causality/schedule.h"
#include "support/program.h"
#include "support/testing.h"

#define SLC "--align none --logical slc "
#define CLC "--align none --logical clc "

static const char one_violation[] = "a/0: 100 send 1\n"
                                    "b/1: 10 event, 20 event, 40 recv 0, 50 event, 200 event";

static void
test_forward_amortization_keeps_later_intervals(void)
{
  g_autoptr(Run) run = run_new_sketch(one_violation);
  g_autoptr(SkewCorrection) with = run_correct(run, SLC "--no-backward --min-delay 5ns");
  g_autoptr(SkewCorrection) without =
      run_correct(run, SLC "--no-backward --no-forward --min-delay 5ns --min-spacing 2ns");

  assert_times(with->timing, 1, "10 20 105 115 265");
  assert_times(without->timing, 1, "10 20 105 107 200");
}

static void
test_backward_amortization_closes_the_gap(void)
{
  g_autoptr(Run) run = run_new_sketch(one_violation);
  g_autoptr(SkewCorrection) correction = run_correct(run, SLC);
  assert_times(correction->timing, 1, "70 80 100 110 260");
}

static void
test_the_earliest_receive_holds_a_multicast_back(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 1000 send 1\n"
                                      "b/1: 10 event, 20 send 2, 20 send 3, 30 event, 40 recv 0\n"
                                      "c/2: 500 recv 1\n"
                                      "d/3: 120 recv 1");
  g_autoptr(SkewCorrection) correction = run_correct(run, SLC "--min-delay 10ns");
  assert_times(correction->timing, 1, "100 110 110 1000 1010");
}

static void
test_a_send_follows_a_receive_that_moves_too(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 1000 send 1, 1000 send 2\n"
                                      "b/1: 10 send 2, 40 recv 0\n"
                                      "b/2: 15 recv 1, 40 recv 0");
  g_autoptr(SkewCorrection) correction = run_correct(run, SLC);
  assert_times(correction->timing, 1, "970 1000");
  assert_times(correction->timing, 2, "975 1000");
}

static void
test_weak_synchronization_lines_up_processes(void)
{
  g_autoptr(Run) run =
      run_new_sketch("a/0: 100 event, 150 event\nb/1: 900 event, 910 event\nb/1: 930 event\nc/2:");
  g_autoptr(SkewCorrection) correction = run_correct(run, "--align start --logical none");
  assert_times(correction->timing, 0, "100 150");
  assert_times(correction->timing, 1, "100 110");
  assert_times(correction->timing, 2, "130");
}

static void
test_collectives_push_the_exits_that_wait(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 10 begin, 20 barrier, 30 begin, 31 scan\n"
                                      "b/1: 50 begin, 51 barrier, 52 begin, 53 scan");
  g_autoptr(SkewCorrection) correction = run_correct(run, SLC "--no-backward --min-delay 5ns");
  assert_times(correction->timing, 0, "10 55 65 66");
  assert_times(correction->timing, 1, "50 51 52 70");
}

static void
test_kairas_clock_ignores_its_barriers(void)
{
  g_autoptr(Run) run =
      run_new_sketch("a/0: 10 begin, 20 net-barrier\nb/1: 50 begin, 60 net-barrier");
  g_autoptr(SkewCorrection) correction = run_correct(run, SLC);
  assert_times(correction->timing, 0, "10 20");
  g_assert_cmpuint(skew_check(run->trace, run->causality, correction->timing).collective_violations,
                   ==, 1);
}

static void
test_the_controlled_clock_lets_a_jump_fade(void)
{
  g_autoptr(Run) run = run_new_sketch(
      "a/0: 1100 send 1\nb/1: 1000 recv 0, 1300 event, 1305 event, 1310 event, 5000 event");
  g_autoptr(SkewCorrection) fading = run_correct(run, CLC "--no-backward --gamma 0.75");
  g_autoptr(SkewCorrection) lasting = run_correct(run, CLC "--no-backward --gamma 1");
  g_autoptr(SkewCorrection) none = run_correct(run, CLC "--no-backward --no-forward");

  assert_times(fading->timing, 1, "1100 1325 1329 1333 5000");
  assert_times(lasting->timing, 1, "1100 1400 1405 1410 5100");
  assert_times(none->timing, 1, "1100 1300 1305 1310 5000");
}

static void
test_the_controlled_clock_ramps_up_to_a_jump(void)
{
  g_autoptr(Run) run = run_new_sketch(
      "a/0: 20100 send 1\nb/1: 0 event, 7200 event, 13600 event, 16800 event, 20000 recv 0");
  g_autoptr(SkewCorrection) correction = run_correct(run, CLC);
  assert_times(correction->timing, 1, "0 7200 13650 16875 20100");
}

static void
test_a_send_becomes_a_corner_of_the_ramp(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 20100 send 1\n"
                                      "b/1: 15520 event, 16800 send 2, 18400 event, 20000 recv 0\n"
                                      "c/2: 16820 recv 1");
  g_autoptr(SkewCorrection) correction = run_correct(run, CLC);
  assert_times(correction->timing, 1, "15530 16820 18460 20100");
}

static void
test_the_controlled_clock_heeds_kairas_barriers(void)
{
  g_autoptr(Run) run =
      run_new_sketch("a/0: 10 begin, 20 net-barrier\nb/1: 50 begin, 60 net-barrier");
  g_autoptr(SkewCorrection) correction = run_correct(run, CLC "--no-backward");
  assert_times(correction->timing, 0, "10 50");
}

/* Among so many locations, a turn of the schedule holds fewer sends than the first one makes. */
static void
test_a_long_turn_among_many_locations_is_taken_whole(void)
{
  const guint n_messages = 40000, n_locations = 1 << 16;
  g_autoptr(GString) text = g_string_new("a/0: 1000 event");

  for (guint i = 0; i < n_messages; i++)
    g_string_append_printf(text, ", %u send 1", 1000 + i);
  g_string_append(text, "\nb/1: 0 event");
  for (guint i = 0; i < n_messages; i++)
    g_string_append_printf(text, ", %u recv 0", i / 2);
  for (guint i = 2; i < n_locations; i++)
    g_string_append_printf(text, "\nc/%u:", i);
  g_autoptr(Run) run = run_new_sketch(text->str);
  g_autoptr(SkewCorrection) correction = run_correct(run, SLC);

  g_assert_cmpuint(correction->schedule->turns.len, ==, 4);
  for (guint i = 0; i < n_messages; i++)
    g_assert_cmpint(correction->timing->times[1][1 + i], ==,
                    1000 + n_messages - 1 - (n_messages - 1) / 2 + i / 2);
}

static void
test_a_cycle_is_reported_with_its_events(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 1 recv 1\n"
                                      "b/1: 1 event, 2 recv 2, 3 send 0, 4 begin, 5 barrier\n"
                                      "c/2: 1 begin, 2 barrier, 3 send 1");
  g_autoptr(SkewSettings) settings = settings_new_from_options(SLC);
  g_autoptr(GError) error = NULL;

  /* As in Kaira, where no lost record can explain it. */
  run->trace->loses_records = FALSE;
  g_autoptr(SkewCausality) causality = skew_causality_new(run->trace, NULL, NULL);
  g_assert_null(skew_correction_new(NULL, run->trace, causality, settings, NULL, &error));
  g_assert_error(error, SKEW_ERROR, SKEW_ERROR_CYCLE);
  assert_contains(error->message,
                  "receive on Process 1 (event 2) waits for send on Process 2 (event 3)");
  assert_contains(error->message, "exit from a collective on Process 2 (event 2) waits for entry "
                                  "to a collective on Process 1 (event 4)");
  g_assert_null(strstr(error->message, "Process 0"));
}

static void
test_huge_minimums_are_refused_rather_than_wrapped(void)
{
  g_autoptr(Run) run = run_new_sketch(
      "a/0: 1 event, 2 event, 3 event, 4 event, 5 event, 6 event, 7 event, 8 event, 9 event");
  g_autoptr(SkewSettings) settings = settings_new_from_options(SLC "--min-spacing 20000d");
  g_autoptr(GError) error = NULL;

  g_assert_null(skew_correction_new(NULL, run->trace, run->causality, settings, NULL, &error));
  g_assert_error(error, SKEW_ERROR, SKEW_ERROR_TOO_LARGE);
}

static void
test_cancelling_stops_a_correction(void)
{
  g_autoptr(Run) run = run_new_sketch(one_violation);
  g_autoptr(SkewSettings) settings = skew_settings_new();
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(SkewProgress) progress = skew_progress_new(cancellable);
  g_autoptr(GError) error = NULL;

  g_cancellable_cancel(cancellable);
  g_assert_null(skew_correction_new(NULL, run->trace, run->causality, settings, progress, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

/* Sweeps over all events until no time changes, with no schedule at all. */
static SkewTiming *
new_naive_forward_pass(const Run *run, gint64 spacing, gint64 delay, gboolean amortize)
{
  const SkewTiming *recorded = run->trace->original;
  SkewTiming *timing = copy_timing(recorded);

  for (gboolean changed = TRUE; changed;) {
    changed = FALSE;
    for (guint32 location = 0; location < timing->n_locations; location++) {
      const SkewEndpoints *receives = &run->trace->locations.at[location].receives;
      gint64 *times = timing->times[location], shift = 0;
      for (guint32 event = 0, receive = 0; event < timing->n_events[location]; event++) {
        gint64 time =
            MAX(recorded->times[location][event] + shift, event ? times[event - 1] + spacing : 0);
        if (receive < receives->len && receives->at[receive].event == event) {
          SkewEventRef send =
              run->causality->messages[run->causality->pairing[location].of_receive[receive++]]
                  .send;
          time = MAX(time, skew_timing_get(timing, send) + delay);
          shift = amortize ? time - recorded->times[location][event] : 0;
        }
        changed |= time != times[event];
        times[event] = time;
      }
    }
  }
  skew_timing_seal(timing);
  return timing;
}

static void
test_forward_pass_agrees_with_a_naive_one(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(5);
  for (int i = 0; i < 60; i++) {
    g_autoptr(Run) run =
        run_new_random(random, (ProgramShape){g_rand_int_range(random, 1, 7), 200});
    int spacing = g_rand_int_range(random, 0, 200), delay = g_rand_int_range(random, 0, 4000);
    g_autofree char *options =
        g_strdup_printf(SLC "--no-backward --min-spacing %dns --min-delay %dns %s", spacing, delay,
                        i % 2 ? "" : "--no-forward");

    run_offset_clocks(run, random, 3000000);
    g_autoptr(SkewCorrection) correction = run_correct(run, options);
    g_autoptr(SkewTiming) naive = new_naive_forward_pass(run, spacing, delay, i % 2);
    g_assert_cmpint(correction->timing->start, ==, naive->start);
    g_assert_true(timings_match(correction->timing, naive));
  }
}

static void
assert_minimums_hold(const Run *run, const char *options)
{
  g_autofree char *all = g_strconcat(options, " --min-spacing 50ns --min-delay 700ns", NULL);
  g_autoptr(SkewCorrection) correction = run_correct(run, all);
  const SkewTiming *timing = correction->timing;
  SkewCheck check = skew_check(run->trace, run->causality, timing);

  g_assert_true(skew_check_is_consistent(&check));
  for (guint32 i = 0; i < run->causality->n_links; i++)
    g_assert_cmpint(skew_timing_get(timing, run->causality->links[i].receive) -
                        skew_timing_get(timing, run->causality->links[i].send),
                    >=, 700);
  for (guint32 location = 0; location < timing->n_locations; location++)
    for (guint32 event = 1; event < timing->n_events[location]; event++)
      g_assert_cmpint(timing->times[location][event] - timing->times[location][event - 1], >=, 50);
}

static void
test_amortization_keeps_every_minimum(void)
{
  static const char *const options[] = {SLC,
                                        SLC "--no-forward",
                                        SLC "--align start",
                                        CLC,
                                        CLC "--gamma 0.9",
                                        CLC "--no-forward",
                                        "--align drift"};
  g_autoptr(GRand) random = g_rand_new_with_seed(6);

  for (int i = 0; i < 60; i++) {
    g_autoptr(Run) run =
        run_new_random(random, (ProgramShape){g_rand_int_range(random, 1, 8), 300, TRUE});
    run_offset_clocks(run, random, (gint64)1 << g_rand_int_range(random, 10, 52));
    for (guint j = 0; j < G_N_ELEMENTS(options); j++)
      assert_minimums_hold(run, options[j]);
  }
}

static void
test_settings_read_back_from_their_options(void)
{
  g_autoptr(SkewSettings) settings =
      settings_new_from_options("--align start --logical none --min-delay 1,5us --no-backward");
  g_autofree char *options = skew_settings_dup_options(settings);
  g_autoptr(SkewSettings) again = settings_new_from_options(options);

  g_assert_cmpstr(options, ==, "--align start --logical none --min-delay 1.5us --no-backward");
  g_assert_true(skew_settings_equal(settings, again));
  g_assert_false(skew_settings_set_option(again, "min-delay", "-1ns", NULL));
  g_assert_false(skew_settings_set_option(again, "gamma", "1.5", NULL));
  g_assert_false(skew_settings_set_option(again, "shift", "3ms", NULL));
  g_assert_false(skew_settings_set_option(again, "align", "sideways", NULL));
  g_assert_true(skew_settings_equal(settings, again));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(forward_amortization_keeps_later_intervals);
  ADD_TEST(backward_amortization_closes_the_gap);
  ADD_TEST(the_earliest_receive_holds_a_multicast_back);
  ADD_TEST(a_send_follows_a_receive_that_moves_too);
  ADD_TEST(weak_synchronization_lines_up_processes);
  ADD_TEST(collectives_push_the_exits_that_wait);
  ADD_TEST(kairas_clock_ignores_its_barriers);
  ADD_TEST(the_controlled_clock_lets_a_jump_fade);
  ADD_TEST(the_controlled_clock_ramps_up_to_a_jump);
  ADD_TEST(a_send_becomes_a_corner_of_the_ramp);
  ADD_TEST(the_controlled_clock_heeds_kairas_barriers);
  ADD_TEST(a_long_turn_among_many_locations_is_taken_whole);
  ADD_TEST(a_cycle_is_reported_with_its_events);
  ADD_TEST(huge_minimums_are_refused_rather_than_wrapped);
  ADD_TEST(cancelling_stops_a_correction);
  ADD_TEST(forward_pass_agrees_with_a_naive_one);
  ADD_TEST(amortization_keeps_every_minimum);
  ADD_TEST(settings_read_back_from_their_options);
  return g_test_run();
}
