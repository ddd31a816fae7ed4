#include "cli/comparison.h"
#include "cli/difference.h"
#include "io/json_tree.h"

enum { MOST_MANIFEST_LINES = 8 };

static const char *value_text(context *ctx, const json *value)
{
    char digits[NUMBER_TEXT_SIZE];
    if (!value)
        return "absent";
    if (value->type == JSON_NUMBER)
        return text_format(ctx, "%s", number_print(digits, value->number, 10));
    if (value->type == JSON_BOOL)
        return value->number != 0 ? "true" : "false";
    if (value->type == JSON_ARRAY)
        return text_format(ctx, "a list of %u", value->count);
    return value->type == JSON_STRING ? text_format(ctx, "\"%s\"", value->text) : json_type_name(value->type);
}

static void compare_values(comparison *in, const char *path, const json *was, const json *now)
{
    context *ctx = in->ctx;
    if (json_equal(was, now))
        return;
    bool are_objects = was && now && was->type == JSON_OBJECT && now->type == JSON_OBJECT;
    bool are_lists = was && now && was->type == JSON_ARRAY && now->type == JSON_ARRAY && was->count == now->count;
    if (!are_objects && !are_lists) {
        if (in->line_count < MOST_MANIFEST_LINES)
            say(in, "%s: %s, was %s", path[0] ? path : "the whole", value_text(ctx, now), value_text(ctx, was));
        else
            in->line_count++;
        return;
    }
    for (uint32_t i = 0; are_lists && i < now->count; i++)
        compare_values(in, text_format(ctx, "%s[%u]", path, i), &was->items[i], &now->items[i]);
    for (uint32_t i = 0; are_objects && i < now->count + was->count; i++) {
        const char *key = i < now->count ? now->items[i].key : was->items[i - now->count].key;
        if (i < now->count || !json_get(now, key))
            compare_values(in, text_format(ctx, "%s%s%s", path, path[0] ? "." : "", key), json_get(was, key),
                           json_get(now, key));
    }
}

static void compare_manifests(context *ctx, void *data)
{
    comparison *in = data;
    const json *before = json_parse(ctx, in->before, NULL);
    compare_values(in, "", before, json_parse(ctx, in->after, NULL));
    if (in->line_count > MOST_MANIFEST_LINES)
        say(in, "and %u more values", in->line_count - MOST_MANIFEST_LINES);
}

void difference_print_manifest(context *ctx, bytes before, bytes after)
{
    print_difference(ctx, compare_manifests, before, after);
}
