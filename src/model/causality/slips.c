#include "model/causality/slips.h"

#include "base/quantile.h"

#include <math.h>

/* Costs are natural logarithms of odds. A matching within this of the best is plausible. */
#define MARGIN 10
#define TIE 1e-5
/* Of a record without a partner: where nothing explains that, and where a call left no record. */
#define UNEXPLAINED_COST 14
#define CALL_COST 2
/* Where nothing was recorded, the recorded order only wins ties. */
#define OPEN_COST 1e-3
/* Of two records that cannot be partners, and the most that a break in the rhythm costs. */
#define MISMATCH_COST 40
#define MAX_JUMP_COST 27
/* The most that it counts for a pair that keeps an irregular rhythm. */
#define MAX_REWARD 3
/* A delay changes by less than this many times the usual by chance, or by this share of the time.
 */
#define NOISE_FACTOR 10
#define MAX_DRIFT 500e-6
#define MIN_NOISE_NS 1000
/* Fewer records have no rhythm. */
#define MIN_RHYTHM 8
/* A hole for each so many records is a habit. */
#define HABIT_RECORDS 16
/* The shifts that are tried beyond those that are known, and where both sides stopped recording. */
#define SPARE_SHIFTS 1
#define OPEN_SHIFTS 4
/* Calls without a record that may lie next to each other on both sides. */
#define CALL_REACH 2U
/* The work is the records times the square of the shifts. More shifts are tried within a budget
 * for one sequence and for a whole trace. */
#define MAX_SHIFTS 16
#define MAX_WORK 4e6
#define MAX_TOTAL_WORK 4e8

typedef enum {
  RHYTHM_NONE,
  RHYTHM_REGULAR,  /* any shift keeps it, so only a lasting jump tells */
  RHYTHM_FOLLOWED, /* the effects follow their causes' irregular intervals */
} Rhythm;

/* A cell is the pair of an effect and the cause that a shift gives it. */
typedef struct {
  const SkewSequences *sequences;
  int low, n_shifts;
  double loss_cost;
  gboolean may_be_open, may_cancel; /* both sides have open holes, or may have lost any */
  Rhythm rhythm;
  double noise, reward;
  double *delays;         /* [cell], less that of the first pair */
  double *before, *after; /* [cell], the least cost of getting there, and on from there */
} Grid;

static gsize
get_cell(const Grid *grid, guint32 effect, int shift)
{
  return (gsize)effect * grid->n_shifts + (shift - grid->low);
}

static gboolean
has_cell(const Grid *grid, gint64 effect, int shift)
{
  return effect >= 0 && effect < grid->sequences->n_effects && effect + shift >= 0 &&
         effect + shift < grid->sequences->n_causes;
}

static void
measure_delays(Grid *grid)
{
  const SkewRecord *causes = grid->sequences->causes, *effects = grid->sequences->effects;

  for (guint32 i = 0; i < grid->sequences->n_effects; i++)
    for (int shift = grid->low; shift < grid->low + grid->n_shifts; shift++)
      grid->delays[get_cell(grid, i, shift)] =
          has_cell(grid, i, shift) ? ((double)(effects[i].time - effects[0].time) -
                                      (double)(causes[i + shift].time - causes[0].time)) *
                                         grid->sequences->tick_ns
                                   : NAN;
}

/* The widest among the holes before these records. */
static const SkewRecord *
find_hole(const SkewRecord *first, const SkewRecord *last)
{
  const SkewRecord *widest = first;

  for (const SkewRecord *record = first + 1; record <= last; record++)
    widest = record->hole > widest->hole ? record : widest;
  return widest;
}

static gboolean
is_near_hole(const SkewRecord *records, guint32 n, gint64 index)
{
  return find_hole(&records[CLAMP(index - 1, 0, n)], &records[CLAMP(index + 2, 0, n)])->hole;
}

/* An effect may be late for reasons of its own. This takes out what lasts for less than three,
 * unless a hole may explain it. */
