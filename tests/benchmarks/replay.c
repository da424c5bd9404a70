/* Prints how long a seek of a Kaira run's marking takes, and a frame of two nets. */
#include "render/net/net-sheet.h"
#include "support/net-run.h"
#include "support/sketch.h"

#include <stdio.h>

#define N_ROUNDS 2000000
#define N_SEEKS 200

static double
get_milliseconds(gint64 since)
{
  return (double)(g_get_monotonic_time() - since) / 1000;
}

static void
measure(guint n_processes)
{
  g_autoptr(Scratch) scratch = scratch_new();
  g_free(net_run_write_random(scratch_path(scratch, "run.kth"), n_processes, N_ROUNDS, 1).at);
  g_autoptr(Run) run = run_new_from_file(scratch_path(scratch, "run.kth"));
  g_autoptr(SkewScene) scene =
      skew_scene_new(run->trace, run->causality, run->trace->original, NULL, NULL, NULL);
  g_autoptr(GRand) rand = g_rand_new_with_seed(1);
  gint64 start = g_get_monotonic_time();
  g_autoptr(SkewReplay) replay = skew_replay_new(run->trace, run->causality, NULL, NULL);
  double index = get_milliseconds(start), seek = 0, frame = 0;
  SkewNetSheet sheet = {replay,
                        0,
                        {{scene}, {scene, TRUE}},
                        2,
                        .selected = SKEW_NONE,
                        .palette = skew_palette_get(FALSE),
                        .width = 1600,
                        900};
  cairo_surface_t *image =
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, sheet.width, sheet.height);
  cairo_t *cr = cairo_create(image);

  /* The first frame loads the fonts. */
  skew_net_sheet_paint(&sheet, cr);
  for (int i = 0; i < N_SEEKS; i++) {
    gint64 time = (gint64)(g_rand_double(rand) * (double)skew_scene_get_duration(scene));

    start = g_get_monotonic_time();
    SkewMarking marking = skew_replay_seek(replay, scene->timing, time, NULL);
    seek = MAX(seek, get_milliseconds(start));
    skew_marking_clear(&marking);
    sheet.playhead = skew_playhead_at(scene, 0, skew_scene_get_duration(scene) - time);
    start = g_get_monotonic_time();
    skew_net_sheet_paint(&sheet, cr);
    frame = MAX(frame, get_milliseconds(start));
  }
  printf("| %u | %.1f million | %.0f ms | %.1f ms | %.1f ms |\n", n_processes,
         (double)run->trace->n_events / 1e6, index, seek, frame);
  cairo_destroy(cr);
  cairo_surface_destroy(image);
}

int
main(void)
{
  printf("| Processes | Events | Index, once | Slowest seek | Slowest frame "
         "|\n|---|---|---|---|---|\n");
  measure(8);
  measure(64);
  measure(256);
  return 0;
}
