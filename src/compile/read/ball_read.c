/* Reads the balls, and refuses what is no tree. */
#include "base/text.h"
#include "compile/read/ball_tree.h"
#include "compile/read/balls.h"
#include "compile/read/record.h"

/* clang-format off */
#define OWNER ball
static const char *const marks[] = {"none", "head", "muzzle", "eye", NULL};
const key_table ball_keys = {"ball", sizeof(OWNER), (const key_rule[]){
    {"name", KEY_TEXT, NOT_STORED, NULL, 0, 0, NULL, "In a list of balls: what others call it. By default its index, from 0."},
    VECTOR(at, "metres", -1000, 1000, NULL, "Its centre: left, up, forward. The floor is under the lowest ball."),
    NUMBER(size, "metres", 0.0001, 1000, NULL, "Its radius."),
    TEXT(parent, NULL, "The ball that it is joined to; in a list, an index will do. One ball has none."),
    CHOICE(mark, marks, "\"none\"", "A tree needs a head. A muzzle carries the mouth."),
    FLAG(mirror, NULL, "Also makes it, and all beyond it, on the other side. By default true if limbs are saved on one side only."),
    {0}}, NULL, "at", "parent"};
#undef OWNER
/* clang-format on */

static const char *listed_name(context *ctx, const json *list, uint32_t index)
{
    const json *name = json_get(json_at(list, index), "name");
    if (name && name->type != JSON_STRING)
        fail(ctx, name->at, "value.type", "name is %s; write text in double quotes", json_type_name(name->type));
    return name ? name->text : text_format(ctx, "%u", index);
}

/* Editors that save a list often give a parent as its index, and -1 for none. */
static json with_named_parent(context *ctx, const json *list, const json *entry)
{
    const json *parent = json_get(entry, "parent");
    if (list->type != JSON_ARRAY || !parent || parent->type != JSON_NUMBER)
        return *entry;
    json copy = *entry;
    copy.items = CLONE(ctx, json, entry->items, entry->count);
    json *named = &copy.items[parent - entry->items];
    bool listed = parent->number >= 0 && parent->number < list->count && parent->number == floor(parent->number);
    named->type = parent->number == -1 ? JSON_NULL : JSON_STRING;
    named->text = listed ? listed_name(ctx, list, (uint32_t)parent->number) : text_number(ctx, parent->number);
    return copy;
}

static void read_balls(ball_body *body, const json *written)
{
    context *ctx = body->ctx;
    joint_tree *tree = &body->tree;
    if (written->type != JSON_OBJECT && written->type != JSON_ARRAY)
        fail(ctx, written->at, "value.type", "balls is %s; write an object of named balls, or a list",
             json_type_name(written->type));
    if (written->count > MOST_BALLS)
        fail(ctx, written->at, "limit.count", "balls has %u entries; the most is %d", written->count, MOST_BALLS);
    body->balls = NEW(ctx, ball, written->count);
    tree->joints = NEW(ctx, tree_joint, written->count);
    for (uint32_t i = 0; i < written->count; i++) {
        if (written->items[i].type == JSON_NULL)
            continue;
        const char *name = written->type == JSON_ARRAY ? listed_name(ctx, written, i) : written->items[i].key;
        json entry = with_named_parent(ctx, written, &written->items[i]);
        if (!*name || records_find(body->balls, tree->joint_count, sizeof(ball), name))
            fail(ctx, entry.at, "name.taken", "the ball name \"%s\" is empty or taken; give each ball its own", name);
        ball *made = &body->balls[tree->joint_count];
        record_read(ctx, &ball_keys, &entry, name, made);
        if (!origin_has(&made->from, "size"))
            fail(ctx, made->from.at, "key.missing", "the ball \"%s\" lacks the key \"size\"; add its radius", name);
        joint_mirror mirror = !origin_has(&made->from, "mirror") ? MIRROR_UNSAID
                              : made->mirror                     ? MIRROR_YES
                                                                 : MIRROR_NO;
        tree->joints[tree->joint_count++] =
            (tree_joint){NONE, made->at, made->size, .mark = made->mark, .mirror = mirror};
    }
}

static _Noreturn void fail_cycle(const ball_body *body, uint32_t within)
{
    const origin *from = &body->balls[within].from;
    buffer circle = {0};
    uint32_t each = within;
    do {
        buffer_format(body->ctx, &circle, "\"%s\" hangs from ", body->balls[each].from.name);
        each = body->tree.joints[each].parent;
    } while (each != within);
    fail(body->ctx, origin_place(from, "parent"), "balls.cycle",
         "the balls form a cycle (%s\"%s\"); give one of them a parent outside it, or none if it is the root",
         buffer_text(&circle), from->name);
}

