#include "analysis/profile/message-tables.h"
#include "render/timeline/caption.h"
#include "render/timeline/hit.h"
#include "render/timeline/marks.h"
#include "render/timeline/painting.h"
#include "render/timeline/ruler.h"
#include "render/timeline/stubs.h"
#include "render/timeline/tooltip.h"
#include "support/sketch.h"
#include "view/choices.h"
#include "view/details.h"
#include "view/selection.h"

enum {
  AXIS_WIDTH = 1000,
  HEIGHT = 400,
  LANES_TOP = SKEW_CAPTION_HEIGHT + SKEW_RULER_HEIGHT,
  ROOM = HEIGHT - LANES_TOP - SKEW_KEY_HEIGHT,
};

/* Two threads send on one channel at once. */
#define RACE                                                                                       \
  "a/0: 0 event, 100 send 1\n"                                                                     \
  "a/0: 300 send 1\n"                                                                              \
  "b/1: 600 recv 0, 800 recv 0, 1000 event"

/* A sketch in one pane, at a pixel for each nanosecond. */
typedef struct {
  SkewScene *scene;
  SkewLanes *lanes;
  SkewSubject *subject;
  SkewTimeline timeline;
} View;

static View
show(const char *sketch)
{
  g_autoptr(Run) run = run_new_sketch(sketch);
  View view = {skew_scene_new(run->trace, run->causality, run->trace->original, NULL, NULL, NULL),
               NULL};
  view.lanes = skew_lanes_new(view.scene, &(SkewLaneOptions){0}, ROOM);
  view.timeline = (SkewTimeline){.panes = {{view.scene}},
                                 .n_panes = 1,
                                 .lanes = view.lanes,
                                 .palette = skew_palette_get(FALSE),
                                 .range = {0, AXIS_WIDTH},
                                 .width = SKEW_USUAL_NAMES_WIDTH + AXIS_WIDTH,
                                 .height = HEIGHT,
                                 .margins = skew_timeline_margins(NULL, NULL, AXIS_WIDTH)};
  return view;
}

static void
clear_view(View *view)
{
  g_clear_pointer(&view->subject, skew_subject_unref);
  skew_lanes_unref(view->lanes);
  skew_scene_unref(view->scene);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(View, clear_view)

static double
get_y(const View *view, guint32 lane)
{
  return LANES_TOP + skew_lane_get_anchor(&view->lanes->at[view->lanes->of_location[lane]]);
}

static SkewItem
click(View *view, double time, double y)
{
  SkewHit hit = skew_hit(&view->timeline, SKEW_USUAL_NAMES_WIDTH + time, y);
  SkewItem selection = hit.item;
  g_clear_pointer(&view->subject, skew_subject_unref);
  view->timeline.subject = view->subject = skew_subject_new(selection, view->scene);
  return selection;
}

/* Of the pixels from `top` down to `bottom` at a time, those that have `color`. */
static int
count_pixels(const View *view, int time, int top, int bottom, SkewColor color)
{
  cairo_surface_t *picture =
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, view->timeline.width, HEIGHT);
  cairo_t *cr = cairo_create(picture);
  skew_timeline_paint(&view->timeline, cr);
  g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy(cr);
  int count = 0;
  for (int y = top; y <= bottom; y++) {
    const guchar *row =
        cairo_image_surface_get_data(picture) + y * cairo_image_surface_get_stride(picture);
    count += (((const guint32 *)row)[SKEW_USUAL_NAMES_WIDTH + time] & 0xffffff) == color;
  }
  cairo_surface_destroy(picture);
  return count;
}

static void
test_only_ambiguous_messages_are_dashed(void)
{
  g_auto(View) certain = show("a/0: 0 event, 130 send 1\nb/1: 130 recv 0");
  g_auto(View) open = show("a/0: 0 event, 130 send 1\nb/1: 130 recv 0, 800 recv 0");
  g_assert_cmpuint(open.scene->causality->n_ambiguous, ==, 1);
  int top = (int)get_y(&open, 0) + 1, bottom = open.lanes->at[1].top + LANES_TOP - 2;
  SkewColor blank = open.timeline.palette->background;
  g_assert_cmpint(count_pixels(&certain, 130, top, bottom, blank), ==, 0);
  g_assert_cmpint(count_pixels(&open, 130, top, bottom, blank), >, 0);
}

