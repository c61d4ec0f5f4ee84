/* Finds, starts, watches and ends another program. */
#include "os/process.h"

#include "os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { POLL_MILLISECONDS = 50, DRAIN_SECONDS = 2, CANNOT_RUN = 127 };

static bool is_program(const char *path)
{
    return access(path, X_OK) == 0 && !lumat_is_folder(path);
}

bool lumat_find_program(const char *wanted, path_text *out)
{
    path_text found;
    /* Debian keeps games off the path of root and of services. */
    if (!strchr(wanted, '/')) {
        if (!lumat_search_folders(getenv("PATH"), wanted, is_program, &found) &&
            !lumat_search_folders("/usr/local/games:/usr/games", wanted, is_program, &found))
            return false;
        wanted = found.text;
    }
    /* Links are not followed, since a launcher may go by the name that it is called by. */
    path_text here = {""};
    if (wanted[0] != '/' && !getcwd(here.text, sizeof here.text))
        return false;
    *out = lumat_path_in(here.text, wanted + (wanted[0] == '/'));
    return is_program(out->text);
}

lumat_status lumat_find_free_port(unsigned *out, lumat_error *error)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int descriptor = socket(AF_INET, SOCK_DGRAM, 0);
    bool bound = descriptor >= 0 && bind(descriptor, (struct sockaddr *)&address, size) == 0 &&
                 getsockname(descriptor, (struct sockaddr *)&address, &size) == 0;
    int cause = errno;
    if (descriptor >= 0)
        close(descriptor);
    *out = ntohs(address.sin_port);
    return bound ? LUMAT_OK
                 : FAIL(error, LUMAT_IO_FAILED, "cannot find a free port on 127.0.0.1: %s",
                        strerror(cause));
}

double lumat_seconds_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

typedef struct child {
    const child_job *job;
    pid_t id;
    int output; /* Its standard output and error, or -1 once they have closed. */
} child;

static size_t length_of(const char *const *list)
{
    size_t count = 0;
    while (list && list[count])
        count++;
    return count;
}

static const char **environment_of(const child_job *job)
{
    size_t used = length_of(job->added);
    const char **variables =
        calloc(length_of((const char *const *)environ) + used + 1, sizeof *variables);
    if (!variables)
        return NULL;
    for (size_t i = 0; i < used; i++)
        variables[i] = job->added[i];
    for (size_t i = 0; environ[i]; i++) {
        bool keep = true;
        for (size_t j = 0; job->dropped && job->dropped[j]; j++)
            keep &= strncmp(environ[i], job->dropped[j], strlen(job->dropped[j])) != 0;
        if (keep)
            variables[used++] = environ[i];
    }
    return variables;
}

/* In the child, where only async-signal-safe calls are allowed. */
static void become(const child_job *job, const char **variables, int output)
{
    static const char failure[] = "the system cannot run this file as a program\n";
    /* A group of its own lets us end a launcher's children too. */
    if (job->heard)
        setpgid(0, 0);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    bool is_connected =
        !job->heard || (dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0 &&
                        dup2(open("/dev/null", O_RDONLY), STDIN_FILENO) >= 0);
    if (is_connected && (!job->folder || chdir(job->folder) == 0))
        execve(job->arguments[0], (char *const *)job->arguments, (char *const *)variables);
    _exit(write(STDERR_FILENO, failure, sizeof failure - 1) < 0 ? 1 : CANNOT_RUN);
}

static lumat_status start(child *c, lumat_error *error)
{
    const char **variables = environment_of(c->job);
    if (!variables)
        return OUT_OF_MEMORY(error);
    int ends[2] = {-1, -1};
    c->id = !c->job->heard || pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (c->id == 0)
        become(c->job, variables, ends[1]);
    lumat_status status = LUMAT_OK;
    if (c->id < 0)
        status = FAIL(error, LUMAT_IO_FAILED, "cannot start %s: %s", c->job->arguments[0],
                      strerror(errno));
    else if (c->job->heard)
        setpgid(c->id, c->id);
    c->output = ends[0];
    if (ends[1] >= 0)
        close(ends[1]);
    free(variables);
    return status;
}

/* Waits a moment for more of its output. */
static void listen_to(child *c)
{
    struct pollfd wanted = {.fd = c->output, .events = POLLIN};
    if (poll(&wanted, 1, POLL_MILLISECONDS) <= 0 || !c->job->heard)
        return;
    char data[1 << 14];
    ssize_t got = read(c->output, data, sizeof data);
    if (got > 0) {
        c->job->heard(c->job->user, data, (size_t)got);
    } else if (got == 0 || errno != EINTR) {
        close(c->output);
        c->output = -1;
    }
}

/* It is left unreaped, so that its id cannot pass to another process before finish(). */
static bool has_ended(const child *c)
{
    siginfo_t facts = {0};
    return waitid(P_PID, (id_t)c->id, &facts, WEXITED | WNOHANG | WNOWAIT) != 0 || facts.si_pid;
}

static void finish(child *c, child_end *end)
{
    if (c->job->heard)
        kill(-c->id, SIGKILL);
    kill(c->id, SIGKILL);
    double deadline = lumat_seconds_now() + DRAIN_SECONDS;
    while (c->output >= 0 && lumat_seconds_now() < deadline)
        listen_to(c);
    int outcome = 0;
    while (waitpid(c->id, &outcome, 0) < 0 && errno == EINTR)
        continue;
    end->signal = WIFSIGNALED(outcome) ? WTERMSIG(outcome) : 0;
    end->code = end->signal ? 0 : WEXITSTATUS(outcome);
}

lumat_status lumat_run_child(const child_job *job, child_end *end, lumat_error *error)
{
    *end = (child_end){0};
    child c = {job, .output = -1};
    lumat_status status = start(&c, error);
    double deadline = lumat_seconds_now() + job->seconds;
    for (bool wanted = status == LUMAT_OK; wanted && !end->was_late && !has_ended(&c);) {
        listen_to(&c);
        wanted = !job->goes_on || job->goes_on(job->user);
        end->was_late = wanted && job->seconds > 0 && lumat_seconds_now() > deadline;
    }
    if (status == LUMAT_OK)
        finish(&c, end);
    if (c.output >= 0)
        close(c.output);
    return status;
}
