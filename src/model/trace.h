/* What was recorded, whatever the format. A trace is immutable once its builder has finished, so
 * threads share it freely and read its fields directly. Nothing here holds a time: everything
 * refers to events by index, and so serves every timing. All names are printable UTF-8 and never
 * NULL. */
#pragma once

#include "base/vector.h"
#include "model/calls.h"
#include "model/endpoints.h"
#include "model/io.h"
#include "model/net.h"
#include "model/notices.h"
#include "model/part.h"
#include "model/slice-args.h"
#include "model/subdomain.h"
#include "model/timing.h"

typedef enum {
  SKEW_EVENT_OTHER,
  SKEW_EVENT_ENTER,
  SKEW_EVENT_LEAVE,
  SKEW_EVENT_SEND,
  SKEW_EVENT_RECEIVE,
  SKEW_EVENT_REQUEST,
  SKEW_EVENT_COLLECTIVE_BEGIN,
  SKEW_EVENT_COLLECTIVE_END,
  SKEW_EVENT_THREAD,
  SKEW_EVENT_SAMPLE,
  SKEW_EVENT_IO,
  SKEW_EVENT_INSTANT,
} SkewEventKind;

typedef enum {
  SKEW_REGION_WORK,          /* the program's own code; a Kaira transition */
  SKEW_REGION_COMMUNICATION, /* MPI; a batch of Kaira's receives */
  SKEW_REGION_THREADING,     /* OpenMP and pthreads */
  SKEW_REGION_IO,
  SKEW_REGION_IDLE, /* Kaira's idle state */
} SkewRegionRole;

/* What a region is coloured by. */
typedef enum {
  SKEW_GROUP_APPLICATION,
  SKEW_GROUP_POINT_TO_POINT, /* also one-sided communication, and the calls that complete requests
                              */
  SKEW_GROUP_COLLECTIVE,
  SKEW_GROUP_OTHER_MPI,
  SKEW_GROUP_OPENMP, /* and pthreads */
  SKEW_GROUP_OPENMP_BARRIER,
  SKEW_GROUP_IO,
  SKEW_GROUP_GPU, /* kernels, and the calls that drive them */
  SKEW_GROUP_IDLE,
  SKEW_N_GROUPS
} SkewRegionGroup;

typedef struct {
  char *name; /* unique among the trace's regions of its role */
  SkewRegionRole role;
  SkewRegionGroup group;
  gboolean idle;            /* time inside counts as idle: also blocking MPI calls and barriers */
  gboolean awaits_receiver; /* a send that completes in it may wait for its receive */
  gboolean finalizes;       /* MPI_Finalize */
  gboolean is_recorded;     /* an MPI call that has left a record somewhere in the trace */
  gboolean computes;        /* a kernel or an operator, behind which communication can be hidden */
  guint32 in_paths; /* the region that call paths take it for; itself, unless it is numbered */
} SkewRegion;

/* One stay in a region. Within a level, both `begin` and `end` ascend. */
typedef struct {
  guint32 begin, end; /* events */
  guint32 region : 31;
  guint32 idle : 1; /* an idle region that lies in no other, so these add up to the idle time */
} SkewSlice;

typedef SKEW_VECTOR(SkewSlice) SkewLevel;

/* What a location's sends or receives on one channel have in common. */
typedef struct {
  guint32 peer;         /* a process */
  guint32 communicator; /* or SKEW_NONE */
  guint32 tag;          /* 0 in Kaira */
} SkewRoute;

/* The end of a send that does not block. */
typedef struct {
  guint32 event; /* ascending */
  SkewEventRef send;
} SkewCompletion;

typedef struct {
  guint32 event; /* ascending */
  guint32 counter;
  double value;
} SkewSample;

/* A token that Kaira added to a place or removed from it. */
typedef struct {
  guint32 event; /* the last one before it; ascending */
  guint32 place : 31;
  guint32 added : 1;
  guint32
      values; /* its own offset into `token_values`; a removal has its addition's, or SKEW_NONE */
} SkewToken;

/* What a field is called. */
typedef struct {
  char *name, *title; /* the title explains the name, or is empty */
} SkewLabel;

/* A value of an instant: a slice whose two ends are one event. */
typedef struct {
  guint32 event; /* ascending */
  guint32 region, label;
  guint32 value; /* offset into `field_values` */
} SkewField;

/* Where a call stands among all that its process, or its thread of a team, made on a communicator.
 */
typedef struct {
  guint32 number;
  guint32 history; /* a hash of their operations up to here, on which members must agree */
  guint32 n_calls; /* that it made in the whole run, if members must agree on that too; or 0 */
} SkewCallPosition;

/* How a range of time cut a location. Where it had earlier events it starts with marks, and where
 * it has later ones it ends with one: events of the kind OTHER, at the ends of the range. */
