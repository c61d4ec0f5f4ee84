/* Jobs from memory to a callback: on threads, and with each allocation failing in turn. The build
 * wraps the library's allocations, and its ways to a file. */
#include "support/testing.h"

#include "base/support.h"

#include <lumat/bake.h>
#include <lumat/gltf.h>
#include <lumat/pack.h>
#include <lumat/preview_job.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static atomic_long countdown; /* The allocation that takes it to 0 fails. */

static bool fails_now(void)
{
    return atomic_fetch_sub(&countdown, 1) == 1;
}

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,cert-*)
#define WRAP(type, name, parameters, body)                                                         \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        return body;                                                                               \
    }

WRAP(void *, malloc, (size_t size), fails_now() ? NULL : __real_malloc(size))
WRAP(void *, calloc, (size_t count, size_t size), fails_now() ? NULL : __real_calloc(count, size))
WRAP(void *, realloc, (void *old, size_t size), fails_now() ? NULL : __real_realloc(old, size))
WRAP(char *, strdup, (const char *text), fails_now() ? NULL : __real_strdup(text))
WRAP(char *, strndup, (const char *text, size_t n), fails_now() ? NULL : __real_strndup(text, n))

#define FORBID(name)                                                                               \
    void __wrap_##name(void);                                                                      \
    void __wrap_##name(void)                                                                       \
    {                                                                                              \
        fail_msg("the job called " #name);                                                         \
    }

FORBID(open)
FORBID(fopen)
FORBID(tmpfile)
FORBID(opendir)
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,cert-*)

enum { SIDE = 8, IMAGE_COUNT = 5, THREADS = 4 };

static lumat_file inputs[IMAGE_COUNT + 3] = {
    {.path = "rock.png"},  {.path = "rock_n.png"}, {.path = "rock_s.png"},   {.path = "plain.png"},
    {.path = "other.png"}, {.path = "model.glb"},  {.path = "override.txt"}, {.path = "mod.conf"}};

/* What a job has and gives. It records without allocating. */
typedef struct trial {
    const lumat_runner *runner;
    lumat_tree *tree;
    lumat_sources *sources;
    lumat_context *context;
    lumat_sink *sink;
    lumat_reporter reporter;
    lumat_error error;
    uint64_t digest; /* Of the files, in any order. */
    size_t files, findings;
    bool blamed_memory, blamed_else;
    lumat_file *keep;
} trial;

static lumat_status take(void *user, const lumat_file *file)
{
    trial *t = user;
    t->files++;
    t->digest += lumat_hash(file->data, file->size, lumat_hash(file->path, strlen(file->path), 0));
    if (t->keep)
        *t->keep = (lumat_file){t->keep->path, memcpy(malloc(file->size), file->data, file->size),
                                file->size};
    return LUMAT_OK;
}

static void note(void *user, const lumat_diagnostic *diagnostic)
{
    trial *t = user;
    bool is_memory = strstr(diagnostic->message, "out of memory") != NULL;
    t->blamed_memory |= is_memory;
    t->blamed_else |= !is_memory && diagnostic->severity == LUMAT_ERROR;
    t->findings++;
}

static void note_baked(void *user, const lumat_baked *baked, const lumat_diagnostic *diagnostic)
{
    (void)baked;
    note(user, diagnostic);
}

static lumat_gltf_options gltf_options(const trial *t)
{
    return (lumat_gltf_options){sizeof(lumat_gltf_options), &t->reporter, t->runner,
                                .tree = t->tree};
}

static lumat_status check(trial *t)
{
    const lumat_check_options options = {sizeof options, .runner = t->runner};
    return lumat_check_tree(t->tree, t->sink, &options, &t->reporter, NULL, &t->error);
}

static lumat_status import_pack(trial *t)
{
    const lumat_pack_import_options options = {sizeof options, t->runner,
                                               .layout = LUMAT_LAYOUT_OLD_PBR};
    return lumat_import_trees(&t->tree, 1, t->sink, &options, &t->reporter, NULL, &t->error);
}

static lumat_status export_to(trial *t, const char *name)
{
    const lumat_export_material materials[] = {{.expression = "rock.png"},
                                               {.expression = "rock.png^other.png^[transformR90"},
                                               {.expression = "plain.png"}};
    const lumat_export what = {sizeof what, t->context, t->sources, materials,
                               .material_count = COUNT_OF(materials)};
    const lumat_gltf_options options = gltf_options(t);
    return lumat_gltf_export_to(&what, t->sink, name, &options, &t->error);
}

static lumat_status export_glb(trial *t)
{
    return export_to(t, "x.glb");
}

static lumat_status export_gltf(trial *t)
{
    return export_to(t, "x.gltf");
}

static lumat_status import_gltf(trial *t)
{
    const lumat_gltf_options options = gltf_options(t);
    return lumat_gltf_import_to("model.glb", t->sink, NULL, &options, &t->error);
}

static lumat_status repack(trial *t)
{
    const lumat_gltf_options options = gltf_options(t);
    return lumat_gltf_repack_to("model.glb", t->sink, "x.gltf", LUMAT_PACKING_BOTH, &options, NULL,
                                &t->error);
}

static lumat_status declare(trial *t)
{
    const lumat_gltf_options options = gltf_options(t);
    return lumat_declare_to(t->tree, t->sink, "x.materials.gltf", &options, NULL, &t->error);
}

