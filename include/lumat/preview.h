/* Lit pictures of materials, drawn without a GPU, and the interactive page. */
#ifndef LUMAT_PREVIEW_H
#define LUMAT_PREVIEW_H

#include <lumat/mesh.h>
#include <lumat/sink.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What is shown */

typedef enum lumat_preview_alpha {
    LUMAT_PREVIEW_BLEND, /* The albedo's alpha as it is, which also serves a cut-out. */
    LUMAT_PREVIEW_CLIP,  /* Opaque from 128 up, and absent below. */
    LUMAT_PREVIEW_OPAQUE
} lumat_preview_alpha;

/* All zero is an absent layer. This struct never grows. */
typedef struct lumat_preview_layer {
    const lumat_material *material; /* Borrowed during the call. */
    bool tinted;
    lumat_colour tint; /* Its alpha is ignored. */
    lumat_preview_alpha alpha;
    lumat_frames frames; /* Zero for a still image. */
    uint32_t frame_ms;   /* Zero is a second in all, but at least 100 ms a frame. */
} lumat_preview_layer;

enum { LUMAT_PREVIEW_FACES = 6, LUMAT_PREVIEW_LAYERS = 2 };

/* Faces are in Luanti's tile order and orientation: +Y, -Y, +X, -X, +Z, -Z. Each has a base and
 * then an overlay. A plane shows -Z, the front; a sphere has the four sides around it.
 * This struct never grows. */
typedef struct lumat_preview_subject {
    const char *label;  /* Any bytes; NULL for none. */
    const char *detail; /* A second line for the page, such as the expression; NULL for none. */
    lumat_preview_layer faces[LUMAT_PREVIEW_FACES][LUMAT_PREVIEW_LAYERS];
} lumat_preview_subject;

/* A subject with one layer on all six faces. */
LUMAT_API lumat_preview_subject lumat_preview_plain(const char *label, lumat_preview_layer layer);

/* Triangles and what they show. This struct never grows. */
typedef struct lumat_preview_surface {
    const lumat_mesh_part *part;
    lumat_preview_layer layers[LUMAT_PREVIEW_LAYERS]; /* UVs span one frame. */
    bool clamp_u, clamp_v;                            /* If not, the textures repeat. */
    bool double_sided;
} lumat_preview_surface;

/* A subject with a shape of its own, which takes the place of the cube. With no surface, it is an
 * empty card. Zero selects the default. Later versions only append fields. */
typedef struct lumat_preview_model {
    size_t struct_size;
    const char *label, *detail; /* As in a subject. */
    const lumat_preview_surface *surfaces;
    size_t surface_count;
    bool fit; /* It fills the picture. If not, it has a node's scale unless it is larger. */
    const char *error; /* Why it has no surface, for people; or NULL. */
    /* The front's image is aligned to the world and covers this many nodes each way, so a plane
     * or a wall shows only its bottom left. */
    uint32_t span;
} lumat_preview_model;

/* What a plane, a sphere and the channels show of a model. Each face has the surface of that tile,
 * or else the first. */
LUMAT_API lumat_preview_subject lumat_preview_faces(const lumat_preview_model *model);

/* How it is shown */

typedef enum lumat_preview_shape {
    LUMAT_PREVIEW_CUBE,
    LUMAT_PREVIEW_PLANE, /* Unless it is turned, it faces the viewer and fills the picture. */
    LUMAT_PREVIEW_SPHERE
} lumat_preview_shape;

typedef enum lumat_preview_environment {
    LUMAT_PREVIEW_STUDIO,
    LUMAT_PREVIEW_UNIFORM, /* A radiance of 0.5 from every side. */
    LUMAT_PREVIEW_NO_ENVIRONMENT
} lumat_preview_environment;

enum { LUMAT_PREVIEW_LEAST_SIZE = 16, LUMAT_PREVIEW_MOST_SIZE = 8192 };
enum { LUMAT_PREVIEW_MOST_WALL = 16 };