typedef struct {
  guint32 first, end; /* the events that were kept, numbered as in the whole */
  guint32 n_marks;    /* before them */
  gint64 lead, trail; /* from the marks to the event `first`, and from the one before `end` */
  SkewCallPosition *call_positions; /* [call] */
  guint8 *doubtful;                 /* [route]: its receives cannot be paired for certain */
} SkewCut;

/* What a location did without leaving a record of it. */
typedef enum {
  SKEW_LOSS_SEND,
  SKEW_LOSS_RECEIVE,
  SKEW_LOSS_COLLECTIVE,
  SKEW_LOSS_ANY, /* recording was switched off */
  SKEW_N_LOSS_KINDS
} SkewLossKind;

typedef enum {
  SKEW_LOCATION_THREAD,
  SKEW_LOCATION_ACCELERATOR,
  SKEW_LOCATION_METRIC,
} SkewLocationKind;

/* An offset to the master's clock that the recorder measured, as OTF2's ClockOffset has it. */
typedef struct {
  gint64 time;   /* in ticks, by the location's own clock */
  gint64 offset; /* the ticks that a reader adds to that time */
} SkewRecordedOffset;

typedef struct {
  char *name; /* unique in the trace, and enough to label a lane */
  guint32 process;
  SkewLocationKind kind;
  gboolean cut_short; /* its file is missing or ends early */
  gboolean quits;     /* it has recorded that the run ends */
  gboolean is_done;   /* it will add no message */
  guint32 device;     /* from 1 among its process's GPUs, if that has stamped it; otherwise 0 */
  SKEW_VECTOR(guint8) kinds;     /* [event], a SkewEventKind; its length is the number of events */
  SKEW_VECTOR(SkewLevel) levels; /* [depth] */
  guint8 *idle_bits;             /* NULL unless it is lean; see model/lean.h */
  SKEW_VECTOR(SkewRoute) routes;
  SkewEndpoints sends, receives;
  SKEW_VECTOR(SkewCompletion) completions;
  SkewCalls calls;
  SkewPackedCalls thread_calls;          /* those of them that a lean one has put away */
  SkewIndices losses[SKEW_N_LOSS_KINDS]; /* ascending events */
  SKEW_VECTOR(SkewSample) samples;
  SKEW_VECTOR(SkewIo) io;
  SKEW_VECTOR(SkewToken) tokens;
  SKEW_VECTOR(char) token_values; /* NUL-terminated texts such as "7, 0.5" */
  SkewNetSteps net_steps;
  SKEW_VECTOR(SkewField) fields;
  SKEW_VECTOR(char) field_values; /* NUL-terminated texts */
  SkewSliceArgs arguments;
  SKEW_VECTOR(SkewRecordedOffset) recorded_offsets; /* whether applied or not */
  SkewCut *cut;                                     /* NULL unless the part has a range of time */
} SkewLocation;

typedef SKEW_VECTOR(char *) SkewNames;

typedef struct {
  char *name; /* unique in the trace */
  guint32 host;
  guint32 first_location, n_locations; /* a process's locations are neighbours */
  SkewNames devices;                   /* such as "GPU 0" */
} SkewProcess;

typedef struct {
  char *name;
  gboolean inter;    /* joins two groups */
  guint32 n_members; /* at least; 0 where only its collectives show that */
} SkewCommunicator;

/* What a sample's value is. */
typedef enum {
  SKEW_COUNTER_LEVEL,
  /* The others are accumulated. */
  SKEW_COUNTER_SINCE_START,
  SKEW_COUNTER_SINCE_LAST, /* sample */
  SKEW_COUNTER_UNTIL_NEXT,
} SkewCounterMode;

typedef struct {
  char *name, *unit;
  SkewCounterMode mode;
} SkewCounter;

typedef struct {
  char *path;   /* its anchor, or else the tarball or zip; absolute, as the file system spells it */
  char *anchor; /* the main one of the files that were read */
  GStrv inputs; /* all of them, where their names do not follow from the anchor's; or NULL */
  char *unpacked;     /* the temporary folder that holds those of a tarball or zip, or NULL */
  const char *format; /* its suffix; see import/format.h */
  char *creator;      /* the tool that recorded it; may be empty */
  char *corrected_by; /* how Skewscope corrected it before it was written, or NULL */
  char *damage_mark;  /* see model/damage-mark.h; NULL if its files carry none */
  gboolean has_recorded_offsets; /* OTF2's own clock offsets, whether applied or not */
  gint64 max_recorded_offset_ns; /* the largest of them, without its sign */
  gboolean starts_together;      /* all processes record their first event at about one time */
  gboolean loses_records;        /* the recorder may have skipped calls in mid-run */
  gboolean is_incomplete;        /* it says that it has */
  gboolean is_growing;           /* its run may still be writing it; see model/growth.h */
  gboolean is_lean;              /* see model/lean.h */
  SkewPart part;                 /* what was read of it */
  guint32 n_whole_processes;     /* those of the whole, if that was only a part */
  SkewSubdomain *subdomain;      /* NULL unless it is spread over several ranks */
  guint64 ticks_per_second;
  gint64 date, date_ticks; /* the Unix time in nanoseconds at that recorded time; 0 if unknown */
  guint64 n_events;
  SkewNames hosts; /* unique; a host's processes need not be neighbours */
  SKEW_VECTOR(SkewProcess) processes;
  SKEW_VECTOR(SkewLocation) locations;
  SKEW_VECTOR(SkewRegion) regions;
  SKEW_VECTOR(SkewCommunicator) communicators;
  SKEW_VECTOR(SkewCounter) counters;
  SkewNames places;
  SkewNets nets; /* only Kaira has any */
  SKEW_VECTOR(SkewLabel) labels;
  SKEW_VECTOR(SkewFile) files;
  SkewNames layers; /* of I/O, such as "POSIX"; unique */
  SkewTiming *original;
  SkewNotices notices;
  gpointer source; /* what the format's writer needs to replay the files */
  GDestroyNotify free_source;
} SkewTrace;

