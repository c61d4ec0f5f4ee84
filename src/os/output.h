/* What sinks need of lumat_output beyond its public calls. */
#ifndef LUMAT_OS_OUTPUT_H
#define LUMAT_OS_OUTPUT_H

#include "os/files.h"

/* An output whose commit removes the file. */
lumat_status lumat_output_removal(const char *path, lumat_output **out, lumat_error *error);
/* Call it on an output that will wait. If descriptors are scarce, it gives up its own. */
lumat_status lumat_output_rest(lumat_output *output, lumat_error *error);
/* Puts all in place, or leaves every path as it was. Discard them afterwards. */
lumat_status lumat_outputs_commit(lumat_output *const *outputs, size_t count, lumat_error *error);

/* Whether the file at its path has the same `size` bytes as were written. */
bool lumat_output_changes_nothing(const lumat_output *output, size_t size);
/* The first `size` bytes that were written, without copying them; or NULL. */
const uint8_t *lumat_output_map(const lumat_output *output, size_t size);
void lumat_output_unmap(const uint8_t *view, size_t size);

#endif
