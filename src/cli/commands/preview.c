#include "cli/deriving.h"
#include "cli/game_options.h"
#include "cli/preview_watch.h"
#include "cli/previewing.h"
#include "preview/job.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHAPE_NOT_GIVEN = -1, SHAPE_WALL = LUMAT_PREVIEW_SPHERE + 1, WALL_TILES = 3 };
enum { PREVIEW_CACHE_BYTES = 48 << 20 };

static const char *output, *light, *turn, *background, *title;
static int shape = SHAPE_NOT_GIVEN, environment;
static uint64_t size, columns, frame, map_size;
static cli_paths textures;
static bool channels, flat, full_depth, still, double_sided, watching;

/* Reads exactly `count` numbers, parted by commas. */
static bool read_numbers(const char *text, float *values, int count)
{
    for (int i = 0; i < count; i++) {
        char *end = NULL;
        values[i] = strtof(text, &end);
        if (end == text || !isfinite(values[i]))
            return false;
        end += strspn(end, " ");
        if (*end != (i + 1 < count ? ',' : '\0'))
            return false;
        text = end + 1;
    }
    return true;
}

static int read_look(lumat_preview_options *o)
{
    *o = (lumat_preview_options){.struct_size = sizeof *o,
                                 .shape = shape == SHAPE_WALL ? LUMAT_PREVIEW_PLANE
                                                              : (lumat_preview_shape)MAX(shape, 0),
                                 .wall = shape == SHAPE_WALL ? WALL_TILES : 0,
                                 .environment = (lumat_preview_environment)environment,
                                 .size = (uint32_t)size,
                                 .columns = (uint32_t)columns,
                                 .frame = (uint32_t)frame,
                                 .turned = turn != NULL,
                                 .plain_background = background != NULL,
                                 .no_key_light = light && strcmp(light, "off") == 0,
                                 .no_parallax = flat,
                                 .limit_depth = !full_depth,
                                 .channels = channels,
                                 .max_memory = cli.max_memory,
                                 .title = title};
    if (light && !o->no_key_light &&
        (!read_numbers(light, o->light, 3) ||
         (o->light[0] == 0 && o->light[1] == 0 && o->light[2] == 0)))
        return cli_usage_error("--light takes a direction such as -1,1,2, or off, not \"%s\"",
                               light);
    if (turn && !read_numbers(turn, o->turn, 2))
        return cli_usage_error("--turn takes two angles such as 35,27, not \"%s\"", turn);
    if (background && !lumat_parse_colour(background, strlen(background), &o->background))
        return cli_usage_error(
            "--background takes a colour such as white, or '#0000' for none, not \"%s\"",
            background);
    return EXIT_OK;
}

static int check_output(void)
{
    if (!output)
        return cli_usage_error("say where to write with -o OUT.png or -o OUT.html");
    if (lumat_is_page_name(output))
        return EXIT_OK;
    if (!lumat_ends_folded(output, strlen(output), ".png"))
        return cli_usage_error("-o must end in .png, for a picture, or .html, for a page");
    return map_size ? cli_usage_error("--map-size is for a page; a picture takes --size") : EXIT_OK;
}

static bool is_model(int count, char **arguments)
{
    return count > 0 && lumat_is_model_name(arguments[0]);
}

/* What follows a model is more of its textures. */
static int check_model_arguments(int count, char **arguments)
{
    for (int i = 1; i < count; i++)
        if (lumat_is_model_name(arguments[i]))
            return cli_usage_error("give one model, before any of its textures");
    if (!is_model(count, arguments))
        return textures.count || double_sided
                   ? cli_usage_error("--%s needs a model: a file that ends in .obj, .b3d, .x, "
                                     ".gltf or .glb",
                                     textures.count ? "textures" : "double-sided")
                   : EXIT_OK;
    for (int i = 1; i < count; i++) {
        cli_need(GROW(textures.items, textures.count, textures.capacity) ? &textures : NULL);
        textures.items[textures.count++] = arguments[i];
    }
    return EXIT_OK;
}

