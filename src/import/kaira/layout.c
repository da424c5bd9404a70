#include "import/kaira/layout.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

/* Cairo's coordinates have 24 bits. */
#define MAX_COORDINATE 1e6
#define MAX_LINES 12
/* What Kaira's editor gives a new item. */
#define PLACE_RADIUS 20
#define TRANSITION_WIDTH 70
#define TRANSITION_HEIGHT 36

static const char *const label_elements[] = {"inscription", "guard", "place-type",
                                             "init",        "root",  NULL};

const char *
skew_kaira_find_attribute(const char **names, const char **values, const char *name)
{
  for (guint i = 0; names[i]; i++)
    if (g_str_equal(names[i], name))
      return values[i];
  return "";
}

guint32
skew_kaira_find_id(const char **names, const char **values, const char *name)
{
  return (guint32)g_ascii_strtoll(skew_kaira_find_attribute(names, values, name), NULL, 10);
}

static gboolean
is_true(const char **names, const char **values, const char *name)
{
  return g_ascii_strcasecmp(skew_kaira_find_attribute(names, values, name), "true") == 0;
}

static double
find_length(const char **names, const char **values, const char *name, double otherwise)
{
  const char *text = skew_kaira_find_attribute(names, values, name);
  char *end;
  double length = g_ascii_strtod(text, &end);

  return end == text || isnan(length) ? otherwise : CLAMP(length, -MAX_COORDINATE, MAX_COORDINATE);
}

static SkewNetPoint
find_point(const char **names, const char **values, double otherwise)
{
  return (SkewNetPoint){find_length(names, values, "x", otherwise),
                        find_length(names, values, "y", otherwise)};
}

static GStrv
dup_lines(const char *text)
{
  g_autofree char *stripped = g_strstrip(g_strdup(text));
  GStrv lines = g_strsplit(stripped, "\n", MAX_LINES);

  for (char **line = lines; *line; line++) {
    g_autofree char *raw = *line;
    *line = skew_text_dup_printable(g_strchomp(g_strdelimit(raw, "\t\r\n", ' ')));
  }
  return lines;
}

static void
add_label(SkewNetItem *item, const char *text, SkewNetPoint corner)
{
  skew_vector_push(&item->labels, (SkewNetLabel){dup_lines(text), corner});
}

SkewNetItem *
skew_kaira_add_item(SkewNets *nets, const char *element, const char **names, const char **values)
{
  static const char *const elements[] = {[SKEW_NET_AREA] = "area",
                                         [SKEW_NET_EDGE] = "edge",
                                         [SKEW_NET_PLACE] = "place",
                                         [SKEW_NET_TRANSITION] = "transition"};
  /* Old projects have their labels as attributes. */
  static const char *const old_labels[] = {"inscription", "guard", "place_type", "init_string",
                                           "init-expr"};
  SkewNetItem item = {
      .net = nets->names.len - 1, .corner = find_point(names, values, 0), .place = SKEW_NONE};

  while (item.kind < G_N_ELEMENTS(elements) && !g_str_equal(element, elements[item.kind]))
    item.kind++;
  if (item.kind == G_N_ELEMENTS(elements))
    return NULL;

  gboolean is_transition = item.kind == SKEW_NET_TRANSITION;
  SkewNetPoint size = {find_length(names, values, "sx", is_transition * TRANSITION_WIDTH),
                       find_length(names, values, "sy", is_transition * TRANSITION_HEIGHT)};
  item.corner = (SkewNetPoint){item.corner.x + fmin(size.x, 0), item.corner.y + fmin(size.y, 0)};
  item.size = (SkewNetPoint){fabs(size.x), fabs(size.y)};
  item.radius =
      item.kind == SKEW_NET_PLACE ? fmax(find_length(names, values, "radius", PLACE_RADIUS), 1) : 0;
  item.lines = dup_lines(skew_kaira_find_attribute(names, values, "name"));
  /* Kaira itself shows an item without a name by its id. */
  item.name = *item.lines ? g_strjoinv(" ", item.lines)
                          : g_strdup_printf("#%u", skew_kaira_find_id(names, values, "id"));
  item.is_collective = is_true(names, values, "collective");
  item.is_bidirectional = is_true(names, values, "bidirectional");
  item.from = skew_kaira_find_id(names, values, "from_item");
  item.to = skew_kaira_find_id(names, values, "to_item");
  for (guint i = 0; i < G_N_ELEMENTS(old_labels); i++)
    if (*skew_kaira_find_attribute(names, values, old_labels[i]))
      add_label(&item, skew_kaira_find_attribute(names, values, old_labels[i]),
                (SkewNetPoint){NAN, NAN});
  skew_vector_push(&nets->items, item);
  return &skew_vector_last(&nets->items);
}

void
skew_kaira_add_part(SkewNetItem *item, const char *element, const char **names, const char **values)
{
  if (g_strv_contains(label_elements, element))
    add_label(item, "", find_point(names, values, NAN));
  else if (g_str_equal(element, "point"))
    skew_vector_push(&item->bends, find_point(names, values, 0));
  /* Old projects have one such element for each function that is traced. */
  else if (g_str_equal(element, "trace"))
    item->is_traced |=
        is_true(names, values, "trace-tokens") || *skew_kaira_find_attribute(names, values, "name");
}

void
skew_kaira_add_text(SkewNetItem *item, const char *element, const char *text)
{
  if (!text[strspn(text, " \t\r\n")])
    return;
  item->has_code |= g_str_equal(element, "code");
  if (g_strv_contains(label_elements, element)) {
    g_autofree char *root = g_str_equal(element, "root") ? g_strdup_printf("root(%s)", text) : NULL;
    g_strfreev(skew_vector_last(&item->labels).lines);
    skew_vector_last(&item->labels).lines = dup_lines(root ? root : text);
  }
}

static guint32
find_end(const SkewNets *nets, const SkewIndexMap *item_of_id, guint32 net, guint32 id)
{
  guint32 index = skew_index_map_get(item_of_id, id, 0);
  return index != SKEW_NONE && nets->items.at[index].net == net &&
                 nets->items.at[index].kind >= SKEW_NET_PLACE
             ? index
             : SKEW_NONE;
}

void
skew_kaira_link_edges(SkewNets *nets, const SkewIndexMap *item_of_id)
{
  SKEW_FOR_EACH (edge, &nets->items) {
    gboolean is_edge = edge->kind == SKEW_NET_EDGE;

    edge->from = is_edge ? find_end(nets, item_of_id, edge->net, edge->from) : SKEW_NONE;
    edge->to = is_edge ? find_end(nets, item_of_id, edge->net, edge->to) : SKEW_NONE;
    if (edge->from == SKEW_NONE || edge->to == SKEW_NONE) {
      edge->from = edge->to = SKEW_NONE;
      continue;
    }
    g_free(edge->name);
    edge->name =
        g_strconcat(nets->items.at[edge->from].name, edge->is_bidirectional ? " ↔ " : " → ",
                    nets->items.at[edge->to].name, NULL);
  }
}
