#include "query/relation.h"

static const SkewRelation *const relations[] = {
    &skew_locations_relation,   &skew_slices_relation,       &skew_messages_relation,
    &skew_collectives_relation, &skew_counters_relation,     &skew_tokens_relation,
    &skew_fields_relation,      &skew_violations_relation,   &skew_gaps_relation,
    &skew_io_relation,          &skew_all_messages_relation,
};

const SkewRelation *
skew_relation_get(guint index)
{
  return index < G_N_ELEMENTS(relations) ? relations[index] : NULL;
}

const SkewRelation *
skew_relation_find(const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS(relations); i++)
    if (g_ascii_strcasecmp(relations[i]->name, name) == 0)
      return relations[i];
  return NULL;
}
