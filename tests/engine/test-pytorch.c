/* Runs of the PyTorch profiler, against the truth of a simulation. */
#include "analysis/faults/clock-text.h"
#include "analysis/waits/blind-spots.h"
#include "analysis/waits/finding-text.h"
#include "analysis/waits/findings.h"
#include "base/error.h"
#include "export/export.h"
#include "import/import.h"
#include "import/kineto/source.h"
#include "model/causality/coverage.h"
#include "session/session.h"
#include "support/files.h"
#include "support/queries.h"
#include "support/shell.h"
#include "support/torch-run.h"
#include "sync/fitted.h"

#include <glib/gstdio.h>

#define MS 1000000L

static Run *
run_new_simulated(const TorchRun *torch, Scratch *scratch)
{
  torch_run_write(torch, scratch_path(scratch, "in"));
  return run_new_from_file(scratch_path(scratch, "in"));
}

static guint
get_true_step(const Run *run, const SkewMember *member)
{
  const SkewSliceArgs *args = &run->trace->locations.at[member->location].arguments;
  g_auto(GStrv) members =
      skew_slice_args_dup_members(args, skew_slice_args_find(args, member->entry - 1));
  return (guint)g_ascii_strtoull(skew_slice_args_get_value(members, "truth"), NULL, 10);
}

/* Returns how many members are matched. In truth all end an all-reduce at once. */
static guint
check_collectives(const Run *run, const SkewTiming *timing, gint64 max_error)
{
  guint n = 0;

  SKEW_FOR_EACH (collective, &run->causality->collectives) {
    const SkewMember *members = &run->causality->members.at[collective->first_member];

    for (guint32 i = 0;
         i < collective->n_members && collective->operation == SKEW_OPERATION_ALLREDUCE; i++, n++) {
      g_assert_cmpuint(get_true_step(run, &members[i]), ==, get_true_step(run, members));
      g_assert_cmpint(ABS(timing->times[members[i].location][members[i].exit] -
                          timing->times[members->location][members->exit]),
                      <=, max_error);
    }
  }
  return n;
}

static guint
count_shared_steps(const TorchRun *torch)
{
  guint sum = 0;

  for (guint step = 0; step < torch->n_steps; step++) {
    guint n = 0;
    for (guint i = 0; i < torch->n_ranks; i++)
      n += step >= torch->ranks[i].first_step &&
           step + torch->ranks[i].n_missing_steps < torch->n_steps;
    sum += n > 1 ? n : 0;
  }
  return sum;
}

static void
test_random_windows_and_clocks_match_the_true_partners(void)
{
  for (guint32 seed = 0; seed < (g_test_thorough() ? 3000 : 150); seed++) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    g_autoptr(Scratch) scratch = scratch_new();
    TorchRun torch = {g_rand_int_range(rand, 2, 6),
                      g_rand_int_range(rand, 24, 40),
                      seed,
                      seed & 1,
                      seed >> 1 & 1,
                      seed >> 2 & 1,
                      seed >> 3 & 1,
                      .is_shuffled = seed >> 4 & 1,
                      .jitter = 2 * MS};

    g_test_message("Seed %u", seed);
    for (guint i = 0; i < torch.n_ranks; i++) {
      torch.ranks[i].offset =
          (gint64)g_rand_int_range(rand, -5000, 5000) * (seed % 3 ? 1000 : 1000 * MS);
      torch.ranks[i].first_step = g_rand_int_range(rand, 0, 4);
      torch.ranks[i].n_missing_steps = g_rand_int_range(rand, 0, 4);
    }

    g_autoptr(Run) run = run_new_simulated(&torch, scratch);
    g_autoptr(SkewCorrection) correction = run_correct(run, "");
    /* A run without violations is left alone. */
    guint n =
        check_collectives(run, correction->timing,
                          correction->clocks->applied ? TORCH_TRANSFER : TORCH_TRANSFER + 2 * MS);
    g_assert_cmpuint(n, ==, count_shared_steps(&torch));
  }
}

static void
test_ranks_that_count_their_steps_differently_match_by_time(void)
{
  for (int has_hosts = FALSE; has_hosts <= TRUE; has_hosts++) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Run) run =
        run_new_simulated(&(TorchRun){2, 30, 5, FALSE, TRUE, TRUE, .has_hosts = has_hosts,
                                      .jitter = TORCH_TRANSFER * 2,
                                      .ranks = {{0}, {.first_step = 4, .renumbering = -4}}},
                          scratch);

    g_assert_cmpuint(check_collectives(run, run->trace->original, 0), ==, 52);
  }
}

/* Each rank counts from its own start, and in some runs records few steps, which others may not
 * have. The steps are short or long, alike or not, and may be mostly waiting or transfer. */
static TorchRun
draw_renumbered_run(guint32 seed)
{
  static const guint lengths[] = {0, MS / 50, MS / 5, 2 * MS, 20 * MS};
  g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
  TorchRun torch = {g_rand_int_range(rand, 2, 6),
                    g_rand_int_range(rand, 7, 30),
                    seed,
                    seed & 1,
                    TRUE,
                    seed >> 1 & 1,
                    .has_hosts = seed >> 2 & 1,
                    .has_messages = seed >> 3 & 1};

  torch.jitter = lengths[g_rand_int_range(rand, 0, 4)];
  torch.end_scatter = g_rand_int_range(rand, 0, 3) * 15000;
  torch.extra_transfer = lengths[g_rand_int_range(rand, 0, 4)];
  for (guint i = 0; i < torch.n_ranks; i++) {
    torch.ranks[i].first_step = g_rand_int_range(rand, 0, 4);
    torch.ranks[i].n_missing_steps = g_rand_int_range(rand, 0, 3);
    if (seed % 5 < 2) {
      guint length = seed / 5 % 6 + 1;
      torch.ranks[i].first_step = g_rand_int_range(rand, 0, (gint32)(torch.n_steps - length) + 1);
      torch.ranks[i].n_missing_steps = torch.n_steps - length - torch.ranks[i].first_step;
    }
    torch.ranks[i].renumbering = -(int)torch.ranks[i].first_step;
    torch.ranks[i].extra_work = lengths[g_rand_int_range(rand, 0, seed % 3 ? 3 : 5)];
  }
  return torch;
}

static void
test_true_clocks_show_no_violation_however_the_steps_are_counted(void)
{
  for (guint32 seed = 0; seed < (g_test_thorough() ? 6000 : 200); seed++) {
    g_autoptr(Scratch) scratch = scratch_new();
    TorchRun torch = draw_renumbered_run(seed);
    g_autoptr(Run) run = run_new_simulated(&torch, scratch);
    SkewCheck check = skew_check(run->trace, run->causality, run->trace->original);

    g_test_message("Seed %u", seed);
    g_assert_true(skew_check_is_consistent(&check));
    check_collectives(run, run->trace->original, torch.end_scatter);
  }
}

