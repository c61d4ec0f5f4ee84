/* lumat's core: evaluates a Luanti texture expression to albedo, normal and specular maps.
 * It needs only the C runtime, has no global state and opens no files. */
#ifndef LUMAT_LUMAT_H
#define LUMAT_LUMAT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LUMAT_VERSION "0.2.0"

#if defined(_WIN32) && defined(LUMAT_BUILDING_DLL)
#define LUMAT_API __declspec(dllexport)
#elif defined(_WIN32) && defined(LUMAT_USING_DLL)
#define LUMAT_API __declspec(dllimport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define LUMAT_API __attribute__((visibility("default")))
#else
#define LUMAT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lumat_context lumat_context;   /* Settings and cache. Threads may share one. */
typedef struct lumat_material lumat_material; /* Immutable. May outlive its context. */
typedef struct lumat_request lumat_request;   /* One wanted image. Valid during the callback. */

typedef enum lumat_plane { LUMAT_ALBEDO, LUMAT_NORMAL, LUMAT_SPECULAR } lumat_plane;
enum { LUMAT_PLANE_COUNT = 3, LUMAT_MAX_SIDE = 23000 /* Luanti's limit on any image. */ };

typedef enum lumat_status {
    LUMAT_OK,       /* There is a result, perhaps with diagnostics. */
    LUMAT_NO_IMAGE, /* Luanti draws nothing for this expression either. */
    LUMAT_OVER_LIMIT,
    LUMAT_NO_MEMORY,
    LUMAT_HOST_FAILED,
    LUMAT_BAD_ARGUMENT,
    LUMAT_BAD_INPUT, /* A file is corrupt or not of the kind expected. */
    LUMAT_IO_FAILED  /* A file could not be read or written. */
} lumat_status;

/* RGBA8, straight alpha, top row first, no padding. This struct never grows. */
typedef struct lumat_image {
    const uint8_t *rgba;
    uint32_t width, height;
} lumat_image;

typedef struct lumat_colour {
    uint8_t r, g, b, a;
} lumat_colour;

/* Diagnostics */

/* For an expression, warnings and errors are those that Luanti would log; notes are advice. */
typedef enum lumat_severity { LUMAT_NOTE, LUMAT_WARNING, LUMAT_ERROR } lumat_severity;

/* Valid during the report. Later versions only append fields. */
typedef struct lumat_diagnostic {
    lumat_severity severity;
    const char *code; /* Stable, such as "unknown-modifier". */
    const char *message;
    const char *suggestion; /* What to write instead, or NULL. */
    const char *file;       /* The file or texture name concerned, or NULL. */
    size_t offset, length;  /* The bytes of the expression at fault. */
} lumat_diagnostic;

typedef struct lumat_reporter {
    void (*report)(void *user, const lumat_diagnostic *diagnostic);
    void *user;
} lumat_reporter;

/* Contexts */

/* Both or neither. Called from any thread that bakes or releases, until the context and all of
 * its materials are gone. Blocks must be aligned as malloc's are. */
typedef struct lumat_allocator {
    void *(*allocate)(void *user, size_t size);
    void (*deallocate)(void *user, void *block);
    void *user;
} lumat_allocator;

enum {
    /* Not standard: an opaque overlay that lacks a companion makes the one beneath neutral. */
    LUMAT_COVER_BARE_OVERLAYS = 1,
    LUMAT_ALBEDO_ONLY = 2, /* Companions are neither wanted nor made. */
    /* Not standard: such an overlay is drawn as if its companion were neutral, so that it covers in
     * proportion to its alpha. */
    LUMAT_COVER_BY_ALPHA = 4,
    LUMAT_GREEN_UP_NORMALS = 8 /* As if every request had lumat_request_green_up(). */
};

#define LUMAT_NO_CACHE 1 /* As cache_bytes: nothing is kept between bakes. */
#define LUMAT_DEFAULT_CACHE_BYTES ((uint64_t)256 << 20)
#define LUMAT_DEFAULT_MAX_WORK ((uint64_t)1 << 29)
#define LUMAT_DEFAULT_MAX_MEMORY ((uint64_t)1 << 30)
#define LUMAT_DEFAULT_MAX_LENGTH ((uint32_t)1 << 20)
#define LUMAT_DEFAULT_MAX_DEPTH 255
#define LUMAT_DEFAULT_MAX_PARTS 10000

