#include "analysis/listings.h"
#include "base/duration.h"
#include "base/error.h"
#include "base/suffix.h"
#include "cli/render-views.h"
#include "cli/terminal.h"
#include "export/new-folders.h"

#include <glib/gi18n.h>

#define USUAL_WIDTH 1280

typedef struct {
  SkewOutput output;
  char *view, *show, *file, *width, *height, *color_by, *at, *net;
  double font_size;
  int scale;
  gboolean dark, counters, critical_path;
  SkewOmissions omits;
} Options;

static void
clear_options(Options *options)
{
  skew_output_clear(&options->output);
  g_free(options->view);
  g_free(options->show);
  g_free(options->file);
  g_free(options->width);
  g_free(options->height);
  g_free(options->color_by);
  g_free(options->at);
  g_free(options->net);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

static gboolean
is(const char *option, const char *value)
{
  return g_strcmp0(option, value) == 0;
}

static gboolean
check_view(const char *view, GError **error)
{
  g_autoptr(GString) views = g_string_new("timeline, clocks, io, net");
  gboolean known =
      !view || is(view, "timeline") || is(view, "clocks") || is(view, "io") || is(view, "net");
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
  if (options->color_by &&
      (is(options->view, "net")
           ? skew_heat_kind_find(options->color_by) == SKEW_N_HEATS
           : !is(options->color_by, "region") && !is(options->color_by, "group")))
    return skew_fail(error, SKEW_ERROR_BAD_VALUE, _("--%s cannot be “%s”. Choose one of: %s."),
                     "color-by", options->color_by,
                     is(options->view, "net") ? "nothing, firing, waiting, critical-path"
                                              : "region, group");
  if ((options->at || options->net) && !is(options->view, "net"))
    return skew_fail(error, SKEW_ERROR_BAD_VALUE, _("--at and --net need --view net."));
  if (options->at && !skew_duration_parse(options->at, &(gint64){0}, error))
    return FALSE;
  if (options->file && !is(options->view, "io"))
    return skew_fail(error, SKEW_ERROR_BAD_VALUE, _("--file needs --view io."));
  if (options->scale != G_MININT && (options->scale < 1 || options->scale > SKEW_PICTURE_MAX_SCALE))
    return skew_fail(error, SKEW_ERROR_BAD_VALUE, _("--%s must be from %d to %d."), "scale", 1,
                     SKEW_PICTURE_MAX_SCALE);
  return skew_output_require(&options->output, error) && skew_picture_get_format(path, error) &&
         check_view(options->view, error) &&
         (options->output.force || !g_file_test(path, G_FILE_TEST_EXISTS) ||
          skew_fail(error, SKEW_ERROR_TARGET_EXISTS, _("“%s” exists. Add --force to replace it."),
                    path));
}

/* Its height is 0 if none was given. */
static gboolean
parse_size(const Options *options, SkewPictureSize *size, GError **error)
{
  SkewLengthUnit unit;

  *size = (SkewPictureSize){USUAL_WIDTH, .font_size = options->font_size};
  if (options->width && !skew_length_parse(options->width, &size->width, &size->unit, error))
    return FALSE;
  if (!options->height)
    return skew_picture_size_check(
        (SkewPictureSize){size->width, size->width, size->unit, size->font_size}, error);
  if (!skew_length_parse(options->height, &size->height, &unit, error))
    return FALSE;
  if ((unit == SKEW_IN_PIXELS) != (size->unit == SKEW_IN_PIXELS))
    return skew_fail(error, SKEW_ERROR_BAD_VALUE,
                     _("Give --width and --height both in pixels, or both with a unit."));
  size->height *= skew_length_unit_get_points(unit) / skew_length_unit_get_points(size->unit);
  return skew_picture_size_check(*size, error);
}

static gboolean
retime(SkewInput *input, const SkewSavedTimes *times, SkewGapRule rule, GError **error)
{
  return times->second ? skew_input_compare(input, times->second, rule, error)
                       : skew_input_correct(input, times->settings, rule, error);
}

/* `trace` may be NULL. */
static gboolean
load_session(SkewSides *sides, SkewSavedSession *saved, const char *trace, SkewSession **pinned,
             GError **error)
{
  SkewInput *input = &sides->input;

  if (skew_sides_want_correction(sides) ||
      sides->settings->recorded_offsets != SKEW_RECORDED_OFFSETS_KEEP || input->part.processes)
    return skew_fail(
        error, SKEW_ERROR_BAD_VALUE,
        _("A session has its own correction and its own part. Leave out those options."));
  if (!trace && !(saved->trace && g_file_test(saved->trace, G_FILE_TEST_EXISTS)))
    return skew_fail(error, SKEW_ERROR_UNREADABLE,
                     _("The trace of “%s” is not at “%s”. Put the session beside it, or name the "
                       "trace before it."),
                     saved->file->path, saved->trace ? saved->trace : "");
  input->part =
      (SkewPartOptions){skew_part_dup_processes(&saved->part),
                        saved->part.from_ns ? skew_duration_dup_exact(saved->part.from_ns) : NULL,
                        saved->part.to_ns ? skew_duration_dup_exact(saved->part.to_ns) : NULL};
  if (!skew_input_load(input, trace ? trace : saved->trace, saved->after.settings, error) ||
      !skew_saved_session_bind(saved, input->session->trace, error))
    return FALSE;
  if (saved->pinned.settings || saved->pinned.second) {
    if (!retime(input, &saved->pinned, saved->gap_rule, error))
      return FALSE;
    *pinned = skew_session_ref(input->session);
  }
  return retime(input, &saved->after, saved->gap_rule, error) &&
         skew_sides_find_scope(sides, error);
}

static gboolean
load_traces(SkewSides *sides, const Options *options, char **paths, GError **error)
{
  gboolean has_sides = !options->view || is(options->view, "timeline") || is(options->view, "io") ||
                       is(options->view, "net");
  return skew_sides_load(sides, paths,
                         !has_sides || (options->show ? !is(options->show, "original")
                                                      : skew_sides_want_correction(sides)),
                         error);
}

/* Options count for more than the session. */
static void
apply_options(const Options *options, SkewSavedSession *saved)
{
  saved->tracks |= options->counters;
  saved->critical_path |= options->critical_path;
  if (options->color_by) {
    g_autoptr(SkewColoring) old = saved->coloring;
    saved->coloring = skew_coloring_new_copy(old);
    saved->coloring->by_group = is(options->color_by, "group");
  }
}

/* What the session's page shows. */
static const char *
find_view(const SkewSavedSession *saved, const char *path, GError **error)
{
  g_autofree char *table = g_key_file_get_string(saved->pages, "tables", "Table", NULL);
  const SkewListing *listing = table ? skew_listing_find(table) : skew_listing_get(0);

  if (is(saved->page, "timeline") || is(saved->page, "clocks") || is(saved->page, "io") ||
      is(saved->page, "net"))
    return saved->page;
  if (is(saved->page, "waits"))
    return "wait-matrix";
  if (is(saved->page, "tables") && listing && listing->chart != SKEW_CHART_NONE)
    return listing->name;
  skew_fail(error, SKEW_ERROR_BAD_VALUE,
            _("The page that “%s” shows has no picture here. Add --view, such as --view timeline."),
            path);
  return NULL;
}

static SkewPicture *
new_picture(SkewSides *sides, const Options *options, SkewPictureSize size, char **paths,
            GError **error)
{
  const char *last = paths[1] ? paths[1] : paths[0];
  gboolean has_session = skew_path_has_suffix(last, SKEW_SESSION_SUFFIX);
  g_autoptr(SkewSavedSession) saved =
      has_session ? skew_saved_session_load(last, error) : skew_saved_session_new();
  g_autoptr(SkewSession) pinned = NULL;

  if (!saved ||
      !(has_session ? load_session(sides, saved, paths[1] ? paths[0] : NULL, &pinned, error)
                    : load_traces(sides, options, paths, error)))
    return NULL;
  apply_options(options, saved);

  SkewRendering rendering = {sides,
                             saved,
                             pinned,
                             options->view,
                             options->show,
                             options->file,
                             options->at,
                             options->net,
                             options->color_by,
                             {size, skew_palette_get(options->dark), options->omits}};
  if (has_session && !options->show)
    rendering.show = saved->shown;
  if (has_session && !options->view && !(rendering.view = find_view(saved, last, error)))
    return NULL;
  return skew_rendering_new_picture(&rendering, error);
}

SkewExit
skew_command_render(GStrv *arguments, GError **error)
{
  g_auto(Options) options = {.scale = G_MININT};
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output.path,
       N_("Write to PICTURE: .png, .svg or .pdf"), "PICTURE"},
      {"force", 'f', 0, G_OPTION_ARG_NONE, &options.output.force,
       N_("Replace PICTURE if it exists")},
      {"view", 0, 0, G_OPTION_ARG_STRING, &options.view,
       N_("What to paint: timeline (default), clocks, io, net, or the chart of a table"),
       N_("NAME")},
      {"show", 0, 0, G_OPTION_ARG_STRING, &options.show,
       N_("The timeline’s times: original, corrected, both or overlay"), N_("WHICH")},
      {"file", 0, 0, G_OPTION_ARG_STRING, &options.file,
       N_("The file whose offsets the io view plots"), N_("NAME")},
      {"at", 0, 0, G_OPTION_ARG_STRING, &options.at,
       N_("The instant that the net view shows, such as 1.5s"), N_("TIME")},
      {"net", 0, 0, G_OPTION_ARG_STRING, &options.net,
       N_("The net to paint (default: the one that ran)"), N_("NAME")},
      {"width", 0, 0, G_OPTION_ARG_STRING, &options.width,
       N_("In pixels, or such as 85mm or 3.3in (default: 1280)"), N_("LENGTH")},
      {"height", 0, 0, G_OPTION_ARG_STRING, &options.height,
       N_("Likewise (default: 720 or more; on paper, 3/4 of the width)"), N_("LENGTH")},
      {"font-size", 0, 0, G_OPTION_ARG_DOUBLE, &options.font_size,
       N_("In pixels (default: 12), or on paper in points (default: 8)"), N_("NUMBER")},
      {"scale", 0, 0, G_OPTION_ARG_INT, &options.scale,
       N_("Multiplies a PNG’s pixels (default: 1; on paper 2, for 300 dpi)"), N_("NUMBER")},
      {"color-by", 0, 0, G_OPTION_ARG_STRING, &options.color_by,
       N_("Colour the timeline by region (default) or group, and the net by firing, waiting or "
          "critical-path"),
       N_("WHAT")},
      {"counters", 0, 0, G_OPTION_ARG_NONE, &options.counters, N_("Add the timeline’s counters")},
      {"critical-path", 0, 0, G_OPTION_ARG_NONE, &options.critical_path,
       N_("Lay the critical path over the timeline")},
      {"no-captions", 0, 0, G_OPTION_ARG_NONE, &options.omits.captions,
       N_("Leave out titles and captions")},
      {"no-legend", 0, 0, G_OPTION_ARG_NONE, &options.omits.legend, N_("Leave out the legend")},
      {"no-marks", 0, 0, G_OPTION_ARG_NONE, &options.omits.marks,
       N_("Leave out a session’s marks")},
      {"no-counters", 0, 0, G_OPTION_ARG_NONE, &options.omits.counters,
       N_("Leave out a session’s counters")},
      {"dark", 0, 0, G_OPTION_ARG_NONE, &options.dark, N_("Paint on a dark background")},
      G_OPTION_ENTRY_NULL};
  g_autoptr(GOptionContext) context = skew_command_new_options(
      "TRACE [CORRECTED] -o PICTURE | [TRACE] SESSION -o PICTURE",
      N_("Paints what the window shows, without a display."),
      N_("The timeline shows before and after if CORRECTED, --corrected or a correction\noption is "
         "given, and otherwise the trace as it is. SESSION is a .skewscope file from the\nwindow, "
         "with its correction, view, filter and marks."),
      entries);
  g_auto(SkewSides) sides = {0};
  SkewPictureSize size;

  skew_sides_add_options(&sides, context, TRUE);
  if (!skew_command_parse(context, arguments, 1, 2, error) || !check_options(&options, error) ||
      !parse_size(&options, &size, error))
    return SKEW_EXIT_FAILED;
  g_autoptr(SkewPicture) picture = new_picture(&sides, &options, size, *arguments + 1, error);
  if (!picture)
    return SKEW_EXIT_FAILED;

  /* If this fails, writing says why. */
  g_autofree char *folder = g_path_get_dirname(options.output.path);
  g_auto(SkewNewFolders) folders = {0};
  skew_new_folders_make(&folders, folder);
  return skew_picture_write(picture,
                            options.scale != G_MININT     ? options.scale
                            : size.unit == SKEW_IN_PIXELS ? 1
                                                          : 2,
                            options.output.path, skew_terminal_get_progress(), error)
             ? SKEW_EXIT_DONE
             : SKEW_EXIT_FAILED;
}
