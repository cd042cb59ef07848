/* generate.c: a whole rule file: types, constants, boards, and then functions that each call only earlier ones. */
#include "tests/random/maker.h"

#include <string.h>

static void add_file(Maker *maker, const char *path, const Buffer *text) {
    ADD(maker->files, (File){path, buffer_text(text), text->length});
}

/* ---- Constants and boards ---- */

static void declare_constant(Maker *maker) {
    const Shape *shape = any_shape(maker);
    const char *name = declare(maker, new_name(maker), shape, false);
    buffer_add(&maker->text, comment(maker));
    buffer_printf(&maker->text, "const %s: %s = %s\n", name, shape->name, any_datum(maker, shape).literal);
}

static const Shape *board_shape(Maker *maker, Kind kind, const Shape *item) {
    Shape shape = {.kind = kind, .name = TEXT("%s(%s)", kind == BOARD ? "map" : "edges", item->name), .item = item};
    return arena_copy(maker->arena, &shape, sizeof shape);
}

const char *hex_name(Maker *maker, int column, int row) {
    char name[32];
    rulec_text text = rulec_text_start(name, sizeof name, maker->layout);
    rulec_text_hex(&text, rulec_hex_at(maker->layout, column - 1, row - 1));
    return TEXT("%s", rulec_text_end(&text));
}

/* It has luck of its own, so that a seed gives the same rules under any numbering. */
static void declare_hexes(Maker *maker, Luck luck) {
    static const struct {
        const char *words, *slant[2]; /* For pointy tops, and for flat. */
        rulec_layout bits;
    } numberings[] = {
        {"", {"", ""}, 0},
        {" from 0000", {"", ""}, RULEC_CORNER(0, 0)},
        {" from A1", {"", ""}, RULEC_LETTERED},
        {" from C01, lettered rows", {"", ""}, RULEC_LETTERED | RULEC_ROWS_FIRST | RULEC_PADDED | RULEC_CORNER(1, 3)},
        {" from Z0, doubled letters", {"", ""}, RULEC_LETTERED | RULEC_DOUBLED_LETTERS | RULEC_CORNER(26, 0)},
        {" from 1207, columns descend, rows descend",
         {"", ""},
         RULEC_COLUMNS_DESCEND | RULEC_ROWS_DESCEND | RULEC_CORNER(12, 7)},
        {" from D4",
         {", columns slant right", ", rows slant down"},
         RULEC_LETTERED | RULEC_SLANTS_ONWARD | RULEC_CORNER(4, 4)},
        {", rows first", {", columns slant left", ", rows slant up"}, RULEC_ROWS_FIRST | RULEC_SLANTS_BACK},
    };
    rulec_layout stagger = between(&luck, RULEC_ODD_R, RULEC_EVEN_Q);
    int chosen = percent(&luck, 40) ? 0 : between(&luck, 1, COUNT_OF(numberings) - 1);
    maker->layout = stagger | numberings[chosen].bits;
    buffer_printf(&maker->text, "hexes %s%s%s\n", rulec_stagger_name(stagger), numberings[chosen].words,
                  numberings[chosen].slant[rulec_is_flat_topped(stagger)]);
}

/* Its top left three by three, where most hexes in the rules lie, is whole. */
static void declare_board(Maker *maker) {
    const Shape *terrain = maker->declared.items[0];
    Buffer cells = {.arena = maker->arena};
    int columns = BETWEEN(3, 5);
    for (int row = 0, rows = BETWEEN(3, 5); row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            const char *label = ANY_IN(terrain->labels).cell;
            if (strchr(label, '"')) label = terrain->labels.items[0].cell;
            buffer_printf(&cells, "%s%c", column > 2 && PERCENT(30) ? "" : label, column + 1 < columns ? ',' : '\n');
        }
    }
    add_file(maker, "board.csv", &cells);
    Buffer sides = {.arena = maker->arena};
    static const int hexsides[][5] = {{1, 1, 2, 1, 3}, {2, 2, 1, 2, -1}, {2, 2, 2, 3, 0}, {3, 3, 3, 2, 7}};
    buffer_add(&sides, "a,b,value\n");
    for (int i = 0; i < COUNT_OF(hexsides); i++) {
        const int *side = hexsides[i];
        buffer_printf(&sides, "%s,%s,%d\n", hex_name(maker, side[0], side[1]), hex_name(maker, side[2], side[3]),
                      side[4]);
    }
    add_file(maker, "edges.csv", &sides);

    const Shape *board = board_shape(maker, BOARD, terrain);
    const Shape *edges = board_shape(maker, EDGES, maker->integer);
    buffer_printf(&maker->text, "const %s: %s from \"board.csv\"\n", declare(maker, new_name(maker), board, false),
                  board->name);
    buffer_printf(&maker->text, "const %s: %s from \"edges.csv\"\n", declare(maker, new_name(maker), edges, false),
                  edges->name);
    maker->board = board;
    ADD(maker->common, maker->hex);
    ADD(maker->common, list_of(maker, maker->hex, 0));
}

