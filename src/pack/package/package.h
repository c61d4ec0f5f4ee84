/* Packaging checks a tree, works out what it lacks, and only then writes. */
#ifndef LUMAT_PACK_PACKAGE_PACKAGE_H
#define LUMAT_PACK_PACKAGE_PACKAGE_H

#include "base/notes.h"
#include "base/settings.h"

#include <lumat/pack.h>

typedef struct package_kind {
    const char *marker, *conf; /* The file that shows the kind, and the one that describes it. */
    const char *type;          /* As ContentDB calls it. */
} package_kind;

typedef struct package {
    lumat_package_options options;
    lumat_tree *tree;
    lumat_sink *sink;
    const package_kind *kind;
    char *name;
    const char *licence;  /* ContentDB's name for it, if it is plain which it is. */
    buffer conf, listing; /* The .conf file, and .cdb.json if the source lacks one. */
    buffer licence_copy;  /* LICENSE.txt, if ContentDB would not find the source's licence. */
    lumat_bytes screenshot;
    notes notes; /* Setting `failed` here also stands for any other lack of memory. */
} package;

/* package.c */

/* Why a file stays out of the package, or NULL. */
const char *lumat_package_omits(const package *p, const lumat_tree_entry *entry);

/* licence.c */

/* Sets `licence` and `licence_copy`, and says what is missing or would be refused. */
void lumat_review_licence(package *p, bool names_author);

/* listing.c */

/* Sets `kind`, `name`, `conf` and `listing`. */
void lumat_describe_package(package *p);
/* Empty if the .conf file lacks it. It lasts until that grows. */
text_part lumat_package_setting(const package *p, const char *key);

/* refusals.c */

void lumat_review_for_contentdb(package *p);

/* screenshot.c */

/* Judges the source's screenshot.png, or draws one. */
void lumat_provide_screenshot(package *p);

#endif
