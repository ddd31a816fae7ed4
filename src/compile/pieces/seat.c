#include "compile/pieces/seat.h"

#include "base/dispatch.h"
#include "base/lanes.h"
#include "compile/model/take.h"
#include "compile/pieces/lathe.h"
#include "geom/adjacency.h"

enum { MENDS = 9, RESTARTS = 3, SHIFTS = 12, SHARPENINGS = 8, STRAIN_SAMPLES = 5 };
/* Blending two turns squashes two axes alike, here by 5 % each. That leaves room for a limp joint, which may turn twice
 * as far as the range of motion has it, and for the 15 % that a soft body's squash adds. */
static const float LEAST_VOLUME = 0.9f;
static const float LEAST_VOLUME_AT_NEED = 0.76f; /* 13 %, for a piece that would else come out */
static const float ROOT_SHARE = 0.36f;           /* what lies this deep, against the deepest, is seen as the root */

typedef struct foothold {
    uint32_t triangle;
    vec3 shares;
    float depth; /* under the skin; below 0 outside */
} foothold;

typedef struct near_triangle {
    uint32_t index;
    vec3 corners[3], centre;
} near_triangle;

/* Triangles in one pose, with columns to find the nearest few by. */
typedef struct skin_patch {
    near_triangle *triangles;
    float *centres[3], *normals[3], *radii, *jaws; /* padded to whole lanes */
    uint32_t count;
} skin_patch;

typedef struct neighbourhood {
    const uint32_t *indices;
    skin_patch saved;
    skin_patch strained;  /* the same in the pose that moves them most against the piece */
    skin_patch cheeks;    /* those of them that are outside the mouth, if that pose is a gape */
    const affine *strain; /* that pose; NULL if none does */
    float least_volume;   /* that the piece must keep in every pose */
} neighbourhood;

/* One way to seat a piece. */
typedef struct seat {
    piece piece;
    weights weights;
    float fault;     /* how far its root comes out, or too near to it, summed over its points; 0 if it is sound */
    float rise;      /* of the worst point toward the skin, in the worst pose; below 0 while it stays under */
    bool far_end_in; /* some of the fault is on the part that should stand free */
    vec3 outward;    /* of the skin at the worst point */
    bool root_out;   /* a deep part comes through, and not just the rim of the foot */
} seat;

static skin_patch place_triangles(context *ctx, const bound_skin *on, const affine *matrices, const uint32_t *indices,
                                  uint32_t count)
{
    uint32_t room = padded_to_lanes(count);
    skin_patch placed = {TEMP(ctx, near_triangle, count), .radii = TEMP(ctx, float, room),
                         .jaws = TEMP(ctx, float, room), .count = count};
    for (uint32_t axis = 0; axis < 3; axis++) {
        placed.centres[axis] = TEMP(ctx, float, room);
        placed.normals[axis] = TEMP(ctx, float, room);
    }
    for (uint32_t i = 0; i < count; i++) {
        vec3 corners[3], centre = {0};
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t v = mesh_triangle(&on->skin->mesh, indices[i])[k];
            corners[k] = skin_point(matrices, &on->weights[v], on->skin->mesh.positions[v]);
            centre = v3_step(centre, corners[k], 1.0f / 3);
            placed.jaws[i] += on->skin->marks[v].jaw / 3;
        }
        vec3 normal = v3_unit(triangle_normal(corners[0], corners[1], corners[2]));
        placed.triangles[i] = (near_triangle){indices[i], {corners[0], corners[1], corners[2]}, centre};
#pragma GCC unroll 3
        for (uint32_t k = 0; k < 3; k++) {
            placed.radii[i] = greater(placed.radii[i], v3_distance(centre, corners[k]));
            placed.centres[k][i] = v3_at(centre, k);
            placed.normals[k][i] = v3_at(normal, k);
        }
    }
    for (uint32_t i = count; i < room; i++)
        placed.centres[0][i] = 1e18f;
    return placed;
}

