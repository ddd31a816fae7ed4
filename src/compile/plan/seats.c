/* Finds a place and a scale for each limb that has a `seat` and was given none. The body has been built once with such
 * limbs anywhere, so their shapes are known, and so is the trunk's skin. */
#include "base/text.h"
#include "compile/plan/builder.h"
#include "compile/plan/physique.h"

enum { PLACES = 12 };
static const float ROUNDS[] = {0, 25, -25, 50, -50}; /* degrees from the flank toward the belly, past the usual */
static const float RAISES[] = {0, 15, 30, 45, 60};   /* degrees of pitch, for a tail over another */
static const float SWEEPS[] = {0, 20, -20, 40, -40}; /* degrees of yaw */
static const float LEG_ROUND = 20, ARM_ROUND = 10;   /* the usual, on a level trunk */
static const float FIRST_LEG_ROUND = 45;   /* the first pair goes under the body, so that its thighs are clear of it */
static const float HIP_FAN = 80;           /* degrees from the hindmost leg of an upright body to the foremost */
static const float LOWEST_HIP = 0.1f;      /* of an upright trunk, where it has its legs */
static const float SUNK_GIRTHS = 0.5f;     /* a root lies this far under the skin */
static const float MOST_STILTED = 2.2f;    /* times the scale that suits the trunk */
static const float MOST_BULKY = 1.15f;     /* the same, for a long leg's girth */
static const float BELLY_CLEARANCE = 0.3f; /* of a new leg's height, under a body that had none */
static const float TAIL_LEEWAY = 1.5f;     /* within this factor of its size, a tail suits a body as it is */
static const float BULKIEST = 3;           /* girths: a long trunk takes limbs that suit its thickness */
static const float LARGE = 1.3f;           /* past this scale, a limb grows more slowly than the trunk */
static const float LONGEST_BIPED = 12;     /* girths of trunk that one pair of legs can carry */
static const float ROOM_GIRTHS = 1.5f;     /* that a limb likes between itself and another */
static const float PLACE_COST = 6, ANGLE_COST = 0.012f; /* a trunk's length and a degree, against one touch */

typedef struct trunk {
    builder *b;
    const field *skin;
    uint32_t last;
    float length, girth, bulk;
    bool upright, lies;
    float floor; /* FAR until some leg sets it */
    float belly;
    bool *seated; /* for each of the body's limbs */
} trunk;

typedef struct seating {
    bool stands;
    uint32_t bone;
    float along, scale, girth, sweep, cost;
    vec3 root;
} seating;

/* The place that a tail has from its own file is only a default. */
static bool is_written(const limb_spec *of, const char *key)
{
    bool beside_seat = text_equal(origin_place(&of->from, key).file, of->seat.from.at.file);
    return origin_has(&of->from, key) && !(of->role == SINEW_TAIL && beside_seat);
}

static bool is_placed(const limb_spec *of)
{
    return is_written(of, "offset") || (of->role == SINEW_TAIL && (is_written(of, "on") || is_written(of, "along")));
}

void seats_mark(limb_revision *of)
{
    of->unseated = of->spec->seat.from.name && !is_placed(of->spec);
    of->free_scale = of->spec->seat.from.name && !origin_has(&of->spec->from, "scale");
    if (!of->unseated)
        usage_mark_keys(&of->spec->seat.from, "along bulk", USAGE_UNNEEDED,
                        "this limb has a place already; remove its offset, or this");
    if (!of->free_scale)
        usage_mark_keys(&of->spec->seat.from, "bulk", USAGE_UNNEEDED,
                        "this limb has a scale already; remove one of the two");
    if (of->spec->role == SINEW_TAIL)
        usage_mark_keys(&of->spec->seat.from, "along", USAGE_IGNORED,
                        "a tail has its place from on, along and offset; remove it");
}

