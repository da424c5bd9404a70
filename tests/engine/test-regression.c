/* The clock fit's solver, which knows nothing of clocks. */
#include "base/quantile.h"
#include "support/testing.h"
#include "sync/fit/solver.h"

#include <math.h>

#define ADD_TERM(...) skew_vector_push(&program.terms, (SkewTerm){__VA_ARGS__})

static void
clear_program(SkewProgram *program)
{
  g_free(program->terms.at);
  g_free(program->block_of.at);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewProgram, clear_program)

static void
add_unknowns(SkewProgram *program, guint32 n)
{
  for (guint32 i = 0; i < n; i++)
    skew_vector_push(&program->block_of, i / 2);
}

static double *
solve(SkewProgram *program, guint32 n_unknowns)
{
  g_autoptr(GError) error = NULL;

  add_unknowns(program, n_unknowns);
  double *unknowns = skew_program_solve(program, 200, NULL, &error);
  g_assert_no_error(error);
  g_assert_true(program->converged);
  return unknowns;
}

static void
test_a_bound_stops_a_weaker_pull(void)
{
  g_auto(SkewProgram) program = {0};

  ADD_TERM(0, 1e-3, 1e-3, 1, 1, {0}, {1});
  ADD_TERM(-5e6, 0, 1, 1, 1, {0}, {1});
  ADD_TERM(5.2e6, 0, 1, 1, 1, {0}, {-1});
  g_autofree double *unknowns = solve(&program, 1);
  g_assert_cmpfloat_with_epsilon(unknowns[0], 5e6, 2);
}

static void
test_three_bounds_overrule_one(void)
{
  g_auto(SkewProgram) program = {0};
  const double limits[] = {100, 120, 120};

  ADD_TERM(-1e6, 0, 1, 1, 1, {0}, {1});
  for (gsize i = 0; i < G_N_ELEMENTS(limits); i++)
    ADD_TERM(limits[i], 0, 1, 1, 1, {0}, {-1});
  g_autofree double *unknowns = solve(&program, 1);
  g_assert_cmpfloat_with_epsilon(unknowns[0], 110, 11);
}

static void
test_it_finds_a_quantile(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(3);

  for (int round = 0; round < 20; round++) {
    g_auto(SkewProgram) program = {0};
    double numbers[200];
    int rank = g_rand_int_range(random, 20, 180);

    for (int i = 0; i < 200; i++) {
      numbers[i] = -1000 * log(1 - g_rand_double(random));
      ADD_TERM(numbers[i], rank + 0.5, 199.5 - rank, 0.01, 1, {0}, {-1});
    }
    qsort(numbers, 200, sizeof *numbers, skew_compare_doubles);
    g_autofree double *quantile = solve(&program, 1);
    g_assert_cmpfloat_with_epsilon(quantile[0], numbers[rank], 0.1);
  }
}

static double
sum_losses(const SkewTerm *terms, guint32 n, const double *unknowns)
{
  double sum = 0;

  for (const SkewTerm *term = terms; term < terms + n; term++) {
    double residual = term->residual + skew_term_evaluate(term, unknowns);
    sum += (residual > 0 ? term->above : term->below) *
           (hypot(residual, term->rounding) - term->rounding);
  }
  return sum;
}

