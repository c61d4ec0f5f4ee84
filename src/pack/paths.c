#include "pack/paths.h"

#include "os/files.h"

#include <stdlib.h>
#include <string.h>

char *lumat_folded(const char *text, size_t length)
{
    char *copy = strndup(text, length);
    for (char *c = copy; c && *c; c++)
        *c = ascii_lower(*c);
    return copy;
}

bool lumat_starts_folded(const char *text, const char *lower)
{
    for (; *lower && ascii_lower(*text) == *lower; lower++)
        text++;
    return !*lower;
}

bool lumat_ends_folded(const char *text, size_t length, const char *lower)
{
    return length >= strlen(lower) && lumat_starts_folded(text + length - strlen(lower), lower);
}

size_t lumat_image_extension(const char *name)
{
    static const char *const extensions[] = {".png", ".jpg", ".jpeg", ".tga"};
    size_t length = strlen(name);
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (lumat_ends_folded(name, length, extensions[i]))
            return strlen(extensions[i]);
    return 0;
}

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

bool lumat_is_menu_picture(const lumat_tree_entry *entry)
{
    if (strstr(entry->path, "textures/"))
        return false;
    return strcmp(entry->name, "pack.png") == 0 || strcmp(entry->name, "pack_icon.png") == 0 ||
           lumat_starts_folded(entry->name, "screenshot") ||
           lumat_starts_folded(entry->path, "menu/");
}

const char *lumat_from_assets(const char *path)
{
    if (strncmp(path, "assets/", strlen("assets/")) == 0)
        return path;
    const char *inner = strstr(path, "/assets/");
    return inner ? inner + 1 : NULL;
}

/* Cuts the last part off an absolute path. False at the root. */
static bool go_up(char *path)
{
    char *slash = strrchr(path, '/');
    bool has_parent = path[1] != '\0';
    slash[slash == path] = '\0';
    return has_parent;
}

/* realpath(), for a path whose folders may be yet to be made. */
static char *future_path(const char *path)
{
    char *known = realpath(path[0] == '/' ? "/" : ".", NULL);
    for (size_t length; known && *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        if (length == 2 && memcmp(path, "..", 2) == 0) {
            go_up(known);
        } else if (length > 1 || (length == 1 && path[0] != '.')) {
            char *joined = lumat_printed("%s/%.*s", known, (int)length, path);
            char *real = joined ? realpath(joined, NULL) : NULL;
            free(known);
            known = real ? real : joined;
            free(real ? joined : NULL);
        }
    }
    return known;
}

bool lumat_is_within(const char *path, const char *folder)
{
    char *real = future_path(path);
    bool inside = false;
    for (bool more = real != NULL; more && !inside; more = go_up(real))
        inside = lumat_same_file(real, folder);
    free(real);
    return inside;
}

lumat_status lumat_require_outside(const lumat_tree *tree, const char *folder, lumat_error *error)
{
    if (!lumat_is_within(folder, lumat_tree_root(tree)))
        return LUMAT_OK;
    return FAIL(error, LUMAT_BAD_INPUT,
                "%s is part of the input %s, which is never changed; write to a folder outside it",
                folder, lumat_tree_root(tree));
}