/* A straggler makes the bounds so wide that they allow a clock to be a whole step off. */
static void
test_long_steps_are_not_paired_with_others(void)
{
  for (guint32 seed = 0; seed < (g_test_thorough() ? 3000 : 300); seed++) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    g_autoptr(Scratch) scratch = scratch_new();
    TorchRun torch = draw_renumbered_run(3 * seed);

    g_test_message("Seed %u", seed);
    torch.has_hosts = FALSE;
    for (guint i = 0; i < torch.n_ranks; i++) {
      torch.ranks[i].offset = g_rand_int_range(rand, -5 * MS / 2, 5 * MS / 2);
      torch.ranks[i].extra_work += 20 * MS;
    }
    g_autoptr(Run) run = run_new_simulated(&torch, scratch);
    check_collectives(run, run->trace->original, 6 * MS);
  }
}

/* The clocks are whole steps apart, which may cancel a difference in counting. */
static void
test_steps_that_vary_are_not_paired_with_others(void)
{
  for (guint32 seed = 0; seed < (g_test_thorough() ? 3000 : 300); seed++) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    g_autoptr(Scratch) scratch = scratch_new();
    TorchRun torch = {2,
                      g_rand_int_range(rand, 24, 40),
                      seed,
                      seed & 1,
                      TRUE,
                      seed >> 1 & 1,
                      .jitter = MS / 5,
                      .end_scatter = 30000,
                      .extra_transfer = MS / 5};

    g_test_message("Seed %u", seed);
    for (guint i = 0; i < torch.n_ranks; i++) {
      torch.ranks[i].offset = g_rand_int_range(rand, -2 * MS, 2 * MS);
      torch.ranks[i].first_step = g_rand_int_range(rand, 0, 4);
      torch.ranks[i].renumbering = -(int)torch.ranks[i].first_step;
    }
    g_autoptr(Run) run = run_new_simulated(&torch, scratch);
    check_collectives(run, run->trace->original, 5 * MS);
  }
}

/* All ends lie within 10 µs under any numbers, but only under the true ones do they coincide. */
static void
test_exact_ends_overrule_the_numbers_on_distant_clocks(void)
{
  for (guint32 seed = 0; seed < 10; seed++) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Run) run = run_new_simulated(
        &(TorchRun){2, 40, seed, FALSE, TRUE, TRUE, .jitter = 20000,
                    .ranks = {{0}, {3000 * MS, .first_step = 2, .renumbering = -2}}},
        scratch);
    g_autoptr(SkewCorrection) correction = run_correct(run, "");

    g_assert_cmpuint(check_collectives(run, correction->timing, 2000), ==, 76);
  }
}

/* The last two all-reduces are of another group, and too few to show anything. */
static void
test_a_large_group_confirms_the_steps_of_a_small_one(void)
{
  g_autoptr(Scratch) scratch = scratch_new();

  torch_run_write(
      &(TorchRun){2, 30, 5, FALSE, TRUE, TRUE, .jitter = MS, .ranks = {{0}, {500 * MS}}},
      scratch->path);
  shell_get(scratch, "sed -i -E '/\"truth\": 2[89],/s/Name\": \"0/Name\": \"1/' rank*.json");
  g_autoptr(Run) run = run_new_from_file(scratch->path);
  g_autoptr(SkewCorrection) correction = run_correct(run, "");

  g_assert_cmpuint(run->trace->communicators.len, ==, 2);
  g_assert_cmpuint(check_collectives(run, correction->timing, 2000), ==, 60);
}

/* By their numbers, the second rank's clock would be four steps ahead. */
static void
test_steps_that_may_be_counted_differently_order_nothing(void)
{
  for (guint i = 0; i < 8; i++) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Run) run = run_new_simulated(
        &(TorchRun){2, 30, 5, i % 2, TRUE, TRUE, .has_messages = i / 2 % 2,
                    .ranks = {{.extra_work = 20 * MS},
                              {i / 4 * 5 * MS, .first_step = 4, .renumbering = -4}}},
        scratch);
    SkewCheck check = skew_check(run->trace, run->causality, run->trace->original);

    g_assert_true(skew_check_is_consistent(&check));
    check_collectives(run, run->trace->original, 0);
    g_assert_cmpuint(run->trace->notices.count[SKEW_NOTICE_UNMATCHED_OPERATION], >=, 56);
  }
}

/* The second host is two steps ahead. Only steps that differ a little can show that. */
static void
test_hosts_are_matched_with_each_other_or_not_at_all(void)
{
  for (guint i = 0; i < 4; i++) {
    g_autoptr(Scratch) scratch = scratch_new();
    gboolean steps_differ = i / 2;
    g_autoptr(Run) run = run_new_simulated(
        &(TorchRun){4, 30, 5, FALSE, TRUE, i % 2, .has_hosts = TRUE, .jitter = steps_differ * 8000,
                    .ranks = {{.extra_work = 10 * MS}, {0}, {21 * MS}, {21 * MS}}},
        scratch);
    g_autoptr(SkewCorrection) correction = run_correct(run, "");

    g_assert_cmpuint(check_collectives(run, correction->timing, 2000), ==, steps_differ ? 120 : 0);
    g_assert_cmpuint(run->trace->notices.count[SKEW_NOTICE_UNMATCHED_OPERATION], ==,
                     steps_differ ? 0 : 120);
  }
}

/* The third host holds the straggler, and cannot be matched or has recorded no kernels. */
static void
test_waits_are_not_sure_without_some_of_the_members(void)
{
  for (int lacks_kernels = FALSE; lacks_kernels <= TRUE; lacks_kernels++) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Run) run =
        run_new_simulated(&(TorchRun){6, 30, 5, FALSE, TRUE, TRUE, .has_hosts = TRUE,
                                      .ranks = {{.extra_work = MS},
                                                [4] = {21 * MS, .extra_work = 10 * MS,
                                                       .lacks_kernels = lacks_kernels},
                                                {21 * MS, .lacks_kernels = lacks_kernels}}},
                          scratch);
    g_autofree guint8 *absences = skew_find_absences(run->trace, run->causality);
    guint n = 0;

    g_assert_nonnull(absences);
    for (guint32 i = 0; i < run->causality->collectives.len; i++)
      n += absences[i];
    g_assert_cmpuint(n, ==, 30);
    g_assert_cmpuint(check_collectives(run, run->trace->original, 0), ==, 120);
    g_assert_cmpuint(run->trace->notices.count[SKEW_NOTICE_INCOMPLETE_COLLECTIVE], ==,
                     lacks_kernels ? 30 : 0);
    g_assert_cmpuint(run->trace->notices.count[SKEW_NOTICE_UNMATCHED_OPERATION], ==,
                     lacks_kernels ? 0 : 60);
  }
}

