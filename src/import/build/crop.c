#include "import/build/crop.h"

#include "base/index-map.h"

#include <string.h>

/* Shrinking in place would leave a small column in front of each large hole. */
#define move_to_fit(vector)                                                                        \
  ((vector)->capacity = (vector)->len,                                                             \
   (vector)->at = move_bytes((vector)->at, (vector)->len * sizeof *(vector)->at))

static gpointer
move_bytes(gpointer old, gsize size)
{
  gpointer moved = g_memdup2(old, size);
  g_free(old);
  return moved;
}

/* What lies outside goes to the nearer mark. */
static guint32
renumber(const SkewCut *cut, guint32 event)
{
  return event < cut->first ? 0 : MIN(event, cut->end) - cut->first + cut->n_marks;
}

static void
crop_events(SkewTrace *trace, guint32 index, gint64 from, gint64 to)
{
  SkewLocation *location = &trace->locations.at[index];
  const SkewCut *cut = location->cut;
  g_autofree gint64 *old_times = trace->original->times[index];
  g_autofree guint8 *old_kinds = location->kinds.at;
  guint32 n = renumber(cut, cut->end) + (cut->end > 0 && cut->end < location->kinds.len);
  gint64 *times = trace->original->times[index] = g_new(gint64, n);

  location->kinds.at = g_new(guint8, n);
  location->kinds.len = location->kinds.capacity = trace->original->n_events[index] = n;
  for (guint32 i = 0; i < n; i++) {
    guint32 old = cut->first + i - cut->n_marks;
    gboolean is_mark = i < cut->n_marks || old == cut->end;
    times[i] = !is_mark ? old_times[old] : i < cut->n_marks ? from : to;
    location->kinds.at[i] = is_mark ? SKEW_EVENT_OTHER : old_kinds[old];
  }
}

static void
crop_slices(SkewLocation *location)
{
  const SkewCut *cut = location->cut;
  guint32 n_levels = 0;

  for (guint32 depth = 0; depth < location->levels.len; depth++) {
    SkewLevel *level = &location->levels.at[depth];
    guint32 n = 0;
    for (guint32 i = 0; i < level->len; i++) {
      SkewSlice slice = level->at[i];
      if (slice.end >= cut->first && slice.begin < cut->end)
        level->at[n++] = (SkewSlice){renumber(cut, slice.begin), renumber(cut, slice.end),
                                     slice.region, slice.idle};
    }
    level->len = n;
    move_to_fit(level);
    n_levels = n ? depth + 1 : n_levels;
  }
  location->levels.len = n_levels;
}

static void
crop_endpoints(const SkewTrace *trace, guint32 index, SkewEndpoints *endpoints)
{
  const SkewCut *cut = trace->locations.at[index].cut;
  SkewEndpoints kept = {.location = index};

  for (guint32 i = 0; i < endpoints->len; i++) {
    SkewEndpoint end = skew_endpoints_get(endpoints, i);
    if (!skew_cut_keeps(cut, end.event))
      continue;
    end.event = renumber(cut, end.event);
    if (end.posted.location == SKEW_NONE)
      end.posted.location = index;
    else
      end.posted.event = renumber(trace->locations.at[end.posted.location].cut, end.posted.event);
    skew_endpoints_append(&kept, end);
  }
  skew_endpoints_replace(endpoints, kept);
}

static void
crop_completions(const SkewTrace *trace, SkewLocation *location)
{
  guint32 n = 0;

  for (guint32 i = 0; i < location->completions.len; i++) {
    SkewCompletion end = location->completions.at[i];
    const SkewCut *of_send = trace->locations.at[end.send.location].cut;
    if (skew_cut_keeps(location->cut, end.event) && skew_cut_keeps(of_send, end.send.event))
      location->completions.at[n++] =
          (SkewCompletion){renumber(location->cut, end.event),
                           {end.send.location, renumber(of_send, end.send.event)}};
  }
  location->completions.len = n;
  move_to_fit(&location->completions);
}

static void
crop_calls(SkewLocation *location)
{
  SkewCut *cut = location->cut;
  guint32 n = 0;

  for (guint32 i = 0; i < location->calls.len; i++) {
    SkewCall call = location->calls.at[i];
    if (!skew_cut_keeps(cut, call.entry) || !skew_cut_keeps(cut, call.exit))
      continue;
    call.entry = renumber(cut, call.entry);
    call.exit = renumber(cut, call.exit);
    cut->call_positions[n] = cut->call_positions[i];
    location->calls.at[n++] = call;
  }
  location->calls.len = n;
  move_to_fit(&location->calls);
  cut->call_positions = move_bytes(cut->call_positions, n * sizeof *cut->call_positions);
}

