#include "view/choices.h"

#include "view/series.h"

#include <glib/gi18n-lib.h>

SKEW_DEFINE_ORDER(compare_ids, SkewChoice, SKEW_BY(id))

static guint32
get_host(const SkewTrace *trace, const SkewChoice *choice)
{
  return choice->is_group ? choice->id : trace->processes.at[choice->id].host;
}

static int
compare_by_host(gconstpointer a, gconstpointer b, gpointer trace)
{
  return SKEW_COMPARE(get_host(trace, a), get_host(trace, b));
}

static int
compare_region_names(gconstpointer a, gconstpointer b, gpointer data)
{
  const SkewRegion *regions = ((const SkewTrace *)data)->regions.at;
  return g_ascii_strcasecmp(regions[((const SkewChoice *)a)->id].name,
                            regions[((const SkewChoice *)b)->id].name);
}

/* Keeps the order of equals. */
static void
sort_entries(SkewChoices *choices, GCompareDataFunc compare)
{
  g_qsort_with_data(choices->entries.at, (int)choices->entries.len, sizeof(SkewChoice), compare,
                    choices->trace);
}

static void
list_processes(SkewChoices *choices)
{
  const SkewTrace *trace = choices->trace;
  for (guint32 host = 0; host < trace->hosts.len; host++)
    skew_vector_push(&choices->entries, (SkewChoice){host, TRUE});
  for (guint32 process = 0; process < trace->processes.len; process++)
    skew_vector_push(&choices->entries, (SkewChoice){process});
  sort_entries(choices, compare_by_host);
}

/* A trace may define hundreds of regions that it never enters. */
static void
list_regions(SkewChoices *choices)
{
  const SkewTrace *trace = choices->trace;
  g_autofree guint8 *entered = g_new0(guint8, trace->regions.len + 1);
  for (guint32 i = 0; i < trace->locations.len; i++) {
    const SkewLocation *location = &trace->locations.at[i];
    for (guint32 depth = 0; depth < location->levels.len; depth++)
      for (guint32 j = 0; j < location->levels.at[depth].len; j++)
        entered[location->levels.at[depth].at[j].region] = TRUE;
  }
  for (guint32 region = 0; region < trace->regions.len; region++)
    if (entered[region])
      skew_vector_push(&choices->entries, (SkewChoice){region});
  sort_entries(choices, compare_region_names);
}

static void
list_series(SkewChoices *choices)
{
  const SkewTrace *trace = choices->trace;
  g_autofree guint8 *is_used = g_new0(guint8, skew_trace_count_series(trace) + 1);

  for (guint32 i = 0; i < trace->locations.len; i++) {
    const SkewLocation *location = &trace->locations.at[i];
    for (guint32 k = 0; k < location->samples.len; k++)
      is_used[location->samples.at[k].counter] = TRUE;
    for (guint32 k = 0; k < location->tokens.len; k++)
      is_used[trace->counters.len + location->tokens.at[k].place] = TRUE;
  }
  for (guint32 id = 0; id < skew_trace_count_series(trace); id++)
    if (is_used[id])
      skew_vector_push(&choices->entries, (SkewChoice){id});
}

static void
add_used(SkewChoices *choices, GHashTable *seen, guint32 id)
{
  if (choices->entries.len == 0)
    skew_vector_push(&choices->entries, (SkewChoice){0, TRUE});
  if (g_hash_table_add(seen, GUINT_TO_POINTER(id)))
    skew_vector_push(&choices->entries, (SkewChoice){id});
}

static void
list_used(SkewChoices *choices)
{
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  gboolean of_tags = choices->facet == SKEW_FACET_TAG;
  for (guint32 i = 0; i < choices->trace->locations.len; i++) {
    const SkewLocation *location = &choices->trace->locations.at[i];
    for (guint32 j = 0; j < location->routes.len; j++) {
      const SkewRoute *route = &location->routes.at[j];
      if (route->communicator != SKEW_NONE)
        add_used(choices, seen, of_tags ? route->tag : route->communicator);
    }
    for (guint32 j = 0; j < location->calls.len && !of_tags; j++)
      if (location->calls.at[j].communicator < choices->trace->communicators.len)
        add_used(choices, seen, location->calls.at[j].communicator);
  }
  if (choices->entries.len > 0)
    qsort(choices->entries.at + 1, choices->entries.len - 1, sizeof(SkewChoice), compare_ids);
}

SkewChoices *
skew_choices_new(const SkewTrace *trace, SkewFacet facet)
{
  SkewChoices *choices = g_new(SkewChoices, 1);
  *choices = (SkewChoices){skew_trace_ref(trace), facet};
  if (facet == SKEW_FACET_PROCESS)
    list_processes(choices);
  else if (facet == SKEW_FACET_REGION)
    list_regions(choices);
  else if (facet == SKEW_FACET_SERIES)
    list_series(choices);
  else
    list_used(choices);
  return choices;
}

void
skew_choices_free(SkewChoices *choices)
{
  skew_trace_unref(choices->trace);
  g_free(choices->entries.at);
  g_free(choices);
}

