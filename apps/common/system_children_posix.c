#include "common/system_children.h"

#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

static atomic_bool interrupted; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables): a handler's only way */

/* The pipe leads to its standard input, or else from both its outputs. */
static const char *start_piped(const char *const *words, bool feeds, child *started)
{
    int ends[2];
    if (pipe(ends) != 0)
        return strerror(errno);
    int ours = ends[feeds], theirs = ends[!feeds];
    (void)fcntl(ours, F_SETFD, FD_CLOEXEC);
    pid_t id = 0;
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (!error) {
        error = posix_spawn_file_actions_adddup2(&actions, theirs, feeds ? STDIN_FILENO : STDOUT_FILENO);
        error = error || feeds ? error : posix_spawn_file_actions_adddup2(&actions, theirs, STDERR_FILENO);
        error = error ? error : posix_spawnp(&id, words[0], &actions, NULL, (char *const *)words, environ);
        (void)posix_spawn_file_actions_destroy(&actions);
    }
    (void)close(theirs);
    if (error) {
        (void)close(ours);
        return strerror(error);
    }
    *started = (child){id, ours};
    return NULL;
}

const char *system_start_child(const char *const *words, child *started)
{
    return start_piped(words, true, started);
}

bool system_feed_child(const child *to, bytes content)
{
    for (size_t done = 0; done < content.size;) {
        ssize_t step = write(to->pipe, content.data + done, content.size - done);
        if (step <= 0 && (errno != EINTR || system_interrupted()))
            return false;
        done += step > 0 ? (size_t)step : 0;
    }
    return true;
}

bool system_end_child(child *which, bool at_once)
{
    pid_t id = (pid_t)which->id;
    if (!id)
        return false;
    which->id = 0;
    if (at_once)
        (void)kill(id, SIGKILL);
    (void)close(which->pipe);
    int status = 0;
    while (waitpid(id, &status, 0) < 0)
        if (errno != EINTR)
            return false;
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

const char *system_child_says(context *ctx, const char *const *words)
{
    child asked = {0};
    const char *reason = start_piped(words, false, &asked);
    if (reason)
        return reason;
    buffer said = {0};
    char part[512];
    for (ssize_t size; (size = read(asked.pipe, part, sizeof part)) > 0;)
        buffer_add(ctx, &said, part, (size_t)size);
    (void)system_end_child(&asked, false);
    return buffer_text(&said);
}

const char *system_own_path(context *ctx)
{
    const char *link = "/proc/self/exe", *whole = path_resolved(ctx, link);
    return whole ? whole : link;
}

void system_preload(context *ctx, const char *library)
{
    const char *others = getenv("LD_PRELOAD");
    if (setenv("LD_PRELOAD", text_format(ctx, "%s:%s", others ? others : "", library), 1) != 0)
        fail_machine(ctx, NOWHERE, "machine.memory", "out of memory; free some");
}

const char *system_become(context *ctx, const char *path, const char *const *words)
{
    LIST(const char *) all = {0};
    *PUSH(ctx, all) = path;
    do
        *PUSH(ctx, all) = *words;
    while (*words++);
    (void)execv(path, (char *const *)all.items);
    return strerror(errno);
}

static void note_interrupt(int number)
{
    (void)number;
    atomic_store(&interrupted, true);
}

void system_catch_interrupts(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction noting = {.sa_handler = note_interrupt}, before;
    for (uint32_t i = 0; i < COUNT_OF(numbers); i++)
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            (void)sigaction(numbers[i], &noting, NULL);
    (void)signal(SIGPIPE, SIG_IGN);
}

bool system_interrupted(void)
{
    return atomic_load(&interrupted);
}

void system_sleep(uint32_t milliseconds)
{
    (void)nanosleep(&(struct timespec){milliseconds / 1000, (long)(milliseconds % 1000) * 1000000}, NULL);
}
