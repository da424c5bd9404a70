#include "ui/shell/picture-dialog.h"

#include "ui/state/jobs.h"
#include "ui/state/observing.h"
#include "ui/widgets/resource.h"

#include <glib/gi18n.h>
#include <math.h>

/* The preview has about this many pixels along its longer side. */
#define PREVIEW_SIZE 1200
/* One column of a paper. */
#define COLUMN_MM 85
#define COLUMN_HEIGHT_MM 64

static const char *const formats[] = {"png", "svg", "pdf"};

struct _SkewPictureDialog {
  AdwWindow parent_instance;
  SkewPictureMaker *make;
  SkewJobs *jobs;
  SkewLengthUnit shown_unit;
  gboolean is_setting, is_outdated;

  AdwComboRow *format, *unit;
  AdwActionRow *scale_row, *font_row;
  GtkSpinButton *width, *height, *font_size, *scale;
  GtkSwitch *dark, *captions, *legend, *marks, *counters;
  GtkPicture *preview;
  GtkLabel *status;
  GtkWidget *accept;
};

G_DEFINE_FINAL_TYPE(SkewPictureDialog, skew_picture_dialog, ADW_TYPE_WINDOW)

static guint chosen;

static SkewPictureChoices
get_choices(SkewPictureDialog *self)
{
  return (SkewPictureChoices){
      formats[adw_combo_row_get_selected(self->format)],
      {gtk_spin_button_get_value(self->width), gtk_spin_button_get_value(self->height),
       self->shown_unit, gtk_spin_button_get_value(self->font_size)},
      gtk_spin_button_get_value_as_int(self->scale),
      gtk_switch_get_active(self->dark),
      {!gtk_switch_get_active(self->captions), !gtk_switch_get_active(self->legend),
       !gtk_switch_get_active(self->marks), !gtk_switch_get_active(self->counters)}};
}

typedef struct {
  SkewPicture *picture;
  double scale;
  GdkTexture *texture;
} Preview;

static gboolean
paint_preview(gpointer state, SkewProgress *progress, GError **error)
{
  Preview *job = state;
  g_autoptr(GBytes) png = skew_picture_encode(job->picture, "png", job->scale, error);

  job->texture = png ? gdk_texture_new_from_bytes(png, error) : NULL;
  return job->texture != NULL;
}

static void
free_preview(gpointer state)
{
  Preview *job = state;
  skew_discard(job->picture, skew_picture_free);
  g_clear_object(&job->texture);
  g_free(job);
}

static void update(SkewPictureDialog *self);

static void
show_preview(gpointer owner, gpointer state, const GError *error)
{
  SkewPictureDialog *self = owner;

  gtk_picture_set_paintable(self->preview, GDK_PAINTABLE(((Preview *)state)->texture));
  if (self->is_outdated)
    update(self);
}

static void
describe(SkewPictureDialog *self, const SkewPictureChoices *choices, const GError *error)
{
  SkewPictureSize size = choices->size;
  gboolean is_png = g_str_equal(choices->format, "png"), in_pixels = size.unit == SKEW_IN_PIXELS;
  double resolution = skew_picture_size_get_resolution(size, choices->scale);
  g_autofree char *pixels = in_pixels
                                ? g_strdup_printf(_("%.0f × %.0f pixels in the file"),
                                                  size.width * resolution, size.height * resolution)
                                : g_strdup_printf(_("%d dpi"), choices->scale * SKEW_PICTURE_DPI);
  g_autofree char *extent = g_strdup_printf("%g × %g %s", size.width, size.height,
                                            skew_length_unit_get_symbol(size.unit));

  gtk_widget_set_visible(GTK_WIDGET(self->scale_row), is_png);
  adw_action_row_set_subtitle(self->scale_row, pixels);
  adw_preferences_row_set_title(ADW_PREFERENCES_ROW(self->font_row),
                                in_pixels ? _("F_ont (pixels)") : _("F_ont (points)"));
  gtk_label_set_text(self->status, error ? error->message : extent);
  (error ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(self->status),
                                                                   "error");
  gtk_widget_set_opacity(GTK_WIDGET(self->preview), error ? 0.3 : 1);
  gtk_widget_set_sensitive(self->accept, !error);
}

