#include "cli/deriving.h"
#include "cli/game_options.h"

#include <lumat/steps.h>
#include <stdlib.h>
#include <string.h>

enum { PART_COLUMNS = 34 };

static const char *steps_path;

/* One expression, and the slots of a node that have it. */
typedef struct subject {
    cli_expression expression;
    const lumat_item *node; /* NULL for an expression of the command line. */
    uint32_t slots;         /* A bit for each. */
    char *title;            /* "default:tree top, bottom", or NULL. */
    bool is_first;          /* Of its node. */
} subject;

typedef struct subjects {
    subject *items;
    size_t count, capacity;
} subjects;

typedef struct explanation {
    const cli_expression *expression;
    cli_findings *findings;
    buffer steps, sources; /* For people. */
    json_object *step_list, *source_list, *derived_list;
    size_t step_count;
    const char *texture; /* The name being traced. */
    char **textures;
    size_t texture_count, texture_capacity;
    index_map seen;
} explanation;

static const char *const plane_names[] = {"albedo", "normal", "specular"};

static void remember_texture(explanation *x, const char *name)
{
    if (lumat_map_get(&x->seen, name, strlen(name)) != NOT_IN_MAP)
        return;
    char *copy = cli_need(strdup(name));
    bool kept = GROW(x->textures, x->texture_count, x->texture_capacity) &&
                lumat_map_set(&x->seen, copy, strlen(copy), 0);
    cli_need(kept ? copy : NULL);
    x->textures[x->texture_count++] = copy;
}

static json_object *size_as_json(const lumat_step *step, int plane)
{
    if (!step->scale[plane])
        return NULL;
    json_object *size = cli_need(json_object_new_array());
    json_object_array_add(size, json_object_new_uint64((uint64_t)step->width * step->scale[plane]));
    json_object_array_add(size,
                          json_object_new_uint64((uint64_t)step->height * step->scale[plane]));
    return size;
}

static void add_step_json(explanation *x, const lumat_step *step)
{
    json_object *object = cli_need(json_object_new_object());
    json_object_object_add(object, "action", lumat_json_text(step->action));
    json_object_object_add(object, "offset", json_object_new_uint64(step->offset));
    json_object_object_add(object, "length", json_object_new_uint64(step->length));
    json_object_object_add(object, "depth", json_object_new_uint64(step->depth));
    json_object_object_add(object, "texture", lumat_json_text(step->file));
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        json_object_object_add(object, plane_names[i], size_as_json(step, i));
    json_object_object_add(object, "companions", lumat_json_text(step->companions));
    json_object_array_add(x->step_list, object);
}

static void add_step_row(explanation *x, const lumat_step *step)
{
    size_t indent = 2 * (size_t)MIN(step->depth, 8);
    size_t room = PART_COLUMNS - indent;
    lumat_buffer_print(&x->steps, "%3zu  %*s", ++x->step_count, (int)indent, "");
    size_t used = cli_add_printable(&x->steps, x->expression->text + step->offset,
                                    step->length > room ? room - 3 : step->length);
    lumat_buffer_print(&x->steps, "%-*s %-8s", (int)(room - used), step->length > room ? "..." : "",
                       step->action);
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++) {
        char size[24] = "-";
        if (step->scale[i])
            (void)snprintf(size, sizeof size, "%ux%u", step->width * step->scale[i],
                           step->height * step->scale[i]);
        lumat_buffer_print(&x->steps, " %-9s", size);
    }
    lumat_buffer_print(&x->steps, " %s\n", step->companions);
}

static void visit_step(void *user, const lumat_step *step)
{
    if (step->file)
        remember_texture(user, step->file);
    (cli.json ? add_step_json : add_step_row)(user, step);
}

/* A corrupt file makes no source step, but is still worth tracing. */
static void collect(void *user, const lumat_diagnostic *diagnostic)
{
    explanation *x = user;
    if (diagnostic->file && strcmp(diagnostic->code, "unreadable") == 0)
        remember_texture(x, diagnostic->file);
    cli_collect(x->findings, diagnostic);
}

