/* Plates of shell: arches that go round a bone, each sunk in the skin at its front and standing over the next at its
 * rim. Each moves whole with its bone, so they slide over each other at a joint as the rings of a telescope do. */
#include "compile/fur/parts.h"

enum { SIDES = 8, ROWS = 4, MOST_TO_A_BONE = 12 };
_Static_assert(2 * SIDES * (ROWS - 1) == PLATE_TRIANGLES, "the price of a plate");

static const float LEAST_COVER = 0.3f;        /* of a bone's skin that the mask must take, for it to get plates */
static const float TRUNK_ARCH = 118 * DEGREE; /* each way from the back; the belly and the legs' sockets stay soft */
static const float FURTHEST_SKIN = 1.7f;      /* times the usual reach: a ray that goes further ran down a limb */
/* A leg's bone has one plate, a cuff that its joint sits in. Its length in girths, and at most in the bone's length;
 * and how many of its lengths before the joint it starts. */
static const float CUFF = 4, LONGEST_CUFF = 0.55f, CUFF_BACK = 1.2f;
/* Where each row lies in the plate's own stretch of the bone, its height as a share of the rim's, and its shade. The
 * last row closes the rim. */
static const struct {
    float along, height, shade;
} profile[ROWS] = {{-0.02f, -0.1f, 0.25f}, {0.5f, 0.8f, 1}, {1.1f, 1, 1}, {1.02f, -0.5f, 0.15f}};
enum { RIM = 2 };

/* A bone as its plates go down it: toward the tail, or out along a limb. */
typedef struct course {
    uint32_t bone;
    vec3 from, ahead, top, aside;
    float length, arch;
} course;

static bool is_paired(const body *of, const bone *each)
{
    return each->limb != NONE && of->limbs[each->limb].side != 0;
}

static course course_of(const body *of, uint32_t b)
{
    const bone *each = &of->bones[b];
    bool on_trunk = each->limb == NONE, paired = is_paired(of, each);
    course made = {b,
                   on_trunk ? each->end : each->start,
                   v3_scale(each->frame.y, on_trunk ? -1.0f : 1),
                   v3_scale(each->frame.z, -1),
                   .length = bone_length(each),
                   .arch = on_trunk ? TRUNK_ARCH : PI};
    if (!on_trunk && !paired && v3_dot(made.top, AXIS_Y) < 0)
        made.top = each->frame.z;
    made.aside = v3_cross(made.top, made.ahead);
    return made;
}

static follicle nearest_of_bone(const pelt *on, uint32_t b, vec3 point)
{
    uint32_t best = 0;
    float least = FAR;
    for (uint32_t v = 0; v < on->closed.vertex_count; v++) {
        float away = on->of->skin->marks[v].bone == b ? v3_distance(on->closed.positions[v], point) : FAR;
        best = away < least ? v : best;
        least = lesser(least, away);
    }
    return pelt_under(on, &(follicle){on->around.corners[on->around.starts[best]] / 3}, point);
}

static vec3 ray_of(const course *in, uint32_t side)
{
    float angle = in->arch * (2 * (float)side / SIDES - 1);
    return v3_step(v3_scale(in->top, cosine(angle)), in->aside, sine(angle));
}

/* How far the skin is along each ray from that share of the bone. */
static void measure_ring(const pelt *on, const course *in, float share, float *reaches)
{
    float girth = bone_girth(&on->of->plan->body.bones[in->bone]), mean = 0;
    vec3 centre = v3_step(in->from, in->ahead, clamp(share, 0, 1) * in->length);
    for (uint32_t s = 0; s <= SIDES; s++)
        reaches[s] = greater(field_exit(on->of->field, centre, ray_of(in, s), girth / 3), girth / 2);
    for (uint32_t s = 0; s <= SIDES; s++)
        mean += 1 / (reaches[s] * (SIDES + 1));
    for (uint32_t s = 0; s <= SIDES; s++)
        reaches[s] = reaches[s] * mean > FURTHEST_SKIN ? 1 / mean : reaches[s];
}

static void join_rows(uint32_t first, surface *to)
{
    for (uint32_t s = 0; s < SIDES; s++) {
        for (uint32_t r = 0; r + 1 < ROWS; r++) {
            uint32_t v = first + s * ROWS + r;
            mesh_add_triangle(&to->mesh, v, v + 1, v + ROWS);
            mesh_add_triangle(&to->mesh, v + 1, v + ROWS + 1, v + ROWS);
        }
    }
}

