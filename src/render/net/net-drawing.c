#include "render/net/net-drawing.h"

#include "base/duration.h"
#include "base/text.h"
#include "render/charts/legend.h"

#include <glib/gi18n.h>
#include <math.h>

/* In the net's lengths. */
#define LINE_WIDTH 1.3
#define HEAD_LENGTH 10
#define INNER_BORDER 3
#define HOTTEST_EDGE 12
/* In pixels, as the marking stays legible at any zoom. */
#define TAG_HEIGHT 15
#define TAG_PADDING 4
#define MAX_TAG_WIDTH 170
#define DOT_RADIUS 4.5
/* Names, other texts, and the values of tokens, show from these scales on. */
#define MIN_NAMED_SCALE 0.1
#define MIN_TEXT_SCALE 0.4
#define MIN_VALUE_SCALE 0.45
/* A name that would shrink below the first stands above its item, at the second. */
#define MIN_INNER_SCALE 0.7
#define MIN_NAME_SCALE 0.95
#define MAX_LISTED 3
#define MAX_VALUE_CHARACTERS 10
#define MAX_TAG_MOVES 8
#define MAX_AVOIDED_TAGS 200
/* A share of the greatest. Less gets no figure. */
#define MIN_NAMED_HEAT 0.01

typedef SKEW_VECTOR(SkewNetBox) Tags;

static SkewNetPoint
to_screen(const SkewNetDrawing *drawing, SkewNetPoint point)
{
  return (SkewNetPoint){drawing->origin.x + drawing->scale * point.x,
                        drawing->origin.y + drawing->scale * point.y};
}

static SkewNetBox
box_to_screen(const SkewNetDrawing *drawing, SkewNetBox box)
{
  SkewNetPoint start = to_screen(drawing, (SkewNetPoint){box.left, box.top}),
               end = to_screen(drawing, (SkewNetPoint){box.right, box.bottom});
  return (SkewNetBox){start.x, start.y, end.x, end.y};
}

static void
trace_shape(cairo_t *cr, SkewNetBox box, double radius)
{
  cairo_new_sub_path(cr);
  cairo_arc(cr, box.right - radius, box.top + radius, radius, -G_PI_2, 0);
  cairo_arc(cr, box.right - radius, box.bottom - radius, radius, 0, G_PI_2);
  cairo_arc(cr, box.left + radius, box.bottom - radius, radius, G_PI_2, G_PI);
  cairo_arc(cr, box.left + radius, box.top + radius, radius, G_PI, 3 * G_PI_2);
  cairo_close_path(cr);
}

static void
stroke(cairo_t *cr, SkewColor color, double alpha, double width)
{
  skew_color_use(cr, color, alpha);
  cairo_set_line_width(cr, width);
  cairo_stroke_preserve(cr);
}

static void
fill(cairo_t *cr, SkewColor color, double alpha)
{
  skew_color_use(cr, color, alpha);
  cairo_fill_preserve(cr);
}

static SkewColor
get_heat_color(const SkewPalette *palette, SkewHeatKind kind)
{
  return kind == SKEW_HEAT_WAITING ? palette->wait : palette->shades[SKEW_GROUP_COLLECTIVE][0];
}

static double
get_heat(const SkewNetDrawing *drawing, guint32 item)
{
  return drawing->heat ? (double)drawing->heat->ticks[item] / (double)MAX(drawing->most_heat, 1)
                       : 0;
}

static void
paint_head(cairo_t *cr, SkewNetPoint from, SkewNetPoint to)
{
  double angle = atan2(to.y - from.y, to.x - from.x);

  cairo_new_path(cr);
  cairo_move_to(cr, to.x, to.y);
  for (int side = -1; side <= 1; side += 2)
    cairo_line_to(cr, to.x - HEAD_LENGTH * cos(angle + side * 0.4),
                  to.y - HEAD_LENGTH * sin(angle + side * 0.4));
  cairo_fill(cr);
}