/* Under one of the many shifts that fit such even steps, the ends agree by chance. */
static void
test_scattered_ends_choose_no_false_shift(void)
{
  for (guint32 seed = 0; seed < 40; seed++) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Run) run =
        run_new_simulated(&(TorchRun){3, 10, seed, FALSE, TRUE, TRUE, .end_scatter = 40000,
                                      .ranks = {{.extra_work = 5 * MS}, {2 * MS}, {MS}}},
                          scratch);

    g_assert_cmpuint(check_collectives(run, run->trace->original, 3 * MS), ==, 30);
  }
}

/* By chance, the ends agree a little better under the steps' numbers than in truth. */
static void
test_scattered_ends_do_not_confirm_wrong_numbers(void)
{
  for (guint32 seed = 0; seed < 100; seed++) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Run) run = run_new_simulated(
        &(TorchRun){2, 20, seed, seed % 2, TRUE, TRUE, .end_scatter = 30000,
                    .ranks = {{.extra_work = 10 * MS}, {.first_step = 2, .renumbering = -2}}},
        scratch);
    SkewCheck check = skew_check(run->trace, run->causality, run->trace->original);

    g_assert_true(skew_check_is_consistent(&check));
    check_collectives(run, run->trace->original, 30000);
  }
}

/* The windows overlap by a step at most, and each rank counts from its own start. */
static void
test_windows_that_hardly_overlap_are_not_paired_by_their_numbers(void)
{
  for (guint late = 9; late <= 30; late += 3) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Run) run = run_new_simulated(
        &(TorchRun){
            2, 10 + late, late, FALSE, TRUE, TRUE, .jitter = MS / 10,
            .ranks = {{.n_missing_steps = late, .extra_work = 100 * MS},
                      {.first_step = late, .extra_work = 100 * MS, .renumbering = -(int)late}}},
        scratch);

    g_assert_cmpuint(check_collectives(run, run->trace->original, 0), ==, 0);
  }
}

static void
test_matched_collectives_confirm_the_steps_of_messages(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run =
      run_new_simulated(&(TorchRun){3, 30, 5, FALSE, TRUE, TRUE, TRUE, .has_messages = TRUE,
                                    .ranks = {{.extra_work = 10 * MS}, {21 * MS}}},
                        scratch);

  g_assert_cmpuint(run->causality->n_messages, ==, 90);
}

/* The straggler is half a millisecond late for kernels of a fifth of one. */
static void
test_scattered_ends_do_not_centre_a_straggler(void)
{
  for (guint32 seed = 0; seed < 5; seed++) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Run) run = run_new_simulated(
        &(TorchRun){4, 30, seed, FALSE, TRUE, TRUE, TRUE, TRUE, .jitter = MS / 10,
                    .extra_transfer = 150000, .end_scatter = 30000,
                    .ranks = {{0}, {0}, {5 * MS}, {5 * MS, .extra_work = MS / 2}}},
        scratch);
    g_autoptr(SkewCorrection) correction = run_correct(run, "");
    const SkewClock *clock = &correction->clocks->clocks.at[1];

    g_assert_cmpint(ABS(clock->offset.error_ns - 5 * MS), <, MIN(clock->likely_error_ns, MS / 10));
  }
}

static void
write_kernels(Scratch *scratch, guint rank, const char *kernels)
{
  g_autofree char *name = g_strdup_printf("rank%u.json", rank);
  g_autoptr(GString) text = g_string_new(NULL);
  g_auto(GStrv) words = g_strsplit(kernels, " ", -1);

  g_string_printf(text,
                  "{\"schemaVersion\": 1, \"host_name\": \"node\", \"distributedInfo\": {\"rank\": "
                  "%u}, \"traceEvents\": ["
                  "{\"ph\": \"X\", \"cat\": \"user_annotation\", \"name\": \"ProfilerStep#1\", "
                  "\"pid\": 9, \"tid\": 9, \"ts\": 0, \"dur\": 99}",
                  rank);
  for (guint i = 0; words[i]; i += 4) {
    gboolean is_work = g_str_equal(words[i], "gemm");
    g_string_append_printf(
        text,
        ", {\"ph\": \"X\", \"cat\": \"cuda_runtime\", \"name\": \"cudaLaunchKernel\", \"pid\": 9, "
        "\"tid\": 9, \"ts\": %u, \"dur\": 1, \"args\": {\"correlation\": %u}}"
        ", {\"ph\": \"X\", \"cat\": \"kernel\", \"name\": \"%s\", \"pid\": 0, \"tid\": %u, \"ts\": "
        "%s, \"dur\": %s, \"args\": {\"correlation\": %u, \"Collective name\": \"%s\", \"Dst "
        "Rank\": %s, \"Src Rank\": %s}}",
        i + 1, i + 1, is_work ? "gemm" : "ncclDevKernel_SendRecv",
        is_work ? 7 : 20 + words[i + 3][0], words[i + 1], words[i + 2], i + 1, words[i],
        words[i + 3], words[i + 3]);
  }
  file_write(scratch_path(scratch, name), g_string_append(text, "]}")->str, -1);
}

/* Rank 2 computes for 9 ms. That holds up the send of rank 1, then its work, then rank 0. Each
 * kernel is a name, a start and a length in microseconds, and a peer. */
static void
test_a_pipeline_of_kernels_blames_its_slow_stage(void)
{
  g_autoptr(Scratch) scratch = scratch_new();

  write_kernels(scratch, 0, "recv 100 9160 1");
  write_kernels(scratch, 1, "send 100 9030 2 gemm 9135 90 0 send 9230 30 0");
  write_kernels(scratch, 2, "gemm 95 9000 0 recv 9100 30 1");

  g_autoptr(Run) run = run_new_from_file(scratch->path);
  g_autoptr(SkewQuerySource) source = run_new_source(run, run->trace->original);
  assert_text(source_dup_rows(source,
                              "SELECT kind, name, call_path, round((direct_before_ns + "
                              "indirect_before_ns) / 1e6) AS ms "
                              "FROM causes WHERE ms > 0 ORDER BY kind",
                              NULL),
              "late_receiver,Rank 2,gemm,9; late_sender,Rank 2,gemm,9");
}

/* The receiver is the slower one, so all its kernels but the first are just the transfer. */
static void
test_kernels_that_wait_for_their_receivers_end_with_them(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(GString) sends = g_string_new("send 2000 35 1"),
                     receives = g_string_new("recv 100 1440 0");

  for (guint end = 7000; end < 100000; end += 5000) {
    g_string_append_printf(sends, " send %u %u 1", end - 4000 - end % 7, 4000 + end % 7);
    g_string_append_printf(receives, " recv %u 35 0", end - 530);
  }
  write_kernels(scratch, 0, sends->str);
  write_kernels(scratch, 1, receives->str);
  shell_get(scratch, "sed -i s/node/other/ rank1.json");

  g_autoptr(Run) run = run_new_from_file(scratch->path);
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  g_assert_cmpuint(run->causality->n_messages, ==, 20);
  g_assert_cmpint(ABS(correction->clocks->clocks.at[1].offset.error_ns + MS / 2), <, 10000);
}

