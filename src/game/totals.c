/* The whole game in a few numbers. */
#include "game/audit.h"

#include <string.h>

static bool count_textures(const audit *a, lumat_game_totals *totals)
{
    index_map seen = {0};
    bool fine = true;
    for (size_t i = 0; i < a->uses.count && fine; i++)
        for (size_t j = 0; j < a->results[i].file_count && fine; j++) {
            const drawn_file *file = &a->results[i].files[j];
            size_t length = strlen(file->name);
            if (file->is_clear || lumat_map_get(&seen, file->name, length) != NOT_IN_MAP)
                continue;
            fine = lumat_map_set(&seen, file->name, length, 0);
            totals->textures.count++;
            totals->textures.with_art += file->is_from_pack;
            totals->textures.with_normal += file->has[LUMAT_NORMAL];
            totals->textures.with_specular += file->has[LUMAT_SPECULAR];
        }
    lumat_map_free(&seen);
    return fine;
}

bool lumat_report_totals(const audit *a, const item_list *nodes)
{
    if (!a->check.totals)
        return true;
    lumat_game_totals totals = {.nodes = lumat_count_dressed(a, nodes->items, nodes->count)};
    bool fine = count_textures(a, &totals);
    if (fine)
        a->check.totals(a->check.user, &totals);
    return fine;
}
