/* The result of an analysis as typed columns, with rows made on demand. Lists, CSV and JSON all
 * consume it. Immutable, so any thread may read rows. */
#pragma once

#include "model/causality.h"

typedef enum {
  SKEW_COLUMN_INTEGER,
  SKEW_COLUMN_NANOSECONDS, /* an integer too */
  SKEW_COLUMN_REAL,
  SKEW_COLUMN_TEXT,
} SkewColumnType;

typedef struct {
  const char *name; /* in CSV and JSON; it never changes */
  SkewColumnType type;
  const char *title; /* to be translated with _() */
} SkewColumn;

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

  /* For the analysis that makes it. */
  SkewTrace *trace;
  SkewCausality *causality;
  SkewTiming *timing;
  void (*fill_row)(const SkewTable *table, guint32 row, SkewCell *cells);
  gpointer rows;
  GDestroyNotify free_rows;
};

/* A table without rows, which keeps its three sources alive. */
SkewTable *skew_table_new(const SkewColumn *columns, guint n_columns, const SkewTrace *trace,
                          const SkewCausality *causality, const SkewTiming *timing);
SkewTable *skew_table_ref(const SkewTable *table);
void skew_table_unref(SkewTable *table);

/* Fills one cell for each column. */
void skew_table_get_row(const SkewTable *table, guint32 row, SkewCell *cells);

/* An event's time as users count it. */
SkewCell skew_table_get_time_cell(const SkewTable *table, SkewEventRef event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewTable, skew_table_unref)
