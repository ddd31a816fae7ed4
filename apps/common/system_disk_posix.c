#define _GNU_SOURCE /* NOLINT: renameat2 needs it */
#include "common/system_disk.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

static disk_error error_if(bool failed)
{
    return failed ? (disk_error)errno : 0;
}

void disk_fail(context *ctx, const char *path, disk_error error)
{
    const char *mend = "check the path";
    if (error == ENOSPC || error == EDQUOT || error == EFBIG)
        mend = "free some space";
    else if (error == EACCES || error == EROFS || error == EPERM)
        mend = "make the folder writable, or choose another";
    fail_machine(ctx, (place){path, 0, 0}, "machine.write", "cannot be written: %s; %s", strerror((int)error), mend);
}

bool disk_name_was_taken(disk_error error)
{
    return error == EEXIST;
}

void disk_prepare(context *ctx, const char *path, const char *shown)
{
    char *folder = text_copy(ctx, path, strlen(path));
    for (char *slash = strchr(folder + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        disk_error error = error_if(!system_is_folder(folder) && mkdir(folder, 0777) != 0);
        if (error && !system_is_folder(folder))
            disk_fail(ctx, shown, error == EEXIST ? ENOTDIR : error);
        *slash = '/';
    }
    struct stat facts;
    if (stat(path, &facts) != 0) {
        if (errno != ENOENT)
            disk_fail(ctx, shown, (disk_error)errno);
    } else if (!S_ISREG(facts.st_mode)) {
        fail_machine(ctx, (place){shown, 0, 0}, "machine.write",
                     "cannot be written: it is not an ordinary file; move it away, or choose another name");
    }
}

disk_error disk_create(const char *path, const output_file *file)
{
    struct stat old;
    bool replaces = stat(file->path, &old) == 0;
    int handle = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666);
    if (handle < 0)
        return (disk_error)errno;
    if (replaces)
        (void)fchmod(handle, (old.st_mode & 0777) | S_IWUSR);
    disk_error error = 0;
    for (size_t done = 0; done < file->content.size && !error;) {
        ssize_t step = write(handle, file->content.data + done, file->content.size - done);
        if (step > 0)
            done += (size_t)step;
        else if (step == 0 || errno != EINTR)
            error = step ? (disk_error)errno : ENOSPC;
    }
    if (!error && !file->unflushed)
        error = error_if(fsync(handle) != 0 && errno != EINVAL);
    if (close(handle) != 0 && !error)
        error = (disk_error)errno;
    if (error)
        system_remove(path);
    return error;
}

disk_error disk_flush(const char *path)
{
    int handle = open(path, O_RDONLY | O_CLOEXEC);
    disk_error error = error_if(handle < 0 || (fsync(handle) != 0 && errno != EINVAL));
    if (handle >= 0)
        (void)close(handle);
    return error;
}

disk_error disk_rename(const char *from, const char *to)
{
    return error_if(rename(from, to) != 0);
}

void disk_link(const char *path, const char *target)
{
    (void)!symlink(target, path);
}

bool disk_swap(const char *a, const char *b)
{
#ifdef RENAME_EXCHANGE
    return renameat2(AT_FDCWD, a, AT_FDCWD, b, RENAME_EXCHANGE) == 0;
#else
    (void)a, (void)b;
    return false;
#endif
}

uint32_t disk_own_process(void)
{
    return (uint32_t)getpid();
}

bool disk_process_lives(uint32_t id)
{
    return (pid_t)id > 0 && (kill((pid_t)id, 0) == 0 || errno != ESRCH);
}

typedef struct listing {
    DIR *folder;
    disk_temporaries found;
} listing;

static void list_folder(context *ctx, void *data)
{
    listing *list = data;
    struct stat facts;
    for (const struct dirent *entry; (entry = readdir(list->folder));) {
        if (!text_starts_with(entry->d_name, TEMPORARY_PREFIX) ||
            fstatat(dirfd(list->folder), entry->d_name, &facts, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        disk_temporary one = {text_copy(ctx, entry->d_name, strlen(entry->d_name)),
                              difftime(time(NULL), facts.st_mtime)};
        *PUSH(ctx, list->found) = one;
    }
}

disk_temporaries disk_list_temporaries(context *ctx, const char *folder)
{
    listing list = {opendir(folder)};
    bool listed = !list.folder || context_try(ctx, list_folder, &list);
    if (list.folder)
        (void)closedir(list.folder);
    if (!listed)
        fail_again(ctx, ctx->status, &ctx->failure);
    return list.found;
}

bool disk_try_uninterrupted(context *ctx, void (*work)(context *ctx, void *data), void (*after)(void *data), void *data)
{
    sigset_t held;
    sigset_t before;
    (void)sigemptyset(&held);
    for (uint32_t i = 0; i < COUNT_OF(interrupts); i++)
        (void)sigaddset(&held, interrupts[i]);
    (void)pthread_sigmask(SIG_BLOCK, &held, &before);
    bool done = context_try(ctx, work, data);
    after(data);
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    return done;
}

bool disk_interrupt_waits(void)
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
