#include "anim/pose.h"
#include "io/extras.h"

static void put_curve(json_writer *to, const char *key, asset_curve curve, uint32_t width)
{
    json_begin_array(to, key);
    for (size_t i = 0; i < curve.count; i++) {
        context_heed_cancel_at(to->ctx, i);
        json_put_numbers(to, NULL, curve.rows + i * width, width);
    }
    json_end(to);
}

static void put_bone(json_writer *to, const char *key, const struct skeleton *of, uint32_t b)
{
    if (b != NONE)
        json_put_text(to, key, of->bones[b].name);
}

void extras_write_clip(json_writer *to, const struct skeleton *rig, const asset_clip *clip)
{
    if (clip->is_own)
        json_put_bool(to, "own", true);
    if (clip->states_loop)
        json_put_bool(to, "loop", clip->loop);
    if (clip->states_contact)
        json_put_text(to, "contact", contact_names[clip->contact]);
    if (clip->root_motion)
        json_put_bool(to, "root_motion", true);
    if (clip->travel.count)
        put_curve(to, "travel", clip->travel, 4);
    else
        json_put_number(to, "speed", clip->speed);
    if (clip->turn.count)
        put_curve(to, "turn", clip->turn, 2);
    if (clip->from)
        json_put_text(to, "from", clip->from);
    if (clip->to)
        json_put_text(to, "to", clip->to);
    if (clip->is_pose)
        json_put_bool(to, "pose", true);
    put_curve(to, "jaw", clip->jaw, 2);
    if (clip->face.count)
        put_curve(to, "face", clip->face, 1 + FACE_VALUES);
    json_begin_array(to, "events");
    for (uint32_t i = 0; i < clip->event_count; i++) {
        const sinew_event *each = &clip->events[i];
        json_begin_object(to, NULL);
        json_put_number(to, "time", each->time);
        json_put_text(to, "name", each->name);
        put_bone(to, "bone", rig, each->bone);
        if (each->end > 0) {
            json_put_number(to, "start", each->start);
            json_put_number(to, "end", each->end);
            json_put_number(to, "reach", each->reach);
        }
        json_end(to);
    }
    json_end(to);
}

/* Turning leaves noise where there was a zero. */
static void put_place(json_writer *to, const char *key, vec3 point)
{
    const float PER_METRE = 1e6f;
    vec3 fine = v3_scale(point, PER_METRE);
    json_put_point(to, key, v3(roundf(fine.x) / PER_METRE, roundf(fine.y) / PER_METRE, roundf(fine.z) / PER_METRE));
}

static void put_limbs(json_writer *to, const struct skeleton *of)
{
    json_begin_array(to, "limbs");
    for (const struct limb *each = of->limbs; each < of->limbs + of->limb_count; each++) {
        json_begin_object(to, NULL);
        json_put_text(to, "name", each->name);
        json_put_text(to, "role", role_names[each->role]);
        json_put_text(to, "side", each->side > 0 ? "left" : each->side < 0 ? "right" : "middle");
        json_begin_array(to, "modes");
        for (uint32_t i = 0; i < each->mode_count; i++)
            json_put_text(to, NULL, each->modes[i]);
        json_end(to);
        put_bone(to, "girdle", of, each->girdle);
        json_begin_array(to, "segments");
        for (uint32_t i = 0; i < each->segment_count; i++)
            put_bone(to, NULL, of, each->segments[i]);
        json_end(to);
        put_bone(to, "end", of, each->end);
        put_bone(to, "toes", of, each->toes);
        if (each->has_palm) {
            json_begin_object(to, "palm");
            put_place(to, "point", each->palm.point);
            put_place(to, "normal", each->palm.normal);
            put_place(to, "across", each->palm.across);
            json_end(to);
        }
        json_end(to);
    }
    json_end(to);
}

static void put_ragdoll(json_writer *to, const asset *of)
{
    json_begin_array(to, "ragdoll");
    for (const ragdoll_part *each = of->ragdoll.items; each < LIST_END(of->ragdoll); each++) {
        json_begin_object(to, NULL);
        put_bone(to, "bone", &of->rig, each->bone);
        put_place(to, "from", each->from);
        put_place(to, "to", each->to);
        json_put_number(to, "radius", each->radius);
        json_put_number(to, "mass", each->mass);
        if (each->parent != NONE) {
            put_bone(to, "parent", &of->rig, each->parent);
            json_put_point(to, "least_degrees", each->least);
            json_put_point(to, "most_degrees", each->most);
        }
        json_end(to);
    }
    json_end(to);
}

