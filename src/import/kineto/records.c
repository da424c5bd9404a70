/* Reads a file's events into the records of its tracks, and names and orders those. */
#include "import/kineto/profile.h"

#include "base/error.h"
#include "base/order.h"
#include "base/text.h"
#include "import/build/builder.h"

#include <glib/gi18n.h>
#include <string.h>

typedef struct {
  SkewKinetoProfile *profile;
  GString *key;
  GHashTable *tracks, *names, *flows; /* to one more than an index */
  GHashTable *titles;                 /* of pids, and of pids with tids */
  guint32 last_track;
} Reader;

static const char *
join(Reader *reader, const GString *first, const GString *second)
{
  skew_text_append(g_string_truncate(reader->key, 0), first->str, strlen(first->str));
  g_string_append_c(reader->key, '\n');
  return skew_text_append(reader->key, second->str, strlen(second->str))->str;
}

/* The key's index, which is `next` if it had none. */
static guint32
intern(GHashTable *table, const char *key, guint32 next)
{
  guint32 index = GPOINTER_TO_UINT(g_hash_table_lookup(table, key)) - 1;
  if (index != SKEW_NONE)
    return index;
  g_hash_table_insert(table, g_strdup(key), GUINT_TO_POINTER(next + 1));
  return next;
}

/* The notes on synchronizations name a stream, but overlap its kernels. */
static guint32
find_track(Reader *reader, const SkewJsonEvent *event, gboolean is_sync_note)
{
  SkewKinetoProfile *profile = reader->profile;
  const SkewKinetoTrack *last =
      profile->tracks.len ? &profile->tracks.at[reader->last_track] : NULL;

  if (last && !is_sync_note && !last->holds_sync_notes && g_str_equal(last->tid, event->tid->str) &&
      g_str_equal(last->pid, event->pid->str))
    return reader->last_track;
  join(reader, event->pid, event->tid);
  if (is_sync_note)
    g_string_append(g_string_truncate(reader->key, strlen(event->pid->str)), "\n\n");
  reader->last_track = intern(reader->tracks, reader->key->str, profile->tracks.len);
  if (reader->last_track == profile->tracks.len)
    skew_vector_push(&profile->tracks,
                     (SkewKinetoTrack){g_strdup(event->pid->str), g_strdup(event->tid->str),
                                       .holds_sync_notes = is_sync_note});
  return reader->last_track;
}

static guint32
find_name(Reader *reader, const SkewJsonEvent *event)
{
  SkewKinetoProfile *profile = reader->profile;
  guint32 index =
      intern(reader->names, join(reader, event->category, event->name), profile->names.len);

  if (index == profile->names.len) {
    SkewKinetoMeaning meaning = skew_kineto_find_meaning(event->category->str, event->name->str);
    skew_vector_push(&profile->names,
                     (SkewKinetoName){g_strdup(event->name->str), meaning,
                                      skew_kineto_describe_region(meaning, event->name->str).idle});
  }
  return index;
}

static void
take_title(Reader *reader, const SkewJsonEvent *event)
{
  gboolean is_of_thread = g_str_equal(event->name->str, "thread_name");
  g_auto(GStrv) members =
      g_strsplit(event->shape->str, (const char[]){SKEW_SLICE_ARG_SEPARATOR, '\0'}, -1);

  for (guint i = 1;
       *members && members[i] && (is_of_thread || g_str_equal(event->name->str, "process_name"));
       i++) {
    g_autofree char *key = NULL, *title = NULL;
    skew_slice_arg_split(members[i], &key, &title);
    if (g_str_equal(key, "name") && !strchr(members[i], SKEW_SLICE_ARG_NUMBER))
      g_hash_table_insert(
          reader->titles,
          g_strdup(is_of_thread ? join(reader, event->pid, event->tid) : event->pid->str),
          g_strstrip(g_steal_pointer(&title)));
  }
}

