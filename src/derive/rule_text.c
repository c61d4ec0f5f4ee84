/* Cutting a line of rules into pieces, and saying what is wrong with one. */
#include "derive/rules.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool lumat_rule_error(rule_parser *p, const char *code, rule_text at, const char *suggestion,
                      const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const lumat_diagnostic diagnostic = {
        LUMAT_ERROR, code, message, suggestion, p->name, (size_t)(at.text - p->start), at.length};
    if (p->reporter && p->reporter->report)
        p->reporter->report(p->reporter->user, &diagnostic);
    p->errors++;
    return false;
}

void lumat_skip_blanks(rule_text *rest)
{
    while (rest->length) {
        size_t blank = rest->text[0] == ' ' || rest->text[0] == '\t';
        if (rest->length > 1 && memcmp(rest->text, "\xC2\xA0", 2) == 0)
            blank = 2;
        if (!blank)
            return;
        *rest = (rule_text){rest->text + blank, rest->length - blank};
    }
}

rule_text lumat_take_piece(rule_text *rest, char delimiter)
{
    lumat_skip_blanks(rest);
    rule_text piece = {rest->text, 0};
    while (piece.length < rest->length && piece.text[piece.length] != delimiter)
        piece.length += piece.text[piece.length] == '\\' ? 2 : 1;
    if (piece.length < rest->length) {
        *rest = (rule_text){piece.text + piece.length + 1, rest->length - piece.length - 1};
        return piece;
    }
    piece.length = rest->length;
    *rest = (rule_text){0};
    return piece;
}

size_t lumat_count_pieces(rule_text text, char delimiter)
{
    size_t count = 1;
    for (size_t i = 0; i < text.length; i++)
        count += text.text[i] == delimiter;
    return count;
}

bool lumat_text_is(rule_text text, const char *word)
{
    for (size_t i = 0; i < text.length; i++)
        if (!word[i] || ascii_lower(text.text[i]) != word[i])
            return false;
    return !word[text.length];
}

uint32_t lumat_find_choice(rule_text text, const char *const *choices)
{
    for (uint32_t i = 0; choices[i]; i++)
        if (lumat_text_is(text, choices[i]))
            return i;
    return NO_CHOICE;
}

const char *lumat_nearest_choice(rule_text text, const char *const *choices)
{
    near_miss search = {.word = text.text, .length = text.length};
    for (size_t i = 0; choices[i]; i++)
        lumat_near_miss_offer(&search, choices[i]);
    /* Failing that, one that it begins or goes on from: "smooth", "glowing". */
    for (size_t i = 0; choices[i] && !search.best; i++) {
        size_t shared = 0;
        while (shared < text.length && choices[i][shared] &&
               ascii_lower(text.text[shared]) == choices[i][shared])
            shared++;
        if (shared >= 3 && (shared == text.length || !choices[i][shared]))
            return choices[i];
    }
    return search.best;
}

bool lumat_parse_choice(rule_parser *p, const char *code, rule_text text, const char *what,
                        const char *const *choices, uint32_t *out)
{
    *out = lumat_find_choice(text, choices);
    if (*out != NO_CHOICE)
        return true;
    char list[360] = "";
    for (size_t i = 0, used = 0; choices[i] && used < sizeof list; i++) {
        const char *joint = choices[i + 1] ? ", " : " or ";
        used +=
            (size_t)snprintf(list + used, sizeof list - used, "%s%s", i ? joint : "", choices[i]);
    }
    return lumat_rule_error(p, code, text, lumat_nearest_choice(text, choices),
                            "\"%.*s\" is not %s: use %s", SHOWN(text), what, list);
}
