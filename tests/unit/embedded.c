/* embedded.c: the files inside rulec are those on disk, byte for byte. */
#include "compiler/base/embedded.h"
#include "tests/support/suite.h"
#include <stdio.h>

START_TEST(each_file_matches_its_source) {
    const char *text = embedded_text(embedded_files[_i].path);
    FILE *source = fopen(embedded_files[_i].path, "rb");
    ck_assert_ptr_nonnull(source);
    while (*text && fgetc(source) == (unsigned char)*text) text++;
    ck_assert_msg(!*text && fgetc(source) == EOF, "%s differs at: %.40s", embedded_files[_i].path, text);
    fclose(source);
}
END_TEST

void add_tests(TCase *tests) { tcase_add_loop_test(tests, each_file_matches_its_source, 0, embedded_file_count); }
