#include "compile/gear/hold.h"

#include "anim/ik.h"
#include "base/text.h"
#include "compile/gear/parts.h"
#include "compile/model/sockets.h"

enum { TEXTURE_SIDE = 128 };
/* Metres, of the person that gear files are drawn for. */
static const float PERSONS_ARM = 0.545f, PERSONS_SHOULDER = 1.42f, PERSONS_PALM = 0.044f;
static const float HANDS_SHARE = 0.45f;                           /* of the say in a thing's size, against the body's */
static const float LEAST_FOR_HAND = 0.9f, MOST_FOR_HAND = 1.3f;   /* times the size that suits the body */
static const float SPARE_BUDGET = 1000, FULL_BUDGET = 7000;       /* triangles, at the least detail and the most */
static const float THINNEST_GRIP = 0.008f, THICKEST_GRIP = 0.03f; /* metres of radius, in a gear file */
/* A haft lies deeper in the hand than what is only picked up: by this share of the hand's length, and with this of
 * its radius clear of the palm. */
static const float INTO_PALM = 0.06f, SUNK_IN_PALM = 0.7f;
static const float FOREARM_BULGE = 1.55f; /* of its bone's radius, with its muscles */
static const float SMALLEST_BALL = 0.05f; /* metres across, in a gear file */

static const held_spec *thing_on(const spec *creature, float side)
{
    const held_spec *thing = side < 0 ? &creature->holds.right : &creature->holds.left;
    return thing->source ? thing : NULL;
}

static bool takes_both_hands(const spec *creature, const body *on, float side)
{
    const held_spec *thing = thing_on(creature, side);
    return (thing->hands ? thing->hands : thing->source->hands) == 2 && thing->source->two_handed.from.name &&
           !thing_on(creature, -side) && sockets_find_arm(on, -side) != NONE;
}

static bool is_shield(const held_spec *thing)
{
    return thing && thing->source->kind == GEAR_SHIELD;
}

void gear_add_kinds(context *ctx, const spec *creature, const body *on, names *to)
{
    const held_spec *right = thing_on(creature, -1), *left = thing_on(creature, 1);
    bool left_handed = is_shield(right) || (!right && left && !is_shield(left));
    float side = left_handed ? 1.0f : -1.0f;
    const held_spec *weapon = thing_on(creature, side);
    if (left_handed)
        *PUSH(ctx, *to) = "left_handed";
    if (is_shield(thing_on(creature, -side)))
        *PUSH(ctx, *to) = gear_kind_names[GEAR_SHIELD];
    if (!weapon || is_shield(weapon))
        return;
    *PUSH(ctx, *to) = "armed";
    *PUSH(ctx, *to) = gear_kind_names[weapon->source->kind];
    if (takes_both_hands(creature, on, side))
        *PUSH(ctx, *to) = "two_handed";
}

static void require_hands(context *ctx, const spec *creature, const body *on, float side)
{
    const held_spec *thing = thing_on(creature, side);
    const limb *arm = &on->limbs[sockets_find_arm(on, side)];
    if (thing->hands == 2 && !takes_both_hands(creature, on, side))
        fail(ctx, origin_place(&thing->from, "hands"), "gear.hands", "\"%s\" cannot be held in two hands, %s",
             thing->source->from.name,
             !thing->source->two_handed.from.name
                 ? "for it has no room for a second; use greatsword, greataxe, club, spear or staff"
             : thing_on(creature, -side) ? "for the other is full; empty that, or write 1"
                                         : "for this body has no other; write 1");
    bool has_digits = false;
    for (uint32_t i = 0; i < arm->bone_count; i++)
        has_digits |= on->bones[arm->bones[i]].kind == BONE_DIGIT;
    if (!has_digits)
        report(ctx, SINEW_SEVERITY_WARNING, thing->from.at, "gear.no_fingers",
               "\"%s\" has no digits with bones, so its hand cannot close round what it holds; give it some",
               arm->name);
}

/* From a gear file's metres to the body's lengths. A thing is as long as the body asks, and as thick as the hand does.
 */
