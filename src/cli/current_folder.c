/* The pack of a command that names no source. What an earlier run wrote into it must not dress
 * this run's textures, or count as one of --all. */
#include "cli/cli.h"

#include "os/files.h"
#include "pack/paths.h"
#include "store/catalogue.h"

#include <stdlib.h>
#include <string.h>

/* Takes over `folder`, and returns it if it exists below the current one. */
static char *if_below_here(char *folder)
{
    if (lumat_is_folder(cli_need(folder)) && lumat_is_within(folder, ".") &&
        !lumat_same_file(folder, "."))
        return folder;
    free(folder);
    return NULL;
}

/* The folder below the current one that -o puts images in; or NULL. */
static char *output_folder(void)
{
    const cli_option *option = cli.command->options;
    while (option && option->name && option->letter != 'o')
        option++;
    const char *path = option && option->text ? *option->text : NULL;
    if (!path)
        return NULL;
    if (strcmp(cli.command->name, "bake") == 0 && (cli.all || cli.list))
        return if_below_here(strdup(path));
    const char *slash = strrchr(path, '/');
    char *folder = slash ? if_below_here(strndup(path, (size_t)(slash - path))) : NULL;
    if (folder || !lumat_ends_with(path, ".gltf"))
        return folder;
    return if_below_here(
        lumat_printed("%.*s_textures", (int)(strlen(path) - strlen(".gltf")), path));
}

static lumat_sources *open_pack(const char *path, const char *except)
{
    lumat_sources *sources = NULL;
    lumat_sources_create(NULL, &sources);
    /* A failure leaves it empty, and is reported when the real sources are opened. */
    lumat_sources_add_except(cli_need(sources), LUMAT_PACK, path, except, NULL);
    return sources;
}

typedef enum folder_use { NO_TEXTURES, LIKE_AN_OUTPUT, PART_OF_THE_PACK } folder_use;

/* lumat writes no companion without its albedo, so one whose albedo is elsewhere is an original. */
static folder_use use_of(const char *folder)
{
    lumat_sources *inside = open_pack(folder, NULL);
    lumat_sources *outside = NULL;
    const lumat_tree *tree = lumat_sources_tree(inside, 0, NULL);
    folder_use use = NO_TEXTURES;
    for (size_t i = 0; tree && i < lumat_tree_count(tree) && use != PART_OF_THE_PACK; i++) {
        const char *name = lumat_tree_at(tree, i)->name;
        size_t stem = lumat_stem_length(name);
        if (!name[stem])
            continue;
        use = LIKE_AN_OUTPUT;
        if (lumat_plane_by_suffix(name, stem) == LUMAT_ALBEDO || lumat_has_albedo_in(inside, name))
            continue;
        outside = outside ? outside : open_pack(".", folder);
        if (lumat_has_albedo_in(outside, name))
            use = PART_OF_THE_PACK;
    }
    lumat_sources_destroy(inside);
    lumat_sources_destroy(outside);
    return use;
}

bool cli_add_current_folder(lumat_sources *sources, lumat_error *error)
{
    char *output = output_folder();
    const char *aside = output && use_of(output) == LIKE_AN_OUTPUT ? output : NULL;
    bool done = lumat_sources_add_except(sources, LUMAT_PACK, ".", aside, error) == LUMAT_OK;
    if (done && aside && cli.all)
        cli_summary("note: --all leaves out the images in %s, since -o writes there; --pack . "
                    "takes them too",
                    aside);
    else if (done && aside)
        done = lumat_sources_add(sources, LUMAT_PACK, aside, error) == LUMAT_OK;
    free(output);
    return done;
}
