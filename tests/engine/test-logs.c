/* Reading logs: their formats, encodings, years and zones. */
#include "analysis/recovery/line-stream.h"
#include "analysis/recovery/wall-time.h"
#include "support/logs.h"
#include "support/shell.h"
#include "support/testing.h"

#include <archive.h>
#include <archive_entry.h>

#define SAMPLE(...) ((LogSample){__VA_ARGS__})
#define FLAP "2024-12-05T10:00:01Z n1" DOWN "2024-12-05T10:00:04Z n1" UP
#define FLAPPED "n1 eth0 succeeded 3"

static void
assert_span(LogSample sample, const char *first, const char *last)
{
  g_autoptr(SkewLogbook) logbook = log_sample_read(sample);

  g_assert_cmpint(logbook->first, ==, wall_time(first));
  g_assert_cmpint(logbook->last, ==, wall_time(last));
}

static void
assert_remarks(LogSample sample, const char *part)
{
  g_autoptr(SkewLogbook) logbook = log_sample_read(sample);
  g_autofree char *remarks = logbook_dup_remarks(logbook);

  assert_contains(remarks, part);
}

static void
assert_refused(LogSample sample, const char *part)
{
  g_autofree char *message = log_sample_dup_error(sample);

  assert_contains(message, part);
}

static void
test_wall_times_agree_with_glib_and_come_back(void)
{
  static const char *const zones[] = {"UTC", "Europe/Prague", "Australia/Lord_Howe", "-03:30"};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);

  for (int i = 0; i < 400; i++) {
    const char *zone = zones[i % G_N_ELEMENTS(zones)];
    gint64 seconds = g_rand_int_range(random, 86400, G_MAXINT32), back = 0;
    gint64 ns = seconds * SKEW_NS_PER_SECOND + g_rand_int_range(random, 0, 1000000000);
    g_autofree char *text = skew_wall_time_dup_text(ns, zone);
    g_autoptr(GDateTime) theirs = g_date_time_new_from_iso8601(text, NULL);

    g_assert_cmpint(g_date_time_to_unix(theirs), ==, seconds);
    g_assert_true(skew_wall_time_parse(text, NULL, &back, NULL));
    g_assert_cmpint(back, ==, ns);
  }
  assert_text(skew_wall_time_dup_text(wall_time("1733389201.25"), "Europe/Prague"),
              "2024-12-05 10:00:01.25+01:00");
  assert_text(skew_wall_time_dup_text(wall_time("2024-07-01T00:00:00"), "Europe/Prague"),
              "2024-07-01 02:00:00+02:00");
}

static void
test_what_is_no_time_or_zone_is_refused(void)
{
  static const char *const texts[] = {"",
                                      "2024",
                                      "2023-02-29 10:00:00",
                                      "2024-12-05 24:00:00",
                                      "Dec  5 10:00:01",
                                      "2024-12-05 10:00:01 x",
                                      "9999999999"};
  static const char *const zones[] = {"Europe/Atlantis", "", "UTC+2"};
  gint64 ns;

  for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
    g_assert_false(skew_wall_time_parse(texts[i], NULL, &ns, NULL));
  for (guint i = 0; i < G_N_ELEMENTS(zones); i++)
    assert_refused(SAMPLE({FLAP}, .zone = zones[i]), "no time zone");
}

