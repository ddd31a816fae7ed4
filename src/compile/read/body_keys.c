/* The keys that shape a body. */
#include "compile/read/keys.h"

/* clang-format off */
const char *const side_names[] = {"both", "left", "right", NULL};
static const char *const sides_or_middle[] = {"both", "left", "right", "middle", NULL};

#define OWNER anatomy_spec
const key_table anatomy_keys = {"anatomy", sizeof(OWNER), (const key_rule[]){
    NUMBER(muscle, "factor", 0, 3, "1", "Grows and defines all flesh of muscle tissue."),
    NUMBER(fat, "factor", 0, 3, "0", "Grows flesh of fat tissue, and softens the rest."),
    NUMBER(gaunt, "share", 0, 1, "0", "Thins the body and brings out flesh of bone tissue."),
    NUMBER(age, "share", -1, 1, "0", "From young (-1), with a large head and short limbs, through adult to old (1), which sags and stoops."),
    NUMBER(posture, "share", -1, 1, "0", "From stooped (-1) to proud (1)."),
    NUMBER(asymmetry, "share", 0, 1, "0", "Makes the two sides differ, by seed."),
    {0}}};
#undef OWNER

#define OWNER bone_spec
const key_table bone_keys = {"bone", sizeof(OWNER), (const key_rule[]){
    NUMBER(length, "metres", 0.001, 50, "0.2", "From this joint to the next."),
    PAIR(radius, "metres", 0.0005, 20, "0.05", "Half the width and half the depth at the joint."),
    PAIR(end_radius, "metres", 0.0005, 20, NULL, "The same at the far end. By default the next bone's radius."),
    VECTOR(aim, "direction", -100, 100, NULL, "Where it points as modelled: left, up, forward. By default as the bone before it."),
    NUMBER(roll, "degrees", -180, 180, "0", "Turns it and the bones after it about its length."),
    NUMBER(blend, "radii", 0, 3, "0.25", "How softly it joins the bone before it."),
    COUNT(split, 1, 48, "1", "Makes this many numbered bones of it, for a tail or a long spine."),
    VECTOR(curve, "degrees", -360, 360, "[0, 0, 0]", "The pitch, yaw and roll that a split bone bends through. A tail curls up with a pitch below 0."),
    TEXT(after, NULL, "The bone that it follows, to put it inside a chain that it extends."),
    {0}}};
#undef OWNER

#define OWNER spot_spec
static const key_table spot_keys = {"spot", sizeof(OWNER), (const key_rule[]){
    TEXT(on, NULL, "A bone. By default the one that the flesh starts on."),
    NUMBER(along, "bone lengths", -5, 5, "0.5", "From the bone's joint."),
    VECTOR(offset, "radii", -20, 20, "[0, 0, 0]", "Outward, along and to the front."),
    {0}}};
#undef OWNER

