#include "render/net/net-sheet.h"

#include "base/duration.h"
#include "base/text.h"
#include "render/charts/legend.h"
#include "render/net/net-drawing.h"
#include "render/timeline/ruler.h"

#include <glib/gi18n.h>
#include <math.h>

#define CAPTION_HEIGHT 28
#define PADDING 10
/* Around the net, for the tags of its outer items. */
#define MARGIN 34
#define MAX_FITTED_SCALE 1.6
#define REACH 6

static const SkewTrace *
get_trace(const SkewNetSheet *sheet)
{
  return sheet->panes->scene->trace;
}

SkewNetSheet *
skew_net_sheet_new_copy(const SkewNetSheet *sheet)
{
  SkewNetSheet *copy = g_memdup2(sheet, sizeof *sheet);

  skew_replay_ref(sheet->replay);
  copy->hides_process = g_memdup2(sheet->hides_process, get_trace(sheet)->processes.len);
  for (guint i = 0; i < sheet->n_panes; i++) {
    skew_scene_ref(sheet->panes[i].scene);
    skew_heat_ref(sheet->panes[i].heat);
  }
  return copy;
}

void
skew_net_sheet_free(SkewNetSheet *sheet)
{
  for (guint i = 0; i < sheet->n_panes; i++) {
    skew_scene_unref(sheet->panes[i].scene);
    skew_heat_unref(sheet->panes[i].heat);
  }
  skew_replay_unref(sheet->replay);
  g_free(sheet->hides_process);
  g_free(sheet);
}

static SkewMarking
seek(const SkewNetSheet *sheet, guint pane)
{
  const SkewScene *scene = sheet->panes[pane].scene;
  return skew_replay_seek(sheet->replay, scene->timing,
                          skew_playhead_get_time(sheet->playhead, scene), sheet->hides_process);
}

/* Returns its height. It is painted unless `top` is negative. */
static int
paint_key(const SkewNetSheet *sheet, const SkewPen *pen, int top)
{
  const SkewHeat *heat = sheet->panes->heat;
  const SkewLegendEntry entries[] = {
      {_("Tokens, as value@process"), skew_net_symbol_paint, SKEW_NET_SYMBOL_TOKENS},
      {_("Not traced"), skew_net_symbol_paint, SKEW_NET_SYMBOL_UNKNOWN},
      {_("Processes that fire it"), skew_net_symbol_paint, SKEW_NET_SYMBOL_FIRING},
      {_("In flight"), skew_net_symbol_paint, SKEW_NET_SYMBOL_MESSAGE},
      {_("Received before sent"), skew_net_symbol_paint, SKEW_NET_SYMBOL_EARLY},
      {heat ? skew_heat_kind_get_title(heat->kind) : NULL, skew_net_symbol_paint,
       SKEW_NET_SYMBOL_HEAT + (heat ? (int)heat->kind : 0)},
  };
  SkewLegend legend = {entries, sheet->omits.legend ? 0 : G_N_ELEMENTS(entries),
                       sheet->width - 2 * PADDING};
  int height = top < 0 ? skew_legend_measure(legend, pen)
                       : skew_legend_paint(legend, pen, PADDING, top + PADDING / 2);

  return height ? height + PADDING : 0;
}

/* The panes lie side by side or one above the other, whichever shows more. */
typedef struct {
  int n_across, width, height, caption; /* the last three of each pane */
  double scale;
  SkewNetPoint middle; /* of the net, which is in that of each pane */
} Grid;

