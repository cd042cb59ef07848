/* forms.c: the operators and built-ins, as forms with holes. A form that is listed twice is twice as likely.
 *
 * Values    $i int   $n number   $b bool   $h hex   $d dice   $x enum   $S set of that enum   $c key to sort by
 *           $s small int   $z int and $y number, seldom 0   $r roll   $f roll of one die   $P prompt   ~ a new name
 * The shape in hand
 *           $t value   $w wanted value   $v the same value each time   $o optional   $e item   $m match
 *           $N narrowing `if`   $D draw   $k member of a set, and $K one with no tag's value but a label
 * One other shape for the whole form; after $: it is the shape in hand, after $. its item, and after $# an int
 *           $u value   $U list   $V list, seldom empty   $O optional
 * Units     $T unit   $R row   $G tag   $g tag that has a value
 * Boards    $M board   $A board of the shape in hand   $X edges   $p hex, mostly on the board   $H list of hexes
 *           $C whole and $Q fractional step cost   $B what blocks sight
 * Before the letter of another hole
 *           $( comprehension   $[ one that is seldom empty   $> lambda over the other shape   $= a pure one
 *           $* evaluated a few times
 * No text   $!N takes N bits of dice   $? makes a choice   $< needs items that have an order */
#include "tests/random/maker.h"

#include <string.h>

// clang-format off
static const char *const any_forms[] = {
    "(if $b then $t else $t)", "(if $b then $t else $t)", "$m", "$N", "($o otherwise $t)",
    "$:$!2pick($V)", "$:$V[1]", "$:highest($V, $=c)", "$:lowest($V, $=c)", "$:$!2$D",
    "$?choose($P, [$t, $t, $v], default: $v)", "first of { $t when $b; $t when $b; $t }",
};

static const char *const int_forms[] = {
    "($i + $i)", "($i + $i)", "($i + $i + $i)", "($i - $i)", "($i - $i)", "($i * $i)", "($i * $s)", "($i mod $z)",
    "(-$i)", "abs($i)", "min($i, $i)", "max($i, $i)", "max($i, $i, $i)", "clamp($i, 0, $s)", "power($i, $s)",
    "floor($n)", "ceil($n)", "trunc($n)", "round($n)", "floor($i / $z)", "ceil($i / $z)", "trunc($i / $z)",
    "round($i / $z)", "round($i * $n)", "floor($i * 3 / 4)", "round($i, 1 + $s)", "floor($n, 1 + $s)", "ceil($i, 5)",
    "trunc($n, 2)", "size($U)", "sum($(i)", "sum($(i)", "count($(b)", "count($(b)", "min($[i)", "max($[i)", "$#sum($U)",
    "$#max($V)", "$#min($V)", "(index($U, $>b) otherwise 0)", "size($S)", "($T.tags[$g] otherwise -1)",
    "$r", "$r", "$r", "($r + $i)", "$!3d(1 + $s)", "$!3roll($d)", "$d.count", "$d.sides", "$d.bonus",
    "$#reroll($*i, $>b)", "$#reroll($*f, $>b)", "$!6reroll(d6, ~ => ~ < 2 + $s)", "$!4reroll(d4, ~ => $b and ~ > 2)",
    "sum(take(pool($s, $*f), 2))", "pool(3, $*f)[2]", "sum(pool($s, $*i))", "sum($*f for ~ in 1..3)",
    "count($*f >= $s for ~ in 1..$s)", "count(~ > $s for ~ in pool(3, $*f))",
    "$!9pool(8, $*f)[1 + $s + $s]", "$!9sum(take(pool(2 + $s + $s, $*f), $s))", "sum(take(reverse(pool(3, $*f)), $s))",
    "sum(best(pool($s, $*f) + pool(2, $*f), $s))", "sum(reroll_worst(pool(2 + $s, $*f), $s, $*f))",
    "$h.q", "$h.r", "$h.column", "$h.row", "distance($h, $h)", "direction($h, hex(9, -4))",
};

