#include "query/sql-text.h"

#include <sqlite3.h>
#include <string.h>

static gsize
measure_word(const char *text)
{
  gsize length = 0;
  while (g_ascii_isalnum(text[length]) || text[length] == '_' || (guchar)text[length] >= 0x80)
    length++;
  return length;
}

/* Up to and with `closing`, or to the end. */
static gsize
measure_until(const char *text, gsize from, const char *closing)
{
  const char *end = strstr(text + from, closing);
  return end ? (gsize)(end - text) + strlen(closing) : strlen(text);
}

SkewSqlToken
skew_sql_read_token(const char *sql, gsize *length)
{
  *length = strspn(sql, " \t\r\n\f");
  if (*length || !*sql)
    return *sql ? SKEW_TOKEN_SPACE : SKEW_TOKEN_END;
  if (g_str_has_prefix(sql, "--") || g_str_has_prefix(sql, "/*")) {
    *length = measure_until(sql, 2, *sql == '-' ? "\n" : "*/");
    return SKEW_TOKEN_COMMENT;
  }
  if (strchr("'\"`[", *sql)) {
    *length = measure_until(sql, 1, *sql == '[' ? "]" : (char[]){*sql, '\0'});
    return *sql == '\'' ? SKEW_TOKEN_STRING : SKEW_TOKEN_NAME;
  }
  if (strchr(":@$", *sql) && measure_word(sql + 1)) {
    *length = 1 + measure_word(sql + 1);
    return SKEW_TOKEN_PARAMETER;
  }
  *length = MAX(measure_word(sql), 1);
  return !measure_word(sql)                         ? SKEW_TOKEN_SIGN
         : g_ascii_isdigit(*sql)                    ? SKEW_TOKEN_NUMBER
         : sqlite3_keyword_check(sql, (int)*length) ? SKEW_TOKEN_KEYWORD
                                                    : SKEW_TOKEN_NAME;
}

GStrv
skew_sql_list_parameters(const char *sql)
{
  GPtrArray *names = g_ptr_array_new();
  gsize length;

  for (SkewSqlToken token; (token = skew_sql_read_token(sql, &length)); sql += length) {
    g_autofree char *name = token == SKEW_TOKEN_PARAMETER ? g_strndup(sql + 1, length - 1) : NULL;
    if (name && !g_str_equal(name, "from") && !g_str_equal(name, "to") &&
        !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
      g_ptr_array_add(names, g_steal_pointer(&name));
  }
  g_ptr_array_add(names, NULL);
  return (GStrv)g_ptr_array_free(names, FALSE);
}

static gboolean
spells(const char *token, gsize length, const char *word)
{
  return length == strlen(word) && g_ascii_strncasecmp(token, word, length) == 0;
}

static char *
dup_unquoted(const char *name, gsize length)
{
  gsize quote = length > 1 && strchr("\"`[", *name);
  return g_strndup(name + quote, length - 2 * quote);
}

GStrv
skew_sql_list_tables(const char *sql)
{
  g_autoptr(GStrvBuilder) names = g_strv_builder_new();
  gboolean in_list = FALSE, is_due = FALSE;
  gsize length;

  for (SkewSqlToken token; (token = skew_sql_read_token(sql, &length)); sql += length) {
    if (token == SKEW_TOKEN_SPACE || token == SKEW_TOKEN_COMMENT)
      continue;
    if (token == SKEW_TOKEN_NAME && is_due) {
      g_autofree char *name = dup_unquoted(sql, length);
      g_strv_builder_add(names, name);
    }
    if (token == SKEW_TOKEN_KEYWORD && !spells(sql, length, "AS"))
      is_due = in_list = spells(sql, length, "FROM") || spells(sql, length, "JOIN");
    else
      is_due = in_list && *sql == ',';
  }
  return g_strv_builder_end(names);
}

/* -1 unless the token is one of the names. */
static int
find_among(const char *token, gsize length, const char *const *names)
{
  g_autofree char *name = dup_unquoted(token, length);

  for (int i = 0; names[i]; i++)
    if (g_ascii_strcasecmp(names[i], name) == 0)
      return i;
  return -1;
}

int
skew_sql_find_comparison(const char *sql, const char *const *these, const char *const *those,
                         gsize *start)
{
  static const char *const tests[] = {"=", "in", "is", NULL}, *const fillers[] = {
                                                                  "!",        "not", "(", "select",
                                                                  "distinct", ".",   NULL};
  struct {
    int of_these, of_those;
    gsize start;
  } left = {-1, -1};
  gboolean is_tested = FALSE, is_alias = FALSE;
  int found = -1;
  gsize at = 0, length;

  for (SkewSqlToken token; (token = skew_sql_read_token(sql + at, &length)); at += length) {
    const char *text = sql + at;
    gboolean is_qualifier = token == SKEW_TOKEN_NAME && text[length] == '.';
    if (token == SKEW_TOKEN_SPACE || token == SKEW_TOKEN_COMMENT || is_qualifier ||
        find_among(text, length, fillers) >= 0)
      continue;
    if (find_among(text, length, tests) >= 0) {
      is_tested = TRUE;
      continue;
    }
    int of_these = find_among(text, length, these), of_those = find_among(text, length, those);
    if (is_alias && MAX(of_these, of_those) >= 0)
      return -1;
    if (found < 0 && is_tested && left.of_these >= 0 && of_those >= 0) {
      found = left.of_these;
      *start = left.start;
    } else if (found < 0 && is_tested && left.of_those >= 0 && of_these >= 0) {
      found = of_these;
      *start = at;
    }
    left.of_these = of_these;
    left.of_those = of_those;
    left.start = at;
    is_tested = FALSE;
    is_alias = spells(text, length, "AS");
  }
  return found;
}
