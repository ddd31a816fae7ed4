#include "compile/paint/masks.h"

#include "base/random.h"
#include "base/text.h"

static const float LEAST_PATCH = 0.09f; /* body sizes: the vertices must be able to hold it */
/* In a carving shape's radii: its paint is whole on its wall, and fades over the rounded rim. */
static const float CARVED_WALL = 1.04f, CARVED_RIM = 1.25f;

typedef struct chosen_parts {
    bool bones[MOST_BONES];
    bool *flesh;
    LIST(const shape *) carvers; /* those of the flesh that carve */
} chosen_parts;

struct masking {
    const paint_subject *of;
    const palette *paints;
    const course *courses;
    const vec3 *normals;
    const float *curvatures;
    chosen_parts parts[MOST_LAYERS];
    bool wanted[REGIONS];
};

static bool bone_is_named(const body *of, const bone *each, const char *name)
{
    size_t length = strlen(each->name);
    while (length && each->name[length - 1] >= '0' && each->name[length - 1] <= '9')
        length--;
    size_t side = text_starts_with(each->name, "Left")    ? strlen("Left")
                  : text_starts_with(each->name, "Right") ? strlen("Right")
                                                          : 0;
    bool in_run =
        length >= side && strlen(name) == length - side && strncmp(each->name + side, name, length - side) == 0;
    return in_run || text_equal(each->name, name) || text_equal(each->name + side, name) ||
           (each->limb != NONE && text_equal(of->limbs[each->limb].name, name));
}

bool masks_name_bones(const body *of, const layer_spec *layer)
{
    for (uint32_t i = 0; i < layer->parts.count; i++)
        for (uint32_t b = 0; b < of->bone_count; b++)
            if (bone_is_named(of, &of->bones[b], layer->parts.items[i]))
                return true;
    return false;
}

static bool choose_flesh(const shapes *of, const char *name, bool *chosen)
{
    bool found = false;
    for (uint32_t s = 0; s < of->all.count; s++)
        if (of->all.items[s].name && text_equal(of->all.items[s].name, name))
            found = chosen[s] = true;
    return found;
}

static names part_names(context *ctx, const plan *whole)
{
    const body *of = &whole->body;
    names known = {0};
    for (uint32_t b = HIPS_BONE; b < of->bone_count; b++)
        if (of->bones[b].limb == NONE ||
            (of->limbs[of->bones[b].limb].first == b && of->limbs[of->bones[b].limb].side >= 0))
            *PUSH(ctx, known) = of->bones[b].limb == NONE ? of->bones[b].name : of->limbs[of->bones[b].limb].name;
    for (uint32_t s = 0; s < whole->shapes.all.count; s++) {
        const char *name = whole->shapes.all.items[s].name;
        uint32_t at = 0;
        while (name && at < known.count && !text_equal(known.items[at], name))
            at++;
        if (name && at == known.count)
            *PUSH(ctx, known) = name;
    }
    return known;
}

static bool is_in_limb_by(const body *of, const bone *each, const char *limb_name, const char *word)
{
    return each->limb != NONE && text_equal(of->limbs[each->limb].name, limb_name) && strstr(each->name, word);
}

/* A second tail's bones have its key in their names, and its own paint means them and not the first tail's. */
static bool means_renamed_bones(const body *of, const layer_spec *layer, const char *word)
{
    bool any = false;
    for (const bone *each = of->bones; layer->limb && each < of->bones + of->bone_count; each++) {
        if (!is_in_limb_by(of, each, layer->limb, word))
            continue;
        if (bone_is_named(of, each, word))
            return false;
        any = true;
    }
    return any;
}

/* A helper, a jaw or a digit goes with the bone that it serves. A name that no bone or limb has may be a flesh's. */
static void choose_parts(context *ctx, const plan *whole, const layer_spec *layer, bool *chosen, bool *flesh)
{
    const body *of = &whole->body;
    for (uint32_t i = 0; i < layer->parts.count; i++) {
        bool found = false, renamed = means_renamed_bones(of, layer, layer->parts.items[i]);
        for (uint32_t b = 0; b < of->bone_count; b++) {
            const bone *each = &of->bones[b];
            bool serves = each->kind == BONE_JAW || each->kind == BONE_DIGIT || each->kind == BONE_TOES ||
                          each->kind == BONE_FLESH;
            bool named = renamed ? is_in_limb_by(of, each, layer->limb, layer->parts.items[i])
                                 : bone_is_named(of, each, layer->parts.items[i]);
            found |= named;
            chosen[b] |= named || (serves && chosen[each->parent]) ||
                         (each->kind == BONE_HELPER && chosen[each->swing_share > 0 ? each->helps : each->parent]);
        }
        if (found || choose_flesh(&whole->detailed, layer->parts.items[i], flesh) ||
            place_is_built_in(origin_place(&layer->from, "parts")))
            continue;
        names known = part_names(ctx, whole);
        fail(ctx, origin_place(&layer->from, "parts"), "name.unknown",
             "this body has no limb, bone or flesh \"%s\" (anatomy leaves some tissues out); %s", layer->parts.items[i],
             text_suggest(ctx, layer->parts.items[i], known.items, known.count));
    }
}