char *
skew_choices_dup_name(const SkewChoices *choices, guint32 entry)
{
  const SkewTrace *trace = choices->trace;
  SkewChoice choice = choices->entries.at[entry];
  switch (choices->facet) {
  case SKEW_FACET_PROCESS:
    return g_strdup(choice.is_group ? trace->hosts.at[choice.id]
                                    : trace->processes.at[choice.id].name);
  case SKEW_FACET_REGION:
    return g_strdup(trace->regions.at[choice.id].name);
  case SKEW_FACET_SERIES:
    return g_strdup(skew_trace_get_series_name(trace, choice.id));
  case SKEW_FACET_TAG:
    return choice.is_group ? g_strdup(_("Any Tag")) : g_strdup_printf("%u", choice.id);
  default:
    return g_strdup(choice.is_group ? _("Any Communicator")
                                    : trace->communicators.at[choice.id].name);
  }
}

static gboolean
contains(const char *name, const char *folded_text)
{
  g_autofree char *folded = g_utf8_casefold(name, -1);
  return strstr(folded, folded_text) != NULL;
}

SkewIndices
skew_choices_find(const SkewChoices *choices, const char *text)
{
  g_autofree char *folded = g_utf8_casefold(text, -1);
  SkewIndices found = {0};
  for (guint32 entry = 0; entry < choices->entries.len; entry++) {
    g_autofree char *name = *text ? skew_choices_dup_name(choices, entry) : NULL;
    if (!name || contains(name, folded))
      skew_vector_push(&found, entry);
  }
  return found;
}

/* The processes that an entry stands for are the entries from `*first` up to the result. */
static guint32
find_processes(const SkewChoices *choices, guint32 entry, guint32 *first)
{
  guint32 end = entry + 1;
  *first = choices->entries.at[entry].is_group ? end : entry;
  while (*first > entry && end < choices->entries.len && !choices->entries.at[end].is_group)
    end++;
  return end;
}

static SkewTick
get_process_tick(const SkewChoices *choices, guint32 entry, const SkewFilter *filter)
{
  guint32 first, end = find_processes(choices, entry, &first), n_shown = 0;
  for (guint32 i = first; i < end; i++)
    n_shown += skew_filter_shows_process(filter, choices->entries.at[i].id);
  if (n_shown == end - first)
    return SKEW_TICK_ON;
  return n_shown ? SKEW_TICK_MIXED : SKEW_TICK_OFF;
}

SkewTick
skew_choices_get_tick(const SkewChoices *choices, guint32 entry, const SkewFilter *filter)
{
  SkewChoice choice = choices->entries.at[entry];
  gboolean on;
  if (choices->facet == SKEW_FACET_PROCESS)
    return get_process_tick(choices, entry, filter);
  if (choices->facet == SKEW_FACET_REGION)
    on = skew_filter_shows_region(filter, choice.id);
  else if (choices->facet == SKEW_FACET_SERIES)
    on = skew_filter_shows_series(filter, choice.id);
  else if (!filter || !skew_filter_limits(filter, choices->trace, choices->facet))
    on = choice.is_group;
  else
    on = !choice.is_group &&
         choice.id == (choices->facet == SKEW_FACET_TAG ? filter->tag : filter->communicator);
  return on ? SKEW_TICK_ON : SKEW_TICK_OFF;
}

static void
set_flag(guint8 **flags, guint32 n_flags, guint32 index, gboolean value)
{
  if (!*flags)
    *flags = g_new0(guint8, n_flags);
  (*flags)[index] = value;
}

void
skew_choices_set_tick(const SkewChoices *choices, guint32 entry, gboolean on, SkewFilter *filter)
{
  const SkewTrace *trace = choices->trace;
  SkewChoice choice = choices->entries.at[entry];
  switch (choices->facet) {
  case SKEW_FACET_PROCESS:
    for (guint32 i, end = find_processes(choices, entry, &i); i < end; i++)
      set_flag(&filter->hides_process, trace->processes.len, choices->entries.at[i].id, !on);
    break;
  case SKEW_FACET_REGION:
    set_flag(&filter->dims_region, trace->regions.len, choice.id, !on);
    break;
  case SKEW_FACET_SERIES:
    set_flag(&filter->hides_series, skew_trace_count_series(trace), choice.id, !on);
    break;
  case SKEW_FACET_TAG:
    filter->has_tag = on && !choice.is_group;
    filter->tag = choice.id;
    break;
  default:
    filter->communicator = on && !choice.is_group ? choice.id : SKEW_NONE;
  }
}

void
skew_filter_search_regions(SkewFilter *filter, const SkewTrace *trace, const char *text)
{
  g_autofree char *folded = g_utf8_casefold(text, -1);
  for (guint32 region = 0; region < trace->regions.len; region++)
    if (!contains(trace->regions.at[region].name, folded))
      set_flag(&filter->dims_region, trace->regions.len, region, TRUE);
}

static gboolean
has_flag(const guint8 *flags, guint32 n_flags)
{
  return flags && memchr(flags, TRUE, n_flags);
}

gboolean
skew_filter_limits(const SkewFilter *filter, const SkewTrace *trace, SkewFacet facet)
{
  if (!filter)
    return FALSE;
  switch (facet) {
  case SKEW_FACET_PROCESS:
    return has_flag(filter->hides_process, trace->processes.len);
  case SKEW_FACET_REGION:
    return has_flag(filter->dims_region, trace->regions.len);
  case SKEW_FACET_SERIES:
    return skew_filter_limits_series(filter, trace);
  case SKEW_FACET_TAG:
    return filter->has_tag;
  default:
    return filter->communicator != SKEW_NONE;
  }
}