static void
paint_edge(const SkewNetDrawing *drawing, guint32 index)
{
  const SkewPalette *palette = drawing->pen->palette;
  const SkewNetRoute *route = &drawing->layout->routes[index];
  gboolean is_early = drawing->marking->items.at[index].n_early > 0;
  cairo_t *cr = drawing->pen->cr;
  double heat = get_heat(drawing, index);

  SKEW_FOR_EACH (point, route)
    cairo_line_to(cr, point->x, point->y);
  if (heat > 0)
    stroke(cr, get_heat_color(palette, drawing->heat->kind), 0.25 + 0.5 * heat,
           3 + heat * HOTTEST_EDGE);
  if (index == drawing->selected)
    stroke(cr, palette->selection, 0.45, 7 / drawing->scale);
  stroke(cr, is_early ? palette->violation : palette->dim_text, 1,
         is_early ? 2.5 / drawing->scale : LINE_WIDTH);
  paint_head(cr, route->at[route->len - 2], route->at[route->len - 1]);
  if (drawing->trace->nets.items.at[index].is_bidirectional)
    paint_head(cr, route->at[1], route->at[0]);
}

static void
paint_node(const SkewNetDrawing *drawing, guint32 index)
{
  const SkewPalette *palette = drawing->pen->palette;
  const SkewNetItem *item = &drawing->trace->nets.items.at[index];
  const SkewItemState *state = &drawing->marking->items.at[index];
  gboolean fires = item->kind == SKEW_NET_TRANSITION && state->count;
  SkewNetBox box = skew_net_item_get_box(item);
  cairo_t *cr = drawing->pen->cr;
  double heat = get_heat(drawing, index);

  trace_shape(cr, box, item->radius);
  if (index == drawing->selected)
    stroke(cr, palette->selection, 0.45, 10 / drawing->scale);
  fill(cr, state->is_known ? palette->background : palette->band, 1);
  if (heat > 0)
    fill(cr, get_heat_color(palette, drawing->heat->kind), 0.1 + 0.55 * heat);
  cairo_set_dash(cr, (double[]){4, 3}, state->is_known ? 0 : 2, 0);
  stroke(cr,
         state->n_early    ? palette->violation
         : fires           ? palette->critical
         : state->is_known ? palette->text
                           : palette->dim_text,
         1,
         state->n_early || fires ? 3 / drawing->scale
                                 : LINE_WIDTH * (item->is_collective ? 2.5 : 1));
  cairo_new_path(cr);
  /* Kaira marks what has code with a second line. */
  if (item->has_code && box.bottom - box.top > 2 * INNER_BORDER) {
    trace_shape(cr,
                (SkewNetBox){box.left + INNER_BORDER, box.top + INNER_BORDER,
                             box.right - INNER_BORDER, box.bottom - INNER_BORDER},
                fmax(item->radius - INNER_BORDER, 0));
    stroke(cr, palette->dim_text, 0.6, LINE_WIDTH / 2);
  }
  cairo_set_dash(cr, NULL, 0, 0);
}

/* Names stay legible: those above their items grow up and to the left. Returns by how much. */
static double
place_text(const SkewNetDrawing *drawing, const SkewNetText *text, SkewNetBox *box)
{
  gboolean is_inside = drawing->layout->holds_name[text->item];
  double growth = text->is_name && (!is_inside || drawing->scale < MIN_INNER_SCALE)
                      ? fmax(MIN_NAME_SCALE / drawing->scale, 1)
                      : 1,
         width = growth * (text->box.right - text->box.left),
         height = growth * (text->box.bottom - text->box.top);
  SkewNetPoint end = {text->box.right, text->box.bottom};

  if (is_inside && growth > 1)
    end = (SkewNetPoint){skew_net_box_get_centre(text->box).x + width / 2,
                         skew_net_item_get_box(&drawing->trace->nets.items.at[text->item]).top -
                             1 / drawing->scale};
  *box = (SkewNetBox){end.x - width, end.y - height, end.x, end.y};
  return growth;
}

static void
paint_text(const SkewNetDrawing *drawing, const SkewNetText *text)
{
  const SkewPen *pen = drawing->pen;
  double width = (text->box.right - text->box.left) / SKEW_NET_TEXT_SCALE;

  cairo_save(pen->cr);
  SkewNetBox box;
  double scale = SKEW_NET_TEXT_SCALE * place_text(drawing, text, &box);
  cairo_translate(pen->cr, box.left, box.top);
  cairo_scale(pen->cr, scale, scale);
  for (int i = 0; text->lines[i]; i++) {
    double used = fmin(skew_pen_measure(pen, text->lines[i]), width),
           x = text->is_name ? (width - used) / 2 : 0,
           y = (i + 0.5) * SKEW_NET_LINE / SKEW_NET_TEXT_SCALE;

    if (!text->is_name || drawing->scale < MIN_INNER_SCALE) {
      cairo_rectangle(pen->cr, x, y - SKEW_NET_LINE / 2, used, SKEW_NET_LINE);
      skew_color_use(pen->cr, pen->palette->background, 0.7);
      cairo_fill(pen->cr);
    }
    skew_pen_write(pen, text->lines[i], text->is_name ? pen->palette->text : pen->palette->dim_text,
                   x, y, (int)width + 2);
  }
  cairo_restore(pen->cr);
}

