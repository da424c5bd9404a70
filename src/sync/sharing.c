#include "sync/sharing.h"

#include "base/error.h"
#include "base/index-map.h"
#include "base/spill.h"
#include "sync/fit/gathering.h"
#include "sync/sampling.h"

#include <glib/gi18n.h>

#define MAX_LISTED 4
/* A clock that is set back makes a few of its own messages arrive early: no more than this share,
 * and in no more than so many of the run's periods, plus two for each step that its stamps show. */
#define EXCUSED_SHARE 0.1
#define EXCUSED_PERIODS 6
#define N_PERIODS 64

typedef struct {
  guint32 n_tests, n_failed[N_PERIODS]; /* of the order between two of its processes */
  guint32 steps_back;                   /* the most of any location */
  guint32 collective;                   /* the one that the latest entry is of */
  SkewEventRef latest_entry;
  guint32 shared_clock;
} Host;

typedef struct {
  const SkewTrace *trace;
  Host *hosts;
} Survey;

static Host *
get_host(const Survey *survey, guint32 location)
{
  return &survey->hosts[survey->trace->processes.at[survey->trace->locations.at[location].process]
                            .host];
}

/* By its number, as its stamp may be far off. */
static guint32
get_period(const SkewTrace *trace, SkewEventRef event)
{
  SkewEventRef last = {event.location, trace->original->n_events[event.location] - 1};
  return (guint64)N_PERIODS * skew_subdomain_find_original(trace->subdomain, event).event /
         ((guint64)skew_subdomain_find_original(trace->subdomain, last).event + 1);
}

static void
test_order(const Survey *survey, SkewEventRef cause, SkewEventRef effect)
{
  const SkewTrace *trace = survey->trace;
  Host *host = get_host(survey, cause.location);

  if (host == get_host(survey, effect.location) &&
      trace->locations.at[cause.location].process != trace->locations.at[effect.location].process) {
    host->n_tests++;
    if (skew_timing_get(trace->original, effect) < skew_timing_get(trace->original, cause))
      host->n_failed[get_period(trace, effect)]++;
  }
}

static void
note_entry(const Survey *survey, guint32 collective, const SkewMember *member)
{
  const SkewTiming *timing = survey->trace->original;
  Host *host = get_host(survey, member->location);
  SkewEventRef entry = {member->location, member->entry};

  if ((member->role & SKEW_ROLE_GIVES) &&
      (host->collective != collective ||
       skew_timing_get(timing, entry) > skew_timing_get(timing, host->latest_entry))) {
    host->collective = collective;
    host->latest_entry = entry;
  }
}

static void
test_collective(const Survey *survey, const SkewCausality *causality, guint32 index)
{
  const SkewCollective *collective = &causality->collectives.at[index];
  const SkewMember *members = &causality->members.at[collective->first_member];

  for (guint32 i = 0; i < collective->n_members && collective->operation != SKEW_OPERATION_SCAN;
       i++)
    note_entry(survey, index, &members[i]);
  for (guint32 i = 0; i < collective->n_members; i++) {
    const Host *host = get_host(survey, members[i].location);
    if ((members[i].role & SKEW_ROLE_WAITS) && host->collective == index)
      test_order(survey, host->latest_entry, (SkewEventRef){members[i].location, members[i].exit});
    note_entry(survey, index, &members[i]);
  }
}

typedef enum {
  ORDER_KEPT,
  ORDER_BROKEN_BRIEFLY, /* as by steps back */
  ORDER_BROKEN
} Order;

static Order
judge_order(const Host *host)
{
  double n = 0, n_periods = 0;

  for (int i = 0; i < N_PERIODS; i++) {
    n += host->n_failed[i];
    n_periods += host->n_failed[i] > 0;
  }
  if (n > EXCUSED_SHARE * host->n_tests || n_periods > EXCUSED_PERIODS + 2.0 * host->steps_back)
    return ORDER_BROKEN;
  return n && !host->steps_back ? ORDER_BROKEN_BRIEFLY : ORDER_KEPT;
}

static gboolean
is_divided(const Host *host)
{
  return judge_order(host) != ORDER_KEPT;
}

