#include "support/simulation.h"

#include "import/build/recorder.h"
#include "sync/aligned-times.h"

#include <math.h>
#include <string.h>

#define START_NS G_GINT64_CONSTANT(200000000000000)
#define DAY_NS 86400e9

const char *const pattern_names[N_PATTERNS] = {"halo",    "farm",   "pipeline", "collectives",
                                               "stencil", "random", "mesh",     "rooted"};
const char *const fault_names[N_FAULTS] = {"offset", "drift",  "wander", "step", "setback",
                                           "leap",   "slight", "daemon", "slew", "steps"};

typedef struct {
  GRand *random;
  Simulation simulation;
  guint n;
  SkewRecorder *recorders;
  gint64 *now;
  guint32 work, wait;
  guint32 seed;
} Cluster;

static gint64
draw(Cluster *cluster, double mean)
{
  return (gint64)(-mean * log(1 - g_rand_double(cluster->random)));
}

/* A fixed number from -1 to 1 for each pair. */
static double
scramble(guint32 a, guint32 b)
{
  guint64 hash = ((guint64)a << 32 | b) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) + 1;
  hash = (hash ^ (hash >> 31)) * G_GUINT64_CONSTANT(0xd6e8feb86659fd93);
  return (double)(guint32)(hash >> 32) / G_MAXINT32 - 1;
}

static gint64
draw_delay(Cluster *cluster, guint sender, guint receiver)
{
  guint from = sender / cluster->simulation.n_per_host,
        to = receiver / cluster->simulation.n_per_host;
  double latency = (double)cluster->simulation.latency_ns;

  if (from == to || !latency)
    return (from == to ? 500 : 1500) + draw(cluster, 1000);
  return (gint64)(latency * (1 + 0.15 * scramble(cluster->seed + from, to))) +
         draw(cluster, latency * 2 / 3);
}

static guint32
stamp(Cluster *cluster, guint process, gint64 not_before, SkewEventKind kind)
{
  gint64 next = cluster->now[process] + 40 + g_rand_int_range(cluster->random, 0, 100);
  cluster->now[process] = MAX(next, not_before);
  return skew_recorder_add_event(&cluster->recorders[process], cluster->now[process], kind);
}

static void
enter(Cluster *cluster, guint process, guint32 region)
{
  stamp(cluster, process, 0, SKEW_EVENT_ENTER);
  skew_recorder_enter(&cluster->recorders[process], region);
}

static void
leave(Cluster *cluster, guint process, guint32 region, gint64 not_before)
{
  stamp(cluster, process, not_before, SKEW_EVENT_LEAVE);
  skew_recorder_leave(&cluster->recorders[process], region);
}

static void
work(Cluster *cluster, guint process, double share)
{
  double length = g_rand_double_range(cluster->random, 0.5, 1.5);

  if (cluster->simulation.has_straggler)
    length = (process == cluster->n / 2 ? 1.3 : 1 + 0.05 * scramble(cluster->seed, ~process)) +
             0.04 * (length - 1);
  length *= (double)cluster->simulation.work_ns * share;
  enter(cluster, process, cluster->work);
  leave(cluster, process, cluster->work, cluster->now[process] + (gint64)length);
}

/* Returns when the message arrives. */
static gint64
send_to(Cluster *cluster, guint sender, guint receiver)
{
  stamp(cluster, sender, 0, SKEW_EVENT_SEND);
  skew_recorder_add_send(&cluster->recorders[sender], (SkewRoute){receiver}, 1024);
  return cluster->now[sender] + draw_delay(cluster, sender, receiver);
}

static void
receive_from(Cluster *cluster, guint sender, guint receiver, gint64 arrival)
{
  enter(cluster, receiver, cluster->wait);
  stamp(cluster, receiver, arrival, SKEW_EVENT_RECEIVE);
  skew_recorder_add_receive(&cluster->recorders[receiver], (SkewRoute){sender}, 1024);
  leave(cluster, receiver, cluster->wait, 0);
}

static void
pass(Cluster *cluster, guint sender, guint receiver)
{
  receive_from(cluster, sender, receiver, send_to(cluster, sender, receiver));
}

