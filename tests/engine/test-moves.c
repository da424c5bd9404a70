#include "support/program.h"
#include "support/simulation.h"
#include "sync/aligned-times.h"

static SkewCorrection *
correct_with(const Run *run, const char *options, const char *more)
{
  g_autofree char *all = g_strdup_printf("%s %s", options, more);
  return run_correct(run, all);
}

/* Compares with corrections that stop after each stage. */
static void
assert_stages(const Run *run, const char *options, guint32 stride)
{
  g_autoptr(SkewCorrection) whole = run_correct(run, options);
  g_autoptr(SkewCorrection) aligned = correct_with(run, options, "--logical none");
  g_autoptr(SkewCorrection) forward = correct_with(run, options, "--no-backward");
  const SkewTiming *recorded = run->trace->original;

  for (guint32 location = 0; location < recorded->n_locations; location++) {
    for (guint32 event = 0; event < recorded->n_events[location]; event += stride) {
      SkewEventRef ref = {location, event};
      SkewMoves moves = skew_correction_get_moves(whole, run->trace, ref);
      gint64 time = skew_timing_get(recorded, ref);
      time += moves.by[SKEW_MOVE_ALIGNMENT] + moves.by[SKEW_MOVE_SHIFT];
      g_assert_cmpint(time, ==, skew_timing_get(aligned->timing, ref));
      for (SkewMoveStage stage = SKEW_MOVE_FORWARD; stage <= SKEW_MOVE_JUMP; stage++) {
        g_assert_cmpint(moves.by[stage], >=, 0);
        time += moves.by[stage];
      }
      g_assert_cmpint(time, ==, skew_timing_get(forward->timing, ref));
      g_assert_cmpint(time + moves.by[SKEW_MOVE_BACKWARD], ==, skew_timing_get(whole->timing, ref));
    }
  }
}

static void
test_each_stage_is_named(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 0 event, 500 send 1\n"
                                      "b/1: 0 event, 100 recv 0, 200 event, 150 event");
  g_autoptr(SkewCorrection) correction =
      run_correct(run, "--align none --logical slc --shift b=10ns");
  static const gint64 expected[][SKEW_N_MOVES] = {
      {[SKEW_MOVE_SHIFT] = 10, [SKEW_MOVE_BACKWARD] = 390},
      {[SKEW_MOVE_SHIFT] = 10, [SKEW_MOVE_JUMP] = 390},
      {[SKEW_MOVE_SHIFT] = 10, [SKEW_MOVE_FORWARD] = 390},
      {[SKEW_MOVE_SHIFT] = 10, [SKEW_MOVE_FORWARD] = 390, [SKEW_MOVE_SPACING] = 50},
  };
  for (guint32 event = 0; event < G_N_ELEMENTS(expected); event++) {
    SkewMoves moves = skew_correction_get_moves(correction, run->trace, (SkewEventRef){1, event});
    g_assert_cmpmem(moves.by, sizeof moves.by, expected[event], sizeof expected[event]);
    g_assert_cmpuint(moves.next_jump.location, ==, event < 1 ? 1 : SKEW_NONE);
    g_assert_cmpuint(moves.next_jump.event, ==, event < 1);
  }
}

static void
test_logical_clocks_replay_to_the_tick(void)
{
  static const char *const options[] = {
      "--align none",
      "--align none --gamma 0.9 --min-delay 1us --min-spacing 300ns",
      "--align none --no-forward",
      "--align start --logical slc --min-delay 10ns --min-spacing 2us",
      "--align none --logical slc --no-forward",
  };
  for (guint32 seed = 0; seed < 2 * G_N_ELEMENTS(options); seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Run) run = run_new_random(random, (ProgramShape){4, 3000, seed % 2});
    run_offset_clocks(run, random, 200000);
    g_assert_cmpuint(run->trace->original->n_events[0], >, 1024);
    assert_stages(run, options[seed / 2], 7);
  }
}

static void
test_fitted_clocks_replay_to_the_tick(void)
{
  for (Fault fault = 0; fault < N_FAULTS; fault++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(fault);
    g_autoptr(Run) run = run_new_simulated(random, (Simulation){PATTERN_HALO, 3, 2, 60, 1000000});
    g_autofree FaultyClock *clocks = dup_faulty_clocks(random, fault, 3);
    skew_timing_unref(run_restamp(run, clocks, FALSE));
    g_autofree char *shift = g_strdup_printf("--shift %s=1ms", run->trace->hosts.at[2]);
    assert_stages(run, fault == FAULT_OFFSET ? shift : "--align auto", 1);
  }
}

static gint64
draw_near_a_limit(GRand *random)
{
  const gint64 centres[] = {SKEW_TIME_MIN + 6, 0, SKEW_TIME_MAX - 6};
  return centres[g_rand_int_range(random, 0, 3)] + g_rand_int_range(random, -5, 6);
}

static void
test_a_mapped_move_stops_at_the_limits_of_time(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  const guint32 n = 40;

  for (int round = 0; round < 300; round++) {
    g_autoptr(SkewTiming) recorded = skew_timing_new(1);
    recorded->n_events[0] = n;
    gint64 *times = recorded->times[0] = g_new(gint64, n);
    for (guint32 i = 0; i < n; i++)
      times[i] = draw_near_a_limit(random);
    SkewAlignedTimes *aligned = skew_aligned_times_new(recorded);
    __int128 move = aligned->locations->move =
        (__int128)draw_near_a_limit(random) - times[0] + round % 9 - 4;
    g_autoptr(SkewTiming) stored = copy_timing(aligned->timing);

    for (guint32 i = 0; i < n; i++)
      g_assert_cmpint(stored->times[0][i], ==, skew_time_add(times[i], move));
    skew_aligned_times_free(aligned);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(each_stage_is_named);
  ADD_TEST(logical_clocks_replay_to_the_tick);
  ADD_TEST(fitted_clocks_replay_to_the_tick);
  ADD_TEST(a_mapped_move_stops_at_the_limits_of_time);
  return g_test_run();
}
