#include "film/video.h"

#include "base/file.h"
#include "base/maths.h"
#include "base/text.h"
#include "common/system.h"

/* The colour tags are set on the frames: newer versions of ffmpeg take them from there, whatever its options say. */
static const char FILTERS[] = "scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,"
                              "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";

static _Noreturn void fail_to_encode(context *ctx, const video_writer *of)
{
    if (system_interrupted())
        fail_machine(ctx, NOWHERE, "machine.interrupted", "interrupted, so %s was not written; run it again", of->path);
    fail_machine(ctx, (place){of->path, 0, 0}, "machine.ffmpeg",
                 "ffmpeg stopped before the film was whole; check that there is free space, and that this ffmpeg has "
                 "libx264, as Debian's does");
}

void video_start(context *ctx, video_writer *to, const char *path, uint32_t width, uint32_t height, uint32_t rate)
{
    const char *chosen = system_variable("SINEW_FFMPEG");
    to->path = path;
    to->temporary = system_temporary_beside(ctx, path);
    /* "file:" keeps a name from being read as an option or a protocol. A fixed thread count keeps the bytes fixed. */
    /* clang-format off */
    const char *const words[] = {
        chosen ? chosen : "ffmpeg", "-loglevel", "error", "-y",
        "-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", text_format(ctx, "%ux%u", width, height),
        "-framerate", text_format(ctx, "%u", rate), "-i", "pipe:0",
        "-vf", FILTERS,
        "-c:v", "libx264", "-preset", "veryfast", "-crf", "20", "-threads", "2",
        "-movflags", "+faststart", "-f", "mp4", text_format(ctx, "file:%s", to->temporary), NULL};
    /* clang-format on */
    const char *trouble = system_start_child(words, &to->encoder);
    if (trouble)
        fail_machine(ctx, NOWHERE, "machine.ffmpeg",
                     "cannot start %s: %s; films need it, and on Debian it is: sudo apt install ffmpeg", words[0],
                     trouble);
}

void video_add(context *ctx, video_writer *to, const image *frame)
{
    if (system_interrupted() ||
        !system_feed_child(&to->encoder, (bytes){frame->pixels, (size_t)3 * frame->width * frame->height}))
        fail_to_encode(ctx, to);
    to->frame_count++;
}

static uint32_t big_number(bytes from, size_t at)
{
    uint32_t value = 0;
    for (size_t i = at; at + 4 <= from.size && i < at + 4; i++)
        value = value << 8 | from.data[i];
    return value;
}

/* The content of the box that a row of four-letter names leads to; empty if there is none. */
static bytes find_box(bytes within, const char *names)
{
    while (*names) {
        size_t size = big_number(within, 0);
        if (size < 8 || size > within.size)
            return (bytes){0};
        bool matches = memcmp(within.data + 4, names, 4) == 0;
        within = matches ? (bytes){within.data + 8, size - 8} : (bytes){within.data + size, within.size - size};
        names += matches ? 4 : 0;
    }
    return within;
}

void video_finish(context *ctx, video_writer *to, uint32_t rate)
{
    if (!system_end_child(&to->encoder, false))
        fail_to_encode(ctx, to);
    bytes file = file_read(ctx, to->temporary, NOWHERE, 4096), header = find_box(file, "moovmvhd");
    uint32_t frames = big_number(find_box(file, "moovtrakmdiaminfstblstsz"), 8);
    double seconds = (double)big_number(header, 16) / greater_count(big_number(header, 12), 1);
    double wanted = (double)to->frame_count / rate;
    if (frames != to->frame_count || fabs(seconds - wanted) > 1.0 / rate)
        report(ctx, SINEW_SEVERITY_CHECK, (place){to->path, 0, 0}, "film.length",
               "the film holds %u frames over %s s, but %u were drawn for %s s; try another build of ffmpeg", frames,
               text_number(ctx, seconds), to->frame_count, text_number(ctx, wanted));
    system_replace(ctx, to->temporary, to->path);
    to->temporary = NULL;
}

void video_abandon(video_writer *which)
{
    (void)system_end_child(&which->encoder, true);
    if (which->temporary)
        system_remove(which->temporary);
    which->temporary = NULL;
}