/* Zero selects the default. Later versions only append fields. */
typedef struct lumat_options {
    size_t struct_size; /* sizeof(lumat_options) as you compiled it. */
    /* Answer with lumat_supply() or lumat_lend(), or supply nothing if the image is absent. Asked
     * once per name until that is evicted or invalidated. Runs on the baking thread with no lock
     * held; other threads that want the name wait, so it must not bake that name itself.
     * Any status but LUMAT_OK fails the bake. */
    lumat_status (*load)(void *user, lumat_request *request);
    void *user;
    uint64_t cache_bytes;
    uint64_t max_work;   /* Texels written per bake, counted alike whether cached or not. */
    uint64_t max_memory; /* Bytes that one bake holds at once, its files included. */
    uint32_t max_length; /* Bytes of an expression. */
    uint32_t max_depth;  /* Groups and arguments inside one another; at most 1024. */
    uint32_t max_parts;
    uint32_t flags;
    /* Like load, for the bytes of a `[png:` part. Without it, that part is an error. */
    lumat_status (*decode)(void *user, lumat_request *request, const uint8_t *bytes, size_t size);
    lumat_allocator allocator;
} lumat_options;

LUMAT_API lumat_status lumat_create(const lumat_options *options, lumat_context **out);
/* No other thread may be using the context. NULL is allowed. */
LUMAT_API void lumat_destroy(lumat_context *context);
/* Later bakes load `name` again; NULL forgets everything. Existing materials do not change. */
LUMAT_API void lumat_invalidate(lumat_context *context, const char *name);

/* Baking */

/* Evaluates `length` bytes of untrusted text. On failure *out is NULL.
 * `report` may be NULL; otherwise it receives each problem with its byte range.
 * Like Luanti, it recovers from errors: LUMAT_OK may follow error diagnostics, and a missing file
 * counts as one opaque magenta texel. */
LUMAT_API lumat_status lumat_bake(lumat_context *context, const char *text, size_t length,
                                  const lumat_reporter *report, lumat_material **out);

/* Zero keeps the context's setting. Later versions only append fields. */
typedef struct lumat_bake_options {
    size_t struct_size;
    /* Flags to add to the context's, and to take from them. What is loaded stays the context's
     * choice, so LUMAT_GREEN_UP_NORMALS cannot change, and LUMAT_ALBEDO_ONLY can only be added. */
    uint32_t with, without;
    uint64_t max_work, max_memory;
    uint32_t max_length, max_depth, max_parts;
    uint32_t reserved; /* 0. */
} lumat_bake_options;

/* lumat_bake() with settings of its own, such as cover for a skin, sharing the context's cache.
 * `options` may be NULL. */
LUMAT_API lumat_status lumat_bake_with(lumat_context *context, const char *text, size_t length,
                                       const lumat_bake_options *options,
                                       const lumat_reporter *report, lumat_material **out);
/* Borrowed until lumat_release(). `rgba` is NULL when the material lacks that plane.
 * A companion's size is a whole multiple of the albedo's, the same on both axes. */
LUMAT_API lumat_image lumat_material_plane(const lumat_material *material, lumat_plane plane);
/* NULL is allowed. */
LUMAT_API void lumat_release(lumat_material *material);

/* One step of an evaluation. Valid during the callback. Later versions only append fields. */
typedef struct lumat_step {
    const char *action;     /* source, canvas, recolour, cut, turn, scale, draw, project, discard */
    const char *companions; /* What the step does to them, in words. */
    const char *file;       /* The texture name that a source step reads, or NULL. */
    size_t offset, length;  /* The part of the expression that it belongs to. */
    uint32_t depth;         /* How many groups and arguments enclose that part. */
    uint32_t width, height; /* Of the albedo afterwards. */
    uint32_t scale[LUMAT_PLANE_COUNT]; /* Each plane's multiple of that size; 0 if absent. */
    bool colour_only;                  /* Inside an argument whose companions are ignored. */
} lumat_step;

/* Lists the steps that lumat_bake() would take. It loads the files, but computes no texel. Beside
 * the diagnostics of a bake, it reports text that Luanti silently ignores or leaves unscaled. */
LUMAT_API lumat_status lumat_explain(lumat_context *context, const char *text, size_t length,
                                     const lumat_reporter *report,
                                     void (*visit)(void *user, const lumat_step *step), void *user);
LUMAT_API lumat_status lumat_explain_with(lumat_context *context, const char *text, size_t length,
                                          const lumat_bake_options *options,
                                          const lumat_reporter *report,
                                          void (*visit)(void *user, const lumat_step *step),
                                          void *user);
