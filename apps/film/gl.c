#include "film/gl.h"

#include "base/embedded.h"
#include "common/programs.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

extern const embedded_file embedded_shaders[];

#ifdef SINEW_SANITIZED
/* The leak checker misreads the thread-local storage of a library loaded late, as Mesa is, and crashes at exit. */
const char *__asan_default_options(void); /* NOLINT: the sanitizer's own name */
const char *__asan_default_options(void)  /* NOLINT */
{
    return "intercept_tls_get_addr=0";
}
#endif

void gl_open(context *ctx)
{
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    if (!display || !eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        fail_machine(ctx, NOWHERE, "machine.egl", "EGL has no driver that draws without a display; " PICTURES_NEED);
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLContext made = eglCreateContext(display, NULL, EGL_NO_CONTEXT, version);
    if (!made || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, made))
        fail_machine(ctx, NOWHERE, "machine.egl", "EGL's driver has no OpenGL 3.3; " PICTURES_NEED);
}

static const char *shader_text(const char *name)
{
    const embedded_file *file = embedded_find(embedded_shaders, name);
    return file ? (const char *)file->content.data : "";
}

GLuint gl_program(context *ctx, const char *file, const char *defines)
{
    char logs[3][512] = {{0}};
    GLuint program = glCreateProgram();
    for (uint32_t stage = 0; stage < 2; stage++) {
        const char *texts[] = {stage ? "#version 330 core\n" : "#version 330 core\n#define VERTEX\n", defines,
                               shader_text("common.glsl"), shader_text(file)};
        GLuint shader = glCreateShader(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, COUNT_OF(texts), texts, NULL);
        glCompileShader(shader);
        glGetShaderInfoLog(shader, sizeof logs[stage], NULL, logs[stage]);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof logs[2], NULL, logs[2]);
    if (!linked)
        fail_machine(ctx, NOWHERE, "machine.egl",
                     "the OpenGL driver refused %s (%s%s%s); set LIBGL_ALWAYS_SOFTWARE=1 to use Mesa's own", file,
                     logs[0], logs[1], logs[2]);
    return program;
}
