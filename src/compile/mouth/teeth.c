/* Stands teeth along each gum. */
#include "base/random.h"
#include "base/text.h"
#include "compile/mouth/lining.h"

static const float USUAL_LENGTH = 0.27f; /* of the mouth's unit */
static const float NARROWEST = 0.055f;   /* the least room for a tooth, in the same unit */
static const float BACK_SHRINK = 0.4f;   /* teeth get this much shorter toward the hinge, where the jaws part least */
static const float SLENDEREST = 2.2f;    /* a narrowed tooth is at most this many times as slender as its profile */
static const float OVERCROWDED = 0.6f;   /* teeth shrink to fit their row; below this share the file is told */

static const float GUM_HEIGHT = 0.075f; /* mouth units from the plane */
static const float ROW_STEP = 0.1f;     /* mouth units from one row to the next */
static const float ROW_LEAN = 0.4f,
                   ROW_SIZE = 0.8f; /* each row leans in by this many radians more, and is this much smaller */

typedef struct tooth_row {
    const teeth_spec *spec;
    float up;
    piece *teeth;
    float *shares; /* of the row that each tooth takes */
    float length;  /* of a tooth of size 1 at the front */
    float run;     /* of the row */
} tooth_row;

static float run_of(const mouth_plan *of, float reach)
{
    enum { STEPS = 24 };
    float run = 0, inset = 2 * lip_thickness(of);
    for (int i = 0; i < STEPS; i++)
        run += v3_distance(mouth_inset(of, reach * (2 * (float)i / STEPS - 1), inset, 0),
                           mouth_inset(of, reach * (2 * (float)(i + 1) / STEPS - 1), inset, 0));
    return run;
}

static tooth_row plan_row(context *ctx, const spec *creature, const mouth_plan *of, const teeth_spec *written, float up)
{
    uint32_t count = written->from.name ? written->count : 0;
    tooth_row made = {written,
                      up,
                      NEW(ctx, piece, count),
                      NEW(ctx, float, count),
                      USUAL_LENGTH * written->size * mouth_unit(of),
                      run_of(of, written->reach)};
    uint32_t most = (uint32_t)(made.run / (NARROWEST * mouth_unit(of)));
    if (count > most)
        fail(ctx, origin_place(&written->from, "count"), "mouth.teeth",
             "count %u is more teeth than fit along this gum; use 0 to %u, or raise reach or hinge_depth", count, most);
    if (count && !written->pattern.count)
        fail(ctx, origin_place(&written->from, "pattern"), "mouth.teeth",
             "the pattern is empty; name a profile, such as \"fang\"");
    float whole = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t from_middle = (2 * i + 1 > count ? 2 * i + 1 - count : count - 2 * i - 1) / 2;
        made.teeth[i] = piece_of_profile(ctx, creature,
                                         written->pattern.items[lesser_count(from_middle, written->pattern.count - 1)],
                                         origin_place(&written->from, "pattern"));
        made.shares[i] =
            made.teeth[i].profile->length * made.teeth[i].profile->width * (made.teeth[i].profile->shows ? 0.6f : 1);
        whole += made.shares[i];
    }
    for (uint32_t i = 0; i < count; i++)
        made.shares[i] /= whole;
    return made;
}

/* A crowded row has narrower teeth, so that they never stand in each other. */
static float tooth_width(const tooth_row *row_of_teeth, uint32_t i)
{
    const profile_spec *profile = row_of_teeth->teeth[i].profile;
    float wanted = row_of_teeth->length * profile->length * profile->width;
    return profile->shows ? wanted : lesser(wanted, 0.5f * row_of_teeth->shares[i] * row_of_teeth->run);
}

/* Once every tooth fills its share of the row and is as long as that width allows, size changes nothing. */
static void mark_crowding(context *ctx, const tooth_row *of)
{
    float fits = 0;
    for (uint32_t i = 0; of->spec->from.name && i < of->spec->count; i++) {
        const profile_spec *profile = of->teeth[i].profile;
        fits = greater(fits, SLENDEREST * tooth_width(of, i) / (of->length * profile->length * profile->width));
    }
    if (fits > 0 && fits < OVERCROWDED)
        usage_mark_keys(
            &of->spec->from, "size", USAGE_CAPPED,
            text_format(ctx, "the row has room for teeth of %s %% of this size; lower it or count, or raise reach",
                        text_number(ctx, floorf(100 * fits))));
}

static float half_thickness(const tooth_row *of, float unit)
{
    float thickest = 0.03f * unit;
    for (uint32_t i = 0; of->spec->from.name && i < of->spec->count; i++)
        if (!of->teeth[i].profile->shows)
            thickest = greater(thickest, tooth_width(of, i) * of->teeth[i].profile->flat);
    return lesser(thickest, 0.09f * unit);
}

