#include "render/timeline/marks.h"

#include "render/paint/brush.h"
#include "render/timeline/cells.h"
#include "render/timeline/ink.h"
#include "render/timeline/pieces.h"
#include "view/filter.h"

#include <math.h>

enum {
  CELL_WIDTH = 2 * SKEW_MARK_RADIUS,
  MIN_RADIUS = 2,
  MIN_HATCH_WIDTH = 5,
  HATCH_PERIOD = 6,
  MAX_OPAQUE_LINES = 60,
  LINES_OVER_BUDGET = 40,
  MAX_FILTERED = 32,
  /* More marks than this are stamped, and so lie on whole pixels. */
  MAX_DRAWN_MARKS = 32,
  STAMP_RADIUS = SKEW_MARK_RADIUS + 2,
};

typedef struct {
  const SkewFrame *frame;
  SkewMarks *marks;
  guint32 n_violations;
  /* Of the lane whose gaps are being gathered. */
  const SkewLane *lane;
  guint32 location, first_hatch;
  SkewPiece piece;
} Gathering;

static gboolean
passes_filter(const SkewFrame *frame, const SkewViolation *violation)
{
  const SkewScene *scene = frame->scene;
  if (!frame->lanes->options.filter)
    return TRUE;
  if (violation->collective != SKEW_NONE)
    return skew_frame_shows_collective(frame, violation->collective);
  const SkewLocation *location = &scene->trace->locations.at[violation->effect.location];
  guint32 receive = skew_endpoints_find(&location->receives, violation->effect.event);
  return receive == location->receives.len ||
         skew_frame_shows_endpoint(frame, violation->effect.location,
                                   location->sends.len + receive);
}

static void
add_line(const SkewFrame *frame, SkewMarks *marks, guint32 index)
{
  const SkewViolation *violation = &frame->scene->violations->at[index];
  SkewViolationLine line = {.violation = index};
  if (skew_frame_get_short_line(frame, violation->cause, violation->effect, &line.line) &&
      passes_filter(frame, violation)) {
    line.ticks = skew_violation_get_ticks(violation, frame->scene->timing);
    skew_vector_push(&marks->lines, line);
  }
}

static gboolean
gather_line(const SkewCluster *cluster, gpointer data)
{
  Gathering *gathering = data;
  add_line(gathering->frame, gathering->marks, cluster->item);
  /* Those on lanes out of view cost time too. */
  return gathering->marks->lines.len <= SKEW_VIOLATION_BUDGET &&
         ++gathering->n_violations <= 100 * SKEW_VIOLATION_BUDGET;
}

SKEW_DEFINE_ORDER(compare_worst_first, SkewViolationLine, SKEW_BY_FALLING(ticks),
                  SKEW_BY(violation))

/* Gives lines to the worst of the marks. If none is in view, those that merely cross it stay. */
static void
keep_worst_lines(const SkewFrame *frame, SkewMarks *marks)
{
  guint32 n_crossing = marks->lines.len;
  marks->lines.len = 0;
  for (guint32 i = 0; i < marks->marks.len; i++)
    if (marks->marks.at[i].kind != SKEW_MARK_STEP)
      add_line(frame, marks, marks->marks.at[i].item);
  if (marks->lines.len == 0)
    marks->lines.len = n_crossing;
  skew_vector_sort(&marks->lines, compare_worst_first);
  marks->lines.len = MIN(marks->lines.len, LINES_OVER_BUDGET);
}

/* Where they crowd, the worst stay. Returns whether any had to go. */
static gboolean
thin_lines(const SkewFrame *frame, SkewMarks *marks)
{
  g_auto(SkewInk) ink = skew_ink(frame, marks->lines.len);
  guint32 n_lines = marks->lines.len;

  skew_vector_sort(&marks->lines, compare_worst_first);
  marks->lines.len = 0;
  for (guint32 i = 0; i < n_lines; i++)
    if (skew_ink_spend(&ink, &marks->lines.at[i].line))
      marks->lines.at[marks->lines.len++] = marks->lines.at[i];
  return marks->lines.len < n_lines;
}

/* The worst of a lane's members in each cell, and whose it is. */
typedef struct {
  SkewCluster cluster;
  const SkewTrack *track;
} Cell;

