/* ambiguities.h: refuses what is legal, but means something else in a rulebook, a spreadsheet or a dice roller.
 * Each error gives a way to write both meanings. The checks are narrow: where only one meaning fits, they pass. */
#ifndef COMPILER_CHECK_AMBIGUITIES_AMBIGUITIES_H
#define COMPILER_CHECK_AMBIGUITIES_AMBIGUITIES_H

#include "compiler/check/body/body.h"

/* ---- notation.c: ranges, commas, signs and dice ---- */

/* `1-3`, where a range would make sense: as a pattern, in a list, or after `==`. */
void refuse_dashed_range(Body *body, const AstExpr *written);
/* `6..1`, which holds nothing. */
void refuse_backward_range(Body *body, const AstExpr *written);
/* `1,500` among the arguments of a call that would also do with `fewest` of them. */
void refuse_thousands_in_call(Body *body, const AstExpr *call, int fewest);
/* `1,500` among the items of a list, or the patterns of an arm. */
void refuse_thousands_in_list(Body *body, AstExprs items);
void refuse_thousands_in_patterns(Body *body, AstExprs patterns);
/* `2.000`, as much of Europe writes two thousand. */
void refuse_point_for_thousands(Body *body, const AstExpr *number);
/* `men =- 1` */
void refuse_turned_sign(Body *body, const AstStmt *assignment);
/* `4+`, where the line ends. */
void refuse_plus_at_line_end(Body *body, const AstExpr *sum);
/* `d66` */
void refuse_digit_dice(Body *body, const AstExpr *dice);
/* `9d6>4` and `d12!>9`, which count successes and set an exploding face in online dice rollers. */
void refuse_roller_notation(Body *body, const AstExpr *comparison);
/* `round(x, 2)`, which in a spreadsheet keeps two decimals. */
void refuse_digits_for_step(Body *body, const AstExpr *step, const IrExpr *value);

/* ---- spacing.c ---- */

typedef VECTOR(Span) Spans;

/* Where the checks above may turn on the lack of a space. To add one there would settle the doubt unasked. */
Spans doubtful_spacing(Workspace *workspace, const AstFile *file);

/* ---- percentages.c: a percentage is a fraction of 1, and never of what stands beside it ---- */

/* Whether it is written as a percentage, or names something that is. */
bool is_percentage(Body *body, const AstExpr *written);
/* Whether a value counts things, such as men, and so is no chance or rate that a percentage could be added to. */
bool is_count(Body *body, const AstExpr *written, const IrExpr *value);
/* `men - 10%` */
void refuse_share_in_sum(Body *body, const AstExpr *sum, const IrExpr *left, const IrExpr *right);
/* `floor(strength - 10%)`, where the rounding shows that even a `number` counts things. */
void refuse_share_in_rounding(Body *body, const AstExpr *rounded);
/* `+ 25%`, in a modifier whose total counts things. */
void refuse_share_in_line(Body *body, const AstLine *line);
/* `chance(30)` */
void refuse_count_as_chance(Body *body, const AstExpr *written, const IrExpr *value);

/* ---- copies.c: changes that are made to a copy, and then lost ---- */

void note_read(Body *body, Binding *binding);
/* Notes that `place`, which has just been lowered, was named only to be changed. */
void note_change(Body *body, const AstExpr *place);
/* For the end of a resolver. */
void refuse_lost_changes(Body *body);

#endif
