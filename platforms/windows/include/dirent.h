/* dirent.h: in place of MinGW's, whose names are not UTF-8. */
#ifndef PLATFORMS_WINDOWS_DIRENT_H
#define PLATFORMS_WINDOWS_DIRENT_H

struct dirent {
    char d_name[3 * 260];
};

int alphasort(const void *a, const void *b);
/* It takes no filter. */
int scandir(const char *path, struct dirent ***entries, void *filter, int (*compare)(const void *, const void *));

#endif
