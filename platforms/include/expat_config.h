/* expat_config.h: what Expat's own configuration would say, for a machine whose ints start with their low byte. */
#define BYTEORDER 1234
#define XML_CONTEXT_BYTES 1024
#define XML_DTD 1
#define XML_GE 1
#define XML_NS 1
/* Its hashes are salted only against a flood of names, in a workbook that the user chose to open. */
#define XML_POOR_ENTROPY 1
