/* Every number that the clock fit assumes of networks and clocks, or that steers its search. What
 * depends on the network is a multiple of a latency or a scatter that the fit measures; what is
 * absolute comes from CPUs and crystals. */
#pragma once

#include <glib.h>

typedef enum {
  SKEW_SHAPE_OFFSET,
  SKEW_SHAPE_DRIFT,
  SKEW_SHAPE_ANY, /* the simplest that the evidence needs, with wander and steps */
} SkewShape;

/* fit/parameters.c gives the unit and the reason of each. Times are in the trace's ticks. */
typedef struct {
  SkewShape shape;
  guint32 reference; /* a clock */
  double min_wait_receives, min_wait, copy_per_byte, small_bytes, size_factor, slowest_per_byte,
      min_work_jitter, slow_collective, clock_observations, observation_period, min_observations,
      max_observations, max_surplus, min_sample, max_sample;
  double quantile, scatter_jitters, min_scatter, min_latency_scatters, outlier_spreads, run_odds,
      rough_spreads;
  double congestion_spreads, like_jitters, route_bias, collective_bias, transfer_bias,
      systematic_scatters, one_way_scatters, max_own_latencies, latency_hold, latency_growth,
      default_latency, min_latency, max_latency, start_scatter, credible_violations, sharp_scatters,
      certain_skew;
  double prior_rows, gain_factor, bend_rows, hard_factor, bound_reach, rounding, min_pull,
      pull_slack, part_rows, division, knot_cost, step_cost, dart_cost, violation_cost,
      few_contradictions, credible_biases, usual_drift, max_drift, max_slew, min_step_rate,
      min_step, step_misfit, min_leap, max_setbacks;
  double min_gain, max_rounds, max_passes, many_events, solution_work, last_work, min_iterations,
      max_iterations, max_instants, min_instants, max_misfit, max_host_misfit;
} SkewFitParameters;

SkewFitParameters skew_fit_parameters_get_default(guint64 ticks_per_second);
