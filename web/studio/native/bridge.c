/* The library's calls as the studio's worker makes them. Files are a tree over memory, so names,
 * companions, painted maps and limits all go by the command's own code. */
#include "host.h"

#include "preview/page.h"

#include <lumat/deriving.h>
#include <stdlib.h>
#include <string.h>

/* Enough to keep typing quick, within a browser's share of memory. */
#define CACHE_BYTES ((uint64_t)192 << 20)

enum { STEP_PICTURE_SIDE = 64 };

/* An instance of the module has one set of art and rules. */
static struct {
    lumat_file *files; /* For the next tree. */
    size_t file_count, file_capacity;
    lumat_sources *sources;
    lumat_rules *rules;
    lumat_deriver *deriver;
    lumat_context *context;
} studio;

static void put_failure(lumat_status status, const lumat_error *error)
{
    if (status != LUMAT_OK)
        host_text("failure",
                  error && error->message[0] ? error->message : lumat_status_text(status));
}

static void put_image(const char *key, lumat_image image)
{
    if (image.rgba)
        host_image(key, image.rgba, image.width, image.height);
}

static void put_diagnostic(void *user, const lumat_diagnostic *d)
{
    (void)user;
    bool is_missing = strcmp(d->code, "missing-file") == 0;
    host_begin("diagnostics");
    host_number("severity", d->severity);
    host_text("code", d->code);
    host_text("message", d->message);
    host_text("file", d->file);
    host_text("suggestion",
              is_missing ? lumat_sources_suggest(studio.sources, d->file) : d->suggestion);
    host_number("offset", (double)d->offset);
    host_number("length", (double)d->length);
    host_end();
}

static const lumat_reporter reporter = {put_diagnostic, NULL};

void *EXPORTED(allocate)(size_t size)
{
    return malloc(size);
}

void EXPORTED(free)(void *block)
{
    free(block);
}

void EXPORTED(vocabulary)(void)
{
    host_text("kernels", lumat_kernel_level());
    for (size_t i = 0; lumat_class_name(i); i++) {
        host_begin("classes");
        host_text("name", lumat_class_name(i));
        host_end();
    }
}

void EXPORTED(inspect_image)(const uint8_t *data, size_t size)
{
    lumat_bitmap bitmap;
    lumat_error error = {0};
    put_failure(lumat_decode_image(data, size, LUMAT_DECODE_DATA, 0, &bitmap, NULL, &error),
                &error);
    free(bitmap.rgba);
}

/* Sources */

static void forget_deriver(void)
{
    if (studio.deriver)
        lumat_sources_complete_with(studio.sources, NULL, NULL);
    lumat_deriver_destroy(studio.deriver);
    studio.deriver = NULL;
}

/* Leaves no art and no rules. */
void EXPORTED(start_sources)(lumat_companion_policy companions, bool prefer_server)
{
    lumat_destroy(studio.context);
    studio.context = NULL;
    forget_deriver();
    lumat_sources_destroy(studio.sources);
    const lumat_sources_options wanted = {sizeof wanted, companions,
                                          .prefer_server = prefer_server};
    lumat_status status = lumat_sources_create(&wanted, &studio.sources);
    if (status == LUMAT_OK) {
        lumat_options options = {sizeof options, .cache_bytes = CACHE_BYTES};
        lumat_sources_attach(studio.sources, &options);
        status = lumat_create(&options, &studio.context);
    }
    put_failure(status, NULL);
}

/* The path must last until the tree is made, and the data as long as the sources. */
void EXPORTED(add_file)(const char *path, const uint8_t *data, size_t size)
{
    if (GROW(studio.files, studio.file_count, studio.file_capacity))
        studio.files[studio.file_count++] = (lumat_file){path, data, size};
    else
        put_failure(LUMAT_NO_MEMORY, NULL);
}

void EXPORTED(add_tree)(const char *name, lumat_source_kind kind)
{
    const lumat_tree_options options = {sizeof options, .skip_hidden = true};
    lumat_tree *tree = NULL;
    lumat_error error = {0};
    lumat_status status =
        lumat_tree_from_files(name, studio.files, studio.file_count, &options, &tree, &error);
    studio.file_count = 0;
    if (status == LUMAT_OK)
        status = lumat_sources_add_tree(studio.sources, kind, tree, &error);
    put_failure(status, &error);
}

