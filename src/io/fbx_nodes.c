#include "io/fbx_nodes.h"

static const char *const part_names[FBX_PART_COUNT] = {"Lcl Translation", "Lcl Rotation",  "Lcl Scaling",
                                                       "PreRotation",     "PostRotation",  "RotationOffset",
                                                       "RotationPivot",   "ScalingOffset", "ScalingPivot"};
/* By the file's RotationOrder: XYZ, XZY, YZX, YXZ, ZXY and ZYX. */
static const uint8_t rotation_orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};
static const vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

fbx_part fbx_part_called(bytes property)
{
    fbx_part found = FBX_TRANSLATION;
    while (found < FBX_PART_COUNT && !fbx_is(property, part_names[found]))
        found++;
    return found;
}

quat fbx_euler_to_quat(vec3 degrees, const uint8_t *order)
{
    quat turn = NO_TURN;
    for (uint32_t i = 0; i < 3; i++) {
        double angle = v3_at(degrees, order[i]);
        if (angle != 0)
            turn = quat_mul(quat_about(axes[order[i]], (float)(angle - 360 * round(angle / 360)) * DEGREE), turn);
    }
    return turn;
}

/* Only the last two turns move the first axis, which gives their angles. What remains is about that axis. */
vec3 fbx_quat_to_euler(quat turn, const uint8_t *order)
{
    float handed = order[1] == (order[0] + 1) % 3 ? 1.0f : -1.0f, angles[3] = {0};
    vec3 moved = quat_rotate(turn, axes[order[0]]);
    float along = v3_at(moved, order[0]), across = v3_at(moved, order[1]), out = v3_at(moved, order[2]);
    angles[order[2]] = arc_tangent(handed * across, along) / DEGREE;
    angles[order[1]] = arc_tangent(-handed * out, sqrtf(along * along + across * across)) / DEGREE;
    quat rest = quat_mul(quat_inverse(fbx_euler_to_quat(v3(angles[0], angles[1], angles[2]), order)), turn);
    angles[order[0]] = angle_wrapped(2 * arc_tangent(v3_at(v3(rest.x, rest.y, rest.z), order[0]), rest.w)) / DEGREE;
    return v3(angles[0], angles[1], angles[2]);
}

transform fbx_node_transform(const fbx_node *node, const vec3 *parts)
{
    quat turn = fbx_euler_to_quat(parts[FBX_ROTATION], node->rotation_order);
    if (node->uses_pre_and_post)
        turn = quat_mul(quat_mul(fbx_euler_to_quat(parts[FBX_PRE_ROTATION], rotation_orders[0]), turn),
                        quat_inverse(fbx_euler_to_quat(parts[FBX_POST_ROTATION], rotation_orders[0])));
    /* Where the node's origin goes: scaled about one pivot, and then turned about the other. */
    vec3 origin = v3_sub(parts[FBX_SCALE_PIVOT], v3_mul(parts[FBX_SCALE], parts[FBX_SCALE_PIVOT]));
    origin = v3_sub(v3_add(origin, parts[FBX_SCALE_OFFSET]), parts[FBX_ROTATION_PIVOT]);
    origin = v3_add(quat_rotate(turn, origin), v3_add(parts[FBX_ROTATION_PIVOT], parts[FBX_ROTATION_OFFSET]));
    return (transform){v3_add(origin, parts[FBX_TRANSLATION]), quat_unit(turn), parts[FBX_SCALE]};
}

