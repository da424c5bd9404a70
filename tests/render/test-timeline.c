#include "base/duration.h"
#include "import/build/recorder.h"
#include "render/timeline/arrows.h"
#include "render/timeline/caption.h"
#include "render/timeline/marks.h"
#include "render/timeline/overview.h"
#include "render/timeline/painting.h"
#include "render/timeline/ruler.h"
#include "render/timeline/slices.h"
#include "render/timeline/tooltip.h"
#include "support/sketch.h"

#define DAY (86400 * SKEW_NS_PER_SECOND)

enum {
  AXIS_WIDTH = 1000,
  HEIGHT = 300,
  LANES_TOP = SKEW_CAPTION_HEIGHT + SKEW_RULER_HEIGHT,
  ROOM = HEIGHT - LANES_TOP - SKEW_KEY_HEIGHT,
};

/* A sketched trace as a timeline of one pane, painted. */
typedef struct {
  SkewScene *scene;
  SkewTimeline timeline;
  cairo_surface_t *picture;
} View;

static void
paint(View *view, SkewRange range)
{
  view->timeline.range = range;
  g_clear_pointer(&view->picture, cairo_surface_destroy);
  view->picture = cairo_image_surface_create(CAIRO_FORMAT_RGB24, view->timeline.width, HEIGHT);
  cairo_t *cr = cairo_create(view->picture);
  skew_timeline_paint(&view->timeline, cr);
  g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy(cr);
}

/* `after` may be NULL. */
static View
show_run(const Run *run, const SkewTiming *after)
{
  const SkewTrace *trace = run->trace;
  View view = {skew_scene_new(
      trace, run->causality, after ? after : trace->original,
      after ? skew_gaps_new(trace, trace->original, after, (SkewGapRule){0}) : NULL, NULL, NULL)};
  view.timeline = (SkewTimeline){
      .panes = {{view.scene}},
      .n_panes = 1,
      .lanes = skew_lanes_new(view.scene, &(SkewLaneOptions){0}, ROOM),
      .palette = skew_palette_get(FALSE),
      .width = SKEW_USUAL_NAMES_WIDTH + AXIS_WIDTH,
      .height = HEIGHT,
      .margins = skew_timeline_margins(NULL, NULL, AXIS_WIDTH),
  };
  paint(&view, (SkewRange){0, skew_scene_get_duration(view.scene)});
  return view;
}

/* Takes `gaps`. */
static View
show(const char *sketch, const SkewTiming *after)
{
  g_autoptr(Run) run = run_new_sketch(sketch);
  return show_run(run, after);
}

/* For traces too long to type: a line of the sketch for each process, then NULL. */
static GString **
begin_lines(int n_processes)
{
  GString **lines = g_new0(GString *, n_processes + 1);
  for (int i = 0; i < n_processes; i++) {
    lines[i] = g_string_new(NULL);
    g_string_printf(lines[i], "node%d/%d:", i, i);
  }
  return lines;
}

static void
pass_message(GString **lines, int sender, int sent, int receiver, int received)
{
  g_string_append_printf(lines[sender], "%d send %d,", sent, receiver);
  g_string_append_printf(lines[receiver], "%d recv %d,", received, sender);
}

/* Takes `lines`. */
static View
show_lines(GString **lines)
{
  g_autoptr(GString) sketch = g_string_new(NULL);
  for (GString **line = lines; *line; line++) {
    g_string_append_printf(sketch, "%s\n", (*line)->str);
    g_string_free(*line, TRUE);
  }
  g_free(lines);
  return show(sketch->str, NULL);
}

