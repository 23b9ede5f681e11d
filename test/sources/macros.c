// Declarations from headers and macros, and roles in the user's macros.
//
// RUN: %matrix %s %t %{both-languages} --orders C,F --cflags=-iquote%S
// RUN: FileCheck %s < %t/c.C.text
#include "test.h"

#include "Inputs/field.h"

size_t table_rows;
unsigned *table;

#define TWICE(statement)                                                       \
  do {                                                                         \
    statement;                                                                 \
    statement;                                                                 \
  } while (0)
#define TOUCH(chunk) TWICE((void)(chunk))

// The header's annotation holds under other names for the parameters.
void copy_field(mr_device *dev, unsigned *target, struct field *source,
                size_t count) {
  // CHECK: TOUCH(d_values);
  MR_FOR_CHUNKS(c, count, dev, MR_PER_RUN(2)) {
    TOUCH(MR_IN(source->values));
    MR_COPY(MR_OUT(target), MR_IN(source->values));
  }
}

int main(void) {
  mr_device *dev = mr_open(NULL);
  struct field field = {new_samples(15), 5};
  MATRIX(middle, 2 + 3) = new_blank(15);
  copy_field(dev, middle, &field, 5);

  table = new_blank(15);
  table_rows = 5;
  MR_FOR_CHUNKS(c, 1 << 2 | 1, dev, MR_PER_RUN(table_rows > 4 ? 2 : 1)) {
    MR_COPY(MR_OUT(table), MR_IN(middle));
  }
  FOR(k, 15) {
    EXPECT_EQ(table[k], sample(k));
  }
  release(table);
  release(middle);
  release(field.values);
  mr_close(dev);
  return 0;
}
