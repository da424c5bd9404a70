/* skewscope-mpi as users run it. */
#include "support/otf2-files.h"
#include "support/shell.h"
#include "support/testing.h"

#define RING EXAMPLES_DIR "/ring/trace.kth"

/* Their clocks drift. */
static Scratch *
new_scratch(void)
{
  Scratch *scratch = scratch_new();
  shell_get(scratch, CLI_PATH " convert " RING " -o run/traces.otf2");
  return scratch;
}

static void
test_it_reports_and_writes_as_the_command_line_does(void)
{
  g_autoptr(Scratch) scratch = new_scratch();
  g_auto(ShellOutcome) alone = shell_run(scratch, CLI_PATH " check run"),
                       together = shell_run(scratch, "mpirun -q -np 3 " MPI_PATH " check run");

  g_assert_cmpint(alone.status, ==, 1);
  g_assert_cmpint(together.status, ==, 1);
  g_assert_cmpstr(together.out, ==, alone.out);
  g_assert_cmpstr(together.err, ==, alone.err);

  const char *report =
      shell_get(scratch, CLI_PATH " sync run -o fixed/traces.otf2 && mv fixed alone");
  for (guint n = 1; n <= 11; n += 10) {
    g_assert_cmpstr(
        shell_get(scratch, "mpirun -np %u " MPI_PATH " sync run -o fixed/traces.otf2 --force", n),
        ==, report);
    shell_get(scratch,
              "diff -r fixed/traces alone/traces && cmp fixed/traces.def alone/traces.def");
  }
}

static void
test_an_error_on_one_rank_ends_all_with_one_message(void)
{
  g_autoptr(Scratch) scratch = new_scratch();
  g_auto(ShellOutcome) reading = shell_run(
      scratch, "mpirun -q -np 2 " MPI_PATH
               " sync run -o fixed/traces.otf2 : -np 1 env SKEWSCOPE_MEMORY=lots " MPI_PATH
               " sync run -o fixed/traces.otf2");

  g_assert_cmpint(reading.status, ==, 2);
  g_assert_cmpstr(reading.out, ==, "");
  g_autofree char *expected = g_strdup_printf("skewscope-mpi, rank 2 on %s: SKEWSCOPE_MEMORY is "
                                              "“lots”, which is not a size such as 500M or 8G.\n",
                                              g_get_host_name());
  g_assert_cmpstr(reading.err, ==, expected);

  g_auto(ShellOutcome) refused =
      shell_run(scratch, "mpirun -q -np 3 " MPI_PATH " sync run -o run/traces.otf2");
  g_assert_cmpint(refused.status, ==, 2);
  g_assert_true(
      g_regex_match_simple("^skewscope-mpi: [^\n]*never overwritten[^\n]*\n$", refused.err, 0, 0));
  g_assert_cmpstr(scratch_list(scratch, "."), ==, "run");
}

static void
test_a_rank_that_does_not_see_the_trace_ends_all(void)
{
  g_autoptr(Scratch) scratch = new_scratch();

  for (int is_first = FALSE; is_first <= TRUE; is_first++) {
    g_autofree char *command = g_strdup_printf(
        "mpirun -q -np 1 env -C %s " MPI_PATH " check run : -np 1 env -C %s " MPI_PATH " check run",
        is_first ? "run" : ".", is_first ? "." : "run");
    g_auto(ShellOutcome) outcome = shell_run(scratch, "%s", command);

    g_assert_cmpint(outcome.status, ==, 2);
    assert_contains(outcome.err, "“run” can be read on only some of the ranks.");
  }
}

static void
test_a_rank_that_cannot_write_leaves_no_target(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  Archive *archive = archive_new(scratch_path(scratch, "run/traces.otf2"), 2, 1);

  for (guint process = 0; process < 2; process++)
    for (guint64 time = 0; time < 600000; time++)
      OTF2_EvtWriter_MeasurementOnOff(archive_get_writer(archive, process, 0), NULL, time,
                                      OTF2_MEASUREMENT_ON);
  archive_close(archive);
  /* MPI's own files are a little over 4 MB. */
  g_auto(ShellOutcome) outcome =
      shell_run(scratch, "mpirun -q -np 1 " MPI_PATH
                         " sync run -o fixed/traces.otf2 : -np 1 prlimit --fsize=5000000 " MPI_PATH
                         " sync run -o fixed/traces.otf2");
  g_assert_cmpint(outcome.status, ==, 2);
  g_assert_true(g_regex_match_simple(
      "^skewscope-mpi, rank 1 on .*: Cannot write “fixed/traces.otf2”: [^\n]*\n$", outcome.err, 0,
      0));
  g_assert_cmpstr(scratch_list(scratch, "."), ==, "run");
}

static void
test_one_rank_takes_other_formats(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *report = shell_get(scratch, CLI_PATH " sync " RING " -o fixed/trace.kth");
  g_auto(ShellOutcome) outcome =
      shell_run(scratch, "mpirun -np 2 " MPI_PATH " sync " RING " -o fixed/trace.kth --force");

  g_assert_cmpint(outcome.status, ==, 0);
  g_assert_cmpstr(outcome.out, ==, report);
  assert_contains(outcome.err, "One rank works alone");
}

static void
test_help_is_printed_once(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_assert_cmpstr(
      shell_get(scratch, "mpirun -np 2 " MPI_PATH " sync --help | grep -c 'skewscope-mpi sync'"),
      ==, "1\n");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(it_reports_and_writes_as_the_command_line_does);
  ADD_TEST(an_error_on_one_rank_ends_all_with_one_message);
  ADD_TEST(a_rank_that_does_not_see_the_trace_ends_all);
  ADD_TEST(a_rank_that_cannot_write_leaves_no_target);
  ADD_TEST(one_rank_takes_other_formats);
  ADD_TEST(help_is_printed_once);
  return g_test_run();
}
