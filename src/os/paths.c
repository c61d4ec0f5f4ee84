#include "os/paths.h"

#include "os/files.h"

#include <fnmatch.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static path_text joined(const char *folder, size_t folder_length, const char *name)
{
    path_text path;
    int length = snprintf(path.text, sizeof path.text, "%.*s/%s", (int)folder_length, folder, name);
    if (length < 0 || (size_t)length >= sizeof path.text)
        path.text[0] = '\0';
    return path;
}

path_text lumat_path_in(const char *folder, const char *name)
{
    return joined(folder, strlen(folder), name);
}

bool lumat_folder_has(const char *folder, const char *name)
{
    path_text path = lumat_path_in(folder, name);
    return access(path.text, F_OK) == 0;
}

bool lumat_real_path(const char *path, path_text *out)
{
    char *real = realpath(path, NULL);
    bool fits = real && strlen(real) < sizeof out->text;
    if (fits)
        memcpy(out->text, real, strlen(real) + 1);
    free(real);
    return fits;
}

bool lumat_search_folders(const char *folders, const char *name, bool (*accept)(const char *path),
                          path_text *out)
{
    while (folders && *folders) {
        size_t length = strcspn(folders, ":");
        *out = joined(folders, length, name);
        if (length && accept(out->text))
            return true;
        folders += length + (folders[length] == ':');
    }
    return false;
}

bool lumat_name_matches(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, 0) == 0;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

typedef struct name_list {
    buffer text; /* Each is followed by a NUL. */
    size_t count;
} name_list;

static lumat_status add_name(void *user, const char *name, const file_facts *facts)
{
    (void)facts;
    name_list *list = user;
    lumat_buffer_add(&list->text, name, strlen(name) + 1);
    list->count++;
    return LUMAT_OK;
}

lumat_status lumat_folder_names(const char *folder, lumat_names *out, lumat_error *error)
{
    *out = (lumat_names){0};
    name_list list = {0};
    lumat_status status = lumat_visit_folder(folder, add_name, &list, error);
    buffer text = list.text;
    size_t count = list.count;
    if (status != LUMAT_OK) {
        free(text.data);
        return status;
    }
    const char **names = text.failed ? NULL : malloc((count + 1) * sizeof *names + text.size);
    if (names && count) {
        const char *name = memcpy(names + count, text.data, text.size);
        for (size_t i = 0; i < count; i++, name += strlen(name) + 1)
            names[i] = name;
        qsort(names, count, sizeof *names, compare_names);
    }
    free(text.data);
    *out = (lumat_names){names, names ? count : 0};
    return names ? LUMAT_OK : OUT_OF_MEMORY(error);
}

lumat_status lumat_make_temporary(const char *prefix, path_text *out, lumat_error *error)
{
    const char *wanted = getenv("TMPDIR");
    wanted = wanted && wanted[0] ? wanted : "/tmp";
    char name[64];
    (void)snprintf(name, sizeof name, "%.50s-XXXXXX", prefix);
    path_text parent;
    *out = lumat_real_path(wanted, &parent) ? lumat_path_in(parent.text, name) : (path_text){""};
    if (out->text[0] && mkdtemp(out->text))
        return LUMAT_OK;
    out->text[0] = '\0';
    return lumat_io_failed(error, "make a temporary folder in", wanted);
}

lumat_status lumat_make_link(const char *target, const char *path, lumat_error *error)
{
    return symlink(target, path) == 0 ? LUMAT_OK : lumat_io_failed(error, "link to", target);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts;
    (void)kind;
    (void)place;
    (void)remove(path);
    return 0;
}

void lumat_remove_temporary(const char *path)
{
    enum { OPEN_FOLDERS = 16 };
    if (path[0])
        nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
