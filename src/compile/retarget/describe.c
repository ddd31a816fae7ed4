/* What `sinew clips` prints. */
#include "base/text.h"
#include "compile/retarget/animal_ground.h"
#include "compile/retarget/cut.h"
#include "compile/retarget/footing.h"
#include "compile/retarget/retarget.h"
#include "compile/retarget/roles.h"
#include "compile/retarget/source.h"
#include "compile/retarget/understand.h"

typedef struct description {
    const scene *file;
    bytes content;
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
    sinew_contact contact;
    float travel;
    if (of->who.is_animal) {
        const animal_motion motion = animal_sample(ctx, of->who.parts, of->who.file, clip,
                                                   (vec2){chosen.from, chosen.to}, steps + 1, chosen.loop);
        const animal_ground ground =
            animal_find_ground(ctx, &motion, animal_cue_of(of->file, clip, "", chosen.contact));
        contact = ground.contact;
        travel = v3_length(ground.travel[steps]);
    } else {
        gesture motion = gesture_sample(ctx, &of->who, clip, chosen.from, chosen.to, steps + 1);
        if (chosen.loop)
            gesture_close(&motion);
        const footfalls ground = footing_find(ctx, &of->who, &motion, chosen.contact);
        contact = ground.contact;
        travel = v3_length(ground.travel[steps]);
    }
    buffer_format(ctx, &of->text, "  %s, contact %s", chosen.loop ? "loop" : "once", contact_names[contact]);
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

static void describe_line(context *ctx, description *of, const char *label, joint_line line, uint32_t digits)
{
    if (!line.count)
        return;
    buffer_format(ctx, &of->text, "  %-14s", label);
    for (uint32_t i = 0; i < line_bones(line) && line.items[i].node != NONE; i++)
        buffer_format(ctx, &of->text, "%s %s", i ? "," : "", joint_label(ctx, of->who.file, line.items[i].node));
    if (digits)
        buffer_format(ctx, &of->text, "; %u finger%s", digits, digits == 1 ? "" : "s");
    buffer_add_text(ctx, &of->text, "\n");
}

static const char *const limb_words[] = {
    [LEGS] = "leg", [ARMS] = "arm", [WINGS] = "wing", [TAILS] = "tail", [FINS] = "fin"};

static void describe_limbs(context *ctx, description *of, limb_kind kind)
{
    static const char *const sides[] = {"left ", "right ", ""};
    const animal *parts = of->who.parts;
    uint32_t seen[NO_SIDE + 1] = {0};
    for (const layout_limb *each = parts->found.limbs.items; each < LIST_END(parts->found.limbs); each++) {
        if (each->kind != kind)
            continue;
        const char *number =
            animal_count(parts, kind, each->side) > 1 ? text_format(ctx, " %u", ++seen[each->side]) : "";
        describe_line(ctx, of, text_format(ctx, "%s%s%s", sides[each->side], limb_words[kind], number), each->line,
                      each->digits.count);
    }
}

static void describe_bearing(context *ctx, description *of, quat upright, float sureness)
{
    quat back = quat_inverse(upright);
    buffer_format(ctx, &of->text, "  %-14s %s\n  %-14s %s\n  %-14s %s\n", "sureness", text_rounded(ctx, sureness), "up",
                  axis_label(ctx, quat_rotate(back, AXIS_Y)), "facing", axis_label(ctx, quat_rotate(back, AXIS_Z)));
}

static void describe_animal(context *ctx, description *of)
{
    const animal *parts = of->who.parts;
    buffer_format(ctx, &of->text, "\nSkeleton: an animal with %s", parts->leg_count ? "" : "no legs");
    for (limb_kind kind = LEGS; kind <= FINS; kind++) {
        uint32_t count =
            animal_count(parts, kind, LEFT) + animal_count(parts, kind, RIGHT) + animal_count(parts, kind, NO_SIDE);
        if (count)
            buffer_format(ctx, &of->text, "%s%u %s%s", kind == LEGS ? "" : ", ", count, limb_words[kind],
                          count == 1 ? "" : "s");
    }
    buffer_format(ctx, &of->text, "; found from its shape%s and its motion\n",
                  of->who.tree.skin_count ? ", its skin" : "");
    describe_bearing(ctx, of, parts->upright, parts->found.sureness);
    buffer_format(ctx, &of->text, "  %-14s %s units\n", parts->leg_count ? "leg length" : "quarter length",
                  text_number(ctx, parts->unit));
    describe_line(ctx, of, "spine", parts->found.spine, 0);
    for (const layout_head *each = parts->found.heads.items; each < LIST_END(parts->found.heads); each++) {
        describe_line(ctx, of, "neck", each->neck, 0);
        describe_line(ctx, of, "head", each->skull, 0);
        describe_line(ctx, of, "jaw", each->jaw, 0);
    }
    for (limb_kind kind = LEGS; kind <= FINS; kind++)
        describe_limbs(ctx, of, kind);
}

static void describe_person(context *ctx, description *of)
{
    static const char *const rests[] = {"the bind pose", "the first frame", "the saved pose", "taken from the motion"};
    static const char *const ways[] = {"name", "shape", "the map"};
    const stance *standing = &of->who.standing;
    anatomy *rig = &of->who.rig;
    const animal *parts = of->who.parts;
    buffer_format(ctx, &of->text, "\nSkeleton: two-legged and upright; legs found by %s, arms by %s\n",
                  ways[anatomy_limb(rig, LEGS, LEFT)->way], ways[anatomy_limb(rig, ARMS, LEFT)->way]);
    /* Sound names leave no doubt, and a shape that shows no two legs leaves it even. */
    bool by_name = anatomy_limb(rig, LEGS, LEFT)->way != FOUND_BY_SHAPE;
    describe_bearing(ctx, of, standing->upright,
                     by_name                          ? 1
                     : parts && parts->leg_count == 2 ? parts->found.sureness
                                                      : 0.5f);
    buffer_format(ctx, &of->text, "  %-14s %s units\n  %-14s %s\n", "leg length", text_number(ctx, rig->leg_length),
                  "rest pose", rests[standing->source]);
    for (uint32_t role = 0; role < ROLE_COUNT; role++) {
        uint32_t joint = *role_joint(rig, role);
        buffer_format(ctx, &of->text, "  %-14s %s\n", role_names[role],
                      joint == NONE ? "-" : joint_label(ctx, of->who.file, joint));
        for (uint32_t s = 1; role == 0 && s < rig->hips; s++)
            if (shown_joint(of->file, anatomy_spine(rig, s + 1)) != anatomy_spine(rig, s))
                buffer_format(ctx, &of->text, "  %-14s %s\n", "(spine)",
                              joint_label(ctx, of->file, anatomy_spine(rig, s)));
    }
    if (parts && parts->leg_count == 2)
        describe_limbs(ctx, of, TAILS);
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
    of->who = source_open(ctx, of->file, of->content);
    source_understand(ctx, &of->who, &(clip_request){.at = {of->file->path, 0, 0}}, POSTURE_ANY);
}

bytes retarget_describe(context *ctx, bytes file, const char *path)
{
    description made = {source_read(ctx, file, path ? path : "input", NULL, 0), file};
    bool understood = context_try(ctx, understand, &made);
    describe_clips(ctx, &made, understood);
    if (understood) {
        (made.who.is_animal ? describe_animal : describe_person)(ctx, &made);
    } else {
        describe_joints(ctx, &made);
        *report(ctx, SINEW_SEVERITY_ERROR, NOWHERE, ctx->failure.code, "%s", "") = ctx->failure;
    }
    return buffer_bytes(&made.text);
}
