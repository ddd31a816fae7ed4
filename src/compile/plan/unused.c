/* Marks the keys of a body that its plan did not read. */
#include "base/text.h"
#include "compile/model/helpers.h"
#include "compile/plan/builder.h"
#include "compile/plan/physique.h"

static void ignore_if(bool so, const origin *of, const char *keys, const char *why)
{
    if (so)
        usage_mark_keys(of, keys, USAGE_IGNORED, why);
}

static void unneeded_if(bool so, const origin *of, const char *keys, const char *why)
{
    if (so)
        usage_mark_keys(of, keys, USAGE_UNNEEDED, why);
}

static bool has_socket_for_head(const spec *creature)
{
    return creature->motion.jaw == JAW_HEAD && creature->spine.count;
}

/* A ball has no length to go along. `by_default` is for a part that names no bone. */
static bool is_on_skull(const builder *b, const char *on, bool by_default)
{
    return on ? (text_equal(on, "Head") || text_equal(on, "Muzzle")) && !has_socket_for_head(b->spec) : by_default;
}

static const char NO_LENGTH[] = "Head and Muzzle are balls, with no length to go along; remove it, and use offset";

static bool same_place(place a, place b)
{
    return a.file == b.file && a.line == b.line && a.column == b.column;
}

static void mark_thickened(const builder *b, const origin *of, const char *key)
{
    for (uint32_t i = 0; i < b->thickened.count; i++) {
        if (!same_place(b->thickened.items[i], of->at))
            continue;
        usage_mark_keys(of, key, USAGE_CAPPED,
                        "the mesh cannot hold a shape so thin, and makes it over twice as thick; thicken it, or raise "
                        "budget.triangles");
        return;
    }
}

/* `starts_part` if nothing in its part comes before the first long bone. */
static void mark_bones(const builder *b, const bone_specs *list, bool starts_part)
{
    for (uint32_t i = 0; i < list->count; i++) {
        const bone_spec *each = &list->items[i];
        ignore_if(each->split == 1, &each->from, "curve",
                  "only a split bone bends; set split to 2 or more, or use aim");
        bool first = starts_part && i == (uint32_t)text_equal(list->items[0].from.name, "Shoulder") && !each->after;
        for (uint32_t later = i + 1; first && i && later < list->count; later++)
            first = !text_equal(list->items[later].after, "Shoulder");
        ignore_if(first, &each->from, "blend",
                  "this bone starts the spine or the limb, and joins none before it; remove it, or use a limb's blend");
        mark_thickened(b, &each->from, "radius");
    }
}

/* What holds for all the shapes that one entry of flesh made. */
typedef struct flesh_outcome {
    bool made, on_midline, only_painted, clear_of_skin;
} flesh_outcome;

/* By its bounding ball, so that only a shape that is well clear counts. */
static bool is_clear_of_skin(const field *skin, const shape *of)
{
    vec3 middle = v3_mix(of->frame.origin, shape_end(of), 0.5f);
    float radius = (of->rounding > 0 ? v3_length(of->radii) : v3_most(of->radii)) * greater(of->taper, 1);
    float reach = radius + of->length / 2 + of->blend;
    float distance = field_probe_near(skin, middle, reach).distance;
    return (of->relief != 0 ? fabsf(distance) : of->carve ? distance : -distance) > reach;
}

/* `makers` has each shape's name, side by side, which is far quicker to search than the shapes are. */
static flesh_outcome outcome_of(const builder *b, const char *const *makers, const flesh_spec *of)
{
    /* A key that hides a plan's flesh has had an effect, so only new flesh is looked for. */
    flesh_outcome all = {false, true, !b->spec->draft, of->from.usage->is_new && of->from.usage->by_user};
    for (uint32_t i = 0; i < b->out->detailed.all.count; i++) {
        if (makers[i] != of->from.name)
            continue;
        const shape *each = &b->out->detailed.all.items[i];
        all.made = true;
        all.only_painted &= i >= b->out->shapes.all.count;
        all.on_midline = all.on_midline && shapes_mirror_each_other(each, each);
        all.clear_of_skin = all.clear_of_skin && is_clear_of_skin(b->skin, each);
    }
    return all;
}

