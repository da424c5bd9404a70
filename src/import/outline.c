#include "import/outline.h"

/* Events are never spread quite evenly. */
#define SUGGESTED_SHARE 0.75

guint64
skew_outline_guess_need(const SkewOutline *outline, const SkewPart *part)
{
  double need = (double)outline->needed * skew_part_count_processes(part, outline->n_processes) /
                MAX(outline->n_processes, 1);
  if (!skew_part_cuts_time(part))
    return (guint64)need;

  gint64 to = part->to_ns ? MIN(part->to_ns, outline->duration_ns) : outline->duration_ns;
  return (guint64)(need * (double)MAX(to - part->from_ns, 0) /
                   (double)MAX(outline->duration_ns, 1)) +
         outline->cutting;
}

static double
get_share(const SkewOutline *outline, guint64 room)
{
  return SUGGESTED_SHARE * MIN((double)room / (double)MAX(outline->needed, 1), 1);
}

SkewPart
skew_outline_suggest_processes(const SkewOutline *outline)
{
  guint32 n = (guint32)(get_share(outline, outline->available) * outline->n_processes);
  return n ? (SkewPart){1, {{0, n - 1}}} : (SkewPart){0};
}

SkewPart
skew_outline_suggest_time(const SkewOutline *outline)
{
  guint64 room = outline->available - MIN(outline->available, outline->cutting);
  gint64 ns = (gint64)(get_share(outline, room) * (double)outline->duration_ns), unit = 1;

  while (ns / unit >= 100)
    unit *= 10;
  return (SkewPart){.to_ns = ns / unit * unit};
}