static void
take_slice(Reader *reader, const SkewJsonEvent *event, SkewKinetoTrack *track,
           SkewKinetoRecord record)
{
  record.end = skew_time_add(record.start, event->phase == 'X' ? MAX(event->dur.ns, 0) : 0);
  record.form =
      event->phase == 'X' || event->phase == 'B' ? SKEW_KINETO_AS_SLICE : SKEW_KINETO_AS_INSTANT;
  record.arguments = skew_slice_args_add(&track->location.arguments, &track->shapes, event->shape,
                                         event->numbers.at, event->numbers.len);
  record.correlation =
      event->correlation < 0 ? SKEW_NONE : (guint32)(event->correlation % SKEW_NONE);
  track->is_of_gpu |= reader->profile->names.at[record.name].meaning >= SKEW_KINETO_GPU_NOTE;
  if (event->phase == 'B')
    skew_vector_push(&track->brackets,
                     (SkewKinetoBracket){record.start, record.number, track->records.len});
  skew_vector_push(&track->records, record);
}

static void
take_flow(Reader *reader, const SkewJsonEvent *event, SkewKinetoTrack *track,
          SkewKinetoRecord record)
{
  SkewKinetoProfile *profile = reader->profile;

  record.form = SKEW_KINETO_AS_FLOW;
  record.correlation = profile->flows.len;
  join(reader, event->category, event->id);
  if (event->is_id_local)
    g_string_append_printf(reader->key, "\n%s", event->pid->str);
  skew_vector_push(&profile->flows, (SkewKinetoFlowPoint){intern(reader->flows, reader->key->str,
                                                                 g_hash_table_size(reader->flows)),
                                                          event->phase, record.start});
  skew_vector_push(&track->records, record);
}

/* These mark the profiler's own span, on processes that do not exist. */
static gboolean
is_of_profiler(const SkewJsonEvent *event)
{
  return g_str_equal(event->category->str, "Trace") ||
         (event->phase == 'i' && (g_str_equal(event->pid->str, "Traces") ||
                                  g_str_equal(event->name->str, "Record Window End")));
}

static gboolean
require_limits(const SkewKinetoProfile *profile, const SkewKinetoTrack *track, GError **error)
{
  const SkewSliceArgs *arguments = &track->location.arguments;
  return (profile->tracks.len <= SKEW_MAX_LOCATIONS &&
          MAX(profile->events.len, MAX(arguments->bytes.len, arguments->shapes.len) / 4) <
              SKEW_MAX_EVENTS / 4) ||
         skew_fail(error, SKEW_ERROR_TOO_LARGE,
                   _("“%s” has more than %u events, %u threads, or a gigabyte of arguments on one "
                     "thread, which is the limit."),
                   profile->path, SKEW_MAX_EVENTS / 4, SKEW_MAX_LOCATIONS);
}

static SkewKinetoSpan
get_span(const SkewJsonEvent *event)
{
  gboolean has_length = event->phase == 'X' && event->dur.end;
  const SkewJsonTime *ts = &event->ts, *dur = has_length ? &event->dur : ts;

  return (SkewKinetoSpan){MIN(ts->start, dur->start), MAX(ts->end, dur->end), has_length,
                          dur->start < ts->start};
}

