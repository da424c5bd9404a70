/* Which JSON files of a folder make up a run: one for each rank, of the same profiling window. Any
 * other trace is a run by itself. Blocks; thread-safe. */
#pragma once

#include <glib.h>

/* The paths of the run that a file belongs to, by rank. */
GStrv skew_kineto_dup_run(const char *path);

/* Adds the first file of each run in the folder. Unless it `takes_any`, only of those with ranks.
 */
gboolean skew_kineto_list_runs(const char *folder, gboolean takes_any, GPtrArray *anchors,
                               GError **error);