/* The pose in which the skin round the piece's foot is most unlike the skin at it; NULL if it all moves as one. */
static const affine *find_strain(const moving_skin *work, const skin_patch *near, const piece *of)
{
    const mesh *on = &work->on->skin->mesh;
    uint32_t samples[STRAIN_SAMPLES];
    for (uint32_t k = 0; k < STRAIN_SAMPLES; k++) {
        vec3 way = k < 3 ? of->bend : v3_cross(of->axis, of->bend);
        vec3 point = v3_step(of->base, k ? way : AXIS_Y, !k ? 0 : (k & 1 ? 1.0f : -1.0f) * (2 * of->width + of->root));
        const near_triangle *nearest = near->triangles;
        for (const near_triangle *each = nearest; each < near->triangles + near->count; each++)
            nearest = v3_distance(each->centre, point) < v3_distance(nearest->centre, point) ? each : nearest;
        samples[k] = mesh_triangle(on, nearest->index)[0];
    }
    const affine *worst = NULL;
    float most = square(0.1f * of->width);
    for (uint32_t p = 0; p < work->pose_count; p++) {
        const affine *matrices = work->matrices + (size_t)p * work->on->body->bone_count;
        affine middle = skin_blend(matrices, &work->on->weights[samples[0]]);
        float sum = 0;
        for (uint32_t k = 1; k < STRAIN_SAMPLES; k++) {
            vec3 point = on->positions[samples[k]];
            sum += square(
                v3_distance(skin_point(matrices, &work->on->weights[samples[k]], point), affine_point(&middle, point)));
        }
        worst = sum > most ? matrices : worst;
        most = greater(sum, most);
    }
    return worst;
}

void seat_survey(context *ctx, moving_skin *work)
{
    const skin *on = work->on->skin;
    work->slack = TEMP(ctx, float, padded_to_lanes(on->closed_triangles));
    for (uint32_t axis = 0; axis < 3; axis++)
        work->corners[axis] = TEMP(ctx, float, padded_to_lanes(on->closed_triangles));
    for (uint32_t t = 0; t < on->closed_triangles; t++) {
        const uint32_t *corners = mesh_triangle(&on->mesh, t);
        vec3 a = on->mesh.positions[corners[0]];
        vec3 ab = v3_sub(on->mesh.positions[corners[1]], a), ac = v3_sub(on->mesh.positions[corners[2]], a);
        work->slack[t] = 3 * greater(v3_dot(ab, ab), v3_dot(ac, ac));
        for (uint32_t axis = 0; axis < 3; axis++)
            work->corners[axis][t] = v3_at(a, axis);
    }
}

static skin_patch place_cheeks(context *ctx, const moving_skin *work, const uint32_t *indices, uint32_t count)
{
    const skin *on = work->on->skin;
    uint32_t *outer = TEMP(ctx, uint32_t, count), kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        outer[kept] = indices[i];
        bool is_outer = true;
        for (uint32_t k = 0; k < 3; k++)
            is_outer &= on->marks[mesh_triangle(&on->mesh, indices[i])[k]].zone <= ZONE_LIP;
        kept += is_outer;
    }
    return place_triangles(ctx, work->on, work->gaping, outer, kept);
}

static neighbourhood find_near(context *ctx, const moving_skin *work, const piece *of)
{
    const skin *on = work->on->skin;
    uint32_t *found = TEMP(ctx, uint32_t, on->closed_triangles), count = 0;
    vec3 middle = v3_step(of->base, of->axis, 0.4f * of->length);
    for (uint32_t widening = 1; !count; widening *= 2) {
        float reach = (float)widening * (0.7f * of->length + 2 * (of->width + of->root));
        for (uint32_t first = 0; first < on->closed_triangles; first += LANES) {
            lanes3 from = lanes3_sub(LANES3_LOAD(work->corners, first), lanes3_of(middle));
            uint32_t within =
                lanes_bits(lanes3_dot(from, from) <= 1.5f * reach * reach + lanes_load(work->slack + first));
            for (; within && first + (uint32_t)__builtin_ctz(within) < on->closed_triangles; within &= within - 1)
                found[count++] = first + (uint32_t)__builtin_ctz(within);
        }
    }
    neighbourhood near = {found, place_triangles(ctx, work->on, work->bind, found, count),
                          .least_volume = LEAST_VOLUME};
    for (uint32_t i = 0; i < count && (of->bone != NONE || of->lip != 0); i++)
        near.strain = near.saved.jaws[i] > 0.02f && near.saved.jaws[i] < 0.98f ? work->gaping : near.strain;
    near.strain = of->in_gum ? work->gaping : near.strain; /* which draws the lips back too */
    near.strain = near.strain ? near.strain : find_strain(work, &near.saved, of);
    if (near.strain)
        near.strained = place_triangles(ctx, work->on, near.strain, found, count);
    if (near.strain == work->gaping && of->in_gum)
        near.cheeks = place_cheeks(ctx, work, found, count);
    return near;
}