static Cell *
dup_cells(const SkewFrame *frame, const SkewLane *lane, gboolean steps, int *n_cells)
{
  Cell *cells = NULL;
  for (guint32 member = 0; member < lane->n_members; member++) {
    const SkewTracks *tracks =
        &frame->scene->tracks[skew_lanes_get_member(frame->lanes, lane, member)];
    const SkewTrack *track = steps ? &tracks->steps : &tracks->violations;
    if (track->index.n_items == 0)
      continue;
    g_autofree SkewCluster *own = skew_frame_dup_cells(frame, track, CELL_WIDTH, n_cells);
    if (!cells)
      cells = g_new0(Cell, *n_cells);
    for (int i = 0; i < *n_cells; i++) {
      if (own[i].count > 0 &&
          (cells[i].cluster.count == 0 || own[i].span.weight > cells[i].cluster.span.weight))
        cells[i].track = track;
      skew_cluster_merge(&cells[i].cluster, &own[i]);
    }
  }
  return cells;
}

/* Leaves in a cell only what the filter lets pass. A crowded one is judged by a sample. */
static void
filter_cell(const SkewFrame *frame, const SkewTrack *track, int index, SkewCluster *cell)
{
  const SkewViolation *violations = frame->scene->violations->at + track->offset;
  guint32 reach = MIN(cell->count - 1, MAX_FILTERED), n_passed = 0;
  guint32 first = cell->item - MIN(cell->item, reach),
          end = MIN(cell->item + reach + 1, track->index.n_items);
  gint64 worst = 0;

  for (guint32 i = first; i < end; i++) {
    gint64 ticks = skew_violation_get_ticks(&violations[i], frame->scene->timing);
    double x = skew_frame_get_event_x(frame, violations[i].effect);
    if ((i != cell->item && floor(x / CELL_WIDTH) != index) ||
        !passes_filter(frame, &violations[i]))
      continue;
    n_passed++;
    if (ticks > worst) {
      worst = ticks;
      cell->item = i;
    }
  }
  cell->count = n_passed;
}

static void
gather_marks(const SkewFrame *frame, SkewMarks *marks, const SkewLane *lane, gboolean steps)
{
  const SkewScene *scene = frame->scene;
  const SkewFilter *filter = frame->lanes->options.filter;
  int n_cells = 0;
  g_autofree Cell *cells = dup_cells(frame, lane, steps, &n_cells);
  for (int i = 0; cells && i < n_cells; i++) {
    SkewCluster *cell = &cells[i].cluster;
    const SkewTrack *track = cells[i].track;
    if (track && !steps && filter && (filter->has_tag || filter->communicator != SKEW_NONE))
      filter_cell(frame, track, i, cell);
    if (!track || !cell->count)
      continue;
    SkewMark mark = {
        .y = skew_lane_get_anchor(lane),
        .location = track->location,
        .count = cell->count,
        .radius = CLAMP(skew_lane_get_body_height(lane) / 2.4, MIN_RADIUS, SKEW_MARK_RADIUS)};
    SkewEventRef event = {track->location};
    if (steps) {
      mark.kind = SKEW_MARK_STEP;
      mark.item = event.event = scene->tracks[track->location].step_events.at[cell->item];
      mark.y = lane->top + lane->headroom + mark.radius * 1.2;
    } else {
      mark.item = track->offset + cell->item;
      const SkewViolation *violation = &scene->violations->at[mark.item];
      mark.kind = violation->collective == SKEW_NONE ? SKEW_MARK_MESSAGE : SKEW_MARK_COLLECTIVE;
      event = violation->effect;
    }
    /* Marks that stand for several line up, so that a cluster reads as an even band. */
    mark.x = cell->count > 1 ? (i + 0.5) * CELL_WIDTH : skew_frame_get_event_x(frame, event);
    skew_vector_push(&marks->marks, mark);
  }
}

/* Makes one of two hatches if the second begins within the first. */
static gboolean
join_hatch(SkewHatch *hatch, const SkewHatch *next, const SkewGaps *gaps)
{
  if (next->x < hatch->x || next->x >= hatch->x + hatch->width)
    return FALSE;
  hatch->width = MAX(hatch->width, next->x + next->width - hatch->x);
  hatch->count += next->count;
  if (gaps->at[next->gap].added > gaps->at[hatch->gap].added)
    hatch->gap = next->gap;
  return TRUE;
}

