/* It polls, since notifications differ between systems and miss changes on shared drives. */
#include "cli/preview_watch.h"

#include "os/files.h"

#include <lumat/mesh.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

enum { LEAST_PAUSE_MS = 150, PAUSE_PER_LOOK = 8 };

/* A log or an editor's backup in the same folder must not cause a redraw. */
static bool can_matter(const char *name)
{
    return name[0] != '.' && (name[lumat_stem_length(name)] || lumat_is_model_name(name) ||
                              strcmp(name, "override.txt") == 0);
}

static uint64_t state_of_file(const char *path, const struct stat *output)
{
    struct stat file;
    if (stat(path, &file) != 0 || (file.st_dev == output->st_dev && file.st_ino == output->st_ino))
        return 0;
    const int64_t facts[] = {(int64_t)file.st_ino, file.st_size,        file.st_mtim.tv_sec,
                             file.st_mtim.tv_nsec, file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
    return lumat_hash(facts, sizeof facts, lumat_hash(path, strlen(path), 0));
}

static uint64_t state_of(const cli_watch *watch, const char *path)
{
    struct stat output = {0};
    (void)stat(watch->output, &output);
    if (!lumat_is_folder(path))
        return state_of_file(path, &output);
    lumat_tree *tree = NULL;
    if (lumat_tree_open(path, NULL, &tree, NULL) != LUMAT_OK)
        return 0;
    uint64_t state = 0;
    for (size_t i = 0; i < lumat_tree_count(tree); i++) {
        const lumat_tree_entry *entry = lumat_tree_at(tree, i);
        if (!can_matter(entry->name))
            continue;
        char *file = cli_need(lumat_printed("%s/%s", lumat_tree_root(tree), entry->path));
        state += state_of_file(file, &output);
        free(file);
    }
    lumat_tree_close(tree);
    return state;
}

void cli_watch_path(cli_watch *watch, const char *path)
{
    if (!path)
        return;
    cli_paths *list = &watch->paths;
    cli_need(GROW(list->items, list->count, list->capacity) ? list : NULL);
    list->items[list->count++] = cli_need(strdup(path));
    watch->state += state_of(watch, path);
}

/* The pause grows with the time that a look takes, so a large game keeps no core busy. */
static uint64_t look_after_pause(const cli_watch *watch, long *pause_ms)
{
    nanosleep(&(struct timespec){*pause_ms / 1000, *pause_ms % 1000 * 1000000}, NULL);
    clock_t start = clock();
    uint64_t state = 0;
    for (size_t i = 0; i < watch->paths.count; i++)
        state += state_of(watch, watch->paths.items[i]);
    long spent_ms = (long)((clock() - start) / (CLOCKS_PER_SEC / 1000));
    *pause_ms = MAX(PAUSE_PER_LOOK * spent_ms, LEAST_PAUSE_MS);
    return state;
}

void cli_wait_for_change(cli_watch *watch)
{
    long pause_ms = LEAST_PAUSE_MS;
    uint64_t before = watch->state;
    uint64_t now = before;
    while (now == watch->state || now != before) {
        before = now;
        now = look_after_pause(watch, &pause_ms);
    }
    for (size_t i = 0; i < watch->paths.count; i++)
        free((void *)watch->paths.items[i]);
    free(watch->paths.items);
    *watch = (cli_watch){.output = watch->output};
}
