#include "driver.h"
#include "support/files.h"
#include "support/testing.h"
#include "ui/shell/picture-dialog.h"

static GtkWidget *
open_dialog(const Driver *driver)
{
  driver_run(driver, "open", EXAMPLES_DIR "/ring");
  driver_run(driver, "choose-picture-target", NULL);
  g_autoptr(GList) windows = gtk_window_list_toplevels();
  for (GList *window = windows; window; window = window->next)
    if (SKEW_IS_PICTURE_DIALOG(window->data))
      return window->data;
  g_assert_not_reached();
}

/* The next preview that differs from `old`, which may be NULL, as a PNG. */
static GBytes *
await_preview(GtkWidget *dialog, GBytes *old, double aspect)
{
  GtkPicture *preview = driver_find_in(dialog, "picture-preview", GTK_TYPE_PICTURE);

  for (g_autoptr(GdkPaintable) seen = NULL;; g_main_context_iteration(NULL, TRUE)) {
    if (!g_set_object(&seen, gtk_picture_get_paintable(preview)) || !seen)
      continue;
    g_autoptr(GBytes) png = gdk_texture_save_to_png_bytes(GDK_TEXTURE(seen));
    if (!(old && g_bytes_equal(png, old)) &&
        G_APPROX_VALUE(gdk_paintable_get_intrinsic_aspect_ratio(seen), aspect, 0.01))
      return g_steal_pointer(&png);
  }
}

static void
set_number(GtkWidget *dialog, const char *name, double value)
{
  gtk_spin_button_set_value(driver_find_in(dialog, name, GTK_TYPE_SPIN_BUTTON), value);
}

static void
test_the_preview_follows_each_choice(Driver *driver)
{
  static const char *const parts[] = {"picture-legend", "picture-captions"};
  GtkWidget *dialog = open_dialog(driver);
  GtkLabel *status = driver_find_in(dialog, "picture-status", GTK_TYPE_LABEL);
  AdwComboRow *unit = driver_find_in(dialog, "picture-unit", ADW_TYPE_COMBO_ROW);

  adw_combo_row_set_selected(unit, SKEW_IN_MILLIMETRES);
  g_assert_cmpstr(gtk_label_get_text(status), ==, "85 × 64 mm");
  g_autoptr(GBytes) preview = await_preview(dialog, NULL, 85.0 / 64);
  for (guint i = 0; i < G_N_ELEMENTS(parts); i++) {
    g_autoptr(GBytes) old = preview;
    gtk_switch_set_active(driver_find_in(dialog, parts[i], GTK_TYPE_SWITCH), FALSE);
    preview = await_preview(dialog, old, 85.0 / 64);
  }
  adw_combo_row_set_selected(unit, SKEW_IN_INCHES);
  g_assert_cmpstr(gtk_label_get_text(status), ==, "3.35 × 2.52 in");

  set_number(dialog, "picture-font-size", 20);
  g_assert_false(gtk_widget_get_sensitive(driver_find_in(dialog, "_Export…", GTK_TYPE_BUTTON)));
  g_assert_true(gtk_widget_has_css_class(GTK_WIDGET(status), "error"));
}

static void
test_a_good_export_ends_in_a_toast(Driver *driver)
{
  g_autofree char *picture = driver_dup_path("a.pdf"), *trace = driver_dup_path("a.kst");

  driver_run(driver, "open", EXAMPLES_DIR "/ring");
  driver_run(driver, "export-picture", picture);
  assert_text(driver_dup_text(skew_window_get_toast(driver->window)), "Exported “a.pdf”\n");
  driver_run(driver, "export-trace", trace);
  g_assert_null(driver_get_alert());
  driver_press(driver, "_Details");
  g_autofree char *notices = driver_dup_text(driver_get_alert());
  assert_contains(notices, "About the Export");
  driver_answer(driver, "_Close");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  driver_init();
  driver_add_test("/the-preview-follows-each-choice", test_the_preview_follows_each_choice);
  driver_add_test("/a-good-export-ends-in-a-toast", test_a_good_export_ends_in_a_toast);
  return g_test_run();
}