/* From -1 on the back to 1 on the belly, the throat, the palms and the limbs' inner sides. Those fade out down
 * the limb, by `outward`, and a wing has none. */
static float bellyness(const body *of, const course *in, vec3 normal, float outward)
{
    const bone *each = &of->bones[in->bone];
    if (each->limb != NONE && limb_has_mode(&of->limbs[each->limb], "flight"))
        return lesser(-0.55f * v3_dot(each->frame.x, normal), 0.1f);
    if (each->kind == BONE_END || each->kind == BONE_TOES || each->kind == BONE_DIGIT)
        return -0.7f * v3_dot(each->frame.z, normal);
    if (each->limb != NONE && of->limbs[each->limb].side != 0)
        return lesser(-0.55f * v3_dot(each->frame.x, normal), mix(0.55f, 0.15f, outward));
    return (each->kind == BONE_HEAD ? 0.9f : 1) * v3_dot(in->frame.z, normal);
}

static float nearness_to_joints(const body *of, const course *in, vec3 point)
{
    const bone *each = &of->bones[in->bone];
    if (each->limb == NONE || of->limbs[each->limb].role == SINEW_TAIL)
        return each->kind == BONE_NECK ? 1.0f : 0.0f;
    float along = v3_dot(v3_sub(point, each->start), each->frame.y), length = bone_length(each);
    float reach = lesser(1.5f * bone_girth(each), 0.6f * length) + 1e-6f;
    bool is_root = in->bone == of->limbs[each->limb].first,
         goes_on = each->kind != BONE_DIGIT || (in->bone + 1 < of->bone_count && each[1].parent == in->bone);
    return greater(is_root ? 0 : smoothstep(reach, 0.35f * reach, along),
                   goes_on ? smoothstep(reach, 0.35f * reach, length - along) : 0);
}

/* 1 on hands and feet, and at the ends of tails and ears. It starts at the share `from` of a limb's length. */
static float nearness_to_tips(const body *of, const course *in, vec3 point, float from)
{
    const bone *each = &of->bones[in->bone];
    if (each->limb == NONE)
        return 0;
    if (each->kind != BONE_SEGMENT)
        return 1;
    const limb *whole = &of->limbs[each->limb];
    float along = v3_dot(v3_sub(point, each->start), each->frame.y);
    for (uint32_t b = whole->first; b < in->bone; b++)
        along += bone_length(&of->bones[b]);
    return smoothstep(from, 1.05f, along / whole->length);
}

static float nearness_to_pieces(const piece_list *pieces, vec3 point, bool eyes)
{
    float nearest = 0;
    for (uint32_t i = 0; i < pieces->count; i++) {
        const piece *each = &pieces->items[i];
        vec3 from = v3_sub(point, each->base);
        if (!each->profile == eyes && v3_dot(from, from) < square(3 * each->width))
            nearest =
                greater(nearest, smoothstep((eyes ? 2.6f : 3) * each->width, 1.1f * each->width, v3_length(from)));
    }
    return nearest;
}

static float nearness_to_lips(const paint_subject *of, const skin_mark *mark, vec3 point)
{
    const mouth_plan *mouth = mouth_of_head(of->plan, mark->head);
    if (!mouth || (mark->bone != NONE && of->plan->shapes.all.items[mark->shape].part != mouth->part))
        return 0;
    vec3 at = mouth_coordinates(mouth, point);
    return smoothstep(0.3f, 0.1f, fabsf(at.y) / mouth_unit(mouth)) *
           smoothstep(1.25f, 0.8f, at.z / mouth->opening_depth);
}

