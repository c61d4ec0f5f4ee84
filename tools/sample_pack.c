/* Generates the sample pack: a few tiling materials with LabPBR companions. */
#include "base/support.h"

#include <lumat/labpbr.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 64, LAMP_FRAMES = 8, GOLD = 231, COPPER = 234, IRON = 230, LEAD = 235 };

typedef struct rgb {
    float r, g, b;
} rgb;

typedef struct surface {
    rgb colour;
    float clearness, height, smoothness, glow;
    uint8_t f0, porosity;
} surface;

static float unit(float value)
{
    return CLAMP(value, 0.0F, 1.0F);
}

static float ramp(float value, float from, float to)
{
    float t = unit((value - from) / (to - from));
    return t * t * (3 - 2 * t);
}

static rgb between(rgb a, rgb b, float t)
{
    t = unit(t);
    return (rgb){a.r + (b.r - a.r) * t, a.g + (b.g - a.g) * t, a.b + (b.b - a.b) * t};
}

static float random_at(int x, int y, int seed)
{
    uint32_t h =
        (uint32_t)x * 0x8DA6B343U + (uint32_t)y * 0xD8163841U + (uint32_t)seed * 0xCB1AB31FU;
    h = (h ^ h >> 15) * 0x2C1B3C6DU;
    h = (h ^ h >> 12) * 0x297A2D39U;
    return (float)(h >> 8) / 16777216.0F;
}

static float fraction(float value)
{
    return value - floorf(value);
}

/* Smooth noise that tiles, with `across` by `down` cells. */
static float noise(float u, float v, int across, int down, int seed)
{
    int x = (int)(fraction(u) * (float)across);
    int y = (int)(fraction(v) * (float)down);
    float s = ramp(fraction(u) * (float)across - (float)x, 0, 1);
    float t = ramp(fraction(v) * (float)down - (float)y, 0, 1);
    float rows[2];
    for (int i = 0; i < 2; i++)
        rows[i] = random_at(x, (y + i) % down, seed) * (1 - s) +
                  random_at((x + 1) % across, (y + i) % down, seed) * s;
    return rows[0] * (1 - t) + rows[1] * t;
}

static float clouds(float u, float v, int across, int down, int seed)
{
    return 0.5F * noise(u, v, across, down, seed) +
           0.3F * noise(u, v, 2 * across, 2 * down, seed + 1) +
           0.2F * noise(u, v, 4 * across, 4 * down, seed + 2);
}

typedef struct cell {
    float edge; /* How far from the next cell. */
    float tone; /* Random, and the same all over the cell. */
} cell;

static cell cells(float u, float v, int count, int seed)
{
    float x = u * (float)count;
    float y = v * (float)count;
    float nearest = 9;
    float second = 9;
    float tone = 0;
    for (int j = (int)y - 2; j <= (int)y + 2; j++)
        for (int i = (int)x - 2; i <= (int)x + 2; i++) {
            int wrapped_i = (i + 2 * count) % count;
            int wrapped_j = (j + 2 * count) % count;
            float distance =
                hypotf((float)i + 0.1F + 0.8F * random_at(wrapped_i, wrapped_j, seed) - x,
                       (float)j + 0.1F + 0.8F * random_at(wrapped_i, wrapped_j, seed + 1) - y);
            second = fminf(second, fmaxf(nearest, distance));
            tone = distance < nearest ? random_at(wrapped_i, wrapped_j, seed + 2) : tone;
            nearest = fminf(nearest, distance);
        }
    return (cell){second - nearest, tone};
}

/* How far inside its cell a point is, in tile widths. */
static float inset(float u, int count)
{
    return (0.5F - fabsf(fraction(u * (float)count) - 0.5F)) / (float)count;
}

static surface cobble(float u, float v)
{
    cell c = cells(u, v, 4, 11);
    float grit = clouds(u, v, 8, 8, 3);
    float stone = ramp(c.edge, 0.02F, 0.3F);
    rgb face =
        between((rgb){104, 104, 110}, (rgb){172, 166, 156}, 0.55F * c.tone + 0.6F * grit - 0.1F);
    return (surface){between((rgb){58, 54, 50}, face, ramp(c.edge, 0.03F, 0.12F)),
                     .height = 0.75F * stone + 0.25F * grit, .smoothness = 0.12F + 0.3F * stone,
                     .porosity = 20};
}

