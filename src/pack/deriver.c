/* Derives one texture of the sources, with its nodes and its painted maps. */
#include "pack/deriver.h"

#include "core/context.h"

#include <stdlib.h>
#include <string.h>

const char *lumat_game_rules_id(const lumat_game *game)
{
    if (!game)
        return NULL;
    return lumat_builtin_rules(lumat_game_id(game)) ? lumat_game_id(game) : lumat_game_title(game);
}

lumat_status lumat_deriver_create(const lumat_deriver_options *options, lumat_deriver **out,
                                  lumat_error *error)
{
    lumat_deriver_options chosen = {0};
    if (out)
        *out = NULL;
    if (!out || !options || !lumat_copy_options(&chosen, sizeof chosen, options) || !chosen.sources)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "a deriver needs options, with sources");
    if (chosen.detail && (chosen.detail < LUMAT_LEAST_DETAIL || chosen.detail > LUMAT_MOST_DETAIL))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "detail runs from %d to %d", LUMAT_LEAST_DETAIL,
                    LUMAT_MOST_DETAIL);
    lumat_deriver *deriver = calloc(1, sizeof *deriver);
    const char *game = lumat_game_rules_id(chosen.game);
    if (!deriver || (!chosen.rules && lumat_rules_create(game, &deriver->own_rules) != LUMAT_OK)) {
        free(deriver);
        return OUT_OF_MEMORY(error);
    }
    chosen.rules = chosen.rules ? chosen.rules : deriver->own_rules;
    chosen.max_memory = chosen.max_memory ? chosen.max_memory : chosen.sources->options.max_memory;
    deriver->options = chosen;
    mutex_init(&deriver->preparing);
    *out = deriver;
    return LUMAT_OK;
}

static void forget(lumat_deriver *deriver)
{
    free(deriver->images.names);
    deriver->images = (lumat_names){0};
    lumat_free_roles(&deriver->roles);
    lumat_free_painted(&deriver->painted);
}

void lumat_deriver_destroy(lumat_deriver *deriver)
{
    if (!deriver)
        return;
    forget(deriver);
    lumat_rules_destroy(deriver->own_rules);
    mutex_destroy(&deriver->preparing);
    free(deriver);
}

lumat_status lumat_deriver_prepare(lumat_deriver *deriver, lumat_error *error)
{
    const lumat_deriver_options *o = &deriver->options;
    mutex_lock(&deriver->preparing);
    bool prepared = deriver->is_prepared;
    if (!prepared) {
        prepared =
            (!o->game || lumat_gather_roles(o->game, &deriver->roles)) &&
            lumat_sources_albedos(o->sources, &deriver->images) == LUMAT_OK &&
            lumat_list_painted(o->sources, &deriver->images, &deriver->roles, &deriver->painted);
        deriver->is_prepared = prepared;
    }
    if (!prepared)
        forget(deriver);
    mutex_unlock(&deriver->preparing);
    return prepared ? LUMAT_OK : OUT_OF_MEMORY(error);
}

static void keep_chosen(void *files, const lumat_candidate *candidate)
{
    if (candidate->chosen)
        ((located *)files)[candidate->plane] = (located){candidate->tree, candidate->entry};
}

void lumat_deriver_locate(const lumat_deriver *deriver, const char *name,
                          located files[LUMAT_PLANE_COUNT])
{
    memset(files, 0, LUMAT_PLANE_COUNT * sizeof *files);
    lumat_sources_trace(deriver->options.sources, name, false, keep_chosen, files);
}

/* Deriving without a map that the artist painted would hide its loss. */
static lumat_status painting_status(const notes *list, lumat_error *error)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].severity == LUMAT_ERROR)
            return FAIL(error, LUMAT_BAD_INPUT, "%s: %s", list->items[i].file,
                        list->items[i].message);
    return list->failed ? OUT_OF_MEMORY(error) : LUMAT_OK;
}

