/* Reads a saved session; see view/saved/saved-session.h. */
#include "base/duration.h"
#include "base/error.h"
#include "view/saved/saved-session.h"
#include "view/saved/session-keys.h"

#include <glib/gi18n-lib.h>

/* After its first error, it gives only defaults. */
typedef struct {
  const SkewKeyFile *file;
  const char *group;
  GError *error;
  const char *trace; /* which no other path may be taken for; NULL until it is read */
} Reader;

static void
enter(Reader *reader, const char *group, const char *const *keys)
{
  reader->group = group;
  if (!reader->error)
    skew_key_file_check_keys(reader->file, group, keys, &reader->error);
}

#define ENTER(reader, group, ...) enter(reader, group, (const char *const[]){__VA_ARGS__, NULL})

static gboolean
has(const Reader *reader, const char *key)
{
  return !reader->error && g_key_file_has_key(reader->file->keys, reader->group, key, NULL);
}

/* Takes `cause`. Without one, the value is called unfit. */
static void
refuse(Reader *reader, const char *key, GError *cause)
{
  g_autoptr(GError) own = cause;
  g_autofree char *value = g_key_file_get_value(reader->file->keys, reader->group, key, NULL);

  if (!reader->error && own)
    skew_key_file_fail(reader->file, reader->group, key, &reader->error, "%s", own->message);
  else if (!reader->error)
    skew_key_file_fail(reader->file, reader->group, key, &reader->error,
                       _("“%s” cannot be “%.100s”."), key, value ? value : "");
}

/* NULL without the key. */
static char *
dup_text(Reader *reader, const char *key)
{
  return has(reader, key)
             ? skew_key_file_dup_text(reader->file, reader->group, key, NULL, &reader->error)
             : NULL;
}

/* Never NULL. */
static GStrv
dup_list(Reader *reader, const char *key)
{
  GError *cause = NULL;
  GStrv list = has(reader, key) ? g_key_file_get_string_list(reader->file->keys, reader->group, key,
                                                             NULL, &cause)
                                : NULL;

  if (cause)
    refuse(reader, key, NULL);
  g_clear_error(&cause);
  return list ? list : g_new0(char *, 1);
}

static gint64
parse_number(Reader *reader, const char *key, char *text, gint64 least, gint64 most)
{
  gint64 number = least;

  if (!text || most < least ||
      !g_ascii_string_to_signed(g_strstrip(text), 10, least, most, &number, NULL))
    refuse(reader, key, NULL);
  return reader->error ? least : number;
}

static gint64
get_number(Reader *reader, const char *key, gint64 least, gint64 most, gint64 usual)
{
  g_autofree char *text = dup_text(reader, key);
  return text ? parse_number(reader, key, text, least, most) : usual;
}

static guint
get_choice(Reader *reader, const char *key, const char *const *choices, guint usual)
{
  g_autofree char *text = dup_text(reader, key);

  for (guint i = 0; text && choices[i]; i++)
    if (g_ascii_strcasecmp(text, choices[i]) == 0)
      return i;
  if (text)
    refuse(reader, key, NULL);
  return usual;
}

static gboolean
get_flag(Reader *reader, const char *key, gboolean usual)
{
  return (gboolean)get_choice(reader, key, (const char *const[]){"false", "true", NULL}, usual);
}

static gint64
get_duration(Reader *reader, const char *key, gint64 ns)
{
  g_autofree char *text = dup_text(reader, key);
  GError *cause = NULL;

  if (text && !skew_duration_parse(text, &ns, &cause))
    refuse(reader, key, cause);
  return ns;
}

/* A colleague's copy may lie elsewhere, so ever shorter ends of the path are tried beside the
 * session. */
static char *
find_path(Reader *reader, const char *key, const char *escaped)
{
  g_autofree char *stored = g_uri_unescape_string(escaped, NULL);
  g_autofree char *own = g_canonicalize_filename(reader->file->path, NULL),
                  *folder = g_path_get_dirname(own);

  if (!stored || !*stored) {
    refuse(reader, key, NULL);
    return g_strdup(folder);
  }
  for (const char *end = stored; end; end = strchr(end, '/') ? strchr(end, '/') + 1 : NULL) {
    g_autofree char *path = g_canonicalize_filename(end, folder);
    if (g_file_test(path, G_FILE_TEST_EXISTS) &&
        (end == stored || g_strcmp0(path, reader->trace) != 0))
      return g_steal_pointer(&path);
  }
  return g_canonicalize_filename(stored, folder);
}

static char *
dup_path(Reader *reader, const char *key)
{
  g_autofree char *text = dup_text(reader, key);
  return text ? find_path(reader, key, text) : NULL;
}

