/* Finds a mouth in the triangles themselves, since parted lips may be nearer than a cell. The head is cut down its
 * middle, and each upright line across the cut is searched for air that has flesh above and below. */
#include "compile/autorig/joints.h"

enum { COLUMNS = 80, MOST_CROSSINGS = 24 };
/* In the head's radii from its middle: the part that is searched. */
static const float BEHIND = 1.9f, AHEAD = 4, HIGHEST = 0.7f, HIGHEST_LIP = 1.4f, LOWEST = -2.6f;
/* In the same: a mouth's least depth, a jaw's greatest thickness at the chin, how far the gap may climb from one line
 * to the next, and how far behind the corner the hinge is. */
static const float SHALLOWEST = 0.33f, THICKEST_CHIN = 1.1f, STEEPEST = 0.3f, HINGE_BEHIND = 0.2f;
static const float THINNEST_JAW = 0.15f; /* with the gap over it, on average; a collar or a visor is thinner */
static const float OVERBITE = 0.4f;      /* of the way to the snout's tip: the chin comes at least this far */
enum { LONGEST_BREAK = 3 };              /* lines in a row that teeth or a tongue may close */

typedef struct crossing {
    float height;
    int winding; /* 1 on the way up into flesh */
} crossing;

typedef struct column {
    crossing crossings[MOST_CROSSINGS]; /* from the lowest */
    uint32_t count;
} column;

typedef struct gap {
    float under, low, high; /* the bottom and the top of the flesh below, and the roof */
} gap;

static float column_place(uint32_t index)
{
    return mix(-BEHIND, AHEAD, (float)index / (COLUMNS - 1));
}

static void add_crossing(column *to, crossing added)
{
    if (to->count == MOST_CROSSINGS)
        return;
    uint32_t at = to->count++;
    for (; at && to->crossings[at - 1].height > added.height; at--)
        to->crossings[at] = to->crossings[at - 1];
    to->crossings[at] = added;
}

/* The corners are in the head's axes and radii. */
static void cut_triangle(const vec3 *at, column *columns)
{
    vec3 from = {0}, to = {0};
    for (uint32_t i = 0; i < 3; i++) {
        vec3 a = at[i], b = at[(i + 1) % 3];
        if (a.x <= 0 && b.x > 0)
            from = v3_mix(a, b, a.x / (a.x - b.x));
        else if (b.x <= 0 && a.x > 0)
            to = v3_mix(b, a, b.x / (b.x - a.x));
    }
    for (uint32_t i = 0; i < COLUMNS && from.z != to.z; i++) {
        float z = column_place(i);
        if ((from.z <= z) != (to.z <= z))
            add_crossing(&columns[i],
                         (crossing){mix(from.y, to.y, (z - from.z) / (to.z - from.z)), from.z < to.z ? 1 : -1});
    }
}

/* The gap that lies nearest to `near`. Its `high` is FAR if there is none. */
static gap find_gap(const column *in, float near)
{
    gap best = {0, 0, FAR};
    float under = 0, least = FAR;
    int winding = 0;
    for (uint32_t i = 0; i + 1 < in->count; i++) {
        under = winding ? under : in->crossings[i].height;
        winding += in->crossings[i].winding;
        gap own = {under, in->crossings[i].height, in->crossings[i + 1].height};
        float away = greater(greater(own.low - near, near - own.high), 0);
        if (!winding && own.low < HIGHEST && own.low > LOWEST && away < least) {
            least = away;
            best = own;
        }
    }
    return best;
}

static column *cut_head(context *ctx, const mesh *model, const affine *head, float cell, float radius)
{
    column *columns = TEMP(ctx, column, COLUMNS);
    for (uint32_t t = 0; t < model->triangle_count; t++) {
        vec3 at[3];
        for (uint32_t i = 0; i < 3; i++)
            at[i] = v3_scale(affine_local(head, v3_scale(model->positions[mesh_triangle(model, t)[i]], 1 / cell)),
                             1 / radius);
        cut_triangle(at, columns);
        context_heed_cancel_at(ctx, t);
    }
    return columns;
}

