#include "ui/shell/examples.h"

#include "ui/state/preferences.h"

#include <glib/gi18n.h>

static const SkewExample examples[] = {
    {"ring/trace.kth", N_("Ring of Eight Processes"),
     N_("A Kaira program on four hosts whose clocks are offset and drift")},
    {"pytorch-pipeline/rank0.json.gz", N_("PyTorch Pipeline on Four Ranks"),
     N_("A run of the PyTorch profiler whose ranks’ clocks are milliseconds apart")},
    {"simulated-outage/traces.otf2", N_("A Link Fails (Simulated)"),
     N_("A stalled run, with a system log and a job list; all are made up"),
     "simulated-outage/system.log", "simulated-outage/jobs.txt"},
};

const SkewExample *
skew_example_get(guint index)
{
  return index < G_N_ELEMENTS(examples) ? &examples[index] : NULL;
}

void
skew_example_attach_log(const char *file, SkewSystemLogs *system_logs)
{
  for (const SkewExample *example = examples; example < examples + G_N_ELEMENTS(examples);
       example++) {
    g_autofree char *anchor = example->log ? skew_dup_example_path(example->anchor) : NULL;
    g_autofree char *real = anchor ? skew_dup_real_path(anchor) : NULL;
    if (g_strcmp0(real, file) != 0 || skew_system_logs_get_choices(system_logs)->logs)
      continue;

    g_autofree char *log = skew_dup_example_path(example->log),
                    *jobs = skew_dup_example_path(example->jobs);
    if (log)
      skew_system_logs_choose(
          system_logs, &(SkewLogChoices){(char *[]){log, NULL}, NULL, jobs, .zone = "UTC"}, FALSE);
  }
}
