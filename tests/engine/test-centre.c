#include "support/testing.h"
#include "sync/centre.h"
#include "sync/normal-equations.h"

#include <math.h>

/* The derivative of a term's cost, from the closed form of its two parts. */
static double
get_force(const SkewTerm *term, const double *unknowns)
{
  double value = term->value, least = term->weight / (term->price_above + term->price_below);

  for (guint32 i = 0; i < term->n_factors; i++)
    value += term->factors[i] * unknowns[term->unknowns[i]];
  return term->price_above - term->weight / (least + value / 2 + hypot(least, value / 2));
}

static void
test_two_walls_give_their_middle(void)
{
  SkewTerm walls[] = {{-5e6, 0, 1, 1, {1}, {0}, 1}, {5.2e6, 0, 1, 1, {-1}, {0}, 1}};
  g_autofree double *centre = skew_dup_centre(&(SkewTerms){walls, 2}, 1, (guint32[]){0}, NULL);
  g_assert_cmpfloat_with_epsilon(centre[0], 5.1e6, 100);
}

static void
test_two_walls_overrule_one(void)
{
  SkewTerm walls[] = {{0, 0, 1, 1, {1}, {0}, 1},
                      {100, 0, 1, 1, {-1}, {0}, 1},
                      {120, 0, 1, 1, {-1}, {0}, 1},
                      {120, 0, 1, 1, {-1}, {0}, 1},
                      {-1e6, 0, 1, 1, {1}, {0}, 1}};
  g_autofree double *centre = skew_dup_centre(&(SkewTerms){walls, 5}, 1, (guint32[]){0}, NULL);
  g_assert_cmpfloat_with_epsilon(centre[0], 100, 20);
}

static void
test_the_forces_balance_at_the_centre(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);

  for (int round = 0; round < 50; round++) {
    guint32 n = g_rand_int_range(random, 2, 20), blocks[20] = {0};
    double sums[20] = {0}, sizes[20] = {0};
    SkewTerms terms = {0};

    for (guint32 i = 0; i < 10 * n; i++) {
      guint32 other = (i + g_rand_int_range(random, 1, (int)n)) % n;
      if (i < n)
        skew_vector_push(
            &terms, (SkewTerm){g_rand_double_range(random, -1e5, 1e5), 1e-4, 1e-4, 1, {1}, {i}, 1});
      skew_vector_push(&terms, (SkewTerm){g_rand_double_range(random, -1e3, 2e4),
                                          i % 7 ? 0 : 1e-3,
                                          0.1,
                                          i % 5 ? 1 : 0.01,
                                          {1, -1},
                                          {i % n, other},
                                          2});
    }
    g_autofree double *centre = skew_dup_centre(&terms, n, blocks, NULL);
    for (guint32 i = 0; i < terms.len; i++) {
      for (guint32 j = 0; j < terms.at[i].n_factors; j++) {
        sums[terms.at[i].unknowns[j]] += terms.at[i].factors[j] * get_force(&terms.at[i], centre);
        sizes[terms.at[i].unknowns[j]] += fabs(get_force(&terms.at[i], centre));
      }
    }
    for (guint32 i = 0; i < n; i++)
      g_assert_cmpfloat(fabs(sums[i]), <, 0.01 * sizes[i]);
    g_free(terms.at);
  }
}

/* The small graph is factorized, and the large one has too much fill for that. */
static void
test_equations_of_any_size_are_solved(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(2);

  for (guint32 n = 20; n <= 2000; n *= 100) {
    g_autofree guint32 *blocks = g_new(guint32, n);
    g_autofree double *truth = g_new(double, n), *vector = g_new(double, n);
    g_autoptr(SkewEquations) equations = skew_equations_new(n, blocks);

    for (guint32 i = 0; i < n; i++) {
      blocks[i] = i / 2;
      vector[i] = truth[i] = g_rand_double(random);
      skew_equations_add(equations, i, i, 1);
    }
    for (guint32 i = 0; i < 8 * n; i++) {
      guint32 a = i % n, b = (a + g_rand_int_range(random, 1, (int)n)) % n;
      skew_equations_add(equations, a, a, 1);
      skew_equations_add(equations, b, b, 1);
      skew_equations_add(equations, a, b, -1);
      vector[a] += truth[a] - truth[b];
      vector[b] += truth[b] - truth[a];
    }
    g_assert_true(skew_equations_solve(equations, vector));
    for (guint32 i = 0; i < n; i++)
      g_assert_cmpfloat_with_epsilon(vector[i], truth[i], n == 20 ? 1e-9 : 0.01);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(two_walls_give_their_middle);
  ADD_TEST(two_walls_overrule_one);
  ADD_TEST(the_forces_balance_at_the_centre);
  ADD_TEST(equations_of_any_size_are_solved);
  return g_test_run();
}
