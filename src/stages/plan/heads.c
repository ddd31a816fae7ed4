/* Skulls and muzzles, and the socket that stands for them on a body whose head is a file of its own. */
#include "base/text.h"
#include "stages/plan/builder.h"

enum { RIDGE_LINKS = 12 };

static void add_ridge(builder *b, const placed_head *made, uint32_t body_part)
{
    const bone *head_bone = &b->out->body.bones[made->bone], *neck = &b->out->body.bones[head_bone->parent];
    const field *skin = field_compile(b->ctx, &b->out->shapes, NONE, 0);
    float girth = (neck->end_radius.x + neck->end_radius.y) / 2, thickness = made->spec->ridge * girth;
    vec3 centre = v3_mix(neck->start, head_bone->start, 0.55f), ring[RIDGE_LINKS];
    for (uint32_t i = 0; i < RIDGE_LINKS; i++) {
        /* Counted from the front both ways, so that the two sides mirror exactly. */
        float angle = 2 * PI * ((float)i - (i > RIDGE_LINKS / 2 ? (float)RIDGE_LINKS : 0)) / RIDGE_LINKS;
        vec3 out = affine_direction(&neck->frame, v3(sine(angle), 0, cosine(angle)));
        float reach = i > RIDGE_LINKS / 2 ? v3_distance(ring[RIDGE_LINKS - i], centre)
                                          : clamp(field_exit(skin, centre, out, girth / 4), girth / 2, 1.45f * girth);
        ring[i] = v3_step(centre, out, reach);
    }
    for (uint32_t i = 0; i < RIDGE_LINKS; i++) {
        shape link = builder_capsule(ring[i], ring[(i + 1) % RIDGE_LINKS], thickness, thickness);
        link.blend = 0.25f * thickness;
        link.part = body_part;
        link.bone = head_bone->parent;
        link.detail = 1.5f;
        link.name = "ridge";
        link.at = origin_place(&made->spec->from, "ridge");
        builder_add_shape(b, link);
    }
}

static void add_skull(builder *b, placed_head *made, uint32_t body_part)
{
    const head_spec *written = made->spec;
    const bone *head_bone = &b->out->body.bones[made->bone];
    vec3 size = v3_scale(written->size, written->scale);
    shape skull = {.frame = head_bone->frame,
                   .radii = size,
                   .taper = 1,
                   .blend = written->blend * v3_least(size),
                   .bone = made->bone,
                   .detail = HEAD_DETAIL,
                   .name = written->from.name,
                   .at = written->from.at};
    skull.frame.origin = affine_point(&head_bone->frame, v3_mul(written->centre, size));
    float reach = v3_distance(skull.frame.origin, head_bone->start) + 1.5f * v3_most(size);
    skull.part = b->bone_parts[made->bone] = builder_add_part(
        b, (part){.parent = body_part, .socket = head_bone->start, .reach = reach, .blend = skull.blend}, skull.at);
    made->skull = builder_add_shape(b, skull);

    /* The muzzle is swept back toward the skull, so that a distant one is a snout and not a loose ball. */
    const muzzle_spec *muzzle = &written->muzzle;
    vec3 offset = v3_mul(muzzle->offset, size), radii = v3_mul(muzzle->size, size);
    shape snout = skull;
    snout.frame =
        (affine){skull.frame.x, v3_scale(skull.frame.z, -1), skull.frame.y, affine_point(&skull.frame, offset)};
    snout.radii = v3(radii.x, radii.z, radii.y);
    snout.length = greater(offset.z - 0.3f * size.z, 0);
    snout.taper = snout.length > 0 ? muzzle->taper : 1;
    snout.blend = muzzle->blend * v3_least(radii);
    snout.name = "muzzle";
    snout.at = muzzle->from.at;
    made->muzzle = builder_add_shape(b, snout);
}

static void add_socket(builder *b, const char *name, uint32_t parent, affine frame)
{
    float reach = bone_girth(&b->out->body.bones[parent]);
    builder_add_bone(b,
                     (bone){.name = name,
                            .at = origin_place(&b->spec->motion.from, "jaw"),
                            .kind = BONE_SOCKET,
                            .parent = parent,
                            .limb = b->out->body.bones[parent].limb,
                            .start = frame.origin,
                            .end = v3_step(frame.origin, frame.y, reach),
                            .frame = frame,
                            .hinge = frame.x},
                     NONE);
}