static void
read_times(Reader *reader, const char *options_key, const char *second_key, SkewSavedTimes *times)
{
  g_autofree char *options = dup_text(reader, options_key);
  GError *cause = NULL;
  SkewSettings *settings = options ? skew_settings_new_from_options(options, &cause) : NULL;

  if (cause)
    refuse(reader, options_key, cause);
  if (settings) {
    g_clear_pointer(&times->settings, skew_settings_free);
    times->settings = settings;
  }
  times->second = dup_path(reader, second_key);
}

static void
read_trace(Reader *reader, SkewSavedSession *saved)
{
  ENTER(reader, SKEW_SESSION_GROUP, "Version", "Trace", "Fingerprint", "Processes", "From", "To");
  g_autofree char *processes = dup_text(reader, "Processes"), *from = dup_text(reader, "From"),
                  *to = dup_text(reader, "To");
  GError *cause = NULL;

  reader->trace = saved->trace = dup_path(reader, "Trace");
  if (!reader->error)
    saved->fingerprint =
        skew_key_file_dup_text(reader->file, reader->group, "Fingerprint", NULL, &reader->error);
  if (!skew_part_parse(&saved->part, processes, from, to, &cause))
    refuse(reader, processes ? "Processes" : "From", cause);
}

static void
read_correction(Reader *reader, SkewSavedSession *saved)
{
  ENTER(reader, "Correction", "Options", "Second", "PinnedOptions", "PinnedSecond", "GapMin",
        "GapPercent");
  g_autofree char *percent = dup_text(reader, "GapPercent");
  GError *cause = NULL;

  read_times(reader, "Options", "Second", &saved->after);
  read_times(reader, "PinnedOptions", "PinnedSecond", &saved->pinned);
  saved->gap_rule.min_ns = get_duration(reader, "GapMin", saved->gap_rule.min_ns);
  if (saved->gap_rule.min_ns < 0)
    refuse(reader, "GapMin", NULL);
  if (percent && !skew_gap_rule_parse_percent(percent, &saved->gap_rule, &cause))
    refuse(reader, "GapPercent", cause);
}

static void
read_view(Reader *reader, SkewSavedSession *saved)
{
  static const char *const shows[] = {"original", "corrected", "both", "overlay", NULL};

  ENTER(reader, "View", "Page", "Show", "Folds", "LinesUp", "Counters", "CriticalPath", "From",
        "To", "RangeIsAfter", "RangeIsLinedUp");
  char *page = dup_text(reader, "Page");
  if (page) {
    g_free(saved->page);
    saved->page = page;
  }
  g_free(saved->shown);
  saved->shown = g_strdup(shows[get_choice(reader, "Show", shows, 0)]);
  saved->spacing =
      (SkewSpacing){get_flag(reader, "Folds", TRUE), get_flag(reader, "LinesUp", FALSE)};
  saved->tracks = get_flag(reader, "Counters", FALSE);
  saved->critical_path = get_flag(reader, "CriticalPath", FALSE);
  saved->has_range = has(reader, "From") || has(reader, "To");
  saved->from_ns = get_duration(reader, "From", 0);
  saved->to_ns = get_duration(reader, "To", G_MAXINT64 / 4);
  saved->range_is_after = get_flag(reader, "RangeIsAfter", FALSE);
  saved->range_is_lined_up = get_flag(reader, "RangeIsLinedUp", FALSE);
  if (saved->to_ns < saved->from_ns)
    refuse(reader, "To", NULL);
}

static void
read_logs(Reader *reader, SkewLogChoices *logs)
{
  ENTER(reader, "Logs", "Files", "Rules", "Jobs", "Year", "Zone", "Start");
  g_auto(GStrv) files = dup_list(reader, "Files");

  for (char **file = files; *file; file++) {
    g_autofree char *escaped = *file;
    *file = find_path(reader, "Files", escaped);
  }
  if (*files)
    *logs = (SkewLogChoices){g_steal_pointer(&files),  dup_path(reader, "Rules"),
                             dup_path(reader, "Jobs"), dup_text(reader, "Year"),
                             dup_text(reader, "Zone"), dup_text(reader, "Start")};
}

