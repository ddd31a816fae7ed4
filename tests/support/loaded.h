/* Creatures loaded through the public interface, with a host that counts their memory. */
#ifndef SINEW_TESTS_LOADED_H
#define SINEW_TESTS_LOADED_H

#include "sinew.h"
#include "support/building.h"

#include <stdatomic.h>

typedef struct tally {
    sinew_host host;
    atomic_uint asked, held;
    uint32_t first_refused, last_refused; /* requests, counted from 1 */
} tally;

tally *tally_make(context *ctx);

/* An example's GLB with the smallest maps. Each is built once in a test program. */
bytes example_glb(const char *name);
/* `findings` may be NULL. */
sinew_creature *load_glb(context *ctx, bytes glb, const tally *counted, built *findings);
/* Fails the test unless it loads with no finding. */
sinew_creature *load_example(context *ctx, const char *name);

/* Makes every call on a pose, a few frames over. Gives whether all of its matrices were finite. */
bool pose_every_way(context *ctx, const sinew_creature *creature, sinew_pose *pose);

#endif
