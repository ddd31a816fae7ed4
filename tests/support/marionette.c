#include "support/marionette.h"

#include "io/glb_writer.h"
#include "io/png.h"

enum { SIDES = 8, RINGS_A_BONE = 3, MOST_JOINTS = 40, MOST_VERTICES = 2000, NODDING = 4 };
static const float ARMATURE_SCALE = 100, NOD = 25 * DEGREE;

typedef struct knot {
    const char *name; /* NULL at a tip */
    vec3 at;
    float radius;
} knot;

static const knot trunk[] = {{"Rump", {0, 0.66f, -0.36f}, 0.13f}, {"Loin", {0, 0.66f, -0.12f}, 0.14f},
                             {"Ribs", {0, 0.66f, 0.12f}, 0.15f},  {"Nape", {0, 0.7f, 0.36f}, 0.08f},
                             {"Skull", {0, 0.84f, 0.52f}, 0.1f},  {NULL, {0, 0.8f, 0.76f}, 0.05f}};
static const knot tail[] = {{"Brush1", {0, 0.68f, -0.38f}, 0.04f},
                            {"Brush2", {0, 0.64f, -0.52f}, 0.03f},
                            {"Brush3", {0, 0.58f, -0.64f}, 0.025f},
                            {NULL, {0, 0.5f, -0.74f}, 0.015f}};
static const knot hind[] = {{"Haunch", {0.11f, 0.62f, -0.3f}, 0.06f},
                            {"Gaskin", {0.12f, 0.4f, -0.22f}, 0.045f},
                            {"Hock", {0.12f, 0.19f, -0.34f}, 0.032f},
                            {NULL, {0.12f, 0.02f, -0.3f}, 0.035f}};
static const knot fore[] = {{"Arm", {0.11f, 0.6f, 0.24f}, 0.055f},
                            {"Forearm", {0.12f, 0.38f, 0.17f}, 0.04f},
                            {"Paw", {0.12f, 0.14f, 0.22f}, 0.032f},
                            {NULL, {0.12f, 0.02f, 0.25f}, 0.035f}};

typedef struct making {
    context *ctx;
    marionette how;
    affine to_file;
    const char *names[MOST_JOINTS];
    uint32_t parents[MOST_JOINTS], joint_count; /* NONE is the armature */
    affine worlds[MOST_JOINTS];
    vec3 positions[MOST_VERTICES], normals[MOST_VERTICES];
    vec2 uvs[MOST_VERTICES];
    uint16_t joints[MOST_VERTICES][4];
    float weights[MOST_VERTICES][4];
    uint32_t corners[6 * MOST_VERTICES], vertex_count, corner_count;
} making;

static void add_vertex(making *to, vec3 at, vec3 normal, vec2 uv, uint32_t joint, uint32_t other, float share)
{
    uint32_t v = to->vertex_count++;
    to->positions[v] = affine_point(&to->to_file, at);
    to->normals[v] = v3_unit(affine_direction(&to->to_file, normal));
    to->uvs[v] = uv;
    to->joints[v][0] = (uint16_t)joint;
    to->joints[v][1] = (uint16_t)(share > 0 ? other : 0);
    to->weights[v][0] = 1 - share;
    to->weights[v][1] = share;
}

/* Rings of vertices, the first and the last of which are shrunk to close it. Each has a seam. */
static void join_rings(making *to, uint32_t first)
{
    for (uint32_t a = first; a + SIDES + 2 < to->vertex_count; a++) {
        const uint32_t quad[] = {a, a + 1, a + SIDES + 2, a, a + SIDES + 2, a + SIDES + 1};
        for (uint32_t i = 0; (a - first) % (SIDES + 1) < SIDES && i < COUNT_OF(quad); i++)
            to->corners[to->corner_count++] = quad[i];
    }
}

static void add_ring(making *to, vec3 middle, vec3 along, float radius, const uint32_t joints[2], float share)
{
    const float v = (float)to->vertex_count / MOST_VERTICES;
    for (uint32_t s = 0; s <= SIDES; s++) {
        vec3 out =
            quat_rotate(quat_about(along, 2 * PI * (float)(s % SIDES) / SIDES), v3_unit(v3_across(AXIS_X, along)));
        add_vertex(to, v3_step(middle, out, radius), out, (vec2){(float)s / SIDES, v}, joints[0], joints[1], share);
    }
}

