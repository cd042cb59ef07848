/* poll.h: waits for standard input, and for nothing else. */
#ifndef PLATFORMS_WINDOWS_POLL_H
#define PLATFORMS_WINDOWS_POLL_H

enum { POLLIN = 1 };

struct pollfd {
    int fd;
    short events, revents;
};

int poll(struct pollfd *descriptors, unsigned count, int milliseconds);

#endif
