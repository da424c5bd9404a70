#include "import/build/builder.h"

#include "base/duration.h"
#include "base/error.h"
#include "base/text.h"
#include "import/build/absurd-times.h"
#include "import/build/crop.h"
#include "model/damage-mark.h"
#include "model/large-sends.h"

#include <glib/gi18n.h>

#define MAX_LAYERS 1000

SkewBuilder *
skew_builder_new(const char *path, const char *format)
{
  SkewBuilder *builder = g_new0(SkewBuilder, 1);
  builder->trace = g_atomic_rc_box_new0(SkewTrace);
  builder->trace->path = g_canonicalize_filename(path, NULL);
  builder->trace->anchor = g_strdup(builder->trace->path);
  builder->trace->format = format;
  builder->trace->ticks_per_second = SKEW_NS_PER_SECOND;
  builder->hosts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  builder->regions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  builder->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  return builder;
}

void
skew_builder_free(SkewBuilder *builder)
{
  if (builder->trace) {
    for (guint32 i = 0; builder->notices && i < builder->trace->locations.len; i++)
      skew_notices_clear(&builder->notices[i]);
    skew_trace_unref(builder->trace);
  }
  g_hash_table_unref(builder->hosts);
  g_hash_table_unref(builder->regions);
  g_hash_table_unref(builder->files);
  g_free(builder->notices);
  g_free(builder);
}

static char *
dup_name(const char *name, const char *otherwise)
{
  char *printable = g_strstrip(skew_text_dup_printable(name ? name : ""));
  if (*printable)
    return printable;
  g_free(printable);
  return g_strdup(otherwise);
}

/* The index that `key` has in `table`, which is `next` if it had none. Takes the key. */
static guint32
intern(GHashTable *table, char *key, guint32 next)
{
  gpointer found;
  if (g_hash_table_lookup_extended(table, key, NULL, &found)) {
    g_free(key);
    return GPOINTER_TO_UINT(found);
  }
  g_hash_table_insert(table, key, GUINT_TO_POINTER(next));
  return next;
}

/* Names that stand in for missing ones are data, which tables and `--shift` refer to, and so are
 * not translated. */
guint32
skew_builder_add_host(SkewBuilder *builder, const char *name)
{
  SkewNames *hosts = &builder->trace->hosts;
  g_autofree char *shown = dup_name(name, "unknown");
  guint32 index = intern(builder->hosts, g_strdup(shown), hosts->len);
  if (index == hosts->len)
    skew_vector_push(hosts, g_steal_pointer(&shown));
  return index;
}

guint32
skew_builder_add_region(SkewBuilder *builder, const char *name, SkewRegionRole role, gboolean idle)
{
  static const SkewRegionGroup groups[] = {[SKEW_REGION_WORK] = SKEW_GROUP_APPLICATION,
                                           [SKEW_REGION_COMMUNICATION] = SKEW_GROUP_POINT_TO_POINT,
                                           [SKEW_REGION_THREADING] = SKEW_GROUP_OPENMP,
                                           [SKEW_REGION_IO] = SKEW_GROUP_IO,
                                           [SKEW_REGION_IDLE] = SKEW_GROUP_IDLE};
  SkewTrace *trace = builder->trace;
  g_autofree char *shown = dup_name(name, "(unnamed)");
  guint32 index =
      intern(builder->regions, g_strdup_printf("%d %s", role, shown), trace->regions.len);
  if (index == trace->regions.len)
    skew_vector_push(&trace->regions, (SkewRegion){g_steal_pointer(&shown), role, groups[role],
                                                   idle, .in_paths = index});
  return index;
}

guint32
skew_builder_add_process(SkewBuilder *builder, const char *name, guint32 host)
{
  SkewTrace *trace = builder->trace;
  g_autofree char *numbered = g_strdup_printf("Process %u", trace->processes.len);
  skew_vector_push(&trace->processes,
                   (SkewProcess){dup_name(name, numbered), host, trace->locations.len, 0});
  return trace->processes.len - 1;
}

guint32
skew_builder_add_location(SkewBuilder *builder, const char *name, SkewLocationKind kind)
{
  SkewTrace *trace = builder->trace;
  g_autofree char *numbered =
      g_strdup_printf("%s %u", kind == SKEW_LOCATION_METRIC ? "Metrics" : "Thread",
                      skew_vector_last(&trace->processes).n_locations++);
  skew_vector_push(&trace->locations, (SkewLocation){.name = dup_name(name, numbered),
                                                     .process = trace->processes.len - 1,
                                                     .kind = kind,
                                                     .sends.location = trace->locations.len,
                                                     .receives.location = trace->locations.len});
  return trace->locations.len - 1;
}

guint32
skew_builder_add_communicator(SkewBuilder *builder, const char *name, gboolean inter)
{
  SkewTrace *trace = builder->trace;
  g_autofree char *numbered = g_strdup_printf("Comm %u", trace->communicators.len);
  skew_vector_push(&trace->communicators, (SkewCommunicator){dup_name(name, numbered), inter});
  return trace->communicators.len - 1;
}