static Grid
arrange(const SkewNetSheet *sheet, const SkewNetLayout *layout, const SkewPen *pen)
{
  SkewNetPoint centre = skew_net_box_get_centre(layout->bounds);
  int room = sheet->height - paint_key(sheet, pen, -1), n = (int)sheet->n_panes;
  Grid best = {1, .scale = -1};

  for (int n_across = n; n_across >= 1; n_across--) {
    Grid grid = {n_across, MAX(sheet->width / n_across, 1), MAX(room * n_across / n, 1),
                 sheet->omits.captions ? 0 : CAPTION_HEIGHT,
                 .middle = {centre.x + sheet->camera.shift.x, centre.y + sheet->camera.shift.y}};
    grid.scale = fmin(fmax(grid.width - 2 * MARGIN, MARGIN) /
                          fmax(layout->bounds.right - layout->bounds.left, 1),
                      fmax(grid.height - grid.caption - 2 * MARGIN, MARGIN) /
                          fmax(layout->bounds.bottom - layout->bounds.top, 1));
    grid.scale = fmin(grid.scale, MAX_FITTED_SCALE);
    best = grid.scale > best.scale ? grid : best;
  }
  best.scale *= exp(sheet->camera.zoom);
  return best;
}

static void
paint_caption(const SkewNetSheet *sheet, guint index, const SkewPen *pen,
              const SkewMarking *marking, int width)
{
  const SkewNetPane *pane = &sheet->panes[index];
  g_autofree char *time = skew_ruler_dup_time(skew_trace_to_ns(
                      get_trace(sheet), skew_playhead_get_time(sheet->playhead, pane->scene))),
                  *n_early = skew_text_dup_count(marking->n_early),
                  *n_flying = skew_text_dup_count(marking->n_flying),
                  *early = g_strdup_printf(ngettext("%s received before sent",
                                                    "%s received before sent", marking->n_early),
                                           n_early),
                  *flying = g_strdup_printf(
                      ngettext("%s in flight", "%s in flight", marking->n_flying), n_flying),
                  *lost = g_strdup_printf(ngettext("%u process is no longer recorded",
                                                   "%u processes are no longer recorded",
                                                   marking->n_lost),
                                          marking->n_lost);
  const struct {
    const char *text;
    SkewColor color;
  } parts[] = {
      {pane->title       ? pane->title
       : pane->corrected ? _("Corrected")
                         : _("Original"),
       pane->corrected ? pen->palette->corrected : pen->palette->original},
      {time, pen->palette->text},
      {marking->n_early ? early : NULL, pen->palette->violation},
      {marking->n_lost ? lost : NULL, pen->palette->stall},
      {marking->n_flying ? flying : NULL, pen->palette->dim_text},
  };

  for (int i = 0, x = PADDING; i < (int)G_N_ELEMENTS(parts); i++) {
    skew_pen_set_bold(pen, i == 0);
    x += parts[i].text ? PADDING + skew_pen_write(pen, parts[i].text, parts[i].color, x,
                                                  CAPTION_HEIGHT / 2.0, width - x - PADDING)
                       : 0;
  }
}

static gint64
find_most_heat(const SkewNetSheet *sheet, const SkewNetLayout *layout)
{
  gint64 most = 0;

  for (guint i = 0; i < sheet->n_panes; i++)
    for (guint32 j = 0; j < layout->items.len && sheet->panes[i].heat; j++)
      most = MAX(most, sheet->panes[i].heat->ticks[layout->items.at[j]]);
  return most;
}

void
skew_net_sheet_paint(const SkewNetSheet *sheet, cairo_t *cr)
{
  g_auto(SkewPen) pen = skew_pen(cr, sheet->palette, sheet->font_family);
  g_auto(SkewNetLayout) layout = skew_net_layout(&get_trace(sheet)->nets, sheet->net, &pen);
  Grid grid = arrange(sheet, &layout, &pen);

  skew_pen_fill(&pen, sheet->palette->background, 0, 0, sheet->width, sheet->height);
  for (int i = 0; i < (int)sheet->n_panes; i++) {
    g_auto(SkewMarking) marking = seek(sheet, i);
    int line = i / grid.n_across;

    cairo_save(cr);
    cairo_translate(cr, i % grid.n_across * grid.width, line * grid.height);
    if (i)
      skew_pen_fill(&pen, sheet->palette->rule, 0, 0, line ? grid.width : 1,
                    line ? 1 : grid.height);
    if (grid.caption)
      paint_caption(sheet, i, &pen, &marking, grid.width);
    cairo_rectangle(cr, 1, grid.caption, grid.width - 1, grid.height - grid.caption);
    cairo_clip(cr);
    skew_net_drawing_paint(
        &(SkewNetDrawing){&pen,
                          get_trace(sheet),
                          &layout,
                          &marking,
                          sheet->panes[i].heat,
                          find_most_heat(sheet, &layout),
                          sheet->selected,
                          grid.scale,
                          {grid.width / 2.0 - grid.scale * grid.middle.x,
                           (grid.height + grid.caption) / 2.0 - grid.scale * grid.middle.y}});
    cairo_restore(cr);
  }
  paint_key(sheet, &pen, MAX(sheet->height - paint_key(sheet, &pen, -1), 0));
}

