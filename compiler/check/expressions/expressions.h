/* expressions.h: checks an expression and lowers it to IR.
 *
 * Lowering an expression adds the statements that it needs (rolls, calls, loops) to the current block, and gives an
 * expression for the rest. NULL stands for a value whose error has been reported. */
#ifndef COMPILER_CHECK_EXPRESSIONS_EXPRESSIONS_H
#define COMPILER_CHECK_EXPRESSIONS_EXPRESSIONS_H

#include "compiler/check/body/body.h"

/* ---- expressions.c ---- */

/* `hint` is the type expected, or NULL. It guides names and literals; the result may be of another. */
const IrExpr *lower(Body *body, const AstExpr *written, const Type *hint);
/* Lowers it and converts it to `type`. `holder` is what gets it, for messages. */
const IrExpr *lower_as(Body *body, const AstExpr *written, const Type *type, const char *holder);
const IrExpr *lower_condition(Body *body, const AstExpr *written);
/* The links of a chain that leans left, innermost first. It moves `*written` to the head, which stands before them. */
AstExprs chain_links(Body *body, const AstExpr **written, bool (*is_link)(const AstExpr *));
/* Adds the values of a message to a statement, and sets its text. */
bool lower_message(Body *body, const AstExpr *written, IrStmt *statement);
/* A unit in a message, which stands for its name. */
const IrExpr *shown_as_name(Body *body, const IrExpr *unit);
/* Gives a choice the prompt, `by:` and `secret:` of its call, whose values stay as they are while the options are
 * worked out. */
bool lower_prompt(Body *body, const AstExpr *call, IrStmt *choice);
void emit_choice(Body *body, IrStmt *choice, const IrExpr *answer, const IrExpr *options, const IrExpr *standing);
/* Words in quotes, as a constant `text`. */
const IrExpr *lower_quoted_text(Body *body, const AstExpr *written);
/* Text as a message that has no holes. */
const char *as_message(Body *body, const char *text);

/* ---- staging.c ---- */

Staged body_stage(Body *body, const AstExpr *written, const Type *hint);
Staged body_stage_as(Body *body, const AstExpr *written, const Type *type, const char *holder);
/* The default of a `choose`. Its working is marked at both ends, so that an explanation can leave it out. */
Staged body_stage_default(Body *body, const AstExpr *written, const Type *hint);
/* Lowers what comes after a value that is not yet evaluated, and keeps that value as it was in its turn. */
const IrExpr *lower_after(Body *body, const IrExpr **earlier, const AstExpr *written, const Type *hint);
/* Whether it takes its meaning from the type expected, and so is lowered after its neighbours. */
bool needs_hint(Body *body, const AstExpr *written);
/* Whether it means nothing at all without that type. */
bool is_undecided(Body *body, const AstExpr *written);

typedef enum { HINT_UNUSED, HINT_HELPS, HINT_REQUIRED } HintNeed;

HintNeed need_for_hint(Body *body, const AstExpr *written);
/* Lets `first`, lowered as `value`, set the hint for `second`. False if its error left `second` with no meaning. */
bool pass_hint(Body *body, const AstExpr *first, const IrExpr *value, const AstExpr *second, const Type **hint);

/* Expressions that must agree in type. */
typedef struct {
    AstExpr *const *written;
    int count;
    const Type *hint;
} Alike;

/* Those whose type is plain are lowered first, and guide the rest. */
Staged *stage_alike(Body *body, Alike alike);
/* The type that they share, or NULL after an error. `role` is what each is: "branch". */
const Type *body_agree(Body *body, Alike alike, const Staged *staged, const char *role);

/* ---- lookup.c: names, fields and items ---- */

const IrExpr *lower_name(Body *body, const AstExpr *written, const Type *hint);
/* `Sky.rain`, where the left side names a type. */
const IrExpr *lower_qualified_label(Body *body, const AstExpr *written);
/* A field of a value, or an attribute of an enum's. */
const IrExpr *select_field(Body *body, const AstExpr *written, const IrExpr *value);
const IrExpr *select_item(Body *body, const AstExpr *written, const IrExpr *items);
/* Whether a name is a variable or a constant, which hide labels and types. */
bool is_value_name(const Body *body, const char *name);
/* The enum or unit that an expression names, or `Tag`; else NULL. */
const Type *named_type(Body *body, const AstExpr *written);
/* How many enums, units and tags have a value of this name: 0, 1, or 2 for more. */
int count_labels(const Body *body, const char *name);

