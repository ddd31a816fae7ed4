/* Stretched flesh: the sheet, and the greatest stretch once the worst thousandth of the area is forgiven. */
#include "check/study.h"

enum { BATCH = 32 };

/* Stretches are kept squared. */
#define SHEET_STRETCH 4.0f
#define LEAST_STRETCH (1.05f * 1.05f)

typedef struct stretched {
    float by;
    uint32_t facet;
} stretched;

/* One frame's most stretched facets, just enough of them to cover the forgiven area: a heap, mildest on top. */
typedef struct worst_facets {
    stretched *items;
    uint32_t count, capacity;
    float area;
} worst_facets;

/* The part of one frame's sheet that one bone leads. */
typedef struct sheet_patch {
    float area;
    stretched most;
} sheet_patch;

typedef struct strain_scan {
    const subject *of;
    const strain_set *set;
    worst_facets worst[REEL_FRAMES];
    float sheet_area[REEL_FRAMES];
    sheet_patch *patches; /* for each frame, for each bone; NULL until there is a sheet */
    stretched found;      /* the greatest unforgiven stretch so far in any frame: nothing milder matters any more */
    uint32_t found_lane;
} strain_scan;

void strain_add(const study *of, strain_set *to, const facet *corners)
{
    const uint32_t *at = corners->corners;
    vec3 u = v3_sub(of->rest[at[1]], of->rest[at[0]]);
    vec3 v = v3_sub(of->rest[at[2]], of->rest[at[0]]);
    float length = v3_length(u);
    float twice_area = v3_length(v3_cross(u, v));
    /* Rounding in the posed corners would swamp a facet that is a few millionths of the creature across. */
    if (!(twice_area > 4e-6f * of->size * greater(length, v3_length(v))))
        return;
    float across = length / twice_area;
    to->facets[to->count++] = (strain_facet){
        {at[0], at[1], at[2]}, 1 / length, across, across * v3_dot(u, v) / square(length), twice_area / 2};
    to->area += twice_area / 2;
}

/* Cheeks stretch by design, so skin that the jaw or tongue pulls is left out, but for the tongue itself. */
static tissue *vertex_tissues(context *ctx, const subject *of)
{
    static const char *const mouth_words[] = {"jaw", "tongue", NULL};
    bool *is_mouth = TEMP(ctx, bool, of->asset->rig.bone_count);
    bool *is_tongue = TEMP(ctx, bool, of->asset->rig.bone_count);
    for (uint32_t b = 0; b < of->asset->rig.bone_count; b++) {
        is_mouth[b] = subject_is_named(of, b, mouth_words) || of->asset->rig.bones[b].kind == BONE_JAW;
        is_tongue[b] = subject_is_named(of, b, mouth_words + 1);
    }
    tissue *tissues = TEMP(ctx, tissue, of->vertex_count);
    for (uint32_t v = 0; v < of->vertex_count; v++) {
        context_heed_cancel_at(ctx, v);
        const struct weights *held = &of->vertices[v].weights;
        for (uint32_t k = 0; k < 4; k++)
            if (is_mouth[held->bones[k]] && held->shares[k] > 0.02f)
                tissues[v] = is_tongue[held->bones[0]] ? TISSUE_TONGUE : TISSUE_COUNT;
    }
    return tissues;
}

void strain_prepare(context *ctx, study *of)
{
    const facet_list *layers = of->subject.facets;
    const tissue *tissues = vertex_tissues(ctx, &of->subject);
    uint32_t room[TISSUE_COUNT + 1] = {0, layers[LAYER_MEMBRANE].count, layers[LAYER_TONGUE].count};
    for (uint32_t f = 0; f < of->tree.facet_count; f++)
        room[tissues[of->tree.facets[f].corners[0]]]++;
    for (uint32_t which = 0; which < TISSUE_COUNT; which++)
        of->tissues[which].facets = NEW(ctx, strain_facet, room[which]);
    for (uint32_t f = 0; f < of->tree.facet_count; f++) {
        context_heed_cancel_at(ctx, f);
        const uint32_t *corners = of->tree.facets[f].corners;
        tissue first = tissues[corners[0]];
        if (first != TISSUE_COUNT && first == tissues[corners[1]] && first == tissues[corners[2]])
            strain_add(of, &of->tissues[first], &of->tree.facets[f]);
    }
    for (uint32_t f = 0; f < layers[LAYER_MEMBRANE].count; f++)
        strain_add(of, &of->tissues[TISSUE_MEMBRANE], &layers[LAYER_MEMBRANE].items[f]);
    for (uint32_t f = 0; f < layers[LAYER_TONGUE].count; f++)
        strain_add(of, &of->tissues[TISSUE_TONGUE], &layers[LAYER_TONGUE].items[f]);
}

