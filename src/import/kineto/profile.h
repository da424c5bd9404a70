/* One JSON file on its way into a trace. A thread reads it into tracks of unsorted records, nests
 * those into locations, and links what lies within a process. What is left of its records then are
 * its communications, which are matched with those of the other files. */
#pragma once

#include "import/kineto/distribution.h"
#include "import/kineto/meanings.h"
#include "import/kineto/source.h"

typedef enum {
  SKEW_KINETO_AS_SLICE,
  SKEW_KINETO_AS_INSTANT,
  SKEW_KINETO_AS_FLOW
} SkewKinetoForm;

typedef struct {
  gint64 start, end; /* nanoseconds */
  guint32 name : 30; /* an index into the profile's */
  guint32 form : 2;
  guint32 arguments;   /* an offset into the location's */
  guint32 number;      /* among the file's events */
  guint32 correlation; /* or SKEW_NONE; for a flow its index among the profile's */
} SkewKinetoRecord;

/* A "B" or an "E". */
typedef struct {
  gint64 time;
  guint32 number; /* among the file's events */
  guint32 record; /* that begins; SKEW_NONE for an end */
} SkewKinetoBracket;

/* A thread or a stream. */
typedef struct {
  char *pid, *tid;
  guint32 process; /* of the profile */
  gboolean is_of_gpu, holds_sync_notes;
  SKEW_VECTOR(SkewKinetoRecord) records; /* sorted and thinned once nested, and then dropped */
  SkewIndexMap shapes;
  SKEW_VECTOR(SkewKinetoBracket) brackets;

  SkewLocation location; /* whose regions are the profile's names */
  SKEW_VECTOR(gint64) times;
} SkewKinetoTrack;

typedef struct {
  char *text;
  SkewKinetoMeaning meaning;
  gboolean is_idle;
} SkewKinetoName;

/* One of the points that a flow passes. */
typedef struct {
  guint32 id;
  char phase;
  gint64 time;
  SkewEventRef event; /* of a track */
} SkewKinetoFlowPoint;

#define SKEW_NO_LABEL G_MININT64

/* A rank's part in a collective, or one end of a message. */
typedef struct {
  SkewKinetoAction action;
  SkewOperation operation;
  guint32 track, entry, exit;
  SkewEventRef posted, completed; /* the second only of a send by gloo; otherwise its event is 0 */
  gint64 start, end, issued;      /* the last is when the program asked for it */
  gint64 step, sequence;          /* or SKEW_NO_LABEL */
  gint64 step_length;
  char *group;       /* its name, or NULL */
  guint32 peer, tag; /* a rank or SKEW_NONE; for a collective its root, within its group */
  gboolean is_peer_global, is_kernel;
  gboolean may_skip_pairs; /* an all-to-all in which two members may exchange nothing */
  guint64 size, bytes;     /* the first is the same for its partners, or 0 if that is unknown */

  /* Matching sets these. */
  guint8 role;
  guint32 instance, communicator;
} SkewKinetoCommunication;

typedef struct {
  const char *path;
  SkewJsonHeader header;
  SkewDistribution distribution;
  SKEW_VECTOR(SkewKinetoEvent) events; /* until they are packed into `file` */
  SkewKinetoFile file;
  SKEW_VECTOR(SkewKinetoTrack) tracks; /* in the order of their locations, once it has been read */
  SKEW_VECTOR(SkewKinetoName) names;
  SkewNames processes; /* one for the PyTorch profiler, and otherwise one for each pid */
  SkewNames devices;
  SKEW_VECTOR(SkewKinetoFlowPoint) flows;
  SKEW_VECTOR(SkewEventRef) late_ends; /* for each "E": its number, and that of its "B" */
  SKEW_VECTOR(SkewKinetoCommunication) communications;
  gint64 start; /* of its first record */
  guint32 n_handovers;
  gboolean has_siblings;  /* in its run */
  gboolean is_replayed;   /* or else `file` stays empty */
  gboolean has_fractions; /* of a microsecond */
  SkewNotices notices;
} SkewKinetoProfile;

struct SkewKinetoCalls;

/* The steps, in records.c, nesting.c, flows.c, devices.c and communications.c. */
gboolean skew_kineto_read_records(SkewKinetoProfile *profile, SkewProgress *progress,
                                  GError **error);
gboolean skew_kineto_nest_records(SkewKinetoProfile *profile, guint32 index, GError **error);
void skew_kineto_link_flows(SkewKinetoProfile *profile);
void skew_kineto_link_devices(SkewKinetoProfile *profile, const struct SkewKinetoCalls *calls);
void skew_kineto_list_communications(SkewKinetoProfile *profile,
                                     const struct SkewKinetoCalls *calls);

/* A record of a nested track. */
typedef struct {
  guint32 track;
  const SkewKinetoRecord *record;
} SkewKinetoSlice;

static inline SkewKinetoMeaning
skew_kineto_get_meaning(const SkewKinetoProfile *profile, const SkewKinetoRecord *record)
{
  return record->form == SKEW_KINETO_AS_SLICE ? profile->names.at[record->name].meaning
                                              : SKEW_KINETO_PLAIN;
}

/* The event at which it truly begins, or ends. */
static inline SkewEventRef
skew_kineto_get_event(const SkewKinetoProfile *profile, SkewKinetoSlice slice, gboolean end)
{
  const SkewKinetoEvent *event = &profile->events.at[slice.record->number];
  return (SkewEventRef){slice.track, end ? event->end : event->begin};
}

/* The calls of CUDA or HIP, by the number that each shares with what it starts. */
typedef struct SkewKinetoCalls {
  SKEW_VECTOR(SkewKinetoSlice) list; /* by their starts */
  SkewIndexMap of_correlation;
} SkewKinetoCalls;

SkewKinetoCalls skew_kineto_list_calls(const SkewKinetoProfile *profile);
void skew_kineto_calls_clear(SkewKinetoCalls *calls);
/* Its record is NULL if the file lacks it. */
SkewKinetoSlice skew_kineto_find_launch(const SkewKinetoCalls *calls, const SkewKinetoRecord *work);

/* Between two events of one process. */
void skew_kineto_add_handover(SkewKinetoProfile *profile, SkewOperation operation,
                              SkewEventRef cause, SkewEventRef effect);
/* Its number among the location's routes. `known` finds those so far. */
guint32 skew_kineto_add_route(SkewLocation *location, SkewIndexMap *known, SkewRoute route);

void skew_kineto_track_clear(SkewKinetoTrack *track);
void skew_kineto_profile_clear(SkewKinetoProfile *profile);
