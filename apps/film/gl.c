#include "film/gl.h"

#include "base/embedded.h"
#include "base/os_links.h"
#include "base/text.h"
#include "cli/system.h"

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

static _Noreturn void fail_without_egl(context *ctx, const char *what)
{
    fail_machine(ctx, NOWHERE, "machine.egl",
                 "%s; drawing needs Mesa's EGL, which on Debian is: sudo apt install libegl1 libegl-mesa0 "
                 "libgl1-mesa-dri",
                 what);
}

static os_function require_function(context *ctx, PFNEGLGETPROCADDRESSPROC find, const char *name)
{
    os_function function = find(name);
    if (!function)
        fail_without_egl(ctx, text_format(ctx, "this EGL has no %s", name));
    return function;
}

static void start_context(context *ctx, PFNEGLGETPROCADDRESSPROC find)
{
#define EGL(type, name) ((type)require_function(ctx, find, #name))
    EGLDisplay display = EGL(PFNEGLGETPLATFORMDISPLAYEXTPROC, eglGetPlatformDisplayEXT)(EGL_PLATFORM_SURFACELESS_MESA,
                                                                                        EGL_DEFAULT_DISPLAY, NULL);
    if (!display || !EGL(PFNEGLINITIALIZEPROC, eglInitialize)(display, NULL, NULL) ||
        !EGL(PFNEGLBINDAPIPROC, eglBindAPI)(EGL_OPENGL_API))
        fail_without_egl(ctx, "EGL has no driver that draws without a display");
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLContext made = EGL(PFNEGLCREATECONTEXTPROC, eglCreateContext)(display, NULL, EGL_NO_CONTEXT, version);
    if (!made || !EGL(PFNEGLMAKECURRENTPROC, eglMakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, made))
        fail_without_egl(ctx, "EGL's driver has no OpenGL 3.3");
#undef EGL
}

const opengl *gl_open(context *ctx)
{
    const char *chosen = system_variable("SINEW_EGL"), *name = chosen ? chosen : "libEGL.so.1";
    void *library = os_library_open(name);
    PFNEGLGETPROCADDRESSPROC find =
        library ? (PFNEGLGETPROCADDRESSPROC)os_library_function(library, "eglGetProcAddress") : NULL;
    if (!find)
        fail_without_egl(ctx, text_format(ctx, "cannot load %s", name));
    start_context(ctx, find);
    opengl *gl = NEW(ctx, opengl, 1);
#define LOAD(type, name) gl->name = (type)require_function(ctx, find, "gl" #name);
    GL_FUNCTIONS(LOAD)
#undef LOAD
    return gl;
}

static const char *shader_text(const char *name)
{
    const embedded_file *file = embedded_find(embedded_shaders, name);
    return file ? (const char *)file->content.data : "";
}

GLuint gl_program(context *ctx, const opengl *gl, const char *file, const char *defines)
{
    char logs[3][512] = {{0}};
    GLuint program = gl->CreateProgram();
    for (uint32_t stage = 0; stage < 2; stage++) {
        const char *texts[] = {stage ? "#version 330 core\n" : "#version 330 core\n#define VERTEX\n", defines,
                               shader_text("common.glsl"), shader_text(file)};
        GLuint shader = gl->CreateShader(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        gl->ShaderSource(shader, COUNT_OF(texts), texts, NULL);
        gl->CompileShader(shader);
        gl->GetShaderInfoLog(shader, sizeof logs[stage], NULL, logs[stage]);
        gl->AttachShader(program, shader);
    }
    gl->LinkProgram(program);
    GLint linked = 0;
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    gl->GetProgramInfoLog(program, sizeof logs[2], NULL, logs[2]);
    if (!linked)
        fail_machine(ctx, NOWHERE, "machine.egl",
                     "the OpenGL driver refused %s (%s%s%s); set LIBGL_ALWAYS_SOFTWARE=1 to use Mesa's own", file,
                     logs[0], logs[1], logs[2]);
    return program;
}
