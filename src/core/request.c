/* Asks the host for a source, and fits its companions to its albedo. */
#include "core/context.h"
#include "core/primitives.h"

#include <string.h>

struct lumat_request {
    lumat_context *context;
    cache_entry *entry;
    const char *name;
    uint64_t budget;
    lumat_status failure; /* Remembered, since a host may ignore what lumat_supply() returns. */
    bool green_up;
};

const char *lumat_request_name(const lumat_request *request)
{
    return request ? request->name : NULL;
}

bool lumat_request_wants(const lumat_request *request, lumat_plane plane)
{
    if (!request || (unsigned)plane >= LUMAT_PLANE_COUNT)
        return false;
    return plane == LUMAT_ALBEDO ||
           (request->name[0] != '[' && !(request->context->options.flags & LUMAT_ALBEDO_ONLY));
}

uint64_t lumat_request_budget(const lumat_request *request)
{
    if (!request)
        return 0;
    uint64_t held = lumat_material_bytes(&request->entry->material);
    return request->budget - MIN(held, request->budget);
}

static lumat_status fail(lumat_request *request, lumat_status status)
{
    if (request->failure == LUMAT_OK)
        request->failure = status;
    return status;
}

static lumat_status admit(lumat_request *request, lumat_plane plane, lumat_image image)
{
    if (!request)
        return LUMAT_BAD_ARGUMENT;
    if ((unsigned)plane >= LUMAT_PLANE_COUNT || !image.rgba || image.width == 0 ||
        image.height == 0 || image.width > LUMAT_MAX_SIDE || image.height > LUMAT_MAX_SIDE)
        return fail(request, LUMAT_BAD_ARGUMENT);
    if (lumat_request_wants(request, plane) &&
        (uint64_t)image.width * image.height * sizeof(texel) > lumat_request_budget(request))
        return fail(request, LUMAT_OVER_LIMIT);
    return LUMAT_OK;
}

static lumat_status take(lumat_request *request, lumat_plane index, plane *given)
{
    return plane_replace(&request->entry->material.planes[index], given)
               ? LUMAT_OK
               : fail(request, LUMAT_NO_MEMORY);
}

lumat_status lumat_supply(lumat_request *request, lumat_plane plane, lumat_image image)
{
    lumat_status status = admit(request, plane, image);
    if (status != LUMAT_OK || !lumat_request_wants(request, plane))
        return status;
    return take(request, plane, lumat_plane_copy(request->context->heap, image));
}

lumat_status lumat_lend(lumat_request *request, lumat_plane plane, lumat_image image,
                        void (*release)(void *user), void *user)
{
    lumat_status status = admit(request, plane, image);
    if (status == LUMAT_OK && lumat_request_wants(request, plane)) {
        status =
            take(request, plane, lumat_plane_borrow(request->context->heap, image, release, user));
        if (status == LUMAT_OK)
            return status;
    }
    if (release)
        release(user);
    return status;
}

void lumat_request_green_up(lumat_request *request)
{
    if (request)
        request->green_up = true;
}

lumat_status lumat_request_report(lumat_request *request, lumat_severity severity, const char *code,
                                  const char *message)
{
    if (!request || !code || !message || (unsigned)severity > LUMAT_ERROR)
        return LUMAT_BAD_ARGUMENT;
    size_t code_size = strlen(code) + 1;
    size_t message_size = strlen(message) + 1;
    remark *said =
        lumat_heap_allocate(request->context->heap, sizeof *said + code_size + message_size);
    if (!said)
        return fail(request, LUMAT_NO_MEMORY);
    char *strings = (char *)(said + 1);
    *said = (remark){NULL, severity, memcpy(strings, code, code_size),
                     memcpy(strings + code_size, message, message_size)};
    remark **last = &request->entry->remarks;
    while (*last)
        last = &(*last)->next;
    *last = said;
    return LUMAT_OK;
}

static lumat_status fit_companion(lumat_request *request, plane **slot)
{
    const plane *albedo = request->entry->material.planes[LUMAT_ALBEDO];
    const plane *file = *slot;
    uint64_t across = (uint64_t)albedo->width * file->height;
    uint64_t down = (uint64_t)albedo->height * file->width;
    uint64_t rows = file->height;
    if (down % across == 0)
        rows *= down / across; /* A still companion repeats down an animated strip. */
    else if (across % down == 0 && rows % (across / down) == 0)
        rows /= across / down; /* A still albedo takes a strip's first frame. */

    uint64_t scale = MAX(divide_up(file->width, albedo->width), divide_up(rows, albedo->height));
    uint64_t width = scale * albedo->width;
    uint64_t height = scale * albedo->height;
    if (width == file->width && height == file->height)
        return LUMAT_OK;
    if (width * height > lumat_request_budget(request) / sizeof(texel))
        return LUMAT_OVER_LIMIT;
    plane *fitted = lumat_stretch(file, (uint32_t)rows, (uint32_t)width, (uint32_t)height);
    return plane_replace(slot, fitted) ? LUMAT_OK : LUMAT_NO_MEMORY;
}

static lumat_status invert_green(const kernels *kernels, plane **normal)
{
    if (!lumat_plane_own(normal))
        return LUMAT_NO_MEMORY;
    kernels->turn_normals((*normal)->texels, plane_area(*normal), false, (texel){.g = 255});
    return LUMAT_OK;
}

static lumat_status ask_host(lumat_request *request, const source_name *name)
{
    const lumat_options *options = &request->context->options;
    lumat_status status = LUMAT_OK;
    if (name->bytes && options->decode)
        status = options->decode(options->user, request, name->bytes, name->size);
    /* The host would see only the start of a name that holds a NUL. */
    else if (!name->bytes && options->load && !memchr(name->text, '\0', name->length))
        status = options->load(options->user, request);
    if (request->failure != LUMAT_OK)
        status = request->failure;
    if (status != LUMAT_OK && status != LUMAT_OVER_LIMIT && status != LUMAT_NO_MEMORY)
        return LUMAT_HOST_FAILED;

    lumat_material *material = &request->entry->material;
    if (!material->planes[LUMAT_ALBEDO])
        lumat_material_clear(material);
    if (status == LUMAT_OK && request->green_up && material->planes[LUMAT_NORMAL])
        status = invert_green(request->context->kernels, &material->planes[LUMAT_NORMAL]);
    for (int i = LUMAT_NORMAL; i < LUMAT_PLANE_COUNT && status == LUMAT_OK; i++)
        if (material->planes[i])
            status = fit_companion(request, &material->planes[i]);
    return status;
}

lumat_status lumat_source_pin(lumat_context *context, const source_name *name, uint64_t budget,
                              cache_entry **out)
{
    bool must_load = false;
    *out = lumat_cache_pin(context->cache, name->text, name->length, &must_load);
    if (!*out)
        return LUMAT_NO_MEMORY;
    if (!must_load)
        return LUMAT_OK;
    lumat_request request = {context, *out,     name->bytes ? "[png" : (*out)->key,
                             budget,  LUMAT_OK, context->options.flags & LUMAT_GREEN_UP_NORMALS};
    lumat_status status = ask_host(&request, name);
    lumat_cache_finish(context->cache, *out, status == LUMAT_OK);
    return status;
}
