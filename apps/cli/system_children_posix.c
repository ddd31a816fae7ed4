#include "cli/system_children.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

static atomic_bool interrupted; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables): a handler's only way */

const char *system_start_child(const char *const *words, child *started)
{
    int ends[2];
    if (pipe(ends) != 0)
        return strerror(errno);
    (void)fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    pid_t id = 0;
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (!error) {
        error = posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
        error = error ? error : posix_spawnp(&id, words[0], &actions, NULL, (char *const *)words, environ);
        (void)posix_spawn_file_actions_destroy(&actions);
    }
    (void)close(ends[0]);
    if (error) {
        (void)close(ends[1]);
        return strerror(error);
    }
    *started = (child){id, ends[1]};
    return NULL;
}

bool system_feed_child(const child *to, bytes content)
{
    for (size_t done = 0; done < content.size;) {
        ssize_t step = write(to->input, content.data + done, content.size - done);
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
    (void)close(which->input);
    int status = 0;
    while (waitpid(id, &status, 0) < 0)
        if (errno != EINTR)
            return false;
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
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

bool system_errors_go_to_a_terminal(void)
{
    return isatty(STDERR_FILENO) == 1;
}
