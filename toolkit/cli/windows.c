#include "toolkit/cli/windows.h"

#ifdef _WIN32

/* Files that are joined to this one keep the use of names such as `Polygon` and `near`. */
#define WIN32_LEAN_AND_MEAN
#define NOGDI
#define NOUSER
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <windows.h>
#undef near
#undef far

/* ---- Names and errors ---- */

wchar_t *rulec_windows_path(const char *path, wchar_t *whole) {
    enum { SHORT_PATH = 240, ROOM = RULEC_WIDE_PATH_ROOM - 8 };
    wchar_t given[RULEC_WIDE_PATH_ROOM];
    bool is_text = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, RULEC_WIDE_PATH_ROOM) > 0;
    DWORD length = is_text ? GetFullPathNameW(given, ROOM, whole, NULL) : 0;
    if (length == 0 || length >= ROOM) *whole = L'\0';
    if (!*whole || length < SHORT_PATH || whole[2] == L'?') return whole;

    /* Only in this form may a path be longer than MAX_PATH. */
    bool is_remote = *whole == L'\\';
    const wchar_t *prefix = is_remote ? L"\\\\?\\UNC" : L"\\\\?\\";
    memmove(whole + wcslen(prefix), whole + is_remote, (length + 1 - is_remote) * sizeof *whole);
    memcpy(whole, prefix, wcslen(prefix) * sizeof *whole);
    return whole;
}

char *rulec_windows_narrow(const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = malloc((size_t)size);
    if (narrow) WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

static int errno_for(DWORD error) {
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME: return ENOENT;
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME: return EILSEQ;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT: return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION: return EBUSY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return ENOSPC;
    case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
    case ERROR_DIRECTORY: return ENOTDIR;
    default: return EIO;
    }
}

int rulec_windows_status(bool succeeded) {
    if (!succeeded) errno = errno_for(GetLastError());
    return succeeded ? 0 : -1;
}

const char *rulec_windows_strerror(int error) {
    if (error == EBUSY) return "another program has it open";
    if (error == EILSEQ) return "Windows allows no such name";
    return (strerror)(error);
}

/* ---- Files ---- */

