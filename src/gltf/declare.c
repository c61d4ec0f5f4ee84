/* Lists a pack's companions in its declaration. */
#include "gltf/declaration.h"
#include "os/files.h"
#include "store/names.h"

#include <stdlib.h>
#include <string.h>

typedef struct declarer {
    lumat_gltf_options options;
    lumat_sources *sources;
    lumat_names albedos;
    declaration_draft draft;
} declarer;

typedef struct measuring {
    const declarer *declarer;
    lumat_declared entry;
    gltf_notes notes;
} measuring;

/* Decoding all of it, not just its header, keeps a file that no client can read off the list. */
static void measure(void *user, const lumat_candidate *candidate)
{
    measuring *m = user;
    if (!candidate->chosen || candidate->plane == LUMAT_ALBEDO)
        return;
    lumat_bytes bytes = {0};
    lumat_bitmap bitmap = {0};
    lumat_error error;
    if (lumat_tree_read(candidate->tree, candidate->entry, &bytes, &error) != LUMAT_OK ||
        lumat_decode_image(bytes.data, bytes.size, LUMAT_DECODE_DATA,
                           m->declarer->options.max_memory, &bitmap, NULL, &error) != LUMAT_OK)
        lumat_gltf_note(&m->notes, LUMAT_WARNING, "unreadable", "%s is not declared: %s",
                        candidate->entry->path, error.message);
    m->entry.width[candidate->plane] = bitmap.width;
    m->entry.height[candidate->plane] = bitmap.height;
    free(bytes.data);
    free(bitmap.rgba);
}

static size_t measure_one(void *user, size_t index, void *result)
{
    const declarer *d = user;
    measuring *m = result;
    *m = (measuring){d, .entry.name = d->albedos.names[index]};
    lumat_sources_trace(d->sources, m->entry.name, false, measure, m);
    return 0;
}

static bool declare_one(void *user, size_t index, void *result)
{
    declarer *d = user;
    measuring *m = result;
    lumat_gltf_flush_notes(&m->notes, d->options.reporter, d->albedos.names[index], NULL);
    lumat_draft_companions(&d->draft, &m->entry);
    return true;
}

/* A texture that has gone loses its entry, unless someone has written more in it. */
static void forget_missing(declarer *d)
{
    gltf_document *document = &d->draft.document;
    index_map present = {0};
    for (size_t i = 0; i < d->albedos.count; i++)
        document->failed |= !lumat_map_set(&present, d->albedos.names[i],
                                           lumat_stem_length(d->albedos.names[i]), i);
    json_object *materials = member_of(document->root, "materials");
    for (size_t i = length_of(materials); i-- > 0;) {
        json_object *material = item_of(materials, i);
        const char *name = json_object_get_string(member_of(material, "name"));
        if (!name || lumat_map_get(&present, name, lumat_stem_length(name)) != NOT_IN_MAP)
            continue;
        json_object *extensions = member_of(material, "extensions");
        for (int plane = LUMAT_NORMAL; plane < LUMAT_PLANE_COUNT; plane++)
            lumat_json_remove(member_of(extensions, EXT_COMPANIONS), lumat_gltf_plane_key(plane));
        lumat_json_remove_if_empty(extensions, EXT_COMPANIONS);
        lumat_json_remove_if_empty(material, "extensions");
        if (json_object_object_length(material) == 1)
            json_object_array_del_idx(materials, i, 1);
        else
            lumat_report(d->options.reporter, LUMAT_WARNING, "declared-but-missing", document->path,
                         "there is no albedo %s; its entry is kept, for you to rename or remove",
                         name);
    }
    lumat_map_free(&present);
}

/* Media names are global, so it is named after the pack or mod, never "textures". */
static char *name_after_folder(const char *pack)
{
    char *whole = realpath(pack, NULL);
    if (whole && lumat_ends_with(whole, "/textures"))
        *strrchr(whole, '/') = '\0';
    const char *slash = whole ? strrchr(whole, '/') : NULL;
    char *stem = lumat_safe_stem(slash ? slash + 1 : NULL, "pack");
    free(whole);
    return stem;
}

/* The declaration that is there already; else a new one in a mod's textures folder, or the root. */
static char *usual_path(const char *pack, const lumat_tree *tree)
{
    const char *separator = lumat_ends_with(pack, "/") ? "" : "/";
    for (size_t i = 0; i < lumat_tree_count(tree); i++) {
        const lumat_tree_entry *entry = lumat_tree_at(tree, i);
        size_t folder = strlen(entry->path) - strlen(entry->name);
        if (lumat_ends_with(entry->name, LUMAT_DECLARATION_SUFFIX) &&
            (!folder || strncmp(entry->path, "textures/", folder) == 0))
            return lumat_printed("%s%s%s", pack, separator, entry->path);
    }
    char *textures = lumat_printed("%s/textures", pack);
    char *stem = name_after_folder(pack);
    char *path = textures && stem
                     ? lumat_printed("%s%s%s%s" LUMAT_DECLARATION_SUFFIX, pack, separator,
                                     lumat_is_folder(textures) ? "textures/" : "", stem)
                     : NULL;
    free(textures);
    free(stem);
    return path;
}

static lumat_status declare(declarer *d, const char *pack, const char *to, char **path,
                            lumat_error *error)
{
    const lumat_sources_options choices = {.struct_size = sizeof choices,
                                           .white_orphans = true,
                                           .max_file_bytes = d->options.max_file_bytes};
    if (lumat_sources_create(&choices, &d->sources) != LUMAT_OK)
        return OUT_OF_MEMORY(error);
    lumat_status status = lumat_sources_add(d->sources, LUMAT_PACK, pack, error);
    if (status != LUMAT_OK)
        return status;
    if (!to && !lumat_is_folder(pack))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "%s is a zip, so say where its declaration goes",
                    pack);
    *path = to ? strdup(to) : usual_path(pack, lumat_sources_tree(d->sources, 0, NULL));
    if (!*path || lumat_sources_albedos(d->sources, &d->albedos) != LUMAT_OK)
        return OUT_OF_MEMORY(error);
    status = lumat_draft_open(&d->draft, *path, &d->options, error);
    if (status != LUMAT_OK)
        return status;
    if (!d->albedos.count && !d->draft.existed)
        return FAIL(error, LUMAT_BAD_INPUT, "%s holds no textures", pack);
    lumat_vet_declaration(&d->draft.document, false);
    const gltf_jobs jobs = {d->albedos.count, sizeof(measuring), measure_one, declare_one, d};
    if (!lumat_gltf_run_in_order(d->options.runner, &jobs))
        return OUT_OF_MEMORY(error);
    forget_missing(d);
    return lumat_draft_save(&d->draft, error);
}

lumat_status lumat_declare(const char *pack, const char *to, const lumat_gltf_options *options,
                           lumat_declare_result *result, lumat_error *error)
{
    declarer d = {0};
    char *path = NULL;
    lumat_status status = pack ? lumat_gltf_settle(options, &d.options, error)
                               : FAIL(error, LUMAT_BAD_ARGUMENT, "a declaration needs a pack");
    if (status == LUMAT_OK)
        status = declare(&d, pack, to, &path, error);
    if (result)
        *result = (lumat_declare_result){status == LUMAT_OK ? path : NULL, d.albedos.count};
    if (!result || status != LUMAT_OK)
        free(path);
    lumat_draft_close(&d.draft);
    lumat_free((void *)d.albedos.names);
    lumat_sources_destroy(d.sources);
    return status;
}