static void
test_every_format_gives_its_time_host_and_message(void)
{
  static const struct {
    const char *start, *end, *host;
    int milliseconds;
  } forms[] = {
      {"Dec  5 10:00:01 n1 kernel: ", "", "n1"},
      {"Dec 05 10:00:01.250000 n1 kernel: ", "", "n1", 250},
      {"<6>Dec 5 10:00:01 n1.example.org kernel: ", "", "n1.example.org"},
      {"Dec  5 2024 10:00:01 n1 kernel: ", "", "n1"},
      {"Dec  5 10:00:01 2024 n1 kernel: ", "", "n1"},
      {"Dec  5 10:00:01 kernel: ", ""},
      {"[Thu Dec  5 10:00:01 2024] kernel: ", ""},
      {"Thu Dec  5 10:00:01 2024 kern.info kernel: ", ""},
      {"Thu Dec  5 10:00:01 CET 2024 n1 kernel: ", "", "n1"},
      {"Thu Dec  5 09:00:01 UTC 2024: kernel: ", ""},
      {"Thu 2024-12-05 10:00:01 CET n1 kernel: ", "", "n1"},
      {"Thu, 05 Dec 2024 11:00:01 +0200 n1 kernel: ", "", "n1"},
      {"2024 Dec  5 10:00:01.25 n1 kernel: ", "", "n1", 250},
      {"Thu Dec  5 12:00:01 +03 2024 n1 kernel: ", "", "n1"},
      {"Thu Dec  5 12:00:01 PM +03 2024 n1 kernel: ", "", "n1"},
      {"Thu 05 Dec 2024 02:00:01 PM +05 n1 kernel: ", "", "n1"},
      {"Thu  5 Dec 09:00:01 GMT 2024 n1 kernel: ", "", "n1"},
      {"kern  :info  : [Thu Dec  5 10:00:01 2024] kernel: ", ""},
      {"2024/12/05 10:00:01 n1 kernel: ", "", "n1"},
      {"2024-12-05T10:00:01+0100 n1 kernel: ", "", "n1"},
      {"2024-12-05T04:00:01.250000-05:00 fe80::1 kernel: ", "", "fe80::1", 250},
      {"2024-12-05 10:00:01,25 n1 kernel: ", " \t", "n1", 250},
      {"2024-12-05 10:00:01 CET n1 kernel: ", "", "n1"},
      {"2024-12-05 09:00:01 UTC n1 kernel: ", "", "n1"},
      {"2024-12-05T09:00:01Z\u00a0n1 \033[0;1;31mkernel:\u00a0", "\033[0m", "n1"},
      {"<6>1 2024-12-05T09:00:01.25Z n1 kernel - - - \ufeff", "", "n1", 250},
      {"<6>1 2024-12-05T09:00:01Z - kernel - ID7 [a b=\"\\\"] c\"][d] ", ""},
      {"1733389201 n1 kernel: ", "", "n1"},
      {"1733389201.25\tkernel: ", "", NULL, 250},
      {"[1733389201.25] n1 kernel: ", "", "n1", 250},
      {"1733389201250 n1 kernel: ", "", "n1", 250},
      {"{\"__REALTIME_TIMESTAMP\":\"1733389201250000\",\"_HOSTNAME\":\"n\\u0031\",\"X\":[[1],\"}\"]"
       ","
       "\"SYSLOG_IDENTIFIER\":\"kernel\",\"Y\":{\"MESSAGE\":null},\"MESSAGE\":\"",
       "\"}", "n1", 250},
      {"\x1e{ \"MESSAGE\" : \"kernel: ", "\", \"__REALTIME_TIMESTAMP\" : 1733389201000000 }"},
  };

  for (guint i = 0; i < G_N_ELEMENTS(forms); i++) {
    g_autofree char *text = g_strconcat(forms[i].start, "eth0: Link is Down", forms[i].end, NULL);
    g_autoptr(SkewLogbook) logbook =
        log_sample_read(SAMPLE({text}, .year = 2024, .zone = "Europe/Prague"));

    g_assert_cmpuint(logbook->episodes.len, ==, 1);
    const SkewLogLine *line = logbook->episodes.at[0].lines.at[0];
    g_assert_cmpint(line->time, ==, wall_time("1733389201") + forms[i].milliseconds * 1000000);
    g_assert_cmpstr(line->host, ==, forms[i].host);
    g_assert_cmpstr(line->text, ==, "kernel: eth0: Link is Down");
  }
}

