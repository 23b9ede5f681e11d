// Annotated declarations that a source gets from a header, and from macros.
#include <memrewrite.h>

#define COLUMNS 1 + 2
#define MATRIX(name, rows) MR_ARRAY(rows, COLUMNS) unsigned *name

struct field {
  MATRIX(values, height);
  size_t height;
};

extern size_t table_rows;
extern MATRIX(table, table_rows);

void copy_field(mr_device *dev, MATRIX(to, rows), struct field *from,
                size_t rows);
