#include "render/details.h"

#include "model/duration.h"
#include "model/text.h"
#include "render/ruler.h"

#include <glib/gi18n-lib.h>

#define SEPARATOR " · "

typedef struct {
  const SkewSubject *subject;
  const SkewTrace *trace;
  const SkewScene *scenes[SKEW_DETAILS_MAX_TIMINGS];
  SkewDetails *details;
} Describing;

/* A value of the subject, or of one of its events, under a timing. */
typedef char *ValueFunc(const SkewScene *scene, const SkewSubject *subject, SkewEventRef event);

static char *
dup_time(const SkewScene *scene, const SkewSubject *subject, SkewEventRef event)
{
  return skew_ruler_dup_time(skew_trace_to_ns(scene->trace, skew_scene_get_time(scene, event)));
}

static gint64
get_delay(const SkewScene *scene, const SkewSubject *subject, SkewEventRef send)
{
  return skew_scene_get_time(scene, subject->to) - skew_scene_get_time(scene, send);
}

static char *
dup_ticks(const SkewScene *scene, gint64 ticks)
{
  return skew_duration_dup_text(skew_trace_to_ns(scene->trace, ticks));
}

static char *
dup_delay(const SkewScene *scene, const SkewSubject *subject, SkewEventRef send)
{
  return dup_ticks(scene, get_delay(scene, subject, send));
}

