#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/backend/elements.hpp"
#include "harness/options/options.hpp"
#include "harness/records/cell.hpp"

// All that the harness knows of a workload.
namespace stencils::harness {

inline constexpr int kMaxInputs = 3;
using Inputs = std::array<const void*, kMaxInputs>;

/// What a variant is given to work on.
struct Buffers {
  Inputs inputs = {};
  std::int64_t input_pitch = 0;
  void* output = nullptr;
  std::int64_t output_pitch = 0;
  std::span<std::byte> scratch = {};
  BlockShape block = {};
};

/// What a variant says of itself, whatever the problem.
struct VariantInfo {
  std::string name;
  std::string summary;
  std::string supports;
  Processor processor = Processor::gpu;
  bool peer = false;
  bool shared_memory = false;
  bool robust = true;
  std::optional<BlockShape> block;
  variants::Refusal unavailable;
};

/// A variant applied to one problem. See `variants::Variant` for the meanings.
struct Strategy {
  variants::Refusal refusal;
  std::optional<double> work;
  std::optional<variants::ErrorBound> error_bound;
  std::function<std::size_t()> scratch_bytes;
  std::function<Launch(const Buffers&)> prepare;
};

struct Description {
  /// Its part of a case's name, after the type: "1024x1024/r3/valid".
  std::string label;
  /// The workload's own columns of a record, `shape` among them.
  Cells columns;
  /// Of each input, and of the output.
  Extent extent;
  int inputs = 1;
  Texture texture = Texture::noise;
  /// Set when results are rounded, and their truth is in doubles: the relative error allowed.
  std::optional<double> error_bound;
  /// The host memory that `solve` allocates.
  std::size_t reference_bytes = 0;

  /// Each input read once and the output written once.
  [[nodiscard]] std::size_t bytes_moved() const { return (inputs + 1) * extent.bytes(); }
  [[nodiscard]] std::size_t truth_bytes() const {
    return error_bound ? extent.elements() * sizeof(double) : extent.bytes();
  }
};

class Problem;
using ProblemPointer = std::shared_ptr<const Problem>;

/// Reversing the order of every input's elements must reverse that of the output's: it gives the
/// check after timing a fresh input without a second run of the reference.
class Problem : public Description {
 public:
  explicit Problem(Description description) : Description(std::move(description)) {}
  virtual ~Problem() = default;

  [[nodiscard]] virtual Strategy strategy(const std::string& variant) const = 0;

  /// The reference, on dense arrays in host memory.
  virtual void solve(const Inputs& arrays, void* truth) const = 0;
  /// What a rounded result's error is measured against when inputs can be negative.
  virtual void solve_magnitudes(const Inputs& /*arrays*/, double* /*magnitudes*/) const {}

  /// A quick problem of the same kind, from whose time this one's is predicted.
  [[nodiscard]] virtual ProblemPointer probe() const = 0;
};

/// What the defaults of a sweep depend on.
struct SweepContext {
  bool has_gpu = false;
  /// The workload's variants that are selected and can run.
  std::vector<std::string> variants;
};

struct Workload {
  std::string name;
  /// The variant that speed-ups are measured against.
  std::string baseline;
  std::vector<ElementType> types;
  /// The most dimensions that a size may have; 0 for any number.
  std::size_t max_dimensions = 0;
  /// One of the flags given that belongs to this workload alone, if any does.
  std::function<std::optional<std::string>(const Options&)> own_flag;
  /// Sorted by name.
  std::function<std::vector<VariantInfo>()> variants;
  /// Gives the problems of one type to `add`; those that share their inputs come together.
  std::function<void(ElementType, const Selection&, const SweepContext&,
                     const std::function<void(ProblemPointer)>& add)>
      sweep;
};

Workload box_mean_workload();
Workload product_workload();

inline const std::vector<Workload>& workloads() {
  static const std::vector<Workload> all = {box_mean_workload(), product_workload()};
  return all;
}

}  // namespace stencils::harness
