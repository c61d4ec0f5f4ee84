/* The jobs for callers who have paths rather than trees and sinks. */
#include "core/context.h"
#include "pack/paths.h"
#include "store/sink.h"

#include <lumat/pack.h>
#include <stdlib.h>

lumat_status lumat_check_pack(const char *path, const lumat_check_options *options,
                              const lumat_reporter *report, lumat_check_totals *totals,
                              lumat_error *error)
{
    lumat_check_options given = {0};
    if (!path || (options && !lumat_copy_options(&given, sizeof given, options)) ||
        (given.fix_folder && !given.fix_folder[0]))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    if (totals)
        *totals = (lumat_check_totals){0};
    const lumat_tree_options limits = {sizeof limits, given.max_zip_entries,
                                       .max_file_bytes = given.max_file_bytes};
    lumat_tree *tree = NULL;
    lumat_sink *sink = NULL;
    lumat_status status = lumat_open_pack(path, &limits, &tree, error);
    if (status == LUMAT_OK && given.fix_folder)
        status = lumat_sink_folder(given.fix_folder, NULL, &sink, error);
    if (status == LUMAT_OK)
        status = lumat_check_tree(tree, sink, options, report, totals, error);
    lumat_sink_close(sink);
    lumat_tree_close(tree);
    return status;
}

lumat_status lumat_import_pack(const char *const *paths, size_t path_count, const char *folder,
                               const lumat_pack_import_options *options,
                               const lumat_reporter *report, lumat_pack_import_totals *totals,
                               lumat_error *error)
{
    lumat_pack_import_options given = {0};
    if (!paths || !path_count || !folder || !folder[0] ||
        (options && !lumat_copy_options(&given, sizeof given, options)))
        return FAIL(error, LUMAT_BAD_ARGUMENT, "bad argument");
    if (totals)
        *totals = (lumat_pack_import_totals){0};
    const lumat_tree_options limits = {sizeof limits, given.max_zip_entries,
                                       .max_file_bytes = given.max_file_bytes};
    lumat_tree **trees = NULL;
    lumat_sink *sink = NULL;
    lumat_status status = lumat_open_packs(paths, path_count, &limits, &trees, error);
    if (status == LUMAT_OK)
        status = lumat_sink_folder(folder, NULL, &sink, error);
    if (status == LUMAT_OK)
        status = lumat_import_trees(trees, path_count, sink, options, report, totals, error);
    lumat_sink_close(sink);
    lumat_close_packs(trees);
    return status;
}
