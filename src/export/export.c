#include "export/export.h"

#include "base/duration.h"
#include "base/error.h"
#include "config.h"
#include "export/format-list.h"
#include "export/target.h"
#include "import/format.h"
#include "import/unpacking.h"
#include "model/damage-mark.h"

#include <glib/gi18n.h>
#include <string.h>

extern const SkewExportFormat FORMAT_RECORDS;
static const SkewExportFormat *const formats[] = {FORMAT_POINTERS};

static gboolean
can_hold(const SkewExportFormat *format, const SkewTrace *trace)
{
  const SkewFormat *source = skew_format_find(trace->anchor);
  return (!format->only_from || (source && g_str_equal(source->name, format->only_from))) &&
         (!format->can_hold || format->can_hold(trace));
}

const SkewExportFormat *
skew_export_get_format(const SkewTrace *trace, guint index)
{
  if (!trace)
    return index < G_N_ELEMENTS(formats) ? formats[index] : NULL;
  for (int own = TRUE; own >= FALSE; own--)
    for (guint i = 0; i < G_N_ELEMENTS(formats); i++)
      if ((!formats[i]->suffix || g_str_equal(formats[i]->suffix, trace->format)) == own &&
          can_hold(formats[i], trace) && index-- == 0)
        return formats[i];
  return NULL;
}

char *
skew_export_dup_suffixes(const SkewTrace *trace)
{
  GString *list = g_string_new(NULL);
  const SkewExportFormat *format;

  for (guint i = 0; (format = skew_export_get_format(trace, i)); i++)
    if (format->suffix)
      g_string_append_printf(list, "%s.%s", list->len ? ", " : "", format->suffix);
  return g_string_free(list, FALSE);
}

gboolean
skew_export_names_folder(const char *path)
{
  return g_str_has_suffix(path, "/") || g_file_test(path, G_FILE_TEST_IS_DIR);
}

static const SkewExportFormat *
find_format(const SkewTrace *trace, const char *path, GError **error)
{
  g_autofree char *name = g_path_get_basename(path), *suffixes = skew_export_dup_suffixes(trace);
  const char *dot = g_str_has_suffix(path, "/") ? NULL : strrchr(name, '.');
  const SkewExportFormat *format;

  for (guint i = 0; (format = skew_export_get_format(trace, i)); i++)
    if (!format->suffix ? skew_export_names_folder(path)
                        : dot && dot > name && g_ascii_strcasecmp(dot + 1, format->suffix) == 0)
      return format;
  skew_fail(error, SKEW_ERROR_BAD_TARGET,
            trace->inputs
                ? _("This trace cannot be written as “%s”. The name must end in “/” for a folder, "
                    "or in one of: %s.")
                : _("This trace cannot be written as “%s”. The name must end in one of: %s."),
            path, suffixes);
  return NULL;
}

/* JSON is read otherwise for a folder than for one file; see SkewWritten. */
static gboolean
require_read_for(const SkewTrace *trace, const SkewExportFormat *format, const char *path,
                 GError **error)
{
  return (format->suffix ? !trace->is_lean || !trace->inputs : trace->source != NULL) ||
         skew_fail(error, SKEW_ERROR_BAD_TARGET,
                   _("A folder “%s” has appeared or vanished while the trace was read. Try again."),
                   path);
}

/* Sets `*format` unless it fails. */
static GPtrArray *
list_replaced(const SkewTrace *trace, const char *path, gboolean force,
              const SkewExportFormat **format, GError **error)
{
  *format = skew_part_require_whole(&trace->part, error) ? find_format(trace, path, error) : NULL;
  return *format && require_read_for(trace, *format, path, error)
             ? skew_target_list_replaced(trace, path, !(*format)->suffix, force, error)
             : NULL;
}

static SkewStaging *
new_staging(const SkewExport *request, const SkewExportFormat **format, GError **error)
{
  g_autoptr(GPtrArray) replaced =
      list_replaced(request->trace, request->path, request->force, format, error);
  g_autofree char *name = g_path_get_basename(request->trace->anchor),
                  *within = g_build_filename(request->path, name, NULL);
  return replaced ? skew_staging_new((*format)->suffix ? request->path : within, error) : NULL;
}

gboolean
skew_export_check_target(const SkewTrace *trace, const char *path, gboolean force, GError **error)
{
  if (!skew_exchange_is_first(skew_trace_get_exchange(trace)))
    return TRUE;
  g_autoptr(GPtrArray) replaced =
      list_replaced(trace, path, force, &(const SkewExportFormat *){0}, error);
  return replaced != NULL;
}

static char *
dup_corrections(const SkewExport *request)
{
  const char *earlier = request->trace->corrected_by;
  if (!request->correction)
    return g_strdup(earlier);
  return g_strconcat(earlier ? earlier : "", earlier ? "; " : "", "Skewscope " PACKAGE_VERSION " ",
                     request->correction, NULL);
}

static void
announce_dropped_offsets(const SkewTrace *trace, SkewNotices *notices)
{
  g_autofree char *largest = skew_duration_dup_text(trace->max_recorded_offset_ns);

  skew_notices_add(notices, SKEW_NOTICE_OFFSETS_DROPPED, trace->max_recorded_offset_ns > 0,
                   trace->notices.count[SKEW_NOTICE_OFFSETS_IGNORED]
                       ? _("they reach %s, and the times do not include them")
                       : _("they reach %s, and the times include them"),
                   largest);
}

gboolean
skew_export(const SkewExport *request, SkewNotices *notices, SkewProgress *progress, GError **error)
{
  SkewExchange *exchange = skew_trace_get_exchange(request->trace);
  gboolean is_first = skew_exchange_is_first(exchange);
  const SkewExportFormat *format =
      is_first ? NULL : find_format(request->trace, request->path, error);
  g_autoptr(SkewStaging) staging = is_first ? new_staging(request, &format, error) : NULL;
  if (!skew_exchange_agree(exchange, is_first ? staging != NULL : format != NULL, error) || !format)
    return FALSE;

  g_autofree char *anchor =
      skew_exchange_take_first(exchange, staging ? g_strdup(staging->anchor) : NULL);
  g_autofree char *corrections = dup_corrections(request);
  g_autofree char *damage = skew_damage_mark_dup(request->trace);
  SkewWriting writing = {request->trace, request->causality, request->timing, corrections, damage,
                         anchor,         request->path,      notices,         progress};
  skew_progress_begin(progress, _("Writing the trace"), request->trace->n_events);
  gboolean written = format->write(&writing, error);
  skew_name_packed_file(request->trace->path, request->trace->unpacked, notices, error);
  if (!skew_exchange_agree(exchange, written && skew_progress_advance(progress, 0, error), error))
    return FALSE;

  skew_damage_mark_announce(request->trace, notices);
  announce_dropped_offsets(request->trace, notices);

  if (!staging)
    return TRUE;
  /* Something may have appeared under the name meanwhile. */
  g_autoptr(GPtrArray) replaced =
      list_replaced(request->trace, request->path, request->force, &format, error);
  return replaced && skew_staging_commit(staging, replaced, error);
}
