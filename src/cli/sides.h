/* What tables and pictures start from: a trace, maybe its corrected times, and a stretch of them.
 */
#pragma once

#include "cli/command.h"

typedef struct {
  /* The options. */
  SkewSettings *settings;
  SkewGapRule rule;
  gboolean corrected;
  gint64 from_ns, to_ns;
  char *region;

  SkewInput input;
  SkewScope scope;
} SkewSides;

/* Initializes `sides`, which parsing then changes. */
void skew_sides_add_options(SkewSides *sides, GOptionContext *context, gboolean with_region);

/* Whether the options ask for a correction. */
gboolean skew_sides_want_correction(const SkewSides *sides);

/* `paths` holds one trace, or two. Without a second it corrects the first if it is to `correct`. */
gboolean skew_sides_load(SkewSides *sides, char **paths, gboolean correct, GError **error);
/* Its last step, for a command that has loaded the input itself. */
gboolean skew_sides_find_scope(SkewSides *sides, GError **error);
/* Fails unless this command fitted the clocks. */
gboolean skew_sides_require_clocks(const SkewSides *sides, GError **error);
void skew_sides_clear(SkewSides *sides);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewSides, skew_sides_clear)
