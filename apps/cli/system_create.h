#ifndef SINEW_CLI_SYSTEM_CREATE_H
#define SINEW_CLI_SYSTEM_CREATE_H

#include "base/context.h"

/* Writes a new file, making its folders. False, with nothing changed, if anything has that name, even a broken link. */
bool system_create(context *ctx, const char *path, bytes content);

#endif
