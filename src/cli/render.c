#include "analysis/faults/clock-text.h"
#include "analysis/listings.h"
#include "base/error.h"
#include "cli/sides.h"
#include "cli/terminal.h"
#include "export/new-folders.h"
#include "render/picture.h"

#include <glib/gi18n.h>

#define USUAL_HEIGHT 720
#define NO_HEIGHT G_MININT

typedef struct {
  SkewOutput output;
  char *view, *show, *file;
  int width, height, scale;
  gboolean dark;
} Options;

static void
clear_options(Options *options)
{
  skew_output_clear(&options->output);
  g_free(options->view);
  g_free(options->show);
  g_free(options->file);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

static gboolean
is(const char *option, const char *value)
{
  return g_strcmp0(option, value) == 0;
}

static gboolean
check_size(const char *option, int value, int least, int most, GError **error)
{
  return (value >= least && value <= most) ||
         skew_fail(error, SKEW_ERROR_BAD_VALUE, _("--%s must be from %d to %d."), option, least,
                   most);
}

static gboolean
check_view(const char *view, GError **error)
{
  g_autoptr(GString) views = g_string_new("timeline, clocks, io");
  gboolean known = !view || is(view, "timeline") || is(view, "clocks") || is(view, "io");
  const SkewListing *listing;

  for (guint i = 0; (listing = skew_listing_get(i)); i++) {
    if (listing->chart != SKEW_CHART_NONE) {
      g_string_append_printf(views, ", %s", listing->name);
      known |= is(view, listing->name);
    }
  }
  return known || skew_fail(error, SKEW_ERROR_BAD_VALUE,
                            _("--%s cannot be “%s”. Choose one of: %s."), "view", view, views->str);
}

static gboolean
check_options(const Options *options, GError **error)
{
  static const char *const shows[] = {"original", "corrected", "both", "overlay", NULL};
  const char *path = options->output.path;

  if (options->show && !g_strv_contains(shows, options->show))
    return skew_fail(error, SKEW_ERROR_BAD_VALUE, _("--%s cannot be “%s”. Choose one of: %s."),
                     "show", options->show, "original, corrected, both, overlay");
  if (options->file && !is(options->view, "io"))
    return skew_fail(error, SKEW_ERROR_BAD_VALUE, _("--file needs --view io."));
  return skew_output_require(&options->output, error) && skew_picture_get_format(path, error) &&
         check_view(options->view, error) &&
         check_size("width", options->width, SKEW_PICTURE_MIN_WIDTH, SKEW_PICTURE_MAX_SIZE,
                    error) &&
         (options->height == NO_HEIGHT ||
          check_size("height", options->height, SKEW_PICTURE_MIN_HEIGHT, SKEW_PICTURE_MAX_SIZE,
                     error)) &&
         check_size("scale", options->scale, 1, SKEW_PICTURE_MAX_SCALE, error) &&
         (options->output.force || !g_file_test(path, G_FILE_TEST_EXISTS) ||
          skew_fail(error, SKEW_ERROR_TARGET_EXISTS, _("“%s” exists. Add --force to replace it."),
                    path));
}

static SkewScene *
new_scene(SkewSides *sides, SkewSide side, GError **error)
{
  return skew_scene_new(sides->scope.trace, sides->scope.causality, sides->scope.timings[side],
                        side == SKEW_AFTER ? skew_gaps_ref(sides->scope.gaps) : NULL,
                        skew_terminal_get_progress(), error);
}

/* Of the leading scene. An end that was not given has the window's margin. */
static SkewRange
get_range(const SkewSides *sides, const SkewScene *scene)
{
  SkewRange range = skew_range_of_run(skew_scene_get_duration(scene));

  range.from = sides->from_ns > 0 ? sides->scope.from : range.from;
  range.to = MAX(MIN(range.to, sides->scope.to), range.from + SKEW_RANGE_MIN_LENGTH);
  return range;
}

/* Without --height a picture grows until all fits. */
static SkewPictureStyle
fit_height(const SkewSides *sides, SkewPictureStyle style, int needed)
{
  needed += skew_picture_get_footer_height(sides->scope.trace);
  if (style.height == NO_HEIGHT)
    style.height = CLAMP(needed, USUAL_HEIGHT, SKEW_PICTURE_MAX_SIZE);
  if (needed > style.height) {
    skew_terminal_clear();
    g_printerr(_("warning: The picture leaves rows out. All of them need a height of %d.\n"),
               needed);
  }
  return style;
}

static char *
dup_note(const SkewSides *sides, gboolean corrected)
{
  if (!corrected)
    return g_strdup(sides->scope.trace->corrected_by ? _("from a file corrected earlier")
                                                     : _("as recorded"));
  return g_strdup(sides->input.session->options);
}

static SkewPicture *
new_timeline_picture(SkewSides *sides, const char *show, SkewPictureStyle style, GError **error)
{
  gboolean has_after = sides->scope.timings[SKEW_AFTER] && !is(show, "original");
  g_autoptr(SkewScene) before = new_scene(sides, SKEW_BEFORE, error);
  g_autoptr(SkewScene) after = before && has_after ? new_scene(sides, SKEW_AFTER, error) : NULL;
  if (!before || (has_after && !after))
    return NULL;

  SkewRange range = get_range(sides, after ? after : before);
  gboolean is_whole = sides->from_ns <= 0 && sides->to_ns == G_MAXINT64,
           overlay = is(show, "overlay");
  g_autoptr(SkewTimeline) timeline =
      skew_timeline_new(overlay || is(show, "corrected") ? NULL : before, after,
                        is_whole ? NULL : &range, style.width, USUAL_HEIGHT);

  if (overlay) {
    g_autoptr(SkewLanes) plain = (SkewLanes *)timeline->lanes;
    SkewLaneOptions options = plain->options;
    options.overlay = TRUE;
    timeline->lanes = skew_lanes_new(after, &options, USUAL_HEIGHT);
  }
  for (SkewPane *pane = timeline->panes; pane < timeline->panes + timeline->n_panes; pane++) {
    pane->before = overlay ? skew_scene_ref(before) : NULL;
    pane->note = dup_note(sides, pane->corrected);
  }
  return skew_picture_new_timeline(
      timeline, fit_height(sides, style, skew_timeline_get_full_height(timeline)));
}

static SkewPicture *
new_clocks_picture(SkewSides *sides, SkewPictureStyle style, GError **error)
{
  g_autoptr(SkewScene) scene =
      skew_sides_require_clocks(sides, error) ? new_scene(sides, SKEW_AFTER, error) : NULL;
  if (!scene)
    return NULL;

  const SkewClocks *clocks = sides->input.session->correction->clocks;
  guint32 clock = skew_clocks_find_culprit(clocks);
  clock = clock == SKEW_NONE ? clocks->reference : clock;
  g_autoptr(SkewDelays) delays =
      skew_delays_new(scene, clocks, clock, SKEW_NONE, skew_terminal_get_progress(), error);
  g_autoptr(SkewShownClocks) shown = skew_shown_clocks_new(clocks, scene->trace, NULL);
  SkewClockSheet sheet = {
      {scene, clocks, style.palette, NULL, get_range(sides, scene), style.width, shown},
      delays,
      .wants_each_clock = TRUE};
  /* Any height holds every clock. */
  int needed = style.height == NO_HEIGHT ? skew_clock_sheet_get_full_height(&sheet) : 0;
  return delays ? skew_picture_new_clocks(&sheet, sides->input.session->correction,
                                          fit_height(sides, style, needed))
                : NULL;
}

static SkewPicture *
new_chart_picture(const SkewSides *sides, const SkewListing *listing, SkewPictureStyle style,
                  GError **error)
{
  g_autoptr(SkewTable) table = listing->make(&sides->scope, skew_terminal_get_progress(), error);
  g_autoptr(SkewChart) chart = table ? skew_chart_new(listing->chart, table, &sides->scope) : NULL;
  return chart ? skew_picture_new_charts(chart, NULL, NULL, fit_height(sides, style, 0)) : NULL;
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
new_io_picture(SkewSides *sides, const char *name, SkewPictureStyle style, GError **error)
{
  guint32 file = SKEW_NONE;

  if (!skew_trace_has_io(sides->scope.trace)) {
    skew_fail(error, SKEW_ERROR_BAD_VALUE, _("“%s” has no records of file I/O."),
              sides->scope.trace->path);
    return NULL;
  }
  if (name && !find_file(sides->scope.trace, name, &file, error))
    return NULL;
  g_autoptr(SkewScene) scene = new_scene(sides, sides->scope.leading, error);
  g_autoptr(SkewIoSheet) sheet =
      scene ? skew_io_sheet_new(scene, &sides->scope, file, skew_terminal_get_progress(), error)
            : NULL;
  return sheet ? skew_picture_new_io(sheet, NULL, fit_height(sides, style, 0)) : NULL;
}

static SkewPicture *
new_picture(SkewSides *sides, const Options *options, char **paths, GError **error)
{
  SkewPictureStyle style = {options->width, options->height, skew_palette_get(options->dark)};
  gboolean is_timeline = !options->view || is(options->view, "timeline");
  gboolean is_io = is(options->view, "io");
  gboolean correct = !(is_timeline || is_io) || (options->show ? !is(options->show, "original")
                                                               : skew_sides_want_correction(sides));

  if (!skew_sides_load(sides, paths, correct, error))
    return NULL;
  if (is_timeline)
    return new_timeline_picture(sides, options->show, style, error);
  if (is_io)
    return new_io_picture(sides, options->file, style, error);
  return is(options->view, "clocks")
             ? new_clocks_picture(sides, style, error)
             : new_chart_picture(sides, skew_listing_find(options->view), style, error);
}

SkewExit
skew_command_render(GStrv *arguments, GError **error)
{
  g_auto(Options) options = {.width = 1280, .height = NO_HEIGHT, .scale = 1};
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output.path,
       N_("Write to PICTURE: .png, .svg or .pdf"), "PICTURE"},
      {"force", 'f', 0, G_OPTION_ARG_NONE, &options.output.force,
       N_("Replace PICTURE if it exists")},
      {"view", 0, 0, G_OPTION_ARG_STRING, &options.view,
       N_("What to paint: timeline (default), clocks, io, or the chart of a table"), N_("NAME")},
      {"show", 0, 0, G_OPTION_ARG_STRING, &options.show,
       N_("The timeline’s times: original, corrected, both or overlay"), N_("WHICH")},
      {"file", 0, 0, G_OPTION_ARG_STRING, &options.file,
       N_("The file whose offsets the io view plots"), N_("NAME")},
      {"width", 0, 0, G_OPTION_ARG_INT, &options.width, N_("In pixels (default: 1280)"),
       N_("NUMBER")},
      {"height", 0, 0, G_OPTION_ARG_INT, &options.height,
       N_("In pixels (default: 720, or more if the lanes need it)"), N_("NUMBER")},
      {"scale", 0, 0, G_OPTION_ARG_INT, &options.scale,
       N_("A PNG’s pixels for each of those (default: 1)"), N_("NUMBER")},
      {"dark", 0, 0, G_OPTION_ARG_NONE, &options.dark, N_("Paint on a dark background")},
      G_OPTION_ENTRY_NULL};
  g_autoptr(GOptionContext) context = skew_command_new_options(
      "TRACE [CORRECTED] -o PICTURE", N_("Paints what the window shows, without a display."),
      N_("The timeline shows before and after if CORRECTED, --corrected or a correction\noption is "
         "given, and otherwise the trace as it is."),
      entries);
  g_auto(SkewSides) sides = {0};

  skew_sides_add_options(&sides, context, TRUE);
  if (!skew_command_parse(context, arguments, 1, 2, error) || !check_options(&options, error))
    return SKEW_EXIT_FAILED;
  g_autoptr(SkewPicture) picture = new_picture(&sides, &options, *arguments + 1, error);
  if (!picture)
    return SKEW_EXIT_FAILED;

  /* If this fails, writing says why. */
  g_autofree char *folder = g_path_get_dirname(options.output.path);
  g_auto(SkewNewFolders) folders = {0};
  skew_new_folders_make(&folders, folder);
  return skew_picture_write(picture, options.scale, options.output.path,
                            skew_terminal_get_progress(), error)
             ? SKEW_EXIT_DONE
             : SKEW_EXIT_FAILED;
}
