/* Files for the core: images, folders and zips, and Luanti's rules for finding a texture. */
#ifndef LUMAT_MEDIA_H
#define LUMAT_MEDIA_H

#include <lumat/lumat.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Why a call failed, for people. Every call that takes one also takes NULL. */
typedef struct lumat_error {
    char message[512];
} lumat_error;

/* Both of these own their memory: give it to lumat_free(). */
typedef struct lumat_bytes {
    uint8_t *data; /* Followed by a NUL that `size` does not count, when read from a file. */
    size_t size;
} lumat_bytes;

typedef struct lumat_bitmap {
    uint8_t *rgba;
    uint32_t width, height;
} lumat_bitmap;

LUMAT_API void lumat_free(void *memory);

static inline lumat_image lumat_bitmap_image(lumat_bitmap bitmap)
{
    lumat_image image = {bitmap.rgba, bitmap.width, bitmap.height};
    return image;
}

/* The library starts no threads; a host that has some lends them. `run` calls job(argument, i)
 * for each i below count, on any threads, and returns when all are done. */
typedef struct lumat_runner {
    void (*run)(void *user, size_t count, void (*job)(void *argument, size_t index),
                void *argument);
    void *user;
    unsigned threads; /* How many jobs may run at once. */
} lumat_runner;

/* With a NULL runner, the jobs run in order on the calling thread. */
LUMAT_API void lumat_run(const lumat_runner *runner, size_t count,
                         void (*job)(void *argument, size_t index), void *argument);

/* Images */

typedef enum lumat_decoding {
    LUMAT_DECODE_ALBEDO, /* As Luanti loads a texture, which applies a PNG's gAMA. */
    LUMAT_DECODE_DATA,   /* The same without gAMA, for companions. */
    LUMAT_DECODE_FOREIGN /* As other tools do: no gAMA, smooth JPEG chroma, any TGA. */
} lumat_decoding;

typedef enum lumat_format { LUMAT_PNG, LUMAT_JPEG, LUMAT_TGA } lumat_format;

typedef struct lumat_image_facts {
    lumat_format format;
    bool has_alpha; /* The file has an alpha channel or a transparency chunk. */
    uint32_t gamma; /* The value of a gAMA chunk that Luanti would apply, or 0. */
} lumat_image_facts;

/* Decodes PNG, JPEG or TGA by content. An image of more than `max_bytes` (0 for the default
 * memory limit) is refused from its header. `facts` may be NULL. */
LUMAT_API lumat_status lumat_decode_image(const uint8_t *data, size_t size, lumat_decoding decoding,
                                          uint64_t max_bytes, lumat_bitmap *out,
                                          lumat_image_facts *facts, lumat_error *error);

enum { LUMAT_DEFAULT_PNG_LEVEL = 1, LUMAT_MAX_PNG_LEVEL = 12 };
#define LUMAT_PNG_STORED                                                                           \
    (-1) /* No compression, in options whose png_level of 0 is the default.                        \
          */

/* Writes 8-bit RGBA, or RGB when every alpha is 255, with no colour chunks. `level` runs from 0
 * (stored) to 12 (smallest). */
LUMAT_API lumat_status lumat_encode_png(lumat_image image, int level, lumat_bytes *out);

/* Files */

LUMAT_API lumat_status lumat_read_file(const char *path, uint64_t max_bytes, lumat_bytes *out,
                                       lumat_error *error);

/* A file that appears whole or not at all: it is written beside its target, then renamed. */
typedef struct lumat_output lumat_output;

/* Creates any folders that are missing. */
LUMAT_API lumat_status lumat_output_open(const char *path, lumat_output **out, lumat_error *error);
LUMAT_API lumat_status lumat_output_write(lumat_output *output, const void *data, size_t size,
                                          lumat_error *error);
/* Both of these free the output. Discarding NULL is allowed. */
LUMAT_API lumat_status lumat_output_commit(lumat_output *output, lumat_error *error);
LUMAT_API void lumat_output_discard(lumat_output *output);
/* Open, write and commit in one call. */
LUMAT_API lumat_status lumat_write_file(const char *path, const void *data, size_t size,
                                        lumat_error *error);

