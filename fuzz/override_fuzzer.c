/* Any override.txt must leave a game that can be written and read again. */
#include "game/game.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char scan[] = "{\"format\": \"lumat-game\", \"version\": 1, \"items\": {"
                               "\"a:b\": {\"type\": \"node\", \"tiles\": [\"x.png\"]},"
                               "\"a:c\": {\"type\": \"tool\"}}}";
    lumat_game *game = NULL;
    lumat_game *again = NULL;
    buffer text = {0};
    if (lumat_game_read(scan, sizeof scan - 1, "", &game, NULL) != LUMAT_OK)
        abort();
    lumat_game_override_text(game, (const char *)data, size, "override.txt", NULL);
    lumat_game_format(game, &text);
    if (lumat_game_read(text.data, text.size, "", &again, NULL) != LUMAT_OK ||
        lumat_item_expression(lumat_game_find(game, "a:c"), LUMAT_TOP))
        abort();
    free(text.data);
    lumat_game_close(again);
    lumat_game_close(game);
    return 0;
}
