#include "film/bone_marks.h"

static const ink LEFT_INK = {90, 200, 255, 255}, RIGHT_INK = {255, 150, 70, 255}, MIDDLE_INK = {255, 240, 120, 255};
static const float VEIL = 90;            /* the alpha that dims the picture under the bones */
static const float PIXELS_A_WIDTH = 170; /* of the picture's height, to one of a main bone's line */
static const float PIXELS_A_LETTER = 30;

typedef struct marking {
    const sinew_creature *creature;
    const camera *lens;
    const image *on;
    const float *worlds;
} marking;

static vec2 pixel_of(const marking *in, size_t bone, vec3 local)
{
    const affine world = matrix_load(in->worlds + 16 * bone);
    const vec3 spot = camera_project(in->lens, affine_point(&world, local));
    return (vec2){spot.x * (float)in->on->width, spot.y * (float)in->on->height};
}

static const sinew_limb *limb_of_bone(const marking *in, uint32_t bone)
{
    for (; bone != SINEW_NONE; bone = sinew_creature_bone(in->creature, bone)->parent)
        for (uint32_t l = 0; l < sinew_creature_count(in->creature, SINEW_LIMBS); l++)
            if (sinew_creature_limb(in->creature, l)->first_bone == bone)
                return sinew_creature_limb(in->creature, l);
    return NULL;
}

static ink ink_of(const sinew_limb *of)
{
    return !of || !of->side ? MIDDLE_INK : of->side > 0 ? LEFT_INK : RIGHT_INK;
}

/* A bone that has no main bone after it ends where its capsule does. */
static vec2 tip_of(const marking *in, uint32_t bone)
{
    const sinew_bone *own = sinew_creature_bone(in->creature, bone);
    return pixel_of(in, bone, v3(0, greater(greater(own->from[1], own->to[1]), 0), 0));
}

static void draw_bone(const marking *in, uint32_t bone, bool is_last, float width)
{
    const sinew_bone *own = sinew_creature_bone(in->creature, bone);
    const ink colour = ink_of(limb_of_bone(in, bone));
    const vec2 joint = pixel_of(in, bone, v3(0, 0, 0));
    if (own->parent != SINEW_NONE && sinew_creature_bone(in->creature, own->parent)->parent != SINEW_NONE)
        canvas_line(in->on, pixel_of(in, own->parent, v3(0, 0, 0)), joint, own->radius > 0 ? width : width / 3, colour);
    if (own->radius > 0 && is_last)
        canvas_line(in->on, joint, tip_of(in, bone), width, colour);
}

void bone_marks_draw(context *ctx, font *face, const character *who, const camera *lens, const image *on)
{
    scratch_mark mark = scratch_begin(ctx);
    const uint32_t count = character_count(who, SINEW_BONES);
    float *worlds = TEMP(ctx, float, (size_t)16 * count);
    bool *leads_on = TEMP(ctx, bool, count), has_main_bones = false;
    const marking now = {who->body.creature, lens, on, worlds};
    const float width = greater((float)on->height / PIXELS_A_WIDTH, 1.5f);
    sinew_pose_bone_matrices(who->body.pose, worlds, count);
    canvas_fill(on, (rectangle){0, 0, (int)on->width, (int)on->height}, (ink){14, 15, 19, (uint8_t)VEIL});
    for (uint32_t b = count; b-- > 0;) {
        const sinew_bone *own = sinew_creature_bone(now.creature, b);
        has_main_bones |= own->radius > 0;
        if (own->parent != SINEW_NONE)
            leads_on[own->parent] |= own->radius > 0;
        draw_bone(&now, b, !leads_on[b], width);
    }
    for (uint32_t b = 0; b < count; b++)
        if (!has_main_bones || sinew_creature_bone(now.creature, b)->radius > 0)
            canvas_ring(on, pixel_of(&now, b, v3(0, 0, 0)), width * 0.7f, width * 1.4f, INK_WHITE);
    for (uint32_t l = 0; face && l < character_count(who, SINEW_LIMBS); l++) {
        const sinew_limb *each = sinew_creature_limb(now.creature, l);
        const pen label = {face, greater((float)on->height / PIXELS_A_LETTER, 11), ink_of(each)};
        const vec2 at = tip_of(&now, each->last_bone);
        if (each->side >= 0)
            canvas_write(ctx, on, &label, lesser(at.x + width, (float)on->width - pen_width(&label, each->name)),
                         at.y + width, each->name);
    }
    scratch_rewind(ctx, mark);
}
