/* The controlled logical clock gives each jump back within a short time, so where violations are
 * few and small, it moves only the events near them. An *excerpt* holds those events and the
 * constraints among them, numbered as a trace of their own. One thread, and any number once it is
 * closed. */
#pragma once

#include "model/causality/violations.h"
#include "sync/logical/interleaving.h"

typedef struct SkewExcerpt SkewExcerpt;

/* How long before and after it a jump may move events, in multiples of its size. */
typedef struct {
  double before, after;
} SkewReach;

/* NULL if it would not be a small part of the trace. `aligned` is mapped, sealed and never steps
 * back, and the excerpt borrows it. */
SkewExcerpt *skew_excerpt_new(const SkewCausality *causality, const SkewTiming *aligned,
                              gint64 min_delay, SkewReach reach);
void skew_excerpt_free(SkewExcerpt *excerpt);

/* Its times and constraints, for the logical clock to work on. They have no schedule yet. */
SkewLines *skew_excerpt_get_lines(SkewExcerpt *excerpt);

/* Returns the sealed timing of the whole trace with the excerpt's new times, which is mapped by the
 * excerpt. NULL if they have moved so near its edges that what lies beyond would have to follow. */
SkewTiming *skew_excerpt_close(SkewExcerpt *excerpt);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewExcerpt, skew_excerpt_free)
