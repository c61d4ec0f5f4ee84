/* Groups loose maps into materials by their names. */
#include "pack/evidence.h"
#include "pack/findings.h"
#include "pack/import/map_names.h"
#include "pack/paths.h"

#include <stdlib.h>
#include <string.h>

/* The files that have one base. */
typedef struct group {
    texture_key key;   /* As its colour spells it, or else its first map. */
    size_t plain_maps; /* Those that more than a faint word names. */
    bool has_colour, has_normal;
} group;

typedef struct loose_file {
    map_name name;
    char *base, *whole, *full; /* The spellings of those two, and of its key. */
    char *other_base;          /* That of a reading which lost, or NULL. */
    group *group;              /* NULL if it is no map. */
} loose_file;

/* A file for each image, and room for as many groups. */
typedef struct grouping {
    loose_file *files;
    group *groups;
    size_t count;
    index_map by_base;
    notes *notes;
} grouping;

static group *group_spelt(const grouping *g, const char *spelling)
{
    size_t index = spelling ? lumat_map_get(&g->by_base, spelling, strlen(spelling)) : NOT_IN_MAP;
    return index == NOT_IN_MAP ? NULL : &g->groups[index];
}

/* `sizes` counts the maps of each base. */
static bool read_name(loose_file *file, texture_key key, index_map *sizes)
{
    const map_name name = lumat_read_map_name(key);
    *file = (loose_file){name, lumat_spelling_of(name.base), lumat_spelling_of(name.whole),
                         .full = lumat_spelling_of(key)};
    if (!file->base || !file->whole || !file->full)
        return false;
    size_t size = lumat_map_get(sizes, file->base, strlen(file->base));
    return !name.kind ||
           lumat_map_set(sizes, file->base, strlen(file->base), size == NOT_IN_MAP ? 1 : size + 1);
}

/* anvil_base_color is the base colour of anvil, unless anvil_base has more maps. */
static bool reread_name(loose_file *file, const index_map *sizes)
{
    map_name other = lumat_read_last_word(&file->name);
    if (!file->name.kind || !other.kind || other.base.length <= file->name.base.length)
        return true;
    file->other_base = lumat_spelling_of(other.base);
    if (!file->other_base)
        return false;
    size_t size = lumat_map_get(sizes, file->other_base, strlen(file->other_base));
    if (size == NOT_IN_MAP || size < lumat_map_get(sizes, file->base, strlen(file->base)))
        return true;
    char *first = file->base;
    file->base = file->other_base;
    file->other_base = first;
    file->name = other;
    return true;
}

static bool join_group(grouping *g, size_t index)
{
    loose_file *file = &g->files[index];
    const map_name name = file->name;
    if (!name.kind)
        return true;
    group *in = group_spelt(g, file->base);
    if (!in && !lumat_map_set(&g->by_base, file->base, strlen(file->base), index))
        return false;
    file->group = in ? in : &g->groups[index];
    bool is_colour = name.kind->channels[0] == SLOT_COLOUR;
    if (!in || (is_colour && !in->has_colour))
        file->group->key = name.base;
    file->group->plain_maps += name.strength != FAINT_WORD;
    file->group->has_colour |= is_colour;
    file->group->has_normal |= name.kind->channels[0] == SLOT_NORMAL;
    return true;
}

/* False when memory runs out. Free it either way. */
static bool group_files(pack_import *import, grouping *g)
{
    *g = (grouping){calloc(import->image_count + 1, sizeof *g->files),
                    .groups = calloc(import->image_count + 1, sizeof *g->groups),
                    .notes = &import->notes};
    bool ready = g->files && g->groups;
    index_map sizes = {0};
    for (; ready && g->count < import->image_count; g->count++)
        ready = read_name(&g->files[g->count], import->images[g->count].key, &sizes);
    for (size_t i = 0; ready && i < g->count; i++)
        ready = reread_name(&g->files[i], &sizes) && join_group(g, i);
    lumat_map_free(&sizes);
    return ready;
}

static void free_grouping(grouping *g)
{
    for (size_t i = 0; i < g->count; i++) {
        free(g->files[i].base);
        free(g->files[i].whole);
        free(g->files[i].full);
        free(g->files[i].other_base);
    }
    free(g->files);
    free(g->groups);
    lumat_map_free(&g->by_base);
}

const input_image *lumat_find_loose_map(pack_import *import)
{
    grouping g;
    const input_image *found = NULL;
    bool ready = group_files(import, &g);
    for (size_t i = 0; ready && i < g.count && !found; i++) {
        const loose_file *file = &g.files[i];
        if (file->group && (file->name.strength == TELLING_WORD ||
                            (file->name.strength == COMMON_WORD && file->group->plain_maps > 1)))
            found = &import->images[i];
    }
    free_grouping(&g);
    import->notes.failed |= !ready;
    return found;
}

