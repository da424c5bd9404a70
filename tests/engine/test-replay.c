/* Kaira's nets, and their marking at any instant. */
#include "analysis/net/heat.h"
#include "analysis/net/replay.h"
#include "import/import.h"
#include "support/files.h"
#include "support/kaira-files.h"
#include "support/net-run.h"
#include "support/queries.h"

#include <math.h>

static const SkewNetItem *
find_item(const Run *run, const char *name)
{
  for (guint32 i = run->trace->nets.items.len; i-- > 0;)
    if (g_str_equal(run->trace->nets.items.at[i].name, name))
      return &run->trace->nets.items.at[i];
  g_assert_not_reached();
}

static void
test_the_layout_is_read(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_from_file(net_run_write_example(scratch));
  const SkewNetItem *place = find_item(run, "in box"), *edge = find_item(run, "give → in box"),
                    *old = find_item(run, "old"), *area = run->trace->nets.items.at + 2;

  g_assert_cmpuint(run->trace->nets.names.len, ==, 2);
  g_assert_cmpstr(run->trace->nets.names.at[place->net], ==, "Main");
  g_assert_cmpstr(place->lines[1], ==, "box");
  g_assert_cmpfloat(place->corner.x + place->corner.y + place->radius + place->size.x, ==,
                    300 + 10.5 + 25 + 40);
  g_assert_true(place->is_traced && !find_item(run, "hidden")->is_traced && old->is_traced);
  g_assert_cmpstr(edge->labels.at->lines[0], ==, "x@1 <b>");
  g_assert_cmpuint(edge->bends.len, ==, 2);
  g_assert_cmpfloat(edge->bends.at[1].x, ==, 250);
  g_assert_true(find_item(run, "hidden ↔ give")->is_bidirectional &&
                find_item(run, "give")->has_code);
  g_assert_true(isnan(old->labels.at->corner.x));
  g_assert_cmpuint(area->kind, ==, SKEW_NET_AREA);
  g_assert_cmpfloat(area->corner.x, ==, -40);
}

static char *
dup_marking(const Run *run, const SkewTiming *timing, gint64 time, const guint8 *hides_process)
{
  g_autoptr(SkewReplay) replay = skew_replay_new(run->trace, run->causality, NULL, NULL);
  g_auto(SkewMarking) marking = skew_replay_seek(replay, timing, time, hides_process);
  GString *text = g_string_new(NULL);

  for (guint32 i = 0; i < marking.items.len; i++) {
    const SkewItemState *state = &marking.items.at[i];
    if (state->is_known && !state->occupants.len)
      continue;
    g_string_append_printf(text, "%s%s:%s", text->len ? "; " : "",
                           run->trace->nets.items.at[i].name, state->is_known ? "" : " ?");
    SKEW_FOR_EACH (occupant, &state->occupants)
      g_string_append_printf(text, " %s@%u%s", occupant->value ? occupant->value : "",
                             occupant->receiver, occupant->is_early ? "!" : "");
  }
  return g_string_free(text, FALSE);
}

static void
test_a_token_is_early_only_on_the_recorded_times(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_from_file(net_run_write_example(scratch));
  g_autoptr(SkewCorrection) correction =
      run_correct(run, "--align none --logical none --shift b=100ns");

  assert_text(dup_marking(run, run->trace->original, 160, NULL),
              "in box: 7@1!; hidden: ?; give: @0; give → in box: @1!");
  assert_text(dup_marking(run, correction->timing, 210, NULL),
              "hidden: ?; give: @0; give → in box: @1");
  assert_text(dup_marking(run, correction->timing, 260, NULL), "in box: 7@1; hidden: ?");
  assert_text(dup_marking(run, correction->timing, 260, (guint8[]){FALSE, TRUE}), "hidden: ?");
  /* The two transitions of that name are told apart. */
  assert_text(dup_marking(run, correction->timing, 420, NULL), "hidden: ?; take: @1");
}

static void
test_a_part_begins_with_what_is_under_way(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  SkewImportOptions options = {.part = {.from_ns = 180, .to_ns = 500}};
  g_autoptr(Run) run = run_new(skew_import(net_run_write_example(scratch), &options, NULL, NULL));

  assert_text(dup_marking(run, run->trace->original, 5, NULL), "in box: 7@1; hidden: ?; give: @0");
}