static void
remove_peaks(Grid *grid)
{
  const SkewSequences *sequences = grid->sequences;
  gsize step = grid->n_shifts, n = sequences->n_effects * step;
  g_autofree double *least = g_new(double, n);
  double *delays = grid->delays;

  for (gsize i = 0; i < n; i++)
    least[i] = i >= step && i + step < n && !isnan(delays[i - step] + delays[i] + delays[i + step])
                   ? fmin(delays[i], fmin(delays[i - step], delays[i + step]))
                   : NAN;
  for (gsize i = 0; i < n; i++)
    if (!is_near_hole(sequences->effects, sequences->n_effects, (gint64)(i / step)) &&
        !is_near_hole(sequences->causes, sequences->n_causes,
                      (gint64)(i / step + i % step) + grid->low))
      delays[i] = fmin(delays[i], fmax(least[i], fmax(i >= step ? least[i - step] : NAN,
                                                      i + step < n ? least[i + step] : NAN)));
}

static double
get_jump_cost(double jump, double noise)
{
  return jump > noise ? fmin(6 * log(jump / noise), MAX_JUMP_COST) : 0;
}

/* Compares how much the delay changes under the shift that suits each effect best, and worst. */
static void
find_rhythm(Grid *grid)
{
  guint32 n = grid->sequences->n_effects - 1, n_waited = 0;
  if (MIN(n, grid->sequences->n_causes) < MIN_RHYTHM)
    return;

  SkewNumbers least = {0}, most = {0};
  for (guint32 i = 0; i < n; i++) {
    skew_vector_push(&least, INFINITY);
    skew_vector_push(&most, 0);
    n_waited += grid->sequences->effects[i].waited;
    for (gsize cell = get_cell(grid, i, grid->low); cell < get_cell(grid, i + 1, grid->low);
         cell++) {
      double change = fabs(grid->delays[cell + grid->n_shifts] - grid->delays[cell]);
      least.at[i] = fmin(least.at[i], change);
      most.at[i] = fmax(most.at[i], change);
    }
  }
  grid->noise = fmax(NOISE_FACTOR * grid->n_shifts * skew_numbers_take_quantile(&least, 0.5, 0),
                     MIN_NOISE_NS + 2 * grid->sequences->tick_ns);
  grid->reward =
      fmin(get_jump_cost(skew_numbers_take_quantile(&most, 0.5, 0), grid->noise) / 2, MAX_REWARD);
  /* An effect that has not waited may set the pace of the next cause, and seem to follow that. */
  grid->rhythm = !grid->reward ? RHYTHM_REGULAR : n_waited > n / 4 ? RHYTHM_FOLLOWED : RHYTHM_NONE;
  if (grid->rhythm == RHYTHM_REGULAR)
    remove_peaks(grid);
}

static double
get_hole_cost(const SkewRecord *record, double otherwise)
{
  return record->hole == SKEW_HOLE_OPEN   ? OPEN_COST
         : record->hole == SKEW_HOLE_CALL ? CALL_COST
                                          : otherwise;
}

static double
get_mark_cost(const SkewSequences *sequences, guint32 effect, int shift)
{
  const SkewRecord *now = &sequences->effects[effect], *cause = &sequences->causes[effect + shift];
  return (sequences->trusts_marks && now->mark != cause->mark) ||
                 (sequences->trusts_clocks && now->time < cause->entry)
             ? MISMATCH_COST
             : 0;
}

/* From the pair that is matched last to the next. */
typedef struct {
  gint64 previous, effect;
  int from, to;
} Step;

/* A change of shift leaves records of one side without partners. Where both sides have holes, `n`
 * more of each may have none. */
static Step
get_step(guint32 effect, int from, int to, int n)
{
  return (Step){(gint64)effect - 1 - MAX(from - to, 0) - n, effect, from, to};
}

/* Of leaving so many records from these on without partners. */
static double
get_skip_cost(const Grid *grid, const SkewRecord *effects, guint32 n_effects,
              const SkewRecord *causes, guint32 n_causes)
{
  if (MIN(n_effects, n_causes) > (grid->may_be_open  ? (guint32)grid->n_shifts / 2
                                  : grid->may_cancel ? CALL_REACH
                                                     : 0))
    return INFINITY;

  double otherwise =
      n_effects && n_causes && !grid->sequences->trusts_clocks ? INFINITY : grid->loss_cost;
  return (n_effects ? n_effects * get_hole_cost(find_hole(causes, causes + n_causes), otherwise)
                    : 0) +
         (n_causes ? n_causes * get_hole_cost(find_hole(effects, effects + n_effects), otherwise)
                   : 0);
}

