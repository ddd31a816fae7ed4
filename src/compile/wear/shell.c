/* A dome over a joint or a skull, or a piece of one. All the shells of a garment are beaten over one smooth mould, a
 * quadratic in the direction that is fitted to the skin from outside, so they nest and show no muscle. */
#include "base/text.h"
#include "compile/wear/parts.h"

enum { MOULD_RAYS = 96, MOULD_ROUNDS = 5 };
static const float GOLDEN_ANGLE = 2.399963f;
static const float FARTHEST = 2.6f;           /* radii */
static const float OUTLIER = 1.45f;           /* of the mean distance: such a ray has gone down a neck or a snout */
static const float HOLLOW_SAY = 0.08f;        /* of skin under the mould, against skin that pokes through it */
static const float ROUNDNESS = 0.12f;         /* draws the mould toward a ball, which steadies it past its edge */
static const float EYE_ROOM = 1.45f;          /* of its radius: the lids and the brow */
static const float LEAST_REACH = 48 * DEGREE; /* what stands nearer the top than this comes through */
static const float COLLAR = 1.25f, THINNEST_HORN = 0.06f; /* of a horn's width; radii */

typedef struct dome {
    const wear_item *item;
    affine frame; /* y is its top */
    float reach;
    wear_mould mould;
} dome;

static affine frame_of(const body *of, const wear_item *item)
{
    const affine *seat = &item->seat.frame;
    const bone *own = &of->bones[item->seat.bone];
    float tilt = item->worn->source->tilt * DEGREE, up = cosine(tilt), back = sine(tilt);
    if (own->kind == BONE_HEAD)
        return (affine){seat->x, v3_step(v3_scale(seat->y, up), seat->z, -back),
                        v3_step(v3_scale(seat->z, up), seat->y, back), seat->origin};
    /* Outward on a limb; on the trunk, the breast if it is upright and else the back. */
    vec3 out = own->limb != NONE ? seat->x : v3_scale(seat->z, wear_trunk_is_upright(of) ? 1.0f : -1.0f);
    return (affine){v3_step(v3_scale(seat->y, up), out, back), v3_step(v3_scale(out, up), seat->y, -back),
                    own->limb != NONE ? seat->z : seat->x, seat->origin};
}

static float angle_from_top(const dome *of, vec3 point)
{
    return v3_angle(of->frame.y, v3_unit(v3_sub(point, of->frame.origin)));
}

/* The angle from the top at which a ball starts. */
static float angle_to_ball(const dome *of, gear_ball ball)
{
    return angle_from_top(of, ball.centre) - arc_tangent(ball.radius, v3_distance(ball.centre, of->frame.origin));
}

static bool is_cleared(const dome *of, const char *name)
{
    const names *list = &of->item->worn->source->clears;
    for (uint32_t i = 0; i < list->count; i++)
        if (text_equal(list->items[i], name))
            return true;
    return false;
}

typedef LIST(gear_ball) ball_list;

/* Ears, as flesh or as the roots of limbs. */
static ball_list ears_of(context *ctx, const plan *in, const dome *of)
{
    ball_list found = {0};
    for (const shape *each = in->shapes.all.items; each < LIST_END(in->shapes.all); each++)
        if (each->bone == of->item->seat.bone && !each->carve && is_cleared(of, each->name))
            *PUSH(ctx, found) = (gear_ball){each->frame.origin, v3_most(each->radii)};
    for (const limb *each = in->body.limbs; each < in->body.limbs + in->body.limb_count; each++) {
        const bone *root = &in->body.bones[limb_root(each)];
        if (root->parent != of->item->seat.bone || !is_cleared(of, each->name))
            continue;
        vec3 at = root->start;
        while (v3_distance(at, of->frame.origin) < of->item->seat.radius && v3_distance(at, root->start) < each->length)
            at = v3_step(at, root->frame.y, each->length / 32);
        *PUSH(ctx, found) = (gear_ball){at, greater(root->radius.x, root->radius.y)};
    }
    return found;
}

