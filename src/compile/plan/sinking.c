/* Flesh that hangs under the floor is lifted onto it, and what can be neither lifted nor laid is reported. */
#include "compile/plan/sinking.h"

#include "base/text.h"

/* The most of a shape's height that is cut away on purpose: by a blob's base, by a heap that its file centres on the
 * floor, and by the sole of a hoof. */
static const float BASE_SHARE = 0.4f, HEAP_SHARE = 0.51f, HOOF_SHARE = 0.8f;
static const float GRAZED_SHARE = 0.2f; /* a little over a belly's flat, which a neck or a chin beside it shares */
static const float FLATTEST = 0.5f;     /* of its height, for flesh that is pressed up off the floor */
/* Of the depth of a belly's flat: a tail that goes on from the belly, a little wider, is cut with it. */
static const float FLAT_SLACK = 1.25f;

shape_cap shape_cap_of(const shape *of, uint32_t which)
{
    shape cap = *of;
    cap.length = 0;
    cap.taper = 1;
    float half_height = bounds_size(shape_bounds(&cap)).y / 2;
    return which ? (shape_cap){shape_end(of), half_height * of->taper} : (shape_cap){of->frame.origin, half_height};
}

floor_plane floor_under(const shapes *all, uint32_t part_index)
{
    for (uint32_t i = part_index; i != NONE; i = all->parts.items[i].parent)
        if (all->parts.items[i].sole > -FAR)
            return (floor_plane){all->parts.items[i].sole, all->parts.items[i].sole_blend, true};
    return (floor_plane){0, 0, false};
}

float shape_depth(const shape *of, floor_plane floor, float share)
{
    return greater(cap_depth(shape_cap_of(of, 0), floor, share), cap_depth(shape_cap_of(of, 1), floor, share));
}

/* The field rounds a sole's edge by wearing up to a quarter of its blend off whatever is near. */
static bool is_worn_thin(shape_cap of, floor_plane floor)
{
    float nearness = clamp(1 + cap_depth(of, floor, 0) / floor.blend, 0, 1);
    return square(nearness) * floor.blend / 4 > of.half_height / 2;
}

bool shape_is_sunk(const shape *of, floor_plane floor, bool goes_on_from_belly)
{
    if (!floor.cuts)
        return shape_depth(of, floor, PRESSED_SHARE) > 0;
    return shape_depth(of, floor, goes_on_from_belly ? 0.5f : GRAZED_SHARE) > 0 ||
           shape_depth(of, floor, 0) > FLAT_SLACK * floor.blend || is_worn_thin(shape_cap_of(of, 0), floor) ||
           is_worn_thin(shape_cap_of(of, 1), floor);
}

static float share_cut_on_purpose(const builder *b, const shape *of, floor_plane floor)
{
    bone_kind kind = b->out->body.bones[of->bone].kind;
    const flesh_spec *written = FIND(b->spec->flesh, of->name);
    if (!floor.cuts)
        return PRESSED_SHARE;
    if (kind == BONE_END || kind == BONE_TOES || kind == BONE_DIGIT)
        return HOOF_SHARE;
    return written && origin_has(&written->from, "at") && b->spec->heights_from == DATUM_FLOOR ? HEAP_SHARE
                                                                                               : BASE_SHARE;
}

static const char *rounded_up(context *ctx, float metres)
{
    return text_number(ctx, ceil(1000.0 * metres) / 1000);
}

/* Twins and the shapes of a row share a place, and are told of once. */
static bool is_told(const builder *b, const char *code, place at)
{
    for (uint32_t i = 0; i < b->ctx->finding_count; i++) {
        const sinew_finding *each = &b->ctx->findings[i];
        if (text_equal(each->code, code) && text_equal(each->file, at.file) && each->line == at.line &&
            each->column == at.column)
            return true;
    }
    return false;
}

void sinking_tell_lifted(builder *b, const char *name, place at, float by)
{
    if (!is_told(b, "floor.lifted", at))
        report(
            b->ctx, SINEW_SEVERITY_WARNING, at, "floor.lifted",
            "\"%s\" hangs under the floor, so its underside was lifted by %s m; place it that much higher, or make it "
            "smaller",
            name, rounded_up(b->ctx, by))
            ->measured = ceil(1000.0 * by);
}

static bool bends_to_the_floor(const body *of, const bone *carrier)
{
    if (carrier->limb != NONE)
        return carrier->kind != BONE_GIRDLE && of->limbs[carrier->limb].role != SINEW_LEG;
    return carrier->kind == BONE_HEAD;
}

/* A belly that was lifted whole would come out through the back, so it gives up some of its height instead. */
static void flatten(shape *flesh, const bone *carrier, float lift)
{
    shape_cap cap = shape_cap_of(flesh, 0);
    float back = greater(carrier->start.y, carrier->end.y) + bone_girth(carrier);
    float over = lift - greater(back - (cap.centre.y + cap.half_height), 0);
    if (flesh->length > 0 || over <= 0)
        return;
    float kept = greater(1 - over / (2 * cap.half_height), FLATTEST);
    vec3 upright = v3(square(flesh->frame.x.y), square(flesh->frame.y.y), square(flesh->frame.z.y));
    flesh->radii = v3_mul(flesh->radii, v3_step(v3(1, 1, 1), upright, kept - 1));
    flesh->rounding = lesser(flesh->rounding, v3_least(flesh->radii));
}

void sinking_lift_flesh(builder *b, uint32_t first_flesh)
{
    shapes *all = &b->out->shapes;
    for (shape *each = all->all.items + first_flesh; each < LIST_END(all->all); each++) {
        floor_plane floor = floor_under(all, each->part);
        /* A plan's own flesh is written to be cut into its base or its hooves. */
        if (each->carve || bends_to_the_floor(&b->out->body, &b->out->body.bones[each->bone]) ||
            (floor.cuts && place_is_built_in(each->at)) || shape_depth(each, floor, 0) <= 0 ||
            shape_depth(each, floor, share_cut_on_purpose(b, each, floor)) <= 0)
            continue;
        float share = floor.cuts ? PRESSED_SHARE : 0, by = shape_depth(each, floor, share);
        flatten(each, &b->out->body.bones[each->bone], by);
        each->frame.origin.y += shape_depth(each, floor, share);
        sinking_tell_lifted(b, each->name, each->at, by);
    }
}

void sinking_tell_of_bones(builder *b, uint32_t first_flesh)
{
    const shapes *all = &b->out->shapes;
    for (const shape *each = all->all.items; each < all->all.items + first_flesh; each++) {
        floor_plane floor = floor_under(all, each->part);
        const bone *own = &b->out->body.bones[each->bone];
        bool is_foot = own->limb != NONE && b->out->body.limbs[own->limb].role == SINEW_LEG && own->kind > BONE_SEGMENT;
        if (each->carve || !floor.cuts || is_foot || shape_depth(each, floor, HEAP_SHARE) <= 0 ||
            is_told(b, "floor.cuts", each->at))
            continue;
        report(b->ctx, SINEW_SEVERITY_WARNING, each->at, "floor.cuts",
               "\"%s\" reaches %s m under the %s, which cuts it off, and it cannot be bent clear; aim it higher, or "
               "shorten it",
               each->name, rounded_up(b->ctx, shape_depth(each, floor, 0)),
               own->limb != NONE && b->out->body.limbs[own->limb].role == SINEW_LEG ? "sole of its foot" : "floor");
    }
}