static const char *const number_forms[] = {
    "($i / $z)", "($i / $z)", "($n + $n)", "($n - $i)", "($i + $n)", "($n * $n)", "($i * $n)", "($n / $y)", "($i / $y)",
    "($n mod $y)", "(-$n)", "abs($n)", "min($n, $i)", "max($n, $n)", "clamp($n, -1, 5/2)", "power($n, $s)",
    "power($y, -$s)", "round($n, 1/4)", "floor($i, 3/2)", "ceil($n, abs($y))", "sum($(n)", "max($[n)",
    "(path_cost($M, $p, $p, $Q) otherwise 0.5)",
};

static const char *const bool_forms[] = {
    "($i < $i)", "($i <= $i)", "($i > $i)", "($i >= $i)", "($i == $i)", "($i != $i)", "($r > $i)", "($i >= $r)",
    "($r + $i <= $s)", "($i > 2)", "($i <= 0)", "($i == 1)",
    "($r == $s)", "($n < $n)", "($n >= $i)", "($i == $n)", "($i / $z > $n)",
    "($b and $b)", "($b and $b)", "($b or $b)", "($b or $b)", "(not $b)",
    "($u == $u)", "($u != $u)", "($u in $U)", "($u not in $U)", "($i in $s..(0 + $i))", "($i in [1, 3, $i])",
    "($x < $x)", "($x >= $x)", "($x in $S)", "($T has $G)", "($T.name == $R)", "($O == nothing)", "($O != nothing)",
    "any($(b)", "all($(b)", "$!2chance(1/3)", "$!7chance(30%)", "$!7(d150 <= 20 * $s)", "$!3chance($s / 7)",
    "$?choose($P, [true, false], default: $b)",
    "($h in $M)", "sees($M, $p, $p, $B)", "sees($M, $p, $p, $B, lean: -1)", "($X[$p, $p] != nothing)",
};

static const char *const hex_forms[] = {
    "hex($s, $s)", "hex($i, $i)", "cell(1 + $s, 1 + $s)", "cell($i, $i)", "step($h, 1 + $s)", "$!3step($h, d6)",
    "$:$V[1]", "(first(~ for ~ in reverse($H)) otherwise $h)",
};

static const char *const enum_forms[] = {"shift($t, $i)", "shift($t, 1)", "min($t, $t)", "max($t, $t)", "$A[$p]"};

static const char *const tally_forms[] = {"($t + $t)", "($t - $t)", "$:sum($U)"};

static const char *const set_forms[] = {"($t + $k)", "($t - $K)", "($t + $t)", "($t - $t)"};

static const char *const list_forms[] = {
    "[$e, $e]", "[$e]", "[$(e]", "[$(e]", "(take($t, 4) + take($t, 4))", "(take($t, 4) + [$e])", "take($t, $s)",
    "take($t, $i)", "reverse($t)", "$.sort($U, $=c)", "$.sort($U, $=c)", "$.remove($V, 1)", "remove($t, $s)",
    "repeat($e, $s)", "$<pool($s, $*e)", "$<pool(3, $*e)", "$<$!9pool(3 + $s + $s, $*e)",
    "drop($t, $s)", "$!3shuffle(take($t, 3))", "$<best($t, $s)", "$<worst($t, $i)", "$<reroll_worst($t, $s, $*e)",
    "[$*e for ~ in 1..$s for ~ in ~..2]",
};

static const char *const hex_list_forms[] = {
    "neighbours($h)", "line($p, $h)", "line($p, $p, lean: -1)", "ring($h, $s)", "within($h, min($s, 2))",
    "path($M, $p, $p, $C)", "path($M, $p, $p, $Q)", "reach($M, $p, $i, $C)", "reach($M, $p, $n, $Q)",
    "reach($M, $p, $n, $C)", "[~ for ~ in $M]",
};

static const char *const optional_forms[] = {"first($(e)", "(if $b then $e else nothing)", "(if $b then nothing else $t)"};

