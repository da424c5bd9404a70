#include "render/paint/brush.h"

#include <math.h>

enum {
  FULL = 256,
  /* A polygon's row of pixels is sampled at this many heights. */
  SUBROWS = 4,
};

#define OPAQUE 0xff000000U
#define EVEN_BYTES 0x00ff00ffU

/* Quicker than the library's, for numbers that are not negative or that will be clipped to 0. */
static inline int
round_down(double x)
{
  return (int)x;
}

static inline int
round_up(double x)
{
  return (int)x + ((int)x < x);
}

static SkewPoint
to_pixels(const SkewBrush *brush, SkewPoint point)
{
  return (SkewPoint){brush->origin.x + point.x * brush->scale,
                     brush->origin.y + point.y * brush->scale};
}

static int
to_nearest(double x, int low, int high)
{
  return round_down(CLAMP(x, low, high) + 0.5);
}

static gboolean
find_clip(SkewBrush *brush, cairo_surface_t *image)
{
  cairo_rectangle_list_t *clip = cairo_copy_clip_rectangle_list(brush->cr);
  gboolean simple = clip->status == CAIRO_STATUS_SUCCESS && clip->num_rectangles == 1;
  if (simple) {
    const cairo_rectangle_t *box = clip->rectangles;
    int width = cairo_image_surface_get_width(image);
    int height = cairo_image_surface_get_height(image);
    SkewPoint corner = to_pixels(brush, (SkewPoint){box->x, box->y});
    brush->left = to_nearest(corner.x, 0, width);
    brush->top = to_nearest(corner.y, 0, height);
    brush->right = to_nearest(corner.x + box->width * brush->scale, 0, width);
    brush->bottom = to_nearest(corner.y + box->height * brush->scale, 0, height);
  }
  cairo_rectangle_list_destroy(clip);
  return simple;
}

SkewBrush
skew_brush(cairo_t *cr)
{
  SkewBrush brush = {cr, .scale = 1};
  cairo_surface_t *image = cairo_get_group_target(cr);
  if (cairo_surface_get_type(image) != CAIRO_SURFACE_TYPE_IMAGE)
    return brush;

  cairo_matrix_t matrix;
  SkewPoint scale, offset;
  cairo_get_matrix(cr, &matrix);
  cairo_surface_get_device_scale(image, &scale.x, &scale.y);
  cairo_surface_get_device_offset(image, &offset.x, &offset.y);
  cairo_format_t format = cairo_image_surface_get_format(image);
  brush.scale = scale.x;
  brush.origin = (SkewPoint){offset.x + matrix.x0 * scale.x, offset.y + matrix.y0 * scale.y};
  if ((format != CAIRO_FORMAT_ARGB32 && format != CAIRO_FORMAT_RGB24) || scale.x != scale.y ||
      matrix.xx != 1 || matrix.yy != 1 || matrix.xy != 0 || matrix.yx != 0 ||
      !find_clip(&brush, image))
    return brush;

  cairo_surface_flush(image);
  brush.pixels = (guint32 *)cairo_image_surface_get_data(image);
  brush.stride = cairo_image_surface_get_stride(image) / (int)sizeof *brush.pixels;
  return brush;
}

void
skew_brush_clear(SkewBrush *brush)
{
  if (brush->pixels)
    cairo_surface_mark_dirty(cairo_get_group_target(brush->cr));
  brush->pixels = NULL;
}

void
skew_brush_set_color(SkewBrush *brush, SkewColor color, double alpha)
{
  brush->color = OPAQUE | color;
  brush->opacity = alpha * FULL;
  if (!brush->pixels)
    skew_color_use(brush->cr, color, alpha);
}

/* `share` of `color` and the rest of `pixel`, two channels at a time. */
static inline guint32
mix(guint32 pixel, guint32 color, guint32 share)
{
  guint32 even = (color & EVEN_BYTES) * share + (pixel & EVEN_BYTES) * (FULL - share);
  guint32 odd = (color >> 8 & EVEN_BYTES) * share + (pixel >> 8 & EVEN_BYTES) * (FULL - share);
  return (even >> 8 & EVEN_BYTES) | (odd & ~EVEN_BYTES);
}

static inline void
cover(const SkewBrush *brush, guint32 *pixel, double coverage)
{
  *pixel = mix(*pixel, brush->color, round_down(coverage * brush->opacity + 0.5));
}

static inline void
cover_run(const SkewBrush *brush, guint32 *row, int first, int end, double coverage)
{
  guint32 color = brush->color, share = round_down(coverage * brush->opacity + 0.5);
  if (share == FULL)
    for (int x = first; x < end; x++)
      row[x] = color;
  else
    for (int x = first; x < end; x++)
      row[x] = mix(row[x], color, share);
}

