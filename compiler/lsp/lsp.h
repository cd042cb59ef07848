/* lsp.h: what the parts of the language server share. Its door is in compiler.h, and server.c sets the order of work.
 *
 * Only syntax trees outlast an edit: each ruleset that it touches is checked again. */
#ifndef COMPILER_LSP_LSP_H
#define COMPILER_LSP_LSP_H

#include "compiler/check/index/index.h"
#include "compiler/data/sheet.h"
#include "compiler/odds/odds.h"
#include "toolkit/support/json.h"

typedef LanguageServer Server;
typedef const rulec_json *Json;

/* For a vector that outlives any arena. Its items are freed with the server's heap. */
#define KEEP(vector, ...)                                                                                              \
    ((vector).items = heap_resize((void *)(vector).items, ((size_t)(vector).count + 1) * sizeof *(vector).items),      \
     (vector).items[(vector).count++] = (__VA_ARGS__))

/* A file that the editor has open. */
typedef struct {
    char *uri, *path;
    char *bytes; /* A BOM, so that no `encoding` applies, and then its text. */
    size_t size;
    int64_t version;
    bool is_reported; /* Its diagnostics have been sent since it last changed. */
} Document;

/* A file, open or not. */
typedef struct {
    const char *path, *uri;
    const char *key; /* The same for every way to it. */
    Document *document;
    const char *draft; /* Text to read in its place, for trying out a change; or NULL. */
    bool is_surveyed;  /* By the catalogue. */
} Locus;

/* A file's tree, past any syntax errors. It all lies in its workspace. */
typedef struct {
    Workspace *workspace;
    const File *file;
    const AstFile *tree; /* NULL if it is not text. */
    bool is_sound;       /* It has no syntax errors. */
    bool is_outdated;
    int users; /* Analyses. */
} Parsed;

/* How long rules may run. The first is for when someone is waiting. */
typedef enum { BUDGET_QUICK, BUDGET_LONG } Budget;

typedef enum { VERDICT_UNTRIED, VERDICT_SLOW, VERDICT_TOO_SLOW, VERDICT_PASSED, VERDICT_FAILED } Verdict;

/* One compilation. It all lies in its workspace. */
typedef struct {
    Patience patience; /* First, so that `lasts` can find the rest. */
    Server *server;
    Budget budget;
    double deadline, next_poll;
    bool gave_way; /* Its patience ran out because a message came. */

    Workspace *workspace;
    VECTOR(Parsed *) trees;
    Index index;
    const IrProgram *program; /* NULL after an error. */
    DiagList diags;
    bool is_partial; /* A constant was cut short. */

    Tester tester;
    Verdict *verdicts; /* For each example. */
} Analysis;

/* A ruleset or setting, or a file that belongs to none. */
typedef struct {
    Arena arena;
    char *path;
    Map files;         /* By key: itself, and all that it leads to. */
    bool is_shown;     /* One of them is open, so its diagnostics are sent. */
    Analysis *checked; /* As `rulec check` would have it; NULL until that is done. */
    Analysis *mended;  /* Past its syntax errors; NULL until that is wanted. */
    bool is_too_slow;  /* So `checked` will stay partial. */
    double cost;       /* Milliseconds, of its last check. */
} Project;

typedef VECTOR(Project *) Projects;

/* The diagnostics that the editor has for a file. */
typedef struct {
    char *uri;
    uint64_t hash;
} Report;

typedef VECTOR(Report) Reports;

typedef enum { UNIT_UTF16, UNIT_UTF8, UNIT_UTF32 } ColumnUnit;

struct LanguageServer {
    Heap heap;
    Arena scratch; /* This and `loci` last for one message, or one slice of work. */
    Map loci;
    LanguageClient client;
    LanguageServerState ending; /* SERVER_IDLE until it has ended. */
    bool is_initialised, is_shut_down;
    struct Queued *queue, **queue_end;
    int requests_sent;

    ColumnUnit unit;
    bool takes_markdown, nests_symbols, refreshes_lenses, watches_files, shows_results;