static const char *const sober_int_forms[] = {
    "($i + $i)", "($i + $i)", "($i - $i)", "($i - $i)", "($i * $i)", "($i + $i + $i - $i)", "($i + 1)", "($i - 1)", "(-$i)",
    "(3 * $i)", "($i mod $z)", "abs($i)", "min($i, $i)", "max($i, $i)", "max($i - $i, 0)", "floor($i / $z)", "ceil($i / 4)",
    "round($i * 2 / 3)", "trunc($i / $z)", "round($i, 5)", "floor($i * 150%)", "(if $b then $i else $i)", "$r", "($r + $i)",
    "$#size($U)", "$#sum($U)", "count($(b)", "sum($(i)", "$m",
};

static const char *const sober_bool_forms[] = {
    "($i < $i)", "($i <= $i)", "($i > $i)", "($i >= $i)", "($i == $i)", "($i != $i)", "($i > 0)", "($i == 0)", "($i != 1)",
    "($i < 3)", "($r + $i > $i)", "($r <= $i)", "($b and $b)", "($b or $b)", "(not $b)", "($i in $s..(0 + $i))", "($T has $G)",
    "($i / $z >= 3/2)", "$!7(20 * $s >= d150)", "$!7(d120 > 100)",
};

/* The rolls that are countable come first. */
static const struct { const char *text; int bits; } rolls[] = {
    {"d2", 1}, {"d3", 2}, {"d4", 2}, {"d6", 3}, {"d2", 1}, {"d3", 2}, {"dF", 2}, {"d1", 1},
    {"2d2", 2}, {"2d3", 3}, {"3d2kh2", 3}, {"3d3kl1", 5}, {"2d4kh1", 4}, {"4d3kh2", 6}, {"2dF", 3}, {"0d6", 1},
    {"d20", 4}, {"d100", 7}, {"d120", 7}, {"2d2kh3", 2}, {"d4!", 6}, {"2d6!kh1", 11},
    {"2d3ro1", 6}, {"3d3cs>=2", 5}, {"3d2dl1", 3}, {"d4!p", 6},
    {"2d6", 5}, {"4d6kh3", 11}, {"10d10!kh5", 33}, {"d2!", 9}, {"9d8kl4", 27}, {"40d6kh30", 99}, {"d1000000000", 30},
    {"3d1000000000", 90}, {"4dFkh2", 7}, {"3d6kh0", 8}, {"4d6rr<=2k3", 20}, {"6d6!cs>=5", 22}, {"3d%dh", 21},
};
// clang-format on

enum { SINGLE_DICE = 8, COUNTABLE_ROLLS = 26 };

/* What the holes of one form share. */
typedef struct {
    Maker *maker;
    const char *next;
    const Shape *shape, *other;
    const char *twice;    /* The text of $v. */
    const char *counter;  /* The name that `~` stands for. */
    const Shape *ordered; /* The enum of $x and $S. */
    const Shape *unit;
} Filling;

static const char *hole(Filling *filling);

static const char *any_roll(Maker *maker, int count) {
    int index = BETWEEN(0, count - 1);
    return spend_dice(maker, rolls[index].bits) ? rolls[index].text : NULL;
}

static const char *small_int(Maker *maker) {
    if (PERCENT(50)) return TEXT("%d", BETWEEN(0, 3));
    return fill(maker, PERCENT(60) ? "($i mod 4)" : PERCENT(80) ? "clamp($i, 0, 3)" : "clamp($i, -1, 4)", NULL);
}

static const char *seldom_zero(Maker *maker) {
    static const char *const forms[] = {"2",  "3",        "4",          "-2",          "10", "7",
                                        "-1", "(1 + $s)", "max($i, 1)", "min($i, -1)", "$i"};
    return fill(maker, ANY_OF(forms), NULL);
}

static const char *comprehension(Filling *filling, bool never_empty) {
    Maker *maker = filling->maker;
    Scope outer = maker->scope;
    const Shape *item = maker->integer;
    const char *source = never_empty && PERCENT(90) ? "1..2" : any_source(maker, &item);
    const char *name = declare(maker, new_name(maker), item, false);
    maker->scope.laps *= 3;
    const char *filter = !never_empty && PERCENT(35) ? fill(maker, " where $b", NULL) : "";
    const char *value = hole(filling);
    maker->scope = outer;
    return value ? TEXT("%s for %s in %s%s", value, name, source, filter) : NULL;
}