/* "", "_n" or "_s". */
LUMAT_API const char *lumat_plane_suffix(lumat_plane plane);
/* Writes STEM.png, STEM_n.png and STEM_s.png, skipping each plane whose `rgba` is NULL. None is
 * replaced until all have been written. */
LUMAT_API lumat_status lumat_write_planes(const char *stem,
                                          const lumat_image planes[LUMAT_PLANE_COUNT], int level,
                                          lumat_error *error);

/* Trees: the files of a folder, a zip or memory, listed once. Threads may share one. */

typedef struct lumat_tree lumat_tree;

#define LUMAT_DEFAULT_MAX_ZIP_ENTRIES 200000
#define LUMAT_DEFAULT_MAX_FILE_BYTES ((uint64_t)1 << 30)

/* Zero selects the default. Later versions only append fields. */
typedef struct lumat_tree_options {
    size_t struct_size;
    uint64_t max_zip_entries;
    uint64_t max_file_bytes;
    bool skip_hidden;        /* Leave out folders that start with "_" or ".", as Luanti does. */
    const char *skip_folder; /* A folder inside the root to leave out, or NULL. */
} lumat_tree_options;

/* Later versions only append fields. */
typedef struct lumat_tree_entry {
    const char *path; /* From the root, with "/" between folders. */
    const char *name; /* The last part of the path. */
    uint64_t size;
    bool escapes; /* A zip entry whose path leaves the root. It cannot be read or found. */
} lumat_tree_entry;

/* `options` may be NULL. Entries come depth first, each folder's own files before its folders,
 * sorted by name. A zip's __MACOSX is left out, and a folder that wraps all of it is its root.
 * A folder that several links lead to is listed once. */
LUMAT_API lumat_status lumat_tree_open(const char *path, const lumat_tree_options *options,
                                       lumat_tree **out, lumat_error *error);

/* A file in memory. This struct never grows. */
typedef struct lumat_file {
    const char *path; /* With "/" between folders. */
    const uint8_t *data;
    size_t size;
} lumat_file;

/* Trees over bytes, which must outlive them; the paths are copied. `name` is for messages. */
LUMAT_API lumat_status lumat_tree_from_files(const char *name, const lumat_file *files,
                                             size_t count, const lumat_tree_options *options,
                                             lumat_tree **out, lumat_error *error);
LUMAT_API lumat_status lumat_tree_from_zip(const char *name, const uint8_t *data, size_t size,
                                           const lumat_tree_options *options, lumat_tree **out,
                                           lumat_error *error);
LUMAT_API void lumat_tree_close(lumat_tree *tree);
LUMAT_API const char *lumat_tree_root(const lumat_tree *tree);
LUMAT_API size_t lumat_tree_count(const lumat_tree *tree);
LUMAT_API const lumat_tree_entry *lumat_tree_at(const lumat_tree *tree, size_t index);
/* NULL if there is no such path. */
LUMAT_API const lumat_tree_entry *lumat_tree_find(const lumat_tree *tree, const char *path);
LUMAT_API lumat_status lumat_tree_read(lumat_tree *tree, const lumat_tree_entry *entry,
                                       lumat_bytes *out, lumat_error *error);
/* Whether writing to `path` would replace one of the tree's files, or its zip. */
LUMAT_API bool lumat_tree_holds_file(const lumat_tree *tree, const char *path);

/* Sources: trees in tiers. Once all are added, threads may share them. */

typedef struct lumat_sources lumat_sources;

typedef enum lumat_source_kind {
    LUMAT_PACK,  /* A player's texture pack: a tier of its own. */
    LUMAT_MEDIA, /* Server media: all are one tier, in which the first added wins. */
    LUMAT_BASE   /* Luanti's base pack. */
} lumat_source_kind;

/* Zero selects the default. Later versions only append fields. */
typedef struct lumat_sources_options {
    size_t struct_size;
    lumat_companion_policy companions;
    bool prefer_server; /* Server media goes above the packs. */
    bool white_orphans; /* Companions that have no albedo get a white one. */
    uint64_t max_zip_entries, max_file_bytes;
    uint64_t max_memory; /* Of an image that is decoded outside a bake, such as to tell its role. */
} lumat_sources_options;