static float scale_for(const body *on, const limb *arm)
{
    float height = clamp(on->bones[arm->first].start.y / PERSONS_SHOULDER, 0.6f * arm->length / PERSONS_ARM,
                         1.6f * arm->length / PERSONS_ARM);
    float by_body = sqrtf(arm->length / PERSONS_ARM * height),
          by_hand = on->bones[arm->end].end_radius.x / PERSONS_PALM;
    return by_body * clamp(power(by_hand / by_body, HANDS_SHARE), LEAST_FOR_HAND, MOST_FOR_HAND);
}

/* Calls `each` for points of every triangle that are no further apart than `step`. */
static void visit_surface(context *ctx, const overlays *of, float step, void (*each)(void *data, vec3 point),
                          void *data)
{
    enum { MOST_STEPS = 96 };
    for (const overlay *shown = of->meshes.items; shown < LIST_END(of->meshes); shown++) {
        const mesh *own = &shown->surface.mesh;
        for (uint32_t i = 0; i < 3 * own->triangle_count; i++) {
            context_heed_cancel_at(ctx, i);
            vec3 a = own->positions[own->corners[i]], b = own->positions[own->corners[corner_after(i)]];
            uint32_t steps = (uint32_t)clamp(ceilf(v3_distance(a, b) / step), 1, MOST_STEPS);
            for (uint32_t k = 0; k < steps; k++)
                each(data, v3_mix(a, b, (float)k / (float)steps));
        }
    }
}

typedef struct haft_probe {
    float along, radius;
} haft_probe;

static void widen_haft(void *data, vec3 point)
{
    haft_probe *probe = data;
    float out = v3_length(v3_level(point));
    if (fabsf(point.y - probe->along) < THICKEST_GRIP && out < 1.5f * THICKEST_GRIP)
        probe->radius = greater(probe->radius, out);
}

static gear_grip grip_of(context *ctx, const body *on, uint32_t l, const held_spec *thing, const overlays *shown,
                         float along, float scale)
{
    const limb *arm = &on->limbs[l];
    const bone *hand = &on->bones[arm->end];
    haft_probe haft = {along};
    visit_surface(ctx, shown, THICKEST_GRIP, widen_haft, &haft);
    float radius = scale * clamp(haft.radius, THINNEST_GRIP, THICKEST_GRIP), tilt = thing->source->tilt * DEGREE;
    vec3 axis = v3_step(v3_scale(hand->frame.x, -cosine(tilt)), hand->frame.y, sine(tilt)),
         edge = v3_unit(v3_across(hand->frame.y, axis));
    vec3 centre =
        v3_step(palm_holding(&arm->palm, SUNK_IN_PALM * radius), hand->frame.y, -INTO_PALM * bone_length(hand));
    return (gear_grip){l, {v3_cross(axis, edge), axis, edge, centre}, radius};
}

typedef struct covering {
    float cell;
    uint32_t count;
    vec3 cells[MOST_GEAR_BALLS + 1];
    bounds boxes[MOST_GEAR_BALLS + 1];
} covering;

static void cover_point(void *data, vec3 point)
{
    covering *in = data;
    vec3 cell = v3(roundf(point.x / in->cell), roundf(point.y / in->cell), roundf(point.z / in->cell));
    uint32_t i = 0;
    if (in->count > MOST_GEAR_BALLS)
        return;
    while (i < in->count && (in->cells[i].y != cell.y || in->cells[i].z != cell.z || in->cells[i].x != cell.x))
        i++;
    in->cells[i] = cell;
    in->boxes[i] = bounds_with(i < in->count ? in->boxes[i] : NO_BOUNDS, point);
    in->count += i == in->count;
}

/* Puts near balls in a row, each the nearest to its group's first, and finds a ball round each group. */
static void group_balls(context *ctx, gear_held *of)
{
    gear_ball *balls = of->balls.items;
    for (uint32_t first = 0; first < of->balls.count; first += GEAR_BALLS_A_GROUP) {
        uint32_t end = lesser_count(first + GEAR_BALLS_A_GROUP, of->balls.count);
        bounds box = bounds_with(NO_BOUNDS, balls[first].centre);
        for (uint32_t i = first + 1; i < end; i++) {
            for (uint32_t k = i + 1; k < of->balls.count; k++) {
                const gear_ball other = balls[k];
                if (v3_distance(other.centre, balls[first].centre) <
                    v3_distance(balls[i].centre, balls[first].centre)) {
                    balls[k] = balls[i];
                    balls[i] = other;
                }
            }
            box = bounds_with(box, balls[i].centre);
        }
        gear_ball group = {bounds_middle(box)};
        for (uint32_t i = first; i < end; i++)
            group.radius = greater(group.radius, v3_distance(balls[i].centre, group.centre) + balls[i].radius);
        *PUSH(ctx, of->groups) = group;
    }
}

