#include "learn/passes.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "learn/activation.hpp"
#include "learn/evaluator.hpp"
#include "learn/gemm.hpp"
#include "learn/networks.hpp"

namespace lissom::learn {
namespace {

using Values = std::vector<double>;

double dot(const Values& a, const Values& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Central differences with a step of 1e-6 err by about 1e-10, mostly from rounding.
constexpr double difference_tolerance = 1e-8;

double slope_by(double& variable, const auto& function) {
  constexpr double step = 1e-6;
  const double before = variable;
  variable = before + step;
  const double above = function();
  variable = before - step;
  const double below = function();
  variable = before;
  return (above - below) / (2 * step);
}

template <class Real>
void compare_activations_with_the_c_library() {
  const long double last_place = std::numeric_limits<Real>::epsilon();
  for (int i = -3900; i <= 3900; ++i) {
    for (const Real x : {static_cast<Real>(i * 0.01), static_cast<Real>(i * 1e-9)}) {
      const long double tanh = std::tanh(static_cast<long double>(x));
      const long double sigmoid = 1 / (1 + std::exp(-static_cast<long double>(x)));
      const Activated<Real> t = activate<Activation::tanh>(x);
      const Activated<Real> s = activate<Activation::silu>(x);
      const Activated<Real> e = activate<Activation::elu>(x);
      const long double elu = x > 0 ? x : std::expm1(static_cast<long double>(x));
      ASSERT_LE(std::abs(e.value - elu), 3 * last_place * std::abs(elu)) << x;
      ASSERT_LE(std::abs(e.slope - (x > 0 ? 1 : elu + 1)), 4 * last_place) << x;
      ASSERT_LE(std::abs(t.value - tanh), 3 * last_place * std::abs(tanh)) << x;
      ASSERT_LE(std::abs(t.slope - (1 - tanh * tanh)), 4 * last_place) << x;
      ASSERT_LE(std::abs(s.value - x * sigmoid), 3 * last_place * std::abs(x * sigmoid)) << x;
      ASSERT_LE(std::abs(s.slope - sigmoid * (1 + x * (1 - sigmoid))), 4 * last_place) << x;
    }
  }
  const Real huge = std::numeric_limits<Real>::max();
  EXPECT_EQ(activate<Activation::tanh>(-huge).value, -1);
  EXPECT_EQ(activate<Activation::silu>(huge).value, huge);
  EXPECT_NEAR(activate<Activation::silu>(huge).slope, 1, last_place);
  EXPECT_NEAR(activate<Activation::silu>(-huge).value, 0, 1e-15);
  const Real nan = std::numeric_limits<Real>::quiet_NaN();
  EXPECT_TRUE(std::isnan(activate<Activation::tanh>(nan).value));
  EXPECT_TRUE(std::isnan(activate<Activation::silu>(nan).value));
  EXPECT_TRUE(std::isnan(activate<Activation::relu>(nan).value));
}

TEST(Activations, AgreeWithTheCLibrary) {
  compare_activations_with_the_c_library<float>();
  compare_activations_with_the_c_library<double>();
}

TEST(Gemm, GivesTheSameBitsAtAnyAddress) {
  const std::vector<float> a = random_values<float>(5000, 1);
  const std::vector<float> b = random_values<float>(5000, 2);
  for (Product product : {Product{1, 1, 999}, {1, 37, 70}, {37, 1, 70}, {3, 9, 4}, {33, 19, 70}}) {
    for (const Transposed side : {Transposed::neither, Transposed::left, Transposed::right}) {
      product.transposed = side;
      const auto shifted_by = [&](Index shift) {
        const auto padded = [&](std::vector<float> values) {
          values.insert(values.begin(), shift, 0);
          return values;
        };
        std::vector<float> left = padded(a);
        std::vector<float> right = padded(b);
        std::vector<float> c(shift + product.rows * product.columns, 7);
        gemm<float>(Host{}, product, span_of(left).subspan(shift, 5000),
                    span_of(right).subspan(shift, 5000), span_of(c).subspan(shift, 5000));
        return std::vector(c.begin() + shift, c.end());
      };
      for (Index shift = 1; shift < 8; ++shift) EXPECT_EQ(shifted_by(shift), shifted_by(0));
    }
  }
}

TEST(Passes, AResidualBlockIsItsFormula) {
  Values weights{2, 0.1, 3, -0.2, 0.5, 0.3, -4, 0.7};
  Values x{0.25};
  Passes<double, Host> passes({.width = 1, .depth = 1}, 1);
  const double h = 2 * 0.25 + 0.1;
  EXPECT_NEAR(passes.forward(span_of(weights), span_of(x))[0],
              -4 * (h + 0.5 * std::tanh(3 * h - 0.2) + 0.3) + 0.7, 1e-14);
}

TEST(Passes, WeightsAreStoredByRowsBeforeTheirBiases) {
  Values weights{1, 2, -3, -4, 10, 1, 5, 7, 100};
  Values x{1, 2, -1, -1};
  Passes<double, Host> passes({Form::mlp, Activation::relu, 2, 1, 2, 1}, 2);
  EXPECT_EQ(copy_of(passes.forward(span_of(weights), span_of(x))),
            (Values{5 * 15 + 100, 5 * 7 + 7 * 8 + 100}));
}

class Derivatives : public testing::TestWithParam<std::tuple<Form, Activation, int>> {
 protected:
  static Architecture architecture(int inputs, int outputs) {
    const auto [form, activation, depth] = GetParam();
    return {form, activation, inputs, outputs, 5, depth};
  }
};

TEST_P(Derivatives, MatchFiniteDifferences) {
  constexpr Index rows = 4;
  const Architecture shape = architecture(7, 3);
  Values weights = random_values(weight_count(shape), 1);
  Values x = random_values(rows * shape.inputs, 2);
  Values dx = random_values(rows * shape.inputs, 3);
  Values dy = random_values(rows * shape.outputs, 4);
  Passes<double, Host> passes(shape, rows + 1);
  const auto weighted = [&] {
    return dot(dy, copy_of(passes.forward(span_of(weights), span_of(x))));
  };
  weighted();
  Values gradient(weights.size(), 1e9);
  passes.reverse(span_of(dy), span_of(gradient));
  const Values by_x = copy_of(passes.reverse(span_of(dy)));
  EXPECT_NEAR(dot(dy, copy_of(passes.tangent(span_of(dx)))), dot(by_x, dx), 1e-12);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    EXPECT_NEAR(gradient[i], slope_by(weights[i], weighted), difference_tolerance) << i;
  }
  for (std::size_t i = 0; i < x.size(); ++i) {
    EXPECT_NEAR(by_x[i], slope_by(x[i], weighted), difference_tolerance) << i;
  }
}

TEST_P(Derivatives, OfAnEvaluatorAreInTheUnitsOfTheData) {
  for (const auto& [inputs, outputs] : {std::pair{3, 2}, std::pair{2, 3}}) {
    const Architecture shape = architecture(inputs, outputs);
    Evaluator evaluator({"", shape, random_values(weight_count(shape), 1),
                         Scaling{{1, -1, 0.5}, {2, 3, 4}, {}, {}},
                         Scaling{{3, 2, 1}, {0.5, 0.25, 0.125}, {}, {}}});
    Values x = random_values(inputs, 2);
    Values y(outputs);
    Values jacobian(x.size() * y.size());
    evaluator.linearise(x, y, jacobian);
    for (int o = 0; o < outputs; ++o) {
      const auto output = [&] {
        evaluator.evaluate(x, y);
        return y[o];
      };
      for (int i = 0; i < inputs; ++i) {
        EXPECT_NEAR(jacobian[o * inputs + i], slope_by(x[i], output), difference_tolerance);
      }
    }
  }
}

TEST_P(Derivatives, OnTheEmulatedGpuAreThoseOfTheHost) {
  constexpr Index rows = 6;
  const Architecture shape = architecture(7, 3);
  const auto all_passes = [&]<class Space>(Space) {
    using Array = Buffer<double, Space>;
    const Array weights = Array::uploaded(random_values(weight_count(shape), 1));
    const Array x = Array::uploaded(random_values(rows * shape.inputs, 2));
    const Array dy = Array::uploaded(random_values(rows * shape.outputs, 3));
    Passes<double, Space> passes(shape, rows);
    Array all(2 * dy.size() + x.size() + weights.size());
    const auto from = [&](Index first) { return all.span().subspan(first, all.size()); };
    copy_items<double>(passes.forward(weights.span(), x.span()), from(0));
    copy_items<double>(passes.tangent(x.span()), from(dy.size()));
    copy_items<double>(passes.reverse(dy.span()), from(2 * dy.size()));
    passes.reverse(dy.span(), from(2 * dy.size() + x.size()));
    return all.download();
  };
  const Values expected = all_passes(Host{});
  const Values found = all_passes(Device{});
  // Only the order of the sums differs.
  for (std::size_t i = 0; i < found.size(); ++i) EXPECT_NEAR(found[i], expected[i], 1e-12) << i;
}

INSTANTIATE_TEST_SUITE_P(All, Derivatives,
                         testing::Combine(testing::Values(Form::mlp, Form::residual),
                                          testing::Values(Activation::tanh, Activation::relu,
                                                          Activation::silu),
                                          testing::Values(0, 3)));

}  // namespace
}  // namespace lissom::learn
