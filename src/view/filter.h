/* What the user has asked to see of a trace. It is filled in by whoever makes it, and immutable
 * once it is shared. Every function takes NULL for a filter that lets everything pass. */
#pragma once

#include "model/causality/violations.h"

typedef enum {
  SKEW_ARROWS_ALL,
  SKEW_ARROWS_VIOLATED,
  SKEW_ARROWS_SELECTED,
  SKEW_ARROWS_NONE,
} SkewArrowChoice;

typedef struct {
  guint8 *hides_process; /* [process], or NULL; it has no lanes */
  guint8 *dims_region;   /* [region], or NULL; its slices are faint */
  guint8 *hides_series;  /* [counter, then place], or NULL; it has no tracks */
  gboolean has_tag;
  guint32 tag;
  guint32 communicator; /* or SKEW_NONE for any */
  SkewArrowChoice arrows;
} SkewFilter;

SkewFilter *skew_filter_new(void);
/* One to change, for the trace that `filter` was made for. */
SkewFilter *skew_filter_new_copy(const SkewFilter *filter, const SkewTrace *trace);
SkewFilter *skew_filter_ref(const SkewFilter *self);
void skew_filter_unref(SkewFilter *self);

static inline gboolean
skew_filter_limits_routes(const SkewFilter *filter)
{
  return filter && (filter->has_tag || filter->communicator != SKEW_NONE);
}

static inline gboolean
skew_filter_shows_process(const SkewFilter *filter, guint32 process)
{
  return !filter || !filter->hides_process || !filter->hides_process[process];
}

static inline gboolean
skew_filter_shows_region(const SkewFilter *filter, guint32 region)
{
  return !filter || !filter->dims_region || !filter->dims_region[region];
}

static inline gboolean
skew_filter_shows_series(const SkewFilter *filter, guint32 id)
{
  return !filter || !filter->hides_series || !filter->hides_series[id];
}

gboolean skew_filter_limits_series(const SkewFilter *filter, const SkewTrace *trace);

static inline gboolean
skew_filter_shows_communicator(const SkewFilter *filter, guint32 communicator)
{
  return !filter || filter->communicator == SKEW_NONE || filter->communicator == communicator;
}

static inline gboolean
skew_filter_shows_route(const SkewFilter *filter, const SkewRoute *route)
{
  return !filter || (skew_filter_shows_communicator(filter, route->communicator) &&
                     (!filter->has_tag || filter->tag == route->tag));
}

/* Whether its route and the processes at both of its ends pass, whatever the choice of arrows. */
gboolean skew_filter_shows_message(const SkewFilter *filter, const SkewTrace *trace,
                                   const SkewMessage *message);
/* Whether its route or communicator passes, and the process that has its effect. A collective has
 * no tag. */
gboolean skew_filter_shows_violation(const SkewFilter *filter, const SkewTrace *trace,
                                     const SkewCausality *causality,
                                     const SkewViolation *violation);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewFilter, skew_filter_unref)
