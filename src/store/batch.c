/* Files that appear together: each is staged, and then all are put in place. */
#include "store/sink.h"

#include "base/notes.h"

#include <stdlib.h>
#include <string.h>

typedef struct staged {
    char *path;
    lumat_output *output; /* In a folder. NULL while the file there has these very bytes. */
    buffer bytes;         /* In a zip or a callback. */
    size_t size;
    bool existed, removes, grew;
} staged;

struct lumat_batch {
    lumat_sink *sink;
    staged *files;
    size_t count, capacity;
    notes notes;
    lumat_reporter reporter;
    lumat_status status;
    lumat_error error;
};

lumat_batch *lumat_batch_begin(lumat_sink *sink)
{
    lumat_batch *batch = calloc(1, sizeof *batch);
    if (batch)
        batch->sink = sink;
    return batch;
}

lumat_sink *lumat_batch_sink(const lumat_batch *batch)
{
    return batch->sink;
}

lumat_status lumat_batch_fail(lumat_batch *batch, lumat_status status, const lumat_error *cause)
{
    if (batch && batch->status == LUMAT_OK && status != LUMAT_OK)
        batch->status =
            FAIL(&batch->error, status, "%s", cause ? cause->message : lumat_status_text(status));
    return batch ? batch->status : LUMAT_NO_MEMORY;
}

lumat_status lumat_batch_check(const lumat_batch *batch, lumat_error *error)
{
    if (batch && batch->status != LUMAT_OK && error)
        *error = batch->error;
    return batch ? batch->status : OUT_OF_MEMORY(error);
}

void lumat_batch_report_to(lumat_batch *batch, const lumat_reporter *reporter)
{
    if (batch && reporter)
        batch->reporter = *reporter;
}

void lumat_batch_note(lumat_batch *batch, const char *code, const char *path, const char *fate)
{
    char *place = lumat_sink_locate(batch->sink, path);
    NOTE(&batch->notes, LUMAT_NOTE, code, NULL, "%s %s", place ? place : path, fate);
    free(place);
}

/* NULL if the batch has failed, or fails now. */
static staged *start_file(lumat_batch *batch, const char *path)
{
    if (!batch || batch->status != LUMAT_OK)
        return NULL;
    if (!path || !lumat_stays_inside(path)) {
        batch->status =
            FAIL(&batch->error, LUMAT_BAD_ARGUMENT,
                 "cannot write \"%s\": it is no file within the output", path ? path : "");
        return NULL;
    }
    char *copy = GROW(batch->files, batch->count, batch->capacity) ? strdup(path) : NULL;
    if (!copy) {
        lumat_batch_fail(batch, LUMAT_NO_MEMORY, NULL);
        return NULL;
    }
    batch->files[batch->count] = (staged){.path = copy};
    return &batch->files[batch->count++];
}

static bool is_there_already(const char *place, file_facts facts, const void *data, size_t size)
{
    lumat_bytes old = {0};
    bool same = facts.kind == FILE_ORDINARY && facts.size == size && size &&
                lumat_read_file(place, size, &old, NULL) == LUMAT_OK && old.size == size &&
                memcmp(old.data, data, size) == 0;
    free(old.data);
    return same;
}

static lumat_status write_on(staged *file, const void *data, size_t size, lumat_error *error)
{
    lumat_status status = lumat_output_write(file->output, data, size, error);
    return status == LUMAT_OK ? lumat_output_rest(file->output, error) : status;
}

static lumat_status stage_in_folder(lumat_batch *batch, staged *file, const char *place,
                                    batch_right right, const void *data)
{
    lumat_sink *sink = batch->sink;
    file_facts facts = lumat_file_facts(place);
    file->existed = facts.kind != FILE_ABSENT;
    if (facts.kind == FILE_ORDINARY && right != RIGHT_MERGED &&
        lumat_sink_protects(sink, place, facts.identity, right == RIGHT_OWNED))
        return lumat_sink_refuse(sink, place, &batch->error);
    if (file->removes)
        return facts.kind == FILE_ORDINARY
                   ? lumat_output_removal(place, &file->output, &batch->error)
                   : LUMAT_OK;
    if (is_there_already(place, facts, data, file->size))
        return LUMAT_OK;
    lumat_status status = lumat_output_open(place, &file->output, &batch->error);
    return status == LUMAT_OK ? write_on(file, data, file->size, &batch->error) : status;
}

