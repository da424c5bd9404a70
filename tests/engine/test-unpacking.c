/* Traces that arrive as a tarball, a zip or one compressed file. */
#include "import/import.h"
#include "support/exercise.h"
#include "support/shell.h"
#include "support/sketch.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gstdio.h>

static Scratch *tmpdir;

static struct archive *
start_packing(const char *path, int format, int filter)
{
  struct archive *archive = archive_write_new();

  g_assert_cmpint(archive_write_set_format(archive, format), ==, ARCHIVE_OK);
  g_assert_cmpint(archive_write_add_filter(archive, filter), ==, ARCHIVE_OK);
  g_assert_cmpint(archive_write_open_filename(archive, path), ==, ARCHIVE_OK);
  return archive;
}

static struct archive *
start_tarball(const char *path)
{
  return start_packing(path, ARCHIVE_FORMAT_TAR_PAX_RESTRICTED, ARCHIVE_FILTER_NONE);
}

/* A regular file, unless it has a `link`. */
static void
add_header(struct archive *archive, const char *name, gint64 size, const char *link)
{
  struct archive_entry *entry = archive_entry_new();

  archive_entry_set_pathname(entry, name);
  archive_entry_set_mode(entry, (link ? AE_IFLNK : AE_IFREG) | 0644);
  archive_entry_set_symlink(entry, link);
  archive_entry_set_size(entry, size);
  g_assert_cmpint(archive_write_header(archive, entry), ==, ARCHIVE_OK);
  archive_entry_free(entry);
}

/* A file, or all that a folder holds. */
static void
add_path(struct archive *archive, const char *name, const char *path)
{
  g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
  g_autoptr(GBytes) bytes = dir ? NULL : file_read(path);

  if (bytes) {
    add_header(archive, name, g_bytes_get_size(bytes), NULL);
    archive_write_data(archive, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
  }
  for (const char *child; dir && (child = g_dir_read_name(dir));) {
    g_autofree char *inside = g_build_filename(name, child, NULL),
                    *outside = g_build_filename(path, child, NULL);
    add_path(archive, inside, outside);
  }
}

/* Packs the scratch folder "in". */
static const char *
pack(Scratch *scratch, const char *name, int format, int filter)
{
  struct archive *archive = start_packing(scratch_path(scratch, name), format, filter);

  add_path(archive, "home/me/runs/first", scratch_path(scratch, "in"));
  archive_write_free(archive);
  return scratch_path(scratch, name);
}

static const char *
pack_tgz(Scratch *scratch, const char *name)
{
  return pack(scratch, name, ARCHIVE_FORMAT_TAR_GNUTAR, ARCHIVE_FILTER_GZIP);
}

static void
assert_nothing_is_left(void)
{
  g_assert_cmpstr(scratch_list(tmpdir, "tmp"), ==, "");
}

/* The tests' own scratch folders lie elsewhere than the command's TMPDIR. */
static ShellOutcome
run_cli(Scratch *scratch, const char *arguments)
{
  ShellOutcome outcome =
      shell_run(scratch, "TMPDIR='%s' '" CLI_PATH "' %s", scratch_path(tmpdir, "tmp"), arguments);

  assert_nothing_is_left();
  g_assert_null(strstr(outcome.out, tmpdir->path));
  return outcome;
}

static void
assert_refused(Scratch *scratch, const char *arguments, const char *words)
{
  g_auto(ShellOutcome) outcome = run_cli(scratch, arguments);

  g_assert_cmpint(outcome.status, ==, 2);
  assert_contains(outcome.err, words);
}

static void
test_every_kind_gives_the_trace_and_lasts_as_long_as_it(void)
{
  static const int kinds[][2] = {{ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_NONE},
                                 {ARCHIVE_FORMAT_TAR_GNUTAR, ARCHIVE_FILTER_GZIP},
                                 {ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_BZIP2},
                                 {ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_XZ},
                                 {ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_ZSTD},
                                 {ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE}};

  for (guint i = 0; i < 2 * G_N_ELEMENTS(kinds); i++) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Run) plain =
        run_new_from_file(i % 2 ? write_sample_kth(scratch) : write_sample_otf2(scratch, 3));
    const char *path = pack(scratch, "packed", kinds[i / 2][0], kinds[i / 2][1]);
    g_autoptr(Run) run = run_new_from_file(path);
    g_autofree char *folder = g_strdup(run->trace->unpacked);
    g_auto(GStrv) anchors = skew_import_find_anchors(path, NULL);
    GStatBuf status;

    g_assert_cmpstrv(anchors, ((const char *[]){path, NULL}));
    g_assert_cmpstr(run->trace->path, ==, path);
    g_assert_true(timings_match(run->trace->original, plain->trace->original));
    g_assert_cmpint(g_stat(folder, &status), ==, 0);
    g_assert_cmpint(status.st_mode & 0077, ==, 0);
    g_clear_pointer(&run, run_free);
    g_assert_false(g_file_test(folder, G_FILE_TEST_EXISTS));
  }
}

