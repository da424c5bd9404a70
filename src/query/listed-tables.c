#include "query/listed-tables.h"

#include "base/duration.h"
#include "base/error.h"
#include "query/relation.h"

#include <glib/gi18n.h>

char *
skew_listing_dup_sql_name(const SkewListing *listing)
{
  return skew_relation_find(listing->name) ? NULL : g_strdelimit(g_strdup(listing->name), "-", '_');
}

const SkewListing *
skew_listing_find_by_sql_name(const char *name)
{
  g_autofree char *spelled = g_strdelimit(g_ascii_strdown(name, -1), "_", '-');
  return skew_listing_find(spelled);
}

SkewTable *
skew_listing_make_for_query(const SkewListing *listing, const SkewQueryContext *context,
                            SkewProgress *progress, GError **error)
{
  const SkewQuerySource *source = context->source;
  const SkewTrace *trace = source->trace;
  const SkewTiming *after = source->timing == trace->original ? NULL : source->timing;
  SkewScope scope = skew_scope(trace, source->causality, trace->original, after);

  scope.clocks = source->correction ? source->correction->clocks : NULL;
  if (listing->needs_clocks && !scope.clocks) {
    skew_fail(error, SKEW_ERROR_BAD_QUERY,
              _("The table “%s” needs corrected times, with the clocks aligned by auto, drift or "
                "offset."),
              listing->name);
    return NULL;
  }
  scope.hides_process = context->hides_process;
  scope.from = skew_ns_to_ticks(MAX(context->from_ns, 0), trace->ticks_per_second);
  /* Rounding must not cut the last event off. */
  if (context->to_ns < skew_trace_to_ns(trace, source->timing->end - source->timing->start))
    scope.to = skew_ns_to_ticks(context->to_ns, trace->ticks_per_second);
  return listing->make(&scope, progress, error);
}
