#include "compile/retarget/animal.h"

#include "base/sort.h"

static const float LEGLESS_UNIT = 0.25f; /* of its length, as a beast's legs are of its own */
static const float PAW_HEIGHT = 0.07f;   /* of a leg, over its tip */

/* A pose that a skin is bound in may be at another scale than the clips. */
static float clips_scale(context *ctx, const joint_tree *tree, const joint_pose *rest)
{
    float *ratios = TEMP(ctx, float, tree->joint_count);
    uint32_t count = 0;
    for (uint32_t j = 0; j < tree->joint_count; j++) {
        uint32_t parent = tree->joints[j].parent;
        float length = parent == NONE ? 0 : v3_length(pose_span(rest, parent, j));
        if (length > 0 && tree_distance(tree, parent, j, NULL) > 0)
            ratios[count++] = tree_distance(tree, parent, j, NULL) / length;
    }
    return count ? ratios[sort_order(ctx, ratios, count)[count / 2]] : 1;
}

typedef struct anchoring {
    context *ctx;
    const joint_pose *rest;
    quat to_front;
    float scale;
    LIST(animal_anchor) anchors;
    LIST(rigid) points;
} anchoring;

static animal_chain add_chain(anchoring *to, joint_line line, uint32_t skipped)
{
    animal_chain made = {to->points.count, line.count ? line_bones(line) - skipped : 0};
    for (uint32_t i = skipped, node = NONE; i < line.count; i++) {
        node = line.items[i].node != NONE ? line.items[i].node : node;
        vec3 at = quat_rotate(quat_inverse(to->to_front), line.items[i].at);
        *PUSH(to->ctx, to->anchors) =
            (animal_anchor){node, v3_scale(pose_local(to->rest, node, v3_sub(at, to->rest[node].at)), to->scale),
                            quat_mul(to->to_front, to->rest[node].turn)};
        *PUSH(to->ctx, to->points) = (rigid){NO_TURN, v3_scale(line.items[i].at, to->scale)};
    }
    return made;
}

static animal_limb add_limb(anchoring *to, const animal *of, const layout_limb *found)
{
    animal_limb made = {found->kind,
                        found->side,
                        add_chain(to, found->line, found->has_girdle),
                        of->spine.first,
                        .digits = TEMP(to->ctx, animal_chain, found->digits.count),
                        found->digits.count};
    for (uint32_t d = 0; d < made.digit_count; d++)
        made.digits[d] = add_chain(to, found->digits.items[d], 0);
    joint_word first = made.digit_count ? of->tree->joints[found->digits.items[0].items[0].node].name.word : WORD_NONE;
    made.has_thumb = first == WORD_THUMB || (first == WORD_NONE && made.digit_count > 3);
    const rigid *at = to->points.items;
    vec3 root = at[made.chain.first].at, tip = at[chain_tip(made.chain)].at;
    float least = FAR;
    for (uint32_t b = of->spine.first; b < chain_tip(of->spine); b++) {
        float distance = v3_distance(root, segment_nearest(at[b].at, at[b + 1].at, root));
        made.base = distance < least ? b : made.base;
        least = lesser(least, distance);
    }
    made.paw = chain_tip(made.chain);
    if (found->has_toes && at[made.paw - 1].at.y - tip.y < PAW_HEIGHT * v3_distance(root, tip))
        made.paw--;
    return made;
}

static float find_unit(const animal *of)
{
    float sum = 0;
    for (const animal_limb *each = of->limbs; each < of->limbs + of->limb_count; each++)
        if (each->kind == LEGS)
            sum += v3_distance(of->rest[each->chain.first].at, of->rest[each->paw].at);
    const animal_limb *tail = animal_nth(of, TAILS, NO_SIDE, 0);
    float whole =
        animal_length(of, of->spine) + animal_length(of, of->neck) + (tail ? animal_length(of, tail->chain) : 0);
    return greater(of->leg_count ? sum / (float)of->leg_count : LEGLESS_UNIT * whole, 1 / FAR);
}

static float find_shut(context *ctx, const animal *of)
{
    float gapes[MOST_TREE_POSES] = {0};
    for (uint32_t p = 0; p < of->tree->pose_count; p++) {
        animal_place(of, of->tree->poses[p], of->scratch);
        gapes[p] = animal_gape(of, of->scratch);
    }
    return lesser(gapes[sort_order(ctx, gapes, of->tree->pose_count)[of->tree->pose_count / 4]], 0);
}

