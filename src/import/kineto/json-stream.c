#include "import/kineto/json-stream.h"

#include "base/error.h"
#include "base/input-file.h"
#include "base/text.h"
#include "base/unpacked-stream.h"
#include "model/slice-args.h"
#include "model/timing.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>
#include <unistd.h>
#include <yajl/yajl_parse.h>

#define BLOCK_SIZE (256 << 10)
#define MAX_NESTING 100
/* Of one token, and of one event's arguments. */
#define MAX_VALUE_SIZE (16 << 20)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef enum {
  KEY_OTHER,
  /* Of an event. */
  KEY_PHASE,
  KEY_NAME,
  KEY_CATEGORY,
  KEY_PID,
  KEY_TID,
  KEY_ID,
  KEY_TS,
  KEY_DUR,
  KEY_SCOPED_ID,
  KEY_ARGUMENTS,
  /* Of the file. */
  KEY_EVENTS,
  KEY_BASE,
  KEY_HOST,
  KEY_DISTRIBUTED,
  KEY_OF_KINETO,
} Key;

typedef struct {
  const char *path;
  const SkewJsonSink *sink;
  SkewJsonHeader *header;
  yajl_handle parser;
  guint64 offset, line;   /* at which the block begins */
  guint64 n_silent_bytes; /* since the last block with a key */
  GError *error;

  guint depth, events_depth; /* the latter is 0 outside the list of events */
  gboolean is_list, is_in_event;
  Key key;
  SkewJsonEvent event;

  /* The value of a key is being copied as JSON. */
  GString *copy, *members, *distributed;
  guint copy_depth;
  gboolean needs_comma, is_correlation;
} Stream;

#define IS(literal)                                                                                \
  (length == sizeof(literal) - 1 && memcmp(text, literal, sizeof(literal) - 1) == 0)

static Key
find_event_key(const char *text, gsize length)
{
  return IS("ph")     ? KEY_PHASE
         : IS("name") ? KEY_NAME
         : IS("cat")  ? KEY_CATEGORY
         : IS("pid")  ? KEY_PID
         : IS("tid")  ? KEY_TID
         : IS("ts")   ? KEY_TS
         : IS("dur")  ? KEY_DUR
         : IS("args") ? KEY_ARGUMENTS
         : IS("id")   ? KEY_ID
         : IS("id2")  ? KEY_SCOPED_ID
                      : KEY_OTHER;
}

static Key
find_file_key(const char *text, gsize length)
{
  return IS("traceEvents")                               ? KEY_EVENTS
         : IS("baseTimeNanoseconds")                     ? KEY_BASE
         : IS("host_name")                               ? KEY_HOST
         : IS("distributedInfo")                         ? KEY_DISTRIBUTED
         : IS("schemaVersion") || IS("deviceProperties") ? KEY_OF_KINETO
                                                         : KEY_OTHER;
}

/* Nearly all text is plain, and needs no second look. */
static void
append_string(GString *out, const char *text, gsize length)
{
  gboolean is_plain = TRUE;
  for (gsize i = 0; i < length; i++)
    is_plain &= (guchar)(text[i] - ' ') < 0x7f - ' ' && text[i] != '"' && text[i] != '\\';
  if (is_plain) {
    g_string_append_c(out, '"');
    skew_text_append(out, text, length);
    g_string_append_c(out, '"');
    return;
  }
  g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
  skew_text_append_json(out, valid);
}

gboolean
skew_json_parse_time(const char *text, gsize length, guint n_decimals, gint64 *ns)
{
  const char *at = text + (length && *text == '-'), *end = text + length, *digits = at;
  __int128 value = 0;

  for (; at < end && g_ascii_isdigit(*at); at++)
    value = MIN(value, SKEW_TIME_MAX) * 10 + (*at - '0');
  if (at == digits)
    return FALSE;
  at += at < end && *at == '.';
  for (guint i = 0; i < n_decimals; i++)
    value = value * 10 + (at < end && g_ascii_isdigit(*at) ? *at++ - '0' : 0);
  value += at < end && *at >= '5' && *at <= '9';
  while (at < end && g_ascii_isdigit(*at))
    at++;
  if (at < end) {
    g_autofree char *copy = g_strndup(digits, end - digits);
    char *rest;
    value =
        (__int128)roundl(fminl(g_ascii_strtod(copy, &rest) * powl(10, n_decimals), SKEW_TIME_MAX));
    if (*rest)
      return FALSE;
  }
  *ns = *text == '-' ? (gint64)MAX(-value, SKEW_TIME_MIN) : (gint64)MIN(value, SKEW_TIME_MAX);
  return TRUE;
}

