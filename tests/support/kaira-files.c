#include "support/kaira-files.h"

#include "support/files.h"

#include <string.h>

const char kaira_project[] =
    "<project><net id='0' name='Main'><place id='5' name='inbox'/><place id='6' name=''/>\n"
    "<transition id='7' name='work &lt;a&amp;b&gt;' collective='False'/>"
    "<transition id='8' name='meet' collective='True'/>"
    "<transition id='9' name='share' collective='True'/>"
    "<transition id='10' name='tell' collective='True'/>"
    "<edge id='11' from_item='9' to_item='5'><inscription>[bulk, allgather] x</inscription></edge>"
    "<edge id='12' from_item='10' to_item='5'><inscription>[bcast] x</inscription></edge>"
    "</net></project>";

static void
put_integer(GString *bytes, guint64 value, guint size)
{
  for (guint i = 0; i < size; i++)
    g_string_append_c(bytes, (char)(value >> 8 * i));
}

static void
put_record(GString *bytes, char **words, guint pointer_size)
{
  char letter = words[0][0];

  g_string_append_c(bytes, letter);
  for (guint i = 1; words[i]; i++) {
    guint64 value = g_ascii_strtoll(words[i], NULL, 10);
    if (letter == 's') {
      g_string_append_len(bytes, words[i], strlen(words[i]) + 1);
      continue;
    }
    if (letter == 'd')
      memcpy(&value, &(double){g_ascii_strtod(words[i], NULL)}, sizeof value);
    guint first_size = letter == 'i' ? 4 : letter == 't' || letter == 'r' ? pointer_size : 8;
    put_integer(bytes, value, i == 1 ? first_size : letter == 'M' && i == 2 ? 8 : 4);
    if (letter == 'M' && i == 3)
      put_integer(bytes, g_strv_length(words) - 4, 4);
  }
}

GBytes *
kaira_stream_new(const char *host, gint64 inittime, guint pointer_size, const char *records)
{
  GString *bytes = g_string_new(NULL);
  g_auto(GStrv) list = g_strsplit(records, ",", -1);

  g_string_printf(bytes, "KairaThreadTrace|1|hostname|%s|", host);
  if (inittime >= 0)
    g_string_append_printf(bytes, "inittime|%" G_GINT64_FORMAT "|", inittime);
  g_string_append(bytes, "||");
  for (gsize i = 0; i < bytes->len; i++)
    if (bytes->str[i] == '|')
      bytes->str[i] = '\0';

  for (char **record = list; *record; record++) {
    g_auto(GStrv) words = g_strsplit(g_strstrip(*record), " ", -1);
    put_record(bytes, words, pointer_size);
  }
  return g_string_free_to_bytes(bytes);
}

void
kaira_write_streams(const char *anchor, guint pointer_size, guint n_threads, GPtrArray *streams)
{
  for (guint i = 0; i < streams->len; i++) {
    g_autofree char *path = g_strdup_printf("%.*s-%u-%u.ktt", (int)(strlen(anchor) - 4), anchor,
                                            i / n_threads, i % n_threads);
    file_write(path, g_bytes_get_data(streams->pdata[i], NULL),
               (gssize)g_bytes_get_size(streams->pdata[i]));
  }

  g_autofree char *threads =
      n_threads > 1 ? g_strdup_printf(" threads-count='%u'", n_threads) : g_strdup("");
  g_autofree char *text =
      g_strdup_printf("<header pointer-size='%u' process-count='%u'%s description-lines='2' />\n%s",
                      pointer_size, streams->len / n_threads, threads, kaira_project);
  file_write(anchor, text, -1);
}

void
kaira_write(const char *anchor, guint pointer_size, guint n_threads, ...)
{
  g_autoptr(GPtrArray) streams = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  va_list arguments;

  va_start(arguments, n_threads);
  for (GBytes *stream; (stream = va_arg(arguments, GBytes *));)
    g_ptr_array_add(streams, stream);
  va_end(arguments);
  kaira_write_streams(anchor, pointer_size, n_threads, streams);
}
