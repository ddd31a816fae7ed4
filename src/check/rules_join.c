/* The joins of the clips' graph: a one-shot starts and ends in the poses of the clips that it names. */
#include "check/verdict.h"

#include "anim/sample.h"

static const float MOST_OFF_DEGREES = 5; /* less is hidden by the shortest cross-fade that a game uses */

typedef struct join {
    const played_clip *clip;
    const char *key, *name; /* "from" or "to", and the clip that it names */
    bool at_end;
} join;

static void judge_poses(verdict *to, join which, const asset_clip *other)
{
    context *ctx = to->ctx;
    const asset *of = to->of->subject.asset;
    const asset_clip *own = which.clip->own;
    sampled_pose here = sampled_pose_make(ctx, &of->rig), there = sampled_pose_make(ctx, &of->rig);
    bool meets_its_end = !which.at_end && !other->loop;
    sample_asset(of, own, own->start + (which.at_end ? own->seconds : 0), &here);
    sample_asset(of, other, other->start + (meets_its_end ? other->seconds : 0), &there);
    peak worst = {.bone = NONE};
    for (const uint32_t *b = of->joints; b < of->joints + of->joint_count; b++)
        /* With root motion the root holds the clip's turn, which a game takes over. */
        if (of->rig.bones[*b].parent != NONE || !(own->root_motion || other->root_motion))
            peak_raise(&worst, (peak){quat_angle(here.pose.turns[*b], there.pose.turns[*b]) / DEGREE, .bone = *b});
    if (worst.value <= MOST_OFF_DEGREES)
        return;
    const char *bone = subject_bone_name(&to->of->subject, worst.bone);
    verdict_give(to, (fault){"clip.join",
                             .what = text_format(ctx, "%s is %s degrees from how %s %s (limit %s degrees)", bone,
                                                 verdict_figure(ctx, worst.value, MOST_OFF_DEGREES), which.name,
                                                 meets_its_end ? "ends" : "starts", text_number(ctx, MOST_OFF_DEGREES)),
                             .mend = text_format(ctx, "%s the clip on that pose, or name another in \"%s\"",
                                                 which.at_end ? "end" : "start", which.key),
                             .part = bone, .at = verdict_bone_place(to, worst.bone), .clip = which.clip,
                             .measured = worst.value, .limit = MOST_OFF_DEGREES, .is_located = true,
                             .frame = which.at_end ? which.clip->last_frame : 0,
                             .position = matrix_load(here.worlds + 16 * (size_t)worst.bone).origin});
}

static void judge_join(verdict *to, join which)
{
    const asset *of = to->of->subject.asset;
    if (!which.name)
        return;
    uint32_t other = asset_find_clip(of, which.name);
    if (other == NONE) {
        verdict_give(to, (fault){"clip.join",
                                 .what = text_format(to->ctx, "\"%s\" names \"%s\", and there is no such clip",
                                                     which.key, text_printable(to->ctx, which.name)),
                                 .mend = "name a clip that the creature has, or add that one", .clip = which.clip});
        return;
    }
    scratch_mark mark = scratch_begin(to->ctx);
    judge_poses(to, which, &of->clips.items[other]);
    scratch_rewind(to->ctx, mark);
}

void rules_judge_joins(verdict *to, const played_clip *clips)
{
    for (uint32_t c = 0; c < to->of->subject.asset->clips.count; c++) {
        context_heed_cancel(to->ctx);
        judge_join(to, (join){&clips[c], "from", clips[c].own->from, false});
        judge_join(to, (join){&clips[c], "to", clips[c].own->to, true});
    }
}
