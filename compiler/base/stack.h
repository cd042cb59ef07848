/* stack.h: room for the recursion that a long sum, or a long chain of calls, becomes. */
#ifndef COMPILER_BASE_STACK_H
#define COMPILER_BASE_STACK_H

/* Returns `work(argument)`, run on a stack deep enough for any input within the limits. */
int with_deep_stack(int (*work)(void *), void *argument);

#endif