#define OWNER flesh_spec
static const char *const shapes[] = {"ellipsoid", "ball", "capsule", "box", NULL};
static const char *const tissues[] = {"plain", "muscle", "fat", "bone", "tendon", "hollow", "loose", NULL};
const key_table flesh_keys = {"flesh", sizeof(OWNER), (const key_rule[]){
    LIKE,
    TEXT(on, NULL, "The bone that it sits on, without Left or Right. A head also has Muzzle. By default the first bone, or Head."),
    TEXT(rides, NULL, "An earlier flesh to sit on instead, whose axes and radii it is measured in."),
    PAIR(along, "bone lengths", -5, 5, "0.5", "From the bone's joint; for a row, of the first and of the last. On Head and Muzzle it has no effect."),
    VECTOR(offset, "radii", -20, 20, "[0, 0, 0]", "Outward, along and to the front, in the bone's radius there: 1 is about on the skin."),
    VECTOR(at, "metres", -100, 100, NULL, "A place in the modelled pose, instead of along and offset. See heights_from."),
    RECORD(to, spot_keys, "Stretches the shape to a second place, as a muscle runs."),
    FLAG(on_skin, "false", "Reads offset as a direction, and sits where that meets the skin made so far; so does to."),
    NUMBER(lift, "radii", -5, 5, "0", "With on_skin: how far out from the skin its centre stands."),
    CHOICE(shape, shapes, "\"ellipsoid\"", "A capsule runs along its second axis."),
    SIZE(size, "radii", 0.005, 20, "0.5", "Half its width, length and depth. With to, the length is how far it overshoots each end."),
    NUMBER(taper, "share", 0.02, 10, "1", "A capsule's radius at its far end."),
    NUMBER(rounding, "share", 0.05, 1, "0.5", "How round a box's edges are."),
    VECTOR(turn, "degrees", -360, 360, "[0, 0, 0]", "Pitch, yaw and roll."),
    NUMBER(blend, "own radii", 0, 4, "0.5", "How softly it joins. Low values leave a crease, as between muscles."),
    FLAG(hard, NULL, "Its skin goes with its one bone, and the bend is left to the skin round it. By default, a box is hard."),
    FLAG(carve, "false", "Takes flesh away."),
    NUMBER(relief, "radii", -0.5, 0.5, "0", "Makes it no shape of its own: the skin inside its ellipsoid rises by this much, or sinks. A fine one goes only into the normal map."),
    CHOICE(tissue, tissues, "\"plain\"", "How it answers to anatomy. A tendon shows on the strong and the lean, a hollow on the gaunt, and loose skin on the old."),
    COUNT(count, 1, 64, "1", "Makes a row of them."),
    VECTOR(step, "radii", -20, 20, "[0, 0, 0]", "The offset from one of a row to the next."),
    NUMBER(detail, "factor", 0.25, 8, "1", "Asks for shorter edges on it."),
    SIDE,
    {0}}};
#undef OWNER

#define OWNER digit_spec
static const key_table digit_keys = {"digit", sizeof(OWNER), (const key_rule[]){
    LIKE,
    NUMBER(along, "bone lengths", -1, 2, "1", "Where on the hand or foot it starts."),
    NUMBER(across, "radii", -3, 3, "0", "From the thumb's side (-1) to the other (1)."),
    NUMBER(drop, "radii", -3, 3, "0", "Toward the palm or sole."),
    NUMBER(length, "hand lengths", 0.05, 30, "0.9", "Against the hand or foot bone."),
    NUMBER(radius, "hand radii", 0.02, 3, "0.25", "Against the hand's or foot's half width."),
    NUMBER(taper, "share", 0.05, 3, "0.8", "Its radius at the tip."),
    NUMBER(splay, "degrees", -180, 180, "0", "Away from the thumb's side."),
    NUMBER(curl, "degrees", -90, 90, "10", "At each joint, as modelled."),
    NUMBER(roll, "degrees", -180, 180, "0", "Turns the way it curls, as a thumb opposes."),
    COUNT(bones, 0, 3, "2", "With none it moves with the hand or the toes."),
    {0}}};
#undef OWNER

#define OWNER claw_spec
static const key_table claw_keys = {"claws", sizeof(OWNER), (const key_rule[]){
    TEXT(profile, "\"claw\"", "One of profiles."),
    NUMBER(length, "digit radii", 0.2, 30, "2", "Past the digit's tip."),
    NUMBER(width, "digit radii", 0.1, 1, "0.7", "Its radius at the skin."),
    {0}}};
#undef OWNER

#define OWNER membrane_spec
static const key_table membrane_keys = {"membrane", sizeof(OWNER), (const key_rule[]){
    NUMBER(reach, "share", 0.1, 1.2, "1", "How far along the digits it goes."),
    NUMBER(scallop, "share", -0.5, 0.8, "0.2", "How far its edge is drawn in between two digits; less than 0 rounds it."),
    COUNT(feathers, 0, 64, "0", "Makes it of this many long feathers, under two tiers of short ones. The digits then end among them."),
    RECORD(to, spot_keys, "A place on the body. With it the membrane goes on from the last digit to there, as a wing's does."),
    {0}}};