/* The skin is no further than the nearest centre. */
static float nearest_centre(const skin_patch *near, vec3 point, float lip)
{
    lanes least = lanes_of(1e30f);
    for (uint32_t i = 0; i < near->count; i += LANES) {
        lanes3 from = lanes3_sub(lanes3_of(point), LANES3_LOAD(near->centres, i));
        least =
            lanes_pick(lip * (lanes_load(near->jaws + i) - 0.5f) > 0, least, lanes_min(lanes3_dot(from, from), least));
    }
    return sqrtf(-lanes_most(-least));
}

/* A tusk stands where two lips touch, and belongs only to the one that `lip` names. */
static foothold find_foothold(const skin_patch *near, vec3 point, float lip)
{
    foothold best = {NONE};
    float nearest = 1e15f, squarest = 0, furthest = nearest_centre(near, point, lip);
    for (uint32_t i = 0; i < near->count; i += LANES) {
        lanes3 from = lanes3_sub(lanes3_of(point), LANES3_LOAD(near->centres, i));
        float reach = 1.002f * lesser(nearest, furthest);
        lanes heights = lanes3_dot(from, LANES3_LOAD(near->normals, i)), within = reach + lanes_load(near->radii + i);
        uint32_t passed = lanes_bits((lanes3_dot(from, from) > within * within) | (lanes_abs(heights) > reach) |
                                     (lip * (lanes_load(near->jaws + i) - 0.5f) > 0));
        for (uint32_t left = ~passed & ((1U << lesser_count(LANES, near->count - i)) - 1); left; left &= left - 1) {
            const near_triangle *each = &near->triangles[i + (uint32_t)__builtin_ctz(left)];
            const vec3 *at = each->corners;
            vec3 shares = triangle_nearest(at[0], at[1], at[2], point);
            float distance =
                v3_distance(v3_step(v3_step(v3_scale(at[0], shares.x), at[1], shares.y), at[2], shares.z), point);
            float height = heights[__builtin_ctz(left)];
            /* Of triangles that share the nearest edge, the one that faces the point tells its side. */
            if (distance < 0.999f * nearest || (distance < 1.001f * nearest && fabsf(height) > squarest)) {
                best = (foothold){each->index, shares, height < 0 ? distance : -distance};
                nearest = distance;
                squarest = fabsf(height);
            }
        }
    }
    return best.triangle == NONE ? find_foothold(near, point, 0) : best;
}

static float least_volume(const moving_skin *work, const weights *of)
{
    float least = 1;
    for (uint32_t p = 0; p < work->pose_count && of->shares[1] > 0; p++) {
        affine blend = skin_blend(work->matrices + (size_t)p * work->on->body->bone_count, of);
        least = lesser(least, v3_dot(blend.x, v3_cross(blend.y, blend.z)));
    }
    return least;
}

/* Where the skin's bones part so far that their blend would squash the piece, it leans on the strongest. */
static weights ride_skin(const moving_skin *work, foothold at, float least)
{
    float shares[MOST_BONES] = {0};
    for (uint32_t k = 0; k < 3; k++) {
        const weights *corner = &work->on->weights[mesh_triangle(&work->on->skin->mesh, at.triangle)[k]];
        for (uint32_t i = 0; i < 4; i++)
            shares[corner->bones[i]] += v3_at(at.shares, k) * corner->shares[i];
    }
    weights riding = weights_from_shares(shares, work->on->body->bone_count);
    for (uint32_t round = 0; round < SHARPENINGS && least_volume(work, &riding) < least; round++) {
        for (uint32_t i = 1; i < 4; i++) {
            riding.shares[0] += 0.25f * riding.shares[i];
            riding.shares[i] *= 0.75f;
        }
    }
    return riding;
}

