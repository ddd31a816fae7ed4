/* Tips are the peaks of the distance from the body's core. Each is joined to the root by the way that keeps to the
 * thickest flesh, which is the middle of a limb, and which shuns the places where two parts only touch. */
#include "compile/autorig/thinning.h"

#include "base/sort.h"

enum { SMOOTHINGS = 3 };
static const float CORE = 0.55f; /* of the root's depth: flesh as deep as this, on the midline, is trunk or head */
static const float LEAST_CLEAR = 2.5f;  /* cells: a lower peak may be the grid's own roughness */
static const float MIDLINE_TOLL = 0.6f; /* so that ways through a broad trunk meet in its middle */
/* In a ball's radii: where a way joins it, how far off the next is, and how far it accounts for thick flesh. */
static const float JOINS = 0.5f, SPACING = 0.4f, COVERS = 1.6f, LEAST_SPACING = 1.7f;
static const float FILLER_DEPTH = 2.4f; /* cells: thinner flesh that leads to no tip is a web or a rim */

typedef struct thinner {
    context *ctx;
    const flesh *body;
    medial_tree made;
    routes thick;
    uint32_t *joins; /* for each cell, the ball that a way through it ends at, or NONE */
    bool *covered;
    uint32_t *path;
} thinner;

static uint32_t find_root(const flesh *body)
{
    uint32_t root = 0;
    for (uint32_t i = 0; i < body->count; i++)
        if (body->depth[i] - fabsf(body->at[i].x) / 2 > body->depth[root] - fabsf(body->at[root].x) / 2)
            root = i;
    return root;
}

static routes thick_routes(context *ctx, const flesh *body, uint32_t root)
{
    routes made = routes_open(ctx, body);
    float *tolls = TEMP_UNSET(ctx, float, body->count);
    for (uint32_t i = 0; i < body->count; i++) {
        float thinness = 1 / (body->depth[i] + 0.5f);
        tolls[i] = thinness * thinness * thinness * (fabsf(body->at[i].x) <= 0.5f ? MIDLINE_TOLL : 1);
    }
    made.cost[root] = 0;
    routes_spread(ctx, body, tolls, &made);
    return made;
}

static routes core_routes(context *ctx, const flesh *body, uint32_t root)
{
    routes made = routes_open(ctx, body);
    for (uint32_t i = 0; i < body->count; i++)
        if (i == root || (body->depth[i] > CORE * body->depth[root] && fabsf(body->at[i].x) < body->depth[i] / 2))
            made.cost[i] = -body->depth[i];
    routes_spread(ctx, body, NULL, &made);
    return made;
}

/* Lowers a level from the highest cell down. Each peak stands clear until its island meets a higher one's. */
static float *find_clearances(context *ctx, const flesh *body, const routes *from_core)
{
    float *clear = TEMP(ctx, float, body->count);
    uint32_t *islands = TEMP_UNSET(ctx, uint32_t, body->count), *ranks = TEMP(ctx, uint32_t, body->count);
    for (uint32_t rank = body->count; rank--;) {
        uint32_t cell = from_core->order[rank];
        islands[cell] = cell;
        ranks[cell] = rank + 1;
        clear[cell] = from_core->cost[cell];
        for (uint32_t step = 0, own = cell; step < COUNT_OF(body->steps.offsets); step++) {
            uint32_t other = flesh_neighbour(body, cell, step);
            if (other == NONE || !ranks[other] || (other = set_of(islands, other)) == own)
                continue;
            uint32_t lower = ranks[other] < ranks[own] ? other : own;
            own = islands[lower] = lower == own ? other : own;
            clear[lower] = from_core->cost[lower] - greater(from_core->cost[cell], 0);
        }
        context_heed_cancel_at(ctx, rank);
    }
    return clear;
}

static void claim_cells(const thinner *t, uint32_t index)
{
    const medial_ball *balls = t->made.balls.items, *own = balls + index;
    float covers = COVERS * own->radius + 1, joins = JOINS * own->radius + 1;
    int reach = (int)covers;
    for (int z = -reach; z <= reach; z++)
        for (int y = -reach; y <= reach; y++)
            for (int x = -reach; x <= reach; x++) {
                vec3 offset = v3((float)x, (float)y, (float)z), at = v3_add(own->at, offset);
                float away = v3_length(offset);
                uint32_t cell = away <= covers ? flesh_cell(t->body, at) : NONE;
                if (cell == NONE)
                    continue;
                /* What lies across a gap is near, but is not this ball's. */
                t->covered[cell] |= away + t->body->depth[cell] / 2 <= covers;
                if (away <= joins && (t->joins[cell] == NONE || away < v3_distance(balls[t->joins[cell]].at, at)))
                    t->joins[cell] = index;
            }
}