/* Everybody sends to the process that many further on, and then receives. */
static void
shift(Cluster *cluster, guint distance)
{
  g_autofree gint64 *arrivals = g_new(gint64, cluster->n);

  for (guint i = 0; i < cluster->n; i++)
    arrivals[i] = send_to(cluster, i, (i + distance) % cluster->n);
  for (guint i = 0; i < cluster->n; i++)
    receive_from(cluster, i, (i + distance) % cluster->n, arrivals[i]);
}

/* As MPI_Waitall does, each records its receives once the last message is there. */
static void
exchange_at_once(Cluster *cluster, guint side)
{
  guint n = cluster->n,
        n_neighbours = cluster->simulation.n_neighbours ? cluster->simulation.n_neighbours : 4,
        n_each = n_neighbours * MAX(cluster->simulation.n_fields, 1);
  g_autofree gint64 *arrivals = g_new0(gint64, n);
  g_autofree guint *distances = g_new0(guint, n_each);

  for (guint i = 0; i < n_each; i++) {
    guint j = i % n_neighbours, distance = ((j / 2 % 2 ? side : 1) + j / 4) % n;
    distances[i] = j % 2 ? n - distance : distance;
  }
  for (guint i = 0; i < n_each * n; i++) {
    guint receiver = (i / n_each + distances[i % n_each]) % n;
    gint64 arrival = send_to(cluster, i / n_each, receiver);
    arrivals[receiver] = MAX(arrivals[receiver], arrival);
  }
  for (guint i = 0; i < n; i++) {
    enter(cluster, i, cluster->wait);
    for (guint j = 0; j < n_each; j++) {
      stamp(cluster, i, arrivals[i], SKEW_EVENT_RECEIVE);
      skew_recorder_add_receive(&cluster->recorders[i], (SkewRoute){(i + n - distances[j]) % n},
                                1024);
    }
    leave(cluster, i, cluster->wait, 0);
  }
}

static gint64
draw_exit(Cluster *cluster, SkewOperation operation, const gint64 *entries, guint process)
{
  double latency = (double)cluster->simulation.latency_ns;
  gint64 exit = 0;

  if (operation == SKEW_OPERATION_BROADCAST)
    return process ? entries[0] + draw_delay(cluster, 0, process) : 0;
  for (guint i = 1; i < cluster->n && operation == SKEW_OPERATION_REDUCE && !process; i++) {
    gint64 arrival = entries[i] + draw_delay(cluster, i, 0);
    exit = MAX(exit, arrival);
  }
  if (operation == SKEW_OPERATION_REDUCE)
    return exit;
  if (!latency)
    return entries[cluster->n] + 3000 + draw(cluster, 2000);
  return entries[cluster->n] + draw(cluster, latency) +
         (gint64)(latency * (3.25 + 0.25 * scramble(~cluster->seed,
                                                    process / cluster->simulation.n_per_host)));
}

/* The root is the first process. */
static void
meet(Cluster *cluster, SkewOperation operation)
{
  g_autofree gint64 *entries = g_new0(gint64, cluster->n + 1); /* and then the latest */

  for (guint i = 0; i < cluster->n; i++) {
    enter(cluster, i, cluster->wait);
    stamp(cluster, i, 0, SKEW_EVENT_COLLECTIVE_BEGIN);
    entries[i] = cluster->now[i];
    entries[cluster->n] = MAX(entries[cluster->n], entries[i]);
  }
  for (guint i = 0; i < cluster->n; i++) {
    guint32 exit =
        stamp(cluster, i, draw_exit(cluster, operation, entries, i), SKEW_EVENT_COLLECTIVE_END);
    guint8 role = operation == SKEW_OPERATION_BARRIER ? SKEW_ROLE_GIVES | SKEW_ROLE_WAITS
                  : (operation == SKEW_OPERATION_BROADCAST) == !i ? SKEW_ROLE_GIVES
                                                                  : SKEW_ROLE_WAITS;
    skew_vector_push(&cluster->recorders[i].location->calls,
                     (SkewCall){exit - 1, exit, 0, i, operation, role});
    leave(cluster, i, cluster->wait, 0);
  }
}

