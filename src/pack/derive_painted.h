/* Painted maps beside the art, such as rune_height.png, by the importer's names and composing. */
#ifndef LUMAT_PACK_DERIVE_PAINTED_H
#define LUMAT_PACK_DERIVE_PAINTED_H

#include "base/notes.h"
#include "game/derive_facts.h"
#include "store/sources.h"

typedef struct painted_map {
    located file;
    const struct map_kind *kind;
    size_t tier;
    size_t next; /* Another map of the same texture, or NOT_IN_MAP. */
} painted_map;

/* Start it as {0}. */
typedef struct painted_maps {
    painted_map *items;
    size_t count, capacity;
    index_map by_name, by_stem; /* The map's own name, and its texture's stem. */
} painted_maps;

/* A file that the game draws is art, whatever its name. False when memory runs out. */
bool lumat_list_painted(const lumat_sources *sources, const lumat_names *images,
                        const file_roles *roles, painted_maps *out);
void lumat_free_painted(painted_maps *maps);
bool lumat_is_painted_map(const painted_maps *maps, const char *name);

/* Sets art->painted and its channels, for the planes that are not skipped. The caller frees both
 * images. A map that cannot be read is an error in `list`. */
void lumat_compose_painted(const painted_maps *maps, const lumat_sources *sources, lumat_art *art,
                           notes *list);

#endif
