#include "import/kineto/runs.h"

#include "base/error.h"
#include "base/order.h"
#include "base/parallel.h"
#include "base/suffix.h"
#include "import/kineto/distribution.h"
#include "import/kineto/json-stream.h"
#include "import/kineto/meanings.h"
#include "model/timing.h"

#include <glib/gstdio.h>
#include <string.h>

/* The categories of so many events tell whether the PyTorch profiler wrote a file. */
#define N_TELLING_EVENTS 1000
/* Files that start within such a part of the time between two windows are of the same one. */
#define AGREEMENT_DIVISOR 10

typedef struct {
  gboolean is_trace;
  guint32 rank, world_size;
  gint64 start;
  char *fault; /* that hides its rank, or NULL */
} Glance;

typedef struct {
  char *path;
  Glance glance;
  guint32 run;
} File;

typedef SKEW_VECTOR(File) Files;

typedef struct {
  SkewJsonHeader header;
  gint64 first_time;
  guint32 n_events;
} Probe;

/* The rank may follow the events. */
static gboolean
probe_event(const SkewJsonEvent *event, gpointer data, GError **error)
{
  Probe *probe = data;
  if (!probe->first_time)
    probe->first_time = event->ts.ns;
  probe->header.is_kineto |= g_str_equal(event->category->str, "cpu_op") ||
                             g_str_equal(event->category->str, "cuda_runtime");
  return probe->header.is_kineto ? !probe->header.distributed || !probe->first_time
                                 : ++probe->n_events < N_TELLING_EVENTS;
}

static Glance
read_glance(const char *path)
{
  g_autoptr(GError) error = NULL;
  Probe probe = {0};

  skew_json_stream_read(path, &(SkewJsonSink){probe_event, .data = &probe}, &probe.header, NULL,
                        &error);
  /* Of a rank that died while writing, only the name may be left. */
  gboolean is_stump =
      !error && !probe.header.has_events && (probe.header.is_cut_off || !probe.header.length);
  g_auto(SkewDistribution) distribution = skew_distribution_parse(
      probe.header.distributed, probe.header.is_kineto || is_stump ? path : "");
  Glance glance = {probe.header.has_events || probe.header.is_kineto, distribution.rank,
                   distribution.world_size, skew_time_add(probe.first_time, probe.header.base.ns)};
  glance.is_trace &= probe.header.has_events || error || probe.header.distributed;
  glance.is_trace |= is_stump && glance.rank != SKEW_NONE;
  glance.fault =
      error && glance.is_trace && glance.rank == SKEW_NONE ? g_strdup(error->message) : NULL;
  skew_json_header_clear(&probe.header);
  return glance;
}

/* A folder is looked at several times while it opens, and a glance may have to read a whole file.
 */
