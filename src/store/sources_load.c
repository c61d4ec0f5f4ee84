/* Answers the core's requests from the sources, and tells why each file was chosen. */
#include "store/sources.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

lumat_status lumat_located_decode(located file, lumat_plane plane, uint64_t max_bytes,
                                  lumat_bitmap *out, lumat_error *error)
{
    lumat_bytes bytes;
    *out = (lumat_bitmap){0};
    lumat_status status = lumat_tree_read(file.tree, file.entry, &bytes, error);
    if (status != LUMAT_OK)
        return status;
    lumat_decoding decoding = plane == LUMAT_ALBEDO ? LUMAT_DECODE_ALBEDO : LUMAT_DECODE_DATA;
    lumat_error cause;
    status = lumat_decode_image(bytes.data, bytes.size, decoding, max_bytes, out, NULL, &cause);
    free(bytes.data);
    if (status != LUMAT_OK)
        lumat_set_error(error, "%s/%s: %s", lumat_tree_root(file.tree), file.entry->path,
                        cause.message);
    return status;
}

/* The decoders read a limit of 0 as the default one. */
static uint64_t budget_of(const lumat_request *request)
{
    return MAX(lumat_request_budget(request), 1);
}

static bool is_fatal(lumat_status status)
{
    return status == LUMAT_OVER_LIMIT || status == LUMAT_NO_MEMORY;
}

/* Returns whether it refused the file, which is then never read. */
static bool refuse_if_large(const lumat_sources *sources, lumat_request *request, located file)
{
    if (!file.tree || file.entry->size <= sources->options.max_file_bytes)
        return false;
    lumat_error error;
    lumat_set_error(&error, "%s/%s is over the file size limit of %" PRIu64 " bytes",
                    lumat_tree_root(file.tree), file.entry->path, sources->options.max_file_bytes);
    lumat_request_report(request, LUMAT_ERROR, "limit-file-bytes", error.message);
    return true;
}

/* Hands over a decoded plane, or says why there is none. A bad file does not stop the bake. */
static lumat_status answer(lumat_request *request, lumat_plane plane, lumat_status decoded,
                           lumat_bitmap bitmap, const lumat_error *error)
{
    if (decoded == LUMAT_OK)
        return lumat_lend(request, plane, lumat_bitmap_image(bitmap), free, bitmap.rgba);
    const char *code = decoded == LUMAT_OVER_LIMIT ? "limit-memory" : "unreadable";
    lumat_request_report(request, LUMAT_ERROR, code, error->message);
    return is_fatal(decoded) ? decoded : LUMAT_OK;
}

/* Which tier gives each plane, and the albedo if it was decoded. */
typedef struct choice {
    uint8_t has[MOST_TIERS];
    int tiers[LUMAT_PLANE_COUNT];
    lumat_status status;
    lumat_bitmap albedo;
    lumat_error error;
} choice;

/* As in Luanti, an albedo that does not decode gives way to the next tier's, but a pack's never to
 * the base pack's: a client looks there only for a file that its pack lacks. */
static void choose_and_decode(const lumat_sources *sources, const char *name, choice *c,
                              lumat_request *request)
{
    for (;;) {
        int failed = c->tiers[LUMAT_ALBEDO];
        located file = lumat_tier_find(&sources->tiers[failed], name, LUMAT_ALBEDO);
        c->status = lumat_located_decode(file, LUMAT_ALBEDO,
                                         request ? budget_of(request) : sources->options.max_memory,
                                         &c->albedo, &c->error);
        if (c->status == LUMAT_OK || is_fatal(c->status))
            return;
        for (size_t i = 0; i < sources->tier_count; i++)
            if (i == (size_t)failed ||
                (sources->tiers[failed].kind == LUMAT_PACK && sources->tiers[i].kind == LUMAT_BASE))
                c->has[i] &= (uint8_t) ~(1U << LUMAT_ALBEDO);
        lumat_choose_tiers(c->has, sources->tier_count, sources->options.companions, c->tiers);
        if (c->tiers[LUMAT_ALBEDO] < 0)
            return;
        lumat_set_error(&c->error, "%s; a lower source's file is used", c->error.message);
        if (request)
            lumat_request_report(request, LUMAT_NOTE, "unreadable-skipped", c->error.message);
    }
}