static uint32_t add_ball(thinner *t, uint32_t cell, uint32_t parent)
{
    *PUSH(t->ctx, t->made.balls) = (medial_ball){t->body->at[cell], t->body->depth[cell], parent};
    claim_cells(t, t->made.balls.count - 1);
    context_heed_cancel(t->ctx);
    return t->made.balls.count - 1;
}

static void trace(thinner *t, uint32_t tip, float clear)
{
    uint32_t count = 0, cell = tip;
    for (; t->joins[cell] == NONE; cell = t->thick.from[cell])
        t->path[count++] = cell;
    uint32_t last = t->joins[cell];
    while (count--) {
        cell = t->path[count];
        float spacing = greater(LEAST_SPACING, SPACING * t->body->depth[cell]);
        if (!count || v3_distance(t->body->at[cell], t->made.balls.items[last].at) >= spacing)
            last = add_ball(t, cell, last);
        t->made.balls.items[last].clear = count ? t->made.balls.items[last].clear : clear;
    }
}

/* Those on the midline go first, so that the limbs find a spine to join. */
static void trace_tips(thinner *t, const routes *from_core)
{
    const flesh *body = t->body;
    const float *clear = find_clearances(t->ctx, body, from_core);
    const uint32_t *by_clearance = sort_order(t->ctx, clear, body->count);
    for (uint32_t pass = 0; pass < 2; pass++)
        for (uint32_t n = 1; n <= lesser_count(MOST_TIPS, body->count); n++) {
            uint32_t tip = by_clearance[body->count - n];
            if (clear[tip] >= LEAST_CLEAR && (fabsf(body->at[tip].x) > LEAST_CLEAR) == pass)
                trace(t, tip, clear[tip]);
        }
}

/* Thick flesh may lead to no tip: a round head, or a forearm whose hand rests on the hip. */
static void trace_fillers(thinner *t)
{
    const flesh *body = t->body;
    for (uint32_t n = 0; n < MOST_FILLERS; n++) {
        uint32_t deepest = NONE;
        for (uint32_t i = 0; i < body->count; i++)
            if (!t->covered[i] && body->depth[i] > (deepest == NONE ? FILLER_DEPTH : body->depth[deepest]))
                deepest = i;
        if (deepest == NONE)
            return;
        trace(t, deepest, 0);
        t->covered[deepest] = true;
    }
}

static void find_owners(thinner *t, const mesh *model)
{
    const flesh *body = t->body;
    medial_ball *balls = t->made.balls.items;
    routes ways = routes_open(t->ctx, body);
    uint32_t *owners = t->made.owners = TEMP(t->ctx, uint32_t, body->count);
    for (uint32_t i = 0; i < t->made.balls.count; i++) {
        uint32_t cell = flesh_cell(body, balls[i].at);
        ways.cost[cell] = -balls[i].radius;
        owners[cell] = i;
    }
    routes_spread(t->ctx, body, NULL, &ways);
    for (const uint32_t *cell = ways.order; cell < ways.order + body->count; cell++) {
        if (ways.from[*cell] != NONE)
            owners[*cell] = owners[ways.from[*cell]];
        balls[owners[*cell]].volume++;
    }
    for (uint32_t v = 0; v < model->vertex_count; v++) {
        uint32_t cell = flesh_cell(body, v3_scale(model->positions[v], 1 / body->grid.cell));
        if (cell != NONE)
            balls[owners[cell]].detail++;
    }
}

/* Takes out the grid's steps, between the forks. */
static void smooth(const thinner *t)
{
    medial_ball *balls = t->made.balls.items;
    uint32_t count = t->made.balls.count;
    for (uint32_t round = 0; round < SMOOTHINGS; round++)
        for (uint32_t i = 1; i + 1 < count; i++) {
            vec3 between = v3_mix(balls[balls[i].parent].at, balls[i + 1].at, 0.5f),
                 at = v3_mix(balls[i].at, between, 0.5f);
            if (balls[i + 1].parent == i && flesh_depth(t->body, at) >= greater(balls[i].radius - 1, 0.5f))
                balls[i].at = at;
        }
}

medial_tree thin_flesh(context *ctx, const flesh *body, const mesh *model)
{
    uint32_t root = find_root(body);
    thinner t = {ctx, body, .thick = thick_routes(ctx, body, root)};
    t.joins = TEMP_UNSET(ctx, uint32_t, body->count);
    t.covered = TEMP(ctx, bool, body->count);
    t.path = TEMP_UNSET(ctx, uint32_t, body->count);
    for (uint32_t i = 0; i < body->count; i++)
        t.joins[i] = NONE;
    add_ball(&t, root, NONE);
    routes from_core = core_routes(ctx, body, root);
    trace_tips(&t, &from_core);
    trace_fillers(&t);
    find_owners(&t, model);
    smooth(&t);
    return t.made;
}