const animal *animal_make(context *ctx, const joint_tree *tree, const layout *found, const joint_pose *rest)
{
    animal *made = TEMP(ctx, animal, 1);
    anchoring to = {ctx, rest, found->to_front, clips_scale(ctx, tree, rest)};
    *made = (animal){*found, tree, add_chain(&to, found->spine, 0), .upright = found->to_front, .unit = 1};
    if (found->heads.count) {
        made->neck = add_chain(&to, found->heads.items[0].neck, 0);
        made->skull = add_chain(&to, found->heads.items[0].skull, 0);
        made->jaw = add_chain(&to, found->heads.items[0].jaw, 0);
    }
    made->limbs = TEMP(ctx, animal_limb, found->limbs.count);
    for (const layout_limb *each = found->limbs.items; each < LIST_END(found->limbs); each++) {
        made->limbs[made->limb_count++] = add_limb(&to, made, each);
        made->leg_count += each->kind == LEGS;
    }
    made->anchors = to.anchors.items;
    made->rest = to.points.items;
    made->point_count = to.points.count;
    made->unit = find_unit(made);
    for (uint32_t i = 0; i < made->point_count; i++)
        made->rest[i].at = v3_scale(made->rest[i].at, 1 / made->unit);
    made->scratch = TEMP(ctx, rigid, made->point_count);
    made->shut = find_shut(ctx, made);
    made->usual = TEMP(ctx, rigid, made->point_count);
    animal_place(made, tree_mean_pose(ctx, tree), made->usual);
    return made;
}

void animal_place(const animal *of, const joint_pose *shot, rigid *out)
{
    for (uint32_t i = 0; i < of->point_count; i++) {
        const animal_anchor *own = &of->anchors[i];
        const joint_pose *node = &shot[own->node];
        vec3 at = v3_add(node->at, quat_rotate(node->turn, own->offset));
        out[i] = (rigid){quat_mul(of->upright, quat_mul(node->turn, quat_inverse(own->rest))),
                         quat_rotate(of->upright, v3_scale(at, 1 / of->unit))};
    }
}

static float rest_length(const animal *of, uint32_t bone)
{
    return v3_distance(of->rest[bone].at, of->rest[bone + 1].at);
}

float animal_length(const animal *of, animal_chain chain)
{
    float sum = 0;
    for (uint32_t b = chain.first; b < chain_tip(chain); b++)
        sum += rest_length(of, b);
    return sum;
}

quat animal_turn_along(const animal *of, const rigid *shot, animal_chain chain, float share)
{
    float left = share * animal_length(of, chain) - rest_length(of, chain.first) / 2;
    for (uint32_t b = chain.first; b + 1 < chain_tip(chain); b++) {
        float step = (rest_length(of, b) + rest_length(of, b + 1)) / 2;
        if (left < step)
            return left <= 0 ? shot[b].turn : quat_slerp(shot[b].turn, shot[b + 1].turn, left / step);
        left -= step;
    }
    return shot[chain_tip(chain) - 1].turn;
}

vec3 animal_point_along(const animal *of, const rigid *shot, animal_chain chain, float share)
{
    float left = greater(share, 0) * animal_length(of, chain);
    for (uint32_t b = chain.first; b < chain_tip(chain); b++) {
        if (left < rest_length(of, b))
            return v3_mix(shot[b].at, shot[b + 1].at, left / rest_length(of, b));
        left -= rest_length(of, b);
    }
    return shot[chain_tip(chain)].at;
}

vec3 animal_centre(const animal *of, const rigid *shot)
{
    vec3 centre = {0};
    float weight = 0;
    for (const animal_limb *each = of->limbs; each < of->limbs + of->limb_count; each++)
        if (each->kind == LEGS)
            centre = v3_mix(centre, shot[each->chain.first].at, 1 / ++weight);
    const animal_limb *tail = animal_nth(of, TAILS, NO_SIDE, 0);
    const animal_chain chains[] = {of->spine, tail ? tail->chain : (animal_chain){0}};
    for (uint32_t c = 0; !of->leg_count && c < COUNT_OF(chains); c++) {
        for (uint32_t b = chains[c].first; b < chain_tip(chains[c]); b++) {
            weight += rest_length(of, b);
            centre =
                v3_mix(centre, v3_mix(shot[b].at, shot[b + 1].at, 0.5f), rest_length(of, b) / greater(weight, 1e-9f));
        }
    }
    return centre;
}

