/* The keys for motion: a creature's clip set, and clip, manner and `more` files. */
#include "compile/model/take.h"
#include "compile/read/keys.h"

/* clang-format off */
#define LINKS(from_help, to_help) \
    {"from", KEY_TEXT, offsetof(OWNER, comes_from), .help = from_help}, {"to", KEY_TEXT, offsetof(OWNER, goes_to), .help = to_help}

#define OWNER track_spec
const key_table track_keys = {"track", sizeof(OWNER), (const key_rule[]){ROWS(rows, 20000, "Numbers."), {0}}, "rows"};
#undef OWNER

#define OWNER word_spec
static const key_table word_keys = {"word", sizeof(OWNER), (const key_rule[]){TEXT(word, NULL, "A name."), {0}}, "word", "word"};
#undef OWNER

#define OWNER kin_member
static const key_table kin_member_keys = {"kin member", sizeof(OWNER), (const key_rule[]){NAMES(kinds, NULL, "Kinds of body."), {0}}, "kinds"};
#undef OWNER

#define OWNER kin_family
static const key_table kin_family_keys = {"kin family", sizeof(OWNER), (const key_rule[]){
    MAP(suits, kin_member_keys, 128, "For each clip, the bodies that it is fit for."),
    MAP(plays, word_keys, 32, "For each kind of body, its own clip. The first that fits is taken, or else the last."),
    NUMBER(haste, "factor", 0.1, 10, "1", "On the tempo of a clip that is taken from another family."),
    {0}}, NULL, "plays"};
#undef OWNER

#define OWNER kin_spec
const key_table kin_keys = {"kin file", sizeof(OWNER), (const key_rule[]){
    FILE_KEYS,
    MAP(families, kin_family_keys, 64, "The clips that do one job, under the name that a game knows it by."),
    {0}}};
#undef OWNER

#define OWNER face_act
static const key_table face_act_keys = {"act", sizeof(OWNER), (const key_rule[]){
    NAMES(words, NULL, "It plays in a clip with one of these words in its name, or in that of the clip that it uses."),
    FLAG(blow, "false", "Failing that, in a clip with a blow."),
    FLAG(fall, "false", "Failing that, in a fall that leads nowhere."),
    FLAG(stares, "false", "The eyes hold to what is ahead, however the head turns."),
    FLAG(blinks, "false", "The eyes blink and glance as well."),
    MAP(keys, track_keys, 8, "For each face channel, [percent of the clip, values]. A blow lands at 50."),
    {0}}};
#undef OWNER

#define OWNER faces_spec
const key_table faces_keys = {"faces file", sizeof(OWNER), (const key_rule[]){
    FILE_KEYS,
    MAP(acts, face_act_keys, 64, "What a face does in each kind of clip. The first that fits is taken."),
    {0}}};
#undef OWNER

#define OWNER slot_spec
static const key_table slot_keys = {"slot", sizeof(OWNER), (const key_rule[]){
    LIKE,
    MAP(plays, kin_member_keys, 64, "For each clip, the bodies that it is fit for. The first that fits and is not taken is played."),
    FLAG(mirror, "false", "It is played with left and right changed."),
    LINKS("The clip that it starts in.", "The one that follows it."),
    FLAG(opens, "false", "It comes from no clip."),
    FLAG(ends, "false", "No clip follows it."),
    {0}}};
#undef OWNER

#define OWNER set_spec
const key_table set_keys = {"set file", sizeof(OWNER), (const key_rule[]){
    FILE_KEYS,
    MAP(slots, slot_keys, 96, "The clips of the set, under the names that a game knows them by."),
    NAMES(rests, NULL, "The loops that other clips come from and go to. Each takes the first that is on the ground, or off it, as it is."),
    {0}}};
#undef OWNER

