#include "gltf/channels.h"

#include "gltf/mapping.h"
#include "gltf/stretch.h"

#include <string.h>

enum { SURFACE, OCCLUSION, RMO, SOURCE_COUNT };

/* The least common multiple, which keeps every texel whole, unless it is far larger. */
static uint64_t common_side(uint64_t a, uint64_t b)
{
    uint64_t common = lumat_common_multiple(MAX(a, 1), MAX(b, 1));
    return common <= 4 * MAX(a, b) && common <= LUMAT_MAX_SIDE ? common : MAX(a, b);
}

static bool is_deep(const gltf_document *d, gltf_faults *faults, size_t image)
{
    enum { BIT_DEPTH_AT = 24 };
    gltf_bytes bytes = lumat_gltf_image_bytes(d, faults, image);
    bool deep =
        bytes.size > BIT_DEPTH_AT && bytes.data[0] == 0x89 && bytes.data[BIT_DEPTH_AT] == 16;
    free(bytes.owned);
    return deep;
}

/* Returns whether the core images differ from the RMO one. */
static bool compose(const recipe *r, stretcher *s, lumat_bitmap bitmap, packed_image *out)
{
    uint8_t open[256];
    for (int i = 0; i < 256; i++)
        open[i] = lumat_encode_share(1 + r->strength * ((float)i / 255 - 1));
    bool differs = false;
    texel least = WHITE;
    for (uint32_t y = 0; y < bitmap.height; y++) {
        lumat_stretch_row(s, y);
        const texel *surface = s->rows[SURFACE];
        const texel *occlusion = s->rows[OCCLUSION];
        texel *row = row_of(bitmap, y);
        for (uint32_t x = 0; x < bitmap.width; x++)
            row[x] = (texel){surface[x].g, surface[x].b, open[occlusion[x].r], 255};
        for (uint32_t x = 0; !r->to_rmo && x < bitmap.width; x++) {
            texel rmo = r->rmo == NO_INDEX ? row[x] : s->rows[RMO][x];
            differs |= !same_rgb(rmo, row[x]);
            least = (texel){least.r & rmo.r, least.g & rmo.g, least.b & rmo.b, 255};
            row[x] = (texel){rmo.b, rmo.r, rmo.g, 255};
        }
    }
    out->has_surface = (least.r & least.g) != 255;
    out->has_occlusion = least.b != 255;
    return differs;
}

static lumat_status make_image(const gltf_document *d, const recipe *r, const lumat_image *images,
                               packed_image *out)
{
    const lumat_image *a = &images[r->rmo == NO_INDEX ? SURFACE : RMO];
    const lumat_image *b = &images[r->rmo == NO_INDEX ? OCCLUSION : RMO];
    lumat_error *error = &out->faults.error;
    lumat_bitmap bitmap;
    stretcher s = {0};
    lumat_status status = lumat_gltf_bitmap(d->options, common_side(a->width, b->width),
                                            common_side(a->height, b->height), &bitmap, error);
    if (status == LUMAT_OK &&
        !lumat_stretch_start(&s, images, SOURCE_COUNT, bitmap.width, bitmap.height))
        status = OUT_OF_MEMORY(error);
    bool needed = status == LUMAT_OK && (compose(r, &s, bitmap, out) || r->rmo == NO_INDEX);
    /* Finer core images may differ between the texels that were compared. */
    for (int i = SURFACE; i <= OCCLUSION && status == LUMAT_OK; i++)
        needed |= images[i].width > bitmap.width || images[i].height > bitmap.height;
    if (needed)
        status = lumat_gltf_encode(d->options, &bitmap, &out->png, error);
    lumat_stretch_end(&s);
    free(bitmap.rgba);
    return status;
}

void lumat_pack_channels(const gltf_document *d, const recipe *r, packed_image *out)
{
    const size_t indices[SOURCE_COUNT] = {r->surface, r->occlusion, r->rmo};
    lumat_bitmap owned[SOURCE_COUNT] = {0};
    lumat_image images[SOURCE_COUNT] = {0};
    for (int i = 0; i < SOURCE_COUNT; i++) {
        if (i == OCCLUSION && r->occlusion == r->surface) {
            images[i] = images[SURFACE];
        } else if (indices[i] != NO_INDEX) {
            owned[i] = lumat_gltf_decode(d, &out->faults, indices[i]);
            images[i] = lumat_bitmap_image(owned[i]);
            out->was_deep |= is_deep(d, &out->faults, indices[i]);
        }
    }
    if (out->faults.status == LUMAT_OK)
        out->faults.status = make_image(d, r, images, out);
    for (int i = 0; i < SOURCE_COUNT; i++)
        free(owned[i].rgba);
}
