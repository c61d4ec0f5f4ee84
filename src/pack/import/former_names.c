/* A game's table knows the names that Java has now. Bedrock keeps those from before 1.13. */
#include "pack/import/import.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const unsigned char rules_text[] = {
#include "former_names.inc"
};

typedef char foldered_name[LONGEST_TEXTURE_NAME];

/* Returns whether the rule matched. */
static bool rewrite(foldered_name name, const name_row *rule)
{
    size_t head = strcspn(rule->source, "*");
    const char *tail = rule->source + head + (rule->source[head] == '*');
    size_t length = strlen(name);
    size_t fixed = head + strlen(tail);
    if (length < fixed || (length > fixed && !rule->source[head]) ||
        strncmp(name, rule->source, head) != 0 || !lumat_ends_with(name, tail))
        return false;
    foldered_name before;
    memcpy(before, name, length + 1);
    size_t star = strcspn(rule->target, "*");
    bool has_star = rule->target[star] == '*';
    (void)snprintf(name, sizeof before, "%.*s%.*s%s", (int)star, rule->target,
                   has_star ? (int)(length - fixed) : 0, before + head,
                   rule->target + star + has_star);
    return true;
}

/* "block" or "item" for one of Minecraft's own textures in the older, plural folders; or NULL. */
static const char *former_folder(const material *m)
{
    const char *key = m->key.text;
    if (m->layer->is_minecraft ? !lumat_starts_folded(key, "assets/minecraft/")
                               : !lumat_is_for_minecraft(m->layer))
        return NULL;
    if (strstr(key, "textures/items/"))
        return "item";
    return strstr(key, "textures/blocks/") || !strstr(key, "textures/") ? "block" : NULL;
}

static bool add_material(present_names *out, const name_table *rules, const material *m,
                         size_t index)
{
    const char *folder = former_folder(m);
    if (!folder)
        return true;
    foldered_name name;
    (void)snprintf(name, sizeof name, "%s%s/%.*s", m->layer->is_minecraft ? "" : "bedrock:", folder,
                   (int)(m->key.length - m->key.name_offset), m->key.text + m->key.name_offset);
    for (char *c = name; *c; c++)
        *c = ascii_lower(*c);
    size_t rewrites = 0;
    for (size_t i = 0; i < rules->count; i++)
        rewrites += rewrite(name, &rules->rows[i]);
    /* Bedrock's water_still_grey is in use, and its water_still is not. Every Bedrock name loses
     * its prefix to one rule. */
    bool was_renamed = rewrites > !m->layer->is_minecraft;
    if (!was_renamed && lumat_map_get(&out->materials, name, strlen(name)) != NOT_IN_MAP)
        return true;
    out->names[index] = strdup(name);
    return out->names[index] &&
           lumat_map_set(&out->materials, out->names[index], strlen(name), index);
}

bool lumat_list_present_names(const pack_import *import, present_names *out)
{
    *out = (present_names){calloc(import->material_count + 1, sizeof *out->names),
                           .count = import->material_count};
    name_table rules = {0};
    bool done = out->names && lumat_name_table_parse((const char *)rules_text, sizeof rules_text,
                                                     &rules, NULL) == LUMAT_OK;
    for (size_t i = 0; done && i < import->material_count; i++)
        done = add_material(out, &rules, &import->materials[i], i);
    lumat_name_table_free(&rules);
    return done;
}

size_t lumat_find_by_present_name(const present_names *names, const char *source)
{
    const char *start = strrchr(source, '/');
    while (start && start > source && start[-1] != '/')
        start--;
    return start ? lumat_map_get(&names->materials, start, strlen(start)) : NOT_IN_MAP;
}

void lumat_free_present_names(present_names *names)
{
    for (size_t i = 0; names->names && i < names->count; i++)
        free(names->names[i]);
    free((void *)names->names);
    lumat_map_free(&names->materials);
}
