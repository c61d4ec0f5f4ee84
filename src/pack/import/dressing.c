/* A companion dresses whatever has its name, and shows through any overlay that lacks one. */
#include "pack/import/import.h"

#include <lumat/labpbr.h>
#include <stdlib.h>

static char *path_of(pack_import *import, const char *stem, lumat_plane plane)
{
    char *path = lumat_printed("%s%s%s.png", import->options.mod ? "textures/" : "", stem,
                               lumat_plane_suffix(plane));
    import->notes.failed |= !path;
    return path;
}

static bool game_has_specular(pack_import *import, const game_texture *texture)
{
    char *stem = lumat_printed("%s%s", texture->stem, lumat_plane_suffix(LUMAT_SPECULAR));
    import->notes.failed |= !stem;
    bool has = !stem || lumat_target_find(&import->target, stem);
    free(stem);
    return has;
}

static void dress_overlay(pack_import *import, const game_texture *overlay)
{
    const texel plain = lumat_neutral(LUMAT_SPECULAR);
    lumat_bytes png = {0};
    lumat_error error;
    char *path = path_of(import, overlay->stem, LUMAT_SPECULAR);
    import->notes.failed |= lumat_encode_png((lumat_image){(const uint8_t *)&plain, 1, 1},
                                             import->options.png_level, &png) != LUMAT_OK;
    /* One that is there does the same job, and may be the artist's. */
    if (path && png.data && !lumat_sink_has(import->sink, path) &&
        lumat_import_record(
            import, lumat_sink_write(import->sink, path, png.data, png.size, &error), &error)) {
        import->totals.files++;
        NOTE(&import->notes, LUMAT_NOTE, "overlay-dressed", NULL, "%s", path);
    }
    free(png.data);
    free(path);
}

/* What the pack has under one of the game's names. */
typedef struct given {
    output *as;
    bool is_dressed;
} given;

static void dress_overlays(pack_import *import)
{
    const game_target *target = &import->target;
    given *all = calloc(target->count + 1, sizeof *all);
    import->notes.failed |= !all;
    for (size_t i = 0; all && i < import->material_count; i++)
        for (size_t j = 0; j < import->materials[i].output_count; j++) {
            output *as = &import->materials[i].outputs[j];
            if (as->texture && as->planes)
                all[as->texture - target->textures] = (given){as, as->planes >> LUMAT_SPECULAR & 1};
        }
    for (size_t i = 0; all && i < target->layering_count; i++) {
        const given *under = &all[target->layerings[i].under];
        given *over = &all[target->layerings[i].over];
        const game_texture *overlay = &target->textures[target->layerings[i].over];
        if (!under->as || !under->as->shines || over->is_dressed)
            continue;
        over->is_dressed = true;
        if (over->as || (overlay->file.tree && !game_has_specular(import, overlay)))
            dress_overlay(import, overlay);
        if (over->as)
            over->as->planes |= 1U << LUMAT_SPECULAR;
    }
    free(all);
}

static void report_stale(pack_import *import, material *m, const output *as)
{
    for (lumat_plane i = LUMAT_NORMAL; (int)i < LUMAT_PLANE_COUNT; i++) {
        bool is_bare = (as->planes >> LUMAT_ALBEDO & 1) && !(as->planes >> i & 1);
        char *path = is_bare ? path_of(import, as->stem, i) : NULL;
        if (path && lumat_sink_has(import->sink, path))
            NOTE(&m->notes, LUMAT_WARNING, "stale-companion", lumat_material_path(m),
                 "%s did not come from this import", path);
        free(path);
    }
}

void lumat_review_dressing(pack_import *import)
{
    if (import->options.game && !import->options.no_repairs)
        dress_overlays(import);
    for (size_t i = 0; i < import->material_count; i++)
        for (size_t j = 0; j < import->materials[i].output_count; j++)
            report_stale(import, &import->materials[i], &import->materials[i].outputs[j]);
}
