#define _GNU_SOURCE /* NOLINT: renameat2 needs it */
#include "cli/system.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

void system_begin(void)
{
    (void)signal(SIGXFSZ, SIG_IGN);
}

const char *system_variable(const char *name)
{
    return getenv(name);
}

bool system_errors_reach_a_terminal(void)
{
    return isatty(STDERR_FILENO) == 1;
}

bool system_exists(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0;
}

bool system_is_folder(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

bool system_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

void system_remove(const char *path)
{
    (void)unlink(path);
}

static _Noreturn void fail_to_write(context *ctx, const char *path, int error)
{
    const char *mend = "check the path";
    if (error == ENOSPC || error == EDQUOT || error == EFBIG)
        mend = "free some space";
    else if (error == EACCES || error == EROFS || error == EPERM)
        mend = "make the folder writable, or choose another";
    fail_machine(ctx, (place){path, 0, 0}, "machine.write", "cannot be written: %s; %s", strerror(error), mend);
}

static void prepare_place(context *ctx, const char *path)
{
    char *folder = text_copy(ctx, path, strlen(path));
    for (char *slash = strchr(folder + (folder[0] != 0), '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        int error = mkdir(folder, 0777) == 0 ? 0 : errno;
        if (error && !system_is_folder(folder))
            fail_to_write(ctx, path, error == EEXIST ? ENOTDIR : error);
        *slash = '/';
    }
    struct stat facts;
    if (stat(path, &facts) != 0) {
        if (errno != ENOENT)
            fail_to_write(ctx, path, errno);
    } else if (!S_ISREG(facts.st_mode)) {
        fail_machine(ctx, (place){path, 0, 0}, "machine.write",
                     "cannot be written: it is not an ordinary file; move it away, or choose another name");
    }
}

/* The name is short whatever the output's is, and O_EXCL keeps it from being anyone else's. */
static int open_temporary(context *ctx, const char *path, const char **name)
{
    const char *slash = strrchr(path, '/');
    const char *extension = strrchr(slash ? slash : path, '.');
    for (uint32_t turn = 0;; turn++) {
        const char *candidate = text_format(ctx, "%.*s.sinew-%ld-%u%s", slash ? (int)(slash + 1 - path) : 0, path,
                                            (long)getpid(), turn, extension ? extension : "");
        int file = open(candidate, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0) {
            *name = candidate;
            return file;
        }
        if (errno != EEXIST)
            fail_to_write(ctx, path, errno);
    }
}

/* Gives 0, or the error. */
static int write_and_close(int file, bytes content)
{
    int error = 0;
    for (size_t done = 0; done < content.size && !error;) {
        ssize_t step = write(file, content.data + done, content.size - done);
        if (step > 0)
            done += (size_t)step;
        else if (step == 0 || errno != EINTR)
            error = step ? errno : ENOSPC;
    }
    if (close(file) != 0 && !error)
        error = errno;
    return error;
}

const char *system_temporary_beside(context *ctx, const char *path)
{
    const char *name = NULL;
    prepare_place(ctx, path);
    (void)close(open_temporary(ctx, path, &name));
    return name;
}

void system_replace(context *ctx, const char *temporary, const char *path)
{
    if (rename(temporary, path) == 0)
        return;
    int error = errno;
    system_remove(temporary);
    fail_to_write(ctx, path, error);
}

/* Renaming over a file makes some file systems write the new one out at once, which can take as long as a whole draft.
 * Swapping the two is as atomic, and does not. */
static bool swap_in(const char *temporary, const char *path)
{
#ifdef RENAME_EXCHANGE
    struct stat facts;
    if (lstat(path, &facts) == 0 && S_ISREG(facts.st_mode) &&
        renameat2(AT_FDCWD, temporary, AT_FDCWD, path, RENAME_EXCHANGE) == 0) {
        system_remove(temporary);
        return true;
    }
#endif
    (void)temporary;
    (void)path;
    return false;
}

typedef struct delivery {
    const output_file *files;
    const char **temporaries;
    uint32_t count;
} delivery;

static bool interrupt_waits(void)
{
    sigset_t waiting;
    struct sigaction action;
    if (sigpending(&waiting) != 0)
        return false;
    for (uint32_t i = 0; i < COUNT_OF(interrupts); i++)
        if (sigismember(&waiting, interrupts[i]) == 1 && sigaction(interrupts[i], NULL, &action) == 0 &&
            action.sa_handler != SIG_IGN)
            return true;
    return false;
}

static void deliver(context *ctx, void *data)
{
    delivery *all = data;
    for (uint32_t i = 0; i < all->count; i++) {
        const output_file *file = &all->files[i];
        prepare_place(ctx, file->path);
        int error = write_and_close(open_temporary(ctx, file->path, &all->temporaries[i]), file->content);
        if (error)
            fail_to_write(ctx, file->path, error);
    }
    if (interrupt_waits())
        fail_machine(ctx, NOWHERE, "machine.interrupted", "interrupted before anything was replaced; run it again");
    for (uint32_t i = 0; i < all->count; i++) {
        if (!all->files[i].can_be_remade || !swap_in(all->temporaries[i], all->files[i].path))
            system_replace(ctx, all->temporaries[i], all->files[i].path);
        all->temporaries[i] = NULL;
    }
}

void system_write_files(context *ctx, const output_file *files, uint32_t count)
{
    delivery all = {files, NEW(ctx, const char *, count), count};
    sigset_t held;
    sigset_t before;
    (void)sigemptyset(&held);
    for (uint32_t i = 0; i < COUNT_OF(interrupts); i++)
        (void)sigaddset(&held, interrupts[i]);
    /* Interrupts wait until the temporary files are renamed or gone. */
    (void)pthread_sigmask(SIG_BLOCK, &held, &before);
    bool done = context_try(ctx, deliver, &all);
    for (uint32_t i = 0; i < count; i++)
        if (all.temporaries[i])
            system_remove(all.temporaries[i]);
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!done)
        fail_again(ctx, ctx->status, &ctx->failure);
}