/* Zero selects the default. Later versions only append fields. */
typedef struct lumat_preview_options {
    size_t struct_size;
    lumat_preview_shape shape;
    lumat_preview_environment environment;
    uint32_t size;    /* The side of one render: 512 alone, and less as a sheet grows. */
    uint32_t columns; /* Of a sheet. */
    uint32_t frame;   /* Of each animation, which wraps around. */
    float light[3];   /* Towards the key light: x right, y up, z at the viewer. */
    float turn[2];    /* With `turned`: degrees that the viewer moves to the right, and up. */
    lumat_colour background; /* With `plain_background`. It may be transparent. */
    bool turned, plain_background;
    bool no_key_light, no_parallax;
    bool channels; /* A sheet lays the front's decoded channels beside each render. */
    /* Items, plants and overlays, whose art leaves a shape open, face the viewer on a plane. */
    bool flat_sprites;
    /* A height map that lies mostly deep is made shallower, so that a lone tile stays readable. */
    bool limit_depth;
    uint64_t max_memory; /* For the pixels of a picture or sheet. */
    const char *title;   /* Of a sheet or page. */
    uint32_t wall;       /* The plane is a wall, this many tiles wide and high. */
} lumat_preview_options;

/* One square picture with no text, in sRGB. `options` and `runner` may be NULL. */
LUMAT_API lumat_status lumat_preview_render(const lumat_preview_subject *subject,
                                            const lumat_preview_options *options,
                                            const lumat_runner *runner, lumat_bitmap *out,
                                            lumat_error *error);
LUMAT_API lumat_status lumat_preview_render_model(const lumat_preview_model *model,
                                                  const lumat_preview_options *options,
                                                  const lumat_runner *runner, lumat_bitmap *out,
                                                  lumat_error *error);

/* Contact sheets: labelled renders in a grid. Only the picture is kept, not the materials. */

typedef struct lumat_sheet lumat_sheet;

LUMAT_API lumat_status lumat_sheet_create(size_t count, const lumat_preview_options *options,
                                          lumat_sheet **out, lumat_error *error);
/* Threads may draw different cells at once. `runner` may be NULL. */
LUMAT_API lumat_status lumat_sheet_draw(lumat_sheet *sheet, size_t index,
                                        const lumat_preview_subject *subject,
                                        const lumat_runner *runner);
LUMAT_API lumat_status lumat_sheet_draw_model(lumat_sheet *sheet, size_t index,
                                              const lumat_preview_model *model,
                                              const lumat_runner *runner);
/* Borrowed until the sheet is destroyed. */
LUMAT_API lumat_image lumat_sheet_image(const lumat_sheet *sheet);
/* NULL is allowed. */
LUMAT_API void lumat_sheet_destroy(lumat_sheet *sheet);

/* Pages: one HTML file that needs nothing else, written as its subjects arrive. */

typedef struct lumat_page lumat_page;
typedef struct lumat_page_entry lumat_page_entry;

/* The options set the page's first view. */
LUMAT_API lumat_status lumat_page_open(const char *path, const lumat_preview_options *options,
                                       lumat_page **out, lumat_error *error);
/* The same, for the file `name` of a sink, which must outlive the page. */
LUMAT_API lumat_status lumat_page_begin(lumat_sink *sink, const char *name,
                                        const lumat_preview_options *options, lumat_page **out,
                                        lumat_error *error);
/* The slow half of adding a subject, which any thread may do. `level` is the PNG level. */
LUMAT_API lumat_status lumat_page_encode(const lumat_preview_subject *subject, int level,
                                         lumat_page_entry **out);
/* The same, with each frame of a map shrunk to at most `most_side` texels; 0 keeps its size. */
LUMAT_API lumat_status lumat_page_encode_within(const lumat_preview_subject *subject, int level,
                                                uint32_t most_side, lumat_page_entry **out);
LUMAT_API lumat_status lumat_page_encode_model(const lumat_preview_model *model, int level,
                                               uint32_t most_side, lumat_page_entry **out);
/* Says that its white albedo stands in for a missing one, so that the page reads none. */
LUMAT_API void lumat_page_entry_lacks_albedo(lumat_page_entry *entry);
/* One thread at a time. Equal images are stored once. */
LUMAT_API lumat_status lumat_page_add(lumat_page *page, const lumat_page_entry *entry,
                                      lumat_error *error);
/* The bytes of the file so far, and the most that an entry adds. */
LUMAT_API uint64_t lumat_page_size(const lumat_page *page);
LUMAT_API uint64_t lumat_page_entry_size(const lumat_page_entry *entry);
/* NULL is allowed. */
LUMAT_API void lumat_page_entry_free(lumat_page_entry *entry);
/* Both of these free the page. The file appears only on a commit. Discarding NULL is allowed. */
LUMAT_API lumat_status lumat_page_commit(lumat_page *page, lumat_error *error);
LUMAT_API void lumat_page_discard(lumat_page *page);

#ifdef __cplusplus
}
#endif
#endif