static void
set_time(const Stream *stream, SkewJsonTime *time, const char *text, gsize length,
         gboolean is_quoted)
{
  guint64 end = stream->offset + yajl_get_bytes_consumed(stream->parser) - is_quoted;
  if (skew_json_parse_time(text, length, stream->key == KEY_BASE ? 0 : 3, &time->ns)) {
    time->start = end - length;
    time->end = end;
  }
}

static void
set_text(GString *string, const char *text, gsize length)
{
  skew_text_append(g_string_truncate(string, 0), text, length);
}

static void
begin_copied_value(Stream *stream)
{
  if (stream->needs_comma)
    g_string_append_c(stream->copy, ',');
  stream->needs_comma = TRUE;
}

static void
copy_scalar(Stream *stream, const char *text, gsize length, gboolean is_quoted)
{
  gboolean is_count = stream->copy == stream->members && stream->depth == stream->copy_depth &&
                      !is_quoted && length < 19;
  gint64 count = 0;

  for (gsize i = 0; is_count && i < length; i++) {
    is_count = g_ascii_isdigit(text[i]);
    count = count * 10 + (text[i] - '0');
  }
  if (stream->is_correlation && stream->depth == stream->copy_depth &&
      !skew_json_parse_time(text, length, 0, &stream->event.correlation))
    stream->event.correlation = SKEW_NO_CORRELATION;
  begin_copied_value(stream);
  if (is_count) {
    skew_vector_push(&stream->event.numbers, count);
    g_string_append_c(stream->copy, SKEW_SLICE_ARG_NUMBER);
  } else if (is_quoted) {
    append_string(stream->copy, text, length);
  } else {
    skew_text_append(stream->copy, text, length);
  }
}

static int
take_scalar(Stream *stream, const char *text, gsize length, gboolean is_quoted)
{
  SkewJsonEvent *event = &stream->event;
  GString *strings[] = {
      [KEY_NAME] = event->name, event->category, event->pid, event->tid, event->id};

  if (stream->copy) {
    copy_scalar(stream, text, length, is_quoted);
  } else if (stream->is_in_event && stream->depth == stream->events_depth + 1) {
    if (stream->key == KEY_PHASE)
      event->phase = length ? *text : 0;
    else if (stream->key == KEY_TS || stream->key == KEY_DUR)
      set_time(stream, stream->key == KEY_TS ? &event->ts : &event->dur, text, length, is_quoted);
    else if (stream->key >= KEY_NAME && stream->key <= KEY_ID)
      set_text(strings[stream->key], text, length);
  } else if (stream->key == KEY_SCOPED_ID) {
    set_text(event->id, text, length);
  } else if (stream->depth == 1 && stream->key == KEY_BASE) {
    set_time(stream, &stream->header->base, text, length, is_quoted);
  } else if (stream->depth == 1 && stream->key == KEY_HOST && is_quoted && length &&
             !stream->header->host) {
    stream->header->host = g_strndup(text, length);
  }
  return TRUE;
}

static int
on_null(void *data)
{
  return !((Stream *)data)->copy || take_scalar(data, "null", strlen("null"), FALSE);
}

static int
on_boolean(void *data, int value)
{
  return take_scalar(data, value ? "true" : "false", strlen(value ? "true" : "false"), FALSE);
}

static int
on_number(void *data, const char *text, size_t length)
{
  return take_scalar(data, text, length, FALSE);
}

static int
on_string(void *data, const unsigned char *text, size_t length)
{
  return take_scalar(data, (const char *)text, length, TRUE);
}

static int
on_key(void *data, const unsigned char *bytes, size_t length)
{
  Stream *stream = data;
  const char *text = (const char *)bytes;

  stream->n_silent_bytes = 0;
  if (stream->copy) {
    gboolean is_member = stream->copy == stream->members && stream->depth == stream->copy_depth;
    if (is_member || stream->needs_comma)
      g_string_append_c(stream->copy, is_member ? SKEW_SLICE_ARG_SEPARATOR : ',');
    append_string(stream->copy, text, length);
    g_string_append_c(stream->copy, ':');
    stream->needs_comma = FALSE;
    stream->is_correlation = is_member && IS("correlation");
  } else if (stream->is_in_event && stream->depth == stream->events_depth + 1) {
    stream->key = find_event_key(text, length);
  } else if (stream->key == KEY_SCOPED_ID) {
    stream->event.is_id_local = IS("local");
  } else if (stream->depth == 1) {
    stream->key = find_file_key(text, length);
    stream->header->is_kineto |= stream->key >= KEY_DISTRIBUTED;
  }
  return TRUE;
}