static lumat_status derive_art(const lumat_deriver *deriver, lumat_art *art, notes *list,
                               lumat_derived **out, lumat_error *error)
{
    const file_role *role = lumat_role_of(&deriver->roles, art->name);
    if (role)
        lumat_apply_role(role, art);
    lumat_compose_painted(&deriver->painted, deriver->options.sources, art, list);
    lumat_status status = painting_status(list, error);
    if (status == LUMAT_OK) {
        status = lumat_derive(deriver->options.rules, art, out);
        if (status != LUMAT_OK)
            lumat_set_error(error, "%s: %s", art->name,
                            status == LUMAT_OVER_LIMIT ? "deriving it would pass the memory limit"
                                                       : lumat_status_text(status));
    }
    for (int plane = 0; plane < LUMAT_PLANE_COUNT; plane++)
        free((void *)art->painted[plane].rgba);
    return status;
}

lumat_status lumat_deriver_run(const lumat_deriver *deriver, const char *name,
                               const lumat_bitmap planes[LUMAT_PLANE_COUNT], notes *list,
                               lumat_derived **out, lumat_error *error)
{
    const file_role *role = lumat_role_of(&deriver->roles, name);
    if (role && role->use == LUMAT_USE_UNKNOWN)
        return FAIL(error, LUMAT_NO_IMAGE, "the game uses it only as a mask or a palette");
    if (lumat_is_painted_map(&deriver->painted, name))
        return FAIL(error, LUMAT_NO_IMAGE, "it is a painted map of another texture");
    located files[LUMAT_PLANE_COUNT];
    lumat_deriver_locate(deriver, name, files);
    if (!planes && !files[LUMAT_ALBEDO].tree)
        return FAIL(error, LUMAT_NO_IMAGE, "no source has it");
    lumat_art art = {sizeof art, name, .detail = deriver->options.detail,
                     .max_memory = deriver->options.max_memory};
    /* A companion that cannot be read is still the artist's. */
    for (int plane = LUMAT_NORMAL; plane < LUMAT_PLANE_COUNT; plane++)
        art.skip |= (uint32_t)(files[plane].tree || (planes && planes[plane].rgba)) << plane;
    lumat_bitmap own = {0};
    lumat_status status = planes ? LUMAT_OK
                                 : lumat_located_decode(files[LUMAT_ALBEDO], LUMAT_ALBEDO,
                                                        art.max_memory, &own, error);
    art.albedo = lumat_bitmap_image(planes ? planes[LUMAT_ALBEDO] : own);
    if (status == LUMAT_OK)
        status = derive_art(deriver, &art, list, out, error);
    free(own.rgba);
    return status;
}

lumat_status lumat_deriver_texture(lumat_deriver *deriver, const char *name,
                                   const lumat_bitmap planes[LUMAT_PLANE_COUNT],
                                   lumat_derived **out, lumat_error *error)
{
    if (out)
        *out = NULL;
    if (!deriver || !name || !out)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    notes list = {0};
    lumat_status status = lumat_deriver_prepare(deriver, error);
    if (status == LUMAT_OK)
        status = lumat_deriver_run(deriver, name, planes, &list, out, error);
    lumat_notes_send(&list, NULL, NULL);
    return status;
}

static lumat_status complete(void *deriver, const char *name,
                             lumat_bitmap planes[LUMAT_PLANE_COUNT], lumat_error *error)
{
    lumat_derived *derived = NULL;
    lumat_status status = lumat_deriver_texture(deriver, name, planes, &derived, error);
    for (int plane = LUMAT_NORMAL; status == LUMAT_OK && plane < LUMAT_PLANE_COUNT; plane++) {
        lumat_image made = derived->planes[plane];
        if (made.rgba)
            planes[plane] = (lumat_bitmap){lumat_derived_take(derived, (lumat_plane)plane),
                                           made.width, made.height};
    }
    lumat_derived_free(derived);
    return status == LUMAT_NO_IMAGE ? LUMAT_OK : status;
}

void lumat_deriver_attach(lumat_deriver *deriver)
{
    lumat_sources_complete_with(deriver->options.sources, complete, deriver);
}
