/* `slices`, with a run for each region of a location. */
#include "analysis/profile/call-paths.h"
#include "base/index-map.h"
#include "query/relation.h"

#include <glib/gi18n.h>

enum {
  NAME = 2,
  DEPTH,
  START,
  END,
  DURATION,
  OCCURRENCE,
  ROLE,
  IDLE,
  PARENT,
  PARENT_OCCURRENCE,
  CALL_PATH,
  CATEGORY,
  ARGS
};

static const SkewRelationColumn columns[] = {
    SKEW_LOCATION_COLUMNS,
    [NAME] = {"name", SKEW_COLUMN_TEXT, N_("The region’s name"), {SKEW_ORDER_CONSTANT}},
    [DEPTH] = {"depth", SKEW_COLUMN_INTEGER, N_("How many slices it lies in")},
    [START] = {"start_ns", SKEW_COLUMN_MOMENT, N_("When it starts"), {SKEW_ORDER_TIME}},
    [END] = {"end_ns", SKEW_COLUMN_MOMENT, N_("When it ends"), {SKEW_ORDER_END_TIME}},
    [DURATION] = {"duration_ns", SKEW_COLUMN_NANOSECONDS, N_("How long it lasts")},
    [OCCURRENCE] = {"occurrence",
                    SKEW_COLUMN_INTEGER,
                    N_("Counts this region on this location, from 0"),
                    {SKEW_ORDER_COUNTING}},
    /* Translators: the words in quotes are values, and stay as they are. */
    [ROLE] = {"role",
              SKEW_COLUMN_TEXT,
              N_("'work', 'communication', 'threading', 'io' or 'idle'"),
              {SKEW_ORDER_CONSTANT}},
    [IDLE] = {"idle", SKEW_COLUMN_INTEGER,
              N_("1 if it counts as idle time, as a blocking call does")},
    [PARENT] = {"parent", SKEW_COLUMN_TEXT, N_("The name of the slice that it lies in, if any")},
    [PARENT_OCCURRENCE] = {"parent_occurrence", SKEW_COLUMN_INTEGER, N_("That slice’s occurrence")},
    [CALL_PATH] = {"call_path", SKEW_COLUMN_TEXT,
                   N_("The regions from the outermost down to its own, joined by “/”")},
    [CATEGORY] = {"category", SKEW_COLUMN_TEXT, N_("Its category in a JSON trace"),
                  .is_fleeting = TRUE},
    [ARGS] = {"args", SKEW_COLUMN_TEXT, N_("Its arguments in a JSON trace, as a JSON object"),
              .is_fleeting = TRUE},
};

typedef struct {
  guint32 depth, index;
} Entry;

typedef struct {
  guint32 region, first, end;
  gboolean nests;
  const Entry *entries; /* the location's */
} Group;

/* A location's slices by region, and then by their first events. */
typedef struct {
  Entry *entries;
  SKEW_VECTOR(Group) groups;
  SkewIndexMap group_of_region;
} Index;

static const SkewSlice *
get_slice(const SkewLocation *location, Entry entry)
{
  return &location->levels.at[entry.depth].at[entry.index];
}

static int
compare_entries(const void *left, const void *right, void *location)
{
  const Entry *a = left, *b = right;
  int order = SKEW_COMPARE(get_slice(location, *a)->begin, get_slice(location, *b)->begin);
  return order                  ? order
         : a->depth != b->depth ? SKEW_COMPARE(a->depth, b->depth)
                                : SKEW_COMPARE(a->index, b->index);
}

static void
order_group(const SkewLocation *location, Entry *entries, Group *group)
{
  if (entries[group->first].depth == entries[group->end - 1].depth)
    return;
  qsort_r(entries + group->first, group->end - group->first, sizeof *entries, compare_entries,
          (void *)location);
  for (guint32 i = group->first + 1; i < group->end; i++)
    group->nests |= get_slice(location, entries[i])->end < get_slice(location, entries[i - 1])->end;
}

/* Returns how many slices there are. Each group ends where it begins. */
static guint32
make_groups(const SkewLocation *location, Index *index, SkewIndexMap *group_of_region)
{
  guint32 n_slices = 0;

  for (guint32 depth = 0; depth < location->levels.len; depth++) {
    const SkewLevel *level = &location->levels.at[depth];
    for (guint32 i = 0; i < level->len; i++) {
      guint32 group = skew_index_map_get(group_of_region, level->at[i].region, 0);
      if (group == SKEW_NONE) {
        group = *skew_index_map_insert(group_of_region, level->at[i].region, 0) = index->groups.len;
        skew_vector_push(&index->groups, (Group){level->at[i].region});
      }
      index->groups.at[group].end++;
    }
  }
  for (guint32 i = 0; i < index->groups.len; i++) {
    index->groups.at[i].first = n_slices;
    n_slices += index->groups.at[i].end;
    index->groups.at[i].end = index->groups.at[i].first;
  }
  return n_slices;
}

