/* A kept rig has more joints than the body has bones: twists, ears, controls. Each moves with one bone. */
#include "compile/import/parts.h"

/* A joint this far from the bone that it hangs under, in the body's size, and this many times nearer to another, is a
 * control that was hung from the trunk to move a foot or the like. */
static const float STRAYED = 0.15f, NEARER = 4;

static uint32_t nearest_bone(const framework *in, vec3 point)
{
    uint32_t nearest = HIPS_BONE;
    for (uint32_t b = HIPS_BONE; b < in->body->bone_count; b++)
        if (segment_distance(in->cores[b], point) < segment_distance(in->cores[nearest], point))
            nearest = b;
    return nearest;
}

static uint32_t ride_of_joint(const framework *in, uint32_t n, uint32_t inherited, bounds held)
{
    const vec3 middle = bounds_middle(held),
               joint = affine_point(&in->mesh->placement, in->mesh->model.worlds[n].origin);
    const uint32_t nearest = nearest_bone(in, middle);
    if (inherited == ROOT_BONE)
        return nearest;
    const float apart = segment_distance(in->cores[inherited], joint);
    bool is_control = in->mesh->bone_nodes[inherited] == in->mesh->model.scene->nodes[n].parent &&
                      apart > STRAYED * in->body->size && apart > NEARER * segment_distance(in->cores[nearest], joint);
    return is_control ? nearest : inherited;
}

/* A control that holds only a foot goes with the middle of the leg, so that neither makes the whole leg's turn alone.
 */
static void carry_controls(const framework *in, const bounds *held)
{
    const own_mesh *of = in->mesh;
    const scene *from = of->model.scene;
    uint32_t *children = TEMP(in->ctx, uint32_t, from->node_count);
    for (uint32_t n = 0; n < from->node_count; n++)
        if (from->nodes[n].parent != NONE)
            children[from->nodes[n].parent]++;
    for (uint32_t b = HIPS_BONE; b < in->body->bone_count; b++) {
        const uint32_t control = of->bone_nodes[b] == NONE ? NONE : from->nodes[of->bone_nodes[b]].parent;
        const uint32_t l = in->body->bones[b].limb, first = l == NONE ? NONE : in->body->limbs[l].first;
        if (control != NONE && first < b && children[control] == 1 && held[control].low.x > held[control].high.x &&
            of->bone_nodes[of->rides[control]] != control)
            of->rides[control] = (first + b - 1) / 2;
    }
}

static void find_rides(framework *in)
{
    own_mesh *of = in->mesh;
    const scene *from = of->model.scene;
    bounds *held = TEMP(in->ctx, bounds, from->node_count);
    of->rides = NEW(in->ctx, uint32_t, from->node_count);
    for (uint32_t n = 0; n < from->node_count; n++)
        held[n] = NO_BOUNDS;
    for (size_t i = 0; i < 4 * (size_t)of->surface.vertex_count; i++) {
        const weights *own = &of->on_nodes[i / 4];
        if (own->shares[i % 4] > 0)
            held[own->bones[i % 4]] = bounds_with(held[own->bones[i % 4]], of->surface.positions[i / 4]);
    }
    for (uint32_t b = HIPS_BONE; b < in->body->bone_count; b++)
        if (of->bone_nodes[b] != NONE)
            of->rides[of->bone_nodes[b]] = b;
    for (const uint32_t *n = from->order; n < from->order + from->node_count; n++) {
        const uint32_t parent = from->nodes[*n].parent, inherited = parent == NONE ? ROOT_BONE : of->rides[parent];
        if (of->rides[*n] == ROOT_BONE)
            of->rides[*n] = held[*n].low.x <= held[*n].high.x ? ride_of_joint(in, *n, inherited, held[*n]) : inherited;
    }
    carry_controls(in, held);
}

void riders_bind(framework *in)
{
    own_mesh *of = in->mesh;
    find_rides(in);
    of->bound = NEW(in->ctx, weights, of->surface.vertex_count);
    for (uint32_t v = 0; v < of->surface.vertex_count; v++) {
        const weights *own = &of->on_nodes[v];
        for (uint32_t k = 0; k < 4 && own->shares[k] > 0; k++)
            weights_add(&of->bound[v], of->rides[own->bones[k]], own->shares[k]);
        of->skin.marks[v] = (skin_mark){of->bound[v].bones[0], .head = NONE};
    }
}
