/* Small traces written as text, with a line for each location:
 *
 *   "a/0: 10 enter work, 20 send 1 tag=3 bytes=8, 30 leave work\n"
 *   "b/1: 15 recv 0 tag=3, 40 begin, 50 barrier"
 *
 * A line starts with a host and a process; lines of one process are its threads. An event is a time
 * in nanoseconds and one of:
 *
 *   event | sample | enter NAME | leave NAME     the region "idle" is idle
 *   send PROCESS | recv PROCESS                  with tag=, bytes=, and posted=EVENT
 *   complete EVENT                               the send that is that event
 *   begin                                        the entry of the next collective
 *   barrier | scan | net-barrier | team-barrier  its exit; with comm=
 *   bcast ROOT | reduce ROOT
 */
#pragma once

#include "analysis/listings.h"
#include "support/testing.h"
#include "sync/correction.h"

/* A trace with its causality. */
typedef struct {
  SkewTrace *trace;
  SkewCausality *causality;
} Run;

/* Takes the trace. */
Run *run_new(SkewTrace *trace);
Run *run_new_sketch(const char *text);
/* Imports it, and fails the test if that fails. */
Run *run_new_from_file(const char *path);
void run_free(Run *run);

/* It may be changed, and sealed again. */
SkewTiming *copy_timing(const SkewTiming *timing);

/* A listed table of the whole run, on one timing. */
SkewTable *new_listed_table(const char *name, const SkewTrace *trace,
                            const SkewCausality *causality, const SkewTiming *timing);

/* The times of one location, as "10 20 30". */
char *dup_times(const SkewTiming *timing, guint32 location);

/* A location's slices by depth, as "main 0-5 | work 1-2, work 3-4". */
char *dup_slices(const SkewTrace *trace, guint32 location);

/* The paired messages by sender, as "0.1>1.0 0.2~1.1": locations and events, and "~" if ambiguous.
 */
char *dup_messages(const Run *run);

#define assert_times(timing, location, expected) assert_text(dup_times(timing, location), expected)

/* Corrects with options as on the command line, and fails the test if that fails. */
SkewCorrection *run_correct(const Run *run, const char *options);
SkewSettings *settings_new_from_options(const char *options);

/* Whether the two differ by one common shift at most. */
gboolean timings_match(const SkewTiming *a, const SkewTiming *b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)
