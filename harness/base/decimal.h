/* Reals as text that reads back exactly, for output where printf() would be most of the work. */
#ifndef HDLAB_BASE_DECIMAL_H
#define HDLAB_BASE_DECIMAL_H

enum { DECIMAL_ROOM = 32 };

/* Writes what "%.17g" would, into DECIMAL_ROOM bytes, and returns its end. It adds no NUL. */
char *decimal_write(char *out, double value);

#endif
