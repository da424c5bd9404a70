#include "base/ascending.h"
#include "base/duration.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/index-map.h"
#include "base/min-cut.h"
#include "base/parallel.h"
#include "base/quantile.h"
#include "base/text.h"
#include "support/sketch.h"
#include "support/testing.h"

#include <math.h>

static void
test_durations_are_read_as_typed(void)
{
  static const struct {
    const char *text;
    gint64 ns;
  } cases[] = {
      {"0", 0},
      {"10ns", 10},
      {"1.5us", 1500},
      {"1,5 ms", 1500000},
      {" 2 µs ", 2000},
      {"2\u03bcs", 2000},
      {"3\u00a0s", 3000000000},
      {"-.25ms", -250000},
      {"−1ns", -1},
      {"2min", 120000000000},
      {"30d", 2592000000000000},
      {"50000000.000000001s", 50000000000000001},
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    gint64 ns = -7;
    g_assert_true(skew_duration_parse(cases[i].text, &ns, NULL));
    g_assert_cmpint(ns, ==, cases[i].ns);
  }
}

static void
test_bad_durations_are_refused(void)
{
  static const char *const texts[] = {"",          "5",     "ms",
                                      "1.2.3ms",   "1e3ns", "5 parsecs",
                                      "99999999d", "\xff",  "1111111111111111111111111ns"};
  for (guint i = 0; i < G_N_ELEMENTS(texts); i++) {
    g_autoptr(GError) error = NULL;
    gint64 ns;
    skew_duration_parse(texts[i], &ns, &error);
    g_assert_error(error, SKEW_ERROR, SKEW_ERROR_BAD_VALUE);
  }
}

static void
test_exact_durations_read_back(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int i = 0; i < 2000; i++) {
    gint64 ns = (gint64)((guint64)g_rand_int(random) << 32 | g_rand_int(random)) >>
                g_rand_int_range(random, 3, 63),
           read;
    g_autofree char *text = skew_duration_dup_exact(ns);
    g_assert_true(skew_duration_parse(text, &read, NULL));
    g_assert_cmpint(read, ==, ns);
  }
}

static void
test_durations_are_shown_in_three_digits(void)
{
  assert_text(skew_duration_dup_text(999), "999 ns");
  assert_text(skew_duration_dup_text(3141), "3.14 µs");
  assert_text(skew_duration_dup_text(999600), "1.00 ms");
  assert_text(skew_duration_dup_text(-42500000), "−42.5 ms");
  assert_text(skew_duration_dup_text(950400 * SKEW_NS_PER_SECOND), "11 d");
  assert_text(skew_duration_dup_text(94200000000), "94.2 s");
  assert_text(skew_duration_dup_text(99960000000), "1 min 40 s");
  assert_text(skew_duration_dup_text(-750 * SKEW_NS_PER_SECOND), "−12 min 30 s");
  assert_text(skew_duration_dup_text(3599600000000), "1 h");
  assert_text(skew_duration_dup_text(7510 * SKEW_NS_PER_SECOND), "2 h 5 min");
  assert_text(skew_duration_dup_text(G_MININT64), "−106752 d");

  SkewUnit unit = skew_duration_choose_unit(750 * SKEW_NS_PER_SECOND);
  assert_text(skew_duration_dup_in_unit(750 * SKEW_NS_PER_SECOND, unit), "750 s");
  assert_text(skew_duration_dup_in_unit(51200000, unit), "0.051 s");
  assert_text(skew_duration_dup_in_unit(1, unit), "<0.001 s");

  gint64 read;
  g_assert_true(skew_duration_parse("−12 min 30 s", &read, NULL));
  g_assert_cmpint(read, ==, -750 * SKEW_NS_PER_SECOND);
  g_assert_false(skew_duration_parse("30 s 12 min", &read, NULL));
  g_assert_false(skew_duration_parse("12 min 30", &read, NULL));
}

static void
test_ticks_convert_without_rounding_to_doubles(void)
{
  g_assert_cmpint(skew_ticks_to_ns(50000000000000010, 10000000000), ==, 5000000000000001);
  g_assert_cmpint(skew_ticks_to_ns(-2095197216, 2095197216), ==, -1000000000);
  g_assert_cmpint(skew_ticks_to_ns(G_MAXINT64, 1), ==, G_MAXINT64);
  g_assert_cmpint(skew_ns_to_ticks(10, 1000000), ==, 0);
  g_assert_cmpint(skew_ns_to_ticks_up(10, 1000000), ==, 1);
}

