#include "cli/system.h"
#include "cli/system_create.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void write_one(context *ctx, void *data)
{
    system_write_files(ctx, data, 1);
}

bool system_create(context *ctx, const char *path, bytes content)
{
    struct stat facts;
    if (lstat(path, &facts) == 0)
        return false;
    /* This makes the folders, or says why it cannot. */
    system_remove(system_temporary_beside(ctx, path));
    /* The name is claimed before it is filled, so that a file which appears meanwhile is not replaced. */
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0 && errno == EEXIST)
        return false;
    if (file < 0)
        fail_machine(ctx, (place){path, 0, 0}, "machine.write", "cannot be written: %s; check the path",
                     strerror(errno));
    (void)close(file);
    if (!context_try(ctx, write_one, &(output_file){path, content})) {
        system_remove(path);
        fail_again(ctx, ctx->status, &ctx->failure);
    }
    return true;
}
