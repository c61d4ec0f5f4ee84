/* check --game */
#include "cli/game_check.h"

#include <stdlib.h>
#include <string.h>

const lumat_code_help cli_game_codes[] = {
    {"missing-file", "an expression names a texture that no source has",
     "Ship the file, or correct the name in the mod's Lua or in override.txt."},
    {"unknown-modifier", "an expression has a modifier that Luanti does not know", NULL},
    {"bad-animation", "an animation does not fit its image",
     "Make the image a whole number of frames, or correct the tile's animation."},
    {"bad-palette", "a palette does not suit its node's paramtype2",
     "Use a paramtype2 that starts with color, and a palette with as many texels as it has "
     "colours."},
    {"bad-mesh", "a node's model is missing, or Luanti cannot read it", NULL},
    {"bad-definition", "a part of a node's definition that Luanti drops", NULL},
    {"bare-overlay", "metal or glow shows through an opaque overlay",
     "Give the overlay an _s of its own; 1x1 is enough."},
    {"partial-layer",
     "a layer and the image beneath it differ in size, so one hides part of the other",
     "Luanti does not scale a group. In a pack, draw both textures at one size; in a mod, end the "
     "group with ^[resize."},
    {"ignored", "Luanti passes over a part of an expression", NULL},
    {"bad-node-property", "a lumat_ group that clients will ignore",
     "Set it with lumat.set_material or _material, which check their values."},
    {"bad-override", "Luanti passes over a line of override.txt, or part of it",
     "Write it as: item top,sides texture.png"},
    {"unknown-item", "override.txt names an item that its mod does not register", NULL},
    {"coverage", "nodes that have companions on every face, by mod", NULL},
    {"missing-companion", "the missing companions that would dress the most nodes", NULL},
    {0},
};

static lumat_game_totals totals;

static void add_counts(json_object *fields, const lumat_game_finding *f)
{
    json_object_object_add(fields, "with_art", json_object_new_uint64(f->with_art));
    json_object_object_add(fields, "with_normal", json_object_new_uint64(f->with_normal));
    json_object_object_add(fields, "with_specular", json_object_new_uint64(f->with_specular));
}

static void add_names(json_object *fields, const lumat_game_finding *f)
{
    json_object *names = cli_need(json_object_new_array());
    for (size_t i = 0; i < f->item_count; i++)
        json_object_array_add(names, lumat_json_text(f->items[i]->name));
    json_object_object_add(fields, "node", lumat_json_text(f->items[0]->name));
    json_object_object_add(fields, "nodes", names);
}

static void report_finding(void *report, const lumat_game_finding *f)
{
    json_object *fields = cli.json ? cli_need(json_object_new_object()) : NULL;
    if (fields) {
        if (f->expression)
            json_object_object_add(fields, "expression", lumat_json_text(f->expression));
        if (f->mod)
            json_object_object_add(fields, "mod", lumat_json_text(f->mod));
        json_object_object_add(fields, "count", json_object_new_uint64(f->item_count));
        (strcmp(f->diagnostic->code, "coverage") == 0 ? add_counts : add_names)(fields, f);
    }
    cli_report_add_with(report, f->diagnostic, fields);
    json_object_put(fields);
}

static void keep_totals(void *user, const lumat_game_totals *found)
{
    (void)user;
    totals = *found;
}

static json_object *coverage_as_json(lumat_coverage sum)
{
    json_object *object = cli_need(json_object_new_object());
    json_object_object_add(object, "count", json_object_new_uint64(sum.count));
    add_counts(object, &(lumat_game_finding){.with_normal = sum.with_normal,
                                             .with_specular = sum.with_specular,
                                             .with_art = sum.with_art});
    return object;
}

static void describe_coverage(buffer *out, const char *noun, lumat_coverage sum)
{
    size_t whole = MAX(sum.count, 1);
    lumat_buffer_print(
        out, "%zu %s%s: a pack's art on %zu (%zu%%), _n on %zu (%zu%%), _s on %zu (%zu%%)",
        sum.count, noun, cli_plural(sum.count), sum.with_art, 100 * sum.with_art / whole,
        sum.with_normal, 100 * sum.with_normal / whole, sum.with_specular,
        100 * sum.with_specular / whole);
}

void cli_summarise_game(void)
{
    buffer text = {0};
    describe_coverage(&text, "texture", totals.textures);
    lumat_buffer_print(&text, "; ");
    size_t first = text.size;
    describe_coverage(&text, "node", totals.nodes);
    cli_need(text.failed ? NULL : text.data);
    cli_summary("%.*s", (int)(first - strlen("; ")), text.data);
    cli_summary("%s", text.data + first);
    if (cli.json) {
        json_object *line = cli_finding_as_json(
            &(lumat_diagnostic){LUMAT_NOTE, "totals", .message = text.data}, LUMAT_NOTE);
        json_object_object_add(line, "textures", coverage_as_json(totals.textures));
        json_object_object_add(line, "nodes", coverage_as_json(totals.nodes));
        cli_print_json(line);
    }
    free(text.data);
}

int cli_check_game(const cli_session *session, cli_report *report, size_t most_wanted)
{
    int code = cli_apply_overrides(session, &(lumat_reporter){cli_report_add, report});
    if (code != EXIT_OK)
        return code;
    const lumat_options baking = cli_context_options(session->sources);
    const lumat_game_check check = {.struct_size = sizeof check,
                                    .baking = &baking,
                                    .sources = session->sources,
                                    .runner = cli_runner(),
                                    .most_wanted = most_wanted,
                                    .found = report_finding,
                                    .user = report,
                                    .totals = keep_totals};
    lumat_error error;
    return lumat_check_game(cli_game.game, &check, &error) == LUMAT_OK
               ? EXIT_OK
               : cli_error("%s", error.message);
}
