#include "query/shipped-metrics.h"

#include <glib/gi18n.h>

#define ITERATION_REGION                                                                           \
  {                                                                                                \
    "region", N_("The region that each process runs once in an iteration")                         \
  }

/* The users' editor shows these queries, so they are laid out for reading there. */
/* clang-format off */
static const struct {
  const char *name, *unit, *description, *query;
  const char *regions[2][2]; /* its parameters' names and descriptions */
  gboolean needs_io;
} shipped[] = {
    {"response_time", "ns",
     N_("From the first start of one region on any process to the last end of another, for each occurrence"),
     "SELECT iteration, start_ns, end_ns, end_ns - start_ns AS value\n"
     "FROM (SELECT occurrence AS iteration, min(start_ns) AS start_ns\n"
     "      FROM slices WHERE name = :start_region GROUP BY occurrence)\n"
     "JOIN (SELECT occurrence AS iteration, max(end_ns) AS end_ns\n"
     "      FROM slices WHERE name = :end_region GROUP BY occurrence)\n"
     "USING (iteration)\n"
     "ORDER BY iteration",
     {{"start_region", N_("The region that starts the interaction")},
      {"end_region", N_("The region that ends it")}}},
    {"imbalance", "ns",
     N_("How much longer than the mean the slowest process works in each iteration"),
     "SELECT occurrence AS iteration, min(start_ns) AS start_ns, max(end_ns) AS end_ns,\n"
     "       max(duration_ns) - avg(duration_ns) AS value\n"
     "FROM slices WHERE name = :region\n"
     "GROUP BY occurrence",
     {ITERATION_REGION}},
    {"finish_spread", "ns",
     N_("The time between the first and the last process that finish each iteration"),
     "SELECT occurrence AS iteration, min(end_ns) AS start_ns, max(end_ns) AS end_ns,\n"
     "       max(end_ns) - min(end_ns) AS value\n"
     "FROM slices WHERE name = :region\n"
     "GROUP BY occurrence",
     {ITERATION_REGION}},
    {"late_sender", "ns",
     N_("The time that each location waits, in the visible range, for messages that have not been sent yet"),
     "SELECT location, (\n"
     "  SELECT coalesce(sum((\n"
     "    -- A wait for several messages lasts until the last is sent.\n"
     "    SELECT max(min(max(send_ns), s.end_ns) - s.start_ns, 0)\n"
     "    FROM all_messages\n"
     "    WHERE to_location = s.location\n"
     "      AND receive_ns > s.start_ns AND receive_ns <= s.end_ns\n"
     "  )), 0)\n"
     "  FROM slices AS s\n"
     "  WHERE s.location = l.location AND idle AND s.start_ns BETWEEN :from AND :to\n"
     ") AS value\n"
     "FROM locations AS l"},
    {"bytes_per_iteration", "bytes",
     N_("What the processes send from one start of a region to the next"),
     "SELECT occurrence AS iteration, min(start_ns) AS start_ns, max(next_ns) AS end_ns,\n"
     "  coalesce(sum((\n"
     "    SELECT sum(sent_bytes) FROM all_messages\n"
     "    WHERE from_location = s.location\n"
     "      AND send_ns >= s.start_ns AND send_ns < coalesce(s.next_ns, 9e18)\n"
     "  )), 0) AS value\n"
     "FROM (SELECT location, occurrence, start_ns,\n"
     "        lead(start_ns) OVER (PARTITION BY location ORDER BY occurrence) AS next_ns\n"
     "      FROM slices WHERE name = :region) AS s\n"
     "GROUP BY occurrence",
     {ITERATION_REGION}},
    {"mean_delay", "ns",
     N_("The mean time from a send to its receive"),
     "SELECT avg(delay_ns) AS value\n"
     "FROM messages\n"
     "WHERE send_ns BETWEEN :from AND :to"},
    {"io_bandwidth", "bytes/s",
     N_("What the processes read and write per second, in 200 steps of the visible range"),
     "WITH RECURSIVE span AS (\n"
     "  SELECT max(min(start_ns), :from) AS from_ns, min(max(end_ns), :to) AS to_ns\n"
     "  FROM io WHERE bytes > 0 AND NOT nested AND end_ns >= :from AND start_ns <= :to\n"
     "), steps AS (\n"
     "  SELECT *, max((to_ns - from_ns + 199) / 200, 1) AS step_ns FROM span\n"
     "), transfers AS (\n"
     "  SELECT start_ns - from_ns AS since_ns, max(end_ns, start_ns + 1) - from_ns AS until_ns,\n"
     "         1e9 * bytes / max(end_ns - start_ns, 1) AS rate, step_ns,\n"
     "         max(start_ns - from_ns, 0) / step_ns AS head,\n"
     "         max(start_ns - from_ns, min(end_ns, to_ns) - from_ns - 1, 0) / step_ns AS tail\n"
     "  FROM steps CROSS JOIN io\n"
     "  WHERE bytes > 0 AND NOT nested AND end_ns >= :from AND start_ns <= :to\n"
     "), bundles AS (\n"
     "  -- A transfer has a share of its first and its last step, and fills those between.\n"
     "  SELECT head, tail, sum(rate) AS rate,\n"
     "    sum(rate * (min(until_ns, (head + 1) * step_ns) - max(since_ns, head * step_ns))) AS in_head,\n"
     "    sum(rate * (min(until_ns, (tail + 1) * step_ns) - tail * step_ns)) AS in_tail\n"
     "  FROM transfers GROUP BY head, tail\n"
     "), numbers(step) AS (\n"
     "  SELECT 0 UNION ALL SELECT step + 1 FROM numbers WHERE step < 200\n"
     "), changes(step, share, rate, filling) AS (\n"
     "  SELECT step, NULL, 0, 0 FROM numbers\n"
     "  UNION ALL SELECT head, in_head, 0, 0 FROM bundles\n"
     "  UNION ALL SELECT tail, in_tail, 0, 0 FROM bundles WHERE tail > head\n"
     "  UNION ALL SELECT head + 1, NULL, rate, 1 FROM bundles WHERE tail > head + 1\n"
     "  UNION ALL SELECT tail, NULL, -rate, -1 FROM bundles WHERE tail > head + 1\n"
     "), totals AS (\n"
     "  SELECT step, sum(share) AS share,\n"
     "         sum(sum(rate)) OVER so_far AS rate, sum(sum(filling)) OVER so_far AS filling\n"
     "  FROM changes GROUP BY step WINDOW so_far AS (ORDER BY step)\n"
     ")\n"
     "SELECT from_ns + step * step_ns AS start_ns, from_ns + (step + 1) * step_ns AS end_ns,\n"
     "  round(coalesce(share, 0) / step_ns + iif(filling, rate, 0)) AS value\n"
     "FROM steps CROSS JOIN totals\n"
     "WHERE share IS NOT NULL OR filling\n"
     "ORDER BY step",
     .needs_io = TRUE},
};
/* clang-format on */

SkewMetric *
skew_metric_new_shipped(guint index)
{
  if (index >= G_N_ELEMENTS(shipped))
    return NULL;

  SkewMetric *metric = skew_metric_new(shipped[index].name, shipped[index].unit,
                                       _(shipped[index].description), shipped[index].query);
  metric->is_shipped = TRUE;
  metric->needs_io = shipped[index].needs_io;
  for (guint i = 0; i < G_N_ELEMENTS(shipped[index].regions) && shipped[index].regions[i][0]; i++)
    skew_metric_add_parameter(metric, shipped[index].regions[i][0], SKEW_PARAMETER_REGION,
                              _(shipped[index].regions[i][1]), "");
  return metric;
}