static void
clear_view(View *view)
{
  cairo_surface_destroy(view->picture);
  skew_lanes_unref((SkewLanes *)view->timeline.lanes);
  skew_scene_unref(view->scene);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(View, clear_view)

/* These take the frame's coordinates. */
static SkewColor
get_pixel(const View *view, double x, double y)
{
  const guchar *row = cairo_image_surface_get_data(view->picture) +
                      (LANES_TOP + (int)y) * cairo_image_surface_get_stride(view->picture);
  return ((const guint32 *)row)[SKEW_USUAL_NAMES_WIDTH + (int)x] & 0xffffff;
}

static void
assert_tooltip(const View *view, double x, double y, const char *pattern)
{
  g_autofree char *text =
      skew_tooltip_dup_text(&view->timeline, SKEW_USUAL_NAMES_WIDTH + x, LANES_TOP + y);
  g_assert_nonnull(text);
  if (!g_pattern_match_simple(pattern, text))
    g_assert_cmpstr(text, ==, pattern);
}

static double
get_anchor(const View *view, guint32 lane)
{
  return skew_lane_get_anchor(&view->timeline.lanes->at[view->timeline.lanes->of_location[lane]]);
}

static SkewColor
get_color(const View *view, guint32 region)
{
  return skew_palette_get_region_color(view->timeline.palette, NULL,
                                       &view->scene->trace->regions.at[region]);
}

static SkewFrame
get_frame(const View *view)
{
  return skew_frame_of_axis(&(SkewAxis){.scene = view->scene, .range = view->timeline.range},
                            view->timeline.lanes, AXIS_WIDTH, view->timeline.scroll, ROOM);
}

static void
test_slices_nest(void)
{
  g_auto(View) view = show("node/0: 0 enter outer, 200 enter <inner>, 400 leave <inner>,"
                           "600 enter idle, 800 leave idle, 1000 leave outer",
                           NULL);

  int top = skew_lane_get_level_top(&view.timeline.lanes->at[0], 0);
  double low = get_anchor(&view, 0);
  g_assert_cmphex(get_pixel(&view, 300, top), ==, get_color(&view, 0));
  g_assert_cmphex(get_pixel(&view, 199, low), ==, get_color(&view, 0));
  g_assert_cmphex(get_pixel(&view, 200, low), ==, get_color(&view, 1));
  g_assert_cmphex(get_pixel(&view, 700, low), ==, get_color(&view, 2));
  assert_tooltip(&view, 300, top, "outer\n*");
  assert_tooltip(&view, 300, low, "<inner>\nLasts 200 ns\nBegins at 200 ns on *");
  assert_tooltip(&view, 700, low, "idle\nLasts 200 ns*");
  assert_tooltip(&view, -20, low, "*Host: node\n6 events");
}

static void
test_wide_slices_are_found_at_any_zoom(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  GString **lines = begin_lines(1);
  for (int i = 0, time = 0; i < 5000; i++) {
    int end = time + (1 << g_rand_int_range(random, 0, 16));
    g_string_append_printf(lines[0], "%d enter work, %d leave work,", time, end);
    time = end + g_rand_int_range(random, 0, 100);
  }
  g_auto(View) view = show_lines(lines);

  const SkewLevel *level = &view.scene->trace->locations.at[0].levels.at[0];
  const gint64 *times = view.scene->timing->times[0];
  for (int round = 0; round < 2000; round++) {
    const SkewSlice *slice = &level->at[g_rand_int_range(random, 0, (int)level->len)];
    gint64 length = times[slice->end] - times[slice->begin];
    gint64 factor = g_rand_int_range(random, 1, AXIS_WIDTH / 4),
           shown = MAX(length * factor, SKEW_RANGE_MIN_LENGTH);
    gint64 from = times[slice->begin] - g_rand_int_range(random, 0, (int)(shown - length) + 1);
    view.timeline.range = (SkewRange){from, from + shown};
    SkewFrame frame = get_frame(&view);
    int x = skew_frame_get_column(&frame, times[slice->begin]) + 1;
    g_assert_true(skew_slices_find(&frame, frame.lanes->at, x, (int)get_anchor(&view, 0)) == slice);
  }
}

static void
test_arrows_equal_a_plain_scan(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(5);
  GString **lines = begin_lines(6);
  for (int i = 0; i < 1500; i++) {
    int sender = g_rand_int_range(random, 0, 6);
    int receiver = (sender + g_rand_int_range(random, 1, 6)) % 6;
    pass_message(lines, sender, 1000 * i, receiver, 1000 * i + g_rand_int_range(random, -300, 900));
  }
  g_auto(View) view = show_lines(lines);

  const SkewCausality *causality = view.scene->causality;
  for (int round = 0; round < 200; round++) {
    gint64 from = g_rand_int_range(random, 0, 1500000);
    SkewRange range = view.timeline.range =
        (SkewRange){from, from + g_rand_int_range(random, 8, 200000)};
    guint32 forward = 0, backward = 0;
    for (guint32 i = 0; i < causality->n_messages; i++) {
      gint64 sent = skew_scene_get_time(view.scene, causality->messages[i].send);
      gint64 received = skew_scene_get_time(view.scene, causality->messages[i].receive);
      if (MIN(sent, received) <= range.to && MAX(sent, received) >= range.from)
        *(received < sent ? &backward : &forward) += 1;
    }
    SkewFrame frame = get_frame(&view);
    g_auto(SkewArrows) arrows = skew_arrows(&frame);
    g_auto(SkewMarks) marks = skew_marks(&frame);
    g_assert_cmpuint(arrows.arrows.len, <=, forward);
    g_assert_cmpuint(marks.lines.len, <=, backward);
    g_assert_cmpint(arrows.over_budget, ==, arrows.arrows.len < forward);
    g_assert_cmpint(marks.over_budget, ==, marks.lines.len < backward);
    g_assert_true(forward > 30 || !arrows.over_budget);
  }
}

/* The share of the pixels on the third lane's slices that have the colour of its one region. */
static double
get_clear_share(const View *view)
{
  const SkewLane *lane = &view->timeline.lanes->at[view->timeline.lanes->of_location[2]];
  int top = skew_lane_get_level_top(lane, 0),
      bottom = top + (skew_lane_get_slices_bottom(lane) - top) * 3 / 4, n_clear = 0;

  for (int y = top; y < bottom; y++)
    for (int x = 100; x < AXIS_WIDTH; x++)
      n_clear += get_pixel(view, x, y) == get_color(view, 0);
  return (double)n_clear / ((bottom - top) * (AXIS_WIDTH - 100));
}

static void
test_arrows_never_fog_the_lanes(void)
{
  for (int n_messages = 50; n_messages < 4000; n_messages *= 2) {
    GString **lines = begin_lines(6);
    g_string_append(lines[2], ", 0 enter work");
    for (int i = 0; i < n_messages; i++)
      pass_message(lines, 0, 1000 * i, 5, 1000 * i + 300);
    g_string_append_printf(lines[2], ", %d leave work", 1000 * n_messages);
    g_auto(View) view = show_lines(lines);
    g_assert_cmpfloat(get_clear_share(&view), >, 0.72);
  }
}

static void
test_one_violation_shows_in_a_crowd(void)
{
  const int n_messages = 40000;
  GString **lines = begin_lines(2);
  for (int i = 0; i < n_messages; i++)
    pass_message(lines, 0, 10 * i, 1, 10 * i + (i == n_messages / 4 ? -1 : 5));
  pass_message(lines, 0, 20 * n_messages - 5, 1, 20 * n_messages);
  g_auto(View) view = show_lines(lines);

  g_assert_cmphex(get_pixel(&view, 125, get_anchor(&view, 1)), ==,
                  view.timeline.palette->violation);
  assert_tooltip(&view, 125, get_anchor(&view, 1),
                 "Violation: received 1 ns before it was sent\n*");

  SkewFrame frame = get_frame(&view);
  g_auto(SkewArrows) arrows = skew_arrows(&frame);
  guint64 crowded = 0;
  for (guint32 i = 0; i < arrows.bars.len; i++)
    crowded += arrows.bars.at[i].count;
  g_assert_true(arrows.over_budget);
  g_assert_cmpuint(crowded, ==, 2 * n_messages);
  g_assert_cmpuint(arrows.arrows.len, ==, 1);
}

static void
test_lanes_may_lie_days_apart(void)
{
  g_auto(View) view = show("a/0: 0 send 1, 100 recv 1\n"
                           "b/1: 2592000000000000 recv 0, 2592000000000001 send 0",
                           NULL);

  /* Both ends lie far outside, and the lines cross half way between the lanes. */
  paint(&view, (SkewRange){15 * DAY, 15 * DAY + SKEW_RANGE_MIN_LENGTH});
  double middle = (get_anchor(&view, 0) + get_anchor(&view, 1)) / 2;
  g_assert_cmphex(get_pixel(&view, 502, middle - 0.5), !=, view.timeline.palette->background);
  assert_tooltip(&view, 502, middle, "Violation*Sent at 30 d 00:00:00.000000001 by *");

  paint(&view, (SkewRange){95, 105});
  g_assert_cmphex(get_pixel(&view, 500, get_anchor(&view, 0)), ==,
                  view.timeline.palette->violation);
}

static void
test_early_exits_have_their_own_shape(void)
{
  g_auto(View) view = show("a/0: 0 begin, 300 barrier, 700 recv 1\n"
                           "b/1: 500 begin, 600 barrier, 1000 send 0",
                           NULL);

  /* A square has a corner where a diamond has none. */
  SkewColor red = view.timeline.palette->violation;
  double y = get_anchor(&view, 0);
  g_assert_cmphex(get_pixel(&view, 300 - 4, y - 4), ==, red);
  g_assert_cmphex(get_pixel(&view, 700 - 4, y - 4), !=, red);
  g_assert_cmphex(get_pixel(&view, 700, y), ==, red);
  assert_tooltip(&view, 300, y, "Violation: a collective was left 200 ns too early\n*");
}

static void
test_a_backward_step_hides_nothing(void)
{
  g_auto(View) view =
      show("a/0: 600 enter first, 1000 leave first, 0 enter second, 400 leave second", NULL);

  g_assert_cmphex(get_pixel(&view, 300, get_anchor(&view, 0)), ==, get_color(&view, 1));
  g_assert_cmphex(get_pixel(&view, 900, get_anchor(&view, 0)), ==, get_color(&view, 0));
  assert_tooltip(&view, 1, SKEW_MARK_RADIUS, "Backward step of 1.00 µs\n*");
}

static void
test_gaps_are_hatched(void)
{
  g_autoptr(Run) run = run_new_sketch("a/0: 0 enter work, 700 leave work"),
                 longer = run_new_sketch("a/0: 0 enter work, 1000 leave work");
  g_auto(View) view = show_run(run, longer->trace->original);

  int edges_before = 0, edges_within = 0;
  double y = get_anchor(&view, 0);
  for (int x = 0; x < 100; x++) {
    edges_before += get_pixel(&view, 590 + x, y) != get_pixel(&view, 591 + x, y);
    edges_within += get_pixel(&view, 710 + x, y) != get_pixel(&view, 711 + x, y);
  }
  g_assert_cmpint(edges_before, ==, 0);
  g_assert_cmpint(edges_within, >, 30);
  assert_tooltip(&view, 800, y, "Gap of 300 ns\n*");
}

static void
test_scrolls_through_thousands_of_lanes(void)
{
  const int n_processes = 4096;
  GString **lines = begin_lines(n_processes);
  for (int i = 0; i < n_processes; i++)
    pass_message(lines, i, 10 * i, (i + 1) % n_processes, 10 * i + 5);
  g_auto(View) view = show_lines(lines);

  view.timeline.scroll = view.timeline.lanes->at[3000].top;
  SkewFrame frame = get_frame(&view);
  g_auto(SkewArrows) arrows = skew_arrows(&frame);
  g_assert_cmpuint(frame.first_lane, ==, 3000);
  g_assert_false(arrows.over_budget);
  g_assert_cmpuint(arrows.arrows.len, ==, frame.end_lane - frame.first_lane + 1);
  assert_tooltip(&view, -20, 1, "*3000\n*");
}

static void
test_the_badge_tells_the_timing(void)
{
  g_auto(View) view = show("a/0: 0 event, 1000 event", NULL);
  const double x = 14 - SKEW_USUAL_NAMES_WIDTH, y = SKEW_CAPTION_HEIGHT / 2.0 - LANES_TOP;
  g_assert_cmphex(get_pixel(&view, x, y), ==, view.timeline.palette->original);

  view.timeline.panes[0].corrected = TRUE;
  view.timeline.palette = skew_palette_get(TRUE);
  paint(&view, view.timeline.range);
  g_assert_cmphex(get_pixel(&view, x, y), ==, view.timeline.palette->corrected);
}

/* Process 0 sends to 1 every 10 ns, and the message `early` arrives 1 ns before it left. */
static Run *
run_new_stream(gint64 n_messages, gint64 early)
{
  g_autoptr(SkewBuilder) builder = skew_builder_new("stream", "sketch");
  guint32 communicator = skew_builder_add_communicator(builder, NULL, FALSE);
  SkewRecorder sender, receiver;

  for (int i = 0; i < 2; i++) {
    skew_builder_add_process(builder, NULL, skew_builder_add_host(builder, "node"));
    skew_builder_add_location(builder, NULL, SKEW_LOCATION_THREAD);
  }
  skew_builder_begin_events(builder);
  skew_recorder_init(&sender, builder, 0);
  skew_recorder_init(&receiver, builder, 1);
  for (gint64 i = 0; i < n_messages; i++) {
    skew_recorder_add_event(&sender, 10 * i, SKEW_EVENT_SEND);
    skew_recorder_add_send(&sender, (SkewRoute){1, communicator}, 8);
    skew_recorder_add_event(&receiver, 10 * i + (i == early ? -1 : 5), SKEW_EVENT_RECEIVE);
    skew_recorder_add_receive(&receiver, (SkewRoute){0, communicator}, 8);
  }
  skew_recorder_finish(&sender);
  skew_recorder_finish(&receiver);
  return run_new(skew_builder_finish(builder, NULL));
}

/* Replaces the view's picture. */
static void
paint_overview(View *view)
{
  g_autoptr(SkewTour) tour =
      skew_tour_new(SKEW_TOUR_VIOLATIONS, view->scene, view->scene, NULL, NULL, NULL);
  g_autofree SkewRunDensity *density = g_new0(SkewRunDensity, 1);
  SkewAxis whole = skew_axis_of_run(view->scene, SKEW_SPACING_DEFAULT);
  cairo_t *cr = cairo_create(view->picture);
  SkewPen pen = skew_pen(cr, view->timeline.palette, NULL);

  skew_density_add_tour(&density->violations, tour, &whole);
  skew_density_add_events(&density->events, &whole);
  skew_pen_fill(&pen, pen.palette->background, 0, 0, view->timeline.width, HEIGHT);
  cairo_translate(cr, 0, LANES_TOP);
  /* A narrow viewport, as its tint would change the mark's colour. */
  skew_overview_paint(
      &(SkewOverview){
          {{"", density, whole, {0, 1}}}, 1, SKEW_USUAL_NAMES_WIDTH, view->timeline.width},
      &pen);
  skew_pen_clear(&pen);
  cairo_destroy(cr);
}

static int
count_red_pixels(const View *view, int left, int right, int height)
{
  int count = 0;
  for (int y = 0; y < height; y++)
    for (int x = left; x < right; x++)
      count += get_pixel(view, x, y) == view->timeline.palette->violation;
  return count;
}

static void
assert_one_mark(const View *view, int x, int height)
{
  int in_mark = count_red_pixels(view, x - 15, x + 15, height);
  g_assert_cmpint(in_mark, >, 20);
  g_assert_cmpint(count_red_pixels(view, 0, AXIS_WIDTH, height), ==, in_mark);
}

static void
test_one_violation_shows_among_millions(void)
{
  const gint64 n_messages = g_test_thorough() ? 10000000 : 2000000;
  g_autoptr(Run) run = run_new_stream(n_messages, n_messages * 2 / 5 + 1);
  g_auto(View) view = show_run(run, NULL);

  g_assert_cmpuint(view.scene->violations->len, ==, 1);
  assert_one_mark(&view, AXIS_WIDTH * 2 / 5, ROOM);
  paint_overview(&view);
  assert_one_mark(&view, AXIS_WIDTH * 2 / 5, SKEW_OVERVIEW_HEIGHT);
}

/* The upper of two panes folds away events that the lower one does not show. */
static void
test_violations_within_a_break_have_no_marks(void)
{
  g_auto(View) view = show("node/0: 0 event, 101 send 1, 150 send 1, 900 send 1, 9000 send 1\n"
                           "node/1: 100 recv 0, 110 recv 0, 800 recv 0, 8000 recv 0",
                           NULL);
  SkewAxis axis = {.scene = view.scene, .range = {0, 8100}, .folds = {1, 20, {{100, 8000}}}};
  SkewFrame frame = skew_frame_of_axis(&axis, view.timeline.lanes, AXIS_WIDTH, 0, HEIGHT);
  g_auto(SkewMarks) marks = skew_marks(&frame);

  g_assert_cmpuint(marks.marks.len, ==, 2);
  g_assert_cmpuint(marks.marks.at[0].count + marks.marks.at[1].count, ==, 2);
}

/* The tracer's task starts at 1.006 s with two records of one time. */
static void
test_instants_can_be_pointed_at_and_tell_their_fields(void)
{
  g_autoptr(Run) run = run_new_from_file(DATA_DIR "/pvm-ring4.sddf");
  g_auto(View) view = show_run(run, NULL);
  double y = get_anchor(&view, 1);

  paint(&view, (SkewRange){1006103 - 500, 1006103 + 500});
  for (int x = 498; x <= 502; x += 4)
    assert_tooltip(&view, x, y,
                   "newtask\n    Parent Task ID (PT): -1\n*\noutput\n    Output String (OS): "
                   "CREATION\nStamped * on Task 262146");
  g_assert_cmphex(get_pixel(&view, 502, y), !=, get_pixel(&view, 503, y));
}

static void
test_the_waiting_part_and_the_critical_path_are_marked(void)
{
  g_auto(View) view = show("a/0: 0 enter work, 400 leave work, 400 send 1\n"
                           "a/1: 0 enter idle, 1000 recv 0, 1000 leave idle",
                           NULL);
  const SkewPalette *palette = view.timeline.palette;
  const SkewLanes *lanes = view.timeline.lanes;
  const SkewLane *sender = &lanes->at[lanes->of_location[0]],
                 *receiver = &lanes->at[lanes->of_location[1]];
  int bottom = skew_lane_get_slices_bottom(receiver) - 1,
      top = skew_lane_get_level_top(receiver, 0) + 1;

  g_assert_cmphex(get_pixel(&view, 390, bottom), ==, palette->wait);
  g_assert_cmphex(get_pixel(&view, 410, bottom), !=, palette->wait);
  g_assert_cmphex(get_pixel(&view, 500, top), !=, palette->critical);
  view.timeline.shows_critical_path = TRUE;
  paint(&view, view.timeline.range);
  g_assert_cmphex(get_pixel(&view, 100, skew_lane_get_level_top(sender, 0) + 1), ==,
                  palette->critical);
  g_assert_cmphex(get_pixel(&view, 100, top), !=, palette->critical);
  g_assert_cmphex(get_pixel(&view, 500, top), ==, palette->critical);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/timeline/slices-nest", test_slices_nest);
  g_test_add_func("/timeline/wide-slices-are-found-at-any-zoom",
                  test_wide_slices_are_found_at_any_zoom);
  g_test_add_func("/timeline/arrows-equal-a-plain-scan", test_arrows_equal_a_plain_scan);
  g_test_add_func("/timeline/one-violation-shows-in-a-crowd", test_one_violation_shows_in_a_crowd);
  g_test_add_func("/timeline/lanes-may-lie-days-apart", test_lanes_may_lie_days_apart);
  g_test_add_func("/timeline/early-exits-have-their-own-shape",
                  test_early_exits_have_their_own_shape);
  g_test_add_func("/timeline/a-backward-step-hides-nothing", test_a_backward_step_hides_nothing);
  g_test_add_func("/timeline/gaps-are-hatched", test_gaps_are_hatched);
  g_test_add_func("/timeline/scrolls-through-thousands-of-lanes",
                  test_scrolls_through_thousands_of_lanes);
  g_test_add_func("/timeline/the-badge-tells-the-timing", test_the_badge_tells_the_timing);
  g_test_add_func("/timeline/one-violation-shows-among-millions",
                  test_one_violation_shows_among_millions);
  g_test_add_func("/timeline/violations-within-a-break-have-no-marks",
                  test_violations_within_a_break_have_no_marks);
  ADD_TEST(instants_can_be_pointed_at_and_tell_their_fields);
  ADD_TEST(the_waiting_part_and_the_critical_path_are_marked);
  ADD_TEST(arrows_never_fog_the_lanes);
  return g_test_run();
}
