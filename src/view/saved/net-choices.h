/* What the Net page shows, as its group in a session keeps it. A plain value; any thread. */
#pragma once

#include "analysis/net/heat.h"
#include "view/playhead.h"

typedef struct {
  guint32 net; /* SKEW_NONE for the one that ran */
  SkewHeatKind heat;
  gboolean has_playhead;
  SkewPlayhead playhead;
} SkewNetChoices;

/* A key that is missing or unfit gives the default. */
SkewNetChoices skew_net_choices_load(GKeyFile *keys, const SkewTrace *trace);
void skew_net_choices_save(SkewNetChoices choices, GKeyFile *keys);
