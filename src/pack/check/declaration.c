/* Compares a .materials.gltf with the files that exist. */
#include "pack/check/check.h"

#include "gltf/declaration.h"
#include "store/sources.h"

#include <string.h>

#define MISMATCH(file, ...)                                                                        \
    NOTE(&(file)->notes, LUMAT_WARNING, "declaration-mismatch", (file)->entry->path, __VA_ARGS__)

static void compare_plane(checked_file *declaration, const lumat_declared *declared,
                          lumat_plane plane, const checked_file *actual)
{
    uint32_t width = declared->width[plane];
    uint32_t height = declared->height[plane];
    if (width && !actual)
        MISMATCH(declaration, "it lists %.*s%s.png, which does not exist",
                 (int)lumat_stem_length(declared->name), declared->name, lumat_plane_suffix(plane));
    else if (actual && !width)
        MISMATCH(declaration, "it leaves out %s", actual->entry->name);
    else if (actual && actual->width && (actual->width != width || actual->height != height))
        MISMATCH(declaration, "it says that %s is %ux%u, and the file is %ux%u",
                 actual->entry->name, width, height, actual->width, actual->height);
}

static void compare(const pack_check *check, checked_file *file, const lumat_declared *declared)
{
    const checked_file *planes[LUMAT_PLANE_COUNT];
    bool exists = check->options.beneath &&
                  lumat_sources_find(check->options.beneath, declared->name, LUMAT_ALBEDO).tree;
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        planes[i] = lumat_check_find(check, file, declared->name, lumat_stem_length(declared->name),
                                     lumat_plane_suffix((lumat_plane)i));
        exists |= planes[i] != NULL;
    }
    if (planes[LUMAT_ALBEDO] && planes[LUMAT_ALBEDO]->albedo)
        MISMATCH(file, "it declares %s, which is a companion; name its albedo", declared->name);
    else if (!exists)
        MISMATCH(file, "it declares %s, which does not exist", declared->name);
    for (int i = LUMAT_NORMAL; i < LUMAT_PLANE_COUNT && exists && declared->lists_companions; i++)
        compare_plane(file, declared, (lumat_plane)i, planes[i]);
}

static void note_ignored_value(void *user, const lumat_diagnostic *diagnostic)
{
    checked_file *file = user;
    NOTE(&file->notes, diagnostic->severity, "declaration-value", file->entry->path, "%s",
         diagnostic->message);
}

static size_t pass_over_texture(void *user, gltf_bytes image, const char *key)
{
    (void)user, (void)image, (void)key;
    return 0;
}

/* Does what an export would, so that whatever stops one is found here. */
static void try_export(checked_file *file, const gltf_document *d, size_t material)
{
    gltf_faults faults = {0};
    json_object_put(lumat_copy_declared(d, element_of(d, &faults, "materials", material),
                                        pass_over_texture, NULL));
    if (faults.status != LUMAT_OK)
        NOTE(&file->notes, LUMAT_WARNING, "declaration-value", file->entry->path, "%s",
             faults.error.message);
}

/* A finding names its file already. */
static const char *without_path(const char *message, const char *path)
{
    size_t length = strlen(path);
    bool has_path = strncmp(message, path, length) == 0 && strncmp(message + length, ": ", 2) == 0;
    return has_path ? message + length + 2 : message;
}

void lumat_check_declaration(const pack_check *check, checked_file *file)
{
    const lumat_reporter reporter = {note_ignored_value, file};
    const lumat_gltf_options options = {sizeof options, .reporter = &reporter,
                                        .max_memory = check->options.max_memory,
                                        .max_file_bytes = check->options.max_file_bytes};
    lumat_declaration *declaration = NULL;
    lumat_error error;
    lumat_status status =
        lumat_declaration_read(check->tree, file->entry, &options, &declaration, &error);
    file->notes.failed |= status == LUMAT_NO_MEMORY;
    if (status != LUMAT_OK) {
        NOTE(&file->notes, LUMAT_ERROR, "unreadable", file->entry->path, "%s",
             without_path(error.message, file->entry->path));
        return;
    }
    for (size_t i = 0; i < lumat_declaration_count(declaration); i++) {
        compare(check, file, lumat_declaration_at(declaration, i));
        try_export(file, &declaration->document, declaration->materials[i]);
    }
    lumat_declaration_free(declaration);
}
