/* Programs and networks that make true clocks look wrong. */
#include "support/simulation.h"
#include "sync/fit/problem.h"

#include <math.h>

#define US G_GINT64_CONSTANT(1000)
#define MS (1000 * US)
#define SECOND (1000 * MS)
#define MAX_HOSTS 8

/* A run with one process on each host, written as a sketch. */
typedef struct {
  GRand *random;
  guint n_hosts;
  gint64 now[MAX_HOSTS];
  guint last_event[MAX_HOSTS];
  GString *lines[MAX_HOSTS];
} Program;

static Program
start(guint n_hosts, guint32 seed)
{
  Program program = {g_rand_new_with_seed(seed), n_hosts};

  for (guint i = 0; i < n_hosts; i++) {
    program.now[i] = 10 * MS + g_rand_int_range(program.random, 0, 100 * US);
    program.lines[i] = g_string_new(NULL);
    g_string_printf(program.lines[i], "node%u/%u: 0 event", i, i);
  }
  return program;
}

static G_GNUC_PRINTF(4, 5) void add(Program *program, guint host, gint64 not_before,
                                    const char *format, ...)
{
  va_list arguments;

  program->now[host] = MAX(program->now[host] + 100, not_before);
  program->last_event[host]++;
  g_string_append_printf(program->lines[host], ", %" G_GINT64_FORMAT " ", program->now[host]);
  va_start(arguments, format);
  g_string_append_vprintf(program->lines[host], format, arguments);
  va_end(arguments);
}

static gint64
vary(Program *program, gint64 ns, double share)
{
  return (gint64)((double)ns * g_rand_double_range(program->random, 1 - share, 1 + share));
}

static void
work(Program *program, guint host, gint64 ns)
{
  program->now[host] += vary(program, ns, 0.5);
}

static gint64
draw_delay(Program *program, gint64 latency)
{
  return (gint64)((double)latency * (1 - 0.2 * log(1 - g_rand_double(program->random))));
}

static gint64
send_to(Program *program, guint from, guint to, guint bytes)
{
  add(program, from, 0, "send %u bytes=%u", to, bytes);
  return program->now[from];
}

static void
receive_from(Program *program, guint from, guint to, guint bytes, gint64 arrival)
{
  add(program, to, 0, "enter idle");
  add(program, to, arrival, "recv %u bytes=%u", from, bytes);
  add(program, to, 0, "leave idle");
}

static void
pass(Program *program, guint from, guint to, guint bytes, gint64 delay)
{
  receive_from(program, from, to, bytes, send_to(program, from, to, bytes) + delay);
}

typedef struct {
  gint64 before, after; /* the most by which an event is off against the first host's */
  guint n_steps, n_drifts;
} Harm;

static gint64
find_worst_error(const SkewTiming *truth, const SkewTiming *timing)
{
  gint64 origin = timing->times[0][0] - truth->times[0][0], worst = 0;

  for (guint32 location = 0; location < truth->n_locations; location++)
    for (guint32 event = 0; event < truth->n_events[location]; event++)
      worst =
          MAX(worst, ABS(timing->times[location][event] - truth->times[location][event] - origin));
  return worst;
}

/* Frees the program. */
static Harm
correct(Program *program, const FaultyClock *clocks)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint i = 0; i < program->n_hosts; i++) {
    g_string_append_printf(text, "%s%s", i ? "\n" : "", program->lines[i]->str);
    g_string_free(program->lines[i], TRUE);
  }
  g_rand_free(program->random);

  g_autoptr(Run) run = run_new_sketch(text->str);
  for (guint32 i = 0; i < run->trace->regions.len; i++)
    if (g_str_equal(run->trace->regions.at[i].name, "MPI_Init"))
      run->trace->regions.at[i].role = SKEW_REGION_COMMUNICATION;
  g_autoptr(SkewTiming) truth = run_restamp(run, clocks, FALSE);
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  Harm harm = {find_worst_error(truth, run->trace->original),
               find_worst_error(truth, correction->timing)};
  for (guint32 i = 0; i < correction->clocks->clocks.len; i++) {
    harm.n_steps += correction->clocks->clocks.at[i].steps.len;
    harm.n_drifts += correction->clocks->clocks.at[i].drift_ppm != 0;
  }
  return harm;
}

