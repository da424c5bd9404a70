/* Links what a process's threads and its GPUs wait for: each launch to its work, the work to the
 * synchronization that waits for it, and one stream to another. */
#include "import/kineto/profile.h"

#include "base/order.h"

/* A stream that waits for an event goes on within this long. */
#define MAX_WAKE_UP_NS 20000
/* Work that nothing holds up starts sooner than this after its launch. */
#define MIN_STALL_NS 200000
/* A process with several GPUs does not say which one it synchronizes. It was another one if the
 * work ends this much later. */
#define MAX_CLOCK_ERROR_NS 100000

/* Work whose launch is known. */
typedef struct {
  gint64 launched;
  SkewKinetoSlice slice;
  guint32 launcher; /* a track */
} Work;

typedef SKEW_VECTOR(Work) Works;

typedef struct {
  SkewKinetoProfile *profile;
  const SkewKinetoCalls *calls;
  Works by_launch, by_end;
  SKEW_VECTOR(gint64) stream_waits; /* the starts of those calls */
  SkewIndexMap stream_of;           /* by the correlation of a synchronization, a track */
} Linker;

SKEW_DEFINE_ORDER(compare_slices, SkewKinetoSlice, SKEW_BY(record->start), SKEW_BY(record->number))
SKEW_DEFINE_ORDER(compare_launches, Work, SKEW_BY(launched), SKEW_BY(slice.record->end),
                  SKEW_BY(slice.record->number))
SKEW_DEFINE_ORDER(compare_ends, Work, SKEW_BY(slice.record->end), SKEW_BY(slice.record->number))

SkewKinetoCalls
skew_kineto_list_calls(const SkewKinetoProfile *profile)
{
  SkewKinetoCalls calls = {0};

  for (guint32 i = 0; i < profile->tracks.len; i++) {
    SKEW_FOR_EACH (record, &profile->tracks.at[i].records) {
      SkewKinetoMeaning meaning = skew_kineto_get_meaning(profile, record);
      if (meaning >= SKEW_KINETO_RUNTIME && meaning <= SKEW_KINETO_STREAM_WAIT)
        skew_vector_push(&calls.list, (SkewKinetoSlice){i, record});
    }
  }
  skew_vector_sort(&calls.list, compare_slices);
  for (guint32 i = calls.list.len; i-- > 0;)
    if (calls.list.at[i].record->correlation != SKEW_NONE)
      *skew_index_map_insert(&calls.of_correlation, calls.list.at[i].record->correlation, 0) = i;
  return calls;
}

void
skew_kineto_calls_clear(SkewKinetoCalls *calls)
{
  skew_vector_clear(&calls->list);
  skew_index_map_clear(&calls->of_correlation);
}

/* Work that was launched before the profile began has the number 0. */
SkewKinetoSlice
skew_kineto_find_launch(const SkewKinetoCalls *calls, const SkewKinetoRecord *work)
{
  guint32 index = work->correlation
                      ? skew_index_map_get(&calls->of_correlation, work->correlation, 0)
                      : SKEW_NONE;
  return index == SKEW_NONE ? (SkewKinetoSlice){0} : calls->list.at[index];
}

/* An annotation starts with its first kernel, and the stream is idle before that. */
static SkewEventRef
find_start(const SkewKinetoProfile *profile, SkewKinetoSlice work)
{
  const SkewKinetoTrack *track = &profile->tracks.at[work.track];
  SkewEventRef start = skew_kineto_get_event(profile, work, FALSE);
  gint64 time = track->times.at[start.event];

  while (start.event && track->location.kinds.at[start.event - 1] == SKEW_EVENT_ENTER &&
         time - track->times.at[start.event - 1] <= 1)
    start.event--;
  return start;
}

