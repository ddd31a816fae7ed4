#include "io/fbx_layers.h"

static const double FULL_WEIGHT = 100;
static const char *const axis_names[] = {"d|X", "d|Y", "d|Z"};

typedef struct fbx_input {
    const fbx_driver *driver;
    fbx_curve *curves[3], *weight; /* or NULL */
    double fixed[3];               /* for an axis with no curve */
    struct fbx_input *next;
} fbx_input;

/* Some writers leave out the "d|". */
static const fbx_object *curve_into(fbx_file *file, const fbx_object *curve_node, const char *property)
{
    for (const fbx_link *link = curve_node->in; link; link = link->next_in) {
        fbx_spend(file, 1);
        if (link->source->class == FBX_CURVE &&
            (fbx_is(link->property, property) || fbx_is(link->property, property + 2)))
            return fbx_curve_key_count(file, link->source) ? link->source : NULL;
    }
    return NULL;
}

/* The lowest layer has nothing to blend with, whatever it says. */
static const fbx_layer *read_layer(fbx_file *file, const fbx_object *object, bool is_base)
{
    fbx_layer *layer = TEMP(file->ctx, fbx_layer, 1);
    double blend = is_base ? FBX_REPLACE : fbx_property(file, object, "BlendMode", FBX_ADD);
    layer->blend = blend == FBX_ADD ? FBX_ADD : blend == FBX_MIX ? FBX_MIX : FBX_REPLACE;
    layer->composes_rotations = fbx_property(file, object, "RotationAccumulationMode", 0) == 0;
    layer->multiplies_scales = fbx_property(file, object, "ScaleAccumulationMode", 0) == 0;
    layer->weight = fbx_property(file, object, "Weight", FULL_WEIGHT);
    for (const fbx_link *link = object->in; link && layer->blend != FBX_REPLACE; link = link->next_in) {
        fbx_spend(file, 1);
        if (link->source->class == FBX_CURVE_NODE && fbx_is(link->property, "Weight"))
            layer->weight_curve = curve_into(file, link->source, "d|Weight");
    }
    return layer;
}

static void add_drivers(fbx_file *file, fbx_stack *stack, fbx_driver **last, const fbx_layer *layer,
                        const fbx_object *curve_node)
{
    enum { STEPS_A_DRIVER = 64 }; /* by its size, so that the limit on steps is one on memory too */
    for (const fbx_link *link = curve_node->out; link; link = link->next_out) {
        fbx_part part = fbx_part_called(link->property);
        uint32_t node = link->target->node;
        fbx_spend(file, 1);
        if (link->target->class != FBX_MODEL || part == FBX_PART_COUNT)
            continue;
        fbx_spend(file, STEPS_A_DRIVER);
        fbx_driver *driver = TEMP(file->ctx, fbx_driver, 1);
        *driver = (fbx_driver){layer, part, curve_node};
        stack->key_count += fbx_curve_key_count(file, layer->weight_curve);
        for (uint32_t axis = 0; axis < 3; axis++) {
            driver->curves[axis] = curve_into(file, curve_node, axis_names[axis]);
            stack->key_count += fbx_curve_key_count(file, driver->curves[axis]);
        }
        *(last[node] ? &last[node]->next : &stack->drivers[node]) = driver;
        last[node] = driver;
    }
}

static void add_layer(fbx_file *file, fbx_stack *stack, fbx_driver **last, const fbx_object *object, bool is_base)
{
    const fbx_layer *layer = read_layer(file, object, is_base);
    for (const fbx_link *link = object->in; link; link = link->next_in) {
        fbx_spend(file, 1);
        if (link->source->class == FBX_CURVE_NODE && !link->property.size)
            add_drivers(file, stack, last, layer, link->source);
    }
}

static uint32_t longest_curve(fbx_file *file, const fbx_driver *driver)
{
    uint32_t longest = 0;
    for (; driver; driver = driver->next)
        for (uint32_t axis = 0; axis < 3; axis++)
            longest = greater_count(longest, fbx_curve_key_count(file, driver->curves[axis]));
    return longest;
}

fbx_stack fbx_stack_read(const fbx_tree *tree, const fbx_object *stack)
{
    fbx_file *file = tree->file;
    fbx_stack read = {stack, TEMP(file->ctx, fbx_driver *, tree->count)};
    fbx_driver **last = TEMP(file->ctx, fbx_driver *, tree->count);
    bool has_solo = false, is_base = true;
    fbx_spend(file, tree->count);
    for (const fbx_link *link = stack->in; link; link = link->next_in)
        has_solo |= link->source->class == FBX_LAYER && fbx_property(file, link->source, "Solo", 0) != 0;
    for (const fbx_link *link = stack->in; link; link = link->next_in) {
        if (link->source->class != FBX_LAYER)
            continue;
        /* A solo layer silences the others, but still plays over the base. */
        bool is_heard = is_base || !has_solo || fbx_property(file, link->source, "Solo", 0) != 0;
        if (is_heard && fbx_property(file, link->source, "Mute", 0) == 0)
            add_layer(file, &read, last, link->source, is_base);
        is_base = false;
    }
    for (uint32_t n = 0; n < tree->count; n++)
        read.pose_count += longest_curve(file, read.drivers[n]);
    return read;
}

