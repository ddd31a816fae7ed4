/* What the root's extras say of the rig. Everything that posing will index by is checked here. */
#include "base/text.h"
#include "runtime/loading.h"

enum { NEWEST_FORMAT = 1, MOST_LIMBS = 255 };

typedef struct reading {
    const loading *work;
    sinew_creature *made;
    const json *extras;
} reading;

static void require(const reading *in, bool holds, const char *what)
{
    if (!holds)
        fail(in->work->ctx, in->work->at, "creature.extras", "%s", what);
}

static uint32_t bone_or_none(const reading *in, const json *name)
{
    uint32_t b = creature_find_bone(in->made, json_text_or(name, NULL));
    require(in, !name || name->type == JSON_NULL || b != NONE, "they name a bone that the file lacks");
    return b;
}

/* Never the root. */
static uint32_t named_bone(const reading *in, const json *name)
{
    uint32_t b = bone_or_none(in, name);
    require(in, b != NONE && in->made->parents[b] != NONE, "they leave out a bone's name");
    return b;
}

static const json *list_of(const reading *in, const char *key)
{
    const json *list = json_get(in->extras, key);
    require(in, extra_count(list) <= in->made->bone_count, "a list is longer than the skeleton");
    return list;
}

static vec3 read_vector(const json *list)
{
    return v3(extra_number(json_at(list, 0)), extra_number(json_at(list, 1)), extra_number(json_at(list, 2)));
}

static void read_chain(const reading *in, const json *entry, creature_limb *to)
{
    const uint32_t *parents = in->made->parents;
    const json *segments = json_get(entry, "segments");
    to->girdle = json_get(entry, "girdle") ? named_bone(in, json_get(entry, "girdle")) : NONE;
    to->end = bone_or_none(in, json_get(entry, "end"));
    to->toes = bone_or_none(in, json_get(entry, "toes"));
    require(in, extra_count(segments) > 0, "a limb has no bones");
    uint32_t last = to->girdle;
    for (uint32_t i = 0; i < segments->count; i++) {
        uint32_t b = named_bone(in, json_at(segments, i));
        require(in, last == NONE || parents[b] == last, "a limb's bones are not in a row");
        if (to->segment_count < MOST_SEGMENTS)
            to->segments[to->segment_count++] = b;
        last = b;
    }
    require(in, to->end == NONE || (parents[to->end] == last && segments->count <= MOST_SEGMENTS),
            "a hand or foot is not at its limb's end");
    require(in, to->toes == NONE || (to->end != NONE && parents[to->toes] == to->end), "toes are not on their foot");
    require(in, to->end != NONE || to->shown.role != SINEW_LEG, "a leg has no foot");
    to->shown.first_bone = to->girdle != NONE ? to->girdle : to->segments[0];
    to->shown.last_bone = to->end != NONE ? to->end : last;
}

static creature_limb read_limb(const reading *in, const json *entry)
{
    context *ctx = in->work->ctx;
    const char *role = json_text_or(json_get(entry, "role"), ""), *side = json_text_or(json_get(entry, "side"), "");
    const json *listed = json_get(entry, "modes"), *palm = json_get(entry, "palm");
    const char **modes = KEEP(ctx, in->made, const char *, extra_count(listed));
    for (uint32_t i = 0; i < extra_count(listed); i++)
        modes[i] = creature_keep_text(ctx, in->made, json_text_or(json_at(listed, i), ""));
    creature_limb made = {{.name = creature_keep_text(ctx, in->made, json_text_or(json_get(entry, "name"), "")),
                           .role = text_equal(role, "leg")   ? SINEW_LEG
                                   : text_equal(role, "arm") ? SINEW_ARM
                                                             : SINEW_TAIL,
                           .side = text_equal(side, "left") - text_equal(side, "right"),
                           .modes = modes,
                           .mode_count = extra_count(listed)}};
    read_chain(in, entry, &made);
    made.has_palm = palm && made.end != NONE;
    made.palm = read_vector(json_get(palm, "point"));
    made.palm_normal = v3_unit_or(read_vector(json_get(palm, "normal")), AXIS_Z);
    made.palm_across = v3_unit_or(read_vector(json_get(palm, "across")), AXIS_X);
    return made;
}

