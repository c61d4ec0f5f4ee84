#include "derive/select.h"

#include <string.h>

/* Words */

static bool is_letter(char c)
{
    return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z';
}

static void add_word(word_list *list, char **free_space, const char *text, size_t length)
{
    if (list->count == MOST_WORDS)
        return;
    char *word = *free_space;
    for (size_t i = 0; i < length; i++)
        word[i] = ascii_lower(text[i]);
    word[length] = '\0';
    *free_space += length + 1;
    list->words[list->count] = word;
    list->hashes[list->count] = word_hash(word, length);
    list->filter |= (uint64_t)1 << list->hashes[list->count++] % 64;
}

static void split_words(const char *name, word_list *out)
{
    char *free_space = out->letters;
    size_t size = MIN(strlen(name), LONGEST_NAME);
    out->count = out->filter = 0;
    for (size_t start = 0, end; start < size; start = end) {
        end = start + 1;
        if (!is_letter(name[start]))
            continue;
        /* A capital after a small letter starts a word. */
        while (end < size && is_letter(name[end]) && !(name[end] < 'a' && name[end - 1] >= 'a'))
            end++;
        add_word(out, &free_space, name + start, end - start);
        if (end - start > 3 && ascii_lower(name[end - 1]) == 's')
            add_word(out, &free_space, name + start, end - start - 1);
    }
}

static const char *find_word(const word_list *list, const char *word, uint32_t hash)
{
    for (size_t i = 0; list->filter >> hash % 64 & 1 && i < list->count; i++)
        if (list->hashes[i] == hash && strcmp(list->words[i], word) == 0)
            return list->words[i];
    return NULL;
}

/* Facts */

/* A file is named after the plainest node that draws it: default_wood.png after default:wood, and
 * not after its stairs. */
static int likeness(const word_list *file, const lumat_node_facts *node)
{
    word_list own;
    split_words(node->name ? node->name : "", &own);
    int score = node->drawtype ? 1000 + (strcmp(node->drawtype, "normal") == 0) : 0;
    for (size_t i = 0; i < own.count; i++)
        score += find_word(file, own.words[i], own.hashes[i]) ? 4 : -2;
    return score;
}

/* Ties go by name, so that the order of the nodes does not matter. */
static bool comes_before(const lumat_node_facts *a, const lumat_node_facts *b)
{
    return a->name && (!b->name || strcmp(a->name, b->name) < 0);
}

void lumat_gather_facts(const lumat_art *art, uint32_t traits, texture_facts *out)
{
    const char *name = art->name ? art->name : "";
    name = strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
    size_t length = MIN(strlen(name), LONGEST_NAME);
    *out = (texture_facts){.art = art, .traits = traits};
    memcpy(out->name, name, length);
    const char *dot = strrchr(out->name, '.');
    memcpy(out->stem, name, dot ? (size_t)(dot - out->name) : length);
    split_words(out->stem, &out->words);

    int best = 0;
    for (size_t i = 0; i < art->node_count; i++) {
        const lumat_node_facts *node = &art->nodes[i];
        int score = likeness(&out->words, node);
        if (!i || score > best || (score == best && comes_before(node, out->main_node))) {
            out->main_node = node;
            best = score;
        }
        if (node->drawtype && (!out->dimmest || node->light_source < out->dimmest->light_source))
            out->dimmest = node;
    }
    const char *main_name = out->main_node && out->main_node->name ? out->main_node->name : "";
    split_words(strchr(main_name, ':') ? strchr(main_name, ':') : main_name, &out->main_words);
}

/* Patterns */