static lumat_status stage(lumat_batch *batch, staged *file, batch_right right, const void *data)
{
    if (batch->sink->kind != SINK_FOLDER) {
        lumat_buffer_add(&file->bytes, data, file->size);
        return lumat_batch_fail(batch, file->bytes.failed ? LUMAT_NO_MEMORY : LUMAT_OK, NULL);
    }
    char *place = lumat_sink_locate(batch->sink, file->path);
    batch->status =
        place ? stage_in_folder(batch, file, place, right, data) : OUT_OF_MEMORY(&batch->error);
    free(place);
    return batch->status;
}

lumat_status lumat_batch_add_with(lumat_batch *batch, const char *path, batch_right right,
                                  const void *data, size_t size)
{
    staged *file = start_file(batch, path);
    if (!file)
        return lumat_batch_check(batch, NULL);
    file->size = size;
    mutex_lock(&batch->sink->lock);
    bool claimed = lumat_sink_claim(batch->sink, path) != NULL;
    mutex_unlock(&batch->sink->lock);
    return claimed ? stage(batch, file, right, data)
                   : lumat_batch_fail(batch, LUMAT_NO_MEMORY, NULL);
}

lumat_status lumat_batch_add(lumat_batch *batch, const char *path, const void *data, size_t size)
{
    return lumat_batch_add_with(batch, path, RIGHT_NONE, data, size);
}

lumat_status lumat_batch_remove_with(lumat_batch *batch, const char *path, batch_right right)
{
    staged *file = start_file(batch, path);
    if (!file)
        return lumat_batch_check(batch, NULL);
    file->removes = true;
    return stage(batch, file, right, NULL);
}

lumat_status lumat_batch_remove(lumat_batch *batch, const char *path)
{
    return lumat_batch_remove_with(batch, path, RIGHT_NONE);
}

/* A file that seemed unchanged is growing, so it has to be staged after all. */
static lumat_status stage_copy(lumat_batch *batch, staged *file)
{
    char *place = lumat_sink_locate(batch->sink, file->path);
    lumat_bytes old = {0};
    lumat_status status = place ? lumat_read_file(place, file->size, &old, &batch->error)
                                : OUT_OF_MEMORY(&batch->error);
    if (status == LUMAT_OK)
        status = lumat_output_open(place, &file->output, &batch->error);
    if (status == LUMAT_OK)
        status = lumat_output_write(file->output, old.data, old.size, &batch->error);
    free(old.data);
    free(place);
    return status;
}

lumat_status lumat_batch_append(lumat_batch *batch, const char *path, const void *data, size_t size)
{
    if (!batch || batch->status != LUMAT_OK)
        return lumat_batch_check(batch, NULL);
    size_t end = batch->count;
    while (end && (batch->files[end - 1].removes || strcmp(batch->files[end - 1].path, path) != 0))
        end--;
    if (!end)
        return lumat_batch_add(batch, path, data, size);
    staged *file = &batch->files[end - 1];
    if (batch->sink->kind != SINK_FOLDER) {
        lumat_buffer_add(&file->bytes, data, size);
        lumat_batch_fail(batch, file->bytes.failed ? LUMAT_NO_MEMORY : LUMAT_OK, NULL);
    } else {
        batch->status = file->output ? LUMAT_OK : stage_copy(batch, file);
        if (batch->status == LUMAT_OK)
            batch->status = write_on(file, data, size, &batch->error);
    }
    file->size += size;
    file->grew = true;
    return batch->status;
}

