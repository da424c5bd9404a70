#include "sync/fit/normal-equations.h"

#include "base/error.h"
#include "config.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#define NCOMPLEX
#include CXSPARSE_HEADER

/* Conjugate gradients reach a tolerance that is enough for a step of Newton's method in the usual
 * number of iterations, except along a chain of clocks. Each takes about eight operations of a
 * factorization for each entry. */
#define TOLERANCE 0.03
#define USUAL_ITERATIONS 30
#define MAX_ITERATIONS 60
/* Once they have stalled, a factorization is worth as many. */
#define STALLED_ITERATIONS 2000

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cs_di, cs_di_spfree)

struct SkewEquations {
  SkewProgram *program;
  int n;
  gboolean iterates;
  double *boosts, *scratch; /* the first scales the preconditioner */
  cs_di *matrix;            /* its upper triangle, with the diagonal first in each column */
  int *entries;             /* of the matrix, in the order in which the terms add to them */
  cs_dis *analysis;         /* of the whole, or if it iterates, of its diagonal blocks */
  cs_din *factor;
};

SkewEquations *
skew_equations_new(SkewProgram *program)
{
  gsize n = program->block_of.len;
  return g_memdup2(&(SkewEquations){program, (int)n, FALSE, g_new(double, n), g_new(double, 4 * n)},
                   sizeof(SkewEquations));
}

void
skew_equations_free(SkewEquations *equations)
{
  cs_di_spfree(equations->matrix);
  cs_di_sfree(equations->analysis);
  cs_di_nfree(equations->factor);
  g_free(equations->entries);
  g_free(equations->boosts);
  g_free(equations->scratch);
  g_free(equations);
}

static gboolean
has_same_unknowns_as_next(const SkewProgram *program, const SkewTerm *term)
{
  return term < &skew_vector_last(&program->terms) &&
         !memcmp(&term->n_factors, &term[1].n_factors,
                 sizeof term->n_factors + sizeof term->unknowns);
}

/* Its value is its number. */
static inline void
add_entry(cs_di *list, int a, int b)
{
  list->i[list->nz] = MIN(a, b);
  list->p[list->nz] = MAX(a, b);
  list->x[list->nz] = list->nz;
  list->nz++;
}

/* The matrix has the same entries in each iteration. Returns NULL if it lacks memory. */
static cs_di *
find_entries(SkewEquations *equations)
{
  const SkewProgram *program = equations->program;
  gint64 n_entries = equations->n;

  SKEW_FOR_EACH (term, &program->terms)
    n_entries +=
        !has_same_unknowns_as_next(program, term) * term->n_factors * (term->n_factors + 1) / 2;
  g_autoptr(cs_di) list =
      n_entries < G_MAXINT ? cs_di_spalloc(equations->n, equations->n, (int)n_entries, TRUE, TRUE)
                           : NULL;
  if (!list)
    return NULL;
  for (int i = 0; i < equations->n; i++)
    add_entry(list, i, i);
  SKEW_FOR_EACH (term, &program->terms)
    for (guint32 a = has_same_unknowns_as_next(program, term) ? term->n_factors : 0;
         a < term->n_factors; a++)
      for (guint32 b = 0; b <= a; b++)
        add_entry(list, (int)term->unknowns[a], (int)term->unknowns[b]);
  cs_di *matrix = cs_di_compress(list);
  g_autofree int *ends = g_new0(int, equations->n); /* [row], after its last entry */
  equations->entries = g_new(int, matrix ? list->nz : 0);
  for (int column = 0, from = 0, to = 0; matrix && column < equations->n; column++) {
    for (matrix->p[column] = to; from < matrix->p[column + 1]; from++) {
      int row = matrix->i[to] = matrix->i[from];
      ends[row] = ends[row] > matrix->p[column] ? ends[row] : ++to;
      equations->entries[(int)matrix->x[from]] = ends[row] - 1;
    }
    matrix->p[equations->n] = column + 1 < equations->n ? list->nz : to;
  }
  return matrix;
}

/* Conjugate gradients leave to each block as much of a common change as its preconditioner has
 * weight. Without a boost, a hub would thus pass half of its own bends on to all others. */
static void
assemble(const SkewEquations *equations)
{
  const SkewProgram *program = equations->program;
  const guint32 *block_of = program->block_of.at;
  const int *entry = equations->entries;
  g_autofree double *weights = g_new0(double, equations->n + 1);
  double sums[SKEW_MAX_FACTORS][SKEW_MAX_FACTORS] = {0}, total = 0, n_blocks = 0,
         *values =
             memset(equations->matrix->x, 0, equations->matrix->p[equations->n] * sizeof *values);

  for (int i = 0; i < equations->n; i++)
    values[*entry++] = DBL_MIN;
  SKEW_FOR_EACH (term, &program->terms) {
    for (int a = 0; a < SKEW_MAX_FACTORS; a++)
      for (int b = 0; b <= a; b++)
        sums[a][b] += term->stiffness * term->factors[a] * term->factors[b];
    if (has_same_unknowns_as_next(program, term))
      continue;
    for (guint32 a = 0; a < term->n_factors; a++) {
      for (guint32 b = 0; b <= a; b++)
        values[*entry++] += sums[a][b];
      n_blocks += !weights[block_of[term->unknowns[a]]] && sums[a][a];
      weights[block_of[term->unknowns[a]]] += sums[a][a];
      total += sums[a][a];
    }
    memset(sums, 0, sizeof sums);
  }
  for (int i = 0; i < equations->n; i++)
    equations->boosts[i] = fmax(weights[block_of[i]] * n_blocks / total / 4, 1);
}

