#include "gltf/common.h"

#include "core/context.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *lumat_gltf_plane_key(int plane)
{
    static const char *const keys[LUMAT_PLANE_COUNT] = {"albedo", "normal", "specular"};
    return keys[plane];
}

lumat_status lumat_gltf_settle(const lumat_gltf_options *given, lumat_gltf_options *out,
                               lumat_error *error)
{
    *out = (lumat_gltf_options){0};
    if ((given && !lumat_copy_options(out, sizeof *out, given)) ||
        !lumat_settle_png_level(&out->png_level))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "the glTF options are not valid");
    if (!out->max_memory)
        out->max_memory = LUMAT_DEFAULT_MAX_MEMORY;
    if (!out->max_file_bytes)
        out->max_file_bytes = LUMAT_DEFAULT_MAX_FILE_BYTES;
    if (!out->max_json_bytes)
        out->max_json_bytes = LUMAT_DEFAULT_MAX_JSON_BYTES;
    out->max_json_depth =
        out->max_json_depth ? MIN(out->max_json_depth, 4096) : LUMAT_DEFAULT_MAX_JSON_DEPTH;
    return LUMAT_OK;
}

lumat_status lumat_gltf_encode(const lumat_gltf_options *options, lumat_bitmap *bitmap,
                               lumat_bytes *png, lumat_error *error)
{
    lumat_status status = lumat_encode_png(lumat_bitmap_image(*bitmap), options->png_level, png);
    free(bitmap->rgba);
    bitmap->rgba = NULL;
    return status == LUMAT_OK
               ? status
               : FAIL(error, status, "cannot encode an image: %s", lumat_status_text(status));
}

lumat_status lumat_gltf_bitmap(const lumat_gltf_options *options, uint64_t width, uint64_t height,
                               lumat_bitmap *out, lumat_error *error)
{
    *out = (lumat_bitmap){0};
    if (MAX(width, height) > INT32_MAX || width * height > options->max_memory / sizeof(texel))
        return FAIL(error, LUMAT_OVER_LIMIT,
                    "an image of %" PRIu64 "x%" PRIu64 " is over the memory limit of %" PRIu64
                    " bytes",
                    width, height, options->max_memory);
    texel *texels = malloc(MAX(width * height, 1) * sizeof *texels);
    *out = (lumat_bitmap){(uint8_t *)texels, (uint32_t)width, (uint32_t)height};
    return out->rgba ? LUMAT_OK : OUT_OF_MEMORY(error);
}

void lumat_gltf_check_media_size(const lumat_gltf_options *options, const char *file, uint64_t size)
{
    if (size > LARGEST_MEDIA_FILE)
        lumat_report(options->reporter, LUMAT_WARNING, "too-large-to-send", file,
                     "it has %" PRIu64 " bytes, and a Luanti server sends at most %d", size,
                     LARGEST_MEDIA_FILE);
}

void lumat_gltf_warn_of_rmo(const lumat_gltf_options *options, const char *file)
{
    lumat_report(options->reporter, LUMAT_WARNING, "rmo-only", file,
                 "readers that do not know " EXT_RMO " will see no occlusion and only the "
                 "factors, often fully rough metal; the packing \"both\" serves them too");
}

bool lumat_gltf_is_binary_path(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && strlen(dot) == 4 && ascii_lower(dot[1]) == 'g' && ascii_lower(dot[2]) == 'l' &&
           ascii_lower(dot[3]) == 'b';
}

const char *lumat_gltf_file_name(const char *path, size_t *stem_length)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    *stem_length = dot ? (size_t)(dot - name) : strlen(name);
    return name;
}