/* Of a cell, and of the records without partners between it and the previous one. */
static double
get_step_cost(const Grid *grid, Step step)
{
  const SkewSequences *sequences = grid->sequences;
  const SkewRecord *now = &sequences->effects[step.effect],
                   *previous = &sequences->effects[step.previous],
                   *cause = &sequences->causes[step.effect + step.to],
                   *previous_cause = &sequences->causes[step.previous + step.from];
  double cost = get_mark_cost(sequences, step.effect, step.to) +
                get_skip_cost(grid, previous + 1, now - previous - 1, previous_cause + 1,
                              cause - previous_cause - 1);

  if (isinf(cost) || grid->rhythm == RHYTHM_NONE ||
      (grid->rhythm == RHYTHM_FOLLOWED && !(now->waited && previous->waited)))
    return cost;
  return cost - grid->reward +
         get_jump_cost(fabs(grid->delays[get_cell(grid, step.effect, step.to)] -
                            grid->delays[get_cell(grid, step.previous, step.from)]),
                       grid->noise + MAX_DRIFT * fabs((double)(now->time - previous->time)) *
                                         sequences->tick_ns);
}

/* How many records of both sides a step to this effect may pass over. */
static int
get_reach(const Grid *grid, guint32 effect)
{
  const SkewRecord *now = &grid->sequences->effects[effect];

  if (grid->may_be_open &&
      find_hole(now - MIN(effect, (guint32)grid->n_shifts), now)->hole == SKEW_HOLE_OPEN)
    return grid->n_shifts / 2;
  return grid->sequences->trusts_clocks ||
                 (grid->may_cancel && find_hole(now - MIN(effect, CALL_REACH), now)->hole)
             ? CALL_REACH
             : 0;
}

/* Of the records before a cell, if it is the first. */
static double
get_start_cost(const Grid *grid, guint32 effect, int shift)
{
  const SkewSequences *sequences = grid->sequences;

  return get_mark_cost(sequences, effect, shift) +
         get_skip_cost(grid, sequences->effects, effect, sequences->causes, effect + shift);
}

static double
get_end_cost(const Grid *grid, guint32 effect, int shift)
{
  const SkewSequences *sequences = grid->sequences;

  return get_skip_cost(grid, &sequences->effects[effect + 1], sequences->n_effects - effect - 1,
                       &sequences->causes[effect + shift + 1],
                       sequences->n_causes - effect - shift - 1);
}

/* Of matching nothing at all. */
static double
get_empty_cost(const Grid *grid)
{
  const SkewSequences *sequences = grid->sequences;
  return get_skip_cost(grid, sequences->effects, sequences->n_effects, sequences->causes,
                       sequences->n_causes);
}

/* Returns the cost of the best matching. */
static double
find_costs(Grid *grid)
{
  const SkewSequences *sequences = grid->sequences;
  int end = grid->low + grid->n_shifts;
  double best = get_empty_cost(grid);

  for (guint32 i = 0; i < sequences->n_effects; i++) {
    int n_steps = grid->n_shifts * (get_reach(grid, i) + 1);
    for (int to = grid->low; to < end; to++) {
      gsize cell = get_cell(grid, i, to);
      gboolean exists = has_cell(grid, i, to);
      grid->before[cell] = exists ? get_start_cost(grid, i, to) : INFINITY;
      grid->after[cell] = exists ? get_end_cost(grid, i, to) : INFINITY;
      for (int k = 0; k < n_steps && exists; k++) {
        Step step = get_step(i, grid->low + k % grid->n_shifts, to, k / grid->n_shifts);
        if (has_cell(grid, step.previous, step.from))
          grid->before[cell] =
              fmin(grid->before[cell], grid->before[get_cell(grid, step.previous, step.from)] +
                                           get_step_cost(grid, step));
      }
      best = fmin(best, grid->before[cell] + grid->after[cell]);
    }
  }
  return best;
}

/* What the plausible matchings make of an effect. */
typedef struct {
  double best;
  guint32 n_options;
  gint64 earliest;
} Options;