/* The sender always waits, for 0.2 s, and the receiver's clock loses 40 µs a second. */
static void
test_long_waits_of_kernels_hide_no_drift(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(GString) sends = g_string_new(NULL), receives = g_string_new(NULL);

  for (guint i = 1; i <= 20; i++) {
    guint end = i * 1000000, wait = 200000 + i * i % 7 * 5000;
    g_string_append_printf(sends, " send %u %u 1", end - wait, wait + i % 3);
    g_string_append_printf(receives, " recv %u 35 0", end - 30 - 40 * i);
  }
  write_kernels(scratch, 0, sends->str + 1);
  write_kernels(scratch, 1, receives->str + 1);
  shell_get(scratch, "sed -i s/node/other/ rank1.json");

  g_autoptr(Run) run = run_new_from_file(scratch->path);
  g_autoptr(SkewCorrection) correction = run_correct(run, "--align drift");
  g_assert_cmpfloat_with_epsilon(correction->clocks->clocks.at[1].drift_ppm, -40, 0.5);
}

/* Both windows hold as many messages. In the second case the first rank's misses the answer that
 * belongs to the second's first send, and has a later one instead. */
static void
test_unlabelled_messages_that_are_all_slow_stay_unpaired(void)
{
  for (guint late = 0; late <= 1; late++) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GString) first = g_string_new(NULL), second = g_string_new(NULL);

    for (guint start = 10000; start < 100000; start += 10000) {
      g_string_append_printf(first, " send %u 30 1 recv %u 35 1", start + late * 10000,
                             start + late * 10000 + 5000);
      g_string_append_printf(second, " send %u 30 0 recv %u 35 0", start + 5000,
                             start + late * 10000);
    }
    write_kernels(scratch, 0, first->str + 1);
    write_kernels(scratch, 1, second->str + 1);
    shell_get(scratch, "sed -i s/ProfilerStep/iteration/ rank?.json");

    g_autoptr(Run) run = run_new_from_file(scratch->path);
    g_assert_cmpuint(run->causality->n_messages, ==, late ? 0 : 18);
  }
}

/* Three ranks pass messages one way round, and their steps are all alike. */
static void
test_one_way_messages_pair_only_if_the_steps_are_sure(void)
{
  for (int renumbering = -4; renumbering <= 0; renumbering += 4) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Run) run = run_new_simulated(
        &(TorchRun){3, 30, 5, TRUE, TRUE, .has_messages = TRUE, .lacks_collectives = TRUE,
                    .ranks = {{.extra_work = 10 * MS},
                              {.offset = renumbering ? 0 : 2 * MS,
                               .first_step = 4,
                               .renumbering = renumbering}}},
        scratch);
    SkewCheck check = skew_check(run->trace, run->causality, run->trace->original);

    g_assert_cmpint(check.max_violation_ns, <, renumbering ? 1 : 2 * MS);
    g_assert_cmpuint(run->causality->n_messages, ==, renumbering ? 30 : 82);
  }
}

/* Only two of the ranks have collectives, whose sequence numbers show that the second counts from a
 * step later. Its clock hides that. */
static void
test_steps_that_some_ranks_count_differently_pair_no_messages(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_simulated(
      &(TorchRun){
          3, 20, 5, FALSE, TRUE, TRUE, TRUE, .has_messages = TRUE,
          .ranks = {{0}, {-516000, .first_step = 1, .renumbering = -1}, {.lacks_kernels = TRUE}}},
      scratch);

  g_assert_cmpuint(check_collectives(run, run->trace->original, MS), ==, 38);
  g_assert_cmpuint(run->causality->n_messages, ==, 0);
}

/* Each rank has twenty iterations, and nothing says that the second's start one later. */
static void
test_unlabelled_messages_pair_only_on_near_clocks(void)
{
  for (guint late = 0; late <= 1; late++) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Run) run = run_new_simulated(
        &(TorchRun){2, 20 + late, 5, TRUE, .has_messages = TRUE, .lacks_collectives = TRUE,
                    .ranks = {{.n_missing_steps = late, .extra_work = 20 * MS},
                              {2 * MS, .first_step = late}}},
        scratch);

    g_assert_cmpuint(run->causality->n_messages, ==, late ? 0 : 40);
  }
}

/* The second rank's profiler was made an iteration later, and each recorded a single step. */
static void
test_a_single_step_that_may_be_another_orders_nothing(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_simulated(
      &(TorchRun){2, 2, 5, TRUE, TRUE, TRUE, .has_messages = TRUE, .jitter = MS,
                  .ranks = {{.n_missing_steps = 1, .extra_work = 20 * MS},
                            {.first_step = 1, .extra_work = 20 * MS, .renumbering = -1}}},
      scratch);

  g_assert_cmpuint(check_collectives(run, run->trace->original, 0), ==, 0);
  g_assert_cmpuint(run->causality->n_messages, ==, 0);
}

/* The last rank is 2 ms late for kernels of 1 ms, so the second can be 2.5 ms ahead unnoticed, and
 * the middle of the last one's bounds is 1 ms off. */
static void
test_long_kernels_show_skew_without_a_violation_and_keep_their_straggler(void)
{
  const gint64 offsets[] = {0, MS / 2, 5 * MS / 2, 5 * MS};

  for (guint i = 0; i < G_N_ELEMENTS(offsets); i++) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Run) run = run_new_simulated(
        &(TorchRun){4, 60, 1, FALSE, TRUE, TRUE, TRUE, .jitter = MS / 10, .extra_transfer = MS,
                    .ranks = {{0}, {offsets[i]}, {0}, {.extra_work = 2 * MS}}},
        scratch);
    g_autoptr(SkewCorrection) correction = run_correct(run, "");
    g_autoptr(SkewClocks) certain = NULL;
    SkewCheck check = skew_check(run->trace, run->causality, run->trace->original);

    g_assert_cmpint(skew_check_is_consistent(&check), ==, i < 3);
    g_assert_cmpint(correction->clocks->applied, ==, i > 0);
    g_assert_cmpuint(check_collectives(run, correction->timing, 10000), ==, 240);
    g_assert_true(skew_find_certain_skew(run->trace, run->causality, correction->settings, &certain,
                                         NULL, NULL));
    g_assert_cmpint(certain != NULL, ==, i > 0);
  }
}