static void
test_text_cannot_steer_a_terminal(void)
{
  assert_text(skew_text_dup_printable("a\033[2J\r\nb\xff\xc2\x9b<č>"),
              "a\ufffd[2J b\ufffd\ufffd<č>");
}

static void
test_selection_agrees_with_sorting(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(3);

  for (guint32 n = 1; n < 80; n++) {
    SkewNumbers numbers = {0};
    for (guint32 i = 0; i < n; i++)
      skew_vector_push(&numbers, g_rand_int_range(random, 0, n % 2 ? 4 : 1000));
    g_autofree double *sorted = g_memdup2(numbers.at, n * sizeof *sorted);
    qsort(sorted, n, sizeof *sorted, skew_compare_doubles);
    for (int i = 0; i < 10; i++) {
      guint32 rank = g_rand_int_range(random, 0, (gint32)n);
      g_assert_cmpfloat(skew_numbers_find_least(&numbers, rank), ==, sorted[rank]);
    }
    g_assert_cmpfloat(skew_numbers_take_quantile(&numbers, 1, -1), ==, sorted[n - 1]);
  }
}

#define MAX_NODES 8

/* A node's own cost lies on the diagonal. `first` has a bit for each node on the first side. */
static double
get_cut_cost(double costs[MAX_NODES][MAX_NODES], guint first)
{
  double sum = 0;
  for (guint i = 0; i < MAX_NODES; i++)
    for (guint j = 0; j < MAX_NODES && (first >> i & 1); j++)
      sum += i == j || !(first >> j & 1) ? costs[i][j] : 0;
  return sum;
}

static void
test_a_minimum_cut_is_the_smallest_of_the_cheapest_divisions(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(4);

  for (guint run = 0; run < 500; run++) {
    guint n = run % (MAX_NODES + 1), found = 0, best = 0;
    g_autoptr(SkewMinCut) cut = skew_min_cut_new(n);
    double costs[MAX_NODES][MAX_NODES] = {0};
    for (guint i = 0; i < 4 * n; i++) {
      guint from = g_rand_int_range(random, 0, (int)n),
            to = i % 2 ? from : (guint)g_rand_int_range(random, 0, (int)n);
      double cost = g_rand_int_range(random, from == to ? -9 : 0, 10);
      cost = from != to && cost == 9 ? INFINITY : cost;
      costs[from][to] += cost;
      if (from == to)
        skew_min_cut_add_cost(cut, from, cost);
      else
        skew_min_cut_add_edge(cut, from, to, cost);
    }
    const gboolean *is_first = skew_min_cut_solve(cut);
    for (guint i = 0; i < n; i++)
      found |= (guint)is_first[i] << i;
    for (guint first = 0; first < 1U << n; first++)
      best = get_cut_cost(costs, first) < get_cut_cost(costs, best) ? first : best;
    g_assert_cmphex(found, ==, best);
  }
}

static void
test_index_map_agrees_with_an_array(void)
{
  enum {
    N_KEYS = 300
  };
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  g_auto(SkewIndexMap) map = {0};
  guint32 naive[N_KEYS];

  for (guint i = 0; i < N_KEYS; i++)
    naive[i] = SKEW_NONE;
  for (guint32 step = 0; step < 50000; step++) {
    guint64 key = g_rand_int_range(random, 0, N_KEYS);
    g_assert_cmpuint(skew_index_map_get(&map, key / 3 << 32, key % 3), ==, naive[key]);
    naive[key] = g_rand_boolean(random) ? step : SKEW_NONE;
    if (naive[key] == SKEW_NONE)
      skew_index_map_remove(&map, key / 3 << 32, key % 3);
    else
      *skew_index_map_insert(&map, key / 3 << 32, key % 3) = step;
  }
}