static void heap_push(context *ctx, worst_facets *heap, stretched added)
{
    if (heap->count == heap->capacity) {
        heap->capacity = 2 * heap->capacity + 64;
        stretched *wider = TEMP(ctx, stretched, heap->capacity);
        heap->items = heap->count ? memcpy(wider, heap->items, heap->count * sizeof *wider) : wider;
    }
    uint32_t at = heap->count++;
    for (; at && heap->items[(at - 1) / 2].by > added.by; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = added;
}

static void heap_pop(worst_facets *heap)
{
    stretched last = heap->items[--heap->count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < heap->count; child = 2 * at + 1) {
        child += child + 1 < heap->count && heap->items[child + 1].by < heap->items[child].by;
        if (heap->items[child].by >= last.by)
            break;
        heap->items[at] = heap->items[child];
        at = child;
    }
    heap->items[at] = last;
}

static void note_sheet(context *ctx, strain_scan *scan, size_t lane, stretched seen)
{
    const strain_facet *where = &scan->set->facets[seen.facet];
    size_t bones = scan->of->asset->rig.bone_count;
    if (!scan->patches)
        scan->patches = TEMP(ctx, sheet_patch, bones * REEL_FRAMES);
    sheet_patch *patch = &scan->patches[lane * bones + subject_lead(scan->of, where->corners[0])];
    scan->sheet_area[lane] += where->area;
    patch->area += where->area;
    if (seen.by > patch->most.by)
        patch->most = seen;
}

/* The most stretched facet of the bone with the most sheet. */
static const strain_facet *heart_of_sheet(const strain_scan *scan, size_t lane)
{
    size_t bones = scan->of->asset->rig.bone_count;
    const sheet_patch *largest = &scan->patches[lane * bones];
    for (size_t n = 1; n < bones; n++)
        if (scan->patches[lane * bones + n].area > largest->area)
            largest = &scan->patches[lane * bones + n];
    return &scan->set->facets[largest->most.facet];
}

static void note_stretch(context *ctx, strain_scan *scan, uint32_t lane, stretched seen)
{
    const strain_facet *facets = scan->set->facets;
    if (seen.by > SHEET_STRETCH)
        note_sheet(ctx, scan, lane, seen);
    if (!(seen.by > scan->found.by))
        return;
    float forgiven = scan->set->area / 1000;
    worst_facets *heap = &scan->worst[lane];
    heap_push(ctx, heap, seen);
    heap->area += facets[seen.facet].area;
    while (heap->count > 1 && heap->area - facets[heap->items[0].facet].area > forgiven) {
        heap->area -= facets[heap->items[0].facet].area;
        heap_pop(heap);
    }
    if (heap->area > forgiven && heap->items[0].by > scan->found.by) {
        scan->found = heap->items[0];
        scan->found_lane = lane;
    }
}

static void scan_facets(context *ctx, const reel *posed, strain_scan *scan)
{
    strip each[BATCH];
    strain_range range;
    for (uint32_t first = 0; first < scan->set->count; first += BATCH) {
        context_heed_cancel_at(ctx, first + BATCH - 1);
        uint32_t count = lesser_count(BATCH, scan->set->count - first);
        posed->kernels->strain(posed->points, scan->set->facets + first, count, scan->set->count - first, each, &range);
        for (uint32_t lane = 0; lane < REEL_FRAMES; lane++) {
            float matters = lesser(scan->found.by, SHEET_STRETCH);
            for (uint32_t f = 0; range.most.at[lane] > matters && f < count; f++)
                if (each[f].at[lane] > matters)
                    note_stretch(ctx, scan, lane, (stretched){each[f].at[lane], first + f});
        }
    }
}

static peak peak_at(const study *of, const shot *seen, uint32_t lane, const strain_facet *where, float value)
{
    uint32_t vertex = where->corners[0];
    return (peak){value, seen->frames[lane], subject_lead(&of->subject, vertex), vertex,
                  trail_at(&seen->reel.points[vertex], lane)};
}

void strain_measure(context *ctx, const study *of, const shot *seen, tally *into)
{
    for (uint32_t which = 0; which < TISSUE_COUNT; which++) {
        const strain_set *set = &of->tissues[which];
        strain_scan scan = {.of = &of->subject, .set = set, .found = {LEAST_STRETCH, NONE}};
        scan_facets(ctx, &seen->reel, &scan);
        if (scan.found.facet != NONE)
            into->peaks[MEASURE_STRETCH + which] =
                peak_at(of, seen, scan.found_lane, &set->facets[scan.found.facet], sqrtf(scan.found.by));
        for (uint32_t lane = 0; lane < REEL_FRAMES; lane++)
            if (scan.patches && scan.sheet_area[lane] > 0)
                peak_raise(&into->peaks[MEASURE_SHEET + which], peak_at(of, seen, lane, heart_of_sheet(&scan, lane),
                                                                        100 * scan.sheet_area[lane] / set->area));
    }
}