static void read_limbs(const reading *in)
{
    sinew_creature *made = in->made;
    const json *list = list_of(in, "limbs");
    require(in, extra_count(list) <= MOST_LIMBS, "there are too many limbs");
    made->limbs = KEEP(in->work->ctx, made, creature_limb, extra_count(list));
    for (uint32_t l = 0; l < extra_count(list); l++) {
        const creature_limb *each = &made->limbs[l];
        made->limbs[l] = read_limb(in, json_at(list, l));
        made->limb_count++;
        for (uint32_t b = each->toes != NONE ? each->toes : each->shown.last_bone;
             b != made->parents[each->shown.first_bone]; b = made->parents[b]) {
            require(in, made->bones[b].limb == NONE, "two limbs share a bone");
            made->bones[b].limb = l;
        }
    }
}

static void read_helpers(const reading *in)
{
    sinew_creature *made = in->made;
    const json *list = list_of(in, "helpers");
    for (uint32_t i = 0; i < extra_count(list); i++) {
        const json *entry = json_at(list, i);
        uint32_t b = named_bone(in, json_get(entry, "bone")), follows = named_bone(in, json_get(entry, "follows"));
        creature_bone *helper = &made->bones[b];
        require(in, made->parents[b] == made->parents[follows] && helper->limb == NONE,
                "a helper is not beside the bone that it follows");
        helper->duty = DUTY_HELPER;
        helper->limb = made->bones[follows].limb;
        helper->follows = follows;
        helper->swing = clamp(extra_number(json_get(entry, "swing")), -2, 2);
        helper->twist = clamp(extra_number(json_get(entry, "twist")), -2, 2);
    }
}

static void mark_bones(const reading *in, const char *key, bone_duty duty)
{
    const json *list = list_of(in, key);
    for (uint32_t i = 0; i < extra_count(list); i++)
        in->made->bones[named_bone(in, json_at(list, i))].duty = duty;
}

static void read_trunk(const reading *in)
{
    sinew_creature *made = in->made;
    const json *heads = list_of(in, "heads"), *jaws = list_of(in, "jaws");
    mark_bones(in, "spine", DUTY_SPINE);
    mark_bones(in, "necks", DUTY_NECK);
    mark_bones(in, "digits", DUTY_DIGIT);
    made->heads = KEEP(in->work->ctx, made, uint32_t, extra_count(heads));
    for (; made->head_count < extra_count(heads); made->head_count++)
        made->heads[made->head_count] = named_bone(in, json_at(heads, made->head_count));
    made->jaws = KEEP(in->work->ctx, made, creature_jaw, extra_count(jaws));
    for (; made->jaw_count < extra_count(jaws); made->jaw_count++) {
        const json *entry = json_at(jaws, made->jaw_count);
        uint32_t b = named_bone(in, json_get(entry, "bone"));
        float gape = clamp(extra_number(json_get(entry, "gape_degrees")), 0, 180) * DEGREE;
        quat to_shut = quat_about(AXIS_X, -gape * clamp(extra_number(json_get(entry, "bound_at")), 0, 1));
        made->jaws[made->jaw_count] = (creature_jaw){b, quat_mul(made->binds[b].rotation, to_shut), gape};
    }
}

static void read_ragdoll(const reading *in)
{
    const json *list = list_of(in, "ragdoll");
    for (uint32_t i = 0; i < extra_count(list); i++) {
        const json *entry = json_at(list, i);
        sinew_bone *to = &in->made->bones[named_bone(in, json_get(entry, "bone"))].shown;
        to->ragdoll_parent = bone_or_none(in, json_get(entry, "parent"));
        to->radius = greater(extra_number(json_get(entry, "radius")), 0);
        to->mass = greater((float)json_number_or(json_get(entry, "mass"), 0), 0);
        require(in, isfinite(to->mass), "a mass is too great");
        v3_store(to->from, read_vector(json_get(entry, "from")));
        v3_store(to->to, read_vector(json_get(entry, "to")));
        v3_store(to->least_degrees, read_vector(json_get(entry, "least_degrees")));
        v3_store(to->most_degrees, read_vector(json_get(entry, "most_degrees")));
    }
}

