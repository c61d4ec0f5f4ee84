#include "pack/package/package.h"

#include "base/ordered.h"
#include "core/context.h"
#include "image/png_small.h"
#include "pack/check/texels.h"
#include "pack/conf.h"
#include "pack/findings.h"
#include "pack/paths.h"

#include <stdlib.h>
#include <string.h>

enum { CONTENTDB_MEGABYTES = 100, CONTENTDB_UNPACKED_MEGABYTES = 300 };

const char *lumat_package_omits(const package *p, const lumat_tree_entry *entry)
{
    static const char *const working[] = {".xcf",      ".psd",      ".kra",       ".ora",    ".ase",
                                          ".aseprite", ".pdn",      ".blend",     ".blend1", ".bak",
                                          "~",         "thumbs.db", "desktop.ini"};
    if (strcmp(entry->path, ".cdb.json") == 0)
        return NULL;
    /* A mod's code may load files from a folder that starts with _. */
    bool is_hidden = entry->path[0] == '.' || strstr(entry->path, "/.");
    if (is_hidden || (!p->kind->marker && lumat_is_hidden(entry)))
        return "its name or its folder's marks it as hidden";
    if (lumat_tree_find(p->tree, entry->path) != entry)
        return "the zip has an earlier file of this path";
    if (strcmp(entry->path, "description.txt") == 0)
        return "ContentDB takes a description only from the .conf file";
    if (lumat_is_archive(entry->name))
        return "it is an archive";
    for (size_t i = 0; i < COUNT_OF(working); i++)
        if (lumat_ends_folded(entry->name, strlen(entry->name), working[i]))
            return "it is a working file";
    return NULL;
}

/* Passes findings on, and counts those that stop the packaging. */
typedef struct gate {
    const package *package;
    const lumat_reporter *next;
    size_t stoppers;
} gate;

static void pass_and_count(void *user, const lumat_diagnostic *diagnostic)
{
    gate *g = user;
    const lumat_package_options *o = &g->package->options;
    if (lumat_check_ignores(
            &(lumat_check_options){.ignored = o->ignored, .ignored_count = o->ignored_count},
            diagnostic->code))
        return;
    g->stoppers += diagnostic->severity >= (o->strict ? LUMAT_WARNING : LUMAT_ERROR);
    if (g->next && g->next->report)
        g->next->report(g->next->user, diagnostic);
}

static lumat_status require_luanti_layout(const lumat_tree *tree, lumat_error *error)
{
    bool has_content = false;
    const lumat_tree_entry *entry;
    for (size_t i = 0; (entry = lumat_tree_at(tree, i)); i++) {
        if (lumat_is_hidden(entry))
            continue;
        if (strcmp(entry->name, "pack.mcmeta") == 0 ||
            lumat_ends_with(entry->name, TEXTURE_SET_ENDING))
            return FAIL(error, LUMAT_BAD_INPUT, "%s is a pack for Minecraft; import it first",
                        lumat_tree_root(tree));
        has_content |= lumat_image_extension(entry->name) || lumat_ends_with(entry->name, ".lua") ||
                       strcmp(entry->name, "override.txt") == 0;
    }
    return has_content ? LUMAT_OK
                       : FAIL(error, LUMAT_BAD_INPUT, "there are no textures in %s%s",
                              lumat_tree_root(tree), lumat_why_no_images(tree));
}

static lumat_status prepare(package *p, gate *g, lumat_error *error)
{
    const lumat_reporter report = {pass_and_count, g};
    const lumat_check_options checking = {sizeof checking, p->options.runner, p->options.max_memory,
                                          .beneath = p->options.beneath};
    lumat_status status = require_luanti_layout(p->tree, error);
    if (status == LUMAT_OK)
        status = lumat_check_tree(p->tree, NULL, &checking, &report, NULL, error);
    if (status != LUMAT_OK)
        return status;
    lumat_describe_package(p);
    lumat_provide_screenshot(p);
    const lumat_tree_entry *entry;
    for (size_t i = 0; (entry = lumat_tree_at(p->tree, i)); i++)
        if (lumat_package_omits(p, entry))
            NOTE(&p->notes, LUMAT_NOTE, "not-used", entry->path, "%s",
                 lumat_package_omits(p, entry));
    if (!lumat_notes_send(&p->notes, &report, NULL))
        return OUT_OF_MEMORY(error);
    return g->stoppers ? FAIL(error, LUMAT_BAD_INPUT, "nothing is packaged, because of %zu error%s",
                              g->stoppers, g->stoppers == 1 ? "" : "s")
                       : LUMAT_OK;
}

typedef struct writer {
    const package *package;
    lumat_package_totals totals;
    uint64_t unpacked_bytes;
    lumat_status status;
    lumat_error *error;
} writer;