/* The material that a step leaves, numbered from 0 as lumat_explain() visits them. LUMAT_NO_IMAGE
 * for a discard, or past the last. */
LUMAT_API lumat_status lumat_bake_step(lumat_context *context, const char *text, size_t length,
                                       size_t number, lumat_material **out);

/* Inside options.load and options.decode */

/* As written in the expression: untrusted, and never to be used as a path unchecked. */
LUMAT_API const char *lumat_request_name(const lumat_request *request);
/* False for a plane that would be ignored, so that the host can skip decoding it. */
LUMAT_API bool lumat_request_wants(const lumat_request *request, lumat_plane plane);
/* The bytes that the bake may still take. Refuse a larger image before decoding it. */
LUMAT_API uint64_t lumat_request_budget(const lumat_request *request);
/* Copies the image. A companion may have any size: it is fitted to the albedo. */
LUMAT_API lumat_status lumat_supply(lumat_request *request, lumat_plane plane, lumat_image image);
/* Uses the pixels in place and never writes to them. `release` may be NULL. It is called once, on
 * any thread, when they are no longer needed, even if this call fails. */
LUMAT_API lumat_status lumat_lend(lumat_request *request, lumat_plane plane, lumat_image image,
                                  void (*release)(void *user), void *user);
/* Says that this texture's normal map has green towards the image's top, as in OpenGL. Its green is
 * inverted once, when the callback returns. Lent pixels are copied for that. */
LUMAT_API void lumat_request_green_up(lumat_request *request);
/* Attaches a diagnostic that every use of the name repeats, such as why a file is unreadable. */
LUMAT_API lumat_status lumat_request_report(lumat_request *request, lumat_severity severity,
                                            const char *code, const char *message);

/* Colours and tint */

/* Reads a colour as Luanti does: #RGB, #RGBA, #RRGGBB, #RRGGBBAA, name, name#A or name#AA. */
LUMAT_API bool lumat_parse_colour(const char *text, size_t length, lumat_colour *out);
/* The tint that a palette gives a node with this param2 (the whole byte, unmasked). */
LUMAT_API lumat_colour lumat_palette_colour(lumat_image palette, uint8_t param2);
/* A new material whose albedo is multiplied by `tint` (alpha ignored). Companions are shared. */
LUMAT_API lumat_status lumat_tint(lumat_context *context, const lumat_material *material,
                                  lumat_colour tint, lumat_material **out);

/* Animation */

/* Frames lie in a grid and count along its rows. A vertical strip has one column. */
typedef struct lumat_frames {
    uint32_t columns, rows;
} lumat_frames;

/* The grid of a `vertical_frames` tile with this albedo size. An aspect of 0 means 16. */
LUMAT_API lumat_frames lumat_vertical_frames(uint32_t width, uint32_t height, uint32_t aspect_w,
                                             uint32_t aspect_h);
/* For an image that no tile describes: its frames if it is a column of whole squares, else one. */
LUMAT_API lumat_frames lumat_square_frames(uint32_t width, uint32_t height);
/* A new material holding one frame, cut from every plane. */
LUMAT_API lumat_status lumat_frame(lumat_context *context, const lumat_material *material,
                                   lumat_frames frames, uint32_t index, lumat_material **out);

/* Precedence */

typedef enum lumat_companion_policy {
    LUMAT_COMPANIONS_MATCHED, /* From the albedo's tier or a higher one: the standard rule. */
    LUMAT_COMPANIONS_SAME,
    LUMAT_COMPANIONS_ANY
} lumat_companion_policy;

/* `has[t]` holds bit (1 << plane) for each file of one texture that tier t has; tier 0 is the
 * highest. Sets chosen[plane] to the tier to read, or -1. With no albedo, all are -1. */
LUMAT_API void lumat_choose_tiers(const uint8_t *has, size_t tier_count,
                                  lumat_companion_policy policy, int chosen[LUMAT_PLANE_COUNT]);

/* About the library */

LUMAT_API const char *lumat_version(void);
LUMAT_API const char *lumat_status_text(lumat_status status);
/* "scalar", "sse2", "avx2", "neon" or "simd128": the level that a new context uses. That is the
 * best one this processor has, unless the environment variable LUMAT_KERNELS names another that it
 * has. */
LUMAT_API const char *lumat_kernel_level(void);

#ifdef __cplusplus
}
#endif
#endif