typedef struct mouth {
    uint32_t lips, corner; /* lines */
    gap first, last;
    float worth; /* 0 if it is no mouth */
} mouth;

/* Follows a gap back from the lips. Its worth is its area and that of the jaw under it, so that the crack behind a
 * tooth or a nostril does not win. Under the chin and over the chest there is a gap too, but the flesh below is thick
 * all along, as otherwise only a heap's jaw is. */
static mouth follow(const column *columns, uint32_t lips, gap chin, bool is_heap)
{
    mouth made = {lips, lips, chin, chin};
    uint32_t thin = 0;
    for (uint32_t i = lips; i-- && made.corner - i <= LONGEST_BREAK + 1;) {
        gap own = find_gap(&columns[i], (made.last.low + made.last.high) / 2);
        if (own.high < FAR && own.low < made.last.high + STEEPEST && own.high > made.last.low - STEEPEST) {
            made.corner = i;
            made.last = own;
            made.worth += lesser(own.high - own.under, THICKEST_CHIN);
            thin += is_heap || own.low - own.under < THICKEST_CHIN;
        }
    }
    float depth = column_place(lips) - column_place(made.corner);
    /* What runs right through the head lies under a hat or a wig. */
    if (!made.corner || depth < SHALLOWEST || 3 * thin < lips - made.corner ||
        made.worth < THINNEST_JAW * (float)(lips - made.corner) ||
        made.last.high - made.last.low > depth + THICKEST_CHIN)
        made.worth = 0;
    return made;
}

/* Whether flesh spans the head's level, and is not only the chest below or a brim above. */
static bool has_face(const column *of)
{
    return of->count && of->crossings[0].height < 1 && of->crossings[of->count - 1].height > LOWEST / 2;
}

static mouth find_mouth(const column *columns, bool is_heap)
{
    static const float TRIED[] = {0.3f, -0.2f, -0.7f, -1.4f}; /* heights, since one line may have several gaps */
    uint32_t snout = 0;
    while (snout + 1 < COLUMNS && (column_place(snout) < 0 || has_face(&columns[snout + 1])))
        snout++;
    mouth best = {0};
    for (uint32_t lips = snout; column_place(lips) > OVERBITE * column_place(snout); lips--)
        for (uint32_t i = 0; i < COUNT_OF(TRIED); i++) {
            gap chin = find_gap(&columns[lips], TRIED[i]);
            if (chin.high > HIGHEST_LIP || chin.low - chin.under > THICKEST_CHIN)
                continue;
            mouth tried = follow(columns, lips, chin, is_heap);
            best = tried.worth > best.worth ? tried : best;
        }
    return best;
}

joint_line joints_find_jaw(context *ctx, const reading *from, const mesh *model, bead middle, vec3 ahead)
{
    affine head = {v3_cross(from->up, ahead), from->up, ahead, middle.at}, cut = head;
    /* A little aside, so that the cut runs along no seam. */
    cut.origin = v3_step(middle.at, head.x, 0.013f * middle.radius);
    mouth found = find_mouth(cut_head(ctx, model, &cut, from->of->body.grid.cell, middle.radius),
                             from->is_stout && !from->legs && !from->hides_legs);
    joint_line made = {0};
    if (found.worth > 0) {
        vec3 hinge =
            v3(0, (found.last.low + found.last.high) / 2, greater(column_place(found.corner) - HINGE_BEHIND, -1));
        vec3 tip = v3(0, (found.first.under + found.first.low) / 2, column_place(found.lips));
        line_add(ctx, &made, affine_point(&head, v3_scale(hinge, middle.radius)));
        line_add(ctx, &made, affine_point(&head, v3_scale(tip, middle.radius)));
    }
    return made;
}
