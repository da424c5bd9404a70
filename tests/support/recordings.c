#include "support/recordings.h"

#include "base/duration.h"
#include "import/import.h"

const char *const recording_names[N_RECORDINGS] = {"collectives", "farm", "hybrid", "reorder",
                                                   "pytorch"};

Run *
run_new_recorded(Recording recording)
{
  static const char *const paths[N_RECORDINGS] = {
      DATA_DIR "/recorded/scorep-colls.tar.xz", DATA_DIR "/recorded/scorep-farm.tar.xz",
      DATA_DIR "/recorded/scorep-hybrid.tar.xz", DATA_DIR "/recorded/scorep-reorder.tar.xz",
      EXAMPLES_DIR "/pytorch-pipeline"};
  /* They take back the offsets that the example was given. */
  static const FaultyClock mending[] = {{0}, {-2400000}, {1700000}, {-800000}};
  g_autoptr(GError) error = NULL;
  SkewTrace *trace = skew_import(
      paths[recording], &(SkewImportOptions){.ignore_recorded_offsets = TRUE}, NULL, &error);

  g_assert_no_error(error);
  g_assert_cmpuint(trace->ticks_per_second, ==, SKEW_NS_PER_SECOND);
  skew_names_clear(&trace->hosts);
  trace->hosts = (SkewNames){0};
  for (guint32 i = 0; i < trace->processes.len; i++) {
    skew_vector_push(&trace->hosts, g_strdup_printf("node%u", i));
    trace->processes.at[i].host = i;
  }
  Run *run = run_new(trace);
  if (recording == RECORDING_PYTORCH)
    skew_timing_unref(run_restamp(run, mending, FALSE));
  return run;
}