static trunk study_trunk(builder *b)
{
    const body *of = &b->out->body;
    trunk made = {b,
                  field_compile(b->ctx, &b->out->shapes, 0, 0),
                  HIPS_BONE,
                  .floor = FAR,
                  .belly = FAR,
                  .seated = NEW(b->ctx, bool, of->limb_count)};
    float volume = 0;
    for (uint32_t i = HIPS_BONE; i < of->bone_count && (i == HIPS_BONE || of->bones[i].kind == BONE_SPINE); i++) {
        made.last = i;
        made.length += bone_length(&of->bones[i]);
        made.girth = greater(made.girth, bone_girth(&of->bones[i]));
        volume += PI * square(bone_girth(&of->bones[i])) * bone_length(&of->bones[i]);
    }
    made.bulk = power(volume + 4 * PI / 3 * made.girth * square(made.girth), 1 / 3.0f);
    made.bulk = lesser(made.bulk, BULKIEST * made.girth);
    made.upright = of->bones[made.last].end.y - of->bones[HIPS_BONE].start.y > 0.8f * made.length;
    for (const shape *each = b->out->shapes.all.items; each < LIST_END(b->out->shapes.all); each++)
        if (!each->carve && each->bone <= made.last && of->bones[each->bone].kind == BONE_SPINE)
            made.belly = lesser(made.belly, shape_bounds(each).low.y);
    for (const placed_limb *each = b->limbs.items; each < LIST_END(b->limbs); each++) {
        made.seated[each->limb] = !builder_revision(b, each->spec)->unseated;
        if (made.seated[each->limb] && of->limbs[each->limb].role == SINEW_LEG)
            made.floor = lesser(made.floor, b->out->shapes.parts.items[each->part].sole);
    }
    made.lies = made.floor == FAR && !b->spec->motion.floats;
    return made;
}

/* Where a point of the limb, as it was first built, would lie. */
static vec3 moved(const bone *root, const seating *at, float side, vec3 point)
{
    vec3 from_root = v3_scale(v3_sub(point, root->start), at->scale);
    quat turn = side == 0 ? quat_about(AXIS_X, at->sweep * DEGREE) : quat_about(AXIS_Y, side * at->sweep * DEGREE);
    return v3_add(at->root, quat_rotate(turn, from_root));
}

static float crowding_at(const trunk *on, const limb *own, const seating *at, vec3 point, float radius)
{
    const body *of = &on->b->out->body;
    float room = own->side == 0 ? FAR : own->side * point.x - radius;
    if (on->lies && !at->stands)
        room = lesser(room, point.y - radius - on->belly);
    /* A wing folds back along the flank. */
    for (const limb *wing = of->limbs; wing < of->limbs + of->limb_count; wing++) {
        if (!limb_has_mode(wing, "flight") || wing->side != own->side || wing == own)
            continue;
        vec3 shoulder = of->bones[wing->first].start, rump = of->bones[HIPS_BONE].start;
        rump.x = shoulder.x;
        room = lesser(room, v3_distance(point, segment_nearest(shoulder, rump, point)) - radius - on->girth / 2);
    }
    for (const bone *other = of->bones + HIPS_BONE; other < of->bones + of->bone_count; other++) {
        bool in_way = other->limb == NONE ? other->kind == BONE_HEAD || other->kind == BONE_NECK
                                          : on->seated[other->limb] && other->kind != BONE_DIGIT;
        if (other->kind == BONE_SPINE)
            in_way = v3_distance(point, at->root) > 4 * radius;
        if (in_way) {
            vec3 nearest = segment_nearest(other->start, other->end, point);
            room = lesser(room, v3_distance(point, nearest) - radius - bone_girth(other));
        }
    }
    return square(clamp(1 - room / (ROOM_GIRTHS * radius), 0, 3));
}

