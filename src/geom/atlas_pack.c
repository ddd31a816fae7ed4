/* Packs charts into a rectangle that is cut into thin level bands. A chart takes one span of each band that it
 * touches, and a band keeps a list of its gaps. The largest chart goes first, each as near the top as any of its turns
 * allows, and a short search finds the greatest scale at which they all fit. */
#include "base/sort.h"
#include "geom/atlas_parts.h"

#include <string.h>

enum { TURNS = 16, LEAST_BANDS = 288, REFINEMENTS = 2, SHRINK_STEPS = 2, ALIGNING_TURNS = 16, MANY_CHARTS = 400 };
static const float FIRST_FILL = 0.80f;   /* share of the rectangle that the padded charts take in the first trial */
static const float SCALE_STEP = 0.96f;   /* between trials, until one fits */
static const float SHRINK = 0.92f;       /* a chart that finds no room may shrink by this, SHRINK_STEPS times */
static const float LENGTH_WEIGHT = 0.2f; /* a long chart goes before a round one of the same area */
static const float LEAST_COVER = 0.02f;  /* below this share of the rectangle, the padding gives way */
static const float SLACK = 1e-5f;        /* of the rectangle's size, added to the padding against rounding */

typedef struct span {
    float low, high;
} span;

typedef struct band {
    span *gaps; /* from left to right */
    uint32_t count, capacity;
} band;

/* Maps a chart's point to texels. It also turns y over. */
typedef struct placement {
    vec2 turn; /* cosine and sine, times the scale */
    vec2 offset;
} placement;

/* A chart at one turn and scale, padded, with its top left at the origin. */
typedef struct outline {
    placement pose;
    span *spans;
    uint32_t count, widest;
    float width, weight_depth; /* how far down its centre of area lies, in bands */
} outline;

typedef struct packer {
    const atlas_chart *charts;
    const uint32_t *order;
    uint32_t count, turn_count, band_count;
    float width, height, margin, band_height;
    vec2 turns[TURNS / 2];
    band *bands;
    float *widest_gaps; /* for each band */
    outline upright, upturned;
    vec2 *turned; /* room for a chart's points */
    span *best_spans;
} packer;

typedef struct berth {
    placement pose;
    uint32_t band, count;
    float x, depth;
} berth;

static vec2 placed(placement pose, vec2 point)
{
    return (vec2){pose.turn.x * point.x - pose.turn.y * point.y + pose.offset.x,
                  pose.offset.y - (pose.turn.y * point.x + pose.turn.x * point.y)};
}

static bounds rim_bounds(const atlas_chart *chart, vec2 turn, vec2 *turned)
{
    bounds box = NO_BOUNDS;
    for (uint32_t i = 0; i < chart->rim_count; i++) {
        uint32_t vertex = chart->rim[i].from;
        turned[vertex] = placed((placement){.turn = turn}, chart->points[vertex]);
        box = bounds_with(box, v3(turned[vertex].x, turned[vertex].y, 0));
    }
    return box;
}

static vec2 turn_by(float radians)
{
    return (vec2){cosine(radians), sine(radians)};
}

/* Turns a chart to fit the least box, so that its long sides can lie along the rectangle's. Gives the box's size. */
static vec3 align_chart(atlas_chart *chart, const vec2 turns[ALIGNING_TURNS], vec2 *turned)
{
    placement best = {.turn = turns[0]};
    vec3 least = {FAR, 1, 0};
    for (uint32_t i = 0; i < ALIGNING_TURNS; i++) {
        vec3 size = bounds_size(rim_bounds(chart, turns[i], turned));
        if (size.x * size.y < least.x * least.y) {
            least = size;
            best.turn = turns[i];
        }
    }
    for (uint32_t i = 0; i < chart->patch.vertex_count; i++) {
        vec2 point = placed(best, chart->points[i]);
        chart->points[i] = (vec2){point.x, -point.y};
    }
    return least;
}

/* Widens the spans to hold an edge, whose y is in bands and which reaches `reach` bands above and below itself. */
static void trace_edge(outline *shape, vec2 a, vec2 b, float reach)
{
    vec2 top = a.y < b.y ? a : b, bottom = a.y < b.y ? b : a;
    float rise = bottom.y - top.y, slope = (bottom.x - top.x) / greater(rise, 1e-9f);
    uint32_t last = lesser_count((uint32_t)(bottom.y + reach), shape->count - 1);
    for (uint32_t i = (uint32_t)greater(top.y - reach, 0); i <= last; i++) {
        float from = top.x + slope * clamp((float)i - reach - top.y, 0, rise);
        float to = bottom.x - slope * clamp(bottom.y - ((float)i + 1 + reach), 0, rise);
        shape->spans[i].low = lesser(shape->spans[i].low, lesser(from, to));
        shape->spans[i].high = greater(shape->spans[i].high, greater(from, to));
    }
}

