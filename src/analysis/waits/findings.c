#include "analysis/waits/findings.h"

#include "analysis/waits/blind-spots.h"

#define MAX_FINDINGS 8
/* Of all waiting; less is no finding. */
#define MIN_SHARE 0.01
/* A process stands out with this share of a symptom, if that is also this many even shares. */
#define OWN_SHARE 0.1
#define EVEN_SHARES 1.5
/* A path is named with this share of a finding. A second one is, unless the first has most. */
#define PATH_SHARE 0.2
#define MOST 0.7

static double
get_ticks(const SkewBlame *blame)
{
  return blame->direct + blame->indirect;
}

/* One symptom's blame. */
typedef struct {
  SkewFindings *findings;
  guint32 symptom;
  SkewBlame *sides[SKEW_N_SIDES]; /* [process] */
  double totals[SKEW_N_SIDES];
} Verdict;

static gboolean
stands_out(const Verdict *verdict, SkewSide side, guint32 process)
{
  guint32 n = verdict->findings->causes->sums->sites->trace->processes.len;
  double ticks = get_ticks(&verdict->sides[side][process]);

  return ticks > 0 &&
         ticks >= verdict->totals[side] * (n > 1 ? MAX(OWN_SHARE, EVEN_SHARES / n) : 0);
}

/* `process` is SKEW_NONE for all that do not stand out. */
static gboolean
is_meant(const Verdict *verdict, guint32 process, guint32 other)
{
  return process == SKEW_NONE
             ? !stands_out(verdict, verdict->findings->causes->sums->leading, other)
             : other == process;
}

static void
name_paths(const Verdict *verdict, guint32 process, SkewFinding *finding)
{
  const SkewCauses *causes = verdict->findings->causes;
  const SkewCallPaths *paths = causes->sums->sites->paths;
  const SkewBlames *blames = &causes->blames[causes->sums->leading];
  /* The last is for what lies in no region. */
  guint32 n = paths->trace->regions.len + 1;
  g_autofree double *of_region = g_new0(double, n), *blind = g_new0(double, n);
  g_autofree SkewBlame *largest = g_new0(SkewBlame, n);
  double whole = get_ticks(&finding->blame), named = 0;

  for (const SkewBlame *blame = blames->at; blame != blames->at + blames->len; blame++) {
    guint32 region = MIN(paths->all.at[blame->path].region, n - 1);
    if (blame->symptom != verdict->symptom || !is_meant(verdict, process, blame->process))
      continue;
    of_region[region] += get_ticks(blame);
    blind[region] += blame->blind;
    if (get_ticks(blame) > get_ticks(&largest[region]))
      largest[region] = *blame;
  }
  for (int i = 0; i < SKEW_FINDING_MAX_PATHS; i++) {
    guint32 best = 0;
    for (guint32 region = 1; region < n; region++)
      best = of_region[region] > of_region[best] ? region : best;
    finding->paths[i] = named < MOST * whole && of_region[best] >= PATH_SHARE * whole
                            ? largest[best].path
                            : SKEW_NONE;
    finding->blind[i] = of_region[best] > 0 ? blind[best] / of_region[best] : 0;
    named += of_region[best];
    of_region[best] = 0;
  }
}

static void
count_waiting(const Verdict *verdict, guint32 process, SkewFinding *finding)
{
  const SkewCauses *causes = verdict->findings->causes;
  const SkewWaitSums *sums = causes->sums;
  g_autofree guint8 *waits = g_new0(guint8, sums->sites->trace->processes.len),
                    *location_waits = g_new0(guint8, sums->sites->trace->locations.len);

  for (const SkewWaitSum *sum = sums->list.at; sum != sums->list.at + sums->list.len; sum++) {
    if (!sum->lengths[sums->leading] || sum->kind != finding->symptom.kind ||
        !is_meant(verdict, process, sum->cause_process) ||
        skew_symptoms_find(&causes->symptoms, sums->sites->paths, sum->kind, sum->path) !=
            verdict->symptom)
      continue;
    if (sum->process != sum->cause_process) {
      finding->n_waiting += !waits[sum->process];
      finding->n_waiting_locations += !location_waits[sum->location];
      waits[sum->process] = location_waits[sum->location] = TRUE;
    }
  }
}