static bool put(writer *w, const char *path, const void *data, size_t size)
{
    if (w->status != LUMAT_OK || !data)
        return w->status == LUMAT_OK;
    char *inside = lumat_printed("%s/%s", w->package->name, path);
    w->status = inside ? lumat_sink_write(w->package->sink, inside, data, size, w->error)
                       : OUT_OF_MEMORY(w->error);
    w->totals.files += w->status == LUMAT_OK;
    w->unpacked_bytes += size;
    free(inside);
    return w->status == LUMAT_OK;
}

typedef struct packed_file {
    lumat_bytes bytes;
    lumat_status status;
    lumat_error error;
} packed_file;

static bool is_png(const lumat_tree_entry *entry)
{
    return lumat_ends_folded(entry->name, strlen(entry->name), ".png");
}

static size_t pack_file(void *user, size_t index, void *result)
{
    const package *p = ((const writer *)user)->package;
    const lumat_tree_entry *entry = lumat_tree_at(p->tree, index);
    packed_file *file = result;
    if (lumat_package_omits(p, entry) || strcmp(entry->path, p->kind->conf) == 0)
        return 0;
    file->status = lumat_tree_read(p->tree, entry, &file->bytes, &file->error);
    lumat_bytes smaller = {0};
    /* An image that cannot be read got past the check only because the caller let it. */
    if (file->status == LUMAT_OK && is_png(entry) &&
        lumat_shrink_png(file->bytes.data, file->bytes.size, p->options.max_memory, &smaller,
                         &file->error) == LUMAT_NO_MEMORY)
        file->status = LUMAT_NO_MEMORY;
    if (smaller.data) {
        free(file->bytes.data);
        file->bytes = smaller;
    }
    return file->bytes.size;
}

static bool put_file(void *user, size_t index, void *result)
{
    writer *w = user;
    const lumat_tree_entry *entry = lumat_tree_at(w->package->tree, index);
    packed_file *file = result;
    if (w->status == LUMAT_OK && file->status != LUMAT_OK)
        w->status = FAIL(w->error, file->status, "%s", file->error.message);
    if (file->bytes.data && is_png(entry)) {
        w->totals.png_bytes_before += entry->size;
        w->totals.png_bytes_after += file->bytes.size;
    }
    bool goes_on = put(w, entry->path, file->bytes.data, file->bytes.size);
    free(file->bytes.data);
    return goes_on;
}

static void write_package(writer *w)
{
    const package *p = w->package;
    const ordered_jobs jobs = {lumat_tree_count(p->tree), sizeof(packed_file), pack_file, put_file,
                               w};
    if (lumat_sink_guard(p->sink, p->tree) != LUMAT_OK ||
        (p->options.beneath && lumat_sink_guard_sources(p->sink, p->options.beneath) != LUMAT_OK) ||
        !lumat_run_in_order(p->options.runner, &jobs))
        w->status = OUT_OF_MEMORY(w->error);
    put(w, p->kind->conf, p->conf.data, p->conf.size);
    put(w, ".cdb.json", p->listing.data, p->listing.size);
    put(w, "LICENSE.txt", p->licence_copy.data, p->licence_copy.size);
    put(w, "screenshot.png", p->screenshot.data, p->screenshot.size);
}

static void review_size(const writer *w, const lumat_reporter *report)
{
    if (w->totals.png_bytes_after >> 20 >= CONTENTDB_MEGABYTES)
        lumat_report(report, LUMAT_WARNING, "too-large", NULL,
                     "its PNGs alone pass the %d MB that ContentDB takes", CONTENTDB_MEGABYTES);
    else if (w->unpacked_bytes >> 20 >= CONTENTDB_UNPACKED_MEGABYTES)
        lumat_report(report, LUMAT_WARNING, "too-large", NULL,
                     "unpacked, it passes the %d MB that ContentDB takes",
                     CONTENTDB_UNPACKED_MEGABYTES);
}

lumat_status lumat_package(lumat_tree *tree, lumat_sink *sink, const lumat_package_options *options,
                           const lumat_reporter *report, lumat_package_totals *totals,
                           lumat_error *error)
{
    package p = {.tree = tree, .sink = sink};
    if (!tree || !sink || (options && !lumat_copy_options(&p.options, sizeof p.options, options)) ||
        (p.options.name && !lumat_is_mod_name(p.options.name)))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    gate g = {&p, .next = report};
    writer w = {&p, .status = prepare(&p, &g, error), .error = error};
    if (w.status == LUMAT_OK)
        write_package(&w);
    if (w.status == LUMAT_OK)
        review_size(&w, &(lumat_reporter){pass_and_count, &g});
    if (totals)
        *totals = w.totals;
    free(p.name);
    free(p.conf.data);
    free(p.listing.data);
    free(p.licence_copy.data);
    free(p.screenshot.data);
    return w.status;
}
