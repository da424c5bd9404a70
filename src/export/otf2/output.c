#include "export/otf2/output.h"

#include "base/error.h"
#include "base/parallel.h"
#include "export/otf2/follower.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <string.h>

/* The library gathers smaller writes in a buffer of this size, and frees that buffer twice if
 * writing it fails before the file is closed. */
#define LIBRARY_BUFFER_SIZE (4 << 20)
/* The library estimates a record at its widest, which is several times the narrowest. */
#define RECORD_MARGIN 10

/* Small chunks are quick, because the library clears a whole one for every file. */
static guint64
choose_chunk_size(guint64 file_size, guint64 record_size)
{
  guint64 size = MAX(OTF2_CHUNK_SIZE_MIN, record_size * RECORD_MARGIN);
  if (file_size + size > LIBRARY_BUFFER_SIZE * 3 / 4)
    size = MAX(size, LIBRARY_BUFFER_SIZE);
  return MIN(size, OTF2_CHUNK_SIZE_MAX);
}

static OTF2_FlushType
always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location, void *caller, bool final)
{
  return OTF2_FLUSH;
}

/* A writer gets one chunk at a time. The library would let each gather 128 MB before it writes. */
static void *
allocate_chunk(void *data, OTF2_FileType type, OTF2_LocationRef location, void **chunk,
               uint64_t size)
{
  return *chunk ? NULL : (*chunk = malloc(size));
}

static void
free_chunk(void *data, OTF2_FileType type, OTF2_LocationRef location, void **chunk, bool final)
{
  free(g_steal_pointer(chunk));
}

static gboolean
require_forward_times(guint32 location, gpointer data, GError **error)
{
  const SkewWriting *writing = data;
  SkewTimeCursor times = skew_time_cursor(writing->timing, location);
  guint32 event = 1;

  if (!skew_subdomain_owns(writing->trace->subdomain, location) ||
      !writing->timing->summaries[location].n_steps_back)
    return TRUE;
  while (skew_time_cursor_measure(&times, event - 1, event) >= 0)
    event++;
  g_autofree char *where =
      skew_trace_dup_event_text(writing->trace, (SkewEventRef){location, event});
  return skew_fail(error, SKEW_ERROR_BAD_TARGET,
                   _("Cannot write “%s”: time steps back at the %s, which OTF2 cannot hold. "
                     "Correct the trace with a logical clock."),
                   writing->target, where);
}

static OTF2_Archive *
open_archive(const SkewOtf2Output *output)
{
  /* Without a callback after flushing, the library adds no BufferFlush events of its own. */
  static const OTF2_FlushCallbacks flushing = {.otf2_pre_flush = always_flush};
  static const OTF2_MemoryCallbacks chunks = {allocate_chunk, free_chunk};
  g_autofree char *folder = g_path_get_dirname(output->writing->path),
                  *name = g_path_get_basename(output->writing->path);

  *strrchr(name, '.') = '\0';
  OTF2_Archive *archive =
      OTF2_Archive_Open(folder, name, OTF2_FILEMODE_WRITE,
                        choose_chunk_size(output->sizes.event_file, output->sizes.event),
                        choose_chunk_size(output->sizes.definition_file, output->sizes.definition),
                        OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
  OTF2_Archive_SetFlushCallbacks(archive, &flushing, NULL);
  OTF2_Archive_SetMemoryCallbacks(archive, &chunks, NULL);
  return archive;
}

gboolean
skew_otf2_output_open(SkewOtf2Output *output, const SkewWriting *writing, SkewOtf2Sizes sizes,
                      GError **error)
{
  SkewExchange *exchange = skew_trace_get_exchange(writing->trace);
  gint64 date;

  if (!skew_exchange_agree(exchange,
                           skew_parallel_for(writing->timing->n_locations, require_forward_times,
                                             (gpointer)writing, error),
                           error))
    return FALSE;
  skew_otf2_watch_failures();
  *output = (SkewOtf2Output){
      writing,
      sizes,
      skew_writing_move_times(writing, MAX(-writing->timing->start, 0)),
      /* The date belongs to the offset, which moves to the new first event. */
      skew_trace_get_date(writing->trace, writing->timing, &date) ? (guint64)date
                                                                  : OTF2_UNDEFINED_TIMESTAMP,
  };
  if (skew_exchange_is_first(exchange)) {
    output->archive = open_archive(output);
    OTF2_Archive_SetSerialCollectiveCallbacks(output->archive);
  }
  if (skew_exchange_agree(exchange, skew_otf2_output_check(output, error), error))
    return TRUE;
  g_clear_pointer(&output->archive, OTF2_Archive_Close);
  return FALSE;
}

/* A shared handle would stay locked while a file is written out, and hold up the other threads. */
OTF2_Archive *
skew_otf2_output_follow(const SkewOtf2Output *output)
{
  OTF2_Archive *archive = open_archive(output);

  skew_otf2_make_follower(archive);
  OTF2_Archive_OpenEvtFiles(archive);
  OTF2_Archive_OpenDefFiles(archive);
  return archive;
}

gboolean
skew_otf2_output_check(const SkewOtf2Output *output, GError **error)
{
  const char *failure = skew_otf2_get_failure();
  return !failure || skew_fail_to_write(output->writing->target, failure, error);
}

gboolean
skew_otf2_output_close(SkewOtf2Output *output, gboolean written, GError **error)
{
  written = skew_exchange_agree(skew_trace_get_exchange(output->writing->trace), written, error);
  if (!output->archive)
    return written;
  if (output->writing->correction)
    OTF2_Archive_SetProperty(output->archive, SKEW_OTF2_CORRECTION_PROPERTY,
                             output->writing->correction, true);
  if (output->writing->damage)
    OTF2_Archive_SetProperty(output->archive, SKEW_OTF2_DAMAGE_PROPERTY, output->writing->damage,
                             true);
  OTF2_Archive_Close(g_steal_pointer(&output->archive));
  if (!written || !skew_otf2_output_check(output, error))
    return FALSE;

  /* The library spells the suffix in small letters. */
  g_autofree char *anchor = skew_otf2_dup_path(output->writing->path, ".otf2");
  return g_rename(anchor, output->writing->path) == 0 ||
         skew_fail_to_write(output->writing->target, g_strerror(errno), error);
}

void
skew_otf2_output_write_clock(const SkewOtf2Output *output, OTF2_GlobalDefWriter *writer)
{
  const SkewTiming *timing = output->writing->timing;
  OTF2_GlobalDefWriter_WriteClockProperties(writer, output->writing->trace->ticks_per_second,
                                            timing->start + output->shift,
                                            timing->end - timing->start + 1, output->date);
}