/* So few may leave a clock anywhere among the others, which is up to twice as far from the first.
 */
static void
test_a_handful_of_messages_moves_no_clock_far(void)
{
  for (guint32 seed = 0; seed < 400; seed++) {
    Program program = start(3 + seed % 6, seed);
    FaultyClock clocks[MAX_HOSTS] = {0};

    g_assert(program.n_hosts > 1);
    for (guint i = 0; i < program.n_hosts; i++)
      clocks[i].offset_ns = g_rand_int_range(program.random, -MS, MS);
    for (int i = g_rand_int_range(program.random, 3, 13); i > 0; i--) {
      guint from = g_rand_int_range(program.random, 0, (int)program.n_hosts),
            to = (from + g_rand_int_range(program.random, 1, (int)program.n_hosts)) %
                 program.n_hosts;
      work(&program, from, seed % 5 < 2 ? 50 * US : MS);
      pass(&program, from, to, 64, draw_delay(&program, 30 * US));
    }
    Harm harm = correct(&program, clocks);
    g_test_message("seed %u", seed);
    g_assert_cmpint(harm.after, <=, 2 * harm.before);
    g_assert_cmpuint(harm.n_steps, ==, 0);
  }
}

static void
shift(Program *program, guint distance, gint64 latency)
{
  gint64 arrivals[MAX_HOSTS];
  guint n = program->n_hosts;

  for (guint i = 0; i < n; i++)
    arrivals[i] = send_to(program, i, (i + distance) % n, 64) + draw_delay(program, latency);
  for (guint i = 0; i < n; i++)
    receive_from(program, i, (i + distance) % n, 64, arrivals[i]);
}

static void
test_a_phase_of_congestion_bends_no_clock(void)
{
  const gint64 latencies[] = {15 * US, 40 * US, 200 * US};

  for (guint i = 0; i < 2 * G_N_ELEMENTS(latencies); i++) {
    Program program = start(4, i);
    for (guint round = 0; round < 900; round++) {
      gint64 latency = round / 300 == 1 ? latencies[i / 2] : 2 * US;
      for (guint host = 0; host < 4; host++)
        work(&program, host, MS);
      shift(&program, 1, latency);
      if (i % 2)
        shift(&program, 3, latency);
    }
    Harm harm = correct(&program, (FaultyClock[]){{0}, {5 * US}, {0}, {0}});
    g_assert_cmpint(harm.after, <, US);
    g_assert_cmpuint(harm.n_steps + harm.n_drifts, ==, 0);
  }
}

static void
test_workers_that_wake_late_are_not_ahead(void)
{
  Program program = start(4, 1);

  for (guint round = 0; round < 600; round++) {
    guint worker = 1 + round % 3;
    work(&program, 0, MS);
    pass(&program, 0, worker, 64, vary(&program, MS, 0.1));
    work(&program, worker, MS);
    pass(&program, worker, 0, 64, draw_delay(&program, 2 * US));
  }
  g_assert_cmpint(correct(&program, (FaultyClock[]){{0}, {20 * US}, {0}, {0}}).after, <, 10 * US);
}

static void
test_the_transfer_of_a_large_message_is_no_skew(void)
{
  Program program = start(4, 1);

  for (guint round = 0; round < 100; round++) {
    work(&program, 0, 100 * MS);
    pass(&program, 0, 1, 64, draw_delay(&program, 2 * US));
    for (guint host = 1; host < 3; host++)
      pass(&program, host, host + 1, 8 << 20, 8 * MS + draw_delay(&program, 2 * US));
  }
  g_assert_cmpint(correct(&program, (FaultyClock[]){{0}, {-20 * US}, {0}, {0}}).after, <, 3 * US);

  program = start(2, 1);
  pass(&program, 0, 1, 2000000000, 19 * SECOND);
  g_assert_cmpint(correct(&program, (FaultyClock[2]){0}).after, ==, 0);
}

