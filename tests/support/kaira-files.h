/* Kaira's files, written from text. A stream is records such as "T 100 7, r 1 5, M 120 64 9 1 2",
 * each a letter and its fields in their order. A send's count is that of the targets that follow
 * its edge. */
#pragma once

#include <glib.h>

/* Places 5 "inbox" and 6 (unnamed); transitions 7 "work <a&b>", and the collective 8 "meet" (a
 * barrier), 9 "share" (an allgather) and 10 "tell" (a broadcast). */
extern const char kaira_project[];

/* `inittime` is left out if it is negative. */
GBytes *kaira_stream_new(const char *host, gint64 inittime, guint pointer_size,
                         const char *records);

/* Writes `anchor` and a .ktt for each of the streams. */
void kaira_write_streams(const char *anchor, guint pointer_size, guint n_threads,
                         GPtrArray *streams);
/* The same for NULL-terminated streams, which it takes. */
void kaira_write(const char *anchor, guint pointer_size, guint n_threads,
                 ...) G_GNUC_NULL_TERMINATED;
