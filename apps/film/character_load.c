/* From files to a character: a creature file is built, and a GLB is read as it is. */
#include "film/face.h"

#include "base/file.h"
#include "base/text.h"
#include "common/outputs.h"

/* Metres. Outside these, floats are too coarse for the camera and the shadows. */
static const float LEAST_SIZE = 1e-5f, MOST_REACH = 1e6f;
/* In shares of its size: how far under the floor a creature may stand, and how far over it one that is lower floats. */
static const float MOST_SUNK = 0.03f, HOVER = 0.1f;

typedef struct part_loading {
    const sinew_options *options;
    bool is_built, wants_failures;
    sinew_result *build, *load, *check; /* any may be NULL */
    character *who;
    character_part *part;
    const char *listed_head;
    const json **refused_balls;
} part_loading;

static sinew_finding kept_finding(context *ctx, sinew_finding finding)
{
    const char **texts[] = {&finding.code, &finding.message, &finding.file, &finding.part, &finding.clip};
    for (uint32_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = *texts[i] ? text_copy(ctx, *texts[i], strlen(*texts[i])) : NULL;
    return finding;
}

/* Of a check, only the failures matter: a file that cannot be checked is still drawn. */
static void take_findings(context *ctx, const part_loading *work, const sinew_result *result)
{
    for (uint32_t i = 0; i < sinew_result_finding_count(result); i++) {
        sinew_finding finding = kept_finding(ctx, *sinew_result_finding(result, i));
        bool is_failure = finding.severity == SINEW_SEVERITY_CHECK;
        if (result == work->load && !finding.file)
            finding.file = work->options->path;
        if (finding.severity == SINEW_SEVERITY_ERROR && result != work->check)
            fail_again(ctx, sinew_result_status(result), &finding);
        if (is_failure && work->part == &work->who->body)
            *PUSH(ctx, work->who->failures) = finding;
        if (is_failure || result == work->build || (result == work->load && finding.severity == SINEW_SEVERITY_WARNING))
            print_finding(&finding);
    }
    guard_note_inputs(ctx, result);
}

static void load_creature(context *ctx, void *data)
{
    part_loading *work = data;
    character_part *part = work->part;
    if (work->is_built) {
        part->creature = sinew_creature_load(work->options, &work->load);
    } else {
        work->build = sinew_build(work->options);
        if (work->refused_balls && sinew_result_status(work->build) == SINEW_BAD_INPUT) {
            const json *outline = outputs_tree(ctx, work->build, SINEW_OUTPUT_OUTLINE);
            *work->refused_balls = json_get(outline, "refused") ? json_get(outline, "balls") : NULL;
            guard_note_inputs(ctx, work->build);
        }
        take_findings(ctx, work, work->build);
        work->listed_head = outputs_listed_head(ctx, work->build, part->path);
        part->creature = sinew_creature_from(work->build, &work->load);
    }
    take_findings(ctx, work, work->load);
    part->pose = sinew_pose_make(part->creature);
    if (!part->pose)
        fail_machine(ctx, (place){part->path, 0, 0}, "machine.memory", "out of memory; free some memory");
    if (work->is_built && work->wants_failures) {
        work->check = sinew_check(work->options);
        take_findings(ctx, work, work->check);
    }
}

/* Gives the head that a creature file lists, or NULL. */
static const char *load_part(context *ctx, character *who, character_part *part, const character_source *from)
{
    const char *path = from->options.path;
    *part =
        (character_part){path, .first_submesh = who->shape.submeshes.count, .first_vertex = who->shape.vertices.count};
    part_loading work = {&from->options,       outputs_is_glb(path) || text_ends_with(path, ".gltf"),
                         from->wants_failures, .who = who,
                         .part = part,         .refused_balls = from->refused_balls};
    bool is_loaded = context_try(ctx, load_creature, &work);
    sinew_result_free(work.build);
    sinew_result_free(work.load);
    sinew_result_free(work.check);
    if (!is_loaded)
        fail_again(ctx, ctx->status, &ctx->failure);
    uint32_t indices_before = who->shape.indices.count;
    figure_add_creature(ctx, &who->shape, part->creature);
    if (who->shape.indices.count == indices_before)
        fail(ctx, (place){path, 0, 0}, "look.empty", "has no triangles to draw; export it with its mesh");
    return work.listed_head;
}

static void stand_on_floor(context *ctx, character *who)
{
    character_pose(ctx, who, &(pose_request){.now = character_standing(who)});
    who->standing = figure_bounds(&who->shape, NO_BOUNDS);
    float size = v3_most(bounds_size(who->standing));
    if (!(size > LEAST_SIZE && v3_length(who->standing.low) + size < MOST_REACH))
        fail(ctx, (place){who->body.path, 0, 0}, "look.size", "is too small or too large to draw; export it in metres");
    if (who->standing.low.y < -MOST_SUNK * size)
        who->lift = HOVER * size - who->standing.low.y;
    who->standing.low.y += who->lift;
    who->standing.high.y += who->lift;
}

character *character_load(context *ctx, const character_source *from, character_list *owner)
{
    character *who = NEW(ctx, character, 1);
    *PUSH(ctx, *owner) = who;
    who->name = path_stem(ctx, from->options.path);
    const char *listed_head = load_part(ctx, who, &who->body, from);
    who->socket = sinew_creature_find(who->body.creature, SINEW_BONES, "HeadSocket");
    if (from->head && who->socket == NONE)
        fail(ctx, (place){who->body.path, 0, 0}, "look.socket",
             "has no HeadSocket to carry %s; leave the head out, or give a body with a socket", from->head);
    character_source head = {from->options};
    head.options.path = from->head ? from->head : listed_head;
    head.options.set_count = head.options.clip_count = head.options.triangles = head.options.texture = 0;
    for (uint32_t i = 0; i < from->options.set_count; i++) {
        if (text_starts_with(from->options.sets[i], "style=")) { /* the one flag that a head must share */
            head.options.sets = from->options.sets + i;
            head.options.set_count = 1;
        }
    }
    if (head.options.path && who->socket != NONE)
        load_part(ctx, who, &who->head, &head);
    face_find(ctx, who);
    stand_on_floor(ctx, who);
    return who;
}

void characters_free(const character_list *all)
{
    for (uint32_t i = 0; i < all->count; i++) {
        sinew_pose_free(all->items[i]->body.pose);
        sinew_pose_free(all->items[i]->head.pose);
        sinew_creature_free(all->items[i]->body.creature);
        sinew_creature_free(all->items[i]->head.creature);
    }
}
