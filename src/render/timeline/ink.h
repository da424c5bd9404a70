/* Rations the lines over the lanes, so that the slices always show between them. Any thread. */
#pragma once

#include "render/timeline/frame.h"

typedef struct {
  guint8 *lines; /* [row][column]: how many cross each square; NULL if all may be drawn */
  int n_columns, n_rows, top;
} SkewInk;

/* For a layer that has `n_lines` in view. */
SkewInk skew_ink(const SkewFrame *frame, guint32 n_lines);
void skew_ink_clear(SkewInk *ink);

/* Whether a line may be drawn after those so far. */
gboolean skew_ink_spend(SkewInk *ink, const SkewLine *line);
/* Whether it lies where others were refused. */
gboolean skew_ink_is_in_crowd(const SkewInk *ink, const SkewLine *line);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewInk, skew_ink_clear)
