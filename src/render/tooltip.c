#include "render/tooltip.h"

#include "model/duration.h"
#include "model/text.h"
#include "render/arrows.h"
#include "render/lane-names.h"
#include "render/marks.h"
#include "render/ruler.h"
#include "render/slices.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* How near a line the pointer must be, in pixels. */
#define REACH 3.0
#define MAX_NAME_CHARACTERS 400

typedef struct {
  const SkewScene *scene;
  GString *text;
} Tooltip;

G_GNUC_PRINTF(2, 3)
static void
add_line(const Tooltip *tooltip, const char *format, ...)
{
  if (tooltip->text->len > 0)
    g_string_append_c(tooltip->text, '\n');
  va_list arguments;
  va_start(arguments, format);
  g_string_append_vprintf(tooltip->text, format, arguments);
  va_end(arguments);
}

static void
add_duration(const Tooltip *tooltip, const char *format, gint64 ticks)
{
  g_autofree char *text = skew_duration_dup_text(skew_trace_to_ns(tooltip->scene->trace, ticks));
  add_line(tooltip, format, text);
}

/* `format` takes the time, then the location. */
static void
add_event(const Tooltip *tooltip, const char *format, SkewEventRef ref)
{
  const SkewTrace *trace = tooltip->scene->trace;
  g_autofree char *time =
      skew_ruler_dup_time(skew_trace_to_ns(trace, skew_scene_get_time(tooltip->scene, ref)));
  add_line(tooltip, format, time, trace->locations.at[ref.location].name);
}

static void
add_crowding(const Tooltip *tooltip, guint32 count)
{
  if (count < 2)
    return;
  g_autofree char *number = skew_text_dup_count(count);
  add_line(tooltip,
           g_dngettext(GETTEXT_PACKAGE, "The largest of %s here; zoom in to see it",
                       "The largest of %s here; zoom in to see each", count),
           number);
}

static void
add_ends(const Tooltip *tooltip, SkewEventRef send, SkewEventRef receive)
{
  add_event(tooltip, _("Sent at %s by %s"), send);
  add_event(tooltip, _("Received at %s by %s"), receive);
}

static void
describe_violation(const Tooltip *tooltip, guint32 index)
{
  const SkewScene *scene = tooltip->scene;
  const SkewViolation *violation = &scene->violations->at[index];
  gint64 ticks = skew_violation_get_ticks(violation, scene->timing);
  if (violation->collective == SKEW_NONE) {
    add_duration(tooltip, _("Violation: received %s before it was sent"), ticks);
    add_ends(tooltip, violation->cause, violation->effect);
    return;
  }
  SkewOperation operation = scene->causality->collectives.at[violation->collective].operation;
  add_duration(tooltip, _("Violation: a collective was left %s too early"), ticks);
  add_line(tooltip, "%s", skew_operation_get_title(operation));
  add_event(tooltip, _("Left at %s by %s"), violation->effect);
  add_event(tooltip, _("Entered only at %s by %s"), violation->cause);
}

static void
describe_step(const Tooltip *tooltip, SkewEventRef ref)
{
  SkewEventRef before = {ref.location, ref.event - 1};
  add_duration(tooltip, _("Backward step of %s"),
               skew_scene_get_time(tooltip->scene, before) -
                   skew_scene_get_time(tooltip->scene, ref));
  add_event(tooltip, _("Stamped %s on %s"), ref);
  add_event(tooltip, _("The event before it is stamped %s on %s"), before);
}

static void
describe_message(const Tooltip *tooltip, guint32 index)
{
  const SkewScene *scene = tooltip->scene;
  const SkewMessage *message = &scene->causality->messages[index];
  add_duration(tooltip, _("Message: %s on its way"),
               skew_scene_get_time(scene, message->receive) -
                   skew_scene_get_time(scene, message->send));
  add_ends(tooltip, message->send, message->receive);

  SkewEnvelope envelope = skew_message_get_envelope(message, scene->trace);
  if (envelope.sent_bytes != SKEW_UNKNOWN_BYTES) {
    g_autofree char *size = g_format_size(envelope.sent_bytes);
    add_line(tooltip, _("Size: %s"), size);
  }
  if (envelope.communicator != SKEW_NONE)
    add_line(tooltip, _("Tag %u in %s"), envelope.tag,
             scene->trace->communicators.at[envelope.communicator].name);
  if (index < scene->causality->n_ambiguous)
    add_line(tooltip, "%s", _("The likeliest of several possible pairings"));
}

static void
describe_gap(const Tooltip *tooltip, const SkewHatch *hatch)
{
  const SkewGap *gap = &tooltip->scene->gaps->at[hatch->gap];
  g_autofree char *event = skew_trace_dup_event_text(tooltip->scene->trace, gap->end);
  add_duration(tooltip, _("Gap of %s"), gap->added);
  add_line(tooltip, "%s", _("Time that the correction added and the program never spent"));
  add_line(tooltip, _("Before: %s"), event);
  add_crowding(tooltip, hatch->count);
}