static bool moves_as(const weights *a, const weights *b)
{
    return a->bones[0] == b->bones[0] && a->shares[0] > 0.995f && b->shares[0] > 0.995f;
}

/* How far the point comes toward or through the skin over it, in the worst pose; below 0 while it stays under. */
static float worst_rise(const moving_skin *work, const weights *riding, vec3 point, foothold at)
{
    const mesh *on = &work->on->skin->mesh;
    const uint32_t *corners = mesh_triangle(on, at.triangle);
    const weights *bound = work->on->weights;
    float worst = -at.depth;
    if (moves_as(riding, &bound[corners[0]]) && moves_as(riding, &bound[corners[1]]) &&
        moves_as(riding, &bound[corners[2]]))
        return worst;
    for (uint32_t p = 0; p < work->pose_count; p++) {
        const affine *matrices = work->matrices + (size_t)p * work->on->body->bone_count;
        vec3 moved[3], carried = skin_point(matrices, riding, point);
        for (uint32_t k = 0; k < 3; k++)
            moved[k] = skin_point(matrices, &bound[corners[k]], on->positions[corners[k]]);
        vec3 over = v3_step(v3_step(v3_scale(moved[0], at.shares.x), moved[1], at.shares.y), moved[2], at.shares.z);
        float height = v3_dot(v3_sub(carried, over), v3_unit(triangle_normal(moved[0], moved[1], moved[2])));
        /* Skin that slides far over the point may have left it, whichever way that triangle faces. */
        float slid = v3_length(v3_sub(carried, over)) - 2.5f * fabsf(at.depth);
        worst = greater(worst, greater(height, 0.5f * slid));
    }
    return worst;
}

/* A cheek that is drawn thin, or skin that folds, can bare a root on another side than the nearest. A cheek may even
 * be drawn in through the gum, which then still seems to cover the root. */
static float rise_under_strain(const neighbourhood *near, const weights *riding, vec3 point)
{
    vec3 moved = skin_point(near->strain, riding, point);
    float rise = -find_foothold(&near->strained, moved, 0).depth;
    return near->cheeks.count ? greater(rise, -find_foothold(&near->cheeks, moved, 0).depth) : rise;
}

static void try_seat(const moving_skin *work, const neighbourhood *near, float margin, seat *tried)
{
    const piece *of = &tried->piece;
    vec3 points[MOST_LATHE_POINTS];
    foothold holds[MOST_LATHE_POINTS];
    uint32_t count = lathe_points(of, points);
    float deepest = 0;
    for (uint32_t i = 0; i < count; i++) {
        holds[i] = find_foothold(&near->saved, skin_point(work->bind, &tried->weights, points[i]), 0);
        deepest = greater(deepest, holds[i].depth);
    }
    /* Where a gum overlaps a cheek, a tooth's rim that seems bare may be covered, until the mouth shuts. */
    float rim = near->cheeks.count ? 0.5f : 0.05f;
    *tried = (seat){*of, tried->weights, deepest > 0.05f * of->width ? 0 : of->width, -FAR};
    for (uint32_t i = 0; i < count; i++) {
        bool at_foot = of->profile && i < of->sides,
             is_root = deepest <= 0 ? at_foot : holds[i].depth > ROOT_SHARE * deepest;
        if (!at_foot && !is_root)
            continue;
        float rise = worst_rise(work, &tried->weights, points[i], holds[i]);
        if (is_root && near->strain)
            rise = greater(rise, rise_under_strain(near, &tried->weights, points[i]));
        /* The foot of a piece should be hidden all round, but what matters most is that no deep part comes out. */
        float fault = !is_root ? rim * clamp(rise, 0, of->width) : rise + (at_foot ? margin : 0.3f * margin);
        if (fault <= 0)
            continue;
        tried->fault += fault * (at_foot ? 1 : 1 + holds[i].depth / deepest);
        tried->far_end_in |= !at_foot;
        tried->root_out |= is_root && rise > 0;
        if (rise > tried->rise) {
            tried->rise = rise;
            tried->outward = v3_unit(mesh_normal(&work->on->skin->mesh, holds[i].triangle));
        }
    }
}