/* False if the chart is larger than the rectangle. */
static bool trace_outline(packer *work, const atlas_chart *chart, vec2 turn)
{
    outline *shape = &work->upright;
    bounds box = rim_bounds(chart, turn, work->turned);
    float per_band = 1 / work->band_height, bands = (box.high.y - box.low.y + 2 * work->margin) * per_band;
    shape->width = box.high.x - box.low.x + 2 * work->margin;
    if (!(bands < (float)work->band_count && shape->width <= work->width))
        return false;
    shape->count = (uint32_t)bands + 1;
    vec2 offset = {work->margin - box.low.x, work->margin - box.low.y};
    shape->pose = (placement){turn, offset};
    for (uint32_t i = 0; i < shape->count; i++)
        shape->spans[i] = (span){shape->width, 0};
    for (uint32_t i = 0; i < chart->rim_count; i++) {
        vec2 a = work->turned[chart->rim[i].from], b = work->turned[chart->rim[i].to];
        trace_edge(shape, (vec2){a.x + offset.x, (a.y + offset.y) * per_band},
                   (vec2){b.x + offset.x, (b.y + offset.y) * per_band}, work->margin * per_band);
    }
    float area = 0, moment = 0, widest = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        span own = shape->spans[i];
        /* Rounding can leave the last band untouched. */
        own = (span){lesser(own.low, own.high) - work->margin, own.high + work->margin};
        shape->spans[i] = own;
        area += own.high - own.low;
        moment += (own.high - own.low) * ((float)i + 0.5f);
        if (own.high - own.low > widest) {
            widest = own.high - own.low;
            shape->widest = i;
        }
    }
    shape->weight_depth = moment / area;
    return true;
}

/* The upright outline after half a turn. */
static void upturn_outline(packer *work)
{
    const outline *from = &work->upright;
    outline *to = &work->upturned;
    to->pose.turn = (vec2){-from->pose.turn.x, -from->pose.turn.y};
    to->pose.offset =
        (vec2){from->width - from->pose.offset.x, (float)from->count * work->band_height - from->pose.offset.y};
    to->count = from->count;
    to->widest = from->count - 1 - from->widest;
    to->width = from->width;
    to->weight_depth = (float)from->count - from->weight_depth;
    for (uint32_t i = 0; i < from->count; i++)
        to->spans[from->count - 1 - i] = (span){from->width - from->spans[i].high, from->width - from->spans[i].low};
}

/* The least shift, of `x` or more, that puts the span in one of the band's gaps; FAR if there is none. */
static inline float next_room(const band *level, span wanted, float x)
{
    for (const span *gap = level->gaps; gap < level->gaps + level->count; gap++) {
        float shift = greater(x, gap->low - wanted.low);
        if (shift + wanted.high <= gap->high)
            return shift;
    }
    return FAR;
}

/* The leftmost room with the outline's top in the given band, or FAR. `blocker` is the span to try first: the one that
 * barred the last band will most likely bar this one. */
static float leftmost_room(const packer *work, const outline *shape, uint32_t top, uint32_t *blocker)
{
    enum { STRIDE = 7 }; /* spans far apart find an obstacle sooner than neighbours do */
    float x = next_room(&work->bands[top + shape->widest], shape->spans[shape->widest], 0);
    if (x < FAR)
        x = next_room(&work->bands[top + *blocker], shape->spans[*blocker], x);
    uint32_t start = 0, at = 0;
    for (uint32_t agreed = 0; x < FAR && agreed < shape->count; agreed++) {
        float shift = next_room(&work->bands[top + at], shape->spans[at], x);
        if (shift > x) {
            x = shift;
            *blocker = at;
            agreed = 0;
            if (x < FAR) {
                shift = next_room(&work->bands[top + shape->widest], shape->spans[shape->widest], x);
                agreed -= shift > x;
                x = shift;
            }
        }
        at += STRIDE;
        if (at >= shape->count)
            at = start = start + 1 < lesser_count(STRIDE, shape->count) ? start + 1 : 0;
    }
    return x;
}

