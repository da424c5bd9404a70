#include "render/picture.h"

#include "base/error.h"
#include "base/text.h"
#include "render/timeline/painting.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n-lib.h>

#define FOOTER_HEIGHT 22
#define FOOTER_MARGIN 10
#define TITLE_HEIGHT 30
/* A gigabyte of them. */
#define MAX_PIXELS (1 << 28)

struct SkewPicture {
  void (*paint)(const SkewPicture *picture, cairo_t *cr);
  SkewPictureStyle style;
  char *font_family;
  char *footer; /* NULL for a whole trace */
  SkewTimeline *timeline;
  SkewChart *charts[2];
  SkewIoSheet *io;
  SkewClockSheet sheet; /* it borrows the following */
  SkewScene *scene;
  SkewCorrection *correction;
  SkewShownClocks *shown_clocks;
  SkewDelays *delays;
  SkewReadoutView metric; /* with a reference to its readout, whose scenes its axes have */
};

static SkewPicture *
new_picture(void (*paint)(const SkewPicture *picture, cairo_t *cr), const SkewTrace *trace,
            SkewPictureStyle style, const char *font_family)
{
  const char *part = trace->notices.example[SKEW_NOTICE_PART];
  SkewPicture *picture = g_new(SkewPicture, 1);

  *picture = (SkewPicture){paint, style, g_strdup(font_family)};
  if (part)
    picture->footer = g_strdup_printf(_("Only a part of the trace is shown: %s"), part);
  return picture;
}

int
skew_picture_get_footer_height(const SkewTrace *trace)
{
  return skew_part_is_whole(&trace->part) ? 0 : FOOTER_HEIGHT;
}

static int
get_view_height(const SkewPicture *picture)
{
  return picture->style.height - (picture->footer ? FOOTER_HEIGHT : 0);
}

static void
paint_footer(const SkewPicture *picture, cairo_t *cr)
{
  g_auto(SkewPen) pen = skew_pen(cr, picture->style.palette, picture->font_family);
  int top = get_view_height(picture), width = picture->style.width;

  skew_pen_fill(&pen, pen.palette->background, 0, top, width, FOOTER_HEIGHT);
  skew_pen_fill(&pen, pen.palette->rule, 0, top, width, 1);
  skew_pen_write(&pen, picture->footer, pen.palette->text, FOOTER_MARGIN, top + FOOTER_HEIGHT / 2.0,
                 width - 2 * FOOTER_MARGIN);
}

static void
paint_timeline(const SkewPicture *picture, cairo_t *cr)
{
  g_autoptr(SkewTimeline) figure =
      skew_timeline_new_figure(picture->timeline, cairo_get_target(cr), picture->style.width,
                               get_view_height(picture), (SkewOmissions){0});
  skew_timeline_paint(figure, cr);
}

SkewPicture *
skew_picture_new_timeline(const SkewTimeline *timeline, SkewPictureStyle style)
{
  SkewPicture *picture = new_picture(paint_timeline, timeline->panes[0].scene->trace, style, NULL);
  picture->timeline = skew_timeline_new_copy(timeline);
  picture->timeline->palette = style.palette;
  return picture;
}

static void
paint_clocks(const SkewPicture *picture, cairo_t *cr)
{
  skew_clock_sheet_paint(&picture->sheet, cr, get_view_height(picture));
}

SkewPicture *
skew_picture_new_clocks(const SkewClockSheet *sheet, const SkewCorrection *correction,
                        SkewPictureStyle style)
{
  SkewPicture *picture =
      new_picture(paint_clocks, sheet->frame.scene->trace, style, sheet->frame.font_family);
  SkewClockSheet *own = &picture->sheet;

  picture->scene = skew_scene_ref(sheet->frame.scene);
  picture->correction = skew_correction_ref(correction);
  picture->shown_clocks = skew_shown_clocks_ref(sheet->frame.shown);
  picture->delays = skew_delays_ref(sheet->delays);
  *own = *sheet;
  own->frame.font_family = picture->font_family;
  own->frame.palette = style.palette;
  own->frame.width = style.width;
  return picture;
}

