/* An export runs the logical clock on an excerpt, and must get the times of a run on everything. */
#include "base/error.h"
#include "model/causality/matching.h"
#include "support/program.h"
#include "sync/aligned-times.h"
#include "sync/logical/excerpt.h"

static SkewCorrection *
correct_for_export(const Run *run, const char *options, GError **error)
{
  g_autoptr(SkewSettings) settings = settings_new_from_options(options);
  g_autoptr(SkewCorrection) correction =
      skew_correction_begin(NULL, run->trace, run->causality, settings, NULL, error);

  return skew_correction_finish(correction, run->trace, run->causality, TRUE, NULL, error)
             ? g_steal_pointer(&correction)
             : NULL;
}

/* Puts a run of a location's events back by as much as keeps them in order. */
static void
disturb(Run *run, GRand *random)
{
  SkewTiming *timing = run->trace->original;
  guint32 location = g_rand_int_range(random, 0, (gint32)timing->n_locations),
          n = timing->n_events[location],
          first = g_rand_int_range(random, 0, 4) ? g_rand_int(random) % n
                                                 : g_rand_boolean(random) * (n - 8);
  gint64 *times = timing->times[location], error = g_rand_int_range(random, 2000, 30000);

  for (guint32 i = first; i < MIN(first + 30, n); i++)
    times[i] = MAX(times[i] - error, i ? times[i - 1] : 0);
  skew_timing_seal(timing);
}

static void
test_an_excerpt_gives_the_times_of_the_whole(void)
{
  static const char *const options[] = {"--gamma 0.99",
                                        "--gamma 0.5",
                                        "--gamma 0.999",
                                        "--gamma 0.99 --no-forward",
                                        "--gamma 0.99 --no-backward",
                                        "--gamma 0.99 --min-delay 2020ns",
                                        "--gamma 0.99 --min-spacing 1ns",
                                        "--gamma 0.99 --shift node0=-100ns",
                                        "--gamma 1",
                                        "--logical slc"};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  guint n_excerpts = 0;

  for (int i = 0; i < 40; i++) {
    g_autoptr(Run) run =
        run_new_random(random, (ProgramShape){g_rand_int_range(random, 2, 8), 4000, i % 4});
    for (int j = 0; j <= i % 6; j++)
      disturb(run, random);
    for (guint j = 0; j < G_N_ELEMENTS(options); j++) {
      g_autofree char *all = g_strconcat("--align none ", options[j], NULL);
      g_autoptr(SkewCorrection) whole = run_correct(run, all),
                                part = correct_for_export(run, all, NULL);
      g_autoptr(SkewTiming) times = copy_timing(part->timing);
      g_assert_cmpint(times->start, ==, whole->timing->start);
      g_assert_cmpint(times->end, ==, whole->timing->end);
      g_assert_true(timings_match(times, whole->timing));
      n_excerpts += part->excerpt != NULL;
    }
  }
  g_assert_cmpuint(n_excerpts, >, 100);
}

/* Long and quiet but for those events in its middle. */
static Run *
run_new_around(const char *first, const char *second)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (int process = 0; process < 2; process++) {
    g_string_append_printf(text, "node%d/%d:", process, process);
    for (int i = 0; i < 100; i++) {
      g_string_append_printf(text, " %d %s %d,", i * 1000000 + process * 10,
                             process ? "recv" : "send", !process);
      if (i == 50)
        g_string_append_printf(text, " %s,", process ? second : first);
    }
    g_string_append_c(text, '\n');
  }
  return run_new_sketch(text->str);
}

static void
test_a_move_beyond_its_reach_is_not_kept(void)
{
  g_autoptr(Run) run = run_new_around("50000200 send 1", "50000100 recv 0");
  SkewAlignedTimes *aligned = skew_aligned_times_new(run->trace->original);

  skew_timing_seal(aligned->timing);
  for (gint64 move = 100; move < 10000; move *= 10) {
    g_autoptr(SkewExcerpt) excerpt =
        skew_excerpt_new(run->causality, aligned->timing, 0, (SkewReach){0, 2});
    SkewTiming *times = skew_excerpt_get_lines(excerpt)->timing;
    assert_times(times, 1, "50000010 50000100 51000010");
    times->times[1][1] += move;

    g_autoptr(SkewTiming) whole = skew_excerpt_close(excerpt);
    g_assert_cmpint(whole ? skew_timing_get(whole, (SkewEventRef){1, 51}) : 0, ==,
                    move == 100 ? 50000200 : 0);
  }
  skew_aligned_times_free(aligned);
}

static void
test_a_cycle_is_reported_whether_or_not_it_violates_anything(void)
{
  static const char *const events[][2] = {{"50000100 recv 1 tag=1, 50000110 send 1 tag=1",
                                           "50000100 recv 0 tag=1, 50000110 send 0 tag=1"},
                                          {"50000100 recv 1 tag=1, 50000100 send 1 tag=1, 50200000 "
                                           "event, 50300000 event, 50400001 send 1 tag=2",
                                           "50000100 recv 0 tag=1, 50000100 send 0 tag=1, 50200000 "
                                           "event, 50300000 event, 50400000 recv 0 tag=2"}};

  for (guint i = 0; i < G_N_ELEMENTS(events); i++) {
    g_autoptr(Run) run = run_new_around(events[i][0], events[i][1]);
    g_autoptr(GError) error = NULL;
    run->trace->loses_records = FALSE;
    skew_causality_unref(run->causality);
    run->causality = skew_causality_new(run->trace, NULL, NULL);
    g_assert_null(correct_for_export(run, "--align none --gamma 0.9", &error));
    g_assert_error(error, SKEW_ERROR, SKEW_ERROR_CYCLE);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(an_excerpt_gives_the_times_of_the_whole);
  ADD_TEST(a_move_beyond_its_reach_is_not_kept);
  ADD_TEST(a_cycle_is_reported_whether_or_not_it_violates_anything);
  return g_test_run();
}
