/* format.c: cuts a file into lines, has each step lay them out, and joins them again. */
#include "compiler/format/format.h"

#include "compiler/format/layout.h"
#include "runtime/characters.h"
#include "toolkit/support/buffer.h"
#include <string.h>
#include <utf8proc.h>

enum { COMMENT_GAP = 4 };

int display_width(const char *text) {
    int width = 0;
    for (const char *end = text + strlen(text); text < end;) width += utf8proc_charwidth(rulec_decode(&text, end));
    return width;
}

/* ---- Cutting ---- */

const char *comment_from(Arena *arena, const LaidLine *line, uint32_t start) {
    const char *text = line->span.source->text, *end = text + line->span.end;
    const char *comment = memchr(text + start, '#', line->span.end - start);
    if (!comment) return NULL;
    while (end[-1] == ' ' || end[-1] == '\t') end--;
    return arena_text(arena, comment, (size_t)(end - comment));
}

/* Between tokens there is only white space, and comments. */
static void cut_lines(Layout *layout) {
    const Source *source = layout->file->source;
    const Token *tokens = layout->tokens.items;
    int next = 0;
    FOR_EACH(start, source->line_starts) {
        Span span = {source, *start, *start + (uint32_t)strcspn(source->text + *start, "\r\n")};
        if (tokens[next].kind == TOKEN_NEWLINE) next++;
        LaidLine line = {span, .first = next, .head = "", .rest = ""};
        while (!is_line_end(tokens[next].kind) && tokens[next].start < span.end) next++;
        line.end = next;
        line.comment = comment_from(layout->arena, &line, has_code(&line) ? tokens[next - 1].end : span.start);
        PUSH(layout->arena, layout->lines, line);
    }
}

static bool is_blank(const LaidLine *line) { return !has_code(line) && !line->comment; }

/* Blank lines part groups, so one is enough, and none is needed just inside a bracket. */
static void drop_blank_lines(Layout *layout) {
    LaidLine *lines = layout->lines.items;
    int kept = 0;
    for (int i = 0, last = 0; i < layout->lines.count; i++) {
        if (is_blank(&lines[i])) continue;
        const LaidLine *above = kept ? &lines[kept - 1] : NULL;
        bool follows_opener = above && has_code(above) && is_opener(kind_at(layout, above->end - 1));
        bool is_closing = has_code(&lines[i]) && is_closer(kind_at(layout, lines[i].first));
        if (above && i > last + 1 && !follows_opener && !is_closing)
            lines[kept++] = (LaidLine){above->span, .head = "", .rest = ""};
        last = i;
        lines[kept++] = lines[i];
    }
    layout->lines.count = kept;
}

/* ---- Lining up ---- */

static const char *padded(Arena *arena, const char *text, int width) {
    return arena_printf(arena, "%s%*s", text, width - display_width(text), "");
}

/* One that takes several lines stands alone. */
static bool shares_column(const LaidLine *line, const LaidLine *above) {
    return *line->rest && line->indent == above->indent && !line->arrow == !above->arrow && !line->goes_on;
}

/* Joins each line's `rest` to its `head`, in one column for a run of such lines. */
static void line_up_rests(Layout *layout) {
    LaidLine *lines = layout->lines.items;
    for (int first = 0, end; first < layout->lines.count; first = end) {
        end = first + 1;
        if (!*lines[first].rest) continue;
        int width = display_width(lines[first].head);
        for (; end < layout->lines.count && shares_column(&lines[end], &lines[first]); end++) {
            if (display_width(lines[end].head) > width) width = display_width(lines[end].head);
        }
        for (LaidLine *line = lines + first; line < lines + end; line++)
            line->head = arena_printf(layout->arena, "%s %s", padded(layout->arena, line->head, width), line->rest);
    }
}

static void line_up_comments(Layout *layout) {
    LaidLine *lines = layout->lines.items;
    for (int first = 0, end; first < layout->lines.count; first = end + 1) {
        int column = 0;
        for (end = first; end < layout->lines.count && has_code(&lines[end]) && lines[end].comment; end++) {
            int reach = lines[end].indent + display_width(lines[end].head);
            if (reach > column) column = reach;
        }
        for (LaidLine *line = lines + first; line < lines + end; line++)
            line->head = padded(layout->arena, line->head, column + COMMENT_GAP - line->indent);
    }
}

/* ---- Joining ---- */

/* The last line, if it has no end, takes that of the first. */
static const char *line_end_of(const LaidLine *line) {
    const char *text = line->span.source->text, *end = text + line->span.end;
    if (!*end) end = text + strcspn(text, "\r\n");
    if (*end != '\r') return "\n";
    return end[1] == '\n' ? "\r\n" : "\r";
}

static const char *join_lines(const Layout *layout) {
    Buffer out = {.arena = layout->arena};
    FOR_EACH(line, layout->lines) {
        if (!is_blank(line)) buffer_repeat(&out, " ", line->indent);
        buffer_printf(&out, "%s%s%s", line->head, line->comment ? line->comment : "", line_end_of(line));
    }
    return buffer_text(&out);
}

const char *format_rules(Workspace *workspace, const File *file) {
    Layout layout = {.workspace = workspace, .arena = workspace->arena};
    int errors = workspace->diags->error_count;
    layout.file = parse_with_tokens(workspace, file, layout.arena, &layout.tokens);
    if (workspace->diags->error_count > errors) return NULL;

    cut_lines(&layout);
    indent_lines(&layout);
    space_tokens(&layout);
    line_up_tables(&layout);
    drop_blank_lines(&layout);
    line_up_rests(&layout);
    line_up_comments(&layout);
    return join_lines(&layout);
}
