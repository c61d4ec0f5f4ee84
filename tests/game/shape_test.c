/* Meshes and node shapes through the library, from memory. */
#include "support/testing.h"

#include <lumat/shape.h>
#include <stdlib.h>

static const char scan[] = "{\"format\":\"lumat-game\",\"version\":1,\"shapes\":true,\"items\":{"
                           "\"m:air\":{\"type\":\"node\",\"drawtype\":\"airlike\"},"
                           "\"m:bad\":{\"type\":\"node\",\"drawtype\":\"mesh\",\"mesh\":\"gone.x\","
                           "\"tiles\":[\"[fill:1x1:red\"]},"
                           "\"m:blue\":{\"type\":\"node\",\"drawtype\":\"mesh\",\"mesh\":\"a.obj\","
                           "\"paramtype2\":\"facedir\",\"tiles\":[\"[fill:1x1:blue\"]},"
                           "\"m:red\":{\"type\":\"node\",\"drawtype\":\"mesh\",\"mesh\":\"a.obj\","
                           "\"tiles\":[\"[fill:1x1:red\"],\"overlay_tiles\":[\"[fill:1x1:#0008\"]},"
                           "\"m:tool\":{\"type\":\"tool\"}}}";
static const char triangle[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

typedef struct world {
    lumat_game *game;
    lumat_sources *sources;
    lumat_context *context;
} world;

static int open_world(void **state)
{
    static world w;
    const lumat_file model = {"models/a.obj", (const uint8_t *)triangle, sizeof triangle - 1};
    lumat_tree *tree = NULL;
    lumat_options options = {.struct_size = sizeof options};
    assert_int_equal(lumat_game_read(scan, sizeof scan - 1, "", &w.game, NULL), LUMAT_OK);
    assert_int_equal(lumat_tree_from_files("media", &model, 1, NULL, &tree, NULL), LUMAT_OK);
    assert_int_equal(lumat_sources_create(NULL, &w.sources), LUMAT_OK);
    assert_int_equal(lumat_sources_add_tree(w.sources, LUMAT_MEDIA, tree, NULL), LUMAT_OK);
    lumat_sources_attach(w.sources, &options);
    w.context = create(options);
    *state = &w;
    return 0;
}

static int close_world(void **state)
{
    world *w = *state;
    lumat_destroy(w->context);
    lumat_sources_destroy(w->sources);
    lumat_game_close(w->game);
    return 0;
}

static const lumat_shape *shape_of(lumat_shaper *shaper, const world *w, const char *name,
                                   uint8_t param2)
{
    const lumat_shape *shape = NULL;
    assert_int_equal(lumat_node_shape(shaper, lumat_game_find(w->game, name), param2, &shape, NULL),
                     LUMAT_OK);
    return shape;
}

static void nodes_of_one_shape_share_a_mesh(void **state)
{
    const world *w = *state;
    const lumat_shaper_options options = {sizeof options, w->game, w->sources,
                                          .context = w->context};
    lumat_shaper *shaper = NULL;
    assert_int_equal(lumat_shaper_create(&options, &shaper), LUMAT_OK);
    const lumat_shape *red = shape_of(shaper, w, "m:red", 0);
    assert_int_equal(red->surface_count, 1);
    assert_string_equal(red->surfaces[0].layers[1].expression, "[fill:1x1:#0008");
    assert_true(red->surfaces[0].double_sided && red->mesh->low[0] == -1);
    assert_ptr_equal(shape_of(shaper, w, "m:blue", 0)->mesh, red->mesh);
    assert_true(shape_of(shaper, w, "m:blue", 2)->mesh->high[0] == 1);
    assert_int_equal(shape_of(shaper, w, "m:air", 0)->surface_count, 0);
    assert_true(shape_of(shaper, w, "m:bad", 0)->is_stand_in);
    assert_int_equal(lumat_node_shape(shaper, lumat_game_find(w->game, "m:tool"), 0, &red, NULL),
                     LUMAT_BAD_ARGUMENT);
    lumat_shaper_destroy(shaper);
}

static lumat_status read_back(void *user, const lumat_file *file)
{
    return lumat_mesh_read(file->path, file->data, file->size, user, NULL);
}

static void a_game_exports_to_a_callback(void **state)
{
    const world *w = *state;
    lumat_mesh *written = NULL;
    lumat_sink *sink = NULL;
    assert_int_equal(lumat_sink_callback(read_back, &written, &sink), LUMAT_OK);
    const lumat_export settings = {sizeof settings, w->context, .sources = w->sources};
    const lumat_node_export what = {sizeof what, w->game, .settings = &settings};
    lumat_node_totals totals;
    assert_int_equal(lumat_export_nodes(&what, sink, "a.glb", NULL, &totals, NULL), LUMAT_OK);
    assert_true(totals.nodes == 3 && totals.shapes == 2 && totals.errors == 1);
    size_t corners = 0;
    for (size_t i = 0; i < written->part_count; i++)
        corners += written->parts[i].index_count;
    /* A cube, two triangles, and an overlay on each side of one. */
    assert_int_equal(corners / 3, 12 + 2 + 2);
    lumat_mesh_free(written);
    lumat_sink_close(sink);
}

static void the_cube_has_each_tile_on_its_face(void **state)
{
    (void)state;
    lumat_mesh *cube = NULL;
    assert_int_equal(lumat_mesh_cube(0.6, LUMAT_FLAT, &cube), LUMAT_BAD_ARGUMENT);
    assert_int_equal(lumat_mesh_cube(0, LUMAT_FLAT, &cube), LUMAT_OK);
    assert_int_equal(cube->part_count, LUMAT_FACE_COUNT);
    for (uint32_t tile = 0; tile < LUMAT_FACE_COUNT; tile++) {
        assert_int_equal(cube->parts[tile].vertex_count, 4);
        assert_memory_equal(cube->parts[tile].normals, lumat_cube_face(tile)->out, 12);
        assert_memory_equal(cube->parts[tile].tangents, lumat_cube_face(tile)->right, 12);
    }
    assert_null(lumat_cube_face(LUMAT_FACE_COUNT));
    lumat_mesh_free(cube);
}

static void a_model_that_is_cut_anywhere_is_refused(void **state)
{
    (void)state;
    static const char *const paths[] = {
        "fuzz/seeds/model_b3d/shape_nested.b3d", "fuzz/seeds/model_x/shape_skinned.x",
        "fuzz/seeds/model_gltf/shape_nested.glb", "fuzz/seeds/model_gltf/shape_plain.gltf"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        lumat_bytes file;
        lumat_mesh *mesh = NULL;
        assert_int_equal(lumat_read_file(paths[i], LUMAT_MAX_MODEL_BYTES, &file, NULL), LUMAT_OK);
        /* The last byte may be a line's end. */
        for (size_t size = 0; size + 1 < file.size; size++)
            assert_int_equal(lumat_mesh_read(paths[i], file.data, size, &mesh, NULL),
                             LUMAT_BAD_INPUT);
        assert_int_equal(lumat_mesh_read(paths[i], file.data, file.size, &mesh, NULL), LUMAT_OK);
        lumat_mesh_free(mesh);
        lumat_free(file.data);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(nodes_of_one_shape_share_a_mesh),
                                       cmocka_unit_test(a_game_exports_to_a_callback),
                                       cmocka_unit_test(the_cube_has_each_tile_on_its_face),
                                       cmocka_unit_test(a_model_that_is_cut_anywhere_is_refused)};
    return cmocka_run_group_tests(tests, open_world, close_world);
}
