#include "render/timeline/lane-names.h"

#include <glib/gi18n-lib.h>

enum {
  MARGIN = 6,
  TICK_WIDTH = 3,
  EXPANDER_WIDTH = 14,
  THIN_LINE_HEIGHT = 13,
  INDENT = 10,
  LINE_HEIGHT = 15,
};

static guint32
get_host(const SkewLane *lane, const SkewTrace *trace)
{
  return trace->processes.at[trace->locations.at[lane->location].process].host;
}

const char *
skew_lane_get_host_name(const SkewLane *lane, const SkewTrace *trace)
{
  return trace->hosts.at[get_host(lane, trace)];
}

static const char *
get_process_name(const SkewLane *lane, const SkewTrace *trace)
{
  return trace->processes.at[trace->locations.at[lane->location].process].name;
}

const char *
skew_lane_get_name(const SkewLane *lane, const SkewTrace *trace)
{
  return skew_lane_kind_get_name(lane->kind, trace,
                                 skew_lane_kind_get_index(lane->kind, trace, lane->location));
}

const char *
skew_lane_get_clock_name(const SkewLane *lane, const SkewTrace *trace)
{
  return trace->hosts.len > 1 ? skew_lane_get_host_name(lane, trace)
                              : get_process_name(lane, trace);
}

/* Its name without that of its process, or NULL if it does not begin so. */
static const char *
get_thread_name(const SkewLane *lane, const SkewTrace *trace)
{
  const char *name = skew_lane_get_name(lane, trace), *process = get_process_name(lane, trace);
  const char *rest = g_str_has_prefix(name, process) ? name + strlen(process) : "";

  return g_str_has_prefix(rest, " / ") ? rest + strlen(" / ") : NULL;
}

/* Under its process's header, a thread need not repeat that name. */
static const char *
get_short_name(const SkewLane *lane, const SkewTrace *trace)
{
  const char *thread = get_thread_name(lane, trace);

  return thread && (lane->indent >= 2 || trace->processes.len == 1)
             ? thread
             : skew_lane_get_name(lane, trace);
}

/* Where there is no room for both, the first thread that is named stands for its process, and the
 * next ones go by their own names. `above` is the last lane that was named, or NULL. */
static const char *
choose_name(const SkewLane *lane, const SkewLane *above, const SkewTrace *trace, const SkewPen *pen,
            int room, int *indent)
{
  const char *name = get_short_name(lane, trace), *thread = get_thread_name(lane, trace);

  if (!thread || name == thread || skew_pen_measure(pen, name) <= room)
    return name;
  if (!above ||
      trace->locations.at[above->location].process != trace->locations.at[lane->location].process)
    return get_process_name(lane, trace);
  *indent += INDENT;
  return thread;
}

static void
paint_expander(const SkewPen *pen, double x, double y, gboolean collapsed, SkewColor color)
{
  cairo_t *cr = pen->cr;
  cairo_save(cr);
  cairo_translate(cr, x + 4, y);
  if (collapsed)
    cairo_rotate(cr, -G_PI_2);
  cairo_move_to(cr, -4, -2);
  cairo_line_to(cr, 0, 2);
  cairo_line_to(cr, 4, -2);
  cairo_set_line_width(cr, 1.5);
  skew_color_use(cr, color, 1);
  cairo_stroke(cr);
  cairo_restore(cr);
}

/* Two arrowheads back to back, for it moves sideways. */
static void
paint_handle(const SkewPen *pen, double y)
{
  const double x = -SKEW_LANE_HANDLE_WIDTH / 2.0 - 1;
  for (int side = -1; side <= 1; side += 2) {
    cairo_move_to(pen->cr, x + side * 7, y);
    cairo_line_to(pen->cr, x + side * 2, y - 4);
    cairo_line_to(pen->cr, x + side * 2, y + 4);
  }
  skew_color_use(pen->cr, pen->palette->dim_text, 1);
  cairo_fill(pen->cr);
}

static double
get_name_y(const SkewLane *lane)
{
  return (lane->top + skew_lane_get_track_top(lane, 0)) / 2.0;
}

static void
paint_pin(const SkewPen *pen, double x, double y)
{
  cairo_arc(pen->cr, x, y - 2, 3, 0, 2 * G_PI);
  cairo_rectangle(pen->cr, x - 0.5, y, 1, 6);
  skew_color_use(pen->cr, pen->palette->corrected, 1);
  cairo_fill(pen->cr);
}

