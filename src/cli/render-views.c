#include "cli/render-views.h"

#include "analysis/faults/clock-text.h"
#include "analysis/listings.h"
#include "analysis/table/scope-text.h"
#include "base/duration.h"
#include "base/error.h"
#include "cli/terminal.h"
#include "render/timeline/episode-bands.h"
#include "view/saved/net-choices.h"
#include "view/scope-filter.h"

#include <glib/gi18n.h>
#include <math.h>

/* Of a picture in pixels, and the proportion of one on paper. */
#define USUAL_HEIGHT 720
#define PRINTED_HEIGHT_SHARE 0.75

static gboolean
is(const char *option, const char *value)
{
  return g_strcmp0(option, value) == 0;
}

static SkewScene *
new_scene(const SkewRendering *rendering, SkewSide side, GError **error)
{
  const SkewScope *scope = &rendering->sides->scope;
  const SkewSession *pinned = side == SKEW_BEFORE ? rendering->pinned : NULL;

  return skew_scene_new(scope->trace, scope->causality,
                        pinned ? pinned->after : scope->timings[side],
                        skew_gaps_ref(pinned               ? pinned->gaps
                                      : side == SKEW_AFTER ? scope->gaps
                                                           : NULL),
                        skew_terminal_get_progress(), error);
}

static gboolean
has_own_range(const SkewSides *sides)
{
  return sides->from_ns > 0 || sides->to_ns != G_MAXINT64;
}

/* Narrows a whole axis of one side to the options' range, or else to the session's. An end that was
 * not given has the window's margin. */
static gboolean
narrow(const SkewRendering *rendering, SkewSide side, SkewAxis *axis, GError **error)
{
  const SkewSides *sides = rendering->sides;
  const SkewSavedSession *saved = rendering->saved;

  if (has_own_range(sides)) {
    axis->range.from = sides->from_ns > 0 ? sides->scope.from : axis->range.from;
    axis->range.to =
        MAX(MIN(axis->range.to, sides->scope.to), axis->range.from + SKEW_RANGE_MIN_LENGTH);
  } else if (saved->has_range) {
    SkewSide counted = saved->range_is_after ? SKEW_AFTER : SKEW_BEFORE;
    g_autoptr(SkewScene) scene =
        counted == side ? skew_scene_ref(axis->scene) : new_scene(rendering, counted, error);
    if (!scene)
      return FALSE;
    SkewAxis stored = skew_saved_session_get_axis(saved, scene);
    axis->range = counted == side && stored.spacing.lines_up == axis->spacing.lines_up
                      ? stored.range
                      : skew_axis_translate(&stored, axis);
  }
  return TRUE;
}

/* `needed` is in units of the layout. */
static SkewPictureStyle
fit_height(const SkewRendering *rendering, int needed)
{
  SkewPictureStyle style = rendering->style;
  double step = skew_picture_size_get_step(style.size);

  if (style.size.height == 0 && style.size.unit == SKEW_IN_PIXELS)
    style.size.height = floor(CLAMP(needed, USUAL_HEIGHT, SKEW_PICTURE_MAX_SIZE) * step);
  else if (style.size.height == 0)
    style.size.height = style.size.width * PRINTED_HEIGHT_SHARE;
  return style;
}

static void
set_up_panes(const SkewRendering *rendering, SkewTimeline *timeline, const SkewScene *before)
{
  for (SkewPane *pane = timeline->panes; pane < timeline->panes + timeline->n_panes; pane++) {
    pane->before = is(rendering->show, "overlay") ? before : NULL;
    if (pane->corrected)
      pane->title = rendering->sides->input.session->second_path ? _("Second file") : NULL;
    else if (rendering->pinned)
      pane->title = _("Pinned");
    else
      pane->note =
          before->trace->corrected_by ? _("from a file corrected earlier") : _("as recorded");
  }
}