/* B3D and X files are nearly always entities, which look along +Z, away from a node's front. */
static void face_a_mob(const char *model, lumat_preview_options *look)
{
    size_t length = strlen(model);
    if (look->turned || shape != SHAPE_NOT_GIVEN ||
        !(lumat_ends_folded(model, length, ".b3d") || lumat_ends_folded(model, length, ".x")))
        return;
    look->turned = true;
    look->turn[0] = 215;
    look->turn[1] = 20;
}

static int show(const cli_session *session, int count, char **arguments, lumat_preview_options look)
{
    const cli_preview preview = {session,
                                 {.options = &look,
                                  .map_size = (uint32_t)map_size,
                                  .still = still,
                                  .double_sided = double_sided,
                                  .cubes = shape == LUMAT_PREVIEW_CUBE},
                                 output};
    if (is_model(count, arguments)) {
        face_a_mob(arguments[0], &look);
        return cli_preview_model(&preview, arguments[0], &textures);
    }
    if (cli_wants_definitions(count))
        return cli_preview_nodes(&preview);
    look.flat_sprites = shape == SHAPE_NOT_GIVEN && !turn;
    return cli_preview_expressions(&preview, count, arguments);
}

static void watch_sources(cli_watch *watch)
{
    const cli_paths *lists[] = {&cli.packs, &cli.media, &cli.bases};
    size_t total = 0;
    for (size_t i = 0; i < COUNT_OF(lists); total += lists[i++]->count)
        for (size_t j = 0; j < lists[i]->count; j++)
            cli_watch_path(watch, lists[i]->items[j]);
    if (total == 0)
        cli_watch_path(watch, ".");
}

/* `watch`, which may be NULL, gets each input before it is read, so that no change is missed. */
static int draw(int count, char **arguments, const lumat_preview_options *look, cli_watch *watch)
{
    if (watch) {
        cli_watch_path(watch, cli_game.path);
        cli_watch_path(watch, cli.list);
        cli_watch_path(watch, is_model(count, arguments) ? arguments[0] : NULL);
        for (size_t i = 0; i < cli_deriving.rule_files.count; i++)
            cli_watch_path(watch, cli_deriving.rule_files.items[i]);
    }
    size_t own_media = cli.media.count;
    size_t own_bases = cli.bases.count;
    cli_session session = {0};
    int code = cli_open_game();
    if (watch && code == EXIT_OK)
        watch_sources(watch);
    if (code == EXIT_OK)
        code = cli_open_session(&session, cli.all);
    if (code == EXIT_OK)
        code = show(&session, count, arguments, *look);
    cli_close_session(&session);
    cli_close_game();
    cli.media.count = own_media;
    cli.bases.count = own_bases;
    return code;
}

/* It returns only for a mistake that no change to a file can mend. */
static int draw_again_and_again(int count, char **arguments, const lumat_preview_options *look)
{
    if (strcmp(cli.list ? cli.list : count == 1 ? arguments[0] : "", "-") == 0)
        return cli_usage_error("--watch cannot read standard input twice; give --list FILE");
    cli_watch watch = {.output = output};
    for (bool first = true; draw(count, arguments, look, &watch) != EXIT_USAGE; first = false) {
        if (first)
            cli_summary("watching for changes; Ctrl+C stops");
        (void)fflush(stdout);
        cli_wait_for_change(&watch);
    }
    return EXIT_USAGE;
}

static int run(int count, char **arguments)
{
    lumat_preview_options look;
    int code = check_model_arguments(count, arguments);
    if (code == EXIT_OK)
        code = cli_check_game_arguments(count);
    if (code == EXIT_OK)
        code = check_output();
    if (code == EXIT_OK)
        code = read_look(&look);
    if (code != EXIT_OK)
        return code;
    cli_default_cache(PREVIEW_CACHE_BYTES);
    return watching ? draw_again_and_again(count, arguments, &look)
                    : draw(count, arguments, &look, NULL);
}

