// The run-time half of the geometry property test. It draws sizes for a loop
// that draw_geometries.py wrote, and follows each element on its own.
#ifndef MEMREWRITE_TEST_GEOMETRY_MODEL_H
#define MEMREWRITE_TEST_GEOMETRY_MODEL_H

#include "test.h"

enum { MOST_AXES = 8, TRIALS_PER_FORM = 12, MOST_STORAGE_BYTES = 1 << 16 };

typedef enum {
  ROLE_IN,
  ROLE_OUT,
  ROLE_INOUT,
  ROLE_SCRATCH,
  ROLE_WHOLE,
  ROLE_SUM,
  ROLE_STATEMENTS
} Role;
typedef enum { NO_EXTRA, HALO, OVERLAP } Extra;
typedef struct Trial Trial;

typedef struct {
  void (*run)(const Trial *);
  Role role;
  Extra extra;
  size_t rank, axis, element;
  char host_order, device_order;
  int within, zeroed;
} Form;

struct Trial {
  const Form *form;
  mr_device *dev;
  size_t extents[MOST_AXES], storage[MOST_AXES], device_extents[MOST_AXES];
  size_t host_strides[MOST_AXES], device_strides[MOST_AXES];
  size_t first, n, per_run, before, after, last_offset;
  size_t section_at, storage_bytes, chunk_bytes;
  void *section;
  // For each chunk, what its body found on the device and what it left there.
  unsigned char *found, *left;
};

static uint64_t random_state;

static inline size_t below(size_t limit) {
  random_state = random_state * 6364136223846793005u + 1442695040888963407u;
  return (size_t)(random_state >> 33) % limit;
}

static inline unsigned char *new_random(size_t bytes) {
  unsigned char *memory = allocate(bytes);
  FOR(k, bytes) {
    memory[k] = (unsigned char)below(256);
  }
  return memory;
}

static inline int is_chunked(const Form *form) {
  return form->role != ROLE_WHOLE && form->role != ROLE_SUM;
}

// Returns the number of elements.
static inline size_t find_strides(size_t *strides, const size_t *extents,
                                  size_t rank, char order) {
  size_t size = 1;
  FOR(turn, rank) {
    size_t axis = order == 'F' ? turn : rank - 1 - turn;
    strides[axis] = size;
    size *= extents[axis];
  }
  return size;
}

static inline void draw_shape(Trial *t) {
  const Form *form = t->form;
  size_t widest = below(4) == 0 && form->rank < 4 ? 40 : form->rank < 6 ? 4 : 2;
  size_t start[MOST_AXES];
  FOR(k, form->rank) {
    t->extents[k] = 1 + below(k == form->axis ? widest + 12 : widest);
    size_t spare = form->within && below(2) ? 1 + below(2) : 0;
    t->storage[k] = t->extents[k] + spare;
    start[k] = below(spare + 1);
  }
  t->storage_bytes = form->element * find_strides(t->host_strides, t->storage,
                                                  form->rank, form->host_order);
  t->section_at = 0;
  FOR(k, form->rank) {
    t->section_at += start[k] * t->host_strides[k] * form->element;
  }
}

static inline void draw_chunks(Trial *t) {
  const Form *form = t->form;
  size_t rows = t->extents[form->axis];
  t->n = below(2) ? rows : 1 + below(rows);
  t->first = below(2) ? 0 : below(t->n);
  t->per_run = 1 + below(below(3) ? rows / 3 + 1 : rows + 2);
  t->before = form->extra ? below(below(4) ? 3 : rows + 2) : 0;
  t->after = form->extra ? below(below(4) ? 3 : rows + 2) : 0;
  size_t chunks = (t->n - t->first + t->per_run - 1) / t->per_run;
  t->last_offset =
      t->first + (below(4) ? chunks - 1 : below(chunks)) * t->per_run;

  memcpy(t->device_extents, t->extents, sizeof t->extents);
  if (is_chunked(form))
    t->device_extents[form->axis] = t->before + t->per_run + t->after;
  t->chunk_bytes =
      form->element * find_strides(t->device_strides, t->device_extents,
                                   form->rank, form->device_order);
}

static inline unsigned char *found_in(const Trial *t, size_t offset) {
  return t->found + (offset - t->first) / t->per_run * t->chunk_bytes;
}

static inline unsigned char *left_in(const Trial *t, size_t offset) {
  return t->left + (offset - t->first) / t->per_run * t->chunk_bytes;
}

// The device row of host row `offset`.
static inline size_t lead(const Trial *t, size_t offset) {
  return t->form->extra == OVERLAP ? least(t->before, offset) : t->before;
}

