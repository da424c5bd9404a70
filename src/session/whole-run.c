#include "session/whole-run.h"

#include "base/references.h"
#include "base/spill.h"
#include "base/suffix.h"
#include "export/export.h"

static void
clear_whole_run(gpointer data)
{
  SkewWholeRun *whole = data;
  g_free(whole->source);
  g_free(whole->target);
  g_free(whole->options);
  skew_clocks_unref(whole->clocks);
  skew_notices_clear(&whole->notices);
}

SKEW_DEFINE_REFERENCES(SkewWholeRun, skew_whole_run, clear_whole_run)

/* A file holds no negative times, so the writer moves them all if there are any. */
static SkewClocks *
new_written_clocks(const SkewSession *session)
{
  SkewClocks *clocks = skew_clocks_new_copy(session->clocks);
  gint64 shift = MAX(-session->after->start, 0);

  SKEW_FOR_EACH (clock, &clocks->clocks) {
    clock->offset.time += shift;
    SKEW_FOR_EACH (sample, &clock->samples)
      sample->time += shift;
    SKEW_FOR_EACH (step, &clock->steps)
      step->time += shift;
  }
  return clocks;
}

SkewWholeRun *
skew_whole_run_new(const char *path, const SkewSettings *settings, SkewTarget target,
                   SkewProgress *progress, GError **error)
{
  SkewImportOptions options = {settings->recorded_offsets == SKEW_RECORDED_OFFSETS_IGNORE,
                               .use = SKEW_USE_CORRECT,
                               .is_lean = skew_path_has_suffix(target.path, ".otf2"),
                               .written = skew_target_get_written(target.path)};
  g_autoptr(SkewWholeRun) whole = g_atomic_rc_box_new0(SkewWholeRun);
  g_autoptr(SkewSession) session = skew_session_open_corrected(
      path, &options, settings, SKEW_GAP_RULE_DEFAULT, target, progress, error);
  gboolean is_written = session && skew_session_export(session, target.path, target.force,
                                                       &whole->notices, progress, error);

  /* What is kept must not keep the temporary file. */
  skew_spill_end();
  if (!is_written)
    return NULL;
  whole->source = g_strdup(session->trace->path);
  whole->target = g_canonicalize_filename(target.path, NULL);
  whole->options = g_strdup(session->options);
  whole->clocks = session->clocks ? new_written_clocks(session) : NULL;
  return g_steal_pointer(&whole);
}

SkewSession *
skew_whole_run_compare(const SkewWholeRun *whole, const SkewSession *base, SkewGapRule gap_rule,
                       SkewProgress *progress, GError **error)
{
  SkewSession *session = skew_session_compare(base, whole->target, gap_rule, progress, error);
  const SkewTrace *trace = base->trace;

  if (!session || !whole->clocks || trace->n_whole_processes != whole->clocks->n_processes ||
      !session->options || !g_str_has_suffix(session->options, whole->options))
    return session;
  session->clocks = skew_clocks_new_copy(whole->clocks);
  for (guint32 i = 0; i < trace->processes.len; i++)
    session->clocks->of_process[i] =
        whole->clocks->of_process[skew_part_get_process_number(&trace->part, i)];
  /* Only OTF2 is corrected on disk, whose locations all share their process's clock. */
  session->clocks->of_location =
      g_renew(guint32, session->clocks->of_location, trace->locations.len);
  session->clocks->n_locations = trace->locations.len;
  for (guint32 i = 0; i < trace->locations.len; i++)
    session->clocks->of_location[i] = session->clocks->of_process[trace->locations.at[i].process];
  return session;
}
