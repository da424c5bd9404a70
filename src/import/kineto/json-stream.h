/* Goes through a file in Chrome's Trace Event Format, plain or compressed, in memory that does not
 * grow with it. Blocks; each stream belongs to one thread. */
#pragma once

#include "base/progress.h"
#include "base/vector.h"

#define SKEW_NO_CORRELATION (-1)

/* A number that a writer may replace. */
typedef struct {
  guint64 start, end; /* bytes of the text; both 0 if it is absent */
  gint64 ns;
} SkewJsonTime;

typedef struct {
  char phase;
  gboolean is_id_local; /* to its pid */
  GString *name, *category, *pid, *tid, *id;
  SkewJsonTime ts, dur;
  /* If they are wanted: its arguments as model/slice-args.h takes them, and one of them apart. */
  GString *shape;
  SKEW_VECTOR(gint64) numbers;
  gint64 correlation;
} SkewJsonEvent;

/* What stands around the events, as far as it has been read. */
typedef struct {
  gboolean has_events, is_kineto;
  SkewJsonTime base;
  char *host;        /* or NULL */
  char *distributed; /* the JSON of `distributedInfo`, or NULL */
  gboolean is_cut_off;
  guint64 length, checksum; /* of the text */
} SkewJsonHeader;

/* Each returns FALSE to stop, with an error unless that is no failure. */
typedef struct {
  gboolean (*take_event)(const SkewJsonEvent *event, gpointer data, GError **error);
  /* If set, it gets the text, which is not parsed. The header has only its length and checksum. */
  gboolean (*take_text)(const char *text, gsize length, gpointer data, GError **error);
  gpointer data;
  gboolean wants_arguments;
} SkewJsonSink;

/* `progress` advances by the bytes of the file. A file that is cut off is no error. */
gboolean skew_json_stream_read(const char *path, const SkewJsonSink *sink, SkewJsonHeader *header,
                               SkewProgress *progress, GError **error);
/* In units of which the text's has 10 to the `n_decimals`. A double would round today's dates. */
gboolean skew_json_parse_time(const char *text, gsize length, guint n_decimals, gint64 *ns);
void skew_json_header_clear(SkewJsonHeader *header);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewJsonHeader, skew_json_header_clear)
