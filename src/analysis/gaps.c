#include "analysis/gaps.h"

#include "model/duration.h"
#include "model/error.h"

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

SkewGaps *
skew_gaps_new(const SkewTrace *trace, const SkewTiming *before, const SkewTiming *after,
              SkewGapRule rule)
{
  SkewGaps *gaps = g_new0(SkewGaps, 1);
  gint64 min_ticks = skew_ns_to_ticks(rule.min_ns, trace->ticks_per_second);

  for (guint32 location = 0; location < before->n_locations; location++) {
    const gint64 *old = before->times[location], *new = after->times[location];
    for (guint32 event = 1; event < before->n_events[location]; event++) {
      /* A step back was no interval of negative length, and mending it adds no time. */
      gint64 length = MAX(old[event] - old[event - 1], 0),
             added = MAX(new[event] - new[event - 1], 0) - length;
      if (added > min_ticks && (double)added * 100 > (double)length * rule.min_percent)
        skew_vector_push(gaps, (SkewGap){{location, event}, added});
    }
  }
  return gaps;
}

void
skew_gaps_free(SkewGaps *gaps)
{
  g_free(gaps->at);
  g_free(gaps);
}
