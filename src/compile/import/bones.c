/* Bones along the lines, with the names, the frames and the hinges that a grown body's have, so that every clip fits.
 */
#include "base/text.h"
#include "compile/import/parts.h"

/* The sine of a bend that says which way a joint folds. Rigs wander by less, and often the wrong way. */
static const float TELLING_BEND = 0.2f;
/* Of a limb's last bone, where a hand or a foot starts that it lacks. In a kept rig it will hold no skin. */
static const float ADDED_END = 0.82f, SKINLESS_END = 0.96f;
static const float ON_ITS_TAIL = 2; /* times nearer to a tail or a head than to the spine, for a limb to be on it */

static const char *camel_case(context *ctx, const char *key)
{
    char *made = text_copy(ctx, key, strlen(key)), *to = made;
    for (const char *at = key; *at; at++)
        if (*at != '_')
            *to++ = (char)((at == key || at[-1] == '_') && *at >= 'a' && *at <= 'z' ? *at - 'a' + 'A' : *at);
    *to = 0;
    return made;
}

static const char *sided(const framework *in, const placed_line *of, const char *prefix, const char *name)
{
    return text_format(in->ctx, "%s%s%s", of->side > 0 ? "Left" : of->side < 0 ? "Right" : "", prefix, name);
}

static const char *numbered(const framework *in, const char *name, uint32_t index, uint32_t count)
{
    return count > 1 ? text_format(in->ctx, "%s%u", name, index + 1) : name;
}

/* Adds the line's i-th bone. `made` has its name, kind, parent, limb and frame. */
static uint32_t add_bone(framework *in, const placed_line *line, uint32_t i, bone made)
{
    body *to = in->body;
    made.at = line->spec->from.at;
    if (to->bone_count == MOST_BONES)
        fail(in->ctx, made.at, "budget.bones", "the skeleton has over %d bones; leave out some digits", MOST_BONES);
    if (skeleton_find_bone(to, made.name) != NONE)
        fail(in->ctx, made.at, "name.taken", "two bones would be \"%s\"; rename this line", made.name);
    made.start = made.frame.origin = line->points.items[i];
    made.end = line->points.items[i + 1];
    made.mirror = to->bone_count;
    made.hinge = v3_scale(v3_cross(made.frame.y, made.frame.z), made.kind == BONE_DIGIT ? -1.0f : 1.0f);
    in->cores[to->bone_count] = (segment){made.start, made.end};
    in->mesh->bone_nodes[to->bone_count] = line->nodes.items[i];
    to->bones[to->bone_count] = made;
    return to->bone_count++;
}

static affine aimed_along(const affine *frame, const placed_line *line, uint32_t i)
{
    return frame_aimed(frame, v3_unit(v3_sub(line->points.items[i + 1], line->points.items[i])));
}

static bool may_carry(const body *of, uint32_t b, line_kind is)
{
    const bone *own = &of->bones[b];
    if (own->limb != NONE)
        return is == LINE_FIN && of->limbs[own->limb].role == SINEW_TAIL;
    return own->kind == BONE_SPINE ||
           (own->kind == BONE_HEAD && (is == LINE_TAIL || is == LINE_ARM || is == LINE_PINCER));
}

static uint32_t bone_named_by(const framework *in, const line_spec *written)
{
    names known = {0};
    for (uint32_t b = HIPS_BONE; b < in->body->bone_count; b++) {
        uint32_t node = in->mesh->bone_nodes[b];
        if (text_equal(written->on, in->body->bones[b].name) ||
            (node != NONE && text_equal(written->on, in->mesh->model.names[node])))
            return b;
        *PUSH(in->ctx, known) = node == NONE ? in->body->bones[b].name : in->mesh->model.names[node];
    }
    fail(in->ctx, origin_place(&written->from, "on"), "name.unknown", "no earlier line has a bone \"%s\"; %s",
         written->on, text_suggest(in->ctx, written->on, known.items, known.count));
}

