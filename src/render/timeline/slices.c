#include "render/timeline/slices.h"

#include "render/paint/brush.h"
#include "render/timeline/pieces.h"

enum {
  MIN_WIDTH_WITH_EDGE = 6,
  MIN_WIDTH_WITH_LABEL = 30,
  MIN_HEIGHT_WITH_LABEL = 12,
  /* Less of a name than this tells nothing. */
  MIN_SHORTENED_LABEL = 56,
  LABEL_PADDING = 4,
  /* The longest of a cluster of slices stands for it over this many pixels at most. */
  CLUSTER_WIDTH = 2,
  INSTANT_WIDTH = 5,
  /* A slice with this many empty pixels before it shows however short it is. */
  LONELY_WIDTH = 8,
};

typedef struct {
  const SkewSlice *slice; /* or NULL */
  guint32 depth;
  gint64 length;
} Column;

/* A lane seen from below: level by level, inner slices cover the outer ones. */
typedef struct {
  const SkewFrame *frame;
  Column *columns;
  const SkewLocation *location;
  const SkewLevel *level;
  guint32 depth;
  gboolean faint;
  SkewPiece piece;
  double pixel; /* in ticks */
  /* Of the slices of the level that began in the latest column: their columns, the ticks that they
   * fill, and the time from the end of the one before them to their own. */
  int last_first, last_end;
  double filled;
  SkewRange stretch;
} Stack;

/* From 0 to 1, evenly over any few neighbouring columns. Slices that fill a share of the time get
 * that share of the columns, where they would otherwise hide their callers. */
static inline double
get_threshold(int x)
{
  return (double)((guint32)x * 0x9e3779b9U) / G_MAXUINT32;
}

static gboolean
cover_columns(const SkewCluster *cluster, gpointer data)
{
  Stack *stack = data;
  const SkewFrame *frame = stack->frame;
  int first = skew_piece_get_column(&stack->piece, cluster->span.from);
  int end = cluster->span.to >= frame->range.to
                ? frame->width
                : skew_piece_get_column(&stack->piece, cluster->span.to);
  Column cover = {&stack->level->at[cluster->item], stack->depth, cluster->span.weight};
  /* An instant has no length by which it could be seen, or pointed at. */
  if (skew_slice_is_instant(cover.slice, stack->location)) {
    first = MAX(MIN(first - INSTANT_WIDTH / 2, frame->width - INSTANT_WIDTH), 0);
    end = MIN(MAX(end, first + INSTANT_WIDTH), frame->width);
    cover.length = G_MAXINT64;
  }
  end = MAX(end, first + 1);
  if (first != stack->last_first) {
    stack->filled = 0;
    stack->stretch.from = MIN(stack->stretch.to, cluster->span.from);
  }
  stack->filled += cluster->total;
  stack->stretch.to = cluster->span.to;
  double room = MIN(stack->pixel * (end - first), (double)skew_range_get_length(stack->stretch));
  gboolean is_whole =
      (double)cover.length >= stack->pixel || first - stack->last_end >= LONELY_WIDTH;
  stack->last_first = first;
  stack->last_end = end;
  for (int x = first; x < end; x++) {
    Column *column = &stack->columns[x];
    if (!column->slice ||
        (column->depth < cover.depth ? is_whole || stack->filled >= room * get_threshold(x)
                                     : column->length < cover.length))
      *column = cover;
  }
  return TRUE;
}

static void
add_level(Stack *stack, guint32 location, guint32 depth)
{
  const SkewScene *scene = stack->frame->scene;
  stack->location = &scene->trace->locations.at[location];
  stack->level = &stack->location->levels.at[depth];
  stack->depth = depth;
  stack->last_first = stack->last_end = -LONELY_WIDTH;
  for (stack->piece = (SkewPiece){stack->frame}; skew_piece_advance(&stack->piece);) {
    stack->pixel = (double)skew_piece_get_resolution(&stack->piece, 1);
    skew_span_index_visit(&scene->tracks[location].levels[depth].index, stack->piece.range,
                          skew_piece_get_resolution(&stack->piece, CLUSTER_WIDTH), cover_columns,
                          stack);
  }
}

static int
find_run_end(const Stack *stack, int x)
{
  const SkewSlice *slice = stack->columns[x].slice;
  while (x < stack->frame->width && stack->columns[x].slice == slice)
    x++;
  return x;
}

/* Paints one row of pixels and stretches it, which costs the same however many slices it holds. */
static void
paint_strip(const Stack *stack, const SkewPen *pen, int top, int bottom)
{
  int width = stack->frame->width;
  g_autofree guint32 *pixels = g_new0(guint32, width);
  /* Finding a region's colour reads its name. */
  struct {
    guint32 after_region;
    SkewColor color;
  } known[64] = {0};
  for (int x = 0, end; x < width; x = end) {
    end = find_run_end(stack, x);
    const Column *column = &stack->columns[x];
    if (!column->slice)
      continue;
    guint32 region = column->slice->region, slot = region % G_N_ELEMENTS(known);
    if (known[slot].after_region != region + 1) {
      known[slot].after_region = region + 1;
      known[slot].color = skew_palette_get_region_color(
          pen->palette, pen->coloring, &stack->frame->scene->trace->regions.at[region]);
    }
    SkewColor color = known[slot].color;
    gboolean dimmed = !skew_frame_shows_region(stack->frame, region);
    for (int fading = dimmed ? 2 : stack->faint; fading > 0; fading--)
      color = skew_color_blend(color, pen->palette->background);
    if (pen->region_pixels && !dimmed)
      pen->region_pixels[region] += (guint32)((end - x) * (bottom - top));
    for (int i = x; i < end; i++)
      pixels[i] = 0xff000000 | color;
    if (end - x >= MIN_WIDTH_WITH_EDGE && end < width && stack->columns[end].depth <= column->depth)
      pixels[end - 1] = 0xff000000 | skew_color_blend(color, pen->palette->background);
  }
  g_auto(SkewBrush) brush = skew_brush(pen->cr);
  skew_brush_fill_columns(&brush, pixels, width, top, bottom);
}