static void add_plate(const pelt *on, const crop *of, const course *in, float start, float span, surface *to)
{
    const fur_spec *fur = of->spec;
    float reaches[ROWS][SIDES + 1];
    for (uint32_t r = 0; r <= RIM; r++)
        measure_ring(on, in, start + span * profile[r].along, reaches[r]);
    /* The flat sides must clear the round skin. */
    float bulge = 1 / cosine(in->arch / SIDES),
          thickness = sine(fur->lift * DEGREE) * lesser(span * in->length, 1.5f * reaches[1][SIDES / 2]);
    uint32_t first = to->mesh.vertex_count;
    float variant = (float)(to->mesh.triangle_count / PLATE_TRIANGLES % CARD_VARIANTS);
    follicle over = nearest_of_bone(
        on, in->bone,
        v3_step(v3_step(in->from, in->ahead, (start + span / 2) * in->length), ray_of(in, 0), reaches[1][0]));
    for (uint32_t s = 0; s <= SIDES; s++) {
        vec3 ray = ray_of(in, s), points[ROWS];
        bool is_hem = in->arch < PI && (s == 0 || s == SIDES);
        for (uint32_t r = 0; r < ROWS; r++) {
            float height = is_hem ? lesser(profile[r].height, 0) : profile[r].height,
                  reach = reaches[lesser_count(r, RIM)][s];
            /* A rim does not follow the skin down into a joint. */
            reach = r == RIM ? greater(reach, mix(reach, reaches[1][s], 0.35f)) : reach;
            points[r] = v3_step(v3_step(in->from, in->ahead, (start + span * profile[r].along) * in->length), ray,
                                reach * (height > 0 ? bulge : 1) + height * thickness);
        }
        over = pelt_under(on, &over, points[1]);
        vec3 colour = v3_mul(origin_has(&fur->from, "colour") ? fur->colour : pelt_colour(on, &over), fur->tint);
        for (uint32_t r = 0; r < ROWS; r++) {
            vec3 run = v3_unit_or(v3_sub(points[lesser_count(r + 1, RIM)], points[r ? lesser_count(r, RIM) - 1 : 0]),
                                  in->ahead);
            vec3 normal = r > RIM ? in->ahead : v3_unit_or(v3_across(v3_mix(ray, over.normal, 0.5f), run), ray);
            fur_add_vertex(
                to, points[r], r == RIM ? v3_unit(v3_step(normal, in->ahead, 0.3f)) : normal,
                (vec2){(variant + mix(0.01f, 0.99f, (float)s / SIDES)) / CARD_VARIANTS,
                       clamp(profile[r].along / profile[RIM].along, 0, 1)},
                v3_scale(r == RIM ? v3_mul(colour, fur->tips) : colour, profile[r].shade / STRAND_BRIGHTNESS),
                weights_of_bone(in->bone));
        }
    }
    join_rows(first, to);
}

static uint32_t plates_on(const body *of, uint32_t b, float length)
{
    const bone *each = &of->bones[b];
    if (each->kind != BONE_SPINE && each->kind != BONE_NECK && each->kind != BONE_SEGMENT)
        return 0;
    return is_paired(of, each) ? b != limb_last(&of->limbs[each->limb])
                               : (uint32_t)clamp(roundf(bone_length(each) / length), 1, MOST_TO_A_BONE);
}

uint32_t plates_most(const plan *in, const fur_spec *of)
{
    uint32_t sum = 0;
    float length = fur_length(in, of);
    for (uint32_t b = 0; b < in->body.bone_count; b++)
        if (fur_may_grow_on(in, of, b) && !(of->where == REGION_TRUNK && is_paired(&in->body, &in->body.bones[b])))
            sum += plates_on(&in->body, b, length);
    return sum;
}

/* For each bone, how many plates it would have at this length; gives their sum. */
static uint32_t count_plates(const pelt *on, const float *covers, float length, uint32_t *counts)
{
    const body *of = &on->of->plan->body;
    uint32_t sum = 0;
    for (uint32_t b = 0; b < of->bone_count; b++)
        sum += counts[b] = covers[b] > LEAST_COVER ? plates_on(of, b, length) : 0;
    return sum;
}

uint32_t plates_add(context *ctx, const pelt *on, const crop *of, surface *to)
{
    static const float LONGER = 1.2f; /* at each try, where the share will not buy them all */
    enum { TRIES = 24 };
    const body *skeleton = &on->of->plan->body;
    float covers[MOST_BONES] = {0}, vertices[MOST_BONES] = {0}, length = of->length;
    for (uint32_t v = 0; v < on->closed.vertex_count; v++) {
        uint32_t b = on->of->skin->marks[v].bone;
        if (b != NONE)
            covers[b] += (of->mask[v] - covers[b]) / ++vertices[b];
    }
    uint32_t counts[MOST_BONES], sum = count_plates(on, covers, length, counts);
    for (uint32_t n = 0; to && sum > of->count && n < TRIES; n++)
        sum = count_plates(on, covers, length *= LONGER, counts);
    if (to && sum > of->count) /* half a suit is worse than none */
        return 0;
    for (uint32_t b = 0; to && b < skeleton->bone_count; b++) {
        for (uint32_t i = 0; i < counts[b]; i++) {
            context_heed_cancel(ctx);
            const course in = course_of(skeleton, b);
            const bone *each = &skeleton->bones[b];
            bool is_cuff = is_paired(skeleton, each);
            float span = is_cuff ? lesser(CUFF * bone_girth(each) / in.length, LONGEST_CUFF) : 1 / (float)counts[b];
            add_plate(on, of, &in, is_cuff ? 1 - CUFF_BACK * span : (float)i * span, span, to);
        }
    }
    return sum;
}
