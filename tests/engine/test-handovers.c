/* Locks, tasks, kernels and one-sided synchronization, and the order within a process. */
#include "model/causality/violations.h"
#include "support/otf2-script.h"
#include "support/queries.h"

static int
compare_texts(gconstpointer a, gconstpointer b)
{
  return strcmp(*(char *const *)a, *(char *const *)b);
}

/* As "lock 20>25": the times of each cause and its effect, in the order of the texts. */
static char *
dup_handovers(const char *script, guint n_streams)
{
  g_autoptr(Run) run = run_new_otf2_script(script, n_streams);
  g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
  const SkewCausality *causality = run->causality;
  gint64 *const *times = run->trace->original->times;

  for (guint32 i = 0; i < causality->collectives.len; i++) {
    const SkewCollective *collective = &causality->collectives.at[i];
    const SkewMember *first = &causality->members.at[collective->first_member],
                     *end = first + collective->n_members;
    for (const SkewMember *cause = first; cause < end; cause++)
      for (const SkewMember *effect = first; effect < end; effect++)
        if (skew_operation_is_handover(collective->operation) && (cause->role & SKEW_ROLE_GIVES) &&
            (effect->role & SKEW_ROLE_WAITS))
          g_ptr_array_add(texts, g_strdup_printf("%s %d>%d",
                                                 skew_operation_get_name(collective->operation),
                                                 (int)times[cause->location][cause->entry],
                                                 (int)times[effect->location][effect->exit]));
  }
  g_ptr_array_sort(texts, compare_texts);
  g_ptr_array_add(texts, NULL);
  return g_strjoinv(", ", (char **)texts->pdata);
}

static void
test_a_lock_changes_hands_in_the_order_of_its_numbers(void)
{
  assert_text(dup_handovers("0/0: 10 acquire 1, 11 acquire 1, 12 release 1, 13 release 1, "
                            "30 acquire 3, 31 release 3, 32 acquire 4, 33 release 4\n"
                            "0/1: 20 acquire 2, 21 release 2\n"
                            "1/0: 15 acquire 5, 16 release 5",
                            0),
              "lock 13>20, lock 21>30");
  assert_text(dup_handovers("0/0: 10 acquire 1, 13 release 1, 30 acquire 2, 31 release 2\n"
                            "0/1: 20 acquire 1, 35 release 1",
                            0),
              "");
}

static void
test_an_inverted_lock_is_a_violation_and_no_collective(void)
{
  g_autoptr(Run) run = run_new_otf2_script("0/0: 10 acquire 1, 50 release 1\n"
                                           "0/1: 20 acquire 2, 60 release 2",
                                           0);
  g_autoptr(SkewQuerySource) source = run_new_source(run, NULL);
  g_autoptr(SkewCorrection) correction = run_correct(run, "");

  assert_text(source_dup_rows(source, "SELECT kind, violation_ns FROM violations", NULL),
              "hand-over,30");
  assert_text(source_dup_rows(source, "SELECT count(*) FROM collectives", NULL), "0");
  assert_times(correction->timing, 0, "10 50");
  assert_times(correction->timing, 1, "50 90");
}

static void
test_a_task_follows_its_creation_and_precedes_the_wait_for_it(void)
{
  /* The second region numbers its tasks anew. */
  assert_text(dup_handovers("0/0: 10 team, 11 create 1, 12 enter !$omp_taskwait, 19 leave, "
                            "20 end-team, 30 team, 31 create 1, 32 enter !$omp_barrier, 40 leave\n"
                            "0/1: 10 team, 13 switch 1, 15 complete 1, 16 switch 0, 20 end-team, "
                            "30 team, 30 enter !$omp_barrier, 35 switch 1, 38 complete 1, 41 leave",
                            0),
              "task_start 11>13, task_start 31>35, task_wait 15>19, task_wait 38>40, "
              "task_wait 38>41");
}

static void
test_a_taskwait_awaits_only_children_that_it_outlasted(void)
{
  assert_text(dup_handovers("0/0: 10 team, 11 create 1, 12 create 2, 13 switch 1, "
                            "14 enter !$omp_taskwait, 25 leave, 26 complete 1, 27 switch 0, "
                            "28 create 3, 29 enter !$omp_taskwait, 35 leave\n"
                            "0/1: 10 team, 15 switch 2, 20 complete 2, 30 switch 3, 40 complete 3",
                            0),
              "task_start 12>15, task_start 28>30, task_wait 20>35");
}

#define LAUNCH(time, site)                                                                         \
#time " enter cudaLaunchKernel, " #time " site " #site ", " #time " leave, "
#define KERNEL(begin, end, site) #begin " enter kernel, " #begin " site " #site ", " #end " leave, "

