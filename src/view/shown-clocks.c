#include "view/shown-clocks.h"

#include "base/references.h"

SkewShownClocks *
skew_shown_clocks_new(const SkewClocks *clocks, const SkewTrace *trace, const SkewFilter *filter)
{
  SkewShownClocks *shown = g_atomic_rc_box_new0(SkewShownClocks);
  g_autofree guint8 *passes = g_new0(guint8, clocks->clocks.len);

  shown->n_all = clocks->clocks.len;
  shown->measurements = skew_measurements_new(clocks, trace);
  shown->is_remainder = skew_measurements_are_applied(trace);
  for (guint32 i = 0; i < trace->processes.len; i++)
    passes[clocks->of_process[i]] |= skew_filter_shows_process(filter, i);
  for (guint32 i = 0; i < trace->locations.len; i++)
    passes[clocks->of_location[i]] |=
        skew_filter_shows_process(filter, trace->locations.at[i].process);
  for (guint32 i = 0; i < shown->n_all; i++) {
    if (passes[i])
      skew_vector_push(&shown->clocks, i);
    shown->has_measurements |= passes[i] && shown->measurements[i].all.len > 0;
  }
  return shown;
}

static void
clear_shown(gpointer data)
{
  SkewShownClocks *shown = data;
  for (guint32 i = 0; i < shown->n_all; i++)
    skew_vector_clear(&shown->measurements[i].all);
  g_free(shown->measurements);
  skew_vector_clear(&shown->clocks);
}

SKEW_DEFINE_REFERENCES(SkewShownClocks, skew_shown_clocks, clear_shown)

guint32
skew_shown_clocks_find(const SkewShownClocks *shown, guint32 clock)
{
  guint32 position = SKEW_BISECT(k, 0, shown->clocks.len, shown->clocks.at[k] < clock);
  return position < shown->clocks.len && shown->clocks.at[position] == clock ? position : SKEW_NONE;
}