static void
test_the_default_rules_know_the_drivers_with_or_without_a_host(void)
{
  static const char *const pairs[][2] = {
      {"eth0: NIC Link is Down", "eth0: NIC Link is Up"},
      {"eth0 NIC Link is Down", "eth0 NIC Link is Up"},
      {"kernel: [123.456] e1000e: eth0 NIC Link is Down",
       "e1000e 0000:00:19.0 eth0: NIC Link is Up 1000 Mbps Full Duplex, Flow Control: None"},
      {"igb 0000:01:00.0 eth0: igb: eth0 NIC Link is Down", "igb: eth0 NIC Link is Up 1000 Mbps"},
      {"i40e 0000:18:00.0 eth0: NIC Link is Down",
       "bnxt_en 0000:19:00.0 eth0: NIC Link is Up, 25000"},
      {"bnx2 0000:01:00.0 eth0: NIC Copper Link is Down", "bnx2: eth0 NIC SerDes Link is Up"},
      {"tg3 0000:02:00.0 eth0: Link is down", "tg3 0000:02:00.0 eth0: Link is up at 1000 Mbps"},
      {"mlx5_core 0000:3b:00.0 eth0: Link down", "mlx5_core 0000:3b:00.0 eth0: Link up"},
      {"mlx4_en: eth0: Link Down", "mlx4_en: eth0: Link Up"},
      {"e1000: eth0: e1000_watchdog: NIC Link is Down",
       "e1000: eth0: e1000_watchdog_task: NIC Link is Up"},
      {"r8169 0000:02:00.0 eth0: link down", "r8168: eth0: link up"},
      {"r8152 2-1:1.0 eth0: carrier off", "r8152 2-1:1.0 eth0: carrier on"},
      {"eth0: link down", "eth0: link up, 100Mbps, full-duplex"},
      {"bond0: link status definitely down for interface eth0, disabling it",
       "bonding: bond0: link status definitely up for interface eth0."},
      {"bond0: (slave eth0): link status definitely down, disabling slave",
       "bond0: (slave eth0): link status definitely up, 10000 Mbps full duplex"},
      {"eth0: link state changed to DOWN", "eth0: link state changed to UP"},
  };

  for (guint i = 0; i < 2 * G_N_ELEMENTS(pairs); i++) {
    const char *host = i % 2 ? "n1 " : "";
    g_autofree char *text = g_strdup_printf("1733389201 %s%s\n1733389204 %s%s\n", host,
                                            pairs[i / 2][0], host, pairs[i / 2][1]);
    assert_text(log_sample_dup_episodes(SAMPLE({text})), i % 2 ? FLAPPED : "eth0 succeeded 3");
  }
  assert_remarks(SAMPLE({"1733389201 n1 kernel: ata1: SATA link down (SStatus 0)\n"
                         "1733389201 n1 kernel: pciehp: Slot(1): Link Down\n"
                         "1733389201 n1 systemd-networkd[7]: eth0: Link DOWN\n"
                         "1733389201 n1 kernel: eth0: Link is downgraded\n"}),
                 "No line matches");
}

static void
test_the_journal_has_odd_lines(void)
{
  LogSample sample = {
      {"-- Logs begin at Thu 2024-12-05 10:00:00 CET. --\n"
       "2024-12-05T10:00:00+0000 n1 app[7]: It said:\n"
       "                                    2020-01-01T00:00:00Z n9" DOWN "-- Boot 0a1b --\n\n"
       "{\"__REALTIME_TIMESTAMP\":\"1733392801000000\",\"MESSAGE\":null},\n"
       "{\"__REALTIME_TIMESTAMP\":\"1733392802000000\",\"MESSAGE\":[101,58,32,76,105,110,107,32,"
       "105,"
       "115,32,68,111,119,110,32,255,7]}\n"
       "{\"__REALTIME_TIMESTAMP\":\"1733392803000000\",\"MESSAGE\":[\"e: Link is Up "
       "\\ud83d\\ude00\\n\\u0000\xff\",\"x\"]}\n"
       "{\"__REALTIME_TIMESTAMP\":\"1733392804000000\",\"MESSAGE\":\"e: Link is Down\n"
       "{\"MESSAGE\":\"e: Link is Down\"}\n"
       "Dec  5 10:00 n1" DOWN}};
  g_autoptr(SkewLogbook) logbook = log_sample_read(sample);

  g_assert_cmpuint(logbook->n_lines, ==, 7);
  g_assert_cmpuint(logbook->n_unreadable, ==, 3);
  g_assert_cmpuint(logbook->n_tagged, ==, 2);
  g_assert_cmpstr(logbook->tagged.at[0].text, ==, "e: Link is Down \ufffd\ufffd");
  g_assert_cmpstr(logbook->tagged.at[1].text, ==, "e: Link is Up \U0001f600  \ufffd");
  assert_remarks(sample, "could not be read: 3. The first is line 9.");
}

static ShellOutcome
run_on(const char *commands)
{
  g_autoptr(Scratch) scratch = scratch_new();

  file_write(scratch_path(scratch, "flap"), FLAP, -1);
  return shell_run(scratch, "r() { '%s' recovery --episodes \"$@\"; }; %s", CLI_PATH, commands);
}

