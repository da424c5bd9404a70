#include "view/saved/saved-session.h"

#include "base/duration.h"
#include "view/saved/session-keys.h"

const SkewLaneKey skew_lane_keys[] = {
    {"CollapsedHosts", SKEW_LANE_HOST, offsetof(SkewLaneChoice, is_collapsed)},
    {"CollapsedProcesses", SKEW_LANE_PROCESS, offsetof(SkewLaneChoice, is_collapsed)},
    {"Expanded", SKEW_LANE_LOCATION, offsetof(SkewLaneChoice, is_expanded)},
    {"Pinned", SKEW_LANE_LOCATION, offsetof(SkewLaneChoice, is_pinned)},
    {"Heights", SKEW_LANE_LOCATION, offsetof(SkewLaneChoice, height), SKEW_MIN_LANE_HEIGHT,
     SKEW_MAX_LANE_HEIGHT},
    {"HostOrder", SKEW_LANE_HOST, offsetof(SkewLaneChoice, order), 0, G_MAXINT},
    {"ProcessOrder", SKEW_LANE_PROCESS, offsetof(SkewLaneChoice, order), 0, G_MAXINT},
    {"LocationOrder", SKEW_LANE_LOCATION, offsetof(SkewLaneChoice, order), 0, G_MAXINT},
};

char *
skew_dup_relative_path(const char *folder, const char *path)
{
  GString *relative = g_string_new(NULL);
  g_autoptr(GFile) file = g_file_new_for_path(path), base = g_file_new_for_path(folder);

  while (base) {
    g_autoptr(GFile) inner = g_steal_pointer(&base);
    g_autofree char *rest = g_file_get_relative_path(inner, file);
    g_string_append(relative, rest ? rest : "../");
    base = rest ? NULL : g_file_get_parent(inner);
  }
  return g_string_free(relative, FALSE);
}

SkewSavedSession *
skew_saved_session_new(void)
{
  SkewSavedSession saved = {.after = {skew_settings_new()},
                            .gap_rule = SKEW_GAP_RULE_DEFAULT,
                            .page = g_strdup("timeline"),
                            .shown = g_strdup("original"),
                            .spacing = SKEW_SPACING_DEFAULT,
                            .pages = g_key_file_new()};
  return g_memdup2(&saved, sizeof saved);
}

static void
clear_times(SkewSavedTimes *times)
{
  g_clear_pointer(&times->settings, skew_settings_free);
  g_free(times->second);
}

void
skew_saved_session_free(SkewSavedSession *saved)
{
  g_free(saved->trace);
  g_free(saved->fingerprint);
  clear_times(&saved->after);
  clear_times(&saved->pinned);
  skew_log_choices_clear(&saved->logs);
  g_free(saved->page);
  g_free(saved->shown);
  g_key_file_unref(saved->pages);
  skew_filter_unref(saved->filter);
  skew_arrangement_unref(saved->arrangement);
  skew_coloring_unref(saved->coloring);
  skew_named_marks_unref(saved->marks);
  g_clear_pointer(&saved->file, skew_key_file_free);
  g_free(saved);
}

static void
add_number(GChecksum *sum, gint64 number)
{
  gint64 little = GINT64_TO_LE(number);
  g_checksum_update(sum, (const guchar *)&little, sizeof little);
}

/* Files keep it, so what goes into it must never change. */
char *
skew_trace_dup_fingerprint(const SkewTrace *trace)
{
  g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);

  add_number(sum, trace->part.from_ns);
  add_number(sum, trace->part.to_ns);
  for (guint32 i = 0; i < trace->locations.len; i++) {
    const SkewLocation *location = &trace->locations.at[i];
    gboolean is_cut = skew_part_cuts_time(&trace->part);

    add_number(sum, skew_part_get_process_number(&trace->part, location->process));
    /* Recorded offsets decide the times, and so where a range cuts; they tell the run instead. */
    if (!(is_cut && trace->max_recorded_offset_ns))
      add_number(sum, location->kinds.len);
    for (guint32 k = 0; k < location->recorded_offsets.len; k++)
      add_number(sum, location->recorded_offsets.at[k].time);
    if (location->kinds.len > 0 && !trace->max_recorded_offset_ns) {
      add_number(sum, trace->original->times[i][0]);
      add_number(sum, trace->original->times[i][location->kinds.len - 1]);
    }
  }
  return g_strndup(g_checksum_get_string(sum), 32);
}

SkewAxis
skew_saved_session_get_axis(const SkewSavedSession *saved, const SkewScene *scene)
{
  SkewSpacing spacing = {saved->spacing.folds, saved->range_is_lined_up};
  SkewAxis axis = skew_axis_of_run(scene, spacing);
  guint64 rate = scene->trace->ticks_per_second;

  if (saved->has_range)
    axis.range = skew_range_clamp(
        (SkewRange){CLAMP(skew_ns_to_ticks(saved->from_ns, rate), -SKEW_TIME_MAX, SKEW_TIME_MAX),
                    CLAMP(skew_ns_to_ticks(saved->to_ns, rate), -SKEW_TIME_MAX, SKEW_TIME_MAX)},
        (SkewRange){axis.range.from, axis.range.to + skew_range_get_length(axis.range) / 2});
  return axis;
}
