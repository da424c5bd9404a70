#include "support/outage.h"

#include "support/files.h"
#include "support/otf2-files.h"

#define N_PROCESSES 8
#define N_ROUNDS 400
#define CHECKPOINT_ROUND 310
#define MESSAGE_BYTES 65536
#define UPTIME (3600 * SKEW_NS_PER_SECOND)
#define N_EARLIER 46
/* Each of the earlier episodes has a stretch of its own, and the jobs too. */
#define SLOT (SKEW_NS_PER_SECOND * 7 * 3600)

typedef struct {
  GRand *random;
  Outage answers;
  Archive *archive;
  gint64 now[N_PROCESSES], total_delay;
  GString *log, *jobs;
  guint n_jobs;
} Machine;

static gint64
draw(Machine *machine, double least, double most)
{
  return (gint64)g_rand_double_range(machine->random, least, most);
}

/* What the process's clock reads now. */
static guint64
read_clock(const Machine *machine, guint process)
{
  static const gint64 offsets[] = {0, 31 * OUTAGE_MS, -18 * OUTAGE_MS, 7 * OUTAGE_MS},
                      ppm[] = {0, 40, -15, 25};
  gint64 now = machine->now[process];
  return UPTIME + now + offsets[process / 2] + now * ppm[process / 2] / 1000000;
}

/* Returns when the message arrives. */
static gint64
send_to(Machine *machine, guint sender, guint receiver)
{
  gint64 now = machine->now[sender] += 400;
  gboolean is_held =
      (sender / 2 == 2) != (receiver / 2 == 2) && now >= OUTAGE_FROM && now < OUTAGE_TO;

  OTF2_EvtWriter_MpiSend(archive_get_writer(machine->archive, sender, 0), NULL,
                         read_clock(machine, sender), receiver, COMM_WORLD, 0, MESSAGE_BYTES);
  return (is_held ? OUTAGE_TO : now) + draw(machine, 6000, 9000);
}

static void
receive_from(Machine *machine, guint sender, guint receiver, gint64 sent, gint64 arrival)
{
  OTF2_EvtWriter *writer = archive_get_writer(machine->archive, receiver, 0);

  OTF2_EvtWriter_Enter(writer, NULL, read_clock(machine, receiver), REGION_MPI_RECV);
  machine->now[receiver] = MAX(machine->now[receiver] + 400, arrival);
  OTF2_EvtWriter_MpiRecv(writer, NULL, read_clock(machine, receiver), sender, COMM_WORLD, 0,
                         MESSAGE_BYTES);
  if (sent <= OUTAGE_TO && machine->now[receiver] >= OUTAGE_FROM) {
    machine->answers.n_messages++;
    machine->total_delay += machine->now[receiver] - sent;
  }
  machine->now[receiver] += 200;
  OTF2_EvtWriter_Leave(writer, NULL, read_clock(machine, receiver), REGION_MPI_RECV);
}

static void
run_round(Machine *machine, guint round)
{
  gint64 sent[N_PROCESSES], arrivals[N_PROCESSES];

  for (guint i = 0; i < N_PROCESSES; i++) {
    OTF2_EvtWriter *writer = archive_get_writer(machine->archive, i, 0);
    OTF2_EvtWriter_Enter(writer, NULL, read_clock(machine, i), REGION_WORK);
    machine->now[i] +=
        draw(machine, 46e6, 50e6) + (round == CHECKPOINT_ROUND ? OUTAGE_CHECKPOINT : 0);
    OTF2_EvtWriter_Leave(writer, NULL, read_clock(machine, i), REGION_WORK);
  }
  for (guint distance = 1; distance < N_PROCESSES; distance += N_PROCESSES - 2) {
    for (guint i = 0; i < N_PROCESSES; i++) {
      arrivals[i] = send_to(machine, i, (i + distance) % N_PROCESSES);
      sent[i] = machine->now[i];
    }
    for (guint i = 0; i < N_PROCESSES; i++)
      receive_from(machine, i, (i + distance) % N_PROCESSES, sent[i], arrivals[i]);
  }
}

static void
write_trace(Machine *machine, const char *folder, gboolean is_dated)
{
  g_autofree char *anchor = g_build_filename(folder, "traces.otf2", NULL);
  Archive *archive = machine->archive = archive_new(anchor, N_PROCESSES, 1);

  OTF2_Archive_SetCreator(archive->archive, "A simulation");
  /* The clock of node2 is furthest behind. The date is by that of node0. */
  archive->start = read_clock(machine, 4);
  archive->date = is_dated ? OUTAGE_DATE + archive->start - UPTIME : 0;
  for (guint round = 0; round < N_ROUNDS; round++)
    run_round(machine, round);
  for (guint i = 0; i < N_PROCESSES; i++)
    archive->length = MAX(archive->length, read_clock(machine, i) - archive->start + 1);
  archive_close(archive);
  machine->answers.mean_delay_ns = machine->total_delay / machine->answers.n_messages;
}

