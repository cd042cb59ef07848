/* best.h: what the terminal says of best play, and the files of its charts. */
#ifndef RULEC_CLI_BEST_H
#define RULEC_CLI_BEST_H

#include "toolkit/service/report.h"

/* Its score beside that of the defaults, and the options that it never or always takes. */
void rulec_say_best_play(Buffer *out, const rulec_report *report);
/* That a figure or a choice comes from looking ahead. */
void rulec_say_estimated(Buffer *out, const char *program, uint64_t playouts);
/* The first goes to `path`, and any more beside it as `NAME-2.csv` and so on. It says in `out` what each holds. */
bool rulec_write_charts(Buffer *out, const char *path, const rulec_play_report *play);

#endif
