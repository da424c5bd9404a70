#include "base/duration.h"
#include "render/timeline/ruler.h"

#define GIGA SKEW_NS_PER_SECOND
#define DAY (86400 * GIGA)

static void
assert_time(gint64 ns, const char *expected)
{
  g_autofree char *text = skew_ruler_dup_time(ns);
  g_assert_cmpstr(text, ==, expected);
}

static void
test_times_are_exact(void)
{
  assert_time(0, "0 ns");
  assert_time(12500301, "12.500301 ms");
  assert_time(59 * GIGA + 1, "59.000000001 s");
  assert_time(3723 * GIGA + GIGA / 2, "01:02:03.5");
  assert_time(30 * DAY + 1, "30 d 00:00:00.000000001");
}

static void
test_far_labels_count_from_a_base(void)
{
  SkewRuler ruler = skew_ruler((SkewRange){30 * DAY + 2495, 30 * DAY + 2595}, GIGA, 1000);
  g_autofree char *label = skew_ruler_dup_label(&ruler, 0);
  g_assert_true(ruler.base == 30 * DAY + 2000);
  g_assert_cmpstr(label, ==, "500 ns");
  g_assert_cmpfloat_with_epsilon(skew_ruler_get_x(&ruler, 0), 50, 1e-9);
}

static void
test_a_piece_has_one_unit(void)
{
  SkewRuler ruler = skew_ruler_of_piece((SkewRange){5 * GIGA, 5 * GIGA + GIGA / 10}, GIGA, 500);
  g_autofree char *label = skew_ruler_dup_label(&ruler, 1);
  g_assert_cmpstr(label, ==, "0.02 s");
}

static gint64
random_magnitude(GRand *random, int max_bits)
{
  guint64 bits = (guint64)g_rand_int(random) << 32 | g_rand_int(random);
  return (gint64)(bits >> (64 - g_rand_int_range(random, 1, max_bits + 1)));
}

/* Reads each label as a user would, and finds that time's place in plain arithmetic. */
static void
check_labels(const SkewRuler *ruler)
{
  long double ticks_per_ns = (long double)ruler->ticks_per_second / GIGA;
  long double pixels_per_tick = (long double)ruler->width / skew_range_get_length(ruler->range);
  for (guint tick = 0; tick < ruler->n_ticks; tick++) {
    g_autofree char *label = skew_ruler_dup_label(ruler, tick);
    gint64 ns;
    g_assert_true(skew_duration_parse(label, &ns, NULL));
    g_assert_true(ruler->base + ns == ruler->first + tick * ruler->step);
    g_assert_cmpint(g_utf8_strlen(label, -1), <=, 10);

    double x = skew_ruler_get_x(ruler, tick);
    long double ticks = (long double)(ruler->base + ns) * ticks_per_ns - ruler->range.from;
    g_assert_cmpfloat_with_epsilon(x, (double)(ticks * pixels_per_tick), 1);
    g_assert_true(x >= 0 && x <= ruler->width + 1e-6);
    if (tick > 0)
      g_assert_cmpfloat(x - skew_ruler_get_x(ruler, tick - 1), >=, 80);
  }
}

static void
test_labels_name_their_places(void)
{
  static const guint64 rates[] = {GIGA, GIGA / 100, 2593992000};
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  for (int round = 0; round < 20000; round++) {
    gint64 from = random_magnitude(random, 53);
    SkewRange range = {from, from + SKEW_RANGE_MIN_LENGTH + random_magnitude(random, 53)};
    SkewRuler ruler =
        skew_ruler(range, rates[round % G_N_ELEMENTS(rates)], g_rand_int_range(random, 600, 2000));
    g_assert_cmpuint(ruler.n_ticks, >=, 2);
    check_labels(&ruler);
  }
}

static void
test_survives_extreme_tick_rates(void)
{
  SkewRange range = skew_range_of_run(SKEW_TIME_MAX - SKEW_TIME_MIN);
  static const guint64 rates[] = {1, G_MAXUINT64};
  for (guint i = 0; i < G_N_ELEMENTS(rates); i++) {
    SkewRuler ruler = skew_ruler(range, rates[i], 1000);
    g_assert_cmpuint(ruler.n_ticks, >=, 2);
    g_assert_cmpfloat(skew_ruler_get_x(&ruler, ruler.n_ticks - 1), <=, 1000);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/ruler/times-are-exact", test_times_are_exact);
  g_test_add_func("/ruler/far-labels-count-from-a-base", test_far_labels_count_from_a_base);
  g_test_add_func("/ruler/labels-name-their-places", test_labels_name_their_places);
  g_test_add_func("/ruler/survives-extreme-tick-rates", test_survives_extreme_tick_rates);
  g_test_add_func("/ruler/a-piece-has-one-unit", test_a_piece_has_one_unit);
  return g_test_run();
}
