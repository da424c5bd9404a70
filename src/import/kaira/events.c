#include "import/kaira/events.h"

#include "base/text.h"

#include <glib/gi18n.h>

#define BYTES_PER_REPORT (1 << 20)

typedef struct {
  const SkewKairaNet *net;
  SkewRecorder *recorder;
  guint32 open_region;                   /* Kaira's states do not nest */
  const SkewKairaTransition *collective; /* the one that has fired and not finished */
  guint32 collective_entry;
  gboolean takes_values; /* the last record was a new token or one of its values */
  SkewIndexMap tokens;   /* those in their places, by address */
} Reading;

static void
close_state(Reading *reading)
{
  skew_recorder_unwind(reading->recorder, 0);
  reading->open_region = SKEW_NONE;
}

static void
open_state(Reading *reading, guint32 region)
{
  skew_recorder_enter(reading->recorder, region);
  reading->open_region = region;
}

static void
add_step(const Reading *reading, guint32 event, guint32 id, SkewNetKind kind)
{
  guint32 item = skew_index_map_get(&reading->net->item_of_id, id, 0);

  if (item != SKEW_NONE && reading->recorder->trace->nets.items.at[item].kind == kind)
    skew_vector_push(&reading->recorder->location->net_steps, (SkewNetStep){event, item});
}

static void
fire(Reading *reading, guint32 id, guint32 event)
{
  guint32 index = skew_index_map_get(&reading->net->transition_of_id, id, 0);
  const SkewKairaTransition *transition =
      index == SKEW_NONE ? NULL : &reading->net->transitions.at[index];

  if (!transition)
    skew_notices_add(reading->recorder->notices, SKEW_NOTICE_UNDEFINED_REFERENCE, 1,
                     _("transition %u on %s"), id, reading->recorder->location->name);
  open_state(reading, transition ? transition->region : reading->net->unknown_transition_region);
  reading->collective = transition && transition->communicator != SKEW_NONE ? transition : NULL;
  reading->collective_entry = event;
  add_step(reading, event, id, SKEW_NET_TRANSITION);
}

static void
finish_collective(Reading *reading, guint32 event)
{
  SkewLocation *location = reading->recorder->location;
  SkewOperation operation = reading->collective->operation;

  location->kinds.at[reading->collective_entry] = SKEW_EVENT_COLLECTIVE_BEGIN;
  location->kinds.at[event] = SKEW_EVENT_COLLECTIVE_END;
  /* The root is not recorded, so an operation that has one orders nothing. */
  skew_vector_push(
      &location->calls,
      (SkewCall){reading->collective_entry, event, reading->collective->communicator,
                 location->process, operation,
                 skew_operation_is_of_net(operation) ? SKEW_ROLE_GIVES | SKEW_ROLE_WAITS : 0});
  reading->collective = NULL;
}

static gboolean
check_peer(Reading *reading, guint32 peer)
{
  if (peer < reading->recorder->trace->processes.len)
    return TRUE;
  skew_notices_add(reading->recorder->notices, SKEW_NOTICE_UNKNOWN_PEER, 1, _("rank %u on %s"),
                   peer, reading->recorder->location->name);
  return FALSE;
}

static SkewEventKind
get_kind(char letter)
{
  switch (letter) {
  case 'T':
  case 'I':
    return SKEW_EVENT_ENTER;
  case 'X':
    return SKEW_EVENT_LEAVE;
  case 'M':
    return SKEW_EVENT_SEND;
  case 'R':
    return SKEW_EVENT_RECEIVE;
  default:
    return SKEW_EVENT_OTHER;
  }
}

static void
read_timed(Reading *reading, const SkewKairaRecord *record, guint64 origin)
{
  const SkewKairaNet *net = reading->net;
  const guint8 *fields = record->fields;
  gboolean was_idle = reading->open_region == net->idle_region;

  /* Old versions write no X, so a state also ends with its last event before the next begins. */
  if (!was_idle && (record->letter == 'T' || record->letter == 'I' ||
                    (record->letter == 'R' && reading->open_region != net->receive_region)))
    close_state(reading);
  guint32 event = skew_recorder_add_event(
      reading->recorder, (gint64)(origin + skew_kaira_get_u64(fields)), get_kind(record->letter));
  if (was_idle || record->letter == 'X')
    close_state(reading);

  switch (record->letter) {
  case 'T':
    fire(reading, skew_kaira_get_u32(fields + 8), event);
    break;
  case 'F':
    if (reading->collective)
      finish_collective(reading, event);
    break;
  case 'Q':
  case 'H':
    reading->recorder->location->quits = TRUE;
    break;
  case 'I':
    open_state(reading, net->idle_region);
    break;
  case 'M':
    add_step(reading, event, skew_kaira_get_u32(fields + 16), SKEW_NET_EDGE);
    for (guint32 i = 0, n = skew_kaira_get_u32(fields + 20); i < n; i++) {
      guint32 target = skew_kaira_get_u32(fields + 24 + (gsize)4 * i);
      if (check_peer(reading, target))
        skew_recorder_add_send(reading->recorder, (SkewRoute){target, SKEW_NONE, 0},
                               skew_kaira_get_u64(fields + 8));
    }
    break;
  case 'R':
    if (reading->open_region == SKEW_NONE)
      open_state(reading, net->receive_region);
    if (check_peer(reading, skew_kaira_get_u32(fields + 8)))
      skew_recorder_add_receive(reading->recorder,
                                (SkewRoute){skew_kaira_get_u32(fields + 8), SKEW_NONE, 0},
                                SKEW_UNKNOWN_BYTES);
    break;
  default:
    break;
  }
}

