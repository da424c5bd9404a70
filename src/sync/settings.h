/* Everything that decides a correction. A plain value: undo keeps these and recomputes. */
#pragma once

#include <glib.h>

typedef enum {
  SKEW_ALIGN_NONE,
  SKEW_ALIGN_START, /* Kaira's weak synchronization */
} SkewAlign;

typedef enum {
  SKEW_LOGICAL_NONE,
  SKEW_LOGICAL_SLC, /* Kaira's Simple Logical Clock */
} SkewLogical;

typedef struct {
  SkewAlign align;
  SkewLogical logical;
  gint64 min_delay_ns;        /* from a send to its receive */
  gint64 min_spacing_ns;      /* between neighbouring events */
  gboolean forward, backward; /* the amortizations */
} SkewSettings;

/* The defaults. */
SkewSettings *skew_settings_new(void);
SkewSettings *skew_settings_new_copy(const SkewSettings *settings);
void skew_settings_free(SkewSettings *settings);
gboolean skew_settings_equal(const SkewSettings *a, const SkewSettings *b);

/* Sets an option as the command line spells it, without the dashes: ("min-delay", "1.5us"),
 * ("no-forward", NULL). Checks the value, and changes nothing if it is bad. */
gboolean skew_settings_set_option(SkewSettings *settings, const char *name, const char *value,
                                  GError **error);

/* The options of `skewscope-cli sync` that give these settings, quoted for a shell. */
char *skew_settings_dup_options(const SkewSettings *settings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewSettings, skew_settings_free)