static void
crop_losses(SkewLocation *location)
{
  for (SkewIndices *events = location->losses; events < location->losses + SKEW_N_LOSS_KINDS;
       events++)
    for (guint32 i = 0; i < events->len; i++)
      events->at[i] = renumber(location->cut, events->at[i]);
}

static void
crop_samples(SkewLocation *location)
{
  const SkewCut *cut = location->cut;
  g_auto(SkewIndexMap) at_mark = {0};
  guint32 n = 0;

  for (guint32 i = 0; location->kinds.len && i < location->samples.len; i++) {
    SkewSample sample = location->samples.at[i];
    guint32 slot = n;
    if (sample.event >= cut->end)
      break;
    if (sample.event < cut->first) {
      guint32 *latest = skew_index_map_insert(&at_mark, sample.counter, 0);
      slot = *latest = MIN(*latest, n);
    }
    sample.event = renumber(cut, sample.event);
    location->samples.at[slot] = sample;
    n += slot == n;
  }
  location->samples.len = n;
  move_to_fit(&location->samples);
}

/* What reaches out of the range is left out, as its bytes cannot be divided. */
static void
crop_io(const SkewTrace *trace, guint32 index)
{
  SkewLocation *location = &trace->locations.at[index];
  guint32 n = 0;

  for (guint32 i = 0; i < location->io.len; i++) {
    SkewIo io = location->io.at[i];
    const SkewCut *end_cut = trace->locations.at[skew_io_get_end(&io, trace, index).location].cut;
    if (!skew_cut_keeps(location->cut, io.begin) || !skew_cut_keeps(end_cut, io.end))
      continue;
    io.begin = renumber(location->cut, io.begin);
    io.end = renumber(end_cut, io.end);
    location->io.at[n++] = io;
  }
  location->io.len = n;
  move_to_fit(&location->io);
}

/* Marks the tokens that came and went before the range. Alike ones are interchangeable. */
static guint8 *
find_gone_tokens(const SkewLocation *location)
{
  guint8 *gone = g_new0(guint8, location->tokens.len);
  g_auto(SkewIndexMap) removals = {0};

  for (guint32 i = location->tokens.len; i-- > 0;) {
    const SkewToken *token = &location->tokens.at[i];
    if (token->event >= location->cut->first)
      continue;
    guint32 *count = skew_index_map_insert(&removals, token->place, token->values);
    guint32 later = *count == SKEW_NONE ? 0 : *count;
    gone[i] = !token->added || later;
    *count = token->added ? later - gone[i] : later + 1;
    if (!*count)
      skew_index_map_remove(&removals, token->place, token->values);
  }
  return gone;
}

static void
crop_tokens(SkewLocation *location)
{
  g_autofree guint8 *gone = find_gone_tokens(location);
  g_autofree char *values = g_steal_pointer(&location->token_values.at);
  g_auto(SkewIndexMap) moved = {0};
  guint32 n = 0;

  skew_vector_clear(&location->token_values);
  for (guint32 i = 0; location->kinds.len && i < location->tokens.len; i++) {
    SkewToken token = location->tokens.at[i];
    if (gone[i] || token.event >= location->cut->end)
      continue;
    if (token.values != SKEW_NONE) {
      guint32 *offset = skew_index_map_insert(&moved, token.values, 0);
      if (*offset == SKEW_NONE) {
        *offset = location->token_values.len;
        for (gsize j = 0, length = strlen(values + token.values); j <= length; j++)
          skew_vector_push(&location->token_values, values[token.values + j]);
      }
      token.values = *offset;
    }
    token.event = renumber(location->cut, token.event);
    location->tokens.at[n++] = token;
  }
  location->tokens.len = n;
  move_to_fit(&location->tokens);
}

