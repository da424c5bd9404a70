/* Prints the table of docs/performance.md: the time and memory of both programs on generated
 * traces, against otf2-print, which only reads.
 *
 *   speed GENERATE CLI [WINDOW-SPEED]
 */
#include "benchmarks/cost.h"
#include "support/files.h"

#include <locale.h>
#include <math.h>
#include <string.h>

#define N_REPEATS 5
#define MAX_WINDOW_RUNS 3

static const char *generator, *cli, *window_speed;

/* Each figure of the window is the median of its runs. */
typedef struct {
  double first_timeline_s, peak_bytes, setting_s, alignment_s, frame_p95_ms, longest_block_ms,
      sort_s;
} WindowCost;

typedef struct {
  const char *name, *pattern, *n_hosts, *n_per_host, *n_rounds;
  gboolean has_yardstick; /* otf2-print takes gigabytes for thousands of locations */
  guint n_window_runs;
  const char *seconds; /* of a run with time daemons, or NULL */
} Recipe;

typedef struct {
  double n_events, yardstick;
  Cost check, sync, waits;
  WindowCost window;
} Result;

static double
get_figure(char **outputs, const char *key)
{
  g_autofree char *start = g_strdup_printf("\n%s ", key);
  double values[MAX_WINDOW_RUNS] = {0};

  for (guint i = 0; outputs[i]; i++) {
    const char *line = strstr(outputs[i], start);
    g_assert_nonnull(line);
    values[i] = g_ascii_strtod(line + strlen(start), NULL);
  }
  return get_median(values, g_strv_length(outputs));
}

static WindowCost
measure_window(const char *path, guint n_runs)
{
  g_auto(GStrv) outputs = g_new0(char *, n_runs + 1);

  for (guint i = 0; i < n_runs; i++)
    outputs[i] = dup_output((const char *[]){"xvfb-run", "-a", "-s", "-screen 0 1920x1080x24",
                                             "dbus-run-session", "--", window_speed, path, NULL});
  return (WindowCost){get_figure(outputs, "first_timeline_s"),
                      get_figure(outputs, "peak_bytes"),
                      get_figure(outputs, "setting_s"),
                      get_figure(outputs, "alignment_s"),
                      get_figure(outputs, "frame_p95_ms"),
                      get_figure(outputs, "longest_block_ms"),
                      get_figure(outputs, "sort_s")};
}

/* The programs take turns, so that a slow spell of the machine meets them all. */
static Result
measure(Recipe recipe)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *path = scratch_path(scratch, recipe.name);
  double reading[N_REPEATS] = {0}, checking[N_REPEATS], correcting[N_REPEATS], waiting[N_REPEATS];

  measure_command((const char *[]){generator, path, recipe.pattern, recipe.n_hosts,
                                   recipe.n_per_host, recipe.n_rounds, "1", recipe.seconds, NULL});
  Result result = {count_events(cli, path)};
  for (guint i = 0; i < N_REPEATS; i++) {
    g_autoptr(Scratch) target = scratch_new();
    if (recipe.has_yardstick)
      reading[i] = measure_command((const char *[]){"otf2-print", "--silent", path, NULL}).seconds;
    Cost check = measure_command((const char *[]){cli, "check", path, NULL});
    Cost sync = measure_command(
        (const char *[]){cli, "sync", path, "-o", scratch_path(target, recipe.name), NULL});
    Cost waits = recipe.has_yardstick && !recipe.seconds
                     ? measure_command((const char *[]){cli, "table", "waits", path, NULL})
                     : (Cost){0};
    waiting[i] = waits.seconds;
    result.waits.bytes = fmax(result.waits.bytes, waits.bytes);
    checking[i] = check.seconds;
    correcting[i] = sync.seconds;
    result.check.bytes = fmax(result.check.bytes, check.bytes);
    result.sync.bytes = fmax(result.sync.bytes, sync.bytes);
  }
  result.yardstick = get_median(reading, N_REPEATS);
  result.check.seconds = get_median(checking, N_REPEATS);
  result.sync.seconds = get_median(correcting, N_REPEATS);
  result.waits.seconds = get_median(waiting, N_REPEATS);
  if (recipe.n_window_runs && window_speed)
    result.window = measure_window(path, recipe.n_window_runs);
  return result;
}

static void
print_relative(const Result *result, Cost cost, double yardsticks, double bytes)
{
  g_print(" ");
  print_figure("%.2f Y", cost.seconds / result->yardstick, yardsticks);
  g_print(", ");
  print_figure("%.1f bytes", cost.bytes / result->n_events, bytes);
  g_print(" |");
}

static void
print_command_line(const Result pair[2])
{
  g_print("| Y | | %.2f s | %.2f s |\n", pair[0].yardstick, pair[1].yardstick);
  g_print("| `check` | 0.7 Y, 32 bytes an event |");
  for (guint i = 0; i < 2; i++)
    print_relative(&pair[i], pair[i].check, 0.7, 32);
  g_print("\n| `sync` | 2.5 Y, 48 bytes an event |");
  for (guint i = 0; i < 2; i++)
    print_relative(&pair[i], pair[i].sync, 2.5, 48);
  g_print("\n| `table waits` | 2 Y, 64 bytes an event |");
  for (guint i = 0; i < 2; i++)
    print_relative(&pair[i], pair[i].waits, 2, 64);
  g_print("\n");
}

static void
print_row(const char *work, const char *format, double target, double first, double second)
{
  g_print("| %s | ", work);
  if (isfinite(target))
    g_print(format, target);
  g_print(" | ");
  print_figure(format, first, target);
  g_print(" | ");
  print_figure(format, second, target);
  g_print(" |\n");
}