static gboolean
take_event(const SkewJsonEvent *event, gpointer data, GError **error)
{
  Reader *reader = data;
  SkewKinetoProfile *profile = reader->profile;
  gboolean is_slice = strchr("XBiI", event->phase) && !is_of_profiler(event);

  if (event->phase == 'M')
    take_title(reader, event);
  if (!event->ts.end) {
    skew_notices_add(&profile->notices, SKEW_NOTICE_NOT_SHOWN, event->phase != 'M',
                     _("events without a time in “%s”"), profile->path);
    return TRUE;
  }
  SkewKinetoRecord record = {event->ts.ns, event->ts.ns, is_slice ? find_name(reader, event) : 0,
                             .number = profile->events.len};
  guint32 index = find_track(
      reader, event, is_slice && profile->names.at[record.name].meaning == SKEW_KINETO_SYNC_NOTE);
  SkewKinetoTrack *track = &profile->tracks.at[index];

  skew_vector_push(&profile->events, (SkewKinetoEvent){index, SKEW_NONE, SKEW_NONE});
  if (profile->is_replayed)
    skew_kineto_file_add_span(&profile->file, get_span(event));
  profile->has_fractions |= event->ts.ns % 1000 || event->dur.ns % 1000;
  if (is_slice)
    take_slice(reader, event, track, record);
  else if (event->phase == 'E')
    skew_vector_push(&track->brackets, (SkewKinetoBracket){record.start, record.number, SKEW_NONE});
  else if (!strchr("stf", event->phase))
    skew_notices_add(&profile->notices, SKEW_NOTICE_NOT_SHOWN,
                     event->phase != 'M' && !is_of_profiler(event),
                     _("events of the phase “%c” in “%s”"),
                     g_ascii_isgraph(event->phase) ? event->phase : '?', profile->path);
  /* A launch and its kernel share a number, which says the same. */
  else if (!g_str_equal(event->category->str, "ac2g") &&
           !g_str_equal(event->category->str, "async_cpu_to_gpu"))
    take_flow(reader, event, track, record);
  return require_limits(profile, track, error);
}

static gint64
to_number(const char *text)
{
  return g_ascii_strtoll(text, NULL, 10);
}

/* In a process the main thread comes first, and the GPUs last. */
static int
compare_tracks(const void *left, const void *right)
{
  const SkewKinetoTrack *a = left, *b = right;
  int order = SKEW_COMPARE(!a->records.len, !b->records.len);

  order = order ? order : SKEW_COMPARE(a->location.kind, b->location.kind);
  order = order ? order : SKEW_COMPARE((guint64)to_number(a->pid), (guint64)to_number(b->pid));
  order = order ? order : strcmp(a->pid, b->pid);
  order = order ? order : SKEW_COMPARE(a->holds_sync_notes, b->holds_sync_notes);
  order = order ? order
                : SKEW_COMPARE(!a->is_of_gpu && g_str_equal(b->pid, b->tid),
                               !a->is_of_gpu && g_str_equal(a->pid, a->tid));
  order = order ? order : SKEW_COMPARE((guint64)to_number(a->tid), (guint64)to_number(b->tid));
  return order ? order : strcmp(a->tid, b->tid);
}

/* Those without records are dropped, and their events move with the first. */
static void
order_tracks(SkewKinetoProfile *profile)
{
  g_autofree guint32 *new_index = g_new0(guint32, profile->tracks.len + 1);

  for (guint32 i = 0; i < profile->tracks.len; i++) {
    SkewKinetoTrack *track = &profile->tracks.at[i];
    track->process = i;
    track->location.kind =
        profile->header.is_kineto && (track->is_of_gpu || track->holds_sync_notes)
            ? SKEW_LOCATION_ACCELERATOR
            : SKEW_LOCATION_THREAD;
  }
  skew_vector_sort(&profile->tracks, compare_tracks);
  while (profile->tracks.len && !skew_vector_last(&profile->tracks).records.len)
    skew_kineto_track_clear(&profile->tracks.at[--profile->tracks.len]);
  for (guint32 i = 0; i < profile->tracks.len; i++)
    new_index[profile->tracks.at[i].process] = i;
  SKEW_FOR_EACH (event, &profile->events)
    event->location = new_index[event->location];
  skew_vector_trim(&profile->events);
}