static void mark_absent_flesh(const builder *b, const flesh_spec *of)
{
    static const char *const shown_by[] = {
        [TISSUE_MUSCLE] = "muscle", [TISSUE_FAT] = "fat",      [TISSUE_BONE] = "gaunt",
        [TISSUE_TENDON] = "gaunt",  [TISSUE_HOLLOW] = "gaunt", [TISSUE_LOOSE] = "age"};
    tissue_response response = physique_tissue(&b->spec->anatomy, (tissue)of->tissue);
    const char *control = shown_by[of->tissue];
    if (control && (of->relief != 0 ? response.relief : response.growth) == 0)
        usage_mark_rest(&of->from, response.relief + response.growth > 0 ? "tissue relief like" : "tissue like",
                        USAGE_UNNEEDED,
                        text_format(b->ctx,
                                    "this body's anatomy leaves its tissue out; raise anatomy.%s, or make its tissue "
                                    "\"plain\"",
                                    control));
    else if (of->relief != 0)
        usage_mark_rest(&of->from, "tissue relief like size shape on along count to side", USAGE_UNNEEDED,
                        text_format(b->ctx, "it is too low for its size to be seen; raise its relief%s%s",
                                    control ? ", or anatomy." : "", control ? control : ""));
    else
        usage_mark_rest(&of->from, "like side", USAGE_UNNEEDED,
                        "this body lacks the bone or the side that it sits on; give it another, or remove it");
}

static void mark_flesh(const builder *b, const flesh_specs *list, bool in_head)
{
    const char **makers = TEMP(b->ctx, const char *, b->out->detailed.all.count);
    for (uint32_t i = 0; list->count && i < b->out->detailed.all.count; i++)
        makers[i] = b->out->detailed.all.items[i].name;
    for (uint32_t i = 0; i < list->count; i++) {
        const flesh_spec *each = &list->items[i];
        const origin *from = &each->from;
        bool relief = each->relief != 0, on_skull = is_on_skull(b, each->on, in_head);
        flesh_outcome outcome = outcome_of(b, makers, each);
        if (each->carve || each->relief != 0)
            usage_mark_keys(&each->from, "hard", USAGE_IGNORED,
                            "a carving or a relief has no skin of its own; remove it");
        if (!outcome.made) {
            mark_absent_flesh(b, each);
            continue;
        }
        unneeded_if(outcome.clear_of_skin, from, NULL,
                    "it lies clear of the skin; move it there with offset or \"on_skin\": true, or make it larger");
        unneeded_if(outcome.on_midline, from, "side", "it lies on the midline; move it aside, or remove side");
        unneeded_if(outcome.only_painted && each->detail >= 1, from, "detail",
                    "this relief is still finer than the triangles, and goes only into the normal map; raise detail "
                    "further, or remove it");
        ignore_if(on_skull, from, "along", NO_LENGTH);
        ignore_if(is_on_skull(b, each->to.on, on_skull), &each->to.from, "along", NO_LENGTH);
        ignore_if(origin_has(from, "at"), from, "offset", "at gives its place; change that, or remove it");
        ignore_if(!each->on_skin, from, "lift", "it counts from the skin; add \"on_skin\": true, or use offset");
        ignore_if(relief, from, b->spec->anatomy.asymmetry > 0 ? "blend taper rounding" : "blend taper rounding carve",
                  "a relief only moves the skin inside its ellipsoid; remove that, or set relief to 0");
        ignore_if(relief && (each->shape == FLESH_BOX || each->shape == FLESH_CAPSULE), from, "shape",
                  "a relief is an ellipsoid or a ball; remove it, or set relief to 0");
        ignore_if(each->rides != NULL, from, "on along", "it rides other flesh; place it with offset");
        ignore_if(each->shape != FLESH_CAPSULE, from, "taper",
                  "only a capsule tapers; add \"shape\": \"capsule\", or remove it");
        ignore_if(each->shape != FLESH_BOX, from, "rounding",
                  "only a box has edges; add \"shape\": \"box\", or remove it");
        ignore_if(each->count == 1, from, "step", "it spaces a row; set count to 2 or more, or remove it");
        if (each->count == 1 && each->along.x != each->along.y)
            usage_mark_keys(from, "along", USAGE_PARTIAL,
                            "its second number is for the last of a row; write one number, or raise count");
        if (each->shape == FLESH_BALL && (each->size.x != each->size.y || each->size.x != each->size.z))
            usage_mark_keys(from, "size", USAGE_PARTIAL,
                            "a ball takes only the first number; write one, or make its shape \"ellipsoid\"");
        mark_thickened(b, from, "size");
    }
}