/* The one that its maker hung it from, if that will do; else the nearest. */
static uint32_t carrier_of(const framework *in, const placed_line *line)
{
    const body *of = in->body;
    if (line->spec->on)
        return bone_named_by(in, line->spec);
    uint32_t above = NONE, nearest = HIPS_BONE;
    for (uint32_t n = line->nodes.items[0]; n != NONE && above == NONE; n = in->mesh->model.scene->nodes[n].parent)
        for (uint32_t b = HIPS_BONE; b < of->bone_count; b++)
            above = in->mesh->bone_nodes[b] == n ? b : above;
    if (above != NONE && may_carry(of, above, line->spec->is))
        return above;
    float least = FAR;
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++) {
        float apart =
            segment_distance(in->cores[b], line->points.items[0]) * (of->bones[b].kind == BONE_SPINE ? 1 : ON_ITS_TAIL);
        if (may_carry(of, b, line->spec->is) && apart < least) {
            least = apart;
            nearest = b;
        }
    }
    return nearest;
}

static void add_spine(framework *in, const placed_line *line)
{
    affine frame = NO_AFFINE;
    for (uint32_t i = 0, count = line->nodes.count; i < count; i++) {
        frame = aimed_along(&frame, line, i);
        add_bone(in, line, i,
                 (bone){spine_bone_name(in->ctx, i, count), .kind = BONE_SPINE, in->body->bone_count - 1, NONE,
                        .frame = frame});
    }
}

static const char *prefix_of_head(const framework *in, uint32_t index)
{
    return index ? text_format(in->ctx, "Head%u", index + 1) : "";
}

static uint32_t seat_of_head(const framework *in, const placed_line *line)
{
    bool follows = line[-1].spec->is == LINE_SPINE || (line[-1].spec->is == LINE_NECK && line->spec->is == LINE_HEAD);
    return follows && !line->spec->on ? in->body->bone_count - 1 : carrier_of(in, line);
}

static void add_neck(framework *in, const placed_line *line)
{
    if (line + 1 == LIST_END(in->lines) || line[1].spec->is != LINE_HEAD)
        fail(in->ctx, line->spec->from.at, "head.missing", "the neck \"%s\" leads to no head; write one after it",
             line->spec->from.name);
    uint32_t parent = seat_of_head(in, line);
    const char *name = sided(in, line, prefix_of_head(in, in->body->head_count), "Neck");
    for (uint32_t i = 0; i < line->nodes.count; i++)
        parent = add_bone(in, line, i,
                          (bone){numbered(in, name, i, line->nodes.count), .kind = BONE_NECK, parent, NONE,
                                 .frame = aimed_along(&in->body->bones[parent].frame, line, i)});
}

/* A head or a jaw is one bone, and any further joints of its line go with it. */
static placed_line as_one_bone(placed_line line)
{
    line.points.items[1] = line.points.items[line.nodes.count];
    return line;
}

static void add_head(framework *in, const placed_line *line)
{
    body *to = in->body;
    const char *name = to->head_count ? prefix_of_head(in, to->head_count) : "Head";
    uint32_t b = add_bone(in, (placed_line[]){as_one_bone(*line)}, 0,
                          (bone){name, .kind = BONE_HEAD, seat_of_head(in, line), NONE, .frame = NO_AFFINE});
    to->heads[to->head_count++] = (head){b, NONE};
}

static void add_jaw(framework *in, const placed_line *line)
{
    body *to = in->body;
    if (line[-1].spec->is != LINE_HEAD)
        fail(in->ctx, line->spec->from.at, "head.missing", "the jaw \"%s\" follows no head; write it after one",
             line->spec->from.name);
    const placed_line whole = as_one_bone(*line);
    const affine level = {AXIS_X, AXIS_Z, {0, -1, 0}};
    head *owner = &to->heads[to->head_count - 1];
    owner->jaw = add_bone(in, &whole, 0,
                          (bone){sided(in, line, prefix_of_head(in, to->head_count - 1), "Jaw"), .kind = BONE_JAW,
                                 owner->bone, NONE, .frame = aimed_along(&level, &whole, 0)});
    to->bones[owner->jaw].hinge = AXIS_X;
}

