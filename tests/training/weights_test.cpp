#include "training/weights.hpp"

#include <gmock/gmock.h>

#include "base/error.hpp"
#include "job/report.hpp"
#include "learn/networks.hpp"
#include "store/case_files.hpp"
#include "support/scratch.hpp"

namespace lissom::training {
namespace {

namespace h5 = store::h5;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Writes products straight into a group, but for one.
class GroupReport final : public Report {
 public:
  GroupReport(const h5::Handle& group, std::string_view lost) : group_(group), lost_(lost) {}

  void product(std::string_view path, std::string_view /*unit*/, const ArrayView& values) override {
    if (path == lost_) return;
    const store::Shape shape = values.shape.empty() ? store::Shape{1} : values.shape;
    h5::write_rows(h5::create_dataset(group_, std::string(path), values.scalar, shape),
                   values.scalar, 0, shape.front(), values.data);
  }

  // NOLINTBEGIN(readability-named-parameter)
  bool wants(std::string_view) const override { return false; }
  void field(std::string_view, std::string_view, const ArrayView&) override {}
  void field_share(std::string_view, std::string_view, const ArrayView&, Index) override {}
  void series(std::string_view, std::string_view, const ArrayView&) override {}
  void constant(std::string_view, std::string_view, const ArrayView&) override {}
  void history(std::string_view, std::string_view, const ArrayView&) override {}
  void metric(std::string_view, double) override {}
  void count(std::string_view, Index) override {}
  void warn(std::string_view) override {}
  // NOLINTEND(readability-named-parameter)

 private:
  const h5::Handle& group_;
  std::string_view lost_;
};

Trained example(std::uint64_t seed) {
  using namespace learn;
  const auto network = [&](const char* name, const Architecture& shape) {
    return Network{name,
                   shape,
                   random_values(weight_count(shape), seed),
                   {{1, 2}, {3, 4}, {-5, -6}, {7, 8}},
                   {{9}, {10}, {-11}, {12}}};
  };
  return {{network("a", {Form::residual, Activation::silu, 2, 1, 3, 5}),
           network("b", {Form::mlp, Activation::elu, 2, 1, 4, 2, {4, 3}})},
          {{{"series/x", "series/u"}, {"series/x"}, "rate"}, {{"series/y"}, {"series/z"}, "same"}},
          {{"constants/design/size", {1.5, 2.5}}},
          0.01};
}

void write_case(const h5::Handle& group, Index seed, const std::string& status = "ok",
                std::string_view lost = "") {
  h5::set_text(group, "status", status);
  h5::set_text(group, "message", "step 3");
  h5::set_number(h5::create_group(group, "parameters"), "seed", seed);
  GroupReport report(group, lost);
  report_trained(example(seed), report);
}

class Weights : public testing::Test {
 protected:
  std::filesystem::path trajectory(const std::string& status, std::string_view lost = "") {
    std::filesystem::path file = scratch_.path() / "trajectory.vtkhdf";
    store::write_hdf5(file, {}, [&](const h5::Handle& root) { write_case(root, 1, status, lost); });
    return file;
  }

  test::Scratch scratch_;
};

TEST_F(Weights, ComeBackWithAllThatWasStored) {
  const Trained stored = example(1);
  const Trained found = read_trained(trajectory("ok"), {}, 99);
  for (const char* name : {"a", "b"}) {
    const auto all_of = [&](const Trained& trained) {
      const learn::Network& n = trained.networks.at(trained.find(name));
      const Signature& s = trained.signatures.at(trained.find(name));
      return std::tuple(n.architecture.form, n.architecture.activation, n.architecture.width,
                        n.architecture.depth, n.weights, n.inputs.mean, n.inputs.lowest,
                        n.outputs.deviation, n.outputs.highest, s.inputs, s.targets, s.predict);
    };
    EXPECT_EQ(all_of(found), all_of(stored));
  }
  EXPECT_EQ(found.trained_for, stored.trained_for);
  EXPECT_EQ(found.frame_interval, 0.01);
  EXPECT_THAT([&] { found.find("c"); }, ThrowsMessage<InputError>(HasSubstr("only a, b")));
}

TEST_F(Weights, AreRefusedFromAFailedOrDamagedRun) {
  EXPECT_THAT([&] { read_trained(trajectory("failed"), {}, 0); },
              ThrowsMessage<InputError>(HasSubstr("failed at step 3")));
  EXPECT_THAT([&] { read_trained(trajectory("ok", "networks/b/layers/1/bias"), {}, 0); },
              ThrowsMessage<InputError>(HasSubstr("networks/b/layers/1/bias is missing")));
}

TEST_F(Weights, OfASweepAreChosenBySeedOrByNumber) {
  const std::vector<Index> seeds{5, 7, 7};
  const std::filesystem::path file = scratch_.path() / "dataset.h5";
  const std::filesystem::path shards = scratch_.path() / "shards";
  std::filesystem::create_directory(shards);
  store::write_hdf5(shards / store::Shard{0, 2}.file_name(), {}, [&](const h5::Handle& root) {
    for (Index c = 0; c < 3; ++c) write_case(h5::create_group(root, store::case_path(c)), seeds[c]);
  });
  store::write_hdf5(file, {}, [&](const h5::Handle& root) {
    for (const char* name : {"index/frames", "index/even_frames"}) h5::write(root, name, seeds);
  });
  EXPECT_EQ(read_trained(file, {}, 5).networks[0].weights, example(5).networks[0].weights);
  EXPECT_EQ(read_trained(file, 2, 5).networks[0].weights, example(7).networks[0].weights);
  EXPECT_THAT([&] { read_trained(file, {}, 7); },
              ThrowsMessage<InputError>(HasSubstr("2 of its 3 cases")));
  EXPECT_THAT([&] { read_trained(file, 3, 5); }, ThrowsMessage<InputError>(HasSubstr("no case 3")));
}

}  // namespace
}  // namespace lissom::training
