/* Which file is whose companion, and the findings that follow from names and sizes. */
#include "pack/check/check.h"

#include "pack/paths.h"
#include "store/catalogue.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t folder_length(const checked_file *file)
{
    return (size_t)(file->entry->name - file->entry->path);
}

static const checked_file *look_up(const pack_check *check, const index_map *map, const char *key,
                                   size_t length)
{
    size_t index = lumat_map_get(map, key, length);
    return index == NOT_IN_MAP ? NULL : &check->files[index];
}

const checked_file *lumat_check_find(const pack_check *check, const checked_file *near,
                                     const char *stem, size_t length, const char *ending)
{
    char path[4 * LONGEST_TEXTURE_NAME];
    size_t folder = folder_length(near);
    size_t total = (size_t)snprintf(path, sizeof path, "%.*s%.*s%s", (int)folder, near->entry->path,
                                    (int)length, stem, ending);
    if (total >= sizeof path)
        return NULL;
    const checked_file *beside = look_up(check, &check->by_path, path, total);
    return beside ? beside : look_up(check, &check->by_name, path + folder, total - folder);
}

typedef struct family {
    const pack_check *check;
    const checked_file *member;
} family;

static const checked_file *relative(const family *f, const char *ending)
{
    return lumat_check_find(f->check, f->member, f->member->entry->name, f->member->stem_length - 2,
                            ending);
}

static bool has_relative(const void *f, const char *ending)
{
    return relative(f, ending) != NULL;
}

static bool is_beneath(const pack_check *check, const checked_file *file)
{
    char name[LONGEST_TEXTURE_NAME];
    (void)snprintf(name, sizeof name, "%.*s.png", (int)file->stem_length - 2, file->entry->name);
    return check->options.beneath &&
           lumat_sources_find(check->options.beneath, name, LUMAT_ALBEDO).tree;
}

static void pair(const pack_check *check, checked_file *file)
{
    file->plane = lumat_plane_by_suffix(file->entry->name, file->stem_length);
    if (file->plane == LUMAT_ALBEDO)
        return;
    const family f = {check, file};
    file->albedo = relative(&f, "");
    if (file->albedo || is_beneath(check, file))
        return;
    if (lumat_is_one_of_a_set(has_relative, &f)) {
        file->plane = LUMAT_ALBEDO;
        return;
    }
    file->lacks_albedo = true;
    file->normal = file->plane == LUMAT_SPECULAR ? relative(&f, "_n") : NULL;
}

static bool list_file(pack_check *check, size_t index)
{
    checked_file *file = &check->files[index];
    const lumat_tree_entry *entry = file->entry;
    size_t extension = lumat_image_extension(entry->name);
    check->is_minecraft |= strcmp(entry->name, "pack.mcmeta") == 0;
    file->is_image = extension && !entry->escapes && !lumat_is_hidden(entry);
    file->is_texture = file->is_image && !lumat_is_menu_picture(entry);
    if (!file->is_texture)
        return true;
    file->stem_length = strlen(entry->name) - extension;
    file->folded = lumat_folded(entry->name, file->stem_length);
    return file->folded &&
           lumat_map_set(&check->by_path, entry->path, folder_length(file) + file->stem_length,
                         index) &&
           lumat_map_set(&check->by_name, entry->name, file->stem_length, index) &&
           lumat_map_set(&check->by_folded, file->folded, file->stem_length, index);
}

/* Real packs of companions often repaint a few albedos too. */
static void judge_pack(pack_check *check)
{
    size_t albedos = 0;
    size_t orphans = 0;
    for (size_t i = 0; i < check->count; i++) {
        albedos += check->files[i].is_texture && check->files[i].plane == LUMAT_ALBEDO;
        orphans += check->files[i].lacks_albedo;
    }
    check->is_overlay = orphans >= 10 * albedos;
    check->trusts_suffixes = check->is_overlay && orphans >= 10;
}

bool lumat_check_index(pack_check *check)
{
    size_t count = lumat_tree_count(check->tree);
    check->files = calloc(count + 1, sizeof *check->files);
    if (!check->files)
        return false;
    check->count = count;
    for (size_t i = 0; i < count; i++)
        check->files[i].entry = lumat_tree_at(check->tree, i);
    /* Backwards, so that the first of a name is the one left in the maps. */
    for (size_t i = count; i-- > 0;)
        if (!list_file(check, i))
            return false;
    for (size_t i = 0; i < count; i++)
        if (check->files[i].is_texture)
            pair(check, &check->files[i]);
    judge_pack(check);
    return true;
}

