/* How sinew finds and starts sinew-pictures and sinew-editor. */
#include "base/file.h"
#include "support/program.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    const char *command, *program, *library, *variable, *package;
} cases[] = {
    {"sheet", "sinew-pictures", "libEGL.so.1", "SINEW_EGL", "libegl1"},
    {"film", "sinew-pictures", "libOpenGL.so.0", "SINEW_EGL", "libopengl0"},
    {"view", "sinew-editor", "libcivetweb.so.1", "SINEW_CIVETWEB", "libcivetweb1"},
};

static bytes built(context *ctx, const char *name)
{
    return read_file(ctx, path_beside(ctx, SINEW_PROGRAM, name));
}

static const char *put_program(context *ctx, const char *folder, const char *name, bytes content)
{
    const char *path = write_file(ctx, folder, name, content);
    assert_int_equal(chmod(path, 0755), 0);
    return path;
}

/* A copy of sinew in bin/ of a new folder, and run in that folder. */
static circumstances sinew_alone(context *ctx)
{
    const char *folder = temporary_folder(ctx);
    return (circumstances){folder, .program = put_program(ctx, folder, "bin/sinew", built(ctx, "sinew"))};
}

/* Only the other program looks for the file. */
static void require_started(context *ctx, circumstances under, const char *command)
{
    ran run = RUN_UNDER(ctx, under, command, "--", "-no such.jsonc");
    require_exit(&run, 2);
    assert_contains(run.errors, "-no such.jsonc");
}

static void require_refused(context *ctx, circumstances under, const char *command, const char *cause, const char *mend)
{
    ran run = RUN_UNDER(ctx, under, command, "a.jsonc");
    require_exit(&run, 3);
    assert_true(text_starts_with(run.errors, "sinew: error: "));
    assert_contains(run.errors, cause);
    assert_contains(run.errors, mend);
    assert_string_equal(run.out, "");
}

static void an_installed_program_is_found_even_through_a_link_to_sinew(context *ctx)
{
    circumstances under = sinew_alone(ctx);
    const char *link = path_in(ctx, temporary_folder(ctx), "linked");
    assert_int_equal(symlink(under.program, link), 0);
    under.program = link;
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        put_program(ctx, under.folder, path_in(ctx, "libexec/sinew", cases[i].program), built(ctx, cases[i].program));
        require_started(ctx, under, cases[i].command);
    }
}

static void a_program_is_never_taken_from_the_current_folder_or_the_path(context *ctx)
{
    circumstances under = sinew_alone(ctx);
    under.variable = "PATH";
    under.value = under.folder;
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        put_program(ctx, under.folder, cases[i].program, built(ctx, cases[i].program));
        require_refused(ctx, under, cases[i].command, cases[i].program, cases[i].package);
    }
}

static void help_and_usage_errors_need_no_other_program(context *ctx)
{
    circumstances under = sinew_alone(ctx);
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(RUN_UNDER(ctx, under, "--help").out, text_format(ctx, "  %s ", cases[i].command));
        assert_contains(RUN_UNDER(ctx, under, cases[i].command, "--help").out, "--threads N");
        assert_contains(RUN_UNDER(ctx, under, cases[i].command, "--thread").errors, "did you mean");
    }
}

static void a_missing_shared_library_is_the_machines_fault_and_names_its_package(context *ctx)
{
    circumstances under = sinew_alone(ctx);
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        /* The copy asks for Xib... in place of lib..., which no machine has. */
        bytes program = built(ctx, cases[i].program);
        uint8_t *copy = CLONE(ctx, uint8_t, program.data, program.size);
        size_t length = strlen(cases[i].library);
        for (size_t at = 0; at + length <= program.size; at++)
            if (memcmp(copy + at, cases[i].library, length) == 0)
                copy[at] = 'X';
        put_program(ctx, under.folder, path_in(ctx, "bin", cases[i].program), (bytes){copy, program.size});
        require_refused(ctx, under, cases[i].command, cases[i].library + 1, cases[i].package);
    }
}

static void a_program_of_another_version_or_that_cannot_run_is_refused(context *ctx)
{
    circumstances under = sinew_alone(ctx);
    const char *path = put_program(ctx, under.folder, "bin/sinew-editor", bytes_of("#!/bin/sh\necho sinew 0.0.1\n"));
    require_refused(ctx, under, "view", "another version", "install the whole");
    assert_int_equal(chmod(path, 0644), 0);
    require_refused(ctx, under, "view", "cannot start sinew-editor", "Permission denied");
}

static void a_library_that_the_user_names_is_loaded_or_else_reported(context *ctx)
{
    /* The address sanitizer wants to be loaded first. */
    const char *options = getenv("ASAN_OPTIONS");
    assert_int_equal(setenv("ASAN_OPTIONS", text_format(ctx, "%s:verify_asan_link_order=0", options ? options : ""), 1),
                     0);
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        circumstances under = {.variable = cases[i].variable, .value = cases[i].library};
        require_started(ctx, under, cases[i].command);
        under.value = "/no where/lib.so";
        require_refused(ctx, under, cases[i].command, under.value, cases[i].package);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_installed_program_is_found_even_through_a_link_to_sinew),
        TEST(a_program_is_never_taken_from_the_current_folder_or_the_path),
        TEST(help_and_usage_errors_need_no_other_program),
        TEST(a_missing_shared_library_is_the_machines_fault_and_names_its_package),
        TEST(a_program_of_another_version_or_that_cannot_run_is_refused),
        TEST(a_library_that_the_user_names_is_loaded_or_else_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
