#define _XOPEN_SOURCE 700 // NOLINT: asks for nftw
#include "support/program.h"

#include "base/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <linux/capability.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char root[512];

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk)
{
    (void)facts;
    (void)kind;
    (void)walk;
    (void)remove(path);
    return 0;
}

static void remove_root(void)
{
    (void)nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *temporary_folder(context *ctx)
{
    if (!root[0]) {
        const char *base = getenv("TMPDIR");
        (void)snprintf(root, sizeof root, "%s/sinew-test-XXXXXX", base ? base : "/tmp");
        assert_non_null(mkdtemp(root));
        assert_int_equal(atexit(remove_root), 0);
    }
    char *folder = text_format(ctx, "%s/XXXXXX", root);
    assert_non_null(mkdtemp(folder));
    return folder;
}

const char *path_in(context *ctx, const char *folder, const char *name)
{
    return text_format(ctx, "%s/%s", folder, name);
}

const char *write_file(context *ctx, const char *folder, const char *name, bytes content)
{
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'))
        (void)mkdir(text_format(ctx, "%s/%.*s", folder, (int)(slash - name), name), 0777);
    const char *path = path_in(ctx, folder, name);
    FILE *file = fopen(path, "wb");
    if (!file)
        fail_msg("cannot write %s", path);
    size_t written = content.size ? fwrite(content.data, 1, content.size, file) : 0;
    assert_int_equal(fclose(file), 0);
    assert_int_equal(written, content.size);
    return path;
}

bytes read_file(context *ctx, const char *path)
{
    return file_read(ctx, path, NOWHERE, 256);
}

uint32_t count_entries(const char *folder)
{
    DIR *listing = opendir(folder);
    uint32_t count = 0;
    if (!listing)
        return 0;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        count += !text_equal(entry->d_name, ".") && !text_equal(entry->d_name, "..");
    (void)closedir(listing);
    return count;
}

static bool redirect(const char *path, int stream)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return file >= 0 && dup2(file, stream) >= 0;
}

static bool hold_an_interrupt(void)
{
    sigset_t held;
    return signal(SIGINT, SIG_DFL) != SIG_ERR && sigemptyset(&held) == 0 && sigaddset(&held, SIGINT) == 0 &&
           sigprocmask(SIG_BLOCK, &held, NULL) == 0 && raise(SIGINT) == 0;
}

static bool arrange(const circumstances *under)
{
    const struct rlimit file_size = {under->most_file_bytes, under->most_file_bytes};
    const struct rlimit memory = {under->most_memory_bytes, under->most_memory_bytes};
    return (!under->folder || chdir(under->folder) == 0) &&
           (!under->variable || setenv(under->variable, under->value, 1) == 0) &&
           (!under->most_file_bytes || setrlimit(RLIMIT_FSIZE, &file_size) == 0) &&
           (!under->most_memory_bytes || setrlimit(RLIMIT_AS, &memory) == 0) &&
           (!under->obeys_permissions || geteuid() != 0 || prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE) == 0) &&
           (!under->interrupted || hold_an_interrupt());
}

static double children_seconds(void)
{
    struct rusage used;
    assert_int_equal(getrusage(RUSAGE_CHILDREN, &used), 0);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           1e-6 * (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec);
}

ran run_program(context *ctx, circumstances under, const char *const *words)
{
    const char *folder = temporary_folder(ctx);
    const char *out = path_in(ctx, folder, "out");
    const char *errors = path_in(ctx, folder, "errors");
    LIST(char *) line = {0};
    *PUSH(ctx, line) = text_format(ctx, "%s", under.program ? under.program : SINEW_PROGRAM);
    for (; *words; words++)
        *PUSH(ctx, line) = text_format(ctx, "%s", *words);
    *PUSH(ctx, line) = NULL;

    double before = children_seconds();
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        if (redirect(out, STDOUT_FILENO) && redirect(errors, STDERR_FILENO) && arrange(&under))
            execv(line.items[0], line.items);
        _exit(CANNOT_ARRANGE);
    }
    int how = 0;
    assert_int_equal(waitpid(child, &how, 0), child);
    ran run = {WIFEXITED(how) ? WEXITSTATUS(how) : 128 + WTERMSIG(how), .cpu_seconds = children_seconds() - before};
    run.out = (const char *)read_file(ctx, out).data;
    run.errors = (const char *)read_file(ctx, errors).data;
    return run;
}

void require_exit(const ran *run, int wanted)
{
    if (run->status != wanted)
        fail_msg("expected exit status %d, but got %d:\n%s%s", wanted, run->status, run->out, run->errors);
}
