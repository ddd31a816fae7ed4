/* Reads the balls, and refuses what is no tree. */
#include "base/text.h"
#include "stages/read/ball_tree.h"
#include "stages/read/balls.h"
#include "stages/read/record.h"

/* clang-format off */
#define OWNER ball
static const char *const marks[] = {"none", "head", "muzzle", "eye", NULL};
const key_table ball_keys = {"ball", sizeof(OWNER), (const key[]){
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

static void read_balls(ball_tree *tree, const json *written)
{
    context *ctx = tree->ctx;
    if (written->type != JSON_OBJECT && written->type != JSON_ARRAY)
        fail(ctx, written->at, "value.type", "balls is %s; write an object of named balls, or a list",
             json_type_name(written->type));
    if (written->count > MOST_BALLS)
        fail(ctx, written->at, "limit.count", "balls has %u entries; the most is %d", written->count, MOST_BALLS);
    tree->balls = NEW(ctx, ball, written->count);
    for (uint32_t i = 0; i < written->count; i++) {
        if (written->items[i].type == JSON_NULL)
            continue;
        const char *name = written->type == JSON_ARRAY ? listed_name(ctx, written, i) : written->items[i].key;
        json entry = with_named_parent(ctx, written, &written->items[i]);
        if (!*name || records_find(tree->balls, tree->count, sizeof(ball), name))
            fail(ctx, entry.at, "name.taken", "the ball name \"%s\" is empty or taken; give each ball its own", name);
        ball *made = &tree->balls[tree->count++];
        record_read(ctx, &ball_keys, &entry, name, made);
        if (!origin_has(&made->from, "size"))
            fail(ctx, made->from.at, "key.missing", "the ball \"%s\" lacks the key \"size\"; add its radius", name);
    }
}

static _Noreturn void fail_cycle(context *ctx, const ball *within)
{
    buffer circle = {0};
    const ball *each = within;
    do {
        buffer_format(ctx, &circle, "\"%s\" hangs from ", each->from.name);
        each = each->above;
    } while (each != within);
    fail(ctx, origin_place(&within->from, "parent"), "balls.cycle",
         "the balls form a cycle (%s\"%s\"); give one of them a parent outside it, or none if it is the root",
         buffer_text(&circle), within->from.name);
}

static void link_balls(ball_tree *tree)
{
    context *ctx = tree->ctx;
    for (ball *each = tree->balls; each < tree->balls + tree->count; each++) {
        if (!each->parent)
            continue;
        const ball *parent = records_require(ctx, tree->balls, tree->count, sizeof(ball), each->parent,
                                             origin_place(&each->from, "parent"),
                                             text_format(ctx, "parent of the ball \"%s\":", each->from.name));
        each->above = &tree->balls[parent - tree->balls];
    }
    const ball *root = NULL;
    for (const ball *each = tree->balls; each < tree->balls + tree->count; each++) {
        const ball *higher = each;
        for (uint32_t steps = 0; higher && steps < tree->count; steps++)
            higher = higher->above;
        if (higher)
            fail_cycle(ctx, higher);
        if (!each->above && root)
            fail(ctx, each->from.at, "balls.roots",
                 "neither \"%s\" nor \"%s\" has a parent, so the body is in two pieces; give one of them a parent",
                 root->from.name, each->from.name);
        root = each->above ? root : each;
    }
}

static void hang_from_head(ball_tree *tree, const json *written)
{
    const ball *foremost = NULL;
    for (ball *each = tree->balls; each < tree->balls + tree->count; each++) {
        tree->head = !tree->head && each->mark == MARK_HEAD ? each : tree->head;
        foremost = !foremost || each->at.y + each->at.z + each->size > foremost->at.y + foremost->at.z + foremost->size
                       ? each
                       : foremost;
    }
    if (!foremost)
        fail(tree->ctx, written->at, "balls.head", "there are no balls; add one with \"mark\": \"head\"");
    if (!tree->head)
        fail(tree->ctx, foremost->from.at, "balls.head",
             "no ball is the head; add \"mark\": \"head\" to one, such as \"%s\"",
             (foremost->mark == MARK_MUZZLE && foremost->above ? foremost->above : foremost)->from.name);
    for (ball *each = tree->head, *before = NULL; each;) {
        ball *next = each->above;
        each->above = before;
        before = each;
        each = next;
    }
    for (ball *each = tree->balls; each < tree->balls + tree->count; each++)
        if (each->above)
            *PUSH(tree->ctx, each->above->below) = each;
}

ball *ball_find_mark(ball *first, ball_mark mark)
{
    for (uint32_t i = 0; i < first->below.count; i++) {
        ball *next = first->below.items[i];
        ball *found = next->mark == mark ? next : next->mark == MARK_HEAD ? NULL : ball_find_mark(next, mark);
        if (found)
            return found;
    }
    return NULL;
}

static void check_muzzles(const ball_tree *tree)
{
    for (const ball *each = tree->balls; each < tree->balls + tree->count; each++) {
        if (each->mark != MARK_MUZZLE && each->mark != MARK_EYE)
            continue;
        ball *head = each->above;
        while (head->mark != MARK_HEAD)
            head = head->above;
        place at = origin_place(&each->from, "mark");
        if (v3_distance(each->at, head->at) > 8 * head->size || each->size > 4 * head->size)
            fail(tree->ctx, at, "balls.muzzle",
                 "\"%s\" is too far from the head \"%s\", or too large, to be part of it; move the mark, or grow "
                 "the head",
                 each->from.name, head->from.name);
        const ball *first = ball_find_mark(head, MARK_MUZZLE);
        if (each->mark == MARK_MUZZLE && first != each)
            fail(tree->ctx, at, "balls.muzzle", "the head \"%s\" has two muzzles, \"%s\" and \"%s\"; unmark one",
                 head->from.name, first->from.name, each->from.name);
    }
}

/* Editors differ in which way is forward, so the nearest level axis to where the face looks is taken for it. */
static void face_forward(ball_tree *tree)
{
    const ball *muzzle = ball_find_mark(tree->head, MARK_MUZZLE);
    vec3 head = tree->head->at, way = muzzle ? v3_sub(muzzle->at, head) : AXIS_Z;
    if (v3_length(v3_level(way)) < 0.2f * v3_length(way))
        way = AXIS_Z;
    way = fabsf(way.x) > 2 * fabsf(way.z) ? v3(copysignf(1, way.x), 0, 0) : v3(0, 0, way.z < 0 ? -1.0f : 1.0f);
    for (ball *each = tree->balls; each < tree->balls + tree->count; each++)
        each->at = v3(v3_dot(each->at, v3_cross(AXIS_Y, way)), each->at.y, v3_dot(each->at, way));
}

/* Editors differ in units too. A tree too large or small for the keys' ranges is brought to two metres. */
static void fit_ranges(ball_tree *tree)
{
    float span = 0;
    for (const ball *each = tree->balls; each < tree->balls + tree->count; each++)
        span = greater(span, v3_distance(each->at, tree->head->at) + each->size + tree->head->size);
    float scale = span > 20 || span < 0.1f ? 2 / span : 1;
    for (ball *each = tree->balls; each < tree->balls + tree->count; each++) {
        each->at = v3_scale(each->at, scale);
        each->size = greater(each->size * scale, greater(0.002f * span * scale, 0.002f));
    }
}

ball_tree ball_tree_read(context *ctx, const json *written)
{
    ball_tree tree = {.ctx = ctx};
    read_balls(&tree, written);
    link_balls(&tree);
    hang_from_head(&tree, written);
    check_muzzles(&tree);
    face_forward(&tree);
    fit_ranges(&tree);
    return tree;
}