/* Reduces so many numbers at that offset over all ranks. */
static void
pool(const Survey *survey, gsize field, guint32 width, SkewReduction reduction)
{
  guint32 n = survey->trace->hosts.len * width;
  g_autofree guint32 *values = g_new0(guint32, n + 1);
  for (guint32 i = 0; i < n; i++)
    values[i] = (&G_STRUCT_MEMBER(guint32, &survey->hosts[i / width], field))[i % width];
  skew_exchange_reduce_indices(skew_trace_get_exchange(survey->trace), values, n, reduction);
  for (guint32 i = 0; i < n; i++)
    (&G_STRUCT_MEMBER(guint32, &survey->hosts[i / width], field))[i % width] = values[i];
}

/* Returns whether most hosts are divided. That is a habit of the recorder then, and holds for the
 * rest. */
static gboolean
survey_hosts(const Survey *survey, const SkewCausality *causality)
{
  const SkewTiming *timing = survey->trace->original;
  guint32 n_tested = 0, n_divided = 0, stride = skew_sampling_get_stride(causality);

  for (guint32 i = 0; i < causality->n_links; i++) {
    skew_spill_keep_pace(i);
    if (skew_sampling_takes_link(causality, i, stride))
      test_order(survey, causality->links[i].send, causality->links[i].receive);
  }
  for (guint32 i = 0; i < causality->collectives.len; i++) {
    skew_spill_keep_pace(i);
    if (skew_sampling_takes_collective(&causality->collectives.at[i], stride))
      test_collective(survey, causality, i);
  }
  pool(survey, G_STRUCT_OFFSET(Host, n_tests), 1, SKEW_REDUCE_SUM);
  pool(survey, G_STRUCT_OFFSET(Host, n_failed), N_PERIODS, SKEW_REDUCE_SUM);
  for (guint32 location = 0; location < timing->n_locations; location++) {
    Host *host = get_host(survey, location);
    if (skew_subdomain_owns(causality->subdomain, location))
      host->steps_back = MAX(host->steps_back, timing->summaries[location].n_steps_back);
  }
  pool(survey, G_STRUCT_OFFSET(Host, steps_back), 1, SKEW_REDUCE_MAX);
  for (guint32 i = 0; i < survey->trace->hosts.len; i++) {
    n_tested += survey->hosts[i].n_tests > 0;
    n_divided += is_divided(&survey->hosts[i]);
  }
  return 2 * n_divided > n_tested;
}

gboolean
skew_process_is_silent(const SkewTrace *trace, const SkewProcess *process)
{
  for (guint32 i = process->first_location; i < process->first_location + process->n_locations; i++)
    if (!skew_location_is_silent(trace, i))
      return FALSE;
  return TRUE;
}

static guint32 *
dup_clock_of_process(const SkewTrace *trace, const SkewCausality *causality,
                     const SkewSettings *settings, SkewClockPer per, SkewSharing *sharing)
{
  g_autofree Host *hosts = g_new(Host, trace->hosts.len);
  g_autofree gboolean *taken = g_new0(gboolean, trace->hosts.len);
  guint32 *clocks = g_new(guint32, trace->processes.len);

  for (guint32 i = 0; i < trace->hosts.len; i++)
    hosts[i] = (Host){.collective = SKEW_NONE, .shared_clock = SKEW_NONE};
  /* Recorded offsets are measured for each process, and each measurement has its own error. */
  gboolean all_divided =
      per == SKEW_CLOCK_PER_PROCESS ||
      (per == SKEW_CLOCK_PER_AUTO &&
       ((trace->has_recorded_offsets && settings->recorded_offsets == SKEW_RECORDED_OFFSETS_KEEP) ||
        survey_hosts(&(Survey){trace, hosts}, causality)));

  guint32 n_divided = 0, n_doubtful = 0;
  for (const Host *host = hosts; host < hosts + trace->hosts.len; host++) {
    n_divided += is_divided(host);
    n_doubtful += judge_order(host) == ORDER_BROKEN_BRIEFLY;
  }
  sharing->is_doubtful = n_divided && n_doubtful == n_divided;
  for (guint32 i = 0; i < trace->processes.len; i++) {
    const SkewProcess *process = &trace->processes.at[i];
    const SkewShift *shift = skew_find_shift(trace, settings, i);
    Host *host = &hosts[process->host];
    gboolean alone = shift && !g_str_equal(shift->name, trace->hosts.at[process->host]);

    /* The first process that communicates takes the host's clock, and the silent ones join it. */
    if (!alone && (all_divided || is_divided(host)) &&
        (settings->clock_per == SKEW_CLOCK_PER_PROCESS ||
         !skew_process_is_silent(trace, process))) {
      alone = taken[process->host];
      taken[process->host] = TRUE;
    }
    if (!alone && host->shared_clock == SKEW_NONE)
      host->shared_clock = sharing->n_clocks++;
    clocks[i] = alone ? sharing->n_clocks++ : host->shared_clock;
  }
  return clocks;
}

