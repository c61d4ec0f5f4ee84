#include "pack/paths.h"

#include "store/sink.h"

#include <stdlib.h>
#include <string.h>

static bool is_other_archive(const char *name)
{
    return lumat_ends_folded(name, strlen(name), ".rar") ||
           lumat_ends_folded(name, strlen(name), ".7z");
}

bool lumat_is_archive(const char *name)
{
    return lumat_ends_folded(name, strlen(name), ".zip") ||
           lumat_ends_folded(name, strlen(name), ".mcpack") || is_other_archive(name);
}

lumat_status lumat_open_pack(const char *path, const lumat_tree_options *limits, lumat_tree **out,
                             lumat_error *error)
{
    lumat_error cause;
    lumat_status status = lumat_tree_open(path, limits, out, &cause);
    if (status == LUMAT_OK)
        return status;
    const char *advice = status != LUMAT_BAD_INPUT     ? ""
                         : lumat_image_extension(path) ? "; give the folder that holds the image"
                         : is_other_archive(path)      ? "; unpack it, and give the folder"
                         : lumat_is_archive(path)      ? "; its download may be incomplete"
                                                       : "";
    return FAIL(error, status, "%s%s", cause.message, advice);
}

lumat_status lumat_open_packs(const char *const *paths, size_t count,
                              const lumat_tree_options *limits, lumat_tree ***out,
                              lumat_error *error)
{
    *out = (lumat_tree **)calloc(count + 1, sizeof(lumat_tree *));
    lumat_status status = *out ? LUMAT_OK : OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count && status == LUMAT_OK; i++)
        status = lumat_open_pack(paths[i], limits, &(*out)[i], error);
    return status;
}

void lumat_close_packs(lumat_tree **trees)
{
    for (size_t i = 0; trees && trees[i]; i++)
        lumat_tree_close(trees[i]);
    free((void *)trees);
}

const char *lumat_why_no_images(const lumat_tree *tree)
{
    const lumat_tree_entry *entry;
    for (size_t i = 0; (entry = lumat_tree_at(tree, i)); i++) {
        if (lumat_is_archive(entry->name))
            return "; unpack it, and give the archive that is inside";
        if (lumat_image_extension(entry->name) && entry->name[0] != '.' && lumat_is_hidden(entry))
            return "; folders whose names start with _ or . are passed over, as in Luanti";
    }
    return "";
}

bool lumat_is_hidden(const lumat_tree_entry *entry)
{
    for (const char *part = entry->path; part < entry->name; part = strchr(part, '/') + 1)
        if (*part == '_' || *part == '.')
            return true;
    return entry->name[0] == '.';
}

const char *lumat_from_assets(const char *path)
{
    if (strncmp(path, "assets/", strlen("assets/")) == 0)
        return path;
    const char *inner = strstr(path, "/assets/");
    return inner ? inner + 1 : NULL;
}

lumat_status lumat_require_outside(const lumat_tree *tree, const char *folder, lumat_error *error)
{
    if (!lumat_is_within(folder, lumat_tree_root(tree)))
        return LUMAT_OK;
    return FAIL(error, LUMAT_BAD_INPUT,
                "%s is part of the input %s, which is never changed; write to a folder outside it",
                folder, lumat_tree_root(tree));
}

const char *lumat_folder_of_sink(const lumat_sink *sink)
{
    if (sink->kind != SINK_FOLDER || sink->force)
        return NULL;
    return sink->path[0] ? sink->path : ".";
}

lumat_status lumat_guard_pack(lumat_sink *sink, const lumat_tree *tree, const char *below,
                              lumat_error *error)
{
    const char *folder = lumat_folder_of_sink(sink);
    char *path = folder ? lumat_printed("%s%s", folder, below) : NULL;
    if ((folder && !path) || lumat_sink_guard(sink, tree) != LUMAT_OK) {
        free(path);
        return OUT_OF_MEMORY(error);
    }
    lumat_status status = path ? lumat_require_outside(tree, path, error) : LUMAT_OK;
    free(path);
    return status;
}
