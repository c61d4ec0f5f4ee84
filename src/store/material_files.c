/* A material as three files, and what becomes of companions left from before. */
#include "store/sink.h"

#include "store/own_output.h"

#include <stdlib.h>

static bool holds_own_output(const lumat_sink *sink, const char *path, bool *known)
{
    lumat_bytes bytes;
    *known &= lumat_sink_read(sink, path, &bytes, NULL) == LUMAT_OK;
    bool is_own = lumat_is_own_file(bytes, sink->max_memory);
    free(bytes.data);
    return is_own;
}

/* With no earlier albedo, the file may be art of its own, such as compass_n.png. Beside an albedo
 * of lumat's, one that lumat did not write is that, or has been painted since. */
static bool came_with(const lumat_sink *sink, const char *companion, const char *albedo)
{
    bool known = true;
    return lumat_sink_has(sink, albedo) && !lumat_sink_would_refuse(sink, companion, false) &&
           (holds_own_output(sink, companion, &known) || !holds_own_output(sink, albedo, &known)) &&
           known;
}

static void settle_stale(lumat_batch *batch, const char *companion, const char *albedo)
{
    const lumat_sink *sink = lumat_batch_sink(batch);
    if (!lumat_sink_has(sink, companion))
        return;
    bool goes = came_with(sink, companion, albedo);
    if (goes)
        lumat_batch_remove(batch, companion);
    lumat_batch_note(batch, "stale-companion", companion,
                     goes ? "is removed, since the new material has no such plane"
                          : "was there already, and will pass for a companion");
}

lumat_status lumat_batch_add_planes(lumat_batch *batch, const char *stem,
                                    const lumat_bytes pngs[LUMAT_PLANE_COUNT], unsigned others)
{
    char *paths[LUMAT_PLANE_COUNT];
    lumat_status status = lumat_batch_check(batch, NULL);
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        paths[i] = lumat_printed("%s%s.png", stem, lumat_plane_suffix((lumat_plane)i));
        if (!paths[i])
            status = lumat_batch_fail(batch, LUMAT_NO_MEMORY, NULL);
        else if (pngs[i].data)
            status = lumat_batch_add(batch, paths[i], pngs[i].data, pngs[i].size);
        else if (status == LUMAT_OK && pngs[LUMAT_ALBEDO].data && !(others >> i & 1))
            settle_stale(batch, paths[i], paths[LUMAT_ALBEDO]);
    }
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        free(paths[i]);
    return lumat_batch_check(batch, NULL);
}

lumat_status lumat_batch_add_material(lumat_batch *batch, const char *stem,
                                      const lumat_bytes pngs[LUMAT_PLANE_COUNT])
{
    return lumat_batch_add_planes(batch, stem, pngs, 0);
}

static lumat_status write_planes(lumat_sink *sink, const char *stem,
                                 const lumat_image planes[LUMAT_PLANE_COUNT], int level,
                                 unsigned others, lumat_error *error)
{
    lumat_bytes pngs[LUMAT_PLANE_COUNT] = {{0}};
    lumat_status status = LUMAT_OK;
    for (int i = 0; i < LUMAT_PLANE_COUNT && status == LUMAT_OK; i++)
        status = planes[i].rgba ? lumat_encode_png(planes[i], level, &pngs[i]) : LUMAT_OK;
    if (status == LUMAT_OK) {
        lumat_batch *batch = lumat_batch_begin(sink);
        lumat_batch_add_planes(batch, stem, pngs, others);
        status = lumat_batch_commit(batch, error);
    } else {
        lumat_set_error(error, "cannot encode %s: %s", stem, lumat_status_text(status));
    }
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        free(pngs[i].data);
    return status;
}

lumat_status lumat_sink_write_planes(lumat_sink *sink, const char *stem,
                                     const lumat_image planes[LUMAT_PLANE_COUNT], int level,
                                     lumat_error *error)
{
    return write_planes(sink, stem, planes, level, 0, error);
}

lumat_status lumat_write_planes(const char *stem, const lumat_image planes[LUMAT_PLANE_COUNT],
                                int level, lumat_error *error)
{
    lumat_sink *sink = NULL;
    const char *name = NULL;
    lumat_status status = lumat_sink_beside(stem, NULL, &sink, &name, error);
    if (status == LUMAT_OK)
        status = write_planes(sink, name, planes, level, ~0U, error);
    lumat_sink_close(sink);
    return status;
}
