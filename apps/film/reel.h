/* An H.264 MP4, written by ffmpeg as a child process. Until it is finished, an older file at its path is untouched. */
#ifndef SINEW_FILM_REEL_H
#define SINEW_FILM_REEL_H

#include "codec/png.h"
#include "common/system_children.h"

/* Start zeroed, and end with reel_abandon whatever happens. */
typedef struct reel {
    const char *path, *temporary;
    child encoder;
    uint32_t frame_count;
} reel;

/* These fail with "machine.ffmpeg". */
void reel_start(context *ctx, reel *to, const char *path, uint32_t width, uint32_t height, uint32_t rate);
void reel_add(context *ctx, reel *to, const image *frame);
/* Puts the film in place, and reports "film.length" unless it holds every frame and lasts as long as they do. */
void reel_finish(context *ctx, reel *to, uint32_t rate);
/* Stops ffmpeg and removes what is unfinished; does nothing to a finished reel. */
void reel_abandon(reel *which);

#endif
