#include "render/timeline/ink.h"

#include <math.h>

enum {
  /* Two lines cover an eighth of a square. */
  SQUARE = 16,
  LINES_IN_SQUARE = 2,
  REFUSED = G_MAXUINT8,
  /* So few hide nothing, wherever they lie. */
  FREE_LINES = 32,
};

SkewInk
skew_ink(const SkewFrame *frame, guint32 n_lines)
{
  SkewInk ink = {NULL, frame->width / SQUARE + 1, (frame->bottom - frame->top) / SQUARE + 1,
                 frame->top};

  if (n_lines > FREE_LINES)
    ink.lines = g_new0(guint8, (gsize)ink.n_columns * ink.n_rows);
  return ink;
}

void
skew_ink_clear(SkewInk *ink)
{
  g_clear_pointer(&ink->lines, g_free);
}

static guint8 *
get_square(const SkewInk *ink, const SkewLine *line, double share)
{
  int column = (int)(line->x0 + share * (line->x1 - line->x0)) / SQUARE,
      row = (int)(line->y0 + share * (line->y1 - line->y0) - ink->top) / SQUARE;

  return &ink->lines[CLAMP(row, 0, ink->n_rows - 1) * ink->n_columns +
                     CLAMP(column, 0, ink->n_columns - 1)];
}

static int
count_steps(const SkewLine *line)
{
  return (int)(fmax(fabs(line->x1 - line->x0), fabs(line->y1 - line->y0)) / SQUARE) + 1;
}

/* Lines that fan out from one event, or that cross, share a few squares; so most must have it. */
static gboolean
crosses(const SkewInk *ink, const SkewLine *line, guint8 least)
{
  int n_steps = count_steps(line), n_found = 0;

  for (int i = 0; i < n_steps; i++)
    n_found += *get_square(ink, line, (i + 0.5) / n_steps) >= least;
  return 2 * n_found > n_steps;
}

gboolean
skew_ink_spend(SkewInk *ink, const SkewLine *line)
{
  if (!ink->lines)
    return TRUE;

  gboolean is_refused = crosses(ink, line, LINES_IN_SQUARE);
  for (int i = 0, n_steps = count_steps(line); i < n_steps; i++) {
    guint8 *square = get_square(ink, line, (i + 0.5) / n_steps);
    if (*square < LINES_IN_SQUARE)
      *square += !is_refused;
    else if (is_refused)
      *square = REFUSED;
  }
  return !is_refused;
}

gboolean
skew_ink_is_in_crowd(const SkewInk *ink, const SkewLine *line)
{
  return ink->lines && crosses(ink, line, REFUSED);
}
