/* Finds things in the text of a query without compiling it. Quick; any thread. */
#pragma once

#include <glib.h>

typedef enum {
  SKEW_TOKEN_END,
  SKEW_TOKEN_SPACE,
  SKEW_TOKEN_COMMENT,
  SKEW_TOKEN_KEYWORD,
  SKEW_TOKEN_NAME, /* bare or quoted */
  SKEW_TOKEN_STRING,
  SKEW_TOKEN_NUMBER,
  SKEW_TOKEN_PARAMETER,
  SKEW_TOKEN_SIGN,
} SkewSqlToken;

/* The token that `sql` starts with, and its length in bytes. */
SkewSqlToken skew_sql_read_token(const char *sql, gsize *length);

/* The names of its parameters other than :from and :to, each once and without the colon. */
GStrv skew_sql_list_parameters(const char *sql);

/* The names that follow FROM, JOIN or, in a list of tables, a comma. */
GStrv skew_sql_list_tables(const char *sql);

/* Looks for a column of `these` that is tested for equality with one of `those`, also through "IN
 * (SELECT". Returns its index in `these` and sets where it starts. Returns -1 if there is none, or
 * if AS gives one of the names another meaning. Both lists end with NULL. */
int skew_sql_find_comparison(const char *sql, const char *const *these, const char *const *those,
                             gsize *start);
