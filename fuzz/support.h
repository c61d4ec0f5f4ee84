/* What several fuzzers share. */
#ifndef LUMAT_FUZZ_SUPPORT_H
#define LUMAT_FUZZ_SUPPORT_H

#include "base/json.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

/* Changed bytes seldom leave JSON that parses, so this also removes, adds and replaces values.
 * The arguments and result are those of LLVMFuzzerCustomMutator. */
size_t mutate_json(uint8_t *data, size_t size, size_t max_size, unsigned seed);

/* The same folder each time, under TMPDIR, and emptied by each call. */
const char *empty_scratch_folder(void);

#endif
