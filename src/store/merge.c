/* Adding to files that people edit, without losing a line of theirs. */
#include "store/merge.h"

#include "store/sink.h"

#include <stdlib.h>
#include <string.h>

static void add_part(buffer *out, text_part text)
{
    lumat_buffer_add(out, text.start, text.length);
}

static text_part line_end_of(text_part text)
{
    return memmem(text.start, text.length, "\r\n", 2) ? (text_part){"\r\n", 2}
                                                      : (text_part){"\n", 1};
}

static bool take_item(text_part *list, text_part *item)
{
    if (!list->length)
        return false;
    const char *comma = memchr(list->start, ',', list->length);
    size_t length = comma ? (size_t)(comma - list->start) : list->length;
    *item = lumat_trimmed((text_part){list->start, length});
    length += comma != NULL;
    *list = (text_part){list->start + length, list->length - length};
    return true;
}

static const text_part list_keys[] = {{"depends", 7}, {"optional_depends", 16}};

/* A mod that its user has moved to the other list stays there. */
static bool is_listed(text_part settings, text_part name)
{
    setting list;
    for (size_t i = 0; i < COUNT_OF(list_keys); i++)
        if (lumat_find_setting(settings, list_keys[i], &list))
            for (text_part item; take_item(&list.value, &item);)
                if (lumat_same_text(item, name))
                    return true;
    return false;
}

static bool is_list(text_part key)
{
    return lumat_same_text(key, list_keys[0]) || lumat_same_text(key, list_keys[1]);
}

static void add_unlisted(buffer *out, text_part old, text_part items, bool is_first)
{
    for (text_part item; take_item(&items, &item);)
        if (item.length && !is_listed(old, item)) {
            lumat_buffer_print(out, "%s%.*s", is_first ? " " : ", ", (int)item.length, item.start);
            is_first = false;
        }
}

static void merge_settings(text_part old, text_part fresh, buffer *out)
{
    const char *copied = old.start;
    setting theirs;
    setting ours;
    for (text_part rest = old; lumat_take_setting(&rest, &theirs);)
        if (is_list(theirs.key) && lumat_find_setting(fresh, theirs.key, &ours)) {
            const char *end = theirs.value.start + theirs.value.length;
            add_part(out, (text_part){copied, (size_t)(end - copied)});
            add_unlisted(out, old, ours.value, theirs.value.length == 0);
            copied = end;
        }
    add_part(out, (text_part){copied, (size_t)(old.start + old.length - copied)});
    while (lumat_take_setting(&fresh, &ours)) {
        if (lumat_find_setting(old, ours.key, &theirs))
            continue;
        if (!out->failed && out->size && out->data[out->size - 1] != '\n')
            add_part(out, line_end_of(old));
        add_part(out, ours.whole);
        add_part(out, line_end_of(old));
    }
}

/* New lines go first, since in such files the last word is the one that counts. */
static void merge_lines(text_part old, text_part fresh, buffer *out)
{
    index_map present = {0};
    text_part line;
    for (text_part rest = lumat_after_bom(old); lumat_take_line(&rest, &line);) {
        line = lumat_trimmed(line);
        out->failed |= !lumat_map_set(&present, line.start, line.length, 0);
    }
    for (fresh = lumat_after_bom(fresh); lumat_take_line(&fresh, &line);) {
        line = lumat_trimmed(line);
        if (line.length && lumat_map_get(&present, line.start, line.length) == NOT_IN_MAP) {
            add_part(out, line);
            add_part(out, line_end_of(old));
        }
    }
    add_part(out, out->size ? lumat_after_bom(old) : old);
    lumat_map_free(&present);
}

void lumat_merge_text(lumat_merge how, text_part old, text_part fresh, buffer *out)
{
    if (how == LUMAT_MERGE_SETTINGS)
        merge_settings(old, fresh, out);
    else if (how == LUMAT_MERGE_LINES)
        merge_lines(old, fresh, out);
    else
        add_part(out, old);
}