/* Every shift fits steps that are all alike, so none is sure. */
static void
test_even_steps_without_labels_stay_unmatched(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_simulated(
      &(TorchRun){2, 20, .ranks = {{.n_missing_steps = 3}, {.first_step = 3}}}, scratch);

  g_assert_cmpuint(check_collectives(run, run->trace->original, 0), ==, 0);
  g_assert_cmpuint(run->trace->notices.count[SKEW_NOTICE_UNMATCHED_OPERATION], ==, 34);
  g_assert_cmpuint(skew_causality_get_checked_percent(run->causality, run->trace), ==, 0);

  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  g_autofree char *summary =
      skew_clocks_dup_summary(correction->clocks, run->trace, correction->timing);
  assert_contains(summary, "may still be wrong");
}

static void
test_messages_pair_within_the_steps_that_both_ranks_have(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_simulated(
      &(TorchRun){3, 10, .is_gloo = TRUE, .has_steps = TRUE, .has_groups = TRUE,
                  .has_messages = TRUE, .jitter = MS, .ranks = {{0}, {.first_step = 2}}},
      scratch);
  g_autoptr(SkewQuerySource) source = run_new_source(run, run->trace->original);

  assert_text(
      source_dup_rows(
          source,
          "SELECT count(*), min(delay_ns), max(delay_ns), max(tag), max(sent_bytes) FROM messages",
          NULL),
      "26,50000,50000,5,32");
}

static void
test_a_gpu_that_contradicts_its_process_is_mended(void)
{
  for (gint64 error = -300000; error <= 300000; error += 600000) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Run) run =
        run_new_simulated(&(TorchRun){2, 30, .has_steps = TRUE, .has_groups = TRUE, .jitter = MS,
                                      .ranks = {{0}, {4 * MS, error}}},
                          scratch);
    g_autoptr(SkewCorrection) correction = run_correct(run, "");
    const SkewClock *clocks = correction->clocks->clocks.at;

    g_assert_cmpuint(correction->clocks->clocks.len, ==, 3);
    g_assert_cmpstr(clocks[2].name, ==, "Rank 1 GPU 0");
    g_assert_cmpint(ABS(clocks[1].offset.error_ns - 4 * MS), <, 8000);
    g_assert_cmpint(ABS(clocks[2].offset.error_ns - 4 * MS - error), <, 2000);
    g_assert_cmpuint(check_collectives(run, correction->timing, 2000), ==, 60);
  }
}

static void
test_ranks_of_one_host_share_its_clock(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run =
      run_new_simulated(&(TorchRun){4, 10, .has_steps = TRUE, .has_groups = TRUE, .has_hosts = TRUE,
                                    .ranks = {{0}, {0}, {MS}, {MS}}},
                        scratch);
  g_autoptr(SkewCorrection) correction = run_correct(run, "");

  g_assert_cmpuint(correction->clocks->clocks.len, ==, 2);
  g_assert_cmpstr(correction->clocks->clocks.at[1].name, ==, "node1");
  g_assert_cmpint(ABS(correction->clocks->clocks.at[1].offset.error_ns - MS), <, 2000);
}

static void
test_findings_name_the_straggler_and_the_exposed_communication(void)
{
  enum {
    N_STEPS = 20,
    EXTRA = 300000
  };

  for (int variant = 0; variant < 4; variant++) {
    gboolean is_gloo = variant & 1, loads = variant >> 1;
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Run) run = run_new_simulated(
        &(TorchRun){4, N_STEPS, 0, is_gloo, TRUE, TRUE,
                    .ranks = {{0},
                              {30000 * MS},
                              {-20000 * MS, .extra_work = !loads * EXTRA, loads * EXTRA}}},
        scratch);
    g_autoptr(SkewCorrection) correction = run_correct(run, "");
    SkewScope scope =
        skew_scope(run->trace, run->causality, run->trace->original, correction->timing);

    scope.clocks = correction->clocks;
    g_autoptr(SkewCauses) causes = skew_causes_new(&scope, NULL, NULL);
    g_autoptr(SkewFindings) findings = skew_findings_new(causes, &scope);
    const SkewFinding *finding = findings->list.at;

    g_autofree char *sentence = skew_finding_dup_sentence(findings, finding);
    g_assert_cmpuint(finding->symptom.kind, ==, SKEW_WAIT_NXN);
    assert_contains(sentence, "Rank 2 makes ");
    assert_contains(sentence, is_gloo ? " in gloo:all_reduce, " : "_Sum_f32_RING_LL, ");
    assert_contains(sentence, loads     ? "because it spends longer in load."
                              : is_gloo ? "because it spends longer in aten::mm."
                                        : "because it spends longer in gemm.");
    g_assert_cmpfloat_with_epsilon(finding->blame.direct + finding->blame.indirect,
                                   3.0 * N_STEPS * EXTRA, 0.02 * 3 * N_STEPS * EXTRA);
    g_assert_cmpfloat_with_epsilon(findings->exposure.communication,
                                   N_STEPS * (4 * TORCH_TRANSFER + 3 * EXTRA), 1000);
    g_assert_cmpfloat_with_epsilon(findings->exposure.communication - findings->exposure.exposed,
                                   N_STEPS * 4 * TORCH_HIDDEN_WORK, 1000);
  }
}

/* The straggler counts its steps from elsewhere, so no step has one name on both ranks. */
static void
test_all_steps_share_their_call_paths(void)
{
  enum {
    N_STEPS = 20,
    EXTRA = 300000
  };
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run =
      run_new_simulated(&(TorchRun){2, N_STEPS, 0, FALSE, TRUE, TRUE, TRUE, .jitter = 1000,
                                    .ranks = {{0}, {.loading = EXTRA, .renumbering = 100}}},
                        scratch);
  SkewScope scope = skew_scope(run->trace, run->causality, run->trace->original, NULL);
  g_autoptr(SkewCauses) causes = skew_causes_new(&scope, NULL, NULL);
  double in_load = 0, in_all = 0;

  SKEW_FOR_EACH (blame, &causes->blames[SKEW_BEFORE]) {
    if (causes->symptoms.at[blame->symptom].kind != SKEW_WAIT_NXN)
      continue;
    in_all += blame->direct;
    if (g_str_equal(skew_call_paths_get_text(causes->sums->sites->paths, blame->path),
                    "ProfilerStep/load"))
      in_load += blame->direct;
  }
  g_assert_cmpfloat_with_epsilon(in_all, N_STEPS * EXTRA, 0.01 * N_STEPS * EXTRA);
  g_assert_cmpfloat_with_epsilon(in_load, N_STEPS * EXTRA, 0.02 * N_STEPS * EXTRA);
}

/* Takes the events, each of which begins with a comma. They lie in one step. */
static void
write_step(Scratch *scratch, guint rank, GString *events)
{
  g_autofree char *name = g_strdup_printf("rank%u.json", rank);
  g_autofree char *text = g_strdup_printf(
      "{\"schemaVersion\": 1, \"distributedInfo\": {\"rank\": %u}, \"traceEvents\": [{\"ph\": "
      "\"X\", "
      "\"cat\": \"user_annotation\", \"name\": \"ProfilerStep#1\", \"pid\": 9, \"tid\": 9, "
      "\"ts\": 0, \"dur\": 99000}%s]}",
      rank, events->str);
  file_write(scratch_path(scratch, name), text, -1);
  g_string_free(events, TRUE);
}

