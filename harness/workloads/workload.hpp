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
#include "harness/workloads/pattern.hpp"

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

/// How the results of a problem are judged when they are rounded, and their truth is in doubles.
struct Accuracy {
  /// The relative error that any order of evaluation stays within.
  double bound = 0;
  /// The same for inputs whose sums are exact.
  double exact_sum_bound = 0;
  /// The same for a variant that carries rounding errors from one output to the next.
  double drift_bound = 0;
};

struct Description {
  Shape shape;
  /// The flags that select it, apart from the workload, the type and the size.
  std::string flags;
  /// Its part of a case's name, after the type: "1024x1024/r3/valid".
  std::string label;
  /// The workload's own columns of a record, `shape` among them.
  Cells columns;
  /// Of each input, and of the output.
  Extent extent;
  int inputs = 1;
  Texture texture = Texture::noise;
  /// Unset when results are exact.
  std::optional<Accuracy> accuracy;
  /// How far from an output its inputs lie. Unset for an elementwise problem, whose arrays have
  /// neither edges nor a pitch.
  std::optional<Radius> reach;
  /// The battery's inputs; every shape gets the first.
  std::vector<Pattern> patterns;
  /// The host memory that `solve` allocates.
  std::size_t reference_bytes = 0;

  /// Each input read once and the output written once.
  [[nodiscard]] std::size_t bytes_moved() const { return (inputs + 1) * extent.bytes(); }
  [[nodiscard]] std::size_t truth_bytes() const {
    return accuracy ? extent.elements() * sizeof(double) : extent.bytes();
  }
};

/// The shapes on which a variant is tried before it is timed.
struct TrialShapes {
  /// Large enough to have corners, edges, seams and an inside; each gets every pattern.
  std::vector<Shape> showcases;
  std::vector<Shape> quick;
  /// For `--verify-only`.
  std::vector<Shape> thorough;
};

/// A known way to get a problem wrong.
struct Mistake {
  std::string cause;
  /// Writes what it gives, in the form of the truth.
  std::function<void(const Inputs&, void* result)> solve;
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

  /// Quicker problems of its kind, the quickest first, from whose times its own is predicted.
  [[nodiscard]] virtual std::vector<ProblemPointer> probes() const = 0;

  [[nodiscard]] virtual ProblemPointer resized(const Shape& other) const = 0;
  /// `tile` is the outputs of one block. They must not depend on this problem's own size.
  [[nodiscard]] virtual TrialShapes trial_shapes(BlockShape tile) const = 0;
  [[nodiscard]] virtual std::vector<Mistake> mistakes() const = 0;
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
