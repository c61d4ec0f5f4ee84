/* The definition of one node, item or entity, as plain data. <lumat/game.h> reads them from a scan.
 */
#ifndef LUMAT_ITEM_H
#define LUMAT_ITEM_H

#include <lumat/lumat.h>
#include <lumat/node.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Where an item uses an expression. */
typedef enum lumat_slot {
    LUMAT_TOP,          /* +Y */
    LUMAT_BOTTOM,       /* -Y */
    LUMAT_RIGHT,        /* +X */
    LUMAT_LEFT,         /* -X */
    LUMAT_BACK,         /* +Z */
    LUMAT_FRONT,        /* -Z */
    LUMAT_OVERLAY,      /* Six, in the order of the faces. */
    LUMAT_SPECIAL = 12, /* Six. */
    LUMAT_INVENTORY = 18,
    LUMAT_INVENTORY_OVERLAY,
    LUMAT_WIELD,
    LUMAT_WIELD_OVERLAY,
    LUMAT_PALETTE
} lumat_slot;
enum { LUMAT_FACE_COUNT = 6, LUMAT_SLOT_COUNT = 23 };

typedef enum lumat_animation { LUMAT_STILL, LUMAT_VERTICAL_FRAMES, LUMAT_SHEET_2D } lumat_animation;

/* A tile's switch. Where it is not given, the node's draw type decides. */
typedef enum lumat_switch { LUMAT_NOT_GIVEN, LUMAT_OFF, LUMAT_ON } lumat_switch;

/* Later versions only append fields. */
typedef struct lumat_tile {
    const char *expression;  /* Empty for an unused slot. */
    const char *align_style; /* "world" or "user"; NULL if it turns with the node. */
    uint32_t scale;          /* The nodes that a world-aligned tile spans, or 0. */
    bool has_colour;
    lumat_colour colour;
    lumat_animation animation;
    uint32_t across, down; /* A strip's aspect_w and aspect_h, or a sheet's frames. */
    double seconds;        /* Of a strip's whole loop, or of one frame of a sheet. */
    lumat_switch backface_culling, tileable_horizontal, tileable_vertical;
} lumat_tile;

typedef enum lumat_sound {
    LUMAT_SOUND_FOOTSTEP,
    LUMAT_SOUND_DIG,
    LUMAT_SOUND_DUG,
    LUMAT_SOUND_PLACE
} lumat_sound;
enum { LUMAT_SOUND_COUNT = 4 };

/* This struct never grows. */
typedef struct lumat_group {
    const char *name;
    int16_t rating;
} lumat_group;

typedef enum lumat_item_type {
    LUMAT_NODE,
    LUMAT_CRAFT_ITEM,
    LUMAT_TOOL,
    LUMAT_OTHER_ITEM,
    LUMAT_ENTITY
} lumat_item_type;

/* An item or an entity. Later versions only append fields. */
typedef struct lumat_item {
    const char *name, *mod;
    lumat_item_type type;
    /* One for each lumat_slot, never NULL; for an entity, its textures. */
    const lumat_tile **tiles;
    size_t tile_count;
    const lumat_group *groups;
    size_t group_count;
    bool has_colour;
    lumat_colour colour;
    /* These are NULL or 0 except for a node; an entity has its `visual` as the draw type. */
    const char *drawtype, *paramtype2;
    const char *texture_alpha; /* "opaque", "clip" or "blend". */
    uint32_t waving, light_source;
    const char *changed_by; /* The last other mod to override its textures, or NULL. */
    /* What the engine dropped from its Lua definition, in words. */
    const char *const *mistakes;
    size_t mistake_count;
    /* The rest is NULL or 0 unless the item is a node, and its definition gives it. */
    const char *sounds[LUMAT_SOUND_COUNT]; /* Names, such as "default_wood_footstep". */
    const lumat_node_box *node_box;        /* Of a "nodebox" node. NULL is a regular box. */
    const char *mesh;                      /* The model file of a "mesh" node. */
    double visual_scale;                   /* 1 for a node that does not give it. */
    uint32_t leveled, leveled_max;         /* The latter is 127 for a node that does not give it. */
    bool has_place_param2;
    uint8_t place_param2;
    uint8_t connect_sides;          /* A bit for each face, by lumat_slot; 0 is any side. */
    const char *const *connects_to; /* Node names and "group:NAME". */
    size_t connects_to_count;
} lumat_item;

#ifdef __cplusplus
}
#endif
#endif
