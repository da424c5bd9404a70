/* A net at one instant, under one timing or two, with captions and a key. A sheet is a plain value
 * that borrows what it names. Its copy owns all that, and may go to another thread. */
#pragma once

#include "analysis/net/heat.h"
#include "analysis/net/replay.h"
#include "render/paint/pen.h"
#include "view/playhead.h"

typedef struct {
  SkewScene *scene;
  gboolean corrected;
  const char *title; /* never freed; NULL for the usual one */
  SkewHeat *heat;    /* may be NULL */
} SkewNetPane;

/* Zeroed, it shows the whole net. */
typedef struct {
  double zoom;        /* the logarithm of how much larger it is */
  SkewNetPoint shift; /* of the net's point in the middle, from its centre */
} SkewNetCamera;

typedef struct {
  SkewReplay *replay;
  guint32 net;
  SkewNetPane panes[SKEW_N_SIDES];
  guint n_panes; /* at least 1 */
  SkewPlayhead playhead;
  guint8 *hides_process; /* may be NULL */
  guint32 selected;      /* an item, or SKEW_NONE */
  SkewNetCamera camera;
  const SkewPalette *palette;
  const char *font_family; /* may be NULL; not copied */
  int width, height;
  SkewOmissions omits;
} SkewNetSheet;

SkewNetSheet *skew_net_sheet_new_copy(const SkewNetSheet *sheet);
void skew_net_sheet_free(SkewNetSheet *sheet);

void skew_net_sheet_paint(const SkewNetSheet *sheet, cairo_t *cr);

typedef struct {
  guint pane;
  guint32 item;        /* or SKEW_NONE */
  SkewNetPoint offset; /* from the pane's middle, in the net's lengths */
  double scale;
} SkewNetHit;

SkewNetHit skew_net_sheet_hit(const SkewNetSheet *sheet, double x, double y);
/* An item's name, and then lines on all that it holds. */
char *skew_net_sheet_dup_text(const SkewNetSheet *sheet, guint pane, guint32 item);
