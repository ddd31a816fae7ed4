/* Writers for the three clip formats, just enough for an actor. Tests run in the C locale, so %g is safe here. */
#include "anim/sample.h"
#include "base/text.h"
#include "support/actor.h"

static const char *joined(context *ctx, const float *numbers, size_t count, const char *between)
{
    buffer text = {0};
    for (size_t i = 0; i < count; i++)
        buffer_format(ctx, &text, "%s%.8g", i ? between : "", (double)numbers[i]);
    return buffer_text(&text);
}

static const char *vector_text(context *ctx, vec3 v, const char *between)
{
    return joined(ctx, (const float[]){v.x, v.y, v.z}, 3, between);
}

/* Degrees about X, then Y, then Z. */
static vec3 euler_angles(quat turn)
{
    affine m = affine_from(turn, v3(0, 0, 0));
    float about_z = arc_tangent(m.x.y, m.x.x);
    affine rest = affine_from(quat_mul(quat_about(AXIS_Z, -about_z), turn), v3(0, 0, 0));
    return v3_scale(v3(arc_tangent(-rest.z.y, rest.y.y), arc_tangent(-rest.x.z, rest.x.x), about_z), 1 / DEGREE);
}

const char *base64_text(context *ctx, bytes data)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *text = NEW(ctx, char, (data.size + 2) / 3 * 4 + 1);
    memset(text, '=', (data.size + 2) / 3 * 4);
    for (size_t bit = 0; bit < 8 * data.size; bit += 6) {
        uint32_t pair = (uint32_t)data.data[bit / 8] << 8 | (bit / 8 + 1 < data.size ? data.data[bit / 8 + 1] : 0);
        text[bit / 6] = digits[pair >> (10 - bit % 8) & 63];
    }
    return text;
}

static void add_gltf_node(context *ctx, const scene *from, uint32_t n, buffer *to)
{
    const transform *local = &from->nodes[n].local;
    buffer children = {0};
    for (uint32_t c = 0; c < from->node_count; c++)
        if (from->nodes[c].parent == n)
            buffer_format(ctx, &children, "%s%u", children.size ? "," : "", c);
    buffer_format(ctx, to,
                  "%s{\"name\":\"%s\",\"translation\":[%s],\"rotation\":[%s],\"scale\":[%s],\"children\":[%s]}",
                  n ? "," : "", from->nodes[n].name, vector_text(ctx, local->translation, ","),
                  joined(ctx, (const float *)&local->rotation, 4, ","), vector_text(ctx, local->scale, ","),
                  children.size ? buffer_text(&children) : "");
}

bytes scene_as_gltf(context *ctx, const scene *from)
{
    static const char accessor[] = "{\"bufferView\":0,\"componentType\":5126,\"count\":";
    const scene_animation *clip = from->animations;
    uint32_t keys = clip->channels->key_count;
    buffer text = {0}, data = {0}, channels = {0}, samplers = {0};
    buffer_add_text(ctx, &text, "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[");
    for (uint32_t n = 0; n < from->node_count; n++)
        add_gltf_node(ctx, from, n, &text);
    buffer_format(ctx, &text, "],\"accessors\":[%s%u,\"type\":\"SCALAR\"}", accessor, keys);
    buffer_add(ctx, &data, clip->channels->times, keys * sizeof(float));
    for (uint32_t c = 0; c < clip->channel_count; c++) {
        uint32_t width = clip->channels[c].path == PATH_ROTATION ? 4 : 3;
        buffer_format(ctx, &text, ",%s%u,\"type\":\"VEC%u\",\"byteOffset\":%zu}", accessor, keys, width, data.size);
        buffer_add(ctx, &data, clip->channels[c].values, sizeof(float) * keys * width);
        buffer_format(ctx, &samplers, "%s{\"input\":0,\"output\":%u}", c ? "," : "", c + 1);
        buffer_format(ctx, &channels, "%s{\"sampler\":%u,\"target\":{\"node\":%u,\"path\":\"%s\"}}", c ? "," : "", c,
                      clip->channels[c].node, width == 4 ? "rotation" : "translation");
    }
    buffer_format(ctx, &text,
                  "],\"animations\":[{\"name\":\"%s\",\"channels\":[%s],\"samplers\":[%s]}],"
                  "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu}],"
                  "\"buffers\":[{\"byteLength\":%zu,\"uri\":\"data:application/octet-stream;base64,%s\"}]}",
                  clip->name, buffer_text(&channels), buffer_text(&samplers), data.size, data.size,
                  base64_text(ctx, buffer_bytes(&data)));
    return buffer_bytes(&text);
}

static void add_bvh_joint(context *ctx, const scene *from, uint32_t n, buffer *to, uint32_t **order)
{
    *(*order)++ = n;
    buffer_format(ctx, to,
                  "%s %s\n{\nOFFSET %s\nCHANNELS 6 Xposition Yposition Zposition Zrotation Yrotation Xrotation\n",
                  n ? "JOINT" : "ROOT", from->nodes[n].name, vector_text(ctx, from->nodes[n].local.translation, " "));
    for (uint32_t c = 0; c < from->node_count; c++)
        if (from->nodes[c].parent == n)
            add_bvh_joint(ctx, from, c, to, order);
    buffer_add_text(ctx, to, "}\n");
}

