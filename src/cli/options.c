#include "cli/cli.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

cli_settings cli = {
    .cache_bytes = CLI_UNSET, .tint = {255, 255, 255, 255}, .png_level = LUMAT_DEFAULT_PNG_LEVEL};

#define LIMIT(target, largest) .number = &cli.target, .least = 1, .most = (largest)

static const struct {
    unsigned wanted_by; /* 0 for every command. */
    cli_option option;
} common_options[] = {
    {CLI_LIST,
     {"list", "FILE", "read expressions from FILE, one a line (- is standard input)",
      .text = &cli.list}},
    {CLI_LIST, {"all", NULL, "take every albedo in the sources", .flag = &cli.all}},
    {CLI_TINT, {"tint", "COLOUR", "tint the albedo, as a palette does", .colour = &cli.tint}},
    {CLI_LENIENT,
     {"lenient", NULL, "after an error, use what Luanti would show (magenta for a missing file)",
      .flag = &cli.lenient}},
    {CLI_SOURCES,
     {"pack", "PATH",
      "a texture pack, folder or zip; repeatable, first wins (with no source: the current folder)",
      .list = &cli.packs}},
    {CLI_SOURCES,
     {"media", "PATH", "server media; repeatable, one tier, first wins", .list = &cli.media}},
    {CLI_SOURCES, {"base", "PATH", "Luanti's base pack; repeatable", .list = &cli.bases}},
    {CLI_SOURCES,
     {"prefer", "pack|server", "which of the two wins a name (default pack)",
      .choice = &cli.prefer_server}},
    {CLI_SOURCES,
     {"companions", "matched|same|any",
      "take companions from the albedo's tier or above (default), only its tier, or any",
      .choice = &cli.companions}},
    {CLI_SOURCES,
     {"bare-overlays", "keep|cover",
      "under an opaque overlay that has no companion, keep the one beneath (default) or hide it",
      .choice = &cli.cover}},
    {CLI_PNG_LEVEL,
     {"level", "N", "PNG compression, from 0 to 12 (default 1; 6 is for shipping)",
      .number = &cli.png_level, .most = LUMAT_MAX_PNG_LEVEL}},
    {CLI_JOBS, {"jobs", "N", "threads (default: all cores)", 'j', LIMIT(jobs, 1024)}},
    {CLI_JSON, {"json", NULL, "print one JSON object a line", .flag = &cli.json}},
    {CLI_SOURCES,
     {"cache", "BYTES", "memory for decoded files and results (default 256M; 0 is off)",
      .number = &cli.cache_bytes, .most = INT64_MAX}},
    {CLI_SOURCES | CLI_FILE_LIMITS,
     {"max-memory", "BYTES", "limit for one bake or one decoded image (default 1G)",
      LIMIT(max_memory, INT64_MAX)}},
    {CLI_SOURCES,
     {"max-work", "N", "limit on texels written by one bake (default 512M)",
      LIMIT(max_work, INT64_MAX)}},
    {CLI_SOURCES,
     {"max-length", "BYTES", "limit on an expression's length (default 1M)",
      LIMIT(max_length, INT32_MAX)}},
    {CLI_SOURCES, {"max-depth", "N", "limit on its nesting (default 255)", LIMIT(max_depth, 1024)}},
    {CLI_SOURCES,
     {"max-parts", "N", "limit on its parts (default 10000)", LIMIT(max_parts, INT32_MAX)}},
    {CLI_SOURCES | CLI_FILE_LIMITS,
     {"max-file-bytes", "BYTES", "limit on one file or zip entry (default 1G)",
      LIMIT(max_file_bytes, INT64_MAX)}},
    {CLI_SOURCES | CLI_FILE_LIMITS,
     {"max-zip-entries", "N", "limit on the entries of a zip (default 200000)",
      LIMIT(max_zip_entries, INT64_MAX)}},
    {CLI_FORCE,
     {"force", NULL, "allow the output to replace an original in a source", .flag = &cli.force}},
    {0, {"quiet", NULL, "print only warnings and errors", 'q', .flag = &cli.quiet}},
    {0, {"help", NULL, "show this help", 'h', .flag = &cli.help}},
};

