#include "analysis/waits/finding-text.h"

#include "analysis/waits/blind-spots.h"
#include "base/duration.h"
#include "model/causality/coverage.h"

#include <glib/gi18n.h>

/* Chains of waiting are mentioned from this share on. */
#define CHAIN_SHARE 0.1
/* Likewise what is not recorded; a path with this much of it is no transfer. */
#define BLIND_SHARE 0.1
/* A lost process is named in a finding of which this much may be due to it. */
#define LOST_SHARE 0.01
#define MAX_NAME_CHARACTERS 80
#define MAX_PLAIN_NAME_LENGTH 40

static const SkewTrace *
get_trace(const SkewFindings *findings)
{
  return findings->causes->sums->sites->trace;
}

static char *
dup_length(const SkewFindings *findings, double ticks)
{
  return skew_duration_dup_text(skew_trace_to_ns(get_trace(findings), skew_round_ticks(ticks)));
}

static void
add_sentence(GString *text, char *sentence)
{
  g_string_append_printf(text, "%s%s", text->len ? " " : "", sentence);
  g_free(sentence);
}

static void
add_total(GString *text, const SkewFindings *findings)
{
  const SkewWaitSums *sums = findings->causes->sums;
  const SkewWaitSum *total = &findings->total;
  double ticks = (double)total->lengths[sums->leading];
  g_autofree char *length = dup_length(findings, ticks),
                  *low = dup_length(findings, (double)total->low),
                  *high = dup_length(findings, (double)total->high),
                  *before = dup_length(findings, (double)total->lengths[SKEW_BEFORE]),
                  *blind = dup_length(findings, (double)findings->causes->blind);
  gboolean is_blind = (double)findings->causes->blind > BLIND_SHARE * ticks;

  if (ticks > 0)
    add_sentence(text,
                 g_strdup_printf(
                     findings->is_filtered
                         ? _("Waiting takes %s, which is %.1f%% of the time of the shown threads.")
                         : _("Waiting takes %s, which is %.1f%% of the time of all threads."),
                     length, 100 * ticks / (double)MAX(findings->thread_time, 1)));
  else
    add_sentence(text, g_strdup(_("No wait was found.")));
  if (sums->has_bounds && (total->is_open || is_blind)) {
    if (ticks > 0)
      add_sentence(text, g_strdup_printf(_("The clocks allow %s or more."), low));
  } else if (sums->has_bounds && !g_str_equal(low, high)) {
    add_sentence(text, g_strdup_printf(_("The clocks allow %s to %s."), low, high));
  }
  if (sums->leading == SKEW_AFTER && !g_str_equal(before, length))
    add_sentence(text, g_strdup_printf(_("Before the correction it seemed to be %s."), before));
  if (!sums->has_bounds && ticks > 0)
    add_sentence(text,
                 g_strdup(sums->leading == SKEW_AFTER
                              ? _("No clocks were fitted, so it is not known how sure this is.")
                              : _("These times are not corrected, so faulty clocks may blame the "
                                  "wrong process.")));
  if (is_blind)
    add_sentence(
        text,
        g_strdup_printf(
            _("Calls that may wait for something that is not recorded take another %s."), blind));
}

static void
add_lost_processes(GString *text, const SkewTrace *trace)
{
  const char *first = NULL;
  guint n = 0;

  for (guint32 i = 0; i < trace->processes.len; i++)
    if (skew_process_is_cut_short(trace, i) && n++ == 0)
      first = trace->processes.at[i].name;
  if (n == 1)
    add_sentence(
        text, g_strdup_printf(_("Waits for %s are missing, as its records are lost or end early."),
                              first));
  else if (n)
    add_sentence(text, g_strdup_printf(ngettext("Waits for %s and %u other process are missing, as "
                                                "their records are lost or end early.",
                                                "Waits for %s and %u other processes are missing, "
                                                "as their records are lost or end early.",
                                                n - 1),
                                       first, n - 1));
}