static void
note_stream(Linker *linker, const SkewKinetoTrack *notes, const SkewKinetoRecord *note)
{
  g_auto(GStrv) members = skew_slice_args_dup_members(&notes->location.arguments, note->arguments);
  const char *stream = skew_slice_args_get_value(members, "stream");

  if (g_strcmp0(skew_slice_args_get_value(members, "cuda_sync_kind"), "\"Stream Sync\"") != 0)
    return;
  for (guint32 i = 0; i < linker->profile->tracks.len && stream; i++) {
    const SkewKinetoTrack *track = &linker->profile->tracks.at[i];
    if (track->is_of_gpu && g_str_equal(track->pid, notes->pid) && g_str_equal(track->tid, stream))
      *skew_index_map_insert(&linker->stream_of, note->correlation, 0) = i;
  }
}

static void
link_launches(Linker *linker)
{
  SkewKinetoProfile *profile = linker->profile;

  for (guint32 i = 0; i < profile->tracks.len; i++) {
    SKEW_FOR_EACH (record, &profile->tracks.at[i].records) {
      SkewKinetoMeaning meaning = skew_kineto_get_meaning(profile, record);
      SkewKinetoSlice work = {i, record},
                      launch = meaning >= SKEW_KINETO_KERNEL
                                   ? skew_kineto_find_launch(linker->calls, record)
                                   : (SkewKinetoSlice){0};
      if (meaning == SKEW_KINETO_SYNC_NOTE)
        note_stream(linker, &profile->tracks.at[i], record);
      if (!launch.record || launch.track == i)
        continue;
      skew_kineto_add_handover(profile, SKEW_OPERATION_LAUNCH,
                               skew_kineto_get_event(profile, launch, FALSE),
                               find_start(profile, work));
      skew_vector_push(&linker->by_launch, (Work){launch.record->start, work, launch.track});
    }
  }
  skew_vector_sort(&linker->by_launch, compare_launches);
  linker->by_end = (Works){g_memdup2(linker->by_launch.at, linker->by_launch.len * sizeof(Work)),
                           linker->by_launch.len};
  skew_vector_sort(&linker->by_end, compare_ends);
}

/* The last work to end after `from` and by `to`, of those launched by then. It is NULL if there is
 * none among the last few. */
static const Work *
find_last_to_end(const Linker *linker, gint64 from, gint64 to, gint64 launched)
{
  enum {
    MAX_TRIES = 16
  };
  const Work *works = linker->by_end.at;
  guint32 end = SKEW_BISECT(k, 0, linker->by_end.len, works[k].slice.record->end <= to);

  for (guint32 i = end; i-- > end - MIN(end, MAX_TRIES) && works[i].slice.record->end > from;)
    if (works[i].launched <= launched)
      return &works[i];
  return NULL;
}

static void
add_sync(const Linker *linker, const Work *work, SkewKinetoSlice sync)
{
  skew_kineto_add_handover(linker->profile, SKEW_OPERATION_DEVICE_SYNC,
                           skew_kineto_get_event(linker->profile, work->slice, TRUE),
                           skew_kineto_get_event(linker->profile, sync, TRUE));
}

/* A synchronization waits for the last work of each stream that it is for. Where the file does not
 * say which those are, the times have to show what it waited for. */
