#include "ui/pages/timeline/color-box.h"

#include "render/paint/palette.h"
#include "ui/state/observing.h"
#include "ui/widgets/dialogs.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define SWATCH_SIZE 16

typedef struct {
  SkewAnnotations *annotations;
  SkewRegion region; /* without a name, it stands for its group */
} Swatch;

static SkewColor
get_color(const Swatch *swatch)
{
  const SkewPalette *palette =
      skew_palette_get(adw_style_manager_get_dark(adw_style_manager_get_default()));
  const SkewColoring *coloring = skew_annotations_get_coloring(swatch->annotations);

  return swatch->region.name
             ? skew_palette_get_region_color(palette, coloring, &swatch->region)
             : skew_palette_get_group_color(palette, coloring, swatch->region.group);
}

static void
paint_swatch(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer swatch)
{
  cairo_rectangle(cr, 0.5, 0.5, width - 1, height - 1);
  skew_color_use(cr, get_color(swatch), 1);
  cairo_fill_preserve(cr);
  skew_color_use(cr, 0x808080, 0.8);
  cairo_set_line_width(cr, 1);
  cairo_stroke(cr);
}

static void
free_swatch(gpointer swatch)
{
  g_free(((Swatch *)swatch)->region.name);
  g_free(swatch);
}

static void
ask_for_color(GtkWidget *button, const Swatch *swatch)
{
  const char *name = swatch->region.name;
  GtkWindow *window = GTK_WINDOW(gtk_widget_get_root(button));

  skew_dialog_choose_color(window, name ? name : skew_group_get_title(swatch->region.group),
                           get_color(swatch), name ? "explore.color-region" : "explore.color-group",
                           name ? name : skew_group_get_name(swatch->region.group));
  gtk_popover_popdown(GTK_POPOVER(gtk_widget_get_ancestor(button, GTK_TYPE_POPOVER)));
}

GtkWidget *
skew_color_button_new(SkewAnnotations *annotations, const SkewRegion *region)
{
  Swatch *swatch = g_new(Swatch, 1);
  GtkWidget *area = g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", SWATCH_SIZE,
                                 "content-height", SWATCH_SIZE, "valign", GTK_ALIGN_CENTER,
                                 "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  GtkBox *content = g_object_new(GTK_TYPE_BOX, "spacing", 6, NULL);
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", content, "has-frame", FALSE,
                                   "tooltip-text", _("Change the Colour"), NULL);

  *swatch = (Swatch){annotations, *region};
  swatch->region.name = g_strdup(region->name);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), paint_swatch, swatch, free_swatch);
  gtk_box_append(content, area);
  if (region->name)
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Change the Colour"), -1);
  else
    gtk_box_append(content, gtk_label_new(skew_group_get_title(region->group)));
  gtk_widget_add_css_class(button, "color-button");
  g_signal_connect(button, "clicked", G_CALLBACK(ask_for_color), swatch);
  skew_observe(area, adw_style_manager_get_default(), "notify::dark", gtk_widget_queue_draw);
  skew_observe(area, annotations, "changed", gtk_widget_queue_draw);
  return button;
}

static void
recolor(GSimpleAction *action, GVariant *parameter, gpointer annotations)
{
  g_autoptr(SkewColoring) coloring =
      skew_coloring_new_copy(skew_annotations_get_coloring(annotations));
  gboolean of_region = g_str_equal(g_action_get_name(G_ACTION(action)), "color-region");
  const char *name;
  SkewColor color;

  g_variant_get(parameter, "(&su)", &name, &color);
  color &= 0xffffff;
  if (of_region)
    skew_coloring_set_own(coloring, name, color);
  for (SkewRegionGroup group = 0; !of_region && group < SKEW_N_GROUPS; group++)
    if (g_str_equal(skew_group_get_name(group), name))
      coloring->of_group[group] = color;
  skew_annotations_set_coloring(annotations, coloring);
}

static void
color_by(GSimpleAction *action, GVariant *what, gpointer annotations)
{
  g_autoptr(SkewColoring) coloring =
      skew_coloring_new_copy(skew_annotations_get_coloring(annotations));

  coloring->by_group = g_str_equal(g_variant_get_string(what, NULL), "group");
  skew_annotations_set_coloring(annotations, coloring);
}

static void
reset_colors(GSimpleAction *action, GVariant *parameter, gpointer annotations)
{
  const SkewColoring *old = skew_annotations_get_coloring(annotations);
  g_autoptr(SkewColoring) coloring = skew_coloring_new_copy(NULL);

  coloring->by_group = old && old->by_group;
  skew_annotations_set_coloring(annotations, coloring);
}

static void
follow_coloring(GSimpleAction *color_by_action, SkewAnnotations *annotations)
{
  const SkewColoring *coloring = skew_annotations_get_coloring(annotations);
  g_simple_action_set_state(
      color_by_action, g_variant_new_string(coloring && coloring->by_group ? "group" : "region"));
}

static GtkWidget *
new_heading(void)
{
  static const char *const choices[][2] = {{N_("By Region"), "explore.color-by::region"},
                                           {N_("By Group"), "explore.color-by::group"}};
  GtkBox *heading = g_object_new(GTK_TYPE_BOX, "spacing", 6, NULL),
         *switcher = g_object_new(GTK_TYPE_BOX, "homogeneous", TRUE, "hexpand", TRUE, NULL);

  gtk_widget_add_css_class(GTK_WIDGET(switcher), "linked");
  for (guint i = 0; i < G_N_ELEMENTS(choices); i++) {
    GtkWidget *button = gtk_toggle_button_new_with_label(_(choices[i][0]));
    gtk_actionable_set_detailed_action_name(GTK_ACTIONABLE(button), choices[i][1]);
    gtk_box_append(switcher, button);
  }
  gtk_box_append(heading, GTK_WIDGET(switcher));
  gtk_box_append(heading, g_object_new(GTK_TYPE_BUTTON, "label", _("Reset Colours"), "action-name",
                                       "explore.reset-colors", NULL));
  return GTK_WIDGET(heading);
}

GtkWidget *
skew_color_box_new(SkewAnnotations *annotations, GActionMap *actions)
{
  static const GActionEntry entries[] = {{"color-by", NULL, "s", "'region'", color_by},
                                         {"color-region", recolor, "(su)"},
                                         {"color-group", recolor, "(su)"},
                                         {"reset-colors", reset_colors}};
  const int n_columns = 3;
  GtkBox *box =
      g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, NULL);
  GtkGrid *groups = GTK_GRID(gtk_grid_new());

  g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), annotations);
  skew_observe(g_action_map_lookup_action(actions, "color-by"), annotations, "changed",
               follow_coloring);
  for (SkewRegionGroup group = 0; group < SKEW_N_GROUPS; group++)
    gtk_grid_attach(groups, skew_color_button_new(annotations, &(SkewRegion){.group = group}),
                    (int)group % n_columns, (int)group / n_columns, 1, 1);
  gtk_box_append(box, new_heading());
  gtk_box_append(box, GTK_WIDGET(groups));
  return GTK_WIDGET(box);
}
