#include "render/timeline/key.h"

#include "base/duration.h"
#include "render/timeline/arrows.h"
#include "render/timeline/collective-spans.h"
#include "render/timeline/marks.h"
#include "render/timeline/stall-bands.h"
#include "render/timeline/stubs.h"

#include <glib/gi18n-lib.h>

enum {
  MARGIN = 10,
  SYMBOL_WIDTH = 16,
  SYMBOL_HEIGHT = 12,
  ROW_HEIGHT = 18,
  FIGURE_ROW_HEIGHT = 15,
  PADDING = (SKEW_KEY_HEIGHT - 2 * ROW_HEIGHT) / 2,
  SCALE_WIDTH = 64,
  MAX_NAME_WIDTH = 220,
};

typedef struct {
  const SkewPen *pen;
  int x, y, width;
  gboolean wraps;
} Cursor;

/* Writes an entry's words and returns the x of its symbol, which is out of view if they do not fit.
 */
static int
add_entry(Cursor *cursor, const char *text)
{
  int width = skew_pen_measure(cursor->pen, text);

  width = MIN(width, cursor->wraps ? cursor->width - 2 * MARGIN - SYMBOL_WIDTH : MAX_NAME_WIDTH);
  if (cursor->x + SYMBOL_WIDTH + 4 + width > cursor->width) {
    if (!cursor->wraps)
      return -2 * SYMBOL_WIDTH;
    cursor->x = MARGIN;
    cursor->y += FIGURE_ROW_HEIGHT;
  }
  int symbol = cursor->x, left = symbol + SYMBOL_WIDTH + 4;
  skew_pen_write(cursor->pen, text, cursor->pen->palette->dim_text, left, cursor->y, width + 1);
  cursor->x = left + width + MARGIN;
  return symbol;
}

static void
add_words(Cursor *cursor, const char *text, int space)
{
  cursor->x += skew_pen_write(cursor->pen, text, cursor->pen->palette->dim_text, cursor->x,
                              cursor->y, cursor->width - cursor->x) +
               space;
}

static void
add_scale(Cursor *cursor, gint64 farthest_ns)
{
  if (farthest_ns == 0) {
    add_words(cursor, _("Nothing in view moved"), 2 * MARGIN);
    return;
  }
  add_words(cursor, _("Moved by 0"), 4);
  for (int x = 0; x < SCALE_WIDTH; x += 2)
    skew_pen_fill(cursor->pen,
                  skew_palette_get_move_color(cursor->pen->palette, x / (SCALE_WIDTH - 2.0)),
                  cursor->x + x, cursor->y - SYMBOL_HEIGHT / 2.0, 2, SYMBOL_HEIGHT);
  cursor->x += SCALE_WIDTH + 4;
  g_autofree char *farthest = skew_duration_dup_text(farthest_ns);
  add_words(cursor, farthest, 2 * MARGIN);
}

static const char *
get_title(SkewSymbol symbol, const SkewTimeline *timeline)
{
  static const char *const titles[SKEW_N_SYMBOLS] = {
      [SKEW_SYMBOL_EARLY_RECEIVE] = N_("Received before sent"),
      [SKEW_SYMBOL_EARLY_EXIT] = N_("Collective left early"),
      [SKEW_SYMBOL_STEP] = N_("Backward step"),
      [SKEW_SYMBOL_GAP] = N_("Gap"),
      [SKEW_SYMBOL_STALL] = N_("Stall"),
      [SKEW_SYMBOL_WAIT] = N_("Waiting"),
      [SKEW_SYMBOL_CRITICAL_PATH] = N_("Critical path"),
      [SKEW_SYMBOL_MESSAGE] = N_("Message"),
      [SKEW_SYMBOL_AMBIGUOUS] = N_("Ambiguous"),
      [SKEW_SYMBOL_BARS] = N_("Many messages"),
      [SKEW_SYMBOL_LAUNCH] = N_("Kernel launch"),
      [SKEW_SYMBOL_STUB] = N_("Unmatched"),
      [SKEW_SYMBOL_COLLECTIVE] = N_("Collective"),
  };

  if (symbol == SKEW_SYMBOL_STUB && skew_timeline_get_lead(timeline)->scene->trace->is_growing)
    return _("Pending");
  return _(symbol == SKEW_SYMBOL_HOST_BAND ? timeline->bands.kind->name : titles[symbol]);
}