static void
test_an_ambiguous_message_shows_its_other_sends(void)
{
  g_auto(View) view = show(RACE);
  SkewColor color = view.timeline.palette->selection;
  int y = (int)get_y(&view, 0), other_y = (int)get_y(&view, 1);
  g_assert_cmpint(count_pixels(&view, 100, y - 6, y + 6, color), ==, 0);
  SkewColor lane_color = view.timeline.palette->background;
  g_assert_cmpint(count_pixels(&view, 296, other_y, other_y, lane_color), ==, 1);

  g_assert_cmpint(click(&view, 100, y).kind, ==, SKEW_ITEM_MESSAGE);
  g_assert_cmpint(count_pixels(&view, 100, y - 6, y + 6, color), >, 0);
  g_assert_cmpint(count_pixels(&view, 296, other_y, other_y, lane_color), ==, 0);

  g_autoptr(SkewDetails) details =
      skew_details_new(view.subject, &(SkewTimingColumns){{{view.scene}}, 1});
  g_assert_cmpstr(details->heading, ==, "Ambiguous message");
  g_assert_cmpstr(skew_vector_last(&details->groups.at[0].facts).values[0], ==, "300 ns to 500 ns");
  g_assert_cmpuint(details->groups.at[1].facts.len, ==, 1);
  g_assert_cmpstr(details->groups.at[1].facts.at[0].values[0], ==, "300 ns");
  g_assert_null(details->groups.at[1].facts.at[0].values[1]);

  g_assert_cmpint(click(&view, 900, y).kind, ==, SKEW_ITEM_NONE);
}

static void
test_a_long_list_of_candidates_is_cut(void)
{
  g_autoptr(GString) sketch = g_string_new(NULL);
  for (int thread = 0; thread < 50; thread++)
    g_string_append_printf(sketch, "a/0: %d send 1\n", thread);
  g_string_append(sketch, "b/1:");
  for (int i = 0; i < 50; i++)
    g_string_append_printf(sketch, "%d recv 0,", 100 + i);
  g_auto(View) view = show(sketch->str);

  for (guint32 message = 0; message < 50; message++) {
    g_autoptr(SkewSubject) subject =
        skew_subject_new(skew_item_of_message(view.scene->causality, message), view.scene);
    g_autoptr(SkewDetails) details =
        skew_details_new(subject, &(SkewTimingColumns){{{view.scene}}, 1});
    g_assert_cmpuint(details->groups.at[1].facts.len, ==, SKEW_DETAILS_MAX_CANDIDATES + 1);
    g_assert_cmpstr(skew_vector_last(&details->groups.at[1].facts).title, ==, "and 19 more");
  }
}

static void
test_unmatched_ends_are_stubs(void)
{
  g_auto(View) view = show("a/0: 0 event, 200 send 1 tag=4\nb/1: 700 recv 0 tag=5");
  for (guint32 lane = 0; lane < 2; lane++) {
    int ring = lane == 0 ? 200 + SKEW_STUB_REACH : 700 - SKEW_STUB_REACH;
    int y = (int)get_y(&view, lane) - SKEW_STUB_REACH;
    g_assert_cmpint(count_pixels(&view, ring, y - 4, y + 4, view.timeline.palette->arrow), >, 0);
    g_autofree char *tooltip =
        skew_tooltip_dup_text(&view.timeline, SKEW_USUAL_NAMES_WIDTH + ring, y);
    assert_contains(tooltip, lane == 0 ? "Send without a receive" : "Receive without a send");
    assert_contains(tooltip, lane == 0 ? "Tag 4" : "Tag 5");
    g_assert_true(
        skew_item_equal(click(&view, ring, y),
                        (SkewItem){SKEW_ITEM_UNMATCHED, {lane, 1 - lane}, {lane, 1 - lane}}));
  }
}

static void
test_a_violation_selects_its_message(void)
{
  g_auto(View) view = show("a/0: 0 send 1, 500 send 1\nb/1: 100 recv 0, 300 recv 0");
  g_assert_cmpint(click(&view, 300, get_y(&view, 1)).kind, ==, SKEW_ITEM_VIOLATION);
  g_assert_cmpint(skew_scene_get_time(view.scene, view.subject->item.from), ==, 500);
}

static void
test_rows_lead_to_their_subjects(void)
{
  g_auto(View) view = show("a/0: 0 send 1, 10 send 1 tag=1, 20 recv 1 tag=2, 50 recv 1\n"
                           "b/1: 30 recv 0, 40 send 0, 60 send 0 tag=3");
  const SkewScene *scene = view.scene;
  g_autoptr(SkewTable) unmatched =
      new_listed_table("unmatched", scene->trace, scene->causality, scene->timing);
  g_autoptr(SkewTable) messages =
      new_listed_table("messages", scene->trace, scene->causality, scene->timing);
  static const gint64 unmatched_times[] = {10, 20, 60}, send_times[] = {0, 40};
  for (guint32 row = 0; row < G_N_ELEMENTS(unmatched_times); row++) {
    SkewItem item = skew_table_get_item(unmatched, row);
    g_autoptr(SkewSubject) subject = skew_subject_new(item, scene);
    g_assert_cmpint(skew_scene_get_time(scene, subject->item.from), ==, unmatched_times[row]);
  }
  for (guint32 row = 0; row < G_N_ELEMENTS(send_times); row++) {
    SkewItem item = skew_table_get_item(messages, row);
    g_autoptr(SkewSubject) subject = skew_subject_new(item, scene);
    g_assert_cmpint(skew_scene_get_time(scene, subject->item.from), ==, send_times[row]);
  }
}

