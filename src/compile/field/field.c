#include "base/jobs.h"
#include "base/sort.h"
#include "compile/field/program.h"

enum { GROUP = 32, GROUPS_A_JOB = 32, RAY_POINTS = 16, LONGEST_RAY = 256 };
static const float LEAST_BLEND = 1e-6f;

static step step_of(const shape *from, uint32_t index)
{
    float blend = greater(from->blend, LEAST_BLEND);
    step made = {.kind = from->relief != 0 ? STEP_RELIEF
                         : from->carve     ? STEP_CARVE
                                           : STEP_ADD,
                 .box = from->rounding > 0,
                 .frame = from->frame,
                 .radii = v3_sub(from->radii, v3(from->rounding, from->rounding, from->rounding)),
                 .inverse_radii = v3(1 / from->radii.x, 1 / from->radii.y, 1 / from->radii.z),
                 .length = from->length,
                 .growth = from->taper - 1,
                 .rounding = from->rounding,
                 .blend = blend,
                 .inverse_blend = 1 / blend,
                 .height = from->relief,
                 .owner = (float)index};
    if (from->length > 0) {
        /* On a cone, the nearest of the swept balls is not the one level with the point. */
        float rise = clamp(made.growth * from->radii.y / from->length, -0.9f, 0.9f);
        made.slope = rise / sqrtf(1 - rise * rise) * 2 * from->radii.y / (from->radii.x + from->radii.z);
        made.inverse_length = 1 / from->length;
    }
    return made;
}

/* A shape changes the skin as far out as its own blend reaches, and a little through the blends after it. */
static void add_bound(field *to, const shape *from, float further)
{
    vec3 radii = v3_scale(from->radii, greater(from->taper, 1));
    float rounding = from->rounding > 0 ? from->rounding : v3_least(radii);
    vec3 half = v3(radii.x - rounding, radii.y - rounding + from->length / 2, radii.z - rounding);
    const vec3 columns[] = {v3_mix(from->frame.origin, shape_end(from), 0.5f), from->frame.x, from->frame.y,
                            from->frame.z, half};
#pragma GCC unroll 15
    for (uint32_t i = 0; i < BOUND_ROUNDING; i++)
        to->bounds[i][to->shape_count] = v3_at(columns[i / 3], i % 3);
    to->bounds[BOUND_ROUNDING][to->shape_count] = rounding + from->blend + further;
}

static void compile_part(field *to, const shapes *from, uint32_t index, uint32_t outer_open, bool with_children);

static void compile_children(field *to, const shapes *from, uint32_t index, uint32_t open, bool after_sole)
{
    for (uint32_t child = index + 1; child < from->parts.count; child++)
        if (from->parts.items[child].parent == index && from->parts.items[child].escapes_sole == after_sole)
            compile_part(to, from, child, open, true);
}

static void compile_part(field *to, const shapes *from, uint32_t index, uint32_t outer_open, bool with_children)
{
    const part *own = &from->parts.items[index];
    uint32_t open = to->step_count++;
    to->steps[open].kind = STEP_OPEN;
    to->open_parents[open] = (uint16_t)outer_open;
    for (uint32_t i = to->first_shapes[index]; i != NONE; i = to->next_shapes[i]) {
        const shape *each = &from->all.items[i];
        add_bound(to, each, each->relief != 0 ? 0 : greater(own->blend, 0.3f * v3_least(each->radii)) + to->gap);
        to->shape_parts[to->shape_count] = (uint16_t)open;
        to->shape_steps[to->shape_count++] = (uint16_t)to->step_count;
        to->steps[to->step_count++] = step_of(each, i);
    }
    if (with_children)
        compile_children(to, from, index, open, false);
    to->open_soles[open] = (uint16_t)(own->sole > -FAR ? to->step_count : open);
    float sole_blend = greater(own->sole_blend, LEAST_BLEND);
    if (own->sole > -FAR)
        to->steps[to->step_count++] =
            (step){.kind = STEP_SOLE, .height = own->sole, .blend = sole_blend, .inverse_blend = 1 / sole_blend};
    if (with_children)
        compile_children(to, from, index, open, true);
    to->open_joins[open] = (uint16_t)(open ? to->step_count : open);
    if (open)
        to->steps[to->step_count++] = (step){.kind = STEP_JOIN,
                                             .frame.origin = own->socket,
                                             .reach = own->reach,
                                             .height = own->escapes_sole ? own->sole : -FAR,
                                             .blend = greater(own->blend, LEAST_BLEND)};
}

