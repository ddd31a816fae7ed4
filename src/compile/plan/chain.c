/* A row of bones, as a spine, a neck and a limb all are. */
#include "base/text.h"
#include "compile/plan/builder.h"
#include "compile/plan/physique.h"

static const bone_spec **in_order(builder *b, const bone_specs *list)
{
    const bone_spec **order = NEW(b->ctx, const bone_spec *, list->count);
    for (uint32_t count = 0; count < list->count; count++) {
        const bone_spec *next = &list->items[count];
        uint32_t at = count;
        if (next->after) {
            const bone_spec *before = records_require(b->ctx, list->items, count, sizeof *next, next->after,
                                                      origin_place(&next->from, "after"), "earlier bone");
            for (; order[at - 1] != before; at--)
                order[at] = order[at - 1];
        }
        order[at] = next;
    }
    return order;
}

static bone_kind kind_of(const char *name, bool in_limb)
{
    if (!in_limb)
        return text_starts_with(name, "Neck") ? BONE_NECK : BONE_SPINE;
    if (text_equal(name, "Hand") || text_equal(name, "Foot"))
        return BONE_END;
    return text_equal(name, "Shoulder") ? BONE_GIRDLE : text_equal(name, "Toes") ? BONE_TOES : BONE_SEGMENT;
}

static vec2 radius_between(vec2 from, vec2 to, float share, float scale)
{
    return (vec2){scale * mix(from.x, to.x, share), scale * mix(from.y, to.y, share)};
}

static affine frame_of(builder *b, const chain_request *request, const bone_spec *written, affine frame)
{
    if (origin_has(&written->from, "aim")) {
        if (v3_length(written->aim) < 1e-6f)
            fail(b->ctx, origin_place(&written->from, "aim"), "value.range",
                 "aim is all zeros and points nowhere; write a direction such as [0, 1, 0]");
        vec3 aim = quat_rotate(quat_from_degrees(request->turn), v3_unit(written->aim));
        frame = frame_aimed(&frame, on_side(aim, request->scope.side));
    }
    return affine_turned(&frame, quat_about(AXIS_Y, written->roll * DEGREE));
}

/* How far through the bones of its own kind the middle of this one lies, or of one of its splits. */
static float share_of_kind(const chain_request *request, const bone_spec **order, uint32_t index, uint32_t split)
{
    bool in_limb = request->limb != NONE;
    float whole = 0, before = order[index]->length * ((float)split + 0.5f) / (float)order[index]->split;
    for (uint32_t i = 0; i < request->bones->count; i++) {
        if (kind_of(order[i]->from.name, in_limb) == kind_of(order[index]->from.name, in_limb)) {
            whole += order[i]->length;
            before += i < index ? order[i]->length : 0;
        }
    }
    return before / whole;
}

static affine pitched(affine frame, float radians)
{
    if (radians == 0)
        return frame;
    quat turn = quat_about(AXIS_X, radians);
    return (affine){quat_rotate(turn, frame.x), quat_rotate(turn, frame.y), quat_rotate(turn, frame.z), frame.origin};
}

bone_run chain_add(builder *b, const chain_request *request)
{
    const bone_spec **order = in_order(b, request->bones);
    bone_run run = {b->out->body.bone_count, 0, false};
    affine frame = request->frame;
    bool postured =
        request->limb == NONE || (b->out->body.limbs[request->limb].role == SINEW_TAIL && request->scope.side == 0);
    float girth = request->girth * request->scope.scale;
    for (uint32_t i = 0; i < request->bones->count; i++) {
        const bone_spec *written = order[i];
        const char *name = builder_name(b, request->scope, written->from.name);
        bone_kind kind = kind_of(written->from.name, request->limb != NONE);
        vec2 end_radius = origin_has(&written->from, "end_radius") ? written->end_radius
                                                                   : order[i + (i + 1 < request->bones->count)]->radius;
        if (written->split > 1 && kind != BONE_SPINE && kind != BONE_NECK && kind != BONE_SEGMENT)
            fail(b->ctx, origin_place(&written->from, "split"), "value.range",
                 "%s cannot be split; split a long bone instead", written->from.name);
        frame = frame_of(b, request, written, frame);
        if ((text_equal(written->from.name, "Foot") || kind == BONE_TOES) && foot_lies_flat(&frame)) {
            frame = frame_of_foot(frame);
            usage_mark_keys(&written->from, "roll", USAGE_UNNEEDED,
                            "a foot that lies along the floor keeps its sole down; remove it");
        }
        for (uint32_t n = 0; n < written->split; n++, run.count++) {
            float parts = (float)written->split;
            frame = affine_turned(&frame, quat_from_degrees(v3_scale(written->curve, n ? 1 / (parts - 1) : 0)));
            affine held = pitched(
                frame, postured ? posture_bend(b->spec, kind, frame.y, share_of_kind(request, order, i, n)) : 0);
            float length = written->length * request->scope.scale * physique_length(&b->spec->anatomy, kind) / parts;
            bone made = {.name = written->split > 1 ? text_format(b->ctx, "%s%u", name, n + 1) : name,
                         .at = written->from.at,
                         .kind = kind,
                         .parent = run.count ? run.first + run.count - 1 : request->parent,
                         .limb = request->limb,
                         .start = frame.origin,
                         .end = v3_step(frame.origin, held.y, length),
                         .frame = held,
                         .hinge = v3_cross(held.y, held.z),
                         .radius = radius_between(written->radius, end_radius, (float)n / parts, girth),
                         .end_radius = radius_between(written->radius, end_radius, (float)(n + 1) / parts, girth)};
            uint32_t index = builder_add_bone(b, made, request->part);
            b->run_names[index] = name;
            b->blends[index] = n ? 0.05f : written->blend;
            frame.origin = made.end;
        }
    }
    return run;
}

void chain_flesh(builder *b, bone_run run, bool spare)
{
    for (uint32_t i = run.first; i < run.first + run.count; i++) {
        const bone *each = &b->out->body.bones[i];
        float from =
                  physique_girth(&b->spec->anatomy, each->kind, spare ? 1 : (float)(i - run.first) / (float)run.count),
              to = physique_girth(&b->spec->anatomy, each->kind,
                                  spare ? 1 : (float)(i + 1 - run.first) / (float)run.count);
        /* One section is swept from end to end, so it takes the mean shape of the two. */
        float wide = each->radius.x + each->end_radius.x, deep = each->radius.y + each->end_radius.y;
        float start = each->radius.x + each->radius.y, scale = from * start / (wide + deep);
        vec3 radii = v3_scale(v3(wide, lesser(wide, deep), deep), scale);
        builder_add_shape(b, (shape){.frame = each->frame,
                                     .radii = radii,
                                     .length = bone_length(each),
                                     .taper = (each->end_radius.x + each->end_radius.y) / start * (to / from),
                                     .blend = b->blends[i] * radii.y,
                                     .part = b->bone_parts[i],
                                     .bone = i,
                                     .detail = each->kind == BONE_DIGIT ? 1.25f : 1,
                                     .name = each->name,
                                     .at = each->at});
    }
}
