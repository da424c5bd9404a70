/* The man pages and the Bash completion, against what the programs really take. */
#include "analysis/listings.h"
#include "support/shell.h"
#include "support/testing.h"

/* What Tab offers after the words of `line`, sorted and joined by spaces. */
static const char *
complete(Scratch *scratch, const char *line)
{
  return shell_get(scratch,
                   "source \"$SOURCE/data/completion/skewscope-cli\"; COMP_WORDS=(\"$CLI\" %s); "
                   "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); "
                   "_skewscope \"$CLI\" \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; "
                   "printf '%%s\\n' \"${COMPREPLY[@]}\" | sort | paste -sd ' ' | tr -d '\\n'",
                   line);
}

static void
test_tab_completes_commands_options_and_values(void)
{
  g_autoptr(Scratch) scratch = scratch_new();

  g_assert_cmpstr(complete(scratch, "c"), ==, "check compare convert");
  g_assert_cmpstr(complete(scratch, "sync --no"), ==, "--no-backward --no-forward");
  g_assert_cmpstr(complete(scratch, "sync --fo"), ==, "--force");
  g_assert_cmpstr(complete(scratch, "check --no"), ==, "");
  g_assert_cmpstr(complete(scratch, "table u"), ==, "unmatched utilization");
  g_assert_cmpstr(complete(scratch, "metric la"), ==, "late_sender");
  g_assert_cmpstr(complete(scratch, "sync --logical ''"), ==, "clc none slc");
  g_assert_cmpstr(complete(scratch, "sync --logical ="), ==, "clc none slc");
  g_assert_cmpstr(complete(scratch, "sync --align = d"), ==, "drift");
}

static void
test_tab_completes_only_fitting_files(void)
{
  g_autoptr(Scratch) scratch = scratch_new();

  shell_get(scratch, "mkdir run; touch 'a b.kth' a-0-0.ktt c.otf2 c.def d.png e.json");
  g_assert_cmpstr(complete(scratch, "check --json ''"), ==, "a b.kth c.otf2 e.json run");
  g_assert_cmpstr(complete(scratch, "sync -o ''"), ==, "a b.kth c.otf2 e.json run");
  g_assert_cmpstr(complete(scratch, "render -o ''"), ==, "d.png run");
  g_assert_cmpstr(complete(scratch, "recovery c"), ==, "c.def c.otf2");
  g_assert_cmpstr(complete(scratch, "recovery --jobs e"), ==, "e.json");
  g_assert_cmpstr(complete(scratch, "recovery --trace c"), ==, "c.otf2");
  g_assert_cmpstr(shell_get(scratch, "source \"$SOURCE/data/completion/skewscope-cli\"; "
                                     "_skewscope true d --log; printf %%s \"${COMPREPLY[*]}\""),
                  ==, "d.png");
  g_assert_cmpstr(complete(scratch, "sync --min-delay ''"), ==, "");
}

static void
test_tab_offers_every_chart(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_auto(GStrv) views = g_strsplit(complete(scratch, "render --view ''"), " ", -1);
  const SkewListing *listing;

  for (guint i = 0; (listing = skew_listing_get(i)); i++)
    g_assert_cmpint(g_strv_contains((const char *const *)views, listing->name), ==,
                    listing->chart != SKEW_CHART_NONE || g_str_equal(listing->name, "io") ||
                        g_str_equal(listing->name, "clocks"));
}

static const char *
read_man_page(Scratch *scratch, const char *name)
{
  return shell_get(scratch, "tr -d '\\\\' <\"$SOURCE/data/man/%s.1\"", name);
}

static void
assert_names_all(const char *page, const char *words)
{
  g_auto(GStrv) list = g_strsplit(words, " ", -1);
  for (char **word = list; *word; word++)
    assert_contains(page, *word);
}

static void
test_the_man_page_has_every_command_option_and_table(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *page = read_man_page(scratch, "skewscope-cli");
  g_auto(GStrv) commands = g_strsplit(complete(scratch, "''"), " ", -1);

  g_assert_cmpuint(g_strv_length(commands), >, 6);
  for (char **command = commands; *command; command++) {
    g_autofree char *line = g_strdup_printf("%s --", *command);
    g_autofree char *entry = g_strdup_printf(".BI %s ", *command);
    assert_contains(page, **command == '-' ? *command : entry);
    assert_names_all(page, complete(scratch, line));
  }
  assert_names_all(page, complete(scratch, "table ''"));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(tab_completes_commands_options_and_values);
  ADD_TEST(tab_completes_only_fitting_files);
  ADD_TEST(tab_offers_every_chart);
  ADD_TEST(the_man_page_has_every_command_option_and_table);
  return g_test_run();
}
