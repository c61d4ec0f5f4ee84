/* A mod may use another without naming it as a dependency, and then works only where the engine
 * happens to load that one first. This finds such an order. */
#include "game/scan.h"

#include <stdlib.h>
#include <string.h>

/* The next word of the text that is a mod's name, or NULL at its end. */
static known_mod *next_mod(const mod_list *mods, const char **text)
{
    for (known_mod *mod = NULL; *text && **text;) {
        *text += strcspn(*text, MOD_LETTERS);
        size_t length = strspn(*text, MOD_LETTERS);
        mod = lumat_find_mod(mods, *text, length);
        *text += length;
        if (mod)
            return mod;
    }
    return NULL;
}

static bool names_any(const mod_list *mods, const char *text, const bool *marked)
{
    for (const known_mod *mod; (mod = next_mod(mods, &text));)
        if (marked[mod - mods->items])
            return true;
    return false;
}

static void mark_named(const mod_list *mods, const char *text, bool *marked)
{
    for (const known_mod *mod; (mod = next_mod(mods, &text));)
        marked[mod - mods->items] = true;
}

/* Marks every mod that waits, however indirectly, for one that is marked. */
static void mark_dependants(const mod_list *mods, bool *marked)
{
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < mods->count; i++)
            if (!marked[i] &&
                (mods->items[i].is_last || names_any(mods, mods->items[i].needs, marked) ||
                 names_any(mods, mods->items[i].after.data, marked)))
                grew = marked[i] = true;
    }
}

/* The ones that `text` names, unless they are `excluded`. */
static bool wait_for(const mod_list *mods, known_mod *late, const char *text, bool *excluded)
{
    size_t before = late->after.size;
    for (const known_mod *mod; (mod = next_mod(mods, &text));)
        if (!excluded[mod - mods->items]) {
            excluded[mod - mods->items] = true;
            lumat_buffer_print(&late->after, "%s%s", late->after.size ? ", " : "", mod->name);
        }
    return late->after.size > before && !late->after.failed;
}

const known_mod *lumat_delay_failed_mod(mod_list *mods, const server_log *log)
{
    size_t length = 0;
    const char *name = lumat_log_mod(&log->planned, log->loaded, &length);
    known_mod *failed = name && log->errors.size ? lumat_find_mod(mods, name, length) : NULL;
    bool *excluded = failed && !failed->is_first ? calloc(mods->count, sizeof *excluded) : NULL;
    if (!excluded)
        return NULL;
    excluded[failed - mods->items] = true;
    mark_dependants(mods, excluded);
    mark_named(mods, log->order.data, excluded);
    mark_named(mods, failed->after.data, excluded);
    /* The error often names the mod, as a missing global or item. Failing that, it goes last. */
    bool moved = wait_for(mods, failed, log->errors.data, excluded);
    if (!moved)
        moved = failed->goes_last = wait_for(mods, failed, name, excluded);
    free(excluded);
    return moved ? failed : NULL;
}
