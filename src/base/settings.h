/* Luanti's KEY = VALUE files, such as mod.conf, as editors save them. */
#ifndef LUMAT_BASE_SETTINGS_H
#define LUMAT_BASE_SETTINGS_H

#include "base/support.h"

typedef struct text_part {
    const char *start;
    size_t length;
} text_part;

bool lumat_same_text(text_part a, text_part b);
text_part lumat_trimmed(text_part text);
/* The text after any byte order mark. */
text_part lumat_after_bom(text_part text);
/* Takes a line, without its LF, CRLF or CR, off the front. False if nothing is left. */
bool lumat_take_line(text_part *rest, text_part *line);

typedef struct setting {
    text_part key, value; /* A value of several lines is without its """ marks. */
    text_part whole;      /* From the start of its first line to the end of its last. */
} setting;

/* Takes the next setting off the front, passing over other lines. False if there is none. */
bool lumat_take_setting(text_part *rest, setting *out);
/* The last setting with this key, which is the one that Luanti uses. */
bool lumat_find_setting(text_part text, text_part key, setting *out);

#endif
