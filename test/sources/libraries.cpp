// Eigen's matrices, and the queues of the OpenCL C++ bindings and Boost.Compute.
//
// RUN: memrewrite %s -o %t.cpp -- -std=c++17 -I%S/../support -isystem /usr/include/eigen3 -DTEST_KIND='""'
// RUN: %{cxx} -std=c++17 %{warnings} -I%S/../support -isystem /usr/include/eigen3 -DTEST_KIND='""' %t.cpp %{opencl-flags} -o %t
// RUN: %t
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <Eigen/Core>
#include <boost/compute/command_queue.hpp>

#include "test.h"

using Matrix = Eigen::Matrix<unsigned, Eigen::Dynamic, Eigen::Dynamic>;

static void withBindings(cl::CommandQueue &Queue, cl::Kernel &Kernel,
                         MR_ARRAY_F(In.rows(), In.cols()) const Matrix &In,
                         MR_ARRAY_F(In.rows(), In.cols()) Matrix &Out) {
  MR_FOR_CHUNKS(C, In.rows(), Queue(), MR_PER_RUN(4)) {
    cl_int Count = static_cast<cl_int>(C.per_run * In.cols());
    EXPECT_EQ(Kernel.setArg(0, sizeof(cl_mem), &MR_IN(In)), CL_SUCCESS);
    EXPECT_EQ(Kernel.setArg(1, cl::Buffer(MR_OUT(Out), true)), CL_SUCCESS);
    Kernel.setArg(2, Count);
    Kernel.setArg(3, 1U);
    cl::CommandQueue(C.queue, true).enqueueNDRangeKernel(Kernel, {}, Count);
  }
}

static void withBoost(boost::compute::command_queue &Queue,
                      boost::compute::kernel &Kernel,
                      MR_ARRAY() Eigen::Matrix<unsigned, 7, 1> &Out) {
  MR_FOR_CHUNKS(C, Out.size(), Queue.get(), MR_PER_RUN(3)) {
    MR_LAUNCH(C, Kernel.get(), MR_OUT(Out), static_cast<cl_int>(C.this_run),
              static_cast<cl_uint>(C.offset));
  }
  // Their queue converts by itself, too.
  MR_FOR_CHUNKS(C, Out.size(), Queue, MR_FROM(5)) {
    MR_LAUNCH(C, Kernel, MR_OUT(Out), static_cast<cl_int>(C.this_run), 50U);
  }
}

int main() {
  mr_device *Dev = mr_open(nullptr);
  {
    Matrix In(10, 3), Out(10, 3);
    fill_samples(In.data(), 30);
    cl::CommandQueue Queue(mr_queue(Dev), true);
    cl::Kernel Kernel(KERNEL(Dev, twice_plus), true);
    withBindings(Queue, Kernel, In, Out);
    FOR(K, 30) {
      EXPECT_EQ(Out.data()[K], 2 * sample(K) + 1);
    }
  }
  {
    Eigen::Matrix<unsigned, 7, 1> Out;
    boost::compute::command_queue Queue(mr_queue(Dev));
    boost::compute::kernel Kernel(KERNEL(Dev, count_up));
    withBoost(Queue, Kernel, Out);
    FOR(K, 7) {
      EXPECT_EQ(Out[K], K < 5 ? K : K + 45);
    }
  }
  mr_close(Dev);
}