static char *
dup_delay_range(const SkewScene *scene, const SkewSubject *subject, SkewEventRef drawn)
{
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

/* These two take `title`. Without `dup_value`, a fact is a remark. */
static void
add_group(const Describing *describing, char *title)
{
  skew_vector_push(&describing->details->groups, (SkewFactGroup){title});
}

static void
add_fact(const Describing *describing, char *title, ValueFunc *dup_value, SkewEventRef event)
{
  SkewFact fact = {title};
  for (guint i = 0; dup_value && i < SKEW_DETAILS_MAX_TIMINGS; i++)
    if (describing->scenes[i])
      fact.values[i] = dup_value(describing->scenes[i], describing->subject, event);
  SkewFactGroup *group = &skew_vector_last(&describing->details->groups);
  skew_vector_push(&group->facts, fact);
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
describe_candidates(const Describing *describing)
{
  const SkewSubject *subject = describing->subject;
  const SkewEventRefs *sends = subject->candidates;
  guint32 n_others = sends->len - 1, drawn = 0;
  if (n_others == 0) {
    add_group(describing, g_strdup(_("Order and lengths rule out the other recorded sends")));
    return;
  }
  while (drawn < n_others && (sends->at[drawn].location != subject->from.location ||
                              sends->at[drawn].event != subject->from.event))
    drawn++;
  guint32 n_listed = MIN(n_others, SKEW_DETAILS_MAX_CANDIDATES);
  guint32 first = MIN(drawn - MIN(drawn, n_listed / 2), n_others - n_listed);

  add_group(describing, dup_count(g_dngettext(GETTEXT_PACKAGE, "Delay from %s other possible send",
                                              "Delay from %s other possible sends", n_others),
                                  n_others));
  for (guint32 i = first; i <= first + n_listed; i++) {
    if (i == drawn)
      continue;
    g_autofree char *event = skew_text_dup_count(sends->at[i].event);
    /* Translators: a thread's name, and the number of one of its events. */
    char *title = g_strdup_printf(
        _("%s, event %s"), describing->trace->locations.at[sends->at[i].location].name, event);
    add_fact(describing, title, dup_delay, sends->at[i]);
  }
  guint32 n_more = n_others - n_listed;
  if (n_more > 0)
    add_fact(describing,
             dup_count(g_dngettext(GETTEXT_PACKAGE, "and %s more", "and %s more", n_more), n_more),
             NULL, subject->from);
}

static void
describe_message(const Describing *describing)
{
  const SkewSubject *subject = describing->subject;
  const SkewTrace *trace = describing->trace;
  const SkewMessage message = {subject->from, subject->to};
  describing->details->heading = subject->candidates ? _("Ambiguous message") : _("Message");
  describing->details->summary = add_envelope(
      g_strdup_printf(_("From %s to %s"), trace->locations.at[subject->from.location].name,
                      trace->locations.at[subject->to.location].name),
      trace, skew_message_get_envelope(&message, trace), SEPARATOR);

  add_group(describing, g_strdup(subject->candidates ? _("Likeliest pairing") : ""));
  add_fact(describing, g_strdup(_("Sent")), dup_time, subject->from);
  add_fact(describing, g_strdup(_("Received")), dup_time, subject->to);
  add_fact(describing, g_strdup(_("Delay")), dup_delay, subject->from);
  if (subject->candidates) {
    add_fact(describing, g_strdup(_("Possible delays")), dup_delay_range, subject->from);
    describe_candidates(describing);
  }
}

const char *
skew_details_get_unmatched_heading(const SkewEnd *end)
{
  return end->is_send ? _("Send without a receive") : _("Receive without a send");
}

char *
skew_details_dup_unmatched_text(const SkewTrace *trace, const SkewEnd *end, const char *separator)
{
  const SkewLocation *location = &trace->locations.at[end->event.location];
  const SkewRoute *route = &location->routes.at[end->endpoint->route];
  const char *peer = route->peer < trace->processes.len ? trace->processes.at[route->peer].name
                                                        : _("an unknown process");
  char *ends = g_strdup_printf(_("From %s to %s"), end->is_send ? location->name : peer,
                               end->is_send ? peer : location->name);
  return add_envelope(ends, trace,
                      (SkewEnvelope){route->communicator, route->tag, end->endpoint->bytes},
                      separator);
}

static void
describe_unmatched(const Describing *describing)
{
  SkewSelection selection = describing->subject->selection;
  SkewEnd end = skew_end(describing->trace, selection.location, selection.item);
  describing->details->heading = skew_details_get_unmatched_heading(&end);
  describing->details->summary =
      skew_details_dup_unmatched_text(describing->trace, &end, SEPARATOR);
  add_group(describing, g_strdup(""));
  add_fact(describing, g_strdup(end.is_send ? _("Sent") : _("Received")), dup_time, end.event);
}

static const char *
get_place(const Describing *describing, SkewEventRef event)
{
  return describing->trace->locations.at[event.location].name;
}

static void
describe_interval(const Describing *describing, const char *heading, const char *name)
{
  const SkewSubject *subject = describing->subject;
  describing->details->heading = heading;
  describing->details->summary = g_strdup(name);
  add_group(describing, g_strdup(""));
  add_fact(describing, g_strdup(_("From")), dup_time, subject->from);
  add_fact(describing, g_strdup(_("To")), dup_time, subject->to);
  add_fact(describing, g_strdup(_("Length")), dup_delay, subject->from);
}

SkewDetails *
skew_details_new(const SkewSubject *subject, const SkewScene *original, const SkewScene *corrected)
{
  const SkewTrace *trace = original->trace;
  Describing describing = {subject, trace, {original, corrected}, g_new0(SkewDetails, 1)};
  switch (subject->selection.kind) {
  case SKEW_SELECTION_NONE:
    break;
  case SKEW_SELECTION_MESSAGE:
    describe_message(&describing);
    break;
  case SKEW_SELECTION_UNMATCHED:
    describe_unmatched(&describing);
    break;
  case SKEW_SELECTION_SLICE:
    describe_interval(
        &describing, _("Slice"),
        trace->regions.at[skew_selection_get_slice(subject->selection, trace)->region].name);
    break;
  case SKEW_SELECTION_VIOLATION:
    describe_interval(&describing, _("Violation"), get_place(&describing, subject->to));
    break;
  case SKEW_SELECTION_GAP:
    describe_interval(&describing, _("Gap"), get_place(&describing, subject->to));
    break;
  case SKEW_SELECTION_STEP:
    describe_interval(&describing, _("Backward step"), get_place(&describing, subject->to));
    break;
  case SKEW_SELECTION_COLLECTIVE:
    describe_interval(&describing, _("Collective"),
                      skew_operation_get_title(
                          original->causality->collectives.at[subject->selection.item].operation));
    break;
  }
  return describing.details;
}

static void
clear_group(SkewFactGroup *group)
{
  for (guint32 i = 0; i < group->facts.len; i++) {
    g_free(group->facts.at[i].title);
    for (guint timing = 0; timing < SKEW_DETAILS_MAX_TIMINGS; timing++)
      g_free(group->facts.at[i].values[timing]);
  }
  skew_vector_clear(&group->facts);
  g_free(group->title);
}

void
skew_details_free(SkewDetails *details)
{
  for (guint32 i = 0; i < details->groups.len; i++)
    clear_group(&details->groups.at[i]);
  skew_vector_clear(&details->groups);
  g_free(details->summary);
  g_free(details);
}
