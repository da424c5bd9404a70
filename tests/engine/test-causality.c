#include "model/causality/violations.h"
#include "support/program.h"
#include "support/simulation.h"
#include "support/testing.h"

static SkewCheck
check_sketch(const char *sketch)
{
  g_autoptr(Run) run = run_new_sketch(sketch);
  return skew_check(run->trace, run->causality, run->trace->original);
}

static void
test_each_channel_is_first_in_first_out(void)
{
  g_autoptr(Run) run = run_new_sketch(
      "a/0: 1 send 1 tag=1, 2 send 1 tag=2, 3 send 1 tag=1, 4 send 0, 5 recv 0, 6 send 1 tag=9\n"
      "b/1: 7 recv 0 tag=2, 8 recv 0 tag=1, 9 recv 0 tag=1, 10 recv 1 tag=4");
  assert_text(dup_messages(run), "0.0>1.1 0.1>1.0 0.2>1.2 0.3>0.4");
  g_assert_cmpuint(run->causality->n_unmatched_sends, ==, 1);
  g_assert_cmpuint(run->causality->n_unmatched_receives, ==, 1);
}

static void
test_receives_match_in_posting_order(void)
{
  g_autoptr(Run) run =
      run_new_sketch("a/0: 1 send 1, 2 send 1\n"
                     "b/1: 3 event, 4 event, 5 recv 0 posted=1, 6 recv 0 posted=0");
  assert_text(dup_messages(run), "0.0>1.3 0.1>1.2");
}

static void
test_pairing_ignores_the_clocks(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  g_autoptr(Run) run = run_new_random(random, (ProgramShape){5, 400, TRUE});
  g_autofree char *before = dup_messages(run);

  run_offset_clocks(run, random, 1000000000);
  g_autoptr(Run) skewed = run_new(skew_trace_ref(run->trace));
  assert_text(dup_messages(skewed), before);
}

static void
test_message_violations_are_measured(void)
{
  SkewCheck check = check_sketch("a/0: 100 send 1, 200 send 1, 300 send 1\n"
                                 "b/1: 90 recv 0, 200 recv 0, 199 event, 270 recv 0");
  g_assert_cmpuint(check.message_violations, ==, 2);
  g_assert_cmpint(check.max_violation_ns, ==, 30);
  g_assert_cmpint(check.mean_violation_ns, ==, 20);
  g_assert_cmpuint(check.backward_steps, ==, 1);
}

static void
test_collectives_order_only_what_they_guarantee(void)
{
  static const struct {
    const char *call;
    guint64 violations;
  } cases[] = {{"barrier", 2},  {"bcast 0", 0},  {"bcast 1", 2},
               {"reduce 0", 1}, {"reduce 1", 0}, {"scan", 1}};

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *sketch =
        g_strdup_printf("a/0: 10 begin, 20 %s\nb/1: 50 begin, 60 %s\nc/2: 30 begin, 40 %s",
                        cases[i].call, cases[i].call, cases[i].call);
    g_assert_cmpuint(check_sketch(sketch).collective_violations, ==, cases[i].violations);
  }
}

static void
test_collectives_count_per_communicator(void)
{
  SkewCheck check = check_sketch("a/0: 10 begin, 20 barrier comm=1, 30 begin, 60 barrier\n"
                                 "b/1: 15 begin, 20 barrier comm=1, 55 begin, 60 barrier\n"
                                 "c/2: 5 begin, 50 barrier");
  g_assert_cmpuint(check.collective_violations, ==, 1);
  g_assert_cmpint(check.max_collective_violation_ns, ==, 5);
}

static void
test_collectives_that_disagree_are_set_aside(void)
{
  g_autoptr(Run) run =
      run_new_sketch("a/0: 1 begin, 2 barrier, 3 begin, 4 scan, 5 begin, 6 barrier\n"
                     "b/1: 1 begin, 2 barrier, 50 begin, 60 barrier, 70 begin, 80 barrier");
  g_assert_cmpuint(run->causality->collectives.len, ==, 1);
  g_assert_cmpuint(run->causality->notices.count[SKEW_NOTICE_MISMATCHED_COLLECTIVE], ==, 2);
}

static guint64
count_early_exits_by_pairs(const Run *run)
{
  const SkewCausality *causality = run->causality;
  gint64 **times = run->trace->original->times;
  guint64 count = 0;

  for (guint32 i = 0; i < causality->collectives.len; i++) {
    const SkewCollective *collective = &causality->collectives.at[i];
    const SkewMember *members = &causality->members.at[collective->first_member];
    for (guint32 w = 0; w < collective->n_members; w++) {
      gboolean early = FALSE;
      for (guint32 g = 0;
           g < (collective->operation == SKEW_OPERATION_SCAN ? w : collective->n_members); g++)
        early |= (members[w].role & SKEW_ROLE_WAITS) && (members[g].role & SKEW_ROLE_GIVES) &&
                 times[members[w].location][members[w].exit] <
                     times[members[g].location][members[g].entry];
      count += early;
    }
  }
  return count;
}

static void
test_early_exits_agree_with_every_pair(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  for (int i = 0; i < 30; i++) {
    g_autoptr(Run) run =
        run_new_random(random, (ProgramShape){g_rand_int_range(random, 2, 8), 300, TRUE});
    SkewCheck check = skew_check(run->trace, run->causality, run->trace->original);
    g_assert_true(skew_check_is_consistent(&check));

    run_offset_clocks(run, random, 200000);
    g_autoptr(SkewViolations) violations =
        skew_violations_new(run->causality, run->trace->original);
    check = skew_check(run->trace, run->causality, run->trace->original);
    g_assert_cmpuint(check.collective_violations, ==, count_early_exits_by_pairs(run));
    g_assert_cmpuint(violations->len, ==, check.message_violations + check.collective_violations);
  }
}

/* Enough of them to be checked in blocks, out of order and on every core. */
static void
test_early_receives_come_in_the_order_of_the_links(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(5);
  g_autoptr(Run) run = run_new_simulated(random, (Simulation){PATTERN_HALO, 6, 2, 3000, 100000});
  const SkewTiming *timing = run->trace->original;
  guint32 n = 0;

  run_offset_clocks(run, random, 20000);
  g_autoptr(SkewViolations) violations = skew_violations_new(run->causality, timing);
  for (guint32 i = 0; i < run->causality->n_links; i++) {
    SkewMessage link = run->causality->links[i];
    if (skew_timing_get(timing, link.receive) >= skew_timing_get(timing, link.send))
      continue;
    g_assert_cmpuint(n, <, violations->len);
    g_assert_cmpmem(&violations->at[n].effect, sizeof link.receive, &link.receive,
                    sizeof link.receive);
    n++;
  }
  g_assert_cmpuint(run->causality->n_links, >, 60000);
  g_assert_cmpuint(n, >, 1000);
  g_assert_cmpuint(skew_check(run->trace, run->causality, timing).message_violations, ==, n);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(each_channel_is_first_in_first_out);
  ADD_TEST(receives_match_in_posting_order);
  ADD_TEST(pairing_ignores_the_clocks);
  ADD_TEST(message_violations_are_measured);
  ADD_TEST(collectives_order_only_what_they_guarantee);
  ADD_TEST(collectives_count_per_communicator);
  ADD_TEST(collectives_that_disagree_are_set_aside);
  ADD_TEST(early_exits_agree_with_every_pair);
  ADD_TEST(early_receives_come_in_the_order_of_the_links);
  return g_test_run();
}
