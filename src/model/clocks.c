#include "model/clocks.h"

#include "base/references.h"

#include <glib/gi18n.h>

static const struct {
  const char *name, *title;
} models[] = {
    [SKEW_CLOCK_REFERENCE] = {"reference", NC_("clock model", "Reference")},
    [SKEW_CLOCK_UNRELATED] = {"unrelated", NC_("clock model", "Unrelated")},
    [SKEW_CLOCK_RIGHT] = {"right", NC_("clock model", "No error found")},
    [SKEW_CLOCK_UNDETERMINED] = {"undetermined", NC_("clock model", "Undetermined")},
    [SKEW_CLOCK_OFFSET] = {"offset", NC_("clock model", "Offset")},
    [SKEW_CLOCK_DRIFT] = {"drift", NC_("clock model", "Drift")},
    [SKEW_CLOCK_WANDER] = {"wander", NC_("clock model", "Wander")},
    [SKEW_CLOCK_MANUAL] = {"manual", NC_("clock model", "Set by hand")},
};

SkewClocks *
skew_clocks_new(void)
{
  return g_atomic_rc_box_new0(SkewClocks);
}

#define UNSHARE(vector)                                                                            \
  ((vector)->capacity = (vector)->len,                                                             \
   (vector)->at = g_memdup2((vector)->at, (vector)->len * sizeof *(vector)->at))

SkewClocks *
skew_clocks_new_copy(const SkewClocks *clocks)
{
  SkewClocks *copy = g_atomic_rc_box_dup(sizeof *clocks, (gpointer)clocks);

  copy->of_process = g_memdup2(clocks->of_process, clocks->n_processes * sizeof(guint32));
  copy->of_location = g_memdup2(clocks->of_location, clocks->n_locations * sizeof(guint32));
  copy->contradictions.len = 0;
  UNSHARE(&copy->contradictions);
  UNSHARE(&copy->clocks);
  SKEW_FOR_EACH (clock, &copy->clocks) {
    clock->name = g_strdup(clock->name);
    clock->host_name = g_strdup(clock->host_name);
    UNSHARE(&clock->steps);
    UNSHARE(&clock->samples);
  }
  return copy;
}

static void
clear_clocks(gpointer data)
{
  SkewClocks *clocks = data;
  for (guint32 i = 0; i < clocks->clocks.len; i++) {
    g_free(clocks->clocks.at[i].name);
    g_free(clocks->clocks.at[i].host_name);
    g_free(clocks->clocks.at[i].steps.at);
    g_free(clocks->clocks.at[i].samples.at);
  }
  g_free(clocks->clocks.at);
  g_free(clocks->of_process);
  g_free(clocks->of_location);
  g_free(clocks->contradictions.at);
}

SKEW_DEFINE_REFERENCES(SkewClocks, skew_clocks, clear_clocks)

static gint64
blend(gint64 from, gint64 to, double share, gint64 open)
{
  return from == open || to == open ? open : from + (gint64)(share * (double)(to - from));
}

SkewClockSample
skew_clock_sample_at(const SkewClock *clock, gint64 time)
{
  const SkewClockSample *samples = clock->samples.at;
  guint32 after = SKEW_BISECT(k, 0, clock->samples.len, samples[k].time <= time);

  if (!clock->samples.len)
    return clock->offset;
  if (after == 0 || after == clock->samples.len)
    return samples[after ? after - 1 : 0];

  SkewClockSample from = samples[after - 1], to = samples[after];
  double share = (double)(time - from.time) / (double)(to.time - from.time);
  return (SkewClockSample){time, blend(from.error_ns, to.error_ns, share, SKEW_OPEN_LOW),
                           blend(from.low_ns, to.low_ns, share, SKEW_OPEN_LOW),
                           blend(from.high_ns, to.high_ns, share, SKEW_OPEN_HIGH)};
}

const char *
skew_clock_model_get_name(SkewClockModel model)
{
  return models[model].name;
}

const char *
skew_clock_model_get_title(SkewClockModel model)
{
  return g_dpgettext2(NULL, "clock model", models[model].title);
}
