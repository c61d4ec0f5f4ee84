/* Which of the sources' images are albedos. A name alone cannot tell: compass_n.png is one. */
#include "store/catalogue.h"

#include <stdlib.h>
#include <string.h>

/* A name of the form BASE_n or BASE_s. */
typedef struct suffixed {
    const lumat_sources *sources;
    const char *name;
    size_t base_length;
} suffixed;

static located find_relative(const suffixed *s, const char *ending)
{
    static const char *const extensions[] = {".png", ".jpg", ".tga"};
    char name[LONGEST_TEXTURE_NAME + sizeof "_n.png"];
    memcpy(name, s->name, s->base_length);
    char *extension = stpcpy(name + s->base_length, ending);
    located file = {0};
    for (size_t i = 0; i < COUNT_OF(extensions) && !file.tree; i++) {
        memcpy(extension, extensions[i], sizeof ".png");
        file = lumat_sources_find(s->sources, name, LUMAT_ALBEDO);
    }
    return file;
}

static bool has_relative(const void *s, const char *ending)
{
    return find_relative(s, ending).tree != NULL;
}

lumat_plane lumat_plane_by_suffix(const char *stem, size_t length)
{
    if (length < 3 || stem[length - 2] != '_')
        return LUMAT_ALBEDO;
    if (stem[length - 1] == 'n')
        return LUMAT_NORMAL;
    return stem[length - 1] == 's' ? LUMAT_SPECULAR : LUMAT_ALBEDO;
}

/* _e and _h are left out, since packs use those for emission and height. */
bool lumat_is_one_of_a_set(bool (*has)(const void *base, const char *ending), const void *base)
{
    static const char *const others[] = {"_w", "_m", "_o", "_r", "_t"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (has(base, others[i]))
            return true;
    return false;
}

/* A normal map's slopes average out near flat (or near 188, if it was wrongly sRGB-encoded), and
 * its blue is bright. All-zero texels are what some tools leave under a cut-out. */
bool lumat_looks_like_normals(lumat_image image)
{
    uint64_t red = 0;
    uint64_t green = 0;
    uint64_t blue = 0;
    uint64_t count = 0;
    const texel *texels = (const texel *)image.rgba;
    for (size_t i = 0; i < (size_t)image.width * image.height; i++)
        if (texels[i].r || texels[i].g) {
            red += texels[i].r;
            green += texels[i].g;
            blue += texels[i].b;
            count++;
        }
    bool centred = MIN(red, green) >= 112 * count && MAX(red, green) <= 143 * count;
    bool bluish = MIN(red, green) >= 80 * count && MAX(red, green) <= 200 * count &&
                  blue >= MAX(red, green) + 32 * count;
    return count > 0 && (centred || bluish);
}

bool lumat_may_hold_normals(located file, uint64_t max_bytes)
{
    lumat_bitmap bitmap;
    if (lumat_located_decode(file, LUMAT_NORMAL, max_bytes, &bitmap, NULL) != LUMAT_OK)
        return true;
    bool verdict = lumat_looks_like_normals(lumat_bitmap_image(bitmap));
    free(bitmap.rgba);
    return verdict;
}

/* Returns false for a name of any other form. */
static bool split_suffix(const lumat_sources *sources, const char *file_name, suffixed *out)
{
    size_t stem = lumat_stem_length(file_name);
    if (stem > LONGEST_TEXTURE_NAME || lumat_plane_by_suffix(file_name, stem) == LUMAT_ALBEDO)
        return false;
    *out = (suffixed){sources, file_name, stem - 2};
    return true;
}

bool lumat_has_albedo_in(const lumat_sources *sources, const char *file_name)
{
    suffixed s;
    return split_suffix(sources, file_name, &s) && has_relative(&s, "");
}

/* The last _n file that was decoded. Its _s mostly comes next, and needs the same verdict. */
typedef struct judged {
    const lumat_tree_entry *entry;
    bool holds_normals;
} judged;

static lumat_role find_role(const lumat_sources *sources, const char *file_name, judged *last)
{
    suffixed s;
    if (!split_suffix(sources, file_name, &s))
        return LUMAT_ROLE_ALBEDO;
    if (has_relative(&s, ""))
        return LUMAT_ROLE_COMPANION;
    if (lumat_is_one_of_a_set(has_relative, &s))
        return LUMAT_ROLE_ALBEDO;
    located normal = find_relative(&s, "_n");
    if (normal.tree && normal.entry != last->entry)
        *last = (judged){normal.entry, lumat_may_hold_normals(normal, sources->options.max_memory)};
    return !normal.tree || last->holds_normals ? LUMAT_ROLE_ORPHAN : LUMAT_ROLE_ALBEDO;
}

lumat_role lumat_sources_role(lumat_sources *sources, const char *file_name)
{
    return find_role(sources, file_name, &(judged){0});
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Turns NUL-separated names into one block: a sorted table without repeats, then the text. */
static lumat_status pack_names(const buffer *text, size_t count, lumat_names *out)
{
    const char **names = text->failed ? NULL : malloc(count * sizeof *names + text->size + 1);
    if (!names)
        return LUMAT_NO_MEMORY;
    char *next = (char *)(names + count);
    if (text->size)
        memcpy(next, text->data, text->size);
    for (size_t i = 0; i < count; i++, next += strlen(next) + 1)
        names[i] = next;
    qsort(names, count, sizeof *names, compare_names);
    *out = (lumat_names){names, 0};
    for (size_t i = 0; i < count; i++)
        if (i == 0 || strcmp(names[i], names[out->count - 1]) != 0)
            names[out->count++] = names[i];
    return LUMAT_OK;
}

lumat_status lumat_sources_albedos(lumat_sources *sources, lumat_names *out)
{
    *out = (lumat_names){0};
    buffer text = {0};
    size_t count = 0;
    judged last = {0};
    for (size_t i = 0; i < sources->tier_count; i++)
        for (size_t j = 0; j < sources->tiers[i].count; j++) {
            const tier *t = &sources->tiers[i];
            located file = lumat_tier_find(t, t->names[j].winner.entry->name, LUMAT_ALBEDO);
            if (t->is_earlier_output || !file.tree)
                continue;
            const char *name = file.entry->name;
            /* A dot starts the name of a resource fork, or of an editor's working file. */
            if (name[0] == '.' ||
                lumat_sources_find(sources, name, LUMAT_ALBEDO).entry != file.entry)
                continue;
            lumat_role role = find_role(sources, name, &last);
            if (role == LUMAT_ROLE_ALBEDO)
                lumat_buffer_print(&text, "%s", name);
            else if (role == LUMAT_ROLE_ORPHAN && sources->options.white_orphans)
                lumat_buffer_print(&text, "%.*s.png", (int)lumat_stem_length(name) - 2, name);
            else
                continue;
            lumat_buffer_add(&text, "", 1);
            count++;
        }
    lumat_status status = pack_names(&text, count, out);
    free(text.data);
    return status;
}
