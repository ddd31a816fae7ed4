#include "support/puppet.h"

#include "check/check.h"
#include "io/json_writer.h"
#include "io/png.h"

static const struct {
    const char *name;
    uint32_t parent;
    vec3 start;
} bones[PUPPET_BONES] = {
    {"Root", NONE, {0, 0, 0}},
    {"Hips", PUPPET_ROOT, {0, 0.9f, 0}},
    {"Chest", PUPPET_HIPS, {0, 1.2f, 0}},
    {"Head", PUPPET_CHEST, {0, 1.7f, 0}},
    {"Jaw", PUPPET_HEAD, {0, 1.8f, 0}},
    {"Tongue", PUPPET_JAW, {0, 1.8f, 0.1f}},
    {"HeadSocket", PUPPET_HEAD, {0, 2, 0}},
    {"LeftUpperArm", PUPPET_CHEST, {0.3f, 1.5f, 0}},
    {"LeftLowerArm", PUPPET_ARM, {0.6f, 1.5f, 0}},
    {"LeftHand", PUPPET_FOREARM, {0.8f, 1.5f, 0}},
    {"LeftUpperLeg", PUPPET_HIPS, {0.2f, 0.9f, 0}},
    {"LeftFoot", PUPPET_LEG, {0.2f, 0.2f, 0}},
    {"RightUpperArm", PUPPET_CHEST, {-0.3f, 1.5f, 0}},
    {"RightLowerArm", PUPPET_ARM + PUPPET_SIDE, {-0.6f, 1.5f, 0}},
    {"RightHand", PUPPET_FOREARM + PUPPET_SIDE, {-0.8f, 1.5f, 0}},
    {"RightUpperLeg", PUPPET_HIPS, {-0.2f, 0.9f, 0}},
    {"RightFoot", PUPPET_LEG + PUPPET_SIDE, {-0.2f, 0.2f, 0}},
};

/* Cells are counted in tenths of a metre. */
static bool is_solid(vec3 cell)
{
    float x = fabsf(cell.x);
    float y = cell.y;
    float z = cell.z;
    bool leg = x > 1 && x < 3 && y > 0 && y < 9 && z > -1 && z < (y < 1 ? 3.0f : 1.0f);
    bool trunk = x < 3 && y > 9 && y < 17 && fabsf(z) < 2;
    bool arm = x < 9 && y > 14 && y < 16 && fabsf(z) < 1;
    bool head = x < 1 && y > 17 && y < 20 && fabsf(z) < 1;
    return leg || trunk || arm || head;
}

/* `past` is how many cells the vertex lies past the joint; the weight changes over two of them. */
static puppet_vertex between(vec3 cell, uint32_t parent, uint32_t child, float past)
{
    float share = clamp(0.5f + past / 2, 0, 1);
    if (share > 0.5f)
        return (puppet_vertex){v3_scale(cell, 0.1f), {(uint8_t)child, (uint8_t)parent}, {share, 1 - share}};
    return (puppet_vertex){v3_scale(cell, 0.1f), {(uint8_t)parent, (uint8_t)child}, {1 - share, share}};
}

static puppet_vertex skin_vertex(vec3 cell)
{
    uint32_t side = cell.x < 0 ? PUPPET_SIDE : 0;
    float x = fabsf(cell.x);
    if (x > 7)
        return between(cell, PUPPET_FOREARM + side, PUPPET_HAND + side, x - 8);
    if (x > 5)
        return between(cell, PUPPET_ARM + side, PUPPET_FOREARM + side, x - 6);
    if (x > 3)
        return between(cell, PUPPET_CHEST, PUPPET_ARM + side, x - 4);
    if (cell.y < 4)
        return between(cell, PUPPET_LEG + side, PUPPET_FOOT + side, 2 - cell.y);
    if (cell.y < 9)
        return between(cell, PUPPET_HIPS, PUPPET_LEG + side, 8 - cell.y);
    if (cell.y > 17)
        return between(cell, PUPPET_CHEST, PUPPET_HEAD, cell.y - 18);
    return between(cell, PUPPET_HIPS, PUPPET_CHEST, cell.y - 12);
}

