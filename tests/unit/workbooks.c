/* workbooks.c: .xlsx files, spelt out as XML in the ways that spreadsheets and other programs write them. */
#include "tests/support/answer.h"
#include "tests/support/suite.h"
#include "tests/support/zipped.h"
#include <string.h>

static const char strings[] =
    "<si><t>Spear_x0020_Levy</t></si>"
    "<si><r><t>Horse</t></r><r><rPr/><t xml:space='preserve'> Guard</t></r><rPh><t>horsu</t></rPh></si>"
    "<si><r><t>3</t></r><r><rPr><vertAlign val='superscript'/></rPr><t>1</t></r></si>";

/* Styles 0 to 9. */
static const char styles[] =
    "<numFmts><numFmt numFmtId='164' formatCode='[$-409]d\\-mmm;@'/><numFmt numFmtId='165' formatCode='[h]:mm'/>"
    "<numFmt numFmtId='166' formatCode='[Red]0.0\" days\"\\m'/><numFmt numFmtId='167' formatCode='0000'/>"
    "<numFmt numFmtId='168' formatCode='# ?/6'/></numFmts>"
    "<cellStyleXfs><xf numFmtId='14'/></cellStyleXfs>"
    "<cellXfs><xf numFmtId='0'/><xf numFmtId='14'/><xf numFmtId='20'/><xf numFmtId='164'/><xf numFmtId='165'/>"
    "<xf numFmtId='166'/><xf numFmtId='167'/><xf numFmtId='9'/><xf numFmtId='12'/><xf numFmtId='168'/></cellXfs>";

/* The cell B2, of a type. */
static const struct {
    const char *type, *cell, *settings, *expected;
} cells[] = {
    {"Name", "<c t='s'><v>0</v></c>", "", "Spear Levy"},
    {"Name", "<c t='s'><v>1</v></c>", "", "Horse Guard"},
    {"Name", "<x:c t='inlineStr'><x:is><x:t>3:1</x:t></x:is></x:c>", "", "3:1"},
    {"Name", "<c t='str'><f>A1</f><v>horse guard</v></c>", "", "Horse Guard"},
    {"Name", "<c t='s'><v>3</v></c>", "", "!row 2 is damaged"},
    {"int", "<c t='s'><v>2</v></c>", "", "!`3¹` is not a whole number"},
    {"int", "<c t='inlineStr'><is><r><rPr><vertAlign val='superscript'/></rPr><t>2</t></r><r><t>4</t></r></is></c>", "",
     "!`²4` is not"},
    {"number", "<c s='8'><v>0.333333333333333</v></c>", "", "1/3"},
    {"number", "<c s='9'><v>-1.1666666666666667</v></c>", "", "-7/6"},
    {"number", "<c s='8'><v>0.3333</v></c>", "", "3333/10000"},
    {"bool", "<c t='b'><v>1</v></c>", "", "true"},
    {"number", "<c><v>0.30000000000000004</v></c>", "", "3/10"},
    {"number", "<c><v>7.0000000000000007E-2</v></c>", "", "7/100"},
    {"number", "<c s='7'><v>0.07</v></c>", "", "7/100"},
    {"number", "<c s='5'><f>1+1</f><v>2</v></c>", "", "2"},
    {"int", "<c s='7'><v>1</v></c>", "", "!`100%` is not a whole number"},
    {"hex", "<c s='6'><v>305</v></c>", "", "0305"},
    {"int?", "<c s='1'/>", "", "nothing"},
    {"int?", "<c t='str'><f>\"\"</f><v/></c>", "", "nothing"},
    {"number", "<c s='1'><v>45293</v></c>", "", "!data:2:...cell B2 of the sheet `Data`...`2024-01-02` is a date"},
    {"number", "<c s='3'><v>43831</v></c>", "<workbookPr date1904='1'/>", "!`2024-01-02` is a date"},
    {"number", "<c t='d'><v>2024-01-02</v></c>", "", "!B2...is a date"},
    {"Name", "<c s='2'><v>0.12569444444444444</v></c>", "", "!B2...`03:01:00` is a time"},
    {"number", "<c s='4'><v>1.5</v></c>", "", "!`36:00:00` is a time"},
    {"int?", "<c t='e'><f>1/0</f><v>#DIV/0!</v></c>", "", "!B2...`#DIV/0!` is a spreadsheet error"},
    {"int?", "<c><f>1+1</f><v/></c>", "", "!B2...no stored result"},
    {"int?", "<c><f>1+1</f><v>0</v></c>", "<calcPr fullCalcOnLoad='1'/>", "!B2...no stored result"},
    {"int", "<c r='XFE2'><v>1</v></c>", "", "!outside its sheet"},
    {"int", "<c><v>1</c>", "", "!XML is broken"},
};

