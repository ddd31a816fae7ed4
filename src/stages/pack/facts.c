#include "stages/pack/facts.h"

#include "stages/pack/ragdoll.h"

/* Only the keys that straight lines between the others would miss. */
static void put_jaw(json_writer *to, const take *clip)
{
    json_begin_array(to, "jaw");
    for (uint32_t f = 0; f < clip->frame_count; f++) {
        context_heed_cancel_at(to->ctx, f);
        const pose *at = &clip->frames[f];
        if (!f || f + 1 == clip->frame_count || fabsf(at[-1].jaw + at[1].jaw - 2 * at->jaw) > 1e-6f)
            json_put_numbers(to, NULL, (float[]){take_time(clip, f), roundf(at->jaw * 1e4f) / 1e4f}, 2);
    }
    json_end(to);
}

static void put_travel(json_writer *to, const packing *of, const take *clip)
{
    bool travels = false;
    for (uint32_t f = 0; f < clip->frame_count; f++)
        travels |= v3_length(clip->frames[f].travel) > 0;
    if (clip->steady || !travels) {
        json_put_number(to, "speed", clip->frames[clip->frame_count - 1].travel.z * of->scale / clip->seconds);
        return;
    }
    json_begin_array(to, "travel");
    for (uint32_t f = 0; f < clip->frame_count; f++) {
        vec3 travel = v3_scale(clip->frames[f].travel, of->scale);
        json_put_numbers(to, NULL, (float[]){take_time(clip, f), travel.x, travel.y, travel.z}, 4);
    }
    json_end(to);
}

void facts_of_clip(json_writer *to, const packing *of, const take *clip, bool root_motion)
{
    json_put_bool(to, "loop", clip->loop);
    json_put_text(to, "contact", contact_names[clip->contact]);
    if (root_motion)
        json_put_bool(to, "root_motion", true);
    put_travel(to, of, clip);
    put_jaw(to, clip);
    json_begin_array(to, "events");
    for (uint32_t i = 0; i < clip->events.count; i++) {
        const event *each = &clip->events.items[i];
        json_begin_object(to, NULL);
        json_put_number(to, "time", each->time);
        json_put_text(to, "name", each->name);
        json_put_text(to, "bone", of->body->bones[each->bone == NONE ? HIPS_BONE : each->bone].name);
        json_end(to);
    }
    json_end(to);
}

static void put_bone(json_writer *to, const char *key, const body *of, uint32_t b)
{
    if (b != NONE)
        json_put_text(to, key, of->bones[b].name);
}

static void put_bones_of_kind(json_writer *to, const char *key, const body *of, bone_kind kind)
{
    json_begin_array(to, key);
    for (uint32_t b = 0; b < of->bone_count; b++)
        if (of->bones[b].kind == kind)
            put_bone(to, NULL, of, b);
    json_end(to);
}

/* In the hand bone's own axes. */
static void put_palm(json_writer *to, const bone *hand, float scale)
{
    quat into_hand = quat_inverse(bone_rotation(hand));
    vec3 palm = v3_step(v3_scale(v3_sub(hand->end, hand->start), 0.95f), hand->frame.z, -hand->end_radius.y);
    json_begin_object(to, "palm");
    put_point(to, "point", quat_rotate(into_hand, v3_scale(palm, scale)));
    put_point(to, "normal", quat_rotate(into_hand, v3_scale(hand->frame.z, -1)));
    put_point(to, "across", quat_rotate(into_hand, hand->frame.x));
    json_end(to);
}

static void put_limbs(json_writer *to, const body *of, float scale)
{
    static const char *const roles[] = {"arm", "leg", "tail"};
    json_begin_array(to, "limbs");
    for (const limb *each = of->limbs; each < of->limbs + of->limb_count; each++) {
        json_begin_object(to, NULL);
        json_put_text(to, "name", each->name);
        json_put_text(to, "role", roles[each->role]);
        json_put_text(to, "side", each->side > 0 ? "left" : each->side < 0 ? "right" : "middle");
        json_begin_array(to, "modes");
        for (uint32_t i = 0; i < each->mode_count; i++)
            json_put_text(to, NULL, each->modes[i]);
        json_end(to);
        put_bone(to, "girdle", of, each->girdle);
        json_begin_array(to, "segments");
        for (uint32_t b = each->first; b < each->first + each->segment_count; b++)
            put_bone(to, NULL, of, b);
        json_end(to);
        put_bone(to, "end", of, each->end);
        put_bone(to, "toes", of, each->toes);
        if (each->end != NONE && (each->role == LIMB_ARM || limb_has_mode(each, "grasp")))
            put_palm(to, &of->bones[each->end], scale);
        json_end(to);
    }
    json_end(to);
}

void facts_of_rig(json_writer *to, const packing *of)
{
    const body *rig = of->body;
    put_bones_of_kind(to, "spine", rig, BONE_SPINE);
    put_bones_of_kind(to, "necks", rig, BONE_NECK);
    put_bones_of_kind(to, "heads", rig, BONE_HEAD);
    put_bones_of_kind(to, "digits", rig, BONE_DIGIT);
    put_limbs(to, rig, of->scale);
    ragdoll_put(to, of);
    json_begin_array(to, "helpers");
    for (const bone *each = rig->bones; each < rig->bones + rig->bone_count; each++) {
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
    for (const head *each = rig->heads; each < rig->heads + rig->head_count; each++) {
        if (each->jaw == NONE)
            continue;
        json_begin_object(to, NULL);
        put_bone(to, "bone", rig, each->jaw);
        json_put_number(to, "gape_degrees", each->gape / DEGREE);
        json_put_number(to, "bound_at", head_bound_jaw(each));
        json_end(to);
    }
    json_end(to);
}