static void
paint_symbol(SkewSymbol symbol, const SkewPen *pen, int x, int y)
{
  const SkewPalette *palette = pen->palette;
  const int top = y - SYMBOL_HEIGHT / 2;
  SkewLine stub = skew_stub_line(x + 3, y + 5, TRUE);

  switch (symbol) {
  case SKEW_SYMBOL_EARLY_RECEIVE:
  case SKEW_SYMBOL_EARLY_EXIT:
  case SKEW_SYMBOL_STEP:
    skew_mark_paint(pen, (SkewMarkKind)symbol, x + SYMBOL_WIDTH / 2.0, y);
    break;
  case SKEW_SYMBOL_GAP:
    skew_hatches_paint(pen, &(SkewHatch){x, top + 2, SYMBOL_WIDTH, SYMBOL_HEIGHT - 2}, 1);
    break;
  case SKEW_SYMBOL_STALL:
    skew_stall_band_paint(pen, x, x + SYMBOL_WIDTH, top, top + SYMBOL_HEIGHT);
    break;
  case SKEW_SYMBOL_HOST_BAND:
    skew_host_band_paint(pen, (cairo_rectangle_int_t){x, top, SYMBOL_WIDTH, SYMBOL_HEIGHT});
    break;
  case SKEW_SYMBOL_WAIT:
    skew_pen_fill(pen, palette->wait, x, y, SYMBOL_WIDTH, 5);
    break;
  case SKEW_SYMBOL_CRITICAL_PATH:
    skew_pen_fill(pen, palette->critical, x, y - 2, SYMBOL_WIDTH, 4);
    break;
  case SKEW_SYMBOL_BARS:
    for (int i = 0; i < 4; i++)
      skew_pen_fill(pen, skew_color_blend(palette->arrow, palette->background), x + 4 * i,
                    y + 2 - i % 3 * 2, 4, 3 + i % 3 * 2);
    break;
  case SKEW_SYMBOL_STUB:
    skew_stub_paint(pen, &stub, palette->arrow, 1.5);
    break;
  case SKEW_SYMBOL_COLLECTIVE:
    skew_bracket_paint(pen, x, x + SYMBOL_WIDTH - 1, y + 2);
    break;
  default:
    skew_color_use(pen->cr, symbol == SKEW_SYMBOL_LAUNCH ? palette->inbound : palette->arrow, 1);
    skew_arrow_paint(pen->cr, &(SkewLine){x, y + 0.5, x + SYMBOL_WIDTH, y + 0.5, TRUE}, 1,
                     symbol == SKEW_SYMBOL_AMBIGUOUS);
  }
}

typedef struct {
  const char *name;
  SkewColor color;
  guint64 pixels;
  guint32 index;
} Swatch;

typedef SKEW_VECTOR(Swatch) Swatches;

SKEW_DEFINE_ORDER(compare_widest_first, Swatch, SKEW_BY_FALLING(pixels), SKEW_BY(index))

/* One for each region in view, or for its group if it has that colour. */
static Swatches
list_swatches(const SkewPen *pen, const SkewTrace *trace, const guint32 *pixels)
{
  const SkewColoring *coloring = pen->coloring;
  guint64 of_group[SKEW_N_GROUPS] = {0};
  Swatches swatches = {0};

  for (guint32 i = 0; i < trace->regions.len; i++) {
    const SkewRegion *region = &trace->regions.at[i];
    if (pixels[i] == 0)
      continue;
    if (coloring && (coloring->by_group || coloring->of_group[region->group] != SKEW_NO_COLOR) &&
        skew_coloring_get_own(coloring, region->name) == SKEW_NO_COLOR)
      of_group[region->group] += pixels[i];
    else
      skew_vector_push(&swatches,
                       (Swatch){region->name,
                                skew_palette_get_region_color(pen->palette, coloring, region),
                                pixels[i], swatches.len});
  }
  for (SkewRegionGroup group = 0; group < SKEW_N_GROUPS; group++)
    if (of_group[group] > 0)
      skew_vector_push(&swatches,
                       (Swatch){skew_group_get_title(group),
                                skew_palette_get_group_color(pen->palette, coloring, group),
                                of_group[group], swatches.len});
  skew_vector_sort(&swatches, compare_widest_first);
  return swatches;
}

static char *
dup_more(guint32 n)
{
  return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "and %u more", "and %u more", n), n);
}

static void
add_regions(Cursor *cursor, const SkewTrace *trace, const guint32 *pixels)
{
  Swatches swatches = list_swatches(cursor->pen, trace, pixels);
  g_autofree char *longest = dup_more(swatches.len);
  int width = cursor->width,
      reserve = cursor->wraps ? 0 : skew_pen_measure(cursor->pen, longest) + MARGIN;

  for (guint32 i = 0; i < swatches.len; i++) {
    cursor->width = i + 1 < swatches.len ? width - reserve : width;
    int x = add_entry(cursor, swatches.at[i].name);
    cursor->width = width;
    if (x < 0) {
      g_autofree char *more = dup_more(swatches.len - i);
      add_words(cursor, more, 0);
      break;
    }
    skew_pen_fill(cursor->pen, swatches.at[i].color, x, cursor->y - SYMBOL_HEIGHT / 2.0,
                  SYMBOL_WIDTH, SYMBOL_HEIGHT);
  }
  skew_vector_clear(&swatches);
}

int
skew_key_paint(const SkewTimeline *timeline, const SkewPainted *painted, const SkewPen *pen)
{
  const SkewPane *lead = skew_timeline_get_lead(timeline);
  Cursor cursor = {pen, MARGIN, PADDING + ROW_HEIGHT / 2, timeline->width, timeline->is_figure};

  skew_pen_fill(pen, timeline->is_figure ? pen->palette->background : pen->palette->band, 0, 0,
                timeline->width, timeline->margins.key);
  skew_pen_fill(pen, pen->palette->rule, 0, 0, timeline->width, 1);
  if (!lead)
    return 0;
  if (lead->before)
    add_scale(&cursor, skew_trace_to_ns(lead->scene->trace, painted->farthest_move));
  for (SkewSymbol symbol = 0; symbol < SKEW_N_SYMBOLS; symbol++) {
    if (painted->symbols[symbol]) {
      int x = add_entry(&cursor, get_title(symbol, timeline));
      paint_symbol(symbol, pen, x, cursor.y);
    }
  }
  if (!cursor.wraps)
    cursor = (Cursor){pen, MARGIN, cursor.y + ROW_HEIGHT, timeline->width};
  add_regions(&cursor, lead->scene->trace, painted->region_pixels);
  return cursor.y + ROW_HEIGHT / 2;
}