static void
begin_event(Stream *stream)
{
  SkewJsonEvent *event = &stream->event;
  GString *strings[] = {event->name, event->category, event->pid,
                        event->tid,  event->id,       stream->members};

  for (guint i = 0; i < G_N_ELEMENTS(strings); i++)
    strings[i]->str[strings[i]->len = 0] = '\0';
  event->phase = 0;
  event->is_id_local = FALSE;
  event->ts = event->dur = (SkewJsonTime){0};
  event->numbers.len = 0;
  event->correlation = SKEW_NO_CORRELATION;
  stream->is_in_event = TRUE;
}

static int
end_event(Stream *stream)
{
  SkewJsonEvent *event = &stream->event;

  stream->is_in_event = FALSE;
  stream->key = KEY_OTHER;
  /* Any other list of objects is none of our business. */
  if (!event->phase)
    return !stream->is_list || stream->header->has_events;
  stream->header->has_events = TRUE;
  if (stream->sink->wants_arguments) {
    append_string(g_string_truncate(event->shape, 0), event->category->str, event->category->len);
    g_string_truncate(event->shape, event->shape->len - 1);
    g_string_erase(event->shape, 0, 1);
    skew_text_append(event->shape, stream->members->str, stream->members->len);
  }
  return stream->sink->take_event(event, stream->sink->data, &stream->error);
}

static int
open_container(Stream *stream, char bracket)
{
  if (++stream->depth > MAX_NESTING)
    return skew_fail(&stream->error, SKEW_ERROR_TOO_LARGE,
                     _("The values in “%s” nest more than %u deep, which is the limit."),
                     stream->path, MAX_NESTING);
  if (!stream->copy && bracket == '{' && stream->depth == 2 && stream->key == KEY_DISTRIBUTED) {
    stream->copy = g_string_truncate(stream->distributed, 0);
    stream->copy_depth = stream->depth;
    stream->needs_comma = FALSE;
  }
  if (stream->copy) {
    begin_copied_value(stream);
    g_string_append_c(stream->copy, bracket);
    stream->needs_comma = FALSE;
  } else if (bracket == '[' &&
             (stream->depth == 1 || (stream->depth == 2 && stream->key == KEY_EVENTS))) {
    stream->events_depth = stream->depth;
    stream->is_list = stream->depth == 1;
    stream->header->has_events |= !stream->is_list;
  } else if (bracket == '{' && stream->events_depth && stream->depth == stream->events_depth + 1) {
    begin_event(stream);
  } else if (bracket == '{' && stream->is_in_event && stream->depth == stream->events_depth + 2 &&
             stream->key == KEY_ARGUMENTS && stream->sink->wants_arguments) {
    stream->copy = stream->members;
    stream->copy_depth = stream->depth;
  }
  return TRUE;
}

static int
close_container(Stream *stream, char bracket)
{
  guint depth = stream->depth--;

  if (stream->copy) {
    if (depth > stream->copy_depth || stream->copy == stream->distributed)
      g_string_append_c(stream->copy, bracket);
    stream->needs_comma = TRUE;
    if (depth == stream->copy_depth && stream->copy == stream->distributed &&
        !stream->header->distributed)
      stream->header->distributed = g_strdup(stream->copy->str);
    stream->copy = depth == stream->copy_depth ? NULL : stream->copy;
  } else if (stream->is_in_event && depth == stream->events_depth + 1) {
    return end_event(stream);
  } else if (depth == stream->events_depth) {
    stream->events_depth = 0;
  }
  return TRUE;
}

static int
on_open_map(void *data)
{
  return open_container(data, '{');
}

static int
on_close_map(void *data)
{
  return close_container(data, '}');
}

static int
on_open_array(void *data)
{
  return open_container(data, '[');
}

static int
on_close_array(void *data)
{
  return close_container(data, ']');
}

static guint64
count_lines(const char *text, gsize length)
{
  guint64 n = 0;
  for (gsize i = 0; i < length; i++)
    n += text[i] == '\n';
  return n;
}

static void
fail_to_parse(Stream *stream, const char *block)
{
  unsigned char *cause = yajl_get_error(stream->parser, FALSE, NULL, 0);
  char *text = strstr((char *)cause, ": ");
  g_autofree char *line = skew_text_dup_count(
      stream->line + count_lines(block, yajl_get_bytes_consumed(stream->parser)));

  text = g_strchomp(text ? text + 2 : (char *)cause);
  text[strlen(text) - g_str_has_suffix(text, ".")] = '\0';
  /* Translators: a file, a number, and the cause in English. */
  skew_fail(&stream->error, SKEW_ERROR_DAMAGED, _("“%s” is not valid JSON at line %s: %s."),
            stream->path, line, text);
  yajl_free_error(stream->parser, cause);
}