static void mark_pieces(const builder *b, const piece_specs *list, bool in_head)
{
    for (uint32_t i = 0; i < list->count; i++) {
        const piece_spec *each = &list->items[i];
        const origin *from = &each->from;
        if (!each->count)
            usage_mark_rest(from, "count like", USAGE_IGNORED, "count is 0; raise it, or remove the entry");
        ignore_if(each->count == 1, from, "layout spread", "there is only one piece; raise count, or remove that");
        ignore_if(each->layout == LAYOUT_ROW, from, "spread",
                  "a row does not spread; make the layout \"scatter\", or remove it");
        ignore_if(each->on.count < 2 && is_on_skull(b, each->on.count ? each->on.items[0] : NULL, in_head), from,
                  "along", "Head and Muzzle are balls, with no length to go along; remove it, and use toward");
    }
}

static void mark_teeth(const teeth_spec *of)
{
    if (!of->count)
        usage_mark_rest(&of->from, "count", USAGE_IGNORED, "count is 0; raise it, or remove the row");
    else if (of->pattern.count > (of->count + 1) / 2)
        usage_mark_keys(&of->from, "pattern", USAGE_PARTIAL,
                        "it runs from the middle outward, and is longer than half the row; shorten it, or raise count");
}

static void mark_head(const builder *b, const head_spec *of)
{
    const origin *from = &of->from;
    unneeded_if(!b->spec->spine.count, from, "on along offset neck ridge side blend",
                "a head with no spine has no body to sit on; remove that, or extend a plan");
    ignore_if(is_on_skull(b, of->on, false) && b->spec->spine.count, from, "along", NO_LENGTH);
    ignore_if(of->muzzle.offset.z <= MUZZLE_ROOT, &of->muzzle.from, "taper",
              "the muzzle sits too far back to have a snout; move its offset forward, or remove it");
    mark_teeth(&of->mouth.upper_teeth);
    mark_teeth(&of->mouth.lower_teeth);
    for (uint32_t i = 0; i < of->eyes.count; i++) {
        const eye_spec *eye = &of->eyes.items[i];
        ignore_if(eye->toward.x == 0, &eye->from, "side slant",
                  "this eye is on the midline; give toward a first number, or remove that");
        ignore_if(eye->open >= 1 && eye->brow == 0, &eye->from, "slant",
                  "this eye has no lids or brow to tip; lower open, raise brow, or remove it");
    }
    mark_bones(b, &of->neck, false);
    mark_flesh(b, &of->flesh, true);
    mark_pieces(b, &of->pieces, true);
}

static const char HEAD_IS_APART[] =
    "with motion.jaw \"head\" the body has HeadSocket and no head; set motion.jaw to \"own\" to keep the head, or "
    "move that to a head file";

static void mark_head_apart(const builder *b)
{
    const borrowing *chosen = &b->spec->chosen_head;
    usage_mark_keys(&b->spec->head.from, "blend ridge muzzle mouth eyes flesh pieces", USAGE_UNNEEDED, HEAD_IS_APART);
    if (chosen->file)
        report(b->ctx, SINEW_SEVERITY_WARNING, chosen->asked_at, "head.left_out",
               "the head \"%s\" is left out, for with motion.jaw \"head\" the body has only sockets; set motion.jaw to "
               "\"own\" to keep it, or build a second file that extends only \"%s\", and wear that on HeadSocket",
               chosen->file, chosen->file);
}

static const limb *limb_made_from(const builder *b, const limb_spec *written)
{
    for (uint32_t i = 0; i < b->limbs.count; i++)
        if (b->limbs.items[i].spec == written)
            return &b->out->body.limbs[b->limbs.items[i].limb];
    return NULL;
}

