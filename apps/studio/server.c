#include "studio/server.h"

#include "base/os.h"
#include "base/text.h"

#include <civetweb.h>

enum { MOST_BODY_BYTES = 1 << 20 };

struct server {
    struct mg_context *running;
    request_handler handler;
    void *user;
};

typedef struct exchange {
    server *host;
    struct mg_connection *connection;
    reply answer;
    bool body_is_read;
} exchange;

reply reply_with_words(int status, const char *words)
{
    return (reply){status, "text/plain; charset=utf-8", bytes_of(words)};
}

/* Another site's page can send requests here, and can make its own name lead here; neither can fake these headers. */
static const char *find_stranger(context *ctx, const exchange *talk, const struct mg_request_info *info)
{
    const char *name = mg_get_header(talk->connection, "Host");
    const char *origin = mg_get_header(talk->connection, "Origin");
    const char *site = mg_get_header(talk->connection, "Sec-Fetch-Site");
    const char *port = info->server_port == 80 ? "" : text_format(ctx, ":%d", info->server_port);
    if (!text_equal(name, text_format(ctx, "127.0.0.1%s", port)) &&
        !text_equal(name, text_format(ctx, "localhost%s", port)))
        return "This Host is not served; open the address that sinew view printed.";
    bool is_foreign = site && !text_equal(site, "same-origin") && !text_equal(site, "none");
    if ((origin && !text_equal(origin, text_format(ctx, "http://%s", name))) ||
        (is_foreign && !text_equal(info->local_uri, "/")))
        return "Other sites may not use the editor; open the address that sinew view printed.";
    return NULL;
}

static reply answer(context *ctx, exchange *talk)
{
    server *host = talk->host;
    const struct mg_request_info *info = mg_get_request_info(talk->connection);
    request asked = {talk, info->local_uri ? info->local_uri : "", text_equal(info->request_method, "POST")};
    const char *stranger = find_stranger(ctx, talk, info), *type = mg_get_header(talk->connection, "Content-Type");
    if (stranger)
        return reply_with_words(403, stranger);
    if (!asked.is_post && !text_equal(info->request_method, "GET"))
        return reply_with_words(405, "Only GET and POST are served.");
    if (info->content_length > MOST_BODY_BYTES)
        return reply_with_words(413, "The request is over 1 MiB; save fewer changes at a time.");
    if (mg_get_header(talk->connection, "Transfer-Encoding") || (asked.is_post && info->content_length < 0))
        return reply_with_words(411, "The request must state its length.");
    if (asked.is_post && (!type || !text_starts_with(type, "application/json")))
        return reply_with_words(415, "The request must be application/json.");
    size_t size = info->content_length > 0 ? (size_t)info->content_length : 0;
    uint8_t *body = NEW(ctx, uint8_t, size + 1);
    for (asked.body.data = body; asked.body.size < size;) {
        int step = mg_read(talk->connection, body + asked.body.size, size - asked.body.size);
        if (step <= 0)
            return reply_with_words(400, "The request ended early.");
        asked.body.size += (size_t)step;
    }
    talk->body_is_read = true;
    return host->handler(ctx, host->user, &asked);
}

static void work_out_answer(context *ctx, void *data)
{
    exchange *talk = data;
    talk->answer = answer(ctx, talk);
}

static void send_answer(context *ctx, void *data)
{
    const exchange *talk = data;
    const char *head = text_format(
        ctx,
        "HTTP/1.1 %d %s\r\nContent-Type: %s\r\nContent-Length: %zu\r\nConnection: %s\r\n"
        "Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n"
        "Cross-Origin-Resource-Policy: same-origin\r\n"
        "Content-Security-Policy: default-src 'self'; img-src 'self' blob: data:; connect-src 'self' blob:; "
        "frame-ancestors 'none'\r\n\r\n",
        talk->answer.status, talk->answer.status == 200 ? "OK" : "Refused", talk->answer.type,
        talk->answer.content.size, talk->body_is_read ? "keep-alive" : "close");
    if (!talk->body_is_read)
        mg_disable_connection_keep_alive(talk->connection);
    if (mg_write(talk->connection, head, strlen(head)) > 0 && talk->answer.content.size)
        (void)mg_write(talk->connection, talk->answer.content.data, talk->answer.content.size);
}

static void serve(void *data)
{
    exchange *talk = data;
    context ctx;
    context_open(&ctx, NULL, 1);
    if (!context_try(&ctx, work_out_answer, talk))
        talk->answer = reply_with_words(ctx.status == SINEW_BAD_INPUT ? 400 : 500, ctx.failure.message);
    (void)context_try(&ctx, send_answer, talk);
    context_close(&ctx);
}

/* Answers every request, so that civetweb never looks for a file or a script itself. */
static int on_request(struct mg_connection *connection)
{
    exchange talk = {mg_get_user_data(mg_get_context(connection)), connection, .answer.status = 500};
    /* civetweb's own threads have stacks too small for a build. */
    os_thread *thread = os_thread_start(serve, &talk);
    if (thread)
        os_thread_join(thread);
    else
        mg_disable_connection_keep_alive(connection);
    return talk.answer.status;
}

server *server_start(context *ctx, uint32_t port, request_handler handler, void *user)
{
    server *made = NEW(ctx, server, 1);
    *made = (server){.handler = handler, .user = user};
    /* clang-format off */
    const char *options[] = {"listening_ports", text_format(ctx, "127.0.0.1:%u", port), "num_threads", "16",
                             "enable_keep_alive", "yes", "keep_alive_timeout_ms", "2000", "tcp_nodelay", "1",
                             "request_timeout_ms", "10000", "max_request_size", "16384", NULL};
    /* clang-format on */
    (void)mg_init_library(0);
    made->running = mg_start(&(struct mg_callbacks){.begin_request = on_request}, made, options);
    if (!made->running) {
        (void)mg_exit_library();
        fail_machine(ctx, NOWHERE, "machine.port",
                     "port %u is in use or not allowed; stop what holds it, choose another with --port N, or let "
                     "--port 0 find a free one",
                     port);
    }
    return made;
}

uint32_t server_port(const server *of)
{
    struct mg_server_port listening = {0};
    return mg_get_server_ports(of->running, 1, &listening) == 1 ? (uint32_t)listening.port : 0;
}

void server_alone(context *ctx, const request *within, void (*work)(context *ctx, void *data), void *data)
{
    const exchange *talk = within->talk;
    struct mg_context *running = mg_get_context(talk->connection);
    mg_lock_context(running);
    bool done = context_try(ctx, work, data);
    mg_unlock_context(running);
    if (!done)
        fail_again(ctx, ctx->status, &ctx->failure);
}

void server_stop(server *which)
{
    mg_stop(which->running);
    (void)mg_exit_library();
}
