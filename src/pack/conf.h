/* The .conf file that makes a folder a texture pack or a mod, and the files that give credit. */
#ifndef LUMAT_PACK_CONF_H
#define LUMAT_PACK_CONF_H

#include "base/support.h"

#include <lumat/sink.h>

bool lumat_is_mod_name(const char *name);
/* Adds anyone's text as the value of a setting. */
void lumat_add_conf_value(buffer *out, const char *text, size_t length);
/* `more` is further lines of mod.conf. `report`, which may be NULL, hears of lines that prevail. */
lumat_status lumat_write_mod(lumat_sink *sink, const char *name, const char *more,
                             const lumat_reporter *report, lumat_error *error);
/* A new string: a tree's name, without its folders or .zip. NULL when memory runs out. */
char *lumat_title_of(const lumat_tree *tree);
/* Whether a file is a licence, a list of credits or a readme. */
bool lumat_gives_credit(const lumat_tree_entry *entry);

#endif
