/* From figures to findings: the limits, the words, and the waivers. */
#ifndef SINEW_CHECK_VERDICT_H
#define SINEW_CHECK_VERDICT_H

#include "check/check.h"
#include "check/shape.h"

typedef struct verdict {
    context *ctx;
    const study *of;
    bool *waiver_used;
    LIST(const char *) unchecked; /* what could not be checked, and why */
} verdict;

/* A fault in the making. The message becomes "what in clip, frame, at position; mend". */
typedef struct fault {
    const char *code;
    bool only_warns;
    const char *what, *mend;
    const char *part;
    place at;
    const played_clip *clip;
    double measured, limit; /* in the message's unit */
    bool is_located;        /* the frame and position hold */
    uint32_t frame;
    vec3 position;
} fault;

/* Fails if a waiver names a check or a clip that there is not. */
verdict verdict_open(context *ctx, const study *of, const played_clip *clips);
void verdict_give(verdict *to, fault found);
void verdict_skip(verdict *to, const char *what_and_why);
/* Notes what was not checked, and warns of waivers that nothing needed. */
void verdict_close(verdict *of);

/* Where the bone was written, if that is known. */
place verdict_bone_place(const verdict *in, uint32_t bone);
/* Three significant digits or a whole number, and one more digit wherever that would hide a fault. */
const char *verdict_figure(context *ctx, double value, double limit);

/* rules_shape.c, rules_clip.c and rules_join.c */
void rules_judge_shape(verdict *to, const shape_measures *shape);
/* Gives the difference from the walls, or a negative number if there are none. */
float rules_judge_contrast(verdict *to);
void rules_judge_clips(verdict *to, const played_clip *clips, const tally *tallies);
void rules_judge_joins(verdict *to, const played_clip *clips);

/* summary.c */
check_result summary_make(const verdict *of, const shape_measures *shape, float standing_out, const played_clip *clips,
                          const tally *tallies);

#endif
