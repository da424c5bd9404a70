#include "render/charts/chart.h"
#include "render/net/net-layout.h"
#include "render/net/net-sheet.h"
#include "support/net-run.h"
#include "support/sketch.h"

#include <math.h>

#define WIDTH 640
#define HEIGHT 400

static guint
count_red(const SkewNetSheet *sheet)
{
  cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create(image);
  guint n = 0;

  skew_net_sheet_paint(sheet, cr);
  g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_surface_flush(image);
  for (int i = 0; i < WIDTH * HEIGHT; i++)
    n += (((const guint32 *)cairo_image_surface_get_data(image))[i] & 0xffffff) ==
         sheet->palette->violation;
  cairo_destroy(cr);
  cairo_surface_destroy(image);
  return n;
}

static void
test_only_an_early_token_is_red(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_from_file(net_run_write_example(scratch));
  g_autoptr(SkewCorrection) correction = run_correct(run, "");
  g_autoptr(SkewScene) before = skew_scene_new(run->trace, run->causality, run->trace->original,
                                               NULL, NULL, NULL),
                       after = skew_scene_new(run->trace, run->causality, correction->timing, NULL,
                                              NULL, NULL);
  g_autoptr(SkewReplay) replay = skew_replay_new(run->trace, run->causality, NULL, NULL);

  for (int dark = FALSE; dark <= TRUE; dark++) {
    SkewNetSheet sheet = {replay,
                          1,
                          {{before}},
                          1,
                          skew_playhead_at(before, 1, 160),
                          NULL,
                          SKEW_NONE,
                          .palette = skew_palette_get(dark),
                          .width = WIDTH,
                          HEIGHT,
                          {.legend = TRUE}};

    g_assert_cmpuint(count_red(&sheet), >, 300);
    sheet.panes->scene = after;
    g_assert_cmpuint(count_red(&sheet), ==, 0);
  }
}

static void
test_edges_run_from_border_to_border_through_their_bends(void)
{
  enum {
    EDGE = 7
  };
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_from_file(net_run_write_example(scratch));
  g_auto(SkewPen) pen = skew_pen_for_measuring(NULL, skew_palette_get(FALSE), NULL);
  g_auto(SkewNetLayout) layout = skew_net_layout(&run->trace->nets, 1, &pen);
  const SkewNetRoute *route = &layout.routes[EDGE];

  g_assert_cmpuint(route->len, ==, 4);
  g_assert_cmpfloat_with_epsilon(route->at[0].y, 0, 0.01);
  g_assert_cmpfloat_with_epsilon(route->at[0].x, 135 + 65 * 18.0 / 58, 0.01);
  g_assert_cmpfloat_with_epsilon(hypot(route->at[3].x - 300, route->at[3].y - 10.5), 25, 0.01);
  g_assert_cmpuint(skew_net_layout_find(&layout, (SkewNetPoint){225, -38}, 3), ==, EDGE);
  /* The inscription stays where its author put it. */
  g_assert_cmpfloat(skew_vector_last(&layout.texts).box.left, ==, 206);
}

/* The example's inscriptions all lie on their transitions. */
static void
test_inscriptions_leave_what_they_would_cover(void)
{
  g_autoptr(Run) run = run_new_from_file(DATA_DIR "/../../data/examples/ring");
  g_auto(SkewPen) pen = skew_pen_for_measuring(NULL, skew_palette_get(FALSE), NULL);
  g_auto(SkewNetLayout) layout = skew_net_layout(&run->trace->nets, 0, &pen);
  guint n = 0;

  SKEW_FOR_EACH (text, &layout.texts) {
    if (run->trace->nets.items.at[text->item].kind != SKEW_NET_EDGE)
      continue;
    g_assert_cmpuint(skew_net_layout_find(&layout, skew_net_box_get_centre(text->box), 0), ==,
                     text->item);
    n++;
  }
  g_assert_cmpuint(n, ==, 11);
}

static void
test_the_charts_show_each_firing_and_each_count(void)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_autoptr(Run) run = run_new_from_file(net_run_write_example(scratch));
  SkewScope scope = skew_scope(run->trace, run->causality, run->trace->original, NULL);

  for (int of_places = FALSE; of_places <= TRUE; of_places++) {
    const SkewListing *listing = skew_listing_find(of_places ? "places" : "transitions");
    g_autoptr(SkewTable) table = listing->make(&scope, NULL, NULL);
    g_autoptr(SkewChart) chart = skew_chart_new(listing->chart, table, &scope);
    SkewChartView view = {chart, skew_palette_get(FALSE), NULL, WIDTH, HEIGHT, SKEW_NONE};
    double widths[2] = {0};

    for (int x = 0; x < WIDTH; x += 4)
      for (int y = 60; y < 90; y += 26)
        if (skew_chart_find_row(&view, x, y) != SKEW_NONE)
          widths[skew_chart_find_row(&view, x, y)]++;
    /* The transitions take 120 and 80 ns. The token stays for 150 ns, and is gone for 80. */
    g_assert_cmpfloat_with_epsilon(widths[0] / widths[1], of_places ? 150.0 / 80 : 1.5, 0.15);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ADD_TEST(only_an_early_token_is_red);
  ADD_TEST(edges_run_from_border_to_border_through_their_bends);
  ADD_TEST(inscriptions_leave_what_they_would_cover);
  ADD_TEST(the_charts_show_each_firing_and_each_count);
  return g_test_run();
}
