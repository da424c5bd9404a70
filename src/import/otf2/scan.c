#include "import/otf2/scan.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/index-map.h"
#include "base/input-file.h"
#include "model/io.h"

#include <glib/gi18n.h>
#include <otf2/otf2.h>
#include <string.h>

#define MAX_ANCHOR_SIZE (16 << 20)
/* A survey counts one channel in so many, and remembers no more of those. */
#define CHANNEL_STRIDE 64
#define MAX_KNOWN_CHANNELS (1 << 16)

enum {
  END_OF_CHUNK = 0,
  END_OF_FILE = 2,
  CHUNK_HEADER = 3,
  FIRST_RECORD_TYPE = 5,
  TIMESTAMP = 5,
  ATTRIBUTE_LIST = 6,
  FIRST_EVENT_TYPE = 10,
  ENTER = 12,
  LEAVE = 13,
  MPI_SEND = 14,
  MPI_ISEND = 15,
  MPI_RECV = 18,
  MPI_IRECV = 19,
  MPI_COLLECTIVE_END = 23,
  METRIC = 31,
  RMA_WIN_CREATE = 35,
  RMA_OP_COMPLETE_REMOTE = 52,
  THREAD_TEAM_BEGIN = 55,
  THREAD_END = 65,
  IO_CREATE_HANDLE = 69,
  IO_OPERATION_BEGIN = 75,
  NON_BLOCKING_COLLECTIVE_COMPLETE = 86,
  LITTLE_ENDIAN_MARK = 0x42,
  BIG_ENDIAN_MARK = 0x23,
  /* As a record's length, it is followed by eight bytes; as a number's, it means "undefined". */
  ESCAPE = 0xff,
  CHUNK_HEADER_SIZE = 18,
};

/* These events are one number with no length before it: Enter, Leave, the requests that have only
 * an id, and the deprecated OpenMP ones. */
#define BARE_EVENTS                                                                                \
  (1U << 12 | 1U << 13 | 1U << 16 | 1U << 17 | 1U << 20 | 1U << 21 | 1U << 24 | 7U << 28)

typedef struct {
  const guint8 *data;
  gsize length;
  gboolean big_endian;
} Bytes;

static guint64
get_integer(const Bytes *bytes, gsize at, guint size)
{
  guint64 value = 0;
  for (guint i = 0; i < size; i++)
    value = value << 8 | bytes->data[at + (bytes->big_endian ? i : size - 1 - i)];
  return value;
}

/* The fields up to the count of a record that ends in a list: 'n' a number with its size before it,
 * 'b' a byte. NULL for other records. */
static const char *
get_list_layout(SkewOtf2FileKind kind, guint8 type)
{
  enum {
    MAPPING_TABLE = 5,
    GROUP = 18,
    PROGRAM_BEGIN = 83
  };

  if (kind == SKEW_OTF2_EVENT_FILE)
    return type == ATTRIBUTE_LIST  ? "n"
           : type == METRIC        ? "nb"
           : type == PROGRAM_BEGIN ? "nn"
                                   : NULL;
  if (kind == SKEW_OTF2_LOCAL_FILE && type == MAPPING_TABLE)
    return "bn";
  return kind != SKEW_OTF2_MARKER_FILE && type == GROUP ? "nnbn" : NULL;
}

/* Every element of a list takes a byte at least. */
static gboolean
list_fits(const Bytes *bytes, gsize at, gsize end, const char *layout)
{
  guint64 count = 0;
  for (; *layout; layout++) {
    if (at >= end)
      return FALSE;
    count = bytes->data[at++];
    if (*layout == 'b')
      continue;
    guint size = count == ESCAPE ? 0 : count;
    if (size > 8 || size > end - at)
      return FALSE;
    count = count == ESCAPE ? G_MAXUINT64 : get_integer(bytes, at, size);
    at += size;
  }
  return count <= end - at;
}

