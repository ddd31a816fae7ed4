#include "base/sort.h"
#include "base/text.h"
#include "film/painter.h"

#include <stdio.h>

enum { SAMPLES = 4, ATTRIBUTES = 5 };

/* The key lamp's view, and the blur as skin.glsl takes it. */
typedef struct shadow {
    float matrix[16];
    vec3 size;
} shadow;

renderer *renderer_open(context *ctx)
{
    renderer *made = NEW(ctx, renderer, 1);
    gl_open(ctx);
    GLuint layout = 0;
    glGenVertexArrays(1, &layout);
    glBindVertexArray(layout);
    glGenBuffers(1, &made->vertices);
    glGenBuffers(1, &made->indices);
    glBindBuffer(GL_ARRAY_BUFFER, made->vertices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, made->indices);
    glEnableVertexAttribArray(0);
    glGenFramebuffers(2, made->frames);
    glGenFramebuffers(1, &made->shadow_frame);
    glGenRenderbuffers(2, made->colours);
    glGenRenderbuffers(1, &made->depth);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glEnable(GL_DEPTH_TEST);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    made->ground_map = painter_new_texture();
    made->shadow_map = painter_new_texture();
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    return made;
}

static void attach(const renderer *with, GLuint store, GLenum role, GLsizei samples)
{
    glBindRenderbuffer(GL_RENDERBUFFER, store);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples,
                                     role == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT32F : GL_RGBA8,
                                     (GLsizei)with->width, (GLsizei)with->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, role, GL_RENDERBUFFER, store);
}

static void resize(context *ctx, renderer *with, uint32_t width, uint32_t height)
{
    if (with->width == width && with->height == height)
        return;
    with->width = width;
    with->height = height;
    with->shadow_size = height > 1000 ? 2048 : height > 400 ? 1024 : 512;
    glBindFramebuffer(GL_FRAMEBUFFER, with->shadow_frame);
    glActiveTexture(GL_TEXTURE0 + SHADOW_UNIT);
    glBindTexture(GL_TEXTURE_2D, with->shadow_map);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, (GLsizei)with->shadow_size, (GLsizei)with->shadow_size, 0,
                 GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, with->shadow_map, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    glBindFramebuffer(GL_FRAMEBUFFER, with->frames[1]);
    attach(with, with->colours[1], GL_COLOR_ATTACHMENT0, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, with->frames[0]);
    attach(with, with->colours[0], GL_COLOR_ATTACHMENT0, SAMPLES);
    attach(with, with->depth, GL_DEPTH_ATTACHMENT, SAMPLES);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        fail_machine(ctx, NOWHERE, "machine.egl", "the OpenGL driver cannot draw %u by %u pixels; ask for fewer", width,
                     height);
}

static void upload(const figure *what)
{
    static const size_t offsets[ATTRIBUTES] = {offsetof(vertex, position), offsetof(vertex, normal),
                                               offsetof(vertex, tangent), offsetof(vertex, uv), offsetof(vertex, tint)};
    static const GLint sizes[ATTRIBUTES] = {3, 3, 4, 2, 4};
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(what->vertices.count * sizeof(vertex)), what->vertices.items,
                 GL_STREAM_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(what->indices.count * sizeof(uint32_t)), what->indices.items,
                 GL_STREAM_DRAW);
    for (GLuint i = 0; i < ATTRIBUTES; i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribPointer(i, sizes[i], GL_FLOAT, GL_FALSE, sizeof(vertex), painter_offset(offsets[i]));
    }
}

static void draw_triangles(uint32_t first, uint32_t count)
{
    glDrawElements(GL_TRIANGLES, (GLsizei)count, GL_UNSIGNED_INT, painter_offset(first * sizeof(uint32_t)));
}

/* The lamps go round with the camera, so that every side is seen in the same light. */
static vec3 lamp_direction(const camera *lens, float yaw_degrees, float pitch_degrees)
{
    float heading = arc_tangent(-lens->frame.x.z, lens->frame.x.x) / DEGREE;
    return camera_facing(heading + yaw_degrees, pitch_degrees, 1, 1).frame.z;
}

