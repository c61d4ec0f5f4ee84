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

/* The studio tells the viewer these two as well. */

static inline uint32_t lumat_page_frame_ms(const lumat_preview_layer *layer)
{
    /* An animation with no speed of its own lasts a second, unless that would hurry it. */
    enum { LOOP_MS = 1000, SHORTEST_FRAME_MS = 100 };
    lumat_frames grid = lumat_layer_frames(layer);
    return layer->frame_ms ? layer->frame_ms
                           : MAX(LOOP_MS / (grid.columns * grid.rows), SHORTEST_FRAME_MS);
}

static inline bool lumat_has_partial_alpha(lumat_image albedo)
{
    for (size_t i = 0; i < (size_t)albedo.width * albedo.height; i++)
        if (albedo.rgba[4 * i + 3] % 255 != 0)
            return true;
    return false;
}

#endif
