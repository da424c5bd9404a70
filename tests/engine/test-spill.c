/* Work that does not fit in memory. tests/mpi compares its results with those in memory. */

#include "base/parallel.h"
#include "base/spill.h"
#include "model/endpoints.h"
#include "support/otf2-files.h"
#include "support/shell.h"
#include "support/testing.h"

#include <sys/stat.h>

#define N_BLOCKS 200

static guint8
get_filling(guint block, gsize at)
{
  return block * 31 + at * 7 + at / 4096;
}

static gboolean
churn(guint32 seed, gpointer data, GError **error)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  guint8 *blocks[N_BLOCKS] = {0};
  gsize sizes[N_BLOCKS] = {0};

  g_assert_cmpuint(skew_spill_get_threshold(), >, 0);
  for (guint step = 0; step < 1500; step++) {
    guint i = g_rand_int_range(random, 0, N_BLOCKS);
    gsize size = g_rand_int_range(random, 0, 2 << g_rand_int_range(random, 0, 20)), n_wrong = 0;
    gboolean is_fresh = g_rand_boolean(random);
    if (is_fresh)
      g_free(blocks[i]);
    blocks[i] = is_fresh ? g_malloc0(size) : g_realloc(blocks[i], size);
    for (gsize at = 0; at < (is_fresh ? size : MIN(size, sizes[i])); at++)
      n_wrong += blocks[i][at] != (is_fresh ? 0 : get_filling(i, at));
    g_assert_cmpuint(n_wrong, ==, 0);
    for (gsize at = 0; at < size; at++)
      blocks[i][at] = get_filling(i, at);
    sizes[i] = size;
  }
  for (guint i = 0; i < N_BLOCKS; i++)
    g_free(blocks[i]);
  return TRUE;
}

static gboolean
has_file(void)
{
  g_autofree char *maps = NULL;
  g_assert_true(g_file_get_contents("/proc/self/maps", &maps, NULL, NULL));
  return g_regex_match_simple("/skewscope-\\w{6} \\(deleted\\)", maps, 0, 0);
}

typedef struct {
  guint32 key, index;
} Keyed;

SKEW_DEFINE_ORDER(compare_keys, Keyed, SKEW_BY(key))

static void
test_sorting_on_disk_equals_sorting_in_memory(void)
{
  const guint32 n = 1500001;
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  g_autofree Keyed *on_disk = g_new(Keyed, n);

  for (guint32 i = 0; i < n; i++)
    on_disk[i] = (Keyed){g_rand_int_range(random, 0, 1000), i};
  g_autofree Keyed *in_memory = g_memdup2(on_disk, n * sizeof *on_disk);
  qsort(in_memory, n, sizeof *in_memory, compare_keys);
  g_assert_true(skew_spill_begin((SkewSpillPlan){1, 1 << 20, 1}, NULL));
  skew_sort(on_disk, n, sizeof *on_disk, compare_keys);
  skew_spill_end();
  g_assert_cmpmem(on_disk, n * sizeof *on_disk, in_memory, n * sizeof *in_memory);
}

static void
test_blocks_keep_their_contents_and_the_file_goes_with_the_last(void)
{
  g_assert_true(skew_spill_begin((SkewSpillPlan){1, 1 << 20, 1}, NULL));
  skew_parallel_for(2, churn, NULL, NULL);
  g_autofree char *last = g_malloc(1000);
  skew_spill_end();
  g_assert_true(has_file());
  g_clear_pointer(&last, g_free);
  g_assert_false(has_file());
}

static guint64
measure_disk(void)
{
  for (int fd = 0; fd < 1024; fd++) {
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd),
                    *target = g_file_read_link(path, NULL);
    struct stat status;
    if (target && strstr(target, "/skewscope-") && fstat(fd, &status) == 0)
      return (guint64)status.st_blocks * 512;
  }
  g_assert_not_reached();
}

