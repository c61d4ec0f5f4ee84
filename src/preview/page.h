/* What page.c and page_entry.c share. web/viewer/types.d.ts describes the JSON that they write. */
#ifndef LUMAT_PREVIEW_PAGE_H
#define LUMAT_PREVIEW_PAGE_H

#include "preview/scene.h"

enum { BLOCK_KEY_LENGTH = 32 };

/* A PNG, or a mesh's vertices or indices. */
typedef struct page_block {
    char key[BLOCK_KEY_LENGTH + 1]; /* A hash of its bytes. */
    lumat_bytes bytes;
} page_block;

struct lumat_page_entry {
    page_block *blocks;
    size_t block_count, block_capacity;
    buffer members; /* Of its JSON object. */
    bool lacks_albedo;
};

/* JSON in which no "<" is left to open a tag. NULL is an empty string. */
void lumat_page_add_string(buffer *out, const char *text);
void lumat_page_add_numbers(buffer *out, const float *values, size_t count);

#endif
