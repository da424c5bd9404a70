#include "support/io-files.h"

#include "support/otf2-files.h"

#include <string.h>

#define OFFSET_ATTRIBUTE FIRST_FREE_ID

static const char *const calls[] = {"pread", "lseek", "fclose", "MPI_File_write_at",
                                    "MPI_File_set_view"};

static void
define_handle(Archive *archive, guint32 id, const char *name, OTF2_IoFileRef file,
              OTF2_IoParadigmRef paradigm, OTF2_IoHandleRef parent)
{
  OTF2_GlobalDefWriter_WriteIoHandle(archive->definitions, id, archive_add_string(archive, name),
                                     file, paradigm, 0, OTF2_UNDEFINED_COMM, parent);
}

static void
define(Archive *archive)
{
  OTF2_GlobalDefWriter *writer = archive->definitions;
  const char *const layers[] = {"POSIX", "MPI-IO"}, *const files[] = {"a", "=b", "a"};

  for (guint i = 0; i < G_N_ELEMENTS(calls); i++) {
    OTF2_StringRef name = archive_add_string(archive, calls[i]);
    OTF2_GlobalDefWriter_WriteRegion(writer, FIRST_FREE_ID + i, name, name, name,
                                     OTF2_REGION_ROLE_FILE_IO, OTF2_PARADIGM_USER, 0, name, 0, 0);
  }
  for (guint i = 0; i < G_N_ELEMENTS(layers); i++) {
    OTF2_StringRef name = archive_add_string(archive, layers[i]);
    OTF2_GlobalDefWriter_WriteIoParadigm(writer, i, name, name, OTF2_IO_PARADIGM_CLASS_SERIAL, 0, 0,
                                         NULL, NULL, NULL);
  }
  OTF2_StringRef there = archive_add_string(archive, "there"),
                 offset = archive_add_string(archive, "Offset");
  OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, FIRST_FREE_ID, there, there,
                                           OTF2_UNDEFINED_SYSTEM_TREE_NODE);
  OTF2_GlobalDefWriter_WriteAttribute(writer, OFFSET_ATTRIBUTE, offset, offset, OTF2_TYPE_UINT64);
  for (guint i = 0; i < G_N_ELEMENTS(files); i++)
    OTF2_GlobalDefWriter_WriteIoRegularFile(writer, i, archive_add_string(archive, files[i]),
                                            i == 2 ? FIRST_FREE_ID
                                                   : OTF2_UNDEFINED_SYSTEM_TREE_NODE);
  define_handle(archive, HANDLE_A, "", 0, 0, OTF2_UNDEFINED_IO_HANDLE);
  define_handle(archive, HANDLE_B, "", 1, 0, OTF2_UNDEFINED_IO_HANDLE);
  define_handle(archive, HANDLE_MPI, "", 0, 1, OTF2_UNDEFINED_IO_HANDLE);
  define_handle(archive, HANDLE_UNDER, "", 0, 0, HANDLE_MPI);
  define_handle(archive, HANDLE_STDOUT, "stdout", OTF2_UNDEFINED_IO_FILE, 0,
                OTF2_UNDEFINED_IO_HANDLE);
  define_handle(archive, HANDLE_NAMED, "named", 77, 0, OTF2_UNDEFINED_IO_HANDLE);
  define_handle(archive, HANDLE_A_THERE, "", 2, 0, OTF2_UNDEFINED_IO_HANDLE);
}

static OTF2_RegionRef
find_call(const char *name)
{
  guint i = 0;
  for (; g_strcmp0(calls[i], name) != 0; i++)
    g_assert_cmpuint(i + 1, <, G_N_ELEMENTS(calls));
  return FIRST_FREE_ID + i;
}

