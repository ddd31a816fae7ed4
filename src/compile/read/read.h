/* The first stage: a creature file, and the files that it names, become a spec. */
#ifndef SINEW_READ_READ_H
#define SINEW_READ_READ_H

#include "compile/model/spec.h"
#include "io/json.h"

/* `creature` starts zeroed, and lists the files that were read even if this fails.
 * `merged` receives the file's values after `extends` and the overrides. */
void read_creature(context *ctx, const sinew_options *options, spec *creature, json *merged);

/* How a file's `mesh` is opened. `open` gives keys to go under the file's. */
typedef struct mesh_reader {
    bool is_input; /* the options hold or name the model, and no creature file */
    json (*open)(context *ctx, void *data, const mesh_spec *written, bool has_skeleton);
    void *data;
} mesh_reader;

/* The same, for a creature that may be a model. */
void read_with_mesh(context *ctx, const sinew_options *options, const mesh_reader *meshes, spec *creature,
                    json *merged);

/* Puts each clip's `kin`, which is known only once there is a body, in the place of its source. */
void read_kin_clips(context *ctx, spec *creature);
/* The game's set, whether or not the creature asks for it. */
const set_spec *read_game_set(context *ctx, spec *creature);

#endif
