/* What `sinew clips` prints. */
#include "base/text.h"
#include "compile/retarget/cut.h"
#include "compile/retarget/footing.h"
#include "compile/retarget/retarget.h"
#include "compile/retarget/roles.h"
#include "compile/retarget/source.h"

typedef struct description {
    const scene *file;
    clip_source who;
    buffer text;
} description;

/* The FBX reader adds nodes that only undo their parent's scale. People know them as that parent. */
static uint32_t shown_joint(const scene *file, uint32_t joint)
{
    const scene_node *node = &file->nodes[joint];
    bool is_unscaler = file->format == FORMAT_FBX && !*node->name && !node->is_tip &&
                       v3_length(node->local.translation) == 0 && node->local.rotation.w == 1;
    return is_unscaler ? node->parent : joint;
}

static const char *joint_label(context *ctx, const scene *file, uint32_t joint)
{
    joint = shown_joint(file, joint);
    const scene_node *node = &file->nodes[joint];
    if (node->is_tip)
        return "(the end of the bone before)";
    return *node->name ? text_printable(ctx, node->name) : text_format(ctx, "#%u", joint);
}

static const char *axis_label(context *ctx, vec3 direction)
{
    for (uint32_t axis = 0; axis < 3; axis++)
        if (fabsf(v3_at(direction, axis)) > 0.99f)
            return text_format(ctx, "%c%c", v3_at(direction, axis) > 0 ? '+' : '-', "XYZ"[axis]);
    return text_format(ctx, "(%s, %s, %s)", text_rounded(ctx, direction.x), text_rounded(ctx, direction.y),
                       text_rounded(ctx, direction.z));
}

/* What a request under a name that says nothing would get. */
static void describe_playing(context *ctx, description *of, const scene_animation *clip)
{
    clip_request request = {.name = "", .path = of->file->path, .loop = NONE, .contact = NONE, .seconds = 1};
    scratch_mark mark = scratch_begin(ctx);
    cut chosen = cut_choose(ctx, &of->who, clip, &request);
    uint32_t steps = clip_steps(chosen.to - chosen.from);
    gesture motion = gesture_sample(ctx, &of->who, clip, chosen.from, chosen.to, steps + 1);
    if (chosen.loop)
        gesture_close(&motion);
    footfalls ground = footing_find(ctx, &of->who, &motion, chosen.contact);
    if (of->who.rig.has_forelegs) {
        gesture fore = gesture_of_forelegs(ctx, &motion);
        footing_of_forelegs(ctx, &of->who, &fore, &ground, chosen.contact);
    }
    float travel = v3_length(ground.travel[steps]);
    buffer_format(ctx, &of->text, "  %s, contact %s", chosen.loop ? "loop" : "once", contact_names[ground.contact]);
    if (travel > 0.05f)
        buffer_format(ctx, &of->text, ", travels %s legs", text_number(ctx, roundf(10 * travel) / 10));
    if (chosen.from > clip->start || chosen.to < clip->end)
        buffer_format(ctx, &of->text, ", plays from %s to %s s", text_rounded(ctx, chosen.from),
                      text_rounded(ctx, chosen.to));
    scratch_rewind(ctx, mark);
}

static void describe_clips(context *ctx, description *of, bool playable)
{
    static const char *const formats[] = {"glTF", "BVH", "FBX"};
    const scene *file = of->file;
    uint32_t width = 0;
    for (uint32_t a = 0; a < file->animation_count; a++)
        width = greater_count(width, (uint32_t)strnlen(source_clip_label(ctx, file, a), 48));
    buffer_format(ctx, &of->text, "%s, %u clip%s\n", formats[file->format], file->animation_count,
                  file->animation_count == 1 ? "" : "s");
    for (uint32_t a = 0; a < file->animation_count; a++) {
        buffer_format(ctx, &of->text, "  %-*s %6s s", (int)width, text_printable(ctx, source_clip_label(ctx, file, a)),
                      text_rounded(ctx, file->animations[a].end));
        if (playable)
            describe_playing(ctx, of, &file->animations[a]);
        buffer_add_text(ctx, &of->text, "\n");
    }
}

