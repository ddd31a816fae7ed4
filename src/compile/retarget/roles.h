/* The names by which a clip's "map" points at a skeleton's joints. */
#ifndef SINEW_RETARGET_ROLES_H
#define SINEW_RETARGET_ROLES_H

#include "compile/model/clip_request.h"
#include "compile/retarget/gesture.h"

enum { ROLE_COUNT = 21 };
extern const char *const role_names[ROLE_COUNT];
uint32_t *role_joint(const anatomy *of, uint32_t role);

/* Finds the anatomy and the stance of a source that has its file and its tree. Fails at `asked_at` with
 * "clip.skeleton", saying what is missing, or with "clip.map" for a hint that is wrong. */
void roles_assign(context *ctx, clip_source *who, const joint_hint *hints, uint32_t hint_count, place asked_at);

#endif