static gboolean
can_expand(const SkewLane *lane, const SkewScene *scene)
{
  return skew_lane_is_group(lane) ||
         (skew_lane_get_body_height(lane) >= THIN_LINE_HEIGHT &&
          (scene->tracks[lane->location].n_levels > 1 || lane->n_tracks > 0));
}

gboolean
skew_lane_has_expander_at(const SkewLane *lane, const SkewScene *scene, double x)
{
  return skew_lane_is_group(lane) ||
         (can_expand(lane, scene) && x < MARGIN + lane->indent * INDENT + EXPANDER_WIDTH);
}

/* The names of counters differ in how they end. */
static void
paint_track_names(const SkewFrame *frame, const SkewLane *lane, const SkewPen *pen, int gutter)
{
  int width = gutter - 2 * MARGIN - (lane->indent + !lane->has_only_tracks) * INDENT;

  pango_layout_set_ellipsize(pen->layout, PANGO_ELLIPSIZE_START);
  for (guint32 track = 0; track < lane->n_tracks; track++) {
    int top = skew_lane_get_track_top(lane, track);
    const SkewSeries *series = top < frame->bottom && top + lane->track_height > frame->top
                                   ? skew_lanes_get_series(frame->lanes, lane, frame->scene, track)
                                   : NULL;
    if (series)
      skew_pen_write(pen, series->name, pen->palette->dim_text, -MARGIN - width,
                     top + lane->track_height / 2.0, width);
  }
  pango_layout_set_ellipsize(pen->layout, PANGO_ELLIPSIZE_END);
}

static void
paint_name(const SkewFrame *frame, const SkewLane *lane, const SkewLane *above, const SkewPen *pen,
           SkewNameColumn column, double y)
{
  const SkewTrace *trace = frame->scene->trace;
  gboolean has_handle = column.has_handles && lane->leads_clock,
           is_group = skew_lane_is_group(lane);
  int x = MARGIN - column.width + lane->indent * INDENT;
  int right = has_handle ? -SKEW_LANE_HANDLE_WIDTH : -4;
  int height = skew_lane_get_track_top(lane, 0) - lane->top;

  if (has_handle)
    paint_handle(pen, y);
  if (column.has_expanders && lane->is_pinned) {
    paint_pin(pen, right - 5, y);
    right -= EXPANDER_WIDTH;
  }
  if (column.has_expanders && can_expand(lane, frame->scene))
    paint_expander(pen, x, y,
                   is_group ? lane->n_members > 0
                            : !skew_arrangement_get(frame->lanes->options.arrangement,
                                                    SKEW_LANE_LOCATION, lane->location)
                                   .is_expanded,
                   is_group ? pen->palette->text
                            : skew_color_blend(pen->palette->dim_text, pen->palette->background));
  x += column.has_expanders ? EXPANDER_WIDTH : 0;

  /* The topmost name stands in for a header that has scrolled away. */
  gboolean is_topmost = y - LINE_HEIGHT / 2.0 >= frame->top && lane > frame->lanes->at &&
                        get_name_y(lane - 1) - LINE_HEIGHT / 2.0 < frame->top;
  gboolean names_host = lane->kind != SKEW_LANE_HOST && (lane->indent == 0 || is_topmost);
  gboolean two_lines = names_host && height >= 2 * LINE_HEIGHT + 4;
  /* The threads of a process differ only in how their names end. */
  pango_layout_set_ellipsize(pen->layout, PANGO_ELLIPSIZE_MIDDLE);
  skew_pen_set_bold(pen, lane->kind == SKEW_LANE_HOST);
  const char *name = choose_name(lane, above, trace, pen, right - x, &x);
  int used = skew_pen_write(pen, name, pen->palette->text, x, two_lines ? y - LINE_HEIGHT / 2.0 : y,
                            right - x);
  skew_pen_set_bold(pen, FALSE);
  pango_layout_set_ellipsize(pen->layout, PANGO_ELLIPSIZE_END);

  const char *host = skew_lane_get_host_name(lane, trace);
  x += two_lines ? 0 : used + MARGIN;
  if (names_host && (two_lines || skew_pen_measure(pen, host) <= right - x))
    skew_pen_write(pen, host, pen->palette->dim_text, x, two_lines ? y + LINE_HEIGHT / 2.0 : y,
                   right - x);
}

