/* The options that choose a part of a trace, and the offer of them when a trace does not fit. */
#pragma once

#include "import/import.h"

typedef struct {
  char *processes, *from, *to;
} SkewPartOptions;

typedef enum {
  SKEW_PART_OPTIONS_ALL,
  SKEW_PART_OPTIONS_PROCESSES, /* the command has a --from and a --to of its own */
  SKEW_PART_OPTIONS_HIDDEN,    /* it takes them only to say why it refuses them */
} SkewPartOptionSet;

void skew_part_options_add(SkewPartOptions *options, GOptionContext *context,
                           SkewPartOptionSet set);
gboolean skew_part_options_parse(const SkewPartOptions *options, SkewPart *part, GError **error);
void skew_part_options_clear(SkewPartOptions *options);

/* Adds to a SKEW_ERROR_NO_MEMORY what would fit. */
void skew_offer_parts(GError *refusal, const char *path, const SkewImportOptions *options);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewPartOptions, skew_part_options_clear)
