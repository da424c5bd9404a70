#include "model/measurements.h"

#include "base/duration.h"

#include <math.h>

static gint64
confine(__int128 value)
{
  return (gint64)CLAMP(value, SKEW_TIME_MIN, SKEW_TIME_MAX);
}

/* The value at `x` of the line through two points. */
static gint64
interpolate(__int128 x, __int128 x0, gint64 y0, __int128 x1, gint64 y1)
{
  double rise = x1 > x0 ? (double)(x - x0) / (double)(x1 - x0) * (double)((__int128)y1 - y0) : 0;
  return confine((__int128)y0 + llround(CLAMP(rise, -0x1p62, 0x1p62)));
}

/* The threads of a process share its offsets. Readers ignore a single one. */
static const SkewLocation *
find_measured(const SkewTrace *trace, const SkewProcess *process)
{
  for (guint32 i = 0; i < process->n_locations; i++)
    if (trace->locations.at[process->first_location + i].recorded_offsets.len > 1)
      return &trace->locations.at[process->first_location + i];
  return NULL;
}

static __int128
get_master_time(SkewRecordedOffset recorded)
{
  return (__int128)recorded.time + recorded.offset;
}

static gint64
get_offset_at(const SkewLocation *location, __int128 master_time)
{
  if (!location)
    return 0;
  const SkewRecordedOffset *at = location->recorded_offsets.at;
  guint32 next =
      SKEW_BISECT(k, 1, location->recorded_offsets.len - 1, get_master_time(at[k]) <= master_time);
  return interpolate(master_time, get_master_time(at[next - 1]), at[next - 1].offset,
                     get_master_time(at[next]), at[next].offset);
}

/* The error is known by aligned time, so its first guess is refined once. */
static gint64
align(const SkewClock *clock, const SkewTrace *trace, __int128 stamp)
{
  gint64 guess = confine(stamp - skew_ns_to_ticks(clock->offset.error_ns, trace->ticks_per_second));
  return confine(stamp - skew_ns_to_ticks(skew_clock_sample_at(clock, guess).error_ns,
                                          trace->ticks_per_second));
}

gboolean
skew_measurements_are_applied(const SkewTrace *trace)
{
  return trace->notices.count[SKEW_NOTICE_OFFSETS_APPLIED] > 0;
}

SkewMeasurements *
skew_measurements_new(const SkewClocks *clocks, const SkewTrace *trace)
{
  SkewMeasurements *of_clock = g_new0(SkewMeasurements, clocks->clocks.len);
  g_autofree const SkewLocation **firsts = g_new0(const SkewLocation *, clocks->clocks.len);

  for (guint32 i = 0; i < trace->processes.len; i++)
    if (!firsts[clocks->of_process[i]])
      firsts[clocks->of_process[i]] = find_measured(trace, &trace->processes.at[i]);

  for (guint32 i = 0; i < trace->processes.len; i++) {
    const SkewLocation *location = find_measured(trace, &trace->processes.at[i]);
    const SkewClock *clock = &clocks->clocks.at[clocks->of_process[i]];
    SkewMeasurements *measurements = &of_clock[clocks->of_process[i]];

    for (guint32 j = 0; location && j < location->recorded_offsets.len; j++) {
      SkewRecordedOffset recorded = location->recorded_offsets.at[j];
      __int128 master_time = get_master_time(recorded),
               stamp = skew_measurements_are_applied(trace) ? master_time : recorded.time;
      gint64 ahead = get_offset_at(firsts[clock->anchor], master_time) - recorded.offset;
      skew_vector_push(&measurements->all, (SkewMeasurement){align(clock, trace, stamp),
                                                             skew_trace_to_ns(trace, ahead)});
    }
    if (!measurements->n_of_first)
      measurements->n_of_first = measurements->all.len;
  }
  return of_clock;
}

gint64
skew_measurements_get_at(const SkewMeasurements *measurements, gint64 time)
{
  const SkewMeasurement *at = measurements->all.at;
  guint32 next = SKEW_BISECT(k, 1, measurements->n_of_first - 1, at[k].time <= time);
  return interpolate(time, at[next - 1].time, at[next - 1].ahead_ns, at[next].time,
                     at[next].ahead_ns);
}

gint64
skew_measurements_get_distance(const SkewMeasurements *measurements, const SkewClock *clock)
{
  gint64 furthest = 0;
  for (guint32 i = 0; i < measurements->all.len; i++) {
    SkewMeasurement measured = measurements->all.at[i];
    __int128 distance =
        (__int128)measured.ahead_ns - skew_clock_sample_at(clock, measured.time).error_ns;
    furthest = MAX(furthest, confine(ABS(distance)));
  }
  return furthest;
}
