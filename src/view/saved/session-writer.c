/* Writes a saved session; see view/saved/saved-session.h. What has its default is left out. */
#include "base/duration.h"
#include "base/error.h"
#include "view/saved/saved-session.h"
#include "view/saved/session-keys.h"

#include <glib/gi18n-lib.h>

typedef struct {
  GKeyFile *keys;
  const char *folder; /* or NULL */
  const char *group;
} Writer;

static void
put_text(const Writer *writer, const char *key, const char *text)
{
  if (text && *text)
    g_key_file_set_string(writer->keys, writer->group, key, text);
}

static void
take_text(const Writer *writer, const char *key, char *text)
{
  put_text(writer, key, text);
  g_free(text);
}

static void
put_flag(const Writer *writer, const char *key, gboolean value, gboolean usual)
{
  if (!value != !usual)
    g_key_file_set_boolean(writer->keys, writer->group, key, value);
}

static void
put_duration(const Writer *writer, const char *key, gint64 ns, gint64 usual)
{
  if (ns != usual)
    take_text(writer, key, skew_duration_dup_exact(ns));
}

/* Escaped as in a URI, since a path need not be UTF-8. */
static char *
dup_path(const Writer *writer, const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename(path, NULL);
  g_autofree char *relative =
      writer->folder ? skew_dup_relative_path(writer->folder, absolute) : NULL;

  return g_uri_escape_string(relative ? relative : absolute, "/", TRUE);
}

static void
put_path(const Writer *writer, const char *key, const char *path)
{
  if (path)
    take_text(writer, key, dup_path(writer, path));
}

static void
put_flags(const Writer *writer, const char *key, const guint8 *flags, guint32 n)
{
  GString *list = g_string_new(NULL);

  for (guint32 i = 0; flags && i < n; i++)
    if (flags[i])
      g_string_append_printf(list, "%u;", i);
  take_text(writer, key, g_string_free(list, FALSE));
}

static void
write_correction(Writer *writer, const SkewSavedSession *saved)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  writer->group = "Correction";
  take_text(writer, "Options", skew_settings_dup_options(saved->after.settings));
  put_path(writer, "Second", saved->after.second);
  if (saved->pinned.settings)
    take_text(writer, "PinnedOptions", skew_settings_dup_options(saved->pinned.settings));
  put_path(writer, "PinnedSecond", saved->pinned.second);
  put_duration(writer, "GapMin", saved->gap_rule.min_ns, SKEW_GAP_RULE_DEFAULT.min_ns);
  if (saved->gap_rule.min_percent != SKEW_GAP_RULE_DEFAULT.min_percent)
    put_text(writer, "GapPercent",
             g_ascii_formatd(number, sizeof number, "%.15g", saved->gap_rule.min_percent));
}

static void
write_view(Writer *writer, const SkewSavedSession *saved)
{
  writer->group = "View";
  put_text(writer, "Page", saved->page);
  put_text(writer, "Show", saved->shown);
  put_flag(writer, "Folds", saved->spacing.folds, TRUE);
  put_flag(writer, "LinesUp", saved->spacing.lines_up, FALSE);
  put_flag(writer, "Counters", saved->tracks, FALSE);
  put_flag(writer, "CriticalPath", saved->critical_path, FALSE);
  if (!saved->has_range)
    return;
  take_text(writer, "From", skew_duration_dup_exact(saved->from_ns));
  take_text(writer, "To", skew_duration_dup_exact(saved->to_ns));
  put_flag(writer, "RangeIsAfter", saved->range_is_after, FALSE);
  put_flag(writer, "RangeIsLinedUp", saved->range_is_lined_up, FALSE);
}

static void
write_filter(Writer *writer, const SkewFilter *filter, const SkewTrace *trace)
{
  writer->group = "Filter";
  put_flags(writer, "HiddenProcesses", filter->hides_process, trace->processes.len);
  put_flags(writer, "DimmedRegions", filter->dims_region, trace->regions.len);
  put_flags(writer, "HiddenCounters", filter->hides_series, skew_trace_count_series(trace));
  if (filter->has_tag)
    g_key_file_set_uint64(writer->keys, writer->group, "Tag", filter->tag);
  if (filter->communicator != SKEW_NONE)
    g_key_file_set_uint64(writer->keys, writer->group, "Communicator", filter->communicator);
  if (filter->arrows != SKEW_ARROWS_ALL)
    put_text(writer, "Arrows", SKEW_SESSION_ARROWS[filter->arrows]);
}

static void
write_lanes(Writer *writer, const SkewArrangement *arrangement)
{
  writer->group = "Lanes";
  if (arrangement->names_width != SKEW_USUAL_NAMES_WIDTH)
    g_key_file_set_integer(writer->keys, writer->group, "NamesWidth", arrangement->names_width);
  if (arrangement->lane_height)
    g_key_file_set_integer(writer->keys, writer->group, "Height", arrangement->lane_height);
  for (const SkewLaneKey *key = skew_lane_keys; key < skew_lane_keys + SKEW_N_LANE_KEYS; key++) {
    GString *list = g_string_new(NULL);
    for (guint32 i = 0; i < arrangement->len[key->kind]; i++) {
      guint32 value = G_STRUCT_MEMBER(guint32, &arrangement->of[key->kind][i], key->offset);
      if (value)
        g_string_append_printf(list, key->most ? "%u;%u;" : "%u;", i, value);
    }
    take_text(writer, key->key, g_string_free(list, FALSE));
  }
}

