#include "os/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

struct lumat_output {
    int descriptor;
    bool named;   /* The file is at `temporary`. Until then not even a crash can leave it behind. */
    bool removes; /* It stands for the removal of the file at its path. */
    bool backed_up; /* The file that was there is at `backup`. */
    char *path, *folder, *temporary, *backup;
};

static int open_temporary(lumat_output *output)
{
#ifdef O_TMPFILE
    /* Naming the file later goes through /proc. */
    if (access("/proc/self/fd", X_OK) == 0) {
        int unnamed = open(output->folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
        if (unnamed >= 0)
            return unnamed;
    }
#endif
    unlink(output->temporary);
    int descriptor = open(output->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    output->named = descriptor >= 0;
    return descriptor;
}

static lumat_status choose_names(lumat_output *output, const char *path, lumat_error *error)
{
    const char *slash = strrchr(path, '/');
    output->path = strdup(path);
    output->folder = slash ? strndup(path, (size_t)(slash - path) + 1) : strdup("./");
    if (!output->path || !output->folder)
        return OUT_OF_MEMORY(error);
    /* No two live outputs share both a process and an address. */
    output->temporary =
        lumat_printed("%s.lumat-%ld-%p.tmp", output->folder, (long)getpid(), (void *)output);
    output->backup = output->temporary ? lumat_printed("%s~", output->temporary) : NULL;
    return output->backup ? LUMAT_OK : OUT_OF_MEMORY(error);
}

static lumat_status start_output(lumat_output *output, const char *path, lumat_error *error)
{
    struct stat facts;
    bool exists = stat(path, &facts) == 0;
    if (exists && !S_ISREG(facts.st_mode))
        return FAIL(error, LUMAT_IO_FAILED, "cannot write %s: it is %s", path,
                    S_ISDIR(facts.st_mode) ? "a folder" : "not an ordinary file");
    output->descriptor = open_temporary(output);
    if (output->descriptor < 0 && errno == ENOENT) {
        lumat_status status = lumat_make_folders(output->folder, error);
        if (status != LUMAT_OK)
            return status;
        output->descriptor = open_temporary(output);
    }
    if (output->descriptor < 0)
        return lumat_io_failed(error, "write", path);
    if (exists)
        (void)fchmod(output->descriptor, facts.st_mode & 0777);
    return LUMAT_OK;
}

static lumat_status create(const char *path, bool removes, lumat_output **out, lumat_error *error)
{
    *out = malloc(sizeof **out);
    if (!*out)
        return OUT_OF_MEMORY(error);
    **out = (lumat_output){.descriptor = -1, .removes = removes};
    lumat_status status = choose_names(*out, path, error);
    if (status == LUMAT_OK && !removes)
        status = start_output(*out, path, error);
    if (status != LUMAT_OK) {
        lumat_output_discard(*out);
        *out = NULL;
    }
    return status;
}

lumat_status lumat_output_open(const char *path, lumat_output **out, lumat_error *error)
{
    return create(path, false, out, error);
}

lumat_status lumat_output_removal(const char *path, lumat_output **out, lumat_error *error)
{
    return create(path, true, out, error);
}

lumat_status lumat_output_write(lumat_output *output, const void *data, size_t size,
                                lumat_error *error)
{
    if (output->descriptor < 0)
        output->descriptor = open(output->temporary, O_RDWR | O_APPEND | O_CLOEXEC);
    if (output->descriptor < 0)
        return lumat_io_failed(error, "write", output->path);
    for (size_t done = 0; done < size;) {
        ssize_t put = write(output->descriptor, (const uint8_t *)data + done, size - done);
        if (put < 0 && errno != EINTR)
            return lumat_io_failed(error, "write", output->path);
        done += (size_t)MAX(put, 0);
    }
    return LUMAT_OK;
}

static bool link_to(const lumat_output *output, const char *path)
{
    char self[32];
    (void)snprintf(self, sizeof self, "/proc/self/fd/%d", output->descriptor);
    return linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

static bool close_under_temporary_name(lumat_output *output)
{
    if (!output->named) {
        unlink(output->temporary);
        output->named = link_to(output, output->temporary);
    }
    if (!output->named || output->descriptor < 0)
        return output->named;
    /* A network file system may report a failed write only now. */
    int closed = close(output->descriptor);
    output->descriptor = -1;
    return closed == 0;
}

lumat_status lumat_output_rest(lumat_output *output, lumat_error *error)
{
    enum { ALWAYS_SPARE = 32 };
    struct rlimit limit;
    if (output->descriptor < ALWAYS_SPARE ||
        (getrlimit(RLIMIT_NOFILE, &limit) == 0 && (rlim_t)output->descriptor < limit.rlim_cur / 2))
        return LUMAT_OK;
    return close_under_temporary_name(output) ? LUMAT_OK
                                              : lumat_io_failed(error, "write", output->path);
}

const uint8_t *lumat_output_map(const lumat_output *output, size_t size)
{
    void *view = mmap(NULL, size, PROT_READ, MAP_PRIVATE, output->descriptor, 0);
    return view == MAP_FAILED ? NULL : view;
}

void lumat_output_unmap(const uint8_t *view, size_t size)
{
    if (view)
        munmap((void *)view, size);
}

bool lumat_output_changes_nothing(const lumat_output *output, size_t size)
{
    uint8_t blocks[2][16384];
    int old =
        lumat_file_facts(output->path).size == size ? open(output->path, O_RDONLY | O_CLOEXEC) : -1;
    bool same = old >= 0;
    for (size_t at = 0; at < size && same; at += sizeof blocks[0]) {
        size_t count = MIN(size - at, sizeof blocks[0]);
        same = pread(old, blocks[0], count, (off_t)at) == (ssize_t)count &&
               pread(output->descriptor, blocks[1], count, (off_t)at) == (ssize_t)count &&
               memcmp(blocks[0], blocks[1], count) == 0;
    }
    if (old >= 0)
        close(old);
    return same;
}

static bool back_up(lumat_output *output)
{
    unlink(output->backup);
    /* Where there are no links, the name is empty for a moment. */
    output->backed_up =
        (!output->removes && linkat(AT_FDCWD, output->path, AT_FDCWD, output->backup, 0) == 0) ||
        rename(output->path, output->backup) == 0;
    return output->backed_up || errno == ENOENT;
}

static bool put_in_place(lumat_output *output, bool undoable)
{
    if (output->removes)
        return back_up(output);
    if (!output->named && link_to(output, output->path))
        return true;
    /* A link cannot replace a file, so that takes a rename. */
    if ((!output->named && errno != EEXIST) || !close_under_temporary_name(output) ||
        (undoable && !back_up(output)))
        return false;
    output->named = rename(output->temporary, output->path) != 0;
    return !output->named;
}

static void undo(lumat_output *output, bool was_placed)
{
    /* If this fails too, the backup is the only copy, and must stay. */
    if (output->backed_up)
        output->backed_up = rename(output->backup, output->path) == 0;
    else if (was_placed && !output->removes)
        unlink(output->path);
}

static lumat_status commit_all(lumat_output *const *outputs, size_t count, lumat_error *error)
{
    size_t placed = 0;
    while (placed < count && put_in_place(outputs[placed], placed + 1 < count))
        placed++;
    if (placed == count)
        return LUMAT_OK;
    lumat_status status = lumat_io_failed(error, outputs[placed]->removes ? "remove" : "write",
                                          outputs[placed]->path);
    for (size_t i = placed + 1; i-- > 0;)
        undo(outputs[i], i < placed);
    return status;
}

lumat_status lumat_outputs_commit(lumat_output *const *outputs, size_t count, lumat_error *error)
{
    /* An interrupt waits, or it would leave some of the files new and some old. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    lumat_status status = commit_all(outputs, count, error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return status;
}

lumat_status lumat_output_commit(lumat_output *output, lumat_error *error)
{
    lumat_status status = lumat_outputs_commit(&output, 1, error);
    lumat_output_discard(output);
    return status;
}

void lumat_output_discard(lumat_output *output)
{
    if (!output)
        return;
    if (output->descriptor >= 0)
        close(output->descriptor);
    if (output->temporary && output->named)
        unlink(output->temporary);
    if (output->backup && output->backed_up)
        unlink(output->backup);
    free(output->backup);
    free(output->path);
    free(output->folder);
    free(output->temporary);
    free(output);
}

lumat_status lumat_write_file(const char *path, const void *data, size_t size, lumat_error *error)
{
    lumat_output *output = NULL;
    lumat_status status = lumat_output_open(path, &output, error);
    if (status == LUMAT_OK)
        status = lumat_output_write(output, data, size, error);
    if (status == LUMAT_OK)
        status = lumat_outputs_commit(&output, 1, error);
    lumat_output_discard(output);
    return status;
}
