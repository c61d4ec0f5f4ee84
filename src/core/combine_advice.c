/* The commonest slip in [combine is a ^ or : inside an entry that was not escaped. Luanti then
 * reads something else, so its errors, if any, point the wrong way. This finds the entries that
 * were meant, by their positions. */
#include "core/plan.h"

static const char keyword[] = "[combine";

static bool has_keyword_at(span text, size_t at)
{
    return text.length - at >= sizeof keyword - 1 &&
           memcmp(text.text + at, keyword, sizeof keyword - 1) == 0;
}

/* The length of a ":X,Y=" that starts here, or 0. */
static size_t position_length(span text, size_t at)
{
    size_t i = at;
    for (const char *mark = ":,="; *mark; mark++) {
        while (i > at && i < text.length && text.text[i] && strchr("0123456789+-. ", text.text[i]))
            i++;
        if (i == text.length || text.text[i++] != *mark)
            return 0;
    }
    return i - at;
}

static bool needs_escape(span text, size_t at)
{
    return (text.text[at] == '^' || text.text[at] == ':') && !span_is_inert(text, at);
}

static void advise(plan *p, span entry)
{
    char escaped[400];
    size_t length = 0;
    size_t i = 0;
    for (; i < entry.length && length + 2 < sizeof escaped; i++) {
        if (needs_escape(entry, i))
            escaped[length++] = '\\';
        escaped[length++] = entry.text[i];
    }
    escaped[length] = '\0';
    /* Inside another argument, the text would need more escapes than these. */
    bool complete = i == entry.length && !entry.origins;
    lumat_diagnostic advice = {
        .severity = LUMAT_NOTE, .code = "unescaped-entry", .suggestion = complete ? escaped : NULL};
    lumat_plan_report(
        p, advice, entry, "inside a [combine entry, escape each ^ and : as \\^ and \\:%s",
        entry.origins ? ", then escape the whole again for the argument around it" : "");
}

void lumat_advise_on_combine(plan *p, span rest)
{
    if (!has_keyword_at(rest, 0))
        return;
    size_t entry = 0;        /* Where the current one starts. */
    size_t caret = SIZE_MAX; /* Its first bare ^, which ends the [combine unless more follow. */
    size_t colon = SIZE_MAX; /* Its first bare :. */
    int depth = 0;
    for (size_t i = 1; i < rest.length; i++) {
        char c = rest.text[i];
        if (span_is_inert(rest, i))
            continue;
        depth += (c == '(') - (c == ')');
        /* The positions from here on belong to another. */
        if (depth == 0 && caret != SIZE_MAX && has_keyword_at(rest, i))
            break;
        if (depth == 0 && c == '^')
            caret = MIN(caret, i);
        size_t position = depth == 0 && c == ':' ? position_length(rest, i) : 0;
        if (!position) {
            colon = c == ':' ? MIN(colon, i) : colon;
            continue;
        }
        if (entry && MIN(caret, colon) < i)
            advise(p, span_slice(rest, entry, i));
        entry = i + position;
        caret = colon = SIZE_MAX;
    }
    size_t end = MIN(caret, rest.length);
    if (entry && colon < end - 1)
        advise(p, span_slice(rest, entry, end));
}
