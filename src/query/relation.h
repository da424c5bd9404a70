/* The tables that SQL sees. A relation's rows lie in *runs*, each of one location and in the order
 * of its events. Its columns say how they behave along a run, which is all that constraints and
 * sorting need to be pushed down. Constant; any thread. */
#pragma once

#include "query/source.h"

/* A message can be reached from its sender or from its receiver. */
#define SKEW_MAX_PATHS 2

typedef enum {
  SKEW_ORDER_ANY,
  SKEW_ORDER_LOCATION, /* the index of the run's location */
  SKEW_ORDER_PROCESS,  /* the number of its process */
  SKEW_ORDER_CONSTANT,
  SKEW_ORDER_COUNTING, /* it ascends */
  SKEW_ORDER_TIME,     /* it ascends unless the timing steps back */
  SKEW_ORDER_END_TIME, /* likewise, and unless the run's items nest */
} SkewColumnOrder;

typedef struct {
  const char *name; /* it never changes */
  SkewColumnType type;
  const char *description; /* to be translated with _() */
  SkewColumnOrder courses[SKEW_MAX_PATHS];
  gboolean is_fleeting; /* its text lasts only until the thread gets another such cell */
} SkewRelationColumn;

typedef struct {
  guint32 location, path;
  guint32 first, end; /* items, which are unique on the location; never empty */
  gboolean nests;
  gconstpointer index; /* the relation's own */
} SkewRun;

typedef SKEW_VECTOR(SkewRun) SkewRuns;

typedef struct {
  const char *name;        /* it never changes */
  const char *description; /* to be translated with _() */
  const SkewRelationColumn *columns;
  guint n_columns;
  /* Appends the runs of `blank.location` on `blank.path`. */
  void (*add_runs)(const SkewQuerySource *source, SkewRun blank, SkewRuns *runs);
  /* Not called for columns whose order is LOCATION or PROCESS. */
  SkewCell (*get)(const SkewQuerySource *source, const SkewRun *run, guint32 item, guint column);
  /* May be NULL. The same for a row on every path, or negative for an item that is no row. Such an
   * item must still have the cells whose order is not ANY. */
  gint64 (*identify)(const SkewQuerySource *source, const SkewRun *run, guint32 item);
  /* May be NULL. The location at a row's other end, whose process must be shown too. */
  guint32 (*get_peer)(const SkewQuerySource *source, const SkewRun *run, guint32 item);
  gboolean keeps_hidden; /* processes */
  gboolean has_second_path;
  gboolean is_small; /* it has a row or so for each location */
} SkewRelation;

extern const SkewRelation skew_locations_relation, skew_slices_relation, skew_messages_relation,
    skew_collectives_relation, skew_counters_relation, skew_tokens_relation, skew_fields_relation,
    skew_violations_relation, skew_gaps_relation, skew_io_relation, skew_all_messages_relation;

/* NULL after the last. */
const SkewRelation *skew_relation_get(guint index);
/* In any case of letters. NULL if there is none of that name. */
const SkewRelation *skew_relation_find(const char *name);

/* The columns that most relations start with. */
#define SKEW_LOCATION_COLUMNS                                                                      \
  {"location", SKEW_COLUMN_INTEGER, N_("The location’s number"), {SKEW_ORDER_LOCATION}},           \
  {                                                                                                \
    "process", SKEW_COLUMN_INTEGER, N_("The process’s number; in MPI, its rank"),                  \
    {                                                                                              \
      SKEW_ORDER_PROCESS                                                                           \
    }                                                                                              \
  }

/* Appends `blank` with these items, unless there are none. */
static inline void
skew_runs_add(SkewRuns *runs, SkewRun blank, guint32 first, guint32 end)
{
  blank.first = first;
  blank.end = end;
  if (first < end)
    skew_vector_push(runs, blank);
}

static inline SkewCell
skew_relation_get_cell(const SkewRelation *relation, const SkewQuerySource *source,
                       const SkewRun *run, guint32 item, guint column)
{
  switch (relation->columns[column].courses[run->path]) {
  case SKEW_ORDER_LOCATION:
    return SKEW_INTEGER_CELL(run->location);
  case SKEW_ORDER_PROCESS:
    return SKEW_INTEGER_CELL(skew_query_source_get_process(source, run->location));
  default:
    return relation->get(source, run, item, column);
  }
}