static gboolean
is_taken(const Tags *tags, SkewNetBox box)
{
  for (guint32 i = tags->len - MIN(tags->len, MAX_AVOIDED_TAGS); i < tags->len; i++)
    if (box.left < tags->at[i].right && box.right > tags->at[i].left &&
        box.top < tags->at[i].bottom && box.bottom > tags->at[i].top)
      return TRUE;
  return FALSE;
}

/* `align` is 0 for one that starts at the point, and 0.5 for one around it. It makes way for
 * `tags`, unless that is NULL. */
static void
paint_tag(const SkewPen *pen, Tags *tags, const char *text, SkewColor color, SkewNetPoint at,
          double align)
{
  int width = MIN(skew_pen_measure(pen, text), MAX_TAG_WIDTH);
  double whole = MAX(width + 2 * TAG_PADDING, TAG_HEIGHT), left = round(at.x - align * whole),
         top = round(at.y - TAG_HEIGHT / 2.0);

  for (int i = 1; tags && i <= MAX_TAG_MOVES &&
                  is_taken(tags, (SkewNetBox){left, top, left + whole, top + TAG_HEIGHT});
       i++)
    top += (i % 2 ? -i : i) * (TAG_HEIGHT + 1) / 2.0;
  SkewNetBox box = {left, top, left + whole, top + TAG_HEIGHT};
  if (tags)
    skew_vector_push(tags, box);
  trace_shape(pen->cr, box, TAG_HEIGHT / 2.0);
  skew_color_use(pen->cr, color, 1);
  cairo_fill(pen->cr);
  skew_pen_write(pen, text, skew_color_get_ink(color), left + (whole - width) / 2,
                 top + TAG_HEIGHT / 2.0, width + 1);
}

static void
paint_dot(const SkewPen *pen, SkewNetPoint at, gboolean is_early)
{
  for (int corner = 0; corner < 4 && is_early; corner++)
    cairo_line_to(pen->cr, at.x + 1.6 * DOT_RADIUS * cos(corner * G_PI_2),
                  at.y + 1.6 * DOT_RADIUS * sin(corner * G_PI_2));
  if (!is_early)
    cairo_arc(pen->cr, at.x, at.y, DOT_RADIUS, 0, 2 * G_PI);
  cairo_close_path(pen->cr);
  stroke(pen->cr, pen->palette->background, 1, 2);
  fill(pen->cr, is_early ? pen->palette->violation : pen->palette->corrected, 1);
  cairo_new_path(pen->cr);
}

static guint32
get_number(const SkewNetDrawing *drawing, guint32 process)
{
  return skew_part_get_process_number(&drawing->trace->part, process);
}

static void
add_rest(GString *text, guint64 n_left_out)
{
  g_autofree char *count = skew_text_dup_count(n_left_out);
  if (n_left_out)
    g_string_append_printf(text, " +%s", count);
}

