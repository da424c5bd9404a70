#include "render/net/net-layout.h"

#include "base/index-map.h"

#include <math.h>

/* Between straight edges that join the same two items. */
#define EDGE_SPACING 14
/* From a label's corner to its text, as in Kaira's editor. */
#define PADDING_X 6
#define PADDING_Y 2
#define MAX_TEXT_WIDTH 420
/* An inscription moves if more than this share of it would cover something. */
#define MAX_OVERLAP 0.1
/* Moving labels takes quadratic time, and so large a net was laid out with care. */
#define MAX_MOVED_ITEMS 150
#define N_HALVINGS 16
/* Covering a text or an item is this much worse than lying near another edge. */
#define NODE_WEIGHT 6

SkewNetBox
skew_net_item_get_box(const SkewNetItem *item)
{
  return (SkewNetBox){item->corner.x - item->radius, item->corner.y - item->radius,
                      item->corner.x + item->size.x + item->radius,
                      item->corner.y + item->size.y + item->radius};
}

static SkewNetPoint
blend(SkewNetPoint from, SkewNetPoint to, double share)
{
  return (SkewNetPoint){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
}

static double
measure(SkewNetPoint from, SkewNetPoint to)
{
  return hypot(to.x - from.x, to.y - from.y);
}

static double
get_distance_to_shape(const SkewNetItem *item, SkewNetPoint point)
{
  SkewNetPoint nearest = {CLAMP(point.x, item->corner.x, item->corner.x + item->size.x),
                          CLAMP(point.y, item->corner.y, item->corner.y + item->size.y)};
  return measure(point, nearest) - item->radius;
}

static SkewNetPoint
find_border(const SkewNetItem *item, SkewNetPoint inside, SkewNetPoint outside)
{
  for (int i = 0; i < N_HALVINGS; i++) {
    SkewNetPoint middle = blend(inside, outside, 0.5);
    *(get_distance_to_shape(item, middle) > 0 ? &outside : &inside) = middle;
  }
  return outside;
}

SkewNetPoint
skew_net_route_get_point(const SkewNetRoute *route, double share)
{
  double rest = 0;
  guint32 i = 1;

  for (guint32 j = 1; j < route->len; j++)
    rest += share * measure(route->at[j - 1], route->at[j]);
  for (; i + 1 < route->len && rest > measure(route->at[i - 1], route->at[i]); i++)
    rest -= measure(route->at[i - 1], route->at[i]);
  return blend(route->at[i - 1], route->at[i],
               rest / fmax(measure(route->at[i - 1], route->at[i]), 1e-9));
}

/* `aside` moves a straight one across its direction. */
static SkewNetRoute
find_route(const SkewNets *nets, const SkewNetItem *edge, double aside)
{
  const SkewNetItem *from = &nets->items.at[edge->from], *to = &nets->items.at[edge->to];
  SkewNetPoint start = skew_net_box_get_centre(skew_net_item_get_box(from)),
               end = skew_net_box_get_centre(skew_net_item_get_box(to));
  double factor = aside / fmax(measure(start, end), 1);
  SkewNetPoint shift = {(start.y - end.y) * factor, (end.x - start.x) * factor};
  SkewNetRoute route = {0};

  start = (SkewNetPoint){start.x + shift.x, start.y + shift.y};
  end = (SkewNetPoint){end.x + shift.x, end.y + shift.y};
  skew_vector_push(&route, find_border(from, start, edge->bends.len ? edge->bends.at[0] : end));
  SKEW_FOR_EACH (bend, &edge->bends)
    skew_vector_push(&route, *bend);
  skew_vector_push(&route,
                   find_border(to, end, edge->bends.len ? skew_vector_last(&edge->bends) : start));
  return route;
}

static void
route_edges(SkewNetLayout *layout)
{
  g_auto(SkewIndexMap) totals = {0}, done = {0};

  for (int counts = TRUE; counts >= FALSE; counts--) {
    SKEW_FOR_EACH (index, &layout->items) {
      const SkewNetItem *edge = &layout->nets->items.at[*index];
      guint32 low = MIN(edge->from, edge->to), high = MAX(edge->from, edge->to);
      double aside = 0;

      if (edge->kind != SKEW_NET_EDGE)
        continue;
      if (!edge->bends.len) {
        guint32 n = ++*skew_index_map_insert(counts ? &totals : &done, low, high);
        aside = (n - skew_index_map_get(&totals, low, high) / 2.0) *
                (edge->from == low ? EDGE_SPACING : -EDGE_SPACING);
      }
      if (!counts)
        layout->routes[*index] = find_route(layout->nets, edge, aside);
    }
  }
}

static SkewNetPoint
measure_text(const SkewPen *pen, char *const *lines)
{
  SkewNetPoint size = {0};

  for (; *lines; lines++)
    size = (SkewNetPoint){
        fmax(size.x, fmin(skew_pen_measure(pen, *lines) * SKEW_NET_TEXT_SCALE, MAX_TEXT_WIDTH)),
        size.y + SKEW_NET_LINE};
  return size;
}

static SkewNetBox
get_box_around(SkewNetPoint centre, SkewNetPoint size)
{
  return (SkewNetBox){centre.x - size.x / 2, centre.y - size.y / 2, centre.x + size.x / 2,
                      centre.y + size.y / 2};
}

static double
get_overlap(SkewNetBox a, SkewNetBox b)
{
  return fmax(fmin(a.right, b.right) - fmax(a.left, b.left), 0) *
         fmax(fmin(a.bottom, b.bottom) - fmax(a.top, b.top), 0);
}

/* Where `box` would cover places, transitions and texts. */
static double
measure_cover(const SkewNetLayout *layout, SkewNetBox box)
{
  double sum = 0;

  SKEW_FOR_EACH (index, &layout->items)
    if (layout->nets->items.at[*index].kind >= SKEW_NET_PLACE)
      sum += get_overlap(box, skew_net_item_get_box(&layout->nets->items.at[*index]));
  SKEW_FOR_EACH (text, &layout->texts)
    sum += get_overlap(box, text->box);
  return sum;
}

/* The length of a route within a box. */
static double
measure_crossing(const SkewNetRoute *route, SkewNetBox box)
{
  double sum = 0;

  for (guint32 i = 1; i < route->len; i++) {
    SkewNetPoint from = route->at[i - 1], to = route->at[i];
    double left = (box.left - from.x) / (to.x - from.x),
           right = (box.right - from.x) / (to.x - from.x),
           top = (box.top - from.y) / (to.y - from.y),
           bottom = (box.bottom - from.y) / (to.y - from.y);
    double enters = fmax(fmax(fmin(left, right), fmin(top, bottom)), 0),
           leaves = fmin(fmin(fmax(left, right), fmax(top, bottom)), 1);

    sum += leaves > enters ? (leaves - enters) * measure(from, to) : 0;
  }
  return sum;
}

/* Beside its edge, as near the middle as it is free. */
static SkewNetBox
find_room(const SkewNetLayout *layout, const SkewNetRoute *route, SkewNetPoint size)
{
  static const double shares[] = {0.5, 0.35, 0.65, 0.2, 0.8};
  SkewNetBox best = {0};
  double least = INFINITY;

  for (guint i = 0; i < 4 * G_N_ELEMENTS(shares) && least > 0; i++) {
    double share = shares[i / 2 % G_N_ELEMENTS(shares)],
           further = i < 2 * G_N_ELEMENTS(shares) ? 0 : 2 * EDGE_SPACING;
    SkewNetPoint at = skew_net_route_get_point(route, share),
                 next = skew_net_route_get_point(route, share + 0.01);
    double length = fmax(measure(at, next), 1e-9) * (i % 2 ? -1 : 1);
    SkewNetPoint normal = {(next.y - at.y) / length, (at.x - next.x) / length};
    double away =
        fabs(normal.x) * size.x / 2 + fabs(normal.y) * size.y / 2 + PADDING_Y + 1 + further;
    SkewNetBox box =
        get_box_around((SkewNetPoint){at.x + away * normal.x, at.y + away * normal.y}, size);
    double cover = layout->items.len <= MAX_MOVED_ITEMS
                       ? NODE_WEIGHT * measure_cover(layout, box) + further * size.y
                       : 0;

    for (guint32 j = 0; j < layout->items.len && layout->items.len <= MAX_MOVED_ITEMS; j++) {
      const SkewNetRoute *other = &layout->routes[layout->items.at[j]];
      cover += other == route
                   ? 0
                   : SKEW_NET_LINE * measure_crossing(
                                         other, (SkewNetBox){box.left, box.top - EDGE_SPACING,
                                                             box.right, box.bottom + EDGE_SPACING});
    }
    best = cover < least ? box : best;
    least = fmin(least, cover);
  }
  return best;
}

static void
add_name(SkewNetLayout *layout, const SkewPen *pen, guint32 index)
{
  const SkewNetItem *item = &layout->nets->items.at[index];
  SkewNetBox box = skew_net_item_get_box(item);
  SkewNetPoint size = measure_text(pen, item->lines), centre = skew_net_box_get_centre(box);

  if (item->kind < SKEW_NET_PLACE || !*item->lines)
    return;
  layout->holds_name[index] =
      item->kind == SKEW_NET_TRANSITION || (item->size.x > 0 && size.x < box.right - box.left);
  if (!layout->holds_name[index])
    centre = (SkewNetPoint){centre.x + fmin(item->radius * 0.75 - size.x / 2, 0),
                            box.top - size.y / 2 - 1};
  skew_vector_push(&layout->texts,
                   (SkewNetText){item->lines, get_box_around(centre, size), index, TRUE});
}

static void
add_label(SkewNetLayout *layout, const SkewPen *pen, guint32 index, const SkewNetLabel *label)
{
  const SkewNetItem *item = &layout->nets->items.at[index];
  SkewNetPoint size = measure_text(pen, label->lines), corner = label->corner;
  gboolean is_placed = !isnan(corner.x + corner.y);

  if (!is_placed)
    corner = (SkewNetPoint){skew_net_item_get_box(item).right,
                            item->corner.y + (double)(label - item->labels.at) * SKEW_NET_LINE};

  SkewNetBox box = {corner.x + PADDING_X, corner.y + PADDING_Y, corner.x + PADDING_X + size.x,
                    corner.y + PADDING_Y + size.y};
  gboolean covers = layout->items.len <= MAX_MOVED_ITEMS &&
                    measure_cover(layout, box) > MAX_OVERLAP * size.x * size.y;
  if (item->kind == SKEW_NET_EDGE && (!is_placed || covers))
    box = find_room(layout, &layout->routes[index], size);
  if (*label->lines)
    skew_vector_push(&layout->texts, (SkewNetText){label->lines, box, index});
}

static void
include(SkewNetBox *bounds, SkewNetBox box)
{
  *bounds = (SkewNetBox){fmin(bounds->left, box.left), fmin(bounds->top, box.top),
                         fmax(bounds->right, box.right), fmax(bounds->bottom, box.bottom)};
}

SkewNetLayout
skew_net_layout(const SkewNets *nets, guint32 net, const SkewPen *pen)
{
  SkewNetLayout layout = {nets, .routes = g_new0(SkewNetRoute, nets->items.len + 1),
                          g_new0(guint8, nets->items.len + 1),
                          .bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY}};

  for (SkewNetKind kind = SKEW_NET_AREA; kind <= SKEW_NET_TRANSITION; kind++)
    for (guint32 i = 0; i < nets->items.len; i++)
      if (nets->items.at[i].net == net && nets->items.at[i].kind == kind &&
          (kind != SKEW_NET_EDGE || nets->items.at[i].from != SKEW_NONE))
        skew_vector_push(&layout.items, i);
  route_edges(&layout);
  SKEW_FOR_EACH (index, &layout.items)
    add_name(&layout, pen, *index);
  /* The inscriptions come last, as only they can move. */
  for (int of_edges = FALSE; of_edges <= TRUE; of_edges++)
    SKEW_FOR_EACH (index, &layout.items)
      SKEW_FOR_EACH (label, &nets->items.at[*index].labels)
        if ((nets->items.at[*index].kind == SKEW_NET_EDGE) == of_edges)
          add_label(&layout, pen, *index, label);

  SKEW_FOR_EACH (index, &layout.items) {
    if (nets->items.at[*index].kind != SKEW_NET_EDGE)
      include(&layout.bounds, skew_net_item_get_box(&nets->items.at[*index]));
    SKEW_FOR_EACH (point, &layout.routes[*index])
      include(&layout.bounds, get_box_around(*point, (SkewNetPoint){0}));
  }
  SKEW_FOR_EACH (text, &layout.texts)
    include(&layout.bounds, text->box);
  if (!layout.items.len)
    layout.bounds = (SkewNetBox){0};
  return layout;
}