SkewTrace *skew_trace_ref(const SkewTrace *self);
void skew_trace_unref(SkewTrace *self);

static inline SkewExchange *
skew_trace_get_exchange(const SkewTrace *trace)
{
  return skew_subdomain_get_exchange(trace->subdomain);
}

static inline gboolean
skew_trace_owns_process(const SkewTrace *trace, guint32 process)
{
  return skew_subdomain_owns(trace->subdomain, trace->processes.at[process].first_location);
}

void skew_names_clear(SkewNames *names);
void skew_process_clear(SkewProcess *process);
/* Frees its events, and keeps what defines it. */
void skew_location_clear_events(SkewLocation *location);
/* Whether it communicates with no other process. */
gboolean skew_location_is_silent(const SkewTrace *trace, guint32 index);

static inline guint32
skew_location_count_calls(const SkewLocation *location)
{
  return location->calls.len + location->thread_calls.len;
}

/* A length in ticks, as nanoseconds. */
gint64 skew_trace_to_ns(const SkewTrace *trace, gint64 ticks);

/* The Unix time in nanoseconds at which `timing` starts, if the trace has a date. That is taken to
 * be by the first process's clock, as recorders stamp it there. */
gboolean skew_trace_get_date(const SkewTrace *trace, const SkewTiming *timing, gint64 *date);

/* "receive on Process 3 (event 1,204)", translated. */
char *skew_trace_dup_event_text(const SkewTrace *trace, SkewEventRef ref);
/* The same for an event that this rank may lack, by its number in the whole trace. */
char *skew_trace_dup_original_text(const SkewTrace *trace, SkewEventRef ref, SkewEventKind kind);

/* The slice that holds the interval after `event`, or NULL. */
const SkewSlice *skew_level_find(const SkewLevel *level, guint32 event);

/* The event at which a location leaves MPI_Init, or at which Kaira spawns its net: all processes do
 * so at about the same time. SKEW_NONE if it shows neither. */
guint32 skew_trace_find_common_start(const SkewTrace *trace, guint32 location);

/* Such as "7, 0.5"; NULL if none were traced. */
static inline const char *
skew_token_get_values(const SkewToken *token, const SkewLocation *location)
{
  return token->values == SKEW_NONE || !location->token_values.at[token->values]
             ? NULL
             : location->token_values.at + token->values;
}

/* "Host Name (HN)", or just the name. */
char *skew_label_dup_text(const SkewLabel *label);

/* The fields of an instant, of which it may have none. Any other slice has none. */
const SkewField *skew_slice_get_fields(const SkewSlice *slice, const SkewLocation *location,
                                       guint32 *n_fields);

/* Unlike a region that was entered by the last event, and so never lasted. */
gboolean skew_slice_is_instant(const SkewSlice *slice, const SkewLocation *location);

gboolean skew_trace_has_io(const SkewTrace *trace);
/* Whether streams or workers communicate beside its computation, as in a PyTorch run. */
gboolean skew_trace_hands_over_communication(const SkewTrace *trace);

static inline SkewEventRef
skew_io_get_end(const SkewIo *io, const SkewTrace *trace, guint32 location)
{
  return (SkewEventRef){trace->processes.at[trace->locations.at[location].process].first_location +
                            io->end_thread,
                        io->end};
}

/* Never negative. */
static inline gint64
skew_io_get_ticks(const SkewIo *io, const SkewTrace *trace, const SkewTiming *timing,
                  guint32 location)
{
  gint64 ticks = io->ticks >= 0 ? io->ticks
                                : skew_timing_get(timing, skew_io_get_end(io, trace, location)) -
                                      timing->times[location][io->begin];
  return MAX(ticks, 0);
}

/* As queries spell it; it never changes. */
const char *skew_operation_get_name(SkewOperation operation);
/* Translated. */
const char *skew_operation_get_title(SkewOperation operation);

/* `event` is numbered as in the whole. */
static inline gboolean
skew_cut_keeps(const SkewCut *cut, guint32 event)
{
  return event >= cut->first && event < cut->end;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkewTrace, skew_trace_unref)