static HANDLE open_existing(const wchar_t *path, DWORD access) {
    return CreateFileW(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

unsigned rulec_windows_mode(const char *path) {
    const wchar_t *whole = RULEC_WIDE_PATH(path);
    if (wcsncmp(whole, L"\\\\.\\", 4) == 0) return S_IFCHR; /* Such as NUL or CON. */
    DWORD attributes = GetFileAttributesW(whole);
    if (rulec_windows_status(attributes != INVALID_FILE_ATTRIBUTES) != 0) return 0;
    if (attributes & FILE_ATTRIBUTE_DIRECTORY) return S_IFDIR | 0777;
    return S_IFREG | (attributes & FILE_ATTRIBUTE_READONLY ? 0444 : 0666);
}

char *rulec_windows_real_path(const char *path) {
    wchar_t *whole = RULEC_WIDE_PATH(path), found[RULEC_WIDE_PATH_ROOM];
    HANDLE file = open_existing(whole, 0);
    if (rulec_windows_status(file != INVALID_HANDLE_VALUE) != 0) return NULL;
    DWORD length = GetFinalPathNameByHandleW(file, found, RULEC_WIDE_PATH_ROOM, 0);
    CloseHandle(file);

    wchar_t *real = length && length < RULEC_WIDE_PATH_ROOM ? found : whole; /* Some disks cannot tell. */
    for (wchar_t *slash = real; (slash = wcschr(slash, L'\\'));) *slash = L'/';
    if (wcsncmp(real, L"//?/UNC/", 8) == 0) *(real += 6) = L'/';
    return rulec_windows_narrow(wcsncmp(real, L"//?/", 4) == 0 ? real + 4 : real);
}

/* It either reads or writes, and always bytes. */
FILE *rulec_windows_fopen(const char *path, const char *mode) {
    FILE *file = _wfopen(RULEC_WIDE_PATH(path), *mode == 'w' ? L"wb" : L"rb");
    if (file) return file;
    int error = _doserrno == ERROR_SHARING_VIOLATION ? EBUSY : errno == EINVAL ? EILSEQ : errno;
    errno = rulec_windows_mode(path) & S_IFDIR ? EISDIR : error;
    return NULL;
}

int rulec_windows_remove(const char *path) { return rulec_windows_status(DeleteFileW(RULEC_WIDE_PATH(path))); }

/* A spreadsheet holds its file for as long as it shows it. */
static bool is_held(const wchar_t *path) {
    HANDLE file = open_existing(path, DELETE);
    if (file == INVALID_HANDLE_VALUE) return GetLastError() == ERROR_SHARING_VIOLATION;
    CloseHandle(file);
    return false;
}

/* As on POSIX, it replaces even a file that is read-only. */
static int move_over(const wchar_t *source, const wchar_t *target) {
    DWORD attributes = GetFileAttributesW(target);
    if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_READONLY)
        SetFileAttributesW(target, attributes & ~(DWORD)FILE_ATTRIBUTE_READONLY);
    return rulec_windows_status(MoveFileExW(source, target, MOVEFILE_REPLACE_EXISTING));
}

/* A virus scanner holds a new file for a moment, so this tries for a second. */
int rulec_windows_rename(const char *from, const char *to) {
    enum { TRIES = 20, PAUSE_MILLISECONDS = 50 };
    const wchar_t *source = RULEC_WIDE_PATH(from), *target = RULEC_WIDE_PATH(to);
    for (int tries = 1;; tries++) {
        if (is_held(target))
            errno = EBUSY;
        else if (strcmp(from, to) == 0 || move_over(source, target) == 0)
            return 0;
        if (tries == TRIES || (errno != EBUSY && errno != EACCES)) return -1;
        Sleep(PAUSE_MILLISECONDS);
    }
}

/* ---- The console ---- */

static UINT former_code_page;

/* The console outlives the program. */
static void restore_console(void) { SetConsoleOutputCP(former_code_page); }

static BOOL WINAPI restore_at_interrupt(DWORD event) {
    (void)event;
    restore_console();
    return FALSE;
}

/* With no buffer, a console would get the bytes of a character one by one. */
static void start_stream(FILE *stream) {
    _setmode(_fileno(stream), _O_BINARY);
    setvbuf(stream, NULL, _IOFBF, 1 << 16);
}

void rulec_windows_start_console(void) {
    start_stream(stdout);
    start_stream(stderr);
    DWORD mode;
    if (!GetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), &mode)) _setmode(_fileno(stdin), _O_BINARY);

    bool is_shown =
        GetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), &mode) || GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode);
    former_code_page = is_shown ? GetConsoleOutputCP() : CP_UTF8;
    if (former_code_page == CP_UTF8 || !SetConsoleOutputCP(CP_UTF8)) return;
    atexit(restore_console);
    SetConsoleCtrlHandler(restore_at_interrupt, TRUE);
}

bool rulec_windows_writes_to_pipe(void) { return GetFileType(GetStdHandle(STD_OUTPUT_HANDLE)) == FILE_TYPE_PIPE; }

/* What is typed comes whole only as UTF-16. Ctrl-Z ends it. */
int rulec_windows_getchar(void) {
    enum { UNITS = 4096, CONTROL_Z = 26 };
    static char typed[3 * UNITS];
    static int size, taken;
    static enum { UNKNOWN, TYPED, REDIRECTED } input;
    DWORD mode, count = 0;
    if (input == UNKNOWN) input = GetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), &mode) ? TYPED : REDIRECTED;
    if (input == REDIRECTED) return getc(stdin);
    if (taken == size) {
        wchar_t units[UNITS];
        if (!ReadConsoleW(GetStdHandle(STD_INPUT_HANDLE), units, UNITS, &count, NULL) || !count || *units == CONTROL_Z)
            return EOF;
        size = WideCharToMultiByte(CP_UTF8, 0, units, (int)count, typed, sizeof typed, NULL, NULL);
        taken = 0;
    }
    return (unsigned char)typed[taken++];
}

/* The C library has this, and its headers leave it out. */
int __wgetmainargs(int *argc, wchar_t ***argv, wchar_t ***environment, int expands, int *new_mode);

void rulec_windows_arguments(int *argc, char ***argv, bool expands) {
    if (*argc != __argc || !__argv) return;
    for (int i = 0; i < *argc; i++) {
        if (strcmp((*argv)[i], __argv[i]) != 0) return;
    }
    int count = 0, new_mode = 0;
    wchar_t **wide = NULL, **environment = NULL;
    __wgetmainargs(&count, &wide, &environment, expands, &new_mode);
    char **words = calloc((size_t)count + 1, sizeof *words);
    for (int i = 0; words && i < count; i++) {
        words[i] = rulec_windows_narrow(wide[i]);
        if (!words[i]) abort();
    }
    if (!words) abort();
    *argc = count;
    *argv = words;
}

#endif
