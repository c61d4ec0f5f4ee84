#include "pack/import/map_names.h"

#include "pack/paths.h"

#include <string.h>

// clang-format off
#define ONLY(slot) {slot, NO_SLOT, NO_SLOT, NO_SLOT}
#define ORM {SLOT_OCCLUSION, SLOT_ROUGHNESS, SLOT_METAL, NO_SLOT}

/* Where one word ends another, the longer comes first. */
static const map_kind kinds[] = {
    {"occlusionroughnessmetallic orm", ORM, .rank = 1},
    {"arm", ORM, 1, .strength = COMMON_WORD},
    {"roughnessmetallicocclusion rmo rma",
     {SLOT_ROUGHNESS, SLOT_METAL, SLOT_OCCLUSION, NO_SLOT}, .rank = 1},
    {"metallic+roughness roughness+metallic",
     {NO_SLOT, SLOT_ROUGHNESS, SLOT_METAL, NO_SLOT}, .rank = 1},
    {"metallicsmoothness", {SLOT_METAL, NO_SLOT, NO_SLOT, SLOT_ROUGHNESS}, 1, .inverted = true},
    {"specularsmoothness", {NO_SLOT, NO_SLOT, NO_SLOT, SLOT_ROUGHNESS}, 1, .inverted = true},
    {"maskmap", {SLOT_METAL, SLOT_OCCLUSION, NO_SLOT, SLOT_ROUGHNESS}, 1, .inverted = true},
    {"mer", {SLOT_METAL, SLOT_EMISSION, SLOT_ROUGHNESS, NO_SLOT}, 1, .strength = COMMON_WORD},
    {"mers", {SLOT_METAL, SLOT_EMISSION, SLOT_ROUGHNESS, SLOT_SCATTERING}, 1,
     .strength = COMMON_WORD},
    {"specularlevel", ONLY(SLOT_SPECULAR_LEVEL), 2, .strength = COMMON_WORD},
    {"f0 reflectance", ONLY(SLOT_REFLECTANCE), 2, .strength = COMMON_WORD},
    {"subsurfacescattering scatteringcolor subsurfacecolor scattering subsurface sss",
     ONLY(SLOT_SCATTERING), .rank = 2},
    {"translucency translucent", ONLY(SLOT_SCATTERING), 1, .strength = FAINT_WORD},
    {"porosity", ONLY(SLOT_POROSITY), .rank = 2},
    {"specular spec preview", ONLY(NO_SLOT), .strength = COMMON_WORD},
    {"refl reflection cavity curvature thickness transmission fuzz "
     "specior anisotropystrength anisotropyrotation anisotropylevel anisotropyangle idmask id",
     ONLY(NO_SLOT), .strength = FAINT_WORD},
    {"emissivecolor emissioncolor emissive emission emit", ONLY(SLOT_GLOW), .rank = 2},
    {"emi e", ONLY(SLOT_GLOW), 1, .strength = FAINT_WORD},
    {"basecolor basecolour basemap albedotransparency albedo", ONLY(SLOT_COLOUR), .rank = 3},
    {"color colour diffuse diff col", ONLY(SLOT_COLOUR), 2, .strength = COMMON_WORD},
    {"coll alb dif bc d", ONLY(SLOT_COLOUR), 1, .strength = FAINT_WORD},
    {"normaldx normaldirectx nordx nrmdx", ONLY(SLOT_NORMAL), 4, .green = LUMAT_GREEN_DOWN},
    {"normalgl normalogl normalopengl norgl nrmgl", ONLY(SLOT_NORMAL), 3, .green = LUMAT_GREEN_UP},
    {"normal nor nrm", ONLY(SLOT_NORMAL), 2, .strength = COMMON_WORD},
    {"normals norm nrm16 n", ONLY(SLOT_NORMAL), 1, .strength = FAINT_WORD},
    {"roughness", ONLY(SLOT_ROUGHNESS), .rank = 3},
    {"rough rgh", ONLY(SLOT_ROUGHNESS), 3, .strength = COMMON_WORD},
    {"r", ONLY(SLOT_ROUGHNESS), 2, .strength = FAINT_WORD},
    {"glossiness gloss smoothness", ONLY(SLOT_ROUGHNESS), 2, .inverted = true},
    {"metalness metallness metallic", ONLY(SLOT_METAL), .rank = 2},
    {"metal", ONLY(SLOT_METAL), 2, .strength = COMMON_WORD},
    {"met", ONLY(SLOT_METAL), 2, .strength = FAINT_WORD},
    {"ambientocclusion mixedao occlusion ao", ONLY(SLOT_OCCLUSION), .rank = 2},
    {"occ", ONLY(SLOT_OCCLUSION), 2, .strength = FAINT_WORD},
    {"displacement disp disp16 height", ONLY(SLOT_HEIGHT), .rank = 3},
    {"bump bump16", ONLY(SLOT_HEIGHT), 2, .strength = COMMON_WORD},
    {"h", ONLY(SLOT_HEIGHT), 1, .strength = FAINT_WORD},
    {"opacity", ONLY(SLOT_OPACITY), .rank = 3},
    {"alpha", ONLY(SLOT_OPACITY), 2, .strength = COMMON_WORD},
    {"mask", ONLY(SLOT_OPACITY), 1, .strength = FAINT_WORD},
};
// clang-format on