static gboolean
glance_at(guint32 index, gpointer data, GError **error)
{
  static GHashTable *known;
  G_LOCK_DEFINE_STATIC(known);
  File *file = &((Files *)data)->at[index];
  GStatBuf status;

  if (g_stat(file->path, &status) != 0 || !S_ISREG(status.st_mode))
    return TRUE;
  g_autofree char *key =
      g_strdup_printf("%s %ld %ld %ld.%ld", file->path, (long)status.st_ino, (long)status.st_size,
                      (long)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  G_LOCK(known);
  const Glance *earlier = known ? g_hash_table_lookup(known, key) : NULL;
  G_UNLOCK(known);
  file->glance = earlier ? *earlier : read_glance(file->path);
  if (earlier || file->glance.fault || status.st_size < (1 << 20))
    return TRUE;
  G_LOCK(known);
  known = known ? known : g_hash_table_new(g_str_hash, g_str_equal);
  if (!g_hash_table_contains(known, key))
    g_hash_table_insert(known, g_steal_pointer(&key), g_memdup2(&file->glance, sizeof(Glance)));
  G_UNLOCK(known);
  return TRUE;
}

static int
compare_files(const void *left, const void *right)
{
  const File *a = left, *b = right;
  int order = SKEW_COMPARE(a->glance.world_size, b->glance.world_size);
  order = order ? order : SKEW_COMPARE(a->glance.rank, b->glance.rank);
  order = order ? order : SKEW_COMPARE(a->glance.start, b->glance.start);
  return order ? order : strcmp(a->path, b->path);
}

static guint32
count_of_rank(const File *first, const File *end)
{
  guint32 n = 1;
  while (first + n < end && first[n].glance.rank == first->glance.rank)
    n++;
  return n;
}

typedef SKEW_VECTOR(gint64) Starts;

static guint32
find_nearest(const Starts *starts, gint64 time)
{
  guint32 nearest = 0;
  for (guint32 i = 1; i < starts->len; i++)
    nearest = ABS(starts->at[i] - time) < ABS(starts->at[nearest] - time) ? i : nearest;
  return nearest;
}

/* For a rank whose clock agrees with the windows' starts. It may have windows that are new. */
static void
assign_by_time(File *files, guint32 n, Starts *starts, gint64 spacing)
{
  for (File *file = files; file < files + n; file++) {
    file->run = find_nearest(starts, file->glance.start);
    if (ABS(starts->at[file->run] - file->glance.start) > spacing / 2 ||
        (file > files && file->run == file[-1].run)) {
      file->run = starts->len;
      skew_vector_push(starts, file->glance.start);
    }
  }
}

/* Clocks may be days apart, so the files take the windows in order. Only a rank that lacks some has
 * to go by time. */
static void
assign_in_order(File *files, guint32 n, const gint64 *starts, guint32 n_windows)
{
  for (guint32 i = 0, window = 0; i < n; i++, window++) {
    while (window + n - i < n_windows && ABS(starts[window + 1] - files[i].glance.start) <
                                             ABS(starts[window] - files[i].glance.start))
      window++;
    files[i].run = window;
  }
}

/* The rank with most files tells the windows, and how far apart they are. Returns their number, and
 * whether time and order left a rank in doubt. */
static guint32
place_files(File *first, File *end, gboolean clocks_agree, gboolean *is_doubtful)
{
  const File *model = first;
  for (File *file = first; file < end; file += count_of_rank(file, end))
    model = count_of_rank(file, end) > count_of_rank(model, end) ? file : model;
  guint32 n_windows = count_of_rank(model, end);
  gint64 spacing = n_windows > 1 ? G_MAXINT64 : 0;
  Starts starts = {0};

  for (guint32 i = 0; i < n_windows; i++) {
    skew_vector_push(&starts, model[i].glance.start);
    spacing = i ? MIN(spacing, model[i].glance.start - model[i - 1].glance.start) : spacing;
  }
  for (File *file = first; file < end; file += count_of_rank(file, end)) {
    guint32 n = count_of_rank(file, end);
    gboolean agrees = clocks_agree;
    for (guint32 i = 0; i < n; i++)
      agrees |= ABS(starts.at[find_nearest(&starts, file[i].glance.start)] - file[i].glance.start) <
                spacing / AGREEMENT_DIVISOR;
    if (agrees)
      assign_by_time(file, n, &starts, spacing);
    else
      assign_in_order(file, n, starts.at, n_windows);
    *is_doubtful |= starts.len > n_windows || (!agrees && n < n_windows);
  }
  g_free(starts.at);
  return starts.len;
}

static gboolean
probe_step(const SkewJsonEvent *event, gpointer step, GError **error)
{
  if (skew_kineto_find_meaning("", event->name->str) == SKEW_KINETO_STEP)
    *(gint64 *)step =
        CLAMP(g_ascii_strtoll(strchr(event->name->str, '#') + 1, NULL, 10), 0, G_MAXINT32);
  return *(gint64 *)step < 0;
}

/* Its start becomes the number of its first step, or negative. */
static gboolean
read_step(guint32 index, gpointer files, GError **error)
{
  File *file = (File *)files + index;
  g_auto(SkewJsonHeader) header = {0};
  g_autoptr(GError) ignored = NULL;

  file->glance.start = -1;
  skew_json_stream_read(file->path, &(SkewJsonSink){probe_step, .data = &file->glance.start},
                        &header, NULL, &ignored);
  return TRUE;
}

/* The steps' numbers are a clock that all ranks share, but may lie deep in the files. They do not
 * count unless they rise from window to window, as they would not from run to run. */
static void
assign_windows(File *first, File *end, guint32 *n_runs)
{
  gboolean is_doubtful = FALSE;
  guint32 n_windows = place_files(first, end, FALSE, &is_doubtful), n = end - first;
  g_autofree File *by_step = g_memdup2(first, n * sizeof *first);
  gboolean uses_steps = is_doubtful && skew_parallel_for(n, read_step, by_step, NULL);

  for (guint32 i = 0; i < n && uses_steps; i++)
    uses_steps =
        by_step[i].glance.start >
        (i && first[i - 1].glance.rank == first[i].glance.rank ? by_step[i - 1].glance.start : -1);
  if (uses_steps)
    n_windows = place_files(by_step, by_step + n, TRUE, &is_doubtful);
  for (guint32 i = 0; i < n; i++)
    first[i].run = *n_runs + by_step[i].run;
  *n_runs += n_windows;
}

/* A file that is cut off before it tells the world's size belongs to the only world that there is.
 */
static void
complete_world_sizes(Files *files)
{
  guint32 only = 0;
  SKEW_FOR_EACH (file, files)
    if (file->glance.world_size)
      only = !only || only == file->glance.world_size ? file->glance.world_size : SKEW_NONE;
  SKEW_FOR_EACH (file, files)
    if (!file->glance.world_size && only != SKEW_NONE && file->glance.rank < only)
      file->glance.world_size = only;
}

static Files
list_files(const char *folder)
{
  g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
  Files files = {0};

  for (const char *name; dir && (name = g_dir_read_name(dir));)
    if (*name != '.' &&
        (skew_path_has_suffix(name, ".json") || skew_path_has_suffix(name, ".json.gz")))
      skew_vector_push(&files, (File){g_build_filename(folder, name, NULL), .run = SKEW_NONE});
  return files;
}

/* Returns how many runs there are. */
static guint32
assign_runs(Files *files)
{
  guint32 n_runs = 0;

  skew_parallel_for(files->len, glance_at, files, NULL);
  SKEW_FOR_EACH (file, files)
    file->glance.rank = file->glance.is_trace ? file->glance.rank : SKEW_NONE;
  complete_world_sizes(files);
  skew_vector_sort(files, compare_files);
  for (guint32 first = 0, end = 0; first < files->len; first = end) {
    while (end < files->len &&
           files->at[end].glance.world_size == files->at[first].glance.world_size &&
           files->at[end].glance.rank != SKEW_NONE)
      end++;
    if (end > first)
      assign_windows(files->at + first, files->at + end, &n_runs);
    else if (files->at[end++].glance.is_trace)
      files->at[first].run = n_runs++;
  }
  return n_runs;
}

static void
clear_files(Files *files)
{
  SKEW_FOR_EACH (file, files) {
    g_free(file->path);
    g_free(file->glance.fault);
  }
  g_free(files->at);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Files, clear_files)

GStrv
skew_kineto_dup_run(const char *path)
{
  g_autofree char *whole = g_canonicalize_filename(path, NULL), *folder = g_path_get_dirname(whole);
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
  g_auto(Files) files = list_files(folder);
  guint32 run = SKEW_NONE;

  if (files.len > 1)
    assign_runs(&files);
  SKEW_FOR_EACH (file, &files)
    run = g_str_equal(file->path, whole) ? file->run : run;
  for (guint32 i = 0; i < files.len && run != SKEW_NONE; i++)
    if (files.at[i].run == run)
      g_strv_builder_add(paths, files.at[i].path);
  if (run == SKEW_NONE)
    g_strv_builder_add(paths, whole);
  return g_strv_builder_end(paths);
}

gboolean
skew_kineto_list_runs(const char *folder, gboolean takes_any, GPtrArray *anchors, GError **error)
{
  g_auto(Files) files = list_files(folder);
  g_autofree guint8 *is_listed = g_new0(guint8, assign_runs(&files) + 1);
  gboolean has_ranks = FALSE;

  SKEW_FOR_EACH (file, &files)
    has_ranks |= file->glance.rank != SKEW_NONE;
  if (!has_ranks && !takes_any)
    return TRUE;
  SKEW_FOR_EACH (file, &files) {
    if (file->glance.fault)
      return skew_fail(error, SKEW_ERROR_DAMAGED, "%s", file->glance.fault);
    if (file->run != SKEW_NONE && !is_listed[file->run]) {
      is_listed[file->run] = TRUE;
      g_ptr_array_add(anchors, g_strdup(file->path));
    }
  }
  return TRUE;
}
