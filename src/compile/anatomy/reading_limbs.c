/* Parts each limb into its girdle, its long bones, its hand or foot, and its toes or fingers. */
#include "base/sort.h"
#include "compile/anatomy/reading.h"

enum { MOST_DIGITS = 8, MOST_LONG_BONES = 4, FEWEST_BONES = 3 };
/* Of a limb's length: a bone this short is none, a girdle is shorter than this, and a second one than this. */
static const float LEAST_BONE = 0.025f, LONGEST_GIRDLE = 0.38f, LONGEST_LINK = 0.15f;
/* A bone only leads out from the spine if it starts within this share of its end's way out: the first where the limb
 * hangs, and the second where it is stretched out; or the third, if that bone is also short against the next. */
static const float HANGING_GIRDLE = 0.6f, REACHING_GIRDLE = 0.12f, COLLAR_OUT = 0.45f;
static const float SHORT_COLLAR = 0.7f, SHORT_ANYWHERE = 0.4f; /* of the next bone */
static const float LEANS = 0.25f;                              /* of a bone's length, forward or back */
static const float HANGS = 0.45f;                              /* of its length, straight down */
/* Of a limb's length: the most that a paw takes, and a bird's toes; the most that a hand with its fingers does, a usual
 * wrist's place, and the stub that ends a leg of two bones. */
static const float PAW = 0.285f, LONG_TOES = 0.36f, LONGEST_HAND = 0.62f, USUAL_WRIST = 0.72f, STUB = 0.05f;
/* A joint is a twist bone's unless the limb bends there by this, as it is modelled or in some pose. */
static const float LEAST_BEND = 2.5f * DEGREE;

static float stretch(const reading *in, joint_list way, uint32_t from, uint32_t to)
{
    return reading_length(in, way_part(way, from, to));
}

/* The index of the first point whose joint has one of two words, and is no aid; or NONE. */
static uint32_t index_named(const reading *in, joint_list way, joint_word one, joint_word other, bool given)
{
    for (uint32_t i = 0; i + 1 < way.count; i++) {
        joint_name name = reading_name(in, way.items[i]);
        if ((name.word == one || name.word == other) && !name.is_aid && (name.is_given || !given))
            return i;
    }
    return NONE;
}

static float bend_at(const reading *in, joint_list way, uint32_t i)
{
    uint32_t a = in->body.joints[way.items[i - 1]], b = in->body.joints[way.items[i]],
             c = in->body.joints[way.items[i + 1]];
    vec3 at = reading_at(in, way.items[i]);
    float most = v3_angle(v3_sub(at, reading_at(in, way.items[i - 1])), v3_sub(reading_at(in, way.items[i + 1]), at));
    const joint_tree *rig = in->body.rig;
    for (uint32_t p = 0; a != NONE && b != NONE && c != NONE && p < rig->pose_count; p++)
        most = greater(most, v3_angle(pose_span(rig->poses[p], a, b), pose_span(rig->poses[p], b, c)));
    return most;
}

static bool is_twist(const reading *in, joint_list way, uint32_t i)
{
    joint_name own = reading_name(in, way.items[i]), before = reading_name(in, way.items[i - 1]);
    bool is_another = own.word != WORD_NONE && before.word != WORD_NONE && own.word != before.word;
    return !own.is_given && (own.is_twist || (!is_another && bend_at(in, way, i) < LEAST_BEND));
}

/* The indices at which bones start, from `first` to before `last`. At least `fewest`, if there are that many. */
static joint_list true_joints(const reading *in, joint_list way, uint32_t first, uint32_t last, uint32_t fewest)
{
    joint_list found = {TEMP(in->ctx, uint32_t, way.count)};
    float whole = reading_length(in, way), half = stretch(in, way, first, last) / 2;
    uint32_t middle = NONE;
    found.items[found.count++] = first;
    for (uint32_t i = first + 1; i < last; i++) {
        if (middle == NONE || fabsf(stretch(in, way, first, i) - half) < fabsf(stretch(in, way, first, middle) - half))
            middle = i;
        if (!is_twist(in, way, i) && stretch(in, way, i, i + 1) > LEAST_BONE * whole &&
            stretch(in, way, found.items[found.count - 1], i) > LEAST_BONE * whole)
            found.items[found.count++] = i;
    }
    if (found.count < fewest && middle != NONE)
        found.items[found.count++] = middle;
    return found;
}