static float crowding_of(const trunk *on, const limb *own, const seating *at)
{
    const bone *bones = on->b->out->body.bones, *root = &bones[limb_root(own)];
    float sum = 0, radius = bone_girth(root) * at->scale * at->girth;
    /* No later turn can part two roots. */
    sum += 3 * crowding_at(on, own, at, at->root, radius);
    uint32_t count = limb_last(own) + 1 - own->first;
    for (uint32_t n = 1; n <= PLACES; n++) {
        float steps = (float)(n * count) / (PLACES + 0.01f);
        const bone *each = &bones[own->first + (uint32_t)steps];
        vec3 point = moved(root, at, own->side, v3_mix(each->start, each->end, fraction(steps)));
        sum += crowding_at(on, own, at, point, bone_girth(each) * at->scale * at->girth) / 2;
    }
    return sum;
}

/* The bone and the place on it, a share of the way from the rump to the shoulders, unless the file says. */
static mount mount_at(const trunk *on, const placed_limb *of, float share, float *along)
{
    const bone *bones = on->b->out->body.bones;
    bone_run run = {HIPS_BONE, 1, false};
    if (is_written(of->spec, "on") || is_written(of->spec, "along")) {
        run = builder_find(on->b, (scope){1, "", HIPS_BONE, 1}, of->spec->on, of->spec->from.at);
        *along = is_written(of->spec, "along") ? of->spec->along : share;
    } else {
        float way = share * on->length;
        for (; run.first < on->last && way > bone_length(&bones[run.first]); run.first++)
            way -= bone_length(&bones[run.first]);
        *along = way / bone_length(&bones[run.first]);
    }
    return builder_mount(on->b, run, *along, of->scope.side);
}

static float usual_scale(const trunk *on, const placed_limb *of)
{
    float scale = builder_revision(on->b, of->spec)->free_scale ? on->bulk / of->spec->seat.bulk : 1;
    return scale > LARGE ? sqrtf(scale * LARGE) : scale;
}

/* Scales a leg to stand on the floor from this root. Gives false if that would make stilts of it. */
static bool stand_leg(const trunk *on, const placed_limb *of, seating *at)
{
    const builder *b = on->b;
    float usual = at->scale;
    float drop = b->out->body.bones[limb_root(&b->out->body.limbs[of->limb])].start.y -
                 b->out->shapes.parts.items[of->part].sole;
    if (!builder_revision(b, of->spec)->free_scale || drop <= 0)
        return true;
    at->scale = on->floor < FAR ? (at->root.y - on->floor) / drop
                                : greater(usual, (at->root.y - on->belly) / (1 - BELLY_CLEARANCE) / drop);
    if (at->scale <= usual / MOST_STILTED / 2 || at->scale > MOST_STILTED * usual)
        return false;
    at->girth = at->scale > usual ? lesser(MOST_BULKY * usual / at->scale, 1) : sqrtf(usual / at->scale);
    return true;
}

static void try_root(const trunk *on, const placed_limb *of, seating at, seating *best)
{
    if (at.stands && !stand_leg(on, of, &at))
        return;
    float cost = at.cost;
    for (uint32_t i = 0; i < (origin_has(&of->spec->from, "turn") ? 1 : COUNT_OF(SWEEPS)); i++) {
        at.sweep = of->scope.side == 0 ? RAISES[i] : SWEEPS[i];
        at.cost = cost + ANGLE_COST * fabsf(at.sweep);
        if (at.cost < best->cost)
            at.cost += crowding_of(on, &on->b->out->body.limbs[of->limb], &at);
        if (at.cost < best->cost)
            *best = at;
    }
}

/* Degrees from the flank toward the belly. An upright body has all its legs round its hips, the fore ones in front. */
static float usual_round(const trunk *on, const placed_limb *of, bool stands, float wanted)
{
    if (of->scope.side == 0)
        return stands ? 90 : -90;
    if (!on->upright)
        return !stands ? ARM_ROUND : on->floor < FAR ? LEG_ROUND : FIRST_LEG_ROUND;
    return stands && on->floor < FAR ? HIP_FAN * (wanted - 0.5f) : 0;
}

