/* Who makes whom wait, in a few findings. Immutable; any thread. */
#pragma once

#include "analysis/waits/causes.h"
#include "analysis/waits/exposure.h"

#define SKEW_FINDING_MAX_PATHS 2
#define SKEW_FINDING_MAX_BLAMED 2

typedef struct {
  SkewSymptom symptom;
  guint32 process;   /* that is to blame; if it is several, the one with the greatest share */
  guint32 n_causing; /* more than 1 if none stands out among them */
  guint32 n_waiting; /* the other processes that wait directly for it */
  guint32 n_waiting_locations; /* of those; their waits add up, though they may overlap */
  double share;                /* of `process`, from 0 to 1 */
  SkewBlame blame;             /* on the leading side */
  double before;               /* the same ticks on the side before */
  SkewConfidence confidence;
  /* Each of these two ends at the first SKEW_NONE. */
  guint32 paths[SKEW_FINDING_MAX_PATHS];          /* in which most of the excess lies */
  guint32 blamed_before[SKEW_FINDING_MAX_BLAMED]; /* processes that the correction has cleared */
  double blind[SKEW_FINDING_MAX_PATHS]; /* each path's share in calls with unrecorded partners */
} SkewFinding;

typedef struct {
  SkewCauses *causes;
  SKEW_VECTOR(SkewFinding) list; /* the largest first */
  SkewWaitSum total;             /* its upper bound includes the causes' blind time */
  gint64 thread_time;            /* in ticks: that of the scope's threads, on the leading side */
  SkewExposure exposure;
  gboolean has_after, is_before_recorded;
  gboolean is_filtered; /* the waits of some processes are left out */
} SkewFindings;

/* `scope` is the one that the causes are of. */
SkewFindings *skew_findings_new(const SkewCauses *causes, const SkewScope *scope);
void skew_findings_free(SkewFindings *findings);

/* The wait that cost most. */
SkewItem skew_finding_get_item(const SkewFindings *findings, const SkewFinding *finding);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewFindings, skew_findings_free)