static gpointer
make_index(const SkewQuerySource *source, guint32 number)
{
  const SkewLocation *location = &source->trace->locations.at[number];
  Index *index = g_new0(Index, 1);

  index->entries = skew_column_new(Entry, make_groups(location, index, &index->group_of_region));
  for (guint32 depth = 0; depth < location->levels.len; depth++) {
    const SkewLevel *level = &location->levels.at[depth];
    for (guint32 i = 0; i < level->len; i++) {
      Group *group =
          &index->groups.at[skew_index_map_get(&index->group_of_region, level->at[i].region, 0)];
      index->entries[group->end++] = (Entry){depth, i};
    }
  }
  for (guint32 i = 0; i < index->groups.len; i++) {
    index->groups.at[i].entries = index->entries;
    order_group(location, index->entries, &index->groups.at[i]);
  }
  return index;
}

static void
free_index(gpointer data)
{
  Index *index = data;
  skew_index_map_clear(&index->group_of_region);
  g_free(index->entries);
  g_free(index->groups.at);
  g_free(index);
}

static const SkewIndexKind index_kind = {make_index, free_index};

static void
add_runs(const SkewQuerySource *source, SkewRun blank, SkewRuns *runs)
{
  const Index *index = skew_query_source_get_index(source, &index_kind, blank.location);

  for (const Group *group = index->groups.at; group != index->groups.at + index->groups.len;
       group++) {
    blank.index = group;
    blank.nests = group->nests;
    skew_runs_add(runs, blank, group->first, group->end);
  }
}

static gpointer
make_paths(const SkewQuerySource *source, guint32 location)
{
  return skew_call_paths_new(source->trace, source->causality);
}

static void
free_paths(gpointer paths)
{
  skew_call_paths_unref(paths);
}

static SkewCell
get_call_path(const SkewQuerySource *source, guint32 location, Entry entry)
{
  static const SkewIndexKind kind = {make_paths, free_paths};
  const SkewCallPaths *paths = skew_query_source_get_index(source, &kind, 0);

  return SKEW_TEXT_CELL(
      skew_call_paths_get_text(paths, paths->of_slice[location][entry.depth][entry.index]));
}

static SkewCell
get_of_parent(const SkewQuerySource *source, guint32 number, Entry entry, guint column)
{
  const SkewLocation *location = &source->trace->locations.at[number];
  if (!entry.depth)
    return (SkewCell){0};

  const SkewLevel *above = &location->levels.at[entry.depth - 1];
  guint32 end = get_slice(location, entry)->end;
  Entry parent = {entry.depth - 1, SKEW_BISECT(k, 0, above->len - 1, above->at[k].end < end)};
  guint32 region = get_slice(location, parent)->region;
  if (column == PARENT)
    return SKEW_TEXT_CELL(source->trace->regions.at[region].name);

  const Index *index = skew_query_source_get_index(source, &index_kind, number);
  const Group *group = &index->groups.at[skew_index_map_get(&index->group_of_region, region, 0)];
  return SKEW_INTEGER_CELL(
      SKEW_BISECT(k, group->first, group->end,
                  compare_entries(&index->entries[k], &parent, (void *)location) < 0) -
      group->first);
}

static SkewCell
get_of_args(const SkewSliceArgs *args, const SkewSlice *slice, guint column)
{
  static GPrivate latest = G_PRIVATE_INIT(g_free);
  guint32 offset = skew_slice_args_find(args, slice->begin);

  if (offset == SKEW_NONE)
    return (SkewCell){0};
  g_private_replace(&latest, column == ARGS ? skew_slice_args_dup_json(args, offset)
                                            : skew_slice_args_dup_category(args, offset));
  return SKEW_TEXT_CELL(g_private_get(&latest));
}

static SkewCell
get(const SkewQuerySource *source, const SkewRun *run, guint32 item, guint column)
{
  static const char *const roles[] = {[SKEW_REGION_WORK] = "work",
                                      [SKEW_REGION_COMMUNICATION] = "communication",
                                      [SKEW_REGION_THREADING] = "threading",
                                      [SKEW_REGION_IO] = "io",
                                      [SKEW_REGION_IDLE] = "idle"};
  const Group *group = run->index;
  const SkewSlice *slice =
      get_slice(&source->trace->locations.at[run->location], group->entries[item]);

  switch (column) {
  case NAME:
    return SKEW_TEXT_CELL(source->trace->regions.at[group->region].name);
  case DEPTH:
    return SKEW_INTEGER_CELL(group->entries[item].depth);
  case START:
    return SKEW_INTEGER_CELL(skew_query_source_get_ns(source, run->location, slice->begin));
  case END:
    return SKEW_INTEGER_CELL(skew_query_source_get_ns(source, run->location, slice->end));
  case DURATION:
    return SKEW_INTEGER_CELL(skew_query_source_get_ns(source, run->location, slice->end) -
                             skew_query_source_get_ns(source, run->location, slice->begin));
  case OCCURRENCE:
    return SKEW_INTEGER_CELL(item - group->first);
  case ROLE:
    return SKEW_TEXT_CELL(roles[source->trace->regions.at[group->region].role]);
  case PARENT:
  case PARENT_OCCURRENCE:
    return get_of_parent(source, run->location, group->entries[item], column);
  case CALL_PATH:
    return get_call_path(source, run->location, group->entries[item]);
  case CATEGORY:
  case ARGS:
    return get_of_args(&source->trace->locations.at[run->location].arguments, slice, column);
  default:
    return SKEW_INTEGER_CELL(slice->idle);
  }
}

const SkewRelation skew_slices_relation = {"slices", N_("Each stay of a location in a region"),
                                           columns,  G_N_ELEMENTS(columns),
                                           add_runs, get};