static shadow aim_shadow(const renderer *with, const tableau *what)
{
    vec3 x = v3_unit(v3_cross(AXIS_Y, with->to_key)), y = v3_cross(with->to_key, x);
    affine lamp = {x, y, with->to_key, bounds_middle(what->subject)};
    float subject = greater(v3_length(bounds_size(what->subject)) / 2, 1e-6f), reach = 0, depth = subject;
    for (uint32_t i = 0; i < what->figure_count; i++)
        for (uint32_t j = 0; j < what->figures[i]->vertices.count; j++) {
            vec3 p = affine_local(&lamp, what->figures[i]->vertices.items[j].position);
            reach = greater(reach, greater(fabsf(p.x), fabsf(p.y)));
            depth = greater(depth, fabsf(p.z));
        }
    reach = subject * clamp(ceilf(reach / subject * 2.1f) / 2, 1, 2.5f);
    float blur = greater(subject * (what->fine ? 0.02f : 0.008f), 2.5f * reach / (float)with->shadow_size);
    shadow aimed = {.size = v3(blur / (2 * reach), blur, blur / (4 * depth))};
    affine view = affine_inverse(&lamp);
    const vec3 columns[] = {view.x, view.y, view.z, view.origin};
    for (size_t i = 0; i < 4; i++) {
        aimed.matrix[4 * i] = columns[i].x / reach;
        aimed.matrix[4 * i + 1] = columns[i].y / reach;
        aimed.matrix[4 * i + 2] = -columns[i].z / (depth * 1.1f);
    }
    aimed.matrix[15] = 1;
    return aimed;
}

static void draw_shadow(context *ctx, renderer *with, const tableau *what, const shadow *cast)
{
    glBindFramebuffer(GL_FRAMEBUFFER, with->shadow_frame);
    glViewport(0, 0, (GLsizei)with->shadow_size, (GLsizei)with->shadow_size);
    glClear(GL_DEPTH_BUFFER_BIT);
    glDisable(GL_CULL_FACE);
    for (uint32_t i = 0; i < what->figure_count; i++) {
        upload(what->figures[i]);
        for (uint32_t s = 0; s < what->figures[i]->submeshes.count; s++) {
            const submesh *run = &what->figures[i]->submeshes.items[s];
            const sinew_texture *colours = run->shading.maps[MAP_COLOUR];
            bool is_cut = run->shading.material.alpha_mode != SINEW_ALPHA_OPAQUE;
            painter_use(ctx, with, "plain.glsl",
                        !is_cut   ? ""
                        : colours ? "#define CUT\n#define COLOUR_MAP\n"
                                  : "#define CUT\n");
            painter_set_matrix(with, "to_screen", cast->matrix);
            painter_set3(with, "cut", v3(run->shading.material.colour[3], shading_cutoff(&run->shading), 0));
            if (is_cut && colours)
                painter_bind_map(ctx, with, "colour_map", MAP_COLOUR, colours);
            draw_triangles(run->first, run->count);
        }
    }
}

static void use_shading(context *ctx, renderer *with, const shading *look, bool fine)
{
    static const char *const samplers[MAP_KINDS] = {"colour_map", "normal_map", "roughness_map", "occlusion_map",
                                                    "emissive_map"};
    static const char *const alphas[] = {
        [SINEW_ALPHA_OPAQUE] = "", [SINEW_ALPHA_MASK] = "#define CUT\n", [SINEW_ALPHA_BLEND] = "#define BLEND\n"};
    const sinew_material *material = &look->material;
    const sinew_texture *const *maps = look->maps;
    bool packed = maps[MAP_OCCLUSION] && maps[MAP_OCCLUSION] == maps[MAP_ROUGHNESS];
    char defines[256];
    (void)snprintf(
        defines, sizeof defines, "#define TAPS %d\n%s%s%s%s%s%s%s", fine ? 12 : 4, alphas[material->alpha_mode],
        maps[MAP_COLOUR] ? "#define COLOUR_MAP\n" : "", maps[MAP_NORMAL] ? "#define NORMAL_MAP\n" : "",
        maps[MAP_ROUGHNESS] ? "#define ROUGHNESS_MAP\n" : "", maps[MAP_OCCLUSION] ? "#define OCCLUSION_MAP\n" : "",
        packed ? "#define OCCLUSION_WITH_ROUGHNESS\n" : "", maps[MAP_EMISSIVE] ? "#define EMISSIVE_MAP\n" : "");
    painter_use(ctx, with, "skin.glsl", defines);
    for (GLuint kind = 0; kind < MAP_KINDS; kind++)
        if (maps[kind])
            painter_bind_map(ctx, with, samplers[kind], kind, maps[kind]);
    painter_set3(with, "base_colour", v3_load(material->colour));
    painter_set3(with, "cut", v3(material->colour[3], material->alpha_cutoff, material->double_sided ? 1.0f : 0.0f));
    painter_set3(with, "emissive", v3_load(material->emissive));
    painter_set4(with, "factors", v3(material->metallic, material->roughness, material->normal_scale),
                 material->occlusion_strength);
    (material->double_sided ? glDisable : glEnable)(GL_CULL_FACE);
    (material->alpha_mode == SINEW_ALPHA_MASK ? glEnable : glDisable)(GL_SAMPLE_ALPHA_TO_COVERAGE);
}