static void
test_ascending_indices_read_back_as_packed(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(3);

  for (guint32 n = 0; n < 600; n++) {
    SkewIndices indices = {0};
    for (guint64 next = 0; indices.len < n;) {
      next += (guint64)g_rand_int(random) >> g_rand_int_range(random, (gint32)n % 33, 33);
      skew_vector_push(&indices, MIN(next, G_MAXUINT32));
    }
    SkewAscending packed = skew_ascending_pack(&indices);
    g_assert_cmpuint(packed.len, ==, n);
    for (guint32 i = 0; i < n; i++)
      g_assert_cmpuint(skew_ascending_get(&packed, i), ==, indices.at[i]);
    /* Neighbours under 8 apart take 9 bits each, and a block has a word for its head. */
    if (n % 33 >= 29)
      g_assert_cmpuint(packed.words.len, <=, 10 * (n / SKEW_ASCENDING_BLOCK + 1) + 2);
    g_free(packed.words.at);
    g_free(indices.at);
  }
}

static gboolean
has_even_entry(const SkewCall *call, guint32 index, gconstpointer data)
{
  return call->entry % 2 == 0;
}

static void
test_packed_calls_come_back_in_their_order(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(4);

  for (guint32 n = 0; n < 300; n++) {
    SkewCalls all = {0};
    /* The higher the shift, the more alike they are. */
    for (guint shift = n % 32; all.len < n;) {
      guint32 entry = all.len + (g_rand_int(random) >> shift), bits = g_rand_int(random) >> shift;
      skew_vector_push(&all, (SkewCall){entry, entry + (g_rand_int(random) >> shift), bits - 1,
                                        g_rand_int(random) >> shift, bits % SKEW_N_OPERATIONS,
                                        bits / 32 % 8, bits / 256 % 2});
    }
    SkewCalls kept = {g_memdup2(all.at, n * sizeof *all.at), n, n};
    SkewPackedCalls packed = skew_calls_put_away(&kept, has_even_entry, NULL);
    SkewCalls merged = skew_call_cursor_dup_rest(&(SkewCallCursor){kept, packed}),
              odd = skew_call_cursor_dup_rest(&(SkewCallCursor){.packed = packed});
    guint32 n_odd = 0;

    g_assert_cmpuint(merged.len, ==, n);
    for (guint32 i = 0; i < n; i++) {
      gsize size = offsetof(SkewCall, has_number) + 1;
      g_assert_cmpmem(&merged.at[i], size, &all.at[i], size);
      if (all.at[i].entry % 2)
        g_assert_cmpmem(&odd.at[n_odd++], size, &all.at[i], size);
    }
    g_assert_cmpuint(odd.len, ==, n_odd);
    g_assert_cmpuint(kept.len, ==, n - n_odd);
    g_free(all.at);
    g_free(kept.at);
    g_free(packed.bytes.at);
    g_free(merged.at);
    g_free(odd.at);
  }
}

static gboolean
fail_from_ten(guint32 index, gpointer data, GError **error)
{
  return index < 10 || skew_fail(error, SKEW_ERROR_DAMAGED, "%u", index);
}

static void
test_parallel_work_reports_its_first_failure(void)
{
  for (guint threads = 1; threads <= 8; threads++) {
    g_autoptr(GError) error = NULL;
    set_threads(threads);
    g_assert_false(skew_parallel_for(100, fail_from_ten, NULL, &error));
    g_assert_cmpstr(error->message, ==, "10");
  }
  set_threads(0);
}

static void
test_slices_nest_by_depth(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 0 enter main, 1 enter f, 2 leave f, 3 enter idle, 4 "
                                      "enter idle, 5 leave idle, 6 leave idle, 7 leave main");
  const SkewLevel *levels = run->trace->locations.at[0].levels.at;

  assert_text(dup_slices(run->trace, 0), "main 0-7 | f 1-2, idle 3-6 | idle 4-5");
  g_assert_true(levels[1].at[1].idle);
  g_assert_false(levels[2].at[0].idle);
}

static void
test_faulty_leaves_are_survived_and_counted(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 0 leave g, 1 enter main, 2 enter f, 3 enter g, 4 leave "
                                      "f, 5 leave g, 6 enter h, 7 event");
  const guint64 *counts = run->trace->notices.count;

  assert_text(dup_slices(run->trace, 0), "main 1-7 | f 2-4, h 6-7 | g 3-4");
  g_assert_cmpuint(counts[SKEW_NOTICE_STRAY_LEAVE], ==, 1);
  g_assert_cmpuint(counts[SKEW_NOTICE_CROSSED_LEAVE], ==, 1);
  g_assert_cmpuint(counts[SKEW_NOTICE_MISSING_LEAVE], ==, 2);
}