static void
add_option(Options *options, SkewMatch *match, double cost, gint64 earliest, guint32 cause)
{
  options->n_options++;
  options->earliest = MIN(options->earliest, earliest);
  /* Among equals all effects must choose alike: a cause rather than none, and then the first. */
  cost += cause == SKEW_NONE ? 2 * TIE : 0;
  if (cost < options->best - TIE) {
    options->best = cost;
    match->likeliest = cause;
  }
}

/* Goes back through the cells. An effect without a partner still follows the cause before. */
static void
weigh_options(Grid *grid, double limit, SkewMatch *matches)
{
  const SkewSequences *sequences = grid->sequences;
  g_autofree Options *options = g_new(Options, sequences->n_effects);
  int end = grid->low + grid->n_shifts;
  double empty = get_empty_cost(grid);

  for (guint32 i = 0; i < sequences->n_effects; i++) {
    options[i] = (Options){INFINITY, 0, G_MAXINT64};
    if (empty <= limit)
      add_option(&options[i], &matches[i], empty, -1, SKEW_NONE);
  }
  for (guint32 i = sequences->n_effects; i-- > 0;) {
    int n_steps = grid->n_shifts * (get_reach(grid, i) + 1);
    for (int to = grid->low; to < end; to++) {
      gsize cell = get_cell(grid, i, to);
      double after = grid->after[cell], cost = grid->before[cell] + after;
      if (cost > limit)
        continue;
      /* At the edge of what was tried, an even earlier cause may be the one. */
      add_option(&options[i], &matches[i], cost,
                 grid->may_be_open && to == grid->low ? -1 : (gint64)i + to, i + to);
      cost = get_start_cost(grid, i, to) + after;
      for (guint32 j = 0; j < i && cost <= limit; j++)
        add_option(&options[j], &matches[j], cost, -1, SKEW_NONE);
      cost = grid->before[cell] + get_end_cost(grid, i, to);
      for (guint32 j = i + 1; j < sequences->n_effects && cost <= limit; j++)
        add_option(&options[j], &matches[j], cost, i + to, SKEW_NONE);
      for (int k = 0; k < n_steps; k++) {
        Step step = get_step(i, grid->low + k % grid->n_shifts, to, k / grid->n_shifts);
        if (!has_cell(grid, step.previous, step.from))
          continue;
        gsize other = get_cell(grid, step.previous, step.from);
        double onward = get_step_cost(grid, step) + after;
        grid->after[other] = fmin(grid->after[other], onward);
        for (guint32 j = step.previous + 1; j < i && grid->before[other] + onward <= limit; j++)
          add_option(&options[j], &matches[j], grid->before[other] + onward,
                     step.previous + step.from, SKEW_NONE);
      }
    }
  }
  for (guint32 i = 0; i < sequences->n_effects; i++) {
    matches[i].is_certain = options[i].n_options == 1 && matches[i].likeliest != SKEW_NONE;
    matches[i].earliest = options[i].earliest < 0 ? SKEW_NONE : options[i].earliest;
  }
}

static int
count_holes(const SkewRecord *records, guint32 n, SkewHole hole)
{
  int count = 0;
  for (guint32 i = 0; i < n; i++)
    count += records[i].hole == hole;
  return count;
}

/* Most holes lie alike on both sides, and shift nothing. A shift that no rhythm shows would still
 * put some effects before their causes, but not all, as a clock's offset does. */
static gboolean
keeps_order(const Grid *grid, const SkewMatch *matches, gboolean must_be_certain)
{
  const SkewSequences *sequences = grid->sequences;
  guint32 n = 0, n_early = 0, n_late = 0;

  for (guint32 i = 0; i < sequences->n_effects; i++) {
    const SkewRecord *cause = &sequences->causes[i], *effect = &sequences->effects[i];
    if (matches[i].likeliest != i || (must_be_certain && !matches[i].is_certain))
      return FALSE;
    if (sequences->are_calls && !(cause->waited && effect->waited))
      continue;
    n++;
    n_early += effect->time < cause->entry;
    n_late += sequences->are_calls && cause->time < effect->entry;
  }
  return (n_early == 0 || n_early == n) && (n_late == 0 || n_late == n);
}

