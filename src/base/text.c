#include "base/text.h"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

/* The bytes that show a wide encoding, and the confidence that ICU has in one for any bytes. */
#define HEAD_SIZE 64
#define MERE_GUESS 25

static gboolean
reorders_text(gunichar c)
{
  return (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

static char *
dup_printable(const char *text, gboolean keep_lines)
{
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  GString *result = g_string_new(NULL);

  for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
    gunichar c = g_utf8_get_char(at);
    if (c == '\r' && at[1] == '\n')
      continue;
    if (c == '\n' && keep_lines)
      g_string_append_c(result, '\n');
    else if (c == '\n' || c == '\r' || c == '\t' || c == 0x2028 || c == 0x2029)
      g_string_append_c(result, ' ');
    else if (g_unichar_iscntrl(c) || reorders_text(c) || c == 0xfffe || c == 0xffff)
      g_string_append_unichar(result, 0xfffd);
    else
      g_string_append_unichar(result, c);
  }
  return g_string_free(result, FALSE);
}

char *
skew_text_dup_printable(const char *text)
{
  return dup_printable(text, FALSE);
}

char *
skew_text_dup_printable_lines(const char *text)
{
  return dup_printable(text, TRUE);
}

char *
skew_text_dup_count(guint64 count)
{
  return g_strdup_printf("%'" G_GUINT64_FORMAT, count);
}

void
skew_text_append_json(GString *out, const char *text)
{
  g_string_append_c(out, '"');
  for (const char *at = text;; text = ++at) {
    while ((guchar)*at >= ' ' && *at != '"' && *at != '\\')
      at++;
    skew_text_append(out, text, at - text);
    if (!*at)
      break;
    g_string_append_printf(out, (guchar)*at < ' ' ? "\\u%04x" : "\\%c", *at);
  }
  g_string_append_c(out, '"');
}

static inline void
append_digits(GString *out, guint64 number, guint n_digits)
{
  char digits[20], *end = digits + sizeof digits, *first = end;

  for (; number || first > end - n_digits; number /= 10)
    *--first = (char)('0' + number % 10);
  skew_text_append(out, first, end - first);
}

void
skew_text_append_number(GString *out, guint64 number)
{
  append_digits(out, number, 1);
}

void
skew_text_append_thousandths(GString *out, gint64 number)
{
  guint64 size = number < 0 ? -(guint64)number : (guint64)number;

  append_digits(skew_text_append(out, "-", number < 0), size / 1000, 1);
  append_digits(g_string_append_c(out, '.'), size % 1000, 3);
}

static gboolean
is_wide(const char *encoding)
{
  return g_str_has_prefix(encoding, "UTF-16") || g_str_has_prefix(encoding, "UTF-32");
}

const char *
skew_text_detect_wide_encoding(const char *head, gsize length)
{
  /* A crash leaves zeros in a log, which would be valid UTF-32. */
  if (length < 4 || memcmp(head, "\0\0\0\0", 4) == 0)
    return NULL;

  UErrorCode status = U_ZERO_ERROR;
  const char *marked = ucnv_detectUnicodeSignature(head, 4, NULL, &status);
  if (marked)
    return is_wide(marked) ? marked : NULL;

  UCharsetDetector *detector = ucsdet_open(&status);
  const char *found = NULL;
  int32_t n = 0;

  ucsdet_setText(detector, head, (int32_t)MIN(length, HEAD_SIZE), &status);
  const UCharsetMatch **matches = ucsdet_detectAll(detector, &n, &status);
  for (int32_t i = 0; i < n && !found && ucsdet_getConfidence(matches[i], &status) > MERE_GUESS;
       i++) {
    const char *name = ucsdet_getName(matches[i], &status);
    if (is_wide(name))
      found = g_intern_string(name);
  }
  ucsdet_close(detector);
  return found;
}

char *
skew_text_dup_decoded(GBytes *bytes, gboolean *assumed)
{
  gsize length;
  const char *data = g_bytes_get_data(bytes, &length);
  /* The mark of UTF-8 may stand before a text that some other tool has added to. */
  if (length >= 3 && memcmp(data, "\xef\xbb\xbf", 3) == 0) {
    data += 3;
    length -= 3;
  }
  const char *encoding = g_utf8_validate_len(data, length, NULL)
                             ? "UTF-8"
                             : skew_text_detect_wide_encoding(data, length);
  char *text = g_convert(length ? data : "", (gssize)length, "UTF-8",
                         encoding ? encoding : "WINDOWS-1252", NULL, &length, NULL);

  if (assumed)
    *assumed = !encoding;
  if (!text || strlen(text) < length) {
    g_free(text);
    return NULL;
  }
  /* Old Windows tools end a text with Ctrl+Z. */
  text[length - (length && text[length - 1] == '\x1a')] = '\0';
  return g_str_has_prefix(text, "\xef\xbb\xbf") ? memmove(text, text + 3, length - 2) : text;
}

static char *
dup_scaled(double value, double step, const char *const *units)
{
  for (; ABS(value) >= step && units[1]; units++)
    value /= step;
  return g_strdup_printf(ABS(value) >= 999.5 ? "%s%.0f %s" : "%s%.3g %s", value < 0 ? "−" : "",
                         ABS(value), *units);
}

char *
skew_text_dup_size(gint64 bytes)
{
  return dup_scaled((double)bytes, 1024,
                    (const char *[]){"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB", NULL});
}

char *
skew_text_dup_rate(double bytes_per_second)
{
  return dup_scaled(bytes_per_second, 1000,
                    (const char *[]){"B/s", "kB/s", "MB/s", "GB/s", "TB/s", "PB/s", "EB/s", NULL});
}