/* The end of the record at `at`, or 0 if it is not sound. */
static inline gsize
skip_record(const Bytes *bytes, gsize at, SkewOtf2FileKind kind)
{
  if (bytes->length - at < 2)
    return 0;
  guint8 type = bytes->data[at];
  guint64 size = bytes->data[at + 1];
  at += 2;

  if (kind == SKEW_OTF2_EVENT_FILE && type < 32 && (BARE_EVENTS >> type & 1)) {
    size = size == ESCAPE ? 0 : size;
    return size <= 8 && size <= bytes->length - at ? at + size : 0;
  }
  if (size == ESCAPE) {
    if (bytes->length - at < 8)
      return 0;
    size = get_integer(bytes, at, 8);
    at += 8;
  }
  if (size > bytes->length - at)
    return 0;
  const char *layout = get_list_layout(kind, type);
  return !layout || list_fits(bytes, at, at + size, layout) ? at + size : 0;
}

typedef struct {
  guint8 type;
  gsize stamp; /* where its time lies; 0 if it has that of the event before */
  gsize start; /* of its record */
} Event;

/* The end of the next event, with the time and attributes that may stand before it; or 0. */
static inline gsize
skip_event(const Bytes *bytes, gsize at, Event *event)
{
  if (bytes->data[at] == TIMESTAMP) {
    event->stamp = at + 1;
    at += 9;
  }
  if (at < bytes->length && bytes->data[at] == ATTRIBUTE_LIST) {
    if (!(at = skip_record(bytes, at, SKEW_OTF2_EVENT_FILE)))
      return 0;
    if (at < bytes->length && bytes->data[at] == TIMESTAMP) {
      event->stamp = at + 1;
      at += 9;
    }
  }
  if (at >= bytes->length || bytes->data[at] < FIRST_EVENT_TYPE)
    return 0;
  event->type = bytes->data[at];
  event->start = at;
  return skip_record(bytes, at, SKEW_OTF2_EVENT_FILE);
}

static guint64
sum_types(const guint32 *of_type, int first, int last)
{
  guint64 sum = 0;
  for (int type = first; type <= last; type++)
    sum += of_type[type];
  return sum;
}

static void
add_to_census(SkewRecordCounts *counts, const guint32 *of_type)
{
  counts->events += sum_types(of_type, 0, G_MAXUINT8);
  counts->slices += of_type[ENTER];
  counts->leaves += of_type[LEAVE];
  counts->sends += of_type[MPI_SEND] + of_type[MPI_ISEND];
  counts->receives += of_type[MPI_RECV] + of_type[MPI_IRECV];
  counts->calls += of_type[MPI_COLLECTIVE_END] + of_type[NON_BLOCKING_COLLECTIVE_COMPLETE];
  counts->has_team |= of_type[THREAD_TEAM_BEGIN] > 0;
  counts->meetings += sum_types(of_type, RMA_WIN_CREATE, RMA_OP_COMPLETE_REMOTE) +
                      sum_types(of_type, THREAD_TEAM_BEGIN, THREAD_END);
  counts->other_bytes += sum_types(of_type, IO_CREATE_HANDLE, IO_OPERATION_BEGIN) * sizeof(SkewIo);
}

typedef struct {
  SkewSurvey *survey;
  SkewIndexMap channels; /* by their hashes */
} Surveyor;

/* After its length, a message's record starts with three numbers: its peer, communicator and tag.
 */
static void
survey_channel(Surveyor *surveyor, const Bytes *bytes, Event event, gsize end)
{
  guint64 hash = event.type >= MPI_RECV;

  for (gsize at = event.start + 2, i = 0; i < 3 && at < end; i++) {
    guint size =
        bytes->data[at] <= sizeof(guint32) && at + bytes->data[at] < end ? bytes->data[at] : 0;
    hash = skew_hash_append(hash, get_integer(bytes, at + 1, size));
    at += 1 + size;
  }
  if (hash % CHANNEL_STRIDE || skew_index_map_get(&surveyor->channels, hash, 0) != SKEW_NONE)
    return;
  if (surveyor->channels.n_used == MAX_KNOWN_CHANNELS)
    skew_index_map_clear(&surveyor->channels);
  *skew_index_map_insert(&surveyor->channels, hash, 0) = 0;
  surveyor->survey->counts.channels += CHANNEL_STRIDE;
}

