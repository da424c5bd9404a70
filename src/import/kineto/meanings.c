#include "import/kineto/meanings.h"

#include <string.h>

static SkewKinetoMeaning
find_runtime_meaning(const char *name)
{
  if (strstr(name, "DeviceSynchronize") || strstr(name, "CtxSynchronize"))
    return SKEW_KINETO_DEVICE_SYNC;
  /* HIP's copy waits for its stream too. */
  if (strstr(name, "Synchronize") || g_str_has_suffix(name, "Memcpy") ||
      g_str_has_suffix(name, "MemcpyWithStream"))
    return SKEW_KINETO_OTHER_SYNC;
  return strstr(name, "StreamWaitEvent") ? SKEW_KINETO_STREAM_WAIT : SKEW_KINETO_RUNTIME;
}

SkewKinetoMeaning
skew_kineto_find_meaning(const char *category, const char *name)
{
  /* The second of each pair is what files before 2023 have. */
  static const char *const runtime[] = {"cuda_runtime", "Runtime", "cuda_driver", NULL},
                           *const copies[] = {"gpu_memcpy", "Memcpy", "gpu_memset", "Memset", NULL};
  static const struct {
    const char *prefix;
    SkewKinetoMeaning meaning;
  } prefixes[] = {
      {"aten::", SKEW_KINETO_OPERATOR}, {"ProfilerStep#", SKEW_KINETO_STEP},
      {"c10d::", SKEW_KINETO_C10D},     {"record_param_comms", SKEW_KINETO_PARAMETERS},
      {"nccl:", SKEW_KINETO_NCCL_NOTE}, {"gloo:", SKEW_KINETO_GLOO},
  };

  if (g_ascii_strcasecmp(category, "kernel") == 0)
    return g_regex_match_simple("^(void )?[nr]ccl|^msccl|cross_device_reduce", name, G_REGEX_RAW, 0)
               ? SKEW_KINETO_COMMUNICATION
               : SKEW_KINETO_KERNEL;
  if (g_strv_contains(copies, category))
    return SKEW_KINETO_COPY;
  if (g_strv_contains(runtime, category))
    return find_runtime_meaning(name);
  if (g_str_equal(category, "gpu_user_annotation"))
    return SKEW_KINETO_GPU_NOTE;
  if (g_str_equal(category, "cuda_sync"))
    return SKEW_KINETO_SYNC_NOTE;
  for (guint i = 0; i < G_N_ELEMENTS(prefixes) && !g_str_equal(category, "python_function"); i++)
    if (g_str_has_prefix(name, prefixes[i].prefix))
      return prefixes[i].meaning;
  return SKEW_KINETO_PLAIN;
}

SkewKinetoAction
skew_kineto_find_action(const char *name, SkewOperation *operation)
{
  /* A word comes before those that it holds. */
  static const struct {
    const char *word;
    SkewKinetoAction action;
    SkewOperation operation;
  } words[] = {
      {"sendrecv", SKEW_KINETO_UNKNOWN},
      {"anysource", SKEW_KINETO_UNKNOWN},
      {"monitored", SKEW_KINETO_UNKNOWN},
      {"send", SKEW_KINETO_SEND},
      {"recv", SKEW_KINETO_RECEIVE},
      {"allreduce", .operation = SKEW_OPERATION_ALLREDUCE},
      {"crossdevicereduce", .operation = SKEW_OPERATION_ALLREDUCE},
      {"allgather", .operation = SKEW_OPERATION_ALLGATHER},
      {"reducescatter", .operation = SKEW_OPERATION_REDUCE_SCATTER},
      {"alltoall", .operation = SKEW_OPERATION_ALLTOALL},
      {"broadcast", .operation = SKEW_OPERATION_BROADCAST},
      {"barrier", .operation = SKEW_OPERATION_BARRIER},
      {"reduce", .operation = SKEW_OPERATION_REDUCE},
      {"gather", .operation = SKEW_OPERATION_GATHER},
      {"scatter", .operation = SKEW_OPERATION_SCATTER},
  };
  g_autoptr(GString) letters = g_string_new(NULL);

  for (; *name && *name != '('; name++)
    if (g_ascii_isalpha(*name))
      g_string_append_c(letters, g_ascii_tolower(*name));
  for (guint i = 0; i < G_N_ELEMENTS(words); i++) {
    if (strstr(letters->str, words[i].word)) {
      *operation = words[i].operation;
      return words[i].action;
    }
  }
  return SKEW_KINETO_UNKNOWN;
}

SkewRegion
skew_kineto_describe_region(SkewKinetoMeaning meaning, const char *name)
{
  SkewOperation operation;

  if (skew_kineto_communicates(meaning)) {
    SkewKinetoAction action = skew_kineto_find_action(name, &operation);
    gboolean is_message = action == SKEW_KINETO_SEND || action == SKEW_KINETO_RECEIVE;
    return (SkewRegion){
        NULL, SKEW_REGION_COMMUNICATION,
        is_message ? SKEW_GROUP_POINT_TO_POINT : SKEW_GROUP_COLLECTIVE, meaning != SKEW_KINETO_C10D,
        /* The name of NCCL's kernel is the same for a send and a receive. */
        .awaits_receiver = (action == SKEW_KINETO_SEND || action == SKEW_KINETO_UNKNOWN) &&
                           meaning != SKEW_KINETO_C10D};
  }
  if (meaning == SKEW_KINETO_DEVICE_SYNC || meaning == SKEW_KINETO_OTHER_SYNC)
    return (SkewRegion){NULL, SKEW_REGION_THREADING, SKEW_GROUP_GPU, TRUE};
  return (SkewRegion){NULL, SKEW_REGION_WORK,
                      meaning >= SKEW_KINETO_RUNTIME && meaning != SKEW_KINETO_GPU_NOTE
                          ? SKEW_GROUP_GPU
                          : SKEW_GROUP_APPLICATION,
                      .computes = meaning == SKEW_KINETO_OPERATOR || meaning == SKEW_KINETO_KERNEL};
}
