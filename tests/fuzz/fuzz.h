/* What libFuzzer calls. Each harness replaces one file of a sample trace by the fuzzer's bytes. */
#pragma once

#include "support/exercise.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Made at the first call, and removed at exit. */
Scratch *fuzz_get_scratch(void);

/* If FUZZ_SEEDS names a folder, puts a file of the sample there, after the byte `prefix` unless
 * that is negative. */
void fuzz_offer_seed(const char *path, int prefix);

/* Reads and pairs the trace. The rest of its exercise is far slower, so only some inputs get it. */
void fuzz_try(const char *anchor, const uint8_t *data, size_t size);

/* Much faster than file_write(), which takes care not to lose the old contents. */
void fuzz_replace(const char *path, const uint8_t *data, size_t size);