/* The least flesh between the tooth and the outside, over its part past `from`. */
static float cover_of(const lining *in, const piece *tooth, float from)
{
    float least = FAR;
    for (int i = 0; i <= 3; i++) {
        float height = mix(from, 1, (float)i / 3);
        least = lesser(least, -field_probe_point(in->head, piece_spine(tooth, height)).distance -
                                  tooth->width * tooth->profile->flat * (1 - height));
    }
    return least;
}

static void hide_in_mouth(const lining *in, piece *tooth, vec3 outward)
{
    for (int tries = 0; tries < 20 && cover_of(in, tooth, 0.4f) < 0.6f * lip_thickness(in->plan); tries++) {
        tooth->axis = v3_unit(v3_step(tooth->axis, outward, -0.05f));
        tooth->length *= 0.95f;
    }
    for (int tries = 0;
         tries < 8 &&
         -field_probe_point(in->head, v3_step(tooth->base, tooth->axis, -tooth->root)).distance < 1.3f * tooth->width;
         tries++) {
        tooth->root *= 0.85f;
        tooth->width *= 0.95f;
    }
}

/* A tusk stands in the lip and leans out until it clears the other lip and the face. */
static void clear_face(const lining *in, piece *tusk, vec3 outward)
{
    for (int tries = 0; tries < 16; tries++) {
        float deepest = -FAR;
        for (uint32_t i = 1; i < tusk->profile->outline.count; i++) {
            const float *point = tusk->profile->outline.items[i].values;
            vec3 middle = piece_spine(tusk, point[0]);
            if (mouth_coordinates(in->plan, middle).y * tusk->lip < 0)
                deepest =
                    greater(deepest, 0.75f * point[1] * tusk->width - field_probe_point(in->head, middle).distance);
        }
        if (deepest < 0)
            return;
        tusk->axis = v3_unit(v3_step(tusk->axis, outward, 0.05f));
        tusk->bend = v3_unit(v3_across(tusk->bend, tusk->axis));
        tusk->base = v3_step(tusk->base, outward, 0.04f * tusk->width);
    }
}

static float wear_of(const teeth_spec *written)
{
    return origin_has(&written->from, "wear") ? written->wear : written->uneven;
}

static void stand_row(context *ctx, const spec *creature, const body *on, lining *in, const tooth_row *teeth,
                      uint32_t rank, piece_list *pieces)
{
    const mouth_plan *of = in->plan;
    const teeth_spec *written = teeth->spec;
    const head *owner = &on->heads[of->head];
    const tooth_line *line = teeth->up > 0 ? &in->upper : &in->lower;
    const char *name = text_format(ctx, "%s %s%s", on->bones[owner->bone].name, written->from.name,
                                   rank ? text_format(ctx, " row %u", rank + 1) : "");
    float scallop = line->stop_count && !rank ? 0.6f * scallop_depth(of) : 0, size = power(ROW_SIZE, (float)rank);
    dice luck = dice_for(creature->seed, name);
    float lip = lip_thickness(of), parted = sine(head_bound_jaw(owner) * owner->gape), passed = 0;
    for (uint32_t i = 0; i < written->count; i++) {
        passed += i ? teeth->shares[i - 1] : 0;
        piece tooth = teeth->teeth[i];
        bool shows = tooth.profile->shows;
        /* Every other row stands in the gaps of the one before it. */
        if (rank && (shows || (rank % 2 && !i)))
            continue;
        float along = written->reach * (2 * passed + (rank % 2 ? 0 : teeth->shares[i]) - 1), wobble[3];
        for (uint32_t k = 0; k < COUNT_OF(wobble); k++)
            wobble[k] = dice_between(&luck, -written->uneven, written->uneven);
        float inset = shows ? greater(0.45f * lip, 0.85f * tooth_width(teeth, i))
                            : line->inset + (float)rank * ROW_STEP * mouth_unit(of);
        vec3 at = mouth_inset(of, along, inset, teeth->up * (shows ? 0.9f * lip : line->height + scallop));
        vec3 sideways = v3_unit(v3_sub(mouth_point(of, mouth_inset(of, along + 0.03f, inset, 0)),
                                       mouth_point(of, mouth_inset(of, along - 0.03f, inset, 0))));
        vec3 outward = v3_unit(v3_cross(sideways, of->frame.y));
        tooth.name = text_format(ctx, "%s[%u]", name, i);
        tooth.at = written->from.at;
        tooth.base = mouth_point(of, at);
        tooth.axis = v3_unit(v3_step(v3_step(v3_scale(of->frame.y, -teeth->up), outward,
                                             written->lean * DEGREE - (float)rank * ROW_LEAN + 0.4f * wobble[0]),
                                     sideways, 0.5f * wobble[1]));
        tooth.width = size * tooth_width(teeth, i);
        tooth.length =
            lesser(size * teeth->length * tooth.profile->length, SLENDEREST * tooth.width / tooth.profile->width) *
            (1 + wobble[2]);
        /* A root ends at one depth in the jaw, wherever the gum's edge is. */
        tooth.root =
            shows ? 2.2f * tooth.width : greater(tooth.width, 0.9f * lip) + in->lower.height - line->height - scallop;
        tooth.in_gum = !shows;
        piece_wear(&tooth, creature->seed, wear_of(written), written->uneven);
        tooth.bone = teeth->up > 0 ? owner->bone : owner->jaw;
        tooth.bend = v3_unit(v3_across(v3_scale(outward, -1), tooth.axis));
        if (shows) {
            tooth.bone = NONE;
            tooth.lip = teeth->up;
            clear_face(in, &tooth, outward);
        } else {
            /* In the bind pose no tooth may reach the other gum, or tools would take it to be rooted there. */
            tooth.length *= 1 - BACK_SHRINK * at.z / of->hinge_depth;
            tooth.length = lesser(tooth.length, in->upper.height + in->lower.height + 0.25f * lip +
                                                    parted * (of->hinge_depth - at.z));
            tooth.length += scallop;
            hide_in_mouth(in, &tooth, outward);
        }
        tooth.bend = v3_unit(v3_across(tooth.bend, tooth.axis));
        *PUSH(ctx, *pieces) = tooth;
        if (shows)
            *PUSH(ctx, in->tusks) = tooth;
    }
}