/* The profiler converts a GPU's stamps to its process's clock. Launches and synchronizations are
 * far too loose to improve on that, so a GPU is told apart only where they contradict it. */
static void
add_devices(const SkewTrace *trace, const SkewCausality *causality, SkewSharing *sharing)
{
  g_auto(SkewIndexMap) contradicted = {0}, clocks = {0};
  SkewEventRef ends[2];

  SKEW_FOR_EACH (collective, &causality->collectives) {
    skew_spill_keep_pace(collective - causality->collectives.at);
    if (!skew_find_device_order(causality, collective, &ends[0], &ends[1]) ||
        skew_timing_get(trace->original, ends[0]) <= skew_timing_get(trace->original, ends[1]))
      continue;

    const SkewLocation *stream =
        &trace->locations.at[ends[collective->operation == SKEW_OPERATION_LAUNCH].location];
    *skew_index_map_insert(&contradicted, stream->process, stream->device) = TRUE;
  }
  for (guint32 i = 0; i < trace->locations.len; i++) {
    const SkewLocation *location = &trace->locations.at[i];
    guint32 *clock = &sharing->of_process[location->process];

    if (location->device &&
        skew_index_map_get(&contradicted, location->process, location->device) == TRUE)
      clock = skew_index_map_insert(&clocks, location->process, location->device);
    sharing->of_location[i] = *clock = *clock == SKEW_NONE ? sharing->n_clocks++ : *clock;
  }
}

SkewSharing
skew_sharing_find(const SkewTrace *trace, const SkewCausality *causality,
                  const SkewSettings *settings, SkewClockPer per)
{
  SkewSharing sharing = {.of_location = g_new0(guint32, trace->locations.len + 1)};

  sharing.of_process = dup_clock_of_process(trace, causality, settings, per, &sharing);
  add_devices(trace, causality, &sharing);
  return sharing;
}

void
skew_sharing_clear(SkewSharing *sharing)
{
  g_free(sharing->of_process);
  g_free(sharing->of_location);
}

static gboolean
is_named(const SkewTrace *trace, guint32 process, const char *name)
{
  return g_str_equal(trace->processes.at[process].name, name) ||
         g_str_equal(trace->hosts.at[trace->processes.at[process].host], name);
}

guint32
skew_find_process(const SkewTrace *trace, const char *name, GError **error)
{
  for (guint32 i = 0; i < trace->processes.len; i++)
    if (is_named(trace, i, name))
      return i;

  g_autoptr(GString) names = g_string_new(NULL);
  for (guint32 i = 0; i < MIN(trace->hosts.len, MAX_LISTED); i++)
    g_string_append_printf(names, "“%s”, ", trace->hosts.at[i]);
  for (guint32 i = 0; i < MIN(trace->processes.len, 2); i++)
    g_string_append_printf(names, "“%s”, ", trace->processes.at[i].name);
  skew_fail(error, SKEW_ERROR_BAD_VALUE,
            _("“%s” has no host or process named “%s”. Some of its names are %s…"), trace->path,
            name, names->str);
  return SKEW_NONE;
}

const SkewShift *
skew_find_shift(const SkewTrace *trace, const SkewSettings *settings, guint32 process)
{
  const SkewShift *found = NULL;

  for (guint32 i = 0; i < settings->shifts.len; i++) {
    const SkewShift *shift = &settings->shifts.at[i];
    if (g_str_equal(shift->name, trace->processes.at[process].name))
      return shift;
    if (is_named(trace, process, shift->name))
      found = shift;
  }
  return found;
}
