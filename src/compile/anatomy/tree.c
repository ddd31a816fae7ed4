#include "compile/anatomy/tree.h"

void tree_link(context *ctx, joint_tree *tree)
{
    uint32_t *waiting = TEMP(ctx, uint32_t, tree->joint_count), count = 0;
    tree->order = TEMP(ctx, uint32_t, tree->joint_count);
    for (uint32_t j = 0; j < tree->joint_count; j++) {
        tree_joint *each = &tree->joints[j];
        each->above = each->parent == NONE ? NULL : &tree->joints[each->parent];
        if (each->above)
            *PUSH(ctx, each->above->below) = each;
        else
            waiting[count++] = j;
    }
    for (uint32_t rank = 0; count; rank++) {
        tree_joint *each = &tree->joints[tree->order[rank] = waiting[--count]];
        each->rank = rank;
        each->depth = each->above ? each->above->depth + 1 : 0;
        for (uint32_t i = 0; i < each->below.count; i++)
            waiting[count++] = tree_index(tree, each->below.items[i]);
    }
    tree_measure(tree);
}

joint_tree tree_rehung(context *ctx, const joint_tree *of, const uint32_t *parents)
{
    joint_tree made = *of;
    made.joints = TEMP(ctx, tree_joint, of->joint_count);
    for (uint32_t j = 0; j < of->joint_count; j++) {
        made.joints[j] = of->joints[j];
        made.joints[j].parent = parents[j];
        made.joints[j].below.items = NULL;
        made.joints[j].below.count = made.joints[j].below.capacity = 0;
    }
    tree_link(ctx, &made);
    return made;
}

void tree_measure(joint_tree *tree)
{
    for (uint32_t rank = tree->joint_count; rank--;) {
        tree_joint *of = &tree->joints[tree->order[rank]];
        of->bulk = of->radius * of->radius * of->radius;
        of->lowest = of->at.y - of->radius;
        of->reach = 0;
        of->descendants = of->below.count;
        for (uint32_t i = 0; i < of->below.count; i++) {
            const tree_joint *next = of->below.items[i];
            of->bulk += next->bulk + square(lesser(of->radius, next->radius)) * v3_distance(of->at, next->at) / 2;
            of->lowest = lesser(of->lowest, next->lowest);
            of->reach = greater(of->reach, tree_span(next));
            of->descendants += next->descendants;
        }
    }
}

bool tree_descends(const joint_tree *of, uint32_t lower, uint32_t upper)
{
    return lower != NONE && upper != NONE && of->joints[lower].rank >= of->joints[upper].rank &&
           of->joints[lower].rank <= of->joints[upper].rank + of->joints[upper].descendants;
}

uint32_t tree_fork(const joint_tree *of, uint32_t a, uint32_t b)
{
    while (a != NONE && !tree_descends(of, b, a))
        a = of->joints[a].parent;
    return a;
}

joint_list tree_path(context *ctx, const joint_tree *of, uint32_t upper, uint32_t lower, uint32_t most)
{
    uint32_t count = lesser_count(of->joints[lower].depth - of->joints[upper].depth + 1, most);
    joint_list path = {TEMP(ctx, uint32_t, count), count, count};
    for (; count--; lower = of->joints[lower].parent)
        path.items[count] = lower;
    return path;
}

tree_joint *tree_best_child(const joint_tree *of, const tree_joint *parent,
                            float (*score)(const joint_tree *of, const tree_joint *child))
{
    tree_joint *best = NULL;
    for (uint32_t i = 0; i < parent->below.count; i++)
        if (!best || score(of, parent->below.items[i]) > score(of, best))
            best = parent->below.items[i];
    return best;
}

static float span_to_skin(const joint_tree *of, const tree_joint *child)
{
    (void)of;
    return tree_span(child) + child->radius;
}

tree_joint *tree_main_child(const tree_joint *parent)
{
    return tree_best_child(NULL, parent, span_to_skin);
}

tree_joint *tree_find_mark(const tree_joint *first, joint_mark mark)
{
    for (uint32_t i = 0; i < first->below.count; i++) {
        tree_joint *next = first->below.items[i];
        tree_joint *found = next->mark == mark ? next : next->mark == MARK_HEAD ? NULL : tree_find_mark(next, mark);
        if (found)
            return found;
    }
    return NULL;
}

float tree_distance(const joint_tree *of, uint32_t a, uint32_t b, float *spread)
{
    float sum = 0, squares = 0, count = (float)of->pose_count;
    for (uint32_t p = 0; p < of->pose_count; p++)
        sum += v3_length(pose_span(of->poses[p], a, b));
    for (uint32_t p = 0; spread && p < of->pose_count; p++)
        squares += square(v3_length(pose_span(of->poses[p], a, b)) - sum / count);
    if (spread)
        *spread = sqrtf(squares / count);
    return sum / count;
}