static void visit_candidate(void *user, const lumat_candidate *c)
{
    static const char *const kinds[] = {"pack", "media", "base"};
    explanation *x = user;
    char *path = cli_need(lumat_printed("%s/%s", lumat_tree_root(c->tree), c->entry->path));
    if (cli.json) {
        json_object *object = cli_need(json_object_new_object());
        json_object_object_add(object, "texture", lumat_json_text(x->texture));
        json_object_object_add(object, "plane", lumat_json_text(plane_names[c->plane]));
        json_object_object_add(object, "source", lumat_json_text(kinds[c->kind]));
        json_object_object_add(object, "file", lumat_json_text(path));
        json_object_object_add(object, "used", json_object_new_boolean(c->chosen));
        json_object_object_add(object, "reason", lumat_json_text(c->reason));
        json_object_array_add(x->source_list, object);
    } else {
        lumat_buffer_print(&x->sources, "  %-9s %-7s %-6s", plane_names[c->plane],
                           c->chosen ? "used" : "unused", kinds[c->kind]);
        cli_add_printable(&x->sources, path, strlen(path));
        lumat_buffer_print(&x->sources, " (%s)\n", c->reason);
    }
    free(path);
}

static void add_derived(explanation *x)
{
    lumat_derived *derived = NULL;
    lumat_error why_not;
    lumat_deriver_texture(cli_deriving.deriver, x->texture, NULL, &derived, &why_not);
    if (cli.json) {
        json_object *object = cli_need(json_object_new_object());
        json_object_object_add(object, "texture", lumat_json_text(x->texture));
        if (derived)
            cli_add_reasons_as_json(object, derived);
        else
            json_object_object_add(object, "why_not", lumat_json_text(why_not.message));
        json_object_array_add(x->derived_list, object);
    } else if (derived) {
        bool normal = derived->planes[LUMAT_NORMAL].rgba;
        bool specular = derived->planes[LUMAT_SPECULAR].rgba;
        lumat_buffer_print(&x->sources, "  derived   %s%s%s\n", normal ? "normal" : "",
                           normal && specular ? " and " : "",
                           specular ? "specular"
                           : normal ? ""
                                    : "nothing");
        cli_add_reasons(&x->sources, derived, "    ");
    } else {
        lumat_buffer_print(&x->sources, "  derived   nothing: ");
        cli_add_printable(&x->sources, why_not.message, strlen(why_not.message));
        lumat_buffer_print(&x->sources, "\n");
    }
    lumat_derived_free(derived);
}

static void trace_textures(explanation *x, lumat_sources *sources)
{
    for (size_t i = 0; i < x->texture_count; i++) {
        x->texture = x->textures[i];
        lumat_buffer_print(&x->sources, "\n");
        cli_add_printable(&x->sources, x->texture, strlen(x->texture));
        lumat_buffer_print(&x->sources, "\n");
        lumat_sources_trace(sources, x->texture, true, visit_candidate, x);
        if (cli_deriving.deriver)
            add_derived(x);
        free(x->textures[i]);
    }
    free(x->textures);
    lumat_map_free(&x->seen);
}

static void add_words(buffer *out, const char *before, const char *text)
{
    if (!text)
        return;
    lumat_buffer_print(out, "%s", before);
    cli_add_printable(out, text, strlen(text));
}

static void describe_node(buffer *out, const lumat_item *node)
{
    add_words(out, "== ", node->name);
    add_words(out, " (mod ", node->mod);
    add_words(out, ", changed by ", node->changed_by);
    add_words(out, "): ", node->drawtype);
    add_words(out, " ", node->mesh);
    add_words(out, ", alpha ", node->texture_alpha);
    add_words(out, ", paramtype2 ",
              strcmp(node->paramtype2, "none") != 0 ? node->paramtype2 : NULL);
    if (node->has_colour)
        lumat_buffer_print(out, ", color #%02x%02x%02x", node->colour.r, node->colour.g,
                           node->colour.b);
    lumat_buffer_print(out, "\n\n");
}

static void describe_tile(buffer *out, const lumat_tile *tile)
{
    if (tile->has_colour)
        lumat_buffer_print(out, "  color #%02x%02x%02x\n", tile->colour.r, tile->colour.g,
                           tile->colour.b);
    if (tile->animation != LUMAT_STILL)
        lumat_buffer_print(out, "  animated: %s %u:%u, %g s\n",
                           lumat_animation_fields[tile->animation].type, tile->across, tile->down,
                           tile->seconds);
    if (tile->align_style)
        lumat_buffer_print(out, "  aligned to the world, scale %u\n", MAX(tile->scale, 1));
}