static bool is_lone_map(pack_import *import, const input_image *image)
{
    const map_name name = lumat_read_map_name(image->key);
    if (!name.kind || name.strength != COMMON_WORD || name.kind->channels[0] <= SLOT_NORMAL ||
        name.kind->channels[0] == NO_SLOT ||
        !lumat_import_find_image(import, name.base.text, name.base.length, ""))
        return false;
    lumat_bitmap bitmap = lumat_peek(image->file, import->options.max_memory, &import->notes);
    bool is_grey = bitmap.rgba && lumat_colourfulness(bitmap) < GREY_MAP;
    free(bitmap.rgba);
    return is_grey;
}

const input_image *lumat_find_lone_map(pack_import *import, bool may_be_loose)
{
    const input_image *found = NULL;
    notes doubts = {0};
    for (size_t i = 0; i < import->image_count; i++)
        if (is_lone_map(import, &import->images[i])) {
            found = &import->images[i];
            import->images[i].is_doubted = true;
            NOTE(&doubts, LUMAT_WARNING, "unknown-map", found->file.entry->path,
                 "it is a texture of its own, though in the layout \"loose\" it would be a map");
        }
    bool is_loose = may_be_loose && doubts.count * 4 >= import->image_count;
    lumat_move_notes(&doubts, is_loose ? NULL : &import->notes);
    import->notes.failed |= doubts.failed;
    return is_loose ? found : NULL;
}

bool lumat_lacks_base(texture_key key)
{
    const map_name name = lumat_read_map_name(key);
    return name.kind && name.base.length <= key.name_offset;
}

static bool is_material(const group *in)
{
    return in && (in->plain_maps || (in->has_colour && in->has_normal));
}

/* rusty_metal.png is a colour if rusty_metal_rough.png is there, or if nothing else is rusty. */
static void settle_files(const pack_import *import, grouping *g)
{
    static const map_kind plain_colour = {"", {SLOT_COLOUR, NO_SLOT, NO_SLOT, NO_SLOT}, .rank = 0};
    for (size_t i = 0; i < g->count; i++) {
        loose_file *file = &g->files[i];
        texture_key key = import->images[i].key;
        group *own = group_spelt(g, file->full);
        if (!own) {
            key = file->name.whole;
            own = group_spelt(g, file->whole);
        }
        if (!own || !(own->plain_maps || own->has_normal))
            continue;
        if (!own->has_colour)
            own->key = key;
        own->has_colour = true;
        file->group = own;
        file->name = (map_name){&plain_colour, .base = key};
    }
    for (size_t i = 0; i < g->count; i++) {
        loose_file *file = &g->files[i];
        const group *in = file->group;
        /* A joined word may be chance, as in watercolour, or part of a kind, as in CoatColor. */
        bool is_chance = in && file->name.is_joined && in->plain_maps == 1 &&
                         (file->name.kind->channels[0] == SLOT_COLOUR || !in->has_colour);
        if (!is_material(in) || is_chance ||
            (file->name.strength == COMMON_WORD && file->name.kind->channels[0] > SLOT_NORMAL &&
             in->plain_maps == 1 && !in->has_colour && !in->has_normal))
            file->group = NULL;
    }
}

/* Of equal kinds, the larger file is the higher resolution. */
static bool outranks(const map_source *a, const map_source *b)
{
    return !b->file.tree ||
           (a->rank == b->rank ? a->file.entry->size > b->file.entry->size : a->rank > b->rank);
}

void lumat_offer_map(material *m, located file, const map_kind *kind)
{
    for (uint8_t channel = 0; m && channel < 4; channel++) {
        const map_source map = {file, LUMAT_LAYOUT_LOOSE, .channel = channel,
                                .inverted =
                                    kind->inverted && kind->channels[channel] == SLOT_ROUGHNESS,
                                .rank = kind->rank};
        if (kind->channels[channel] == NO_SLOT ||
            !outranks(&map, &m->maps[kind->channels[channel]]))
            continue;
        m->maps[kind->channels[channel]] = map;
        m->green = kind->green ? kind->green : m->green;
    }
}

/* The first numbered colour may be its group's own; each other becomes a material with the same
 * maps. */
