#include "compile/model/spec_usage.h"

#include "base/text.h"

enum { MOST_NAMED = 6 }; /* keys in one message */

void usage_attach(usage *holder, usage *member)
{
    member->holder = holder;
    *(holder->last ? &holder->last->next : &holder->first) = member;
    holder->last = member;
}

static bool is_listed(const char *words, const char *name)
{
    while (*words) {
        size_t length = strcspn(words, " ");
        if (strlen(name) == length && strncmp(words, name, length) == 0)
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

static void mark_node(usage *node, usage_mark mark, const char *why)
{
    if (node->mark != USAGE_FULL)
        return;
    node->mark = mark;
    node->why = why;
}

void usage_mark_keys(const origin *of, const char *keys, usage_mark mark, const char *why)
{
    if (of->usage && !keys)
        mark_node(of->usage, mark, why);
    for (usage *each = of->usage && keys ? of->usage->first : NULL; each; each = each->next)
        if (is_listed(keys, each->name))
            mark_node(each, mark, why);
}

void usage_mark_rest(const origin *of, const char *causes, usage_mark mark, const char *why)
{
    if (of->usage && of->usage->is_new)
        mark_node(of->usage, mark, why);
    for (usage *each = of->usage ? of->usage->first : NULL; each; each = each->next)
        if (!is_listed(causes, each->name))
            mark_node(each, mark, why);
}

/* One value as it was written, however many records it reached. */
typedef struct written_value {
    const usage *node;
    bool used, told;
} written_value;

typedef LIST(usage *) usage_list;

typedef struct audit {
    context *ctx;
    const usage *creature;
    const char *path;
    written_value *values; /* a hash table */
    uint32_t capacity;
} audit;

static bool is_flag(place at)
{
    return text_starts_with(at.file, "--");
}

/* Every --set is at the same place, but has its own copy of the name. */
static bool same_value(const usage *a, const usage *b)
{
    return a->at.line == b->at.line && a->at.column == b->at.column && text_equal(a->name, b->name) &&
           (is_flag(a->at) ? a->at.file == b->at.file : text_equal(a->at.file, b->at.file));
}

static written_value *value_of(const audit *in, const usage *node)
{
    uint32_t slot = (uint32_t)(((uint64_t)node->at.line * 7919 + node->at.column) * 2654435761U % in->capacity);
    while (in->values[slot].node && !same_value(in->values[slot].node, node))
        slot = (slot + 1) % in->capacity;
    in->values[slot].node = node;
    return &in->values[slot];
}

static void list_values(context *ctx, usage *node, usage_list *to)
{
    if (node->by_user && node->name && !node->first)
        *PUSH(ctx, *to) = node;
    for (usage *each = node->first; each; each = each->next)
        list_values(ctx, each, to);
}

static bool is_used(const usage *value)
{
    for (const usage *node = value; node && !value->removes; node = node->holder)
        if (node->mark != USAGE_FULL)
            return false;
    return true;
}

static bool is_due(const audit *in, const usage *value, usage_mark mark)
{
    const usage *file = value;
    while (file->name)
        file = file->holder;
    bool shared = file == in->creature && !is_flag(value->at) && !text_equal(value->at.file, in->path);
    /* A later file that changes the record may be why the key is ignored, and then it is no fault of the earlier. */
    if (shared && (mark != USAGE_IGNORED || !text_equal(value->holder->at.file, value->at.file)))
        return false;
    const written_value *written = value_of(in, value);
    return !written->used && !written->told;
}

/* Its keys from `within`, or from the top of its file. */
static const char *path_of(context *ctx, const usage *node, const usage *within)
{
    return node->holder->name && node->holder != within
               ? text_format(ctx, "%s.%s", path_of(ctx, node->holder, within), node->name)
               : node->name;
}

static const char *listed(context *ctx, const usage_list *values, const usage *within)
{
    buffer text = {0};
    uint32_t count = lesser_count(values->count, MOST_NAMED);
    for (uint32_t i = 0; i < count; i++)
        buffer_format(ctx, &text, "%s%s",
                      !i                       ? ""
                      : i + 1 == values->count ? " and "
                                               : ", ",
                      path_of(ctx, values->items[i], i ? within : NULL));
    if (count < values->count)
        buffer_format(ctx, &text, " and %u more", values->count - count);
    return buffer_text(&text);
}

/* One warning for `marked` and the keys after it that were marked with it. */
static void warn_of(const audit *in, usage *marked)
{
    static const char *const verbs[][2] = {[USAGE_IGNORED] = {"has no effect", "have no effect"},
                                           [USAGE_UNNEEDED] = {"has no effect", "have no effect"},
                                           [USAGE_CAPPED] = {"is capped", "are capped"},
                                           [USAGE_THWARTED] = {"cannot be met", "cannot be met"},
                                           [USAGE_PARTIAL] = {"is only partly read", "are only partly read"}};
    context *ctx = in->ctx;
    usage_list values = {0}, due = {0};
    list_values(ctx, marked, &values);
    bool is_key = !marked->first && marked->by_user && !marked->holder->holds_entries;
    for (usage *each = marked->next; each && is_key; each = each->next)
        if (each->why == marked->why && !each->first && each->by_user)
            *PUSH(ctx, values) = each;
    for (uint32_t i = 0; i < values.count; i++) {
        if (!is_due(in, values.items[i], marked->mark))
            continue;
        *PUSH(ctx, due) = values.items[i];
        values.items[i]->told = value_of(in, values.items[i])->told = true;
    }
    if (!due.count)
        return;
    if (marked->first && marked->name && marked->by_user && !marked->is_model && due.count == values.count &&
        text_equal(marked->at.file, due.items[0]->at.file))
        due = (usage_list){&marked, 1};
    report(ctx, SINEW_SEVERITY_WARNING, due.items[0]->at, marked->mark >= USAGE_CAPPED ? "key.capped" : "key.no_effect",
           "%s %s: %s", listed(ctx, &due, marked->first ? marked : marked->holder), verbs[marked->mark][due.count > 1],
           marked->why);
}

static void warn_within(const audit *in, usage *node)
{
    if (node->mark != USAGE_FULL)
        warn_of(in, node);
    for (usage *each = node->first; each; each = each->next)
        warn_within(in, each);
}

void usage_report(context *ctx, usage *all, const usage *creature, const char *path)
{
    usage_list values = {0};
    list_values(ctx, all, &values);
    scratch_mark mark = scratch_begin(ctx);
    audit work = {ctx, creature, path, .capacity = 2 * values.count + 1};
    work.values = TEMP(ctx, written_value, work.capacity);
    for (uint32_t i = 0; i < values.count; i++) {
        written_value *written = value_of(&work, values.items[i]);
        written->used |= is_used(values.items[i]);
        written->told |= values.items[i]->told;
    }
    warn_within(&work, all);
    scratch_rewind(ctx, mark);
}