static bool is_separator(char c)
{
    return c == '_' || c == '-' || c == ' ' || c == '.';
}

static void trim(texture_key *key)
{
    while (key->length > key->name_offset && is_separator(key->text[key->length - 1]))
        key->length--;
}

/* With no separator, a word starts at a capital or is too long to be there by chance. */
static bool may_be_joined(const char *start, size_t length)
{
    bool is_capital = ascii_lower(start[0]) != start[0];
    return length >= strlen("normal") ||
           (length > 1 && is_capital && ascii_lower(start[-1]) == start[-1]);
}

/* Removes a word from the end of the name, if it is there as a whole. # stands for any digit,
 * and + for a joint where no separator may be. */
static bool drop_word(texture_key *key, const char *word, size_t length, bool joined)
{
    texture_key rest = *key;
    while (length--) {
        if (word[length] == '+')
            length--;
        else
            trim(&rest);
        if (rest.length == rest.name_offset)
            return false;
        char c = ascii_lower(rest.text[--rest.length]);
        if (word[length] == '#' ? !ascii_digit(c) : c != word[length])
            return false;
    }
    if (rest.length > rest.name_offset && !is_separator(rest.text[rest.length - 1]) &&
        !(joined && may_be_joined(rest.text + rest.length, key->length - rest.length)))
        return false;
    trim(&rest);
    *key = rest;
    return true;
}

static bool drop_one_of(texture_key *key, const char *words, bool joined)
{
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (drop_word(key, words, length, joined))
            return true;
    }
    return false;
}

static bool drop_any(texture_key *key, const char *words)
{
    return drop_one_of(key, words, false);
}

bool lumat_drop_last_word(texture_key *key)
{
    while (key->length > key->name_offset && !is_separator(key->text[key->length - 1]))
        key->length--;
    trim(key);
    return key->length > key->name_offset;
}

/* A folder names the maps in it that have no base of their own. */
static void fall_back_on_folder(texture_key *key)
{
    if (key->length > key->name_offset || key->length == 0)
        return;
    key->name_offset = --key->length;
    while (key->name_offset > 0 && key->text[key->name_offset - 1] != '/')
        key->name_offset--;
}

static void drop_resolution(texture_key *key)
{
    drop_any(key, "png jpg");
    /* Not "##k", which would also take the last digit of "wall_1_2k". */
    if (!drop_any(key, "#k"))
        drop_any(key, "12k 16k");
}

static const map_kind *drop_kind(texture_key *key)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (drop_any(key, kinds[i].words))
            return &kinds[i];
    return NULL;
}

