/* rules.c: fuzzes rule files, through checking and on to the solver's program, C and CSV. */
#include "tests/fuzz/harness.h"

#include "compiler/emit_c/emit_c.h"
#include "compiler/emit_csv/emit_csv.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Workspace *workspace = fuzz_start();
    const IrProgram *program = fuzz_compile(workspace, (const char *)data, size);
    if (program) {
        EmittedC emitted = emit_c(workspace, program, &(EmitOptions){.odds = odds_program(workspace, program)});
        fuzz_expect(emitted.files.count > 0, "good rules become C");
        emit_csv(workspace, program, &(Outputs){.arena = workspace->arena});
    }
    fuzz_finish(workspace);
    return 0;
}
