#include "support/torch-run.h"

#include "support/files.h"

#define PID 4000
#define COMPUTE_STREAM 7
#define NCCL_STREAM 20
#define CALL 4000
#define LAUNCH_LATENCY 7000
#define OPERATOR 100

typedef struct {
  const TorchRun *run;
  guint rank, step, n_launches;
  GPtrArray *events;
} Writer;

G_GNUC_PRINTF(7, 8)
static void
add(const Writer *writer, const char *category, const char *name, guint tid, gint64 start,
    gint64 end, const char *format, ...)
{
  const TorchRun *run = writer->run;
  gboolean is_of_gpu = tid < PID;
  gint64 stamp = start + run->ranks[writer->rank].offset +
                 (is_of_gpu ? run->ranks[writer->rank].gpu_offset : 0);
  va_list values;

  if ((is_of_gpu && run->ranks[writer->rank].lacks_kernels) ||
      writer->step < run->ranks[writer->rank].first_step ||
      writer->step + run->ranks[writer->rank].n_missing_steps >= run->n_steps)
    return;
  va_start(values, format);
  g_autofree char *arguments = g_strdup_vprintf(format, values);
  va_end(values);
  g_ptr_array_add(
      writer->events,
      g_strdup_printf(
          "  {\n    \"ph\": \"X\", \"cat\": \"%s\", \"name\": \"%s\", \"pid\": %u, \"tid\": %u,\n"
          "    \"ts\": %" G_GINT64_FORMAT ".%03d, \"dur\": %" G_GINT64_FORMAT ".%03d,\n"
          "    \"args\": {\n      \"External id\": %u, %s\n    }\n  }",
          category, name, is_of_gpu ? 0 : PID, tid, stamp / 1000, (int)(stamp % 1000),
          (end - start) / 1000, (int)((end - start) % 1000), writer->events->len, arguments));
}

static void
add_operator(const Writer *writer, const char *name, gint64 start, gint64 end)
{
  add(writer, "cpu_op", name, PID, start, end,
      "\"Record function id\": 0, \"Concrete Inputs\": [\"\", \"\", \"\", \"\"], \"Input type\": "
      "[\"float\"], "
      "\"Input Strides\": [[64, 1]], \"Input Dims\": [[16, 64]], \"Ev Idx\": %u",
      writer->events->len);
}

static void
add_kernel(Writer *writer, const char *name, guint stream, gint64 launched, gint64 start,
           gint64 end, const char *more)
{
  writer->n_launches++;
  add(writer, "cuda_runtime", "cudaLaunchKernel", PID, launched, launched + CALL / 2,
      "\"correlation\": %u", writer->n_launches);
  add(writer, "kernel", name, stream, start, end, "\"correlation\": %u, \"truth\": %u%s",
      writer->n_launches, writer->step, more);
}

/* The work starts just after `start` and is `done`. */
static void
add_nccl_step(Writer *writer, gint64 start, gint64 done, gint64 reduced)
{
  g_autoptr(GString) more = g_string_new(NULL);

  if (writer->run->has_groups)
    g_string_append(more, ", \"Collective name\": \"allreduce\", \"In msg nelems\": 1024, "
                          "\"dtype\": \"Float\", \"Process Group Name\": \"0\"");
  if (writer->run->has_groups && writer->run->has_sequence)
    g_string_append_printf(more, ", \"Seq\": %u", writer->step);
  add_operator(writer, "aten::mm", start, start + CALL);
  add_kernel(writer, "gemm", COMPUTE_STREAM, start + 1, start + LAUNCH_LATENCY, done, "");
  add_operator(writer, "c10d::allreduce_", start + CALL, start + 2L * CALL);
  add(writer, "cuda_runtime", "cudaStreamWaitEvent", PID, start + CALL + 1, start + CALL + 9,
      "\"correlation\": %u", ++writer->n_launches);
  add_kernel(writer, "ncclDevKernel_AllReduce_Sum_f32_RING_LL(void (*)(int), int)", NCCL_STREAM,
             start + CALL + 10, done + 1000, reduced, more->str);
  add_kernel(writer, "relu", COMPUTE_STREAM, start + 2L * CALL, done + 1000,
             done + 1000 + TORCH_HIDDEN_WORK, "");
  add(writer, "cuda_runtime", "cudaDeviceSynchronize", PID, start + 3L * CALL, reduced + CALL,
      "\"correlation\": %u", ++writer->n_launches);
}

static void
add_gloo_step(const Writer *writer, gint64 start, gint64 done, gint64 reduced)
{
  add_operator(writer, "aten::mm", start, done - CALL);
  add_operator(writer, "c10d::allreduce_", done - CALL, done);
  add(writer, "user_annotation", "gloo:all_reduce", PID + 1 + writer->step % 2, done + 1000,
      reduced, "\"Input type\": [\"float\"], \"Input Dims\": [[16, 64]], \"truth\": %u",
      writer->step);
  add_operator(writer, "aten::relu", done + 1000, done + 1000 + TORCH_HIDDEN_WORK);
}