static void put_moving_parts(json_writer *to, const struct skeleton *rig)
{
    json_begin_array(to, "helpers");
    for (const struct bone *each = rig->bones; each < rig->bones + rig->bone_count; each++) {
        if (each->kind != BONE_HELPER)
            continue;
        json_begin_object(to, NULL);
        json_put_text(to, "bone", each->name);
        put_bone(to, "follows", rig, each->helps);
        json_put_number(to, "swing", each->swing_share);
        json_put_number(to, "twist", each->twist_share);
        json_end(to);
    }
    json_end(to);
    json_begin_array(to, "jaws");
    for (const struct head *each = rig->heads; each < rig->heads + rig->head_count; each++) {
        if (each->jaw == NONE)
            continue;
        json_begin_object(to, NULL);
        put_bone(to, "bone", rig, each->jaw);
        json_put_number(to, "gape_degrees", each->gape / DEGREE);
        json_put_number(to, "bound_at", each->bound_jaw);
        json_end(to);
    }
    json_end(to);
}

static void put_face(json_writer *to, const struct skeleton *rig)
{
    json_begin_array(to, "face");
    for (const face_rule *each = rig->face_rules; each < skeleton_face_end(rig); each++) {
        json_begin_object(to, NULL);
        put_bone(to, "bone", rig, each->bone);
        json_put_text(to, "value", face_value_names[each->value]);
        put_place(to, "radians", each->turn);
        json_end(to);
    }
    json_end(to);
}

static void put_springs(json_writer *to, const asset *of)
{
    json_begin_array(to, "springs");
    for (const spring *each = of->springs.items; each < LIST_END(of->springs); each++) {
        json_begin_object(to, NULL);
        put_bone(to, "bone", &of->rig, each->bone);
        json_put_text(to, "kind", spring_kind_name(&of->rig.bones[each->bone]));
        json_put_number(to, "rate", each->rate);
        json_put_number(to, "damping", each->damping);
        json_put_number(to, "reach", each->reach);
        json_end(to);
    }
    json_end(to);
}

static void put_sockets(json_writer *to, const struct skeleton *rig)
{
    rigid *placed = TEMP(to->ctx, rigid, rig->bone_count);
    pose_place(rig, &rig->bind, placed);
    json_begin_object(to, "sockets");
    for (uint32_t b = 0; b < rig->bone_count; b++) {
        if (rig->bones[b].kind != BONE_SOCKET)
            continue;
        json_begin_object(to, rig->bones[b].name);
        put_bone(to, "parent", rig, rig->bones[b].parent);
        put_place(to, "position", placed[b].at);
        json_end(to);
    }
    json_end(to);
}

static void put_sizes_and_gaits(json_writer *to, const asset *of)
{
    const struct skeleton *rig = &of->rig;
    json_begin_object(to, "bone_sizes");
    for (const struct bone *each = rig->bones + 1; each < rig->bones + rig->bone_count; each++)
        json_put_point(to, each->name, v3(each->end.y, each->radius.x, each->end_radius.x));
    json_end(to);
    json_begin_array(to, "gaits");
    for (const asset_gait *each = of->gaits.items; each < LIST_END(of->gaits); each++) {
        json_begin_object(to, NULL);
        json_put_text(to, "clip", of->clips.items[each->clip].name);
        json_put_count(to, "strides", each->strides);
        json_begin_array(to, "steps");
        for (uint32_t l = 0; l < rig->limb_count; l++) {
            if (each->swings[l].swing <= 0)
                continue;
            json_begin_object(to, NULL);
            put_bone(to, "bone", rig, limb_last(&rig->limbs[l]));
            json_put_number(to, "lift", each->swings[l].lift);
            json_put_number(to, "swing", each->swings[l].swing);
            json_end(to);
        }
        json_end(to);
        json_end(to);
    }
    json_end(to);
}

void extras_write_rig(json_writer *to, const asset *of)
{
    if (of->is_own_mesh)
        json_put_bool(to, "own_mesh", true);
    for (uint32_t k = 0; k < COUNT_OF(bone_lists); k++) {
        json_begin_array(to, bone_lists[k].key);
        for (uint32_t b = 0; b < of->rig.bone_count; b++)
            put_bone(to, NULL, &of->rig, of->rig.bones[b].kind == bone_lists[k].kind ? b : NONE);
        json_end(to);
    }
    put_sockets(to, &of->rig);
    put_limbs(to, &of->rig);
    put_ragdoll(to, of);
    put_moving_parts(to, &of->rig);
    if (of->rig.face_rule_count)
        put_face(to, &of->rig);
    if (of->springs.count)
        put_springs(to, of);
    if (of->states_gaits)
        put_sizes_and_gaits(to, of);
}