size_t cli_options_of(const cli_command *command, const cli_option *options[CLI_MOST_OPTIONS])
{
    size_t count = 0;
    unsigned common = command->common;
    for (const cli_option *own = command->options; own && own->name; own++) {
        options[count++] = own;
        common |= own->letter == 'o' ? CLI_FORCE : 0;
    }
    for (size_t i = 0; i < COUNT_OF(common_options); i++)
        if (!common_options[i].wanted_by || (common_options[i].wanted_by & common))
            options[count++] = &common_options[i].option;
    return count;
}

static int set_choice(const cli_option *option, const char *value)
{
    const char *word = option->value;
    for (int index = 0; *word; index++) {
        size_t length = strcspn(word, "|");
        if (length == strlen(value) && memcmp(word, value, length) == 0) {
            *option->choice = index;
            return EXIT_OK;
        }
        word += length + (word[length] == '|');
    }
    return cli_usage_error("--%s takes %s, not \"%s\"", option->name, option->value, value);
}

static int set_number(const cli_option *option, const char *value)
{
    static const char units[] = "kmg";
    char *end = NULL;
    errno = 0;
    uint64_t number = strtoull(value, &end, 10);
    const char *unit = *end ? strchr(units, ascii_lower(*end)) : NULL;
    unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    if (!ascii_digit(value[0]) || errno || end[unit ? 1 : 0] || number > option->most >> shift ||
        number << shift < option->least)
        return cli_usage_error("--%s takes a whole number from %" PRIu64 " to %" PRIu64
                               "%s, not \"%s\"",
                               option->name, option->least, option->most,
                               option->most >> 20 ? ", which may end in K, M or G" : "", value);
    *option->number = number << shift;
    return EXIT_OK;
}

static int set_option(const cli_option *option, const char *value)
{
    if (option->flag) {
        *option->flag = true;
    } else if (!value[0]) {
        return cli_usage_error("the value of --%s is empty", option->name);
    } else if (option->text) {
        *option->text = value;
    } else if (option->list) {
        cli_paths *list = option->list;
        cli_need(GROW(list->items, list->count, list->capacity) ? list : NULL);
        list->items[list->count++] = value;
    } else if (option->colour) {
        if (!lumat_parse_colour(value, strlen(value), option->colour))
            return cli_usage_error("--%s takes a colour such as '#ff8800' or orange, not \"%s\"",
                                   option->name, value);
    } else {
        return option->choice ? set_choice(option, value) : set_number(option, value);
    }
    return EXIT_OK;
}

static void report_unknown(const char *word, const cli_option *const *options, size_t count)
{
    size_t length = strcspn(word, "=");
    near_miss search = {.word = word + strspn(word, "-"), .length = length - strspn(word, "-")};
    for (size_t i = 0; i < count; i++)
        lumat_near_miss_offer(&search, options[i]->name);
    if (search.best && search.distance == 0 && word[length])
        cli_usage_error("--%s takes no value", search.best);
    else if (search.best)
        cli_usage_error("unknown option %s; did you mean --%s?", word, search.best);
    else
        cli_usage_error("unknown option %s", word);
}

int cli_parse(const cli_command *command, int count, char **arguments)
{
    enum { FIRST_LONG = 256 };
    const cli_option *options[CLI_MOST_OPTIONS];
    size_t option_count = cli_options_of(command, options);
    struct option table[CLI_MOST_OPTIONS + 1] = {{0}};
    char letters[2 * CLI_MOST_OPTIONS + 2] = ":";
    for (size_t i = 0, used = 1; i < option_count; i++) {
        int key = options[i]->letter ? options[i]->letter : FIRST_LONG + (int)i;
        table[i] = (struct option){options[i]->name, !options[i]->flag, NULL, key};
        if (options[i]->letter)
            letters[used++] = options[i]->letter;
        if (options[i]->letter && !options[i]->flag)
            letters[used++] = ':';
    }
    for (int key; (key = getopt_long(count, arguments, letters, table, NULL)) != -1;) {
        const char *word = arguments[optind - 1];
        const char letter[] = {'-', (char)optopt, '\0'};
        if (key == ':')
            cli_usage_error("%s needs a value", word);
        else if (key == '?')
            report_unknown(optopt && strncmp(word, "--", 2) != 0 ? letter : word, options,
                           option_count);
        if (key == ':' || key == '?')
            return -1;
        for (size_t i = 0; i < option_count; i++)
            if (table[i].val == key && set_option(options[i], optarg) != EXIT_OK)
                return -1;
    }
    return optind;
}