static void
test_a_kernel_follows_its_launch_and_precedes_a_synchronization(void)
{
  assert_text(dup_handovers(
                  "0/0: " LAUNCH(10, 7) LAUNCH(
                      12, 8) "13 enter cudaDeviceSynchronize, "
                             "40 leave, " LAUNCH(50, 7) "51 enter cudaStreamSynchronize, 70 leave\n"
                                                        "0/1: " KERNEL(15, 20, 7) KERNEL(21, 30, 8)
                                                            KERNEL(55, 60, 7),
                  1),
              "device_sync 30>40, launch 10>15, launch 12>21, launch 50>55");
  /* A graph starts several kernels with one launch. */
  assert_text(dup_handovers("0/0: " LAUNCH(10, 7) "\n0/1: " KERNEL(15, 20, 7) KERNEL(21, 30, 7), 1),
              "");
  /* The streams may be of two devices. */
  assert_text(dup_handovers("0/0: " LAUNCH(10, 7) "13 enter cudaDeviceSynchronize, 18 leave\n"
                                                  "0/1: " KERNEL(15, 20, 7) "\n0/2:",
                            2),
              "launch 10>15");
}

#define CALL(name, begin, end, record)                                                             \
#begin " enter " #name ", " #end " " record ", " #end " leave, "
#define FENCE(begin, end) CALL(MPI_Win_fence, begin, end, "rma-barrier")

static void
test_a_fence_waits_only_for_what_its_epoch_needs(void)
{
  assert_text(dup_handovers("0/0: " FENCE(10, 11) CALL(MPI_Put, 12, 13, "put 1") FENCE(14, 15)
                                CALL(MPI_Get, 16, 17, "get 2")
                                    FENCE(18, 49) "\n"
                                                  "1/0: " FENCE(20, 21) FENCE(22, 23)
                                                      FENCE(24, 25) "\n"
                                                                    "2/0: " FENCE(30, 31)
                                                                        FENCE(32, 33) FENCE(34, 35),
                            0),
              "one_sided 12>23, one_sided 16>35, one_sided 32>49");
  assert_text(
      dup_handovers(
          "0/0: " FENCE(10, 11) "12 lock, " CALL(MPI_Put, 12, 13, "put 1") "13 unlock, " FENCE(
              14, 15) "16 off, 17 on, " CALL(MPI_Put, 18, 19, "put 1")
              FENCE(20, 21) "\n"
                            "1/0: " FENCE(1, 2) FENCE(3, 4) FENCE(5, 6),
          0),
      "");
}

static void
test_lost_epochs_and_kernels_link_nothing_falsely(void)
{
  /* A fence is missing, and then one has no record. */
  assert_text(dup_handovers("0/0: " FENCE(10, 11) CALL(MPI_Put, 12, 13, "put 1") FENCE(14, 15)
                                FENCE(16, 17) "\n1/0: " FENCE(10, 11) FENCE(16, 17),
                            0),
              "");
  assert_text(dup_handovers("0/0: " FENCE(10, 11) CALL(MPI_Put, 12, 13, "put 1") FENCE(
                                14, 15) "16 enter MPI_Win_fence, 17 leave\n1/0: 10 enter "
                                        "MPI_Win_fence, 11 leave, " FENCE(14, 15) FENCE(16, 17),
                            0),
              "");
  /* The second launch and the fourth kernel are missing. */
  assert_text(dup_handovers("0/0: " LAUNCH(100, 7) LAUNCH(300, 7) LAUNCH(400, 7) "\n0/1: " KERNEL(
                                105, 110, 7) KERNEL(195, 210, 7) KERNEL(305, 310, 7),
                            1),
              "");
}

static void
test_a_barrier_that_a_thread_lost_is_no_violation(void)
{
  g_autoptr(Run) run = run_new_sketch(
      "a/0: 10 begin, 11 team-barrier, 20 begin, 21 team-barrier, 30 begin, 31 team-barrier\n"
      "a/0: 10 begin, 11 team-barrier, 30 begin, 31 team-barrier");

  g_assert_cmpuint(run->causality->collectives.len, ==, 1);
}

static void
test_an_exposure_ends_after_its_origins_complete(void)
{
  assert_text(dup_handovers(
                  "0/0: " CALL(MPI_Win_start, 10, 11, "sync 1")
                      CALL(MPI_Win_complete, 20, 21, "sync 1") CALL(MPI_Win_start, 30, 31, "sync 1")
                          CALL(MPI_Win_complete, 40, 41,
                               "sync 1") "\n"
                                         "1/0: " CALL(MPI_Win_post, 1, 2, "sync 0")
                                             CALL(MPI_Win_test, 3, 4, "failed-sync 0")
                                                 CALL(MPI_Win_test, 22, 23, "sync 0")
                                                     CALL(MPI_Win_post, 24, 25, "sync 0")
                                                         CALL(MPI_Win_wait, 26, 45, "sync 0"),
                  0),
              "one_sided 20>23, one_sided 40>45");
}

