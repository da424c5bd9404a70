/* `locations`, `counters`, `tokens` and `fields`, which are the trace's columns as they stand. */
#include "query/relation.h"

#include <glib/gi18n.h>

enum {
  LOCATION_NAME = 2,
  PROCESS_NAME,
  HOST,
  KIND,
  EVENTS,
  FIRST,
  LAST
};

static const SkewRelationColumn location_columns[] = {
    SKEW_LOCATION_COLUMNS,
    [LOCATION_NAME] = {"name", SKEW_COLUMN_TEXT, N_("The location’s name"), {SKEW_ORDER_CONSTANT}},
    [PROCESS_NAME] = {"process_name", SKEW_COLUMN_TEXT, N_("The process’s name")},
    [HOST] = {"host", SKEW_COLUMN_TEXT, N_("The host’s name")},
    /* Translators: the words in quotes are values, and stay as they are. */
    [KIND] = {"kind", SKEW_COLUMN_TEXT, N_("'thread', 'accelerator' or 'metric'")},
    [EVENTS] = {"events", SKEW_COLUMN_INTEGER, N_("How many events it has")},
    [FIRST] = {"start_ns", SKEW_COLUMN_MOMENT, N_("The time of its first event")},
    [LAST] = {"end_ns", SKEW_COLUMN_MOMENT, N_("The time of its last event")},
};

static void
add_location(const SkewQuerySource *source, SkewRun blank, SkewRuns *runs)
{
  skew_runs_add(runs, blank, 0, 1);
}

static SkewCell
get_of_location(const SkewQuerySource *source, const SkewRun *run, guint32 item, guint column)
{
  static const char *const kinds[] = {[SKEW_LOCATION_THREAD] = "thread",
                                      [SKEW_LOCATION_ACCELERATOR] = "accelerator",
                                      [SKEW_LOCATION_METRIC] = "metric"};
  const SkewLocation *location = &source->trace->locations.at[run->location];
  const SkewProcess *process = &source->trace->processes.at[location->process];
  guint32 n_events = location->kinds.len;

  switch (column) {
  case LOCATION_NAME:
    return SKEW_TEXT_CELL(location->name);
  case PROCESS_NAME:
    return SKEW_TEXT_CELL(process->name);
  case HOST:
    return SKEW_TEXT_CELL(source->trace->hosts.at[process->host]);
  case KIND:
    return SKEW_TEXT_CELL(kinds[location->kind]);
  case EVENTS:
    return SKEW_INTEGER_CELL(n_events);
  default:
    return n_events ? SKEW_INTEGER_CELL(skew_query_source_get_ns(
                          source, run->location, column == FIRST ? 0 : n_events - 1))
                    : (SkewCell){0};
  }
}

const SkewRelation skew_locations_relation = {"locations",      N_("Each thread or stream"),
                                              location_columns, G_N_ELEMENTS(location_columns),
                                              add_location,     get_of_location,
                                              .is_small = TRUE};

enum {
  COUNTER_NAME = 2,
  UNIT,
  SAMPLED,
  SAMPLE
};

static const SkewRelationColumn counter_columns[] = {
    SKEW_LOCATION_COLUMNS,
    [COUNTER_NAME] = {"name", SKEW_COLUMN_TEXT, N_("The counter’s name")},
    [UNIT] = {"unit", SKEW_COLUMN_TEXT, N_("The counter’s unit")},
    [SAMPLED] = {"time_ns", SKEW_COLUMN_MOMENT, N_("When it happened"), {SKEW_ORDER_TIME}},
    [SAMPLE] = {"value", SKEW_COLUMN_PRECISE, N_("The value as it was recorded")},
};

static void
add_samples(const SkewQuerySource *source, SkewRun blank, SkewRuns *runs)
{
  skew_runs_add(runs, blank, 0, source->trace->locations.at[blank.location].samples.len);
}

static SkewCell
get_of_sample(const SkewQuerySource *source, const SkewRun *run, guint32 item, guint column)
{
  const SkewSample *sample = &source->trace->locations.at[run->location].samples.at[item];
  const SkewCounter *counter = &source->trace->counters.at[sample->counter];

  return column == COUNTER_NAME ? SKEW_TEXT_CELL(counter->name)
         : column == UNIT       ? SKEW_TEXT_CELL(counter->unit)
         : column == SAMPLE
             ? SKEW_REAL_CELL(sample->value)
             : SKEW_INTEGER_CELL(skew_query_source_get_ns(source, run->location, sample->event));
}

