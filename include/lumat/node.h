/* Node properties, which reach a client as the node's groups. Part of the core. */
#ifndef LUMAT_NODE_H
#define LUMAT_NODE_H

#include <lumat/lumat.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum lumat_property {
    LUMAT_CHAMFER,         /* Width of the edge, in nodes; at most 0.5. */
    LUMAT_CHAMFER_PROFILE, /* A lumat_profile. */
    LUMAT_MOTES,           /* Motes emitted per minute. */
    LUMAT_WAVE,            /* Waving amplitude, in nodes. */
    LUMAT_DISPLACE         /* Depth of height 0, in nodes. */
} lumat_property;
enum { LUMAT_PROPERTY_COUNT = 5 };

typedef enum lumat_profile { LUMAT_FLAT = 1, LUMAT_ROUND, LUMAT_COVE } lumat_profile;

/* This struct never grows. */
typedef struct lumat_setting {
    bool is_set;  /* If not, the client's own default applies. */
    double value; /* 0 when the property is turned off, or not set. */
} lumat_setting;

/* "chamfer" and so on, as in Lua. NULL for an unknown property. */
LUMAT_API const char *lumat_property_name(lumat_property property);
/* "lumat_chamfer" and so on: the group to look up in a node's definition. */
LUMAT_API const char *lumat_property_group(lumat_property property);
/* `rating` is that group's, or 0 if the node lacks it. One that has no meaning is not set. */
LUMAT_API lumat_setting lumat_decode_property(lumat_property property, int rating);
/* "flat", "round" or "cove"; else NULL. */
LUMAT_API const char *lumat_profile_name(lumat_profile profile);

/* Node boxes */

/* In nodes, from the node's centre, with low <= high on each axis. This struct never grows. */
typedef struct lumat_box {
    double low[3], high[3];
} lumat_box;

/* This struct never grows. */
typedef struct lumat_boxes {
    const lumat_box *items;
    size_t count;
} lumat_boxes;

typedef enum lumat_box_type {
    LUMAT_BOX_REGULAR,
    LUMAT_BOX_FIXED,
    LUMAT_BOX_LEVELED,
    LUMAT_BOX_WALLMOUNTED,
    LUMAT_BOX_CONNECTED
} lumat_box_type;

/* The fields of a node_box. */
typedef enum lumat_box_field {
    LUMAT_BOXES_FIXED,
    LUMAT_BOXES_WALL_TOP, /* The three walls hold one box, or none for Luanti's default. */
    LUMAT_BOXES_WALL_BOTTOM,
    LUMAT_BOXES_WALL_SIDE,
    LUMAT_BOXES_CONNECT,           /* Six, in the order of the faces: connect_top and so on. */
    LUMAT_BOXES_DISCONNECTED = 10, /* Six likewise: disconnected_top and so on. */
    LUMAT_BOXES_ALONE = 16,        /* `disconnected` */
    LUMAT_BOXES_NO_SIDES           /* `disconnected_sides` */
} lumat_box_field;
enum { LUMAT_BOX_FIELD_COUNT = 18 };

/* Later versions only append fields. */
typedef struct lumat_node_box {
    lumat_box_type type;
    lumat_boxes fields[LUMAT_BOX_FIELD_COUNT];
} lumat_node_box;

#ifdef __cplusplus
}
#endif
#endif