static void
test_a_barrier_of_shmem_is_a_barrier(void)
{
  g_autoptr(Run) run = run_new_otf2_script(
      "0/0: " CALL(shmem_barrier_all, 10, 20, "rma-barrier") "\n"
                                                             "1/0: " CALL(shmem_barrier_all, 25, 30,
                                                                          "rma-barrier"),
      0);

  g_assert_cmpint(
      skew_check(run->trace, run->causality, run->trace->original).max_collective_violation_ns, ==,
      5);
}

static void
test_the_threads_of_a_process_move_together(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 500 send 1\n"
                                      "b/1: 100 recv 0, 130 event\n"
                                      "b/1: 90 event, 110 event");
  g_autoptr(SkewCorrection) forward = run_correct(run, "--align none --logical slc --no-backward"),
                            both = run_correct(run, "--align none --logical slc");
  SkewMoves moves = skew_correction_get_moves(forward, run->trace, (SkewEventRef){2, 0});

  assert_times(forward->timing, 2, "90 510");
  assert_times(both->timing, 2, "490 510");
  g_assert_cmpuint(moves.next_jump.location, ==, 1);
  g_assert_cmpuint(moves.next_jump.event, ==, 0);
}

/* Only if the threads' clocks differ can the answer arrive before the question was sent. */
static void
test_threads_whose_order_cannot_be_true_part(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 10 recv 1, 20 send 1\n"
                                      "b/1: 50 send 0\n"
                                      "b/1: 30 recv 0");
  g_autoptr(SkewCorrection) correction = run_correct(run, "--align none --logical slc");

  assert_times(correction->timing, 1, "50");
  assert_times(correction->timing, 2, "60");
}

/* The clock is set back by 100 at 200. The third thread is idle then, and does not show it. */
static void
test_threads_stay_in_order_across_a_step_back(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 1000 send 1\n"
                                      "b/1: 50 recv 0, 190 event, 110 event, 400 event\n"
                                      "b/1: 60 event, 195 event, 120 event, 410 event\n"
                                      "b/1: 70 event, 420 event");
  g_autoptr(SkewCorrection) correction = run_correct(run, "--align none --gamma 1 --no-backward");

  assert_times(correction->timing, 1, "1000 1140 1145 1435");
  assert_times(correction->timing, 2, "1010 1145 1155 1445");
  assert_times(correction->timing, 3, "1020 1455");
}

/* The second host's clock is set back at 15 ms. One of its threads is idle from just before. */
static void
test_a_step_back_lies_in_the_pause_of_an_idle_thread(void)
{
  for (gint64 size = 30000; size <= 3000000; size *= 100) {
    g_autoptr(GString) asker = g_string_new("a/0:"), answerer = g_string_new("\nb/1:"),
                       busy = g_string_new("\nb/1:"), idle = g_string_new("\nb/1:");
    for (gint64 i = 0, t = 0; i < 300; i++, t += 100000 + i % 7 * 1000) {
      g_string_append_printf(asker, " %" G_GINT64_FORMAT " send 1, %" G_GINT64_FORMAT " recv 1,", t,
                             t + 5000);
      g_string_append_printf(answerer, " %" G_GINT64_FORMAT " recv 0, %" G_GINT64_FORMAT " send 0,",
                             t + 2000 - (t > 15000000) * size, t + 3000 - (t > 15000000) * size);
    }
    for (gint64 t = 0; t < 30000000; t += 15000) {
      g_string_append_printf(busy, " %" G_GINT64_FORMAT " event,", t - (t > 15000000) * size);
      if (t < 14500000 || t > 20000000)
        g_string_append_printf(idle, " %" G_GINT64_FORMAT " event,", t - (t > 15000000) * size);
    }
    g_autofree char *sketch = g_strconcat(asker->str, answerer->str, busy->str, idle->str, NULL);
    g_autoptr(Run) run = run_new_sketch(sketch);
    g_autoptr(SkewCorrection) correction = run_correct(run, "");
    const gint64 *times = correction->timing->times[3];

    g_assert_cmpuint(correction->clocks->clocks.at[0].steps.len, ==, 0);
    g_assert_cmpuint(correction->clocks->clocks.at[1].steps.len, ==, 1);
    g_assert_cmpint(ABS(times[966] - times[0] - 14490000), <, 5000);
  }
}

#define N_PROCESSES 3
#define N_THREADS 3