static void
test_what_a_lost_process_holds_or_receives_is_unknown(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *path = net_run_write_example(scratch);

  file_write(scratch_path(scratch, "net/run-1-0.ktt"), "", 0);
  g_autoptr(Run) run = run_new_from_file(path);
  g_autoptr(SkewReplay) replay = skew_replay_new(run->trace, run->causality, NULL, NULL);
  g_auto(SkewMarking) marking = skew_replay_seek(replay, run->trace->original, 210, NULL);
  g_assert_cmpuint(marking.n_lost, ==, 1);
  g_assert_cmpuint(marking.n_flying, ==, 0);
}

static void
test_tokens_without_values_keep_their_own_stays(void)
{
  g_autoptr(Scratch) scratch = scratch_new();

  kaira_write(scratch_path(scratch, "run.kth"), 8, 1,
              kaira_stream_new("a", 0, 8, "S 0 0, t 1 5, T 10 7, t 2 5, X 15, T 20 7, r 2 5, X 25"),
              NULL);
  g_autoptr(Run) run = run_new_from_file(scratch->path);
  g_autoptr(SkewQuerySource) source = run_new_source(run, run->trace->original);
  assert_text(source_dup_rows(source, "SELECT added_ns, removed_ns, value FROM token_stays", NULL),
              "0,,; 10,20,");
}

static void
test_steps_visit_each_time_in_both_directions(void)
{
  static const gint64 times[] = {0, 100, 150, 200, 220, 300, 380};
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_from_file(net_run_write_example(scratch));

  for (guint i = 1; i < G_N_ELEMENTS(times); i++) {
    g_assert_cmpint(skew_replay_step(run->trace, run->trace->original, times[i - 1], NULL, TRUE),
                    ==, times[i]);
    g_assert_cmpint(skew_replay_step(run->trace, run->trace->original, times[i], NULL, FALSE), ==,
                    times[i - 1]);
  }
  g_assert_cmpint(
      skew_replay_step(run->trace, run->trace->original, 100, (guint8[]){FALSE, TRUE}, TRUE), ==,
      200);
}

static void
test_heat_follows_firings_waits_and_the_critical_path(void)
{
  static const gint64 expected[][3] = {[SKEW_HEAT_FIRING] = {120, 0, 50},
                                       [SKEW_HEAT_WAITING] = {0, 100, 0},
                                       [SKEW_HEAT_CRITICAL] = {100, 50, 50}};
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_from_file(net_run_write_example(scratch));
  g_autoptr(SkewCorrection) correction =
      run_correct(run, "--align none --logical none --shift b=100ns");
  g_autoptr(SkewWaitSites) sites = skew_wait_sites_new(run->trace, run->causality, NULL, NULL);
  g_autoptr(SkewWaits) waits = skew_waits_new(sites, correction->timing, NULL, NULL, NULL);
  SkewScope scope =
      skew_scope(run->trace, run->causality, run->trace->original, correction->timing);
  SkewCriticalPath path = skew_critical_path(waits);

  scope.to = 450;
  for (SkewHeatKind kind = SKEW_HEAT_FIRING; kind < SKEW_N_HEATS; kind++) {
    g_autoptr(SkewHeat) heat = skew_heat_new(kind, &scope, waits, &path);
    for (guint i = 0; i < 3; i++)
      g_assert_cmpint(
          heat->ticks[find_item(run, (const char *[]){"give", "give → in box", "take"}[i]) -
                      run->trace->nets.items.at],
          ==, expected[kind][i]);
  }
  g_free(path.at);
}

static void
test_tables_list_transitions_places_and_tokens(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_from_file(net_run_write_example(scratch));
  g_autoptr(SkewQuerySource) source = run_new_source(run, run->trace->original);

  assert_text(
      source_dup_rows(source,
                      "SELECT transition, process, firings, time_before_ns FROM transitions", NULL),
      "give,0,1,120; take,1,1,80");
  assert_text(
      source_dup_rows(source, "SELECT time_ns, process_tokens, all_tokens FROM places", NULL),
      "150,1,1; 300,0,0");
  assert_text(
      source_dup_rows(
          source, "SELECT process, added_ns, removed_ns, stay_ns, value FROM token_stays", NULL),
      "1,150,300,150,7");
}

