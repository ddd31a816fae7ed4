# The solve is made of small functions on vectors, and is quicker with them all inlined.
sinew_sources(solving_sources src/anim/*.c src/compile/motion/*.c src/base/maths.c)
set_property(SOURCE ${solving_sources} APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