static void
run_farm(Cluster *cluster)
{
  g_autofree gint64 *arrivals = g_new0(gint64, cluster->n);

  for (guint turn = 0, n_tasks = cluster->simulation.n_rounds * (cluster->n - 1);
       turn < n_tasks + cluster->n - 1; turn++) {
    guint next = 1;
    for (guint i = 2; i < cluster->n; i++)
      next = arrivals[i] < arrivals[next] ? i : next;
    if (arrivals[next])
      receive_from(cluster, next, 0, arrivals[next]);
    arrivals[next] = G_MAXINT64;
    if (turn < n_tasks) {
      pass(cluster, 0, next);
      work(cluster, next, 1);
      arrivals[next] = send_to(cluster, next, 0);
    }
  }
}

static void
run_round(Cluster *cluster, guint round)
{
  Pattern pattern = cluster->simulation.pattern;
  guint n = cluster->n, side = MAX((guint)sqrt(n), 2);

  for (guint i = 0; i < n; i++) {
    /* The first stage is the slowest, so that no queue builds up. */
    work(cluster, i, pattern == PATTERN_PIPELINE && i ? 0.5 : 1);
    if (pattern == PATTERN_PIPELINE && i + 1 < n)
      pass(cluster, i, i + 1);
  }
  if (pattern == PATTERN_HALO || pattern == PATTERN_STENCIL) {
    shift(cluster, 1);
    shift(cluster, n - 1);
  }
  if (pattern == PATTERN_STENCIL) {
    shift(cluster, side);
    shift(cluster, n - side);
  }
  if (pattern == PATTERN_RANDOM)
    shift(cluster, g_rand_int_range(cluster->random, 1, (int)n));
  if (pattern == PATTERN_COLLECTIVES || (pattern == PATTERN_STENCIL && round % 10 == 9))
    meet(cluster, SKEW_OPERATION_BARRIER);
  if (pattern == PATTERN_MESH)
    exchange_at_once(cluster, side);
  if (pattern == PATTERN_ROOTED) {
    meet(cluster, SKEW_OPERATION_REDUCE);
    meet(cluster, SKEW_OPERATION_BROADCAST);
  }
}

Simulation
draw_simulation(GRand *random, Pattern pattern)
{
  Simulation simulation = {pattern, g_rand_int_range(random, 2, 9)};

  simulation.n_hosts = MAX(simulation.n_hosts, 3);
  simulation.n_per_host = 1 << g_rand_int_range(random, 0, 3);
  simulation.n_per_host += simulation.n_hosts * simulation.n_per_host < 4;
  simulation.n_rounds = 100 << g_rand_int_range(random, 0, 3);
  simulation.work_ns = G_GINT64_CONSTANT(30000000) << g_rand_int_range(random, 0, 7);
  simulation.latency_ns = 1500 << 2 * g_rand_int_range(random, 0, 3);
  simulation.has_straggler = g_rand_boolean(random);
  simulation.polls = g_rand_int_range(random, 0, 4) == 0;
  return simulation;
}

Run *
run_new_simulated(GRand *random, Simulation simulation)
{
  guint n = simulation.n_hosts * simulation.n_per_host;
  g_autoptr(SkewBuilder) builder = skew_builder_new("simulation", "sketch");
  g_autofree SkewRecorder *recorders = g_new(SkewRecorder, n);
  g_autofree gint64 *now = g_new(gint64, n);
  Cluster cluster = {random,
                     simulation,
                     n,
                     recorders,
                     now,
                     skew_builder_add_region(builder, "work", SKEW_REGION_WORK, FALSE),
                     skew_builder_add_region(builder, simulation.polls ? "MPI_Test" : "MPI_Wait",
                                             SKEW_REGION_COMMUNICATION, !simulation.polls),
                     simulation.latency_ns || simulation.has_straggler ? g_rand_int(random) : 0};
  g_autoptr(GError) error = NULL;

  g_assert_cmpuint(n, >=, 2);
  skew_builder_add_communicator(builder, "world", FALSE);
  for (guint i = 0; i < n; i++) {
    g_autofree char *host = g_strdup_printf("node%u", i / simulation.n_per_host);
    skew_builder_add_process(builder, NULL, skew_builder_add_host(builder, host));
    skew_builder_add_location(builder, NULL, SKEW_LOCATION_THREAD);
    now[i] = START_NS + draw(&cluster, 50000);
  }
  skew_builder_begin_events(builder);
  for (guint i = 0; i < n; i++)
    skew_recorder_init(&recorders[i], builder, i);

  if (simulation.pattern == PATTERN_FARM)
    run_farm(&cluster);
  for (guint round = 0; round < simulation.n_rounds && simulation.pattern != PATTERN_FARM; round++)
    run_round(&cluster, round);

  for (guint i = 0; i < n; i++)
    skew_recorder_finish(&recorders[i]);
  SkewTrace *trace = skew_builder_finish(builder, &error);
  g_assert_no_error(error);
  return run_new(trace);
}