static void
add_exposure(GString *text, const SkewFindings *findings)
{
  double all = (double)findings->exposure.communication,
         exposed = (double)findings->exposure.exposed;
  g_autofree char *whole = dup_length(findings, all), *part = dup_length(findings, exposed);

  if (all > 0)
    add_sentence(text, g_strdup_printf(_("The ranks communicate for %s in all, of which %s "
                                         "(%.0f%%) is not hidden behind computation."),
                                       whole, part, 100 * exposed / all));
}

static gboolean
hides_gpu_waits(const SkewWaitSites *sites)
{
  gboolean has_gpu = FALSE;

  for (guint32 i = 0; i < sites->trace->locations.len; i++)
    has_gpu |= sites->trace->locations.at[i].kind == SKEW_LOCATION_ACCELERATOR;
  for (guint32 i = 0; has_gpu && i < sites->causality->collectives.len; i++)
    if (sites->causality->collectives.at[i].operation == SKEW_OPERATION_DEVICE_SYNC)
      return FALSE;
  return has_gpu;
}

char *
skew_findings_dup_summary(const SkewFindings *findings)
{
  const SkewWaitSites *sites = findings->causes->sums->sites;
  guint checked = skew_causality_get_checked_percent(sites->causality, sites->trace);
  GString *text = g_string_new(NULL);

  add_total(text, findings);
  add_exposure(text, findings);
  add_lost_processes(text, sites->trace);
  if (sites->trace->notices.count[SKEW_NOTICE_MISSING_RANK])
    add_sentence(text, g_strdup(_("Waits for the ranks without a file are missing.")));
  if (checked < SKEW_WELL_CHECKED_PERCENT)
    add_sentence(
        text,
        !checked ? g_strdup(_(
                       "Hardly any communication is recorded well enough to be sure of its waits."))
                 : g_strdup_printf(_("Only %u%% of the communication is recorded well enough to be "
                                     "sure of its waits."),
                                   checked));
  if (sites->paths->all.len == 1)
    add_sentence(
        text, g_strdup(_(
                  "The trace has no regions, so it does not show when a receiver began to wait.")));
  if (hides_gpu_waits(sites))
    add_sentence(text, g_strdup(_("Waits for the GPU are missing, as the trace does not show which "
                                  "kernels they were for.")));
  if (!skew_part_is_whole(&sites->trace->part))
    add_sentence(text,
                 g_strdup(_("Waits for anything outside this part of the trace are missing.")));
  return g_string_free(text, FALSE);
}

/* Where a list of parameters at its end begins, or else its end. */
static const char *
find_parameters(const char *name)
{
  const char *end = name + strlen(name), *at = end;
  int depth = 0;

  while (at > name && (at == end || depth > 0)) {
    at--;
    depth += (*at == ')') - (*at == '(');
  }
  return at > name && *at == '(' && !depth && at[-1] != ' ' ? at : end;
}

/* A long name loses its parameters first, as a kernel's would otherwise fill the sentence. */
static char *
dup_in_region(const char *name)
{
  glong length =
      g_utf8_strlen(name, strlen(name) > MAX_PLAIN_NAME_LENGTH ? find_parameters(name) - name : -1);
  g_autofree char *start = g_utf8_substring(name, 0, MIN(length, MAX_NAME_CHARACTERS));
  g_autofree char *shown = g_strconcat(start, length > MAX_NAME_CHARACTERS ? "…" : "", NULL);

  /* Translators: where someone waits or works; %s is the name of a region. */
  return g_strdup_printf(_("in %s"), shown);
}

static char *
dup_where(const SkewTrace *trace, SkewSymptom symptom)
{
  if (symptom.region == SKEW_NONE)
    return g_strdup(_("in further calls"));
  return symptom.kind == SKEW_WAIT_LATE_SENDER &&
                 trace->regions.at[symptom.region].role == SKEW_REGION_IDLE
             ? g_strdup(_("for messages"))
             : dup_in_region(trace->regions.at[symptom.region].name);
}

