/* Takes one material from its files to the sink, under each of its names. */
#include "pack/import/import.h"

#include "pack/check/texels.h"
#include "pack/findings.h"
#include "pack/texels.h"

#include <stdlib.h>
#include <string.h>

static void free_planes(plane_set *planes)
{
    for (int i = 0; i < PLANES_WITH_GLOW; i++)
        free(planes->bitmaps[i].rgba);
}

/* Those from 238 up are all drawn alike, so this changes nothing but the check's opinion. */
static void name_metals(lumat_bitmap specular)
{
    texel *texels = (texel *)specular.rgba;
    for (size_t i = 0; i < texel_count(specular); i++)
        if (texels[i].g >= LUMAT_FIRST_METAL && !lumat_named_metal(texels[i].g))
            texels[i].g = ALBEDO_METAL;
}

/* The repairs of a check. */
static void repair(const pack_import *import, material *m, const plane_set *planes)
{
    for (lumat_plane i = LUMAT_NORMAL; (int)i < LUMAT_PLANE_COUNT; i++) {
        const lumat_tree_entry *entry = m->maps[i].file.entry;
        if (!entry || !planes->bitmaps[i].rgba)
            continue;
        notes found = {0};
        const texel_review review = {&(lumat_check_options){0},
                                     &found,
                                     entry->path,
                                     i,
                                     true,
                                     .is_labpbr =
                                         !lumat_ledger_line(import, entry)->layer->is_assumed};
        lumat_review_texels(&review, planes->bitmaps[i], 0);
        for (note *n = found.items; n && n < found.items + found.count; n++) {
            if (strcmp(n->code, "unnamed-metal") == 0) {
                name_metals(planes->bitmaps[i]);
                n->repaired = true;
            }
            NOTE(&m->notes, LUMAT_NOTE, n->repaired ? "repaired" : "not-repaired", entry->path,
                 "%s: %s", n->code, n->message);
        }
        m->notes.failed |= !lumat_notes_send(&found, NULL, NULL);
    }
}

static bool shines(lumat_bitmap specular)
{
    const texel *texels = (const texel *)specular.rgba;
    for (size_t i = 0; i < texel_count(specular); i++)
        if (texels[i].g >= LUMAT_FIRST_METAL || emits(texels[i]))
            return true;
    return false;
}

static void record_files(material *m, output *as, const lumat_bytes pngs[LUMAT_PLANE_COUNT])
{
    for (lumat_plane i = 0; (int)i < LUMAT_PLANE_COUNT; i++) {
        m->files_written += pngs[i].data != NULL;
        as->planes |= (unsigned)(pngs[i].data != NULL) << i;
        if (pngs[i].size > LARGEST_MEDIA_FILE)
            NOTE(&m->notes, LUMAT_WARNING, "bad-name", lumat_material_path(m),
                 "%s%s.png is over the %d bytes that a server sends", as->stem,
                 lumat_plane_suffix(i), LARGEST_MEDIA_FILE);
    }
}

/* One that stays is warned of later, when it is known whether this import writes it. */
static void note_removal(void *user, const lumat_diagnostic *diagnostic)
{
    material *m = user;
    if (strstr(diagnostic->message, " is removed"))
        NOTE(&m->notes, LUMAT_NOTE, "stale-removed", lumat_material_path(m), "%s",
             diagnostic->message);
}

static void write_as(const pack_import *import, material *m, output *as, const plane_set *planes)
{
    lumat_bytes pngs[LUMAT_PLANE_COUNT] = {{0}};
    char *stem = lumat_printed("%s%s", import->options.mod ? "textures/" : "", as->stem);
    lumat_error error = {"it is too large for a PNG"};
    const lumat_reporter removals = {note_removal, m};
    lumat_status status = stem ? LUMAT_OK : LUMAT_NO_MEMORY;
    for (int i = 0; i < LUMAT_PLANE_COUNT && status == LUMAT_OK; i++)
        if (planes->bitmaps[i].rgba)
            status = lumat_encode_png(lumat_bitmap_image(planes->bitmaps[i]),
                                      import->options.png_level, &pngs[i]);
    if (status == LUMAT_OK) {
        lumat_batch *batch = lumat_batch_begin(import->sink);
        lumat_batch_report_to(batch, &removals);
        lumat_batch_add_material(batch, stem, pngs);
        status = lumat_batch_commit(batch, &error);
    }
    if (lumat_note_failure(&m->notes, status, "write-failed", lumat_material_path(m), &error))
        m->write_status = status;
    else
        record_files(m, as, pngs);
    as->shines = import->options.game && as->planes && shines(planes->bitmaps[LUMAT_SPECULAR]);
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        free(pngs[i].data);
    free(stem);
}

static bool copy_planes(const pack_import *import, material *m, const plane_set *from,
                        plane_set *to)
{
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        lumat_bitmap image = from->bitmaps[i];
        if (!image.rgba)
            continue;
        to->frames[i] = from->frames[i];
        to->bitmaps[i] = lumat_import_bitmap(import, m, image.width, image.height);
        if (!to->bitmaps[i].rgba)
            return false;
        memcpy(to->bitmaps[i].rgba, image.rgba, texel_count(image) * sizeof(texel));
    }
    return true;
}

static void fit_and_write(const pack_import *import, material *m, output *as, plane_set *planes)
{
    if ((!as->crop || lumat_import_crop(import, m, as->crop, planes)) &&
        lumat_import_resize(import, m, as, planes) && lumat_fit_to_game(import, m, as, planes))
        write_as(import, m, as, planes);
}

void lumat_convert_material(void *argument, size_t index)
{
    const pack_import *import = argument;
    material *m = &import->materials[index];
    if (!m->output_count)
        return;
    plane_set planes = {0};
    if (import->layers[0].layout < LUMAT_LAYOUT_BEDROCK)
        lumat_convert_companions(import, m, &planes);
    else
        lumat_compose_maps(import, m, &planes);
    if (import->options.game && !import->options.no_repairs)
        repair(import, m, &planes);
    lumat_import_animate(import, m, &planes);
    lumat_merge_glow(import, m, &planes);
    bool is_sound = !m->notes.failed && planes.bitmaps[lumat_leading_plane(&planes)].rgba;
    for (size_t i = 0; is_sound && i + 1 < m->output_count; i++) {
        plane_set copy = {0};
        if (copy_planes(import, m, &planes, &copy))
            fit_and_write(import, m, &m->outputs[i], &copy);
        free_planes(&copy);
    }
    if (is_sound)
        fit_and_write(import, m, &m->outputs[m->output_count - 1], &planes);
    free_planes(&planes);
}