static void
link_syncs(const Linker *linker)
{
  const SkewKinetoProfile *profile = linker->profile;
  g_autofree const Work **last_of_stream = g_new0(const Work *, profile->tracks.len);
  g_autofree guint32 *device_of_thread = g_new0(guint32, profile->tracks.len);
  const Work *next = linker->by_launch.at, *end = next + linker->by_launch.len;
  SkewIndices pending = {0};

  SKEW_FOR_EACH (sync, &linker->calls->list) {
    SkewKinetoMeaning meaning = skew_kineto_get_meaning(profile, sync->record);
    if (meaning != SKEW_KINETO_DEVICE_SYNC && meaning != SKEW_KINETO_OTHER_SYNC)
      continue;
    for (; next < end && next->launched < sync->record->start; next++) {
      if (!last_of_stream[next->slice.track])
        skew_vector_push(&pending, next->slice.track);
      last_of_stream[next->slice.track] = next;
      device_of_thread[next->launcher] = profile->tracks.at[next->slice.track].location.device;
    }
    guint32 stream = skew_index_map_get(&linker->stream_of, sync->record->correlation, 0);
    const Work *guess =
        meaning == SKEW_KINETO_OTHER_SYNC && stream == SKEW_NONE
            ? find_last_to_end(linker, sync->record->start, sync->record->end, sync->record->start)
            : NULL;
    if (guess)
      add_sync(linker, guess, *sync);
    for (guint32 i = meaning == SKEW_KINETO_DEVICE_SYNC || stream != SKEW_NONE ? pending.len : 0;
         i-- > 0;) {
      const Work *work = last_of_stream[pending.at[i]];
      gboolean is_meant =
          stream != SKEW_NONE
              ? stream == pending.at[i]
              : profile->devices.len <= 1 ||
                    (profile->tracks.at[pending.at[i]].location.device ==
                         device_of_thread[sync->track] &&
                     work->slice.record->end - sync->record->end < MAX_CLOCK_ERROR_NS);
      if (!is_meant)
        continue;
      add_sync(linker, work, *sync);
      last_of_stream[pending.at[i]] = NULL;
      pending.at[i] = pending.at[--pending.len];
    }
  }
  g_free(pending.at);
}

/* The file does not say which stream waits for which. But one that was told to wait, and starts
 * just as another one's earlier work ends, has waited for that. NCCL and a graph tell it so without
 * a call, and work that could have started far sooner shows it by itself. */
static void
link_streams(Linker *linker)
{
  SkewKinetoProfile *profile = linker->profile;

  SKEW_FOR_EACH (call, &linker->calls->list)
    if (skew_kineto_get_meaning(profile, call->record) == SKEW_KINETO_STREAM_WAIT)
      skew_vector_push(&linker->stream_waits, call->record->start);
  for (guint32 i = 0; i < linker->by_launch.len; i++) {
    const Work *work = &linker->by_launch.at[i];
    const SkewKinetoTrack *track = &profile->tracks.at[work->slice.track];
    SkewEventRef start = find_start(profile, work->slice);
    guint32 n_waits =
        skew_times_find_after(linker->stream_waits.at, linker->stream_waits.len, work->launched);
    gint64 time = work->slice.record->start,
           idle = start.event ? track->times.at[start.event - 1] - profile->header.base.ns
                              : G_MININT64;
    gboolean needs_no_call =
        skew_kineto_get_meaning(profile, work->slice.record) == SKEW_KINETO_COMMUNICATION ||
        (i && work[-1].launched == work->launched) ||
        (work->launched < time - MIN_STALL_NS && idle < time - MAX_WAKE_UP_NS);
    const Work *awaited =
        n_waits || needs_no_call
            ? find_last_to_end(
                  linker, MAX(MAX(idle, work->launched), time - MAX_WAKE_UP_NS), time - 2,
                  needs_no_call ? work->launched : linker->stream_waits.at[n_waits - 1])
            : NULL;
    if (awaited && awaited->slice.track != work->slice.track &&
        profile->tracks.at[awaited->slice.track].location.device == track->location.device)
      skew_kineto_add_handover(profile, SKEW_OPERATION_WORK_WAIT,
                               skew_kineto_get_event(profile, awaited->slice, TRUE), start);
  }
}

void
skew_kineto_link_devices(SkewKinetoProfile *profile, const SkewKinetoCalls *calls)
{
  Linker linker = {profile, calls};

  link_launches(&linker);
  link_syncs(&linker);
  link_streams(&linker);
  g_free(linker.by_launch.at);
  g_free(linker.by_end.at);
  g_free(linker.stream_waits.at);
  skew_index_map_clear(&linker.stream_of);
}
