#include "support/exercise.h"

#include "analysis/faults/comparison.h"
#include "analysis/listings.h"
#include "analysis/profile/message-tables.h"
#include "analysis/table/table-text.h"
#include "export/export.h"
#include "import/import.h"
#include "support/kaira-files.h"
#include "support/otf2-files.h"
#include "support/sketch.h"

static void
print_table(SkewTable *taken)
{
  g_autoptr(SkewTable) table = taken;
  g_autoptr(GOutputStream) out = g_memory_output_stream_new_resizable();
  g_assert_true(skew_table_write(table, SKEW_TABLE_JSON, out, NULL, NULL));
}

static void
export_as(const Run *run, const SkewTiming *timing, Scratch *scratch, const char *suffix)
{
  g_autofree char *path =
      g_strconcat(scratch->path, suffix ? "/out/run." : "/out/ranks/", suffix, NULL);
  g_auto(SkewNotices) notices = {0};
  g_autoptr(GError) error = NULL;

  if (!skew_export(&(SkewExport){run->trace, run->causality, timing, "", path, TRUE}, &notices,
                   NULL, &error))
    assert_contains(error->message, scratch->path);
}

gboolean
exercise_trace(const char *path, Scratch *scratch)
{
  g_autoptr(GError) error = NULL;
  SkewTrace *trace = skew_import(path, NULL, NULL, &error);
  if (!trace) {
    assert_contains(error->message, scratch->path);
    return FALSE;
  }

  g_autoptr(Run) run = run_new(trace);
  g_autoptr(SkewSettings) settings = skew_settings_new();
  g_autoptr(SkewCorrection) correction =
      skew_correction_new(NULL, trace, run->causality, settings, NULL, &error);
  print_table(new_listed_table("unmatched", trace, run->causality, trace->original));
  if (!correction) {
    assert_contains(error->message, scratch->path);
    return TRUE;
  }

  SkewFigures figures = skew_figures(trace, run->causality, correction->timing);
  g_autoptr(SkewGaps) gaps =
      skew_gaps_new(trace, trace->original, correction->timing, SKEW_GAP_RULE_DEFAULT);
  g_assert_true(skew_check_is_consistent(&figures.check));
  g_assert_cmpuint(skew_changes(trace, trace->original, correction->timing, gaps).gaps, ==,
                   gaps->len);
  SkewScope scope = skew_scope(trace, run->causality, trace->original, correction->timing);
  scope.clocks = correction->clocks;
  print_table(skew_listing_find("clocks")->make(&scope, NULL, NULL));
  export_as(run, correction->timing, scratch, trace->inputs ? NULL : trace->format);
  if (trace->n_events < 1000) {
    print_table(new_listed_table("messages", trace, run->causality, correction->timing));
    export_as(run, correction->timing, scratch, "json");
  }
  return TRUE;
}

const char *
write_sample_kth(Scratch *scratch)
{
  const char *path = scratch_path(scratch, "in/run.kth");

  kaira_write(
      path, 8, 1,
      kaira_stream_new("a", 9000, 8,
                       "S 0 0, t 77 5, i -3, d 0.5, s hi, T 10 7, r 77 5, F 20, M 21 64 11 0 1, X "
                       "22, I 23, R 40 0, X 41, R 900 1, X 901, T 910 8, F 990, X 991, Q 1000"),
      kaira_stream_new("b", 100, 8,
                       "S 0 0, I 1, R 130 0, t 5 6, X 131, T 140 7, F 150, M 160 8 11 0, X 170, T "
                       "200 8, F 999, X 1000, H 1040"),
      NULL);
  return path;
}

static void
write_round(OTF2_EvtWriter *writer, guint process, guint round)
{
  guint64 time = 1000000 + process / 2 * 70000 + round * G_GUINT64_CONSTANT(10000);

  OTF2_EvtWriter_Enter(writer, NULL, time, REGION_WORK);
  OTF2_EvtWriter_MpiIrecvRequest(writer, NULL, time, round % 3);
  OTF2_EvtWriter_MpiSend(writer, NULL, time + 1000, (process + 1) % 3, COMM_WORLD, 7, round % 11);
  OTF2_EvtWriter_MpiIrecv(writer, NULL, time + 3000, (process + 2) % 3, COMM_WORLD, 7, round % 11,
                          round % 3);
  if (round % 4 == 0)
    write_collective(writer, time + 4000, time + 6000, OTF2_COLLECTIVE_OP_ALLREDUCE, COMM_REVERSED,
                     OTF2_UNDEFINED_UINT32, 8, 8);
  OTF2_EvtWriter_Leave(writer, NULL, time + 9000, REGION_WORK);
}

const char *
write_sample_otf2(Scratch *scratch, guint n_rounds)
{
  const char *path = scratch_path(scratch, "in/run.otf2");
  Archive *archive = archive_new(path, 3, 2);

  for (guint process = 0; process < 3; process++) {
    guint64 start = 900000 + process / 2 * 70000;
    OTF2_EvtWriter_ThreadFork(archive_get_writer(archive, process, 0), NULL, start,
                              OTF2_PARADIGM_OPENMP, 2);
    for (guint thread = 0; thread < 2; thread++) {
      OTF2_EvtWriter *writer = archive_get_writer(archive, process, thread);
      OTF2_EvtWriter_ThreadTeamBegin(writer, NULL, start + 10, COMM_TEAM + process);
      OTF2_EvtWriter_MpiSend(writer, NULL, start + 20, (process + 1) % 3, COMM_WORLD, 1, thread);
      OTF2_EvtWriter_MpiRecv(writer, NULL, start + 3000, (process + 2) % 3, COMM_WORLD, 1, thread);
      OTF2_EvtWriter_Enter(writer, NULL, start + 4000, REGION_OMP_BARRIER);
      OTF2_EvtWriter_Leave(writer, NULL, start + 5000, REGION_OMP_BARRIER);
      OTF2_EvtWriter_ThreadTeamEnd(writer, NULL, start + 6000, COMM_TEAM + process);
    }
    OTF2_EvtWriter_ThreadJoin(archive_get_writer(archive, process, 0), NULL, start + 7000,
                              OTF2_PARADIGM_OPENMP);
    for (guint round = 0; round < n_rounds; round++)
      write_round(archive_get_writer(archive, process, 0), process, round);

    OTF2_DefWriter *local = OTF2_Archive_GetDefWriter(archive->archive, process);
    OTF2_IdMap *map =
        OTF2_IdMap_CreateFromUint32Array(2, (const uint32_t[]){REGION_WORK, REGION_MAIN}, false);
    OTF2_DefWriter_WriteMappingTable(local, OTF2_MAPPING_REGION, map);
    OTF2_DefWriter_WriteClockOffset(local, 0, 10, 0);
    OTF2_DefWriter_WriteClockOffset(local, 1000000000, 20, 0);
    OTF2_IdMap_Free(map);
  }
  archive_close(archive);
  return path;
}
