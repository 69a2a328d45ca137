// The one file that includes CLI11, which is slow to compile.

#include "cli/arguments.hpp"

#include <CLI/CLI.hpp>

#include "base/text.hpp"
#include "cli/build.hpp"
#include "runner/export/export.hpp"
#include "runner/plan/common_keys.hpp"

namespace lissom::cli {
namespace {

constexpr Index most_threads = 4096;
constexpr Index most_nodes = 1'000'000;

[[noreturn]] void refuse(const std::string& option, const std::string& text,
                         const std::string& expected) {
  throw CLI::ValidationError(option + " is \"" + excerpt(text) + "\"; expected " + expected);
}

/// In decimal, where CLI11 would read 010 as 8.
std::optional<Index> whole_number(const std::string& text, Index least, Index most) {
  const std::optional<double> value = parse_real(text);
  if (!value || *value != std::floor(*value) || *value < static_cast<double>(least) ||
      *value > static_cast<double>(most)) {
    return std::nullopt;
  }
  return static_cast<Index>(*value);
}

CLI::Option* add_text(CLI::App& app, const std::string& name, const std::string& form,
                      const std::string& help,
                      const std::function<void(const std::string&)>& take) {
  return app.add_option_function<std::string>(name, take, help)->type_name(form);
}

template <class Target>
void add_count(CLI::App& app, const std::string& name, Target& target, Index least, Index most,
               const std::string& help) {
  add_text(app, name, "N", help, [=, &target](const std::string& text) {
    const std::optional<Index> value = whole_number(text, least, most);
    if (!value)
      refuse(name, text,
             "a whole number from " + std::to_string(least) + " to " + std::to_string(most));
    target = static_cast<int>(*value);
  });
}

double slurm_seconds(const std::string& option, const std::string& text) {
  const std::optional<double> seconds = runner::parse_slurm_time(text);
  if (!seconds) refuse(option, text, runner::slurm_time_forms);
  return *seconds;
}

runner::Part parse_part(const std::string& text) {
  const std::vector<std::string> halves = split(text, '/');
  const std::optional<Index> count = whole_number(halves.back(), 1, runner::max_cases);
  const std::optional<Index> index = whole_number(halves.front(), 0, count.value_or(0) - 1);
  if (halves.size() != 2 || !count || !index) refuse("--part", text, "I/N with I from 0 to N - 1");
  return {.index = *index, .count = *count};
}

void add_config(CLI::App& app, Arguments& a) {
  app.add_option("config", a.config, "A YAML config")->required()->type_name("FILE");
  app.add_option("overrides", a.overrides, "Such as time.dt=1e-3 or rings.0.radius=2")
      ->type_name("KEY=VALUE");
}

void add_run_options(CLI::App& app, Arguments& a) {
  add_config(app, a);
  add_text(app, "-o,--output", "DIR", "The output folder; runs/<config name> by default",
           [&a](const std::string& text) {
             if (text.empty()) refuse("-o", text, "a folder");
             a.output = text;
           });
  add_text(app, "--device", "auto|cpu|cuda", "auto takes a GPU if there is one",
           [&a](const std::string& text) {
             if (text != "auto" && text != "cpu" && text != "cuda")
               refuse("--device", text, "auto, cpu or cuda");
             if (text != "auto") a.run.device = text == "cuda" ? DeviceKind::cuda : DeviceKind::cpu;
           });
  add_count(app, "--threads", a.run.threads, 1, most_threads,
            "For each rank; by default its share of the cores");
  app.add_flag("-q,--quiet", a.quiet, "Show only warnings and errors");
  add_text(app, "--max-walltime", "T",
           "Checkpoint and stop before T, written as for Slurm's --time",
           [&a](const std::string& text) {
             a.max_walltime_seconds = slurm_seconds("--max-walltime", text);
           });
  add_count(app, "--case", a.only_case, 0, runner::max_cases,
            "One case of a sweep alone, as a trajectory");
  CLI::Option* const part =
      add_text(app, "--part", "I/N", "One share of the cases, for job arrays; I counts from 0",
               [&a](const std::string& text) { a.run.part = parse_part(text); });
  app.add_flag("--overwrite", a.run.overwrite, "Start over, removing only Lissom's own files")
      ->excludes(part);
  app.add_flag("--allow-mixed", a.run.allow_mixed, "Resume with another build or device model");
}

void add_submit_options(CLI::App& app, Arguments& a) {
  add_run_options(app, a);
  app.add_option("--site", a.site, "The YAML file that describes the cluster")
      ->required()
      ->type_name("FILE");
  add_count(app, "--nodes", a.nodes, 1, most_nodes, "Instead of the site's");
  add_text(app, "--time", "T", "The time limit, instead of the site's",
           [&a](const std::string& text) {
             slurm_seconds("--time", text);
             a.time = text;
           });
  add_count(app, "--array", a.array, 1, runner::max_cases, "Run as a job array of N parts");
  app.add_flag("--dry-run", a.dry_run, "Print the script, and neither write nor submit anything");
}

void add_commands(CLI::App& app, Arguments& a) {
  add_run_options(*app.add_subcommand("run", "Run or resume an experiment"), a);
  add_config(*app.add_subcommand("check", "Validate a config and print it resolved"), a);

  CLI::App& keys = *app.add_subcommand("keys", "List the kinds, or the keys of one");
  keys.add_option("kind", a.kind, "A kind, or site for site files")->type_name("KIND");
  keys.add_flag("--markdown", a.markdown, "Print the whole key reference as Markdown");

  CLI::App& status = *app.add_subcommand("status", "Show how far a run is");
  status.add_option("folder", a.folder, "The folder of a run")->required()->type_name("DIR");

  add_submit_options(*app.add_subcommand("submit", "Freeze an experiment and submit it to Slurm"),
                     a);

  CLI::App& exporter = *app.add_subcommand("export", "Write a finished run in another format");
  exporter.add_option("folder", a.folder, "The folder of a run")->required()->type_name("DIR");
  exporter.add_option("--format", a.format)
      ->required()
      ->check(CLI::IsMember(runner::export_formats()));
  exporter
      .add_option("-o,--output", a.output,
                  "A file for vtkhdf, either for csv, obj and hair, else a folder")
      ->required()
      ->type_name("OUT");
  add_count(exporter, "--case", a.only_case, 0, runner::max_cases, "One case of a dataset");
  exporter.add_flag("--pad", a.pad, "For gns, fill unequal trajectories up with idle particles");

  app.add_subcommand("info", "Show the version, build, libraries, CPU and GPUs");
}

}  // namespace

std::variant<Arguments, ExitCode> parse_arguments(int argc, const char* const* argv) {
  Arguments arguments;
  CLI::App app("Runs simulations from YAML configs, on one core or on a cluster.", "lissom");
  app.set_version_flag("--version", std::string("lissom ") + version());
  app.require_subcommand(0, 1);
  app.failure_message([](const CLI::App* /*app*/, const CLI::Error& error) {
    return std::string("error: ") + error.what() + "\nRun with --help for more information.\n";
  });
  add_commands(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitCode::finished : ExitCode::bad_input;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return ExitCode::bad_input;
  }
  arguments.command = app.get_subcommands().front()->get_name();
  return arguments;
}

}  // namespace lissom::cli
