#include "query/virtual-table.h"

#include "query/scan.h"

#include <math.h>

#define MAX_LIMITS 16
/* The planner's guesses: the regions of a location, and the share of the rows that one bound on a
 * time leaves. Two bounds mostly come from a join, and leave next to nothing. */
#define USUAL_GROUPS 10
#define BOUND_SHARE 0.25
#define WINDOW_ROWS 4

typedef struct {
  sqlite3_vtab base;
  SkewScan blank;
} Table;

typedef struct {
  sqlite3_vtab_cursor base;
  SkewScan scan;
} Cursor;

/* What the planner chose. SQLite carries it as text, a letter for each number: the path, the
 * number of sort columns, those columns, and a column and an operator for each argument. */
typedef struct {
  SkewScanPlan scan;
  guint n_limits;
  int constraints[MAX_LIMITS];
  double rows, cost;
} Plan;

#define LETTER(number) ((char)('0' + (number)))
#define NUMBER(letter) ((guint)((letter) - '0'))

static int
connect_table(sqlite3 *connection, void *data, int argc, const char *const *argv,
              sqlite3_vtab **result, char **message)
{
  SkewVirtualTables *tables = data;
  const SkewRelation *relation = skew_relation_find(argv[0]);
  g_autoptr(GString) schema = g_string_new("CREATE TABLE x(");

  for (guint i = 0; i < relation->n_columns; i++) {
    SkewColumnType type = relation->columns[i].type;
    g_string_append_printf(schema, "\"%s\" %s%c", relation->columns[i].name,
                           skew_column_holds_text(type)   ? "TEXT"
                           : skew_column_holds_real(type) ? "REAL"
                                                          : "INTEGER",
                           i + 1 < relation->n_columns ? ',' : ')');
  }
  tables->obey_processes |= !relation->keeps_hidden;
  int status = sqlite3_declare_vtab(connection, schema->str);
  if (status == SQLITE_OK)
    *result = g_memdup2(&(Table){.blank = {relation, tables->source,
                                           relation->keeps_hidden ? NULL : tables->hides_process}},
                        sizeof(Table));
  return status;
}

static int
disconnect_table(sqlite3_vtab *table)
{
  g_free(table);
  return SQLITE_OK;
}

static gboolean
is_usable(const SkewScan *scan, sqlite3_index_info *info, guint path, int index)
{
  const struct sqlite3_index_constraint *constraint = &info->aConstraint[index];
  int op = constraint->op;

  if (!constraint->usable || constraint->iColumn < 0 ||
      (op != SQLITE_INDEX_CONSTRAINT_EQ && op != SQLITE_INDEX_CONSTRAINT_GT &&
       op != SQLITE_INDEX_CONSTRAINT_GE && op != SQLITE_INDEX_CONSTRAINT_LT &&
       op != SQLITE_INDEX_CONSTRAINT_LE) ||
      !skew_scan_can_limit(scan, path, constraint->iColumn))
    return FALSE;
  return !skew_column_holds_text(scan->relation->columns[constraint->iColumn].type) ||
         (op == SQLITE_INDEX_CONSTRAINT_EQ &&
          g_ascii_strcasecmp(sqlite3_vtab_collation(info, index), "BINARY") == 0);
}

static void
estimate(const SkewScan *scan, const sqlite3_index_info *info, Plan *plan)
{
  const SkewTrace *trace = scan->source->trace;
  double n_locations = MAX(trace->locations.len, 1), n_groups = 1;
  double per_location =
      scan->relation->is_small ? 1 : 1 + (double)trace->n_events / 2 / n_locations;
  guint n_bounds = 0;

  for (guint i = 0; i < plan->n_limits; i++) {
    const struct sqlite3_index_constraint *constraint = &info->aConstraint[plan->constraints[i]];
    SkewColumnOrder order = scan->relation->columns[constraint->iColumn].courses[plan->scan.path];
    gboolean equals = constraint->op == SQLITE_INDEX_CONSTRAINT_EQ;
    if (order == SKEW_ORDER_CONSTANT)
      n_groups = USUAL_GROUPS;
    else if (order < SKEW_ORDER_CONSTANT)
      n_locations = equals ? 1 : fmax(n_locations / 2, 1);
    else
      n_bounds += equals ? 2 : 1;
  }
  per_location =
      n_bounds > 1 ? fmin(per_location, WINDOW_ROWS) : per_location * (n_bounds ? BOUND_SHARE : 1);
  plan->rows = fmax(n_locations * per_location / n_groups, 1);
  plan->cost = plan->rows + n_locations * USUAL_GROUPS;
}