const SkewRelation skew_counters_relation = {"counters",      N_("Each sample of a counter"),
                                             counter_columns, G_N_ELEMENTS(counter_columns),
                                             add_samples,     get_of_sample};

enum {
  PLACE = 2,
  MOVED,
  CHANGE,
  VALUES
};

static const SkewRelationColumn token_columns[] = {
    SKEW_LOCATION_COLUMNS,
    [PLACE] = {"place", SKEW_COLUMN_TEXT, N_("The place’s name")},
    [MOVED] = {"time_ns", SKEW_COLUMN_MOMENT, N_("When it happened"), {SKEW_ORDER_TIME}},
    [CHANGE] = {"change", SKEW_COLUMN_INTEGER, N_("1 if it was added, and -1 if it was removed")},
    [VALUES] = {"value", SKEW_COLUMN_TEXT, N_("Its traced values, joined by commas")},
};

static void
add_tokens(const SkewQuerySource *source, SkewRun blank, SkewRuns *runs)
{
  skew_runs_add(runs, blank, 0, source->trace->locations.at[blank.location].tokens.len);
}

static SkewCell
get_of_token(const SkewQuerySource *source, const SkewRun *run, guint32 item, guint column)
{
  const SkewLocation *location = &source->trace->locations.at[run->location];
  const SkewToken *token = &location->tokens.at[item];

  switch (column) {
  case PLACE:
    return SKEW_TEXT_CELL(source->trace->places.at[token->place]);
  case MOVED:
    return SKEW_INTEGER_CELL(skew_query_source_get_ns(source, run->location, token->event));
  case CHANGE:
    return SKEW_INTEGER_CELL(token->added ? 1 : -1);
  default:
    return skew_token_get_values(token, location)
               ? SKEW_TEXT_CELL(skew_token_get_values(token, location))
               : (SkewCell){0};
  }
}

const SkewRelation skew_tokens_relation = {
    "tokens",      N_("Each token that Kaira added to a place or removed"),
    token_columns, G_N_ELEMENTS(token_columns),
    add_tokens,    get_of_token};

enum {
  INSTANT = 2,
  STAMPED,
  RECORD,
  FIELD,
  CONTENT
};

static const SkewRelationColumn field_columns[] = {
    SKEW_LOCATION_COLUMNS,
    [INSTANT] = {"name", SKEW_COLUMN_TEXT, N_("The instant’s name")},
    [STAMPED] = {"time_ns", SKEW_COLUMN_MOMENT, N_("When it happened"), {SKEW_ORDER_TIME}},
    [RECORD] = {"event", SKEW_COLUMN_INTEGER,
                N_("The event’s number on its location, which the fields of a record share")},
    [FIELD] = {"field", SKEW_COLUMN_TEXT, N_("The field’s name")},
    [CONTENT] = {"value", SKEW_COLUMN_TEXT, N_("The value as it was recorded")},
};

static void
add_fields(const SkewQuerySource *source, SkewRun blank, SkewRuns *runs)
{
  skew_runs_add(runs, blank, 0, source->trace->locations.at[blank.location].fields.len);
}

static SkewCell
get_of_field(const SkewQuerySource *source, const SkewRun *run, guint32 item, guint column)
{
  const SkewLocation *location = &source->trace->locations.at[run->location];
  const SkewField *field = &location->fields.at[item];

  switch (column) {
  case INSTANT:
    return SKEW_TEXT_CELL(source->trace->regions.at[field->region].name);
  case STAMPED:
    return SKEW_INTEGER_CELL(skew_query_source_get_ns(source, run->location, field->event));
  case RECORD:
    return SKEW_INTEGER_CELL(field->event);
  case FIELD:
    return SKEW_TEXT_CELL(source->trace->labels.at[field->label].name);
  default:
    return SKEW_TEXT_CELL(location->field_values.at + field->value);
  }
}

const SkewRelation skew_fields_relation = {
    "fields",      N_("Each field of an instant in an SDDF trace"),
    field_columns, G_N_ELEMENTS(field_columns),
    add_fields,    get_of_field};
