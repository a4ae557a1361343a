// Runs OpenGL exports through EGL. Each query is one pixel, drawn with the query in a uniform.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#ifdef ES
#include <GLES3/gl32.h>
#include <GLES2/gl2ext.h>
// The library exports these only under their ES 3.2 names.
#define glTexBufferEXT glTexBuffer
#define glTexParameterIivEXT glTexParameterIiv
#define glTexParameterIuivEXT glTexParameterIuiv
#else
#include <GL/gl.h>
#endif

#include "harness.h"

static void attach(GLuint program, GLenum stage, const std::string& name)
{
    std::string source = read_file(name);
    const char* text = source.c_str();
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    GLint compiled;
    char log[2048] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, nullptr, log);
    require(compiled, name, log);
    glAttachShader(program, shader);
}

// The export has just made its texture, which is still bound.
static void run(Case& test, bool integers)
{
    require(glGetError() == GL_NO_ERROR, test.name, "the set-up raised an OpenGL error");
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, test.name + ".vert");
    attach(program, GL_FRAGMENT_SHADER, test.name + ".frag");
    glBindAttribLocation(program, 0, "corner");
    glLinkProgram(program);
    glUseProgram(program);
    glRenderbufferStorage(GL_RENDERBUFFER, integers ? GL_RGBA32UI : GL_RGBA32F, 2, 2);
    for (size_t i = 0; i < test.count; ++i) {
        glUniform4fv(glGetUniformLocation(program, "query"), 3, (const float*)test.queries.data() + 12 * i);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glReadPixels(0, 0, 1, 1, integers ? GL_RGBA_INTEGER : GL_RGBA, integers ? GL_UNSIGNED_INT : GL_FLOAT, &test.results[4 * i]);
    }
    require(glGetError() == GL_NO_ERROR, test.name, "drawing raised an OpenGL error");
    test.save();
}

#include "cases.h"

int main()
{
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    eglInitialize(display, nullptr, nullptr);
#ifdef ES
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
#else
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_OPENGL_PROFILE_MASK, PROFILE, EGL_NONE};
    eglBindAPI(EGL_OPENGL_API);
#endif
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    require(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context), "EGL", "no context");

    GLuint framebuffer, target, vertices, layout;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(1, &target);
    glBindRenderbuffer(GL_RENDERBUFFER, target);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
    glViewport(0, 0, 2, 2);
    const float triangle[] = {-1, -1, 3, -1, -1, 3};
    glGenVertexArrays(1, &layout);
    glBindVertexArray(layout);
    glGenBuffers(1, &vertices);
    glBindBuffer(GL_ARRAY_BUFFER, vertices);
    glBufferData(GL_ARRAY_BUFFER, sizeof triangle, triangle, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
    run_cases();
}
