/* main.c: runs the tests of one file in tests/unit/. Set CK_FORK=no to run them under a debugger. */
#include "tests/support/suite.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* It is there to end a hang, not to measure speed. Under sanitizers, stretch it with CK_TIMEOUT_MULTIPLIER. */
enum { TIMEOUT_SECONDS = 120 };

int main(int count, char **arguments) {
    const char *slash = count > 0 ? strrchr(arguments[0], '/') : NULL;
    const char *name = slash ? slash + 1 : "unit";
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);

    Suite *suite = suite_create(name);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_SILENT);

    int failed = srunner_ntests_failed(runner);
    int passed = srunner_ntests_run(runner) - failed;
    if (failed) srunner_print(runner, CK_NORMAL);
    printf("unit/%s: %d passed, %d failed\n", name, passed, failed);
    srunner_free(runner);
    return failed || !passed ? EXIT_FAILURE : EXIT_SUCCESS;
}
