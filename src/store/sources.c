/* Tiers of trees, and Luanti's rules for which file a name means in each. */
#include "store/sources.h"

#include "core/context.h"
#include "store/tree.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

lumat_status lumat_sources_create(const lumat_sources_options *options, lumat_sources **out)
{
    lumat_sources_options chosen = {0};
    if (out)
        *out = NULL;
    if (!out || (options && !lumat_copy_options(&chosen, sizeof chosen, options)) ||
        (unsigned)chosen.companions > LUMAT_COMPANIONS_ANY)
        return LUMAT_BAD_ARGUMENT;
    if (!chosen.max_file_bytes)
        chosen.max_file_bytes = LUMAT_DEFAULT_MAX_FILE_BYTES;
    *out = calloc(1, sizeof **out);
    if (!*out)
        return LUMAT_NO_MEMORY;
    (*out)->options = chosen;
    mutex_init(&(*out)->sorting);
    return LUMAT_OK;
}

void lumat_sources_destroy(lumat_sources *sources)
{
    if (!sources)
        return;
    for (size_t i = 0; i < sources->tier_count; i++) {
        free(sources->tiers[i].names);
        lumat_map_free(&sources->tiers[i].by_name);
    }
    for (size_t i = 0; i < sources->tree_count; i++)
        lumat_tree_close(sources->trees[i].tree);
    mutex_destroy(&sources->sorting);
    free(sources->sorted);
    free(sources->outputs);
    free(sources->trees);
    free(sources);
}

static int rank_of(const lumat_sources *sources, lumat_source_kind kind)
{
    return kind == LUMAT_MEDIA && sources->options.prefer_server ? -1 : (int)kind;
}

static int rank_of_tier(const lumat_sources *sources, const tier *t)
{
    return rank_of(sources, t->kind) + (t->is_earlier_output ? LUMAT_BASE + 2 : 0);
}

static tier *tier_for(lumat_sources *sources, tier wanted)
{
    size_t at = sources->tier_count;
    int rank = rank_of_tier(sources, &wanted);
    while (at > 0 && rank_of_tier(sources, &sources->tiers[at - 1]) > rank)
        at--;
    if (at > 0 && wanted.kind != LUMAT_PACK &&
        rank_of_tier(sources, &sources->tiers[at - 1]) == rank)
        return &sources->tiers[at - 1];
    if (sources->tier_count == MOST_TIERS)
        return NULL;
    tier *fresh = &sources->tiers[at];
    memmove(fresh + 1, fresh, (sources->tier_count++ - at) * sizeof *fresh);
    *fresh = wanted;
    return fresh;
}

/* In one folder of a pack, .png beats .jpg, which beats .tga. The listing puts .jpg first. */
static bool outranks(located file, located earlier)
{
    size_t folder_length = (size_t)(file.entry->name - file.entry->path);
    return file.tree == earlier.tree && lumat_ends_with(file.entry->name, ".png") &&
           lumat_ends_with(earlier.entry->name, ".jpg") &&
           (size_t)(earlier.entry->name - earlier.entry->path) == folder_length &&
           memcmp(earlier.entry->path, file.entry->path, folder_length) == 0;
}

/* Of a mod or a game, a server sends only what is in its media folders: not its screenshot. */
static bool is_sent_from_there(located file)
{
    static const char *const marks[] = {"init.lua", "modpack.conf", "game.conf"};
    static const char *const folders[] = {"textures/", "media/",  "models/",
                                          "sounds/",   "locale/", "fonts/"};
    const char *path = file.entry->path;
    for (int length = (int)(file.entry->name - path); length >= 0; length--) {
        if (length > 0 && path[length - 1] != '/')
            continue;
        for (size_t i = 0; i < COUNT_OF(folders); i++)
            if (strncmp(path + length, folders[i], strlen(folders[i])) == 0)
                return true;
        for (size_t i = 0; i < COUNT_OF(marks); i++) {
            char mark[LONGEST_TEXTURE_NAME];
            (void)snprintf(mark, sizeof mark, "%.*s%s", length, path, marks[i]);
            if (lumat_tree_find(file.tree, mark))
                return false;
        }
    }
    return true;
}

