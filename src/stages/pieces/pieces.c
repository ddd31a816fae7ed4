#include "stages/pieces/pieces.h"

#include "base/jobs.h"
#include "geom/adjacency.h"
#include "pose/skinning.h"
#include "stages/pieces/lathe.h"

enum { DEEPENINGS = 6, SHARPENINGS = 8, MOST_POSES = 600 };
static const float MOST_SHARE = 0.3f;    /* of the budget, before pieces lose sides */
static const float LEAST_VOLUME = 0.76f; /* blending two turns squashes two axes alike: this is 13 % on each */

uint32_t pieces_allot(piece_list *list, const body *on, uint32_t budget)
{
    uint32_t triangles = 0;
    for (int step = 10; step > 0; step--) {
        triangles = 0;
        for (uint32_t i = 0; i < list->count; i++) {
            piece *each = &list->items[i];
            float sides = 0.06f * (float)step * sqrtf((float)budget * each->width / on->size);
            each->sides = (uint32_t)(each->profile ? clamp(roundf(sides), step > 4 ? 4 : 3, MOST_SIDES)
                                                   : clamp(roundf(1.5f * sides), 6, MOST_SIDES));
            triangles += lathe_triangle_count(each);
        }
        if ((float)triangles <= MOST_SHARE * (float)budget)
            break;
    }
    return triangles;
}

typedef struct seating {
    piece *pieces;
    piece_run *runs;
    const bound_skin *on;
    const affine *matrices; /* bone_count for each pose */
    uint32_t pose_count;
} seating;

typedef struct foothold {
    uint32_t triangle;
    vec3 shares;
    float distance;
} foothold;

typedef struct neighbourhood {
    uint32_t *triangles, count;
} neighbourhood;

/* A tusk stands where two lips touch, and belongs to only one of them. */
static neighbourhood find_near(context *ctx, const skin *on, const piece *of)
{
    neighbourhood near = {TEMP(ctx, uint32_t, on->closed_triangles), 0};
    for (float reach = 2 * (of->width + of->root); !near.count; reach *= 2) {
        for (uint32_t t = 0; t < on->closed_triangles; t++) {
            const uint32_t *corners = mesh_triangle(&on->mesh, t);
            vec3 a = on->mesh.positions[corners[0]], from = v3_sub(a, of->base);
            vec3 ab = v3_sub(on->mesh.positions[corners[1]], a), ac = v3_sub(on->mesh.positions[corners[2]], a);
            if (v3_dot(from, from) > 2 * (reach * reach + greater(v3_dot(ab, ab), v3_dot(ac, ac))))
                continue;
            float jaw = on->marks[corners[0]].jaw + on->marks[corners[1]].jaw + on->marks[corners[2]].jaw;
            if (of->lip * (jaw - 1.5f) <= 0 || reach > 8 * (of->width + of->root))
                near.triangles[near.count++] = t;
        }
    }
    return near;
}

static foothold find_foothold(const mesh *on, const neighbourhood *near, vec3 point)
{
    foothold best = {.distance = FAR};
    for (uint32_t i = 0; i < near->count; i++) {
        const uint32_t *corners = mesh_triangle(on, near->triangles[i]);
        vec3 a = on->positions[corners[0]], b = on->positions[corners[1]], c = on->positions[corners[2]],
             shares = triangle_nearest(a, b, c, point);
        float distance = v3_distance(v3_step(v3_step(v3_scale(a, shares.x), b, shares.y), c, shares.z), point);
        if (distance < best.distance)
            best = (foothold){near->triangles[i], shares, distance};
    }
    return best;
}

static float least_volume(const seating *work, const weights *of)
{
    float least = 1;
    for (uint32_t p = 0; p < work->pose_count && of->shares[1] > 0; p++) {
        affine blend = skinning_blend(work->matrices + (size_t)p * work->on->body->bone_count, of);
        least = lesser(least, v3_dot(blend.x, v3_cross(blend.y, blend.z)));
    }
    return least;
}

/* Where the skin's bones part so far that their blend would squash the piece, it leans on the strongest. */
static weights ride_skin(const seating *work, foothold at)
{
    float shares[MOST_BONES] = {0};
    for (uint32_t k = 0; k < 3; k++) {
        const weights *corner = &work->on->weights[mesh_triangle(&work->on->skin->mesh, at.triangle)[k]];
        for (uint32_t i = 0; i < 4; i++)
            shares[corner->bones[i]] += v3_at(at.shares, k) * corner->shares[i];
    }
    weights riding = weights_from_shares(shares, work->on->body->bone_count);
    for (uint32_t round = 0; round < SHARPENINGS && least_volume(work, &riding) < LEAST_VOLUME; round++) {
        for (uint32_t i = 1; i < 4; i++) {
            riding.shares[0] += 0.25f * riding.shares[i];
            riding.shares[i] *= 0.75f;
        }
    }
    return riding;
}

