/* The command line's pictures, as a user asks for them. */
#include "support/shell.h"
#include "support/testing.h"

#define RING EXAMPLES_DIR "/ring"

static Scratch *scratch;

static void
test_a_figure_has_its_size_on_paper(void)
{
  assert_contains(shell_get(scratch, "\"$CLI\" render " RING " --width 254mm --height 2in -o a.svg "
                                     "&& grep '<svg' a.svg"),
                  "viewBox=\"0 0 720 144\"");
  /* Its width and height lie at these bytes, and it has 300 dots an inch. */
  assert_contains(shell_get(scratch, "\"$CLI\" render " RING " --width 4in -o a.png && "
                                     "od -An -j16 -N8 -tu4 --endian=big a.png | tr -s ' '"),
                  "1200 900");

  g_auto(ShellOutcome) tiny = shell_run(scratch, "\"$CLI\" render " RING " --width 2cm -o b.pdf");
  g_assert_cmpint(tiny.status, ==, 2);
  assert_contains(tiny.err, "mm");
}

static char *
dup_sum(const char *arguments)
{
  return g_strdup(shell_get(
      scratch, "\"$CLI\" render %s --height 500 -f -o sum.png 2>/dev/null >&2 && cksum <sum.png",
      arguments));
}

static void
test_a_session_paints_what_its_options_would(void)
{
  shell_get(
      scratch,
      "cp -r " RING " . && sed '/^$/,$d' " DATA_DIR "/version-1.skewscope >a.skewscope && "
      "printf '%%s\\n' [Correction] 'Options=--align none' [View] Show=overlay From=10ms To=30ms "
      "RangeIsAfter=true [Colors] ByGroup=true '[Mark 1]' 'From=1;400;0' 'To=1;9000;0' "
      ">>a.skewscope");
  g_autofree char *typed =
      dup_sum("ring --align none --show overlay --from 10ms --to 30ms --color-by group");
  g_autofree char *marked = dup_sum("a.skewscope");

  assert_text(dup_sum("a.skewscope --no-marks"), typed);
  assert_text(dup_sum(RING " a.skewscope"), marked);
  g_assert_cmpstr(marked, !=, typed);

  shell_get(scratch, "sed 's/^Show=.*/Page=tables/' a.skewscope >b.skewscope && printf '[Page "
                     "tables]\\nTable=profile' >>b.skewscope");
  g_autofree char *chart = dup_sum("a.skewscope --view profile");
  assert_text(dup_sum("b.skewscope"), chart);

  g_auto(ShellOutcome) other = shell_run(scratch, "\"$CLI\" render " EXAMPLES_DIR
                                                  "/simulated-outage a.skewscope -o other.png");
  g_assert_cmpint(other.status, ==, 2);
  assert_contains(other.err, "is of another run");
}

int
main(int argc, char **argv)
{
  g_autoptr(Scratch) own = scratch = scratch_new();

  g_test_init(&argc, &argv, NULL);
  ADD_TEST(a_figure_has_its_size_on_paper);
  ADD_TEST(a_session_paints_what_its_options_would);
  return g_test_run();
}