#define OWNER clip_layer_spec
static const key_table clip_layer_keys = {"clip layer", sizeof(OWNER), (const key_rule[]){
    TEXT(use, NULL, "The clip or pose to take from: a built-in name or a path."),
    NAMES(bones, NULL, "Which bones to take. A name without Left or Right means both; a Foot brings its place on the floor."),
    NUMBER(weight, "share", 0, 1, "1", "How fully."),
    {0}}, NULL, "use"};
#undef OWNER

#define OWNER clip_choice
const key_table clip_choice_keys = {"clip choice", sizeof(OWNER), (const key_rule[]){
    TEXT(use, NULL, "A built-in clip, or the path of a clip file. By default the built-in of the same name."),
    NUMBER(seconds, "seconds", 0.03, 600, NULL, "Its length. By default it comes from the clip, the manner and the creature's size."),
    NUMBER(frames, "frames", 1, MOST_FRAMES, NULL, "Its length, instead of seconds."),
    NUMBER(strength, "factor", 0, 3, "1", "On how far everything moves."),
    NUMBER(stride, "factor", 0.05, 3, "1", "On a gait's stride."),
    TEXT(manner, NULL, "By default the creature's."),
    FLAG(mirror, "false", "Plays it with left and right changed."),
    LINKS("For a clip that plays once: the clip whose pose it starts in. By default the set's, or the clip file's.", "The same, for the clip that follows it."),
    VECTOR(target, "metres", -1000, 1000, NULL, "For a clip that reaches: the point. By default in front of the reaching shoulder."),
    NUMBER(target_radius, "metres", 0.0005, 50, NULL, "The radius of what it closes on. By default what suits the hand."),
    MAP(layers, clip_layer_keys, 16, "Bones to take from other clips."),
    TEXT(file, NULL, "A glTF, GLB, BVH or FBX file to take it from, instead of use."),
    TEXT(clip, NULL, "Which of that file's clips."),
    NUMBER(start, "seconds", 0, 100000, "0", "Where in the file's clip to start."),
    NUMBER(end, "seconds", 0, 100000, NULL, "Where to stop. By default at its end."),
    FLAG(loop, NULL, "For a file's clip. By default it is inferred."),
    CHOICE(contact, contact_names, NULL, "For a file's clip. By default it is inferred."),
    MAP(map, word_keys, 128, "Corrects how the file's skeleton is understood: a bone name of ours, then the file's joint."),
    {0}}, "use", .also = &clip_keys};
#undef OWNER

#define OWNER motion_spec
static const char *const jaws[] = {"own", "head", NULL}, *const habitats[] = {"ground", "air", "water", NULL};
const key_table motion_keys = {"motion", sizeof(OWNER), (const key_rule[]){
    TEXT(set, NULL, "With game, it gets every clip that a game needs, chosen for its body."),
    MAP(clips, clip_choice_keys, 128, "Its clips, which win over the set's. Text alone stands for use. An entry may also hold the keys of a clip file."),
    CHOICE(lives, habitats, NULL, "Where it idles, turns, attacks, is hit and dies. By default on the ground, or in water if it floats."),
    TEXT(manner, "\"plain\"", "Restyles every clip: plain, brute, hulk, prowl, nimble, shamble, bouncy, or the path of a manner file."),
    MAP(stance, track_keys, 256, "How it stands: a value for each channel."),
    TEXT(more, NULL, "The path of a table for bones that no clip has."),
    CHOICE(jaw, jaws, "\"own\"", "With own the head is welded on. With head the body has sockets, and a head is a file of its own."),
    FLAG(floats, "false", "For a body with no legs that never lies on the floor: its belly is not cut flat."),
    FLAG(root_motion, "false", "Puts each clip's travel on Root."),
    {0}}};
#undef OWNER

