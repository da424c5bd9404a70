#include "support/otf2-program.h"

#include "support/otf2-files.h"

#define MAX_PROCESSES 9
#define MAX_THREADS 3
#define WINDOW FIRST_FREE_ID
#define REGION_FENCE FIRST_FREE_ID
#define REGION_PUT (FIRST_FREE_ID + 1)
#define LATENCY 2000

typedef struct {
  OTF2_EvtWriter *writer;
  gint64 now;
  guint64 stamp; /* the latest */
  gint64 offset; /* from its process's clock, as a GPU's may have */
} Thread;

typedef struct {
  Thread threads[MAX_THREADS];
  gint64 offset, step_time, step;
  double drift;
  gint64 released; /* its lock */
  guint32 n_acquisitions;
} Process;

typedef struct {
  GRand *random;
  guint n_processes, n_threads;
  Process processes[MAX_PROCESSES];
  double loss_rate, hole_rate;
  gint64 resolution;
  guint64 n_requests;
} Program;

static guint
draw(const Program *program, guint n)
{
  return g_rand_int_range(program->random, 0, (gint32)n);
}

static gboolean
happens(const Program *program, double rate)
{
  return g_rand_double(program->random) < rate;
}

/* Of the thread's next event, which is no earlier than `earliest`. OTF2 holds no step back, so the
 * clock stands still instead. */
static guint64
stamp(const Program *program, const Process *process, Thread *thread, gint64 earliest)
{
  thread->now = MAX(thread->now + draw(program, 300), earliest);
  gint64 time = thread->now + process->offset + thread->offset +
                (gint64)(process->drift * (double)thread->now) +
                (thread->now > process->step_time ? process->step : 0);
  thread->stamp = MAX(thread->stamp, (guint64)(time - time % program->resolution));
  return thread->stamp;
}

#define WRITE(Record, process, thread, earliest, ...)                                              \
  OTF2_EvtWriter_##Record((thread)->writer, NULL, stamp(program, process, thread, earliest),       \
                          __VA_ARGS__)

static Thread *
choose_thread(const Program *program, Process *process, double rate)
{
  return &process->threads[happens(program, rate) ? draw(program, program->n_threads) : 0];
}

static void
add_message(Program *program)
{
  g_assert(program->n_processes);
  guint from = draw(program, program->n_processes),
        to = (from + 1 + draw(program, 2)) % program->n_processes, tag = draw(program, 2),
        bytes = 8 << 6 * draw(program, 3);
  Process *sender = &program->processes[from], *receiver = &program->processes[to];
  Thread *sending = choose_thread(program, sender, tag * 0.5),
         *receiving = choose_thread(program, receiver, tag * 0.2);

  guint64 request = happens(program, 0.5) ? ++program->n_requests : 0;

  gboolean is_recorded = !happens(program, program->loss_rate);
  if (is_recorded && request)
    WRITE(MpiIsend, sender, sending, 0, to, COMM_WORLD, tag, bytes, request);
  else if (is_recorded)
    WRITE(MpiSend, sender, sending, 0, to, COMM_WORLD, tag, bytes);
  gint64 arrival = sending->now + LATENCY + draw(program, LATENCY);
  gboolean blocks = happens(program, 0.7);
  Thread *posting = choose_thread(program, receiver, tag * 0.2);
  if (!blocks)
    WRITE(MpiIrecvRequest, receiver, posting, 0, ++program->n_requests);
  WRITE(Enter, receiver, receiving, 0, REGION_MPI_RECV);
  if (blocks && !happens(program, program->loss_rate))
    WRITE(MpiRecv, receiver, receiving, arrival, from, COMM_WORLD, tag, bytes);
  else if (!blocks && !happens(program, program->loss_rate))
    WRITE(MpiIrecv, receiver, receiving, arrival, from, COMM_WORLD, tag, bytes,
          program->n_requests);
  WRITE(Leave, receiver, receiving, arrival, REGION_MPI_RECV);
  if (is_recorded && request) {
    WRITE(Enter, sender, sending, 0, REGION_MPI_RECV);
    WRITE(MpiIsendComplete, sender, sending, happens(program, 0.5) * arrival, request);
    WRITE(Leave, sender, sending, 0, REGION_MPI_RECV);
  }
}

