// RUN: %verify %s
#include <memrewrite.h>

struct state {
  cl_command_queue queue;
};

void enqueue(cl_command_queue queue, struct state *s, cl_command_queue spare) {
  MR_FOR_CHUNKS(c, 4, queue) {
    cl_command_queue mine = c.queue, theirs = queue;
    struct state copy = {c.queue};
    spare = c.queue;
    clEnqueueBarrier(c.queue);
    clEnqueueBarrier(mine);
    clEnqueueBarrier(spare);
    clEnqueueBarrier(copy.queue);
    clEnqueueBarrier(queue);    // expect: other-queue(queue)
    clEnqueueBarrier(theirs);   // expect: other-queue
    clEnqueueBarrier(s->queue); // expect: other-queue
  }
  clEnqueueBarrier(queue);
}

void launch(mr_device *dev, cl_kernel k, mr_buffer d, MR_ARRAY(4) int *a) {
  MR_FOR_CHUNKS(c, 4, dev) {
    cl_mem chunk = MR_OUT(a);
    MR_LAUNCH(dev, k, MR_GLOBAL(1), d);
    MR_LAUNCH(dev, k, MR_GLOBAL(1), chunk); // expect: other-queue(dev)
  }
}
