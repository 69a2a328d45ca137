#include <array>

#include "cli/program.hpp"
#include "kinds/constraint/constraint.hpp"
#include "kinds/drone/drone.hpp"
#include "kinds/fem/fem.hpp"
#include "kinds/manipulation/manipulation.hpp"
#include "kinds/pbd_rope/pbd_rope.hpp"
#include "kinds/pbf/pbf.hpp"
#include "kinds/regression/regression.hpp"
#include "kinds/rod/rod.hpp"
#include "kinds/spline/spline.hpp"
#include "kinds/strand/strand.hpp"
#include "kinds/vortex/vortex.hpp"

int main(int argc, char** argv) {
  using namespace lissom;
  const std::array table_of_kinds{
      kinds::vortex_kind(),       kinds::pbf_kind(),        kinds::fem_kind(),
      kinds::rod_kind(),          kinds::regression_kind(), kinds::drone_kind(),
      kinds::manipulation_kind(), kinds::pbd_rope_kind(),   kinds::constraint_kind(),
      kinds::strand_kind(),       kinds::spline_kind()};
  return cli::run_program(argc, argv, table_of_kinds);
}
