/* Paints a time axis. Any thread. */
#pragma once

#include "render/timeline/frame.h"
#include "view/ticks.h"

#define SKEW_RULER_HEIGHT 22

/* Paints above y = 0, with the base in the `gutter` pixels left of x = 0. */
void skew_ruler_paint(const SkewRuler *ruler, const SkewPen *pen, int gutter);
/* The same, with other words for what it counts when it has no base. */
void skew_ruler_paint_titled(const SkewRuler *ruler, const SkewPen *pen, int gutter,
                             const char *title);
void skew_ruler_paint_title(const SkewPen *pen, int gutter, const char *title);
/* One of a piece, from `left` on, with no label beyond `right`. */
void skew_ruler_paint_piece(const SkewRuler *ruler, const SkewPen *pen, double left, double right);
/* Carries the ticks on through the lanes. */
void skew_ruler_paint_grid(const SkewRuler *ruler, const SkewPen *pen, int top, int bottom);
