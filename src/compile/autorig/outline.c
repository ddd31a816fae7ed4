/* How thick the body is along its axis, without its limbs. */
#include "compile/autorig/traits.h"

enum { CELL_STRIDE = 3, STATIONS = 96 };
/* To each side, in the axis's radii and in cells. The cells round a bend fall unevenly to its stations. */
static const float BLUR = 0.55f, LEAST_BLUR = 3;

static bool *find_trunk_balls(context *ctx, const figure *of, uint32_t only)
{
    bool *is_trunk = TEMP(ctx, bool, of->tree.balls.count);
    for (uint32_t i = 0; i < of->tree.balls.count; i++) {
        const branch *own = of->branch_of[i] == NONE ? NULL : &of->branches.items[of->branch_of[i]];
        is_trunk[i] =
            only != NONE ? of->branch_of[i] == only : !own || own->twin == NONE || !branch_stands_out(of, own);
        if (!is_trunk[i] && only == NONE) {
            vec3 at = of->tree.balls.items[i].at;
            bead near = strand_nearest(of->axis, at, true);
            is_trunk[i] = v3_distance(near.at, at) < near.radius;
        }
    }
    return is_trunk;
}

strand figure_outline(context *ctx, const figure *of, strand axis, uint32_t only)
{
    const bool *is_trunk = find_trunk_balls(ctx, of, only);
    float step = greater(strand_length(axis), 1) / (STATIONS - 1), volumes[STATIONS] = {0};
    vec3 stations[STATIONS], sums[STATIONS] = {{0}};
    for (uint32_t i = 0; i < STATIONS; i++)
        stations[i] = strand_at(axis, step * (float)i).at;
    for (uint32_t cell = 0; cell < of->body.count; cell += CELL_STRIDE) {
        uint32_t nearest = NONE;
        float least = FAR;
        for (uint32_t i = 0; is_trunk[of->tree.owners[cell]] && i < STATIONS; i++) {
            vec3 away = v3_sub(stations[i], of->body.at[cell]);
            nearest = v3_dot(away, away) < least ? i : nearest;
            least = lesser(least, v3_dot(away, away));
        }
        if (nearest != NONE) {
            volumes[nearest] += CELL_STRIDE;
            sums[nearest] = v3_step(sums[nearest], v3_sub(of->body.at[cell], stations[nearest]), CELL_STRIDE);
        }
    }
    strand made = {0};
    for (uint32_t i = 0; i < STATIONS; i++) {
        float blur = greater(BLUR * strand_at(axis, step * (float)i).radius, LEAST_BLUR) / step + 1, volume = 0,
              weights = 0;
        vec3 sum = {0};
        for (uint32_t j = 0; j < STATIONS; j++) {
            float weight = greater(blur - fabsf((float)i - (float)j), 0);
            volume += weight * volumes[j];
            sum = v3_step(sum, sums[j], weight);
            weights += weight;
        }
        vec3 centre = v3_step(stations[i], v3(0, sum.y, sum.z), 1 / greater(volume, 1));
        *PUSH(ctx, made) = (bead){centre, greater(sqrtf(volume / (weights * step * PI)), 0.5f), step * (float)i, NONE};
    }
    return made;
}
