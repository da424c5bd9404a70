/* What the files of the timeline's widget share: timeline-view.c shows, timeline-pointer.c follows
 * the pointer, timeline-lanes.c rearranges the lanes, and timeline-actions.c holds the actions with
 * their keys, menu and buttons. */
#pragma once

#include "render/timeline/timeline.h"
#include "ui/state/hand-shift.h"

typedef struct _SkewTimelineView SkewTimelineView;

typedef enum {
  SKEW_DRAG_NONE, /* or panning, which ui/widgets/navigation.h sees to */
  SKEW_DRAG_ZOOM,
  SKEW_DRAG_MEASURE,
  SKEW_DRAG_SHIFT,
  SKEW_DRAG_LANE,
  SKEW_DRAG_LANE_EDGE,
  SKEW_DRAG_NAMES_EDGE,
} SkewDrag;

struct _SkewTimelineView {
  GtkWidget parent_instance;
  SkewViewState *state;
  SkewTrace *trace; /* NULL until one has opened */
  /* Likewise. The second are the first as they lie at `scroll`, and all indices count in them. */
  SkewLanes *unscrolled, *lanes;
  int scroll;
  guint32 cursor;           /* the lane that keys and the menu act on, or SKEW_NONE */
  gboolean seeks_selection; /* at the next allocation, which the details pane may change */
  SkewHandShift *shift;

  GtkWidget *controls, *line_up_button, *tracks_button, *main_button, *menu;
  int controls_width;

  int press_x, press_y;
  double pointer_x, pointer_y; /* where it was last; negative before that */
  SkewDrag drag;
  guint drag_pane;
  int drag_size;       /* of what is being resized, at the start */
  guint32 drop_target; /* the lane under one that is being dragged */
  gboolean has_span;   /* a range that is being chosen, or was measured, in that pane */
  gint64 span_start;
  SkewRange span;
};

/* Lays the lanes out anew, and updates all that depends on them. */
void skew_timeline_view_update(SkewTimelineView *self);
void skew_timeline_view_set_cursor_lane(SkewTimelineView *self, guint32 index);
/* The lane at `y`, or SKEW_NONE. */
guint32 skew_timeline_view_find_lane(const SkewTimeline *timeline, double y);

/* A copy to change, and what takes that. */
SkewArrangement *skew_timeline_lanes_edit(SkewTimelineView *self);
void skew_timeline_lanes_apply(SkewTimelineView *self, SkewArrangement *arrangement);
/* Collapses or expands a group, or a location's call stack. */
void skew_timeline_lanes_toggle(SkewTimelineView *self, guint32 index);
void skew_timeline_lanes_collapse_all(SkewTimelineView *self, gboolean collapsed);
void skew_timeline_lanes_toggle_pin(SkewTimelineView *self, guint32 index);
/* Among other groups, its whole group moves. FALSE if it cannot take the target's place. */
gboolean skew_timeline_lanes_move(SkewTimelineView *self, guint32 index, guint32 target);
void skew_timeline_lanes_set_height(SkewTimelineView *self, guint32 index, int height);
void skew_timeline_lanes_scale(SkewTimelineView *self, double factor);
void skew_timeline_lanes_set_names_width(SkewTimelineView *self, int width);

void skew_timeline_pointer_attach(SkewTimelineView *self);
/* For what only the widget knows of: headers, handles, rulers and tracks. NULL elsewhere. */
char *skew_timeline_pointer_dup_tooltip(SkewTimelineView *self, const SkewTimeline *timeline,
                                        double x, double y);

void skew_timeline_actions_install(GtkWidgetClass *class);
void skew_timeline_actions_attach(SkewTimelineView *self);
void skew_timeline_actions_update(SkewTimelineView *self);
void skew_timeline_actions_show_menu(SkewTimelineView *self, int x, int y);

/* What is on screen. FALSE if the pane of the last drag or measurement has gone meanwhile. */
gboolean skew_timeline_view_get_dragged(SkewTimelineView *self, SkewTimeline *timeline);
