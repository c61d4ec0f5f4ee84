/* What a missing name may have meant. The names are sorted once, so that a search shares its work
 * among those that start alike, and leaves out all that start too differently. */
#include "store/sources.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_WORD = 127 };

typedef struct known_name {
    const char *name;
    size_t order; /* The lower wins a tie. */
    lumat_source_kind kind;
    bool is_offered;
} known_name;

/* Compares without case, and no further than `length` bytes. */
static int compare_folded(const char *a, const char *b, size_t length)
{
    for (; length > 1 && *a && ascii_lower(*a) == ascii_lower(*b); length--) {
        a++;
        b++;
    }
    return length ? (uint8_t)ascii_lower(*a) - (uint8_t)ascii_lower(*b) : 0;
}

static int compare_known(const void *first, const void *second)
{
    const known_name *a = first;
    const known_name *b = second;
    int order = compare_folded(a->name, b->name, SIZE_MAX);
    return order ? order : (a->order > b->order) - (a->order < b->order);
}

static void sort_names(lumat_sources *sources)
{
    size_t count = 0;
    for (size_t i = 0; i < sources->tree_count; i++)
        count += lumat_tree_count(sources->trees[i].tree);
    known_name *names = malloc(count * sizeof *names + 1);
    if (!names)
        return;
    size_t at = 0;
    for (size_t i = 0; i < sources->tree_count; i++) {
        const source_tree *source = &sources->trees[i];
        for (size_t j = 0; j < lumat_tree_count(source->tree); j++, at++) {
            located file = {source->tree, lumat_tree_at(source->tree, j)};
            names[at] = (known_name){file.entry->name, at, source->kind,
                                     lumat_is_offered(source->kind, file)};
        }
    }
    qsort(names, count, sizeof *names, compare_known);
    sources->sorted = names;
    sources->sorted_count = count;
}

typedef struct name_range {
    const known_name *first, *end;
} name_range;

static name_range all_names(const lumat_sources *shared)
{
    lumat_sources *sources = (lumat_sources *)shared;
    mutex_lock(&sources->sorting);
    if (!sources->sorted)
        sort_names(sources);
    name_range all = {sources->sorted,
                      sources->sorted ? sources->sorted + sources->sorted_count : NULL};
    mutex_unlock(&sources->sorting);
    return all;
}

/* The first name that is past those that start with the prefix; or without `past`, not before. */
static const known_name *bound(name_range range, const char *prefix, size_t length, bool past)
{
    while (range.first != range.end) {
        const known_name *middle = range.first + (range.end - range.first) / 2;
        if (compare_folded(middle->name, prefix, length) < past)
            range.first = middle + 1;
        else
            range.end = middle;
    }
    return range.first;
}

static name_range starting_with(name_range range, const char *prefix, size_t length)
{
    return (name_range){bound(range, prefix, length, false), bound(range, prefix, length, true)};
}

typedef struct search {
    const char *word;
    size_t length, limit;
    uint8_t rows[LONGEST_WORD + 4][LONGEST_WORD + 1]; /* Edits, after each byte of a name. */
    const known_name *best;
} search;

/* Fills the row for a name's first `depth` bytes, and returns its least value. */
static size_t fill_row(search *s, const char *name, size_t depth)
{
    uint8_t *row = s->rows[depth];
    const uint8_t *above = s->rows[depth - 1];
    char letter = ascii_lower(name[depth - 1]);
    size_t least = row[0] = (uint8_t)depth;
    for (size_t j = 1; j <= s->length; j++) {
        int cost = above[j - 1] + (letter != s->word[j - 1]);
        cost = MIN(cost, MIN(above[j], row[j - 1]) + 1);
        if (depth > 1 && j > 1 && letter == s->word[j - 2] &&
            ascii_lower(name[depth - 2]) == s->word[j - 1])
            cost = MIN(cost, s->rows[depth - 2][j - 2] + 1);
        row[j] = (uint8_t)cost;
        least = MIN(least, row[j]);
    }
    return least;
}

/* The names of the range share their first `depth` bytes. */
static void descend(search *s, name_range range, size_t depth)
{
    for (; range.first != range.end && !range.first->name[depth]; range.first++)
        if (range.first->is_offered && s->rows[depth][s->length] <= s->limit &&
            (!s->best || range.first->order < s->best->order))
            s->best = range.first;
    while (range.first != range.end) {
        name_range branch = {range.first, bound(range, range.first->name, depth + 1, true)};
        if (fill_row(s, branch.first->name, depth + 1) <= s->limit)
            descend(s, branch, depth + 1);
        range.first = branch.end;
    }
}

static const char *nearest(name_range names, char *word)
{
    search s = {word, strlen(word), .best = NULL};
    if (s.length > LONGEST_WORD)
        return NULL;
    for (size_t j = 0; j <= s.length; j++) {
        word[j] = ascii_lower(word[j]);
        s.rows[0][j] = (uint8_t)j;
    }
    for (; !s.best && s.limit <= (s.length < 6 ? 1U : 2U); s.limit++)
        descend(&s, names, 0);
    return s.best ? s.best->name : NULL;
}

const char *lumat_sources_suggest(const lumat_sources *sources, const char *name)
{
    char word[LONGEST_TEXTURE_NAME + sizeof ".png"];
    (void)snprintf(word, sizeof word, "%s%s", name, strchr(name, '.') ? "" : ".png");
    const char *dot = strrchr(word, '.');
    size_t stem = dot ? (size_t)(dot - word) : strlen(word);
    name_range names = all_names(sources);
    name_range alike = starting_with(names, word, stem + 1);
    for (const known_name *n = alike.first; n != alike.end; n++)
        if (n->is_offered && strncmp(n->name, word, stem) == 0 &&
            lumat_stem_length(n->name) == stem)
            return n->name;
    return nearest(names, word);
}

const char *lumat_sources_why_missing(const lumat_sources *sources, const char *name)
{
    name_range same = starting_with(all_names(sources), name, SIZE_MAX);
    for (const known_name *n = same.first; n != same.end; n++) {
        if (strcmp(n->name, name) != 0)
            continue;
        if (!name[lumat_stem_length(name)])
            return "Luanti finds only files that end in .png, .jpg or .tga, in lower case";
        if (n->kind == LUMAT_MEDIA)
            return "a server would not send it, for its name, its size or its folder";
    }
    return strchr(name, '[') ? "a modifier needs a ^ before its [" : NULL;
}