static void
test_any_encoding_ending_and_packing_reads_the_same(void)
{
  static const char *const commands[] = {
      "sed 's/$/\\r/' flap >x; r x",
      "tr '\\n' '\\r' <flap >x; r x",
      "head -c -1 flap | r -",
      "(printf '\\xef\\xbb\\xbf'; cat flap) | r /dev/stdin",
      "iconv -t UTF-16 flap >x; r x",
      "iconv -t UTF-16BE flap >x; r x",
      "iconv -t UTF-16 flap | gzip >x; r x",
      "iconv -t UTF-32 flap >x; r x",
      "r <(gzip <flap)",
      "cp flap x.gz; r x.gz",
      "(head -1 flap | gzip; gzip </dev/null; tail -1 flap | gzip; head -c 999 /dev/zero) >x; r x",
      "(head -1 flap | gzip; head -c 512 /dev/zero; tail -1 flap | gzip) | r -",
      "(head -c 99999 /dev/zero; cat flap) >x; r x",
      "sed 's/kernel/k\\xe9\\xff/' flap >x; r x",
      "mkfifo x; (sleep 0.3; cat flap >x) & r x",
      "touch empty; r empty flap",
  };

  for (guint i = 0; i < G_N_ELEMENTS(commands); i++) {
    g_auto(ShellOutcome) outcome = run_on(commands[i]);
    assert_contains(outcome.out, "\nlink,n1,eth0,1733392801000000000,3000000000,succeeded,0,up,");
    g_assert_true(g_str_has_suffix(outcome.out, ",1\n"));
    g_assert_null(strstr(outcome.err, "could not"));
    g_assert_null(strstr(outcome.err, "cut off"));
  }
}

static void
test_rules_may_be_in_any_unicode_encoding(void)
{
  static const char *const encodings[] = {"UTF-8", "UTF-16", "UTF-16LE", "UTF-16BE", "UTF-32"};

  for (guint i = 0; i < G_N_ELEMENTS(encodings); i++) {
    g_autofree char *commands = g_strdup_printf(
        "printf '%%s\\n' [Rules] Version=1 '[Line a]' Match=Down Event=a Component=č "
        "'[Line b]' Match=Up Event=b Component=č '[Recovery r]' Trigger=a Success=b Window=1min"
        " | iconv -f UTF-8 -t %s >x; r flap --rules x",
        encodings[i]);
    g_auto(ShellOutcome) outcome = run_on(commands);
    assert_contains(outcome.out, "\nr,n1,č,");
  }
  g_auto(ShellOutcome) mixed =
      run_on("printf '\\xef\\xbb\\xbf[Rules]\\nVersion=1\\n[Line "
             "a]\\nMatch=Down\\nEvent=a\\nComponent=\\xe9\\n"
             "[Line b]\\nMatch=Up\\nEvent=b\\nComponent=\\xe9\\n[Recovery "
             "r]\\nTrigger=a\\nSuccess=b\\nWindow=1min\\n' >x; r flap --rules x");
  assert_contains(mixed.out, "\nr,n1,é,");
}

static void
test_a_cut_off_gzip_file_is_read_as_far_as_it_goes(void)
{
  g_auto(ShellOutcome) outcome = run_on(
      "(cat flap; seq -f '%.0f n1 filler' 1733392900 1733492900) | gzip | head -c 99999 >x; r x");

  assert_contains(outcome.out, "succeeded");
  assert_contains(outcome.err, "“x” is cut off");
  g_assert_null(strstr(outcome.err, "could not"));
}

static void
write_packed(const char *path, const char *suffix, const char *text)
{
  struct archive *archive = archive_write_new();
  struct archive_entry *entry = archive_entry_new();
  gboolean is_zip = g_str_equal(suffix, "zip");

  g_assert_cmpint(archive_write_set_format_by_name(archive, is_zip ? "zip" : "raw"), ==,
                  ARCHIVE_OK);
  if (!is_zip)
    g_assert_cmpint(archive_write_add_filter_by_name(archive, suffix), ==, ARCHIVE_OK);
  archive_write_set_options(archive, "compression-level=1");
  archive_write_set_options(archive, "lz4:block-size=4");
  archive_entry_set_pathname(entry, "log");
  archive_entry_set_filetype(entry, AE_IFREG);
  g_assert_cmpint(archive_write_open_filename(archive, path), ==, ARCHIVE_OK);
  g_assert_cmpint(archive_write_header(archive, entry), ==, ARCHIVE_OK);
  g_assert_cmpint(archive_write_data(archive, text, strlen(text)), ==, strlen(text));
  g_assert_cmpint(archive_write_free(archive), ==, ARCHIVE_OK);
  archive_entry_free(entry);
}

