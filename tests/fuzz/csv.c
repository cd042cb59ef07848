/* csv.c: fuzzes CSV files. The first byte chooses what the rest is read as. */
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > 0) fuzz_sheet(data[0] - (unsigned)'0', (const char *)data + 1, size - 1);
    return 0;
}
