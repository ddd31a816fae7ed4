#include "compile/retarget/understand.h"

#include "compile/retarget/bind.h"
#include "compile/retarget/roles.h"
#include "io/gltf.h"

enum { FEWEST_CRAWLER_BONES = 4, MOST_POINTS = 1024 };
static const float UPRIGHT = 55 * DEGREE; /* of the trunk from the floor */

static uint32_t count_limbs(const layout *of, limb_kind kind)
{
    uint32_t count = 0;
    for (const layout_limb *each = of->limbs.items; each < LIST_END(of->limbs); each++)
        count += each->kind == kind;
    return count;
}

static bool is_upright(const layout *of)
{
    return of->spine.count &&
           v3_angle(v3_sub(of->spine.items[of->spine.count - 1].at, of->spine.items[0].at), AXIS_Y) < PI / 2 - UPRIGHT;
}

/* A capture's own rest pose may lie flat, or stand a dog up like a person. It is read as it moves instead. */
static layout read_layout(context *ctx, const scene *file, const joint_tree *tree, const joint_pose **rest)
{
    *rest = file->format == FORMAT_BVH ? tree_mean_pose(ctx, tree) : tree_modelled(tree);
    layout found = layout_find(ctx, tree, *rest);
    if (file->format == FORMAT_BVH || tree->skin_count || count_limbs(&found, LEGS) >= 4)
        return found;
    const joint_pose *mean = tree_mean_pose(ctx, tree);
    layout moving = layout_find(ctx, tree, mean);
    if (count_limbs(&moving, LEGS) <= count_limbs(&found, LEGS))
        return found;
    *rest = mean;
    return moving;
}

static bool is_plainly_a_person(context *ctx, const joint_tree *tree)
{
    const anatomy blank = anatomy_blank(ctx);
    joint_tree copy = *tree;
    const anatomy rig = anatomy_find(ctx, &copy, &blank);
    return !rig.lacks[LEGS] && !rig.lacks[ARMS] && anatomy_limb(&rig, ARMS, LEFT)->way == FOUND_BY_NAME &&
           stance_stands(&rig, tree_modelled(tree));
}

typedef struct mesh_reading {
    bytes content;
    const char *path;
    const scene *whole;
} mesh_reading;

static void read_meshes(context *ctx, void *data)
{
    mesh_reading *job = data;
    job->whole = gltf_read(ctx, job->content, job->path, GLTF_EVERYTHING);
}

/* The skin is only more evidence, so a file whose meshes cannot be read still gives its clips. */
static void add_skin(context *ctx, const scene *file, bytes content, joint_tree *to)
{
    mesh_reading job = {content, file->path};
    sinew_status before = ctx->status;
    uint32_t findings = ctx->finding_count;
    if (!context_try(ctx, read_meshes, &job) && ctx->status != SINEW_BAD_INPUT)
        fail_again(ctx, ctx->status, &ctx->failure);
    ctx->status = before;
    ctx->finding_count = findings;
    if (!job.whole)
        return;
    bind_sample_skin(ctx, job.whole, to);
    /* Nodes that were added to undo a mirror come last, and hold no joints. */
    for (uint32_t s = 0; s < to->skin_count; s++)
        to->skin_count =
            greater_count(to->skin[s].joint, to->skin[s].neighbour) < file->node_count ? to->skin_count : 0;
}

clip_source source_open(context *ctx, const scene *file, bytes content)
{
    clip_source made = {sampler_with_tips(ctx, file)};
    made.tree = sampler_make_tree(ctx, made.file);
    if (file->format == FORMAT_GLTF && made.tree.bind && !is_plainly_a_person(ctx, &made.tree))
        add_skin(ctx, file, content, &made.tree);
    return made;
}

/* Whether the trunk is mostly nearer square to the legs than in line with them. */
static bool moves_level(const clip_source *who)
{
    uint32_t level = 0;
    for (uint32_t p = 0; p < who->tree.pose_count; p++)
        level += v3_angle(anatomy_up_the_legs(&who->rig, who->tree.poses[p]),
                          anatomy_trunk(&who->rig, who->tree.poses[p])) > PI / 2 - UPRIGHT;
    return 5 * level > 2 * who->tree.pose_count;
}

/* Of a skeleton in which a person's arms and legs can be found. */
static bool is_animal(const clip_source *who, const layout *found, posture player)
{
    uint32_t legs = count_limbs(found, LEGS), tails = count_limbs(found, TAILS), wings = count_limbs(found, WINGS);
    bool by_name = anatomy_limb(&who->rig, LEGS, LEFT)->way != FOUND_BY_SHAPE;
    if (legs == 2 && (tails || wings) && player == POSTURE_LEVEL)
        return true;
    if (!who->tree.skin_count && !moves_level(who))
        return false;
    if (legs < 2)
        return !by_name && tails;
    if (legs > 2)
        return legs > 4 || tails || who->tree.skin_count || player == POSTURE_ON_FOURS ||
               (who->tree.bind && !stance_stands(&who->rig, who->tree.bind));
    if (!tails && !wings)
        return !is_upright(found) && who->tree.skin_count;
    return (player != POSTURE_UPRIGHT && !is_upright(found)) || !count_limbs(found, ARMS);
}

/* Of any other. An upright figure that lacks only its arms is better told so. */
static bool is_whole_animal(const layout *found)
{
    uint32_t legs = count_limbs(found, LEGS), bones = line_bones(found->spine);
    for (const layout_limb *each = found->limbs.items; each < LIST_END(found->limbs); each++)
        bones += each->kind == TAILS && each->side == NO_SIDE ? line_bones(each->line) : 0;
    if (!legs)
        return bones >= FEWEST_CRAWLER_BONES && !is_upright(found);
    return legs > 2 || (legs == 2 && (!is_upright(found) || count_limbs(found, WINGS) || count_limbs(found, TAILS)));
}

void source_understand(context *ctx, clip_source *who, const clip_request *request, posture player)
{
    joint_tree *named = TEMP(ctx, joint_tree, 1);
    const anatomy given = roles_read(ctx, who, request, named);
    const joint_pose *rest = NULL;
    const layout found = read_layout(ctx, who->file, named, &rest);
    who->rig = anatomy_find(ctx, &who->tree, &given);
    bool has_limbs = !who->rig.lacks[LEGS] && !who->rig.lacks[ARMS] && !who->rig.lacks_trunk;
    who->parts = found.spine.count ? animal_make(ctx, named, &found, rest) : NULL;
    who->parts = who->parts && who->parts->point_count <= MOST_POINTS ? who->parts : NULL;
    who->is_animal = who->parts && (has_limbs ? is_animal(who, &found, player) : is_whole_animal(&found));
    if (who->is_animal)
        return;
    roles_require(ctx, who, request->at);
    who->standing = stance_find(ctx, &who->tree, &who->rig, who->file->format == FORMAT_BVH);
}