/* A transition that is under way at the start of the range keeps its step. The slices are whole. */
static void
crop_net_steps(SkewLocation *location)
{
  const SkewSlice *open = location->cut->first && location->levels.len
                              ? skew_level_find(location->levels.at, location->cut->first - 1)
                              : NULL;
  guint32 n = 0;

  SKEW_FOR_EACH (step, &location->net_steps)
    if (skew_cut_keeps(location->cut, step->event) || (open && step->event == open->begin))
      location->net_steps.at[n++] = (SkewNetStep){renumber(location->cut, step->event), step->item};
  location->net_steps.len = n;
  move_to_fit(&location->net_steps);
}

static void
crop_arguments(SkewLocation *location)
{
  guint32 n = 0;
  SKEW_FOR_EACH (entry, &location->arguments.entries)
    if (skew_cut_keeps(location->cut, entry->event))
      location->arguments.entries.at[n++] =
          (SkewSliceArgsEntry){renumber(location->cut, entry->event), entry->offset};
  location->arguments.entries.len = n;
  move_to_fit(&location->arguments.entries);
}

static void
crop_fields(SkewLocation *location)
{
  guint32 n = 0, size = 0;

  for (guint32 i = 0; i < location->fields.len; i++) {
    SkewField field = location->fields.at[i];
    if (!skew_cut_keeps(location->cut, field.event))
      continue;
    const char *value = location->field_values.at + field.value;
    gsize length = strlen(value) + 1;
    memmove(location->field_values.at + size, value, length);
    field.event = renumber(location->cut, field.event);
    field.value = size;
    location->fields.at[n++] = field;
    size += length;
  }
  location->fields.len = n;
  location->field_values.len = size;
  move_to_fit(&location->fields);
  move_to_fit(&location->field_values);
}

void
skew_crop_location(SkewTrace *trace, guint32 index, gint64 from, gint64 to)
{
  SkewLocation *location = &trace->locations.at[index];

  crop_events(trace, index, from, to);
  crop_net_steps(location);
  crop_slices(location);
  crop_endpoints(trace, index, &location->sends);
  crop_endpoints(trace, index, &location->receives);
  crop_completions(trace, location);
  crop_calls(location);
  crop_losses(location);
  crop_samples(location);
  crop_io(trace, index);
  crop_tokens(location);
  crop_fields(location);
  crop_arguments(location);
}

static void
crop_hosts(SkewTrace *trace)
{
  g_autofree guint32 *new_index = g_new0(guint32, trace->hosts.len);
  guint32 n = 0;

  for (guint32 i = 0; i < trace->processes.len; i++)
    new_index[trace->processes.at[i].host] = TRUE;
  for (guint32 i = 0; i < trace->hosts.len; i++) {
    if (new_index[i])
      trace->hosts.at[new_index[i] = n++] = trace->hosts.at[i];
    else
      g_free(trace->hosts.at[i]);
  }
  trace->hosts.len = n;
  for (guint32 i = 0; i < trace->processes.len; i++)
    trace->processes.at[i].host = new_index[trace->processes.at[i].host];
}

static void
move_location(SkewTrace *trace, guint32 old, guint32 index, const guint32 *new_process)
{
  SkewLocation *location = &trace->locations.at[index];

  *location = trace->locations.at[old];
  location->process = new_process[location->process];
  /* The routes to the removed processes are unused, and need only be valid. */
  for (guint32 i = 0; i < location->routes.len; i++)
    location->routes.at[i].peer = new_process[location->routes.at[i].peer];
  location->sends.location = location->receives.location = index;
  trace->original->times[index] = trace->original->times[old];
  trace->original->n_events[index] = trace->original->n_events[old];
}

void
skew_crop_processes(SkewTrace *trace)
{
  g_autofree guint32 *new_process = g_new0(guint32, trace->processes.len);
  guint32 n_processes = 0, n_locations = 0;

  for (guint32 i = 0; i < trace->processes.len; i++) {
    SkewProcess process = trace->processes.at[i];
    if (!skew_part_has_process(&trace->part, i)) {
      skew_process_clear(&process);
      continue;
    }
    process.first_location = n_locations;
    n_locations += process.n_locations;
    trace->processes.at[new_process[i] = n_processes++] = process;
  }
  for (guint32 old = 0, index = 0; old < trace->locations.len; old++) {
    if (skew_part_has_process(&trace->part, trace->locations.at[old].process))
      move_location(trace, old, index++, new_process);
    else
      g_free(trace->locations.at[old].name);
  }
  trace->processes.len = n_processes;
  trace->locations.len = trace->original->n_locations = n_locations;
  crop_hosts(trace);
}
