#include "support/sketch.h"

#include "import/build/recorder.h"
#include "import/import.h"
#include "model/causality/matching.h"

#include <string.h>

#define N_COMMUNICATORS 64

Run *
run_new(SkewTrace *trace)
{
  Run *run = g_new(Run, 1);
  *run = (Run){trace, skew_causality_new(trace, NULL, NULL)};
  return run;
}

Run *
run_new_from_file(const char *path)
{
  g_autoptr(GError) error = NULL;
  SkewTrace *trace = skew_import(path, NULL, NULL, &error);
  g_assert_no_error(error);
  return run_new(trace);
}

void
run_free(Run *run)
{
  skew_causality_unref(run->causality);
  skew_trace_unref(run->trace);
  g_free(run);
}

static guint64
get_option(char **words, const char *key, guint64 otherwise)
{
  for (; *words; words++)
    if (g_str_has_prefix(*words, key))
      return g_ascii_strtoull(*words + strlen(key), NULL, 10);
  return otherwise;
}

static void
add_call(SkewRecorder *recorder, char **words, guint32 entry, guint32 exit)
{
  static const struct {
    const char *word;
    SkewOperation operation;
    guint8 of_root, of_others;
  } calls[] = {
      {"barrier", SKEW_OPERATION_BARRIER, 3, 3},
      {"scan", SKEW_OPERATION_SCAN, 3, 3},
      {"net-barrier", SKEW_OPERATION_NET_BARRIER, 3, 3},
      {"team-barrier", SKEW_OPERATION_TEAM_BARRIER, 3, 3},
      {"bcast", SKEW_OPERATION_BROADCAST, SKEW_ROLE_GIVES, SKEW_ROLE_WAITS},
      {"reduce", SKEW_OPERATION_REDUCE, SKEW_ROLE_WAITS, SKEW_ROLE_GIVES},
  };
  guint32 process = recorder->location->process;
  gboolean is_root = words[2] && g_ascii_strtoull(words[2], NULL, 10) == process;

  for (guint i = 0; i < G_N_ELEMENTS(calls); i++) {
    if (g_str_equal(words[1], calls[i].word)) {
      skew_vector_push(&recorder->location->calls,
                       (SkewCall){entry, exit, get_option(words, "comm=", 0), process,
                                  calls[i].operation,
                                  is_root ? calls[i].of_root : calls[i].of_others});
      return;
    }
  }
  g_error("A sketch has no event “%s”", words[1]);
}

static void
add_event(SkewBuilder *builder, SkewRecorder *recorder, char **words, guint32 *entry)
{
  gint64 time = g_ascii_strtoll(words[0], NULL, 10);
  gboolean enters = g_str_equal(words[1], "enter"), sends = g_str_equal(words[1], "send");

  if (enters || g_str_equal(words[1], "leave")) {
    gboolean idle = g_str_equal(words[2], "idle");
    guint32 region = skew_builder_add_region(builder, words[2],
                                             idle ? SKEW_REGION_IDLE : SKEW_REGION_WORK, idle);
    skew_recorder_add_event(recorder, time, enters ? SKEW_EVENT_ENTER : SKEW_EVENT_LEAVE);
    (enters ? skew_recorder_enter : skew_recorder_leave)(recorder, region);
  } else if (sends || g_str_equal(words[1], "recv")) {
    SkewRoute route = {g_ascii_strtoull(words[2], NULL, 10), 0, get_option(words, "tag=", 0)};
    guint32 event =
        skew_recorder_add_event(recorder, time, sends ? SKEW_EVENT_SEND : SKEW_EVENT_RECEIVE);
    (sends ? skew_recorder_add_send : skew_recorder_add_receive)(recorder, route,
                                                                 get_option(words, "bytes=", 8));
    if (!sends) {
      SkewEndpoints *receives = &recorder->location->receives;
      SkewEndpoint receive = skew_endpoints_get(receives, receives->len - 1);
      receive.posted.event = get_option(words, "posted=", event);
      skew_endpoints_set(receives, receives->len - 1, receive);
    }
  } else if (g_str_equal(words[1], "complete")) {
    SkewEventRef send = {recorder->index, g_ascii_strtoull(words[2], NULL, 10)};
    guint32 event = skew_recorder_add_event(recorder, time, SKEW_EVENT_REQUEST);
    skew_vector_push(&recorder->location->completions, (SkewCompletion){event, send});
  } else if (g_str_equal(words[1], "event")) {
    skew_recorder_add_event(recorder, time, SKEW_EVENT_OTHER);
  } else if (g_str_equal(words[1], "sample")) {
    skew_recorder_add_event(recorder, time, SKEW_EVENT_SAMPLE);
  } else if (g_str_equal(words[1], "begin")) {
    *entry = skew_recorder_add_event(recorder, time, SKEW_EVENT_COLLECTIVE_BEGIN);
  } else {
    add_call(recorder, words, *entry,
             skew_recorder_add_event(recorder, time, SKEW_EVENT_COLLECTIVE_END));
  }
}

