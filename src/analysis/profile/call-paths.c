#include "analysis/profile/call-paths.h"

#include "base/index-map.h"
#include "base/parallel.h"
#include "base/references.h"

/* The texts of a deep recursion would otherwise grow with the square of its depth. */
#define MAX_NAMED_LEVELS 64

typedef struct {
  guint32 event; /* at which a thread joins a team */
  SkewEventRef fork;
} Fork;

typedef SKEW_VECTOR(Fork) Forks;

/* Each process numbers its own paths first. */
typedef struct {
  SKEW_VECTOR(SkewCallPath) paths;
  SkewIndexMap children;
  guint32 *shared; /* [path], its number among all */
} Tree;

typedef struct {
  SkewCallPaths *paths;
  Forks *forks; /* [location] */
  Tree *trees;  /* [process] */
} Building;

static inline guint32
find_child(Tree *tree, guint32 parent, guint32 region)
{
  guint32 path = skew_index_map_get(&tree->children, parent, region);

  if (G_UNLIKELY(path == SKEW_NONE)) {
    SkewCallPath child = {parent, region, tree->paths.at[parent].depth + 1};
    path = *skew_index_map_insert(&tree->children, parent, region) = tree->paths.len;
    skew_vector_push(&tree->paths, child);
  }
  return path;
}

SKEW_DEFINE_ORDER(compare_forks, Fork, SKEW_BY(event))

static void
add_location(const Building *building, Tree *tree, guint32 index)
{
  SkewCallPaths *paths = building->paths;
  const SkewLocation *location = &paths->trace->locations.at[index];
  Forks *forks = &building->forks[index];
  guint32 **of_level = paths->of_slice[index] = g_new(guint32 *, location->levels.len);

  skew_vector_sort(forks, compare_forks);
  for (guint32 depth = 0; depth < location->levels.len; depth++) {
    const SkewLevel *level = &location->levels.at[depth];
    guint32 above = 0, parent = SKEW_ROOT_PATH;

    of_level[depth] = skew_column_new(guint32, level->len);
    for (guint32 i = 0; i < level->len; i++) {
      if (depth) {
        while (above + 1 < level[-1].len && level[-1].at[above].end < level->at[i].end)
          above++;
        parent = of_level[depth - 1][above];
      }
      for (; !depth && above < forks->len && forks->at[above].event <= level->at[i].begin; above++)
        parent =
            skew_call_paths_get(paths, skew_item_of_innermost(paths->trace, forks->at[above].fork));
      of_level[depth][i] =
          find_child(tree, parent, paths->trace->regions.at[level->at[i].region].in_paths);
    }
  }
  skew_vector_clear(forks);
}

static gboolean
add_process(guint32 index, gpointer data, GError **error)
{
  const Building *building = data;
  const SkewProcess *process = &building->paths->trace->processes.at[index];
  Tree *tree = &building->trees[index];

  skew_vector_push(&tree->paths, (SkewCallPath){SKEW_NONE, SKEW_NONE});
  for (guint32 i = 0; i < process->n_locations; i++)
    add_location(building, tree, process->first_location + i);
  skew_index_map_clear(&tree->children);
  return TRUE;
}

static gboolean
renumber_process(guint32 index, gpointer data, GError **error)
{
  const Building *building = data;
  const SkewTrace *trace = building->paths->trace;
  const SkewProcess *process = &trace->processes.at[index];
  g_autofree guint32 *shared = building->trees[index].shared;

  for (guint32 at = process->first_location; at < process->first_location + process->n_locations;
       at++) {
    for (guint32 depth = 0; depth < trace->locations.at[at].levels.len; depth++) {
      guint32 *paths = building->paths->of_slice[at][depth];
      for (guint32 i = 0, n = trace->locations.at[at].levels.at[depth].len; i < n; i++)
        paths[i] = shared[paths[i]];
    }
  }
  return TRUE;
}