    VECTOR(Document *) documents;
    VECTOR(Parsed *) trees;
    struct Catalogue *catalogue;
    Projects projects; /* Those with the fewest files first, so a ruleset comes before its settings. */
    Reports reports;
    CompilerFile lent;               /* By the client, and not yet released. */
    bool is_stale;                   /* The projects are to be found again. */
    bool has_news, has_new_verdicts; /* The diagnostics, or the lenses, may have changed. */
};

static inline double clock_of(const Server *server) { return server->client.now(server->client.files.user); }

/* ---- protocol.c: JSON, and the places in it ---- */

enum {
    ERROR_PARSE = -32700,
    ERROR_INVALID_REQUEST = -32600,
    ERROR_NO_METHOD = -32601,
    ERROR_INVALID_PARAMS = -32602,
    ERROR_NOT_INITIALISED = -32002,
    ERROR_CANCELLED = -32800,
    ERROR_MODIFIED = -32801,
    ERROR_FAILED = -32803,
};

/* When a request that was put off is tried again. */
typedef enum { WAIT_NOT, WAIT_FOR_EXAMPLES, WAIT_FOR_LULL } Wait;

typedef struct {
    Server *server;
    Arena *arena;
    Json params;
    Budget budget;

    /* For a request about a file, and about a position in it. */
    Locus *file;
    File bytes;
    const Source *source;
    uint32_t offset;

    /* If it has no result, one of these says why. */
    Wait wait;
    int error;
    const char *message;
} Request;

/* A copy of a message, with U+FFFD for each escape that UTF-8 text cannot hold: a NUL, or half a surrogate pair. */
const char *json_made_readable(Arena *arena, const char *bytes, size_t size);
/* Follows a path such as `range.start.line`. NULL if anything on it is missing. */
Json json_at(Json json, const char *path);
/* Each gives NULL, false or -1 for anything else. */
const char *json_text(Json json, const char *path);
bool json_flag(Json json, const char *path);
int64_t json_count(Json json, const char *path);
#define FOR_JSON(item, list) for (Json item = (list) ? (list)->first : NULL; item; item = item->next)

/* As printf, but each `'` of the format is a `"`. */
PRINTF_LIKE(2) const char *json_of(Server *server, const char *format, ...);
const char *json_quoted(Server *server, const char *text);
/* Adds an item to those of an array, which `json_list` then closes. */
void json_add(Buffer *items, const char *item);
const char *json_list(const Buffer *items);
const char *json_range(Server *server, Span span);
const char *json_location(Server *server, Span span);
const char *json_edit(Server *server, Span span, const char *text);
/* The byte of `text` at a position, or the nearest on its line. False if it is no position. */
bool read_position(const Server *server, Json position, const char *text, size_t *offset);

void send_message(Server *server, const char *members);
void send_notification(Server *server, const char *method, const char *params);
void send_request(Server *server, const char *method, const char *params);
/* Both give NULL, for a handler to return. */
PRINTF_LIKE(3) const char *refuse(Request *request, int error, const char *format, ...);
const char *put_off(Request *request, Wait wait);

/* ---- paths.c ---- */

/* With `/` between its parts, and no `.` or `..`. A URI that is not of a file is its own path. */
const char *path_of_uri(Arena *arena, const char *uri);
/* Without its last part; NULL if it has only one. */
const char *folder_of(Arena *arena, const char *path);
Locus *locate(Server *server, const char *path);
/* `combat.rules:12` */
const char *place_of(Server *server, Span span);
bool is_in_file(Server *server, Span span, const Locus *file);

/* ---- documents.c ---- */

enum { BOM_SIZE = 3 };

