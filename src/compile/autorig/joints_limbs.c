/* The joints of legs, arms, wings, fins and tentacles. */
#include "base/sort.h"
#include "compile/autorig/joints.h"

/* Where two joints usually lie along a limb, as shares of the way to its paw or its tip. */
typedef struct proportions {
    float first, second;
} proportions;

static const proportions HIND_LEG = {0.38f, 0.72f}, FORELEG = {0.36f, 0.73f}, BIRD_LEG = {0.34f, 0.69f},
                         SPRAWLED_LEG = {0.38f, 0.76f}, ARM = {0.4f, 0.77f}, PINCER = {0.3f, 0.58f},
                         WING = {0.22f, 0.5f};
/* What it costs to leave those shares, and to sit where the limb is thick, against the bones' straying from it. */
static const float USUAL = 0.03f, NARROW = 0.0002f;
static const float UNDERSLUNG = 0.8f; /* the cosine from straight down of a leg that stands under the body */
/* Of a leg's height: the ankle of a sole, and the top of a paw. And of a foot's length, its ball. */
static const float ANKLE = 0.1f, PAW = 0.075f, BALL = 0.65f;
/* In the trunk's radii over its axis: a beast's hip and shoulder, and the hip of a bird. */
static const float HIP_HEIGHT = 0.15f, SHOULDER_HEIGHT = -0.1f;
static const float SHORT_LEG = 2.2f;     /* in the same */
static const float OVER_CROTCH = 1.3f;   /* a person's hip, in the thigh's radii */
static const float THIGHS_TOUCH = 0.25f; /* in the same: the crotch is where they overlap by more */
static const float SLIMS = 1.3f;         /* a limb starts where it is down to this many times its radius further out */
static const float LEAST_BEND = 0.03f;   /* of the two bones' length, so that a solver knows which way they fold */
static const float COLLAR = 0.25f;       /* of the way from the spine to the shoulder */
static const float KNUCKLES = 0.68f;     /* of an arm: digits fork beyond this */

typedef struct placing {
    context *ctx;
    const reading *from;
    const branch *of;
    const branch *lead; /* it, or its twin: the one that decides what bones both have */
    bead seat;
    layout_limb made;
} placing;

static float straying(strand limb, float from, float until)
{
    enum { SAMPLES = 8 };
    vec3 a = strand_at(limb, from).at, b = strand_at(limb, until).at;
    float sum = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        vec3 at = strand_at(limb, mix(from, until, ((float)i + 0.5f) / SAMPLES)).at;
        sum += square(v3_distance(at, segment_nearest(a, b, at)));
    }
    return sum * (until - from) / SAMPLES;
}

static float joint_cost(strand limb, float share, float usual)
{
    float length = strand_length(limb);
    return USUAL * square(share - usual) +
           NARROW * strand_at(limb, share * length).radius / strand_mean_radius(limb, 0, length);
}

/* The shares at which three bones follow the limb best. With no usual `second`, two bones. */
static proportions fit_joints(strand limb, proportions usual)
{
    enum { STEPS = 8 };
    static const float STEP = 0.02f;
    float length = greater(strand_length(limb), 1), least = FAR;
    proportions best = usual;
    int others = usual.second < 1 ? STEPS : 0;
    for (int i = -STEPS; i <= STEPS; i++)
        for (int j = -others; j <= others; j++) {
            proportions tried = {usual.first + STEP * (float)i, usual.second + STEP * (float)j};
            float a = tried.first * length, b = tried.second * length;
            float cost =
                (straying(limb, 0, a) + straying(limb, a, b) + straying(limb, b, length)) / (length * length * length) +
                joint_cost(limb, tried.first, usual.first) + joint_cost(limb, tried.second, usual.second);
            if (cost < least && tried.second - tried.first > STEPS * STEP) {
                least = cost;
                best = tried;
            }
        }
    return best;
}

static void add_bones(placing *p, strand limb, proportions usual)
{
    proportions fitted = fit_joints(limb, usual);
    line_add(p->ctx, &p->made.line, limb.items[0].at);
    line_add(p->ctx, &p->made.line, strand_at(limb, fitted.first * strand_length(limb)).at);
    if (usual.second < 1)
        line_add(p->ctx, &p->made.line, strand_at(limb, fitted.second * strand_length(limb)).at);
    line_add(p->ctx, &p->made.line, strand_end(limb).at);
}

