/* Makes one change to the disk fail, as a full one would. LUMAT_FAIL_AT counts the changes from 1,
 * and the failure is announced on standard error. */
#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fails_now(void)
{
    static atomic_long count;
    const char *when = getenv("LUMAT_FAIL_AT");
    if (!when || atomic_fetch_add(&count, 1) + 1 != strtol(when, NULL, 10))
        return false;
    (void)fputs("(injected failure)\n", stderr);
    errno = ENOSPC;
    return true;
}

/* C has no cast from dlsym's result to a function pointer. */
#define FIND_REAL(name)                                                                            \
    __typeof__(name) *real;                                                                        \
    void *found = dlsym(RTLD_NEXT, #name);                                                         \
    memcpy(&real, &found, sizeof real)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
ssize_t write(int descriptor, const void *data, size_t size)
{
    FIND_REAL(write);
    struct stat facts;
    bool is_file = fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode);
    return is_file && fails_now() ? -1 : real(descriptor, data, size);
}

int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags)
{
    FIND_REAL(linkat);
    return fails_now() ? -1 : real(from_folder, from, to_folder, to, flags);
}

int rename(const char *from, const char *to)
{
    FIND_REAL(rename);
    return fails_now() ? -1 : real(from, to);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
