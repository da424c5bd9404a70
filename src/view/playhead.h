/* An instant that means the same under every timing: what one location's clock shows so long after
 * one of its events. A plain value; any thread. */
#pragma once

#include "view/scene.h"

typedef struct {
  SkewEventRef event;
  gint64 later; /* ticks; may be negative */
} SkewPlayhead;

/* Times count from the scene's start. A location without events gives way to the first that has
 * any. */
SkewPlayhead skew_playhead_at(const SkewScene *scene, guint32 location, gint64 time);
gint64 skew_playhead_get_time(SkewPlayhead playhead, const SkewScene *scene);
