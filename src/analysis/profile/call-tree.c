/* The time in each call path, over the scope's processes and for the least and the greatest of
 * them. */
#include "analysis/listings.h"
#include "analysis/waits/sites.h"

#include <glib/gi18n.h>
#include <math.h>

static const SkewColumn columns[] = {
    {"call_path", SKEW_COLUMN_TREE, N_("Call Tree")},
    {"visits", SKEW_COLUMN_INTEGER, N_("Visits")},
    {"inclusive_ns", SKEW_COLUMN_NANOSECONDS, N_("Inclusive")},
    {"exclusive_ns", SKEW_COLUMN_NANOSECONDS, N_("Exclusive")},
    {"inclusive_min_ns", SKEW_COLUMN_NANOSECONDS, N_("Minimum Inclusive")},
    {"inclusive_min_process", SKEW_COLUMN_INTEGER, N_("On Process")},
    {"inclusive_mean_ns", SKEW_COLUMN_NANOSECONDS, N_("Mean Inclusive")},
    {"inclusive_max_ns", SKEW_COLUMN_NANOSECONDS, N_("Maximum Inclusive")},
    {"inclusive_max_process", SKEW_COLUMN_INTEGER, N_("On Process")},
    {"exclusive_min_ns", SKEW_COLUMN_NANOSECONDS, N_("Minimum Exclusive")},
    {"exclusive_min_process", SKEW_COLUMN_INTEGER, N_("On Process")},
    {"exclusive_mean_ns", SKEW_COLUMN_NANOSECONDS, N_("Mean Exclusive")},
    {"exclusive_max_ns", SKEW_COLUMN_NANOSECONDS, N_("Maximum Exclusive")},
    {"exclusive_max_process", SKEW_COLUMN_INTEGER, N_("On Process")},
    {"visits_min", SKEW_COLUMN_INTEGER, N_("Fewest Visits")},
    {"visits_min_process", SKEW_COLUMN_INTEGER, N_("On Process")},
    {"visits_mean", SKEW_COLUMN_REAL, N_("Mean Visits")},
    {"visits_max", SKEW_COLUMN_INTEGER, N_("Most Visits")},
    {"visits_max_process", SKEW_COLUMN_INTEGER, N_("On Process")},
    {"region", SKEW_COLUMN_TEXT, N_("Region")},
    {"depth", SKEW_COLUMN_INTEGER, N_("Depth")},
};

enum {
  INCLUSIVE,
  EXCLUSIVE,
  VISITS,
  N_FIGURES
};

typedef struct {
  gint64 total, least, greatest;
  guint32 of_least, of_greatest; /* among the rows' processes */
} Spread;

typedef struct {
  Spread spreads[N_FIGURES];
  guint32 n_processes;   /* up to the last that was added */
  gint64 own[N_FIGURES]; /* of the process at hand */
  gboolean is_visited;   /* by it */
  gboolean is_listed;    /* it, or a path below it, ends in one of the scope's regions */
  gint64 longest;
  SkewItem example;
} Node;

typedef struct {
  SkewCallPaths *paths;
  Node *nodes; /* [path] */
  SkewIndices order;
  SkewIndices processes; /* the scope's */
} Rows;

static void
visit(Rows *rows, SkewIndices *visited, guint32 path)
{
  for (; path != SKEW_ROOT_PATH && !rows->nodes[path].is_visited;
       path = rows->paths->all.at[path].parent) {
    rows->nodes[path].is_visited = TRUE;
    skew_vector_push(visited, path);
  }
}