static void draw_edges(context *ctx, renderer *with, const figure *what)
{
    painter_use(ctx, with, "plain.glsl", "");
    painter_set4(with, "ink", v3(0.04f, 0.06f, 0.1f), 0.8f);
    glEnable(GL_BLEND);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    draw_triangles(0, what->indices.count);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    glDisable(GL_BLEND);
}

static void use_lit(context *ctx, renderer *with, const tableau *what, const shading *look, const shadow *cast)
{
    use_shading(ctx, with, look, what->fine);
    painter_bind(with, "shadow_map", SHADOW_UNIT, with->shadow_map);
    painter_set_matrix(with, "to_shadow", cast->matrix);
    painter_set3(with, "shadow_size", cast->size);
    painter_set3(with, "fill_direction", lamp_direction(&what->lens, 62, 12));
    painter_set3(with, "rim_direction", lamp_direction(&what->lens, 140, 28));
    painter_set3(with, "bounce", v3_scale(what->room.floor_colour, 0.5f));
}

static bool is_blended(const tableau *what, const submesh *run)
{
    return !what->triangles && run->shading.material.alpha_mode == SINEW_ALPHA_BLEND;
}

/* All but what is blended. */
static void draw_figure(context *ctx, renderer *with, const tableau *what, const figure *one, const shadow *cast)
{
    static const shading clay = {{.colour = {0.62f, 0.64f, 0.66f, 1}, .roughness = 0.7f, .double_sided = true}};
    upload(one);
    glPolygonOffset(1, 1);
    (what->triangles ? glEnable : glDisable)(GL_POLYGON_OFFSET_FILL);
    for (uint32_t i = 0; i < one->submeshes.count; i++) {
        const submesh *run = &one->submeshes.items[i];
        if (is_blended(what, run))
            continue;
        use_lit(ctx, with, what, what->triangles ? &clay : &run->shading, cast);
        draw_triangles(run->first, run->count);
    }
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDisable(GL_SAMPLE_ALPHA_TO_COVERAGE);
    if (what->triangles)
        draw_edges(ctx, with, one);
}

typedef struct blended_run {
    const figure *of;
    const submesh *run;
    uint32_t *indices; /* its triangles, the farthest first */
} blended_run;

/* Gives minus the run's mean distance from the eye. */
static float sort_triangles(context *ctx, vec3 eye, blended_run *to)
{
    const uint32_t *from = to->of->indices.items + to->run->first;
    size_t count = to->run->count / 3;
    float *nearness = TEMP(ctx, float, count), sum = 0;
    for (size_t t = 0; t < count; t++) {
        for (size_t k = 0; k < 3; k++)
            nearness[t] -= v3_distance(eye, to->of->vertices.items[from[3 * t + k]].position) / 3;
        sum += nearness[t];
    }
    const uint32_t *order = sort_order(ctx, nearness, (uint32_t)count);
    to->indices = TEMP(ctx, uint32_t, 3 * count);
    for (size_t t = 0; t < count; t++)
        memcpy(to->indices + 3 * t, from + 3 * (size_t)order[t], 3 * sizeof *from);
    return sum / (float)count;
}

