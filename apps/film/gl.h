/* OpenGL 3.3 without a display. */
#ifndef SINEW_FILM_GL_H
#define SINEW_FILM_GL_H

#include "base/context.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

/* Makes a context current on this thread, for as long as the program runs. Fails with "machine.egl". */
void gl_open(context *ctx);

/* Builds a program from one of shaders/, with common.glsl and `defines` in front of it. */
GLuint gl_program(context *ctx, const char *file, const char *defines);

#endif
