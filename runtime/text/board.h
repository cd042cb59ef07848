/* board.h: a map or edges from plain UTF-8 CSV, for a program with no libraries. */
#ifndef RULEC_TEXT_BOARD_H
#define RULEC_TEXT_BOARD_H

#include "runtime/text/read.h"

/* Reads the `size` bytes of the file `path` into `value`, a map or edges. Any other kind of file (a workbook, a Tiled
 * map, UTF-16) is refused by name. The reader's message starts `path:line: `. */
bool rulec_read_board(rulec_reader *reader, const char *path, const char *bytes, size_t size, const rulec_type *type,
                      void *value);

#endif