static gint64
get_latest(const Program *program)
{
  gint64 latest = 0;
  for (guint i = 0; i < program->n_processes; i++)
    for (guint j = 0; j < program->n_threads; j++)
      latest = MAX(latest, program->processes[i].threads[j].now);
  return latest;
}

static void
add_collective(Program *program)
{
  static const OTF2_CollectiveOp operations[] = {
      OTF2_COLLECTIVE_OP_BARRIER, OTF2_COLLECTIVE_OP_ALLREDUCE, OTF2_COLLECTIVE_OP_BCAST,
      OTF2_COLLECTIVE_OP_REDUCE, OTF2_COLLECTIVE_OP_SCAN};
  static const OTF2_CommRef communicators[] = {COMM_WORLD, COMM_WORLD, COMM_REVERSED, COMM_INTER};
  OTF2_CommRef communicator = communicators[draw(program, G_N_ELEMENTS(communicators))];
  OTF2_CollectiveOp operation =
      operations[draw(program, communicator == COMM_INTER ? 2 : G_N_ELEMENTS(operations))];
  guint root = draw(program, program->n_processes);
  gint64 end = get_latest(program) + LATENCY;

  for (Process *process = program->processes; process < program->processes + program->n_processes;
       process++) {
    Thread *thread = choose_thread(program, process, communicator == COMM_REVERSED ? 0.3 : 0);
    guint64 entry = stamp(program, process, thread, 0),
            exit = stamp(program, process, thread, end + draw(program, 500));
    if (!happens(program,
                 communicator == COMM_REVERSED ? program->loss_rate : program->loss_rate / 8))
      write_collective(thread->writer, entry, exit, operation, communicator, root, 8, 8);
  }
}

static void
add_epoch(Program *program)
{
  for (Process *process = program->processes; process < program->processes + program->n_processes;
       process++) {
    WRITE(Enter, process, process->threads, 0, REGION_PUT);
    if (happens(program, 0.5))
      WRITE(RmaPut, process, process->threads, 0, WINDOW, draw(program, program->n_processes), 8,
            0);
    if (happens(program, 0.3))
      WRITE(RmaGet, process, process->threads, 0, WINDOW, draw(program, program->n_processes), 8,
            0);
    WRITE(Leave, process, process->threads, 0, REGION_PUT);
    WRITE(Enter, process, process->threads, 0, REGION_FENCE);
  }
  gint64 end = get_latest(program) + LATENCY;
  for (Process *process = program->processes; process < program->processes + program->n_processes;
       process++) {
    if (!happens(program, program->loss_rate / 8))
      WRITE(RmaCollectiveEnd, process, process->threads, end, OTF2_COLLECTIVE_OP_BARRIER,
            OTF2_RMA_SYNC_LEVEL_PROCESS, WINDOW, 0, 0, 0);
    WRITE(Leave, process, process->threads, end, REGION_FENCE);
  }
}

static void
add_team_barrier(Program *program, Process *process)
{
  gint64 end = 0;
  for (Thread *thread = process->threads; thread < process->threads + program->n_threads;
       thread++) {
    WRITE(ThreadTeamBegin, process, thread, 0, COMM_TEAM + (process - program->processes));
    WRITE(Enter, process, thread, 0, REGION_OMP_BARRIER);
    end = MAX(end, thread->now);
  }
  for (Thread *thread = process->threads; thread < process->threads + program->n_threads;
       thread++) {
    WRITE(Leave, process, thread, end, REGION_OMP_BARRIER);
    WRITE(ThreadTeamEnd, process, thread, 0, COMM_TEAM + (process - program->processes));
  }
}

static void
add_local_step(Program *program, Process *process)
{
  Thread *thread = choose_thread(program, process, 1);

  if (happens(program, program->hole_rate)) {
    WRITE(MeasurementOnOff, process, thread, 0, OTF2_MEASUREMENT_OFF);
    WRITE(MeasurementOnOff, process, thread, thread->now + 20000, OTF2_MEASUREMENT_ON);
  } else if (happens(program, 0.2)) {
    add_team_barrier(program, process);
  } else if (happens(program, 0.2)) {
    WRITE(ThreadAcquireLock, process, thread, process->released, OTF2_PARADIGM_OPENMP, 7,
          process->n_acquisitions);
    WRITE(ThreadReleaseLock, process, thread, 0, OTF2_PARADIGM_OPENMP, 7,
          process->n_acquisitions++);
    process->released = thread->now;
  } else {
    WRITE(Enter, process, thread, 0, REGION_WORK);
    WRITE(Leave, process, thread, thread->now + draw(program, 400000), REGION_WORK);
  }
}

