#include "export/export.h"
#include "fuzz/fuzz.h"
#include "support/sketch.h"

static const char *
write_sample_kst(Scratch *scratch)
{
  g_autoptr(Run) run = run_new_from_file(write_sample_kth(scratch));
  g_auto(SkewNotices) notices = {0};
  const char *path = scratch_path(scratch, "in/run.kst");

  g_assert_true(
      skew_export(&(SkewExport){run->trace, run->causality, run->trace->original, NULL, path},
                  &notices, NULL, NULL));
  return path;
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  static const char *file;

  if (!file) {
    file = write_sample_kst(fuzz_get_scratch());
    fuzz_offer_seed(file, -1);
  }
  fuzz_replace(file, data, size);
  fuzz_try(file, data, size);
  return 0;
}