static const vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/* Corner k of face f of the cube from -1 to 1, anticlockwise from outside. */
static vec3 cube_corner(uint32_t f, uint32_t k)
{
    float way = f < 3 ? 1 : -1;
    vec3 corner = v3_step(v3_scale(axes[f % 3], way), axes[(f + 1) % 3], k == 1 || k == 2 ? way : -way);
    return v3_step(corner, axes[(f + 2) % 3], k < 2 ? -1 : 1);
}

static void join_last_four(context *ctx, puppet_mesh *to)
{
    static const uint32_t corners[] = {0, 1, 2, 0, 2, 3};
    for (uint32_t i = 0; i < COUNT_OF(corners); i++)
        *PUSH(ctx, to->corners) = to->vertices.count - 4 + corners[i];
}

static void add_cell(context *ctx, puppet_mesh *to, vec3 middle)
{
    for (uint32_t f = 0; is_solid(middle) && f < 6; f++) {
        if (is_solid(v3_step(middle, axes[f % 3], f < 3 ? 1 : -1)))
            continue;
        for (uint32_t k = 0; k < 4; k++)
            *PUSH(ctx, to->vertices) = skin_vertex(v3_step(middle, cube_corner(f, k), 0.5f));
        join_last_four(ctx, to);
    }
}

void puppet_add_box(context *ctx, puppet_mesh *to, vec3 low, vec3 high, uint32_t bone)
{
    for (uint32_t f = 0; f < 6; f++) {
        for (uint32_t k = 0; k < 4; k++) {
            vec3 side = cube_corner(f, k);
            vec3 corner = v3(side.x > 0 ? high.x : low.x, side.y > 0 ? high.y : low.y, side.z > 0 ? high.z : low.z);
            *PUSH(ctx, to->vertices) = (puppet_vertex){corner, {(uint8_t)bone}, {1}};
        }
        join_last_four(ctx, to);
    }
}

void puppet_add_piece(context *ctx, puppet *to, const char *name, vec3 low, vec3 high, uint32_t bone)
{
    puppet_add_box(ctx, &to->pieces, low, high, bone);
    to->piece_notes[to->piece_count] = (expected_piece){name, {"puppet.jsonc", 10 + to->piece_count, 5}, 12};
    to->piece_count++;
}

static float swell(uint32_t frame)
{
    return 1 - fabsf((float)frame - 15) / 15;
}

void puppet_turn(puppet_clip *in, uint32_t bone, vec3 axis, float degrees)
{
    for (uint32_t frame = 0; frame < PUPPET_FRAMES; frame++)
        in->turns[frame][bone] = quat_about(axis, swell(frame) * degrees * DEGREE);
}

void puppet_shift(puppet_clip *in, uint32_t bone, vec3 shift)
{
    for (uint32_t frame = 0; frame < PUPPET_FRAMES; frame++)
        in->shifts[frame][bone] = v3_scale(shift, swell(frame));
}

puppet_clip *puppet_add_clip(puppet *to, const char *name, const char *extras)
{
    puppet_clip *clip = &to->clips[to->clip_count++];
    clip->name = name;
    clip->extras = extras;
    for (uint32_t b = 0; b < PUPPET_BONES; b++)
        puppet_turn(clip, b, AXIS_X, b == PUPPET_HEAD ? 5 : 0);
    return clip;
}

puppet *puppet_make(context *ctx)
{
    puppet *made = NEW(ctx, puppet, 1);
    made->skin.name = "skin";
    made->pieces.name = "pieces";
    made->colour = v3(0.80f, 0.44f, 0.41f);
    made->roughness = 0.16f;
    made->uv_reach = 1;
    made->scale = 1;
    for (int y = 0; y < 20; y++)
        for (int x = -9; x < 9; x++)
            for (int z = -2; z < 3; z++)
                add_cell(ctx, &made->skin, v3((float)x + 0.5f, (float)y + 0.5f, (float)z + 0.5f));
    puppet_add_clip(made, "idle", "{\"loop\": true, \"contact\": \"always\"}");
    return made;
}

typedef struct packer {
    context *ctx;
    buffer data, views, accessors;
    uint32_t view_count, accessor_count;
} packer;

enum { BYTES = 5121, WORDS = 5125, FLOATS = 5126 };