/* How far the point comes toward or through the skin over it, in the worst pose; below 0 while it stays under. */
static float worst_rise(const seating *work, const weights *riding, vec3 point, foothold at)
{
    const mesh *on = &work->on->skin->mesh;
    const uint32_t *corners = mesh_triangle(on, at.triangle);
    float worst = v3_dot(v3_sub(point, on->positions[corners[0]]), v3_unit(mesh_normal(on, at.triangle)));
    for (uint32_t p = 0; p < work->pose_count; p++) {
        const affine *matrices = work->matrices + (size_t)p * work->on->body->bone_count;
        vec3 posed_corners[3];
        for (uint32_t k = 0; k < 3; k++)
            posed_corners[k] = skinning_point(matrices, &work->on->weights[corners[k]], on->positions[corners[k]]);
        vec3 normal = v3_unit(triangle_normal(posed_corners[0], posed_corners[1], posed_corners[2]));
        worst = greater(worst, v3_dot(v3_sub(skinning_point(matrices, riding, point), posed_corners[0]), normal));
    }
    return worst;
}

static void seat_piece(context *worker, void *data, uint32_t index)
{
    const seating *work = data;
    piece *each = &work->pieces[index];
    weights *riding = &work->runs[index].weights;
    *riding = weights_of_bone(each->bone);
    if (each->bone != NONE)
        return;
    const mesh *on = &work->on->skin->mesh;
    neighbourhood near = find_near(worker, work->on->skin, each);
    *riding = ride_skin(work, find_foothold(on, &near, each->base));
    /* A claw's root is the middle of its digit already. */
    if (each->digit != ROOT_BONE)
        return;
    float margin = 0.25f * each->width, best_root = each->root, best = FAR;
    for (uint32_t round = 0; round < DEEPENINGS && best > -margin; round++) {
        float rise = -FAR;
        for (uint32_t side = 0; side < each->sides; side++) {
            vec3 point = lathe_root_point(each, side);
            rise = greater(rise, worst_rise(work, riding, point, find_foothold(on, &near, point)));
        }
        /* In a thin part, going deeper soon comes out on the far side. */
        if (rise >= best)
            break;
        best = rise;
        best_root = each->root;
        each->root += 1.3f * (rise + margin) + 0.1f * margin;
    }
    each->root = best_root;
}

/* Neighbouring frames differ little, so a long set is sampled; the checks still see every frame. */
static void gather_poses(context *ctx, seating *work, const take *takes, uint32_t take_count)
{
    const body *on = work->on->body;
    uint32_t frames = 0;
    for (uint32_t t = 0; t < take_count; t++)
        frames += takes[t].frame_count;
    uint32_t stride = 3 + frames / MOST_POSES;
    affine *matrices = TEMP(ctx, affine, ((size_t)frames / stride + take_count) * on->bone_count);
    for (uint32_t t = 0; t < take_count; t++)
        for (uint32_t f = (takes[t].frame_count - 1) % stride; f < takes[t].frame_count; f += stride)
            skinning_of_pose(on, &takes[t].frames[f], matrices + (size_t)work->pose_count++ * on->bone_count);
    work->matrices = matrices;
}

piece_meshes pieces_make(context *ctx, const piece_list *list, const bound_skin *on, const take *takes,
                         uint32_t take_count)
{
    scratch_mark mark = scratch_begin(ctx);
    seating work = {CLONE(ctx, piece, list->items, list->count), NEW(ctx, piece_run, list->count), on};
    gather_poses(ctx, &work, takes, take_count);
    jobs_run(ctx, list->count, seat_piece, &work);
    size_t vertices = 0, triangles = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        vertices += lathe_vertex_count(&list->items[i]);
        triangles += lathe_triangle_count(&list->items[i]);
    }
    piece_meshes made = {{NEW(ctx, vec3, vertices), NEW(ctx, uint32_t, 3 * triangles)},
                         NEW(ctx, vec3, vertices),
                         NEW(ctx, vec2, vertices),
                         work.runs,
                         list->count};
    for (uint32_t i = 0; i < list->count; i++) {
        const piece *each = &work.pieces[i];
        made.runs[i] = (piece_run){made.mesh.vertex_count, lathe_vertex_count(each), made.mesh.triangle_count,
                                   lathe_triangle_count(each), made.runs[i].weights};
        lathe_add(&made, each);
    }
    scratch_rewind(ctx, mark);
    return made;
}
