#include "compile/read/document.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/text.h"
#include "compile/read/keys.h"

enum { MOST_READS = 512, LONGEST_CHAIN = 32, MOST_MEMBERS = 2048, LONGEST_PATH = 16 };

static const char *const shelf_folders[][3] = {
    [SHELF_CREATURES] = {"plans/", "heads/", "skins/"},
    [SHELF_LIMBS] = {"limbs/"},
    [SHELF_CLIPS] = {"clips/"},
    [SHELF_MANNERS] = {"manners/"},
    [SHELF_TABLES] = {"more/"},
    [SHELF_BASICS] = {"basics", "kin", "faces"},
    [SHELF_SETS] = {"sets/"},
    [SHELF_GEAR] = {"gear/"},
    [SHELF_WEAR] = {"wear/"},
};
static const char *const shelf_nouns[] = {
    "plan, head or skin", "limb", "clip", "manner", "table", "file", "set", "gear", "garment"};

static bool is_on_shelf(const embedded_file *file, shelf kind)
{
    for (uint32_t i = 0; i < COUNT_OF(shelf_folders[0]); i++)
        if (shelf_folders[kind][i] && text_starts_with(file->name, shelf_folders[kind][i]))
            return true;
    return false;
}

static const embedded_file *find_built_in(context *ctx, const char *name, shelf kind)
{
    const char *wanted = text_format(ctx, "%s.jsonc", name);
    for (const embedded_file *file = embedded_library; file->name; file++)
        if (is_on_shelf(file, kind) && text_equal(path_name(file->name), wanted))
            return file;
    return NULL;
}

bool document_is_built_in(context *ctx, const char *name, shelf kind)
{
    return find_built_in(ctx, name, kind) != NULL;
}

static _Noreturn void fail_unknown_name(context *ctx, const char *name, place asked_at, shelf kind)
{
    static const char *const homes[] = {[SHELF_CREATURES] = "the creature's \"extends\"",
                                        [SHELF_LIMBS] = "the \"extends\" of an entry of limbs",
                                        [SHELF_CLIPS] = "motion.clips",
                                        [SHELF_MANNERS] = "motion.manner"};
    for (uint32_t other = 0; other < COUNT_OF(homes); other++)
        if (find_built_in(ctx, name, (shelf)other))
            fail(ctx, asked_at, "name.unknown", "\"%s\" is no %s but a built-in %s; name it in %s", name,
                 shelf_nouns[kind], shelf_nouns[other], homes[other]);
    names known = {0};
    for (const embedded_file *file = embedded_library; file->name; file++)
        if (is_on_shelf(file, kind))
            *PUSH(ctx, known) = path_stem(ctx, file->name);
    fail(ctx, asked_at, "name.unknown", "unknown %s \"%s\" (a file of your own needs its extension); %s",
         shelf_nouns[kind], name, text_suggest(ctx, name, known.items, known.count));
}

static void require_version(context *ctx, const json *root)
{
    if (root->type != JSON_OBJECT)
        fail(ctx, root->at, "value.type", "the file holds %s; it must be one object, in { }",
             json_type_name(root->type));
    const json *version = json_get(root, "sinew");
    if (!version)
        fail(ctx, root->at, "format.version", "the format's version is missing; start the file with \"sinew\": %d",
             FORMAT_VERSION);
    if (version->type == JSON_NUMBER && version->number > FORMAT_VERSION)
        fail(ctx, version->at, "format.version",
             "the file is in format %s, newer than the format %d that this Sinew reads; update Sinew",
             text_number(ctx, version->number), FORMAT_VERSION);
    if (version->type != JSON_NUMBER || version->number != FORMAT_VERSION)
        fail(ctx, version->at, "format.version", "this is no format version; write \"sinew\": %d", FORMAT_VERSION);
}

static json object_of(context *ctx, const char *name, json value, place at)
{
    value.key = name;
    value.key_at = at;
    return (json){.type = JSON_OBJECT, .count = 1, .items = CLONE(ctx, json, &value, 1), .at = at};
}

static const json *extends_of(const json *object)
{
    const json *extends = json_get(object, "extends");
    return extends && extends->type != JSON_NULL ? extends : NULL;
}

static json placing_of(context *ctx, const json *limb)
{
    static const char *const placing[] = {"name", "on", "along", "offset"};
    json kept = {.type = JSON_OBJECT, .items = NEW(ctx, json, COUNT_OF(placing)), .at = limb->at};
    for (uint32_t i = 0; i < COUNT_OF(placing); i++)
        if (json_get(limb, placing[i]))
            kept.items[kept.count++] = *json_get(limb, placing[i]);
    return kept;
}

static json with_limb(context *ctx, const json *root, const char *name, json limb)
{
    json change = object_of(ctx, "limbs", object_of(ctx, name, limb, limb.at), limb.at);
    return document_merge(ctx, root, &change);
}

