/* Gives a statement's parameters their values. It belongs to one thread. */
#pragma once

#include "analysis/table/scope.h"
#include "query/connection.h"
#include "query/context.h"

typedef struct {
  const SkewQueryContext *context;
  GPtrArray *used;            /* each as "name=value" */
  GPtrArray *metrics;         /* borrowed: the one that is being bound, after those that use it */
  SkewScopeLimits obeys;      /* by what has been bound */
  const char *busiest_region; /* NULL until it is needed */
} SkewArguments;

/* A parameter gets the context's value, or else that which the outermost metric gives it. */
gboolean skew_arguments_bind(SkewArguments *arguments, sqlite3_stmt *statement, GError **error);

/* Fails if the context has a value that nothing took. */
gboolean skew_arguments_check_all_used(const SkewArguments *arguments, GError **error);