static void
write_colors(Writer *writer, const SkewColoring *coloring)
{
  g_autoptr(GList) regions =
      g_list_sort(g_hash_table_get_keys(coloring->of_region), (GCompareFunc)strcmp);
  g_autoptr(GPtrArray) pairs = g_ptr_array_new_with_free_func(g_free);

  writer->group = "Colors";
  put_flag(writer, "ByGroup", coloring->by_group, FALSE);
  for (SkewRegionGroup group = 0; group < SKEW_N_GROUPS; group++)
    if (coloring->of_group[group] != SKEW_NO_COLOR)
      take_text(writer, skew_group_get_name(group),
                g_strdup_printf("#%06x", coloring->of_group[group]));
  for (const GList *region = regions; region; region = region->next) {
    g_ptr_array_add(pairs, g_strdup(region->data));
    g_ptr_array_add(pairs, g_strdup_printf("#%06x", skew_coloring_get_own(coloring, region->data)));
  }
  if (pairs->len > 0)
    g_key_file_set_string_list(writer->keys, writer->group, "Regions",
                               (const char *const *)pairs->pdata, pairs->len);
}

static char *
dup_moment(SkewMarkedMoment moment)
{
  return g_strdup_printf("%u;%u;%" G_GINT64_FORMAT ";", moment.event.location, moment.event.event,
                         moment.offset);
}

static void
write_mark(const Writer *base, const SkewNamedMark *mark, guint32 number)
{
  g_autofree char *group = g_strdup_printf(SKEW_SESSION_MARK_PREFIX "%u", number);
  Writer writer = {base->keys, .group = group};

  put_text(&writer, "Name", mark->name);
  put_text(&writer, "Note", mark->note);
  take_text(&writer, "From", dup_moment(mark->from));
  take_text(&writer, "To", dup_moment(mark->to));
}

static void
write_logs(Writer *writer, const SkewLogChoices *logs)
{
  GString *list = g_string_new(NULL);

  writer->group = "Logs";
  for (char **log = logs->logs; *log; log++) {
    g_autofree char *path = dup_path(writer, *log);
    g_string_append_printf(list, "%s;", path);
  }
  take_text(writer, "Files", g_string_free(list, FALSE));
  put_path(writer, "Rules", logs->rules);
  put_path(writer, "Jobs", logs->jobs);
  put_text(writer, "Year", logs->year);
  put_text(writer, "Zone", logs->zone);
  put_text(writer, "Start", logs->start);
}

static void
write_pages(const Writer *writer, GKeyFile *pages)
{
  g_auto(GStrv) names = g_key_file_get_groups(pages, NULL);

  for (char **name = names; *name; name++) {
    g_autofree char *group = g_strconcat(SKEW_SESSION_PAGE_PREFIX, *name, NULL);
    skew_key_file_copy_group(pages, *name, writer->keys, group);
  }
}

char *
skew_saved_session_dup_text(const SkewSavedSession *saved, const SkewTrace *trace,
                            const char *folder, GError **error)
{
  g_autoptr(GKeyFile) keys = g_key_file_new();
  Writer writer = {keys, folder, SKEW_SESSION_GROUP};
  gsize length;

  g_key_file_set_integer(keys, writer.group, "Version", SKEW_SESSION_VERSION);
  put_path(&writer, "Trace", trace->path);
  take_text(&writer, "Fingerprint", skew_trace_dup_fingerprint(trace));
  take_text(&writer, "Processes", skew_part_dup_processes(&trace->part));
  put_duration(&writer, "From", trace->part.from_ns, 0);
  put_duration(&writer, "To", trace->part.to_ns, 0);
  write_correction(&writer, saved);
  write_view(&writer, saved);
  if (saved->filter)
    write_filter(&writer, saved->filter, trace);
  if (saved->arrangement)
    write_lanes(&writer, saved->arrangement);
  if (saved->coloring)
    write_colors(&writer, saved->coloring);
  for (guint32 i = 0; saved->marks && i < saved->marks->len; i++)
    write_mark(&writer, &saved->marks->at[i], i + 1);
  if (saved->logs.logs)
    write_logs(&writer, &saved->logs);
  write_pages(&writer, saved->pages);

  g_autofree char *text = g_key_file_to_data(keys, &length, NULL);
  if (length <= SKEW_KEY_FILE_MAX_SIZE)
    return g_steal_pointer(&text);
  skew_fail(error, SKEW_ERROR_TOO_LARGE,
            _("A session cannot hold more than 1 MiB. Shorten its notes or its query."));
  return NULL;
}

char *
skew_session_text_dup_with_marks(const char *text, const SkewNamedMarks *marks)
{
  g_autoptr(GKeyFile) keys = g_key_file_new();
  gsize n_groups;

  g_key_file_load_from_data(keys, text, -1, G_KEY_FILE_NONE, NULL);
  g_strfreev(g_key_file_get_groups(keys, &n_groups));
  for (guint32 i = 0; i < marks->len; i++)
    write_mark(&(Writer){keys}, &marks->at[i], n_groups + i);
  return g_key_file_to_data(keys, NULL, NULL);
}
