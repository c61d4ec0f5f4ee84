/* Errors, strings, arrays and maps for everything above the core. All of it uses malloc. */
#ifndef LUMAT_BASE_SUPPORT_H
#define LUMAT_BASE_SUPPORT_H

#include "core/basics.h"

#include <lumat/media.h>
#include <stdarg.h>

/* Fills in `error`, which may be NULL. Its own message may be one of the arguments. */
void lumat_set_error(lumat_error *error, const char *format, ...) PRINTF_LIKE(2, 3);
/* The same, as an expression with the value `status`. */
#define FAIL(error, status, ...) (lumat_set_error(error, __VA_ARGS__), (lumat_status)(status))
#define OUT_OF_MEMORY(error) FAIL(error, LUMAT_NO_MEMORY, "out of memory")

/* Sends a diagnostic about a file. `reporter` and `file` may be NULL. */
void lumat_report(const lumat_reporter *reporter, lumat_severity severity, const char *code,
                  const char *file, const char *format, ...) PRINTF_LIKE(5, 6);

/* A new string, or NULL when memory runs out. */
char *lumat_printed(const char *format, ...) PRINTF_LIKE(1, 2);
bool lumat_ends_with(const char *text, const char *suffix);
/* A new string with A-Z in lower case, or NULL. */
char *lumat_folded(const char *text, size_t length);
/* `lower` is in lower case; the text may be in any. */
bool lumat_starts_folded(const char *text, const char *lower);
bool lumat_ends_folded(const char *text, size_t length, const char *lower);
/* The length of a final .png, .jpg, .jpeg or .tga in any case, or 0. */
size_t lumat_image_extension(const char *name);
/* The length of a file name without a final .png, .jpg or .tga. */
size_t lumat_stem_length(const char *name);
/* Whether a Luanti server would send a file of this name: only A-Z a-z 0-9 _ . - */
bool lumat_is_media_name(const char *name);
enum { LARGEST_MEDIA_FILE = 16700000 };
/* Whether a path is relative, and has no part that is empty, "." or "..". */
bool lumat_stays_inside(const char *path);
/* A new string that a POSIX shell reads as this one word, quoted only if need be; or NULL. */
char *lumat_shell_word(const char *text);

/* Turns the png_level of options into the encoder's. False if it is out of range. */
static inline bool lumat_settle_png_level(int *level)
{
    bool is_valid = *level >= LUMAT_PNG_STORED && *level <= LUMAT_MAX_PNG_LEVEL;
    *level = *level ? MAX(*level, 0) : LUMAT_DEFAULT_PNG_LEVEL;
    return is_valid;
}

/* Growing bytes, always followed by a NUL. Start it as {0}, and free `data`. After a failed
 * allocation it ignores what is added, so check `failed` once at the end. */
typedef struct buffer {
    char *data;
    size_t size, capacity;
    bool failed;
} buffer;

void lumat_buffer_add(buffer *b, const void *data, size_t size);
void lumat_buffer_add_base64(buffer *b, const uint8_t *data, size_t size);
void lumat_buffer_print(buffer *b, const char *format, ...) PRINTF_LIKE(2, 3);
void lumat_buffer_print_list(buffer *b, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Makes room for one more item in a malloc'd array. `items` is the address of its pointer. */
bool lumat_grow(void *items, size_t count, size_t *capacity, size_t item_size);
#define GROW(items, count, capacity) lumat_grow(&(items), count, &(capacity), sizeof *(items))

/* A map from bytes to an index. Start it as {0}. Keys are not copied, and must outlive it. */
typedef struct index_map {
    struct index_slot *slots;
    size_t count, capacity;
} index_map;

#define NOT_IN_MAP SIZE_MAX

size_t lumat_map_get(const index_map *map, const void *key, size_t length);
/* Adds or replaces. False when memory runs out. */
bool lumat_map_set(index_map *map, const void *key, size_t length, size_t value);
void lumat_map_free(index_map *map);

#endif