void lumat_batch_join(lumat_batch *whole, lumat_batch *part)
{
    lumat_batch_fail(whole, part->status, &part->error);
    for (size_t i = 0; i < part->count && whole->status == LUMAT_OK; i++)
        if (GROW(whole->files, whole->count, whole->capacity)) {
            whole->files[whole->count++] = part->files[i];
            part->files[i] = (staged){0};
        } else {
            lumat_batch_fail(whole, LUMAT_NO_MEMORY, NULL);
        }
    lumat_notes_send(&part->notes, whole->status == LUMAT_OK ? &part->reporter : NULL, NULL);
    lumat_batch_discard(part);
}

/* What this run has written is never removed as something left from before. */
static void spare_new_files(lumat_batch *batch)
{
    for (staged *file = batch->files; file < batch->files + batch->count; file++)
        if (file->removes &&
            lumat_map_get(&batch->sink->by_path, file->path, strlen(file->path)) != NOT_IN_MAP) {
            lumat_output_discard(file->output);
            file->output = NULL;
        }
}

static lumat_status commit_to_folder(lumat_batch *batch)
{
    lumat_output **outputs = malloc(batch->count * sizeof(lumat_output *));
    if (!outputs)
        return OUT_OF_MEMORY(&batch->error);
    size_t count = 0;
    for (staged *file = batch->files; file < batch->files + batch->count; file++) {
        if (file->grew && file->existed && lumat_output_changes_nothing(file->output, file->size)) {
            lumat_output_discard(file->output);
            file->output = NULL;
        }
        if (file->output)
            outputs[count++] = file->output;
    }
    lumat_status status = lumat_outputs_commit(outputs, count, &batch->error);
    free(outputs);
    return status;
}

static lumat_status hand_over(lumat_batch *batch)
{
    lumat_sink *sink = batch->sink;
    lumat_status status = LUMAT_OK;
    for (size_t i = 0; i < batch->count && status == LUMAT_OK; i++) {
        const staged *from = &batch->files[i];
        const lumat_file file = {from->path, (const uint8_t *)from->bytes.data, from->size};
        if (from->removes)
            continue;
        if (sink->kind == SINK_ZIP)
            status = lumat_zip_spool(sink, &file, &batch->error);
        else if ((status = sink->take(sink->user, &file)) != LUMAT_OK)
            lumat_set_error(&batch->error, "cannot write %s: %s", file.path,
                            lumat_status_text(status));
    }
    return status;
}

static lumat_status commit(lumat_batch *batch)
{
    lumat_sink *sink = batch->sink;
    bool removes = false;
    for (size_t i = 0; i < batch->count; i++)
        removes |= batch->files[i].removes;
    /* Other commits to a folder go side by side. */
    bool alone = removes || sink->kind != SINK_FOLDER;
    if (alone) {
        mutex_lock(&sink->lock);
        spare_new_files(batch);
    }
    lumat_status status = sink->kind == SINK_FOLDER ? commit_to_folder(batch) : hand_over(batch);
    if (!alone)
        mutex_lock(&sink->lock);
    for (size_t i = 0; i < batch->count && status == LUMAT_OK; i++) {
        const staged *file = &batch->files[i];
        sink->totals.written += !file->removes;
        sink->totals.replaced += !file->removes && file->existed && file->output;
        sink->totals.removed += file->removes && file->output;
    }
    mutex_unlock(&sink->lock);
    return status;
}

lumat_status lumat_batch_commit(lumat_batch *batch, lumat_error *error)
{
    if (!batch)
        return OUT_OF_MEMORY(error);
    lumat_status status = batch->status == LUMAT_OK && batch->count ? commit(batch) : batch->status;
    if (status == LUMAT_OK)
        lumat_notes_send(&batch->notes, &batch->reporter, NULL);
    else if (error)
        *error = batch->error;
    lumat_batch_discard(batch);
    return status;
}

void lumat_batch_discard(lumat_batch *batch)
{
    if (!batch)
        return;
    for (size_t i = 0; i < batch->count; i++) {
        lumat_output_discard(batch->files[i].output);
        free(batch->files[i].bytes.data);
        free(batch->files[i].path);
    }
    lumat_notes_send(&batch->notes, NULL, NULL);
    free(batch->files);
    free(batch);
}