/* Gives the curvature in girths: a half on a plain limb. */
static float find_regions(const masking *work, uint32_t v, float *regions, float *exposure)
{
    const paint_subject *of = work->of;
    const body *skeleton = &of->plan->body;
    vec3 point = of->skin->mesh.positions[v], normal = work->normals[v];
    float belly = 0, girth = 0, on_head = 0;
    for (uint32_t k = 0; k < 4 && of->weights[v].shares[k] > 0; k++) {
        const course *in = &work->courses[of->weights[v].bones[k]];
        const bone *each = &skeleton->bones[in->bone];
        float share = of->weights[v].shares[k];
        float outward = nearness_to_tips(skeleton, in, point, 0.25f);
        belly += share * bellyness(skeleton, in, normal, outward);
        on_head += each->kind == BONE_HEAD ? share : 0;
        girth += share * bone_girth(each);
        regions[REGION_JOINTS] += share * nearness_to_joints(skeleton, in, point);
        regions[REGION_TIPS] += share * nearness_to_tips(skeleton, in, point, 0.55f);
        regions[REGION_EXTREMITIES] += share * outward;
        if (each->limb == NONE ? each->kind != BONE_HEAD : skeleton->limbs[each->limb].side == 0)
            regions[REGION_TRUNK] += share;
        if (each->kind == BONE_HEAD)
            regions[REGION_FACE] +=
                share * smoothstep(0, 1.1f, v3_dot(v3_sub(point, each->start), each->frame.z) / bone_girth(each));
    }
    regions[REGION_ALL] = 1;
    regions[REGION_BELLY] = smoothstep(0.1f, 0.7f, belly);
    regions[REGION_UNDERSIDE] = smoothstep(-0.02f, 0.2f, belly);
    regions[REGION_BACK] = smoothstep(0.2f, -0.6f, belly);
    regions[REGION_SPINE] = (regions[REGION_TRUNK] + on_head - regions[REGION_FACE]) * smoothstep(-0.45f, -0.8f, belly);
    regions[REGION_RIDGE] = smoothstep(0.6f, 1.6f, work->curvatures[v] * girth);
    regions[REGION_PIECES] = work->wanted[REGION_PIECES] ? nearness_to_pieces(of->pieces, point, false) : 0;
    regions[REGION_EYES] = work->wanted[REGION_EYES] ? nearness_to_pieces(of->pieces, point, true) : 0;
    regions[REGION_LIPS] = nearness_to_lips(of, &of->skin->marks[v], point);
    *exposure = smoothstep(0.45f, -0.65f, belly) * (1 - 0.85f * regions[REGION_FACE]) *
                (1 - 0.7f * regions[REGION_JOINTS] * (1 - 0.6f * regions[REGION_TRUNK])) *
                (1 - 0.45f * regions[REGION_TIPS]);
    return work->curvatures[v] * girth;
}

/* Smooth noise from 0 to 1. */
static float patch_at(vec3 point)
{
    vec3 corner = v3(floorf(point.x), floorf(point.y), floorf(point.z));
    vec3 ease = v3(smoothstep(0, 1, point.x - corner.x), smoothstep(0, 1, point.y - corner.y),
                   smoothstep(0, 1, point.z - corner.z));
    float sum = 0;
    for (uint32_t k = 0; k < 8; k++) {
        dice luck = {(uint64_t)((int64_t)corner.x + (k & 1)) * 73856093U ^
                     (uint64_t)((int64_t)corner.y + (k >> 1 & 1)) * 19349663U ^
                     (uint64_t)((int64_t)corner.z + (k >> 2)) * 83492791U};
        sum += dice_between(&luck, 0, 1) * (k & 1 ? ease.x : 1 - ease.x) * (k & 2 ? ease.y : 1 - ease.y) *
               (k & 4 ? ease.z : 1 - ease.z);
    }
    return sum;
}

/* No skin is marked as a carving shape's, so what it has carved is found by place. */
static float share_in_hollow(const shape *carver, vec3 point)
{
    vec3 local = affine_local(&carver->frame, point), radii = carver->radii;
    float along = clamp(local.y, 0, carver->length);
    local = v3(fabsf(local.x) / radii.x, fabsf(local.y - along) / radii.y, fabsf(local.z) / radii.z);
    float out = carver->rounding > 0 ? v3_most(local) : v3_length(local);
    return smoothstep(CARVED_RIM, CARVED_WALL,
                      carver->length > 0 ? out / mix(1, carver->taper, along / carver->length) : out);
}