static weights ride_at(const moving_skin *work, const neighbourhood *near, const piece *of, vec3 point)
{
    const body *on = work->on->body;
    uint32_t carrier = of->bone;
    /* A lower tusk's place has moved with the jaw that is nearest to it. */
    for (const head *each = on->heads; of->lip < 0 && each < on->heads + on->head_count; each++)
        if (each->jaw != NONE && (carrier == NONE || v3_distance(on->bones[each->jaw].end, point) <
                                                         v3_distance(on->bones[carrier].end, point)))
            carrier = each->jaw;
    point = carrier == NONE ? point : affine_point(&work->bind[carrier], point);
    return ride_skin(work, find_foothold(&near->saved, point, of->lip), near->least_volume);
}

typedef enum mend { DEEPEN, RAISE, PINCH, SINK, RIDE, RIDE_ROOT, SHRINK, SHORTEN, LEAN, MEND_KINDS } mend;

/* False if that mend does not apply. */
static bool apply_mend(const moving_skin *work, const neighbourhood *near, mend which, seat *to)
{
    piece *of = &to->piece;
    /* An eye must stay in its socket, and a piece on the bone that its file names. */
    if ((!of->profile && which != RIDE) ||
        ((of->fixed || of->opener != ROOT_BONE) && (which == RIDE || which == RIDE_ROOT)))
        return false;
    float wanted = greater(to->rise, 0) + 0.3f * of->width * (1 - of->pinch);
    if (which == DEEPEN)
        of->root += lesser(1.3f * wanted, 1.5f * of->width * greater(of->profile->flat, 1));
    else if (which == RAISE)
        of->root *= 0.65f;
    else if (which == PINCH)
        of->pinch = mix(of->pinch, 0.85f, 0.45f);
    else if (which == SINK)
        of->base = v3_step(of->base, to->outward, -lesser(wanted, 0.5f * of->width));
    else if (which == RIDE)
        to->weights = ride_at(work, near, of, of->base);
    else if (which == RIDE_ROOT)
        to->weights = ride_at(work, near, of, v3_step(of->base, of->axis, -of->root));
    else if (which == SHRINK)
        of->width *= 0.8f;
    else if (which == SHORTEN)
        of->length *= 0.75f;
    else
        of->axis = v3_unit(v3_step(of->axis, to->outward, 0.25f));
    of->bend = v3_unit_or(v3_across(of->bend, of->axis), v3_perpendicular(of->axis));
    return which < RIDE || (which == SHRINK ? to->root_out : which < SHORTEN ? to->rise > 0 : to->far_end_in);
}

static seat best_seat(const moving_skin *work, const neighbourhood *near, const piece *of)
{
    seat best = {*of, of->bone != NONE ? weights_of_bone(of->bone) : ride_at(work, near, of, of->base)};
    /* What rides the skin needs room to move in. */
    float margin = of->width * (of->bone == NONE ? 0.12f * (1 - 0.5f * of->pinch) : of->profile ? 0.05f : 0);
    try_seat(work, near, margin, &best);
    for (uint32_t round = 0; round < MENDS && best.fault > 0; round++) {
        seat from = best;
        for (uint32_t which = 0; which < MEND_KINDS && best.fault > 0; which++) {
            seat tried = from;
            if (!apply_mend(work, near, (mend)which, &tried))
                continue;
            try_seat(work, near, margin, &tried);
            best = tried.fault < best.fault ? tried : best;
        }
        if (best.fault > 0.995f * from.fault)
            break;
    }
    return best;
}