static void
test_every_compression_is_read_whole_piped_or_cut_off(void)
{
  static const char *const compressions[] = {"gzip", "xz", "zstd", "bzip2", "lz4", "zip"};
  g_autoptr(GString) text = g_string_new(FLAP);

  for (int i = 0; i < 20000; i++)
    g_string_append_printf(text, "%d n1 filler\n", 1733392900 + i);
  for (guint i = 0; i < G_N_ELEMENTS(compressions); i++) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_packed(scratch_path(scratch, "log"), compressions[i], text->str);
    write_packed(scratch_path(scratch, "jobs"), compressions[i],
                 "JobID|State|End\n1|FAILED|1733392802\n");

    /* No PATH, so no external program can help. */
    const char *whole =
        shell_get(scratch, "cat log | PATH= '%s' recovery - --jobs jobs --json 2>&1", CLI_PATH);
    assert_contains(whole, "20002");
    g_assert_null(strstr(whole, "cut off"));
    g_assert_null(strstr(whole, "could not"));

    const char *cut =
        shell_get(scratch, "head -c -300 log >x; '%s' recovery --episodes x 2>&1", CLI_PATH);
    assert_contains(cut, ",succeeded,");
    assert_contains(cut, "“x” is cut off");
    g_assert_null(strstr(cut, "could not"));
  }
}

/* `names` are files of the scratch folder, and end in NULL. */
static void
write_zip(Scratch *scratch, const char *const *names)
{
  struct archive *archive = archive_write_new();

  archive_write_set_format_zip(archive);
  g_assert_cmpint(archive_write_open_filename(archive, scratch_path(scratch, "x")), ==, ARCHIVE_OK);
  for (; *names; names++) {
    struct archive_entry *entry = archive_entry_new();
    g_autofree char *data = NULL;
    gsize size;

    g_assert_true(g_file_get_contents(scratch_path(scratch, *names), &data, &size, NULL));
    archive_entry_set_pathname(entry, *names);
    archive_entry_set_filetype(entry, AE_IFREG);
    g_assert_cmpint(archive_write_header(archive, entry), ==, ARCHIVE_OK);
    g_assert_cmpint(archive_write_data(archive, data, size), ==, size);
    archive_entry_free(entry);
  }
  g_assert_cmpint(archive_write_free(archive), ==, ARCHIVE_OK);
}

static void
test_each_member_of_a_zip_file_is_read_as_a_file(void)
{
  static const char *const compressions[] = {"xz", "zstd", "bzip2", "lz4"};
  g_autoptr(Scratch) scratch = scratch_new();
  GString *lines = g_string_new(NULL);
  char *line;

  shell_get(scratch, "printf 'a\\nb' >plain; printf c | gzip >packed; : >empty; "
                     "printf d | iconv -t UTF-16 >wide");
  write_zip(scratch, (const char *[]){"plain", "packed", "empty", "wide", "plain", NULL});
  g_autoptr(SkewLineStream) stream = skew_line_stream_open(scratch_path(scratch, "x"), NULL, NULL);
  while (skew_line_stream_read(stream, &line, NULL) && line)
    g_string_append_printf(lines, "%u%s ", (guint)skew_line_stream_get_number(stream), line);
  assert_text(g_string_free(lines, FALSE), "1a 2b 3c 4d 5a 6b ");

  file_write(scratch_path(scratch, "flap"), FLAP, -1);
  shell_get(scratch,
            "gzip <flap | head -c 20 >cut; (head -1 flap | iconv -t UTF-16; printf x) >odd");
  write_zip(scratch, (const char *[]){"cut", "odd", "flap", NULL});
  const char *said = shell_get(scratch, "'%s' recovery --episodes x 2>&1", CLI_PATH);
  assert_contains(said, ",succeeded,");
  assert_contains(said, "“x” is cut off");

  for (guint i = 0; i < G_N_ELEMENTS(compressions); i++) {
    write_packed(scratch_path(scratch, "packed"), compressions[i], FLAP);
    write_zip(scratch, (const char *[]){"packed", NULL});
    assert_contains(shell_get(scratch, "'%s' recovery --episodes x", CLI_PATH), ",succeeded,");
  }
}