static void
add_location(Rows *rows, SkewIndices *visited, const SkewScope *scope, guint32 location)
{
  for (guint32 depth = 0; depth < scope->trace->locations.at[location].levels.len; depth++) {
    for (guint32 i = 0; i < scope->trace->locations.at[location].levels.at[depth].len; i++) {
      SkewItem slice = skew_item_of_slice(scope->trace, location, depth, i);
      guint32 path = skew_call_paths_get(rows->paths, slice);
      Node *node = &rows->nodes[path];
      gint64 sides[SKEW_N_SIDES];

      if (!skew_scope_measure_within(scope, slice.from, slice.to, sides))
        continue;
      gint64 ticks = sides[scope->leading];
      visit(rows, visited, path);
      node->own[VISITS]++;
      skew_add_saturating(&node->own[EXCLUSIVE], ticks);
      /* A thread's outermost slices take nothing from the thread that forked it. */
      if (depth)
        skew_add_saturating(&rows->nodes[rows->paths->all.at[path].parent].own[EXCLUSIVE], -ticks);
      if (!node->example.kind || ticks > node->longest) {
        node->longest = ticks;
        node->example = slice;
      }
    }
  }
}

static void
add_value(Spread *spread, guint32 process, gint64 value)
{
  skew_add_saturating(&spread->total, value);
  if (!process || value < spread->least) {
    spread->least = value;
    spread->of_least = process;
  }
  if (!process || value > spread->greatest) {
    spread->greatest = value;
    spread->of_greatest = process;
  }
}

/* The first of the processes that never came there stands for them all. */
static void
catch_up(Node *node, guint32 process)
{
  for (int figure = 0; figure < N_FIGURES && node->n_processes < process; figure++)
    add_value(&node->spreads[figure], node->n_processes, 0);
}

static int
compare_falling(const void *a, const void *b)
{
  return SKEW_COMPARE(*(const guint32 *)b, *(const guint32 *)a);
}

static void
finish_process(Rows *rows, SkewIndices *visited, guint32 process)
{
  skew_vector_sort(visited, compare_falling);
  for (guint32 i = 0; i < visited->len; i++) {
    Node *node = &rows->nodes[visited->at[i]];

    /* A clock that steps back can make a slice shorter than those inside it. */
    node->own[EXCLUSIVE] = MAX(node->own[EXCLUSIVE], 0);
    skew_add_saturating(&node->own[INCLUSIVE], node->own[EXCLUSIVE]);
    skew_add_saturating(&rows->nodes[rows->paths->all.at[visited->at[i]].parent].own[INCLUSIVE],
                        node->own[INCLUSIVE]);
    catch_up(node, process);
    for (int figure = 0; figure < N_FIGURES; figure++) {
      add_value(&node->spreads[figure], process, node->own[figure]);
      node->own[figure] = 0;
    }
    node->n_processes = process + 1;
    node->is_visited = FALSE;
  }
  visited->len = 0;
}

typedef struct {
  guint32 parent, path;
  gint64 inclusive;
} Child;

SKEW_DEFINE_ORDER(compare_children, Child, SKEW_BY(parent), SKEW_BY(inclusive),
                  SKEW_BY_FALLING(path))

/* Depth first, and of a path's children the longest first. */
static void
order_rows(Rows *rows, const SkewScope *scope)
{
  SKEW_VECTOR(Child) children = {0};
  SkewIndices stack = {0};

  for (guint32 path = rows->paths->all.len; path-- > 1;) {
    const SkewCallPath *call = &rows->paths->all.at[path];
    Node *node = &rows->nodes[path];

    node->is_listed |= node->n_processes && skew_scope_has_region(scope, call->region);
    rows->nodes[call->parent].is_listed |= node->is_listed;
    if (node->is_listed)
      skew_vector_push(&children, (Child){call->parent, path, node->spreads[INCLUSIVE].total});
    catch_up(node, rows->processes.len);
  }
  skew_vector_sort(&children, compare_children);
  skew_vector_push(&stack, SKEW_ROOT_PATH);
  while (stack.len) {
    guint32 path = stack.at[--stack.len];
    if (path != SKEW_ROOT_PATH)
      skew_vector_push(&rows->order, path);
    for (guint32 i = SKEW_BISECT(k, 0, children.len, children.at[k].parent < path);
         i < children.len && children.at[i].parent == path; i++)
      skew_vector_push(&stack, children.at[i].path);
  }
  g_free(stack.at);
  g_free(children.at);
}