static inline size_t rows_in_use(const Trial *t, size_t offset) {
  size_t end = least(offset + t->per_run, t->n) + t->after;
  if (t->form->extra == OVERLAP)
    end = least(end, t->extents[t->form->axis]);
  return lead(t, offset) + end - offset;
}

// Adds unsigned numbers whose lowest byte comes first.
static inline void add_bytes(unsigned char *to, const unsigned char *from,
                             size_t bytes) {
  unsigned carry = 0;
  FOR(k, bytes) {
    carry += (unsigned)to[k] + from[k];
    to[k] = (unsigned char)carry;
    carry >>= 8;
  }
}

// Checks what one chunk's body found, and applies what it left to `model`.
static inline int follow_chunk(const Trial *t, size_t offset,
                               const unsigned char *original,
                               unsigned char *model) {
  const Form *form = t->form;
  const Role role = form->role;
  const size_t bytes = form->element;
  const int both_ways = role == ROLE_INOUT || role == ROLE_STATEMENTS;
  int right = 1;
  FOR(element, t->chunk_bytes / bytes) {
    size_t host = t->section_at;
    int in_use = 1, in_array = 1, own = 1;
    FOR(k, form->rank) {
      size_t index = element / t->device_strides[k] % t->device_extents[k];
      if (k == form->axis && is_chunked(form)) {
        in_use = index < rows_in_use(t, offset);
        index = index + offset - lead(t, offset);
        in_array = index < t->extents[k];
        own = index >= offset && index < least(offset + t->per_run, t->n);
      }
      host += index * t->host_strides[k] * bytes;
    }
    if (!in_use)
      continue;

    const unsigned char *found = found_in(t, offset) + element * bytes;
    if (role == ROLE_IN || role == ROLE_WHOLE || both_ways)
      right &= in_array ? memcmp(found, original + host, bytes) == 0
                        : holds_only(found, bytes, 0);
    else if (form->zeroed || role == ROLE_SUM)
      right &= holds_only(found, bytes, 0);

    const unsigned char *left = left_in(t, offset) + element * bytes;
    if (role == ROLE_SUM && form->zeroed && offset == t->first)
      memset(model + host, 0, bytes);
    if (role == ROLE_SUM)
      add_bytes(model + host, left, bytes);
    else if (own && (role == ROLE_OUT || both_ways))
      memcpy(model + host, left, bytes);
  }
  return right;
}

static inline void describe(const Trial *t) {
  printf("  rows [%zu, %zu) by %zu up to %zu, extra %zu and %zu, extents",
         t->first, t->n, t->per_run, t->last_offset, t->before, t->after);
  FOR(k, t->form->rank) {
    printf(" %zu/%zu", t->extents[k], t->storage[k]);
  }
  putchar('\n');
}

// Returns what went wrong, or NULL.
static inline const char *run_trial(Trial *t) {
  do
    draw_shape(t);
  while (t->storage_bytes > MOST_STORAGE_BYTES);
  draw_chunks(t);
  size_t chunks = (t->last_offset - t->first) / t->per_run + 1;
  unsigned char *host = new_random(t->storage_bytes);
  unsigned char *original =
      memcpy(allocate(t->storage_bytes), host, t->storage_bytes);
  unsigned char *model =
      memcpy(allocate(t->storage_bytes), host, t->storage_bytes);
  t->section = host + t->section_at;
  t->found = allocate(chunks * t->chunk_bytes);
  t->left = new_random(chunks * t->chunk_bytes);

  // The budget sets the pipeline's depth, and pinning the transfers' route.
  mr_set_budget(t->dev, below(2) ? 0 : (1 + below(3)) * t->chunk_bytes);
  int pinned = below(4) == 0;
  if (pinned)
    mr_pin(t->dev, host, t->storage_bytes);
  t->form->run(t);
  if (pinned)
    mr_unpin(t->dev, host);

  const char *wrong = NULL;
  FOR(k, chunks) {
    if (!follow_chunk(t, t->first + k * t->per_run, original, model))
      wrong = "a device chunk";
  }
  if (!wrong && memcmp(host, model, t->storage_bytes) != 0)
    wrong = "the host's storage";
  release(host);
  release(original);
  release(model);
  release(t->found);
  release(t->left);
  return wrong;
}

static inline int try_forms(const Form *forms, size_t count, unsigned seed) {
  Trial t = {0};
  int failures = 0;
  random_state = seed;
  t.dev = mr_open(NULL);
  FOR(index, count) {
    t.form = &forms[index];
    FOR(trial, TRIALS_PER_FORM) {
      const char *wrong = run_trial(&t);
      if (!wrong)
        continue;
      printf("form_%zu: %s differs from the model\n", index, wrong);
      describe(&t);
      failures++;
      break;
    }
  }
  mr_close(t.dev);
  return failures ? FAILED_CHECK_STATUS : 0;
}

#endif