/* How much of the pixel `x` lies between the two. */
static inline double
get_overlap(int x, double from, double to)
{
  double overlap = MIN(to, x + 1) - MAX(from, x);
  return MAX(overlap, 0);
}

void
skew_brush_fill_rectangle(const SkewBrush *brush, double x, double y, double width, double height)
{
  if (!brush->pixels) {
    cairo_rectangle(brush->cr, x, y, width, height);
    cairo_fill(brush->cr);
    return;
  }
  SkewPoint a = to_pixels(brush, (SkewPoint){x, y});
  SkewPoint b = to_pixels(brush, (SkewPoint){x + width, y + height});
  double left = MAX(MIN(a.x, b.x), brush->left), right = MIN(MAX(a.x, b.x), brush->right);
  double top = MAX(MIN(a.y, b.y), brush->top), bottom = MIN(MAX(a.y, b.y), brush->bottom);
  if (!(left < right && top < bottom))
    return;

  int first = round_up(left), end = round_down(right);
  for (int line = round_down(top); line < bottom; line++) {
    guint32 *row = brush->pixels + line * brush->stride;
    double coverage = get_overlap(line, top, bottom);
    cover_run(brush, row, first, end, coverage);
    if (left < first)
      cover(brush, &row[first - 1], coverage * get_overlap(first - 1, left, right));
    if (end < right && end >= first)
      cover(brush, &row[end], coverage * (right - end));
  }
}

/* Where the sides of a polygon cut one row of pixels. */
typedef struct {
  double from[SUBROWS], to[SUBROWS];
} Cuts;

static Cuts
cut_row(const SkewBrush *brush, const SkewPoint *corners, guint n_corners, int line)
{
  Cuts cuts;
  for (int i = 0; i < SUBROWS; i++) {
    cuts.from[i] = INFINITY;
    cuts.to[i] = -INFINITY;
  }
  for (guint side = 0; side < n_corners; side++) {
    SkewPoint a = to_pixels(brush, corners[side ? side - 1 : n_corners - 1]);
    SkewPoint b = to_pixels(brush, corners[side]);
    double top = MIN(a.y, b.y), bottom = MAX(a.y, b.y);
    if (top == bottom || bottom <= line || top >= line + 1)
      continue;
    double slope = (b.x - a.x) / (b.y - a.y);
    for (int i = 0; i < SUBROWS; i++) {
      double y = line + (i + 0.5) / SUBROWS, x = a.x + (y - a.y) * slope;
      if (y >= top && y < bottom) {
        cuts.from[i] = MIN(cuts.from[i], x);
        cuts.to[i] = MAX(cuts.to[i], x);
      }
    }
  }
  return cuts;
}

static void
fill_cuts(const SkewBrush *brush, guint32 *row, const Cuts *cuts)
{
  double from = INFINITY, to = -INFINITY, inner_from = -INFINITY, inner_to = INFINITY;
  for (int i = 0; i < SUBROWS; i++) {
    from = MIN(from, cuts->from[i]);
    to = MAX(to, cuts->to[i]);
    inner_from = MAX(inner_from, cuts->from[i]);
    inner_to = MIN(inner_to, cuts->to[i]);
  }
  int end = round_up(CLAMP(to, brush->left, brush->right));
  int inner_first = round_up(CLAMP(inner_from, brush->left, brush->right));
  int inner_end = round_down(CLAMP(inner_to, brush->left, brush->right));
  for (int x = round_down(CLAMP(from, brush->left, brush->right)); x < end; x++) {
    if (x == inner_first && inner_first < inner_end) {
      cover_run(brush, row, inner_first, inner_end, 1);
      x = inner_end - 1;
      continue;
    }
    double coverage = 0;
    for (int i = 0; i < SUBROWS; i++)
      coverage += get_overlap(x, cuts->from[i], cuts->to[i]);
    cover(brush, &row[x], coverage / SUBROWS);
  }
}

void
skew_brush_fill_polygon(const SkewBrush *brush, const SkewPoint *corners, guint n_corners)
{
  if (!brush->pixels) {
    for (guint i = 0; i < n_corners; i++)
      cairo_line_to(brush->cr, corners[i].x, corners[i].y);
    cairo_fill(brush->cr);
    return;
  }
  double top = brush->bottom, bottom = brush->top;
  for (guint i = 0; i < n_corners; i++) {
    double y = to_pixels(brush, corners[i]).y;
    top = MIN(top, y);
    bottom = MAX(bottom, y);
  }
  for (int line = round_down(MAX(top, brush->top)); line < MIN(bottom, brush->bottom); line++) {
    Cuts cuts = cut_row(brush, corners, n_corners, line);
    fill_cuts(brush, brush->pixels + line * brush->stride, &cuts);
  }
}

