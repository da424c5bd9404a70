/* The first byte picks the file. */
#include "fuzz/fuzz.h"

static const char *const names[] = {"in/run.otf2", "in/run.def", "in/run/0.def", "in/run/0.evt",
                                    "in/run/4294967296.evt"};

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  static const char *files[G_N_ELEMENTS(names)];
  static GBytes *sound[G_N_ELEMENTS(names)];

  if (!files[0]) {
    write_sample_otf2(fuzz_get_scratch(), 6);
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
      files[i] = scratch_path(fuzz_get_scratch(), names[i]);
      sound[i] = file_read(files[i]);
      fuzz_offer_seed(files[i], (int)i);
    }
  }
  if (!size)
    return 0;

  guint i = data[0] % G_N_ELEMENTS(names);
  fuzz_replace(files[i], data + 1, size - 1);
  fuzz_try(files[0], data, size);
  fuzz_replace(files[i], g_bytes_get_data(sound[i], NULL), g_bytes_get_size(sound[i]));
  return 0;
}
