/* Exporters write NaN for the weights of a vertex that no bone holds. A few of those take their neighbours'. */
#include "io/gltf_data.h"

enum { ALWAYS_FEW = 16, MOST_REPAIRED = 2000, VERTICES_A_REPAIR = 20 };

static bool is_finite(const float *four)
{
    return fabsf(four[0]) + fabsf(four[1]) + fabsf(four[2]) + fabsf(four[3]) <= FAR;
}

static bool is_held(const float *four)
{
    return is_finite(four) && (four[0] > 0 || four[1] > 0 || four[2] > 0 || four[3] > 0);
}

static size_t nearest_held(const scene_primitive *of, size_t to)
{
    size_t nearest = to;
    float least = FAR;
    for (size_t v = 0; v < of->vertex_count; v++) {
        float apart = v3_distance(of->positions[v], of->positions[to]);
        if (apart < least && is_held(of->weights + 4 * v)) {
            least = apart;
            nearest = v;
        }
    }
    return nearest;
}

void gltf_repair_weights(gltf_file *file, const json *attributes, scene_primitive *of)
{
    bool (*is_sound)(const float *) = file->parts == GLTF_MODEL ? is_held : is_finite;
    uint32_t broken = 0;
    for (size_t v = 0; v < of->vertex_count; v++)
        broken += !is_sound(of->weights + 4 * v);
    if (!broken)
        return;
    bool few = broken < of->vertex_count &&
               broken <= lesser_count(greater_count(of->vertex_count / VERTICES_A_REPAIR, ALWAYS_FEW), MOST_REPAIRED);
    if (!few && file->parts != GLTF_MODEL)
        gltf_fail(file, attributes, "gltf.not_finite",
                  "the weights of %u of a mesh's %u vertices are NaN or infinite; mend them where the file was made",
                  broken, of->vertex_count);
    gltf_spend(file, attributes, (few ? broken / VERTICES_A_REPAIR + 8ULL : 8ULL) * of->vertex_count);
    float *weights = CLONE(file->ctx, float, of->weights, 4 * (size_t)of->vertex_count);
    uint32_t *joints = CLONE(file->ctx, uint32_t, of->joints, 4 * (size_t)of->vertex_count);
    for (size_t v = 0; v < of->vertex_count; v++) {
        if (is_sound(of->weights + 4 * v))
            continue;
        context_heed_cancel(file->ctx);
        size_t donor = few ? nearest_held(of, v) : v;
        for (size_t k = 0; k < 4; k++) {
            weights[4 * v + k] = donor == v ? 0 : of->weights[4 * donor + k];
            joints[4 * v + k] = of->joints[4 * donor + k];
        }
    }
    of->weights = weights;
    of->joints = joints;
    of->has_repaired_weights = true;
    file->repaired_vertices += few ? broken : 0;
}
