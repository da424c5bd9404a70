#include "benchmarks/cost.h"

#include "base/order.h"

#include <json-glib/json-glib.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/wait.h>

Cost
measure_command(const char *const *arguments)
{
  g_autoptr(GError) error = NULL;
  struct rusage usage;
  GPid child;
  int status;

  /* A child's peak starts at what its parent holds, freed or not. */
  malloc_trim(0);
  gint64 start = g_get_monotonic_time();
  g_spawn_async(NULL, (char **)arguments, NULL,
                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL |
                    G_SPAWN_STDERR_TO_DEV_NULL,
                NULL, NULL, &child, &error);
  g_assert_no_error(error);
  g_assert_cmpint(wait4(child, &status, 0, &usage), ==, child);
  g_assert_true(WIFEXITED(status) && WEXITSTATUS(status) <= 1);
  return (Cost){(double)(g_get_monotonic_time() - start) / 1e6, (double)usage.ru_maxrss * 1024};
}

char *
dup_output(const char *const *arguments)
{
  g_autoptr(GError) error = NULL;
  char *output;

  g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
               NULL, NULL, &output, NULL, NULL, &error);
  g_assert_no_error(error);
  return output;
}

double
count_events(const char *cli, const char *path)
{
  g_autofree char *text = dup_output((const char *[]){cli, "check", path, "--json", NULL});
  g_autoptr(JsonNode) report = json_from_string(text, NULL);
  g_assert_nonnull(report);
  return (double)json_object_get_int_member(json_node_get_object(report), "events");
}

double
get_median(double *values, guint n_values)
{
  qsort(values, n_values, sizeof *values, skew_compare_doubles);
  return values[n_values / 2];
}

void
print_figure(const char *format, double value, double target)
{
  g_print("%s", value > target ? "**" : "");
  g_print(format, value);
  g_print("%s", value > target ? "**" : "");
}
