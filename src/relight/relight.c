/* The job: writes the pack, the shader and the settings that turn both on. */
#include "base/settings.h"
#include "relight/folder.h"
#include "relight/shader.h"
#include "relight/tiles.h"
#include "store/merge.h"
#include "store/names.h"

#include <stdlib.h>
#include <string.h>

#define OVERRIDES "pack/override.txt"
#define OVERRIDES_BEGIN "# lumat relight rewrites from here"
#define OVERRIDES_END "# lumat relight rewrites up to here"

typedef struct writing {
    const lumat_relight_job *job;
    relit_folder folder;
    buffer overrides;
    lumat_relight_totals totals;
    lumat_error *error;
} writing;

/* A client takes one pack, so the others' art is copied into this one. */
static lumat_status copy_art(writing *w, lumat_tree *pack)
{
    lumat_status status = LUMAT_OK;
    for (size_t i = 0; status == LUMAT_OK && i < lumat_tree_count(pack); i++) {
        const lumat_tree_entry *entry = lumat_tree_at(pack, i);
        if (entry->escapes || !entry->name[lumat_stem_length(entry->name)] ||
            strpbrk(entry->name, "\r\n") || lumat_is_menu_picture(entry) ||
            lumat_sources_role(w->job->sources, entry->name) != LUMAT_ROLE_ALBEDO)
            continue;
        lumat_bytes bytes = {0};
        status = lumat_tree_read(pack, entry, &bytes, w->error);
        if (status == LUMAT_OK)
            lumat_relit_folder_add(&w->folder, RELIT_ART, entry->name, bytes);
        free(bytes.data);
    }
    return status;
}

static lumat_status copy_overrides(writing *w, lumat_tree *pack)
{
    for (size_t i = 0; i < lumat_tree_count(pack); i++) {
        const lumat_tree_entry *entry = lumat_tree_at(pack, i);
        if (entry->escapes || strcmp(entry->name, "override.txt") != 0)
            continue;
        lumat_bytes bytes;
        lumat_status status = lumat_tree_read(pack, entry, &bytes, w->error);
        if (status != LUMAT_OK)
            return status;
        const char *text = (const char *)bytes.data;
        if (strstr(text, OVERRIDES_BEGIN))
            status = FAIL(w->error, LUMAT_BAD_INPUT,
                          "%s is a relit pack; use the pack that it was made from",
                          lumat_tree_root(pack));
        else if (!memchr(bytes.data, 0, bytes.size))
            lumat_buffer_print(&w->overrides, "%s\n", text);
        free(bytes.data);
        if (status != LUMAT_OK)
            return status;
    }
    return LUMAT_OK;
}

/* Of art, the first to be copied wins; of overrides, the last. */
static lumat_status copy_packs(writing *w)
{
    lumat_status status = LUMAT_OK;
    lumat_source_kind kind;
    lumat_tree *tree;
    size_t count = 0;
    for (; status == LUMAT_OK && (tree = lumat_sources_tree(w->job->sources, count, &kind));
         count++)
        if (kind == LUMAT_PACK)
            status = copy_art(w, tree);
    while (status == LUMAT_OK && count-- > 0)
        if ((tree = lumat_sources_tree(w->job->sources, count, &kind)) && kind == LUMAT_PACK)
            status = copy_overrides(w, tree);
    return status;
}

static void add_carriers(writing *w, const relit_tiles *tiles)
{
    for (size_t i = 0; i < tiles->count; i++) {
        const relit_tile *tile = &tiles->items[i];
        if (tile->why_plain) {
            buffer users = {0};
            lumat_describe_users(&users, tile->source->expression, tile->users.items,
                                 tile->users.count);
            lumat_report(w->job->report, LUMAT_NOTE, "left-plain", NULL, "%s: left plain, as %s",
                         users.failed ? "a tile" : users.data, tile->why_plain);
            free(users.data);
            w->totals.left_plain++;
            continue;
        }
        if (tile->is_inline ||
            lumat_relit_folder_add(&w->folder, RELIT_PACK, tile->file, tile->png)) {
            ++*(tile->plan.kind == CARRIER_STEPS ? &w->totals.steps : &w->totals.maps);
            w->totals.texture_memory += lumat_carrier_memory(tile->size);
        }
    }
}

