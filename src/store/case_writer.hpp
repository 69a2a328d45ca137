#pragma once

#include <array>
#include <functional>

#include "store/hdf5.hpp"
#include "store/spool.hpp"

namespace lissom::store {

/// The text attributes of a case's group. In a trajectory that group is the root, whose own
/// `device` is the kind of device, so the case's is `device_model`.
constexpr std::array<const char*, 4> case_attributes{"status", "message", "build", "device_model"};

/// What becomes of the pieces of shared fields: they are copied, or only given room.
enum class Pieces : unsigned char { copied, left };

/// Copies a case from its spools into an empty group, one block or piece at a time.
void write_case(const h5::Handle& group, const SpooledCase& spooled, SpoolReader& spools,
                const std::function<void()>& interrupt, Pieces pieces = Pieces::copied);

/// Copies one rank's share of the pieces that write_case left. Any number of ranks may have
/// spooled them.
void write_pieces(const h5::Handle& group, const SpooledCase& spooled, SpoolReader& spools,
                  const std::function<void()>& interrupt, int rank, int ranks);

}  // namespace lissom::store
