#include "compiler/emit_doc/page.h"

#include "compiler/base/embedded.h"
#include "toolkit/plot/markup.h"
#include <ctype.h>
#include <string.h>

enum { LONGEST_FIGURE = 9 }; /* A column of nothing longer, such as `10+D6`, is centred. */

/* ---- Escaping ---- */

static void add_html(Buffer *out, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        const char *escape = rulec_markup_escape(text[i]);
        buffer_append(out, escape ? escape : text + i, escape ? strlen(escape) : 1);
    }
}

static void add_element(Buffer *out, const char *tag, const char *attributes, const char *text) {
    buffer_printf(out, "<%s%s>", tag, attributes);
    add_html(out, text, strlen(text));
    buffer_printf(out, "</%s>", tag);
}

/* On one line. An underscore within a word, and `<` or `>` before a space or `=`, mean nothing to Markdown. */
static void add_markdown(Buffer *out, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)text[i], next = i + 1 < length ? (unsigned char)text[i + 1] : 0;
        bool in_word = i > 0 && isalnum((unsigned char)text[i - 1]) && isalnum(next);
        bool is_harmless = (byte == '_' && in_word) || (byte == '<' && (next == ' ' || next == '='));
        if (byte >= ' ' && strchr("\\`*_[]<|#&~$", byte) && !is_harmless) buffer_add(out, "\\");
        buffer_append(out, byte < ' ' ? " " : text + i, 1);
    }
}

/* ---- Headings ---- */

static void end_card(Page *page) {
    if (page->in_card) buffer_add(&page->html, "</section>\n");
    page->in_card = false;
}

static void end_chapter(Page *page) {
    end_card(page);
    if (page->in_chapter) buffer_add(&page->html, "</div>\n");
    page->in_chapter = false;
}

static void add_heading(Page *page, int level, const char *attributes, const char *title) {
    add_element(&page->html, arena_printf(page->arena, "h%d", level), attributes, title);
    buffer_add(&page->html, "\n");
    buffer_printf(&page->markdown, "%.*s ", level, "###");
    add_markdown(&page->markdown, title, strlen(title));
    buffer_add(&page->markdown, "\n\n");
}

Page page_start(Arena *arena, const char *title) {
    Page page = {.arena = arena, .title = title, .html.arena = arena, .markdown.arena = arena, .contents.arena = arena};
    add_heading(&page, 1, "", title);
    return page;
}

void page_chapter(Page *page, const char *title) { page->next_chapter = title; }

void page_card(Page *page, const char *title, const char *signature) {
    end_card(page);
    if (page->next_chapter) {
        end_chapter(page);
        char *anchor = arena_printf(page->arena, "%s", page->next_chapter);
        for (char *at = anchor; *at; at++) *at = isalnum((unsigned char)*at) ? (char)tolower(*at) : '-';
        add_heading(page, 2, arena_printf(page->arena, " id=\"%s\"", anchor), page->next_chapter);
        add_element(&page->contents, "a", arena_printf(page->arena, " href=\"#%s\"", anchor), page->next_chapter);
        buffer_add(&page->html, "<div class=\"cards\">\n");
        page->next_chapter = NULL;
        page->in_chapter = true;
    }
    buffer_add(&page->html, "<section>\n");
    page->in_card = true;
    if (title) add_heading(page, 3, "", title);
    if (signature) page_note(page, arena_printf(page->arena, "`%s`", signature));
}

/* ---- Text ---- */

static void add_paragraph(Page *page, const char *attributes, const char *text, const char *end) {
    buffer_printf(&page->html, "<p%s>", attributes);
    /* What starts a line could be taken for a list, a quotation or a rule. */
    size_t digits = strspn(text, "0123456789");
    if (text + digits < end && strchr(digits ? ".)" : "-+>=", text[digits])) {
        add_html(&page->html, text, digits);
        buffer_printf(&page->markdown, "%.*s\\", (int)digits, text);
        text += digits;
    }
    while (text < end) {
        const char *open = memchr(text, '`', (size_t)(end - text));
        const char *close = open ? memchr(open + 1, '`', (size_t)(end - open - 1)) : NULL;
        bool is_code = close && close > open + 1 && !memchr(open, '\n', (size_t)(close - open));
        size_t plain = (size_t)((is_code ? open : close ? close + 1 : end) - text);
        add_html(&page->html, text, plain);
        add_markdown(&page->markdown, text, plain);
        text += plain;
        if (!is_code) continue;
        add_element(&page->html, "code", "", arena_text(page->arena, open + 1, (size_t)(close - open - 1)));
        buffer_append(&page->markdown, open, (size_t)(close + 1 - open));
        text = close + 1;
        if (text < end && *text == '`') buffer_add(&page->markdown, " ");
    }
    buffer_add(&page->html, "</p>\n");
    buffer_add(&page->markdown, "\n\n");
}

