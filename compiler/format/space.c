/* space.c: which tokens of a line have a space between them. */
#include "compiler/format/layout.h"

#include "compiler/check/ambiguities/ambiguities.h"
#include "compiler/syntax/parts.h"
#include "toolkit/support/buffer.h"

/* What the tree says of the gap before a token, where the tokens alone cannot tell. */
typedef enum { GAP_USUAL, GAP_SPACE, GAP_NONE } Gap;

/* The first token that starts at or after an offset. */
static int token_from(const Layout *layout, uint32_t offset) {
    int low = 0, high = layout->tokens.count - 1;
    while (low < high) {
        int middle = (low + high) / 2;
        if (layout->tokens.items[middle].start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Two plain numbers make a fraction, `1/6`, unless that would read wrongly beside another division. */
static void mark_fraction(const Layout *layout, Gap *gaps, int sign) {
    if (kind_at(layout, sign - 1) != TOKEN_NUMBER || kind_at(layout, sign + 1) != TOKEN_NUMBER) return;
    TokenKind before = kind_at(layout, sign - 2);
    if (before == TOKEN_DIVIDE || before == TOKEN_MOD || kind_at(layout, sign + 2) == TOKEN_DIVIDE) return;
    gaps[sign] = gaps[sign + 1] = GAP_NONE;
}

static void mark_decl(const Layout *layout, Gap *gaps, const AstDecl *decl) {
    if (decl->kind == DECL_TRACK) gaps[token_from(layout, decl->name.span.end)] = GAP_SPACE;
    AstParts parts = parts_of_decl(layout->arena, decl);
    FOR_EACH(line, parts.lines) {
        if ((*line)->amount) gaps[token_from(layout, (*line)->amount->span.start)] = GAP_SPACE;
    }
    FOR_EACH(expr, parts.expressions) {
        if ((*expr)->kind == AST_UNARY && (*expr)->op == OP_NEGATE)
            gaps[token_from(layout, (*expr)->left->span.start)] = GAP_NONE;
    }
}

static const Gap *mark_gaps(const Layout *layout) {
    const Token *tokens = layout->tokens.items;
    Gap *gaps = NEW_ARRAY(layout->arena, Gap, layout->tokens.count);
    for (int i = 0; i < layout->tokens.count; i++) {
        if (tokens[i].kind == TOKEN_DIVIDE) mark_fraction(layout, gaps, i);
    }
    FOR_EACH(decl, layout->file->decls) mark_decl(layout, gaps, *decl);
    Spans doubts = doubtful_spacing(layout->workspace, layout->file);
    FOR_EACH(doubt, doubts) {
        for (int i = token_from(layout, doubt->start + 1); tokens[i].start < doubt->end; i++) {
            if (tokens[i - 1].end == tokens[i].start) gaps[i] = GAP_NONE;
        }
    }
    return gaps;
}

/* Whether an operand can end with such a token, so that a `(` after it calls. */
static bool ends_operand(TokenKind kind) {
    return (kind >= TOKEN_NAME && kind <= TOKEN_TEXT) || kind == TOKEN_TRUE || kind == TOKEN_FALSE ||
           kind == TOKEN_NOTHING || is_closer(kind);
}

static bool has_space_between(TokenKind left, TokenKind right) {
    switch (right) {
    case TOKEN_COMMA:
    case TOKEN_SEMICOLON:
    case TOKEN_COLON:
    case TOKEN_DOT:
    case TOKEN_RANGE:
    case TOKEN_QUESTION:
    case TOKEN_CLOSE_ROUND:
    case TOKEN_CLOSE_SQUARE: return false;
    case TOKEN_CLOSE_BRACE: return left != TOKEN_OPEN_BRACE;
    default: break;
    }
    if ((right == TOKEN_OPEN_ROUND || right == TOKEN_OPEN_SQUARE) && ends_operand(left)) return false;
    return left != TOKEN_OPEN_ROUND && left != TOKEN_OPEN_SQUARE && left != TOKEN_DOT && left != TOKEN_RANGE;
}

static const char *write_tokens(const Layout *layout, const Gap *gaps, int first, int end) {
    Buffer out = {.arena = layout->arena};
    for (int i = first; i < end; i++) {
        const Token *token = &layout->tokens.items[i];
        if (i > first && (gaps[i] ? gaps[i] == GAP_SPACE : has_space_between(token[-1].read_as, token->read_as)))
            buffer_add(&out, " ");
        buffer_append(&out, layout->file->source->text + token->start, token->end - token->start);
    }
    return buffer_text(&out);
}

void space_tokens(Layout *layout) {
    const Gap *gaps = mark_gaps(layout);
    FOR_EACH(line, layout->lines) {
        int split = line->arrow ? line->arrow : line->end;
        if (has_code(line) && kind_at(layout, line->first) == TOKEN_TEXT &&
            kind_at(layout, line->first + 1) == TOKEN_COLON)
            split = line->first + 2;
        line->head = write_tokens(layout, gaps, line->first, split);
        line->rest = write_tokens(layout, gaps, split, line->end);
    }
}
