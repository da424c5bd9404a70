#include "render/picture.h"

#include "model/error.h"

#include <glib/gi18n-lib.h>

static void
paint_timeline(gconstpointer timeline, cairo_t *cr)
{
  skew_timeline_paint(timeline, cr);
}

SkewPicture
skew_picture_of_timeline(const SkewTimeline *timeline)
{
  return (SkewPicture){paint_timeline, timeline, timeline->width, timeline->height};
}

static void
paint_clocks(gconstpointer sheet, cairo_t *cr)
{
  skew_clock_sheet_paint(sheet, cr);
}

SkewPicture
skew_picture_of_clocks(const SkewClockSheet *sheet)
{
  return (SkewPicture){paint_clocks, sheet, sheet->frame.width, skew_clock_sheet_get_height(sheet)};
}

static cairo_status_t
append_bytes(void *data, const unsigned char *bytes, unsigned int length)
{
  g_byte_array_append(data, bytes, length);
  return CAIRO_STATUS_SUCCESS;
}

static cairo_status_t
encode(const SkewPicture *picture, int scale, GByteArray *png)
{
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, picture->width * scale,
                                                        picture->height * scale);
  cairo_surface_set_device_scale(surface, scale, scale);
  cairo_t *cr = cairo_create(surface);
  picture->paint(picture->subject, cr);
  cairo_status_t status = cairo_status(cr);
  cairo_destroy(cr);
  if (status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_write_to_png_stream(surface, append_bytes, png);
  cairo_surface_destroy(surface);
  return status;
}

gboolean
skew_picture_write_png(const SkewPicture *picture, int scale, const char *path,
                       SkewProgress *progress, GError **error)
{
  g_autofree char *lower_case = g_ascii_strdown(path, -1);
  if (!g_str_has_suffix(lower_case, ".png"))
    return skew_fail(error, SKEW_ERROR_BAD_TARGET,
                     _("The name of a picture must end in “.png”, and “%s” does not."), path);

  skew_progress_begin(progress, _("Painting the picture"), 1);
  g_autoptr(GByteArray) png = g_byte_array_new();
  cairo_status_t status = encode(picture, scale, png);
  if (status != CAIRO_STATUS_SUCCESS)
    return skew_fail(error, SKEW_ERROR_WRITE, _("Cannot paint “%s”: %s."), path,
                     cairo_status_to_string(status));
  if (!skew_progress_advance(progress, 1, error))
    return FALSE;

  g_autoptr(GError) cause = NULL;
  if (!g_file_set_contents(path, (const char *)png->data, png->len, &cause))
    return skew_fail(error, SKEW_ERROR_WRITE, _("Cannot write “%s”: %s."), path, cause->message);
  return TRUE;
}