static SkewPicture *
new_timeline_picture(const SkewRendering *rendering, GError **error)
{
  const SkewSavedSession *saved = rendering->saved;
  gboolean has_after = rendering->sides->scope.timings[SKEW_AFTER] != NULL,
           overlay = is(rendering->show, "overlay");
  gboolean shows_after = has_after && !is(rendering->show, "original");
  g_autoptr(SkewScene) before = new_scene(rendering, SKEW_BEFORE, error);
  g_autoptr(SkewScene) after = before && has_after ? new_scene(rendering, SKEW_AFTER, error) : NULL;
  if (!before || (has_after && !after))
    return NULL;

  g_autoptr(SkewLogbook) logbook = NULL;
  g_autoptr(SkewPlacement) placement =
      saved->logs.logs ? skew_log_choices_place(&saved->logs, &logbook, after ? after : before,
                                                skew_terminal_get_progress(), error)
                       : NULL;
  g_autoptr(SkewLanes) lanes = skew_lanes_new(
      before, &(SkewLaneOptions){saved->filter, saved->arrangement, saved->tracks, overlay}, 1);
  SkewTimeline timeline = {.lanes = lanes,
                           .palette = rendering->style.palette,
                           .judge = after,
                           /* Lining up would change what a given range means. */
                           .spacing = has_own_range(rendering->sides)
                                          ? (SkewSpacing){saved->spacing.folds}
                                      : saved->file ? saved->spacing
                                                    : skew_spacing_suggest(before),
                           .bands = skew_episode_bands(placement),
                           .shows_critical_path = saved->critical_path,
                           .coloring = saved->coloring,
                           .marks = saved->marks,
                           .margins = skew_timeline_margins(NULL, saved->marks, 0)};
  if (!overlay && !is(rendering->show, "corrected"))
    timeline.panes[timeline.n_panes++] = (SkewPane){before, FALSE};
  if (shows_after)
    timeline.panes[timeline.n_panes++] = (SkewPane){after, TRUE};
  set_up_panes(rendering, &timeline, before);

  SkewAxis axis = skew_timeline_get_whole_axis(&timeline);
  if ((saved->logs.logs && !placement) ||
      !narrow(rendering, shows_after ? SKEW_AFTER : SKEW_BEFORE, &axis, error))
    return NULL;
  timeline.range = axis.range;
  return skew_picture_new_timeline(&timeline,
                                   fit_height(rendering, skew_timeline_get_full_height(&timeline)));
}

static SkewPicture *
new_clocks_picture(const SkewRendering *rendering, GError **error)
{
  const SkewSides *sides = rendering->sides;
  g_autoptr(SkewScene) scene =
      skew_sides_require_clocks(sides, error) ? new_scene(rendering, SKEW_AFTER, error) : NULL;
  if (!scene)
    return NULL;
  SkewAxis axis = skew_axis_of_run(scene, (SkewSpacing){0});
  if (!narrow(rendering, SKEW_AFTER, &axis, error))
    return NULL;

  const SkewClocks *clocks = sides->input.session->correction->clocks;
  guint32 clock = skew_clocks_find_culprit(clocks);
  clock = clock == SKEW_NONE ? clocks->reference : clock;
  g_autoptr(SkewDelays) delays =
      skew_delays_new(scene, clocks, clock, SKEW_NONE, skew_terminal_get_progress(), error);
  g_autoptr(SkewShownClocks) shown =
      skew_shown_clocks_new(clocks, scene->trace, rendering->saved->filter);
  SkewPictureSize size = rendering->style.size;
  SkewClockSheet sheet = {{scene, clocks, rendering->style.palette, NULL, axis.range,
                           (int)(size.width / skew_picture_size_get_step(size)), shown},
                          delays,
                          .wants_each_clock = TRUE};
  return delays ? skew_picture_new_clocks(
                      &sheet, fit_height(rendering, skew_clock_sheet_get_full_height(&sheet)))
                : NULL;
}

/* With the session's pin, filter and range. */
static gboolean
find_scope(const SkewRendering *rendering, SkewScopeLimits obeys, SkewScope *scope, GError **error)
{
  *scope = rendering->sides->scope;
  if (rendering->pinned && !is(rendering->view, "gaps"))
    scope->timings[SKEW_BEFORE] = rendering->pinned->after;
  skew_scope_set_filter(scope, rendering->saved->filter);
  if (rendering->saved->has_range && !has_own_range(rendering->sides)) {
    g_autoptr(SkewScene) scene = new_scene(rendering, scope->leading, error);
    SkewAxis axis = {scene};
    if (!scene || !narrow(rendering, scope->leading, &axis, error))
      return FALSE;
    scope->from = axis.range.from;
    scope->to = axis.range.to;
  }
  *scope = skew_scope_keep_limits(scope, obeys);
  return TRUE;
}

