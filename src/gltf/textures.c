/* From a material's texture reference to its texels. */
#include "gltf/document.h"

#include <stdlib.h>
#include <string.h>

gltf_bytes lumat_gltf_image_bytes(const gltf_document *d, gltf_faults *faults, size_t image)
{
    place at = element_of(d, faults, "images", image);
    size_t index = lumat_place_index(at, "bufferView", d->root, "bufferViews");
    if (member_of(at.value, "uri"))
        return lumat_gltf_read_uri(d, at);
    if (index != NO_INDEX) {
        place view = element_of(d, faults, "bufferViews", index);
        const uint8_t *data = d->buffers[lumat_place_whole(view, "buffer", 0)].bytes.data;
        if (data)
            return (gltf_bytes){data + lumat_place_whole(view, "byteOffset", 0),
                                (size_t)lumat_place_whole(view, "byteLength", 0), NULL};
    }
    lumat_place_fault(at, LUMAT_BAD_INPUT, "has neither a uri nor a bufferView with data");
    return (gltf_bytes){0};
}

const char *lumat_gltf_media_type(gltf_bytes bytes)
{
    static const struct {
        const char *type, *signature;
        size_t at;
    } kinds[] = {{"image/png", "\x89PNG", 0},
                 {"image/jpeg", "\xFF\xD8\xFF", 0},
                 {"image/webp", "WEBP", 8},
                 {"image/ktx2", "\xABKTX", 0}};
    for (size_t i = 0; i < COUNT_OF(kinds) && bytes.data && bytes.size >= 12; i++)
        if (memcmp(bytes.data + kinds[i].at, kinds[i].signature, strlen(kinds[i].signature)) == 0)
            return kinds[i].type;
    return NULL;
}

lumat_bitmap lumat_gltf_decode(const gltf_document *d, gltf_faults *faults, size_t image)
{
    lumat_bitmap bitmap = {0};
    gltf_bytes bytes = lumat_gltf_image_bytes(d, faults, image);
    if (!bytes.data)
        return bitmap;
    const char *type = lumat_gltf_media_type(bytes);
    const char *foreign = type && strcmp(type, "image/webp") == 0 ? "WebP" : NULL;
    foreign = type && strcmp(type, "image/ktx2") == 0 ? "KTX2" : foreign;
    lumat_error error;
    lumat_status status =
        foreign ? FAIL(&error, LUMAT_BAD_INPUT, "it is %s; convert it to PNG or JPEG", foreign)
                : lumat_decode_image(bytes.data, bytes.size, LUMAT_DECODE_FOREIGN,
                                     d->options->max_memory, &bitmap, NULL, &error);
    if (status != LUMAT_OK)
        lumat_place_fault(element_of(d, faults, "images", image), status, "cannot be decoded: %s",
                          error.message);
    free(bytes.owned);
    return bitmap;
}

size_t lumat_gltf_image_of(const gltf_document *d, place reference)
{
    size_t index = lumat_place_index(reference, "index", d->root, "textures");
    if (index == NO_INDEX)
        return NO_INDEX;
    place texture = element_of(d, reference.faults, "textures", index);
    size_t image = lumat_place_index(texture, "source", d->root, "images");
    /* KTX2 and WebP come through an extension. Decoding then says what the image is. */
    for (member m = lumat_members_of(member_of(texture.value, "extensions"));
         lumat_next_member(&m);)
        if (image == NO_INDEX && member_of(m.value, "source"))
            image = lumat_place_index(lumat_place_extension(texture, m.key), "source", d->root,
                                      "images");
    return image;
}

uint64_t lumat_gltf_uv_set(place reference)
{
    return lumat_place_whole(lumat_place_extension(reference, EXT_TRANSFORM), "texCoord",
                             lumat_place_whole(reference, "texCoord", 0));
}

bool lumat_gltf_transform(place reference, float numbers[TRANSFORM_NUMBERS])
{
    static const float identity[TRANSFORM_NUMBERS] = {0, 0, 1, 1, 0};
    memcpy(numbers, identity, sizeof identity);
    place transform = lumat_place_extension(reference, EXT_TRANSFORM);
    lumat_place_numbers(transform, "offset", numbers, 2);
    lumat_place_numbers(transform, "scale", numbers + 2, 2);
    lumat_place_numbers(transform, "rotation", numbers + 4, 1);
    bool differs = false;
    for (int i = 0; i < TRANSFORM_NUMBERS; i++)
        differs |= numbers[i] != identity[i];
    return differs;
}

lumat_error lumat_gltf_material_label(const gltf_document *d, size_t index)
{
    const char *name =
        json_object_get_string(member_of(item_of(member_of(d->root, "materials"), index), "name"));
    lumat_error label;
    if (name)
        lumat_set_error(&label, "materials[%zu] \"%.200s\"", index, name);
    else
        lumat_set_error(&label, "materials[%zu]", index);
    for (char *c = label.message; (c = strpbrk(c, "\r\n"));)
        *c = '?';
    return label;
}

void lumat_gltf_check_rmo_listed(const gltf_document *d)
{
    json_object *used = member_of(d->root, "extensionsUsed");
    for (size_t i = 0; i < length_of(used); i++)
        if (item_of(used, i) && strcmp(json_object_get_string(item_of(used, i)), EXT_RMO) == 0)
            return;
    json_object *materials = member_of(d->root, "materials");
    for (size_t i = 0; i < length_of(materials); i++)
        if (member_of(member_of(item_of(materials, i), "extensions"), EXT_RMO)) {
            lumat_report(d->options->reporter, LUMAT_WARNING, "unlisted-extension", d->path,
                         "extensionsUsed does not list " EXT_RMO "; read anyway");
            return;
        }
}
