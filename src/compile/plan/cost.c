/* The prices are microseconds on one core of the machine in docs/speed.md, fitted to bench/costs.py.
 * Only arithmetic goes into the estimate, so every machine refuses the same files. */
#include "compile/plan/cost.h"

#include "base/text.h"

static const float A_TRIANGLE = 9, A_TRIANGLE_A_BONE = 0.04f;
static const float A_CELL_OF_A_SHAPE = 0.02f; /* of the skin that the shape can change */
static const float A_TEXEL = 0.035f, A_TEXEL_A_LAYER = 0.003f, A_TEXEL_A_SHAPE = 0.0006f;
static const float A_PIECE = 400, A_PIECE_A_SHAPE = 4;
/* In each frame: */
static const float PLAYING_A_BONE = 0.1f, PLAYING_A_CURVE_A_LIMB = 0.01f;
static const float MOVING_A_BONE = 6, A_PAIR_OF_LIMBS = 0.7f, CHECKING_A_TRIANGLE = 0.005f, CHECKING_A_PIECE = 0.6f;
static const float MOVING_A_LEAF = 1; /* a bone that the solve leaves out */

static const float PERSONS_SIZE = 1.7f; /* metres, which clips are timed for */

typedef struct cost {
    float microseconds;
    place at;
    const char *mend;
} cost;

static float area_reached(const shapes *all, const shape *each)
{
    float blend = each->relief != 0 ? 0 : each->blend + all->parts.items[each->part].blend;
    vec3 r = v3_step(v3_scale(each->radii, greater(each->taper, 1)), v3(1, 1, 1), blend);
    return PI * (4.0f / 3 * (r.x * r.y + r.y * r.z + r.z * r.x) + (r.x + r.z) * each->length);
}

static cost cost_of_shapes(const plan *of, float texels, uint32_t piece_count)
{
    const shapes *all = &of->detailed;
    const shape *widest = all->all.items;
    float meshed = 0, overlap = 0, skin = square(of->body.size);
    for (uint32_t i = 0; i < all->all.count; i++) {
        const shape *each = &all->all.items[i];
        float area = area_reached(all, each);
        meshed += i < of->shapes.all.count ? area : 0;
        overlap += lesser(area / skin, 1);
        if (!place_is_built_in(each->at) && (place_is_built_in(widest->at) || area > area_reached(all, widest)))
            widest = each;
    }
    return (cost){A_CELL_OF_A_SHAPE * meshed / (of->cell * of->finest_cell) +
                      overlap * (A_TEXEL_A_SHAPE * texels + A_PIECE_A_SHAPE * (float)piece_count),
                  widest->at, "use fewer shapes, or smaller ones that blend less"};
}

static float count_curves(const track_specs *tracks, bool by_row)
{
    float count = 0;
    for (uint32_t i = 0; i < tracks->count; i++)
        count += by_row ? (float)tracks->items[i].rows.count : 1;
    return count;
}

/* As source_seconds has it, with the body's size standing in for its legs'. */
static float frames_of(const body *on, const motion_spec *motion, const clip_choice *choice, const take *from_files)
{
    if (choice->file && from_files)
        return (float)from_files[choice - motion->clips.items].frame_count;
    if (choice->seconds > 0 || choice->frames > 0 || !choice->source)
        return choice->seconds > 0 ? choice->seconds * FRAMES_A_SECOND : choice->frames;
    float slower = clamp(sqrtf(on->size * on->metres / PERSONS_SIZE), 0.45f, 4);
    return lesser(choice->source->frames * slower / choice->style->tempo, MOST_FRAMES);
}

/* One frame of a source, which may be NULL, in the stance and the manner. */
static float playing_price(const body *on, const motion_spec *motion, const clip_choice *choice, const clip_spec *clip)
{
    float curves = count_curves(&motion->stance, false) + count_curves(&choice->style->hold, false) +
                   count_curves(&choice->style->waves, true);
    if (clip)
        curves +=
            count_curves(&clip->hold, false) + count_curves(&clip->keys, false) + count_curves(&clip->waves, true);
    return PLAYING_A_BONE * (float)on->bone_count + PLAYING_A_CURVE_A_LIMB * curves * (float)(on->limb_count + 1);
}