static gboolean
gather_hatch(const SkewCluster *cluster, gpointer data)
{
  const Gathering *gathering = data;
  const SkewFrame *frame = gathering->frame;
  SkewMarks *marks = gathering->marks;
  /* An earlier piece has had it. */
  if (cluster->span.from < gathering->piece.range.from &&
      gathering->piece.range.from > frame->range.from)
    return TRUE;
  int left = skew_frame_get_column(frame, cluster->span.from);
  int right = skew_frame_get_column(frame, cluster->span.to) + 1;
  int top = skew_lane_get_level_top(gathering->lane, 0);
  SkewHatch hatch = {
      .x = MIN(left, right - MIN_HATCH_WIDTH),
      .y = top,
      .width = MAX(right - left, MIN_HATCH_WIDTH),
      .height = skew_lane_get_slices_bottom(gathering->lane) - top,
      .gap = frame->scene->tracks[gathering->location].gaps.offset + cluster->item,
      .count = cluster->count,
  };

  if (marks->hatches.len == gathering->first_hatch ||
      !join_hatch(&skew_vector_last(&marks->hatches), &hatch, frame->scene->gaps))
    skew_vector_push(&marks->hatches, hatch);
  return TRUE;
}

static void
gather_hatches(const SkewFrame *frame, SkewMarks *marks, const SkewLane *lane, guint32 location)
{
  SkewFrame own = skew_frame_of_location(frame, location);
  const SkewSpanIndex *gaps = &frame->scene->tracks[location].gaps.index;
  Gathering gathering = {&own, marks, 0, lane, location, marks->hatches.len, {&own}};

  while (gaps->n_items > 0 && skew_piece_advance(&gathering.piece))
    skew_span_index_visit(gaps, gathering.piece.range,
                          skew_piece_get_resolution(&gathering.piece, MIN_HATCH_WIDTH),
                          gather_hatch, &gathering);
}

SkewMarks
skew_marks(const SkewFrame *frame)
{
  SkewMarks marks = {0};
  for (guint32 i = frame->first_lane; i < frame->end_lane; i++) {
    const SkewLane *lane = &frame->lanes->at[i];
    gather_marks(frame, &marks, lane, TRUE);
    gather_marks(frame, &marks, lane, FALSE);
    for (guint32 k = 0; !skew_lane_is_group(lane) && k < lane->n_members; k++)
      gather_hatches(frame, &marks, lane, skew_lanes_get_member(frame->lanes, lane, k));
  }
  if (!skew_frame_shows_violated_arrows(frame))
    return marks;

  /* Lined up, any flight may be in view. */
  SkewRange range =
      frame->lined_up ? (SkewRange){0, skew_scene_get_duration(frame->scene)} : frame->range;
  marks.over_budget = !skew_span_index_visit(&frame->scene->violation_flights, range, 0,
                                             gather_line, &(Gathering){frame, &marks});
  if (marks.over_budget)
    keep_worst_lines(frame, &marks);
  marks.over_budget |= thin_lines(frame, &marks);
  return marks;
}

void
skew_marks_clear(SkewMarks *marks)
{
  skew_vector_clear(&marks->marks);
  skew_vector_clear(&marks->lines);
  skew_vector_clear(&marks->hatches);
}

static cairo_surface_t *
create_hatching(const SkewBrush *brush, const SkewPalette *palette)
{
  cairo_surface_t *tile = skew_brush_create_stamp(brush, HATCH_PERIOD, HATCH_PERIOD);
  cairo_t *cr = cairo_create(tile);
  skew_color_use(cr, palette->background, 0.45);
  cairo_paint(cr);
  skew_color_use(cr, palette->gap, 0.8);
  cairo_set_line_width(cr, 1.1);
  for (int shift = -HATCH_PERIOD; shift <= HATCH_PERIOD; shift += HATCH_PERIOD) {
    cairo_move_to(cr, shift - 1, HATCH_PERIOD + 1);
    cairo_line_to(cr, shift + HATCH_PERIOD + 1, -1);
  }
  cairo_stroke(cr);
  cairo_destroy(cr);
  cairo_surface_flush(tile);
  return tile;
}

void
skew_hatches_paint(const SkewPen *pen, const SkewHatch *hatches, guint32 n_hatches)
{
  if (n_hatches == 0)
    return;
  g_auto(SkewBrush) brush = skew_brush(pen->cr);
  cairo_surface_t *hatching = create_hatching(&brush, pen->palette);
  for (guint32 i = 0; i < n_hatches; i++)
    skew_brush_tile(&brush, hatching, hatches[i].x, hatches[i].y, hatches[i].width,
                    hatches[i].height);
  cairo_surface_destroy(hatching);

  /* A solid bar keeps a gap visible where it is too narrow for stripes. */
  skew_brush_set_color(&brush, pen->palette->gap, 1);
  for (guint32 i = 0; i < n_hatches; i++)
    skew_brush_fill_rectangle(&brush, hatches[i].x, hatches[i].y - MIN(hatches[i].height / 4, 2),
                              hatches[i].width, MIN(hatches[i].height / 2, 4));
}