/* The receiver has the first message's call, but not its slice of gloo. Each has its own tag. */
static void
test_a_lost_slice_of_gloo_leaves_the_other_messages_right(void)
{
  g_autoptr(Scratch) scratch = scratch_new();

  for (guint rank = 0; rank < 2; rank++) {
    GString *events = g_string_new(NULL);
    for (guint tag = 1; tag <= 3; tag++) {
      g_string_append_printf(
          events,
          ", {\"ph\": \"X\", \"cat\": \"cpu_op\", \"name\": \"c10d::%s\", \"pid\": 9, \"tid\": 9, "
          "\"ts\": %u, \"dur\": 20, \"args\": {\"Concrete Inputs\": [\"\", \"\", \"%u\", \"%u\"]}}",
          rank ? "recv_" : "send", 1000 * tag, !rank, tag);
      if (!rank || tag > 1)
        g_string_append_printf(
            events,
            ", {\"ph\": \"X\", \"cat\": \"user_annotation\", \"name\": \"gloo:%s\", "
            "\"pid\": 9, \"tid\": 9, \"ts\": %u, \"dur\": 90}",
            rank ? "recv" : "send", 1000 * tag + 10);
    }
    write_step(scratch, rank, events);
  }
  g_autoptr(Run) run = run_new_from_file(scratch->path);
  g_autoptr(SkewQuerySource) source = run_new_source(run, run->trace->original);
  assert_text(source_dup_rows(source, "SELECT tag, delay_ns FROM messages ORDER BY tag", NULL),
              "2,100000; 3,100000");
}

/* A few all-reduces of very different sizes end together. The skewed rank enters only one of them
 * last, which is longer than most. */
static void
test_kernels_of_any_length_show_the_same_offset(void)
{
  const guint n_ranks = 7, offset = 1500, lengths[] = {400, 450, 180, 120, 80, 15, 25, 60},
              last[] = {2, 3, 1, 0, 4, 5, 5, 4};
  g_autoptr(Scratch) scratch = scratch_new();

  for (guint rank = 0; rank < n_ranks; rank++) {
    GString *events = g_string_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(lengths); i++) {
      guint length = lengths[i] + (rank == last[i] ? 0 : 200 + 10 * rank);
      g_string_append_printf(
          events,
          ", {\"ph\": \"X\", \"cat\": \"kernel\", \"name\": \"ncclDevKernel_AllReduce\", \"pid\": "
          "0, "
          "\"tid\": 20, \"ts\": %u, \"dur\": %u, \"args\": {\"Collective name\": \"allreduce\", "
          "\"Process Group Name\": \"0\", \"Seq\": %u}}",
          2000 * (i + 1) + (rank + i) % 3 - length + (rank == 1) * offset, length, i);
    }
    write_step(scratch, rank, events);
  }
  g_autoptr(Run) run = run_new_from_file(scratch->path);
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  g_assert_cmpuint(skew_causality_count_collectives(run->causality), ==, G_N_ELEMENTS(lengths));
  /* The ends scatter by as much. */
  g_assert_cmpint(ABS(correction->clocks->clocks.at[1].offset.error_ns - 1000L * offset), <=, 2000);
}

/* The last rank's clock is two steps ahead, so that it stays unmatched and seems to end last. */
static void
test_the_critical_path_passes_over_an_unmatched_rank(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_simulated(
      &(TorchRun){4, 12, 0, FALSE, TRUE, TRUE, .ranks = {{0}, {0}, {.extra_work = MS}, {3 * MS}}},
      scratch);
  g_autoptr(SkewTable) table =
      new_listed_table("critical-path", run->trace, run->causality, run->trace->original);
  g_autoptr(SkewQuerySource) source = run_new_source(run, run->trace->original);

  g_assert_cmpuint(run->trace->notices.count[SKEW_NOTICE_UNMATCHED_OPERATION], ==, 12);
  assert_contains(table->caveat, "Not all communication could be matched");
  assert_text(source_dup_rows(source,
                              "SELECT process FROM critical_path GROUP BY process "
                              "ORDER BY sum(duration_ns) DESC LIMIT 1",
                              NULL),
              "2");
}

/* Both of the first process's threads wait for the second, at the same time. */
static void
test_a_finding_counts_the_threads_whose_waits_it_adds_up(void)
{
  g_autoptr(Run) run =
      run_new_sketch("a/0: 0 enter idle, 1010 recv 1 tag=1, 1010 leave idle\n"
                     "a/0: 0 enter idle, 1010 recv 1 tag=2, 1010 leave idle\n"
                     "a/1: 0 enter work, 1000 leave work, 1000 send 0 tag=1, 1000 send 0 tag=2");
  SkewScope scope = skew_scope(run->trace, run->causality, run->trace->original, NULL);
  g_autoptr(SkewCauses) causes = skew_causes_new(&scope, NULL, NULL);
  g_autoptr(SkewFindings) findings = skew_findings_new(causes, &scope);
  g_autofree char *sentence = skew_finding_dup_sentence(findings, findings->list.at);

  assert_contains(sentence, " makes 1 process (2 threads) wait 2");
}

static void
test_a_target_that_changes_its_kind_after_reading_is_refused(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const SkewImportOptions read_for[] = {{.written = SKEW_WRITTEN_AS_FILE}, {.is_lean = TRUE}};
  const char *const targets[] = {"out/", "out.json"};

  torch_run_write(&(TorchRun){2, 5, 1, FALSE, TRUE, TRUE}, scratch_path(scratch, "in"));
  for (gsize i = 0; i < G_N_ELEMENTS(targets); i++) {
    g_autoptr(SkewSession) session =
        skew_session_open(scratch_path(scratch, "in"), &read_for[i], NULL, NULL);
    g_auto(SkewNotices) notices = {0};
    g_autoptr(GError) error = NULL;

    g_assert_false(skew_session_export(session, scratch_path(scratch, targets[i]), FALSE, &notices,
                                       NULL, &error));
    assert_contains(error->message, "appeared or vanished");
    g_assert_cmpstr(scratch_list(scratch, "."), ==, "in");
  }
}

