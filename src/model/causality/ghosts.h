/* Fills the ghosts of a trace that is spread over several ranks (model/subdomain.h), so that each
 * can match its part as if it were alone. A channel is held by the owner of its receiver, and a
 * collective as model/causality/dealing.h says. Collective. */
#pragma once

#include "base/progress.h"
#include "model/trace.h"

/* Replaces what they held. `must_be_whole` has an element for each communicator. */
gboolean skew_ghosts_fill(SkewTrace *trace, const gboolean *must_be_whole, SkewProgress *progress,
                          GError **error);
