/* Prints how long `skewscope-cli recovery`, whose path it takes, needs for a million lines. */
#include "support/shell.h"

#include <stdio.h>
#include <time.h>

#define N_LINES 1000000
#define N_HOSTS 1000
#define N_RUNS 3

typedef enum {
  SYSLOG,
  SHUFFLED,
  GZIPPED,
  ISO,
  UNIX,
  JSON,
  N_FORMS
} Form;

static const char *const form_names[N_FORMS] = {
    "syslog", "syslog, shuffled", "syslog, gzipped", "`short-iso-precise`", "Unix times", "JSON"};

/* Each host's lines take turns at being the fault and the repair. */
static void
write_line(FILE *file, Form form, int index, int period)
{
  time_t seconds = 1733389200 + index / 10;
  int host = index % N_HOSTS, round = index / N_HOSTS, microseconds = index % 10 * 100000;
  const char *message =
      host % period ? "audit: type=1400 apparmor=STATUS operation=profile_load name=/usr/bin/man"
      : round % 2   ? "ixgbe 0000:3b:00.0 eth0: NIC Link is Up 10 Gbps, Flow Control: RX/TX"
                    : "mlx5_core 0000:3b:00.0 eth0: Link down";
  char stamp[32];

  strftime(stamp, sizeof stamp, form == ISO ? "%FT%T" : "%b %e %T",
           gmtime_r(&seconds, &(struct tm){0}));
  if (form == JSON)
    fprintf(file,
            "{\"__CURSOR\":\"s=0123456789abcdef0123456789abcdef;i=%x\",\"__REALTIME_TIMESTAMP\":"
            "\"%ld%06d\",\"_BOOT_ID\":\"0123456789abcdef0123456789abcdef\",\"PRIORITY\":\"6\","
            "\"_TRANSPORT\":\"kernel\",\"SYSLOG_IDENTIFIER\":\"kernel\",\"_HOSTNAME\":\"node%d\","
            "\"MESSAGE\":\"%s\"}\n",
            index, (long)seconds, microseconds, host, message);
  else if (form == UNIX)
    fprintf(file, "%ld.%06d node%d kernel: %s\n", (long)seconds, microseconds, host, message);
  else if (form == ISO)
    fprintf(file, "%s.%06d+0000 node%d kernel: %s\n", stamp, microseconds, host, message);
  else
    fprintf(file, "%s node%d kernel: [%d.%06d] %s\n", stamp, host, index / 10, microseconds,
            message);
}

static double
measure(const char *program, Form form, int period)
{
  g_autoptr(Scratch) scratch = scratch_new();
  FILE *file = fopen(scratch_path(scratch, "log"), "w");
  g_autofree char *expected = g_strdup_printf("\"succeeded\" : %d,", N_LINES / period / 2);
  gint64 best = G_MAXINT64;

  g_assert_nonnull(file);
  for (gint64 i = 0; i < N_LINES; i++)
    write_line(file, form, (int)(form == SHUFFLED ? i * 618031 % N_LINES : i), period);
  g_assert_cmpint(fclose(file), ==, 0);
  if (form == GZIPPED)
    shell_get(scratch, "gzip log && mv log.gz log");
  for (int run = 0; run < N_RUNS; run++) {
    gint64 start = g_get_monotonic_time();
    const char *out =
        shell_get(scratch, "'%s' recovery log --json --timezone Europe/Prague", program);
    best = MIN(best, g_get_monotonic_time() - start);
    g_assert_nonnull(g_strstr_len(out, -1, expected));
  }
  return (double)best / G_TIME_SPAN_SECOND;
}

int
main(int argc, char **argv)
{
  g_assert_cmpint(argc, ==, 2);
  g_autofree char *program = g_canonicalize_filename(argv[1], NULL);

  g_print("| A million lines of | One in 1,000 matches | All match |\n|---|---|---|\n");
  for (Form form = 0; form < N_FORMS; form++) {
    double few = measure(program, form, N_HOSTS), all = measure(program, form, 1);
    g_print("| %s | %.2f s | %.2f s |\n", form_names[form], few, all);
  }
  return 0;
}
