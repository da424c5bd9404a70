#include "render/picture.h"

#include "analysis/table/scope-text.h"
#include "base/error.h"
#include "base/text.h"
#include "render/charts/legend.h"
#include "render/timeline/painting.h"
#include "view/scope-filter.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n-lib.h>
#include <math.h>

#define FOOTER_PADDING 3
#define MIN_CHART_WIDTH 340
#define MIN_CHART_HEIGHT 200
#define FOOTER_MARGIN 10
#define TITLE_HEIGHT 30
/* A gigabyte of them. */
#define MAX_PIXELS (1 << 28)

/* `height` is what the footer leaves. */
typedef void PaintFunc(const SkewPicture *picture, cairo_t *cr, int height);

struct SkewPicture {
  PaintFunc *paint;
  SkewPictureStyle style;
  int width, height; /* in units of the layout */
  char *font_family;
  char *part, *coverage; /* the footer; both may be NULL */
  SkewTimeline *timeline;
  SkewChart *charts[2];
  SkewIoSheet *io;
  SkewNetSheet *net;
  SkewClockSheet sheet; /* it borrows the following */
  SkewScene *scene;
  SkewClocks *clocks;
  SkewShownClocks *shown_clocks;
  SkewDelays *delays;
  SkewReadoutView metric; /* with a reference to its readout, whose scenes its axes have */
};

static SkewPicture *
new_picture(PaintFunc *paint, const SkewTrace *trace, SkewPictureStyle style,
            const char *font_family)
{
  const char *part = trace->notices.example[SKEW_NOTICE_PART];
  SkewPicture *picture = g_new(SkewPicture, 1);
  double step = skew_picture_size_get_step(style.size);

  *picture = (SkewPicture){paint, style, (int)(style.size.width / step + 1e-6),
                           (int)(style.size.height / step + 1e-6), g_strdup(font_family)};
  if (part)
    picture->part = g_strdup_printf(_("Only a part of the trace is shown: %s"), part);
  return picture;
}

void
skew_picture_set_coverage(SkewPicture *picture, const char *text)
{
  if (text && *text && !picture->style.omits.captions) {
    g_free(picture->coverage);
    picture->coverage = g_strdup(text);
  }
}

/* Returns its height. */
static int
paint_footer(const SkewPicture *picture, cairo_t *cr, gboolean only_measures)
{
  g_auto(SkewPen) pen = skew_pen(cr, picture->style.palette, picture->font_family);
  const SkewLegendEntry entries[] = {{picture->coverage}, {picture->part}};
  SkewLegend footer = {entries, G_N_ELEMENTS(entries), picture->width - 2 * FOOTER_MARGIN};
  int height = skew_legend_measure(footer, &pen);

  height += height > 0 ? 2 * FOOTER_PADDING : 0;
  if (height > 0 && !only_measures) {
    skew_pen_fill(&pen, pen.palette->background, 0, picture->height - height, picture->width,
                  height);
    skew_legend_paint(footer, &pen, FOOTER_MARGIN, picture->height - height + FOOTER_PADDING);
  }
  return height;
}

static void
paint_timeline(const SkewPicture *picture, cairo_t *cr, int height)
{
  g_autoptr(SkewTimeline) figure = skew_timeline_new_figure(
      picture->timeline, cairo_get_target(cr), picture->width, height, picture->style.omits);
  skew_timeline_paint(figure, cr);
}

/* Its ruler tells the range, so only a filter needs words. */
static char *
dup_timeline_coverage(const SkewTimeline *timeline)
{
  const SkewPane *lead = skew_timeline_get_lead(timeline);
  if (!lead)
    return NULL;

  SkewScope scope =
      skew_scope(lead->scene->trace, lead->scene->causality, lead->scene->timing, NULL);
  skew_scope_set_filter(&scope, timeline->lanes->options.filter);
  if (!skew_scope_get_limits(&scope))
    return NULL;
  SkewAxis axis = skew_timeline_get_axis(timeline, lead);
  SkewRange range =
      axis.spacing.lines_up ? skew_axis_translate(&axis, &(SkewAxis){lead->scene}) : axis.range;
  scope.from = range.from;
  scope.to = range.to;
  return skew_scope_dup_text(&scope);
}

SkewPicture *
skew_picture_new_timeline(const SkewTimeline *timeline, SkewPictureStyle style)
{
  SkewPicture *picture =
      new_picture(paint_timeline, timeline->panes[0].scene->trace, style, timeline->font_family);
  g_autofree char *coverage = dup_timeline_coverage(timeline);

  picture->timeline = skew_timeline_new_copy(timeline);
  picture->timeline->palette = style.palette;
  skew_picture_set_coverage(picture, coverage);
  return picture;
}

static void
paint_clocks(const SkewPicture *picture, cairo_t *cr, int height)
{
  skew_clock_sheet_paint(&picture->sheet, cr, height);
}