/* Returns whether the event counts. */
static gboolean
survey_event(Surveyor *surveyor, const Bytes *bytes, Event event, gsize end)
{
  SkewSurvey *survey = surveyor->survey;
  /* A metric's value takes 16 bytes in memory, and about four in the file. */
  enum {
    METRIC_EXPANSION = 4
  };

  if (event.stamp)
    skew_survey_pass_stamp(survey, get_integer(bytes, event.stamp, 8));
  if (survey->inside && event.type == METRIC)
    survey->counts.other_bytes += (end - event.start) * METRIC_EXPANSION;
  if (survey->inside && (event.type == MPI_SEND || event.type == MPI_ISEND ||
                         event.type == MPI_RECV || event.type == MPI_IRECV))
    survey_channel(surveyor, bytes, event, end);
  return survey->inside;
}

static gboolean
is_padding(const Bytes *bytes, gsize at)
{
  /* Version control and editors like to end a file with a line break. */
  if (bytes->data[at] == END_OF_FILE && bytes->length - at <= sizeof "\2\1\r\n" - 1)
    return TRUE;
  for (; at < bytes->length; at++)
    if (bytes->data[at] > END_OF_FILE)
      return FALSE;
  return TRUE;
}

/* Returns whether another chunk should follow. */
static gboolean
scan_chunk(Bytes *bytes, guint64 offset, SkewOtf2FileKind kind, SkewOtf2Scan *scan,
           Surveyor *surveyor)
{
  if (bytes->length <= CHUNK_HEADER_SIZE || bytes->data[0] != CHUNK_HEADER ||
      (bytes->data[1] != LITTLE_ENDIAN_MARK && bytes->data[1] != BIG_ENDIAN_MARK))
    return FALSE;
  bytes->big_endian = bytes->data[1] == BIG_ENDIAN_MARK;

  gsize at = CHUNK_HEADER_SIZE, largest = scan->largest_record;
  guint32 of_type[G_MAXUINT8 + 1] = {0}, n_records = 0;
  while (at < bytes->length && bytes->data[at] >= FIRST_RECORD_TYPE) {
    Event event = {0};
    gsize end =
        kind == SKEW_OTF2_EVENT_FILE ? skip_event(bytes, at, &event) : skip_record(bytes, at, kind);
    if (!end)
      break;
    n_records++;
    of_type[event.type] += !surveyor || survey_event(surveyor, bytes, event, end);
    largest = MAX(largest, end - at);
    at = end;
  }
  scan->n_records += n_records;
  scan->largest_record = largest;
  add_to_census(surveyor ? &surveyor->survey->counts : &scan->counts, of_type);
  if (at > CHUNK_HEADER_SIZE)
    scan->length = offset + at;

  /* The writer may stamp an event and only then find that the chunk is full. */
  if (kind == SKEW_OTF2_EVENT_FILE && at + 9 < bytes->length && bytes->data[at] == TIMESTAMP)
    at += 9;
  /* The header numbers the chunk's last event, which shows a block that was zeroed. */
  if (at >= bytes->length || !is_padding(bytes, at) ||
      (kind == SKEW_OTF2_EVENT_FILE && bytes->data[at] == END_OF_CHUNK &&
       get_integer(bytes, 10, 8) > scan->n_records))
    return FALSE;
  scan->complete = bytes->data[at] == END_OF_FILE;
  return bytes->data[at] == END_OF_CHUNK;
}