/* Whether one of the symptom's findings, which come last from `first` on, names the process, or
 * the first counts it among those that take turns. */
static gboolean
is_accused(const Verdict *verdict, const SkewFinding *first, guint32 process)
{
  const SkewFindings *findings = verdict->findings;

  for (const SkewFinding *finding = first; finding < findings->list.at + findings->list.len;
       finding++)
    if (finding->process == process)
      return TRUE;
  return first->n_causing > 1 && get_ticks(&verdict->sides[SKEW_AFTER][process]) > 0;
}

static void
name_cleared(const Verdict *verdict, SkewFinding *finding)
{
  const SkewWaitSums *sums = verdict->findings->causes->sums;
  const SkewBlame *before = verdict->sides[SKEW_BEFORE];
  guint32 *cleared = finding->blamed_before;

  for (guint32 i = 0; sums->leading == SKEW_AFTER && i < sums->sites->trace->processes.len; i++) {
    if (!stands_out(verdict, SKEW_BEFORE, i) || stands_out(verdict, SKEW_AFTER, i) ||
        2 * get_ticks(&verdict->sides[SKEW_AFTER][i]) > get_ticks(&before[i]) ||
        is_accused(verdict, finding, i))
      continue;
    if (cleared[0] == SKEW_NONE || get_ticks(&before[i]) > get_ticks(&before[cleared[0]])) {
      cleared[1] = cleared[0];
      cleared[0] = i;
    } else if (cleared[1] == SKEW_NONE || get_ticks(&before[i]) > get_ticks(&before[cleared[1]])) {
      cleared[1] = i;
    }
  }
}

static void
add_finding(const Verdict *verdict, guint32 process)
{
  SkewFindings *findings = verdict->findings;
  const SkewWaitSums *sums = findings->causes->sums;
  const SkewBlame *leading = verdict->sides[sums->leading];
  SkewFinding finding = {findings->causes->symptoms.at[verdict->symptom], SKEW_NONE,
                         .blamed_before = {SKEW_NONE, SKEW_NONE}};

  for (guint32 i = 0; i < sums->sites->trace->processes.len; i++) {
    if (!is_meant(verdict, process, i))
      continue;
    skew_blame_merge(&finding.blame, &leading[i]);
    finding.before += get_ticks(&verdict->sides[SKEW_BEFORE][i]);
    finding.n_causing += get_ticks(&leading[i]) > 0;
    if (finding.process == SKEW_NONE ||
        get_ticks(&leading[i]) > get_ticks(&leading[finding.process]))
      finding.process = i;
  }
  double ticks = get_ticks(&finding.blame);
  if (ticks < 1 || ticks < MIN_SHARE * (double)findings->total.lengths[sums->leading])
    return;
  finding.share = get_ticks(&leading[finding.process]) / ticks;
  if (process == SKEW_NONE && finding.n_causing > 1 && finding.share >= MOST) {
    add_finding(verdict, finding.process);
    return;
  }
  finding.confidence = skew_blame_get_confidence(&finding.blame, sums->has_bounds);
  count_waiting(verdict, process, &finding);
  name_paths(verdict, process, &finding);
  skew_vector_push(&findings->list, finding);
}

static int
compare_findings(const void *a, const void *b)
{
  return SKEW_COMPARE(get_ticks(&((const SkewFinding *)b)->blame),
                      get_ticks(&((const SkewFinding *)a)->blame));
}

/* In training a rank's thread waits for its GPU most of the time, and that is no loss. */
static int
compare_training_findings(const void *a, const void *b)
{
  int order = SKEW_COMPARE(((const SkewFinding *)a)->symptom.kind == SKEW_WAIT_GPU,
                           ((const SkewFinding *)b)->symptom.kind == SKEW_WAIT_GPU);
  return order ? order : compare_findings(a, b);
}