/* Its cost is FAR if there is no seat. */
static seating find_seat(const trunk *on, const placed_limb *of, bool stands, float wanted)
{
    const bone *bones = on->b->out->body.bones;
    float scale = usual_scale(on, of), girth = bone_girth(&bones[on->b->out->body.limbs[of->limb].first]) * scale;
    bool at_hips = on->upright && stands;
    seating best = {.cost = FAR};
    for (uint32_t step = 0; step <= (at_hips ? 2 : PLACES); step++) {
        context_heed_cancel(on->b->ctx);
        seating at = {stands, .scale = scale, .girth = 1};
        /* The places are counted from the wanted one, so that it is among them. */
        float share = lesser(((float)step + (at_hips ? 0 : fraction(wanted * PLACES))) / PLACES, 1);
        mount from = mount_at(on, of, share, &at.along);
        at.bone = from.bone;
        for (uint32_t i = 0; i < (of->scope.side == 0 ? 1 : COUNT_OF(ROUNDS)); i++) {
            float round = (usual_round(on, of, stands, wanted) + ROUNDS[i]) * DEGREE;
            vec3 out = v3_unit(affine_direction(&from.frame, v3(cosine(round), 0, sine(round))));
            if (at_hips && on->floor == FAR)
                out = v3_unit(v3_sub(out, AXIS_Y));
            float reach = from.part ? from.units.x : field_exit(on->skin, from.frame.origin, out, from.units.y / 4);
            at.root = v3_step(from.frame.origin, out, greater(reach - SUNK_GIRTHS * girth, reach / 2));
            at.cost = PLACE_COST * fabsf(share - (at_hips ? LOWEST_HIP : wanted)) + ANGLE_COST * fabsf(ROUNDS[i]);
            if (reach > 0)
                try_root(on, of, at, &best);
        }
    }
    return best;
}

static vec3 offset_of(const builder *b, const mount *from, vec3 point)
{
    vec3 local = affine_local(&from->frame, point);
    float wider =
        b->out->body.bones[from->bone].kind == BONE_SPINE ? physique_girth(&b->spec->anatomy, BONE_SPINE, 0) : 1;
    return v3(local.x / (from->units.x * wider), local.y / from->units.y, local.z / from->units.z);
}

/* Moves the limb's bones too, since the next limb must find room beside them. */
static void take_seat(trunk *on, const placed_limb *of, const seating *at)
{
    builder *b = on->b;
    limb_spec *revised = builder_revision(b, of->spec)->spec;
    const limb *own = &b->out->body.limbs[of->limb];
    bool is_told = is_written(revised, "on") || is_written(revised, "along");
    revised->on = is_told ? revised->on : b->out->body.bones[at->bone].name;
    revised->along = at->along;
    mount from = builder_mount(b, builder_find(b, (scope){1, "", HIPS_BONE, 1}, revised->on, revised->from.at),
                               at->along, own->side);
    revised->offset = offset_of(b, &from, at->root);
    revised->scale *= at->scale;
    revised->girth *= at->girth;
    revised->offset.x = own->side == 0 ? 0 : revised->offset.x;
    revised->turn = v3_step(revised->turn, own->side == 0 ? AXIS_X : AXIS_Y, at->sweep);
    const bone root = b->out->body.bones[limb_root(own)];
    for (bone *each = b->out->body.bones + limb_root(own); each <= b->out->body.bones + limb_last(own); each++) {
        each->start = moved(&root, at, own->side, each->start);
        each->end = moved(&root, at, own->side, each->end);
        each->radius.x = each->radius.y = bone_girth(each) * at->scale * at->girth;
    }
    on->seated[of->limb] = true;
    if (on->floor == FAR && own->role == SINEW_LEG && !builder_revision(b, of->spec)->tucked)
        on->floor = at->root.y - at->scale * (root.start.y - b->out->shapes.parts.items[of->part].sole);
}

/* A body that lies flat has room for arms only on its raised neck. */
static void reach_up_neck(trunk *on)
{
    const body *of = &on->b->out->body;
    while (!on->upright && on->last + 2 < of->bone_count && of->bones[on->last + 2].kind == BONE_NECK)
        on->length += bone_length(&of->bones[++on->last]);
}