/* What remains of a blocking call after its wait state is the time of the transfer, if its partners
 * are known. `index` is that of one of the finding's paths. */
static gboolean
is_transfer(const SkewCallPaths *paths, const SkewFinding *finding, int index)
{
  guint32 path = finding->paths[index];
  const SkewRegion *region = path == SKEW_ROOT_PATH || path == SKEW_NONE
                                 ? NULL
                                 : &paths->trace->regions.at[paths->all.at[path].region];
  return region && region->idle && region->role == SKEW_REGION_COMMUNICATION &&
         finding->blind[index] < BLIND_SHARE;
}

static char *
dup_path(const SkewCallPaths *paths, const SkewFinding *finding, int index)
{
  guint32 path = finding->paths[index];
  gboolean is_blind = 2 * finding->blind[index] > 1;

  if (path == SKEW_ROOT_PATH)
    return g_strdup(_("outside the recorded regions"));
  /* What remains of Kaira's idle state after the wait for the send. */
  if (paths->trace->regions.at[paths->all.at[path].region].role == SKEW_REGION_IDLE &&
      finding->blind[index] < BLIND_SHARE)
    return g_strdup(_("on the delivery of messages"));
  g_autofree char *where = dup_in_region(skew_call_paths_get_name(paths, path));
  if (is_blind)
    /* Translators: it follows "spends longer"; %s is "in MPI_Recv". */
    return g_strdup_printf(_("waiting %s for something that is not recorded"), where);
  /* Translators: %s is "in MPI_Recv". */
  return is_transfer(paths, finding, index) ? g_strdup_printf(_("on transfers %s"), where)
                                            : g_steal_pointer(&where);
}

static char *
dup_work(const SkewCallPaths *paths, const SkewFinding *finding)
{
  g_autofree char *first = dup_path(paths, finding, 0),
                  *second = finding->paths[1] == SKEW_NONE ? NULL : dup_path(paths, finding, 1);
  return second ? g_strdup_printf(_("%s and %s"), first, second) : g_steal_pointer(&first);
}

static char *
dup_processes(const SkewTrace *trace, SkewSymptom symptom, guint n)
{
  gboolean is_mpi = symptom.region != SKEW_NONE &&
                    trace->regions.at[symptom.region].role == SKEW_REGION_COMMUNICATION;
  return g_strdup_printf(
      is_mpi ? ngettext("%u rank", "%u ranks", n) : ngettext("%u process", "%u processes", n), n);
}

static gboolean
is_chained(const SkewFinding *finding)
{
  return finding->blame.indirect >= CHAIN_SHARE * (finding->blame.direct + finding->blame.indirect);
}

static char *
dup_charge(const SkewFindings *findings, const SkewFinding *finding)
{
  const SkewTrace *trace = get_trace(findings);
  const char *name = trace->processes.at[finding->process].name;
  gboolean is_of_threads =
      finding->symptom.kind >= SKEW_WAIT_OMP_BARRIER && finding->symptom.kind <= SKEW_WAIT_GPU;
  /* It is known only who waits directly, so only that time goes with their number. */
  gboolean names_whom =
      finding->n_causing == 1 && !is_chained(finding) && (is_of_threads || finding->n_waiting);
  g_autofree char *length = dup_length(findings, finding->blame.direct +
                                                     (names_whom ? 0 : finding->blame.indirect)),
                  *where = dup_where(trace, finding->symptom);
  g_autofree char *some = dup_processes(
      trace, finding->symptom, finding->n_causing > 1 ? finding->n_causing : finding->n_waiting);

  if (finding->n_causing > 1)
    /* Translators: "4 ranks", a duration, and "in MPI_Recv". */
    return g_strdup_printf(is_of_threads ? _("The threads of %s make each other wait %s %s")
                                         : _("%s take turns in making others wait %s %s"),
                           some, length, where);
  guint n_threads = finding->n_waiting_locations;
  /* Translators: "3 ranks", and how many threads of theirs wait. */
  g_autofree char *with_threads =
      g_strdup_printf(ngettext("%s (%u thread)", "%s (%u threads)", n_threads), some, n_threads);
  /* Translators: a process, whom it delays, a duration, and "in MPI_Recv". */
  return g_strdup_printf(_("%s makes %s wait %s %s"), name,
                         !names_whom                      ? _("others")
                         : is_of_threads                  ? _("its own threads")
                         : n_threads > finding->n_waiting ? with_threads
                                                          : some,
                         length, where);
}