float animal_heading(const animal *of, const rigid *shot)
{
    const animal_limb *tail = animal_nth(of, TAILS, NO_SIDE, 0);
    if (!of->leg_count && tail) {
        vec3 line =
            v3_sub(shot[chain_tip(of->skull.bones ? of->skull : of->spine)].at, shot[chain_tip(tail->chain)].at);
        return arc_tangent(line.x, line.z);
    }
    /* Its side tells while it rears, and its front while it rolls over. */ vec3 front = {0};
    for (uint32_t b = of->spine.first; b < chain_tip(of->spine); b++) {
        vec3 left = quat_rotate(shot[b].turn, AXIS_X), ahead = v3_level(quat_rotate(shot[b].turn, AXIS_Z));
        float upright = greater(quat_rotate(shot[b].turn, AXIS_Y).y, 0) + 1 - v3_length(ahead);
        front = v3_step(front, v3_step(ahead, v3_cross(left, AXIS_Y), upright), rest_length(of, b));
    }
    return arc_tangent(front.x, front.z);
}

float animal_gape(const animal *of, const rigid *shot)
{
    return of->jaw.bones
               ? quat_to_vector(quat_mul(quat_inverse(shot[of->skull.first].turn), shot[of->jaw.first].turn)).x
               : 0;
}

const animal_limb *animal_nth(const animal *of, limb_kind kind, joint_side side, uint32_t nth)
{
    for (const animal_limb *each = of->limbs; each < of->limbs + of->limb_count; each++)
        if (each->kind == kind && each->side == side && !nth--)
            return each;
    return NULL;
}

uint32_t animal_count(const animal *of, limb_kind kind, joint_side side)
{
    uint32_t count = 0;
    for (const animal_limb *each = of->limbs; each < of->limbs + of->limb_count; each++)
        count += each->kind == kind && each->side == side;
    return count;
}

static void close_loop(context *ctx, const animal_motion *loop)
{
    uint32_t count = loop->who->point_count, last = loop->frame_count - 1;
    const rigid *start = animal_frame(loop, 0), *end = animal_frame(loop, last);
    vec3 travel = v3_level(v3_sub(animal_centre(loop->who, end), animal_centre(loop->who, start)));
    rigid *gaps = TEMP(ctx, rigid, count);
    for (uint32_t i = 0; i < count; i++)
        gaps[i] =
            (rigid){quat_mul(start[i].turn, quat_inverse(end[i].turn)), v3_sub(v3_add(start[i].at, travel), end[i].at)};
    for (uint32_t f = 0; f <= last; f++) {
        float share = (float)f / (float)last - 0.5f; /* half at each end keeps the mean pose */
        rigid *each = animal_frame(loop, f);
        for (uint32_t i = 0; i < count; i++)
            each[i] = (rigid){quat_unit(quat_mul(quat_share(gaps[i].turn, share), each[i].turn)),
                              v3_step(each[i].at, gaps[i].at, share)};
    }
}

animal_motion animal_sample(context *ctx, const animal *who, const scene *file, const scene_animation *clip, vec2 span,
                            uint32_t frame_count, bool loop)
{
    float last = (float)(frame_count - 1);
    animal_motion made = {who, TEMP(ctx, rigid, (size_t)frame_count * who->point_count), frame_count,
                          greater((span.y - span.x) / last, 1e-4f), loop};
    pose_sampler with = sampler_make(ctx, file);
    joint_pose *shot = TEMP(ctx, joint_pose, file->node_count);
    for (uint32_t f = 0; f < frame_count; f++) {
        context_heed_cancel(ctx);
        sampler_place(ctx, &with, clip, f + 1 < frame_count ? mix(span.x, span.y, (float)f / last) : span.y, shot);
        animal_place(who, shot, animal_frame(&made, f));
    }
    if (loop)
        close_loop(ctx, &made);
    return made;
}

void animal_move(const animal_motion *which, uint32_t frame, quat turn, vec3 shift)
{
    rigid *shot = animal_frame(which, frame);
    for (uint32_t i = 0; i < which->who->point_count; i++)
        shot[i] = rigid_mul((rigid){turn, shift}, shot[i]);
}