static field *compile(context *ctx, arena *in, const shapes *from, uint32_t only_part, float gap)
{
    uint32_t most_steps = from->all.count + 3 * from->parts.count;
    field *made = arena_take(ctx, in, 1, sizeof *made);
    *made = (field){.steps = arena_take(ctx, in, most_steps, sizeof(step)),
                    .shape_steps = arena_take(ctx, in, from->all.count, sizeof(uint16_t)),
                    .shape_parts = arena_take(ctx, in, from->all.count, sizeof(uint16_t)),
                    .open_parents = arena_take(ctx, in, most_steps, sizeof(uint16_t)),
                    .open_soles = arena_take(ctx, in, most_steps, sizeof(uint16_t)),
                    .open_joins = arena_take(ctx, in, most_steps, sizeof(uint16_t)),
                    .first_shapes = arena_take(ctx, in, from->parts.count, sizeof(uint32_t)),
                    .next_shapes = arena_take(ctx, in, from->all.count, sizeof(uint32_t)),
                    .gap = gap,
                    .run = CHOOSE_KERNEL(ctx, field_run)};
    for (uint32_t i = 0; i < BOUND_ROWS; i++)
        made->bounds[i] = arena_take(ctx, in, padded_to_lanes(from->all.count), sizeof(float));
    for (uint32_t i = 0; i < from->parts.count; i++)
        made->first_shapes[i] = NONE;
    for (uint32_t i = from->all.count; i-- > 0;) {
        made->next_shapes[i] = made->first_shapes[from->all.items[i].part];
        made->first_shapes[from->all.items[i].part] = i;
    }
    compile_part(made, from, only_part == NONE ? 0 : only_part, 0, only_part == NONE);
    return made;
}

field *field_compile(context *ctx, const shapes *from, uint32_t only_part, float gap)
{
    return compile(ctx, &ctx->kept, from, only_part, gap);
}

field *field_compile_in_scratch(context *ctx, const shapes *from, uint32_t only_part, float gap)
{
    return compile(ctx, &ctx->scratch, from, only_part, gap);
}

void field_measure(const field *of, field_batch *batch, vec3 centre, float radius)
{
    of->run(of, batch, centre, radius, false);
}
void field_probe(const field *of, field_batch *batch, vec3 centre, float radius)
{
    of->run(of, batch, centre, radius, true);
}

static void set_point(field_batch *batch, uint32_t index, vec3 point)
{
    batch->position[0][index] = point.x;
    batch->position[1][index] = point.y;
    batch->position[2][index] = point.z;
}

static field_sample sample_at(const field_batch *batch, uint32_t i)
{
    return (field_sample){batch->distance[i], batch->crease[i],
                          v3(batch->normal[0][i], batch->normal[1][i], batch->normal[2][i]),
                          batch->owner[i] < 0 ? NONE : (uint32_t)batch->owner[i]};
}

bool field_may_cross(const field *of, vec3 centre, float radius, bool *inside)
{
    /* Eight samples, each answering for its own corner of the cube in the sphere, with a margin because the
     * field only approximates a distance. */
    const float reach = 0.5f * radius * 1.3f, offset = 0.2887f * radius;
    field_batch batch;
    batch.count = 8;
    for (uint32_t i = 0; i < batch.count; i++)
        set_point(&batch, i,
                  v3_add(centre, v3(i & 1 ? offset : -offset, i & 2 ? offset : -offset, i & 4 ? offset : -offset)));
    field_measure(of, &batch, centre, radius);
    *inside = batch.distance[0] < 0;
    for (uint32_t i = 0; i < batch.count; i++)
        if ((*inside ? -batch.distance[i] : batch.distance[i]) < reach)
            return true;
    return false;
}