/* After all that is solid, and from far to near. */
static void draw_blended(context *ctx, renderer *with, const tableau *what, const shadow *cast)
{
    uint32_t most = 0, count = 0;
    for (uint32_t i = 0; i < what->figure_count; i++)
        most += what->figures[i]->submeshes.count;
    blended_run *runs = TEMP(ctx, blended_run, most);
    float *nearness = TEMP(ctx, float, most);
    for (uint32_t i = 0; i < what->figure_count; i++) {
        const figure *one = what->figures[i];
        for (const submesh *run = one->submeshes.items; run < LIST_END(one->submeshes); run++) {
            if (!is_blended(what, run) || !run->count)
                continue;
            runs[count] = (blended_run){one, run};
            nearness[count] = sort_triangles(ctx, with->eye, &runs[count]);
            count++;
        }
    }
    const uint32_t *order = sort_order(ctx, nearness, count);
    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
    for (uint32_t i = 0; i < count; i++) {
        const blended_run *each = &runs[order[i]];
        if (i == 0 || each->of != runs[order[i - 1]].of)
            upload(each->of);
        glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 0, (GLsizeiptr)(each->run->count * sizeof(uint32_t)), each->indices);
        use_lit(ctx, with, what, &each->run->shading, cast);
        draw_triangles(0, each->run->count);
    }
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
}

static void keep_only_positions(void)
{
    for (GLuint i = 1; i < ATTRIBUTES; i++)
        glDisableVertexAttribArray(i);
}

static void draw_signs(context *ctx, renderer *with, const tableau *what, const image *into)
{
    glDisable(GL_CULL_FACE);
    glEnable(GL_BLEND);
    for (uint32_t i = 0; i < what->sign_count; i++) {
        const image *picture = what->signs[i].picture;
        painter_use(ctx, with, "sign.glsl", "");
        painter_bind_image(ctx, with, "picture", 0, picture);
        painter_set3(with, "anchor", what->signs[i].anchor);
        painter_set4(with, "size", v3((float)picture->width, (float)picture->height, (float)into->width),
                     (float)into->height);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
    glDisable(GL_BLEND);
}

/* OpenGL's rows run upward. */
static void read_back(context *ctx, const renderer *with, const image *into)
{
    GLint width = (GLint)with->width, height = (GLint)with->height;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, with->frames[1]);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, with->frames[1]);
    size_t row = (size_t)4 * with->width, factor = with->width / into->width;
    uint8_t *drawn = TEMP(ctx, uint8_t, row * with->height), *to = into->pixels;
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, drawn);
    for (size_t y = into->height; y-- > 0;) {
        const uint8_t *from = drawn + y * factor * row;
        for (uint32_t x = 0; x < into->width; x++, from += 4 * factor, to += 3) {
            if (factor == 1)
                memcpy(to, from, 3);
            for (size_t i = 0; factor == 2 && i < 3; i++)
                to[i] = (uint8_t)((from[i] + from[i + 4] + from[i + row] + from[i + row + 4] + 2) / 4);
        }
    }
}

void renderer_draw(context *ctx, renderer *with, const tableau *what, const image *into)
{
    scratch_mark mark = scratch_begin(ctx);
    uint32_t factor = what->fine && greater_count(into->width, into->height) <= RENDERER_LARGEST / 2 ? 2 : 1;
    resize(ctx, with, into->width * factor, into->height * factor);
    with->eye = what->lens.frame.origin;
    with->to_key = lamp_direction(&what->lens, -48, 44);
    float distance = v3_distance(with->eye, bounds_middle(what->subject)) + v3_length(bounds_size(what->subject));
    camera_matrix(&what->lens, distance * 0.02f, distance * 40, with->to_screen);
    shadow cast = aim_shadow(with, what);
    draw_shadow(ctx, with, what, &cast);

    glBindFramebuffer(GL_FRAMEBUFFER, with->frames[0]);
    glViewport(0, 0, (GLsizei)with->width, (GLsizei)with->height);
    glClearColor(HAZE.x, HAZE.y, HAZE.z, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (uint32_t i = 0; i < what->figure_count; i++)
        draw_figure(ctx, with, what, what->figures[i], &cast);
    glFlush(); /* the driver shades these while the floor's shade is worked out */
    keep_only_positions();
    if (what->room.land)
        terrain_draw(ctx, with, what, cast.matrix);
    else
        room_draw(ctx, with, what, distance * 20);
    draw_blended(ctx, with, what, &cast);
    keep_only_positions();
    draw_signs(ctx, with, what, into);
    read_back(ctx, with, into);
    scratch_rewind(ctx, mark);
    GLenum error = glGetError();
    if (error)
        fail_machine(ctx, NOWHERE, "machine.egl",
                     "OpenGL stopped with error 0x%x; ask for a smaller picture or texture, or free some memory",
                     error);
}
