#include "view/details.h"

#include "analysis/io/tables.h"
#include "analysis/recovery/placement-text.h"
#include "base/duration.h"
#include "base/text.h"
#include "view/coloring.h"
#include "view/gap-cause.h"
#include "view/ticks.h"
#include "view/wait-facts.h"

#include <glib/gi18n-lib.h>

#define SEPARATOR " · "

static char *
dup_time(const SkewFacts *facts, const SkewScene *scene, SkewEventRef event)
{
  return skew_ruler_dup_time(skew_trace_to_ns(scene->trace, skew_scene_get_time(scene, event)));
}

static gint64
get_delay(const SkewScene *scene, const SkewSubject *subject, SkewEventRef send)
{
  return skew_scene_get_time(scene, subject->item.to) - skew_scene_get_time(scene, send);
}

static char *
dup_ticks(const SkewScene *scene, gint64 ticks)
{
  return skew_duration_dup_text(skew_trace_to_ns(scene->trace, ticks));
}

static char *
dup_delay(const SkewFacts *facts, const SkewScene *scene, SkewEventRef send)
{
  return dup_ticks(scene, get_delay(scene, facts->subject, send));
}

static char *
dup_delay_range(const SkewFacts *facts, const SkewScene *scene, SkewEventRef drawn)
{
  const SkewSubject *subject = facts->subject;
  gint64 least = get_delay(scene, subject, drawn), most = least;
  for (guint32 i = 0; i < subject->candidates->len; i++) {
    gint64 delay = get_delay(scene, subject, subject->candidates->at[i]);
    least = MIN(least, delay);
    most = MAX(most, delay);
  }
  g_autofree char *from = dup_ticks(scene, least), *to = dup_ticks(scene, most);
  return least == most ? g_steal_pointer(&from)
                       : g_strdup_printf(C_("range of delays", "%s to %s"), from, to);
}

/* Takes `text`. */
static char *
add_envelope(char *text, const SkewTrace *trace, SkewEnvelope envelope, const char *separator)
{
  GString *whole = g_string_new(text);
  g_free(text);
  if (envelope.sent_bytes != SKEW_UNKNOWN_BYTES) {
    g_autofree char *size = g_format_size(envelope.sent_bytes);
    g_string_append(g_string_append(whole, separator), size);
  }
  if (envelope.communicator != SKEW_NONE)
    g_string_append_printf(g_string_append(whole, separator), _("Tag %u in %s"), envelope.tag,
                           trace->communicators.at[envelope.communicator].name);
  return g_string_free(whole, FALSE);
}

static char *
dup_count(const char *format, guint32 count)
{
  g_autofree char *number = skew_text_dup_count(count);
  return g_strdup_printf(format, number);
}

/* Of a long list, the neighbours of the drawn send are the likeliest. */
static void
describe_candidates(const SkewFacts *facts)
{
  const SkewSubject *subject = facts->subject;
  const SkewEventRefs *sends = subject->candidates;
  guint32 n_others = sends->len - 1, drawn = 0;
  if (n_others == 0) {
    skew_facts_add_group(facts, g_strdup(_("Order and lengths rule out the other recorded sends")));
    return;
  }
  while (drawn < n_others && (sends->at[drawn].location != subject->item.from.location ||
                              sends->at[drawn].event != subject->item.from.event))
    drawn++;
  guint32 n_listed = MIN(n_others, SKEW_DETAILS_MAX_CANDIDATES);
  guint32 first = MIN(drawn - MIN(drawn, n_listed / 2), n_others - n_listed);

  skew_facts_add_group(facts,
                       dup_count(g_dngettext(GETTEXT_PACKAGE, "Delay from %s other possible send",
                                             "Delay from %s other possible sends", n_others),
                                 n_others));
  for (guint32 i = first; i <= first + n_listed; i++) {
    if (i == drawn)
      continue;
    g_autofree char *event = skew_text_dup_count(sends->at[i].event);
    /* Translators: a thread's name, and the number of one of its events. */
    char *title = g_strdup_printf(_("%s, event %s"),
                                  facts->trace->locations.at[sends->at[i].location].name, event);
    skew_facts_add(facts, title, dup_delay, sends->at[i]);
  }
  if (n_others > n_listed)
    skew_facts_add_omission(facts, n_others - n_listed);
}

