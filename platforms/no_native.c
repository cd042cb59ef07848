/* no_native.c: in place of compiler/commands/native.c, where rulec calls no C compiler. */
#include "compiler/commands/native.h"

Native native_load(Workspace *workspace, const IrProgram *program, const char *entry, const char **why) {
    (void)workspace, (void)program, (void)entry;
    *why = "this rulec uses no C compiler; the program that `rulec build` writes plays such rules at full speed";
    return (Native){0};
}

void native_unload(Native native) { (void)native; }