static const char *lambda(Filling *filling, bool pure) {
    Maker *maker = filling->maker;
    Scope outer = maker->scope;
    const char *name = declare(maker, new_name(maker), filling->other, false);
    maker->scope.laps *= 3;
    maker->scope.pure |= pure;
    maker->scope.changes = false;
    const char *value = hole(filling);
    maker->scope = outer;
    return value ? TEXT("%s => %s", name, value) : NULL;
}

static const char *repeated(Filling *filling) {
    Scope outer = filling->maker->scope;
    filling->maker->scope.laps *= 3;
    filling->maker->scope.changes = false;
    const char *value = hole(filling);
    filling->maker->scope = outer;
    return value;
}

/* What a search asks of each step, or `sees` of each hex. */
static const char *over_hexes(Maker *maker, int count, const char *form) {
    Scope outer = maker->scope;
    maker->scope.pure = true;
    maker->scope.changes = false;
    const char *names = declare(maker, new_name(maker), maker->hex, false);
    if (count == 2) names = TEXT("(%s, %s)", names, declare(maker, new_name(maker), maker->hex, false));
    const char *value = fill(maker, form, NULL);
    maker->scope = outer;
    return TEXT("%s => %s", names, value);
}

/* A variable of this kind; for a board, one of `item` unless that is NULL. */
static const char *variable_of(Maker *maker, Kind kind, const Shape *item) {
    for (int i = maker->scope.visible - 1; i >= 0; i--) {
        const Member *variable = &maker->variables.items[i];
        if (variable->shape->kind == kind && (!item || variable->shape->item == item)) return variable->name;
    }
    return NULL;
}

/* The usual kind, for which searches have quick ways. */
static const char *terrain_cost(Maker *maker) {
    static const char *const rough[] = {"nothing", "0", "2", "3", "7", "40", "300", "2000000000"};
    const char *board = variable_of(maker, BOARD, NULL);
    const char *to = new_name(maker);
    const char *from = new_name(maker);
    const char *terrain = ANY_IN(maker->declared.items[0]->labels).literal;
    const char *side =
        PERCENT(30) ? TEXT(" + abs(%s[%s, %s] otherwise 0)", variable_of(maker, EDGES, NULL), from, to) : "";
    const char *looked_at = PERCENT(85) ? to : from;
    const char *cost = ANY_OF(rough);
    return TEXT("(%s, %s) => if %s[%s] == %s then %s else %d%s", from, to, board, looked_at, terrain, cost,
                BETWEEN(0, 3), side);
}

static const char *step_cost(Maker *maker, bool is_number) {
    static const char *const whole[] = {"1", "abs($i)", "($i mod 3)", "if $b then nothing else 1 + ($i mod 5)", "$s"};
    static const char *const fractional[] = {"abs($n)", "if $b then ($i mod 4) / 3 else nothing"};
    if (!is_number && PERCENT(60)) return terrain_cost(maker);
    return over_hexes(maker, 2, is_number ? ANY_OF(fractional) : ANY_OF(whole));
}

static const char *narrowed(Maker *maker, const Shape *shape) {
    Scope outer = maker->scope;
    int index = narrow(maker);
    if (index < 0) return NULL;
    const char *name = maker->variables.items[index].name;
    const char *present = plain(maker, shape);
    maker->scope = outer;
    const char *absent = plain(maker, shape);
    maker->variables.items[index].hidden = false;
    if (shape->kind == BOOL && PERCENT(50)) return TEXT("(not (%s != nothing and %s) == %s)", name, present, absent);
    if (PERCENT(50)) return TEXT("(if %s != nothing then %s else %s)", name, present, absent);
    return TEXT("(if %s == nothing then %s else %s)", name, absent, present);
}

static const char *set_member(Maker *maker, const Shape *key, bool with_value) {
    if (key != maker->tags) return plain(maker, key);
    Datum tag = ANY_IN(key->labels);
    Buffer values = {.arena = maker->arena};
    FOR_EACH(value, tag.values) {
        if (with_value || (value->shape->kind == ENUM && PERCENT(60))) join(&values, ", ", wanted(maker, value->shape));
    }
    return values.length ? TEXT("%s(%s)", tag.literal, buffer_text(&values)) : tag.literal;
}