static gear_ball ball_of_eye(const plan *in, const eye_plan *eye)
{
    const piece *ball = &in->pieces.items[eye->piece];
    return (gear_ball){ball->base, EYE_ROOM * ball->width};
}

static float reach_of(const plan *in, const dome *of, const ball_list *ears)
{
    float reach = lesser(of->item->worn->source->reach * sqrtf(of->item->worn->size), 120) * DEGREE;
    for (const eye_plan *eye = in->eyes.items; eye < LIST_END(in->eyes); eye++)
        if (in->body.heads[eye->head].bone == of->item->seat.bone)
            reach = lesser(reach, angle_to_ball(of, ball_of_eye(in, eye)));
    for (const gear_ball *ear = ears->items; ear < LIST_END(*ears); ear++)
        reach = angle_to_ball(of, *ear) > LEAST_REACH ? lesser(reach, angle_to_ball(of, *ear)) : reach;
    return reach;
}

static vec3 way_at(const dome *of, float round, float down)
{
    return v3_step(v3_scale(of->frame.y, cosine(down)), wear_round(&of->frame, round), sine(down));
}

static void terms_at(const dome *of, vec3 way, float *out)
{
    float x = v3_dot(way, of->frame.x), y = v3_dot(way, of->frame.y), z = v3_dot(way, of->frame.z);
    const float all[MOULD_TERMS] = {1, x, y, z, x * x, z * z, x * y, y * z, z * x};
    for (uint32_t i = 0; i < MOULD_TERMS; i++)
        out[i] = all[i];
}

static float mould_at(const dome *of, vec3 way)
{
    float terms[MOULD_TERMS], sum = 0;
    terms_at(of, way, terms);
    for (uint32_t i = 0; i < MOULD_TERMS; i++)
        sum += terms[i] * of->mould.terms[i];
    return sum;
}

/* One round of reweighted least squares. */
static void refit(dome *of, const vec3 *ways, const wear_hit *hits)
{
    float system[MOULD_TERMS][MOULD_TERMS + 1] = {0};
    for (uint32_t n = 0; n < MOULD_RAYS; n++) {
        float terms[MOULD_TERMS + 1];
        terms_at(of, ways[n], terms);
        terms[MOULD_TERMS] = hits[n].distance;
        float say = hits[n].distance < 0 ? 0 : hits[n].distance > mould_at(of, ways[n]) ? 1 : HOLLOW_SAY;
        for (uint32_t i = 0; i < MOULD_TERMS; i++)
            for (uint32_t k = 0; k <= MOULD_TERMS; k++)
                system[i][k] += say * terms[i] * terms[k];
    }
    for (uint32_t i = 1; i < MOULD_TERMS; i++)
        system[i][i] += ROUNDNESS;
    for (uint32_t i = 0; i < MOULD_TERMS; i++) {
        for (uint32_t r = 0; r < MOULD_TERMS; r++) {
            float share = r == i ? 0 : system[r][i] / system[i][i];
            for (uint32_t k = 0; k <= MOULD_TERMS; k++)
                system[r][k] -= share * system[i][k];
        }
    }
    for (uint32_t i = 0; i < MOULD_TERMS; i++)
        of->mould.terms[i] = system[i][MOULD_TERMS] / system[i][i];
}