/* One line for each of the node's carriers. */
static void override_node(writing *w, const relit_tiles *tiles, const lumat_item *node)
{
    const relit_tile *slots[LUMAT_INVENTORY];
    for (size_t slot = 0; slot < LUMAT_INVENTORY; slot++)
        slots[slot] = lumat_relit_tile(tiles, node, slot);
    bool is_relit = false;
    for (size_t first = 0; first < LUMAT_INVENTORY; first++) {
        const relit_tile *tile = slots[first];
        if (!tile)
            continue;
        lumat_buffer_print(&w->overrides, "%s", node->name);
        for (size_t slot = first; slot < LUMAT_INVENTORY; slot++)
            if (slots[slot] == tile) {
                lumat_buffer_print(&w->overrides, "%c%s", slot == first ? ' ' : ',',
                                   lumat_slot_name((lumat_slot)slot));
                slots[slot] = NULL;
            }
        lumat_buffer_print(&w->overrides, " %s\n", tile->override);
        is_relit = true;
    }
    w->totals.nodes++;
    w->totals.relit_nodes += is_relit;
}

/* What people have added outside the two marks goes last, where it wins. */
static lumat_status keep_own_overrides(writing *w)
{
    lumat_bytes before;
    lumat_status status = lumat_sink_read(w->folder.sink, OVERRIDES, &before, w->error);
    if (status != LUMAT_OK || !before.data)
        return status;
    const char *text = lumat_after_bom((text_part){(const char *)before.data, before.size}).start;
    const char *begin = strstr(text, OVERRIDES_BEGIN);
    const char *end = begin ? strstr(begin, OVERRIDES_END) : NULL;
    if (end) {
        lumat_buffer_add(&w->overrides, text, (size_t)(begin - text));
        text = end + strcspn(end, "\n");
        text += *text == '\n';
    } else if (begin) {
        status = FAIL(w->error, LUMAT_BAD_INPUT, "%s/" OVERRIDES " has lost its line \"%s\"",
                      w->job->folder, OVERRIDES_END);
    }
    lumat_buffer_add(&w->overrides, text, strlen(text));
    free(before.data);
    return status;
}

static lumat_status add_text(writing *w, const char *path, buffer *text)
{
    bool failed = text->failed;
    if (!failed)
        lumat_batch_add(w->folder.batch, path, text->data, text->size);
    free(text->data);
    *text = (buffer){0};
    return failed ? OUT_OF_MEMORY(w->error) : LUMAT_OK;
}

static lumat_status add_pack(writing *w, const relit_tiles *tiles)
{
    lumat_buffer_print(&w->overrides, OVERRIDES_BEGIN "\n");
    lumat_status status = w->job->sources ? copy_packs(w) : LUMAT_OK;
    if (status == LUMAT_OK)
        add_carriers(w, tiles);
    const lumat_item *node;
    for (size_t i = 0; (node = lumat_game_item(w->job->game, i)); i++)
        if (lumat_is_visible_node(node))
            override_node(w, tiles, node);
    lumat_buffer_print(&w->overrides, OVERRIDES_END "\n");
    if (status == LUMAT_OK)
        status = keep_own_overrides(w);
    static const char about[] = "title = Relit by lumat\n";
    lumat_batch_merge(w->folder.batch, "pack/texture_pack.conf", LUMAT_MERGE_SETTINGS, about,
                      strlen(about));
    return status == LUMAT_OK ? add_text(w, OVERRIDES, &w->overrides) : status;
}

