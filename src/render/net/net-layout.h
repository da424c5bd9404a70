/* Where a net's edges run and its texts stand, in the net's own lengths. It follows the author, but
 * parts what would lie on top of each other. Any thread. */
#pragma once

#include "model/net.h"
#include "render/paint/pen.h"

/* The net's texts are this much smaller than the pen's. */
#define SKEW_NET_TEXT_SCALE 0.9
#define SKEW_NET_LINE 13.0

typedef struct {
  double left, top, right, bottom;
} SkewNetBox;

typedef struct {
  char *const *lines; /* borrowed */
  SkewNetBox box;
  guint32 item;
  gboolean is_name;
} SkewNetText;

typedef SKEW_VECTOR(SkewNetPoint) SkewNetRoute;

typedef struct {
  const SkewNets *nets; /* borrowed */
  SkewIndices items;    /* that are drawn, from the back to the front */
  SkewNetRoute *routes; /* [item], of an edge */
  guint8 *holds_name;   /* [item]; otherwise a place has room for its count */
  SKEW_VECTOR(SkewNetText) texts;
  SkewNetBox bounds;
} SkewNetLayout;

SkewNetLayout skew_net_layout(const SkewNets *nets, guint32 net, const SkewPen *pen);
void skew_net_layout_clear(SkewNetLayout *layout);
/* The item within `reach` of a point, or SKEW_NONE. Areas do not count. */
guint32 skew_net_layout_find(const SkewNetLayout *layout, SkewNetPoint point, double reach);

SkewNetBox skew_net_item_get_box(const SkewNetItem *item);
/* At `share` of its length. */
SkewNetPoint skew_net_route_get_point(const SkewNetRoute *route, double share);

static inline SkewNetPoint
skew_net_box_get_centre(SkewNetBox box)
{
  return (SkewNetPoint){(box.left + box.right) / 2, (box.top + box.bottom) / 2};
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SkewNetLayout, skew_net_layout_clear)
