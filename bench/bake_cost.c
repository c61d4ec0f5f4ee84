/* Times a client's work on a list of expressions whose sources are already decoded, in each of
 * several builds of the shared library, which take turns.
 *   bake_cost PASSES WORK=LIBRARY... -- LIST PACK...
 * `works`, below, lists them. For each it prints the least processor time, in seconds. With
 * PASSES = 0 it runs each once, for callgrind. */
#include "base/support.h"

#include <dlfcn.h>
#include <lumat/arrays.h>
#include <lumat/labpbr.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ARRAY_SIDE = 128, LARGEST_CHAIN = 16 << 20, MOST_TURNS = 16 };

// clang-format off
#define FUNCTIONS(X)                                                                               \
    X(create) X(destroy) X(bake) X(release) X(material_plane) X(request_name) X(lend) X(frame)     \
    X(resample) X(mip) X(arrays_create) X(arrays_add) X(arrays_upload) X(arrays_destroy)
// clang-format on

/* One build's functions. Those that it is too old for are NULL. */
typedef struct library {
#define MEMBER(name) __typeof__(lumat_##name) *(name);
    FUNCTIONS(MEMBER)
} library;

typedef struct decoded {
    char *name;
    lumat_material *material;
    lumat_image planes[LUMAT_PLANE_COUNT];
} decoded;

static struct {
    lumat_context *decoder;
    decoded *files;
    size_t count, capacity;
    index_map by_name;
    char *list;
} workload;

static uint8_t chains[LUMAT_PLANE_COUNT][LARGEST_CHAIN];

static void require(bool condition, const char *what)
{
    if (!condition) {
        (void)fprintf(stderr, "bake_cost: %s\n", what);
        exit(1);
    }
}

static void decode_once(void *user, const lumat_step *step)
{
    (void)user;
    if (!step->file ||
        lumat_map_get(&workload.by_name, step->file, strlen(step->file)) != NOT_IN_MAP)
        return;
    require(GROW(workload.files, workload.count, workload.capacity), "out of memory");
    decoded *file = &workload.files[workload.count];
    file->name = strdup(step->file);
    require(file->name &&
                lumat_map_set(&workload.by_name, file->name, strlen(file->name), workload.count++),
            "out of memory");
    lumat_bake(workload.decoder, file->name, strlen(file->name), NULL, &file->material);
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        file->planes[i] = lumat_material_plane(file->material, (lumat_plane)i);
}

static void decode_sources(char **paths)
{
    static lumat_sources *sources;
    lumat_options options = {.struct_size = sizeof options};
    lumat_error error = {"out of memory"};
    lumat_bytes list = {0};
    require(lumat_sources_create(NULL, &sources) == LUMAT_OK &&
                lumat_read_file(*paths, 0, &list, &error) == LUMAT_OK,
            error.message);
    while (*++paths)
        require(lumat_sources_add(sources, LUMAT_PACK, *paths, &error) == LUMAT_OK, error.message);
    lumat_sources_attach(sources, &options);
    require(lumat_create(&options, &workload.decoder) == LUMAT_OK, "no context");
    workload.list = (char *)list.data;
    for (const char *line = workload.list, *end; (end = strchr(line, '\n')); line = end + 1)
        lumat_explain(workload.decoder, line, (size_t)(end - line), NULL, decode_once, NULL);
}

static lumat_status lend_decoded(void *user, lumat_request *request)
{
    const library *l = user;
    const char *name = l->request_name(request);
    size_t index = lumat_map_get(&workload.by_name, name, strlen(name));
    for (int i = 0; i < LUMAT_PLANE_COUNT && index != NOT_IN_MAP; i++)
        if (workload.files[index].planes[i].rgba)
            l->lend(request, (lumat_plane)i, workload.files[index].planes[i], NULL, NULL);
    return LUMAT_OK;
}

/* Mip-maps */

typedef lumat_image halving(lumat_plane plane, lumat_image image, uint8_t *out);

/* The mean of the bytes, whatever they stand for, as a graphics driver makes it. */
static lumat_image box_filter(lumat_plane plane, lumat_image image, uint8_t *restrict out)
{
    (void)plane;
    lumat_image level = {out, image.width / 2, image.height / 2};
    for (size_t y = 0; y < level.height; y++) {
        const uint8_t *upper = image.rgba + 8 * y * image.width;
        const uint8_t *lower = upper + 4 * (size_t)image.width;
        for (size_t x = 0; x < level.width; x++)
            for (size_t i = 8 * x; i < 8 * x + 4; i++)
                *out++ = (uint8_t)((upper[i] + upper[i + 4] + lower[i] + lower[i + 4] + 2) / 4);
    }
    return level;
}

static void make_chain(halving *halve, int plane, lumat_image level, uint8_t *out)
{
    while (level.width > 1 && level.height > 1) {
        level = halve((lumat_plane)plane, level, out);
        out += sizeof(texel) * level.width * level.height;
    }
}

static void chain_sources(library *l, uint32_t plainly)
{
    for (size_t file = 0; file < workload.count; file++)
        for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
            make_chain(plainly ? box_filter : l->mip, i, workload.files[file].planes[i], chains[i]);
}

/* Baking, and arrays */

typedef struct client {
    library *library;
    lumat_context *context;
    lumat_arrays *arrays;
} client;

static lumat_frames frames_of(const library *l, const lumat_material *material)
{
    lumat_image albedo = l->material_plane(material, LUMAT_ALBEDO);
    return lumat_square_frames(albedo.width, albedo.height);
}