static void
test_what_is_no_log_is_refused_with_the_remedy(void)
{
  static const char *const cases[][2] = {
      {"printf LPKSHHRH | gzip >x", "journalctl --file"},
      {"echo '[  123.456] eth0: NIC Link is Down' >x", "No line of “x”"},
      {"gzip <flap | head -c 12 >x", "“x” is cut off before"},
      {"printf '\\xfd7zXZ\\0\\0' >x", "“x” is cut off before"},
      {"(gzip <flap | head -c -8; printf 12345678) >x", "Cannot read “x”"},
      {"ln -s /dev/zero x", "“x” has a line of over 64 MiB"},
      {"(gzip <flap; cat flap) >x", "Cannot read “x”"},
      {"mkdir x", "Cannot read “x”"},
      {"true", "Cannot read “x”"},
  };

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *commands = g_strconcat(cases[i][0], "; r flap x", NULL);
    g_auto(ShellOutcome) outcome = run_on(commands);
    g_assert_cmpint(outcome.status, ==, 2);
    assert_contains(outcome.err, cases[i][1]);
  }
  assert_refused(SAMPLE({""}), "a.log” is empty");
  assert_refused(SAMPLE({"-- No entries --\n"}), "a.log” is empty");
}

static void
test_lines_survive_a_crash_a_huge_line_and_any_block_boundary(void)
{
  static const char crashed[] = "2024-12-05T09:00:00Z n1 cut sh\0\0\0\0" FLAP;
  g_autofree char *huge = g_strnfill(3 << 20, 'x');
  g_autofree char *text = g_strconcat("1733389201 n1 a: ", huge, "\n" FLAP, NULL);

  assert_text(log_sample_dup_episodes(SAMPLE({crashed}, .length = sizeof crashed - 1)), FLAPPED);
  assert_text(log_sample_dup_episodes(SAMPLE({text})), FLAPPED);
  assert_remarks(SAMPLE({text}), "8 KiB: 1.");
  for (int length = 65530; length < 65540; length++) {
    g_autofree char *padded = g_strdup_printf("%.*s\r\n" FLAP, length, text);
    g_autoptr(SkewLogbook) logbook = log_sample_read(SAMPLE({padded}));
    g_assert_cmpuint(logbook->n_lines, ==, 3);
    g_assert_cmpuint(logbook->tagged.at[1].number, ==, 3);
  }
}

static void
test_the_year_turns_in_any_order_of_lines_and_files(void)
{
  static const char *const lines[] = {"Dec 20 08:00:00 n1 a: b\n", "Dec 31 23:59:59 n1" DOWN,
                                      "Jan  1 00:00:02 n1" UP, "Jan 20 08:00:00 n1 a: b\n"};

  for (guint code = 0; code < 256; code++) {
    guint a = code & 3, b = code >> 2 & 3, c = code >> 4 & 3, d = code >> 6;
    if ((1 << a | 1 << b | 1 << c | 1 << d) != 15)
      continue;
    g_autofree char *text = g_strconcat(lines[a], lines[b], lines[c], lines[d], NULL);
    LogSample samples[] = {{{text}, .year = 2023},
                           {{lines[a], lines[b], lines[c], lines[d]}, .year = 2023}};
    for (guint i = 0; i < G_N_ELEMENTS(samples); i++) {
      assert_text(log_sample_dup_episodes(samples[i]), FLAPPED);
      assert_span(samples[i], "2023-12-20 08:00:00", "2024-01-20 08:00:00");
    }
  }
}

static void
test_a_sorted_log_may_be_sparse_or_span_years(void)
{
  g_autoptr(GString) text = g_string_new(NULL);

  assert_span(SAMPLE({"Jan  5 00:00:00 x\nSep  1 00:00:00 x\n"}, .year = 2023),
              "2023-01-05 00:00:00", "2023-09-01 00:00:00");
  assert_span(SAMPLE({"Aug  5 00:00:00 x\nJan  1 00:00:00 x\nAug  5 01:00:00 x\n"}, .year = 2023),
              "2023-08-05 00:00:00", "2024-01-01 00:00:00");
  for (int i = 0; i < 3; i++)
    g_string_append(text, "Jun  1 00:00:00 x\nOct  1 00:00:00 x\nFeb  1 00:00:00 x\n");
  assert_span(SAMPLE({text->str}, .year = 2020), "2020-06-01 00:00:00", "2023-02-01 00:00:00");
  assert_remarks(SAMPLE({text->str, text->str}, .year = 2020), "fill the whole year");
}

