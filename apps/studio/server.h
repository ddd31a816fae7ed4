/* A web server on 127.0.0.1 for one person's browser. */
#ifndef SINEW_VIEW_SERVER_H
#define SINEW_VIEW_SERVER_H

#include "base/context.h"

typedef struct server server;

typedef struct request {
    const struct exchange *talk; /* the server's own */
    const char *path;
    bool is_post;
    bytes body;
} request;

typedef struct reply {
    int status;
    const char *type;
    bytes content;
} reply;

/* Called on many threads at once, each with a context of its own, and only for requests that passed the server's
 * checks of Host, Origin, type and size. A failure becomes a reply of 400 or 500 with its message. */
typedef reply (*request_handler)(context *ctx, void *user, const request *asked);

/* Port 0 takes any free one. Fails with "machine.port". */
server *server_start(context *ctx, uint32_t port, request_handler handler, void *user);
uint32_t server_port(const server *of);
/* Runs `work` while no other request's such work runs. */
void server_alone(context *ctx, const request *within, void (*work)(context *ctx, void *data), void *data);
/* Waits for the requests in hand. */
void server_stop(server *which);

reply reply_with_words(int status, const char *words);

#endif
