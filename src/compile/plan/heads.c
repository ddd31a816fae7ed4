/* Skulls and muzzles, and the socket that stands for them on a body whose head is a file of its own. */
#include "base/text.h"
#include "compile/model/sockets.h"
#include "compile/plan/builder.h"
#include "compile/plan/physique.h"

enum { RIDGE_LINKS = 12 };
static const float HEAD_LIFT = 7; /* degrees, at the proudest */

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

/* A plan's place for its skull gives way when a file makes the head so small that the trunk would swallow its mouth. */
static float way_out_of_trunk(builder *b, const head_spec *written, const shape *skull, uint32_t body_part)
{
    if (body_part == NONE || !place_is_built_in(origin_place(&written->from, "centre")))
        return 0;
    const muzzle_spec *muzzle = &written->muzzle;
    vec3 lips = affine_point(&skull->frame, v3_mul(v3_step(muzzle->offset, AXIS_Z, muzzle->size.z), skull->radii));
    float depth =
        field_exit(field_compile(b->ctx, &b->out->shapes, body_part, 0), lips, skull->frame.z, skull->radii.z / 4);
    return depth < 0 ? 0 : depth + (greater(muzzle->offset.z, 0) + muzzle->size.z) * skull->radii.z;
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
    skull.frame.origin = v3_step(skull.frame.origin, skull.frame.z, way_out_of_trunk(b, written, &skull, body_part));
    float reach = v3_distance(skull.frame.origin, head_bone->start) + 1.5f * v3_most(size);
    part own = {.parent = body_part, .socket = head_bone->start, .reach = reach, .blend = skull.blend};
    /* As one part with the trunk, a sunken head finds its lips and its eyes on whichever skin is outermost. */
    skull.part = b->revisions->sunken_heads[made->index] ? body_part : builder_add_part(b, own, skull.at);
    b->bone_parts[made->bone] = skull.part;
    made->skull = builder_add_shape(b, skull);

    /* The muzzle is swept back toward the skull, so that a distant one is a snout and not a loose ball. */
    const muzzle_spec *muzzle = &written->muzzle;
    vec3 offset = v3_mul(muzzle->offset, size), radii = v3_mul(muzzle->size, size);
    shape snout = skull;
    snout.frame =
        (affine){skull.frame.x, v3_scale(skull.frame.z, -1), skull.frame.y, affine_point(&skull.frame, offset)};
    snout.radii = v3(radii.x, radii.z, radii.y);
    snout.length = greater(offset.z - MUZZLE_ROOT * size.z, 0);
    snout.taper = snout.length > 0 ? muzzle->taper : 1;
    snout.blend = muzzle->blend * v3_least(radii);
    snout.name = "muzzle";
    snout.at = muzzle->from.at;
    made->muzzle = builder_add_shape(b, snout);
}

static void add_head_socket(builder *b)
{
    const body *of = &b->out->body;
    const place at = origin_place(&b->spec->motion.from, "jaw");
    uint32_t head_bone = skeleton_find_bone(of, "Head");
    if (head_bone == NONE)
        fail(b->ctx, at, "head.missing", "\"jaw\": \"head\" needs a head to put HeadSocket on; add \"head\": {}");
    const bone *skull = &of->bones[head_bone];
    builder_add_bone(b,
                     (bone){.name = "HeadSocket",
                            .at = at,
                            .kind = BONE_SOCKET,
                            .parent = head_bone,
                            .limb = NONE,
                            .start = skull->start,
                            .end = v3_step(skull->start, AXIS_Y, bone_girth(skull)),
                            .frame = affine_from(NO_TURN, skull->start),
                            .hinge = AXIS_X},
                     NONE);
}

void heads_add_sockets(builder *b)
{
    if (b->spec->motion.jaw == JAW_HEAD && b->spec->spine.count)
        add_head_socket(b);
    sockets_add_written(b->ctx, b->spec, NULL, &b->out->body);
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
        bone_run neck = chain_add(b, &(chain_request){&written->neck, in, upright, seat.bone, seat.part, NONE, 1, {0}});
        chain_flesh(b, neck, false);
        seat.bone = neck.first + neck.count - 1;
        for (uint32_t i = neck.first; i <= seat.bone; i++)
            b->out->body.bones[i].kind = BONE_NECK;
        upright.origin = b->out->body.bones[seat.bone].end;
    }
    vec3 size = v3_scale(written->size, written->scale);
    vec3 turn = v3_step(written->turn, AXIS_X, seat.part == NONE ? 0 : -HEAD_LIFT * physique_pride(&b->spec->anatomy));
    bone head_bone = {.name = builder_name(b, in, "Head"),
                      .at = written->from.at,
                      .kind = BONE_HEAD,
                      .parent = seat.bone,
                      .limb = NONE,
                      .frame = affine_turned(&upright, quat_from_degrees(turn)),
                      .start = upright.origin,
                      .radius = {size.x, size.z},
                      .end_radius = {size.x, size.z}};
    head_bone.end = v3_step(head_bone.start, head_bone.frame.y, size.y * (1 + greater(written->centre.y, 0)));
    head_bone.hinge = v3_cross(head_bone.frame.y, head_bone.frame.z);
    placed_head made = {written, in, builder_add_bone(b, head_bone, seat.part), NONE, NONE, b->out->body.head_count};
    made.scope.home = made.bone;
    body *to = &b->out->body;
    to->heads[to->head_count++] = (head){.bone = made.bone, .jaw = NONE};
    if (b->spec->motion.jaw == JAW_HEAD && last_of_spine != ROOT_BONE && !in.prefix[0])
        return;
    add_skull(b, &made, seat.part);
    if (written->ridge > 0 && seat.part != NONE)
        add_ridge(b, &made, seat.part);
    *PUSH(b->ctx, b->heads) = made;
}

static void add_pair(builder *b, const head_spec *written, const char *prefix, uint32_t last_of_spine)
{
    written = physique_head(b->ctx, &b->spec->anatomy, written);
    uint32_t sides = last_of_spine == ROOT_BONE           ? SIDES_MIDDLE
                     : origin_has(&written->from, "side") ? written->side
                     : written->offset.x != 0             ? SIDES_BOTH
                                                          : SIDES_MIDDLE;
    if (sides_include(sides, 1))
        add_head(b, written, (scope){sides == SIDES_MIDDLE ? 0.0f : 1.0f, prefix, NONE, written->scale}, last_of_spine);
    if (sides_include(sides, -1))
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
