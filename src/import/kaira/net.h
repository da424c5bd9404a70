/* The names and the collective transitions of a Kaira project's nets. Read-only once parsed. */
#pragma once

#include "base/index-map.h"
#include "import/build/builder.h"

typedef struct {
  guint32 region;
  guint32 communicator; /* SKEW_NONE unless it is collective */
  SkewOperation operation;
} SkewKairaTransition;

typedef struct {
  SKEW_VECTOR(SkewKairaTransition) transitions;
  SkewIndexMap transition_of_id, place_of_id, item_of_id;
  /* Stand-ins for ids that the project lacks, and the regions that are no transitions. */
  guint32 unknown_transition_region, unknown_place, idle_region, receive_region;
} SkewKairaNet;

/* Defines nets, regions, places and communicators in `builder`. After an error, which is GMarkup's,
 * `net` holds what came before it. `first_line` is the number that the XML's first line has in its
 * file.
 */
gboolean skew_kaira_net_parse(SkewKairaNet *net, SkewBuilder *builder, GBytes *project,
                              guint first_line, GError **error);
void skew_kaira_net_clear(SkewKairaNet *net);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewKairaNet, skew_kaira_net_clear)