/* Each is of a size that no earlier one can serve. */
static void
test_freed_blocks_give_their_disk_back_when_the_file_grows(void)
{
  g_assert_true(skew_spill_begin((SkewSpillPlan){1, 16 << 20, 1}, NULL));
  for (gsize size = 1 << 20; size < 16 << 20; size += size / 3) {
    g_autofree char *block = g_malloc(size);
    g_assert_cmpuint(measure_disk(), >=, size);
    g_assert_cmpuint(measure_disk(), <, size + (2 << 20));
  }
  skew_spill_end();
}

static void
test_winding_down_gives_back_all_that_is_freed(void)
{
  const gsize size = 8 << 20;

  g_assert_true(skew_spill_begin((SkewSpillPlan){1, 1 << 30, 1}, NULL));
  char *earlier = g_malloc(size), *later = g_malloc(size), *kept = memset(g_malloc(size), 7, size);
  g_free(earlier);
  g_assert_cmpuint(measure_disk(), >=, 3 * size);
  skew_spill_wind_down();
  g_free(later);
  while (measure_disk() >= 2 * size)
    g_usleep(1000);
  g_assert_cmpint(kept[0] + kept[size - 1], ==, 14);
  g_free(kept);
  skew_spill_end();
  while (has_file())
    g_usleep(1000);
}

static void
test_packed_endpoints_equal_plain_ones(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GArray) plain = g_array_new(FALSE, TRUE, sizeof(SkewEndpoint));
  g_autofree SkewEnding *endings = g_new0(SkewEnding, 20000);
  SkewEndpoints packed = {.location = 5};

  for (guint32 step = 0; step < 20000; step++) {
    guint32 back = g_rand_int_range(random, 0, 3), index = plain->len - MIN(back, plain->len),
            variety = step < 10000 ? 2 : 1000;
    SkewEndpoint end = {
        3 * index + 9,
        g_rand_int_range(random, 0, 2),
        {g_rand_int_range(random, 4, 6), 3 * index + 9 - g_rand_int_range(random, 0, 2)},
        g_rand_int_range(random, 0, (int)variety) - 1};
    if (index == plain->len) {
      g_array_append_val(plain, end);
      if (step >= 10000)
        endings[index] =
            (SkewEnding){g_rand_int_range(random, 0, 2) << 23, g_rand_int_range(random, 0, 2)};
      skew_endpoints_add(&packed, end.event, end.route, end.posted, end.bytes, endings[index]);
    } else {
      g_array_index(plain, SkewEndpoint, index) = end;
      endings[index] = (SkewEnding){0};
      skew_endpoints_set(&packed, index, end);
    }
    if (step == 9999)
      g_assert_cmpuint(packed.transfers.len, <, 100);
  }
  for (guint32 i = 0; i < plain->len; i++) {
    SkewEndpoint end = skew_endpoints_get(&packed, i);
    g_assert_cmpmem(&end, sizeof end, &g_array_index(plain, SkewEndpoint, i), sizeof end);
    SkewEnding ending = skew_endpoints_get_ending(&packed, i);
    g_assert_cmpmem(&ending, sizeof ending, &endings[i], sizeof ending);
  }
  g_assert_cmpuint(skew_endpoints_get_reach(&packed), ==, 1 << 23);
  skew_endpoints_clear(&packed);
}

/* Two processes on two hosts play ping-pong, with clocks a millisecond apart. */
static Scratch *
new_scratch(void)
{
  Scratch *scratch = scratch_new();
  Archive *archive = archive_new(scratch_path(scratch, "run/run.otf2"), 3, 1);
  OTF2_EvtWriter *first = archive_get_writer(archive, 0, 0),
                 *second = archive_get_writer(archive, 2, 0);

  for (guint64 time = 0; time < 1000000000; time += 10000) {
    OTF2_EvtWriter_MpiSend(first, NULL, time, 2, COMM_WORLD, 0, 8);
    OTF2_EvtWriter_MpiRecv(second, NULL, time + 1002000, 0, COMM_WORLD, 0, 8);
    OTF2_EvtWriter_MpiSend(second, NULL, time + 1003000, 0, COMM_WORLD, 0, 8);
    OTF2_EvtWriter_MpiRecv(first, NULL, time + 5000, 2, COMM_WORLD, 0, 8);
  }
  archive_close(archive);
  shell_get(scratch, "mkdir tmp");
  return scratch;
}