void
skew_net_layout_clear(SkewNetLayout *layout)
{
  SKEW_FOR_EACH (index, &layout->items)
    g_free(layout->routes[*index].at);
  g_free(layout->routes);
  g_free(layout->holds_name);
  g_free(layout->items.at);
  g_free(layout->texts.at);
}

static double
get_distance_to_route(const SkewNetRoute *route, SkewNetPoint point)
{
  double least = INFINITY;

  for (const SkewNetPoint *to = route->at + 1, *from = route->at; to < route->at + route->len;
       from = to++) {
    double share =
        ((point.x - from->x) * (to->x - from->x) + (point.y - from->y) * (to->y - from->y)) /
        fmax(pow(measure(*from, *to), 2), 1e-9);
    least = fmin(least, measure(point, blend(*from, *to, CLAMP(share, 0, 1))));
  }
  return least;
}

guint32
skew_net_layout_find(const SkewNetLayout *layout, SkewNetPoint point, double reach)
{
  guint32 found = SKEW_NONE;

  SKEW_FOR_EACH (index, &layout->items) {
    const SkewNetItem *item = &layout->nets->items.at[*index];
    double distance = item->kind == SKEW_NET_EDGE
                          ? get_distance_to_route(&layout->routes[*index], point)
                      : item->kind == SKEW_NET_AREA ? INFINITY
                                                    : fmax(get_distance_to_shape(item, point), 0);

    found = distance <= reach ? *index : found;
    reach = fmin(reach, distance);
  }
  SKEW_FOR_EACH (text, &layout->texts)
    if (found == SKEW_NONE && layout->nets->items.at[text->item].kind != SKEW_NET_AREA &&
        get_overlap(text->box, get_box_around(point, (SkewNetPoint){1, 1})) > 0)
      found = text->item;
  return found;
}