static Plan
make_plan(const SkewScan *scan, sqlite3_index_info *info, guint path)
{
  Plan plan = {{path}};
  gboolean sorts = info->nOrderBy <= SKEW_MAX_SORT_COLUMNS;

  for (int i = 0; i < info->nConstraint && plan.n_limits < MAX_LIMITS; i++)
    if (is_usable(scan, info, path, i))
      plan.constraints[plan.n_limits++] = i;
  for (int i = 0; sorts && i < info->nOrderBy; i++) {
    int column = info->aOrderBy[i].iColumn;
    sorts = !info->aOrderBy[i].desc && column >= 0 && skew_scan_can_sort(scan, path, column);
    plan.scan.sort_columns[i] = column;
  }
  plan.scan.n_sort_columns = sorts ? info->nOrderBy : 0;
  estimate(scan, info, &plan);
  return plan;
}

static int
choose_plan(sqlite3_vtab *base, sqlite3_index_info *info)
{
  const SkewScan *scan = &((Table *)base)->blank;
  Plan plan = make_plan(scan, info, 0);
  g_autoptr(GString) text = g_string_new(NULL);

  if (scan->relation->has_second_path) {
    Plan other = make_plan(scan, info, 1);
    if (other.cost < plan.cost ||
        (other.cost == plan.cost && other.scan.n_sort_columns > plan.scan.n_sort_columns))
      plan = other;
  }
  g_string_append_c(text, LETTER(plan.scan.path));
  g_string_append_c(text, LETTER(plan.scan.n_sort_columns));
  for (guint i = 0; i < plan.scan.n_sort_columns; i++)
    g_string_append_c(text, LETTER(plan.scan.sort_columns[i]));
  /* SQLite tests each constraint again, so its rules for mixed types hold. */
  for (guint i = 0; i < plan.n_limits; i++) {
    g_string_append_c(text, LETTER(info->aConstraint[plan.constraints[i]].iColumn));
    g_string_append_c(text, LETTER(info->aConstraint[plan.constraints[i]].op));
    info->aConstraintUsage[plan.constraints[i]].argvIndex = (int)i + 1;
  }
  info->idxStr = sqlite3_mprintf("%s", text->str);
  info->needToFreeIdxStr = TRUE;
  info->orderByConsumed = plan.scan.n_sort_columns > 0;
  info->estimatedRows = (sqlite3_int64)plan.rows;
  info->estimatedCost = plan.cost;
  return info->idxStr ? SQLITE_OK : SQLITE_NOMEM;
}

static int
open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **result)
{
  *result = g_memdup2(&(Cursor){.scan = ((Table *)table)->blank}, sizeof(Cursor));
  return SQLITE_OK;
}

static int
close_cursor(sqlite3_vtab_cursor *cursor)
{
  skew_scan_clear(&((Cursor *)cursor)->scan);
  g_free(cursor);
  return SQLITE_OK;
}

static gint64
saturate(double whole)
{
  return whole >= 0x1p63 ? G_MAXINT64 : whole <= -0x1p63 ? G_MININT64 : (gint64)whole;
}