/* `picture` may be NULL. */
static SkewPicture *
cover(SkewPicture *picture, const SkewScope *scope)
{
  g_autofree char *text = picture ? skew_scope_dup_text(scope) : NULL;

  if (picture)
    skew_picture_set_coverage(picture, text);
  return picture;
}

static SkewPicture *
new_chart_picture(const SkewRendering *rendering, const SkewListing *listing, GError **error)
{
  SkewScope scope;
  g_autoptr(SkewTable) table = find_scope(rendering, listing->obeys, &scope, error)
                                   ? listing->make(&scope, skew_terminal_get_progress(), error)
                                   : NULL;
  g_autoptr(SkewChart) chart = table ? skew_chart_new(listing->chart, table, &scope) : NULL;
  return cover(chart ? skew_picture_new_charts(chart, NULL, NULL, fit_height(rendering, 0)) : NULL,
               &scope);
}

/* By its whole name, or else by what follows a slash in only one name. */
static gboolean
find_file(const SkewTrace *trace, const char *name, guint32 *file, GError **error)
{
  g_autofree char *ending = g_strconcat("/", name, NULL);
  guint n_found = 0;

  for (guint32 i = 0; i < trace->files.len; i++) {
    if (is(trace->files.at[i].name, name)) {
      *file = i;
      return TRUE;
    }
    if (g_str_has_suffix(trace->files.at[i].name, ending)) {
      *file = i;
      n_found++;
    }
  }
  return n_found == 1 ||
         skew_fail(error, SKEW_ERROR_BAD_VALUE,
                   _("“%s” does not name exactly one of the trace’s files. “skewscope-cli table "
                     "io-files” lists them."),
                   name);
}

static SkewPicture *
new_io_picture(const SkewRendering *rendering, GError **error)
{
  const SkewTrace *trace = rendering->sides->scope.trace;
  guint32 file = SKEW_NONE;
  SkewScope scope;

  if (!skew_trace_has_io(trace)) {
    skew_fail(error, SKEW_ERROR_BAD_VALUE, _("“%s” has no records of file I/O."), trace->path);
    return NULL;
  }
  if ((rendering->file && !find_file(trace, rendering->file, &file, error)) ||
      !find_scope(rendering, SKEW_LIMITS_OF_EVENTS, &scope, error))
    return NULL;
  g_autoptr(SkewScene) scene = new_scene(rendering, scope.leading, error);
  g_autoptr(SkewIoSheet) sheet =
      scene ? skew_io_sheet_new(scene, &scope, file, skew_terminal_get_progress(), error) : NULL;
  return cover(sheet ? skew_picture_new_io(sheet, NULL, fit_height(rendering, 0)) : NULL, &scope);
}

static gboolean
find_net(const SkewTrace *trace, const char *name, guint32 *net, GError **error)
{
  g_autoptr(GString) names = g_string_new(NULL);

  if (!trace->nets.items.len)
    return skew_fail(error, SKEW_ERROR_BAD_VALUE,
                     _("“%s” has no net. Only Kaira’s traces have one."), trace->path);
  for (guint32 i = 0; i < trace->nets.names.len && name; i++) {
    *net = i;
    if (is(trace->nets.names.at[i], name))
      return TRUE;
    g_string_append_printf(names, "%s%s", i ? ", " : "", trace->nets.names.at[i]);
  }
  return !name || skew_fail(error, SKEW_ERROR_BAD_VALUE,
                            _("--%s cannot be “%s”. Choose one of: %s."), "net", name, names->str);
}

/* `scope` is that of the last pane, whose events the other one shows too. */
static SkewHeat *
new_heat(SkewHeatKind kind, SkewScope scope, const SkewScene *scene, const SkewScene *lead)
{
  SkewRange range =
      skew_scope_is_whole(&scope) ? skew_range_of_run(skew_scene_get_duration(scene))
      : scene == lead
          ? (SkewRange){scope.from, scope.to}
          : skew_axis_translate(
                &(SkewAxis){lead,
                            .range = {scope.from, MIN(scope.to, skew_scene_get_duration(lead))}},
                &(SkewAxis){scene});

  scope.timings[scope.leading] = scene->timing;
  scope.from = range.from;
  scope.to = range.to;
  return kind ? skew_heat_new(kind, &scope, scene->waits.all, &scene->waits.path) : NULL;
}