/* Without asynchronous progress, it travels when its sender calls MPI_Wait. */
static void
test_a_message_that_waits_for_its_sender_is_no_skew(void)
{
  Program program = start(2, 1);

  for (guint round = 0; round < 20; round++) {
    send_to(&program, 0, 1, 1 << 20);
    work(&program, 0, 30 * SECOND);
    add(&program, 0, 0, "event");
    receive_from(&program, 0, 1, 1 << 20, program.now[0] + 100 * US);
  }
  g_assert_cmpint(correct(&program, (FaultyClock[2]){0}).after, ==, 0);
}

/* The receiver is the slower one, so it waits only for the first message. The others start
 * when it calls, and then keep it as long as if it had waited. */
static void
test_a_send_that_waits_for_its_receiver_is_no_skew(void)
{
  for (guint32 seed = 0; seed < 12; seed++) {
    Program program = start(2, seed);
    gint64 offset = -(gint64)(1 + seed % 3) * MS, transfer = seed % 2 ? 700 * US : 150 * US;

    for (guint round = 0; round < 200; round++) {
      program.now[0] += vary(&program, 16 * MS, 0.002);
      add(&program, 0, 0, "enter idle");
      gint64 arrival = MAX(send_to(&program, 0, 1, 1 << 16), program.now[1]) + transfer +
                       draw_delay(&program, 30 * US);
      add(&program, 0, arrival - 20 * US, seed / 6 ? "sample" : "leave idle");
      add(&program, 0, 0, seed / 6 ? "leave idle" : "event");
      receive_from(&program, 0, 1, 1 << 16, arrival);
      program.now[1] += vary(&program, 20 * MS, 0.002);
    }
    g_assert_cmpint(correct(&program, (FaultyClock[]){{0}, {offset}}).after, <,
                    transfer + 100 * US);
  }
}

static void
meet(Program *program, const gint64 *lateness)
{
  gint64 last = 0;

  g_assert(program->n_hosts <= MAX_HOSTS);
  for (guint host = 0; host < program->n_hosts; host++) {
    add(program, host, 0, "begin");
    last = MAX(last, program->now[host]);
  }
  for (guint host = 0; host < program->n_hosts; host++)
    add(program, host, last + 50 * US + lateness[host], "barrier");
}

static void
test_a_few_late_exits_are_no_skew(void)
{
  for (guint n_rounds = 1; n_rounds < 8; n_rounds++) {
    Program program = start(3, n_rounds);

    for (guint round = 0; round < n_rounds; round++) {
      work(&program, 0, 100 * MS);
      meet(&program, (gint64[MAX_HOSTS]){0, 0, vary(&program, 7 * MS, 0.01)});
    }
    g_assert_cmpint(correct(&program, (FaultyClock[3]){0}).after, ==, 0);
  }
}

typedef enum {
  EXCHANGE_SENDRECV,
  EXCHANGE_WAITALL,
  EXCHANGE_OVERLAPPED,       /* it works before it waits, and the messages travel meanwhile */
  EXCHANGE_WITHOUT_PROGRESS, /* the same, but they travel only once both ends wait */
  N_EXCHANGES
} Exchange;

/* Each host sends a message to the next one, or to both neighbours. A transfer starts when
 * both ends are ready, and a call ends with the last of its transfers. */
