/* Makes text from traces and file names safe to show. Thread-safe. */
#pragma once

#include <glib.h>
#include <string.h>

/* Valid UTF-8 on one line: white space that breaks lines becomes a space; other control characters,
 * bidirectional overrides and invalid bytes become U+FFFD. Every name in a trace has passed through
 * here, but still needs the escaping of its target (markup, JSON, CSV). */
char *skew_text_dup_printable(const char *text);

/* The same, but keeps line feeds. */
char *skew_text_dup_printable_lines(const char *text);

/* "1,234,567", grouped as the locale does. */
char *skew_text_dup_count(guint64 count);

/* "4 KiB" and "1.5 MiB", in the powers of two that requests and blocks have; and "1.2 GB/s". */
char *skew_text_dup_size(gint64 bytes);
char *skew_text_dup_rate(double bytes_per_second);

/* As g_string_append_len(), which GLib inlines only from 2.76 on. */
static inline GString *
skew_text_append(GString *out, const char *text, gsize length)
{
  if (G_UNLIKELY(length >= out->allocated_len - out->len))
    return g_string_append_len(out, text, (gssize)length);
  memcpy(out->str + out->len, text, length);
  out->str[out->len += length] = '\0';
  return out;
}

/* Appends valid UTF-8 as a JSON string, with its quotes. For output that is too long for a tree. */
void skew_text_append_json(GString *out, const char *text);

/* In decimal, for output in which printf() would take most of the time. */
void skew_text_append_number(GString *out, guint64 number);

/* Likewise, with three decimals. */
void skew_text_append_thousandths(GString *out, gint64 number);

/* iconv's name for a text that starts as UTF-16 or UTF-32 does; else NULL. */
const char *skew_text_detect_wide_encoding(const char *head, gsize length);

/* A text file as UTF-8: from those or UTF-8 with or without a mark, or else `assumed` to be
 * Windows-1252. NULL if it is not text. `assumed` may be NULL. */
char *skew_text_dup_decoded(GBytes *bytes, gboolean *assumed);
