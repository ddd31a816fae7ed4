#include "compile/paint/traits.h"

#include "base/jobs.h"
#include "compile/paint/masks.h"
#include "compile/paint/styled.h"

enum { VERTICES_A_JOB = 256 };

typedef struct survey {
    const paint_subject *of;
    const course *courses;
    const masking *masks;
    traits *all;
} survey;

/* Open air over a point means that the field grows as fast as the height does. */
static void find_openness(context *ctx, const paint_subject *of, const vec3 *normals, traits *all)
{
    static const float heights[] = {0.007f, 0.02f, 0.05f}, shares[] = {0.4f, 0.38f, 0.3f};
    const mesh *on = &of->skin->mesh;
    vec3 *points = TEMP(ctx, vec3, on->vertex_count);
    field_sample *samples = TEMP(ctx, field_sample, on->vertex_count);
    for (uint32_t v = 0; v < on->vertex_count; v++)
        all[v].openness = 1;
    for (uint32_t tap = of->spec->draft ? 1 : 0; tap < (of->spec->draft ? 2 : COUNT_OF(heights)); tap++) {
        float height = heights[tap] * of->plan->body.size;
        for (uint32_t v = 0; v < on->vertex_count; v++)
            points[v] = v3_step(on->positions[v], normals[v], height);
        field_probe_points(ctx, of->field, points, on->vertex_count, height, samples);
        for (uint32_t v = 0; v < on->vertex_count; v++)
            all[v].openness -= shares[tap] * clamp(0.88f - samples[v].distance / height, 0, 0.85f);
    }
}

static void set_mouth_traits(const paint_subject *of, uint32_t v, traits *to)
{
    const skin_mark *mark = &of->skin->marks[v];
    to->sculpted = mark->zone <= ZONE_CHEEK ? 1.0f : 0.0f;
    to->mouth = mouth_marking_at(of->plan, mark, of->skin->mesh.positions[v]);
    const mouth_plan *mouth = to->mouth.mouth;
    if (mark->zone <= ZONE_CHEEK || !mouth)
        return;
    float depth = clamp(mouth_coordinates(mouth, of->skin->mesh.positions[v]).z / mouth->hinge_depth, 0, 1.3f);
    to->openness = mark->zone == ZONE_LIP ? 0.6f : greater(0.75f - 0.6f * depth, 0.05f);
}

static void survey_vertices(context *worker, void *data, uint32_t index)
{
    (void)worker;
    const survey *work = data;
    const skin *on = work->of->skin;
    for (uint32_t v = index * VERTICES_A_JOB; v < lesser_count(on->mesh.vertex_count, (index + 1) * VERTICES_A_JOB);
         v++) {
        traits *to = &work->all[v];
        to->lie = on->marks[v].zone == ZONE_MEMBRANE
                      ? lie_on_membrane(&on->marks[v])
                      : lie_on_skin(&work->of->plan->body, work->courses, &work->of->weights[v], on->mesh.positions[v]);
        to->in_membrane = on->marks[v].in_membrane;
        set_mouth_traits(work->of, v, to);
        masks_of_vertex(work->masks, v, to);
    }
}

const traits *traits_find(context *ctx, const paint_subject *of, const palette *paints, const vec3 *normals)
{
    uint32_t count = of->skin->mesh.vertex_count;
    survey work = {of, lie_courses(ctx, &of->plan->body)};
    work.masks = masks_prepare(ctx, of, paints, work.courses, normals);
    work.all = TEMP(ctx, traits, count);
    find_openness(ctx, of, normals, work.all);
    jobs_run(ctx, (count + VERTICES_A_JOB - 1) / VERTICES_A_JOB, survey_vertices, &work);
    styled_smooth_masks(ctx, of, paints, work.all);
    return work.all;
}