guint32
skew_builder_add_counter(SkewBuilder *builder, const char *name, const char *unit,
                         SkewCounterMode mode)
{
  SkewTrace *trace = builder->trace;
  skew_vector_push(&trace->counters,
                   (SkewCounter){dup_name(name, "(unnamed)"), dup_name(unit, ""), mode});
  return trace->counters.len - 1;
}

guint32
skew_builder_add_place(SkewBuilder *builder, const char *name)
{
  skew_vector_push(&builder->trace->places, dup_name(name, "(unnamed)"));
  return builder->trace->places.len - 1;
}

guint32
skew_builder_add_label(SkewBuilder *builder, const char *name, const char *title)
{
  skew_vector_push(&builder->trace->labels,
                   (SkewLabel){dup_name(name, "(unnamed)"), dup_name(title, "")});
  return builder->trace->labels.len - 1;
}

guint32
skew_builder_add_file(SkewBuilder *builder, const char *name, const char *scope, gboolean is_stream)
{
  SkewTrace *trace = builder->trace;
  g_autofree char *shown = dup_name(name, "(unnamed)"), *place = dup_name(scope, "");
  guint32 index = intern(builder->files, g_strconcat(shown, "\n", place, NULL), trace->files.len);

  if (index < trace->files.len)
    return index;
  gboolean is_first = intern(builder->files, g_strdup(shown), index) == index;
  skew_vector_push(&trace->files, (SkewFile){is_first ? g_steal_pointer(&shown)
                                                      : g_strdup_printf("%s @%s", shown, place),
                                             is_stream});
  return index;
}

guint16
skew_builder_add_layer(SkewBuilder *builder, const char *name)
{
  SkewNames *layers = &builder->trace->layers;
  g_autofree char *shown = dup_name(layers->len < MAX_LAYERS ? name : NULL, "unknown");
  guint16 index = 0;

  while (index < layers->len && !g_str_equal(layers->at[index], shown))
    index++;
  if (index == layers->len)
    skew_vector_push(layers, g_steal_pointer(&shown));
  return index;
}

static void
make_unique(GHashTable *taken, char **name, guint32 number)
{
  while (!g_hash_table_add(taken, g_strdup(*name))) {
    g_autofree char *repeated = *name;
    *name = g_strdup_printf("%s #%u", repeated, number);
  }
}

void
skew_builder_begin_events(SkewBuilder *builder)
{
  SkewTrace *trace = builder->trace;
  g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

  for (guint32 i = 0; i < trace->processes.len; i++)
    make_unique(taken, &trace->processes.at[i].name, i);
  g_hash_table_remove_all(taken);

  for (guint32 i = 0; i < trace->locations.len; i++) {
    SkewLocation *location = &trace->locations.at[i];
    const SkewProcess *process = &trace->processes.at[location->process];
    g_autofree char *own = location->name;
    if (process->n_locations == 1)
      location->name = g_strdup(process->name);
    else if (g_str_has_prefix(own, process->name))
      location->name = g_steal_pointer(&own);
    else
      location->name = g_strdup_printf("%s / %s", process->name, own);
    make_unique(taken, &location->name, i);
  }

  trace->original = skew_timing_new(trace->locations.len);
  builder->notices = g_new0(SkewNotices, trace->locations.len);
}

SkewTrace *
skew_builder_finish(SkewBuilder *builder, GError **error)
{
  SkewTrace *trace = builder->trace;
  SkewExchange *exchange = skew_trace_get_exchange(trace);
  SkewNotices own = {0};
  guint64 sends = 0, receives = 0, calls = 0;

  for (guint32 i = 0; i < trace->locations.len; i++) {
    const SkewLocation *location = &trace->locations.at[i];
    trace->n_events += location->kinds.len;
    sends += location->sends.len;
    receives += location->receives.len;
    calls += skew_location_count_calls(location);
    skew_notices_merge(&own, &builder->notices[i]);
    skew_notices_clear(&builder->notices[i]);
  }
  skew_notices_pool(&trace->notices, &own, exchange);
  trace->n_events = skew_exchange_sum(exchange, (gint64)trace->n_events);
  if (MAX(MAX(sends, receives), calls) >= SKEW_MAX_EVENTS) {
    skew_fail(error, SKEW_ERROR_TOO_LARGE,
              _("“%s” has more than %u messages or collective calls, which is the limit."),
              trace->path, SKEW_MAX_EVENTS);
    return NULL;
  }
  skew_damage_mark_apply(trace);
  if (trace->part.n_ranges)
    skew_crop_processes(trace);
  for (guint32 i = 0; !trace->is_lean && i < trace->locations.len; i++)
    skew_location_end_large_sends(&trace->locations.at[i], i);
  if (!skew_repair_absurd_times(trace, error))
    return NULL;

  if (!trace->creator)
    trace->creator = g_strdup("");
  return g_steal_pointer(&builder->trace);
}