static void
exchange(Program *program, Exchange form, guint n_peers, guint bytes, gint64 transfer)
{
  guint n = program->n_hosts, distances[] = {1, n - 1}, sends[MAX_HOSTS][2];
  gint64 ready[MAX_HOSTS], ends[MAX_HOSTS] = {0};

  g_assert(n > 1 && n <= MAX_HOSTS && n_peers <= 2);
  for (guint i = 0; i < n; i++) {
    add(program, i, 0, form == EXCHANGE_SENDRECV ? "enter idle" : "enter post");
    for (guint j = 0; j < n_peers; j++) {
      ready[i] = send_to(program, i, (i + distances[j]) % n, bytes);
      sends[i][j] = program->last_event[i];
    }
    if (form == EXCHANGE_SENDRECV)
      continue;
    add(program, i, 0, "leave post");
    work(program, i, form == EXCHANGE_WAITALL ? 0 : MS / 2);
    add(program, i, 0, "enter idle");
    ready[i] = form == EXCHANGE_WITHOUT_PROGRESS ? program->now[i] : ready[i];
  }
  for (guint i = 0; i < n * n_peers; i++) {
    guint from = i % n, to = (from + distances[i / n]) % n;
    gint64 end = MAX(ready[from], ready[to]) + transfer + draw_delay(program, 10 * US);
    ends[from] = MAX(ends[from], end - 5 * US);
    ends[to] = MAX(ends[to], end);
  }
  for (guint i = 0; i < n; i++) {
    for (guint j = 0; j < n_peers; j++) {
      if (form != EXCHANGE_SENDRECV)
        add(program, i, ends[i], "complete %u", sends[i][j]);
      add(program, i, ends[i], "recv %u bytes=%u", (i + n - distances[j]) % n, bytes);
    }
    add(program, i, 0, "leave idle");
  }
}

typedef struct {
  Exchange form;
  guint n_peers, bytes;
  gint64 imbalance; /* of one host */
  gboolean has_barriers;
  guint turn; /* the rounds after which the next host is that one; 0 if it stays */
} Halo;

/* On clocks that are up to 2 ms off, and a network of about 100 MB/s or 1 GB/s. */
static Harm
correct_halo(Halo halo, guint32 seed)
{
  Program program = start(3 + seed % 6, seed);
  FaultyClock clocks[MAX_HOSTS] = {0};
  guint straggler = g_rand_int_range(program.random, 0, (int)program.n_hosts);

  g_test_message("form %d, %u peers, seed %u", halo.form, halo.n_peers, seed);
  for (guint i = 0; i < program.n_hosts; i++)
    clocks[i].offset_ns = g_rand_int_range(program.random, -2 * MS, 2 * MS);
  for (guint round = 0; round < 200; round++) {
    if (halo.turn && round % halo.turn == 0)
      straggler = (straggler + 1) % program.n_hosts;
    if (halo.has_barriers && round % 10 == 0)
      meet(&program, (gint64[MAX_HOSTS]){vary(&program, US, 1), vary(&program, US, 1)});
    for (guint i = 0; i < program.n_hosts; i++)
      program.now[i] += vary(&program, 16 * MS + (i == straggler) * halo.imbalance, 0.1);
    exchange(&program, halo.form, halo.n_peers, halo.bytes, seed % 2 ? 600 * US : 60 * US);
  }
  return correct(&program, clocks);
}

/* Without barriers, little shows the clocks, so one may stay anywhere among the others. */
static void
test_an_exchange_that_waits_for_a_straggler_is_no_skew(void)
{
  for (Exchange form = 0; form < N_EXCHANGES; form++) {
    for (guint32 seed = 0; seed < 8; seed++) {
      Halo halo = {form, form == EXCHANGE_SENDRECV ? 1 : 1 + seed / 4, 1 << 16, 10 * MS};
      Harm harm = correct_halo(halo, seed);
      g_assert_cmpint(harm.after, <=, 2 * harm.before);
      g_assert_cmpuint(harm.n_steps, ==, 0);
      halo.has_barriers = TRUE;
      if (form != EXCHANGE_OVERLAPPED)
        g_assert_cmpint(correct_halo(halo, seed).after, <, 30 * US);
    }
  }
}