/* What a host does with the calls of 0.1.0, which cannot tell that two layers are equal. */
static void layer_by_hand(client *c, const lumat_material *whole)
{
    const library *l = c->library;
    const size_t bytes = sizeof(texel) * ARRAY_SIDE * ARRAY_SIDE;
    lumat_frames frames = frames_of(l, whole);
    lumat_material *frame = NULL;
    if (frames.rows > 1)
        require(l->frame(c->context, whole, frames, 0, &frame) == LUMAT_OK, "no frame");
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        lumat_image image = l->material_plane(frame ? frame : whole, (lumat_plane)i);
        uint32_t neutral = texel_word(lumat_neutral((lumat_plane)i));
        if (l->resample((lumat_plane)i, image, chains[i], ARRAY_SIDE, ARRAY_SIDE) == LUMAT_OK)
            make_chain(l->mip, i, (lumat_image){chains[i], ARRAY_SIDE, ARRAY_SIDE},
                       chains[i] + bytes);
        else
            for (size_t at = 0; at < bytes / 3 * 4; at += sizeof neutral)
                memcpy(chains[i] + at, &neutral, sizeof neutral);
    }
    l->release(frame);
}

static void add_to_arrays(client *c, const lumat_material *material)
{
    uint32_t layers[LUMAT_PLANE_COUNT];
    lumat_frames frames = frames_of(c->library, material);
    require(c->library->arrays_add(c->arrays, material, frames, 0, layers) == LUMAT_OK, "no layer");
}

static lumat_status upload_nowhere(void *user, lumat_plane plane, uint32_t layer, uint32_t level,
                                   lumat_image image)
{
    (void)user, (void)plane, (void)layer, (void)level, (void)image;
    return LUMAT_OK;
}

static client start_client(library *l, uint32_t flags)
{
    client c = {.library = l};
    const lumat_options options = {sizeof options, lend_decoded, l, .flags = flags};
    require(l->create(&options, &c.context) == LUMAT_OK, "no context");
    return c;
}

/* `use` may be NULL. */
static void bake_list(client *c, void (*use)(client *, const lumat_material *))
{
    const library *l = c->library;
    for (const char *line = workload.list, *end; (end = strchr(line, '\n')); line = end + 1) {
        lumat_material *material = NULL;
        require(l->bake(c->context, line, (size_t)(end - line), NULL, &material) == LUMAT_OK, line);
        if (use)
            use(c, material);
        l->release(material);
    }
}

static void bake_only(library *l, uint32_t flags)
{
    client c = start_client(l, flags);
    bake_list(&c, NULL);
    l->destroy(c.context);
}

static void build_arrays_by_hand(library *l, uint32_t flags)
{
    client c = start_client(l, flags);
    bake_list(&c, layer_by_hand);
    l->destroy(c.context);
}

static void build_arrays(library *l, uint32_t flags)
{
    client c = start_client(l, 0);
    const lumat_layer_options layer = {sizeof layer, ARRAY_SIDE, ARRAY_SIDE, .flags = flags};
    require(l->arrays_create(c.context, &layer, 0, &c.arrays) == LUMAT_OK, "no arrays");
    bake_list(&c, add_to_arrays);
    require(l->arrays_upload(c.arrays, upload_nowhere, NULL) == LUMAT_OK, "no upload");
    l->arrays_destroy(c.arrays);
    l->destroy(c.context);
}

static const struct work {
    const char *name;
    void (*run)(library *l, uint32_t setting);
    uint32_t setting;
} works[] = {
    {"albedo", bake_only, LUMAT_ALBEDO_ONLY},
    {"planes", bake_only, 0},
    {"mips", chain_sources, false},
    {"box", chain_sources, true},
    {"arrays-by-hand", build_arrays_by_hand, 0},
    {"arrays", build_arrays, 0},
    {"arrays-keeping-look", build_arrays, LUMAT_KEEP_LOOK},
};

typedef struct turn {
    const struct work *work;
    library library;
    double least;
} turn;

static turn read_turn(char *text)
{
    turn t = {.least = 1e18};
    const char *name = strsep(&text, "=");
    for (size_t i = 0; i < COUNT_OF(works); i++)
        if (strcmp(name, works[i].name) == 0)
            t.work = &works[i];
    require(t.work, "no such work");
    void *handle = dlopen(text, RTLD_NOW | RTLD_LOCAL);
    require(handle, "the library does not open");
#define LOOK_UP(name) *(void **)&t.library.name = dlsym(handle, "lumat_" #name);
    FUNCTIONS(LOOK_UP)
    return t;
}

/* Not inlined, so that callgrind can tell its bakes from those that decoded the sources. */
__attribute__((noinline)) void measured_pass(turn *t)
{
    clock_t start = clock();
    t->work->run(&t->library, t->work->setting);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    t->least = MIN(t->least, seconds);
}

int main(int count, char **arguments)
{
    turn turns[MOST_TURNS];
    int end = 2;
    for (; end < count && end - 2 < MOST_TURNS && strcmp(arguments[end], "--") != 0; end++)
        turns[end - 2] = read_turn(arguments[end]);
    require(end + 2 < count, "usage: bake_cost PASSES WORK=LIBRARY... -- LIST PACK...");
    decode_sources(arguments + end + 1);
    long passes = strtol(arguments[1], NULL, 10);
    for (long pass = 0; pass < MAX(passes, 1); pass++)
        for (turn *t = turns; t < turns + end - 2; t++) {
            measured_pass(t);
            if (passes) /* Again, since the first found the caches as another work left them. */
                measured_pass(t);
        }
    for (int i = 0; i < end - 2; i++)
        printf("%.6f\n", turns[i].least);
    return 0;
}
