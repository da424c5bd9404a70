#include "support/net-run.h"

#include "support/kaira-files.h"

#define N_PLACES 3
#define FIRST_TRANSITION 3
#define FIRST_EDGE 5

static const char example_project[] =
    "<project><net id='1' name='Unused'><transition id='90' name='take' x='0' y='0' sx='70' "
    "sy='36' />"
    "<place id='91' name='old' x='200' y='0' radius='20' place_type='int'><trace name='f' "
    "return-type='int' /></place></net>"
    "<net id='0' name='Main'><area id='1' x='40' y='60' sx='-80' sy='80'><init x='0' "
    "y='40'>[0]</init></area>"
    "<place id='2' name='in&#10;box' x='300' y='10.5' sx='40' sy='0' radius='25'><trace "
    "trace-tokens='True' /></place>"
    "<place id='3' name='hidden' x='0' y='100' sx='0' sy='0' radius='20'><trace "
    "trace-tokens='False' /></place>"
    "<transition id='4' name='give' x='100' y='0' sx='70' sy='36'><code>f();</code></transition>"
    "<transition id='5' name='take' x='300' y='150' sx='70' sy='36' />"
    "<edge id='6' from_item='4' to_item='2'><inscription x='200' y='-60'>x@1 "
    "&lt;b&gt;</inscription><point x='200' y='-40' /><point x='250' y='-40' /></edge>"
    "<edge id='7' from_item='2' to_item='5' /><edge id='8' from_item='3' to_item='4' "
    "bidirectional='true' />"
    "<edge id='9' from_item='4' to_item='77' /></net></project>";

static const char random_project[] =
    "<project><net id='0'><place id='0' x='0' y='0'><trace trace-tokens='True' /></place>"
    "<place id='1' x='100' y='0' /><place id='2' x='200' y='0'><trace trace-tokens='True' "
    "/></place>"
    "<transition id='3' name='alike' x='0' y='100' /><transition id='4' name='alike' x='150' "
    "y='100' />"
    "<edge id='5' from_item='3' to_item='0' /><edge id='6' from_item='4' to_item='1' "
    "/></net></project>";

static void
write_run(const char *anchor, const char *project, GPtrArray *streams)
{
  g_autofree char *text =
      g_strdup_printf("<header pointer-size='8' process-count='%u' description-lines='1' />\n%s\n",
                      streams->len, project);

  kaira_write_streams(anchor, 8, 1, streams);
  file_write(anchor, text, -1);
}

const char *
net_run_write_example(Scratch *scratch)
{
  g_autoptr(GPtrArray) streams = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);

  g_ptr_array_add(streams, kaira_stream_new("a", 0, 8, "S 0 0, T 100 4, M 200 8 6 1, X 220"));
  g_ptr_array_add(
      streams,
      kaira_stream_new("b", 0, 8, "S 0 0, I 0, R 150 0, t 1 2, i 7, X 150, T 300 5, r 1 2, X 380"));
  write_run(scratch_path(scratch, "net/run.kth"), example_project, streams);
  return scratch_path(scratch, "net/run.kth");
}

typedef struct {
  GString *records;
  gint64 offset;
  SkewIndices tokens; /* that it holds, in the script */
  GQueue inbox;       /* likewise */
} Process;

typedef struct {
  GRand *rand;
  NetScript script;
  Process *processes;
  guint n_processes;
  gint64 now;
} Writer;

/* Events may share their time. */
static gint64
add_event(Writer *writer, const Process *process, char letter)
{
  writer->now += g_rand_int_range(writer->rand, 0, 4);
  g_string_append_printf(process->records, ", %c %" G_GINT64_FORMAT, letter,
                         writer->now + process->offset);
  return writer->now + process->offset;
}

static void
add_token(Writer *writer, Process *process, guint place, gint64 time)
{
  g_string_append_printf(process->records,
                         place == NET_PLAIN_PLACE ? ", t %u %u" : ", t %u %u, i %u",
                         writer->script.len, place, writer->script.len);
  skew_vector_push(&process->tokens, writer->script.len);
  skew_vector_push(&writer->script,
                   (NetAction){NET_TOKEN, place, process - writer->processes, 0, time, G_MAXINT64});
}

static void
fire(Writer *writer, Process *process)
{
  guint id = FIRST_TRANSITION + g_rand_boolean(writer->rand), index = process - writer->processes,
        peer = g_rand_int_range(writer->rand, 0, (gint32)writer->n_processes);
  gint64 start = add_event(writer, process, 'T');

  g_string_append_printf(process->records, " %u", id);
  for (int n = g_rand_int_range(writer->rand, 0, 4); n > 0 && process->tokens.len; n--) {
    guint32 *token =
        &process->tokens.at[g_rand_int_range(writer->rand, 0, (gint32)process->tokens.len)];
    g_assert(writer->script.at);
    writer->script.at[*token].end = start;
    g_string_append_printf(process->records, ", r %u %u", *token, writer->script.at[*token].id);
    *token = process->tokens.at[--process->tokens.len];
  }

  gint64 sent = add_event(writer, process, 'M');
  g_string_append_printf(process->records, " 8 %u %u", id - FIRST_TRANSITION + FIRST_EDGE, peer);
  g_queue_push_tail(&writer->processes[peer].inbox, GUINT_TO_POINTER(writer->script.len));
  skew_vector_push(&writer->script, (NetAction){NET_SEND, id - FIRST_TRANSITION + FIRST_EDGE, index,
                                                peer, sent, G_MAXINT64});
  add_token(writer, process, g_rand_int_range(writer->rand, 0, N_PLACES), sent);

  gint64 end = add_event(writer, process, 'X');
  skew_vector_push(&writer->script, (NetAction){NET_FIRING, id, index, 0, start, end});
}

static void
receive(Writer *writer, Process *process)
{
  g_assert(writer->script.at);
  guint index = GPOINTER_TO_UINT(g_queue_pop_head(&process->inbox));
  gint64 time = writer->script.at[index].end = add_event(writer, process, 'R');

  g_string_append_printf(process->records, " %u", writer->script.at[index].process);
  add_token(writer, process, writer->script.at[index].id - FIRST_EDGE, time);
  add_event(writer, process, 'X');
}

NetScript
net_run_write_random(const char *anchor, guint n_processes, guint n_rounds, guint32 seed)
{
  g_autoptr(GPtrArray) streams = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
  g_autofree Process *processes = g_new0(Process, n_processes);
  Writer writer = {rand, .processes = processes, n_processes};

  for (guint i = 0; i < n_processes; i++) {
    processes[i] = (Process){g_string_new(NULL), g_rand_int_range(rand, 0, 300)};
    g_string_printf(processes[i].records, "S %" G_GINT64_FORMAT " 0", processes[i].offset);
  }
  for (guint round = 0; round < n_rounds; round++) {
    Process *process = &processes[g_rand_int_range(rand, 0, (gint32)n_processes)];
    while (process->inbox.length && g_rand_int_range(rand, 0, 4))
      receive(&writer, process);
    fire(&writer, process);
  }
  for (guint i = 0; i < n_processes; i++) {
    g_ptr_array_add(streams, kaira_stream_new("host", 0, 8, processes[i].records->str));
    g_string_free(processes[i].records, TRUE);
    g_free(processes[i].tokens.at);
    g_queue_clear(&processes[i].inbox);
  }
  write_run(anchor, random_project, streams);
  return writer.script;
}
