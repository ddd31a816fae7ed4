/* An H.264 MP4, written by ffmpeg as a child process. Until it is finished, an older file at its path is untouched. */
#ifndef SINEW_FILM_VIDEO_H
#define SINEW_FILM_VIDEO_H

#include "common/system_children.h"
#include "io/png.h"

/* Start zeroed, and end with video_abandon whatever happens. */
typedef struct video_writer {
    const char *path, *temporary;
    child encoder;
    uint32_t frame_count;
} video_writer;

/* These fail with "machine.ffmpeg". */
void video_start(context *ctx, video_writer *to, const char *path, uint32_t width, uint32_t height, uint32_t rate);
void video_add(context *ctx, video_writer *to, const image *frame);
/* Puts the film in place, and reports "film.length" unless it holds every frame and lasts as long as they do. */
void video_finish(context *ctx, video_writer *to, uint32_t rate);
/* Stops ffmpeg and removes what is unfinished; does nothing to a finished film. */
void video_abandon(video_writer *which);

#endif