static void seat_on_flank(trunk *on, const placed_limb *of)
{
    builder *b = on->b;
    uint32_t pairs = 0;
    for (uint32_t i = 0; i < b->spec->limbs.count; i++)
        pairs += b->spec->limbs.items[i].role == SINEW_LEG;
    bool is_leg = of->spec->role == SINEW_LEG, alone = is_leg && pairs == 1;
    bool can_bear = is_leg && !(alone && on->length > LONGEST_BIPED * on->girth);
    /* One pair must stand under the middle of the body. */
    seating found = can_bear ? find_seat(on, of, true, alone ? 0.5f : of->spec->seat.along) : (seating){.cost = FAR};
    if (found.cost == FAR) {
        if (on->lies)
            reach_up_neck(on);
        found = find_seat(on, of, false, is_leg && on->upright ? 0.5f : is_leg && on->lies ? 1 : of->spec->seat.along);
        builder_revision(b, of->spec)->tucked = is_leg;
        if (is_leg)
            builder_note_revision(b, of->spec->from.at, "limb.tucked",
                                  text_format(b->ctx,
                                              "the leg \"%s\" %s, so it is tucked up, and carried as an arm; %s",
                                              of->spec->from.name,
                                              can_bear ? "is too short to reach the floor from this body"
                                                       : "cannot carry so long a body by itself",
                                              can_bear ? "give it a scale" : "add a second pair"));
    }
    if (found.cost < FAR)
        take_seat(on, of, &found);
}

static bool has_tail_by(const trunk *on, const bone *root)
{
    const body *of = &on->b->out->body;
    for (uint32_t l = 0; l < of->limb_count; l++) {
        const bone *other = &of->bones[of->limbs[l].first];
        if (on->seated[l] && of->limbs[l].role == SINEW_TAIL && of->limbs[l].side == 0 &&
            v3_distance(other->start, root->start) < 2 * on->girth)
            return true;
    }
    return false;
}

/* A tail keeps the place that its file gives it, but comes out from under the flesh of a large rump. If another is
 * there, it goes further up the back. */
static void seat_tail(trunk *on, const placed_limb *of)
{
    builder *b = on->b;
    limb_spec *revised = builder_revision(b, of->spec)->spec;
    const bone *root = &b->out->body.bones[b->out->body.limbs[of->limb].first];
    seating above = has_tail_by(on, root) ? find_seat(on, of, false, 0) : (seating){.cost = FAR};
    if (above.cost < FAR) {
        take_seat(on, of, &above);
        return;
    }
    on->seated[of->limb] = true;
    float scale = usual_scale(on, of);
    scale /= clamp(scale, 1 / TAIL_LEEWAY, TAIL_LEEWAY);
    revised->scale *= scale;
    mount from = builder_mount(b, builder_find(b, (scope){1, "", HIPS_BONE, 1}, revised->on, revised->from.at),
                               revised->along, 1);
    vec3 start = mount_point(&from, revised->offset), back = v3(0, 0, -1);
    float deep = field_exit(on->skin, start, back, from.units.y / 4) - 2 * scale * bone_girth(root);
    if (deep > scale * bone_girth(root) && of->scope.side == 0) {
        revised->offset = offset_of(b, &from, v3_step(start, back, deep + scale * bone_girth(root)));
        revised->offset.x = 0;
    }
}

bool seats_find(builder *b)
{
    trunk on = {0};
    for (const placed_limb *each = b->limbs.items; each < LIST_END(b->limbs); each++) {
        limb_revision *revised = builder_revision(b, each->spec);
        if (!revised->unseated)
            continue;
        on = on.b ? on : study_trunk(b);
        if (each->spec->role == SINEW_TAIL)
            seat_tail(&on, each);
        else
            seat_on_flank(&on, each);
        revised->unseated = revised->free_scale = false;
    }
    return on.b != NULL;
}