static float share_in_parts(const paint_subject *of, const chosen_parts *parts, uint32_t v)
{
    if (of->skin->marks[v].bone != NONE && parts->flesh[of->skin->marks[v].shape])
        return 1;
    float held = 0;
    for (uint32_t k = 0; k < 4; k++)
        held += parts->bones[of->weights[v].bones[k]] ? of->weights[v].shares[k] : 0;
    for (uint32_t i = 0; i < parts->carvers.count && of->skin->marks[v].bone != NONE; i++)
        if (parts->carvers.items[i]->part == of->plan->shapes.all.items[of->skin->marks[v].shape].part)
            held = greater(held, share_in_hollow(parts->carvers.items[i], of->skin->mesh.positions[v]));
    return held;
}

void masks_of_vertex(const masking *work, uint32_t v, traits *to)
{
    const paint_subject *of = work->of;
    float regions[REGIONS] = {0};
    /* A membrane is too thin for scales or a belly, and takes only the layers that are meant for it. */
    if (of->skin->marks[v].zone == ZONE_MEMBRANE)
        regions[REGION_MEMBRANE] = 1;
    else
        to->dent = smoothstep(0.2f, -1.4f, find_regions(work, v, regions, &to->exposure));
    to->solid = of->skin->marks[v].zone <= ZONE_LIP ? greater(regions[REGION_EYES], regions[REGION_LIPS]) : 0;
    for (uint32_t c = 0; c < work->paints->coat_count; c++) {
        const coat *each = &work->paints->coats[c];
        const layer_spec *layer = each->layer;
        float mask = regions[layer->where == REGION_HOLLOW ? REGION_ALL
                             : layer->where == REGION_HEM  ? REGION_MEMBRANE
                                                           : layer->where];
        mask *= layer->except == REGION_ALL ? 1 : 1 - regions[layer->except];
        if (mask > 0 && layer->parts.count && !each->decal_count)
            mask *= share_in_parts(of, &work->parts[c], v);
        if (mask > 0 && layer->patchy > 0) {
            float per = 1 / (greater(2 * layer->size, LEAST_PATCH) * of->plan->body.size),
                  level = 0.1f + 0.8f * layer->patchy;
            mask *= smoothstep(level - 0.13f, level + 0.13f,
                               patch_at(v3_step(each->shift, of->skin->mesh.positions[v], per)));
        }
        if (layer->under_fur)
            mask = v < of->skin->closed_vertices ? smoothstep(0.2f, 0.7f, layer->under_fur[v]) : 0;
        to->masks[c] = mask < 0.004f ? 0 : mask;
    }
}

/* How fast the normals turn round each vertex: 1 over its radius on a ball, and below 0 in a dent. */
static const float *find_curvatures(context *ctx, const mesh *on, const vec3 *normals)
{
    float *turned = TEMP(ctx, float, on->vertex_count), *spans = TEMP(ctx, float, on->vertex_count);
    for (uint32_t c = 0; c < 3 * on->triangle_count; c++) {
        uint32_t from = on->corners[c], to = on->corners[corner_after(c)];
        vec3 edge = v3_sub(on->positions[to], on->positions[from]);
        turned[from] += v3_dot(edge, v3_sub(normals[to], normals[from]));
        spans[from] += v3_dot(edge, edge);
    }
    for (uint32_t v = 0; v < on->vertex_count; v++)
        turned[v] /= greater(spans[v], 1e-20f);
    return turned;
}

const masking *masks_prepare(context *ctx, const paint_subject *of, const palette *paints, const course *courses,
                             const vec3 *normals)
{
    masking *work = TEMP(ctx, masking, 1);
    *work = (masking){of, paints, courses, normals, find_curvatures(ctx, &of->skin->mesh, normals)};
    work->wanted[REGION_EYES] = paints->finish[FINISH_TRANSLUCENCY] > CLOUDY;
    for (uint32_t c = 0; c < paints->coat_count; c++) {
        const layer_spec *layer = paints->coats[c].layer;
        work->wanted[REGION_EYES] |= layer->translucency > CLOUDY;
        work->wanted[layer->where] = work->wanted[layer->except] = true;
        work->parts[c].flesh = TEMP(ctx, bool, of->plan->detailed.all.count);
        choose_parts(ctx, of->plan, layer, work->parts[c].bones, work->parts[c].flesh);
        for (uint32_t s = 0; s < of->plan->shapes.all.count; s++)
            if (work->parts[c].flesh[s] && of->plan->shapes.all.items[s].carve)
                *PUSH(ctx, work->parts[c].carvers) = &of->plan->shapes.all.items[s];
    }
    return work;
}