field_sample field_probe_near(const field *of, vec3 point, float reach)
{
    field_batch batch;
    batch.count = 1;
    set_point(&batch, 0, point);
    field_probe(of, &batch, point, reach);
    return sample_at(&batch, 0);
}

typedef struct probing {
    const field *of;
    const vec3 *points;
    const uint32_t *order;
    uint32_t count;
    float reach;
    field_sample *out;
} probing;

static void probe_groups(context *worker, void *data, uint32_t index)
{
    const probing *work = data;
    field_batch *batch = TEMP(worker, field_batch, 1);
    uint32_t end = lesser_count(work->count, (index + 1) * GROUP * GROUPS_A_JOB);
    for (uint32_t first = index * GROUP * GROUPS_A_JOB; first < end; first += GROUP) {
        context_heed_cancel(worker);
        bounds box = NO_BOUNDS;
        batch->count = lesser_count(GROUP, end - first);
        for (uint32_t i = 0; i < batch->count; i++) {
            set_point(batch, i, work->points[work->order[first + i]]);
            box = bounds_with(box, work->points[work->order[first + i]]);
        }
        field_probe(work->of, batch, bounds_middle(box), v3_length(bounds_size(box)) / 2 + work->reach);
        for (uint32_t i = 0; i < batch->count; i++)
            work->out[work->order[first + i]] = sample_at(batch, i);
    }
}

/* Spreads eight bits over every third place, for an order in which neighbours in space stay together. */
static uint32_t spread_bits(float value)
{
    uint32_t bits = (uint32_t)clamp(value, 0, 255);
    bits = (bits | bits << 8) & 0x00f00fU;
    bits = (bits | bits << 4) & 0x0c30c3U;
    return (bits | bits << 2) & 0x249249U;
}

void field_probe_points(context *ctx, const field *of, const vec3 *points, uint32_t count, float reach,
                        field_sample *out)
{
    scratch_mark mark = scratch_begin(ctx);
    bounds box = bounds_of(points, count);
    float *keys = TEMP(ctx, float, count), scale = 255 / greater(v3_most(bounds_size(box)), 1e-9f);
    for (uint32_t i = 0; i < count; i++) {
        vec3 cell = v3_scale(v3_sub(points[i], box.low), scale);
        keys[i] = (float)(spread_bits(cell.x) | spread_bits(cell.y) << 1 | spread_bits(cell.z) << 2);
    }
    probing work = {of, points, sort_order(ctx, keys, count), count, reach, out};
    jobs_run(ctx, (count + GROUP * GROUPS_A_JOB - 1) / (GROUP * GROUPS_A_JOB), probe_groups, &work);
    scratch_rewind(ctx, mark);
}

/* The first of RAY_POINTS even samples from `start` that is outside, or RAY_POINTS. */
static uint32_t first_outside(const field *of, field_batch *batch, vec3 start, vec3 stride)
{
    batch->count = RAY_POINTS;
    for (uint32_t i = 0; i < RAY_POINTS; i++)
        set_point(batch, i, v3_step(start, stride, (float)i));
    field_measure(of, batch, v3_step(start, stride, RAY_POINTS / 2.0f), v3_length(stride) * RAY_POINTS / 2);
    uint32_t first = 0;
    while (first < RAY_POINTS && batch->distance[first] < 0)
        first++;
    return first;
}

float field_exit(const field *of, vec3 from, vec3 direction, float step_length)
{
    field_batch batch;
    float inside = 0;
    for (uint32_t round = 0, refined = 0; round < LONGEST_RAY && refined < 3; round++) {
        uint32_t first = first_outside(of, &batch, v3_step(from, direction, inside), v3_scale(direction, step_length));
        if (!first)
            return round ? inside : -1;
        inside += (float)(first - 1) * step_length;
        if (first < RAY_POINTS || refined) {
            step_length /= RAY_POINTS - 1;
            refined++;
        }
    }
    return inside;
}