static void find_parents(ball_body *body)
{
    context *ctx = body->ctx;
    uint32_t count = body->tree.joint_count;
    for (const ball *each = body->balls; each < body->balls + count; each++) {
        if (!each->parent)
            continue;
        const ball *parent =
            records_require(ctx, body->balls, count, sizeof(ball), each->parent, origin_place(&each->from, "parent"),
                            text_format(ctx, "parent of the ball \"%s\":", each->from.name));
        body->tree.joints[each - body->balls].parent = (uint32_t)(parent - body->balls);
    }
    const ball *root = NULL;
    for (const ball *each = body->balls; each < body->balls + count; each++) {
        uint32_t higher = (uint32_t)(each - body->balls);
        for (uint32_t steps = 0; higher != NONE && steps < count; steps++)
            higher = body->tree.joints[higher].parent;
        if (higher != NONE)
            fail_cycle(body, higher);
        if (!each->parent && root)
            fail(ctx, each->from.at, "balls.roots",
                 "neither \"%s\" nor \"%s\" has a parent, so the body is in two pieces; give one of them a parent",
                 root->from.name, each->from.name);
        root = each->parent ? root : each;
    }
}

static void hang_from_head(ball_body *body, const json *written)
{
    tree_joint *joints = body->tree.joints;
    const tree_joint *foremost = NULL;
    uint32_t top = NONE;
    for (const tree_joint *each = joints; each < joints + body->tree.joint_count; each++) {
        top = top == NONE && each->mark == MARK_HEAD ? tree_index(&body->tree, each) : top;
        if (!foremost || each->at.y + each->at.z + each->radius > foremost->at.y + foremost->at.z + foremost->radius)
            foremost = each;
    }
    if (!foremost)
        fail(body->ctx, written->at, "balls.head", "there are no balls; add one with \"mark\": \"head\"");
    const ball *likely = ball_of(body, foremost);
    if (top == NONE)
        fail(body->ctx, likely->from.at, "balls.head",
             "no ball is the head; add \"mark\": \"head\" to one, such as \"%s\"",
             likely->mark == MARK_MUZZLE && likely->parent ? likely->parent : likely->from.name);
    for (uint32_t each = top, before = NONE; each != NONE;) {
        uint32_t next = joints[each].parent;
        joints[each].parent = before;
        before = each;
        each = next;
    }
    tree_link(body->ctx, &body->tree);
}

static void check_muzzle(const ball_body *body, const tree_joint *each)
{
    const origin *from = &ball_of(body, each)->from;
    const tree_joint *skull = each->above;
    while (skull->mark != MARK_HEAD)
        skull = skull->above;
    const char *head_name = ball_of(body, skull)->from.name;
    if (v3_distance(each->at, skull->at) > 8 * skull->radius || each->radius > 4 * skull->radius)
        fail(body->ctx, origin_place(from, "mark"), "balls.muzzle",
             "\"%s\" is too far from the head \"%s\", or too large, to be part of it; move the mark, or grow the head",
             from->name, head_name);
    const tree_joint *first = tree_find_mark(skull, MARK_MUZZLE);
    if (each->mark == MARK_MUZZLE && first != each)
        fail(body->ctx, origin_place(from, "mark"), "balls.muzzle",
             "the head \"%s\" has two muzzles, \"%s\" and \"%s\"; unmark one", head_name,
             ball_of(body, first)->from.name, from->name);
}

/* Editors differ in units. A tree too large or small for the keys' ranges is brought to two metres. */
static void fit_ranges(joint_tree *tree)
{
    const tree_joint *skull = &tree->joints[tree->order[0]];
    float span = 0;
    for (const tree_joint *each = tree->joints; each < tree->joints + tree->joint_count; each++)
        span = greater(span, v3_distance(each->at, skull->at) + each->radius + skull->radius);
    float scale = span > 20 || span < 0.1f ? 2 / span : 1;
    for (tree_joint *each = tree->joints; each < tree->joints + tree->joint_count; each++) {
        each->at = v3_scale(each->at, scale);
        each->radius = greater(each->radius * scale, greater(0.002f * span * scale, 0.002f));
    }
}

void ball_tree_read(ball_body *body, const json *written)
{
    joint_tree *tree = &body->tree;
    read_balls(body, written);
    find_parents(body);
    hang_from_head(body, written);
    for (uint32_t j = 0; j < tree->joint_count; j++)
        if (tree->joints[j].mark == MARK_MUZZLE || tree->joints[j].mark == MARK_EYE)
            check_muzzle(body, &tree->joints[j]);
    anatomy_face_forward(tree);
    fit_ranges(tree);
    body->found = anatomy_find(body->ctx, tree, NULL);
    for (uint32_t j = 0; j < tree->joint_count; j++)
        if (body->balls[j].mirror && tree->joints[j].side != BOTH_SIDES && tree->joints[j].side != TWIN_SIDE)
            report(body->ctx, SINEW_SEVERITY_WARNING, origin_place(&body->balls[j].from, "mirror"), "key.no_effect",
                   "mirror has no effect: \"%s\" is not the first ball of a branch that leaves the midline; write it "
                   "on such a ball, or remove it",
                   body->balls[j].from.name);
}
