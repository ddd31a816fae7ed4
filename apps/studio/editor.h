/* The editor's routes. The page holds the unsaved changes and sends them with each request; the server holds only
 * which files to watch. A build is of the very text that saving would write, and a request that names another file
 * is refused. */
#ifndef SINEW_VIEW_EDITOR_H
#define SINEW_VIEW_EDITOR_H

#include "studio/server.h"

typedef struct watched_file {
    const char *path;
    uint64_t stamp;
} watched_file;

typedef struct editor {
    sinew_options options;
    const char *head;      /* a separate head's file, or NULL */
    const char *real_path; /* tells this file from any other that is served on the same port */
    context memory;        /* this and what follows are touched only inside server_alone */
    LIST(watched_file) files;
    uint32_t revision; /* rises whenever a watched file changes */
} editor;

/* A request_handler, whose `user` is an editor. */
reply editor_answer(context *ctx, void *user, const request *asked);

#endif