/* Names are data, which tables and `--shift` refer to, and so are not translated. */
static void
name_track(const Reader *reader, SkewKinetoTrack *track)
{
  SkewKinetoProfile *profile = reader->profile;
  g_autofree char *key = g_strconcat(track->pid, "\n", track->tid, NULL);
  const char *title = g_hash_table_lookup(reader->titles, key),
             *process = g_hash_table_lookup(reader->titles, track->pid);
  gboolean is_first = track == profile->tracks.at,
           has_new_pid = is_first || !g_str_equal(track[-1].pid, track->pid);

  if (!profile->header.is_kineto && has_new_pid)
    skew_vector_push(&profile->processes,
                     process ? g_strdup(process) : g_strconcat("Process ", track->pid, NULL));
  track->process = MAX(profile->processes.len, 1) - 1;

  if (profile->header.is_kineto && track->is_of_gpu) {
    if (has_new_pid || !track[-1].is_of_gpu)
      skew_vector_push(&profile->devices, g_strconcat("GPU ", track->pid, NULL));
    track->location.device = profile->devices.len;
    track->location.name = g_strdup_printf("GPU %s stream %s", track->pid, track->tid);
  } else {
    track->location.name = track->holds_sync_notes ? g_strdup_printf("GPU %s waits", track->pid)
                           : title && !(profile->header.is_kineto && strstr(title, " (python"))
                               ? g_strdup(title)
                               : g_strconcat("thread ", track->tid, NULL);
  }
}

SKEW_DEFINE_ORDER(compare_brackets, SkewKinetoBracket, SKEW_BY(time), SKEW_BY(number))

static void
pair_brackets(SkewKinetoProfile *profile, SkewKinetoTrack *track)
{
  SkewIndices open = {0};
  gint64 last = G_MININT64;

  skew_vector_sort(&track->brackets, compare_brackets);
  SKEW_FOR_EACH (bracket, &track->brackets) {
    SkewKinetoRecord *record =
        bracket->record == SKEW_NONE && open.len ? &track->records.at[open.at[--open.len]] : NULL;

    if (record) {
      record->end = bracket->time;
      skew_vector_push(&profile->late_ends, (SkewEventRef){bracket->number, record->number});
    } else if (bracket->record == SKEW_NONE) {
      skew_notices_add(&profile->notices, SKEW_NOTICE_STRAY_LEAVE, 1, "%s", profile->path);
    } else {
      skew_vector_push(&open, bracket->record);
    }
  }
  for (guint32 i = 0; i < track->records.len && open.len; i++)
    last = MAX(last, track->records.at[i].end);
  SKEW_FOR_EACH (index, &open) {
    SkewKinetoRecord *record = &track->records.at[*index];
    record->end = last;
    skew_notices_add(&profile->notices, SKEW_NOTICE_MISSING_LEAVE, 1, _("“%s” on %s"),
                     profile->names.at[record->name].text, track->location.name);
  }
  g_free(open.at);
  skew_vector_clear(&track->brackets);
  skew_index_map_clear(&track->shapes);
}

gboolean
skew_kineto_read_records(SkewKinetoProfile *profile, SkewProgress *progress, GError **error)
{
  g_autoptr(GString) key = g_string_new(NULL);
  g_autoptr(GHashTable) tracks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        flows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        titles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  Reader reader = {profile, key, tracks, names, flows, titles};

  if (!skew_json_stream_read(profile->path,
                             &(SkewJsonSink){take_event, .data = &reader, .wants_arguments = TRUE},
                             &profile->header, progress, error))
    return FALSE;
  profile->header.is_cut_off |= profile->has_siblings && !profile->header.length;
  if (!profile->header.has_events && !profile->header.is_cut_off)
    return skew_fail(error, SKEW_ERROR_FOREIGN,
                     profile->header.length ? _("“%s” is not a trace: it has no “traceEvents”.")
                                            : _("“%s” is empty."),
                     profile->path);

  order_tracks(profile);
  profile->start = G_MAXINT64;
  SKEW_FOR_EACH (track, &profile->tracks) {
    name_track(&reader, track);
    pair_brackets(profile, track);
    track->location.cut_short = profile->header.is_cut_off;
    SKEW_FOR_EACH (record, &track->records)
      profile->start = MIN(profile->start, record->start);
  }
  return TRUE;
}