fbx_span fbx_stack_span(const fbx_tree *tree, const fbx_stack *stack, double *origin)
{
    fbx_span keyed = FBX_NO_SPAN, moving = FBX_NO_SPAN;
    for (uint32_t n = 0; n < tree->count; n++) {
        for (const fbx_driver *driver = stack->drivers[n]; driver; driver = driver->next) {
            const fbx_object *curves[] = {driver->curves[0], driver->curves[1], driver->curves[2],
                                          driver->layer->weight_curve};
            for (uint32_t c = 0; c < COUNT_OF(curves); c++)
                if (curves[c])
                    fbx_curve_widen(tree->objects, curves[c], &keyed, &moving);
        }
    }
    double start = fbx_property(tree->file, stack->object, "LocalStart", 0) / tree->objects->ticks_a_second;
    double stop = fbx_property(tree->file, stack->object, "LocalStop", 0) / tree->objects->ticks_a_second;
    fbx_span played = {start > moving.from ? start : moving.from, stop < moving.to ? stop : moving.to};
    /* A stack that gives no times, or times in which nothing moves, plays all its keys. */
    *origin = played.from < played.to ? start : keyed.from;
    return played.from < played.to ? played : keyed;
}

static fbx_curve *unpack(const fbx_tree *tree, const fbx_object *object, const char *owner, fbx_curves *curves)
{
    curves->key_count += fbx_curve_key_count(tree->file, object);
    if (curves->key_count > FBX_MOST_KEYS_AT_ONCE)
        fail(tree->file->ctx, (place){tree->file->path, 0, 0}, "limit.fbx_keys",
             "\"%s\" has over %d keys in one take; export a shorter take", owner, FBX_MOST_KEYS_AT_ONCE);
    fbx_curve *curve = fbx_curve_read(tree->objects, object, owner);
    if (curve) {
        curve->next = curves->first;
        curves->first = curve;
        curves->count++;
    }
    return curve;
}

/* For an axis that has neither a curve nor a value: what changes nothing. */
static double neutral_value(const fbx_node *node, const fbx_driver *driver, uint32_t axis)
{
    if (driver->layer->blend != FBX_ADD)
        return v3_at(node->parts[driver->part], axis);
    return driver->part == FBX_SCALE && driver->layer->multiplies_scales;
}

fbx_motion fbx_motion_read(const fbx_tree *tree, const fbx_stack *stack, uint32_t node, bool scale_only,
                           fbx_curves *curves)
{
    enum { STEPS_AN_INPUT = 256 }; /* by its size, with its curves */
    fbx_motion read = {&tree->nodes[node]};
    fbx_input **link = &read.inputs;
    for (const fbx_driver *driver = stack ? stack->drivers[node] : NULL; driver; driver = driver->next) {
        fbx_spend(tree->file, 1);
        if (scale_only && driver->part != FBX_SCALE)
            continue;
        fbx_spend(tree->file, STEPS_AN_INPUT);
        fbx_input *input = *link = TEMP(tree->file->ctx, fbx_input, 1);
        link = &input->next;
        input->driver = driver;
        input->weight = unpack(tree, driver->layer->weight_curve, read.node->name, curves);
        for (uint32_t axis = 0; axis < 3; axis++) {
            input->curves[axis] = unpack(tree, driver->curves[axis], read.node->name, curves);
            if (!input->curves[axis])
                input->fixed[axis] = fbx_property(tree->file, driver->curve_node, axis_names[axis],
                                                  neutral_value(read.node, driver, axis));
        }
    }
    return read;
}

/* A share of a scale, taken by multiplying. A mirror stays one. */
static float scale_share(float scale, float share)
{
    if (share <= 0 || share >= 1)
        return share <= 0 ? 1 : scale;
    return copysignf(power(fabsf(scale), share), scale);
}

static vec3 scales_share(vec3 scale, float share)
{
    return v3(scale_share(scale.x, share), scale_share(scale.y, share), scale_share(scale.z, share));
}

static vec3 blend(const fbx_node *node, const fbx_driver *driver, vec3 below, vec3 own, float weight)
{
    const fbx_layer *layer = driver->layer;
    bool adds = layer->blend == FBX_ADD;
    if (layer->blend == FBX_REPLACE)
        return own;
    if (weight <= 0)
        return below;
    if (driver->part == FBX_ROTATION && layer->composes_rotations) {
        quat under = fbx_euler_to_quat(below, node->rotation_order),
             over = fbx_euler_to_quat(own, node->rotation_order);
        return fbx_quat_to_euler(adds ? quat_mul(under, quat_share(over, weight)) : quat_slerp(under, over, weight),
                                 node->rotation_order);
    }
    if (driver->part == FBX_SCALE && layer->multiplies_scales)
        return v3_mul(adds ? below : scales_share(below, 1 - weight), scales_share(own, weight));
    return adds ? v3_step(below, own, weight) : v3_mix(below, own, weight);
}

static float finite_value(fbx_file *file, const fbx_node *node, fbx_curve *curve, double time, double fixed)
{
    double value = curve ? fbx_curve_value(curve, time) : fixed;
    if (!fbx_is_finite(value))
        fbx_fail_not_finite(file, node->name);
    return (float)value;
}

void fbx_motion_parts(fbx_file *file, const fbx_motion *motion, double time, vec3 *parts)
{
    const fbx_node *node = motion->node;
    memcpy(parts, node->parts, sizeof node->parts);
    fbx_spend(file, 1);
    for (const fbx_input *input = motion->inputs; input; input = input->next) {
        const fbx_driver *driver = input->driver;
        float own[3], percent = finite_value(file, node, input->weight, time, driver->layer->weight);
        for (uint32_t axis = 0; axis < 3; axis++)
            own[axis] = finite_value(file, node, input->curves[axis], time, input->fixed[axis]);
        fbx_spend(file, 3);
        vec3 *part = &parts[driver->part];
        *part = blend(node, driver, *part, v3(own[0], own[1], own[2]), clamp(percent / (float)FULL_WEIGHT, 0, 1));
        if (!fbx_is_finite(v3_length(*part)))
            fbx_fail_not_finite(file, node->name);
    }
}