#undef OWNER

#define OWNER seat_spec
static const key_table seat_keys = {"seat", sizeof(OWNER), (const key_rule[]){
    NUMBER(along, "share", 0, 1, "0.5", "Where it would be on the trunk, from the rump to the shoulders. A tail keeps its own place."),
    NUMBER(bulk, "metres", 0.01, 100, "0.3", "The size of trunk that it is drawn for, as the side of a cube of the same volume. A person's is 0.3."),
    {0}}};
#undef OWNER

#define OWNER limb_spec
static const char *const roles[] = {"arm", "leg", "tail", NULL};
static const char *const feet[] = {"flat", "toes", "hoof", NULL};
const key_table limb_keys = {"limb", sizeof(OWNER), (const key_rule[]){
    LIKE,
    {"extends", KEY_NAMES, NOT_STORED, NULL, 0, 256, NULL, "Built-in limbs or paths of limb files to start from. The limb then replaces a plan's limb of its name, and keeps only its place."},
    CHOICE(role, roles, "\"arm\"", "A leg bears weight and ends in Foot; an arm ends in Hand; a tail, an ear or a feeler trails."),
    NAMES(modes, NULL, "What it can do: planted, swim, flight, grasp, or a word of your own that a clip's channels use. By default a leg is planted and an arm grasps."),
    CHOICE(side, sides_or_middle, NULL, "Write it as for the left on any side. By default both, but the middle for a tail on the midline."),
    TEXT(name, NULL, "Goes after the side in its bones' names. By default the limb's key, or nothing for the first arm and leg."),
    TEXT(on, NULL, "The bone that it grows from. By default the first."),
    NUMBER(along, "bone lengths", -5, 5, "0.5", "From that bone's joint."),
    VECTOR(offset, "radii", -20, 20, "[0, 0, 0]", "Outward, along and to the front."),
    RECORD(seat, seat_keys, "With no offset, it finds a free place on the trunk's skin, and a scale unless it has one."),
    VECTOR(turn, "degrees", -180, 180, "[0, 0, 0]", "Pitch, yaw and roll of the whole limb. A yaw sweeps a sprawled leg back."),
    NUMBER(scale, "factor", 0.02, 20, "1", "On all its lengths and radii."),
    NUMBER(girth, "factor", 0.05, 10, "1", "On its radii."),
    NUMBER(blend, "radii", 0, 3, "0.5", "How softly it joins the body."),
    MAP(bones, bone_keys, 64, "In order from the body. Shoulder may come first; Hand or Foot, and then Toes, come last."),
    CHOICE(foot, feet, "\"flat\"", "A flat foot gets a heel and a sole."),
    MAP(digits, digit_keys, 16, "Fingers or toes."),
    NUMBER(digit_length, "factor", 0.1, 10, "1", "On every digit's length."),
    NUMBER(digit_girth, "factor", 0.1, 4, "1", "On every digit's radius."),
    RECORD(claws, claw_keys, "A claw or nail on every digit."),
    RECORD(membrane, membrane_keys, "A web between the digits."),
    MAP(flesh, flesh_keys, 256, "Shapes on the limb, which go with it wherever it is used."),
    MAP(pieces, piece_keys, 64, "Pieces on the limb."),
    MAP(layers, layer_keys, 8, "Paint that goes with the limb on any skin, such as a dark hoof. It comes after the skin's layers."),
    MAP(fur, fur_keys, 8, "Hair, feathers or plates that go with the limb, and grow on it alone."),
    MAP(stance, track_keys, 32, "How it is carried, as a wing is folded: values for a limb's channels, such as bend. Not used if motion.stance names the limb or one of its modes."),
    {0}}};
#undef OWNER

