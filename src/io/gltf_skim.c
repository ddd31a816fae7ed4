#include "io/gltf_skim.h"

#include "base/text.h"

static const uint8_t *past_text(const uint8_t *at, const uint8_t *end)
{
    for (at++; at < end && *at != '"'; at++)
        at += *at == '\\' && at + 1 < end;
    return at;
}

/* Takes the next item of a list, or member of an object, from what is left inside its brackets.
 * False at the end, and also where something is amiss, which leaves `rest` not empty. */
static bool next_item(bytes *rest, bytes *item)
{
    const uint8_t *at = rest->data, *end = at + rest->size;
    size_t depth = 0;
    for (; at < end && (depth || *at != ','); at++) {
        uint8_t bracket = *at | 32; /* makes [ and ] into { and } */
        if (*at == '"')
            at = past_text(at, end);
        if (at == end || *at == '/' || (bracket == '}' && !depth))
            return false;
        depth += (size_t)((bracket == '{') - (bracket == '}'));
    }
    if (depth || at == rest->data)
        return false;
    *item = (bytes){rest->data, (size_t)(at - rest->data)};
    *rest = at < end ? (bytes){at + 1, (size_t)(end - at - 1)} : (bytes){end, 0};
    return true;
}

static bytes trimmed(bytes text)
{
    while (text.size && text.data[0] <= ' ')
        text = (bytes){text.data + 1, text.size - 1};
    while (text.size && text.data[text.size - 1] <= ' ')
        text.size--;
    return text;
}

static bool step_inside(bytes *text, const char *brackets)
{
    bytes tight = trimmed(*text);
    if (tight.size < 2 || tight.data[0] != (uint8_t)brackets[0] || tight.data[tight.size - 1] != (uint8_t)brackets[1])
        return false;
    *text = trimmed((bytes){tight.data + 1, tight.size - 2});
    return true;
}

/* A member's value if it has this key, or nothing. */
static bytes value_under(bytes member, const char *key)
{
    size_t length = strlen(key);
    member = trimmed(member);
    if (member.size < length + 3 || member.data[0] != '"' || memcmp(member.data + 1, key, length) != 0 ||
        member.data[length + 1] != '"')
        return (bytes){0};
    member = trimmed((bytes){member.data + length + 2, member.size - length - 2});
    return member.size && member.data[0] == ':' ? (bytes){member.data + 1, member.size - 1} : (bytes){0};
}

bytes gltf_skim_member(bytes object, const char *key)
{
    bytes member, value = {0};
    if (step_inside(&object, "{}"))
        while (!value.size && next_item(&object, &member))
            value = value_under(member, key);
    return value;
}

static bool split_list(context *ctx, bytes member, const char *key, skimmed_list *into)
{
    bytes rest = value_under(member, key), item;
    skimmed_list made = {key};
    if (into->key || !step_inside(&rest, "[]"))
        return false;
    while (next_item(&rest, &item))
        *PUSH(ctx, made.items) = (skimmed_item){item};
    *into = rest.size ? *into : made;
    return !rest.size;
}

bytes gltf_skim(context *ctx, bytes document, skimmed_list lists[SKIMMED_LISTS])
{
    static const char *const keys[SKIMMED_LISTS] = {"accessors", "bufferViews", "animations"};
    skimmed_list found[SKIMMED_LISTS] = {0};
    bytes rest = document, member;
    buffer kept = {0};
    if (!step_inside(&rest, "{}"))
        return document;
    buffer_add_text(ctx, &kept, "{");
    while (next_item(&rest, &member)) {
        bool split = false;
        for (uint32_t k = 0; k < SKIMMED_LISTS && !split; k++)
            split = split_list(ctx, member, keys[k], &found[k]);
        if (!split) {
            buffer_add(ctx, &kept, member.data, member.size);
            buffer_add_text(ctx, &kept, ",");
        }
    }
    if (rest.size)
        return document;
    buffer_add_text(ctx, &kept, "}");
    memcpy(lists, found, sizeof found);
    return buffer_bytes(&kept);
}
