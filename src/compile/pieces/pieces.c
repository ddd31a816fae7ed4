#include "compile/pieces/pieces.h"

#include "anim/face.h"
#include "base/jobs.h"
#include "base/text.h"
#include "compile/model/take.h"
#include "compile/pieces/lathe.h"
#include "compile/pieces/seat.h"

enum { MOST_POSES = 600 };
static const float MOST_SHARE = 0.3f; /* of the budget, before pieces lose sides */
/* A piece that keeps less of its length or its root's width than this is worth a warning. */
static const float LEAST_LENGTH = 0.7f, LEAST_WIDTH = 1.0f / 3;

/* Teeth are seen from closer than spikes are. */
static bool is_on_face(const body *on, const piece *of)
{
    return of->profile && (of->lip != 0 || (of->bone != NONE && (on->bones[of->bone].kind == BONE_HEAD ||
                                                                 on->bones[of->bone].kind == BONE_JAW)));
}

uint32_t pieces_allot(piece_list *list, const body *on, uint32_t budget)
{
    uint32_t triangles = 0;
    for (int step = 10; step > 0; step--) {
        triangles = 0;
        for (uint32_t i = 0; i < list->count; i++) {
            piece *each = &list->items[i];
            bool near = is_on_face(on, each);
            /* With four sides a blunt tooth is a box, but a flat one is a blade. A beam that forks or coils is long. */
            bool blade = each->in_gum && each->profile->flat < 0.5f,
                 showy = each->profile && (each->profile->tines.from.name || each->profile->spiral != 0);
            float fewest = step <= 4 ? 3.0f : showy && step > 6 ? 6.0f : near && !blade && step > 8 ? 5.0f : 4.0f;
            float sides = (near ? 0.095f : 0.06f) * (float)step * sqrtf((float)budget * each->width / on->size);
            each->sides = (uint32_t)(each->profile ? clamp(roundf(sides), fewest, blade ? 4 : MOST_SIDES)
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
    moving_skin in_range, in_clips;
} seating;

static void seat_one(context *worker, void *data, uint32_t index)
{
    const seating *work = data;
    work->runs[index].weights = seat_piece(worker, &work->in_range, &work->in_clips, &work->pieces[index]);
}

static const affine *with_jaws(context *ctx, const body *on, bool wide)
{
    pose opened = pose_make(ctx, on);
    affine *matrices = TEMP(ctx, affine, on->bone_count);
    for (const head *each = on->heads; each < on->heads + on->head_count; each++)
        if (each->jaw != NONE)
            opened.turns[each->jaw] = pose_jaw_turn(on, each, wide ? 1 : head_bound_jaw(each));
    if (wide)
        face_add(on, &opened, NONE, (float[FACE_VALUES]){[FACE_UPPER_LIP] = 1, [FACE_LOWER_LIP] = 1});
    pose_turn_helpers(on, &opened, NONE);
    pose_skin(on, &opened, matrices);
    return matrices;
}

static void gather_range(context *ctx, moving_skin *work, const take *range)
{
    const body *on = work->on->body;
    affine *matrices = TEMP(ctx, affine, (size_t)range->frame_count * on->bone_count);
    for (uint32_t f = 0; f < range->frame_count; f++)
        pose_skin(on, &range->frames[f], matrices + (size_t)f * on->bone_count);
    work->matrices = matrices;
    work->pose_count = range->frame_count;
    work->bind = with_jaws(ctx, on, false);
    work->gaping = with_jaws(ctx, on, true);
}

/* Neighbouring frames differ little, so a long set is sampled; the checks still see every frame. */
static void gather_clips(context *ctx, moving_skin *work, const take *takes, uint32_t take_count)
{
    const body *on = work->on->body;
    uint32_t frames = 0;
    for (uint32_t t = 0; t < take_count; t++)
        frames += takes[t].frame_count;
    affine *matrices = TEMP(ctx, affine, ((size_t)lesser_count(frames / 2, MOST_POSES) + take_count) * on->bone_count);
    work->pose_count = 0;
    for (uint32_t t = 0; t < take_count; t++) {
        uint32_t stride = 2 + (frames < MOST_POSES ? 0 : takes[t].frame_count * take_count / MOST_POSES);
        for (uint32_t f = (takes[t].frame_count - 1) % stride; f < takes[t].frame_count; f += stride)
            pose_skin(on, &takes[t].frames[f], matrices + (size_t)work->pose_count++ * on->bone_count);
    }
    work->matrices = matrices;
}

static float length_kept(const piece *asked, const piece *seated)
{
    return (seated->length + lesser(v3_dot(v3_sub(seated->base, asked->base), asked->axis), 0)) / asked->length;
}

static float width_kept(const piece *asked, const piece *seated)
{
    /* A tooth's root is hidden in its gum. */
    bool hidden = asked->bone != NONE && asked->digit == ROOT_BONE && !asked->fixed;
    return seated->width / asked->width * (hidden ? 1 : (1 - seated->pinch) / (1 - asked->pinch));
}

/* Below 1 if it lost too much. Nobody can mend what a built-in asks for. */
static float share_kept(const piece *asked, const piece *seated)
{
    if (!asked->profile || place_is_built_in(asked->at))
        return 1;
    if (!seated->sides)
        return -1;
    return lesser(length_kept(asked, seated) / LEAST_LENGTH, width_kept(asked, seated) / LEAST_WIDTH);
}

static bool written_together(const piece *a, const piece *b)
{
    return a->at.line == b->at.line && a->at.column == b->at.column && text_equal(a->at.file, b->at.file);
}

/* Once for each entry of the file, naming its worst piece. */
static void warn_of_reshaping(context *ctx, const piece_list *asked, const piece *seated)
{
    bool *told = TEMP(ctx, bool, asked->count);
    for (uint32_t first = 0; first < asked->count; first++) {
        if (told[first] || share_kept(&asked->items[first], &seated[first]) >= 1)
            continue;
        uint32_t worst = first, count = 0;
        for (uint32_t i = first; i < asked->count; i++) {
            float kept = share_kept(&asked->items[i], &seated[i]);
            if (kept >= 1 || !written_together(&seated[i], &seated[first]))
                continue;
            told[i] = true;
            count++;
            worst = kept < share_kept(&asked->items[worst], &seated[worst]) ? i : worst;
        }
        /* Nobody sees the hindmost tooth on each side. */
        if (seated[worst].in_gum && count <= 2)
            continue;
        const char *fate =
            seated[worst].sides
                ? text_format(ctx, "was cut to %.0f %% of its length and %.0f %% of its root's width to stay rooted",
                              (double)(100 * length_kept(&asked->items[worst], &seated[worst])),
                              (double)(100 * width_kept(&asked->items[worst], &seated[worst])))
                : "is left out, as no root would hold it";
        report(ctx, SINEW_SEVERITY_WARNING, seated[worst].at, "piece.reshaped",
               "%s %s%s; make it smaller, or move it to thicker flesh and away from joints", seated[worst].name, fate,
               count > 1 ? text_format(ctx, ", and %u more were cut too", count - 1) : "");
    }
}

piece_meshes pieces_make(context *ctx, const piece_list *list, const bound_skin *on, const take *range,
                         const take *takes, uint32_t take_count)
{
    scratch_mark mark = scratch_begin(ctx);
    seating work = {CLONE(ctx, piece, list->items, list->count), NEW(ctx, piece_run, list->count), {on}};
    gather_range(ctx, &work.in_range, range);
    seat_survey(ctx, &work.in_range);
    work.in_clips = work.in_range;
    gather_clips(ctx, &work.in_clips, takes, take_count);
    jobs_run(ctx, list->count, seat_one, &work);
    warn_of_reshaping(ctx, list, work.pieces);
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
        if (!each->sides)
            continue;
        made.runs[i] = (piece_run){made.mesh.vertex_count, lathe_vertex_count(each), made.mesh.triangle_count,
                                   lathe_triangle_count(each), made.runs[i].weights};
        lathe_add(&made, each);
    }
    scratch_rewind(ctx, mark);
    return made;
}

static void remove_run(piece_meshes *from, uint32_t index)
{
    const piece_run gone = from->runs[index];
    mesh *whole = &from->mesh;
    whole->vertex_count -= gone.vertex_count;
    whole->triangle_count -= gone.triangle_count;
    for (uint32_t v = gone.first_vertex; v < whole->vertex_count; v++) {
        whole->positions[v] = whole->positions[v + gone.vertex_count];
        from->normals[v] = from->normals[v + gone.vertex_count];
        from->swatch_places[v] = from->swatch_places[v + gone.vertex_count];
    }
    for (uint32_t i = 3 * gone.first_triangle; i < 3 * whole->triangle_count; i++)
        whole->corners[i] = whole->corners[i + 3 * gone.triangle_count] - gone.vertex_count;
    from->runs[index] = (piece_run){.weights = gone.weights};
    for (piece_run *later = from->runs + index; later < from->runs + from->run_count; later++) {
        later->first_vertex -= later->vertex_count ? gone.vertex_count : 0;
        later->first_triangle -= later->vertex_count ? gone.triangle_count : 0;
    }
}

uint32_t pieces_leave_out(context *ctx, const piece_list *list, const bool *marked, piece_meshes *from)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const piece *each = &list->items[i];
        if (!marked[i] || !each->profile || each->fixed)
            continue;
        remove_run(from, i);
        count++;
        report(ctx, SINEW_SEVERITY_WARNING, each->at, "piece.reshaped",
               "%s is left out, as a clip would bare its root or bend it; make it smaller, or move it to thicker flesh "
               "and away "
               "from joints",
               each->name);
    }
    return count;
}
