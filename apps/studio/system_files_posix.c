#define _XOPEN_SOURCE 700 /* NOLINT: the standard's own way to ask for realpath */
#include "studio/system_files.h"

#include "base/file.h"
#include "base/text.h"
#include "common/system.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

uint64_t system_file_stamp(const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return 0;
    const uint64_t parts[] = {facts.st_ino, (uint64_t)facts.st_size, (uint64_t)facts.st_ctim.tv_sec,
                              (uint64_t)facts.st_ctim.tv_nsec};
    uint64_t stamp = 1;
    for (uint32_t i = 0; i < COUNT_OF(parts); i++)
        stamp = (stamp ^ parts[i]) * 0x100000001B3U;
    return stamp;
}

typedef struct rewriting {
    const char *path, *temporary;
    bytes expected, content;
    struct stat facts;
    bool done;
} rewriting;

static void rewrite(context *ctx, void *data)
{
    rewriting *job = data;
    system_write_files(ctx, &(output_file){job->temporary, job->content}, 1);
    /* Only root may give a file away; for anyone else it stays their own. */
    bool keeps_owner = chown(job->temporary, job->facts.st_uid, job->facts.st_gid) == 0;
    (void)chmod(job->temporary, job->facts.st_mode & (keeps_owner ? 07777 : 0777));
    bytes now = file_read(ctx, job->path, NOWHERE, 16);
    job->done = now.size == job->expected.size && memcmp(now.data, job->expected.data, now.size) == 0;
    if (job->done)
        system_replace(ctx, job->temporary, job->path);
}

bool system_rewrite(context *ctx, const char *path, bytes expected, bytes content)
{
    rewriting job = {realpath(path, NEW(ctx, char, PATH_MAX)), .expected = expected, .content = content};
    if (!job.path || stat(job.path, &job.facts) != 0)
        return false;
    if (!(job.facts.st_mode & 0222) || access(job.path, W_OK) != 0)
        fail_machine(ctx, (place){path, 0, 0}, "machine.write",
                     "the file is read-only; make it writable and save again");
    job.temporary = system_temporary_beside(ctx, job.path);
    bool finished = context_try(ctx, rewrite, &job);
    if (!finished || !job.done)
        system_remove(job.temporary);
    if (!finished)
        fail_again(ctx, ctx->status, &ctx->failure);
    return job.done;
}
