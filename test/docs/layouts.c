// Draws the pictures of docs/layouts.md from what the device really holds.
//
// RUN: %matrix %s %t --kinds auto --on discrete
// RUN: %if !exporting %{ %{blocks} text %{source}/docs/layouts.md | diff - %t/auto.C.discrete.out %}
#include "test.h"

enum { ROWS = 5, COLUMNS = 3, PER_RUN = 2, MOST = 36 };

// A matrix in memory, of which only some rows and columns are in use.
typedef struct {
  char title[32];
  unsigned values[MOST];
  size_t rows, columns, used_rows, used_columns, row_stride, column_stride;
} Panel;

static Panel panels[4];
static size_t panel_count;

static unsigned *add_host(const char *title, size_t rows, size_t columns,
                          char order) {
  Panel *p = &panels[0];
  *p = (Panel){"", {0}, rows, columns, rows, columns, columns, 1};
  snprintf(p->title, sizeof p->title, "%s", title);
  if (order == 'F') {
    p->row_stride = 1;
    p->column_stride = rows;
  }
  FOR(k, rows * columns) {
    size_t i = k / columns, j = k % columns;
    p->values[i * p->row_stride + j * p->column_stride] =
        (unsigned)(10 * i + j + 11);
  }
  panel_count = 1;
  return p->values;
}

static void add_chunk(mr_chunk c, cl_mem chunk, Panel shape) {
  Panel *p = &panels[panel_count++];
  *p = shape;
  snprintf(p->title, sizeof p->title, "offset %zu", c.offset);
  get_chunk(c, chunk, p->values, p->rows * p->columns * sizeof *p->values);
}

static Panel rows_of(size_t room, size_t used, size_t row_stride,
                     size_t column_stride) {
  return (Panel){"",   {0},     room,       COLUMNS,
                 used, COLUMNS, row_stride, column_stride};
}

static void append_cell(char *line, const Panel *p, size_t i, size_t j) {
  if (i < p->used_rows && j < p->used_columns)
    sprintf(line + strlen(line), "%2u ",
            p->values[i * p->row_stride + j * p->column_stride]);
  else
    strcat(line, " . ");
}

static void pad(char *line, size_t width) {
  while (strlen(line) < width)
    strcat(line, " ");
}

static void print_trimmed(const char *line) {
  size_t length = strlen(line);
  while (length && line[length - 1] == ' ')
    length--;
  printf("%.*s\n", (int)length, line);
}

static void draw_side_by_side(void) {
  FOR(height, 1 + panels[0].rows) {
    char line[128] = "";
    size_t margin = 0;
    FOR(k, panel_count) {
      const Panel *p = &panels[k];
      pad(line, margin);
      if (height == 0)
        strcat(line, p->title);
      else if (height <= p->rows)
        FOR(j, p->columns) {
          append_cell(line, p, height - 1, j);
        }
      margin += 3 * p->columns + 6;
    }
    print_trimmed(line);
  }
}

static void draw_as_memory(void) {
  FOR(k, panel_count) {
    const Panel *p = &panels[k];
    char line[128];
    strcpy(line, p->title);
    pad(line, 12);
    FOR(place, p->rows * p->columns) {
      append_cell(line, p, place / p->row_stride % p->rows,
                  place / p->column_stride % p->columns);
    }
    print_trimmed(line);
  }
}

int main(void) {
  mr_device *dev = mr_open(NULL);
  MR_ARRAY_C(ROWS, COLUMNS) const unsigned *a;
  MR_ARRAY_F(ROWS, COLUMNS) const unsigned *f;

  a = add_host("host", ROWS, COLUMNS, 'C');
  MR_FOR_CHUNKS(c, ROWS, dev, MR_PER_RUN(PER_RUN)) {
    add_chunk(c, MR_IN(a),
              rows_of(PER_RUN, MR_ROWS(a), MR_STRIDE(a, 0), MR_STRIDE(a, 1)));
  }
  draw_side_by_side();
  draw_as_memory();

  f = add_host("host", ROWS, COLUMNS, 'F');
  MR_FOR_CHUNKS(c, ROWS, dev, MR_PER_RUN(PER_RUN)) {
    add_chunk(c, MR_IN(f),
              rows_of(PER_RUN, MR_ROWS(f), MR_STRIDE(f, 0), MR_STRIDE(f, 1)));
  }
  draw_as_memory();

  a = add_host("host", ROWS, COLUMNS, 'C');
  MR_FOR_CHUNKS(c, ROWS, dev, MR_PER_RUN(PER_RUN)) {
    add_chunk(c, MR_IN(a, MR_ORDER(F)),
              rows_of(PER_RUN, MR_ROWS(a), MR_STRIDE(a, 0), MR_STRIDE(a, 1)));
  }
  draw_as_memory();

  a = add_host("host", ROWS, COLUMNS, 'C');
  MR_FOR_CHUNKS(c, COLUMNS, dev, MR_PER_RUN(PER_RUN)) {
    Panel shape = rows_of(ROWS, ROWS, MR_STRIDE(a, 0), MR_STRIDE(a, 1));
    shape.columns = PER_RUN;
    shape.used_columns = MR_ROWS(a);
    add_chunk(c, MR_IN(a, MR_AXIS(1)), shape);
  }
  draw_side_by_side();

  a = add_host("host", ROWS, COLUMNS, 'C');
  MR_FOR_CHUNKS(c, ROWS, dev, MR_PER_RUN(PER_RUN)) {
    add_chunk(c, MR_IN(a, MR_HALO(1, 1)),
              rows_of(PER_RUN + 2, MR_ROWS(a), COLUMNS, 1));
  }
  draw_side_by_side();

  a = add_host("host", ROWS, COLUMNS, 'C');
  MR_FOR_CHUNKS(c, ROWS, dev, MR_PER_RUN(PER_RUN)) {
    add_chunk(c, MR_IN(a, MR_OVERLAP(1, 1)),
              rows_of(PER_RUN + 2, MR_ROWS(a), COLUMNS, 1));
  }
  draw_side_by_side();

  MR_ARRAY_C(3, COLUMNS)
  MR_WITHIN(5, 6)
  const unsigned *section = add_host("storage", 5, 6, 'C') + 1 * 6 + 2;
  MR_FOR_CHUNKS(c, 3, dev, MR_PER_RUN(PER_RUN)) {
    add_chunk(c, MR_IN(section),
              rows_of(PER_RUN, MR_ROWS(section), COLUMNS, 1));
  }
  draw_side_by_side();
  mr_close(dev);
  return 0;
}