static const cli_option options[] = {
    {"output", "FILE", "a picture (.png) or an interactive page (.html)", 'o', .text = &output},
    {"shape", "cube|plane|sphere|wall",
     "what to show it on (default: a cube, a plane for items, or a node's own)", .choice = &shape},
    {"light", "X,Y,Z", "towards the key light (x right, y up, z at the viewer), or off",
     .text = &light},
    {"environment", "studio|uniform|none", "the light from all around (default studio)",
     .choice = &environment},
    {"turn", "RIGHT,UP", "degrees that the viewer moves from the front (a cube's default is 35,27)",
     .text = &turn},
    {"size", "N", "pixels across one render (default 512, and less on a sheet)", .number = &size,
     .least = LUMAT_PREVIEW_LEAST_SIZE, .most = LUMAT_PREVIEW_MOST_SIZE},
    {"channels", NULL, "lay each decoded channel beside the render", .flag = &channels},
    {"columns", "N", "renders in each row of a sheet", .number = &columns, .least = 1,
     .most = 10000},
    {"title", "TEXT", "a heading for the sheet or page", .text = &title},
    {"background", "COLOUR", "a plain background; '#0000' is transparent", .text = &background},
    {"frame", "N", "the frame of an animation, from 0", .number = &frame, .most = UINT32_MAX},
    {"still", NULL, "show a tall image whole, not as frames of an animation", .flag = &still},
    {"full-depth", NULL, "show even a mostly deep height map at its whole depth",
     .flag = &full_depth},
    {"no-parallax", NULL, "ignore height", .flag = &flat},
    {"textures", "LIST", "a model's expressions, in order and parted by commas; repeatable",
     .list = &textures},
    {"double-sided", NULL, "show a model's back faces too", .flag = &double_sided},
    {"map-size", "N", "shrink a page's maps to at most N texels a side", .number = &map_size,
     .least = 1, .most = LUMAT_MAX_SIDE},
    {"watch", NULL, "draw again whenever the art or the rules change", .flag = &watching},
    CLI_DERIVE_OPTION,
    CLI_RULES_OPTION,
    CLI_GAME_OPTION,
    CLI_NODES_OPTION,
    CLI_PARAM2_OPTION,
    {0},
};

const cli_command cli_preview_command = {
    .name = "preview",
    .summary = "show materials lit, as a picture or an interactive page",
    .usage = "EXPR... -o OUT.png|OUT.html\n"
             "--list FILE -o OUT.png|OUT.html\n"
             "--all -o OUT.png|OUT.html\n"
             "--game FILE --nodes PATTERN -o OUT.png|OUT.html\n"
             "MODEL --textures LIST -o OUT.png|OUT.html",
    .description =
        "A picture needs no GPU or display. One expression gives one render, and several give a "
        "labelled contact sheet. A page is one file that works offline: orbit, move the light, "
        "search, and point at a texel to read what it means.\n"
        "An image that is a column of whole squares is taken for an animation. With --all, "
        "companions that have no albedo are shown on white, and screenshots are left out.\n"
        "With --game and no expression, it shows nodes, each in its own shape, with its tiles, "
        "overlays and tint. A model (.obj, .b3d, .x, .gltf or .glb) is a path, or a name in the "
        "sources.",
    .examples =
        "lumat preview 'stone.png^ore.png' --pack mypack -o ore.png\n"
        "lumat preview bricks.png --shape plane --light 0,1,1 --channels -o out/bricks.png\n"
        "lumat preview --all --pack mypack.zip --title 'My pack' -o sheet.png\n"
        "lumat preview --all --pack mypack.zip -o mypack.html\n"
        "lumat preview --game game.json --nodes 'default:*' --pack mypack -o nodes.html\n"
        "lumat preview bricks.png --shape wall --watch -o out/wall.png\n"
        "lumat preview character.b3d --textures character.png --game game.json -o sam.png",
    .options = options,
    .common = CLI_SOURCES | CLI_LIST | CLI_LENIENT | CLI_TINT | CLI_PNG_LEVEL | CLI_JOBS | CLI_JSON,
    .run = run,
};