static void offer_variant(pack_import *import, const loose_file *file, const input_image *image)
{
    material *m = lumat_import_material(import, file->group->key);
    if (m && m->maps[SLOT_COLOUR].rank > 0) {
        const material shared = *m;
        m = lumat_import_material(import, file->name.whole);
        if (m && !m->maps[SLOT_COLOUR].file.tree) {
            memcpy(m->maps, shared.maps, sizeof m->maps);
            m->maps[SLOT_COLOUR] = (map_source){0};
            m->green = shared.green;
        }
    }
    lumat_offer_map(m, image->file, file->name.kind);
}

static const material *material_at(const pack_import *import, texture_key key)
{
    size_t index = lumat_map_get(&import->materials_by_key, key.text, key.length);
    return index == NOT_IN_MAP ? NULL : &import->materials[index];
}

static bool uses(const material *m, const input_image *image)
{
    for (int s = 0; m && s < SLOT_COUNT; s++)
        if (m->maps[s].file.entry == image->file.entry)
            return true;
    return false;
}

static const group *group_at(const grouping *g, texture_key key)
{
    char *spelling = lumat_spelling_of(key);
    g->notes->failed |= !spelling;
    const group *found = group_spelt(g, spelling);
    free(spelling);
    return is_material(found) ? found : NULL;
}

/* Poly Haven's BASE_rough_ao is a mixture of two maps that it also offers apart. */
static bool is_rough_ao(const grouping *g, const loose_file *file)
{
    texture_key base = file->name.base;
    return file->name.kind->channels[0] == SLOT_OCCLUSION && file->group->plain_maps == 1 &&
           lumat_ends_with(file->base, "_rough") && lumat_drop_last_word(&base) &&
           group_at(g, base);
}

static bool has_place(const grouping *g, const loose_file *file)
{
    const slot *channels = file->name.kind->channels;
    return (channels[0] != NO_SLOT || channels[1] != NO_SLOT || channels[3] != NO_SLOT) &&
           !is_rough_ao(g, file);
}

static void report_if_unused(pack_import *import, const grouping *g, size_t index)
{
    const loose_file *file = &g->files[index];
    const input_image *image = &import->images[index];
    const material *m = material_at(import, file->group->key);
    if (uses(m, image) ||
        (file->name.is_variant && uses(material_at(import, file->name.whole), image)))
        return;
    const char *path = image->file.entry->path;
    const slot *channel = file->name.kind->channels;
    if (!m || !has_place(g, file)) {
        NOTE(&import->notes, LUMAT_NOTE, "not-imported", path, "LabPBR has no place for it");
        return;
    }
    while (*channel == NO_SLOT)
        channel++;
    const lumat_tree_entry *rival = m->maps[*channel].file.entry;
    NOTE(&import->notes, LUMAT_NOTE, "not-imported", path, "%s is used instead",
         rival ? rival->path : "another map");
}

/* A name that goes on from a material's is likely to be a map of a kind that is not known. */
static void report_if_unknown(pack_import *import, const grouping *g, input_image *image)
{
    for (texture_key key = image->key; lumat_drop_last_word(&key);) {
        const group *near = group_at(g, key);
        if (!near || !material_at(import, near->key))
            continue;
        NOTE(&import->notes, LUMAT_WARNING, "unknown-map", image->file.entry->path,
             "it is a texture of its own, and no part of %.*s", (int)(key.length - key.name_offset),
             key.text + key.name_offset);
        image->is_doubted = true;
        return;
    }
}

static void plan_files(pack_import *import, grouping *g)
{
    settle_files(import, g);
    for (size_t i = 0; i < g->count; i++) {
        const loose_file *file = &g->files[i];
        import->images[i].taken = file->group != NULL;
        if (file->group && !file->name.is_variant && has_place(g, file))
            lumat_offer_map(lumat_import_material(import, file->group->key), import->images[i].file,
                            file->name.kind);
    }
    for (size_t i = 0; i < g->count; i++)
        if (g->files[i].group && g->files[i].name.is_variant)
            offer_variant(import, &g->files[i], &import->images[i]);
    for (size_t i = 0; i < g->count; i++)
        if (g->files[i].group)
            report_if_unused(import, g, i);
        else
            report_if_unknown(import, g, &import->images[i]);
    lumat_import_plain_images(import);
}

void lumat_plan_loose(pack_import *import)
{
    grouping g;
    if (group_files(import, &g))
        plan_files(import, &g);
    else
        import->notes.failed = true;
    free_grouping(&g);
    for (size_t i = 0; i < import->material_count; i++) {
        material *m = &import->materials[i];
        if (!m->maps[SLOT_COLOUR].file.tree)
            NOTE(&m->notes, LUMAT_WARNING, "orphan", lumat_material_path(m),
                 "no colour map goes with it");
    }
}