static surface bricks(float u, float v)
{
    int course = (int)(v * 4);
    float shifted = fraction(u + 0.25F * (float)(course % 2));
    float edge = fminf(inset(shifted, 2), inset(v, 4)) + 0.012F * (noise(u, v, 16, 16, 5) - 0.5F);
    float brick = ramp(edge, 0.008F, 0.042F);
    float grit = clouds(u, v, 8, 8, 8);
    rgb clay = between((rgb){132, 58, 42}, (rgb){196, 108, 72},
                       0.5F * random_at((int)(shifted * 2), course, 2) + 0.7F * grit - 0.15F);
    return (surface){between((rgb){168, 160, 146}, clay, ramp(edge, 0.012F, 0.022F)),
                     .height = 0.72F * brick + 0.28F * grit, .smoothness = 0.1F + 0.22F * brick,
                     .porosity = 40};
}

static surface planks(float u, float v)
{
    int board = (int)(v * 4);
    float along = u + random_at(board, 0, 4);
    float gap = ramp(fminf(inset(v, 4), inset(along, 1)), 0.002F, 0.026F);
    float grain = clouds(along, v, 2, 16, 20 + board);
    rgb wood = between((rgb){124, 80, 42}, (rgb){208, 158, 96},
                       grain + 0.3F * random_at(board, 1, 4) - 0.15F);
    return (surface){between((rgb){52, 32, 18}, wood, gap), .height = 0.8F * gap + 0.2F * grain,
                     .smoothness = gap * (0.38F + 0.25F * grain), .porosity = 12};
}

static surface steel_plate(float u, float v)
{
    float edge = fminf(inset(u, 1), inset(v, 1));
    float from_rivet = hypotf(inset(u, 1) - 0.14F, inset(v, 1) - 0.14F) / 0.055F;
    float rivet = sqrtf(unit(1 - from_rivet * from_rivet));
    float brushing = clouds(u, v, 2, 16, 31);
    float panel = 1 - ramp(edge, 0.24F, 0.28F);
    return (surface){between((rgb){206, 210, 218}, (rgb){246, 247, 250}, brushing),
                     .height = ramp(edge, 0, 0.045F) * (0.3F + 0.25F * panel) + 0.45F * rivet,
                     .smoothness = 0.55F + 0.2F * brushing + 0.15F * rivet, .f0 = IRON};
}

static surface copper_tiles(float u, float v)
{
    float edge = fminf(inset(u, 2), inset(v, 2));
    float wear = clouds(u, v, 4, 4, 41) + 0.3F * (1 - ramp(edge, 0, 0.09F));
    surface s = {{250, 222, 204},
                 .height = 0.8F * ramp(edge, 0, 0.05F) + 0.1F * wear,
                 .smoothness = 0.95F - 0.45F * wear,
                 .f0 = COPPER};
    if (wear > 0.68F)
        return (surface){between((rgb){58, 128, 112}, (rgb){108, 184, 156}, noise(u, v, 16, 16, 2)),
                         .height = s.height + 0.04F, .smoothness = 0.25F, .porosity = 30};
    return s;
}

static surface magma(float u, float v)
{
    cell c = cells(u, v, 4, 51);
    float grit = clouds(u, v, 8, 8, 55);
    float heat = 1 - ramp(c.edge + 0.1F * (grit - 0.5F), 0.02F, 0.2F);
    rgb crust = between((rgb){30, 24, 26}, (rgb){74, 58, 54}, grit);
    rgb melt = between((rgb){220, 56, 10}, (rgb){255, 204, 72}, ramp(heat, 0.6F, 1));
    return (surface){between(crust, melt, ramp(heat, 0.1F, 0.55F)),
                     .height = 0.7F * (1 - heat) + 0.3F * grit, .smoothness = 0.35F,
                     .glow = ramp(heat, 0.15F, 0.7F)};
}