static FaultyClock
draw_steered_clock(GRand *random, Fault fault, gboolean is_upset)
{
  FaultyClock clock = {.daemon_ns = 500000,
                       .poll_ns = g_rand_double_range(random, 30e9, 90e9),
                       .seed = g_rand_int(random)};

  clock.slew_phase = g_rand_double(random);
  clock.slew_ns = is_upset && fault == FAULT_SLEW ? g_rand_double_range(random, -20e6, 20e6) : 0;
  for (int i = 0, n = g_rand_int_range(random, 1, MAX_FAULTY_STEPS + 1);
       i < n && is_upset && fault == FAULT_STEPS; i++) {
    clock.steps[i].phase = (i + g_rand_double_range(random, 0.1, 0.9)) / n;
    clock.steps[i].size_ns = (gint64)(5e6 * pow(1000, g_rand_double(random)));
  }
  return clock;
}

FaultyClock *
dup_faulty_clocks(GRand *random, Fault fault, guint n_hosts)
{
  FaultyClock *clocks = g_new0(FaultyClock, n_hosts),
              *stepping = &clocks[g_rand_int_range(random, 0, (int)n_hosts)];

  for (guint i = 0; i < n_hosts && fault >= FAULT_SLIGHT; i++)
    clocks[i] =
        fault == FAULT_SLIGHT
            ? (FaultyClock){g_rand_int_range(random, -20000, 20000)}
            : draw_steered_clock(random, fault, &clocks[i % 3] == &clocks[(stepping - clocks) % 3]);
  if (fault >= FAULT_SLIGHT)
    return clocks;
  for (guint i = 0; i < n_hosts; i++) {
    clocks[i].offset_ns =
        (gint64)(fault == FAULT_DRIFT ? g_rand_double_range(random, 0, 30 * DAY_NS)
                                      : g_rand_double_range(random, -5e6, 5e6));
    clocks[i].drift_ppm = fault == FAULT_OFFSET ? 0 : g_rand_double_range(random, -100, 100);
    clocks[i].wander_ns = fault == FAULT_WANDER ? g_rand_double_range(random, 0, 100000) : 0;
    clocks[i].wander_cycles = g_rand_double_range(random, 0.5, 1.5);
    clocks[i].wander_phase = g_rand_double(random);
  }
  if (fault >= FAULT_STEP) {
    double size = fault == FAULT_LEAP ? 1e9 * pow(86400, g_rand_double(random))
                                      : g_rand_double_range(random, 1e6, 1e7);
    gboolean back = fault == FAULT_SETBACK || (fault == FAULT_LEAP && g_rand_boolean(random));
    stepping->steps[0].phase = g_rand_double_range(random, 0.1, 0.9);
    stepping->steps[0].size_ns = (gint64)(back ? -size : size);
  }
  return clocks;
}