char *
skew_finding_dup_sentence(const SkewFindings *findings, const SkewFinding *finding)
{
  const SkewProcess *processes = get_trace(findings)->processes.at;
  const guint32 *cleared = finding->blamed_before;
  g_autofree char *charge = dup_charge(findings, finding);
  g_autofree char *work = finding->paths[0] == SKEW_NONE
                              ? NULL
                              : dup_work(findings->causes->sums->sites->paths, finding);
  GString *text = g_string_new(NULL);

  if (!work)
    g_string_printf(text, _("%s, and no one region is to blame."), charge);
  else
    /* Translators: a clause, and "in solve". */
    g_string_printf(text,
                    finding->n_causing > 1 ? _("%s, because the late ones spend longer %s.")
                                           : _("%s, because it spends longer %s."),
                    charge, work);
  if (cleared[0] != SKEW_NONE) {
    g_autofree char *names = cleared[1] == SKEW_NONE
                                 ? g_strdup(processes[cleared[0]].name)
                                 : g_strdup_printf(_("%s and %s"), processes[cleared[0]].name,
                                                   processes[cleared[1]].name);
    add_sentence(text,
                 g_strdup_printf(findings->is_before_recorded ? _("The recorded times blamed %s.")
                                                              : _("The pinned times blamed %s."),
                                 names));
  }
  return g_string_free(text, FALSE);
}

char *
skew_finding_dup_note(const SkewFindings *findings, const SkewFinding *finding)
{
  static const char *const confidences[] = {
      [SKEW_CONFIDENCE_AMBIGUOUS] =
          N_("Not sure: most of it rests on an ambiguous pairing of messages."),
      [SKEW_CONFIDENCE_INCOMPLETE] =
          N_("Not sure: the real cause may be something that is not recorded."),
      [SKEW_CONFIDENCE_DOUBTFUL] = N_("Not sure: the clocks are too uncertain to support it."),
      [SKEW_CONFIDENCE_LIKELY] = N_("Likely: it exceeds the clocks’ likely errors."),
      [SKEW_CONFIDENCE_CERTAIN] = N_("Certain: no clock error that the trace allows explains it."),
  };
  g_autofree char *indirect = dup_length(findings, finding->blame.indirect);
  GString *text = g_string_new(skew_wait_kind_get_title(finding->symptom.kind));

  g_string_append_c(text, '.');
  if (finding->n_causing > 1)
    add_sentence(text, g_strdup_printf(_("%s has the greatest share, %.0f%%."),
                                       get_trace(findings)->processes.at[finding->process].name,
                                       100 * finding->share));
  if (is_transfer(findings->causes->sums->sites->paths, finding, 0) &&
      finding->confidence != SKEW_CONFIDENCE_INCOMPLETE)
    add_sentence(
        text,
        g_strdup(_("The network or the library takes that time, not the process’s own work.")));
  if (is_chained(finding))
    add_sentence(text,
                 g_strdup_printf(_("%s of it is passed on through chains of waiting."), indirect));
  if (finding->confidence != SKEW_CONFIDENCE_UNKNOWN)
    add_sentence(text, g_strdup(_(confidences[finding->confidence])));
  if (finding->blame.incomplete > LOST_SHARE * (finding->blame.direct + finding->blame.indirect))
    add_lost_processes(text, get_trace(findings));
  return g_string_free(text, FALSE);
}