static void
test_a_missing_year_comes_from_the_best_clue_and_is_stated(void)
{
  const char *log = "Mar  1 10:00:00 n1" DOWN, *dated = "2019-02-01T00:00:00Z n1 a: b\n";
  const char *jobs = "JobID|State|End\n1|FAILED|2017-03-02T00:00:00\n";
  gint64 near = wall_time("2020-12-01 00:00:00");

  assert_remarks(SAMPLE({log, dated}, .jobs = jobs, .near = near, .year = 2005), "2005, as given");
  assert_remarks(SAMPLE({log, dated}, .jobs = jobs, .near = near), "2021, going by the trace");
  assert_remarks(SAMPLE({log, dated}, .jobs = jobs), "2019, going by the other lines");
  assert_remarks(SAMPLE({log}, .jobs = jobs), "2017, going by the jobs");

  g_auto(ShellOutcome) outcome = run_on("echo 'Mar  1 10:00:00 x' >x; touch -d 2015-02-01 x; "
                                        "TZ=Asia/Tokyo r x");
  assert_contains(outcome.err, "2014, going by when the logs last changed");
  assert_contains(outcome.err, "Asia/Tokyo, this computer’s");

  g_autoptr(SkewLogbook) complete = log_sample_read(SAMPLE({FLAP}));
  g_assert_null(complete->remarks[0]);
}

static void
test_february_has_its_true_length(void)
{
  const char *leap = "Feb 29 10:00:00 n1" DOWN;
  const char *across = "Feb 28 23:59:59 n1" DOWN "Mar  1 00:00:02 n1" UP;

  assert_text(log_sample_dup_episodes(SAMPLE({across}, .year = 2023)), FLAPPED);
  assert_text(log_sample_dup_episodes(SAMPLE({across}, .year = 2024)), "n1 eth0 unfinished 0");
  assert_refused(SAMPLE({leap}, .year = 2023), "29 February");
  assert_remarks(SAMPLE({leap}, .near = wall_time("2023-03-01 00:00:00")), "2024");
  assert_refused(SAMPLE({leap}, .year = 24), "from 1970");
}

static void
test_summer_time_begins_and_ends(void)
{
  LogSample spring = {
      {"Mar 31 01:59:59 n1" DOWN "Mar 31 03:00:02 n1" UP}, .year = 2024, .zone = "Europe/Prague"};
  LogSample autumn = {{"Oct 27 02:59:59 n1" DOWN "Oct 27 02:00:02 n1" UP "Oct 27 02:59:58 n2" DOWN
                       "Oct 27 03:00:01 n2" UP},
                      .year = 2024,
                      .zone = "Europe/Prague"};

  assert_text(log_sample_dup_episodes(spring), FLAPPED);
  assert_text(log_sample_dup_episodes(autumn), FLAPPED "; n2 eth0 succeeded 3");
  assert_remarks(autumn, "summer time ends: 3.");
}

static void
test_a_line_in_two_logs_counts_once(void)
{
  const char *coarse = "Dec  5 10:00:01 n1 kernel: [1.0] eth0: NIC Link is Down\n"
                       "Dec  5 10:00:01 n1" UP "Dec  5 10:00:01 n1" DOWN "Dec  5 10:00:01 n2" DOWN;
  const char *fine = "2024-12-05T10:00:01.25Z n1" DOWN "2024-12-05T10:00:01.5Z n1" UP
                     "2024-12-05T10:00:01.75Z n1" DOWN;

  assert_text(log_sample_dup_episodes(SAMPLE({FLAP, FLAP})), FLAPPED);
  assert_text(log_sample_dup_episodes(SAMPLE({coarse, fine})),
              "n2 eth0 unfinished 0; n1 eth0 succeeded 0.25; n1 eth0 unfinished 0");
  assert_remarks(SAMPLE({coarse, fine}), "count once: 3.");
}

static void
test_lines_of_one_second_keep_their_order_in_a_reversed_log(void)
{
  assert_text(log_sample_dup_episodes(
                  SAMPLE({"1733389209 n1" UP "1733389209 n1" DOWN "1733389201 n1 a: b\n"})),
              "n1 eth0 succeeded 0");
}

