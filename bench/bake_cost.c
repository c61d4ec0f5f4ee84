/* Bakes a list in a fresh context, with its sources already decoded.
 *   bake_cost FOLDER LIST albedo|all PASSES
 * Prints the output pixels of a pass, then least times in nanoseconds: of the pass, of plainly
 * copying one pixel, and of copying one of the sources' pixels.
 * With PASSES = 0 it bakes once, untimed, for callgrind. */
#include "base/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct decoded {
    char *name;
    lumat_material *material;
} decoded;

typedef struct workload {
    lumat_context *decoder;
    decoded *files;
    size_t count, capacity;
    index_map by_name;
    char *list;
} workload;

static void require(bool condition, const char *what)
{
    if (!condition) {
        (void)fprintf(stderr, "bake_cost: %s\n", what);
        exit(1);
    }
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static void decode_once(void *user, const lumat_step *step)
{
    workload *w = user;
    if (!step->file || lumat_map_get(&w->by_name, step->file, strlen(step->file)) != NOT_IN_MAP)
        return;
    require(GROW(w->files, w->count, w->capacity), "out of memory");
    decoded *file = &w->files[w->count];
    file->name = strdup(step->file);
    require(file->name && lumat_map_set(&w->by_name, file->name, strlen(file->name), w->count++),
            "out of memory");
    lumat_bake(w->decoder, file->name, strlen(file->name), NULL, &file->material);
}

static lumat_status lend_decoded(void *user, lumat_request *request)
{
    const workload *w = user;
    const char *name = lumat_request_name(request);
    size_t index = lumat_map_get(&w->by_name, name, strlen(name));
    for (int i = 0; i < LUMAT_PLANE_COUNT && index != NOT_IN_MAP; i++) {
        lumat_image image = lumat_material_plane(w->files[index].material, (lumat_plane)i);
        if (image.rgba)
            lumat_lend(request, (lumat_plane)i, image, NULL, NULL);
    }
    return LUMAT_OK;
}

/* Not inlined, so that callgrind can tell these bakes from those that decoded the sources. */
__attribute__((noinline)) uint64_t measured_pass(workload *w, uint32_t flags)
{
    const lumat_options options = {sizeof options, lend_decoded, w, .flags = flags};
    lumat_context *context = NULL;
    require(lumat_create(&options, &context) == LUMAT_OK, "no context");
    uint64_t pixels = 0;
    for (const char *line = w->list, *end; (end = strchr(line, '\n')); line = end + 1) {
        lumat_material *material = NULL;
        require(lumat_bake(context, line, (size_t)(end - line), NULL, &material) == LUMAT_OK, line);
        lumat_image albedo = lumat_material_plane(material, LUMAT_ALBEDO);
        pixels += (uint64_t)albedo.width * albedo.height;
        lumat_release(material);
    }
    lumat_destroy(context);
    return pixels;
}

enum { PIXELS = 1024 * 1024, COPIES = 20 };
static texel images[2][PIXELS];
static void *(*volatile copy)(void *, const void *, size_t) = memcpy;

/* The yardstick is the one that Luanti's figure uses: one 1024x1024 image, copied to another. */
static double copy_time(void)
{
    memset(images, 1, sizeof images);
    double start = now();
    for (int i = 0; i < COPIES; i++)
        copy(images[1], images[0], sizeof images[0]);
    return (now() - start) / (COPIES * PIXELS);
}

/* The yardstick may fit the processor's cache where the sources do not; this shows by how much. */
static double source_copy_time(const workload *w)
{
    size_t pixels = 0;
    double start = now();
    for (size_t i = 0; i < w->count * LUMAT_PLANE_COUNT; i++) {
        lumat_image image = lumat_material_plane(w->files[i / LUMAT_PLANE_COUNT].material,
                                                 (lumat_plane)(i % LUMAT_PLANE_COUNT));
        size_t area = MIN((size_t)image.width * image.height, PIXELS);
        if (image.rgba)
            copy(images[1], image.rgba, area * sizeof(texel));
        pixels += area;
    }
    return (now() - start) / (double)pixels;
}

int main(int count, char **arguments)
{
    require(count == 5, "usage: bake_cost FOLDER LIST albedo|all PASSES");
    static workload w;
    static lumat_sources *sources;
    lumat_options options = {.struct_size = sizeof options};
    lumat_error error = {"out of memory"};
    lumat_bytes list = {0};
    require(lumat_sources_create(NULL, &sources) == LUMAT_OK &&
                lumat_sources_add(sources, LUMAT_PACK, arguments[1], &error) == LUMAT_OK &&
                lumat_read_file(arguments[2], 0, &list, &error) == LUMAT_OK,
            error.message);
    lumat_sources_attach(sources, &options);
    require(lumat_create(&options, &w.decoder) == LUMAT_OK, "no context");
    w.list = (char *)list.data;
    for (const char *line = w.list, *end; (end = strchr(line, '\n')); line = end + 1)
        lumat_explain(w.decoder, line, (size_t)(end - line), NULL, decode_once, &w);

    uint32_t flags = strcmp(arguments[3], "albedo") == 0 ? LUMAT_ALBEDO_ONLY : 0;
    uint64_t pixels = measured_pass(&w, flags);
    double least = 1e18;
    double least_copy = 1e18;
    long passes = strtol(arguments[4], NULL, 10);
    for (long i = 0; i < passes; i++) {
        double start = now();
        measured_pass(&w, flags);
        double taken = now() - start;
        double copied = copy_time();
        least = MIN(least, taken);
        least_copy = MIN(least_copy, copied);
    }
    /* Afterwards, since it sweeps the processor's cache. */
    double least_source = 1e18;
    for (long i = 0; i < passes; i++) {
        double copied = source_copy_time(&w);
        least_source = MIN(least_source, copied);
    }
    printf("%llu %f %f %f\n", (unsigned long long)pixels, least, least_copy, least_source);
    return 0;
}
