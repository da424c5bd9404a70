#include "sync/fit/parameters.h"

#include "model/large-sends.h"

SkewFitParameters
skew_fit_parameters_get_default(guint64 ticks_per_second)
{
  const double s = (double)ticks_per_second, ms = s / 1e3, us = s / 1e6, ppm = 1e-6;

  return (SkewFitParameters){
      .shape = SKEW_SHAPE_ANY,

      /* A receive whose message is already there returns sooner than this many quick ones of its
         location, or than this time, plus the time to copy its bytes. */
      .min_wait_receives = 15,
      .min_wait = 10 * us,
      .copy_per_byte = s / 2e9,
      /* The kernels of a send and its receive differ by less unless one has waited. */
      .kernel_wait = 100 * us,
      /* Bytes, beyond which a size shows in the delay, and the factor from one class of sizes to
         the next. Where nothing measures a transfer, it may take the third. */
      .small_bytes = SKEW_SMALL_BYTES,
      .size_factor = 8,
      .slowest_per_byte = s / 100e6,
      /* The latest sends, which a call may complete. A halo in three dimensions has 26 a field. */
      .open_sends = 512,
      /* Scatters, by which waits vary at least where work makes them but not the delays. */
      .wait_scatters = 5,
      /* The share by which the time between two messages varies at least, if work fills it. */
      .min_work_jitter = 1e-4,
      /* Shares. A message that shows polling lies no further than the first from the middle between
         its neighbours, and on their line within the second times that. The third of them must. */
      .max_uneven = 0.4,
      .uneven_jitter = 0.1,
      .polling_share = 0.25,
      /* Of a link's rows. So few may be taken for the last of their calls by mistake. */
      .false_last_share = 0.005,
      /* Times the median on its communicator. Members need not leave a slower one together. */
      .slow_collective = 2,
      /* Observations of each clock, and the time for one more, as a daemon acts once a minute. */
      .clock_observations = 128,
      .observation_period = s / 2,
      /* Observations in all, which take a fraction of a second and some seconds to fit. A sample
         has no more than the third times what its clocks need. */
      .min_observations = 40000,
      .max_observations = 300000,
      .max_surplus = 16,
      /* Observations of a pair that is sampled at all: its start, its middle and its end. */
      .pair_observations = 3,
      /* Messages of a call, each from another peer. Only the last is tight, so the others come on
         top of the sample, which they make at most so many times as large. */
      .call_peers = 4,
      /* Numbers: the fewest that give a quantile, and as many as give it well. */
      .min_sample = 8,
      .max_sample = 128,
      /* Tight rows of a clock or a link. No curve passes through so many by chance. */
      .many_tight_rows = 32,

      /* The share of a link's tight rows that are faster than its latency. Noise only delays, so
         this is low; any lower, and it takes too many messages to see a bend. */
      .quantile = 0.2,
      /* Shares of a link's tight rows. Its spread is measured between the first two, which lie
         around the quantile, or from the third up to that, where most receivers sleep. */
      .spread_low = 0.05,
      .spread_high = 0.35,
      .awake_share = 0.02,
      /* Jitters. Exponential noise has a mean of 1.6, but neighbouring delays are alike. */
      .scatter_jitters = 2.5,
      /* Latencies. No link is more regular. */
      .min_scatter = 0.1,
      /* Only a misfit gives more, and rows would then weigh too little for the solver. */
      .max_scatter = 3600 * s,
      /* Scatters, between which a latency lies that nothing measures. */
      .min_latency_scatters = 0.5,
      .max_latency_scatters = 5,
      /* Of a collective's lead, what counts as latency for that. All members share the rest. */
      .lead_share = 0.25,
      /* Spreads. Noise only delays, so a row that is this early shows a misfit. */
      .early_spreads = 2,
      /* Spreads. A message that is this late has met a sleeping receiver, unless it lies in a run
         of late ones whose odds are below e to the minus second. */
      .outlier_spreads = 4,
      .run_odds = 9,
      /* Spreads. The same for an exit from a collective while the curves misfit. All are measured
         from one member, whose misfit makes them late together. */
      .rough_spreads = 40,

      /* Spreads. Where even the fastest messages are this late, the network is congested. */
      .congestion_spreads = 3,
      /* Times. The two directions of a network are about as regular as each other. */
      .like_jitters = 3,
      /* Latencies, by which routes differ, the hosts' places in a collective's tree, and large
         messages, which wait for each other. No evidence can show that. */
      .route_bias = 0.12,
      .collective_bias = 0.2,
      .transfer_bias = 0.5,
      /* Jitters. Members that leave a long collective so regularly, as NCCL's kernels do, leave it
         no further apart than this. */
      .exit_jitters = 10,

      /* Scatters. What does not average out, as latencies change with a program's phases. */
      .systematic_scatters = 0.1,
      /* Scatters. The same on a one-way link, where such a change looks just like wander. */
      .one_way_scatters = 0.5,
      /* Links. Each own latency couples all knots of two curves; more biases average out. */
      .max_own_latencies = 48,
      /* Of a link's rows. Its own latency is held by as many, or a few misfits would move a clock.
       */
      .latency_hold = 0.1,
      /* Times, in one solution. Where nothing measures a latency, it could else drift anywhere. */
      .latency_growth = 8,
      /* What a one-way link takes if nothing measures it: a fast interconnect, or the user's
         minimum delay. Ethernet takes the third. Up to the fourth, a delay may be a cluster's. */
      .default_latency = MAX(us, 1),
      .min_latency = 0,
      .slow_latency = 100 * us,
      .max_latency = ms,
      /* How far apart processes usually leave MPI_Init. */
      .start_scatter = 30 * ms,
      /* Worst violations. Clocks of one run are about equally bad, so a longer delay is a delay,
         unless it is that many scatters long, which no network is, or longer than anyone sleeps. */
      .credible_violations = 10,
      .sharp_scatters = 100,
      .certain_skew = 10 * s,
      /* Deviations. A normal error lies within so many 19 times in 20, which is the likely error.
       */
      .likely_deviations = 2,
      /* Likely errors, and a time. An offset that collectives show to exceed both is certain too.
       */
      .certain_errors = 10,
      .least_skew = 100 * us,

      /* Tight rows. It counts for at least this that a clock stays as recorded, which breaks ties.
         A change of its error counts the second times as much, and a bend as the third. */
      .prior_rows = 0.003,
      .gain_factor = 3,
      .bend_rows = 0.3,
      /* Times the weight of an early row. Such a bound holds against all the rows around it. */
      .hard_factor = 50,
      /* Of a clock's tight rows. That its curve does not run backwards counts as much again. */
      .order_share = 0.25,
      /* Spreads. A bound with more slack is left out of a solution. */
      .bound_reach = 30,
      /* Scatters. A loss is rounded over this, which averages the rows near its corner. */
      .rounding = 0.3,
      /* Tight rows. Knots are tried where a run of rows pulls one way by this times the logarithm
         of their number, less the second for each. A run gets a knot for each third, and a gross
         misfit one for each fourth times the root of that number. */
      .min_pull = 1.1,
      .pull_slack = 0.25,
      .part_rows = 24,
      .division = 0.5,
      /* Contradictions. A gross misfit ends where the rows that fit outnumber them by one in this.
       */
      .gross_slack = 1.0 / 16,
      /* Knots of a spike around a false bound, which can only go together. Longer runs are tried
         once a sweep removes less than the second share. */
      .spike_knots = 4,
      .min_sweep = 0.125,
      /* Times. Residuals that are alike prove less, but a knot gets no dearer than this. */
      .max_dispersion = 2,
      /* Natural logarithms of odds: what a knot must explain, a step, a violation, and two steps
         that cancel. */
      .knot_cost = 6,
      .step_cost = 24,
      .violation_cost = 40,
      .dart_cost = 600,
      /* The same for each factor of e by which a tight row is further off than `sharp_scatters`.
         Without it, the few rows after a step near the end of a run could not pay for the step. */
      .tail_cost = 1,
      /* The same for what only suggests an event's side of a step back: that it is simultaneous
         with another, or in order with the instant of the step. */
      .hint_cost = 10,
      /* Violations, which a step back that shows in a location's own stamps outweighs. */
      .setback_violations = 3,
      /* Events of each location that vote on a step back, on either side. A leap of hours has all
       * events near it.
       */
      .max_votes = 256,
      /* A curve zigzags around a step back for fewer steps' lengths than the first, and in no more
         steep stretches and knots than the next two. One step must fit the rows within the last. */
      .zigzag_steps = 8,
      .zigzag_stretches = 4,
      .zigzag_knots = 128,
      .zigzag_misfit = 10 * ms,
      /* Of a curve's length. A steep stretch that is longer is a drift, and a step back that is
         longer overlaps so many rows that the fit needs them. */
      .max_overlap = 0.125,
      /* Bounds, and a share of them. So many false ones are a slip of the recorder, and no reason
         to doubt a curve. */
      .few_contradictions = 3,
      .false_share = 3e-4,
      /* Biases. Within this, a clock is not said to drift, and its fastest rows may centre it. */
      .credible_biases = 3.5,
      /* Rows, or a share of them if that is less. The very fastest may be a chance, or a misfit. */
      .chance_rows = 3,
      .chance_share = 0.05,
      /* Rounds of centring the clocks, each of which moves its neighbours' middle. */
      .centring_rounds = 3,
      /* Crystals that nothing has synchronized are hardly ever closer than this. */
      .least_drift = 10 * ppm,
      /* Crystals mostly differ by the first, and a wrong calibration by up to the second. Linux
         slews a clock by the third at most, so what is steeper than the fourth is a step... */
      .usual_drift = 100 * ppm,
      .max_drift = 10000 * ppm,
      .max_slew = 500 * ppm,
      .min_step_rate = 800 * ppm,
      /* ...if it is higher than this time, and no outlier. A violation by less than the second, as
         a share of a step's size, may be a misfit of the curves next to it. */
      .min_step = MAX(20 * us, 2),
      .step_misfit = 0.02,
      /* Tight rows on either side that show a jump to last, and the share of its size within which
         they, and other links, agree with it. */
      .lasting_rows = 4,
      .like_jumps = 0.25,
      /* A clock whose stamps go back more often jitters, which is for the logical clock to mend.
         Steps of over `max_latency` are no jitter, and only the time to sort them out limits them.
       */
      .max_setbacks = 256,
      .max_deep_setbacks = 4096,

      /* Rows, on which a round takes a hundredth of a second, and nearly a second. */
      .few_rows = 20000,
      .many_rows = 150000,
      /* Natural logarithms of odds for each row. The search ends with a round that gains less, or
         less than the second if another pass follows. The first is added for each `few_rows`. */
      .min_gain = 0.01,
      .min_sampled_gain = 0.05,
      /* Such rounds that it takes all the same while bounds are violated: once the curves fit,
         and before. One that mends the third share of the violations is kept at any cost. */
      .fine_tries = 2,
      .rough_tries = 5,
      .min_mending = 0.25,
      /* Rounds of adding knots, and passes over the trace. Few fits need half as many. A sample of
         `pass_rows` has the time for one pass more than the fewest. */
      .max_rounds = 30,
      .max_passes = 8,
      .min_passes = 2,
      .pass_rows = 80000,
      /* Scatters, and violations for each `pass_rows`, both times the passes so far. Lower or fewer
         ones are left to the logical clock. */
      .pass_scatters = 2,
      .pass_violations = 4,
      /* Events. With more, only the first pass is spent on violations that are lower than a step,
         and it ends that many rounds after its curves fit, as the second one refines them anyway.
       */
      .many_events = 4e6,
      .draft_rounds = 1,
      /* Terms times iterations of a solution, which take a hundredth of a second. Fewer iterations
         than the second mend no misfit, and more than the third change nothing. */
      .solution_work = 100000,
      .min_iterations = 3,
      .max_iterations = 60,
      /* The same for the last one, in which a clock may have to leave thousands of bounds. */
      .last_work = 600000,
      /* Instants at which the intervals are found: enough for a chart, or a table of many clocks.
       */
      .max_instants = 512,
      .min_instants = 32,
      /* Of the rows. With more that contradict them, the curves are still rough, or in the end
         wrong; beyond the third, the processes of a host may have clocks of their own. */
      .rough_misfit = 0.005,
      .max_misfit = 0.01,
      .max_host_misfit = 0.05,
      /* Times its size, for which a violated bound counts against a whole fit. The logical clock
         would pass it on to every clock. */
      .contradiction_strain = 10,
  };
}

/* Of sixteen such changes, these mended most wrong fits in simulation. */
void
skew_fit_parameters_vary(SkewFitParameters *parameters, guint variant)
{
  parameters->bend_rows *= variant == 0 ? 3 : 1;
  parameters->gain_factor *= variant == 1 ? 10 : 1;
  parameters->division *= variant == 2 ? 2 : 1;
}