static cost cost_of_clips(const motion_spec *motion, const body *on, float frame_price, const take *from_files)
{
    cost all = {0, motion->from.at, "shorten the clips, or use fewer of them, of their layers, or of limbs"};
    float dearest = 0;
    for (uint32_t i = 0; i < motion->table.bones.count; i++)
        frame_price += 2 * PLAYING_A_CURVE_A_LIMB * count_curves(&motion->table.bones.items[i].waves, true);
    for (const clip_choice *each = motion->clips.items; each < LIST_END(motion->clips); each++) {
        float own = frame_price + (each->fallback ? playing_price(on, motion, each, each->fallback) : 0), ends = 0;
        for (uint32_t i = 0; i <= each->layers.count; i++) {
            const clip_spec *clip = i ? each->layers.items[i - 1].clip : each->source;
            own += playing_price(on, motion, each, clip);
            for (uint32_t n = 0; clip && n < (clip->over ? 1 : clip->between.count); n++) {
                const clip_choice *end = FIND(motion->clips, clip->over ? clip->over : clip->between.items[n]);
                ends += end ? frames_of(on, motion, end, from_files) * playing_price(on, motion, end, end->source) : 0;
            }
        }
        own = own * frames_of(on, motion, each, from_files) + ends;
        all.microseconds += own;
        all.at = own > dearest ? each->from.at : all.at;
        dearest = greater(dearest, own);
    }
    return all;
}

static float price_of_frame(const body *of, float triangles)
{
    float moving = 0;
    for (const bone *each = of->bones; each < of->bones + of->bone_count; each++)
        moving += each->kind == BONE_FACE || each->kind == BONE_FLESH || each->kind == BONE_SOCKET ? MOVING_A_LEAF
                                                                                                   : MOVING_A_BONE;
    return moving + A_PAIR_OF_LIMBS * square((float)of->limb_count) + CHECKING_A_TRIANGLE * triangles;
}

static float require_sum(context *ctx, const spec *creature, const cost *costs, uint32_t count)
{
    const cost *dearest = costs;
    float milliseconds = 0;
    for (const cost *each = costs; each < costs + count; each++) {
        milliseconds += each->microseconds / 1000;
        dearest = each->microseconds > dearest->microseconds ? each : dearest;
    }
    if (creature->most_milliseconds && creature->most_milliseconds != NONE &&
        milliseconds > (float)creature->most_milliseconds)
        fail(ctx, dearest->at, "limit.work",
             "this would take about %s s of work, and the limit is %s s; %s, or raise the limit (--unlimited, or "
             "options.most_milliseconds)",
             text_rounded(ctx, milliseconds / 1000), text_number(ctx, creature->most_milliseconds / 1000.0),
             dearest->mend);
    return milliseconds;
}

float cost_require(context *ctx, const spec *creature, const plan *of, uint32_t piece_count, const take *from_files)
{
    const budget_spec *budget = &creature->budget;
    float bones = (float)of->body.bone_count, pieces = (float)piece_count;
    float triangles = (float)(creature->draft ? lesser_count(budget->triangles, DRAFT_TRIANGLES) : budget->triangles);
    float texels = creature->draft ? 0 : square((float)budget->texture);
    float frame_price = price_of_frame(&of->body, triangles) + CHECKING_A_PIECE * pieces;
    const cost costs[] = {
        {triangles * (A_TRIANGLE + A_TRIANGLE_A_BONE * bones), origin_place(&budget->from, "triangles"),
         "allow fewer triangles"},
        {texels * (A_TEXEL + A_TEXEL_A_LAYER * (float)creature->skin.layers.count),
         origin_place(&budget->from, "texture"), "use a smaller texture"},
        {pieces * A_PIECE, origin_place(&creature->from, "pieces"), "use fewer pieces"},
        cost_of_shapes(of, texels, piece_count),
        creature->draft ? (cost){0} : cost_of_clips(&creature->motion, &of->body, frame_price, from_files),
    };
    return require_sum(ctx, creature, costs, COUNT_OF(costs));
}

float cost_require_of_mesh(context *ctx, const spec *creature, const body *of, uint32_t triangles,
                           const take *from_files)
{
    const cost costs[] = {
        {(float)triangles * (A_TRIANGLE + A_TRIANGLE_A_BONE * (float)of->bone_count), creature->mesh.from.at,
         "decimate the model"},
        creature->draft ? (cost){0}
                        : cost_of_clips(&creature->motion, of, price_of_frame(of, (float)triangles), from_files),
    };
    return require_sum(ctx, creature, costs, COUNT_OF(costs));
}