static void
paint_charts(const SkewPicture *picture, cairo_t *cr)
{
  int n = picture->charts[1] ? 2 : 1;

  for (int i = 0; i < n; i++) {
    SkewChartView view = {picture->charts[i],       picture->style.palette,   picture->font_family,
                          picture->style.width / n, get_view_height(picture), SKEW_NONE};
    skew_chart_paint(&view, cr);
    cairo_translate(cr, view.width, 0);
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
paint_readout(const SkewPicture *picture, cairo_t *cr)
{
  g_auto(SkewPen) pen = skew_pen(cr, picture->style.palette, picture->font_family);
  const SkewReading *reading = picture->metric.readout->readings[SKEW_BEFORE];
  g_autofree char *arguments = g_strjoinv(", ", reading->arguments);
  g_autofree char *raw = g_strjoin("   ", reading->metric->name, arguments, NULL);
  g_autofree char *title = skew_text_dup_printable(raw);

  skew_pen_set_bold(&pen, TRUE);
  skew_pen_write(&pen, title, pen.palette->text, FOOTER_MARGIN, TITLE_HEIGHT / 2.0,
                 picture->style.width - 2 * FOOTER_MARGIN);
  cairo_translate(cr, 0, TITLE_HEIGHT);
  skew_readout_paint(&picture->metric, cr);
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
  own->width = style.width;
  own->height = get_view_height(picture) - TITLE_HEIGHT;
  for (int side = 0; side < SKEW_N_SIDES; side++)
    own->axes[side].scene = own->readout->scenes[side];
  return picture;
}

static void
paint_io(const SkewPicture *picture, cairo_t *cr)
{
  skew_io_sheet_paint(&(SkewIoSheetView){picture->io, picture->style.palette, picture->font_family,
                                         picture->style.width, get_view_height(picture)},
                      cr);
}

SkewPicture *
skew_picture_new_io(const SkewIoSheet *sheet, const char *font_family, SkewPictureStyle style)
{
  SkewPicture *picture = new_picture(paint_io, sheet->scene->trace, style, font_family);
  picture->io = skew_io_sheet_ref(sheet);
  return picture;
}

void
skew_picture_free(SkewPicture *picture)
{
  g_clear_pointer(&picture->io, skew_io_sheet_unref);
  if (picture->metric.readout)
    skew_readout_unref((SkewReadout *)picture->metric.readout);
  g_clear_pointer(&picture->timeline, skew_timeline_free);
  g_clear_pointer(&picture->charts[0], skew_chart_unref);
  g_clear_pointer(&picture->charts[1], skew_chart_unref);
  g_clear_pointer(&picture->scene, skew_scene_unref);
  g_clear_pointer(&picture->correction, skew_correction_unref);
  g_clear_pointer(&picture->shown_clocks, skew_shown_clocks_unref);
  g_clear_pointer(&picture->delays, skew_delays_unref);
  g_free(picture->font_family);
  g_free(picture->footer);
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

static cairo_surface_t *
new_surface(SkewPictureStyle style, const char *format, int scale, GByteArray *bytes)
{
  cairo_surface_t *surface;

  if (g_str_equal(format, "pdf"))
    return cairo_pdf_surface_create_for_stream(append_bytes, bytes, style.width, style.height);
  if (g_str_equal(format, "svg")) {
    surface = cairo_svg_surface_create_for_stream(append_bytes, bytes, style.width, style.height);
    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
  } else {
    surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, style.width * scale, style.height * scale);
    cairo_surface_set_device_scale(surface, scale, scale);
  }
  return surface;
}

GBytes *
skew_picture_encode(const SkewPicture *picture, const char *format, int scale, GError **error)
{
  gboolean is_png = g_str_equal(format, "png");
  if (is_png && (gint64)picture->style.width * picture->style.height * scale * scale > MAX_PIXELS) {
    skew_fail(error, SKEW_ERROR_TOO_LARGE,
              _("A PNG cannot have more than %d million pixels. Choose a smaller size or scale, or "
                "a PDF."),
              MAX_PIXELS / 1000000);
    return NULL;
  }

  g_autoptr(GByteArray) bytes = g_byte_array_new();
  cairo_surface_t *surface = new_surface(picture->style, format, scale, bytes);
  cairo_t *cr = cairo_create(surface);
  skew_color_use(cr, picture->style.palette->background, 1);
  cairo_paint(cr);
  cairo_save(cr);
  picture->paint(picture, cr);
  cairo_restore(cr);
  if (picture->footer)
    paint_footer(picture, cr);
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
