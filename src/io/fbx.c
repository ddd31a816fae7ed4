#include "io/fbx.h"

#include "io/fbx_bake.h"
#include "io/fbx_bind.h"

/* In the wanted stacks together. Known before any is unpacked, so that a file far past the limits is refused at
 * once. */
enum { MOST_KEYS = 40000000 };

static void add_node(const fbx_tree *tree, uint32_t node, bool as_unscaler, scene *to)
{
    scratch_mark mark = scratch_begin(tree->file->ctx);
    fbx_local local = fbx_local_read(tree, NULL, node, as_unscaler);
    to->nodes[as_unscaler ? tree->nodes[node].unscaler : node] =
        (scene_node){as_unscaler ? "" : tree->nodes[node].name, as_unscaler ? node : fbx_local_parent(tree, node),
                     fbx_local_at(&local, 0), NONE, NONE};
    scratch_rewind(tree->file->ctx, mark);
}

static void add_nodes(fbx_tree *tree, scene *to)
{
    to->node_count = fbx_local_add_unscalers(tree);
    to->nodes = NEW(tree->file->ctx, scene_node, to->node_count);
    for (uint32_t n = 0; n < tree->count; n++) {
        add_node(tree, n, false, to);
        if (tree->nodes[n].unscaler != NONE)
            add_node(tree, n, true, to);
    }
    scene_sort_nodes(tree->file->ctx, to);
}

/* Fills `found` with the stacks that have keys, less their drivers. Exporters often leave an empty one. */
static uint32_t find_stacks(const fbx_tree *tree, fbx_stack *found)
{
    uint32_t count = 0;
    for (const fbx_object *object = tree->objects->first[FBX_STACK]; object; object = object->next) {
        scratch_mark mark = scratch_begin(tree->file->ctx);
        found[count] = fbx_stack_read(tree, object);
        found[count].drivers = NULL;
        count += found[count].key_count > 0;
        scratch_rewind(tree->file->ctx, mark);
    }
    return count;
}

static void add_animations(const fbx_tree *tree, const fbx_choice *choice, scene *to)
{
    context *ctx = tree->file->ctx;
    fbx_stack *stacks = TEMP(ctx, fbx_stack, tree->objects->counts[FBX_STACK]);
    to->animation_count = find_stacks(tree, stacks);
    to->animations = NEW(ctx, scene_animation, to->animation_count);
    bool *is_wanted = TEMP(ctx, bool, to->animation_count);
    fbx_baker baker = {tree};
    uint64_t key_count = 0, pose_count = 0;
    for (uint32_t a = 0; a < to->animation_count; a++) {
        to->animations[a].name = fbx_object_name(tree->file, stacks[a].object);
        is_wanted[a] = !choice || choice->wants(choice->data, to->animations[a].name, a, to->animation_count);
        baker.key_count += stacks[a].key_count;
        key_count += is_wanted[a] ? stacks[a].key_count : 0;
        pose_count += is_wanted[a] ? stacks[a].pose_count : 0;
    }
    if (key_count > MOST_KEYS)
        fail(ctx, (place){to->path, 0, 0}, "limit.fbx_keys",
             "the takes' curves have over %d keys; export fewer or shorter takes", MOST_KEYS);
    fbx_bake_require_room(&baker, (double)pose_count);
    for (uint32_t a = 0; a < to->animation_count; a++) {
        if (!is_wanted[a])
            continue;
        scratch_mark mark = scratch_begin(ctx);
        fbx_stack stack = fbx_stack_read(tree, stacks[a].object);
        fbx_bake(&baker, &stack, &to->animations[a]);
        scratch_rewind(ctx, mark);
    }
}

static bool drives_a_model(fbx_file *file, const fbx_object *constraint)
{
    for (const fbx_link *link = constraint->in; link; link = link->next_in) {
        fbx_spend(file, 1);
        if (link->source->class == FBX_MODEL &&
            (fbx_is(link->property, "Constrained Object") || fbx_is(link->property, "First Joint")))
            return true;
    }
    return false;
}

static void warn_of_constraints(const fbx_tree *tree)
{
    for (const fbx_object *each = tree->objects->first[FBX_CONSTRAINT]; each; each = each->next) {
        if (drives_a_model(tree->file, each) && fbx_property(tree->file, each, "Active", 1) != 0) {
            report(tree->file->ctx, SINEW_SEVERITY_WARNING, (place){tree->file->path, 0, 0}, "fbx.constraint",
                   "constraints such as \"%s\" are not solved, so only keys move the joints; bake the animation, and "
                   "export it without constraints",
                   fbx_object_name(tree->file, each));
            return;
        }
    }
}

scene *fbx_read(context *ctx, bytes file, const char *path, const fbx_choice *choice)
{
    scratch_mark mark = scratch_begin(ctx);
    fbx_tree tree = fbx_tree_read(fbx_objects_read(fbx_open(ctx, file, path)));
    scene *made = NEW(ctx, scene, 1);
    *made = (scene){.path = path, .format = FORMAT_FBX, .skins = NEW(ctx, scene_skin, 1)};
    add_nodes(&tree, made);
    *made->skins = fbx_bind_read(&tree);
    made->skin_count = made->skins->joint_count > 0;
    add_animations(&tree, choice, made);
    warn_of_constraints(&tree);
    scratch_rewind(ctx, mark);
    return made;
}
