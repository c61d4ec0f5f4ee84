/* The studio has no disk and no zip tree. These are the calls on them that the library makes
 * anyway. */
#include "store/tree.h"

file_facts lumat_file_facts(const char *path)
{
    (void)path;
    return (file_facts){.kind = FILE_ABSENT};
}

void lumat_zip_close(lumat_tree *tree)
{
    (void)tree;
}

void lumat_output_discard(lumat_output *output)
{
    (void)output;
}