static SkewCell
get_figure(const SkewTable *table, int figure, gint64 value)
{
  return SKEW_INTEGER_CELL(figure == VISITS ? value : skew_trace_to_ns(table->trace, value));
}

static void
fill_row(const SkewTable *table, guint32 row, SkewCell *cells)
{
  const Rows *rows = table->rows;
  guint32 path = rows->order.at[row], n = rows->processes.len;
  const Spread *spreads = rows->nodes[path].spreads;

  *cells++ = SKEW_TEXT_CELL(skew_call_paths_get_text(rows->paths, path));
  *cells++ = get_figure(table, VISITS, spreads[VISITS].total);
  *cells++ = get_figure(table, INCLUSIVE, spreads[INCLUSIVE].total);
  *cells++ = get_figure(table, EXCLUSIVE, spreads[EXCLUSIVE].total);
  for (int figure = 0; figure < N_FIGURES; figure++) {
    const Spread *spread = &spreads[figure];
    *cells++ = get_figure(table, figure, spread->least);
    *cells++ = skew_table_get_process_cell(table, rows->processes.at[spread->of_least]);
    *cells++ = figure == VISITS ? SKEW_REAL_CELL(round(100.0 * (double)spread->total / n) / 100)
                                : get_figure(table, figure, spread->total / n);
    *cells++ = get_figure(table, figure, spread->greatest);
    *cells++ = skew_table_get_process_cell(table, rows->processes.at[spread->of_greatest]);
  }
  *cells++ = SKEW_TEXT_CELL(skew_call_paths_get_name(rows->paths, path));
  *cells = SKEW_INTEGER_CELL(rows->paths->all.at[path].depth - 1);
}

static SkewItem
get_item(const SkewTable *table, guint32 row)
{
  const Rows *rows = table->rows;
  return rows->nodes[rows->order.at[row]].example;
}

static void
free_rows(gpointer data)
{
  Rows *rows = data;
  skew_call_paths_unref(rows->paths);
  g_free(rows->nodes);
  g_free(rows->order.at);
  g_free(rows->processes.at);
  g_free(rows);
}

static SkewTable *
make_call_tree(const SkewScope *scope, SkewProgress *progress, GError **error)
{
  const SkewTrace *trace = scope->trace;
  g_autoptr(SkewTable) table = skew_table_new(columns, G_N_ELEMENTS(columns), trace,
                                              scope->causality, scope->timings[scope->leading]);
  Rows *rows = table->rows = g_new0(Rows, 1);
  SkewIndices visited = {0};
  gboolean running = TRUE;

  table->fill_row = fill_row;
  table->get_item = get_item;
  table->free_rows = free_rows;
  rows->paths = scope->wait_sites ? skew_call_paths_ref(scope->wait_sites->paths)
                                  : skew_call_paths_new(trace, scope->causality);
  rows->nodes = g_new0(Node, rows->paths->all.len);
  skew_progress_begin(progress, _("Measuring regions"), trace->processes.len);
  for (guint32 i = 0; running && i < trace->processes.len; i++) {
    if (!skew_scope_has_process(scope, i))
      continue;
    for (guint32 thread = 0; thread < trace->processes.at[i].n_locations; thread++)
      add_location(rows, &visited, scope, trace->processes.at[i].first_location + thread);
    finish_process(rows, &visited, rows->processes.len);
    skew_vector_push(&rows->processes, i);
    running = skew_progress_advance(progress, 1, error);
  }
  g_free(visited.at);
  order_rows(rows, scope);
  table->n_rows = rows->order.len;
  return running ? g_steal_pointer(&table) : NULL;
}

const SkewListing skew_call_tree_listing = {
    "call-tree",
    N_("Call Tree"),
    N_("time and visits in each call path, and their spread over the processes"),
    N_("No Regions"),
    make_call_tree,
    .obeys = SKEW_LIMITS_OF_SLICES};
