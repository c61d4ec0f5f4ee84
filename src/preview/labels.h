/* Fits the labels of a sheet under their cards, so that different ones stay different. */
#ifndef LUMAT_PREVIEW_LABELS_H
#define LUMAT_PREVIEW_LABELS_H

#include "base/support.h"

enum { LEAST_LABEL_LINES = 2, MOST_LABEL_LINES = 4 };

typedef struct label_set {
    char **texts; /* One for each label; NULL where that is. */
    size_t count;
    uint32_t lines;
} label_set;

/* `columns` is the characters in a line. False when memory runs out. Free the set in any case. */
bool lumat_fit_labels(const char *const *labels, size_t count, size_t columns, label_set *out);
void lumat_labels_free(label_set *set);
size_t lumat_count_characters(const char *text);

#endif