#define OWNER eye_spec
static const key_table eye_keys = {"eye", sizeof(OWNER), (const key_rule[]){
    LIKE,
    VECTOR(toward, "direction", -100, 100, "[0.45, 0.1, 1]", "From the skull's centre: left, up, forward."),
    NUMBER(size, "skull radii", 0.03, 0.9, "0.16", "The eyeball's radius."),
    NUMBER(open, "share", 0.1, 1, "0.5", "How far apart the lids stand; at 1 there are none."),
    NUMBER(slant, "degrees", -45, 45, "8", "Tips the upper lid and the brow down toward the nose, for a scowl."),
    NUMBER(brow, "factor", 0, 3, "1", "The weight of the brow; 0 for none."),
    NUMBER(sink, "eye radii", -0.3, 1.5, "0.6", "How far under the skull's surface its centre lies."),
    NUMBER(gaze, "share", 0, 1, "0.8", "0 looks straight out of the skin, 1 straight ahead."),
    FLAG(turns, "true", "It glances about, on a bone. An insect's does not."),
    TEXT(material, "\"eye\"", "One of materials."),
    SIDE,
    {0}}};
#undef OWNER

#define OWNER muzzle_spec
static const key_table muzzle_keys = {"muzzle", sizeof(OWNER), (const key_rule[]){
    VECTOR(offset, "skull radii", -10, 10, "[0, -0.55, 0.45]", "From the skull's centre."),
    SIZE(size, "skull radii", 0.05, 5, "[0.7, 0.5, 0.6]", "Half its width, height and depth."),
    NUMBER(taper, "factor", 0.2, 4, "1", "Its size where it leaves the skull, which makes a snout of a distant muzzle."),
    NUMBER(blend, "own radii", 0, 4, "0.5", "How softly it joins the skull."),
    {0}}};
#undef OWNER

#define OWNER head_spec
const key_table head_keys = {"head", sizeof(OWNER), (const key_rule[]){
    TEXT(like, NULL, "In heads: another head to start from, or \"head\" for the main one."),
    TEXT(on, NULL, "The bone that it sits on. By default the last of the spine."),
    NUMBER(along, "bone lengths", -5, 5, "1", "From that bone's joint."),
    VECTOR(offset, "radii", -20, 20, "[0, 0, 0]", "Outward, along and to the front."),
    MAP(neck, bone_keys, 16, "Bones between that place and the head, for a head off the spine."),
    SIZE(size, "metres", 0.002, 20, "[0.08, 0.095, 0.1]", "Half the skull's width, height and depth."),
    NUMBER(scale, "factor", 0.05, 20, "1", "On the size, the neck, the mouth's depths, the pieces, and limbs that grow from it, such as ears."),
    VECTOR(centre, "skull radii", -5, 5, "[0, 0.7, 0.2]", "Of the skull, from the head's joint."),
    VECTOR(turn, "degrees", -180, 180, "[0, 0, 0]", "Pitch, yaw and roll from facing forward."),
    NUMBER(blend, "radii", 0, 3, "0.3", "How softly it joins the neck."),
    NUMBER(ridge, "neck radii", 0, 1, "0", "The thickness of a ridge round the neck's seam."),
    RECORD(muzzle, muzzle_keys, "The ball that carries the mouth."),
    RECORD(mouth, mouth_keys, "Leave it out for none; null removes an inherited one."),
    MAP(eyes, eye_keys, 32, "Each with a socket, lids and a brow."),
    MAP(flesh, flesh_keys, 256, "Nose, nostrils, ears, cheeks and the like, in skull radii."),
    MAP(pieces, piece_keys, 64, "Horns and the like."),
    MAP(layers, layer_keys, 8, "Paint that goes with the head on any skin, such as a black nose. It comes after the skin's layers."),
    MAP(fur, fur_keys, 8, "Hair, a beard, whiskers or a crest that go with the head."),
    CHOICE(side, sides_or_middle, NULL, "Write it as for the left on any side. By default both if it stands off the midline, else the middle."),
    {0}}};
#undef OWNER
/* clang-format on */