/* A preview that is under way finishes first, so that they keep coming while a button is held. */
static void
update(SkewPictureDialog *self)
{
  static const SkewJobKind kind = {N_("Painting the picture"), paint_preview, show_preview,
                                   free_preview};
  GtkWindow *parent = gtk_window_get_transient_for(GTK_WINDOW(self));
  if (self->is_setting || !self->jobs || !parent)
    return;

  SkewPictureChoices choices = get_choices(self);
  g_autoptr(GError) error = NULL;
  skew_picture_size_check(choices.size, &error);
  describe(self, &choices, error);
  self->is_outdated = skew_jobs_is_busy(self->jobs);
  Preview preview = {error || self->is_outdated ? NULL : self->make(parent, &choices),
                     PREVIEW_SIZE / (fmax(choices.size.width, choices.size.height) *
                                     skew_picture_size_get_resolution(choices.size, 1))};
  if (preview.picture)
    skew_jobs_start(self->jobs, &kind, self, g_memdup2(&preview, sizeof preview));
}

static void
show_size(SkewPictureDialog *self, SkewPictureSize size)
{
  static const struct {
    double step;
    guint digits;
  } grains[SKEW_N_LENGTH_UNITS] = {{10, 0}, {1, 1}, {0.1, 2}};
  GtkSpinButton *const buttons[] = {self->width, self->height};
  double step = grains[size.unit].step;

  self->is_setting = TRUE;
  self->shown_unit = size.unit;
  adw_combo_row_set_selected(self->unit, size.unit);
  for (guint i = 0; i < G_N_ELEMENTS(buttons); i++)
    gtk_spin_button_configure(buttons[i],
                              gtk_adjustment_new(i ? size.height : size.width, step,
                                                 SKEW_PICTURE_MAX_SIZE, step, 10 * step, 0),
                              step, grains[size.unit].digits);
  gtk_spin_button_set_value(self->font_size, skew_picture_size_get_font_size(size));
  self->is_setting = FALSE;
  update(self);
}

/* Paper starts at one column's width, and going back to pixels keeps the layout. */
static void
change_unit(SkewPictureDialog *self)
{
  SkewLengthUnit unit = adw_combo_row_get_selected(self->unit);
  SkewPictureSize old = get_choices(self).size;
  if (self->is_setting || unit == old.unit)
    return;

  if (old.unit == SKEW_IN_PIXELS)
    old = (SkewPictureSize){COLUMN_MM, COLUMN_HEIGHT_MM, SKEW_IN_MILLIMETRES};
  double factor = unit == SKEW_IN_PIXELS
                      ? 1 / skew_picture_size_get_step(old)
                      : skew_length_unit_get_points(old.unit) / skew_length_unit_get_points(unit);
  double grain = unit == SKEW_IN_PIXELS ? 1 : unit == SKEW_IN_INCHES ? 100 : 10;
  show_size(self, (SkewPictureSize){round(old.width * factor * grain) / grain,
                                    round(old.height * factor * grain) / grain, unit,
                                    unit == SKEW_IN_PIXELS ? 0 : old.font_size});
}

static void
accept_choices(SkewPictureDialog *self)
{
  /* What is being typed has not been taken yet. */
  gtk_spin_button_update(self->width);
  gtk_spin_button_update(self->height);
  gtk_spin_button_update(self->font_size);
  gtk_spin_button_update(self->scale);
  if (!gtk_widget_get_sensitive(self->accept))
    return;

  SkewPictureChoices choices = get_choices(self);
  g_signal_emit(self, chosen, 0, &choices);
  gtk_window_close(GTK_WINDOW(self));
}

static void
skew_picture_dialog_dispose(GObject *object)
{
  SkewPictureDialog *self = SKEW_PICTURE_DIALOG(object);

  if (self->jobs)
    skew_jobs_abandon(self->jobs, NULL);
  g_clear_object(&self->jobs);
  G_OBJECT_CLASS(skew_picture_dialog_parent_class)->dispose(object);
}