static vec3 placed(const making *in, const knot *knots, uint32_t i, float side)
{
    vec3 at = side < 0 ? v3_mirror(knots[i].at) : knots[i].at;
    return v3_step(at, AXIS_Z, in->how.mid_stride ? 0.2f * side * (knots[0].at.y - at.y) : 0);
}

static void add_tube(making *to, const knot *knots, uint32_t parent, float side)
{
    const uint32_t first = to->vertex_count;
    for (uint32_t i = 0; knots[i].name; i++) {
        const uint32_t j = to->joint_count++;
        const vec3 from = placed(to, knots, i, side), end = placed(to, knots, i + 1, side),
                   along = v3_unit(v3_sub(end, from));
        const affine askew =
            affine_from(quat_from_degrees(v3_scale(v3(37, 101, 59), (float)j)), affine_point(&to->to_file, from));
        const affine scaled =
            transform_matrix(&(transform){{0, 0, 0}, NO_TURN, {ARMATURE_SCALE, ARMATURE_SCALE, ARMATURE_SCALE}});
        to->names[j] = text_format(to->ctx, "%s%s", knots[i].name, side > 0 ? ".L" : side < 0 ? ".R" : "");
        to->parents[j] = text_equal(knots[i].name, "Paw") ? NONE : i ? j - 1 : parent;
        to->worlds[j] = affine_mul(&askew, &scaled);
        if (!i)
            add_ring(to, v3_step(from, along, -knots[i].radius / 2), along, 0, (uint32_t[]){j, 0}, 0);
        for (uint32_t r = 0; r < RINGS_A_BONE; r++) {
            float share = (float)r / RINGS_A_BONE;
            add_ring(to, v3_mix(from, end, share), along, mix(knots[i].radius, knots[i + 1].radius, share),
                     (uint32_t[]){j, j - 1}, i && !r ? 0.5f : 0);
        }
        for (uint32_t r = 0; !knots[i + 1].name && r < 2; r++)
            add_ring(to, v3_step(end, along, 0.02f * (float)r), along, r ? 0 : knots[i + 1].radius, (uint32_t[]){j, 0},
                     0);
    }
    join_rings(to, first);
}

static uint32_t add_joint(making *to, const char *name, uint32_t parent, vec3 at)
{
    const uint32_t j = to->joint_count++;
    to->names[j] = name;
    to->parents[j] = parent;
    to->worlds[j] = to->worlds[0];
    to->worlds[j].origin = affine_point(&to->to_file, at);
    return j;
}

static void vary_rig(making *to, uint32_t first_of_legs)
{
    if (to->how.has_hub)
        to->parents[2] = add_joint(to, "Hub", 1, v3(0, 0.2f, 0));
    if (!to->how.kneeless)
        return;
    to->joint_count = first_of_legs;
    add_joint(to, "Legs", 1, trunk[1].at);
    for (uint32_t v = 0; v < to->vertex_count; v++) {
        if (to->joints[v][0] < first_of_legs)
            continue;
        memcpy(to->joints[v], (uint16_t[4]){(uint16_t)first_of_legs}, sizeof *to->joints);
        memcpy(to->weights[v], (float[4]){1}, sizeof *to->weights);
    }
}

static making *make(context *ctx, marionette how)
{
    making *made = NEW(ctx, making, 1);
    const float units = how.units > 0 ? how.units : 1;
    made->ctx = ctx;
    made->how = how;
    made->to_file = transform_matrix(
        &(transform){{0, 0, 0}, how.z_up ? quat_from_axes(AXIS_Y, AXIS_Z, AXIS_X) : NO_TURN, {units, units, units}});
    add_tube(made, trunk, NONE, 0);
    add_tube(made, tail, 0, 0);
    const uint32_t first_of_legs = made->joint_count;
    for (int side = 1; side >= -1; side -= 2) {
        add_tube(made, hind, 0, (float)side);
        add_tube(made, fore, 2, (float)side);
        const uint32_t eye = made->vertex_count;
        for (int r = -1; r <= 1; r++)
            add_ring(made, v3(0.075f * (float)side, 0.87f + 0.02f * (float)r, 0.58f), AXIS_Y, r ? 0 : 0.02f,
                     (uint32_t[]){NODDING, 0}, 0);
        join_rings(made, eye);
    }
    vary_rig(made, first_of_legs);
    for (uint32_t i = 0; i < how.nan_weights; i++)
        made->weights[(i * 7 + 20) % made->vertex_count][0] = NAN;
    return made;
}