SkewPicture *
skew_picture_new_clocks(const SkewClockSheet *sheet, SkewPictureStyle style)
{
  SkewPicture *picture =
      new_picture(paint_clocks, sheet->frame.scene->trace, style, sheet->frame.font_family);
  SkewClockSheet *own = &picture->sheet;

  picture->scene = skew_scene_ref(sheet->frame.scene);
  picture->clocks = skew_clocks_ref(sheet->frame.clocks);
  picture->shown_clocks = skew_shown_clocks_ref(sheet->frame.shown);
  picture->delays = skew_delays_ref(sheet->delays);
  *own = *sheet;
  own->frame.font_family = picture->font_family;
  own->frame.palette = style.palette;
  own->frame.width = picture->width;
  own->omits_captions = style.omits.captions;
  own->omits_legend = style.omits.legend;
  return picture;
}

static void
paint_charts(const SkewPicture *picture, cairo_t *cr, int height)
{
  int n_across = picture->charts[1] && picture->width >= 2 * MIN_CHART_WIDTH ? 2 : 1,
      n_down = picture->charts[1] && n_across == 1 && height >= 2 * MIN_CHART_HEIGHT ? 2 : 1;

  for (int i = 0; i < n_across * n_down; i++) {
    SkewChartView view = {picture->charts[i],        picture->style.palette, picture->font_family,
                          picture->width / n_across, height / n_down,        SKEW_NONE,
                          picture->style.omits};
    skew_chart_paint(&view, cr);
    cairo_translate(cr, n_across > 1 ? view.width : 0, n_down > 1 ? view.height : 0);
  }
}

SkewPicture *
skew_picture_new_charts(const SkewChart *first, const SkewChart *second, const char *font_family,
                        SkewPictureStyle style)
{
  SkewPicture *picture =
      new_picture(paint_charts, skew_chart_get_table(first)->trace, style, font_family);
  picture->charts[0] = skew_chart_ref(first);
  picture->charts[1] = skew_chart_ref(second);
  return picture;
}

static void
paint_readout(const SkewPicture *picture, cairo_t *cr, int height)
{
  g_auto(SkewPen) pen = skew_pen(cr, picture->style.palette, picture->font_family);
  const SkewReading *reading = picture->metric.readout->readings[SKEW_BEFORE];
  g_autofree char *arguments = g_strjoinv(", ", reading->arguments);
  g_autofree char *raw = g_strjoin("   ", reading->metric->name, arguments, NULL);
  g_autofree char *title = skew_text_dup_printable(raw);
  SkewReadoutView view = picture->metric;
  int top = picture->style.omits.captions ? 0 : TITLE_HEIGHT;

  skew_pen_set_bold(&pen, TRUE);
  if (top > 0)
    skew_pen_write(&pen, title, pen.palette->text, FOOTER_MARGIN, top / 2.0,
                   picture->width - 2 * FOOTER_MARGIN);
  view.height = height - top;
  cairo_translate(cr, 0, top);
  skew_readout_paint(&view, cr);
}

SkewPicture *
skew_picture_new_readout(const SkewReadoutView *view, SkewPictureStyle style)
{
  SkewPicture *picture = new_picture(paint_readout, view->readout->scenes[SKEW_BEFORE]->trace,
                                     style, view->font_family);
  SkewReadoutView *own = &picture->metric;

  *own = *view;
  own->readout = skew_readout_ref(view->readout);
  own->palette = style.palette;
  own->font_family = picture->font_family;
  own->width = picture->width;
  own->gutter = MIN(SKEW_USUAL_NAMES_WIDTH, picture->width / 4);
  for (int side = 0; side < SKEW_N_SIDES; side++)
    own->axes[side].scene = own->readout->scenes[side];
  return picture;
}

static void
paint_io(const SkewPicture *picture, cairo_t *cr, int height)
{
  skew_io_sheet_paint(&(SkewIoSheetView){picture->io, picture->style.palette, picture->font_family,
                                         picture->width, height, picture->style.omits},
                      cr);
}

SkewPicture *
skew_picture_new_io(const SkewIoSheet *sheet, const char *font_family, SkewPictureStyle style)
{
  SkewPicture *picture = new_picture(paint_io, sheet->scene->trace, style, font_family);
  picture->io = skew_io_sheet_ref(sheet);
  return picture;
}

static void
paint_net(const SkewPicture *picture, cairo_t *cr, int height)
{
  SkewNetSheet sheet = *picture->net;

  sheet.palette = picture->style.palette;
  sheet.font_family = picture->font_family;
  sheet.width = picture->width;
  sheet.height = height;
  sheet.omits = picture->style.omits;
  skew_net_sheet_paint(&sheet, cr);
}

SkewPicture *
skew_picture_new_net(const SkewNetSheet *sheet, SkewPictureStyle style)
{
  SkewPicture *picture =
      new_picture(paint_net, sheet->panes->scene->trace, style, sheet->font_family);

  picture->net = skew_net_sheet_new_copy(sheet);
  return picture;
}

