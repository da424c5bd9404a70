#include "view/filter.h"

#include "base/references.h"
#include "view/series.h"

SkewFilter *
skew_filter_new(void)
{
  SkewFilter *filter = g_atomic_rc_box_new0(SkewFilter);
  filter->communicator = SKEW_NONE;
  return filter;
}

SkewFilter *
skew_filter_new_copy(const SkewFilter *filter, const SkewTrace *trace)
{
  if (!filter)
    return skew_filter_new();
  SkewFilter *copy = g_atomic_rc_box_dup(sizeof *filter, (SkewFilter *)filter);
  copy->hides_process = g_memdup2(filter->hides_process, trace->processes.len);
  copy->dims_region = g_memdup2(filter->dims_region, trace->regions.len);
  copy->hides_series = g_memdup2(filter->hides_series, skew_trace_count_series(trace));
  return copy;
}

static void
clear_filter(gpointer data)
{
  SkewFilter *filter = data;
  g_free(filter->hides_process);
  g_free(filter->dims_region);
  g_free(filter->hides_series);
}

SKEW_DEFINE_REFERENCES(SkewFilter, skew_filter, clear_filter)

gboolean
skew_filter_limits_series(const SkewFilter *filter, const SkewTrace *trace)
{
  return filter && filter->hides_series &&
         memchr(filter->hides_series, TRUE, skew_trace_count_series(trace));
}

static gboolean
shows_event(const SkewFilter *filter, const SkewTrace *trace, SkewEventRef event)
{
  return skew_filter_shows_process(filter, trace->locations.at[event.location].process);
}

static gboolean
shows_envelope(const SkewFilter *filter, const SkewTrace *trace, const SkewMessage *message)
{
  if (!skew_filter_limits_routes(filter))
    return TRUE;
  SkewEnvelope envelope = skew_message_get_envelope(message, trace);
  return skew_filter_shows_route(
      filter, &(SkewRoute){.communicator = envelope.communicator, .tag = envelope.tag});
}

gboolean
skew_filter_shows_message(const SkewFilter *filter, const SkewTrace *trace,
                          const SkewMessage *message)
{
  return shows_event(filter, trace, message->send) &&
         shows_event(filter, trace, message->receive) && shows_envelope(filter, trace, message);
}

gboolean
skew_filter_shows_violation(const SkewFilter *filter, const SkewTrace *trace,
                            const SkewCausality *causality, const SkewViolation *violation)
{
  if (!shows_event(filter, trace, violation->effect))
    return FALSE;
  if (violation->collective == SKEW_NONE)
    return shows_envelope(filter, trace, &(SkewMessage){violation->cause, violation->effect});
  return !(filter && filter->has_tag) &&
         skew_filter_shows_communicator(
             filter, causality->collectives.at[violation->collective].communicator);
}
