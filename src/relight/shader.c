/* Wraps a client's node shader. A shader that does not compile stops a client from joining any
 * game, so everything that the wrapping relies on is looked for first. */
#include "relight/shader.h"

#include <math.h>
#include <string.h>

static const unsigned char hook[] = {
#include "relight_hook_glsl.inc"
};
static const unsigned char model[] = {
#include "relight_lumat_glsl.inc"
};
static const unsigned char carrier[] = {
#include "relight_carrier_glsl.inc"
};
static const unsigned char surface[] = {
#include "relight_surface_glsl.inc"
};
static const unsigned char light[] = {
#include "relight_light_glsl.inc"
};
static const unsigned char shade[] = {
#include "relight_shade_glsl.inc"
};
static const unsigned char water[] = {
#include "relight_water_glsl.inc"
};
static const unsigned char whole[] = {
#include "relight_main_glsl.inc"
};

typedef struct token {
    const char *text;
    size_t length; /* 0 at the end. */
} token;

static bool is_word_part(char c)
{
    return ascii_digit(c) || c == '_' || (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z');
}

/* A word or one other character, after any space and comments. */
static token token_at(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\r\n");
        if (strncmp(at, "//", 2) == 0)
            at += strcspn(at, "\n");
        else if (strncmp(at, "/*", 2) == 0)
            at = strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 2 : strchr(at, '\0');
        else
            break;
    }
    size_t length = 0;
    while (is_word_part(at[length]))
        length++;
    return (token){at, length ? length : *at != '\0'};
}

static token after(token t)
{
    return token_at(t.text + t.length);
}

/* Whether the tokens from here on are those of `words`, in which "?" stands for any one. */
static bool starts_with(token t, const char *words)
{
    for (token word = token_at(words); word.length; word = after(word), t = after(t))
        if (!t.length || (word.text[0] != '?' &&
                          (t.length != word.length || memcmp(t.text, word.text, t.length) != 0)))
            return false;
    return true;
}

static size_t count_of(const char *text, const char *words)
{
    size_t count = 0;
    for (token t = token_at(text); t.length; t = after(t))
        count += starts_with(t, words);
    return count;
}

/* The token that closes the bracket at `t`, and the commas directly inside. */
static token closing(token t, size_t *commas)
{
    *commas = 0;
    for (size_t depth = 0; t.length; t = after(t)) {
        depth += *t.text == '(' || *t.text == '{';
        depth -= *t.text == ')' || *t.text == '}';
        *commas += depth == 1 && *t.text == ',';
        if (!depth)
            break;
    }
    return t;
}

/* The hook's macros take two arguments, and hand main() a colour in place of its sampler. */
static const char *misfit_in_body(const char *text)
{
    size_t commas = 0;
    token main = token_at(text);
    while (main.length && !starts_with(main, "void main ("))
        main = after(main);
    const char *end = closing(after(closing(after(after(main)), &commas)), &commas).text;
    if (!*end)
        return "its main() does not end";
    size_t replaced = 0;
    for (token t = token_at(text); t.length; t = after(t)) {
        bool in_main = t.text > main.text && t.text < end;
        if (strncmp(t.text, "lumat_", 6) == 0 || strncmp(t.text, "LUMAT_", 6) == 0)
            return "it has been relit already";
        if (in_main && starts_with(t, "baseTexture"))
            return "it uses baseTexture in an unknown way";
        if (!starts_with(t, "texture (") && !starts_with(t, "texture2D ("))
            continue;
        closing(after(t), &commas);
        token map = after(after(t));
        bool is_base = starts_with(map, "baseTexture ,");
        if (commas != 1 || is_base != (is_base && in_main) || (!is_base && t.length == 7))
            return "it reads textures in an unknown way";
        if (is_base) {
            replaced++;
            t = map;
        }
    }
    return replaced ? NULL : "its main() does not read baseTexture";
}

