/* Asks queries of a run, and gives their rows as text. */
#pragma once

#include "query/query.h"
#include "support/sketch.h"

SkewQuerySource *run_new_source(const Run *run, const SkewTiming *timing);

/* As CSV without its header, with "; " between rows. A fault gives its message. Takes the query,
 * which is NULL if `error` is set, and that too. */
char *query_dup_rows(SkewQuery *query, GError *error);

/* The same for SQL, with the shipped metrics. `arguments` are joined by spaces, or NULL. */
char *source_dup_rows(const SkewQuerySource *source, const char *sql, const char *arguments);
/* The same without the processes that `hides_process` marks. */
char *source_dup_shown_rows(const SkewQuerySource *source, const guint8 *hides_process,
                            const char *sql, const char *arguments);