/* One of the two directions of an image. */
typedef struct {
  double from, to; /* of a line */
  int first, end;  /* of the clip */
  gssize step;
} Direction;

/* Steps along the direction in which the line is longer, and covers what it cuts across. Both are
 * counted in FULLths of a pixel, with more digits for the position, which adds up. */
static void
trace_line(const SkewBrush *brush, Direction along, Direction across, double width)
{
  const int digits = 24;
  double slope = (across.to - across.from) / (along.to - along.from);
  double thickness = width * sqrt(1 + slope * slope);
  double from = MAX(MIN(along.from, along.to), along.first);
  double to = MIN(MAX(along.from, along.to), along.end);
  if (!(from < to))
    return;

  int first = round_down(from), last = round_up(to) - 1;
  double start = across.from + (first + 0.5 - along.from) * slope - thickness / 2;
  gint64 position = (gint64)(start * FULL * (1 << digits));
  gint64 advance = (gint64)(slope * FULL * (1 << digits));
  int size = round_down(thickness * FULL + 0.5), whole = round_down(brush->opacity + 0.5);
  guint32 color = brush->color;
  for (int i = first; i <= last; i++, position += advance) {
    int opacity =
        i == first || i == last ? round_down(get_overlap(i, from, to) * brush->opacity) : whole;
    int edge = (int)(position >> digits);
    int low = MAX(edge, across.first * FULL), high = MIN(edge + size, across.end * FULL);
    guint32 *pixel = brush->pixels + i * along.step + (low >> 8) * across.step;
    for (int next = (low | (FULL - 1)) + 1; low < high;
         low = next, next += FULL, pixel += across.step)
      *pixel = mix(*pixel, color, (MIN(next, high) - low) * opacity >> 8);
  }
}

static void
draw_solid_line(const SkewBrush *brush, SkewPoint from, SkewPoint to, double width)
{
  from = to_pixels(brush, from);
  to = to_pixels(brush, to);
  Direction x = {from.x, to.x, brush->left, brush->right, 1};
  Direction y = {from.y, to.y, brush->top, brush->bottom, brush->stride};
  if (fabs(to.x - from.x) > fabs(to.y - from.y))
    trace_line(brush, x, y, width * brush->scale);
  else if (to.y != from.y)
    trace_line(brush, y, x, width * brush->scale);
}

void
skew_brush_draw_line(const SkewBrush *brush, SkewPoint from, SkewPoint to, double width,
                     const double *dashes)
{
  if (!brush->pixels) {
    cairo_set_line_width(brush->cr, width);
    cairo_set_dash(brush->cr, dashes, dashes ? 2 : 0, 0);
    cairo_move_to(brush->cr, from.x, from.y);
    cairo_line_to(brush->cr, to.x, to.y);
    cairo_stroke(brush->cr);
    cairo_set_dash(brush->cr, NULL, 0, 0);
  } else if (!dashes) {
    draw_solid_line(brush, from, to, width);
  } else {
    double dx = to.x - from.x, dy = to.y - from.y, length = hypot(dx, dy);
    double period = dashes[0] + dashes[1];
    for (int i = 0; i * period < length; i++) {
      double begin = i * period / length, end = MIN(begin + dashes[0] / length, 1);
      draw_solid_line(brush, (SkewPoint){from.x + begin * dx, from.y + begin * dy},
                      (SkewPoint){from.x + end * dx, from.y + end * dy}, width);
    }
  }
}

static void
repeat_with_cairo(cairo_t *cr, cairo_surface_t *image, int x, int y, int width, int height)
{
  cairo_save(cr);
  cairo_set_source_surface(cr, image, 0, 0);
  cairo_pattern_set_extend(cairo_get_source(cr), CAIRO_EXTEND_REPEAT);
  cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
  cairo_rectangle(cr, x, y, width, height);
  cairo_fill(cr);
  cairo_restore(cr);
}

/* The pixels of a rectangle that the clip leaves. */
typedef struct {
  int left, top, right, bottom;
} Box;

static Box
get_box(const SkewBrush *brush, int x, int y, int width, int height)
{
  SkewPoint a = to_pixels(brush, (SkewPoint){x, y});
  SkewPoint b = to_pixels(brush, (SkewPoint){x + width, y + height});
  return (Box){
      to_nearest(a.x, brush->left, brush->right), to_nearest(a.y, brush->top, brush->bottom),
      to_nearest(b.x, brush->left, brush->right), to_nearest(b.y, brush->top, brush->bottom)};
}