static gboolean
place_playhead(const SkewRendering *rendering, const SkewScene *scene, SkewNetChoices *choices,
               GError **error)
{
  gint64 ns = 0;

  if (rendering->at && !skew_duration_parse(rendering->at, &ns, error))
    return FALSE;

  gint64 time = skew_ns_to_ticks(ns, scene->trace->ticks_per_second);
  g_autofree char *length =
      skew_duration_dup_text(skew_trace_to_ns(scene->trace, skew_scene_get_duration(scene)));
  if (rendering->at || !choices->has_playhead)
    choices->playhead = skew_playhead_at(scene, 0, time);
  return (time >= 0 && time <= skew_scene_get_duration(scene)) ||
         skew_fail(error, SKEW_ERROR_BAD_VALUE, _("--at %s lies outside the run, which lasts %s."),
                   rendering->at, length);
}

static SkewPicture *
new_net_picture(const SkewRendering *rendering, GError **error)
{
  SkewNetChoices choices =
      skew_net_choices_load(rendering->saved->pages, rendering->sides->scope.trace);
  SkewScope scope;
  if (!find_net(rendering->sides->scope.trace, rendering->net, &choices.net, error) ||
      !find_scope(rendering, SKEW_LIMITS_OF_EVENTS, &scope, error))
    return NULL;

  g_autoptr(SkewScene) before = new_scene(rendering, SKEW_BEFORE, error);
  g_autoptr(SkewScene) after =
      before && scope.timings[SKEW_AFTER] ? new_scene(rendering, SKEW_AFTER, error) : NULL;
  const SkewScene *lead = scope.leading == SKEW_AFTER ? after : before;
  g_autoptr(SkewReplay) replay =
      lead && place_playhead(rendering, lead, &choices, error)
          ? skew_replay_new(scope.trace, scope.causality, skew_terminal_get_progress(), error)
          : NULL;
  if (!replay)
    return NULL;

  SkewHeatKind kind = skew_heat_kind_find(rendering->color_by) < SKEW_N_HEATS
                          ? skew_heat_kind_find(rendering->color_by)
                          : choices.heat;
  g_autoptr(SkewHeat) heat_before = new_heat(kind, scope, before, lead),
                      heat_after = after ? new_heat(kind, scope, after, lead) : NULL;
  SkewNetSheet sheet = {replay,
                        choices.net == SKEW_NONE ? skew_replay_get_main_net(replay) : choices.net,
                        .playhead = choices.playhead, (guint8 *)scope.hides_process, SKEW_NONE};

  if (!after || !(is(rendering->show, "corrected") || is(rendering->show, "overlay")))
    sheet.panes[sheet.n_panes++] =
        (SkewNetPane){before, FALSE, rendering->pinned ? _("Pinned") : NULL, heat_before};
  if (after && !is(rendering->show, "original"))
    sheet.panes[sheet.n_panes++] = (SkewNetPane){
        after, TRUE, rendering->sides->input.session->second_path ? _("Second file") : NULL,
        heat_after};
  scope = skew_scope_keep_limits(&scope, kind ? SKEW_LIMITS_OF_EVENTS : SKEW_SCOPE_PROCESSES);

  SkewPicture *picture = skew_picture_new_net(&sheet, fit_height(rendering, 0));
  return kind || scope.hides_process ? cover(picture, &scope) : picture;
}

SkewPicture *
skew_rendering_new_picture(const SkewRendering *rendering, GError **error)
{
  if (!rendering->view || is(rendering->view, "timeline"))
    return new_timeline_picture(rendering, error);
  if (is(rendering->view, "net"))
    return new_net_picture(rendering, error);
  if (is(rendering->view, "io"))
    return new_io_picture(rendering, error);
  return is(rendering->view, "clocks")
             ? new_clocks_picture(rendering, error)
             : new_chart_picture(rendering, skew_listing_find(rendering->view), error);
}