/* `lean` is 1 for a leg whose upper bone leans forward, as a thigh does, -1 for a foreleg, and 0 for any other limb. */
static bool leads_out(const reading *in, joint_list way, uint32_t i, float lean)
{
    uint32_t last = way.count - 1, beyond = 0;
    float whole = stretch(in, way, i, last), own = stretch(in, way, i, i + 1);
    for (uint32_t k = i + 1; k < last; k++)
        beyond += stretch(in, way, k, k + 1) > LEAST_BONE * whole;
    if (own < LEAST_BONE * whole || beyond < FEWEST_BONES)
        return own < LEAST_BONE * whole && beyond > 0;
    joint_word word = reading_name(in, way.items[i]).word, next = reading_name(in, way.items[i + 1]).word;
    if (word == WORD_THIGH || word == WORD_UPPER_ARM)
        return false;
    if (word == WORD_COLLAR || (word == WORD_SHOULDER && (next == WORD_ARM || next == WORD_UPPER_ARM)) ||
        (word == WORD_HIP && next == WORD_THIGH))
        return true;
    float start = fabsf(reading_at(in, way.items[i]).x), end = fabsf(reading_at(in, way.items[i + 1]).x);
    float against_next = own / greater(stretch(in, way, i + 1, i + 2), 1e-30f);
    vec3 span = v3_sub(reading_at(in, way.items[last]), reading_at(in, way.items[i]));
    bool hangs = -span.y > HANGS * whole && fabsf(span.x) < -span.y / 2;
    vec3 next_at = reading_at(in, way.items[i + 1]);
    bool zigzags = hangs && lean * v3_unit(v3_sub(next_at, reading_at(in, way.items[i]))).z < -LEANS &&
                   lean * v3_unit(v3_sub(reading_at(in, way.items[i + 2]), next_at)).z > LEANS / 2;
    if (hangs && lean * v3_unit(v3_sub(next_at, reading_at(in, way.items[i]))).z > LEANS)
        return false;
    return own < LONGEST_GIRDLE * whole && (zigzags ||
                                            start < (hangs                         ? HANGING_GIRDLE
                                                     : against_next < SHORT_COLLAR ? COLLAR_OUT
                                                                                   : REACHING_GIRDLE) *
                                                        end ||
                                            against_next < SHORT_ANYWHERE);
}

/* The index of the hip or the shoulder. */
static uint32_t find_root(const reading *in, joint_list way, float lean)
{
    uint32_t root = index_named(in, way, WORD_THIGH, WORD_UPPER_ARM, true);
    if (root != NONE)
        return root;
    float whole = reading_length(in, way);
    for (root = 0; root + 2 < way.count && leads_out(in, way, root, lean); root++)
        if (root > 0 && fabsf(reading_at(in, way.items[root - 1]).x) > LEAST_BONE * whole &&
            stretch(in, way, root, root + 1) > LONGEST_LINK * whole)
            break;
    return root;
}

static void add_bone(const reading *in, joint_list way, uint32_t i, joint_line *to)
{
    uint32_t mover = armature_mover(&in->body, way.items[i], way.items[i + 1]);
    if (!in->used[mover])
        *PUSH(in->ctx, *to) = (layout_joint){reading_at(in, way.items[i]), mover};
    in->used[mover] = true;
}

static void add_girdle(const reading *in, joint_list way, uint32_t root, layout_limb *to)
{
    if (root > 0 && stretch(in, way, root - 1, root) > LEAST_BONE * reading_length(in, way))
        add_bone(in, way, root - 1, &to->line);
    to->has_girdle = to->line.count > 0;
}

