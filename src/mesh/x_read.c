/* DirectX's X, as text: blocks within blocks, each "Kind name { values and blocks }". */
#include "mesh/model.h"

#include <stdlib.h>
#include <string.h>

#define NO_FRAME SIZE_MAX

typedef struct x_frame {
    transform place;
    size_t parent;
} x_frame;

/* A frame's matrix may come after its mesh, so the triangles are moved last. */
typedef struct x_placement {
    size_t frame, first, end;
} x_placement;

typedef struct x_reader {
    mesh_builder *builder;
    text_cursor text;
    x_frame *frames;
    x_placement *placements;
    size_t frame_count, frame_capacity, placement_count, placement_capacity;
    uint32_t part_count;
    bool can_move;
} x_reader;

typedef struct number_list {
    double *items;
    size_t count, capacity;
} number_list;

typedef struct x_mesh {
    number_list positions, normals, uvs, materials;
    number_list faces, normal_faces; /* For each face, its number of corners and then theirs. */
    size_t material_count;
    bool is_skinned;
} x_mesh;

static bool is_sound(const x_reader *r)
{
    return r->builder->status == LUMAT_OK;
}

static bool is_separator(char c)
{
    return (unsigned char)c <= ' ' || c == ',' || c == ';';
}

static bool at_slashes(const text_cursor *t)
{
    return t->end - t->at > 1 && t->at[0] == '/' && t->at[1] == '/';
}

/* A brace, a string, or a word. Empty at the end of the file. */
static text_cursor take_token(x_reader *r)
{
    text_cursor *t = &r->text;
    for (bool in_comment = false; t->at < t->end; t->at++) {
        in_comment = in_comment ? *t->at != '\n' && *t->at != '\r' : *t->at == '#' || at_slashes(t);
        if (!in_comment && !is_separator(*t->at))
            break;
    }
    const char *start = t->at;
    if (start == t->end)
        return *t;
    t->at++;
    if (*start == '"') {
        const char *quote = memchr(t->at, '"', (size_t)(t->end - t->at));
        t->at = quote ? quote + 1 : t->end;
    } else if (*start != '{' && *start != '}') {
        while (t->at < t->end && !is_separator(*t->at) && *t->at != '{' && *t->at != '}' &&
               !at_slashes(t))
            t->at++;
    }
    return (text_cursor){start, t->at};
}

static bool is_token(text_cursor token, const char *text)
{
    return (size_t)(token.end - token.at) == strlen(text) &&
           memcmp(token.at, text, strlen(text)) == 0;
}

static text_cursor need_token(x_reader *r)
{
    text_cursor token = take_token(r);
    if (token.at == token.end)
        BAD_MODEL(r->builder, "it is truncated within a block");
    return token;
}

/* Enters the next block inside this one, and gives its kind. False once this one has ended. */
static bool enter_block(x_reader *r, unsigned depth, text_cursor *kind)
{
    /* A reference to another block has no kind. */
    *kind = (text_cursor){r->text.at, r->text.at};
    while (lumat_may_nest(r->builder, depth)) {
        text_cursor token = depth ? need_token(r) : take_token(r);
        if (token.at == token.end || (depth && is_token(token, "}")))
            break;
        if (is_token(token, "{"))
            return true;
        if (kind->at == kind->end && ascii_lower(*token.at) >= 'a' && ascii_lower(*token.at) <= 'z')
            *kind = token;
    }
    return false;
}

static void leave_block(x_reader *r)
{
    for (size_t open = 1; open && is_sound(r);) {
        text_cursor token = need_token(r);
        open += is_token(token, "{");
        open -= is_token(token, "}");
    }
}

static double take_number(x_reader *r)
{
    text_cursor token = need_token(r);
    double value = 0;
    if (!lumat_take_decimal(&token, &value))
        BAD_MODEL(r->builder, "a block has too few numbers");
    return value;
}

static size_t take_count(x_reader *r)
{
    double count = take_number(r);
    if (!(count >= 0 && count <= LUMAT_MAX_MODEL_BYTES))
        BAD_MODEL(r->builder, "a count is out of range");
    return is_sound(r) ? (size_t)count : 0;
}

static void add_number(x_reader *r, number_list *list, double value)
{
    if (builder_has_room(r->builder, GROW(list->items, list->count, list->capacity)))
        list->items[list->count++] = value;
}

static void take_numbers(x_reader *r, number_list *list, size_t count)
{
    for (size_t i = 0; i < count && is_sound(r); i++)
        add_number(r, list, take_number(r));
}

/* A count, and then that many groups of numbers. */
static void take_array(x_reader *r, number_list *list, size_t each)
{
    list->count = 0;
    take_numbers(r, list, take_count(r) * each);
}

static void take_faces(x_reader *r, number_list *list)
{
    list->count = 0;
    for (size_t faces = take_count(r); faces && is_sound(r); faces--) {
        size_t corners = take_count(r);
        add_number(r, list, (double)corners);
        take_numbers(r, list, corners);
    }
}

/* NULL if the list has no such group. */
static const double *group_at(const number_list *list, double index, size_t each)
{
    size_t count = list->count / each;
    return index >= 0 && index < (double)count ? list->items + (size_t)index * each : NULL;
}