/* ---- Functions ---- */

void begin_function(Maker *maker, bool is_resolver) {
    maker->function = NEW(maker->arena, Function);
    *maker->function = (Function){.name = new_name(maker), .is_resolver = is_resolver};
    maker->scope = (Scope){.visible = maker->constant_count, .laps = 1, .changes = is_resolver, .returns = true};
    buffer_printf(&maker->text, "\n%s", comment(maker));
}

const char *add_parameter(Maker *maker, const Shape *shape, bool is_var) {
    const char *name = declare(maker, new_name(maker), shape, is_var);
    ADD(maker->function->parameters, (Member){.name = name, .shape = shape, .is_var = is_var});
    return name;
}

const char *parameter_list(Maker *maker) {
    Buffer list = {.arena = maker->arena};
    FOR_EACH(parameter, maker->function->parameters) {
        join(&list, ", ", TEXT("%s%s: %s", parameter->is_var ? "var " : "", parameter->name, parameter->shape->name));
        if (parameter->has_default) buffer_printf(&list, " = %s", any_datum(maker, parameter->shape).literal);
    }
    return TEXT("(%s)", buffer_text(&list));
}

void end_function(Maker *maker) { ADD(maker->functions, *maker->function); }

static void add_parameters(Maker *maker) {
    Function *function = maker->function;
    if (maker->board && PERCENT(25)) add_parameter(maker, maker->board, false);
    for (int count = BETWEEN(0, 3) + function->is_resolver; count > 0; count--) {
        bool is_var = function->is_resolver && PERCENT(60);
        add_parameter(maker, any_shape(maker), is_var);
        function->parameters.items[function->parameters.count - 1].has_default = !is_var && PERCENT(20);
    }
}

static void declare_formula(Maker *maker) {
    begin_function(maker, false);
    add_parameters(maker);
    const char *name = maker->function->name;
    const char *parameters = parameter_list(maker);
    const Shape *result = maker->function->result = any_shape(maker);
    maker->scope.depth = BETWEEN(2, 3);
    maker->scope.pure = PERCENT(25);
    if (PERCENT(40)) {
        buffer_printf(&maker->text, "formula %s%s = %s\n", name, parameters, plain(maker, result));
    } else {
        buffer_printf(&maker->text, "formula %s%s -> %s = %s\n", name, parameters, result->name, wanted(maker, result));
    }
    if (PERCENT(10)) {
        Buffer arguments = {.arena = maker->arena};
        FOR_EACH(parameter, maker->function->parameters) join(&arguments, ", ", parameter->name);
        const char *choice = fill(maker, "if $b then $t", result);
        buffer_printf(&maker->text, "override formula %s%s = %s else base(%s)\n", name, parameters, choice,
                      buffer_text(&arguments));
    }
    end_function(maker);
}

static void declare_resolver(Maker *maker) {
    begin_function(maker, true);
    add_parameters(maker);
    const Shape *result = maker->function->result = PERCENT(75) ? any_shape(maker) : NULL;
    buffer_printf(&maker->text, "resolver %s%s", maker->function->name, parameter_list(maker));
    buffer_printf(&maker->text, "%s {\n%s", result ? TEXT(" -> %s", result->name) : "", statements(maker, 5));
    if (result) buffer_printf(&maker->text, "  return %s\n", wanted(maker, result));
    buffer_add(&maker->text, "}\n");
    end_function(maker);
}

Files generate(Arena *arena, uint64_t seed, Style style) {
    static const char *const rulesets[] = {"game", "game", "game", "rulec", "int", "война", "main", "_"};
    static void (*const declarers[])(Maker *) = {declare_formula,  declare_formula,  declare_resolver,
                                                 declare_resolver, declare_resolver, declare_table,
                                                 declare_modifier, declare_law,      declare_pools};
    Maker *maker = NEW(arena, Maker);
    *maker = (Maker){.arena = arena, .luck = {seed}, .style = style, .text.arena = arena, .helpers.arena = arena};

    maker->sober = PERCENT(40);
    buffer_add(&maker->text, comment(maker));
    buffer_printf(&maker->text, "ruleset %s\n\n", ANY_OF(rulesets));
    declare_hexes(maker, (Luck){~seed});
    declare_types(maker);
    if (PERCENT(30)) declare_board(maker);
    for (int count = BETWEEN(0, 2); count > 0; count--) declare_constant(maker);
    maker->constant_count = maker->scope.visible;

    for (int count = BETWEEN(3, 6); count > 0; count--) ANY_OF(declarers)(maker);
    declare_resolver(maker);
    if (style == STYLE_COUNTABLE) declare_loop(maker);
    if (PERCENT(25)) declare_armies(maker);

    buffer_printf(&maker->text, "\n%s", buffer_text(&maker->helpers));
    add_file(maker, RULE_FILE, &maker->text);
    return maker->files;
}