/* A ball for each cell of a grid that it passes through. */
static void cover_with_balls(context *ctx, const overlays *shown, const affine *by, gear_held *to)
{
    covering found = {SMALLEST_BALL / 1.2f};
    do {
        found = (covering){1.2f * found.cell};
        visit_surface(ctx, shown, found.cell / 3, cover_point, &found);
    } while (found.count > MOST_GEAR_BALLS);
    for (uint32_t i = 0; i < found.count; i++) {
        vec3 size = bounds_size(found.boxes[i]);
        float middling = size.x + size.y + size.z - v3_most(size) - v3_least(size);
        *PUSH(ctx, to->balls) = (gear_ball){affine_point(by, bounds_middle(found.boxes[i])),
                                            v3_length(by->y) * greater(middling, found.cell / 3) / 2};
    }
}

/* A shield stands off a thick forearm and stops short of the elbow, and its handle stretches to it. `forward` is the
 * sign of z toward the fingers. */
static void clear_forearm(const body *on, const gear_grip *by, float scale, float forward, overlays *shown)
{
    const limb *arm = &on->limbs[by->limb];
    const bone *hand = &on->bones[arm->end], *forearm = hand - 1;
    float needed = (v3_dot(v3_sub(hand->start, by->frame.origin), hand->frame.z) +
                    FOREARM_BULGE * greater(forearm->radius.x, forearm->radius.y)) /
                   scale;
    const bounds box = gear_bounds(shown);
    float back = FAR, rim = box.high.y / 2;
    for (const overlay *each = shown->meshes.items; each < LIST_END(shown->meshes); each++)
        for (uint32_t v = 0; v < each->surface.mesh.vertex_count; v++)
            back = lesser(back, each->surface.mesh.positions[v].y > rim ? each->surface.mesh.positions[v].x : FAR);
    float elbow = v3_distance(forearm->start, by->frame.origin) - bone_girth(forearm) / 2;
    const vec3 way = {greater(needed - back, 0), 0,
                      forward * greater((forward > 0 ? -box.low.z : box.high.z) - elbow / scale, 0)};
    for (overlay *each = shown->meshes.items; each < LIST_END(shown->meshes); each++) {
        for (uint32_t v = 0; v < each->surface.mesh.vertex_count; v++) {
            vec3 *point = &each->surface.mesh.positions[v];
            *point = v3_step(*point, way, back > 1.5f * THICKEST_GRIP ? smoothstep(THICKEST_GRIP, back, point->x) : 1);
        }
    }
}

static gear_material_spec coloured(context *ctx, const held_spec *thing, gear_material_spec material)
{
    const track_spec *written = FIND(thing->colours, material.from.name);
    if (!written)
        return material;
    material.colour = v3_load(written->rows.items[0].values);
    if (written->rows.count != 1 || written->rows.items[0].width != 3 || v3_least(material.colour) < 0 ||
        v3_most(material.colour) > 1)
        fail(ctx, written->from.at, "value.type", "the colour of \"%s\" must be three numbers from 0 to 1",
             written->from.name);
    return material;
}

static void add_built_in(context *ctx, const spec *creature, const held_spec *thing, const overlays *shown,
                         overlays *to)
{
    uint32_t side = creature->draft ? 0 : lesser_count(TEXTURE_SIDE, creature->budget.texture);
    LIST(gear_material_spec) used = {0};
    for (uint32_t m = 0; m < shown->meshes.count; m++) {
        overlay made = shown->meshes.items[m];
        *PUSH(ctx, used) = coloured(ctx, thing, thing->source->materials.items[made.material]);
        made.material = gear_finish_add(ctx, &used.items[m], side, to);
        made.surface.uvs = to->materials.items[made.material].colour_image == NONE ? NULL : made.surface.uvs;
        *PUSH(ctx, to->meshes) = made;
    }
    for (const track_spec *each = thing->colours.items; each < LIST_END(thing->colours); each++) {
        (void)REQUIRE(ctx, thing->source->materials, each->from.name, each->from.at, "material");
        if (!FIND(used, each->from.name))
            usage_mark_keys(&each->from, NULL, USAGE_UNNEEDED, "no part of this thing is made of that; remove it");
    }
}