#define SPILLING "TMPDIR=tmp SKEWSCOPE_MEMORY=1M " CLI_PATH

static void
test_three_commands_work_on_disk_and_the_others_refuse(void)
{
  g_autoptr(Scratch) scratch = new_scratch();
  static const char *const commands[] = {"check run; test $? = 1", "table clocks run",
                                         "sync run -o fixed/run.otf2 -f --logical slc"};

  for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
    g_assert_cmpstr(shell_get(scratch, SPILLING " %s", commands[i]), ==,
                    shell_get(scratch, CLI_PATH " %s", commands[i]));
  g_assert_cmpstr(scratch_list(scratch, "tmp"), ==, "");
  g_auto(ShellOutcome) refused = shell_run(scratch, SPILLING " table messages run");
  g_assert_cmpint(refused.status, ==, 2);
  assert_contains(refused.err, "needs about");
}

static void
test_a_folder_that_cannot_serve_is_named(void)
{
  g_autoptr(Scratch) scratch = new_scratch();
  g_auto(ShellOutcome) missing = shell_run(scratch, "rmdir tmp && " SPILLING " check run");

  g_assert_cmpint(missing.status, ==, 2);
  assert_contains(missing.err, "No temporary file can be made in “tmp”");
  assert_contains(missing.err, "--processes");
}

static void
test_a_full_disk_leaves_nothing(void)
{
  g_autoptr(Scratch) scratch = new_scratch();
  g_auto(ShellOutcome) full =
      shell_run(scratch, "ulimit -f 6000 && " SPILLING " sync run -o fixed/run.otf2");

  g_assert_cmpint(full.status, ==, 2);
  assert_contains(full.err, "Cannot write a temporary file in “tmp”: File too large.\n");
  g_assert_cmpstr(scratch_list(scratch, "."), ==, "run tmp");
  g_assert_cmpstr(scratch_list(scratch, "tmp"), ==, "");
}

/* Each comes once the hidden folder is there. On a busy machine the work may end first. */
static void
test_a_signal_leaves_no_files(void)
{
  g_autoptr(Scratch) scratch = new_scratch();
  static const char *const names[] = {"TERM", "HUP", "USR1", "USR2", "XCPU"};

  for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
    shell_get(scratch,
              "rm -rf out; mkdir out; " SPILLING " sync run -o out/run.otf2 >/dev/null 2>&1 & "
              "until set -- out/.skewscope-* out/run.otf2; test -e $1 -o -e $2; do :; done; "
              "kill -%s $!; wait $!; true",
              names[i]);
    g_assert_cmpstr(shell_get(scratch, "ls -A tmp; test -e out/run.otf2 || ls -A out"), ==, "");
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(blocks_keep_their_contents_and_the_file_goes_with_the_last);
  ADD_TEST(freed_blocks_give_their_disk_back_when_the_file_grows);
  ADD_TEST(sorting_on_disk_equals_sorting_in_memory);
  ADD_TEST(a_signal_leaves_no_files);
  ADD_TEST(winding_down_gives_back_all_that_is_freed);
  ADD_TEST(packed_endpoints_equal_plain_ones);
  ADD_TEST(three_commands_work_on_disk_and_the_others_refuse);
  ADD_TEST(a_folder_that_cannot_serve_is_named);
  ADD_TEST(a_full_disk_leaves_nothing);
  return g_test_run();
}