/* The index of the ankle, the hock or the wrist. A leg that sprawls ends in a point, and has no toes to stand on. */
static uint32_t find_ankle(const reading *in, joint_list way, uint32_t root, bool sprawls)
{
    uint32_t last = way.count - 1, ankle = index_named(in, way, WORD_FOOT, WORD_HAND, true), paw = root + 1;
    if (ankle != NONE && ankle > root)
        return ankle;
    float whole = stretch(in, way, root, last);
    while (paw + 1 < last && stretch(in, way, paw, last) > (sprawls ? 2 * STUB : PAW) * whole &&
           !(paw > root + 1 && reading_point(in, way.items[paw])->below.count > 2))
        paw++;
    bool is_paw = stretch(in, way, paw, last) <= (sprawls ? 2 * STUB : PAW) * whole &&
                  reading_point(in, way.items[paw])->below.count <= 2;
    joint_list above = true_joints(in, way, root, paw, 2);
    if (!sprawls && above.count > 3 && stretch(in, way, above.items[3], last) < LONG_TOES * whole)
        return above.items[2];
    return is_paw && above.count > 2 ? way_end(above) : paw;
}

static void lay_leg(const reading *in, const branch *of, bool is_fore, bool is_one_of_many, layout_limb *to)
{
    joint_list way = of->path;
    uint32_t last = way.count - 1, root = find_root(in, way, is_one_of_many ? 0 : is_fore ? -1.0f : 1);
    if (is_fore)
        add_girdle(in, way, root, to);
    uint32_t ankle = root + 2 < last ? greater_count(find_ankle(in, way, root, is_one_of_many), root + 2) : last;
    joint_list bones = true_joints(in, way, root, ankle, 2);
    for (uint32_t i = 0; i < lesser_count(bones.count, MOST_LONG_BONES); i++)
        add_bone(in, way, bones.items[i], &to->line);
    vec3 tip = reading_at(in, way.items[last]);
    if (ankle < last)
        add_bone(in, way, ankle, &to->line);
    else
        *PUSH(in->ctx, to->line) = (layout_joint){reading_along(in, way, 1 - STUB), NONE};
    uint32_t toes = index_named(in, way, WORD_TOE, WORD_TOE, true), before = to->line.count;
    toes = toes != NONE && toes > ankle ? toes : ankle + 1;
    while (toes + 1 < last && stretch(in, way, toes, toes + 1) < LEAST_BONE * of->length)
        toes++;
    if (toes < last && !is_one_of_many && reading_point(in, way.items[ankle])->below.count <= 2 &&
        stretch(in, way, toes, last) > LEAST_BONE * of->length)
        add_bone(in, way, toes, &to->line);
    to->has_toes = to->line.count > before;
    *PUSH(in->ctx, to->line) = (layout_joint){tip, NONE};
}

/* The index at which its fingers spread, or NONE. A wing's feathers leave it one at a time. */
static uint32_t find_fan(const reading *in, joint_list way, bool is_wing)
{
    uint32_t last = way.count - 1;
    for (uint32_t i = 2; i < last; i++)
        if (reading_point(in, way.items[i])->below.count > (is_wing ? 2U : 1U) &&
            (is_wing || stretch(in, way, i, last) < LONGEST_HAND * reading_length(in, way)))
            return i;
    return NONE;
}

/* Where a hand is plain to see, the two bones before it are the arm. */
static uint32_t find_shoulder(const reading *in, joint_list way, bool is_wing)
{
    uint32_t fan = find_fan(in, way, is_wing), root = find_root(in, way, 0);
    if (fan == NONE || index_named(in, way, WORD_UPPER_ARM, WORD_ARM, false) != NONE)
        return root;
    joint_list bones = true_joints(in, way, 0, fan, 2);
    bool has_collar =
        bones.count == 3 &&
        stretch(in, way, bones.items[2], fan) > SHORT_ANYWHERE * stretch(in, way, bones.items[1], bones.items[2]) &&
        fabsf(reading_at(in, way.items[0]).x) < HANGING_GIRDLE * fabsf(reading_at(in, way.items[bones.items[1]]).x);
    return root == 0 && has_collar ? bones.items[1] : root + 2 > fan ? 0 : root;
}

