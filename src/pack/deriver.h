#ifndef LUMAT_PACK_DERIVER_H
#define LUMAT_PACK_DERIVER_H

#include "pack/derive_painted.h"

#include <lumat/deriving.h>

struct lumat_deriver {
    lumat_deriver_options options;
    lumat_rules *own_rules;
    mutex preparing;
    bool is_prepared; /* Then what follows never changes. */
    lumat_names images;
    file_roles roles;
    painted_maps painted;
};

/* Reads the game and lists the sources, unless that is done. */
lumat_status lumat_deriver_prepare(lumat_deriver *deriver, lumat_error *error);
/* The file that the sources would read for each plane of a name. */
void lumat_deriver_locate(const lumat_deriver *deriver, const char *name,
                          located files[LUMAT_PLANE_COUNT]);
/* lumat_deriver_texture(), for a prepared deriver, with the importer's notes. */
lumat_status lumat_deriver_run(const lumat_deriver *deriver, const char *name,
                               const lumat_bitmap planes[LUMAT_PLANE_COUNT], notes *list,
                               lumat_derived **out, lumat_error *error);

#endif