static void
test_every_notice_is_explained(void)
{
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  for (int kind = 0; kind < SKEW_N_NOTICE_KINDS; kind++) {
    g_assert_true(g_hash_table_add(names, (char *)skew_notice_get_name(kind)));
    g_assert_true(g_str_has_suffix(skew_notice_get_explanation(kind), "."));
  }
}

static void
test_progress_tells_the_time_left(void)
{
  g_autoptr(SkewProgress) progress = skew_progress_new(NULL);
  double fraction;

  skew_progress_begin(progress, "Reading", 8);
  gint64 start = g_get_monotonic_time();
  assert_text(skew_progress_dup_stage(progress, start + G_TIME_SPAN_HOUR, &fraction), "Reading");
  skew_progress_advance(progress, 2, NULL);
  assert_text(skew_progress_dup_stage(progress, start, &fraction), "Reading");
  assert_text(skew_progress_dup_stage(progress, start + G_TIME_SPAN_HOUR, &fraction),
              "Reading, about 180 min left");
}

static void
test_a_sealed_timing_knows_its_extents_and_steps_back(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(2);

  for (guint32 round = 0; round < 500; round++) {
    g_autoptr(SkewTiming) timing = skew_timing_new(1);
    guint32 n = timing->n_events[0] = 1 + round % 9;
    gint64 *times = timing->times[0] = g_new(gint64, n);
    SkewColumnSummary expected = {G_MAXINT64, G_MININT64, G_MAXINT64};
    for (guint32 i = 0; i < n; i++) {
      times[i] = g_rand_int_range(random, -5, 5) + (int)i;
      expected = (SkewColumnSummary){
          MIN(expected.earliest, times[i]), MAX(expected.latest, times[i]),
          MIN(expected.least_interval, i ? times[i] - times[i - 1] : G_MAXINT64),
          expected.n_steps_back + (i && times[i] < times[i - 1])};
    }
    skew_timing_seal(timing);
    g_assert_cmpint(timing->start, ==, expected.earliest);
    g_assert_cmpint(timing->end, ==, expected.latest);
    g_assert_cmpuint(timing->summaries->n_steps_back, ==, expected.n_steps_back);
    g_assert_cmpint(timing->summaries->least_interval, ==, expected.least_interval);
  }
}

/* Operations and lengths are such numbers. */
static void
test_sequences_of_small_numbers_have_hashes_of_their_own(void)
{
  g_auto(SkewIndexMap) known = {0};
  guint64 hashes[5461] = {0}; /* as a tree, of up to six numbers below 4 */

  for (guint32 i = 0; i < G_N_ELEMENTS(hashes); i++) {
    hashes[i] = i ? skew_hash_append(hashes[(i - 1) / 4], (i - 1) % 4) : 0;
    g_assert_cmpuint(skew_index_map_get(&known, hashes[i], 0), ==, SKEW_NONE);
    *skew_index_map_insert(&known, hashes[i], 0) = i;
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(a_sealed_timing_knows_its_extents_and_steps_back);
  ADD_TEST(durations_are_read_as_typed);
  ADD_TEST(bad_durations_are_refused);
  ADD_TEST(exact_durations_read_back);
  ADD_TEST(durations_are_shown_in_three_digits);
  ADD_TEST(ticks_convert_without_rounding_to_doubles);
  ADD_TEST(text_cannot_steer_a_terminal);
  ADD_TEST(selection_agrees_with_sorting);
  ADD_TEST(a_minimum_cut_is_the_smallest_of_the_cheapest_divisions);
  ADD_TEST(index_map_agrees_with_an_array);
  ADD_TEST(ascending_indices_read_back_as_packed);
  ADD_TEST(packed_calls_come_back_in_their_order);
  ADD_TEST(parallel_work_reports_its_first_failure);
  ADD_TEST(slices_nest_by_depth);
  ADD_TEST(faulty_leaves_are_survived_and_counted);
  ADD_TEST(every_notice_is_explained);
  ADD_TEST(progress_tells_the_time_left);
  ADD_TEST(sequences_of_small_numbers_have_hashes_of_their_own);
  return g_test_run();
}
