#include "common/programs.h"

static const flag flags[] = {
    {"-o", "OUT.png", "where to write (default: NAME.png in the current folder)"},
    {"--head", "FILE", "a separate head to show on the body's HeadSocket"},
    {"--rows", "ROW,...", "of views, bind, face, checks and clips (default: all but bind)"},
    {"--clips", "NAME,...", "strips of these clips, each from the side and from the front"},
    {"--frames", "N", "cells in a strip (default: 6)"},
    {"--cell", "PIXELS", "the side of a cell (default: 320)"},
    {"--columns", "N", "cells in a line, after which a row folds"},
    {"--skeleton", NULL, "draw the bones inside it; by itself, in the bind pose"},
    {"--angle", "YAW[,PITCH]", "one picture, from these degrees: 0 is the front, 90 the creature's left"},
    {"--pose", "CLIP[@FRAME]", "one picture, in this frame of a clip, or `bind`"},
    {"--face", NULL, "one picture, of the head"},
    {"--jaw", "0..1", "one picture, with the jaw this far open"},
    {"--expression", "NAME", "one picture, with the face shut, or in a snarl, pain or fear"},
    {"--wire", NULL, "one picture, of the triangles"},
    {"--size", "WIDTH[xHEIGHT]", "one picture, of this size (default: 1024)"},
    {NULL},
};

const command command_sheet = {
    .name = "sheet",
    .usage = "FILE -o OUT.png",
    .summary = "Draw a contact sheet, or one large picture, of a creature file or a GLB",
    .least_files = 1,
    .most_files = 1,
    .builds = true,
    .flags = flags,
    .run = program_start_pictures,
};
