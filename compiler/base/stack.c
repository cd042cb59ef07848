#include "compiler/base/stack.h"

#include <pthread.h>
#include <stddef.h>

/* Only the pages that are touched take memory. */
static const size_t stack_size = (size_t)512 << 20;

typedef struct {
    int (*work)(void *);
    void *argument;
    int result;
} Job;

static void *run_job(void *data) {
    Job *job = data;
    job->result = job->work(job->argument);
    return NULL;
}

int with_deep_stack(int (*work)(void *), void *argument) {
    Job job = {work, argument, 0};
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    /* Where no thread can be had, the ordinary stack serves all but enormous files. */
    if (pthread_create(&thread, &attributes, run_job, &job) == 0)
        pthread_join(thread, NULL);
    else
        run_job(&job);
    pthread_attr_destroy(&attributes);
    return job.result;
}