Run *
run_new_sketch(const char *text)
{
  g_autoptr(SkewBuilder) builder = skew_builder_new("sketch", "sketch");
  g_autofree char *trimmed = g_strstrip(g_strdup(text));
  g_auto(GStrv) lines = g_strsplit(trimmed, "\n", -1);
  g_autoptr(GError) error = NULL;

  builder->trace->loses_records = TRUE;
  for (guint i = 0; i < N_COMMUNICATORS; i++)
    skew_builder_add_communicator(builder, NULL, FALSE);
  for (guint i = 0; lines[i]; i++) {
    g_autofree char *host = g_strndup(lines[i], strcspn(lines[i], "/"));
    if (g_ascii_strtoull(lines[i] + strlen(host) + 1, NULL, 10) == builder->trace->processes.len)
      skew_builder_add_process(builder, NULL, skew_builder_add_host(builder, host));
    skew_builder_add_location(builder, NULL, SKEW_LOCATION_THREAD);
  }
  skew_builder_begin_events(builder);

  for (guint i = 0; lines[i]; i++) {
    SkewRecorder recorder;
    guint32 entry = SKEW_NONE;
    char *rest = strchr(lines[i], ':') + 1;

    skew_recorder_init(&recorder, builder, i);
    for (char *event; (event = strsep(&rest, ","));) {
      g_auto(GStrv) words = g_strsplit(g_strstrip(event), " ", -1);
      if (words[0])
        add_event(builder, &recorder, words, &entry);
    }
    skew_recorder_finish(&recorder);
  }

  SkewTrace *trace = skew_builder_finish(builder, &error);
  g_assert_no_error(error);
  return run_new(trace);
}

SkewTiming *
copy_timing(const SkewTiming *timing)
{
  return skew_timing_new_copy(timing, NULL, NULL);
}

SkewTable *
new_listed_table(const char *name, const SkewTrace *trace, const SkewCausality *causality,
                 const SkewTiming *timing)
{
  SkewScope scope = skew_scope(trace, causality, timing, NULL);
  return skew_listing_find(name)->make(&scope, NULL, NULL);
}

char *
dup_times(const SkewTiming *timing, guint32 location)
{
  GString *text = g_string_new(NULL);
  for (guint32 i = 0; i < timing->n_events[location]; i++)
    g_string_append_printf(text, "%s%" G_GINT64_FORMAT, i ? " " : "", timing->times[location][i]);
  return g_string_free(text, FALSE);
}

gboolean
timings_match(const SkewTiming *a, const SkewTiming *b)
{
  if (a->n_locations != b->n_locations)
    return FALSE;
  for (guint32 location = 0; location < a->n_locations; location++) {
    if (a->n_events[location] != b->n_events[location])
      return FALSE;
    for (guint32 i = 0; i < a->n_events[location]; i++)
      if (a->times[location][i] - a->start != b->times[location][i] - b->start)
        return FALSE;
  }
  return TRUE;
}

char *
dup_slices(const SkewTrace *trace, guint32 location)
{
  GString *text = g_string_new(NULL);

  for (guint32 depth = 0; depth < trace->locations.at[location].levels.len; depth++) {
    const SkewLevel *level = &trace->locations.at[location].levels.at[depth];
    for (guint32 i = 0; i < level->len; i++)
      g_string_append_printf(text, "%s%s %u-%u",
                             i       ? ", "
                             : depth ? " | "
                                     : "",
                             trace->regions.at[level->at[i].region].name, level->at[i].begin,
                             level->at[i].end);
  }
  return g_string_free(text, FALSE);
}

char *
dup_messages(const Run *run)
{
  GString *text = g_string_new(NULL);

  for (guint32 location = 0; location < run->trace->locations.len; location++) {
    for (guint32 i = 0; i < run->trace->locations.at[location].sends.len; i++) {
      guint32 index = run->causality->pairing[location].of_send[i];
      if (index == SKEW_NONE)
        continue;
      const SkewMessage *message = &run->causality->messages[index];
      g_string_append_printf(text, "%s%u.%u%c%u.%u", text->len ? " " : "", message->send.location,
                             message->send.event, index < run->causality->n_ambiguous ? '~' : '>',
                             message->receive.location, message->receive.event);
    }
  }
  return g_string_free(text, FALSE);
}

SkewSettings *
settings_new_from_options(const char *options)
{
  SkewSettings *settings = skew_settings_new();
  g_auto(GStrv) words = NULL;

  g_assert_true(!*options || g_shell_parse_argv(options, NULL, &words, NULL));
  for (char **word = words; word && *word; word++) {
    g_autoptr(GError) error = NULL;
    const char *name = *word + strlen("--");
    skew_settings_set_option(settings, name, g_str_has_prefix(name, "no-") ? NULL : *++word,
                             &error);
    g_assert_no_error(error);
  }
  return settings;
}

SkewCorrection *
run_correct(const Run *run, const char *options)
{
  g_autoptr(SkewSettings) settings = settings_new_from_options(options);
  g_autoptr(GError) error = NULL;
  SkewCorrection *correction =
      skew_correction_new(NULL, run->trace, run->causality, settings, NULL, &error);

  g_assert_no_error(error);
  return correction;
}
