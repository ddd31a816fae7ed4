/* From files to actors: a creature file is built, and a GLB is read as it is. */
#ifndef SINEW_FILM_CASTING_H
#define SINEW_FILM_CASTING_H

#include "film/actor.h"

typedef struct casting {
    sinew_options options; /* with the body's path */
    const char *head;      /* a separate head's file; NULL for the one that the body's file lists, if any */
    bool wants_failures;   /* run the checks on a GLB too */
} casting;

/* Prints the findings. A failed check does not stop it, and is kept in the actor. */
actor *casting_load(context *ctx, const casting *what);

#endif