void open_document(Server *server, Json params);
void change_document(Server *server, Json params);
void close_document(Server *server, Json params);
/* Finds the file that a request is about, and its position. False after `refuse`, or if the file is not text. */
bool read_subject(Request *request, bool has_position);
/* A workspace that reads each file as the editor has it. */
Workspace *editor_workspace(Server *server);
/* Whether a file still has these bytes or, for NULL, still cannot be read. */
bool file_is_as(Server *server, const char *path, const File *known);
bool is_rule_file(const Locus *file);
/* The bytes of BOM that the editor counts at the start of a file, and the compiler does not. */
uint32_t marks_in(const Locus *file);
/* That of the request's file; NULL for a sheet. */
const AstFile *tree_of_request(const Request *request);

/* ---- trees.c ---- */

/* It lasts until `drop_unused_trees`, and beyond while it has users. */
Parsed *parsed_file(Server *server, const File *file);
void drop_unused_trees(Server *server);
/* Whether one of its files is known to have a syntax error. */
bool needs_mending(Server *server, const Project *project);

/* ---- catalogue.c: which rule files there are, and what each leads to ---- */

void catalogue_add_folder(Server *server, const char *folder);
void catalogue_remove_folder(Server *server, const char *folder);
/* Begins to go through the workspace's folders again. */
void catalogue_restart(Server *server);
/* Goes on with that for a moment. False if there was no more to do. */
bool catalogue_step(Server *server);
void catalogue_look_near(Server *server, const Locus *file);
/* The paths of the rulesets that lead to a file. If there are none, of the files that do and that no other uses. */
Texts roots_of(Server *server, const Locus *file);
/* The keys of a rule file and all that it leads to. */
Map files_of(Server *server, Arena *arena, const char *path);

/* ---- analysis.c ---- */

typedef struct {
    const char *path, *expression;
    Budget budget;
    bool mends;
    Cursor *cursor;
} Inquiry;

Analysis *analyse(Server *server, Inquiry inquiry);
void analysis_free(Analysis *analysis);
void analysis_renew_patience(Analysis *analysis, Budget budget);
/* Whether a file that it read, or failed to, has changed. */
bool analysis_is_stale(const Analysis *analysis);
/* The last mention at an offset of a file, or NULL. */
const Mention *mention_at(Analysis *analysis, const Locus *file, uint32_t offset);

/* ---- projects.c ---- */

/* Finds the projects of the open files, and forgets what has gone stale. */
void refresh_projects(Server *server);
/* Those that lead to a file, with its own ruleset first. */
Projects projects_of(Server *server, const Locus *file);
/* Its own; NULL for a sheet that no rules read. */
Project *project_of(Server *server, const Locus *file);
Analysis *checked_analysis(Server *server, Project *project);
/* The one that knows most about names. */
Analysis *best_analysis(Server *server, Project *project);
/* Each does one compilation, if one is due. The second is of rules whose constants need a long budget. */
bool check_next_project(Server *server);
bool check_slow_project(Server *server);

/* ---- Work between messages ---- */

/* diagnostics.c: sends those that have changed. */
void publish_diagnostics(Server *server);
/* examples.c: runs some that are due with this budget, and says whether there were any. */
bool run_examples(Server *server, Budget budget);

/* ---- references.c ---- */

typedef struct {
    Mention mention;
    Locus *file;
} Reference;

typedef struct {
    VECTOR(Reference *) all; /* Each place once, in order. */
    Projects projects;       /* Those that read any of their files. */
} References;

/* At its position; or NULL. */
const Mention *mention_of_request(const Request *request);
/* In every ruleset and setting that could have one. */
References find_references(Request *request, const Mention *target);
bool is_declaration(const Mention *mention);

/* ---- The requests. Each gives its result as JSON, or NULL after `refuse` or `put_off`. ---- */

const char *answer_completion(Request *request);
const char *answer_signature(Request *request);
const char *answer_hover(Request *request);
const char *answer_definition(Request *request);
const char *answer_references(Request *request);
const char *answer_highlights(Request *request);
const char *answer_outline(Request *request);
const char *answer_prepare_rename(Request *request);
const char *answer_rename(Request *request);
const char *answer_fixes(Request *request);
const char *answer_lenses(Request *request);
const char *answer_command(Request *request);
const char *answer_formatting(Request *request);

#endif
