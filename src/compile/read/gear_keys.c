/* The keys for sockets and for what is held, and those of a gear file. */
#include "compile/read/gear_files.h"

/* clang-format off */
#define OWNER socket_spec
const key_table socket_keys = {"socket", sizeof(OWNER), (const key_rule[]){
    TEXT(on, NULL, "The bone that carries it. A name without its Left or Right gives a pair. WeaponSocket and LeftWeaponSocket need none, and are then in the grip."),
    NUMBER(along, "share", -2, 3, "0.5", "Of the way along that bone."),
    VECTOR(offset, "radii", -100, 100, "[0, 0, 0]", "From there: outward, along and to the front."),
    VECTOR(turn, "degrees", -360, 360, "[0, 0, 0]", "Pitch, yaw and roll, from +Y along the bone and +Z to its front."),
    {0}}, "on"};
#undef OWNER

#define OWNER held_spec
static const key_table held_keys = {"held", sizeof(OWNER), (const key_rule[]){
    TEXT(use, NULL, "sword, greatsword, axe, greataxe, club, spear, staff or shield, or the path of a gear file or a model. With file, what the model is sized, carried and swung as: by default a sword."),
    TEXT(file, NULL, "The path of a GLB, glTF or OBJ to show in its place, at any scale."),
    COUNT(hands, 1, 2, NULL, "By default as its gear file says, or one if the other hand is full."),
    NUMBER(scale, "factor", 0.25, 3, "1", "On the size that suits the body."),
    MAP(colours, track_keys, 16, "For any of its materials, a linear [red, green, blue]."),
    VECTOR(grip, "the model's units", -1e6, 1e6, NULL, "The middle of the hand on a model. By default its origin, if that is toward one end of it."),
    VECTOR(axis, "direction", -100, 100, NULL, "The way from a model's grip to its tip, or a shield's up. By default along its longest side."),
    VECTOR(edge, "direction", -100, 100, NULL, "The way that a model's edge faces, or a shield's front. By default where it stands out most."),
    {0}}, "use"};
#undef OWNER

#define OWNER holds_spec
const key_table holds_keys = {"holds", sizeof(OWNER), (const key_rule[]){
    RECORD(right, held_keys, "What is in the right hand. Text alone stands for use."),
    RECORD(left, held_keys, "The same for the left."),
    {0}}, "right"};
#undef OWNER

#define OWNER gear_material_spec
static const char *const finishes[] = {"plain", "forged", "grain", "planks", "wrap", NULL};
static const key_table gear_material_keys = {"gear material", sizeof(OWNER), (const key_rule[]){
    COLOUR(colour, "[0.5, 0.5, 0.5]", "Its colour."),
    NUMBER(metallic, "share", 0, 1, "0", "1 for a metal."),
    NUMBER(roughness, "share", 0, 1, "0.7", "Low is polished."),
    NUMBER(glow, "share", 0, 1, "0", "Of its colour, that it gives off."),
    CHOICE(finish, finishes, "\"plain\"", "The texture of its surface."),
    {0}}};
#undef OWNER

#define OWNER gear_part_spec
static const char *const shapes[] = {"lathe", "plate", NULL};
static const key_table gear_part_keys = {"gear part", sizeof(OWNER), (const key_rule[]){
    LIKE,
    CHOICE(shape, shapes, "\"lathe\"", "Turned about its Y, or cut from a sheet that lies along its Y and Z."),
    TEXT(material, "\"steel\"", "One of materials."),
    ROWS(outline, MOST_GEAR_ROWS, "A lathe's [y, radius, shade, shift along z, shift along x] from the bottom up, or a plate's [z, y, half thickness, bevel] round its edge. End a row with \"hard\" for a crease."),
    ROWS(section, MOST_GEAR_SIDES, "In place of a lathe's circle, [z, x, shade] in its radii, from +Z round by +X. Each is a crease."),
    COUNT(sides, 3, MOST_GEAR_SIDES, "8", "Round a lathe. A small budget uses fewer."),
    NUMBER(flat, "share", 0.01, 10, "1", "A lathe's radius along X against that along Z."),
    NUMBER(rough, "share", 0, 0.5, "0", "Of its radius, by which a lathe is uneven."),
    VECTOR(turn, "degrees", -360, 360, "[0, 0, 0]", "Pitch, yaw and roll."),
    VECTOR(at, "metres", -5, 5, "[0, 0, 0]", "Where it is then put."),
    COUNT(count, 1, 24, "1", "Copies, evenly round a line."),
    VECTOR(about, "direction", -100, 100, "[0, 1, 0]", "That line."),
    VECTOR(centre, "metres", -5, 5, "[0, 0, 0]", "A point of it, from which at is measured."),
    FLAG(fine, "false", "A small budget leaves it out."),
    {0}}, NULL, "outline"};
#undef OWNER

#define OWNER carry_spec
static const key_table carry_keys = {"carry", sizeof(OWNER), (const key_rule[]){
    VECTOR(hand, "arm lengths", -2, 2, "[0.5, -0.8, 0.45]", "The grip, as the channel of this name has it."),
    VECTOR(aim, "degrees", -360, 360, "[55, 5, 0]", "The same for the way that it points."),
    NUMBER(second, "metres", -2, 2, "0", "With two hands, how far along it the second is."),
    {0}}};
#undef OWNER

#define OWNER gear_spec
const key_table gear_keys = {"gear file", sizeof(OWNER), (const key_rule[]){
    FILE_KEYS,
    CHOICE(kind, gear_kind_names, "\"sword\"", "How it is fought with."),
    COUNT(hands, 1, 2, "1", "How many it takes, if they are free."),
    NUMBER(tilt, "degrees", 0, 40, "15", "How far it leans from across the palm toward the fingertips."),
    RECORD(carry, carry_keys, "How one hand carries it."),
    RECORD(two_handed, carry_keys, "How two do. Without this, it has no room for a second."),
    MAP(parts, gear_part_keys, 32, "Its shape, in metres for a person. The grip is at the origin, +Y runs out past the thumb, +Z is the edge and +X the back of the hand."),
    MAP(materials, gear_material_keys, 16, "Built in: steel, iron, brass, wood, planks, paint, leather and gem."),
    {0}}, NULL, "parts"};
#undef OWNER
/* clang-format on */
