#include "ui/pages/timeline/timeline-view-private.h"
#include "ui/pages/timeline/timeline-view.h"

#include <glib/gi18n.h>

/* Of the range in view, for one press of a key. */
#define SHIFT_STEP 0.01
#define HEIGHT_STEP 1.4
#define NAMES_WIDTH_STEP 40

static void
go_back(SkewTimelineView *self)
{
  skew_view_state_go(self->state, FALSE);
}

static void
go_forward(SkewTimelineView *self)
{
  skew_view_state_go(self->state, TRUE);
}

static void
zoom_to_measurement(SkewTimelineView *self)
{
  SkewTimeline timeline;
  if (!skew_timeline_view_get_dragged(self, &timeline))
    return;
  SkewAxis axis = skew_timeline_get_axis(&timeline, &timeline.panes[self->drag_pane]);
  axis.range = self->span;
  skew_view_state_mark_history(self->state);
  skew_view_state_follow(self->state, &axis);
}

/* The first press sets one end in the middle of the view, and the second the other. */
static void
measure(SkewTimelineView *self)
{
  SkewTimeline timeline;
  if (!skew_timeline_view_get_timeline(self, &timeline) || !skew_timeline_get_lead(&timeline))
    return;
  SkewAxis axis = skew_view_state_get_axis(self->state);
  gint64 time = skew_axis_get_time(&axis, 0.5);
  if (!self->has_span || self->span.from != self->span.to)
    self->span_start = time;
  self->drag_pane = (guint)(skew_timeline_get_lead(&timeline) - timeline.panes);
  self->span = (SkewRange){MIN(self->span_start, time), MAX(self->span_start, time)};
  self->has_span = TRUE;
  skew_timeline_actions_update(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
move_cursor(SkewTimelineView *self, int step)
{
  double top = self->scroll;
  gint64 lane =
      self->cursor == SKEW_NONE ? skew_lanes_find(self->lanes, top) : (gint64)self->cursor + step;
  skew_timeline_view_set_cursor_lane(self, (guint32)CLAMP(lane, 0, (gint64)self->lanes->len - 1));
}

static void
choose_previous_lane(SkewTimelineView *self)
{
  move_cursor(self, -1);
}

static void
choose_next_lane(SkewTimelineView *self)
{
  move_cursor(self, 1);
}

/* The header at the cursor or the nearest one over it; SKEW_NONE if there is none. */
static guint32
find_group(SkewTimelineView *self)
{
  if (self->cursor == SKEW_NONE)
    return SKEW_NONE;
  const SkewLane *at = self->lanes->at;
  guint32 lane = self->cursor;
  if (at[lane].kind == SKEW_LANE_LOCATION && at[lane].indent > 0)
    while (at[lane].indent >= at[self->cursor].indent)
      lane--;
  return at[lane].kind == SKEW_LANE_LOCATION ? SKEW_NONE : lane;
}

static void
toggle_group(SkewTimelineView *self)
{
  skew_timeline_view_set_cursor_lane(self, find_group(self));
  skew_timeline_lanes_toggle(self, self->cursor);
}

static void
collapse_all(SkewTimelineView *self)
{
  skew_timeline_lanes_collapse_all(self, TRUE);
}

static void
expand_all(SkewTimelineView *self)
{
  skew_timeline_lanes_collapse_all(self, FALSE);
}

static void
toggle_stack(SkewTimelineView *self)
{
  skew_timeline_lanes_toggle(self, self->cursor);
}

static void
toggle_pin(SkewTimelineView *self)
{
  skew_timeline_lanes_toggle_pin(self, self->cursor);
}

static void
move_lane(SkewTimelineView *self, int step)
{
  guint32 target = self->cursor + step;

  while (target < self->lanes->len && !skew_timeline_lanes_move(self, self->cursor, target))
    target += step;
  skew_timeline_view_set_cursor_lane(self, self->cursor);
}

static void
move_up(SkewTimelineView *self)
{
  move_lane(self, -1);
}

static void
move_down(SkewTimelineView *self)
{
  move_lane(self, 1);
}

static void
make_taller(SkewTimelineView *self)
{
  skew_timeline_lanes_scale(self, HEIGHT_STEP);
}

static void
make_shorter(SkewTimelineView *self)
{
  skew_timeline_lanes_scale(self, 1 / HEIGHT_STEP);
}

static int
get_names_width(SkewTimelineView *self)
{
  return skew_fit_names_width(self->lanes->options.arrangement,
                              gtk_widget_get_width(GTK_WIDGET(self)));
}

static void
widen_names(SkewTimelineView *self)
{
  skew_timeline_lanes_set_names_width(self, get_names_width(self) + NAMES_WIDTH_STEP);
}

static void
narrow_names(SkewTimelineView *self)
{
  skew_timeline_lanes_set_names_width(self, get_names_width(self) - NAMES_WIDTH_STEP);
}

static void
reset_lanes(SkewTimelineView *self)
{
  skew_timeline_lanes_apply(self, NULL);
}

static gboolean
find_main_range(SkewTimelineView *self, SkewRange *range)
{
  SkewAxis axis = skew_view_state_get_axis(self->state);
  return axis.scene && skew_axis_find_main_range(&axis, range);
}

static void
zoom_to_main(SkewTimelineView *self)
{
  SkewRange range;

  skew_view_state_mark_history(self->state);
  if (find_main_range(self, &range))
    skew_view_state_set_range(self->state, range);
}

/* On the measurement, or else the selection, or else where the pointer was last. */
static void
add_mark(SkewTimelineView *self)
{
  const SkewSubject *subject = skew_view_state_get_subject(self->state);
  SkewTimeline timeline;
  if (!skew_timeline_view_get_timeline(self, &timeline))
    return;

  gboolean has_pointer = self->pointer_x >= timeline.margins.names;
  const SkewPane *pane =
      &timeline
           .panes[self->has_span ? self->drag_pane
                                 : skew_timeline_find_pane(
                                       &timeline, has_pointer ? self->pointer_y : timeline.height)];
  if (!pane->scene)
    return;
  SkewAxis axis = skew_timeline_get_axis(&timeline, pane);
  guint32 lane = skew_timeline_view_find_lane(&timeline, self->pointer_y);
  gint64 time =
      skew_axis_get_time(&axis, has_pointer ? (self->pointer_x - timeline.margins.names) /
                                                  (timeline.width - timeline.margins.names)
                                            : 0.5);
  SkewNamedMark mark =
      subject && !self->has_span
          ? (SkewNamedMark){.from = {subject->item.from}, .to = {subject->item.to}}
          : skew_named_mark_at(&axis, self->has_span ? self->span : (SkewRange){time, time},
                               lane == SKEW_NONE ? SKEW_NONE : self->lanes->at[lane].location);

  g_signal_emit_by_name(self, "mark-wanted", &mark);
}

static void
shift(SkewTimelineView *self, double lengths)
{
  skew_hand_shift_begin(self->shift, &self->lanes->at[self->cursor]);
  skew_hand_shift_move(self->shift, lengths);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
shift_earlier(SkewTimelineView *self)
{
  shift(self, -SHIFT_STEP);
}

static void
shift_later(SkewTimelineView *self)
{
  shift(self, SHIFT_STEP);
}

static void
reset_shift(SkewTimelineView *self)
{
  skew_hand_shift_reset(self->shift, &self->lanes->at[self->cursor]);
}

static void
show_menu(SkewTimelineView *self)
{
  skew_timeline_actions_show_menu(self, get_names_width(self),
                                  gtk_widget_get_height(GTK_WIDGET(self)) / 4);
}

typedef enum {
  NEEDS_TRACE,
  NEEDS_PAST,
  NEEDS_FUTURE,
  NEEDS_LANES,
  /* From here on, the menu leaves an action out while its need is not met. */
  NEEDS_MEASUREMENT,
  NEEDS_MAIN_RANGE,
  NEEDS_ARRANGEMENT,
  NEEDS_LANE,
  NEEDS_LOCATION,
  NEEDS_GROUP,
  NEEDS_CLOCK,
  NEEDS_SHIFT,
} Need;

/* Those without `run` switch the view state's property of their name. */
static const struct {
  const char *name, *keys;
  void (*run)(SkewTimelineView *self);
  const char *label; /* in the menu, or NULL */
  Need need;
  gboolean begins_section;
  const char *submenu; /* that holds its section */
} actions[] = {
    {"timeline.back", "<Alt>Left", go_back, N_("Zoom _Back"), NEEDS_PAST, TRUE},
    {"timeline.forward", "<Alt>Right", go_forward, N_("Zoom _Forward"), NEEDS_FUTURE},
    {"timeline.zoom-to-main", "i", zoom_to_main, N_("Zoom From MPI___Init to MPI__Finalize"),
     NEEDS_MAIN_RANGE},
    {"timeline.zoom-to-measurement", "z", zoom_to_measurement, N_("Zoom to _Measurement"),
     NEEDS_MEASUREMENT},
    {"timeline.add-mark", "n", add_mark, N_("Add Mar_k…"), NEEDS_TRACE},
    {"timeline.lines-up", "l", NULL, N_("_Line Up Starts"), NEEDS_TRACE, TRUE},
    {"timeline.folds", "e", NULL, N_("Fold Empty _Time"), NEEDS_TRACE},
    {"timeline.tracks", "c", NULL, N_("C_ounters"), NEEDS_TRACE},
    {"timeline.critical-path", "k", NULL, N_("Critical _Path"), NEEDS_TRACE},
    {"timeline.toggle-stack", "Return", toggle_stack, N_("Show or Hide _Call Stack"),
     NEEDS_LOCATION, TRUE},
    {"timeline.toggle-pin", "<Shift>p", toggle_pin, N_("Pi_n or Unpin Lane"), NEEDS_LOCATION},
    {"timeline.toggle-group", "space", toggle_group, N_("Collapse or Expand _Group"), NEEDS_GROUP},
    {"timeline.move-up", "<Alt>Up", move_up, N_("Move _Up"), NEEDS_LANE},
    {"timeline.move-down", "<Alt>Down", move_down, N_("Move _Down"), NEEDS_LANE},
    {"timeline.taller", "<Shift>Down", make_taller, N_("_Taller"), NEEDS_LANES, TRUE,
     N_("All Lan_es")},
    {"timeline.shorter", "<Shift>Up", make_shorter, N_("_Shorter"), NEEDS_LANES},
    {"timeline.widen-names", "greater", widen_names, N_("_Wider Names"), NEEDS_LANES},
    {"timeline.narrow-names", "less", narrow_names, N_("_Narrower Names"), NEEDS_LANES},
    {"timeline.collapse-all", "<Control>Left", collapse_all, N_("_Collapse All"), NEEDS_LANES},
    {"timeline.expand-all", "<Control>Right", expand_all, N_("_Expand All"), NEEDS_LANES},
    {"timeline.reset-lanes", "BackSpace", reset_lanes, N_("_Reset Lanes"), NEEDS_ARRANGEMENT},
    {"timeline.shift-earlier", "<Shift>Left", shift_earlier, N_("Shift Clock E_arlier"),
     NEEDS_CLOCK, TRUE, N_("Its Clock")},
    {"timeline.shift-later", "<Shift>Right", shift_later, N_("_Shift Clock Later"), NEEDS_CLOCK},
    {"timeline.reset-shift", "Delete", reset_shift, N_("_Remove Shift"), NEEDS_SHIFT},
    {"timeline.measure", "x", measure, NULL, NEEDS_TRACE},
    {"timeline.previous-lane", "<Control>Up", choose_previous_lane, NULL, NEEDS_LANES},
    {"timeline.next-lane", "<Control>Down", choose_next_lane, NULL, NEEDS_LANES},
    {"timeline.menu", "Menu|<Shift>F10", show_menu, NULL, NEEDS_TRACE},
};

static void
activate(GtkWidget *widget, const char *name, GVariant *parameter)
{
  for (guint i = 0; i < G_N_ELEMENTS(actions); i++)
    if (g_str_equal(actions[i].name, name))
      actions[i].run(SKEW_TIMELINE_VIEW(widget));
}

void
skew_timeline_actions_install(GtkWidgetClass *class)
{
  for (guint i = 0; i < G_N_ELEMENTS(actions); i++) {
    if (actions[i].run)
      gtk_widget_class_install_action(class, actions[i].name, NULL, activate);
    g_autoptr(GtkShortcut) shortcut = gtk_shortcut_new(
        gtk_shortcut_trigger_parse_string(actions[i].keys), gtk_named_action_new(actions[i].name));
    gtk_widget_class_add_shortcut(class, shortcut);
  }
}

static GtkWidget *
add_button(SkewTimelineView *self, const char *property, const char *label, const char *tooltip)
{
  GtkWidget *button = gtk_toggle_button_new_with_label(label);
  gtk_widget_set_tooltip_text(button, tooltip);
  gtk_widget_set_focus_on_click(button, FALSE);
  gtk_widget_set_valign(button, GTK_ALIGN_CENTER);
  gtk_box_append(GTK_BOX(self->controls), button);
  g_object_bind_property(self->state, property, button, "active",
                         G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE);
  return button;
}

static GtkWidget *
create_menu(void)
{
  g_autoptr(GMenu) menu = g_menu_new();
  g_autoptr(GMenu) section = NULL;
  gboolean is_submenu = FALSE;
  for (guint i = 0; i < G_N_ELEMENTS(actions) && actions[i].label; i++) {
    if (actions[i].begins_section) {
      g_clear_object(&section);
      section = g_menu_new();
      is_submenu = actions[i].submenu != NULL;
      (is_submenu ? g_menu_append_submenu : g_menu_append_section)(
          menu, is_submenu ? _(actions[i].submenu) : NULL, G_MENU_MODEL(section));
    }
    g_autoptr(GMenuItem) item = g_menu_item_new(_(actions[i].label), actions[i].name);
    g_menu_item_set_attribute(item, "accel", "s", actions[i].keys);
    if (actions[i].need >= NEEDS_MEASUREMENT && !is_submenu)
      g_menu_item_set_attribute(item, "hidden-when", "s", "action-disabled");
    g_menu_append_item(section, item);
  }
  GtkWidget *popover = gtk_popover_menu_new_from_model(G_MENU_MODEL(menu));
  gtk_popover_set_has_arrow(GTK_POPOVER(popover), FALSE);
  gtk_widget_set_halign(popover, GTK_ALIGN_START);
  return popover;
}

void
skew_timeline_actions_show_menu(SkewTimelineView *self, int x, int y)
{
  if (!self->menu) {
    self->menu = create_menu();
    gtk_widget_set_parent(self->menu, GTK_WIDGET(self));
  }
  gtk_popover_set_pointing_to(GTK_POPOVER(self->menu), &(GdkRectangle){x, y, 1, 1});
  gtk_popover_popup(GTK_POPOVER(self->menu));
}

void
skew_timeline_actions_attach(SkewTimelineView *self)
{
  g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
  for (guint i = 0; i < G_N_ELEMENTS(actions); i++) {
    if (actions[i].run)
      continue;
    const char *property = strchr(actions[i].name, '.') + 1;
    g_autoptr(GPropertyAction) action = g_property_action_new(property, self->state, property);
    g_action_map_add_action(G_ACTION_MAP(group), G_ACTION(action));
  }
  gtk_widget_insert_action_group(GTK_WIDGET(self), "timeline", G_ACTION_GROUP(group));

  self->controls = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  gtk_widget_add_css_class(self->controls, "timeline-controls");
  gtk_widget_set_parent(self->controls, GTK_WIDGET(self));
  self->main_button =
      g_object_new(GTK_TYPE_BUTTON, "label", _("Skip MPI_Init"), "tooltip-text",
                   _("Zoom to the run between MPI_Init and MPI_Finalize (I)"), "focus-on-click",
                   FALSE, "valign", GTK_ALIGN_CENTER, "action-name", "timeline.zoom-to-main", NULL);
  gtk_box_append(GTK_BOX(self->controls), self->main_button);
  self->line_up_button =
      add_button(self, "lines-up", _("Line Up Starts"),
                 _("Draw every process from its own start. This changes no times."));
  self->tracks_button = add_button(self, "tracks", _("Counters"),
                                   _("Show counters and token counts below each lane"));
  add_button(self, "critical-path", _("Critical Path"),
             _("Mark the chain of work that decides how long the run takes"));
  skew_timeline_actions_update(self);
}

void
skew_timeline_actions_update(SkewTimelineView *self)
{
  SkewTimeline timeline;
  gboolean has_trace = skew_timeline_view_get_timeline(self, &timeline);
  gboolean has_clock = has_trace && timeline.handles && self->cursor != SKEW_NONE;
  g_autofree char *shifted =
      has_clock ? skew_hand_shift_dup_text(self->shift, &self->lanes->at[self->cursor]) : NULL;
  gboolean has_lane = has_trace && self->cursor != SKEW_NONE;
  SkewRange main_range = {0};
  const gboolean met[] = {
      [NEEDS_MAIN_RANGE] = has_trace && find_main_range(self, &main_range),
      [NEEDS_ARRANGEMENT] = has_trace && self->lanes->options.arrangement,
      [NEEDS_LANE] = has_lane,
      [NEEDS_LOCATION] = has_lane && !skew_lane_is_group(&self->lanes->at[self->cursor]),
      [NEEDS_TRACE] = has_trace,
      [NEEDS_PAST] = skew_view_state_can_go(self->state, FALSE),
      [NEEDS_FUTURE] = skew_view_state_can_go(self->state, TRUE),
      [NEEDS_MEASUREMENT] = self->has_span,
      [NEEDS_LANES] = has_trace && self->lanes->len > 0,
      [NEEDS_GROUP] = has_trace && find_group(self) != SKEW_NONE,
      [NEEDS_CLOCK] = has_clock,
      [NEEDS_SHIFT] = shifted != NULL,
  };
  for (guint i = 0; i < G_N_ELEMENTS(actions); i++)
    if (actions[i].run)
      gtk_widget_action_set_enabled(GTK_WIDGET(self), actions[i].name, met[actions[i].need]);

  gboolean scattered = FALSE, has_series = FALSE;
  for (guint i = 0; has_trace && i < timeline.n_panes; i++) {
    const SkewScene *scene = timeline.panes[i].scene;
    scattered |= scene && scene->extents.scattered;
    has_series |= scene && scene->has_series;
  }
  gtk_widget_set_visible(self->line_up_button,
                         scattered || skew_view_state_get_spacing(self->state).lines_up);
  /* It is offered while it would cut a tenth off the view. */
  SkewRange range = skew_view_state_get_range(self->state);
  gtk_widget_set_visible(self->main_button,
                         met[NEEDS_MAIN_RANGE] && range.from <= main_range.from &&
                             range.to >= main_range.to &&
                             skew_range_get_length(main_range) <
                                 skew_range_get_length(range) - skew_range_get_length(range) / 10);
  gtk_widget_set_visible(self->tracks_button, has_series);
}
