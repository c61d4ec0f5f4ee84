#include "os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static lumat_status io_failed(lumat_error *error, const char *action, const char *path)
{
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
            status = io_failed(error, "read", name);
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
        return io_failed(error, "read", path);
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
                status = io_failed(error, "create the folder", partial);
            }
        }
        partial[i + 1] = path[i + 1];
    }
    free(partial);
    return status;
}

bool lumat_is_folder(const char *path)
{
    struct stat facts;
    return path && stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

bool lumat_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

struct lumat_output {
    int descriptor;
    bool named; /* The file is at `temporary`. Until then not even a crash can leave it behind. */
    char *path, *folder, *temporary;
};

static int open_temporary(lumat_output *output)
{
#ifdef O_TMPFILE
    /* Naming the file later goes through /proc. */
    if (access("/proc/self/fd", X_OK) == 0) {
        int unnamed = open(output->folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
        if (unnamed >= 0)
            return unnamed;
    }
#endif
    unlink(output->temporary);
    int descriptor = open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    output->named = descriptor >= 0;
    return descriptor;
}

static lumat_status start_output(lumat_output *output, const char *path, lumat_error *error)
{
    const char *slash = strrchr(path, '/');
    output->path = strdup(path);
    output->folder = slash ? strndup(path, (size_t)(slash - path) + 1) : strdup("./");
    if (!output->path || !output->folder)
        return OUT_OF_MEMORY(error);
    /* No two live outputs share both a process and an address. */
    output->temporary =
        lumat_printed("%s.lumat-%ld-%p.tmp", output->folder, (long)getpid(), (void *)output);
    if (!output->temporary)
        return OUT_OF_MEMORY(error);

    struct stat facts;
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode))
        return FAIL(error, LUMAT_IO_FAILED, "cannot write %s: it is %s", path,
                    S_ISDIR(facts.st_mode) ? "a folder" : "not an ordinary file");
    output->descriptor = open_temporary(output);
    if (output->descriptor < 0 && errno == ENOENT) {
        lumat_status status = lumat_make_folders(output->folder, error);
        if (status != LUMAT_OK)
            return status;
        output->descriptor = open_temporary(output);
    }
    return output->descriptor < 0 ? io_failed(error, "write", path) : LUMAT_OK;
}

lumat_status lumat_output_open(const char *path, lumat_output **out, lumat_error *error)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return OUT_OF_MEMORY(error);
    (*out)->descriptor = -1;
    lumat_status status = start_output(*out, path, error);
    if (status != LUMAT_OK) {
        lumat_output_discard(*out);
        *out = NULL;
    }
    return status;
}

lumat_status lumat_output_write(lumat_output *output, const void *data, size_t size,
                                lumat_error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t put = write(output->descriptor, (const uint8_t *)data + done, size - done);
        if (put < 0 && errno != EINTR)
            return io_failed(error, "write", output->path);
        done += (size_t)MAX(put, 0);
    }
    return LUMAT_OK;
}

static bool put_in_place(lumat_output *output)
{
    if (!output->named) {
        char self[32];
        (void)snprintf(self, sizeof self, "/proc/self/fd/%d", output->descriptor);
        if (linkat(AT_FDCWD, self, AT_FDCWD, output->path, AT_SYMLINK_FOLLOW) == 0)
            return true;
        /* A link cannot replace a file, so it takes a rename. */
        if (errno != EEXIST)
            return false;
        unlink(output->temporary);
        if (linkat(AT_FDCWD, self, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) != 0)
            return false;
        output->named = true;
    }
    /* A network file system may report a failed write only now. */
    int closed = close(output->descriptor);
    output->descriptor = -1;
    output->named = closed != 0 || rename(output->temporary, output->path) != 0;
    return !output->named;
}

lumat_status lumat_output_commit(lumat_output *output, lumat_error *error)
{
    lumat_status status = put_in_place(output) ? LUMAT_OK : io_failed(error, "write", output->path);
    lumat_output_discard(output);
    return status;
}

void lumat_output_discard(lumat_output *output)
{
    if (!output)
        return;
    if (output->descriptor >= 0)
        close(output->descriptor);
    if (output->named)
        unlink(output->temporary);
    free(output->path);
    free(output->folder);
    free(output->temporary);
    free(output);
}

static lumat_status stage(const char *path, const void *data, size_t size, lumat_output **out,
                          lumat_error *error)
{
    lumat_status status = lumat_output_open(path, out, error);
    return status == LUMAT_OK ? lumat_output_write(*out, data, size, error) : status;
}

static lumat_status commit_if(lumat_status status, lumat_output *output, lumat_error *error)
{
    if (status == LUMAT_OK && output)
        return lumat_output_commit(output, error);
    lumat_output_discard(output);
    return status;
}

lumat_status lumat_write_file(const char *path, const void *data, size_t size, lumat_error *error)
{
    lumat_output *output = NULL;
    lumat_status status = stage(path, data, size, &output, error);
    return commit_if(status, output, error);
}

const char *lumat_plane_suffix(lumat_plane plane)
{
    if (plane == LUMAT_ALBEDO)
        return "";
    return plane == LUMAT_NORMAL ? "_n" : "_s";
}

lumat_status lumat_write_planes(const char *stem, const lumat_image planes[LUMAT_PLANE_COUNT],
                                int level, lumat_error *error)
{
    lumat_output *outputs[LUMAT_PLANE_COUNT] = {NULL};
    lumat_status status = LUMAT_OK;
    for (int i = 0; i < LUMAT_PLANE_COUNT && status == LUMAT_OK; i++) {
        if (!planes[i].rgba)
            continue;
        lumat_bytes png = {0};
        char *path = lumat_printed("%s%s.png", stem, lumat_plane_suffix((lumat_plane)i));
        status = path ? lumat_encode_png(planes[i], level, &png) : LUMAT_NO_MEMORY;
        if (status == LUMAT_OK)
            status = stage(path, png.data, png.size, &outputs[i], error);
        else
            lumat_set_error(error, "cannot encode %s: %s", stem, lumat_status_text(status));
        free(png.data);
        free(path);
    }
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        status = commit_if(status, outputs[i], error);
    return status;
}
