/* Materials made from a baked one: its tinted form, and its animation frames. */
#include "core/context.h"
#include "core/primitives.h"

static lumat_status publish_if(bool done, lumat_material *value, lumat_material **out)
{
    if (done)
        return lumat_material_publish(value, out);
    lumat_material_clear(value);
    return LUMAT_NO_MEMORY;
}

lumat_status lumat_tint(lumat_context *context, const lumat_material *material, lumat_colour tint,
                        lumat_material **out)
{
    if (out)
        *out = NULL;
    if (!context || !material || !out)
        return LUMAT_BAD_ARGUMENT;
    lumat_material value = lumat_material_share(material);
    recolouring how = lumat_multiplying(tint);
    return publish_if(lumat_recolour(context->kernels, &value, &how), &value, out);
}

lumat_frames lumat_vertical_frames(uint32_t width, uint32_t height, uint32_t aspect_w,
                                   uint32_t aspect_h)
{
    float rows =
        (float)width / (float)(aspect_w ? aspect_w : 16) * (float)(aspect_h ? aspect_h : 16);
    if (rows < 1.0F || rows >= (float)height)
        return (lumat_frames){1, 1};
    return (lumat_frames){1, height / (uint32_t)rows};
}

lumat_frames lumat_square_frames(uint32_t width, uint32_t height)
{
    return (lumat_frames){1, width && height && height % width == 0 ? height / width : 1};
}

lumat_status lumat_frame(lumat_context *context, const lumat_material *material,
                         lumat_frames frames, uint32_t index, lumat_material **out)
{
    if (out)
        *out = NULL;
    if (!context || !material || !out || index >= (uint64_t)frames.columns * frames.rows)
        return LUMAT_BAD_ARGUMENT;
    const plane *albedo = material->planes[LUMAT_ALBEDO];
    rectangle cell = lumat_grid_cell(albedo->width, albedo->height, frames, index % frames.columns,
                                     index / frames.columns);
    lumat_material value = lumat_material_share(material);
    return publish_if(lumat_cut(&value, cell), &value, out);
}