void
skew_brush_fill_columns(const SkewBrush *brush, const guint32 *colors, int width, int top,
                        int bottom)
{
  if (!brush->pixels) {
    /* Rectangles stay sharp in every viewer, which a stretched image does not. Each reaches under
     * the next, or smoothing would leave a seam between them. */
    for (int x = 0, end = 0; x < width; x = end) {
      while (end < width && colors[end] == colors[x])
        end++;
      if (colors[x] == SKEW_BRUSH_NO_COLOR)
        continue;
      cairo_rectangle(brush->cr, x, top,
                      end - x + (end < width && colors[end] != SKEW_BRUSH_NO_COLOR ? 0.5 : 0),
                      bottom - top);
      skew_color_use(brush->cr, colors[x], 1);
      cairo_fill(brush->cr);
    }
    return;
  }

  Box box = get_box(brush, 0, top, width, bottom - top);
  int n_pixels = box.right - box.left;
  if (n_pixels <= 0)
    return;
  g_autofree guint32 *scaled = g_new(guint32, n_pixels);
  double first = box.left + 0.5 - brush->origin.x, shrink = 1 / brush->scale;
  for (int x = 0; x < n_pixels; x++)
    scaled[x] = colors[MIN(round_down((first + x) * shrink), width - 1)];
  for (int line = box.top; line < box.bottom; line++) {
    guint32 *row = brush->pixels + line * brush->stride + box.left;
    for (int x = 0; x < n_pixels; x++)
      row[x] = scaled[x] | (row[x] & -(guint32)(scaled[x] == SKEW_BRUSH_NO_COLOR));
  }
}

cairo_surface_t *
skew_brush_create_stamp(const SkewBrush *brush, int width, int height)
{
  cairo_surface_t *stamp = cairo_image_surface_create(
      CAIRO_FORMAT_ARGB32, round_up(width * brush->scale), round_up(height * brush->scale));
  cairo_surface_set_device_scale(stamp, brush->scale, brush->scale);
  return stamp;
}

/* Cairo's images are premultiplied. */
static inline guint32
lay_over(guint32 pixel, guint32 color)
{
  guint32 alpha = color >> 24;
  return color + mix(pixel, 0, alpha + (alpha > 0));
}

static const guint32 *
get_stamp_row(cairo_surface_t *stamp, int line)
{
  return (const guint32 *)(cairo_image_surface_get_data(stamp) +
                           (gssize)line * cairo_image_surface_get_stride(stamp));
}

void
skew_brush_stamp(const SkewBrush *brush, cairo_surface_t *stamp, double x, double y)
{
  if (!brush->pixels) {
    cairo_save(brush->cr);
    cairo_set_source_surface(brush->cr, stamp, x, y);
    cairo_paint(brush->cr);
    cairo_restore(brush->cr);
    return;
  }
  int width = cairo_image_surface_get_width(stamp), height = cairo_image_surface_get_height(stamp);
  SkewPoint corner = to_pixels(brush, (SkewPoint){x, y});
  int left = to_nearest(corner.x + width, 0, brush->right + width) - width;
  int top = to_nearest(corner.y + height, 0, brush->bottom + height) - height;
  int first = MAX(left, brush->left), end = MIN(left + width, brush->right);
  for (int line = MAX(top, brush->top); line < MIN(top + height, brush->bottom); line++) {
    const guint32 *colors = get_stamp_row(stamp, line - top);
    guint32 *row = brush->pixels + line * brush->stride;
    for (int i = first; i < end; i++)
      row[i] = lay_over(row[i], colors[i - left]);
  }
}

static int
wrap(int position, double origin, int period)
{
  int rest = (position - (int)round(origin)) % period;
  return rest < 0 ? rest + period : rest;
}

void
skew_brush_tile(const SkewBrush *brush, cairo_surface_t *stamp, int x, int y, int width, int height)
{
  if (!brush->pixels) {
    repeat_with_cairo(brush->cr, stamp, x, y, width, height);
    return;
  }
  Box box = get_box(brush, x, y, width, height);
  int period = cairo_image_surface_get_width(stamp);
  int n_lines = cairo_image_surface_get_height(stamp);
  if (period == 0 || n_lines == 0)
    return;
  int first = wrap(box.left, brush->origin.x, period),
      own = wrap(box.top, brush->origin.y, n_lines);
  for (int line = box.top; line < box.bottom; line++, own = own + 1 < n_lines ? own + 1 : 0) {
    const guint32 *colors = get_stamp_row(stamp, own);
    guint32 *row = brush->pixels + line * brush->stride;
    for (int i = box.left, k = first; i < box.right; i++, k = k + 1 < period ? k + 1 : 0)
      row[i] = lay_over(row[i], colors[k]);
  }
}
