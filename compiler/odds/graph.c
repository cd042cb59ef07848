#include "compiler/odds/graph.h"

#include "toolkit/solver/answer.h"
#include "toolkit/solver/graph/graph.h"
#include <inttypes.h>

typedef struct {
    Buffer *out;
    const Solver *solver;
    int32_t depth;
    int32_t first; /* The number of this graph's first node. A body counts on from the end of the graph before it. */
    int32_t *next_number;
} Printer;

static const char *op_name(Op op) {
    switch (op) {
    case OP_CONSTANT: return "constant";
    case OP_INPUT: return "input";
    case OP_RESULT: return "result";
    case OP_ADD: return "add";
    case OP_SUBTRACT: return "subtract";
    case OP_MULTIPLY: return "multiply";
    case OP_MIN: return "min";
    case OP_MAX: return "max";
    case OP_EQUAL: return "equal";
    case OP_LESS: return "less";
    case OP_AND: return "and";
    case OP_OR: return "or";
    case OP_XOR: return "xor";
    case OP_SELECT: return "select";
    case OP_PICK: return "pick";
    case OP_PUT: return "put";
    case OP_QUOTIENT: return "quotient";
    case OP_MOD: return "mod";
    case OP_BIT: return "bit";
    case OP_BIT_COUNT: return "bit_count";
    case OP_ROW: return "row";
    case OP_ITEM: return "item";
    case OP_SIZE: return "size";
    case OP_CELLS: return "cells";
    case OP_FIND_CELL: return "find_cell";
    case OP_FIND_EDGE: return "find_edge";
    case OP_BOX: return "box";
    case OP_UNBOX: return "unbox";
    case OP_ORDER: return "order";
    case OP_CUT: return "cut";
    case OP_CALCULATE: return "calculate";
    case OP_LIST: return "list";
    case OP_REPLACE: return "replace";
    case OP_JOIN: return "join";
    case OP_EXTEND: return "extend";
    case OP_SORT: return "sort";
    case OP_ARRANGE: return "arrange";
    case OP_REMOVE: return "remove";
    case OP_FIND: return "find";
    case OP_CHECK: return "check";
    case OP_EXIT: return "exit";
    case OP_DIE: return "die";
    case OP_DICE: return "dice";
    case OP_DISTRIBUTION: return "distribution";
    case OP_CARD: return "card";
    case OP_DECK: return "deck";
    case OP_RANK: return "rank";
    case OP_HEXES: return "hexes";
    case OP_ANSWER: return "answer";
    case OP_CHOICE: return "choice";
    case OP_SEARCH: return "search";
    case OP_REGION: return "region";
    case OP_WHILE: return "while";
    case OP_FOR: return "for";
    }
    return "unknown";
}

static void write_values(const Printer *printer, Node *const *nodes, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        const Node *node = nodes[i];
        buffer_add(printer->out, i == 0 ? " " : ", ");
        if (node->op == OP_CONSTANT) {
            buffer_printf(printer->out, "%" PRId32, node->detail);
        } else {
            buffer_printf(printer->out, "v%" PRId32, printer->first + node->position);
        }
    }
}

/* The designer's name for it, its bounds, and the line of a draw. */
static void write_note(const Printer *printer, const Node *node) {
    char note[160];
    rulec_text text = rulec_text_start(note, sizeof note, printer->solver->layout);
    if (node->name) {
        rulec_text_char(&text, ' ');
        rulec_text_trail(&text, node->name);
    }
    if (node->low <= node->high && node->low > INT32_MIN && node->high < INT32_MAX) {
        rulec_text_char(&text, ' ');
        rulec_text_int(&text, node->low);
        rulec_text_add(&text, "..");
        rulec_text_int(&text, node->high);
    }
    if (op_is_draw(node->op)) {
        rulec_text_add(&text, " line ");
        rulec_text_int(&text, draw_place(printer->solver, node)->line);
    }
    if (*rulec_text_end(&text)) buffer_printf(printer->out, "  #%s", note);
}

static void write_node(const Printer *printer, const Node *node) {
    Buffer *out = printer->out;
    buffer_repeat(out, "  ", printer->depth);
    if (node->op != OP_CHECK && node->op != OP_EXIT)
        buffer_printf(out, "v%" PRId32 " = ", printer->first + node->position);
    buffer_add(out, op_name(node->op));
    if (node->op == OP_CALCULATE) {
        buffer_printf(out, " %s%s", expr_operation(code_expr_kind(node->code)).name, node->detail < 0 ? " faults" : "");
    }
    if (node->op != OP_INPUT && node->op != OP_CHECK && node->detail > 0)
        buffer_printf(out, "[%" PRId32 "]", node->detail);
    write_values(printer, node->operands, node->count);
    write_note(printer, node);
    buffer_add(out, "\n");
}

static void write_graph(Printer printer, const Graph *graph, const char *outputs) {
    printer.first = *printer.next_number;
    *printer.next_number += graph->nodes.count;
    for (int32_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        write_node(&printer, node);
        if (!node->body) continue;
        Printer inner = printer;
        inner.depth++;
        write_graph(inner, node->body, op_is_loop(node->op) ? "next" : "outputs");
    }
    buffer_repeat(printer.out, "  ", printer.depth);
    buffer_add(printer.out, outputs);
    write_values(&printer, graph->outputs.items, graph->outputs.count);
    buffer_add(printer.out, "\n");
}

static void inspect(const Solver *solver, const Graph *graph) {
    int32_t next_number = 1;
    write_graph((Printer){.out = solver->question->user, .solver = solver, .next_number = &next_number}, graph,
                "outputs");
}

rulec_status odds_write_graph(Buffer *out, const rulec_odds_program *program, const rulec_question *question,
                              rulec_fault *fault) {
    rulec_question asked = *question;
    asked.progress = NULL;
    asked.user = out;
    return rulec_odds_solve(program, &asked, (Solving){.inspect = inspect}, NULL, fault);
}