static void fit_mould(const wear_target *at, dome *of)
{
    vec3 ways[MOULD_RAYS];
    wear_hit hits[MOULD_RAYS];
    float sum = 0, count = 0, proud = 0;
    of->mould.terms[0] = of->item->seat.radius;
    of->mould.weights = weights_of_bone(of->item->seat.bone);
    for (uint32_t n = 0; n < MOULD_RAYS; n++) {
        ways[n] = way_at(of, GOLDEN_ANGLE * (float)n, of->reach * sqrtf((float)n / (MOULD_RAYS - 1)));
        hits[n] = wear_cast(at, (wear_ray){of->frame.origin, ways[n]});
        sum += greater(hits[n].distance, 0);
        count += hits[n].distance > 0 ? 1.0f : 0;
    }
    if (count == 0)
        return;
    for (uint32_t n = 0, kept = 0; n < MOULD_RAYS; n++) {
        hits[n].distance = hits[n].distance > OUTLIER * sum / count ? -1 : hits[n].distance;
        if (hits[n].distance > 0)
            of->mould.weights = wear_blend(at->of, &of->mould.weights, (weights[]){wear_weights_at(at->of, hits[n])},
                                           1 / (float)++kept);
    }
    for (uint32_t n = 0; n < MOULD_ROUNDS; n++)
        refit(of, ways, hits);
    for (uint32_t n = 0; n < MOULD_RAYS; n++)
        proud = greater(proud, hits[n].distance - mould_at(of, ways[n]));
    of->mould.terms[0] += proud;
}

static void find_mould(context *ctx, outfit *in, const wear_target *at, dome *of)
{
    for (const wear_mould *each = in->moulds.items; each < LIST_END(in->moulds); each++) {
        if (each->worn == of->item->worn && each->bone == of->item->seat.bone) {
            of->mould = *each;
            return;
        }
    }
    of->mould = (wear_mould){of->item->worn, of->item->seat.bone};
    fit_mould(at, of);
    *PUSH(ctx, in->moulds) = of->mould;
}

static wear_ray ray_of(const void *data, vec2 at)
{
    const dome *of = data;
    const wear_part_spec *design = of->item->design;
    float arc = design->arc * (design->arc < 360 ? mix(1, design->taper, at.y) : 1),
          pointed = design->point * wear_middleness(at.x),
          down = mix(design->span.x, design->span.y, mix(lesser(pointed, 0), 1 + greater(pointed, 0), at.y));
    return (wear_ray){of->frame.origin, way_at(of, (design->around + (at.x - 0.5f) * arc) * DEGREE, down * of->reach)};
}

/* True if a guard that hangs below the edge would lie over that ball. */
static bool hides(const dome *of, gear_ball ball)
{
    enum { SAMPLES = 9 };
    for (uint32_t i = 0; of->item->design->span.y > 1 && i < SAMPLES * SAMPLES; i++) {
        uint32_t r = i / SAMPLES;
        vec3 way = ray_of(of, (vec2){(float)(i % SAMPLES) / (SAMPLES - 1), (float)r / (SAMPLES - 1)}).way,
             apart = v3_sub(ball.centre, of->frame.origin);
        if (v3_dot(apart, way) > 0 && v3_length(v3_across(apart, way)) < ball.radius)
            return true;
    }
    return false;
}

static void add_collar(context *ctx, outfit *to, const dome *of, gear_ball round)
{
    const wear_part_spec *design = of->item->design;
    vec3 way = v3_unit(v3_sub(round.centre, of->frame.origin));
    if (angle_from_top(of, round.centre) > of->reach || round.radius < THINNEST_HORN * of->item->seat.radius)
        return;
    float out = mould_at(of, way) + (design->lift + design->thickness) * of->item->seat.depth;
    wear_add_collar(ctx, to, of->item,
                    &(wear_vertex){v3_step(of->frame.origin, way, out), way, .weights = of->mould.weights},
                    round.radius);
}

static void add_collars(context *ctx, outfit *to, const dome *of)
{
    enum { STEPS = 24, MOST_COLLARS = 6 };
    const piece_list *horns = &to->plan->pieces;
    uint32_t count = 0;
    for (const piece *horn = horns->items; horn < LIST_END(*horns) && count < MOST_COLLARS; horn++) {
        if (!horn->profile || v3_distance(horn->base, of->frame.origin) > OUTLIER * of->item->seat.radius ||
            angle_from_top(of, horn->base) > of->reach)
            continue;
        count++;
        vec3 at = horn->base;
        for (uint32_t n = 1; n < STEPS / 2; n++) {
            vec3 from = v3_sub(at, of->frame.origin);
            at = v3_length(from) < mould_at(of, v3_unit(from)) ? piece_spine(horn, (float)n / STEPS) : at;
        }
        add_collar(ctx, to, of, (gear_ball){at, COLLAR * horn->width});
    }
}

