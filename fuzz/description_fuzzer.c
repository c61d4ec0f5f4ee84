/* Animations, texture sets and texture.properties. No frame may lie outside its image. */
#include "support.h"

#include "pack/evidence.h"
#include "pack/import/descriptions.h"

#include <stdlib.h>

typedef lumat_status parser(json_object *, uint32_t, uint32_t, animation *, lumat_error *);

static void try_animation(parser *parse, json_object *document, uint32_t width, uint32_t height)
{
    animation a;
    if (parse(document, width, height, &a, NULL) != LUMAT_OK || !a.grid.rows)
        return;
    if (!a.count || width % a.grid.columns || height % a.grid.rows ||
        (!a.order && a.count > (size_t)a.grid.columns * a.grid.rows))
        abort();
    for (size_t i = 0; a.order && i < a.count; i++)
        if (a.order[i] >= a.grid.columns * a.grid.rows)
            abort();
    free(a.order);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    return mutate_json(data, size, max_size, seed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    buffer text = {0};
    lumat_buffer_add(&text, data, size);
    char format[LONGEST_FORMAT];
    lumat_declared_format(text.data, text.size, format);
    json_object *document = NULL;
    if (lumat_json_parse(text.data, size, DEFAULT_JSON_DEPTH, &document, NULL, NULL) == LUMAT_OK) {
        try_animation(lumat_parse_animation, document, 16, 64);
        try_animation(lumat_parse_animation, document, 24, 6);
        try_animation(lumat_parse_flipbook, document, 16, 64);
        texture_set set;
        lumat_parse_texture_set(document, &set, NULL);
    }
    json_object_put(document);
    free(text.data);
    return 0;
}