static vec3 skin_under(const moving_skin *work, const neighbourhood *near, vec3 point)
{
    const mesh *on = &work->on->skin->mesh;
    foothold at = find_foothold(&near->saved, point, 0);
    vec3 found = {0};
    for (uint32_t k = 0; k < 3; k++)
        found = v3_step(found, on->positions[mesh_triangle(on, at.triangle)[k]], v3_at(at.shares, k));
    return found;
}

/* No root holds in a crease that works open and shut, so the piece steps aside: four ways, ever further. */
static seat seat_aside(const moving_skin *work, const neighbourhood *near, const piece *of, seat stuck)
{
    vec3 from = skin_under(work, near, of->base), ways[] = {of->bend, v3_cross(of->axis, of->bend)};
    for (uint32_t n = 0; n < SHIFTS; n++) {
        uint32_t ring = 1 + n / 4;
        float step = (n & 1 ? -0.7f : 0.7f) * (float)ring * of->width;
        piece moved = *of;
        moved.base = v3_add(of->base, v3_sub(skin_under(work, near, v3_step(from, ways[n >> 1 & 1], step)), from));
        seat tried = best_seat(work, near, &moved);
        if (!tried.root_out && tried.fault < stuck.fault)
            return tried;
    }
    return stuck;
}

/* Skin that creases can hold a piece only if that blends as it does, and is squashed a little more. */
static seat seat_loosely(const moving_skin *work, neighbourhood near, const piece *of, seat stuck)
{
    if (!stuck.root_out || of->bone != NONE || work->on->body->soft)
        return stuck;
    near.least_volume = LEAST_VOLUME_AT_NEED;
    seat tried = best_seat(work, &near, of);
    return tried.fault < stuck.fault ? tried : stuck;
}

/* A clip may go past the range of motion. Only the root, which nobody sees, gives way to it. */
static seat root_for_clips(context *ctx, const moving_skin *work, neighbourhood near, seat best)
{
    /* No clip opens a mouth wider than it gapes. */
    if (!work->pose_count || !best.piece.profile || near.strain == work->gaping)
        return best;
    near.strain = find_strain(work, &near.saved, &best.piece);
    if (near.strain)
        near.strained = place_triangles(ctx, work->on, near.strain, near.indices, near.saved.count);
    try_seat(work, &near, 0, &best);
    for (uint32_t round = 0; round < MENDS && best.root_out; round++) {
        seat from = best;
        for (uint32_t which = DEEPEN; which <= PINCH; which++) {
            seat tried = from;
            apply_mend(work, &near, (mend)which, &tried);
            try_seat(work, &near, 0, &tried);
            best = tried.fault < best.fault ? tried : best;
        }
        if (best.fault > 0.995f * from.fault)
            break;
    }
    return best;
}

weights seat_piece(context *ctx, const moving_skin *work, const moving_skin *in_clips, piece *of)
{
    neighbourhood near = find_near(ctx, work, of);
    seat best = best_seat(work, &near, of);
    /* A back tooth may have too little jaw under it for any root; it starts again smaller, and further along. */
    piece smaller = *of;
    bool is_tooth = of->profile && of->bone != NONE && near.strain == work->gaping && !of->fixed;
    for (uint32_t round = 0; is_tooth && round < RESTARTS && best.fault > 0.1f * of->width; round++) {
        smaller.base = v3_step(smaller.base, smaller.axis, 0.15f * smaller.root);
        smaller.width *= 0.75f;
        smaller.length *= 0.85f;
        smaller.root *= 0.6f;
        seat tried = best_seat(work, &near, &smaller);
        best = tried.fault < best.fault ? tried : best;
    }
    if (best.root_out && of->profile && of->bone == NONE && of->lip == 0 && near.strain != work->gaping)
        best = seat_aside(work, &near, of, best);
    best = seat_loosely(work, near, of, best);
    /* By the range of motion alone, so that no clip decides which pieces there are. */
    bool holds = !best.root_out || best.rise <= best.piece.width || !of->profile || of->fixed;
    *of = holds ? root_for_clips(ctx, in_clips, near, best).piece : best.piece;
    of->sides = holds ? of->sides : 0;
    return best.weights;
}
