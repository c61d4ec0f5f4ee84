/* The calls that write to a path: each opens a sink there, and runs the job. */
#include "gltf/common.h"
#include "store/names.h"
#include "store/sink.h"

#include <stdlib.h>
#include <string.h>

lumat_status lumat_gltf_export(const lumat_export *what, const char *path,
                               const lumat_gltf_options *options, lumat_error *error)
{
    lumat_sink *sink = NULL;
    const char *name = NULL;
    lumat_status status = lumat_sink_beside(path, NULL, &sink, &name, error);
    if (status == LUMAT_OK)
        status = lumat_gltf_export_to(what, sink, name, options, error);
    lumat_sink_close(sink);
    return status;
}

lumat_status lumat_gltf_import(const char *path, const char *folder, const lumat_import *how,
                               const lumat_gltf_options *options, lumat_error *error)
{
    lumat_sink *sink = NULL;
    lumat_status status =
        lumat_sink_folder(folder && folder[0] ? folder : NULL, NULL, &sink, error);
    if (status == LUMAT_OK)
        status = lumat_gltf_import_to(path, sink, how, options, error);
    lumat_sink_close(sink);
    return status;
}

lumat_status lumat_gltf_repack(const char *from, const char *to, lumat_packing packing,
                               const lumat_gltf_options *options, lumat_repacked *counts,
                               lumat_error *error)
{
    lumat_sink *sink = NULL;
    const char *name = NULL;
    lumat_status status = lumat_sink_beside(to, NULL, &sink, &name, error);
    if (status == LUMAT_OK)
        status = lumat_gltf_repack_to(from, sink, name, packing, options, counts, error);
    lumat_sink_close(sink);
    return status;
}

/* Media names are global, so it is named after the pack or mod, never "textures". */
static char *name_after_folder(const char *pack)
{
    char *whole = lumat_future_path(pack);
    if (whole && lumat_ends_with(whole, "/textures"))
        *strrchr(whole, '/') = '\0';
    const char *slash = whole ? strrchr(whole, '/') : NULL;
    char *stem = lumat_safe_stem(slash ? slash + 1 : NULL, "pack");
    free(whole);
    return stem;
}

/* The declaration that is there already; else a new one in a mod's textures folder, or the root. */
static char *usual_path(const char *pack, const lumat_tree *tree)
{
    const char *separator = lumat_ends_with(pack, "/") ? "" : "/";
    for (size_t i = 0; i < lumat_tree_count(tree); i++) {
        const lumat_tree_entry *entry = lumat_tree_at(tree, i);
        size_t folder = strlen(entry->path) - strlen(entry->name);
        if (lumat_ends_with(entry->name, LUMAT_DECLARATION_SUFFIX) &&
            (!folder || strncmp(entry->path, "textures/", folder) == 0))
            return lumat_printed("%s%s%s", pack, separator, entry->path);
    }
    char *textures = lumat_printed("%s/textures", pack);
    char *stem = name_after_folder(pack);
    char *path = textures && stem
                     ? lumat_printed("%s%s%s%s" LUMAT_DECLARATION_SUFFIX, pack, separator,
                                     lumat_is_folder(textures) ? "textures/" : "", stem)
                     : NULL;
    free(textures);
    free(stem);
    return path;
}

static lumat_status open_pack(const char *pack, const lumat_gltf_options *options, lumat_tree **out,
                              lumat_error *error)
{
    lumat_gltf_options limits;
    lumat_status status = lumat_gltf_settle(options, &limits, error);
    const lumat_tree_options chosen = {sizeof chosen, limits.max_zip_entries, limits.max_file_bytes,
                                       .skip_hidden = true};
    return status == LUMAT_OK ? lumat_tree_open(pack, &chosen, out, error) : status;
}

lumat_status lumat_declare(const char *pack, const char *to, const lumat_gltf_options *options,
                           lumat_declare_result *result, lumat_error *error)
{
    lumat_tree *tree = NULL;
    lumat_sink *sink = NULL;
    const char *name = NULL;
    lumat_declare_result made = {0};
    lumat_status status = open_pack(pack, options, &tree, error);
    if (status == LUMAT_OK && !to && !lumat_is_folder(pack))
        status =
            FAIL(error, LUMAT_BAD_ARGUMENT, "%s is a zip, so say where its declaration goes", pack);
    if (status == LUMAT_OK) {
        made.path = to ? strdup(to) : usual_path(pack, tree);
        status = made.path ? lumat_sink_beside(made.path, NULL, &sink, &name, error)
                           : OUT_OF_MEMORY(error);
    }
    if (status == LUMAT_OK)
        status = lumat_declare_to(tree, sink, name, options, &made.materials, error);
    if (!result || status != LUMAT_OK) {
        free(made.path);
        made.path = NULL;
    }
    if (result)
        *result = made;
    lumat_sink_close(sink);
    lumat_tree_close(tree);
    return status;
}
