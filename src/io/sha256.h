#ifndef SINEW_IO_SHA256_H
#define SINEW_IO_SHA256_H

#include "base/context.h"

/* The SHA-256 digest (FIPS 180-4) as 64 hexadecimal digits, as sha256sum prints it. */
const char *sha256_text(context *ctx, bytes data);

#endif
