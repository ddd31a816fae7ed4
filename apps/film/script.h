/* What a film shows: its cast and its shots, from a shot file or made up for some creatures. */
#ifndef SINEW_FILM_SCRIPT_H
#define SINEW_FILM_SCRIPT_H

#include "film/character.h"
#include "film/recording.h"
#include "io/json.h"

typedef struct role {
    const char *name, *label;
    character_source source;
    character *loaded; /* set by script_cast */
} role;

typedef struct shot {
    place at, clip_at;
    LIST(role *) roles;   /* from left to right */
    bool compares;        /* its two roles are before and after, each in half of the picture */
    const char *clip;     /* NULL for idle, or the bind pose if there is none */
    recording **recorded; /* NULL, or for each role what it plays in place of a clip; the first has the ground */
    const char *caption, *still;
    float seconds;                    /* 0 to suit the clip */
    float distance, eye_height, lens; /* metres and degrees; 0 to fit the creatures */
    float angle;                      /* degrees round from the front, towards the creatures' left */
    float hold, still_at;             /* a frame and a second; negative if not given */
    float health;
    vec3 walls, floor;
    bool figure, labels, crop;
    LIST(block) blocks;
} shot;

typedef struct script {
    LIST(role *) roles;
    LIST(shot) shots;
} script;

shot shot_usual(void);

/* NULL unless the file is JSON with the key "shots" or "cast". */
const json *script_file_at(context *ctx, const char *path);
/* Each role is built with `base`, under its own path. Fails with a "shots." code. */
script script_read(context *ctx, const json *file, const sinew_options *base);

/* Builds or reads the character of every role that has none. */
void script_cast(context *ctx, const script *of, character_list *owner);
/* Adds the shots of a script that has only roles: each through its clips, then all in a line. */
void script_show_everything(context *ctx, script *of);

#endif