bytes marionette_picture(context *ctx)
{
    uint8_t pixels[] = {200, 120, 60, 60, 40, 20, 60, 40, 20, 200, 120, 60};
    bytes file;
    png_encode(ctx, &(image){2, 2, pixels}, 1, &file);
    return file;
}

static transform local_of(const making *of, uint32_t j, float nod)
{
    const affine armature =
        transform_matrix(&(transform){{0, 0, 0}, NO_TURN, {ARMATURE_SCALE, ARMATURE_SCALE, ARMATURE_SCALE}});
    const affine above = affine_inverse(of->parents[j] == NONE ? &armature : &of->worlds[of->parents[j]]);
    transform local = transform_from_matrix((affine[]){affine_mul(&above, &of->worlds[j])});
    local.rotation =
        quat_mul(quat_about(v3_unit(affine_direction(&above, of->to_file.x)), j == NODDING ? nod : 0), local.rotation);
    return local;
}

static void put_children(json_writer *to, const making *of, uint32_t parent)
{
    json_begin_array(to, "children");
    for (uint32_t j = 0; j < of->joint_count; j++)
        if (of->parents[j] == parent)
            json_put_count(to, NULL, j);
    if (parent == NONE)
        json_put_count(to, NULL, of->joint_count + 1);
    json_end(to);
}

static void put_text(glb_writer *to, const char *members)
{
    char *text = text_format(to->json.ctx, "{%s}", members);
    for (char *at = text; (at = strchr(at, '\''));)
        *at = '"';
    json_put_others(&to->json, json_parse(to->json.ctx, bytes_of(text), NULL), "");
}

static void put_rig(glb_writer *to, const making *of)
{
    context *ctx = of->ctx;
    json_writer *text = &to->json;
    float *inverses = NEW(ctx, float, (size_t)16 * of->joint_count);
    buffer joints = {0};
    json_begin_array(text, "nodes");
    for (uint32_t j = 0; j < of->joint_count; j++) {
        const transform local = local_of(of, j, of->how.saved_nodding ? NOD : 0);
        json_begin_object(text, NULL);
        json_put_text(text, "name", of->names[j]);
        json_put_exact(text, "translation", &local.translation.x, 3);
        json_put_exact(text, "rotation", &local.rotation.x, 4);
        bool is_parent = false;
        for (uint32_t k = 0; k < of->joint_count; k++)
            is_parent |= of->parents[k] == j;
        if (is_parent)
            put_children(text, of, j);
        json_end(text);
        matrix_store(inverses + (size_t)16 * j, (affine[]){affine_inverse(&of->worlds[j])});
        buffer_format(ctx, &joints, "%s%u", j ? "," : "", j);
    }
    json_begin_object(text, NULL);
    put_text(to, "'name': 'Armature', 'scale': [100, 100, 100]");
    put_children(text, of, NONE);
    json_end(text);
    json_begin_object(text, NULL);
    put_text(to, "'name': 'Beast', 'mesh': 0, 'skin': 0");
    json_end(text);
    json_end(text);
    const quat nods[] = {local_of(of, NODDING, 0).rotation, local_of(of, NODDING, NOD).rotation,
                         local_of(of, NODDING, 0).rotation};
    static const float times[] = {0, 0.5f, 1}, swelling[] = {0, 1, 0};
    const uint32_t bound = glb_add_accessor(
        to, (glb_array){inverses, of->joint_count, 16, GLB_FLOAT, of->how.strided ? GLB_VERTICES : GLB_ANY});
    to->view_is_open = false;
    const uint32_t input = glb_add_accessor(to, (glb_array){times, 3, 1, GLB_FLOAT, GLB_ANY, true});
    glb_add_accessor(to, (glb_array){CLONE(ctx, quat, nods, 3), 3, 4, GLB_FLOAT});
    glb_add_accessor(to, (glb_array){swelling, 3, 1, GLB_FLOAT});
    if (of->how.strided) {
        glb_view *view = &to->views.items[to->accessors.items[bound].view];
        view->target = GLB_ANY;
        view->written = json_parse(ctx, bytes_of("{\"byteStride\": 64}"), NULL);
    }
    put_text(
        to,
        text_format(
            ctx,
            "'scenes': [{'nodes': [%u]}], 'skins': [{'joints': [%s], 'inverseBindMatrices': %u}],"
            "'animations': [{'name': 'walk', 'samplers': [{'input': %u, 'output': %u}, {'input': %u, 'output': %u}],"
            "'channels': [{'sampler': 0, 'target': {'node': %d, 'path': 'rotation'}},"
            "{'sampler': 1, 'target': {'node': %u, 'path': 'weights'}}]}, {'name': 'Rest',"
            "'samplers': [{'input': %u, 'output': %u}], 'channels': [{'sampler': 0, 'target': {'node': %u, 'path': "
            "'weights'}}]}]",
            of->joint_count, buffer_text(&joints), bound, input, input + 1, input, input + 2, NODDING,
            of->joint_count + 1, input, input + 2, of->joint_count + 1));
}

