#include "kinds/regression/case.hpp"
#include "training/words.hpp"

namespace lissom::kinds {
namespace {

using namespace config;

Key networks_key() {
  return named(
      map("networks", "Each is trained on the same batches, with a loss of its own.",
          {list_of(text(
               "inputs",
               "Series, or fields of fixed count, at frame t: series/NAME or fields/SET/NAME.")),
           list_of(text("targets", "The same, of the arrays y to predict.")),
           choice("predict", training::sampling_words(),
                  "y[t], y[t+1], y[t+1] - y[t], or that over the time between the frames.")
               .or_default("same"),
           choice("form", training::form_words(), "Hidden layers, or blocks of two with a skip.")
               .or_default("residual"),
           integer("width", "Units in a hidden layer.").at_least(1).at_most(1e5).or_default("64"),
           integer("depth", "Hidden layers or blocks. 0 gives a linear map.")
               .at_least(0)
               .at_most(1000)
               .or_default("4"),
           choice("activation", training::activation_words(), "Of the hidden units.")
               .or_default("tanh")}));
}

Keys batch_keys() {
  return {integer("batch", "Frames in an update.").at_least(1).at_most(1e9).or_default("128"),
          integer("parts",
                  "Threads and ranks share a batch in this many parts. auto makes parts of 128 "
                  "frames, and at most 64; use 1 on one GPU.")
              .at_least(1)
              .at_most(1e5)
              .or_word("auto")
              .or_default("auto"),
          real("window_mb", "MB", "How much of the data each rank holds and shuffles at a time.")
              .above(0)
              .at_most(1e9)
              .or_default("256")};
}

}  // namespace

Keys regression_keys() {
  return {file("data",
               "The dataset.h5 of a finished sweep. Its split train is trained on, and valid "
               "measures the result."),
          list_of(text("trained_for",
                       "Constants that all cases must share, stored with the weights: "
                       "constants/SET/NAME."))
              .optional(),
          networks_key(),
          choice("loss", {"l1", "l2"},
                 "The mean error, or mean squared error, in deviations of each target.")
              .or_default("l1"),
          training::training_key(batch_keys())};
}

}  // namespace lissom::kinds
