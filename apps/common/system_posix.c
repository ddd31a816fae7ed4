#include "common/system.h"

#include "base/file.h"
#include "base/text.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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

const char *system_identity(context *ctx, const char *path)
{
    /* Resolved first: new/../a.glb is a.glb once that folder has been made. */
    const char *whole = path_resolved(ctx, path);
    struct stat facts;
    if (stat(whole ? whole : path, &facts) != 0)
        return whole ? whole : path;
    return text_format(ctx, "%ju:%ju", (uintmax_t)facts.st_dev, (uintmax_t)facts.st_ino);
}

void system_remove(const char *path)
{
    (void)unlink(path);
}