static float room_in_band(const packer *work, const outline *shape, uint32_t top, uint32_t *blocker)
{
    span widest = shape->spans[shape->widest];
    return work->widest_gaps[top + shape->widest] < widest.high - widest.low ? FAR
                                                                             : leftmost_room(work, shape, top, blocker);
}

/* Strides down to the first room, then back up by halves. A snug hole between strides is missed, and left for a smaller
 * chart. */
static void seek_berth(packer *work, const outline *shape, berth *best)
{
    float deepest = best->depth - shape->weight_depth;
    if (deepest < 0)
        return;
    uint32_t last = (uint32_t)lesser(deepest, (float)(work->band_count - shape->count));
    uint32_t stride = 2 + shape->count / 3, blocker = 0, top = last % stride;
    float x = FAR;
    for (; top <= last; top += stride) {
        x = room_in_band(work, shape, top, &blocker);
        if (x < FAR)
            break;
    }
    if (top > last)
        return;
    while (stride > 1) {
        stride = (stride + 1) / 2;
        float higher = top < stride ? FAR : room_in_band(work, shape, top - stride, &blocker);
        if (higher < FAR) {
            x = higher;
            top -= stride;
        }
    }
    float depth = (float)top + shape->weight_depth;
    if (depth < best->depth) {
        *best = (berth){shape->pose, top, shape->count, x, depth};
        memcpy(work->best_spans, shape->spans, shape->count * sizeof(span));
    }
}

static void take_span(context *ctx, packer *work, uint32_t index, span taken)
{
    band *level = &work->bands[index];
    if (level->count == level->capacity) {
        level->capacity *= 2;
        level->gaps = memcpy(TEMP(ctx, span, level->capacity), level->gaps, level->count * sizeof(span));
    }
    uint32_t at = 0;
    while (at + 1 < level->count && level->gaps[at].high < taken.high)
        at++;
    span left = {level->gaps[at].low, taken.low}, right = {taken.high, level->gaps[at].high};
    uint32_t keep_left = left.high - left.low > 2 * work->margin;
    uint32_t keep_right = right.high - right.low > 2 * work->margin;
    memmove(level->gaps + at + keep_left + keep_right, level->gaps + at + 1, (level->count - at - 1) * sizeof(span));
    level->count += keep_left + keep_right - 1;
    if (keep_left)
        level->gaps[at] = left;
    if (keep_right)
        level->gaps[at + keep_left] = right;
    work->widest_gaps[index] = 0;
    for (uint32_t i = 0; i < level->count; i++)
        work->widest_gaps[index] = greater(work->widest_gaps[index], level->gaps[i].high - level->gaps[i].low);
}

static bool place_chart(context *ctx, packer *work, const atlas_chart *chart, float scale, placement *pose)
{
    berth best = {.depth = FAR};
    for (uint32_t i = 0; i < work->turn_count; i++) {
        if (!trace_outline(work, chart, (vec2){work->turns[i].x * scale, work->turns[i].y * scale}))
            continue;
        upturn_outline(work);
        seek_berth(work, &work->upright, &best);
        seek_berth(work, &work->upturned, &best);
    }
    if (!best.count)
        return false;
    for (uint32_t i = 0; i < best.count; i++)
        take_span(ctx, work, best.band + i,
                  (span){best.x + work->best_spans[i].low, best.x + work->best_spans[i].high});
    *pose = best.pose;
    pose->offset.x += best.x;
    pose->offset.y += (float)best.band * work->band_height;
    return true;
}

static bool try_scale(context *ctx, packer *work, float scale, placement *places)
{
    enum { FIRST_GAPS = 8 };
    scratch_mark mark = scratch_begin(ctx);
    span *gaps = TEMP(ctx, span, (size_t)FIRST_GAPS * work->band_count);
    for (uint32_t i = 0; i < work->band_count; i++, gaps += FIRST_GAPS) {
        gaps[0] = (span){0, work->width};
        work->bands[i] = (band){gaps, 1, FIRST_GAPS};
        work->widest_gaps[i] = work->width;
    }
    bool fits = true;
    for (uint32_t i = 0; fits && i < work->count; i++) {
        uint32_t chart = work->order[i];
        float own_scale = scale;
        fits = false;
        for (uint32_t step = 0; !fits && step <= SHRINK_STEPS; step++) {
            fits = place_chart(ctx, work, &work->charts[chart], own_scale, &places[chart]);
            own_scale *= SHRINK;
        }
    }
    scratch_rewind(ctx, mark);
    return fits;
}

static float total_area(const packer *work)
{
    float area = 0;
    for (uint32_t i = 0; i < work->count; i++)
        area += work->charts[i].area;
    return area;
}

