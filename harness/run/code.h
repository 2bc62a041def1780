/* What identifies the code of this binary, whatever commit it was built at. */
#ifndef HDLAB_RUN_CODE_H
#define HDLAB_RUN_CODE_H

/* SHA-256 of the source files. Builds of one source give the same results on any machine. */
extern const char source_digest[];

/* SHA-256 of the compiler's name and flags. */
extern const char flags_digest[];

#endif