/* Two processes share a host, and in most runs its clock. */
static void
choose_clocks(Program *program, guint n_steps)
{
  guint spread = happens(program, 0.3) ? 1 : 100U << draw(program, 18),
        per_clock = happens(program, 0.8) ? 2 : 1;

  for (guint i = 0; i < program->n_processes; i++) {
    Process *process = &program->processes[i];
    if (i % per_clock) {
      *process = process[-1];
      continue;
    }
    process->offset = 1000000000 + draw(program, spread);
    process->drift = spread < 1000 ? 0 : g_rand_double_range(program->random, -1e-4, 1e-4);
    process->step_time = draw(program, n_steps * 40000);
    process->threads[1].offset = spread > 1 && happens(program, 0.2) ? draw(program, 300000) : 0;
    process->step =
        spread > 1 && happens(program, 0.2) ? (gint64)draw(program, 4000000) - 1000000 : 0;
  }
}

static void
add_region(Archive *archive, OTF2_RegionRef id, const char *text)
{
  OTF2_StringRef name = archive_add_string(archive, text);
  OTF2_GlobalDefWriter_WriteRegion(archive->definitions, id, name, name, name,
                                   OTF2_REGION_ROLE_FUNCTION, OTF2_PARADIGM_MPI,
                                   OTF2_REGION_FLAG_NONE, name, 0, 0);
}

/* Only recorded offsets can make the stamps of an archive go back. */
static void
add_setback(const Program *program, Archive *archive, guint process)
{
  const Process *of = &program->processes[process];
  guint64 time = of->offset + of->step_time / 2, times[] = {0, time, time + 1, 100 * time};
  gint64 size = 100000 + draw(program, 3000000);

  for (guint64 thread = 0; thread < program->n_threads; thread++) {
    OTF2_DefWriter *writer = OTF2_Archive_GetDefWriter(archive->archive, thread << 32 | process);
    for (guint i = 0; i < G_N_ELEMENTS(times); i++)
      OTF2_DefWriter_WriteClockOffset(writer, times[i], i < 2 ? 0 : -size, 0);
  }
}

void
write_random_otf2_program(const char *anchor, GRand *random)
{
  Program program = {random};
  guint n_steps = 8U << draw(&program, 8);

  program.n_processes = 2 + draw(&program, MAX_PROCESSES - 1);
  program.n_threads = 1 + draw(&program, MAX_THREADS);
  program.loss_rate = happens(&program, 0.4) ? 0 : 0.1 / (1 << draw(&program, 6));
  program.hole_rate = happens(&program, 0.7) ? 0 : 0.02;
  program.resolution = happens(&program, 0.8) ? 1 : 1000;
  choose_clocks(&program, n_steps);

  Archive *archive = archive_new(anchor, program.n_processes, program.n_threads);
  OTF2_GlobalDefWriter_WriteRmaWin(archive->definitions, WINDOW, archive_add_string(archive, "win"),
                                   COMM_WORLD, OTF2_RMA_WIN_FLAG_NONE);
  for (guint i = 0; i < program.n_processes; i++)
    for (guint j = 0; j < program.n_threads; j++)
      program.processes[i].threads[j].writer = archive_get_writer(archive, i, j);
  add_region(archive, REGION_FENCE, "MPI_Win_fence");
  add_region(archive, REGION_PUT, "MPI_Put");
  if (happens(&program, 0.25))
    add_setback(&program, archive, draw(&program, program.n_processes));
  double collective_rate = draw(&program, 3) * 0.05, epoch_rate = draw(&program, 2) * 0.03;
  for (guint step = 0; step < n_steps; step++) {
    if (happens(&program, collective_rate))
      add_collective(&program);
    else if (happens(&program, epoch_rate))
      add_epoch(&program);
    else if (happens(&program, 0.6))
      add_message(&program);
    else
      add_local_step(&program, &program.processes[draw(&program, program.n_processes)]);
  }
  archive_close(archive);
}