static surface wool(float u, float v)
{
    float across = fabsf(fraction(u * 4) - 0.5F) * 2;
    float strand = sinf(3.14159F * fraction(v * 6 + across * 0.9F));
    float loft = sqrtf(unit(strand * sinf(3.14159F * across)));
    return (surface){between((rgb){186, 182, 176}, (rgb){250, 248, 242},
                             0.7F * loft + 0.3F * noise(u, v, 32, 32, 61)),
                     .height = 0.4F + 0.6F * loft, .smoothness = 0.06F, .porosity = 120};
}

static surface gold_ore(float u, float v)
{
    cell c = cells(u, v, 7, 71);
    return (surface){between((rgb){236, 208, 130}, (rgb){255, 242, 190}, c.edge * 2),
                     .clearness = (float)(c.tone < 0.72F || c.edge < 0.08F),
                     .height = c.tone < 0.72F ? 0.5F : 0.5F + 0.5F * unit(c.edge * 1.8F),
                     .smoothness = 0.72F, .f0 = GOLD};
}

static surface moss(float u, float v)
{
    float tufts = clouds(u, v, 16, 16, 81);
    float spread = clouds(u, v, 3, 3, 85) + 0.25F * (tufts - 0.5F);
    return (surface){between((rgb){40, 78, 24}, (rgb){128, 168, 58}, 1.6F * tufts - 0.3F),
                     .clearness = 1 - ramp(spread, 0.47F, 0.56F), .height = 0.5F + 0.5F * tufts,
                     .smoothness = 0.1F, .porosity = 150};
}

static surface gold_block(float u, float v)
{
    float edge = fminf(inset(u, 1), inset(v, 1));
    float diamond = 1 - fabsf(fraction(u * 3) - 0.5F) * 2 - fabsf(fraction(v * 3) - 0.5F) * 2;
    float quilt = 0.15F + 0.6F * sqrtf(fabsf(diamond) + 0.01F);
    float rim = 1 - ramp(edge, 0.075F, 0.11F);
    float wear = clouds(u, v, 4, 4, 91);
    return (surface){between((rgb){246, 212, 140}, (rgb){255, 238, 184}, wear),
                     .height = ramp(edge, -0.02F, 0.05F) * (rim + (1 - rim) * quilt),
                     .smoothness = 0.62F + 0.2F * wear, .f0 = GOLD};
}

static surface stained_glass(float u, float v)
{
    static const rgb panes[] = {
        {40, 120, 235}, {30, 190, 200}, {240, 176, 48}, {214, 56, 96}, {96, 84, 226}};
    cell c = cells(u, v, 3, 107);
    float frame = 1 - ramp(fminf(inset(u, 1), inset(v, 1)), 0.02F, 0.06F);
    float came = fmaxf(frame, 1 - ramp(c.edge, 0.02F, 0.13F));
    if (came > 0.3F)
        return (surface){
            {150, 152, 160}, .height = 0.7F + 0.3F * came, .smoothness = 0.55F, .f0 = LEAD};
    return (surface){panes[(int)(c.tone * 5)], .clearness = 0.3F,
                     .height = 0.6F + 0.2F * noise(u, v, 8, 8, 103), .smoothness = 0.9F,
                     .glow = 0.3F * ramp(c.edge, 0.05F, 0.7F)};
}

