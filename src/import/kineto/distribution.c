#include "import/kineto/distribution.h"

#include "import/build/builder.h"

#include <string.h>
#include <yajl/yajl_tree.h>

static yajl_val
get_member(yajl_val object, const char *key)
{
  return object ? yajl_tree_get(object, (const char *[]){key, NULL}, yajl_t_any) : NULL;
}

static guint32
get_count(yajl_val value, guint32 otherwise)
{
  return YAJL_IS_INTEGER(value) && YAJL_GET_INTEGER(value) >= 0 &&
                 YAJL_GET_INTEGER(value) < SKEW_MAX_LOCATIONS
             ? (guint32)YAJL_GET_INTEGER(value)
             : otherwise;
}

static const char *
get_text(yajl_val object, const char *key)
{
  yajl_val value = get_member(object, key);
  return YAJL_IS_STRING(value) ? value->u.string : YAJL_IS_NUMBER(value) ? value->u.number.r : "";
}

/* Some writers give the ranks as the text of a list, and none for the whole world. */
static SkewIndices
parse_ranks(yajl_val group, guint32 world_size)
{
  yajl_val given = get_member(group, "ranks"),
           parsed = YAJL_IS_STRING(given) ? yajl_tree_parse(given->u.string, NULL, 0) : NULL,
           list = parsed ? parsed : given;
  SkewIndices ranks = {0};

  for (gsize i = 0; YAJL_IS_ARRAY(list) && i < list->u.array.len; i++)
    skew_vector_push(&ranks, get_count(list->u.array.values[i], SKEW_NONE));
  if (!ranks.len && get_count(get_member(group, "pg_size"), SKEW_NONE) == world_size)
    while (ranks.len < world_size)
      skew_vector_push(&ranks, ranks.len);
  yajl_tree_free(parsed);
  return ranks;
}

static guint32
find_rank_in_name(const char *path)
{
  g_autoptr(GRegex) regex = g_regex_new("(?:rank|worker)[-_]?([0-9]{1,6})(?![0-9])[^/]*$",
                                        G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  g_autofree char *number =
      g_regex_match(regex, path, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
  return number ? (guint32)g_ascii_strtoull(number, NULL, 10) : SKEW_NONE;
}

SkewDistribution
skew_distribution_parse(const char *json, const char *path)
{
  yajl_val root = json ? yajl_tree_parse(json, NULL, 0) : NULL,
           groups = get_member(root, "pg_config");
  SkewDistribution distribution = {get_count(get_member(root, "rank"), find_rank_in_name(path)),
                                   get_count(get_member(root, "world_size"), 0)};

  for (gsize i = 0; YAJL_IS_ARRAY(groups) && i < groups->u.array.len; i++) {
    yajl_val group = groups->u.array.values[i];
    const char *name = get_text(group, "pg_name"), *description = get_text(group, "pg_desc");
    gboolean is_described = *description && !g_str_equal(description, "undefined");
    skew_vector_push(&distribution.groups,
                     (SkewProcessGroup){g_strdup(name),
                                        is_described
                                            ? g_strdup_printf("Group %s (%s)", name, description)
                                            : g_strconcat("Group ", name, NULL),
                                        parse_ranks(group, distribution.world_size),
                                        strstr(get_text(group, "backend_config"), "gloo") != NULL});
  }
  yajl_tree_free(root);
  return distribution;
}

void
skew_distribution_clear(SkewDistribution *distribution)
{
  SKEW_FOR_EACH (group, &distribution->groups) {
    g_free(group->name);
    g_free(group->title);
    g_free(group->ranks.at);
  }
  skew_vector_clear(&distribution->groups);
}

guint32
skew_process_group_find(const SkewProcessGroup *group, guint32 rank)
{
  for (guint32 i = 0; i < group->ranks.len; i++)
    if (group->ranks.at[i] == rank)
      return i;
  return SKEW_NONE;
}