/* A token reads "value@process", as in Kaira. */
static void
paint_tokens(const SkewNetDrawing *drawing, guint32 index, Tags *tags)
{
  const SkewPen *pen = drawing->pen;
  const SkewItemState *state = &drawing->marking->items.at[index];
  SkewNetBox box = skew_net_item_get_box(&drawing->trace->nets.items.at[index]);
  SkewNetPoint centre = skew_net_box_get_centre(box),
               at = to_screen(drawing, (SkewNetPoint){drawing->layout->holds_name[index] ? box.right
                                                                                         : centre.x,
                                                      centre.y}),
               below = to_screen(drawing,
                                 (SkewNetPoint){centre.x + (box.right - centre.x) / 2, box.bottom});
  g_autofree char *known = skew_text_dup_count(state->count),
                  *count = !state->is_known || (drawing->marking->n_lost && !state->count)
                               ? g_strdup("?")
                               : g_strconcat(known, drawing->marking->n_lost ? "+?" : "", NULL);

  if (state->count)
    paint_tag(pen, NULL, count, pen->palette->text, at, 0.5);
  else
    skew_pen_write(pen, count, pen->palette->dim_text,
                   at.x - skew_pen_measure(pen, count) / 2.0 +
                       drawing->layout->holds_name[index] * TAG_HEIGHT / 2.0,
                   at.y, MAX_TAG_WIDTH);
  for (guint32 i = 0;
       i < MIN(state->occupants.len, MAX_LISTED) && drawing->scale >= MIN_VALUE_SCALE; i++) {
    const SkewOccupant *token = &state->occupants.at[i];
    g_autoptr(GString) text = g_string_new(NULL);

    const char *value = token->value ? token->value : "•";
    glong length = g_utf8_strlen(value, -1);
    g_autofree char *start = g_utf8_substring(value, 0, MIN(length, MAX_VALUE_CHARACTERS));

    g_string_printf(text, "%s%s@%u", start, length > MAX_VALUE_CHARACTERS ? "…" : "",
                    get_number(drawing, token->receiver));
    add_rest(text, i + 1 == MAX_LISTED ? state->count - MIN(state->count, MAX_LISTED) : 0);
    paint_tag(pen, tags, text->str, token->is_early ? pen->palette->violation : pen->palette->rule,
              (SkewNetPoint){below.x, below.y + (i + 0.6) * (TAG_HEIGHT + 1)}, 1);
  }
}

static void
paint_firings(const SkewNetDrawing *drawing, guint32 index, Tags *tags)
{
  const SkewItemState *state = &drawing->marking->items.at[index];
  SkewNetBox box = skew_net_item_get_box(&drawing->trace->nets.items.at[index]);
  SkewNetPoint at = to_screen(drawing, (SkewNetPoint){skew_net_box_get_centre(box).x, box.bottom});
  guint32 n = MIN(state->occupants.len, SKEW_MAX_OCCUPANTS / 2);
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint32 i = 0; i < n; i++)
    g_string_append_printf(text, "%s%u", i ? " " : "",
                           get_number(drawing, state->occupants.at[i].receiver));
  add_rest(text, state->count - n);
  if (n)
    paint_tag(drawing->pen, tags, text->str, drawing->pen->palette->critical,
              (SkewNetPoint){at.x, at.y + TAG_HEIGHT / 2.0 + 2}, 0.5);
}

static SkewNetPoint
find_message(const SkewNetDrawing *drawing, guint32 edge, const SkewOccupant *message)
{
  return to_screen(
      drawing, skew_net_route_get_point(&drawing->layout->routes[edge],
                                        message->is_early ? 0.8 : 0.15 + 0.55 * message->share));
}

/* The first of the early ones and of the others is named, and stands for the rest. */
static void
paint_messages(const SkewNetDrawing *drawing, guint32 index, Tags *tags)
{
  const SkewItemState *state = &drawing->marking->items.at[index];

  for (guint32 i = state->occupants.len; i-- > 0;) {
    const SkewOccupant *message = &state->occupants.at[i];
    SkewNetPoint at = find_message(drawing, index, message);
    g_autoptr(GString) text = g_string_new(NULL);

    if (i && message[-1].is_early == message->is_early)
      continue;
    g_string_printf(text, "%u→%u",
                    get_number(drawing, drawing->trace->locations.at[message->location].process),
                    get_number(drawing, message->receiver));
    add_rest(text, (message->is_early ? state->n_early : state->count) - 1);
    paint_tag(drawing->pen, tags, text->str,
              message->is_early ? drawing->pen->palette->violation
                                : drawing->pen->palette->corrected,
              (SkewNetPoint){at.x, at.y + TAG_HEIGHT}, 0.5);
  }
}

static void
paint_heat(const SkewNetDrawing *drawing, guint32 index, Tags *tags)
{
  const SkewNetItem *item = &drawing->trace->nets.items.at[index];
  SkewNetBox box = skew_net_item_get_box(item);
  SkewNetPoint at = item->kind == SKEW_NET_EDGE
                        ? skew_net_route_get_point(&drawing->layout->routes[index], 0.62)
                        : (SkewNetPoint){box.right, box.bottom};
  g_autofree char *text =
      skew_duration_dup_text(skew_trace_to_ns(drawing->trace, drawing->heat->ticks[index]));

  paint_tag(drawing->pen, tags, text, get_heat_color(drawing->pen->palette, drawing->heat->kind),
            to_screen(drawing, at), item->kind == SKEW_NET_EDGE ? 0.5 : 0.1);
}