static void
test_no_move_from_the_solution_lowers_the_loss(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);

  for (int round = 0; round < 50; round++) {
    guint32 n = g_rand_int_range(random, 2, 20);
    g_auto(SkewProgram) program = {0};

    for (guint32 i = 0; i < 10 * n; i++) {
      guint32 other = (i + g_rand_int_range(random, 1, (int)n)) % n;
      if (i < n)
        ADD_TERM(g_rand_double_range(random, -1e5, 1e5), 1e-4, 1e-4, 100, 1, {i}, {1});
      ADD_TERM(g_rand_double_range(random, -1e3, 2e4), i % 7 ? 0 : 1e-3, 0.1, i % 5 ? 100 : 10, 2,
               {i % n, other}, {1, -1});
    }
    g_autofree SkewTerm *terms = g_memdup2(program.terms.at, program.terms.len * sizeof *terms);
    g_autofree double *unknowns = solve(&program, n), *moved = g_new0(double, n);
    double least = sum_losses(terms, program.terms.len, unknowns);
    for (int trial = 0; trial < 100; trial++) {
      double size = pow(10, trial % 4);
      for (guint32 i = 0; i < n; i++)
        moved[i] = unknowns[i] + size * g_rand_int_range(random, -1, 2);
      g_assert_cmpfloat(sum_losses(terms, program.terms.len, moved), >, least - 0.01);
    }
  }
}

/* The small graph is factorized, and the large one has too much fill for that. */
static void
test_equations_of_any_size_are_solved(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(2);

  for (guint32 n = 20; n <= 2000; n *= 100) {
    g_autofree double *truth = g_new0(double, n), *solution = g_new0(double, n);
    g_auto(SkewProgram) program = {0};

    add_unknowns(&program, n);
    for (guint32 i = 0; i < n; i++)
      truth[i] = g_rand_double(random);
    for (guint32 i = 0; i < 9 * n; i++) {
      SkewTerm term = {.n_factors = i < n ? 1 : 2,
                       .unknowns = {i % n, (i + g_rand_int_range(random, 1, (int)n)) % n},
                       .factors = {1, i < n ? 0 : -1},
                       .stiffness = g_rand_double_range(random, 0.5, 2)};
      term.load = term.stiffness * skew_term_evaluate(&term, truth);
      skew_vector_push(&program.terms, term);
    }
    g_autoptr(SkewEquations) equations = skew_equations_new(&program);
    g_assert_true(skew_equations_factorize(equations, NULL));
    g_assert_true(skew_equations_solve(equations, solution));
    g_assert_cmpint(program.effort.factorizing > 30, ==, n > 20);
    for (guint32 i = 0; i < n; i++)
      g_assert_cmpfloat_with_epsilon(solution[i], truth[i], n == 20 ? 1e-6 : 0.05);
  }
}

/* The mean of 100 measurements is known ten times as well as one. */
static void
test_draws_scatter_as_the_estimate_does(void)
{
  g_auto(SkewProgram) program = {0};
  double sum = 0;

  add_unknowns(&program, 50);
  for (guint32 i = 0; i < 50 * 100; i++)
    ADD_TERM(0, 1 / 30.0, 4 / 30.0, 1, 1, {i / 100}, {1});
  g_autofree double *draws = skew_program_draw(&program, NULL);
  for (int i = 0; i < 50 * SKEW_N_DRAWS; i++)
    sum += draws[i] * draws[i];
  g_assert_cmpfloat_with_epsilon(sqrt(sum / (50 * SKEW_N_DRAWS)), 3, 0.2);
}

static void
test_a_solution_that_is_cut_short_has_not_converged(void)
{
  g_auto(SkewProgram) program = {0};

  add_unknowns(&program, 1);
  ADD_TERM(0, 0.9, 0.9, 1, 1, {0}, {1});
  ADD_TERM(-1e9, 1, 1, 1, 1, {0}, {1});
  g_autofree double *unknowns = skew_program_solve(&program, 2, NULL, NULL);
  g_assert_cmpfloat(unknowns[0], <, 0.9e9);
  g_assert_false(program.converged);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(a_bound_stops_a_weaker_pull);
  ADD_TEST(three_bounds_overrule_one);
  ADD_TEST(it_finds_a_quantile);
  ADD_TEST(no_move_from_the_solution_lowers_the_loss);
  ADD_TEST(equations_of_any_size_are_solved);
  ADD_TEST(draws_scatter_as_the_estimate_does);
  ADD_TEST(a_solution_that_is_cut_short_has_not_converged);
  return g_test_run();
}
