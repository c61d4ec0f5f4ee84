/* A zip is written at the end, sorted and undated, so that it depends on its files alone. */
#include "store/sink.h"

#include "store/own_output.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

enum { DOS_DATE_1980 = 1 << 5 | 1 };
#define READABLE_FILE (0100644U << 16)

lumat_status lumat_zip_spool(lumat_sink *sink, const lumat_file *file, lumat_error *error)
{
    if (sink->is_broken)
        return FAIL(error, LUMAT_IO_FAILED, "cannot write %s after an earlier failure", sink->path);
    sink_entry *entry = lumat_sink_claim(sink, file->path);
    lumat_status status = entry ? LUMAT_OK : OUT_OF_MEMORY(error);
    if (status == LUMAT_OK && !sink->spool)
        status = lumat_output_open(sink->path, &sink->spool, error);
    if (status == LUMAT_OK)
        status = lumat_output_write(sink->spool, file->data, file->size, error);
    sink->is_broken = status != LUMAT_OK;
    if (status == LUMAT_OK) {
        *entry = (sink_entry){entry->path, true, sink->spooled, file->size};
        sink->spooled += file->size;
    }
    return status;
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const sink_entry *)a)->path, ((const sink_entry *)b)->path);
}

static bool add_entry(zip_t *zip, const sink_entry *entry, const uint8_t *spool)
{
    zip_source_t *source =
        zip_source_buffer(zip, entry->size ? spool + entry->offset : NULL, entry->size, 0);
    zip_int64_t added = source ? zip_file_add(zip, entry->path, source, ZIP_FL_ENC_GUESS) : -1;
    if (added < 0) {
        zip_source_free(source);
        return false;
    }
    zip_uint64_t index = (zip_uint64_t)added;
    bool is_packed = lumat_ends_with(entry->path, ".png") || lumat_ends_with(entry->path, ".jpg");
    return zip_set_file_compression(zip, index, is_packed ? ZIP_CM_STORE : ZIP_CM_DEFLATE, 0) ==
               0 &&
           zip_file_set_dostime(zip, index, 0, DOS_DATE_1980, 0) == 0 &&
           zip_file_set_external_attributes(zip, index, 0, ZIP_OPSYS_UNIX, READABLE_FILE) == 0;
}

static lumat_status write_zip(const lumat_sink *sink, const uint8_t *spool, lumat_error *error)
{
    int code = 0;
    zip_t *zip = zip_open(sink->path, ZIP_CREATE | ZIP_TRUNCATE, &code);
    if (!zip)
        return lumat_io_failed(error, "write", sink->path);
    bool going = zip_set_archive_comment(zip, OWN_ZIP_COMMENT, sizeof OWN_ZIP_COMMENT - 1) == 0;
    for (size_t i = 0; i < sink->entry_count && going; i++)
        going = !sink->entries[i].is_spooled || add_entry(zip, &sink->entries[i], spool);
    if (going && zip_close(zip) == 0)
        return LUMAT_OK;
    lumat_status status =
        zip_error_code_zip(zip_get_error(zip)) == ZIP_ER_MEMORY
            ? OUT_OF_MEMORY(error)
            : FAIL(error, LUMAT_IO_FAILED, "cannot write %s: %s", sink->path, zip_strerror(zip));
    zip_discard(zip);
    return status;
}

static uint32_t checksum_of(const char *path)
{
    lumat_bytes bytes;
    lumat_read_file(path, 0, &bytes, NULL);
    uint32_t checksum = libdeflate_crc32(0, bytes.data, bytes.size);
    free(bytes.data);
    return checksum;
}

lumat_status lumat_sink_finish(lumat_sink *sink, lumat_error *error)
{
    if (sink->is_broken)
        return FAIL(error, LUMAT_IO_FAILED, "%s was not written", sink->path);
    if (!sink->spool)
        return LUMAT_OK;
    file_facts before = lumat_file_facts(sink->path);
    if (before.kind == FILE_ORDINARY &&
        lumat_sink_protects(sink, sink->path, before.identity, false))
        return lumat_sink_refuse(sink, sink->path, error);
    const uint8_t *spool = lumat_output_map(sink->spool, MAX(sink->spooled, 1));
    if (!spool)
        return lumat_io_failed(error, "write", sink->path);
    qsort(sink->entries, sink->entry_count, sizeof *sink->entries, compare_entries);
    uint32_t old_checksum = checksum_of(sink->path);
    lumat_status status = write_zip(sink, spool, error);
    sink->totals.replaced +=
        status == LUMAT_OK && before.kind != FILE_ABSENT && checksum_of(sink->path) != old_checksum;
    lumat_output_unmap(spool, MAX(sink->spooled, 1));
    lumat_output_discard(sink->spool);
    sink->spool = NULL;
    sink->is_broken = status != LUMAT_OK;
    return status;
}
