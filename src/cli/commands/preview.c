#include "cli/game_nodes.h"
#include "cli/previewing.h"
#include "pack/paths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHAPE_NOT_GIVEN = -1, SHAPE_WALL = LUMAT_PREVIEW_SPHERE + 1, WALL_TILES = 3 };

static const char *output, *light, *turn, *background, *title;
static int shape = SHAPE_NOT_GIVEN, environment;
static uint64_t size, columns, frame;
static bool channels, flat, full_depth, still;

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

static int show_list(const cli_session *session, const cli_expressions *list,
                     const lumat_preview_options *look)
{
    cli_preview_subject *subjects = cli_need(calloc(MAX(list->count, 1), sizeof *subjects));
    for (size_t i = 0; i < list->count; i++) {
        const cli_expression *e = &list->items[i];
        subjects[i] = (cli_preview_subject){e->name ? e->name : e->text, e->text, list->origin,
                                            .line = e->line};
        for (int face = 0; face < LUMAT_PREVIEW_FACES; face++)
            subjects[i].faces[face][0] = (cli_preview_layer){
                e->text, {.tinted = true, .tint = cli.tint}, .guess_strip = !still};
    }
    lumat_preview_options fitted = *look;
    fitted.flat_sprites = shape == SHAPE_NOT_GIVEN && !turn;
    int code = cli_preview(session, subjects, list->count, &fitted, output);
    free(subjects);
    return code;
}

static void note_picture(void *user, const lumat_candidate *candidate)
{
    if (!candidate->chosen || candidate->plane != LUMAT_ALBEDO)
        return;
    char *path =
        cli_need(lumat_printed("%s/%s", lumat_tree_root(candidate->tree), candidate->entry->path));
    *(bool *)user = lumat_is_menu_picture(candidate->entry) || cli_is_preview(path);
    free(path);
}

/* A pack's screenshot, and the previews that were saved in it, are no textures. */
static void drop_pictures_of_the_pack(const cli_session *session, cli_expressions *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        bool picture = false;
        lumat_sources_trace(session->sources, list->items[i].text, false, note_picture, &picture);
        if (!picture)
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

static int show_expressions(const cli_session *session, int count, char **arguments,
                            const lumat_preview_options *look)
{
    cli_expressions list;
    int code = cli_gather_expressions(count, arguments, session->sources, &list);
    if (code == EXIT_OK && cli.all)
        drop_pictures_of_the_pack(session, &list);
    if (code == EXIT_OK)
        code = show_list(session, &list, look);
    cli_free_expressions(&list);
    return code;
}

static int run(int count, char **arguments)
{
    lumat_preview_options look;
    int code = cli_check_game_arguments(count);
    if (code == EXIT_OK)
        code = cli_check_preview_output(output);
    if (code == EXIT_OK)
        code = read_look(&look);
    if (code != EXIT_OK)
        return code;

    cli_session session = {0};
    cli_limit_preview_cache();
    code = cli_open_game();
    if (code == EXIT_OK)
        code = cli_open_session(&session, cli.all);
    if (code == EXIT_OK)
        code = cli_wants_definitions(count) ? cli_preview_nodes(&session, &look, output)
                                            : show_expressions(&session, count, arguments, &look);
    cli_close_session(&session);
    cli_close_game();
    return code;
}

static const cli_option options[] = {
    {"output", "FILE", "a picture (.png) or an interactive page (.html)", 'o', .text = &output},
    {"shape", "cube|plane|sphere|wall",
     "what to show it on (default cube, and plane for items and plants)", .choice = &shape},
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
             "--game FILE --nodes PATTERN -o OUT.png|OUT.html",
    .description =
        "A picture needs no GPU or display. One expression gives one render, and several give a "
        "labelled contact sheet. A page is one file that works offline: orbit, move the light, "
        "search, and point at a texel to read what it means.\n"
        "An image that is a column of whole squares is taken for an animation. With --all, "
        "companions that have no albedo are shown on white, and screenshots are left out.\n"
        "With --game and no expression, it shows nodes, each with its six tiles, overlays and "
        "tint.",
    .examples =
        "lumat preview 'stone.png^ore.png' --pack mypack -o ore.png\n"
        "lumat preview bricks.png --shape plane --light 0,1,1 --channels -o out/bricks.png\n"
        "lumat preview --all --pack mypack.zip --title 'My pack' -o sheet.png\n"
        "lumat preview --all --pack mypack.zip -o mypack.html\n"
        "lumat preview --game game.json --nodes 'default:*' --pack mypack -o nodes.html",
    .options = options,
    .common = CLI_SOURCES | CLI_LIST | CLI_LENIENT | CLI_TINT | CLI_PNG_LEVEL | CLI_JOBS | CLI_JSON,
    .run = run,
};