void EXPORTED(list_albedos)(void)
{
    lumat_names albedos;
    put_failure(lumat_sources_albedos(studio.sources, &albedos), NULL);
    for (size_t i = 0; i < albedos.count; i++) {
        host_begin("albedos");
        host_text("name", albedos.names[i]);
        host_end();
    }
    free(albedos.names);
}

/* Rules */

/* From now on, what a texture lacks is derived. Rules with a mistake leave the last ones in use. */
void EXPORTED(use_rules)(const char *text, size_t size)
{
    lumat_rules *rules = NULL;
    lumat_deriver *deriver = NULL;
    lumat_error error = {0};
    lumat_status status = lumat_rules_create(NULL, &rules);
    if (status == LUMAT_OK)
        status = lumat_rules_add(rules, "rules.txt", text, size, &reporter);
    const lumat_deriver_options options = {sizeof options, .sources = studio.sources,
                                           .rules = rules};
    if (status == LUMAT_OK)
        status = lumat_deriver_create(&options, &deriver, &error);
    if (status != LUMAT_OK) {
        lumat_rules_destroy(rules);
        put_failure(status, &error);
        return;
    }
    forget_deriver();
    lumat_rules_destroy(studio.rules);
    studio.rules = rules;
    studio.deriver = deriver;
    lumat_deriver_attach(deriver);
    lumat_invalidate(studio.context, NULL);
}

static void put_own_file(void *user, const lumat_candidate *candidate)
{
    if (!candidate->chosen)
        return;
    lumat_bitmap *planes = user;
    lumat_bytes bytes;
    if (lumat_tree_read(candidate->tree, candidate->entry, &bytes, NULL) != LUMAT_OK)
        return;
    lumat_decode_image(bytes.data, bytes.size,
                       candidate->plane == LUMAT_ALBEDO ? LUMAT_DECODE_ALBEDO : LUMAT_DECODE_DATA,
                       0, &planes[candidate->plane], NULL, NULL);
    free(bytes.data);
    host_begin("files");
    host_number("plane", candidate->plane);
    host_text("path", candidate->entry->path);
    host_end();
}

/* A texture's own files, and why what it lacks is derived as it is. */
void EXPORTED(describe_texture)(const char *name)
{
    lumat_bitmap own[LUMAT_PLANE_COUNT] = {{0}};
    lumat_sources_trace(studio.sources, name, false, put_own_file, own);
    put_image("albedo", lumat_bitmap_image(own[LUMAT_ALBEDO]));
    lumat_derived *derived = NULL;
    lumat_error error = {0};
    if (own[LUMAT_ALBEDO].rgba)
        put_failure(lumat_deriver_texture(studio.deriver, name, own, &derived, &error), &error);
    for (size_t i = 0; derived && i < derived->reason_count; i++) {
        const lumat_reason *reason = &derived->reasons[i];
        host_begin("reasons");
        host_text("key", reason->key);
        host_text("value", reason->value);
        host_text("where", reason->where);
        host_text("fact", reason->fact);
        host_number("line",
                    reason->rule && !reason->rule->built_in ? (double)reason->rule->line : 0);
        host_end();
    }
    lumat_derived_free(derived);
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        free(own[i].rgba);
}

static lumat_status hand_over(void *user, const lumat_file *file)
{
    (void)user;
    host_file(file->path, file->data, file->size);
    return LUMAT_OK;
}

static void tell_progress(void *user, const lumat_derived_texture *texture, size_t index,
                          size_t count)
{
    (void)user;
    (void)texture;
    host_progress(index + 1, count);
}

void EXPORTED(derive_all)(void)
{
    lumat_sink *sink = NULL;
    lumat_error error = {0};
    lumat_status status = lumat_sink_callback(hand_over, NULL, &sink);
    const lumat_derive_job job = {sizeof job, .report = &reporter, .done = tell_progress};
    if (status == LUMAT_OK)
        status = lumat_derive_all(studio.deriver, &job, sink, NULL, &error);
    lumat_sink_close(sink);
    put_failure(status, &error);
}