/* A limb that extends a file is whole. Of an earlier limb of its name it keeps only the place on the body. */
static json merge_files(context *ctx, json under, const json *over)
{
    const json *limbs = json_get(over, "limbs");
    for (uint32_t i = 0; limbs && limbs->type == JSON_OBJECT && i < limbs->count; i++) {
        const json *limb = &limbs->items[i], *old = json_get(json_get(&under, "limbs"), limb->key);
        if (!extends_of(limb) || !old)
            continue;
        under = with_limb(ctx, &under, limb->key, (json){.type = JSON_NULL, .at = limb->at});
        under = with_limb(ctx, &under, limb->key, placing_of(ctx, old));
    }
    return document_merge(ctx, &under, over);
}

/* One entry of an `extends`. */
typedef struct base_file {
    const json *name;
    json values;
    ancestry brings;
    bool built_in, is_plan;
} base_file;

static base_file load_base(documents *open, const json *name, shelf kind)
{
    if (name->type != JSON_STRING)
        fail(open->ctx, name->at, "value.type", "extends holds %s; write a name or a path in double quotes",
             json_type_name(name->type));
    base_file base = {name, document_load(open, name->text, name->at, kind)};
    base.brings = open->last;
    const embedded_file *file = find_built_in(open->ctx, name->text, kind);
    base.built_in = file != NULL;
    base.brings.has_plan |= file && text_starts_with(file->name, "plans/");
    if (file && text_starts_with(file->name, "heads/"))
        base.brings.head = name->text;
    if (file && text_starts_with(file->name, "skins/"))
        base.brings.skin = name->text;
    base.is_plan = base.brings.has_plan;
    return base;
}

/* The first entry that brings a built-in plan, or else the first with a body of its own; `count` if there is none. */
static uint32_t find_plan(const base_file *bases, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (bases[i].brings.has_plan)
            return i;
    for (uint32_t i = 0; i < count; i++)
        if (json_get(json_get(&bases[i].values, "spine"), "Hips") || json_get(&bases[i].values, "balls"))
            return i;
    return count;
}

/* A file of the user's that sets other things too, such as a budget, may be defaults for a creature to override. */
static bool is_head_or_skin(const base_file *base, const base_file *plan)
{
    static const char *const looks[] = {"sinew", "$schema",  "extends",   "head", "skin",
                                        "limbs", "profiles", "materials", "fur"};
    uint32_t known = 0;
    for (uint32_t i = 0; i < COUNT_OF(looks); i++)
        known += json_get(&base->values, looks[i]) != NULL;
    return (json_get(&base->values, "head") || json_get(&base->values, "skin")) &&
           (base->brings.head || base->brings.skin || plan->built_in || known == base->values.count);
}

/* A plan comes with a head and a skin, which would be laid over any that are named before it. */
static void put_plan_before_looks(base_file *bases, uint32_t count)
{
    uint32_t at = find_plan(bases, count), first = 0;
    if (at >= count)
        return;
    bases[at].is_plan = true;
    base_file plan = bases[at];
    while (first < at && !is_head_or_skin(&bases[first], &plan))
        first++;
    memmove(bases + first + 1, bases + first, (at - first) * sizeof *bases);
    bases[first] = plan;
}

/* A built-in head or skin is whole: it takes the place of an earlier one, and does not mix with it. Two files that
 * vary the same one do mix. */
static json without_replaced(context *ctx, json merged, const base_file *base, const char *part, const char *brought,
                             const char **in_force)
{
    if (!brought)
        return merged;
    bool replaces = !base->is_plan && (base->built_in || !text_equal(brought, *in_force));
    *in_force = brought;
    return replaces && json_get(&merged, part)
               ? document_with(ctx, &merged, part, (json){.type = JSON_NULL, .at = base->name->at})
               : merged;
}

static borrowing head_chosen_by(const base_file *base)
{
    const json *head = json_get(&base->values, "head");
    bool is_head = !base->is_plan && (json_get(head, "eyes") || json_get(head, "mouth"));
    return is_head && !place_is_built_in(base->name->at) ? (borrowing){base->name->text, base->name->at}
                                                         : base->brings.chosen_head;
}