#define TEXT(words) "<c t='str'><v>" words "</v></c>"

static const char *answer_for(Arena *arena, File book, const char *rules) {
    Workspace *workspace = workspace_with_data(book.bytes, book.size);
    const char *answer = arena_printf(arena, "%s", answer_of(workspace, rules));
    workspace_free(workspace);
    return answer;
}

START_TEST(kinds_of_cell) {
    Arena arena = {0};
    const char *sheet = arena_printf(
        &arena, "<sheetData><row>" TEXT("name") TEXT("value") "</row><row>" TEXT("one") "%s</row></sheetData>",
        cells[_i].cell);
    const char *rules = arena_printf(&arena,
                                     "enum Name { \"Spear Levy\", \"Horse Guard\", \"3:1\" }\n"
                                     "enum Row {\n value: %s\n from \"data\"\n}\nformula answer() = one.value",
                                     cells[_i].type);
    const char *answer =
        answer_for(&arena, zipped_workbook(&arena, (WorkbookParts){sheet, strings, styles, cells[_i].settings}), rules);
    ck_assert_msg(answer_matches(answer, cells[_i].expected), "%s gave %s", cells[_i].cell, answer);
    arena_free(&arena);
}
END_TEST

static const char table[] = "table t(a: 1..2, b: 1..2) -> int { from \"data\" sheet \"data\" }\n"
                            "formula answer() = [t(1, 1), t(1, 2), t(2, 1), t(2, 2)]";

/* A title across the top; a header two rows high; a key, and a result, that span two rows. */
static const char merged[] =
    "<sheetData><row r='1'>" TEXT("a") "</row><row r='3'><c r='B3' t='str'><v>a</v></c>" TEXT("b") TEXT(
        "t") "</row>"
             "<row r='5'><c r='B5'><v>1</v></c><c><v>1</v></c><c><v>7</v></c></row><row><c "
             "r='C6'><v>2</v></c><c><v>8</v></c></row>"
             "<row><c r='B7'><v>2</v></c>" TEXT("*") "</row></sheetData>"
                                                     "<mergeCells><mergeCell ref='A1:D1'/><mergeCell "
                                                     "ref='B3:B4'/><mergeCell ref='C3:C4'/><mergeCell ref='D3:D4'/>"
                                                     "<mergeCell ref='B5:B6'/><mergeCell ref='D6:D7'/></mergeCells>";

START_TEST(merged_cells_share_their_value) {
    Arena arena = {0};
    ck_assert_str_eq(answer_for(&arena, zipped_workbook(&arena, (WorkbookParts){.sheet = merged}), table),
                     "[7, 8, 8, 8]");
    arena_free(&arena);
}
END_TEST

static void check_refused(Arena *arena, File book, const char *rules, const char *expected) {
    const char *answer = answer_for(arena, book, rules);
    ck_assert_msg(answer_matches(answer, expected), "%s", answer);
}

START_TEST(bad_archives_are_refused) {
    Arena arena = {0};
    File book = zipped_workbook(&arena, (WorkbookParts){.sheet = merged});
    check_refused(&arena, book, "enum Row { from \"data\" sheet \"Dota\" }", "!no sheet `Dota`...did you mean `Data`");
    check_refused(&arena, (File){"", book.bytes, book.size / 2}, table, "!cut short");

    char *changed = arena_copy(&arena, book.bytes, book.size);
    ((char *)memmem(changed, book.size, "<v>7", 4))[3] = '9';
    check_refused(&arena, (File){"", changed, book.size}, table, "!`xl/sheet.xml` is damaged");

    check_refused(&arena, zipped(&arena, &(File){"content.xml", "", 0}, 1), table, "!OpenDocument");
    static const char entities[] = "<!DOCTYPE a [<!ENTITY b 'c'>]><a/>";
    check_refused(&arena, zipped(&arena, &(File){"_rels/.rels", entities, strlen(entities)}, 1), table, "!entities");

    const char *vast = "<sheetData><row>" TEXT("a") "</row></sheetData><mergeCell ref='A1:XFD1048576'/>";
    check_refused(&arena, zipped_workbook(&arena, (WorkbookParts){.sheet = vast}), table, "!limit of 30,000,000 cells");
    arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, kinds_of_cell, 0, COUNT_OF(cells));
    tcase_add_test(tests, merged_cells_share_their_value);
    tcase_add_test(tests, bad_archives_are_refused);
}
