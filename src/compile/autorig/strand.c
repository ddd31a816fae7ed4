#include "compile/autorig/strand.h"

void strand_add(context *ctx, strand *to, vec3 at, float radius, uint32_t ball)
{
    float along = to->count ? strand_length(*to) + v3_distance(strand_end(*to).at, at) : 0;
    *PUSH(ctx, *to) = (bead){at, radius, along, ball};
}

void strand_add_part(context *ctx, strand *to, strand of, float from, float until)
{
    bead first = strand_at(of, from), last = strand_at(of, until);
    strand_add(ctx, to, first.at, first.radius, first.ball);
    for (uint32_t i = 0; i < of.count; i++) {
        bead each = of.items[from > until ? of.count - 1 - i : i];
        if (each.along > lesser(first.along, last.along) && each.along < greater(first.along, last.along))
            strand_add(ctx, to, each.at, each.radius, each.ball);
    }
    if (last.along != first.along)
        strand_add(ctx, to, last.at, last.radius, last.ball);
}

strand strand_part(context *ctx, strand of, float from, float until)
{
    strand made = {0};
    strand_add_part(ctx, &made, of, from, until);
    return made;
}

static bead between(bead a, bead b, float share)
{
    return (bead){v3_mix(a.at, b.at, share), mix(a.radius, b.radius, share), mix(a.along, b.along, share),
                  share < 0.5f ? a.ball : b.ball};
}

bead strand_at(strand of, float along)
{
    if (!(along > 0))
        return of.items[0];
    if (along >= strand_length(of))
        return strand_end(of);
    uint32_t low = 0, high = of.count - 1;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(of.items[middle].along <= along ? &low : &high) = middle;
    }
    bead a = of.items[low], b = of.items[high];
    return between(a, b, (along - a.along) / (b.along - a.along));
}

bead strand_nearest(strand of, vec3 point, bool by_surface)
{
    bead best = of.items[0];
    float least = FAR;
    for (uint32_t i = 1; i < of.count; i++) {
        bead a = of.items[i - 1], b = of.items[i], near = between(a, b, segment_share(a.at, b.at, point));
        float away = v3_distance(near.at, point) - (by_surface ? near.radius : 0);
        if (away < least) {
            least = away;
            best = near;
        }
    }
    return best;
}

vec3 strand_way(strand of, float from, float until)
{
    return v3_unit(v3_sub(strand_at(of, until).at, strand_at(of, from).at));
}

float strand_mean_radius(strand of, float from, float until)
{
    enum { SAMPLES = 16 };
    float sum = 0;
    for (uint32_t i = 0; i < SAMPLES; i++)
        sum += strand_at(of, mix(from, until, ((float)i + 0.5f) / SAMPLES)).radius;
    return sum / SAMPLES;
}

bead strand_thickest(strand of, float from, float until)
{
    bead best = strand_at(of, from), last = strand_at(of, until);
    for (const bead *each = of.items; each < of.items + of.count; each++)
        if (each->along > from && each->along < until && each->radius > best.radius)
            best = *each;
    return last.radius > best.radius ? last : best;
}