static uint32_t find_wrist(const reading *in, joint_list way, uint32_t root, bool is_wing)
{
    uint32_t last = way.count - 1, wrist = index_named(in, way, WORD_HAND, WORD_WRIST, false), best = last - 1;
    wrist = wrist != NONE && wrist > root ? wrist : find_fan(in, way, is_wing);
    if (wrist != NONE && wrist > root)
        return wrist;
    float wanted = USUAL_WRIST * stretch(in, way, root, last);
    for (uint32_t i = root + 1; i < last; i++)
        best = fabsf(stretch(in, way, root, i) - wanted) < fabsf(stretch(in, way, root, best) - wanted) ? i : best;
    return is_wing ? lesser_count(root + 2, last - 1) : best;
}

/* A thumb starts nearest the wrist, and a wing's first finger is at its leading edge. */
static float digit_order(const reading *in, joint_list digit, vec3 wrist, bool is_wing)
{
    if (reading_name(in, digit.items[0]).word == WORD_THUMB)
        return -FAR;
    vec3 out = v3_sub(reading_at(in, way_end(digit)), wrist);
    return is_wing ? -v3_unit(out).z : v3_distance(reading_along(in, digit, 0.5f), wrist);
}

static void add_digits(const reading *in, uint32_t wrist, layout_limb *to)
{
    joint_list ways[MOST_DIGITS];
    float keys[MOST_DIGITS];
    uint32_t count = 0;
    const tree_joint *hand = reading_point(in, wrist);
    /* Fingers may fork again from a bone of the palm, and a wing's feathers from each other. */
    for (uint32_t rank = hand->rank + 1; rank <= hand->rank + hand->descendants && count < MOST_DIGITS; rank++) {
        uint32_t first = in->body.points.order[rank];
        const tree_joint *own = reading_point(in, first);
        bool starts = own->above == hand || own != tree_main_child(own->above);
        if (starts && own->below.count && reading_name(in, first).part != PART_TRIM) {
            ways[count] = reading_way_out(in, first);
            keys[count] = digit_order(in, ways[count], hand->at, to->kind == WINGS);
            count++;
        }
    }
    const uint32_t *order = sort_order(in->ctx, keys, count);
    /* After the thumb, the fingers go by how far they are from it. */
    for (uint32_t i = 0; i < count && to->kind != WINGS; i++)
        keys[i] = v3_distance(reading_along(in, ways[i], 0.5f), reading_along(in, ways[order[0]], 0.5f));
    order = sort_order(in->ctx, keys, count);
    for (uint32_t i = 0; i < count; i++) {
        joint_line digit = reading_line(in, ways[order[i]]);
        if (digit.count)
            *PUSH(in->ctx, to->digits) = digit;
    }
}