/* A pulse runs outwards along square grooves. Each whole step of v is a frame. */
static surface lamp(float u, float v)
{
    float out = 0.5F - fminf(inset(u, 1), inset(v, 1));
    float spoke = fminf(fabsf(u - 0.5F), fabsf(fraction(v) - 0.5F));
    float groove = fminf(fminf(fabsf(out - 0.2F), fabsf(out - 0.36F)), fmaxf(out - 0.07F, 0));
    groove = out > 0.2F ? fminf(groove, spoke) : groove;
    float grit = clouds(u, v, 8, 8, 111);
    float pulse = 0.5F + 0.5F * cosf(6.2832F * (1.6F * out - floorf(v) / LAMP_FRAMES));
    float open = 1 - ramp(groove, 0.01F, 0.045F);
    rgb stone = between((rgb){30, 34, 48}, (rgb){66, 74, 96}, grit);
    rgb light = between((rgb){20, 150, 220}, (rgb){170, 255, 250}, pulse);
    return (surface){between(stone, light, open * open),
                     .height =
                         ramp(0.5F - out, -0.02F, 0.04F) * (0.88F - 0.3F * open) + 0.12F * grit,
                     .smoothness = 0.5F + 0.25F * grit, .glow = open * (0.55F + 0.45F * pulse)};
}

static uint8_t to_byte(float value)
{
    return (uint8_t)lrintf(CLAMP(value, 0.0F, 255.0F));
}

typedef struct recipe {
    const char *name;
    surface (*paint)(float u, float v);
    int frames;
} recipe;

static texel planes[LUMAT_PLANE_COUNT][LAMP_FRAMES][SIDE][SIDE];

static void paint_frame(const recipe *material, int frame)
{
    static surface field[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            field[y][x] =
                material->paint(((float)x + 0.5F) / SIDE, ((float)y + 0.5F) / SIDE + (float)frame);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            surface s = field[y][x];
            /* Y down: a surface that falls towards the bottom leans that way. */
            float nx = field[y][(x + SIDE - 1) % SIDE].height - field[y][(x + 1) % SIDE].height;
            float ny = field[(y + SIDE - 1) % SIDE][x].height - field[(y + 1) % SIDE][x].height;
            float gain = 127.5F / sqrtf(nx * nx + ny * ny + 0.4F);
            planes[LUMAT_ALBEDO][frame][y][x] =
                (texel){to_byte(s.colour.r), to_byte(s.colour.g), to_byte(s.colour.b),
                        to_byte(255 * (1 - s.clearness))};
            planes[LUMAT_NORMAL][frame][y][x] =
                (texel){to_byte(127.5F + nx * gain), to_byte(127.5F + ny * gain),
                        to_byte(150 + 140 * s.height), to_byte(215 + 40 * s.height)};
            planes[LUMAT_SPECULAR][frame][y][x] =
                (texel){to_byte(255 * s.smoothness), s.f0 ? s.f0 : LUMAT_DEFAULT_F0, s.porosity,
                        s.glow > 0.01F ? to_byte(254 * s.glow) : LUMAT_NO_EMISSION};
        }
}

static lumat_status write_material(const char *folder, const recipe *material, lumat_error *error)
{
    for (int frame = 0; frame < material->frames; frame++)
        paint_frame(material, frame);
    lumat_image images[LUMAT_PLANE_COUNT];
    for (int i = 0; i < LUMAT_PLANE_COUNT; i++)
        images[i] =
            (lumat_image){(const uint8_t *)planes[i], SIDE, (uint32_t)(SIDE * material->frames)};
    char *stem = lumat_printed("%s/%s", folder, material->name);
    lumat_status status = stem ? lumat_write_planes(stem, images, 6, error) : OUT_OF_MEMORY(error);
    free(stem);
    return status;
}

int main(int count, char **arguments)
{
    static const recipe materials[] = {
        {"cobble", cobble, 1},   {"bricks", bricks, 1},       {"planks", planks, 1},
        {"magma", magma, 1},     {"steel", steel_plate, 1},   {"wool", wool, 1},
        {"moss", moss, 1},       {"copper", copper_tiles, 1}, {"gold_ore", gold_ore, 1},
        {"gold", gold_block, 1}, {"glass", stained_glass, 1}, {"lamp", lamp, LAMP_FRAMES}};
    lumat_error error = {"usage: sample_pack FOLDER"};
    bool done = count == 2;
    for (size_t i = 0; i < COUNT_OF(materials) && done; i++)
        done = write_material(arguments[1], &materials[i], &error) == LUMAT_OK;
    if (!done)
        (void)fprintf(stderr, "%s\n", error.message);
    return !done;
}
