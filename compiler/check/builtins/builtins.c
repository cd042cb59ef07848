/* builtins.c: finds a built-in by name, and matches a call with its parameters. */
#include "compiler/check/builtins/call.h"

#include "compiler/check/ambiguities/ambiguities.h"
#include "compiler/check/index/index.h"
#include "toolkit/support/buffer.h"
#include <string.h>

static const Builtin *const groups[] = {number_builtins, dice_builtins, list_builtins, total_builtins,
                                        hex_builtins,    odds_builtins, pool_builtins, deck_builtins};

const Builtin *find_builtin(const char *name) {
    for (int i = 0; i < COUNT_OF(groups); i++) {
        for (const Builtin *builtin = groups[i]; builtin->name; builtin++) {
            if (strcmp(builtin->name, name) == 0) return builtin;
        }
    }
    return NULL;
}

Texts builtin_names(Arena *arena) {
    Texts names = {0};
    for (int i = 0; i < COUNT_OF(groups); i++) {
        for (const Builtin *builtin = groups[i]; builtin->name; builtin++) PUSH(arena, names, builtin->name);
    }
    return names;
}

void offer_builtins(Nearest *nearest) {
    static const char *const foreign[][2] = {
        {"len", "size"},        {"length", "size"},   {"ceiling", "ceil"}, {"roundup", "ceil"},
        {"rounddown", "floor"}, {"int", "floor"},     {"pow", "power"},    {"random", "d"},
        {"rand", "d"},          {"countif", "count"}, {"average", "mean"},
    };
    for (int i = 0; i < COUNT_OF(groups); i++) {
        for (const Builtin *builtin = groups[i]; builtin->name; builtin++) nearest_offer(nearest, builtin->name);
    }
    for (int i = 0; i < COUNT_OF(foreign); i++) {
        if (strcasecmp(nearest->wanted, foreign[i][0]) == 0) nearest->best = foreign[i][1];
    }
}

enum { MOST_PARAMETERS = 5 };

typedef struct {
    struct {
        const char *start;
        int length;
    } names[MOST_PARAMETERS];
    int least, count;
    bool is_open;
} Signature;

static Signature signature_of(const Builtin *builtin) {
    Signature signature = {.least = -1};
    for (const char *word = builtin->parameters; *word; word += strspn(word, " ")) {
        int length = (int)strcspn(word, " ");
        if (*word == '|') {
            signature.least = signature.count;
        } else if (*word == '.') {
            signature.is_open = true;
        } else {
            signature.names[signature.count].start = word;
            signature.names[signature.count++].length = length;
        }
        word += length;
    }
    if (signature.least < 0) signature.least = signature.count;
    return signature;
}

Texts builtin_parameters(Arena *arena, const Builtin *builtin) {
    Signature signature = signature_of(builtin);
    Texts names = {0};
    for (int i = 0; i < signature.count; i++)
        PUSH(arena, names, arena_text(arena, signature.names[i].start, (size_t)signature.names[i].length));
    if (signature.is_open) PUSH(arena, names, "...");
    return names;
}

/* `min` and `max` also take one argument, but that is a list. */
int builtin_arity(const Builtin *builtin) {
    Signature signature = signature_of(builtin);
    return signature.is_open ? signature.count : signature.least;
}

static bool is_by_name(const Signature *signature, int position) {
    return position < signature->count &&
           signature->names[position].start[signature->names[position].length - 1] == ':';
}

/* An argument may be named, but keeps its place. Those that must be named are left to the built-in. */
static bool is_in_place(const Signature *signature, const AstArgument *argument, int position) {
    const char *name = argument->name.text;
    if (!name || is_by_name(signature, position)) return true;
    return position < signature->count && (int)strlen(name) == signature->names[position].length &&
           strncmp(name, signature->names[position].start, strlen(name)) == 0;
}

bool builtin_suits(const Builtin *builtin, const AstExpr *call) {
    Signature signature = signature_of(builtin);
    return call->arguments.count && is_in_place(&signature, &call->arguments.items[0], 0);
}

static const IrExpr *report_usage(Body *body, Diag *diag, const Builtin *builtin, const Signature *signature) {
    Buffer text = {.arena = body->arena};
    for (int i = 0; i < signature->count; i++)
        buffer_printf(&text, "%s%.*s%s", i ? ", " : "", signature->names[i].length, signature->names[i].start,
                      is_by_name(signature, i) ? " ..." : "");
    diag_hint(diag, "it is `%s(%s%s)`%s", builtin->name, buffer_text(&text), signature->is_open ? ", ..." : "",
              signature->least == signature->count       ? ""
              : signature->least == signature->count - 1 ? ", and the last may be left out"
                                                         : ", and the last two may be left out");
    return NULL;
}

const IrExpr *lower_builtin(Body *body, const Builtin *builtin, const AstExpr *call, const Type *hint) {
    Signature signature = signature_of(builtin);
    int count = call->arguments.count;
    mention_builtin(body->checker, call->left->name);
    meet_call(body, call, (Surroundings){.builtin = builtin});
    refuse_thousands_in_call(body, call, builtin_arity(builtin));
    if (count < signature.least || (count > signature.count && !signature.is_open)) {
        Diag *diag = body_fail(body, call->span, "`%s` is given too %s arguments", builtin->name,
                               count < signature.least ? "few" : "many");
        return report_usage(body, diag, builtin, &signature);
    }
    AstExpr **arguments = NEW_ARRAY(body->arena, AstExpr *, count);
    for (int i = 0; i < count; i++) {
        const AstArgument *argument = &call->arguments.items[i];
        if (!is_in_place(&signature, argument, i)) {
            Diag *diag =
                body_fail(body, argument->name.span, "`%s` takes no `%s` here", builtin->name, argument->name.text);
            return report_usage(body, diag, builtin, &signature);
        }
        arguments[i] = argument->value;
    }
    return builtin->lower(&(Call){body, builtin->name, call, call->span, arguments, count, hint, builtin->variant});
}

bool take_arguments(const Call *call, int count, const Type *const *types, const IrExpr **values) {
    Staged staged[MOST_PARAMETERS];
    for (int i = 0; i < count; i++) {
        const AstExpr *written = call->arguments[i];
        const char *holder = arena_printf(call->body->arena, "an argument of %s", call->name);
        staged[i] =
            types[i] ? body_stage_as(call->body, written, types[i], holder) : body_stage(call->body, written, NULL);
        if (!types[i]) staged[i].value = as_number(call->body, written, staged[i].value);
    }
    if (!body_commit(call->body, staged, count)) return false;
    for (int i = 0; i < count; i++) values[i] = staged[i].value;
    return true;
}
