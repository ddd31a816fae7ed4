/* One frame of a film, and the checks that a film makes of itself. */
#ifndef SINEW_FILM_FRAME_H
#define SINEW_FILM_FRAME_H

#include "film/staging.h"

/* The first frame of a shot in which each check failed, or NONE. */
typedef struct frame_faults {
    uint32_t blank, outside;
    const char *who; /* was outside */
} frame_faults;

#define NO_FRAME_FAULTS ((frame_faults){NONE, NONE, NULL})

/* Draws into an image of the film's size, without the caption. */
void frame_draw(context *ctx, renderer *with, font *face, const staging *shot_of, uint32_t frame, const image *into,
                frame_faults *faults);
void frame_caption(context *ctx, font *face, const char *caption, const image *on);

/* These report "film.caption", and "film.blank" and "film.frame", on the context. */
void frame_check_caption(context *ctx, font *face, const shot *plan);
void frame_report_faults(context *ctx, const shot *plan, const frame_faults *faults);

#endif