static uint32_t add_view(packer *to, const void *data, size_t size)
{
    buffer_format(to->ctx, &to->views, "%s{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu}",
                  to->view_count ? "," : "", to->data.size, size);
    buffer_add(to->ctx, &to->data, data, size);
    buffer_add(to->ctx, &to->data, "\0\0\0", (4 - size % 4) % 4);
    return to->view_count++;
}

static uint32_t add_accessor(packer *to, const void *data, uint32_t count, uint32_t width, uint32_t component)
{
    static const char *const types[17] = {[1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    uint32_t view = add_view(to, data, (size_t)count * width * (component == BYTES ? 1 : 4));
    buffer_format(to->ctx, &to->accessors, "%s{\"bufferView\":%u,\"count\":%u,\"type\":\"%s\",\"componentType\":%u}",
                  to->accessor_count ? "," : "", view, count, types[width], component);
    return to->accessor_count++;
}

static void put_mesh(json_writer *out, packer *to, const puppet *of, const puppet_mesh *mesh)
{
    static const vec2 square_uvs[4] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    size_t count = mesh->vertices.count;
    vec3 *positions = TEMP(to->ctx, vec3, count);
    vec2 *uvs = TEMP(to->ctx, vec2, count);
    uint8_t *joints = TEMP(to->ctx, uint8_t, 4 * count);
    float *weights = TEMP(to->ctx, float, 4 * count);
    for (size_t v = 0; v < count; v++) {
        positions[v] = v3_scale(mesh->vertices.items[v].position, of->scale);
        /* Only the first square is spread over the texture, which keeps measuring its use quick. */
        uvs[v] = v < 4 ? (vec2){square_uvs[v].x * of->uv_reach, square_uvs[v].y * of->uv_reach} : (vec2){0, 0};
        memcpy(joints + 4 * v, mesh->vertices.items[v].bones, 4);
        memcpy(weights + 4 * v, mesh->vertices.items[v].weights, sizeof(float[4]));
    }
    json_begin_object(out, NULL);
    json_begin_array(out, "primitives");
    json_begin_object(out, NULL);
    json_put_count(out, "material", 0);
    json_put_count(out, "indices", add_accessor(to, mesh->corners.items, mesh->corners.count, 1, WORDS));
    json_begin_object(out, "attributes");
    json_put_count(out, "POSITION", add_accessor(to, positions, mesh->vertices.count, 3, FLOATS));
    json_put_count(out, "TEXCOORD_0", add_accessor(to, uvs, mesh->vertices.count, 2, FLOATS));
    json_put_count(out, "JOINTS_0", add_accessor(to, joints, mesh->vertices.count, 4, BYTES));
    json_put_count(out, "WEIGHTS_0", add_accessor(to, weights, mesh->vertices.count, 4, FLOATS));
    if (mesh->has_more_weights) {
        json_put_count(out, "JOINTS_1", add_accessor(to, joints, mesh->vertices.count, 4, BYTES));
        json_put_count(out, "WEIGHTS_1", add_accessor(to, weights, mesh->vertices.count, 4, FLOATS));
    }
    for (uint32_t depth = 0; depth < 4; depth++)
        json_end(out);
}

static vec3 rest_offset(uint32_t bone)
{
    return bone == PUPPET_ROOT ? v3(0, 0, 0) : v3_sub(bones[bone].start, bones[bones[bone].parent].start);
}

static void put_text_as_tree(json_writer *out, const char *key, const char *text)
{
    json_put_tree(out, key, json_parse(out->ctx, bytes_of(text), "puppet"));
}

static void put_clip(json_writer *out, packer *to, const puppet *of, const puppet_clip *clip)
{
    float times[PUPPET_FRAMES];
    for (uint32_t frame = 0; frame < PUPPET_FRAMES; frame++)
        times[frame] = (float)frame / 30;
    uint32_t input = add_accessor(to, times, PUPPET_FRAMES, 1, FLOATS);
    buffer samplers = {0};
    buffer channels = {0};
    for (uint32_t c = 0; c < 2 * PUPPET_BONES; c++) {
        quat turns[PUPPET_FRAMES];
        vec3 offsets[PUPPET_FRAMES];
        for (uint32_t frame = 0; frame < PUPPET_FRAMES; frame++) {
            turns[frame] = clip->turns[frame][c / 2];
            offsets[frame] = v3_scale(v3_add(rest_offset(c / 2), clip->shifts[frame][c / 2]), of->scale);
        }
        uint32_t output = c % 2 ? add_accessor(to, turns, PUPPET_FRAMES, 4, FLOATS)
                                : add_accessor(to, offsets, PUPPET_FRAMES, 3, FLOATS);
        buffer_format(to->ctx, &samplers, "{\"input\":%u,\"output\":%u},", input, output);
        buffer_format(to->ctx, &channels, "{\"sampler\":%u,\"target\":{\"node\":%u,\"path\":\"%s\"}},", c, c / 2,
                      c % 2 ? "rotation" : "translation");
    }
    json_begin_object(out, NULL);
    json_put_text(out, "name", clip->name);
    put_text_as_tree(out, "samplers", text_format(to->ctx, "[%s]", buffer_text(&samplers)));
    put_text_as_tree(out, "channels", text_format(to->ctx, "[%s]", buffer_text(&channels)));
    if (clip->extras)
        put_text_as_tree(out, "extras", clip->extras);
    json_end(out);
}

static void put_bone(json_writer *out, const puppet *of, uint32_t bone)
{
    vec3 offset = v3_scale(rest_offset(bone), of->scale);
    bool has_children = false;
    json_begin_object(out, NULL);
    json_put_text(out, "name", bones[bone].name);
    json_put_exact(out, "translation", (const float[]){offset.x, offset.y, offset.z}, 3);
    for (uint32_t child = 0; child < PUPPET_BONES; child++) {
        if (bones[child].parent != bone)
            continue;
        if (!has_children)
            json_begin_array(out, "children");
        has_children = true;
        json_put_count(out, NULL, child);
    }
    if (has_children)
        json_end(out);
    json_end(out);
}

static void put_skin(json_writer *out, packer *to, const puppet *of)
{
    float inverses[PUPPET_BONES][16];
    buffer joints = {0};
    for (uint32_t b = 0; b < PUPPET_BONES; b++) {
        vec3 back = v3_scale(bones[b].start, -of->scale);
        memcpy(inverses[b], (const float[16]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, back.x, back.y, back.z, 1},
               sizeof inverses[b]);
        buffer_format(to->ctx, &joints, "%u,", b);
    }
    put_text_as_tree(out, "skins",
                     text_format(to->ctx, "[{\"joints\":[%s],\"inverseBindMatrices\":%u}]", buffer_text(&joints),
                                 add_accessor(to, inverses, PUPPET_BONES, 16, FLOATS)));
}

static void put_paint(json_writer *out, packer *to, const puppet *of)
{
    enum { SIDE = 8 };
    uint8_t pixels[SIDE * SIDE * 3];
    for (uint32_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)(255 * (1.055f * power(v3_at(of->colour, i % 3), 1 / 2.4f) - 0.055f) + 0.5f);
    bytes png;
    png_encode(to->ctx, &(image){SIDE, SIDE, pixels}, 1, &png);
    put_text_as_tree(out, "images",
                     text_format(to->ctx, "[{\"name\":\"colour\",\"mimeType\":\"image/png\",\"bufferView\":%u}]",
                                 add_view(to, png.data, png.size)));
    put_text_as_tree(out, "textures", "[{\"source\":0}]");
    put_text_as_tree(
        out, "materials",
        text_format(to->ctx, "[{\"pbrMetallicRoughness\":{\"baseColorTexture\":{\"index\":0},\"roughnessFactor\":%s}}]",
                    text_number(to->ctx, of->roughness)));
}

static void put_body(json_writer *out, packer *to, const puppet *of)
{
    const puppet_mesh *const meshes[] = {&of->skin, &of->pieces, &of->extra};
    buffer roots = {0};
    json_begin_array(out, "nodes");
    for (uint32_t b = 0; b < PUPPET_BONES; b++)
        put_bone(out, of, b);
    for (uint32_t m = 0, shown = 0; m < COUNT_OF(meshes); m++) {
        if (!meshes[m]->corners.count)
            continue;
        buffer_format(to->ctx, &roots, ",%u", PUPPET_BONES + shown);
        put_text_as_tree(out, NULL,
                         text_format(to->ctx, "{\"name\":\"%s\",\"mesh\":%u,\"skin\":0}", meshes[m]->name, shown++));
    }
    json_end(out);
    put_text_as_tree(out, "scenes", text_format(to->ctx, "[{\"nodes\":[0%s]}]", buffer_text(&roots)));
    json_begin_array(out, "meshes");
    for (uint32_t m = 0; m < COUNT_OF(meshes); m++)
        if (meshes[m]->corners.count)
            put_mesh(out, to, of, meshes[m]);
    json_end(out);
}

bytes puppet_glb(context *ctx, const puppet *of)
{
    packer to = {ctx};
    json_writer out = {.ctx = ctx};
    json_begin_object(&out, NULL);
    put_text_as_tree(&out, "asset", "{\"version\":\"2.0\"}");
    put_body(&out, &to, of);
    put_skin(&out, &to, of);
    put_paint(&out, &to, of);
    json_begin_array(&out, "animations");
    for (uint32_t c = 0; c < of->clip_count; c++)
        put_clip(&out, &to, of, &of->clips[c]);
    json_end(&out);
    put_text_as_tree(&out, "accessors", text_format(ctx, "[%s]", buffer_text(&to.accessors)));
    put_text_as_tree(&out, "bufferViews", text_format(ctx, "[%s]", buffer_text(&to.views)));
    put_text_as_tree(&out, "buffers", text_format(ctx, "[{\"byteLength\":%zu}]", to.data.size));
    json_end(&out);
    buffer_add(ctx, &out.out, "   ", (4 - out.out.size % 4) % 4);

    const uint32_t header[] = {0x46546c67, 2, (uint32_t)(28 + out.out.size + to.data.size), (uint32_t)out.out.size,
                               0x4e4f534a};
    const uint32_t data_header[] = {(uint32_t)to.data.size, 0x004e4942};
    buffer glb = {0};
    buffer_add(ctx, &glb, header, sizeof header);
    buffer_add(ctx, &glb, out.out.data, out.out.size);
    buffer_add(ctx, &glb, data_header, sizeof data_header);
    buffer_add(ctx, &glb, to.data.data, to.data.size);
    return buffer_bytes(&glb);
}

expectation puppet_expectation(context *ctx, const puppet *of)
{
    const puppet *kept = CLONE(ctx, puppet, of, 1);
    expected_bone *named = NEW(ctx, expected_bone, PUPPET_BONES);
    expected_clip *clips = NEW(ctx, expected_clip, of->clip_count);
    for (uint32_t b = 0; b < PUPPET_BONES; b++)
        named[b] = (expected_bone){bones[b].name, {"puppet.jsonc", PUPPET_BONE_LINE + b, 3}};
    for (uint32_t c = 0; c < of->clip_count; c++) {
        const puppet_clip *clip = &kept->clips[c];
        clips[c] = (expected_clip){clip->name,
                                   {"puppet.jsonc", 50 + c, 7},
                                   PUPPET_FRAMES,
                                   (const quat *)clip->turns,
                                   (const bool *)clip->planted};
    }
    return (expectation){.file = "puppet.jsonc",
                         .bones = named,
                         .bone_count = PUPPET_BONES,
                         .clips = clips,
                         .clip_count = of->clip_count,
                         .pieces = kept->piece_notes,
                         .piece_count = of->piece_count};
}

built check_as_built(context *ctx, bytes glb, const expectation *expected)
{
    uint32_t earlier = ctx->finding_count;
    check_result result = check_glb(ctx, glb, expected);
    built found = {ctx->status, glb, .text = result.table, .report = result.measures};
    found.finding_count = ctx->finding_count - earlier;
    found.findings =
        found.finding_count ? CLONE(ctx, sinew_finding, ctx->findings + earlier, found.finding_count) : NULL;
    ctx->status = SINEW_OK;
    return found;
}

built puppet_check(context *ctx, const puppet *of)
{
    expectation expected = puppet_expectation(ctx, of);
    return check_as_built(ctx, puppet_glb(ctx, of), &expected);
}