static void
test_one_compressed_file_opens_and_is_never_overwritten(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  static const char *const names[] = {"run.sddf.gz", "run.sddf"};

  for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
    struct archive *archive =
        start_packing(scratch_path(scratch, names[i]), ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_GZIP);
    add_path(archive, "data", DATA_DIR "/pvm-ring4.sddf");
    archive_write_free(archive);
  }
  g_auto(ShellOutcome) outcome = run_cli(scratch, "sync run.sddf.gz -o out.sddf");
  g_assert_cmpint(outcome.status, ==, 0);
  assert_refused(scratch, "sync run.sddf -o run.sddf --force", "never overwritten");
}

static void
test_commands_give_what_they_give_for_the_unpacked_trace(void)
{
  static const char *const commands[] = {"sync %s -f -o out/a.kth >/dev/null && cat out/a* | cksum",
                                         "convert %s -f -o b.json && cksum b.json",
                                         "table profile %s --processes 1-2 --from 1ms",
                                         "check --json %s | grep -v '\"trace\"'"};
  g_autoptr(Scratch) scratch = scratch_new();

  folder_copy(EXAMPLES_DIR "/ring", scratch_path(scratch, "in"));
  pack_tgz(scratch, "run.tgz");
  for (guint i = 0; i < G_N_ELEMENTS(commands); i++) {
    g_autofree char *on_plain = g_strdup_printf(commands[i], "in"),
                    *on_packed = g_strdup_printf(commands[i], "run.tgz");
    g_auto(ShellOutcome) plain = run_cli(scratch, on_plain), packed = run_cli(scratch, on_packed);
    g_assert_cmpint(packed.status, ==, 0);
    g_assert_cmpstr(packed.out, ==, plain.out);
  }
  g_auto(ShellOutcome) piped =
      run_cli(scratch, "query run.tgz 'SELECT * FROM slices a, slices b LIMIT 9999' | head -1");
  g_assert_cmpstr(piped.err, ==, "");
}

static void
test_an_otf2_archive_is_replayed_but_not_over_its_tarball(void)
{
  g_autoptr(Scratch) scratch = scratch_new();

  write_sample_otf2(scratch, 3);
  pack_tgz(scratch, "run.tgz");
  g_auto(ShellOutcome) outcome =
      run_cli(scratch, "sync run.tgz -o out.otf2 && ln run.tgz link.json");
  g_assert_cmpint(outcome.status, ==, 0);
  assert_refused(scratch, "convert run.tgz -o link.json --force", "never overwritten");
  assert_refused(scratch, "convert run.tgz -o run.tgz --force", "cannot be written");
}

static void
test_messages_name_the_packed_file(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *anchor = write_sample_kth(scratch);

  g_remove(scratch_path(scratch, "in/run-1-0.ktt"));
  g_autoptr(Run) run = run_new_from_file(pack_tgz(scratch, "run.tgz"));
  assert_contains(run->trace->notices.example[SKEW_NOTICE_MISSING_FILE],
                  "run.tgz/home/me/runs/first/run-1-0.ktt");
  assert_refused(scratch, "check --follow run.tgz", "“run.tgz” is packed");

  file_write(anchor, "prose", -1);
  pack_tgz(scratch, "run.tgz");
  assert_refused(scratch, "check run.tgz", "“run.tgz/home/me/runs/first/run.kth” is not");
  write_sample_otf2(scratch, 1);
  pack_tgz(scratch, "run.tgz");
  assert_refused(scratch, "check run.tgz", "“run.tgz” holds 2 traces");
}