static const char *seldom_empty(Maker *maker, const Shape *item) {
    const Shape *list = list_of(maker, item, 0);
    return PERCENT(15) ? plain(maker, list) : fill(maker, PERCENT(50) ? "[$e, $e]" : "(take($t, 2) + [$e])", list);
}

static const char *prompt(Maker *maker) {
    const Member *variable = maker->scope.visible > 0 ? &maker->variables.items[maker->scope.visible - 1] : NULL;
    if (!variable || variable->shape->kind >= BOARD || PERCENT(50)) return "\"which {{one}}, 100%s?\"";
    return TEXT("\"with {%s} */ go on?\"", variable->name);
}

/* The holes that write nothing, but settle the other shape or rule the form out. */
static const char *condition_hole(Filling *filling, char letter) {
    Maker *maker = filling->maker;
    const Shape *shape = filling->shape;
    switch (letter) {
    case ':': filling->other = shape; return "";
    case '.': filling->other = shape->item; return "";
    case '#': filling->other = maker->integer; return "";
    case '<': return shape->item->kind == INT || shape->item->kind == NUMBER || shape->item->kind == ENUM ? "" : NULL;
    case '!': return spend_dice(maker, *filling->next++ - '0') ? "" : NULL;
    default: maker->function->chooses |= !maker->scope.pure; return maker->scope.pure ? NULL : "";
    }
}

/* What reads an `int?` from a set of tags, or NULL. */
static const char *int_of_tag(Maker *maker, const Datum *tag) {
    const Member *values = tag->values.items;
    if (tag->values.count == 0 || values[tag->values.count - 1].shape->kind != INT) return NULL;
    if (tag->values.count == 1) return tag->literal;
    bool has_label = tag->values.count == 2 && values->shape->kind == ENUM;
    return has_label ? TEXT("%s(%s)", tag->literal, wanted(maker, values->shape)) : NULL;
}

static const char *unit_hole(Filling *filling, char letter) {
    Maker *maker = filling->maker;
    if (!filling->unit || filling->unit->labels.count == 0) return NULL;
    Datum tag = ANY_IN(maker->tags->labels);
    switch (letter) {
    case 'T': return plain(maker, filling->unit);
    case 'R': return ANY_IN(filling->unit->labels).literal;
    case 'G': return set_member(maker, maker->tags, false);
    default: return int_of_tag(maker, &tag);
    }
}

static const char *board_hole(Filling *filling, char letter) {
    Maker *maker = filling->maker;
    switch (letter) {
    case 'M': return variable_of(maker, BOARD, NULL);
    case 'A': return variable_of(maker, BOARD, filling->shape);
    case 'X': return variable_of(maker, EDGES, NULL);
    case 'C': return step_cost(maker, false);
    case 'Q': return step_cost(maker, true);
    case 'B': return over_hexes(maker, 1, "$b");
    case 'H': return fill(maker, ANY_OF(hex_list_forms), NULL);
    default: return PERCENT(85) ? any_datum(maker, maker->hex).literal : plain(maker, maker->hex);
    }
}