static void
add_message(const Writer *writer, gboolean is_send, gint64 start, gint64 end)
{
  guint n = writer->run->n_ranks;

  add(writer, "cpu_op", is_send ? "c10d::send" : "c10d::recv_", PID, start, start + CALL,
      "\"Concrete Inputs\": [\"\", \"\", \"%u\", \"5\"], \"Input Dims\": [[[8]]]",
      (writer->rank + (is_send ? 1 : n - 1)) % n);
  add(writer, "user_annotation", is_send ? "gloo:send" : "gloo:recv", PID, start + CALL / 2, end,
      "\"Input type\": [\"float\"], \"Input Dims\": [[8]]");
}

static void
add_steps(Writer *writer)
{
  const TorchRun *run = writer->run;
  g_autoptr(GRand) rand = g_rand_new_with_seed(run->seed);
  /* So that a clock which is behind still has positive stamps. */
  gint64 start = G_GINT64_CONSTANT(1000000000000000);

  for (; writer->step < run->n_steps; writer->step++) {
    g_autofree char *name = g_strdup_printf(
        "ProfilerStep#%d", (int)writer->step + run->ranks[writer->rank].renumbering);
    gint64 done = 0, reduced = 0;

    for (guint i = 0; i < run->n_ranks; i++) {
      gint64 own = start + LAUNCH_LATENCY + TORCH_WORK + run->ranks[i].loading +
                   run->ranks[i].extra_work + g_rand_int_range(rand, 0, (gint32)run->jitter + 1);
      done = i == writer->rank ? own : done;
      reduced = MAX(reduced, own + 1000 + TORCH_TRANSFER + run->extra_transfer);
    }
    gint64 ended = reduced;
    for (guint i = 0; i < run->n_ranks && run->end_scatter; i++) {
      gint64 later = g_rand_int_range(rand, 0, (gint32)run->end_scatter);
      ended += i == writer->rank ? later : 0;
    }
    guint loading = run->ranks[writer->rank].loading;
    if (loading)
      add_operator(writer, "load", start, start + loading);
    if (run->lacks_collectives)
      add_operator(writer, "aten::mm", start + loading, reduced);
    else if (run->is_gloo)
      add_gloo_step(writer, start + loading, done, ended);
    else
      add_nccl_step(writer, start + loading, done, ended);

    gint64 now = reduced + run->end_scatter + CALL;
    if (run->has_messages) {
      add_message(writer, TRUE, now, now + 2L * CALL);
      add_message(writer, FALSE, now + 2L * CALL, now + TORCH_TRANSFER);
      now += TORCH_TRANSFER;
    }
    for (guint i = 0; i < run->n_operators; i++, now += OPERATOR)
      add_operator(writer, "aten::add", now, now + OPERATOR);
    if (run->has_steps)
      add(writer, "user_annotation", name, PID, start, now + 1, "\"Ev Idx\": 0");
    start = now + CALL;
  }
}

static void
write_rank(const TorchRun *run, guint rank, const char *folder)
{
  g_autoptr(GPtrArray) events = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GRand) rand = g_rand_new_with_seed(run->seed + rank);
  g_autoptr(GString) text = g_string_new("{\n  \"schemaVersion\": 1,\n");
  g_autofree char *path = g_strdup_printf("%s/rank%u.json", folder, rank);

  add_steps(&(Writer){run, rank, .events = events});
  g_string_append_printf(text, "  \"distributedInfo\": {\"rank\": %u, \"world_size\": %u", rank,
                         run->n_ranks);
  if (run->has_groups)
    g_string_append_printf(text,
                           ", \"pg_config\": [{\"pg_name\": \"0\", \"backend_config\": \"%s\", "
                           "\"pg_size\": %u, \"ranks\": []}]",
                           run->is_gloo ? "cpu:gloo" : "cuda:nccl", run->n_ranks);
  g_string_append(text, "},\n");
  if (run->has_hosts)
    g_string_append_printf(text, "  \"host_name\": \"node%u\",\n", rank / 2);
  g_string_append_printf(
      text, "  \"baseTimeNanoseconds\": %" G_GINT64_FORMAT ",\n  \"traceEvents\": [\n", TORCH_BASE);
  for (guint i = 0; i < events->len; i++) {
    guint other =
        run->is_shuffled ? (guint)g_rand_int_range(rand, (gint32)i, (gint32)events->len) : i;
    char *event = events->pdata[other];

    events->pdata[other] = events->pdata[i];
    events->pdata[i] = event;
    g_string_append(g_string_append(text, event), i + 1 < events->len ? ",\n" : "\n");
  }
  g_string_append(text, "  ]\n}\n");
  file_write(path, text->str, (gssize)text->len);
}

void
torch_run_write(const TorchRun *run, const char *folder)
{
  for (guint rank = 0; rank < run->n_ranks; rank++)
    write_rank(run, rank, folder);
}