static json with_bases(documents *open, const json *own, shelf kind)
{
    context *ctx = open->ctx;
    const json *extends = extends_of(own);
    open->last = (ancestry){0};
    if (!extends)
        return *own;
    LIST(base_file) bases = {0};
    for (uint32_t i = 0, plans = 0; i < (extends->type == JSON_ARRAY ? extends->count : 1); i++) {
        base_file base = load_base(open, extends->type == JSON_ARRAY ? &extends->items[i] : extends, kind);
        if (base.built_in && base.is_plan && plans++)
            report(ctx, SINEW_SEVERITY_WARNING, base.name->at, "extends.plans",
                   "\"%s\" is a second plan, and its bones mix with the first's by name; keep one, lengthen its spine "
                   "with \"after\", and let a limb extend a limb file",
                   base.name->text);
        *PUSH(ctx, bases) = base;
    }
    put_plan_before_looks(bases.items, bases.count);
    json merged = {.type = JSON_OBJECT};
    ancestry all = {0};
    for (uint32_t i = 0; i < bases.count; i++) {
        const base_file *base = &bases.items[i];
        merged = without_replaced(ctx, merged, base, "head", base->brings.head, &all.head);
        merged = without_replaced(ctx, merged, base, "fur", base->brings.skin, (const char *[]){all.skin});
        merged = without_replaced(ctx, merged, base, "skin", base->brings.skin, &all.skin);
        merged = merge_files(ctx, merged, &base->values);
        all.has_plan |= base->brings.has_plan;
        all.chosen_head = head_chosen_by(base).file ? head_chosen_by(base) : all.chosen_head;
    }
    open->last = all;
    return merge_files(ctx, merged, own);
}

/* The version and the schema are keys of the limb's file, and not of the limb. */
static json without_file_keys(context *ctx, json object)
{
    json *kept = NEW(ctx, json, object.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < object.count; i++)
        if (!text_equal(object.items[i].key, "sinew") && !text_equal(object.items[i].key, "$schema"))
            kept[count++] = object.items[i];
    object.items = kept;
    object.count = count;
    return object;
}

static json with_limb_files(documents *open, const json *own)
{
    context *ctx = open->ctx;
    const json *written = json_get(own, "limbs");
    if (!written || written->type != JSON_OBJECT)
        return *own;
    json whole = *own, *limbs = CLONE(ctx, json, written->items, written->count);
    for (uint32_t i = 0; i < written->count; i++)
        if (extends_of(&limbs[i]))
            limbs[i] = without_file_keys(ctx, with_bases(open, &written->items[i], SHELF_LIMBS));
    whole.items = CLONE(ctx, json, own->items, own->count);
    whole.items[written - own->items].items = limbs;
    return whole;
}

json document_from_text(documents *open, bytes text, const char *path, shelf kind)
{
    context *ctx = open->ctx;
    if (text.size > (size_t)MOST_TEXT_MEBIBYTES << 20)
        fail(ctx, (place){path, 0, 0}, "limit.file_size",
             "the file is over the limit of %d MiB; check that it is the right file", MOST_TEXT_MEBIBYTES);
    const json *own = json_parse(ctx, file_as_utf8(ctx, text), path);
    require_version(ctx, own);
    *PUSH(ctx, open->chain) = path_beside(ctx, NULL, path);
    json whole = kind == SHELF_CREATURES ? with_limb_files(open, own) : *own;
    whole = with_bases(open, &whole, kind);
    open->chain.count--;
    return whole;
}

static void refuse_circle(const documents *open, const char *path, place asked_at)
{
    context *ctx = open->ctx;
    for (uint32_t first = 0; first < open->chain.count; first++) {
        if (!text_equal(open->chain.items[first], path))
            continue;
        buffer circle = {0};
        for (uint32_t i = first; i < open->chain.count; i++)
            buffer_format(ctx, &circle, "%s extends ", path_name(open->chain.items[i]));
        fail(ctx, asked_at, "extends.circle", "the files extend each other in a circle (%s%s); remove one link",
             buffer_text(&circle), path_name(path));
    }
    if (open->chain.count >= LONGEST_CHAIN || open->reads > MOST_READS)
        fail(ctx, asked_at, "limit.extends", "extends goes over %d deep or reads over %d files; flatten it",
             LONGEST_CHAIN, MOST_READS);
}

json document_load(documents *open, const char *name, place asked_at, shelf kind)
{
    context *ctx = open->ctx;
    open->reads++;
    if (!strpbrk(name, "./\\")) {
        const embedded_file *file = find_built_in(ctx, name, kind);
        if (!file)
            fail_unknown_name(ctx, name, asked_at, kind);
        refuse_circle(open, NULL, asked_at);
        const char *built_in = text_format(ctx, BUILT_IN "%s", file->name);
        *PUSH(ctx, *open->borrowed) = (borrowing){built_in, asked_at};
        return document_from_text(open, file->content, built_in, kind);
    }
    const char *path = path_beside(ctx, asked_at.file, name);
    refuse_circle(open, path, asked_at);
    return document_from_text(open, file_read(ctx, path, asked_at, MOST_TEXT_MEBIBYTES), path, kind);
}

