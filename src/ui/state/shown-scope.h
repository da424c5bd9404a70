/* What the window shows as a scope for tables: before, after, the visible range and the filter.
 * Main thread only, but for releasing. */
#pragma once

#include "ui/state/view-state.h"

typedef struct {
  SkewScene *scenes[SKEW_N_SIDES]; /* the first is NULL without a trace, and the second may be */
  SkewScope scope;                 /* it borrows from them and from the filter */
  SkewFilter *filter;              /* or NULL */
} SkewShownScope;

/* It borrows its scenes and its filter. `of_original` takes the recorded times for before, whatever
 * is pinned. */
SkewShownScope skew_shown_scope(SkewViewState *state, gboolean of_original);
/* The same events on one of the document's scenes alone, which is its side before and may be NULL.
 */
SkewShownScope skew_shown_scope_in(SkewViewState *state, const SkewScene *scene);
void skew_shown_scope_hold(SkewShownScope *shown);
void skew_shown_scope_release(SkewShownScope *shown);

/* Whether a figure that obeys these limits is the same for both. */
gboolean skew_shown_scope_equal(const SkewShownScope *a, const SkewShownScope *b,
                                SkewScopeLimits limits);