static void describe_skeleton(context *ctx, description *of)
{
    static const char *const rests[] = {"the bind pose", "the first frame", "the saved pose", "taken from the motion"};
    static const char *const ways[] = {"name", "shape", "the map"};
    const stance *standing = &of->who.standing;
    anatomy *rig = &of->who.rig;
    quat back = quat_inverse(standing->upright);
    buffer_format(ctx, &of->text, "\nSkeleton: %s; legs found by %s, arms by %s\n",
                  !rig->is_level      ? "two-legged and upright"
                  : rig->has_forelegs ? "four-legged, with its forelegs as arms"
                                      : "two-legged and level",
                  ways[anatomy_limb(rig, LEGS, LEFT)->way], ways[anatomy_limb(rig, ARMS, LEFT)->way]);
    buffer_format(ctx, &of->text, "  %-14s %s\n  %-14s %s\n  %-14s %s units\n  %-14s %s\n", "up",
                  axis_label(ctx, quat_rotate(back, AXIS_Y)), "facing", axis_label(ctx, quat_rotate(back, AXIS_Z)),
                  "leg length", text_number(ctx, rig->leg_length), "rest pose", rests[standing->source]);
    for (uint32_t role = 0; role < ROLE_COUNT; role++) {
        uint32_t joint = *role_joint(rig, role);
        buffer_format(ctx, &of->text, "  %-14s %s\n", role_names[role],
                      joint == NONE ? "-" : joint_label(ctx, of->who.file, joint));
        for (uint32_t s = 1; role == 0 && s < rig->hips; s++)
            if (shown_joint(of->file, anatomy_spine(rig, s + 1)) != anatomy_spine(rig, s))
                buffer_format(ctx, &of->text, "  %-14s %s\n", "(spine)",
                              joint_label(ctx, of->file, anatomy_spine(rig, s)));
    }
    for (uint32_t side = LEFT; side <= RIGHT && anatomy_limb(rig, WINGS, side); side++) {
        limb_joints wing = anatomy_joints(rig, WINGS, side);
        buffer_format(ctx, &of->text, "  %-14s %s, %s, %s\n", side ? "(right wing)" : "(left wing)",
                      joint_label(ctx, of->file, wing.upper), joint_label(ctx, of->file, wing.lower),
                      joint_label(ctx, of->file, wing.end));
    }
    buffer_format(ctx, &of->text, "  %-14s %u joints on the left, %u on the right\n", "(fingers)",
                  anatomy_limb(rig, ARMS, LEFT)->digits.count, anatomy_limb(rig, ARMS, RIGHT)->digits.count);
}

static void describe_joints(context *ctx, description *of)
{
    buffer_add_text(ctx, &of->text, "\nJoints:");
    for (uint32_t n = 0; n < of->file->node_count; n++)
        if (!of->file->nodes[n].is_tip && shown_joint(of->file, n) == n)
            buffer_format(ctx, &of->text, "%s %s", n ? "," : "", joint_label(ctx, of->file, n));
    buffer_add_text(ctx, &of->text, "\n");
}

static void understand(context *ctx, void *data)
{
    description *of = data;
    of->who.file = sampler_with_tips(ctx, of->file);
    of->who.tree = sampler_make_tree(ctx, of->who.file);
    roles_assign(ctx, &of->who, NULL, 0, (place){of->file->path, 0, 0});
}

bytes retarget_describe(context *ctx, bytes file, const char *path)
{
    description made = {source_read(ctx, file, path ? path : "input", NULL, 0)};
    bool understood = context_try(ctx, understand, &made);
    describe_clips(ctx, &made, understood);
    if (understood) {
        describe_skeleton(ctx, &made);
    } else {
        describe_joints(ctx, &made);
        *report(ctx, SINEW_SEVERITY_ERROR, NOWHERE, ctx->failure.code, "%s", "") = ctx->failure;
    }
    return buffer_bytes(&made.text);
}
