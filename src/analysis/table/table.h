/* The result of an analysis as typed columns, with rows made on demand. Lists, CSV and JSON all
 * consume it. Immutable, so any thread may read rows. */
#pragma once

#include "model/causality/item.h"

typedef enum {
  SKEW_COLUMN_INTEGER,
  SKEW_COLUMN_NANOSECONDS, /* an integer too */
  SKEW_COLUMN_REAL,
  SKEW_COLUMN_TEXT,
  SKEW_COLUMN_TERM,      /* a text of ours, which only the window translates */
  SKEW_COLUMN_WAIT_KIND, /* a text, for which the window has a title */
  SKEW_COLUMN_OUTCOME,   /* of a recovery; likewise */
  SKEW_COLUMN_PATH,      /* a call path, a text whose end matters most */
  SKEW_COLUMN_TREE, /* a call path in a table whose last two columns are its region and its depth */
  SKEW_COLUMN_MOMENT,  /* nanoseconds from the start, which people want to the last digit */
  SKEW_COLUMN_PRECISE, /* a real of any size, which keeps all its digits */
  SKEW_COLUMN_BYTES,   /* an integer, which the window scales */
  SKEW_COLUMN_BYTES_PER_SECOND, /* likewise */
} SkewColumnType;

static inline gboolean
skew_column_holds_real(SkewColumnType type)
{
  return type == SKEW_COLUMN_REAL || type == SKEW_COLUMN_PRECISE;
}

static inline gboolean
skew_column_holds_text(SkewColumnType type)
{
  return type >= SKEW_COLUMN_TEXT && type <= SKEW_COLUMN_TREE;
}

typedef struct {
  const char *name; /* in CSV and JSON; it never changes */
  SkewColumnType type;
  const char *title; /* to be translated with _(); NULL if the name is all there is */
} SkewColumn;

/* For people. */
const char *skew_column_get_title(const SkewColumn *column);

/* Zeroed, a cell is empty. */
typedef struct {
  gboolean filled;
  union {
    gint64 integer;
    double real;
    const char *text; /* lives as long as the table */
  };
} SkewCell;

#define SKEW_INTEGER_CELL(value) ((SkewCell){TRUE, .integer = (value)})
#define SKEW_REAL_CELL(value) ((SkewCell){TRUE, .real = (value)})
#define SKEW_TEXT_CELL(value) ((SkewCell){TRUE, .text = (value)})

typedef struct SkewTable SkewTable;

struct SkewTable {
  const SkewColumn *columns;
  guint n_columns;
  guint32 n_rows;
  const char *caveat; /* a translated sentence on why its rows may mislead, or NULL */

  /* For the analysis that makes it. */
  SkewTrace *trace;
  SkewCausality *causality;
  SkewTiming *timing;
  SkewTiming *after; /* may be NULL */
  void (*fill_row)(const SkewTable *table, guint32 row, SkewCell *cells);
  SkewItem (*get_item)(const SkewTable *table, guint32 row); /* may be NULL */
  gpointer rows;
  GDestroyNotify free_rows;
};

/* A table without rows, which keeps its three sources alive. All are NULL if it is not about a
 * trace. */
SkewTable *skew_table_new(const SkewColumn *columns, guint n_columns, const SkewTrace *trace,
                          const SkewCausality *causality, const SkewTiming *timing);
SkewTable *skew_table_ref(const SkewTable *self);
void skew_table_unref(SkewTable *self);

/* The first column of `table`, and those from `first` up to `end`. */
SkewTable *skew_table_new_narrowed(const SkewTable *table, guint first, guint end);

/* Fills one cell for each column. */
void skew_table_get_row(const SkewTable *table, guint32 row, SkewCell *cells);

SkewItem skew_table_get_item(const SkewTable *table, guint32 row);

/* SKEW_NONE if there is none of that name. */
guint skew_table_find_column(const SkewTable *table, const char *name);

/* An event's time as users count it. */
SkewCell skew_table_get_time_cell(const SkewTable *table, SkewEventRef event);

/* A process's number in the whole trace, of which the table's may be a part. */
SkewCell skew_table_get_process_cell(const SkewTable *table, guint32 process);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewTable, skew_table_unref)
