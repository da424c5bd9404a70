#include "import/build/estimate.h"

#include "base/error.h"
#include "base/headroom.h"
#include "base/spill.h"

#include <glib/gi18n.h>
#include <math.h>

/* The memory that a byte of a file takes at worst: OTF2 can store an Enter in two. */
#define WORST_EXPANSION 32
/* The starts of so many files tell what is typical, */
#define N_SAMPLES 32
#define SAMPLE_LENGTH (256 << 10)
/* but may be off by this factor. Closer to the limit, every record is counted. */
#define SAMPLE_MARGIN 2
/* Beyond this much of a file, the run's length is extrapolated. */
#define MAX_TIMED_LENGTH (256 << 20)
/* Cutting a process takes this much more than checking it. */
#define CUTTING_FACTOR 1.5
/* A rank whose communication is all with others holds this much more than its own events. */
#define GHOST_FACTOR 2
/* The clock fit takes at least so many observations of each clock, if the trace has them. */
#define OBSERVATIONS_PER_HOST 128
/* It takes more of a long run, up to a limit. */
#define OBSERVATIONS_PER_SECOND 2
#define MAX_TIMED_OBSERVATIONS 300000
#define OBSERVATION_BYTES 650
/* Each may bring so many other messages of its call, which take less. */
#define COMPANIONS 3
#define COMPANION_BYTES 350
/* So many are part of the program's own memory, which is not estimated. */
#define FREE_OBSERVATIONS 40000
/* The arrays that grow with a location's events, from reading to writing. */
#define COLUMNS_PER_LOCATION 16

typedef struct {
  const SkewLoading *loading;
  SkewIndices locations; /* those of the part that have records */
  guint64 size, largest_process;
  guint32 n_hosts; /* of the part, on any rank */

  /* Of the latest survey. */
  const SkewTimeRange *range; /* NULL while it only samples */
  guint32 n_surveys;
  SkewSurvey *surveys;
} Estimate;

/* In bytes. */
typedef struct {
  double in_use, read; /* at the peak of its use, and once it has been read */
} Need;

static void
clear_estimate(Estimate *estimate)
{
  g_free(estimate->locations.at);
  g_free(estimate->surveys);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Estimate, clear_estimate)

static void
measure_files(Estimate *estimate)
{
  const SkewTrace *trace = estimate->loading->builder->trace;
  g_autofree guint32 *n_of_host = g_new0(guint32, trace->hosts.len + 1);

  for (guint32 i = 0; i < trace->processes.len; i++) {
    const SkewProcess *process = &trace->processes.at[i];
    guint64 size = 0;
    estimate->n_hosts += skew_part_has_process(&trace->part, i) && !n_of_host[process->host]++;
    for (guint32 thread = 0;
         thread < process->n_locations && skew_part_has_process(&trace->part, i) &&
         skew_trace_owns_process(trace, i);
         thread++) {
      guint32 location = process->first_location + thread;
      size += estimate->loading->sizes[location];
      if (estimate->loading->sizes[location])
        skew_vector_push(&estimate->locations, location);
    }
    estimate->size += size;
    estimate->largest_process = MAX(estimate->largest_process, size);
  }
}

static SkewSurvey
new_survey(guint64 max_length)
{
  return (SkewSurvey){max_length, G_MININT64, G_MAXINT64};
}

static gboolean
survey_location(guint32 index, gpointer data, GError **error)
{
  const Estimate *estimate = data;
  const SkewLoading *loading = estimate->loading;
  const SkewTimeRange *range = estimate->range;
  guint32 location =
      estimate->locations.at[(guint64)index * estimate->locations.len / estimate->n_surveys];
  SkewSurvey survey = new_survey(range ? G_MAXUINT64 : SAMPLE_LENGTH);

  if (range && range->windows) {
    SkewCutRange window = range->windows[loading->builder->trace->locations.at[location].process];
    survey.from =
        window.from == G_MININT64 ? G_MININT64 : window.from - range->first_times[location];
    survey.to = window.to == G_MAXINT64 ? G_MAXINT64 : window.to - range->first_times[location];
  }
  loading->survey(location, loading->reader, &survey);
  estimate->surveys[index] = survey;
  return skew_progress_advance(loading->progress, 1, error);
}

/* Every rank fits all clocks, to the bounds of all ranks. */
static double
get_fit_bytes(const Estimate *estimate, double n_messages, double n_members, double seconds)
{
  const SkewImportOptions *options = estimate->loading->options;
  double least = (double)OBSERVATIONS_PER_HOST * estimate->n_hosts,
         wanted = least + OBSERVATIONS_PER_SECOND * seconds * estimate->n_hosts;

  if (options->use == SKEW_USE_CHECK)
    return 0;
  double n_ranks = options->exchange ? options->exchange->n_ranks : 1;
  double n = fmin((n_messages + 2 * n_members) * n_ranks,
                  fmax(least, fmin(wanted, MAX_TIMED_OBSERVATIONS))),
         n_paid = fmax(n - FREE_OBSERVATIONS, 0);
  return OBSERVATION_BYTES * n_paid +
         COMPANION_BYTES * fmin(fmax(n_messages * n_ranks - n, 0), COMPANIONS * n_paid);
}