/* The albedo that a file would be the companion of, if case did not count. */
static const checked_file *albedo_but_for_case(const pack_check *check, const checked_file *file)
{
    bool is_paired = file->plane != LUMAT_ALBEDO && !file->lacks_albedo;
    if (is_paired || lumat_plane_by_suffix(file->folded, file->stem_length) == LUMAT_ALBEDO)
        return NULL;
    return look_up(check, &check->by_folded, file->folded, file->stem_length - 2);
}

#define BAD_NAME(file, ...)                                                                        \
    NOTE(&(file)->notes, LUMAT_WARNING, "bad-name", (file)->entry->path, __VA_ARGS__)

static void check_name(const pack_check *check, checked_file *file)
{
    const lumat_tree_entry *entry = file->entry;
    const char *extension = entry->name + file->stem_length;
    const checked_file *albedo = albedo_but_for_case(check, file);
    if (albedo)
        BAD_NAME(file, "case counts, so it is no companion of %s; name it %.*s_%c.png",
                 albedo->entry->name, (int)albedo->stem_length, albedo->entry->name,
                 file->folded[file->stem_length - 1]);
    else if (lumat_stem_length(entry->name) != file->stem_length)
        BAD_NAME(file, "Luanti looks for .png, .jpg and .tga, never %s", extension);
    else if (file->plane != LUMAT_ALBEDO && strcmp(extension, ".png") != 0)
        BAD_NAME(file, "a companion must be a .png, not a %s", extension);
    if (!lumat_is_media_name(entry->name))
        BAD_NAME(file, "a server sends only names made of A-Z a-z 0-9 _ . -");
    if (entry->size == 0 || entry->size > LARGEST_MEDIA_FILE)
        BAD_NAME(file, "it has %" PRIu64 " bytes, and a server sends only 1 to %d", entry->size,
                 LARGEST_MEDIA_FILE);
}

static void check_duplicate(const pack_check *check, checked_file *file)
{
    const checked_file *first = look_up(check, &check->by_folded, file->folded, file->stem_length);
    const checked_file *same =
        look_up(check, &check->by_name, file->entry->name, file->stem_length);
    /* Minecraft tells folders apart, and importing renames such files. */
    lumat_severity severity = check->is_minecraft ? LUMAT_NOTE : LUMAT_WARNING;
    if (same != file)
        NOTE(&file->notes, severity, "duplicate-name", file->entry->path,
             "to Luanti it has the same name as %s", same->entry->path);
    else if (first != file)
        NOTE(&file->notes, severity, "duplicate-name", file->entry->path,
             "only case tells it from %s, and Windows and macOS ignore case", first->entry->path);
}

/* The format fits any companion to its albedo; this says when that distorts or drops texels. */
static void check_size(checked_file *file)
{
    const checked_file *albedo = file->albedo;
    if (!albedo->width || !file->width || (file->width == 1 && file->height == 1))
        return;
    uint64_t tall = (uint64_t)albedo->height * file->width;
    uint64_t own = (uint64_t)albedo->width * file->height;
    bool is_still_on_strip = tall % own == 0 && albedo->height > albedo->width;
    lumat_severity severity = LUMAT_WARNING;
    const char *effect = NULL;
    if (own != tall && !is_still_on_strip) {
        effect = own % tall == 0 && file->height % (own / tall) == 0 ? "only its top is used"
                                                                     : "their shapes differ";
    } else if (file->width % albedo->width != 0) {
        bool is_even = albedo->width % file->width == 0;
        effect = is_even ? "it is coarser than the colour" : "their texels do not line up";
        severity = is_even ? LUMAT_NOTE : LUMAT_WARNING;
    }
    if (effect)
        NOTE(&file->notes, severity, "size-mismatch", file->entry->path,
             "it is %ux%u and %s is %ux%u, so %s", file->width, file->height, albedo->entry->name,
             albedo->width, albedo->height, effect);
}

void lumat_check_relations(const pack_check *check, checked_file *file)
{
    check_name(check, file);
    check_duplicate(check, file);
    if (file->albedo)
        check_size(file);
    if (file->lacks_albedo && file->plane != LUMAT_ALBEDO &&
        (!check->is_overlay || check->options.beneath) && !albedo_but_for_case(check, file))
        NOTE(&file->notes, LUMAT_WARNING, "orphan", file->entry->path, "there is no %.*s.png",
             (int)file->stem_length - 2, file->entry->name);
}