/* Holes in every round are a habit, such as sending to MPI_PROC_NULL, and would explain any noise.
 * Then a shift must explain most of it. */
static gboolean
has_habit(const SkewSequences *sequences)
{
  int least = MAX(MIN_RHYTHM, (int)sequences->n_effects / HABIT_RECORDS);

  return count_holes(sequences->causes, sequences->n_causes, SKEW_HOLE_CALL) >= least &&
         count_holes(sequences->effects, sequences->n_effects, SKEW_HOLE_CALL) >= least;
}

/* Whether the `best` matching does away with most of what the recorded order costs. */
static gboolean
mends_rhythm(const Grid *grid, double best)
{
  double cost = 0, jumps = 0;

  for (guint32 i = 1; i < grid->sequences->n_effects; i++) {
    double step = get_step_cost(grid, get_step(i, 0, 0, 0));
    cost += step;
    jumps += fmax(step, 0);
  }
  return cost - best > fmax(jumps / 2, MARGIN);
}

static gboolean
jumps_at_hole(const Grid *grid)
{
  const SkewSequences *sequences = grid->sequences;

  for (guint32 i = 1; i < sequences->n_effects; i++)
    if ((sequences->effects[i].hole || sequences->causes[i].hole) &&
        get_step_cost(grid, get_step(i, 0, 0, 0)) > CALL_COST)
      return TRUE;
  return FALSE;
}

/* Returns whether the recorded order holds. A glance tries too few shifts to explain a jump. */
static gboolean
search(Grid *grid, gboolean is_glance, gboolean is_unbounded, SkewMatch *matches)
{
  const SkewSequences *sequences = grid->sequences;
  gsize n_cells = (gsize)sequences->n_effects * grid->n_shifts;
  g_autofree double *delays = grid->delays = g_new0(double, n_cells),
                    *before = grid->before = g_new0(double, n_cells),
                    *after = grid->after = g_new0(double, n_cells);

  measure_delays(grid);
  find_rhythm(grid);
  double best = find_costs(grid);
  weigh_options(grid, best + MARGIN, matches);
  if (!sequences->is_even)
    return FALSE;
  if (!is_unbounded && has_habit(sequences)
          ? mends_rhythm(grid, best)
          : !keeps_order(grid, matches, is_unbounded) ||
                (is_glance &&
                 ((is_unbounded && grid->rhythm == RHYTHM_NONE) || jumps_at_hole(grid))))
    return FALSE;
  for (guint32 i = 0; i < sequences->n_effects; i++)
    matches[i] = (SkewMatch){i, i, TRUE};
  return TRUE;
}

/* With too many shifts to try, only a missing tail leaves anything certain. */
static void
match_in_order(const SkewSequences *sequences, int low, gboolean is_unbounded, SkewMatch *matches)
{
  gboolean lacks_effects = sequences->n_effects <= sequences->n_causes;
  const SkewRecord *fewer = lacks_effects ? sequences->effects : sequences->causes;
  guint32 n = MIN(sequences->n_effects, sequences->n_causes);
  gboolean lacks_tail =
      fewer[n].hole == SKEW_HOLE_OPEN && count_holes(fewer, n, SKEW_HOLE_NONE) == (int)n;

  for (guint32 i = 0; i < n; i++)
    lacks_tail &= !get_mark_cost(sequences, i, 0);
  for (guint32 i = 0; i < sequences->n_effects; i++) {
    gint64 earliest = MIN(lacks_tail ? i : (gint64)i + low, (gint64)sequences->n_causes - 1);
    matches[i] = (SkewMatch){i < n ? i : SKEW_NONE,
                             earliest < 0 || (is_unbounded && !lacks_tail) ? SKEW_NONE : earliest,
                             lacks_tail && i < n};
  }
}

