/* A run of two JSON files, of which the input is one or both. */
#include "fuzz/fuzz.h"
#include "support/torch-run.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  static const char *file, *other;
  static GBytes *sound;

  if (!file) {
    TorchRun run = {2, 2, .has_steps = TRUE, .has_groups = TRUE, .has_messages = TRUE};
    for (run.is_gloo = FALSE; run.is_gloo <= TRUE; run.is_gloo++) {
      torch_run_write(&run, scratch_path(fuzz_get_scratch(), "in"));
      fuzz_offer_seed(file = scratch_path(fuzz_get_scratch(), "in/rank0.json"), -1);
    }
    sound = file_read(other = scratch_path(fuzz_get_scratch(), "in/rank1.json"));
  }

  g_autofree char *copy = g_memdup2(data, size);
  char *rank = copy ? g_strstr_len(copy, (gssize)size, "\"rank\": 0") : NULL;
  if (rank && size % 2) {
    rank[strlen("\"rank\": ")] = '1';
    fuzz_replace(other, (const uint8_t *)copy, size);
  } else {
    fuzz_replace(other, g_bytes_get_data(sound, NULL), g_bytes_get_size(sound));
  }
  fuzz_replace(file, data, size);
  fuzz_try(file, data, size);
  return 0;
}
