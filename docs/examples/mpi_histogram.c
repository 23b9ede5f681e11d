// A histogram over several MPI ranks. Each rank streams its share of the
// samples through a device of its own machine, and MPI adds up the counts.
//
//   usage: mpirun -n RANKS mpi_histogram [SAMPLES]
#include <memrewrite.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { BINS = 256 };

static const char source[] =
    "kernel void count(global const uchar *samples, global uint *bins) {\n"
    "  atomic_inc(&bins[samples[get_global_id(0)]]);\n"
    "}\n";

// Deals a machine's devices out among the ranks that run on it.
static size_t choose_device(void) {
  MPI_Comm machine;
  int local_rank;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL,
                      &machine);
  MPI_Comm_rank(machine, &local_rank);
  MPI_Comm_free(&machine);
  size_t devices = mr_device_count();
  return devices ? (size_t)local_rank % devices : 0;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  // Every rank sees all samples, as it would in a mapped file.
  size_t n = argc > 1 ? strtoull(argv[1], NULL, 10) : 1000003;
  MR_ARRAY(n) cl_uchar *samples = NULL;
  MR_HOST_ALLOC(samples);
  for (size_t i = 0; i < n; i++)
    samples[i] = (cl_uchar)(i * i % 65521);

  size_t index = choose_device();
  char selector[24];
  snprintf(selector, sizeof selector, "%zu", index);
  mr_device *dev = mr_open(selector);
  cl_kernel count = mr_kernel(dev, source, "count", "");

  size_t first = n * rank / ranks, end = n * (rank + 1) / ranks;
  MR_ARRAY() cl_uint bins[BINS] = {0};
  MR_FOR_CHUNKS(c, end, dev, MR_FROM(first)) {
    MR_LAUNCH(c, count, MR_IN(samples), MR_SUM(bins));
  }
  mr_close(dev);
  printf("rank %d: samples [%zu, %zu) on device %zu\n", rank, first, end,
         index);
  MPI_Allreduce(MPI_IN_PLACE, bins, BINS, MPI_UINT32_T, MPI_SUM,
                MPI_COMM_WORLD);

  cl_uint expected[BINS] = {0};
  for (size_t i = 0; i < n; i++)
    expected[samples[i]]++;
  int wrong = 0;
  for (int bin = 0; bin < BINS; bin++)
    wrong += bins[bin] != expected[bin];
  if (rank == 0)
    printf("%d bins differ from the host's\n", wrong);
  MR_HOST_FREE(samples);
  MPI_Finalize();
  return wrong != 0;
}
