#include "import/kaira/net.h"

#include "base/text.h"
#include "import/kaira/layout.h"

#include <string.h>

typedef struct {
  guint32 items[2];
  SkewOperation operation;
} Edge;

typedef struct {
  SkewKairaNet *net;
  SkewBuilder *builder;
  SkewNetItem *item; /* the one that is open, or NULL */
  Edge edge;         /* the one that is open */
  SKEW_VECTOR(Edge) collective_edges;
} Parser;

/* Whether the current element is a child of a place, a transition, an edge or an area. */
static gboolean
is_in_item(const Parser *parser, GMarkupParseContext *context)
{
  const GSList *parent = g_markup_parse_context_get_element_stack(context)->next;
  return parser->item && parent && parent->next && g_str_equal(parent->next->data, "net");
}

static void
start_element(GMarkupParseContext *context, const char *element, const char **names,
              const char **values, gpointer data, GError **error)
{
  Parser *parser = data;
  SkewKairaNet *net = parser->net;
  const GSList *parent = g_markup_parse_context_get_element_stack(context)->next;
  SkewNets *nets = &parser->builder->trace->nets;

  if (g_str_equal(element, "net")) {
    const char *title = skew_kaira_find_attribute(names, values, "name");
    skew_vector_push(&nets->names, skew_text_dup_printable(*title ? title : "Main"));
  }
  if (is_in_item(parser, context))
    skew_kaira_add_part(parser->item, element, names, values);
  if (!parent || !g_str_equal(parent->data, "net"))
    return;

  guint32 id = skew_kaira_find_id(names, values, "id");
  g_autofree char *given = g_strstrip(g_strdup(skew_kaira_find_attribute(names, values, "name")));
  /* Kaira itself shows an item without a name by its id. */
  g_autofree char *name = *given ? g_strdup(given) : g_strdup_printf("#%u", id);

  if (!(parser->item = skew_kaira_add_item(nets, element, names, values)))
    return;
  *skew_index_map_insert(&net->item_of_id, id, 0) = nets->items.len - 1;
  if (g_str_equal(element, "place")) {
    *skew_index_map_insert(&net->place_of_id, id, 0) = parser->item->place =
        skew_builder_add_place(parser->builder, name);
  } else if (g_str_equal(element, "transition")) {
    gboolean collective = parser->item->is_collective;
    *skew_index_map_insert(&net->transition_of_id, id, 0) = net->transitions.len;
    skew_vector_push(
        &net->transitions,
        (SkewKairaTransition){
            skew_builder_add_region(parser->builder, name, SKEW_REGION_WORK, FALSE),
            collective ? skew_builder_add_communicator(parser->builder, name, FALSE) : SKEW_NONE,
            SKEW_OPERATION_NET_BARRIER});
  } else if (g_str_equal(element, "edge")) {
    parser->edge = (Edge){{skew_kaira_find_id(names, values, "from_item"),
                           skew_kaira_find_id(names, values, "to_item")}};
  }
}

/* An inscription starts with its options in brackets: "[bulk, allgather] x". */
static void
read_text(GMarkupParseContext *context, const char *text, gsize length, gpointer data,
          GError **error)
{
  static const struct {
    const char *word;
    SkewOperation operation;
  } options[] = {{"bcast", SKEW_OPERATION_BROADCAST},
                 {"scatter", SKEW_OPERATION_SCATTER},
                 {"gather", SKEW_OPERATION_GATHER},
                 {"allgather", SKEW_OPERATION_NET_ALLGATHER}};
  Parser *parser = data;

  const char *element = g_markup_parse_context_get_element(context);
  g_autofree char *whole = g_strndup(text, length);

  if (element && is_in_item(parser, context))
    skew_kaira_add_text(parser->item, element, whole);
  if (g_strcmp0(element, "inscription") != 0)
    return;
  g_auto(GStrv) inscriptions = g_strsplit(whole, ";", -1);
  for (char **inscription = inscriptions; *inscription; inscription++) {
    if (*g_strchug(*inscription) != '[')
      continue;
    (*inscription)[strcspn(*inscription, "]")] = '\0';
    g_auto(GStrv) words = g_strsplit_set(*inscription + 1, ",( \t\r\n", -1);
    for (guint i = 0; i < G_N_ELEMENTS(options); i++) {
      if (g_strv_contains((const char *const *)words, options[i].word)) {
        parser->edge.operation = options[i].operation;
        skew_vector_push(&parser->collective_edges, parser->edge);
      }
    }
  }
}

gboolean
skew_kaira_net_parse(SkewKairaNet *net, SkewBuilder *builder, GBytes *project, guint first_line,
                     GError **error)
{
  static const GMarkupParser callbacks = {.start_element = start_element, .text = read_text};
  Parser parser = {net, builder};
  g_autoptr(GMarkupParseContext) context =
      g_markup_parse_context_new(&callbacks, G_MARKUP_TREAT_CDATA_AS_TEXT, &parser, NULL);
  g_autofree char *lines_before = g_strnfill(first_line - 1, '\n');
  gsize length;
  const char *text = g_bytes_get_data(project, &length);

  gboolean parsed = g_markup_parse_context_parse(context, lines_before, -1, error) &&
                    g_markup_parse_context_parse(context, length ? text : "", length, error) &&
                    g_markup_parse_context_end_parse(context, error);

  for (guint32 i = 0; i < parser.collective_edges.len; i++) {
    const Edge *edge = &parser.collective_edges.at[i];
    for (int end = 0; end < 2; end++) {
      guint32 transition = skew_index_map_get(&net->transition_of_id, edge->items[end], 0);
      if (transition != SKEW_NONE)
        net->transitions.at[transition].operation = edge->operation;
    }
  }
  g_free(parser.collective_edges.at);
  skew_kaira_link_edges(&builder->trace->nets, &net->item_of_id);

  net->idle_region = skew_builder_add_region(builder, "Idle", SKEW_REGION_IDLE, TRUE);
  net->receive_region =
      skew_builder_add_region(builder, "Receive", SKEW_REGION_COMMUNICATION, FALSE);
  net->unknown_transition_region =
      skew_builder_add_region(builder, "(undefined)", SKEW_REGION_WORK, FALSE);
  net->unknown_place = skew_builder_add_place(builder, "(undefined)");
  return parsed;
}

void
skew_kaira_net_clear(SkewKairaNet *net)
{
  g_free(net->transitions.at);
  skew_index_map_clear(&net->transition_of_id);
  skew_index_map_clear(&net->place_of_id);
  skew_index_map_clear(&net->item_of_id);
}