static bool is_plain(const transform *local)
{
    return v3_distance(local->scale, v3(1, 1, 1)) < 1e-3f && v3_length(local->translation) < 1e5f;
}

/* Posing turns and moves bones, and knows nothing of scale. */
static void require_plain_bones(const reading *in)
{
    const sinew_creature *made = in->made;
    require(in, made->bone_count > 1, "the root has no bones under it");
    for (uint32_t b = 0; b < made->bone_count; b++)
        require(in, is_plain(&made->binds[b]) && (b == 0) == (made->parents[b] == NONE),
                "the skeleton is scaled, or has a second root");
    for (const creature_clip *clip = made->clips; clip < made->clips + made->clip_count; clip++)
        for (size_t i = 0; i < (size_t)clip->shown.frame_count * made->bone_count; i++) {
            context_heed_cancel_at(in->work->ctx, i);
            require(in, is_plain(creature_frame(made, &clip->shown, 0) + i), "a clip scales a bone");
        }
}

static void read_rig(context *ctx, void *data)
{
    (void)ctx;
    const reading *in = data;
    require_plain_bones(in);
    read_limbs(in);
    read_trunk(in);
    read_helpers(in);
    read_ragdoll(in);
    for (uint32_t b = 1; b < in->made->bone_count; b++) {
        creature_bone *each = &in->made->bones[b];
        if (each->limb == NONE && each->duty != DUTY_NECK)
            each->limb = in->made->bones[each->shown.parent].limb;
        if (each->duty == DUTY_SPINE && in->made->hips == NONE)
            in->made->hips = b;
    }
    in->made->rigged = true;
}

static void forget_rig(sinew_creature *made)
{
    made->limb_count = made->head_count = made->jaw_count = 0;
    for (creature_bone *each = made->bones; each < made->bones + made->bone_count; each++) {
        *each = (creature_bone){each->shown, .limb = NONE};
        each->shown.radius = each->shown.mass = 0;
        each->shown.ragdoll_parent = NONE;
    }
}

void load_extras(const loading *work)
{
    context *ctx = work->ctx;
    reading in = {work, work->made};
    in.made->limbs = KEEP(ctx, in.made, creature_limb, 0);
    in.made->jaws = KEEP(ctx, in.made, creature_jaw, 0);
    for (uint32_t n = 0; n < work->from->node_count && !in.extras; n++)
        if (work->node_bones[n] != NONE && json_get(work->from->nodes[n].extras, "sinew"))
            in.extras = work->from->nodes[n].extras;
    sinew_status before = ctx->status;
    if (!in.extras) {
        report(ctx, SINEW_SEVERITY_NOTE, work->at, "creature.foreign",
               "the file has none of Sinew's extras, so it will only play its clips; build it with Sinew for more");
    } else if (json_number_or(json_get(in.extras, "sinew"), 0) != NEWEST_FORMAT) {
        report(ctx, SINEW_SEVERITY_WARNING, work->at, "creature.newer",
               "the extras are not of format %d, so it will only play its clips; link a newer Sinew", NEWEST_FORMAT);
    } else if (!context_try(ctx, read_rig, &in)) {
        if (ctx->status != SINEW_BAD_INPUT)
            fail_again(ctx, ctx->status, &ctx->failure);
        ctx->status = before;
        forget_rig(work->made);
        report(ctx, SINEW_SEVERITY_WARNING, work->at, "creature.extras",
               "the extras do not fit the file (%s), so it will only play its clips; build it again",
               ctx->failure.message);
    } else if (work->from->animation_count && !json_get(work->from->animations[0].extras, "contact")) {
        report(ctx, SINEW_SEVERITY_WARNING, work->at, "creature.clip_extras",
               "the clips have lost their extras, so each loops, and none has a speed or events; load the GLB as Sinew "
               "built it");
    }
}
