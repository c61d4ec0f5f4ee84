/* Lists a pack's companions in its declaration. */
#include "gltf/declaration.h"
#include "store/tree.h"

#include <stdlib.h>
#include <string.h>

typedef struct declarer {
    lumat_gltf_options options;
    lumat_sources *sources;
    lumat_names albedos;
    size_t declared;
    lumat_status unmeasured; /* Why a companion could not be measured, if one could not. */
    declaration_draft draft;
} declarer;

typedef struct measuring {
    const declarer *declarer;
    lumat_declared entry;
    lumat_status status; /* A failure that is not the fault of the image. */
    notes notes;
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
    lumat_status status = lumat_tree_read(candidate->tree, candidate->entry, &bytes, &error);
    if (status == LUMAT_OK)
        status = lumat_decode_image(bytes.data, bytes.size, LUMAT_DECODE_DATA,
                                    m->declarer->options.max_memory, &bitmap, NULL, &error);
    if (status == LUMAT_BAD_INPUT) {
        NOTE(&m->notes, LUMAT_WARNING, "unreadable", NULL, "%s is not declared: %s",
             candidate->entry->path, error.message);
    } else if (status != LUMAT_OK) {
        m->status = status;
        NOTE(&m->notes, LUMAT_ERROR, "not-measured", NULL, "%s: %s", candidate->entry->path,
             error.message);
    }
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

static bool is_utf8(const char *text)
{
    for (size_t count = 1; *text && count; text += count)
        count = lumat_utf8_length(text, strlen(text));
    return !*text;
}

static bool declare_one(void *user, size_t index, void *result)
{
    declarer *d = user;
    measuring *m = result;
    lumat_notes_send_about(&m->notes, d->options.reporter, d->albedos.names[index], NULL);
    if (!is_utf8(m->entry.name)) {
        lumat_report(d->options.reporter, LUMAT_WARNING, "bad-name", m->entry.name,
                     "it is not declared, since its name is not UTF-8; rename it");
        return true;
    }
    if (m->status != LUMAT_OK) {
        d->unmeasured = m->status;
        return true;
    }
    lumat_draft_companions(&d->draft, &m->entry);
    d->declared++;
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

static lumat_status declare(declarer *d, lumat_tree *pack, lumat_sink *sink, const char *name,
                            lumat_error *error)
{
    const lumat_sources_options choices = {.struct_size = sizeof choices,
                                           .white_orphans = true,
                                           .max_file_bytes = d->options.max_file_bytes,
                                           .max_memory = d->options.max_memory};
    if (lumat_sources_create(&choices, &d->sources) != LUMAT_OK ||
        lumat_sources_add_tree(d->sources, LUMAT_PACK, lumat_tree_retain(pack), NULL) != LUMAT_OK ||
        lumat_sources_albedos(d->sources, &d->albedos) != LUMAT_OK)
        return OUT_OF_MEMORY(error);
    lumat_status status = lumat_draft_open(&d->draft, sink, name, &d->options, error);
    if (status != LUMAT_OK)
        return status;
    if (!d->albedos.count && !d->draft.before.data)
        return FAIL(error, LUMAT_BAD_INPUT, "%s holds no textures", lumat_tree_root(pack));
    lumat_vet_declaration(&d->draft.document, false);
    const ordered_jobs jobs = {d->albedos.count, sizeof(measuring), measure_one, declare_one, d};
    if (!lumat_run_in_order(d->options.runner, &jobs))
        return OUT_OF_MEMORY(error);
    if (d->unmeasured != LUMAT_OK)
        return FAIL(error, d->unmeasured, "%s is not written, since sizes would be missing",
                    d->draft.document.path);
    forget_missing(d);
    return lumat_draft_save(&d->draft, error);
}

lumat_status lumat_declare_to(lumat_tree *pack, lumat_sink *sink, const char *name,
                              const lumat_gltf_options *options, size_t *materials,
                              lumat_error *error)
{
    declarer d = {0};
    lumat_status status = pack && sink && name
                              ? lumat_gltf_settle(options, &d.options, error)
                              : FAIL(error, LUMAT_BAD_ARGUMENT, "a declaration needs a pack");
    if (status == LUMAT_OK)
        status = declare(&d, pack, sink, name, error);
    if (materials)
        *materials = d.declared;
    lumat_draft_close(&d.draft);
    lumat_free((void *)d.albedos.names);
    lumat_sources_destroy(d.sources);
    return status;
}
