/* Finds what people wrote in a declaration where nothing reads it. */
#include "gltf/declaration.h"

#include <string.h>

/* Returns whether it has one of glTF's own properties, which come from the textures instead. */
static bool vet_keys(json_object *material, notes *found)
{
    bool has_others = false;
    for (member m = lumat_members_of(material); lumat_next_member(&m);) {
        /* An emissiveFactor is written beside a strength, for validators. */
        if (!strcmp(m.key, "name") || !strcmp(m.key, "extensions") || !strcmp(m.key, "extras") ||
            !strcmp(m.key, "emissiveFactor"))
            continue;
        near_miss search = {.word = m.key, .length = strlen(m.key)};
        lumat_near_miss_offer(&search, "extensions");
        if (search.best)
            NOTE(found, LUMAT_WARNING, "not-held", NULL, "%s is ignored; did you mean %s?", m.key,
                 search.best);
        else if (!lumat_is_declared_extension(m.key))
            has_others = true;
    }
    return has_others;
}

static void vet_placing(json_object *value, json_object *home, notes *found);

static void vet_member(member m, bool is_at_home, json_object *home, notes *found)
{
    if (!is_at_home && lumat_is_declared_extension(m.key))
        NOTE(found, LUMAT_WARNING, "bad-value", NULL,
             "%s is ignored, since it must be inside \"extensions\", directly, in an "
             "entry of \"materials\"",
             m.key);
    else if (strcmp(m.key, "extras") != 0)
        vet_placing(m.value, home, found);
}

/* Warns of each declared extension, at any depth, that is not a member of `home`. */
static void vet_placing(json_object *value, json_object *home, notes *found)
{
    for (size_t i = 0; i < length_of(value); i++)
        vet_placing(item_of(value, i), home, found);
    for (member m = lumat_members_of(value); lumat_next_member(&m);)
        vet_member(m, value == home, home, found);
}

static void vet_outside_materials(const gltf_document *d)
{
    notes notes = {0};
    for (member m = lumat_members_of(d->root); lumat_next_member(&m);)
        if (strcmp(m.key, "materials") != 0)
            vet_member(m, false, NULL, &notes);
    lumat_notes_send_about(&notes, d->options->reporter, d->path, NULL);
}

/* Another vendor's extension may be meant for another reader, and passes in silence. */
static void vet_extension_names(json_object *material, notes *found)
{
    for (member m = lumat_members_of(member_of(material, "extensions")); lumat_next_member(&m);) {
        if (lumat_is_declared_extension(m.key))
            continue;
        const char *meant = lumat_suggest_declared_extension(m.key);
        if (meant)
            NOTE(found, LUMAT_WARNING, "not-held", NULL, "%.100s is ignored; did you mean %s?",
                 m.key, meant);
        else if (strncmp(m.key, "KHR_", 4) == 0)
            NOTE(found, LUMAT_WARNING, "not-held", NULL,
                 "%.100s is ignored, since a declaration cannot hold it", m.key);
    }
}

static void vet_name(gltf_document *d, size_t index, index_map *seen, notes *found)
{
    const char *name =
        json_object_get_string(member_of(item_of(member_of(d->root, "materials"), index), "name"));
    size_t first = name ? lumat_map_get(seen, name, lumat_stem_length(name)) : NOT_IN_MAP;
    if (!name)
        NOTE(found, LUMAT_WARNING, "bad-value", NULL, "it is ignored, since it has no name");
    else if (first != NOT_IN_MAP)
        NOTE(found, LUMAT_WARNING, "bad-value", NULL,
             "it is ignored, since materials[%zu] is for the same texture", first);
    else
        d->failed |= !lumat_map_set(seen, name, lumat_stem_length(name), index);
}

void lumat_vet_declaration(gltf_document *d, bool remove)
{
    index_map seen = {0};
    bool told_of_others = false;
    vet_outside_materials(d);
    for (size_t i = 0; i < count_in(d, "materials"); i++) {
        json_object *material = item_of(member_of(d->root, "materials"), i);
        notes notes = {0};
        vet_name(d, i, &seen, &notes);
        if (vet_keys(material, &notes) && !told_of_others) {
            told_of_others = true;
            NOTE(&notes, LUMAT_NOTE, "not-held", NULL,
                 "only the name and extensions of a material are read; alphaMode, "
                 "roughness and the like come from its textures");
        }
        vet_placing(material, member_of(material, "extensions"), &notes);
        vet_extension_names(material, &notes);
        lumat_vet_declared_values(material, remove, &notes);
        lumat_error label = lumat_gltf_material_label(d, i);
        lumat_notes_send_about(&notes, d->options->reporter, d->path, label.message);
    }
    lumat_map_free(&seen);
}