/* Poliigon's Wall_NRM_2K_METALNESS is a normal map, unlike ambientCG's Wall_2K_Metalness. */
static void drop_workflow(texture_key *key)
{
    texture_key rest = *key;
    if (!drop_any(&rest, "#kmetalness #kspecular") ||
        ascii_lower(key->text[key->length - 1]) == key->text[key->length - 1])
        return;
    texture_key base = rest;
    if (drop_kind(&base))
        *key = rest;
}

/* A browser's copy number, the first UDIM tile, and Substance Painter's colour spaces. */
static void drop_trailers(texture_key *key)
{
    drop_any(key, "(#) (##)");
    drop_any(key, "1001");
    drop_any(key, "utilitysrgbtexture utilitylinearsrgb utilityraw acesacescg acescg srgb raw "
                  "linear noncolor");
    drop_workflow(key);
    drop_any(key, "256 512 1024 2048 4096 8192");
    drop_resolution(key);
}

/* As in NormalMap. */
static const map_kind *drop_kind_and_map(texture_key *key)
{
    if (!lumat_ends_folded(key->text + key->name_offset, key->length - key->name_offset, "map"))
        return NULL;
    key->length -= strlen("map");
    return drop_kind(key);
}

/* As in SlateNormal and SlateNormalMap. */
static const map_kind *drop_joined_kind(texture_key *key)
{
    for (int round = 0; round < 2 && (round == 0 || drop_one_of(key, "map", true)); round++)
        for (size_t i = 0; i < COUNT_OF(kinds); i++)
            if (kinds[i].strength != FAINT_WORD && drop_one_of(key, kinds[i].words, true))
                return &kinds[i];
    return NULL;
}

/* As in col1, col_02 and COL_VAR1. */
static const map_kind *drop_numbered_colour(texture_key *key)
{
    size_t end = key->length;
    while (key->length > key->name_offset && end - key->length < 2 &&
           ascii_digit(key->text[key->length - 1]))
        key->length--;
    if (key->length == end)
        return NULL;
    drop_any(key, "var");
    const map_kind *kind = drop_kind(key);
    return kind && kind->channels[0] == SLOT_COLOUR ? kind : NULL;
}

map_name lumat_read_map_name(texture_key key)
{
    static const struct {
        const map_kind *(*drop)(texture_key *);
        word_strength at_best;
    } forms[] = {{drop_kind, TELLING_WORD},
                 {drop_kind_and_map, COMMON_WORD},
                 {drop_numbered_colour, FAINT_WORD},
                 {drop_joined_kind, COMMON_WORD}};
    texture_key plain = key;
    drop_trailers(&key);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        texture_key base = key;
        const map_kind *kind = forms[i].drop(&base);
        if (!kind)
            continue;
        drop_resolution(&base);
        fall_back_on_folder(&base);
        return (map_name){kind,
                          MAX(kind->strength, forms[i].at_best),
                          forms[i].drop == drop_numbered_colour,
                          forms[i].drop == drop_joined_kind,
                          key,
                          base};
    }
    drop_resolution(&plain);
    return (map_name){.whole = plain, .base = plain};
}

map_name lumat_read_last_word(const map_name *name)
{
    map_name reading = *name;
    reading.base = name->whole;
    if (!lumat_drop_last_word(&reading.base))
        return (map_name){0};
    texture_key word = name->whole;
    word.name_offset = reading.base.length + 1;
    reading.kind = drop_kind(&word);
    return reading;
}

char *lumat_spelling_of(texture_key key)
{
    char *text = lumat_folded(key.text, key.length);
    size_t length = 0;
    for (size_t i = 0; text && text[i]; i++)
        if (!is_separator(text[i]))
            text[length++] = text[i];
        else if (!length || text[length - 1] != '_')
            text[length++] = '_';
    if (text)
        text[length] = '\0';
    return text;
}
