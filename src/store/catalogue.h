/* The evidence by which a file named BASE_n or BASE_s, with no BASE beside it, is judged. */
#ifndef LUMAT_STORE_CATALOGUE_H
#define LUMAT_STORE_CATALOGUE_H

#include "store/sources.h"

/* The plane that a name without its extension claims to be. */
lumat_plane lumat_plane_by_suffix(const char *stem, size_t length);
/* Whether its role would be LUMAT_ROLE_COMPANION, which needs no file to be read. */
bool lumat_has_albedo_in(const lumat_sources *sources, const char *file_name);
/* Compass points and alphabets come in sets. `has` says whether the image BASE + ending exists. */
bool lumat_is_one_of_a_set(bool (*has)(const void *base, const char *ending), const void *base);
bool lumat_looks_like_normals(lumat_image image);
/* The same for a file. One that cannot be read is taken at its name's word. */
bool lumat_may_hold_normals(located file, uint64_t max_bytes);

#endif
