/* Tests on file names, and quoting. */
#include "base/support.h"

#include <stdlib.h>
#include <string.h>

bool lumat_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

char *lumat_folded(const char *text, size_t length)
{
    char *copy = strndup(text, length);
    for (char *c = copy; c && *c; c++)
        *c = ascii_lower(*c);
    return copy;
}

bool lumat_starts_folded(const char *text, const char *lower)
{
    for (; *lower && ascii_lower(*text) == *lower; lower++)
        text++;
    return !*lower;
}

bool lumat_ends_folded(const char *text, size_t length, const char *lower)
{
    return length >= strlen(lower) && lumat_starts_folded(text + length - strlen(lower), lower);
}

size_t lumat_image_extension(const char *name)
{
    static const char *const extensions[] = {".png", ".jpg", ".jpeg", ".tga"};
    size_t length = strlen(name);
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (lumat_ends_folded(name, length, extensions[i]))
            return strlen(extensions[i]);
    return 0;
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

bool lumat_stays_inside(const char *path)
{
    for (const char *part = path;; part++) {
        size_t length = strcspn(part, "/");
        if (length <= 2 && strspn(part, ".") >= length)
            return false;
        part += length;
        if (!*part)
            return true;
    }
}

char *lumat_shell_word(const char *text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.,/:+@";
    if (text[0] && !text[strspn(text, plain)])
        return lumat_printed("%s", text);
    buffer word = {0};
    lumat_buffer_add(&word, "'", 1);
    for (; *text; text++)
        lumat_buffer_add(&word, *text == '\'' ? "'\\''" : text, *text == '\'' ? 4 : 1);
    lumat_buffer_add(&word, "'", 1);
    if (!word.failed)
        return word.data;
    free(word.data);
    return NULL;
}

const char *lumat_plane_suffix(lumat_plane plane)
{
    if (plane == LUMAT_ALBEDO)
        return "";
    return plane == LUMAT_NORMAL ? "_n" : "_s";
}