static int
is_in_block(int row, int column, double value, void *block_of)
{
  return ((const guint32 *)block_of)[row] == ((const guint32 *)block_of)[column];
}

gboolean
skew_equations_factorize(SkewEquations *equations, GError **error)
{
  SkewProgram *program = equations->program;
  double work = 0;

  equations->factor = cs_di_nfree(equations->factor);
  cs_di *matrix = equations->matrix =
      equations->matrix ? equations->matrix : find_entries(equations);
  if (matrix)
    assemble(equations);
  double affordable = program->effort.has_stalled ? STALLED_ITERATIONS : USUAL_ITERATIONS;
  if (matrix && !equations->analysis && program->effort.factorizing <= affordable) {
    /* It also fails if the factor would have more entries than an int counts. */
    cs_dis *whole = cs_di_schol(TRUE, matrix);
    for (int i = 0; whole && i < equations->n; i++)
      work += pow(whole->cp[i + 1] - whole->cp[i], 2);
    program->effort.factorizing = whole ? work / 8 / matrix->p[equations->n] : INFINITY;
    equations->analysis = program->effort.factorizing > affordable ? cs_di_sfree(whole) : whole;
  }
  equations->iterates |= !equations->analysis;
  /* A curve's knots are in order and its latencies follow, so its block does not fill in. */
  g_autoptr(cs_di) part = cs_di_permute(matrix, NULL, NULL, TRUE);
  cs_di_fkeep(equations->iterates ? part : NULL, is_in_block, program->block_of.at);
  equations->analysis = equations->analysis ? equations->analysis : cs_di_schol(FALSE, part);
  /* The diagonal is strengthened no more than the factorization needs. CXSparse gives NULL both for
   * a matrix that is indefinite and for a failed allocation. */
  errno = part && equations->analysis ? 0 : ENOMEM;
  for (int digits = 14; digits > 0 && matrix && part && !equations->factor && errno != ENOMEM;
       digits -= 3) {
    for (int i = 0; i < equations->n; i++)
      matrix->x[matrix->p[i]] = part->x[part->p[i]] *= 1 + exp10(-digits);
    equations->factor = cs_di_chol(part, equations->analysis);
  }
  return equations->factor || errno != ENOMEM ||
         skew_fail(error, SKEW_ERROR_NO_MEMORY,
                   _("There is not enough memory to fit the clocks. Aligning by drift (--align "
                     "drift) needs less."));
}

/* Returns the product of the two. */
static double
substitute(const SkewEquations *equations, const double *from, double *to)
{
  double product = 0;

  cs_di_ipvec(equations->analysis->pinv, from, equations->scratch, equations->n);
  cs_di_lsolve(equations->factor->L, equations->scratch);
  cs_di_ltsolve(equations->factor->L, equations->scratch);
  cs_di_pvec(equations->analysis->pinv, equations->scratch, to, equations->n);
  for (int i = 0; i < equations->n; i++)
    product += from[i] * (to[i] *= equations->iterates ? equations->boosts[i] : 1);
  return product;
}

/* Conjugate gradients, with each curve's own block as the preconditioner. That is quick where many
 * clocks are well connected, which is where a factorization is slow. */
gboolean
skew_equations_solve(SkewEquations *equations, double *solution)
{
  const cs_di *upper = equations->matrix;
  int n = equations->n;
  double *residual = equations->scratch + n, *direction = residual + n, *image = direction + n;

  memset(solution, 0, n * sizeof *solution);
  memset(residual, 0, n * sizeof *solution);
  SKEW_FOR_EACH (term, &equations->program->terms)
    for (guint32 i = 0; i < term->n_factors; i++)
      residual[term->unknowns[i]] += term->load * term->factors[i];
  if (!equations->factor)
    return FALSE;

  double size = substitute(equations, residual, direction), enough = size * TOLERANCE * TOLERANCE;
  if (!equations->iterates && isfinite(size))
    memcpy(solution, direction, n * sizeof *solution);
  for (int round = 1; equations->iterates && round <= MAX_ITERATIONS && size > enough; round++) {
    equations->program->effort.has_stalled |= round == MAX_ITERATIONS;
    double curvature = 0, previous = size;
    for (int column = 0; column < n; column++) {
      double own = direction[column], diagonal = upper->x[upper->p[column]] * own, sum = 0;
      for (int i = upper->p[column] + 1; i < upper->p[column + 1]; i++) {
        sum += upper->x[i] * direction[upper->i[i]];
        image[upper->i[i]] += upper->x[i] * own;
      }
      image[column] = diagonal + sum;
      curvature += own * (diagonal + 2 * sum);
    }
    for (int i = 0; i < n && curvature > 0; i++) {
      solution[i] += size / curvature * direction[i];
      residual[i] -= size / curvature * image[i];
    }
    size = curvature > 0 ? substitute(equations, residual, image) : 0;
    for (int i = 0; i < n; i++)
      direction[i] = image[i] + size / previous * direction[i];
  }
  return isfinite(enough);
}