static void add_end_bone(context *ctx, placed_line *to)
{
    vec3 tip = to->points.items[to->nodes.count];
    to->points.items[to->nodes.count] =
        v3_mix(to->points.items[to->nodes.count - 1], tip, to->nodes.items[0] == NONE ? ADDED_END : SKINLESS_END);
    *PUSH(ctx, to->points) = tip;
    *PUSH(ctx, to->nodes) = NONE;
}

/* Which of the line's bones are what. A limb that is too short for all that it claims gives up its toes, and then its
 * girdle. */
static limb lay_out_limb(framework *in, placed_line *line)
{
    static const char *const modes[] = {[LINE_LEG] = "planted", [LINE_ARM] = "grasp", [LINE_PINCER] = "pinch",
                                        [LINE_WING] = "flight", [LINE_FIN] = "swim",  [LINE_TAIL] = NULL};
    const line_spec *written = line->spec;
    const sinew_role role = written->is == LINE_LEG ? SINEW_LEG : written->is == LINE_TAIL ? SINEW_TAIL : SINEW_ARM;
    const uint32_t ends = role != SINEW_TAIL, fewest = ends + (role == SINEW_LEG ? 2 : 1), first = in->body->bone_count;
    if (role == SINEW_LEG && line->nodes.count < 2)
        fail(in->ctx, written->from.at, "limb.bones", "the leg \"%s\" has no knee, so it cannot step; %s",
             written->from.name,
             in->mesh->keeps_rig ? "name another joint in it, or pass --rerig" : "give it another joint");
    if (line->nodes.count < fewest)
        add_end_bone(in->ctx, line);
    const uint32_t count = line->nodes.count, girdles = written->girdle && count > fewest,
                   toes = written->toes && role == SINEW_LEG && count > fewest + girdles;
    if (written->girdle && !girdles)
        usage_mark_keys(&written->from, "girdle", USAGE_IGNORED,
                        "the line has no bone to spare for it; add one, or remove it");
    if (written->toes && !toes)
        usage_mark_keys(&written->from, "toes", USAGE_IGNORED,
                        "the line has no bone to spare for them; add one, or remove it");
    limb made = {written->from.name,
                 written->from.at,
                 role,
                 line->side,
                 .modes = &modes[written->is],
                 .mode_count = ends,
                 .girdle = girdles ? first : NONE,
                 first + girdles,
                 count - girdles - ends - toes,
                 ends ? first + count - 1 - toes : NONE,
                 toes ? first + count - 1 : NONE};
    for (const limb *other = in->body->limbs; other < in->body->limbs + in->body->limb_count; other++)
        if (other->role == role)
            made.rank = other->name == made.name                                         ? other->rank
                        : other->side == made.side || made.side == 0 || other->side == 0 ? other->rank + 1
                                                                                         : made.rank;
    return made;
}

static bone_kind kind_in_limb(const limb *of, uint32_t b)
{
    return b == of->girdle ? BONE_GIRDLE : b == of->end ? BONE_END : b == of->toes ? BONE_TOES : BONE_SEGMENT;
}

static const char *part_name(const framework *in, const limb *of, uint32_t b)
{
    static const char *const parts[2][4] = {{"UpperArm", "LowerArm", "Forearm", "Hand"},
                                            {"UpperLeg", "LowerLeg", "Shank", "Foot"}};
    const char *const *own = parts[of->role == SINEW_LEG];
    const uint32_t index = b - of->first;
    if (b == of->toes || b == of->end)
        return b == of->toes ? "Toes" : own[3];
    return index < 2 ? own[index] : numbered(in, own[2], index - 2, of->segment_count - 2);
}

static const char *name_in_limb(const framework *in, const placed_line *line, const limb *of, uint32_t b)
{
    const char *own = camel_case(in->ctx, of->name);
    const uint32_t index = b - of->first;
    if (b == of->girdle)
        return sided(in, line,
                     of->rank || of->role == SINEW_TAIL ||
                             skeleton_find_bone(in->body, sided(in, line, "", "Shoulder")) != NONE
                         ? own
                         : "",
                     "Shoulder");
    if (of->role == SINEW_TAIL)
        return sided(in, line, "",
                     numbered(in, strpbrk(own, "0123456789") ? text_format(in->ctx, "%s_", own) : own, index,
                              of->segment_count));
    return sided(in, line, of->rank ? own : "", part_name(in, of, b));
}