static void
skew_picture_dialog_class_init(SkewPictureDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

  G_OBJECT_CLASS(class)->dispose = skew_picture_dialog_dispose;
  chosen = g_signal_new("chosen", SKEW_TYPE_PICTURE_DIALOG, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                        G_TYPE_NONE, 1, G_TYPE_POINTER);
  gtk_widget_class_set_template_from_resource(widget_class, SKEW_RESOURCE("picture-dialog.ui"));
  gtk_widget_class_bind_template_child(widget_class, SkewPictureDialog, format);
  gtk_widget_class_bind_template_child(widget_class, SkewPictureDialog, unit);
  gtk_widget_class_bind_template_child(widget_class, SkewPictureDialog, scale_row);
  gtk_widget_class_bind_template_child(widget_class, SkewPictureDialog, font_row);
  gtk_widget_class_bind_template_child(widget_class, SkewPictureDialog, width);
  gtk_widget_class_bind_template_child(widget_class, SkewPictureDialog, height);
  gtk_widget_class_bind_template_child(widget_class, SkewPictureDialog, font_size);
  gtk_widget_class_bind_template_child(widget_class, SkewPictureDialog, scale);
  gtk_widget_class_bind_template_child(widget_class, SkewPictureDialog, dark);
  gtk_widget_class_bind_template_child(widget_class, SkewPictureDialog, captions);
  gtk_widget_class_bind_template_child(widget_class, SkewPictureDialog, legend);
  gtk_widget_class_bind_template_child(widget_class, SkewPictureDialog, marks);
  gtk_widget_class_bind_template_child(widget_class, SkewPictureDialog, counters);
  gtk_widget_class_bind_template_child(widget_class, SkewPictureDialog, preview);
  gtk_widget_class_bind_template_child(widget_class, SkewPictureDialog, status);
  gtk_widget_class_bind_template_child(widget_class, SkewPictureDialog, accept);
  gtk_widget_class_bind_template_callback(widget_class, accept_choices);
  gtk_widget_class_bind_template_callback(widget_class, change_unit);
  gtk_widget_class_bind_template_callback(widget_class, update);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
skew_picture_dialog_init(SkewPictureDialog *self)
{
  self->is_setting = TRUE;
  gtk_widget_init_template(GTK_WIDGET(self));
  self->jobs = skew_jobs_new();
  gtk_spin_button_configure(
      self->font_size,
      gtk_adjustment_new(0, SKEW_PICTURE_MIN_FONT_SIZE, SKEW_PICTURE_MAX_FONT_SIZE, 0.5, 2, 0), 0.5,
      1);
  gtk_spin_button_configure(self->scale, gtk_adjustment_new(1, 1, SKEW_PICTURE_MAX_SCALE, 1, 1, 0),
                            1, 0);
}

static void
set_up_part(GtkSwitch *part, gboolean is_omitted, gboolean is_offered)
{
  gtk_switch_set_active(part, !is_omitted);
  gtk_widget_set_visible(gtk_widget_get_ancestor(GTK_WIDGET(part), ADW_TYPE_ACTION_ROW),
                         is_offered);
}

GtkWindow *
skew_picture_dialog_new(GtkWindow *parent, const SkewPictureChoices *choices,
                        SkewOmissions can_omit, SkewPictureMaker *make)
{
  SkewPictureDialog *self = g_object_new(SKEW_TYPE_PICTURE_DIALOG, "transient-for", parent, NULL);

  self->make = make;
  for (guint i = 0; i < G_N_ELEMENTS(formats); i++)
    if (g_str_equal(formats[i], choices->format))
      adw_combo_row_set_selected(self->format, i);
  gtk_spin_button_set_value(self->scale, choices->scale);
  gtk_switch_set_active(self->dark, choices->dark);
  set_up_part(self->captions, choices->omits.captions, can_omit.captions);
  set_up_part(self->legend, choices->omits.legend, can_omit.legend);
  set_up_part(self->marks, choices->omits.marks, can_omit.marks);
  set_up_part(self->counters, choices->omits.counters, can_omit.counters);
  show_size(self, choices->size);
  gtk_widget_grab_focus(self->accept);
  return GTK_WINDOW(self);
}
