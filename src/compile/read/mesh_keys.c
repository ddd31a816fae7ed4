/* The keys of a creature that is a user's own model. */
#include "compile/read/keys.h"

/* clang-format off */
#define OWNER mesh_spec
static const char *const rigs[] = {"keep", "new", NULL};
const key_table mesh_keys = {"mesh", sizeof(OWNER), (const key_rule[]){
    TEXT(file, NULL, "The path of a glTF, GLB or OBJ. It is only ever read."),
    CHOICE(rig, rigs, "\"keep\"", "Whether a rig that it has is kept, with its weights and its clips."),
    TEXT(plan, NULL, "A body plan's name, as a hint for finding the skeleton."),
    VECTOR(turn, "degrees", -360, 360, NULL, "Pitch, yaw and roll that stand it up, facing +Z. Found with the skeleton."),
    NUMBER(scale, "metres", 1e-9, 1e9, NULL, "The length of its own unit. To resize the creature, write height."),
    VECTOR(shift, "metres", -1e4, 1e4, NULL, "Moves it along x and z, so that its spine is at x = 0. It is always set down on the floor."),
    {0}}, "file", "file"};
#undef OWNER

#define OWNER line_spec
static const char *const line_sides[] = {"both", "left", "right", "middle", NULL};
const key_table line_keys = {"line", sizeof(OWNER), (const key_rule[]){
    CHOICE(is, line_kind_names, NULL, "A neck leads to the head that follows it. A jaw or a digit belongs to the head or limb before it."),
    CHOICE(side, line_sides, NULL, "By default a limb is a pair, a digit is as its limb, and a tail and all else are in the middle."),
    TEXT(on, NULL, "The bone that a limb or a neck hangs from. By default, the one that is there."),
    NAMES(bones, NULL, "With the model's own rig: its joints, from the root outward. Of a pair, the left."),
    NAMES(right_bones, NULL, "The right of that pair."),
    ROWS(joints, MOST_LINE_JOINTS, "With a new rig: [x, y, z] in metres for each joint, and then for the tip. Of a pair, the left."),
    ROWS(right_joints, MOST_LINE_JOINTS, "The right of that pair, if it is no mirror image."),
    FLAG(girdle, "false", "A limb's first bone is a collarbone or a shoulder blade."),
    FLAG(toes, "false", "A leg's last bone is its toes, and the one before is its foot."),
    {0}}, NULL, "is"};
#undef OWNER
/* clang-format on */
