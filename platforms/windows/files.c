/* files.c: POSIX's files and folders, from Windows' own. */
#include "platforms/windows/posix.h"

#include <dirent.h>
#include <inttypes.h>
#include <windows.h>

/* Takes a folder too. Others may do as they like with the file meanwhile. */
static HANDLE open_handle(const char *path, DWORD rights, DWORD disposition, DWORD flags) {
    HANDLE file = CreateFileW(RULEC_WIDE_PATH(path), rights, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              NULL, disposition, FILE_FLAG_BACKUP_SEMANTICS | flags, NULL);
    return rulec_windows_status(file != INVALID_HANDLE_VALUE) == 0 ? file : NULL;
}

/* ---- About a file ---- */

static uint64_t joined(DWORD high, DWORD low) { return (uint64_t)high << 32 | low; }

static int describe(HANDLE file, struct stat *about) {
    enum { TICKS_IN_SECOND = 10000000 };
    DWORD kind = GetFileType(file);
    *about = (struct stat){.st_mode = kind == FILE_TYPE_PIPE ? S_IFIFO : S_IFCHR};
    if (kind != FILE_TYPE_DISK) return 0;
    BY_HANDLE_FILE_INFORMATION facts;
    if (!GetFileInformationByHandle(file, &facts)) return rulec_windows_status(false);
    uint64_t ticks = joined(facts.ftLastWriteTime.dwHighDateTime, facts.ftLastWriteTime.dwLowDateTime);
    *about = (struct stat){.st_dev = facts.dwVolumeSerialNumber,
                           .st_ino = joined(facts.nFileIndexHigh, facts.nFileIndexLow),
                           .st_mode = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? S_IFDIR : S_IFREG,
                           .st_size = (int64_t)joined(facts.nFileSizeHigh, facts.nFileSizeLow),
                           .st_mtim = {(time_t)(ticks / TICKS_IN_SECOND), (long)(ticks % TICKS_IN_SECOND * 100)}};
    return 0;
}

/* NOLINTNEXTLINE(performance-no-int-to-ptr): the C library keeps handles as numbers. */
int fstat(int descriptor, struct stat *about) { return describe((HANDLE)_get_osfhandle(descriptor), about); }

int stat(const char *path, struct stat *about) {
    HANDLE file = open_handle(path, 0, OPEN_EXISTING, 0);
    if (!file) return -1;
    int status = describe(file, about);
    CloseHandle(file);
    return status;
}

/* A link or a junction is of no kind. The folders of OneDrive are reparse points too, and are no links. */
int lstat(const char *path, struct stat *about) {
    HANDLE file = open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT);
    if (!file) return -1;
    int status = describe(file, about);
    FILE_ATTRIBUTE_TAG_INFO tag;
    if (GetFileInformationByHandleEx(file, FileAttributeTagInfo, &tag, sizeof tag) &&
        tag.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT && IsReparseTagNameSurrogate(tag.ReparseTag))
        about->st_mode = 0;
    CloseHandle(file);
    return status;
}

int access(const char *path, int mode) { return (void)mode, rulec_windows_mode(path) ? 0 : -1; }

static char *own_path(void) {
    wchar_t wide[RULEC_WIDE_PATH_ROOM];
    char *path = GetModuleFileNameW(NULL, wide, RULEC_WIDE_PATH_ROOM) ? rulec_windows_narrow(wide) : NULL;
    char *real = path ? rulec_windows_real_path(path) : NULL;
    free(path);
    return real;
}

char *realpath(const char *path, char *real) {
    char *found = strcmp(path, "/proc/self/exe") == 0 ? own_path() : rulec_windows_real_path(path);
    if (!found || !real) return found;
    snprintf(real, PATH_MAX, "%s", found);
    free(found);
    return real;
}

/* ---- Open files ---- */

static struct {
    HANDLE mutex;
    int descriptor;
} lock;

int open(const char *path, int flags, ...) {
    bool makes = flags & O_CREAT;
    HANDLE file = open_handle(path, makes ? GENERIC_WRITE : GENERIC_READ, makes ? CREATE_NEW : OPEN_EXISTING, 0);
    return file ? _open_osfhandle((intptr_t)file, _O_BINARY) : -1;
}

/* A read always waits. */
int fcntl(int descriptor, int command, int flags) { return (void)descriptor, (void)command, (void)flags, 0; }

/* Windows cannot lock a folder, so a mutex is named after it. */
int flock(int descriptor, int operation) {
    (void)operation;
    struct stat about;
    if (fstat(descriptor, &about) != 0) return -1;
    char name[64];
    snprintf(name, sizeof name, "rulec-%" PRIx64 "-%" PRIx64, about.st_dev, about.st_ino);
    lock.mutex = CreateMutexA(NULL, FALSE, name);
    lock.descriptor = descriptor;
    return rulec_windows_status(lock.mutex && WaitForSingleObject(lock.mutex, INFINITE) != WAIT_FAILED);
}

int close(int descriptor) {
    if (lock.mutex && descriptor == lock.descriptor) {
        ReleaseMutex(lock.mutex);
        CloseHandle(lock.mutex);
        lock.mutex = NULL;
    }
    return _close(descriptor);
}

int utimensat(int folder, const char *path, const struct timespec *times, int flags) {
    (void)folder, (void)times, (void)flags;
    HANDLE file = open_handle(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING, 0);
    if (!file) return -1;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    int status = rulec_windows_status(SetFileTime(file, NULL, &now, &now));
    CloseHandle(file);
    return status;
}

/* ---- Folders ---- */

int mkdir(const char *path, int mode) {
    return (void)mode, rulec_windows_status(CreateDirectoryW(RULEC_WIDE_PATH(path), NULL));
}

int rmdir(const char *path) { return rulec_windows_status(RemoveDirectoryW(RULEC_WIDE_PATH(path))); }

/* Most users have no right to make one. */
int symlink(const char *target, const char *path) {
    (void)target, (void)path;
    errno = EPERM;
    return -1;
}

int alphasort(const void *a, const void *b) {
    return strcmp((*(struct dirent *const *)a)->d_name, (*(struct dirent *const *)b)->d_name);
}

static bool add_entry(struct dirent ***entries, int count, const wchar_t *name) {
    struct dirent **more = realloc((void *)*entries, ((size_t)count + 1) * sizeof *more);
    if (!more) return false;
    *entries = more;
    struct dirent *entry = more[count] = malloc(sizeof *entry);
    if (entry) WideCharToMultiByte(CP_UTF8, 0, name, -1, entry->d_name, sizeof entry->d_name, NULL, NULL);
    return entry != NULL;
}

int scandir(const char *path, struct dirent ***entries, void *filter, int (*compare)(const void *, const void *)) {
    (void)filter;
    if (!S_ISDIR(rulec_windows_mode(path))) return -1;
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/*", path);
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(RULEC_WIDE_PATH(pattern), &found);
    if (search == INVALID_HANDLE_VALUE) return rulec_windows_status(false);
    *entries = NULL;
    int count = 0;
    bool has_room = true;
    do {
        has_room = add_entry(entries, count, found.cFileName);
        count += has_room;
    } while (has_room && FindNextFileW(search, &found));
    FindClose(search);
    if (has_room) {
        qsort((void *)*entries, (size_t)count, sizeof **entries, compare);
        return count;
    }
    while (count > 0) free((*entries)[--count]);
    free((void *)*entries);
    return -1;
}
