/* Sockets: bones that no clip turns, on which a game or the gear stage hangs things. */
#ifndef SINEW_MODEL_SOCKETS_H
#define SINEW_MODEL_SOCKETS_H

#include "compile/model/body.h"
#include "compile/model/spec.h"

/* These two go before body_finish, on a body with room for MOST_BONES.
 * Adds those that the file asks for, by name or by holding something. `aliases` is NULL, or has another name or NULL
 * for each bone. */
void sockets_add_written(context *ctx, const spec *creature, const char *const *aliases, body *to);
/* Adds WeaponSocket, if there is a hand for it and the budget has a bone to spare. */
void sockets_add_spare(const spec *creature, body *to);

/* The first grasping arm on that side (1 or -1), or NONE. */
uint32_t sockets_find_arm(const body *of, float side);
static inline const char *sockets_name_in_hand(float side)
{
    return side < 0 ? "WeaponSocket" : "LeftWeaponSocket";
}
/* The socket of what that limb holds, which alone among sockets has a girth; or NONE. */
uint32_t sockets_find_held(const body *of, uint32_t limb_index);

#endif
