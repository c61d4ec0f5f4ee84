/* Which layout the inputs are in. A declaration or the caller's word is certain; anything else is
 * said. */
#include "pack/import/import.h"

#include "pack/evidence.h"
#include "pack/findings.h"
#include "pack/paths.h"
#include "store/catalogue.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SAMPLED = 32 };

/* Most whole packs have particle/sga_n.png and sga_s.png, which are letters. */
static lumat_plane plane_named(const pack_import *import, const input_image *image)
{
    texture_key key = image->key;
    lumat_plane plane =
        lumat_plane_by_suffix(key.text + key.name_offset, key.length - key.name_offset);
    key.length -= strlen(lumat_plane_suffix(plane));
    return plane != LUMAT_ALBEDO && lumat_is_letter(import, key) ? LUMAT_ALBEDO : plane;
}

static lumat_status read_declaration(pack_import *import, layer *in, lumat_error *error)
{
    static const struct {
        const char *format;
        lumat_layout layout;
    } known[] = {{"lab-pbr/1.3", LUMAT_LAYOUT_LABPBR},
                 {"lab-pbr", LUMAT_LAYOUT_LABPBR},
                 {"lab-pbr/1.2", LUMAT_LAYOUT_LABPBR_1_2},
                 {"lab-pbr/1.1", LUMAT_LAYOUT_LABPBR_1_1}};
    const lumat_tree_entry *entry = lumat_layer_find(in, "texture.properties");
    lumat_bytes text = lumat_read_or_note((located){in->tree, entry}, &import->notes);
    char format[LONGEST_FORMAT];
    bool declares = text.data && lumat_declared_format((const char *)text.data, text.size, format);
    free(text.data);
    if (declares)
        lumat_ledger_claim(import, entry, USED);
    for (size_t i = 0; declares && i < COUNT_OF(known); i++)
        if (strcmp(format, known[i].format) == 0)
            in->layout = known[i].layout;
    if (declares && !in->layout)
        return FAIL(error, LUMAT_BAD_INPUT, "%s declares format=%s, which is not known",
                    entry->path, format);
    return LUMAT_OK;
}

static const char *sign_in(pack_import *import, const input_image *image)
{
    lumat_bitmap bitmap = lumat_peek(image->file, import->options.max_memory, &import->notes);
    if (!bitmap.rgba)
        return NULL;
    specular_tally tally;
    lumat_tally_specular(bitmap, &tally);
    free(bitmap.rgba);
    return lumat_old_layout_sign(&tally).words;
}

/* Few packs declare a format, and taking one as LabPBR 1.3 changes no byte, so it is done with a
 * warning unless most of an even sample of its _s maps speak against it. */
static lumat_status assume_labpbr(pack_import *import, layer *in, lumat_error *error)
{
    size_t counts[LUMAT_PLANE_COUNT] = {0};
    for (size_t i = 0; i < import->image_count; i++)
        counts[plane_named(import, &import->images[i])] += import->images[i].layer == in;
    size_t step = counts[LUMAT_SPECULAR] / MOST_SAMPLED + 1;
    size_t sampled = 0;
    size_t older = 0;
    for (size_t i = 0, seen = 0; i < import->image_count; i++) {
        const input_image *image = &import->images[i];
        if (image->layer != in || plane_named(import, image) != LUMAT_SPECULAR || seen++ % step)
            continue;
        const char *sign = sign_in(import, image);
        sampled++;
        if (sign && !older++)
            lumat_set_error(error,
                            "the layout is ambiguous: in %s, %s; or it may be \"labpbr\" after all",
                            image->file.entry->path, sign);
    }
    if (older * 2 > sampled)
        return LUMAT_BAD_INPUT;
    in->layout = LUMAT_LAYOUT_LABPBR;
    in->is_assumed = true;
    if (counts[LUMAT_NORMAL] || counts[LUMAT_SPECULAR])
        NOTE(&import->notes, LUMAT_WARNING, "layout-assumed", NULL,
             "%s is taken as LabPBR 1.3, texel for texel", lumat_tree_root(in->tree));
    return LUMAT_OK;
}

/* One file for each kind of layout that the inputs show. */
typedef struct signs {
    const char *companion, *bedrock, *loose, *bare_normal;
} signs;

/* Before texture sets, a Bedrock pack had NAME_mer and NAME_normal beside NAME. Without those, its
 * sandstone_normal and prismarine_rough are only textures. */
static bool has_loose_mer(const pack_import *import)
{
    for (size_t i = 0; i < import->image_count; i++)
        if (lumat_ends_folded(import->images[i].key.text, import->images[i].key.length, "_mer"))
            return true;
    return false;
}

static signs find_signs(pack_import *import)
{
    signs found = {0};
    bool all_minecraft = true;
    for (size_t i = 0; i < import->layer_count; i++) {
        const layer *in = &import->layers[i];
        found.bedrock = found.bedrock ? found.bedrock : in->texture_set;
        all_minecraft &= in->is_minecraft || (in->is_bedrock && !has_loose_mer(import));
    }
    for (size_t i = import->image_count; i-- > 0;) {
        const input_image *image = &import->images[i];
        const texture_key *key = &image->key;
        if (plane_named(import, image) != LUMAT_ALBEDO &&
            (!found.bedrock || image->layer->is_minecraft))
            found.companion = image->file.entry->path;
        if (!all_minecraft && !found.bedrock && !found.bare_normal &&
            lumat_ends_folded(key->text, key->length, "_normal") &&
            lumat_may_hold_normals(image->file, import->options.max_memory))
            found.bare_normal = image->file.entry->path;
    }
    const input_image *loose = all_minecraft || found.bedrock ? NULL : lumat_find_loose_map(import);
    if (!loose && !all_minecraft && !found.bedrock)
        loose = lumat_find_lone_map(import, !found.companion);
    found.loose = loose ? loose->file.entry->path : NULL;
    return found;
}

static lumat_status detect_family(pack_import *import, lumat_layout *layout, lumat_error *error)
{
    signs found = find_signs(import);
    if (found.companion && (found.bedrock || found.loose))
        return FAIL(error, LUMAT_BAD_INPUT,
                    "the layout is ambiguous: %s suggests \"labpbr\", and %s suggests \"%s\"",
                    found.companion, found.bedrock ? found.bedrock : found.loose,
                    found.bedrock ? "bedrock" : "loose");
    if (found.bedrock || found.loose)
        *layout = found.bedrock ? LUMAT_LAYOUT_BEDROCK : LUMAT_LAYOUT_LOOSE;
    else if (found.bare_normal)
        return FAIL(error, LUMAT_BAD_INPUT,
                    "the layout is ambiguous: %s may be Luanti's old normal map (\"luanti\") or "
                    "a loose map (\"loose\")",
                    found.bare_normal);
    return LUMAT_OK;
}

lumat_status lumat_import_choose_layout(pack_import *import, lumat_error *error)
{
    lumat_layout layout = import->options.layout;
    lumat_status status = layout ? LUMAT_OK : detect_family(import, &layout, error);
    for (size_t i = 0; i < import->layer_count && status == LUMAT_OK; i++) {
        layer *in = &import->layers[i];
        in->layout = layout;
        if (!in->layout)
            status = read_declaration(import, in, error);
        if (!in->layout && status == LUMAT_OK)
            status = assume_labpbr(import, in, error);
    }
    import->census.needs_layout = status != LUMAT_OK;
    return status;
}
