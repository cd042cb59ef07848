/* suite.h: what a file in tests/unit/ includes. Each such file becomes a program, which runs from the project's root.
 */
#ifndef TESTS_SUPPORT_SUITE_H
#define TESTS_SUPPORT_SUITE_H

#include <check.h>

/* The file defines this, and calls tcase_add_test or tcase_add_loop_test for each of its tests. */
void add_tests(TCase *tests);

#endif