gint64
faulty_clock_get_error(const FaultyClock *clock, const SkewTiming *truth, gint64 true_time)
{
  double elapsed = (double)(true_time - truth->start),
         phase = elapsed / (double)(truth->end - truth->start);
  gint64 error =
      clock->offset_ns +
      llround(clock->drift_ppm * 1e-6 * elapsed +
              (clock->wander_ns
                   ? clock->wander_ns *
                         sin(2 * G_PI * (clock->wander_cycles * phase + clock->wander_phase))
                   : 0));

  if (clock->daemon_ns) {
    double polls = fmax(elapsed / clock->poll_ns + 1 + scramble(clock->seed, 0), 0),
           share = polls - floor(polls);
    error += llround(clock->daemon_ns * ((1 - share) * scramble(clock->seed, (guint32)polls + 1) +
                                         share * scramble(clock->seed, (guint32)polls + 2)));
  }
  double slewed = (phase - clock->slew_phase) * (double)(truth->end - truth->start) * 500e-6;
  error += llround(copysign(CLAMP(slewed, 0, fabs(clock->slew_ns)), clock->slew_ns));
  for (int i = 0; i < MAX_FAULTY_STEPS; i++)
    error += phase > clock->steps[i].phase ? clock->steps[i].size_ns : 0;
  return error;
}

SkewTiming *
run_restamp(Run *run, const FaultyClock *clocks, gboolean per_process)
{
  SkewTiming *timing = run->trace->original, *truth = copy_timing(timing);

  skew_timing_seal(truth);
  for (guint32 location = 0; location < timing->n_locations; location++) {
    guint32 process = run->trace->locations.at[location].process;
    const FaultyClock *clock =
        &clocks[per_process ? process : run->trace->processes.at[process].host];
    for (guint32 event = 0; event < timing->n_events[location]; event++)
      timing->times[location][event] +=
          faulty_clock_get_error(clock, truth, truth->times[location][event]);
  }
  skew_timing_seal(timing);
  return truth;
}

typedef SKEW_VECTOR(gint64) Errors;

static gint64
get_error_between(const SkewTiming *truth, const SkewTiming *result, SkewEventRef a, SkewEventRef b)
{
  gint64 error = (skew_timing_get(result, b) - skew_timing_get(result, a)) -
                 (skew_timing_get(truth, b) - skew_timing_get(truth, a));
  return ABS(error);
}