static void
test_reading_can_be_cancelled(void)
{
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(SkewProgress) progress = skew_progress_new(cancellable);
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(GError) error = NULL;
  char *logs[] = {(char *)scratch_path(scratch, "silent"), NULL};

  shell_get(scratch, "mkfifo silent");
  g_cancellable_cancel(cancellable);
  g_assert_null(skew_logbook_read(&(SkewLogRequest){logs}, progress, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_each_infiniband_port_is_a_component(void)
{
  assert_text(log_sample_dup_episodes(SAMPLE(
                  {"1733389201 n1 kernel: mlx5_core 0000:08:00.0 mlx5_0: Port: 1 Link DOWN\n"
                   "1733389202 n1 kernel: mlx5_core 0000:88:00.0 mlx5_1: Port: 1 Link DOWN\n"
                   "1733389203 n1 kernel: infiniband mlx5_0: Port: 12 Link DOWN\n"
                   "1733389204 n1 kernel: mlx5_core 0000:88:00.0 mlx5_1: Port: 1 Link INIT\n"
                   "1733389206 n1 kernel: mlx5_core 0000:08:00.0 mlx5_0: Port: 1 Link ACTIVE\n"})),
              "n1 mlx5_0 succeeded 5; n1 mlx5_1 unfinished 2; n1 mlx5_0:12 unfinished 0");
}

static void
test_a_bond_that_repeats_its_member_is_no_restart(void)
{
  assert_text(log_sample_dup_episodes(SAMPLE(
                  {"1733389201 n1" DOWN
                   "1733389202 n1 kernel: bond0: (slave eth0): link status definitely down\n"
                   "1733389204 n1" UP
                   "1733389205 n1 kernel: bond0: (slave eth0): link status definitely up\n"})),
              FLAPPED);
}

static void
test_a_short_name_is_its_host_unless_it_could_mean_several(void)
{
  static const char *const cases[][2] = {
      {"1733389201 n1" DOWN "1733389204 n1.cluster" UP, "n1.cluster eth0 succeeded 3"},
      {"1733389201 n1.a.org" DOWN "1733389204 N1.a" UP, "n1.a.org eth0 succeeded 3"},
      {"1733389201 n1" DOWN "1733389204 n10.a" UP, "n1 eth0 unfinished 0"},
      {"1733389201 n1.a" DOWN "1733389203 n1.b" UP "1733389204 n1" UP, "n1.a eth0 unfinished 0"},
      {"1733389201 10.0.0.1" DOWN "1733389204 10.0.0" UP, "10.0.0.1 eth0 unfinished 0"},
  };

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_text(log_sample_dup_episodes(SAMPLE({cases[i][0]})), cases[i][1]);
  assert_text(log_sample_dup_episodes(SAMPLE({FLAP, "2024-12-05T10:00:01Z n1.a" DOWN})),
              "n1.a eth0 succeeded 3");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(wall_times_agree_with_glib_and_come_back);
  ADD_TEST(what_is_no_time_or_zone_is_refused);
  ADD_TEST(every_format_gives_its_time_host_and_message);
  ADD_TEST(the_default_rules_know_the_drivers_with_or_without_a_host);
  ADD_TEST(the_journal_has_odd_lines);
  ADD_TEST(any_encoding_ending_and_packing_reads_the_same);
  ADD_TEST(rules_may_be_in_any_unicode_encoding);
  ADD_TEST(a_cut_off_gzip_file_is_read_as_far_as_it_goes);
  ADD_TEST(every_compression_is_read_whole_piped_or_cut_off);
  ADD_TEST(each_member_of_a_zip_file_is_read_as_a_file);
  ADD_TEST(what_is_no_log_is_refused_with_the_remedy);
  ADD_TEST(lines_survive_a_crash_a_huge_line_and_any_block_boundary);
  ADD_TEST(the_year_turns_in_any_order_of_lines_and_files);
  ADD_TEST(a_sorted_log_may_be_sparse_or_span_years);
  ADD_TEST(a_missing_year_comes_from_the_best_clue_and_is_stated);
  ADD_TEST(february_has_its_true_length);
  ADD_TEST(summer_time_begins_and_ends);
  ADD_TEST(a_line_in_two_logs_counts_once);
  ADD_TEST(lines_of_one_second_keep_their_order_in_a_reversed_log);
  ADD_TEST(reading_can_be_cancelled);
  ADD_TEST(each_infiniband_port_is_a_component);
  ADD_TEST(a_bond_that_repeats_its_member_is_no_restart);
  ADD_TEST(a_short_name_is_its_host_unless_it_could_mean_several);
  return g_test_run();
}
