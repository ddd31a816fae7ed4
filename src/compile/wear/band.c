/* A band round a bone or across the trunk, or an arc of one. */
#include "compile/wear/parts.h"

static const float FARTHEST = 2.6f, FARTHEST_ON_LIMB = 2.1f; /* girths; a ray that goes further has left its place */
static const float ROW_SPACING = 1.1f;                       /* radii */
static const float NARROWEST = 0.02f;                        /* radii */
static const float STEEPEST = 0.5f; /* the cosine of the skin's slope, past which a band is let grow wider */

typedef struct band {
    const wear_item *item;
    const wear_target *target;
    affine frame;
    float width;
} band;

/* Skin that slopes away from the band's axis would spread it, so it is narrowed there. */
static float foreshortening(const band *of, vec3 way)
{
    vec3 from = of->frame.origin;
    float near = wear_cast(of->target, (wear_ray){v3_step(from, of->frame.y, -of->width / 3), way}).distance,
          far = wear_cast(of->target, (wear_ray){v3_step(from, of->frame.y, of->width / 3), way}).distance;
    return near < 0 || far < 0 ? STEEPEST : greater(1 / sqrtf(1 + square(1.5f * (far - near) / of->width)), STEEPEST);
}

static wear_ray ray_of(const void *data, vec2 at)
{
    const band *of = data;
    const wear_part_spec *design = of->item->design;
    const wear_seat *seat = &of->item->seat;
    float angle = (design->around + (at.x - 0.5f) * design->arc) * DEGREE,
          pointed = design->point * (smoothstep(-1, 1, wear_middleness(at.x)) * 2 - 1);
    vec3 way = v3_unit(
        v3_step(v3_scale(of->frame.z, seat->girth.y * cosine(angle)), of->frame.x, seat->girth.x * sine(angle)));
    float along = mix(-0.5f + lesser(pointed, 0), 0.5f + greater(pointed, 0), at.y) * of->width;
    return (wear_ray){v3_step(of->frame.origin, of->frame.y, along * (seat->slanting ? foreshortening(of, way) : 1)),
                      way};
}

/* A baldric was aimed at the waist's bone, and a fat flank would turn it down the thigh. */
static affine aimed_at_flank(context *ctx, const outfit *in, const wear_seat *seat)
{
    const affine *frame = &seat->frame;
    vec3 high = v3_step(frame->origin, frame->x, seat->girth.x), low = v3_step(frame->origin, frame->x, -seat->girth.x);
    const wear_ray outward = {v3(0, low.y, low.z), v3(low.x < 0 ? -1.0f : 1.0f, 0, 0)};
    const wear_target flank = wear_aim(ctx, in, seat, (affine[]){affine_from(NO_TURN, outward.from)},
                                       v3(FARTHEST * fabsf(low.x), seat->radius / 8, seat->radius / 8));
    float out = wear_cast(&flank, outward).distance;
    low = out > 0 ? v3_step(outward.from, outward.way, out) : low;
    vec3 up = v3_unit(v3_sub(high, low)), front = v3_unit(v3_across(frame->z, up));
    return (affine){up, v3_cross(front, up), front, v3_mix(low, high, 0.5f)};
}

void wear_add_band(context *ctx, outfit *to, const wear_item *item)
{
    const wear_part_spec *design = item->design;
    const wear_seat *seat = &item->seat;
    bool on_limb = to->plan->body.bones[seat->bone].limb != NONE;
    band own = {item, NULL, seat->slanting ? aimed_at_flank(ctx, to, seat) : seat->frame,
                item->worn->size *
                    greater(design->width * seat->radius + design->length * seat->length, NARROWEST * seat->radius)};
    own.frame.origin = v3_step(own.frame.origin, own.frame.y, item->worn->size * design->shift * seat->radius);
    float far = (on_limb ? FARTHEST_ON_LIMB : FARTHEST) * greater(seat->girth.x, seat->girth.y);
    wear_target target = wear_aim(ctx, to, seat, &own.frame, v3(far, own.width * (0.5f + fabsf(design->point)), far));
    target.farthest = far;
    own.target = &target;
    float round = (float)(on_limb ? wear_count(to, 5, 12) : wear_count(to, 10, seat->slanting ? 30 : 24));
    uint32_t pairs = (uint32_t)ceilf(round * design->arc / 720),
             spans = (uint32_t)clamp(roundf(own.width / (ROW_SPACING * seat->radius) * mix(0.4f, 1, to->detail)), 1, 6);
    wear_sheet sheet = wear_stretch(ctx, &target, (wear_sheet){2 * pairs + 1, spans + 1, design->arc >= 360}, ray_of,
                                    &own, seat->radius);
    wear_settle(&sheet);
    wear_add_solid(ctx, to, item, &sheet);
}
