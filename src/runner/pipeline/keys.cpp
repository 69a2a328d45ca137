#include "runner/pipeline/pipeline.hpp"
#include "runner/plan/common_keys.hpp"

namespace lissom::runner {
namespace {

config::Key reduced_key() {
  using namespace config;
  return list_of(map("reduced",
                     "Lissom writes this in place of budgets, for reports: how the stage differs "
                     "from itself under the budget paper.",
                     {text("key", "A dotted path into the stage's config."),
                      text("here", "Its value in this run."),
                      text("paper", "Its value under the budget paper.")}))
      .optional();
}

config::Key report_key() {
  using namespace config;
  return map("report", "For `lissom-view report`. Nothing here changes a result.",
             {text("title", "The heading of the page.").optional(),
              text("about", "What a reader should know first. A line break starts a paragraph.")
                  .optional(),
              named(text("metrics", "What each metric means, with its unit.")).optional(),
              list_of(map("pictures", "The cases to draw, in place of an automatic choice.",
                          {text("stage", "The stage that holds the case."),
                           paths("where", "Swept values that the case has.").optional(),
                           text("caption", "Shown below the picture.").optional()}))
                  .optional()})
      .optional();
}

}  // namespace

config::Keys pipeline_keys() {
  using namespace config;
  const std::vector<std::string> budgets{"smoke", "desk", "paper"};
  Keys changes;
  for (const std::string& budget : budgets) {
    changes.push_back(paths(budget, "Overrides for this budget, applied after set.").optional());
  }
  Keys keys = heading_keys();
  keys.insert(
      keys.end(),
      {choice("budget", budgets, "Which of each stage's budgets applies.").or_default("desk"),
       list_of(integer("seeds", "Each stage runs with each of these, as the last axis of its grid.")
                   .at_least(0))
           .optional(),
       list_of(
           map("stages",
               "They run in order, each in a folder of its name. In a later stage, ${name} stands "
               "for that folder.",
               {text("name", "Letters, digits, _ and -."),
                any("config", "The path of a config, or a config itself."),
                paths("set", "Overrides, as on the command line.").optional(),
                map("budgets", "What each budget changes.", changes).optional(),
                choice("seeds", {"each", "first", "each_for_paper"},
                       "Which of the pipeline's seeds it runs with. each_for_paper is first under "
                       "the other budgets.")
                    .or_default("each"),
                reduced_key()})),
       list_of(
           map("table", "Cells of table.csv and table.md. Each is a mean over seeds.",
               {text("stage", "The stage whose results are read."),
                text("row", "A key that the stage sweeps, for a row of each value; or a label."),
                text("column", "The same for columns."),
                text("metric",
                     "A metric of the stage's results.csv; or seconds/PHASE, the time of that "
                     "phase of its counters.json for each unit of work."),
                map("best",
                    "For a stage that sweeps settings to tune them: of a cell's cases with one "
                    "seed, only the best counts.",
                    {text("least", "The metric that should be small. nan is worst."),
                     text("greatest", "Among equals, the metric that should be large.").optional()})
                    .optional(),
                any("published",
                    "The published value: a number, or a map from the values of a swept row or "
                    "column to these; by row first if both are swept.")
                    .optional(),
                list_of(
                    text("beside",
                         "Further metrics whose means table.md gives in the note of each cell."))
                    .optional(),
                text("note", "Shown beside the cells in table.md, to say why they differ.")
                    .optional()}))
           .optional(),
       report_key()});
  return keys;
}

}  // namespace lissom::runner