static void print_heading(const subject *s, bool is_first_of_all)
{
    buffer text = {0};
    lumat_buffer_print(&text, "%s", is_first_of_all ? "" : "\n");
    if (s->is_first)
        describe_node(&text, s->node);
    add_words(&text, "", s->title + strlen(s->node->name) + 1);
    add_words(&text, ": ", s->expression.text);
    lumat_buffer_print(&text, "\n");
    size_t slot = 0;
    while (!(s->slots >> slot & 1))
        slot++;
    describe_tile(&text, s->node->tiles[slot]);
    (void)fputs(cli_need(text.failed ? NULL : text.data), stdout);
    free(text.data);
}

static void add_node_json(json_object *line, const subject *s)
{
    json_object *slots = cli_need(json_object_new_array());
    for (unsigned slot = 0; slot < LUMAT_SLOT_COUNT; slot++)
        if (s->slots >> slot & 1)
            json_object_array_add(slots, lumat_json_text(lumat_slot_name((lumat_slot)slot)));
    json_object_object_add(line, "node", lumat_json_text(s->node->name));
    json_object_object_add(line, "slots", slots);
}

static bool explain(const cli_session *session, const subject *s)
{
    const cli_expression *e = &s->expression;
    cli_findings findings = {session, e, .origin = s->title, .is_unnumbered = true};
    explanation x = {.expression = e, .findings = &findings};
    if (cli.json) {
        x.step_list = cli_need(json_object_new_array());
        x.source_list = cli_need(json_object_new_array());
        x.derived_list = cli_deriving.deriver ? cli_need(json_object_new_array()) : NULL;
    }
    lumat_status status = lumat_explain(session->context, e->text, e->length,
                                        &(lumat_reporter){collect, &x}, visit_step, &x);
    if (status == LUMAT_NO_MEMORY)
        cli_collect_error(&findings, "no-memory", lumat_status_text(status));
    trace_textures(&x, session->sources);
    if (x.step_count)
        printf("%3s  %-*s %-8s %-9s %-9s %-9s %s\n%s%s", "#", PART_COLUMNS, "part", "step",
               "albedo", "normal", "specular", "companions", (char *)cli_need(x.steps.data),
               x.sources.data ? x.sources.data : "");
    (void)fflush(stdout);
    free(x.steps.data);
    free(x.sources.data);
    json_object *line = cli_finish_findings(&findings);
    if (line) {
        json_object_object_add(line, "steps", x.step_list);
        json_object_object_add(line, "sources", x.source_list);
        if (x.derived_list)
            json_object_object_add(line, "derived", x.derived_list);
        if (s->node)
            add_node_json(line, s);
        cli_print_json(line);
    }
    return findings.worst != LUMAT_ERROR;
}

static void add_subject(subjects *list, subject fresh)
{
    cli_need(GROW(list->items, list->count, list->capacity) ? list : NULL);
    list->items[list->count++] = fresh;
}

static bool look_alike(const lumat_item *node, unsigned first, unsigned second)
{
    const char *other = lumat_item_expression(node, second);
    const lumat_tile *a = node->tiles[first];
    const lumat_tile *b = node->tiles[second];
    return other && strcmp(lumat_item_expression(node, first), other) == 0 &&
           a->animation == b->animation && a->scale == b->scale &&
           memcmp(&a->colour, &b->colour, sizeof a->colour) == 0;
}

/* In the words of override.txt. */
static char *title_of(const lumat_item *node, uint32_t slots)
{
    static const struct {
        uint32_t slots;
        char name[16];
    } runs[] = {{0x3F, "all"},
                {0x3C, "sides"},
                {0x3F << LUMAT_OVERLAY, "overlay_all"},
                {0x3C << LUMAT_OVERLAY, "overlay_sides"}};
    buffer title = {0};
    lumat_buffer_print(&title, "%s", node->name);
    for (unsigned slot = 0; slots; slot++) {
        if (!(slots >> slot & 1))
            continue;
        const char *name = lumat_slot_name((lumat_slot)slot);
        for (size_t i = 0; i < COUNT_OF(runs); i++)
            if (runs[i].slots >> slot & 1 && (slots & runs[i].slots) == runs[i].slots) {
                name = runs[i].name;
                slots &= ~runs[i].slots;
            }
        slots &= ~(1U << slot);
        lumat_buffer_print(&title, "%s %s", title.size > strlen(node->name) ? "," : "", name);
    }
    return cli_need(title.failed ? NULL : title.data);
}

