/* The colours, for light and dark. Red is kept for violations. MPI is yellow and orange, and stands
 * out from the pale blues and greens of the application also for colour-blind readers. Constant;
 * any thread. */
#pragma once

#include "view/coloring.h"

#include <cairo.h>

#define SKEW_PALETTE_MOVE_COLORS 3
#define SKEW_PALETTE_MAX_SHADES 10
/* A clock's band of uncertainty is `inbound`, this faint. */
#define SKEW_PALETTE_BAND_ALPHA 0.2

typedef struct {
  SkewColor background, band, rule, text, dim_text;
  SkewColor original, corrected; /* the badges; their text has the background's colour */
  SkewColor arrow, violation, gap, selection, stall, recovery, wait, critical;
  SkewColor inbound, outbound; /* the messages between two clocks */
  SkewColor shades[SKEW_N_GROUPS]
                  [SKEW_PALETTE_MAX_SHADES]; /* the group's own first; 0 after the last */
  SkewColor moves[SKEW_PALETTE_MOVE_COLORS]; /* ever further from the background in lightness */
} SkewPalette;

const SkewPalette *skew_palette_get(gboolean dark);

/* For an event that moved by `share`, from 0 to 1, of the farthest move. */
SkewColor skew_palette_get_move_color(const SkewPalette *palette, double share);

/* `coloring` may be NULL in both. A region's name and group decide, so it has the same colour in
 * every trace. */
SkewColor skew_palette_get_group_color(const SkewPalette *palette, const SkewColoring *coloring,
                                       SkewRegionGroup group);
SkewColor skew_palette_get_region_color(const SkewPalette *palette, const SkewColoring *coloring,
                                        const SkewRegion *region);
/* For text on that colour. */
SkewColor skew_color_get_ink(SkewColor color);

/* Half of each. */
static inline SkewColor
skew_color_blend(SkewColor a, SkewColor b)
{
  return ((a & 0xfefefe) >> 1) + ((b & 0xfefefe) >> 1);
}

void skew_color_use(cairo_t *cr, SkewColor color, double alpha);