/* Only a fork on an earlier thread of the process has its path in time. */
static void
list_forks(const SkewTrace *trace, const SkewCausality *causality, Forks *forks)
{
  for (guint32 i = 0; i < causality->collectives.len; i++) {
    const SkewCollective *fork = &causality->collectives.at[i];
    const SkewMember *members = &causality->members.at[fork->first_member],
                     *end = members + fork->n_members, *master = members;

    if (fork->operation != SKEW_OPERATION_FORK)
      continue;
    while (master < end && !(master->role & SKEW_ROLE_GIVES))
      master++;
    for (const SkewMember *member = members; master < end && member < end; member++)
      if (member->location > master->location && trace->locations.at[member->location].process ==
                                                     trace->locations.at[master->location].process)
        skew_vector_push(&forks[member->location],
                         (Fork){member->exit, {master->location, master->entry}});
  }
}

SkewCallPaths *
skew_call_paths_new(const SkewTrace *trace, const SkewCausality *causality)
{
  SkewCallPaths *paths = g_atomic_rc_box_new0(SkewCallPaths);
  g_autofree Forks *forks = g_new0(Forks, trace->locations.len);
  g_autofree Tree *trees = g_new0(Tree, trace->processes.len);
  Building building = {paths, forks, trees};
  Tree all = {0};

  paths->trace = skew_trace_ref(trace);
  paths->of_slice = g_new0(guint32 **, trace->locations.len);
  list_forks(trace, causality, forks);
  skew_parallel_for(trace->processes.len, add_process, &building, NULL);

  skew_vector_push(&all.paths, (SkewCallPath){SKEW_NONE, SKEW_NONE});
  for (Tree *tree = trees; tree != trees + trace->processes.len; tree++) {
    tree->shared = g_new0(guint32, tree->paths.len);
    for (guint32 i = 1; i < tree->paths.len; i++)
      tree->shared[i] =
          find_child(&all, tree->shared[tree->paths.at[i].parent], tree->paths.at[i].region);
    skew_vector_clear(&tree->paths);
  }
  skew_index_map_clear(&all.children);
  skew_parallel_for(trace->processes.len, renumber_process, &building, NULL);

  paths->all.at = all.paths.at;
  paths->all.len = all.paths.len;
  paths->texts = g_new0(char *, all.paths.len);
  return paths;
}

static void
clear_paths(gpointer data)
{
  SkewCallPaths *paths = data;

  for (guint32 i = 0; i < paths->trace->locations.len; i++) {
    for (guint32 depth = 0; depth < paths->trace->locations.at[i].levels.len; depth++)
      g_free(paths->of_slice[i][depth]);
    g_free(paths->of_slice[i]);
  }
  for (guint32 i = 0; i < paths->all.len; i++)
    g_free(paths->texts[i]);
  g_free(paths->texts);
  g_free(paths->of_slice);
  g_free(paths->all.at);
  skew_trace_unref(paths->trace);
}

SKEW_DEFINE_REFERENCES(SkewCallPaths, skew_call_paths, clear_paths)

const char *
skew_call_paths_get_name(const SkewCallPaths *paths, guint32 path)
{
  return path == SKEW_ROOT_PATH ? "" : paths->trace->regions.at[paths->all.at[path].region].name;
}

const char *
skew_call_paths_get_text(const SkewCallPaths *paths, guint32 path)
{
  if (g_once_init_enter(&paths->texts[path])) {
    const char *names[MAX_NAMED_LEVELS + 2] = {0};
    guint first = MAX_NAMED_LEVELS + 1;
    guint32 at = path;

    for (; at != SKEW_ROOT_PATH && first > 1; at = paths->all.at[at].parent)
      names[--first] = skew_call_paths_get_name(paths, at);
    if (at != SKEW_ROOT_PATH)
      names[--first] = "…";
    g_once_init_leave(&paths->texts[path], g_strjoinv("/", (GStrv)names + first));
  }
  return paths->texts[path];
}
