#include "film/painter.h"

#include "base/text.h"

static GLuint find_program(context *ctx, renderer *with, const char *file, const char *defines)
{
    for (uint32_t i = 0; i < with->programs.count; i++)
        if (text_equal(with->programs.items[i].file, file) && text_equal(with->programs.items[i].defines, defines))
            return with->programs.items[i].name;
    known_program made = {file, text_copy(ctx, defines, strlen(defines)), gl_program(ctx, file, defines)};
    *PUSH(ctx, with->programs) = made;
    return made.name;
}

void painter_use(context *ctx, renderer *with, const char *file, const char *defines)
{
    with->program = find_program(ctx, with, file, defines);
    glUseProgram(with->program);
    painter_set_matrix(with, "to_screen", with->to_screen);
    painter_set3(with, "eye", with->eye);
    painter_set3(with, "key_direction", with->to_key);
}

void painter_set3(const renderer *with, const char *name, vec3 value)
{
    glUniform3f(glGetUniformLocation(with->program, name), value.x, value.y, value.z);
}

void painter_set4(const renderer *with, const char *name, vec3 value, float last)
{
    glUniform4f(glGetUniformLocation(with->program, name), value.x, value.y, value.z, last);
}

void painter_set_matrix(const renderer *with, const char *name, const float matrix[16])
{
    glUniformMatrix4fv(glGetUniformLocation(with->program, name), 1, GL_FALSE, matrix);
}

void painter_bind(const renderer *with, const char *sampler, GLuint unit, GLuint texture)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glUniform1i(glGetUniformLocation(with->program, sampler), (GLint)unit);
}

GLuint painter_new_texture(void)
{
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return name;
}

static void set_sampling(const sinew_texture *how)
{
    static const GLint wraps[] = {[SINEW_WRAP_REPEAT] = GL_REPEAT,
                                  [SINEW_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [SINEW_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[how->wrap_u]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[how->wrap_v]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, how->nearest_magnified ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    how->nearest_minified ? GL_NEAREST : GL_LINEAR_MIPMAP_NEAREST);
}

static GLuint find_texture(context *ctx, renderer *with, const void *source, const sinew_texture *map, GLenum format)
{
    for (uint32_t i = 0; i < with->textures.count; i++)
        if (with->textures.items[i].source == source)
            return with->textures.items[i].name;
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, map->srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, (GLsizei)map->width, (GLsizei)map->height, 0,
                 format, GL_UNSIGNED_BYTE, map->pixels);
    /* Smaller copies than these would mix the charts of an atlas. */
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 3);
    set_sampling(map);
    glGenerateMipmap(GL_TEXTURE_2D);
    *PUSH(ctx, with->textures) = (known_texture){source, name};
    return name;
}

void painter_bind_map(context *ctx, renderer *with, const char *sampler, GLuint unit, const sinew_texture *map)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    painter_bind(with, sampler, unit, find_texture(ctx, with, map, map, GL_RGBA));
}

void painter_bind_image(context *ctx, renderer *with, const char *sampler, GLuint unit, const image *source)
{
    sinew_texture plain = {.width = source->width, .height = source->height, .pixels = source->pixels};
    glActiveTexture(GL_TEXTURE0 + unit);
    painter_bind(with, sampler, unit, find_texture(ctx, with, source, &plain, GL_RGB));
}
