#include "support/program.h"

#include <math.h>

#define MIN_DELAY 2000

typedef struct {
  GRand *random;
  guint n;
  gint64 *now;
  GString **lines;
} Program;

static gint64
draw(Program *program, double mean)
{
  return (gint64)(-mean * log(1 - g_rand_double(program->random)));
}

static void add(Program *program, guint process, gint64 not_before, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

static void
add(Program *program, guint process, gint64 not_before, const char *format, ...)
{
  va_list arguments;
  gint64 next = program->now[process] + draw(program, 300);

  program->now[process] = MAX(next, not_before);
  g_string_append_printf(program->lines[process], "%" G_GINT64_FORMAT " ", program->now[process]);
  va_start(arguments, format);
  g_string_append_vprintf(program->lines[process], format, arguments);
  va_end(arguments);
  g_string_append_c(program->lines[process], ',');
}

static void
add_message(Program *program, guint sender)
{
  guint receiver = g_rand_int_range(program->random, 0, program->n),
        tag = g_rand_int_range(program->random, 0, 3);

  add(program, sender, 0, "send %u tag=%u", receiver, tag);
  gint64 arrival = program->now[sender] + MIN_DELAY + draw(program, 3000);
  add(program, receiver, 0, "enter idle");
  add(program, receiver, arrival, "recv %u tag=%u", sender, tag);
  add(program, receiver, 0, "leave idle");
}

static void
add_collective(Program *program, guint root)
{
  static const char *const names[] = {"barrier", "scan", "bcast", "reduce"};
  guint kind = g_rand_int_range(program->random, 0, G_N_ELEMENTS(names));
  gint64 latest = 0, latest_below = 0;

  for (guint i = 0; i < program->n; i++) {
    add(program, i, 0, "begin");
    latest = MAX(latest, program->now[i]);
  }
  gint64 of_root = program->now[root];
  for (guint i = 0; i < program->n; i++) {
    const gint64 awaited[] = {latest, latest_below, of_root, i == root ? latest : 0};
    latest_below = MAX(latest_below, program->now[i]);
    add(program, i, awaited[kind] + MIN_DELAY + draw(program, 3000), "%s %u", names[kind], root);
  }
}

Run *
run_new_random(GRand *random, ProgramShape shape)
{
  g_autofree gint64 *now = g_new0(gint64, shape.n_processes);
  g_autofree GString **lines = g_new(GString *, shape.n_processes);
  Program program = {random, shape.n_processes, now, lines};

  for (guint i = 0; i < program.n; i++) {
    lines[i] = g_string_new(NULL);
    g_string_printf(lines[i], "node%u/%u:", i / 2, i);
    add(&program, i, 1000000 + draw(&program, 50000), "event");
  }
  for (guint step = 0; step < shape.n_steps; step++) {
    guint process = g_rand_int_range(random, 0, program.n),
          choice = g_rand_int_range(random, 0, 20);
    if (choice == 0 && shape.collectives) {
      add_collective(&program, process);
    } else if (choice < 12) {
      add_message(&program, process);
    } else {
      add(&program, process, 0, "enter work");
      add(&program, process, now[process] + draw(&program, 400000), "leave work");
    }
  }

  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < program.n; i++) {
    g_string_append_printf(text, "%s\n", lines[i]->str);
    g_string_free(lines[i], TRUE);
  }
  return run_new_sketch(text->str);
}

void
run_offset_clocks(Run *run, GRand *random, gint64 max_ns)
{
  SkewTiming *timing = run->trace->original;

  for (guint32 i = 0; i < run->trace->processes.len; i++) {
    const SkewProcess *process = &run->trace->processes.at[i];
    gint64 offset = (gint64)g_rand_double_range(random, 0, (double)max_ns);
    for (guint32 location = process->first_location;
         location < process->first_location + process->n_locations; location++)
      for (guint32 event = 0; event < timing->n_events[location]; event++)
        timing->times[location][event] += offset;
  }
  skew_timing_seal(timing);
}
