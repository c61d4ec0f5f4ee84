#include "store/names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_STEM = 200, ROOM_FOR_SUFFIXES = 32 };

static bool is_allowed(char c)
{
    const char alone[2] = {c};
    return lumat_is_media_name(alone);
}

char *lumat_safe_stem(const char *text, const char *fallback)
{
    char stem[LONGEST_STEM + 2];
    size_t length = 0;
    size_t end = text ? lumat_stem_length(text) : 0;
    bool gap = false;
    for (size_t i = 0; i < end && length < LONGEST_STEM; i++) {
        /* A leading dot would hide the file. */
        if (!is_allowed(text[i]) || (text[i] == '.' && length == 0)) {
            gap = length > 0;
            continue;
        }
        if (gap)
            stem[length++] = '_';
        stem[length++] = text[i];
        gap = false;
    }
    return length ? strndup(stem, length) : strdup(fallback);
}

bool lumat_is_safe_name(const char *text)
{
    return text && lumat_is_media_name(text) && text[0] != '.' &&
           lumat_stem_length(text) <= LONGEST_STEM;
}

/* `key` has room for a suffix. */
static bool is_free(const name_set *set, char *key)
{
    size_t length = strlen(key);
    bool is_companion = lumat_ends_with(key, "_n") || lumat_ends_with(key, "_s");
    bool taken = lumat_map_get(&set->taken, key, length) != NOT_IN_MAP ||
                 (is_companion && lumat_map_get(&set->taken, key, length - 2) != NOT_IN_MAP);
    for (int plane = LUMAT_NORMAL; plane < LUMAT_PLANE_COUNT && !taken; plane++) {
        memcpy(key + length, lumat_plane_suffix((lumat_plane)plane), 2);
        taken = lumat_map_get(&set->taken, key, length + 2) != NOT_IN_MAP;
    }
    key[length] = '\0';
    return !taken;
}

static bool keep(name_set *set, char *text)
{
    if (!text || !GROW(set->owned, set->count, set->capacity)) {
        free(text);
        return false;
    }
    set->owned[set->count++] = text;
    return true;
}

const char *lumat_claim_stem(name_set *set, const char *text, const char *fallback)
{
    char *stem = lumat_safe_stem(text, fallback);
    if (!keep(set, stem))
        return NULL;
    size_t length = strlen(stem);
    char *key = calloc(length + ROOM_FOR_SUFFIXES, 1);
    if (!keep(set, key))
        return NULL;
    for (size_t i = 0; i < length; i++)
        key[i] = ascii_lower(stem[i]);
    if (is_free(set, key))
        return lumat_map_set(&set->taken, key, length, 1) ? stem : NULL;

    /* Counting on from the last number keeps many equal names from taking quadratic time. */
    size_t last = lumat_map_get(&set->taken, key, length);
    size_t number = last == NOT_IN_MAP ? 1 : last;
    do
        (void)snprintf(key + length, ROOM_FOR_SUFFIXES - 2, "_%zu", ++number);
    while (!is_free(set, key));
    char *numbered = lumat_printed("%s_%zu", stem, number);
    bool kept = keep(set, numbered) && lumat_map_set(&set->taken, key, strlen(key), 1) &&
                (last == NOT_IN_MAP || lumat_map_set(&set->taken, key, length, number));
    return kept ? numbered : NULL;
}

void lumat_name_set_free(name_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        free(set->owned[i]);
    free(set->owned);
    lumat_map_free(&set->taken);
    *set = (name_set){0};
}

bool lumat_is_menu_picture(const lumat_tree_entry *entry)
{
    if (strstr(entry->path, "textures/"))
        return false;
    return strcmp(entry->name, "pack.png") == 0 || strcmp(entry->name, "pack_icon.png") == 0 ||
           lumat_starts_folded(entry->name, "screenshot") ||
           lumat_starts_folded(entry->path, "menu/");
}