/* ---- operators.c and compare.c ---- */

const IrExpr *lower_unary(Body *body, const AstExpr *written);
/* Any operator that is no link of a chain. */
const IrExpr *lower_binary(Body *body, const AstExpr *written, const Type *hint);
const IrExpr *lower_number(Body *body, const AstExpr *written);
/* The value, if it is an int or a number; else an error. */
const IrExpr *as_number(Body *body, const AstExpr *written, const IrExpr *value);
/* `left + right` or `left - right`, of numbers, sets or lists. */
const IrExpr *lower_sum(Body *body, const AstExpr *written, const IrExpr *left);
const IrExpr *lower_product(Body *body, const AstExpr *written, const IrExpr *left);
const IrExpr *lower_otherwise(Body *body, const AstExpr *written, const Type *hint, const IrExpr *left);
const IrExpr *lower_comparison(Body *body, const AstExpr *written);
const IrExpr *lower_membership(Body *body, const AstExpr *written);
const IrExpr *lower_has(Body *body, const AstExpr *written);

/* ---- tallies.c: records and pers of numbers ---- */

/* Whether it is of a kind that may be one: a per, or a record that is no unit. */
bool may_be_tally(const Type *type);
/* Its numbers in order, or none after an error. `written` is for that. */
IrExprs tally_numbers(Body *body, const AstExpr *written, const IrExpr *tally);
/* A value like one of `type` from as many numbers. A record's fields keep their bounds. */
const IrExpr *tally_of(Body *body, const Type *type, IrExprs numbers, Span span);
/* `left + right` or `left - right`, where both are lowered. */
const IrExpr *add_tallies(Body *body, const AstExpr *written, const IrExpr *left, const IrExpr *right);

/* ---- literals.c and dice.c ---- */

const IrExpr *lower_list(Body *body, const AstExpr *written, const Type *hint);
/* Whether it reads as dice notation where a `dice` value is wanted. */
bool is_dice_data(const Body *body, const AstExpr *written);
const IrExpr *lower_dice_value(Body *body, const AstExpr *written);
const IrExpr *roll_dice(Body *body, const IrExpr *dice, Span span);
/* Tells a listener that the faces of the next die stand for the items of a list, which is cheap to read. */
void trace_faces(Body *body, const IrExpr *list, const AstExpr *written, Span span);
const IrExpr *roll_die(Body *body, const IrExpr *sides, Span span);
/* A list of `count` evaluations of `item`, which changes no variable, highest first. */
const IrExpr *roll_pool(Body *body, const IrExpr *count, Staged item, Span span);
Bounds bounds_of_roll(const rulec_dice *dice);

/* ---- suffixes.c ---- */

/* Rolls any dice notation. */
const IrExpr *lower_notation(Body *body, const AstExpr *written);
/* Whether a name could also be notation, as `d20ro1` could. */
bool looks_like_roll(const char *word);
const IrExpr *lower_word_as_roll(Body *body, const AstExpr *written);

/* ---- hexes.c ---- */

/* Whether it is written as a hex could be, and is no variable or constant. */
bool may_name_hex(Body *body, const AstExpr *written);
/* Whether it can be nothing but a hex, as `C7` on a lettered map where no label is spelt so. */
bool is_plainly_hex(Body *body, const AstExpr *written);
/* As `D3.column` is, since a roll has no fields. */
bool is_field_of_hex_name(Body *body, const AstExpr *written);
/* Adds a hint if an unknown name is a hex in small letters, and says whether it did. */
bool hint_at_hex_name(const Body *body, Diag *diag, const char *name);
/* Whether it is a hex, where a value of the type `hint` is expected. */
bool names_hex(Body *body, const AstExpr *written, const Type *hint);
const IrExpr *lower_hex_name(Body *body, const AstExpr *written);

/* ---- tags.c: the members of sets, which for tags may be written with values ---- */