/* The socket runs from the grip to the tip, and its girth is the thing's: a capsule for a game's hit tests. */
static void move_socket(const gear_held *thing, bounds box, float scale, body *on)
{
    bone *socket = &on->bones[thing->socket];
    float girth = scale * greater(greater(box.high.z, -box.low.z), THINNEST_GRIP);
    socket->frame = thing->first.frame;
    socket->hinge = socket->frame.x;
    socket->start = socket->frame.origin;
    socket->end = v3_step(socket->start, socket->frame.y, scale * greater(box.high.y, THICKEST_GRIP));
    socket->radius = (vec2){thing->first.radius, thing->first.radius};
    socket->end_radius = (vec2){girth, girth};
    on->bind.offsets[thing->socket] = v3_sub(socket->start, on->bones[socket->parent].start);
}

static void hold(context *ctx, const spec *creature, float side, body *on, gear *to)
{
    const held_spec *thing = thing_on(creature, side);
    require_hands(ctx, creature, on, side);
    uint32_t l = sockets_find_arm(on, side);
    float scale = thing->scale * scale_for(on, &on->limbs[l]), second = thing->source->two_handed.second;
    overlays shown =
        gear_parts_make(ctx, thing->source,
                        clamp(((float)creature->budget.triangles - SPARE_BUDGET) / (FULL_BUDGET - SPARE_BUDGET), 0, 1));
    if (thing->file)
        shown = gear_own_read(ctx, thing, gear_bounds(&shown), creature->budget.triangles / 2);
    const bounds box = gear_bounds(&shown);
    gear_held made = {thing->source,
                      skeleton_find_bone(on, sockets_name_in_hand(side)),
                      grip_of(ctx, on, l, thing, &shown, 0, scale),
                      {NONE}};
    if (takes_both_hands(creature, on, side)) {
        /* A model's grip may be so near its butt that the second hand must go above the first. */
        second = second < box.low.y + THICKEST_GRIP ? -second : second;
        made.second = grip_of(ctx, on, sockets_find_arm(on, -side), thing, &shown, second, scale);
        made.second_along = scale * second;
    }
    /* Gear files are drawn for the left hand. A model is not mirrored, lest its lettering be; a shield is turned. */
    bool turned = side < 0 && thing->file && is_shield(thing);
    if (is_shield(thing))
        clear_forearm(on, &made.first, scale, turned ? -1.0f : 1.0f, &shown);
    const affine *frame = &made.first.frame;
    const affine by = {v3_scale(frame->x, thing->file && !turned ? scale : side * scale), v3_scale(frame->y, scale),
                       v3_scale(frame->z, turned ? -scale : scale), frame->origin};
    cover_with_balls(ctx, &shown, &by, &made);
    group_balls(ctx, &made);
    gear_move(&by, &shown);
    for (overlay *each = shown.meshes.items; each < LIST_END(shown.meshes); each++) {
        each->surface.weights = NEW(ctx, weights, each->surface.mesh.vertex_count);
        for (uint32_t v = 0; v < each->surface.mesh.vertex_count; v++)
            each->surface.weights[v] = weights_of_bone(made.socket);
    }
    if (thing->file)
        gear_add_to(ctx, &(gear){shown}, &to->looks);
    else
        add_built_in(ctx, creature, thing, &shown, &to->looks);
    move_socket(&made, box, scale, on);
    *PUSH(ctx, to->held) = made;
}

gear gear_hold(context *ctx, const spec *creature, body *on)
{
    gear made = {0};
    if (thing_on(creature, -1))
        hold(ctx, creature, -1, on, &made);
    if (thing_on(creature, 1))
        hold(ctx, creature, 1, on, &made);
    return made;
}
