/* Mandibles: pieces on bones of their own, which swing sideways as the jaw opens.
 *
 * Each bone is a helper that takes the jaw's twist about a slanting pin. The pin is nearly upright, so the small part
 * of the jaw's turn that lies along it, doubled, is a swing outward and a little down. Whatever moves the jaw moves
 * them. */
#include "base/text.h"
#include "compile/plan/builder.h"

static const float PIN_SLANT = 27 * DEGREE, PIN_SHARE = 2; /* together, 0.9 of the jaw's angle */
static const float MANDIBLE_LENGTH = 1.25f;                /* of the mouth's half width */

static void add_usual_pair(builder *b, const mouth_plan *of, uint32_t head_bone)
{
    for (int side = 1; side >= -1; side -= 2) {
        piece made = piece_of_profile(b->ctx, b->spec, "mandible", origin_place(&of->spec->from, "kind"));
        vec3 left = v3_scale(of->frame.x, (float)side);
        float along = (float)side * 0.85f * mouth_reach(of, (float)side, of->opening_depth);
        made.name = text_format(b->ctx, "%smandible", side < 0 ? "right " : "");
        made.length = MANDIBLE_LENGTH * of->half_width;
        made.width = made.root = made.length * made.profile->width;
        made.base = mouth_point(of, mouth_inset(of, along, 0.3f * made.width, 1.4f * made.width));
        made.axis = v3_unit(v3_step(v3_step(of->frame.z, left, 0.55f), of->frame.y, -0.2f));
        made.bend = v3_unit(v3_across(v3_scale(left, -1), made.axis));
        made.bone = made.opener = head_bone;
        builder_add_piece(b, made);
    }
}

static void add_pin(builder *b, const mouth_plan *of, const placed_head *owner, piece *mandible, uint32_t nth)
{
    float side = mouth_coordinates(of, mandible->base).x < 0 ? -1.0f : 1.0f;
    vec3 pin = v3_step(v3_scale(of->frame.y, cosine(PIN_SLANT)), of->frame.x, side * sine(PIN_SLANT));
    vec3 start = v3_step(mandible->base, mandible->axis, -0.5f * mandible->root), hinge = v3_cross(pin, of->frame.z);
    const char *name =
        text_format(b->ctx, "%s%s", side < 0 ? "Right" : "Left", builder_name(b, owner->scope, "JawMandible"));
    const char *free = name;
    while (skeleton_find_bone(&b->out->body, free) != NONE)
        free = text_format(b->ctx, "%s%u", name, ++nth);
    mandible->bone = builder_add_bone(b,
                                      (bone){.name = free,
                                             .at = mandible->at,
                                             .kind = BONE_HELPER,
                                             .parent = owner->bone,
                                             .limb = NONE,
                                             .start = start,
                                             .end = v3_step(start, pin, mandible->width),
                                             .frame = {hinge, pin, of->frame.z},
                                             .hinge = hinge,
                                             .radius = {mandible->width, mandible->width},
                                             .end_radius = {mandible->width, mandible->width},
                                             .helps = b->out->body.heads[of->head].jaw,
                                             .twist_share = PIN_SHARE},
                                      of->part);
}

static uint32_t count_opened_by(const piece_list *list, uint32_t head_bone)
{
    uint32_t count = 0;
    for (const piece *each = list->items; each < LIST_END(*list); each++)
        count += each->opener == head_bone;
    return count;
}

void mandibles_add(builder *b)
{
    for (const placed_head *owner = b->heads.items; owner < LIST_END(b->heads); owner++) {
        const mouth_plan *mouth = mouth_of_head(b->out, owner->index);
        if (!mouth)
            continue;
        if (mouth->spec->kind == MOUTH_MANDIBLED && !count_opened_by(&b->out->pieces, owner->bone))
            add_usual_pair(b, mouth, owner->bone);
        /* They have what room the budget has left, and without it they stay still. */
        if (b->out->body.bone_count + count_opened_by(&b->out->pieces, owner->bone) > b->spec->budget.bones) {
            for (uint32_t i = 0; i < owner->spec->pieces.count; i++)
                usage_mark_keys(&owner->spec->pieces.items[i].from, "opens", USAGE_UNNEEDED,
                                "budget.bones leaves no room for its bones; raise that, or remove this");
            continue;
        }
        for (piece *each = b->out->pieces.items; each < LIST_END(b->out->pieces); each++)
            if (each->opener == owner->bone)
                add_pin(b, mouth, owner, each, 1);
    }
}
