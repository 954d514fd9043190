#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <vector>

#include "library/device/check.hpp"
#include "stencils/stream.hpp"

namespace stencils {

/// A stream that neither waits for the default one nor holds it up.
class OwnStream {
 public:
  OwnStream() {
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "make a stream");
  }
  OwnStream(const OwnStream&) = delete;
  OwnStream& operator=(const OwnStream&) = delete;
  ~OwnStream() { cudaStreamDestroy(stream_); }

  [[nodiscard]] Stream get() const { return stream_; }
  void wait() const { check(cudaStreamSynchronize(stream_), "finish a stream"); }

 private:
  Stream stream_ = nullptr;
};

/// The work that a call enqueues. Capture fails if the call waits, or uses `cudaMalloc`.
class Graph {
 public:
  template <class Call>
  explicit Graph(Call call) {
    check(cudaStreamBeginCapture(stream_.get(), cudaStreamCaptureModeGlobal), "begin a capture");
    call(stream_.get());
    check(cudaStreamEndCapture(stream_.get(), &graph_), "end a capture");
    check(cudaGraphInstantiateWithFlags(&executable_, graph_, 0), "instantiate a graph");
  }
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() {
    cudaGraphExecDestroy(executable_);
    cudaGraphDestroy(graph_);
  }

  void run() {
    check(cudaGraphLaunch(executable_, stream_.get()), "launch a graph");
    stream_.wait();
  }

  [[nodiscard]] bool allocates() const {
    std::size_t count = 0;
    check(cudaGraphGetNodes(graph_, nullptr, &count), "count a graph's nodes");
    std::vector<cudaGraphNode_t> nodes(count);
    check(cudaGraphGetNodes(graph_, nodes.data(), &count), "list a graph's nodes");
    return std::ranges::any_of(nodes, [](cudaGraphNode_t node) {
      cudaGraphNodeType type{};
      check(cudaGraphNodeGetType(node, &type), "read a node's type");
      return type == cudaGraphNodeTypeMemAlloc;
    });
  }

 private:
  OwnStream stream_;
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t executable_ = nullptr;
};

}  // namespace stencils