static void
read_other_groups(Reader *reader, SkewSavedSession *saved)
{
  static const char *const known[] = {SKEW_SESSION_GROUP, "Correction", "View", "Filter", "Lanes",
                                      "Colors",           "Logs",       NULL};
  g_auto(GStrv) groups = g_key_file_get_groups(reader->file->keys, NULL);

  for (char **group = groups; *group && !reader->error; group++) {
    if (g_str_has_prefix(*group, SKEW_SESSION_PAGE_PREFIX) &&
        strlen(*group) > strlen(SKEW_SESSION_PAGE_PREFIX))
      skew_key_file_copy_group(reader->file->keys, *group, saved->pages,
                               *group + strlen(SKEW_SESSION_PAGE_PREFIX));
    else if (!g_str_has_prefix(*group, SKEW_SESSION_MARK_PREFIX) && !g_strv_contains(known, *group))
      skew_key_file_fail(reader->file, *group, NULL, &reader->error,
                         _("A session has no group “%s”."), *group);
  }
}

SkewSavedSession *
skew_saved_session_load(const char *path, GError **error)
{
  g_autoptr(SkewSavedSession) saved = skew_saved_session_new();

  saved->file = skew_key_file_load(path, SKEW_SESSION_GROUP, SKEW_SESSION_VERSION, error);
  if (!saved->file)
    return NULL;

  Reader reader = {saved->file};
  read_trace(&reader, saved);
  read_correction(&reader, saved);
  read_view(&reader, saved);
  read_logs(&reader, &saved->logs);
  read_other_groups(&reader, saved);
  if (!reader.error)
    return g_steal_pointer(&saved);
  g_propagate_error(error, reader.error);
  return NULL;
}

/* NULL if none is set. */
static guint8 *
dup_flags(Reader *reader, const char *key, guint32 n)
{
  g_auto(GStrv) list = dup_list(reader, key);
  guint8 *flags = *list ? g_new0(guint8, n + 1) : NULL;

  for (char **item = list; *item; item++)
    flags[parse_number(reader, key, *item, 0, (gint64)n - 1)] = TRUE;
  return flags;
}

static SkewFilter *
read_filter(Reader *reader, const SkewTrace *trace)
{
  if (!g_key_file_has_group(reader->file->keys, "Filter"))
    return NULL;
  SkewFilter *filter = skew_filter_new();

  ENTER(reader, "Filter", "HiddenProcesses", "DimmedRegions", "HiddenCounters", "Tag",
        "Communicator", "Arrows");
  filter->hides_process = dup_flags(reader, "HiddenProcesses", trace->processes.len);
  filter->dims_region = dup_flags(reader, "DimmedRegions", trace->regions.len);
  filter->hides_series = dup_flags(reader, "HiddenCounters", skew_trace_count_series(trace));
  filter->has_tag = has(reader, "Tag");
  filter->tag = (guint32)get_number(reader, "Tag", 0, G_MAXUINT32, 0);
  filter->communicator = (guint32)get_number(reader, "Communicator", 0,
                                             (gint64)trace->communicators.len - 1, SKEW_NONE);
  filter->arrows = get_choice(reader, "Arrows", SKEW_SESSION_ARROWS, SKEW_ARROWS_ALL);
  return filter;
}

static SkewArrangement *
read_lanes(Reader *reader, const SkewTrace *trace)
{
  if (!g_key_file_has_group(reader->file->keys, "Lanes"))
    return NULL;
  SkewArrangement *arrangement = skew_arrangement_new_copy(NULL, trace);
  const char *keys[SKEW_N_LANE_KEYS + 3] = {"NamesWidth", "Height"};

  for (guint i = 0; i < SKEW_N_LANE_KEYS; i++)
    keys[2 + i] = skew_lane_keys[i].key;
  enter(reader, "Lanes", keys);
  arrangement->names_width = (int)get_number(reader, "NamesWidth", SKEW_MIN_NAMES_WIDTH,
                                             SKEW_MAX_NAMES_WIDTH, SKEW_USUAL_NAMES_WIDTH);
  arrangement->lane_height =
      (int)get_number(reader, "Height", SKEW_MIN_LANE_HEIGHT, SKEW_MAX_LANE_HEIGHT, 0);
  for (const SkewLaneKey *key = skew_lane_keys; key < skew_lane_keys + SKEW_N_LANE_KEYS; key++) {
    g_auto(GStrv) list = dup_list(reader, key->key);
    for (char **item = list; !reader->error && *item; item++) {
      gint64 index =
          parse_number(reader, key->key, *item, 0, (gint64)arrangement->len[key->kind] - 1);
      gint64 value =
          key->most ? parse_number(reader, key->key, *++item, key->least, key->most) : TRUE;
      if (!reader->error)
        G_STRUCT_MEMBER(guint32, &arrangement->of[key->kind][index], key->offset) = (guint32)value;
    }
  }
  return arrangement;
}

static SkewColor
parse_color(Reader *reader, const char *key, const char *text)
{
  guint64 color = 0;

  if (!text || *text != '#' || strlen(text) != strlen("#rrggbb") ||
      !g_ascii_string_to_unsigned(text + 1, 16, 0, 0xffffff, &color, NULL))
    refuse(reader, key, NULL);
  return (SkewColor)color;
}