static void
describe_message(const SkewFacts *facts, SkewDetails *details)
{
  const SkewSubject *subject = facts->subject;
  const SkewTrace *trace = facts->trace;
  const SkewMessage message = {subject->item.from, subject->item.to};
  details->summary = add_envelope(
      g_strdup_printf(_("From %s to %s"), trace->locations.at[subject->item.from.location].name,
                      trace->locations.at[subject->item.to.location].name),
      trace, skew_message_get_envelope(&message, trace), SEPARATOR);

  skew_facts_add_group(facts, g_strdup(subject->candidates ? _("Likeliest pairing") : ""));
  skew_facts_add(facts, g_strdup(_("Sent")), dup_time, subject->item.from);
  skew_facts_add(facts, g_strdup(_("Received")), dup_time, subject->item.to);
  skew_facts_add(facts, g_strdup(_("Delay")), dup_delay, subject->item.from);
  if (subject->candidates) {
    skew_facts_add(facts, g_strdup(_("Possible delays")), dup_delay_range, subject->item.from);
    describe_candidates(facts);
  }
  skew_facts_add_moves(facts, _("Send"), _("Receive"));
}

const char *
skew_details_get_unmatched_heading(const SkewTrace *trace, const SkewEndpointRef *end)
{
  if (trace->is_growing)
    return end->is_send ? _("Send whose receive is pending") : _("Receive whose send is pending");
  return end->is_send ? _("Send without a receive") : _("Receive without a send");
}

char *
skew_details_dup_unmatched_text(const SkewTrace *trace, const SkewEndpointRef *end,
                                const char *separator)
{
  const SkewLocation *location = &trace->locations.at[end->event.location];
  const SkewRoute *route = &location->routes.at[end->endpoint.route];
  const char *peer = route->peer < trace->processes.len ? trace->processes.at[route->peer].name
                                                        : _("an unknown process");
  char *ends = g_strdup_printf(_("From %s to %s"), end->is_send ? location->name : peer,
                               end->is_send ? peer : location->name);
  return add_envelope(
      ends, trace, (SkewEnvelope){route->communicator, route->tag, end->endpoint.bytes}, separator);
}

static void
describe_unmatched(const SkewFacts *facts, SkewDetails *details)
{
  SkewItem selection = facts->subject->item;
  SkewEndpointRef end = skew_endpoint_ref(facts->trace, selection.from.location, selection.index);
  details->heading = skew_details_get_unmatched_heading(facts->trace, &end);
  details->summary = skew_details_dup_unmatched_text(facts->trace, &end, SEPARATOR);
  skew_facts_add_group(facts, g_strdup(""));
  skew_facts_add(facts, g_strdup(end.is_send ? _("Sent") : _("Received")), dup_time, end.event);
  skew_facts_add_moves(facts, end.is_send ? _("Send") : _("Receive"), NULL);
}

static const char *
get_location_name(const SkewFacts *facts, SkewEventRef event)
{
  return facts->trace->locations.at[event.location].name;
}

/* The times of the subject's two ends, and what lies between them. */
static void
add_interval(const SkewFacts *facts, const char *from, const char *to, const char *between)
{
  skew_facts_add_group(facts, g_strdup(""));
  skew_facts_add(facts, g_strdup(from), dup_time, facts->subject->item.from);
  skew_facts_add(facts, g_strdup(to), dup_time, facts->subject->item.to);
  skew_facts_add(facts, g_strdup(between), dup_delay, facts->subject->item.from);
}

static void
describe_instant(const SkewFacts *facts, SkewDetails *details)
{
  details->heading = _("Instant");
  skew_facts_add_group(facts, g_strdup(""));
  skew_facts_add(facts, g_strdup(_("Time")), dup_time, facts->subject->item.from);
  skew_facts_add_fields(facts);
  skew_facts_add_arguments(facts);
  skew_facts_add_moves(facts, _("Instant"), NULL);
}

