/* The entries of the lists by which a user filters a trace, and what ticking one does to a filter.
 * Immutable; threads share it freely. Every filter here may be NULL. */
#pragma once

#include "view/filter.h"

typedef enum {
  SKEW_FACET_PROCESS, /* each host, followed by its processes */
  SKEW_FACET_REGION,  /* by name */
  SKEW_FACET_SERIES,  /* the counters, then Kaira's places */
  /* Of these, one is chosen at a time, and the first stands for any. */
  SKEW_FACET_TAG,
  SKEW_FACET_COMMUNICATOR,
  SKEW_N_FACETS,
} SkewFacet;

typedef struct {
  guint32 id;        /* the process, region, series, tag or communicator */
  gboolean is_group; /* `id` is a host, or the entry stands for any */
} SkewChoice;

typedef struct {
  SkewTrace *trace;
  SkewFacet facet;
  SKEW_VECTOR(SkewChoice) entries; /* empty if the trace has nothing to choose from */
} SkewChoices;

typedef enum {
  SKEW_TICK_OFF,
  SKEW_TICK_MIXED,
  SKEW_TICK_ON,
} SkewTick;

/* There can be as many tags as messages, so the window calls this in a worker. */
SkewChoices *skew_choices_new(const SkewTrace *trace, SkewFacet facet);
void skew_choices_free(SkewChoices *choices);

static inline gboolean
skew_facet_is_exclusive(SkewFacet facet)
{
  return facet >= SKEW_FACET_TAG;
}

char *skew_choices_dup_name(const SkewChoices *choices, guint32 entry);
/* The entries whose names contain `text`, in any case. Clear the result. */
SkewIndices skew_choices_find(const SkewChoices *choices, const char *text);

SkewTick skew_choices_get_tick(const SkewChoices *choices, guint32 entry, const SkewFilter *filter);
/* Changes a filter that is not shared yet. */
void skew_choices_set_tick(const SkewChoices *choices, guint32 entry, gboolean on,
                           SkewFilter *filter);

/* Dims, in a filter that is not shared yet, the regions whose names lack `text`. */
void skew_filter_search_regions(SkewFilter *filter, const SkewTrace *trace, const char *text);

/* Whether it leaves out anything of that facet. */
gboolean skew_filter_limits(const SkewFilter *filter, const SkewTrace *trace, SkewFacet facet);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewChoices, skew_choices_free)