static void
regroup(View *view, SkewLaneOptions options)
{
  skew_lanes_unref(view->lanes);
  view->timeline.lanes = view->lanes = skew_lanes_new(view->scene, &options, ROOM);
}

static void
test_a_slice_is_selected_unless_it_is_dimmed(void)
{
  g_auto(View) view =
      show("a/0: 0 enter main, 100 enter f, 200 leave f, 400 enter f, 600 leave f, 900 leave main");
  int y = (int)get_y(&view, 0);
  g_assert_true(
      skew_item_equal(click(&view, 300, y), skew_item_of_slice(view.scene->trace, 0, 0, 0)));
  g_assert_true(
      skew_item_equal(click(&view, 500, y), skew_item_of_slice(view.scene->trace, 0, 1, 1)));
  g_assert_cmpint(count_pixels(&view, 398, y, y, view.timeline.palette->selection), ==, 1);
  g_assert_cmpint(count_pixels(&view, 98, y, y, view.timeline.palette->selection), ==, 0);

  g_autoptr(SkewFilter) filter = skew_filter_new();
  skew_filter_search_regions(filter, view.scene->trace, "main");
  regroup(&view, (SkewLaneOptions){filter});
  g_assert_cmpint(click(&view, 500, get_y(&view, 0)).kind, ==, SKEW_ITEM_NONE);
}

static void
test_a_bracket_or_ribbon_selects_its_collective(void)
{
  g_auto(View) view = show("a/0: 0 begin, 100 barrier, 400 begin, 600 barrier\n"
                           "b/1: 0 begin, 100 barrier, 500 begin, 600 barrier");
  const SkewLane *lanes = view.lanes->at;
  double floor = LANES_TOP + skew_lane_get_slices_bottom(&lanes[0]);
  g_assert_true(skew_item_equal(click(&view, 450, floor), skew_item_of_collective(1)));
  double ribbon = LANES_TOP + skew_lane_get_level_top(&lanes[1], 0) - 1;
  g_assert_true(skew_item_equal(click(&view, 50, ribbon), skew_item_of_collective(0)));
  g_assert_cmpint(click(&view, 300, floor).kind, ==, SKEW_ITEM_NONE);
  g_autofree char *tooltip =
      skew_tooltip_dup_text(&view.timeline, SKEW_USUAL_NAMES_WIDTH + 450, floor);
  assert_contains(tooltip, "Collective: Barrier\n2 members");
}

static void
test_a_collapsed_host_keeps_its_locations_apart(void)
{
  g_auto(View) view = show("a/0: 0 event\na/1: 0 event, 700 event, 300 event\nb/2: 0 event");
  g_autoptr(SkewArrangement) arrangement = skew_arrangement_new_copy(NULL, view.scene->trace);
  arrangement->of[SKEW_LANE_HOST][0].is_collapsed = TRUE;
  regroup(&view, (SkewLaneOptions){.arrangement = arrangement});
  double y = LANES_TOP + view.lanes->at[0].top + SKEW_MARK_RADIUS + 1;
  g_assert_true(skew_item_equal(click(&view, 300, y),
                                skew_item_of_interval(SKEW_ITEM_STEP, (SkewEventRef){1, 2})));
}

static void
test_a_highlight_follows_a_lined_up_lane(void)
{
  g_auto(View) view = show("a/0: 0 enter f, 900 leave f\n"
                           "b/1: 5000000000 event, 5000000300 enter f, 5000000600 leave f");
  view.timeline.spacing.lines_up = TRUE;
  int y = (int)get_y(&view, 1);
  g_assert_true(
      skew_item_equal(click(&view, 450, y), skew_item_of_slice(view.scene->trace, 1, 0, 0)));
  g_assert_cmpint(count_pixels(&view, 298, y, y, view.timeline.palette->selection), ==, 1);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(only_ambiguous_messages_are_dashed);
  ADD_TEST(an_ambiguous_message_shows_its_other_sends);
  ADD_TEST(a_long_list_of_candidates_is_cut);
  ADD_TEST(unmatched_ends_are_stubs);
  ADD_TEST(a_violation_selects_its_message);
  ADD_TEST(rows_lead_to_their_subjects);
  ADD_TEST(a_slice_is_selected_unless_it_is_dimmed);
  ADD_TEST(a_bracket_or_ribbon_selects_its_collective);
  ADD_TEST(a_collapsed_host_keeps_its_locations_apart);
  ADD_TEST(a_highlight_follows_a_lined_up_lane);
  return g_test_run();
}