void heads_add_sockets(builder *b)
{
    const body *of = &b->out->body;
    uint32_t head_bone = body_find_bone(of, "Head"), hand = body_find_bone(of, "RightHand");
    if (head_bone == NONE)
        fail(b->ctx, origin_place(&b->spec->motion.from, "jaw"), "head.missing",
             "\"jaw\": \"head\" needs a head to put HeadSocket on; add \"head\": {}");
    add_socket(b, "HeadSocket", head_bone, affine_from(NO_TURN, of->bones[head_bone].start));
    if (hand == NONE)
        return;
    /* A grip's +Y runs out past the thumb, as a blade does, and its +Z the way the fingers point. */
    const bone *holder = &of->bones[hand];
    vec3 blade = v3_scale(holder->frame.x, -1);
    add_socket(b, "WeaponSocket", hand,
               (affine){v3_cross(blade, holder->frame.y), blade, holder->frame.y, bone_grip(holder)});
}

static void add_head(builder *b, const head_spec *written, scope in, uint32_t last_of_spine)
{
    mount seat = {affine_from(NO_TURN, v3(0, 0, 0)), .bone = ROOT_BONE, .part = NONE};
    if (last_of_spine != ROOT_BONE) {
        bone_run on =
            builder_find(b, (scope){in.side, "", last_of_spine, 1}, written->on, origin_place(&written->from, "on"));
        seat = builder_mount(b, on.count ? on : (bone_run){last_of_spine, 1, false}, written->along, in.side);
    }
    affine upright = {on_side(AXIS_X, in.side), AXIS_Y, AXIS_Z, mount_point(&seat, written->offset)};
    if (written->neck.count && seat.part != NONE) {
        bone_run neck = chain_add(b, &(chain_request){&written->neck, in, upright, seat.bone, seat.part, NONE, 1});
        chain_flesh(b, neck);
        seat.bone = neck.first + neck.count - 1;
        for (uint32_t i = neck.first; i <= seat.bone; i++)
            b->out->body.bones[i].kind = BONE_NECK;
        upright.origin = b->out->body.bones[seat.bone].end;
    }
    vec3 size = v3_scale(written->size, written->scale);
    bone head_bone = {.name = builder_name(b, in, "Head"),
                      .at = written->from.at,
                      .kind = BONE_HEAD,
                      .parent = seat.bone,
                      .limb = NONE,
                      .frame = affine_turned(&upright, quat_from_degrees(written->turn)),
                      .start = upright.origin,
                      .radius = {size.x, size.z},
                      .end_radius = {size.x, size.z}};
    head_bone.end = v3_step(head_bone.start, head_bone.frame.y, size.y * (1 + greater(written->centre.y, 0)));
    head_bone.hinge = v3_cross(head_bone.frame.y, head_bone.frame.z);
    placed_head made = {written, in, builder_add_bone(b, head_bone, seat.part), NONE, NONE, b->out->body.head_count};
    made.scope.home = made.bone;
    body *to = &b->out->body;
    to->heads[to->head_count++] = (head){.bone = made.bone, .jaw = NONE};
    if (b->spec->motion.jaw == JAW_HEAD && last_of_spine != ROOT_BONE && written == &b->spec->head)
        return;
    add_skull(b, &made, seat.part);
    if (written->ridge > 0 && seat.part != NONE)
        add_ridge(b, &made, seat.part);
    *PUSH(b->ctx, b->heads) = made;
}

static void add_pair(builder *b, const head_spec *written, const char *prefix, uint32_t last_of_spine)
{
    bool paired =
        last_of_spine != ROOT_BONE && (origin_has(&written->from, "mirror") ? written->mirror : written->offset.x != 0);
    add_head(b, written, (scope){paired ? 1.0f : 0.0f, prefix, NONE, written->scale}, last_of_spine);
    if (paired)
        add_head(b, written, (scope){-1, prefix, NONE, written->scale}, last_of_spine);
}

void heads_add(builder *b)
{
    uint32_t last_of_spine = b->out->body.bone_count - 1;
    b->out->body.heads = NEW(b->ctx, head, 2 * (size_t)b->spec->heads.count + 2);
    if (b->spec->head.from.name)
        add_pair(b, &b->spec->head, "", last_of_spine);
    for (uint32_t i = 0; i < b->spec->heads.count; i++)
        add_pair(b, &b->spec->heads.items[i], builder_capitalised(b, b->spec->heads.items[i].from.name), last_of_spine);
}