/* Moves a joint that is nearly straight toward `way`, as far as the flesh allows. */
static void bend(const placing *p, uint32_t joint, vec3 way)
{
    layout_joint *own = p->made.line.items + joint;
    vec3 span = v3_sub(own[1].at, own[-1].at), offset = v3_across(v3_sub(own->at, own[-1].at), v3_unit(span));
    way = v3_unit_or(v3_across(way, v3_unit(span)), v3(0, 0, 0));
    float wanted = LEAST_BEND * v3_length(span), lack = wanted - v3_dot(offset, way);
    if (lack > 0 && v3_length(offset) < 3 * wanted)
        own->at = v3_step(own->at, way, lesser(lack, 0.7f * flesh_reach(&p->from->of->body, own->at, way)));
}

static float height_of(const placing *p, vec3 at)
{
    return v3_dot(at, p->from->up);
}

/* The first length along it, from `from` on, that lies as low as this; or its end. */
static float first_below(const placing *p, strand line, float from, float height)
{
    while (from < strand_length(line) && height_of(p, strand_at(line, from).at) > height)
        from += 0.5f;
    return lesser(from, strand_length(line));
}

/* Draws a root toward the axis until it is well inside. */
static vec3 sunk(const placing *p, vec3 at, float depth)
{
    for (uint32_t step = 0; step < 8 && flesh_depth(&p->from->of->body, at) < depth; step++)
        at = v3_mix(at, p->seat.at, 0.12f);
    return at;
}

/* Past the broad part of the trunk, which the axis's balls do not fill. */
static float slim_start(const placing *p)
{
    const branch *of = p->of;
    float radius = strand_mean_radius(of->path, of->start + 0.12f * of->length, of->start + 0.35f * of->length),
          along = of->start;
    while (along < of->start + 0.2f * of->length && strand_at(of->path, along).radius > SLIMS * radius + 0.5f)
        along += 0.5f;
    return along;
}

static vec3 upright_hip(const placing *p)
{
    const branch *of = p->of;
    const flesh *body = &p->from->of->body;
    bead thigh = strand_at(of->path, of->start / 2);
    while (thigh.along < of->start + clamp(p->from->of->girth, 0.2f * of->length, 0.5f * of->length) &&
           flesh_first_depth(body, v3(p->seat.at.x, thigh.at.y, thigh.at.z)) > THIGHS_TOUCH * thigh.radius)
        thigh = strand_at(of->path, thigh.along + 0.5f);
    float rise = lesser(OVER_CROTCH * thigh.radius, (height_of(p, thigh.at) - branch_lowest(of, p->from->up)) / 3);
    vec3 hip = strand_at(of->path, thigh.along - rise).at;
    hip = v3_step(hip, p->from->up, height_of(p, thigh.at) + rise - height_of(p, hip));
    return v3(thigh.at.x, hip.y, hip.z);
}

static vec3 beast_hip(const placing *p, bool is_fore)
{
    /* The way to a short leg slants across the trunk, and the leg itself does not. */
    float shortness = 0.6f * smoothstep(SHORT_LEG, SHORT_LEG / 2, p->of->length / p->from->of->girth);
    vec3 hip = v3_mix(branch_at(p->of, shortness).at, p->seat.at, 0.4f - shortness / 2);
    float height = height_of(p, p->seat.at) + (is_fore ? SHOULDER_HEIGHT : HIP_HEIGHT) * p->seat.radius;
    hip = v3_step(hip, p->from->up, height - shortness * p->seat.radius / 2 - height_of(p, hip));
    return v3(mix(p->seat.at.x, branch_at(p->of, 0.15f + shortness).at.x, 0.85f), hip.y, hip.z);
}

/* The foremost end that lies on the floor. */
static vec3 toe_tip(const placing *p, vec3 ankle, float sole)
{
    const branch *of = p->of;
    vec3 front = p->from->front, best = strand_end(of->path).at;
    for (const twig *each = of->twigs.items; each < LIST_END(of->twigs); each++) {
        vec3 tip = strand_end(each->path).at;
        if (height_of(p, tip) < height_of(p, ankle) && v3_dot(tip, front) > v3_dot(best, front))
            best = tip;
    }
    /* A hoof's furthest point is any corner of it. */
    vec3 under = v3_step(ankle, p->from->up, lesser(sole + 1 - height_of(p, ankle), -1));
    vec3 ahead = v3_step(under, front, greater(flesh_reach(&p->from->of->body, under, front), 1));
    return v3_dot(v3_sub(best, under), front) > 1.3f * v3_distance(ahead, under) ? best : ahead;
}

