/* Growing bytes and arrays. */
#include "base/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void lumat_free(void *memory)
{
    free(memory);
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

void lumat_buffer_print_list(buffer *b, const char *format, va_list arguments)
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
    lumat_buffer_print_list(b, format, arguments);
    va_end(arguments);
}

char *lumat_printed(const char *format, ...)
{
    buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    lumat_buffer_print_list(&text, format, arguments);
    va_end(arguments);
    return text.data;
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