/* Expressions */

static void put_material(const lumat_material *material)
{
    static const char *const keys[] = {"albedo", "normal", "specular"};
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        put_image(keys[i], lumat_material_plane(material, (lumat_plane)i));
    lumat_image albedo = lumat_material_plane(material, LUMAT_ALBEDO);
    const lumat_preview_layer layer = {material,
                                       .frames = lumat_square_frames(albedo.width, albedo.height)};
    const lumat_preview_subject subject = lumat_preview_plain(NULL, layer);
    host_number("frames", layer.frames.rows);
    host_number("frameMs", lumat_page_frame_ms(&layer));
    host_number("depth", lumat_layer_depth(&layer));
    host_number("sheer", lumat_has_partial_alpha(albedo));
    host_number("sprite", lumat_is_sprite(&subject));
}

/* `tint` is empty, a colour, or a palette's expression. */
static lumat_status apply_tint(lumat_material **material, const char *tint, uint8_t param2)
{
    lumat_colour colour;
    lumat_status status = LUMAT_OK;
    if (!lumat_parse_colour(tint, strlen(tint), &colour)) {
        lumat_material *palette = NULL;
        status = lumat_bake(studio.context, tint, strlen(tint), NULL, &palette);
        colour = lumat_palette_colour(lumat_material_plane(palette, LUMAT_ALBEDO), param2);
        lumat_release(palette);
    }
    lumat_material *plain = *material;
    *material = NULL;
    if (status == LUMAT_OK)
        status = lumat_tint(studio.context, plain, colour, material);
    lumat_release(plain);
    return status;
}

void EXPORTED(bake)(const char *text, size_t length, const char *tint, uint8_t param2)
{
    lumat_material *material = NULL;
    lumat_status status = lumat_bake(studio.context, text, length, &reporter, &material);
    if (status == LUMAT_OK && tint[0])
        status = apply_tint(&material, tint, param2);
    if (status == LUMAT_OK)
        put_material(material);
    put_failure(status, NULL);
    lumat_release(material);
}

/* Hands no pixels over, so that its time can be compared with a native bake's. */
void EXPORTED(bake_unseen)(const char *text, size_t length)
{
    lumat_material *material = NULL;
    put_failure(lumat_bake(studio.context, text, length, NULL, &material), NULL);
    lumat_release(material);
}

/* The albedo that a step leaves, in a square of STEP_PICTURE_SIDE or less. */
void EXPORTED(picture_of_step)(const char *text, size_t length, size_t number)
{
    uint8_t rgba[sizeof(texel) * STEP_PICTURE_SIDE * STEP_PICTURE_SIDE];
    lumat_material *material = NULL;
    if (lumat_bake_step(studio.context, text, length, number, &material) != LUMAT_OK)
        return;
    lumat_image albedo = lumat_material_plane(material, LUMAT_ALBEDO);
    uint32_t shrink = (MAX(albedo.width, albedo.height) - 1) / STEP_PICTURE_SIDE + 1;
    lumat_image small = {rgba, MAX(albedo.width / shrink, 1), MAX(albedo.height / shrink, 1)};
    if (lumat_resample(LUMAT_ALBEDO, albedo, rgba, small.width, small.height) == LUMAT_OK)
        put_image("picture", small);
    lumat_release(material);
}

static void put_step(void *user, const lumat_step *step)
{
    (void)user;
    host_begin("steps");
    host_text("action", step->action);
    host_text("companions", step->companions);
    host_text("file", step->file);
    host_number("offset", (double)step->offset);
    host_number("length", (double)step->length);
    host_number("depth", step->depth);
    host_number("width", step->width);
    host_number("height", step->height);
    host_end();
}

void EXPORTED(explain)(const char *text, size_t length)
{
    put_failure(lumat_explain(studio.context, text, length, &reporter, put_step, NULL), NULL);
}