static void
add_call_path(const SkewFacts *facts, SkewDetails *details)
{
  const SkewCallPaths *paths = facts->timings->at[0].scene->waits.all->sites->paths;
  guint32 parent = paths->all.at[skew_call_paths_get(paths, facts->subject->item)].parent;
  g_autofree char *where = parent == SKEW_ROOT_PATH ? NULL : details->summary;

  if (where)
    /* Translators: what a slice is, and the call path of its parent. */
    details->summary =
        g_strdup_printf(_("%s, called from %s"), where, skew_call_paths_get_text(paths, parent));
}

static void
lead_to_cause(const SkewFacts *facts, SkewDetails *details, const char *title)
{
  details->lead = skew_scene_waits_find_cause(
      &facts->timings->at[facts->timings->len - 1].scene->waits, facts->subject->item);
  details->lead_title = details->lead.kind ? title : NULL;
}

static void
describe_slice(const SkewFacts *facts, SkewDetails *details)
{
  const SkewSlice *slice = skew_item_get_slice(facts->subject->item, facts->trace);
  const SkewRegion *region = &facts->trace->regions.at[slice->region];
  details->heading = skew_group_get_title(region->group);
  /* Translators: the name of a region, and that of a thread or process. */
  details->summary = g_strdup_printf(_("“%s” on %s"), region->name,
                                     get_location_name(facts, facts->subject->item.from));
  add_call_path(facts, details);
  g_autofree char *io =
      skew_io_dup_text_of_slice(facts->trace, facts->subject->item.from.location, slice);
  if (io) {
    g_autofree char *where = details->summary;
    details->summary = g_strconcat(where, SEPARATOR, io, NULL);
  }
  if (skew_slice_is_instant(slice,
                            &facts->trace->locations.at[facts->subject->item.from.location])) {
    describe_instant(facts, details);
    return;
  }
  add_interval(facts, _("Begins"), _("Ends"), _("Lasts"));
  skew_facts_add_wait(facts);
  lead_to_cause(facts, details, _("_Go to Its Cause"));
  skew_facts_add_arguments(facts);
  skew_facts_add_counts(facts);
  skew_facts_add_tokens(facts);
  skew_facts_add_moves(facts, _("Beginning"), _("End"));
}

static void
describe_place(const SkewFacts *facts, SkewDetails *details)
{
  SkewItem place = facts->subject->item;
  const SkewLocation *location = &facts->trace->locations.at[place.from.location];
  gint32 count = 0;

  SKEW_FOR_EACH (series, &facts->timings->at[0].scene->tracks[place.from.location].series) {
    if (series->id != facts->trace->counters.len + place.index)
      continue;
    guint32 n = SKEW_BISECT(k, 0, series->items.len,
                            location->tokens.at[series->items.at[k]].event <= place.from.event);
    count = n ? MAX(series->counts.at[n - 1], 0) : 0;
  }
  details->heading = _("Place");
  /* Translators: the name of a place, a number, and the name of a process. */
  details->summary =
      g_strdup_printf(ngettext("“%s” holds %d token on %s", "“%s” holds %d tokens on %s", count),
                      facts->trace->places.at[place.index], count, location->name);
  skew_facts_add_group(facts, g_strdup(""));
  skew_facts_add(facts, g_strdup(_("Time")), dup_time, place.from);
}

static const char *
get_operation(const SkewFacts *facts, guint32 collective)
{
  const SkewCausality *causality = facts->timings->at[0].scene->causality;
  return skew_operation_get_title(causality->collectives.at[collective].operation);
}

static void
describe_violation(const SkewFacts *facts, SkewDetails *details)
{
  const SkewSubject *subject = facts->subject;
  const SkewScene *scene = facts->timings->at[0].scene;
  guint32 collective = subject->item.index;
  if (collective == SKEW_NONE) {
    SkewItem drawn = skew_find_awaited(scene->trace, scene->causality, subject->item.to);
    details->heading = _("Violated message");
    describe_message(facts, details);
    if (drawn.kind == SKEW_ITEM_MESSAGE && drawn.index < scene->causality->n_ambiguous) {
      details->lead = drawn;
      details->lead_title = _("_Go to Its Possible Sends");
    }
    return;
  }
  /* Translators: an operation such as "Barrier", and the names of two threads or processes. */
  details->summary = g_strdup_printf(
      _("%s: %s had to wait for %s"), get_operation(facts, collective),
      get_location_name(facts, subject->item.to), get_location_name(facts, subject->item.from));
  if (skew_operation_is_handover(scene->causality->collectives.at[collective].operation)) {
    details->heading = _("Violated hand-over");
    add_interval(facts, _("Cause"), _("Effect"), _("Delay"));
    skew_facts_add_moves(facts, _("Cause"), _("Effect"));
    return;
  }
  details->heading = _("Collective left too early");
  details->lead = skew_item_of_collective(collective);
  details->lead_title = _("_Go to the Collective");
  add_interval(facts, _("Awaited entry"), _("Exit"), _("Delay"));
  skew_facts_add_moves(facts, _("Entry"), _("Exit"));
}

