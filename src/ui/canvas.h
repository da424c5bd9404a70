/* An image that a widget paints at the screen's scale and hands to GTK. GTK's own Cairo nodes record
 * every call and play it again, which costs more than the painting. Main thread only. */
#pragma once

#include <gtk/gtk.h>

/* It starts out transparent. */
static inline cairo_t *
skew_canvas_begin(GtkWidget *widget, int width, int height)
{
  int scale = gtk_widget_get_scale_factor(widget);
  cairo_surface_t *image =
      cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width * scale, height * scale);
  cairo_surface_set_device_scale(image, scale, scale);
  cairo_t *cr = cairo_create(image);
  cairo_surface_destroy(image);
  return cr;
}

/* Appends the image at the widget's origin, and destroys `cr`. */
static inline void
skew_canvas_end(cairo_t *cr, GtkSnapshot *snapshot)
{
  cairo_surface_t *image = cairo_surface_reference(cairo_get_target(cr));
  cairo_destroy(cr);
  cairo_surface_flush(image);
  int width = cairo_image_surface_get_width(image), height = cairo_image_surface_get_height(image);
  gsize stride = cairo_image_surface_get_stride(image);
  g_autoptr(GBytes) pixels =
      g_bytes_new_with_free_func(cairo_image_surface_get_data(image), stride * height,
                                 (GDestroyNotify)cairo_surface_destroy, image);
  if (width == 0 || height == 0)
    return;

  double scale;
  cairo_surface_get_device_scale(image, &scale, NULL);
  g_autoptr(GdkTexture) texture =
      gdk_memory_texture_new(width, height, GDK_MEMORY_DEFAULT, pixels, stride);
  gtk_snapshot_append_texture(snapshot, texture,
                              &GRAPHENE_RECT_INIT(0, 0, width / scale, height / scale));
}
