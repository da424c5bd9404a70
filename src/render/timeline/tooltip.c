#include "render/timeline/tooltip.h"

#include "analysis/io/tables.h"
#include "base/duration.h"
#include "base/text.h"
#include "render/timeline/hit.h"
#include "render/timeline/lane-names.h"
#include "view/details.h"
#include "view/gap-cause.h"

#include <glib/gi18n-lib.h>

#define MAX_NAME_CHARACTERS 400
#define MAX_FIELD_CHARACTERS 120
#define MAX_FIELDS 12

typedef struct {
  const SkewScene *scene;
  GString *text;
  const SkewHostBands *bands; /* may be NULL */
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
add_cluster_size(const Tooltip *tooltip, guint32 count)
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
describe_violation(const Tooltip *tooltip, const SkewViolation *violation)
{
  const SkewScene *scene = tooltip->scene;
  gint64 ticks = skew_violation_get_ticks(violation, scene->timing);
  if (violation->collective == SKEW_NONE) {
    add_duration(tooltip, _("Violation: received %s before it was sent"), ticks);
    add_ends(tooltip, violation->cause, violation->effect);
    return;
  }
  SkewOperation operation = scene->causality->collectives.at[violation->collective].operation;
  if (skew_operation_is_handover(operation)) {
    add_duration(tooltip, _("Violation: stamped %s before its cause"), ticks);
    add_line(tooltip, "%s", skew_operation_get_title(operation));
    add_event(tooltip, _("Effect at %s on %s"), violation->effect);
    add_event(tooltip, _("Cause only at %s on %s"), violation->cause);
    return;
  }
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
    add_line(tooltip, "%s",
             _("Ambiguous: click it for the other sends that it could have matched"));
}

static void
describe_gap(const Tooltip *tooltip, SkewEventRef end)
{
  g_autofree char *event = skew_trace_dup_event_text(tooltip->scene->trace, end);
  add_duration(tooltip, _("Gap of %s"), skew_gap_get_added(tooltip->scene, end));
  add_line(tooltip, "%s", _("Time that the correction added and the program never spent"));
  add_line(tooltip, _("Before: %s"), event);
}

static void
describe_stall(const Tooltip *tooltip, SkewStall stall)
{
  g_autofree char *text = skew_details_dup_stall_text(tooltip->scene, stall, NULL);
  g_autofree char *note = tooltip->bands
                              ? tooltip->bands->kind->dup_stall_note(tooltip->bands->source, stall,
                                                                     tooltip->scene->timing)
                              : NULL;
  add_duration(tooltip, _("Stall of %s"), skew_stall_get_ticks(stall, tooltip->scene->timing));
  add_line(tooltip, "%s", text);
  if (note)
    add_line(tooltip, "%s", note);
}

static char *
dup_shortened(const char *text, glong limit)
{
  glong length = g_utf8_strlen(text, -1);
  g_autofree char *start = g_utf8_substring(text, 0, MIN(length, limit));
  return g_strconcat(start, length > limit ? "…" : "", NULL);
}

static void
add_instant(const Tooltip *tooltip, guint32 index, const SkewSlice *slice)
{
  const SkewTrace *trace = tooltip->scene->trace;
  const SkewLocation *location = &trace->locations.at[index];
  guint32 n_fields;
  const SkewField *fields = skew_slice_get_fields(slice, location, &n_fields);

  g_autofree char *region =
      dup_shortened(trace->regions.at[slice->region].name, MAX_NAME_CHARACTERS);
  g_autofree char *io = skew_io_dup_text_of_slice(trace, index, slice);
  add_line(tooltip, "%s", region);
  if (io)
    add_line(tooltip, "%s", io);
  for (guint32 i = 0; i < MIN(n_fields, MAX_FIELDS); i++) {
    g_autofree char *label = skew_label_dup_text(&trace->labels.at[fields[i].label]);
    g_autofree char *name = dup_shortened(label, MAX_FIELD_CHARACTERS);
    g_autofree char *value =
        dup_shortened(location->field_values.at + fields[i].value, MAX_FIELD_CHARACTERS);
    add_line(tooltip, "    %s: %s", name, value);
  }
  if (n_fields > MAX_FIELDS)
    add_line(tooltip, "    …");
}

static void
describe_instants(const Tooltip *tooltip, SkewItem instant)
{
  const SkewTrace *trace = tooltip->scene->trace;
  guint32 event = skew_item_get_slice(instant, trace)->begin;

  for (guint32 n = skew_selection_find_coincident(instant, tooltip->scene, &instant.index); n > 0;
       n--, instant.index++)
    add_instant(tooltip, instant.from.location, skew_item_get_slice(instant, trace));
  add_event(tooltip, _("Stamped %s on %s"), (SkewEventRef){instant.from.location, event});
}

static void
describe_slice(const Tooltip *tooltip, SkewItem item)
{
  guint32 location = item.to.location;
  const SkewSlice *slice = skew_item_get_slice(item, tooltip->scene->trace);
  const SkewWait *wait = skew_scene_waits_find(&tooltip->scene->waits, item);
  const SkewRegion *region = &tooltip->scene->trace->regions.at[slice->region];
  SkewEventRef begin = {location, slice->begin}, end = {location, slice->end};
  g_autofree char *name = dup_shortened(region->name, MAX_NAME_CHARACTERS);
  add_line(tooltip, "%s", name);
  add_duration(tooltip, _("Lasts %s"),
               skew_scene_get_time(tooltip->scene, end) -
                   skew_scene_get_time(tooltip->scene, begin));
  add_event(tooltip, _("Begins at %s on %s"), begin);

  const SkewTrace *trace = tooltip->scene->trace;
  g_autofree char *io = skew_io_dup_text_of_slice(trace, location, slice);
  g_autofree char *length =
      wait ? skew_duration_dup_text(skew_trace_to_ns(trace, wait->length)) : NULL;
  if (io)
    add_line(tooltip, "%s", io);
  if (wait)
    /* Translators: a duration, and the name of a thread or process. */
    add_line(tooltip, _("Waits %s for %s"), length, trace->locations.at[wait->cause.location].name);
}

static void
describe_collective(const Tooltip *tooltip, guint32 index)
{
  const SkewScene *scene = tooltip->scene;
  const SkewCollective *collective = &scene->causality->collectives.at[index];
  g_autoptr(SkewSubject) subject = skew_subject_new(skew_item_of_collective(index), scene);
  g_autofree char *members = skew_text_dup_count(collective->n_members);
  if (collective->operation == SKEW_OPERATION_LAUNCH) {
    add_line(tooltip, "%s", skew_operation_get_title(collective->operation));
    add_event(tooltip, _("Launched at %s by %s"), subject->item.from);
    add_event(tooltip, _("Begins at %s on %s"), subject->item.to);
    return;
  }
  add_line(tooltip, _("Collective: %s"), skew_operation_get_title(collective->operation));
  add_line(tooltip, g_dngettext(GETTEXT_PACKAGE, "%s member", "%s members", collective->n_members),
           members);
  add_event(tooltip, _("First entered at %s by %s"), subject->item.from);
  add_event(tooltip, _("Last left at %s by %s"), subject->item.to);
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

static void
describe_stub(const Tooltip *tooltip, const SkewHit *hit)
{
  const SkewTrace *trace = tooltip->scene->trace;
  SkewEndpointRef end = skew_endpoint_ref(trace, hit->item.to.location, hit->item.index);
  g_autofree char *text = skew_details_dup_unmatched_text(trace, &end, "\n");
  add_line(tooltip, "%s", skew_details_get_unmatched_heading(trace, &end));
  add_event(tooltip, end.is_send ? _("Sent at %s by %s") : _("Received at %s by %s"), end.event);
  add_line(tooltip, "%s", text);
  if (hit->count > 1) {
    g_autofree char *number = skew_text_dup_count(hit->count);
    add_line(tooltip,
             g_dngettext(GETTEXT_PACKAGE, "One of %s here; zoom in to see it",
                         "One of %s here; zoom in to see each", hit->count),
             number);
  }
}

static void
add_band(const Tooltip *tooltip, const SkewTimeline *timeline, double x, double y)
{
  SkewFrame frame;
  g_autofree char *text =
      skew_timeline_find_frame(timeline, &x, &y, &frame)
          ? skew_host_bands_dup_tooltip(tooltip->bands, &frame,
                                        &frame.lanes->at[skew_lanes_find(frame.lanes, y)], x)
          : NULL;

  if (text)
    add_line(tooltip, "%s", text);
}

char *
skew_tooltip_dup_text(const SkewTimeline *timeline, double x, double y)
{
  SkewHit hit = skew_hit(timeline, x, y);
  if (!hit.scene)
    return NULL;

  Tooltip tooltip = {hit.scene, g_string_new(NULL), skew_timeline_get_bands(timeline, hit.scene)};
  SkewItem item = hit.item;
  const SkewTrace *trace = hit.scene->trace;
  if (hit.is_on_name)
    describe_lane(&tooltip, hit.lane);
  else if (item.kind == SKEW_ITEM_VIOLATION)
    describe_violation(&tooltip, &(SkewViolation){item.from, item.to, item.index});
  else if (item.kind == SKEW_ITEM_STEP)
    describe_step(&tooltip, item.to);
  else if (item.kind == SKEW_ITEM_GAP)
    describe_gap(&tooltip, item.to);
  else if (item.kind == SKEW_ITEM_STALL)
    describe_stall(&tooltip, (SkewStall){item.from, item.to});
  else if (item.kind == SKEW_ITEM_UNMATCHED)
    describe_stub(&tooltip, &hit);
  else if (item.kind == SKEW_ITEM_MESSAGE)
    describe_message(&tooltip, item.index);
  else if (item.kind == SKEW_ITEM_COLLECTIVE)
    describe_collective(&tooltip, item.index);
  else if (item.kind == SKEW_ITEM_SLICE &&
           skew_slice_is_instant(skew_item_get_slice(item, trace),
                                 &trace->locations.at[item.to.location]))
    describe_instants(&tooltip, item);
  else if (item.kind == SKEW_ITEM_SLICE)
    describe_slice(&tooltip, item);
  if (item.kind != SKEW_ITEM_UNMATCHED)
    add_cluster_size(&tooltip, hit.count);
  if (tooltip.bands && !hit.is_on_name && item.kind != SKEW_ITEM_STALL)
    add_band(&tooltip, timeline, x, y);
  return g_string_free(tooltip.text, tooltip.text->len == 0);
}