/* Counts what lies in `range`, or extrapolates from samples if that is NULL. */
static gboolean
survey_files(Estimate *estimate, const SkewTimeRange *range, Need *need, GError **error)
{
  const SkewLoading *loading = estimate->loading;
  guint64 length = 0;
  double n_messages = 0, n_members = 0, seconds = 0;

  estimate->range = range;
  estimate->n_surveys = MIN(estimate->locations.len, range ? G_MAXUINT32 : N_SAMPLES);
  estimate->surveys = g_renew(SkewSurvey, estimate->surveys, estimate->n_surveys);
  skew_progress_begin(loading->progress, _("Measuring the trace"), estimate->n_surveys);
  if (!skew_parallel_for(estimate->n_surveys, survey_location, estimate, error))
    return FALSE;

  *need = (Need){0};
  for (guint32 i = 0; i < estimate->n_surveys; i++) {
    need->in_use +=
        (double)skew_record_counts_get_bytes(&estimate->surveys[i].counts, loading->options->use);
    need->read +=
        (double)skew_record_counts_get_bytes(&estimate->surveys[i].counts, SKEW_USE_CHECK);
    length += estimate->surveys[i].length;
    seconds += (double)MAX(estimate->surveys[i].elapsed, 0) /
               (double)loading->builder->trace->ticks_per_second / estimate->locations.len;
    n_messages += (double)estimate->surveys[i].counts.receives;
    n_members += (double)estimate->surveys[i].counts.calls;
  }
  double scale = !range && length ? (double)estimate->size / (double)length : 1;
  need->in_use *= scale;
  need->read *= scale;
  /* The fit is over before corrected times are stored. */
  need->in_use = MAX(need->in_use, need->read + get_fit_bytes(estimate, n_messages * scale,
                                                              n_members * scale, seconds * scale));
  return TRUE;
}

/* A reader may hold the process's file beside its events. */
static double
get_cutting_bytes(const Estimate *estimate, Need whole)
{
  return (double)estimate->largest_process *
         (1 + CUTTING_FACTOR * whole.read / (double)MAX(estimate->size, 1));
}

/* Spills if it may, and refuses otherwise. */
static gboolean
make_room(const Estimate *estimate, double needed, guint64 available, GError **error)
{
  const SkewLoading *loading = estimate->loading;
  const SkewTrace *trace = loading->builder->trace;
  g_autofree char *need = g_format_size((guint64)needed), *room = g_format_size(available);
  g_autoptr(GError) obstacle = NULL;

  if (trace->is_lean && skew_format_find(trace->anchor)->is_scalable &&
      skew_spill_begin(
          (SkewSpillPlan){available, (guint64)needed, trace->locations.len * COLUMNS_PER_LOCATION,
                          (guint64)needed + 2 * estimate->size > skew_headroom_measure("/")},
          &obstacle))
    return TRUE;
  g_autofree char *message = g_strdup_printf(
      skew_part_is_whole(&trace->part)
          ? _("“%s” needs about %s of memory, and only %s is available.")
          : _("This part of “%s” needs about %s of memory, and only %s is available."),
      trace->path, need, room);
  return skew_fail(error, SKEW_ERROR_NO_MEMORY, "%s%s%s", message, obstacle ? " " : "",
                   obstacle ? obstacle->message : "");
}

gboolean
skew_estimate_require_room(const SkewLoading *loading, const SkewTimeRange *range,
                           guint *max_threads, GError **error)
{
  g_auto(Estimate) estimate = {loading};
  guint64 available;
  Need need;

  *max_threads = G_MAXUINT;
  if (!skew_headroom_get(&available, error))
    return FALSE;
  measure_files(&estimate);
  if (estimate.size <= available / WORST_EXPANSION)
    return TRUE;

  double growth = loading->options->exchange ? GHOST_FACTOR : 1, room = (double)available / growth;
  if (!survey_files(&estimate, NULL, &need, error))
    return FALSE;
  /* Samples without a sound record say nothing about the rest. */
  if (need.in_use > 0 && need.in_use * SAMPLE_MARGIN <= room)
    return TRUE;

  double cutting = range->windows ? get_cutting_bytes(&estimate, need) : 0;
  if ((range->windows || need.in_use <= room * SAMPLE_MARGIN) &&
      !survey_files(&estimate, range, &need, error))
    return FALSE;
  double needed = MAX(need.in_use, need.read + cutting);
  if (needed > room)
    return make_room(&estimate, needed * growth, available, error);
  if (cutting > 0)
    *max_threads = (guint)CLAMP((room - need.read) / cutting, 1, G_MAXINT);
  return TRUE;
}

/* By the largest file. */
static gint64
measure_duration(const Estimate *estimate)
{
  const SkewLoading *loading = estimate->loading;
  SkewSurvey survey = new_survey(MAX_TIMED_LENGTH);
  guint32 largest = 0;

  for (guint32 i = 0; i < loading->builder->trace->locations.len; i++)
    largest = loading->sizes[i] > loading->sizes[largest] ? i : largest;
  loading->survey(largest, loading->reader, &survey);

  double ns = (double)skew_trace_to_ns(loading->builder->trace, MAX(survey.elapsed, 0));
  if (loading->sizes[largest] > MAX_TIMED_LENGTH)
    ns *= (double)loading->sizes[largest] / MAX_TIMED_LENGTH;
  return (gint64)MIN(ns, (double)SKEW_TIME_MAX);
}

gboolean
skew_estimate_outline(const SkewLoading *loading, SkewOutline *outline, GError **error)
{
  g_auto(Estimate) estimate = {loading};
  Need need;

  measure_files(&estimate);
  if (!skew_headroom_get(&outline->available, error) ||
      !survey_files(&estimate, NULL, &need, error))
    return FALSE;
  outline->n_processes = loading->builder->trace->processes.len;
  outline->duration_ns = measure_duration(&estimate);
  outline->needed = (guint64)need.in_use;
  outline->cutting = (guint64)get_cutting_bytes(&estimate, need);
  return TRUE;
}