/* Whether it is a tag with its values, as `brutal(2)`. */
bool is_valued_tag(const Body *body, const AstExpr *written);
/* Whether a written list has such an item, and so is a set. */
bool holds_valued_tag(const Body *body, const AstExpr *written);
/* Whether it is such a tag, and one that is borne once for each label, as `hatred(orcs)`. */
bool names_label(const Body *body, const AstExpr *written);
/* The tag of `brutal(2)`, for where its value does not count. */
const AstExpr *without_value(Body *body, const AstExpr *written);
/* A value of `key` to look for in `*set`. The value of a tag is passed over. */
const IrExpr *lower_member(Body *body, const IrExpr **set, const AstExpr *written, const Type *key);
const IrExpr *has_label(Body *body, const IrExpr *set, const AstExpr *written);
const IrExpr *set_with(Body *body, const IrExpr *set, const AstExpr *written);
const IrExpr *set_without(Body *body, const IrExpr *set, const AstExpr *written, Span span);
/* `u.tags[brutal]` */
const IrExpr *select_tag(Body *body, const AstExpr *written, const IrExpr *set);

/* ---- walk.c ---- */

/* Begins a loop over a list, set, range, board, type name or bare comprehension, and enters its body.
 * `name` is the variable that gets each item, if any, and makes each lap count as a step. `hint` is for an item.
 * Whether or not it succeeds, `walk_end` must follow. */
bool walk_begin(Body *body, Walk *walk, const AstExpr *source, const Name *name, const Type *hint);
/* Whatever can be walked, as a list. */
const IrExpr *lower_items(Body *body, const AstExpr *source, const Type *hint);
const IrExpr *body_collect(Body *body, const AstExpr *source, const Type *hint);
/* Applies `x => ...` to a value. `result` is the type that it must give, or NULL for any. */
const IrExpr *body_apply(Body *body, const AstExpr *lambda, const IrExpr *argument, const Type *result);

/* ---- places.c: what rules may change ---- */

/* A variable that may change, or a part of one, with its indexes evaluated. */
const IrExpr *lower_place(Body *body, const AstExpr *written);
/* Notes that a place is written, and says whether it may be. */
bool note_write(Body *body, const IrExpr *place);
/* A condition for two places sharing some part; a constant where that is known now. */
const IrExpr *places_overlap(Body *body, const IrExpr *a, const IrExpr *b);
bool has_list_index(const IrExpr *place);
/* Two `var` arguments may not overlap: an error, or a check as the rule runs. */
void forbid_overlap(Body *body, const IrExpr *a, const IrExpr *b);

/* ---- selection.c: the items that `with var` and `for var` change ---- */

/* A list or per that rules may change, and where in it some items are, counted from 1. */
typedef struct {
    const IrExpr *list;
    const AstExpr *written_list;
    const IrExpr *positions; /* An int or int? for one item, and a list for several. NULL after an error. */
} Selected;

/* Whether it is a name, or a field or item of one. */
bool is_written_place(const AstExpr *written);
Selected select_one(Body *body, const AstExpr *written);
Selected select_several(Body *body, const AstExpr *written);
const IrExpr *lower_selecting(Body *body, const AstExpr *written);

/* ---- calls.c ---- */

/* The formula, modifier, table or resolver that a call names, or NULL. */
const Symbol *find_function(const Body *body, const AstExpr *call);
/* Calls `function`, which has the parameters of `symbol`. False if that is unsound. Any result is left in `*result`. */
bool call_function(Body *body, const AstExpr *call, const Symbol *symbol, const IrFunction *function,
                   const IrExpr **result);
const IrExpr *lower_call(Body *body, const AstExpr *call, const Type *hint);
/* A call whose result, if it has one, is not wanted. */
void lower_call_statement(Body *body, const AstExpr *call);
/* `Field(terrain: forest)`, or with an `original`, `u(strength: 60)`. */
const IrExpr *lower_record(Body *body, const AstExpr *call, const Type *type, const IrExpr *original);
/* `original(strength: 60)` */
const IrExpr *copy_record(Body *body, const AstExpr *call, const IrExpr *original);

/* ---- if.c and match.c ---- */

const IrExpr *lower_if(Body *body, const AstExpr *written, const Type *hint);
const IrExpr *lower_match(Body *body, const AstExpr *written, const Type *hint);
/* Says whether every arm leaves the block. */
bool lower_match_statement(Body *body, const AstStmt *written);

#endif