#define OWNER gait_spec
static const key_table gait_keys = {"gait", sizeof(OWNER), (const key_rule[]){
    NUMBER(duty, "share", 0.1, 0.95, "0.62", "Of the cycle that a foot is down."),
    NUMBER(stride, "leg lengths", 0.05, 8, "1.2", "The ground covered in a cycle."),
    NUMBER(lift, "leg lengths", 0.01, 1, "0.08", "How high a foot swings."),
    NUMBER(side_delay, "cycles", -1, 1, "0.5", "How long after a left foot the right one lands."),
    NUMBER(front_side_delay, "cycles", -1, 1, NULL, "The same for the foremost pair, as in a rotary gallop. By default as side_delay."),
    NUMBER(pair_delay, "cycles", -1, 1, "0.25", "How long after one pair the pair in front of it lands."),
    NUMBER(sway, "share", 0, 2, "0.3", "How far the hips move over the feet that are down."),
    NUMBER(narrow, "share", -1, 0.9, "0.15", "How far the feet are drawn in under the body."),
    NUMBER(behind, "share", -0.5, 0.5, "0.05", "Of a step, by which the feet work behind where they stand."),
    NUMBER(heel_strike, "degrees", -45, 45, "15", "Toes up, as the foot lands."),
    NUMBER(toe_off, "degrees", 0, 80, "35", "Heel up, as it leaves."),
    NUMBER(fold, "degrees", 0, 120, "0", "How far a foot that stands on its toes folds back as it swings."),
    NUMBER(heading, "degrees", -180, 180, "0", "The way it travels; 90 is to its left."),
    {0}}};
#undef OWNER

#define OWNER leap_spec
static const key_table leap_keys = {"leap", sizeof(OWNER), (const key_rule[]){
    NUMBER(length, "leg lengths", 0, 12, "2.5", "The ground covered, if the legs can throw the body so far."),
    NUMBER(height, "leg lengths", 0.02, 6, NULL, "How high the flight arches. By default as gravity has it, for the time in the air."),
    PAIR(launch, "frames", 0, MOST_FRAMES, "[7, 12]", "When the push begins, after a crouch, and when the body is in the air."),
    PAIR(landing, "frames", 0, MOST_FRAMES, "[21, 28]", "When the first feet touch, and when the body is at rest."),
    {0}}};
#undef OWNER

#define OWNER event_spec
static const key_table event_keys = {"event", sizeof(OWNER), (const key_rule[]){
    NUMBER(frame, "frames", 0, MOST_FRAMES, "0", "When."),
    TEXT(on, NULL, "A bone's name, head, or a limb as a channel names it, such as right_arm or tail."),
    PAIR(danger, "frames", 0, MOST_FRAMES, NULL, "When a blow starts and stops being dangerous. For an event named blow, by default from 2 frames before to 3 after."),
    {0}}, "frame"};
#undef OWNER

#define OWNER ripple_spec
static const key_table ripple_keys = {"ripple", sizeof(OWNER), (const key_rule[]){
    COUNT(cycles, 0, 100, "1", "How many waves pass down the body in the clip."),
    NUMBER(push, "share", 0, 2, "0", "How well they drive it: at 1 every part follows the head's track, as on the ground."),
    FLAG(backward, "false", "They pass up the body, and drive it backward."),
    {0}}};
#undef OWNER