static void
test_a_straggler_that_moves_bends_no_clock(void)
{
  for (guint32 seed = 0; seed < 24; seed++) {
    Harm harm = correct_halo((Halo){EXCHANGE_SENDRECV, 1, 1 << 16, 10 * MS, .turn = 40}, seed);
    g_assert_cmpint(harm.after, <=, harm.before);
    g_assert_cmpuint(harm.n_steps, ==, 0);
  }
}

/* Only one message in six is seen to be waited for, so the two directions share few instants. */
static void
test_a_balanced_exchange_measures_its_transfers(void)
{
  for (guint32 seed = 0; seed < 12; seed++) {
    Harm harm = correct_halo((Halo){EXCHANGE_WAITALL, 2, 1 << 16}, seed);
    /* Without a violation, it is left alone. */
    if (harm.after != harm.before || harm.before > 2 * MS)
      g_assert_cmpint(harm.after, <, 10 * US);
  }
}

/* The answer is there long before the call ends, which has yet to finish its own large send. */
static void
test_a_small_answer_to_a_large_message_is_no_skew(void)
{
  for (guint32 seed = 0; seed < 6; seed++) {
    Program program = start(MAX_HOSTS, seed);

    for (guint round = 0; round < 100; round++) {
      gint64 posted[MAX_HOSTS];
      guint sends[MAX_HOSTS];
      for (guint i = 0; i < MAX_HOSTS; i++) {
        program.now[i] += vary(&program, i + 1 < MAX_HOSTS ? 5 * MS : 8 * MS, 0.1);
        if (i)
          send_to(&program, i, i - 1, 64);
        posted[i] = i + 1 < MAX_HOSTS ? send_to(&program, i, i + 1, 1 << 19) : program.now[i];
        sends[i] = program.last_event[i];
        add(&program, i, 0, "enter idle");
      }
      for (guint i = 0; i < MAX_HOSTS; i++) {
        gint64 end = MAX(MAX(posted[i - (i > 0)], posted[i]), posted[MIN(i + 1, MAX_HOSTS - 1)]) +
                     500 * US + draw_delay(&program, 2 * US);
        if (i + 1 < MAX_HOSTS) {
          add(&program, i, end, "complete %u", sends[i]);
          add(&program, i, end, "recv %u bytes=64", i + 1);
        }
        if (i)
          add(&program, i, end, "recv %u bytes=%u", i - 1, 1 << 19);
        add(&program, i, 0, "leave idle");
      }
    }
    Harm harm = correct(&program, (FaultyClock[MAX_HOSTS]){[MAX_HOSTS - 1] = {MS}});
    g_assert_cmpint(harm.after, <, harm.before);
  }
}

/* Nothing shows that these small sends wait for their receivers, as those of MPI_Issend do. */
static void
test_a_ring_of_synchronous_sends_is_no_skew(void)
{
  for (guint32 seed = 0; seed < 24; seed++) {
    Harm harm = correct_halo((Halo){EXCHANGE_WAITALL, 1, 64, 10 * MS}, seed);
    g_assert_cmpint(harm.after, <=, 2 * harm.before);
  }
}

/* Wrong evidence can leave such curves, whose segments all seem to be steps. */
static void
test_curves_that_zigzag_do_not_multiply_their_knots(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(Run) run = run_new_sketch("a/0: 0 event\nb/1: 0 event\nc/2: 0 event\nd/3: 0 event");
  SkewFitParameters parameters = skew_fit_parameters_get_default(SECOND);
  g_autoptr(SkewCurves) curves =
      skew_curves_new(run->trace, g_memdup2((guint32[]){0, 1, 2, 3}, 4 * sizeof(guint32)), 4);
  SkewProblem problem = {&parameters, curves};

  for (guint32 i = 0; i < 4 * 16; i++) {
    gint64 position = (1 + i / 4) * (10 * MS);
    skew_knots_append(&curves->at[i % 4].knots,
                      (SkewKnot){position, position + g_rand_int_range(random, -40 * MS, 40 * MS)});
  }
  skew_problem_make_rows(&problem);
  skew_problem_assign_steps(&problem);
  for (guint32 i = 0; i < 4; i++)
    g_assert_cmpuint(curves->at[i].knots.len, <, 200);
  skew_problem_clear_rows(&problem);
}

