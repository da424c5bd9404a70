#include "ui/state/version.h"

#include "analysis/faults/clock-text.h"
#include "base/text.h"
#include "model/causality/coverage.h"
#include "ui/state/jobs.h"

#include <glib/gi18n.h>
#include <stdlib.h>

char *
skew_dup_real_path(const char *path)
{
  char *real = realpath(path, NULL);
  return real ? real : g_canonicalize_filename(path, NULL);
}

char *
skew_dup_trace_name(const char *anchor)
{
  g_autofree char *folder_path = g_path_get_dirname(anchor);
  g_autofree char *folder = g_path_get_basename(folder_path);
  g_autofree char *file = g_path_get_basename(anchor);
  g_autofree char *both = g_build_filename(folder, file, NULL);
  return skew_text_dup_printable(both);
}

SkewVersion *
skew_version_new_original(SkewSession *session, SkewProgress *progress, GError **error)
{
  if (!session)
    return NULL;
  const SkewTrace *trace = session->trace;
  g_autoptr(SkewVersion) version = g_new(SkewVersion, 1);

  *version = (SkewVersion){
      session, skew_scene_new(trace, session->causality, trace->original, NULL, progress, error),
      skew_figures(trace, session->causality, trace->original), skew_dup_real_path(trace->path),
      skew_causality_get_checked_percent(session->causality, trace)};
  return version->scene ? g_steal_pointer(&version) : NULL;
}

SkewVersion *
skew_version_new_after(SkewSession *session, const SkewScene *original, SkewProgress *progress,
                       GError **error)
{
  if (!session)
    return NULL;
  const SkewTrace *trace = session->trace;
  const SkewClocks *clocks = session->clocks;
  g_autoptr(SkewVersion) version = g_new(SkewVersion, 1);

  skew_progress_begin(progress, _("Comparing before and after"), 1);
  *version =
      (SkewVersion){session, .figures = skew_session_measure_after(session),
                    .changes = skew_changes(trace, trace->original, session->after, session->gaps)};
  if (clocks) {
    version->summary = skew_clocks_dup_summary(clocks, trace, session->after);
    version->caveats = skew_clocks_dup_caveats(clocks, trace);
  }
  if (session->second_path) {
    g_autofree char *file = skew_dup_real_path(session->second_path);
    version->title = g_strdup(clocks ? _("Corrected as a whole") : _("Second file"));
    version->note = skew_dup_trace_name(file);
  }
  version->scene =
      skew_scene_new_retimed(original, session, &version->figures.check, progress, error);
  return version->scene ? g_steal_pointer(&version) : NULL;
}

SkewVersion *
skew_version_new_pinned(const SkewVersion *version)
{
  SkewVersion *copy = g_new0(SkewVersion, 1);
  *copy = (SkewVersion){
      .session = skew_session_ref(version->session),
      .scene = skew_scene_ref(version->scene),
      .figures = version->figures,
      .changes = version->changes,
      .summary = g_strdup(version->summary),
      .caveats = g_strdupv(version->caveats),
      .title = g_strdup(_("Pinned")),
      .note = g_strdup(version->note ? version->note : version->session->options),
  };
  return copy;
}

void
skew_version_free(SkewVersion *version)
{
  skew_discard(version->scene, skew_scene_unref);
  skew_discard(version->session, skew_session_unref);
  g_free(version->file);
  g_free(version->summary);
  g_strfreev(version->caveats);
  g_free(version->title);
  g_free(version->note);
  g_free(version);
}

guint64
skew_version_count_violations(const SkewVersion *version)
{
  return version->figures.check.message_violations + version->figures.check.collective_violations;
}
