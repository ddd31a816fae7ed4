#include "compile/paint/gaps.h"

#include "base/jobs.h"
#include "compile/paint/bake.h"

enum { COLUMNS_A_JOB = 256, GROUP = 16 };

typedef struct columns {
    const look *maps;
    uint8_t *marks;
} columns;

static void repeat_texel(const look *in, size_t from, size_t first, size_t end)
{
    for (uint32_t map = 0; map < PLANES; map++) {
        uint8_t *texels = look_plane(in, map), texel[3];
        if (!texels)
            continue;
        memcpy(texel, texels + 3 * from, sizeof texel);
        for (size_t at = first; at < end; at++)
            memcpy(texels + 3 * at, texel, sizeof texel);
    }
}

/* Each gap takes its nearer end. */
void gaps_fill_row(const look *maps, uint8_t *marks, uint32_t y)
{
    uint32_t side = maps->map_side, furthest = chart_padding(side) / 2 + 2;
    size_t line = (size_t)y * side;
    marks += line;
    for (uint32_t x = 0; x < side;) {
        const uint8_t *gap = memchr(marks + x, 0, side - x);
        uint32_t first = gap ? (uint32_t)(gap - marks) : side;
        memset(marks + x, 1, first - x);
        for (x = first; x < side && !marks[x];)
            x++;
        if (x == first || x - first == side)
            break;
        uint32_t middle = !first ? 0 : x == side ? side : (first + x + 1) / 2;
        if (first)
            repeat_texel(maps, line + first - 1, line + first, line + middle);
        if (x < side)
            repeat_texel(maps, line + x, line + middle, line + x);
        for (uint32_t at = first; at < x; at++)
            marks[at] = (uint8_t)(1 + lesser_count(at < middle ? at - first + 1 : x - at, furthest));
    }
}

/* An empty texel's 0 wraps round to the greatest distance. */
static bool is_nearer(uint8_t beside, uint8_t own)
{
    return (uint8_t)(beside - 1) < (uint8_t)((uint8_t)(own - 1) - (own != 1));
}

static void take_from_row(const columns *in, size_t line, size_t other)
{
    uint8_t any = 0, *marks = in->marks;
    for (uint32_t x = 0; x < GROUP; x++)
        any |= is_nearer(marks[other + x], marks[line + x]);
    for (uint32_t x = 0; any && x < GROUP; x++) {
        if (is_nearer(marks[other + x], marks[line + x])) {
            repeat_texel(in->maps, other + x, line + x, line + x + 1);
            marks[line + x] = (uint8_t)lesser_count(marks[other + x] + 1U, UINT8_MAX - 1);
        }
    }
}

/* A texel takes from above or below if a chart is nearer that way. A row with no chart takes the one before. */
static void fill_columns(context *worker, void *data, uint32_t index)
{
    (void)worker;
    const columns *in = data;
    uint32_t side = in->maps->map_side, end = lesser_count(side, (index + 1) * COLUMNS_A_JOB);
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t n = 1; n < side; n++) {
            size_t line = (size_t)(pass ? side - 1 - n : n) * side, other = pass ? line + side : line - side;
            for (uint32_t x = index * COLUMNS_A_JOB; x < end; x += GROUP)
                take_from_row(in, line + x, other + x);
        }
    }
}

void gaps_fill_columns(context *ctx, const look *maps, uint8_t *marks)
{
    jobs_run(ctx, (maps->map_side + COLUMNS_A_JOB - 1) / COLUMNS_A_JOB, fill_columns, &(columns){maps, marks});
}
