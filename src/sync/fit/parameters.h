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
  double min_wait_receives, min_wait, copy_per_byte, kernel_wait, small_bytes, size_factor,
      slowest_per_byte, open_sends, wait_scatters, min_work_jitter, max_uneven, uneven_jitter,
      polling_share, false_last_share, slow_collective, clock_observations, observation_period,
      min_observations, max_observations, max_surplus, pair_observations, call_peers, min_sample,
      max_sample, many_tight_rows;
  double quantile, spread_low, spread_high, awake_share, scatter_jitters, min_scatter, max_scatter,
      min_latency_scatters, max_latency_scatters, lead_share, early_spreads, outlier_spreads,
      run_odds, rough_spreads;
  double congestion_spreads, like_jitters, route_bias, collective_bias, transfer_bias, exit_jitters,
      systematic_scatters, one_way_scatters, max_own_latencies, latency_hold, latency_growth,
      default_latency, min_latency, slow_latency, max_latency, start_scatter, credible_violations,
      sharp_scatters, certain_skew, likely_deviations, certain_errors, least_skew;
  double prior_rows, gain_factor, bend_rows, hard_factor, order_share, bound_reach, rounding,
      min_pull, pull_slack, part_rows, division, gross_slack, spike_knots, min_sweep,
      max_dispersion, knot_cost, tail_cost, step_cost, violation_cost, dart_cost, hint_cost,
      setback_violations, max_votes, zigzag_steps, zigzag_stretches, zigzag_knots, zigzag_misfit,
      max_overlap, few_contradictions, false_share, credible_biases, chance_rows, chance_share,
      centring_rounds, least_drift, usual_drift, max_drift, max_slew, min_step_rate, min_step,
      step_misfit, lasting_rows, like_jumps, max_setbacks, max_deep_setbacks;
  double few_rows, many_rows, min_gain, min_sampled_gain, fine_tries, rough_tries, min_mending,
      max_rounds, max_passes, min_passes, pass_rows, pass_scatters, pass_violations, many_events,
      draft_rounds, solution_work, min_iterations, max_iterations, last_work, max_instants,
      min_instants, rough_misfit, max_misfit, max_host_misfit, contradiction_strain;
} SkewFitParameters;

SkewFitParameters skew_fit_parameters_get_default(guint64 ticks_per_second);

/* Changes them so that the search takes other turns. */
#define SKEW_FIT_VARIANTS 3
void skew_fit_parameters_vary(SkewFitParameters *parameters, guint variant);
