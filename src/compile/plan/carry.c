/* Moves a bone that is already placed, with all that hangs from it. */
#include "compile/plan/builder.h"

static void carry_bones(body *of, const bool *moves, const affine *move, quat turn)
{
    for (uint32_t i = HIPS_BONE; i < of->bone_count; i++) {
        bone *each = &of->bones[i];
        if (!moves[i])
            continue;
        each->frame = affine_mul(move, &each->frame);
        each->start = each->frame.origin;
        each->end = affine_point(move, each->end);
        each->hinge = affine_direction(move, each->hinge);
    }
    for (limb *each = of->limbs; each < of->limbs + of->limb_count; each++)
        if (moves[each->first])
            each->hang = quat_mul(each->hang, quat_inverse(turn));
}

/* A part's socket lies on the bone of its first shape. */
static void carry_shapes(shapes *of, const bool *moves, const affine *move)
{
    bool seen[MOST_PARTS] = {0};
    for (shape *each = of->all.items; each < LIST_END(of->all); each++) {
        part *own = &of->parts.items[each->part];
        if (moves[each->bone]) {
            each->frame = affine_mul(move, &each->frame);
            own->socket = seen[each->part] ? own->socket : affine_point(move, own->socket);
        }
        seen[each->part] = true;
    }
}

static void carry_faces(plan *of, const bool *moves, const affine *move)
{
    for (uint32_t i = 0; i < of->mouths.count; i++) {
        mouth_plan *each = &of->mouths.items[i];
        if (moves[of->body.heads[each->head].bone])
            each->frame = affine_mul(move, &each->frame);
    }
    for (uint32_t i = 0; i < of->pieces.count; i++) {
        piece *each = &of->pieces.items[i];
        if (each->bone == NONE || !moves[each->bone])
            continue;
        each->base = affine_point(move, each->base);
        each->axis = affine_direction(move, each->axis);
        each->bend = affine_direction(move, each->bend);
    }
}

void carry_bone(builder *b, uint32_t index, quat turn, vec3 shift)
{
    body *of = &b->out->body;
    bool moves[MOST_BONES] = {0};
    for (uint32_t i = index; i < of->bone_count; i++)
        moves[i] = i == index || moves[of->bones[i].parent];
    vec3 pivot = of->bones[index].start;
    affine move = affine_from(turn, v3_add(v3_sub(pivot, quat_rotate(turn, pivot)), shift));
    carry_bones(of, moves, &move, turn);
    carry_shapes(&b->out->shapes, moves, &move);
    carry_faces(b->out, moves, &move);
}
