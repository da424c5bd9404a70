#include "fuzz/fuzz.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  static const char *anchor, *file;

  if (!anchor) {
    anchor = write_sample_kth(fuzz_get_scratch());
    file = scratch_path(fuzz_get_scratch(), "in/run-0-0.ktt");
    fuzz_offer_seed(file, -1);
  }
  fuzz_replace(file, data, size);
  fuzz_try(anchor, data, size);
  return 0;
}