/* Goes through the script from its start, with a list of the tokens that are there. */
static void
replay_naively(const NetScript *script, gint64 time, const guint8 *hides_process,
               GHashTable *counts, GHashTable *tokens)
{
  for (guint i = 0; i < script->len; i++) {
    const NetAction *action = &script->at[i];
    gboolean is_shown = !hides_process[action->process] ||
                        (action->kind == NET_SEND && !hides_process[action->peer]);
    gboolean has_begun = action->time <= time, has_ended = action->end <= time;
    guint key = action->id + (has_ended && !has_begun ? NET_EARLY : 0);

    if (!is_shown || has_begun == has_ended)
      continue;
    g_hash_table_insert(
        counts, GUINT_TO_POINTER(key),
        GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, GUINT_TO_POINTER(key))) + 1));
    if (action->kind == NET_TOKEN)
      g_hash_table_add(tokens, g_strdup_printf("%u %u %d", action->id, action->process,
                                               action->id == NET_PLAIN_PLACE ? -1 : (int)i));
  }
}

static void
test_random_runs_have_the_marking_of_a_naive_replay(void)
{
  guint n_early = 0, n_crowded = 0;

  for (guint32 seed = 0; seed < 40; seed++) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    g_autoptr(Scratch) scratch = scratch_new();
    guint n_processes = g_rand_int_range(rand, 1, 5);
    NetScript script = net_run_write_random(scratch_path(scratch, "run.kth"), n_processes,
                                            g_rand_int_range(rand, 10, 900), seed);
    g_autoptr(Run) run = run_new_from_file(scratch_path(scratch, "run.kth"));
    g_autoptr(SkewReplay) replay = skew_replay_new(run->trace, run->causality, NULL, NULL);
    const SkewTiming *timing = run->trace->original;

    for (int i = 0; i < 50; i++) {
      gint64 time = g_rand_int_range(rand, -2, (gint32)(timing->end - timing->start) + 3);
      guint8 hides_process[4] = {i % 3 == 1, i % 5 == 1};
      g_auto(SkewMarking) marking = skew_replay_seek(replay, timing, time, hides_process);
      g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL),
                            tokens = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

      replay_naively(&script, timing->start + time, hides_process, counts, tokens);
      /* An item's id is its index. */
      for (guint id = 0; id < marking.items.len; id++) {
        const SkewItemState *state = &marking.items.at[id];
        gboolean is_edge = run->trace->nets.items.at[id].kind == SKEW_NET_EDGE;

        g_assert_cmpuint(state->count, ==,
                         GPOINTER_TO_UINT(g_hash_table_lookup(counts, GUINT_TO_POINTER(id))));
        g_assert_cmpuint(
            is_edge * state->n_early, ==,
            GPOINTER_TO_UINT(g_hash_table_lookup(counts, GUINT_TO_POINTER(id + NET_EARLY))));
        g_assert_cmpuint(state->occupants.len, ==,
                         MIN(state->count + is_edge * state->n_early, SKEW_MAX_OCCUPANTS));
        for (guint j = 0;
             j < state->occupants.len && run->trace->nets.items.at[id].kind == SKEW_NET_PLACE;
             j++) {
          const SkewOccupant *token = &state->occupants.at[j];
          g_autofree char *text =
              g_strdup_printf("%u %u %s", id, token->location, token->value ? token->value : "-1");
          g_assert_true(token->value ? g_hash_table_remove(tokens, text)
                                     : g_hash_table_contains(tokens, text));
        }
        n_crowded += state->count > SKEW_MAX_OCCUPANTS;
      }
      n_early += marking.n_early > 0;
    }
    g_free(script.at);
  }
  g_assert_cmpuint(MIN(n_early, n_crowded), >, 100);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(the_layout_is_read);
  ADD_TEST(a_token_is_early_only_on_the_recorded_times);
  ADD_TEST(a_part_begins_with_what_is_under_way);
  ADD_TEST(what_a_lost_process_holds_or_receives_is_unknown);
  ADD_TEST(tokens_without_values_keep_their_own_stays);
  ADD_TEST(steps_visit_each_time_in_both_directions);
  ADD_TEST(heat_follows_firings_waits_and_the_critical_path);
  ADD_TEST(tables_list_transitions_places_and_tokens);
  ADD_TEST(random_runs_have_the_marking_of_a_naive_replay);
  return g_test_run();
}
