/* What the writer and the reader of extras both spell. */
#ifndef SINEW_IO_EXTRAS_H
#define SINEW_IO_EXTRAS_H

#include "io/asset_io.h"

/* The bones of each of these kinds are listed under its key. */
static const struct {
    const char *key;
    bone_kind kind;
} bone_lists[] = {{"spine", BONE_SPINE},
                  {"necks", BONE_NECK},
                  {"heads", BONE_HEAD},
                  {"digits", BONE_DIGIT},
                  {"tongues", BONE_TONGUE}};

static inline const char *spring_kind_name(const struct bone *of)
{
    return of->parent == NONE ? "squash" : of->kind == BONE_SEGMENT ? "limb" : "flesh";
}

static const char *const face_value_names[FACE_VALUES] = {"look_left",  "look_up",   "shut",      "brow_raise",
                                                          "brow_frown", "upper_lip", "lower_lip", "nostrils"};

static const char *const role_names[] = {[SINEW_ARM] = "arm", [SINEW_LEG] = "leg", [SINEW_TAIL] = "tail"};

#endif
