/* Finds a client on this computer: its node shader, its version and the user's settings. */
#include "game/installed.h"
#include "os/files.h"
#include "relight/shader.h"

#include <stdlib.h>
#include <string.h>

#define SHADER_IN_SHARE "client/shaders/" NODE_SHADER

enum { LARGEST_SHADER = 1 << 20, MOST_HEARD = 1 << 16, SECONDS_TO_ANSWER = 60 };

typedef struct finding {
    path_text program, share, shader_file, settings; /* Each is empty until it is known. */
    buffer about;                                    /* What --version printed. */
} finding;

static void hear(void *user, const char *data, size_t size)
{
    buffer *about = user;
    if (about->size < MOST_HEARD)
        lumat_buffer_add(about, data, size);
}

static lumat_status ask_version(finding *f, lumat_error *error)
{
    const char *const arguments[] = {f->program.text, "--version", NULL};
    const child_job job = {arguments, .heard = hear, .user = &f->about,
                           .seconds = SECONDS_TO_ANSWER};
    child_end end;
    lumat_status status = lumat_run_child(&job, &end, error);
    lumat_buffer_add(&f->about, "", 0);
    return status == LUMAT_OK && f->about.failed ? OUT_OF_MEMORY(error) : status;
}

static uint32_t version_in(const char *about)
{
    static const char names[][12] = {"Luanti ", "Minetest "};
    for (size_t i = 0; about && i < COUNT_OF(names); i++) {
        const char *name = strstr(about, names[i]);
        char *end = NULL;
        unsigned long major = name ? strtoul(name + strlen(names[i]), &end, 10) : 0;
        if (major && major < 100 && *end == '.')
            return (uint32_t)(major * 100 + MIN(strtoul(end + 1, NULL, 10), 99));
    }
    return 0;
}

static bool try_share(finding *f, const char *folder)
{
    return lumat_folder_has(folder, SHADER_IN_SHARE) && lumat_real_path(folder, &f->share);
}

static bool try_beside(finding *f, const char *folder, const char *relative)
{
    path_text path = lumat_path_in(folder, relative);
    return try_share(f, path.text);
}

static bool try_compiled_in(finding *f)
{
    static const char key[] = "STATIC_SHAREDIR=\"";
    const char *value = strstr(f->about.data, key);
    if (!value)
        return false;
    value += strlen(key);
    path_text folder = {{0}};
    memcpy(folder.text, value, MIN(strcspn(value, "\"\n"), sizeof folder.text - 1));
    return folder.text[0] == '/' && try_share(f, folder.text);
}

static bool find_share(finding *f)
{
    static const char beside[][32] = {"../share/luanti", "../share/minetest", "..", "../Resources"};
    path_text folder;
    if (!lumat_real_path(f->program.text, &folder))
        return false;
    *strrchr(folder.text, '/') = '\0';
    if (!strstr(f->about.data, "RUN_IN_PLACE=1") && try_compiled_in(f))
        return true;
    for (size_t i = 0; i < COUNT_OF(beside); i++)
        if (try_beside(f, folder.text, beside[i]))
            return true;
    return false;
}

static void find_settings(finding *f)
{
    const char *home = getenv("HOME");
    const char *moved = lumat_user_folder();
    if (f->about.data ? strstr(f->about.data, "RUN_IN_PLACE=1") != NULL
                      : f->share.text[0] && lumat_folder_has(f->share.text, "minetest.conf"))
        f->settings = lumat_path_in(f->share.text, "minetest.conf");
    else if (moved)
        f->settings = lumat_path_in(moved, "minetest.conf");
    else if (home && *home)
        f->settings = lumat_path_in(home, ".minetest/minetest.conf");
}

static lumat_status locate(const char *wanted, finding *f, lumat_error *error)
{
    if (lumat_is_folder(wanted))
        return try_share(f, wanted) || try_beside(f, wanted, "Contents/Resources")
                   ? LUMAT_OK
                   : FAIL(error, LUMAT_BAD_INPUT, "%s is not a client's folder: it has no %s",
                          wanted, SHADER_IN_SHARE);
    if (wanted && !lumat_find_program(wanted, &f->program))
        return FAIL(error, LUMAT_IO_FAILED, "the client %s is missing, or is not a program",
                    wanted);
    if (!wanted && !lumat_find_program("luanti", &f->program) &&
        !lumat_find_program("minetest", &f->program))
        return FAIL(error, LUMAT_IO_FAILED, "found no Luanti client (luanti or minetest)");
    lumat_status status = ask_version(f, error);
    if (status == LUMAT_OK && !find_share(f))
        return FAIL(error, LUMAT_BAD_INPUT,
                    "found no node shader for %s; name the folder that holds its client/shaders",
                    f->program.text);
    return status;
}

static const char *put(char **room, const char *text)
{
    size_t size = strlen(text) + 1;
    *room += size;
    return size > 1 ? memcpy(*room - size, text, size) : NULL;
}

static lumat_client *as_one_block(const finding *f, const char *shader, uint32_t version)
{
    lumat_client *client = malloc(sizeof *client + 3 * sizeof(path_text) + strlen(shader) + 1);
    if (!client)
        return NULL;
    char *room = (char *)(client + 1);
    client->program = put(&room, f->program.text);
    client->shader_file = put(&room, f->shader_file.text);
    client->shader = put(&room, shader);
    client->settings = put(&room, f->settings.text);
    client->version = version;
    return client;
}

lumat_status lumat_client_find(const char *wanted, lumat_client **out, lumat_error *error)
{
    finding f = {0};
    lumat_bytes shader = {0};
    lumat_error why;
    *out = NULL;
    lumat_status status = locate(wanted, &f, error);
    if (status == LUMAT_OK) {
        f.shader_file = lumat_path_in(f.share.text, SHADER_IN_SHARE);
        status = lumat_read_file(f.shader_file.text, LARGEST_SHADER, &shader, error);
    }
    if (status == LUMAT_OK && lumat_shader_fits((const char *)shader.data, &why) != LUMAT_OK)
        status = FAIL(error, LUMAT_BAD_INPUT,
                      "this client cannot be relit, as its node shader is not of a kind that lumat "
                      "knows (Luanti 5.6 to 5.18): %s: %s",
                      f.shader_file.text, why.message);
    if (status == LUMAT_OK) {
        find_settings(&f);
        *out = as_one_block(&f, (const char *)shader.data, version_in(f.about.data));
        status = *out ? LUMAT_OK : OUT_OF_MEMORY(error);
    }
    free(shader.data);
    free(f.about.data);
    return status;
}

lumat_status lumat_client_settings(const char *wanted, lumat_bytes *path, lumat_error *error)
{
    finding f = {0};
    *path = (lumat_bytes){0};
    lumat_status status = locate(wanted, &f, error);
    find_settings(&f);
    free(f.about.data);
    if (status != LUMAT_OK && wanted && !f.program.text[0])
        return status;
    if (!f.settings.text[0])
        return FAIL(error, LUMAT_IO_FAILED, "HOME is not set, so there is no minetest.conf");
    *path = (lumat_bytes){(uint8_t *)lumat_printed("%s", f.settings.text), strlen(f.settings.text)};
    return path->data ? LUMAT_OK : OUT_OF_MEMORY(error);
}