/* Any thread sends and receives, stamps often tie, and each clock gains by fits and starts. */
static Run *
new_threaded_run(GRand *random)
{
  g_autoptr(GString) sketch = g_string_new(NULL);
  GString *lines[N_PROCESSES][N_THREADS];
  gint64 now[N_PROCESSES] = {0};

  for (int i = 0; i < N_PROCESSES * N_THREADS; i++) {
    lines[i / N_THREADS][i % N_THREADS] = g_string_new(NULL);
    g_string_printf(lines[i / N_THREADS][i % N_THREADS], "h%d/%d:", i / N_THREADS, i / N_THREADS);
  }
  for (int step = 0, n = g_rand_int_range(random, 5, 600); step < n; step++) {
    int from = g_rand_int_range(random, 0, N_PROCESSES),
        to = g_rand_int_range(random, 0, N_PROCESSES);
    GString *sender = lines[from][g_rand_int_range(random, 0, N_THREADS)],
            *receiver = lines[to][g_rand_int_range(random, 0, N_THREADS)];
    for (int i = 0; i < N_PROCESSES; i++)
      now[i] += (gint64)g_rand_int_range(random, 0, 3) * 1000;
    if (step % 3 == 0) {
      g_string_append_printf(sender, " %" G_GINT64_FORMAT " send %d tag=%d,", now[from], to, step);
      g_string_append_printf(receiver, " %" G_GINT64_FORMAT " recv %d tag=%d,", now[to], from,
                             step);
      /* No answer comes within the same tick. */
      now[from] += from != to;
    } else {
      g_string_append_printf(sender, " %" G_GINT64_FORMAT " event,", now[from]);
    }
  }
  for (int i = 0; i < N_PROCESSES * N_THREADS; i++) {
    g_autoptr(GString) line = lines[i / N_THREADS][i % N_THREADS];
    g_string_append_printf(sketch, "%s\n", line->str);
  }
  return run_new_sketch(sketch->str);
}

static void
assert_keeps_order(const SkewTiming *before, const SkewTiming *after, guint32 a, guint32 b)
{
  for (guint32 i = 0; i < before->n_events[a]; i++)
    for (guint32 j = 0; j < before->n_events[b]; j++)
      if (before->times[a][i] < before->times[b][j])
        g_assert_cmpint(after->times[a][i], <=, after->times[b][j]);
}

static void
test_no_correction_reorders_a_process(void)
{
  static const char *const options[] = {"", "--align none", "--align none --no-forward",
                                        "--align offset --logical slc --min-delay 3us",
                                        "--align start --min-spacing 10ns"};

  for (guint seed = 0; seed < 250; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Run) run = new_threaded_run(random);
    g_autoptr(SkewCorrection) correction = run_correct(run, options[seed % G_N_ELEMENTS(options)]);
    const SkewTiming *before = run->trace->original, *after = correction->timing;
    SkewCheck check = skew_check(run->trace, run->causality, after);

    g_test_message("seed %u", seed);
    g_assert_true(skew_check_is_consistent(&check));
    for (guint32 a = 0; a < before->n_locations; a++) {
      for (guint32 b = a - a % N_THREADS; b < a - a % N_THREADS + N_THREADS; b++)
        assert_keeps_order(before, after, a, b);
      if (!before->n_events[a])
        continue;
      SkewEventRef last = {a, before->n_events[a] - 1};
      SkewMoves moves = skew_correction_get_moves(correction, run->trace, last);
      g_assert_cmpint(moves.by[SKEW_MOVE_BACKWARD], >=, 0);
    }
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(a_lock_changes_hands_in_the_order_of_its_numbers);
  ADD_TEST(an_inverted_lock_is_a_violation_and_no_collective);
  ADD_TEST(a_task_follows_its_creation_and_precedes_the_wait_for_it);
  ADD_TEST(a_taskwait_awaits_only_children_that_it_outlasted);
  ADD_TEST(a_kernel_follows_its_launch_and_precedes_a_synchronization);
  ADD_TEST(a_fence_waits_only_for_what_its_epoch_needs);
  ADD_TEST(lost_epochs_and_kernels_link_nothing_falsely);
  ADD_TEST(a_barrier_that_a_thread_lost_is_no_violation);
  ADD_TEST(an_exposure_ends_after_its_origins_complete);
  ADD_TEST(a_barrier_of_shmem_is_a_barrier);
  ADD_TEST(the_threads_of_a_process_move_together);
  ADD_TEST(threads_whose_order_cannot_be_true_part);
  ADD_TEST(threads_stay_in_order_across_a_step_back);
  ADD_TEST(a_step_back_lies_in_the_pause_of_an_idle_thread);
  ADD_TEST(no_correction_reorders_a_process);
  return g_test_run();
}