static char *
dup_added(const SkewFacts *facts, const SkewScene *scene, SkewEventRef end)
{
  return scene == facts->timings->at[0].scene ? NULL
                                              : dup_ticks(scene, skew_gap_get_added(scene, end));
}

static char *
dup_cause(const SkewFacts *facts, SkewGapCause cause)
{
  const char *where = get_location_name(facts, facts->subject->item.to);
  gboolean known = cause.stage != SKEW_N_MOVES;
  /* Translators: in all of these, the first %s is the name of a thread or process. */
  if (cause.culprit.kind == SKEW_ITEM_MESSAGE) {
    const SkewMessage *messages = facts->timings->at[0].scene->causality->messages;
    const char *format = cause.stage == SKEW_MOVE_BACKWARD
                             ? _("On %s, caused by a later message from %s")
                         : known ? _("On %s, caused by a message from %s")
                                 : _("On %s, before a message from %s");
    return g_strdup_printf(format, where,
                           get_location_name(facts, messages[cause.culprit.index].send));
  }
  if (cause.culprit.kind == SKEW_ITEM_COLLECTIVE) {
    const char *format = cause.stage == SKEW_MOVE_BACKWARD
                             ? _("On %s, caused by a later collective (%s)")
                         : known ? _("On %s, caused by a collective (%s)")
                                 : _("On %s, before leaving a collective (%s)");
    return g_strdup_printf(format, where, get_operation(facts, cause.culprit.index));
  }
  if (cause.stage == SKEW_MOVE_ALIGNMENT)
    return g_strdup_printf(_("On %s, caused by the alignment of its clock"), where);
  if (cause.stage == SKEW_MOVE_SPACING)
    return g_strdup_printf(_("On %s, caused by the minimum spacing"), where);
  return g_strdup_printf(_("On %s"), where);
}

static void
describe_gap(const SkewFacts *facts, SkewDetails *details)
{
  SkewGapCause cause = skew_gap_find_cause(facts->timings, facts->subject->item.to);
  details->heading = _("Gap");
  details->summary = dup_cause(facts, cause);
  details->lead = cause.culprit;
  if (cause.culprit.kind != SKEW_ITEM_NONE)
    details->lead_title = cause.culprit.kind == SKEW_ITEM_COLLECTIVE ? _("_Go to the Collective")
                                                                     : _("_Go to the Message");
  add_interval(facts, _("Begins"), _("Ends"), _("Lasts"));
  if (facts->timings->len > 1)
    skew_facts_add(facts, g_strdup(_("Added")), dup_added, facts->subject->item.to);
  skew_facts_add_moves(facts, _("Beginning"), _("End"));
}

static void
describe_step(const SkewFacts *facts, SkewDetails *details)
{
  g_autofree char *event = skew_trace_dup_event_text(facts->trace, facts->subject->item.to);
  details->heading = _("Backward step");
  /* Translators: %s is such as "receive on Process 3 (event 1,204)". */
  details->summary = g_strdup_printf(_("At the %s"), event);
  add_interval(facts, _("Event before"), _("This event"), _("Interval"));
  skew_facts_add_moves(facts, _("Event before"), _("This event"));
}

char *
skew_details_dup_stall_text(const SkewScene *scene, SkewStall stall, const SkewPlacement *placement)
{
  guint32 n = scene->trace->processes.len;
  g_autofree char *coincidence =
      placement ? skew_placement_dup_coincidence(placement, stall, scene->timing) : NULL;
  g_autofree char *waiting = g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "No location communicates, and %u of %u process waits.",
                  "No location communicates, and %u of %u processes wait.", n),
      skew_stall_count_waiting(stall, scene->trace, scene->timing), n);
  return g_strjoin("\n", waiting, coincidence, NULL);
}

