# How every file is compiled. All of this is scoped to Sinew's folder, so none of it reaches a parent project.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1")
include_directories(BEFORE include src)
add_compile_options(-Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes
                    -Wno-missing-field-initializers $<$<BOOL:${SINEW_WERROR}>:-Werror>)

# Fast maths and fused multiply-adds round differently, so the bytes would depend on the compiler and the processor.
add_compile_options(-fno-fast-math -ffp-contract=off -fno-math-errno)

# A parent may have set these. Files share private names, and link-time optimisation would compile Sinew's code again
# with the parent's maths flags.
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
add_compile_options(-fno-lto)

# A shared library exports only what sinew.h marks with SINEW_API.
set(CMAKE_C_VISIBILITY_PRESET hidden)

# With a section for each function, --gc-sections drops the compiler from a game that only poses creatures.
add_compile_options(-ffunction-sections)

if(WIN32)
  add_compile_definitions(__USE_MINGW_ANSI_STDIO=1 WIN32_LEAN_AND_MEAN)
  # The larger models reach data through global .refptr symbols, which would lack the prefix.
  add_compile_options(-mcmodel=small)
  add_link_options(-static)
elseif(APPLE)
  add_compile_definitions(_DARWIN_C_SOURCE)
  add_link_options(LINKER:-dead_strip)
else()
  add_compile_definitions(_POSIX_C_SOURCE=200809L)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  add_compile_options(-fno-semantic-interposition -fdata-sections)
  add_link_options(LINKER:--gc-sections)
endif()

if(SINEW_SANITIZE)
  add_compile_options(-fsanitize=${SINEW_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${SINEW_SANITIZE})
endif()

# sinew_sources(<variable> <pattern>...) finds sources at any depth, less those named for another system.
function(sinew_sources variable)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
  if(WIN32)
    list(FILTER found EXCLUDE REGEX "_posix\\.c$")
  else()
    list(FILTER found EXCLUDE REGEX "_windows\\.c$")
  endif()
  set(${variable} ${found} PARENT_SCOPE)
endfunction()