static void add_paragraphs(Page *page, const char *attributes, const char *text) {
    while (text && *(text += strspn(text, " \t\n"))) {
        const char *end = strstr(text, "\n\n");
        if (!end) end = text + strlen(text);
        /* A list of commands is for the designer. */
        if (strncmp(text, "rulec ", strlen("rulec ")) != 0) add_paragraph(page, attributes, text, end);
        text = end;
    }
}

void page_prose(Page *page, const char *text) { add_paragraphs(page, "", text); }

void page_note(Page *page, const char *text) { add_paragraphs(page, " class=\"note\"", text); }

void page_code(Page *page, const char *text) {
    add_element(&page->html, "pre", "", text);
    buffer_add(&page->html, "\n");
    const char *fence = "```";
    while (strstr(text, fence)) fence = arena_printf(page->arena, "%s`", fence);
    buffer_printf(&page->markdown, "%s\n%s\n%s\n\n", fence, text, fence);
}

void page_picture(Page *page, const char *title, const char *svg, const char *path) {
    buffer_add(&page->html, svg);
    buffer_add(&page->markdown, "![");
    add_markdown(&page->markdown, title, strlen(title));
    buffer_printf(&page->markdown, "](%s)\n\n", path);
}

/* ---- Panels ---- */

typedef enum { COLUMN_EMPTY, COLUMN_FIGURES, COLUMN_WORDS } Column;

static Column *judge_columns(Arena *arena, const Panel *panel) {
    Column *columns = NEW_ARRAY(arena, Column, panel->width);
    for (int i = panel->width; i < panel->cells.count; i++) {
        const char *cell = panel->cells.items[i];
        bool is_figure = strlen(cell) <= LONGEST_FIGURE && (strpbrk(cell, "0123456789") || strlen(cell) <= 4);
        Column kind = is_figure || (panel->across && i % panel->width) ? COLUMN_FIGURES : COLUMN_WORDS;
        if ((*cell || panel->across) && kind > columns[i % panel->width]) columns[i % panel->width] = kind;
    }
    return columns;
}

static void add_html_panel(Buffer *out, const Panel *panel, const Column *columns) {
    buffer_add(out, "<table>\n<thead>\n");
    if (panel->across) {
        buffer_add(out, "<tr class=\"across\"><td></td>");
        add_element(out, "th", arena_printf(out->arena, " colspan=\"%d\"", panel->width - 1), panel->across);
        buffer_add(out, "</tr>\n");
    }
    for (int start = 0; start < panel->cells.count; start += panel->width) {
        buffer_add(out, "<tr>");
        for (int i = 0; i < panel->width; i++) {
            if (columns[i] == COLUMN_EMPTY) continue;
            add_element(out, start == 0 || i < panel->key_width ? "th" : "td",
                        columns[i] == COLUMN_FIGURES ? " class=\"figure\"" : "", panel->cells.items[start + i]);
        }
        buffer_add(out, start == 0 ? "</tr>\n</thead>\n<tbody>\n" : "</tr>\n");
    }
    buffer_add(out, "</tbody>\n</table>\n");
}

static void add_markdown_panel(Buffer *out, const Panel *panel, const Column *columns) {
    for (int start = 0; start < panel->cells.count; start += panel->width) {
        for (int i = 0; i < panel->width; i++) {
            if (columns[i] == COLUMN_EMPTY) continue;
            const char *cell = panel->cells.items[start + i];
            if (start + i == 0 && panel->across) cell = arena_printf(out->arena, "%s ↓ %s →", cell, panel->across);
            buffer_add(out, "| ");
            add_markdown(out, cell, strlen(cell));
            buffer_add(out, " ");
        }
        buffer_add(out, "|\n");
        if (start > 0) continue;
        for (int i = 0; i < panel->width; i++) {
            if (columns[i] != COLUMN_EMPTY) buffer_add(out, columns[i] == COLUMN_FIGURES ? "| :-: " : "| --- ");
        }
        buffer_add(out, "|\n");
    }
    buffer_add(out, "\n");
}

void page_panel(Page *page, const Panel *panel) {
    if (panel->cells.count <= panel->width) return;
    const Column *columns = judge_columns(page->arena, panel);
    add_html_panel(&page->html, panel, columns);
    add_markdown_panel(&page->markdown, panel, columns);
}

/* ---- The whole ---- */

const char *page_html(Page *page, const char *footer) {
    end_chapter(page);
    Buffer out = {.arena = page->arena};
    buffer_add(&out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                     "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
    add_element(&out, "title", "", page->title);
    buffer_printf(&out, "\n<style>\n%s</style>\n</head>\n<body>\n<nav>%s</nav>\n%s",
                  embedded_text("compiler/emit_doc/templates/page.css"), buffer_text(&page->contents),
                  buffer_text(&page->html));
    add_element(&out, "footer", "", footer);
    buffer_add(&out, "\n</body>\n</html>\n");
    return buffer_text(&out);
}

const char *page_markdown(Page *page, const char *footer) {
    add_markdown(&page->markdown, footer, strlen(footer));
    buffer_add(&page->markdown, "\n");
    return buffer_text(&page->markdown);
}