static void
describe_slice(const Tooltip *tooltip, guint32 location, const SkewSlice *slice)
{
  const SkewRegion *region = &tooltip->scene->trace->regions.at[slice->region];
  SkewEventRef begin = {location, slice->begin}, end = {location, slice->end};
  glong length = g_utf8_strlen(region->name, -1);
  g_autofree char *name = g_utf8_substring(region->name, 0, MIN(length, MAX_NAME_CHARACTERS));
  add_line(tooltip, "%s%s", name, length > MAX_NAME_CHARACTERS ? "…" : "");
  add_duration(tooltip, region->idle ? _("Idle for %s") : _("Lasts %s"),
               skew_scene_get_time(tooltip->scene, end) -
                   skew_scene_get_time(tooltip->scene, begin));
  add_event(tooltip, _("Begins at %s on %s"), begin);
}

static void
describe_lane(const Tooltip *tooltip, const SkewLane *lane)
{
  const SkewTrace *trace = tooltip->scene->trace;
  const SkewLocation *location = &trace->locations.at[lane->location];
  g_autofree char *events = skew_text_dup_count(location->kinds.len);
  add_line(tooltip, "%s", location->name);
  add_line(tooltip, _("Host: %s"), skew_lane_get_host_name(lane, trace));
  add_line(tooltip, g_dngettext(GETTEXT_PACKAGE, "%s event", "%s events", location->kinds.len),
           events);
  if (location->cut_short)
    add_line(tooltip, "%s", _("Its file is missing or ends early"));
  if (location->levels.len > SKEW_SCENE_MAX_LEVELS)
    add_line(tooltip, _("Slices deeper than level %d are not drawn"), SKEW_SCENE_MAX_LEVELS);
}

static gboolean
try_marks(const Tooltip *tooltip, const SkewMarks *marks, double x, double y)
{
  const SkewMark *nearest = NULL;
  double least = SKEW_MARK_RADIUS + REACH;
  for (guint32 i = 0; i < marks->marks.len; i++) {
    double distance = hypot(marks->marks.at[i].x - x, marks->marks.at[i].y - y);
    if (distance <= least) {
      least = distance;
      nearest = &marks->marks.at[i];
    }
  }
  if (!nearest)
    return FALSE;
  if (nearest->kind == SKEW_MARK_STEP)
    describe_step(tooltip, (SkewEventRef){nearest->location, nearest->item});
  else
    describe_violation(tooltip, nearest->item);
  add_crowding(tooltip, nearest->count);
  return TRUE;
}

static gboolean
is_nearer(const SkewLine *line, double x, double y, double *least)
{
  double distance = skew_line_get_distance(line, x, y);
  if (distance > *least)
    return FALSE;
  *least = distance;
  return TRUE;
}

static gboolean
try_violation_lines(const Tooltip *tooltip, const SkewMarks *marks, double x, double y)
{
  guint32 violation = SKEW_NONE;
  double least = REACH;
  for (guint32 i = 0; i < marks->lines.len; i++)
    if (is_nearer(&marks->lines.at[i].line, x, y, &least))
      violation = marks->lines.at[i].violation;
  if (violation != SKEW_NONE)
    describe_violation(tooltip, violation);
  return violation != SKEW_NONE;
}

static gboolean
try_arrows(const Tooltip *tooltip, const SkewFrame *frame, double x, double y)
{
  g_auto(SkewArrows) arrows = skew_arrows(frame);
  guint32 message = SKEW_NONE;
  double least = REACH;
  for (guint32 i = 0; i < arrows.arrows.len; i++)
    if (is_nearer(&arrows.arrows.at[i].line, x, y, &least))
      message = arrows.arrows.at[i].message;
  if (message != SKEW_NONE)
    describe_message(tooltip, message);
  return message != SKEW_NONE;
}

static gboolean
try_hatches(const Tooltip *tooltip, const SkewMarks *marks, double x, double y)
{
  for (guint32 i = 0; i < marks->hatches.len; i++) {
    const SkewHatch *hatch = &marks->hatches.at[i];
    if (x >= hatch->x && x < hatch->x + hatch->width && y >= hatch->y - REACH &&
        y < hatch->y + hatch->height) {
      describe_gap(tooltip, hatch);
      return TRUE;
    }
  }
  return FALSE;
}

/* Faults come first: a narrow gap nearly always lies under the arrow that caused it. */
static void
describe_point(const Tooltip *tooltip, const SkewFrame *frame, const SkewLane *lane, double x,
               double y)
{
  g_auto(SkewMarks) marks = skew_marks(frame);
  if (try_marks(tooltip, &marks, x, y) || try_violation_lines(tooltip, &marks, x, y) ||
      try_hatches(tooltip, &marks, x, y) || try_arrows(tooltip, frame, x, y))
    return;
  const SkewSlice *slice = skew_slices_find(frame, lane, (int)x, (int)y);
  if (slice)
    describe_slice(tooltip, lane->location, slice);
}

char *
skew_tooltip_dup_text(const SkewTimeline *timeline, double x, double y)
{
  SkewFrame frame;
  if (!skew_timeline_find_frame(timeline, &x, &y, &frame) || y >= frame.lanes->height)
    return NULL;
  const SkewLane *lane = &frame.lanes->at[skew_lanes_find(frame.lanes, y)];
  Tooltip tooltip = {frame.scene, g_string_new(NULL)};
  if (x < 0)
    describe_lane(&tooltip, lane);
  else
    describe_point(&tooltip, &frame, lane, x, y);
  return g_string_free(tooltip.text, tooltip.text->len == 0);
}
