#include "anim/face.h"

/* Further than this an iris goes under the lids, and a lip leaves its teeth. */
static const vec2 RANGES[FACE_VALUES] = {
    [FACE_LOOK_LEFT] = {-24, 24}, [FACE_LOOK_UP] = {-14, 12}, [FACE_SHUT] = {-0.2f, 1},  [FACE_BROW_RAISE] = {-1, 1},
    [FACE_BROW_FROWN] = {-1, 1},  [FACE_UPPER_LIP] = {0, 1},  [FACE_LOWER_LIP] = {0, 1}, [FACE_NOSTRILS] = {-0.5f, 1}};

/* After the facial action coding system of Ekman and Friesen (1978): anger, pain and fear. */
static const float EXPRESSIONS[FACE_CONTROLS - FACE_VALUES][FACE_VALUES] = {
    {[FACE_SHUT] = 0.1f, [FACE_BROW_RAISE] = -0.6f, 1, 1, 0.5f, 1},
    {[FACE_SHUT] = 0.9f, [FACE_BROW_RAISE] = -0.9f, -0.5f, 0.7f, 1, 0.5f},
    {[FACE_SHUT] = -0.2f, [FACE_BROW_RAISE] = 1, -0.8f, 0, 0.7f, 0.8f}};

void face_mix_expressions(float controls[FACE_CONTROLS])
{
    for (uint32_t mix_index = FACE_VALUES; mix_index < FACE_CONTROLS; mix_index++)
        for (uint32_t v = 0; v < FACE_VALUES; v++)
            controls[v] += clamp(controls[mix_index], 0, 1) * EXPRESSIONS[mix_index - FACE_VALUES][v];
}

float face_within_range(face_value which, float value)
{
    return clamp(value, RANGES[which].x, RANGES[which].y);
}

/* Each value becomes `kept` of what it was, and then `added` more. */
static void move_values(const struct skeleton *of, struct pose *to, uint32_t head_bone, const float *kept,
                        const float *added)
{
    const face_rule *end = skeleton_face_end(of);
    for (const face_rule *each = of->face_rules; each < end;) {
        uint32_t b = each->bone;
        vec3 had = quat_to_vector(quat_mul(quat_inverse(of->bind.turns[b]), to->turns[b])), turn = {0, 0, 0};
        for (; each < end && each->bone == b; each++) {
            float value = v3_dot(had, each->turn) / v3_dot(each->turn, each->turn);
            turn = v3_step(turn, each->turn,
                           face_within_range(each->value, (kept ? kept[each->value] : 1) * value + added[each->value]));
        }
        if (head_bone == NONE || skeleton_descends(of, b, head_bone))
            to->turns[b] = quat_mul(of->bind.turns[b], quat_from_vector(turn));
    }
}

void face_add(const struct skeleton *of, struct pose *to, uint32_t head_bone, const float values[FACE_VALUES])
{
    move_values(of, to, head_bone, NULL, values);
}

vec3 face_viewpoint(const struct skeleton *of, const rigid *placed, uint32_t head_bone)
{
    vec3 middle = placed[head_bone].at;
    float count = 0;
    for (const face_rule *each = of->face_rules; each < skeleton_face_end(of); each++)
        if (each->value == FACE_LOOK_LEFT && of->bones[each->bone].parent == head_bone)
            middle = v3_mix(middle, placed[each->bone].at, 1 / ++count);
    return middle;
}

vec2 face_look_along(const struct head *head, quat turn, vec3 way)
{
    vec3 own = quat_rotate(quat_inverse(turn), way), left = v3_unit_or(v3_cross(AXIS_Y, head->forward), AXIS_X);
    vec3 seen = v3(v3_dot(own, left), v3_dot(own, v3_cross(head->forward, left)), v3_dot(own, head->forward));
    /* They give up on what is right behind, and so never snap from one corner to the other. */
    float yaw = arc_tangent(seen.x, seen.z), heed = smoothstep(PI, 0.75f * PI, fabsf(yaw));
    return (vec2){heed * face_within_range(FACE_LOOK_LEFT, yaw / DEGREE),
                  heed * face_within_range(FACE_LOOK_UP, arc_tangent(seen.y, v3_length(v3_level(seen))) / DEGREE)};
}

void face_look(const struct skeleton *of, struct pose *to, uint32_t head_bone, vec2 look, float weight)
{
    float kept[FACE_VALUES];
    for (uint32_t v = 0; v < FACE_VALUES; v++)
        kept[v] = v <= FACE_LOOK_UP ? 1 - weight : 1;
    move_values(of, to, head_bone, kept, (float[FACE_VALUES]){weight * look.x, weight * look.y});
}