static fbx_node read_node(const fbx_tree *tree, const fbx_object *model, uint32_t parent)
{
    fbx_file *file = tree->file;
    fbx_node read = {model, parent == NONE ? "RootNode" : fbx_object_name(file, model), parent, .unscaler = NONE};
    for (uint32_t part = 0; part < FBX_PART_COUNT; part++)
        read.parts[part] =
            fbx_property_vector(file, model, part_names[part], part == FBX_SCALE ? v3(1, 1, 1) : v3(0, 0, 0));
    read.uses_pre_and_post = fbx_property(file, model, "RotationActive", 1) != 0 &&
                             fbx_property(file, model, "RotationSpaceForLimitOnly", 0) == 0;
    double order = read.uses_pre_and_post ? fbx_property(file, model, "RotationOrder", 0) : 0;
    read.rotation_order = rotation_orders[order > 0 && order < COUNT_OF(rotation_orders) ? (uint32_t)order : 0];
    double inheritance = fbx_property(file, model, "InheritType", FBX_SCALE_AS_MATRIX);
    read.inheritance = FBX_SCALE_AS_MATRIX;
    read.scale_source = NONE;
    if (parent != NONE && inheritance == FBX_SCALE_ALONG_OWN_AXES) {
        read.inheritance = FBX_SCALE_ALONG_OWN_AXES;
        read.scale_source = parent;
    } else if (parent != NONE && inheritance == FBX_SCALE_IGNORED) {
        read.inheritance = FBX_SCALE_IGNORED;
        read.scale_source = tree->nodes[parent].scale_source;
    }
    return read;
}

static void add_node(fbx_tree *tree, fbx_object *model, uint32_t parent)
{
    tree->nodes[tree->count] = read_node(tree, model, parent);
    model->node = tree->count++;
}

static bool joins_models(const fbx_link *link)
{
    return link->source->class == FBX_MODEL && link->target->class == FBX_MODEL && !link->property.size;
}

/* NULL if it has none. A model that is linked both to the root and to another model belongs to that model. */
static const fbx_object *parent_of(const fbx_tree *tree, const fbx_object *model)
{
    const fbx_object *found = NULL;
    for (const fbx_link *link = model->out; link && (!found || !found->id); link = link->next_out) {
        fbx_spend(tree->file, 1);
        found = joins_models(link) ? link->target : found;
    }
    return found;
}

static void add_children(fbx_tree *tree, uint32_t parent)
{
    const fbx_object *object = tree->nodes[parent].object;
    for (const fbx_link *link = object->in; link; link = link->next_in)
        if (joins_models(link) && link->source->node == NONE && parent_of(tree, link->source) == object)
            add_node(tree, link->source, parent);
}

static vec3 declared_axis(const fbx_objects *objects, const char *name, const char *sign_name, uint32_t usual)
{
    double axis = fbx_setting(objects, name, usual);
    return v3_scale(axes[axis >= 0 && axis < 3 ? (uint32_t)axis : usual],
                    fbx_setting(objects, sign_name, 1) < 0 ? -1 : 1);
}

static uint32_t find_mirrored_axis(const fbx_objects *objects)
{
    vec3 side = declared_axis(objects, "CoordAxis", "CoordAxisSign", 0);
    vec3 up = declared_axis(objects, "UpAxis", "UpAxisSign", 1);
    vec3 front = declared_axis(objects, "FrontAxis", "FrontAxisSign", 2);
    if (v3_dot(v3_cross(side, up), front) >= 0)
        return NONE;
    return side.x != 0 ? 0 : side.y != 0 ? 1 : 2;
}

fbx_tree fbx_tree_read(fbx_objects *objects)
{
    fbx_file *file = objects->file;
    uint32_t models = objects->counts[FBX_MODEL];
    if (models > FBX_MOST_NODES)
        fail(file->ctx, (place){file->path, 0, 0}, "limit.nodes",
             "the file has over %d nodes; export the skeleton alone", FBX_MOST_NODES);
    fbx_tree tree = {objects, file, TEMP(file->ctx, fbx_node, models + 1), 0, find_mirrored_axis(objects)};
    add_node(&tree, &objects->root, NONE);
    add_children(&tree, 0);
    for (fbx_object *model = objects->first[FBX_MODEL]; model; model = model->next)
        if (!parent_of(&tree, model))
            add_node(&tree, model, 0);
    for (uint32_t n = 1; n < tree.count; n++)
        add_children(&tree, n);
    for (const fbx_object *model = objects->first[FBX_MODEL]; model; model = model->next)
        if (model->node == NONE)
            fbx_fail_damaged(
                file, model->record->name.data,
                text_format(file->ctx, "\"%s\" hangs from a loop of parents", fbx_object_name(file, model)));
    return tree;
}
