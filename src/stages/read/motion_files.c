#include "stages/read/motion_files.h"

#include "base/file.h"
#include "base/text.h"
#include "stages/read/record.h"

static void *load_record(documents *open, const char *name, place asked_at, shelf kind, const key_table *table)
{
    json document = document_load(open, name, asked_at, kind);
    void *record = arena_take(open->ctx, &open->ctx->kept, 1, table->size);
    record_read(open->ctx, table, &document, path_stem(open->ctx, name), record);
    return record;
}

/* "NAME=PATH[#CLIP]" replaces the whole choice, since its length and layers were meant for another clip. */
static void choose_file_clip(context *ctx, motion_spec *motion, const char *request)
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
    json members[] = {{.key = "file",
                       .type = JSON_STRING,
                       .at = at,
                       .text = mark ? text_copy(ctx, path, (size_t)(mark - path)) : path},
                      {.key = "clip", .type = JSON_STRING, .at = at, .text = mark ? mark + 1 : NULL}};
    file_allow(ctx, path_beside(ctx, NULL, members[0].text));
    const clip_choice *old = FIND(motion->clips, name);
    clip_choice *choice = old ? &motion->clips.items[old - motion->clips.items] : PUSH(ctx, motion->clips);
    *choice = (clip_choice){0};
    record_read(ctx, &clip_choice_keys, &(json){.type = JSON_OBJECT, .count = mark ? 2 : 1, .items = members, .at = at},
                name, choice);
}

static void warn_of_idle_keys(context *ctx, const clip_choice *choice)
{
    static const char *const for_files[] = {"clip", "start", "end", "loop", "contact", "map"};
    const origin *from = &choice->from;
    for (uint32_t i = 0; !choice->file && i < COUNT_OF(for_files); i++)
        if (origin_has(from, for_files[i]))
            report(ctx, SINEW_SEVERITY_WARNING, origin_place(from, for_files[i]), "key.no_effect",
                   "%s is only for a clip from a glTF, BVH or FBX file; remove it, or add \"file\"", for_files[i]);
    if (choice->seconds > 0 && choice->frames > 0 && !place_is_built_in(origin_place(from, "frames")))
        report(ctx, SINEW_SEVERITY_WARNING, origin_place(from, "frames"), "key.no_effect",
               "seconds sets this clip's length already; write null for it to use frames");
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

static void load_choice(documents *open, clip_choice *choice, const manner_spec *usual)
{
    const origin *from = &choice->from;
    warn_of_idle_keys(open->ctx, choice);
    warn_of_import_hints(open->ctx, from);
    if (choice->file)
        choice->file = path_beside(open->ctx, origin_place(from, "file").file, choice->file);
    else
        choice->source = load_record(open, choice->use ? choice->use : from->name, origin_place(from, "use"),
                                     SHELF_CLIPS, &clip_keys);
    if (choice->source && choice->source->otherwise)
        choice->fallback = load_record(open, choice->source->otherwise,
                                       origin_place(&choice->source->from, "otherwise"), SHELF_CLIPS, &clip_keys);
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

void motion_files_load(documents *open, const sinew_options *options, motion_spec *motion)
{
    for (uint32_t i = 0; i < options->clip_count; i++)
        choose_file_clip(open->ctx, motion, options->clips[i]);
    const manner_spec *usual =
        load_record(open, motion->manner, origin_place(&motion->from, "manner"), SHELF_MANNERS, &manner_keys);
    for (uint32_t i = 0; i < motion->clips.count; i++)
        load_choice(open, &motion->clips.items[i], usual);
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