lumat_status lumat_shader_fits(const char *client, lumat_error *error)
{
    static const char *const inputs[] = {
        "sampler2D baseTexture ;", "vec2 varTexCoord ;", "vec4 varColor ;", "float nightRatio ;",
        "vec3 eyeVec ;",           "vec3 vNormal ;",     "vec3 dayLight ;"};
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        if (!count_of(client, inputs[i]))
            return FAIL(error, LUMAT_BAD_INPUT, "it does not declare %.*s",
                        (int)strlen(inputs[i]) - 2, inputs[i]);
    const char *why = NULL;
    if (count_of(client, "USE_ARRAY_TEXTURE") && !count_of(client, "uint varTexLayer ;"))
        why = "it does not declare uint varTexLayer";
    else if (count_of(client, "# version") || count_of(client, "# extension"))
        why = "it has a #version or #extension line of its own";
    else if (count_of(client, "main") != 1 ||
             count_of(client, "void main ( void ) {") + count_of(client, "void main ( ) {") != 1)
        why = "it does not have exactly one main()";
    else
        why = misfit_in_body(client);
    return why ? FAIL(error, LUMAT_BAD_INPUT, "%s", why) : LUMAT_OK;
}

/* Written as whole numbers, since %f follows the host's locale. */
static void define_strength(buffer *out, const char *name, float value)
{
    long thousandths = lrintf(value * 1000);
    lumat_buffer_print(out, "#define LUMAT_%s %ld.%03ld\n", name, thousandths / 1000,
                       thousandths % 1000);
}

static void define_flag(buffer *out, const char *name, bool value)
{
    lumat_buffer_print(out, "#define LUMAT_%s %d\n", name, value);
}

static const char *sky_colour(const char *client)
{
    if (count_of(client, "vec4 fogColor ;"))
        return "fogColor.rgb";
    return count_of(client, "vec4 skyBgColor ;") ? "skyBgColor.rgb" : "vec3(0.7, 0.85, 1)";
}

void lumat_shader_write(buffer *out, const char *client, lumat_strengths strengths, bool has_maps)
{
    bool has_shadow_map =
        count_of(client, "vec3 getLightSpacePosition ( )") &&
        count_of(client, "float getHardShadow ( sampler2D ? , vec2 ? , float ? )") &&
        count_of(client, "vec4 getHardShadowColor ( sampler2D ? , vec2 ? , float ? )") &&
        count_of(client, "sampler2D ShadowMapSampler ;") &&
        count_of(client, "float f_shadow_strength ;");
    bool has_clock = count_of(client, "float animationTimer ;") &&
                     count_of(client, "vec3 worldPosition ;") &&
                     count_of(client, "vec3 cameraOffset ;");
    lumat_buffer_print(
        out, "// Written by lumat relight for one version of the client. The text between\n"
             "// the two rules is Luanti's, under its own licence.\n");
    lumat_buffer_add(out, hook, sizeof hook);
    lumat_buffer_print(out, "// --------\n%s\n// --------\n#ifdef LUMAT_RELIT\n", client);
    define_strength(out, "RELIEF", strengths.relief);
    define_strength(out, "GLOSS", strengths.gloss);
    define_strength(out, "GLOW", strengths.glow);
    define_strength(out, "PARALLAX", strengths.parallax);
    define_strength(out, "WARMTH", strengths.warmth);
    lumat_buffer_print(out, "#define LUMAT_SKY_COLOUR %s\n", sky_colour(client));
    define_flag(out, "HAS_MAPS", has_maps);
    define_flag(out, "CLIENT_HAS_SUN", count_of(client, "vec3 v_LightDirection ;"));
    define_flag(out, "CLIENT_HAS_SHADOW_MAP", has_shadow_map);
    define_flag(out, "CLIENT_HAS_CLOCK", has_clock);
    define_flag(out, "CLIENT_DECLARES_VIEW", count_of(client, "mat4 mWorldView ;"));
    lumat_buffer_add(out, model, sizeof model);
    lumat_buffer_add(out, carrier, sizeof carrier);
    lumat_buffer_add(out, surface, sizeof surface);
    lumat_buffer_add(out, light, sizeof light);
    lumat_buffer_add(out, shade, sizeof shade);
    lumat_buffer_add(out, water, sizeof water);
    lumat_buffer_add(out, whole, sizeof whole);
    lumat_buffer_print(out, "#endif\n");
}