static void
write_transfer(OTF2_EvtWriter *writer, guint64 *time, char **words, const guint64 *numbers)
{
  OTF2_AttributeList *attributes = OTF2_AttributeList_New();

  if (g_strv_length(words) > 3)
    OTF2_AttributeList_AddUint64(attributes, OFFSET_ATTRIBUTE, numbers[2]);
  OTF2_EvtWriter_IoOperationBegin(writer, attributes, *time, numbers[0],
                                  **words == 'r'   ? OTF2_IO_OPERATION_MODE_READ
                                  : **words == 'w' ? OTF2_IO_OPERATION_MODE_WRITE
                                                   : OTF2_IO_OPERATION_MODE_FLUSH,
                                  0, numbers[1], 1);
  OTF2_EvtWriter_IoOperationComplete(writer, NULL, *time += 10, numbers[0], numbers[1], 1);
  OTF2_AttributeList_Delete(attributes);
}

static void
write_record(OTF2_EvtWriter *writer, guint64 *time, char **words)
{
  guint64 n[3] = {0};
  const char *word = words[0];

  for (guint i = 0; i < G_N_ELEMENTS(n) && words[i + 1]; i++)
    n[i] = g_ascii_strtoull(words[i + 1], NULL, 10);
  if (g_str_equal(word, "open") || g_str_equal(word, "append"))
    OTF2_EvtWriter_IoCreateHandle(writer, NULL, *time, n[0], OTF2_IO_ACCESS_MODE_READ_WRITE, 0,
                                  *word == 'a' ? OTF2_IO_STATUS_FLAG_APPEND : 0);
  else if (g_str_equal(word, "close"))
    OTF2_EvtWriter_IoDestroyHandle(writer, NULL, *time, n[0]);
  else if (g_str_equal(word, "dup"))
    OTF2_EvtWriter_IoDuplicateHandle(writer, NULL, *time, n[1], n[0], 0);
  else if (g_str_equal(word, "seek"))
    OTF2_EvtWriter_IoSeek(writer, NULL, *time, n[0], 0, OTF2_IO_SEEK_FROM_CURRENT, n[1]);
  else if (g_str_equal(word, "begin") || g_str_equal(word, "post"))
    OTF2_EvtWriter_IoOperationBegin(writer, NULL, *time, n[0], OTF2_IO_OPERATION_MODE_WRITE,
                                    *word == 'p' ? OTF2_IO_OPERATION_FLAG_NON_BLOCKING : 0, n[1],
                                    n[2]);
  else if (g_str_equal(word, "complete"))
    OTF2_EvtWriter_IoOperationComplete(writer, NULL, *time, n[0], n[1], n[2]);
  else if (g_str_equal(word, "cancel"))
    OTF2_EvtWriter_IoOperationCancelled(writer, NULL, *time, n[0], n[1]);
  else if (g_str_equal(word, "enter") || g_str_equal(word, "leave"))
    (*word == 'e' ? OTF2_EvtWriter_Enter : OTF2_EvtWriter_Leave)(writer, NULL, *time,
                                                                 find_call(words[1]));
  else
    write_transfer(writer, time, words, n);
  *time += 10;
}

void
io_write_archive(const char *anchor, guint n_processes, guint n_threads, const char *text)
{
  Archive *archive = archive_new(anchor, n_processes, n_threads);
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  g_autofree guint *n_seen = g_new0(guint, n_processes);

  define(archive);
  for (char **line = lines; *line; line++) {
    guint process = g_ascii_strtoull(*line, NULL, 10);
    OTF2_EvtWriter *writer = archive_get_writer(archive, process, n_seen[process]++);
    g_auto(GStrv) records = g_strsplit(strchr(*line, ':') + 1, ",", -1);
    guint64 time = 0;
    for (char **record = records; *record; record++) {
      g_auto(GStrv) words = g_strsplit(g_strstrip(*record), " ", -1);
      time = **words == '@' ? g_ascii_strtoull(*words + 1, NULL, 10) : time;
      write_record(writer, &time, words + (**words == '@'));
    }
  }
  archive_close(archive);
}