static void place_standing_leg(placing *p, bool is_fore)
{
    const reading *from = p->from;
    const branch *of = p->of;
    vec3 hip = sunk(p, from->is_upright ? upright_hip(p) : beast_hip(p, is_fore), of->girth / 2);
    float sole = branch_lowest(of, from->up), height = height_of(p, hip) - sole;
    float foot =
        greater((from->is_upright ? ANKLE : PAW) * height, lesser(1.2f * branch_at(of, 0.8f).radius, height / 4));
    float end = first_below(p, of->path, of->start + of->length / 3, sole + greater(foot, 1.5f));
    float start = first_below(p, of->path, of->start, height_of(p, hip) - height / 4);
    strand leg = {0};
    strand_add(p->ctx, &leg, hip, branch_at(of, 0).radius, NONE);
    strand_add_part(p->ctx, &leg, of->path, lesser(start, mix(of->start, end, 0.5f)), end);
    /* The path cuts the corner of a thick foot, and the ankle is under the shin. */
    vec3 shin = strand_at(leg, first_below(p, leg, 0, sole + 2 * foot)).at;
    vec3 heel = v3_step(shin, from->up, height_of(p, strand_end(leg).at) - height_of(p, shin));
    if (from->is_upright && flesh_depth(&from->of->body, heel) > strand_end(leg).radius / 2) {
        leg = strand_part(p->ctx, leg, 0, strand_nearest(leg, shin, false).along);
        strand_add(p->ctx, &leg, heel, strand_end(leg).radius, NONE);
    }
    vec3 ankle = strand_end(leg).at, tip = toe_tip(p, ankle, sole), back = v3_scale(from->front, -1);
    if (from->is_upright) {
        add_bones(p, leg, (proportions){0.5f, 1});
        vec3 ball = v3_mix(ankle, tip, BALL);
        line_add(p->ctx, &p->made.line, v3_step(ball, from->up, 0.7f * (height_of(p, tip) - height_of(p, ball))));
    } else {
        add_bones(p, leg, from->legs <= 2 ? BIRD_LEG : is_fore ? FORELEG : HIND_LEG);
    }
    line_add(p->ctx, &p->made.line, tip);
    bend(p, 1, is_fore ? back : from->front);
    p->made.has_toes = true;
}

static void place_leg(placing *p, float seat)
{
    const reading *from = p->from;
    const branch *of = p->of;
    vec3 root = branch_at(p->lead, 0).at, span = v3_sub(branch_at(p->lead, 0.8f).at, root),
         thigh = v3_sub(branch_at(p->lead, 0.3f).at, root);
    bool hangs = -v3_dot(span, from->up) > UNDERSLUNG * sqrtf(square(span.x) + square(v3_dot(span, from->up))) &&
                 -v3_dot(thigh, from->up) > fabsf(thigh.x);
    if (from->legs <= 2 || (hangs && (from->legs < 6 || from->fore - from->hind > 2 * from->of->girth))) {
        place_standing_leg(p, from->legs > 2 && seat > mix(from->hind, from->fore, 0.75f));
        return;
    }
    bead slim = strand_at(of->path, slim_start(p));
    float start =
        greater(slim.along - slim.radius, greater(slim.along / 2, lesser(slim.radius, strand_length(of->path) / 4)));
    add_bones(p, strand_part(p->ctx, of->path, start, FAR), SPRAWLED_LEG);
    bend(p, 1, from->up);
}

/* Where the arm ends. A staff forks from the hand both ways, and a sword starts where the arm stops mirroring its twin.
 */
static float arm_end(const placing *p)
{
    const branch *of = p->of;
    float end = strand_length(of->path);
    for (const twig *each = of->twigs.items; each < LIST_END(of->twigs); each++) {
        float stem = each->fork - of->start;
        if (stem > p->seat.radius && each->clear > stem / 2 &&
            v3_dot(strand_way(each->path, 0, FAR), strand_way(of->path, each->fork, FAR)) < -0.5f)
            end = lesser(end, each->fork + strand_at(of->path, each->fork).radius);
    }
    const branch *twin = of->twin == NONE ? of : &p->from->of->branches.items[of->twin];
    if (!branch_holds_prop(p->from->of, of))
        return end;
    float alike = of->start;
    while (alike < end) {
        bead own = strand_at(of->path, alike), other = strand_nearest(twin->path, v3_mirror(own.at), false);
        if (v3_distance(v3_mirror(own.at), other.at) > greater(own.radius, 2))
            break;
        alike += 1;
    }
    return lesser(end, alike > of->start + p->from->of->girth ? alike : of->start + twin->length);
}