static void
describe_stall(const SkewFacts *facts, SkewDetails *details)
{
  const SkewScene *scene = facts->timings->at[facts->timings->len - 1].scene;
  SkewStall stall = {facts->subject->item.from, facts->subject->item.to};
  details->heading = _("Stall");
  details->summary = skew_details_dup_stall_text(scene, stall, facts->timings->placement);
  add_interval(facts, _("Begins"), _("Ends"), _("Lasts"));
}

static void
describe_collective(const SkewFacts *facts, SkewDetails *details)
{
  const SkewSubject *subject = facts->subject;
  const SkewCausality *causality = facts->timings->at[0].scene->causality;
  const SkewCollective *collective = &causality->collectives.at[subject->item.index];
  const SkewMember *members = &causality->members.at[collective->first_member];
  guint32 n_members = collective->n_members;
  g_autofree char *count =
      dup_count(g_dngettext(GETTEXT_PACKAGE, "%s member", "%s members", n_members), n_members);
  details->heading =
      skew_operation_is_handover(collective->operation) ? _("Hand-over") : _("Collective");
  details->summary = g_strjoin(SEPARATOR, skew_operation_get_title(collective->operation), count,
                               collective->communicator < facts->trace->communicators.len
                                   ? facts->trace->communicators.at[collective->communicator].name
                                   : NULL,
                               NULL);

  if (!skew_operation_is_handover(collective->operation)) {
    skew_facts_add_last_entry(facts);
    lead_to_cause(facts, details, _("_Go to the Last to Enter"));
  }
  skew_facts_add_group(facts, g_strdup(_("Members")));
  for (guint32 i = 0; i < MIN(n_members, SKEW_DETAILS_MAX_CANDIDATES); i++) {
    SkewEventRef entry = {members[i].location, members[i].entry};
    SkewEventRef exit = {members[i].location, members[i].exit};
    skew_facts_add(facts, g_strdup_printf(_("%s enters"), get_location_name(facts, entry)),
                   dup_time, entry);
    skew_facts_add(facts, g_strdup_printf(_("%s leaves"), get_location_name(facts, exit)), dup_time,
                   exit);
  }
  if (n_members > SKEW_DETAILS_MAX_CANDIDATES)
    skew_facts_add_omission(facts, n_members - SKEW_DETAILS_MAX_CANDIDATES);

  /* Which member is first and which last depends on the timing. */
  g_autoptr(SkewSubject) newest =
      skew_subject_new(subject->item, facts->timings->at[facts->timings->len - 1].scene);
  skew_facts_add_moves(&(SkewFacts){newest, facts->timings, facts->trace, facts->groups},
                       _("First entry"), _("Last exit"));
}

SkewDetails *
skew_details_new(const SkewSubject *subject, const SkewTimingColumns *timings)
{
  SkewDetails *details = g_new0(SkewDetails, 1);
  SkewFacts facts = {subject, timings, timings->at[0].scene->trace, &details->groups};
  switch (subject->item.kind) {
  case SKEW_ITEM_NONE:
    break;
  case SKEW_ITEM_MESSAGE:
    details->heading = subject->candidates ? _("Ambiguous message") : _("Message");
    describe_message(&facts, details);
    break;
  case SKEW_ITEM_UNMATCHED:
    describe_unmatched(&facts, details);
    break;
  case SKEW_ITEM_SLICE:
    describe_slice(&facts, details);
    break;
  case SKEW_ITEM_VIOLATION:
    describe_violation(&facts, details);
    break;
  case SKEW_ITEM_GAP:
    describe_gap(&facts, details);
    break;
  case SKEW_ITEM_STEP:
    describe_step(&facts, details);
    break;
  case SKEW_ITEM_PLACE:
    describe_place(&facts, details);
    break;
  case SKEW_ITEM_STALL:
    describe_stall(&facts, details);
    break;
  case SKEW_ITEM_COLLECTIVE:
    describe_collective(&facts, details);
    break;
  }
  return details;
}

void
skew_details_free(SkewDetails *details)
{
  skew_fact_groups_clear(&details->groups);
  g_free(details->summary);
  g_free(details);
}