/* Exits scatter by milliseconds, as on busy cores, and one message shows a clock to be behind. The
 * best estimate would be worse than the recorded times in about half of the runs. */
static void
test_an_offset_within_its_error_goes_no_further_than_it_must(void)
{
  guint n_worse = 0;

  for (guint32 seed = 0; seed < 100; seed++) {
    Program program = start(2, seed);

    add(&program, 1, send_to(&program, 0, 1, 64) + 100 * US, "recv 0 bytes=64");
    for (guint round = 0; round < 6; round++) {
      work(&program, round % 2, 100 * MS);
      meet(&program, (gint64[MAX_HOSTS]){vary(&program, 3 * MS, 1), vary(&program, 3 * MS, 1)});
    }
    Harm harm = correct(&program, (FaultyClock[]){{0}, {-200 * US}});
    n_worse += harm.after > harm.before;
  }
  g_assert_cmpuint(n_worse, <, 20);
}

/* Two hosts measure the latency, and the third is far away. */
static void
test_a_steady_slow_link_is_no_skew(void)
{
  Program program = start(3, 1);

  for (guint round = 0; round < 100; round++) {
    work(&program, 0, 20 * MS);
    pass(&program, 0, 1, 64, draw_delay(&program, 2 * US));
    work(&program, 1, MS);
    pass(&program, 1, 0, 64, draw_delay(&program, 2 * US));
    pass(&program, 0, 2, 64, 5 * MS + draw_delay(&program, 2 * US));
  }
  g_assert_cmpint(correct(&program, (FaultyClock[3]){0}).after, ==, 0);
}

static void
test_a_common_start_outweighs_one_late_message(void)
{
  Program program = start(2, 1);

  for (guint host = 0; host < 2; host++) {
    add(&program, host, 0, "enter MPI_Init");
    add(&program, host, 200 * MS + host * MS, "leave MPI_Init");
  }
  pass(&program, 0, 1, 64, 60 * SECOND);
  add(&program, 0, 70 * SECOND, "event");
  g_assert_cmpint(correct(&program, (FaultyClock[2]){0}).after, ==, 0);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(a_handful_of_messages_moves_no_clock_far);
  ADD_TEST(a_phase_of_congestion_bends_no_clock);
  ADD_TEST(workers_that_wake_late_are_not_ahead);
  ADD_TEST(the_transfer_of_a_large_message_is_no_skew);
  ADD_TEST(a_message_that_waits_for_its_sender_is_no_skew);
  ADD_TEST(a_send_that_waits_for_its_receiver_is_no_skew);
  ADD_TEST(a_few_late_exits_are_no_skew);
  ADD_TEST(an_exchange_that_waits_for_a_straggler_is_no_skew);
  ADD_TEST(a_straggler_that_moves_bends_no_clock);
  ADD_TEST(a_balanced_exchange_measures_its_transfers);
  ADD_TEST(a_small_answer_to_a_large_message_is_no_skew);
  ADD_TEST(a_ring_of_synchronous_sends_is_no_skew);
  ADD_TEST(curves_that_zigzag_do_not_multiply_their_knots);
  ADD_TEST(an_offset_within_its_error_goes_no_further_than_it_must);
  ADD_TEST(a_steady_slow_link_is_no_skew);
  ADD_TEST(a_common_start_outweighs_one_late_message);
  return g_test_run();
}