static void lay_arm(const reading *in, const branch *of, layout_limb *to)
{
    joint_list way = of->path;
    uint32_t last = way.count - 1, root = find_shoulder(in, way, to->kind == WINGS);
    add_girdle(in, way, root, to);
    if (root + 1 == last) {
        add_bone(in, way, root, &to->line);
        *PUSH(in->ctx, to->line) = (layout_joint){reading_along(in, way, 1 - STUB), NONE};
        *PUSH(in->ctx, to->line) = (layout_joint){branch_tip(in, of), NONE};
        return;
    }
    uint32_t wrist = find_wrist(in, way, root, to->kind == WINGS);
    joint_list bones = true_joints(in, way, root, wrist, 2);
    for (uint32_t i = 0; i < lesser_count(bones.count, MOST_LONG_BONES); i++)
        add_bone(in, way, bones.items[i], &to->line);
    add_bone(in, way, wrist, &to->line);
    const tree_joint *hand = reading_point(in, way.items[wrist]);
    /* A lone bone after the wrist is the rest of the hand. */
    bool has_digits =
        hand->descendants > 2 || to->kind == WINGS || reading_name(in, way.items[wrist + 1]).word > WORD_WRIST;
    if (has_digits)
        add_digits(in, way.items[wrist], to);
    uint32_t knuckle = wrist + 1;
    while (knuckle < last && (!to->digits.count || stretch(in, way, wrist, knuckle) < LEAST_BONE * of->length))
        knuckle++;
    *PUSH(in->ctx, to->line) = (layout_joint){reading_at(in, way.items[knuckle]), NONE};
}

static layout_limb limb_from(const reading *in, const branch *of, uint32_t leg_count)
{
    float middle = of->twin == NONE ? 0 : branch_seat(in, &in->branches.items[of->twin]).x;
    layout_limb made = {(limb_kind)of->kind, branch_seat(in, of).x > middle ? LEFT : RIGHT, NONE};
    if (of->kind == LEGS) {
        lay_leg(in, of, leg_count == 4 && of->base != in->hips, leg_count > 4, &made);
    } else if (of->kind == ARMS || of->kind == WINGS) {
        lay_arm(in, of, &made);
        made.pinches = of->kind == ARMS && made.digits.count <= 2 && of->base != in->skull &&
                       (leg_count > 4 || reading_name(in, of->path.items[0]).part == PART_PINCER);
    } else {
        uint32_t root =
            of->kind == FINS && fabsf(branch_root(in, of).x) < LEAST_BONE * of->length && of->path.count > 2;
        made.line = reading_line(in, way_part(of->path, root, of->path.count - 1));
    }
    /* A tangled rig may have given its joints to other lines. */
    uint32_t fewest = made.has_girdle + made.has_toes + (made.kind == LEGS ? FEWEST_BONES : made.kind <= WINGS ? 2 : 1);
    made.line.count = line_bones(made.line) < fewest || made.line.items[0].node == NONE ? 0 : made.line.count;
    return made;
}

void reading_add_limbs(reading *in)
{
    uint32_t count = in->branches.count, leg_count = 0;
    float *keys = TEMP(in->ctx, float, count);
    for (uint32_t b = 0; b < count; b++) {
        const branch *each = &in->branches.items[b];
        vec3 at = branch_seat(in, each);
        leg_count += each->kind == LEGS;
        /* Legs go from the hind forward, and the rest from the head back. */
        keys[b] = each->kind == LEGS ? at.z : -(at.z + at.y);
    }
    const uint32_t *order = sort_order(in->ctx, keys, count);
    bool *done = TEMP(in->ctx, bool, count);
    for (uint32_t n = 0; n < (FINS + 1) * count; n++) {
        const branch *each = &in->branches.items[order[n % count]];
        if (each->kind != n / count || done[order[n % count]])
            continue;
        layout_limb own = limb_from(in, each, leg_count), twin = {0};
        if (each->twin != NONE) {
            done[each->twin] = true;
            twin = limb_from(in, &in->branches.items[each->twin], leg_count);
        }
        uint32_t first = in->found->limbs.count;
        if (line_bones(own.line) && line_bones(twin.line)) {
            twin.side = own.side == LEFT ? RIGHT : LEFT;
            *PUSH(in->ctx, in->found->limbs) = own.side == LEFT ? own : twin;
            *PUSH(in->ctx, in->found->limbs) = own.side == LEFT ? twin : own;
            in->found->limbs.items[first].twin = first + 1;
            in->found->limbs.items[first + 1].twin = first;
        } else if (line_bones(own.line) || line_bones(twin.line)) {
            *PUSH(in->ctx, in->found->limbs) = own.line.count ? own : twin;
        }
    }
}