static void add_digit(placing *p, strand path, float from)
{
    *PUSH(p->ctx, p->made.digits) = line_along(p->ctx, path, from, strand_length(path), p->made.pinches ? 1 : 2);
}

static bool is_digit(const placing *p, const twig *of, float end)
{
    return of->clear > 0 && of->fork > mix(p->of->start, end, p->made.pinches ? 0.5f : KNUCKLES) && of->fork < end;
}

/* Gives where the hand ends: at the knuckles if it has three fingers that stand apart, and otherwise at `end`. */
static float add_fingers(placing *p, float end)
{
    enum { MOST_FINGERS = 6 };
    const branch *of = p->of;
    strand fingers[MOST_FINGERS];
    uint32_t count = 0, thumb = 0;
    float last_fork = 0, first_fork = FAR, longest = 0, keys[MOST_FINGERS];
    for (const twig *each = of->twigs.items; each < LIST_END(of->twigs) && count + 1 < MOST_FINGERS; each++)
        if (is_digit(p, each, end)) {
            thumb = each->fork < first_fork ? count : thumb;
            first_fork = lesser(first_fork, each->fork);
            last_fork = greater(last_fork, each->fork);
            longest = greater(longest, each->clear);
            fingers[count++] = strand_part(p->ctx, each->path, strand_length(each->path) - 1.3f * each->clear - 1, FAR);
        }
    if (count < 2)
        return end;
    float knuckles = greater(last_fork, end - 1.3f * longest - 1);
    fingers[count++] = strand_part(p->ctx, of->path, knuckles, end);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = v3_distance(strand_end(fingers[i]).at, strand_end(fingers[thumb]).at);
    const uint32_t *order = sort_order(p->ctx, keys, count);
    for (uint32_t i = 0; i < count; i++)
        add_digit(p, fingers[order[i]], 0);
    return knuckles;
}

static void place_arm(placing *p)
{
    const branch *of = p->of;
    float end = arm_end(p), start = lesser(slim_start(p), mix(of->start, end, 0.25f));
    /* The path heads for the trunk's middle, and the bone keeps to the line of the upper arm. */
    bead root = strand_at(of->path, start),
         shaft = strand_at(of->path, start + clamp(1.3f * root.radius, 0.15f * (end - start), 0.28f * (end - start)));
    vec3 way = strand_way(of->path, shaft.along, shaft.along + 0.23f * (end - start));
    vec3 shoulder = v3_step(shaft.at, way, v3_dot(v3_sub(root.at, shaft.at), way));
    strand arm = {0};
    strand_add(p->ctx, &arm, flesh_depth(&p->from->of->body, shoulder) > root.radius / 2 ? shoulder : root.at,
               root.radius, NONE);
    strand_add_part(p->ctx, &arm, of->path, shaft.along, end);
    p->made.has_girdle = p->from->legs || p->from->is_upright;
    if (p->made.has_girdle)
        line_add(p->ctx, &p->made.line,
                 v3_mix(strand_nearest(p->from->axis, arm.items[0].at, false).at, arm.items[0].at, COLLAR));
    add_bones(p, arm, ARM);
    bend(p, p->made.has_girdle + 1, v3_scale(p->from->front, -1));
    layout_joint *tip = &p->made.line.items[p->made.line.count - 1];
    float knuckles = add_fingers(p, end), wrist = strand_nearest(of->path, tip[-1].at, false).along;
    if (knuckles < end) {
        tip->at = strand_at(of->path, knuckles).at;
        tip[-1].at = strand_at(of->path, lesser(wrist, knuckles - 0.08f * (end - start))).at;
    }
}

static void place_pincer(placing *p)
{
    const branch *of = p->of;
    const twig *finger = NULL;
    p->made.pinches = true;
    add_bones(p, strand_part(p->ctx, of->path, slim_start(p), FAR), PINCER);
    for (const twig *each = of->twigs.items; each < LIST_END(of->twigs); each++)
        if (is_digit(p, each, strand_length(of->path)) && (!finger || each->clear > finger->clear))
            finger = each;
    if (finger)
        add_digit(p, finger->path, greater(strand_length(finger->path) - 1.3f * finger->clear - 1, 0));
}