static char *
dup_date(gint64 time, const char *format)
{
  g_autoptr(GDateTime) epoch = g_date_time_new_from_unix_utc(0);
  g_autoptr(GDateTime) date = g_date_time_add(epoch, (OUTAGE_DATE + time) / 1000);
  return g_date_time_format(date, format);
}

static void
log_line(Machine *machine, gint64 time, guint host, const char *text)
{
  g_autofree char *date = dup_date(time, "%FT%T.%f+00:00");
  g_string_append_printf(machine->log, "%s node%u %s\n", date, host, text);
}

/* A link that never comes up has a `to` of 0. */
static void
log_episode(Machine *machine, gint64 from, gint64 to, guint host, gboolean is_fabric,
            gboolean restarts)
{
  const char *down = is_fabric ? "kernel: mlx5_core 0000:3b:00.0 ib0: Link down"
                               : "kernel: e1000e: eth0 NIC Link is Down";

  log_line(machine, from, host, down);
  if (restarts)
    log_line(machine, from + 700 * OUTAGE_MS, host, down);
  if (to)
    log_line(machine, to, host,
             is_fabric ? "kernel: mlx5_core 0000:3b:00.0 ib0: Link up"
                       : "kernel: e1000e: eth0 NIC Link is Up 1000 Mbps Full Duplex");
  machine->answers.n_outcomes[to ? SKEW_OUTCOME_SUCCEEDED : SKEW_OUTCOME_UNFINISHED]++;
  machine->answers.n_restarts += restarts;
}

static void
list_job(Machine *machine, gint64 end, double risk, SkewJobCount *count)
{
  gboolean fails = g_rand_double(machine->random) < risk;
  g_autofree char *from = dup_date(end - draw(machine, 600e9, 3000e9), "%FT%T"),
                  *to = dup_date(end, "%FT%T");

  g_string_append_printf(machine->jobs, "%u|simulated|%s|%s|%s\n", 7000 + machine->n_jobs++,
                         fails ? "FAILED" : "COMPLETED", from, to);
  count->n_jobs++;
  count->n_failed += fails;
}

static void
write_history(Machine *machine)
{
  log_line(machine, -(N_EARLIER + 1) * SLOT, 0, "simulation: Everything in this log is made up.");
  for (gint64 slot = -N_EARLIER * SLOT; slot < 0; slot += SLOT) {
    gboolean recovers = g_rand_double(machine->random) < 0.8;
    gint64 from = slot + draw(machine, 0, SLOT / 2.0), to = from + draw(machine, 1e9, 40e9);
    guint host = draw(machine, 0, 16);
    gboolean is_fabric = g_rand_boolean(machine->random);

    log_episode(machine, from, recovers ? to : 0, host, is_fabric,
                g_rand_double(machine->random) < 0.15);
    for (int i = 0; i < 2; i++)
      list_job(
          machine, from + draw(machine, 2e9, 200e9), recovers ? 0.25 : 0.7,
          &machine->answers.after[recovers ? SKEW_OUTCOME_SUCCEEDED : SKEW_OUTCOME_UNFINISHED]);
    for (int i = 0; i < 6; i++)
      list_job(machine, slot + draw(machine, 0.6 * SLOT, 0.9 * SLOT), 0.06,
               &machine->answers.otherwise);
    log_line(machine, slot + SLOT - SLOT / 20, 0,
             "systemd[1]: Finished the cleanup of temporary directories.");
  }
  log_episode(machine, OUTAGE_FROM, OUTAGE_TO, 2, TRUE, TRUE);
  log_episode(machine, OUTAGE_HARMLESS_FROM, OUTAGE_HARMLESS_TO, 1, FALSE, FALSE);
  log_line(machine, SLOT / 7, 0, "simulation: Everything in this log is made up.");
}

Outage
outage_write(const char *folder, gboolean is_dated)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GString) log = g_string_new(NULL),
                     jobs = g_string_new("JobID|JobName|State|Start|End\n");
  g_autofree char *log_path = g_build_filename(folder, "system.log", NULL),
                  *jobs_path = g_build_filename(folder, "jobs.txt", NULL);
  Machine machine = {random, .log = log, .jobs = jobs};

  write_trace(&machine, folder, is_dated);
  write_history(&machine);
  file_write(log_path, log->str, -1);
  file_write(jobs_path, jobs->str, -1);
  return machine.answers;
}