static void note_kept(lumat_batch *batch, const char *path, text_part kept, text_part ours)
{
    char *fate = lumat_printed("keeps \"%.*s\"; remove that line to get \"%.*s\"", (int)kept.length,
                               kept.start, (int)ours.length, ours.start);
    if (fate)
        lumat_batch_note(batch, "kept-line", path, fate);
    else
        lumat_batch_fail(batch, LUMAT_NO_MEMORY, NULL);
    free(fate);
}

static void note_kept_settings(lumat_batch *batch, const char *path, text_part old, text_part fresh)
{
    setting theirs;
    for (setting ours; lumat_take_setting(&fresh, &ours);)
        if (!is_list(ours.key) && lumat_find_setting(old, ours.key, &theirs) &&
            !lumat_same_text(theirs.value, ours.value))
            note_kept(batch, path, lumat_trimmed(theirs.whole), lumat_trimmed(ours.whole));
}

/* The length of all but a line's last word: what it sets. 0 for a comment. */
static size_t subject_length(text_part line)
{
    const char *space = line.length ? memrchr(line.start, ' ', line.length) : NULL;
    return space && line.start[0] != '#' ? (size_t)(space - line.start) : 0;
}

/* Maps each subject to the offset of its last line. */
static bool map_subjects(text_part text, index_map *out)
{
    bool fits = true;
    for (text_part line, rest = lumat_after_bom(text); fits && lumat_take_line(&rest, &line);) {
        line = lumat_trimmed(line);
        size_t length = subject_length(line);
        fits = !length || lumat_map_set(out, line.start, length, (size_t)(line.start - text.start));
    }
    return fits;
}

static void note_kept_lines(lumat_batch *batch, const char *path, text_part old, text_part fresh)
{
    index_map theirs = {0};
    index_map ours = {0};
    if (!map_subjects(old, &theirs) || !map_subjects(fresh, &ours))
        lumat_batch_fail(batch, LUMAT_NO_MEMORY, NULL);
    for (text_part line, rest = lumat_after_bom(fresh); lumat_take_line(&rest, &line);) {
        line = lumat_trimmed(line);
        size_t length = subject_length(line);
        size_t at = lumat_map_get(&theirs, line.start, length);
        if (at == NOT_IN_MAP ||
            lumat_map_get(&ours, line.start, length) != (size_t)(line.start - fresh.start))
            continue;
        text_part kept;
        lumat_take_line(&(text_part){old.start + at, old.length - at}, &kept);
        if (!lumat_same_text(lumat_trimmed(kept), line))
            note_kept(batch, path, lumat_trimmed(kept), line);
    }
    lumat_map_free(&theirs);
    lumat_map_free(&ours);
}

lumat_status lumat_batch_merge(lumat_batch *batch, const char *path, lumat_merge how,
                               const char *text, size_t size)
{
    if (!batch)
        return LUMAT_NO_MEMORY;
    lumat_bytes old;
    lumat_error error;
    lumat_status status = lumat_sink_read(lumat_batch_sink(batch), path, &old, &error);
    if (status != LUMAT_OK || !old.data)
        return status == LUMAT_OK ? lumat_batch_add(batch, path, text, size)
                                  : lumat_batch_fail(batch, status, &error);
    buffer merged = {0};
    const text_part theirs = {(char *)old.data, old.size};
    const text_part ours = {text, size};
    lumat_merge_text(how, theirs, ours, &merged);
    if (how == LUMAT_MERGE_SETTINGS)
        note_kept_settings(batch, path, theirs, ours);
    else if (how == LUMAT_MERGE_LINES)
        note_kept_lines(batch, path, theirs, ours);
    if (how != LUMAT_MERGE_KEEP && memchr(old.data, 0, old.size))
        status = FAIL(&error, LUMAT_BAD_INPUT,
                      "cannot add to the %s that is there: it is UTF-16 or not text; save it as "
                      "UTF-8",
                      path);
    else if (merged.failed)
        status = OUT_OF_MEMORY(&error);
    lumat_batch_fail(batch, status, &error);
    status = lumat_batch_add_with(batch, path, RIGHT_MERGED, merged.data, merged.size);
    free(merged.data);
    free(old.data);
    return status;
}