static void add_limb(framework *in, placed_line *line)
{
    body *to = in->body;
    limb *made = &to->limbs[to->limb_count];
    *made = lay_out_limb(in, line);
    uint32_t parent = carrier_of(in, line);
    affine frame = {{line->side < 0 ? -1.0f : 1.0f, 0, 0}, {0, -1, 0}, AXIS_Z};
    for (uint32_t i = 0; i < line->nodes.count; i++) {
        const bone_kind kind = kind_in_limb(made, to->bone_count);
        frame = aimed_along(&frame, line, i);
        /* Models are made with their palms down, or in. */
        if (kind == BONE_END && made->role == SINEW_ARM)
            frame = affine_turned(&frame, quat_about(AXIS_Y, PI / 2));
        else if (kind == BONE_END || kind == BONE_TOES)
            frame = frame_of_foot(frame);
        parent = add_bone(
            in, line, i,
            (bone){name_in_limb(in, line, made, to->bone_count), .kind = kind, parent, to->limb_count, .frame = frame});
    }
    /* A spread wing folds in its own plane, however it is arched. */
    bool is_spread =
        line->spec->is == LINE_WING &&
        fabsf(v3_unit(v3_sub(line->points.items[line->nodes.count], line->points.items[0])).x) > SPREAD_ENOUGH;
    body_find_hinges(to, made, is_spread ? FAR : TELLING_BEND);
    to->limb_count++;
}

static void add_digit(framework *in, const placed_line *line)
{
    static const char *const joints[] = {"Proximal", "Intermediate", "Distal"};
    const body *to = in->body;
    if (line[-1].spec->is < LINE_DIGIT)
        fail(in->ctx, line->spec->from.at, "limb.bones", "the digit \"%s\" follows no limb; write it after one",
             line->spec->from.name);
    const limb *own = &to->limbs[to->limb_count - 1];
    const uint32_t count = line->nodes.count;
    uint32_t parent = own->toes != NONE ? own->toes : limb_last(own);
    const char *name = camel_case(in->ctx, line->spec->from.name);
    for (uint32_t i = 0; i < count; i++) {
        const char *joint =
            count > COUNT_OF(joints) ? numbered(in, "Joint", i, count) : joints[i && count == 2 ? 2 : i];
        parent = add_bone(in, line, i,
                          (bone){sided(in, line, name, joint), .kind = BONE_DIGIT, parent, to->limb_count - 1,
                                 .frame = aimed_along(&to->bones[parent].frame, line, i)});
    }
}

void bones_make(framework *in)
{
    body *to = in->body;
    to->bones = NEW(in->ctx, bone, MOST_BONES);
    to->limbs = NEW(in->ctx, limb, in->lines.count);
    to->heads = NEW(in->ctx, head, in->lines.count);
    in->mesh->bone_nodes = NEW(in->ctx, uint32_t, MOST_BONES);
    memset(in->mesh->bone_nodes, 0xff, MOST_BONES * sizeof(uint32_t));
    to->bones[to->bone_count++] =
        (bone){"Root", in->spec->from.at, .parent = NONE, NONE, .frame = NO_AFFINE, .hinge = AXIS_X};
    for (placed_line *line = in->lines.items; line < LIST_END(in->lines); line++) {
        line->first = to->bone_count;
        switch (line->spec->is) {
        case LINE_SPINE:
            add_spine(in, line);
            break;
        case LINE_NECK:
            add_neck(in, line);
            break;
        case LINE_HEAD:
            add_head(in, line);
            break;
        case LINE_JAW:
            add_jaw(in, line);
            break;
        case LINE_DIGIT:
            add_digit(in, line);
            break;
        default:
            add_limb(in, line);
        }
    }
}