int
skew_lane_names_measure(const SkewLanes *lanes, const SkewScene *scene, const SkewPen *pen)
{
  int widest = 0;

  for (const SkewLane *lane = lanes->at; lane < lanes->at + lanes->len; lane++) {
    skew_pen_set_bold(pen, lane->kind == SKEW_LANE_HOST);
    int width =
        lane->has_only_tracks ? 0 : skew_pen_measure(pen, get_short_name(lane, scene->trace));
    skew_pen_set_bold(pen, FALSE);
    for (guint32 track = 0; track < lane->n_tracks; track++) {
      int own =
          INDENT + skew_pen_measure(pen, skew_lanes_get_series(lanes, lane, scene, track)->name);
      width = MAX(width, own);
    }
    widest = MAX(widest, width + lane->indent * INDENT);
  }
  return widest + 3 * MARGIN;
}

/* A collapsed group shows when any of its lanes has events. */
static void
paint_summary(const SkewFrame *frame, const SkewLane *lane, const SkewPen *pen)
{
  SkewStretches columns = {0};
  for (guint32 i = 0; i < lane->n_members; i++) {
    guint32 location = skew_lanes_get_member(frame->lanes, lane, i);
    SkewRange extent = frame->scene->extents.of_location[location];
    SkewFrame own = skew_frame_of_location(frame, location);
    if (extent.from <= own.range.to && extent.to >= own.range.from)
      skew_vector_push(&columns, (SkewRange){skew_frame_get_column(&own, extent.from),
                                             skew_frame_get_column(&own, extent.to) + 1});
  }
  skew_stretches_join(&columns);
  g_autofree char *text = g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "%u lane", "%u lanes", lane->n_members), lane->n_members);
  int top = skew_lane_get_level_top(lane, 0);
  for (guint32 i = 0; i < columns.len; i++) {
    int x = (int)columns.at[i].from, width = (int)skew_range_get_length(columns.at[i]);
    skew_pen_fill(pen, pen->palette->rule, x, top, width, skew_lane_get_slices_bottom(lane) - top);
    if (skew_pen_measure(pen, text) + 8 <= width)
      skew_pen_write(pen, text, pen->palette->text, x + 4, skew_lane_get_anchor(lane), width);
  }
  skew_vector_clear(&columns);
}

static void
paint_band(const SkewFrame *frame, const SkewLane *lane, const SkewPen *pen, int gutter)
{
  const SkewTrace *trace = frame->scene->trace;
  gboolean is_last = lane + 1 == frame->lanes->at + frame->lanes->len;

  /* The names of thin lanes reach over several, and no edge may strike them through. */
  if (lane->height < THIN_LINE_HEIGHT)
    gutter = TICK_WIDTH;
  if (get_host(lane, trace) % 2 == 1)
    skew_pen_fill(pen, pen->palette->band, -gutter, lane->top, gutter + frame->width, lane->height);
  if (!is_last && lane->is_pinned && !lane[1].is_pinned)
    skew_pen_fill(pen, pen->palette->dim_text, -gutter, lane->top + lane->height - 1,
                  gutter + frame->width, 1);
  else if (is_last || get_host(lane + 1, trace) != get_host(lane, trace))
    skew_pen_fill(pen, pen->palette->rule, -gutter, lane->top + lane->height - 1,
                  gutter + frame->width, 1);
}

void
skew_lane_names_paint(const SkewFrame *frame, const SkewPen *pen, SkewNameColumn column)
{
  double free_from = frame->top;
  const SkewLane *named = NULL;

  for (guint32 i = frame->first_lane; i < frame->end_lane; i++)
    paint_band(frame, &frame->lanes->at[i], pen, column.width);
  for (guint32 i = frame->first_lane; i < frame->end_lane; i++) {
    const SkewLane *lane = &frame->lanes->at[i];
    double y = get_name_y(lane), reach = THIN_LINE_HEIGHT / 2.0;
    gboolean is_thin = skew_lane_get_track_top(lane, 0) - lane->top < THIN_LINE_HEIGHT;

    /* The name of a thin lane hangs from it, and a tick tells which lane is meant. */
    if (is_thin && !lane->has_only_tracks && lane->top >= free_from &&
        lane->top + 2 * reach <= frame->bottom && lane->n_tracks == 0) {
      paint_name(frame, lane, named, pen, column, lane->top + reach);
      named = lane;
      skew_pen_fill(pen, pen->palette->dim_text, -TICK_WIDTH, lane->top, TICK_WIDTH - 1,
                    lane->height - 1);
      free_from = lane->top + 2 * reach;
    } else if (!is_thin) {
      paint_name(frame, lane, named, pen, column, y);
      named = lane;
    }
    paint_track_names(frame, lane, pen, column.width);
    if (skew_lane_is_group(lane))
      paint_summary(frame, lane, pen);
  }
  skew_pen_fill(pen, pen->palette->rule, -1, frame->top, 1, frame->bottom - frame->top);
}