static void
read_token(Reading *reading, const SkewKairaRecord *record, guint pointer_size)
{
  SkewLocation *location = reading->recorder->location;
  guint64 address =
      pointer_size == 4 ? skew_kaira_get_u32(record->fields) : skew_kaira_get_u64(record->fields);
  guint32 id = skew_kaira_get_u32(record->fields + pointer_size);
  guint32 place = skew_index_map_get(&reading->net->place_of_id, id, 0), values = SKEW_NONE;

  if (place == SKEW_NONE) {
    skew_notices_add(reading->recorder->notices, SKEW_NOTICE_UNDEFINED_REFERENCE, 1,
                     _("place %u on %s"), id, location->name);
    place = reading->net->unknown_place;
  }
  if (record->letter == 't') {
    *skew_index_map_insert(&reading->tokens, address, id) = location->tokens.len;
    values = location->token_values.len;
    skew_vector_push(&location->token_values, '\0');
  } else {
    guint32 added = skew_index_map_get(&reading->tokens, address, id);
    values = added == SKEW_NONE ? SKEW_NONE : location->tokens.at[added].values;
    skew_index_map_remove(&reading->tokens, address, id);
  }
  skew_vector_push(&location->tokens,
                   (SkewToken){location->kinds.len - 1, place, record->letter == 't', values});
}

static char *
dup_value(const SkewKairaRecord *record)
{
  if (record->letter == 's')
    return skew_text_dup_printable((const char *)record->fields);
  if (record->letter == 'i')
    return g_strdup_printf("%d", (gint32)skew_kaira_get_u32(record->fields));

  char text[G_ASCII_DTOSTR_BUF_SIZE];
  guint64 bits = skew_kaira_get_u64(record->fields);
  double value;
  memcpy(&value, &bits, sizeof value);
  return g_strdup(g_ascii_formatd(text, sizeof text, "%.15g", value));
}

static void
add_value(SkewLocation *location, const SkewKairaRecord *record)
{
  g_autofree char *value = dup_value(record);

  if (!skew_token_get_values(&skew_vector_last(&location->tokens), location)) {
    location->token_values.len--;
  } else {
    skew_vector_last(&location->token_values) = ',';
    skew_vector_push(&location->token_values, ' ');
  }
  for (gsize i = 0, n = strlen(value); i <= n; i++)
    skew_vector_push(&location->token_values, value[i]);
}

static void
read_untimed(Reading *reading, const SkewKairaRecord *record, guint pointer_size)
{
  SkewLocation *location = reading->recorder->location;
  gboolean is_token = record->letter == 't' || record->letter == 'r';

  if (is_token && location->kinds.len) {
    read_token(reading, record, pointer_size);
    reading->takes_values = record->letter == 't';
  } else if (!is_token && reading->takes_values) {
    add_value(location, record);
  } else {
    skew_notices_add(reading->recorder->notices, SKEW_NOTICE_NOT_SHOWN, 1,
                     _("values without a token on %s"), location->name);
  }
}

gboolean
skew_kaira_read_events(SkewKairaStream *stream, guint64 origin, const SkewKairaNet *net,
                       SkewRecorder *recorder, SkewProgress *progress, GError **error)
{
  Reading reading = {.net = net, .recorder = recorder, .open_region = SKEW_NONE};
  SkewKairaRecord record;
  gboolean more = TRUE, running = TRUE;

  while (more && running) {
    gsize start = stream->at;
    while (stream->at - start < BYTES_PER_REPORT &&
           (more = skew_kaira_stream_next_record(stream, &record))) {
      if (record.timed) {
        read_timed(&reading, &record, origin);
        reading.takes_values = FALSE;
      } else {
        read_untimed(&reading, &record, stream->pointer_size);
      }
    }
    running = skew_recorder_check_limits(recorder, error) &&
              skew_progress_advance(progress, stream->at - start, error);
  }

  /* A process ends while it is idle, which is no missing Leave. */
  close_state(&reading);
  skew_index_map_clear(&reading.tokens);
  skew_vector_trim(&recorder->location->net_steps);
  return running;
}

void
skew_kaira_survey_events(SkewKairaStream *stream, SkewSurvey *survey)
{
  SkewRecordCounts *counts = &survey->counts;
  SkewKairaRecord record;

  for (gsize start = stream->at; skew_kaira_stream_next_record(stream, &record);
       start = stream->at) {
    if (record.timed)
      skew_survey_pass_stamp(survey, skew_kaira_get_u64(record.fields));
    if (!survey->inside)
      continue;
    counts->events += record.timed;
    counts->slices += record.letter == 'T' || record.letter == 'I' || record.letter == 'R';
    counts->receives += record.letter == 'R';
    counts->other_bytes += record.letter == 'T' || record.letter == 'M' ? sizeof(SkewNetStep) : 0;
    if (record.letter == 'M')
      counts->sends += skew_kaira_get_u32(record.fields + 20);
    /* A token, or a value as text, takes about as much as its record. */
    if (!record.timed)
      counts->other_bytes += stream->at - start;
  }
}