/* `figure` is an expression of a Result `r`. */
#define PRINT_ROW(pair, work, format, target, figure)                                              \
  G_STMT_START                                                                                     \
  {                                                                                                \
    double figures[2];                                                                             \
    for (const Result *r = (pair); r < (pair) + 2; r++)                                            \
      figures[r - (pair)] = (figure);                                                              \
    print_row(work, format, target, figures[0], figures[1]);                                       \
  }                                                                                                \
  G_STMT_END

static void
print_window(const Result pair[2])
{
  PRINT_ROW(pair, "Window: to the first full timeline", "%.2f Y", 1.5,
            r->window.first_timeline_s / r->yardstick);
  PRINT_ROW(pair, "Window: memory with before and after", "%.1f bytes", 64,
            r->window.peak_bytes / r->n_events);
  PRINT_ROW(pair, "Window: a changed minimum delay to the new picture", "%.2f Y", 0.4,
            r->window.setting_s / r->yardstick);
  PRINT_ROW(pair, "Window: a changed alignment to the new picture", "%.2f Y", 0.4,
            r->window.alignment_s / r->yardstick);
  PRINT_ROW(pair, "Painting a frame, 95th percentile", "%.1f ms", 16, r->window.frame_p95_ms);
  PRINT_ROW(pair, "Longest block of the main loop", "%.0f ms", 50, r->window.longest_block_ms);
  PRINT_ROW(pair, "Sorting the messages in the background, slowest column", "%.2f s", INFINITY,
            r->window.sort_s);
}

static void
print_growth(const Result small[2], const Result large[2])
{
  PRINT_ROW(large, "100 million events: time of `check`", "%.1f×", 12,
            r->check.seconds / small[r - large].check.seconds);
  PRINT_ROW(large, "100 million events: memory of `check`", "%.1f×", 12,
            r->check.bytes / small[r - large].check.bytes);
  PRINT_ROW(large, "100 million events: time of `sync`", "%.1f×", 12,
            r->sync.seconds / small[r - large].sync.seconds);
  PRINT_ROW(large, "100 million events: memory of `sync`", "%.1f×", 12,
            r->sync.bytes / small[r - large].sync.bytes);
  if (!window_speed)
    return;
  PRINT_ROW(large, "100 million events: to the first full timeline", "%.1f×", 12,
            r->window.first_timeline_s / small[r - large].window.first_timeline_s);
  PRINT_ROW(large, "100 million events: memory of the window", "%.1f×", 12,
            r->window.peak_bytes / small[r - large].window.peak_bytes);
  PRINT_ROW(large, "100 million events: painting a frame", "%.1f ms", 16, r->window.frame_p95_ms);
  PRINT_ROW(large, "100 million events: longest block", "%.0f ms", 50, r->window.longest_block_ms);
}

int
main(int argc, char **argv)
{
  setlocale(LC_CTYPE, "");
  if (argc < 3) {
    g_printerr("Usage: %s GENERATE CLI [WINDOW-SPEED]\n", argv[0]);
    return 2;
  }
  generator = argv[1];
  cli = argv[2];
  window_speed = argv[3];

  g_print("| Work, at 10 million events on 64 processes unless said | Target | Messages | "
          "Collectives |\n|---|---|---|---|\n");
  Result small[] = {
      measure((Recipe){"run.otf2", "stencil", "32", "2", "8492", TRUE, MAX_WINDOW_RUNS}),
      measure((Recipe){"run.otf2", "collectives", "32", "2", "26042", TRUE, MAX_WINDOW_RUNS})};
  print_command_line(small);
  if (window_speed)
    print_window(small);

  Result steered[] = {
      measure((Recipe){"run.otf2", "stencil", "32", "2", "8492", TRUE, 0, "600"}),
      measure((Recipe){"run.otf2", "collectives", "32", "2", "26042", TRUE, 0, "600"})};
  PRINT_ROW(steered, "`sync` of ten minutes with a time daemon on every host", "%.2f Y", 2,
            r->sync.seconds / r->yardstick);

  Result kaira[] = {measure((Recipe){"run.kth", "halo", "4", "2", "10000"}),
                    measure((Recipe){"run.kth", "collectives", "4", "2", "10000"})};
  PRINT_ROW(kaira, "Kaira, 400,000 events on 8 processes: `sync`", "%.3f s", 0.1, r->sync.seconds);
  Result crowd[] = {measure((Recipe){"run.kth", "halo", "64", "4", "312"}),
                    measure((Recipe){"run.kth", "collectives", "64", "4", "312"})};
  PRINT_ROW(crowd, "The same on 256 processes", "%.3f s", INFINITY, r->sync.seconds);

  Result wide[] = {measure((Recipe){"run.otf2", "halo", "1024", "4", "98"}),
                   measure((Recipe){"run.otf2", "collectives", "1024", "4", "163"})};
  PRINT_ROW(wide, "4,096 processes on 1,024 hosts, 4 million events: time of `sync`", "%.1f s", 10,
            r->sync.seconds);
  PRINT_ROW(wide, "The same: memory", "%.0f MB", 500, r->sync.bytes / 1e6);

  Result wide_steered[] = {
      measure((Recipe){"run.otf2", "stencil", "1024", "2", "200", .seconds = "600"}),
      measure((Recipe){"run.otf2", "collectives", "1024", "2", "200", .seconds = "600"})};
  PRINT_ROW(wide_steered, "1,024 hosts with time daemons, ten minutes: time of `sync`", "%.1f s",
            10, r->sync.seconds);

  Result large[] = {measure((Recipe){"run.otf2", "stencil", "32", "2", "84920", FALSE, 1}),
                    measure((Recipe){"run.otf2", "collectives", "32", "2", "260420", FALSE, 1})};
  print_growth(small, large);
  return 0;
}