static const char *hole(Filling *filling) {
    Maker *maker = filling->maker;
    const Shape *shape = filling->shape;
    char letter = *filling->next++;
    if (strchr(":.#<!?", letter)) return condition_hole(filling, letter);
    if (strchr("TRGg", letter)) return unit_hole(filling, letter);
    if (strchr("MAXCQBHp", letter)) return board_hole(filling, letter);
    switch (letter) {
    case 'i': return plain(maker, maker->integer);
    case 'n': return plain(maker, maker->number);
    case 'b': return plain(maker, maker->truth);
    case 'h': return plain(maker, maker->hex);
    case 'd': return plain(maker, maker->dice);
    case 'x': return plain(maker, filling->ordered);
    case 's': return small_int(maker);
    case 'z': return seldom_zero(maker);
    case 'y': return PERCENT(20) ? plain(maker, maker->number) : TEXT("(%s / 3)", seldom_zero(maker));
    case 'r': return any_roll(maker, maker->style == STYLE_WILD ? COUNT_OF(rolls) : COUNTABLE_ROLLS);
    case 'f': return any_roll(maker, SINGLE_DICE);
    case 'c': return fill(maker, PERCENT(60) ? "$i" : PERCENT(50) ? "$n" : "$x", NULL);
    case 't': return plain(maker, shape);
    case 'w': return wanted(maker, shape);
    case 'e': return plain(maker, shape->item);
    case 'k': return set_member(maker, shape->key, true);
    case 'K': return set_member(maker, shape->key, false);
    case 'o': return shape->kind == OPTIONAL ? NULL : plain(maker, optional_of(maker, shape));
    case 'u': return plain(maker, filling->other);
    case 'U': return plain(maker, list_of(maker, filling->other, 0));
    case 'V': return seldom_empty(maker, filling->other);
    case 'S': return plain(maker, set_of(maker, filling->ordered));
    case 'O': { /* Passed through a formula, so that the test narrows no variable. */
        const Shape *optional = optional_of(maker, filling->other);
        return as_plain(maker, optional, wanted(maker, optional));
    }
    case 'v': return filling->twice = filling->twice ? filling->twice : plain(maker, shape);
    case 'D': {
        const char *list = maker->scope.changes ? any_place(maker, list_of(maker, shape, 0), true).name : NULL;
        return list ? TEXT(PERCENT(50) ? "draw(%s)" : "deal(%s)", list) : NULL;
    }
    case 'P': return prompt(maker);
    case 'm': return TEXT("(%s)", any_match(maker, shape, plain));
    case 'N': return narrowed(maker, shape);
    case '(': return comprehension(filling, false);
    case '[': return comprehension(filling, true);
    case '>': return lambda(filling, false);
    case '=': return lambda(filling, true);
    default: return repeated(filling);
    }
}

const char *fill(Maker *maker, const char *form, const Shape *shape) {
    Filling filling = {.maker = maker, .next = form, .shape = shape, .ordered = maker->declared.items[0]};
    filling.other = any_shape(maker);
    filling.unit = any_declared(maker, RECORD);
    int bits = maker->function->bits;
    Buffer text = {.arena = maker->arena};
    while (*filling.next) {
        char next = *filling.next++;
        if (next == '$') {
            const char *part = hole(&filling);
            if (!part) {
                maker->function->bits = bits;
                return NULL;
            }
            buffer_add(&text, part);
        } else if (next == '~') {
            if (!filling.counter) filling.counter = new_name(maker);
            buffer_add(&text, filling.counter);
        } else {
            buffer_append(&text, &next, 1);
        }
    }
    return buffer_text(&text);
}

const char *compound(Maker *maker, const Shape *shape) {
    const char *form = ANY_OF(any_forms);
    if (maker->board && shape->kind == INT && PERCENT(10)) {
        form = PERCENT(50) ? "(path_cost($M, $p, $p, $C) otherwise -1)" : "sum(~.q + 7 * ~.r for ~ in $H)";
    } else if (maker->sober && (shape->kind == INT || shape->kind == BOOL) && PERCENT(90)) {
        form = shape->kind == INT ? ANY_OF(sober_int_forms) : ANY_OF(sober_bool_forms);
    } else if (is_tally(shape) && PERCENT(50)) {
        form = ANY_OF(tally_forms);
    } else if (PERCENT(80)) {
        switch (shape->kind) {
        case INT: form = ANY_OF(int_forms); break;
        case NUMBER: form = ANY_OF(number_forms); break;
        case BOOL: form = ANY_OF(bool_forms); break;
        case HEX: form = ANY_OF(hex_forms); break;
        case ENUM: form = ANY_OF(enum_forms); break;
        case SET: form = ANY_OF(set_forms); break;
        case LIST: form = shape->item->kind == HEX && PERCENT(60) ? "$H" : ANY_OF(list_forms); break;
        case OPTIONAL: form = ANY_OF(optional_forms); break;
        default: return NULL;
        }
    }
    return fill(maker, form, shape);
}