static void add_tiles(subjects *list, const lumat_item *node)
{
    uint32_t done = 0;
    for (unsigned first = 0; first < LUMAT_SLOT_COUNT; first++) {
        const char *text = lumat_item_expression(node, first);
        if (!text || done >> first & 1)
            continue;
        subject s = {{text, .length = (uint32_t)strlen(text)}, node, .is_first = !done};
        for (unsigned slot = first; slot < LUMAT_SLOT_COUNT; slot++)
            s.slots |= (uint32_t)look_alike(node, first, slot) << slot;
        done |= s.slots;
        s.title = title_of(node, s.slots);
        add_subject(list, s);
    }
    if (!done)
        cli_summary("%s is %s, and has no texture", node->name, node->drawtype);
}

static int draw_steps(const cli_session *session, const subjects *list)
{
    lumat_sink *sink = NULL;
    const char *name = NULL;
    int code = cli_open_sink(steps_path, &name, &sink);
    if (code != EXIT_OK)
        return code;
    cli_need(lumat_sink_guard_sources(sink, session->sources) == LUMAT_OK ? sink : NULL);
    lumat_titled_expression *all = cli_need(calloc(list->count + 1, sizeof *all));
    for (size_t i = 0; i < list->count; i++)
        all[i] = (lumat_titled_expression){list->items[i].title, list->items[i].expression.text};
    lumat_error error;
    if (lumat_preview_steps(session->context, all, list->count, sink, name, &error) == LUMAT_OK)
        cli_summary("wrote %s", steps_path);
    else
        code = cli_error("%s", error.message);
    free(all);
    return cli_close_sink(sink, code);
}

static int explain_all(const cli_session *session, const subjects *list)
{
    int code = EXIT_OK;
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].node && !cli.json)
            print_heading(&list->items[i], i == 0);
        if (!explain(session, &list->items[i]))
            code = EXIT_BAD_INPUT;
    }
    int drawn = steps_path ? draw_steps(session, list) : EXIT_OK;
    return MAX(code, drawn);
}

static int explain_arguments(const cli_session *session, int count, char **arguments)
{
    cli_expressions given = {0};
    item_list nodes = {0};
    subjects list = {0};
    int code = count ? cli_gather_expressions(count, arguments, session->sources, &given)
                     : cli_select_items(session, &nodes);
    for (size_t i = 0; i < given.count; i++)
        add_subject(&list, (subject){.expression = given.items[i]});
    for (size_t i = 0; i < nodes.count; i++)
        add_tiles(&list, nodes.items[i]);
    if (code == EXIT_OK)
        code = explain_all(session, &list);
    for (size_t i = 0; i < list.count; i++)
        free(list.items[i].title);
    free(list.items);
    free(nodes.items);
    cli_free_expressions(&given);
    return code;
}

static int run(int count, char **arguments)
{
    if (cli_game.nodes.count && (count || !cli_game.path))
        return cli_usage_error("--nodes needs --game FILE, and no expression");
    if (!cli_game.nodes.count && count != 1)
        return cli_usage_error("give one expression, in quotes, or --game FILE --nodes NAME");
    if (steps_path && !lumat_ends_folded(steps_path, strlen(steps_path), ".png"))
        return cli_usage_error("--steps takes a file that ends in .png");
    cli_session session = {0};
    int code = cli_open_game();
    if (code == EXIT_OK)
        code = cli_open_session(&session, false);
    if (code == EXIT_OK)
        code = explain_arguments(&session, count, arguments);
    cli_close_session(&session);
    cli_close_game();
    return code;
}

static const cli_option options[] = {
    {"steps", "FILE", "draw the image after each step into this .png", .text = &steps_path},
    CLI_GAME_OPTION,
    CLI_NODES_OPTION,
    CLI_DERIVE_OPTION,
    CLI_RULES_OPTION,
    {0},
};

const cli_command cli_explain_command = {
    .name = "explain",
    .summary = "show how an expression is evaluated, and which files it uses",
    .usage = "EXPR\n"
             "--game FILE --nodes NAME",
    .description = "Lists each step with the size of every plane after it and its effect on the "
                   "companions, then which file came from which source, and why. It also points "
                   "out text that Luanti silently ignores.\n"
                   "--nodes does this for each tile of a node, and --derive adds the rule behind "
                   "each derived value. Only --steps writes a file.",
    .examples = "lumat explain 'stone.png^(ore.png^[transformFX)' --pack pbr --steps steps.png\n"
                "lumat explain --game game.json --nodes default:stone_with_gold --derive",
    .options = options,
    .common = CLI_SOURCES | CLI_JSON | CLI_FORCE,
    .run = run,
};
