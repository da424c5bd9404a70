#include "ui/pages/net/player.h"

#include "analysis/net/replay.h"
#include "ui/state/observing.h"
#include "ui/widgets/resource.h"

#include <math.h>

/* At the usual speed. */
#define EVENTS_PER_SECOND 4
#define SECONDS_PER_RANGE 30
#define STEPS_PER_RANGE 200
/* Seconds. A slow frame skips no more than this. */
#define MAX_FRAME 0.25

static const double speeds[] = {0.01, 0.1, 0.3, 1, 3, 10};

struct _SkewPlayer {
  GtkBox parent_instance;
  SkewViewState *state;
  const guint8 *hides_process;
  int direction; /* in which it plays, or 0 */
  guint tick;
  gint64 last_frame;
  double owed; /* events or ticks that are due */
  gboolean is_showing;
  GtkButton *rewind, *play;
  GtkAdjustment *position;
  GtkDropDown *unit, *speed;
};

G_DEFINE_FINAL_TYPE(SkewPlayer, skew_player, GTK_TYPE_BOX)

static const SkewScene *
get_scene(SkewPlayer *self)
{
  return skew_view_state_get_scene(self->state);
}

static SkewRange
get_range(SkewPlayer *self)
{
  SkewRange range = skew_view_state_get_range_in(self->state, get_scene(self));
  gint64 from = CLAMP(range.from, 0, skew_scene_get_duration(get_scene(self)));

  return (SkewRange){from, MAX(MIN(range.to, skew_scene_get_duration(get_scene(self))), from + 1)};
}

SkewPlayhead
skew_player_get_playhead(SkewPlayer *self)
{
  const SkewPlayhead *playhead = skew_view_state_get_playhead(self->state);
  return playhead ? *playhead : skew_playhead_at(get_scene(self), 0, get_range(self).from);
}

static gint64
get_time(SkewPlayer *self)
{
  return skew_playhead_get_time(skew_player_get_playhead(self), get_scene(self));
}

/* The other timing goes on following one clock: that of a process which is shown. */
static void
move_to(SkewPlayer *self, gint64 time)
{
  const SkewTrace *trace = get_scene(self)->trace;
  guint32 location = skew_player_get_playhead(self).event.location;

  for (guint32 i = 0; i < trace->locations.len && self->hides_process &&
                      self->hides_process[trace->locations.at[location].process];
       i++)
    location = i;

  SkewPlayhead playhead = skew_playhead_at(
      get_scene(self), location, CLAMP(time, 0, skew_scene_get_duration(get_scene(self))));
  skew_view_state_set_playhead(self->state, &playhead);
}

static gboolean
goes_by_event(SkewPlayer *self)
{
  return gtk_drop_down_get_selected(self->unit) == 0;
}

/* By so many events or ticks. */
static gint64
advance(SkewPlayer *self, int direction, gint64 n)
{
  gint64 time = get_time(self);

  if (!goes_by_event(self))
    return time + direction * n;
  while (n-- > 0)
    time = skew_replay_step(get_scene(self)->trace, get_scene(self)->timing, time,
                            self->hides_process, direction > 0);
  return time;
}

void
skew_player_step(SkewPlayer *self, int direction)
{
  skew_player_play(self, 0);
  move_to(self, advance(self, direction,
                        goes_by_event(self)
                            ? 1
                            : MAX(skew_range_get_length(get_range(self)) / STEPS_PER_RANGE, 1)));
}

void
skew_player_skip(SkewPlayer *self, int direction)
{
  move_to(self, direction > 0 ? get_range(self).to : get_range(self).from);
}

static gboolean
is_at_end(SkewPlayer *self, gint64 time)
{
  return self->direction > 0 ? time >= get_range(self).to : time <= get_range(self).from;
}

static gboolean
on_frame(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  SkewPlayer *self = SKEW_PLAYER(widget);
  SkewRange range = get_range(self);
  gint64 now = gdk_frame_clock_get_frame_time(clock);
  double seconds =
      self->last_frame ? fmin((double)(now - self->last_frame) / G_USEC_PER_SEC, MAX_FRAME) : 0;

  self->last_frame = now;
  self->owed += seconds * speeds[gtk_drop_down_get_selected(self->speed)] *
                (goes_by_event(self) ? EVENTS_PER_SECOND
                                     : (double)skew_range_get_length(range) / SECONDS_PER_RANGE);
  if (self->owed < 1)
    return G_SOURCE_CONTINUE;

  gint64 time = advance(self, self->direction, (gint64)self->owed);
  self->owed -= floor(self->owed);
  move_to(self, CLAMP(time, range.from, range.to));
  if (is_at_end(self, time))
    skew_player_play(self, 0);
  return G_SOURCE_CONTINUE;
}

void
skew_player_play(SkewPlayer *self, int direction)
{
  self->direction = direction == self->direction ? 0 : direction;
  self->last_frame = 0;
  self->owed = 0;
  if (self->tick)
    gtk_widget_remove_tick_callback(GTK_WIDGET(self), self->tick);
  self->tick =
      self->direction ? gtk_widget_add_tick_callback(GTK_WIDGET(self), on_frame, NULL, NULL) : 0;
  gtk_button_set_icon_name(self->rewind, self->direction < 0 ? "media-playback-pause-symbolic"
                                                             : "media-seek-backward-symbolic");
  gtk_button_set_icon_name(self->play, self->direction > 0 ? "media-playback-pause-symbolic"
                                                           : "media-playback-start-symbolic");
  if (self->direction && is_at_end(self, get_time(self)))
    skew_player_skip(self, -direction);
}

void
skew_player_hide_processes(SkewPlayer *self, const guint8 *hides_process)
{
  self->hides_process = hides_process;
}

static void
follow_state(SkewPlayer *self)
{
  if (!skew_view_state_is_on_page(self->state, "net") || !get_scene(self)) {
    skew_player_play(self, 0);
    return;
  }

  SkewRange range = get_range(self);
  self->is_showing = TRUE;
  gtk_adjustment_set_value(self->position, (double)(get_time(self) - range.from) /
                                               (double)skew_range_get_length(range));
  self->is_showing = FALSE;
}

static void
follow_slider(SkewPlayer *self)
{
  if (!self->is_showing && get_scene(self))
    move_to(self,
            get_range(self).from + skew_round(gtk_adjustment_get_value(self->position) *
                                              (double)skew_range_get_length(get_range(self))));
}

void
skew_player_set_state(SkewPlayer *self, SkewViewState *state)
{
  self->state = state;
  skew_observe(self, state, "notify::page", follow_state);
  skew_observe(self, state, "notify::range", follow_state);
  skew_observe(self, state, "notify::playhead", follow_state);
  skew_observe(self, self->position, "value-changed", follow_slider);
}

static void
skew_player_class_init(SkewPlayerClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

  gtk_widget_class_set_template_from_resource(widget_class, SKEW_RESOURCE("player.ui"));
  gtk_widget_class_bind_template_child(widget_class, SkewPlayer, rewind);
  gtk_widget_class_bind_template_child(widget_class, SkewPlayer, play);
  gtk_widget_class_bind_template_child(widget_class, SkewPlayer, position);
  gtk_widget_class_bind_template_child(widget_class, SkewPlayer, unit);
  gtk_widget_class_bind_template_child(widget_class, SkewPlayer, speed);
}

static void
skew_player_init(SkewPlayer *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