static void choose(const lumat_sources *sources, const char *name, choice *c)
{
    lumat_sources_survey(sources, name, c->has);
    lumat_choose_tiers(c->has, sources->tier_count, sources->options.companions, c->tiers);
    c->albedo = (lumat_bitmap){0};
}

static lumat_status load_companion(lumat_request *request, located file, lumat_plane plane,
                                   lumat_bitmap *size)
{
    lumat_error error;
    lumat_status status = lumat_located_decode(file, plane, budget_of(request), size, &error);
    return answer(request, plane, status, *size, &error);
}

/* The white albedo takes the size of the first companion. */
static lumat_status load_orphans(const lumat_sources *sources, lumat_request *request)
{
    lumat_bitmap white = {0};
    for (int i = LUMAT_NORMAL; i < LUMAT_PLANE_COUNT; i++) {
        located file = lumat_sources_find(sources, lumat_request_name(request), (lumat_plane)i);
        lumat_bitmap size = {0};
        lumat_status status =
            file.tree ? load_companion(request, file, (lumat_plane)i, &size) : LUMAT_OK;
        if (status != LUMAT_OK)
            return status;
        if (!white.width)
            white = size;
    }
    size_t bytes = sizeof(texel) * white.width * white.height;
    if (bytes == 0)
        return LUMAT_OK;
    if (bytes > lumat_request_budget(request))
        return LUMAT_OVER_LIMIT;
    white.rgba = malloc(bytes);
    if (!white.rgba)
        return LUMAT_NO_MEMORY;
    memset(white.rgba, 255, bytes);
    return lumat_lend(request, LUMAT_ALBEDO, lumat_bitmap_image(white), free, white.rgba);
}

/* The given planes have been lent already, and last until the request ends. */
static lumat_status complete(const lumat_sources *sources, lumat_request *request,
                             const lumat_bitmap given[LUMAT_PLANE_COUNT])
{
    lumat_bitmap planes[LUMAT_PLANE_COUNT];
    memcpy(planes, given, sizeof planes);
    lumat_error error = {"its companions could not be made"};
    lumat_status made =
        sources->complete(sources->complete_user, lumat_request_name(request), planes, &error);
    lumat_status status =
        made == LUMAT_OK ? LUMAT_OK : answer(request, LUMAT_NORMAL, made, planes[0], &error);
    for (int i = LUMAT_NORMAL; i < LUMAT_PLANE_COUNT; i++)
        if (planes[i].rgba != given[i].rgba && made == LUMAT_OK && status == LUMAT_OK)
            status = answer(request, (lumat_plane)i, LUMAT_OK, planes[i], NULL);
        else if (planes[i].rgba != given[i].rgba)
            free(planes[i].rgba);
    return status;
}

static lumat_status load(void *user, lumat_request *request)
{
    const lumat_sources *sources = user;
    const char *name = lumat_request_name(request);
    choice c;
    choose(sources, name, &c);
    if (c.tiers[LUMAT_ALBEDO] < 0)
        return sources->options.white_orphans ? load_orphans(sources, request) : LUMAT_OK;
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        if (c.tiers[i] >= 0 && lumat_request_wants(request, (lumat_plane)i) &&
            refuse_if_large(sources, request,
                            lumat_tier_find(&sources->tiers[c.tiers[i]], name, (lumat_plane)i)))
            return LUMAT_OVER_LIMIT;
    choose_and_decode(sources, name, &c, request);
    lumat_status status = answer(request, LUMAT_ALBEDO, c.status, c.albedo, &c.error);
    lumat_bitmap planes[LUMAT_PLANE_COUNT] = {c.albedo};
    bool lacks_one = false;
    for (int i = LUMAT_NORMAL; i < LUMAT_PLANE_COUNT && status == LUMAT_OK; i++) {
        lumat_plane plane = (lumat_plane)i;
        if (!lumat_request_wants(request, plane))
            continue;
        lacks_one |= c.tiers[i] < 0;
        if (c.tiers[i] >= 0)
            status =
                load_companion(request, lumat_tier_find(&sources->tiers[c.tiers[i]], name, plane),
                               plane, &planes[i]);
    }
    return status == LUMAT_OK && c.status == LUMAT_OK && lacks_one && sources->complete
               ? complete(sources, request, planes)
               : status;
}

void lumat_sources_complete_with(lumat_sources *sources, lumat_completer *completer, void *user)
{
    sources->complete = completer;
    sources->complete_user = user;
}

