/* Kaira runs whose nets have a layout, traced places and edges that carry messages. */
#pragma once

#include "base/vector.h"
#include "support/files.h"

/* Process 0, on the host a, fires "give" from 100 to 220 and sends at 200. Process 1, on b, is idle
 * from 0, receives that at 150 as the token 7 in "in box", and fires "take" with it from 300 to
 * 380. The project has an unused net first. Returns the anchor. */
const char *net_run_write_example(Scratch *scratch);

/* Of the random runs: the place whose tokens have no values, and more than any id. */
#define NET_PLAIN_PLACE 2
#define NET_EARLY 100

/* A token's stay, a firing or a message. */
typedef struct {
  enum {
    NET_TOKEN,
    NET_FIRING,
    NET_SEND
  } kind;
  guint id, process, peer;
  gint64 time, end; /* as recorded; the latter is G_MAXINT64 if it never ends */
} NetAction;

typedef SKEW_VECTOR(NetAction) NetScript;

/* Its clocks differ, and each item's id is its index. A token's value is its index in the script,
 * which the caller frees. A round has about five events. */
NetScript net_run_write_random(const char *anchor, guint n_processes, guint n_rounds, guint32 seed);
