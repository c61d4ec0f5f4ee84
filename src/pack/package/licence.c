/* Recognises a licence by the words that only it has. This is a reminder, and no legal reading. */
#include "pack/package/package.h"

#include "pack/conf.h"
#include "pack/findings.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_LICENCE = 1 << 20 };

typedef enum terms { LISTED, OTHER, NOT_FREE, NO_LICENCE } terms;

/* A phrase has only its letters and digits, and then a space if a word must end there. Where one
 * licence quotes another's name, it comes first. */
static const struct known {
    const char *phrases[5];
    const char *name;
    terms terms;
} licences[] = {
    {{"noderiv", "ccbynd", "ccbyncnd"}, "a licence that forbids changes", NOT_FREE},
    {{"attributionnoncommercial", "ccbync"}, "a licence that forbids commercial use", NOT_FREE},
    {{"generalpubliclicense", "gpl ", "gplv", "lgpl", "agpl"}, "GPL", OTHER},
    {{"attributionsharealike40", "ccbysa40"}, "CC-BY-SA-4.0", LISTED},
    {{"attributionsharealike30", "ccbysa30"}, "CC-BY-SA-3.0", LISTED},
    {{"attribution40international", "ccby40"}, "CC-BY-4.0", LISTED},
    {{"attribution30unported", "ccby30"}, "CC-BY-3.0", LISTED},
    {{"cc0 ", "creativecommonszero"}, "CC0-1.0", LISTED},
    {{"apachelicenseversion20"}, "Apache-2.0", LISTED},
    {{"permissionisherebygrantedfreeofchargetoanyperson", "mitlicen"}, "MIT", LISTED},
    {{"redistributionanduseinsource", "mozillapubliclicense"}, "BSD or MPL", OTHER},
    {{"allrightsreserved"}, "a notice that reserves all rights", NO_LICENCE},
};

/* Leaves words of letters and digits, in lower case, each followed by a space or the end. */
static void keep_words(lumat_bytes text)
{
    size_t length = 0;
    for (size_t i = 0; i < text.size; i++) {
        char c = ascii_lower((char)text.data[i]);
        if (ascii_digit(c) || (c >= 'a' && c <= 'z'))
            text.data[length++] = (uint8_t)c;
        else if (c && length && text.data[length - 1] != ' ')
            text.data[length++] = ' ';
    }
    text.data[length] = '\0';
}

static bool starts_with_phrase(const char *text, const char *phrase)
{
    for (; *phrase && *phrase != ' '; phrase++) {
        text += *text == ' ';
        if (*text++ != *phrase)
            return false;
    }
    return !*phrase || !*text || *text == ' ';
}

/* A phrase starts a word, since "cc0" is also in a colour or a commit's hash. */
static bool has_phrase(const char *text, const char *phrase)
{
    for (const char *at = text; *at; at++)
        if ((at == text || at[-1] == ' ') && starts_with_phrase(at, phrase))
            return true;
    return false;
}

static bool mentions(const char *text, const struct known *licence)
{
    for (size_t i = 0; i < COUNT_OF(licence->phrases) && licence->phrases[i]; i++)
        if (has_phrase(text, licence->phrases[i]))
            return true;
    return false;
}

/* ContentDB looks only at the top, for LICENSE or LICENCE, any suffix, and .txt, .md or nothing. */
static bool is_found_by_contentdb(const lumat_tree_entry *entry)
{
    const char *name = entry->name;
    const char *ending = name + strcspn(name, ".");
    bool is_text = !*ending || (!strchr(ending + 1, '.') &&
                                (lumat_ends_folded(ending, strlen(ending), ".txt") ||
                                 lumat_ends_folded(ending, strlen(ending), ".md")));
    return name == entry->path &&
           (lumat_starts_folded(name, "license") || lumat_starts_folded(name, "licence")) &&
           is_text;
}

