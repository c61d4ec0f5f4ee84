/* Installing in any minetest.conf must be undone exactly, and any shader judged without a fault. */
#include "relight/shader.h"

#include <stdlib.h>
#include <string.h>

static void install_and_remove(const char *text)
{
    static const char added[] = "texture_path = /a\nenable_shaders = true\n";
    lumat_bytes installed = {0};
    lumat_bytes removed = {0};
    lumat_bytes value = {0};
    lumat_settings_get(text, "texture_path", &value, NULL);
    if (lumat_settings_install(text, added, &installed, NULL) == LUMAT_OK &&
        !strstr(text, "lumat relight") &&
        (lumat_settings_remove((char *)installed.data, &removed, NULL) != LUMAT_OK ||
         strcmp((char *)removed.data, text) != 0))
        abort();
    free(installed.data);
    free(removed.data);
    free(value.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    buffer text = {0};
    lumat_buffer_add(&text, data, size);
    install_and_remove(text.data);
    buffer shader = {0};
    if (lumat_shader_fits(text.data, NULL) == LUMAT_OK)
        lumat_shader_write(&shader, text.data, (lumat_strengths){1, 1, 1, 1, 1}, true);
    free(shader.data);
    free(text.data);
    return 0;
}
