#include "ui/state/whole-runs.h"

static GHashTable *of_file;

void
skew_whole_runs_add(const char *file, const SkewWholeRun *whole)
{
  if (!of_file)
    of_file = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                    (GDestroyNotify)skew_whole_run_unref);
  g_hash_table_insert(of_file, g_strdup(file), skew_whole_run_ref(whole));
}

const SkewWholeRun *
skew_whole_runs_find(const char *file)
{
  return of_file ? g_hash_table_lookup(of_file, file) : NULL;
}
