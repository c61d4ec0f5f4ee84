/* What a file's path says about it, for checking and importing alike. */
#ifndef LUMAT_PACK_PATHS_H
#define LUMAT_PACK_PATHS_H

#include "os/files.h"
#include "store/names.h"

#include <lumat/sink.h>

#define TEXTURE_SET_ENDING ".texture_set.json"

/* A zip, or a pack in another such wrapping. */
bool lumat_is_archive(const char *name);
/* lumat_tree_open(), which also says what to do with a file that is no pack. */
lumat_status lumat_open_pack(const char *path, const lumat_tree_options *limits, lumat_tree **out,
                             lumat_error *error);
/* The same for several. The list ends in NULL; close it whatever the status. */
lumat_status lumat_open_packs(const char *const *paths, size_t count,
                              const lumat_tree_options *limits, lumat_tree ***out,
                              lumat_error *error);
void lumat_close_packs(lumat_tree **trees);
/* Words to follow "there are no textures", which may be none. */
const char *lumat_why_no_images(const lumat_tree *tree);
/* In a folder that Luanti passes over, or named as a resource fork or working file is. */
bool lumat_is_hidden(const lumat_tree_entry *entry);
/* The part of a path from its folder "assets" on, as in a Minecraft pack; or NULL. */
const char *lumat_from_assets(const char *path);
/* Fails if `folder`, which need not exist, is the tree's root or inside it. */
lumat_status lumat_require_outside(const lumat_tree *tree, const char *folder, lumat_error *error);
/* The folder that a sink writes in; NULL if it has none, or may replace originals. */
const char *lumat_folder_of_sink(const lumat_sink *sink);
/* Guards a tree, and fails if the sink's folder, followed by `below`, is a part of it. */
lumat_status lumat_guard_pack(lumat_sink *sink, const lumat_tree *tree, const char *below,
                              lumat_error *error);

#endif
