/* The line above a pane that says which timing it shows and what is wrong with it. Any thread. */
#pragma once

#include "render/timeline/timeline.h"

/* Paints below y = 0. `remark`, which may be NULL, tells what the pane leaves out. The caller
 * paints its band. */
void skew_caption_paint(const SkewPane *pane, gboolean lined_up, const char *remark,
                        const SkewPen *pen, int width, int height);

/* The caption in words, for screen readers. */
char *skew_caption_dup_text(const SkewPane *pane);