static gboolean
scan_file(const char *path, SkewOtf2FileKind kind, guint64 chunk_size, guint64 max_length,
          SkewOtf2Scan *scan, Surveyor *surveyor, GError **error)
{
  g_autoptr(SkewInputFile) file = skew_input_file_open(path, error);
  *scan = (SkewOtf2Scan){0};
  if (!file)
    return FALSE;

  guint64 length = MIN(file->size, max_length);
  g_autofree guint8 *buffer = g_malloc(MIN(length, chunk_size));
  gboolean goes_on = TRUE;
  for (guint64 offset = 0, checksum = 0; offset < length && goes_on; offset += chunk_size) {
    Bytes chunk = {buffer, MIN(length - offset, chunk_size)};
    if (!skew_input_file_read(file, offset, buffer, chunk.length, error))
      return FALSE;
    goes_on = scan_chunk(&chunk, offset, kind, scan, surveyor);
    gsize used = MAX(scan->length, offset) - offset;
    checksum = skew_checksum(checksum, buffer, used);
    scan->checksum = used ? checksum : scan->checksum;
    checksum = skew_checksum(checksum, buffer + used, goes_on ? chunk.length - used : 0);
  }
  return TRUE;
}

gboolean
skew_otf2_scan_file(const char *path, SkewOtf2FileKind kind, guint64 chunk_size, guint64 max_length,
                    SkewOtf2Scan *scan, GError **error)
{
  return scan_file(path, kind, chunk_size, max_length, scan, NULL, error);
}

void
skew_otf2_survey_events(const char *path, guint64 chunk_size, SkewSurvey *survey)
{
  Surveyor surveyor = {survey};
  SkewOtf2Scan scan;

  scan_file(path, SKEW_OTF2_EVENT_FILE, chunk_size, survey->max_length, &scan, &surveyor, NULL);
  skew_index_map_clear(&surveyor.channels);
  survey->length = scan.length;
}

static gboolean
skip_strings(const Bytes *bytes, gsize *at, guint64 count)
{
  for (guint64 i = 0; i < count; i++) {
    const guint8 *end =
        *at < bytes->length ? memchr(bytes->data + *at, 0, bytes->length - *at) : NULL;
    if (!end)
      return FALSE;
    *at = end - bytes->data + 1;
  }
  return TRUE;
}

gboolean
skew_otf2_scan_anchor(const char *path, GError **error)
{
  enum {
    MAGIC = 2,
    FORMAT = 7,
    CHUNK_SIZES = 12,
    SUBSTRATE = 28,
    COMPRESSION = 29,
    STRINGS = 46
  };
  g_autoptr(GBytes) contents = skew_input_file_load(path, MAX_ANCHOR_SIZE, error);
  if (!contents)
    return FALSE;

  Bytes bytes = {g_bytes_get_data(contents, NULL), g_bytes_get_size(contents)};
  if (bytes.length < FORMAT || bytes.data[0] != CHUNK_HEADER ||
      memcmp(bytes.data + MAGIC, "OTF2", 5) != 0)
    return skew_fail(error, SKEW_ERROR_FOREIGN,
                     _("“%s” is not the anchor file of an OTF2 archive."), path);
  bytes.big_endian = bytes.data[1] == BIG_ENDIAN_MARK;

  gsize at = STRINGS;
  gboolean sound = skip_strings(&bytes, &at, 3);
  if (sound && bytes.data[FORMAT] > 1) {
    at += 4;
    sound = at <= bytes.length && skip_strings(&bytes, &at, 2 * get_integer(&bytes, at - 4, 4));
  }
  for (guint i = 0; sound && i < 2; i++) {
    guint64 chunk_size = get_integer(&bytes, CHUNK_SIZES + 8 * i, 8);
    sound = chunk_size >= OTF2_CHUNK_SIZE_MIN && chunk_size <= OTF2_CHUNK_SIZE_MAX;
  }
  if (!sound)
    return skew_fail(error, SKEW_ERROR_DAMAGED, _("The anchor file “%s” is damaged or cut off."),
                     path);

  if (bytes.data[SUBSTRATE] != OTF2_SUBSTRATE_POSIX ||
      bytes.data[COMPRESSION] != OTF2_COMPRESSION_NONE)
    return skew_fail(error, SKEW_ERROR_FOREIGN,
                     _("“%s” keeps its events compressed or in SIONlib containers, which Skewscope "
                       "does not read. "
                       "Record the run with SCOREP_TRACING_USE_SION=false."),
                     path);
  return TRUE;
}
