/* The keys for what is worn, and those of a garment file. */
#include "compile/read/wear_files.h"

/* clang-format off */
#define OWNER worn_spec
const key_table worn_keys = {"worn", sizeof(OWNER), (const key_rule[]){
    TEXT(use, NULL, "belt, strap, loincloth, pauldrons, bracers or helmet, or the path of a garment file. By default the entry's name."),
    TEXT(on, NULL, "waist, chest, torso, collar, withers, shoulder, forearm, shin or head, or a bone; one without its Left or Right gives a pair. By default as its file says."),
    NUMBER(along, "share", -0.5, 1.5, NULL, "Of the way along that place's bone."),
    CHOICE(side, side_names, NULL, "Which of a pair, or the shoulder that a strap goes over. By default as its file says."),
    NUMBER(size, "factor", 0.4, 2.5, "1", "On a band's width, a shell's reach and a cloth's length."),
    TEXT(material, NULL, "What it is mostly made of: leather, rawhide, cloth, steel, iron, brass or gold."),
    COLOUR(colour, NULL, "In place of that material's."),
    TEXT(trim, NULL, "The material of its rims, studs and buckles."),
    COLOUR(trim_colour, NULL, "In place of that material's, and of a cloth's border."),
    {0}}, "use", NULL, "use"};
#undef OWNER

#define OWNER wear_material_spec
static const char *const finishes[] = {"leather", "metal", "cloth", NULL};
static const key_table wear_material_keys = {"garment material", sizeof(OWNER), (const key_rule[]){
    COLOUR(colour, "[0.5, 0.5, 0.5]", "Its colour."),
    COLOUR(thread, "[0.42, 0.3, 0.16]", "Of leather's stitches and a cloth's border."),
    NUMBER(metallic, "share", 0, 1, "0", "1 for a metal."),
    NUMBER(roughness, "share", 0, 1, "0.7", "Low is polished."),
    CHOICE(finish, finishes, "\"leather\"", "The texture of its surface."),
    {0}}};
#undef OWNER

#define OWNER wear_part_spec
static const char *const forms[] = {"band", "shell", "panel", NULL};
static const char *const postures[] = {"any", "upright", "level", NULL};
static const key_table wear_part_keys = {"garment part", sizeof(OWNER), (const key_rule[]){
    LIKE,
    CHOICE(form, forms, "\"band\"", "A band goes round a bone, a shell domes over it, and a panel hangs from it."),
    TEXT(on, NULL, "A place other than the garment's."),
    CHOICE(only, postures, "\"any\"", "The kind of trunk that it is for."),
    TEXT(material, NULL, "One of materials, or trim. By default the garment's."),
    NUMBER(shift, "radii", -8, 8, "0", "Of a band or a panel, along the bone."),
    NUMBER(width, "radii", 0, 8, "0.4", "Of a band along the bone, or of a panel."),
    NUMBER(length, "share", 0, 2, "0", "Of the bone, added to a band's width; or of the thigh, that a panel hangs."),
    NUMBER(around, "degrees", -360, 360, "0", "Where its middle is: 0 at the front and 90 outward."),
    NUMBER(arc, "degrees", 2, 360, "360", "How far round a band or a shell goes."),
    PAIR(span, "share", 0, 1.6, "[0, 1]", "Of the garment's reach, at which a shell starts and ends."),
    NUMBER(lift, "radii", 0, 1, "0", "Off the skin, so that it lies over another part."),
    NUMBER(thickness, "radii", 0.005, 0.5, "0.05", "Of a band or a shell."),
    NUMBER(flare, "radii", -1, 1, "0", "By which its far edge stands out; below 0, its near edge."),
    NUMBER(point, "share", -1, 1, "0", "Of its width or length, by which the middle of its far edge is longer; below 0, of its near edge."),
    NUMBER(ridge, "radii", 0, 1, "0", "The height of a keel down its middle."),
    NUMBER(crown, "radii", 0, 2, "0", "By which a shell's top is drawn to a point."),
    NUMBER(rim, "radii", 0, 0.5, "0", "The width of a rolled edge in the trim."),
    NUMBER(stiffness, "share", 0, 1, "0", "0 bends with the skin, and 1 moves whole."),
    COUNT(studs, 0, 48, "0", "How many, in the trim. A small budget has none."),
    NUMBER(stud_size, "radii", 0.005, 0.5, "0.06", "Their radius."),
    NUMBER(stud_row, "share", 0, 1, "0.5", "Of the way from the near edge to the far one."),
    NUMBER(buckle, "factor", 0, 4, "0", "The height of a buckle at a band's middle, against its width."),
    NUMBER(taper, "factor", 0.1, 2, "1", "A panel's width at its hem, or an open shell's at its far edge."),
    NUMBER(ragged, "share", 0, 0.5, "0", "Of a panel's length, by which its hem is torn."),
    NUMBER(folds, "radii", 0, 0.5, "0", "The depth of a panel's folds."),
    FLAG(fine, "false", "A small budget leaves it out."),
    {0}}};
#undef OWNER

#define OWNER garment_spec
const key_table garment_keys = {"garment file", sizeof(OWNER), (const key_rule[]){
    FILE_KEYS,
    TEXT(on, "\"waist\"", "Where it is worn."),
    SIDE,
    TEXT(material, "\"leather\"", "Of the parts that name none."),
    TEXT(trim, "\"brass\"", "Of rims, studs and buckles."),
    NUMBER(reach, "degrees", 20, 120, "80", "From a shell's top to its edge. On a head it stops short of the eyes."),
    NUMBER(tilt, "degrees", -90, 90, "0", "By which a shell's top leans back on a head, or up a limb."),
    NAMES(clears, NULL, "Flesh and limbs of a head that a shell stops short of, or lets through."),
    MAP(parts, wear_part_keys, 24, "Its shape. Radii are those of the place where it is worn."),
    MAP(materials, wear_material_keys, 16, "Built in: leather, rawhide, cloth, steel, iron, brass and gold."),
    {0}}, NULL, "parts"};
#undef OWNER
/* clang-format on */
