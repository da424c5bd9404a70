/* Says what a page's figures cover, and offers the whole run and all processes. Main thread only.
 *
 * Signals:
 *   "widened"  one of its buttons has reset the view's range or filter */
#pragma once

#include "ui/state/view-state.h"

#define SKEW_TYPE_SCOPE_BAR (skew_scope_bar_get_type())
G_DECLARE_FINAL_TYPE(SkewScopeBar, skew_scope_bar, SKEW, SCOPE_BAR, GtkBox)

void skew_scope_bar_set_state(SkewScopeBar *self, SkewViewState *state);

/* Names only those limits of `scope` that the figures obey. It is blank if that is NULL. `note`
 * follows; NULL says whether they follow the zoom. */
void skew_scope_bar_show(SkewScopeBar *self, const SkewScope *scope, SkewScopeLimits obeys,
                         const char *note);
/* As from skew_scope_dup_text(), or empty. Borrowed until it shows another. */
const char *skew_scope_bar_get_text(SkewScopeBar *self);