/* FALSE if the value is of another type than the column, which is left to SQLite. */
static gboolean
read_limit(SkewColumnType type, guint op, sqlite3_value *value, SkewLimit *limit)
{
  int given = sqlite3_value_type(value);

  if (given == SQLITE_NULL) {
    *limit = (SkewLimit){limit->column, skew_column_holds_text(type) ? "" : NULL, 1, 0};
    return TRUE;
  }
  if (skew_column_holds_text(type))
    return given == SQLITE_TEXT && (limit->text = (const char *)sqlite3_value_text(value));
  if (given != SQLITE_INTEGER && given != SQLITE_FLOAT)
    return FALSE;

  gint64 number = given == SQLITE_INTEGER ? sqlite3_value_int64(value)
                                          : saturate(floor(sqlite3_value_double(value)));
  limit->least =
      op == SQLITE_INDEX_CONSTRAINT_LT || op == SQLITE_INDEX_CONSTRAINT_LE ? G_MININT64 : number;
  limit->most =
      op == SQLITE_INDEX_CONSTRAINT_GT || op == SQLITE_INDEX_CONSTRAINT_GE ? G_MAXINT64 : number;
  return TRUE;
}

static int
start_cursor(sqlite3_vtab_cursor *cursor, int number, const char *text, int argc,
             sqlite3_value **argv)
{
  SkewScan *scan = &((Cursor *)cursor)->scan;
  SkewScanPlan plan = {NUMBER(text[0]), NUMBER(text[1])};
  SkewLimit limits[MAX_LIMITS];
  guint n_limits = 0;

  text += 2;
  for (guint i = 0; i < plan.n_sort_columns; i++)
    plan.sort_columns[i] = NUMBER(*text++);
  for (int i = 0; i < argc; i++, text += 2) {
    limits[n_limits] = (SkewLimit){NUMBER(text[0])};
    n_limits += read_limit(scan->relation->columns[NUMBER(text[0])].type, NUMBER(text[1]), argv[i],
                           &limits[n_limits]);
  }
  skew_scan_start(scan, plan, limits, n_limits);
  return SQLITE_OK;
}

static int
advance_cursor(sqlite3_vtab_cursor *cursor)
{
  skew_scan_advance(&((Cursor *)cursor)->scan);
  return SQLITE_OK;
}

static int
is_cursor_done(sqlite3_vtab_cursor *cursor)
{
  return skew_scan_is_done(&((Cursor *)cursor)->scan);
}

static int
read_column(sqlite3_vtab_cursor *cursor, sqlite3_context *context, int column)
{
  const SkewScan *scan = &((Cursor *)cursor)->scan;
  SkewColumnType type = scan->relation->columns[column].type;
  SkewCell cell = skew_scan_get_cell(scan, column);

  if (!cell.filled)
    sqlite3_result_null(context);
  else if (skew_column_holds_text(type))
    sqlite3_result_text(context, cell.text, -1,
                        scan->relation->columns[column].is_fleeting ? SQLITE_TRANSIENT
                                                                    : SQLITE_STATIC);
  else if (skew_column_holds_real(type))
    sqlite3_result_double(context, cell.real);
  else
    sqlite3_result_int64(context, cell.integer);
  return SQLITE_OK;
}

static int
read_id(sqlite3_vtab_cursor *cursor, sqlite3_int64 *id)
{
  *id = skew_scan_get_id(&((Cursor *)cursor)->scan);
  return SQLITE_OK;
}

int
skew_add_virtual_tables(sqlite3 *connection, SkewVirtualTables *tables)
{
  /* Without xCreate and xUpdate, a table is there by its module's name and cannot be written. */
  static const sqlite3_module module = {
      .xConnect = connect_table,
      .xBestIndex = choose_plan,
      .xDisconnect = disconnect_table,
      .xOpen = open_cursor,
      .xClose = close_cursor,
      .xFilter = start_cursor,
      .xNext = advance_cursor,
      .xEof = is_cursor_done,
      .xColumn = read_column,
      .xRowid = read_id,
  };
  int status = SQLITE_OK;

  for (guint i = 0; status == SQLITE_OK && skew_relation_get(i); i++)
    status = sqlite3_create_module(connection, skew_relation_get(i)->name, &module, tables);
  return status;
}