/* Going back only to the latest star keeps the cost within the product of the lengths. */
static bool fits(const char *wanted, const char *text)
{
    const char *after_star = NULL;
    const char *retry = NULL;
    while (text && *text) {
        bool escaped = wanted[0] == '\\' && wanted[1];
        if (*wanted == '*') {
            after_star = ++wanted;
            retry = text;
        } else if (*wanted == '?' || wanted[escaped] == ascii_lower(*text)) {
            wanted += 1 + escaped;
            text++;
        } else if (after_star) {
            wanted = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    return text && !wanted[strspn(wanted, "*")];
}

/* The text that a pattern matched, which is NULL if there is none, and the node that has it. */
typedef struct finding {
    const pattern *pattern;
    const char *text;
    const lumat_node_facts *node;
} finding;

static const char *first_fit(const pattern *p, const char *const *texts, size_t count)
{
    for (size_t i = 0; texts && i < count; i++)
        if (fits(p->text, texts[i]))
            return texts[i];
    return NULL;
}

static const char *find_in_node(const pattern *p, const lumat_node_facts *node)
{
    if (p->subject == BY_GROUP)
        return first_fit(p, node->groups, node->group_count);
    if (p->subject == BY_SOUND)
        return first_fit(p, (const char *[]){node->footstep, node->dig, node->dug}, 3);
    return first_fit(p, p->subject == BY_NODE ? &node->name : &node->drawtype, 1);
}

static bool asks_nodes(const pattern *p)
{
    return p->subject >= BY_NODE && p->subject <= BY_DRAWTYPE;
}

/* With `only`, the other nodes are ignored. */
static finding find_in_nodes(const pattern *p, const texture_facts *facts,
                             const lumat_node_facts *only)
{
    const lumat_node_facts *first = only ? only : facts->main_node;
    finding found = {p, first ? find_in_node(p, first) : NULL, first};
    for (size_t i = 0; !only && !p->main_only && !found.text && i < facts->art->node_count; i++)
        found = (finding){p, find_in_node(p, &facts->art->nodes[i]), &facts->art->nodes[i]};
    return found;
}

static finding find(const pattern *p, const texture_facts *facts, uint32_t class,
                    const lumat_node_facts *only)
{
    if (p->subject == BY_WORD) {
        const word_list *list = p->main_only ? &facts->main_words : &facts->words;
        return (finding){p,
                         p->literal ? find_word(list, p->text, p->number)
                                    : first_fit(p, list->words, list->count),
                         p->main_only ? facts->main_node : NULL};
    }
    if (asks_nodes(p))
        return find_in_nodes(p, facts, only);
    bool holds = false;
    if (p->subject == BY_TEXTURE)
        holds = fits(p->text, facts->name) || fits(p->text, facts->stem);
    else if (p->subject == BY_CLASS)
        holds = class == p->number;
    else if (p->subject == BY_USE)
        holds = facts->art->use == (lumat_art_use)p->number;
    else if (p->subject == BY_ART)
        holds = facts->traits >> p->number & 1;
    else
        holds = facts->dimmest && facts->dimmest->light_source >= p->number;
    return (finding){p, holds ? p->text : NULL, p->subject == BY_LIGHT ? facts->dimmest : NULL};
}

static finding find_any(const term *t, const texture_facts *facts, uint32_t class,
                        const lumat_node_facts *only)
{
    for (size_t i = 0; i < t->count; i++) {
        const pattern *p = &t->patterns[i];
        /* Most patterns are words that the name lacks. */
        if (p->subject == BY_WORD && p->literal &&
            !((facts->words.filter | facts->main_words.filter) >> p->number % 64 & 1))
            continue;
        finding found = find(p, facts, class, only);
        if (found.text)
            return found;
    }
    return (finding){0};
}

static bool selects(const rule *r, const texture_facts *facts, uint32_t class,
                    const lumat_node_facts *only)
{
    for (size_t i = 0; i < r->term_count; i++)
        if ((find_any(&r->terms[i], facts, class, only).text != NULL) == r->terms[i].negated)
            return false;
    return true;
}

bool lumat_selects(const rule *r, const texture_facts *facts, uint32_t class)
{
    return selects(r, facts, class, NULL);
}

bool lumat_spills_light(const rule *r, const texture_facts *facts, uint32_t class)
{
    bool lit_selected = false;
    bool unlit_left = false;
    for (size_t i = 0; i < facts->art->node_count; i++) {
        const lumat_node_facts *node = &facts->art->nodes[i];
        if (node->drawtype && node->light_source)
            lit_selected = lit_selected || selects(r, facts, class, node);
        else if (node->drawtype)
            unlit_left = unlit_left || !selects(r, facts, class, node);
    }
    return lit_selected && unlit_left;
}

const char *lumat_describe_selection(const rule *r, const texture_facts *facts, uint32_t class,
                                     arena *memory)
{
    const char *parts[48];
    size_t count = 0;
    for (size_t i = 0; i < r->term_count && count + 8 <= COUNT_OF(parts); i++) {
        finding found = find_any(&r->terms[i], facts, class, NULL);
        if (!found.text || strcmp(found.text, "*") == 0)
            continue;
        subject about = found.pattern->subject;
        parts[count] = count ? ", " : "";
        parts[++count] = lumat_subject_name(about);
        parts[++count] = " ";
        parts[++count] = found.text;
        parts[++count] = about == BY_LIGHT ? " or more" : "";
        count++;
        if (found.node && found.node->name && about != BY_NODE) {
            parts[count++] = " of ";
            parts[count++] = found.node->name;
        }
    }
    return count ? lumat_arena_join(memory, parts, count) : "the default";
}