#define OWNER clip_spec
const key_table clip_keys = {"clip file", sizeof(OWNER), (const key_rule[]){
    FILE_KEYS,
    NUMBER(frames, "frames", 1, MOST_FRAMES, "30", "Its length at 30 a second, on a body with a person's legs."),
    FLAG(loop, "false", "Its end runs into its start."),
    CHOICE(contact, contact_names, "\"always\"", "On the floor always, in steps, at the end of a fall, or never."),
    FLAG(upright, "false", "It is written for two legs. Where a torso rises over forelegs, that alone takes its turns."),
    TEXT(needs, NULL, "A mode that some limb must have."),
    TEXT(otherwise, NULL, "The clip to play on a body that lacks it. Without one, it plays its nearest kin, or is an error if its name tells of none."),
    NAMES(between, NULL, "Two clips of the creature's set. This one starts as the first starts and ends as the second starts, with its own channels on top."),
    TEXT(over, NULL, "A loop of the creature's, which plays on under this clip's own channels."),
    LINKS("For a clip that plays once: the clip whose pose it starts in.", "The clip that follows it, whose first pose it ends in."),
    PAIR(change, "frames", 0, MOST_FRAMES, NULL, "With between, or from and to: when the change from one to the other begins and ends. With between, by default the middle half."),
    PAIR(air, "frames", -MOST_FRAMES, MOST_FRAMES, NULL, "When it leaves the floor and lands again, as a thrown body does. If one lies outside the clip, the height is travel."),
    FLAG(steps, "false", "The feet step by themselves to follow the travel, as they always do to follow a turn."),
    RECORD(ripple, ripple_keys, "Sends the channel of this name down the spine and tail."),
    RECORD(gait, gait_keys, "Walks the legs through one cycle."),
    RECORD(leap, leap_keys, "Throws the body through one jump."),
    MAP(hold, track_keys, 256, "For each channel, values that stand all through. A file with only these is a pose."),
    MAP(keys, track_keys, 256, "For each channel, [frame, values] in order. End one with \"hard\" to meet it at full speed."),
    MAP(waves, track_keys, 256, "For each channel, [whole cycles, phase in cycles, values]."),
    MAP(events, event_keys, 256, "Moments that a game wants to know of, such as blow."),
    {0}}};
#undef OWNER

#define OWNER manner_spec
const key_table manner_keys = {"manner file", sizeof(OWNER), (const key_rule[]){
    FILE_KEYS,
    NUMBER(tempo, "factor", 0.1, 10, "1", "On the speed of every clip that has no length set."),
    NUMBER(strength, "factor", 0, 3, "1", "On the waves of built-in and written clips."),
    NUMBER(stride, "factor", 0.05, 3, "1", "On a gait's stride."),
    NUMBER(lift, "factor", 0.1, 5, "1", "On how high feet swing."),
    NUMBER(sway, "factor", 0, 5, "1", "On how far the hips move over the feet."),
    NUMBER(heft, "share", 0, 2, "0", "How heavily it walks: feet are stamped, and the body sinks and rolls onto each."),
    MAP(hold, track_keys, 256, "Added to every clip, and given up as the body lies down."),
    MAP(waves, track_keys, 256, "Added to every loop."),
    {0}}};
#undef OWNER

#define OWNER follow_spec
static const key_table follow_keys = {"follow", sizeof(OWNER), (const key_rule[]){
    TEXT(bone, NULL, "The bone to follow, on the same side."),
    NUMBER(share, "share", -2, 2, "0.5", "Of its turn."),
    NUMBER(delay, "frames", 0, 120, "3", "How long after it."),
    {0}}, "bone", "bone"};
#undef OWNER

#define OWNER more_bone_spec
static const key_table more_bone_keys = {"more bone", sizeof(OWNER), (const key_rule[]){
    RECORD(follow, follow_keys, "Takes a share of another bone's turn."),
    MAP(waves, track_keys, 128, "For each clip, [whole cycles, phase, pitch, yaw, roll]."),
    MAP(keys, track_keys, 128, "For each clip, [frame, pitch, yaw, roll] for the left; the right takes them mirrored."),
    MAP(right_delay, track_keys, 128, "For each clip, the frames by which the right is later."),
    MAP(right_keys, track_keys, 128, "For each clip, keys of the right's own, written as for the left."),
    {0}}};
#undef OWNER

#define OWNER more_spec
const key_table more_keys = {"more file", sizeof(OWNER), (const key_rule[]){
    FILE_KEYS,
    MAP(bones, more_bone_keys, 255, "By name, without Left or Right."),
    {0}}};
#undef OWNER
/* clang-format on */