bytes marionette_glb(context *ctx, marionette how)
{
    const making *made = make(ctx, how);
    const uint32_t count = made->vertex_count;
    vec3 *swollen = NEW(ctx, vec3, count);
    for (uint32_t v = 0; v < count; v++)
        swollen[v] = v3_scale(made->normals[v], 0.01f * v3_length(made->to_file.x));
    glb_writer to = {.json.ctx = ctx};
    json_begin_object(&to.json, NULL);
    glb_add_accessor(&to, (glb_array){made->positions, count, 3, GLB_FLOAT, GLB_VERTICES, true});
    glb_add_accessor(&to, (glb_array){made->normals, count, 3, GLB_FLOAT, GLB_VERTICES});
    glb_add_accessor(&to, (glb_array){made->uvs, count, 2, GLB_FLOAT, GLB_VERTICES});
    glb_add_accessor(&to, (glb_array){made->corners, made->corner_count, 1, GLB_INT, GLB_INDICES});
    glb_add_accessor(&to, (glb_array){swollen, count, 3, GLB_FLOAT, GLB_VERTICES, true});
    if (!how.bare) {
        glb_add_accessor(&to, (glb_array){made->joints, count, 4, GLB_SHORT, GLB_VERTICES});
        glb_add_accessor(&to, (glb_array){made->weights, count, 4, GLB_FLOAT, GLB_VERTICES});
    }
    put_text(
        &to,
        text_format(ctx,
                    "'asset': {'version': '2.0', 'copyright': 'A maker'}, 'extensionsUsed': ['KHR_materials_ior'],"
                    "'meshes': [{'extras': {'targetNames': ['Swell']}, 'primitives': [{'indices': 3, 'material': 0, "
                    "'targets': [{'POSITION': 4}],"
                    "'attributes': {'POSITION': 0, 'NORMAL': 1, 'TEXCOORD_0': 2, 'TEXCOORD_1': 2%s}}]}],"
                    "'materials': [{'name': 'Pelt', 'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}%s,"
                    "'extensions': {'KHR_materials_ior': {'ior': 1.25}}}], 'textures': [{'source': 0}], 'images': [%s]",
                    how.bare ? "" : ", 'JOINTS_0': 5, 'WEIGHTS_0': 6",
                    how.has_normal_map ? ", 'normalTexture': {'index': 0}" : "",
                    how.picture ? text_format(ctx, "{'uri': '%s'}", how.picture)
                                : text_format(ctx, "{'mimeType': 'image/png', 'bufferView': %u}",
                                              glb_add_view(&to, marionette_picture(ctx)))));
    if (how.bare)
        put_text(&to, "'nodes': [{'name': 'Beast', 'mesh': 0}], 'scenes': [{'nodes': [0]}]");
    else
        put_rig(&to, made);
    return glb_finish(&to);
}

bytes marionette_obj(context *ctx, marionette how)
{
    const making *made = make(ctx, how);
    buffer text = {0};
    buffer_add_text(ctx, &text, "o Beast\n");
    for (uint32_t v = 0; v < made->vertex_count; v++)
        buffer_format(ctx, &text, "v %s %s %s\nvt %s %s\n", text_number(ctx, made->positions[v].x),
                      text_number(ctx, made->positions[v].y), text_number(ctx, made->positions[v].z),
                      text_number(ctx, made->uvs[v].x), text_number(ctx, 1 - made->uvs[v].y));
    for (uint32_t c = 0; c < made->corner_count; c++)
        buffer_format(ctx, &text, "%s %u/%u%s", c % 3 ? "" : "f", made->corners[c] + 1, made->corners[c] + 1,
                      c % 3 == 2 ? "\n" : "");
    return buffer_bytes(&text);
}