static void
judge_symptom(SkewFindings *findings, guint32 symptom)
{
  const SkewCauses *causes = findings->causes;
  guint32 n = causes->sums->sites->trace->processes.len, first = findings->list.len;
  g_autofree SkewBlame *blames = g_new0(SkewBlame, (gsize)SKEW_N_SIDES * n);
  Verdict verdict = {findings, symptom, {blames, blames + n}};

  for (int side = 0; side < SKEW_N_SIDES; side++) {
    for (guint32 i = 0; i < causes->blames[side].len; i++) {
      const SkewBlame *blame = &causes->blames[side].at[i];
      if (blame->symptom == symptom) {
        skew_blame_merge(&verdict.sides[side][blame->process], blame);
        verdict.totals[side] += get_ticks(blame);
      }
    }
  }
  for (guint32 i = 0; i < n; i++)
    if (stands_out(&verdict, causes->sums->leading, i))
      add_finding(&verdict, i);
  add_finding(&verdict, SKEW_NONE);
  if (findings->list.len > first) {
    qsort(findings->list.at + first, findings->list.len - first, sizeof(SkewFinding),
          compare_findings);
    name_cleared(&verdict, &findings->list.at[first]);
  }
}

/* A GPU's stream counts as a thread if it can wait like one. */
static gboolean
is_thread(const SkewWaitSites *sites, guint32 location)
{
  const SkewWaitSiteList *list = &sites->of_location[location];

  for (guint32 i = 0; i < list->len; i++)
    if (list->at[i].kind != SKEW_WAIT_FOR_WORK)
      return TRUE;
  return sites->trace->locations.at[location].kind == SKEW_LOCATION_THREAD;
}

static gint64
measure_threads(const SkewScope *scope, const SkewWaitSums *sums)
{
  gint64 sum = 0, ticks[SKEW_N_SIDES];

  for (guint32 i = 0; i < scope->trace->locations.len; i++) {
    const SkewLocation *location = &scope->trace->locations.at[i];
    if (is_thread(sums->sites, i) && location->kinds.len && skew_scope_has_location(scope, i) &&
        skew_scope_measure_within(scope, (SkewEventRef){i, 0},
                                  (SkewEventRef){i, location->kinds.len - 1}, ticks))
      skew_add_saturating(&sum, ticks[sums->leading]);
  }
  return sum;
}

SkewFindings *
skew_findings_new(const SkewCauses *causes, const SkewScope *scope)
{
  SkewFindings *findings = g_new(SkewFindings, 1);
  SkewWaitSumList total = skew_wait_sums_group(causes->sums, 0);

  *findings =
      (SkewFindings){skew_causes_ref(causes),
                     .total = total.len ? total.at[0] : (SkewWaitSum){0},
                     .thread_time = measure_threads(scope, causes->sums),
                     .exposure = skew_measure_exposure(scope),
                     .has_after = scope->timings[SKEW_AFTER] != NULL,
                     .is_before_recorded = scope->timings[SKEW_BEFORE] == scope->trace->original,
                     .is_filtered = scope->hides_process != NULL};
  g_free(total.at);
  skew_add_saturating(&findings->total.high, causes->blind);
  findings->total.is_open |= skew_trace_lacks_processes(scope->trace);
  for (guint32 i = 0; i < causes->symptoms.len; i++)
    judge_symptom(findings, i);
  skew_vector_sort(&findings->list,
                   findings->exposure.communication ? compare_training_findings : compare_findings);
  findings->list.len = MIN(findings->list.len, MAX_FINDINGS);
  return findings;
}

void
skew_findings_free(SkewFindings *findings)
{
  skew_causes_unref(findings->causes);
  g_free(findings->list.at);
  g_free(findings);
}

SkewItem
skew_finding_get_item(const SkewFindings *findings, const SkewFinding *finding)
{
  return skew_wait_sites_get_item(findings->causes->sums->sites, finding->blame.worst_location,
                                  finding->blame.worst_site);
}
