#include "math/random.hpp"

#include <gmock/gmock.h>

namespace lissom {
namespace {

// From numpy.random.Philox(counter=[2, 4, 5, 0], key=[1, 2]), which counts up before it draws.
TEST(Random, IsThePhiloxOfNumPy) {
  EXPECT_THAT(random_bits({.seed = 1, .stream = 2, .sample = 3, .step = 4, .element = 5}),
              testing::ElementsAre(0x3F285085EB60E36DU, 0x3E8DA5F8546343C3U, 0x0A3796088753AFAFU,
                                   0x19F57F8C20249119U));
}

}  // namespace
}  // namespace lissom
