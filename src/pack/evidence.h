/* What a companion's texels say about how it was made. docs/check.md gives the methods. */
#ifndef LUMAT_PACK_EVIDENCE_H
#define LUMAT_PACK_EVIDENCE_H

#include "pack/texels.h"

#include <lumat/pack.h>

typedef enum facing { UNDECIDED, Y_DOWN, Y_UP, X_FLIPPED, HEIGHT_INVERTED } facing;

typedef struct orientation {
    facing verdict;
    bool by_height;      /* Else by curl. */
    bool certain;        /* Strong enough to flip a channel on. */
    double across, down; /* How red and green correlate with the fall of the height. */
    double curl;         /* Near 1 for the slopes of a real surface, near -1 for their mirror. */
} orientation;

orientation lumat_orientation_of(lumat_bitmap normals);

/* Filler is left out of all of it. */
typedef struct normal_tally {
    size_t count, outside;
    size_t tilted, z_in_blue, flat_and_dark;
    int median[2];                   /* Of red and green. */
    double mean[2], decoded_mean[2]; /* The second is with the sRGB curve undone. */
} normal_tally;

normal_tally lumat_tally_normals(lumat_bitmap normals);

typedef enum odds { UNLIKELY, LIKELY, CERTAIN } odds;

/* That the map was sRGB-encoded, which moves flat from 128 to 188. */
odds lumat_srgb_odds(const normal_tally *tally);

typedef struct specular_tally {
    size_t count;
    size_t greens[256];
    size_t grey, bright_blue, with_alpha;
    size_t without_blue; /* Apart from black. */
} specular_tally;

void lumat_tally_specular(lumat_bitmap specular, specular_tally *out);

typedef struct layout_sign {
    const char *words; /* Why it seems older than LabPBR 1.3, or NULL. */
    lumat_layout layout;
    bool certain; /* Strong enough to convert it on. */
} layout_sign;

layout_sign lumat_old_layout_sign(const specular_tally *tally);

/* How far the visible texels' greatest and least channels lie apart, on average. JPEG leaves a
 * little colour in a grey map, and artists leave more in art that is meant to be tinted. */
double lumat_colourfulness(lumat_bitmap image);
enum { GREY_MAP = 1, GREY_ART = 20 };

/* Copies a value, in lower case, from the NUL-ended text of a .properties file. False if there is
 * none. */
enum { LONGEST_FORMAT = 40 };
bool lumat_read_property(const char *text, const char *name, char out[LONGEST_FORMAT]);
/* The same for the `format` of a texture.properties. */
bool lumat_declared_format(const char *text, size_t size, char out[LONGEST_FORMAT]);

#endif
