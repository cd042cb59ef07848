/* commands.c: what a lens does when it is clicked, from the text as it stands in the editor. */
#include "compiler/lsp/describe.h"

#include "compiler/eval/eval.h"
#include "runtime/text.h"
#include <string.h>

/* ---- Each gives its report, or NULL after a fault ---- */

typedef struct {
    Buffer text;
    rulec_layout layout;
} Log;

static void keep_note(rulec_context *context, const rulec_event *event) {
    enum { LONGEST_NOTE = 1000, LONGEST_LOG = 100000 };
    Log *log = context->user;
    if (event->kind != RULEC_EVENT_NOTE || log->text.length > LONGEST_LOG) return;
    char line[LONGEST_NOTE];
    rulec_text text = rulec_text_start(line, sizeof line, log->layout);
    text.for_player = true;
    rulec_text_message(&text, event->text, event->values, event->count);
    buffer_printf(&log->text, "%s\n", rulec_text_end(&text));
    if (log->text.length > LONGEST_LOG) buffer_add(&log->text, "...\n");
}

static const char *run(Analysis *analysis, const IrFunction *function, rulec_fault *fault) {
    Server *server = analysis->server;
    Arena *arena = &server->scratch;
    const rulec_entry *entry = eval_ruleset(analysis->workspace, analysis->program)->entries;
    while (strcmp(entry->name, function->name) != 0) entry++;
    double now = clock_of(server);
    unsigned seed = (unsigned)(hash_bytes(0, &now, sizeof now) % 1000000);

    Log log = {{.arena = arena}, analysis->program->layout};
    buffer_printf(&log.text, "%s, with seed %u:\n", function->name, seed);
    rulec_context context;
    rulec_start(&context, seed);
    context.trace = keep_note;
    context.user = &log;
    context.scratch_size = analysis->patience.list_memory;
    context.scratch = arena_alloc(arena, context.scratch_size);
    void *frame = default_frame(arena, function);
    if (entry->call(&context, entry, frame) != RULEC_OK) {
        *fault = context.fault;
        analysis->patience.ran_out |= fault->status == RULEC_NO_MEMORY;
        return NULL;
    }
    for (int i = 0; i < function->frame->count; i++) {
        const Field *part = &function->frame->fields[i];
        if (!part->changes && i < function->parameter_count) continue;
        buffer_printf(&log.text, "%s = %s\n", part->name,
                      describe_value(arena, log.layout, part->type, rulec_at(frame, part->offset), false));
    }
    return buffer_text(&log.text);
}

static const char *odds(Analysis *analysis, const IrFunction *function, rulec_fault *fault) {
    const char *chart = describe_odds(analysis, function, fault);
    return chart ? arena_printf(&analysis->server->scratch, "The odds of %s:\n%s\n", function->name, chart) : NULL;
}

static const char *test(Analysis *analysis, const IrFunction *example, rulec_fault *fault) {
    Buffer report = {.arena = &analysis->server->scratch};
    if (eval_example(&analysis->tester, example)) buffer_printf(&report, "The example \"%s\" passes.\n", example->name);
    DiagList failures = diags_take(analysis->workspace->diags);
    FOR_EACH(failure, failures) diag_render(&report, *failure, false);
    (void)fault;
    return analysis->patience.ran_out ? NULL : buffer_text(&report);
}

/* ---- The request ---- */

static const struct CommandKind {
    const char *name, *elsewhere;
    const char *(*report)(Analysis *analysis, const IrFunction *function, rulec_fault *fault);
} commands[] = {{"rulec.run", "`rulec run`", run},
                {"rulec.odds", "`rulec odds` or `rulec sim`", odds},
                {"rulec.example", "`rulec test`", test}};

static const IrFunction *find_subject(Analysis *analysis, const struct CommandKind *command, const Locus *file,
                                      const char *name) {
    if (command->report == test) {
        FOR_EACH(example, analysis->program->examples) {
            if (strcmp((*example)->name, name) == 0 && is_in_file(analysis->server, (*example)->span, file))
                return *example;
        }
        return NULL;
    }
    const IrFunction *function = ir_find_function(analysis->program, name);
    if (!function || !default_frame(&analysis->server->scratch, function)) return NULL;
    bool has_outcome = function->result;
    for (int i = 0; i < function->parameter_count; i++) has_outcome |= function->frame->fields[i].changes;
    return has_outcome || command->report == run ? function : NULL;
}

static const char *perform(Request *request, Analysis *analysis, const struct CommandKind *command, const Locus *file,
                           const char *name) {
    Server *server = request->server;
    const IrFunction *function = analysis->program ? find_subject(analysis, command, file, name) : NULL;
    rulec_fault fault = {0};
    const char *report = function ? command->report(analysis, function, &fault) : NULL;
    if (!report && analysis->patience.ran_out) {
        if (request->budget == BUDGET_QUICK || analysis->gave_way) return put_off(request, WAIT_FOR_LULL);
        return refuse(request, ERROR_FAILED, "`%s` is too much work for an editor: use %s", name, command->elsewhere);
    }
    if (!analysis->program) return refuse(request, ERROR_FAILED, "the rules have errors, so nothing can be run");
    if (!function)
        return refuse(request, ERROR_INVALID_PARAMS, "there is no `%s` that `%s` can take as it stands", name,
                      command->name);
    if (!report)
        return refuse(request, ERROR_FAILED, "%s:%d: %s", fault.place.file ? fault.place.file : name, fault.place.line,
                      fault.message);
    if (!server->shows_results)
        send_notification(server, "window/showMessage",
                          json_of(server, "{'type': 3, 'message': %s}", json_quoted(server, report)));
    return json_quoted(server, report);
}

const char *answer_command(Request *request) {
    Server *server = request->server;
    const char *wanted = json_text(request->params, "command");
    const struct CommandKind *command = commands;
    while (command < commands + COUNT_OF(commands) && (!wanted || strcmp(command->name, wanted) != 0)) command++;
    Json arguments = json_at(request->params, "arguments"), first = arguments ? arguments->first : NULL;
    const char *uri = json_text(first, ""), *name = first && uri ? json_text(first->next, "") : NULL;
    if (command == commands + COUNT_OF(commands) || !name)
        return refuse(request, ERROR_INVALID_PARAMS,
                      "the commands are `rulec.run`, `rulec.odds` and `rulec.example`, each with a URI and a name");
    const Locus *file = locate(server, path_of_uri(request->arena, uri));
    const Project *project = project_of(server, file);
    if (!project) return refuse(request, ERROR_INVALID_PARAMS, "there are no rules at `%s`", uri);
    Analysis *analysis = analyse(server, (Inquiry){project->path, .budget = request->budget});
    const char *result = perform(request, analysis, command, file, name);
    analysis_free(analysis);
    return result;
}