static layout_limb place_limb(context *ctx, const reading *from, uint32_t index)
{
    static const limb_kind KINDS[] = {[ROLE_LEG] = LEGS,   [ROLE_ARM] = ARMS, [ROLE_PINCER] = ARMS,
                                      [ROLE_WING] = WINGS, [ROLE_FIN] = FINS, [ROLE_TENTACLE] = TAILS};
    const branch *of = &from->of->branches.items[index];
    branch_role role = from->roles[index];
    bool is_left = of->side * v3_cross(from->up, from->front).x > 0;
    placing p = {ctx,
                 from,
                 of,
                 of->twin != NONE && of->side < 0 ? &from->of->branches.items[of->twin] : of,
                 strand_at(from->axis, from->seats[index]),
                 {KINDS[role], is_left ? LEFT : RIGHT, NONE}};
    float root = 0.85f * of->start, end = strand_length(of->path);
    if (role == ROLE_LEG) {
        place_leg(&p, from->seats[p.lead - from->of->branches.items]);
    } else if (role == ROLE_ARM) {
        place_arm(&p);
    } else if (role == ROLE_PINCER) {
        place_pincer(&p);
    } else if (role == ROLE_WING) {
        add_bones(&p, strand_part(ctx, of->path, root, end), WING);
        bend(&p, 1, v3_scale(from->front, -1));
    } else {
        p.made.line = line_along(ctx, of->path, root, end,
                                 role == ROLE_FIN ? 2 : bones_for(p.lead->length, 3 * p.lead->girth, 3, 8));
    }
    return p.made;
}

/* The mirrored joint must still lie in the flesh, however thin that is. */
static bool mirrors_at(const branch *a, const branch *b, float share)
{
    const bead own = branch_at(a, share), other = branch_at(b, share);
    const vec3 image = v3_mirror(own.at);
    return v3_distance(image, other.at) < 0.06f * a->length + 2 &&
           v3_distance(image, strand_nearest(b->path, image, false).at) < other.radius + 1;
}

/* Twins that are mirror images but for the grid get mirrored joints. Any have the same bones. */
static void match_twins(layout_limb *left, layout_limb *right, const branch *a, const branch *b)
{
    if (mirrors_at(a, b, 0.4f) && mirrors_at(a, b, 0.8f)) {
        right->line.count = 0;
        right->digits.count = 0;
    } else if (left->digits.count != right->digits.count) {
        left->digits.count = right->digits.count = 0;
    }
}

static joint_line mirrored_line(context *ctx, joint_line of)
{
    joint_line made = {0};
    for (uint32_t i = 0; i < of.count; i++)
        line_add(ctx, &made, v3_mirror(of.items[i].at));
    return made;
}

static void add_limb(context *ctx, const reading *from, uint32_t index, layout *into)
{
    const branch *of = &from->of->branches.items[index];
    layout_limb left = place_limb(ctx, from, index);
    if (of->twin == NONE) {
        *PUSH(ctx, into->limbs) = left;
        return;
    }
    if (left.side != LEFT)
        return;
    layout_limb right = place_limb(ctx, from, of->twin);
    match_twins(&left, &right, of, &from->of->branches.items[of->twin]);
    if (!right.line.count) {
        right.line = mirrored_line(ctx, left.line);
        for (uint32_t i = 0; i < left.digits.count; i++)
            *PUSH(ctx, right.digits) = mirrored_line(ctx, left.digits.items[i]);
    }
    left.twin = into->limbs.count + 1;
    right.twin = into->limbs.count;
    *PUSH(ctx, into->limbs) = left;
    *PUSH(ctx, into->limbs) = right;
}

void joints_place_limbs(context *ctx, const reading *from, layout *into)
{
    uint32_t count = from->of->branches.count;
    float *keys = TEMP(ctx, float, count);
    /* Legs that fan out from one place are ordered by where they go. */
    for (uint32_t i = 0; i < count; i++)
        keys[i] = from->seats[i] + v3_dot(branch_span(&from->of->branches.items[i]), from->front) / 4;
    const uint32_t *order = sort_order(ctx, keys, count);
    for (branch_role role = ROLE_LEG; role < ROLE_HEAD; role++)
        for (uint32_t n = 0; n < count; n++)
            if (from->roles[order[n]] == role)
                add_limb(ctx, from, order[n], into);
}