static void
paint_labels(const Stack *stack, const SkewPen *pen, guint32 least_depth, double y)
{
  for (int x = 0, end; x < stack->frame->width; x = end) {
    end = find_run_end(stack, x);
    const Column *column = &stack->columns[x];
    if (!column->slice || column->depth < least_depth || end - x < MIN_WIDTH_WITH_LABEL)
      continue;
    const SkewRegion *region = &stack->frame->scene->trace->regions.at[column->slice->region];
    const char *name = region->name;
    int room = end - x - 2 * LABEL_PADDING;
    if (room >= MIN_SHORTENED_LABEL || skew_pen_measure(pen, name) <= room)
      skew_pen_write(pen, name,
                     skew_frame_shows_region(stack->frame, column->slice->region)
                         ? skew_color_get_ink(
                               skew_palette_get_region_color(pen->palette, pen->coloring, region))
                         : skew_color_blend(pen->palette->dim_text, pen->palette->background),
                     x + LABEL_PADDING, y, room);
  }
}

static void
paint_lane(const SkewFrame *frame, const SkewPen *pen, const SkewLane *lane)
{
  g_autofree Column *columns = g_new0(Column, frame->width);
  Stack stack = {frame, columns};
  guint32 n_levels = frame->scene->tracks[lane->location].n_levels;
  gboolean labels_each_level = lane->level_step >= SKEW_LANE_LABEL_HEIGHT;

  for (guint32 depth = 0; depth < n_levels; depth++) {
    gboolean innermost = depth + 1 == n_levels;
    int top = skew_lane_get_level_top(lane, depth);
    int bottom =
        innermost ? skew_lane_get_slices_bottom(lane) : skew_lane_get_level_top(lane, depth + 1);
    add_level(&stack, lane->location, depth);
    if (bottom > top)
      paint_strip(&stack, pen, top, bottom);
    if (labels_each_level)
      paint_labels(&stack, pen, depth, top + lane->level_step / 2);
    else if (innermost && bottom - top >= MIN_HEIGHT_WITH_LABEL)
      paint_labels(&stack, pen, 0, (top + bottom) / 2.0);
  }
}

/* Each column shows the region in which most of the lane's members are, if there is one. */
static void
paint_merged(const SkewFrame *frame, const SkewPen *pen, const SkewLane *lane)
{
  g_autofree Column *winners = g_new0(Column, frame->width);
  g_autofree guint32 *leads = g_new0(guint32, frame->width);

  for (guint32 i = 0; i < lane->n_members; i++) {
    guint32 location = skew_lanes_get_member(frame->lanes, lane, i);
    g_autofree Column *columns = g_new0(Column, frame->width);
    SkewFrame own = skew_frame_of_location(frame, location);
    Stack stack = {&own, columns};

    for (guint32 depth = 0; depth < frame->scene->tracks[location].n_levels; depth++)
      add_level(&stack, location, depth);
    for (int x = 0; x < frame->width; x++) {
      if (!columns[x].slice)
        continue;
      if (leads[x] == 0)
        winners[x] = columns[x];
      leads[x] += winners[x].slice->region == columns[x].slice->region ? 1 : -1;
    }
  }
  paint_strip(&(Stack){frame, winners}, pen, skew_lane_get_level_top(lane, 0),
              skew_lane_get_slices_bottom(lane));
}

void
skew_slices_paint(const SkewFrame *frame, const SkewPen *pen)
{
  for (guint32 i = frame->first_lane; i < frame->end_lane; i++) {
    const SkewLane *lane = &frame->lanes->at[i];
    SkewFrame own = skew_frame_of_location(frame, lane->location);
    if (lane->kind == SKEW_LANE_LOCATION)
      paint_lane(&own, pen, lane);
    else if (lane->kind == SKEW_LANE_MERGED)
      paint_merged(frame, pen, lane);
  }
}

void
skew_slices_paint_flat(const SkewFrame *frame, const SkewPen *pen, guint32 location, int top,
                       int bottom)
{
  g_autofree Column *columns = g_new0(Column, frame->width);
  Stack stack = {frame, columns, .faint = TRUE};
  for (guint32 depth = 0; depth < frame->scene->tracks[location].n_levels; depth++)
    add_level(&stack, location, depth);
  paint_strip(&stack, pen, top, bottom);
}

const SkewSlice *
skew_slices_find(const SkewFrame *frame, const SkewLane *lane, int x, int y)
{
  if (lane->kind != SKEW_LANE_LOCATION || x < 0 || x >= frame->width ||
      y >= skew_lane_get_slices_bottom(lane))
    return NULL;
  g_autofree Column *columns = g_new0(Column, frame->width);
  SkewFrame own = skew_frame_of_location(frame, lane->location);
  Stack stack = {&own, columns};
  guint32 n_levels = frame->scene->tracks[lane->location].n_levels;
  for (guint32 depth = 0; depth < n_levels && skew_lane_get_level_top(lane, depth) <= y; depth++)
    add_level(&stack, lane->location, depth);
  return columns[x].slice;
}
