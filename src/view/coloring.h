/* How the user wants regions coloured. It goes by names, and so suits any trace. It is changed by
 * whoever makes it, and immutable once it is shared. NULL stands for the usual. */
#pragma once

#include "model/trace.h"

/* 0xRRGGBB */
typedef guint32 SkewColor;

#define SKEW_NO_COLOR G_MAXUINT32

typedef struct {
  gboolean by_group;
  SkewColor of_group[SKEW_N_GROUPS]; /* or SKEW_NO_COLOR */
  GHashTable *of_region;             /* by name */
} SkewColoring;

SkewColoring *skew_coloring_new_copy(const SkewColoring *coloring);
SkewColoring *skew_coloring_ref(const SkewColoring *self);
void skew_coloring_unref(SkewColoring *self);

/* The colour that the user gave that region itself, or SKEW_NO_COLOR. */
SkewColor skew_coloring_get_own(const SkewColoring *coloring, const char *region);
void skew_coloring_set_own(SkewColoring *coloring, const char *region, SkewColor color);

/* As files spell it; it never changes. */
const char *skew_group_get_name(SkewRegionGroup group);
/* Translated. */
const char *skew_group_get_title(SkewRegionGroup group);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewColoring, skew_coloring_unref)