static lumat_status decode(void *user, lumat_request *request, const uint8_t *bytes, size_t size)
{
    (void)user;
    lumat_bitmap bitmap;
    lumat_error error;
    lumat_status status = lumat_decode_image(bytes, size, LUMAT_DECODE_ALBEDO, budget_of(request),
                                             &bitmap, NULL, &error);
    if (status != LUMAT_OK)
        lumat_set_error(&error, "the image in [png: %s", error.message);
    return answer(request, LUMAT_ALBEDO, status, bitmap, &error);
}

void lumat_sources_attach(lumat_sources *sources, lumat_options *options)
{
    options->load = load;
    options->decode = decode;
    options->user = sources;
}

static const char *reason_for(const choice *c, int plane, int tier, lumat_source_kind kind)
{
    int albedo = c->tiers[LUMAT_ALBEDO];
    if (!(c->has[tier] >> plane & 1))
        return kind == LUMAT_BASE && plane == LUMAT_ALBEDO
                   ? "it, or a pack's file that hides it, cannot be decoded"
                   : "it cannot be decoded";
    if (c->tiers[plane] == tier) {
        if (plane == LUMAT_ALBEDO)
            return "the highest source that has it";
        if (tier == albedo)
            return "from the albedo's own tier";
        return tier < albedo ? "from a tier above the albedo's"
                             : "from a tier below the albedo's, as the policy allows";
    }
    if (c->tiers[plane] >= 0 && c->tiers[plane] < tier)
        return "a higher source has it";
    if (albedo < 0)
        return "there is no albedo";
    return tier < albedo ? "the policy takes companions only from the albedo's tier"
                         : "it is below the albedo's tier, so it was made for other art";
}

typedef void candidate_visitor(void *user, const lumat_candidate *candidate);

static void visit_shadowed(const lumat_sources *sources, const tier *t, lumat_candidate winner,
                           candidate_visitor *visit, void *user)
{
    for (size_t i = 0; i < sources->tree_count; i++) {
        lumat_tree *tree = sources->trees[i].tree;
        if (sources->trees[i].kind != t->kind || (t->kind == LUMAT_PACK && tree != winner.tree))
            continue;
        for (size_t j = 0; j < lumat_tree_count(tree); j++) {
            located file = {tree, lumat_tree_at(tree, j)};
            if (lumat_is_shadowed_by(t, file, (located){winner.tree, winner.entry}))
                visit(user, &(lumat_candidate){winner.plane, t->kind, tree, file.entry, false,
                                               "a namesake comes before it in the same tier"});
        }
    }
}

/* A companion that does not decode is left out; no lower tier's stands in for it. */
static void verify_companions(const lumat_sources *sources, const char *name, choice *c)
{
    for (int i = LUMAT_NORMAL; i < LUMAT_PLANE_COUNT; i++) {
        if (c->tiers[i] < 0)
            continue;
        lumat_bitmap bitmap;
        located file = lumat_tier_find(&sources->tiers[c->tiers[i]], name, (lumat_plane)i);
        if (lumat_located_decode(file, (lumat_plane)i, sources->options.max_memory, &bitmap,
                                 NULL) != LUMAT_OK)
            c->has[c->tiers[i]] &= (uint8_t) ~(1U << i);
        free(bitmap.rgba);
    }
}

void lumat_sources_trace(lumat_sources *sources, const char *name, bool verify,
                         candidate_visitor *visit, void *user)
{
    choice c;
    choose(sources, name, &c);
    if (verify && c.tiers[LUMAT_ALBEDO] >= 0) {
        choose_and_decode(sources, name, &c, NULL);
        verify_companions(sources, name, &c);
    }
    free(c.albedo.rgba);
    for (int plane = 0; plane < LUMAT_PLANE_COUNT; plane++)
        for (int i = 0; i < (int)sources->tier_count; i++) {
            const tier *t = &sources->tiers[i];
            located file = lumat_tier_find(t, name, (lumat_plane)plane);
            if (!file.tree)
                continue;
            bool chosen = c.tiers[plane] == i && (c.has[i] >> plane & 1);
            lumat_candidate candidate = {
                (lumat_plane)plane, t->kind, file.tree,
                file.entry,         chosen,  reason_for(&c, plane, i, t->kind)};
            visit(user, &candidate);
            if (verify)
                visit_shadowed(sources, t, candidate, visit, user);
        }
}
