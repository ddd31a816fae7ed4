/* Raises a collar of flesh round each horn and spike, so that it grows out of the skin and does not only pierce it. */
#include "compile/plan/builder.h"

enum { MOST_COLLARS = 128 };                                   /* each slows the painting */
static const float LEAST_WIDTH = 0.004f;                       /* of the body's size: a smaller one is a texel or two */
static const float MOUND_RADIUS = 2.5f, MOUND_HEIGHT = 0.85f;  /* in the piece's widths */
static const float GROOVE_RADIUS = 1.6f, GROOVE_DEPTH = 0.55f; /* where the flesh turns in to meet it */
static const float SLEEVE_RADIUS = 1.2f,
                   SLEEVE_REACH = 0.05f; /* a large piece's mound is a sleeve, which leans with it */
static const float SLEEVE_DETAIL = 1.3f, EYE_ROOM = 1.5f, LIP_ROOM = 2.5f;
static const float LEAST_MESHED = 0.6f; /* cells in the width of a piece whose sleeve the triangles can show */

typedef LIST(shape) shape_list;

static shape relief_at(const builder *b, const piece *of, const shape *under, float radius, float height)
{
    return (shape){.frame = affine_from(NO_TURN, of->base),
                   .radii = v3(radius, radius, radius),
                   .taper = 1,
                   .carve = true,
                   .relief = height,
                   .part = under->part,
                   .bone = under->bone,
                   .detail = under->detail,
                   .name = "socket",
                   .at = b->spec->from.at};
}

static shape sleeve_of(const piece *of, const shape *under, float girth)
{
    float radius = girth * mix(1, SLEEVE_RADIUS, of->socket);
    shape made =
        builder_capsule(v3_step(of->base, of->axis, -girth),
                        v3_step(of->base, of->axis, girth * (SLEEVE_REACH + 0.5f * (of->socket - 1))), radius, radius);
    made.blend = 0.45f * girth;
    made.part = under->part;
    made.bone = under->bone;
    made.detail = SLEEVE_DETAIL * under->detail;
    made.name = under->name;
    made.at = under->at;
    return made;
}

/* The piece that stands where this one's mirror would, or NULL. */
static const piece *find_twin(const piece_list *list, const piece *of)
{
    for (const piece *each = list->items; each < LIST_END(*list); each++)
        if (each->socket == of->socket && v3_distance(v3_mirror(each->base), of->base) < 0.01f * of->width &&
            v3_distance(v3_mirror(each->axis), of->axis) < 0.01f)
            return each;
    return NULL;
}

/* A plate is far deeper than it is wide, and its collar goes by the lesser. */
static float girth_of(const piece *of)
{
    return of->width * lesser(of->profile->flat, 1.3f) * of->profile->outline.items[0].values[1];
}

/* Only a skull is stiff enough to hold a sleeve round a rigid piece, and there no sleeve may cover an eye or the lips.
 */
static bool suits_sleeve(const plan *in, const piece *of, const shape *under, float girth)
{
    bool suits = in->body.bones[under->bone].kind == BONE_HEAD && girth >= in->finest_cell &&
                 girth >= LEAST_MESHED * in->cell / under->detail;
    for (const piece *each = in->pieces.items; suits && each < LIST_END(in->pieces); each++)
        suits = each->profile ||
                v3_distance(each->base, of->base) > each->width + EYE_ROOM * girth * greater(of->socket, 1);
    for (const mouth_plan *each = in->mouths.items; suits && each < LIST_END(in->mouths); each++) {
        vec3 at = mouth_coordinates(each, of->base);
        float room = LIP_ROOM * girth * greater(of->socket, 1);
        suits = each->part != under->part || fabsf(at.y) > room || at.z > each->hinge_depth + room;
    }
    return suits;
}

void sockets_add(builder *b)
{
    plan *out = b->out;
    shape_list meshed = {0}, painted = {0};
    for (uint32_t i = 0; i < out->detailed.all.count; i++)
        *PUSH(b->ctx, *(i < out->shapes.all.count ? &meshed : &painted)) = out->detailed.all.items[i];
    uint32_t collars = 0;
    for (const piece *each = out->pieces.items; each < LIST_END(out->pieces); each++) {
        if (each->socket <= 0 || each->width < LEAST_WIDTH * out->body.size)
            continue;
        if (++collars > MOST_COLLARS || meshed.count + painted.count + 3 > MOST_SHAPES)
            break;
        const shape *under = &out->shapes.all.items[field_probe_point(b->skin, each->base).owner];
        const piece *twin = out->shapes.symmetric ? find_twin(&out->pieces, each) : each;
        float girth = twin ? (girth_of(each) + girth_of(twin)) / 2 : girth_of(each);
        shape groove =
            relief_at(b, each, under, GROOVE_RADIUS * girth, -GROOVE_DEPTH * girth * lesser(each->socket, 1));
        if (!twin || !suits_sleeve(out, each, under, girth)) {
            *PUSH(b->ctx, painted) = relief_at(b, each, under, MOUND_RADIUS * girth * sqrtf(greater(each->socket, 1)),
                                               MOUND_HEIGHT * girth * lesser(each->socket, 1.5f));
        } else {
            shape sleeve = sleeve_of(each, under, girth);
            groove.frame.origin = v3_step(shape_end(&sleeve), each->axis, sleeve.radii.x);
            /* Twins go in together, since a symmetric skin is grown as one half. */
            sleeve.mirror = meshed.count + (twin > each);
            if (twin >= each)
                *PUSH(b->ctx, meshed) = sleeve;
            if (twin > each) {
                sleeve = sleeve_of(twin, &out->shapes.all.items[under->mirror], girth);
                sleeve.mirror = meshed.count - 1;
                *PUSH(b->ctx, meshed) = sleeve;
            }
        }
        *PUSH(b->ctx, painted) = groove;
    }
    uint32_t meshed_count = meshed.count;
    for (uint32_t i = 0; i < painted.count; i++)
        *PUSH(b->ctx, meshed) = painted.items[i];
    out->shapes.all.items = out->detailed.all.items = meshed.items;
    out->shapes.all.count = out->shapes.all.capacity = meshed_count;
    out->detailed.all.count = out->detailed.all.capacity = meshed.count;
}