static bool is_plain_text(const char *name, lumat_bytes text)
{
    return !memchr(text.data, 0, text.size) && !lumat_ends_folded(name, strlen(name), ".pdf") &&
           !lumat_ends_folded(name, strlen(name), ".rtf");
}

static bool is_licence_file(const lumat_tree_entry *entry)
{
    for (const char *at = entry->path; *at; at++)
        if (lumat_starts_folded(at, "licen") || lumat_starts_folded(at, "copying"))
            return true;
    return false;
}

typedef struct evidence {
    bool has_licence, has_credits;
    bool is_in_place;         /* ContentDB will find a licence file. */
    const struct known *only; /* The one licence that is named. */
    size_t kinds;
} evidence;

static void read_credit(package *p, const lumat_tree_entry *entry, evidence *found)
{
    bool is_licence = is_licence_file(entry);
    found->is_in_place |= is_found_by_contentdb(entry);
    lumat_bytes text = {0};
    if (entry->size <= LARGEST_LICENCE)
        text = lumat_read_or_note((located){p->tree, entry}, &p->notes);
    if (!text.data)
        return;
    if (is_licence && is_plain_text(entry->name, text))
        lumat_buffer_print(&p->licence_copy, "%sFrom %s:\n\n%s", p->licence_copy.size ? "\n\n" : "",
                           entry->path, (const char *)text.data);
    keep_words(text);
    const char *words = (const char *)text.data;
    bool is_recognised = false;
    for (const struct known *k = licences; k < licences + COUNT_OF(licences); k++) {
        /* Free licences often follow that notice. */
        if (!mentions(words, k) || (is_recognised && k->terms == NO_LICENCE))
            continue;
        is_recognised = true;
        found->kinds += found->only != k;
        found->only = k;
        if (k->terms >= NOT_FREE)
            NOTE(&p->notes, LUMAT_WARNING, "bad-licence", entry->path, "it has %s", k->name);
        /* The full text of a Creative Commons licence ends by naming CC0. */
        if (has_phrase(words, "creativecommonsisnotaparty"))
            break;
    }
    if (is_licence && !is_recognised && words[0])
        NOTE(&p->notes, LUMAT_NOTE, "bad-licence", entry->path,
             "it is none of the usual free licences, so read what it allows");
    found->kinds += is_licence && !is_recognised;
    found->has_licence |= is_recognised || (is_licence && words[0]);
    /* The MIT licence names its holder itself. */
    found->has_credits |= is_licence
                              ? has_phrase(words, "copyrightc ") || has_phrase(words, "copyright20")
                              : words[0] != '\0';
    free(text.data);
}

void lumat_review_licence(package *p, bool names_author)
{
    evidence found = {.has_credits = names_author};
    const lumat_tree_entry *entry;
    for (size_t i = 0; (entry = lumat_tree_at(p->tree, i)); i++)
        if (lumat_gives_credit(entry) && !lumat_package_omits(p, entry))
            read_credit(p, entry, &found);
    if (found.kinds == 1 && found.only && found.only->terms == LISTED)
        p->licence = found.only->name;
    p->notes.failed |= p->licence_copy.failed;
    if (found.is_in_place || !found.has_licence) {
        free(p->licence_copy.data);
        p->licence_copy = (buffer){0};
    }
    if (!found.has_licence)
        NOTE(&p->notes, LUMAT_WARNING, "no-licence", NULL, "%s has no licence",
             lumat_tree_root(p->tree));
    else if (p->licence_copy.data)
        NOTE(&p->notes, LUMAT_NOTE, "generated", "LICENSE.txt",
             "it is a copy of the licence, under a name that ContentDB looks for");
    else if (!found.is_in_place)
        NOTE(&p->notes, LUMAT_WARNING, "no-licence", NULL,
             "%s speaks of a licence, but ContentDB needs it in a file named LICENSE.txt",
             lumat_tree_root(p->tree));
    if (!found.has_credits)
        NOTE(&p->notes, LUMAT_NOTE, "no-credits", NULL, "%s names no author",
             lumat_tree_root(p->tree));
}
