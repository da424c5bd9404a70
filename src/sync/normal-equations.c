#include "sync/normal-equations.h"

#include "sync/sparse.h"

#include <math.h>
#include <string.h>

#define ORDER_BY_AMD 1
/* Beyond this many operations for each entry, a factorization costs more than iterating. That takes
 * a graph of many clocks that is well connected, which is where iterating converges quickly. */
#define MAX_WORK_PER_ENTRY 400
#define MAX_ITERATIONS 150
#define TOLERANCE 1e-4

struct SkewEquations {
  int n;
  const guint32 *block_of;
  cs_di *entries; /* the upper triangle, as triplets */
  cs_dis *analysis;
  gboolean iterates; /* the analysis is of the diagonal blocks alone */
  double *scratch;
};

static void
restart(SkewEquations *equations)
{
  equations->entries->nz = 0;
  for (int i = 0; i < equations->n; i++)
    skew_equations_add(equations, i, i, 0);
}

SkewEquations *
skew_equations_new(guint32 n_unknowns, const guint32 *block_of)
{
  SkewEquations *equations = g_new0(SkewEquations, 1);
  equations->n = (int)n_unknowns;
  equations->block_of = block_of;
  equations->entries = cs_di_spalloc(equations->n, equations->n, equations->n, TRUE, TRUE);
  skew_sparse_require(equations->entries != NULL);
  equations->scratch = g_new(double, n_unknowns);
  restart(equations);
  return equations;
}

void
skew_equations_free(SkewEquations *equations)
{
  cs_di_spfree(equations->entries);
  cs_di_sfree(equations->analysis);
  g_free(equations->scratch);
  g_free(equations);
}

void
skew_equations_add(SkewEquations *equations, guint32 row, guint32 column, double value)
{
  skew_sparse_require(
      cs_di_entry(equations->entries, (int)MIN(row, column), (int)MAX(row, column), value));
}

static cs_di *
new_matrix(const SkewEquations *equations)
{
  cs_di *matrix = cs_di_compress(equations->entries);
  skew_sparse_require(matrix && cs_di_dupl(matrix));
  return matrix;
}

static int
is_in_block(int row, int column, double value, void *block_of)
{
  return ((const guint32 *)block_of)[row] == ((const guint32 *)block_of)[column];
}

static cs_di *
new_blocks(const SkewEquations *equations, const cs_di *matrix)
{
  cs_di *blocks = cs_di_permute(matrix, NULL, NULL, TRUE);
  skew_sparse_require(blocks != NULL);
  cs_di_fkeep(blocks, is_in_block, (void *)equations->block_of);
  return blocks;
}

static void
analyse(SkewEquations *equations, const cs_di *matrix)
{
  double work = 0;

  equations->analysis = cs_di_schol(ORDER_BY_AMD, matrix);
  /* It also fails if the factor would have more entries than an int counts. */
  for (int i = 0; equations->analysis && i < equations->n; i++) {
    double count = equations->analysis->cp[i + 1] - equations->analysis->cp[i];
    work += count * count;
  }
  if (equations->analysis && work <= MAX(2e7, MAX_WORK_PER_ENTRY * (double)matrix->p[matrix->n]))
    return;

  g_autoptr(cs_di) blocks = new_blocks(equations, matrix);
  cs_di_sfree(equations->analysis);
  equations->analysis = cs_di_schol(ORDER_BY_AMD, blocks);
  equations->iterates = TRUE;
  skew_sparse_require(equations->analysis != NULL);
}

/* Strengthens the diagonal no more than the factorization needs. */
static cs_din *
new_factor(const SkewEquations *equations, cs_di *matrix)
{
  cs_din *factor = NULL;
  double share = 1e-13;

  for (int attempt = 0; attempt < 5 && !factor; attempt++) {
    for (int column = 0; column < matrix->n; column++)
      for (int i = matrix->p[column]; i < matrix->p[column + 1]; i++)
        if (matrix->i[i] == column)
          matrix->x[i] = matrix->x[i] > 0 ? matrix->x[i] * (1 + share) : 1;
    factor = cs_di_chol(matrix, equations->analysis);
    share *= 1000;
  }
  return factor;
}

static void
substitute(const SkewEquations *equations, const cs_din *factor, const double *from, double *to)
{
  cs_di_ipvec(equations->analysis->pinv, from, equations->scratch, equations->n);
  cs_di_lsolve(factor->L, equations->scratch);
  cs_di_ltsolve(factor->L, equations->scratch);
  cs_di_pvec(equations->analysis->pinv, equations->scratch, to, equations->n);
}

static void
multiply(const cs_di *upper, const double *vector, double *product)
{
  memset(product, 0, upper->n * sizeof *product);
  for (int column = 0; column < upper->n; column++) {
    double sum = 0;
    for (int i = upper->p[column]; i < upper->p[column + 1]; i++) {
      int row = upper->i[i];
      sum += upper->x[i] * vector[row];
      if (row != column)
        product[row] += upper->x[i] * vector[column];
    }
    product[column] += sum;
  }
}

static double
dot(const double *a, const double *b, int n)
{
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}

/* Conjugate gradients, with each clock's own block as the preconditioner. */
static void
iterate(const SkewEquations *equations, const cs_di *matrix, const cs_din *blocks, double *vector)
{
  int n = equations->n;
  g_autofree double *residual = g_memdup2(vector, n * sizeof *vector);
  g_autofree double *direction = g_new0(double, n), *image = g_new0(double, n);

  memset(vector, 0, n * sizeof *vector);
  substitute(equations, blocks, residual, direction);
  double size = dot(residual, direction, n), enough = size * TOLERANCE * TOLERANCE;

  for (int round = 0; round < MAX_ITERATIONS && size > enough; round++) {
    multiply(matrix, direction, image);
    double curvature = dot(direction, image, n), previous = size;
    if (!(curvature > 0))
      return;
    for (int i = 0; i < n; i++) {
      vector[i] += size / curvature * direction[i];
      residual[i] -= size / curvature * image[i];
    }
    substitute(equations, blocks, residual, image);
    size = dot(residual, image, n);
    for (int i = 0; i < n; i++)
      direction[i] = image[i] + size / previous * direction[i];
  }
}

gboolean
skew_equations_solve(SkewEquations *equations, double *vector)
{
  g_autoptr(cs_di) matrix = new_matrix(equations);

  restart(equations);
  if (!equations->analysis)
    analyse(equations, matrix);

  g_autoptr(cs_di) blocks = equations->iterates ? new_blocks(equations, matrix) : NULL;
  g_autoptr(cs_din) factor = new_factor(equations, blocks ? blocks : matrix);
  if (!factor)
    return FALSE;
  if (blocks)
    iterate(equations, matrix, factor, vector);
  else
    substitute(equations, factor, vector, vector);
  return isfinite(dot(vector, vector, equations->n));
}