static void
test_written_ranks_read_back_as_corrected(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run =
      run_new_simulated(&(TorchRun){3, 10, 1, FALSE, TRUE, TRUE, .is_shuffled = TRUE, .jitter = MS,
                                    .ranks = {{0}, {5 * MS}, {-86400000 * MS}}},
                        scratch);
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  g_auto(SkewNotices) notices = {0};
  SkewExport export = {run->trace, run->causality, correction->timing, "",
                       scratch_path(scratch, "out/")};
  g_autoptr(GError) error = NULL;

  g_assert_true(skew_export(&export, &notices, NULL, NULL));
  g_assert_cmpstr(scratch_list(scratch, "out"), ==, "rank0.json rank1.json rank2.json");
  g_autoptr(Run) again = run_new_from_file(scratch_path(scratch, "out"));
  g_assert_true(timings_match(again->trace->original, correction->timing));

  /* Neither an earlier result nor the source is replaced unasked, and the source never. */
  g_assert_false(skew_export(&export, &notices, NULL, NULL));
  export.path = scratch_path(scratch, "in/");
  export.force = TRUE;
  g_assert_false(skew_export(&export, &notices, NULL, &error));
  assert_contains(error->message, "in/");

  export.path = scratch_path(scratch, "merged.json");
  g_assert_true(skew_export(&export, &notices, NULL, NULL));
  g_autoptr(Run) merged = run_new_from_file(export.path);
  g_autoptr(SkewQuerySource) source = run_new_source(merged, merged->trace->original);
  assert_text(source_dup_rows(
                  source,
                  "SELECT count(DISTINCT process), count(*), sum(json_extract(args, '$.Seq') IS "
                  "NULL), max(json_extract(args, '$.truth')) FROM slices WHERE name LIKE 'nccl%'",
                  NULL),
              "3,30,30,9");
}

static void
test_a_missing_rank_leaves_the_others_matched(void)
{
  g_autoptr(Scratch) scratch = scratch_new();

  torch_run_write(&(TorchRun){4, 5, 0, FALSE, TRUE, TRUE}, scratch->path);
  g_assert_cmpint(g_remove(scratch_path(scratch, "rank1.json")), ==, 0);
  g_autoptr(Run) run = run_new_from_file(scratch_path(scratch, "rank3.json"));
  g_assert_cmpstr(run->trace->processes.at[1].name, ==, "Rank 2");
  g_assert_cmpuint(run->trace->notices.count[SKEW_NOTICE_MISSING_RANK], ==, 1);
  g_assert_cmpuint(check_collectives(run, run->trace->original, 0), ==, 15);
}

static void
test_an_empty_file_is_a_rank_that_ends_early(void)
{
  g_autoptr(Scratch) scratch = scratch_new();

  torch_run_write(&(TorchRun){3, 5, 0, FALSE, TRUE, TRUE}, scratch->path);
  file_write(scratch_path(scratch, "rank1.json"), "", 0);
  g_autoptr(Run) run = run_new_from_file(scratch->path);
  g_assert_cmpstr(run->trace->processes.at[1].name, ==, "Rank 1");
  assert_contains(run->trace->notices.example[SKEW_NOTICE_TRUNCATED_FILE], "rank1.json");
}

static void
test_otf2_says_that_it_lacks_the_collectives(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run =
      run_new_simulated(&(TorchRun){2, 5, 0, TRUE, TRUE, TRUE, .has_messages = TRUE}, scratch);
  g_auto(SkewNotices) notices = {0};

  g_assert_true(skew_export(&(SkewExport){run->trace, run->causality, run->trace->original, NULL,
                                          scratch_path(scratch, "out/run.otf2")},
                            &notices, NULL, NULL));
  assert_contains(notices.example[SKEW_NOTICE_NOT_WRITTEN], "collectives");
  g_autoptr(Run) again = run_new_from_file(scratch_path(scratch, "out/run.otf2"));
  g_assert_cmpuint(again->causality->collectives.len, ==, 0);
  g_assert_cmpuint(again->causality->n_messages, ==, 10);
}

static void
test_two_windows_in_a_folder_offer_the_choice(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(GError) error = NULL;

  torch_run_write(
      &(TorchRun){2, 9, 0, FALSE, TRUE, TRUE, .ranks = {{.first_step = 6}, {.first_step = 6}}},
      scratch->path);
  g_assert_cmpint(g_rename(scratch_path(scratch, "rank0.json"), scratch_path(scratch, "a.json")),
                  ==, 0);
  g_assert_cmpint(g_rename(scratch_path(scratch, "rank1.json"), scratch_path(scratch, "z.json")),
                  ==, 0);
  torch_run_write(&(TorchRun){2, 2, 0, FALSE, TRUE, TRUE}, scratch->path);

  g_assert_null(skew_import(scratch->path, NULL, NULL, &error));
  assert_contains(error->message, "a.json");
  assert_contains(error->message, "rank0.json");
  g_autoptr(Run) late = run_new_from_file(scratch_path(scratch, "z.json")),
                 early = run_new_from_file(scratch_path(scratch, "rank1.json"));
  g_assert_cmpuint(check_collectives(late, late->trace->original, 0), ==, 6);
  g_assert_cmpuint(check_collectives(early, early->trace->original, 0), ==, 4);
}

/* Three windows lie 23 ms apart. In some cases the first rank lacks the first of them, and the
 * second rank the last. The second rank's clock may be a window or an hour ahead. */
static void
test_the_files_of_a_window_go_together(void)
{
  static const struct {
    gint64 offset;
    gboolean lacks_first, lacks_last, has_steps;
  } cases[] = {
      {MS, TRUE, TRUE, FALSE}, {23 * MS, FALSE, FALSE, TRUE}, {3600000 * MS, FALSE, TRUE, TRUE}};

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Scratch) scratch = scratch_new();

    for (guint window = 0; window < 3; window++) {
      TorchRun torch = {
          2,
          50 * window + 4,
          0,
          FALSE,
          cases[i].has_steps,
          TRUE,
          TRUE,
          .ranks = {{.first_step = 50 * window}, {cases[i].offset, .first_step = 50 * window}}};
      torch_run_write(&torch, scratch_path(scratch, "all"));
      for (guint rank = window == 0 && cases[i].lacks_first;
           rank < 2U - (window == 2 && cases[i].lacks_last); rank++) {
        g_autofree char *from = g_strdup_printf("all/rank%u.json", rank),
                        *to = g_strdup_printf("%u-%u.json", rank, window);
        g_assert_cmpint(g_rename(scratch_path(scratch, from), scratch_path(scratch, to)), ==, 0);
      }
    }

    g_autoptr(Run) second = run_new_from_file(scratch_path(scratch, "0-1.json")),
                   first = run_new_from_file(scratch_path(scratch, "1-0.json"));
    g_assert_cmpuint(check_collectives(second, second->trace->original, cases[i].offset), ==, 8);
    g_assert_cmpuint(first->trace->processes.len, ==, 2 - cases[i].lacks_first);
  }
}