bool lumat_is_offered(lumat_source_kind kind, located file)
{
    const lumat_tree_entry *entry = file.entry;
    if (entry->escapes || !entry->name[lumat_stem_length(entry->name)])
        return false;
    if (kind == LUMAT_MEDIA)
        return lumat_is_media_name(entry->name) && entry->size > 0 &&
               entry->size <= LARGEST_MEDIA_FILE && is_sent_from_there(file);
    return kind == LUMAT_PACK || entry->name == entry->path;
}

static size_t key_length(const tier *t, const char *name)
{
    return t->kind == LUMAT_MEDIA ? strlen(name) : lumat_stem_length(name);
}

bool lumat_is_shadowed_by(const tier *t, located file, located winner)
{
    size_t length = key_length(t, winner.entry->name);
    return file.entry != winner.entry && key_length(t, file.entry->name) == length &&
           memcmp(file.entry->name, winner.entry->name, length) == 0 &&
           lumat_is_offered(t->kind, file);
}

lumat_status lumat_sources_expect_output(lumat_sources *sources, const char *path)
{
    file_facts facts = lumat_file_facts(path);
    if (facts.kind == FILE_ABSENT)
        return LUMAT_OK;
    if (!GROW(sources->outputs, sources->output_count, sources->output_capacity))
        return LUMAT_NO_MEMORY;
    sources->outputs[sources->output_count++] = facts.identity;
    return LUMAT_OK;
}

static bool lies_in_output(const lumat_sources *sources, located at)
{
    const tree_file *file = (const tree_file *)at.entry;
    for (size_t i = 0; i < sources->output_count; i++)
        if (same_identity(sources->outputs[i], file->identity) ||
            (same_identity(sources->outputs[i], file->folder) &&
             !same_identity(at.tree->identity, file->folder)))
            return true;
    return false;
}

static void contend(located *place, located file)
{
    if (!place->tree || outranks(file, *place))
        *place = file;
}

static bool index_file(tier *t, located file, bool in_output)
{
    const char *name = file.entry->name;
    size_t length = key_length(t, name);
    size_t index = lumat_map_get(&t->by_name, name, length);
    if (index >= t->count) {
        if (!GROW(t->names, t->count, t->capacity) ||
            !lumat_map_set(&t->by_name, name, length, t->count))
            return false;
        index = t->count++;
        t->names[index] = (tier_name){0};
    }
    contend(&t->names[index].winner, file);
    if (!in_output)
        contend(&t->names[index].elsewhere, file);
    return true;
}

static lumat_status index_tree(lumat_sources *sources, tier wanted, lumat_error *error)
{
    tier *t = wanted.is_earlier_output ? NULL : tier_for(sources, wanted);
    for (size_t i = 0; i < lumat_tree_count(wanted.tree); i++) {
        located file = {wanted.tree, lumat_tree_at(wanted.tree, i)};
        bool in_output = lies_in_output(sources, file);
        if ((wanted.is_earlier_output && !in_output) || !lumat_is_offered(wanted.kind, file))
            continue;
        t = t ? t : tier_for(sources, wanted);
        if (!t)
            return FAIL(error, LUMAT_OVER_LIMIT, "over the limit of %d tiers of sources",
                        MOST_TIERS);
        if (!index_file(t, file, in_output))
            return OUT_OF_MEMORY(error);
    }
    return LUMAT_OK;
}

lumat_status lumat_sources_add_tree(lumat_sources *sources, lumat_source_kind kind,
                                    lumat_tree *tree, lumat_error *error)
{
    bool is_valid = sources && tree && (unsigned)kind <= LUMAT_BASE;
    if (!is_valid || !GROW(sources->trees, sources->tree_count, sources->tree_capacity)) {
        lumat_tree_close(tree);
        return is_valid ? OUT_OF_MEMORY(error) : FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    }
    size_t at = sources->tree_count++;
    for (; at > 0 && rank_of(sources, sources->trees[at - 1].kind) > rank_of(sources, kind); at--)
        sources->trees[at] = sources->trees[at - 1];
    sources->trees[at] = (source_tree){tree, kind};
    free(sources->sorted);
    sources->sorted = NULL;
    tier wanted = {kind, .tree = tree, .max_memory = sources->options.max_memory};
    lumat_status status = index_tree(sources, wanted, error);
    wanted.is_earlier_output = true;
    return status == LUMAT_OK && sources->output_count ? index_tree(sources, wanted, error)
                                                       : status;
}

lumat_status lumat_sources_add(lumat_sources *sources, lumat_source_kind kind, const char *path,
                               lumat_error *error)
{
    return lumat_sources_add_except(sources, kind, path, NULL, error);
}

