#include "os/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

lumat_status lumat_io_failed(lumat_error *error, const char *action, const char *path)
{
    if (errno == ENOMEM)
        return OUT_OF_MEMORY(error);
    return FAIL(error, LUMAT_IO_FAILED, "cannot %s %s: %s", action, path, strerror(errno));
}

lumat_status lumat_read_descriptor(int descriptor, const char *name, uint64_t max_bytes,
                                   lumat_bytes *out, lumat_error *error)
{
    struct stat facts;
    uint64_t expected =
        fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode) ? (uint64_t)facts.st_size : 0;
    lumat_bytes bytes = {0};
    size_t capacity = 0;
    lumat_status status = LUMAT_OK;
    *out = bytes;
    for (ssize_t got = -1; got != 0 && status == LUMAT_OK;) {
        if (MAX(expected, bytes.size) > max_bytes) {
            status = FAIL(error, LUMAT_OVER_LIMIT,
                          "%s is over the file size limit of %" PRIu64 " bytes", name, max_bytes);
            break;
        }
        if (bytes.size == capacity) {
            capacity = MAX((size_t)expected + 1, MAX(capacity * 2, 256));
            uint8_t *larger = realloc(bytes.data, capacity + 1);
            if (!larger) {
                status = OUT_OF_MEMORY(error);
                break;
            }
            bytes.data = larger;
        }
        got = read(descriptor, bytes.data + bytes.size, capacity - bytes.size);
        if (got > 0)
            bytes.size += (size_t)got;
        else if (got < 0 && errno != EINTR)
            status = lumat_io_failed(error, "read", name);
    }
    if (status != LUMAT_OK) {
        free(bytes.data);
        return status;
    }
    bytes.data[bytes.size] = 0;
    *out = bytes;
    return LUMAT_OK;
}

lumat_status lumat_read_file(const char *path, uint64_t max_bytes, lumat_bytes *out,
                             lumat_error *error)
{
    *out = (lumat_bytes){0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return lumat_io_failed(error, "read", path);
    lumat_status status = lumat_read_descriptor(
        descriptor, path, max_bytes ? max_bytes : LUMAT_DEFAULT_MAX_FILE_BYTES, out, error);
    close(descriptor);
    return status;
}

lumat_status lumat_make_folders(const char *path, lumat_error *error)
{
    char *partial = strdup(path);
    if (!partial)
        return OUT_OF_MEMORY(error);
    lumat_status status = LUMAT_OK;
    for (size_t i = 0; path[i] && status == LUMAT_OK; i++) {
        if (path[i + 1] != '/' && path[i + 1] != '\0')
            continue;
        partial[i + 1] = '\0';
        if (mkdir(partial, 0777) != 0) {
            int cause = errno == EEXIST ? ENOTDIR : errno;
            if (!lumat_is_folder(partial)) {
                errno = cause;
                status = lumat_io_failed(error, "create the folder", partial);
            }
        }
        partial[i + 1] = path[i + 1];
    }
    free(partial);
    return status;
}

static file_facts facts_of(const struct stat *found)
{
    file_kind kind = S_ISDIR(found->st_mode) ? FILE_FOLDER : FILE_OTHER;
    return (file_facts){S_ISREG(found->st_mode) ? FILE_ORDINARY : kind,
                        {(uint64_t)found->st_dev, (uint64_t)found->st_ino},
                        (uint64_t)found->st_size,
                        false};
}

file_facts lumat_file_facts(const char *path)
{
    struct stat found;
    return path && stat(path, &found) == 0 ? facts_of(&found) : (file_facts){0};
}

bool lumat_is_folder(const char *path)
{
    return lumat_file_facts(path).kind == FILE_FOLDER;
}

bool lumat_same_file(const char *a, const char *b)
{
    file_facts first = lumat_file_facts(a);
    return first.kind != FILE_ABSENT && same_identity(first.identity, lumat_file_facts(b).identity);
}

/* False on a failure. A link that leads nowhere, or a file that has just gone, is absent. */
static bool look_at(DIR *listing, const char *name, file_facts *out)
{
    struct stat found;
    bool exists = fstatat(dirfd(listing), name, &found, AT_SYMLINK_NOFOLLOW) == 0;
    bool is_link = exists && S_ISLNK(found.st_mode);
    exists = is_link ? fstatat(dirfd(listing), name, &found, 0) == 0 : exists;
    *out = exists ? facts_of(&found) : (file_facts){0};
    out->is_link = is_link;
    return exists || errno == ENOENT || errno == ELOOP || errno == ENOTDIR;
}

lumat_status lumat_visit_folder(const char *path, folder_visitor *visit, void *user,
                                lumat_error *error)
{
    DIR *listing = opendir(path);
    if (!listing)
        return lumat_io_failed(error, "read the folder", path);
    lumat_status status = LUMAT_OK;
    while (status == LUMAT_OK) {
        errno = 0;
        const struct dirent *item = readdir(listing);
        file_facts facts;
        if (!item && !errno)
            break;
        if (!item || !look_at(listing, item->d_name, &facts))
            status = lumat_io_failed(error, "read the folder", path);
        else if (facts.kind != FILE_ABSENT && lumat_stays_inside(item->d_name))
            status = visit(user, item->d_name, &facts);
    }
    closedir(listing);
    return status;
}

/* Cuts the last part off an absolute path. False at the root. */
static bool go_up(char *path)
{
    char *slash = strrchr(path, '/');
    bool has_parent = path[1] != '\0';
    slash[slash == path] = '\0';
    return has_parent;
}

char *lumat_future_path(const char *path)
{
    char *known = realpath(path[0] == '/' ? "/" : ".", NULL);
    for (size_t length; known && *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        if (length == 2 && memcmp(path, "..", 2) == 0) {
            go_up(known);
        } else if (length > 1 || (length == 1 && path[0] != '.')) {
            char *joined = lumat_printed("%s/%.*s", known[1] ? known : "", (int)length, path);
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
    char *real = lumat_future_path(path);
    bool inside = false;
    for (bool more = real != NULL; more && !inside; more = go_up(real))
        inside = lumat_same_file(real, folder);
    free(real);
    return inside;
}