/* Their arguments do not say whether each pair exchanges anything. */
static void
test_all_to_alls_order_only_ranks_that_end_them_together(void)
{
  for (int late = 0; late <= 100; late += 100) {
    g_autoptr(Scratch) scratch = scratch_new();

    for (int rank = 0; rank < 2; rank++) {
      g_autofree char *name = g_strdup_printf("rank%d.json", rank);
      g_autoptr(GString) text = g_string_new("{\"schemaVersion\":1,\"traceEvents\":[{}");
      for (int i = 0; i < 4; i++)
        g_string_append_printf(text,
                               ",{\"ph\":\"X\",\"cat\":\"kernel\",\"name\":\"ncclDevKernel_"
                               "SendRecv\",\"ts\":%d,\"dur\":%d,\"args\":{\"Collective "
                               "name\":\"all_to_all\",\"Process Group Name\":\"0\",\"Seq\":%d}}",
                               1000 * i, 50 + rank * (i % 2) * late, i);
      file_write(scratch_path(scratch, name), g_string_append(text, "]}")->str, -1);
    }
    g_autoptr(Run) run = run_new_from_file(scratch->path);
    g_assert_cmpuint(run->causality->members.len, ==, late ? 0 : 8);
    g_assert_cmpuint(skew_causality_get_checked_percent(run->causality, run->trace), ==,
                     late ? 0 : 100);
  }
}

static void
test_the_example_gets_its_true_clocks_back(void)
{
  static const gint64 offsets[] = {0, 2400000, -1700000, 800000};
  g_autoptr(Run) run = run_new_from_file(DATA_DIR "/../../data/examples/pytorch-pipeline");
  g_autoptr(SkewCorrection) correction = run_correct(run, "");

  g_assert_cmpuint(run->causality->n_messages, ==, 180);
  for (guint i = 0; i < G_N_ELEMENTS(offsets); i++)
    g_assert_cmpint(ABS(correction->clocks->clocks.at[i].offset.error_ns - offsets[i]), <, 50000);
  g_autofree char *summary =
      skew_clocks_dup_summary(correction->clocks, run->trace, correction->timing);
  assert_contains(summary, "rank2 is off too.");
}

/* Of any length in bits. */
static guint32
draw_index(GRand *random)
{
  return g_rand_int(random) >> g_rand_int_range(random, 2, 32);
}

static void
test_packed_events_come_back_the_same(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  SkewKinetoEvent events[2000];
  SkewKinetoSpan spans[2000];
  SkewKinetoFile file = {0};
  SkewKinetoCursor cursor = {0};

  for (guint i = 0; i < G_N_ELEMENTS(events); i++) {
    int n_ends = g_rand_int_range(random, 0, 3);
    events[i].location = draw_index(random);
    events[i].begin = n_ends ? draw_index(random) : SKEW_NONE;
    events[i].end = n_ends == 2 ? events[i].begin + draw_index(random) : SKEW_NONE;
    guint64 start = (i ? spans[i - 1].end : 0) + draw_index(random);
    spans[i] = (SkewKinetoSpan){start, start + draw_index(random), g_rand_boolean(random),
                                g_rand_boolean(random)};
    skew_kineto_file_add_span(&file, spans[i]);
  }
  skew_kineto_file_pack(&file, events, G_N_ELEMENTS(events));
  for (guint i = 0; i < G_N_ELEMENTS(events); i++) {
    g_assert_true(skew_kineto_file_next(&file, &cursor));
    g_assert_cmpmem(&cursor.event, sizeof cursor.event, &events[i], sizeof *events);
    g_assert_cmpmem(&cursor.span, sizeof cursor.span, &spans[i], sizeof *spans);
  }
  g_assert_false(skew_kineto_file_next(&file, &cursor));
  skew_kineto_file_clear(&file);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(random_windows_and_clocks_match_the_true_partners);
  ADD_TEST(ranks_that_count_their_steps_differently_match_by_time);
  ADD_TEST(true_clocks_show_no_violation_however_the_steps_are_counted);
  ADD_TEST(long_steps_are_not_paired_with_others);
  ADD_TEST(steps_that_vary_are_not_paired_with_others);
  ADD_TEST(exact_ends_overrule_the_numbers_on_distant_clocks);
  ADD_TEST(a_large_group_confirms_the_steps_of_a_small_one);
  ADD_TEST(steps_that_may_be_counted_differently_order_nothing);
  ADD_TEST(hosts_are_matched_with_each_other_or_not_at_all);
  ADD_TEST(waits_are_not_sure_without_some_of_the_members);
  ADD_TEST(scattered_ends_choose_no_false_shift);
  ADD_TEST(scattered_ends_do_not_confirm_wrong_numbers);
  ADD_TEST(windows_that_hardly_overlap_are_not_paired_by_their_numbers);
  ADD_TEST(matched_collectives_confirm_the_steps_of_messages);
  ADD_TEST(scattered_ends_do_not_centre_a_straggler);
  ADD_TEST(a_pipeline_of_kernels_blames_its_slow_stage);
  ADD_TEST(one_way_messages_pair_only_if_the_steps_are_sure);
  ADD_TEST(kernels_that_wait_for_their_receivers_end_with_them);
  ADD_TEST(unlabelled_messages_pair_only_on_near_clocks);
  ADD_TEST(steps_that_some_ranks_count_differently_pair_no_messages);
  ADD_TEST(long_waits_of_kernels_hide_no_drift);
  ADD_TEST(unlabelled_messages_that_are_all_slow_stay_unpaired);
  ADD_TEST(a_single_step_that_may_be_another_orders_nothing);
  ADD_TEST(long_kernels_show_skew_without_a_violation_and_keep_their_straggler);
  ADD_TEST(even_steps_without_labels_stay_unmatched);
  ADD_TEST(messages_pair_within_the_steps_that_both_ranks_have);
  ADD_TEST(a_gpu_that_contradicts_its_process_is_mended);
  ADD_TEST(ranks_of_one_host_share_its_clock);
  ADD_TEST(findings_name_the_straggler_and_the_exposed_communication);
  ADD_TEST(all_steps_share_their_call_paths);
  ADD_TEST(a_lost_slice_of_gloo_leaves_the_other_messages_right);
  ADD_TEST(kernels_of_any_length_show_the_same_offset);
  ADD_TEST(the_critical_path_passes_over_an_unmatched_rank);
  ADD_TEST(a_finding_counts_the_threads_whose_waits_it_adds_up);
  ADD_TEST(a_target_that_changes_its_kind_after_reading_is_refused);
  ADD_TEST(written_ranks_read_back_as_corrected);
  ADD_TEST(packed_events_come_back_the_same);
  ADD_TEST(a_missing_rank_leaves_the_others_matched);
  ADD_TEST(an_empty_file_is_a_rank_that_ends_early);
  ADD_TEST(otf2_says_that_it_lacks_the_collectives);
  ADD_TEST(two_windows_in_a_folder_offer_the_choice);
  ADD_TEST(the_files_of_a_window_go_together);
  ADD_TEST(all_to_alls_order_only_ranks_that_end_them_together);
  ADD_TEST(the_example_gets_its_true_clocks_back);
  return g_test_run();
}