json document_merge(context *ctx, const json *under, const json *over)
{
    if (over->type != JSON_OBJECT) {
        json value = *over;
        if (over->type == JSON_NULL && (under->type != JSON_NULL || document_was_merged(under)))
            value.number = 1;
        return value;
    }
    /* A clip that was named by text alone keeps that name when another file adds to it. */
    json base = under->type == JSON_STRING ? object_of(ctx, "use", *under, under->at) : *under;
    if (base.type != JSON_OBJECT || !base.count)
        return *over;
    if (base.count + over->count > MOST_MEMBERS)
        fail(ctx, over->at, "limit.count", "this object has over %d keys; use fewer", MOST_MEMBERS);
    json merged = *over;
    merged.number = 1;
    merged.items = WIDEN(ctx, json, base.items, base.count, base.count + over->count);
    merged.count = base.count;
    for (uint32_t i = 0; i < over->count; i++) {
        const json *member = &over->items[i], *old = json_get(&base, member->key);
        if (old)
            merged.items[old - base.items] = document_merge(ctx, old, member);
        else
            merged.items[merged.count++] = *member;
    }
    return merged;
}

/* A channel's name has dots of its own, so in a map of rows or words the name runs on to an index or the end. */
static size_t first_key_length(const char *path, const key_rule *within)
{
    size_t length = strcspn(path, ".");
    while (within && within->type == KEY_MAP && key_table_is_bare(within->table) && path[length] &&
           !strspn(path + length + 1, "0123456789"))
        length += 1 + strcspn(path + length + 1, ".");
    return length;
}

/* What the tables say of a member of `within`; NULL where they say nothing. */
static const key_rule *key_inside(context *ctx, const key_rule *within, const char *name)
{
    if (!within || !within->table)
        return NULL;
    if (within->type == KEY_MAP)
        return CLONE(ctx, key_rule, (&(key_rule){.type = KEY_RECORD, .table = within->table}), 1);
    return key_borrowed(within->table, name) ? key_borrowed(within->table, name) : key_named(within->table, name);
}

static json with_path(context *ctx, const json *root, const key_rule *within, const char *path, json value,
                      uint32_t depth)
{
    size_t length = first_key_length(path, within);
    if (!length || depth > LONGEST_PATH)
        fail(ctx, value.at, "set.syntax", "this is no path of keys; write KEY.KEY=VALUE, as in budget.triangles=5000");
    const char *name = text_copy(ctx, path, length);
    const key_rule *entry = key_inside(ctx, within, name);
    if (entry && entry->offset == NOT_STORED && !entry->table)
        fail(ctx, value.at, "set.syntax", "%s acts while files are read, before any override; write it in the file",
             name);
    double index = -1;
    bool in_list = root->type == JSON_ARRAY && number_parse(name, name + length, &index) == name + length;
    if (in_list && (index < 0 || index >= root->count))
        fail(ctx, value.at, "set.syntax", "the list has no item %s; it has %u, counted from 0", name, root->count);
    const json *old = in_list ? &root->items[(uint32_t)index] : json_get(root, name);
    if (path[length])
        value = with_path(ctx, old ? old : &(json){0}, entry, path + length + 1, value, depth + 1);
    if (in_list) {
        json list = *root;
        list.items = CLONE(ctx, json, root->items, root->count);
        list.items[(uint32_t)index] = value;
        return list;
    }
    json change = object_of(ctx, name, value, value.at), merged = document_merge(ctx, root, &change);
    if (root->type == JSON_OBJECT) {
        merged.at = root->at;
        merged.key_at = root->key_at;
    }
    return merged;
}

json document_with(context *ctx, const json *root, const char *path, json value)
{
    return with_path(ctx, root, &(key_rule){.type = KEY_RECORD, .table = &creature_keys}, path, value, 0);
}

static void parse_setting(context *ctx, void *data)
{
    json *value = data;
    *value = *json_parse(ctx, bytes_of(value->text), value->at.file);
}

json document_set(context *ctx, const json *root, const char *assignment)
{
    const char *equals = strchr(assignment, '=');
    /* A copy of the name tells one --set from another. */
    place at = {text_format(ctx, "--set"), 1, 1};
    if (!equals)
        fail(ctx, at, "set.syntax", "\"%s\" has no value; write KEY.KEY=VALUE, as in budget.triangles=5000",
             assignment);
    json value = {.type = JSON_STRING, .text = equals + 1, .at = at, .end = (uint32_t)strlen(equals)};
    /* Shells eat quotes, so what is not JSON is text. */
    sinew_status before = ctx->status;
    if (!context_try(ctx, parse_setting, &value)) {
        if (ctx->status != SINEW_BAD_INPUT || equals[1] == '[' || equals[1] == '{')
            fail_again(ctx, ctx->status, &ctx->failure);
        ctx->status = before;
    }
    return document_with(ctx, root, text_copy(ctx, assignment, (size_t)(equals - assignment)), value);
}