static void close_pole(wear_sheet *sheet)
{
    for (uint32_t c = 1; c < sheet->columns; c++)
        sheet->distances[0] = greater(sheet->distances[0], sheet->distances[c]);
    for (uint32_t c = 1; c < sheet->columns; c++)
        sheet->distances[c] = sheet->distances[0];
}

void wear_add_shell(context *ctx, outfit *to, const wear_item *item)
{
    const wear_part_spec *design = item->design;
    const plan *in = to->plan;
    dome own = {item, frame_of(&in->body, item)};
    const ball_list ears = ears_of(ctx, in, &own);
    own.reach = reach_of(in, &own, &ears);
    /* High eyes push a helmet back on the head, before they make it small. */
    for (uint32_t n = 0; n < 4 && own.reach < LEAST_REACH && in->body.bones[item->seat.bone].kind == BONE_HEAD; n++) {
        own.frame = affine_turned(&own.frame, quat_about(AXIS_X, -10 * DEGREE));
        own.reach = reach_of(in, &own, &ears);
    }
    own.reach = greater(own.reach, LEAST_REACH / 2);
    for (const eye_plan *eye = in->eyes.items; eye < LIST_END(in->eyes); eye++)
        if (hides(&own, (gear_ball){ball_of_eye(in, eye).centre, ball_of_eye(in, eye).radius / EYE_ROOM}))
            return;
    float far = FARTHEST * item->seat.radius;
    wear_target target = wear_aim(ctx, to, &item->seat, &own.frame, v3(far, far, far));
    find_mould(ctx, to, &target, &own);
    target.farthest = OUTLIER * mould_at(&own, way_at(&own, design->around * DEGREE, own.reach));
    bool on_head = in->body.bones[item->seat.bone].kind == BONE_HEAD, whole = design->arc >= 360;
    /* A rigid piece of a helmet needs only the mould, unless it hangs below that. */
    if (on_head && design->stiffness >= 1 && greater(design->span.x, design->span.y) <= 1 && design->point <= 0)
        target.count = 0;
    float round = (float)wear_count(to, 6, on_head ? 18 : 16);
    uint32_t pairs = (uint32_t)ceilf(round * design->arc / 720),
             spans = (uint32_t)greater(roundf(fabsf(design->span.y - design->span.x) * mix(2, 5, to->detail)), 1);
    wear_sheet sheet =
        wear_stretch(ctx, &target, (wear_sheet){2 * pairs + 1, spans + 1, whole}, ray_of, &own, item->seat.radius);
    /* The flats between vertices cut inside the mould. */
    float proud = 1 / cosine(PI / round);
    for (uint32_t i = 0; i < sheet.columns * sheet.rows; i++) {
        vec3 way = sheet.rays[i].way;
        /* The mould knows nothing of the skin past its edge, nor of a slope that it left out. */
        bool overhangs = !on_head || v3_angle(way, own.frame.y) > 1.02f * own.reach;
        sheet.distances[i] = greater(mould_at(&own, way) * proud, overhangs ? sheet.distances[i] : 0);
        sheet.vertices[i].weights = wear_blend(to, &sheet.vertices[i].weights, &own.mould.weights, design->stiffness);
    }
    if (design->span.x == 0)
        close_pole(&sheet);
    wear_settle(&sheet);
    wear_add_solid(ctx, to, item, &sheet);
    if (on_head && whole && design->span.x == 0 && to->detail > 0)
        add_collars(ctx, to, &own);
}
