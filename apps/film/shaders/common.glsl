// Stands in front of every shader. Each file holds both stages; VERTEX says which is being compiled.
#ifdef VERTEX
#define PASSED out
#else
#define PASSED in
out vec4 pixel;
#endif

const float PI = 3.14159265;

uniform mat4 to_screen;
uniform vec3 eye;
uniform vec3 key_direction;

// Linear light to the screen: a film curve that keeps pale skin from washing out, then nearly sRGB.
vec3 develop(vec3 light)
{
    vec3 toned = clamp(light * (1.25 * light + 0.08) / (light * (0.95 * light + 0.82) + 0.125), 0.0, 1.0);
    vec3 root = sqrt(toned);
    return root * (1.125 - 0.125 * root);
}