static SkewMatch *
match(const SkewSequences *sequences)
{
  SkewMatch *matches = g_new0(SkewMatch, sequences->n_effects);
  gboolean is_unbounded = count_holes(sequences->causes, sequences->n_causes, SKEW_HOLE_OPEN) &&
                          count_holes(sequences->effects, sequences->n_effects + 1, SKEW_HOLE_OPEN);
  int surplus = (int)sequences->n_causes - (int)sequences->n_effects,
      low = MIN(MIN(surplus, 0), sequences->low), high = MAX(MAX(surplus, 0), sequences->high),
      n_cancelling = MIN(count_holes(sequences->causes, sequences->n_causes + 1, SKEW_HOLE_CALL),
                         count_holes(sequences->effects, sequences->n_effects + 1, SKEW_HOLE_CALL)),
      affordable = ((int)sqrt(fmin(MAX_WORK / sequences->n_effects,
                                   MAX_TOTAL_WORK / (double)sequences->n_in_trace)) -
                    (high - low)) /
                   2,
      spare = is_unbounded ? CLAMP(affordable, OPEN_SHIFTS, MAX_SHIFTS)
                           : CLAMP(MIN(n_cancelling, affordable), SPARE_SHIFTS, OPEN_SHIFTS * 2);
  Grid grid = {sequences,
               low - spare,
               high - low + 2 * spare + 1,
               fmin(UNEXPLAINED_COST, fmax(-log(sequences->loss_rate), CALL_COST)),
               is_unbounded,
               n_cancelling > 0 || sequences->trusts_clocks};

  if (sequences->is_even &&
      search(&(Grid){sequences, -1, 3, grid.loss_cost}, TRUE, is_unbounded, matches))
    return matches;
  if (grid.n_shifts > MAX_SHIFTS && affordable < spare - 1)
    match_in_order(sequences, low, is_unbounded, matches);
  else
    search(&grid, FALSE, is_unbounded, matches);
  return matches;
}

void
skew_record_set_switches(SkewRecord *record, const SkewTrace *trace, SkewEventRef event)
{
  const SkewIndices *switches = &trace->locations.at[event.location].losses[SKEW_LOSS_ANY];

  record->n_switches = SKEW_BISECT(k, 0, switches->len, switches->at[k] < event.event);
  if (record->n_switches)
    record->switched = trace->original->times[event.location][switches->at[record->n_switches - 1]];
}

/* Processes switch recording at about the same time. If a message was in flight then, each effect
 * comes a round too early, counted from its own switch. */
static gboolean
follows_switches(const SkewRecord *causes, const SkewRecord *effects, guint32 n, gboolean are_calls)
{
  for (guint32 i = 0; i < n; i++) {
    const SkewRecord *cause = &causes[i], *effect = &effects[i];
    gint64 early = (cause->entry - cause->switched) - (effect->time - effect->switched),
           round =
               cause->entry -
               (i && cause[-1].n_switches == cause->n_switches ? cause[-1].entry : cause->switched);
    if (cause->n_switches != effect->n_switches ||
        (cause->n_switches && (!are_calls || effect->waited) && early > round / 2))
      return FALSE;
  }
  return TRUE;
}

static SkewRecord *
dup_without_switches(const SkewRecord *records, guint32 n)
{
  SkewRecord *copy = g_memdup2(records, (n + 1) * sizeof *records);

  for (guint32 i = 0; i < n; i++)
    copy[i].hole = copy[i].hole == SKEW_HOLE_OPEN ? SKEW_HOLE_NONE : copy[i].hole;
  return copy;
}

SkewMatch *
skew_sequences_match(const SkewSequences *sequences)
{
  const SkewRecord *causes = sequences->causes, *effects = sequences->effects;
  guint32 n = sequences->n_effects;

  if (!sequences->is_even || !effects[n - 1].n_switches ||
      !follows_switches(causes, effects, n, sequences->are_calls) ||
      (sequences->are_calls && !follows_switches(effects, causes, n, TRUE)))
    return match(sequences);

  SkewSequences clean = *sequences;
  g_autofree SkewRecord *clean_causes = dup_without_switches(causes, n),
                        *clean_effects = dup_without_switches(effects, n);
  clean.causes = clean_causes;
  clean.effects = clean_effects;
  return match(&clean);
}

guint32
skew_matches_find_slip(const SkewMatch *matches, guint32 n_effects, guint32 n_causes)
{
  for (guint32 i = 0; i < MIN(n_effects, n_causes); i++)
    if (!matches[i].is_certain || matches[i].likeliest != i)
      return i;
  return SKEW_NONE;
}