void
skew_picture_free(SkewPicture *picture)
{
  g_clear_pointer(&picture->net, skew_net_sheet_free);
  g_clear_pointer(&picture->io, skew_io_sheet_unref);
  if (picture->metric.readout)
    skew_readout_unref((SkewReadout *)picture->metric.readout);
  g_clear_pointer(&picture->timeline, skew_timeline_free);
  g_clear_pointer(&picture->charts[0], skew_chart_unref);
  g_clear_pointer(&picture->charts[1], skew_chart_unref);
  g_clear_pointer(&picture->scene, skew_scene_unref);
  g_clear_pointer(&picture->clocks, skew_clocks_unref);
  g_clear_pointer(&picture->shown_clocks, skew_shown_clocks_unref);
  g_clear_pointer(&picture->delays, skew_delays_unref);
  g_free(picture->font_family);
  g_free(picture->part);
  g_free(picture->coverage);
  g_free(picture);
}

const char *
skew_picture_get_format(const char *path, GError **error)
{
  static const char *const formats[] = {"png", "svg", "pdf"};
  const char *dot = strrchr(path, '.');

  for (guint i = 0; dot && i < G_N_ELEMENTS(formats); i++)
    if (g_ascii_strcasecmp(dot + 1, formats[i]) == 0)
      return formats[i];
  skew_fail(error, SKEW_ERROR_BAD_TARGET,
            _("The name of a picture must end in “.png”, “.svg” or “.pdf”, and “%s” does not."),
            path);
  return NULL;
}

static cairo_status_t
append_bytes(void *data, const unsigned char *bytes, unsigned int length)
{
  g_byte_array_append(data, bytes, length);
  return CAIRO_STATUS_SUCCESS;
}

/* Its coordinates are units of the layout. */
static cairo_t *
new_context(SkewPictureSize size, const char *format, double scale, GByteArray *bytes)
{
  gboolean is_png = g_str_equal(format, "png");
  double factor = is_png ? skew_picture_size_get_resolution(size, scale)
                         : skew_length_unit_get_points(size.unit);
  double width = size.width * factor, height = size.height * factor,
         zoom = skew_picture_size_get_step(size) * factor;
  cairo_surface_t *surface =
      is_png ? cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)round(width), (int)round(height))
      : g_str_equal(format, "pdf")
          ? cairo_pdf_surface_create_for_stream(append_bytes, bytes, width, height)
          : cairo_svg_surface_create_for_stream(append_bytes, bytes, width, height);

  if (g_str_equal(format, "svg"))
    cairo_svg_surface_set_document_unit(surface, size.unit == SKEW_IN_PIXELS ? CAIRO_SVG_UNIT_PX
                                                                             : CAIRO_SVG_UNIT_PT);
  cairo_surface_set_device_scale(surface, zoom, zoom);
  cairo_t *cr = cairo_create(surface);
  cairo_surface_destroy(surface);
  return cr;
}

GBytes *
skew_picture_encode(const SkewPicture *picture, const char *format, double scale, GError **error)
{
  SkewPictureSize size = picture->style.size;
  gboolean is_png = g_str_equal(format, "png");
  double resolution = skew_picture_size_get_resolution(size, scale);
  if (is_png && size.width * size.height * resolution * resolution > MAX_PIXELS) {
    skew_fail(error, SKEW_ERROR_TOO_LARGE,
              _("A PNG cannot have more than %d million pixels. Choose a smaller size or scale, or "
                "a PDF."),
              MAX_PIXELS / 1000000);
    return NULL;
  }

  g_autoptr(GByteArray) bytes = g_byte_array_new();
  cairo_t *cr = new_context(size, format, scale, bytes);
  cairo_surface_t *surface = cairo_surface_reference(cairo_get_target(cr));
  skew_color_use(cr, picture->style.palette->background, 1);
  cairo_paint(cr);
  cairo_save(cr);
  picture->paint(picture, cr, picture->height - paint_footer(picture, cr, TRUE));
  cairo_restore(cr);
  paint_footer(picture, cr, FALSE);
  cairo_status_t status = cairo_status(cr);
  cairo_destroy(cr);

  if (status == CAIRO_STATUS_SUCCESS && is_png)
    status = cairo_surface_write_to_png_stream(surface, append_bytes, bytes);
  cairo_surface_finish(surface);
  status = status == CAIRO_STATUS_SUCCESS ? cairo_surface_status(surface) : status;
  cairo_surface_destroy(surface);
  if (status == CAIRO_STATUS_SUCCESS)
    return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
  skew_fail(error, SKEW_ERROR_WRITE, _("Cannot paint the picture: %s."),
            cairo_status_to_string(status));
  return NULL;
}

gboolean
skew_picture_write(const SkewPicture *picture, int scale, const char *path, SkewProgress *progress,
                   GError **error)
{
  const char *format = skew_picture_get_format(path, error);
  if (!format)
    return FALSE;

  skew_progress_begin(progress, _("Painting the picture"), 1);
  g_autoptr(GBytes) bytes = skew_picture_encode(picture, format, scale, error);
  if (!bytes || !skew_progress_advance(progress, 1, error))
    return FALSE;

  g_autoptr(GError) cause = NULL;

  return g_file_set_contents(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes),
                             &cause) ||
         skew_fail(error, SKEW_ERROR_WRITE, _("Cannot write “%s”: %s."), path, cause->message);
}
