#include "analysis/table/scope-text.h"

#include "base/duration.h"

#include <glib/gi18n.h>

/* Both ends have one unit, and the digits that give the later one three and their distance two. */
static char *
dup_range(gint64 from_ns, gint64 to_ns)
{
  static const char *const units[] = {"ns", "µs", "ms", "s"};
  gint64 unit_ns = 1;
  guint unit = 0;
  int decimals = 0;

  for (; unit + 1 < G_N_ELEMENTS(units) && to_ns / 1000 >= unit_ns; unit++)
    unit_ns *= 1000;
  for (gint64 digit = unit_ns; digit > 1 && (to_ns < 100 * digit || to_ns - from_ns < 10 * digit);
       digit /= 10)
    decimals++;

  g_autofree char *from =
      from_ns ? g_strdup_printf("%.*Lf %s", decimals, (long double)from_ns / unit_ns, units[unit])
              : g_strdup("0");
  g_autofree char *to =
      g_strdup_printf("%.*Lf %s", decimals, (long double)to_ns / unit_ns, units[unit]);
  return g_strdup_printf(C_("range of times", "%s to %s"), from, to);
}

char *
skew_scope_dup_range_text(const SkewScope *scope)
{
  const SkewTrace *trace = scope->trace;
  const SkewTiming *timing = scope->timings[scope->leading];
  gint64 length = timing->end - timing->start;

  if (!skew_scope_is_whole(scope))
    return dup_range(skew_trace_to_ns(trace, CLAMP(scope->from, 0, length)),
                     skew_trace_to_ns(trace, CLAMP(scope->to, 0, length)));
  return g_strdup(skew_part_cuts_time(&trace->part) ? _("Opened part of the run")
                  : trace->is_growing               ? _("Whole run so far")
                                                    : _("Whole run"));
}

static guint32
count_shown(const guint8 *hides, guint32 n)
{
  guint32 n_shown = n;
  for (guint32 i = 0; hides && i < n; i++)
    n_shown -= hides[i] != 0;
  return n_shown;
}

char *
skew_scope_dup_text(const SkewScope *scope)
{
  const SkewTrace *trace = scope->trace;
  g_autoptr(GPtrArray) parts = g_ptr_array_new_null_terminated(5, g_free, TRUE);
  guint n_shown = count_shown(scope->hides_process, trace->processes.len),
        n_processes = trace->part.n_ranges ? trace->n_whole_processes : trace->processes.len,
        n_regions = trace->regions.len;

  g_ptr_array_add(parts, skew_scope_dup_range_text(scope));
  g_ptr_array_add(
      parts, n_shown == n_processes
                 ? g_strdup(_("all processes"))
                 : g_strdup_printf(ngettext("%u of %u process", "%u of %u processes", n_processes),
                                   n_shown, n_processes));
  if (scope->hides_region)
    g_ptr_array_add(parts,
                    g_strdup_printf(ngettext("%u of %u region", "%u of %u regions", n_regions),
                                    count_shown(scope->hides_region, n_regions), n_regions));
  if (scope->has_tag)
    g_ptr_array_add(parts, g_strdup_printf(_("tag %u"), scope->tag));
  if (scope->communicator != SKEW_NONE)
    g_ptr_array_add(parts, g_strdup_printf(_("communicator %s"),
                                           trace->communicators.at[scope->communicator].name));
  return g_strjoinv(" · ", (GStrv)parts->pdata);
}