static SkewColoring *
read_colors(Reader *reader)
{
  if (!g_key_file_has_group(reader->file->keys, "Colors"))
    return NULL;
  SkewColoring *coloring = skew_coloring_new_copy(NULL);
  const char *keys[SKEW_N_GROUPS + 3] = {"ByGroup", "Regions"};

  for (SkewRegionGroup group = 0; group < SKEW_N_GROUPS; group++)
    keys[2 + group] = skew_group_get_name(group);
  enter(reader, "Colors", keys);
  coloring->by_group = get_flag(reader, "ByGroup", FALSE);
  for (SkewRegionGroup group = 0; group < SKEW_N_GROUPS; group++) {
    g_autofree char *text = dup_text(reader, skew_group_get_name(group));
    if (text)
      coloring->of_group[group] = parse_color(reader, skew_group_get_name(group), text);
  }
  g_auto(GStrv) pairs = dup_list(reader, "Regions");
  for (char **pair = pairs; !reader->error && *pair; pair += 2)
    skew_coloring_set_own(coloring, pair[0], parse_color(reader, "Regions", pair[1]));
  return coloring;
}

static SkewMarkedMoment
read_moment(Reader *reader, const char *key, const SkewTrace *trace)
{
  g_auto(GStrv) list = dup_list(reader, key);

  if (g_strv_length(list) != 3) {
    refuse(reader, key, NULL);
    return (SkewMarkedMoment){0};
  }
  return (SkewMarkedMoment){
      {(guint32)parse_number(reader, key, list[0], 0, (gint64)trace->locations.len - 1),
       (guint32)parse_number(reader, key, list[1], 0, G_MAXUINT32 - 1)},
      parse_number(reader, key, list[2], -SKEW_TIME_MAX, SKEW_TIME_MAX)};
}

static SkewNamedMarks *
read_marks(Reader *reader, const SkewTrace *trace)
{
  g_auto(GStrv) groups = g_key_file_get_groups(reader->file->keys, NULL);
  SkewNamedMarks *marks = skew_named_marks_new_copy(NULL);

  for (char **group = groups; *group; group++) {
    if (!g_str_has_prefix(*group, SKEW_SESSION_MARK_PREFIX))
      continue;
    ENTER(reader, *group, "Name", "Note", "From", "To");
    g_autofree char *name = dup_text(reader, "Name"), *note = dup_text(reader, "Note");
    skew_named_marks_set(
        marks, marks->len,
        &(SkewNamedMark){name ? name : *group, note ? note : "", read_moment(reader, "From", trace),
                         read_moment(reader, has(reader, "To") ? "To" : "From", trace)});
  }
  return marks;
}

/* What is missing may have moved along with the trace. */
static void
follow_trace(char **path, const char *old_trace, const SkewTrace *trace)
{
  if (!*path || !old_trace || g_file_test(*path, G_FILE_TEST_EXISTS))
    return;
  g_autofree char *old_folder = g_path_get_dirname(old_trace),
                  *folder = g_path_get_dirname(trace->path),
                  *way = skew_dup_relative_path(old_folder, *path),
                  *moved = g_canonicalize_filename(way, folder);

  if (g_file_test(moved, G_FILE_TEST_EXISTS) && !g_str_equal(moved, trace->path)) {
    g_free(*path);
    *path = g_steal_pointer(&moved);
  }
}

gboolean
skew_saved_session_bind(SkewSavedSession *saved, const SkewTrace *trace, GError **error)
{
  g_autofree char *fingerprint = skew_trace_dup_fingerprint(trace);
  Reader reader = {saved->file};

  if (!g_str_equal(fingerprint, saved->fingerprint))
    return skew_fail(error, SKEW_ERROR_OTHER_RUN,
                     _("The session “%s” is of another run than “%s”, or of another part of it."),
                     saved->file->path, trace->path);
  char **paths[] = {&saved->after.second, &saved->pinned.second, &saved->logs.rules,
                    &saved->logs.jobs};
  for (guint i = 0; i < G_N_ELEMENTS(paths); i++)
    follow_trace(paths[i], saved->trace, trace);
  for (char **log = saved->logs.logs; log && *log; log++)
    follow_trace(log, saved->trace, trace);
  saved->filter = read_filter(&reader, trace);
  saved->arrangement = read_lanes(&reader, trace);
  saved->coloring = read_colors(&reader);
  saved->marks = read_marks(&reader, trace);
  if (reader.error)
    g_propagate_error(error, reader.error);
  return !reader.error;
}
