/* A mapping file, which is applied to one of the SDDF samples. */
#include "fuzz/fuzz.h"
#include "support/testing.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  static const char *const samples[] = {DATA_DIR "/pvm-ring4.sddf", DATA_DIR "/pablo-io.sddf",
                                        DATA_DIR "/tau-convert-2rank.sddf"};
  static const char *mapping, *traces[G_N_ELEMENTS(samples)];

  for (guint i = 0; !mapping && i < G_N_ELEMENTS(samples); i++) {
    g_autoptr(GBytes) bytes = file_read(samples[i]);
    traces[i] = scratch_path(fuzz_get_scratch(), strrchr(samples[i], '/') + 1);
    file_write(traces[i], g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
  }
  if (!mapping) {
    mapping = scratch_path(fuzz_get_scratch(), "in/any.mapping");
    file_write(mapping, "", 0);
    g_setenv("SKEWSCOPE_MAPPING", mapping, TRUE);
    fuzz_offer_seed(DATA_DIR "/../../data/mappings/pvm.mapping", -1);
  }
  fuzz_replace(mapping, data, size);
  for (guint i = 0; i < G_N_ELEMENTS(samples); i++)
    fuzz_try(traces[i], data, size);
  return 0;
}
