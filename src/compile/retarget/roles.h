/* The names by which a clip's "map" points at a skeleton's joints. */
#ifndef SINEW_RETARGET_ROLES_H
#define SINEW_RETARGET_ROLES_H

#include "compile/model/clip_request.h"
#include "compile/retarget/gesture.h"

enum { ROLE_COUNT = 21 };
extern const char *const role_names[ROLE_COUNT];
uint32_t *role_joint(const anatomy *of, uint32_t role);

/* A request's map, as the joints that are given of a person. `named` becomes a copy of the tree, in scratch memory,
 * whose mapped joints have their roles for names. Fails with "clip.map" for a hint that is wrong. */
anatomy roles_read(context *ctx, const clip_source *who, const clip_request *request, joint_tree *named);
/* Fails at `asked_at` with "clip.skeleton", saying what is missing, unless a whole person was found. */
void roles_require(context *ctx, const clip_source *who, place asked_at);

#endif
