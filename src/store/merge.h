#ifndef LUMAT_STORE_MERGE_H
#define LUMAT_STORE_MERGE_H

#include "base/settings.h"

#include <lumat/sink.h>

/* What lumat_batch_merge() writes in place of `old`. */
void lumat_merge_text(lumat_merge how, text_part old, text_part fresh, buffer *out);

#endif
