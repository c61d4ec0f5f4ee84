/* Any scan that is read must be written as one that reads back to the same text. */
#include "support.h"

#include "game/uses.h"

#include <stdlib.h>
#include <string.h>

static buffer rewritten(const void *data, size_t size)
{
    buffer text = {0};
    lumat_game *game = NULL;
    lumat_error error;
    if (lumat_game_read(data, size, "/scans/", &game, &error) != LUMAT_OK)
        return text;
    item_list items = {0};
    game_uses uses = {0};
    if (!lumat_list_items(game, &items) || !lumat_gather_uses(&items, &uses))
        abort();
    lumat_game_format(game, &text);
    lumat_free_uses(&uses);
    free(items.items);
    lumat_game_close(game);
    return text;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    return mutate_json(data, size, max_size, seed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    buffer first = rewritten(data, size);
    if (!first.data)
        return 0;
    /* The first pass may merge names that differ only in bytes that are not UTF-8. */
    buffer second = rewritten(first.data, first.size);
    buffer third = second.data ? rewritten(second.data, second.size) : second;
    if (!third.data || strcmp(second.data, third.data) != 0)
        abort();
    free(first.data);
    free(second.data);
    free(third.data);
    return 0;
}
