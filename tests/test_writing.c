/* Writing a set of files while the disk fails at each step in turn. The linker sends those steps through here. */
#include "common/system_disk.h"
#include "support/program.h"

#include <errno.h>
#include <unistd.h>

static struct {
    bool can_swap;
    uint32_t moves, failing_move; /* from 1 */
    uint32_t flushes, flushes_at_first_move;
} disk;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming) */
disk_error __real_disk_rename(const char *from, const char *to);
disk_error __wrap_disk_rename(const char *from, const char *to);
bool __real_disk_swap(const char *a, const char *b);
bool __wrap_disk_swap(const char *a, const char *b);
int __wrap_fsync(int handle);

static bool next_move_fails(void)
{
    disk.flushes_at_first_move = disk.moves ? disk.flushes_at_first_move : disk.flushes;
    return ++disk.moves == disk.failing_move;
}

disk_error __wrap_disk_rename(const char *from, const char *to)
{
    return next_move_fails() ? EIO : __real_disk_rename(from, to);
}

/* A swap that is to fail leaves that to the rename which follows it. */
bool __wrap_disk_swap(const char *a, const char *b)
{
    return disk.can_swap && disk.moves + 1 != disk.failing_move && !next_move_fails() && __real_disk_swap(a, b);
}

int __wrap_fsync(int handle)
{
    (void)handle;
    disk.flushes++;
    return 0;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming) */

static void write_pair(context *ctx, void *files)
{
    system_write_files(ctx, files, 2);
}

static void a_failure_at_any_rename_leaves_both_files_as_they_were(context *ctx)
{
    uint32_t failures = 0;
    for (uint32_t trial = 0; trial < 16; trial++) {
        const char *folder = temporary_folder(ctx);
        bool has_old = trial & 1;
        output_file pair[] = {{path_in(ctx, folder, "a.json"), bytes_of("new")},
                              {path_in(ctx, folder, "a.glb"), bytes_of("new")}};
        for (uint32_t i = 0; has_old && i < 2; i++)
            write_file(ctx, folder, i ? "a.glb" : "a.json", bytes_of("old"));
        disk.can_swap = trial & 2;
        disk.moves = 0;
        disk.failing_move = 1 + trial / 4;
        bool done = context_try(ctx, write_pair, pair);
        failures += !done;
        assert_int_equal(done, disk.moves < disk.failing_move);
        assert_int_equal(count_entries(folder), done || has_old ? 2 : 0);
        for (uint32_t i = 0; (done || has_old) && i < 2; i++)
            assert_string_equal((const char *)read_file(ctx, pair[i].path).data, done ? "new" : "old");
    }
    assert_true(failures >= 9);
}

static void files_are_flushed_before_any_is_renamed_unless_they_are_drafts(context *ctx)
{
    const char *folder = temporary_folder(ctx);
    for (uint32_t draft = 0; draft < 2; draft++) {
        disk.moves = disk.failing_move = disk.flushes = 0;
        write_pair(ctx, (output_file[]){{path_in(ctx, folder, "a"), bytes_of("new"), draft},
                                        {path_in(ctx, folder, "b"), bytes_of("new"), draft}});
        assert_int_equal(disk.flushes_at_first_move, draft ? 0 : 2);
    }
}

static void another_program_s_file_is_flushed_and_so_is_its_new_name(context *ctx)
{
    const char *path = path_in(ctx, temporary_folder(ctx), "a.mp4");
    disk.moves = disk.failing_move = disk.flushes = 0;
    system_replace(ctx, system_temporary_beside(ctx, path), path);
    assert_int_equal(disk.flushes_at_first_move, 1);
    assert_int_equal(disk.flushes, 2);
    assert_int_equal(access(path, F_OK), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_failure_at_any_rename_leaves_both_files_as_they_were),
        TEST(files_are_flushed_before_any_is_renamed_unless_they_are_drafts),
        TEST(another_program_s_file_is_flushed_and_so_is_its_new_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
