#include "ui/shell/diagnosis.h"

#include "base/text.h"
#include "model/causality/coverage.h"
#include "ui/state/observing.h"
#include "ui/widgets/dismiss-button.h"

#include <glib/gi18n.h>

#define SKEW_TYPE_DIAGNOSIS (skew_diagnosis_get_type())
G_DECLARE_FINAL_TYPE(SkewDiagnosis, skew_diagnosis, SKEW, DIAGNOSIS, GtkBox)

struct _SkewDiagnosis {
  GtkBox parent_instance;
  GtkImage *icon;
  GtkLabel *label;
  GtkWidget *correct_button, *fit_button, *dismiss_button;
};

G_DEFINE_FINAL_TYPE(SkewDiagnosis, skew_diagnosis, GTK_TYPE_BOX)

static char *
dup_faults(const SkewVersion *original, gboolean far_off)
{
  guint64 violations = skew_version_count_violations(original);
  guint64 steps = original->figures.check.backward_steps;
  g_autofree char *n_violations = skew_text_dup_count((gint64)violations);
  g_autofree char *n_steps = skew_text_dup_count((gint64)steps);
  g_autofree char *first =
      g_strdup_printf(ngettext("%s violation", "%s violations", violations), n_violations);
  g_autofree char *second =
      g_strdup_printf(ngettext("%s backward step", "%s backward steps", steps), n_steps);

  if (violations > 0 && steps > 0)
    /* Translators: "3 violations and 1 backward step." */
    return g_strdup_printf(_("%s and %s."), first, second);
  if (violations > 0 || steps > 0)
    /* Translators: a sentence of its own, "3 violations." */
    return g_strdup_printf(_("%s."), violations > 0 ? first : second);
  return g_strdup(far_off ? _("No violations, but the clocks are far off.") : _("No violations."));
}

static const char *
get_blame(SkewDocument *document)
{
  const SkewVersion *corrected = skew_document_get_corrected(document);
  if (skew_document_is_correcting(document))
    return _("Looking for the clock to blame…");
  if (!corrected)
    return _("There is no correction; the Correction panel says why");
  return corrected->summary ? corrected->summary : "";
}

/* Of a trace that violates nothing, and that the defaults leave as it is. */
static char *
dup_verdict(SkewDocument *document, gboolean looks_skewed, guint checked_percent)
{
  const SkewTrace *trace = skew_document_get_original(document)->scene->trace;
  gboolean well_checked = checked_percent >= SKEW_WELL_CHECKED_PERCENT;

  if (looks_skewed && well_checked)
    return g_strdup(_("The trace is consistent, but a clock looks far off."));
  if (looks_skewed)
    return g_strdup(_("A clock looks far off, and much of the trace could not be checked."));
  if (!checked_percent)
    return g_strdup(_("The trace could not be checked: hardly any message or collective relates "
                      "its processes."));
  if (!well_checked)
    return g_strdup_printf(_("Only %u%% of the trace’s communication could be checked."),
                           checked_percent);
  if (trace->is_growing)
    return g_strdup(_("So far the trace is consistent."));
  if (!skew_document_get_corrected(document) && skew_document_is_correcting(document))
    return g_strdup(_("Checking the clocks…"));
  return g_strdup(skew_part_is_whole(&trace->part)
                      ? _("The trace is consistent and needs no correction.")
                      : _("This part is consistent; the rest has not been checked."));
}

static void
update(SkewDiagnosis *self, SkewDocument *document)
{
  const SkewVersion *original = skew_document_get_original(document);
  const SkewVersion *corrected = skew_document_get_corrected(document);
  if (!original)
    return;
  gboolean consistent = skew_check_is_consistent(&original->figures.check);
  const SkewClocks *clocks = corrected ? corrected->session->clocks : NULL;
  gboolean looks_skewed = consistent && clocks && clocks->looks_skewed;
  /* Skew beyond doubt needs correcting as much as a violation does. */
  gboolean far_off = looks_skewed && clocks->applied;
  consistent &= !far_off;
  looks_skewed &= !far_off;
  gboolean in_doubt = original->checked_percent < SKEW_WELL_CHECKED_PERCENT;
  g_autofree char *finding = consistent
                                 ? dup_verdict(document, looks_skewed, original->checked_percent)
                                 : g_strdup(get_blame(document));
  const char *style = !consistent ? "diagnosis" : in_doubt ? "caution" : "calm";
  g_autofree char *faults = dup_faults(original, far_off);
  g_autofree char *markup = g_markup_printf_escaped("<b>%s</b> %s", faults, finding);

  gtk_label_set_markup(self->label, markup);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->label), finding);
  gtk_image_set_from_icon_name(self->icon, !consistent ? "dialog-warning-symbolic"
                                           : in_doubt  ? "dialog-question-symbolic"
                                                       : "object-select-symbolic");
  gtk_widget_set_css_classes(GTK_WIDGET(self),
                             (const char *[]){"horizontal", "trace-banner", style, NULL});
  gtk_widget_set_visible(self->correct_button, !consistent);
  gtk_widget_set_visible(self->fit_button, looks_skewed);
  gtk_widget_set_visible(self->dismiss_button, consistent);
}

static void
skew_diagnosis_class_init(SkewDiagnosisClass *class)
{
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_STATUS);
}

static GtkWidget *
add_button(SkewDiagnosis *self, const char *label, const char *action)
{
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "label", label, "use-underline", TRUE,
                                   "action-name", action, "focus-on-click", FALSE, NULL);
  gtk_box_append(GTK_BOX(self), button);
  return button;
}

static void
skew_diagnosis_init(SkewDiagnosis *self)
{
  self->icon = GTK_IMAGE(gtk_image_new());
  self->label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                             PANGO_ELLIPSIZE_END, NULL);
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->icon));
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->label));
  self->correct_button = add_button(self, _("Correct"), "win.correct");
  gtk_widget_add_css_class(self->correct_button, "suggested-action");
  gtk_widget_set_tooltip_text(self->correct_button, _("Show Before and After (Ctrl+Enter)"));
  self->fit_button = add_button(self, _("Fit the Clocks"), "win.align-drift");
  self->dismiss_button = skew_dismiss_button_new();
  g_signal_connect_swapped(self->dismiss_button, "clicked", G_CALLBACK(gtk_widget_hide), self);
  gtk_box_append(GTK_BOX(self), self->dismiss_button);
}

GtkWidget *
skew_diagnosis_new(SkewDocument *document)
{
  GtkWidget *self =
      g_object_new(SKEW_TYPE_DIAGNOSIS, "name", "diagnosis", "spacing", 8, "visible", FALSE, NULL);
  skew_observe(self, document, "opened", gtk_widget_show);
  skew_observe(self, document, "asked", gtk_widget_hide);
  skew_observe(self, document, "changed", update);
  return self;
}
