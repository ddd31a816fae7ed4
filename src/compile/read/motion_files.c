#include "compile/read/motion_files.h"

#include "base/file.h"
#include "base/text.h"
#include "compile/model/take.h"
#include "compile/read/record.h"
#include "io/json_tree.h"

static void *read_document(documents *open, const json *document, const char *name, const key_table *table)
{
    void *record = arena_take(open->ctx, &open->ctx->kept, 1, table->size);
    record_read(open->ctx, table, document, name, record);
    usage_attach(open->usage, ((const origin *)record)->usage);
    return record;
}

static void *load_record(documents *open, const char *name, place asked_at, shelf kind, const key_table *table)
{
    json document = document_load(open, name, asked_at, kind);
    return read_document(open, &document, path_stem(open->ctx, name), table);
}

/* What --set wrote of a value; its type is null if that is nothing. */
static json overrides_in(context *ctx, const json *value)
{
    bool is_set = text_equal(value->at.file, "--set");
    if (value->type != JSON_OBJECT)
        return is_set ? *value : (json){0};
    json kept = json_object(value->at);
    for (uint32_t i = 0; i < value->count; i++) {
        json member = overrides_in(ctx, &value->items[i]);
        if (member.type != JSON_NULL)
            json_add(ctx, &kept, value->items[i].key, member);
    }
    return kept.count ? kept : (json){0};
}

/* Unlike a merge, this drops what the member held. */
static json with_member(context *ctx, const json *object, const char *name, json value)
{
    json made = object && object->type == JSON_OBJECT ? *object : json_object(value.at);
    const json *old = json_get(&made, name);
    uint32_t index = old ? (uint32_t)(old - made.items) : made.count;
    made.items = WIDEN(ctx, json, made.items, made.count, made.count + 1);
    made.count += !old;
    value.key = name;
    value.key_at = value.key_at.file ? value.key_at : value.at;
    made.items[index] = value;
    return made;
}

json motion_files_choose(context *ctx, const json *root, const char *request)
{
    place at = {"--clip", 1, 1};
    const char *equals = strchr(request, '=');
    if (!equals || equals == request || !equals[1])
        fail(ctx, at, "clip.syntax", "\"%s\" names no clip and file; write NAME=PATH or NAME=PATH#CLIP", request);
    const char *name = text_copy(ctx, request, (size_t)(equals - request)), *path = equals + 1;
    /* A folder may have a # in its name, so the clip's is the first one after an extension. */
    const char *mark = strchr(path, '.');
    while (mark && (mark += 1 + strcspn(mark + 1, "./\\# "), *mark != '#'))
        mark = strchr(mark, '.');
    const char *file = mark ? text_copy(ctx, path, (size_t)(mark - path)) : path;
    file_allow(ctx, path_beside(ctx, NULL, file));
    json choice = json_object(at);
    json_add(ctx, &choice, "file", json_text(file));
    if (mark)
        json_add(ctx, &choice, "clip", json_text(mark + 1));
    const json *motion = json_get(root, "motion"), *clips = json_get(motion, "clips"), *old = json_get(clips, name);
    json overrides = old ? overrides_in(ctx, old) : (json){0};
    if (overrides.type == JSON_OBJECT)
        choice = document_merge(ctx, &choice, &overrides);
    choice.at = at;
    return with_member(ctx, root, "motion", with_member(ctx, motion, "clips", with_member(ctx, clips, name, choice)));
}

/* What only the motion stage can tell is marked there. */
static void mark_ignored_keys(context *ctx, const clip_choice *choice)
{
    const origin *from = &choice->from;
    const clip_spec *clip = choice->source;
    if (choice->seconds > 0 && choice->frames > 0)
        usage_mark_keys(from, "frames", USAGE_IGNORED,
                        "seconds sets this clip's length already; change that, or remove it");
    if (!clip) {
        usage_mark_keys(from, "use", USAGE_IGNORED, "the clip comes from \"file\"; keep one of the two");
        return;
    }
    usage_mark_keys(from, "clip start end map", USAGE_IGNORED,
                    "that is only for a clip from a glTF, BVH or FBX file; remove it, or add \"file\"");
    /* A value that agrees with the clip's own does no harm, and is what mending the other case leaves. */
    if (origin_has(from, "contact") && choice->contact != clip->contact)
        usage_mark_keys(from, "contact", USAGE_IGNORED,
                        text_format(ctx, "\"%s\" has its own, \"%s\"; play a clip whose own contact is \"%s\" instead",
                                    clip->from.name, contact_names[clip->contact], contact_names[choice->contact]));
    if (origin_has(from, "loop") && choice->loop != clip->loop)
        usage_mark_keys(from, "loop", USAGE_IGNORED,
                        text_format(ctx, "\"%s\" is written %s; play a clip that %s instead", clip->from.name,
                                    clip->loop ? "as a loop" : "to play once", clip->loop ? "plays once" : "loops"));
}

