#include "compile/recipe/recipe.h"

#include "base/text.h"
#include "compile/model/spec.h"

enum { DEEPEST_RECIPE = 48, MOST_REPEATS = 64 };

const json *recipe_parse(context *ctx, const embedded_file *file)
{
    return json_parse(ctx, file->content, text_format(ctx, BUILT_IN "%s", file->name));
}

/* Replaces each {formula} in a name with its value. */
static const char *fill_in(drawing *now, const char *text, place at)
{
    buffer filled = {0};
    for (const char *open; (open = strchr(text, '{')) && strchr(open, '}'); text = strchr(open, '}') + 1) {
        json value = formula_value(now, text_copy(now->ctx, open + 1, strcspn(open + 1, "}")), at);
        buffer_add(now->ctx, &filled, text, (size_t)(open - text));
        buffer_add_text(now->ctx, &filled, value.text ? value.text : text_number(now->ctx, value.number));
    }
    buffer_add_text(now->ctx, &filled, text);
    return buffer_text(&filled);
}

static double number_of(drawing *now, const json *holder, const char *key, double fallback)
{
    const json *written = json_get(holder, key);
    if (written && written->type == JSON_STRING)
        return formula_value(now, written->text, written->at).number;
    return json_number_or(written, fallback);
}

uint32_t recipe_pick(drawing *now, const json *options)
{
    double *ends = TEMP(now->ctx, double, options->count), total = 0;
    for (uint32_t i = 0; i < options->count; i++) {
        if (number_of(now, &options->items[i], "@if", 1) != 0)
            total += number_of(now, &options->items[i], "@weight", 1);
        ends[i] = total;
    }
    double lot = total * dice_between(&now->luck, 0, 1);
    for (uint32_t i = 0; i < options->count; i++)
        if (lot < ends[i])
            return i;
    return NONE;
}

static void merge(context *ctx, json *into, json value);

static void put(context *ctx, json *into, const char *key, json value)
{
    const json *found = json_get(into, key);
    if (!found) {
        json_add(ctx, into, key, value);
        return;
    }
    json *old = &into->items[found - into->items];
    /* Each part names what it extends, so that one list grows where others are replaced. */
    if (text_equal(key, "extends"))
        for (uint32_t i = 0; i < value.count; i++)
            json_add(ctx, old, NULL, value.items[i]);
    else
        merge(ctx, old, value);
    old->key = key;
}

static void merge(context *ctx, json *into, json value)
{
    if (into->type != JSON_OBJECT || value.type != JSON_OBJECT) {
        *into = value;
        return;
    }
    for (uint32_t i = 0; i < value.count; i++)
        put(ctx, into, value.items[i].key, value.items[i]);
}

void recipe_set(drawing *now, const char *name, json value)
{
    const json *old = json_get(&now->variables, name);
    value.key = name;
    if (old)
        now->variables.items[old - now->variables.items] = value;
    else
        json_add(now->ctx, &now->variables, name, value);
}

static const json *find_part(drawing *now, const json *name)
{
    const char *part = fill_in(now, json_text_or(name, "(no text)"), name->at);
    const char *path = now->folder ? text_format(now->ctx, "%s%s.jsonc", now->folder, part) : NULL;
    if (!path || !embedded_find(now->files, path))
        path = text_format(now->ctx, "random/%s.jsonc", part);
    const embedded_file *file = embedded_find(now->files, path);
    if (!file)
        fail(now->ctx, name->at, "recipe.part", "the library has no %s; add it, or mend the name", path);
    return recipe_parse(now->ctx, file);
}

static bool is_wanted(drawing *now, const json *recipe)
{
    return number_of(now, recipe, "@if", 1) != 0;
}

static bool is_order(const char *key, const char *order)
{
    return text_starts_with(key, order) && (!key[strlen(order)] || key[strlen(order)] == ' ');
}

static void draw_member(drawing *now, const json *member, json *into)
{
    const char *key = member->key;
    if (key[0] == '$') {
        recipe_set(now, key + 1, recipe_draw(now, member));
    } else if (is_order(key, "@pick")) {
        uint32_t chosen = recipe_pick(now, member);
        if (chosen != NONE)
            merge(now->ctx, into, recipe_draw(now, &member->items[chosen]));
    } else if (is_order(key, "@use") || is_order(key, "@")) {
        const json *part = key[1] == 'u' ? find_part(now, member) : member;
        if (is_wanted(now, part))
            merge(now->ctx, into, recipe_draw(now, part));
    } else if (key[0] != '@') {
        const char *name = fill_in(now, key, member->key_at);
        if (is_wanted(now, member))
            put(now->ctx, into, name, recipe_draw(now, member));
    } else if (!text_equal(key, "@if") && !text_equal(key, "@weight") && !text_equal(key, "@repeat")) {
        fail(now->ctx, member->key_at, "recipe.order",
             "unknown order \"%s\"; use @if, @pick, @weight, @use, @repeat, or @ and a space", key);
    }
}

json recipe_draw(drawing *now, const json *recipe)
{
    if (recipe->type == JSON_STRING)
        return recipe->text[0] == '=' ? formula_value(now, recipe->text + 1, recipe->at)
                                      : json_text(fill_in(now, recipe->text, recipe->at));
    if (recipe->type != JSON_OBJECT && recipe->type != JSON_ARRAY)
        return *recipe;
    if (++now->depth > DEEPEST_RECIPE)
        fail(now->ctx, recipe->at, "recipe.depth", "this recipe uses itself, or nests too deep; remove one @use");
    json made = {.type = recipe->type, .at = recipe->at};
    for (uint32_t i = 0; made.type == JSON_ARRAY && i < recipe->count; i++)
        if (is_wanted(now, &recipe->items[i]))
            json_add(now->ctx, &made, NULL, recipe_draw(now, &recipe->items[i]));
    double repeats = recipe->type == JSON_OBJECT ? number_of(now, recipe, "@repeat", 1) : 0;
    for (uint32_t n = 1; n <= repeats && n <= MOST_REPEATS; n++) {
        if (json_get(recipe, "@repeat"))
            recipe_set(now, "n", json_number(n));
        for (uint32_t i = 0; i < recipe->count; i++)
            draw_member(now, &recipe->items[i], &made);
    }
    now->depth--;
    return made;
}
