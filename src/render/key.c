#include "render/key.h"

#include "render/arrows.h"
#include "render/marks.h"
#include "render/stubs.h"

#include <glib/gi18n-lib.h>

enum {
  SYMBOL_WIDTH = 16,
  SYMBOL_HEIGHT = 12,
  SYMBOL_TOP = (SKEW_KEY_HEIGHT - SYMBOL_HEIGHT) / 2,
  MIDDLE = SKEW_KEY_HEIGHT / 2,
};

typedef struct {
  const SkewPen *pen;
  int x, width;
} Cursor;

/* Writes an entry's words and returns the x of its symbol, which is out of view if they do not fit.
 */
static int
add_entry(Cursor *cursor, const char *text)
{
  int symbol = cursor->x, left = symbol + SYMBOL_WIDTH + 4;
  int width = skew_pen_measure(cursor->pen, text);
  if (left + width > cursor->width)
    return -2 * SYMBOL_WIDTH;
  skew_pen_write(cursor->pen, text, cursor->pen->palette->dim_text, left, MIDDLE, width + 1);
  cursor->x = left + width + 10;
  return symbol;
}

static void
add_mark(Cursor *cursor, SkewMarkKind kind, const char *text)
{
  skew_mark_paint(cursor->pen, kind, add_entry(cursor, text) + SYMBOL_WIDTH / 2.0, MIDDLE);
}

static void
add_colors(Cursor *cursor, const SkewColor *colors, int n_colors, const char *text)
{
  int x = add_entry(cursor, text), width = SYMBOL_WIDTH / n_colors;
  for (int i = 0; i < n_colors; i++)
    skew_pen_fill(cursor->pen, colors[i], x + i * width, SYMBOL_TOP, width, SYMBOL_HEIGHT);
}

static void
add_arrow(Cursor *cursor, gboolean dashed, const char *text)
{
  int x = add_entry(cursor, text);
  skew_color_use(cursor->pen->cr, cursor->pen->palette->arrow, 1);
  skew_arrow_paint(cursor->pen->cr,
                   &(SkewLine){x, MIDDLE + 0.5, x + SYMBOL_WIDTH, MIDDLE + 0.5, TRUE}, 1, dashed);
}

static gboolean
has_role(const SkewTrace *trace, SkewRegionRole role)
{
  for (guint32 i = 0; i < trace->regions.len; i++)
    if (trace->regions.at[i].role == role && !trace->regions.at[i].idle)
      return TRUE;
  return FALSE;
}

void
skew_key_paint(const SkewTimeline *timeline, const SkewPen *pen)
{
  const SkewPalette *palette = pen->palette;
  skew_pen_fill(pen, palette->band, 0, 0, timeline->width, SKEW_KEY_HEIGHT);
  skew_pen_fill(pen, palette->rule, 0, 0, timeline->width, 1);

  const SkewScene *any = NULL;
  gboolean has_violations = FALSE, has_steps = FALSE, has_gaps = FALSE;
  for (guint i = 0; i < timeline->n_panes; i++) {
    const SkewScene *scene = timeline->panes[i].scene;
    if (scene) {
      any = scene;
      has_violations |= scene->violations->len > 0;
      has_steps |= scene->n_steps > 0;
      has_gaps |= scene->gaps != NULL;
    }
  }
  if (!any)
    return;

  Cursor cursor = {pen, 10, timeline->width};
  if (has_violations)
    add_mark(&cursor, SKEW_MARK_MESSAGE, _("Received before sent"));
  if (has_violations && any->causality->collectives.len > 0)
    add_mark(&cursor, SKEW_MARK_COLLECTIVE, _("Collective left early"));
  if (has_steps)
    add_mark(&cursor, SKEW_MARK_STEP, _("Backward step"));
  if (has_gaps) {
    SkewHatch hatch = {add_entry(&cursor, _("Gap")), SYMBOL_TOP + 2, SYMBOL_WIDTH,
                       SYMBOL_HEIGHT - 2};
    skew_hatches_paint(pen, &hatch, 1);
  }
  add_arrow(&cursor, FALSE, _("Message"));
  if (any->causality->n_ambiguous > 0)
    add_arrow(&cursor, TRUE, _("Ambiguous"));
  if (any->causality->n_unmatched_sends + any->causality->n_unmatched_receives > 0) {
    SkewLine stub = skew_stub_line(add_entry(&cursor, _("Unmatched")) + 3, MIDDLE + 5, TRUE);
    skew_stub_paint(pen, &stub, palette->arrow, 1.5);
  }

  add_colors(&cursor, palette->idle, SKEW_PALETTE_SHADES, _("Idle"));
  add_colors(&cursor, palette->work, 4, _("Work"));
  if (has_role(any->trace, SKEW_REGION_COMMUNICATION))
    add_colors(&cursor, palette->communication, SKEW_PALETTE_SHADES, _("Communication"));
  if (has_role(any->trace, SKEW_REGION_THREADING))
    add_colors(&cursor, &palette->threading, 1, _("Threading"));
  if (has_role(any->trace, SKEW_REGION_IO))
    add_colors(&cursor, &palette->io, 1, _("I/O"));
}