/* The paths follow the folder. Every other line that is there stays. */
static lumat_status add_settings(writing *w)
{
    /* The client tells its shaders where the sun is only while shadows are on. */
    static const char switches[] = "enable_shaders = true\nenable_dynamic_shadows = true\n";
    lumat_bytes before;
    lumat_status status = lumat_sink_read(w->folder.sink, RELIT_SETTINGS, &before, w->error);
    if (status != LUMAT_OK)
        return status;
    buffer paths = {0};
    lumat_buffer_print(&paths, "texture_path = %s/" RELIT_PACK "\nshader_path = %s/shaders\n",
                       w->job->folder, w->job->folder);
    const text_part own = {paths.data, paths.size};
    text_part rest =
        lumat_after_bom((text_part){before.data ? (char *)before.data : "", before.size});
    if (memchr(rest.start, 0, rest.length))
        status =
            FAIL(w->error, LUMAT_BAD_INPUT,
                 "%s/" RELIT_SETTINGS " is UTF-16 or not text; save it as UTF-8", w->job->folder);
    buffer kept = {.failed = paths.failed};
    lumat_buffer_add(&kept, own.start, own.length);
    setting found;
    for (text_part line; !kept.failed && lumat_take_line(&rest, &line);)
        if (!lumat_take_setting(&(text_part){line.start, line.length}, &found) ||
            !lumat_find_setting(own, found.key, &found))
            lumat_buffer_print(&kept, "%.*s\n", (int)line.length, line.start);
    buffer text = {.failed = kept.failed};
    if (!kept.failed)
        lumat_merge_text(LUMAT_MERGE_SETTINGS, (text_part){kept.data, kept.size},
                         (text_part){switches, strlen(switches)}, &text);
    free(before.data);
    free(paths.data);
    free(kept.data);
    lumat_status added = add_text(w, RELIT_SETTINGS, &text);
    return status == LUMAT_OK ? added : status;
}

static lumat_status add_files(writing *w, const relit_tiles *tiles)
{
    const lumat_relight_job *job = w->job;
    lumat_status status = add_pack(w, tiles);
    buffer text = {0};
    if (status == LUMAT_OK) {
        lumat_shader_write(&text, job->client_shader,
                           job->strengths ? *job->strengths : (lumat_strengths){1, 1, 1, 1, 1},
                           w->totals.maps != 0);
        status = add_text(w, RELIT_SHADER, &text);
    }
    return status == LUMAT_OK ? add_settings(w) : status;
}

static bool is_strength(float value)
{
    return value >= 0 && value <= LUMAT_MAX_STRENGTH;
}

static lumat_status check_job(const lumat_relight_job *job, lumat_error *error)
{
    const lumat_strengths *s = job->strengths;
    if (!job->game || !job->baking || !job->client_shader || !job->folder)
        return FAIL(error, LUMAT_BAD_ARGUMENT,
                    "relighting needs a game, options for baking, a client's shader and a folder");
    if (strpbrk(job->folder, "\r\n"))
        return FAIL(error, LUMAT_BAD_ARGUMENT,
                    "the folder's path has a line break, which a setting cannot hold");
    if (s && !(is_strength(s->relief) && is_strength(s->gloss) && is_strength(s->glow) &&
               is_strength(s->parallax) && is_strength(s->warmth)))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "a strength runs from 0 to 4");
    lumat_error why;
    if (lumat_shader_fits(job->client_shader, &why) != LUMAT_OK)
        return FAIL(error, LUMAT_BAD_INPUT, "this client's node shader cannot be relit: %s",
                    why.message);
    return LUMAT_OK;
}

lumat_status lumat_relight(const lumat_relight_job *given, lumat_sink *sink,
                           lumat_relight_totals *totals, lumat_error *error)
{
    lumat_relight_job job = {0};
    if (!given || !sink)
        return FAIL(error, LUMAT_BAD_ARGUMENT, "relighting needs a job and a sink");
    memcpy(&job, given, MIN(given->struct_size, sizeof job));
    lumat_status status = check_job(&job, error);
    if (status != LUMAT_OK)
        return status;
    if (job.sources && lumat_sink_guard_sources(sink, job.sources) != LUMAT_OK)
        return OUT_OF_MEMORY(error);
    relit_tiles tiles = {0};
    writing w = {.job = &job, .error = error};
    status = lumat_relit_folder_open(&w.folder, sink, &job, error);
    if (status == LUMAT_OK)
        status = lumat_make_carriers(&job, &tiles, error);
    if (status == LUMAT_OK)
        status = add_files(&w, &tiles);
    if (status == LUMAT_OK)
        status = lumat_relit_folder_commit(&w.folder, error);
    if (totals)
        *totals = w.totals;
    free(w.overrides.data);
    lumat_relit_folder_close(&w.folder);
    lumat_free_carriers(&tiles);
    return status;
}