static uint32_t rank_count(const tooth_row *of)
{
    return of->spec->from.name && of->spec->count ? of->spec->rows : 0;
}

/* Gives the triangles that it takes: four for each tooth. A row is the same on both sides. */
static uint32_t scallop_gum(const tooth_row *teeth, tooth_line *line, uint32_t spare)
{
    uint32_t count = rank_count(teeth) ? teeth->spec->count : 0;
    if (count < 2 || count >= MOST_STOPS || 4 * count > spare)
        return 0;
    float passed = count % 2 ? -teeth->shares[count / 2] : 0;
    for (uint32_t half = count; half <= 2 * count; half++) {
        float along = teeth->spec->reach * (passed + (half % 2 ? teeth->shares[half / 2] : 0));
        if (along > 0.95f)
            break;
        line->at_tooth[line->stop_count] = half % 2 && !teeth->teeth[half / 2].profile->shows;
        line->stops[line->stop_count++] = along;
        passed += half % 2 ? 2 * teeth->shares[half / 2] : 0;
    }
    return 4 * count;
}

void teeth_add(context *ctx, const spec *creature, const body *on, lining *of, uint32_t spare, piece_list *pieces)
{
    const mouth_plan *mouth = of->plan;
    tooth_row upper = plan_row(ctx, creature, mouth, &mouth->spec->upper_teeth, 1),
              lower = plan_row(ctx, creature, mouth, &mouth->spec->lower_teeth, -1);
    mark_crowding(ctx, &upper);
    mark_crowding(ctx, &lower);
    float unit = mouth_unit(mouth), lip = lip_thickness(mouth);
    of->lower.height = GUM_HEIGHT * unit;
    of->upper.height = of->lower.height * (rank_count(&upper) ? 1 - mouth_style_of(mouth->spec)->bared : 1);
    of->upper.half_thickness = half_thickness(&upper, unit);
    of->upper.inset = 1.25f * lip + of->upper.half_thickness;
    /* The lower row shuts behind the upper. */
    of->lower.half_thickness = half_thickness(&lower, unit);
    of->lower.inset = of->upper.inset + 0.55f * (of->upper.half_thickness + of->lower.half_thickness);
    of->upper.breadth = ROW_STEP * unit * greater((float)rank_count(&upper) - 1, 0);
    of->lower.breadth = ROW_STEP * unit * greater((float)rank_count(&lower) - 1, 0);
    /* The lower gum is the one that is seen most. */
    spare -= scallop_gum(&lower, &of->lower, spare);
    (void)scallop_gum(&upper, &of->upper, spare);
    for (uint32_t rank = 0; rank < rank_count(&upper); rank++)
        stand_row(ctx, creature, on, of, &upper, rank, pieces);
    for (uint32_t rank = 0; rank < rank_count(&lower); rank++)
        stand_row(ctx, creature, on, of, &lower, rank, pieces);
}