/* Godot's importer takes these endings off a clip's name, and makes the clip loop. */
static void warn_of_import_hints(context *ctx, const origin *clip)
{
    static const char *const endings[] = {"-loop", "_loop", "-cycle", "_cycle"};
    char *lower = text_copy(ctx, clip->name, strlen(clip->name));
    for (char *at = lower; *at; at++)
        *at = (char)(*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
    for (uint32_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends_with(lower, endings[i]))
            report(ctx, SINEW_SEVERITY_WARNING, clip->at, "name.import_hint",
                   "Godot reads the ending \"%s\" of \"%s\" as an order; rename the clip", endings[i], clip->name);
}

/* The first key of the entry that only a clip has; NULL if it only chooses one. */
static const json *first_clip_key(const json *entry)
{
    for (uint32_t i = 0; entry && entry->type == JSON_OBJECT && i < entry->count; i++)
        if (key_borrowed(&clip_choice_keys, entry->items[i].key))
            return &entry->items[i];
    return NULL;
}

/* An entry that states its own frames is a whole clip, and owes nothing to one that its plan named. */
static bool is_whole_clip(context *ctx, const clip_choice *choice, const json *written)
{
    const origin *from = &choice->from;
    if (!choice->use)
        return origin_has(from, "frames") || !document_is_built_in(ctx, from->name, SHELF_CLIPS);
    return origin_has(from, "frames") && text_equal(origin_place(from, "frames").file, written->key_at.file) &&
           !text_equal(origin_place(from, "use").file, written->key_at.file);
}

/* A clip that is written in the creature file: whole, or as changes to the one that the entry names. */
static const clip_spec *read_inline_clip(documents *open, clip_choice *choice, const json *entry)
{
    context *ctx = open->ctx;
    bool whole = is_whole_clip(ctx, choice, first_clip_key(entry));
    const char *name = whole || !choice->use ? choice->from.name : choice->use;
    json own = json_object(choice->from.at);
    for (const json *member = entry->items; member < LIST_END(*entry); member++) {
        bool shared = key_named(&clip_keys, member->key) && (whole || !text_equal(member->key, "frames"));
        if (shared)
            json_add(ctx, &own, member->key, *member);
    }
    if (whole) {
        /* As in a clip file, frames are what the keys count in, and the body's size sets the pace. */
        choice->frames = 0;
        return read_document(open, &own, name, &clip_keys);
    }
    json base = document_load(open, name, origin_place(&choice->from, "use"), SHELF_CLIPS);
    json merged = document_merge(ctx, &base, &own);
    return read_document(open, &merged, path_stem(ctx, name), &clip_keys);
}

static void load_source(documents *open, clip_choice *choice)
{
    const origin *from = &choice->from;
    const json *written = first_clip_key(choice->entry);
    if (choice->file && written)
        fail(open->ctx, written->key_at, "key.conflict",
             "\"%s\" is for a written clip, and this one comes from \"file\"; remove one of the two, or write a second "
             "clip and take its bones with \"layers\"",
             written->key);
    if (choice->file)
        choice->file = path_beside(open->ctx, origin_place(from, "file").file, choice->file);
    else if (written)
        choice->source = read_inline_clip(open, choice, choice->entry);
    else
        choice->source = load_record(open, choice->use ? choice->use : from->name, origin_place(from, "use"),
                                     SHELF_CLIPS, &clip_keys);
    mark_ignored_keys(open->ctx, choice);
    if (choice->source && choice->source->otherwise)
        choice->fallback = load_record(open, choice->source->otherwise,
                                       origin_place(&choice->source->from, "otherwise"), SHELF_CLIPS, &clip_keys);
}

/* An entry that names no clip and is none only changes the set's. */
static bool leaves_open(const clip_choice *choice, const motion_spec *motion)
{
    return motion->set && FIND(motion->slots.slots, choice->from.name) && !choice->use && !choice->file &&
           !(first_clip_key(choice->entry) && origin_has(&choice->from, "frames"));
}

static void load_choice(documents *open, const motion_spec *motion, clip_choice *choice, const manner_spec *usual)
{
    const origin *from = &choice->from;
    warn_of_import_hints(open->ctx, from);
    choice->open = choice->open || leaves_open(choice, motion);
    if (!choice->open)
        load_source(open, choice);
    choice->style = choice->manner
                        ? load_record(open, choice->manner, origin_place(from, "manner"), SHELF_MANNERS, &manner_keys)
                        : usual;
    for (uint32_t i = 0; i < choice->layers.count; i++) {
        clip_layer_spec *layer = &choice->layers.items[i];
        layer->clip = load_record(open, layer->use, origin_place(&layer->from, "use"), SHELF_CLIPS, &clip_keys);
    }
}

/* A table's frames count in the clip that it names, even when the creature does not play that clip. */
static void load_named_clips(documents *open, motion_spec *motion, const track_specs *tracks)
{
    for (uint32_t i = 0; i < tracks->count; i++) {
        const origin *from = &tracks->items[i].from;
        if (!FIND(motion->more_clips, from->name) && document_is_built_in(open->ctx, from->name, SHELF_CLIPS)) {
            const clip_spec *clip = load_record(open, from->name, from->at, SHELF_CLIPS, &clip_keys);
            *PUSH(open->ctx, motion->more_clips) = *clip;
        }
    }
}

/* Each slot that the file neither fills nor drops. With no set, only those that a creature rests in. */
static void add_slots(context *ctx, const json *clips, motion_spec *motion)
{
    const set_spec *set = &motion->slots;
    const json nothing = json_object(origin_place(&motion->from, motion->set ? "set" : "lives"));
    motion->clips.capacity = motion->clips.count + set->slots.count;
    motion->clips.items = WIDEN(ctx, clip_choice, motion->clips.items, motion->clips.count, motion->clips.capacity);
    for (const slot_spec *each = set->slots.items; each < LIST_END(set->slots); each++) {
        bool wanted = motion->set;
        for (uint32_t i = 0; i < set->rests.count; i++)
            wanted |= text_equal(set->rests.items[i], each->from.name);
        if (!wanted || json_get(clips, each->from.name))
            continue;
        clip_choice *added = &motion->clips.items[motion->clips.count++];
        record_read(ctx, &clip_choice_keys, &nothing, each->from.name, added);
        added->open = true;
    }
}

const set_spec *motion_files_load_set(documents *open, const char *name, place asked_at)
{
    if (name && !document_is_built_in(open->ctx, name, SHELF_SETS))
        fail(open->ctx, asked_at, "name.unknown",
             "unknown set \"%s\"; write \"game\", and name any other clips in motion.clips", name);
    return load_record(open, name ? name : "game", asked_at, SHELF_SETS, &set_keys);
}

void motion_files_load(documents *open, const json *written, motion_spec *motion)
{
    motion->kin = *(kin_spec *)load_record(open, "kin", motion->from.at, SHELF_BASICS, &kin_keys);
    motion->faces = *(faces_spec *)load_record(open, "faces", motion->from.at, SHELF_BASICS, &faces_keys);
    const manner_spec *usual =
        load_record(open, motion->manner, origin_place(&motion->from, "manner"), SHELF_MANNERS, &manner_keys);
    const json *clips = json_get(written, "clips");
    if (motion->set || motion->lives != LIVES_ON_GROUND) {
        motion->slots = *motion_files_load_set(open, motion->set, origin_place(&motion->from, "set"));
        add_slots(open->ctx, clips, motion);
    } else if (motion->armed) {
        motion->slots = *motion_files_load_set(open, NULL, motion->from.at); /* for its plan's attack */
    }
    for (uint32_t i = 0; i < motion->clips.count; i++) {
        motion->clips.items[i].entry = json_get(clips, motion->clips.items[i].from.name);
        load_choice(open, motion, &motion->clips.items[i], usual);
    }
    if (motion->more)
        motion->table = *(more_spec *)load_record(open, motion->more, origin_place(&motion->from, "more"), SHELF_TABLES,
                                                  &more_keys);
    for (uint32_t i = 0; i < motion->table.bones.count; i++) {
        const more_bone_spec *entry = &motion->table.bones.items[i];
        load_named_clips(open, motion, &entry->waves);
        load_named_clips(open, motion, &entry->keys);
        load_named_clips(open, motion, &entry->right_keys);
        load_named_clips(open, motion, &entry->right_delay);
    }
}

void motion_files_load_kin(documents *open, motion_spec *motion)
{
    for (clip_choice *each = motion->clips.items; each < LIST_END(motion->clips); each++) {
        if (each->open)
            load_source(open, each);
        if (!each->kin)
            continue;
        each->source = load_record(open, each->kin, each->from.at, SHELF_CLIPS, &clip_keys);
        each->fallback = NULL;
    }
}