static mesh_corner corner_at(x_reader *r, const x_mesh *m, size_t at)
{
    static const double none[3];
    const double *p = group_at(&m->positions, m->faces.items[at], 3);
    const double *uv = group_at(&m->uvs, m->faces.items[at], 2);
    const double *n = m->normal_faces.count == m->faces.count
                          ? group_at(&m->normals, m->normal_faces.items[at], 3)
                          : NULL;
    if (!p)
        BAD_MODEL(r->builder, "a face names a vertex that is not there");
    p = p ? p : none;
    n = n ? n : none;
    uv = uv ? uv : none;
    return lumat_corner((vector){p[0], p[1], p[2]}, (vector){n[0], n[1], n[2]}, uv[0], uv[1]);
}

static void add_faces(x_reader *r, const x_mesh *m)
{
    uint32_t material = 0;
    for (size_t at = 0, face = 0; at < m->faces.count && is_sound(r); face++) {
        /* A list that is too short repeats its last entry. */
        if (face < m->materials.count) {
            double index = m->materials.items[face];
            material = index >= 0 && index < (double)m->material_count ? (uint32_t)index : 0;
        }
        size_t corners = (size_t)m->faces.items[at++];
        for (size_t i = 2; i < corners; i++)
            lumat_add_triangle(r->builder, r->part_count + material, corner_at(r, m, at),
                               corner_at(r, m, at + i - 1), corner_at(r, m, at + i));
        at += corners;
    }
    r->part_count += (uint32_t)MAX(m->material_count, 1);
}

static void read_mesh_detail(x_reader *r, x_mesh *m, text_cursor kind)
{
    if (is_token(kind, "MeshNormals")) {
        take_array(r, &m->normals, 3);
        take_faces(r, &m->normal_faces);
    } else if (is_token(kind, "MeshTextureCoords")) {
        take_array(r, &m->uvs, 2);
    } else if (is_token(kind, "MeshMaterialList")) {
        m->material_count = take_count(r);
        take_array(r, &m->materials, 1);
    } else if (is_token(kind, "SkinWeights")) {
        need_token(r); /* The bone's name. */
        m->is_skinned = true;
        r->can_move |= take_count(r) > 0;
    }
    leave_block(r);
}

static void read_mesh(x_reader *r, size_t frame, unsigned depth)
{
    x_mesh m = {0};
    take_array(r, &m.positions, 3);
    take_faces(r, &m.faces);
    for (text_cursor kind; enter_block(r, depth, &kind);)
        read_mesh_detail(r, &m, kind);
    size_t first = r->builder->count;
    add_faces(r, &m);
    if (frame != NO_FRAME && !m.is_skinned &&
        builder_has_room(r->builder,
                         GROW(r->placements, r->placement_count, r->placement_capacity)))
        r->placements[r->placement_count++] = (x_placement){frame, first, r->builder->count};
    const number_list *lists[] = {&m.positions, &m.normals, &m.uvs,
                                  &m.materials, &m.faces,   &m.normal_faces};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        free(lists[i]->items);
}

static transform take_matrix(x_reader *r)
{
    double matrix[16];
    for (int i = 0; i < 16; i++)
        matrix[i] = take_number(r);
    return lumat_transform_of_matrix(matrix);
}

static void read_blocks(x_reader *r, size_t frame, unsigned depth)
{
    for (text_cursor kind; enter_block(r, depth, &kind);) {
        if (is_token(kind, "Frame")) {
            if (!builder_has_room(r->builder, GROW(r->frames, r->frame_count, r->frame_capacity)))
                return;
            r->frames[r->frame_count++] = (x_frame){NO_TRANSFORM, frame};
            read_blocks(r, r->frame_count - 1, depth + 1);
        } else if (is_token(kind, "Mesh")) {
            read_mesh(r, frame, depth + 1);
        } else if (is_token(kind, "AnimationSet") || is_token(kind, "Animation")) {
            read_blocks(r, NO_FRAME, depth + 1);
        } else {
            if (is_token(kind, "FrameTransformMatrix") && frame != NO_FRAME)
                r->frames[frame].place = take_matrix(r);
            if (is_token(kind, "AnimationKey")) {
                take_number(r); /* What the keys move. */
                r->can_move |= take_count(r) > 0;
            }
            leave_block(r);
        }
    }
}

static void place_meshes(x_reader *r)
{
    /* A parent comes before its children. */
    for (x_frame *f = r->frames; f && f < r->frames + r->frame_count; f++)
        if (f->parent != NO_FRAME)
            f->place = transform_then(f->place, r->frames[f->parent].place);
    for (size_t i = 0; i < r->placement_count; i++) {
        const x_placement *p = &r->placements[i];
        lumat_move_triangles(r->builder, p->first, p->end, &r->frames[p->frame].place);
    }
    const transform shrink = transform_scale(ENTITY_UNIT);
    if (r->can_move)
        lumat_move_triangles(r->builder, 0, r->builder->count, &shrink);
}

void lumat_read_x(mesh_builder *b, const uint8_t *data, size_t size)
{
    enum { FORMAT_AT = 8, HEADER = 16 };
    x_reader r = {b, .text = lumat_text_of(data, size)};
    if (r.text.end - r.text.at < HEADER || memcmp(r.text.at, "xof ", 4) != 0) {
        BAD_MODEL(b, "it is not a DirectX file");
    } else if (memcmp(r.text.at + FORMAT_AT, "txt ", 4) != 0) {
        BAD_MODEL(b, "it is binary or compressed, and only a text X file can be read");
    } else {
        r.text.at += HEADER;
        read_blocks(&r, NO_FRAME, 0);
        place_meshes(&r);
    }
    free(r.frames);
    free(r.placements);
}