static void
test_nothing_is_written_outside_the_folder(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  const char *anchor = write_sample_kth(scratch), *path = scratch_path(scratch, "run.tar");
  const char *const names[] = {"../up", "in/../../up", scratch_path(tmpdir, "tmp/up")};

  for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
    struct archive *archive = start_tarball(path);
    add_path(archive, names[i], anchor);
    archive_write_free(archive);
    assert_refused(scratch, "check run.tar", "is absolute or has");
  }

  struct archive *archive = start_tarball(path);
  add_header(archive, "door", 0, scratch_path(tmpdir, "tmp"));
  add_path(archive, "door/up", anchor);
  add_header(archive, "run.kth", 0, anchor);
  archive_write_free(archive);
  assert_refused(scratch, "check run.tar", "“run.tar” holds no trace");
}

static void
test_what_is_damaged_or_too_large_is_refused(void)
{
  g_autoptr(Scratch) scratch = scratch_new();

  folder_copy(EXAMPLES_DIR "/ring", scratch_path(scratch, "in"));
  const char *paths[] = {pack_tgz(scratch, "run.tgz"),
                         pack(scratch, "run.zip", ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE)};
  for (guint i = 0; i < G_N_ELEMENTS(paths); i++) {
    g_autoptr(GBytes) bytes = file_read(paths[i]);
    file_write(scratch_path(scratch, "cut"), g_bytes_get_data(bytes, NULL),
               g_bytes_get_size(bytes) / 2);
    assert_refused(scratch, "check cut", "“cut”, which is damaged");
  }

  gsize size;
  g_autofree guint8 *data = g_bytes_unref_to_data(file_read(paths[0]), &size);
  data[size - 8] ^= 1; /* gzip's checksum */
  file_write(paths[0], data, size);
  assert_refused(scratch, "check run.tgz", "which is damaged");

  /* Only the header is written, as closing would pad the file to its size. */
  static char buffer[4096];
  gsize length = 0;
  struct archive *archive = archive_write_new();
  archive_write_set_format_gnutar(archive);
  archive_write_set_bytes_per_block(archive, 0);
  archive_write_open_memory(archive, buffer, sizeof buffer, &length);
  add_header(archive, "run.sddf", G_GINT64_CONSTANT(1) << 58, NULL);
  file_write(scratch_path(scratch, "huge.tar"), buffer, length);
  archive_write_free(archive);
  assert_refused(scratch, "check huge.tar", "No space left");
}

static void
test_unpacking_shows_progress_and_can_be_cancelled(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(SkewProgress) progress = skew_progress_new(cancellable);
  g_autoptr(GError) error = NULL;
  double fraction;

  write_sample_kth(scratch);
  const char *path = pack_tgz(scratch, "run.tgz"), *before = scratch_list(tmpdir, "..");
  g_cancellable_cancel(cancellable);
  g_assert_null(skew_import(path, NULL, progress, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  assert_text(skew_progress_dup_stage(progress, 0, &fraction), "Unpacking");
  g_assert_cmpstr(scratch_list(tmpdir, ".."), ==, before);
}

int
main(int argc, char **argv)
{
  /* A TMPDIR of its own shows what is left behind. GLib reads the variable only once. */
  g_autofree char *root =
      g_build_filename(g_getenv("TMPDIR") ? g_getenv("TMPDIR") : "/tmp", "unpacking-XXXXXX", NULL);
  g_assert_nonnull(g_mkdtemp(root));
  g_setenv("TMPDIR", root, TRUE);

  g_test_init(&argc, &argv, NULL);
  ADD_TEST(every_kind_gives_the_trace_and_lasts_as_long_as_it);
  ADD_TEST(one_compressed_file_opens_and_is_never_overwritten);
  ADD_TEST(commands_give_what_they_give_for_the_unpacked_trace);
  ADD_TEST(an_otf2_archive_is_replayed_but_not_over_its_tarball);
  ADD_TEST(messages_name_the_packed_file);
  ADD_TEST(nothing_is_written_outside_the_folder);
  ADD_TEST(what_is_damaged_or_too_large_is_refused);
  ADD_TEST(unpacking_shows_progress_and_can_be_cancelled);

  tmpdir = scratch_new();
  g_mkdir(scratch_path(tmpdir, "tmp"), 0700);
  int status = g_test_run();
  scratch_free(tmpdir);
  g_assert_cmpint(g_rmdir(root), ==, 0);
  return status;
}