void
skew_marks_paint_gaps(const SkewMarks *marks, const SkewPen *pen)
{
  skew_hatches_paint(pen, marks->hatches.at, marks->hatches.len);
}

static void
paint_mark(const SkewPen *pen, SkewMarkKind kind, double x, double y, double radius)
{
  static const double corners[][4][2] = {
      [SKEW_MARK_MESSAGE] = {{-0.9, 0}, {0, -1.1}, {0.9, 0}, {0, 1.1}},
      [SKEW_MARK_COLLECTIVE] = {{-0.8, -0.8}, {0.8, -0.8}, {0.8, 0.8}, {-0.8, 0.8}},
      [SKEW_MARK_STEP] = {{-1, 0}, {1, -1}, {1, 0}, {1, 1}},
  };
  cairo_t *cr = pen->cr;
  for (guint i = 0; i < G_N_ELEMENTS(corners[kind]); i++)
    cairo_line_to(cr, x + corners[kind][i][0] * radius, y + corners[kind][i][1] * radius);
  cairo_close_path(cr);
  skew_color_use(cr, pen->palette->background, 0.8);
  cairo_set_line_width(cr, 0.3 * radius);
  cairo_stroke_preserve(cr);
  skew_color_use(cr, pen->palette->violation, 1);
  cairo_fill(cr);
}

void
skew_mark_paint(const SkewPen *pen, SkewMarkKind kind, double x, double y)
{
  paint_mark(pen, kind, x, y, SKEW_MARK_RADIUS);
}

static cairo_surface_t *
create_mark_stamp(const SkewBrush *brush, const SkewPalette *palette, SkewMarkKind kind)
{
  cairo_surface_t *stamp = skew_brush_create_stamp(brush, 2 * STAMP_RADIUS, 2 * STAMP_RADIUS);
  SkewPen pen = {cairo_create(stamp), .palette = palette};
  skew_mark_paint(&pen, kind, STAMP_RADIUS, STAMP_RADIUS);
  cairo_destroy(pen.cr);
  cairo_surface_flush(stamp);
  return stamp;
}

static void
stamp_marks(const SkewMarks *marks, const SkewBrush *brush, const SkewPalette *palette)
{
  cairo_surface_t *stamps[SKEW_MARK_STEP + 1] = {0};
  for (const SkewMark *mark = marks->marks.at; mark < marks->marks.at + marks->marks.len; mark++) {
    if (mark->radius < SKEW_MARK_RADIUS)
      continue;
    if (!stamps[mark->kind])
      stamps[mark->kind] = create_mark_stamp(brush, palette, mark->kind);
    skew_brush_stamp(brush, stamps[mark->kind], mark->x - STAMP_RADIUS, mark->y - STAMP_RADIUS);
  }
  for (guint i = 0; i < G_N_ELEMENTS(stamps); i++)
    cairo_surface_destroy(stamps[i]);
}

void
skew_marks_paint_violations(const SkewMarks *marks, const SkewPen *pen)
{
  static const double dashes[] = {5, 3};
  g_auto(SkewBrush) brush = skew_brush(pen->cr);
  double alpha = sqrt((double)MAX_OPAQUE_LINES / MAX(marks->lines.len, 1));
  skew_brush_set_color(&brush, pen->palette->violation, MIN(alpha, 1));
  for (guint32 i = 0; i < marks->lines.len; i++) {
    const SkewLine *line = &marks->lines.at[i].line;
    skew_brush_draw_line(&brush, (SkewPoint){line->x0, line->y0}, (SkewPoint){line->x1, line->y1},
                         1.5, dashes);
  }

  gboolean stamps = brush.pixels && marks->marks.len > MAX_DRAWN_MARKS;
  if (stamps)
    stamp_marks(marks, &brush, pen->palette);
  skew_brush_clear(&brush);
  for (const SkewMark *mark = marks->marks.at; mark != marks->marks.at + marks->marks.len; mark++)
    if (!stamps || mark->radius < SKEW_MARK_RADIUS)
      paint_mark(pen, mark->kind, mark->x, mark->y, mark->radius);
}