lumat_status lumat_sources_add_except(lumat_sources *sources, lumat_source_kind kind,
                                      const char *path, const char *folder, lumat_error *error)
{
    if (!sources || (unsigned)kind > LUMAT_BASE)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    const lumat_tree_options options = {sizeof options, sources->options.max_zip_entries,
                                        sources->options.max_file_bytes, .skip_hidden = true,
                                        .skip_folder = folder};
    lumat_tree *tree = NULL;
    lumat_status status = lumat_tree_open(path, &options, &tree, error);
    return status == LUMAT_OK ? lumat_sources_add_tree(sources, kind, tree, error) : status;
}

lumat_tree *lumat_sources_tree(const lumat_sources *sources, size_t index, lumat_source_kind *kind)
{
    if (index >= sources->tree_count)
        return NULL;
    if (kind)
        *kind = sources->trees[index].kind;
    return sources->trees[index].tree;
}

/* Luanti follows a path into a pack. So does this, but never out of it. */
static located find_by_path(const tier *t, char *stem, size_t length)
{
    static const char extensions[][5] = {".png", ".jpg", ".tga"};
    for (size_t i = 0; i < COUNT_OF(extensions) && t->kind == LUMAT_PACK && !t->is_earlier_output;
         i++) {
        memcpy(stem + length, extensions[i], sizeof extensions[i]);
        located file = {t->tree, lumat_tree_reach(t->tree, stem)};
        if (file.entry)
            return file;
    }
    return (located){0};
}

located lumat_tier_find(const tier *t, const char *name, lumat_plane plane)
{
    char key[LONGEST_TEXTURE_NAME + sizeof "_n.png"];
    size_t stem = lumat_stem_length(name);
    if (stem > LONGEST_TEXTURE_NAME)
        return (located){0};
    const char *extension = plane == LUMAT_ALBEDO ? name + stem : ".png";
    size_t length =
        (size_t)snprintf(key, sizeof key, "%.*s%s%s", (int)stem, name, lumat_plane_suffix(plane),
                         t->kind == LUMAT_MEDIA ? extension : "");
    if (strchr(key, '/'))
        return find_by_path(t, key, length);
    size_t index = lumat_map_get(&t->by_name, key, length);
    if (index == NOT_IN_MAP)
        return (located){0};
    /* Telling whose a file is takes a decode, so it waits until the name is wanted. */
    const tier_name *found = &t->names[index];
    bool is_own = found->winner.entry != found->elsewhere.entry &&
                  lumat_tree_is_own(found->winner.tree, found->winner.entry, t->max_memory);
    return is_own == t->is_earlier_output ? found->winner : found->elsewhere;
}

const char *lumat_earlier_image(const lumat_sources *sources)
{
    for (const tier *t = sources->tiers; t < sources->tiers + sources->tier_count; t++)
        for (size_t i = 0; i < t->count && t->is_earlier_output; i++)
            if (lumat_tree_is_own(t->names[i].winner.tree, t->names[i].winner.entry, t->max_memory))
                return t->names[i].winner.entry->path;
    return NULL;
}

located lumat_sources_find(const lumat_sources *sources, const char *name, lumat_plane plane)
{
    located file = {0};
    for (size_t i = 0; i < sources->tier_count && !file.tree; i++)
        file = lumat_tier_find(&sources->tiers[i], name, plane);
    return file;
}

void lumat_sources_survey(const lumat_sources *sources, const char *name, uint8_t has[MOST_TIERS])
{
    memset(has, 0, MOST_TIERS);
    for (size_t i = 0; i < sources->tier_count; i++)
        for (int plane = 0; plane < LUMAT_PLANE_COUNT; plane++)
            if (lumat_tier_find(&sources->tiers[i], name, (lumat_plane)plane).tree)
                has[i] |= (uint8_t)(1U << plane);
}

bool lumat_sources_hold_file(const lumat_sources *sources, const char *path, bool read_only)
{
    file_facts facts = lumat_file_facts(path);
    for (size_t i = 0; i < sources->tree_count && facts.kind != FILE_ABSENT; i++)
        if (lumat_tree_holds(sources->trees[i].tree, facts.identity, NULL) >=
            (read_only ? HELD_READ : HELD_UNREAD))
            return true;
    return false;
}