SkewNetHit
skew_net_sheet_hit(const SkewNetSheet *sheet, double x, double y)
{
  g_auto(SkewPen) pen = skew_pen_for_measuring(NULL, sheet->palette, sheet->font_family);
  g_auto(SkewNetLayout) layout = skew_net_layout(&get_trace(sheet)->nets, sheet->net, &pen);
  Grid grid = arrange(sheet, &layout, &pen);
  int pane = CLAMP((int)(grid.n_across > 1 ? x / grid.width : y / grid.height), 0,
                   (int)sheet->n_panes - 1),
      line = pane / grid.n_across;
  SkewNetPoint offset = {(x - (pane % grid.n_across + 0.5) * grid.width) / grid.scale,
                         (y - (line + 0.5) * grid.height - grid.caption / 2.0) / grid.scale};

  return (SkewNetHit){
      pane,
      skew_net_layout_find(&layout,
                           (SkewNetPoint){grid.middle.x + offset.x, grid.middle.y + offset.y},
                           REACH / grid.scale),
      offset, grid.scale};
}

static void
add_occupant(GString *text, const SkewTrace *trace, SkewNetKind kind, const SkewOccupant *occupant)
{
  const char *name = trace->locations.at[occupant->location].name;

  g_string_append(text, "\n  ");
  if (kind == SKEW_NET_EDGE)
    g_string_append_printf(text, _("From %s to %s"), name,
                           trace->processes.at[occupant->receiver].name);
  else
    g_string_append_printf(text, occupant->value ? "%s: %s" : "%s%s", name,
                           occupant->value ? occupant->value : "");
  if (occupant->is_early)
    g_string_append_printf(text, " · %s", _("Received before sent"));
}

char *
skew_net_sheet_dup_text(const SkewNetSheet *sheet, guint pane, guint32 item)
{
  const SkewTrace *trace = get_trace(sheet);
  const SkewHeat *heat = sheet->panes[pane].heat;
  g_auto(SkewMarking) marking = seek(sheet, pane);
  const SkewItemState *state = &marking.items.at[item];
  SkewNetKind kind = trace->nets.items.at[item].kind;
  g_autofree char *count = skew_text_dup_count(state->count),
                  *length =
                      skew_duration_dup_text(heat ? skew_trace_to_ns(trace, heat->ticks[item]) : 0);
  GString *text = g_string_append_c(g_string_new(trace->nets.items.at[item].name), '\n');

  if (heat && heat->ticks[item])
    g_string_append_printf(text, "%s: %s\n", skew_heat_kind_get_title(heat->kind), length);
  if (!state->is_known)
    g_string_append(text, _("It was not traced, so its tokens are unknown"));
  else
    g_string_append_printf(
        text,
        kind == SKEW_NET_PLACE ? ngettext("%s token", "%s tokens", state->count)
        : kind == SKEW_NET_EDGE
            ? ngettext("%s in flight", "%s in flight", state->count)
            : ngettext("%s process fires it", "%s processes fire it", state->count),
        count);
  if (state->is_known && marking.n_lost)
    g_string_append_printf(text, " · %s",
                           _("more may be on processes that are no longer recorded"));
  SKEW_FOR_EACH (occupant, &state->occupants)
    add_occupant(text, trace, kind, occupant);
  if (state->occupants.len == SKEW_MAX_OCCUPANTS &&
      state->count + state->n_early > SKEW_MAX_OCCUPANTS)
    g_string_append(text, "\n  …");
  return g_string_free(text, FALSE);
}