static void
paint_net(const SkewNetDrawing *drawing)
{
  cairo_t *cr = drawing->pen->cr;

  SKEW_FOR_EACH (index, &drawing->layout->items) {
    const SkewNetItem *item = &drawing->trace->nets.items.at[*index];

    if (item->kind == SKEW_NET_AREA) {
      trace_shape(cr, skew_net_item_get_box(item), 0);
      fill(cr, drawing->pen->palette->corrected, 0.1);
      stroke(cr, drawing->pen->palette->rule, 1, LINE_WIDTH);
    } else if (item->kind == SKEW_NET_EDGE) {
      paint_edge(drawing, *index);
    } else {
      paint_node(drawing, *index);
    }
    cairo_new_path(cr);
  }
  for (guint32 i = drawing->layout->texts.len; i-- > 0;)
    if (drawing->scale >= (drawing->layout->texts.at[i].is_name ? MIN_NAMED_SCALE : MIN_TEXT_SCALE))
      paint_text(drawing, &drawing->layout->texts.at[i]);
}

void
skew_net_drawing_paint(const SkewNetDrawing *drawing)
{
  cairo_t *cr = drawing->pen->cr;

  cairo_save(cr);
  cairo_translate(cr, drawing->origin.x, drawing->origin.y);
  cairo_scale(cr, drawing->scale, drawing->scale);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
  paint_net(drawing);
  cairo_restore(cr);

  Tags tags = {0};
  SKEW_FOR_EACH (index, &drawing->layout->items) {
    const SkewNetItem *item = &drawing->trace->nets.items.at[*index];
    const SkewItemState *state = &drawing->marking->items.at[*index];

    if (item->kind >= SKEW_NET_PLACE)
      skew_vector_push(&tags, box_to_screen(drawing, skew_net_item_get_box(item)));
    for (guint32 i = item->kind == SKEW_NET_EDGE ? state->occupants.len : 0; i-- > 0;)
      paint_dot(drawing->pen, find_message(drawing, *index, &state->occupants.at[i]),
                state->occupants.at[i].is_early);
  }
  SKEW_FOR_EACH (text, &drawing->layout->texts) {
    SkewNetBox box;
    place_text(drawing, text, &box);

    if (text->is_name)
      skew_vector_push(&tags, box_to_screen(drawing, box));
  }
  for (guint32 i = drawing->layout->items.len; i-- > 0;) {
    guint32 index = drawing->layout->items.at[i];
    SkewNetKind kind = drawing->trace->nets.items.at[index].kind;

    if (kind != SKEW_NET_AREA)
      (kind == SKEW_NET_PLACE  ? paint_tokens
       : kind == SKEW_NET_EDGE ? paint_messages
                               : paint_firings)(drawing, index, &tags);
  }
  SKEW_FOR_EACH (index, &drawing->layout->items)
    if (get_heat(drawing, *index) >= MIN_NAMED_HEAT)
      paint_heat(drawing, *index, &tags);
  g_free(tags.at);
}

void
skew_net_symbol_paint(const SkewPen *pen, double x, double y, int symbol)
{
  SkewNetPoint at = {x + SKEW_SYMBOL_WIDTH - 6, y};
  gboolean is_round = symbol <= SKEW_NET_SYMBOL_UNKNOWN;

  cairo_new_path(pen->cr);
  if (symbol == SKEW_NET_SYMBOL_MESSAGE || symbol == SKEW_NET_SYMBOL_EARLY) {
    paint_dot(pen, at, symbol == SKEW_NET_SYMBOL_EARLY);
    return;
  }
  trace_shape(pen->cr, (SkewNetBox){at.x - 5.5, y - 5.5, at.x + 5.5, y + 5.5}, is_round ? 5.5 : 1);
  cairo_set_dash(pen->cr, (double[]){2, 2}, 2, 0);
  if (symbol == SKEW_NET_SYMBOL_UNKNOWN)
    stroke(pen->cr, pen->palette->dim_text, 1, 1);
  else
    fill(pen->cr,
         is_round ? pen->palette->text
         : symbol == SKEW_NET_SYMBOL_FIRING
             ? pen->palette->critical
             : get_heat_color(pen->palette, symbol - SKEW_NET_SYMBOL_HEAT),
         1);
  cairo_set_dash(pen->cr, NULL, 0, 0);
  cairo_new_path(pen->cr);
}