/* Returns whether to go on. */
static gboolean
take_block(Stream *stream, const char *block, gsize length)
{
  const SkewJsonSink *sink = stream->sink;

  stream->header->length += length;
  stream->header->checksum = skew_checksum(stream->header->checksum, (const guint8 *)block, length);
  if (sink->take_text)
    return sink->take_text(block, length, sink->data, &stream->error);
  if (!stream->offset && length >= strlen(BYTE_ORDER_MARK) &&
      memcmp(block, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
    stream->offset = strlen(BYTE_ORDER_MARK);
    block += stream->offset;
    length -= stream->offset;
  }
  stream->n_silent_bytes += length;
  yajl_status status = yajl_parse(stream->parser, (const unsigned char *)block, length);
  if (status == yajl_status_error)
    fail_to_parse(stream, block);
  else if (status == yajl_status_ok &&
           MAX(stream->n_silent_bytes, stream->copy ? stream->copy->len : 0) > MAX_VALUE_SIZE)
    skew_fail(&stream->error, SKEW_ERROR_TOO_LARGE,
              _("“%s” has a value of over 16 MiB, which is the limit."), stream->path);
  stream->offset += length;
  stream->line += count_lines(block, length);
  return status == yajl_status_ok && !stream->error;
}

/* As UTF-8. */
static GInputStream *
open_text(const SkewInputFile *file, SkewProgress *progress, GError **error)
{
  g_autoptr(SkewUnpackedStream) unpacked = skew_unpacked_stream_new(dup(file->fd), progress);
  g_autoptr(GInputStream) buffered = g_buffered_input_stream_new(G_INPUT_STREAM(unpacked));
  gsize length;

  if (!skew_unpacked_stream_next(unpacked, error) ||
      g_buffered_input_stream_fill(G_BUFFERED_INPUT_STREAM(buffered), -1, NULL, error) < 0)
    return NULL;
  const char *head =
                 g_buffered_input_stream_peek_buffer(G_BUFFERED_INPUT_STREAM(buffered), &length),
             *encoding = skew_text_detect_wide_encoding(head, length);
  g_autoptr(GCharsetConverter) converter =
      encoding ? g_charset_converter_new("UTF-8", encoding, NULL) : NULL;
  return converter ? g_converter_input_stream_new(buffered, G_CONVERTER(converter))
                   : g_steal_pointer(&buffered);
}

static void
read_blocks(Stream *stream, const SkewInputFile *file, SkewProgress *progress)
{
  g_autofree char *block = g_malloc(BLOCK_SIZE);
  g_autoptr(GError) cause = NULL;
  g_autoptr(GInputStream) text = open_text(file, progress, &cause);

  for (gsize length = BLOCK_SIZE; text && !cause && length == BLOCK_SIZE;) {
    g_input_stream_read_all(text, block, BLOCK_SIZE, &length, NULL, &cause);
    if (!take_block(stream, block, length))
      return;
  }
  /* A bare list of events need not be closed. */
  stream->header->is_cut_off = stream->depth > (guint)stream->is_list;
  if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    stream->error = g_steal_pointer(&cause);
  else if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
    stream->header->is_cut_off = TRUE;
  else if (cause)
    skew_fail(&stream->error, SKEW_ERROR_DAMAGED, _("Cannot read “%s”: %s."), stream->path,
              cause->message);
}

gboolean
skew_json_stream_read(const char *path, const SkewJsonSink *sink, SkewJsonHeader *header,
                      SkewProgress *progress, GError **error)
{
  static const yajl_callbacks callbacks = {on_null,      on_boolean,    NULL,          NULL,
                                           on_number,    on_string,     on_open_map,   on_key,
                                           on_close_map, on_open_array, on_close_array};
  g_autoptr(SkewInputFile) file = skew_input_file_open(path, error);
  Stream stream = {path, sink, header, .line = 1};
  GString **strings[] = {&stream.event.name, &stream.event.category, &stream.event.pid,
                         &stream.event.tid,  &stream.event.id,       &stream.event.shape,
                         &stream.members,    &stream.distributed};

  if (!file)
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS(strings); i++)
    *strings[i] = g_string_new(NULL);
  stream.parser = yajl_alloc(&callbacks, NULL, &stream);
  /* Profilers cut names in the middle of a character. */
  yajl_config(stream.parser, yajl_dont_validate_strings, TRUE);
  read_blocks(&stream, file, progress);
  yajl_free(stream.parser);
  for (guint i = 0; i < G_N_ELEMENTS(strings); i++)
    g_string_free(*strings[i], TRUE);
  g_free(stream.event.numbers.at);
  if (stream.error)
    g_propagate_error(error, stream.error);
  return !stream.error;
}

void
skew_json_header_clear(SkewJsonHeader *header)
{
  g_clear_pointer(&header->host, g_free);
  g_clear_pointer(&header->distributed, g_free);
}
