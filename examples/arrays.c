/* A client's whole load path: from media as bytes to three texture arrays, with companions derived
 * where the game has none. Build it with: cc arrays.c $(pkg-config --cflags --libs lumat) */
#include <err.h>
#include <lumat/arrays.h>
#include <lumat/deriving.h>
#include <stdio.h>
#include <string.h>

static lumat_error error;

static void need(lumat_status status)
{
    if (status != LUMAT_OK)
        errx(1, "%s", *error.message ? error.message : lumat_status_text(status));
}

static void add_tile(lumat_context *context, lumat_arrays *arrays, const lumat_tile *tile)
{
    lumat_material *baked;
    if (lumat_bake(context, tile->expression, strlen(tile->expression), NULL, &baked) != LUMAT_OK)
        return; /* An unused slot, or nothing to draw. Pass a reporter to be told why. */
    lumat_image albedo = lumat_material_plane(baked, LUMAT_ALBEDO);
    lumat_frames frames = lumat_tile_frames(tile, albedo.width, albedo.height);
    for (uint32_t frame = 0; frame < frames.columns * frames.rows; frame++) {
        uint32_t layers[LUMAT_PLANE_COUNT]; /* A client puts these in its vertices. */
        need(lumat_arrays_add(arrays, baked, frames, frame, layers));
        printf("frame %u %u %u %u %s\n", frame, layers[0], layers[1], layers[2], tile->expression);
    }
    lumat_release(baked);
}

/* A client calls glTexSubImage3D() here, having sized each array by lumat_arrays_count(). */
static lumat_status upload(void *file, lumat_plane plane, uint32_t layer, uint32_t level,
                           lumat_image mip)
{
    (void)fprintf(file, "upload %d %u %u %u %u\n", plane, layer, level, mip.width, mip.height);
    return fwrite(mip.rgba, 4UL * mip.width * mip.height, 1, file) ? LUMAT_OK : LUMAT_IO_FAILED;
}

int main(int count, char **arguments)
{
    if (count != 3)
        errx(2, "usage: arrays SCAN.json MEDIA.zip > uploads");
    lumat_game *game;
    lumat_bytes zip; /* For separate files, as a server sends them, see lumat_tree_from_files(). */
    lumat_tree *media;
    lumat_sources *sources;
    need(lumat_game_open(arguments[1], &game, &error));
    need(lumat_read_file(arguments[2], 0, &zip, &error));
    need(lumat_tree_from_zip("media", zip.data, zip.size, NULL, &media, &error));
    need(lumat_sources_create(NULL, &sources));
    need(lumat_sources_add_tree(sources, LUMAT_MEDIA, media, &error));

    lumat_deriver *deriver;
    lumat_deriver_options deriving = {sizeof deriving, .sources = sources, .game = game};
    need(lumat_deriver_create(&deriving, &deriver, &error));
    lumat_deriver_attach(deriver);
    lumat_context *context;
    lumat_options baking = {.struct_size = sizeof baking};
    lumat_sources_attach(sources, &baking);
    need(lumat_create(&baking, &context));

    lumat_arrays *arrays;
    lumat_layer_options layer = {sizeof layer, 128, 128, .flags = LUMAT_KEEP_LOOK};
    need(lumat_arrays_create(context, &layer, 0, &arrays));
    const lumat_item *item;
    for (size_t i = 0; (item = lumat_game_item(game, i)); i++)
        for (size_t slot = 0; item->type == LUMAT_NODE && slot < LUMAT_INVENTORY; slot++)
            add_tile(context, arrays, item->tiles[slot]);
    need(lumat_arrays_upload(arrays, upload, stdout));
    need(fflush(stdout) ? LUMAT_IO_FAILED : LUMAT_OK);

    lumat_arrays_destroy(arrays);
    lumat_destroy(context);
    lumat_deriver_destroy(deriver);
    lumat_sources_destroy(sources);
    lumat_free(zip.data);
    lumat_game_close(game);
}