bytes scene_as_bvh(context *ctx, const scene *from)
{
    const asset_channel *first = from->animations->channels;
    uint32_t *order = NEW(ctx, uint32_t, from->node_count), *next = order;
    transform *locals = NEW(ctx, transform, from->node_count);
    buffer text = {0};
    buffer_add_text(ctx, &text, "HIERARCHY\n");
    add_bvh_joint(ctx, from, 0, &text, &next);
    buffer_format(ctx, &text, "MOTION\nFrames: %u\nFrame Time: 0.0333333\n", first->key_count);
    for (uint32_t k = 0; k < first->key_count; k++) {
        scene_sample(from, from->animations, first->times[k], locals);
        for (uint32_t i = 0; i < from->node_count; i++) {
            vec3 at = locals[order[i]].translation, turn = euler_angles(locals[order[i]].rotation);
            buffer_format(ctx, &text, "%s%c",
                          joined(ctx, (const float[]){at.x, at.y, at.z, turn.z, turn.y, turn.x}, 6, " "),
                          i + 1 < from->node_count ? ' ' : '\n');
        }
    }
    return buffer_bytes(&text);
}

static void add_fbx_curves(context *ctx, const scene *from, uint32_t c, buffer *objects, buffer *links)
{
    const long long ticks_a_frame = 46186158000LL / 30;
    const asset_channel *channel = &from->animations->channels[c];
    bool turns = channel->path == PATH_ROTATION;
    uint32_t id = 10000 + 4 * c, keys = channel->key_count;
    buffer_format(ctx, objects, "AnimationCurveNode: %u, \"AnimCurveNode::%s\", \"\" {\n}\n", id, turns ? "R" : "T");
    buffer_format(ctx, links, "C: \"OO\",%u,2\nC: \"OP\",%u,%u, \"Lcl %s\"\n", id, id, 100 + channel->node,
                  turns ? "Rotation" : "Translation");
    for (uint32_t axis = 0; axis < 3; axis++) {
        buffer times = {0};
        float *values = NEW(ctx, float, keys);
        for (uint32_t k = 0; k < keys; k++) {
            transform local = NO_TRANSFORM;
            sample_transform(channel, channel->times[k], &local);
            quat own = quat_mul(quat_inverse(from->nodes[channel->node].local.rotation), local.rotation);
            values[k] = v3_at(turns ? euler_angles(own) : local.translation, axis);
            values[k] += turns && k ? 360 * roundf((values[k - 1] - values[k]) / 360) : 0;
            buffer_format(ctx, &times, "%s%lld", k ? "," : "", k * ticks_a_frame);
        }
        buffer_format(ctx, objects,
                      "AnimationCurve: %u, \"AnimCurve::\", \"\" {\nKeyTime: *%u {\na: %s\n}\nKeyValueFloat: *%u {\na: "
                      "%s\n}\n}\n",
                      id + 1 + axis, keys, buffer_text(&times), keys, joined(ctx, values, keys, ","));
        buffer_format(ctx, links, "C: \"OP\",%u,%u, \"d|%c\"\n", id + 1 + axis, id, "XYZ"[axis]);
    }
}

bytes scene_as_fbx(context *ctx, const scene *from)
{
    buffer text = {0}, links = {0};
    buffer_format(ctx, &text,
                  "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nGlobalSettings: {\n"
                  "Properties70: {\nP: \"TimeMode\", \"enum\", \"\", \"\",6\n}\n}\nObjects: {\n"
                  "AnimationStack: 1, \"AnimStack::%s\", \"\" {\n}\nAnimationLayer: 2, \"AnimLayer::\", \"\" {\n}\n",
                  from->animations->name);
    for (uint32_t n = 0; n < from->node_count; n++) {
        const scene_node *node = &from->nodes[n];
        buffer_format(
            ctx, &text,
            "Model: %u, \"Model::%s\", \"LimbNode\" {\nVersion: 232\nProperties70: {\n"
            "P: \"RotationActive\", \"bool\", \"\", \"\",1\nP: \"PreRotation\", \"Vector3D\", \"Vector\", \"\",%s\n"
            "P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",%s\n}\n}\n",
            100 + n, node->name, vector_text(ctx, euler_angles(node->local.rotation), ","),
            vector_text(ctx, node->local.translation, ","));
        buffer_format(ctx, &links, "C: \"OO\",%u,%u\n", 100 + n, node->parent == NONE ? 0 : 100 + node->parent);
    }
    for (uint32_t c = 0; c < from->animations->channel_count; c++)
        add_fbx_curves(ctx, from, c, &text, &links);
    buffer_format(ctx, &text, "}\nConnections: {\nC: \"OO\",2,1\n%s}\n", buffer_text(&links));
    return buffer_bytes(&text);
}
