#include "compile/skin/loops.h"

/* In girths of the bone past the joint: */
static const float SPACING = 0.8f; /* between rings; the outer two lie where the joint's weights have nearly settled */
static const float SHOULDER_RING = 1.7f; /* down the arm, which is about where it parts from the chest */
static const float FURTHEST = 3;         /* from the bone, past which skin is some other part of the limb */
/* Of the shorter bone. Any further, and a ring would meet those of the next joint. */
static const float MOST_SPACING = 0.2f, MOST_REACH = 0.48f;
/* In the mesh's mean edges. Closer rings would have slivers between them, and round a thinner limb even one would take
 * more than its share. */
static const float LEAST_SPACING = 0.72f, LEAST_GIRTH = 0.16f;
static const float EQUILATERAL_AREA = 0.433f; /* with edges of 1 */

typedef struct loop_site {
    vec3 centre, normal;
    float spacing;       /* 0 for one ring alone */
    float reach, radius; /* along the normal, and across it */
    uint32_t first_mark;
} loop_site;

static float mean_edge(const mesh *of, uint32_t triangles)
{
    float area = 0;
    for (uint32_t t = 0; t < of->triangle_count; t++)
        area += v3_length(mesh_normal(of, t)) / 2;
    return sqrtf(area / ((float)triangles * EQUILATERAL_AREA));
}

/* For the joint at the start of a long bone. Its reach is 0 if it gets no ring. */
static loop_site site_of(const body *of, uint32_t b, float edge)
{
    const bone *own = &of->bones[b];
    if (own->kind != BONE_SEGMENT)
        return (loop_site){0};
    const limb *whole = &of->limbs[own->limb];
    float girth = bone_girth(own);
    bool is_root = b == whole->first;
    if (whole->role == SINEW_TAIL || whole->side == 0 || whole->segment_count > 3 || girth < LEAST_GIRTH * edge ||
        (is_root && (whole->role != SINEW_ARM || girth < LEAST_SPACING * edge)))
        return (loop_site){0};
    float shorter = is_root ? bone_length(own) : lesser(bone_length(own), bone_length(own - 1));
    loop_site made = {own->start,
                      is_root ? own->frame.y : v3_unit_or(v3_add(own[-1].frame.y, own->frame.y), own->frame.y),
                      lesser(SPACING * girth, MOST_SPACING * shorter),
                      MOST_REACH * shorter,
                      FURTHEST * girth,
                      (b - whole->first) % 2 * 3};
    if (is_root) {
        made.centre = v3_step(own->start, own->frame.y, lesser(SHOULDER_RING * girth, 0.3f * shorter));
        made.reach = 0.2f * shorter;
    }
    made.spacing = is_root || made.spacing < LEAST_SPACING * edge ? 0 : made.spacing;
    return made;
}

/* A height that changes sign at each ring, or FAR. */
static float height_at(const loop_site *site, vec3 point, uint8_t *mark)
{
    vec3 from = v3_sub(point, site->centre);
    float past = v3_dot(from, site->normal);
    if (fabsf(past) >= site->reach || v3_length(v3_across(from, site->normal)) > site->radius)
        return FAR;
    uint32_t nth = site->spacing == 0 || fabsf(past) < site->spacing / 2 ? 1 : past < 0 ? 0 : 2;
    *mark = (uint8_t)(LINE_FIRST_RING << (site->first_mark + nth));
    return nth == 1 ? past : (nth ? site->spacing : -site->spacing) - past;
}

void loops_cut(context *ctx, const plan *of, uint32_t triangles, rough_skin *rough)
{
    const body *skeleton = &of->body;
    const mesh *on = &rough->lined.mesh;
    float edge = mean_edge(on, triangles);
    loop_site *sites = TEMP(ctx, loop_site, skeleton->bone_count + 1);
    for (uint32_t b = 0; b < skeleton->bone_count; b++)
        sites[b] = site_of(skeleton, b, edge);
    uint32_t before = on->vertex_count, *sources;
    float *heights = TEMP_UNSET(ctx, float, before);
    uint8_t *marks = TEMP(ctx, uint8_t, before);
    for (uint32_t v = 0; v < before; v++) {
        uint32_t b = of->shapes.all.items[rough->owners[v]].bone;
        heights[v] = FAR;
        if (skeleton->bones[b].kind != BONE_SEGMENT || rough->lined.lines[v])
            continue;
        const limb *whole = &skeleton->limbs[skeleton->bones[b].limb];
        for (uint32_t joint = b; heights[v] == FAR && joint <= b + 1 && joint < whole->first + whole->segment_count;
             joint++)
            heights[v] = height_at(&sites[joint], on->positions[v], &marks[v]);
    }
    if (lines_cut_rings(ctx, &rough->lined, heights, marks, &sources))
        rough_label_splits(ctx, rough, before, sources);
}