static int
compare_errors(const void *a, const void *b)
{
  return SKEW_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

/* The run as the first clock saw it, but for its steps. What all clocks share cannot be seen. */
static SkewTiming *
new_reference_timing(const SkewTiming *truth, const FaultyClock *clocks)
{
  SkewTiming *timing = copy_timing(truth);
  FaultyClock reference = clocks ? clocks[0] : (FaultyClock){0};

  memset(reference.steps, 0, sizeof reference.steps);
  for (guint32 location = 0; location < truth->n_locations; location++)
    for (guint32 event = 0; event < truth->n_events[location]; event++)
      timing->times[location][event] +=
          faulty_clock_get_error(&reference, truth, truth->times[location][event]);
  return timing;
}

static gint64
find_usual_error(const Run *run, const SkewTiming *truth, const SkewTiming *result)
{
  const SkewCausality *causality = run->causality;
  Errors errors = {0};

  for (guint32 i = 0; i < causality->n_links; i++)
    skew_vector_push(&errors, get_error_between(truth, result, causality->links[i].send,
                                                causality->links[i].receive));
  for (guint32 i = 0; i < causality->collectives.len; i++) {
    const SkewMember *members = &causality->members.at[causality->collectives.at[i].first_member];
    for (guint32 j = 1; j < causality->collectives.at[i].n_members; j++)
      skew_vector_push(&errors,
                       get_error_between(truth, result,
                                         (SkewEventRef){members[0].location, members[0].exit},
                                         (SkewEventRef){members[j].location, members[j].exit}));
  }
  skew_vector_sort(&errors, compare_errors);
  gint64 error = errors.len ? errors.at[(gsize)errors.len * 95 / 100] : 0;
  g_free(errors.at);
  return error;
}

Accuracy
measure_accuracy(const Run *run, const SkewTiming *truth, const SkewTiming *result,
                 const FaultyClock *clocks)
{
  const SkewTrace *trace = run->trace;
  g_autoptr(SkewTiming) seen = new_reference_timing(truth, clocks);
  Accuracy accuracy = {find_usual_error(run, seen, result)};

  for (guint32 location = 0; location < truth->n_locations; location++) {
    if (clocks &&
        clocks[trace->processes.at[trace->locations.at[location].process].host].steps[0].size_ns)
      continue;
    for (guint32 event = 1; event < truth->n_events[location]; event++) {
      gint64 error = get_error_between(truth, result, (SkewEventRef){location, event - 1},
                                       (SkewEventRef){location, event});
      accuracy.gap_ns =
          MAX(accuracy.gap_ns,
              error - (truth->times[location][event] - truth->times[location][event - 1]) / 1000);
    }
  }
  return accuracy;
}

/* The true instants at which the first clock, as it is corrected, shows `time`: reckoned from its
 * last event before that, and from its next. They differ only if it steps between the two, where no
 * trace tells when it did. */
static void
find_instants(const Run *run, const SkewCorrection *correction, FaultyClock reference,
              const SkewTiming *truth, gint64 time, gint64 instants[2])
{
  const SkewTiming *aligned = correction->aligned->timing;
  SkewEventRef nearest[2] = {0};
  gint64 distances[2] = {G_MAXINT64, G_MAXINT64};

  for (guint32 i = 0; i < run->trace->locations.len; i++) {
    guint32 n = correction->clocks->of_location[i] ? 0 : truth->n_events[i],
            next = SKEW_BISECT(k, 0, n, skew_timing_get(aligned, (SkewEventRef){i, k}) < time);
    for (guint32 side = 0; side < 2 && n; side++) {
      SkewEventRef event = {i, CLAMP(next + side, 1, n) - 1};
      gint64 distance = (skew_timing_get(aligned, event) - time) * (side ? 1 : -1);
      distance = distance < 0 ? SKEW_TIME_MAX - distance : distance;
      nearest[side] = distance < distances[side] ? event : nearest[side];
      distances[side] = MIN(distances[side], distance);
    }
  }
  memset(reference.steps, 0, sizeof reference.steps);
  for (int side = 0; side < 2; side++) {
    gint64 known = instants[side] = skew_timing_get(truth, nearest[side]),
           stamp = known + faulty_clock_get_error(&reference, truth, known) + time -
                   skew_timing_get(aligned, nearest[side]);
    for (int i = 0; i < 5; i++)
      instants[side] = stamp - faulty_clock_get_error(&reference, truth, instants[side]);
  }
}

/* Whether a clock is that far ahead of the first, at an instant when that shows `time`. */
static gboolean
is_true(const Run *run, const SkewCorrection *correction, const FaultyClock *clocks, guint32 host,
        const SkewTiming *truth, SkewClockSample claim)
{
  gint64 instants[2];
  gboolean holds = FALSE;

  find_instants(run, correction, clocks[0], truth, claim.time, instants);
  for (int i = 0; i < 2; i++) {
    gint64 error =
        instants[i] + faulty_clock_get_error(&clocks[host], truth, instants[i]) - claim.time;
    holds |= error >= claim.low_ns && error <= claim.high_ns;
  }
  return holds;
}

void
measure_honesty(const Run *run, const SkewCorrection *correction, const FaultyClock *clocks,
                const SkewTiming *truth, Honesty *honesty)
{
  SKEW_FOR_EACH (clock, &correction->clocks->clocks) {
    honesty->n_steps += clock->steps.len;
    for (int i = 0; i < MAX_FAULTY_STEPS; i++)
      honesty->n_true_steps += clocks[clock->host].steps[i].size_ns != 0;
    if (clock == correction->clocks->clocks.at)
      continue;
    honesty->n_samples += clock->samples.len;
    SKEW_FOR_EACH (sample, &clock->samples)
      honesty->n_outside += !is_true(run, correction, clocks, clock->host, truth, *sample);
    honesty->n_undetermined += clock->likely_error_ns == SKEW_UNDETERMINED;
    if (clock->likely_error_ns == SKEW_UNDETERMINED)
      continue;
    SkewClockSample likely = clock->offset;
    likely.low_ns = likely.error_ns - clock->likely_error_ns;
    likely.high_ns = likely.error_ns + clock->likely_error_ns;
    honesty->n_determined++;
    honesty->n_further += !is_true(run, correction, clocks, clock->host, truth, likely);
  }
}