/* `options` may be NULL. */
LUMAT_API lumat_status lumat_sources_create(const lumat_sources_options *options,
                                            lumat_sources **out);
LUMAT_API void lumat_sources_destroy(lumat_sources *sources);
LUMAT_API lumat_status lumat_sources_add(lumat_sources *sources, lumat_source_kind kind,
                                         const char *path, lumat_error *error);
/* The same, leaving out one folder inside it, such as the one that is being written to. */
LUMAT_API lumat_status lumat_sources_add_except(lumat_sources *sources, lumat_source_kind kind,
                                                const char *path, const char *folder,
                                                lumat_error *error);
/* Names a file or folder that this run writes to, before any source is added. What lumat wrote
 * there earlier ranks below every other file, and is not listed among the albedos. A folder that is
 * itself a source stays as it is. */
LUMAT_API lumat_status lumat_sources_expect_output(lumat_sources *sources, const char *path);
/* Adds a tree that is already open, such as one over memory. The sources own it, even if this
 * fails. */
LUMAT_API lumat_status lumat_sources_add_tree(lumat_sources *sources, lumat_source_kind kind,
                                              lumat_tree *tree, lumat_error *error);
/* Has `completer` make the companions that a texture lacks, on the thread that loads it. `planes`
 * holds what the files gave; it may set each absent one to a bitmap from malloc(). */
typedef lumat_status lumat_completer(void *user, const char *name,
                                     lumat_bitmap planes[LUMAT_PLANE_COUNT], lumat_error *error);
LUMAT_API void lumat_sources_complete_with(lumat_sources *sources, lumat_completer *completer,
                                           void *user);
/* Sets `load`, `decode` and `user`. The sources must outlive the context. */
LUMAT_API void lumat_sources_attach(lumat_sources *sources, lumat_options *options);

/* Every tree, from the highest tier down; NULL past the last. `kind` may be NULL. */
LUMAT_API lumat_tree *lumat_sources_tree(const lumat_sources *sources, size_t index,
                                         lumat_source_kind *kind);

/* Later versions only append fields. Valid during the callback. */
typedef struct lumat_candidate {
    lumat_plane plane;
    lumat_source_kind kind;
    lumat_tree *tree;
    const lumat_tree_entry *entry;
    bool chosen;
    const char *reason; /* Why it is or is not the one used, in words. */
} lumat_candidate;

/* Visits each tier's file for each plane of a texture name, highest tier first. With `verify`,
 * it also decodes the chosen files, and visits the namesakes that lose within a tier. */
LUMAT_API void lumat_sources_trace(lumat_sources *sources, const char *name, bool verify,
                                   void (*visit)(void *user, const lumat_candidate *candidate),
                                   void *user);
/* The file name that `name` most likely meant, or NULL. */
LUMAT_API const char *lumat_sources_suggest(const lumat_sources *sources, const char *name);
/* Why no source gives `name`, in words, if that is no misspelling; else NULL. */
LUMAT_API const char *lumat_sources_why_missing(const lumat_sources *sources, const char *name);
/* Whether writing to `path` would replace a zip of the sources or a file that has been read from
 * them. With `read_only` false, any of their files counts. */
LUMAT_API bool lumat_sources_hold_file(const lumat_sources *sources, const char *path,
                                       bool read_only);

typedef enum lumat_role {
    LUMAT_ROLE_ALBEDO,
    LUMAT_ROLE_COMPANION,
    LUMAT_ROLE_ORPHAN /* A companion whose albedo no source has. */
} lumat_role;

/* What an image file is for. A name that ends in _n or _s with no albedo beside it is judged by
 * its neighbours and its texels, so that compass_n.png stays an albedo. */
LUMAT_API lumat_role lumat_sources_role(lumat_sources *sources, const char *file_name);

/* One block of memory: give `names` to lumat_free(). */
typedef struct lumat_names {
    const char **names;
    size_t count;
} lumat_names;

/* Every albedo, sorted; with white_orphans, also the albedos that orphans lack. */
LUMAT_API lumat_status lumat_sources_albedos(lumat_sources *sources, lumat_names *out);

#ifdef __cplusplus
}
#endif
#endif