static void mark_limb(const builder *b, const limb_spec *of)
{
    const origin *from = &of->from;
    const limb *made = limb_made_from(b, of);
    if (!made) {
        usage_mark_rest(from, "on like layers", USAGE_UNNEEDED, HEAD_IS_APART);
        return;
    }
    ignore_if(is_on_skull(b, of->on, !b->spec->spine.count), from, "along", NO_LENGTH);
    ignore_if(of->role != SINEW_LEG, from, "foot", "only a leg stands on a foot; remove it");
    ignore_if(!of->digits.count, from, "digit_length digit_girth claws",
              "this limb has no digits; add some to \"digits\", or remove that");
    if (of->membrane.feathers == 1)
        usage_mark_keys(&of->membrane.from, "feathers", USAGE_CAPPED, "a wing has at least 2; write 2 or more");
    mark_bones(b, &of->bones, true);
    for (uint32_t i = 0; i < of->digits.count; i++)
        mark_thickened(b, &of->digits.items[i].from, "radius");
    mark_flesh(b, &of->flesh, false);
    mark_pieces(b, &of->pieces, false);
}

static bool any_at(const flesh_specs *list)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (origin_has(&list->items[i].from, "at"))
            return true;
    return false;
}

static void mark_whole_body(const builder *b)
{
    const spec *creature = b->spec;
    bool placed = any_at(&creature->flesh), legs = false, helped = false;
    for (uint32_t i = 0; i < b->heads.count; i++)
        placed |= any_at(&b->heads.items[i].spec->flesh);
    for (uint32_t i = 0; i < b->limbs.count; i++) {
        placed |= any_at(&b->limbs.items[i].spec->flesh);
        legs |= b->limbs.items[i].spec->role == SINEW_LEG;
        helped |= helpers_serve(&b->out->body, &b->out->body.limbs[b->limbs.items[i].limb]);
    }
    unneeded_if(!placed, &creature->from, "heights_from", "no flesh is placed with \"at\"; remove it");
    unneeded_if(!helped, &creature->rig.from, "helpers", "only arms, and legs up to four, get helper bones; remove it");
    unneeded_if(legs && physique_pride(&creature->anatomy) <= 0, &creature->motion.from, "floats",
                "this body stands on legs; remove it, or give those limbs another role");
    const char *alone = "a head with no spine has no body for that; remove it, or extend a plan";
    unneeded_if(!creature->spine.count, &creature->motion.from, "floats jaw", alone);
    unneeded_if(!creature->spine.count && !b->limbs.count, &creature->anatomy.from, "posture", alone);
    if (creature->anatomy.posture - AGE_STOOP * physique_years(&creature->anatomy) < -1)
        usage_mark_keys(&creature->anatomy.from, "posture", USAGE_CAPPED,
                        text_format(b->ctx,
                                    "age stoops it too, and together they pass the deepest stoop; use %s or more",
                                    text_rounded(b->ctx, ceilf(100 * (AGE_STOOP * creature->anatomy.age - 1)) / 100)));
    const walls_spec *walls = &creature->checks.walls;
    ignore_if(!walls->colours.count && !walls->picture, &walls->from, "roughness",
              "there is no wall; add \"colours\" or \"picture\"");
}

void unused_mark(const builder *b)
{
    const spec *creature = b->spec;
    mark_whole_body(b);
    usage_mark_keys(&creature->head.from, "like", USAGE_IGNORED,
                    "only an entry of heads can be like another; remove it");
    mark_bones(b, &creature->spine, true);
    if (has_socket_for_head(creature))
        mark_head_apart(b);
    else
        mark_head(b, &creature->head);
    for (uint32_t i = 0; i < creature->heads.count; i++)
        mark_head(b, &creature->heads.items[i]);
    for (uint32_t i = 0; i < creature->limbs.count; i++)
        mark_limb(b, &creature->limbs.items[i]);
    mark_flesh(b, &creature->flesh, !creature->spine.count);
    mark_pieces(b, &creature->pieces, !creature->spine.count);
}