static lumat_status page(trial *t)
{
    const lumat_preview_job job = {
        sizeof job,       .context = t->context, .sources = t->sources,   .sink = t->sink,
        .name = "x.html", .runner = t->runner,   .reporter = &t->reporter};
    return lumat_preview_sources(&job, NULL, &t->error);
}

static lumat_status bake_list(trial *t)
{
    const lumat_bake_entry entries[] = {{"rock.png^other.png", "a", 1}, {"plain.png", NULL, 2}};
    const lumat_bake_job job = {
        sizeof job, t->context, t->sources, t->runner, .report_output = note_baked, .user = t};
    return lumat_bake_list(&job, entries, COUNT_OF(entries), t->sink, &t->error);
}

typedef lumat_status job_function(trial *t);

static lumat_status run(job_function *job, trial *t)
{
    t->reporter = (lumat_reporter){note, t};
    lumat_options options = {.struct_size = sizeof options};
    lumat_tree *media = NULL;
    lumat_status status = lumat_sink_callback(take, t, &t->sink);
    if (status == LUMAT_OK)
        status = lumat_tree_from_files("pack", inputs, COUNT_OF(inputs), NULL, &t->tree, NULL);
    if (status == LUMAT_OK)
        status = lumat_sources_create(NULL, &t->sources);
    if (status == LUMAT_OK)
        status = lumat_tree_from_files("media", inputs, IMAGE_COUNT, NULL, &media, NULL);
    if (status == LUMAT_OK)
        status = lumat_sources_add_tree(t->sources, LUMAT_MEDIA, media, NULL);
    lumat_sources_attach(t->sources, &options);
    if (status == LUMAT_OK)
        status = lumat_create(&options, &t->context);
    if (status == LUMAT_OK)
        status = job(t);
    lumat_destroy(t->context);
    lumat_sources_destroy(t->sources);
    lumat_tree_close(t->tree);
    lumat_sink_close(t->sink);
    return status;
}

typedef struct pool {
    size_t count;
    void (*job)(void *argument, size_t index);
    void *argument;
    atomic_size_t next;
} pool;

static void *serve(void *shared)
{
    pool *p = shared;
    for (size_t index; (index = atomic_fetch_add(&p->next, 1)) < p->count;)
        p->job(p->argument, index);
    return NULL;
}

/* With `user`, the calling thread works too. */
static void run_on_threads(void *user, size_t count, void (*job)(void *argument, size_t index),
                           void *argument)
{
    pool p = {count, job, argument, 0};
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, serve, &p), 0);
    if (user)
        serve(&p);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void is_sound(job_function *job, size_t least_files)
{
    trial whole = {0};
    assert_int_equal(run(job, &whole), LUMAT_OK);
    assert_true(whole.files >= least_files && !whole.blamed_else);
    for (int i = 0; i < 20; i++) {
        trial t = {.runner = &(lumat_runner){run_on_threads, i % 2 ? &whole : NULL, THREADS}};
        assert_int_equal(run(job, &t), LUMAT_OK);
        assert_true(t.digest == whole.digest && t.findings == whole.findings);
    }
    long faults = 0;
    for (long nth = 1, left = 0; left <= 0; nth++) {
        trial t = {0};
        countdown = nth;
        lumat_status status = run(job, &t);
        left = atomic_exchange(&countdown, 0);
        bool unharmed =
            status == LUMAT_OK && t.digest == whole.digest && t.findings == whole.findings;
        if (t.blamed_else || !(unharmed || status == LUMAT_NO_MEMORY || t.blamed_memory)) {
            print_error("allocation %ld: %s: %s\n", nth, lumat_status_text(status),
                        t.error.message);
            faults++;
        }
    }
    assert_int_equal(faults, 0);
}

#define JOB_TEST(job, least_files)                                                                 \
    static void job##_is_sound(void **state)                                                       \
    {                                                                                              \
        (void)state;                                                                               \
        is_sound(job, least_files);                                                                \
    }

JOB_TEST(check, COUNT_OF(inputs))
JOB_TEST(import_pack, IMAGE_COUNT)
JOB_TEST(export_glb, 1)
JOB_TEST(export_gltf, 5)
JOB_TEST(import_gltf, 7)
JOB_TEST(repack, 2)
JOB_TEST(declare, 1)
JOB_TEST(page, 1)
JOB_TEST(bake_list, 4)

static int make_inputs(void **state)
{
    (void)state;
    generator g = {1};
    for (size_t i = 0; i < IMAGE_COUNT; i++) {
        texel texels[SIDE * SIDE];
        lumat_bytes png;
        random_texels(&g, texels, COUNT_OF(texels));
        assert_int_equal(lumat_encode_png((lumat_image){(uint8_t *)texels, SIDE, SIDE}, 1, &png),
                         LUMAT_OK);
        inputs[i] = (lumat_file){inputs[i].path, png.data, png.size};
    }
    return (int)run(export_glb, &(trial){.keep = &inputs[IMAGE_COUNT]});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(check_is_sound),       cmocka_unit_test(import_pack_is_sound),
        cmocka_unit_test(export_glb_is_sound),  cmocka_unit_test(export_gltf_is_sound),
        cmocka_unit_test(import_gltf_is_sound), cmocka_unit_test(repack_is_sound),
        cmocka_unit_test(declare_is_sound),     cmocka_unit_test(page_is_sound),
        cmocka_unit_test(bake_list_is_sound)};
    return cmocka_run_group_tests(tests, make_inputs, NULL);
}
