/* Luanti reads no extension, and refuses a model that requires one. */
#include "gltf/model_fit.h"

#include <stdlib.h>
#include <string.h>

/* The import has named what it could not keep of these. */
static bool concerns_materials(const char *name)
{
    return strstr(name, "_materials_") || strstr(name, "_texture_") || strstr(name, "_packing_");
}

static bool is_converted(const char *name)
{
    return strcmp(name, "KHR_mesh_quantization") == 0 ||
           strcmp(name, "EXT_mesh_gpu_instancing") == 0 || strcmp(name, "KHR_node_visibility") == 0;
}

static bool holds(json_object *value, const char *name)
{
    for (size_t i = 0; i < length_of(value); i++)
        if (holds(item_of(value, i), name))
            return true;
    for (member m = lumat_members_of(value); lumat_next_member(&m);)
        if (strcmp(m.key, name) == 0 || (strcmp(m.key, "extras") != 0 && holds(m.value, name)))
            return true;
    return false;
}

/* One that appears nowhere changes the meaning of something, as quantization does. */
static bool geometry_needs(const gltf_document *d, const char *name)
{
    static const char arrays[][12] = {"meshes", "accessors", "bufferViews", "buffers", "skins"};
    if (concerns_materials(name) || is_converted(name) || strstr(name, "_lights_") ||
        strstr(name, "_xmp"))
        return false;
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        if (holds(member_of(d->root, arrays[i]), name))
            return true;
    return !holds(d->root, name);
}

void lumat_check_required_extensions(gltf_document *d, gltf_faults *faults)
{
    enum { MOST_REQUIRED = 64 }; /* Each may cost a search of the file. */
    place required = place_array(root_of(d, faults), "extensionsRequired");
    for (size_t i = 0; i < lumat_place_count(required) && faults->status == LUMAT_OK; i++) {
        const char *name = json_object_get_string(item_of(required.value, i));
        if (name && (i >= MOST_REQUIRED || geometry_needs(d, name)))
            lumat_place_fault(required, LUMAT_BAD_INPUT,
                              "no model is written, since Luanti cannot load %s; save it again "
                              "without that extension",
                              name);
    }
}

static void strip(json_object *value)
{
    for (size_t i = 0; i < length_of(value); i++)
        strip(item_of(value, i));
    for (member m = lumat_members_of(value); lumat_next_member(&m);)
        if (strcmp(m.key, "extensions") == 0)
            lumat_json_remove(value, m.key);
        else if (strcmp(m.key, "extras") != 0)
            strip(m.value);
}

void lumat_drop_extensions(fitter *f)
{
    gltf_document *d = f->document;
    json_object *used = member_of(d->root, "extensionsUsed");
    buffer lost = {0};
    for (size_t i = 0; i < length_of(used); i++) {
        const char *name = json_object_get_string(item_of(used, i));
        if (name && !is_converted(name) && (!concerns_materials(name) || strstr(name, "_variants")))
            lumat_buffer_print(&lost, "%s%.80s", lost.size ? ", " : "", name);
    }
    if (member_of(d->root, "cameras"))
        lumat_buffer_print(&lost, "%scameras", lost.size ? ", " : "");
    if (lost.size)
        FITTER_REPORT(f, LUMAT_NOTE, "dropped", "Luanti has no use for %s", lost.data);
    d->failed |= lost.failed;
    free(lost.data);
    strip(d->root);
    for (size_t i = 0; i < count_in(d, "nodes"); i++)
        lumat_json_remove(root_item(f, "nodes", i), "camera");
    lumat_json_remove(d->root, "cameras");
    lumat_json_remove(d->root, "extensionsUsed");
    lumat_json_remove(d->root, "extensionsRequired");
}
