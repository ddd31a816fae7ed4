// One colour: for the shadow map, and for the edges of triangles.
#ifdef VERTEX
layout(location = 0) in vec3 own_position;

void main()
{
    gl_Position = to_screen * vec4(own_position, 1.0);
}
#else
uniform vec4 ink;

void main()
{
    pixel = ink;
}
#endif
