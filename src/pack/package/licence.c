/* Recognises a licence by the words that only it has. This is a reminder, and no legal reading. */
#include "pack/package/package.h"

#include "pack/conf.h"
#include "pack/findings.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_LICENCE = 1 << 20 };

typedef enum terms { LISTED, OTHER, NOT_FREE, REFUSED } terms;

/* The words are in lower case, with nothing but letters and digits. Where one licence quotes
 * another's name, it comes first. */
static const struct known {
    const char *words[3];
    const char *name;
    terms terms;
} licences[] = {
    {{"noderiv", "ccbynd", "ccbyncnd"}, "a licence that forbids changes", REFUSED},
    {{"attributionnoncommercial", "ccbync"}, "a licence that forbids commercial use", NOT_FREE},
    {{"generalpubliclicense", "gpl"}, "GPL", OTHER},
    {{"attributionsharealike40", "ccbysa40"}, "CC-BY-SA-4.0", LISTED},
    {{"attributionsharealike30", "ccbysa30"}, "CC-BY-SA-3.0", LISTED},
    {{"attribution40international", "ccby40"}, "CC-BY-4.0", LISTED},
    {{"attribution30unported", "ccby30"}, "CC-BY-3.0", LISTED},
    {{"cc0", "creativecommonszero"}, "CC0-1.0", LISTED},
    {{"apachelicenseversion20"}, "Apache-2.0", LISTED},
    {{"permissionisherebygrantedfreeofchargetoanyperson", "mitlicen"}, "MIT", LISTED},
    {{"redistributionanduseinsource", "mozillapubliclicense"}, "BSD or MPL", OTHER},
    {{"allrightsreserved"}, "a notice that reserves all rights", REFUSED},
};

static void keep_letters_and_digits(lumat_bytes text)
{
    size_t length = 0;
    for (size_t i = 0; i < text.size; i++) {
        char c = ascii_lower((char)text.data[i]);
        if (ascii_digit(c) || (c >= 'a' && c <= 'z'))
            text.data[length++] = (uint8_t)c;
    }
    text.data[length] = '\0';
}

static bool mentions(const char *text, const struct known *licence)
{
    for (size_t i = 0; i < COUNT_OF(licence->words) && licence->words[i]; i++) {
        const char *word = licence->words[i];
        /* Three letters turn up by chance, as in "including place". */
        const char *found = strstr(text, word);
        while (found && strcmp(word, "gpl") == 0 && found[3] != 'v' && !ascii_digit(found[3]))
            found = strstr(found + 1, word);
        if (found)
            return true;
    }
    return false;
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
    const struct known *only; /* The one licence that is named. */
    size_t kinds;
} evidence;

static void read_credit(package *p, const lumat_tree_entry *entry, evidence *found)
{
    bool is_licence = is_licence_file(entry);
    lumat_bytes text = {0};
    if (entry->size <= LARGEST_LICENCE)
        text = lumat_read_or_note((located){p->tree, entry}, &p->notes);
    if (!text.data)
        return;
    keep_letters_and_digits(text);
    const char *letters = (const char *)text.data;
    bool is_recognised = false;
    for (const struct known *k = licences; k < licences + COUNT_OF(licences); k++) {
        /* Free licences often follow that notice. */
        if (!mentions(letters, k) || (is_recognised && k->terms == REFUSED))
            continue;
        is_recognised = true;
        found->kinds += found->only != k;
        found->only = k;
        if (k->terms >= NOT_FREE)
            NOTE(&p->notes, k->terms == REFUSED ? LUMAT_WARNING : LUMAT_NOTE, "bad-licence",
                 entry->path, "it has %s%s", k->name,
                 k->terms == REFUSED ? "" : ", which ContentDB lists as non-free");
        /* The full text of a Creative Commons licence ends by naming CC0. */
        if (strstr(letters, "creativecommonsisnotaparty"))
            break;
    }
    found->kinds += is_licence && !is_recognised;
    found->has_licence |= is_recognised || (is_licence && letters[0]);
    /* The MIT licence names its holder itself. */
    found->has_credits |= is_licence
                              ? strstr(letters, "copyrightc") || strstr(letters, "copyright20")
                              : letters[0] != '\0';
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
    if (!found.has_licence)
        NOTE(&p->notes, LUMAT_WARNING, "no-licence", NULL, "%s has no licence",
             lumat_tree_root(p->tree));
    if (!found.has_credits)
        NOTE(&p->notes, LUMAT_NOTE, "no-credits", NULL, "%s names no author",
             lumat_tree_root(p->tree));
}
