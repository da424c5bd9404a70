#include "analysis/faults/gaps.h"

#include "base/duration.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/references.h"

#include <glib/gi18n.h>
#include <math.h>

gboolean
skew_gap_rule_parse_percent(const char *text, SkewGapRule *rule, GError **error)
{
  g_autofree char *number = g_strstrip(g_strdelimit(g_strdup(text), ",", '.'));
  char *rest;
  double percent = g_ascii_strtod(number, &rest);

  if (rest == number || (*g_strchug(rest) && !g_str_equal(rest, "%")) || !isfinite(percent) ||
      percent < 0)
    return skew_fail(error, SKEW_ERROR_BAD_VALUE,
                     _("“%s” is not a percentage. Give a number such as 0.5."), text);
  rule->min_percent = percent;
  return TRUE;
}

typedef struct {
  const SkewTiming *before, *after;
  gint64 min_ticks;
  double min_percent;
  SkewGaps *of_location;
  const SkewSubdomain *subdomain;
} Search;

static gboolean
search_location(guint32 location, gpointer data, GError **error)
{
  const Search search = *(const Search *)data;
  const gint64 *old = search.before->times[location];
  SkewTimeCursor new = skew_time_cursor(search.after, location);
  guint32 n = search.before->n_events[location];
  SkewGaps gaps = {0};

  if (!n || !skew_subdomain_owns(search.subdomain, location))
    return TRUE;
  gint64 time = skew_time_cursor_get(&new, 0);
  for (guint32 event = 1; event < n; event++) {
    gint64 last = time;
    time = skew_time_cursor_get(&new, event);
    /* A step back was no interval of negative length, and mending it adds no time. */
    gint64 length = MAX(old[event] - old[event - 1], 0), added = MAX(time - last, 0) - length;
    if (added > search.min_ticks && (double)added * 100 > (double)length * search.min_percent)
      skew_vector_push(&gaps, (SkewGap){{location, event}, added});
  }
  search.of_location[location] = gaps;
  return TRUE;
}

SkewGaps *
skew_gaps_new(const SkewTrace *trace, const SkewTiming *before, const SkewTiming *after,
              SkewGapRule rule)
{
  g_autofree SkewGaps *of_location = g_new0(SkewGaps, before->n_locations);
  Search search = {
      before,           after,       skew_ns_to_ticks(rule.min_ns, trace->ticks_per_second),
      rule.min_percent, of_location, trace->subdomain};
  skew_parallel_for(before->n_locations, search_location, &search, NULL);

  SkewGaps *gaps = g_atomic_rc_box_new0(SkewGaps);
  for (guint32 location = 0; location < before->n_locations; location++) {
    for (guint32 i = 0; i < of_location[location].len; i++)
      skew_vector_push(gaps, of_location[location].at[i]);
    skew_vector_clear(&of_location[location]);
  }
  return gaps;
}

static void
clear_gaps(gpointer gaps)
{
  skew_vector_clear((SkewGaps *)gaps);
}

SKEW_DEFINE_REFERENCES(SkewGaps, skew_gaps, clear_gaps)