/* The scale at which the charts, each grown by its margin, would take FIRST_FILL of the rectangle; 0 if none. */
static float likely_scale(const packer *work)
{
    float rim = 0, border = work->margin + work->band_height / 4, area = total_area(work);
    for (const atlas_chart *chart = work->charts; chart < work->charts + work->count; chart++)
        for (uint32_t i = 0; i < chart->rim_count; i++) {
            vec2 a = chart->points[chart->rim[i].from], b = chart->points[chart->rim[i].to];
            rim += sqrtf(square(a.x - b.x) + square(a.y - b.y));
        }
    float room = FIRST_FILL * work->width * work->height - (float)work->count * square(2 * border);
    return room > 0 ? (sqrtf(square(rim * border) + 4 * area * room) - rim * border) / (2 * area) : 0;
}

/* The placements at the greatest scale found, or NULL if the padding leaves next to no room. */
static placement *search_scales(context *ctx, packer *work, float least_cover)
{
    placement *best = TEMP(ctx, placement, work->count), *trial = TEMP(ctx, placement, work->count);
    float least = sqrtf(least_cover * work->width * work->height / total_area(work));
    float scale = likely_scale(work), too_large = scale / square(SCALE_STEP), step = SCALE_STEP;
    while (scale > least && !try_scale(ctx, work, scale, best)) {
        too_large = scale;
        scale *= step;
        step *= SCALE_STEP;
    }
    if (!(scale > least))
        return NULL;
    for (uint32_t i = 0; i < REFINEMENTS; i++) {
        float between = (scale + too_large) / 2;
        if (try_scale(ctx, work, between, trial)) {
            memcpy(best, trial, work->count * sizeof *best);
            scale = between;
        } else {
            too_large = between;
        }
    }
    return best;
}

static packer packer_for(context *ctx, const atlas_input *input, atlas_chart *charts, uint32_t count)
{
    packer work = {.charts = charts, .count = count, .turn_count = count < MANY_CHARTS ? TURNS / 2 : 2};
    work.width = (float)greater_count(input->width, 1);
    work.height = (float)greater_count(input->height, 1);
    work.band_count = greater_count(LEAST_BANDS, (uint32_t)(4 * sqrtf((float)count)));
    work.band_height = work.height / (float)work.band_count;
    for (uint32_t i = 0; i < work.turn_count; i++)
        work.turns[i] = turn_by(PI * (float)i / (float)work.turn_count);
    work.bands = TEMP(ctx, band, work.band_count);
    work.widest_gaps = TEMP(ctx, float, work.band_count);
    work.upright.spans = TEMP(ctx, span, work.band_count);
    work.upturned.spans = TEMP(ctx, span, work.band_count);
    work.best_spans = TEMP(ctx, span, work.band_count);
    vec2 aligning_turns[ALIGNING_TURNS];
    for (uint32_t i = 0; i < ALIGNING_TURNS; i++)
        aligning_turns[i] = turn_by(PI / 2 * (float)i / ALIGNING_TURNS);
    float *keys = TEMP(ctx, float, count);
    uint32_t most_vertices = 0;
    for (uint32_t i = 0; i < count; i++)
        most_vertices = greater_count(most_vertices, charts[i].patch.vertex_count);
    work.turned = TEMP(ctx, vec2, most_vertices);
    for (uint32_t i = 0; i < count; i++) {
        vec3 size = align_chart(&charts[i], aligning_turns, work.turned);
        keys[i] = -charts[i].area - LENGTH_WEIGHT * v3_dot(size, size);
    }
    work.order = sort_order(ctx, keys, count);
    return work;
}

void atlas_pack(context *ctx, const atlas_input *input, atlas_chart *charts, uint32_t count)
{
    packer work = packer_for(ctx, input, charts, count);
    float slack = SLACK * greater(work.width, work.height), margin = (float)input->padding / 2;
    const placement *places = NULL;
    for (bool last = false; !places && !last;) {
        last = margin < slack;
        work.margin = margin + slack;
        places = search_scales(ctx, &work, last ? 0 : LEAST_COVER);
        margin /= 2;
    }
    if (!places)
        fail(ctx, NOWHERE, "atlas.no_room", "the skin cannot be laid out in a texture of %u by %u; use a larger one",
             input->width, input->height);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t vertex = 0; vertex < charts[i].patch.vertex_count; vertex++)
            charts[i].points[vertex] = placed(places[i], charts[i].points[vertex]);
}
