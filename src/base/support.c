#include "base/support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void lumat_free(void *memory)
{
    free(memory);
}

void lumat_run(const lumat_runner *runner, size_t count, void (*job)(void *argument, size_t index),
               void *argument)
{
    if (runner && runner->run) {
        runner->run(runner->user, count, job, argument);
        return;
    }
    for (size_t i = 0; i < count; i++)
        job(argument, i);
}

void lumat_set_error(lumat_error *error, const char *format, ...)
{
    if (!error)
        return;
    lumat_error fresh;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
}

static bool reserve(buffer *b, size_t extra)
{
    if (!b->failed && extra >= b->capacity - b->size) {
        size_t capacity = MAX(b->capacity * 2, b->size + extra + 1);
        char *data = extra < SIZE_MAX / 4 ? realloc(b->data, capacity) : NULL;
        b->failed = !data;
        if (data) {
            b->data = data;
            b->capacity = capacity;
        }
    }
    return !b->failed;
}

void lumat_buffer_add(buffer *b, const void *data, size_t size)
{
    if (!reserve(b, size))
        return;
    if (size)
        memcpy(b->data + b->size, data, size);
    b->size += size;
    b->data[b->size] = '\0';
}

void lumat_buffer_add_base64(buffer *b, const uint8_t *data, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char run[1024];
    for (size_t at = 0; at < size;) {
        size_t used = 0;
        for (; at < size && used < sizeof run; at += 3) {
            size_t count = MIN(size - at, 3);
            uint32_t bits = 0;
            for (size_t i = 0; i < count; i++)
                bits |= (uint32_t)data[at + i] << (16 - 8 * i);
            for (size_t i = 0; i < 4; i++)
                run[used++] = (char)(i <= count ? digits[bits >> (18 - 6 * i) & 63] : '=');
        }
        lumat_buffer_add(b, run, used);
    }
}

PRINTF_LIKE(2, 0) static void print_list(buffer *b, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    if (length < 0)
        b->failed = true;
    else if (reserve(b, (size_t)length))
        b->size += (size_t)vsnprintf(b->data + b->size, (size_t)length + 1, format, again);
    va_end(again);
}

void lumat_buffer_print(buffer *b, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_list(b, format, arguments);
    va_end(arguments);
}

char *lumat_printed(const char *format, ...)
{
    buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    print_list(&text, format, arguments);
    va_end(arguments);
    return text.data;
}

void lumat_report(const lumat_reporter *reporter, lumat_severity severity, const char *code,
                  const char *file, const char *format, ...)
{
    if (!reporter || !reporter->report)
        return;
    buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    print_list(&text, format, arguments);
    va_end(arguments);
    lumat_diagnostic diagnostic = {severity, code, text.data ? text.data : code, .file = file};
    reporter->report(reporter->user, &diagnostic);
    free(text.data);
}

bool lumat_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

size_t lumat_stem_length(const char *name)
{
    bool is_image = lumat_ends_with(name, ".png") || lumat_ends_with(name, ".jpg") ||
                    lumat_ends_with(name, ".tga");
    return strlen(name) - (is_image ? 4 : 0);
}

bool lumat_is_media_name(const char *name)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyz_.0123456789-ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return name[0] && !name[strspn(name, allowed)];
}

bool lumat_grow(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return true;
    size_t larger = MAX(count * 2, 16);
    void *block;
    memcpy(&block, items, sizeof block);
    block = larger <= SIZE_MAX / item_size ? realloc(block, larger * item_size) : NULL;
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = larger;
    return true;
}

struct index_slot {
    const void *key; /* NULL in an empty slot. */
    size_t length, value;
};

static struct index_slot *find_slot(const index_map *map, const void *key, size_t length)
{
    for (size_t i = (size_t)lumat_hash(key, length, 0);; i++) {
        struct index_slot *slot = &map->slots[i & (map->capacity - 1)];
        if (!slot->key || (slot->length == length && memcmp(slot->key, key, length) == 0))
            return slot;
    }
}

size_t lumat_map_get(const index_map *map, const void *key, size_t length)
{
    const struct index_slot *slot = map->count ? find_slot(map, key, length) : NULL;
    return slot && slot->key ? slot->value : NOT_IN_MAP;
}

bool lumat_map_set(index_map *map, const void *key, size_t length, size_t value)
{
    if (map->count >= map->capacity / 2) {
        index_map larger = {NULL, map->count, MAX(map->capacity * 2, 64)};
        larger.slots = calloc(larger.capacity, sizeof *larger.slots);
        if (!larger.slots)
            return false;
        for (size_t i = 0; i < map->capacity; i++)
            if (map->slots[i].key)
                *find_slot(&larger, map->slots[i].key, map->slots[i].length) = map->slots[i];
        free(map->slots);
        *map = larger;
    }
    struct index_slot *slot = find_slot(map, key, length);
    map->count += !slot->key;
    *slot = (struct index_slot){key, length, value};
    return true;
}

void lumat_map_free(index_map *map)
{
    free(map->slots);
    *map = (index_map){0};
}
